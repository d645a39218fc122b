"""For each hypothesis of the theorem, a witness that breaks the bound without it."""

import itertools
from fractions import Fraction as F

import numpy as np
import pytest

from proofcheck.gnn import Instance, analyse
from proofcheck.gnn.arithmetic import eigenvalues, fractions, identity, radius
from proofcheck.gnn.constants import filter_constant
from proofcheck.gnn.network import apply_filter, filter_tangent, perturbed_signals

LINEAR = (F(0), F(1))
SWAP = fractions([[0, 1], [1, 0]])


def network(S, *filters, case=1, activation="relu", **more):
    return Instance(case=case, S=S, filter_taps_per_layer=filters, activation=activation, **more)


def failed(analysis):
    return [hypothesis.name for hypothesis in analysis.hypotheses if not hypothesis.holds]


def filter_derivative(taps, S, direction):
    return filter_tangent(taps, S, direction, identity(S), S * 0)[1]


def filter_coefficient(instance):
    return float(
        radius(eigenvalues(filter_derivative(*instance.filter_taps_per_layer, instance.S, instance.direction)))
    )


def test_gain_on_the_perturbed_graph():
    instance = network([[1]], LINEAR, LINEAR, case=2, E=[[1]])
    first, second = (signal[0] - 1 for signal in perturbed_signals(instance, F(1)))
    assert (second, first + 1) == (3, 2)
    chain = {link.name: link for link in analyse(instance, epsilon=1).chain if link.layer == 2}
    assert chain["induction, gain on S alone"].lhs == chain["induction, gain on S alone"].rhs == (1 + 1) ** 2 - 1


def test_gain_even_when_the_signals_are_small():
    instance = network([[1]], [-1, 1], [10])
    analysis = analyse(instance)
    assert all(abs(signal[0]) <= 1 for signal in perturbed_signals(instance, F(1, 100)))
    assert (analysis.first_order_coefficient, 2 * analysis.C) == (10, 2)
    assert failed(analysis) == ["gain ≤ 1 on S"]
    assert (analysis.bound_coefficient, analysis.sharper_bound_coefficient) == (None, None)
    assert analysis.general_bound_coefficient == 20


def test_activation_that_moves_zero():
    def output(shift):
        return shift * (shift * 1 + 1) + 1

    epsilon = F(1, 10**9)
    assert (output(1 + epsilon) - output(1)) / epsilon == 3 + epsilon > 2 * filter_constant(1, LINEAR, (F(1), F(1)))


@pytest.mark.parametrize(("n", "outside"), [(4, False), (5, True)])
def test_the_sigmoid_leaves_the_unit_ball(n, outside):
    instance = network(np.eye(n), LINEAR, activation="sigmoid", x=[0] * n)
    assert (sum(perturbed_signals(instance, F(0))[0] ** 2) > 1) == outside
    analysis = analyse(instance)
    assert failed(analysis) == ["σ(0) = 0"]
    assert (analysis.bound_coefficient, analysis.general_bound_coefficient) == (None, None)


def test_epsilon_is_the_dilation_factor():
    analysis = analyse(network([["1/2"]], LINEAR))
    shift_norm = 0.5
    assert analysis.C == 0.5
    assert float(analysis.first_order_coefficient) / shift_norm == 1 > analysis.C


def test_one_permutation_for_all_layers():
    S = fractions([[1, 0], [0, 2]])
    even, odd = (F(0), F(0), F(1, 4)), (F(0), F(-3, 2), F(0), F(1, 2))

    def distance(*filters):
        own = moved = identity(S)
        for taps in filters:
            own, moved = apply_filter(taps, S, own), apply_filter(taps, -S, moved)
        return min(radius(eigenvalues(P.T @ moved @ P - own)) for P in (identity(S), SWAP))

    assert (distance(even), distance(odd), distance(even, odd)) == (0, 0, 0.75)


def test_pointwise_activation():
    S, x = fractions([[1, 0], [0, 0]]), fractions([1, 0])

    def first_entry_only(z):
        return z * [1, 0]

    relabelled = SWAP.T @ first_entry_only(apply_filter(LINEAR, SWAP @ S @ SWAP.T, SWAP @ x))
    assert sum((relabelled - first_entry_only(apply_filter(LINEAR, S, x))) ** 2) == 1


def test_symmetric_shift_operator():
    S, taps = fractions([[0, 1], [-1, 0]]), (F(0), F(0), F(1, 2), F(0), F(-1, 4))
    assert float(filter_constant(1, taps, (F(-1), F(1)))) == pytest.approx(1 / 4)
    assert (filter_derivative(taps, S, S) == -2 * identity(S)).all()


def test_constant_over_an_interval():
    taps = (F(0), F(3, 2), F(0), F(-1, 2))
    instance = network([[-1, 0], [0, 1]], taps, case=2, E=SWAP)
    assert [filter_constant(2, taps, (end, end)) for end in (F(-1), F(1))] == [0, 0]
    assert filter_coefficient(instance) == 1
    assert pytest.approx(1.5) == analyse(instance).C
    assert failed(analyse(Instance(**instance.arguments() | {"C_interval": [1, 1]}))) == [
        "C_interval holds the spectrum of S"
    ]


def test_misalignment_in_case_2():
    instance = network([[0, 0], [0, 1]], [0, -1, 0, "2/3"], case=2, E=fractions([[12, 5], [5, -12]]) / 13)
    assert filter_coefficient(instance) == pytest.approx(41 / 39)
    assert analyse(instance).C == 1 < 41 / 39 < analyse(instance).bound_coefficient


def test_misalignment_in_case_3():
    instance = network([["1/2", 0], [0, 1]], [0, 4, 2, -2, -1], case=3, E=fractions([[4, 3], [3, -4]]) / 5)
    assert filter_coefficient(instance) == pytest.approx(373 / 80)
    assert 2 * analyse(instance).C <= 41 / 10 < 373 / 80


def test_two_point_form_in_case_3():
    taps, power = fractions([0] * 118), fractions([1])
    for k in range(1, 118):
        power = np.convolve(power, fractions([1, -1]))
        taps[: k + 1] += power / k
    instance = network([[0, 0], [0, 1]], taps, case=3, E=fractions([[-4, 3], [3, 4]]) / 5)
    one_point = float(filter_constant(1, tuple(taps), (F(0), F(1))))
    vectors = np.linalg.eigh(instance.E.astype(float))[1]
    distance = min(np.linalg.norm(vectors * signs - np.eye(2), 2) for signs in itertools.product((1, -1), repeat=2))
    assert 2 * one_point * (1 + distance * (distance + 2) * 2**0.5) == pytest.approx(4.10255, abs=1e-5)
    assert filter_coefficient(instance) == pytest.approx(4.10449, abs=1e-5)


def test_the_factor_l_is_attained():
    cycle = (np.eye(4, k=1) + np.eye(4, k=-1) + np.eye(4, k=3) + np.eye(4, k=-3)) / 2
    assert analyse(network(cycle, *[LINEAR] * 7)).ratio_to_bound == 1
