"""The provisos of a step that its hypotheses imply, and that a report need not list."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from proofcheck.certify.acceptance import accept_proviso
from proofcheck.certify.lowering import Unsupported, is_false
from proofcheck.certify.premises import statement_of
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.kernel import Rejected
from proofcheck.kernel.formulas import Formula, Relation, forall, free_names
from proofcheck.kernel.polynomials import SCALAR
from proofcheck.kernel.rules import mixes_series_and_small
from proofcheck.prove.definedness.provisos import Collecting
from proofcheck.prove.facts.budget import Budget, Exhausted, finish
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.outcome import Proved, alarm_if_rejected
from proofcheck.prove.selection import local_premises, premises_in
from proofcheck.prove.tactics.combinators import show
from proofcheck.prove.tactics.schedule import FOR_PROVISO

MAX_WORK = 1_500  # for one formula
MAX_PROVISOS = 24  # of one step; the others stay listed


class Provisos(NamedTuple):
    remaining: tuple[str, ...]  # LaTeX
    hypotheses: tuple[Hypothesis, ...] = ()  # those that imply the others


def provisos_left(proved: Proved) -> Provisos:
    """A proviso is left out only if the kernel accepts a proof of it that assumes no proviso."""
    step = proved.step
    if not proved.provided or step.relation is None:
        return Provisos(())
    collector = _Sufficient(step.context)
    try:
        collector.claim(step.relation)
    except (Unsupported, Rejected):
        return Provisos(proved.provided)
    implied: dict[str, list[Hypothesis]] = {}
    for text in proved.provided[:MAX_PROVISOS]:
        if text in collector.formulas and (used := _grounds(step, list(collector.formulas[text]))) is not None:
            implied[text] = used
    hypotheses = dict.fromkeys(hypothesis for used in implied.values() for hypothesis in used)
    return Provisos(tuple(text for text in proved.provided if text not in implied), tuple(hypotheses))


def _grounds(step: Step, formulas: Sequence[Formula]) -> list[Hypothesis] | None:
    """The hypotheses that imply all of these, if a short search finds them."""
    circumstances = statement_of(step).circumstances
    kind, local = "any" if step.context.any_norm else "2", circumstances.formulas
    used: list[Hypothesis] = []
    for formula in formulas:
        premises = (*premises_in(step.context).about(free_names((formula, *local))), *local_premises(circumstances))
        scope = GoalContext(premises, Budget(MAX_WORK), kind, circumstances.small, local=local)
        fact = None
        with suppress(Unsupported, Rejected, Exhausted):
            fact = finish(show(FOR_PROVISO, scope, formula))
        if fact is None or mixes_series_and_small(fact.certificate, local):
            return None
        with alarm_if_rejected("the kernel rejected the certificate of a proviso"):
            used += accept_proviso(step, formula, fact.certificate)
    return used


class _Sufficient(Collecting):
    """For the LaTeX of each proviso, formulas that together imply it wherever it arises."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.formulas: dict[str, dict[Formula, None]] = {}

    def _collect(self, condition: Formula, text: str) -> None:
        if not isinstance(condition, Relation) or condition.poly.constant is None or is_false(condition):
            self.formulas.setdefault(text, {})[forall(self._variables, self._guards, condition)] = None

    def _needs_provisos(self, name: str, arguments: Sequence[Any], term: n.Term, operands: Sequence[n.Term]) -> None:
        super()._needs_provisos(name, arguments, term, operands)
        if name == "power" and not self._is_in_guard and (base := arguments[0]).shape == SCALAR:
            self._needs(Relation(base, ">"), rf"{term} \text{{ is a real number}}")
