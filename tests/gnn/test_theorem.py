"""The default property suite accepts the theorem, and notices each wrong constant."""

import math
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from proofcheck.gnn import Instance, analyse, strategies

seeded = settings(derandomize=True, deadline=None, database=None, phases=[Phase.generate])
few = settings(seeded, max_examples=25)


@cache
def suite():
    analyses = []

    @seeded
    @given(data=st.data())
    def collect(case, data):
        analyses.append(analyse(data.draw(strategies.instances(case=case))))

    for case in (1, 2, 3):
        collect(case)
    return analyses


def bound(analysis, *, depth=lambda L: L, two=2, misalignment=lambda delta, root: 1 + delta * root):
    instance = analysis.instance
    factor = 1 if instance.case == 1 else misalignment(analysis.delta, math.sqrt(instance.n))
    return depth(instance.layers) * analysis.C * factor * (two if instance.case == 3 else 1)


def broken_cases(**change):
    return {a.instance.case for a in suite() if a.first_order_coefficient > bound(a, **change) * (1 + 1e-12)}


def test_the_theorem_passes():
    assert broken_cases() == set()
    for analysis in suite():
        assert analysis.confirmed, (analysis.instance, analysis.violations)
        assert analysis.bound_coefficient == pytest.approx(bound(analysis))


def test_the_sharper_theorem_passes():
    assert broken_cases(misalignment=lambda delta, root: min(1 + delta * root, root)) == set()


@pytest.mark.parametrize(
    ("change", "cases"),
    [
        pytest.param({"depth": lambda L: L - 1}, {1, 2, 3}, id="L-1"),
        pytest.param({"depth": lambda L: 0.9 * L}, {1, 2, 3}, id="0.9L"),
        pytest.param({"two": 1}, {3}, id="no factor 2"),
        pytest.param({"misalignment": lambda delta, root: 1}, {2, 3}, id="no delta"),
    ],
)
def test_a_wrong_theorem_fails_in_each_case_that_it_touches(change, cases):
    assert broken_cases(**change) == cases


@pytest.mark.parametrize("case", [1, 2, 3])
def test_generated_instances_all_but_attain_the_bound(case):
    large = [a for a in suite() if a.instance.case == case and min(a.instance.n, a.instance.layers) >= 3]
    assert 0.99 <= max(analysis.ratio_to_bound for analysis in large) <= 1 + 1e-12


def test_the_suite_meets_kinks_zero_remainders_and_every_inequality():
    assert {analysis.remainder_order is None for analysis in suite()} == {True, False}
    for analysis in suite():
        assert len({(link.name, link.layer) for link in analysis.chain}) == 12 * analysis.instance.layers
    relu = [a.instance for a in suite() if a.instance.activation == "relu" and a.instance.n > 1]
    assert any(0 in instance.x for instance in relu)


@few
@given(strategies.instances(), st.sampled_from(["1/3", 1, 5]), st.sampled_from([Fraction(1, 2), 3]))
def test_any_gain_and_any_epsilon(instance, epsilon, gain):
    """No remainder in cases 1 and 2, however large ε is, and L·B^(L-1) for a gain of B."""
    louder = [[gain * tap for tap in taps] for taps in instance.filter_taps_per_layer]
    analysis = analyse(Instance(**instance.arguments() | {"filter_taps_per_layer": louder}), epsilon=epsilon)
    assert analysis.violations == ()
    assert analysis.first_order_coefficient <= analysis.general_bound_coefficient * (1 + 1e-12)


def test_the_bound_for_a_gain_of_b_is_attained():
    analysis = analyse(Instance(case=1, S=[[2]], filter_taps_per_layer=[[0, 1]] * 3, activation="relu"))
    assert analysis.first_order_coefficient == analysis.general_bound_coefficient == 3 * 2**2 * 2


def test_the_chain_notices_a_constant_that_is_too_small(monkeypatch):
    monkeypatch.setattr("proofcheck.gnn.chain.filter_constant", lambda *_: 1 - Fraction(1, 10**30))
    analysis = analyse(Instance(case=2, S=[[0]], filter_taps_per_layer=[[0, 1]], activation="relu"))
    assert not analysis.confirmed
    assert analysis.violations[0].startswith("filter bound at layer 1")


def test_the_ladder_notices_a_derivative_that_is_slightly_wrong(monkeypatch):
    instance = Instance(case=1, S=[[1]], filter_taps_per_layer=[[0, 0, 1]], activation="relu")
    monkeypatch.setattr("proofcheck.gnn.activations.Kinked.slopes", lambda *_: 1 - Fraction(1, 10**12))
    analysis = analyse(instance)
    assert analysis.remainder_order == pytest.approx(1, abs=0.1)
    assert "the remainder has order" in analysis.violations[0]


@few
@given(strategies.instances(families=["plain"], min_nodes=2, max_nodes=9, max_layers=1, case=2))
def test_delta_is_measured_on_true_eigenvector_bases(instance):
    analysis = analyse(instance)
    for basis, matrix in ((analysis.V, instance.S), (analysis.U, instance.E)):
        inside = basis.T @ matrix.astype(float) @ basis
        assert np.allclose(basis.T @ basis, np.eye(instance.n), atol=1e-12, rtol=0)
        assert np.allclose(inside, np.diag(np.diag(inside)), atol=1e-12, rtol=0)
    assert analysis.delta == pytest.approx((np.linalg.norm(analysis.U - analysis.V, 2) + 1) ** 2 - 1)


@few
@given(strategies.shift_operators(min_nodes=2), st.data())
def test_the_parts_meet_their_hypotheses(S, data):
    n = len(S)
    instance = Instance(
        case=2,
        S=S,
        E=data.draw(strategies.perturbations(S, case=2)),
        filter_taps_per_layer=[data.draw(strategies.filters())],
        activation=data.draw(strategies.activations()),
        x=data.draw(strategies.signals(n)),
        permutation=data.draw(strategies.permutations(n)),
        C_interval=[-1, 1],
    )
    assert analyse(instance).confirmed
    assert (data.draw(strategies.perturbations(S, case="dilation")) == S).all()
    relative = data.draw(strategies.perturbations(S, case=3))
    assert (relative == relative.T).all()
    assert np.linalg.norm(relative.astype(float), 2) <= 2 + 1e-12
