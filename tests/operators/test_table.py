"""Each record of the table, through everything that works from it. A new record is covered with no edit here."""

import itertools
import pickle
from contextlib import suppress

import pytest
import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators import linear
from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.sorts import MATRIX, SCALAR, VECTOR, SortError
from proofcheck.testing import read_step

CONTEXT = "scalar a, b\nvector x, y\nmatrix A, B\nsmall t\ninteger k"
NAMES = {str(name): name for name in read_step(CONTEXT, "a = a").context.declared}
PARTS = (ops.IN_ORDER, ops.WHERE)  # of a relation and of a sum, which print them


def uses_of(operator):
    """Well-sorted calls on declared names."""
    pairs = itertools.product([NAMES[name] for name in "axA"], [NAMES[name] for name in "byB"])
    lone = [] if operator.takes_list else [(NAMES[name],) for name in "axA"]
    found = []
    special = {
        ops.ROOT: [(NAMES["a"], NAMES["k"])],
        ops.PI: [()],
        ops.FACTORIAL: [(NAMES["k"],), (NAMES["k"] + 1,)],
        ops.BINOMIAL: [(NAMES["k"], 2)],
        ops.ENTRY: [(NAMES["x"], NAMES["k"]), (NAMES["A"], NAMES["k"] + 1, 2), (NAMES["A"] * NAMES["x"], 1)],
        ops.ONES: [n.ones().operands],
        ops.BASIS: [(n.Space(VECTOR, "e_{#1}"), NAMES["k"])],
        ops.BIG_O: [(NAMES["t"], 0)],
        ops.SOME_NORM: [(NAMES["A"], NAMES["k"])],
    }
    for operands in special.get(operator, [*lone, *pairs]):
        with suppress(SortError, TypeError):  # a TypeError is a wrong number of operands
            term = n.Call(operator, *operands)
            str(term)
            found.append(term)
    return found


@pytest.mark.parametrize("operator", [op for op in ops.OPERATORS if op not in PARTS], ids=lambda op: op.key)
def test_the_reader_reads_back_what_is_printed(operator):
    context = CONTEXT + ("\nnorm any" if operator.norm == "any" else "")
    context += {linear.DUAL_NORM: "\nnorm any", ops.BASIS: "\nbasis e_k", ops.MAGNITUDES: "\norder entrywise"}.get(
        operator, ""
    )
    uses = [term for term in uses_of(operator) if not (operator is ops.TRANSPOSE and term.sort.is_scalar)]
    assert uses
    for term in uses:
        assert str(read_step(context, f"{term} = {term}").relation.lhs) == str(term)
        assert read_step(context, f"{term} = {term}").relation.lhs.operator is operator


@pytest.mark.parametrize("operator", [op for op in ops.OPERATORS if op.spellings], ids=lambda operator: operator.key)
def test_each_spelling_is_read(operator):
    arguments = ", ".join(map(str, uses_of(operator)[0].operands))
    for spelling in operator.spellings:
        assert read_step(CONTEXT, f"{spelling}({arguments}) = 0").relation.lhs.operator is operator


@pytest.mark.parametrize("operator", ops.OPERATORS, ids=lambda operator: operator.key)
def test_a_call_survives_pickling_and_rebuilding(operator):
    for term in uses_of(operator):
        assert pickle.loads(pickle.dumps(term)) == term == term.func(*term.args)
        assert pickle.loads(pickle.dumps(term)).operator is operator


def test_operators_tell_terms_apart():
    assert len(ops.BY_KEY) == sum(map(len, (ops.OPERATORS, ops.EVENTS, ops.AVERAGES, ops.BINDERS, linear.MARGINS)))
    terms = [term for operator in ops.OPERATORS for term in uses_of(operator)]
    assert len(set(terms)) == len(terms)


def test_the_table_names_real_sympy_classes():
    assert all(isinstance(getattr(sympy, name), type) for record in ops.BY_KEY.values() for name in record.sympy)


@pytest.mark.parametrize("sort", [SCALAR, VECTOR, MATRIX], ids=str)
def test_a_binder_over_any_sort_hides_its_variable_and_captures_nothing(sort):
    supremum = ops.Binder(
        "sup",
        sort=lambda body, _: body.sort,
        latex=lambda body, variable: Piece(rf"\sup_{{{variable.text}}} {body.at(Binding.PRODUCT)}", Binding.BINDER),
        value=None,
    )
    u, v = n.Symbol("u", sort), n.Symbol("v", sort)
    term = n.Bind(supremum, n.norm(u - v, ""), u)
    assert list(n.names_in(term)) == [v]
    assert term.free_symbols == {v}
    assert str(n.substitute(term, {v: u})) == r"\sup_{u'} \|u' - u\|"
    assert n.names_in(n.substitute(term, {u: v})).keys() == {v}
