"""Where a certificate meets the kernel. Each function raises `Rejected` if the kernel objects.

The claim and the formulas that may be assumed come from the step, never from whoever made the certificate.
"""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.kernel import Certificate, Theorem, check
from proofcheck.kernel.formulas import FALSE, Formula


def accept_step(step: Step, certificate: Certificate, lemmas: Sequence[Theorem]) -> Theorem:
    statement = statement_of(step)
    offered = [*_assumed_hypotheses(step.context, certificate), *statement.local]
    return check(statement.claim, offered, certificate, lemmas)


def accept_clash(context: Context, certificate: Certificate) -> tuple[Hypothesis, ...]:
    """The hypotheses from which the certificate derives a contradiction."""
    origins = hypotheses_of(context).origins
    theorem = check(FALSE, origins, certificate)
    return tuple(dict.fromkeys(origins[formula] for formula in theorem.hypotheses))


def accept_proviso(step: Step, proviso: Formula, certificate: Certificate) -> tuple[Hypothesis, ...]:
    """The hypotheses from which the certificate derives it. It may not assume that the step's sides are defined."""
    origins = hypotheses_of(step.context).origins
    offered = [*_assumed_hypotheses(step.context, certificate), *statement_of(step).circumstances.formulas]
    theorem = check(proviso, offered, certificate)
    return tuple(origins[formula] for formula in theorem.hypotheses if formula in origins)


def accept_chain(
    whole: Step, certificate: Certificate, links: Sequence[tuple[Step, Theorem]]
) -> tuple[str, ...] | None:
    """The provisos that a chain's conclusion takes over from its links, or None if they assume more than provisos."""
    statement = statement_of(whole)
    offered = [*statement.local, *_assumed_hypotheses(whole.context, certificate)]
    missing = {formula for _, theorem in links for formula in theorem.hypotheses}.difference(offered)
    provided: list[str] = []
    for step, theorem in links:
        lowered = statement_of(step).lowered
        if lowered.provided and not missing.isdisjoint(theorem.hypotheses):
            offered += lowered.conditions
            provided += lowered.provided
    # What is left may be the range of an index that only a middle side has, and that range may be empty.
    if not missing.issubset(offered):
        return None
    check(statement.claim, offered, certificate, [theorem for _, theorem in links])
    return tuple(dict.fromkeys(provided))


def _assumed_hypotheses(context: Context, certificate: Certificate) -> list[Formula]:
    origins = hypotheses_of(context).origins
    assumed = (formula for step in certificate.inferences() if step.rule == "assume" for formula in step.arguments)
    return [formula for formula in assumed if formula in origins]
