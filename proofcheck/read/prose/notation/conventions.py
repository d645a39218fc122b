"""Habits of notation that `check` does not assume, and that a referee would."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, zip_longest

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import (
    DEFINES,
    Glyph,
    Glyphs,
    depths,
    every_glyph,
    is_bracketed,
    spell,
    texts,
)
from proofcheck.read.glyphs.prose import name_inner_words
from proofcheck.read.opaque.signs import is_expectation
from proofcheck.read.prose.notation.iterates import bracket_counts, iterates_in
from proofcheck.read.prose.notation.kronecker import KRONECKER, delta_is_kroneckers, indices_of_delta
from proofcheck.read.prose.notation.numbers import plain_numbers, set_upright
from proofcheck.read.prose.notation.plain_e import e_is_expectation, set_expectations
from proofcheck.read.prose.sentences import Sentence

_DIFFERENTIATED = v.words(r"f g h F \phi \varphi \psi \sigma \ell")
# What a macro usually means, where the document's own definition of it was not found.
_USUAL_SYMBOLS = {
    macro: meaning
    for meaning, names in {
        r"\mathbb{E}": "E EE Ex Exp Expect expect bbE",
        r"\mathbb{P}": "PP Prob prob bbP",
        r"\mathbb{R}": "R RR Real Reals reals bbR",
        r"\mathrm{Var}": "Var var",
        r"\mathrm{argmin}": "argmin",
        r"\mathrm{argmax}": "argmax",
        r"\mathrm{Cov}": "Cov cov",
        r"\mathrm{tr}": "tr Tr trace",
        r"\mathrm{d}": "dif diff dd df",
        r"\top": "T transp tran trans",
        r"\epsilon": "eps",
        r"\varepsilon": "veps",
    }.items()
    for macro in v.commands(names)
}
_USUAL_SYMBOLS |= {rf"\mathbb{{\mathrm{{{letter}}}}}": rf"\mathbb{{{letter}}}" for letter in "EP"}
_USUAL_SYMBOLS |= {rf"\mathsf{{{letter}}}": rf"\mathbb{{{letter}}}" for letter in "EP"}
_GLOSSARY = v.commands("gls glssymbol glsentrysymbol")  # each sets the symbol that has this key
_GLOSSED = r"\mathrm{\gls"  # how the name of such a symbol begins
_BIG_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_VECTORS = re.compile(r"[u-z]|\\(mathbf|boldsymbol|vec)\{[a-z]\}")
# Typed with no font of their own, these would be products of letters.
WORD_NAMES = re.compile("(gap|loss|cost|reg(ret)?|err(or)?|risk|opt|dist|diam|cond|bias|tol|obj|rank|size)")
BOLD = (r"\mathbf", r"\boldsymbol", r"\vec")


def rows_of(glyphs: Glyphs) -> Iterator[Glyphs]:
    yield glyphs
    for glyph in glyphs:
        for row in (*glyph.arguments, *glyph.superscripts):
            yield from rows_of(row)


def _primes_transpose(formulas: Iterable[Glyphs]) -> bool:
    """Whether the document writes X'X or (a - b)'c."""
    for row in (row for formula in formulas for row in rows_of(formula)):
        for glyph, following in pairwise(row):
            if _is_primed(glyph) and (glyph.text == following.text or (glyph.text == ")" and _is_operand(following))):
                return True
    return False


def _stars_transpose(formulas: Iterable[Glyphs]) -> bool:
    """Whether the document writes K^* K or K K^*."""
    pairs = (pair for formula in formulas for row in rows_of(formula) for pair in pairwise(row))
    return any(a.text == b.text and _is_starred(a) != _is_starred(b) and _is_capital(a) for a, b in pairs)


def _is_starred(glyph: Glyph) -> bool:
    return bool(glyph.superscripts) and texts(glyph.superscripts[-1]) == ["*"]


def _is_capital(glyph: Glyph) -> bool:
    return glyph.letter.lstrip("\\")[:1].isupper()


def _bold_variants(formulas: Iterable[Glyphs]) -> dict[str, str]:
    r"""The commoner spelling, for each symbol that the document sets with both \mathbf and \boldsymbol."""
    counts = Counter(glyph.text for formula in formulas for glyph in every_glyph(formula))
    pairs = ((text, text.replace(r"\boldsymbol", r"\mathbf")) for text in counts if r"\boldsymbol" in text)
    return dict(sorted(pair, key=counts.__getitem__) for pair in pairs if pair[1] in counts)


class Conventions:
    """Those that the formulas of one document show."""

    def __init__(self, formulas: Sequence[Glyphs], sentences: Sequence[Sentence]) -> None:
        self._primes, self._stars = _primes_transpose(formulas), _stars_transpose(formulas)
        self._numbers, self._variants = plain_numbers(formulas), _bold_variants(formulas)
        self._iterates, self._is_plain_e = iterates_in(formulas), e_is_expectation(formulas, sentences)
        self._has_kronecker = delta_is_kroneckers(formulas, sentences)

    def apply(self, glyphs: Glyphs) -> None:
        name_inner_words(glyphs)
        set_upright(glyphs, self._numbers)
        bracket_counts(glyphs, self._iterates)
        for glyph in every_glyph(glyphs):
            if not glyph.arguments:
                glyph.text = _USUAL_SYMBOLS.get(glyph.text, self._variants.get(glyph.text, glyph.text))
            elif glyph.text in _GLOSSARY and len(glyph.arguments) == 1:
                glyph.text, glyph.arguments = rf"{_GLOSSED}{{{''.join(texts(glyph.arguments[0]))}}}}}", ()
            if glyph.text == r"\doteq":
                glyph.text, glyph.note = "=", DEFINES
            elif glyph.text in v.ACCENTS and texts(glyph.arguments[0] if glyph.arguments else ()) == [r"\nabla"]:
                glyph.text, glyph.arguments = r"\nabla", ()
            elif is_expectation(glyph) and [each.letter for script in glyph.superscripts for each in script] == [
                r"\pi"
            ]:
                below = [*glyph.subscript, Glyph(",", glyph.token)] if glyph.subscript else []
                glyph.subscript, glyph.superscripts = [*below, *glyph.superscripts[0]], ()
            elif self._has_kronecker and indices_of_delta(glyph):
                glyph.note = KRONECKER
            elif glyph.text in _BIG_LETTERS and texts(glyph.subscript)[1:2] == ["="] and glyph.superscripts:
                glyph.text = _BIG_LETTERS[glyph.text]
            elif len(glyph.superscripts) == 1 and _is_label_and_power(script := glyph.superscripts[0]):
                glyph.superscripts = (script[:3], script[3:])
            if glyph.subscript is not None and not glyph.subscript:
                glyph.subscript = None
            if self._stars and _is_starred(glyph) and _is_capital(glyph):
                glyph.superscripts = (*glyph.superscripts[:-1], [Glyph(r"\top", glyph.token)])
        _set_transposes(glyphs)
        for row in rows_of(glyphs) if self._primes else ():
            for glyph, following in zip_longest(row, row[1:]):
                is_array = glyph.text in v.CLOSERS or glyph.text.startswith(BOLD)
                if _is_primed(glyph) and (is_array or (_is_operand(following) and glyph.text not in _DIFFERENTIATED)):
                    glyph.superscripts = (*glyph.superscripts[:-1], [Glyph(r"\top", glyph.token)])
        if self._is_plain_e:
            set_expectations(glyphs)


def _set_transposes(glyphs: Glyphs) -> None:
    """The T of w^T x and of u v^T is no power, whatever the sorts turn out to be."""
    for first, second in (pair for row in rows_of(glyphs) for pair in pairwise(row) if pair[1].letter):
        for glyph in (first, second) if _VECTORS.fullmatch(first.text) else ():
            if _VECTORS.fullmatch(glyph.text) and [*map(texts, glyph.superscripts)] == [["T"]]:
                glyph.superscripts = ([replace(glyph.superscripts[0][0], text=r"\top")],)


def _is_label_and_power(script: Glyphs) -> bool:
    """As in x^{(i)2}."""
    return len(script) == 4 and is_bracketed(script[:3]) and script[3].text == "2"


def _is_primed(glyph: Glyph) -> bool:
    return bool(glyph.superscripts) and texts(glyph.superscripts[-1]) == [r"\prime"]


def _is_operand(glyph: Glyph | None) -> bool:
    return glyph is not None and (bool(glyph.letter) or glyph.text in (*v.BRACKETS, r"\frac"))


def is_value(word: Glyph) -> bool:
    """Whether it is a symbol of the glossary or one of these names, and so acts on nothing after it."""
    return word.text.startswith(_GLOSSED) or bool(
        word.subscript and WORD_NAMES.fullmatch(word.text[len(r"\mathrm{") : -1])
    )


def without_remainder(side: Glyphs) -> tuple[Glyphs, str]:
    """The side without a last term O(...), and the spelling of that term."""
    plus = max((i for i, (depth, glyph) in enumerate(depths(side)) if depth == 0 and glyph.text == "+"), default=0)
    term = side[plus + 1 :]
    is_remainder = plus and term and term[0].letter == "O" and is_bracketed(term[1:])
    return (side[:plus], spell(term)) if is_remainder else (side, "")
