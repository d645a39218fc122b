"""The report in a terminal."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from click import style, unstyle

from proofcheck.check import DocumentResult, StepResult, Support
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.claims.steps import Step
from proofcheck.errors import Place
from proofcheck.numeric import Counterexample
from proofcheck.report import phrases
from proofcheck.report.console import excerpt, harmless, heading, note
from proofcheck.report.phrases import Math, Phrase, listed
from proofcheck.report.plain import plain, plain_value

_COLOURS = {"proved": "green", "refuted": "red", "tested": "cyan", "unknown": "yellow"}
_INDENT = " " * 6


def report(results: Sequence[DocumentResult], *, verbose: bool = False, quiet: bool = False) -> Iterator[str]:
    for result in results:
        yield from _document(result, verbose, quiet)
    passed = all(result.passes() for result in results)
    yield style(phrases.summary(results), None if passed else "red", bold=True)
    if any(result.steps for result in results):
        yield style(phrases.SCOPE, dim=True)
    elif results:
        yield "No displayed formula holds a relation, so nothing was checked."


def as_text(result: DocumentResult) -> str:
    return unstyle("\n".join(report([result])))


def describe(result: DocumentResult, position: int) -> str:
    """One step, with its counterexample and suggestions."""
    return unstyle("\n".join(_step(result, position, verbose=False)))


def explanation(result: DocumentResult, position: int) -> Iterator[str]:
    """How the step was read, and its proof or its counterexample."""
    outcome = result.steps[position]
    yield from (*_reading(outcome.step), *details(result, position))
    yield from _argument(outcome.step, outcome.support) if outcome.support else ()


def headline(outcome: StepResult) -> str:
    """What follows the verdict."""
    if example := outcome.counterexample:
        return f"the left side is {plain_value(example.lhs)} and the right side is {plain_value(example.rhs)}"
    return "; ".join(filter(None, [", ".join(outcome.support.rules) if outcome.support else "", outcome.reason]))


def details(result: DocumentResult, position: int) -> Iterator[str]:
    outcome = result.steps[position]
    here = outcome.step.place
    if support := outcome.support:
        yield from _labelled("from", phrases.rests_on(result, support, here))
        yield from _labelled("with the library's", [[name] for name in support.library])
        yield from _labelled("provided", phrases.provisos(support.provided))
        yield from _labelled("whatever the value of", [[Math(term)] for term in outcome.step.opaque_terms])
    for hypothesis in outcome.clash:
        origin = f" ({phrases.where(hypothesis.place, here)})" if hypothesis.place else ""
        yield _words(phrases.stated(hypothesis.statement)) + origin
    if outcome.evidence and outcome.evidence.counterexample:
        yield from filter(None, [_words(phrases.failing_item(outcome))])
        yield from _instance(outcome.evidence.counterexample, "with" if outcome.counterexample else "it fails with")
    elif outcome.evidence and outcome.verdict in ("proved", "tested"):
        yield phrases.trial(outcome.evidence)
    yield from (f"note: {alarm}" for alarm in outcome.alarms)
    for suggestion in result.diagnosis.suggestions:
        if position == min(suggestion.steps):
            yield f"suggestion: {suggestion.text}"
        elif position in suggestion.steps:
            first = result.steps[min(suggestion.steps)].step.place
            column = f", column {first.column}," if first.line == here.line else ""
            yield f"the suggestion at {phrases.where(first, here)}{column} repairs this step too"


def place_of(step: Step) -> Place:
    """Where to look: at the fault if the step is unread, and else at its relation."""
    return step.unread.place if step.unread else step.place


def _document(result: DocumentResult, verbose: bool, quiet: bool) -> Iterator[str]:
    conclusions = {conclusion.steps[-1]: conclusion for conclusion in result.diagnosis.conclusions}
    for position, outcome in enumerate(result.steps):
        if not (quiet and outcome.verdict == "proved" and not (outcome.alarms or outcome.has_proviso)):
            yield from (*_step(result, position, verbose), "")
        conclusion = conclusions.get(position)
        if conclusion and (verbose or phrases.is_worth_showing(result, conclusion)):
            start = result.steps[conclusion.steps[0]].step.place
            yield from (note(start, _words(phrases.concluded(result, conclusion))), "")
    notes = [
        note(result.document.file, line)
        for line in _labelled("undeclared, so their sorts are guesses:", phrases.guesses(result.document.steps))
    ]
    if notes:
        notes.append(harmless(f"{_INDENT}`proofcheck init {result.document.file}` prints a starter context"))
    for hypothesis in result.diagnosis.unused:
        text = f"no proof used the hypothesis {_words(phrases.stated(hypothesis.statement))}"
        notes.append(note(hypothesis.place or result.document.file, text))
    notes += [note(result.document.file, text) for text in result.notes]
    yield from (*notes, "") if notes else ()


def _step(result: DocumentResult, position: int, verbose: bool) -> Iterator[str]:
    outcome = result.steps[position]
    step, place = outcome.step, place_of(outcome.step)
    colour = "red" if outcome.internal_error else _COLOURS.get(outcome.verdict, "magenta")
    verdict = style(outcome.verdict, colour, bold=True, reverse=outcome.internal_error or None)
    yield heading(place, verdict, harmless(headline(outcome)))
    yield from excerpt(place, colour)
    lines = list((explanation if verbose else details)(result, position))
    if place != step.place:
        lines.insert(0, f"in the step at {step.place}")
    lines = [_INDENT + harmless(line) for line in lines]
    yield from (style(line, dim=True) for line in lines) if outcome.support and not verbose else lines


def _reading(step: Step) -> Iterator[str]:
    if step.relation is None:
        yield from (f"left side:  {step.lhs}", f"right side: {step.rhs}")
        return
    left, right = map(plain, phrases.sides_of(step))
    yield f"left side:  {left}  (a {step.relation.sides[0].sort})"
    yield f"right side: {right}  (a {step.relation.rhs.sort})"
    names = [name for name in n.names_in(step.relation) if not isinstance(name, n.Opaque)]
    random = {name for name in step.context.random_names if not isinstance(name, n.Filtration)}
    marks = {name: ", guessed" if name in step.guessed else ", random" if name in random else "" for name in names}
    yield from _labelled("where", ([Math(latex(name)), f" ({phrases.sort_of(name)}{marks[name]})"] for name in marks))
    yield from _labelled("assuming", [phrases.conditions_of(step)] if step.conditions else [])


def _argument(step: Step, support: Support) -> Iterator[str]:
    if induction := support.induction:
        yield f"proof: by induction on {plain(latex(induction.counter))}"
        yield f"  base: {plain(latex(induction.base))}"
        yield f"  step: {plain(latex(induction.step))}, from {plain(latex(induction.hypothesis))}"
    elif support.lines and step.relation is not None:
        yield f"proof: {plain(latex(step.relation.lhs))}"
        for line in support.lines:
            yield f"  {plain(f'{SIGNS[line.op]} {latex(line.term)}')}  [{', '.join(line.rules[:2])}]"


def _instance(example: Counterexample, label: str) -> Iterator[str]:
    values = phrases.assignments(example, lambda value: [plain_value(value)])
    maps = [item for item in values if "↦" in item[-1]]  # their descriptions have semicolons of their own
    yield from _labelled(label, [item for item in values if item not in maps])
    yield from (f"{'and' if len(maps) < len(values) else label} {_words(item)}" for item in maps)
    for position, table in enumerate(example.outcomes):
        yield f"{'and' if values or position else label} {_words(phrases.table_title(table))}:"
        yield from _table(phrases.table_rows(table, lambda value: [plain_value(value)]))
    yield from filter(None, [example.note])


def _table(rows: Sequence[Sequence[Phrase]]) -> Iterator[str]:
    cells = [list(map(_words, row)) for row in rows]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    for row in cells:
        yield "".join(" " * (2 + width - _width(cell)) + cell for cell, width in zip(row, widths, strict=True))


def _width(text: str) -> int:
    return sum(not unicodedata.combining(letter) for letter in text)


def _labelled(label: str, items: Iterable[Phrase]) -> Iterator[str]:
    """The items after their label, in lines that fit a terminal and break no item."""
    line: list[Phrase] = []
    for item in items:
        if line and len(label) + len(_words(listed([*line, item], "; ", "; "))) > 100:
            yield f"{label} {_words(listed(line, '; ', '; '))};"
            label, line = " " * min(len(label), 4), []
        line.append(item)
    if line:
        yield f"{label} {_words(listed(line, '; ', '; '))}"


def _words(phrase: Phrase) -> str:
    return phrases.render(phrase, plain)
