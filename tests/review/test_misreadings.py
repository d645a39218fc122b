"""Ways in which authors write that could lead to a wrong finding."""

from pathlib import Path

import pytest


def documents(name):
    lines = (Path(__file__).parent / name).read_text("utf-8").splitlines()
    return pytest.mark.parametrize(
        "text", [line for line in lines if line and not line.startswith("%")], ids=lambda text: text[:60]
    )


@documents("not_proved.tex")
def test_a_step_that_does_not_follow_is_not_proved(review, text):
    last = review(text)[-1]
    assert last.kind != "proved"
    assert not last.alarms


@documents("not_suspect.tex")
def test_a_step_that_may_be_right_is_not_suspect(review, text):
    last = review(text)[-1]
    assert last.kind != "suspect"
    assert not last.alarms
