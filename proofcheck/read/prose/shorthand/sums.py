"""The limits that a sum leaves out, and where it ends."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

from proofcheck.claims.averages import UNNAMED_COUNT
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import (
    Glyph,
    Glyphs,
    every_glyph,
    is_bracketed,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.opaque.signs import letters_in, may_bind
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.shorthand.rows import bracketed, ends_of_terms

_TOTALS = (r"\sum", r"\prod", r"\bigcup", r"\bigcap")
_REACHING = v.commands("sum sup inf max min")
_RUNNING = v.words("i j k t")
_INDICES = _RUNNING | v.words(r"l \ell")
_COUNTS = v.words("n m N M T K d")


class Ranges:
    """Of the indices of some formulas. Two that select members of one family run over the same range."""

    def __init__(self, formulas: Sequence[Glyphs], own: Sequence[Glyphs], passage: Passage) -> None:
        """`own` are the sides of the steps."""
        glyphs = [glyph for formula in formulas for glyph in every_glyph(formula)]
        self._signs: dict[str, dict[str, Glyph]] = defaultdict(dict)
        for glyph in (each for each in glyphs if each.text == r"\sum" and each.superscripts):
            if texts(glyph.subscript)[1:2] == ["="]:
                self._signs[texts(glyph.subscript)[0]][spell([glyph])] = glyph
        self._peers, self._shifted = _peers_in(glyphs)
        indexed = {text for glyph in glyphs if glyph.subscript for text in (glyph.text, *texts(glyph.subscript))}
        self._has_zero = "0" in indexed or not passage.from_zero.isdisjoint(indexed)
        self._summed = {each for glyph in glyphs if glyph.text in _TOTALS for each in letters_in(glyph.subscript)}
        self._free = {letter for side in own for letter in _free_in(side)} | passage.fixed
        self._divisors = dict(pair for formula in formulas for pair in _averages_in(formula))
        self._counts = {glyph.text for side in own for glyph in _values_in(side)} & _COUNTS
        # A letter is no count of terms beside the entries of a vector, or where it is the total of a family n_i.
        is_equation = all(link.relation.text == "=" for link in passage.links)
        self._counts &= _COUNTS if is_equation and indexed.isdisjoint(passage.sizes) else set()
        self._families = {glyph.text for glyph in glyphs if glyph.subscript}

    def written_out(self, glyphs: Glyphs) -> list[Glyph]:
        r"""A bare `\sum` runs over the one index of its term, `\sum_i^n` from 1, and `\sum_i` and `\max_i` as usual."""
        row = list(glyphs)
        for i, glyph in enumerate(row):
            if glyph.text == r"\sum" and not glyph.has_scripts:
                term = row[i + 1 : ends_of_terms(row, i + 1)[0]]
                lowered = {spell([each]) for part in every_glyph(term) for each in part.subscript or ()} & _RUNNING
                if len(lowered) == 1 and _REACHING.isdisjoint(texts(term)) and r"\sum" not in texts(row[i - 1 : i]):
                    row[i] = replace(glyph, subscript=[Glyph(min(lowered), glyph.token)])
        return [each for i, glyph in enumerate(row) for each in self._with_limits(glyph, row[:i])]

    def _with_limits(self, binder: Glyph, before: Glyphs) -> list[Glyph]:
        below = binder.subscript or ()
        if binder.text not in (*_TOTALS, *_REACHING) or not below:
            return [binder]
        items = split(below, ",")
        if not all(len(item) == 1 and item[0].letter for item in items):
            return _over_list(binder) or self._over_pairs(binder, before) or self._up_to(binder) or [binder]
        if len(items) > 1:
            signs = (replace(binder, subscript=item) for item in items) if binder.text in _TOTALS else ()
            return [each for sign in signs for each in self._with_limits(sign, before)] or [binder]
        if binder.superscripts:
            if r"\infty" in texts(binder.superscripts[0]):
                return [binder]  # a series starts at 0 as often as at 1
            start = [*below, Glyph("=", binder.token), Glyph("1", binder.token)]
            return [replace(binder, subscript=start) if binder.text in _TOTALS else binder]
        return [_between(binder, below[0], *ends) if (ends := self._ends(below[0], binder)) else binder]

    def _over_pairs(self, binder: Glyph, before: Glyphs) -> list[Glyph]:
        """Over i ≠ j or i < j. If j has a value already, only i runs."""
        below, at = binder.subscript or (), binder.token
        if (
            binder.text != r"\sum"
            or len(below) != 3
            or below[1].text not in (r"\ne", "<")
            or len(binder.superscripts) > 1
        ):
            return []
        first, relation, second = below
        ends = [
            ([Glyph("1", at)], *binder.superscripts) if binder.superscripts else self._ends(each, binder)
            for each in below[::2]
        ]
        if not (ends[0] and ends[1] and {first.text, second.text} <= _INDICES):
            return []
        is_enclosed = bool(before) and second.letter in may_bind(before[-1]) and before[-1].text in _TOTALS
        has_value = is_enclosed or second.text in self._free or (first.text > second.text and relation.text != "<")
        if not has_value and (first.text in self._free or _is_inside_sum(before, second)):
            return []
        low, high = ends[0]
        if relation.text == "<":
            inner = _between(binder, first, low, [second, Glyph("-", at), Glyph("1", at)])
        else:
            inner = _between(binder, first, low, high)
            inner.subscript = [*(inner.subscript or ()), Glyph(",", at), *below]
        return [inner] if has_value else [_between(binder, second, *ends[1]), inner]

    def _up_to(self, binder: Glyph) -> list[Glyph]:
        r"""`\sum_{s < t}` and `\sum_{t \le T}` start at 1, unless some member has the index 0."""
        sides, relations = split_at_relations(binder.subscript or ())
        is_time = (
            len(sides) == 2
            and texts(sides[0]) in (["s"], ["t"], [r"\tau"])
            and texts(sides[1]) in (["t"], ["T"], ["n"])
        )
        if (
            binder.text != r"\sum"
            or binder.superscripts
            or not is_time
            or self._has_zero
            or relations[0].text not in ("<", r"\le")
        ):
            return []
        back = [Glyph("-", binder.token), Glyph("1", binder.token)] if relations[0].text == "<" else []
        return [_between(binder, sides[0][0], [Glyph("1", binder.token)], [*sides[1], *back])]

    def _ends(self, variable: Glyph, binder: Glyph) -> tuple[Glyphs, Glyphs] | None:
        letter = spell([variable])
        peers = self._peers.get(letter, {letter})
        signs = [*self._signs[letter].values()] or [
            sign for each in sorted(peers) for sign in self._signs[each].values()
        ]
        if signs:
            ends = {(spell(low), spell(high)): (low, high) for low, high in map(_ends_of, signs)}
            (low, high), *others = ends.values()
            is_usual = not others and texts(low) in (["0"], ["1"]) and letters_in(high).isdisjoint(_RUNNING)
            return (low, high) if is_usual else None
        # Where the first member matters, it may be x_0 or x_1.
        if letter not in self._peers or not peers <= _INDICES - self._shifted or peers.isdisjoint(self._summed):
            return None
        counts = {self._divisors[each] for each in peers if each in self._divisors}
        counts = counts or (self._counts if "i" in peers and self._counts == {"n"} else set())
        counts = counts - self._families
        last = min(counts) if len(counts) == 1 else rf"\mathrm{{{UNNAMED_COUNT}{min(peers)[-1]}}}"
        return [Glyph("1", binder.token)], [Glyph(last, binder.token)]


def _over_list(binder: Glyph) -> list[Glyph]:
    r"""Over `i = 1, \dots, n` or `i \in \{1, \dots, n\}`."""
    if len(binder.subscript or ()) < 3:
        return []
    variable, relation, *rest = binder.subscript or ()
    is_set = relation.text == r"\in" and is_bracketed(rest) and rest[0].text == r"\{"
    items = split(rest[1:-1] if is_set else rest, ",") if is_set or relation.text == "=" else []
    is_counted = [*map(texts, items[:-2])] in ([["0"]], [["1"]], [["0"], ["1"]], [["1"], ["2"]])
    if (
        binder.text not in _TOTALS
        or binder.superscripts
        or not is_counted
        or texts(items[-2]) != [r"\dots"]
        or not items[-1]
    ):
        return []
    return [_between(binder, variable, items[0], items[-1])]


def _ends_of(sign: Glyph) -> tuple[Glyphs, Glyphs]:
    return (sign.subscript or ())[2:], sign.superscripts[0]


def _between(binder: Glyph, variable: Glyph, low: Glyphs, high: Glyphs) -> Glyph:
    if binder.text in _TOTALS:
        return replace(binder, subscript=[variable, Glyph("=", binder.token), *low], superscripts=(high,))
    text, at_most = r"\max" if binder.text in (r"\max", r"\sup") else r"\min", Glyph(r"\le", binder.token)
    return replace(binder, text=text, subscript=[*low, at_most, variable, at_most, *high])


def _is_inside_sum(before: Glyphs, index: Glyph) -> bool:
    """Whether a sum over it is still open after these glyphs."""
    starts = (i for i, glyph in enumerate(before) if glyph.text in _TOTALS and index.letter in may_bind(glyph))
    return any(ends_of_terms(before, start + 1)[0] == len(before) for start in starts)


def _peers_in(glyphs: Sequence[Glyph]) -> tuple[dict[str, set[str]], set[str]]:
    """For each index, those of the same families. Also the indices of the families that have an x_0 or an x_{i+1}."""
    places: dict[tuple[str, int], set[str]] = defaultdict(set)
    uneven = set()
    for glyph in (each for each in glyphs if each.letter or each.note):
        is_raised = bool(glyph.superscripts) and texts(glyph.superscripts[0])[::2] == ["(", ")"]
        script = [each.text for each in (glyph.superscripts[0][1:2] if is_raised else glyph.subscript or ())]
        for position, text in enumerate(each for each in script if each != ","):
            places[glyph.text, 0 if glyph.note else position] |= {text} & _INDICES
        uneven |= set() if (v.DIGITS | v.SIGNS).isdisjoint(script) else {glyph.text}
    peers: dict[str, set[str]] = {}
    for letters in places.values():
        joined = letters.union(*(peers.get(each, ()) for each in letters))
        peers |= dict.fromkeys(joined, joined)
    return peers, {letter for (family, _), letters in places.items() if family in uneven for letter in letters}


def _free_in(side: Glyphs) -> Iterator[str]:
    """The indices of the terms that have no sum or the like over them."""
    for term in split(with_whole_summands(side), *v.SIGNS):
        glyphs = list(every_glyph(term))
        binders = [glyph for glyph in glyphs if glyph.text in (*_TOTALS, *_REACHING)]
        bound = {letter for glyph in binders for letter in letters_in(glyph.subscript)}
        if all(glyph.subscript for glyph in binders):
            yield from {letter for glyph in glyphs if glyph.letter for letter in letters_in(glyph.subscript)} - bound


def _averages_in(row: Glyphs) -> Iterator[tuple[str, str]]:
    r"""The i and the n of `\frac{1}{n} \sum_i`."""
    for before, glyph in pairwise(row):
        is_share = before.text == r"\frac" and len(before.arguments) == 2 and texts(before.arguments[0]) == ["1"]
        if is_share and glyph.text == r"\sum" and glyph.subscript and spell(before.arguments[1]) in _COUNTS:
            yield spell(split_at_relations(glyph.subscript)[0][0]), spell(before.arguments[1])


def _values_in(row: Glyphs) -> Iterator[Glyph]:
    for glyph in row:
        yield from () if glyph.subscript else [glyph]
        for part in (*glyph.arguments, *(() if glyph.text in _TOTALS else glyph.superscripts)):
            yield from _values_in(part)


def with_whole_summands(glyphs: Glyphs) -> list[Glyph]:
    r"""Brackets around each body of a sum or extremum that has several terms, as in `\sum_t a_t - a_{t+1}`."""
    row = list(glyphs)
    for start in reversed([i for i, glyph in enumerate(row) if glyph.text in _REACHING and glyph.subscript]):
        bound, ends = may_bind(row[start]), ends_of_terms(row, start + 1)
        last = ends[0]
        for before, end in pairwise(ends):
            term = row[before:end]
            if not {r"\prod", *_REACHING}.isdisjoint(texts(term)) or not bound & letters_in(term):
                break
            last = end
        if last != ends[0]:
            row[start + 1 : last] = bracketed(row[start + 1 : last])
    return row
