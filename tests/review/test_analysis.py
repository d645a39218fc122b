"""Derivatives of unknown and defined functions, definite integrals, extrema and optimisers, with nothing declared."""

import pytest

LOG_LIKELIHOOD = r"Let $\ell(\mu, \sigma^2) = -\frac{n}{2} \log \sigma^2 - \frac{S}{2 \sigma^2}$ and $\sigma > 0$. So "
LYAPUNOV = r"Let $V(x) = x^\top P x$. So "
PROXIMAL = r"Let $t > 0$. So \[ \arg\min_x g^\top (x - z) + \frac{1}{2 t} \|x - z\|^2 + h(x) = \arg\min_x "

# The text, with @ for a part; that part as it is right; and the same with a slip.
STEPS = [
    (r"Let $f(x) = x^\top A x$. So \[ \nabla^2 f(x) = @ \]", r"A + A^\top", r"A - A^\top"),
    (r"Let $L(x, y) = x^2 y + y^3$. So \[ \frac{\partial L}{\partial y}(a, b) = a^2 + @ \]", "3 b^2", "2 b^2"),
    (
        LOG_LIKELIHOOD + r"\[ \frac{\partial \ell}{\partial \sigma^2} = -\frac{n}{2 \sigma^2} + \frac{S}{2 @} \]",
        r"\sigma^4",
        r"\sigma^3",
    ),
    (r"So \[ \nabla_x (f(x) + c \|x\|^2) = \nabla f(x) + @ \]", "2 c x", "c x"),
    (r"So \[ \frac{d}{dx} \frac{f(x)}{g(x)} = \frac{f'(x) g(x) @ f(x) g'(x)}{g(x)^2} \]", "-", "+"),
    (r"So \[ \nabla_\theta \log p_\theta(x) = @\frac{\nabla_\theta p_\theta(x)}{p_\theta(x)} \]", "", "-"),
    (r"So \[ \left. \frac{d}{dt} f(x - t v) \right|_{t = 0} = @\nabla f(x)^\top v \]", "-", ""),
    (r"Let $z = w x$ and $L = z^2$. So \[ \frac{\partial L}{\partial w} = @ z x \]", "2", "3"),
    (r"So \[ \frac{\partial}{\partial w_j} (w^\top x - y)^2 = 2 (w^\top x @ y) x_j \]", "-", "+"),
    (r"So \[ \frac{\partial}{\partial x} x^\top A x = x^\top (A @ A^\top) \]", "+", "-"),
    (LYAPUNOV + r"\[ \dot{V} = \dot{x}^\top P x @ x^\top P \dot{x} \]", "+", "-"),
    (r"So \[ \int_0^h (h - s) \, ds = \frac{h^2}{@} \]", "2", "3"),
    (r"So \[ f(y) @ f(x) = \int_0^1 \nabla f(x + t (y - x))^\top (y - x) \, dt \]", "-", "+"),
    (r"So \[ \sup_x \{ y x - x^2 \} = \frac{y^2}{@} \]", "4", "2"),
    (PROXIMAL + r"\frac{1}{2} \|x - (z @ t g)\|^2 + t h(x) \]", "-", "+"),
    (r"So \[ \langle p | A | p + q \rangle = p^\top A p @ p^\top A q \]", "+", "-"),
    (r"So \[ \log |\Sigma^{-1}| = @\log |\Sigma| \]", "-", ""),
]
# No single edit mends these slips, or the mended step would be trivial.
STEPS_WITHOUT_AN_EDIT = [
    (r"Let $f(x, y) = x^2 y$. So \[ \nabla f(x, y) = \begin{pmatrix} @ \\ x^2 \end{pmatrix} \]", "2 x y", "x y"),
    (r"So \[ \int_a^b x \, dx = \left[ \frac{x^@}{2} \right]_a^b \]", "2", "3"),
    (r"So \[ \arg\min_x \|x\|^2 + 2 b^\top x = @b \]", "-", ""),
    (r"So \[ (f + g)(x) - (g \circ f)(x) = f(x) + g(x) @ g(f(x)) \]", "-", "+"),
]


@pytest.mark.parametrize(("text", "right", "wrong"), STEPS_WITHOUT_AN_EDIT)
def test_a_step_is_proved_and_its_slip_is_not(review, text, right, wrong):
    assert [review(text.replace("@", part))[-1].kind == "proved" for part in (right, wrong)] == [True, False]


@pytest.mark.parametrize(("text", "right", "wrong"), STEPS)
def test_a_step_is_proved_and_its_slip_is_found(review, text, right, wrong):
    assert [review(text.replace("@", part))[-1].kind for part in (right, wrong)] == ["proved", "suspect"]


@pytest.mark.parametrize(
    "text",
    [
        r"So \[ u^\top \nabla^2 f(x) v = v^\top \nabla^2 f(x) u \]",
        r"So \[ g^\top H^{-1}(x) H(x) g = \|g\|^2 \]",
        r"So \[ \arg\max_w e^{-(w - a)^2 / 2} = \arg\min_w (w - a)^2 \]",
        r"Let $y = x w + e$. So \[ \frac{\partial}{\partial w} (y - x w)^2 = -2 x (y - x w) \]",
    ],
)
def test_what_the_notation_implies(review, text):
    assert review(text)[-1].kind == "proved"


@pytest.mark.parametrize(
    "text",
    [
        # The distribution, the range or a name may depend on the variable.
        r"So \[ \nabla_\theta \mathbb{E}_{x \sim p_\theta}[\theta x] = \mathbb{E}_{x \sim p_\theta}[x] \]",
        r"So \[ \frac{d}{dy} \int_0^y y f(x) \, dx = \int_0^y f(x) \, dx \]",
        r"So \[ \int_0^T t u \, dt = \int_0^T t^2 \, dt \]",
        r"Let $r = w - 1$. So \[ \arg\min_w w^2 + r^2 = \arg\min_w w^2 \]",
        r"So \[ \arg\min_w \|w\|^2 + \sum_{i=1}^n c_i \|w_i\| = \arg\min_w \|w\|^2 \]",
        # An equation at one point has no derivative.
        r"Let $f(0) = c$. So \[ f'(0) = 0 \]",
        # Other sets, another direction, and a factor of either sign.
        r"So \[ \arg\min_{x \in C} f(x) = \arg\min_{x \in D} 2 f(x) \]",
        r"So \[ \arg\min_x f(x) = \arg\max_x 2 f(x) \]",
        r"So \[ \arg\min_x f(x) = \arg\min_x (a - b) f(x) \]",
        r"So \[ \min_{x \ge 1} x^2 = 0 \]",
        r"So \[ \min_{x \in C} (x - a)^2 = 0 \]",
        r"So \[ \int_{-1}^1 x^{-2} \, dx = -2 \]",
    ],
)
def test_a_false_step_is_not_proved(review, text):
    assert review(text)[-1].kind != "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"So \[ \arg\min_{u \in S} \|x - u\|^2 = \arg\max_{u \in S} x^\top u \]",  # on a sphere
        r"So \[ \int_{-1}^1 f(x) \, dx = 2 \int_0^1 f(x) \, dx \]",  # an even function
        r"So \[ \max_u u^\top A u = \lambda \]",  # over unit vectors
        r"So \[ \frac{\partial}{\partial w} (w a) = a + w^2 \]",  # the a of an earlier page
    ],
)
def test_a_step_that_rests_on_more_is_not_suspect(review, text):
    assert review(text)[-1].kind in ("open", "conditional")
