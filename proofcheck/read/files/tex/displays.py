"""Where a display of TeX ends, and what an undecided test inside it costs."""

from __future__ import annotations

import re

from proofcheck.read import vocabulary as v
from proofcheck.read.events import Display
from proofcheck.read.files.tex.macros import DISPLAYS
from proofcheck.read.files.tex.tokens import BROKEN, PARAGRAPH, Stream, text_of
from proofcheck.read.source import Token

SENTENCE = re.compile(r"(?<![\\{\w])[^\W\d_]{2,}[ ,]+[^\W\d_]{2,}[ ,]+[^\W\d_]{2,}")
# Under an undecided test in a display, these are no loss, and these spoil only the side that they stand in.
_INVISIBLE = v.SPACES | v.IGNORED
_TERMS = v.LETTERS | v.DIGITS | v.OPERATORS | v.FONTS | v.ACCENTS | v.BARS | v.SIDED_BARS.keys() | v.SIZES.keys()
_TERMS |= v.BRACKETS.keys() | v.CLOSERS | {"{", "}", "^", "_", r"\frac", r"\sqrt"}


def mark_undecided(token: Token, display: Display, cause: str) -> None:
    """Mark a display before it takes a token that stands under an undecided test."""
    if token.text in _INVISIBLE:
        return
    display.partly_undecided = cause
    if token.text not in _TERMS and not token.text.startswith(BROKEN):
        display.undecided = cause
    elif token.text not in ("{", "}"):
        display.tokens.append(token.respelled(BROKEN + cause))


def ends_display(token: Token, stream: Stream, closer: str, depth: int) -> bool:
    text = token.text
    if text == "$":
        return closer == "$" and (depth <= 0 or not _closes_soon(stream)) and doubled(stream)
    if text == r"\]":
        return True
    if text == PARAGRAPH:
        # TeX allows no blank line in a display, so one that prose follows was left open.
        ahead = token.source.text[token.end : token.end + 300].split("\n", 1)[0]
        return bool(SENTENCE.search(re.sub(r"\\[a-z]+\{[^}]*\}|%.*", "", ahead)))
    if text not in (r"\begin", r"\end", r"\["):
        return False
    name = [] if text == r"\[" else stream.argument() or []
    kind = text_of(name).rstrip("*")
    if text == r"\end" and kind in DISPLAYS:
        return closer.startswith(r"\end")
    reopens = text == r"\[" or (kind in DISPLAYS and closer.startswith(r"\end"))
    ends = reopens or kind in ("proof", "document", "theorem", "lemma")
    if name:
        stream.push([token.respelled("{"), *name, token.respelled("}")])
    if ends:
        stream.push([token])
    return ends


def as_cases(stream: Stream, environment: str) -> list[Token]:
    """The body of a `numcases`, whose argument is its left side, as `cases` would have it."""
    left = stream.argument() or []
    rows = stream.environment(environment) or []
    if not rows:
        return left
    begin, end = ([rows[0].respelled(text) for text in (side, *"{cases}")] for side in (r"\begin", r"\end"))
    return [*left, *begin, *rows, *end]


def doubled(stream: Stream) -> bool:
    following = next(stream, None)
    if following is not None and (following.text != "$" or following.spaced):
        stream.push([following])
        return False
    return following is not None


def _closes_soon(stream: Stream) -> bool:
    r"""Whether a $$ inside braces is two inline formulas side by side, as in \text{$a$$b$}."""
    return bool(re.compile(r"\$[^$\n]*\$[^$\n]*\}").match(stream.text, stream.position))
