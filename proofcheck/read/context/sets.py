r"""What `x \in S` and `k = 1, \dots, n` say of their subject."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise

from proofcheck.claims import nodes as n
from proofcheck.read import vocabulary as v
from proofcheck.read.context import cases as c
from proofcheck.read.context.builder import ContextBuilder, floor_in
from proofcheck.read.context.cases import Cases, Choices, Domain, Kind
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, is_bracketed, spell, split, texts

REALS = (r"\mathbb{R}", r"\mathbf{R}", r"\Re")
NATURALS = (r"\mathbb{N}", r"\mathbf{N}")
INTEGERS = (r"\mathbb{Z}", r"\mathbf{Z}")
NUMBER_SETS = (*REALS, *NATURALS, *INTEGERS, r"\mathbb{Q}")
# What a mark on a set of numbers says of its members. A lone sign may or may not allow 0.
_MARKS = {"+ +": ">", "- -": "<", "*": r"\ne", r"\star": r"\ne", r"\times": r"\ne"}
_SIGNS = {"+": (r"\ge", ">"), "-": (r"\le", "<")}


@dataclass
class SetReader:
    """Reads the sets that one subject is put in. `domain` names the subject, and says how it is bound."""

    domain: Domain
    scope: ContextBuilder
    choices: Choices
    at: Glyph

    def members(self, space: Glyphs) -> Cases:
        for sign, combined in ((r"\cup", c.any_of), (r"\cap", c.all_of)):
            if len(parts := split(space, sign)) > 1:
                is_mixed = any(len(split(part, r"\cap", r"\setminus")) > 1 for part in parts)
                return self._unread(space) if is_mixed else combined([self.members(part) for part in parts])
        if len(parts := split(space, r"\setminus", "-")) == 2 and parts[0]:
            return c.all_of([self.members(parts[0]), self.outside(parts[1])])
        if self.scope.notation().declared_set(space):
            return [(self.domain, self._bound(r"\in", space))]
        if (size := self.scope.notation().size_of(space)) and self.scope.notation().set_of(self.domain.subject) == size:
            return [()]
        if len(space) == 1 and space[0].text in NUMBER_SETS:
            return self._numbers(space[0])
        if is_bracketed(space) and space[0].text == r"\{":
            return self.listed(split(space[1:-1], ","))
        if len(space) > 2 and space[0].text in ("(", "[") and space[-1].text in (")", "]"):
            return self._interval(space)
        return self._unread(space)

    def outside(self, space: Glyphs) -> Cases:
        with self.choices.negated():
            denied = c.negation(self.members(space))
        return denied or self._unread(space)

    def listed(self, entries: Sequence[Glyphs]) -> Cases:
        """The values of `1, 2, 3`, or of `1, \\dots, n`."""
        values = [part for entry in entries for part in _around_dots(entry)]
        dots = [i for i, value in enumerate(values) if texts(value) == [r"\dots"]]
        if not all(values) or any(glyph.is_relation or glyph.text == ":" for value in values for glyph in value):
            return self._unread_list(values)
        if not dots:
            signed = [each for value in values for each in _both_signs(value)]
            return [(self._domain_of(value), self._bound("=", value)) for value in signed]
        first, last = values[: dots[0]], values[dots[0] + 1 :]
        if len(dots) > 1 or not first or not all(map(self._is_whole, (*first, *last))):
            return self._unread_list(values)
        last = [value for value in last if texts(value) != [r"\infty"]]
        if (direction := _direction(first, last)) is not None:
            ends = [self._bound(r"\ge" if direction > 0 else r"\le", first[0])]
            ends += [self._bound(r"\le" if direction > 0 else r"\ge", last[-1])] if last else []
            return [(self._of_kind("whole"), *ends)]
        if numbers := _progression(first, last):
            return [(self.domain, self._bound("=", number)) for number in numbers]
        return self._unread_list(values)

    def naturals(self) -> Cases:
        floor = self._declared_floor()
        is_settled = floor == 1 or (floor == 0 and self.choices.trusts_declarations)
        starts_at_zero = floor == 0 if is_settled else self.choices.is_wide(r"\mathbb{N} may start at 0 or at 1")
        return [(self._of_kind("whole"), self._bound(r"\ge", 0 if starts_at_zero else 1))]

    def _declared_floor(self) -> Fraction | None:
        subject = self.domain.subject
        name = self.scope.names.of_glyph(subject[0]) if len(subject) == 1 else None
        if isinstance(name, n.Dimension):
            return Fraction(1)
        return floor_in(self.scope.bounds_of(name), name) if isinstance(name, n.Symbol) and n.is_whole(name) else None

    def _numbers(self, space: Glyph) -> Cases:
        marks = [script for script in (space.subscript, *space.superscripts) if script]
        spelled = [spell(mark) for mark in marks]
        is_whole = space.text in (*NATURALS, *INTEGERS)
        if space.text == r"\mathbb{Q}":
            self.choices.doubt = self.choices.doubt or r"\mathbb{Q} was read as the real numbers"
        if space.text in NATURALS and not marks:
            return self.naturals()
        found: list[c.Bound | Domain] = [self._of_kind("whole" if is_whole else "real")]
        found += [self._bound(r"\ge", 0)] if space.text in NATURALS else []
        for mark, text in zip(marks, spelled, strict=True):
            if mark[0].text in v.RELATIONS and mark[1:]:
                found.append(self._bound(mark[0].text, mark[1:]))
            elif text in _MARKS:
                found.append(self._bound(_MARKS[text], 0))
            elif text in _SIGNS:
                closed, open_ = _SIGNS[text]
                is_strict = space.text in NATURALS or (is_whole and mark is not space.subscript)
                has_zero = "0" in spelled or (not is_strict and self.choices.is_wide(f"{spell([space])} may hold 0"))
                found.append(self._bound(closed if has_zero else open_, 0))
            elif text == "0" and mark is space.subscript and (space.text in NATURALS or "+" in spelled):
                continue
            elif text.isdigit() or (not is_whole and mark is not space.subscript and c.has_letters(mark)):
                return self._shaped(space, mark, is_plain=len(marks) == 1 and not is_whole)
            else:
                return self._unread([space])
        return [tuple(found)]

    def _shaped(self, space: Glyph, shape: Glyphs, *, is_plain: bool) -> Cases:
        if shape is space.subscript:
            return self._unread([space])
        if not is_plain:
            self._unread([space.bare()])
        kind: Kind = "matrix" if r"\times" in texts(shape) else "vector"
        return [(replace(self.domain, kind=kind, space=[replace(space, subscript=None, superscripts=(shape,))]),)]

    def _interval(self, space: Glyphs) -> Cases:
        ends = split(space[1:-1], ",", ";")
        is_one_pair = len(split([*space[:-1], Glyph(")", self.at.token)], *v.OPERATORS, ",")) == 1
        if space[-1].has_scripts or not is_one_pair or not all(ends):
            return self._unread(space)
        if len(ends) == 1 and is_bracketed(space) and space[0].text == "[" and self._is_whole(ends[0]):
            return [(self._of_kind("whole"), self._bound(r"\ge", 1), self._bound(r"\le", ends[0]))]
        if r"\dots" in texts(space):
            return self.listed(ends)
        if len(ends) != 2:
            return self._unread(space)
        found: list[c.Bound | Domain] = [self.domain]
        if texts(ends[0]) != ["-", r"\infty"]:
            found.append(c.bound(ends[0], "<" if space[0].text == "(" else r"\le", self.domain.subject, self.at))
        if texts(ends[1]) not in ([r"\infty"], ["+", r"\infty"]):
            found.append(self._bound("<" if space[-1].text == ")" else r"\le", ends[1]))
        return [tuple(found)]

    def _is_whole(self, value: Glyphs) -> bool:
        """Whether nothing in the value suggests a number that is not whole."""
        for glyph in value:
            name = self.scope.names.of_glyph(replace(glyph, superscripts=())) if glyph.letter else None
            if name is not None and not (isinstance(name, n.Term) and n.is_whole(name)):
                return name in self.scope.guessed
            if glyph.letter and name is None and glyph.subscript and self.scope.names.families_of(glyph):
                return False
        signs = (*v.DIGITS, *v.SIGNS, "(", ")", r"\infty")
        return all(glyph.letter or glyph.text in signs for glyph in value) and not any(
            "-" in texts(script) for glyph in value for script in glyph.superscripts
        )

    def _domain_of(self, value: Glyphs) -> Domain:
        """A fraction among the values makes a real number of a name that is declared whole."""
        number = c.constant(c.linear(value))
        return self._of_kind("real") if number is not None and number.denominator > 1 else self.domain

    def _of_kind(self, kind: Kind) -> Domain:
        return replace(self.domain, kind=kind)

    def _bound(self, relation: str, value: Glyphs | int) -> c.Bound:
        if relation == r"\ge":  # 1 ≤ k reads better beside k ≤ n
            mirrored = c.bound(self.domain.subject, r"\le", value, self.at)
            return c.Bound(mirrored.right, mirrored.relation, mirrored.left)
        return c.bound(self.domain.subject, relation, value, self.at)

    def _unread_list(self, values: Sequence[Glyphs]) -> Cases:
        self.choices.doubt = self.choices.doubt or f"the list {', '.join(map(spell, values))} could not be read"
        is_signed = any("-" in texts(value[:1]) or not self._is_whole(value) for value in values if c.linear(value))
        return [(self._of_kind("" if is_signed else "unknown"),)]

    def _unread(self, space: Glyphs) -> Cases:
        choices = self.choices
        choices.doubt = choices.doubt or f"the set {spell(space)} could not be read"
        sets = [
            glyph for glyph in every_glyph(space) if glyph.text.startswith(r"\mathbb{") or glyph.text in NUMBER_SETS
        ]
        if any(
            glyph.text[-2:-1] in "CHFK" or (glyph.text in INTEGERS and (len(space) > 1 or glyph.has_scripts))
            for glyph in sets
        ):
            choices.ambiguity = choices.ambiguity or f"the members of {spell(space)} may be no real numbers"
        is_real = any(glyph.text in REALS and not glyph.superscripts for glyph in sets)
        is_signed = any(glyph.text not in NATURALS for glyph in sets) or bool(
            {"-", "c"} & {*texts([*every_glyph(space)])}
        )
        return [(self._of_kind("real" if is_real else "" if is_signed else "unknown"),)]


def _around_dots(entry: Glyphs) -> list[Glyphs]:
    r"""Split the `1 \dots n` that has no commas."""
    if r"\dots" not in texts(entry):
        return [entry]
    i = texts(entry).index(r"\dots")
    return [part for part in (entry[:i], entry[i : i + 1], entry[i + 1 :]) if part]


def _both_signs(value: Glyphs) -> list[Glyphs]:
    if value[0].text != r"\pm" or v.SIGNS & {*texts(value)}:
        return [value]
    return [value[1:], [replace(value[0], text="-"), *value[1:]]]


def _direction(first: Sequence[Glyphs], last: Sequence[Glyphs]) -> int | None:
    """1 if a list with dots counts up by ones, and -1 if it counts down."""
    forms = [[c.linear(value) for value in values] for values in (first, last)]
    steps = {c.constant(c.difference(b, a)) for values in forms for a, b in pairwise(values)}
    span = c.difference(forms[1][-1], forms[0][0]) if last else {"": Fraction(1)}
    weights = [weight for term, weight in span.items() if term] or list(span.values())
    likely = -1 if weights and all(weight < 0 for weight in weights) else 1
    if not steps:  # `m, ..., n` counts up, and `N, ..., j + 1` more likely down
        is_mixed = len({weight > 0 for weight in weights}) > 1
        return None if is_mixed and forms[1][-1].get("", 0) > 0 else likely
    if steps not in ({1}, {-1}):
        return None
    direction = 1 if steps == {1} else -1
    return direction if not last or c.constant(span) is None or direction == likely else None


def _progression(first: Sequence[Glyphs], last: Sequence[Glyphs]) -> list[int]:
    """All the members of a short list of numbers with a common difference or a common ratio."""
    shown = [c.constant(c.linear(value)) for value in (*first, *last)]
    numbers = [int(number) for number in shown if number is not None]
    if len(numbers) < len(shown) or len(first) < 2 or not last:
        return []
    start, second = numbers[:2]
    candidates = [[start + (second - start) * i for i in range(c.MAX_CASES)]]
    if len(first) > 2 and start and not second % start:
        candidates.append([start * (second // start) ** i for i in range(c.MAX_CASES)])
    for members in candidates:
        whole = members[: members.index(numbers[-1]) + 1] if numbers[-1] in members else []
        if len(whole) >= len(numbers) and [*whole[: len(first)], *whole[-len(last) :]] == numbers:
            return whole
    return []
