"""Notation that authors abbreviate."""

from pathlib import Path

import pytest

LINES = (Path(__file__).parent / "shorthand.tex").read_text("utf-8").splitlines()


@pytest.mark.parametrize("text", [line for line in LINES if not line.startswith("%")], ids=lambda text: text[:60])
def test_every_step_is_proved(review, text):
    assert {finding.kind for finding in review(text)} == {"proved"}


@pytest.mark.parametrize(
    ("claim", "needs"),
    [
        (
            r"\prod_i \theta^{x_i} (1-\theta)^{1-x_i} = \theta^{\sum_i x_i} (1-\theta)^{n - \sum_i x_i}",
            (r"\theta > 0", r"1 - \theta > 0"),
        ),
        (r"\phi(\mathbb{E}[X]) \le \mathbb{E}[\phi(X)]", (r"convex \phi",)),
        (r"\phi(\mathbb{E}[X]) \ge \mathbb{E}[\phi(X)]", (r"concave \phi",)),
        (r"\frac1n \sum_{i=1}^n (X_i - \mu) = \bar X_n - \mu", (r"\bar{X}_{n} = \frac{1}{n} \sum_{i = 1}^{n} X_{i}",)),
        (r"P(|X - \mu| \ge 2) \le \mathrm{Var}(X) / 4", (r"\mathbb{E}[X] = \mu",)),
    ],
)
def test_a_usual_condition_is_named(review, claim, needs):
    assert review(rf"So \[ {claim} \]")[0].needs == needs


def test_a_suggestion_has_no_limits_that_the_sum_lacks(review):
    (finding,) = review(r"So \[ \sum_{i,j} a_{ij} (x_i + y_j) = \sum_{i,j} a_{ij} x_i - \sum_{i,j} a_{ij} y_j \]")
    assert finding.kind == "suspect"
    assert finding.replacement == r"\sum_{i} \sum_{j} a_{i, j} x_{i} + \sum_{i} \sum_{j} a_{i, j} y_{j}"
