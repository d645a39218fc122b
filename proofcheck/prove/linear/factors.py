"""The vectors and matrices whose norms are in play, and the ways to cut a word into them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import pairwise

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly, Shape, Word
from proofcheck.kernel.theories.norms import Piece as Measured
from proofcheck.prove.facts.fact import Bound, atoms_in
from proofcheck.prove.facts.known import Known

MAX_CUTS = 10
MAX_COMPOSITES = 80


@dataclass(frozen=True, eq=False)
class Piece:
    """A product of factors, or else an equation's zero side with something on its left and right."""

    poly: Poly
    cost: float
    factors: Measured = ()
    zero: tuple[Bound, Poly, Poly] | None = None


def word_poly(word: Word, shape: Shape = SCALAR) -> Poly:
    return t.multiply(map(Poly.of, word)) if word else t.identity(shape)


@lru_cache(maxsize=1 << 14)
def _monic(p: Poly) -> Poly:
    _, _, rest = t.content(p)
    return rest


class Factors:
    def __init__(self, known: Known, goal: Poly) -> None:
        self.known = known
        norms = [atom for atom in known.atoms if atom.op == "norm"]
        self.kinds = list(dict.fromkeys([known.scope.kind, *(a.kind for a in norms if a.operand.shape != SCALAR)]))
        found = (known.reduce(p) for p in (*(atom.operand for atom in norms), *known.groups))
        self.in_play = dict.fromkeys(_monic(p) for p in found if p)
        self._capped = self._capped_atoms(goal)
        self._entries: dict[object, list[tuple[tuple[Poly, ...], Word]]] = defaultdict(list)
        self.cost = cache(self._cost)
        self.pieces = cache(self._pieces)
        shaped = [p for p in self.in_play if p.shape != SCALAR]
        self.scalars = [p for p in self.in_play if p.shape == SCALAR and len(p.terms) > 1]
        # A transposed matrix is of use only to a word that holds its letters, so it costs nothing to offer.
        singles = list(dict.fromkeys([*shaped, *(known.reduce(p.T) for p in shaped)]))
        for factors in [*((p,) for p in singles), *self._composites(singles)]:
            p = known.reduce(t.multiply(factors))
            for word in dict.fromkeys(word for _, word in p.terms):
                self._entries[word[0] if word else p.shape].append((factors, word))

    def _capped_atoms(self, goal: Poly) -> set[Atom]:
        """Atoms that something bounds from above, or that stand where either bound may do."""
        capped: set[Atom] = set()
        for p, op in [(-goal, ">"), *((bound.poly, bound.op) for bound in self.known.bounds)]:
            capped.update(a for (monomial, _), c in p.terms.items() if c < 0 or op == "=" for a, _ in monomial)
        capped.update(atoms_in(a.base for a in self.known.atoms if a.op in ("inverse", "power", "sqrt")))
        return capped

    def _composites(self, singles: list[Poly]) -> list[tuple[Poly, ...]]:
        """Products that an equation shortens, such as A⁻¹ · Ax: no cut of the short form would show them."""
        heads = [word for head, _ in self.known.equations.rules for _, word in head.terms if len(word) > 1]
        joints = {pair for word in heads for pair in pairwise(word)}
        if not joints:
            return []
        pool = list(dict.fromkeys([*singles, *(Poly.of(letter) for word in heads for letter in word)]))
        pool = [p for p in pool if any(word for _, word in p.terms)]

        def shortens(left: Poly, right: Poly) -> bool:
            touch = any((u[-1], v[0]) in joints for _, u in left.terms for _, v in right.terms if u and v)
            return touch and self.known.reduce(left * right) != left * right

        pairs = [(p, q) for p in pool for q in pool if p.shape[0] != UNIT and shortens(p, q)][:MAX_COMPOSITES]
        middles = [(p, q) for p, q in pairs if q in self.in_play and sum(len(word) for _, word in q.terms) > 1]
        triples = [(p, q, r) for p, q in middles for r in pool if shortens(q, r)][:MAX_COMPOSITES]
        return [*pairs, *triples, *(tuple(map(Poly.of, word)) for word in heads if len(word) == 3)]

    def size(self, kind: str, p: Poly) -> Poly:
        return self.known.studied(t.norm(kind, p))

    def _cost(self, kind: str, p: Poly) -> float:
        was_in_play = all(atom in self.known.atoms for atom in t.norm(kind, p).atoms())
        atoms = list(self.size(kind, p).atoms())
        if all(atom in self._capped or atom.op != "norm" for atom in atoms):
            return 0.15 if len(p.terms) > 1 else 0.3
        return 1.0 if was_in_play or _monic(p) in self.in_play else 1.4

    def _pieces(self, kind: str, word: Word, shape: Shape) -> list[Piece]:
        """The cheapest products of factors that have the word among their terms."""
        cuts: dict[int, list[tuple[float, int, tuple[Poly, ...]]]] = {len(word): [(0, 0, ())]}
        measures = ("2", "F") if kind == "F" else (kind,)
        for start in reversed(range(len(word))):
            options = {((Poly.of(word[start]),), word[start : start + 1]): None} | dict.fromkeys(
                self._entries[word[start]]
            )
            found = []
            for factors, part in options:
                if word[start : start + len(part)] == part:
                    price = sum(min(self.cost(measure, f) for measure in measures) for f in factors)
                    wide = sum(len(f.terms) > 1 for f in factors)
                    found += [
                        (c + price, n + wide, factors + rest) for c, n, rest in cuts[start + len(part)] if n + wide <= 3
                    ]
            cuts[start] = sorted(found, key=lambda cut: cut[0])[: 2 * MAX_CUTS if len(word) < 8 else 3]
        chosen = (
            [factors for _, _, factors in cuts[0]]
            if word
            else [(t.identity(shape),), *(f for f, _ in self._entries[shape])]
        )
        self.known.budget.spend(len(chosen))
        pieces = [
            Piece(poly, 0.4 + sum(self.cost(*factor) for factor in measured), measured)
            for factors in dict.fromkeys(chosen)
            if (poly := self.known.reduce(t.multiply(factors)))
            for measured in _measurings(kind, factors)
        ]
        return [*self.zero_pieces(word), *sorted(pieces, key=lambda piece: piece.cost)[:MAX_CUTS]]

    def zero_pieces(self, word: Word) -> list[Piece]:
        pieces = []
        for zero in self.known.zeros:
            for part in dict.fromkeys(part for _, part in zero.poly.terms if part):
                for start in (i for i in range(len(word)) if word[i : i + len(part)] == part):
                    left, right = word_poly(word[:start]), word_poly(word[start + len(part) :])
                    pieces.append(Piece(self.known.reduce(left * zero.poly * right), 0.3, zero=(zero, left, right)))
        return pieces


def _measurings(kind: str, factors: tuple[Poly, ...]) -> Iterator[Measured]:
    if kind != "F":
        yield tuple((kind, factor) for factor in factors)
        return
    for chosen in range(len(factors)):
        yield tuple(("F" if i == chosen else "2", factor) for i, factor in enumerate(factors))
