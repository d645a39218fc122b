"""The x_i of a step that has both the vector x and a sum of numbers x_i. They are its entries."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import UNNAMED_COUNT, is_unweighted
from proofcheck.claims.entries import size_of
from proofcheck.claims.statements import names_of
from proofcheck.claims.steps import Step
from proofcheck.operators.sorts import SCALAR, SHARED

_SIZES = tuple("ndpmN")
_DESIGN = re.compile(r"X|\\(mathbf|boldsymbol)\{X\}")
_SAMPLES = re.compile(r"(x|\\(mathbf|boldsymbol)\{x\})(_\{#1\}|\^\{\(#1\)\})")
_OTHER_ROWS = re.compile(r"\bcolumns?\b(?! rank| space)|\bcent[er]+d|weighted|scaled")
_WEIGHTS = re.compile(r"\bw\b|\\beta|\\theta")


def with_entries(step: Step, remarks: str) -> Step:
    """Unchanged unless every sum over those indices runs from 1 to one size, or has no limits."""
    assert step.relation is not None
    names = n.names_in(step.relation)
    arrays = {name.name: name for name in names if isinstance(name, n.Symbol) and not name.sort.is_scalar}
    families = (name for name in names if type(name) is n.Head and name.sort.is_scalar and not name.domain)
    entries = {head: array for head in families if (array := _array_of(head, arrays)) is not None}
    rows = {} if _OTHER_ROWS.search(remarks) else _rows_in(step.relation, arrays)
    sums = [part for part in n.walk(step.relation) if _selects(part, entries | rows)]
    uppers = {
        part.upper if isinstance(part, n.Bind) and part.lower == n.Number("1") else None
        for part in sums
        if not is_unweighted(part)
    }
    named = {each for each in uppers if UNNAMED_COUNT not in str(each)}
    is_whole_range = len(named) <= 1 and all(isinstance(each, n.Symbol) and each.name in _SIZES for each in named)
    bounds = (h.statement for h in step.context.hypotheses if isinstance(h.statement, n.Relation))
    is_whole_range &= not any("<" in each.op and each.lhs in named and str(each.rhs) in _SIZES for each in bounds)
    has_entry = bool(entries) and any(part.operator in (ops.BASIS, ops.ENTRY) for part in n.walk(step.relation))
    if not (sums or has_entry) or not is_whole_range or step.context.random:
        return step
    size = size_of(SHARED, ())

    def changed(term: n.Term) -> n.Term:
        parts = [changed(part) for part in term.operands]
        if isinstance(term, n.Apply) and term.head in entries:
            return n.Call(ops.ENTRY, entries[term.head], *parts)
        if isinstance(term, n.Apply) and term.head in rows:
            return n.Call(ops.TRANSPOSE, rows[term.head]) * n.Call(ops.BASIS, n.Space(term.sort, "e_{#1}"), *parts)
        if term in sums and is_unweighted(term):
            index = n.Symbol(n.latex(term.operands[2]), SCALAR, "index")
            return n.Bind(ops.SUM, n.substitute(parts[0], {term.operands[2]: index}), index, 1, size)
        return size if term in uppers else n.with_operands(term, parts)

    relation = n.Relation(changed(step.relation.lhs), step.relation.op, changed(step.relation.rhs))
    said = {name for h in step.context.hypotheses if h.place for name in names_of(h.statement)}
    doubt = (
        "" if said.isdisjoint(entries | rows) else "what the text says of these entries was not applied to the whole"
    )
    return replace(step, relation=relation, doubt=doubt or ("the matrix may have other rows" if rows else ""))


def _rows_in(relation: n.Relation, arrays: dict[str, n.Symbol]) -> dict[n.Head, n.Symbol]:
    """The vectors x_i are the rows of a design matrix X, in a step that has X^T X or X w, and no X X^T."""
    matrix = next((each for name, each in arrays.items() if _DESIGN.fullmatch(name) and each.sort.is_matrix), None)
    if matrix is None:
        return {}
    turned = n.Call(ops.TRANSPOSE, matrix)
    pairs = [pair for part in n.walk(relation) if part.operator is ops.MULTIPLY for pair in pairwise(part.factors)]
    weighted = {first for first, second in pairs if _WEIGHTS.search(n.latex(second)) and isinstance(second, n.Symbol)}
    has_rows = (
        ((turned, matrix) in pairs or matrix in weighted) and (matrix, turned) not in pairs and turned not in weighted
    )
    families = (
        name for name in n.names_in(relation) if type(name) is n.Head and name.sort.is_vector and not name.domain
    )
    return {head: matrix for head in families if has_rows and _SAMPLES.fullmatch(head.name)}


def _array_of(family: n.Head, arrays: dict[str, n.Symbol]) -> n.Symbol | None:
    """x_i may be of x or of a bold x, and a_{ij} of A."""
    stem, _, slots = family.name.partition("_")
    bold = (stem, rf"\mathbf{{{stem}}}", rf"\boldsymbol{{{stem}}}")
    is_pair = bool(re.fullmatch(r"\{#1, #2\}", slots))
    found = (arrays.get(each) for each in (*bold, *([stem.upper()] if is_pair else [])))
    fits = (each for each in found if each is not None and (each.sort.is_matrix if is_pair else each.sort.is_vector))
    return next(fits, None) if is_pair or slots == "{#1}" else None


def _selects(term: n.Term, entries: dict[n.Head, n.Symbol]) -> bool:
    """Whether it is a sum whose variable is the index of one of these."""
    if term.operator is not ops.SUM and not (is_unweighted(term) and len(term.operands) == 3):
        return False
    variable = term.variable if isinstance(term, n.Bind) else term.operands[2]
    return any(isinstance(part, n.Apply) and part.head in entries and variable in part.indices for part in n.walk(term))
