"""An induction as a paper argues it. The certificate gives its variable and its start, and each case is then proved
by itself, so what is shown is an argument in its own right.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, cast

from proofcheck import operators as ops
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex
from proofcheck.claims.statements import names_of, terms_of
from proofcheck.claims.steps import Hypothesis
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.prove.explain.jumps import Line, LineProver, lines_of
from proofcheck.prove.explain.simplifying import at, shifted
from proofcheck.prove.facts.fact import single_atom
from proofcheck.prove.outcome import Proved
from proofcheck.prove.search import SHORT_SEARCH
from proofcheck.prove.to_claims import ToClaims

_WORK_FOR_A_CASE = 6 * SHORT_SEARCH


@dataclass(frozen=True)
class Induction:
    variable: n.Symbol  # of the statement
    counter: n.Symbol  # what runs up to it: that variable, an index, or a new letter
    general: n.Relation  # the statement at the counter
    start: n.Term
    base: n.Relation
    base_lines: tuple[Line, ...]  # none if its sides are the same
    bounds: tuple[n.Relation, ...]  # of the counter in the step
    hypothesis: n.Relation
    step: n.Relation
    recurrence: tuple[int, ...]  # the positions of the author's chain that opens the step, if one does
    step_lines: tuple[Line, ...]  # from the end of that chain, or else from the step's left side
    assumed: tuple[Hypothesis, ...]  # by all of these


class _Layout(NamedTuple):
    """The step shows the statement at the counter plus `shift`, which is 0 or 1."""

    counter: n.Symbol
    shift: int
    recurrence: Sequence[Proved] = ()


def induction_of(
    proved: Proved, prover: LineProver, chains: Iterable[tuple[list[Proved], n.Relation]]
) -> Induction | None:
    """`chains` are the author's, each with the relation between its ends."""
    for variable, start in _inductions_in(proved):
        cases = _Cases(proved, variable, prover)
        for layout in cases.layouts(chains):
            # From one lower, the base case often needs no recurrence.
            is_lowered = layout.recurrence and not layout.shift and (n.rational_value(start) or 0) >= 1
            for first in [shifted(start, -1), start] if is_lowered else [start]:
                if found := cases.induction(layout, first):
                    return found
    return None


def _inductions_in(proved: Proved) -> Iterator[tuple[n.Symbol, n.Term]]:
    """The variable and the start of the outermost one."""
    context = proved.step.context
    names = hypotheses_of(context).names | statement_of(proved.step).names
    for step in reversed(list(proved.certificate.inferences())):
        match step.rule, step.arguments:
            # The prover's induction runs up to the author's variable, and its first premise says so.
            case "induction", (counter, start, Forall(premises=(Relation() as gap, *_))):
                end = single_atom(gap.poly + t.apply(counter))
                variable = names.get(end.name) if end and end.op == "apply" else None
                if isinstance(variable, n.Symbol):
                    yield variable, ToClaims(context, names, ()).term(start)
                    return


class _Cases:
    def __init__(self, proved: Proved, variable: n.Symbol, prover: LineProver) -> None:
        self._proved, self._variable, self._plain = proved, variable, prover
        self._goal = goal = cast(n.Relation, proved.step.relation)
        self._context = proved.step.context
        self._taken = {name for relation in (goal, *proved.step.conditions) for name in n.names_in(relation)}
        self._is_pinned = self._is_restricted()

    def _is_restricted(self) -> bool:
        """Whether more is known of the variable than a lower bound. Then another letter must run up to it."""
        variable, context = self._variable, self._context
        known = [*self._proved.step.conditions, *(bound for bounds in context.ranges.values() for bound in bounds)]
        given = [each.statement for each in context.hypotheses if each not in self._plain.stand_ins]
        statements = [] if variable.role == "index" else given
        return any(variable in names_of(each) and not _bounds_below(each, variable) for each in (*known, *statements))

    def layouts(self, chains: Iterable[tuple[list[Proved], n.Relation]]) -> Iterator[_Layout]:
        """First those that open with a chain that the proof rests on."""
        used = self._plain.line(self._proved).lemmas
        for chain, ends in chains:
            side, is_used = ends.lhs, any(self._plain.positions[link] in used for link in chain)
            if not is_used or ends.op[0] not in ("=", self._goal.op[0]):
                continue
            for index, shift in itertools.product(self._context.indices_among(n.names_in(side)), (0, 1)):
                is_free = not self._is_pinned if index == self._variable else index not in self._taken
                if is_free and latex(self._at(shifted(index, shift)).lhs) == latex(side):
                    yield _Layout(index, shift, chain)
        yield _Layout(self._new_letter() if self._is_pinned else self._variable, 0 if self._looks_back() else 1)

    def _looks_back(self) -> bool:
        """Whether the author goes from k − 1 to k."""
        statements = [hypothesis.statement for hypothesis in self._proved.assumed]
        members = (part for each in statements for term in terms_of(each) for part in n.walk(term))
        indices = (index for member in members if isinstance(member, n.Apply) for index in member.indices)
        return any(addend.operator is ops.NEGATE for index in indices for addend in index.addends)

    def _new_letter(self) -> n.Symbol:
        spelled = {name.name for name in (*self._context.declared, *self._taken)}
        spelled |= {part.name for part in n.walk(self._goal) if isinstance(part, n.Symbol)}
        letters = (letter + "'" * primes for primes in itertools.count() for letter in "mjipr")
        return n.Symbol(next(letter for letter in letters if letter not in spelled), role="integer")

    def _at(self, value: n.Term) -> n.Relation:
        return _relation_at(self._goal, self._variable, value, self._proved)

    def induction(self, layout: _Layout, start: n.Term) -> Induction | None:
        counter, shift, recurrence = layout
        reached = shifted(counter, shift)
        bounds = [n.Relation(counter, ">=", shifted(start, 1 - shift))]
        if self._is_pinned:
            bounds.append(n.Relation(counter, "<" if shift else "<=", self._variable))
        if not self._is_in_range(counter, bounds):
            return None
        base, hypothesis, step = self._at(start), self._at(shifted(reached, -1)), self._at(reached)
        base_lines = () if latex(base.lhs) == latex(base.rhs) else self._lines(base, self._prover())
        if base_lines is None:
            return None
        side = cast(n.Relation, recurrence[-1].step.relation).rhs if recurrence else step.lhs
        prover = replace(self._prover(*bounds, hypothesis), has_induction_hypothesis=True)
        rest = n.Relation(side, step.op, step.rhs)
        step_lines = (_by_hypothesis if recurrence else _by_last_term)(rest, hypothesis, prover)
        if not (step_lines := step_lines or self._lines(rest, prover, hypothesis)):
            return None
        positions = tuple(self._plain.positions[link] for link in recurrence)
        parts: list[Proved | Line] = [*base_lines, *recurrence, *step_lines]
        assumed = tuple(dict.fromkeys(each for part in parts for each in part.assumed))
        return Induction(
            self._variable, counter, self._at(counter), start, base, base_lines,
            tuple(bounds), hypothesis, step, positions, step_lines, assumed,
        )  # fmt: skip

    def _prover(self, *conditions: n.Relation) -> LineProver:
        step = self._plain.step
        return replace(self._plain, step=replace(step, conditions=(*step.conditions, *conditions)))

    def _is_in_range(self, counter: n.Symbol, bounds: Sequence[n.Relation]) -> bool:
        """A line takes an index's range for granted, so the step must not need a value outside it."""
        letter = self._new_letter()
        prover = self._prover(*(_relation_at(bound, counter, letter, self._proved) for bound in bounds))
        ends = self._context.ranges.get(counter, ())
        return all(prover.prove(_relation_at(end, counter, letter, self._proved)) for end in ends)

    def _lines(self, goal: n.Relation, prover: LineProver, known: n.Relation | None = None) -> tuple[Line, ...] | None:
        if not (proved := prover.prove(goal, _WORK_FOR_A_CASE)):
            return None
        *lines, last = lines_of(proved, prover)
        rest = n.Relation(lines[-1].term if lines else goal.lhs, goal.op, goal.rhs)
        return *lines, *((known is not None and _by_hypothesis(rest, known, prover)) or (last,))


def _by_hypothesis(goal: n.Relation, hypothesis: n.Relation, prover: LineProver) -> tuple[Line, ...] | None:
    """Two lines: the hypothesis put in where its left side stands, and the algebra that is left."""
    middle = _replaced(goal.lhs, hypothesis.lhs, hypothesis.rhs)
    if latex(middle) in (latex(goal.lhs), latex(goal.rhs)) or not (
        first := prover.prove(n.Relation(goal.lhs, goal.op, middle))
    ):
        return None
    equal = None if n.has_big_o(middle) else prover.prove(n.Relation(middle, "=", goal.rhs), SHORT_SEARCH // 4)
    second = equal or prover.prove(n.Relation(middle, goal.op, goal.rhs))
    return (prover.line(first), prover.line(second)) if second else None


def _by_last_term(goal: n.Relation, hypothesis: n.Relation, prover: LineProver) -> tuple[Line, ...] | None:
    """Of a multiple of a sum: its last term is split off, and the hypothesis is put in for the rest."""
    total = goal.lhs.factors[-1]
    if not isinstance(total, n.Bind) or total.operator is not ops.SUM or total.upper.is_infinity:
        return None
    last = at(total.body, total.variable, total.upper, prover.step.context)
    split = n.added([hypothesis.lhs, _replaced(goal.lhs, total, last)])
    if not (first := prover.prove(n.Relation(goal.lhs, "=", split))):
        return None
    rest = _by_hypothesis(n.Relation(split, goal.op, goal.rhs), hypothesis, prover)
    return rest and (prover.line(first), *rest)


def _replaced(term: n.Term, old: n.Term, new: n.Term) -> n.Term:
    if term == old:
        return new
    if isinstance(term, n.Leaf | n.Bind):
        return term
    parts = [_replaced(operand, old, new) for operand in term.operands]
    if term.operator is ops.MULTIPLY:
        return n.multiplied(
            [factor for part in parts for factor in part.factors if n.rational_value(factor) != 1] or parts
        )
    if term.operator is ops.ADD:
        return n.added([addend for part in parts for addend in part.addends])
    return n.with_operands(term, parts)


def _relation_at(relation: n.Relation, variable: n.Symbol, value: n.Term, proved: Proved) -> n.Relation:
    left, right = (at(side, variable, value, proved.step.context) for side in relation.operands)
    return n.Relation(left, relation.op, right)


def _bounds_below(statement: object, variable: n.Symbol) -> bool:
    if not isinstance(statement, n.Relation) or statement.op[0] not in "<>":
        return False
    low, high = statement.operands if statement.op[0] == "<" else statement.operands[::-1]
    return high == variable and not n.names_in(low)
