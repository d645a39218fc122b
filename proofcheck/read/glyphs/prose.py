r"""Settle the prose of a display: cut it into phrases, and make a name of each that stands where a term does.

So the words of `\text{total error} + a` are an undeclared symbol, and are never dropped as a remark.
"""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import CELL, DOUBT, FLAW, GAP, ROW, WORDS, Glyph, Glyphs, texts

PUNCTUATION = frozenset(",;.:")
_SPACING = (CELL, GAP, DOUBT)
# Authors type these with no \text around them.
_BARE_WORDS = v.words(
    "if iff for all any some every each and or not where when with then unless otherwise else since because mod forall "
    "provided whenever assuming except"
)
_IMPLIES = re.compile(r"((which|this|and this) )?(implies|imply|implying)( that)?|only if")
_PHRASE_END = re.compile(r"^\s*[,;.:]|(?:[,;:]|(?<!\.\w)(?<!\b\w)\.)\s*$|,(?=\s*(?:then|we)\b)")
_JOINED_CONDITION = re.compile(r"(\s*(?:and|or|but|while|then|so|hence|thus),?)(\s+(?:for|if|when)\b.*)", re.IGNORECASE)
_JOINED_ITEM = re.compile(r"(.*\w)(\s+(?:and|or)\s*)")
_CONNECTIVES = {r"\wedge": r"\land", r"\vee": r"\lor"}
_NAME = re.compile(r"[\w ()\[\]:.,'*/+-]+")


def with_prose_settled(display: Glyphs) -> list[Glyph]:
    glyphs = _merged(_with_brackets_apart([phrase for glyph in with_bare_words(display) for phrase in _phrases(glyph)]))
    glyphs = [glyph for i, glyph in enumerate(glyphs) if not _ends_proof(glyph, glyphs, i)]
    in_reason = False
    for i, glyph in enumerate(glyphs):
        if glyph.text in _CONNECTIVES and _joins_statements(glyphs, i):
            glyph.text = _CONNECTIVES[glyph.text]
        elif glyph.text == WORDS and _is_term(_Place(glyphs, i), in_reason):
            _make_name(glyph)
        elif w.is_worded(glyph) and w.kind_of(glyph) == "reason" and not w.is_enclosed(glyph):
            in_reason = any(other.is_relation for other in takewhile(lambda a: a.text != ROW, reversed(glyphs[:i])))
        elif glyph.text == ROW:
            in_reason = False
    return glyphs


def with_words_as_names(glyphs: Glyphs) -> Glyphs:
    r"""A directive holds no prose, so there `\text{prox}` is a name."""
    for glyph in glyphs:
        if glyph.text == WORDS:
            _make_name(glyph)
    return glyphs


def name_inner_words(glyphs: Glyphs) -> None:
    r"""A fraction, a root and an exponent hold no prose, so one word there is a name."""
    for glyph in glyphs:
        arguments = glyph.arguments if glyph.text in (r"\frac", r"\sqrt", *v.ACCENTS) else ()
        for row in (*arguments, *(script for script in glyph.superscripts if len(script) > 1)):
            name_inner_words(row)
            for each in row:
                word = each.note.strip()
                if each.text == WORDS and word.isalnum() and word.lower() not in _BARE_WORDS and not each.arguments:
                    _make_name(each)


def with_bare_words(glyphs: Glyphs) -> list[Glyph]:
    r"""Read the `if` of `a = b \quad if \quad c > 0` as a word, and not as i times f."""
    found: list[Glyph] = []
    i = 0
    while i < len(glyphs):
        glyph, stop = glyphs[i], i + 1
        word = glyph.text.removeprefix(r"\mathrm{").removesuffix("}") if glyph.is_word else ""
        if _is_plain_letter(glyph) and not (i and _is_plain_letter(glyphs[i - 1]) and not _is_apart(glyph)):
            while stop < len(glyphs) and _is_plain_letter(glyphs[stop]) and not _is_apart(glyphs[stop]):
                stop += 1
            word = "".join(texts(glyphs[i:stop]))
        if word.lower() in _BARE_WORDS and not glyphs[stop - 1].has_scripts:
            found.append(replace(glyph, text=WORDS, note=f" {word} "))
        else:
            found += glyphs[i:stop]
        i = stop
    return found


def _is_plain_letter(glyph: Glyph) -> bool:
    return len(glyph.text) == 1 and glyph.text.isalpha()


def _is_apart(glyph: Glyph) -> bool:
    return glyph.spaced or glyph.padded


def _phrases(glyph: Glyph) -> list[Glyph]:
    r"""Open up `\text{if $x > 0$, then}` into its words, formulas and punctuation."""
    if glyph.text in w.SYMBOLS and glyph.subscript:  # as in \forall_{x > 0}
        return [replace(glyph, subscript=None), *glyph.subscript, _mark(":", glyph)]
    if glyph.text != WORDS or glyph.is_reference or glyph.has_scripts:
        return [glyph]
    if glyph.arguments:
        if w.words_of(glyph) and w.kind_of(glyph) in ("reason", "other"):
            return [glyph]
        return [phrase for piece in glyph.arguments[0] for phrase in _phrases(piece)]
    if re.fullmatch(r"[\s,;.:()\[\]]*", glyph.note):
        return [_mark(mark, glyph) for mark in "".join(glyph.note.split())]
    if _IMPLIES.fullmatch(" ".join(w.words_of(glyph))):
        return [Glyph(r"\implies", glyph.token, glyph.order)]
    is_adjective = w.kind_of(glyph) == "other" and w.may_restrict(glyph)
    if joined := _JOINED_CONDITION.fullmatch(glyph.note) or (is_adjective and _JOINED_ITEM.fullmatch(glyph.note)):
        parts = list(joined.groups())
    elif end := _PHRASE_END.search(glyph.note):
        parts = [glyph.note[: end.start()], end[0], glyph.note[end.end() :]]
    else:
        return [glyph]
    return [phrase for part in parts for phrase in _phrases(replace(glyph, note=part))]


def _mark(text: str, words: Glyph) -> Glyph:
    return Glyph(text, words.token, words.order, spaced=True, padded=True)


def _with_brackets_apart(glyphs: list[Glyph]) -> list[Glyph]:
    r"""Take the brackets out of `\text{(if } a > 0 \text{ here)}`, so that they can pair up."""
    found: list[Glyph] = []
    is_open = False
    for glyph in glyphs:
        note = glyph.note.strip() if glyph.text == WORDS and not glyph.arguments else ""
        excess = note.count("(") - note.count(")")
        if excess > 0 and note.startswith("("):
            found += [_mark("(", glyph), replace(glyph, note=glyph.note.replace("(", " ", 1))]
            is_open = True
        elif excess < 0 and note.endswith(")") and is_open:
            found += [replace(glyph, note=glyph.note.rstrip()[:-1]), _mark(")", glyph)]
            is_open = False
        else:
            found.append(glyph)
    return found


def _merged(glyphs: list[Glyph]) -> list[Glyph]:
    r"""Make one phrase of `\text{by } \eqref{a}`, and of `(\text{error})`."""
    merged: list[Glyph] = []
    for glyph in glyphs:
        last = merged[-1] if merged else None
        if last and glyph.text == last.text == WORDS and not last.has_scripts and _go_together(last, glyph):
            note = last.note if glyph.is_reference else f"{last.note} {glyph.note}"
            merged[-1] = replace(glyph, token=last.token, order=last.order, note=note, is_reference=False)
            merged[-1].padded, merged[-1].arguments = last.padded, last.arguments + glyph.arguments
            if glyph.is_reference:
                merged[-1].note += rf" \ref{glyph.note}"
        elif last and texts([*merged[-2:], glyph]) in (["(", WORDS, ")"], ["[", WORDS, "]"]) and not last.has_scripts:
            opening = merged[-2]
            note = f"{opening.text}{last.note.strip()}{glyph.text}"
            merged[-2:] = [replace(last, note=note, padded=opening.padded, superscripts=glyph.superscripts)]
            merged[-1].subscript = glyph.subscript
        else:
            merged.append(glyph)
    return merged


def _go_together(first: Glyph, second: Glyph) -> bool:
    if w.is_enclosed(first) or first.is_reference or (w.is_connective(first) and w.kind_of(first) != "reason"):
        return False
    return w.kind_of(second) == "other" and not w.may_restrict(second)


def _joins_statements(glyphs: Glyphs, i: int) -> bool:
    r"""Whether a \wedge or \vee is set apart by words or space. Between two terms it may be a min or a max."""
    before, after = glyphs[max(0, i - 1) : i], glyphs[i + 1 : i + 2]
    is_spaced = (
        glyphs[i].padded and any(glyph.padded for glyph in after) and any(glyph.is_relation for glyph in glyphs[:i])
    )
    return is_spaced or bool({WORDS, GAP} & {*texts(before)}) or texts(after) == [GAP]


def _ends_proof(glyph: Glyph, glyphs: Glyphs, i: int) -> bool:
    """A box is an operator too, unless nothing follows it."""
    if glyph.text not in v.END_MARKS or glyph.has_scripts:
        return False
    rest = takewhile(lambda other: other.text != ROW, glyphs[i + 1 :])
    return all(other.text in (*_SPACING, WORDS, *PUNCTUATION, *v.END_MARKS) for other in rest)


class _Place:
    """What stands on each side of some words."""

    def __init__(self, glyphs: Glyphs, i: int) -> None:
        self.words = glyphs[i]
        before = [glyph for glyph in glyphs[max(0, i - 8) : i] if glyph.text not in _SPACING]
        self.opens_later_row = texts(before[-1:]) == [ROW]
        before = [glyph for glyph in before if glyph.text != ROW]
        after = [glyph for glyph in glyphs[i + 1 : i + 9] if glyph.text not in _SPACING]
        self.previous = before[-1] if before else None
        self.following = after[0] if after and after[0].text != ROW else None
        self.touches_previous = bool(i) and glyphs[i - 1] is self.previous
        self.touches_following = self.following is not None and glyphs[i + 1] is self.following

    @property
    def lacks_operand(self) -> bool:
        """Whether a relation or an operator before the words still needs its right side."""
        previous = self.previous
        return previous is not None and (previous.is_relation or previous.text in v.OPERATORS)

    @property
    def follows_operand(self) -> bool:
        previous = self.previous
        return not self.opens_later_row and previous is not None and _is_operand(previous) and previous.text != "("

    @property
    def precedes_operand(self) -> bool:
        return self.following is not None and _is_operand(self.following) and self.following.text not in v.CLOSERS


def _is_operand(glyph: Glyph) -> bool:
    if glyph.is_relation or w.is_worded(glyph):
        return False
    return glyph.text not in v.OPERATORS | v.ARROWS | PUNCTUATION


def _is_term(place: _Place, in_reason: bool) -> bool:
    words, following = place.words, place.following
    kind = w.kind_of(words)
    if words.has_scripts:
        return True
    if place.lacks_operand:
        ends_row = following is None and not place.touches_previous and w.is_reason(words) and not w.is_label(words)
        return not ends_row and not (kind == "reason" and place.precedes_operand)
    if in_reason:
        return False
    if following is not None and (following.is_relation or following.text in v.OPERATORS):
        return _is_left_operand(place, following)
    if kind != "other" or w.is_connective(words) or w.may_restrict(words) or w.may_alter(words):
        return False
    is_tight = words.note == words.note.strip() and not words.padded
    is_word = words.note.strip().isalnum()
    if place.follows_operand and place.touches_previous:
        return is_tight and (is_word or w.is_label(words) or not w.is_reason(words))
    if following is None or not place.precedes_operand or not place.touches_following:
        return False
    if w.names_a_quantity(words) and not place.follows_operand:
        return True
    if w.is_enclosed(words) or words.is_reference:
        return is_tight and w.is_label(words) and not following.padded
    return (is_word and is_tight) or not (place.follows_operand or w.is_reason(words)) or _is_applied(place)


def _is_applied(place: _Place) -> bool:
    r"""Whether words that open a statement may be an operator, as in `\text{Re } z` or `\text{the norm of } x`."""
    words = w.words_of(place.words)
    return not place.follows_operand and (len(words) == 1 or words[-1:] == ["of"])


def _is_left_operand(place: _Place, following: Glyph) -> bool:
    words = place.words
    if w.is_label(words):
        return True
    if w.words_of(words) == ["w.p"]:  # "w.p. ≥ 1 - δ" says how likely a statement is
        return False
    if w.is_connective(words) or w.kind_of(words) == "condition":
        leads_on = w.is_connective(words) or words.note.endswith(" ")
        return not (leads_on and (following.is_relation or following.text == "-"))
    if w.kind_of(words) == "reason":
        return place.previous is None and not w.is_enclosed(words) and not words.note.endswith(" ")
    # Set apart from what follows, "Jensen & \le" is a reason, and "Total error & \le" a left side.
    is_remark = w.is_reason(words) if w.is_enclosed(words) else place.opens_later_row and w.names_a_result(words)
    is_apart = not place.touches_following or (place.follows_operand and not place.touches_previous)
    return not (is_remark and is_apart) or w.names_a_quantity(words)


def _make_name(glyph: Glyph) -> None:
    text = " ".join(glyph.note.replace(r"\_", "_").replace(r"\ref", "").split())
    if glyph.arguments or not _NAME.fullmatch(text):
        glyph.text, glyph.note, glyph.arguments = FLAW, f'the words "{text}" stand inside an expression', ()
    elif re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", text):
        glyph.text, glyph.note = "\\" + text if "\\" + text in v.FUNCTIONS else rf"\mathrm{{{text}}}", ""
    else:
        glyph.text, glyph.note = r"\text{" + text.replace("_", r"\_") + "}", ""
