"""Expectations, and what is defined from them.

The operands after an operator's own are its conditions: random quantities, members of a filtration, or events.
These operators have a value only on a probability space, so `numeric` writes them out as sums over its outcomes.
"""

from collections.abc import Callable, Sequence

from proofcheck.operators.events import require_events
from proofcheck.operators.printing import Piece, fenced
from proofcheck.operators.records import Binder, Operator, written_out_first
from proofcheck.operators.sorts import Sort, Sorted, SortError


def _given(own: Sequence[Piece], conditions: Sequence[Piece]) -> str:
    return r" \mid ".join(", ".join(piece.text for piece in pieces) for pieces in (own, conditions) if pieces)


def _printer(name: str, brackets: str, count: int) -> Callable[..., Piece]:
    opening, closing = brackets[0], brackets[1]
    return lambda *operands: Piece(name + fenced(opening, _given(operands[:count], operands[count:]), closing))


def _second_moment(what: str, count: int) -> Callable[..., Sort]:
    """That of vectors is a matrix."""

    def rule(*operands: Sorted) -> Sort:
        own = operands[:count]
        is_read = all(each.sort.is_scalar for each in own) or all(each.sort.is_vector for each in own)
        if len(own) < count or not is_read or any(each.is_event for each in own):
            raise SortError(
                f"a {what} is read only for {'a scalar or a vector' if count == 1 else 'two scalars or two vectors'}"
            )
        return Sort(own[0].sort.rows, own[-1].sort.rows)

    return rule


def _mean_sort(body: Sorted, *_: Sorted) -> Sort:
    if body.is_event:
        raise SortError(f"the event {body} has a probability, and no expectation")
    return body.sort


EXPECTATION = Operator("expectation", sort=_mean_sort, latex=_printer(r"\mathbb{E}", "[]", 1), value=written_out_first)
PROBABILITY = Operator(
    "probability",
    sort=lambda event, *_: require_events(event),
    latex=_printer(r"\mathbb{P}", "()", 1),
    value=written_out_first,
)
VARIANCE = Operator(
    "variance",
    sort=_second_moment("variance", 1),
    latex=_printer(r"\operatorname{Var}", "()", 1),
    value=written_out_first,
)
COVARIANCE = Operator(
    "covariance",
    sort=_second_moment("covariance", 2),
    latex=_printer(r"\operatorname{Cov}", "()", 2),
    value=written_out_first,
)
# Its limit is a scalar term that stands for the distribution. The draw is independent of everything else.
DRAW = Binder(
    "draw",
    sort=_mean_sort,
    latex=lambda body, z, law: Piece(rf"\mathbb{{E}}_{{{z.text} \sim {law.text}}}" + fenced("[", body.text, "]")),
    value=written_out_first,
)

OPERATORS = (EXPECTATION, PROBABILITY, VARIANCE, COVARIANCE)
