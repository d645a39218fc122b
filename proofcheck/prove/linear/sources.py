"""Bounds that are too many to list, and so are made when the search asks about a monomial."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property, partial
from itertools import combinations

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Monomial, Poly
from proofcheck.prove.facts.fact import Bound, Fact, by, scaled, single_atom
from proofcheck.prove.facts.known import Known
from proofcheck.prove.linear.decompose import Decomposer
from proofcheck.prove.linear.factors import Piece

LONGEST_SQUARED = 10
AS_GOOD_AS_ZERO = 1000  # ε times anything steady is below the reciprocal of this, as of any other number


class NormBounds:
    def __init__(self, known: Known, goal: Poly) -> None:
        self.known = known
        self.decomposer = Decomposer(known, goal)
        self.above = cache(self._above)
        self._square = cache(self._expanded_square)
        self._powers = cache(self._powers_of_bounds)
        self._around = cache(self._around_piece)

    def __call__(self, monomial: Monomial, need: int) -> Iterator[Bound]:
        for atom, power in monomial:
            if atom.op == "norm" and need <= 0:
                yield from self.above(atom)
            if atom.op == "norm" and power > 1 and self._is_euclidean(atom):
                yield self._square(atom)
            if power > 2:
                yield from self._powers(atom, power)
            if atom.op == "dot":
                yield from self._squares_by_term.get(atom, ())
        for piece in self.decomposer.inner_products(monomial):
            yield from self._around(piece)

    def unprompted(self) -> list[Bound]:
        """Bounds on norms that no monomial shows: ‖I‖, and those that an equation has replaced."""
        known = self.known
        heads = (single_atom(head) for head, _ in known.equations.rules)
        norms = (atom for atom in heads if atom and atom.op == "norm" and atom.operand.shape != SCALAR)
        replaced = [(atom.kind, atom.operand) for atom in norms if known.reduce(atom.operand)]
        units = [(known.scope.kind, t.identity(a.shape)) for a in known.of_kind("inverse") if a.shape != SCALAR]
        return [
            bound
            for kind, p in list(dict.fromkeys([*units, *replaced]))[:4]
            for bound in self.decomposer.bounds(kind, known.reduce(p))
        ]

    def _powers_of_bounds(self, atom: Atom, n: int) -> list[Bound]:
        """From a ≤ b, aⁿ ≤ bⁿ in one move."""
        known, base = self.known, Poly.of(atom)
        linear = [
            b.poly * Fraction(-1, c) + base
            for b, m, c in known.by_atom.get(atom, ())
            if m == ((atom, 1),) and b.cost < 2
        ]
        pairs = [pair for other in linear[:4] if len(other.terms) == 1 for pair in ((base, other), (other, base))]
        laws = (known.law("monotone_base", op, *pair, Poly.of(n)) for pair in pairs for op in (">=", ">"))
        return [known.bound(law) for law in laws if law]

    def _above(self, atom: Atom) -> list[Bound]:
        known, kind, p = self.known, atom.kind, atom.operand
        bounds = list(self.decomposer.bounds(kind, p))
        # ‖ωA‖ follows from ‖I − ωA‖, which says nothing of ‖A‖ alone.
        words = [word for _, word in p.terms] if len(p.terms) == 1 and p.shape != SCALAR else []
        scales = (m for q in self.decomposer.factors.in_play for m, word in q.terms if m and word in words)
        for scale in list(dict.fromkeys(scales))[:2]:
            bounds += self.decomposer.bounds(kind, t.of_monomial(scale) * p)
        kinds = [k for k in self.decomposer.factors.kinds if k != "any"] if kind != "any" and p.shape != SCALAR else []
        laws = [by("equivalent_norms", kind, other, p) for other in kinds if t.norm(other, p) != Poly.of(atom)]
        if kind == "2" and "1" in kinds and "inf" in kinds:
            laws.append(by("schur_test", p))
        if kind == "2" and p.shape[1] != UNIT and any(len(word) == 1 for _, word in p.terms) and len(p.terms) == 1:
            laws += [
                by("euclidean_square", q) for q in (p, p.T) if known.reduce(q.T * q) in self.decomposer.factors.in_play
            ]
        for law in laws:
            known.studied(law.poly)
        return bounds + [known.bound(law, 0.8) for law in laws]

    @staticmethod
    def _is_euclidean(atom: Atom) -> bool:
        kind, p = atom.kind, atom.operand
        return kind == "2" and p.shape[0] != UNIT == p.shape[1] and len(p.terms) <= LONGEST_SQUARED

    def _expanded_square(self, atom: Atom) -> Bound:
        return self.known.bound(by("euclidean_square", atom.operand), 0.3)

    @cached_property
    def _squares_by_term(self) -> dict[Atom, list[Bound]]:
        squares = defaultdict(list)
        columns = (t.norm("2", p) for p in self.decomposer.factors.in_play if p.shape[0] != UNIT == p.shape[1])
        for atom in [atom for size in columns for atom in size.atoms() if self._is_euclidean(atom)][:40]:
            for inner in dict.fromkeys(self._square(atom).poly.atoms()):
                squares[inner].append(self._square(atom))
        return squares

    def _around_piece(self, piece: Piece) -> list[Bound]:
        if piece.zero is None:
            return self.decomposer.two_sided(piece)
        zero, left, right = piece.zero
        return [self.known.bound(scaled(zero.fact, left, right), 0.5)]


class SmallBounds:
    """For small enough ε, a steady multiple of it is below any constant."""

    def __init__(self, known: Known) -> None:
        self.known = known
        self._below = cache(self._bound)

    def __call__(self, monomial: Monomial, need: int) -> Iterator[Bound]:
        epsilon = next((atom for atom, _ in monomial if t.is_small(atom)), None)
        steady = [item for item in monomial if t.is_steady(item[0])]
        if epsilon is not None:
            subsets = [tuple(steady), *(s for size in range(min(len(steady), 2)) for s in combinations(steady, size))]
            yield from (self._below(epsilon, factor, sign) for factor in dict.fromkeys(subsets) for sign in (1, -1))

    def _bound(self, epsilon: Atom, factor: Monomial, sign: int) -> Bound:
        multiple = t.of_monomial(factor) * (sign * AS_GOOD_AS_ZERO)
        poly = self.known.reduce(-multiple * Poly.of(epsilon) + 1)
        return Bound(poly, ">", 0.8, partial(self._fact, epsilon, multiple))

    def _fact(self, epsilon: Atom, multiple: Poly) -> Fact:
        return self.known.equations.normalise(by("small_enough", epsilon.name, multiple))
