"""The prover on suprema, minimisers, projections and finite sets. The steps are in sets.txt."""

from pathlib import Path
from typing import NamedTuple

from proofcheck.read import read_text

LABELS = ("cheap", "true", "false", "undefined")


class Case(NamedTuple):
    label: str
    claim: str
    directives: tuple[str, ...]


def cases_in(text):
    for group in text.split("\n\n"):
        lines = [line for line in group.splitlines() if not line.startswith("#")]
        steps = [line.split(": ", 1) for line in lines if line.partition(":")[0] in LABELS]
        yield from (Case(label, claim, tuple(lines[: -len(steps)])) for label, claim in steps)


CASES = list(cases_in(Path(__file__).with_name("sets.txt").read_text("utf-8")))


def step_of(case):
    (step,) = read_text("".join(f"% pc: {line}\n" for line in (*case.directives, f"claim {case.claim}"))).steps
    assert step.relation is not None, step.unread
    return step
