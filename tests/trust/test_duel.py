"""A quick seeded batch of the duel, and checks that its judge can say no."""

import copy
import importlib
from collections import Counter
from pathlib import Path
from types import SimpleNamespace

import pytest

from proofcheck.numeric import examine
from proofcheck.read import read_text

SEEDS = range(1, 480, 4)


@pytest.fixture(scope="module")
def trust():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield importlib.import_module("duel")


def test_no_step_is_both_proved_and_refuted_and_every_witness_is_accepted(trust):
    counts = Counter()
    for seed in SEEDS:
        case = trust.generate(seed)
        outcomes, faults = trust.duel(case, seed)
        assert not faults, f"seed {seed}:\n{case.text}"
        counts.update(outcomes)
    assert counts["proved"] >= 25
    assert counts["refuted"] >= 25


def test_a_recursion_that_another_truth_narrows_is_not_called_true(trust):
    case = trust.generate(41937)
    assert {r"index 1 \le k \le N", "define u_{k+1} = A u_k"} <= set(case.parts)
    assert trust.duel(case, 41937) == (["refuted", "proved"], [])


@pytest.mark.parametrize(
    ("seed", "outcome"), [(29584, "refuted"), (64514, "refuted"), (32752, "refuted"), (62581, "proved")]
)
def test_rare_documents(trust, seed, outcome):
    """Two maps given by a formula, the logarithm of an empty sum, and a product of a bracket."""
    assert trust.duel(trust.generate(seed), seed, is_thorough=True) == ([outcome], [])


def test_the_duel_catches_a_prover_that_lies(trust, monkeypatch):
    monkeypatch.setattr(trust, "prove", lambda *_, **__: True)
    case = SimpleNamespace(text="% pc: scalar a\n% pc: claim a \\le a^2\n", is_true=False)
    assert trust.duel(case, 1) == (["proved"], ["a step is both proved and refuted"])


@pytest.mark.parametrize(("value", "verdict"), [("1/2", None), ("2", "it breaks"), ("1", "the step holds")])
def test_the_judge_rejects_a_wrong_witness(trust, value, verdict):
    (step,) = read_text(r"\[ a = a^2 \]", context=r"scalar a \le 1").steps
    witness = copy.deepcopy(examine(step).counterexample.witness)
    next(iter(witness["values"].values()))["rest"] = {"matrix": [[value]]}
    reason = trust.objection(step, witness)
    assert reason == verdict or reason.startswith(verdict)
