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
    ],
)
def test_the_right_step_beside_a_misreading_is_proved(review, text):
    assert review(text)[-1].kind == "proved"
