"""What the laws of probability refuse, and that lowering gives each average its value on a finite space."""

from itertools import product

import numpy as np
import pytest

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.certify.outcomes import OUTCOME
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, free_names
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.theories import LAWS
from proofcheck.kernel.theories.probability.conditioning import given, joint
from proofcheck.kernel.theories.probability.means import mean
from proofcheck.read import read_text

from .drawing import HALF, ONE, ZERO, A, I, J, K, a, ge, j, k, name_of, x
from .floats import number
from .subjects.probability import OUTCOMES, ProbabilityWorld, U, V, W, coin, u, v, w

X, Y, Z = map(n.Symbol, "XYZ")
CONTEXT = Context(random=frozenset([X, Y, Z]))


def test_laws_refuse_arguments_outside_their_scope():
    f, both, member = coin(0), coin(0) * coin(1, w), coin(j)
    for name, *arguments in [
        ("monotone_mean", "!=", V, f, ZERO),
        ("monotone_mean", ">=", J, j, ZERO),
        ("monotone_mean", ">=", name_of(x), f, ZERO),
        ("monotone_mean", ">=", name_of(a), a, ZERO),
        ("mean_of_zero", V, f, x),
        ("constant_factors", V, f, f, ONE, ZERO),
        ("constant_factors", V, ONE, f, f, ZERO),
        ("mean_of_sum", V, J, member, f, ZERO),
        ("mean_of_sum", V, J, member, k, j),
        ("fubini", V, V, f, ZERO, ONE),
        ("fubini", V, W, both, ZERO, given(W, coin(0, w), v)),
        ("fubini", V, W, both, given(V, f, w), ZERO),
        ("jensen_for_powers", "above 1", V, f, f + 1, ZERO),
        ("jensen_for_powers", "above 1", V, A * f, ONE * 3, ZERO),
        ("mean_cauchy_schwarz", V, A * f, A, ZERO),
        ("mean_cauchy_schwarz", V, x * f, f, ZERO),
        ("single_term", J, member, k, HALF),
        ("single_term", J, member, a, k),
        ("single_term", J, member, k, j),
        ("single_term", J, member, j, k),
        ("known_parts", V, I, v, f),
        ("known_parts", V, K, t.summation(J, member, k), f),
        ("known_parts", V, I, t.summation(J, member, k), coin(t.apply(I))),
        ("known_parts", V, I, mean(W, t.exp(both), ZERO), f),
        ("known_parts", V, V, mean(W, t.exp(both), ZERO), f),
        ("known_component", V, f, coin(1)),
        ("known_component", V, f, joint(coin(1), v * 2)),
        ("known_component", V, f, joint(f, v) * a),
        ("known_component", V, f, t.absolute(f)),
        ("take_out_known", V, V, f, f, ONE),
        ("take_out_known", V, W, both, f, v),
        ("take_out_known", V, W, both, f, w),
        ("take_out_known", V, W, both, both, ONE),
        ("tower", V, f, x * f, ZERO, ONE),
        ("independent_outcomes", V, V, f, f, coin(1)),
        ("independent_outcomes", V, W, both, both, coin(1)),
        ("independent_outcomes", V, W, both, f, both),
        ("independent_factors", V, J, member, a),
        ("independent_factors", V, J, member, j),
        ("all_terms", "=", J, member, k, a),
        ("all_terms", ">", J, member, k, j),
        ("equal_factors", J, member, member, ONE, a),
        ("markov", V, ge(f), f, f, ZERO),
        ("union_bound", U, u * j, J, member, k),
        ("union_bound", I, t.apply(I), J, member, k),
    ]:
        with pytest.raises(Rejected):
            LAWS[name](*arguments)
            pytest.fail(f"{name} accepted its arguments")


def test_a_scalar_in_front_of_a_constant_vector_has_the_mean_that_it_has_alone():
    weight = x.T * t.apply(Name("g", shape=x.shape, domain=(v.shape,)), v)
    assert mean(V, weight * x, ZERO) == mean(V, weight, ZERO) * x


def events(first, second):
    """Each with the outcomes at which it holds."""
    for op, compare in {"=": np.equal, "!=": np.not_equal, "<": np.less, ">=": np.greater_equal}.items():
        yield n.event(n.Relation(X, op, Y)), compare(first, second)
    small, large = n.event(X <= 0), n.event(2 * Y > 1)
    yield n.Call(ops.INTERSECTION, small, large), (first <= 0) & (2 * second > 1)
    yield n.Call(ops.UNION, small, large), (first <= 0) | (2 * second > 1)


@pytest.mark.parametrize("seed", range(6))
def test_a_lowered_average_has_its_value(seed):
    world = ProbabilityWorld(seed)
    first, second, third = (np.ravel(world.table(OUTCOME, Lowering(CONTEXT).term(each))) for each in (X, Y, Z))
    for outcome, (event, holds) in product(OUTCOMES, events(first, second)):
        alike = third == third[outcome]
        for conditions, kept in [((), True), ((Z,), alike), ((event,), holds), ((event, Z), holds & alike)]:
            weights = np.array(world.weights) * kept
            if not weights.any():
                continue
            covariance = np.cov(first, second, aweights=weights, bias=True)
            for call, expected in [
                ((ops.EXPECTATION, X * Y), np.average(first * second, weights=weights)),
                ((ops.PROBABILITY, event), np.average(holds, weights=weights)),
                ((ops.VARIANCE, X), covariance[0, 0]),
                ((ops.COVARIANCE, X, Y), covariance[0, 1]),
            ]:
                lowered = Lowering(CONTEXT).term(n.Call(*call, *conditions))
                assert world.where({OUTCOME: number(outcome)}).value(lowered).item() == pytest.approx(expected)


def step_of(*lines):
    *_, step = read_text("".join(f"% pc: {line}\n" for line in lines)).steps
    return step


def test_a_hypothesis_holds_at_all_outcomes_and_a_step_is_about_one():
    step = step_of(r"random scalar X \ge 0", r"claim X \ge \mathbb{E}[X]")
    (assumed,) = hypotheses_of(step.context).origins
    assert isinstance(assumed, Forall)
    assert OUTCOME in free_names(statement_of(step).claim) - free_names(assumed)


@pytest.mark.parametrize(("claim", "is_sure"), [(r"X \ge \mathbb{E}[X] / 2", False), (r"\mathbb{E}[X] \ge 0", True)])
def test_a_condition_holds_at_all_outcomes_only_for_a_step_that_is_not_random(claim, is_sure):
    (condition,) = statement_of(step_of("random scalar X", rf"claim X \ge 0 \implies {claim}")).local
    assert isinstance(condition, Forall) == is_sure


def test_an_o_term_beside_a_random_quantity_is_not_lowered():
    step = step_of(r"small \epsilon", "random scalar X", r"assume X = O(\epsilon)", r"claim X = O(1)")
    assert not hypotheses_of(step.context).origins
    with pytest.raises(Unsupported):
        statement_of(step)
