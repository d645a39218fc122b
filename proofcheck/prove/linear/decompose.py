"""Upper bounds on a norm, by writing its argument as a sum of products of known factors: "add and subtract"."""

from __future__ import annotations

import heapq
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, partial
from itertools import combinations_with_replacement, count
from math import gcd
from typing import NamedTuple, TypeAlias, TypeVar

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Monomial, Poly, Rational, Term, total
from proofcheck.prove.facts.fact import Bound, Fact, added, by, combine, scaled
from proofcheck.prove.facts.known import Known
from proofcheck.prove.linear.factors import Factors, Piece
from proofcheck.prove.linear.programs import in_whole_numbers

Weights: TypeAlias = dict[tuple[Piece, Monomial], Rational]
Parts: TypeAlias = list[tuple[Poly, Piece]]  # scalar multiples of pieces
Key = TypeVar("Key")
STATES = (40, 150, 600)  # by reach
RESULTS = (5, 10, 24)
LONG_WORD = 4
FEW_TERMS = 4  # of a scalar, which the search takes apart by itself


class _Sum(NamedTuple):
    """A vector, and the multiples of pieces that make it up, over one denominator: fractions are many times slower."""

    terms: dict[Term, int]
    weights: dict[tuple[Piece, Monomial], int]
    denominator: int  # the least that serves

    @staticmethod
    def of(p: Poly, *pieces: tuple[Piece, Monomial]) -> _Sum:
        numerators, common = in_whole_numbers(p.terms.values())
        return _Sum(dict(zip(p.terms, numerators, strict=True)), dict.fromkeys(pieces, common), common)

    def minus(self, other: _Sum, term: Term) -> _Sum:
        """Without this term, by subtracting a multiple of the other sum."""
        above, below = self.terms[term], other.terms[term]
        shared = gcd(above, below) if below > 0 else -gcd(above, below)
        above, below = above // shared, below // shared
        terms, weights = _less(below, self.terms, above, other.terms), _less(below, self.weights, above, other.weights)
        denominator = self.denominator * below
        if denominator > 1 and (shared := gcd(denominator, *weights.values(), *terms.values())) > 1:
            return _Sum(_divided(terms, shared), _divided(weights, shared), denominator // shared)
        return _Sum(terms, weights, denominator)

    def fractions(self) -> Weights:
        return {key: Fraction(weight, self.denominator) for key, weight in self.weights.items()}


def _less(scale: int, own: dict[Key, int], factor: int, other: dict[Key, int]) -> dict[Key, int]:
    difference = own.copy() if scale == 1 else {key: scale * c for key, c in own.items()}
    for key, c in other.items():
        if rest := difference.get(key, 0) - factor * c:
            difference[key] = rest
        else:
            del difference[key]
    return difference


def _divided(numbers: dict[Key, int], divisor: int) -> dict[Key, int]:
    return {key: c // divisor for key, c in numbers.items()}


class Decomposer:
    def __init__(self, known: Known, goal: Poly) -> None:
        self.known = known
        self.factors = Factors(known, goal)
        self.bounds = cache(self._bounds)
        self._multiple = cache(self._piece_times)
        self._scalar_piece = cache(self._piece_of_scalars)
        self._scalar_pieces = cache(self._pieces_of_monomial)

    def _bounds(self, kind: str, p: Poly) -> list[Bound]:
        """Bounds of the form `something - ‖p‖ ≥ 0`, cheapest first."""
        found: dict[Poly, Bound] = {}
        for parts in (*self._telescopes(kind, p), *self._decompositions(kind, p)):
            bound = self.bound(kind, p, parts)
            if bound.poly and (bound.poly not in found or bound.cost < found[bound.poly].cost):
                found[bound.poly] = bound
        return sorted(found.values(), key=lambda bound: bound.cost)

    def bound(self, kind: str, p: Poly, parts: Parts) -> Bound:
        size, reduce = self.factors.size, self.known.reduce
        sizes = [
            t.multiply([size("2", c), *(size(*factor) for factor in piece.factors)])
            for c, piece in parts
            if not piece.zero
        ]
        cost = sum(piece.cost for _, piece in parts) * 0.6
        return Bound(
            reduce(total(SCALAR, sizes) - t.norm(kind, p)),
            ">=",
            min(cost, 3 + cost / 4),
            partial(self.fact, kind, p, parts),
        )

    def fact(self, kind: str, p: Poly, parts: Parts) -> Fact:
        equations = self.known.equations
        pieces = tuple((("2", c), *piece.factors) for c, piece in parts if not piece.zero)
        zeros = [scaled(piece.zero[0].fact, c * piece.zero[1], piece.zero[2]) for c, piece in parts if piece.zero]
        difference = p - total(p.shape, (t.multiply(factor for _, factor in piece) for piece in pieces))
        rest = equations.reduction(difference - total(p.shape, (zero.poly for zero in zeros)))
        identity = combine(Relation(difference, "="), (1, rest), *((1, zero) for zero in zeros))
        return equations.normalise(by("decomposition", kind, p, pieces, given=[identity]))

    def two_sided(self, piece: Piece) -> list[Bound]:
        """A scalar product lies between plus and minus the product of its factors' norms."""

        def fact(p: Poly, parts: Parts) -> Fact:
            side = self.known.equations.normalise(by("absolute_bound", p))
            return added(">=", (1, side), (1, self.fact("2", p, parts)))

        size = t.multiply(self.factors.size(*factor) for factor in piece.factors)
        return [
            Bound(self.known.reduce(size - p), ">=", piece.cost * 0.6, partial(fact, p, [(Poly.of(sign), piece)]))
            for sign in (1, -1)
            for p in [piece.poly * sign]
        ]

    def _telescopes(self, kind: str, p: Poly) -> Iterator[Parts]:
        """A difference of two long products, changed one factor at a time."""
        if len(p.terms) != 2 or max(p.terms.values()) != -min(p.terms.values()) or kind == "F":
            return
        ((m, first), c), ((n, second), _) = p.terms.items()
        if m != n or len(first) != len(second) or len(first) < LONG_WORD:
            return
        for u, v, sign in ((first, second, c), (second, first, -c)):
            parts = []
            for i in (i for i in range(len(u)) if u[i] != v[i] and u[i].shape == v[i].shape):
                factors = [*map(Poly.of, u[:i]), Poly.of(u[i]) - Poly.of(v[i]), *map(Poly.of, v[i + 1 :])]
                cost = (0.2 + sum(self.factors.cost(kind, f) for f in factors) / len(u)) / len(u)
                parts.append((t.of_monomial(m) * sign, Piece(p, cost, tuple((kind, f) for f in factors))))
            if all(a.shape == b.shape for a, b in zip(u, v, strict=True)):
                yield parts

    def _decompositions(self, kind: str, p: Poly) -> Iterator[Parts]:
        """Choose a piece for one term at a time. Each later piece is cleared of the earlier terms."""
        reach, order = self.known.reach, count()
        queue: list[tuple[float, int, _Sum, tuple[tuple[Term, _Sum], ...]]] = [(0, next(order), _Sum.of(p), ())]
        seen, results = set(), 0
        is_long = any(len(word) > 2 * LONG_WORD for _, word in p.terms)
        options = cache(lambda term: self._options(kind, term, p))
        for _ in range(STATES[reach] // (10 if is_long else 1) + 2 * len(p.terms)):
            if not queue or results == RESULTS[reach]:
                break
            _, _, rest, pivots = heapq.heappop(queue)
            if not rest.terms:
                results += 1
                yield self._parts(rest.fractions())
                continue
            term = max(rest.terms, key=lambda term: (len(term[1]), -len(options(term)), len(term[0])))
            for piece in options(term):
                for step in self._steps(piece, term, rest, pivots):
                    key = frozenset(step[0].weights.items()), step[0].denominator
                    if key not in seen and len(step[1]) <= len(p.terms) + 8:
                        seen.add(key)
                        cost = sum(piece.cost for piece in dict.fromkeys(piece for piece, _ in step[0].weights))
                        words = {word or monomial for monomial, word in step[0].terms}
                        heapq.heappush(queue, (cost + 0.6 * len(words), next(order), *step))
        # However short the search, the plain triangle inequality is there.
        if p.shape == SCALAR and FEW_TERMS < len(p.terms) <= 40:
            yield [(Poly.of(c), self._scalar_piece((t.of_monomial(m),))) for (m, _), c in p.terms.items()]
        if p.shape != SCALAR and 1 < len(p.terms) <= 40:
            cheapest = {
                term: next((o for o in options(term) if not o.zero and o.poly.terms == {((), term[1]): 1}), None)
                for term in p.terms
            }
            if all(cheapest.values()):
                yield self._parts({(piece, term[0]): -p.terms[term] for term, piece in cheapest.items() if piece})

    def _steps(
        self, piece: Piece, term: Term, rest: _Sum, pivots: tuple[tuple[Term, _Sum], ...]
    ) -> Iterator[tuple[_Sum, tuple[tuple[Term, _Sum], ...]]]:
        same_word = (
            [other for other in rest.terms if other[1] == term[1]] if term[1] or piece.poly.shape != SCALAR else [term]
        )
        for divisor in (monomial for monomial, word in piece.poly.terms if word == term[1]):
            after, used = rest, pivots
            for target in same_word:
                multiplier = self.known.divide(target[0], divisor)
                if multiplier is not None and target in after.terms:
                    if len(pivots) > 2:
                        self.known.budget.spend()
                    multiple = self._multiple(piece, multiplier)
                    for earlier, pivot in used:
                        if earlier in multiple.terms:
                            multiple = multiple.minus(pivot, earlier)
                    if target in multiple.terms:
                        after, used = after.minus(multiple, target), (*used, (target, multiple))
            if after is not rest:
                yield after, used

    def _piece_times(self, piece: Piece, multiplier: Monomial) -> _Sum:
        return _Sum.of(self.known.reduce(piece.poly * t.of_monomial(multiplier)), (piece, multiplier))

    def _parts(self, weights: Weights) -> Parts:
        coefficients: dict[Piece, list[tuple[Term, Rational]]] = defaultdict(list)
        for (piece, monomial), weight in weights.items():
            coefficients[piece].append(((monomial, ()), -weight))
        return [(Poly(SCALAR, terms), piece) for piece, terms in coefficients.items()]

    def _options(self, kind: str, term: Term, p: Poly) -> list[Piece]:
        pieces = self._scalar_pieces(term[0]) if p.shape == SCALAR else self.factors.pieces(kind, term[1], p.shape)
        return [piece for piece in pieces if len(piece.factors) != 1 or piece.factors[0][1] != p]

    def inner_products(self, monomial: Monomial) -> list[Piece]:
        kinds = [kind for kind in self.factors.kinds if kind != "F"]
        words = [atom.letters for atom, _ in monomial if atom.op == "dot"]
        return list(
            dict.fromkeys(
                piece for word in words for kind in kinds for piece in self.factors.pieces(kind, word, SCALAR)
            )
        )

    def _pieces_of_monomial(self, monomial: Monomial) -> list[Piece]:
        atoms = {atom for atom, _ in monomial}
        near = [f for f in self.factors.scalars if not atoms.isdisjoint(f.atoms())][:6]
        plain = t.of_monomial(monomial)
        products = [(plain,), *((f,) for f in near), *combinations_with_replacement(near, 2)]
        return [*(self._scalar_piece(factors) for factors in products), *self.inner_products(monomial)]

    def _piece_of_scalars(self, factors: tuple[Poly, ...]) -> Piece:
        cost = 0.4 + sum(self.factors.cost("2", factor) for factor in factors)
        return Piece(self.known.reduce(t.multiply(factors)), cost, tuple(("2", factor) for factor in factors))
