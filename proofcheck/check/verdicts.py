"""A verdict for each step, from the prover and the refuter. These functions are what a worker runs."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar

from proofcheck import numeric, prove
from proofcheck.check import cache
from proofcheck.check.diagnosis import diagnose
from proofcheck.check.results import Diagnosis, StepResult, Support
from proofcheck.claims.steps import Context, Document, Hypothesis, Step
from proofcheck.numeric.evidence import Evidence
from proofcheck.prove import Proved

T = TypeVar("T")
DIED = "the process that checked this step died, perhaps for lack of memory: split the step into smaller ones"


@dataclass(frozen=True)
class Settings:
    seed: int = 0
    instances: int = 200
    diagnose: bool = True
    outlines: bool = False  # fill in the lines that each proved step jumps over


@dataclass(frozen=True)
class Watch:
    """`begin` hears of each step before the work on it, and `fatal` holds the steps that have killed a worker."""

    begin: Callable[[int], None] | None = None
    fatal: frozenset[int] = frozenset()

    def allows(self, position: int) -> bool:
        if self.begin:
            self.begin(position)
        return position not in self.fatal


@dataclass
class Decided:
    """A proved step without evidence has yet to go through `cross_check`."""

    results: list[StepResult] = field(default_factory=list)
    diagnosis: Diagnosis = field(default_factory=Diagnosis)
    certificates: dict[int, Any] = field(default_factory=dict)  # for the cache, by position


def decide(document: Document, settings: Settings, cached: Mapping[int, Any] | None, watch: Watch) -> Decided:
    """The steps in order, since each may rest on earlier ones. `cached` is None when there is no cache."""
    judge = _Judge(settings, cached)
    for position, step in enumerate(document.steps):
        allowed = watch.allows(position)
        judge.decided.results.append(judge.verdict(position, step) if allowed else StepResult(step, "unknown", DIED))
    decided = judge.decided
    if settings.diagnose and watch.allows(len(document.steps)):
        faults: list[str] = []
        found = _attempt("diagnosis", faults, diagnose, document, decided.results, judge.proofs, seed=settings.seed)
        decided.diagnosis = found or Diagnosis(fault="; ".join(faults))
    return decided


def cross_check(steps: Sequence[Step], settings: Settings, watch: Watch) -> list[Evidence]:
    """Run proved steps on instances, as an independent witness."""
    return [
        _examine(step, settings, thorough=False) if watch.allows(position) else Evidence(reason=DIED)
        for position, step in enumerate(steps)
    ]


def reconciled(results: Sequence[StepResult]) -> tuple[StepResult, ...]:
    """Withdraw each proof that has a counterexample, and each proof that rests on one."""
    final: list[StepResult] = []
    for result in results:
        if result.support and result.evidence and result.evidence.counterexample:
            reason = "INTERNAL ERROR: this step was both proved and refuted. Trust neither, and please report it"
        elif result.support and any(final[lemma].internal_error for lemma in result.support.lemmas):
            reason = "INTERNAL ERROR: its proof rests on a step that was both proved and refuted"
        else:
            final.append(result)
            continue
        final.append(replace(result, verdict="unknown", reason=reason, support=None, internal_error=True))
    return tuple(final)


class _Judge:
    def __init__(self, settings: Settings, cached: Mapping[int, Any] | None) -> None:
        self.settings, self.cached = settings, cached
        self.decided = Decided()
        self.proofs: dict[int, Proved] = {}
        self._earlier: list[Proved] = []
        self._positions: dict[Proved, int] = {}
        self._clashes: dict[Context, tuple[Hypothesis, ...]] = {}
        self._faults: list[str] = []

    def verdict(self, position: int, step: Step) -> StepResult:
        if step.unread:
            return StepResult(step, "unread", step.unread.cause)
        self._faults = []
        proved, evidence = (None, None) if self._clashes.get(step.context) else self._search(position, step)
        if clash := self._clashes[step.context]:
            return StepResult(step, "vacuous", "the directives in force contradict each other", clash=clash)
        if proved:
            result = StepResult(step, "proved", support=self._support(proved), evidence=evidence)
            self._keep(position, proved)
        else:
            result = _unproved(step, evidence or Evidence())
        return replace(result, reason="; ".join(filter(None, [result.reason, *dict.fromkeys(self._faults)])))

    def _search(self, position: int, step: Step) -> tuple[Proved | None, Evidence | None]:
        proved, evidence = cache.believe(step, (self.cached or {}).get(position), self._earlier)
        if proved:
            self.decided.certificates[position] = (self.cached or {})[position]["proof"]
        if evidence and not proved:
            self._clashes[step.context] = ()
            return None, evidence
        if proved and step.context in self._clashes:
            return proved, evidence
        # A failing search is slow, so a step that looks false goes to the refuter first.
        if _attempt("refuter", [], numeric.typical_slack, step, seed=self.settings.seed) is None:
            evidence = _examine(step, self.settings, thorough=False)
            self._settle(step.context, has_instance=bool(evidence.instances or evidence.counterexample))
            if proved or evidence.counterexample or self._clashes[step.context]:
                return proved, evidence
        self._settle(step.context, has_instance=True)
        if proved := proved or _attempt("prover", self._faults, prove.prove, step, self._earlier, thorough=False):
            return proved, evidence
        evidence = evidence or _examine(step, self.settings, thorough=False)
        if evidence.counterexample:
            return None, evidence
        # Most steps that get this far are true, and then the refuter's long climb would be wasted.
        proved = _attempt("prover", self._faults, prove.prove, step, self._earlier, thorough=True)
        return proved, evidence if proved else _examine(step, self.settings, thorough=True)

    def _settle(self, context: Context, *, has_instance: bool) -> None:
        if context not in self._clashes:
            found = None if has_instance else _attempt("prover", self._faults, prove.find_clash, context)
            self._clashes[context] = found or ()

    def _keep(self, position: int, proved: Proved) -> None:
        self.proofs[position], self._positions[proved] = proved, position
        self._earlier.append(proved)
        if self.cached is not None and position not in self.decided.certificates:
            self.decided.certificates[position] = prove.to_json(proved)

    def _support(self, proved: Proved) -> Support:
        lemmas = tuple(sorted(self._positions[lemma] for lemma in proved.lemmas))
        support = Support(proved.rules, proved.hypotheses, lemmas, proved.library, proved.provided)
        is_wanted = self.settings.outlines or "induction" in proved.rules  # its base and step cost no search
        if is_wanted and (outline := _attempt("outline", self._faults, prove.outline, proved)):
            return replace(support, lines=outline.lines, induction=outline.induction)
        return support


def _unproved(step: Step, evidence: Evidence) -> StepResult:
    if step.is_premise:
        return StepResult(step, "unknown", "it is the premise of an implication, and was not proved", evidence=evidence)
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
    faults: list[str] = []
    options = {"seed": settings.seed, "instances": settings.instances, "thorough": thorough}
    return _attempt("refuter", faults, numeric.examine, step, **options) or Evidence(reason="; ".join(faults))


def _attempt(part: str, faults: list[str], work: Callable[..., T], *arguments: Any, **options: Any) -> T | None:
    """A fault in one part of one step costs no more than that, and is never passed over in silence."""
    try:
        return work(*arguments, **options)
    except (RecursionError, MemoryError):
        faults.append(f"the step is too large for the {part}")
    except Exception as error:
        faults.append(f"internal error in the {part} ({type(error).__name__}: {str(error)[:200]}), please report it")
    return None
