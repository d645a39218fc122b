"""A quick seeded batch of the duel, and checks that its judge can say no."""

import copy
import importlib
import re
from collections import Counter
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest

from proofcheck.numeric import Counterexample, Evidence, Outcomes, examine
from proofcheck.read import read_text

SEEDS = range(1, 480, 4)
WORDING_SEEDS = [4, 55, 88, 180, 215, 1542, *range(900, 1000)]
WIDER_SEEDS = range(2, 215, 16)
ENTRY_SEEDS = range(24, 36)


@pytest.fixture(scope="module")
def trust():
    with pytest.MonkeyPatch.context() as patch:
        patch.syspath_prepend(Path(__file__).parent)
        yield importlib.import_module("duel")


@pytest.mark.slow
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


def test_no_verdict_on_wording_is_wrong_and_most_steps_are_decided(trust):
    records = []
    for seed in WORDING_SEEDS:
        case = trust.generate_labelled(seed)
        outcomes, faults = trust.compare(case, seed)
        assert not faults, f"seed {seed}:\n{case.text}"
        records.append({"kind": case.kind, "labels": case.labels, "outcomes": outcomes})
    counts = trust.decided(records)
    for kind in ("conditions", "lists", "premises", "quantifiers", "scoped macros"):
        decided, total = counts[kind]
        assert decided >= total / 2, kind


@pytest.mark.parametrize(
    ("kind", "lie", "fault"),
    [
        ("conditions", lambda text: re.sub(r"\bor\b", "and", text), "a step that is false is proved"),
        ("scoped macros", lambda text: text.replace(r"\gdef", r"\def"), "a step that is true is refuted"),
        ("words as terms", lambda text: re.sub(r"\\text{.*?}", "0", text), "a step that is open is proved"),
        ("premises", lambda text: "% pc: skip\n" + text, "the number of steps is wrong"),
    ],
)
def test_the_duel_catches_a_reader_that_lies(trust, monkeypatch, kind, lie, fault):
    monkeypatch.setattr(trust, "read_text", lambda text, **options: read_text(lie(text), **options))
    cases = (case for case in map(trust.generate_labelled, range(600)) if case.kind == kind)
    faults = (found for case in cases if lie(case.text) != case.text for found in trust.compare(case, 0)[1])
    assert any(found.startswith(fault) for found in faults)


@pytest.mark.parametrize("change", [{"alarms": ("the kernel said no",)}, {"internal_error": True}])
def test_an_alarm_is_a_fault_even_beside_the_right_verdict(trust, monkeypatch, change):
    case = trust.Labelled("reasons", "% pc: scalar a\n\\[ a \\le a + 1 \\]\n", ("true",))
    (result,) = trust.check_document(read_text(case.text)).steps
    monkeypatch.setattr(trust, "check_document", lambda *_, **__: SimpleNamespace(steps=[replace(result, **change)]))
    outcomes, faults = trust.compare(case, 0)
    assert outcomes == ["proved"]
    assert len(faults) == 1


@pytest.mark.parametrize(
    ("display", "outcome"),
    [
        (r"a^2 = a \quad \text{if } a = 0 \text{ or } a = 1", "proved"),
        (r"a^2 = a \quad \text{if } a = 0 \text{ or } a = 2", "refuted"),
        (r"|a| = a \quad \text{for large } a", "unknown"),
    ],
)
def test_the_duel_of_formulas_respects_cases_and_doubts(trust, display, outcome):
    case = SimpleNamespace(text=f"% pc: scalar a\n\\[ {display} \\]\n", is_true=False)
    assert trust.duel(case, 1) == ([outcome], [])


def test_no_verdict_on_expectations_and_suprema_is_wrong(trust):
    counts = Counter()
    for seed in WIDER_SEEDS:
        case = trust.generate_wider(seed)
        outcomes, faults = trust.duel(case, seed)
        assert not faults, f"seed {seed}:\n{case.text}"
        counts.update(outcomes)
    assert min(counts["proved"], counts["refuted"]) >= 3


def test_no_verdict_on_entries_is_wrong(trust):
    counts = Counter()
    for seed in ENTRY_SEEDS:
        case = trust.generate_entries(seed)
        outcomes, faults = trust.duel(case, seed, seconds=2)
        assert not faults, f"seed {seed}:\n{case.text}"
        counts.update(outcomes)
    assert min(counts["proved"], counts["refuted"]) >= 2


@pytest.mark.parametrize("claim", [r"(A x)_1 = \sum_j A_{j1} x_j", r"\sum_i x_i^2 = (\mathbf{1}^\top x)^2"])
def test_the_judge_of_arrays_catches_a_prover_that_lies(trust, monkeypatch, claim):
    monkeypatch.setattr(trust, "prove", lambda *_, **__: True)
    monkeypatch.setattr(trust, "examine", lambda *_, **__: Evidence())
    (fault,) = trust.duel(trust.AboutEntries(("vector x", "matrix A", f"claim {claim}")), 1)[1]
    assert fault.startswith("a proved step fails in a model")


@pytest.mark.parametrize(
    "parts",
    [
        (r"claim \E[|X|] = |\E[X]|",),
        ("independent X, Y", r"claim \E[X Z] = \E[X] \E[Z]"),
        (r"measurable M_k: \F_k", r"claim \E_k[M_{k+1}] = M_{k+1}"),
        (r"claim \sup_{x \in C} (-f(x)) = -\sup_{x \in C} f(x)",),
        (r"claim \max_{s \in \S} V(s) \le \sum_{s \in \S} V(s)",),
    ],
)
def test_the_judge_of_finite_models_catches_a_prover_that_lies(trust, monkeypatch, parts):
    monkeypatch.setattr(trust, "prove", lambda *_, **__: True)
    monkeypatch.setattr(trust, "examine", lambda *_, **__: Evidence())
    (fault,) = trust.duel(trust.Wider(parts), 1)[1]
    assert fault.startswith("a proved step fails in a model")


@pytest.mark.parametrize(
    ("values", "verdict"), [(("0", "1"), None), (("1", "1"), "the step holds"), (("-1", "1"), "it breaks")]
)
def test_the_judge_rejects_a_wrong_table_of_outcomes(trust, values, verdict):
    (step,) = read_text(r"\[ \mathbb{E}[X^2] = \mathbb{E}[X]^2 \]", context=r"random scalar X \ge 0").steps
    example = Counterexample({}, "", "", {}, outcomes=(Outcomes(("1/2", "1/2"), {"X": values}),))
    reason = trust.objection_to_shown(step, example)
    assert reason == verdict or reason.startswith(verdict)
