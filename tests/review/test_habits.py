"""Habits of writing that review reads as a referee would."""

import pytest

SUMMED = r"So \[ \sum_{t=0}^{T-1} \mathbb{E}[f(x_t) - f(x_{t+1})] "
DESCENT = r"So \[ f(y) \le f(x) + \langle \nabla f(x), y - x \rangle + \frac{L}{2} \|y - x\|^2. \]"


def last(text, kind):
    return pytest.param(text, kind, id=" ".join(text.split())[:70])


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        # indices
        last(r"Let $G_{t:h} = r_t + c G_{t+1:h}$. So \[ G_{t:h} = r_t + c r_{t+1} + c^2 G_{t+2:h}. \]", "proved"),
        last(r"Let $w_t = x_t - x_{t-1}$. So \[ w_{t+h} + w_s = x_{t+h} - x_{t+h-1} + x_s - x_{s-1}. \]", "proved"),
        last(r"So \[ \prod_{k=1}^{n+1} (1 + a_k) = \prod_{k=1}^n (1 + a_k) (1 + a_{n+1}). \]", "proved"),
        last(r"So \[ \sum (a_i + b_i)^2 = \sum a_i^2 + 2 \sum a_i b_i + \sum b_i^2. \]", "proved"),
        last(r"So \[ \sum_i^n (a_i - c) = \sum_i^n a_i - n c. \]", "proved"),
        last(r"So \[ \sum_{j=1}^n |x_j t_j| \le \sup_j |t_j| \sum_{j=1}^n |x_j|. \]", "proved"),
        last(r"So \[ \sum_{j=1}^n |x_j t_j| \le \inf_j |t_j| \sum_{j=1}^n |x_j|. \]", "suspect"),
        last(r"Assume $|C| \le N$. So \[ \sum_{c \in C} 2 e^{-n} \le 2 N e^{-n}. \]", "proved"),
        last(r"Assume $|C| \le N$. So \[ \sum_{c \in D} 2 e^{-n} \le 2 N e^{-n}. \]", "open"),
        last(r"Let $H = \sum_{k=1}^K p_k^2$. So \[ \sum_k (p_k^2 + c) = H + K c. \]", "proved"),
        last(r"Let $\sum_{i=1}^n p_i = 1$. So \[ \sum_i p_i (x_i - c) = \sum_i p_i x_i + c. \]", "suspect"),
        last(r"Let $s = \sum_{i=1}^n a_i$. So \[ \frac{c^2}{n} \ge 0. \]", "proved"),
        # the first iterate is no random quantity
        last(SUMMED + r"= f(x_0) - \mathbb{E} f(x_T). \]", "proved"),
        last(SUMMED + r"= f(x_0) - \mathbb{E} f(x_{T-1}). \]", "suspect"),
        last(r"So \[ \mathbb{E}[X_1 + X_n] = X_1 + \mathbb{E}[X_n]. \]", "open"),
        # relations in words
        last("Here $f$ is convex with $L$-Lipschitz gradient.\n\n" + DESCENT, "proved"),
        last("If $f$ is $L$-smooth, it is easy.\n\n" + DESCENT, "conditional"),
        last(r"Denote by $e$ the error $m - g$, and write $a$ for $1 - b$. So \[ a e + b m = m - a g. \]", "proved"),
        last(r"Here $L$ is the constant of $a + b$. So \[ L - a = b. \]", "open"),
        last(r"Let $h$ be at most $1 / L$, and let $L$ be greater than zero. So \[ h L \le 1. \]", "proved"),
        last(r"The norm of $x$ is at most one. So \[ x \le 1. \]", "open"),
        last(r"Let $u$ be a unit vector, and $v$ be orthogonal to $u$. So \[ \|u - v\|^2 = 1 + \|v\|^2. \]", "proved"),
        last(r"$g$ is a $q$-contraction, and $a$ is a fixed point of $g$. So \[ |g(x) - a| \le |x - a|. \]", "proved"),
        last(r"Let $A$ be SPD. So \[ x^\top A x \ge 0. \]", "proved"),
        last(r"It decays provided \[ |1 + h \lambda| < 1. \]", "stated"),
        # the solution of an equation
        last(r"Setting \[ 0 = 2 z c - 2 (1 - z) d, \] we get \[ z^* = \frac{d}{d + c}. \]", "proved"),
        last(r"Setting \[ 0 = 2 z c - 2 (1 - z) d, \] we get \[ z^* = \frac{d}{d - c}. \]", "suspect"),
        last(r"Let $z = c + d$. We get \[ z^* = d + c. \]", "open"),
        last(r"So \[ A^\top (A x - y) + c x = 0 \iff \hat{x} = (A^\top A - c I)^{-1} A^\top y. \]", "suspect"),
        last(r"Let $\langle u, v \rangle = 0$ and $\|u\| = 1$. So \[ \|u + v\|^2 = 1 - \|v\|^2. \]", "suspect"),
        # definitions
        last(r"Let $f^* = \min_x f(x)$. So \[ f(y) - f(z) \le f(y) - f^*. \]", "proved"),
        last(r"Consider \[ \min_x f(x) := \|A x - b\|^2. \] So \[ f(y) \ge 0. \]", "proved"),
        last(r"Let $\nabla f(x) = A x - b$. So \[ \nabla f(y) - \nabla f(z) = A (y - z). \]", "proved"),
        last(r"Write $2 (1 + a)(1 + b) = 2 (1 + \epsilon)$. So \[ |\epsilon| \le |a| + |b| + |a b|. \]", "proved"),
        last(r"Let $D, G, h > 0$ and $h = D / (G \sqrt{T})$. So \[ D^2 / h = D G \sqrt{T}. \]", "proved"),
        # matrices
        last(r"Let $P_k$ be symmetric and idempotent. So \[ \|P_k x\|^2 = x^\top P_k x. \]", "proved"),
        last(r"Let $P$ be an orthogonal projection matrix. So \[ \|P x\|^2 = x^\top P x. \]", "proved"),
        last(r"Assume $E[e|X] = 0$ and $Var(e|X) = s I$. So \[ E[e e^\top | X] A = s A. \]", "proved"),
        last(r"Let $e \sim N(0, s I)$. So \[ \mathbb{E}[A e e^\top A^\top] = s A A^\top. \]", "proved"),
        last(r"Let $P$ be symmetric and idempotent. So \[ \|(I - P) x\|^2 = x^\top (I + P) x. \]", "suspect"),
        last(r"Let $P = X (X^\top X)^{-1} X$, which is symmetric and idempotent. So \[ 2 x = 2 P x. \]", "open"),
        last(r"Let $P$ be idempotent. So \[ c + \mathrm{tr}(s P) = c + s k. \]", "conditional"),
        # slips
        last(r"Let $f$ be convex. So \[ f(y) \ge f(x_k) + \langle \nabla f(x), y - x_k \rangle. \]", "suspect"),
        last(r"So \[ (\log 2 - 1/2) G^2 \ge G^2 / 5. \]", "suspect"),
        # an edit that makes an inequality trivial is no sign of a slip
        last(r"So \[ w^2 + (\lambda - |v|) |w| \ge w^2. \]", "conditional"),
        last(r"So \[ |e_{n+1}| \le |e_n| + h L |e_n| + M h^2. \]", "open"),
        # Euler's formula
        last(r"So \[ e^{i t} + e^{-i t} = 2 \cos t. \]", "proved"),
        last(r"So \[ 1 + e^{2 \pi i t} + e^{-2 \pi i t} = 1 + \cos (2 \pi t). \]", "suspect"),
        last(r"Let $z = e^{2 \pi i t}$. So \[ |z|^2 = e^{4 \pi i t}. \]", "open"),
        last(r"So \[ |e^{2 \pi i t}|^2 = e^{4 \pi i t}. \]", "open"),
        # a list
        last(r"Let $|a| \le 1$ and $|b| \le 1$. So \[ |a b|, |a + b| \le 2. \]", "proved"),
        last(r"Let $|a| \le 1$. So \[ |a|, |b| \le 2. \]", "open"),
        # what is no longer, or not yet, in force
        last(r"For $n = 1$ it is clear. For the inductive step, we get \[ (1 + a)^n = 1 + n a. \]", "open"),
        last("If $a \\le 1$, then \\[ b = c. \\]\n\nTo see this, note that \\[ a \\le 2. \\]", "proved"),
        last(r"Let $U_j$, $j = 1, \dots, p$ have mean zero. So \[ \mathbb{E}[j Y] = 0. \]", "open"),
        last(r"Let $c = a^2$. From here on $c$ is the penalty. So \[ c + 1 \ge 1. \]", "conditional"),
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
        (r"Let $|a| \le \epsilon$ and $|b| \le \epsilon$. So \[ |a b| \le \epsilon. \]", r"\epsilon < 1"),
        (r"So \[ -\log a - \log(1 - \epsilon) \le -\log a + 2 \epsilon. \]", r"\epsilon \le \frac{1}{2}"),
        (r"So \[ \sum_z q(z) (f(z) - c) = \sum_z q(z) f(z) - c. \]", r"\sum_z q(z) = 1"),
        (r"So \[ \sum_{i=1}^n (a - b x_i) = n a - n b \bar{x}. \]", r"\bar{x} = \frac{1}{n} \sum_{i = 1}^{n} x_{i}"),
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
