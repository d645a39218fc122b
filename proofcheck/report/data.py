"""The report as JSON."""

import json
import math
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from proofcheck.check import DocumentResult, summarise
from proofcheck.claims.nodes import latex
from proofcheck.claims.steps import Hypothesis
from proofcheck.errors import Place, ProofcheckError
from proofcheck.numeric import Counterexample, Evidence
from proofcheck.report import phrases


def as_json(results: Sequence[DocumentResult], errors: Sequence[ProofcheckError] = ()) -> str:
    report = {
        "schema": 1,
        "steps": [_step(result, position) for result in results for position in range(len(result.steps))],
        "summary": summarise(results),
        "chains": [
            place_data(result.steps[chain.steps[0]].step.place)
            | {"steps": len(chain.steps), "conclusion": chain.claim, "verdict": chain.verdict}
            | {"text": phrases.render(phrases.concluded(result, chain), str)}
            for result in results
            for chain in result.diagnosis.conclusions
        ],
        "unused": [_hypothesis(hypothesis) for result in results for hypothesis in result.diagnosis.unused],
        "notes": [note for result in results for note in result.notes],
        "errors": [place_data(error.place) | {"message": error.message} for error in errors],
    }
    return json.dumps(report, indent=1)


def _step(result: DocumentResult, position: int) -> dict[str, Any]:
    outcome = result.steps[position]
    step, support = outcome.step, outcome.support
    uses = [*support.rules, *support.library] if support else []
    uses += [phrases.render(item, str) for item in phrases.rests_on(result, support)] if support else []
    suggestions = [suggestion for suggestion in result.diagnosis.suggestions if position == min(suggestion.steps)]
    return place_data(step.place) | {
        "document": result.document.file,
        "name": step.name,
        "verdict": outcome.verdict,
        "lhs": step.lhs,
        "relation": step.op,
        "rhs": step.rhs,
        "uses": uses,
        "library": list(support.library) if support else [],
        "provided": list(support.provided) if support else [],
        "reason": outcome.reason,
        "internal": list(outcome.alarms),
        "suggestions": [suggestion.text for suggestion in suggestions],
        "repairs": [place_data(s.place) | {"replacement": s.replacement, "steps": len(s.steps)} for s in suggestions],
        "counterexample": outcome.counterexample and counterexample_data(outcome.counterexample),
        "numeric": outcome.evidence and _numeric(outcome.evidence),
        "guessed": {latex(name): phrases.sort_of(name) for name in step.guessed},
        "opaque": list(step.opaque_terms),
        "fault": step.unread and place_data(step.unread.place),
        "clash": [_hypothesis(hypothesis) for hypothesis in outcome.clash],
    }


def place_data(place: Place | None) -> dict[str, Any]:
    if place is None:
        return {}
    cell = {} if place.cell is None else {"cell": place.cell}
    return {"file": place.file, **cell, "line": place.line, "column": place.column}


def _hypothesis(hypothesis: Hypothesis) -> dict[str, Any]:
    return place_data(hypothesis.place) | {"hypothesis": phrases.render(phrases.stated(hypothesis.statement), str)}


def counterexample_data(example: Counterexample) -> dict[str, Any]:
    sides = {"lhs": example.lhs, "rhs": example.rhs}
    data = {"symbols": dict(example.symbols), **sides, "dimensions": dict(example.dimensions), "note": example.note}
    return data | {"outcomes": [asdict(table) for table in example.outcomes]}


def _numeric(evidence: Evidence) -> dict[str, Any]:
    slack = evidence.smallest_slack
    return {
        "instances": evidence.instances,
        "confirmed": evidence.confirmed,
        "digits": evidence.digits,
        "dimensions": list(evidence.dimensions),
        "smallest_slack": slack if slack is not None and math.isfinite(slack) else None,
        "reason": evidence.reason,
    }
