"""From a step to a checked proof."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.kernel import Certificate, Rejected, check
from proofcheck.kernel.formulas import FALSE, Formula, free_names
from proofcheck.kernel.rules import mixes_series_and_small
from proofcheck.prove import lemmas, sympy_recheck
from proofcheck.prove.explain.reasons import own_inferences, reasons
from proofcheck.prove.facts.fact import Budget, Exhausted, Fact
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.outcome import Proved
from proofcheck.prove.premises import Statement, hypotheses_of, statement_of
from proofcheck.prove.tactics import attempts

QUICK_WORK = 9_000
THOROUGH_WORK = 90_000


class Alarm(Exception):
    """The search has finished a proof that does not pass its checks: a fault in the prover, or in the kernel."""


def prove(step: Step, earlier: Sequence[Proved] = (), *, thorough: bool = True) -> Proved | None:
    """Prove a readable step. Any of the `earlier` proofs may serve as a lemma where its hypotheses hold."""
    try:
        statement = statement_of(step)
        fact = next(filter(None, _attempts(step, statement, earlier, thorough=thorough)), None)
    except (Unsupported, Rejected, Exhausted, RecursionError):
        return None  # the search tries moves that the kernel may refuse, and that is no fault
    if fact is None or mixes_series_and_small(fact.certificate, [p.fact.formula for p in statement.local]):
        return None
    with alarm_if_rejected("the kernel rejected the prover's certificate"):
        proved = accept(step, statement, fact.certificate, earlier)
    with alarm_if_rejected("SymPy vetoed a certificate that the kernel accepted"):
        sympy_recheck.confirm(fact.certificate)
    return proved


@contextmanager
def alarm_if_rejected(what: str) -> Iterator[None]:
    try:
        yield
    except Rejected as error:
        raise Alarm(f"{what}: {error}") from error


def _attempts(step: Step, statement: Statement, earlier: Sequence[Proved], *, thorough: bool) -> Iterator[Fact | None]:
    claim, lowered, hypotheses = statement.claim, statement.lowered, hypotheses_of(step.context)
    local = tuple(premise.fact.formula for premise in statement.local)
    budget = Budget(THOROUGH_WORK if thorough or step.applies else QUICK_WORK)
    kind = "any" if step.context.any_norm else "2"
    scope = GoalContext(statement.local, budget, kind, statement.small, lowered.groups, lowered.entrywise, local)
    names = free_names((claim, *local))
    alone = replace(scope, premises=(*hypotheses.about(names), *statement.local))
    if not step.applies:
        yield attempts.first(attempts.within(GoalContext.unaided, attempts.SMALL_LP), attempts.SMALL_LP)(alone, claim)
    around = free_names((claim, *(premise.fact.formula for premise in alone.premises)))
    premises = lemmas.nearby(earlier, around, step.context)
    for application in step.applies:
        lemma = next((p for p in reversed(earlier) if p.step.name == application.lemma), None)
        everything = replace(scope, premises=(*hypotheses.premises, *statement.local, *premises))
        prover = partial(
            attempts.show, attempts.first(attempts.FROM_STEPS, attempts.PLAIN, attempts.THOROUGH), everything
        )
        premise = lemmas.applied(application, lemma, step.context, prover) if lemma else None
        if premise is not None:
            premises.insert(0, premise)
            directly = attempts.first(attempts.within(GoalContext.bare, attempts.SMALL_LP), attempts.SMALL_LP)
            yield directly(replace(alone, premises=(*alone.premises, premise)), claim)
    names |= free_names(tuple(premise.fact.formula for premise in premises))
    scope = replace(scope, premises=(*hypotheses.about(names), *statement.local, *premises))
    plainly = attempts.PLAIN if premises else attempts.MEDIUM_LP
    yield attempts.first(attempts.Termwise(attempts.SMALL_LP), attempts.FROM_STEPS, plainly)(scope, claim)
    if thorough:
        given = tuple(premise for premise in scope.premises if not premise.is_lemma)
        ends = replace(scope, premises=(*given, *lemmas.chain_ends(earlier, step.context)), looks_ahead=True)
        yield attempts.first(attempts.SMALL_LP)(ends.lean() or ends, claim)
        yield attempts.THOROUGH(scope, claim)


def accept(step: Step, statement: Statement, certificate: Certificate, earlier: Sequence[Proved]) -> Proved:
    """Have the kernel check a certificate. Raises `Rejected` if it objects."""
    origins = hypotheses_of(step.context).origins
    assumed = [c.arguments[0] for c in certificate.inferences() if c.rule == "assume"]
    offered: list[Formula] = [*(f for f in assumed if f in origins), *(p.fact.formula for p in statement.local)]
    cited = {c.arguments[0] for c in certificate.inferences() if c.rule == "lemma"}
    used = tuple(proved for proved in earlier if proved.theorem in cited) if cited else ()
    theorem = check(statement.claim, offered, certificate, [proved.theorem for proved in used])
    # What a lemma takes from the same context is listed with that lemma.
    theirs = {id(hypothesis) for proved in used for hypothesis in proved.step.context.hypotheses}
    own = {c.arguments[0] for c in own_inferences(certificate) if c.rule == "assume"}
    needed = {id(origins[f]) for f in theorem.hypotheses if f in origins and (f in own or id(origins[f]) not in theirs)}
    hypotheses = tuple(h for h in step.context.hypotheses if id(h) in needed) if needed else ()
    rules = reasons(certificate, origins)
    return Proved(
        step, theorem, certificate, rules, hypotheses, used, tuple(sorted(theorem.library)), statement.lowered.provided
    )


def find_clash(context: Context) -> tuple[Hypothesis, ...] | None:
    """Hypotheses that the kernel agrees are contradictory, if the search finds any."""
    hypotheses = hypotheses_of(context)
    small = None if context.small is None else Lowering(context).name(context.small)
    scope = GoalContext(
        tuple(hypotheses.premises[-200:]), Budget(THOROUGH_WORK // 4), "any" if context.any_norm else "2", small
    )
    try:
        fact = attempts.CLASH(scope, FALSE)
    except Exhausted:
        return None
    if fact is None or mixes_series_and_small(fact.certificate, hypotheses.origins):
        return None
    with alarm_if_rejected("the kernel rejected the prover's certificate of a contradiction"):
        theorem = check(FALSE, hypotheses.origins, fact.certificate)
    return tuple(dict.fromkeys(hypotheses.origins[formula] for formula in theorem.hypotheses))
