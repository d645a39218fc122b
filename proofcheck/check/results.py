"""What checking found. All of it is plain data, so it can cross processes."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, TypeAlias, get_args

from proofcheck.claims.nodes import Relation
from proofcheck.claims.steps import Document, Hypothesis, Step
from proofcheck.errors import Place
from proofcheck.numeric import Counterexample, Evidence
from proofcheck.prove import Induction, Line

Verdict: TypeAlias = Literal["proved", "refuted", "tested", "unknown", "unread", "vacuous"]
VERDICTS: tuple[Verdict, ...] = get_args(Verdict)
Part: TypeAlias = Literal["left", "right", "relation", "condition", "directive"]
_AVERAGE_EXISTS = re.compile(r"\\(mathbb\{E\}|operatorname\{(Var|Cov)\}).*[])] \\text\{ exists\}")


@dataclass(frozen=True)
class Support:
    """What a proof rests on."""

    rules: tuple[str, ...]
    hypotheses: tuple[Hypothesis, ...]
    lemmas: tuple[int, ...]  # positions of steps that come earlier in the document's `order`
    library: tuple[str, ...]
    provided: tuple[str, ...]  # LaTeX: where the sides are defined, less what the hypotheses imply
    assumed: tuple[Hypothesis, ...] = ()  # `hypotheses`, and those that it needs through its lemmas
    # If they were asked for: the lines that the step jumps over, or the cases of its induction.
    lines: tuple[Line, ...] = ()
    induction: Induction | None = None
    shortcut: Line | None = None  # the step from a chain above it, which its proof passed over

    @property
    def shown(self) -> list[Line]:
        """Every line that explains it."""
        cases = [*self.induction.base_lines, *self.induction.step_lines] if self.induction else []
        return [*self.lines, *cases, *filter(None, [self.shortcut])]

    @property
    def cited(self) -> set[int]:
        """The steps that its proof, or an explanation of it, rests on."""
        recurrence = self.induction.recurrence if self.induction else ()
        return {*self.lemmas, *recurrence, *(lemma for line in self.shown for lemma in line.lemmas)}


@dataclass(frozen=True)
class StepResult:
    step: Step
    verdict: Verdict
    reason: str = ""
    support: Support | None = None  # of a proved step
    evidence: Evidence | None = None  # of a step that was run on instances
    clash: tuple[Hypothesis, ...] = ()  # of a vacuous step
    case: Step | None = None  # the case of the step that the verdict is about, if that is not its first
    is_opaque: bool = False  # `step` is the opaque version of the document's step
    internal_error: bool = False  # its proof was withdrawn because of a counterexample, as `reason` says
    alarms: tuple[str, ...] = ()  # other faults of proofcheck's own. They may have cost it a better verdict

    def with_alarms(self, alarms: Iterable[str]) -> StepResult:
        return replace(self, alarms=tuple(dict.fromkeys([*self.alarms, *alarms])))

    @property
    def relation(self) -> Relation | None:
        """What the step states, without its conditions. None if it is unread."""
        return self.step.own_relation

    @property
    def counterexample(self) -> Counterexample | None:
        return self.evidence.counterexample if self.evidence and self.verdict == "refuted" else None

    @property
    def has_proviso(self) -> bool:
        """Every step with an expectation takes it to exist, so that alone does not count."""
        return bool(self.support and not all(map(_AVERAGE_EXISTS.fullmatch, self.support.provided)))

    def passes(self, *, strict: bool = False) -> bool:
        accepted = ("proved",) if strict else ("proved", "tested", "unknown")
        return self.verdict in accepted and not self.internal_error


@dataclass(frozen=True)
class Suggestion:
    """A repair under which the kernel proved every step in `steps`. It is shown once, at the first of them."""

    text: str  # a whole sentence, without its full stop
    steps: tuple[int, ...]  # positions in the document
    place: Place | None = None
    replacement: str = ""  # LaTeX: the edited side, or a directive to add
    part: Part | None = None  # what the replacement is, if it can be written into the source as it stands


@dataclass(frozen=True)
class Conclusion:
    """Whether the ends of a chain are related as it claims."""

    steps: tuple[int, ...]
    claim: str  # LaTeX
    verdict: Verdict


@dataclass(frozen=True)
class Diagnosis:
    suggestions: tuple[Suggestion, ...] = ()
    conclusions: tuple[Conclusion, ...] = ()
    unused: tuple[Hypothesis, ...] = ()
    fault: str = ""  # why the diagnosis is missing, or a part of it
    alarms: tuple[tuple[int, str], ...] = ()  # each with the position of the step that was in hand


@dataclass(frozen=True, repr=False)
class DocumentResult:
    """The verdicts of one document or proof."""

    document: Document
    steps: tuple[StepResult, ...]
    diagnosis: Diagnosis = field(default_factory=Diagnosis)

    @property
    def verdicts(self) -> list[Verdict]:
        return [step.verdict for step in self.steps]

    @property
    def notes(self) -> list[str]:
        """What was passed over."""
        return [*self.document.notes, *filter(None, [self.diagnosis.fault])]

    @property
    def summary(self) -> Mapping[str, int]:
        return summarise([self])

    def passes(self, *, strict: bool = False) -> bool:
        return not (strict and self.document.incomplete) and all(step.passes(strict=strict) for step in self.steps)


def summarise(results: Iterable[DocumentResult]) -> dict[str, int]:
    counts: Counter[str] = Counter()
    for result in results:
        counts.update(result.verdicts)
        counts["skipped"] += result.document.skipped
    return {key: counts[key] for key in (*VERDICTS, "skipped")}
