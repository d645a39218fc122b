import json

import numpy as np
import pytest
from hypothesis import HealthCheck, Phase, find, given, settings
from hypothesis.errors import NoSuchExample

from proofcheck import Proof, ProofcheckError, eq, norm
from proofcheck.numeric import examine
from proofcheck.read import read_text
from proofcheck.strategies import instances, mp, pinned

QUICK = settings(
    phases=[Phase.generate, Phase.shrink],
    max_examples=20,
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=[HealthCheck.too_slow],
)
SEARCH = settings(QUICK, max_examples=60)


def step_of(context, claim):
    return read_text(rf"\[ {claim} \]", context=context.replace("; ", "\n")).steps[0]


def network():
    proof = Proof()
    k, L = proof.index("k"), proof.integer("L", at_least=1)
    x, W = proof.vector("x_k"), proof.matrix("W_k")
    sigma = proof.map(r"\sigma", "vector -> vector")
    proof.define(x[k + 1], sigma(W[k] * x[k]))
    proof.assume(norm(W[k]) <= 1)
    proof.assume(eq(sigma(0), 0))
    proof.lipschitz(sigma, 1)
    proof.claim(bound := norm(x[L]) <= norm(x[0]))
    return proof, bound


NETWORK, BOUND = network()


@QUICK
@given(instances(NETWORK, max_dimension=4))
def test_instances_meet_the_hypotheses(instance):
    x, W, sigma, slack = instance["x_k"], instance["W_k"], instance[r"\sigma"], mp.mpf(10) ** -40
    assert 1 <= instance.dimensions[""] <= 4
    assert instance["L"] >= 1
    for k in range(instance["L"]):
        assert max(mp.svd_r(W(k), compute_uv=False)) <= 1 + 1e-12
        assert mp.norm(x(k + 1) - sigma(W(k) * x(k))) <= slack
    assert mp.norm(sigma(x(0)) - sigma(-x(1))) <= mp.norm(x(0) + x(1)) * (1 + 1e-12)
    assert mp.norm(sigma(0 * x(0))) == 0
    assert instance.satisfies(BOUND)


@QUICK
@given(instances(step_of("matrix A; vector x, b; invertible A; assume A x = b", r"x \ne 0 \quad \text{if } b \ne 0")))
def test_equations_hold_to_forty_digits_and_conditions_are_met(instance):
    A, x, b = (instance[name] for name in "Axb")
    assert mp.norm(A * x - b) <= mp.mpf(10) ** -40 * mp.norm(b)
    assert mp.norm(b) > 0


def test_a_failure_shrinks_to_the_lowest_dimension_and_plain_entries():
    step = step_of("matrix A, B", "A B = B A")
    found = find(instances(step), lambda instance: not instance.satisfies(step.relation), settings=SEARCH)
    assert found.dimensions == {"": 2}
    assert {abs(entry) for name in "AB" for entry in found[name]} <= {0, 0.5, 1, 2}


def test_a_property_of_ones_own_shrinks_too():
    step = step_of(r"vector x, y; matrix A; assume \|A\| \le 3", r"\|A x\| \le 3 \|x\| + \|y\|")
    found = find(instances(step), lambda instance: mp.norm(instance["A"] * instance["x"]) > 0.5, settings=SEARCH)
    assert repr(found) == "Instance(dimension = 1; A = [1]; x = [1]; y = [0])"


def test_a_constant_that_is_slightly_too_small_is_reached():
    step = step_of("vector x, y", r"\|x + y\|^2 \le 1.98 \|x\|^2 + 1.98 \|y\|^2")
    assert find(instances(step), lambda instance: not instance.satisfies(step.relation), settings=SEARCH)


def test_bound_code_that_meets_the_hypotheses_obeys_the_bound():
    strategy = instances(NETWORK, bind={r"\sigma": np.tanh}, max_dimension=3)
    with pytest.raises(NoSuchExample):
        find(strategy, lambda instance: instance.unmet_hypotheses() or not instance.satisfies(BOUND), settings=QUICK)


@pytest.mark.parametrize(
    ("activation", "unmet"),
    [(lambda u: 1 / (1 + np.exp(-u)), r"\sigma(0) = 0"), (lambda u: 1.05 * np.tanh(u), " at u = ")],
)
def test_bound_code_that_breaks_a_hypothesis_is_caught(activation, unmet):
    strategy = instances(NETWORK, bind={r"\sigma": activation}, max_dimension=2)
    (message,) = find(strategy, lambda instance: instance.unmet_hypotheses(), settings=QUICK).unmet_hypotheses()
    assert unmet in message.replace(r"\mathbf{0}", "0")


def test_a_bound_array_fixes_the_dimension():
    found = find(instances(NETWORK, bind={"W_k": 2 * np.eye(3)}), lambda _: True, settings=QUICK)
    assert found.dimensions == {"": 3}
    assert found["W"](0) == 2 * mp.eye(3)
    assert len(found.unmet_hypotheses()) == 1


def test_a_member_past_the_drawn_ones_is_refused():
    with pytest.raises(ProofcheckError, match="lies past"):
        find(instances(NETWORK), lambda _: True, settings=QUICK)["W"](1000)


@pytest.mark.parametrize(
    ("context", "claim"),
    [
        ("matrix A, B", r"\|A B\| \le \|B A\|"),
        ("vector x, y; map T: vector -> vector", r"\|T(x / 3) - T(y)\| \le \|x / 3 - y\|"),
        (r"small \epsilon; vector x", r"\|x\| \epsilon = O(\epsilon)"),
    ],
)
def test_a_pinned_counterexample_breaks_its_step(context, claim):
    step = step_of(context, claim)
    instance = pinned(step, json.loads(json.dumps(examine(step).counterexample.witness)))
    assert not instance.satisfies(step.relation)
    if "T" in claim:
        x, y, T = (instance[name] for name in "xyT")
        assert instance.norm(T(x / 3) - T(y)) > instance.norm(x / 3 - y)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: instances(3), "takes a Proof, a document"),
        (lambda: instances(NETWORK, max_dimension=0), "whole number from 1"),
        (lambda: instances(NETWORK, bind={"y": 1}), "there is no symbol y"),
        (lambda: instances(NETWORK, bind={r"\sigma": 1}), "bind it to a function"),
        (lambda: instances(NETWORK, bind={"W": [1, 2]}), "must be a matrix"),
        (lambda: instances(NETWORK, bind={"L": 3}), "cannot be bound"),
        (lambda: instances(NETWORK, bind={"W": np.eye(2)}, dimensions=3), "has size 2"),
        (lambda: pinned(step_of("scalar a", "a = a"), {}), "does not fit"),
    ],
)
def test_wrong_calls_name_their_cause(call, message):
    with pytest.raises(ProofcheckError, match=message):
        call()
