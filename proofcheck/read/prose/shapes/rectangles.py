"""A matrix that is not square, though the reading takes all matrices to be."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from itertools import count, pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import EXPECTATIONS, TOTAL
from proofcheck.claims.statements import Definition, Property
from proofcheck.claims.steps import Step
from proofcheck.operators.sorts import UNIT
from proofcheck.read.glyphs.glyph import every_glyph, spell
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.passages import Passage

_DESIGN = re.compile(r"(\\[a-z]+\{)?([AJXZ]|\\Phi)\}?")  # the usual letters of a rectangular matrix
_SQUARE = re.compile(r"\bsquare\b|symmetric|diagonal|Laplacian|adjacency")
_LINEAR = (ops.NEGATE, ops.DIVIDE, ops.SUM, TOTAL, *EXPECTATIONS)
_Shape = tuple[object, object]  # each size is any token, and 1 is that of a number


def lost_transpose_in(step: Step, passage: Passage) -> str:
    """Why the shapes do not fit, if they do once one occurrence of a rectangular matrix is transposed."""
    assert step.relation is not None
    described = {each.statement.terms[0] for each in step.context.hypotheses if isinstance(each.statement, Property)}
    for matrix in () if _SQUARE.search(passage.remarks) else _rectangles(step.relation, passage.sizes):
        if matrix in described or _Sizes(matrix).fit(step.relation):
            continue
        occurrences = range(sum(part == matrix for part in n.walk(step.relation)))
        if any(_Sizes(matrix, turned).fit(step.relation) for turned in occurrences):
            return f"{matrix} need not be square, so the shapes do not fit: one {matrix} has lost or gained a transpose"
    return ""


def _rectangles(relation: n.Relation, sizes: Mapping[str, str]) -> list[n.Symbol]:
    """Those that stand beside their transposes, and are either given two sizes or are inverted only in that product."""
    inverted = [part.operand for part in n.walk(relation) if part.operator is ops.POWER and part.sort.is_matrix]
    under_inverse = {matrix for each in inverted for matrix in _grams_in(each) if _DESIGN.fullmatch(matrix.name)}
    matrices = (
        each for each in dict.fromkeys(_grams_in(relation)) if {each, n.Call(ops.TRANSPOSE, each)}.isdisjoint(inverted)
    )
    return [each for each in matrices if "×" in sizes.get(each.name, "×" if each in under_inverse else "")]


def _grams_in(node: n.Term | n.Relation) -> Iterator[n.Symbol]:
    """The X of each X^T X and X X^T."""
    pairs = (pair for part in n.walk(node) if part.operator is ops.MULTIPLY for pair in pairwise(part.factors))
    for plain, turned in (each for pair in pairs for each in (pair, pair[::-1])):
        if isinstance(plain, n.Symbol) and plain.sort.is_matrix and turned == n.Call(ops.TRANSPOSE, plain):
            yield plain


class _Sizes:
    """Those of a relation's arrays, given two different ones for one matrix. One occurrence of it may be `turned`."""

    def __init__(self, matrix: n.Symbol, turned: int = -1) -> None:
        self._matrix, self._turned, self._occurrences = matrix, turned, count()
        self._equal: dict[object, object] = {}

    def fit(self, relation: n.Relation) -> bool:
        self._unify(*map(self._shape, relation.operands))
        return self._root("rows") != self._root("columns")

    def _root(self, size: object) -> object:
        while size in self._equal:
            size = self._equal[size]
        return size

    def _unify(self, first: tuple[object, ...], second: tuple[object, ...]) -> None:
        for pair in zip(first, second, strict=True):
            one, other = map(self._root, pair)
            if one != other and 1 not in (one, other):
                self._equal[one] = other

    def _shape(self, term: n.Term) -> _Shape:
        if term == self._matrix:
            return ("columns", "rows") if next(self._occurrences) == self._turned else ("rows", "columns")
        shapes = [self._shape(part) for part in term.operands]
        if term.operator is ops.MULTIPLY:
            arrays = [shape for shape, part in zip(shapes, term.operands, strict=True) if not part.sort.is_scalar]
            for before, after in pairwise(arrays):
                self._unify(before[1:], after[:1])
            return (arrays[0][0], arrays[-1][1]) if arrays else (1, 1)
        if term.operator in (ops.ADD, ops.INNER):
            for shape in shapes[1:]:
                self._unify(shapes[0], shape)
        if term.operator is ops.TRANSPOSE:
            return shapes[0][::-1]
        if term.operator in (ops.ADD, ops.POWER, *_LINEAR):
            return shapes[0]
        # Each identity and each zero has sizes of its own.
        owner = term if isinstance(term, n.Symbol | n.Apply) else object()
        rows, columns = (1 if key == UNIT else (owner, axis) for axis, key in enumerate(term.sort))
        return rows, rows if isinstance(term, n.Identity) else columns


def may_need_a_square(step: Step, link: Link, passage: Passage) -> bool:
    assert step.relation is not None
    parts, glyphs = list(n.walk(step.relation)), list(every_glyph([*link.left, *link.right]))
    oblong = [part for part in parts if isinstance(part, n.Symbol) and passage.sorts.get(part.name) == "rectangular"]
    squared = [part.operand for part in parts if part.operator is ops.POWER]
    squared += [h.statement.terms[0] for h in step.context.hypotheses if isinstance(h.statement, Property)]
    # A matrix that is inverted on its own in the chain's first line is square there, whatever it is in general.
    first = spell(link.chain.links[0].left + link.chain.links[0].right)
    oblong = [part for part in oblong if f"{part.name}^{{- 1}}" not in first or "top" in spell(link.left)]
    sizes = {spell(glyph.subscript) for glyph in glyphs if glyph.letter == "I" and glyph.subscript}
    regular = {part.operand for part in parts if part.operator in (ops.POWER, ops.BY_KEY["det"])}
    # Of X^T X and X X^T, one is singular.
    if any(
        len(each.factors) == 2 and n.multiplied(each.factors[::-1]) in regular for each in regular if [*_grams_in(each)]
    ):
        return True
    has_trace = any(part.operator is ops.BY_KEY["trace"] for part in parts)
    return (
        not set(oblong).isdisjoint(squared) or (len(sizes) > 1 and has_trace) or _has_trace_of_hat_matrix(step, sizes)
    )


def _has_trace_of_hat_matrix(step: Step, sizes: set[str]) -> bool:
    """Beside an identity that may have the size of the sample. The trace of X (X^T X)^{-1} X^T is not that."""
    assert step.relation is not None
    formulas = [
        step.relation,
        *(h.statement.value for h in step.context.hypotheses if isinstance(h.statement, Definition)),
    ]
    inverted = (
        part.operand for each in formulas for part in n.walk(each) if part.operator is ops.POWER and part.sort.is_matrix
    )
    has_gram = any(len(each.factors) == 2 and ops.TRANSPOSE in (f.operator for f in each.factors) for each in inverted)
    traces = [part.operand for part in n.walk(step.relation) if part.operator is ops.BY_KEY["trace"]]
    is_in_sum = any(
        isinstance(term, n.Identity)
        for each in traces
        for part in n.walk(each)
        if part.operator is ops.ADD
        for term in n.walk(part)
    )
    return has_gram and bool(traces) and (is_in_sum or not sizes.isdisjoint("nNTm"))
