"""Whether an undeclared π or e is the number. Each also names policies, distributions, errors and basis vectors."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, is_bracketed, is_transpose, spell, texts
from proofcheck.read.grammar.names import is_mark, looks_whole

_BESIDE_E = v.commands("exp log ln binom pi") | {"!"}


def places_of(letter: str, formulas: Iterable[Glyphs]) -> Iterator[tuple[Glyphs, int]]:
    for row in formulas:
        for i, glyph in enumerate(row):
            if glyph.text == letter:
                yield row, i
            yield from places_of(letter, (*glyph.arguments, *glyph.superscripts))


def has_scripts_of_a_name(glyph: Glyph) -> bool:
    """As in π_k, π^*, e^⊤ and e^{(k)}."""
    scripts = glyph.superscripts
    return glyph.subscript is not None or any(
        (is_mark(s) and (len(s) == 1 or glyph.text != "e"))
        or is_transpose(s)
        or (is_bracketed(s) and looks_whole(s) and v.SIGNS.isdisjoint(texts(s[1:2])))
        for s in scripts
    )


def _is_name_at(row: Glyphs, i: int) -> bool:
    """By its scripts, its arguments, or a norm or an inner product around it."""
    after = texts(row[i + 1 : i + 4])
    is_applied = after[:1] == ["("] and len(after) == 3 and (after[2] in (")", ",", "|", ";"))
    is_opening = i > 0 and row[i - 1].text in (r"\|", r"\langle") and after[:1] in ([r"\|"], [","])
    return has_scripts_of_a_name(row[i]) or is_opening or (is_applied and not row[i].superscripts)


def is_used_as_name(letter: str, formulas: Iterable[Glyphs]) -> bool:
    formulas = list(formulas)
    signs = (glyph for formula in formulas for glyph in every_glyph(formula) if glyph.text not in v.INTEGRALS)
    is_label = any(texts(sign.subscript)[:1] == [letter] for sign in signs)
    return is_label or any(_is_name_at(row, i) for row, i in places_of(letter, formulas))


def is_iterate(formulas: Iterable[Glyphs]) -> bool:
    """Whether e^{k+1} stands alone on a side, as the next error does."""
    return any(len(row) == 1 and row[0].text == "e" and spell(row).endswith("+ 1}") for row in formulas)


def is_among_exponentials(formulas: Iterable[Glyphs]) -> bool:
    """Whether a bare e stands where only Euler's number would: in a divisor, in a power, or beside log or n!."""
    for row in formulas:
        for i, glyph in enumerate(row):
            if glyph.text in _BESIDE_E or (
                glyph.text == "e" and (glyph.superscripts or texts(row[i - 1 : i]) == ["/"])
            ):
                return True
            if glyph.text == r"\frac" and "e" in texts(glyph.arguments[1]):
                return True
            is_raised = glyph.text == ")" and any(part.letter for script in glyph.superscripts for part in script)
            if is_raised or is_among_exponentials((*glyph.arguments, *glyph.superscripts)):
                return True
    return False
