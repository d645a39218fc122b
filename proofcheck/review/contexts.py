"""A step under fewer or more hypotheses."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Name, Property, Statement, names_of, relations_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.read import AtOneIndex
from proofcheck.review.abstraction import is_nonnegative

_ROUNDS = 3
_MAX_CLOSEST = 5
_SOLUTION = re.compile(r"\\(hat|tilde)\{(?P<hatted>\S+)\}|(?P<starred>\S+)\^\{?(\*|\\star)\}?")


def focused(step: Step) -> Step:
    """With the definitions that it leads to, and the other hypotheses that bring in at most one new name."""
    assert step.relation is not None
    names = {name for relation in (step.relation, *step.conditions) for name in n.names_in(relation)}
    own = {h: {name for name in names_of(h.statement) if not n.is_whole(name)} for h in step.context.hypotheses}
    heads = {h: name for h in own if (name := defined_by(h.statement)) is not None}
    # A property of f speaks of its gradient too.
    names |= {
        name for h in own if isinstance(h.statement, Property) and own[h] & _maps(names) for name in _maps(own[h])
    }
    for _ in range(_ROUNDS):
        names = names.union(*(own[h] for h, head in heads.items() if head in names))

    near = [h for h in own if h not in heads and len(own[h] - names) == 1 and len(own[h]) > 1]
    wider = names.union(*(own[h] for h in near))

    first = step.relation.lhs
    continued = [h for h in own if isinstance(h.statement, n.Relation) and h.statement.lhs == first][-1:]

    def bears(h: Hypothesis) -> bool:
        if h in continued:
            return True
        if h.is_bound or isinstance(h.statement, Property):
            return not names.isdisjoint(names_of(h.statement))
        return own[h] <= (names if h in heads else wider) or bound_on_size(h.statement) in names

    return _under(step, tuple(filter(bears, own)))


def connected(step: Step, near: Step) -> Step:
    """With the hypotheses of `near`, and those that lead from its names through other names back to them."""
    assert step.relation is not None
    own = {h: {name for name in names_of(h.statement) if not n.is_whole(name)} for h in step.context.hypotheses}
    kept, names = [*own], n.names_in(step.relation).keys()
    while loose := [h for h in kept if h not in near.context.hypotheses and _has_loose_end(h, kept, own, names)]:
        kept = [h for h in kept if h not in loose]
    reached = set(names)
    for _ in range(_ROUNDS):
        reached = reached.union(*(own[h] for h in kept if own[h] & reached))
    return only(step, [*near.context.hypotheses, *(h for h in kept if own[h] & reached)])


def _has_loose_end(
    hypothesis: Hypothesis, kept: list[Hypothesis], own: dict[Hypothesis, set[Name]], names: Collection[Name]
) -> bool:
    """Whether it has a name of which nothing else speaks."""
    return bool(own[hypothesis].difference(names, *(own[other] for other in kept if other is not hypothesis)))


def _maps(names: set[Name]) -> set[Name]:
    return {name for name in names if getattr(name, "domain", ())}


def closest(step: Step, *, alike: bool) -> Step | None:
    """With its signs, the conditions on offer, and the latest few hypotheses that are mostly about its own names.

    If `alike`, the step must be mostly about theirs too, as when it rearranges or sums an earlier result. It is None
    if there is no such hypothesis.
    """
    assert step.relation is not None
    names = {name for name in n.names_in(step.relation) if not n.is_whole(name)}
    own = {h: {name for name in names_of(h.statement) if not n.is_whole(name)} for h in step.context.hypotheses}
    near = [h for h in own if len(own[h]) > 1 and 2 * len(own[h] & names) >= len(own[h]) and h.place]
    near = [h for h in near if 3 * len(own[h] & names) >= 2 * len(own[h] | names)][-2:] if alike else near
    kept = [*near[-_MAX_CLOSEST:], *(h for h in own if len(own[h]) <= 1 or not h.place)]
    return only(step, kept) if near or not alike else None


def with_one_equation_each(step: Step) -> Iterator[Step]:
    """With the latest equation for each of its names and no other, and then with each of the latest few alone."""
    assert step.relation is not None
    names, held = n.names_in(step.relation).keys(), step.context.hypotheses
    equations = [h for h in held if h.place and any(each.relation.op == "=" for each in _stated_in(h.statement))]
    others = [h for h in held if h not in equations]
    latest = {name: h for h in equations if (name := defined_by(h.statement)) in names}
    own = {name for name in names if not n.is_whole(name)}
    near = [h for h in equations if 2 * len(own & names_of(h.statement).keys()) >= max(3, len(own))]
    for kept in dict.fromkeys((tuple(latest.values()), *((h,) for h in reversed(near[-_MAX_CLOSEST:])))):
        if 0 < len(kept) < len(equations):
            yield only(step, [*others, *kept])


def _stated_in(statement: Statement) -> Sequence[Forall]:
    return () if isinstance(statement, Property) else relations_of(statement)


def _under(step: Step, hypotheses: tuple[Hypothesis, ...]) -> Step:
    return step if hypotheses == step.context.hypotheses else replace(step, context=_context(step.context, hypotheses))


@lru_cache(maxsize=64)
def _context(context: Context, hypotheses: tuple[Hypothesis, ...]) -> Context:
    return replace(context, hypotheses=hypotheses)


def only(step: Step, hypotheses: Iterable[Hypothesis]) -> Step:
    kept = {*hypotheses}
    return _under(step, tuple(h for h in step.context.hypotheses if h in kept or h.is_bound))


def assuming(step: Step, statements: Sequence[Statement]) -> Step:
    return adding(step, [*map(Hypothesis, statements)])


def adding(step: Step, hypotheses: Sequence[Hypothesis]) -> Step:
    return _under(step, (*step.context.hypotheses, *hypotheses))


def pinned(step: Step) -> list[Hypothesis]:
    """The hypotheses that hold at its own values of the indices only, as that of an induction does."""
    return [h for h in step.context.hypotheses if isinstance(h, AtOneIndex) or _is_one_step_back(h, step)]


def _is_one_step_back(hypothesis: Hypothesis, step: Step) -> bool:
    """Whether the step's left side is that of a bound at the next index."""
    bound = hypothesis.statement
    if not isinstance(bound, n.Relation) or bound.op == "=" or hypothesis.is_bound or step.relation is None:
        return False
    indices = (name for name in n.names_in(bound.lhs) if isinstance(name, n.Symbol) and name.role == "index")
    return any(n.substitute(bound.lhs, {k: k + 1}) == step.relation.lhs for k in indices)


def at_own_indices(step: Step) -> Step:
    """With its pinned hypotheses as conditions."""
    own = pinned(step)
    general = _under(step, tuple(h for h in step.context.hypotheses if h not in own))
    conditions = (h.statement for h in own if isinstance(h.statement, n.Relation))
    return replace(general, conditions=(*step.conditions, *conditions)) if own else step


def idempotent_in(statement: Statement) -> n.Term | None:
    """The P of P P = P."""
    if not isinstance(statement, n.Relation) or statement.op != "=" or not statement.rhs.sort.is_square:
        return None
    matrix = statement.rhs
    is_squared = statement.lhs in (n.multiplied([matrix, matrix]), matrix**2)
    return matrix if is_squared and isinstance(matrix, n.Symbol | n.Apply) else None


def as_solution(step: Step) -> Step:
    """After an equation in θ, a formula for a new θ̂ or θ* is its solution, so it is about θ."""
    assert step.relation is not None
    solution, stated = step.relation.lhs, [h.statement for h in step.context.hypotheses if h.place]
    name = solution.head if isinstance(solution, n.Apply) else solution
    found = _SOLUTION.fullmatch(name.name) if isinstance(name, n.Symbol | n.Head) and step.op == "=" else None
    unknown = n.Symbol(found["hatted"] or found["starred"], solution.sort) if found else None
    latest = [each for each in stated if isinstance(each, n.Relation) and unknown in names_of(each)][-3:]
    equations = [each for each in (*latest, *step.conditions) if each.op == "="]
    is_implicit = any(unknown in n.names_in(each) and defined_by(each) != unknown for each in equations)
    is_new = not any(name in names_of(each) for each in stated) and {name, unknown}.isdisjoint(
        n.names_in(step.relation.rhs)
    )
    if unknown is None or not is_implicit or not is_new:
        return step
    return replace(step, relation=n.Relation(unknown, "=", step.relation.rhs))


def bound_on_size(statement: Statement) -> n.Symbol | None:
    """The G of ‖g_t‖ ≤ G, which shows that G is not negative."""
    if not isinstance(statement, n.Relation) or statement.op not in ("<", "<=", ">", ">=") or statement.is_loewner:
        return None
    low, high = statement.operands if "<" in statement.op else statement.operands[::-1]
    return high if isinstance(high, n.Symbol) and low.sort.is_scalar and is_nonnegative(low) else None


def defined_by(statement: Statement) -> Name | None:
    """The name to which an equation gives a value. (1 + a)(1 + b) = 1 + c gives one to c."""
    if isinstance(statement, Property) or (relation := relations_of(statement)[0].relation).op != "=":
        return None
    subject = relation.rhs.addends[-1] if relation.lhs.operator and relation.rhs.operator else relation.lhs
    return subject.head if isinstance(subject, n.Apply) else subject if isinstance(subject, n.Symbol) else None
