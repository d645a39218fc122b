"""A step whose sides are defined nowhere is unknown, and one that is defined somewhere keeps its verdict."""

import pytest

from proofcheck.check import check_document
from proofcheck.read import read_text

FAMILY = r"index i, j; define c_{i,j} = \frac{1}{i - j}"
RECURSION = r"index k; scalar x_k; define x_{k+1} = x_k + \frac{1}{k - 2}"


def checked(directives, *displays):
    text = "".join(f"% pc: {line}\n" for line in directives.split("; ") if line)
    return check_document(read_text(text + "".join(rf"\[ {d} \]" + "\n" for d in displays)), diagnose=False).steps


@pytest.mark.parametrize(
    ("directives", "display"),
    [
        ("scalar a", r"\sqrt{-1 - a^2} = 5"),
        ("scalar a", r"\sqrt{2a - a^2 - 2} \ge 0"),
        ("scalar a", r"\log(-\exp(a)) = \log(-\exp(a))"),
        ("scalar a", r"\sqrt{a - 1} + \sqrt{-a} \ge 0"),
        ("scalar a < 0", r"\sqrt{a}^2 = a"),
        ("scalar a < 0", r"a^{1/3} = a^{1/3}"),
        ("scalar a", r"\log a = 7 \quad \text{if } a \le 0"),
        ("scalar a", r"a = 0 \implies \frac{a}{a} = 1"),
        ("scalar a, b, c; assume 3a + 7b = c", r"\frac{3a + 7b - c}{3a + 7b - c} = 1"),
        ("vector x", r"\log(-\|x\|) \le 0"),
        ("vector x; assume x = 0", r"\frac{\|x\|}{\|x\|} = 1"),
        ("matrix A; assume A = 0", r"A A^{-1} = I"),
        ("matrix A; assume A^2 = 0", r"A^{-1} - A^{-1} = 0"),
        (r"matrix A; vector x; assume A x = 0, \|x\| = 1", r"A^{-1} A x = x"),
        ("", r"\lambda_{\max} \begin{pmatrix} 0 & 1 \\ 0 & 0 \end{pmatrix} = 7"),
        ("scalar a", r"\lambda_{\min} \begin{pmatrix} a & 1 \\ 2 & a \end{pmatrix} \le a"),
        ("", r"0^{-1} = 0"),
        ("", r"\frac{1}{0} = \frac{1}{0}"),
        (r"integer n \ge 1", r"0^{-n} = 0^{-n}"),
        ("scalar a, p < 0; assume a = 0", r"a^p \ge 0"),
        ("scalar p; assume p = 3/2", r"(-1)^p = (-1)^p"),
        ("scalar 0 < p < 1, a < 0", r"a^p - a^p = 0"),
        ("", r"\sum_{k=1}^{3} \frac{1}{k - 2} = 0"),
        ("", r"\sum_{k=1}^{5} \frac{1}{k^2 - 9} \le 1"),
        ("integer n", r"\sum_{k=0}^{n} \frac{1}{k} \ge 0"),
        (r"integer n \ge 1", r"\prod_{k=1}^{n} \frac{1}{n - k} \ge 0"),
        ("", r"\sum_{k=0}^\infty 2^k = -1"),
        ("", r"\sum_{k=0}^\infty (-1)^k = \frac{1}{2}"),
        ("", r"\sum_{k=1}^\infty \frac{2}{k} = 2 \sum_{k=1}^\infty \frac{1}{k}"),
        ("", r"\sum_{k=1}^\infty \frac{1}{\sqrt{k}} \ge 0"),
        ("", r"\sum_{k=2}^\infty \frac{1}{k \log k} \ge 0"),
        ("", r"\sum_{k=0}^\infty 1 \ge 0"),
        ("scalar c > 0", r"\sum_{k=1}^\infty \frac{c}{k} \ge 0"),
        (r"scalar q > 1", r"\sum_{k=0}^\infty q^k = \frac{1}{1 - q}"),
        (r"scalar q \le -1", r"\sum_{k=0}^\infty q^k = \frac{1}{1 - q}"),
        (r"index k; scalar a_k \ge 1", r"\sum_{k=0}^\infty a_k \ge 0"),
        (r"index k \ge 1; define a_k = \frac{1}{k}", r"\sum_{k=1}^\infty a_k \ge 0"),
        ("matrix A; assume A = 2 I", r"(I - A) \sum_{k=0}^\infty A^k = I"),
        ("matrix A; orthogonal A", r"(I - A) \sum_{k=0}^\infty A^k = I"),
        ("scalar q; assume |q| > 1", r"\sum_{k=0}^\infty q^k = \frac{1}{1 - q}"),
        (r"scalar q; assume |q| \ge 1", r"\sum_{k=1}^\infty q^{2k} \ge 0"),
        ("", r"\sqrt{2 - \exp(1)} \ge 0"),
        ("scalar a; assume a = 1", r"\sqrt{\exp(a) - 3} \ge 0"),
        ("", r"\frac{0}{\log 4 - 2 \log 2} = 0"),
        ("", r"(-2)^{\sqrt{2}} - (-2)^{\sqrt{2}} = 0"),
        ("scalar a", r"\sqrt{\frac{a}{1 + a^2} - 1} \ge 0"),
        ("integer n", r"\sqrt{n - n^2 - 1/8} \ge 0"),
        ("", r"\sum_{k=0}^{100} \frac{0}{k^2 - 4900} = 0"),
        ("vector x", r"\frac{1}{\|x\|^2 - x^\top x} = 0"),
        ("vector x, y", r"0 \cdot \log(\langle x, y \rangle - \|x\| \|y\|) = 0"),
        ("vector x; matrix A", r"0 \cdot \log(\|A x\| - \|A\| \|x\|) = 0"),
        ("matrix A; assume A^3 = 0", r"A^{-1} = 0"),
        (r"vector x \in \mathbb{R}^3", r"(x x^\top)^{-1} x x^\top = I"),
        (r"dimension n; vector x, y; assume n \ge 3", r"(x x^\top + y y^\top)^{-1} (x x^\top + y y^\top) = I"),
        (r"matrix W \in \mathbb{R}^{2 \times 3}", r"(W^\top W)^{-1} W^\top W = I"),
        (r"matrix W \in \mathbb{R}^{m \times n}; assume m < n; define G = W^\top W", r"G^{-1} G = I"),
        (FAMILY, r"c_{1,1} = 0"),
        (FAMILY, r"c_{1,1} = 1"),
        (FAMILY, r"c_{j,j} = 0"),
        (FAMILY, r"\sum_{i=0}^{j} c_{i,j} = \sum_{i=0}^{j} c_{i,j}"),
        (FAMILY + r"; define d_i = 2 c_{i,i}", r"d_3 = 0"),
        (r"index k; scalar x_k; define x_{2k} = \frac{1}{k - 1}", r"x_2 = 0"),
        (r"index k; scalar a, x_k; assume a = 0; define x_0 = \frac{1}{a}", r"x_0 = 0"),
        (r"index k; scalar x_k; define x_0 = \log 0; define x_{k+1} = 2 x_k", r"x_{k+1} = 2 x_k"),
        (RECURSION, r"x_3 = x_2"),
        (RECURSION, r"x_9 = x_8 + \frac{1}{6}"),
        (r"index k; scalar x_k; assume x_0 < 0; define x_{k+1} = 2 x_k", r"\sqrt{x_k} \ge 0"),
    ],
)
def test_a_step_that_is_defined_nowhere_is_unknown(directives, display):
    step = checked(directives, display)[-1]
    assert step.verdict == "unknown"
    assert "defined nowhere" in step.reason


@pytest.mark.parametrize(
    ("directives", "display"),
    [
        ("scalar a", r"\sqrt{-a^2} = 0"),
        ("scalar a", r"\frac{a}{a} = 1"),
        ("scalar a", r"0 \cdot \lambda_{\max} \begin{pmatrix} 0 & a \\ 1 & 0 \end{pmatrix} = 0"),
        ("integer n", r"0^n \ge 0"),
        ("scalar p; assume p = 2", r"(-1)^p = 1"),
        ("integer n", r"\sum_{k=1}^{n} \frac{k - 2}{k - 2} = n"),
        ("", r"\sum_{k=1}^\infty \frac{1}{k^2} \ge 0"),
        ("", r"\sum_{k=1}^\infty \frac{2 (-1)^k}{k} = 2 \sum_{k=1}^\infty \frac{(-1)^k}{k}"),
        (r"scalar c \ge 0", r"\sum_{k=1}^\infty \frac{2c}{k} = 2 \sum_{k=1}^\infty \frac{c}{k}"),
        ("scalar q", r"(1 - q) \sum_{k=0}^\infty q^k = 1"),
        (r"scalar q; assume |q| > 1", r"\sum_{k=0}^\infty q^{-k} \cdot 0 = 0 \cdot \sum_{k=0}^\infty q^{-k}"),
        ("", r"\sqrt{3 - \exp(1)} \ge 0"),
        ("", r"\sqrt{\exp(\exp(\exp(\exp(9)))) - 3} \ge 0"),
        ("", r"(-2)^{\sqrt{4}} - (-2)^{\sqrt{4}} = 0"),
        ("scalar a", r"\sqrt{\frac{a}{1 + a^2} - \frac{1}{2}} \ge 0"),
        ("integer n", r"\sqrt{-(n - 500)^2} \ge 0"),
        ("", r"\sum_{k=0}^{69} \frac{0}{k^2 - 4900} = 0"),
        ("vector x, y", r"0 \cdot \log(\|x\| \|y\| - \langle x, y \rangle) = 0"),
        ("vector x", r"(x x^\top)^{-1} x x^\top = I"),
        (r"vector x \in \mathbb{R}^2, y \in \mathbb{R}^2", r"(x x^\top + y y^\top)^{-1} (x x^\top + y y^\top) = I"),
        (r"matrix W \in \mathbb{R}^{3 \times 2}", r"(W^\top W)^{-1} W^\top W = I"),
        (FAMILY, r"c_{2,1} = 1"),
        (FAMILY, r"(i - j) c_{i,j} = 1"),
        (RECURSION, r"x_2 = x_1 - 1"),
        (r"index k \ge 1; define a_k = \frac{1}{k}", r"a_0 - a_0 = 0"),
        (r"index k; scalar x_k; define x_{k+2} = x_k + \frac{1}{k - 2}", r"x_5 = x_3 + 1"),
        ("scalar a", r"a^2 < 0 \implies a \ge 1"),
    ],
)
def test_a_step_that_is_defined_somewhere_is_proved(directives, display):
    assert checked(directives, display)[-1].verdict == "proved"


def test_a_member_lists_the_proviso_of_its_definition():
    (step,) = checked(FAMILY, r"(i - j) c_{i,j} = 1")
    assert step.support.provided == (r"i - j \ne 0",)


@pytest.mark.parametrize(
    ("directives", "lemma", "false"),
    [
        ("scalar a", r"a \ge 2 \implies a^2 \ge 4", r"a^2 \ge 4"),
        ("scalar a", r"a^2 \ge a \quad \text{if } a \ge 1", r"a^2 \ge a"),
        ("scalar a", r"\sqrt{a}^2 = a", r"a \ge 0"),
        ("scalar a", r"\frac{a}{a} = 1", r"a^2 > 0"),
        ("scalar a", r"\exp(\log a) = a", r"a > 0"),
        ("matrix A; vector x", r"A^{-1} A x = x", r"\|A x\| > 0 \quad \text{if } \|x\| > 0"),
        ("scalar q", r"(1 - q) \sum_{k=0}^\infty q^k = 1", r"q \ne 1"),
        (FAMILY, r"(i - j) c_{i,j} = 1", r"i \ne j"),
    ],
)
def test_a_lemma_serves_only_where_its_conditions_and_provisos_hold(directives, lemma, false):
    *_, first, second = checked(directives, lemma, false)
    assert first.verdict == "proved"
    assert second.verdict in ("refuted", "unknown") and not second.internal_error


def test_a_lemma_does_not_outlive_the_hypotheses_of_its_proof():
    text = "% pc: scalar a\n\\begin{proof}\n% pc: assume a \\ge 2\n\\[ a^2 \\ge 4 \\]\\end{proof}\n\\[ a^2 \\ge 4 \\]"
    assert check_document(read_text(text), diagnose=False).verdicts == ["proved", "refuted"]
