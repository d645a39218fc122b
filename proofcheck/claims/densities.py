"""A density or a mass function, known by its usual spelling."""

from __future__ import annotations

import re
from typing import NamedTuple

from proofcheck.claims import nodes as n

_DENSITY = re.compile(r"((?:[pqP]|\\pi)(?:_(?:\\[a-zA-Z]+|\w|\{[^()]*\}))?) ?\(([^()]+)\)")
_SEPARATOR = re.compile(r"[,;](?![^{]*\})")


class Density(NamedTuple):
    letter: str  # with its subscript
    variables: frozenset[str]
    given: frozenset[str]


def density_of(term: n.Term, spelled: str = "") -> Density | None:
    """Each of its variables is a name, and none stands twice. `spelled` is its step as it is written."""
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
    return Density(found[1], frozenset(variables), frozenset(given))


def _items(listed: str) -> list[str]:
    return [item.strip() for item in _SEPARATOR.split(listed) if item.strip()]
