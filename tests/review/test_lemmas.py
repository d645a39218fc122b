"""Steps that need cleared fractions, a monotone sequence, or a lemma on one part."""

import pytest

FALLING = r"Let $a_{k+1} \le a_k$ for all $k$. So \[ a_n @ \frac{1}{n} \sum_{k=1}^n a_k \]"

# The text, with @ for a part; that part as it is right; and the same with a slip.
STEPS = [
    (r"So \[ \frac{1}{a (a + b)} + \frac{1}{b (a + b)} = \frac{@}{a b} \]", "1", "2"),
    (r"So \[ \frac{1}{1/a + 1/b} \left( \frac{x}{a} + \frac{y}{b} \right) = \frac{b x + @ y}{a + b} \]", "a", "b"),
    (r"So \[ \log \left( \frac{1}{a} + \frac{1}{b} \right) = \log \frac{a @ b}{a b} \]", "+", "-"),
    (FALLING, r"\le", r"\ge"),
    (r"Let $0 \le a \le b$. So \[ \sqrt{1 + a^2 c^2} + c @ \sqrt{1 + b^2 c^2} + c \]", r"\le", r"\ge"),
    (r"Let $0 < m \le L$ and $c = L / m$. So \[ \frac{c - 1}{c + 1} @ 1 - \frac{1}{c} \]", r"\le", r"\ge"),
]  # fmt: skip


@pytest.mark.parametrize(
    ("step", "kind"),
    [
        (r"\|\beta m + (1 - \beta) g\|^2 \le \beta \|m\|^2 + (1 - \beta) \|g\|^2", "conditional"),
        (r"(1 - \eta \mu)^t R \le e^{-\eta \mu t} R", "conditional"),
        (r"\|a + b + c\|^2 \le 2 \|a\|^2 + 2 \|b\|^2 + 2 \|c\|^2", "suspect"),
        (r"(1 - \eta \mu)^t R \le e^{-2 \eta \mu t} R", "suspect"),
        (r"\|\beta m + (1 - \beta) g\|^2 \le \beta \|m\|^2 + (1 - \beta)^2 \|g\|^2", "suspect"),
    ],
)
def test_a_step_whose_range_is_left_unsaid(review, step, kind):
    assert review(rf"With $\rho > 0$, \[ {step}. \]")[-1].kind == kind


@pytest.mark.parametrize(("text", "right", "wrong"), STEPS)
def test_a_step_is_proved_and_its_slip_is_not(review, text, right, wrong):
    assert [review(text.replace("@", part))[-1].kind == "proved" for part in (right, wrong)] == [True, False]


def test_the_tightest_edit_is_the_one_suggested(review):
    (finding,) = review(r"So \[ \|\beta m + (1 - \beta) g\| \le \beta^2 \|m\| + (1 - \beta) \|g\|. \]")
    assert finding.suggestions == (r"on the right side, write \beta for \beta^{2}",)


def test_a_sign_is_offered_before_a_narrower_range(review):
    assert review(r"So \[ |x| + x = 2 x. \]")[0].needs == (r"x \ge 0",)
