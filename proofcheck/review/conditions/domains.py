"""A condition that the range of an integral or an extremum rules out."""

from __future__ import annotations

import re
from fractions import Fraction

from proofcheck.claims import nodes as n
from proofcheck.claims.averages import EXTREMA, INTEGRAL
from proofcheck.claims.statements import Statement
from proofcheck.claims.steps import Step
from proofcheck.review.conditions.extrema import point_of
from proofcheck.review.contexts import only
from proofcheck.review.samples import samples_of

_FAR = Fraction(1000)  # stands for an infinite end
_END = r"(-?\d+(?:\.\d+)?|[-+]?\\infty)"
_INTERVAL = re.compile(rf"\\[a-z]+_(?:{_END}\^{_END}|.+\\in[\[(]{_END},{_END}[\])]|.+(?:>|\\ge){_END})")


def is_ruled_out(condition: Statement, step: Step) -> bool:
    """As 2 ∈ [0, 1] is, and x > 0 for the variable of an integral from −1 to 1."""
    assert step.relation is not None
    if not isinstance(condition, n.Relation):
        return False
    samples = samples_of(only(step, ()))
    if (point := point_of(condition)) is not None:
        ends = _ends_of(condition.rhs)
        bounds = (point >= n.as_term(ends[0]), point <= n.as_term(ends[1])) if ends else ()
        return not n.names_in(point) and any(samples.screen(each) == "fails" for each in bounds)
    for binder in (part for part in n.walk(step.relation) if part.operator in (INTEGRAL, *EXTREMA)):
        variable, ends = binder.operands[-1], _ends_of(binder)
        if ends and isinstance(variable, n.Symbol) and [*n.names_in(condition)] == [variable]:
            margin = (ends[1] - ends[0]) / _FAR**2
            values = ({variable: n.as_term(each)} for each in (ends[0] + margin, ends[1] - margin))
            sides = ([n.substitute(side, value) for side in condition.operands] for value in values)
            if any(samples.screen(n.Relation(left, condition.op, right)) == "fails" for left, right in sides):
                return True
    return False


def _ends_of(binder: n.Term) -> tuple[Fraction, Fraction] | None:
    """If they are numbers."""
    found = _INTERVAL.fullmatch(re.sub(r"[ {}]", "", n.latex(binder.operands[1])))
    if found is None or not binder.operands[-1].sort.is_scalar:
        return None
    low, high, *_ = (Fraction(each.replace(r"\infty", str(_FAR))) for each in (*found.groups(), r"\infty") if each)
    return low, high
