"""Where a statement holds: on its range, and in the proof that names its theorem."""

import pytest

THEOREM = r"\begin{theorem}\label{t} Let $a \le b$. Then $u \le v w$. \end{theorem} \section{More} "
STEP = r" So \[ a + x \le b + x. \] "


@pytest.mark.parametrize(
    "text",
    [
        r"Suppose $p(x) = q(x)$ for all $x \in S$. Hence \[ \sum_{x \in S} p(x) h(x) = \sum_{x \in S} q(x) h(x). \]",
        r"Suppose $f(t) = g(t)$ for all $t \ge 0$. Hence \[ \int_0^T f(t) dt = \int_0^T g(t) dt. \]",
        r"Let $a_i \le b_i$ for $i = 1, \dots, n$. Then \[ \sum_{i=1}^k a_i \le \sum_{i=1}^k b_i. \]"
        r"\[ \sum_{i=1}^{n-1} a_i \le \sum_{i=1}^{n-1} b_i. \]",
        r"We have \[ \sum_{i=1}^n \sum_{j=1}^n \delta_{ij} x_j = \sum_{i=1}^n x_i. \]",
    ],
    ids=lambda text: text[:60],
)
def test_a_statement_serves_within_its_range(review, text):
    assert {finding.kind for finding in review(text)} == {"proved"}


@pytest.mark.parametrize(
    "proof",
    [
        rf"\begin{{lemma}}\label{{l}} Let $c \le d$. Then $w \le z$. \end{{lemma}}"
        rf"\begin{{proof}}[Proof of Theorem~\ref{{t}}]{STEP}\end{{proof}}",
        rf"\section{{Proof of Theorem~\ref{{t}}}}{STEP}",
        rf"\section{{Proof of \Cref{{t}}}} \begin{{lemma}} $w \le z$ \end{{lemma}} \begin{{proof}} Clear. \end{{proof}}"
        rf"\begin{{proof}}{STEP}\end{{proof}}",
        rf"\paragraph{{Proof of \Cref{{t}}.}}{STEP}",
    ],
)
def test_a_proof_that_names_its_theorem_has_its_hypotheses(review, proof):
    (finding,) = review(THEOREM + proof)
    assert (finding.kind, [use.read_as for use in finding.uses]) == ("proved", [r"a \le b"])


def test_a_theorem_is_no_condition_of_its_own_proof(review):
    (finding,) = review(THEOREM + r"\begin{proof}[Proof of Theorem~\ref{t}] So \[ u^3 \le v^3 w^3. \] \end{proof}")
    assert finding.kind == "open"


@pytest.mark.parametrize(
    "claim",
    [r"\min_{x \in [0,1]} f(x) \le f(2)", r"\sup_{t > 0} g(t) \ge g(-1)", r"\int_{-1}^1 x^3 f(x)^2 dx \ge 0"],
)
def test_no_condition_is_outside_a_range_of_the_step(review, claim):
    assert review(rf"We have \[ {claim}. \]")[0].kind == "open"
