"""An integral with no closed form: Gauss's rule finds a candidate, and intervals confirm it."""

from __future__ import annotations

from fractions import Fraction
from functools import cache
from typing import Any, Literal, TypeAlias

import numpy as np

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.calculus.differentiation import derivative
from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.arithmetic import ExactArithmetic, Value
from proofcheck.numeric.sets.terms import HIDDEN, at, minus, own_symbol, within_limit
from proofcheck.operators.printing import function

# The first is only an estimate. The other two enclose the integral, and the sharper one needs a second derivative.
Method: TypeAlias = Literal["gauss", "midpoints", "cells"]
ENCLOSURES: tuple[Method, ...] = ("midpoints", "cells")
_NODES = 16
_CELLS = {"midpoints": 48, "cells": 600}
_CELL = own_symbol(f"{HIDDEN}cell", role="index")


def _sum_over_cells(ar: ops.Arithmetic[Any], terms: Any) -> Any:
    if not isinstance(ar, ExactArithmetic):
        raise TypeError("only exact arithmetic encloses an integral")
    cells = (reals.Interval.between(terms.lower + i, terms.lower + i + 1) for i in range(int(terms.length)))
    return ar.add(*(Value(terms.at(cell), terms.sort) for cell in cells))


# A sum whose j-th term holds the body's values at all reals from j to j + 1. It has a value only if all those do.
_OVER_CELLS = ops.Binder("sum over cells", lambda body, *_: body.sort, function("cells"), _sum_over_cells)


@cache
def _gauss() -> list[tuple[Fraction, Fraction]]:
    places, weights = np.polynomial.legendre.leggauss(_NODES)
    return [(Fraction(f"{(x + 1) / 2:.12f}"), Fraction(f"{w / 2:.12f}")) for x, w in zip(places, weights, strict=True)]


def by_quadrature(method: Method, body: n.Term, t: n.Symbol, a: n.Term, b: n.Term) -> n.Term:
    if method == "gauss":
        width = minus(b, a)
        values = [n.as_term(weight) * at(body, t, a + width * place) for place, weight in _gauss()]
        return within_limit(n.Call(ops.MULTIPLY, width, n.added(values)))
    last = _CELLS[method] - 1
    h = minus(b, a) / (last + 1)

    def over_cells(term: n.Term) -> n.Term:
        return n.Bind(_OVER_CELLS, at(term, t, a + h * _CELL), _CELL, 0, last)

    if method == "cells":
        return h * over_cells(body)
    # On each cell and in each entry, the midpoint rule is out by h³/24 times some value of the second derivative.
    midpoints = n.Bind(ops.SUM, at(body, t, a + h * (_CELL + Fraction(1, 2))), _CELL, 0, last)
    return h * midpoints + h**3 / 24 * over_cells(derivative(derivative(body, t), t))
