"""Sums over sets, integrals, series and logarithms of products, as papers write them."""

import pytest


@pytest.mark.parametrize(
    "text",
    [
        r"\[ \mathbb{E}_{x \sim p}[f(x)] = \int f(x) p(x) \, dx. \]",
        r"\[ \sum_a \pi(a | s) Q(s, a) = \mathbb{E}_{a \sim \pi(\cdot | s)}[Q(s, a)]. \]",
        r"\[ \int f(x) p(x) \, dx = \mathbb{E}_{x \sim q}\left[ f(x) \frac{p(x)}{q(x)} \right] + \int 0 q(x) \, dx. \]",
        r"\[ \sum_x \sum_y p(y | x) f(x) = \sum_y \sum_x f(x) p(y | x). \]",
        r"\[ \int \int f(x, y) \, dx \, dy = \int \int f(x, y) \, dy \, dx. \]",
        r"\[ \int_0^1 g(x_t) \, dt = c + \int_0^1 (g(x_t) - c) \, dt. \]",
        r"Let $c > 0$. \[ c \max_a (f(a) + g(a))^2 \le 2 c \max_a (f(a)^2 + g(a)^2). \]",
        r"Let $|q| < 1$. \[ 1 + q + q^2 + \cdots = \frac{1}{1 - q}. \]",
        r"\[ r_1 + q r_2 + q^2 r_3 + \cdots = \sum_{k=0}^\infty q^k r_{k+1}. \]",
        r"Let $0 < t < 1$. \[ \log \prod_{i=1}^n t^{x_i} (1 - t)^{1 - x_i}"
        r" = \sum_{i=1}^n x_i \log t + (1 - x_i) \log(1 - t). \]",
        r"Let $p_i > 0$, $q_i > 0$ and $\sum_{i=1}^n p_i = 1$."
        r" \[ \sum_{i=1}^n p_i \log q_i \le \log \sum_{i=1}^n p_i q_i. \]",
        r"Let $W_t = \sum_i w_{t,i}$ and $w_{t+1,i} = c w_{t,i}$. So \[ W_{t+1} = c W_t. \]",
        r"Let $c, d > 0$, $n \ge \frac{1}{c} \log(1/d)$ and $P \ge 1 - \exp(-n c)$. So \[ P \ge 1 - d. \]",
        r"\[ f(y) \ge \min_{x \in \mathbb{R}^n} \{ f(x) + g(x) \} - g(y). \]",
        r"\[ P(\exists h \in H : |R(h)| > t) \le \sum_{h \in H} P(|R(h)| > t). \]",
        r"\[ \sum_{a \in A} f(a) \le |A| \max_{a \in A} f(a). \]",
        r"Let $u_1, \dots, u_n$ be an orthonormal basis. \[ \|\sum_{i=1}^n c_i u_i\|^2 = \sum_{i=1}^n c_i^2. \]",
        r"\[ \mathbb{E}[f(X, Y)] = \mathbb{E}_X[\mathbb{E}_Y[f(X, Y) \mid X]]. \]",
        r"We have \[ a = E(y) \ge L(y) \ge M(x) = b. \] Suppose $a = b$. Then \[ E(y) = L(y) = M(x). \]",
        r"Let $gap_k = U_k - L_k$. So \[ gap_k^2 = (U_k - L_k)^2. \]",
        r"Let $\gls{rate} > 0$. So \[ \gls{rate} \det(A)^2 \ge 0. \]",
        r"\[ \alpha_k (r^{(k)})^T r^{(k)} = \alpha_k \|r^{(k)}\|^2. \]",
        r"Let $q = r - b p$ and $(A p)^T q = 0$. So \[ (A p)^T r = b (A p)^T p. \]",
    ],
    ids=lambda text: text[:70],
)
def test_the_last_step_is_proved(review, text):
    assert review(text)[-1].kind == "proved"


@pytest.mark.parametrize(
    "text",
    [
        r"Let $|q| < 1$. \[ q + q^2 + q^3 + \cdots = \frac{1}{1 + q} q. \]",
        r"\[ \mathbb{E}_{x \sim p}[f(x) + g(x)] = \int f(x) p(x) \, dx - \int g(x) p(x) \, dx. \]",
        r"\[ \sum_a w(a) \sum_y p(y | a) (r(a) + V(y)) = \sum_a w(a) r(a) - \sum_a w(a) \sum_y p(y | a) V(y). \]",
        r"\[ \tfrac12 (A^\top + A) x - b = A x + b. \]",
        r"\[ R(u) - R(v) = R(u) - S(u) - S(u) - R(v). \]",
        r"\[ x^\top (A + B) x = x^\top A x + x B x. \]",
        r"Let $X$ and $Y$ be independent. \[ \mathbb{E}[(X + Y)^2] = \mathbb{E}[X^2 + 2 X Y + Y]. \]",
        r"Take a constant step size. \[ \sum_{t=1}^T (F(x_t) - F(x_{t+1})) = F(x_1) - F(x_T). \]",
    ],
    ids=lambda text: text[:70],
)
def test_the_last_step_is_suspect(review, text):
    assert review(text)[-1].kind == "suspect"
