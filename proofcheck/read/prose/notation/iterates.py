"""Superscripts that count the steps of an iteration, as in s^{k+1}, and are no powers."""

from __future__ import annotations

import re
from collections.abc import Iterable

from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, split_at_relations, texts

_COUNT = re.compile(r"[kntjim]( [+-] \d)?")
_STARTS = ("0", "1")


def iterates_in(formulas: Iterable[Glyphs]) -> frozenset[str]:
    """The letter of each update rule for some s^{k+1}, and the small Latin letters that have such a script in one."""
    found: set[str] = set()
    for formula in formulas:
        sides, relations = split_at_relations(formula)
        if texts(relations[:1]) != ["="] or len(sides[0]) != 1 or " + 1" not in _count_of(subject := sides[0][0]):
            continue
        glyphs = [glyph for glyph in every_glyph(sides[1]) if glyph.letter]
        plain = {glyph.text for glyph in glyphs if not glyph.has_scripts}
        if subject.letter and subject.text not in plain:
            latin = (glyph.text for glyph in glyphs if _count_of(glyph) and re.fullmatch("[a-df-pr-z]", glyph.letter))
            found |= {subject.text, *latin} - plain
    return frozenset(found)


def _count_of(glyph: Glyph) -> str:
    script = spell(glyph.superscripts[0]) if glyph.superscripts else ""
    return script if _COUNT.fullmatch(script) else ""


def bracket_counts(glyphs: Glyphs, iterates: frozenset[str]) -> None:
    """The grammar takes a superscript in brackets for an index."""
    for glyph in every_glyph(glyphs):
        if glyph.text in iterates and glyph.superscripts:
            first, *others = glyph.superscripts
            if _count_of(glyph) or spell(first) in (*_STARTS, "K", "N"):
                glyph.superscripts = ([Glyph("(", glyph.token), *first, Glyph(")", glyph.token)], *others)
