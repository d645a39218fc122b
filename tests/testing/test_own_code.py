import numpy as np
import pytest
from hypothesis import given, settings

from proofcheck import Proof, ProofcheckError, norm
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
