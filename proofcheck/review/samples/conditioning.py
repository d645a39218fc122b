"""What the means of a step are conditional on, and how the samples can model that."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.randomness import conditions_of


@dataclass(frozen=True)
class Conditioning:
    known: tuple[n.Term, ...] = ()  # these are the same in all outcomes
    coarse: tuple[n.Term, ...] = ()  # these take two values, since a mean is taken over them too
    atoms: tuple[tuple[n.Term, n.Term], ...] = ()  # each X = x that must have some probability


def conditioning_of(relation: n.Relation | None) -> Conditioning:
    if relation is None:
        return Conditioning()
    means = [part for part in n.walk(relation) if part.operator in ops.AVERAGES]
    given = given_in([relation])
    is_nested = any(given_in(mean.operands) and not conditions_of(mean) for mean in means)
    if is_nested and all(isinstance(each, n.Symbol) for each in given):
        return Conditioning(coarse=tuple(given))
    events = (part for mean in means for each in conditions_of(mean) for part in n.walk(each))
    pairs = dict.fromkeys(each.operands for each in events if each.operator is ops.COMPARISONS["="])
    bound = {part.variable for part in n.walk(relation) if isinstance(part, n.Bind)}
    atoms = ((name, value) for name, value in pairs if isinstance(name, n.Symbol | n.Apply) and not name.is_whole)
    return Conditioning(
        tuple(given), (), tuple(pair for pair in atoms if all(bound.isdisjoint(n.names_in(each)) for each in pair))
    )


def given_in(nodes: Iterable[n.Term | n.Relation]) -> list[n.Term]:
    means = (part for node in nodes for part in n.walk(node) if part.operator in ops.AVERAGES)
    return list(dict.fromkeys(given for mean in means for given in conditions_of(mean) if not given.is_event))
