"""The verdict for one step, from the prover and the refuter."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from proofcheck import prove
from proofcheck.check.alarms import Faults, log
from proofcheck.check.cache.memo import Memo
from proofcheck.check.cache.search import CachedSearch
from proofcheck.check.results import StepResult, Support
from proofcheck.claims.nodes import Relation
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.numeric import Evidence
from proofcheck.prove import Proved

_SEARCHES_KEPT = 6  # paused ones, which hold much memory


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    instances: int = 200
    diagnose: bool = True
    outlines: bool = False  # fill in the lines that each proved step jumps over
    arguments: bool = False  # work out the cases of each induction, and find what a step's author meant it to rest on


@dataclass(frozen=True)
class _Interrupted(Evidence):
    """What is left of a run on instances that a fault ended."""

    alarms: tuple[str, ...] = ()


def reconciled(results: Sequence[StepResult], order: Sequence[int]) -> tuple[StepResult, ...]:
    """Withdraw each proof that has a counterexample, and each proof that rests on one."""
    final = list(results)
    for position in order:
        result = results[position]
        if isinstance(result.evidence, _Interrupted):
            result = result.with_alarms(result.evidence.alarms)
        if result.support and result.evidence and result.evidence.counterexample:
            reason = "INTERNAL ERROR: this step was both proved and refuted. Trust neither, and please report it"
        elif result.support and any(final[lemma].internal_error for lemma in result.support.lemmas):
            reason = "INTERNAL ERROR: its proof rests on a step that was both proved and refuted"
        else:
            final[position] = result
            continue
        log(f"{result.step.place}: {reason}")
        final[position] = replace(result, verdict="unknown", reason=reason, support=None, internal_error=True)
    return tuple(final)


class Judge:
    """For the steps of one document."""

    def __init__(self, settings: Settings, memo: Memo) -> None:
        self.settings, self._memo = settings, memo
        self.proofs: dict[int, Proved] = {}
        self._positions: dict[Proved, int] = {}
        self._used: set[int] = set()  # the steps that the outlines of other chains cite
        self._clashes: dict[Context, tuple[Hypothesis, ...]] = {}
        self._paused: dict[Step, CachedSearch] = {}
        # Of the step in hand.
        self._faults = Faults()
        self._earlier: Sequence[Proved] = ()
        self._in_hand, self._work, self._is_settled = 0, math.inf, True

    def verdict(self, position: int, step: Step, earlier: Sequence[Proved], work: float) -> tuple[StepResult, bool]:
        """From searches of this much work, and whether more work would leave it as it is."""
        self._faults, self._earlier = Faults(), earlier
        self._in_hand, self._work, self._is_settled = position, work, True
        result = self._verdict(position, step)
        if not self._is_settled:
            self.proofs.pop(position, None)
        reason = "; ".join(filter(None, [result.reason, *self._faults.limits]))
        return replace(result, reason=reason).with_alarms(self._faults.alarms), self._is_settled

    def cross_checked(self, result: StepResult) -> StepResult:
        """A proved step after its run on instances, which is an independent witness."""
        return replace(result, evidence=self._examine(result.step, thorough=False))

    def outlined(self, result: StepResult, proved: Proved, earlier: Mapping[Proved, int]) -> StepResult:
        """A proved step with its lines. `earlier` has the position of each proof before it."""
        support, faults = result.support, Faults()
        assert support is not None
        options = {"jumps": self.settings.outlines, "used": self._used if self.settings.arguments else None}
        if outline := faults.attempt("outline", prove.outline, proved, earlier, search=self._search_line, **options):
            support = replace(support, lines=outline.lines, induction=outline.induction, shortcut=outline.shortcut)
        own = {self._positions[lemma] for lemma in proved.lemmas if lemma.step.chain == proved.step.chain}
        self._used |= support.cited - own
        return replace(result, support=support).with_alarms(faults.alarms)

    def _search_line(self, line: Step, lemmas: Sequence[Proved], work: float) -> object:
        """What is written out must not depend on what an earlier run has tried."""
        return CachedSearch(self._memo, line, lemmas, any_proof=False).run_to(work)

    def _verdict(self, position: int, step: Step) -> StepResult:
        if step.opaque and (result := self._decide(position, step.opaque)).verdict in ("proved", "vacuous"):
            return replace(result, is_opaque=True)
        if step.unread and step.opaque and step.lays_down:
            return StepResult(step.opaque, "unknown", _laid_down(step), is_opaque=True)
        if step.unread:
            return StepResult(step, "unread", step.unread.cause)
        if step.ambiguity:
            return StepResult(step, "unknown", _laid_down(step) or step.ambiguity)
        return self._decide(position, step)

    def _decide(self, position: int, step: Step) -> StepResult:
        """A step is proved if each of its cases is, and refuted if one is."""
        first, proved = self._decide_case(step)
        results = [first]
        for case in step.cases:
            if not results[-1].support and (
                results[-1].verdict in ("refuted", "vacuous") or case.doubt or case.guessed
            ):
                break
            result = self._decide_case(case)[0]
            results.append(self.cross_checked(result) if result.support and not result.evidence else result)
        failed = [result for result in results if not result.support]
        if proved and not failed:
            self.proofs[position], self._positions[proved] = proved, position
            return _all_proved(results)
        result = min(failed, key=lambda failure: ["vacuous", "refuted", "unknown", "tested"].index(failure.verdict))
        if result.verdict == "unknown" and not step.is_premise:
            result = next(filter(None, map(self._refuted, step.narrowest)), result)
        return replace(result, step=step, case=None if result.step is step else result.step)

    def _decide_case(self, step: Step) -> tuple[StepResult, Proved | None]:
        proved, evidence = (None, None) if self._clashes.get(step.context) else self._search(step)
        if clash := self._clashes[step.context]:
            return StepResult(step, "vacuous", "the directives in force contradict each other", clash=clash), None
        if self._has_no_values(step, evidence):
            return StepResult(step, "unknown", "no values meet both its conditions and the directives in force"), None
        if needed := self._impossible_provisos(step, evidence):
            reason = f"its sides are defined nowhere: they need {' and '.join(needed)}"
            return StepResult(step, "unknown", reason), None
        if not proved:
            return _unproved(step, evidence or Evidence()), None
        return StepResult(step, "proved", support=self._support(proved), evidence=evidence), proved

    def _refuted(self, case: Step) -> StepResult | None:
        evidence = self._examine(case, thorough=False)
        return _unproved(case, evidence) if evidence.counterexample else None

    def _has_no_values(self, step: Step, evidence: Evidence | None) -> bool:
        """Conditions that nothing meets prove anything, and were surely meant in some other way."""
        if (
            not (step.is_restricted and step.conditions)
            or evidence is None
            or evidence.instances
            or evidence.counterexample
        ):
            return False
        absurd = replace(step, relation=Relation(0, ">", 0), applies=())
        return self._run(CachedSearch(self._memo, absurd), prove.SHORT_SEARCH) is not None

    def _impossible_provisos(self, step: Step, evidence: Evidence | None) -> tuple[str, ...] | None:
        if evidence and evidence.counterexample:  # at which both sides have exact values
            return None
        # Without evidence, a glance has met an instance. Round-off can fake one, so that only shortens the search.
        thorough = evidence is not None and not evidence.instances
        return self._faults.attempt("prover", self._memo.impossible_provisos, step, self._earlier, thorough=thorough)

    def _search(self, step: Step) -> tuple[Proved | None, Evidence | None]:
        evidence = None
        # A failing search is slow, so a step that looks false goes to the refuter first.
        if self._looks_false(step):
            evidence = self._examine(step, thorough=False)
            self._settle(step, has_instance=bool(evidence.instances or evidence.counterexample))
            if evidence.counterexample or self._clashes[step.context]:
                return None, evidence
        self._settle(step, has_instance=True)
        if not self._work:
            self._is_settled = False
            return None, evidence
        search = self._paused.pop(step, None)
        if not (search and self._faults.attempt("prover", search.serves_with, self._earlier)):
            search = CachedSearch(self._memo, step, self._earlier)
        if proved := self._run(search, prove.SHORT_SEARCH):
            return proved, evidence
        evidence = evidence or self._examine(step, thorough=False)
        if evidence.counterexample:
            return None, evidence
        if self._work < math.inf:
            self._is_settled = False
            if search.has_begun and len(self._paused) < _SEARCHES_KEPT:
                self._paused[step] = search
            return None, evidence
        # Most steps that get this far are true and soon proved, and then the refuter's long climb would be wasted.
        if proved := self._run(search, prove.LONG_SEARCH):
            return proved, evidence
        if (thorough := self._examine(step, thorough=True)).counterexample:
            return None, thorough
        proved = self._run(search, math.inf) or self._from_the_text_above(step)
        return proved, evidence if proved else thorough

    def _looks_false(self, step: Step) -> bool:
        if self._faults.attempt("refuter", self._memo.typical_slack, step) is None:
            return True
        return bool(self._faults.attempt("refuter", self._memo.was_refuted, step, instances=self.settings.instances))

    def _from_the_text_above(self, step: Step) -> Proved | None:
        """A search takes only the latest lemmas, so the steps of a theorem's proof may hide the one that it needs."""
        above = [proved for proved in self._earlier if self._positions[proved] < self._in_hand]
        return self._run(CachedSearch(self._memo, step, above), math.inf) if len(above) < len(self._earlier) else None

    def _run(self, search: CachedSearch, work: float) -> Proved | None:
        outcome = self._faults.attempt("prover", search.run_to, work)
        return outcome if isinstance(outcome, Proved) else None

    def _examine(self, step: Step, *, thorough: bool) -> Evidence:
        faults = Faults()
        options = {"instances": self.settings.instances, "thorough": thorough, "to_show": True}
        evidence = faults.attempt("refuter", self._memo.examine, step, **options)
        self._faults.add(faults.alarms)
        return evidence or _Interrupted(reason="; ".join(faults.limits) or "the refuter failed", alarms=faults.alarms)

    def _settle(self, step: Step, *, has_instance: bool) -> None:
        if step.context not in self._clashes:
            found = None if has_instance else self._faults.attempt("prover", self._memo.clash, step)
            self._clashes[step.context] = found or ()

    def _support(self, proved: Proved) -> Support:
        lemmas = tuple(sorted(self._positions[lemma] for lemma in proved.lemmas))
        support = Support(proved.rules, proved.hypotheses, lemmas, proved.library, proved.provided)
        if provisos := self._faults.attempt("prover", prove.provisos_left, proved):
            used = {id(hypothesis) for hypothesis in (*proved.hypotheses, *provisos.hypotheses)}
            hypotheses = tuple(each for each in proved.step.context.hypotheses if id(each) in used)
            support = replace(support, hypotheses=hypotheses, provided=provisos.remaining)
        return replace(support, assumed=tuple(dict.fromkeys([*support.hypotheses, *proved.assumed])))


def _all_proved(results: Sequence[StepResult]) -> StepResult:
    """The first case's result, with all that any case rests on. A case's counterexample must reach `reconciled`."""
    if len(results) == 1:
        return results[0]
    supports = [result.support for result in results if result.support]
    support = Support(
        tuple(dict.fromkeys(rule for each in supports for rule in each.rules)),
        tuple(dict.fromkeys(hypothesis for each in supports for hypothesis in each.hypotheses)),
        tuple(sorted({lemma for each in supports for lemma in each.lemmas})),
        tuple(sorted({name for each in supports for name in each.library})),
        tuple(dict.fromkeys(proviso for each in supports for proviso in each.provided)),
        tuple(dict.fromkeys(hypothesis for each in supports for hypothesis in each.assumed)),
    )
    broken = (result.evidence for result in results if result.evidence and result.evidence.counterexample)
    return replace(results[0], support=support, evidence=next(broken, results[0].evidence))


def _laid_down(step: Step) -> str:
    return (
        step.lays_down and f"it is laid down, and not derived: the directive `{step.lays_down}` would put it in force"
    )


def _unproved(step: Step, evidence: Evidence) -> StepResult:
    if step.is_premise:
        reason = _laid_down(step) or "it is the premise of an implication, and was not proved"
        return StepResult(step, "unknown", reason, evidence=evidence)
    if evidence.counterexample and (step.guessed or step.doubt):
        names = ", ".join(str(name).replace(r"\bullet", "•") for name in step.guessed)
        undeclared = f"the context is incomplete: declare {names} and state what is assumed" if names else ""
        reason = "it fails on some values, but " + "; ".join(filter(None, [undeclared, step.doubt]))
        return StepResult(step, "unknown", reason, evidence=evidence)
    if evidence.counterexample:
        return StepResult(step, "refuted", "an instance meets every hypothesis and breaks it", evidence=evidence)
    if evidence.held:
        return StepResult(step, "tested", "no proof was found, and no counterexample", evidence=evidence)
    reason = f"no proof was found, and it could not be tested: {evidence.reason or 'no instance met the hypotheses'}"
    return StepResult(step, "unknown", reason, evidence=evidence)
