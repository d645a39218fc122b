"""From a document's events to its steps: each directive acts on what comes after it."""

from __future__ import annotations

import re
from collections.abc import Sequence
from itertools import groupby
from typing import get_args

from proofcheck.claims.steps import Application, Step
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.directives import STEP_DIRECTIVES, apply_directive
from proofcheck.read.context.lemmas import read_bindings
from proofcheck.read.events import Directive, Display, Event, TheoremBoundary
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, split
from proofcheck.read.glyphs.typeset import document_synonyms, glyphs_of
from proofcheck.read.layout.chains import ChainReader
from proofcheck.read.layout.links import Condition, Link
from proofcheck.read.source import Unreadable
from proofcheck.read.steps.from_chains import read_steps
from proofcheck.read.steps.given import assume_display
from proofcheck.read.steps.order import Order
from proofcheck.read.steps.ranges import RANGED, Ranges
from proofcheck.read.steps.references import resolve_references
from proofcheck.read.steps.stipulations import is_definition, laid_down

_LEMMA_NAME = re.compile(r"([\w-]+)\s*(:.*)?", re.DOTALL)


def synonyms_of(events: Sequence[Event]) -> dict[str, str]:
    displays = [event for event in events if isinstance(event, Display)]
    directives = [event for event in events if isinstance(event, Directive)]
    directives += [directive for display in displays for _, directive in display.directives]
    return document_synonyms(
        (token for directive in directives for token in directive.tokens),
        (token for display in displays for token in display.tokens),
    )


def links_of(events: Sequence[Event], synonyms: dict[str, str]) -> dict[int, list[Link]]:
    """Those of each event. Every chain is laid out first, since a later display may still lengthen a side."""
    reader = ChainReader()
    for number, event in enumerate(events):
        if isinstance(event, Display):
            glyphs = glyphs_of(event.tokens, synonyms)
            reader.read(glyphs, number, stacked=event.stacked, adjacent=event.adjacent, inline=event.inline)
        elif isinstance(event, Directive) and event.keyword == "claim":
            reader.read_apart(glyphs_of(event.tokens, synonyms), number)
        elif event in get_args(TheoremBoundary):
            continue
        elif isinstance(event, str) or event.keyword in ("reset", "endscope"):
            reader.end_chain()
    ordered = sorted(reader.finish(), key=lambda link: (link.display, link.relation.order))
    return {number: list(links) for number, links in groupby(ordered, key=lambda link: link.display)}


class Assembly:
    def __init__(self, events: Sequence[Event]) -> None:
        self.steps: list[Step] = []
        self.links: list[Link] = []  # of each step
        self.order = Order()
        self.skipped = 0
        self.scope = ContextBuilder()
        self.notes = self.scope.notes
        self._outer: list[ContextBuilder] = []
        self._before_scopes: list[list[ContextBuilder]] = [[]]  # of the document, and of each open proof
        self._definitions = 0  # how many definitions and assumptions are open
        self._lemmas: dict[str, ContextBuilder | None] = {}
        self._name = ""
        self._applies: list[Application] = []
        self._for_step: Directive | None = None
        self._for_display: Directive | None = None
        self._aside: Directive | None = None
        self._synonyms = synonyms_of(events)
        links = links_of(events, self._synonyms)
        resolve_references(events, links)
        self._ranges = Ranges(events, links, self._synonyms)
        for number, event in enumerate(events):
            if isinstance(event, str):
                self.order.cross(event)
            if isinstance(event, Display) and (mark := self._ranges.mark_of(number)) and not self._for_display:
                self._unchecked(event, mark)
            elif isinstance(event, Display):
                self._display(event, links.get(number, []))
            elif isinstance(event, Directive):
                self._directive(event, links.get(number, []))
            elif event == "begin proof":
                self._open_scope(self._outer)
                self._before_scopes.append([])
            elif event == "end proof" and self._outer:
                self.scope = self._outer.pop()
                self._before_scopes.pop()
            elif event == "begin definition":
                self._definitions += 1
            elif event == "end definition":
                self._definitions = max(0, self._definitions - 1)
        for waiting, what in ((self._for_display, "display"), (self._for_step, "step"), (self._aside, "step")):
            if waiting is not None and waiting.reported:
                raise Unreadable(f"no {what} follows this `{waiting.keyword}`: move it above one", waiting.token)

    def _open_scope(self, outer: list[ContextBuilder]) -> None:
        outer.append(self.scope)
        self.scope.context  # noqa: B018 (so that both scopes share it)
        self.scope = self.scope.copy()

    def _unchecked(self, display: Display, mark: str) -> None:
        if mark == "skip":
            self.skipped += 1
        for _, directive in display.directives:
            self._directive(directive, None)

    def _display(self, display: Display, links: list[Link]) -> None:
        marked, self._for_display = self._for_display, None
        if marked is not None:
            if marked.keyword == "skip" and display.reported:
                self.skipped += 1
            if marked.keyword == "given":
                assume_display(links, self.scope, marked.token)
                self._ranges.forget()
            links = []
        lays_down = self._definitions > 0 or any(map(is_definition, links))
        for position, directive in display.directives:
            self._add([link for link in links if link.relation.order < position], display.reported, lays_down)
            links = [link for link in links if link.relation.order >= position]
            self._directive(directive, None)
        self._add(links, display.reported, lays_down)
        self._aside = None

    def _add(self, links: list[Link], reported: bool, lays_down: bool = False) -> None:
        for _, group in groupby(links, key=lambda link: link.chain):
            run = list(group)
            scope = self._ranges.scope_at(run[0].display, self.scope)
            steps = read_steps(run, scope) if self._aside is None else self._read_aside(self._aside, run, scope)
            if lays_down:
                steps = laid_down(steps, run, scope)
            if self._for_step is not None:
                steps[0] = steps[0].in_every_version(name=self._name, applies=tuple(self._applies))
                if self._name:
                    self._lemmas[self._name] = scope.copy() if reported else None
                self._name, self._applies, self._for_step = "", [], None
            for step, link in zip(steps, run, strict=True) if reported else ():
                self.steps.append(step)
                self.links.append(link)
                self.order.add_step()

    def _read_aside(self, aside: Directive, run: list[Link], scope: ContextBuilder) -> list[Step]:
        if self._name:
            raise Unreadable(f"no step may rest on an aside, so it cannot be the lemma {self._name}", aside.token)
        conditions = run[0].chain.conditions
        if glyphs := glyphs_of(aside.tokens, self._synonyms):
            run[0].chain.conditions = [*conditions, Condition(glyphs)]
        steps = [step.in_every_version(is_aside=True) for step in read_steps(run, scope)]
        run[0].chain.conditions = conditions
        return steps

    def _directive(self, directive: Directive, links: list[Link] | None) -> None:
        keyword, token = directive.keyword, directive.token
        glyphs = glyphs_of(directive.tokens, self._synonyms)
        if not keyword and not glyphs:
            return
        if keyword == RANGED:
            if links is None:
                raise Unreadable("a directive with a range cannot stand inside a display: move it out", token)
        elif keyword not in STEP_DIRECTIVES:
            apply_directive(keyword, glyphs, self.scope, Glyph(keyword, token))
            self._ranges.forget()
        elif keyword == "claim":
            if links is None:
                reader = ChainReader(first_number=-len(self.steps) - 1_000_000)
                reader.read(glyphs, -1)
                links = reader.finish()
            if not links:
                raise Unreadable(r"`claim` needs a relation, as in `claim \|x_k\| \le 1`", token)
            self._add(links, directive.reported)
            self._aside = None
        elif keyword == "aside":
            self._aside = directive
        elif keyword in ("lemma", "apply"):
            self._lemma(directive, glyphs)
        elif glyphs:
            raise Unreadable(f"`{keyword}` stands alone: put what follows it on a line of its own", glyphs[0].token)
        elif keyword == "scope":
            self._open_scope(self._before_scopes[-1])
        elif keyword == "endscope":
            if not self._before_scopes[-1]:
                raise Unreadable("no `scope` is open here: both must stand in one proof, or outside every proof", token)
            self.scope = self._before_scopes[-1].pop()
        elif keyword == "reset":
            self.scope = ContextBuilder()
            self.scope.notes = self.notes
        elif self._for_display is not None and self._for_display.keyword != keyword:
            raise Unreadable("`given` and `skip` mark the same display: remove one", token)
        else:
            self._for_display = directive

    def _lemma(self, directive: Directive, glyphs: Glyphs) -> None:
        named = _LEMMA_NAME.fullmatch(directive.text)
        if named is None or (named[2] and directive.keyword == "lemma"):
            cause = f"`{directive.keyword}` needs a name of letters, digits, _ and -"
            raise Unreadable(f"{cause}, as in `{directive.keyword} one-layer`", directive.token)
        name = named[1]
        self._for_step = directive
        if directive.keyword == "lemma":
            if name in self._lemmas or self._name:
                cause = f"there is a lemma {name} already" if name in self._lemmas else "the next step has a name"
                raise Unreadable(f"{cause}: choose another name", directive.token)
            self._name = name
        elif name not in self._lemmas:
            raise Unreadable(f"no step above is named {name}: put `lemma {name}` before one", directive.token)
        elif any(self.steps[position].name == name for position in self.order.waiting):
            self.notes.append(f"{directive.token.place}: {name} is what this proof proves, so it was not applied")
        elif (lemma := self._lemmas[name]) is not None:
            colon = next((i for i, token in enumerate(directive.tokens) if token.text == ":"), None)
            items = [] if colon is None else split(glyphs_of(directive.tokens[colon + 1 :], self._synonyms), ",")
            bindings = read_bindings(items, lemma, self.scope, Glyph("apply", directive.token))
            self._applies.append(Application(name, bindings))
