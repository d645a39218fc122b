"""What an author is apt to assume of random quantities and of sets without saying so. Other steps get none of it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, permutations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Property, Statement
from proofcheck.claims.steps import Step

_MAX_QUANTITIES = 3


def independence(step: Step, parts: Sequence[n.Term]) -> Iterator[Statement]:
    """With what is known at a time. `parts` are the symbols and members of the step and its definitions."""
    quantities = _random(step, parts)
    algebras = [part for part in _parts(step) if isinstance(getattr(part, "head", None), n.Filtration)][:1]
    for algebra in algebras:
        yield from (Property("measurable", (quantity, algebra)) for quantity in quantities)
        yield from (Property("independent", (quantity, algebra)) for quantity in quantities)
    for member in quantities:
        if member.operands and all(index in step.context.ranges for index in member.operands):
            yield Property("independent family", (member,), tuple(dict.fromkeys(member.operands)))
    distinct = list({getattr(quantity, "head", quantity): quantity for quantity in quantities}.values())
    for size in range(2, len(distinct) + 1):
        yield from (Property("independent", chosen) for chosen in combinations(distinct, size))


def zero_means(step: Step, parts: Sequence[n.Term]) -> Iterator[Statement]:
    return (n.Relation(n.Call(ops.EXPECTATION, quantity), "=", 0) for quantity in _random(step, parts))


def convexity(step: Step) -> Iterator[Statement]:
    """Of a map that is applied to an expectation, as Jensen's inequality needs."""
    for value in _parts(step):
        if not (isinstance(value, n.Apply) and value.sort.is_scalar and not value.is_event and not value.indices):
            continue
        if len(value.arguments) == 1 and value.operand.operator in (ops.EXPECTATION, ops.DRAW):
            u = n.Symbol("u", value.operand.sort, serial=1)
            name = rf"\nabla {value.head.name}"
            declared = (each for each in step.context.declared if isinstance(each, n.Head) and each.name == name)
            gradient = next(declared, n.Head(name, u.sort, (u.sort,)))
            yield Property("convex", (value.head(u), gradient(u)), (u,))


def on_sets(step: Step, own: Sequence[n.Term]) -> Iterator[Statement]:
    """That a point is in a set, that one set is in another, and that a map is not negative on a set."""
    binders = [part for part in _parts(step) if isinstance(part, n.Bind) and len(part.guard) == 1]
    binders = [each for each in binders if isinstance(each.guard[0], n.Apply) and not each.variable.sort.is_matrix]
    stated = (hypothesis.statement for hypothesis in step.context.hypotheses)
    images = (each.terms[-1] for each in stated if isinstance(each, Property) and each.name == "projection")
    events = (*(binder.guard[0] for binder in binders), *images)
    sets = list(dict.fromkeys(event.head for event in events if not event.indices))[:_MAX_QUANTITIES]
    for head in sets:
        points = [part for part in own if part.sort == head.domain[0] and not (part.is_whole or part.operands)]
        yield from (n.holding(head(point)) for point in points[:_MAX_QUANTITIES])
    for inner, outer in permutations(sets, 2):
        if inner.domain == outer.domain:
            u = n.Symbol("u", inner.domain[0], serial=1)
            yield Forall((u,), n.holding(outer(u)), (inner(u),))
    for binder in binders:
        for value in n.walk(binder.body):
            if isinstance(value, n.Apply) and value.operands == (binder.variable,) and value.sort.is_scalar:
                yield Forall((binder.variable,), value >= 0, binder.guard)


def _parts(step: Step) -> list[n.Term]:
    assert step.relation is not None
    return list(dict.fromkeys(n.walk(step.relation)))


def _random(step: Step, parts: Sequence[n.Term]) -> list[n.Term]:
    context = step.context
    names = ((part, getattr(part, "head", part)) for part in parts)
    return [part for part, name in names if name in context.random and name not in context.definitions][
        :_MAX_QUANTITIES
    ]
