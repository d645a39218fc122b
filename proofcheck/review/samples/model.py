"""One choice of the whole numbers, and many samples of all else. A value is drawn when it is first asked for."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache, reduce

import numpy as np

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, EXTREMA, MEAN, is_unweighted, size_of_set, varies_with
from proofcheck.claims.optimisers import ARGMAX, OPTIMISERS, ORDER_OF_MAX, ORDERS, at_point, varying_with
from proofcheck.claims.randomness import as_expectations, conditions_of
from proofcheck.claims.statements import Name
from proofcheck.numeric import differentiated
from proofcheck.operators.sorts import Sort
from proofcheck.review.samples import calculus, maps
from proofcheck.review.samples.arithmetic import Array, Floats, UntestableError, constant, largest
from proofcheck.review.samples.constraints import Constraints, Rule, key_of, matched
from proofcheck.review.samples.draws import OUTCOMES, drawn, whole_number
from proofcheck.review.samples.outcomes import Outcomes
from proofcheck.review.samples.roots import root_near

_MOMENTS = {"mean", "variance"}
_RANKED = 6  # points at which two costs are compared
_SERIES = 48  # terms that stand for an infinite sum
_MAX_INDEX = 12  # a recurrence starts from free values past this, and below 0
_MAX_WORK = 12_000  # terms evaluated for one relation
# The dimension, and the ranges of an index and of a count. The last is for inequalities, which are tightest on a line.
SETTINGS = ((3, (1, 2), (3, 4)), (2, (2, 3), (4, 6)), (2, (1, 1), (1, 2)), (1, (1, 2), (2, 3)))
_differentiated = lru_cache(maxsize=256)(differentiated)  # once, and not for each term of a sum


@dataclass(eq=False)
class Scope:
    """The values of the bound variables. `points` has the member of each set that is being summed over."""

    values: Mapping[n.Symbol, Array] = field(default_factory=dict)
    points: tuple[tuple[tuple[n.Symbol, ...], int], ...] = ()
    known: dict[n.Term, Array] = field(default_factory=dict)
    inner: dict[object, Scope] = field(default_factory=dict)

    def at(self, variable: n.Symbol, value: int) -> Scope:
        if (variable, value) not in self.inner:
            self.inner[variable, value] = Scope({**self.values, variable: constant(value)}, self.points)
        return self.inner[variable, value]

    def at_point(self, variables: tuple[n.Symbol, ...], point: int) -> Scope:
        if (variables, point) not in self.inner:
            counted = {variable: constant(point) for variable in variables if variable.is_whole}
            self.inner[variables, point] = Scope({**self.values, **counted}, (*self.points, (variables, point)))
        return self.inner[variables, point]


class Model:
    def __init__(self, constraints: Constraints, random: frozenset[Name], setting: int, seed: int) -> None:
        self._constraints, self._random, self._seed = constraints, random, (setting, seed)
        size, self._indices, self._counts = SETTINGS[setting]
        self.floats, self.top = Floats(size), Scope()
        has_coins = bool(constraints.conditioning.coarse or constraints.conditioning.atoms)
        self._outcomes = Outcomes(self._seed, has_independence=constraints.has_independence, has_coins=has_coins)
        self._members: dict[object, Array] = {}
        self._busy: set[object] = set()
        self._work = 0
        self._is_in_use = False  # the axis of the outcomes, by the points of an integral or an extremum
        self._known: set[object] = set()
        with suppress(UntestableError):
            self._known = {
                self._key(each, self.top) for each in constraints.known if isinstance(each, n.Symbol | n.Apply)
            }

    def values(self, relation: n.Relation, scope: Scope | None = None) -> list[Array]:
        self._work = 0
        self._busy.clear()
        return [self.value(side, scope or self.top) for side in relation.operands]

    def value(self, term: n.Term, scope: Scope) -> Array:
        if (found := scope.known.get(term)) is None:
            self._work += 1
            if self._work > _MAX_WORK:
                raise UntestableError
            found = scope.known[term] = self._new_value(term, scope)
        return found

    def _whole(self, term: n.Term, scope: Scope) -> int:
        return round(float(self.value(term, scope).flat[0]))

    def _new_value(self, term: n.Term, scope: Scope) -> Array:
        if isinstance(term, n.Symbol) and term in scope.values:
            return scope.values[term]
        if isinstance(term, n.Symbol | n.Apply) and not term.is_whole and not getattr(term, "arguments", ()):
            key = self._key(term, scope)
            if key not in self._members:
                value = self._constrained(term, scope, key)
                # One step of the filtration is modelled, and what is known before it is the same in all outcomes.
                self._members[key] = value[:1] if key in self._known else value
            return self._members[key]
        if key_of(term) in self._constraints.rules:
            return self._constrained(term, scope, (term, id(scope)))
        return self._free(term, scope)

    def _key(self, term: n.Symbol | n.Apply, scope: Scope) -> tuple[object, ...]:
        name = term.head if isinstance(term, n.Apply) else term
        indices = (self._whole(index, scope) for index in getattr(term, "indices", ()))
        points = {str(variables): point for variables, point in scope.points if varies_with(name, variables)}
        return name, *indices, *(points[each] for each in sorted(points))  # however the sums are nested

    def _constrained(self, term: n.Term, scope: Scope, key: object) -> Array:
        if key in self._busy:
            return self._free(term, scope)
        self._busy.add(key)
        try:
            rules = list(self._applicable(term, scope))
            # That a member has the mean of the first adds nothing, if the text gives that mean.
            given = {rule.kind for rule, _ in rules if key_of(term) not in map(key_of, n.walk(rule.bound))}
            rules = [
                (r, inner)
                for r, inner in rules
                if r.kind not in given & _MOMENTS or key_of(term) not in map(key_of, n.walk(r.bound))
            ]
            for rule, inner in sorted(rules, key=lambda pair: bool(pair[0].variables)):
                # A definition may have no value here, as γ/t has none at t = 0.
                if rule.kind == "value" and np.isfinite(value := self.value(rule.bound, inner)).any():
                    return value
            bounds = [(rule, self.value(rule.bound, inner)) for rule, inner in rules if rule.kind != "value"]
            value = self._within(self._free(term, scope), bounds)
            if isinstance(term, n.Symbol) and (residual := self._constraints.roots.get(term)) is not None:
                return root_near(value, lambda point: self.value(residual, Scope({term: point})))
            return value
        finally:
            self._busy.discard(key)

    def _applicable(self, term: n.Term, scope: Scope) -> Iterator[tuple[Rule, Scope]]:
        for rule in self._constraints.rules.get(key_of(term), ()):
            # A least value, as in f(x*) ≤ f(x) for all x, is not bounded by itself.
            is_own_bound = term == rule.bound and rule.variables.isdisjoint(n.names_in(term))
            pairs = None if is_own_bound else matched(rule, term)
            values = None if pairs is None else self._solved(rule, pairs, scope)
            if values is not None:
                yield rule, Scope(values, scope.points) if values or scope.points else self.top

    def _solved(self, rule: Rule, pairs: list[tuple[n.Term, n.Term]], scope: Scope) -> dict[n.Symbol, Array] | None:
        """Values of the rule's variables under which its pattern is the term."""
        values: dict[n.Symbol, Array] = {}
        for own, other in pairs:
            wanted = self.value(other, scope)
            unknown = [name for name in n.names_in(own) if name in rule.variables and name not in values]
            if unknown and not own.is_whole:
                values[own] = wanted
                continue
            if unknown:  # it is k + c, or else the test below fails
                values |= dict.fromkeys(unknown, constant(0))
                values[unknown[0]] = wanted - self.value(own, Scope(values))
            is_recurrence = key_of(rule.pattern) in map(key_of, n.walk(rule.bound))
            is_recurrence |= rule in self._constraints.recurrences
            if unknown and is_recurrence and not 0 <= values[unknown[0]].flat[0] <= _MAX_INDEX:
                return None
            if not np.array_equal(self.value(own, Scope(values)), wanted):
                return None
        return values

    def _within(self, value: Array, bounds: list[tuple[Rule, Array]]) -> Array:
        """The drawn value also says where it falls in its range. Many fall near an end."""
        if not bounds:
            return value
        is_constant = value.shape[0] == 1
        lows = [b.max(axis=0, keepdims=True) if is_constant else b for r, b in bounds if r.kind == "at least"]
        highs = [b.min(axis=0, keepdims=True) if is_constant else b for r, b in bounds if r.kind == "at most"]
        share = np.clip(1.2 * (largest(value) * 97 % 1) - 0.1, 0.01, 0.99)
        if lows and highs:
            low, high = reduce(np.maximum, lows), reduce(np.minimum, highs)
            value = np.where(low < high, low + (high - low) * share, np.nan)
        elif lows:
            low = reduce(np.maximum, lows)
            value = np.where(value > low, value, low + np.abs(value) * np.where(low == 0, 1, share))
        elif highs:
            high = reduce(np.minimum, highs)
            value = np.where(value < high, value, high - np.abs(high) * share - np.where(high == 0, value, 0))
        if any(rule.kind in ("below", "above") for rule, _ in bounds):
            floor, ceiling = (next((b for r, b in bounds if r.kind == kind), None) for kind in ("above", "below"))
            value = maps.between(self.floats, value, floor, ceiling, share)
        for rule, bound in bounds:
            if rule.vector is not None:
                value = maps.sending(value, self.value(rule.vector, self.top), bound)
            elif rule.kind == "mean":
                value = value - self._outcomes.mean(value) + bound
            elif rule.kind == "size":
                ratio = np.where(bound >= 0, bound, np.nan) / self.floats.norm(value, rule.norm)
                value = value * np.where(ratio > 1, 1, ratio * np.sqrt(share))
        for rule, bound in ((rule, bound) for rule, bound in bounds if rule.kind in ("variance", "square")):
            variance = bound if rule.kind == "variance" else bound - self._outcomes.mean(value) ** 2
            value = self._outcomes.with_variance(value, variance)
        return value

    def _free(self, term: n.Term, scope: Scope) -> Array:
        if isinstance(term, n.Apply) and term.head in self._constraints.totals:
            return self._weight(term, scope)
        if isinstance(term, n.Symbol | n.Apply):
            return self._integer(term) if term.is_whole else self._drawn(term, scope)
        if isinstance(term, n.Bind):
            return self._iterated(term, scope)
        if term.operator in AVERAGES:
            return self._average(term, scope)
        if term.operator is ops.BY_KEY["trace"]:
            return self.floats.total(self.floats.identity(term.operand.sort) * self.value(term.operand, scope))
        if term.operator is ops.DIAG:
            return self.floats.identity(term.sort) * self.value(term.operand, scope)
        if term.operator:
            value: Array = term.operator.value(self.floats, *(self.value(part, scope) for part in term.operands))
            return value
        if isinstance(term, n.Number):
            return constant(float(term.value) if term.value < 10**300 else np.nan)
        if isinstance(term, n.Dimension):
            return constant(self.floats.shape(Sort(term.key, term.key))[0])
        if isinstance(term, n.Identity):
            return self.floats.identity(term.sort)
        return np.zeros((1, 1, *self.floats.shape(term.sort)))

    def _weight(self, member: n.Apply, scope: Scope) -> Array:
        """Its share in its family's sum. The other indices and arguments keep their values."""
        total = self._constraints.totals[member.head]
        variables = (total.variable,) if isinstance(total, n.Bind) else total.operands[2:]
        symbols = tuple(each for each in variables if isinstance(each, n.Symbol))
        pairs = zip(total.operand.operands, member.operands, strict=True)
        running = member.head(*(own if own in symbols else other for own, other in pairs))
        if isinstance(total, n.Bind):
            ends = self._whole(total.lower, scope), self._whole(total.upper, scope) + 1
            scopes = [scope.at(total.variable, i) for i in range(*ends)]
        else:
            outside = Scope(scope.values, tuple(each for each in scope.points if each[0] != symbols))
            scopes = [outside.at_point(symbols, point) for point in range(1, OUTCOMES + 1)]
        assert isinstance(running, n.Apply)
        shares = [np.abs(self._drawn(running, each)) for each in scopes]
        shares = shares if isinstance(total, n.Bind) else self._weighted(shares, total, scope)
        return np.asarray(np.abs(self._drawn(member, scope)) / reduce(np.add, shares, constant(0)))

    def _integer(self, symbol: n.Symbol) -> Array:
        low, high = self._indices if symbol.role == "index" or symbol.name.endswith("0") else self._counts
        # Later seeds are tried where the first breaks a hypothesis, so they range more widely.
        reach = min(self._seed[1] // 4, 3)
        return constant(whole_number(symbol.name, max(0, low - reach), high + reach, self._seed))

    def _drawn(self, term: n.Symbol | n.Apply, scope: Scope) -> Array:
        name, *indices = self._key(term, scope)
        assert isinstance(name, n.Symbol | n.Head)
        if self._is_in_use and name in self._random:
            raise UntestableError
        properties = self._constraints.properties.get(name, [])
        constants = {each.name: self.value(each.terms[-1], scope) for each in properties if maps.has_constant(each)}
        # A function and its gradient are made from the same draws.
        label = f"{maps.stem_of(name.name) if properties else name.name} {name.serial} {indices}"

        def draw(part: str, shape: tuple[int, int]) -> Array:
            if name not in self._random:
                return drawn(f"{label} {part}", shape, self._seed)
            if name in self._constraints.independent or name in self._constraints.conditioning.coarse:
                return self._outcomes.of_one_coin(label, f"{label} {part}", shape)
            return self._outcomes.dependent(f"{label} {part}", shape)

        arguments = [self.value(argument, scope) for argument in getattr(term, "arguments", ())]
        kinds = {each.name for each in properties}
        point = self._constraints.stationary.get(key_of(properties[0].terms[0])) if properties else None
        centre, shape = None if point is None else self.value(point, self.top), self.floats.shape(term.sort)
        value = maps.value_of(name.name, self.floats, shape, arguments, kinds, constants, draw, centre)
        value = maps.projection(value) if name in self._constraints.projections else value
        value = value - value.swapaxes(-1, -2) if name in self._constraints.skew else value
        if name in self._constraints.two_valued:
            value = np.where(np.abs(value) * 97 % 1 < 0.5, 1.0, self._constraints.two_valued[name])
        atoms = self._constraints.conditioning.atoms if name in self._random else ()
        points = (
            x
            for each, x in atoms
            if isinstance(each, n.Symbol | n.Apply) and self._key(each, self.top) == (name, *indices)
        )
        if taken := [self.value(each, self.top) for each in points if name not in n.names_in(each)]:
            value = self._outcomes.either(label, *[*taken, value][:2])
        late = max((index for index in indices if isinstance(index, int)), default=0) - _MAX_INDEX
        return value * 0.4**late if late > 0 else value  # so that a series converges

    def _iterated(self, term: n.Bind, scope: Scope) -> Array:
        if term.operator is ops.ITERATE:
            count, value = self._whole(term.limits[0], scope), self.value(term.limits[1], scope)
            for _ in range(count):
                value = self.value(term.body, Scope({**scope.values, term.variable: value}, scope.points))
            return value if count >= 0 else value * np.nan
        if term.operator in (ops.DERIVATIVE, ops.GRADIENT) and (slope := _differentiated(term)) is not None:
            return self.value(slope, scope)
        if term.operator in (ops.INTEGRAL, *ops.OVER_SETS, *OPTIMISERS) and not term.variable.is_whole:
            return self._over_continuum(term, scope)
        if not term.variable.is_whole or term.operator.is_guarded:
            raise UntestableError
        low = self._whole(term.lower, scope)
        high = low + _SERIES if term.upper.is_infinity else self._whole(term.upper, scope)
        if high < low - 1 or high - low > 2 * _SERIES:
            raise UntestableError
        terms = [self.value(term.body, scope.at(term.variable, i)) for i in range(low, high + 1)]
        if term.operator in ops.EXTREMA:
            which = "max" if term.operator is ops.LARGEST_TERM else "min"
            return self.floats.extremum(which, *terms) if terms else constant(np.nan)
        if term.operator is ops.PRODUCT:
            return reduce(np.multiply, terms, constant(1))
        total: Array = reduce(np.add, terms, np.zeros((1, 1, *self.floats.shape(term.sort))))
        if term.upper.is_infinity:
            return np.where(reduce(np.add, map(largest, terms[-3:])) < 1e-9, total, np.nan)
        return total

    def _over_continuum(self, term: n.Bind, scope: Scope) -> Array:
        x, sign = term.variable, -1 if term.operator in (ops.SUPREMUM, ops.MAXIMUM, ARGMAX, ORDER_OF_MAX) else 1
        if term.operator in ORDERS:
            moving = varying_with(x, term.body)
            costs = [sign * self.value(at_point(term.body, moving, point), scope) for point in range(_RANKED)]
            return calculus.order_of(costs) * np.ones(self.floats.shape(x.sort))
        if self._is_in_use or not self._random.isdisjoint(n.names_in(term)) or x.sort.is_matrix:
            raise UntestableError

        def function(points: Array) -> Array:
            self._is_in_use = True
            try:
                return sign * self.value(term.body, Scope({**scope.values, x: points}, scope.points))
            finally:
                self._is_in_use = False

        if term.operator is ops.INTEGRAL:
            high = None if term.upper.is_infinity else self.value(term.upper, scope)
            return calculus.integral(function, self.value(term.lower, scope), high)
        ends = {n.holding(each).op[0]: self.value(each.operands[1], scope) for each in term.guard}
        if x.sort.is_scalar:
            point, value = calculus.least_on_line(function, ends.get(">"), ends.get("<"))
        else:
            point, value = calculus.least_of_quadratic(function, self.floats.shape(x.sort)[0])
        return point if term.operator in OPTIMISERS else sign * value

    def _average(self, term: n.Term, scope: Scope) -> Array:
        if term.operator in ops.AVERAGES:
            if (plain := as_expectations(term)) != term:
                return self.value(plain, scope)
            given = (self.value(each, scope) for each in conditions_of(term) if not _is_past(each))
            value, varying = self.value(term.operand, scope), [each for each in given if len(each) > 1]
            return self._outcomes.conditional_mean(value, varying) if varying else self._outcomes.mean(value)
        body, sign, *variables = term.operands
        if term.operator is MEAN:
            return self._outcomes.mean(self.value(body, scope), n.latex(sign).partition("_")[2])
        symbols = tuple(variable for variable in variables if isinstance(variable, n.Symbol))
        terms = [self.value(body, scope.at_point(symbols, point)) for point in range(1, OUTCOMES + 1)]
        if term.operator in EXTREMA:
            return self.floats.extremum(EXTREMA[term.operator], *terms)
        return self.floats.add(*self._weighted(terms, term, scope))

    def _weighted(self, terms: list[Array], total: n.Term, scope: Scope) -> list[Array]:
        """By the measure of an integral or of a sum over a set."""
        if is_unweighted(total):
            return terms
        weights = [np.abs(drawn(f"{n.latex(total.operands[1])} {i}", (1, 1), self._seed)) for i in range(len(terms))]
        if (size := size_of_set(total)) is not None:
            weights = [weight * self.value(size, scope) / reduce(np.add, weights) for weight in weights]
        return [each * weight for each, weight in zip(terms, weights, strict=True)]


def _is_past(condition: n.Term) -> bool:
    return isinstance(condition, n.Apply) and isinstance(condition.head, n.Filtration)
