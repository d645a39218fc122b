"""Property-based tests of a derivation, written by `proofcheck tests`.

Each test draws instances that satisfy the hypotheses, and computes one step in mpmath.
"""

from hypothesis import HealthCheck, given, settings

# isort: split
from proofcheck.strategies import instances, mp
from proofcheck.testing import hadamard, holds, read_step

SETTINGS = settings(
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)

CONTEXT_1 = r"""
scalar a > 0, b
integer N \ge 1
index i \ge 1
vector x, y_{i}
matrix A, S
symmetric S
"""

# Step 1 (notation.tex, line 8): proved.
STEP_1 = read_step(
    CONTEXT_1,
    r"\left\| \sum_{i = 1}^{N} y_{i} \right\|_1 \le \sum_{i = 1}^{N} \|y_{i}\|_1",
)


@SETTINGS
@given(instances(STEP_1))
def test_step_1_line_8(instance):
    y = instance["y_{#1}"]
    N = instance["N"]
    total = mp.zeros(instance.dimensions[""], 1)
    for i in range(1, N + 1):
        total += y(i)
    lhs = instance.norm(total, "1")
    total_ = mp.mpf(0)
    for i_ in range(1, N + 1):
        total_ += instance.norm(y(i_), "1")
    rhs = total_
    assert holds(lhs, "<=", rhs, instance.tolerance)


# Step 2 (notation.tex, line 9): proved.
STEP_2 = read_step(
    CONTEXT_1,
    r"x^{\top} (A + I) x = \langle x, A x \rangle + \|x\|^{2}",
)


@SETTINGS
@given(instances(STEP_2))
def test_step_2_line_9(instance):
    x = instance["x"]
    A = instance["A"]
    lhs = (x.T * (A + mp.eye(instance.dimensions[""])) * x)[0]
    rhs = mp.fdot(x, A * x) + instance.norm(x) ** 2
    assert holds(lhs, "=", rhs, instance.tolerance)


# Step 3 (notation.tex, line 10): proved.
STEP_3 = read_step(
    CONTEXT_1,
    r"(A \odot A)^{\top} = (A^{\top} \odot A^{\top})",
)


@SETTINGS
@given(instances(STEP_3))
def test_step_3_line_10(instance):
    A = instance["A"]
    lhs = hadamard(A, A).T
    rhs = hadamard(A.T, A.T)
    assert holds(lhs, "=", rhs, instance.tolerance)


# Step 4 (notation.tex, line 11): proved.
STEP_4 = read_step(
    CONTEXT_1,
    r"\operatorname{maxabs}(A) + \|A\|_F + \|x\|_\infty \ge 0",
)


@SETTINGS
@given(instances(STEP_4))
def test_step_4_line_11(instance):
    A = instance["A"]
    x = instance["x"]
    part_1 = mp.norm(A, mp.inf) + instance.norm(A, "F")
    lhs = part_1 + instance.norm(x, "inf")
    rhs = 0
    assert holds(lhs, ">=", rhs, instance.tolerance)


# Step 5 (notation.tex, line 12): proved.
STEP_5 = read_step(
    CONTEXT_1,
    r"""
\operatorname{eigvec}(S) \operatorname{eigval}(S)
    \operatorname{eigvec}(S)^{\top} = S
""",
)


@SETTINGS
@given(instances(STEP_5))
def test_step_5_line_12(instance):
    assert instance.satisfies(STEP_5.relation)


# Step 6 (notation.tex, line 13): proved.
STEP_6 = read_step(
    CONTEXT_1,
    r"\min(1, b) < \sqrt{a} + \max(1, |b|)",
)


@SETTINGS
@given(instances(STEP_6))
def test_step_6_line_13(instance):
    b = instance["b"]
    a = instance["a"]
    lhs = min(1, b)
    rhs = mp.sqrt(a) + max(1, abs(b))
    assert holds(lhs, "<", rhs, instance.tolerance)


# Step 7 (notation.tex, line 14): proved.
STEP_7 = read_step(
    CONTEXT_1,
    r"\log(\exp(b)) = \frac{a b}{a}",
)


@SETTINGS
@given(instances(STEP_7))
def test_step_7_line_14(instance):
    b = instance["b"]
    a = instance["a"]
    lhs = mp.log(mp.exp(b))
    rhs = a * b / a
    assert holds(lhs, "=", rhs, instance.tolerance)


# Step 8 (notation.tex, line 15): proved.
STEP_8 = read_step(
    CONTEXT_1,
    r"\prod_{i = 1}^{N} a = a^{N}",
)


@SETTINGS
@given(instances(STEP_8))
def test_step_8_line_15(instance):
    a = instance["a"]
    N = instance["N"]
    total = mp.mpf(1)
    for _ in range(1, N + 1):
        total *= a
    lhs = total
    rhs = a**N
    assert holds(lhs, "=", rhs, instance.tolerance)


# Step 9 (notation.tex, line 16): proved.
STEP_9 = read_step(
    CONTEXT_1,
    r"b^{2} \ge b \quad \text{if } b \ge 1",
)


@SETTINGS
@given(instances(STEP_9))
def test_step_9_line_16(instance):
    b = instance["b"]
    lhs = b**2
    rhs = b
    assert holds(lhs, ">=", rhs, instance.tolerance)


CONTEXT_2 = r"""
scalar a > 0, b
integer N \ge 1
index i \ge 1
vector x, y_{i}
matrix A, S
small \epsilon
symmetric S
"""

# Step 10 (notation.tex, line 18): proved.
STEP_10 = read_step(
    CONTEXT_2,
    r"(1 + \epsilon)^{2} = 1 + O(\epsilon)",
)


@SETTINGS
@given(instances(STEP_10))
def test_step_10_line_18(instance):
    assert instance.satisfies(STEP_10.relation)
