"""The one pattern that fits the terms on both sides of an ellipsis.

A pattern is one of the terms shown, in which some whole numbers move by a fixed step from each term to the next.
Terms are compared as SymPy writes them, so that 1 is q^0 and x/1! is x.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise, product, takewhile
from typing import Any, TypeAlias

import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read.grammar.names import INDEX_LETTERS, Unknown, pattern_of
from proofcheck.read.grammar.special.functions import may_be_whole
from proofcheck.read.grammar.syntax import Tree

Value: TypeAlias = Any  # a stock SymPy expression
PLACE = sympy.Symbol("place")
_COUNTS = INDEX_LETTERS | {*"dprM"}  # the undeclared letters that may count terms
_NEAR = 3  # terms on each side that may serve as a pattern
_MAX_TRIED = 700  # choices of steps
_LARGEST = 64  # exponent or factorial that is worked out
_EVALUATED = {ops.SQRT: sympy.sqrt, ops.EXP: sympy.exp, ops.LOG: sympy.log, ops.SIN: sympy.sin, ops.COS: sympy.cos}
_GROWING = {ops.POWER: sympy.Pow, ops.FACTORIAL: sympy.factorial, ops.BINOMIAL: sympy.binomial}


@dataclass(frozen=True)
class Pattern:
    term: Tree
    slots: Mapping[Tree, Value]  # the parts of the term that move, as functions of PLACE, which counts from 0
    count: Value
    before: int  # how many of the terms shown before the dots it covers
    after: int


def may_be_array(name: Tree) -> bool:
    if isinstance(name.value, Unknown):
        first = pattern_of(name.value.name)[:1]
        return not first or first[0].letter != first[0].text or first[0].letter.lstrip("\\")[:1].isupper()
    return not name.value.sort.is_scalar


def _degree(tree: Tree) -> int:
    if tree.kind == "name":
        return 0 if isinstance(tree.value, n.Number) else 1
    if tree.value is ops.POWER:
        return 2
    degrees = [_degree(child) for child in tree.children]
    return (sum(degrees) or 2) if tree.kind == "product" else max(degrees)


def _slots(tree: Tree, bound: frozenset[object] = frozenset()) -> Iterator[Tree]:
    """The largest parts that are whole and linear, such as 3, n and 2n - 1."""
    if isinstance(tree.value, ops.Binder):
        bound |= {tree.children[1].value}
    if may_be_whole(tree) and _degree(tree) <= 1 and all(part.value not in bound for part in tree.walk()):
        yield tree
    else:
        for child in tree.children:
            yield from _slots(child, bound)


class Terms:
    """Those before the dots and those after them."""

    def __init__(self, before: Sequence[Tree], after: Sequence[Tree]) -> None:
        self.before, self.after = before, after
        self.names: dict[Value, Tree] = {}
        self._labels: dict[object, str] = {}
        self._values = {term: self.value(term, {}) for term in (*before, *after)}
        self._slots = {term: {slot: self._linear(slot) for slot in _slots(term)} for term in self._values}
        blank = sympy.Function("slot")
        self._forms = {
            term: self.value(term, {slot: blank(i) for i, slot in enumerate(slots)})
            for term, slots in self._slots.items()
        }

    def value(self, tree: Tree, moved: Mapping[Tree, Value]) -> Value:
        if tree in moved:
            return moved[tree]
        parts = [self.value(child, moved) for child in tree.children]
        if tree.kind == "product" or tree.value is ops.ADD:
            return sympy.Mul(*parts) if tree.kind == "product" else sympy.Add(*parts)
        if tree.value in (ops.NEGATE, ops.DIVIDE):
            return -parts[0] if tree.value is ops.NEGATE else parts[0] / parts[1]
        if isinstance(tree.value, n.Number | n.Identity):
            return sympy.Rational(getattr(tree.value, "value", 1))
        if tree.value in _EVALUATED:
            return _EVALUATED[tree.value](*parts)
        if tree.value in _GROWING and not (parts[-1].is_Number and abs(parts[-1]) > _LARGEST):
            return _GROWING[tree.value](*parts)
        label = self._labels.setdefault((tree.kind, tree.value), f"name {len(self._labels)}")
        commutes = tree.kind != "name" or may_be_whole(tree) or not may_be_array(tree)
        if parts:
            return sympy.Function(label, **({} if commutes else {"commutative": False}))(*parts)
        self.names[symbol := sympy.Symbol(label, commutative=commutes)] = tree
        return symbol

    def _linear(self, slot: Tree) -> Value:
        return sympy.expand(self.value(slot, {}))

    def pattern(self) -> Pattern | None:
        """Of those that cover the most terms, the only one, if it leaves out no term that looks like its own."""
        near = {self._forms[term]: term for term in (*self.before[-_NEAR:], *self.after[:_NEAR])}
        found = [pattern for term in near.values() for pattern in self._from(term)]
        most = max((pattern.before + pattern.after for pattern in found), default=0)
        distinct = {
            (self._at(pattern, PLACE), pattern.count, pattern.before): pattern
            for pattern in found
            if pattern.before + pattern.after == most
        }
        if len(distinct) != 1:
            return None
        (pattern,) = distinct.values()
        return None if self._may_just_count(pattern) or self._has_part_that_may_count(pattern) else pattern

    def series(self) -> Pattern | None:
        """The only pattern with no end. It covers the last three terms, or the only two by moving one part."""
        term = self.before[-1]
        slots, choices = self._slots[term], self._steps(term)
        found = {}
        for steps in product(*choices) if math.prod(map(len, choices)) <= _MAX_TRIED else ():
            moving = {slot: slots[slot] + step * PLACE for slot, step in zip(slots, steps, strict=True) if step}
            trial = Pattern(term, moving, 0, 0, 0)
            earlier = (self._fits(trial, -gap, each) for gap, each in enumerate(reversed(self.before)))
            count = len([*takewhile(bool, earlier)])
            if moving and (count > 2 or (count == len(self.before) == 2 and len(moving) == 1)):
                first = {slot: sympy.expand(each.xreplace({PLACE: PLACE + 1 - count})) for slot, each in moving.items()}
                found[self._at(trial, PLACE)] = Pattern(term, first, sympy.oo, count, 0)
        return found.popitem()[1] if len(found) == 1 else None

    def _at(self, pattern: Pattern, place: Value) -> Value:
        return self.value(pattern.term, {slot: each.xreplace({PLACE: place}) for slot, each in pattern.slots.items()})

    def _steps(self, term: Tree) -> list[list[int]]:
        """For each slot, the steps by which it may move."""
        alike = [other for other in self._values if other is not term and self._forms[other] == self._forms[term]]
        side = self.before if term in self.before else self.after
        choices = []
        for i, own in enumerate(self._slots[term].values()):
            gaps = {other: list(self._slots[other].values())[i] - own for other in alike}
            sizes = {1, 2, _natural_step(own)}
            sizes |= {abs(int(gap)) for other, gap in gaps.items() if other in side and gap.is_Integer and gap}
            is_fixed = all(gap == 0 for gap in gaps.values()) and bool(gaps)
            choices.append([0] if is_fixed else [0, *sorted(sizes), *sorted(-size for size in sizes)])
        return choices

    def _from(self, term: Tree) -> Iterator[Pattern]:
        slots, choices = self._slots[term], self._steps(term)
        if math.prod(map(len, choices)) > _MAX_TRIED:
            return
        is_before = term in self.before
        # The places of the term beside the dots on its own side, and of the one across them.
        inner = len(self.before) - 1 - self.before.index(term) if is_before else -self.after.index(term)
        own, across = (self.before[-1], self.after[0]) if is_before else (self.after[0], self.before[-1])
        # A term of another form has been worked out at a small number, as 4 is n^2 at 2.
        small = range(len(self._values) + 1) if self._forms[across] != self._forms[term] else ()
        targets = {*self._slots[across].values(), *map(sympy.Integer, small)}
        for steps in product(*choices):
            moving = {slot: step for slot, step in zip(slots, steps, strict=True) if step}
            trial = Pattern(term, {slot: slots[slot] + step * PLACE for slot, step in moving.items()}, 0, 0, 0)
            if not moving or (inner and not self._fits(trial, inner, own)):
                continue
            for place in {(target - slots[slot]) / step for slot, step in moving.items() for target in targets}:
                first, last = (inner, place) if is_before else (place, inner)
                if self._may_count(last - first) and self._fits(trial, place, across):
                    pattern = self._extended(trial, sympy.sympify(first), sympy.sympify(last))
                    if self._is_plain(pattern, moving):
                        yield pattern

    def _fits(self, pattern: Pattern, place: Value, term: Tree) -> bool:
        return bool(self._at(pattern, sympy.sympify(place)) == self._values[term])

    def _may_count(self, distance: Value) -> bool:
        if distance.is_Number:
            return bool(distance.is_Integer and distance > 1)
        weights = distance.as_coefficients_dict()
        names = (self.names[symbol] for symbol in distance.free_symbols)
        are_whole = all(not isinstance(name.value, Unknown) or name.glyph.text in _COUNTS for name in names)
        is_growing = any(weight > 0 for symbol, weight in weights.items() if symbol != 1)
        return are_whole and is_growing and all(weight.is_Integer for weight in weights.values())

    def _extended(self, trial: Pattern, first: Value, last: Value) -> Pattern:
        """Over as many of the terms shown as it fits."""
        before = after = 1
        while before < len(self.before) and self._fits(trial, first - before, self.before[-before - 1]):
            before += 1
        while after < len(self.after) and self._fits(trial, last + after, self.after[after]):
            after += 1
        start = first - before + 1
        slots = {slot: sympy.expand(each.xreplace({PLACE: PLACE + start})) for slot, each in trial.slots.items()}
        return Pattern(trial.term, slots, last + after - start, before, after)

    def _is_plain(self, pattern: Pattern, steps: Mapping[Tree, int]) -> bool:
        """With only its two ends shown, a run takes the plainest steps, and its direction must be clear."""
        if pattern.term not in (*self.before[-pattern.before :], *self.after[: pattern.after]):
            return False
        if pattern.before + pattern.after > 2:
            return True
        if not self._keeps_order(pattern):
            return False
        if any(abs(step) not in (1, _natural_step(self._slots[pattern.term][slot])) for slot, step in steps.items()):
            return False
        weights = (pattern.count - 1).as_coefficients_dict()
        low, high = (
            [self.names[symbol].glyph.text for symbol, weight in weights.items() if symbol != 1 and weight * side > 0]
            for side in (-1, 1)
        )
        # a_{m+1}, ..., a_k and a_m, ..., a_n count up. a_n, ..., a_m and a_k, ..., a_{t+1} may count down.
        is_ordered = weights.get(1, 0) < 0 or (weights.get(1, 0) == 0 and low < high)
        return not low or (next(iter(steps.values())) > 0 and is_ordered)

    def _keeps_order(self, pattern: Pattern) -> bool:
        """a_1 a_2 + ... + a_n a_1 goes round a cycle, and its first term is not meant as a_2 a_1."""
        own = [pattern.slots.get(slot, value) for slot, value in self._slots[pattern.term].items()]
        return all(
            [sympy.expand(value.xreplace({PLACE: place})) for value in own] == list(self._slots[end].values())
            for end, place in ((self.before[-1], sympy.Integer(0)), (self.after[0], pattern.count - 1))
            if self._forms[end] == self._forms[pattern.term]
        )

    def _has_part_that_may_count(self, pattern: Pattern) -> bool:
        """The 2^n of 1 + 1/2 + ... + 1/2^n may also be the last of all whole numbers. A second 2^k settles that."""
        covered = (*self.before[-pattern.before :], *self.after[: pattern.after])
        is_repeated = sum(self._forms[term] == self._forms[pattern.term] for term in covered) > 1
        if is_repeated or min(pattern.before, pattern.after) > 1:
            return False
        if pattern.term in self.after and pattern.after == 1:
            end, places = pattern.count - 1, list(map(sympy.Integer, range(pattern.before)))
        else:
            end, places = sympy.Integer(0), [pattern.count - 1 - i for i in range(pattern.after)]
        for part in (part for part in pattern.term.walk() if pattern.slots.keys() <= set(part.walk())):
            run = replace(pattern, term=part)
            shown = [self._at(run, place) for place in places]
            is_linear = self._at(run, PLACE).diff(PLACE).is_Number
            if not is_linear and self._is_whole(self._at(run, end)) and all(b - a == 1 for a, b in pairwise(shown)):
                return True
        return False

    def _is_whole(self, value: Value) -> bool:
        names = filter(None, map(self.names.get, value.free_symbols))
        are_whole = all(may_be_whole(name) and name.glyph.text in _COUNTS for name in names)
        return are_whole and bool(value.xreplace(dict.fromkeys(value.free_symbols, sympy.Integer(3))).is_Integer)

    def _may_just_count(self, pattern: Pattern) -> bool:
        """1 + 2 + ... + 2^n may also be the sum of all whole numbers up to 2^n."""
        shown = [self._values[term] for term in self.before[-pattern.before :]]
        counts = all(each.is_Integer for each in shown) and all(b - a == 1 for a, b in pairwise(shown))
        is_whole = self._is_whole(self._values[self.after[0]])
        return bool(counts and is_whole and pattern.after == 1 and self._at(pattern, PLACE).diff(PLACE) != 1)

    def resembles(self, pattern: Pattern, term: Tree) -> bool:
        """Whether the author may have meant this term as part of the run."""
        covered = (*self.before[-pattern.before :], *self.after[: pattern.after])
        near = (place for gap in range(1, 5) for place in (-gap, pattern.count - 1 + gap))
        is_number = self._values[term].is_Rational and self._values[covered[0]].is_Rational and term in self.before
        is_alike = any(self._forms[term] == self._forms[each] for each in covered)
        return bool(is_number) or is_alike or any(self._fits(pattern, place, term) for place in near)


def _natural_step(slot: Value) -> int:
    """2 for 2n - 1."""
    return math.gcd(*(int(weight) for symbol, weight in slot.as_coefficients_dict().items() if symbol != 1)) or 1
