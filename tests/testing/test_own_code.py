from pathlib import Path

import numpy as np
import pytest
from hypothesis import find, given, settings

from proofcheck import Proof, ProofcheckError, check_file, eq, expectation, norm, relu
from proofcheck.strategies import instances, mp
from proofcheck.testing import assert_obeys, holds

proof = Proof()
x, y = proof.vector("x", "y")
sigma = proof.map(r"\sigma")
proof.lipschitz(sigma, 1)
with proof.scope():
    proof.assume(norm(x) <= 0)
    proof.claim(norm(x - y) <= norm(y))
proof.claim(norm(x) <= 1, when=2 * norm(x) <= 1)
proof.claim(norm(sigma(x) - sigma(y)) <= norm(x - y))


def run(activation, *claims):
    @settings(max_examples=15, deadline=None, derandomize=True, phases=["generate"])
    @given(instances(proof, bind={sigma: activation}, max_dimension=3))
    def test(instance):
        assert_obeys(instance, *claims)

    test()


def test_code_that_meets_the_hypotheses_obeys_the_steps_in_force():
    run(np.tanh, proof)


def test_a_broken_hypothesis_is_named_with_a_point():
    with pytest.raises(AssertionError, match=r"breaks the hypothesis .*\\sigma\(u\).* at u = "):
        run(lambda u: 1.01 * u)


def test_a_broken_bound_is_named_with_its_sides():
    with pytest.raises(AssertionError, match="fails: the left side is"):
        run(np.abs, 2 * norm(sigma(x)) <= norm(x))


def test_a_wrong_argument_is_named():
    with pytest.raises(ProofcheckError, match="a claim is a Proof or a relation"):
        run(np.tanh, "x <= 1")
    with pytest.raises(ProofcheckError, match="takes an instance"):
        assert_obeys(proof)


@pytest.mark.parametrize(
    ("gap", "true"),
    [(0, {"=", "<=", ">="}), ("1e-59", {"=", "<=", ">="}), ("1e-30", {"<", "<=", "!="}), ("-1e-30", {">", ">=", "!="})],
)
def test_comparisons_allow_for_rounding_and_no_more(gap, true):
    assert {op for op in ("=", "!=", "<", "<=", ">", ">=") if holds(1, op, 1 + mp.mpf(gap), 1e-40)} == true
    assert holds(mp.eye(2), "=", mp.eye(2) * (1 + mp.mpf(gap)), 1e-40) == ("=" in true)


residual = Proof()
W, V = residual.matrix("W", "V")
a, b, u = residual.vector("a", "b", "u")
layer = residual.map("f", "matrix, matrix, vector -> vector")
residual.assume(eq(layer(W, V, u), u + V * relu(W * u)), forall=u)
residual.assume(norm(W) <= 2, norm(V) <= 2)
residual.claim(norm(layer(W, V, a) - layer(W, V, b)) <= 5 * norm(a - b))


def obeys(source, *claims, examples=8, within=None, **options):
    @settings(max_examples=examples, deadline=None, derandomize=True, phases=["generate"])
    @given(instances(source, max_dimension=4, **options))
    def test(instance):
        assert_obeys(instance, *(claims or [source]), tolerance=within)

    test()


def computed_in(dtype, factor=1, wrap=lambda result: result):
    def code(*arguments):
        W, V, x = (each.astype(dtype) for each in arguments)
        return wrap(dtype(factor) * (x + V @ np.maximum(W @ x, 0)))

    return {layer: code}


class Tensor:
    """As one of PyTorch that has a gradient."""

    dtype = "torch.float32"

    def __init__(self, array):
        self.tolist = array.tolist

    def __array__(self, *_, **__):
        raise RuntimeError("Can't call numpy() on Tensor that requires grad")


@pytest.mark.parametrize(
    ("dtype", "wrap"), [(np.float64, list), (np.float32, list), (np.float32, Tensor), (np.float16, np.asarray)]
)
def test_the_tolerance_suits_the_precision_and_a_fault_of_one_percent_shows(dtype, wrap):
    obeys(residual, bind=computed_in(dtype, wrap=wrap))
    for factor in (0.99, 1.01):
        with pytest.raises(AssertionError, match=rf"(?s)left side is \[.*right side is \[.*W = .*for {dtype.__name__}"):
            obeys(residual, bind=computed_in(dtype, factor, wrap))


def test_the_tolerance_can_be_set():
    hidden = computed_in(np.float32, wrap=lambda result: result.astype(float))
    with pytest.raises(AssertionError, match="for float64: pass tolerance="):
        obeys(residual, bind=hidden)
    obeys(residual, bind=hidden, tolerance=1e-5)
    obeys(residual, bind=hidden, within=1e-5)
    with pytest.raises(AssertionError, match="tolerance is 1e-12"):
        obeys(residual, bind=computed_in(np.float32), within=1e-12)
    for wrong in (0, 1, "1e-5", float("nan")):
        with pytest.raises(ProofcheckError, match="tolerance is a relative error"):
            instances(residual, tolerance=wrong)


@pytest.mark.parametrize("value", [np.nan, np.inf])
def test_a_result_that_is_no_number_fails_in_float16(value):
    with pytest.raises(AssertionError, match="breaks the hypothesis"):
        obeys(proof, norm(x) >= 0, bind={sigma: lambda v: np.where(v > 3, value, v).astype(np.float16)})


@pytest.mark.parametrize("dtype", [np.float32, np.float16])
def test_a_fixed_point_is_found_and_a_bound_may_amplify_rounding(dtype):
    halving = Proof()
    k = halving.index("k")
    z, point, T = *halving.vector("z_k", "y"), halving.map("T")
    halving.define(z[k + 1], T(z[k]))
    halving.assume(eq(T(point), point))
    halving.claim(2**k * norm(z[k] - point) <= norm(z[0] - point))
    obeys(halving, bind={T: lambda v: v.astype(dtype) / 2 + dtype(0.3)})
    with pytest.raises(AssertionError, match="fails: the left side"):
        obeys(halving, bind={T: lambda v: v.astype(dtype) * dtype(0.505) + dtype(0.3)})


def test_an_instance_gives_numpy_arrays():
    shapes = Proof()
    k, c = shapes.index("k"), shapes.scalar("c")
    M, z, g = shapes.matrix("M", shape=(2, 3)), shapes.vector("z_k", size=3), shapes.map("g")
    shapes.claim(norm(M * z[k]) <= c * norm(shapes.vector("v")))
    instance = find(instances(shapes), lambda _: True, settings=settings(phases=["generate"]))
    assert instance.array(M).shape == (2, 3) and instance.array("z")(1).shape == (3,)
    assert instance.array(c).shape == () and type(instance.array(k)) is int
    assert instance.array("M", np.float32).dtype == np.float32
    assert instance.array(M * z[0]) == pytest.approx(instance.array(M) @ instance.array(z[0]))
    assert instance.array(g)(instance.array("v")).shape == instance.array("v").shape


PAPER = r"""
% pc: matrix W
% pc: vector y, x
% pc: map \phi: vector -> vector
% pc: assume \|W\| \le 1
% pc: define \phi(u) = \tanh(W u)
\[ \|\phi(x) - \phi(y)\| \le \|x - y\| \]
"""
MATRIX = np.array([[0, 1.0], [0.5, 0]])


@pytest.mark.parametrize("kind", [str, Path, check_file, lambda path: check_file(path).steps[0]])
def test_code_is_tested_against_its_paper(write, kind):
    source = kind(write("paper.tex", PAPER))
    obeys(source, bind={"W": MATRIX, "phi": lambda v: np.tanh(MATRIX @ v)})
    with pytest.raises(AssertionError, match=r"breaks the hypothesis \\phi\(u\) = \\tanh\(W u\)"):
        obeys(source, bind={"W": MATRIX, "φ": lambda v: np.tanh(MATRIX.T @ v)})


def test_each_scope_of_a_paper_is_tested_under_its_own_hypotheses(write):
    scopes = "% pc: scalar a\n% pc: assume a > 1\n\\[ a^2 > a \\]\n{}% pc: reset\n% pc: scalar a\n\\[ a^2 \\ge 0 \\]\n"
    obeys(write("true.tex", scopes.format("")))
    with pytest.raises(AssertionError, match=r"a\^\{2\} \\le a fails"):
        obeys(write("false.tex", scopes.format("\\[ a^2 \\le a \\]\n")))


def test_steps_that_cannot_be_tested_are_named(write):
    with pytest.warns(UserWarning, match=r"paper.tex:7:.*q is not declared"):
        obeys(write("paper.tex", PAPER + r"\[ q \le 1 \]"), examples=1)
    with pytest.raises(ProofcheckError, match="no step that can be tested"):
        instances(write("loose.tex", r"\[ q \le 1 \]"))
    with pytest.raises(ProofcheckError, match="there is no file"):
        instances("missing.tex")
    with pytest.raises(ProofcheckError, match="there is no symbol psi"):
        instances(write("plain.tex", PAPER), bind={"psi": np.tanh})
    with pytest.raises(ProofcheckError, match="under other hypotheses"):
        obeys(residual, "plain.tex")


def test_a_failure_shows_the_step_s_own_symbols_first():
    many = Proof()
    p, q, r = many.scalar("p", "q", "r")
    many.assume(p <= q, q <= r)
    wrong = many.lemma("wrong", r <= q)
    with pytest.raises(AssertionError, match=r"\n  with r = [^;]*; q = [^;]*\n") as failure:
        obeys(wrong)
    assert "Instance(r = " in "".join(failure.value.__notes__)


def test_so_does_a_counterexample_with_random_quantities():
    noise = Proof()
    X, c = noise.scalar("X", random=True), noise.scalar("c")
    noise.assume(expectation(X) <= c)
    noise.claim(c <= 0)
    assert list(noise.check(instances=10).steps[0].counterexample.symbols) == ["c", "X"]
