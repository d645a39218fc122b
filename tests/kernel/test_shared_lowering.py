"""Contexts share the lowering of a hypothesis only where it is the same."""

from contextlib import suppress

import pytest

from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.certify.premises import Hypotheses
from proofcheck.read import read_text


def lowered_anew(context):
    for hypothesis in context.hypotheses:
        with suppress(Unsupported):
            yield Lowering(context).hypothesis(hypothesis.statement)


def before_and_after(directive):
    step = r"\[ a = a \]"
    lines = ["% pc: scalar a, b", "% pc: vector x", r"% pc: assume \|x\| \le a", step, f"% pc: {directive}", step]
    return [step.context for step in read_text("\n".join(lines)).steps]


@pytest.mark.parametrize("directive", ["norm any", r"small \epsilon", "define a = 1 / b", r"assume b \ge 0"])
def test_a_later_directive_counts(directive):
    for context in before_and_after(directive):
        assert Hypotheses(context).lowered == list(lowered_anew(context))


def test_one_more_relation_lowers_nothing_again():
    before, after = map(Hypotheses, before_and_after(r"assume b \ge 0"))
    assert after.lowered[0] is before.lowered[0]
