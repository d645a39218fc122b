"""Writes a step out over chosen sets and maps. Each instance of the ordinary step that results is one of its own."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import (
    Definition,
    Forall,
    Name,
    Property,
    Statement,
    names_of,
    relations_of,
    terms_of,
    with_terms,
)
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.numeric.instances.integers import bounds_on, indices_in, integer_value, is_about_integers
from proofcheck.numeric.sets.extrema.continuum import optimum, require_defined_constants, require_wherever
from proofcheck.numeric.sets.extrema.enclosures import is_enclosed
from proofcheck.numeric.sets.extrema.intervals import require
from proofcheck.numeric.sets.extrema.on_a_line import Optimum, Problem, margin_of
from proofcheck.numeric.sets.extrema.quadratics import in_scalars
from proofcheck.numeric.sets.formulas import Formula, formula_for, gradient_of
from proofcheck.numeric.sets.shapes import Box, Convex, Finite, OpenInterval, Segment, Shape
from proofcheck.numeric.sets.survey import OPTIMISERS, Plan, Survey, is_existence, membership, set_of, sets_around
from proofcheck.numeric.sets.terms import (
    HIDDEN,
    NoClosedForm,
    Workspace,
    all_of,
    at,
    at_most,
    choice,
    extreme,
    mentions,
    within_limit,
)
from proofcheck.operators.sorts import Sort

_JOINED = {ops.SUM: ops.ADD, ops.PRODUCT: ops.MULTIPLY, ops.LARGEST_TERM: ops.MAX, ops.LEAST_TERM: ops.MIN}
_MAX_TERMS = 6  # of a sum with literal limits that a supremum runs over
_MAX_POINTS = 12


class Reduction:
    """Raises NoClosedForm if the plan does not suit the step."""

    def __init__(self, survey: Survey, plan: Plan) -> None:
        self.survey, self.plan, self._context = survey, plan, survey.context
        self._work = Workspace(survey.signs, survey.context.definitions)
        self._running: list[n.Symbol] = []  # the variables in hand that run over a continuum
        self._ranges = dict(survey.context.ranges)
        self._optima: dict[n.Term, n.Term] = {}  # where each convex function, or each sequence, is best
        self.shapes = self._shapes()
        self.formulas = self._formulas()
        self.step = self._step(survey.step)

    @cached_property
    def is_approximate(self) -> bool:
        """Whether floats see only a grid of the points that some supremum runs over."""
        hypotheses = (hypothesis.statement for hypothesis in self.step.context.hypotheses)
        statements = (*hypotheses, *self.step.conditions, self.step.relation)
        return any(is_enclosed(term) for each in statements if each is not None for term in terms_of(each))

    def _shapes(self) -> dict[n.Set, Shape]:
        survey, work, size = self.survey, self._work, self.plan.size
        convex = survey.infinite_sets(self.plan)
        shapes: dict[n.Set, Shape] = {}
        points: dict[n.Set, list[n.Term]] = {}
        for name in survey.sets:
            (sort,), label = name.domain, f"{name.name}{HIDDEN}{name.serial}"
            if name in convex:
                shapes[name] = self._kind_of(name).unknown(label, sort, work)
                continue
            members = survey.members(name)
            inherits = any(outer == name != inner for inner, outer in survey.inclusions)
            count = size - 1 if members or (inherits and size > 1) else size
            points[name] = [*members, *(work.constant(f"{label} {i}", sort) for i in range(count))]
        for inner, outer in survey.inclusions * len(survey.inclusions):
            if outer in points:
                points[outer] = list(dict.fromkeys([*points[inner], *points[outer]]))
        if any(not 0 < len(each) <= _MAX_POINTS for each in points.values()):
            raise NoClosedForm("a set in it has too many named points")
        return shapes | {name: Finite(tuple(each)) for name, each in points.items()}

    def _kind_of(self, name: n.Set) -> type[Box | Segment | OpenInterval]:
        survey, (sort,) = self.survey, name.domain
        if not (sort.is_scalar or sort.is_vector):
            raise NoClosedForm("it has a convex set of matrices")
        if self.plan.sets == "open" and sort.is_scalar and name not in survey.infinite_sets(Plan()):
            return OpenInterval
        is_outer = any(outer == name for _, outer in survey.inclusions)  # a segment holds too little
        return Segment if self.plan.sets == "segments" and sort.is_vector and not is_outer else Box

    def _formulas(self) -> dict[n.Head, Formula]:
        formulas = {}
        for head in self.survey.moving_maps(self.plan) if self.plan.family != "own" else ():
            formulas[head] = formula_for(head, self.plan.family, self.survey.traits(head), self._work)
            if gradient := self.survey.gradients.get(head):
                formulas[gradient] = gradient_of(formulas[head], gradient)
        return formulas

    def _step(self, step: Step) -> Step:
        assert step.relation is not None
        context, work = self._context, self._work
        statements = [each for hypothesis in context.hypotheses for each in self._statement(hypothesis.statement)]
        statements += self._taken_requirements()
        conditions = [each for condition in step.conditions for each in self._assumed(condition)]
        if found := membership(step.relation):
            relation = self._shape(found[1]).distance(self._term(found[0])) <= 0
        else:
            relation = self._relation(step.relation)
        # An index keeps its range, even if it stood only where a set's name did.
        indices = context.indices_among(name for each in (step.relation, *step.conditions) for name in n.names_in(each))
        conditions += [bound for index in indices for bound in context.ranges.get(index, ())]
        conditions += self._taken_requirements()
        context = replace(
            context,
            hypotheses=tuple(map(Hypothesis, dict.fromkeys([*statements, *work.statements]))),
            ranges=self._ranges,
            fixed=context.fixed.union(work.constants),
        )
        return replace(step, context=context, relation=relation, conditions=tuple(dict.fromkeys(conditions)))

    def _taken_requirements(self) -> list[n.Relation]:
        taken, self._work.requirements = self._work.requirements, {}
        return list(taken)

    # Hypotheses

    def _statement(self, statement: Statement) -> list[Statement]:
        if isinstance(statement, n.Relation):
            return [*self._assumed(statement)]
        if isinstance(statement, Forall):
            return self._for_all(statement)
        if isinstance(statement, Property) and statement.name in ("set", "convex set", "projection"):
            return []
        if isinstance(statement, Property) and statement.name in OPTIMISERS:
            return self._optimiser(statement)
        with self._work.binding(*statement.variables) as needs:
            written = with_terms(statement, self._term)
        if isinstance(written, Definition):
            is_intact = written.target == terms_of(statement)[0]
        else:
            is_intact = not statement.variables or written == statement
        if is_intact:
            return [written, *(Forall(statement.variables, need) for need in needs)]
        if not (claims := relations_of(statement)):
            raise NoClosedForm("a supremum or minimum in it runs over a filter or a pointwise map")
        return [*self._bounds_for(statement), *(each for claim in claims for each in self._for_all(claim))]

    def _bounds_for(self, statement: Statement) -> list[n.Relation]:
        value = terms_of(statement)[0]
        if not isinstance(statement, Property) or not isinstance(value, n.Apply) or value.head not in self.formulas:
            return []
        bounds = self.formulas[value.head].sufficient_for(statement, value.indices)
        return list(map(self._relation, bounds)) if value.arguments == statement.variables else []

    def _assumed(self, relation: n.Relation) -> list[n.Relation]:
        if found := membership(relation):
            return self._shape(found[1]).placing(self._term(found[0]), self._work)
        return [self._relation(relation)]

    def _for_all(self, claim: Forall) -> list[Statement]:
        # A point of a set may have the name of a variable.
        names = {old: self._work.new_symbol(old.sort) if old.role == "real" else old for old in claim.variables}
        claim = _at(replace(claim, variables=tuple(names.values())), names)
        for variable in claim.variables:
            inside = {event: self.shapes[name] for event, name in sets_around(variable, claim.guard).items()}
            if any(isinstance(shape, OpenInterval) for shape in inside.values()):
                self._require_throughout(claim, variable)
                return []
            if self._has_closed_form(claim, inside.values()):
                return []
            for event, shape in sorted(inside.items(), key=lambda pair: isinstance(pair[1], Convex))[:1]:
                assert not isinstance(shape, OpenInterval)
                rest = replace(claim, guard=tuple(other for other in claim.guard if other != event))
                return [each for case in self._cases(rest, variable, shape) for each in self._for_all(case)]
        with self._work.binding(*claim.variables) as needs:
            guard = tuple(map(self._term, claim.guard))
            relations = self._assumed(claim.relation)
        kept = [] if is_existence(claim) else relations
        kept = [each for each in kept if each.lhs != each.rhs or each.op not in ("=", "<=", ">=")]
        return [Forall(claim.variables, each, guard) if claim.variables or guard else each for each in (*needs, *kept)]

    def _has_closed_form(self, claim: Forall, shapes: Collection[Shape]) -> bool:
        """Require an inequality on formulas through its tightest points, if they are known. Samples may miss those."""
        variable, *others = claim.variables
        if (
            others
            or variable.role != "real"
            or claim.relation.op == "="
            or self.formulas.keys().isdisjoint(names_of(claim))
        ):
            return False
        if any(isinstance(shape, Finite) or not variable.sort.is_scalar for shape in shapes):
            return False
        before = dict(self._work.requirements)
        try:
            self._require_throughout(claim, variable)
        except NoClosedForm:
            self._work.requirements = before
            return False
        return True

    def _require_throughout(self, claim: Forall, variable: n.Symbol) -> None:
        others = tuple(other for other in claim.variables if other != variable)
        later = tuple(event for event in claim.guard if any(mentions(event, other) for other in others))
        with self._running_over(variable.sort) as (x, needs):
            guard = [self._term(at(event, variable, x)) for event in claim.guard if event not in later]
            inner = self._for_all(_at(Forall(others, claim.relation, later), {variable: x}))
        relations = [each for each in inner if isinstance(each, n.Relation)]
        if len(relations) < len(inner):
            raise NoClosedForm("a hypothesis on all points of an open set has no closed form")
        require_wherever([*needs, *relations], x, guard, None, self._work)

    @contextmanager
    def _running_over(self, sort: Sort) -> Iterator[tuple[n.Symbol, list[n.Relation]]]:
        """A variable for a continuum, and afterwards the requirements on it."""
        self._running.append(x := self._work.variable(sort))
        try:
            with self._work.binding(x) as needs:
                yield x, needs
        finally:
            self._running.pop()

    def _shape(self, name: n.Set) -> Shape:
        shape = self.shapes[name]
        self._refuse_capture(other for point in getattr(shape, "points", ()) for other in n.names_in(point))
        return shape

    def _refuse_capture(self, names: Iterable[Name]) -> None:
        if hidden := next((name for name in names if name in self._work.bound), None):
            raise NoClosedForm(f"{hidden} is both a bound variable and a free name in one of its hypotheses")

    def _is_convex(self, name: n.Set) -> bool:
        return not isinstance(self.shapes[name], Finite)

    def _cases(self, claim: Forall, variable: n.Symbol, shape: Finite | Convex) -> Iterator[Forall]:
        """Claims that say together that this one holds wherever the variable is in the set."""
        inclusion = membership(claim.relation)
        others = tuple(other for other in claim.variables if other != variable)
        if isinstance(shape, Finite):
            points = shape.points
        elif inclusion and inclusion[0] == variable and self._is_convex(inclusion[1]) and not claim.guard:
            points = shape.low, shape.high
        else:
            points, others = (shape.nearest(variable),), claim.variables
        return (_at(replace(claim, variables=others), {variable: point}) for point in points)

    def _optimiser(self, statement: Property) -> list[Statement]:
        (point, body, *guard), (variable,) = statement.terms, statement.variables
        problem = Problem(body, variable, 1 if statement.name == "maximiser" else -1, must_attain=True)
        if variable.is_whole:
            self._best_index(problem, guard, point)
            return []
        if (slope := self._gradient(problem, guard)) is not None:
            return [self._relation(n.Relation(at(slope, variable, point), "=", 0))]
        if (points := self._finite_points(variable, guard)) is None:
            points = self._over_a_continuum(problem, guard).points
        if not points:
            raise NoClosedForm(f"the minimiser {point} has a closed form only in dimension 1")
        chosen = self._term(point)
        values = {each: self._work.named(self._term(problem.value_at(each))) for each in points}
        if len(values) == 1:
            require_defined_constants(values[points[0]], self._work.variable(), self._work)
        if chosen in values:
            return [at_most(problem.side, value, values[chosen]) for each, value in values.items() if each != chosen]
        return [n.Relation(chosen, "=", self._best_of(values, problem.side, point))]

    def _best_of(self, values: dict[n.Term, n.Term], side: int, beside: n.Term) -> n.Term:
        """The point with the best value. An unknown settles each tie."""
        (point, best), *others = values.items()
        takes_later = n.event(self._work.unknown_beside(beside) > 0)
        for other, value in others:
            is_better, is_as_good = (n.event(at_most(side, best, value, is_strict=each)) for each in (True, False))
            wins = n.Call(ops.UNION, is_better, all_of([is_as_good, takes_later]))
            point, best = self._work.named(choice(wins, other, point)), self._work.named(extreme(side, [best, value]))
        return within_limit(point)

    # Terms

    def _relation(self, relation: n.Relation) -> n.Relation:
        return n.Relation(self._term(relation.lhs), relation.op, self._term(relation.rhs))

    def _term(self, term: n.Term) -> n.Term:
        if isinstance(term, n.Bind):
            return within_limit(self._extremum(term) if term.operator in ops.OVER_SETS else self._over_a_range(term))
        operands = [self._term(operand) for operand in term.operands]
        if not isinstance(term, n.Apply):
            return n.with_operands(term, operands)
        head, arguments = term.head, operands[term.head.indices :]
        if name := set_of(term):
            return self._shape(name).has(*arguments)
        if head in self.survey.projections:
            name, *others = self.survey.projections[head]
            if not name or others or not isinstance(shape := self.shapes[name], Convex):
                raise NoClosedForm(f"{head} is a projection on several sets")
            return shape.nearest(self._work.named(*arguments))
        if head in self.formulas:
            return self.formulas[head](term.indices, list(map(self._work.named, arguments)))
        if (rule := self.survey.rules.get(head)) and self._is_running(term):
            return self._unfolded(term, rule.target, rule.value)
        return n.with_operands(term, operands)

    def _unfolded(self, term: n.Apply, target: n.Term, value: n.Term) -> n.Term:
        places = dict(zip(target.operands, term.operands, strict=True))
        self._refuse_capture(name for name in n.names_in(value) if name not in places)
        for bound in (bound for index in indices_in(target) for bound in self._context.ranges.get(index, ())):
            self._work.require(_substituted(bound, places))
        return self._term(n.substitute(value, places))

    def _is_running(self, term: n.Term) -> bool:
        return any(mentions(term, variable) for variable in self._running)

    def _over_a_range(self, term: n.Bind) -> n.Term:
        is_finite = term.operator in _JOINED and not term.upper.is_infinity
        if is_finite and self._is_running(term):
            return self._written_out(term)
        limits = list(map(self._term, term.limits))
        with self._work.binding(term.variable) as needs:
            body = self._term(term.body)
        if needs and not is_finite:
            raise NoClosedForm("a supremum or minimum stands in an infinite sum or an iterate")
        for margin, is_strict in map(margin_of, needs):
            least = n.Bind(ops.LEAST_TERM, margin, term.variable, *limits)
            self._work.require(least > 0 if is_strict else least >= 0)
        return n.Bind(term.operator, body, term.variable, *limits)

    def _written_out(self, term: n.Bind) -> n.Term:
        """With as many terms as the plan has, unless its limits are numbers."""
        span = term.upper - term.lower
        count = self.plan.size if n.names_in(span) else integer_value(span, {}) + 1
        if not 1 <= count <= _MAX_TERMS:
            raise NoClosedForm
        if n.names_in(span):
            self._work.require(n.Relation(term.upper, "=", term.lower + (count - 1)))
        start = None if n.names_in(term.lower) else integer_value(term.lower, {})
        indices = (term.lower + i if start is None else n.as_term(start + i) for i in range(count))
        first, *others = (self._term(at(term.body, term.variable, index)) for index in indices)
        return n.Call(_JOINED[term.operator], first, *others) if others else first

    # Suprema

    def _extremum(self, term: n.Bind) -> n.Term:
        side = 1 if term.operator in (ops.SUPREMUM, ops.MAXIMUM) else -1
        problem = Problem(term.body, term.variable, side, term.operator in (ops.MAXIMUM, ops.MINIMUM))
        if term.variable.is_whole or self._gradient(problem, term.guard) is not None:
            return self._term(problem.value_at(self._optimum(term, problem)))
        if (points := self._finite_points(term.variable, term.guard)) is not None:
            return extreme(side, (self._term(problem.value_at(point)) for point in points))
        return self._over_a_continuum(problem, term.guard).value

    def _optimum(self, term: n.Bind, problem: Problem) -> n.Term:
        """A new unknown at which the body is best."""
        if indices_in(term) or any(name in self._work.bound for name in n.names_in(term)):
            raise NoClosedForm
        if term not in self._optima:
            role: n.Role = "integer" if term.variable.is_whole else "real"
            point = self._optima[term] = self._work.new_symbol(term.variable.sort, role)
            if term.variable.is_whole:
                self._best_index(problem, term.guard, point)
            elif (slope := self._gradient(problem, term.guard)) is not None:
                self._work.statements.append(self._relation(n.Relation(at(slope, term.variable, point), "=", 0)))
        return self._optima[term]

    def _gradient(self, problem: Problem, guard: Sequence[n.Term]) -> n.Term | None:
        """Of a body that is declared convex, and so is least over all points wherever that is 0."""
        if guard or problem.side > 0 or self.plan.family != "own":
            return None
        for statement in self.survey.properties("convex", "strongly convex"):
            (value, slope, *modulus), (u,) = statement.terms, statement.variables
            if u.sort == problem.variable.sort and not indices_in(value) and not mentions(value, problem.variable):
                is_match = at(value, u, problem.variable) == problem.body
            else:
                is_match = u == problem.variable and not indices_in(value) and value == problem.body
            if is_match:
                for each in modulus:
                    require(self._term(each) >= 0, self._work)
                return at(slope, u, problem.variable)
        return None

    def _best_index(self, problem: Problem, guard: Sequence[n.Term], point: n.Term) -> None:
        """Assume that the point is a whole number in the range, and that no other does better."""
        work, variable = self._work, problem.variable
        bounds = [*map(n.holding, guard), *self._context.ranges.get(variable, ())]
        if not point.is_whole or not all(map(is_about_integers, bounds)) or not list(bounds_on(variable, bounds, "<")):
            raise NoClosedForm("a supremum or minimum in it runs over whole numbers that are not a range")
        index = work.new_symbol(role="index")
        self._ranges[index] = tuple(_substituted(bound, {variable: index}) for bound in bounds)
        outer = self._taken_requirements()
        best = self._relation(at_most(problem.side, problem.value_at(index), problem.value_at(point)))
        work.statements += [*(_substituted(bound, {variable: point}) for bound in bounds), best]
        work.statements += self._taken_requirements()
        work.requirements = dict.fromkeys(outer)

    def _finite_points(self, variable: n.Symbol, guard: Sequence[n.Term]) -> Sequence[n.Term] | None:
        """Those that meet the guard, some perhaps twice. None unless it puts the variable in a finite set."""
        for event, name in sets_around(variable, guard).items():
            if not isinstance(shape := self._shape(name), Finite):
                continue
            if not (others := [other for other in guard if other != event]):
                return shape.points
            tests = {point: self._term(at(all_of(others), variable, point)) for point in shape.points}
            *firsts, feasible = shape.points
            for point in firsts:
                feasible = self._work.named(choice(tests[point], point, feasible))
            self._work.require(n.Call(ops.INDICATOR, n.Call(ops.UNION, *tests.values())) > 0)
            return [self._work.named(choice(test, point, feasible)) for point, test in tests.items()]
        return None

    def _over_a_continuum(self, problem: Problem, guard: Sequence[n.Term]) -> Optimum:
        work, old = self._work, problem.variable
        inside = {} if old.sort.is_scalar else sets_around(old, guard)
        shape = next((self.shapes[name] for name in inside.values()), None)
        guard = [event for event in guard if event not in inside]
        if len(inside) > 1:
            raise NoClosedForm("a supremum or minimum in it runs over the intersection of two convex sets")
        if isinstance(shape, Segment):
            share = work.new_symbol()
            body, *events = (at(each, old, shape.at(share)) for each in (problem.body, *guard))
            events = [*(in_scalars(event, share) for event in events), n.event(share >= 0), n.event(share <= 1)]
            value, shares = self._over_a_continuum(problem._replace(body=body, variable=share), events)
            return Optimum(value, list(map(shape.at, shares)))
        with self._running_over(old.sort) as (x, needs):
            body, *events = (self._term(at(each, old, x)) for each in (problem.body, *guard))
        problem = problem._replace(body=body, variable=x)
        box = shape if isinstance(shape, Box) else None
        return optimum(problem, events, box, needs, work, may_enclose=self.plan.may_enclose)


def _at(claim: Forall, values: dict[n.Term, n.Term]) -> Forall:
    guard = tuple(n.substitute(event, values) for event in claim.guard)
    return Forall(claim.variables, _substituted(claim.relation, values), guard)


def _substituted(relation: n.Relation, values: dict[n.Term, n.Term]) -> n.Relation:
    return n.Relation(n.substitute(relation.lhs, values), relation.op, n.substitute(relation.rhs, values))
