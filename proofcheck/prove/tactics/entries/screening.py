"""A quick look for numbers that meet some facts and break a goal. Then no linear program need be tried on it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import reduce
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.prove.facts.fact import is_absolute
from proofcheck.prove.triggers.entries.shapes import is_euclidean

Values: TypeAlias = NDArray[Any]
LANES = 192
SWEEPS = 4
TOLERANCE = 1e-9
_FUNCTIONS: dict[str, Callable[[Values], Values]] = {
    "inverse": lambda x: 1 / x,
    "sqrt": np.sqrt,
    "exp": np.exp,
    "log": np.log,
    "tanh": np.tanh,
}
_FREE = ("entry", "apply", "dimension", "sum", "product", "largest term", "mean", "least eigenvalue")


class _UnknownOperation(Exception):
    """It has laws of its own, so its value cannot be chosen freely."""


class _Sample:
    def __init__(self) -> None:
        self.chance = np.random.default_rng(0)
        self.free: dict[Atom, Values] = {}
        self._derived: dict[Atom, Values] = {}

    def of(self, p: Poly) -> Values:
        total = np.zeros(LANES)
        for (monomial, _), c in p.terms.items():
            total = total + reduce(
                np.multiply, (self._atom(atom) ** n for atom, n in monomial), np.full(LANES, float(c))
            )
        return total

    def _atom(self, atom: Atom) -> Values:
        if atom.op in _FREE or is_euclidean(atom):
            if atom not in self.free:
                self.free[atom] = self._drawn(atom)
            return self.free[atom]
        if atom not in self._derived:
            if not (is_absolute(atom) or atom.op in _FUNCTIONS):
                raise _UnknownOperation
            self._derived[atom] = _FUNCTIONS.get(atom.op, np.abs)(self.of(atom.operand))
        return self._derived[atom]

    def _drawn(self, atom: Atom) -> Values:
        if t.is_whole(Poly.of(atom)):
            return self.chance.integers(1, 5, LANES).astype(float)
        values: Values = self.chance.normal(size=LANES) * self.chance.choice([0.2, 1, 3], LANES)
        return np.abs(values) if t.is_non_negative(atom) else values

    def holds(self, relation: Relation) -> Values:
        value = self.of(relation.poly)
        size = np.abs(value) if relation.op in ("=", "!=") else value
        met: Values = {"=": size < TOLERANCE, ">=": size > -TOLERANCE}.get(relation.op, size > TOLERANCE)
        return met

    def meet(self, relation: Relation) -> None:
        """Where it fails, move one atom in which it is linear."""
        fails, p = ~self.holds(relation), relation.poly
        hidden = {inner for atom in p.atoms() if atom not in self.free for inner in atom.inner}
        hidden |= {atom for monomial, _ in p.terms for atom, n in monomial if n > 1}
        movable = [a for a in dict.fromkeys(p.atoms()) if a in self.free and a not in hidden]
        movable = sorted((a for a in movable if not t.is_whole(Poly.of(a))), key=lambda atom: atom.key)
        if not movable or not fails.any():
            return
        gap = self.of(p) - (0 if relation.op == "=" else np.abs(self.chance.normal(size=LANES)) ** 3)
        turn = self.chance.integers(len(movable), size=LANES)
        slopes = [self.of(Poly(SCALAR, _derivative(p, atom))) for atom in movable]
        for number, (atom, slope) in enumerate(zip(movable, slopes, strict=True)):
            self.free[atom] = np.where(fails & (turn == number), self.free[atom] - gap / slope, self.free[atom])
        self._derived.clear()


def _derivative(p: Poly, atom: Atom) -> list[Any]:
    terms = ((monomial, c) for (monomial, _), c in p.terms.items() if (atom, 1) in monomial)
    return [((tuple(factor for factor in monomial if factor[0] is not atom), ()), c) for monomial, c in terms]


def has_countermodel(claim: Relation, facts: Sequence[Relation]) -> bool:
    sample = _Sample()
    with np.errstate(all="ignore"):
        try:
            for _ in range(SWEEPS):
                for fact in facts:
                    sample.meet(fact)
                value = sample.of(claim.poly)
                found = (np.abs(value) if claim.op == "=" else -value) > 1e3 * TOLERANCE
                for atom, values in sample.free.items():
                    found &= (np.abs(values) < 1e3) & (values >= (0 if t.is_non_negative(atom) else -np.inf))
                if reduce(np.logical_and, map(sample.holds, facts), found).any():
                    return True
        except _UnknownOperation:
            return False
    return False
