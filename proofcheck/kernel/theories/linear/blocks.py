"""Vectors and matrices written out.

A joined dimension has parts. Its key is theirs with ⊕ between them, or n_{k} for 2 ≤ k ≤ 9 parts of size 1. Each part
has an injection Eᵢ, which is a block column of the identity, and the matrix with the cells Aᵢⱼ is Σ Eᵢ Aᵢⱼ Eⱼᵀ.
"""

import re
from collections.abc import Sequence
from fractions import Fraction
from typing import TypeAlias

from proofcheck.kernel.algebra import dimension, identity, scalar
from proofcheck.kernel.formulas import equal
from proofcheck.kernel.laws import Law, axiom, classical
from proofcheck.kernel.polynomials import SCALAR, UNIT, Poly, operation, require, total
from proofcheck.kernel.theories.linear.loewner import SPECTRAL_THEOREM, least
from proofcheck.kernel.theories.powers import sqrt

Cells: TypeAlias = tuple[tuple[Poly, ...], ...]
_BLOCKS = "multiplying blocks"


def parts_of(key: str) -> list[str]:
    if "⊕" in key:
        return [part for each in key.split("⊕") for part in parts_of(each)]
    counted = re.fullmatch(r"n_\{([2-9])\}", key)
    return [UNIT] * int(counted[1]) if counted else [key]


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
    return Law((), equal(dimension(key), total(SCALAR, map(dimension, parts_of(key)))))


@classical(SPECTRAL_THEOREM)
def least_of_two_by_two(p: Poly, a: Poly, b: Poly, d: Poly) -> Law:
    spread = sqrt((scalar(a) - d) * (a - d) + scalar(b) * b * 4)
    return Law([equal(p, of_cells(((a, b), (b, d))))], equal(least(p), (a + d - spread) * Fraction(1, 2)))
