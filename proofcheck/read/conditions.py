"""The relations that a trailing condition stands for."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofcheck.read.atoms import FLAW, Atom, Atoms, spell, split, split_at_relations, texts
from proofcheck.read.declarations import with_interval
from proofcheck.read.links import Condition
from proofcheck.read.names import is_mark
from proofcheck.read.source import Unreadable

_EVERYTHING = (r"\mathbb{R}", r"\mathbf{R}", r"\Re")


@dataclass
class Spelled:
    chains: list[Atoms] = field(default_factory=list)
    variables: list[Atoms] = field(default_factory=list)  # those that a quantifier names
    whole: list[Atoms] = field(default_factory=list)  # those that it takes to be whole numbers
    doubt: str = ""


def spelled_out(condition: Condition) -> Spelled:
    result = Spelled()
    items = split(condition.atoms, ",") if condition.atoms else []
    if FLAW in texts(condition.atoms):
        return Spelled(doubt="a condition beside it could not be read")
    names: list[Atoms] = []
    while items:
        item = items.pop(0)
        sides, relations = split_at_relations(item)
        if not relations:
            names.append(item)
            continue
        subjects, names = [*names, sides[0]], []
        listed: list[Atoms] = []
        while texts(relations) == ["="] and items and not split_at_relations(items[0])[1]:
            listed.append(items.pop(0))
        for subject in subjects:
            try:
                result.chains += _bounds(subject, item[len(sides[0]) :], listed, result)
            except Unreadable:
                result.doubt = f"the condition {spell(item)} could not be read"
        result.variables += (
            [side for side in (*subjects, *sides[1:-1]) if len(side) == 1] if condition.universal else []
        )
    if condition.universal and all(len(name) == 1 and name[0].letter for name in names):
        result.variables += names
    elif names:
        result.doubt = f"the condition {spell(names[0])} could not be read"
    return result


def _bounds(subject: Atoms, rest: Atoms, listed: list[Atoms], result: Spelled) -> list[Atoms]:
    relation, value = rest[0], rest[1:]
    if relation.text == r"\in" and len(value) > 2 and value[0].text == r"\{":
        entries = split(value[1:-1], ",")
        value, listed = entries[0], [*entries[1:]]
    elif relation.text == r"\in":
        return _membership(subject, relation, value, result)
    if not listed and r"\dots" not in texts(value):
        return [[*subject, Atom("=" if relation.text == r"\in" else relation.text, relation.token), *value]]
    values = [part for entry in (value, *listed) for part in _around_dots(entry)]
    dots = next((i for i, entry in enumerate(values) if texts(entry) == [r"\dots"]), 0)
    steps = [spell(entry) for entry in values[:dots]]
    consecutive = dots == 1 or (
        all(map(str.isdigit, steps)) and dots > 1 and int(steps[1][:9]) == int(steps[0][:9]) + 1
    )
    descending = len(values) > dots + 1 and spell(values[-1]) in ("0", "1")
    if not consecutive or descending:
        raise Unreadable("no range", relation.token)
    result.whole.append(subject)
    at_most = Atom(r"\le", relation.token)
    return [[*values[0], at_most, *subject, *([at_most, *values[-1]] if len(values) > dots + 1 else [])]]


def _around_dots(entry: Atoms) -> list[Atoms]:
    r"""Split the `1 \dots n` that has no commas."""
    if r"\dots" not in texts(entry):
        return [entry]
    i = texts(entry).index(r"\dots")
    return [part for part in (entry[:i], entry[i : i + 1], entry[i + 1 :]) if part]


def _membership(subject: Atoms, relation: Atom, space: Atoms, result: Spelled) -> list[Atoms]:
    whole_space = len(space) == 1 and space[0].text in _EVERYTHING and space[0].subscript is None
    if whole_space and not any(map(is_mark, space[0].superscripts)):
        return []
    if spell(space) in (r"\mathbb{N}", r"\mathbb{N}_0", r"\mathbb{Z}"):
        result.whole.append(subject)
        if spell(space) == r"\mathbb{N}":
            result.doubt = r"\mathbb{N} may start at 0 or at 1"
        return []
    return [with_interval(list(subject), space, relation)]
