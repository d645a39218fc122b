"""What a glyph with no reading may do to the glyphs after it."""

from __future__ import annotations

import re

from proofcheck.read import vocabulary as v
from proofcheck.read.files.tex.standard import names_of
from proofcheck.read.glyphs.glyph import WORDS, Glyph, Glyphs, every_glyph, split, split_at_relations, texts

_BINDING_WORD = re.compile(r"(sup|inf|min|max|lim|m[a-z]+i[sz]e)\}$", re.IGNORECASE)
_VARIABLES_IN_WORDS = re.compile(r"\b([A-Za-z]|[ijkl]{2,3}|[ijkmn](?=th))(?:th)?\b")
_SYMBOL_PACKAGES = ("latex", "amsmath", "amsfonts", "amssymb", "mathtools")


def is_macro(glyph: Glyph) -> bool:
    r"""Whether it is an unknown macro. LaTeX's own signs, such as \boxplus, are no values and so do not count."""
    return v.is_unknown_command(glyph.text) and not any(glyph.text in names_of(name) for name in _SYMBOL_PACKAGES)


def is_expectation(glyph: Glyph) -> bool:
    return glyph.letter == "E" and glyph.text in v.RANDOM


def is_binder(glyph: Glyph) -> bool:
    if glyph.is_word:
        limits = limits_of(glyph)
        return _has_relation(limits) or bool(limits and _BINDING_WORD.search(glyph.text))
    if is_macro(glyph):
        return bool(limits_of(glyph)) or any(map(_has_relation, glyph.arguments[:1]))
    return glyph.text in v.BINDING_SIGNS


def limits_of(binder: Glyph) -> Glyphs:
    return binder.subscript or binder.label


def _has_relation(glyphs: Glyphs) -> bool:
    return any(glyph.is_relation for glyph in glyphs)


def letters_in(glyphs: Glyphs | None) -> set[str]:
    """Without their fonts and accents. Words count with the letters that may be variables, as in "top-k" and "ith"."""
    found = set()
    for glyph in every_glyph(glyphs or ()):
        found.add(glyph.letter)
        if glyph.text == WORDS or glyph.is_word:
            found.update(*_VARIABLES_IN_WORDS.findall(glyph.note or glyph.text.partition("{")[2]))
        found |= letters_in(glyph.label) if glyph.label else set()
    return found - {""}


def symbols_in(glyphs: Glyphs) -> set[str]:
    """The letters, words, unknown macros and unread functions."""
    named = (g.text for g in every_glyph(glyphs) if g.is_word or is_macro(g) or g.text in v.UNREAD_FUNCTIONS)
    return letters_in(glyphs) | set(named)


def may_bind(binder: Glyph) -> set[str]:
    subjects: list[Glyph] = []
    for item in split(limits_of(binder), ","):
        sides, _ = split_at_relations(item)
        subjects += (glyph for side in sides[1:-1] or sides[:1] for glyph in side)
    return letters_in(subjects) or letters_in(limits_of(binder))


def binds_its_subscript(glyph: Glyph) -> bool:
    """The subscript of an expectation, an integral or a derivative may be a use of a letter."""
    return is_binder(glyph) and glyph.text not in v.INTEGRALS | {r"\partial"}


def surely_binds(binder: Glyph, body: Glyphs) -> Glyph | None:
    r"""The i of `_i`, `_{i \in S}` and `_{1 \le i \le n}`. In `_{i < j}` and `_{i = j + k}` it may be another."""
    if binder.text not in v.BINDING_SIGNS or not binds_its_subscript(binder):
        return None
    sides, relations = split_at_relations(binder.subscript or ())
    has_floor = len(sides) == 2 and texts(relations) == [r"\ge"] and set(texts(sides[1])) <= v.DIGITS
    if has_floor or texts(relations) in ([], [r"\in"]) or (texts(relations) == [r"\to"] and "lim" in binder.text):
        subject = sides[0]
    else:
        subject = sides[1] if len(sides) == 3 and texts(sides[0]) in (["0"], ["1"]) else []
    return subject[0] if len(subject) == 1 and subject[0].letter in letters_in(body) else None
