"""Whether the first and last expressions of a chain are related as it claims."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from proofcheck import prove
from proofcheck.check.diagnosis.repairs import sides_of
from proofcheck.check.diagnosis.variants import VariantChecker
from proofcheck.check.results import Conclusion, StepResult, Verdict
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex
from proofcheck.claims.steps import Step, overall_sign
from proofcheck.errors import ProofcheckError
from proofcheck.prove import Proved


def conclusion_of(
    chain: Mapping[int, StepResult], repaired: Mapping[int, Proved], checker: VariantChecker
) -> Conclusion | None:
    """None for one step, and for relations that add up to nothing, such as a ≤ b ≥ c."""
    results = list(chain.values())
    steps = [result.step for result in results]
    operator = overall_sign(steps)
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
    whole = _as_one_step(steps, relation)
    claim = latex(relation) + _clause("if", map(latex, whole.conditions))
    links = [proof for position in chain if (proof := repaired.get(position) or checker.proofs.get(position))]
    adds_up = len(links) == len(chain) and not relation.is_loewner  # margins are not additive
    provided = prove.by_transitivity(whole, links) if adds_up else None
    # A repaired side is not the author's, so the conclusion may not rest on its provisos.
    if provided is not None and not (provided and repaired) and _is_defined_somewhere(whole, links):
        return Conclusion(tuple(chain), claim + _clause("where", provided), "proved")
    of_last = filter(None, [checker.proofs.get(max(chain))])
    verdict = _verdict(whole, max(chain), [*of_last, *repaired.values()], checker)
    return None if whole.guessed and verdict == "unknown" else Conclusion(tuple(chain), claim, verdict)


def _as_one_step(steps: Sequence[Step], relation: n.Relation) -> Step:
    """From the first side to the last, under the conditions and the doubts of every link."""
    conditions = tuple(dict.fromkeys(condition for step in steps for condition in step.conditions))
    named = {name for each in (relation, *conditions) for name in n.names_in(each)}
    guessed = dict.fromkeys(name for step in steps for name in step.guessed if name in named)
    return replace(
        steps[-1],
        op=relation.sign,
        relation=relation,
        unread=None,
        applies=(),
        conditions=conditions,
        is_premise=any(step.is_premise for step in steps),
        guessed=tuple(dict.fromkeys([*steps[0].guessed, *steps[-1].guessed, *guessed])),
        doubt=next((step.doubt for step in steps if step.doubt), ""),
    )


def _is_defined_somewhere(whole: Step, links: Sequence[Proved]) -> bool:
    partial = [link.step for link in links if link.provided]
    return not (partial and prove.impossible_together(whole, partial))


def _clause(word: str, formulas: Iterable[str]) -> str:
    listed = ", ".join(formulas)
    return rf" \text{{ {word} }} {listed}" if listed else ""


def _verdict(step: Step, position: int, lemmas: Sequence[Proved], checker: VariantChecker) -> Verdict:
    # Under a doubt or a guess, only the verdicts of the links say that the statement is the author's.
    if step.guessed or step.doubt:
        return "unknown"
    plausible = checker.memo.typical_slack(step) is not None
    if checker.memo.impossible_provisos(step, thorough=False):
        return "unknown"
    if plausible and (proved := checker.proof(step, position, lemmas, work=prove.SHORT_SEARCH)):
        checker.found.append(proved)
        return "proved"
    if step.is_premise or not checker.examinations.spend():
        return "unknown"
    evidence = checker.memo.examine(step)
    return "refuted" if evidence.counterexample else "tested" if evidence.held else "unknown"
