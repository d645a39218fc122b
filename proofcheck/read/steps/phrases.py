"""Cut a condition into clauses, such as "for all x, y > 0" and "unless a = 0", and each clause into items."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import CELL, GAP, WORDS, Glyph, Glyphs, depths, texts
from proofcheck.read.glyphs.words import is_worded

Joint: TypeAlias = Literal["", ",", "gap", "and", "or"]
# "where" may define what it mentions, and "for" may list cases.
Mode: TypeAlias = Literal["if", "where", "for", "all", "some", "unless"]

_MODES: dict[Mode, frozenset[str]] = {  # where an opener has several of these words, the earliest here decides
    "unless": v.words("unless except"),
    "some": v.words("some exists exist there"),
    "all": v.words("all every any each arbitrary"),
    "if": v.words("if when whenever provided assuming given suppose assume case long condition assumption"),
    "for": v.words("for"),
    "where": v.words("where with such s.t subject satisfying"),
}
_OPENERS = frozenset().union(*_MODES.values())
_FILLERS = v.words("that as so to the in on under holds hold true valid which this is")  # around an opener
_SYMBOLS = {r"\forall": "all", r"\exists": "some", r"\nexists": "no", r"\land": "and", r"\&": "and", r"\lor": "or"}
_SYMBOLS |= {r"\neg": "not"}
_WORD = re.compile(r"[^\W\d_]+(?:[.'-][^\W\d_]+)*\.?|\S")
_CASE_LABEL = re.compile(r"(?<=case)\s*\(?(\d+|[ivx]+)\b\)?", re.IGNORECASE)
_BEFORE_NOUN = re.compile(r"\s+(?!(and|or|is|in|with|such)\b)[a-z]{3}")


@dataclass
class Item:
    """A formula with the words around it, as in "positive a" or "n is an integer"."""

    joint: Joint
    before: list[str] = field(default_factory=list)
    formula: list[Glyph] = field(default_factory=list)
    after: list[str] = field(default_factory=list)
    is_broken: bool = False  # words stand inside its formula

    @property
    def is_empty(self) -> bool:
        return not (self.before or self.formula)


@dataclass
class Clause:
    joint: Joint
    opener: set[str] = field(default_factory=set)
    items: list[Item] = field(default_factory=list)

    @property
    def mode(self) -> Mode:
        return next((mode for mode, words in _MODES.items() if words & self.opener), "if")


def clauses_of(glyphs: Glyphs) -> list[Clause]:
    clauses = [Clause("")]
    item = Item("")

    def close(joint: Joint) -> Item:
        if item.is_empty:
            return Item(max(item.joint, joint, key=["", ",", "gap", "and", "or"].index))
        clauses[-1].items.append(item)
        return Item(joint)

    tokens = _tokens(glyphs)
    for i, token in enumerate(tokens):
        if isinstance(token, Glyph):
            item.is_broken |= bool(item.after)
            if not item.formula and token.padded and item.joint == ",":
                item.joint = "gap"
            item.formula.append(token)
        elif token in (",", "gap", "and", "or"):
            item = close(token)  # type: ignore[arg-type]
        elif token in _OPENERS or (token in _FILLERS and _is_in_opener(tokens, i)):
            item = close("")
            if clauses[-1].items:
                clauses.append(Clause(item.joint))
            clauses[-1].opener.add(token)
            item = Item("")
        else:
            (item.after if item.formula else item.before).append(token)
    close("")
    return [clause for clause in clauses if clause.items or clause.opener]


def _is_in_opener(tokens: list[Glyph | str], i: int) -> bool:
    for direction in (1, -1):
        j = i
        while 0 <= j < len(tokens) and isinstance(tokens[j], str) and tokens[j] in _FILLERS:
            j += direction
        if 0 <= j < len(tokens) and isinstance(tokens[j], str) and tokens[j] in _OPENERS:
            return True
    return False


def _tokens(glyphs: Glyphs) -> list[Glyph | str]:
    """Words in lower case, and the glyphs of formulas. What stands in brackets is left as it is."""
    tokens: list[Glyph | str] = []
    for depth, glyph in depths(glyphs):
        if (
            depth
            or not (is_worded(glyph) or glyph.text in (r"\neg", GAP, CELL, ",", ";", ":", "."))
            or (glyph.text in ".:" and _is_inside_value(glyphs, glyph))
        ):
            tokens.append(glyph)
        elif glyph.text == WORDS:
            tokens += _words(glyph)
        else:
            tokens.append(_SYMBOLS.get(glyph.text) or ("," if glyph.text == "," else "gap"))
    return tokens


def _is_inside_value(glyphs: Glyphs, mark: Glyph) -> bool:
    """A decimal point, or the marks of 1:n and 1..n, which have no reading."""
    i = glyphs.index(mark)
    before, after = texts(glyphs[max(0, i - 1) : i]), glyphs[i + 1 : i + 2]
    is_tight = bool(after) and not after[0].spaced and not is_worded(after[0]) and after[0].text not in (GAP, CELL)
    return is_tight and (after[0].text in v.DIGITS or bool({*before} & {".", *v.DIGITS}))


def _words(glyph: Glyph) -> list[Glyph | str]:
    if glyph.arguments:
        return [token for pieces in glyph.arguments for token in _tokens(pieces)]
    note = _CASE_LABEL.sub("", glyph.note)
    tokens: list[Glyph | str] = []
    for found in _WORD.finditer(note):
        word = found[0].rstrip(".")
        is_article = word == "a" and _BEFORE_NOUN.match(note, found.end())
        if len(word) == 1 and word in v.LETTERS and not is_article:
            tokens.append(Glyph(word, glyph.token, glyph.order))
        elif word and word not in "()[]:":
            tokens.append(word.lower())
    return tokens
