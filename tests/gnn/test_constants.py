from fractions import Fraction as F

import numpy as np
import pytest
import sympy
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck.gnn import strategies
from proofcheck.gnn.constants import filter_constant

t = sympy.Symbol("t")
seeded = settings(max_examples=25, derandomize=True, deadline=None, database=None)
intervals = st.lists(st.fractions(-2, 2, max_denominator=7), min_size=2, max_size=2).map(sorted).map(tuple)


@seeded
@given(strategies.filters(max_degree=6), intervals, st.sampled_from([1, 2]))
def test_one_variable_agrees_with_the_critical_points(taps, interval, case):
    p = sympy.Poly(taps[::-1], t).diff(t) * (t if case == 1 else 1)
    roots = [F(low) for (low, _), _ in p.diff(t).intervals(eps=F(1, 10**20))]
    attained = max(abs(F(p.eval(point))) for point in (*interval, *roots) if interval[0] <= point <= interval[1])
    assert attained * (1 - F(1, 10**50)) <= filter_constant(case, taps, interval) <= attained * (1 + F(1, 10**13))


@seeded
@given(strategies.filters(), intervals.filter(lambda ends: ends[0] < ends[1]))
def test_two_variables_lie_just_above_a_fine_grid(taps, interval):
    a, b = np.meshgrid(*[np.linspace(*map(float, interval), 400)] * 2)
    divided = sum(float(tap) * a**i * b ** (k - 1 - i) for k, tap in enumerate(taps) for i in range(k))
    sampled = np.abs((a + b) / 2 * divided).max()
    assert sampled * (1 - 1e-12) <= filter_constant(3, taps, interval) <= sampled * (1 + 1e-3)


def test_a_chebyshev_filter_of_high_degree_loses_no_digits():
    taps = tuple(map(F, sympy.chebyshevt_poly(60, t, polys=True).all_coeffs()[::-1]))
    assert float(filter_constant(2, taps, (F(-1), F(1)))) == pytest.approx(60**2, rel=1e-13)


@pytest.mark.parametrize("case", [1, 2, 3])
def test_a_constant_filter_has_constant_zero(case):
    assert filter_constant(case, (F(5),), (F(-1), F(1))) == 0
