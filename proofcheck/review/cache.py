"""The findings of earlier reviews, by all that was read for them. A chain may move without losing them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import asdict, fields, is_dataclass, replace
from typing import Any

from proofcheck.check import Digests, Entries
from proofcheck.claims import nodes as n
from proofcheck.errors import Place
from proofcheck.numeric import Counterexample, Outcomes
from proofcheck.read import Assertion, Chain, Glyph, Link, Passage, Token
from proofcheck.review.findings import Finding, Use

# It gives the findings, and whether it met a fault of our own. They may depend only on its arguments.
Judging = Callable[[Passage, Sequence[Link], Sequence[Assertion]], tuple[list[Finding], bool]]


class Memory:
    def __init__(self, entries: Entries, judge: Judging) -> None:
        self._entries, self._judge, self._digest = entries, judge, _Digests()

    def findings(self, passage: Passage, links: Sequence[Link], known: Sequence[Assertion]) -> list[Finding]:
        try:
            key = self._digest(
                passage, links, [passage.links.index(each) for each in links if each in passage.links], known
            )
        except (TypeError, RecursionError):
            return self._judge(passage, links, known)[0]
        places = _places_in(passage)
        if (entry := self._entries.get(key)) is not None:
            with suppress(TypeError, ValueError, LookupError):  # an entry may hold anything at all
                return [_restored(*each, places) for each in zip(entry, links, strict=True)] if entry else []
        found, had_faults = self._judge(passage, links, known)
        if not had_faults:  # so that the next run reports them again
            with suppress(ValueError):  # it cites a place that the next run could not find
                self._entries.put(key, [_stored(finding, places) for finding in found])
        return found


class _Digests(Digests):
    """Of what the reader makes, less the numbers of lines, chains and displays."""

    def _parts(self, value: Any) -> Iterable[object]:
        if isinstance(value, Glyph):
            return [repr(_plain(value))]
        if isinstance(value, Place):
            return value.source_line, value.column, value.width
        if isinstance(value, Token):
            return _plain(value), value.place
        if isinstance(value, Link):
            return value.relation.token, value.relation, value.left, value.right, value.opens_chain, value.chain
        if isinstance(value, Chain):
            links = [
                [(each.left, each.relation, each.right) for each in own] for own in (value.links, value.equivalent)
            ]
            return links, _without(value, "number", "links", "equivalent")
        if is_dataclass(value) or isinstance(value, n.Term | n.Relation | n.Head):
            return super()._parts(value)
        return _without(value, "_extended", "_context")  # a scope of directives, less what it has worked out


def _without(value: object, *names: str) -> list[object]:
    return [part for name, part in vars(value).items() if name not in names]


_GLYPH_FIELDS = [each.name for each in fields(Glyph) if each.name != "group"]


def _plain(value: Any) -> object:
    """A glyph or a part of one, in plain data."""
    kind = type(value)
    if kind is Token:  # with the author's spelling, and the character that ends it
        return value.text, value.spaced, value.final, value.source.text[value.start : value.end + 1]
    if kind is Glyph:
        parts = (getattr(value, name) for name in _GLYPH_FIELDS)
        return [part and _plain(part) for part in parts], value.group and value.group.order
    return list(map(_plain, value)) if kind in (list, tuple) else value


def _places_in(passage: Passage) -> list[Place | None]:
    """Those that a proof may cite."""
    said = [*passage.known, *passage.conditions, *passage.reasons]
    said += [guard for each in said for guard in each.guards]
    return [*(each.place for each in said), *(each.place for each in passage.scope.hypotheses)]


def _stored(finding: Finding, places: Sequence[Place | None]) -> dict[str, Any]:
    uses = [(places.index(use.place), use.text, use.read_as) for use in finding.uses]
    example = finding.counterexample and asdict(replace(finding.counterexample, witness={}))
    return dict(vars(finding), place=None, uses=uses, counterexample=example)


def _restored(entry: Any, link: Link, places: Sequence[Any]) -> Finding:
    parts = _with_tuples(entry)
    parts["place"] = link.relation.token.place
    parts["uses"] = tuple(Use(places[number], text, read_as) for number, text, read_as in entry["uses"])
    if example := entry["counterexample"]:
        tables = (each | {"values": _with_tuples(each["values"])} for each in example["outcomes"])
        outcomes = tuple(Outcomes(**_with_tuples(each)) for each in tables)
        parts["counterexample"] = Counterexample(**example | {"outcomes": outcomes})
    return Finding(**parts)


def _with_tuples(data: Any) -> dict[str, Any]:
    return {name: tuple(part) if isinstance(part, list) else part for name, part in dict(data).items()}
