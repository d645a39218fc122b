"""Displays and directives that TeX may or may not read, and what that costs the steps around them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from proofcheck.claims.steps import Step, Unread
from proofcheck.errors import Place
from proofcheck.read import vocabulary as v
from proofcheck.read.events import Directive, Display, Event
from proofcheck.read.files.tex.expansion import Note
from proofcheck.read.glyphs.glyph import CELL, GAP, ROW, WORDS, Glyph
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.source import Token

# Without one of these, a proof still stands, and a counterexample may not.
_HYPOTHESES = v.words("assume given symmetric orthogonal invertible diagonal permutation independent measurable")
_NOTES = 3  # on one command
_LOCAL = v.words("claim lemma apply skip")


class Undecided:
    """`events` are those to read. `mark` then takes the confidence from the steps that are in doubt."""

    def __init__(self, events: Sequence[Event], note: Note) -> None:
        self.events: list[Event] = []
        self._note = note
        self._causes: dict[str, set[str]] = {}
        self._marks: dict[tuple[str, int | None, int, int], tuple[str, str]] = {}  # why it is unread, and its doubt
        self._unread = self._doubt = ""
        self._in_scopes = 0
        outer: list[tuple[str, str]] = []
        _spread(events)
        for number, event in enumerate(events):
            if isinstance(event, Display):
                self._display(event)
            elif isinstance(event, Directive):
                if not self._keeps(event, events[number + 1 :] if event.keyword in ("given", "skip") else ()):
                    continue
            elif event == "begin proof":
                outer.append((self._unread, self._doubt))
            elif event == "end proof" and outer:
                self._unread, self._doubt = outer.pop()
            self.events.append(event)

    def _display(self, display: Display) -> None:
        display.directives = [(at, directive) for at, directive in display.directives if self._keeps(directive, ())]
        if (cause := display.undecided or display.partly_undecided) and display.reported:
            # A test in a macro may come back in every display, and each step names its own.
            causes = self._causes.setdefault(cause.partition(" at ")[0], set())
            causes.add(cause)
            if len(causes) <= _NOTES:
                self._note(f"{cause}, so the steps that depend on it are unread")
        self._record(display.tokens, display.undecided)

    def _record(self, tokens: Sequence[Token], undecided: str) -> None:
        unread = f"{undecided}, so this may not be what TeX prints" if undecided else self._unread
        if unread or self._doubt:
            for token in tokens:
                self._marks[_key(token.place)] = unread, self._doubt

    def _keeps(self, directive: Directive, later: Sequence[Event]) -> bool:
        keyword = directive.keyword
        display = next((event for event in later if isinstance(event, Display)), None)
        cause = directive.undecided or (display.undecided if display and keyword == "given" else "")
        if keyword == "claim":
            self._record(directive.tokens, cause)
        if not cause:
            self._in_scopes += {"scope": 1, "endscope": -1}.get(keyword, 0)
            if keyword == "reset" and not self._in_scopes:  # the end of a scope brings back what it forgets
                self._unread = self._doubt = ""
            return True
        unsure = f"{cause}, so the `{keyword}` at {directive.token.place} may not be in force"
        if keyword in _HYPOTHESES:
            self._doubt = unsure
            self._note(f"{unsure}: it is not assumed, and no step in its scope is refuted", incomplete=bool(display))
            if display is not None:
                directive.keyword = "skip"
            return display is not None
        if keyword not in _LOCAL:
            self._unread = unsure
            self._note(f"{unsure}: the steps in its scope are unread")
        elif keyword == "claim" or (keyword == "skip" and not (display and display.undecided)):
            self._note(unsure)
            return keyword == "claim"
        return True

    def mark(self, step: Step) -> Step:
        unread, doubt = self._marks.get(_key(step.place), ("", ""))
        if unread:
            return replace(step, relation=None, conditions=(), opaque=None, unread=Unread(unread, step.place))
        return step.with_doubt(doubt) if doubt else step


def _key(place: Place) -> tuple[str, int | None, int, int]:
    return place.file, place.cell, place.line, place.column


def _spread(events: Sequence[Event]) -> None:
    """A display that goes on with the chain before it shares its doubt."""
    for before, after in pairwise(event for event in events if isinstance(event, Display)):
        if bool(before.undecided) == bool(after.undecided):
            continue
        ends, starts = _visible(before)[-1:], _visible(after)[:1]
        # The side, or the conditions, of the earlier one then depend on the later one.
        if any(glyph.text in v.OPERATORS for glyph in (*ends, *starts)) or any(map(_links, ends)):
            before.undecided = after.undecided = before.undecided or after.undecided
        elif any(_links(glyph) or glyph.text == WORDS for glyph in starts):
            after.undecided = after.undecided or before.undecided


def _visible(display: Display) -> list[Glyph]:
    return [glyph for glyph in glyphs_of(display.tokens) if glyph.text not in (CELL, GAP, ROW)]


def _links(glyph: Glyph) -> bool:
    return glyph.is_relation or glyph.text in v.ARROWS
