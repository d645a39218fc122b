"""Loose spellings: words with no font, macros with no definition, labels, and divisors with no brackets."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_bracketed, is_transpose, texts
from proofcheck.read.grammar.sort_hints import VECTOR_LETTERS
from proofcheck.read.prose.notation.conventions import BOLD, WORD_NAMES

_USUAL_FENCES = {r"\norm": (r"\|", r"\|"), r"\abs": ("|", "|"), r"\paren": ("(", ")")}
_USUAL_FENCES |= dict.fromkeys(v.commands("inner ip innerprod dotp inprod"), (r"\langle", r"\rangle"))
_MARKS = v.END_MARKS | v.commands("numberthis")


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
        if 0 < len(letters) <= 2 and is_last and not letters[0].spaced and not letters[0].text.startswith(BOLD):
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
        if glyph.letter and glyph.text in squared and not glyph.text.startswith(BOLD) and scripts in ([["0"]], [["1"]]):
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
        row += [name] if WORD_NAMES.fullmatch(word) else glyphs[start:end]
        start = end
    return row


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
