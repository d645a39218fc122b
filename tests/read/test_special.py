"""Special functions, π and e, and ellipses."""

import pytest

from proofcheck.read import read_text
from proofcheck.report.plain import plain

CONTEXT = r"""
index t
integer n, m, k
scalar a, b, q, a_t, b_t
vector x, x_t
matrix A, A_t
map f: scalar -> scalar
"""


def side_of(spelled, context=CONTEXT):
    (step,) = read_text(rf"\[ {spelled} \ne 0 \]", context=context).steps
    if step.unread:
        return "unread"
    again = read_text(rf"\[ {step.relation} \]", context=context).steps[0]
    assert str(again.relation) == str(step.relation)
    return plain(str(step.relation.lhs)) + (" [guess]" if step.guessed else "")


@pytest.mark.parametrize(
    ("spelled", "expected"),
    [
        (r"\sin a \cos b", "sin(a) cos(b)"),
        (r"\sin^2 a", "(sin(a))²"),
        (r"\cos^n(a)", "(cos(a))^n"),
        (r"\sin(a)^2", "(sin(a))²"),
        (r"\sin a^2", "sin(a²)"),
        (r"\sin 2 \pi a", "sin(2 π a)"),
        (r"\cos n a", "cos(n a)"),
        (r"\cos a \, b", "cos(a) b"),
        (r"\tan\frac{a}{2}", "tan(a/2)"),
        (r"\cos a b", "unread"),
        (r"\sin a / b", "unread"),
        (r"\cos n \pi \, f(a)", "unread"),
        (r"\sin^{-1}(a)", "unread"),
        (r"\sin(A)", "unread"),
        (r"2 n!", "2 n!"),
        (r"(2 n)!", "(2 n)!"),
        (r"n!^2", "(n!)²"),
        (r"\log n!", "log(n!)"),
        (r"n!!", "unread"),
        (r"a!", "unread"),
        (r"{n \choose k}", "C(n, k)"),
        (r"\binom{a}{2}", "unread"),
        (r"e^k", "exp(k)"),
        (r"e^{2} \pi^2", "exp(2) π²"),
        (r"(k / e)^k", "(k/(exp(1)))^k"),
        (r"e + a", "e + a [guess]"),
        (r"\|e^{k+1}\| - \|e^k\|", "‖e^{k+1}‖ - ‖e^k‖ [guess]"),
        (r"\pi(a)", "π(a) [guess]"),
        (r"\pi (a + b)", "π (a + b)"),
        (r"\pi - \pi^*", "π - π^* [guess]"),
    ],
)
def test_special_functions(spelled, expected):
    assert side_of(spelled) == expected


@pytest.mark.parametrize(
    ("spelled", "is_in_doubt"),
    [
        (r"\cos(n + 1) a", True),
        (r"\sin(n + \frac{1}{2}) \frac{a}{2}", True),
        (r"\cos(n + 1) \cdot a", False),
        (r"\cos(n + 1) \sin a", False),
        (r"\cos(b + 1) a", False),
    ],
)
def test_a_factor_after_a_bracketed_count_may_belong_to_the_angle(spelled, is_in_doubt):
    (step,) = read_text(rf"\[ {spelled} \ne 0 \]", context=CONTEXT).steps
    assert step.relation is not None
    assert bool(step.doubt) == is_in_doubt


@pytest.mark.parametrize("spelled", [r"\pi", "e^2", r"\sin(1)"])
def test_a_declaration_wins(spelled):
    (step,) = read_text(rf"\[ {spelled} > 0 \]", context="scalar \\pi, e\nmap \\sin: scalar -> scalar").steps
    assert step.relation.lhs.atoms() & set(step.context.declared)


@pytest.mark.parametrize(
    ("spelled", "meant"),
    [
        (r"a_1 + a_2 + \dots + a_n", r"\sum_{i=1}^n a_i"),
        (r"x_0 + \cdots + x_{n-1}", r"\sum_{i=0}^{n-1} x_i"),
        (r"a_n + a_{n-1} + \dots + a_1", r"\sum_{i=1}^n a_i"),
        (r"a_1 + \dots + a_9", r"\sum_{i=1}^9 a_i"),
        (r"a_m + \dots + a_n", r"\sum_{i=m}^n a_i"),
        (r"b + a_1 + \dots + a_n - a_k", r"b + \sum_{i=1}^n a_i - a_k"),
        (r"b - a_1 - \dots - a_n", r"b + \sum_{i=1}^n (-a_i)"),
        (r"a_1 + \dots + a_{k-1} + a_{k+1} + \dots + a_n", r"\sum_{i=1}^{k-1} a_i + \sum_{i=k+1}^n a_i"),
        (r"a_1 + \dots + a_m + a_{m+1} + \dots + a_n", r"\sum_{i=1}^m a_i + \sum_{i=m+1}^n a_i"),
        (r"a_1 b_n + \dots + a_n b_1", r"\sum_{i=1}^n a_i b_{n-i+1}"),
        (r"\frac{a_1}{n} + \dots + \frac{a_n}{n}", r"\sum_{i=1}^n \frac{a_i}{n}"),
        (r"(a_1 - b)^2 + \dots + (a_n - b)^2", r"\sum_{i=1}^n (a_i - b)^2"),
        (r"f(1) + f(2) + \dots + f(n)", r"\sum_{i=1}^n f(i)"),
        (r"1 + q + \dots + q^{n}", r"\sum_{i=0}^n q^i"),
        (r"1 + q^2 + \dots + q^{2n}", r"\sum_{i=1}^{n+1} q^{2i-2}"),
        (r"I + A + A^2 + \dots + A^{n-1}", r"\sum_{i=0}^{n-1} A^i"),
        (r"a_0 + a_1 q + \dots + a_n q^n", r"\sum_{i=0}^n a_i q^i"),
        (r"1 + 2 + \dots + n", r"\sum_{i=1}^n i"),
        (r"1 + 4 + \dots + n^2", r"\sum_{i=1}^n i^2"),
        (r"1 + 3 + 5 + \dots + (2n - 1)", r"\sum_{i=1}^n (2i - 1)"),
        (r"1 + 2 + 4 + \dots + 2^n", r"\sum_{i=0}^n 2^i"),
        (r"1 + \frac{1}{2} + \frac{1}{4} + \dots + \frac{1}{2^n}", r"\sum_{i=0}^n \frac{1}{2^i}"),
        (r"1 + \frac{1}{2!} + \dots + \frac{1}{n!}", r"\sum_{i=1}^n \frac{1}{i!}"),
        (r"1 + \frac{1}{2} + \dots + \frac{1}{n}", r"\sum_{i=1}^n \frac{1}{i}"),
        (r"1 \cdot 2 + 2 \cdot 3 + \dots + n (n + 1)", r"\sum_{i=1}^n i (i + 1)"),
        (r"1 + a + \frac{a^2}{2!} + \dots + \frac{a^n}{n!}", r"\sum_{i=0}^n \frac{a^i}{i!}"),
        (r"1 - q + q^2 - \dots + (-1)^n q^n", r"\sum_{i=0}^n (-1)^i q^i"),
        (r"a^{n-1} + a^{n-2} b + \dots + b^{n-1}", r"\sum_{i=0}^{n-1} a^{n-i-1} b^i"),
        (r"\binom{n}{0} + \binom{n}{1} + \dots + \binom{n}{n}", r"\sum_{i=0}^n \binom{n}{i}"),
        (r"a_1 \cdots a_n", r"\prod_{i=1}^n a_i"),
        (r"b a_1 a_2 \cdots a_n", r"b \prod_{i=1}^n a_i"),
        (r"1 \cdot 2 \cdot \ldots \cdot n", r"\prod_{i=1}^n i"),
        (r"n (n - 1) \cdots (n - k + 1)", r"\prod_{i=n-k+1}^n i"),
        (r"(1 - q) (1 - q^2) \cdots (1 - q^n)", r"\prod_{i=1}^n (1 - q^i)"),
        (r"\|A_n\| \cdots \|A_1\|", r"\prod_{i=1}^n \|A_i\|"),
    ],
)
def test_an_ellipsis_with_one_pattern_is_a_sum_or_a_product(spelled, meant):
    assert side_of(spelled) == side_of(meant) != "unread"


@pytest.mark.parametrize(
    "spelled",
    [
        r"1 + q + q^2 + \cdots",
        r"a + \dots + a",
        r"a + \dots + b",
        r"a_2 + \dots + a_{2n}",
        r"a_n + \dots + a_m",
        r"a_1 + a_2 + a_4 + \dots + a_n",
        r"a_1 + \dots + b_n",
        r"a_1 - \dots + a_n",
        r"a_1 + \dots + a_k + \dots + a_n",
        r"1 + 3 + \dots + n",
        r"1 + \dots + n^2",
        r"1 + 2 + \dots + 2^n",
        r"1 + q^2 + \dots + q^n",
        r"1 + \frac{1}{2} + \dots + \frac{1}{2^n}",
        r"1 + q + \dots + q^{2^n - 1}",
        r"q^{n^2} + \dots + q + 1",
        r"a_m + \dots + a_{m n}",
        r"a_1 a_2 + \dots + a_n a_1",
        r"A_1 \cdots A_n",
        r"B_1 \cdots B_n",
        r"a_1 / a_2 \cdots a_n",
    ],
)
def test_an_ellipsis_with_no_one_pattern_is_not_read(spelled):
    assert side_of(spelled) == "unread"


def test_undeclared_names_in_a_run_are_guessed():
    assert side_of(r"u_1 + \dots + u_N", context="") == "Σ_{i=1}^N u_i [guess]"
