"""What to change in a wrong line, whether each chain's conclusion stands, and which hypotheses were unused."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

from proofcheck.check.alarms import Faults
from proofcheck.check.cache.memo import Memo
from proofcheck.check.diagnosis.conclusions import conclusion_of
from proofcheck.check.diagnosis.hypotheses import missing_hypothesis
from proofcheck.check.diagnosis.repairs import Repairs
from proofcheck.check.diagnosis.variants import VariantChecker
from proofcheck.check.results import Diagnosis, StepResult, Suggestion, Support
from proofcheck.claims.statements import Property
from proofcheck.claims.steps import Document, Hypothesis
from proofcheck.prove import Proved

__all__ = ["diagnose"]


def diagnose(
    document: Document,
    results: Sequence[StepResult],
    proofs: Mapping[int, Proved],
    memo: Memo,
    allows: Callable[[int], bool] = lambda position: True,
) -> Diagnosis:
    """`allows` hears of each chain, by the step in hand, and refuses one that has killed a worker."""
    checker = VariantChecker(proofs, document.order, memo)
    suggestions: list[Suggestion] = []
    conclusions = []
    alarms: list[tuple[int, str]] = []
    limits: list[str] = []
    for _, run in groupby(range(len(results)), key=lambda position: results[position].step.chain):
        chain = {position: results[position] for position in run}
        if any(result.step.cases or result.step.ambiguity for result in chain.values()):
            continue  # a proof of the first case would say nothing of the others
        in_hand = next((position for position, result in chain.items() if not result.support), max(chain))
        if not allows(in_hand):
            continue
        faults = Faults()
        checker.start_chain()
        found, repaired = faults.attempt("diagnosis", _suggestions, chain, checker) or ([], {})
        suggestions += found
        checker.start_chain()  # the repairs must not leave the conclusion without means
        conclusions.append(faults.attempt("diagnosis", conclusion_of, chain, repaired, checker))
        alarms += [(in_hand, alarm) for alarm in faults.alarms]
        limits += [f"{chain[in_hand].step.place}: {limit}" for limit in faults.limits]
    supports = [result.support for result in results if result.support]
    unused = _unused(document, [*supports, *checker.found]) if proofs or checker.found else ()
    return Diagnosis(tuple(suggestions), tuple(filter(None, conclusions)), unused, "; ".join(limits), tuple(alarms))


def _suggestions(chain: dict[int, StepResult], checker: VariantChecker) -> tuple[list[Suggestion], dict[int, Proved]]:
    """With the proofs of the repaired steps."""
    repairs = Repairs(chain, checker)
    found = repairs.suggestions()
    explained = {position for suggestion in found if len(suggestion.steps) > 1 for position in suggestion.steps}
    for position, result in chain.items():
        if result.verdict == "refuted" and position not in explained:
            repaired = any(position in suggestion.steps for suggestion in found)
            found += missing_hypothesis(position, result, checker, thorough=not repaired)
    return sorted(found, key=lambda suggestion: suggestion.steps[0]), repairs.proofs


def _unused(document: Document, proofs: Iterable[Proved | Support]) -> tuple[Hypothesis, ...]:
    """Bounds in declarations are left out, as are a set's and a filtration's own: they say what a symbol is."""
    used = {hypothesis for proved in proofs for hypothesis in proved.hypotheses}
    contexts = dict.fromkeys(step.context for step in document.steps)
    stated = {id(hypothesis): hypothesis for context in contexts for hypothesis in context.hypotheses}
    return tuple(dict.fromkeys(h for h in stated.values() if not _declares(h) and h not in used))


def _declares(hypothesis: Hypothesis) -> bool:
    statement = hypothesis.statement
    return hypothesis.is_bound or (isinstance(statement, Property) and statement.name in ("set", "filtration"))
