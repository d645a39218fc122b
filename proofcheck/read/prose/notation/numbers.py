"""π and e are numbers only in a document that plainly uses them so, and never as names."""

from __future__ import annotations

import re
from collections.abc import Sequence

from proofcheck.read.glyphs.glyph import Glyphs, spell, texts
from proofcheck.read.grammar.names import is_mark
from proofcheck.read.grammar.special.constants import is_used_as_name, places_of

_PLAIN_USES = {
    r"\pi": re.compile(r"(?<![_^])\d \\pi\b|\\pi(\^2)?( / |\}\{)\d|\\(sin|cos|tan)\b[^=+]{0,12}\\pi\b|\\sqrt\{\\pi\b"),
    "e": re.compile(
        r"(?<![a-z\\])e\^(\{(- |\\frac|\\[a-z]+ |t [a-zA-Z])|[xz]|\\(lambda|theta|eta)\b)"
        r"|[\d)] / e\b|\}\{e\}|\\(log|ln) \( e "
    ),
}
_INTRODUCING = ("=", r"\in", r"\sim", ":")


def plain_numbers(formulas: Sequence[Glyphs]) -> frozenset[str]:
    found = set()
    for letter, plain_use in _PLAIN_USES.items():
        own = [formula for formula in formulas if any(places_of(letter, [formula]))]
        is_introduced = any(
            spell(formula[:1]) == letter and texts(formula[1:2])[0] in _INTRODUCING for formula in own if formula[1:]
        )
        if any(plain_use.search(spell(each)) for each in own) and not (
            is_introduced or is_used_as_name(letter, formulas)
        ):
            found.add(letter)
    return frozenset(found)


def set_upright(glyphs: Glyphs, numbers: frozenset[str]) -> None:
    """The grammar takes an upright π or e for the number."""
    for letter in numbers:
        for row, i in list(places_of(letter, [glyphs])):
            if not is_mark(row):
                row[i].text = rf"\mathrm{{{letter}}}"
