"""The report of a review: as text, as JSON, and as annotations for GitHub."""

import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from click import style

from proofcheck.errors import Place, ProofcheckError
from proofcheck.report.console import counted, excerpt, harmless, heading, note
from proofcheck.report.data import counterexample_data, place_data
from proofcheck.report.github import annotation
from proofcheck.report.phrases import provisos, render, where
from proofcheck.report.plain import in_font, plain, plain_value
from proofcheck.review import Finding, Review, summarise

_COLOURS = {"proved": "green", "conditional": "yellow", "suspect": "red", "stated": "blue", "open": "magenta"}
_INDENT = " " * 6
_MAX_VALUES = 8
_FONTS = {"boldsymbol": "BOLD", "mathbf": "BOLD", "mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT"}
_FONT = re.compile(rf"\\({'|'.join(_FONTS)})\{{(.)\}}")


def lines(reviews: Sequence[Review], *, everything: bool) -> Iterator[str]:
    """Suspects, then each missing condition once, and then the counts."""
    findings = [finding for review in reviews for finding in review.findings]
    for finding in findings:
        if everything or finding.kind == "suspect" or finding.alarms:
            colour = _COLOURS[finding.kind]
            yield heading(finding.place, style(finding.kind, colour, bold=True), harmless(finding.reason))
            yield from excerpt(finding.place, colour)
            yield from (*(_INDENT + harmless(line) for line in details(finding)), "")
    for review in reviews:
        for condition, needing in conditions(review).items():
            places = [finding.place for finding in needing]
            text = f"{_plain(condition)} (not found in the text; for {_listed(places)})"
            yield heading(places[0], style("condition", "yellow", bold=True), harmless(text))
    yield from (note(review.file, text) for review in reviews for text in review.notes)
    yield style(summary(reviews), bold=True)


def summary(reviews: Sequence[Review]) -> str:
    counts = summarise(reviews)
    listed = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count or kind == "suspect")
    return f"{counted(sum(counts.values()), 'step')} in {counted(len(reviews), 'file')}: {listed}."


def conditions(review: Review) -> dict[str, list[Finding]]:
    """Each missing condition, with the steps that need it."""
    found: dict[str, list[Finding]] = {}
    for finding in review.findings:
        for condition in finding.needs:
            found.setdefault(condition, []).append(finding)
    return found


def _listed(places: Sequence[Place]) -> str:
    """Such as "lines 3, 7, b.tex:2". A file or a cell is named where it is not that of the first."""
    named = list(dict.fromkeys(where(place, places[0]).removeprefix("line ") for place in places))
    return f"line {named[0]}" if len(named) == 1 else f"lines {', '.join(named)}"


def _plain(latex: str) -> str:
    """Papers set many letters in bold, and the commands for that would fill the line."""
    return _FONT.sub(lambda found: in_font(_FONTS[found[1]], found[2]) or found[0], plain(latex))


def missing(finding: Finding) -> str:
    return f"it needs {' and '.join(map(_plain, finding.needs))}, which was not found in the text"


def explanation(finding: Finding) -> Iterator[str]:
    """How the step was read, and what was found."""
    yield from (f"left side:  {_plain(finding.lhs)}", f"right side: {_plain(finding.rhs)}", *details(finding))


def details(finding: Finding) -> Iterator[str]:
    yield from (f"suggestion: {text}" for text in finding.suggestions)
    if example := finding.counterexample:
        values = [f"{_plain(name)} = {plain_value(value)}" for name, value in example.symbols.items()]
        shown = f", with {'; '.join(values)}" if 0 < len(values) <= _MAX_VALUES else ""
        yield f"the left side is {plain_value(example.lhs)} and the right side is {plain_value(example.rhs)}{shown}"
    yield from (f"needs {_plain(condition)}" for condition in finding.needs)
    yield from (f"from {_plain(use.read_as)} ({where(use.place, finding.place)})" for use in finding.uses)
    yield from (f"provided {render(condition, _plain)}" for condition in provisos(finding.provided))
    yield from (f"note: {alarm}" for alarm in finding.alarms)


def as_json(reviews: Sequence[Review], errors: Sequence[ProofcheckError]) -> str:
    report = {
        "schema": 1,
        "steps": [_step(finding) for review in reviews for finding in review.findings],
        "summary": summarise(reviews),
        "notes": [text for review in reviews for text in review.notes],
        "errors": [place_data(error.place) | {"message": error.message} for error in errors],
    }
    return json.dumps(report, indent=1)


def _step(finding: Finding) -> dict[str, Any]:
    return place_data(finding.place) | {
        "finding": finding.kind,
        "lhs": finding.lhs,
        "relation": finding.op,
        "rhs": finding.rhs,
        "reason": finding.reason,
        "uses": [place_data(use.place) | {"text": use.text, "read_as": use.read_as} for use in finding.uses],
        "needs": list(finding.needs),
        "provided": list(finding.provided),
        "suggestions": list(finding.suggestions),
        "counterexample": finding.counterexample and counterexample_data(finding.counterexample),
        "internal": list(finding.alarms),
    }


def annotations(reviews: Sequence[Review], errors: Sequence[ProofcheckError]) -> Iterator[str]:
    yield from (annotation("error", error.place, "proofcheck", [error.message]) for error in errors)
    for kind, level in (("suspect", "error"), ("conditional", "notice")):
        for finding in (finding for review in reviews for finding in review.findings if finding.kind == kind):
            yield annotation(level, finding.place, f"proofcheck: {kind}", [finding.reason, *details(finding)])
    for review in reviews:
        yield from (annotation("warning", Place(review.file), "proofcheck: note", [text]) for text in review.notes)
    yield summary(reviews)
