r"""What the subscript of a sum binds, where it is more or less than two limits: `i, j`, `j \ne i` or `i < j`."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import ROW, Glyph, Glyphs, every_glyph, spell, split, split_at_relations, texts
from proofcheck.read.grammar.symbols import Notation

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_BINDERS = (r"\sum", r"\prod", r"\max", r"\min", r"\sup", r"\inf")


@dataclass
class IndexSet:
    variables: dict[str, Glyph] = field(default_factory=dict)  # by spelling, the outermost first
    limits: tuple[Glyphs, Glyphs] | None = None  # of each variable, if they are written
    comparison: tuple[str, Glyphs] | None = None  # of the last variable with something else
    omitted: list[tuple[Glyph, Glyphs]] = field(default_factory=list)  # a variable, and a value that it does not take
    doubt: str = ""
    may_bind_one: bool = False  # only a comparison binds the second variable, which may be meant as a limit


def index_set_under(sign: Glyph, notation: Notation) -> IndexSet | None:
    """None for any other subscript."""
    found, below = IndexSet(), sign.subscript or ()
    if texts(below) == [r"\substack"] and len(below[0].arguments) == 1:
        (below,) = below[0].arguments
    for item in filter(None, split(below, ",", ":", ROW)):
        sides, relations = split_at_relations(item)
        signs = [v.RELATIONS.get(relation.text, "") for relation in relations]
        if not all(sides) or not _take(found, sides, signs, sign, notation):
            return None
    if bool(sign.superscripts) > bool(found.limits) or not found.variables:
        return None
    are_indices = all(map(notation.may_be_index, found.variables.values()))
    return found if are_indices or found.limits else None


def _take(found: IndexSet, sides: list[list[Glyph]], signs: list[str], sign: Glyph, notation: Notation) -> bool:
    first = sides[0]
    if signs == ["<=", "<", "<="] and not found.variables and all(map(_is_letter, sides[1:3])):
        found.limits, found.comparison = (first, sides[3]), (">", sides[1])
        return _bind(found, sides[1]) and _bind(found, sides[2])
    if signs == ["<=", "!=", "<="] and not found.variables and all(map(_is_letter, sides[1:3])):
        found.limits, found.omitted = (first, sides[3]), [(sides[1][0], sides[2])]
        return _bind(found, sides[1]) and (spell(sides[2]) in notation.bound or _bind(found, sides[2]))
    if signs == ["<=", "<="] and not found.limits:
        found.limits = first, sides[2]
        return _bind(found, sides[1])
    if not signs:
        return not found.limits and _bind(found, first)
    if signs == ["="] and len(sign.superscripts) == 1 and not found.limits:
        found.limits = sides[1], sign.superscripts[0]
        return _bind(found, first)
    if len(signs) != 1 or not _is_letter(first):
        return False
    second = sides[1]
    is_turned = spell(first) in notation.bound if not found.variables else spell(first) not in found.variables
    if is_turned and _is_letter(second) and spell(second) not in notation.bound:
        first, second, signs = second, first, [_MIRRORED.get(signs[0], signs[0])]
    if signs == ["!="]:
        if not found.variables and _is_new(second, notation) and spell(first) < spell(second):
            found.doubt = rf"{spell([sign])} was read as a sum over {spell(first)} alone: for both, list them first"
        found.omitted.append((first[0], second))
        return spell(first) in found.variables or (not found.variables and _bind(found, first))
    return signs[0] in _MIRRORED and _compare(found, first, signs[0], second, notation)


def _compare(found: IndexSet, first: Glyphs, op: str, second: Glyphs, notation: Notation) -> bool:
    if found.comparison or found.limits:
        return False
    if not found.variables:
        if not any(glyph.letter and notation.is_running(glyph) for glyph in second):
            return False  # as in k ≥ 0, which starts a series
        _bind(found, first)
        if _is_new(second, notation):
            found.may_bind_one = _bind(found, second)
        elif op == "<" and spell(first) < spell(second) and spell(second) not in notation.bound:
            return False  # it binds both, and the second stands free beside it
    *_, last = found.variables
    if spell(first) != last:
        first, op, second = second, _MIRRORED[op], first
    found.comparison = op, second
    return spell(first) == last


def _is_letter(glyphs: Glyphs) -> bool:
    return len(glyphs) == 1 and bool(glyphs[0].letter) and glyphs[0].subscript is None


def _bind(found: IndexSet, glyphs: Glyphs) -> bool:
    if not _is_letter(glyphs) or spell(glyphs) in found.variables:
        return False
    found.variables[spell(glyphs)] = glyphs[0]
    return True


def _is_new(glyphs: Glyphs, notation: Notation) -> bool:
    """Whether it is an index that no enclosing sum binds, and that no formula has before a binder of its own."""
    if not _is_letter(glyphs) or spell(glyphs) in notation.bound or not notation.is_running(glyphs[0]):
        return False
    for formula in notation.formulas:
        holder = next((glyph for glyph in every_glyph(formula) if glyphs[0].text in texts(glyph.subscript)), None)
        if holder is not None and holder.text not in _BINDERS:
            return False
    return True
