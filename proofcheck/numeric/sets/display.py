"""A counterexample to a written-out step, in the names of the step itself."""

from __future__ import annotations

import decimal
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import cmp_to_key

from proofcheck.claims import nodes as n
from proofcheck.numeric.evidence import Counterexample, Shown
from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.confirm import Confirmation
from proofcheck.numeric.exact.matrices import Matrix, vanishes
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.display import Writer, labels_of, member_name
from proofcheck.numeric.refute.refuting import read_witness
from proofcheck.numeric.sets.formulas import LETTERS, Formula
from proofcheck.numeric.sets.reduction import Reduction
from proofcheck.numeric.sets.shapes import Finite, OpenInterval, Segment, Shape
from proofcheck.numeric.sets.survey import Survey, membership
from proofcheck.numeric.sets.terms import HIDDEN
from proofcheck.operators.sorts import Sort

_DIGITS = 4


def translated(found: Counterexample, survey: Survey, reduction: Reduction) -> Counterexample:
    """Raises one of NOT_CONFIRMED if a point of a set has no value."""
    step, keys = survey.step, survey.keys(reduction.plan) if reduction.plan.in_dimension_one else frozenset()
    assert step.relation is not None
    names = {name: None for each in (step.relation, *survey.statements) for name in patterns.names(each)}
    shown = {label: value for label, value in found.symbols.items() if HIDDEN not in label}
    describer = _Describer(found, reduction)
    shown |= describer.chosen()
    if reduction.is_approximate:
        shown = {label: value for label, value in shown.items() if "≈" not in str(value)}
        found = describer.with_bounds(found)
    symbols: dict[str, Shown] = {}
    for name in names:
        for label in filter(labels_of(name).fullmatch, shown):
            is_lowered = not keys.isdisjoint(name.sort) and not (isinstance(name, n.Head) and name.domain)
            symbols.setdefault(label, _with_sort(shown[label], name.sort) if is_lowered else shown[label])
    named = {name.key: name.name for name in step.context.declared if isinstance(name, n.Dimension)}
    dimensions = {named.get(key, key or "dimension"): 1 for key in sorted(keys)}
    note = "the left side is the distance from the set" if membership(step.relation) else ""
    sort = step.relation.lhs.sort
    left, right = (side if keys.isdisjoint(sort) else _with_sort(side, sort) for side in (found.lhs, found.rhs))
    return replace(
        found,
        symbols=symbols | {label: value for label, value in shown.items() if label not in symbols},
        lhs=left,
        rhs=right,
        dimensions={**dimensions, **found.dimensions},
        note="; ".join(filter(None, [found.note, note])),
        witness={"sets": reduction.plan._asdict(), "plain": found.witness},
    )


def _with_sort(value: Shown, sort: Sort) -> Shown:
    if not isinstance(value, str):
        return value
    return [value] if sort.is_vector else [[value]]


class _Describer:
    def __init__(self, found: Counterexample, reduction: Reduction) -> None:
        step, self._reduction = reduction.step, reduction
        parts = partition(step.context)
        self._confirmation = Confirmation(read_witness(step, found.witness), step, parts.rules, parts.statements)
        self._exact = self._confirmation.exact
        self._writer = Writer("ε")

    def chosen(self) -> Iterator[tuple[str, Shown]]:
        reduction = self._reduction
        for name, shape in reduction.shapes.items():
            with suppress(KeyError):  # nothing speaks of its dimension
                yield _label(name), self._set(shape)
        for head, formula in reduction.formulas.items():
            with suppress(KeyError):
                yield _label(head), self._map(formula)
        for head in reduction.survey.projections:
            yield _label(head), "u ↦ the nearest point of the set"

        for point in reduction.survey.named_points:
            with suppress(KeyError):
                yield point.name, self._writer.shown(self._exact.value(point, {}), point.sort)

    def with_bounds(self, found: Counterexample) -> Counterexample:
        """A side that is only enclosed is shown by its bounds."""
        left, right = map(_bounds, self._confirmation.sides() or ())
        return replace(found, lhs=left or found.lhs, rhs=right or found.rhs)

    def _set(self, shape: Shape) -> str:
        if isinstance(shape, Finite):
            points = sorted((self._exact.value(point, {}) for point in shape.points), key=cmp_to_key(_compared))
            return "{" + ", ".join(dict.fromkeys(map(self._writer.text, points))) + "}"
        ends = sorted((self._exact.value(end, {}) for end in (shape.low, shape.high)), key=cmp_to_key(_compared))
        start, stop = map(self._writer.text, ends)
        if isinstance(shape, OpenInterval):
            return f"the open interval ({start}, {stop})"
        if start == stop:
            return f"{{{start}}}"
        if isinstance(shape, Segment) and ends[0].size > 1:
            return f"the segment from {start} to {stop}"
        lows, highs = (map(self._writer.number, end.flat) for end in ends)
        sides = zip(lows, highs, strict=True)
        return " × ".join(f"{{{low}}}" if low == high else f"[{low}, {high}]" for low, high in sides)

    def _map(self, formula: Formula) -> str:
        parts = []
        for summand in reversed(formula.summands):
            if formula.head.indices:  # whose coefficients are shown as families
                is_inner = summand.sort.is_vector and summand.text and formula.head.sort.is_scalar
                parts.append(
                    f"⟨{summand.role}, {summand.text}⟩" if is_inner else f"{summand.role} {summand.text}".strip()
                )
            elif not vanishes(value := self._exact.value(formula.coefficient(summand.role, ()), {})):
                parts.append(self._multiple(value, summand.text, is_inner=formula.head.sort.is_scalar))
        total = " + ".join(parts).replace("+ -", "- ") or "0"
        return f"{', '.join(LETTERS[: len(formula.head.domain)])} ↦ {total}"

    def _multiple(self, factor: Matrix, text: str, *, is_inner: bool) -> str:
        if not text:
            return self._writer.text(factor)
        if factor.size > 1:
            return f"⟨{self._writer.text(factor)}, {text}⟩" if is_inner else f"{self._writer.text(factor)} {text}"
        number = factor[0, 0] * reals.HALF if text.endswith("/2") else factor[0, 0]
        text = text.removesuffix("/2")
        if not isinstance(number, Fraction):
            return f"({self._writer.number(number)}) {text}"
        space = " " if text.startswith(("m", "1")) else ""
        top = {1: "", -1: "-"}.get(number.numerator, f"{number.numerator}{space}") + text
        return top if number.denominator == 1 else f"{top}/{number.denominator}"


def _bounds(value: Matrix) -> str:
    """Empty unless it is one number that is not known to all the digits that a report shows."""
    if value.size > 1 or not isinstance(number := value[0, 0], reals.Interval) or number.ball.rel_accuracy_bits() > 40:
        return ""
    ends = {decimal.ROUND_FLOOR: number.ball.lower(), decimal.ROUND_CEILING: number.ball.upper()}
    low, high = (decimal.Context(_DIGITS, way).create_decimal_from_float(float(end)) for way, end in ends.items())
    return f"between {low} and {high}"


def _label(head: n.Head) -> str:
    return member_name(head, "k" if head.indices == 1 else "ijklmnpqr")


def _compared(first: Matrix, second: Matrix) -> int:
    gaps = (reals.approximate(gap) for gap in (first - second).flat)
    return next((1 if gap > 0 else -1 for gap in gaps if gap), 0)
