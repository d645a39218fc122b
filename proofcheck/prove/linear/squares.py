"""Squares that may help a linear program, found from its rows and its dual solution."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property, lru_cache

from flint import fmpq

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Atom, Monomial, Poly, Rational, quotient
from proofcheck.prove.facts.fact import Semidefinite
from proofcheck.prove.facts.store import FactStore
from proofcheck.prove.linear.programs import in_whole_numbers
from proofcheck.prove.linear.semidefinite import inner_products

MAX_ROWS = 260
MAX_FORMS = 60
MAX_VECTORS = 14
LARGEST_FORM = 9
MAX_WEIGHTS = 5
MAX_WEIGHTED_FORMS = 6  # for each weight
MAX_DOTS = 24


@dataclass(frozen=True)
class Form:
    """The squares multiplier · (Σ tᵢ basisᵢ)², whose terms are rows of the program."""

    multiplier: Monomial
    basis: tuple[Poly, ...]
    gram: tuple[tuple[Poly, ...], ...]
    weight: Semidefinite | None = None  # a matrix P, for the forms xᵀ P x in place of the squares

    def root(self, weights: Sequence[Rational]) -> Poly:
        parts = ((b.terms.items(), weight) for b, weight in zip(self.basis, weights, strict=True) if weight)
        return Poly(self.basis[0].shape, [(term, w if c == 1 else c * w) for terms, w in parts for term, c in terms])

    @cached_property
    def _gram_in_floats(self) -> list[list[list[tuple[Monomial, float]]]]:
        return [[[(m, float(c)) for (m, _), c in entry.terms.items()] for entry in row] for row in self.gram]

    def first_roots(self, goal: Poly) -> Iterator[Poly]:
        """Sums and differences of two, and the squares that complete the goal's own part of the form."""
        for other in self.basis[1:]:
            yield from (self.basis[0] + other, self.basis[0] - other)
        parts = [[sum([goal.terms.get(term, 0) for term in entry.terms]) for entry in row] for row in self.gram]
        if not any(row[i] for i, row in enumerate(parts)):
            return
        rest = [
            [fmpq(c.numerator, c.denominator * (1 if i == j else 2)) for j, c in enumerate(row)]
            for i, row in enumerate(parts)
        ]
        for i in range(len(rest)):
            if rest[i][i] > 0:
                weights = [x / rest[i][i] for x in rest[i]]
                yield self.root([Fraction(int(weight.p), int(weight.q)) for weight in weights])
                rest = [[x - row[i] * weight for x, weight in zip(row, weights, strict=True)] for row in rest]

    def violated_roots(self, values: Mapping[Hashable, float]) -> Iterator[Poly]:
        """Squares that the dual solution takes to be negative, with simple weights: a tight bound needs exact ones."""
        import numpy

        moments = numpy.array(
            [[sum([c * values.get(m, 0.0) for m, c in entry]) for entry in row] for row in self._gram_in_floats]
        )
        eigenvalues, vectors = numpy.linalg.eigh(moments)
        if eigenvalues[0] > -1e-10:
            return
        direction = [round(x, 9) for x in (vectors[:, 0] / numpy.abs(vectors[:, 0]).max()).tolist()]
        found = 0
        for denominator in (1, 2, 4, 12, 100, 10_000):
            weights = [_nearest(x, denominator) for x in direction]
            rounded = numpy.array([above / below for above, below in weights])
            if rounded @ moments @ rounded < -1e-11:
                yield self.root([above if below == 1 else Fraction(above, below) for above, below in weights])
                if (found := found + 1) == 2:
                    return


@lru_cache(maxsize=4096)
def _nearest(x: float, largest: int) -> tuple[int, int]:
    """As `Fraction.limit_denominator`, which is several times slower: a numerator and a denominator."""
    above, below = n, d = x.as_integer_ratio()
    if below <= largest:
        return above, below
    p0, q0, p1, q1 = 0, 1, 1, 0  # the last two convergents of its continued fraction
    while q0 + (whole := n // d) * q1 <= largest:
        p0, q0, p1, q1, n, d = p1, q1, p0 + whole * p1, q0 + whole * q1, d, n - whole * d
    steps = (largest - q0) // q1
    return (p1, q1) if 2 * d * (q0 + steps * q1) <= below else (p0 + steps * p1, q0 + steps * q1)


def square_of(root: Poly) -> Poly:
    """Multiplied out in whole numbers, which is much quicker than in fractions."""
    numerators, common = in_whole_numbers(root.terms.values())
    whole = Poly(root.shape, zip(root.terms, numerators, strict=True))
    square = whole.T * whole
    return square if common == 1 else Poly(square.shape, [(m, Fraction(c, common**2)) for m, c in square.terms.items()])


def forms_among(store: FactStore, all_rows: Sequence[Monomial]) -> list[Form]:
    """A row m·⟨u, u⟩ is the corner of a form with each w·⟨u, v⟩ for which (w²/m)·⟨v, v⟩ is a row too."""
    rows = all_rows[:MAX_ROWS]
    forms = _forms(store, rows, _inner_products(store, rows), None)
    weights = [each for each in store.semidefinite if each.cost < 1][:MAX_WEIGHTS]
    dots = list(dict.fromkeys(atom for row in rows for atom, _ in row if atom.op == "dot")) if weights else []
    weighted = (_forms(store, rows, inner_products(store, each.poly, dots[:MAX_DOTS]), each) for each in weights)
    return [*(form for found in weighted for form in found[:MAX_WEIGHTED_FORMS]), *forms]


def _forms(
    store: FactStore,
    rows: Sequence[Monomial],
    pairs: Mapping[Atom, list[tuple[Poly, Poly]]],
    weight: Semidefinite | None,
) -> list[Form]:
    one = Poly.of(1)
    entries: dict[Poly, list[tuple[Poly, Monomial]]] = defaultdict(list)
    for row in rows:
        for atom, _ in row:
            for u, v in pairs.get(atom, ()):
                entries[u].append((v, quotient(row, ((atom, 1),)) or ()))
    entries[one] = [] if weight else [(one, row) for row in rows]
    codes = {m: sum(a.key * n for a, n in _exponents(store, m).items()) for found in entries.values() for _, m in found}
    diagonals = {u: {codes[m] for v, m in found if u == v} for u, found in entries.items()}
    forms: dict[object, Form] = {}
    for u, found in entries.items():
        candidates = [((v, w), 2 * codes[w], diagonal) for v, w in found if (diagonal := diagonals.get(v))]
        for corner in (m for v, m in found if u == v and store.direction(m) > 0):
            if len(forms) >= MAX_FORMS:
                break
            code = codes[corner]
            members = [each for each, twice, diagonal in candidates if twice - code in diagonal and each != (u, corner)]
            form = _form(store, u, corner, members[: LARGEST_FORM - 1], weight) if members else None
            if form is not None:
                forms.setdefault((form.multiplier, frozenset(form.basis)), form)
    return list(forms.values())


def _inner_products(store: FactStore, rows: Sequence[Monomial]) -> dict[Atom, list[tuple[Poly, Poly]]]:
    words = dict.fromkeys(atom.letters for row in rows for atom, _ in row if atom.op == "dot")
    halves = (
        half
        for w in words
        for i in (len(w) // 2, (len(w) + 1) // 2)
        for half in (t.multiply(map(Poly.of, w[:i])).T, t.multiply(map(Poly.of, w[i:])))
    )
    vectors = list(dict.fromkeys(map(store.reduce, halves)))[:MAX_VECTORS]
    pairs = defaultdict(list)
    for u in vectors:
        for v in (v for v in vectors if v.shape == u.shape):
            atoms = list(store.reduce(u.T * v).atoms())
            if len(atoms) == 1:
                pairs[atoms[0]].append((u, v))
    return pairs


def _exponents(store: FactStore, monomial: Monomial) -> dict[Atom, int]:
    flipped = {atom: atom.op == "inverse" and atom in store.reciprocals for atom, _ in monomial}
    return {store.reciprocals[atom] if flipped[atom] else atom: -n if flipped[atom] else n for atom, n in monomial}


def _form(
    store: FactStore, u: Poly, corner: Monomial, members: list[tuple[Poly, Monomial]], weight: Semidefinite | None
) -> Form | None:
    base = _exponents(store, corner)
    ratios = [
        (v, {a: e.get(a, 0) - base.get(a, 0) for a in base | e})
        for v, w in [(u, corner), *members]
        for e in [_exponents(store, w)]
    ]
    lift = {atom: max(-ratio.get(atom, 0) for _, ratio in ratios) for _, each in ratios for atom in each}

    def monomial(exponents: Mapping[Atom, int]) -> tuple[tuple[Atom, int], ...]:
        return tuple([(a if n > 0 else store.reciprocals[a], abs(n)) for a, n in exponents.items() if n])

    remaining = {atom: base.get(atom, 0) - 2 * n for atom, n in lift.items()}
    if any(n < 0 and atom not in store.reciprocals for atom, n in remaining.items()):
        return None
    multiplier = _multiplied_out(monomial(remaining))
    ((scale, _),) = multiplier.terms
    if store.direction(scale) <= 0:
        return None
    basis = tuple(
        _times(monomial({atom: ratio.get(atom, 0) + n for atom, n in lift.items()}), v) for v, ratio in ratios
    )
    store.budget.spend(len(basis) ** 2 // 4)
    images = basis if weight is None else [store.reduce(weight.poly * b) for b in basis]
    gram = tuple(tuple([store.reduce(_entry(multiplier, a, b)) for b in images]) for a in basis)
    return Form(scale, basis, gram, weight)


# A program finds its forms again each time that it has grown, and those of one search have much the same entries.
@lru_cache(maxsize=1 << 12)
def _multiplied_out(powers: tuple[tuple[Atom, int], ...]) -> Poly:
    return t.multiply(t.power(Poly.of(atom), Poly.of(n)) for atom, n in powers)


@lru_cache(maxsize=1 << 12)
def _times(powers: tuple[tuple[Atom, int], ...], v: Poly) -> Poly:
    return _multiplied_out(powers) * v


@lru_cache(maxsize=1 << 14)
def _entry(multiplier: Poly, a: Poly, b: Poly) -> Poly:
    return multiplier * (a.T * b)
