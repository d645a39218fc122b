"""Verdicts and findings, as an editor shows them."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from proofcheck.check import DocumentResult, StepResult
from proofcheck.claims.steps import Document, Step
from proofcheck.errors import Place, ProofcheckError
from proofcheck.lsp.messages import Mark, Repair, Severity
from proofcheck.read import Link, extent_of, starter_context
from proofcheck.report import review, text
from proofcheck.report.console import harmless
from proofcheck.review import Finding

_SEVERITIES: dict[str, Severity] = {
    "refuted": "error",
    "suspect": "error",
    "conditional": "warning",
    "vacuous": "warning",
    "unread": "information",
}
_PLACED_NOTE = re.compile(r"(?P<file>[^\n]+?):(?P<line>\d+):\d+: (?P<text>.*)", re.DOTALL)


def waiting(link: Link) -> Mark:
    """A step owns its right side, and its left side too if no step before it does."""
    token = link.relation.token
    glyphs = [*(link.left if link.opens_chain else ()), link.relation, *link.right]
    start, end = extent_of(glyphs, token.source) or (token.start, token.end)
    extent = token.source.place(start, start), token.source.place(end, end)
    return Mark(token.place, hover="being checked", extent=extent)


def of_step(blank: Mark, result: DocumentResult, position: int) -> Mark:
    outcome = result.steps[position]
    heading = ": ".join(filter(None, [outcome.verdict, text.headline(outcome)]))
    repairs = tuple(_repairs(result, position))
    severity = _severity(outcome) or ("hint" if repairs else None)
    return replace(
        blank,
        place=text.place_of(outcome.step),
        verdict=outcome.verdict,
        severity=severity,
        message=_lines([heading, *text.details(result, position)]) if severity else "",
        hover=_lines([heading, *text.explanation(result, position)]),
        hint=_hint(outcome.verdict, has_proviso=outcome.has_proviso),
        repairs=repairs,
    )


def _severity(outcome: StepResult) -> Severity | None:
    if outcome.internal_error:
        return "error"
    # It fails on some values, and its context is incomplete.
    fails = bool(outcome.evidence and outcome.evidence.counterexample) and not outcome.step.is_premise
    return _SEVERITIES.get(outcome.verdict) or ("warning" if fails else "information" if outcome.alarms else None)


def _repairs(result: DocumentResult, position: int) -> Iterator[Repair]:
    for each in result.diagnosis.suggestions:
        if position in each.steps and each.part and each.place:
            is_elsewhere = position != min(each.steps)
            title = f"in the step before, {each.text}" if is_elsewhere else each.text
            yield Repair(_title(title), each.place, each.part, each.replacement)
    outcome = result.steps[position]
    step = outcome.step
    if outcome.verdict == "unknown" and step.lays_down:
        yield Repair(_title(f"put it in force with `{step.lays_down}`"), step.place, "directive", step.lays_down)
    elif outcome.verdict in ("unknown", "tested") and (declarations := _declarations(step)):
        title = f"declare the guessed sorts: {'; '.join(declarations)}"
        yield Repair(_title(title), step.place, "directive", "\n".join(declarations))


def _declarations(step: Step) -> list[str]:
    """To declare an index again would drop its range."""
    declared = {name.name for name in step.context.declared if name not in step.guessed}
    lines = []
    for line in starter_context(Document("", (step,)))[0]:
        kind, _, names = line.partition(" ")
        kept = [name for name in names.split(", ") if kind != "index" or name not in declared]
        lines += [f"{kind} {', '.join(kept)}"] if kept else []
    return lines


def of_finding(blank: Mark, finding: Finding) -> Mark:
    heading = ": ".join(filter(None, [finding.kind, finding.reason]))
    severity = _SEVERITIES.get(finding.kind) or ("information" if finding.alarms else None)
    # An editor may show only the first line of a diagnostic.
    summary = f"conditional: {review.missing(finding)}" if finding.kind == "conditional" else heading
    repairs = [
        Repair(_title(words), finding.place, finding.part, finding.replacement)
        for words in finding.suggestions[:1]
        if finding.part
    ]
    return replace(
        blank,
        verdict=finding.kind,
        severity=severity,
        message=_lines([summary, *(review.details(finding) if summary == heading else ())]) if severity else "",
        hover=_lines([heading, *review.explanation(finding)]),
        hint=_hint(finding.kind, has_proviso=bool(finding.provided)),
        repairs=tuple(repairs),
    )


def of_error(error: ProofcheckError, path: str) -> tuple[Mark, ...]:
    """An error in another file is named at the top of the document too."""
    here = Mark(Place(path, width=0), "error", "error", _lines([f"not checked: {error}"]))
    if error.place is None:
        return (here,)
    there = Mark(error.place, "error", "error", _lines([error.message]))
    return (there,) if there.file == here.file else (there, here)


def of_note(note: str, path: str) -> Mark:
    """On the line that it names in the document, or else at the top."""
    placed = _PLACED_NOTE.fullmatch(note)
    line, words = (int(placed["line"]), placed["text"]) if placed and placed["file"] == path else (1, note)
    return Mark(Place(path, line, width=0), "note", "information", _lines([words]))


def _hint(verdict: str, *, has_proviso: bool) -> str:
    return "" if verdict != "proved" else "✓*" if has_proviso else "✓"


def _title(words: str) -> str:
    return harmless(words[:1].upper() + words[1:])


def _lines(lines: Iterable[str]) -> str:
    return "\n".join(map(harmless, lines))
