"""The coins that a term depends on."""

from __future__ import annotations

import copy
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple, Self, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.randomness import as_expectations, conditions_of
from proofcheck.claims.statements import Name
from proofcheck.numeric.instances.integers import COMPARE
from proofcheck.numeric.probability.dependence import (
    Dependence,
    Equation,
    Timing,
    indices_of,
    is_filtration,
    name_of,
    quantities_given,
)
from proofcheck.numeric.probability.indices import (
    Index,
    Scope,
    TooEarly,
    index_of,
    is_over_a_range,
    names_in,
    number_of,
    shift,
)
from proofcheck.numeric.probability.layouts import DoesNotFit, Layout

_MAX_TERMS = 40  # of a sum that is written out term by term
_EARLIEST = -16  # of the members that a recursion is followed back to
_LOOKAHEAD = 4  # how much later than `settled` a running index may have to start


class Coin(NamedTuple):
    source: int
    time: Index
    others: tuple[Index, ...] = ()  # the further indices of the member whose own coin it is

    @property
    def indices(self) -> tuple[Index, ...]:
        return self.time, *self.others

    def is_never(self, other: Coin) -> bool:
        if (self.source, len(self.others)) != (other.source, len(other.others)):
            return True
        return any(map(Index.never_equals, self.indices, other.indices))


LATE = (Index(0),) * 9  # as `Coin.others`: it is no coin, but stands for any up to its time
Support: TypeAlias = tuple[Coin, ...]
Member: TypeAlias = tuple[Name, tuple[Index, ...]]


def joined(*supports: Iterable[Coin]) -> Support:
    """Each coin once. No two may be the same coin at some values of the running indices only."""
    coins = tuple(dict.fromkeys(coin for support in supports for coin in support))
    moving = [coin for coin in coins if any(index.running for index in coin.indices)]
    if moving and not all(first.is_never(second) for first, second in combinations(coins, 2)):
        raise TooEarly("it joins random quantities at two running indices")
    return coins


class Supports:
    """A member of a random family is any function of its support. From `settled` on, supports have one pattern."""

    def __init__(self, dependence: Dependence, layout: Layout, fixed: Scope) -> None:
        self.dependence, self.layout, self.fixed = dependence, layout, fixed
        self.timed = dependence.timed if layout.size > 1 else frozenset()
        lags = [timing.own for timing in dependence.timings.values() if timing.slot is not None]
        self.settled = max(layout.times) + 1 - min([0, *lags])
        self.growing = dependence.growing if layout.is_endless and layout.size > 1 else frozenset()
        self._bounds_late = False
        self._patterns: dict[Member, Support] = {}
        self.members: dict[Member, None] = {}  # those that were asked for

    def fork(self) -> Self:
        fork = copy.copy(self)
        fork._patterns, fork.members = dict(self._patterns), {}
        return fork

    def with_late_members(self) -> Self:
        """A copy in which the support of a late member is one mark for each source, at the time when it is known."""
        fork = self.fork()
        fork._bounds_late = True
        return fork

    def is_late(self, name: Name, indices: tuple[Index, ...]) -> bool:
        """Whether it is a member of a recursion past the last time. Only its definition may speak of such a member."""
        if name not in self.growing:
            return False
        return not indices[0].plus(self.dependence.lag(name)).is_at_most(Index(max(self.layout.times)))

    def is_random(self, term: n.Term, scope: Scope) -> bool:
        """Whether it is a random symbol, a member of a random family, or the value of a random map."""
        return name_of(term) in self.dependence.random and term not in scope

    def timed_indices(self, term: n.Term, scope: Scope) -> tuple[Index, ...]:
        """A member's indices, if its support depends on them."""
        return tuple(index_of(index, scope) for index in indices_of(term)) if name_of(term) in self.timed else ()

    def selects_coins(self, variables: Iterable[n.Term], terms: Iterable[n.Term]) -> bool:
        """Whether the coins of these terms may depend on the value of one of the variables."""
        terms = [term for term in terms if not self.timed.isdisjoint(names_in(term))]
        return any(variable in names_in(term) for variable in variables for term in terms)

    def of(self, term: n.Term, scope: Scope) -> Support:
        if self.layout.size == 1 or self.dependence.random.isdisjoint(names_in(term)):
            return ()
        if term.operator in ops.AVERAGES:
            return self._of_average(term, scope)
        if isinstance(term, n.Bind):
            return self._of_binder(term, scope)
        own = self.of_member(name_of(term), self.timed_indices(term, scope)) if self.is_random(term, scope) else ()
        return joined(own, *(self.of(operand, scope) for operand in term.operands))

    def _of_average(self, term: n.Term, scope: Scope) -> Support:
        if self._bounds_late and not self.growing.isdisjoint(names_in(term)):
            raise DoesNotFit("a recursion in it has an expectation")
        if not is_plain_expectation(term):
            return self.of(as_expectations(term), scope)
        body = self.of(term.operand, scope)
        given = joined(*(self.of(quantity, scope) for quantity in quantities_given(term)))
        known = self.known(joined(body, given), conditions_of(term), scope)
        if all(coin in known or coin not in given for coin in body):
            return tuple(coin for coin in body if coin in known)
        return joined(known, given)

    def _of_binder(self, term: n.Bind, scope: Scope) -> Support:
        inside = [term.body, *term.guard]
        parts = [self.of(limit, scope) for limit in term.limits]
        for value in self.values_of_variable(term, scope):
            parts += [self.of(part, {**scope, term.variable: value}) for part in inside]
            is_running = isinstance(value, Index) and value.running is not None
            if is_running and any(index.running == term.variable for coin in parts[-1] for index in coin.indices):
                raise DoesNotFit("it adds up too many independent quantities")
        return joined(*parts)

    def values_of_variable(self, term: n.Bind, scope: Scope) -> list[Index | n.Term]:
        """The variable itself; or, if it selects coins, its first values and then all the rest as a running index."""
        if not is_over_a_range(term) or not self.selects_coins([term.variable], [term.body]):
            return [term.variable]
        lower = index_of(term.lower, scope)
        upper = None if term.upper.is_infinity else index_of(term.upper, scope)
        if lower.running is not None:
            return [Index(0, term.variable, lower.least)]
        if upper is not None and upper.running is None and upper.offset - lower.offset < _MAX_TERMS:
            return [Index(value) for value in range(lower.offset, upper.offset + 1)]
        if self.settled - lower.offset > _MAX_TERMS:
            raise DoesNotFit("a sum of random quantities in it has too many terms")
        for start in self.starts(lower.offset):
            if upper is not None and upper.least < start:
                break
            rest = Index(0, term.variable, start)
            with suppress(TooEarly):
                self.of_everything_in(term.body, {**scope, term.variable: rest})
                return [*map(Index, range(lower.offset, start)), rest]
        raise TooEarly("a sum of random quantities in it has a running limit")

    def of_everything_in(self, term: n.Term, scope: Scope) -> Support:
        """With the coins that its averages are taken over."""
        if is_filtration(term):
            return ()
        if isinstance(term, n.Bind):
            scopes = [{**scope, term.variable: value} for value in self.values_of_variable(term, scope)]
            parts = [self.of_everything_in(part, inner) for inner in scopes for part in (term.body, *term.guard)]
        else:
            parts = [self.of_everything_in(operand, scope) for operand in term.operands]
        return tuple(dict.fromkeys([*self.of(term, scope), *(coin for part in parts for coin in part)]))

    def starts(self, lowest: int) -> range:
        """Where a running index may start, the earliest first."""
        first = max(lowest, self.settled - 1)
        return range(first, first + _LOOKAHEAD + 1)

    def known(self, coins: Support, conditions: Iterable[n.Term], scope: Scope) -> Support:
        """The coins that some member of a filtration among the conditions knows."""
        members = [(name_of(each), self.timed_indices(each, scope)) for each in conditions if is_filtration(each)]
        self.members |= dict.fromkeys(members)
        return tuple(coin for coin in coins if any(self.knows(member, coin) for member in members))

    def knows(self, member: Member, coin: Coin) -> bool:
        filtration, indices = member
        return filtration in self.dependence.sources[coin.source] and (not indices or coin.time.is_at_most(indices[0]))

    def of_member(self, name: Name, indices: tuple[Index, ...]) -> Support:
        if isinstance(name, n.Filtration):
            raise DoesNotFit(f"{name} is a filtration, and stands where a quantity must")
        if self.is_late(name, indices):
            if not self._bounds_late:
                raise DoesNotFit(f"the members of {name} depend on ever more outcomes")
            time = indices[0].plus(self.dependence.lag(name))
            return tuple(Coin(source, time, LATE) for source in range(len(self.dependence.sources)))
        if any(index.running is not None and index.least < self.settled for index in indices):
            raise TooEarly("an index of a random quantity in it is too far from its running index")
        self.members[name, indices] = None
        general = tuple(self.late(slot) if at.least >= self.settled else at for slot, at in enumerate(indices))
        if (name, general) not in self._patterns:
            self._patterns[name, general] = ()  # for an equation that rests on itself
            try:
                self._patterns[name, general] = self._pattern(name, general)
            except DoesNotFit:
                del self._patterns[name, general]
                raise
        values = {self.late(slot).running: index for slot, index in enumerate(indices)}

        def moved(index: Index) -> Index:
            return index if index.running is None else values[index.running].plus(index.offset)

        pattern = self._patterns[name, general]
        return tuple(Coin(coin.source, moved(coin.time), tuple(map(moved, coin.others))) for coin in pattern)

    def late(self, slot: int) -> Index:
        """Any value from `settled` on, of the index in this slot."""
        return Index(0, n.Symbol(f"#{slot + 1}", role="index"), self.settled)

    def _pattern(self, name: Name, indices: tuple[Index, ...]) -> Support:
        if self.layout.size == 1:
            return ()
        equations = self.dependence.equations.get(name, [])
        if name not in self.timed and equations:
            is_partial = name in self.dependence.recursive or not any(map(_is_general, equations))
            free = self._free(name, ()) if is_partial else ()
            return joined(free, *(self.of(equation.value, self._bound(equation)) for equation in equations))
        if equations and any(index.least < _EARLIEST for index in indices):
            raise DoesNotFit(f"the recursion for {name} has no first member")
        for at in (indices, tuple(Index(index.least) for index in indices)):
            with suppress(TooEarly):
                scopes = ((equation, self._matched(equation, at)) for equation in equations)
                defined = (self.of(equation.value, scope) for equation, scope in scopes if scope is not None)
                return next(defined, self._free(name, indices))
        return self._free(name, indices)

    def _bound(self, equation: Equation) -> dict[n.Term, Index | n.Term]:
        arguments = equation.target.arguments if isinstance(equation.target, n.Apply) else ()
        return {**self.fixed, **{each: each for each in arguments if isinstance(each, n.Symbol)}}

    def _matched(self, equation: Equation, indices: tuple[Index, ...]) -> Scope | None:
        """The values of the equation's own indices at which it is about this member."""
        scope = self._bound(equation)
        for slot, index in zip(indices_of(equation.target), indices, strict=True):
            if (number := number_of(slot, self.fixed)) is not None:
                if index != Index(number):
                    return None
            elif (found := shift(slot)) and found[0] is not None:
                scope[found[0]] = index.plus(-found[1])
            else:
                return None
        ranges = self.dependence.context.ranges
        bounds = (bound for index in scope if isinstance(index, n.Symbol) for bound in ranges.get(index, ()))
        return None if any(is_false(bound, scope) for bound in bounds) else scope

    def _free(self, name: Name, indices: tuple[Index, ...]) -> Support:
        if name not in self.dependence.context.random:
            return ()
        sources = enumerate(self.dependence.sources)
        return tuple(coin for at, source in sources if name in source for coin in self._coins(name, indices, at))

    def _coins(self, name: Name, indices: tuple[Index, ...], source: int) -> Iterator[Coin]:
        dependence, times = self.dependence, list(map(Index, self.layout.times))
        timing = dependence.timings.get(name, Timing(None))
        is_noise = timing.slot is not None and timing.known_at is not None and name not in dependence.equations
        if name in dependence.independent_families or (is_noise and self.layout.is_endless):
            slot = timing.slot or 0
            time = indices[slot].plus(timing.own)
            if self.layout.is_endless or time in times:
                yield Coin(source, time, indices[:slot] + indices[slot + 1 :])
        elif not dependence.has_times(dependence.sources[source]):
            yield Coin(source, Index(0))
        else:
            start = 0 if timing.slot is None else indices[timing.slot].least
            for time in times:
                is_late = timing.known_at is not None and time.offset > start + timing.known_at
                is_early = timing.unknown_at is not None and time.offset <= start + timing.unknown_at
                if not is_late and not is_early:
                    yield Coin(source, time)


def _is_general(equation: Equation) -> bool:
    return all(isinstance(index, n.Symbol) and index.role == "index" for index in indices_of(equation.target))


def is_plain_expectation(term: n.Term) -> bool:
    return term.operator is ops.EXPECTATION and not any(given.is_event for given in conditions_of(term))


def is_false(relation: n.Relation, scope: Scope) -> bool:
    """Whether it is between numbers, and fails."""
    left, right = (number_of(side, scope) for side in relation.operands)
    return left is not None and right is not None and not COMPARE[relation.op](left, right)
