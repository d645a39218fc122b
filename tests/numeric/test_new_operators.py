"""Operators that exist only here get their values in every arithmetic from their records alone."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric import examine, reconfirm
from proofcheck.numeric.exact.confirm import Confirmation
from proofcheck.numeric.exact.matrices import each, matrix
from proofcheck.numeric.exact.reals import Undecided
from proofcheck.numeric.exact.witness import Family, Witness
from proofcheck.numeric.floating.arithmetic import FLOATS, PRECISE
from proofcheck.numeric.floating.compile_graph import GraphBuilder
from proofcheck.numeric.floating.values import BatchValues
from proofcheck.numeric.instances.padding import Padding, written_out
from proofcheck.numeric.instances.settings import Setting
from proofcheck.numeric.instances.theory import partition
from proofcheck.operators.printing import function
from proofcheck.operators.sorts import SCALAR
from proofcheck.report.suites import suite_code
from proofcheck.strategies import instances, mp
from proofcheck.testing import hadamard, read_step

FEW = settings(max_examples=6, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
FREE = read_step("dimension n\nvector x, y\nmatrix A, B", "n = n")
SIZED = read_step("dimension n\nvector x, y\nmatrix A, B\nassume n = 100", "n = n")
N, X, Y, A, B = FREE.context.declared
KEY = N.key


def scalar_operator(name, value):
    record = ops.Operator(name, sort=lambda *_: SCALAR, latex=function(rf"\operatorname{{{name}}}"), value=value)
    return lambda *operands: n.Call(record, *operands)


trace = scalar_operator("diagsum", lambda ar, a: ar.total(ar.entrywise(ar.identity(a.sort), a)))
total = scalar_operator("total", lambda ar, a: ar.total(a))
radius = scalar_operator("radius", lambda ar, a: ar.maxabs(ar.eigenvalues(a)))
outer_total = scalar_operator("outertotal", lambda ar, u, v: ar.total(ar.multiply(u, ar.transpose(v))))

# In the forms of padding, so that they serve at size 3 and at size 100.
VALUES = {
    A: [[1, 2, 0], [-1, 3, 0], [0, 0, -7]],
    B: [[0, 5, 0], [4, 1, 0], [0, 0, 2]],
    X: [[1], [-2], [3]],
    Y: [[2], [1], [0]],
}
TERMS = [
    (trace(A), lambda A, B, x, y: np.trace(A)),
    (trace(A * B - B.T), lambda A, B, x, y: np.trace(A @ B - B.T)),
    (trace(n.Identity(KEY)), lambda A, B, x, y: len(A)),
    (trace(A**-1) / 3, lambda A, B, x, y: np.trace(np.linalg.inv(A)) / 3),
    (trace(Y * Y.T), lambda A, B, x, y: np.sum(y * y)),
    (total(A + B), lambda A, B, x, y: np.sum(A + B)),
    (total(A * X + Y), lambda A, B, x, y: np.sum(A @ x + y)),
    (total(X.T), lambda A, B, x, y: np.sum(x)),
    (total(X.T * Y), lambda A, B, x, y: np.sum(x * y)),
]
IDS = [str(term) for term, _ in TERMS]


def claiming(step, relation):
    return replace(step, relation=relation)


def in_graph(term, size, arithmetic):
    setting = Setting(((KEY, 3),), (), paddings=((KEY, Padding(size, True)),) if size > 3 else ())
    node = GraphBuilder(partition(FREE.context).theory(frozenset()), setting, {}).node(term, {})
    return BatchValues(arithmetic, lambda u: arithmetic.lift(np.array([VALUES[u.name]], float)))[node].item()


def exactly(term, size):
    values = {name: Family(each(Fraction, matrix(rows))) for name, rows in VALUES.items()}
    witness = Witness({KEY: 3}, {}, values, padded={KEY: size} if size > 3 else {})
    return Confirmation(witness, FREE, partition(FREE.context).rules, ()).exact.scalar(term, {})


def in_full(name, size):
    full = np.zeros((size, size if name.sort.is_matrix else 1))
    for row, column, entry in written_out(np.array(VALUES[name]), name.sort, full.shape):
        full[row, column] = entry
    return full


@pytest.mark.parametrize("size", [3, 100])
@pytest.mark.parametrize(("term", "in_numpy"), TERMS, ids=IDS)
def test_floats_mpmath_and_exact_numbers_agree_with_numpy(term, in_numpy, size):
    exact = exactly(term, size)
    assert float(exact) == pytest.approx(in_numpy(*(in_full(name, size) for name in (A, B, X, Y))))
    assert in_graph(term, size, FLOATS) == pytest.approx(float(exact))
    assert abs(in_graph(term, size, PRECISE) - PRECISE.number(exact)) < 1e-50


@pytest.mark.parametrize("term", [term for term, _ in TERMS], ids=IDS)
def test_a_generated_suite_computes_the_same(term):
    step = claiming(FREE, term <= 10**9)
    code = "\n".join(suite_code.statements(step.relation))

    @FEW
    @given(instances(step, max_dimension=4))
    def agrees(instance):
        names = {"instance": instance, "mp": mp, "hadamard": hadamard}
        exec(code, names)
        assert mp.almosteq(names["lhs"], instance.value(term), 1e-40, 1e-40)

    agrees()


@pytest.mark.parametrize("term", [trace(X * X.T), outer_total(X, X), radius(A + A.T)], ids=str)
def test_exact_arithmetic_declines_what_padding_cannot_hold(term):
    with pytest.raises(Undecided):
        exactly(term, 100)


@pytest.mark.parametrize(
    ("context", "relation", "dimension"),
    [
        (FREE, n.Relation(trace(A * B), "=", trace(A) * trace(B)), 2),
        (FREE, trace(A.T * A) <= 3 * n.norm(A, "") ** 2, 4),
        (SIZED, trace(A) <= 99 * n.norm(A, ""), 100),
        (SIZED, total(X) <= 9 * n.norm(X, ""), 100),
    ],
    ids=lambda value: str(value) if isinstance(value, n.Relation) else "",
)
def test_a_false_step_is_refuted(context, relation, dimension):
    step = claiming(context, relation)
    example = examine(step).counterexample
    assert example.dimensions == {"n": dimension}
    assert reconfirm(step, example.witness) == example


@pytest.mark.parametrize(
    "relation",
    [
        n.Relation(trace(A * B), "=", trace(B * A)),
        n.Relation(trace(A + n.Identity(KEY)), "=", trace(A) + N),
        n.Relation(trace(X * Y.T), "=", Y.T * X),
        n.Relation(outer_total(X, Y), "=", total(X) * total(Y)),
    ],
    ids=str,
)
@pytest.mark.parametrize("context", [FREE, SIZED], ids=["free", "padded"])
def test_a_true_step_holds(context, relation):
    assert examine(claiming(context, relation), thorough=False).held


def test_an_operator_that_rests_on_eigenvalues_rules_out_padding():
    evidence = examine(claiming(SIZED, radius(A + A.T) <= 2 * n.norm(A, "")))
    assert not evidence.held
    assert "rules out padding" in evidence.reason
