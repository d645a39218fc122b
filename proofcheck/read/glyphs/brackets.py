"""Which bracket or bar closes which. A bar does not say whether it opens or closes, so that takes a search."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from proofcheck.read import limits
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs
from proofcheck.read.source import Unreadable

_WANTS_OPERAND = v.OPERATORS | v.FUNCTIONS | {",", ";", r"\sum", r"\prod"}


class _Open(NamedTuple):
    position: int
    outer: _Open | None
    depth: int


class _Pair(NamedTuple):
    opening: int
    closing: int
    earlier: _Pair | None


def pair_brackets(glyphs: Glyphs) -> dict[int, int]:
    """The position of each opening bracket or bar, and of the one that closes it. `||` is two bars here."""
    _check_brackets(glyphs)
    for mixed in (False, True):
        readings = _pairings(glyphs, mixed=mixed)
        if (first := next(readings, None)) is not None:
            break
    else:
        raise _unpaired(glyphs)
    doubtful = _signed_factors(glyphs, first)
    if doubtful is not None and any(_signed_factors(glyphs, other) is None for other in islice(readings, 20)):
        cause = r"these bars pair up in two ways: write \lvert and \rvert, or \lVert and \rVert"
        raise Unreadable(cause, doubtful.token)
    return first


def _check_brackets(glyphs: Glyphs) -> None:
    opened: list[Glyph] = []
    for glyph in glyphs:
        if glyph.text in v.BRACKETS:
            opened.append(glyph)
            if len(opened) > limits.NESTING:
                raise Unreadable(f"brackets are nested past the limit of {limits.NESTING} levels", glyph.token)
        elif glyph.text in v.CLOSERS:
            if not opened:
                raise Unreadable(f"this {glyph.text} closes nothing", glyph.token)
            if v.BRACKETS[(opening := opened.pop()).text] != glyph.text:
                raise Unreadable(f"this {glyph.text} does not match the {opening.text} before it", glyph.token)
    if opened:
        raise Unreadable(f"this {opened[-1].text} is never closed", opened[-1].token)


def _pairings(glyphs: Glyphs, *, mixed: bool) -> Iterator[dict[int, int]]:
    r"""Every way to pair the bars, the one that closes them soonest first. If `mixed`, \lVert may pair with \|."""
    choices: list[tuple[int, _Open | None, _Pair | None, bool]] = [(0, None, None, False)]
    work = 20 * len(glyphs) + 2_000
    while choices and work > 0:
        start, top, pairs, after_operand = choices.pop()
        for i in range(start, len(glyphs)):
            work -= 1
            glyph = glyphs[i]
            is_bar = glyph.text in v.BARS
            if not is_bar and glyph.text not in v.BRACKETS and glyph.text not in v.CLOSERS:
                after_operand = glyph.text not in _WANTS_OPERAND and not glyph.is_relation
                continue
            opening = glyphs[top.position].text if top else ""
            closes = v.BRACKETS.get(opening, opening) == glyph.text and glyph.side != "l"
            closes = closes and (after_operand or not is_bar or glyph.side == "r")
            closes = closes and top is not None and (mixed or bool(glyphs[top.position].side) == bool(glyph.side))
            opens = glyph.text not in v.CLOSERS and glyph.side != "r" and not glyph.has_scripts
            inner = _Open(i, top, top.depth + 1 if top else 1)
            if inner.depth > 2 * limits.NESTING:
                raise Unreadable(f"bars are nested past the limit of {limits.NESTING} levels", glyph.token)
            if closes and top is not None:
                if opens and is_bar:
                    choices.append((i + 1, inner, pairs, False))
                pairs = _Pair(top.position, i, pairs)
                top, after_operand = top.outer, True
            elif opens:
                top, after_operand = inner, False
            else:
                break
        else:
            if top is None:
                found = {}
                while pairs:
                    found[pairs.opening], pairs = pairs.closing, pairs.earlier
                yield found


def _signed_factors(glyphs: Glyphs, partner: dict[int, int]) -> Glyph | None:
    """A bar that this pairing reads as in `y |-1|`, where the author more likely closed a bar."""
    for i in partner:
        follows_operand = i > 0 and i - 1 not in partner and glyphs[i - 1].text not in _WANTS_OPERAND
        if follows_operand and glyphs[i].text in v.BARS and not glyphs[i].side and glyphs[i + 1].text in v.SIGNS:
            return glyphs[i]
    return None


def _unpaired(glyphs: Glyphs) -> Unreadable:
    opened: list[Glyph] = []
    for i, glyph in enumerate(glyphs):
        if glyph.text in v.BARS:
            after_operand = i > 0 and glyphs[i - 1].text not in _WANTS_OPERAND and glyphs[i - 1] not in opened[-1:]
            if opened and opened[-1].text == glyph.text and glyph.side != "l" and after_operand:
                opened.pop()
            else:
                opened.append(glyph)
    culprit = opened[0] if opened else next((glyph for glyph in glyphs if glyph.text in v.BARS), glyphs[0])
    return Unreadable(f"the bar {culprit.token.text} has no partner: the bars here do not pair up", culprit.token)
