"""A term at one outcome: a random name becomes a name for its value there, and an expectation a weighted sum."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import product
from typing import Self, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.randomness import as_expectations, conditions_of
from proofcheck.claims.statements import Name
from proofcheck.numeric.probability.dependence import indices_of, name_of, quantities_given
from proofcheck.numeric.probability.indices import Index, Scope, number_of
from proofcheck.numeric.probability.layouts import MAX_OUTCOMES, DoesNotFit
from proofcheck.numeric.probability.supports import Coin, Support, Supports, is_plain_expectation, joined
from proofcheck.operators.sorts import SCALAR, Sort

Outcome: TypeAlias = Mapping[Coin, int]  # the side of each coin, from 0
_MAX_WORK = 60_000
_JOINING = {ops.SUM: ops.ADD, ops.PRODUCT: ops.MULTIPLY, ops.LARGEST_TERM: ops.MAX, ops.LEAST_TERM: ops.MIN}
_EMPTY = {ops.SUM: 0, ops.PRODUCT: 1}


def new_name(name: Name, text: str, sort: Sort | None = None) -> Name:
    """One like this, with a serial that no declared name has."""
    serial = -2 - abs(name.serial)
    if isinstance(name, n.Head):
        _, _, _, _, *rest = name.__getnewargs__()
        return type(name)(text, sort or name.sort, name.domain, serial, *rest)
    return n.Symbol(text, sort or name.sort, name.role, serial)


class TermWriter:
    def __init__(self, supports: Supports) -> None:
        self.supports, self.layout = supports, supports.layout
        self.origins: dict[Name, Name] = {}  # of each new name: the random name or the distribution
        self.weights: dict[n.Symbol, None] = {}  # each must be positive
        self.laws: dict[Name, Sort] = {}  # the distributions, with the sort of what is drawn
        self._means: dict[object, n.Term] = {}
        self._work = 0

    def fork(self) -> Self:
        """A writer that carries on from this one and leaves it unchanged, so steps do not affect each other."""
        fork = copy.copy(self)
        fork.supports, fork._means, fork._work = self.supports.fork(), {}, 0
        fork.origins, fork.weights, fork.laws = dict(self.origins), dict(self.weights), dict(self.laws)
        return fork

    def outcomes(self, coins: Support) -> Iterator[dict[Coin, int]]:
        self._limit(coins)
        return (dict(zip(coins, sides, strict=True)) for sides in product(range(self.layout.size), repeat=len(coins)))

    def _limit(self, coins: Support) -> None:
        if self.layout.size ** len(coins) > MAX_OUTCOMES:
            raise DoesNotFit(f"it needs more than {MAX_OUTCOMES} outcomes")

    def at(self, term: n.Term, scope: Scope, outcome: Outcome) -> n.Term:
        """The outcome must have a side for each coin of the term's support."""
        self._work += 1
        if self._work > _MAX_WORK:
            raise DoesNotFit("written out over its outcomes, it has too many operations")
        if (value := scope.get(term) if isinstance(term, n.Leaf) else None) is not None:
            return value.term if isinstance(value, Index) else value
        if term.operator in ops.AVERAGES:
            return self._average(term, scope, outcome)
        if isinstance(term, n.Bind):
            return self._draw(term, scope, outcome) if term.operator is ops.DRAW else self._binder(term, scope, outcome)
        operands = [self.at(operand, scope, outcome) for operand in term.operands]
        for slot, index in enumerate(indices_of(term)):
            if (number := number_of(index, scope)) is not None:
                operands[slot] = n.as_term(number)
        if not self.supports.is_random(term, scope):
            return n.with_operands(term, operands) if operands != list(term.operands) else term
        coins = self.supports.of_member(name_of(term), self.supports.timed_indices(term, scope))
        name = self.value_name(name_of(term), [outcome[coin] for coin in coins])
        return n.Apply(name, *operands) if isinstance(name, n.Head) else name

    def value_name(self, name: Name, sides: Sequence[int]) -> Name:
        """The name of its value where the coins of its support show these sides."""
        if not sides:
            return name
        value = new_name(name, rf"{name.name}[\omega_{{{''.join(str(side + 1) for side in sides)}}}]")
        self.origins[value] = name
        return value

    def _binder(self, term: n.Bind, scope: Scope, outcome: Outcome) -> n.Term:
        limits = [self.at(limit, scope, outcome) for limit in term.limits]
        parts: list[n.Term] = []
        for value in self.supports.values_of_variable(term, scope):
            body, *guard = (
                self.at(part, {**scope, term.variable: value}, outcome) for part in (term.body, *term.guard)
            )
            if isinstance(value, Index) and value.running is None:
                parts.append(body)
                continue
            if isinstance(value, Index) and parts:
                limits[0] = n.as_term(value.floor)
            parts.append(n.Bind(term.operator, body, term.variable, *guard, *limits))
        if not parts:
            if term.operator not in _EMPTY:
                raise DoesNotFit("it takes the largest or least of no terms")
            return n.fit(n.as_term(_EMPTY[term.operator]), term.sort)
        return parts[0] if len(parts) == 1 else n.Call(_JOINING[term.operator], *parts)

    def _average(self, term: n.Term, scope: Scope, outcome: Outcome) -> n.Term:
        key = term, tuple(scope.items()), tuple(outcome[coin] for coin in self.supports.of(term, scope))
        if key not in self._means:
            self._means[key] = self.average(term, scope, outcome)
        return self._means[key]

    def average(self, term: n.Term, scope: Scope, outcome: Outcome, *, sees_coins: bool = False) -> n.Term:
        """With `sees_coins`, it is conditional on the coins behind the quantities given, and not on their values."""
        if term.operator not in ops.AVERAGES:
            return n.with_operands(
                term, [self.average(part, scope, outcome, sees_coins=True) for part in term.operands]
            )
        if not is_plain_expectation(term):
            expanded = as_expectations(term)
            if sees_coins:
                return self.average(expanded, scope, outcome, sees_coins=True)
            return self.at(expanded, scope, outcome)
        supports, quantities = self.supports, quantities_given(term)
        body = supports.of(term.operand, scope)
        given = joined(*(supports.of(quantity, scope) for quantity in quantities))
        known = supports.known(joined(body, given), conditions_of(term), scope)
        observed = tuple(coin for coin in given if coin not in known)
        hidden = tuple(coin for coin in body if coin not in known and coin not in observed)

        def mean(at: Outcome) -> n.Term:
            return self._mean(hidden, at, lambda inner: self.at(term.operand, scope, inner))

        if sees_coins or not any(coin in observed for coin in body):
            return mean(outcome)

        def looks_alike(at: Outcome) -> n.Term:
            pairs = [(self.at(each, scope, at), self.at(each, scope, outcome)) for each in quantities]
            events = [n.Call(ops.COMPARISONS["="], there, here) for there, here in pairs if there != here]
            return n.multiplied([n.Call(ops.INDICATOR, event) for event in events] or [n.as_term(1)])

        self._limit(observed + hidden)
        total = self._mean(observed, outcome, lambda at: n.Call(ops.MULTIPLY, looks_alike(at), mean(at)))
        return total / self._mean(observed, outcome, looks_alike)

    def _mean(self, coins: Support, outcome: Outcome, value: Callable[[Outcome], n.Term]) -> n.Term:
        if not coins:
            return value(outcome)
        self._limit(coins)
        first, sides = coins[0], range(self.layout.size)
        values = [self._mean(coins[1:], {**outcome, first: side}, value) for side in sides]
        return _weighted_mean(values, self.odds(first))

    def odds(self, owner: Coin | Name) -> list[n.Term]:
        """For each side of a coin, or value of a distribution: its probability over that of the last."""
        if not self.layout.is_weighted:
            return [n.as_term(1)] * self.layout.size
        if not isinstance(owner, Coin):
            tag = f"{owner.name.replace('#', '')}, {owner.serial}"
        elif self.layout.is_endless or owner.time.running is not None:
            tag = str(owner.source + 1)
        else:
            tag = f"{owner.source + 1}, {owner.time.offset}"
        weights = [n.Symbol(rf"w_{{{tag}, {side}}}", SCALAR, serial=-2) for side in range(1, self.layout.size)]
        self.weights |= dict.fromkeys(weights)
        return [*weights, n.as_term(1)]

    def _draw(self, term: n.Bind, scope: Scope, outcome: Outcome) -> n.Term:
        (law,) = term.limits
        name = name_of(law)
        is_named = isinstance(law, n.Symbol) or (isinstance(law, n.Apply) and not law.arguments)
        if not is_named or isinstance(name, n.Opaque) or law in scope or name in self.supports.dependence.random:
            raise DoesNotFit(f"the distribution {law} depends on other values")
        if self.laws.setdefault(name, term.variable.sort) != term.variable.sort:
            raise DoesNotFit(f"values of two sorts are drawn from {law}")
        indices = [self.at(index, scope, outcome) for index in indices_of(law)]
        atoms = [n.Apply(atom, *indices) if isinstance(atom, n.Head) else atom for atom in self.atoms(name)]
        body = term.body
        if any(inner.variable in n.names_in(atoms[0]) for inner in n.walk(body) if isinstance(inner, n.Bind)):
            raise DoesNotFit(f"an index of {law} is bound again inside the expectation")
        values = [self.at(body, {**scope, term.variable: atom}, outcome) for atom in atoms]
        return _weighted_mean(values, self.odds(name))

    def atoms(self, law: Name) -> list[Name]:
        """The names of the values that a distribution takes."""
        atoms = [new_name(law, f"{law.name}[{side + 1}]", self.laws[law]) for side in range(self.layout.size)]
        self.origins |= dict.fromkeys(atoms, law)
        return atoms


def _weighted_mean(values: Sequence[n.Term], odds: Sequence[n.Term]) -> n.Term:
    """The last value has no variable factor, so the sampler can solve an equation for it."""
    if len(values) == 1:
        return values[0]
    if all(isinstance(weight, n.Number) for weight in odds):
        return n.added(values) / len(values)
    weighted = [n.Call(ops.MULTIPLY, weight, value) for weight, value in zip(odds[:-1], values[:-1], strict=True)]
    return n.added([*weighted, values[-1]]) / n.added(odds)
