"""A finished proof: its checks, and what the rest of the product needs to know about it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from proofcheck.certify.acceptance import accept_step
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.kernel import Certificate, Rejected, Theorem
from proofcheck.prove.reasons import own_inferences, reasons


@dataclass(frozen=True, eq=False)
class Proved:
    """A step whose certificate the kernel accepted, and whose identities SymPy confirmed."""

    step: Step
    theorem: Theorem
    certificate: Certificate
    rules: tuple[str, ...]  # in words, the telling ones first: "triangle inequality", "algebra"
    hypotheses: tuple[Hypothesis, ...]  # used directly
    lemmas: tuple[Proved, ...]  # earlier steps used directly
    library: tuple[str, ...]  # classical results that it rests on, also through its lemmas
    provided: tuple[str, ...]  # LaTeX: where both sides are defined

    @property
    def assumed(self) -> tuple[Hypothesis, ...]:
        """Every hypothesis that it rests on, also through its lemmas."""
        origins = hypotheses_of(self.step.context).origins
        return tuple(dict.fromkeys(origins[formula] for formula in self.theorem.hypotheses if formula in origins))


class Alarm(Exception):
    """The search has finished a proof that does not pass its checks: a fault in the prover, or in the kernel."""


@contextmanager
def alarm_if_rejected(what: str) -> Iterator[None]:
    try:
        yield
    except Rejected as error:
        raise Alarm(f"{what}: {error}") from error


def accept(step: Step, certificate: Certificate, earlier: Sequence[Proved]) -> Proved:
    """Have the kernel check a certificate. Raises `Rejected` if it objects."""
    cited = _subjects(certificate.inferences(), "lemma")
    used = tuple(proved for proved in earlier if proved.theorem in cited) if cited else ()
    theorem = accept_step(step, certificate, [proved.theorem for proved in used])
    # What a lemma takes from the same context is listed with that lemma.
    origins = hypotheses_of(step.context).origins
    theirs = {id(hypothesis) for proved in used for hypothesis in proved.step.context.hypotheses}
    own = _subjects(own_inferences(certificate), "assume")
    needed = {id(origins[f]) for f in theorem.hypotheses if f in origins and (f in own or id(origins[f]) not in theirs)}
    hypotheses = tuple(h for h in step.context.hypotheses if id(h) in needed) if needed else ()
    library, provided = tuple(sorted(theorem.library)), statement_of(step).lowered.provided
    return Proved(step, theorem, certificate, reasons(certificate, origins), hypotheses, used, library, provided)


def _subjects(inferences: Iterable[Certificate], rule: str) -> set[object]:
    """The first argument of each use of a rule: the theorem of a `lemma`, or the formula of an `assume`."""
    return {next(iter(step.arguments), None) for step in inferences if step.rule == rule}
