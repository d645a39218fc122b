"""Terms whose operator or shape depends on the sorts of their parts: matrices written out, and subscripted norms."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.claims import nodes as n
from proofcheck.operators import Operator, linear
from proofcheck.operators.sorts import UNIT, Sort, SortError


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


def _joined(operator: Operator, parts: list[n.Term]) -> n.Term:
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
