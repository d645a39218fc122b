r"""What a label stands for, and for which values a result holds when a step cites it with \eqref or \ref."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.events import Display
from proofcheck.read.files.tex.tokens import text_of
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell
from proofcheck.read.grammar.names import is_mark
from proofcheck.read.prose.assertions import Assertion, symbols_of

_COMMAND = re.compile(r"(\\[A-Za-z]+)\*?\s*\{([^{}]*)\}")


class Citations:
    def __init__(self) -> None:
        self._labelled: dict[str, list[Assertion]] = defaultdict(list)
        self.of_block = ""  # the label of the theorem or definition that is open
        self.of_display: list[str] = []

    def record(self, assertion: Assertion) -> None:
        for label in filter(None, (self.of_block, *self.of_display)):
            self._labelled[label].append(assertion)

    def cited(self, labels: Iterable[str]) -> list[Assertion]:
        return list(dict.fromkeys(each for label in labels for each in self._labelled.get(label, ())))


def labels_in(display: Display, commands: Container[str]) -> Iterator[str]:
    r"""The arguments of these commands, such as \label."""
    for command, argument in _COMMAND.findall(text_of(display.tokens)):
        yield from split_labels(argument) if command in commands else ()


def split_labels(argument: str) -> list[str]:
    return "".join(argument.split()).split(",")


def for_step(assertion: Assertion, step: Glyphs, others: Sequence[Assertion]) -> Assertion:
    """A cited result holds for all values of its plain letters, if neither the step nor the text has a use for them."""
    glyphs = list(every_glyph([*assertion.left, *assertion.right]))
    marked = {
        glyph.text for glyph in glyphs if glyph.subscript or any(s[0].text in v.MARKS for s in glyph.superscripts)
    }
    used = symbols_of(step).union(marked, *(other.symbols for other in others if other is not assertion))
    general = for_all_points(assertion, [each for each in others if not _puts_in(each, assertion)])
    return replace(assertion, variables=general.variables | (assertion.symbols - used), is_cited=True)


def _puts_in(choice: Assertion, result: Assertion) -> bool:
    """Whether it is the `x = x_k` of "taking $x = x_k$ in (3)"."""
    return bool(choice.subject) and choice.place.line >= result.place.line and len(choice.right) == 1


def for_all_points(bound: Assertion, others: Sequence[Assertion]) -> Assertion:
    """A bound on f(x) and f(y) that has more of x and y in it is for all of them, unless the text says which."""
    if bound.relation is None or bound.relation.text == "=" or bound.is_derived or bound.is_pinned:
        return bound
    row = [*bound.left, *bound.right]
    counts = Counter(map(_without_powers, every_glyph(row)))
    points = {point for point in map(_without_powers, _arguments_in(row)) if not re.search(r"\*|\\star", point)}
    said = (each for each in others if each is not bound and not _arguments_in([*each.left, *each.right]))
    fixed = {each.subject for each in others}.union(*(each.spellings - each.variables for each in said))
    are_general = all(counts[point] > 1 and point not in fixed and not re.search(r"[_^']", point) for point in points)
    return replace(bound, variables=bound.variables | points) if are_general else bound


def _without_powers(glyph: Glyph) -> str:
    return spell([replace(glyph, superscripts=tuple(filter(is_mark, glyph.superscripts)))])


def _arguments_in(row: Glyphs) -> list[Glyph]:
    """The letters that stand alone in brackets after a name."""
    return [
        point
        for name, opening, point, closing in zip(row, row[1:], row[2:], row[3:], strict=False)
        if name.letter and point.letter and (opening.text, closing.text) == ("(", ")")
    ]
