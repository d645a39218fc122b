"""Means and variances as statistics notes write them."""
# ruff: noqa: E501

import pytest

LINEAR = r"Let $y = X\beta + \epsilon$ with $\mathrm{Var}(\epsilon) = \sigma^2 I$. So "
NOISE = r"Suppose $\mathbb{E}_{\xi_t}[g_t] = \nabla f(x_t)$. So "


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        (r"So \[ Var(Y) = E(Y^2) - E(Y)^2 = E(E(Y^2|X)) - E(E(Y|X))^2 \]", "proved proved"),
        (r"So \[ Var(X + Y) = E((X + Y)^2) - E(X + Y)^2 \]", "proved"),
        (r"So \[ Var(X) = E(X - E X)^2 = E(X^2) + (E X)^2 \]", "proved suspect"),
        (r"The energy has a variance. So \[ E(u + v) + 1 = E(u) + E(v) + 1 \]", "open"),
        (r"So \[ Cov(A y + b) = A Cov(y) A^T \]", "proved"),
        (r"So \[ \mathrm{Var}(A y) = A^T \mathrm{Var}(y) A^T \]", "suspect"),
        (LINEAR + r"\[ X^T \mathrm{Var}(y) X = \sigma^2 X^T X \]", "proved"),
        (r"Let $X \sim \mathrm{Poisson}(\lambda)$. So \[ \mathbb{E}[X^2] = \lambda + \lambda^2 \]", "proved"),
        (r"Let $U \sim \text{Unif}(0, \theta)$. So \[ \mathbb{E}[2 U] = \theta \]", "proved"),
        (r"Let $X_1, \dots, X_n$ be iid Bernoulli($p$). So \[ \sum_{i=1}^n \mathrm{Var}(X_i) = n p (1 - p) \]", "proved"),
        (r"Let $X \sim N(\theta, 1)$. So \[ \mathbb{E}_\theta[(c X - \theta)^2] = c^2 + (1 - c)^2 \theta^2 \]", "proved"),
        (NOISE + r"\[ \mathbb{E}_{\xi_{1:t}}[\langle \mathbb{E}_{\xi_t}[g_t], x_t \rangle] = \mathbb{E}[\langle \nabla f(x_t), x_t \rangle] \]", "proved"),
    ],
)  # fmt: skip
def test_a_document(review, text, kinds):
    assert [finding.kind for finding in review(text)] == kinds.split()


@pytest.mark.parametrize(
    "text",
    [
        r"Let $X \sim \mathrm{Exp}(\lambda)$. So \[ \mathbb{E}[2 X] = 2 \lambda \]",
        r"Let $X \sim U(1, n)$. So \[ \mathrm{Var}(2 X) = (n - 1)^2 / 3 \]",
        r"Let $b$ be a random variable. So \[ \mathrm{Var}(X + b) + 1 = \mathrm{Var}(X) + 1 \]",
        r"So \[ \mathbb{E}[a b] + 1 = \mathbb{E}[a] \mathbb{E}[b] + 1 \]",
        r"So \[ \mathbb{E}[(\mathbb{E}_\theta[X])^2] + 1 = (\mathbb{E}[X])^2 + 1 \]",
    ],
)
def test_a_step_that_may_be_false_is_not_proved(review, text):
    assert review(text)[-1].kind != "proved"
