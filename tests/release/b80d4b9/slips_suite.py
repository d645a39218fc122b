"""Property-based tests of a derivation, written by `proofcheck tests`.

Each test draws instances that satisfy the hypotheses, and computes one step in mpmath.
"""

import json

import pytest
from hypothesis import HealthCheck, example, given, settings

# isort: split
from proofcheck.strategies import instances, mp, pinned
from proofcheck.testing import holds, read_step

SETTINGS = settings(
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow, HealthCheck.filter_too_much],
)

CONTEXT_1 = """
scalar a
"""

# Step 1 (slips.tex, line 3): refuted.
STEP_1 = read_step(
    CONTEXT_1,
    "a^{2} > 0",
)

# A counterexample: a = 0
WITNESS_1 = """
{"dimensions": {}, "wholes": {}, "values": {"a@0": {"rest": {"matrix": [["0"]]},
"members": [], "tail": null}}, "norm": "2", "scale": "1"}
"""


@SETTINGS
@given(instances(STEP_1))
@example(pinned(STEP_1, json.loads(WITNESS_1)))
def test_step_1_line_3(instance):
    a = instance["a"]
    lhs = a**2
    rhs = 0
    assert holds(lhs, ">", rhs, instance.tolerance)


# Step 2 (slips.tex, line 3): unread.
def test_step_2_line_3():
    pytest.fail(
        "unread: an expression is missing after this +",
    )


CONTEXT_2 = """
scalar a, z
"""

# Step 3 (slips.tex, line 3): unknown.
STEP_3 = read_step(
    CONTEXT_2,
    r"z^{2} \ge z",
)


@pytest.mark.skip(
    reason="""
unknown: it fails on some values, but the context is incomplete: declare z and
    state what is assumed
""",
)
@SETTINGS
@given(instances(STEP_3))
def test_step_3_line_3(instance):
    z = instance["z"]
    lhs = z**2
    rhs = z
    assert holds(lhs, ">=", rhs, instance.tolerance)


CONTEXT_3 = """
scalar a
assume a^{2} = 2
"""

# Step 4 (slips.tex, line 5): refuted.
STEP_4 = read_step(
    CONTEXT_3,
    r"a \le 1",
)

# A counterexample: a = ?2
WITNESS_4 = """
{"dimensions": {}, "wholes": {}, "values": {"a@0": {"rest": {"matrix":
[[{"Surd": [["2", "1"]]}]]}, "members": [], "tail": null}}, "norm": "2",
"scale": "1"}
"""


@SETTINGS
@given(instances(STEP_4))
@example(pinned(STEP_4, json.loads(WITNESS_4)))
def test_step_4_line_5(instance):
    a = instance["a"]
    lhs = a
    rhs = 1
    assert holds(lhs, "<=", rhs, instance.tolerance)


CONTEXT_4 = r"""
vector x \in \mathbb{R}^{n}
matrix W \in \mathbb{R}^{m \times n}
norm any
"""

# Step 5 (slips.tex, line 10): refuted.
STEP_5 = read_step(
    CONTEXT_4,
    r"\|W x\| \le \|W x\|_2",
)

# A counterexample: W = [[1]]; x = [1]
WITNESS_5 = """
{"dimensions": {"m": 1, "n": 1}, "wholes": {}, "values": {"W@0": {"rest":
{"matrix": [["1"]]}, "members": [], "tail": null}, "x@0": {"rest": {"matrix":
[["1"]]}, "members": [], "tail": null}}, "norm": "2", "scale": "2"}
"""


@SETTINGS
@given(instances(STEP_5))
@example(pinned(STEP_5, json.loads(WITNESS_5)))
def test_step_5_line_10(instance):
    W = instance["W"]
    x = instance["x"]
    lhs = instance.norm(W * x, "any")
    rhs = instance.norm(W * x, "2")
    assert holds(lhs, "<=", rhs, instance.tolerance)


CONTEXT_5 = r"""
index k \ge 0
vector x_{k}, u, v
map T: vector -> vector
lipschitz T: 1
define x_{k + 1} = T(x_{k})
"""

# Step 6 (slips.tex, line 17): refuted.
STEP_6 = read_step(
    CONTEXT_5,
    r"\|T(u) - T(v)\| \le \frac{1}{2} \|u - v\|",
)

# A counterexample: T = u -> u; u = [0]; v = [1]; x_{0} = [0]
WITNESS_6 = """
{"dimensions": {"": 1}, "wholes": {}, "values": {"T@0": {"rest": {"Ridge":
[[{"matrix": [["1"]]}], [{"matrix": [["0"]]}], {"matrix": [["1"], ["1"],
["1"]]}, {"matrix": [["0"], ["0"]]}, {"matrix": [["0"]]}]}, "members": [],
"tail": null}, "x_{#1}@0": {"rest": {"matrix": [["0"]]}, "members": [], "tail":
null}, "u@0": {"rest": {"matrix": [["0"]]}, "members": [], "tail": null}, "v@0":
{"rest": {"matrix": [["1"]]}, "members": [], "tail": null}}, "norm": "2",
"scale": "1"}
"""


@SETTINGS
@given(instances(STEP_6))
@example(pinned(STEP_6, json.loads(WITNESS_6)))
def test_step_6_line_17(instance):
    T = instance["T"]
    u = instance["u"]
    v = instance["v"]
    lhs = instance.norm(T(u) - T(v))
    rhs = mp.mpf(1) / 2 * instance.norm(u - v)
    assert holds(lhs, "<=", rhs, instance.tolerance)


# Step 7 (slips.tex, line 18): refuted.
STEP_7 = read_step(
    CONTEXT_5,
    r"\|x_{k}\| \le \|x_{0}\|",
)

# A counterexample: x_{0} = [0]; x_{1} = [1]; k = 1; T = u -> 1
WITNESS_7 = """
{"dimensions": {"": 1}, "wholes": {"k@0": 1}, "values": {"T@0": {"rest":
{"Ridge": [[{"matrix": [["0"]]}], [{"matrix": [["0"]]}], {"matrix": [["1"],
["1"], ["1"]]}, {"matrix": [["0"], ["0"]]}, {"matrix": [["1"]]}]}, "members":
[], "tail": null}, "x_{#1}@0": {"rest": {"matrix": [["0"]]}, "members": [],
"tail": null}}, "norm": "2", "scale": "1"}
"""


@SETTINGS
@given(instances(STEP_7))
@example(pinned(STEP_7, json.loads(WITNESS_7)))
def test_step_7_line_18(instance):
    x = instance["x_{#1}"]
    k = instance["k"]
    lhs = instance.norm(x(k))
    rhs = instance.norm(x(0))
    assert holds(lhs, "<=", rhs, instance.tolerance)


CONTEXT_6 = r"""
vector u, v
map f: vector -> scalar
map \nabla f: vector -> vector
smooth f: 1
"""

# Step 8 (slips.tex, line 22): refuted.
STEP_8 = read_step(
    CONTEXT_6,
    r"f(v) \ge f(u) + \langle \nabla f(u), v - u \rangle",
)

# A counterexample: f = u -> -u^2/2; v = [0]; u = [1]; \nabla f = u -> -u
WITNESS_8 = r"""
{"dimensions": {"": 1}, "wholes": {}, "values": {"\\nabla f@0": {"rest":
{"Ridge": [[{"matrix": [["-1"]]}], [{"matrix": [["0"]]}], {"matrix": [["1"],
["1"], ["1"]]}, {"matrix": [["0"], ["0"]]}, {"matrix": [["0"]]}]}, "members":
[], "tail": null}, "f@0": {"rest": {"Potential": [{"Ridge": [[{"matrix":
[["-1"]]}], [{"matrix": [["0"]]}], {"matrix": [["1"], ["1"], ["1"]]}, {"matrix":
[["0"], ["0"]]}, {"matrix": [["0"]]}]}, {"matrix": [["0"]]}]}, "members": [],
"tail": null}, "v@0": {"rest": {"matrix": [["0"]]}, "members": [], "tail":
null}, "u@0": {"rest": {"matrix": [["1"]]}, "members": [], "tail": null}},
"norm": "2", "scale": "1"}
"""


@SETTINGS
@given(instances(STEP_8))
@example(pinned(STEP_8, json.loads(WITNESS_8)))
def test_step_8_line_22(instance):
    f = instance["f"]
    v = instance["v"]
    u = instance["u"]
    nabla_f = instance[r"\nabla f"]
    lhs = f(v)
    rhs = f(u) + mp.fdot(nabla_f(u), v - u)
    assert holds(lhs, ">=", rhs, instance.tolerance)


CONTEXT_7 = """
matrix S
map H: matrix -> matrix
map H^{[1]}: matrix, matrix -> matrix
symmetric S
filter H
"""

# Step 9 (slips.tex, line 27): refuted.
STEP_9 = read_step(
    CONTEXT_7,
    r"\|H(S)\| \le \|S\|",
)

# A counterexample: H = the filter t -> 1; S = [[0]]; H^{[1]} = the divided differences
# ... of t -> 1
WITNESS_9 = """
{"dimensions": {"": 1}, "wholes": {}, "values": {"S@0": {"rest": {"matrix":
[["0"]]}, "members": [], "tail": null}, "H@0": {"rest": {"Filter": [{"matrix":
[["1"], ["0"], ["0"], ["0"]]}]}, "members": [], "tail": null}, "H^{[1]}@0":
{"rest": {"DividedDifferences": [{"matrix": [["1"], ["0"], ["0"], ["0"]]}]},
"members": [], "tail": null}}, "norm": "2", "scale": "1"}
"""


@SETTINGS
@given(instances(STEP_9))
@example(pinned(STEP_9, json.loads(WITNESS_9)))
def test_step_9_line_27(instance):
    H = instance["H"]
    S = instance["S"]
    lhs = instance.norm(H(S))
    rhs = instance.norm(S)
    assert holds(lhs, "<=", rhs, instance.tolerance)


CONTEXT_8 = r"""
index k \ge 0
scalar c_{k} > 0
assume c_{k + 1} \le \frac{c_{k}}{2}
"""

# Step 10 (slips.tex, line 32): unknown.
STEP_10 = read_step(
    CONTEXT_8,
    r"\sum_{k = 0}^{\infty} c_{k} \le c_{0}",
)


@pytest.mark.skip(
    reason="""
unknown: no proof was found, and it could not be tested: it fails on some
    instances in floating point, but no counterexample could be confirmed
    exactly
""",
)
@SETTINGS
@given(instances(STEP_10))
def test_step_10_line_32(instance):
    assert instance.satisfies(STEP_10.relation)


CONTEXT_9 = """
vector u, v
map g: vector -> vector
assume g(u) = v
assume g(v) = u
assume g(0) = 0
assume g(u + v) = 0
"""

# Step 11 (slips.tex, line 37): refuted.
STEP_11 = read_step(
    CONTEXT_9,
    "g(2 u) = 2 g(u)",
)

# A counterexample: g = 1 -> 1; all else -> 0; u = [1]
WITNESS_11 = """
{"dimensions": {"": 1}, "wholes": {}, "values": {"u@0": {"rest": {"matrix":
[["1"]]}, "members": [], "tail": null}, "g@0": {"rest": {"Table": [[[{"matrix":
[["1"]]}, {"matrix": [["1"]]}]], {"matrix": [["0"]]}]}, "members": [], "tail":
null}}, "norm": "2", "scale": "1"}
"""


@SETTINGS
@given(instances(STEP_11))
@example(pinned(STEP_11, json.loads(WITNESS_11)))
def test_step_11_line_37(instance):
    g = instance["g"]
    u = instance["u"]
    lhs = g(2 * u)
    rhs = 2 * g(u)
    assert holds(lhs, "=", rhs, instance.tolerance)


CONTEXT_10 = r"""
small \epsilon
vector w
assume \|w\| \le \epsilon
"""

# Step 12 (slips.tex, line 42): refuted.
STEP_12 = read_step(
    CONTEXT_10,
    r"\|w\| = O(\epsilon^{2})",
)

# A counterexample: w = [?]
WITNESS_12 = """
{"dimensions": {"": 1}, "wholes": {}, "values": {"w@0": {"rest": {"matrix":
[[{"Series": [["1", "1"]]}]]}, "members": [], "tail": null}}, "norm": "2",
"scale": "1"}
"""


@SETTINGS
@given(instances(STEP_12))
@example(pinned(STEP_12, json.loads(WITNESS_12)))
def test_step_12_line_42(instance):
    assert instance.satisfies(STEP_12.relation)


# Step 13 (slips.tex, line 44): vacuous.
def test_step_13_line_44():
    pytest.fail(
        "vacuous: the directives in force contradict each other",
    )
