"""Events with a quantifier over an index, and the short forms of indicators."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, every_glyph, is_bracketed, split, texts
from proofcheck.read.grammar.events import INDICATORS
from proofcheck.read.grammar.expressions import GROUPS, group_at
from proofcheck.read.opaque.signs import is_expectation
from proofcheck.read.prose.shorthand.rows import bracketed

_QUANTIFIERS = {r"\exists": r"\bigcup", r"\forall": r"\bigcap"}
_PROCESSES = v.words("B W")
_INDICES = v.words(r"i j k l t s \ell")


def with_plain_events(glyphs: Glyphs, from_zero: frozenset[str]) -> list[Glyph]:
    """The families and indices in `from_zero` may start at 0."""
    row = [_as_indicator(glyph) for glyph in glyphs]
    for at in reversed(range(1, len(row))):
        if row[at].text in GROUPS and (row[at - 1].text in v.RANDOM or row[at - 1].text == "P"):
            inside = group_at(row, at)
            rewritten = _on_event(inside) if is_expectation(row[at - 1]) else _over_range(inside, from_zero)
            row[at + 1 : at + 1 + len(inside)] = rewritten or inside
    return row


def _as_indicator(glyph: Glyph) -> Glyph:
    """A plain 1 with a relation below it."""
    has_event = any(each.is_relation for each in every_glyph(glyph.subscript or ()))
    return replace(glyph, text=INDICATORS[0]) if glyph.text == "1" and has_event else glyph


def _on_event(inside: Glyphs) -> list[Glyph]:
    """E[X; X > a] is the mean of X times an indicator."""
    parts = split(inside, ";")
    is_bound = len(parts) == 2 and any(glyph.is_relation and glyph.text != "=" for glyph in parts[1])
    if not is_bound or not parts[0] or "|" in texts(inside):
        return []
    return [*bracketed(parts[0]), Glyph(INDICATORS[0], inside[0].token, subscript=parts[1])]


def _over_range(inside: Glyphs, from_zero: frozenset[str]) -> list[Glyph]:
    r"""`\exists t \le T : X_t > a` is a union, and likewise `\forall` an intersection."""
    cuts = [i for i, (depth, glyph) in enumerate(depths(inside)) if depth == 0 and glyph.text in (":", ",")]
    cut = next((i for i in cuts if inside[i].text == ":"), cuts[0] if len(cuts) == 1 else 0)
    if not cut or inside[0].text not in _QUANTIFIERS or not (found := _range_of(inside[1:cut])):
        return []
    (variable, low, high), at = found, inside[0].token
    families = {glyph.text for glyph in every_glyph(inside[cut:]) if variable.text in texts(glyph.subscript)}
    has_no_start = texts(inside[1:3]) == [variable.text, r"\le"]
    if not families or (has_no_start and not {variable.text, *families}.isdisjoint(from_zero | _PROCESSES)):
        return []  # it may be a time that starts at 0, or varies continuously
    sign = Glyph(_QUANTIFIERS[inside[0].text], at, subscript=[variable, Glyph("=", at), *low], superscripts=(high,))
    return [sign, Glyph(r"\{", at), *inside[cut + 1 :], Glyph(r"\}", at)]


def _range_of(glyphs: Glyphs) -> tuple[Glyph, Glyphs, Glyphs] | None:
    r"""Of `t \le T`, `1 \le t \le T`, `t \in [T]` and `t \in \{1, \dots, T\}`."""
    sides, one = split(glyphs, r"\le"), [Glyph("1", glyphs[0].token)] if glyphs else []
    if len(sides) == 1 and texts(glyphs[1:2]) == [r"\in"] and is_bracketed(glyphs[2:]):
        items = split(glyphs[3:-1], ",")
        is_listed = glyphs[2].text == r"\{" and len(items) > 2 and texts(items[-2]) == [r"\dots"]
        is_count = glyphs[2].text == "[" and len(items) == 1
        sides = [items[0] if is_listed else one, [glyphs[0]], items[-1]] if is_listed or is_count else []
    elif len(sides) == 2:
        sides = [one, *sides]
    if len(sides) != 3 or not all(sides) or len(sides[1]) != 1 or sides[1][0].text not in _INDICES:
        return None
    return sides[1][0], sides[0], sides[2]
