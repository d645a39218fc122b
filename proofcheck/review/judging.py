"""The finding for one step: a proof from the text, a proof under a condition, or the evidence of a slip."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

from proofcheck.claims import nodes as n
from proofcheck.claims.averages import has_average
from proofcheck.claims.statements import Definition, Forall, Property, Statement
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.read import Link, Passage, Reading
from proofcheck.review import conditions
from proofcheck.review.differences import values_in
from proofcheck.review.edits import Mending
from proofcheck.review.findings import Finding, Use
from proofcheck.review.screening import focused, is_complete, screened
from proofcheck.review.slips import mending
from proofcheck.review.trials import WORK, Proof, assuming, counterexample_to, only, proof_of

_MALFORMED = re.compile(r"this \S+ (is never closed|closes nothing|does not match)")
_WHY_OPEN = {
    "holds": "no proof was found, and it held on every instance",
    "fails": "it fails on some values, and the text may say more of them than was read",
    "untested": "no proof was found, and it could not be tested",
}


class Judge:
    """For the links of one reading, in order."""

    def __init__(self, passage: Passage, links: Sequence[Link], reading: Reading) -> None:
        self._passage, self._links, self._reading = passage, links, reading
        self._mended: dict[int, Mending] = {}  # by the edit of the step before

    def finding(self, number: int) -> Finding:
        link, step, passage = self._links[number], self._reading.steps[number], self._passage
        blank = Finding.of(link)
        if step.relation is None or passage.unreadable:
            cause = passage.unreadable or (step.unread.cause if step.unread else "")
            if link in passage.stated:
                return replace(blank, kind="stated", reason=passage.stated[link])
            return replace(blank, kind="suspect" if _MALFORMED.match(cause) else "open", reason=cause)
        step = focused(step)
        if link in passage.stated:
            is_tried = link not in passage.laid_down and screened(step) == "holds"
            proof = proof_of(step, WORK) if is_tried else None
            return self._proved(blank, proof) if proof else replace(blank, kind="stated", reason=passage.stated[link])
        bare = only(step, ())
        if number in self._mended:
            return self._suspect(blank, assuming(step, conditions.signs(step)), number) or blank
        if proof := proof_of(bare) or (None if step is bare else proof_of(step)):
            return self._proved(blank, proof)
        signs = conditions.signs(step)
        positive = assuming(step, signs)
        outcome = screened(positive, closely=True)
        if outcome == "holds" and signs and (found := self._conditional(blank, step, positive, signs)):
            return found
        if outcome == "fails" and (found := self._suspect(blank, positive, number)):
            return found
        for condition in (*conditions.local_conditions(step), *conditions.properties(step)):
            more = [*signs, condition]
            if screened(assuming(bare, more)) != "fails" and (
                found := self._conditional(blank, step, assuming(bare, more), more)
            ):
                return found
        return replace(blank, reason=_WHY_OPEN[outcome])

    def _conditional(self, blank: Finding, step: Step, variant: Step, offered: Sequence[Statement]) -> Finding | None:
        """None also if no instance meets the conditions together with the text."""
        proof = proof_of(variant, 2 * WORK)
        if proof is None:
            return None
        needs = [h.statement for h in proof.hypotheses if h.statement in offered and h not in step.context.hypotheses]
        if needs and screened(assuming(step, needs)) == "untested":
            return None
        proved = self._proved(blank, proof)
        return replace(proved, kind="conditional", needs=tuple(map(_read_as, needs))) if needs else proved

    def _suspect(self, blank: Finding, step: Step, number: int) -> Finding | None:
        """The step fails on some values. It takes one more sign that no hypothesis is missing."""
        assert step.relation is not None
        left, right = map(values_in, step.relation.operands)
        link = self._links[number]
        mended = self._mended.get(number) or (mending(step, self._failing_after(number)) if left or right else None)
        is_plain = all(isinstance(value, n.Symbol) and value.sort.is_scalar for value in left)
        rearranges = step.op == "=" and not link.opens_chain and left == right and is_plain
        suggestions = (mended.words,) if mended else ()
        if number in self._mended:
            reason, suggestions = "it fails on some values, and the edit of the step before mends it too", ()
        elif mended and mended.mends_next:
            self._mended[number + 1] = mended
            reason = "it fails on some values, and one small edit mends it and the next step"
        elif mended:
            reason = "it fails on some values, and one small edit mends it"
        elif not left and not right and not _is_rounded(step.relation):
            reason = "it has only numbers, and is false"
        elif rearranges and left and not has_average(step.relation) and is_complete(step):
            reason = "it only rearranges the line before, and is not equal to it"
        else:
            return None
        example = counterexample_to(step)
        return replace(blank, kind="suspect", reason=reason, suggestions=suggestions, counterexample=example)

    def _failing_after(self, number: int) -> Step | None:
        steps = self._reading.steps[number + 1 : number + 2]
        if not steps or steps[0].relation is None or self._links[number + 1] in self._passage.stated:
            return None
        step = focused(steps[0])
        step = assuming(step, conditions.signs(step))
        return step if screened(step, closely=True) == "fails" else None

    def _proved(self, blank: Finding, proof: Proof) -> Finding:
        uses = tuple(self._use(hypothesis) for hypothesis in proof.hypotheses if hypothesis.place)
        return replace(blank, kind="proved", reason=", ".join(proof.rules), uses=uses, provided=proof.provided)

    def _use(self, hypothesis: Hypothesis) -> Use:
        assert hypothesis.place is not None
        assertion = self._reading.origins.get(hypothesis)
        words = assertion.words if assertion else hypothesis.place.source_line.strip()
        return Use(hypothesis.place, words, _read_as(hypothesis.statement))


def _is_rounded(relation: n.Relation) -> bool:
    return relation.op == "=" and any(isinstance(side, n.Number) and not side.is_whole for side in relation.operands)


def _read_as(statement: Statement) -> str:
    if isinstance(statement, Definition):
        return f"{statement.target} = {statement.value}"
    if isinstance(statement, Forall):
        return f"forall {', '.join(map(str, statement.variables))}: {statement.relation}"
    if isinstance(statement, Property):
        subject = statement.terms[0]
        has_constant = statement.name in ("lipschitz", "smooth", "strongly convex")
        name = subject.member if isinstance(subject, n.Apply) else subject
        return f"{statement.name} {name}" + (f": {statement.terms[-1]}" if has_constant else "")
    return str(statement)
