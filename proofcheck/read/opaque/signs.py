"""What a glyph with no reading may do to the glyphs after it."""

from __future__ import annotations

import re

from proofcheck.read import vocabulary as v
from proofcheck.read.files.tex.standard import names_of
from proofcheck.read.glyphs.glyph import WORDS, Glyph, Glyphs, every_glyph, split_at_relations, texts

_BINDING_WORD = re.compile(r"(sup|inf|min|max|lim)\}$", re.IGNORECASE)
_SYMBOL_PACKAGES = ("latex", "amsmath", "amsfonts", "amssymb", "mathtools")


def is_macro(glyph: Glyph) -> bool:
    r"""Whether it is an unknown macro. LaTeX's own signs, such as \boxplus, are no values and so do not count."""
    return v.is_unknown_command(glyph.text) and not any(glyph.text in names_of(name) for name in _SYMBOL_PACKAGES)


def is_expectation(glyph: Glyph) -> bool:
    return glyph.letter == "E" and glyph.text in v.RANDOM


def is_binder(glyph: Glyph) -> bool:
    if glyph.is_word:
        has_range = any(part.is_relation for part in glyph.subscript or ())
        return has_range or bool(glyph.subscript and _BINDING_WORD.search(glyph.text))
    return glyph.text in v.BINDING_SIGNS or (is_macro(glyph) and glyph.subscript is not None)


def letters_in(glyphs: Glyphs | None) -> set[str]:
    """Without their fonts and accents. A lone letter among words counts."""
    found = set()
    for glyph in every_glyph(glyphs or ()):
        found |= {glyph.letter, *re.findall(r"\b[A-Za-z]\b", glyph.note if glyph.text == WORDS else "")}
        found |= letters_in(glyph.label) if glyph.label else set()
    return found - {""}


def symbols_in(glyphs: Glyphs) -> set[str]:
    """The letters, words, unknown macros and unread functions."""
    named = (g.text for g in every_glyph(glyphs) if g.is_word or is_macro(g) or g.text in v.UNREAD_FUNCTIONS)
    return letters_in(glyphs) | set(named)


def may_bind(binder: Glyph) -> set[str]:
    sides, _ = split_at_relations(binder.subscript or ())
    subjects = [glyph for side in sides[1:-1] or sides[:1] for glyph in side]
    return letters_in(subjects) or letters_in(binder.subscript)


def surely_binds(binder: Glyph) -> Glyph | None:
    r"""The i of `_i`, `_{i \in S}` and `_{1 \le i \le n}`. In `_{i < j}` either letter may be the bound one."""
    if binder.text not in v.BINDING_SIGNS - v.INTEGRALS - {r"\partial"}:
        return None
    sides, relations = split_at_relations(binder.subscript or ())
    if texts(relations) in ([], ["="], [r"\in"], [r"\to"]):
        subject = sides[0]
    else:
        subject = sides[1] if len(sides) == 3 and texts(sides[0]) in (["0"], ["1"]) else []
    return subject[0] if len(subject) == 1 and subject[0].letter else None
