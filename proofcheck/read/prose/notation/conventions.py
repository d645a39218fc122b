"""Habits of notation that `check` does not assume, and that a referee would."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, takewhile, zip_longest

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import (
    DEFINES,
    Glyph,
    Glyphs,
    depths,
    every_glyph,
    is_bracketed,
    is_transpose,
    spell,
    texts,
)
from proofcheck.read.glyphs.prose import name_inner_words
from proofcheck.read.grammar.sort_hints import VECTOR_LETTERS
from proofcheck.read.opaque.signs import is_expectation
from proofcheck.read.prose.notation.iterates import bracket_counts, iterates_in
from proofcheck.read.prose.notation.numbers import plain_numbers, set_upright
from proofcheck.read.prose.notation.plain_e import e_is_expectation, set_expectations
from proofcheck.read.prose.sentences import Sentence
from proofcheck.read.prose.shorthand.kronecker import KRONECKER, delta_is_kroneckers, indices_of_delta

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
_USUAL_FENCES = {r"\norm": (r"\|", r"\|"), r"\abs": ("|", "|"), r"\paren": ("(", ")")}
_USUAL_FENCES |= dict.fromkeys(v.commands("inner ip innerprod dotp inprod"), (r"\langle", r"\rangle"))
_MARKS = v.END_MARKS | v.commands("numberthis")
_GLOSSARY = v.commands("gls glssymbol glsentrysymbol")  # each sets the symbol that has this key
_GLOSSED = r"\mathrm{\gls"  # how the name of such a symbol begins
# Typed with no font of their own, these would be products of letters.
_NAMES = re.compile("(gap|loss|cost|reg(ret)?|err(or)?|risk|opt|dist|diam|cond|bias|tol|obj|rank|size)")
_BIG_LETTERS = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}
_VECTORS = re.compile(r"[u-z]|\\(mathbf|boldsymbol|vec)\{[a-z]\}")
_BOLD = (r"\mathbf", r"\boldsymbol", r"\vec")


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
                is_array = glyph.text in v.CLOSERS or glyph.text.startswith(_BOLD)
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


def as_usually_meant(glyphs: Glyphs, vectors: frozenset[str]) -> list[Glyph]:
    """A copy with every rewriting, at all depths, given the letters that are vectors."""
    row = _with_low_powers([glyph for glyph in _without_label(glyphs) if glyph.text not in _MARKS])
    for i, glyph in enumerate(row):
        if glyph.arguments and not glyph.is_environment:
            row[i] = replace(glyph, arguments=tuple(as_usually_meant(each, vectors) for each in glyph.arguments))
        elif glyph.letter in vectors and glyph.superscripts and _is_label(script := glyph.superscripts[0]):
            label = [Glyph("(", glyph.token), *script, Glyph(")", glyph.token)]
            row[i] = replace(glyph, superscripts=(label, *glyph.superscripts[1:]))
    row = _with_whole_divisors(_with_decimal_numbers(_with_fences(row)))
    return _with_abbreviations(_with_names(row))


def _with_whole_divisors(glyphs: Glyphs) -> list[Glyph]:
    r"""The divisor of t^2/2\sigma^2 is 2σ². That of 1/2 x is 2."""
    row = [
        replace(glyph, superscripts=tuple(map(_with_whole_divisors, glyph.superscripts)))
        if any("/" in texts(script) for script in glyph.superscripts)
        else glyph
        for glyph in glyphs
    ]
    for i in reversed(range(1, len(row) - 2)):
        if row[i].text != "/" or row[i - 1].text in v.DIGITS or row[i + 1].text not in v.DIGITS:
            continue
        digits = [*takewhile(lambda glyph: glyph.text in v.DIGITS, row[i + 1 :])]
        letters = [*takewhile(lambda glyph: glyph.letter, row[i + 1 + len(digits) :])]
        end = i + 1 + len(digits) + len(letters)
        is_last = end == len(row) or row[end].text in (*v.SIGNS, *v.CLOSERS, ",")
        if 0 < len(letters) <= 2 and is_last and not letters[0].spaced and not letters[0].text.startswith(_BOLD):
            row[i + 1 : end] = [Glyph("(", row[i].token), *digits, *letters, Glyph(")", row[i].token)]
    return row


def _without_label(glyphs: Glyphs) -> Glyphs:
    """Something in brackets that stands apart at the end, such as (D) or O(n), is no factor."""
    apart = next((i for i, glyph in enumerate(glyphs) if glyph.note.startswith("this stands apart")), 0)
    rest = glyphs[apart + 1 :]
    return (
        glyphs[:apart]
        if apart and (is_bracketed(rest) or (is_bracketed(rest[1:]) and rest[0].letter == "O"))
        else glyphs
    )


def _with_low_powers(row: list[Glyph]) -> list[Glyph]:
    """Beside q^2, the q^1 and q^0 of a letter that names no vector are powers too."""
    squared = {g.text for g in row if g.letter not in VECTOR_LETTERS and [*map(texts, g.superscripts)] == [["2"]]}
    for i, glyph in enumerate(row):
        scripts = [*map(texts, glyph.superscripts)]
        if (
            glyph.letter
            and glyph.text in squared
            and not glyph.text.startswith(_BOLD)
            and scripts in ([["0"]], [["1"]])
        ):
            row[i] = replace(glyph, superscripts=()) if scripts == [["1"]] else Glyph("1", glyph.token, spaced=True)
    return row


def _is_label(script: Glyphs) -> bool:
    r"""A vector has no powers, so the δ of u^\delta is part of its name."""
    return len(script) == 1 and bool(script[0].letter) and not is_transpose(script)


def _with_fences(glyphs: Glyphs) -> list[Glyph]:
    row: list[Glyph] = []
    for glyph in glyphs:
        if glyph.text not in _USUAL_FENCES or not glyph.arguments:
            row.append(glyph)
            continue
        opening, closing = _USUAL_FENCES[glyph.text]
        inside = [part for argument in glyph.arguments for part in (Glyph(",", glyph.token), *argument)][1:]
        row += [Glyph(opening, glyph.token, side="l"), *inside, replace(glyph, text=closing, arguments=(), side="r")]
    return row


def _with_abbreviations(glyphs: Glyphs) -> list[Glyph]:
    """Three or more capitals before a bracket, as in MSE(x), are one word, and so are Var, Tr and KL."""
    row: list[Glyph] = []
    for glyph in glyphs:
        run = list(takewhile(lambda each: len(each.text) == 1 and each.text.isupper(), reversed(row)))[::-1]
        if glyph.text in ("(", "[") and "".join(texts(row[-3:])) in ("Var", "Cov", "var", "cov"):
            run = row[-3:]
        elif glyph.text in ("(", "[") and "".join(texts(row[-2:])) in ("Tr", "tr") and not row[-1].spaced:
            run = row[-2:]
        if (
            glyph.text in ("(", "[")
            and (len(run) > 2 or "".join(texts(run)) in ("KL", "Tr", "tr"))
            and not any(each.has_scripts or each.spaced for each in run[1:-1])
            and not run[0].has_scripts
        ):
            row[-len(run) :] = [replace(run[-1], text=rf"\mathrm{{{''.join(texts(run))}}}", token=run[0].token)]
        row.append(glyph)
    return row


def _with_names(glyphs: Glyphs) -> list[Glyph]:
    row: list[Glyph] = []
    start = 0
    while start < len(glyphs):
        end = start + 1
        while end < len(glyphs) and _is_joined(glyphs[end - 1], glyphs[end]):
            end += 1
        first, last, word = glyphs[start], glyphs[end - 1], "".join(texts(glyphs[start:end]))
        name = replace(last, text=rf"\mathrm{{{word}}}", token=first.token, spaced=first.spaced)
        row += [name] if _NAMES.fullmatch(word) else glyphs[start:end]
        start = end
    return row


def is_value(word: Glyph) -> bool:
    """Whether it is a symbol of the glossary or one of these names, and so acts on nothing after it."""
    return word.text.startswith(_GLOSSED) or bool(word.subscript and _NAMES.fullmatch(word.text[len(r"\mathrm{") : -1]))


def _is_joined(first: Glyph, second: Glyph) -> bool:
    are_letters = all(len(each.text) == 1 and each.letter.islower() for each in (first, second))
    return are_letters and not (first.has_scripts or second.spaced or second.padded)


def _with_decimal_numbers(glyphs: Glyphs) -> list[Glyph]:
    """A numeral such as (1.01)_2 becomes a quotient in base ten."""
    row: list[Glyph] = []
    for glyph in glyphs:
        row.append(glyph)
        base = "".join(texts(glyph.subscript)) if glyph.text == ")" else ""
        numeral = re.search(r"\(([01]+)\.?([01]*)\)$", "".join(texts(row[-80:]))) if base == "2" else None
        if numeral and not glyph.superscripts:
            quotient = f"({int(numeral[1] + numeral[2], 2)}/{2 ** len(numeral[2])})"
            row[-len(numeral[0]) :] = [Glyph(character, glyph.token) for character in quotient]
    return row


def without_remainder(side: Glyphs) -> tuple[Glyphs, str]:
    """The side without a last term O(...), and the spelling of that term."""
    plus = max((i for i, (depth, glyph) in enumerate(depths(side)) if depth == 0 and glyph.text == "+"), default=0)
    term = side[plus + 1 :]
    is_remainder = plus and term and term[0].letter == "O" and is_bracketed(term[1:])
    return (side[:plus], spell(term)) if is_remainder else (side, "")
