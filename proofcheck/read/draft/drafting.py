"""A whole draft: declarations and hypotheses, each with its displays and with where it comes from."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import TypeAlias

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, names_of, relations_of
from proofcheck.claims.steps import Context, Document, Hypothesis, Step
from proofcheck.read.context.starter import starter_context
from proofcheck.read.draft.declaring import Declarations
from proofcheck.read.draft.hypotheses import Assumed, assumed_in, directive_for, overreach
from proofcheck.read.draft.lines import Line, Trial, line_of
from proofcheck.read.draft.signs import likely_nonnegative
from proofcheck.read.draft.sorts import Named
from proofcheck.read.draft.wording import Wording
from proofcheck.read.events import Directive, Display, Event, Prose
from proofcheck.read.glyphs.glyph import every_glyph, spell
from proofcheck.read.grammar.names import pattern_of
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.passages import Passage
from proofcheck.read.steps.assembly import synonyms_of

FindClash: TypeAlias = Callable[[Context], Sequence[Hypothesis]]
_GUESS = "a guess: the text does not say so"
_MARK = "draft", "while this line stays, no step is refuted"


@dataclass(frozen=True)
class Draft:
    lines: list[tuple[str, str]]  # each directive, with where it comes from
    remarks: list[str]
    is_from_prose: bool = False


def draft_of(
    document: Document,
    events: Sequence[Event],
    prose: Sequence[Prose],
    passages: Callable[[], Sequence[Passage]],
    find_clash: FindClash,
) -> Draft:
    """Directives override the prose, so a document that has some gets only the declarations that it lacks."""
    wording = Wording(events, prose, synonyms_of(events))
    keywords = {event.keyword for event in events if isinstance(event, Directive)}
    keywords |= {each.keyword for event in events if isinstance(event, Display) for _, each in event.directives}
    if wording.has_sentences and document.steps and not keywords:
        return _Drafter(document, events, passages(), wording).draft(find_clash)
    lines, remarks = starter_context(document)
    is_marked = lines and wording.has_sentences and "draft" not in keywords
    return Draft([*([_MARK] if is_marked else []), *((line, "") for line in lines)], remarks)


class _Drafter:
    def __init__(
        self, document: Document, events: Sequence[Event], passages: Sequence[Passage], wording: Wording
    ) -> None:
        self._file, self._wording = document.file, wording
        self._readable = {step.place for step in document.steps if _is_read(step)}
        self._links: dict[int, list[Link]] = defaultdict(list)
        for passage in passages:
            self._links[passage.links[0].display] += passage.links
        self._unsure = {link for passage in passages if passage.unreadable for link in passage.links}
        self._assumed = assumed_in(passages, wording)
        self._declarations = Declarations(document, passages, self._assumed, wording.shapes)
        self._sorts, self._trial = self._declarations.sorts, Trial(events, self._declarations.lines)
        self._remarks: list[str] = []

    def draft(self, find_clash: FindClash) -> Draft:
        hypotheses = _without_repeats([line for assumed in self._assumed if (line := self._hypothesis(assumed))])
        skips = self._mark_assumed_displays(hypotheses)
        lines = [Line(*_MARK), *self._declarations.lines, *hypotheses, *skips]
        steps = self._trial.steps(lines)
        self._undeclare_maps(lines, steps)
        lines += self._signs(steps, hypotheses)
        self._drop_idle_ranges(lines)
        self._end_at_clashes(lines, find_clash)
        for skip in (skip for skip in skips if skip in lines):  # unless one of its statements was refused
            if any(line.links and line.links[0].display in (skip.displays or ()) for line, _ in self._trial.refused):
                lines.remove(skip)
        self._remarks += [f"{line.origin}: left out `{line.directive}`: {why}." for line, why in self._trial.refused]
        if free := dict.fromkeys(self._declarations.spelled[name] for name in self._free_maps(lines).values()):
            self._remarks.append(f"Nothing was drafted about these maps, so they are arbitrary: {', '.join(free)}.")
        return Draft([(self._trial.written(line), line.origin) for line in lines], self._remarks, is_from_prose=True)

    def _hypothesis(self, assumed: Assumed) -> Line | None:
        assertion, origin = assumed.assertion, line_of(assumed.assertion.place, self._file)
        if not assumed.displays or self._unsure & {*assertion.links}:
            return None
        home = assertion.links[0].display if assertion.links else assumed.displays[0]
        table = self._sorts.at(home)
        # "For all x" may mean only those that the text has bounded.
        bounded = {spell(each.assertion.left) for each in self._assumed if assumed.displays[0] in each.displays}
        names = (table.get(spelling) for spelling in sorted(assertion.variables - bounded))
        directive = directive_for(assertion, [name for name in names if type(name) is n.Symbol and not name.is_whole])
        statements = self._trial.said_by(directive, home)
        reasons = (overreach(assertion, statement, self._wording, self._sorts.shifted) for statement in statements)
        if reason := next(filter(None, reasons), "" if statements else "`check` cannot read it"):
            self._remarks.append(f"{origin}: left out `{directive}`: {reason}.")
            return None
        line = Line(directive, origin, None, statements, assertion.links)
        own = {spelling: table.get(spelling) for spelling in line.names}
        line.displays = [d for d in assumed.displays if all(self._sorts.at(d).get(s) == own[s] for s in own)]
        return line

    def _mark_assumed_displays(self, hypotheses: list[Line]) -> list[Line]:
        """A display that is assumed whole is no step. `given` replaces the copies where it says the same."""
        skips = []
        for display, links in self._links.items():
            own = [line for line in hypotheses if line.links and line.links[0].display == display]
            if not own or {*links} - {link for line in own for link in line.links}:
                continue
            first, given = own[0], self._trial.given_by(links)
            kinds = {type(statement) for line in own for statement in line.statements}
            if {*map(type, given)} == kinds and all(line.displays == first.displays for line in own):
                displays = sorted({display, *(first.displays or ())})
                hypotheses[hypotheses.index(first)] = Line("given", first.origin, displays, given)
                hypotheses[:] = [line for line in hypotheses if line not in own]
            else:
                skips.append(Line("skip", f"{first.origin}, which is assumed above", [display]))
        return skips

    def _free_maps(self, lines: Sequence[Line]) -> dict[Line, Named]:
        """Those of which no hypothesis speaks, by their declarations."""
        spoken_of = set().union(*(line.names for line in lines))
        return {
            line: name for line, name in self._declarations.maps.items() if line in lines and name.name not in spoken_of
        }

    def _undeclare_maps(self, lines: list[Line], steps: Sequence[Step]) -> None:
        """No declaration fits all of p(x), p(x, z) and p(x | z), and without one they are still opaque terms."""
        lost = {step.place for step in steps if step.place in self._readable and not _is_read(step)}
        links = (link for links in self._links.values() for link in links if link.relation.token.place in lost)
        letters = {glyph.text for link in links for glyph in every_glyph([*link.left, *link.right])}
        unfit = {line for line, name in self._free_maps(lines).items() if pattern_of(name.name)[-1].text in letters}
        lines[:] = [line for line in lines if line not in unfit]

    def _signs(self, steps: Sequence[Step], hypotheses: Sequence[Line]) -> list[Line]:
        said = [each.relation for line in hypotheses for s in line.statements for each in relations_of(s)]
        claimed = [relation for step in steps if (relation := (step.opaque or step).relation) is not None]
        lines = []
        for name, term in likely_nonnegative(said, claimed).items():
            shape = self._sorts.shapes.get(name)
            if name in self._declarations.spelled and not (shape and shape.is_any_real):
                displays = [d for d in self._trial.displays if self._sorts.at(d).get(name.name) == name]
                directive = rf"assume {self._declarations.spelled[name]} \ge 0"
                lines.append(Line(directive, _GUESS, displays, [term >= 0]))
        return lines

    def _drop_idle_ranges(self, lines: Sequence[Line]) -> None:
        """A hypothesis needs no range if it says nothing of the displays outside it."""
        marked = {line.displays[0] for line in lines if line.directive in ("given", "skip") and line.displays}
        hypotheses = [line for line in lines if line.statements]
        reached = {display: self._reached_from(display, hypotheses) for display in self._links.keys() - marked}
        changing = {name.name for name in self._declarations.spelled if self._sorts.usual[name.name] != name}
        subjects = [_subject_of(line) for line in hypotheses]
        idle = []
        for line, subject in zip(hypotheses, subjects, strict=True):
            names = {subject} if subject and subjects.count(subject) == 1 else line.names
            is_felt = any(names & reached[display] for display in reached if not line.holds_at(display))
            if line.directive != "given" and not line.names & changing and not is_felt:
                idle.append(line)
        for line in idle:
            line.displays = None

    def _reached_from(self, display: int, hypotheses: Sequence[Line]) -> set[str]:
        """The names in a display, and those that its hypotheses tie to them."""
        reached = set(self._sorts.used[display])
        groups = [line.names for line in hypotheses if line.holds_at(display)]
        while more := [names for names in groups if names & reached and names - reached]:
            reached = reached.union(*more)
        return reached

    def _end_at_clashes(self, lines: list[Line], find_clash: FindClash) -> None:
        """Of hypotheses that contradict each other, the oldest ends there: the text has gone on to another case."""
        displays = {link.relation.token.place: display for display, links in self._links.items() for link in links}
        cleared: set[tuple[Hypothesis, ...]] = {()}
        steps = self._trial.steps(lines)
        while steps:
            step = steps.pop(0)
            plain = tuple(filter(_is_on_scalars, step.context.hypotheses))  # among the others the search is slow
            if plain in cleared or step.place not in displays:
                continue
            clash = find_clash(replace(step.context, hypotheses=plain))
            involved = [self._trial.line_at(each.place, lines) for each in clash]
            display = displays[step.place]
            # A guess gives way first.
            ranked = sorted((line for line in lines if line.statements), key=lambda line: line.origin != _GUESS)
            line = next((line for line in ranked if line in involved and line.holds_at(display)), None)
            if line is None:
                cleared.add(plain)
                continue
            line.displays = [each for each in self._trial.displays if line.holds_at(each) and each < display]
            where = line_of(step.place, self._file)
            self._remarks.append(f"{line.origin}: `{line.directive}` ends before {where}, where it is contradicted.")
            steps = self._trial.steps(lines)


def _is_read(step: Step) -> bool:
    return step.relation is not None or step.opaque is not None


def _is_on_scalars(hypothesis: Hypothesis) -> bool:
    statement = hypothesis.statement
    return isinstance(statement, n.Relation | Definition) and all(
        name.sort.is_scalar and not getattr(name, "domain", ()) for name in names_of(statement)
    )


def _without_repeats(lines: Sequence[Line]) -> list[Line]:
    """What the text says again is drafted once, for the displays of both."""
    kept: dict[object, Line] = {}
    for line in lines:
        first = kept.setdefault(line if line.links else (line.directive, *line.statements), line)
        first.displays = sorted({*(first.displays or ()), *(line.displays or ())})
    return list(kept.values())


def _subject_of(line: Line) -> str:
    """The name that it defines, if it says nothing of any other."""
    statement, target = line.statements[0], None
    if isinstance(statement, Definition):
        target = statement.target
    elif isinstance(statement, Forall) and statement.relation.op == "=":
        left = statement.relation.lhs
        target = left if isinstance(left, n.Apply) and {*left.arguments} == {*statement.variables} else None
    return target.head.name if isinstance(target, n.Apply) else target.name if isinstance(target, n.Symbol) else ""
