"""An extremum over infinitely many real values, by the first method that applies."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.extrema.enclosures import enclosed
from proofcheck.numeric.sets.extrema.in_a_plane import optimum_in_a_plane
from proofcheck.numeric.sets.extrema.in_space import as_vector_problem, optimum_in
from proofcheck.numeric.sets.extrema.intervals import Interval, intervals_of, require
from proofcheck.numeric.sets.extrema.on_a_line import Optimum, Problem, margin_of, optimum_on, require_throughout
from proofcheck.numeric.sets.shapes import Box
from proofcheck.numeric.sets.terms import ZERO, NoClosedForm, Workspace, extreme, mentions

_BIG_O = "it has an O(...) under a supremum or minimum"


def optimum(
    problem: Problem,
    guard: Sequence[n.Term],
    box: Box | None,
    needs: Sequence[n.Relation],
    work: Workspace,
    *,
    may_enclose: bool,
) -> Optimum:
    """The body is right only where `needs` hold, so they are required wherever the variable runs."""
    x = problem.variable
    if any(map(n.has_big_o, (problem.body, *guard))):
        raise NoClosedForm(_BIG_O)
    require_defined_constants(problem.body, x, work)
    require_wherever(needs, x, guard, box, work)
    intervals = intervals_of(guard, x, work) if x.sort.is_scalar else []
    if x.sort.is_matrix:
        problem, guard = as_vector_problem(problem, guard, work)
    before = dict(work.requirements)
    try:
        if x.sort.is_scalar:
            return optimum_on(problem, intervals, work)
        found = optimum_in(problem, guard, box, work)
        return Optimum(found.value) if x.sort.is_matrix else found
    except NoClosedForm:
        if not may_enclose:
            raise
    work.requirements = before
    if x.sort.is_scalar:
        return Optimum(extreme(problem.side, (_enclosed_on(problem, interval) for interval in intervals)))
    return Optimum(optimum_in_a_plane(problem, guard, box, work))


def require_wherever(
    relations: Sequence[n.Relation], x: n.Symbol, guard: Sequence[n.Term], box: Box | None, work: Workspace
) -> None:
    """That they hold for each x in the box at which the guard does."""
    for term in (*guard, *(side for relation in relations for side in relation.operands)):
        require_defined_constants(term, x, work)
    for relation in relations:
        if n.has_big_o(relation):
            raise NoClosedForm(_BIG_O)
        if x.sort.is_scalar:
            for interval in intervals_of(guard, x, work):
                require_throughout(relation, x, interval, work)
        else:
            margin, is_strict = margin_of(relation)
            least = optimum_in(Problem(margin, x, -1), guard, box, work).value
            require(least > 0 if is_strict else least >= 0, work)


def _enclosed_on(problem: Problem, interval: Interval) -> n.Term:
    low, high = interval
    if not low or not high or (problem.must_attain and (low.is_open or high.is_open)):
        raise NoClosedForm("a supremum or minimum in it has no closed form, and its range is not closed and bounded")
    return enclosed(problem, low.point, high.point)


def require_defined_constants(term: n.Term, variable: n.Symbol, work: Workspace) -> None:
    """A closed form may leave out a part that does not depend on the variable, and that part may have no value."""
    if term.operator is ops.DIVIDE and not mentions(term.divisor, variable):
        require(n.Relation(term.divisor, "!=", 0), work)
    elif not mentions(term, variable) and _may_have_no_value(term, work):
        work.require(ZERO * n.norm(term, "F") <= 0)
        return
    for operand in term.operands:
        require_defined_constants(operand, variable, work)


def _may_have_no_value(term: n.Term, work: Workspace) -> bool:
    """Even if its operands have values."""
    if isinstance(term, n.Symbol | n.Apply):
        return any(work.is_defined(name) for name in n.names_in(term))
    is_whole_power = term.operator is ops.POWER and isinstance(term.exponent, n.Number) and term.exponent.is_whole
    return isinstance(term, n.Bind) or (isinstance(term, n.Call) and term.operator.is_partial and not is_whole_power)
