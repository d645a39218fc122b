"""The facts without quantifiers that one search may use, kept in reduced form."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, partial

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Monomial, Poly, Rational, times
from proofcheck.prove.facts.budget import Budget
from proofcheck.prove.facts.equations import Equations, head_of
from proofcheck.prove.facts.fact import Bound, Fact, Semidefinite, by, combine, product, single_atom

MAX_RULES = 400
TERMS_A_UNIT = 64  # of work


def keys_of(monomial: Monomial) -> Sequence[Atom | None]:
    """Where `by_atom` lists the bounds that have this term."""
    return [atom for atom, _ in monomial] if monomial else [None]


@dataclass(slots=True)
class _Given:
    fact: Fact
    cost: float
    head: Poly | None
    solve: bool


class FactStore:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.equations = Equations()
        self.given: dict[Relation, _Given] = {}
        self.bounds: list[Bound] = []  # scalar inequalities, and the scalar equations that do not rewrite
        self.zeros: list[Bound] = []  # the other equations that do not rewrite
        self.by_atom: dict[Atom | None, list[tuple[Bound, Monomial, Rational]]] = defaultdict(list)
        self.reciprocals: dict[Atom, Atom] = {}  # pairs that cancel
        # What `by_atom` and `reciprocals` gave for each monomial. Whoever changes one of them clears it.
        self.divisors: dict[Monomial, list[tuple[Bound, Monomial, int]]] = {}
        self.semidefinite: list[Semidefinite] = []
        self._signs: dict[Atom, tuple[int, Bound]] = {}
        self._products: dict[Monomial, tuple[int, bool] | None] = {}  # what `sign` has made of `_signs`
        self._listed: set[tuple[Poly, str]] = set()
        self._rules_seen = 0
        self._pending: list[_Given] = []

    def reduce(self, p: Poly) -> Poly:
        reduced = self.equations.reduce(p)
        self.budget.spend((2 + len(p.terms) + len(reduced.terms)) / TERMS_A_UNIT)
        return reduced

    def add(self, fact: Fact | None, cost: float = 1, *, head: Poly | None = None, solve: bool = True) -> bool:
        """Learn an inequality or an equation. Unless told not to, solve an equation, for `head` if possible."""
        if fact is None or fact.relation in self.given:
            return False
        self.budget.spend()
        given = self.given[fact.relation] = _Given(fact, cost, head, solve)
        if not self._solved(given):
            self._pending.append(given)
        return True

    def _solved(self, given: _Given) -> bool:
        if given.fact.relation.op != "=" or not given.solve or len(self.equations.rules) >= MAX_RULES:
            return False
        p = self.reduce(given.fact.poly)
        head = head_of(p, given.head) if p else None
        if head is not None:
            self.equations.add(head, self.equations.normalise(given.fact))
        return head is not None

    def refresh(self) -> None:
        """Bring the reduced facts up to date. A new rule can spoil the head of an older one, which is solved again."""
        for _ in range(4):
            if self._rules_seen == len(self.equations.rules):
                break
            self._rules_seen = len(self.equations.rules)
            self._pending = [given for given in self.given.values() if not self._solved(given)]
            self.budget.spend(len(self.given) // 8)
            self.bounds, self.zeros, self.by_atom, self._signs, self._listed = [], [], defaultdict(list), {}, set()
            self.divisors.clear()
            self._products.clear()
        for given in self._pending:
            self._list(self.bound(given.fact, given.cost))
        self._pending = []

    def bound(self, fact: Fact, cost: float = 1) -> Bound:
        return Bound(self.reduce(fact.poly), fact.relation.op, cost, partial(self.equations.normalise, fact))

    def _list(self, bound: Bound) -> None:
        p, value = bound.poly, bound.poly.constant
        is_trivial = (not p and bound.op != ">") or (value is not None and value > 0 and bound.op != "=")
        if is_trivial or (p, bound.op) in self._listed:
            return
        self._listed.add((p, bound.op))
        if p.shape != SCALAR:
            return self.zeros.append(bound)
        self.bounds.append(bound)
        if len(p.terms) == 1 and bound.op != "=":
            (((monomial, _), c),) = p.terms.items()
            atom = single_atom(t.of_monomial(monomial))
            known = self.sign(monomial)
            if atom is not None and (known is None or known[0] * c > 0):
                if known is None or bound.op == ">":
                    self._signs[atom] = (1 if c > 0 else -1, bound)
                    self._products.clear()
                return
        self.divisors.clear()
        for (monomial, _), c in p.terms.items():
            for key in keys_of(monomial):
                self.by_atom[key].append((bound, monomial, c))

    def sign(self, monomial: Monomial) -> tuple[int, bool] | None:
        """The sign of a product, if that of its factors is known, and whether it is strict."""
        try:
            return self._products[monomial]
        except KeyError:
            sign = self._products[monomial] = self._sign_of_factors(monomial)
            return sign

    def _sign_of_factors(self, monomial: Monomial) -> tuple[int, bool] | None:
        sign, strict = 1, True
        for atom, n in monomial:
            if atom in self._signs:
                sign *= self._signs[atom][0] ** n
                strict &= self._signs[atom][1].op == ">"
            elif n % 2 == 0 or t.is_non_negative(atom):
                strict &= t.is_positive(atom)
            else:
                return None
        return sign, strict

    def direction(self, monomial: Monomial) -> int:
        """1 if the product is known not to be negative, -1 if it is known not to be positive, and otherwise 0."""
        sign = self.sign(monomial)
        return sign[0] if sign else 0

    def state_of(self, p: Poly) -> object:
        """It changes when an equation rewrites p, a sign is learned, or an atom of p gets a bound."""
        self.refresh()
        reduced = self.reduce(p)
        strict = sum(bound.op == ">" for _, bound in self._signs.values())
        return reduced, len(self._signs), strict, [len(self.by_atom.get(atom, ())) for atom in reduced.atoms()]

    def sign_fact(self, monomial: Monomial) -> Fact:
        plain = tuple(item for item in monomial if item[0] not in self._signs)
        facts = [by("sign", t.of_monomial(plain))] if plain or not monomial else []
        for atom, n in monomial:
            if atom in self._signs:
                sign, bound = self._signs[atom]
                (c,) = bound.poly.terms.values()
                facts += [combine(Relation(Poly.of(atom) * sign, bound.op), (Fraction(sign, c), bound.fact))] * n
        return product(facts)

    def divide(self, monomial: Monomial, divisor: Monomial) -> Monomial | None:
        """The quotient, with reciprocals where they are known to cancel."""
        rest, missing = _cancelled(monomial, divisor)
        for atom, n in missing:
            if atom not in self.reciprocals:
                return None
            rest, _ = times((rest, ()), (((self.reciprocals[atom], n),), ()))
        return rest


@lru_cache(maxsize=1 << 16)
def _cancelled(monomial: Monomial, divisor: Monomial) -> tuple[Monomial, Monomial]:
    """Each without the factors that they share."""
    rest, missing = dict(monomial), []
    for atom, n in divisor:
        left = rest.get(atom, 0) - n
        if left > 0:
            rest[atom] = left
        else:
            rest.pop(atom, None)
            if left:
                missing.append((atom, -left))
    return tuple(rest.items()), tuple(missing)
