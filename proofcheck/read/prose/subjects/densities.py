"""A conditional density is the joint one over the marginal one: p(x | y) = p(x, y) / p(y)."""

from __future__ import annotations

import re
from dataclasses import replace
from typing import NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.operators.printing import Binding
from proofcheck.operators.sorts import SCALAR

_DENSITY = re.compile(r"((?:[pq]|\\pi)(?:_(?:\\[a-zA-Z]+|\w|\{[^()]*\}))?) ?\(([^()]+)\)")
_SEPARATOR = re.compile(r"[,;](?![^{]*\})")
_MAX_DENSITIES = 10


class _Density(NamedTuple):
    letter: str
    variables: frozenset[str]
    given: frozenset[str]


def with_densities(step: Step) -> Step:
    """With that equation for each conditional density, where the step has another density of the same letter."""
    assert step.relation is not None
    densities = {part: density for part in n.walk(step.relation) if (density := _density(part))}
    if not any(each.given for each in densities.values()) or len(densities) > _MAX_DENSITIES:
        return step
    joints: dict[tuple[str, frozenset[str]], n.Term] = {}
    facts: list[n.Relation] = []
    for term, (letter, variables, given) in densities.items():
        if not given and (first := joints.setdefault((letter, variables), term)) != term:
            facts.append(n.Relation(term, "=", first))
    for term, (letter, variables, given) in densities.items():
        if given and any(other != term and each.letter == letter for other, each in densities.items()):
            top, bottom = (
                joints.setdefault((letter, each), _joint(letter, each, term)) for each in (variables | given, given)
            )
            facts.append(n.Relation(term, "=", top / bottom))
    facts += [joint > 0 for joint in joints.values() if joint not in densities]
    held = (*step.context.hypotheses, *(Hypothesis(each, is_bound=True) for each in facts))
    return replace(step, context=replace(step.context, hypotheses=held)) if facts else step


def _density(term: n.Term) -> _Density | None:
    """Each of its variables is a name, and none stands twice."""
    is_value = isinstance(term, n.Apply) and term.sort.is_scalar and not term.is_event
    found = _DENSITY.fullmatch(n.latex(term)) if is_value else None
    if not found or found[2].count("|") > 1:
        return None
    own, _, rest = found[2].partition("|")
    variables, given = ([item.strip() for item in _SEPARATOR.split(part) if item.strip()] for part in (own, rest))
    items = [item.partition(" = ")[0] for item in (*variables, *given)]
    are_names = all(re.fullmatch(r"\\?[A-Za-z]+(\{[^ ]+\})?'?([_^](\\?\w+|\{.+\}))*", item) for item in items)
    if not variables or not are_names or len(set(items)) < len(items):
        return None
    return _Density(found[1], frozenset(variables), frozenset(given))


def _joint(letter: str, variables: frozenset[str], within: n.Term) -> n.Term:
    """One that the step does not write, as a function of the indices that it shows."""
    spelled = f"{letter} ({', '.join(sorted(variables))})"
    indices = [name for name in n.names_in(within) if isinstance(name, n.Symbol) and name.is_whole]
    indices = [each for each in indices if re.search(rf"(?<![\\A-Za-z]){re.escape(each.name)}(?![A-Za-z])", spelled)]
    slots = "".join(f"_{{#{number}}}" for number in range(1, len(indices) + 1))
    return n.Apply(n.Opaque(spelled + slots, SCALAR, (), 0, Binding.ATOM), *indices)
