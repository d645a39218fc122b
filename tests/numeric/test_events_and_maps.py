"""Events, largest terms, roots, activations, iterates and guards, from sampling to exact confirmation."""

from dataclasses import replace

import pytest

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Property
from proofcheck.claims.steps import Hypothesis
from proofcheck.numeric.instances.averaging import holds_by_averaging
from proofcheck.numeric.instances.patterns import Rules
from proofcheck.numeric.refute.examining import examine
from proofcheck.numeric.refute.refuting import reconfirm
from proofcheck.operators.sorts import SCALAR
from proofcheck.testing import read_step

STEP = read_step("dimension n\nscalar a, b\nvector x, y\ninteger k\nmap f: scalar -> scalar", "n = n")
N, A, B, X, Y, K, F = STEP.context.declared
U, V, J = n.Symbol("u"), n.Symbol("v", X.sort), n.Symbol("j", role="index")
C = n.Set("C", SCALAR, (SCALAR,))


def one_if(relation):
    return n.Call(ops.INDICATOR, n.event(relation))


def relu(term):
    return n.Call(ops.RELU, term)


def tanh(term):
    return n.Call(ops.TANH, term)


def root(term, degree):
    return n.Call(ops.ROOT, term, degree)


def halved(count):
    return n.Bind(ops.ITERATE, V / 2, V, count, X)


def equal(left, right):
    return n.Relation(left, "=", right)


def step(relation, *statements):
    added = (Hypothesis(statement, STEP.place, "") for statement in statements)
    return replace(
        STEP, relation=relation, context=replace(STEP.context, hypotheses=(*STEP.context.hypotheses, *added))
    )


ON_THE_RIGHT = Forall((U,), F(U) >= U, (n.event(U >= 0),))
LARGE = equal(N, 100)
TRUE = [
    step(B * one_if(A >= B) <= A, A >= 0),
    step(equal(one_if(A >= B), 1), A >= B),
    step(equal(one_if(equal((A + B) ** 2 - A**2 - 2 * A * B - B**2, 0)), 1)),
    step(equal(one_if(equal(A / 3 * 3 + B, B + A)), 1)),
    step(equal(root(A, 3) ** 3, A)),
    step(root(A, 4) >= 0),
    step(equal(relu(X) - relu(-X), X)),
    step(n.norm(tanh(X), "inf") <= 1),
    step(equal(halved(K), X / 2**K)),
    step(n.Bind(ops.LARGEST_TERM, J, J, 1, K) >= 1),
    step(n.norm(halved(K - 2), "") <= n.norm(X, "")),
    step(F(A) >= 0, ON_THE_RIGHT, A >= 0),
    step(equal(F(A), A * A), Definition(F(U), U**2, (U,))),
]
FALSE = [
    step(equal(one_if(A >= B) + one_if(A <= B), 1), equal(A, B)),
    step(one_if(A > B) >= 1, A >= B),
    step(root(A, 3) >= 0),
    step(root(A, 3) < 2, equal(A, 8)),
    step(root(A + B, K) >= root(A, K) + root(B, K), A >= 0, B >= 0),
    step(equal(relu(X + Y), relu(X) + relu(Y))),
    step(n.norm(tanh(X), "") <= 1),
    step(n.norm(tanh(X), "") <= 9, LARGE),
    step(n.norm(halved(K), "") <= n.norm(X, "") / 2),
    step(n.Bind(ops.LEAST_TERM, A**J, J, 1, K) >= A, A >= 0),
    step(F(A) >= A, ON_THE_RIGHT),
    step(F(A) <= A, Definition(F(U), U**2, (U,))),
]


@pytest.mark.parametrize("claim", TRUE, ids=lambda claim: str(claim.relation))
def test_a_true_step_holds_without_suspicion(claim):
    evidence = examine(claim, instances=40, thorough=False)
    assert evidence.held, evidence.reason


@pytest.mark.parametrize("claim", FALSE, ids=lambda claim: str(claim.relation))
def test_a_false_step_is_refuted(claim):
    assert reconfirm(claim, examine(claim).counterexample.witness)


def test_a_counterexample_must_meet_a_claim_where_its_guard_holds():
    witness = examine(step(F(A) >= A, ON_THE_RIGHT)).counterexample.witness
    for guard in (U <= 0, n.Relation(U, "!=", 7), U**2 >= 0):
        assert not reconfirm(step(F(A) >= A, replace(ON_THE_RIGHT, guard=(n.event(guard),))), witness)


@pytest.mark.parametrize(
    "statement",
    [n.holding(C(A)), Property("set", (C(U),), (U,)), Property("independent", (A, B)), n.Call(ops.EXPECTATION, A) <= 0],
    ids=str,
)
def test_no_counterexample_ignores_a_hypothesis_on_a_set_or_on_random_quantities(statement):
    witness = examine(step(A <= B)).counterexample.witness
    assert not reconfirm(step(A <= B, statement), witness)


def test_a_guard_on_padded_coordinates_rules_out_averaging():
    claim, rules = Forall((V,), V.T * X <= 1), Rules((), STEP.context)
    assert holds_by_averaging(claim, rules, N.key)
    assert not holds_by_averaging(replace(claim, guard=(n.event(equal(n.norm(V, "1"), 1)),)), rules, N.key)
