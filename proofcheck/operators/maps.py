"""Activations, which act on each entry, and the iterates of a map."""

from proofcheck.operators.printing import Binding, Piece, bracketed, function
from proofcheck.operators.records import Binder, Operator
from proofcheck.operators.sorts import Sort, Sorted, SortError


def _entry_by_entry(operand: Sorted) -> Sort:
    return operand.sort


def _iterate_sort(body: Sorted, variable: Sorted, count: Sorted, start: Sorted) -> Sort:
    if not count.is_whole:
        raise SortError(f"a map is applied a whole number of times, and {count} is not one")
    if not body.sort == variable.sort == start.sort:
        raise SortError(f"{body} cannot be applied again and again to {start}, a {start.sort}")
    return start.sort


def _iterate_latex(body: Piece, variable: Piece, count: Piece, start: Piece) -> Piece:
    name = body.text.removesuffix(bracketed([variable]))
    if name == body.text:
        name = rf"({variable.text} \mapsto {body.text})"
    elif body.binding < Binding.ATOM:
        name = f"({name})"
    return Piece(f"{name}^{{{count.text}}}{bracketed([start])}", Binding.SCRIPTED)


RELU = Operator(
    "relu",
    sort=_entry_by_entry,
    latex=function(r"\operatorname{ReLU}"),
    value=lambda ar, a: ar.function("relu", a),
    spellings=(r"\operatorname{ReLU}", r"\operatorname{relu}"),
)
TANH = Operator(
    "tanh",
    sort=_entry_by_entry,
    latex=function(r"\tanh"),
    value=lambda ar, a: ar.function("tanh", a),
    spellings=(r"\tanh",),
    sympy=("tanh",),
)
# The map from the variable to the body, applied `count` times to `start`. It is defined where count ≥ 0.
ITERATE = Binder("iterate", sort=_iterate_sort, latex=_iterate_latex, value=lambda ar, orbit: ar.last(orbit))

OPERATORS = (RELU, TANH)
