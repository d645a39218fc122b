"""Terms whose operator or shape depends on the sorts of their parts: matrices written out, and subscripted norms."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators import linear
from proofcheck.operators.sorts import UNIT, Sort, SortError, joined_key, parts_of


def written_out(cells: Sequence[Sequence[n.Term]]) -> n.Term:
    """The matrix with these rows of scalars or blocks. 0 and I take the shape of their cell."""
    if not cells or not cells[0] or any(len(row) != len(cells[0]) for row in cells):
        raise SortError("the rows of a matrix need the same number of cells, and at least one")
    heights, widths = _sizes(cells)
    rows = [
        _joined(linear.BESIDE, [n.fit(cell, Sort(height, width)) for cell, width in zip(row, widths, strict=True)])
        for row, height in zip(cells, heights, strict=True)
    ]
    return _joined(linear.STACKED, rows)


def _joined(operator: ops.Operator, parts: list[n.Term]) -> n.Term:
    return parts[0] if len(parts) == 1 else n.Call(operator, *parts)


def _sizes(cells: Sequence[Sequence[n.Term]]) -> tuple[list[str], list[str]]:
    """A row of zeros is as high as all the other rows are, if they agree, and else one entry high. So for columns."""
    heights: dict[int, str] = {}
    widths: dict[int, str] = {}
    placed = [(i, j, cell) for i, row in enumerate(cells) for j, cell in enumerate(row)]
    for i, j, cell in placed:
        if not n.is_flexible(cell):
            heights.setdefault(i, cell.sort.rows)
            widths.setdefault(j, cell.sort.columns)
    identities = [(i, j, cell) for i, j, cell in placed if n.is_flexible(cell) and cell.sort.is_square]
    while identities:
        i, j, cell = next((each for each in identities if each[0] in heights or each[1] in widths), identities[0])
        identities.remove((i, j, cell))
        key = heights.get(i, widths.get(j, cell.sort.rows))
        heights.setdefault(i, key)
        widths.setdefault(j, key)

    for i, j, cell in placed:
        if not cell.sort.is_scalar:  # a vector of ones
            heights.setdefault(i, cell.sort.rows)
            widths.setdefault(j, cell.sort.columns)

    def filled(keys: dict[int, str], count: int) -> list[str]:
        agreed = set(keys.values())
        return [keys.get(i, min(agreed) if len(agreed) == 1 else UNIT) for i in range(count)]

    return filled(heights, len(cells)), filled(widths, len(cells[0]))


def norm_with(inside: n.Term, subscript: n.Term) -> n.Term:
    """A matrix gives a weighted norm, and a scalar an ℓp norm."""
    if subscript.sort.is_scalar:
        return n.Call(linear.LP_NORM, inside, subscript)
    return n.Call(linear.WEIGHTED_NORM, inside, n.fit(subscript, Sort(inside.sort.rows, inside.sort.rows)))


def resized(term: n.Term, sort: Sort) -> n.Term:
    """If one row or column of a matrix written out is 0, that takes up what the others leave of this sort."""
    if term.operator is ops.TRANSPOSE and term.operand.operator in linear.blocks.OPERATORS:
        return resized(term.operand, sort.transposed).T
    zeros = [i for i, part in enumerate(term.operands) if isinstance(part, n.Zero) or part == n.Number("0")]
    if term.operator not in linear.blocks.OPERATORS or len(zeros) != 1 or term.sort == sort:
        return term
    side, (at,) = 0 if term.operator is linear.STACKED else 1, zeros
    before, after = (
        [part for each in others for part in parts_of(each.sort[side])]
        for others in (term.operands[:at], term.operands[at + 1 :])
    )
    rest = parts_of(sort[side])[len(before) : len(parts_of(sort[side])) - len(after)]
    if not rest or [*before, *rest, *after] != parts_of(sort[side]):
        return term
    own = Sort(joined_key(rest), term.sort.columns) if side == 0 else Sort(term.sort.rows, joined_key(rest))
    return n.with_operands(term, [*term.operands[:at], n.fit(n.as_term(0), own), *term.operands[at + 1 :]])


def alike(terms: Sequence[n.Term]) -> list[n.Term]:
    """Terms that are added or compared."""
    if len({term.sort for term in terms}) == 1:
        return list(terms)
    options = ([resized(term, model.sort) for term in terms] for model in terms)
    return next((each for each in options if len({term.sort for term in each}) == 1), list(terms))


def chained(factors: Sequence[n.Term]) -> list[n.Term]:
    """Terms that are multiplied."""
    found = list(factors)
    for i, j in pairwise(i for i, factor in enumerate(factors) if not factor.sort.is_scalar):
        if found[i].sort.columns != found[j].sort.rows:
            found[j] = resized(found[j], Sort(found[i].sort.columns, found[j].sort.columns))
            found[i] = resized(found[i], Sort(found[i].sort.rows, found[j].sort.rows))
    return found
