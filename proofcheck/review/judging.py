"""The finding for one step: a proof from the text, a proof under a condition, or the evidence of a slip."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import chain, islice

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Statement
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.read import Link, Passage, Reading, macros_in
from proofcheck.review import conditions
from proofcheck.review.contexts import assuming, focused, only
from proofcheck.review.differences import values_in
from proofcheck.review.findings import Finding, Use
from proofcheck.review.samples import Outcome, screened
from proofcheck.review.slips import is_odd_one_out, mending, why_false
from proofcheck.review.trials import LONG_WORK, WORK, Proof, counterexample_to, proof_of, without_idle
from proofcheck.review.wording import read_as, with_macros

_MALFORMED = re.compile(r"this \S+ (is never closed|closes nothing|does not match)")
_MAX_TRIED = 3  # offers of conditions
_MAX_NEEDS = 6
_WHY_OPEN = {
    "holds": "no proof was found, and it held on every sample",
    "fails": "it fails on some values, and the text may say more of them than was read",
    "untested": "no proof was found, and it could not be tested",
}


class Judge:
    """For the links of one reading, in order."""

    def __init__(self, passage: Passage, links: Sequence[Link], reading: Reading) -> None:
        self._passage, self._links, self._reading = passage, links, reading
        self._inherited: dict[int, str] = {}  # why a step is suspect, where the step before has shown it

    def finding(self, number: int) -> Finding:
        link, step, passage = self._links[number], self._reading.steps[number], self._passage
        blank = Finding.of(link)
        if step.relation is None or passage.unreadable:
            cause = passage.unreadable or (step.unread.cause if step.unread else "")
            if link in passage.stated:
                return replace(blank, kind="stated", reason=passage.stated[link])
            fault = _MALFORMED.match(cause)
            is_malformed = fault and (fault[1] == "does not match" or not passage.brackets_pair)
            return replace(blank, kind="suspect" if is_malformed else "open", reason=cause)
        step = focused(step)
        if link in passage.stated:
            is_tried = link not in passage.laid_down and screened(step) == "holds"
            proof = proof_of(step, WORK) if is_tried else None
            return self._proved(blank, proof) if proof else replace(blank, kind="stated", reason=passage.stated[link])
        signs = conditions.signs(step)
        positive = assuming(step, signs)
        if number in self._inherited:
            return _as_suspect(blank, positive, self._inherited[number])
        if proof := proof_of(only(step, ())) or (proof_of(step) if screened(step) == "holds" else None):
            return self._proved(blank, proof)
        outcome = screened(positive)
        found = None if screened(step) == "holds" and not signs else self._conditional(blank, step, signs, [()])
        if found is None and outcome != "holds":
            offers = chain(conditions.among(self._reading.reasons, positive), conditions.usual_ranges(positive))
            usual = list(islice(offers, _MAX_TRIED))
            is_doubtful = outcome == "fails" and not usual
            found = (
                self._conditional(blank, step, signs, usual)
                or (self._suspect(blank, positive, number) if is_doubtful else None)
                or self._conditional(blank, step, signs, conditions.others(positive))
                or (self._false_as_it_stands(blank, positive, number) if is_doubtful else None)
            )
        return found or replace(blank, reason=_why_open(step, outcome))

    def _conditional(
        self, blank: Finding, step: Step, signs: Sequence[Statement], offers: Iterable[Sequence[Statement]]
    ) -> Finding | None:
        """Under the first offer that leads to a proof, and that some values meet together with the text."""
        own = {h.statement for h in step.context.hypotheses}
        for offer in islice(offers, _MAX_TRIED):
            offered = [*signs, *offer]
            alone = assuming(only(step, ()), offered)
            variant = alone if offer and screened(alone) == "holds" else assuming(step, offered)
            proof = proof_of(variant, 3 * WORK if offer else LONG_WORK)
            if proof is None:
                continue
            proof = without_idle(proof, variant, [each for each in offered if each not in own])
            needs = [h.statement for h in proof.hypotheses if h.statement in offered and h.statement not in own]
            if (needs or not offer) and len(needs) <= _MAX_NEEDS and screened(assuming(step, needs)) != "untested":
                proved = self._proved(blank, proof)
                return replace(proved, kind="conditional", needs=tuple(map(read_as, needs))) if needs else proved
        return None

    def _suspect(self, blank: Finding, step: Step, number: int) -> Finding | None:
        """The step fails on some values. An edit that mends it is the sign that no hypothesis is missing."""
        assert step.relation is not None
        mended = mending(step, self._failing_after(number))
        if mended is None:
            return None
        if mended.mends_next:
            self._inherited[number + 1] = "it fails on some values, and the edit of the step before mends it too"
        what = "it and the next step" if mended.mends_next else "it"
        found = _as_suspect(blank, step, f"it fails on some values, and one small edit mends {what}")
        return replace(found, suggestions=(with_macros(mended.words, macros_in(self._links[number])),))

    def _false_as_it_stands(self, blank: Finding, step: Step, number: int) -> Finding | None:
        """No edit mends it and no condition explains it, but there is little that the text could have left unsaid."""
        assert step.relation is not None
        following = self._failing_after(number)
        if following and is_odd_one_out(step, following):
            self._inherited[number + 1] = "it fails on some values, since the line before is wrong"
            return _as_suspect(blank, step, "it fails on some values, and the lines before and after it are equal")
        reason = why_false(step, opens_chain=self._links[number].opens_chain)
        return _as_suspect(blank, step, reason) if reason else None

    def _failing_after(self, number: int) -> Step | None:
        steps = self._reading.steps[number + 1 : number + 2]
        if not steps or steps[0].relation is None or self._links[number + 1] in self._passage.stated:
            return None
        step = focused(steps[0])
        step = assuming(step, conditions.signs(step))
        return step if screened(step) == "fails" else None

    def _proved(self, blank: Finding, proof: Proof) -> Finding:
        uses = tuple(self._use(hypothesis) for hypothesis in proof.hypotheses if hypothesis.place)
        return replace(blank, kind="proved", reason=", ".join(proof.rules), uses=uses, provided=proof.provided)

    def _use(self, hypothesis: Hypothesis) -> Use:
        assert hypothesis.place is not None
        assertion = self._reading.origins.get(hypothesis)
        words = assertion.words if assertion else hypothesis.place.source_line.strip()
        return Use(hypothesis.place, words, read_as(hypothesis.statement))


def _why_open(step: Step, outcome: Outcome) -> str:
    assert step.relation is not None
    opaque = (
        part for part in values_in(step.relation) if isinstance(part, n.Apply) and isinstance(part.head, n.Opaque)
    )
    if outcome == "fails" and (unread := min(map(str, opaque), key=lambda text: (len(text), text), default="")):
        return f"it may need a fact about {unread}, which has no reading"
    return _WHY_OPEN[outcome]


def _as_suspect(blank: Finding, step: Step, reason: str) -> Finding:
    return replace(blank, kind="suspect", reason=reason, counterexample=counterexample_to(step))
