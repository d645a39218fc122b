"""A verdict for each step, from the prover and the refuter. These functions are what a worker runs."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from proofcheck import numeric, prove
from proofcheck.check import cache
from proofcheck.check.alarms import Faults, log
from proofcheck.check.diagnosis import diagnose
from proofcheck.check.results import Diagnosis, StepResult, Support
from proofcheck.claims.nodes import Relation
from proofcheck.claims.steps import Context, Document, Hypothesis, Step
from proofcheck.numeric import Evidence
from proofcheck.prove import Proved

DIED = "the process that checked this step died, perhaps for lack of memory: split the step into smaller ones"


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    instances: int = 200
    diagnose: bool = True
    outlines: bool = False  # fill in the lines that each proved step jumps over
    arguments: bool = False  # work out the cases of each induction, and find what a step's author meant it to rest on


def _ignore(position: int, result: object) -> None:
    pass


@dataclass(frozen=True)
class Watch:
    """`begin` hears of each step before the work on it, and `fatal` holds the steps that have killed a worker."""

    begin: Callable[[int], None] | None = None
    fatal: frozenset[int] = frozenset()
    found: Callable[[int, Any], None] = _ignore  # hears of each result, with the position of its step

    def allows(self, position: int) -> bool:
        if self.begin:
            self.begin(position)
        return position not in self.fatal


@dataclass(frozen=True)
class _Interrupted(Evidence):
    """What is left of a run on instances that a fault ended."""

    alarms: tuple[str, ...] = ()


@dataclass
class Decided:
    """A proved step without evidence has yet to go through `cross_check`."""

    results: list[StepResult] = field(default_factory=list)
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    certificates: dict[int, Any] = field(default_factory=dict)  # for the cache, by position


def decide(document: Document, settings: Settings, cached: Mapping[int, Any] | None, watch: Watch) -> Decided:
    """The steps in the document's `order`. `cached` is None when there is no cache."""
    judge = _Judge(settings, cached)
    decided = judge.decided
    decided.results = [StepResult(step, "unknown", DIED) for step in document.steps]
    for turn, position in enumerate(document.order):
        if watch.allows(turn):
            decided.results[position] = judge.verdict(position, document.steps[position])
            watch.found(position, decided.results[position])
    if settings.diagnose and watch.allows(len(document.steps)):
        faults = Faults()
        found = faults.attempt("diagnosis", diagnose, document, decided.results, judge.proofs, seed=settings.seed)
        decided.diagnosis = found or Diagnosis(fault="; ".join([*faults.limits, *faults.alarms]))
        for position, alarm in decided.diagnosis.alarms:
            decided.results[position] = decided.results[position].with_alarms([alarm])
    return decided


def cross_check(steps: Sequence[Step], settings: Settings, watch: Watch) -> list[Evidence]:
    """Run proved steps on instances, as an independent witness."""
    return [
        _examine(step, settings, thorough=False) if watch.allows(position) else Evidence(reason=DIED)
        for position, step in enumerate(steps)
    ]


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


class _Judge:
    def __init__(self, settings: Settings, cached: Mapping[int, Any] | None) -> None:
        self.settings, self.cached = settings, cached
        self.decided = Decided()
        self.proofs: dict[int, Proved] = {}
        self._earlier: list[Proved] = []
        self._positions: dict[Proved, int] = {}
        self._used: set[int] = set()  # the steps that the outlines of other chains cite
        self._clashes: dict[Context, tuple[Hypothesis, ...]] = {}
        self._faults = Faults()
        self._in_hand = 0

    def verdict(self, position: int, step: Step) -> StepResult:
        self._faults, self._in_hand = Faults(), position
        result = self._verdict(position, step)
        reason = "; ".join(filter(None, [result.reason, *self._faults.limits]))
        return replace(result, reason=reason).with_alarms(self._faults.alarms)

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
        first, proved = self._decide_case(position, step)
        results = [first]
        for case in step.cases:
            if not results[-1].support and (
                results[-1].verdict in ("refuted", "vacuous") or case.doubt or case.guessed
            ):
                break
            results.append(self._decide_case(None, case)[0])
        failed = [result for result in results if not result.support]
        if proved and not failed:
            self._keep(position, proved)
            return _all_proved(results)
        self.decided.certificates.pop(position, None)
        result = min(failed, key=lambda failure: ["vacuous", "refuted", "unknown", "tested"].index(failure.verdict))
        if result.verdict == "unknown" and not step.is_premise:
            result = next(filter(None, map(self._refuted, step.narrowest)), result)
        return replace(result, step=step, case=None if result.step is step else result.step)

    def _decide_case(self, position: int | None, step: Step) -> tuple[StepResult, Proved | None]:
        """Only the first case has a position, under which the cache knows it."""
        proved, evidence = (None, None) if self._clashes.get(step.context) else self._search(position, step)
        if clash := self._clashes[step.context]:
            return StepResult(step, "vacuous", "the directives in force contradict each other", clash=clash), None
        if self._has_no_values(step, evidence):
            return StepResult(step, "unknown", "no values meet both its conditions and the directives in force"), None
        if needed := self._impossible_provisos(step, evidence):
            reason = f"its sides are defined nowhere: they need {' and '.join(needed)}"
            return StepResult(step, "unknown", reason), None
        if not proved:
            return _unproved(step, evidence or Evidence()), None
        if position is None:  # `cross_check` sees only first cases
            evidence = evidence or self._examine(step, thorough=False)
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
        return self._run(prove.Search(absurd), prove.SHORT_SEARCH) is not None

    def _impossible_provisos(self, step: Step, evidence: Evidence | None) -> tuple[str, ...] | None:
        if evidence and evidence.counterexample:  # at which both sides have exact values
            return None
        # Without evidence, a glance has met an instance. Round-off can fake one, so that only shortens the search.
        thorough = evidence is not None and not evidence.instances
        return self._faults.attempt("prover", prove.impossible_provisos, step, self._earlier, thorough=thorough)

    def _search(self, position: int | None, step: Step) -> tuple[Proved | None, Evidence | None]:
        entry: Any = None if position is None else (self.cached or {}).get(position)
        proved, evidence = cache.believe(step, entry, self._earlier)
        if proved and position is not None:
            self.decided.certificates[position] = entry["proof"]
        if evidence and not proved:
            self._clashes[step.context] = ()
            return None, evidence
        if proved and step.context in self._clashes:
            return proved, evidence
        # A failing search is slow, so a step that looks false goes to the refuter first.
        if self._faults.attempt("refuter", numeric.typical_slack, step, seed=self.settings.seed) is None:
            evidence = self._examine(step, thorough=False)
            self._settle(step.context, has_instance=bool(evidence.instances or evidence.counterexample))
            if proved or evidence.counterexample or self._clashes[step.context]:
                return proved, evidence
        self._settle(step.context, has_instance=True)
        search = prove.Search(step, self._earlier)
        if proved := proved or self._run(search, prove.SHORT_SEARCH):
            return proved, evidence
        evidence = evidence or self._examine(step, thorough=False)
        if evidence.counterexample:
            return None, evidence
        # Most steps that get this far are true, and then the refuter's long climb would be wasted.
        proved = self._run(search, math.inf) or self._from_the_text_above(step)
        return proved, evidence if proved else self._examine(step, thorough=True)

    def _from_the_text_above(self, step: Step) -> Proved | None:
        """A search takes only the latest lemmas, so the steps of a theorem's proof may hide the one that it needs."""
        above = [proved for position, proved in self.proofs.items() if position < self._in_hand]
        return self._run(prove.Search(step, above), math.inf) if len(above) < len(self.proofs) else None

    def _run(self, search: prove.Search, work: float) -> Proved | None:
        outcome = self._faults.attempt("prover", search.run, work)
        return outcome if isinstance(outcome, Proved) else None

    def _examine(self, step: Step, *, thorough: bool) -> Evidence:
        evidence = _examine(step, self.settings, thorough=thorough)
        self._faults.add(evidence.alarms if isinstance(evidence, _Interrupted) else ())
        return evidence

    def _settle(self, context: Context, *, has_instance: bool) -> None:
        if context not in self._clashes:
            found = None if has_instance else self._faults.attempt("prover", prove.find_clash, context)
            self._clashes[context] = found or ()

    def _keep(self, position: int, proved: Proved) -> None:
        self.proofs[position], self._positions[proved] = proved, position
        self._earlier.append(proved)
        if self.cached is not None and position not in self.decided.certificates:
            self.decided.certificates[position] = prove.to_json(proved)

    def _support(self, proved: Proved) -> Support:
        lemmas = tuple(sorted(self._positions[lemma] for lemma in proved.lemmas))
        support = Support(proved.rules, proved.hypotheses, lemmas, proved.library, proved.provided)
        if provisos := self._faults.attempt("prover", prove.provisos_left, proved):
            used = {id(hypothesis) for hypothesis in (*proved.hypotheses, *provisos.hypotheses)}
            hypotheses = tuple(each for each in proved.step.context.hypotheses if id(each) in used)
            support = replace(support, hypotheses=hypotheses, provided=provisos.remaining)
        support = replace(support, assumed=tuple(dict.fromkeys([*support.hypotheses, *proved.assumed])))
        return self._outlined(proved, support) if self.settings.outlines or self.settings.arguments else support

    def _outlined(self, proved: Proved, support: Support) -> Support:
        options = {"jumps": self.settings.outlines, "used": self._used if self.settings.arguments else None}
        if outline := self._faults.attempt("outline", prove.outline, proved, self._positions, **options):
            support = replace(support, lines=outline.lines, induction=outline.induction, shortcut=outline.shortcut)
        own = {self._positions[lemma] for lemma in proved.lemmas if lemma.step.chain == proved.step.chain}
        self._used |= support.cited - own
        return support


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


def _examine(step: Step, settings: Settings, *, thorough: bool) -> Evidence:
    faults = Faults()
    options = {"seed": settings.seed, "instances": settings.instances, "thorough": thorough}
    evidence = faults.attempt("refuter", numeric.examine, step, **options)
    return evidence or _Interrupted(reason="; ".join(faults.limits) or "the refuter failed", alarms=faults.alarms)
