"""Events: comparisons of scalars, and their intersections and unions. An event's value is 1 if it holds, else 0."""

from functools import reduce

from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import Comparison, Operator
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError

SIGNS: dict[Comparison, str] = {"=": "=", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "!=": r"\ne"}


def _comparison(op: Comparison) -> Operator:
    def sort(left: Sorted, right: Sorted) -> Sort:
        if op not in ("=", "!=") and not left.sort.is_scalar:
            raise SortError(f"an inequality needs scalars, and {left} is a {left.sort}")
        return SCALAR

    return Operator(
        f"event {op}",
        sort=sort,
        latex=lambda left, right: Piece(f"{left.text} {SIGNS[op]} {right.text}", Binding.SUM),
        value=lambda ar, left, right: ar.compare(left, op, right),
        same_sorts="compare",
        is_event=True,
    )


def require_events(*operands: Sorted) -> Sort:
    for operand in operands:
        if not operand.is_event:
            raise SortError(f"{operand} is not an event, such as X \\ge t")
    return SCALAR


def _joined(sign: str, events: tuple[Piece, ...]) -> Piece:
    return Piece(f" {sign} ".join(rf"\{{{event.text}\}}" for event in events), Binding.SUM)


COMPARISONS = {op: _comparison(op) for op in SIGNS}
INTERSECTION = Operator(
    "intersection",
    sort=require_events,
    latex=lambda *events: _joined(r"\cap", events),
    value=lambda ar, *events: reduce(ar.multiply, events),
    takes_list=True,
    is_event=True,
)
UNION = Operator(
    "union",
    sort=require_events,
    latex=lambda *events: _joined(r"\cup", events),
    value=lambda ar, *events: ar.extremum("max", *events),
    takes_list=True,
    is_event=True,
)
INDICATOR = Operator(
    "indicator",
    sort=require_events,
    latex=lambda event: Piece(rf"\mathbf{{1}}\{{{event.text}\}}"),
    value=lambda ar, event: event,
)

OPERATORS = (*COMPARISONS.values(), INTERSECTION, UNION, INDICATOR)
