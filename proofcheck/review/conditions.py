"""Short and natural conditions under which a step holds."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES
from proofcheck.claims.statements import Property, Statement, names_of
from proofcheck.claims.steps import Step
from proofcheck.review.differences import differences, size_of, values_in

_MAX_LENGTH = 90  # of a condition, in characters
_FONTS = re.compile(r"\\(math[a-z]+|boldsymbol|vec|left|right)|[{} ]")


def signs(step: Step) -> list[Statement]:
    """That each scalar parameter of the step, and of what is said about it, is positive."""
    assert step.relation is not None
    names = [*n.names_in(step.relation), *(name for h in step.context.hypotheses for name in names_of(h.statement))]
    parameters = [name for name in names if isinstance(name, n.Symbol) and name.role == "real" and name.sort.is_scalar]
    free = n.names_in(step.relation).keys()
    members = [part for part in n.walk(step.relation) if isinstance(part, n.Apply) and part.sort.is_scalar]
    members = [part for part in members if not part.arguments and type(part.head) is n.Head and _is_greek(part.head)]
    k = n.Symbol("k", role="index")
    families = [
        part.head(k) if part.head.indices == 1 else part
        for part in members
        if part.head.indices == 1 or n.names_in(part).keys() <= free
    ]
    return [value > 0 for value in dict.fromkeys([*parameters, *families])]


def _is_greek(head: n.Head) -> bool:
    return head.name.startswith("\\") and "{" not in head.name.partition("_")[0]


def properties(step: Step) -> Iterator[Statement]:
    assert step.relation is not None
    for part in dict.fromkeys(n.walk(step.relation)):
        if part.operator is ops.TRANSPOSE and isinstance(part.operand, n.Symbol) and part.sort.is_square:
            yield from (Property(name, (part.operand,)) for name in ("symmetric", "orthogonal"))


def local_conditions(step: Step) -> Iterator[n.Relation]:
    """A substitution or a bound for the one part that the step changes. It is never the whole step."""
    assert step.relation is not None
    parts = list(differences(step.relation.lhs, step.relation.rhs))[1:]
    parts = parts if step.op == "=" else [pair for pair in parts if pair[0].sort.is_scalar]
    for old, new in reversed(parts[-2:]):
        # With the same names on both sides it would be an identity, and a false one.
        is_substitution = n.names_in(old).keys() != n.names_in(new).keys() and not _fixes_a_parameter(old, new)
        is_part = 4 * (size_of(old) + size_of(new)) <= 3 * size_of(step.relation)
        if is_substitution and is_part and len(_FONTS.sub("", f"{old}{new}")) <= _MAX_LENGTH:
            yield from [n.Relation(old, "=", new)] if step.op == "=" else (old <= new, old >= new)


def _fixes_a_parameter(old: n.Term, new: n.Term) -> bool:
    values = values_in(old) | values_in(new)
    is_averaged = any(part.operator in AVERAGES for side in (old, new) for part in n.walk(side))
    return (
        len(values) == 1
        and isinstance(min(values, key=str), n.Symbol)
        and not is_averaged
        and old.sort.is_scalar
        and not old.is_size
    )
