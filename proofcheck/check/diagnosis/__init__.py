"""What to change in a wrong line, whether each chain's conclusion stands, and which hypotheses were idle."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby

from proofcheck.check.diagnosis.bench import Bench
from proofcheck.check.diagnosis.conclusions import conclusion_of
from proofcheck.check.diagnosis.hypotheses import missing_hypothesis
from proofcheck.check.diagnosis.repairs import Repairs
from proofcheck.check.results import Diagnosis, StepResult, Suggestion
from proofcheck.claims.steps import Document, Hypothesis
from proofcheck.prove import Proved

__all__ = ["diagnose"]


def diagnose(
    document: Document, results: Sequence[StepResult], proofs: Mapping[int, Proved], *, seed: int
) -> Diagnosis:
    bench = Bench(proofs, seed)
    suggestions: list[Suggestion] = []
    conclusions = []
    for _, run in groupby(range(len(results)), key=lambda position: results[position].step.chain):
        chain = {position: results[position] for position in run}
        bench.start_chain()
        repairs = Repairs(chain, bench)
        found = repairs.suggestions()
        explained = {position for suggestion in found if len(suggestion.steps) > 1 for position in suggestion.steps}
        for position, result in chain.items():
            if result.verdict == "refuted" and position not in explained:
                mended = any(position in suggestion.steps for suggestion in found)
                found += missing_hypothesis(position, result.step, bench, thorough=not mended)
        suggestions += sorted(found, key=lambda suggestion: suggestion.steps[0])
        bench.start_chain()  # the repairs must not leave the conclusion without means
        conclusions.append(conclusion_of(chain, repairs.proofs, bench))
    unused = _unused(document, [*proofs.values(), *bench.found]) if proofs or bench.found else ()
    return Diagnosis(tuple(suggestions), tuple(filter(None, conclusions)), unused)


def _unused(document: Document, proofs: Iterable[Proved]) -> tuple[Hypothesis, ...]:
    """Bounds in declarations are left out: they say what a symbol is."""
    used = {hypothesis for proved in proofs for hypothesis in proved.hypotheses}
    contexts = dict.fromkeys(step.context for step in document.steps)
    stated = {id(hypothesis): hypothesis for context in contexts for hypothesis in context.hypotheses}
    return tuple(dict.fromkeys(h for h in stated.values() if not h.is_bound and h not in used))
