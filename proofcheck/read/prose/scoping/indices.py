"""What the text shows of its indices: which have one value, and which may start at 0."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, texts
from proofcheck.read.prose.sentences import Sentence

_FIXES = re.compile(r"\b(?:[Ff]ix(?:ed)?|each|any|every|all|given|some)(?: [a-z]+){0,2} \$(\d+)\$")


def fixed_in(sentence: Sentence) -> Iterator[str]:
    r"""The j of "fix $j$" and of "for each $j \in S$"."""
    for number in _FIXES.findall(sentence.words):
        first, *rest = texts(sentence.formulas[int(number)].glyphs) or [""]
        yield from [first] if rest[:1] in ([], [r"\in"], ["="], [r"\le"]) else ()


def from_zero(formulas: Sequence[Glyphs]) -> frozenset[str]:
    """The families that have a member at 0, and the letters that are counted as in t = 0, 1, ..."""
    families = {glyph.text for each in formulas for glyph in every_glyph(each) if texts(glyph.subscript) == ["0"]}
    return frozenset(families.union(each[0].text for each in formulas if texts(each[1:4]) == ["=", "0", ","]))
