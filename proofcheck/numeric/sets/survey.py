"""What a step says about sets, and the plans by which it can be written out."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import Literal, NamedTuple, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import ON_SETS, Definition, Forall, Property, Statement, terms_of
from proofcheck.claims.steps import Context, Step
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.integers import indices_in
from proofcheck.numeric.instances.theory import keys_of
from proofcheck.numeric.sets.formulas import FAMILIES, Family, Traits
from proofcheck.numeric.sets.terms import mentions
from proofcheck.operators.sorts import UNIT, Sort

SIZES = (1, 2, 3)
OPTIMISERS = ("minimiser", "maximiser")
_WITH_GRADIENT = ("convex", "strongly convex", "smooth")


# "finite": a convex set is a box, and any other has a few points. "segments": the same, with segments for boxes.
# "boxes": every set is a box. "open": a set that need not be convex is an open interval.
Layout: TypeAlias = Literal["finite", "segments", "boxes", "open"]


class Plan(NamedTuple):
    family: Family = "own"
    size: int = 2  # the points of a finite set, and the terms of a sum that a supremum runs over
    in_dimension_one: bool = False
    sets: Layout = "finite"
    may_enclose: bool = False  # where there is no closed form, dimension 2 and interval arithmetic may stand in


class Extremum(NamedTuple):
    """A supremum or the like, or the problem that a minimiser solves."""

    body: n.Term
    variable: n.Symbol
    guard: tuple[n.Term, ...]


def has_sets(step: Step) -> bool:
    """Whether a set, a supremum or a minimiser is in the step or in force."""
    return _in_force(step.context) or any(map(_speaks_of_sets, _claims(step)))


@lru_cache(maxsize=32)
def _in_force(context: Context) -> bool:
    return any(_speaks_of_sets(hypothesis.statement) for hypothesis in context.hypotheses)


@lru_cache(maxsize=1 << 14)
def _speaks_of_sets(statement: Statement) -> bool:
    is_property = isinstance(statement, Property) and statement.name in ON_SETS
    return is_property or any(term.operator in ops.OVER_SETS or set_of(term) for term in patterns.terms_of(statement))


def _claims(step: Step) -> list[n.Relation]:
    return [*step.conditions, *([] if step.relation is None else [step.relation])]


def set_of(term: n.Term) -> n.Set | None:
    """The C, if this is the event x ∈ C."""
    return term.head if isinstance(term, n.Apply) and isinstance(term.head, n.Set) else None


def membership(relation: n.Relation) -> tuple[n.Term, n.Set] | None:
    """The x and C, if it says x ∈ C."""
    name = set_of(relation.lhs)
    return (relation.lhs.operands[-1], name) if name and relation == n.holding(relation.lhs) else None


def sets_around(variable: n.Symbol, guard: Sequence[n.Term]) -> dict[n.Term, n.Set]:
    """The events of the guard that put the variable itself in a set."""
    found = ((event, set_of(event)) for event in guard if variable.role == "real")
    return {event: name for event, name in found if name and event.operands[-1] == variable}


class Survey:
    def __init__(self, step: Step) -> None:
        self.step, self.context = step, step.context
        self.hypotheses = [hypothesis.statement for hypothesis in step.context.hypotheses]
        self.statements: list[Statement] = [*self.hypotheses, *_claims(step)]
        self.terms = list(dict.fromkeys(term for each in self.statements for term in patterns.terms_of(each)))
        self.sets = list(dict.fromkeys(filter(None, map(set_of, self.terms))))

    def properties(self, *names: str) -> Iterator[Property]:
        return (each for each in self.hypotheses if isinstance(each, Property) and each.name in names)

    @cached_property
    def inclusions(self) -> list[tuple[n.Set, n.Set]]:
        """Each C and D with C ⊆ D."""
        return [
            (inner, found[1])
            for each in self.hypotheses
            if isinstance(each, Forall) and len(each.guard) == 1 and (found := membership(each.relation))
            for inner in (sets_around(found[0], each.guard).values() if found[0] in each.variables else ())
        ]

    def infinite_sets(self, plan: Plan) -> set[n.Set]:
        stated = (set_of(each.terms[-1]) for each in self.properties("convex set", "projection"))
        found = set(self.sets if plan.sets in ("boxes", "open") else filter(None, stated))
        for _ in self.inclusions:
            found |= {outer for inner, outer in self.inclusions if inner in found}
        return found

    def members(self, name: n.Set) -> list[n.Term]:
        """The symbols that are said to be in the set. With a small parameter they may vary, and a set may not."""
        claims = (each for each in (*self.hypotheses, *self.step.conditions) if isinstance(each, n.Relation))
        stated = [found[0] for found in map(membership, claims) if found and found[1] == name]
        for each in self.properties(*OPTIMISERS):
            point, _, *guard = each.terms
            if len(guard) == 1 and name in sets_around(each.variables[0], guard).values():
                stated.append(point)
        plain = (point for point in stated if isinstance(point, n.Symbol) or _is_fixed_member(point))
        return [] if self.context.small else [point for point in dict.fromkeys(plain) if not indices_in(point)]

    @cached_property
    def named_points(self) -> list[n.Symbol]:
        """The real symbols that are said to be in a set, or to be minimisers."""
        points = [point for name in self.sets for point in self.members(name)]
        points += [each.terms[0] for each in self.properties(*OPTIMISERS)]
        return [point for point in points if isinstance(point, n.Symbol) and point.role == "real"]

    @cached_property
    def extrema(self) -> list[Extremum]:
        found = [
            Extremum(term.body, term.variable, term.guard)
            for term in self.terms
            if isinstance(term, n.Bind) and term.operator in ops.OVER_SETS
        ]
        problems = ((each.terms[1:], each.variables[0]) for each in self.properties(*OPTIMISERS))
        return found + [Extremum(body, variable, tuple(guard)) for (body, *guard), variable in problems]

    def moving_terms(self, plan: Plan) -> list[n.Term]:
        """Those that depend on a variable that runs over infinitely many real values."""
        convex, found = self.infinite_sets(plan), dict[n.Term, None]()
        claims = (each for each in self.hypotheses if isinstance(each, Forall) and plan.sets == "open")
        sides = ((side, u, each.guard) for each in claims for side in each.relation.operands for u in each.variables)
        for body, variable, guard in (*self.extrema, *(each for each in sides if sets_around(*each[1:]))):
            if not variable.is_whole and convex.issuperset(sets_around(variable, guard).values()):
                parts = (term for top in (variable, body, *guard) for term in n.walk(top))
                found |= {term: None for term in parts if mentions(term, variable)}
        return list(found)

    def moving_maps(self, plan: Plan) -> list[n.Head]:
        """The maps that need a formula. A gradient stands for its function."""
        heads = _maps_in(self.moving_terms(plan))
        for head in heads:
            if head in self.rules:
                heads += [other for other in _maps_in(n.walk(self.rules[head].value)) if other not in heads]
        functions = {gradient: function for function, gradient in self.gradients.items()}
        free = (head for head in heads if head not in self.rules and head not in self.projections)
        return list(dict.fromkeys(functions.get(head, head) for head in free))

    @cached_property
    def rules(self) -> dict[n.Head, patterns.Rule]:
        """For each map that one equation gives its value, at all indices and arguments."""
        equations = [each for each in self.hypotheses if isinstance(each, Forall | Definition) and each.variables]
        found = patterns.Rules(equations, self.context)
        return {
            rule.name: rule
            for rule in found.by_statement.values()
            if set(rule.slots) == set(rule.indices) and rule.name not in found.reached_from(rule.value)
        }

    @cached_property
    def projections(self) -> dict[n.Head, list[n.Set | None]]:
        found: dict[n.Head, list[n.Set | None]] = {}
        for image, has_point in (each.terms for each in self.properties("projection")):
            if isinstance(image, n.Apply):
                found.setdefault(image.head, []).append(set_of(has_point))
        return found

    @cached_property
    def gradients(self) -> dict[n.Head, n.Head]:
        """By their functions: those that a property ties to them, and those that are spelled so."""
        maps = [head for head in _maps_in(self.terms) if len(head.domain) == 1 and head not in self.rules]
        spelled = {"".join(head.name.split()): head for head in maps}
        pairs = [(f, spelled.get(form)) for name, f in spelled.items() for form in (rf"\nabla{name}", f"{name}'")]
        for value, slope, *_ in (each.terms for each in self.properties(*_WITH_GRADIENT)):
            if isinstance(value, n.Apply) and isinstance(slope, n.Apply) and {value.head, slope.head} <= set(maps):
                pairs.append((value.head, slope.head))
        return {
            f: g
            for f, g in pairs
            if g and f.sort.is_scalar and (g.sort.is_scalar or g.sort.is_vector)
            if (g.domain, g.sort, g.indices) == (f.domain, f.domain[0], f.indices)
        }

    def traits(self, head: n.Head) -> Traits:
        claims = [claim for each in self.hypotheses for claim in patterns.relations(each) if claim.variables]
        bounds = filter(None, map(patterns.as_lipschitz, claims))
        general = (each for each in self.hypotheses if not isinstance(each, n.Relation) and each.variables)
        stated = (each for each in general if not (isinstance(each, Property) and each.name in OPTIMISERS))
        return Traits(
            has_gradient=head in self.gradients,
            is_lipschitz=any(bound.value.head == head for bound in bounds),
            is_quantified=any(head in patterns.names(each) for each in stated if not is_existence(each)),
        )

    @cached_property
    def signs(self) -> dict[n.Symbol, bool]:
        """The symbols that the hypotheses keep from being negative, each with whether it is positive."""
        found: dict[n.Symbol, bool] = {}
        bounds = [each for each in self.hypotheses if isinstance(each, n.Relation) and each.op not in ("=", "!=")]
        for bound in bounds * 2:
            small, large = bound.operands if bound.op[0] == "<" else bound.operands[::-1]
            is_positive = small.value > 0 if isinstance(small, n.Number) else found.get(small)
            if is_positive is not None and isinstance(large, n.Symbol) and not indices_in(bound):
                found[large] = found.get(large, False) or is_positive or len(bound.op) == 1
        return found

    def keys(self, plan: Plan) -> frozenset[str]:
        """The dimensions in which a variable or a box lies, and those that share a matrix or a map with them."""
        found = {*keys_of(self.moving_terms(plan)), *(key for box in self.infinite_sets(plan) for key in box.domain[0])}
        groups = {frozenset(key for sort in _sorts_of(term) for key in sort) - {UNIT} for term in self.terms}
        for _ in groups:
            found.update(*(group for group in groups if group & found))
        return frozenset(found - {UNIT})

    @cached_property
    def plans(self) -> list[Plan]:
        """The most telling first."""
        first, *others = (Plan(family, in_dimension_one=True) for family in FAMILIES)
        plans = [first, Plan(), *others[:1], Plan("quadratic"), *others[1:], Plan("affine")]
        plans += [Plan(family, 3, in_dimension_one=True) for family in FAMILIES[:3]]
        layouts: dict[Layout, bool] = {"segments": False, "open": True, "boxes": True}
        plans += [Plan(family, 2, flat, layout) for layout, flat in layouts.items() for family in FAMILIES[:3]]
        plans += [Plan(family, 2, flat, may_enclose=True) for flat in (True, False) for family in FAMILIES[:2]]
        return list(dict.fromkeys(map(self.simplest, plans)))

    def simplest(self, plan: Plan) -> Plan:
        """The same plan, without the choices that make no difference to this step."""
        convex = self.infinite_sets(Plan())
        has_vectors = any(name.domain[0].is_vector for name in convex)
        if not (has_vectors if plan.sets == "segments" else len(convex) < len(self.sets)):
            plan = plan._replace(sets="finite")
        moving = self.moving_terms(plan)
        has_sums = any(isinstance(term, n.Bind) and term.limits for term in moving)
        return Plan(
            plan.family if self.moving_maps(plan) else "own",
            plan.size if has_sums or len(self.infinite_sets(plan)) < len(self.sets) else Plan().size,
            plan.in_dimension_one and bool(self.keys(plan)),
            plan.sets,
            plan.may_enclose and bool(moving),
        )


def existence(definition: Definition) -> Forall:
    """Says only that the definition's formula has a value at all arguments."""
    return Forall(definition.variables, n.Relation(definition.value, "=", definition.value))


def is_existence(statement: Statement) -> bool:
    return isinstance(statement, Forall) and len(set(terms_of(statement))) == 1 and statement.relation.op == "="


def _is_fixed_member(point: n.Term) -> bool:
    return isinstance(point, n.Apply) and not point.arguments


def _maps_in(terms: Iterable[n.Term]) -> list[n.Head]:
    return list(dict.fromkeys(t.head for t in terms if isinstance(t, n.Apply) and t.arguments and not set_of(t)))


def _sorts_of(term: n.Term) -> tuple[Sort, ...]:
    return (term.sort, *term.head.domain) if isinstance(term, n.Apply) else (term.sort,)
