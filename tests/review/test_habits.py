"""Habits of writing that review reads as a referee would."""

import pytest


def last(text, kind):
    return pytest.param(text, kind, id=" ".join(text.split())[:70])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        # indices
        last(r"Let $G_{t:h} = r_t + c G_{t+1:h}$. So \[ G_{t:h} = r_t + c r_{t+1} + c^2 G_{t+2:h}. \]", "proved"),
        last(r"Let $w_t = x_t - x_{t-1}$. So \[ w_{t+h} + w_s = x_{t+h} - x_{t+h-1} + x_s - x_{s-1}. \]", "proved"),
        last(r"So \[ \prod_{k=1}^{n+1} (1 + a_k) = \prod_{k=1}^n (1 + a_k) (1 + a_{n+1}). \]", "proved"),
        # definitions
        last(r"Consider \[ \min_x f(x) := \|A x - b\|^2. \] So \[ f(y) \ge 0. \]", "proved"),
        last(r"Let $\nabla f(x) = A x - b$. So \[ \nabla f(y) - \nabla f(z) = A (y - z). \]", "proved"),
        last(r"Write $2 (1 + a)(1 + b) = 2 (1 + \epsilon)$. So \[ |\epsilon| \le |a| + |b| + |a b|. \]", "proved"),
        # matrices
        last(r"Let $P_k$ be symmetric and idempotent. So \[ \|P_k x\|^2 = x^\top P_k x. \]", "proved"),
        last(r"Let $P$ be an orthogonal projection matrix. So \[ \|P x\|^2 = x^\top P x. \]", "proved"),
        last(r"Assume $E[e|X] = 0$ and $Var(e|X) = s I$. So \[ E[e e^\top | X] A = s A. \]", "proved"),
        last(r"Let $e \sim N(0, s I)$. So \[ \mathbb{E}[A e e^\top A^\top] = s A A^\top. \]", "proved"),
        # Euler's formula
        last(r"So \[ e^{i t} + e^{-i t} = 2 \cos t. \]", "proved"),
        last(r"So \[ 1 + e^{2 \pi i t} + e^{-2 \pi i t} = 1 + \cos (2 \pi t). \]", "suspect"),
        # a list
        last(r"Let $|a| \le 1$ and $|b| \le 1$. So \[ |a b|, |a + b| \le 2. \]", "proved"),
        last(r"Let $|a| \le 1$. So \[ |a|, |b| \le 2. \]", "open"),
        # what is no longer, or not yet, in force
        last(r"For $n = 1$ it is clear. For the inductive step, we get \[ (1 + a)^n = 1 + n a. \]", "open"),
        last("Problem 8. Suppose $a > 0$. Show that $c = 1 + d$.\n\nSolution. So \\[ c - 1 = d. \\]", "open"),
        last("So:\n\\rule{\\textwidth}{1pt}\nProblem 8 Let $a < 1$. Show it.\n\nSolution \\[ a < 2 \\]", "proved"),
    ],
)
def test_the_last_finding(review, text, kind):
    assert review(text)[-1].kind == kind


@pytest.mark.parametrize(
    ("text", "need"),
    [
        (r"So \[ \frac{n - \epsilon}{1 - n \epsilon} \le \frac{n}{1 - n \epsilon}. \]", r"1 - n \epsilon > 0"),
        (r"So \[ (f(x_1) - f(x_T)) / T + c \le (f(x_1) - f(x^*)) / T + c. \]", r"forall u: f(x^*) \le f(u)"),
        (r"So \[ f(x_1) - f(x_T) \le f(x_1) - f^*. \]", r"forall u: f^* \le f(u)"),
        (
            r"Let $f$ be $m$-strongly convex. So \[ \langle \nabla f(x), x - x^* \rangle \ge m \|x - x^*\|^2. \]",
            r"\nabla f(x^*) = 0",
        ),
    ],
)
def test_a_usual_condition(review, text, need):
    assert need in review(text)[-1].needs


@pytest.mark.parametrize(
    "text",
    [
        r"Let $U, V$ be uncorrelated, each with mean zero and variance $s$. So \[ \mathrm{Var}(U + V) = 2 s. \]",
        r"Let $g$ be a convex function. So \[ g(y) \ge g(x) + \langle \nabla g(x), y - x \rangle. \]",
    ],
)
def test_it_does_not_matter_where_the_lines_are_wrapped(review, text):
    prose, display = text.split(" So ")
    assert [each.kind for each in review("\n   ".join(prose.split()) + " So " + display)] == ["proved"]
