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
    (r"Let $0 < m \le L$ and $\kappa = L / m$. So \[ \frac{\kappa - 1}{\kappa + 1} @ 1 - \frac{1}{\kappa} \]", r"\le", r"\ge"),
]  # fmt: skip


@pytest.mark.parametrize(("text", "right", "wrong"), STEPS)
def test_a_step_is_proved_and_its_slip_is_not(review, text, right, wrong):
    assert [review(text.replace("@", part))[-1].kind == "proved" for part in (right, wrong)] == [True, False]
