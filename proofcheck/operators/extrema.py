"""Suprema and infima over a set, and the largest and least term over a range of whole numbers."""

from typing import Literal

from proofcheck.operators.binders import in_finite_set
from proofcheck.operators.events import require_events
from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import Binder, written_out_first
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError


def _scalar_body(name: str, body: Sorted) -> Sort:
    if not body.sort.is_scalar or body.is_event:
        raise SortError(f"the body of a {name} must be a scalar, and {body} is a {body.sort}")
    return SCALAR


def _printed(sign: str, below: str, body: Piece) -> Piece:
    return Piece(f"{sign}{below} {body.at(Binding.PRODUCT)}", Binding.BINDER)


def _over_a_set(name: str, sign: str) -> Binder:
    def sort(body: Sorted, variable: Sorted, *guard: Sorted) -> Sort:
        require_events(*guard)
        return _scalar_body(name, body)

    def latex(body: Piece, variable: Piece, *guard: Piece) -> Piece:
        below = ", ".join(event.text for event in guard)
        if not below.startswith((f"{variable.text} ", rf"\|{variable.text}\|")) or len(guard) > 1:
            below = " : ".join(filter(None, [variable.text, below]))
        return _printed(sign, f"_{{{below}}}", body)

    return Binder(name, sort=sort, latex=latex, value=written_out_first, is_guarded=True)


def _over_a_range(name: str, which: Literal["max", "min"]) -> Binder:
    def sort(body: Sorted, variable: Sorted, lower: Sorted, upper: Sorted) -> Sort:
        if not (variable.is_whole and lower.is_whole and upper.is_whole):
            raise SortError(f"the variable {variable} and its limits {lower} and {upper} must be whole numbers")
        return _scalar_body(name, body)

    def latex(body: Piece, variable: Piece, lower: Piece, upper: Piece) -> Piece:
        below = in_finite_set(variable, lower, upper) or rf"_{{{lower.text} \le {variable.text} \le {upper.text}}}"
        return _printed(f"\\{which}", below, body)

    return Binder(name, sort=sort, latex=latex, value=lambda ar, terms: ar.extreme_term(which, terms))


SUPREMUM = _over_a_set("supremum", r"\sup")
INFIMUM = _over_a_set("infimum", r"\inf")
MAXIMUM = _over_a_set("maximum", r"\max")  # defined where it is attained
MINIMUM = _over_a_set("minimum", r"\min")
LARGEST_TERM = _over_a_range("largest term", "max")  # defined where the range is not empty
LEAST_TERM = _over_a_range("least term", "min")

OVER_SETS = (SUPREMUM, INFIMUM, MAXIMUM, MINIMUM)
BINDERS = (*OVER_SETS, LARGEST_TERM, LEAST_TERM)
