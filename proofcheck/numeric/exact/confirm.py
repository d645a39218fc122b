"""Whether a witness satisfies every hypothesis in force, and breaks a step."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

import numpy as np

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Property, Statement
from proofcheck.claims.steps import Context, Step
from proofcheck.numeric.exact import matrices, reals
from proofcheck.numeric.exact import witness as w
from proofcheck.numeric.exact.evaluate import Circular, Evaluator, Scope
from proofcheck.numeric.exact.matrices import Matrix, compare, identity, matrix, vanishes
from proofcheck.numeric.exact.reals import ZERO, Real, Undecided, Undefined
from proofcheck.numeric.exact.series import Series, as_series, order
from proofcheck.numeric.exact.symbolic import Polynomial, Region, Variable, for_all
from proofcheck.numeric.instances import formulas, patterns
from proofcheck.numeric.instances.averaging import holds_by_averaging
from proofcheck.numeric.instances.integers import TooLarge, bounds_on, indices_in, integer_value, is_index
from proofcheck.numeric.instances.patterns import Lipschitz, Rule, Rules
from proofcheck.operators.entries import axes
from proofcheck.operators.sorts import JOINED, fixed_size, size_of

NOT_CONFIRMED = (Undecided, Undefined, Circular, TooLarge, RecursionError, OverflowError)
_MAX_MEMBERS = 1000
_MAX_DIMENSIONS = 200
_LARGE = 10**6  # the constant tried for an O(...) in a hypothesis


class Confirmation:
    """The methods return True only with a proof. They raise one of NOT_CONFIRMED where they cannot tell."""

    def __init__(self, witness: w.Witness, step: Step, rules: Rules, statements: Sequence[Statement]) -> None:
        self.step, self.context, self.statements = step, step.context, statements
        self._claimed = [] if step.relation is None else [step.relation]
        self.exact = Evaluator(witness, self.context, rules, *self._extent(witness))
        self.scope = {name: matrix([[Fraction(value)]]) for name, value in witness.integers.items() if is_index(name)}

    def _extent(self, witness: w.Witness) -> tuple[int, int]:
        """Where families become regular, and the largest shift of an index. A wrong answer only makes proofs fail."""
        claims = [*self.statements, *self.step.conditions, *self._claimed]
        claims += [bound for bounds in self.context.ranges.values() for bound in bounds]
        marks, spread = [0, *witness.integers.values()], 1
        for family in witness.values.values():
            marks += [index for key in family.members for index in key] + [family.tail.start if family.tail else 0]
        places = [side for bounds in self.context.ranges.values() for bound in bounds for side in bound.operands]
        for term in (term for claim in claims for term in patterns.terms_of(claim)):
            places += term.indices if isinstance(term, n.Apply) else term.limits if isinstance(term, n.Bind) else ()
            if term.operator in (ops.ENTRY, ops.BASIS):
                places += term.operands[1:]
                marks += (witness.dimensions.get(key, 0) for key in axes(term.operand.sort))
        sizes = {**witness.dimensions, **witness.padded}  # a witness for some hypotheses has only their dimensions
        for place in filter(n.is_whole, set(places)):
            values = {
                name: sizes.get(name.key, 0) if isinstance(name, n.Dimension) else witness.integers.get(name, 0)
                for name in n.names_in(place)
            }
            value = integer_value(place, values | dict.fromkeys(indices_in(place), 0))
            if indices_in(place):
                spread = max(spread, abs(value))
            else:
                marks.append(value)
        return max(marks) + 2, spread

    def sides(self) -> tuple[Matrix, Matrix] | None:
        """The values of the step's sides, if they break it."""
        return None if self.step.relation is None else self.sides_of(self.step.relation)

    def sides_of(self, relation: n.Relation) -> tuple[Matrix, Matrix] | None:
        exact = self.exact
        self._unroll_recursions()
        # On the right an O(...) may be any such term, so the step must fail whatever the remainder is.
        with exact.reading_big_o(lambda bound: Series.of({}, order(bound))):
            right = exact.value(relation.rhs, self.scope)
        for factor in (1, -1, 0, _LARGE, -_LARGE) if n.has_big_o(relation.lhs) else (0,):
            with suppress(Undecided, Undefined), exact.reading_big_o(partial(_multiple, factor)):
                left = exact.value(relation.lhs, self.scope)
                if not compare(left - right, relation.op):
                    return left, right
        return None

    def _unroll_recursions(self) -> None:
        """Compute members in ascending order, which keeps the call stack short."""
        if self.exact.regular_from > _MAX_MEMBERS:
            return
        rules = [rule for rule in self.exact.rules.by_statement.values() if not rule.parameters]
        for rule in (rule for rule in rules if not rule.slots):
            with suppress(Undecided, Undefined):
                self.exact.member(rule.name, ())
        for index, rule in product(range(self.exact.regular_from), (rule for rule in rules if len(rule.slots) == 1)):
            with suppress(Undecided, Undefined):
                if self.exact.rule_for(rule.name, (Fraction(index),)):
                    self.exact.member(rule.name, (Fraction(index),))

    def is_instance(self) -> bool:
        """Whether everything that the step may assume holds. Call it after `sides`, whose guesses it verifies."""
        claims = [*self.step.conditions, *self._claimed]
        indices = self.context.indices_among(name for claim in claims for name in n.names_in(claim))
        given = [*(bound for index in indices for bound in self.context.ranges.get(index, ())), *self.step.conditions]
        return (
            all(self._can_hold(relation, self.scope) for relation in given)
            and all(map(self.holds, self.statements))
            and self.guesses_are_right()
        )

    def holds(self, statement: Statement) -> bool:
        if isinstance(statement, Property) and patterns.is_about_space_or_set(statement):
            raise Undecided
        indices = self.context.indices_among(patterns.names(statement))
        if rule := self.exact.rules.by_statement.get(statement):
            return self._for_all_indices(indices, partial(self._obeys, rule))
        if isinstance(statement, Property) and not patterns.relations(statement):
            return self._for_all_indices(indices, partial(self._has_property, statement))
        return all(self._for_all_indices(indices, partial(self._claim, c)) for c in patterns.relations(statement))

    def guesses_are_right(self) -> bool:
        """A closed form is right if it starts as its recursion does and obeys it, since that is well-founded."""
        exact, done = self.exact, set[Rule]()
        while rule := next((rule for rule in exact.guesses if rule not in done), None):
            done.add(rule)
            for index in map(Fraction, range(exact.regular_from, self._first_general + exact.spread + 1)):
                if not vanishes(exact.member(rule.name, (index,)) - exact.progress(exact.guesses[rule], index)):
                    return False
            if not self._in_all_regions(partial(self._continues, rule)):
                return False
        return True

    def _continues(self, rule: Rule) -> bool:
        index = self.exact.region.fresh(Variable("counter")) + self._first_general + self.exact.spread
        found = self.exact.rule_for(rule.name, (index,))
        if not found or found[0] is not rule:
            return False
        return vanishes(self.exact.value(rule.value, found[1]) - self.exact.progress(self.exact.guesses[rule], index))

    @property
    def _first_general(self) -> int:
        return self.exact.regular_from + 2 * self.exact.spread + 1

    def _in_all_regions(self, holds: Callable[[], bool]) -> bool:
        def holds_in(region: Region) -> bool:
            self.exact.arithmetic.region = region
            try:
                return holds()
            finally:
                self.exact.work += region.work

        try:
            return for_all(holds_in)
        finally:
            self.exact.arithmetic.region = Region()

    def _for_all_indices(self, indices: Sequence[n.Symbol], holds: Callable[[Scope], bool]) -> bool:
        """Check the first values of each index one by one, and all later ones at once, with a variable."""

        def holds_at(choice: Sequence[int | None]) -> bool:
            scope: dict[n.Term, Matrix] = {}
            for index, value in zip(indices, choice, strict=True):
                later = self.exact.region.fresh(Variable("counter")) + self._first_general if value is None else None
                scope[index] = matrix([[later if value is None else Fraction(value)]])
            for bound in (bound for index in indices for bound in self.context.ranges.get(index, ())):
                # Where a range is undecided, the hypothesis is required anyway.
                with suppress(Undecided):
                    if not self.exact.decide(bound, scope):
                        return True
            return holds(scope)

        floors: dict[n.Term, int] = {}
        for index in indices:
            floors[index] = self._floor(index, floors)
        if math.prod(max(self._first_general - floor, 0) + 1 for floor in floors.values()) > 4 * _MAX_MEMBERS:
            raise Undecided
        choices = product(*([*range(floor, self._first_general), None] for floor in floors.values()))
        return all(self._in_all_regions(partial(holds_at, choice)) for choice in choices)

    def _floor(self, index: n.Symbol, floors: dict[n.Term, int]) -> int:
        """A whole number that no value in the index's range is below."""
        found = []
        for bound in bounds_on(index, self.context.ranges.get(index, ()), "<"):
            region = Region()
            scope = {other: matrix([[region.fresh(Variable("counter")) + floor]]) for other, floor in floors.items()}
            value = self.exact.scalar(bound, scope)
            least = value.terms.get((), ZERO) if isinstance(value, Polynomial) else value
            least = least if isinstance(least, Fraction) else ZERO
            if region.proves(value - least):
                found.append(math.ceil(least))
        if not found:
            raise Undecided
        return max(found)

    def _obeys(self, rule: Rule, scope: Scope) -> bool:
        """A rule holds wherever it gave the value. Unless it is a definition, it also says that the value exists."""
        exact = self.exact
        indices = tuple(exact.scalar(slot, scope) for slot in rule.slots)
        found = exact.rule_for(rule.name, indices)
        if found and found[0] is rule:
            is_general = bool(rule.parameters) or any(isinstance(index, Polynomial) for index in indices)
            if isinstance(rule.statement, Definition):
                if not is_general:
                    with suppress(Undecided, Undefined):
                        exact.member(rule.name, indices)  # raises Circular
                return True
            if not is_general:
                exact.member(rule.name, indices)
                return True
            if self._is_total(rule):
                return True
        return self._claim(patterns.relations(rule.statement)[0], scope)

    def _is_total(self, rule: Rule) -> bool:
        """Whether the rule, and those that it rests on, have values at all indices and arguments."""
        rules = self.exact.rules
        for other in {rule, *(r for name in rules.reached_from(rule.value) for r in rules.by_name.get(name, ()))}:
            if not other.indices and not other.parameters:
                self.exact.value(other.target, {})
                continue
            for probe in _partial_operations(other.value):
                if probe is None or any(is_index(name) or name in other.parameters for name in n.names_in(probe)):
                    return False
                self.exact.value(probe, {})
        return True

    def _claim(self, claim: Forall, scope: Scope) -> bool:
        exact = self.exact
        if (lipschitz := patterns.as_lipschitz(replace(claim, guard=()))) and self._is_lipschitz(lipschitz, scope):
            return True
        if any(variable.role != "real" for variable in claim.variables):
            raise Undecided
        if claim.variables and not all(holds_by_averaging(claim, exact.rules, key) for key in exact.witness.padded):
            raise Undecided
        variables: dict[n.Term, Matrix] = {
            variable: matrices.each(
                lambda _: exact.region.fresh(Variable("free")), matrices.filled(exact.shape(variable.sort))
            )
            for variable in claim.variables
        }
        scope = {**scope, **variables}
        return any(self._rules_out(event, scope) for event in claim.guard) or self._can_hold(claim.relation, scope)

    def _rules_out(self, event: n.Term, scope: Scope) -> bool:
        """Whether the event fails all over the region. If not, the region may shrink towards where it holds."""
        exact, relation = self.exact, n.holding(event)
        try:
            gap = exact.value(relation.lhs, scope) - exact.value(relation.rhs, scope)
        except Undecided:
            return False
        with suppress(Undecided):
            return not compare(gap, relation.op)
        for side in {"<": (-1,), "<=": (-1,), "=": (1, -1), ">=": (1,), ">": (1,), "!=": ()}[relation.op]:
            for entry in gap.flat:
                exact.region.assume(entry * side)
        return False

    def _can_hold(self, relation: n.Relation, scope: Scope) -> bool:
        """Whether the relation holds, for some choice of its O(...) terms."""
        exact = self.exact
        if not n.has_big_o(relation):
            return exact.decide(relation, scope)
        for factor in (0, _LARGE, -_LARGE, 1, -1):
            with suppress(Undecided, Undefined), exact.reading_big_o(partial(_multiple, factor)):
                if exact.decide(relation, scope):
                    return True
        if relation.op != "=":
            return False
        # An added O(g) can absorb the whole difference, if that is as small as g.
        with exact.reading_big_o(partial(_multiple, 0)):
            gap = exact.value(relation.lhs, scope) - exact.value(relation.rhs, scope)
            allowance = [exact.scalar(size, scope) for side in relation.operands for size in _added_big_o(side)]
        least = min(map(order, gap.flat))
        return any(as_series(size).terms and reals.sign(size) and order(size) <= least for size in allowance)

    def _map_at(self, value: n.Term, scope: Scope) -> Any:
        if not isinstance(value, n.Apply):
            raise Undecided
        return self.exact.member(value.head, tuple(self.exact.scalar(index, scope) for index in value.indices))

    def _is_lipschitz(self, claim: Lipschitz, scope: Scope) -> bool:
        """φ multiplies each entry of a difference by at most its steepest slope, which these norms respect."""
        ridge, exact = self._map_at(claim.value, scope), self.exact
        if not isinstance(ridge, w.Ridge):
            return False
        if claim.value.sort.is_matrix and not vanishes(ridge.slopes - ridge.slopes[1, 0]):
            return False
        gain = exact.norm(ridge.weights[claim.position], "2" if claim.kind == "F" else claim.kind)
        gain = gain * matrices.norm(ridge.slopes, "inf") * exact.witness.scale ** claim.scale_power()
        return reals.is_nonnegative(exact.scalar(claim.constant, scope) - gain)

    def _has_property(self, statement: Property, scope: Scope) -> bool:
        found = self._map_at(statement.terms[0], scope)
        if statement.name == "pointwise":
            if not isinstance(found, w.Ridge) or found.weights[0].shape != (len(found.offset),) * 2:
                return False
            weight, uniform = found.weights[0], (found.offset, found.centres[0])
            return vanishes(weight - identity(len(weight)) * weight[0, 0]) and all(
                vanishes(v - v[0, 0]) for v in uniform
            )
        partner = self._map_at(statement.terms[1], scope)
        if not isinstance(found, w.Filter) or not isinstance(partner, w.DividedDifferences):
            return False
        if found.taps.shape != partner.taps.shape or not vanishes(found.taps - partner.taps):
            return False
        if statement.name == "filter":
            return True
        constant, low, high = (self.exact.value(term, scope) for term in statement.terms[2:])
        bounds = formulas.filter_bounds(found.taps, low, high, statement.name.startswith("integral"), Fraction)
        return all(reals.is_nonnegative(constant[0, 0] - reals.absolute(bound)) for bound in bounds.flat)


def _multiple(factor: int, bound: Real) -> Real:
    return reals.absolute(bound) * factor


def _added_big_o(term: n.Term) -> Iterator[n.Term]:
    """Scalars g such that the term has a summand that can be any O(g)."""
    if term.operator is ops.BIG_O:
        yield term.operand
    elif term.operator in (ops.ADD, ops.NEGATE):
        for operand in term.operands:
            yield from _added_big_o(operand)
    elif term.operator is ops.MULTIPLY:
        for i, factor in enumerate(term.factors):
            others = term.factors[:i] + term.factors[i + 1 :]
            if all(other.sort.is_scalar for other in others):
                yield from (n.Call(ops.MULTIPLY, size, *others) for size in _added_big_o(factor))


def _partial_operations(term: n.Term) -> Iterator[n.Term | None]:
    """Terms that have values only if this one has. None stands for an operation with no such test."""
    for part in n.walk(term):
        if part.operator is ops.DIVIDE:
            yield n.Call(ops.DIVIDE, 1, part.divisor)
        elif part.operator is ops.POWER and part.exponent.is_whole:
            if not isinstance(part.exponent, n.Number):
                yield part.operand**-1
        elif isinstance(part, n.Call) and part.operator.is_partial:
            yield part
        elif part.operator in (ops.LARGEST_TERM, ops.LEAST_TERM):
            yield n.with_operands(part, [n.as_term(0), *part.operands[1:]])
        elif isinstance(part, n.Infinity) or part.operator is ops.ITERATE or patterns.needs_space_or_set(part):
            yield None


def is_well_formed(witness: w.Witness, context: Context) -> bool:
    """Whether each value has the shape of its name, and depends on the small parameter only where it may."""
    sizes = {**witness.dimensions, "1": 1}
    if witness.norm not in ("1", "2", "inf") or witness.scale <= 0:
        return False
    if not all(1 <= size <= _MAX_DIMENSIONS for size in sizes.values()):
        return False
    if any(
        fixed_size(key) not in (None, size) or JOINED in key for key, size in (*sizes.items(), *witness.padded.items())
    ):
        return False
    if not all(2 <= sizes.get(key, 0) <= size for key, size in witness.padded.items()):
        return False
    for name, family in witness.values.items():
        shape, *domain = (
            (size_of(s.rows, sizes), size_of(s.columns, sizes)) for s in (name.sort, *getattr(name, "domain", ()))
        )
        values = [family.rest, *family.members.values()]
        if any(len(key) != getattr(name, "indices", -1) or not key for key in family.members):
            return False
        if family.tail:
            if domain or getattr(name, "indices", 0) != 1 or not _is_array(family.tail.ratio, (1, 1)):
                return False
            if not isinstance(family.tail, w.Progression) or not isinstance(family.tail.start, int):
                return False
            values += [family.tail.base, family.tail.direction]
        may_vary = patterns.may_vary(name, context)
        if not all(_is_map(v, shape, domain) if domain else _is_array(v, shape, may_vary) for v in values):
            return False
    return True


def _is_array(value: object, shape: tuple[int, ...], may_vary: bool = False) -> bool:
    if not isinstance(value, np.ndarray) or value.shape != shape:
        return False
    return all(isinstance(e, Fraction | reals.Surd) or (may_vary and isinstance(e, Series)) for e in value.flat)


def _is_map(value: object, shape: tuple[int, int], domain: Sequence[tuple[int, int]]) -> bool:
    match value:
        case w.Ridge():
            shapes = [*((shape[0], rows) for rows, _ in domain), *domain, (3, 1), (2, 1), shape]
            parts = [*value.weights, *value.centres, value.slopes, value.knots, value.offset]
            return len(value.weights) == len(value.centres) == len(domain) and all(map(_is_array, parts, shapes))
        case w.Potential():
            is_gradient = isinstance(value.gradient, w.Ridge) and _is_map(value.gradient, domain[0], domain)
            return is_gradient and len(domain) == 1 and _is_array(value.constant, shape)
        case w.Table():
            if sum(any(map(w.varies, row)) for row in value.rows) > 1:
                return False
            return _is_array(value.otherwise, shape) and all(
                len(row) == len(domain) + 1
                and all(map(partial(_is_array, may_vary=any(map(w.varies, row[:-1]))), row, [*domain, shape]))
                for row in value.rows
            )
        case w.Filter() | w.DividedDifferences():
            return _is_array(value.taps, (formulas.FILTER_DEGREE + 1, 1))
    return False
