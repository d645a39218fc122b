"""What the way a formula is written suggests about its undeclared names."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, every_glyph, is_transpose, spell, texts

_MAP_LETTERS = frozenset({*"fghFGT", r"\sigma", r"\phi", r"\varphi", r"\psi", r"\Phi", r"\Psi", r"\ell"})
_COUNTING_LETTERS = frozenset({*"ijklmnpqrstKLMNT", r"\ell"})
VECTOR_LETTERS = frozenset({*"xyzuvwegb", r"\theta", r"\xi"})


@dataclass(frozen=True)
class SortHints:
    maps: frozenset[str]  # the letters that are applied to their brackets, and not multiplied by them
    linear: bool  # there are norms, inner products or transposes
    lone_delta: bool  # δ occurs other than before a Latin letter
    counts_to_t: bool  # T occurs as a number, and not only as a transpose
    values: frozenset[str]  # the names that stand somewhere with no bracket after them

    def may_be_map(self, name: Glyph) -> bool:
        return _stem(name) not in self.values


def sort_hints_of(formulas: Iterable[Glyphs]) -> SortHints:
    bare: set[str] = set()
    before_simple: set[str] = set()
    before_sum: dict[str, Glyph] = {}
    linear = lone_delta = counts_to_t = False
    values: set[str] = set()
    for formula in formulas:
        # The k of a_k is a number, but the f of L_f is only a label.
        lowered = (part for glyph in every_glyph(formula) for part in glyph.subscript or ())
        values |= {_stem(part) for part in lowered if part.letter in _COUNTING_LETTERS}
        rows = [formula, *(row for glyph in every_glyph(formula) for row in (*glyph.arguments, *glyph.superscripts))]
        raised = (glyph.superscripts for glyph in every_glyph(formula) if glyph.text not in (r"\sum", r"\prod"))
        linear |= any(is_transpose(script) for scripts in raised for script in scripts)
        for row in rows:
            for i, glyph in enumerate(row):
                following = row[i + 1].text if i + 1 < len(row) else ""
                linear |= glyph.text in (r"\|", r"\langle", r"\nabla") or glyph.text == following == "|"
                counts_to_t |= glyph.text == "T" and not is_transpose(row) and following != "("
                counts_to_t |= any(texts(part) == ["T"] for part in (*glyph.arguments, glyph.subscript))
                counts_to_t |= glyph.text in (r"\sum", r"\prod") and any(map(is_transpose, glyph.superscripts))
                if glyph.text == r"\delta":
                    lone_delta |= not following or not row[i + 1].letter or row[i + 1].letter in v.GREEK
                if not glyph.letter and not glyph.is_word:
                    continue
                if following not in ("(", "[", r"\{") or any(map(is_transpose, glyph.superscripts)):
                    values.add(_stem(glyph))
                if "(" in texts(glyph.subscript)[1:]:
                    continue
                if following != "(":
                    bare.add(glyph.text)
                elif _holds_a_sum(row[i + 1 : i + 200]):
                    before_sum[glyph.text] = glyph
                else:
                    before_simple.add(glyph.text)
    usual = {text for text, glyph in before_sum.items() if glyph.letter in _MAP_LETTERS or r"\mathcal" in text}
    maps = (before_simple | usual) - (bare - (before_simple & _MAP_LETTERS))
    return SortHints(frozenset(maps), linear, lone_delta, counts_to_t, frozenset(values))


def _stem(name: Glyph) -> str:
    """The name without its powers."""
    marks = [script for script in name.superscripts if script[0].text in v.MARKS]
    return spell([replace(name, superscripts=tuple(marks))])


def _holds_a_sum(glyphs: Glyphs) -> bool:
    inside: list[str] = []
    for depth, glyph in depths(glyphs):
        if depth == 0 and glyph is not glyphs[0]:
            break
        if depth == 1:
            inside.append(glyph.text)
    return "," not in inside and ";" not in inside and any(text in v.SIGNS for text in inside[1:])
