"""Property-based tests of a derivation, written by `proofcheck tests`.

Each test draws instances that satisfy the hypotheses, and computes one step in mpmath.
"""

from hypothesis import HealthCheck, given, settings

# isort: split
from proofcheck.strategies import instances
from proofcheck.testing import holds, read_step

SETTINGS = settings(
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)

CONTEXT_1 = r"""
index \ell \ge 1, k \ge 0
integer L \ge 1
scalar c_h \ge 0, \epsilon > 0
matrix S, \tilde{S}
vector x_{\ell}, \tilde{x}_{\ell}
map H_{\ell}: matrix -> matrix
map \sigma: vector -> vector
define x_{\ell} = \sigma(H_{\ell}(S) x_{\ell - 1})
define \tilde{x}_{\ell} = \sigma(H_{\ell}(\tilde{S}) \tilde{x}_{\ell - 1})
assume \tilde{x}_{0} = x_{0}
assume \|x_{0}\| \le 1
assume \sigma(0) = 0
lipschitz \sigma: 1
assume \|H_{\ell}(S)\| \le 1
assume \|H_{\ell}(\tilde{S})\| \le 1
assume \|H_{\ell}(\tilde{S}) - H_{\ell}(S)\| \le c_h \epsilon
"""

# Step 1 (layer_inheritance.py, line 29): proved.
STEP_1 = read_step(
    CONTEXT_1,
    r"\|x_{k}\| \le 1",
)


@SETTINGS
@given(instances(STEP_1))
def test_step_1_bounded_signal(instance):
    x = instance["x_{#1}"]
    k = instance["k"]
    lhs = instance.norm(x(k))
    rhs = 1
    assert holds(lhs, "<=", rhs, instance.tolerance)


# Step 2 (layer_inheritance.py, line 36): proved.
STEP_2 = read_step(
    CONTEXT_1,
    r"""
\|\tilde{x}_{\ell} - x_{\ell}\| = \|\sigma(H_{\ell}(\tilde{S}) \tilde{x}_{\ell -
    1}) - \sigma(H_{\ell}(S) x_{\ell - 1})\|
""",
)


@SETTINGS
@given(instances(STEP_2))
def test_step_2_line_36(instance):
    x_tilde = instance[r"\tilde{x}_{#1}"]
    ell = instance[r"\ell"]
    x = instance["x_{#1}"]
    sigma = instance[r"\sigma"]
    H = instance["H_{#1}"]
    S_tilde = instance[r"\tilde{S}"]
    S = instance["S"]
    lhs = instance.norm(x_tilde(ell) - x(ell))
    part_1 = sigma(H(ell, S_tilde) * x_tilde(ell - 1))
    rhs = instance.norm(part_1 - sigma(H(ell, S) * x(ell - 1)))
    assert holds(lhs, "=", rhs, instance.tolerance)


# Step 3 (layer_inheritance.py, line 37): proved.
STEP_3 = read_step(
    CONTEXT_1,
    r"""
\|\sigma(H_{\ell}(\tilde{S}) \tilde{x}_{\ell - 1}) - \sigma(H_{\ell}(S) x_{\ell
    - 1})\| \le \|H_{\ell}(\tilde{S}) \tilde{x}_{\ell - 1} - H_{\ell}(S) x_{\ell
    - 1}\|
""",
)


@SETTINGS
@given(instances(STEP_3))
def test_step_3_line_37(instance):
    sigma = instance[r"\sigma"]
    H = instance["H_{#1}"]
    ell = instance[r"\ell"]
    S_tilde = instance[r"\tilde{S}"]
    x_tilde = instance[r"\tilde{x}_{#1}"]
    S = instance["S"]
    x = instance["x_{#1}"]
    part_1 = sigma(H(ell, S_tilde) * x_tilde(ell - 1))
    lhs = instance.norm(part_1 - sigma(H(ell, S) * x(ell - 1)))
    part_2 = H(ell, S_tilde) * x_tilde(ell - 1) - H(ell, S) * x(ell - 1)
    rhs = instance.norm(part_2)
    assert holds(lhs, "<=", rhs, instance.tolerance)


# Step 4 (layer_inheritance.py, line 38): proved.
STEP_4 = read_step(
    CONTEXT_1,
    r"""
\|H_{\ell}(\tilde{S}) \tilde{x}_{\ell - 1} - H_{\ell}(S) x_{\ell - 1}\| =
    \|H_{\ell}(\tilde{S}) (\tilde{x}_{\ell - 1} - x_{\ell - 1}) +
    (H_{\ell}(\tilde{S}) - H_{\ell}(S)) x_{\ell - 1}\|
""",
)


@SETTINGS
@given(instances(STEP_4))
def test_step_4_line_38(instance):
    H = instance["H_{#1}"]
    ell = instance[r"\ell"]
    S_tilde = instance[r"\tilde{S}"]
    x_tilde = instance[r"\tilde{x}_{#1}"]
    S = instance["S"]
    x = instance["x_{#1}"]
    part_1 = H(ell, S_tilde) * x_tilde(ell - 1) - H(ell, S) * x(ell - 1)
    lhs = instance.norm(part_1)
    part_2 = H(ell, S_tilde) * (x_tilde(ell - 1) - x(ell - 1))
    part_3 = part_2 + (H(ell, S_tilde) - H(ell, S)) * x(ell - 1)
    rhs = instance.norm(part_3)
    assert holds(lhs, "=", rhs, instance.tolerance)


# Step 5 (layer_inheritance.py, line 39): proved.
STEP_5 = read_step(
    CONTEXT_1,
    r"""
\|H_{\ell}(\tilde{S}) (\tilde{x}_{\ell - 1} - x_{\ell - 1}) +
    (H_{\ell}(\tilde{S}) - H_{\ell}(S)) x_{\ell - 1}\| \le
    \|H_{\ell}(\tilde{S})\| \|\tilde{x}_{\ell - 1} - x_{\ell - 1}\| +
    \|H_{\ell}(\tilde{S}) - H_{\ell}(S)\| \|x_{\ell - 1}\|
""",
)


@SETTINGS
@given(instances(STEP_5))
def test_step_5_line_39(instance):
    H = instance["H_{#1}"]
    ell = instance[r"\ell"]
    S_tilde = instance[r"\tilde{S}"]
    x_tilde = instance[r"\tilde{x}_{#1}"]
    x = instance["x_{#1}"]
    S = instance["S"]
    part_1 = H(ell, S_tilde) * (x_tilde(ell - 1) - x(ell - 1))
    part_2 = part_1 + (H(ell, S_tilde) - H(ell, S)) * x(ell - 1)
    lhs = instance.norm(part_2)
    part_3 = instance.norm(x_tilde(ell - 1) - x(ell - 1))
    part_4 = instance.norm(H(ell, S_tilde) - H(ell, S))
    part_5 = instance.norm(H(ell, S_tilde)) * part_3
    rhs = part_5 + part_4 * instance.norm(x(ell - 1))
    assert holds(lhs, "<=", rhs, instance.tolerance)


# Step 6 (layer_inheritance.py, line 40): proved.
STEP_6 = read_step(
    CONTEXT_1,
    r"""
\|H_{\ell}(\tilde{S})\| \|\tilde{x}_{\ell - 1} - x_{\ell - 1}\| +
    \|H_{\ell}(\tilde{S}) - H_{\ell}(S)\| \|x_{\ell - 1}\| \le \|\tilde{x}_{\ell
    - 1} - x_{\ell - 1}\| + c_h \epsilon
""",
)


@SETTINGS
@given(instances(STEP_6))
def test_step_6_line_40(instance):
    H = instance["H_{#1}"]
    ell = instance[r"\ell"]
    S_tilde = instance[r"\tilde{S}"]
    x_tilde = instance[r"\tilde{x}_{#1}"]
    x = instance["x_{#1}"]
    S = instance["S"]
    c_h = instance["c_h"]
    epsilon = instance[r"\epsilon"]
    part_1 = instance.norm(x_tilde(ell - 1) - x(ell - 1))
    part_2 = instance.norm(H(ell, S_tilde) - H(ell, S))
    part_3 = instance.norm(H(ell, S_tilde)) * part_1
    lhs = part_3 + part_2 * instance.norm(x(ell - 1))
    rhs = instance.norm(x_tilde(ell - 1) - x(ell - 1)) + c_h * epsilon
    assert holds(lhs, "<=", rhs, instance.tolerance)


# Step 7 (layer_inheritance.py, line 43): proved.
STEP_7 = read_step(
    CONTEXT_1,
    r"\|\tilde{x}_{L} - x_{L}\| \le L c_h \epsilon",
)


@SETTINGS
@given(instances(STEP_7))
def test_step_7_layer_inheritance(instance):
    x_tilde = instance[r"\tilde{x}_{#1}"]
    L = instance["L"]
    x = instance["x_{#1}"]
    c_h = instance["c_h"]
    epsilon = instance[r"\epsilon"]
    lhs = instance.norm(x_tilde(L) - x(L))
    rhs = L * c_h * epsilon
    assert holds(lhs, "<=", rhs, instance.tolerance)
