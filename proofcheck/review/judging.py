"""The finding for one step: a proof from the text, a proof under a condition, or the evidence of a slip."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Statement
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.read import MISSHAPEN, Link, Passage, Reading, macros_in, only_negates
from proofcheck.review.conditions import mentions, offers, ranges
from proofcheck.review.conditions.customs import all_customs_of
from proofcheck.review.conditions.domains import is_ruled_out
from proofcheck.review.conditions.extrema import as_membership, is_in_whole_space
from proofcheck.review.contexts import as_solution, assuming, focused, only, with_one_equation_each
from proofcheck.review.differences import values_in
from proofcheck.review.findings import Finding, Kind, Use
from proofcheck.review.samples import Outcome, samples_of, screened
from proofcheck.review.slips import is_odd_one_out, likeliest_mending, may_be_right, why_false
from proofcheck.review.trials import (
    LONG_WORK,
    WORK,
    Proof,
    counterexample_to,
    proof_of,
    relevant,
    testable,
    without_clashing_definitions,
    without_idle,
)
from proofcheck.review.wording import read_as, with_macros, without_unnamed_limits

_MALFORMED = re.compile(r"this \S+ (is never closed|closes nothing|does not match)")
_MAX_TRIED = 3  # offers of conditions
_MAX_NEEDS = 6
_DENIED = 0.95  # the share of the samples that break a hypothesis which the text rules out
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
        found, misfit = self._among_square_matrices(number), self._reading.misfits[number]
        if misfit and found.kind != "suspect" and not self._passage.unreadable:
            return replace(Finding.of(self._links[number]), kind="suspect", reason=misfit)
        return found

    def _among_square_matrices(self, number: int) -> Finding:
        link, step, passage = self._links[number], self._reading.steps[number], self._passage
        blank = Finding.of(link)
        if step.relation is None or passage.unreadable:
            cause = passage.unreadable or (step.unread.cause if step.unread else "")
            if link in passage.stated:
                return replace(blank, kind="stated", reason=passage.stated[link])
            is_malformed = (
                _MALFORMED.match(cause) and not passage.brackets_pair and r"\left." not in blank.place.source_line
            )
            return replace(blank, kind="suspect" if is_malformed else "open", reason=cause)
        if link in passage.stated:
            return self._stated(blank, _in_context(step)[0], number)
        if step.ambiguity:
            return replace(blank, kind="suspect" if MISSHAPEN in step.ambiguity else "open", reason=step.ambiguity)
        step, wide = _in_context(as_solution(self._without_denied(step)))
        signs = ranges.signs(step)
        positive = assuming(step, signs)
        if number in self._inherited:
            return _as_suspect(blank, positive, self._inherited[number])
        work = 2 * WORK if signs else LONG_WORK  # the long search is made once, with the signs
        proof = proof_of(only(step, ()), work) or (proof_of(step, work) if screened(step) == "holds" else None)
        found = self._proved(blank, step, proof) if proof else None
        if not proof and (signs or screened(step) != "holds"):
            found = self._conditional(blank, step, signs, [()])
        outcome = screened(positive)
        if found is None and outcome == "holds":
            found = self._conditional(blank, step, signs, offers.for_no_proof(step, signs, self._reasons(number)))
        if found is None and outcome != "holds":
            found = self._of_failing(blank, number, step, wide, signs)
        return found or replace(blank, reason=(step.doubt if outcome != "holds" else "") or _why_open(step, outcome))

    def _of_failing(
        self, blank: Finding, number: int, step: Step, wide: Step, signs: Sequence[Statement]
    ) -> Finding | None:
        """A usual condition comes before an edit, and an edit before any other condition."""
        positive = assuming(step, signs)
        reasons = self._reasons(number)
        usual = list(islice(chain(mentions.among(reasons, positive), offers.usual(positive)), _MAX_TRIED))
        is_doubtful = screened(positive) == "fails" and not (usual or step.doubt or may_be_right(positive))
        is_doubtful = is_doubtful and not ranges.holds_with_a_negative(step, signs)
        likely = assuming(positive, ranges.implied_ranges(positive)) if is_doubtful else positive
        is_doubtful = is_doubtful and screened(likely) == "fails"
        return (
            self._conditional(blank, step, signs, chain(usual, offers.unsure(positive, reasons)))
            or (self._first_suspect(blank, self._contexts(likely, wide, signs), number) if is_doubtful else None)
            or self._conditional(blank, step, signs, offers.less_usual(positive))
            or (self._false_as_it_stands(blank, positive, number) if is_doubtful else None)
        )

    def _without_denied(self, step: Step) -> Step:
        """Without the claims of each theorem one of whose hypotheses the text now denies."""
        origins, guards = self._reading.origins, self._reading.guards
        relations = {guard: each for guard, each in guards.items() if isinstance(each, n.Relation)}
        denied = {guard for guard, each in relations.items() if samples_of(step).share_broken(each) > _DENIED}
        return only(
            step, (h for h in step.context.hypotheses if h not in origins or denied.isdisjoint(origins[h].guards))
        )

    def _reasons(self, number: int) -> list[Statement]:
        return mentions.at_chosen_values(self._reading.reasons, self._reading.steps[number])

    def _stated(self, blank: Finding, step: Step, number: int) -> Finding:
        """It may follow all the same, and a quoted identity may hold a slip."""
        assert step.relation is not None
        link, found = self._links[number], None
        left, right = map(values_in, step.relation.operands)
        if link not in self._passage.laid_down and not step.ambiguity:
            bare = only(step, ())
            if screened(step) == "holds":
                proof = proof_of(step, WORK)
                found = self._proved(blank, step, proof) if proof else None
            elif step.op == "=" and len(left) > 1 and left == right and not step.doubt and screened(bare) == "fails":
                found = self._suspect(blank, bare, number) if step.relation.lhs.operator else None
        is_kept = found is not None and found.kind != "conditional"
        return found if found and is_kept else replace(blank, kind="stated", reason=self._passage.stated[link])

    def _conditional(
        self, blank: Finding, step: Step, signs: Sequence[Statement], tried: Iterable[Sequence[Statement]]
    ) -> Finding | None:
        """Under the first offer that leads to a proof, and that some values meet together with the text."""
        own = {h.statement for h in step.context.hypotheses}
        for offer in islice(tried, _MAX_TRIED):
            offered = [*signs, *offer]
            alone = assuming(only(step, ()), offered)
            variant = alone if offer and screened(alone) == "holds" else assuming(step, offered)
            proof = proof_of(variant, 3 * WORK if offer else LONG_WORK)
            if proof is None:
                continue
            proof = without_idle(proof, variant, [each for each in offered if each not in own])
            needs = [h.statement for h in proof.hypotheses if h.statement in offered and h.statement not in own]
            if any(is_ruled_out(each, step) for each in needs):
                continue
            if (needs or not offer) and len(needs) <= _MAX_NEEDS and screened(assuming(step, needs)) != "untested":
                return self._proved(blank, step, proof, needs)
        return None

    def _contexts(self, likely: Step, wide: Step, signs: Sequence[Statement]) -> Iterator[Step]:
        """Those in which an edit may mend a step that fails."""
        yield likely
        if not set(wide.context.hypotheses) <= set(likely.context.hypotheses):
            yield assuming(wide, signs)
        if self._reading.spared and screened(spared := assuming(likely, self._reading.spared)) == "fails":
            yield spared
        customs = all_customs_of(likely, self._passage.remarks)
        if customs and screened(customary := assuming(likely, customs)) == "fails":
            yield customary
        yield from islice((each for each in _fewer(likely) if screened(each) == "fails"), 2)

    def _first_suspect(self, blank: Finding, steps: Iterable[Step], number: int) -> Finding | None:
        return next(filter(None, (self._suspect(blank, step, number) for step in steps)), None)

    def _suspect(self, blank: Finding, step: Step, number: int) -> Finding | None:
        """The step fails on some values. An edit that mends it is the sign that no hypothesis is missing."""
        assert step.relation is not None
        mended = likeliest_mending(step, self._failing_after(number), self._passage.remarks)
        if mended is None or (self._may_redefine(number) and not mended.mends_next):
            return None
        if mended.mends_next:
            self._inherited[number + 1] = "it fails on some values, and the edit of the step before mends it too"
        what = "it and the next step" if mended.mends_next else "it"
        found = _as_suspect(blank, step, f"it fails on some values, and one small edit mends {what}")
        words = with_macros(without_unnamed_limits(mended.words), macros_in(self._links[number]))
        return replace(
            found, suggestions=(words,), part=mended.part, replacement=without_unnamed_limits(mended.replacement)
        )

    def _false_as_it_stands(self, blank: Finding, step: Step, number: int) -> Finding | None:
        """No edit mends it and no condition explains it, but there is little that the text could have left unsaid."""
        assert step.relation is not None
        following = self._failing_after(number)
        if following and is_odd_one_out(step, following):
            self._inherited[number + 1] = "it fails on some values, since the line before is wrong"
            return _as_suspect(blank, step, "it fails on some values, and the lines before and after it are equal")
        is_justified = self._passage.is_justified and step.op == "="
        reason = why_false(step, is_plain=not (self._links[number].opens_chain or is_justified))
        return _as_suspect(blank, step, reason) if reason and not self._may_redefine(number) else None

    def _may_redefine(self, number: int) -> bool:
        return self._passage.may_redefine and self._links[number].opens_chain

    def _failing_after(self, number: int) -> Step | None:
        steps = self._reading.steps[number + 1 : number + 2]
        if not steps or steps[0].relation is None or self._links[number + 1] in self._passage.stated:
            return None
        step = testable(without_clashing_definitions(focused(steps[0])))
        step = assuming(step, ranges.signs(step))
        step = assuming(step, ranges.implied_ranges(step))
        return step if screened(step) == "fails" else None

    def _proved(self, blank: Finding, step: Step, proof: Proof, needs: Sequence[Statement] = ()) -> Finding | None:
        """A theorem that the proof uses brings its hypotheses along. None if the text now denies one of them."""
        origins, guards = self._reading.origins, self._reading.guards
        said = (origins[h] for h in proof.hypotheses if h.place and h in origins)
        wanted = [guards[guard] for each in said for guard in each.guards if guard in guards]
        whole = replace(step, context=self._reading.steps[0].context)
        if any(samples_of(whole).share_broken(each) > _DENIED for each in ranges.for_convergence(step)):
            return None
        samples = samples_of(assuming(whole, needs))
        shares = {each: samples.share_broken(each) if isinstance(each, n.Relation) else 0.5 for each in wanted}
        if any(share > _DENIED for share in shares.values()):
            return None
        missing = (
            *(each for each in needs if not (is_in_whole_space(each) or only_negates(each))),
            *(each for each in wanted if shares[each]),
        )
        needed = tuple(dict.fromkeys(as_membership(each) or without_unnamed_limits(read_as(each)) for each in missing))
        uses = tuple(
            self._use(hypothesis)
            for hypothesis in proof.hypotheses
            if hypothesis.place and not only_negates(hypothesis.statement)
        )
        kind: Kind = "conditional" if needed else "proved"
        return replace(
            blank, kind=kind, reason=", ".join(proof.rules), uses=uses, needs=needed, provided=proof.provided
        )

    def _use(self, hypothesis: Hypothesis) -> Use:
        assert hypothesis.place is not None
        assertion = self._reading.origins.get(hypothesis)
        words = assertion.words if assertion else hypothesis.place.source_line.strip()
        return Use(hypothesis.place, words, without_unnamed_limits(read_as(hypothesis.statement)))


def _in_context(step: Step) -> tuple[Step, Step]:
    """Under the statements that are closest to it, unless it needs the others too; and under all."""
    near = testable(without_clashing_definitions(relevant(step)))
    if screened(near) == "holds" or len(near.context.hypotheses) == len(step.context.hypotheses):
        return near, near
    wide = without_clashing_definitions(step)
    outcomes = [screened(assuming(each, ranges.signs(each))) for each in (near, wide)]
    if outcomes[1] == "holds" and (outcomes[0] != "holds" or screened(wide) == "holds"):
        return wide, wide
    if outcomes[0] != "holds":
        near = next((each for each in _fewer(near) if screened(each) == "holds"), near)
    return near, wide if outcomes[1] == "fails" else near


def _fewer(step: Step) -> Iterator[Step]:
    """A sample gives a name one value, whatever other equations it is in. These have one equation for each name."""
    if not samples_of(step).is_exact("="):
        yield from with_one_equation_each(step)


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
