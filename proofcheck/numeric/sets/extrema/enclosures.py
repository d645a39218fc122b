"""An extremum with no closed form, over a closed interval or around a circle: a grid in floats, and exact bounds."""

from __future__ import annotations

import heapq
import math
from collections.abc import Callable
from fractions import Fraction
from functools import partial
from typing import Any, Literal

import flint

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.arithmetic import ExactArithmetic, Value
from proofcheck.numeric.exact.matrices import matrix
from proofcheck.numeric.exact.reals import Real, Undecided
from proofcheck.numeric.sets.extrema.on_a_line import Problem
from proofcheck.numeric.sets.terms import HIDDEN, NoClosedForm, own_symbol
from proofcheck.operators.printing import function
from proofcheck.operators.sorts import SCALAR

_NAMES: dict[int, Literal["max", "min"]] = {1: "max", -1: "min"}
_GRID = 48
_SPLITS = 60
_TOLERANCE = 1e-3
_POSITION = own_symbol(f"{HIDDEN}j", role="index")


def largest_value(at: Callable[[Real], Real], low: Fraction, high: Fraction) -> reals.Interval:
    """Branch and bound. It returns only if the function has a value all over the interval."""

    def cell(start: Fraction, stop: Fraction) -> tuple[float, Fraction, Fraction, flint.arb]:
        try:
            top = reals.enclose(at(reals.Interval.between(start, stop))).ball.upper()
        except Undecided:
            top = flint.arb("inf")
        return -float(top) if top.is_finite() else -math.inf, start, stop, top

    def value(point: Fraction) -> flint.arb:
        return reals.enclose(at(point)).ball.lower()

    cells, reached = [cell(low, high)], max(value(low), value(high), key=float)
    for _ in range(_SPLITS):
        if -cells[0][0] - float(reached) <= _TOLERANCE * abs(float(reached)):
            break
        _, start, stop, _ = heapq.heappop(cells)
        middle = (start + stop) / 2
        reached = max(reached, value(middle), key=float)
        heapq.heappush(cells, cell(start, middle))
        heapq.heappush(cells, cell(middle, stop))
    tops = [top for *_, top in cells]
    if not all(each.is_finite() for each in (reached, *tops)):
        raise Undecided
    for top in tops:
        if not top <= reached.lower():
            reached = reached.union(top)
    return reals.Interval(reached)


def _value(name: Literal["max", "min"], ar: ops.Arithmetic[Any], terms: Any) -> Any:
    if not isinstance(ar, ExactArithmetic):
        return ar.extreme_term(name, terms)
    side = 1 if name == "max" else -1
    best = largest_value(lambda position: terms.at(position)[0, 0] * side, terms.lower, terms.lower + terms.length - 1)
    return Value(matrix([[best * side]]), SCALAR)


# Over all real numbers between the limits. Only exact arithmetic looks between the whole ones.
_BINDERS = {
    side: ops.Binder(f"enclosed {name}", lambda *_: SCALAR, function(name), partial(_value, name))
    for side, name in _NAMES.items()
}


def enclosed(problem: Problem, low: n.Term, high: n.Term) -> n.Term:
    """The optimum over a scalar from `low` to `high`."""
    if is_enclosed(problem.body):
        raise NoClosedForm("it has nested suprema or minima with no closed form")
    body = problem.value_at(low + (high - low) * (_POSITION / _GRID))
    return n.Bind(_BINDERS[problem.side], body, _POSITION, 0, _GRID)


def is_enclosed(node: n.Term | n.Relation) -> bool:
    return any(term.operator in _BINDERS.values() for term in n.walk(node))
