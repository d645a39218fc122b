"""A certificate in words, as a lecturer would give them beside a line."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from proofcheck.claims.statements import Definition, Property, Statement
from proofcheck.claims.steps import Hypothesis
from proofcheck.kernel import Certificate
from proofcheck.kernel.formulas import Formula
from proofcheck.kernel.polynomials import SCALAR
from proofcheck.kernel.theories import LAWS

_RULES = {"induction": "induction", "lemma": "an earlier step", "cases": "cases"}
_PROPERTIES = {
    "lipschitz": "Lipschitz bound",
    "convex": "convexity",
    "strongly convex": "strong convexity",
    "smooth": "smoothness",
    "differentiable": "differentiability",
    "symmetric": "symmetry",
    "orthogonal": "orthogonality",
    "permutation": "orthogonality",
    "invertible": "inverses",
    "independent": "independence",
    "independent family": "independence",
}
_FIRST = ("induction", "cases")
CITATIONS = ("an earlier step", "definitions", "hypotheses")


def own_inferences(certificate: Certificate) -> list[Certificate]:
    """Without those that are only handed on to a lemma."""
    steps = list(certificate.inferences())
    own = {certificate, *(premise for step in steps if step.rule != "lemma" for premise in step.premises)}
    return [step for step in steps if step in own]


def reasons(certificate: Certificate, origins: Mapping[Formula, Hypothesis]) -> tuple[str, ...]:
    found = dict.fromkeys(word for step in own_inferences(certificate) for word in _words(step, origins))
    ranks = dict.fromkeys(_FIRST, -1) | {word: rank for rank, word in enumerate(CITATIONS, 1)}
    return tuple(sorted(found, key=lambda word: ranks.get(word, 0))) or ("algebra",)


def _citation(statement: Statement) -> str:
    if isinstance(statement, Definition):
        return "definitions"
    return _PROPERTIES.get(statement.name, "hypotheses") if isinstance(statement, Property) else "hypotheses"


def _words(step: Certificate, origins: Mapping[Formula, Hypothesis]) -> Iterator[str]:
    if step.rule == "assume":
        (formula,) = step.arguments
        if (hypothesis := origins.get(formula)) and not hypothesis.is_bound:
            yield _citation(hypothesis.statement)
    elif step.rule == "decomposition":
        _, p, pieces = step.arguments
        if len(pieces) > 1:
            yield "triangle inequality"
        chains = [[kind for kind, factor in piece if factor.shape != SCALAR] for piece in pieces]
        for kinds in (kinds for kinds in chains if len(kinds) > 1):
            inner_product = "Cauchy–Schwarz" if kinds[0] == "2" else "Hölder's inequality"
            yield inner_product if p.shape == SCALAR else "submultiplicativity"
    elif step.rule in _RULES:
        yield _RULES[step.rule]
    elif step.rule in LAWS and LAWS[step.rule].words:
        yield LAWS[step.rule].words
