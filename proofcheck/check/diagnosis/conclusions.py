"""Whether the first and last expressions of a chain are related as it claims."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from proofcheck import numeric
from proofcheck.check.diagnosis.bench import Bench
from proofcheck.check.diagnosis.repairs import sides_of
from proofcheck.check.results import Conclusion, StepResult, Verdict
from proofcheck.claims import nodes as n
from proofcheck.claims.printing import latex
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.prove import Proved

_COMPOSED: dict[frozenset[str], n.Operator] = {
    frozenset(): "=",
    frozenset({"<="}): "<=",
    frozenset({">="}): ">=",
    frozenset({"<"}): "<",
    frozenset({">"}): ">",
    frozenset({"<", "<="}): "<",
    frozenset({">", ">="}): ">",
}


def conclusion_of(chain: Mapping[int, StepResult], repaired: Mapping[int, Proved], bench: Bench) -> Conclusion | None:
    """None for one step, and for relations that add up to nothing, such as a ≤ b ≥ c."""
    results = list(chain.values())
    steps = [result.step for result in results]
    operator = _composed(steps)
    last = steps[-1]
    if len(steps) < 2 or operator is None or any(step.context is not last.context for step in steps):
        return None
    first_side, last_side = sides_of(steps[:1])[0], sides_of(steps[-1:])[1]
    if first_side is None or last_side is None or any(result.verdict == "vacuous" for result in results):
        return None
    try:
        relation = n.Relation(first_side, operator, last_side)
    except ProofcheckError:
        return None
    # Transitivity needs the middle expressions to be defined.
    supports = [result.support for result in results if result.support]
    if len(supports) == len(results):
        provided = ", ".join(dict.fromkeys(condition for support in supports for condition in support.provided))
        return Conclusion(tuple(chain), latex(relation) + rf" \text{{ where }} {provided}" * bool(provided), "proved")
    if _repairs_link(relation, chain, repaired):
        return Conclusion(tuple(chain), latex(relation), "proved")
    whole = replace(
        last,
        relation=relation,
        unread=None,
        applies=(),
        guessed=(*steps[0].guessed, *last.guessed),
        doubt=steps[0].doubt or last.doubt,
    )
    verdict = _verdict(whole, max(chain) + 1, [*repaired.values()], bench)
    return None if whole.guessed and verdict == "unknown" else Conclusion(tuple(chain), latex(relation), verdict)


def _composed(steps: Sequence[Step]) -> n.Operator | None:
    operators = [step.op for step in steps if step.op != "="]
    return "!=" if operators == ["!="] else _COMPOSED.get(frozenset(operators))


def _repairs_link(claim: n.Relation, chain: Mapping[int, StepResult], repaired: Mapping[int, Proved]) -> bool:
    """Whether proved steps, repaired or not, lead from one end to the other through sides that are always defined."""
    side, links = claim.lhs, []
    for position, result in chain.items():
        proof = repaired.get(position) or result.support
        step = proof.step if isinstance(proof, Proved) else result.step
        if proof is None or proof.provided or step.relation is None or step.relation.lhs != side:
            return False
        side = step.relation.rhs
        links.append(step)
    return side == claim.rhs and _composed(links) == claim.op


def _verdict(step: Step, position: int, repaired: Sequence[Proved], bench: Bench) -> Verdict:
    plausible = numeric.typical_slack(step, seed=bench.seed) is not None
    if plausible and (proved := bench.proof(step, position, repaired, long=False)):
        bench.found.append(proved)
        return "proved"
    if step.guessed or step.doubt or step.is_premise or not bench.examinations.spend():
        return "unknown"
    evidence = numeric.examine(step, seed=bench.seed)
    return "refuted" if evidence.counterexample else "tested" if evidence.held else "unknown"
