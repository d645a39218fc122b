"""A statement that holds on a range, or at one point, is of no use under a sum or an integral that leaves it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence, Set
from itertools import pairwise

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, split, split_at_relations, texts
from proofcheck.read.opaque.signs import is_binder, letters_in, may_bind
from proofcheck.read.prose.assertions import Assertion

_RUNNING = v.words(r"i j k l t s \ell")
_BELOW, _ABOVE = ("<", r"\le"), (">", r"\ge")


def reaches(assertion: Assertion, chain: Glyphs, known: Sequence[Assertion]) -> bool:
    """Whether no binder of the chain is seen to run where the assertion says nothing."""
    if assertion.relation is None or not (assertion.ranges or assertion.points):
        return True
    row = [*assertion.left, *assertion.right]
    for binder, body in _binders_in(chain):
        bound = _variables_of(binder, body)
        if not bound.isdisjoint(assertion.points) and _shares_a_value(row, body, assertion.points):
            return False
        for each in assertion.ranges:
            if not (letter := variable_of(each)) or not _shares_a_value(row, body, {letter}):
                continue
            is_index = any(letter in letters_in(glyph.subscript) for glyph in every_glyph(row) if glyph.letter)
            shift = _lead(body, bound) - _lead(row, {letter})
            is_left = _starts_earlier(binder, each) or _ends_later(binder, each, shift, known)
            if is_index and _shares_a_value(body, row, bound) and is_left:
                return False
            if not is_index and letter in bound and not _stays_in(binder, each):
                return False
    return True


def _binders_in(row: Glyphs) -> Iterator[tuple[Glyph, Glyphs]]:
    """Each with the rest of its side."""
    for side in split_at_relations(row)[0]:
        for position, glyph in enumerate(side):
            if is_binder(glyph):
                yield glyph, side[position + 1 :]
            for argument in glyph.arguments:
                yield from _binders_in(argument)


def _variables_of(binder: Glyph, body: Glyphs) -> set[str]:
    if binder.text not in v.INTEGRALS:
        return may_bind(binder)
    return {after.letter for glyph, after in pairwise(body) if glyph.letter == "d"}


def _shares_a_value(row: Glyphs, other: Glyphs, letters: Set[str]) -> bool:
    """Whether a family or a map that has one of these letters in `row` stands in the other too."""
    glyphs = list(every_glyph(row))
    families = {each.text for each in glyphs if each.letter and not letters.isdisjoint(letters_in(each.subscript))}
    pairs = pairwise(glyphs) if not letters.isdisjoint(letters_in(row)) else ()
    maps = {each.text for each, after in pairs if each.letter and after.text == "("}
    return not (families | maps).isdisjoint(each.text for each in every_glyph(other))


def variable_of(bounds: Glyphs) -> str:
    """The letter to which a formula gives a range, if it does."""
    sides, relations = split_at_relations(bounds)
    subject = sides[len(relations) // 2] if relations else []
    return subject[0].letter if len(subject) == 1 and not subject[0].has_scripts else ""


def _ends_of(bounds: Glyphs) -> tuple[Glyphs, Glyphs]:
    r"""Of `1 \le i \le n`, `i = 1, ..., n`, `i \in [n]` or `t \in [a, b]`. An end that it does not give is empty."""
    sides, relations = split_at_relations(bounds)
    signs = texts(relations)
    if len(signs) == 2 and {*signs} <= {*_BELOW}:
        return sides[0], sides[2]
    if len(signs) != 1:
        return [], []
    if signs[0] in (*_BELOW, *_ABOVE):
        return ([], sides[1]) if signs[0] in _BELOW else (sides[1], [])
    is_listed = signs == [r"\in"] and texts(sides[1][:1]) in (["["], ["("], [r"\{"])
    items = split(sides[1][1:-1] if is_listed else sides[1], ",")
    if len(items) > 1 and (is_listed or signs == ["="]):
        return items[0], items[-1]
    return [], items[0] if is_listed and sides[1][0].text == "[" else []


def _lead(row: Glyphs, indices: Set[str]) -> int:
    """The largest c of a subscript i + c."""
    scripts = (glyph.subscript for glyph in every_glyph(row) if glyph.letter and glyph.subscript)
    return max((_offset(each) for each in scripts if each[0].letter in indices), default=0)


def _starts_earlier(binder: Glyph, bounds: Glyphs) -> bool:
    """Authors are loose about 0 and 1, so only a later start counts."""
    sides, relations = split_at_relations(binder.subscript or ())
    first = spell(sides[-1] if texts(relations) == ["="] else _ends_of(binder.subscript or ())[0])
    start = spell(_ends_of(bounds)[0])
    return first.isdecimal() and start.isdecimal() and int(start) > max(int(first), 1)


def _ends_later(binder: Glyph, bounds: Glyphs, shift: int, known: Sequence[Assertion]) -> bool:
    """A sum up to a running index is taken to stay in the range, unless the text says that it does not.

    The indices of its term are `shift` ahead of those of the statement.
    """
    last = binder.superscripts[0] if binder.superscripts else _ends_of(binder.subscript or ())[1]
    end = _ends_of(bounds)[1]
    if not end or r"\dots" in texts(end) or r"\infty" in texts(end):
        return False
    if not last:
        return len(binder.subscript or ()) == 1 and letters_in(end) <= _RUNNING
    if letters_in(last) == letters_in(end):
        is_open = [texts(split_at_relations(each)[1][-1:]) == ["<"] for each in (binder.subscript or (), bounds)]
        is_multiple = bool(letters_in(last)) and last[0].text in v.DIGITS and end[0].text not in v.DIGITS
        return is_multiple or _offset(last) + shift - is_open[0] > _offset(end) - is_open[1]
    for each in known:
        sign = each.relation.text if each.relation else ""
        low, high = (each.left, each.right) if sign in _BELOW else (each.right, each.left)
        if sign in (*_BELOW, *_ABOVE) and {spell(low), spell(high)} == {spell(last), spell(end)}:
            return spell(high) == spell(last)
    is_named = any(each.subject in (spell(last), spell(end)) for each in known)
    return not is_named and (r"\infty" in texts(last) or bool(letters_in(last) - _RUNNING - letters_in(end)))


def _offset(limit: Glyphs) -> int:
    """The c of n + c."""
    cut = max((i for i, glyph in enumerate(limit) if glyph.text in ("+", "-")), default=0)
    number = "".join(texts(limit[cut:]))
    return int(number) if number.lstrip("+-").isdecimal() else 0


def _stays_in(binder: Glyph, bounds: Glyphs) -> bool:
    """A binder with no range of its own is taken to run over a set that is named as a space is."""
    below, (low, high) = binder.subscript or (), _ends_of(bounds)
    space = split_at_relations(bounds)[0][-1]
    if spell(below) in (spell(bounds), spell(space)):
        return True
    if binder.text in v.INTEGRALS and binder.superscripts:
        ends = ((low, below), (high, binder.superscripts[0]))
        return bool(low or high) and all(_is_within(end, limit) for end, limit in ends)
    is_bare = len(below) <= 1 and all(each.letter == variable_of(bounds) for each in below)
    is_space = bool(space) and (space[0].letter == variable_of(bounds).upper() or space[0].text != space[0].letter)
    return is_bare and r"\in" in texts(bounds) and is_space


def _is_within(end: Glyphs, limit: Glyphs) -> bool:
    """A limit that is a letter is taken to be a point of the range."""
    is_letter = len(limit) == 1 and bool(limit[0].letter)
    return not end or spell(end) == spell(limit) or is_letter or r"\infty" in texts(end)
