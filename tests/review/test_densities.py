"""Conditional densities, by the product rule."""

import pytest

SUM = r"\sum_z q(z) \log "


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        (r"2 p(\theta | D) = \frac{2 p(D | \theta) p(\theta)}{p(D)}", "proved"),
        (r"\log p(x) = \log \frac{p(x, z)}{p(z | x)}", "proved"),
        (r"\log p(x) + 1 = \log \frac{p(z | x)}{p(x, z)} + 1", "suspect"),
        (rf"{SUM} p(x, z) = {SUM} p(x | z) + {SUM} p(z)", "proved"),
        (rf"{SUM} p(x, z) = {SUM} p(x | z) - {SUM} p(z)", "suspect"),
        (r"\sum_{i=1}^n \log p(x_i, y_i) = \sum_{i=1}^n \log p(y_i | x_i) + \sum_{i=1}^n \log p(x_i)", "proved"),
        (r"\log q(x_t | x_{t-1}, x_0) = \log \frac{q(x_{t-1} | x_t, x_0) q(x_t | x_0)}{q(x_{t-1} | x_0)}", "proved"),
        (r"\frac{p(y = 1 | x)}{p(y = 0 | x)} = \frac{p(x | y = 1) p(y = 1)}{p(x | y = 0) p(y = 0)}", "proved"),
        # These rest on a model, or are false.
        (r"2 p(x | y, z) p(y | z) = 2 p(x | y) p(y | z)", "open conditional"),
        (r"2 p(x | y) = 2 p(y | x)", "open"),
        (r"2 p(x | y) q(y) = 2 p(x, y)", "open conditional"),
        (r"\sum_{i=1}^n p(x_i | y) p(y) = n p(x_1, y)", "open conditional"),
    ],
)
def test_a_step(review, step, kind):
    assert review(rf"So \[ {step}. \]")[-1].kind in kind.split()
