"""A value at one outcome, or of one bound variable, never stands in for another."""

import pytest

from proofcheck.check import check_document
from proofcheck.read import read_text

RISK = r"random scalar W, Z; scalar w; define R(w) = \mathbb{E}[w Z]"
PULLED = r"random scalar Y, Z; scalar u; define w = \arg\min_u (u - Y)^2 + \mathbb{E}[(u - Z)^2]"
DUAL_AVERAGING = (
    r"index k; scalar u, z_k; random scalar g_k; define x_k = \arg\min_u (u - z_k)^2; define z_{k+1} = z_k + g_k"
)
SAMPLE = r"integer n \ge 1; index 1 \le i \le n, 1 \le j \le n; random scalar X_i"


def checked(directives, display):
    text = "".join(f"% pc: {line}\n" for line in directives.split("; "))
    (step,) = check_document(read_text(rf"{text}\[ {display} \]"), diagnose=False).steps
    return step


@pytest.mark.parametrize(
    ("directives", "display", "verdict"),
    [
        ("random scalar X", r"\operatorname{Var}(X) = 0 \quad \text{if } X \in \{0, 1\}", "refuted"),
        ("random scalar X", r"\mathbb{E}[X^2] = 1 \quad \text{if } X \in \{-1, 1\}", "proved"),
        ("random scalar X", r"|\mathbb{E}[X]| \ge 1 \quad \text{if } X \ge 1 \text{ or } X \le -1", "unknown"),
        ("random scalar X", r"\mathbb{E}[X] \ge 1 \quad \text{if } X \ge 1 \text{ or } X \le -1", "refuted"),
        ("random scalar X", r"X^2 \ge 1 \quad \text{if } X \ge 1 \text{ or } X \le -1", "proved"),
        ("random scalar X; scalar c", r"c \mathbb{E}[X] \ge 0 \quad \text{if } X \ge 0, c \in \{1, 2\}", "proved"),
        (r"random scalar X; assume \mathbb{E}[X] \le 2", r"\mathbb{E}[X] = X \quad \forall X \in [0, 1]", "refuted"),
        (RISK, r"R(W) = W \mathbb{E}[Z]", "proved"),
        (RISK, r"R(W) = \mathbb{E}[W Z]", "refuted"),
        (RISK + "; define S(w) = R(w) + 1", r"\mathbb{E}[S(W)] = \mathbb{E}[W Z] + 1", "refuted"),
        (PULLED, r"(w - Y)^2 + \mathbb{E}[(w - Z)^2] \le Y^2 + \mathbb{E}[Z^2]", "refuted"),
        (SAMPLE, r"\mathbb{E}[X_i \mid \sum_i X_i \ge 0] = \mathbb{E}[X_j \mid \sum_j X_j \ge 0]", "refuted"),
        (r"random scalar Y; scalar \sigma", r"\mathbb{E}[Y \mid \sigma(Y)] = Y", "proved"),
        (r"index k; random scalar Y; filtration \mathcal{F}_k", r"\mathbb{E}_{-2}[Y] = Y", "refuted"),
        (r"random scalar X \in \{\pm 1\}", r"\mathbb{E}[X^2] = 1", "proved"),
        (r"random scalar X; assume X \in \{0, 1\}", r"\operatorname{Var}(X) = 0", "refuted"),
        ("random scalar X; scalar X", r"\mathbb{E}[X] = X", "unknown"),
    ],
)
def test_a_step_gets_its_verdict(directives, display, verdict):
    assert checked(directives, display).verdict == verdict


def test_a_minimiser_is_random_once_its_problem_is():
    (step,) = read_text(r"\[ x_1 = 0 \]", context=DUAL_AVERAGING.replace("; ", "\n")).steps
    assert step.context.is_random(step.relation)


def test_a_random_term_with_no_reading_raises_no_alarm():
    step = checked("random scalar X", r"\mathbb{E}[\operatorname{clip}(X)] = \mathbb{E}[X]")
    assert step.verdict == "unread"
