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


@documents("slips.tex")
def test_a_slip_is_suspect(review, text):
    assert review(text)[-1].kind == "suspect"


@documents("not_suspect.tex")
def test_a_step_that_may_be_right_is_not_suspect(review, text):
    last = review(text)[-1]
    assert last.kind != "suspect"
    assert not last.alarms


@pytest.mark.parametrize(
    "text",
    [
        r"Let $y = w x + b$. Then \[ \frac{\partial}{\partial w} (y^2 + w^2) = 2 y x + 2 w. \]",
        r"Let $Z = \int f(x) \, dx$ and $Z > 0$. So \[ \int \frac{f(x)}{Z} \, dx = 1. \]",
        r"Let $y = X w + \epsilon$. So \[ \nabla_w \|y - X w\|^2 = -2 X^\top (y - X w). \]",
        r"Let $p + q = 1$. So \[ \frac{\partial}{\partial p} (p q + \lambda (p + q - 1)) = q + \lambda. \]",
        r"Here $a$ does not depend on $\theta$. So \[ \frac{d}{d\theta} (a \theta) = a. \]",
        r"So \[ \log p(x; \theta) + 1 = \log \frac{p(x, z; \theta)}{p(z | x; \theta)} + 1. \]",
        r"So \[ \sum_{t=1}^T \mathbb{E}_{x \sim p_t}[2 f(x)] = 2 \sum_{t=1}^T \mathbb{E}_{x \sim p_t}[f(x)]. \]",
        r"With probability one, $\|X\| \le 1$. So \[ \mathbb{E}\|X\| \le 1. \]",
        r"We have $\|g_t\| \le G$ for some $G$. So \[ \|g_0\| + \|g_1\| \le 2 G. \]",
        r"Let $\mathbb{E}[X_i X_j] = 0$. So \[ \mathbb{E}[2 X_i X_j + 1] = 1. \]",
        r"We use induction. Assume that $a_k \le 2^k$. Since $a_{k+1} = 2 a_k$, \[ a_{k+1} \le 2^{k+1}. \]",
        r"Let $t$ be the first time with $a_t \le 1$. We know $b_t \le 1$ for all $t$. So \[ a_t + b_{t+1} \le 2. \]",
        r"Let $a \le b$. Indeed, \[ a + c \le b + c. \]",
        r"We have $a \le b$. This follows from the lemma. So \[ a + c \le b + c. \]",
        r"\begin{lemma} $f$ is convex for $a \ge 1$. \end{lemma} \begin{proof} \[ a^2 \ge a. \] \end{proof}",
        r"\begin{lemma} $f$ is convex if \[ a \ge 1. \] \end{lemma} \begin{proof} \[ a^2 \ge a. \] \end{proof}",
        r"Let $x \le y$. So \[ \int_x^y f(t)^2 \, dt \ge 0. \]",
        r"So \[ \arg\min_\theta (\theta^2 + c) = \arg\min_\theta \theta^2. \]",
        r"\begin{lemma} If $b \ge 0$, $a \le c$, where $c = 2 b$. \end{lemma} \begin{proof} \[ c \ge b. \] \end{proof}",
        r"\begin{lemma} Let $a \le b$. Then $c \le d$. \end{lemma} \begin{proof} \[ a + 1 \le b + 1. \] \end{proof}",
        r"\begin{lemma} We have $c \le d$ for $a \le b$. \end{lemma} \begin{proof} \[ a + 1 \le b + 1. \] \end{proof}",
        r"Let $b_t \le 1$. Let $t$ be the first time with $a_t \le 1$. As $b_t \le 1$, \[ a_t + b_{t+1} \le 2. \]",
        r"We use induction. By assumption $b_k \le 1$. So \[ b_k + b_{k+1} \le 2. \]",
    ],
)
def test_the_right_step_beside_a_misreading_is_proved(review, text):
    assert review(text)[-1].kind == "proved"
