"""Each hypothesis as statements without random quantities, which together imply it on the space."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial
from itertools import combinations
from typing import TypeAlias, TypeVar

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.randomness import conditions_of, own_operands
from proofcheck.claims.statements import (
    ON_RANDOM_QUANTITIES,
    Definition,
    Forall,
    Name,
    Property,
    Statement,
    names_of,
    terms_of,
    with_terms,
)
from proofcheck.claims.steps import Context
from proofcheck.numeric.instances.integers import bounds_on
from proofcheck.numeric.instances.patterns import Rules
from proofcheck.numeric.probability.dependence import conditioned_on, is_filtration, name_of, quantities_given
from proofcheck.numeric.probability.indices import Index, Scope, TooEarly, index_of, names_in, number_of
from proofcheck.numeric.probability.layouts import DoesNotFit
from proofcheck.numeric.probability.supports import LATE, Coin, Support, is_false, joined
from proofcheck.numeric.probability.terms import TermWriter

T = TypeVar("T")
Bounds: TypeAlias = tuple[n.Relation, ...]
_SHORT_RANGE = 8  # it is written out to its end
_MAX_SCOPES = 150
_NOT_SEPARATE = "its independent quantities could not be given separate outcomes"


class HypothesisWriter:
    def __init__(self, terms: TermWriter) -> None:
        self.terms, self.supports = terms, terms.supports
        self.context, self.fixed = self.supports.dependence.context, self.supports.fixed
        self._late: dict[tuple[n.Symbol, Bounds], n.Symbol] = {}
        self.ranges = {index: self._bounds(index, self.fixed) for index in self.context.ranges}

    def written(self, statement: Statement) -> list[Statement]:
        if isinstance(statement, Property) and statement.name in ON_RANDOM_QUANTITIES:
            return self._property(statement)
        return self._at_all_indices(terms_of(statement), names_of(statement), partial(self._all, statement))

    def _at_all_indices(
        self, terms: Sequence[n.Term], names: Iterable[Name], write: Callable[[Scope], Iterator[T]]
    ) -> list[T]:
        """The first values of the indices one by one, and the later ones as running indices."""
        indices = self.context.indices_among(names)
        if not self.supports.selects_coins(indices, terms):
            return list(write(self.fixed))
        *earlier, last = self.supports.starts(self.supports.settled - 1)
        for start in earlier:
            with suppress(TooEarly):
                return [each for scope in self._scopes(indices, start) for each in write(scope)]
        return [each for scope in self._scopes(indices, last) for each in write(scope)]

    def _scopes(self, indices: Sequence[n.Symbol], start: int) -> list[Scope]:
        scopes = [self.fixed]
        for index in indices:
            scopes = [{**scope, index: value} for scope in scopes for value in self._values(index, scope, start)]
            if len(scopes) > _MAX_SCOPES:
                raise DoesNotFit("its hypotheses hold for too many values of their indices")
        return scopes

    def _values(self, index: n.Symbol, scope: Scope, start: int) -> Iterator[Index]:
        """They cover its range. A bound that cannot be decided is left out, which only asks for more."""
        bounds = self.context.ranges.get(index, ())
        floors = []
        for floor in bounds_on(index, bounds, "<"):
            with suppress(DoesNotFit):
                floors.append(index_of(floor, scope).least)
        if not floors or start - max(floors) > _MAX_SCOPES:
            raise DoesNotFit(f"the index {index} has no least value")
        ceilings = (number_of(ceiling, scope) for ceiling in bounds_on(index, bounds, ">"))
        low, high = max(floors), min((ceiling for ceiling in ceilings if ceiling is not None), default=None)
        end = high + 1 if high is not None and high < max(low + _SHORT_RANGE, start) else max(low, start)
        for value in map(Index, range(low, end)):
            if not any(is_false(bound, {**scope, index: value}) for bound in bounds):
                yield value
        if high is None or end <= high:
            key = index, (*self._bounds(index, scope), index >= end)
            late = self._late.setdefault(key, n.Symbol(index.name, role="index", serial=-2 - len(self._late)))
            self.ranges[late] = (*self._bounds(index, {**scope, index: late}), late >= end)
            yield Index(0, late, end)

    def _bounds(self, index: n.Symbol, scope: Scope) -> Bounds:
        bounds = self.context.ranges.get(index, ())
        if any(self.context.is_random(bound) for bound in bounds):
            raise DoesNotFit(f"the range of {index} is random")
        return tuple(relation for bound in bounds for relation in self.relations(bound, scope))

    def relations(self, relation: n.Relation, scope: Scope) -> Iterator[n.Relation]:
        """The relation at each outcome."""
        for outcome in self.terms.outcomes(self._support(relation.operands, scope)):
            left, right = (self.terms.at(side, scope, outcome) for side in relation.operands)
            yield n.Relation(left, relation.op, right)

    def _support(self, terms: Sequence[n.Term], scope: Scope) -> Support:
        return joined(*(self.supports.of(term, scope) for term in terms))

    def _all(self, statement: Statement, scope: Scope) -> Iterator[Statement]:
        """The statement at each outcome."""
        if isinstance(statement, n.Relation):
            yield from self._given_coins(statement, scope) or self.relations(statement, scope)
            return
        if isinstance(statement, Definition) and self._defines_late_member(statement, scope):
            return
        scope = {**scope, **{variable: variable for variable in statement.variables}}
        coins = self._support(terms_of(statement), scope)
        if isinstance(statement, Definition) and not self._can_assign(statement.target, coins, scope):
            equation = n.Relation(statement.target, "=", statement.value)
            statement = Forall(statement.variables, equation) if statement.variables else equation
        for outcome in self.terms.outcomes(coins):
            yield with_terms(statement, partial(self.terms.at, scope=scope, outcome=outcome))

    def _defines_late_member(self, definition: Definition, scope: Scope) -> bool:
        """Nothing else speaks of such a member, so a well-founded recursion can give it any value that it likes."""
        supports = self.supports
        if not supports.is_late(definition.name, supports.timed_indices(definition.target, scope)):
            return False
        if definition not in self._running_rules:
            raise DoesNotFit(f"the recursion for {definition.name} may have no solution")
        return True

    @cached_property
    def _running_rules(self) -> list[Definition]:
        growing = self.supports.growing
        definitions = [each for name, own in self.context.definitions.items() if name in growing for each in own]
        rules = Rules(definitions, self.context).by_statement
        is_well_founded = all(each in rules for each in definitions)
        return [each for each in definitions if is_well_founded and rules[each].indices]

    def _check_late_members(self) -> None:
        """By induction, each depends on no coin later than its own time."""
        supports = self.supports.with_late_members()

        def check(definition: Definition, scope: Scope) -> Iterator[None]:
            if self._defines_late_member(definition, scope):
                (index,) = supports.timed_indices(definition.target, scope)
                time = index.plus(supports.dependence.lag(definition.name))
                if not all(coin.time.is_at_most(time) for coin in supports.of(definition.value, scope)):
                    raise DoesNotFit(f"{definition.target} may not be known in time")
            yield from ()

        for definition in self._running_rules:
            self._at_all_indices(terms_of(definition), names_of(definition), partial(check, definition))

    def _can_assign(self, target: n.Term, coins: Support, scope: Scope) -> bool:
        """Whether the target has a value of its own for each outcome of these coins."""
        return target not in self.fixed and set(coins) <= set(self.supports.of(target, scope))

    def _given_coins(self, relation: n.Relation, scope: Scope) -> list[n.Relation]:
        """A relation on E[X | Y], with the coins behind Y in the place of Y. The sampler can solve that for X.

        By the tower rule it implies the original if the other side is a function of Y. Otherwise Y must tell apart
        the outcomes of its coins.
        """
        average, other = relation.operands if quantities_given(relation.lhs) else relation.operands[::-1]
        quantities = quantities_given(average)
        if not quantities or any(given.is_event for given in conditions_of(average)):
            return []
        if conditioned_on([*own_operands(average), *quantities]):
            return []
        given = self._support(quantities, scope)
        known = self.supports.known(
            self._support([*own_operands(average), *quantities], scope), conditions_of(average), scope
        )
        found = []
        for outcome in self.terms.outcomes(joined(known, given, self.supports.of(other, scope))):
            sides = self.terms.average(average, scope, outcome, sees_coins=True), self.terms.at(other, scope, outcome)
            left, right = sides if average is relation.lhs else sides[::-1]
            found.append(n.Relation(left, relation.op, right))
        is_linear = average.operator in (ops.EXPECTATION, ops.PROBABILITY)
        if is_linear and relation.op != "!=" and self._is_function(other, quantities):
            return found
        for first, second in combinations(self.terms.outcomes(given), 2):
            if all(first[coin] == second[coin] for coin in given if coin in known):
                gaps = (self.terms.at(each, scope, first) - self.terms.at(each, scope, second) for each in quantities)
                found.append(n.added([size_of(gap) for gap in gaps]) > 0)
        return found

    def _is_function(self, term: n.Term, quantities: Sequence[n.Term]) -> bool:
        """Whether the term is made of these quantities and constants."""
        if term in quantities or not self.context.is_random(term):
            return True
        is_operation = isinstance(term, n.Call | n.Apply) and term.operator not in ops.AVERAGES
        is_plain = is_operation and name_of(term) not in self.context.random_names
        return is_plain and all(self._is_function(operand, quantities) for operand in term.operands)

    def with_named_values(self, order: int) -> Iterator[Statement]:
        """Equations that put the `named_values` on the sides of a coin, where sampling would seldom put them."""
        for member, values in named_values(self.context).items():
            terms = [member, *values]
            names = [name for term in terms for name in names_in(term)]
            yield from self._at_all_indices(terms, names, partial(self._taking, member, values, order))

    def _taking(self, member: n.Term, values: list[n.Term], order: int, scope: Scope) -> Iterator[Statement]:
        coins, sides = self.supports.of(member, scope), range(self.terms.layout.size)
        by_side = dict(zip(sides if order > 0 else reversed(sides), values, strict=False))
        for outcome in self.terms.outcomes(coins) if coins else ():
            if (value := by_side.get(outcome[coins[-1]])) is not None:
                yield n.Relation(self.terms.at(member, scope, outcome), "=", self.terms.at(value, scope, outcome))

    def _property(self, statement: Property) -> list[Statement]:
        terms = statement.terms
        if statement.name == "filtration" or self.terms.layout.size == 1:
            return []  # a later member knows all the coins that an earlier one does
        names = [name for term in terms for name in names_in(term)]
        if statement.name == "measurable":
            if not self.supports.growing.isdisjoint(names):
                self._check_late_members()
            return self._at_all_indices(terms, names, lambda scope: self._measurable(*terms, scope=scope))
        if any(map(is_filtration, terms)):
            return self._at_all_indices(terms, names, lambda scope: self._independent_at(terms, scope))
        if self.terms.layout.is_pairwise and len(terms) == 2 and not self.context.indices_among(names):
            return list(self._masked(*terms))
        self._check_all_independent(terms)
        return []

    def _measurable(self, term: n.Term, filtration: n.Term, *, scope: Scope) -> Iterator[Statement]:
        bounds = self.supports.with_late_members().of(term, scope) if self.supports.growing else ()
        if any(coin.others == LATE for coin in bounds) and self.supports.known(bounds, [filtration], scope) == bounds:
            return
        coins = self.supports.of(term, scope)
        known = self.supports.known(coins, [filtration], scope)
        for outcome in self.terms.outcomes(coins) if known != coins else ():
            first = {coin: side if coin in known else 0 for coin, side in outcome.items()}
            if first != outcome:
                yield n.Relation(self.terms.at(term, scope, outcome), "=", self.terms.at(term, scope, first))

    def _independent_at(self, terms: Sequence[n.Term], scope: Scope) -> Iterator[Statement]:
        """Functions of different coins are independent."""
        filtrations = [term for term in terms if is_filtration(term)]
        coins = [coin for term in terms if not is_filtration(term) for coin in self.supports.of(term, scope)]
        sources = self.supports.dependence.sources
        is_shared = any(sum(name_of(each) in source for each in filtrations) > 1 for source in sources)
        if is_shared or len(joined(coins)) < len(coins) or self.supports.known(tuple(coins), filtrations, scope):
            raise DoesNotFit(_NOT_SEPARATE)
        yield from ()

    def _masked(self, *pair: n.Term) -> Iterator[Statement]:
        """One sees the shared coins only in their sum with a fair coin of its own, which is independent of them."""
        layout, scope = self.terms.layout, self.fixed
        (term, coins), (_, others) = sorted(((t, self.supports.of(t, scope)) for t in pair), key=lambda it: -len(it[1]))
        shared, own = [coin for coin in coins if coin in others], [coin for coin in coins if coin not in others]
        if shared and (layout.is_weighted or not own):
            raise DoesNotFit(_NOT_SEPARATE)
        for outcome in self.terms.outcomes(coins) if shared else ():
            total = sum(outcome[coin] for coin in (own[0], *shared)) % layout.size
            if (first := {**outcome, **dict.fromkeys(shared, 0), own[0]: total}) != outcome:
                yield n.Relation(self.terms.at(term, scope, outcome), "=", self.terms.at(term, scope, first))

    def _check_all_independent(self, terms: Sequence[n.Term]) -> None:
        """All the terms, at all values of their indices."""
        supports: list[Support] = []
        for term in terms:
            supports += self._at_all_indices([term], names_in(term), partial(self._own_coins, term))
        for first, second in combinations(supports, 2):
            # Each has its own values of the running indices.
            if not all(one.is_never(_with_other_symbols(other)) for one in first for other in second):
                raise DoesNotFit(_NOT_SEPARATE)

    def _own_coins(self, term: n.Term, scope: Scope) -> Iterator[Support]:
        """Its support. Under a running index, no two values of that may share a coin."""
        coins = self.supports.of(term, scope)
        values = [scope.get(index) for index in self.context.indices_among(names_in(term)) if index in names_in(term)]
        running = {value.running for value in values if isinstance(value, Index)} - {None}
        is_shared = any(not running <= {index.running for index in coin.indices} for coin in coins)
        has_two = len({coin.source for coin in coins}) < len(coins)
        if coins and (None in values or (running and (is_shared or has_two))):
            raise DoesNotFit(_NOT_SEPARATE)
        yield coins


def _with_other_symbols(coin: Coin) -> Coin:
    other = n.Symbol("#", role="index")
    time, *others = (index._replace(running=other) if index.running else index for index in coin.indices)
    return Coin(coin.source, time, tuple(others))


@lru_cache(maxsize=32)
def named_values(context: Context) -> dict[n.Term, list[n.Term]]:
    """For each random X, the constants c such that a hypothesis speaks of the event X = c."""
    found: dict[n.Term, list[n.Term]] = {}
    relations = (each.statement for each in context.hypotheses if isinstance(each.statement, n.Relation))
    for event in (term for each in relations for term in n.walk(each) if term.operator is ops.COMPARISONS["="]):
        member, value = event.operands
        if name_of(member) in context.random and not context.is_random(value):
            found[member] = list(dict.fromkeys([*found.get(member, ()), value]))
    return found


def size_of(term: n.Term) -> n.Term:
    """It is 0 only where the term is, and defined where the term is."""
    if term.sort.is_scalar:
        return abs(term)
    return n.norm(term, "F" if term.sort.is_matrix else "2")
