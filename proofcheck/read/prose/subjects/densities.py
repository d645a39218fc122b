"""A conditional density is the joint one over the marginal one: p(x | y) = p(x, y) / p(y)."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.operators.printing import Binding
from proofcheck.operators.sorts import SCALAR

_DENSITY = re.compile(r"((?:[pq]|\\pi)(?:_(?:\\[a-zA-Z]+|\w|\{[^()]*\}))?) ?\(([^()]+)\)")
_SEPARATOR = re.compile(r"[,;](?![^{]*\})")
_KERNEL = re.compile(r"kernel|proposal|transition|detailed balance|reversib|Metropolis", re.IGNORECASE)
_COPY = re.compile(r"'|\^\{?(\*|\\star|\\prime)\}?")
_MAX_DENSITIES = 10


class _Density(NamedTuple):
    letter: str
    variables: frozenset[str]
    given: frozenset[str]


def with_densities(step: Step, spelled: str, remarks: str) -> Step:
    """With that equation for each conditional density, where the step has another density of the same letter.

    `spelled` is the step as it is written, and `remarks` are the words around it.
    """
    assert step.relation is not None
    densities = {part: density for part in n.walk(step.relation) if (density := _density(part, spelled))}
    if not any(each.given for each in densities.values()) or len(densities) > _MAX_DENSITIES:
        return step
    densities = {term: each for term, each in densities.items() if not _is_kernel(each, densities.values(), remarks)}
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


def _is_kernel(density: _Density, others: Iterable[_Density], remarks: str) -> bool:
    """Whether q(x | y) and q(y | x) are one function at two points. They then have no joint density in common."""
    letter, variables, given = density
    if _Density(letter, given, variables) not in others:
        return False
    own, rest = ({_COPY.sub("", each) for each in names} for names in (variables, given))
    return own == rest or (bool(_KERNEL.search(remarks)) and not any("_" in each for each in variables))


def _density(term: n.Term, spelled: str) -> _Density | None:
    """Each of its variables is a name, and none stands twice."""
    is_value = isinstance(term, n.Apply) and term.sort.is_scalar and not term.is_event
    found = _DENSITY.fullmatch(n.latex(term)) if is_value else None
    if not found or found[2].count("|") > 1:
        return None
    # A parameter after a semicolon is given too. Only the spelling shows that sign.
    lists = (each[2] for each in _DENSITY.finditer(spelled) if each[1] == found[1] and "|" not in each[2])
    alike = (each for each in lists if ";" in each and _items(each) == _items(found[2]))
    own, _, rest = next((each.replace(";", "|", 1) for each in alike), found[2]).partition("|")
    variables, given = _items(own), _items(rest)
    items = [item.partition(" = ")[0] for item in (*variables, *given)]
    are_names = all(re.fullmatch(r"\\?[A-Za-z]+(\{[^ ]+\})?'?([_^](\\?\w+|\{.+\}))*", item) for item in items)
    if not variables or not are_names or len(set(items)) < len(items):
        return None
    return _Density(found[1], frozenset(variables), frozenset(given))


def _items(listed: str) -> list[str]:
    return [item.strip() for item in _SEPARATOR.split(listed) if item.strip()]


def _joint(letter: str, variables: frozenset[str], within: n.Term) -> n.Term:
    """One that the step does not write, as a function of the indices that it shows."""
    spelled = f"{letter} ({', '.join(sorted(variables))})"
    indices = [name for name in n.names_in(within) if isinstance(name, n.Symbol) and name.is_whole]
    indices = [each for each in indices if re.search(rf"(?<![\\A-Za-z]){re.escape(each.name)}(?![A-Za-z])", spelled)]
    slots = "".join(f"_{{#{number}}}" for number in range(1, len(indices) + 1))
    return n.Apply(n.Opaque(spelled + slots, SCALAR, (), 0, Binding.ATOM), *indices)
