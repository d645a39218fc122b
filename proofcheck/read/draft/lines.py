"""The lines of a draft, and what the reader of `check` makes of them. A line that it refuses is never printed."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from proofcheck.claims.statements import Statement, names_of
from proofcheck.claims.steps import Step
from proofcheck.errors import Place, ProofcheckError
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.directives import apply_directive
from proofcheck.read.events import Directive, Display, Event
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.layout.links import Link
from proofcheck.read.source import from_text
from proofcheck.read.steps.assembly import Assembly, synonyms_of
from proofcheck.read.steps.given import assume_display
from proofcheck.read.steps.ranges import numbered_displays, with_range
from proofcheck.read.steps.undecided import Undecided

_FILE = "<draft>"


@dataclass(eq=False)
class Line:
    directive: str
    origin: str
    displays: list[int] | None = None  # numbers of events, or None for all of them
    statements: list[Statement] = field(default_factory=list)
    links: tuple[Link, ...] = ()  # those that state it

    @property
    def names(self) -> set[str]:
        return {name.name for statement in self.statements for name in names_of(statement)}

    def holds_at(self, display: int) -> bool:
        return self.displays is None or display in self.displays


def line_of(place: Place, file: str) -> str:
    """In words, for a reader who has `file` open."""
    cell = "" if place.cell is None else f" of cell {place.cell}"
    other = "" if place.file == file else f" of {os.path.basename(place.file)}"
    return f"line {place.line}{cell}{other}"


class Trial:
    def __init__(self, events: Sequence[Event], declarations: Sequence[Line]) -> None:
        self.displays = numbered_displays(events)
        self.refused: list[tuple[Line, str]] = []
        self._ordinals = {display: ordinal for ordinal, display in enumerate(self.displays, 1)}
        self._events, self._synonyms, self._declarations = events, synonyms_of(events), declarations
        self._scopes: dict[tuple[Line, ...], ContextBuilder] = {}

    def written(self, line: Line) -> str:
        if line.displays is None:
            return line.directive
        return with_range(line.directive, (self._ordinals[display] for display in line.displays), len(self.displays))

    def said_by(self, directive: str, display: int) -> list[Statement]:
        """Under the declarations of that display. Nothing, if it is not read in full."""
        return self._statements(display, lambda scope: self._apply(directive, scope))

    def given_by(self, links: Sequence[Link]) -> list[Statement]:
        return self._statements(links[0].display, lambda scope: assume_display(links, scope, links[0].relation.token))

    def steps(self, lines: list[Line]) -> list[Step]:
        """Those of the document under these lines. Each line that is refused, or has no display left, is removed."""
        while True:
            lines[:] = [line for line in lines if line.displays != []]
            try:
                events = Undecided([*_parsed(map(self.written, lines)), *self._events], _ignore).events
                return Assembly(events).steps
            except ProofcheckError as error:
                line = self.line_at(error.place, lines)
                if line is None:
                    raise
                lines.remove(line)
                self.refused.append((line, error.message))

    def line_at(self, place: Place | None, lines: Sequence[Line]) -> Line | None:
        """The line that a hypothesis or an error comes from."""
        if place is None:
            return None
        if place.file == _FILE:
            return lines[place.line - 1]
        for line in lines:
            display = self._events[line.displays[0]] if line.directive == "given" and line.displays else None
            places = (token.place for token in display.tokens) if isinstance(display, Display) else ()
            if any((each.file, each.cell, each.line) == (place.file, place.cell, place.line) for each in places):
                return line
        return None

    def _statements(self, display: int, act: Callable[[ContextBuilder], None]) -> list[Statement]:
        scope = self._declared_at(display).copy()
        scope.notes, before = [], len(scope.hypotheses)
        try:
            act(scope)
        except ProofcheckError:
            return []
        held = [*scope.hypotheses[before:], *(each.hypothesis for each in scope.opaque.held)]
        return [] if scope.notes or scope.doubt or scope.doubts_on else [each.statement for each in held]

    def _declared_at(self, display: int) -> ContextBuilder:
        own = tuple(line for line in self._declarations if line.holds_at(display))
        if own not in self._scopes:
            self._scopes[own] = ContextBuilder()
            for line in own:
                with suppress(ProofcheckError):  # `steps` removes it
                    self._apply(line.directive, self._scopes[own])
        return self._scopes[own]

    def _apply(self, text: str, scope: ContextBuilder) -> None:
        (directive,) = _parsed([text])
        at = Glyph(directive.keyword, directive.token)
        apply_directive(directive.keyword, glyphs_of(directive.tokens, self._synonyms), scope, at)


def _parsed(directives: Iterable[str]) -> list[Directive]:
    texts = [" ".join(text.split()) for text in directives]
    source, scanner, found, start = from_text(_FILE, "\n".join(texts)), Scanner(), [], 0
    for text in texts:
        found.append(scanner.directive(source, start, start + len(text)))
        start += len(text) + 1
    return found


def _ignore(text: str, *, incomplete: bool = False) -> None:
    """The document's own notes are known already."""
