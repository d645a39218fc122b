"""The quadratic forms of matrices that are known to be positive semidefinite, as bounds for a linear program."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache, cached_property, partial
from itertools import combinations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import equal
from proofcheck.kernel.polynomials import UNIT, Atom, Monomial, Poly, Word, transposed
from proofcheck.prove.facts.fact import Bound, Fact, Semidefinite, by, combine, single_atom
from proofcheck.prove.facts.known import Known
from proofcheck.prove.facts.store import FactStore

MAX_VECTORS = 10
MAX_FACTORS = 6  # of which pairs are multiplied
LONGEST_WORD = 9


def _product(word: Word) -> Poly:
    return t.multiply(map(Poly.of, word))


def form_of(store: FactStore, matrix: Semidefinite, x: Poly, cost: float = 0) -> Bound:
    """xᵀ P x ≥ 0."""

    def fact() -> Fact:
        return store.equations.normalise(by("congruence", matrix.poly, x, given=[matrix.fact]))

    return Bound(store.reduce(x.T * store.reduce(store.reduce(matrix.poly) * x)), ">=", matrix.cost + cost, fact)


def splits(store: FactStore, matrix: Poly, dot: Atom) -> Iterator[tuple[Poly, Poly]]:
    """Columns x and y for which xᵀ P y is likely to have this inner product among its terms."""
    if len(dot.letters) > LONGEST_WORD:
        return
    readings = dict.fromkeys(_reduced(store, letters) for letters in (dot.letters, transposed(dot.letters)))
    for _, word in store.reduce(matrix).terms:
        # A block's cell stands between two injections, which the inner product has lost.
        left, right = (word[at] if word and word[at].shape[at] == matrix.shape[0] else None for at in (0, -1))
        has_cell = bool(left and right and left.op == "injection" and right.transposed.op == "injection")
        placed = [(Poly.of(1), word, Poly.of(1))]
        if has_cell:
            placed.append((Poly.of(word[0]), word[1:-1], Poly.of(word[-1]).T))
        for before, core, after in placed:
            for letters in readings:
                for x, y in _around(store, core, letters):
                    if _fits(before, x, matrix) and _fits(after, y, matrix):
                        yield store.reduce(before * x), store.reduce(after * y)


def _reduced(store: FactStore, letters: Word) -> Word:
    """The normal form may read an inner product from the end at which a symmetric matrix is transposed."""
    return tuple(single_atom(store.reduce(Poly.of(letter))) or letter for letter in letters)


def _fits(placing: Poly, x: Poly, matrix: Poly) -> bool:
    return x.shape[0] == (matrix.shape[0] if placing.constant else placing.shape[1])


def _around(store: FactStore, core: Word, letters: Word) -> Iterator[tuple[Poly, Poly]]:
    count = len(letters)
    places = range(1, count - len(core)) if core else dict.fromkeys((count // 2, (count + 1) // 2))
    for i in places:
        if letters[i : i + len(core)] == core:
            yield _product(letters[:i]).T, _product(letters[i + len(core) :])
    # P⁻¹ is P⁻¹ P P⁻¹.
    for i, letter in enumerate(letters):
        if letter.op == "inverse" and core and any(word == core for _, word in store.reduce(letter.operand).terms):
            yield _product(letters[: i + 1]).T, _product(letters[i:])


def inner_products(store: FactStore, matrix: Poly, dots: Sequence[Atom]) -> dict[Atom, list[tuple[Poly, Poly]]]:
    """For an inner product, the columns x and y for which it is the leading term of xᵀ P y."""
    found = (vector for dot in dots for pair in splits(store, matrix, dot) for vector in pair if vector)
    vectors = sorted(dict.fromkeys(found), key=lambda x: max(len(word) for _, word in x.terms))[:MAX_VECTORS]
    pairs, reduced = defaultdict(list), store.reduce(matrix)
    for y in vectors:
        image = store.reduce(reduced * y)
        for x in vectors:
            terms = [monomial for monomial, _ in store.reduce(x.T * image).terms]
            plain = [monomial[0][0] for monomial in terms if len(monomial) == 1 and monomial[0][0].op == "dot"]
            if plain:
                pairs[max(plain, key=lambda atom: (len(atom.letters), atom.key))].append((x, y))
    return pairs


class QuadraticForms:
    """A `deep` source also offers the products of matrices that commute, and the forms at sums of two columns."""

    def __init__(self, known: Known, *, deep: bool) -> None:
        self.known, self.deep = known, deep
        self._form = cache(partial(form_of, known))
        self._bounds = cache(self._bounds_on)
        self._squared = cache(self._cauchy_schwarz)

    def __call__(self, monomial: Monomial, need: int) -> Iterator[Bound]:
        for atom, power in monomial:
            yield from self._at_columns_in_play.get(atom, ()) if self.deep else ()
            if atom.op == "dot":
                yield from self._bounds(atom)
                yield from self._squared(atom) if power > 1 and self.deep else ()

    @cached_property
    def _matrices(self) -> list[Semidefinite]:
        known = self.known
        found = list({known.reduce(each.poly): each for each in reversed(known.semidefinite)}.values())[::-1]
        factors = [each for each in found if each.cost < 1 and self.deep][:MAX_FACTORS]
        for first, second in combinations(factors, 2):
            p, q = first.poly, second.poly
            if p.shape == q.shape and len(p.terms) * len(q.terms) <= 9 and not known.reduce(gap := p * q - q * p):
                commute = combine(equal(p * q, q * p), (1, known.equations.reduction(gap)))
                fact = by("commuting_product", p, q, given=[first.fact, second.fact, commute])
                found.append(Semidefinite(p * q, fact, 1.4))
        return found

    @cached_property
    def _at_columns_in_play(self) -> dict[Atom, list[Bound]]:
        known = self.known
        found: dict[Atom, list[Bound]] = defaultdict(list)
        written = (*known.groups, *(atom.operand for atom in known.atoms if atom.op == "norm"))
        columns = dict.fromkeys(known.reduce(p) for p in written if p.shape[0] != UNIT == p.shape[1])
        for x in [*self._eigenvectors(), *(x for x in columns if 1 < len(x.terms) <= 6)][:MAX_VECTORS]:
            for matrix in (each for each in self._matrices if each.poly.shape[1] == x.shape[0]):
                bound = self._form(matrix, x)
                for atom in dict.fromkeys(bound.poly.atoms()):
                    found[atom] += [bound] if atom.op in ("dot", "least eigenvalue") else []
        return found

    def _eigenvectors(self) -> Iterator[Poly]:
        """Those in play, and what an orthogonal factor at the end of a matrix sends to them."""
        known = self.known
        ends = dict.fromkeys(word[-1] for each in known.semidefinite for _, word in each.poly.terms if len(word) > 1)
        turns = [q.T for q in map(Poly.of, ends) if known.reduce(q * q.T) == t.identity((q.shape[0], q.shape[0]))]
        for v in map(Poly.of, known.of_kind("least eigenvector")):
            yield v
            yield from (q * v for q in turns if q.shape[1] == v.shape[0])

    def _bounds_on(self, dot: Atom) -> list[Bound]:
        bounds = []
        for matrix in self._matrices:
            for x, y in dict.fromkeys(splits(self.known, matrix.poly, dot)):
                if x == y:
                    bounds.append(self._form(matrix, x))
                elif self.deep and matrix.cost < 1:
                    bounds += [self._form(matrix, z, 1.5) for z in (x + y, x - y)]
        return [bound for bound in bounds if bound.poly]

    def _cauchy_schwarz(self, dot: Atom) -> list[Bound]:
        known, size = self.known, dot.letters[0].shape[1]
        unit = t.identity((size, size))
        halves = ((x, y) for x, y in splits(known, unit, dot) if x != y)
        facts = [fact for pair in halves if (fact := known.law("weighted_cauchy_schwarz", unit, *pair))]
        for matrix in (each for each in self._matrices if each.cost < 1):
            pairs = list(splits(known, matrix.poly, dot))
            row, column = Poly.of(dot.letters[0]), _product(dot.letters[1:])
            if column.shape[0] == matrix.poly.shape[0] and all(
                a in known.atoms for a in t.inverse(matrix.poly).atoms()
            ):
                pairs += [(row.T, t.inverse(matrix.poly) * column), (t.inverse(matrix.poly) * row.T, column)]
            facts += [by("weighted_cauchy_schwarz", matrix.poly, x, y, given=[matrix.fact]) for x, y in pairs if x != y]
        return [known.bound(fact) for fact in facts]
