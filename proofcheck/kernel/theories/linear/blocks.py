"""Vectors and matrices written out.

Each part of a dimension has an injection Eᵢ, which is a block column of the identity. The matrix with the cells Aᵢⱼ is
Σ Eᵢ Aᵢⱼ Eⱼᵀ.
"""

from collections.abc import Sequence
from fractions import Fraction
from typing import Literal, TypeAlias

from proofcheck.kernel.algebra import dimension, identity, parts_of, scalar, size_of
from proofcheck.kernel.formulas import equal
from proofcheck.kernel.laws import Law, axiom, classical
from proofcheck.kernel.polynomials import SCALAR, UNIT, Poly, operation, require, total
from proofcheck.kernel.theories.entries.arrays import element
from proofcheck.kernel.theories.linear.loewner import SPECTRAL_THEOREM, least
from proofcheck.kernel.theories.norms import maximum, norm
from proofcheck.kernel.theories.powers import sqrt

Cells: TypeAlias = tuple[tuple[Poly, ...], ...]
_BLOCKS = "multiplying blocks"


def _key_of(parts: Sequence[str]) -> str:
    return f"n_{{{len(parts)}}}" if set(parts) == {UNIT} and 2 <= len(parts) <= 9 else "⊕".join(parts)


@operation("injection", label=str)
def injection(label: str) -> Poly:
    """Its label is the part's position, a colon, and the key of the whole."""
    _, _, key = label.partition(":")
    parts = {f"{i}:{key}": part for i, part in enumerate(parts_of(key))}
    require(label in parts, f"there is no block {label!r}")
    return identity((key, key)) if len(parts) == 1 else injection.atom(label, shape=(key, parts[label]))


def injections(key: str) -> list[Poly]:
    return [injection(f"{i}:{key}") for i in range(len(parts_of(key)))]


@operation("stacked")
def stacked(first: Poly, *rest: Poly) -> Poly:
    rows = first, *rest
    key = _key_of([part for row in rows for part in parts_of(row.shape[0])])
    pieces = (own.T * row for row in rows for own in injections(row.shape[0]))
    return total((key, first.shape[1]), (place * piece for place, piece in zip(injections(key), pieces, strict=True)))


@operation("beside")
def beside(first: Poly, *rest: Poly) -> Poly:
    return stacked(first.T, *(cell.T for cell in rest)).T


def of_cells(cells: Cells) -> Poly:
    return stacked(*(beside(*row) for row in cells))


@axiom(_BLOCKS)
def blocks_are_orthogonal(key: str, i: int, j: int) -> Law:
    left, right = injection(f"{i}:{key}"), injection(f"{j}:{key}")
    product = left.T * right
    return Law((), equal(product, identity(product.shape) if left == right else Poly(product.shape)))


@axiom(_BLOCKS)
def blocks_are_complete(key: str) -> Law:
    return Law((), equal(total((key, key), (each * each.T for each in injections(key))), identity((key, key))))


@axiom()
def size_of_blocks(key: str) -> Law:
    return Law((), equal(dimension(key), size_of(key)))


@classical(SPECTRAL_THEOREM)
def least_of_two_by_two(p: Poly, a: Poly, b: Poly, d: Poly) -> Law:
    spread = sqrt((scalar(a) - d) * (a - d) + scalar(b) * b * 4)
    return Law([equal(p, of_cells(((a, b), (b, d))))], equal(least(p), (a + d - spread) * Fraction(1, 2)))


@axiom()
def entry_of_blocks(p: Poly, i: int, j: int) -> Law:
    require(all(set(parts_of(key)) == {UNIT} for key in p.shape), "each block must be one entry")
    row, column = injection(f"{i - 1}:{p.shape[0]}"), injection(f"{j - 1}:{p.shape[1]}")
    return Law((), equal(element(p, Poly.of(i), Poly.of(j)), row.T * p * column))


@axiom()
def norm_of_cells(kind: Literal["1", "inf"], p: Poly, cells: Cells) -> Law:
    """The largest sum of absolute values in a column, or in a row. The cells of a lone column may be columns."""
    lines = {"1": list(zip(*cells, strict=True)), "inf": list(cells)}[kind]
    require(p.shape[1] == UNIT or all(cell.shape == SCALAR for row in cells for cell in row), "scalars are needed")
    size = maximum(*(total(SCALAR, (norm(kind, cell) for cell in line)) for line in lines))
    return Law([equal(p, of_cells(cells))], equal(norm(kind, p), size))
