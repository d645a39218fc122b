"""Try a step, or a variant of it: first in floating point, and then with the prover."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import chain, islice, takewhile

from proofcheck import numeric, prove
from proofcheck.check import Digests
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import has_average
from proofcheck.claims.finite_sums import with_finite_sums
from proofcheck.claims.optimisers import has_optimiser, sufficient_for
from proofcheck.claims.statements import Definition, Property, Statement, first_indices, relations_of
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.review.abstraction import abstracted
from proofcheck.review.contexts import (
    adding,
    at_own_indices,
    bound_on_size,
    closest,
    connected,
    defined_by,
    focused,
    idempotent_in,
    only,
    pinned,
)
from proofcheck.review.differences import size_of, values_in
from proofcheck.review.lemmas import ChangedParts, by_logarithms, changed_parts, continuations, likely_ranges, termwise
from proofcheck.review.samples import samples_of, screened

WORK = 1_200  # for a step that no sample has borne out
LONG_WORK = 8_000  # for one that holds on every sample
_SIGN_SIZE = 3
_FEW = 8  # statements, which a short search can take all at once
_SHORT_SIZE = 45  # such a step that holds gets twice the long search, which reaches the larger linear programs
_MAX_SIZE = 200  # of a step that is searched on the off chance


@dataclass(frozen=True)
class Proof:
    hypotheses: tuple[Hypothesis, ...]  # those of the step's context that it used
    rules: tuple[str, ...]
    provided: tuple[str, ...]
    work: float


def proof_of(step: Step, work: int = LONG_WORK) -> Proof | None:
    """None also if the hypotheses that the proof used contradict each other."""
    if proof := _proof_by_terms(step, work):
        return proof
    outcome = screened(step)
    if outcome == "fails" and samples_of(step).is_exact(step.op):
        return None
    if step.relation is not None and has_optimiser(step.relation):
        return _proof_about_optimisers(step, work) if outcome == "holds" else None
    if outcome == "holds" and (proof := _proof_of_all(step, by_logarithms(step), work, "logarithms of both sides")):
        return proof
    if proof := _proof_of(step, min(work, 2 * WORK), rewritten=abstracted):
        return proof
    if outcome != "holds":
        tries: tuple[tuple[Step | None, int], ...]
        tries = ((closest(step, alike=True), min(work, 2 * WORK)), (closest(step, alike=False), WORK))
        is_small = sum(h.place is not None for h in step.context.hypotheses) <= _FEW
        tries += ((step if is_small else None, WORK // 4),)
        return next(filter(None, (_proof_of(each, limit, _MAX_SIZE) for each, limit in tries if each)), None)
    fewer = with_fewest_hypotheses(step)
    is_short = work > 2 * WORK and step.relation is not None and size_of(step.relation) <= _SHORT_SIZE
    proof = _with_lemmas(fewer, min(work, 3 * WORK)) or _proof_of(fewer, 2 * LONG_WORK if is_short else work)
    proof = proof or _by_transitivity(fewer, work)
    return proof or (None if fewer is step else _proof_of(closest(step, alike=False) or step, WORK))


def relevant(step: Step) -> Step:
    """With the hypotheses that are near it, and with those further off only where they make it hold."""
    near = focused(step)
    far = connected(step, near)
    if far.context.hypotheses == near.context.hypotheses or screened(near) == "holds":
        return near
    if screened(far) == "holds":
        return far
    # Samples cannot meet several equations that define no name, as A x = b beside M y = N x + b.
    may_follow = step.op == "=" and not samples_of(far).is_exact("=")
    proof = _proof_of(far, WORK // 4, _MAX_SIZE) if may_follow else None
    return only(far, proof.hypotheses) if proof else near


def _proof_by_terms(step: Step, work: int) -> Proof | None:
    found = termwise(step)
    if found is None or found.is_plain or any(screened(each) != "holds" for each in found.signs):
        return None
    # The samples may not meet a condition under a further sum.
    first = (_proof_by_terms if screened(found.terms) == "fails" else proof_of)(found.terms, work)
    proofs = [each for each in takewhile(bool, chain([first], (proof_of(sign, work) for sign in found.signs))) if each]
    return _joined(step, proofs, "term by term") if len(proofs) > len(found.signs) else None


def _proof_of_all(step: Step, parts: Sequence[Step], work: int, *rules: str) -> Proof | None:
    """Of steps that together imply this one."""
    if not parts or any(screened(part) != "holds" for part in parts):
        return None
    proofs = [each for each in takewhile(bool, (proof_of(part, work) for part in parts)) if each]
    return _joined(step, proofs, *rules) if len(proofs) == len(parts) else None


def _by_transitivity(step: Step, work: int) -> Proof | None:
    """From an earlier bound on its left side, and a proof that the new bound is no tighter."""
    for rest in islice(continuations(step), 1) if step.op != "=" else ():
        assert rest.relation is not None and step.relation is not None
        if step.relation.lhs not in n.walk(rest.relation) and screened(rest) == "holds":
            used = only(step, (h for h in step.context.hypotheses if h not in rest.context.hypotheses))
            outline = _proof_of(replace(used, conditions=(*step.conditions, rest.relation)), WORK)
            if outline and (proof := _proof_of(with_fewest_hypotheses(rest), work)):
                return _joined(step, [proof, outline])
    return None


def _proof_about_optimisers(step: Step, work: int) -> Proof | None:
    """By the first way whose goals all hold on samples."""
    assert step.relation is not None
    for goals, given in sufficient_for(step.relation):
        parts = [replace(step, relation=goal, op=goal.op, conditions=(*step.conditions, *given)) for goal in goals]
        if all(screened(part) == "holds" for part in parts):
            return _proof_of_all(step, parts, work)
    return None


def testable(step: Step) -> Step:
    """Without the older hypotheses that no sample meets together with the later ones."""
    if screened(step) != "untested" or screened(only(step, ())) == "untested":
        return step
    kept: list[Hypothesis] = []
    for hypothesis in reversed(step.context.hypotheses):
        kept += [hypothesis] if screened(only(step, [*kept, hypothesis])) != "untested" else []
    return only(step, kept)


def without_clashing_definitions(step: Step) -> Step:
    """If the formula for a projection gives none, it has a slip. The two together would prove too much."""
    for said in step.context.hypotheses:
        if (matrix := idempotent_in(said.statement)) is None:
            continue
        name = matrix.head if isinstance(matrix, n.Apply) else matrix
        formulas = [h for h in step.context.hypotheses if isinstance(h.statement, Definition)]
        formulas = [h for h in formulas if defined_by(h.statement) == name]
        assert isinstance(said.statement, n.Relation)
        if formulas and samples_of(only(step, formulas)).screen(said.statement) != "holds":
            step = only(step, (h for h in step.context.hypotheses if h not in formulas))
    return step


def with_fewest_hypotheses(step: Step) -> Step:
    """Those without which it fails on samples, and every sign. The search is much shorter for it."""
    for hypothesis in step.context.hypotheses:
        fewer = only(step, (other for other in step.context.hypotheses if other is not hypothesis))
        if not (_is_sign(hypothesis.statement) or hypothesis.is_bound) and screened(fewer) == "holds":
            step = fewer
    return step


def without_idle(proof: Proof, step: Step, offered: Sequence[Statement]) -> Proof:
    """A proof with fewer of the conditions, if the samples show that some are not needed."""
    kept = list(proof.hypotheses)
    for hypothesis in (h for h in proof.hypotheses if h.statement in offered):
        if screened(only(step, (other for other in kept if other != hypothesis))) == "holds":
            kept.remove(hypothesis)
    return (_proof_of(only(step, kept), 2 * WORK) if len(kept) < len(proof.hypotheses) else None) or proof


def _proof_of(
    step: Step, work: int, max_size: float = math.inf, rewritten: Callable[[Step], Step | None] = with_finite_sums
) -> Proof | None:
    own = at_own_indices(step)
    proof = _unless_vacuous(step, _searched(own, work, max_size, rewritten))
    if proof is None or screened(used := only(step, proof.hypotheses)) == "holds":
        return proof
    # With no samples to bear it out, the same search must fail to prove an absurdity.
    is_refuted = screened(used) == "fails" and samples_of(used).is_exact(step.op)
    is_sound = not is_refuted and not (proof.hypotheses and _searched(_absurd(own), WORK // 2, rewritten=rewritten))
    return proof if is_sound else None


def _absurd(step: Step) -> Step:
    """That the left side is far from the right one, on the wrong side of it."""
    assert step.relation is not None
    low, high = step.relation.operands[::-1] if step.op in (">", ">=") else step.relation.operands
    absurd = n.norm(low - high, "2") < 0 if step.op == "=" else high + 1 < low
    return replace(step, relation=absurd, op=absurd.op)


def _searched(
    step: Step, work: int, max_size: float = math.inf, rewritten: Callable[[Step], Step | None] = with_finite_sums
) -> Proof | None:
    """From its hypotheses as they stand, each for all values of its indices."""
    assert step.relation is not None
    starts, held = first_indices(step.relation), step.context.hypotheses
    bounds = [(h, high) for h in held if (high := bound_on_size(h.statement)) is not None]
    signed = adding(step, [Hypothesis(high >= 0, step.place) for _, high in bounds])
    finite = rewritten(replace(signed, conditions=(*step.conditions, *starts)))
    if finite is None or finite.relation is None or size_of(finite.relation) > max_size:
        return None
    context = finite.context
    setting = context.declared, *context.ranges.items(), context.fixed, context.any_norm, context.random
    spent = _spent_in_vain(finite.relation, finite.conditions, context.hypotheses, setting)
    if work <= max(spent, default=0):
        return None
    search = prove.Search(finite, limit=work + min(WORK, work // 2))  # a pause may come late
    # The search leaves out hypotheses on other names, so two contexts may still give the same one.
    same = _spent_in_vain(Digests()(*search.inputs()))
    if work in same or not isinstance(proved := search.run(work), prove.Proved):
        spent.append(work)
        same.append(work)
        return None
    pairs = zip((*held, *(h for h, _ in bounds)), finite.context.hypotheses, strict=False)
    used = tuple(dict.fromkeys(own for own, lowered in pairs if lowered in proved.hypotheses))
    return Proof(used, proved.rules, (*proved.provided, *map(str, starts)), search.work)


@lru_cache(maxsize=128)
def _spent_in_vain(*problem: object) -> list[int]:
    """The work of each search for it that has failed. Several routes often lead to the same search."""
    return []


def _unless_vacuous(whole: Step, proof: Proof | None) -> Proof | None:
    if proof is None:
        return None
    step, used = at_own_indices(whole), proof.hypotheses
    if (used or step.conditions) and _clashes(only(step, used), int(proof.work) + WORK // 2):
        return None
    used += tuple(pinned(whole))
    return None if _is_degenerate(only(whole, used)) else replace(proof, hypotheses=used)


def _with_lemmas(whole: Step, work: int) -> Proof | None:
    """For a step that holds on the samples. It costs no search unless there are lemmas to try."""
    step = at_own_indices(whole)
    parts = changed_parts(step)
    if parts is None and not likely_ranges(step):
        return None
    proof = _searched(step, WORK // 2) or (parts and _from_parts(step, parts, work)) or _from_ranges(step, work)
    return _unless_vacuous(whole, proof)


def _from_parts(step: Step, parts: ChangedParts, work: int) -> Proof | None:
    proofs = []
    for each in (parts.outline, *parts.lemmas):
        fewer = with_fewest_hypotheses(each)
        inner = None if each is parts.outline else changed_parts(fewer)
        proof = (inner and _from_parts(fewer, inner, work)) or _from_ranges(fewer, work) or _searched(fewer, work)
        if proof is None:
            return None
        proofs.append(proof)
    return _joined(step, proofs)


def _from_ranges(step: Step, work: int) -> Proof | None:
    """With the range of a name in place of its formula, if the samples show that to be enough."""
    offers = likely_ranges(step)
    lemmas = {each: Hypothesis(each, step.place) for offer in offers for each in offer}
    fewer = with_fewest_hypotheses(adding(step, [lemmas[offer[0]] for offer in offers])) if offers else step
    if all(h in fewer.context.hypotheses for h in step.context.hypotheses if defined_by(h.statement)):
        return None
    proofs: dict[Hypothesis, Proof] = {}
    for offer in (offer for offer in offers if lemmas[offer[0]] in fewer.context.hypotheses):
        # A lemma is to hold at all indices, so the step's own conditions are of no use to it.
        claims = (replace(step, relation=each, op=each.op, conditions=()) for each in offer)
        found = ((each, _searched(claim, WORK)) for each, claim in zip(offer, claims, strict=True))
        proofs |= islice(((lemmas[each], proof) for each, proof in found if proof), 1)
    proof = _searched(adding(only(step, fewer.context.hypotheses), list(proofs)), work) if proofs else None
    return proof and _joined(step, [proof, *(proofs[h] for h in proof.hypotheses if h in proofs)])


def _joined(step: Step, proofs: Sequence[Proof], *own_rules: str) -> Proof:
    used = tuple(h for h in step.context.hypotheses if any(h in proof.hypotheses for proof in proofs))
    rules = tuple(dict.fromkeys([*own_rules, *(rule for proof in proofs for rule in proof.rules)]))
    provided = tuple(dict.fromkeys(each for proof in proofs for each in proof.provided))
    return Proof(used, rules, provided, max(proof.work for proof in proofs))


def _is_degenerate(step: Step) -> bool:
    """Whether the text's statements leave nothing of the step. They were then about a special case."""
    assert step.relation is not None
    statements = [h.statement for h in step.context.hypotheses if h.place]
    if not any(isinstance(each, n.Relation) or _sets_a_number(each) for each in statements):
        return False
    left, right = step.relation.operands
    if any(_zeroes_a_shared_value(each, step.relation) for each in statements):
        return True
    collapse = n.Relation(left, "=", right if step.op != "=" else n.fit(n.as_term(0), left.sort))
    is_general = bool(values_in(left) and values_in(right)) and samples_of(only(step, ())).screen(collapse) == "fails"
    return is_general and step.op != "!=" and samples_of(step).screen(collapse) == "holds"


def _zeroes_a_shared_value(statement: Statement, step: n.Relation) -> bool:
    """Nobody carries a term from one line to the next while it is known to be 0. A constraint looks like that."""
    equations = (each.relation for each in relations_of(statement) if each.relation.op == "=")
    zeroed = {_applied(each.lhs) for each in equations if each.rhs == n.Number("0")} - {None}
    return bool(zeroed.intersection(*(map(_applied, values_in(side)) for side in step.operands)))


def _applied(value: n.Term) -> object:
    """A map and its arguments, whatever its indices."""
    return (value.head, value.arguments) if isinstance(value, n.Apply) and value.arguments else None


def _sets_a_number(statement: Statement) -> bool:
    return isinstance(statement, Definition) and not values_in(statement.value)


def _clashes(step: Step, work: int) -> bool:
    """Whether its hypotheses contradict each other, or prove that the left side is also far from the right one."""
    if screened(step) == "holds" and samples_of(step).meets_all():
        return False
    finite = with_finite_sums(step)
    held = (*finite.context.hypotheses, *map(Hypothesis, filter(_is_ground, step.conditions)))
    if prove.find_clash(replace(finite.context, hypotheses=held), work) is not None:
        return True
    return isinstance(prove.Search(with_finite_sums(_absurd(step)), limit=WORK).run(WORK / 2), prove.Proved)


def counterexample_to(step: Step) -> numeric.Counterexample | None:
    """An exact one if the hypotheses are easy to meet in exact numbers, and else a sample."""
    assert step.relation is not None
    statements = [h.statement for h in step.context.hypotheses]
    is_easy = all(isinstance(each, Definition | Property) or _is_sign(each) for each in statements)
    if is_easy and not step.context.random and not has_average(step.relation) and size_of(step.relation) <= _MAX_SIZE:
        evidence = numeric.examine(with_finite_sums(step), instances=40, thorough=False)
        if evidence.counterexample:
            return evidence.counterexample
    return samples_of(step).counterexample(step.relation)


def _is_ground(condition: n.Relation) -> bool:
    """As a hypothesis, a condition with an index would speak of every value of it."""
    return not has_average(condition) and all(getattr(name, "role", "") != "index" for name in n.names_in(condition))


def _is_sign(statement: Statement) -> bool:
    if not isinstance(statement, n.Relation):
        return False
    is_of_value = isinstance(statement.lhs, n.Apply) and statement.op != "=" and statement.rhs == n.Number("0")
    return is_of_value or size_of(statement) <= _SIGN_SIZE
