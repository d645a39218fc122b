"""Directives that say which displays they are for, as in `displays 3-5 of 9: assume a > 0`, and may stand anywhere."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby

from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.directives import STEP_DIRECTIVES, apply_directive
from proofcheck.read.events import Directive, Display, Event
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.layout.links import Link
from proofcheck.read.source import Unreadable
from proofcheck.read.steps.given import assume_display

RANGED = "displays"
_RUN = r"\d{1,9}(?:\s*-\s*\d{1,9})?"
_FORM = re.compile(
    rf"(?P<runs>{_RUN}(?:\s*,\s*{_RUN})*)\s+of\s+(?P<count>\d{{1,9}})\s*:\s*"
    r"(?P<keyword>(?:integral\s+)?lipschitz\s+filter\b|strongly\s+convex\b|(?:convex|finite)\s+set\b"
    r"|positive\s+(?:semi)?definite\b|[a-z]+)"
)


@dataclass(frozen=True, eq=False)
class _Ranged:
    displays: list[int]  # numbers of events
    directive: Directive


def numbered_displays(events: Sequence[Event]) -> list[int]:
    """The events that a range counts, from 1."""
    return [number for number, event in enumerate(events) if isinstance(event, Display) and event.reported]


def with_range(directive: str, ordinals: Iterable[int], count: int) -> str:
    groups = groupby(enumerate(sorted(ordinals)), key=lambda pair: pair[1] - pair[0])
    runs = [[ordinal for _, ordinal in group] for _, group in groups]
    spelled = ", ".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)
    return f"{RANGED} {spelled} of {count}: {directive}"


class Ranges:
    def __init__(self, events: Sequence[Event], links: Mapping[int, list[Link]], synonyms: dict[str, str]) -> None:
        self._links, self._synonyms = links, synonyms
        directives = [event for event in events if isinstance(event, Directive) and event.reported]
        self._ranged = [_read(each, events) for each in directives if each.keyword == RANGED]
        # A range reaches past the end of a proof that it was pasted into, and so must the mark of its draft.
        self._drafts = [_Ranged([], each) for each in directives if each.keyword == "draft"]
        self._scopes: dict[tuple[ContextBuilder, tuple[_Ranged, ...]], ContextBuilder] = {}

    def mark_of(self, display: int) -> str:
        """`given` for the first display of such a range, `skip` for any display of one, or else nothing."""
        for each in self._ranged:
            keyword = each.directive.keyword
            if (keyword == "given" and display == each.displays[0]) or (keyword == "skip" and display in each.displays):
                return keyword
        return ""

    def forget(self) -> None:
        """To be called when a scope changes."""
        self._scopes.clear()

    def scope_at(self, display: int, scope: ContextBuilder) -> ContextBuilder:
        """The scope in force at a display, and on top of it the directives whose ranges hold that display."""
        own = tuple(each for each in self._ranged if display in each.displays and each.directive.keyword != "skip")
        if not own:
            return scope
        if (scope, own) not in self._scopes:
            inner = scope.copy()
            inner.notes = []
            for each in (*self._drafts, *own):
                self._apply(each, inner)
            scope.notes.extend(note for note in inner.notes if note not in scope.notes)
            inner.unassumed = scope.unassumed
            self._scopes[scope, own] = inner
        return self._scopes[scope, own]

    def _apply(self, ranged: _Ranged, scope: ContextBuilder) -> None:
        keyword, token = ranged.directive.keyword, ranged.directive.token
        if keyword == "given":
            assume_display(self._links.get(ranged.displays[0], []), scope, token)
        else:
            apply_directive(keyword, glyphs_of(ranged.directive.tokens, self._synonyms), scope, Glyph(keyword, token))


def _read(directive: Directive, events: Sequence[Event]) -> _Ranged:
    form, token = _FORM.match(directive.text), directive.token
    if form is None:
        raise Unreadable("write a range as in `displays 3-5, 8 of 9: assume a > 0`", token)
    keyword, count = " ".join(form["keyword"].split()), int(form["count"])
    tokens = directive.tokens[len("".join(form[0].split())) :]
    if keyword in ("given", "skip") and directive.text[form.end() :].strip():
        raise Unreadable(f"`{keyword}` stands alone: put what follows it on a line of its own", token)
    if keyword in (RANGED, *STEP_DIRECTIVES) and keyword not in ("given", "skip"):
        raise Unreadable(f"`{keyword}` takes no range: put it at its place in the text", token)
    displays = _counted(directive, events, count)
    ordinals: set[int] = set()
    for run in form["runs"].split(","):
        first, last = int(run.split("-")[0]), int(run.split("-")[-1])
        if not 1 <= first <= last <= count:
            raise Unreadable(f"{run.strip()} is no range of displays: they count from 1 to {count}", token)
        ordinals.update(range(first, last + 1))
    chosen = [displays[ordinal - 1] for ordinal in sorted(ordinals)]
    if keyword == "given" and (cause := getattr(events[chosen[0]], "undecided", "")):
        raise Unreadable(f"{cause}, so this display cannot be given: put `given` above it", token)
    return _Ranged(chosen, Directive(keyword, token, "", tokens))


def _counted(directive: Directive, events: Sequence[Event], count: int) -> list[int]:
    """The count guards against an edit that renumbers the displays. In a chapter it may be that of its own file."""
    displays = numbered_displays(events)
    file = directive.token.source.file
    own = [
        number
        for number, event in enumerate(events)
        if isinstance(event, Display) and any(token.source.file == file for token in event.tokens)
    ]
    if count not in (len(displays), len(own)):
        cause = f"this directive counts {count} displays, and the document has {len(displays)}"
        raise Unreadable(f"{cause}: renumber it, or move it to its place in the text", directive.token)
    return displays if count == len(displays) else own
