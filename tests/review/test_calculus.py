"""A review does not hold a name fixed that may depend on the variable of a derivative."""

import pytest


@pytest.mark.parametrize(
    ("display", "kind"),
    [
        (r"\frac{d}{dx} (x^3 + \sin x) = 3 x^2 + \cos x", "proved"),
        (r"\frac{d}{dx} (x^3 + \sin x) = 3 x^2 - \cos x", "suspect"),
        (r"\frac{d}{dt} (y^2 t) = y^2 + 2 y t", "suspect"),
        (r"\frac{d}{dt} (y^2 t) = y^2 + 2 y t \frac{dy}{dt}", "proved"),
        (r"\frac{d}{dt} (y^2 t) = y^2", "open"),
        (r"\nabla_w L(w) + \nabla_w L(w) = 2 \nabla_w L(w)", "proved"),
        (r"\int_0^1 (f(t) + g(t)) \, dt = \int_0^1 f(t) \, dt + \int_0^1 g(t) \, dt", "proved"),
    ],
)
def test_a_derivative_or_an_integral(review, display, kind):
    assert [finding.kind for finding in review(rf"So \[ {display} \]")] == [kind]
