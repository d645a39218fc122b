"""Which of the text's statements a step is judged under."""

import pytest

HEAVY_BALL = (
    r"Let $e_k = x_k - x^*$, $y_k = x_k + b (x_k - x_{k-1})$ and $x_{k+1} = y_k - a (y_k - x^*)$. "
    r"So \[ \|x_{k+1} - x^*\| = \|(1 - a) ((1 + b) e_k "
)
SPLITTING = r"Let $A = M - N$, $A x = b$, and $M x^{(k+1)} = N x^{(k)} + b$. So \[ \|x^{(k+1)} - x\| = "
EIGENPAIR = r"Let $\lambda$ be an eigenvalue of $A$ with eigenvector $v$. So \[ \|v - a A v\| = "
CITED = r"Recall \[ f(y) \le f(x) + c \|y - x\| \label{a} \] for Lipschitz maps." + "\n\n" + r"By \eqref{a}, \[ "
AT_ZERO = (
    r"Let $x_{t+1} = x_t - \gamma_t g_t$, $\gamma_t = c / t$, $c = \min(1, \gamma_0)$ and $\|x_1\|^2 \le c$. "
    r"So \[ \|x_{t+1}\|^2 = "
)
GAP = r"Let $\text{gap}_i = f(x_i) - f^*$. So \[ \frac{1}{\text{gap}_{i+1}} - \frac{1}{\text{gap}_i} = "
RULE = r"Let $x_{k+1} = x_k - a g_k$. "


def last(text, *kinds):
    return pytest.param(text, kinds, id=" ".join(text.split())[-70:])


@pytest.mark.parametrize(
    ("text", "kinds"),
    [
        # a transposed name is no number
        last(r"Let $x, y \in \mathbb{R}^n$. So \[ (x + y)^\top (x + y) = x^\top x + 2 x y + y^\top y. \]", "suspect"),
        last(r"So \[ a (\mathbf{y}^\top \mathbf{y}^\top - 1) = a \mathbf{y}^\top \mathbf{y} - a. \]", "suspect"),
        last(r"So \[ (u + v)^\top (u + v) = u^\top u + 2 u v + v^\top v. \]", "open", "suspect"),
        # c/t has no value at t = 0, and that proves nothing
        last(AT_ZERO + r"\|x_t\|^2 - 2 g_t^\top x_t + \gamma_t^2 \|g_t\|^2. \]", "suspect", "open"),
        last(AT_ZERO + r"\|x_t\|^2 - 2 \gamma_t g_t^\top x_t + \gamma_t^2 \|g_t\|^2. \]", "proved"),
        # words as names, a definition for every length, and a divisor with no brackets
        last(GAP + r"\frac{\text{gap}_i - \text{gap}_{i+1}}{\text{gap}_i \text{gap}_{i+1}}. \]", "proved"),
        last(GAP + r"\frac{f(x_i) - f(x_{i+1})}{\text{gap}_i \text{gap}_{i+1}}. \]", "proved"),
        last(GAP + r"\frac{\text{gap}_i + \text{gap}_{i+1}}{\text{gap}_i \text{gap}_{i+1}}. \]", "suspect"),
        last(r"Let $S_n = \sum_{i=1}^n X_i$. Then \[ S_{n+1} - S_n = X_{n+1}. \]", "proved"),
        last(r"So \[ e^{-t^2/2\sigma^2} = e^{-t^2/\sigma^2 + t^2/2\sigma^2}. \]", "proved"),
        last(r"Dropping additive constants, \[ \ell = (x - m)^2 + 1 = (x - m)^2. \]", "open"),
        last(r"Replacing $e$ by $e/2$, we get \[ |a - b| \le h + h = h. \]", "open"),
        # an equation that holds its own left side is no definition
        last(r"At a feasible point we have \[ f(x) = f(x) + c g(x). \] So \[ f(y) + c g(y) \le f(y). \]", "open"),
        # a letter that names a matrix, and counts too
        last(r"Let $M$ be a matrix. So \[ \|x\| + \sum_{m=1}^M 2 a_m = \|x\| + 2 \sum_{m=1}^M a_m. \]", "proved"),
        last(r"Let $g_n = \frac{d}{dx} x^2$. So \[ 2 (g_n + 1) = 2 g_n + 2. \]", "proved"),
        # statements that reach the step only through others
        last(HEAVY_BALL + r"- b e_{k-1})\|. \]", "proved"),
        last(HEAVY_BALL + r"+ b e_{k-1})\|. \]", "suspect"),
        last(SPLITTING + r"\|M^{-1} N (x^{(k)} - x)\|. \]", "proved"),
        last(SPLITTING + r"\|M^{-1} N (x^{(k)} + x)\|. \]", "suspect"),
        last(r"So \[ R \le \frac{c}{h} + h T. \] Choosing $h = 2 / T$ gives \[ R \le \frac{c T}{2} + 2. \]", "proved"),
        last(r"So \[ g(u) = a u + b v = 0. \] Hence \[ a u + 2 b v = b v. \]", "proved"),
        last(r"So \[ (a + b)^2 - a^2 - b^2 = 2 m. \] Here $m = a b$.", "proved"),
        last(CITED + r"f(x_1) - f(x_0) \le c \|x_1 - x_0\|. \]", "proved"),
        last(r"Let $\|x\| \le 1$. " + CITED + r"f(x_1) - f(x_0) \le c \|x_1 - x_0\|. \]", "open", "conditional"),
        last(r"\begin{frame} Let $b = 2 a$. \end{frame} \begin{frame} So \[ b + a = 3 a. \] \end{frame}", "proved"),
        last(r"\begin{remark} Let $b \le a^2$. \end{remark} So \[ 2 b - a^2 \le b. \]", "conditional"),
        # words and spellings
        last(EIGENPAIR + r"\|(1 - a \lambda) v\|. \]", "proved"),
        last(EIGENPAIR + r"\|(1 + a \lambda) v\|. \]", "suspect"),
        last(r"Say $Q$ has orthonormal columns. So \[ \|Q x\|^2 + 1 = \|x\|^2 + 1. \]", "proved"),
        last(r"Let $u$ and $v$ be unit vectors. So \[ \|u - v\|^2 = 2 - 2 \langle u, v \rangle. \]", "proved"),
        last(r"Let $y \in \{-1, +1\}$. So \[ (1 - y t)^2 = 1 - 2 y t + t^2. \]", "proved"),
        last(r"Let $y \in \{0, 1\}$. So \[ (1 - y t)^2 = 1 - 2 y t + y t^2. \]", "proved"),
        last(r"Let $\mathbf{y} = \mathbf{u} + \mathbf{v}$. So \[ \bm{y} - \bm{u} = \mathbf{v}. \]", "proved"),
        last(r"Let $s^{k+1} = s^k + h u^k$. So \[ s^{k+2} - s^k = h u^k + h u^{k+1}. \]", "proved"),
        last(r"Since $q^{k+1} = q q^k$, \[ q^{k+2} - q^k = q^k (q^2 - 1). \]", "proved", "conditional"),
        last(r"So \[ q (q a + b) + c = q^2 a + q^1 b + q^0 c. \]", "proved"),
        last(r"Let $P x + q + A^\top \nu = 0$. So \[ \|P x + q\| = \|A^\top \nu\|. \]", "proved"),
        last(r"Let $\|A - B\| \le e$. So \[ (\|A\| + \|B\|) \|A - B\| \le 2 e. \]", "conditional"),
        # a name gets another formula only after words that say so
        last(RULE + r"Hence \[ x_{k+1} = x_k + a g_k. \]", "suspect"),
        last(RULE + r"To maximise, we flip the sign and obtain \[ x_{k+1} = x_k + a g_k. \]", "open"),
        last(RULE + r"With a preconditioner this becomes \[ x_{k+1} = x_k - a p g_k. \]", "stated"),
        last(r"We get \[ b = b - m c. \] So \[ m c + b^2 = b^2. \]", "open", "conditional"),
    ],
)
def test_the_last_step(review, text, kinds):
    assert review(text)[-1].kind in kinds
