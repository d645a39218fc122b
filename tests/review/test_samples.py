"""The samples meet the hypotheses, and still break what does not follow from them."""

import pytest

from proofcheck.read import read_text
from proofcheck.review.samples import samples_of, screened


def step_of(context, claim):
    (step,) = read_text("".join(f"% pc: {line}\n" for line in (*context.split("; "), f"claim {claim}"))).steps
    return step


@pytest.mark.parametrize(
    ("context", "true", "false"),
    [
        ("scalar 0 < q < 1", r"q^2 \le q", r"q \le 1/2"),
        (r"vector x; scalar R; assume \|x\| \le R", r"\|x\|^2 \le R^2", r"\|x\| \le R/2"),
        (r"vector x, y; scalar c; assume \|x - y\| \le c", r"\|x\| \le \|y\| + c", r"\|x\| \le c"),
        ("index k; scalar a_k; define a_{k+1} = 2 a_k + 1", "a_{k+2} = 4 a_k + 3", "a_{k+2} = 4 a_k + 2"),
        ("matrix A, B; symmetric A", r"(A B)^\top = B^\top A", "A B = B A"),
        ("matrix U; vector x; orthogonal U", r"\|U x\| = \|x\|", r"U^\top = U"),
        (
            r"scalar L > 0; vector x, y; map T: vector -> vector; lipschitz T: L",
            r"\|T(x) - T(y)\| \le L \|x - y\|",
            r"\|T(x) - T(y)\| \le L \|x - y\| / 2",
        ),
        ("vector x, y", r"\operatorname{diag}(x) y = x \odot y", r"\operatorname{diag}(x) y = x"),
        ("vector x; matrix A", r"\mathbf{1}^\top A x = \sum_{i,j} A_{ij} x_j", r"(A x)_1 = \sum_j A_{j1} x_j"),
        ("vector x; basis e_i", r"e_1^\top x = x_1", r"\sum_i \sum_{j \ne i} x_i x_j = \|x\|^2"),
        ("scalar a; map f: scalar -> scalar", "f(a + a) = f(2 a)", "f(a) = f(-a)"),
        (
            r"integer n \ge 1; index i; scalar a_i",
            r"\sum_{i=1}^{n+1} a_i = a_{n+1} + \sum_{i=1}^n a_i",
            r"\sum_{i=1}^n a_i = n a_1",
        ),
        ("scalar 0 < q < 1", r"\sum_{k=0}^\infty q^k = \frac{1}{1 - q}", r"\sum_{k=1}^\infty q^k = \frac{1}{1 - q}"),
    ],
)
def test_samples_tell_what_follows_from_what_does_not(context, true, false):
    assert (screened(step_of(context, true)), screened(step_of(context, false))) == ("holds", "fails")


def test_nothing_is_tested_where_no_sample_is_defined():
    assert screened(step_of("scalar a < 0", r"\sqrt{a} \ge 0")) == "untested"


def test_a_counterexample_lists_values_that_give_its_sides():
    step = step_of("scalar a, b", "a + b = a b")
    example = samples_of(step).counterexample(step.relation)
    a, b = (float(example.symbols[name]) for name in "ab")
    assert (float(example.lhs), float(example.rhs)) == pytest.approx((a + b, a * b), rel=0.01)
