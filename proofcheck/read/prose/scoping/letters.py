"""What the text has said so far of its letters, apart from relations."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, texts
from proofcheck.read.prose.descriptions import counts_in, dependent_in, random_in, sorts_by_use, sorts_in
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.sentences import Sentence
from proofcheck.read.prose.subjects.dimensions import sizes_in

_FIXES = re.compile(r"\b(?:[Ff]ix(?:ed)?|each|any|every|all|given|some)(?: [a-z]+){0,2} \$(\d+)\$")


class Letters:
    """Each sentence makes new tables, so a passage keeps those of its own place."""

    def __init__(self, formulas: Sequence[Glyphs]) -> None:
        self.sorts, self._counts, self._from_zero = sorts_by_use(formulas), counts_in(formulas), _from_zero(formulas)
        self._sizes: dict[str, str] = {}
        self._fixed = self._random = frozenset[str]()
        self._dependent: frozenset[tuple[str, str]] = frozenset()

    def read(self, sentence: Sentence) -> None:
        self.sorts, self._sizes = self.sorts | dict(sorts_in(sentence)), self._sizes | dict(sizes_in(sentence))
        self._fixed = frozenset(_fixed_in(sentence)).union(() if sentence.opens_paragraph else self._fixed)
        self._random |= random_in(sentence)
        self._dependent = self._dependent.union(dependent_in(sentence))

    def add_to(self, passage: Passage) -> None:
        passage.random, passage.dependent, passage.counts = self._random, self._dependent, self._counts
        passage.sizes, passage.fixed, passage.from_zero = self._sizes, self._fixed, self._from_zero


def _fixed_in(sentence: Sentence) -> Iterator[str]:
    r"""The j of "fix $j$" and of "for each $j \in S$"."""
    for number in _FIXES.findall(sentence.words):
        first, *rest = texts(sentence.formulas[int(number)].glyphs) or [""]
        yield from [first] if rest[:1] in ([], [r"\in"], ["="], [r"\le"]) else ()


def _from_zero(formulas: Sequence[Glyphs]) -> frozenset[str]:
    """The families that have a member at 0, and the letters that are counted as in t = 0, 1, ..."""
    families = {glyph.text for each in formulas for glyph in every_glyph(each) if texts(glyph.subscript) == ["0"]}
    return frozenset(families.union(each[0].text for each in formulas if texts(each[1:4]) == ["=", "0", ","]))
