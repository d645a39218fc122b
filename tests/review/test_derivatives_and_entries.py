"""Derivatives and entries in a document that declares nothing."""

import pytest

RIDGE = r"Let $J(w) = \|y - X w\|^2 + c \|w\|^2$. The gradient is given by "


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        (RIDGE + r"\[ \nabla J(w) = 2 X^\top (X w - y) + 2 c w. \]", "proved"),
        (RIDGE + r"\[ \nabla_w J(w) = 2 X^\top (X w - y) + c w. \]", "suspect"),
        (r"Let $g(a) = a^2 c + b (1 - a)^2$. So \[ g'(a) = 2 a c + 2 (1 - a) b. \]", "suspect"),
        (r"Let $L = (y - w x)^2$. So \[ \frac{\partial L}{\partial w} = -2 x (y - w x). \]", "proved"),
        (r"So \[ \frac{d}{dt} e^{a t} = a e^{a t}. \]", "proved"),
        (r"So \[ \nabla_x x^\top A x = (A + A^\top) x. \]", "proved"),
        # another name may depend on the variable
        (r"Let $z = w x$. So \[ \frac{\partial}{\partial w} (w + z^2) = 1. \]", "open"),
        (r"Let $z = w x$ and $L = w + z^2$. So \[ \frac{\partial L}{\partial w} = 1. \]", "open"),
        (r"So \[ \frac{\partial}{\partial w} (w + \hat{y}^2) = 1. \]", "open"),
        (r"So \[ \frac{d}{dt} (t x) = x. \]", "open"),
        # entries
        (r"So \[ \|x - y\|^2 = \sum_{i=1}^n (x_i - y_i)^2. \]", "proved"),
        (r"So \[ \|x - y\|^2 = \sum_i (x_i + y_i)^2. \]", "suspect"),
        (r"So \[ x^\top A x = \sum_i \sum_j a_{ij} x_i x_j. \]", "proved"),
        (r"So \[ \|x\|^2 = \sum_{i=1}^k x_i^2. \]", "open"),
        (r"Let $x_i^2 = x_i$. So \[ \|x\|^2 = \sum_{i=1}^n x_i. \]", "open"),
    ],
)
def test_the_last_finding(review, text, kind):
    assert review(text)[-1].kind == kind
