"""The search for a proof of one step, which can pause and resume."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cache, cached_property, partial

from proofcheck.certify.acceptance import accept_clash
from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.kernel import Rejected
from proofcheck.kernel.formulas import FALSE, Formula, free_names
from proofcheck.kernel.rules import mixes_series_and_small
from proofcheck.prove import lemmas, sympy_recheck
from proofcheck.prove.facts.budget import Budget, Exhausted, Task, finish
from proofcheck.prove.facts.fact import Fact, assume
from proofcheck.prove.facts.goal_context import GoalContext, Premise, has_sums
from proofcheck.prove.needs import Need, needs_of
from proofcheck.prove.outcome import Proved, accept, alarm_if_rejected
from proofcheck.prove.restating import restated
from proofcheck.prove.selection import local_premises, premises_in
from proofcheck.prove.tactics import schedule
from proofcheck.prove.tactics.calculus import WorkedOut
from proofcheck.prove.tactics.combinators import Tactic, attempt, first, show
from proofcheck.prove.triggers.probability.outcomes import means_in

SHORT_SEARCH = 6_000  # units of work, which are enough for most proofs
LONG_SEARCH = 24_000  # enough for all but a few
MAX_WORK = 90_000


@dataclass(frozen=True)
class Paused:
    """The work that was asked for is done, and `run` can go on from here."""


@dataclass(frozen=True)
class Stuck:
    """The search has ended without a proof."""

    _find_needs: Callable[[], tuple[Need, ...]] = field(default=tuple, compare=False, repr=False)

    @cached_property
    def needs(self) -> tuple[Need, ...]:
        """They take a small search of their own, which most callers can do without."""
        return self._find_needs()


class Search:
    """Any of the `earlier` proofs may serve as a lemma where its hypotheses hold. `limit` is of all its work."""

    def __init__(self, step: Step, earlier: Sequence[Proved] = (), limit: int | None = None) -> None:
        self.step, self._earlier = step, tuple(proved for proved in earlier if not proved.step.is_aside)
        self._budget = Budget(limit or MAX_WORK)
        self._task = self._search()
        self._outcome: Proved | Paused | Stuck = Paused()
        self.inputs_so_far: list[object] = []  # as `inputs` gives them

    @property
    def work(self) -> float:
        """Done so far."""
        return self._budget.spent

    def run(self, work: float = math.inf) -> Proved | Paused | Stuck:
        """Do this much more work, and pause at the first chance after it. Once it has ended, its outcome stays."""
        target = self.work + work
        while isinstance(self._outcome, Paused) and self.work < target:
            try:
                next(self._task)
            except StopIteration as stop:
                self._outcome = stop.value or Stuck()  # a task that has raised an error has no value
        return self._outcome

    def inputs(self) -> Iterator[object]:
        """All that each attempt in turn depends on, as formulas and plain data. It serves in place of `run`."""
        with suppress(Unsupported, Rejected, Exhausted, RecursionError):
            yield from (self._inputs_of(scope) for _, scope in self._attempts(self._own_scope()))

    def _inputs_of(self, scope: GoalContext) -> object:
        premises = [(p.fact.formula, p.groups, p.target, p.cost, p.is_lemma, p.is_out_of_scope) for p in scope.premises]
        goal = statement_of(self.step).claim, scope.groups, scope.entrywise, scope.local, self.step.applies
        return goal, premises, scope.kind, scope.small, self._budget.limit

    def _search(self) -> Task[Proved | Stuck]:
        step = self.step
        try:
            statement, scope = statement_of(step), self._own_scope()
        except (Unsupported, Rejected, RecursionError):
            return Stuck()
        try:
            fact = yield from self._first_proof(scope)
        except (Unsupported, Rejected, Exhausted, RecursionError):
            fact = None  # the search tries moves that the kernel may refuse, and that is no fault
        if fact is None or mixes_series_and_small(fact.certificate, statement.local):
            return Stuck(partial(needs_of, step, _with_hypotheses(step, scope).afresh(0)))
        with alarm_if_rejected("the kernel rejected the prover's certificate"):
            proved = accept(step, fact.certificate, self._earlier)
        with alarm_if_rejected("SymPy vetoed a certificate that the kernel accepted"):
            sympy_recheck.confirm(fact.certificate)
        return proved

    def _own_scope(self) -> GoalContext:
        """With no premises but the step's own."""
        statement = statement_of(self.step)
        lowered, circumstances = statement.lowered, statement.circumstances
        premises = (*(Premise(assume(condition)) for condition in lowered.conditions), *local_premises(circumstances))
        kind = "any" if self.step.context.any_norm else "2"
        return GoalContext(
            premises, self._budget, kind, circumstances.small, lowered.groups, lowered.entrywise, statement.local
        )

    def _first_proof(self, own: GoalContext) -> Task[Fact | None]:
        for tactic, scope in self._attempts(own):
            self.inputs_so_far.append(self._inputs_of(scope))
            if fact := (yield from first(WorkedOut(tactic))(scope, statement_of(self.step).claim)):
                return fact
        return None

    def _attempts(self, own: GoalContext) -> Iterator[tuple[Tactic, GoalContext]]:
        """From the hypotheses alone, then from named lemmas, and then with the earlier steps that are near."""
        step, earlier, claim = self.step, self._earlier, statement_of(self.step).claim
        alone = _with_hypotheses(step, own)
        around = free_names((claim, *(premise.fact.formula for premise in alone.premises)))
        nearby = cache(lambda: lemmas.nearby(earlier, around, step.context))
        if not step.applies:
            if means_in(claim.poly):  # to take its means apart can use up all the work, so that comes second
                yield schedule.FROM_WHOLE_MEANS, _with_hypotheses(step, own, nearby())
            yield schedule.FROM_HYPOTHESES, alone
        steps = nearby()
        for application in step.applies:
            lemma = next((p for p in reversed(earlier) if p.step.name == application.lemma), None)
            everything = replace(own, premises=(*premises_in(step.context).all, *own.premises, *steps))
            prover = partial(_hypothesis_of_lemma, everything)
            if lemma and (premise := lemmas.applied(application, lemma, step.context, prover)):
                steps.insert(0, premise)
                yield schedule.FROM_LEMMA, replace(alone, premises=(*alone.premises, premise))
        scope = _with_hypotheses(step, own, steps)
        yield schedule.WITH_STEPS, scope
        given = tuple(premise for premise in scope.premises if not premise.is_lemma)
        premises = (*given, *lemmas.chain_ends(earlier, step.context))
        may_telescope = any(map(has_sums, (claim, *(premise.fact.formula for premise in premises))))
        ends = replace(scope, premises=premises, looks_ahead=may_telescope)
        yield schedule.BRIEF, ends.without_superseded() or ends
        yield schedule.THOROUGH, scope


def _with_hypotheses(step: Step, own: GoalContext, steps: Sequence[Premise] = ()) -> GoalContext:
    """With these earlier steps, and the hypotheses that bear on them or on the goal."""
    premises = (*own.premises, *steps)
    names = free_names((statement_of(step).claim, *(premise.fact.formula for premise in premises)))
    return replace(own, premises=(*premises_in(step.context).about(names), *premises))


def _hypothesis_of_lemma(scope: GoalContext, formula: Formula) -> Fact | None:
    return restated(scope, formula) or finish(show(schedule.FOR_LEMMA, scope, formula))


def prove(step: Step, earlier: Sequence[Proved] = (), *, thorough: bool = True) -> Proved | None:
    """One run of a search: to its end, or a short one."""
    outcome = Search(step, earlier).run(math.inf if thorough else SHORT_SEARCH)
    return outcome if isinstance(outcome, Proved) else None


def find_clash(context: Context, work: int = MAX_WORK // 4) -> tuple[Hypothesis, ...] | None:
    """Hypotheses that the kernel agrees are contradictory, if the search finds any."""
    small = None if context.small is None else Lowering(context).name(context.small)
    premises = tuple(premises_in(context).all[-200:])
    scope = GoalContext(premises, Budget(work), "any" if context.any_norm else "2", small)
    try:
        fact = attempt(schedule.CLASH, scope, FALSE)
    except Exhausted:
        return None
    if fact is None or mixes_series_and_small(fact.certificate, hypotheses_of(context).origins):
        return None
    with alarm_if_rejected("the kernel rejected the prover's certificate of a contradiction"):
        return accept_clash(context, fact.certificate)
