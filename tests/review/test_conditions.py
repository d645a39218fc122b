"""The conditions that a step is given, word for word."""

import pytest


def last(text, *needs):
    return pytest.param(text, needs, id=text[:70])


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        # on the terms of a sum or an extremum
        last(r"\[ \sum_{t=1}^T a_t \le 3 \sum_{t=1}^T (b_t - c_t). \]", r"a_{t} \le 3 (b_{t} - c_{t})"),
        last(r"Let $c > 0$. So \[ c \max_a f(a) \le c \max_a g(a). \]", r"f(a) \le g(a)"),
        last(r"\[ \sum_z |z| |h(z)| \le z_{\max} \sum_z |h(z)|. \]", r"|z| \le z_{\max}"),
        last(r"\[ c + \sum_{h \in H} f(h) \le c + 2 |H| g(b). \]", r"f(h) \le 2 g(b)"),
        # on what it adds to an earlier statement
        last(r"Suppose $u \le a + b c + d^2$. So \[ u \le a + e + d^2. \]", r"b c \le e"),
        last(r"Let $G_k = c_k r + (1 - c_k) V_k(s)$. So \[ G_k - V(s) = c_k (r - V(s)). \]", r"V_{k}(s) = V(s)"),
        last(r"\[ a + R(u) - R(v) + b \le a + b. \]", r"R(u) \le R(v)"),
        last(r"\[ x^\top (A^\top P + P A) x = -x^\top Q x. \]", r"A^{\top} P + P A = -Q"),
        # densities and weights
        last(r"\[ \log p(x) = \log \int p(x, z) \, dz. \]", r"p(x) = \int p(x, z) \, dz"),
        last(
            r"\[ \sum_a w(a) \sum_y p(y | a) (r(a) + V(y)) = \sum_a w(a) r(a) + \sum_a w(a) \sum_y p(y | a) V(y). \]",
            r"\sum_y p (y | a) = 1",
        ),
        last(r"\[ \sum_{i=1}^n y_i (c - z_i) = c - \sum_{i=1}^n y_i z_i. \]", r"\sum_{i = 1}^{n} y_{i} = 1"),
        # points of a set
        last(r"\[ R(g) - S(g) \le \sup_{h \in H} |R(h) - S(h)|. \]", r"g \in H"),
        last(r"\[ f(y) + c \ge \inf \{ f(x) + c : x \in X \}. \]", r"y \in X"),
        # usual meanings
        last(r"\[ |\langle x, G^{-1} s \rangle| \le \|x\|_{G^{-1}} \|s\|_{G^{-1}}. \]", "positive definite G"),
        last(r"Let $e = A^{-1} r$. \[ \|A\| \|e\| \le \kappa(A) \|r\|. \]", r"\kappa(A) = \|A\| \|A^{-1}\|"),
        last(r"Let $x, y \in \mathbb{R}^d$. \[ \|\Pi(x) - y\| \le \|x - y\|. \]", r"lipschitz \Pi: 1", r"\Pi(y) = y"),
        last(r"\[ \|x\|^2 - x^\top P^\top P x = x^\top (I - P) x. \]", "symmetric P", "P P = P"),
        last(r"\[ \tfrac12 (A^\top + A) x - b = A x - b. \]", "symmetric A"),
        last(r"\[ |e_0| q^n + c |e_n| = c |e_n|. \]", "e_{0} = 0"),
        # what the text has, and is not in force
        last(r"\[ u = v \implies a \le b + c. \] Hence \[ 2 a - c \le 2 b + c. \]", r"a \le b + c"),
        last(
            r"\begin{lemma} We have \[ a \le b + t^2. \] \end{lemma} Taking $t = 2 s$ we get \[ a - b \le 4 s^2. \]",
            r"a \le b + (2 s)^{2}",
        ),
    ],
)
def test_the_needs_of_the_last_step(review, text, needs):
    finding = review(text)[-1]
    assert (finding.kind, finding.needs) == ("conditional", needs)


@pytest.mark.parametrize(
    "text",
    [
        r"\begin{lemma} We have \[ a \le b + c. \] \end{lemma} \begin{proof} So \[ a - c \le b. \] \end{proof}",
        r"\begin{lemma} We have \[ a \le b + c. \] \end{lemma} To prove it, note that \[ a - c \le b. \]",
        r"\begin{lemma} We have \[ a \le b + c. \] \end{lemma} \section{Proof of Lemma 1} So \[ a - c \le b. \]",
        r"We show that $a_k \le C b$. We have \[ a_{k+1} \le C b. \]",
        r"\[ \min_{1 \le t \le T} a_t \le c. \]",
        r"\[ \mathbb{P}(X^2 \ge t) \le c. \]",
    ],
)
def test_no_condition_is_the_goal_or_makes_the_step_empty(review, text):
    assert review(text)[-1].kind in ("open", "stated")


def test_several_usual_conditions_together(review):
    update = r"Let $y = x - \eta \nabla f(x)$, and let $L > 0$. "
    (finding,) = review(update + r"Then \[ f(y) \le f(x) - \frac{\eta}{2} \|\nabla f(x)\|^2 + 0 L. \]")
    assert {"smooth f: L", r"\eta \le \frac{1}{L}"} <= set(finding.needs)


def test_a_slip_shows_under_the_usual_conditions(review):
    (finding,) = review(r"\[ f(y) \ge f(x) + \langle \nabla f(x), x - y \rangle. \]")
    assert finding.kind == "suspect"


def test_the_ends_of_a_chain_with_a_wrong_middle_are_only_a_condition(review):
    chain = r"\[ u + (a + b)^2 = u + a^2 - 2 a b + b^2 = u + a (a + 2 b) + b^2 \le w + c. \] "
    findings = review(chain + r"So \[ 2 u + 2 (a + b)^2 - c \le 2 w + c. \]")
    assert [each.kind for each in findings] == ["suspect", "suspect", "open", "conditional"]
    assert findings[-1].needs == (r"u + (a + b)^{2} \le w + c",)


def test_what_an_induction_is_to_show_is_no_condition_of_its_step(review):
    assert review(r"We show that $a_n \le 2^n$. \[ a_{n+1} \le 3 a_n \le 2^{n+1}. \]")[-1].kind != "conditional"
