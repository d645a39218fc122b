"""What the text mentions and is not in force: beside or after the step, or in a part that has ended."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from itertools import islice

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name, Statement, relations_of
from proofcheck.claims.steps import Step
from proofcheck.review.conditions.naturalness import repeats
from proofcheck.review.conditions.ranges import Conditions
from proofcheck.review.contexts import assuming
from proofcheck.review.samples import screened


def at_chosen_values(reasons: Sequence[Statement], step: Step) -> list[Statement]:
    """With the value of each symbol that the text has chosen and the step does not show, as in "taking t = 2"."""
    assert step.relation is not None
    definitions = (h.statement for h in step.context.hypotheses if isinstance(h.statement, Definition))
    own = n.names_in(step.relation)
    values = {d.target: d.value for d in definitions if isinstance(d.target, n.Symbol) and d.target not in own}
    return [
        n.Relation(n.substitute(each.lhs, values), each.op, n.substitute(each.rhs, values))
        if isinstance(each, n.Relation) and not values.keys().isdisjoint(n.names_in(each))
        else each
        for each in reasons
    ]


def among(reasons: Sequence[Statement], step: Step) -> Iterator[Conditions]:
    """The first under which it holds on the samples, or else all of them."""
    offered = _new(reasons, step)
    offers = [*((each,) for each in offered), offered] if len(offered) > 1 else [offered] if offered else []
    yield from islice((each for each in offers if screened(assuming(step, each)) == "holds"), 1)


def on_its_names(reasons: Sequence[Statement], step: Step) -> Iterator[Conditions]:
    """Those on most of the step's names."""
    assert step.relation is not None
    names = n.names_in(step.relation).keys()
    relations = (each for each in _new(reasons, step) if isinstance(each, n.Relation))
    offered = tuple(each for each in relations if _shares_most(names, n.names_in(each).keys()))
    if offered:
        yield offered


def _shares_most(ours: Set[Name], theirs: Set[Name]) -> bool:
    return theirs <= ours or 2 * len(ours & theirs) >= len(ours)


def _new(reasons: Sequence[Statement], step: Step) -> Conditions:
    return tuple(each for each in reasons if not repeats(relations_of(each)[0].relation, step))
