"""Operators that stand in a formula only until its names have their sorts."""

from __future__ import annotations

from collections.abc import Callable

from proofcheck import operators as ops
from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import written_out_first
from proofcheck.operators.sorts import Sort, Sorted, SortError


def slope_sort(body: Sorted, variable: Sorted, *_: Sorted) -> Sort:
    """That of a gradient, or of a Jacobian."""
    if variable.sort.is_scalar or (body.sort.is_scalar and not variable.sort.is_row):
        return body.sort.times(variable.sort)
    if not (body.sort.is_vector and variable.sort.is_vector):
        raise SortError(f"a {body.sort} has no derivative by a {variable.sort}")
    return Sort(body.sort.rows, variable.sort.rows)


def _if_alike(result: Sorted, first: Sorted, second: Sorted) -> Sort:
    if first.sort != second.sort:
        raise SortError(f"a {second.sort} cannot stand for a {first.sort}")
    return result.sort


def _if_scalars(result: Sorted, *others: Sorted) -> Sort:
    if not all(each.sort.is_scalar for each in others):
        raise SortError("a scalar is needed here")
    return result.sort


def _extremum_sort(body: Sorted, variable: Sorted, low: Sorted, high: Sorted) -> Sort:
    _if_alike(body, variable, low)
    _if_alike(body, variable, high)
    return _if_scalars(body, body)


def _operator(name: str, sort: Callable[..., Sort], latex: str) -> ops.Operator:
    def printed(body: Piece, *others: Piece) -> Piece:
        return Piece(latex.format(body.at(Binding.PRODUCT), *(each.text for each in others)), Binding.BINDER)

    return ops.Operator(name, sort=sort, latex=printed, value=written_out_first)


# The second operand is the variable.
PARTIAL = _operator("partial derivative", slope_sort, r"\nabla_{{{1}}} {0}")
TOTAL = _operator("total derivative", slope_sort, r"\frac{{d}}{{d {1}}} {0}")
# Of the value of a map, by one of its arguments. Then come that argument and its position, from 0.
BY_ARGUMENT = _operator("derivative by an argument", slope_sort, r"\nabla_{{{2}}} {0}")
# By one number of a vector or a matrix that the body has as a whole.
BY_ENTRY = _operator("derivative by an entry", _if_scalars, r"\nabla_{{{1}}} {0}")
DERIVATIVES = (PARTIAL, TOTAL, BY_ENTRY)
# The body, its variable, and the value of that.
AT = _operator("evaluation", _if_alike, r"{0} |_{{{1} = {2}}}")
# The body, the variable, and two limits.
DEFINITE = _operator("definite integral", _if_scalars, r"\int_{{{2}}}^{{{3}}} {0} \, d{1}")
# The body, the variable, and the least and the largest value of that, or the variable itself where it has none.
EXTREMA = {
    sign: _operator(sign, _extremum_sort, sign + "_{{{1}}} {0}") for sign in (r"\min", r"\max", r"\inf", r"\sup")
}
OPTIMISERS = {
    sign: _operator(
        f"arg {sign}", lambda body, variable, *_: _if_scalars(variable, body), r"\arg" + sign + "_{{{1}}} {0}"
    )
    for sign in (r"\min", r"\max")
}
OPEN = _operator("open end", lambda end: _if_scalars(end, end), "{0}")
# One of these, and a reading that says less. Which is taken depends on the whole relation.
EITHER = _operator("either", lambda exact, loose: _if_alike(exact, exact, loose), "{0}")
