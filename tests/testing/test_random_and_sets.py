"""Suites and strategies for steps with random quantities, sets and the everyday functions."""

from pathlib import Path

import pytest
from hypothesis import Phase, find, given, seed, settings

from proofcheck import Proof, ProofcheckError, eq, expectation, norm, probability, supremum
from proofcheck.strategies import instances
from proofcheck.testing import assert_obeys

QUICK = settings(deadline=None, max_examples=15, derandomize=True, database=None)
SEARCH = settings(QUICK, max_examples=200, phases=[Phase.generate])
WRITTEN_OUT = r"""
    % pc: vector x
    % pc: map f: vector -> scalar
    % pc: set C: vector
    \[ \inf_{x \in C} f(x) \le \sup_{x \in C} f(x) \]
    \[ \sup_{x \in C} (-f(x)) = -\sup_{x \in C} f(x) \]
    % pc: reset
    % pc: random scalar X
    \[ \mathbb{E}[X]^2 \le \mathbb{E}[X^2] \]
    \[ \mathbb{E}|X| \le |\mathbb{E}[X]| \]
"""
AS_CODE = r"""
    % pc: scalar a, t
    % pc: integer N \ge 1
    % pc: vector x
    % pc: map T: vector -> vector
    % pc: map h: scalar -> scalar
    % pc: define h(t) = t^2 + a
    % pc: finite set \mathcal{S}
    % pc: element s \in \mathcal{S}
    % pc: map V: \mathcal{S} -> scalar
    \[ \|\operatorname{ReLU}(x)\|, \|\tanh(x)\| \le \|x\| \]
    \[ \sqrt[3]{a^3} \mathbf{1}\{a \ge 0\} = \operatorname{ReLU}(a) \]
    \[ T^{N + 1}(x) = T(T^N(x)) \]
    \[ \sum_{s \in \mathcal{S}} V(s) \le |\mathcal{S}| \max_{s \in \mathcal{S}} V(s) \]
    \[ h(t + 1) \ge a \]
    \[ h(t) \ge 0 \]
    \[ V(s) \le \min_{s \in \mathcal{S}} V(s) \]
"""


def test_a_suite_fails_on_exactly_the_false_steps(cli, write, run_suite):
    assert cli("tests", write("a.tex", WRITTEN_OUT), "-o", "test_x.py", "--instances", "10").exit_code == 0
    assert run_suite("test_x.py") == ["pass", "fail", "pass", "fail"]
    assert Path("test_x.py").read_text().count("@example(") == 2


def test_everyday_functions_and_finite_sets_are_written_as_code(cli, write, run_suite):
    assert cli("tests", write("a.tex", AS_CODE), "-o", "test_x.py", "--instances", "10").exit_code == 0
    assert run_suite("test_x.py") == ["pass"] * 6 + ["fail"] * 2
    assert "instance.satisfies" not in Path("test_x.py").read_text()


def breaks(proof):
    def is_broken(instance):
        try:
            assert_obeys(instance, proof)
        except AssertionError:
            return True
        return False

    return is_broken


def test_a_false_step_of_a_proof_is_found_without_a_pinned_counterexample():
    proof = Proof()
    X, Y = proof.scalar("X", "Y", random=True)
    proof.claim(expectation(X**2) >= 0)
    proof.claim(eq(expectation(X * Y), expectation(X) * expectation(Y)))
    assert find(instances(proof), breaks(proof), settings=SEARCH).step.place.line == proof.document.steps[1].place.line


def test_own_code_is_tried_under_an_expectation():
    proof = Proof()
    X, h = proof.scalar("X", random=True), proof.map("h", "scalar -> scalar")
    proof.claim(h(expectation(X)) <= expectation(h(X)))

    @QUICK
    @given(instances(proof, bind={h: abs}))
    def convex_code_obeys(instance):
        assert_obeys(instance, proof)

    convex_code_obeys()
    assert find(instances(proof, bind={h: lambda t: -abs(t)}), breaks(proof), settings=SEARCH)


def test_what_such_an_instance_cannot_do_is_refused():
    proof = Proof()
    x, f, C = proof.vector("x"), proof.map("f", "vector -> scalar"), proof.set("C")
    with pytest.raises(ProofcheckError, match="state one first"):
        instances(proof)
    proof.claim(supremum(f(x) ** 2, x, C) >= 0)
    with pytest.raises(ProofcheckError, match="cannot be bound"):
        instances(proof, bind={f: sum})
    instance = find(instances(proof), lambda _: True, settings=SEARCH)
    for ask in (lambda: instance[x], lambda: instance.value(norm(x)), lambda: instance.satisfies(norm(x) >= 0)):
        with pytest.raises(ProofcheckError, match="decides only the step"):
            ask()
    with pytest.raises(ProofcheckError, match="another proof"):
        assert_obeys(instance, Proof())


def test_a_variance_that_is_zero_only_up_to_rounding_does_not_break_a_tail_bound():
    proof = Proof()
    g, m = proof.vector("g", random=True), proof.vector("m")
    t = proof.scalar("t", above=0)
    proof.assume(eq(expectation(g), m), expectation(norm(g - m) ** 2) <= 0)
    proof.claim(probability(norm(g - m) >= t) <= 0)
    (step,) = proof.document.steps

    @seed(7)
    @settings(SEARCH, max_examples=150)
    @given(instances(step, max_dimension=1))
    def holds(instance):
        assert instance.satisfies(step.relation)

    holds()
