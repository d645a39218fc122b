"""Each inequality of the layer induction, and its first-order term, in plain mpmath on real graph filters.

Only the instances come from proofcheck. The filters, signals and norms are computed here.
"""

from functools import cache

import mpmath
from hypothesis import given, settings
from hypothesis import strategies as st

from proofcheck.gnn import analyse, strategies

mp = mpmath.MPContext()
mp.dps = 60
ROUNDING = mp.mpf(10) ** -50
SIGMA = {"relu": lambda t: max(t, 0), "leaky_relu": lambda t: max(t, t / 100), "abs": abs, "tanh": mp.tanh}
seeded = settings(max_examples=30, derandomize=True, deadline=None, database=None)


def number(q):
    return mp.mpf(q.numerator) / q.denominator


def matrix(array):
    return mp.matrix([[number(q) for q in row] for row in array.reshape(len(array), -1)])


def operator_norm(symmetric):
    return max(map(abs, mp.eigsy(symmetric, eigvals_only=True)))


class Run:
    """Both networks, layer by layer. Lists count layers from 1, and `moved` and `y` belong to the perturbed graph."""

    def __init__(self, instance, epsilon, *, unit_gain=True):
        S, E = matrix(instance.S), None if instance.case == 1 else matrix(instance.E)
        perturbed = S + epsilon * (S if E is None else E if instance.case == 2 else E * S + S * E)
        self.layers = range(1, instance.layers + 1)
        self.H, self.moved, self.x, self.y = [None], [None], [matrix(instance.x)], [matrix(instance.x)]
        for taps in instance.filter_taps_per_layer:
            pair = [sum((number(h) * M**k for k, h in enumerate(taps)), 0 * S) for M in (S, perturbed)]
            # The induction needs a gain of at most 1 on the perturbed graph too.
            scale = max(1, operator_norm(pair[1])) if unit_gain else 1
            for filters, signals, H in zip((self.H, self.moved), (self.x, self.y), pair, strict=True):
                filters.append(H / scale)
                signals.append((filters[-1] * signals[-1]).apply(SIGMA[instance.activation]))
        self.c_h_epsilon = max(operator_norm(self.moved[l] - self.H[l]) for l in self.layers)
        self.error = [mp.norm(y - x) for x, y in zip(self.x, self.y, strict=True)]

    def carried(self, l):
        return self.moved[l] * (self.y[l - 1] - self.x[l - 1])

    def fresh(self, l):
        return (self.moved[l] - self.H[l]) * self.x[l - 1]

    def before_activation(self, l):
        return self.moved[l] * self.y[l - 1] - self.H[l] * self.x[l - 1]


instances = strategies.instances(max_nodes=4)
runs = st.builds(cache(Run), instances, st.sampled_from([mp.mpf(10) ** -k for k in (0, 1, 3, 8)]))


@seeded
@given(runs)
def test_signals_stay_in_the_unit_ball(run):
    for l in run.layers:
        assert mp.norm(run.x[l]) <= mp.norm(run.H[l] * run.x[l - 1]) + ROUNDING
        assert mp.norm(run.x[l]) <= 1 + ROUNDING


@seeded
@given(runs)
def test_the_activation_does_not_stretch_the_error(run):
    for l in run.layers:
        assert run.error[l] <= mp.norm(run.before_activation(l)) + ROUNDING


@seeded
@given(runs)
def test_adding_and_subtracting_splits_the_error(run):
    for l in run.layers:
        assert mp.norm(run.before_activation(l) - (run.carried(l) + run.fresh(l))) <= ROUNDING


@seeded
@given(runs)
def test_triangle_inequality(run):
    for l in run.layers:
        assert mp.norm(run.before_activation(l)) <= mp.norm(run.carried(l)) + mp.norm(run.fresh(l)) + ROUNDING


@seeded
@given(runs)
def test_the_gain_does_not_stretch_the_earlier_error(run):
    for l in run.layers:
        assert mp.norm(run.carried(l)) <= run.error[l - 1] + ROUNDING


@seeded
@given(runs)
def test_the_filter_bound_limits_the_new_error(run):
    for l in run.layers:
        assert mp.norm(run.fresh(l)) <= run.c_h_epsilon + ROUNDING


@seeded
@given(runs)
def test_one_layer_adds_at_most_the_filter_bound(run):
    for l in run.layers:
        assert run.error[l] <= run.error[l - 1] + run.c_h_epsilon + ROUNDING


@seeded
@given(runs)
def test_the_error_grows_at_most_linearly_with_depth(run):
    for l in run.layers:
        assert run.error[l] <= l * run.c_h_epsilon + ROUNDING


@seeded
@given(instances)
def test_first_order_term(instance):
    analysis, epsilon = analyse(instance), mp.mpf(10) ** -30
    quotient = Run(instance, epsilon, unit_gain=False).error[-1] / epsilon
    assert abs(quotient - mp.mpf(str(analysis.first_order_coefficient))) <= mp.mpf(10) ** -25
    assert quotient <= analysis.bound_coefficient * (1 + 1e-15)
