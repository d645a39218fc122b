"""The report as annotations for a GitHub workflow."""

from collections.abc import Iterator, Sequence

from proofcheck.check.results import Result, summarise
from proofcheck.errors import Place, ProofcheckError
from proofcheck.report import phrases, text


def annotations(results: Sequence[Result], errors: Sequence[ProofcheckError], *, strict: bool) -> Iterator[str]:
    for error in errors:
        yield _annotation("error", error.place, "proofcheck", [error.message])
    for result in results:
        for position, outcome in enumerate(result.steps):
            if outcome.verdict != "proved":
                level = "warning" if outcome.passes(strict=strict) else "error"
                lines = [text.headline(outcome), *text.details(result, position)]
                yield _annotation(level, text.place_of(outcome.step), f"proofcheck: {outcome.verdict}", lines)
    yield f"{phrases.summary(summarise(results), len(results))} {phrases.SCOPE}"


def _annotation(level: str, place: Place | None, title: str, lines: list[str]) -> str:
    fields: dict[str, object] = {"file": place.file} if place else {}
    if place and place.cell is None:
        fields |= {"line": place.line, "col": place.column, "endColumn": place.column + place.width - 1}
    elif place:  # a cell's lines are not the file's
        title += f" in cell {place.cell}, line {place.line}"
    properties = (f"{key}={_escaped(str(value), ':,')}" for key, value in (fields | {"title": title}).items())
    return f"::{level} {','.join(properties)}::" + _escaped("\n".join(lines))


def _escaped(value: str, also: str = "") -> str:
    return "".join(f"%{ord(letter):02X}" if letter in "%\r\n" + also else letter for letter in value)
