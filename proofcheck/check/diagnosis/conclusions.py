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


def conclusion_of(chain: Mapping[int, StepResult], repaired: Sequence[Proved], bench: Bench) -> Conclusion | None:
    """None for one step, and for relations that add up to nothing, such as a ≤ b ≥ c."""
    results = list(chain.values())
    steps = [result.step for result in results]
    operators = [step.op for step in steps if step.op != "="]
    operator = "!=" if operators == ["!="] else _COMPOSED.get(frozenset(operators))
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
    supports = [result.support for result in results]
    # Transitivity needs the middle expressions to be defined.
    if all(support and not support.provided for support in supports):
        return Conclusion(tuple(chain), latex(relation), "proved")
    whole = replace(
        last,
        relation=relation,
        unread=None,
        applies=(),
        guessed=(*steps[0].guessed, *last.guessed),
        doubt=steps[0].doubt or last.doubt,
    )
    return Conclusion(tuple(chain), latex(relation), _verdict(whole, max(chain) + 1, repaired, bench))


def _verdict(step: Step, position: int, repaired: Sequence[Proved], bench: Bench) -> Verdict:
    plausible = numeric.typical_slack(step, seed=bench.seed) is not None
    if plausible and (proved := bench.proof(step, position, repaired, long=not step.guessed)):
        bench.found.append(proved)
        return "proved"
    if step.guessed or step.doubt or step.is_premise or not bench.examinations.spend():
        return "unknown"
    evidence = numeric.examine(step, seed=bench.seed)
    return "refuted" if evidence.counterexample else "tested" if evidence.held else "unknown"
