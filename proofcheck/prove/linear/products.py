"""The search for products of known bounds that add up to a contradiction.

It works backwards, cheapest first: each term of a product that it holds must be cancelled by a term of another.
"""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial
from itertools import count, islice
from operator import itemgetter
from typing import Any

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE
from proofcheck.kernel.polynomials import SCALAR, Monomial, Poly, Rational, quotient
from proofcheck.prove.facts.budget import Task
from proofcheck.prove.facts.fact import Bound, Fact, Source, by, combine, product, scaled
from proofcheck.prove.facts.store import FactStore, keys_of
from proofcheck.prove.linear.programs import Column, FloatProgram, is_badly_scaled, solve_exactly, usable
from proofcheck.prove.linear.semidefinite import form_of
from proofcheck.prove.linear.squares import Form, forms_among, square_of

CHECKPOINTS = (12, 40, 120, 350, 1000, 2500)
STAGE_COSTS = (0, 1.5, 5)  # of products of one, two and three bounds
MAX_GROWTH = 8  # in degree
SMALL_PROGRAM = 24
LARGEST_EXACT_PROGRAM = 260
CUTTING_ROUNDS = 14
PATIENCE = 4  # rounds of cuts, within which what is left over must fall by a tenth
CUT_FORMS = 10  # in one round
_ATOM = itemgetter(0)  # of a factor of a monomial


@dataclass(eq=False, slots=True)
class Product(Column):
    bounds: tuple[Bound, ...]
    cofactor: Monomial


@lru_cache(maxsize=1 << 14)
def _degree(monomial: Monomial) -> int:
    return sum([n for _, n in monomial])


@lru_cache(maxsize=1 << 14)  # the programs of one search have much the same columns
def _multiple(p: Poly | None, monomial: Monomial, sign: int) -> Poly:
    factor = Poly(SCALAR, [((monomial, ()), sign)])
    return factor if p is None else p * factor


class ProductSearch:
    def __init__(self, store: FactStore, sources: Sequence[Source] = ()) -> None:
        store.refresh()
        self.store, self.sources = store, sources
        self.squares = False
        self.goal = Poly.of(0)
        self.only_strict: Bound | None = None  # if set, a solution must use this bound
        self._columns: dict[object, Product] = {}
        self._tried: set[object] = set()
        self._rows: dict[Monomial, None] = {}
        self._needed: set[tuple[Monomial, int]] = set()  # the rows, each with a sign, that are queued to be cancelled
        # Unbound methods with their arguments: a search that refers to itself is left to the slow garbage collector.
        self._queue: list[tuple[float, int, Callable[..., None], tuple[Any, ...]]] = []
        self._order = count()
        self._highest = 0  # degree among the products that the search starts from
        self._index = store.by_atom

    def start(self, bounds: Sequence[Bound], cofactor: Monomial = (), cost: float = 0) -> None:
        """Have this product in the program, once everything cheaper is."""
        self._later(cost, ProductSearch._add, tuple(bounds), cofactor, 1, math.inf)

    def refute(self, limit: int) -> Task[Fact | None]:
        weights = yield from self.solve(limit)
        return None if weights is None else combine(FALSE, *((w, self.fact(column)) for column, w in weights))

    def solve(self, limit: int) -> Task[list[tuple[Product, Fraction]] | None]:
        for size in [*(size for size in CHECKPOINTS if size < limit), limit]:
            while self._queue and len(self._columns) < size:
                cost, _, task, arguments = heapq.heappop(self._queue)
                task(self, cost, *arguments)
                yield
            is_last = not self._queue or size == limit
            weights = yield from self._weights(with_squares=self.squares and (is_last or size > 100))
            if weights is not None:
                return [(column, weight) for column, weight in weights.items() if isinstance(column, Product)]
            if is_last:
                break
        return None

    def may_cancel(self, p: Poly) -> bool:
        """False if some term of p has nothing to cancel it, so that p ≥ 0 is part of no contradiction."""
        for (monomial, _), c in p.terms.items():
            need = -1 if c.numerator > 0 else 1
            if self.store.direction(monomial) != need and not any(
                rest or sign == need or bound.op == "=" for bound, rest, sign in self._matches(monomial, need)
            ):
                return False
        return True

    def fact(self, column: Product) -> Fact:
        if column.free:
            equation = next(bound for bound in column.bounds if bound.op == "=")
            others = t.multiply(bound.poly for bound in column.bounds if bound is not equation)
            return self.store.equations.normalise(scaled(equation.fact, others * t.of_monomial(column.cofactor)))
        sign = [self.store.sign_fact(column.cofactor)] if column.cofactor or not column.bounds else []
        return self.store.equations.normalise(product([*(bound.fact for bound in column.bounds), *sign]))

    def _later(self, cost: float, task: Callable[..., None], *arguments: Any) -> None:
        heapq.heappush(self._queue, (cost, next(self._order), task, arguments))

    def _column(self, bounds: tuple[Bound, ...], cofactor: Monomial) -> Product | None:
        key = (id(bounds[0]) if len(bounds) == 1 else tuple(sorted(map(id, bounds))), cofactor)
        if column := self._columns.get(key):
            return column
        ops = {bound.op for bound in bounds}
        free = "=" in ops
        sign = (1, False) if free else self.store.sign(cofactor)
        if sign is None:
            return None
        if bounds and not cofactor:
            poly, others = bounds[0].poly, bounds[1:]
        else:
            poly, others = _multiple(bounds[0].poly if bounds else None, cofactor, sign[0]), bounds[1:]
        for bound in others:
            poly = bound.poly * poly
        entries = {monomial: c for (monomial, _), c in self.store.reduce(poly).terms.items()}
        self.store.budget.spend(1 + sum(map(_degree, entries)) // 20)
        strict = bounds == (self.only_strict,) if self.only_strict else sign[1] and ops <= {">"}
        column = self._columns[key] = Product(entries, strict, free, bounds, cofactor)
        return column

    def _add(self, cost: float, bounds: tuple[Bound, ...], cofactor: Monomial, direction: int, degree: float) -> None:
        column = self._column(bounds, cofactor)
        if column is None:
            return
        rows = len(self._rows)
        self._rows.update(dict.fromkeys(column.entries))
        cost += 0.15 * min(len(self._rows) - rows, 8)
        for monomial, c in column.entries.items():
            need = -1 if c.numerator * direction > 0 else 1
            if degree == math.inf:
                self._highest = max(self._highest, _degree(monomial))
            if (monomial, need) not in self._needed and (own := _degree(monomial)) <= self._highest + MAX_GROWTH:
                self._needed.add((monomial, need))
                if self.store.direction(monomial) == need:
                    self._column((), monomial)
                self._later(cost + 0.25 * max(0, own - degree), ProductSearch._cancel, monomial, need, 0)

    def _cancel(self, cost: float, monomial: Monomial, need: int, stage: int) -> None:
        """Queue the products of `stage + 1` bounds that have this monomial with the sign that is needed."""
        degree, store = _degree(monomial), self.store
        for bound, rest, sign in self._matches(monomial, need if stage == 0 else 0):
            free = bound.op == "="
            for others, cofactor, other_sign in self._covers(rest, stage, bound) if stage else (((), rest, 1),):
                if free or sign * other_sign * store.direction(cofactor) == need:
                    price = cost + bound.cost
                    if others:
                        price += sum([other.cost for other in others]) / 2
                    if store.reciprocals and cofactor and quotient(monomial, cofactor) is None:  # it holds a reciprocal
                        price += 0.5
                    self._later(
                        price, ProductSearch._add, (bound, *others), cofactor, need * sign if free else 1, degree
                    )
        if stage + 1 < len(STAGE_COSTS) and degree > stage + 1:
            price = cost + STAGE_COSTS[stage + 1] - STAGE_COSTS[stage]
            self._later(price, ProductSearch._cancel, monomial, need, stage + 1)

    def _covers(
        self, monomial: Monomial, number: int, first: Bound
    ) -> Iterator[tuple[tuple[Bound, ...], Monomial, int]]:
        """The ways to take this many more bounds out of the monomial: each with what is left, and its sign."""
        if monomial and first.op != "=":
            for bound, rest, sign in self._known(monomial):
                if bound.op == "=":
                    continue
                if number == 1:
                    yield (bound,), rest, sign
                    continue
                self.store.budget.spend(number - 1)
                for others, m, s in self._covers(rest, number - 1, first):
                    yield (bound, *others), m, sign * s

    def _known(self, monomial: Monomial) -> list[tuple[Bound, Monomial, int]]:
        is_current = self._index is self.store.by_atom
        found = self.store.divisors.get(monomial) if is_current else None
        if found is None:
            terms = {(id(b), m): (b, m, c) for key in keys_of(monomial) for b, m, c in self._index.get(key, ())}
            found = list(self._dividing(monomial, terms.values()))
            if is_current:
                self.store.divisors[monomial] = found
        return found

    def _dividing(
        self, monomial: Monomial, terms: Iterable[tuple[Bound, Monomial, Rational]]
    ) -> Iterator[tuple[Bound, Monomial, int]]:
        for bound, divisor, c in terms:
            rest = self.store.divide(monomial, divisor)
            if rest is not None:
                yield bound, rest, 1 if c.numerator > 0 else -1

    def _matches(self, monomial: Monomial, need: int) -> Iterator[tuple[Bound, Monomial, int]]:
        """Bounds with a term that divides the monomial: each with the quotient, and the sign of that term."""
        yield from self._known(monomial)
        atoms = dict(monomial).keys()
        for source in self.sources:
            for bound in source(monomial, need):
                terms = bound.poly.terms
                for (m, _), c in terms.items():
                    is_near = len(terms) == 1 or not atoms.isdisjoint(map(_ATOM, m))
                    if is_near and (rest := self.store.divide(monomial, m)) is not None:
                        yield bound, rest, 1 if c.numerator > 0 else -1

    def _weights(self, *, with_squares: bool) -> Task[dict[Column, Fraction] | None]:
        budget = self.store.budget
        forms = forms_among(self.store, list(self._rows)) if with_squares else []
        for form in forms:
            self._squares(form, form.first_roots(self.goal))
        open_rows = {monomial for form in forms for row in form.gram for entry in row for monomial, _ in entry.terms}
        columns = usable(list(self._columns.values()), open_rows)
        if not any(column.strict for column in columns):
            return None
        if len(columns) <= SMALL_PROGRAM and not forms:
            return solve_exactly(columns, budget)
        program = FloatProgram()
        program.add(columns)
        history: list[float] = []
        for _ in range(CUTTING_ROUNDS):
            budget.spend(len(columns) // 20)
            left_over, support, values = program.solve()
            if left_over < 1e-8 and (weights := solve_exactly(support, budget)):
                return weights
            history.append(left_over)
            if len(history) > PATIENCE and left_over > 0.9 * history[-1 - PATIENCE]:
                break
            violated = (self._squares(form, form.violated_roots(values)) for form in forms)
            cuts = [cut for found in islice(filter(None, violated), CUT_FORMS) for cut in found]
            if not cuts:
                break
            program.add(cuts)
            columns += cuts
            yield
        columns = usable(columns)
        is_doubtful = left_over < 1e-7 or is_badly_scaled(columns)
        return solve_exactly(columns, budget) if is_doubtful and len(columns) <= LARGEST_EXACT_PROGRAM else None

    def _squares(self, form: Form, roots: Iterable[Poly]) -> list[Column]:
        columns: list[Column] = []
        for root in roots:
            if root and (form.multiplier, form.weight, root) not in self._tried:
                self._tried |= {(form.multiplier, form.weight, root), (form.multiplier, form.weight, -root)}
                if form.weight:
                    square = form_of(self.store, form.weight, root)
                else:
                    square = Bound(square_of(root), ">=", 1, partial(by, "square", root))
                column = self._column((square,), form.multiplier)
                columns += [column] if column else []
        return columns
