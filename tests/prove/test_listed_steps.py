"""Expectations, suprema, and everyday and special functions. The steps are in the text files beside this one."""

from pathlib import Path
from typing import NamedTuple

import pytest

from proofcheck import prove
from proofcheck.numeric import examine
from proofcheck.read import read_text

LABELS = ("cheap", "true", "false", "undefined")
SUBJECTS = ("probability", "sets", "functions", "special", "matrices", "entries", "calculus")
CHEAP_WORK = 8_000


class Case(NamedTuple):
    label: str
    claim: str
    directives: tuple[str, ...]


def cases_in(text):
    for group in text.split("\n\n"):
        lines = [line for line in group.splitlines() if not line.startswith("#")]
        steps = [line.split(": ", 1) for line in lines if line.partition(":")[0] in LABELS]
        yield from (Case(label, claim, tuple(lines[: -len(steps)])) for label, claim in steps)


def labelled(label, subjects=SUBJECTS):
    texts = (Path(__file__).with_name(f"{subject}.txt").read_text("utf-8") for subject in subjects)
    cases = [case for text in texts for case in cases_in(text) if case.label == label]
    assert cases
    return pytest.mark.parametrize("case", cases, ids=lambda case: case.claim)


def step_of(case):
    *_, step = read_text("".join(f"% pc: {line}\n" for line in (*case.directives, f"claim {case.claim}"))).steps
    assert step.relation is not None, step.unread
    return step


@labelled("cheap")
def test_a_cheap_step_is_proved_with_little_work(case):
    assert isinstance(prove.Search(step_of(case)).run(CHEAP_WORK), prove.Proved)


@pytest.mark.slow
@labelled("true")
def test_a_true_step_is_proved(case):
    assert prove.prove(step_of(case))


@labelled("false", ["matrices", "sets"])
def test_a_false_step_is_not_proved(case):
    assert not isinstance(prove.Search(step_of(case)).run(1_000), prove.Proved)


@labelled("false", ["probability", "functions", "special", "matrices", "entries", "calculus"])
def test_a_false_step_is_refuted(case):
    step = step_of(case)
    assert examine(step, instances=20).counterexample or examine(step).counterexample  # few instances mostly do


@labelled("undefined")
def test_a_supremum_with_no_value_is_noticed(case):
    assert prove.impossible_provisos(step_of(case))


def test_a_step_that_divides_under_a_mean_serves_as_a_lemma(proofs_of):
    first, second = proofs_of(
        r"scalar c > 0, a",
        "random scalar X",
        r"assume \mathbb{E}[X^2] \le 1",
        r"claim \mathbb{E}[X / c] \le 1 / c",
        r"claim \mathbb{E}[X / c] \le 1 / c + a^2",
    )
    assert first in second.lemmas
