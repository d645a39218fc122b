r"""What a label stands for, so that a step which cites it with \eqref or \ref can use it."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.events import Display
from proofcheck.read.files.tex.tokens import text_of
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph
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
    return replace(assertion, variables=assertion.variables | (assertion.symbols - used), is_cited=True)
