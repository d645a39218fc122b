"""A step on one probability space, as a step without random quantities. A counterexample to that is one to the step."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name, Statement, terms_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.numeric.instances.integers import TooLarge, is_index
from proofcheck.numeric.probability.dependence import Dependence, conditioned_on, dependence
from proofcheck.numeric.probability.hypotheses import HypothesisWriter, size_of
from proofcheck.numeric.probability.indices import Index, Scope, names_in, number_of, places_in
from proofcheck.numeric.probability.layouts import DoesNotFit, Layout, label
from proofcheck.numeric.probability.sections import Sections
from proofcheck.numeric.probability.supports import Member, Supports, is_false, joined
from proofcheck.numeric.probability.terms import TermWriter


@dataclass(frozen=True)
class WrittenOut:
    step: Step
    layout: Layout
    terms: TermWriter
    integers: Mapping[n.Term, int]
    members: tuple[Member, ...]  # of random families and filtrations, that the step or a hypothesis speaks of
    own_members: tuple[Member, ...]  # the step's
    is_random: bool  # whether its sides are. They are taken where each coin shows its first side
    sections: Sections | None


class _Hypotheses(NamedTuple):
    statements: tuple[Statement, ...]
    ranges: tuple[tuple[n.Symbol, tuple[n.Relation, ...]], ...]
    terms: TermWriter


def own_terms(step: Step) -> tuple[n.Term, ...]:
    claims = [*([] if step.relation is None else [step.relation]), *step.conditions]
    return tuple(side for claim in claims for side in claim.operands)


def own_indices(step: Step) -> tuple[n.Symbol, ...]:
    return step.context.indices_among(name for term in own_terms(step) for name in names_in(term))


def counting_names(step: Step) -> list[n.Symbol | n.Dimension]:
    """The integers and dimensions on which it may depend which members of a family are meant."""
    in_step = (name for term in own_terms(step) for place in places_in(term) for name in names_in(place))
    names = dict.fromkeys([*_counting_names(step.context), *in_step])
    return [name for name in names if isinstance(name, n.Symbol | n.Dimension) and name.is_whole and not is_index(name)]


@lru_cache(maxsize=32)
def _counting_names(context: Context) -> list[Name]:
    places = [place for each in context.hypotheses for term in terms_of(each.statement) for place in places_in(term)]
    places += [side for bounds in context.ranges.values() for bound in bounds for side in bound.operands]
    return [name for place in places for name in names_in(place)]


def dependence_for(step: Step, layout: Layout) -> Dependence:
    given = conditioned_on(own_terms(step))
    return dependence(step.context, given, layout.is_adapted, layout.separation, layout.is_pairwise)


def scopes(step: Step, layout: Layout) -> tuple[Scope, Scope]:
    """The numbers that the layout fixes: for the hypotheses, and for the step, whose indices it fixes too."""
    values = dict(layout.integers)
    if not values:
        return {}, {}
    if any(label(index) not in values for index in own_indices(step)):
        raise DoesNotFit("an index has no value")
    counted = (name for name in counting_names(step) if label(name) in values and name not in step.context.random_names)
    fixed: dict[n.Term, Index | n.Term] = {name: Index(values[label(name)]) for name in counted}
    return fixed, fixed | {index: Index(values[label(index)]) for index in own_indices(step)}


def write_out(step: Step, layout: Layout) -> WrittenOut:
    """Raises DoesNotFit."""
    try:
        return _write_out(step, layout)
    except TooLarge as limit:
        raise DoesNotFit(str(limit)) from None
    except RecursionError:
        raise DoesNotFit("it is nested too deeply") from None


def _write_out(step: Step, layout: Layout) -> WrittenOut:
    assert step.relation is not None
    context, (fixed, scope) = step.context, scopes(step, layout)
    # The step's indices do not bear on the hypotheses, so steps that differ in them share those.
    hypotheses = _hypotheses(dependence_for(step, layout), replace(layout, integers=()), tuple(fixed.items()))
    if isinstance(hypotheses, str):
        raise DoesNotFit(hypotheses)
    terms = hypotheses.terms.fork()
    writer = HypothesisWriter(terms)
    ranges = [bound for index in own_indices(step) if index in scope for bound in context.ranges.get(index, ())]
    given = (each for condition in (*ranges, *step.conditions) for each in writer.relations(condition, scope))
    conditions = [_relation(each) for each in _undecided(given)]
    coins = joined(*(terms.supports.of(side, scope) for side in step.relation.operands))
    first, *others = terms.outcomes(coins)
    left, right = (terms.at(side, scope, first) for side in step.relation.operands)
    relation = n.Relation(left, step.relation.op, right)
    # A side that is undefined at some outcome is no random quantity.
    for side in (side for side in step.relation.operands if others and _may_be_undefined(side, context)):
        conditions += [size_of(terms.at(side, scope, outcome)) >= 0 for outcome in others]
    statements, sections = [*(weight > 0 for weight in terms.weights), *hypotheses.statements], None
    if layout.has_sections:
        sections = Sections([*statements, relation, *conditions], terms.origins)
        statements = [*sections.distinct(), *(each for old in statements for each in sections.written(old))]
        relation, *conditions = (_relation(*sections.written(each)) for each in (relation, *conditions))
    constant = (name for name, origin in terms.origins.items() if origin in context.fixed or origin in terms.laws)
    plain = _context(context, tuple(statements), hypotheses.ranges, frozenset(constant if context.small else ()))
    own_members = tuple(terms.supports.members)
    return WrittenOut(
        replace(step, context=plain, relation=relation, conditions=tuple(dict.fromkeys(conditions))),
        layout,
        terms,
        {name: value.offset for name, value in scope.items() if isinstance(value, Index)},
        (*own_members, *hypotheses.terms.supports.members),
        own_members,
        bool(coins),
        sections,
    )


def _relation(statement: Statement) -> n.Relation:
    assert isinstance(statement, n.Relation)
    return statement


@lru_cache(maxsize=128)
def _hypotheses(
    found: Dependence, layout: Layout, fixed: tuple[tuple[n.Term, Index | n.Term], ...]
) -> _Hypotheses | str:
    """Or why they do not fit, since a cache keeps no exception."""
    terms = TermWriter(Supports(found, layout, dict(fixed)))
    statements: list[Statement] = [
        n.Relation(name, "=", terms.at(name, dict(fixed), {})) for name, _ in fixed if isinstance(name, n.Dimension)
    ]
    try:
        writer = HypothesisWriter(terms)
        for hypothesis in found.context.hypotheses:
            statements += _undecided(writer.written(hypothesis.statement))
        if layout.named_values:
            statements += writer.with_named_values(layout.named_values)
    except DoesNotFit as obstacle:
        return str(obstacle)
    return _Hypotheses(tuple(dict.fromkeys(statements)), tuple(writer.ranges.items()), terms)


def _undecided(statements: Iterable[Statement]) -> Iterator[Statement]:
    """Without the relations between whole numbers, which must hold."""
    for statement in statements:
        if not isinstance(statement, n.Relation) or None in (number_of(side, {}) for side in statement.operands):
            yield statement
        elif is_false(statement, {}):
            raise DoesNotFit("no whole numbers that were tried meet its hypotheses")


@lru_cache(maxsize=128)
def _context(
    old: Context,
    statements: tuple[Statement, ...],
    ranges: tuple[tuple[n.Symbol, tuple[n.Relation, ...]], ...],
    constant: frozenset[Name],
) -> Context:
    """Cached, since steps share their instances only if they share their context."""
    declared = tuple(name for name in old.declared if name not in old.random_names)
    return Context(declared, dict(ranges), tuple(map(Hypothesis, statements)), old.fixed | constant, old.any_norm)


def _may_be_undefined(term: n.Term, context: Context) -> bool:
    definitions = [each.value for name in context.random_names for each in context.definitions.get(name, ())]
    parts = (part for top in (term, *definitions) for part in n.walk(top) if isinstance(part, n.Call))
    return any(part.operator.is_partial and context.is_random(part) and not _is_polynomial(part) for part in parts)


def _is_polynomial(term: n.Term) -> bool:
    if term.operator is ops.POWER:
        return isinstance(term.exponent, n.Number) and term.exponent.is_whole
    return term.operator is ops.DIVIDE and isinstance(term.divisor, n.Number)
