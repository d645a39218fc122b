"""The seeded suite of filter banks accepts the bounds for many features, and notices a wrong power of F."""

import math
from fractions import Fraction
from functools import cache
from typing import NamedTuple

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from proofcheck import ProofcheckError
from proofcheck.gnn import Network, NetworkAnalysis, analyse, strategies
from proofcheck.gnn.constants import filter_constant, largest_value
from proofcheck.gnn.trained import responses

EPSILON = 1e-7
REMAINDER = 1 + 1e-5  # O(ε²), and round-off in a difference quotient
INTERVAL = Fraction(-1), Fraction(1)
seeded = settings(derandomize=True, deadline=None, database=None, phases=[Phase.generate], max_examples=12)


class Trial(NamedTuple):
    case: int
    L: int
    F: int
    c_h: float  # from the scalar filters
    sharper: float  # L·B^(L−1)·c_h, from the matrix responses
    report: NetworkAnalysis

    @property
    def coefficient(self):
        return self.report.change / EPSILON


def matrix_constant(case, taps):
    """On a grid, so from below: that can only make the test harder to pass."""
    if case == 2:
        return responses.constant(taps, (-1, 1))
    s, t = np.meshgrid(*[np.linspace(-1, 1, 41)] * 2)
    slopes = sum(np.multiply.outer(s**i * t ** (k - 1 - i), taps[k]) for k in range(len(taps)) for i in range(k))
    return (np.abs(s + t) / 2 * np.linalg.norm(slopes, 2, axis=(2, 3))).max()


def trial(instance, weights):
    case, S, L = instance.case, instance.S.astype(float), len(weights)
    direction, factor = S, 1
    if case != 1:
        E = instance.E.astype(float)
        direction = E if case == 2 else E @ S + S @ E
        factor = (case - 1) * (1 + analyse(instance).delta * math.sqrt(instance.n))
    graphs = {"S": S, "S_perturbed": S + EPSILON * direction}
    report = analyse(Network(weights=weights, **graphs, x=instance.x, activation=instance.activation))
    filters = {tuple(taps) for bank in weights for taps in bank.reshape(len(bank), -1).T}
    C = max(filter_constant(case, taps, INTERVAL) for taps in filters)
    banks = [bank.astype(float) for bank in weights]
    B = max(responses.gain(bank, (-1, 1), np.linalg.eigvalsh(S)) for bank in banks)
    sharper = L * B ** (L - 1) * factor * max(matrix_constant(case, bank) for bank in banks)
    return Trial(case, L, weights[0].shape[2], factor * float(C), sharper, report)


@cache
def suite():
    trials = []

    @seeded
    @given(data=st.data())
    def collect(case, family, data):
        instance = data.draw(strategies.instances(case=case, families=[family], min_nodes=3, max_layers=1))
        trials.append(trial(instance, data.draw(strategies.filter_banks(families=[family], max_degree=3))))

    for case in (1, 2, 3):
        for family in ("plain", "tight"):
            collect(case, family)
    return trials


def broken_cases(bound):
    return {each.case for each in suite() if each.coefficient > bound(each) * REMAINDER}


def published(each):
    return each.c_h * each.L * each.F ** (each.L - 1)


def test_the_published_bound_passes():
    assert broken_cases(published) == set()


def test_one_power_of_f_less_fails_in_each_case():
    assert broken_cases(lambda each: published(each) / (each.F if each.L > 1 else 1)) == {1, 2, 3}


@pytest.mark.parametrize("case", [1, 2, 3])
def test_deep_and_wide_banks_all_but_attain_the_published_bound(case):
    large = [each for each in suite() if each.case == case and min(each.L, each.F) >= 3]
    assert 0.99 <= max(each.coefficient / published(each) for each in large) <= REMAINDER


def test_the_matrix_response_needs_no_factor_f():
    assert broken_cases(lambda each: each.sharper) == set()
    assert broken_cases(lambda each: 0.9 * each.sharper) == {1, 2, 3}


def test_the_finite_bounds_pass():
    for each in suite():
        assert each.report.change <= each.report.finite_bound <= each.report.plain_bound


@seeded
@given(strategies.filter_banks(min_layers=3, max_layers=3, min_features=2, max_features=2))
def test_the_banks_meet_their_hypotheses(weights):
    assert [bank.shape[1:] for bank in weights] == [(1, 2), (2, 2), (2, 1)]
    for bank in weights:
        assert all(largest_value(taps, INTERVAL) <= 1 + 1e-12 for taps in bank.reshape(len(bank), -1).T)


@pytest.mark.parametrize("bad", [{"families": ["misaligned"]}, {"min_features": 0}, {"min_layers": 5}])
def test_bad_arguments_are_refused(bad):
    with pytest.raises(ProofcheckError, match="give"):
        strategies.filter_banks(**bad)
