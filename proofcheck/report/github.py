"""The report as annotations for a GitHub workflow."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from proofcheck.check import DocumentResult
from proofcheck.errors import Place, ProofcheckError
from proofcheck.report import phrases, text
from proofcheck.report.console import harmless_lines


def annotations(results: Sequence[DocumentResult], errors: Sequence[ProofcheckError], *, strict: bool) -> Iterator[str]:
    """GitHub shows only ten annotations of each level, so refuted steps come first."""
    steps = [(result, position, outcome) for result in results for position, outcome in enumerate(result.steps)]
    yield from (_step(result, position, strict) for result, position, outcome in steps if outcome.verdict == "refuted")
    for error in errors:
        yield annotation("error", error.place, "proofcheck", [error.message])
    for result in results:
        level = "warning" if result.document.incomplete else "notice"
        for note in result.notes:
            yield annotation(level, Place(result.document.file), "proofcheck: note", [note])
    for result, position, outcome in steps:
        if outcome.verdict not in ("proved", "refuted") or (outcome.verdict == "proved" and outcome.internal_error):
            yield _step(result, position, strict)
    yield f"{phrases.summary(results)} {phrases.SCOPE}"


def _step(result: DocumentResult, position: int, strict: bool) -> str:
    outcome = result.steps[position]
    level = "warning" if outcome.passes(strict=strict) else "error"
    lines = [text.headline(outcome), *text.details(result, position)]
    return annotation(level, text.place_of(outcome.step), f"proofcheck: {outcome.verdict}", lines)


def annotation(level: str, place: Place | None, title: str, lines: list[str]) -> str:
    fields: dict[str, object] = {"file": _in_repository(place.file)} if place else {}
    if place and place.cell is None:
        fields |= {"line": place.line, "col": place.column, "endColumn": place.column + place.width - 1}
    elif place:  # a cell's lines are not the file's
        title += f" in cell {place.cell}, line {place.line}"
    properties = (f"{key}={_escaped(str(value), ':,')}" for key, value in (fields | {"title": title}).items())
    return f"::{level} {','.join(properties)}::" + _escaped("\n".join(lines))


def _in_repository(file: str) -> str:
    """GitHub counts a path from the root of the repository, whatever the working folder is."""
    path = Path(os.path.realpath(file))
    roots = [folder for folder in path.parents if os.path.exists(folder / ".git")]
    if (named := os.environ.get("GITHUB_WORKSPACE")) and path.is_relative_to(workspace := Path(named).resolve()):
        # A checkout may lie below the workspace, and a submodule below the checkout.
        roots = [root for root in reversed(roots) if root.is_relative_to(workspace)] or [workspace]
    return (path.relative_to(roots[0]) if roots else Path(file)).as_posix()


def _escaped(value: str, also: str = "") -> str:
    return "".join(f"%{ord(letter):02X}" if letter in "%\n" + also else letter for letter in harmless_lines(value))
