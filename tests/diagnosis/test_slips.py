"""One-token slips in the shipped proofs. For a larger sample: python tests/diagnosis/test_slips.py SLIPS_A_PROOF"""

import random
import re
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck import numeric, prove
from proofcheck.api.sources import load
from proofcheck.check.cache.memo import Memo
from proofcheck.check.diagnosis import diagnose
from proofcheck.check.results import StepResult, Support
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_expression

DERIVATIONS = Path(__file__).parents[2] / "derivations"
PROOFS = [
    "contraction_principle",
    "gradient_descent",
    "layer_inheritance",
    "linear_system",
    "network_lipschitz",
    "value_iteration",
]
TOKEN = re.compile(r"\\tilde\{\w\}|\^\{[^{}]*\}|\\[A-Za-z]+|\\.|\s+|.")
LETTER = re.compile(r"[A-Za-z]|\\(ell|mu|gamma|epsilon|kappa)|\\tilde\{\w\}")


def slips_of(token, letters):
    """What a hand may write instead. These know nothing of the edits that the diagnosis tries."""
    if token in "+-":
        return ["-" if token == "+" else "+"]
    if token.isdigit():
        return [str(int(token) + 1), str(abs(int(token) - 1))]
    if token.startswith("^{"):
        return ["", "^{2}", "^{3}"]
    if token.startswith(r"\tilde"):
        return [token[-2]]
    return ["", f" {letters[0]} ", f" {letters[1]} ", rf"\tilde{{{token}}}"] if LETTER.fullmatch(token) else []


def slipped(steps, rng):
    """The steps that one slip changes, by position."""
    position = rng.randrange(len(steps))
    step = steps[position]
    left, right = step.relation.operands
    if rng.random() < 0.08:
        operator = rng.choice([other for other in ("=", "<=", ">=", "<") if other != step.op])
        return {position: replace(step, op=operator, relation=n.Relation(left, operator, right))}
    chain = [i for i, other in enumerate(steps) if other.chain == step.chain]
    on_left = position == chain[0] and rng.random() < 0.3
    tokens = TOKEN.findall(latex(left if on_left else right))
    letters = sorted({t for i in chain for t in TOKEN.findall(latex(steps[i].relation)) if LETTER.fullmatch(t)})
    at = rng.randrange(len(tokens))
    tokens[at] = rng.choice(slips_of(tokens[at], rng.sample(letters, 2)) or [tokens[at]])
    side = read_expression("".join(tokens), step.context)
    sides = {position: (side, right) if on_left else (left, side)}
    if not on_left and position + 1 in chain:
        sides[position + 1] = side, steps[position + 1].relation.rhs
    return {
        i: replace(steps[i], lhs=latex(a), rhs=latex(b), relation=n.Relation(a, steps[i].op, b))
        for i, (a, b) in sides.items()
        if (a, b) != steps[i].relation.operands
    }


def outcomes(name, count, seed=0):
    """For each slip that makes a step false: the false claim, the suggestions, and whether one undoes the slip."""
    document = load(str(DERIVATIONS / f"{name}.py"))
    proofs = []
    for step in document.steps:
        proofs.append(prove.prove(step, proofs))
    assert all(proofs)
    sound = [StepResult(step, "proved", support=Support((), (), (), (), ())) for step in document.steps]
    rng = random.Random(f"{name} {seed}")
    while count:
        try:
            changed = slipped(document.steps, rng)
        except ProofcheckError:
            continue
        results = list(sound)
        for i, step in changed.items():
            evidence = numeric.examine(step, instances=20, thorough=False)
            results[i] = StepResult(step, "refuted" if evidence.counterexample else "tested", evidence=evidence)
        if false := [result.step for result in results if result.verdict == "refuted"]:
            earlier = {i: proved for i, proved in enumerate(proofs) if i not in changed}
            found = diagnose(document, results, earlier, Memo(seed)).suggestions
            meant = [document.steps[i] for i in changed]
            texts = {text for step in meant for text in (step.lhs, SIGNS[step.op], step.rhs)}
            yield latex(false[0].relation), [s.text for s in found], any(s.replacement in texts for s in found)
            count -= 1


@pytest.mark.slow
def test_at_least_four_in_five_false_steps_get_a_verified_suggestion():
    found = [outcome for name in PROOFS for outcome in outcomes(name, 3)]
    missed = [claim for claim, suggestions, _ in found if not suggestions]
    assert len(missed) <= 0.2 * len(found), missed
    assert sum(undone for _, _, undone in found) >= 0.6 * len(found)


if __name__ == "__main__":
    found = [outcome for name in PROOFS for outcome in outcomes(name, int(sys.argv[1]), seed=1)]
    helped, undone = (sum(bool(outcome[i]) for outcome in found) for i in (1, 2))
    print(f"Of {len(found)} slips, {helped} got a suggestion, and {undone} got back the very line that was meant.")
