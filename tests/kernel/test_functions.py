"""What the laws of activations, iterates and roots refuse, and what they ask for."""

import pytest

from proofcheck.kernel import Rejected, make
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import at_most, equal, forall
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.theories import LAWS, provisos

from .drawing import HALF, ONE, VECTOR, A, B, G, J, a, b, ge, j, k, x, y

U, V = (Name(text, "varying", VECTOR) for text in "uv")
u, v = t.apply(U), t.apply(V)
STEP = t.apply(G, u)


@pytest.mark.parametrize(
    "call",
    [
        ("root", x, k),
        ("root", a, x),
        ("iterate", J, j + 1, k, ONE),
        ("iterate", U._replace(kind="steady"), x, k, x),
        ("iterate", U, u.T * u, k, x),
        ("iterate", U, STEP, k, a),
        ("iterate", U, STEP, x, x),
    ],
    ids=lambda call: call[0],
)
def test_an_operation_refuses_operands_of_other_sorts(call):
    with pytest.raises(Rejected):
        make(*call)


@pytest.mark.parametrize(
    "use",
    [
        ("activation_lipschitz", "relu", "any", x, y),
        ("activation_lipschitz", "tanh", "2", x, a),
        ("activation_lipschitz", "relu", "2", A, B),
        ("activation_cocoercive", "relu", A, B),
        ("activation_pointwise", "relu", Name("u")),
        ("activation_equivariance", "relu", "left", A, a),
        ("relu_norm_of_parts", "1", A),
        ("relu_inner_product", A, B),
        ("relu_subadditive", "2", A, B),
        ("exp_taylor", "upper", a, 3),
        ("exp_taylor", "lower", a, -1),
        ("exp_taylor", "lower", A, 1),
        ("bernoulli", "convex", A, k),
        ("geometric_mean", ()),
        ("geometric_mean", (x.T, y)),
        ("relu_norm_of_parts", "any", x),
        ("relu_inner_product", x, a),
        ("relu_homogeneous", A, x),
        ("relu_subadditive", "any", x, y),
        ("monotone_tanh", ">=", x, y),
        ("tanh_bounded", "any", x),
        ("tanh_by_exp", x),
        ("tanh_of_sum", x, y),
        ("add_iterations", U, STEP, HALF, k, x),
        ("add_iterations", U, STEP, k, a, x),
        ("iterate_fixed_point", U, STEP, a, x),
        ("iterate_lipschitz", "2", U, V, STEP, a, b, x, y),
        ("iterate_lipschitz", "2", U, U, x, a, k, x, y),
        ("iterate_lipschitz", "2", U, V, STEP + v, a, k, x, y),
        ("iterate_lipschitz", "2", U, V._replace(kind="steady"), STEP, a, k, x, y),
        *(("iterate_lipschitz", "2", U, V, STEP, t.norm("2", point), k, x, y) for point in (u, v)),
        ("root_as_power", a, b),
        *(("power_of_odd_root", a, n) for n in (k, ONE * 2, -ONE, HALF)),
        ("odd_root_of_power", a, ONE * 4),
        ("odd_root_of_product", a, b, k * 2 + 1),
        ("monotone_odd_root", ">=", a, b, ONE * 2),
    ],
    ids=lambda use: use[0],
)
def test_a_law_refuses_arguments_outside_its_scope(use):
    name, *arguments = use
    with pytest.raises(Rejected):
        LAWS[name](*arguments)


def test_an_iterate_needs_a_lipschitz_bound_at_all_points():
    once = at_most(t.norm("1", STEP - t.apply(G, v)), a * t.norm("1", u - v))
    distance = t.norm("1", make("iterate", U, STEP, k, x) - make("iterate", U, STEP, k, y))
    needs, gives = LAWS["iterate_lipschitz"]("1", U, V, STEP, a, k, x, y)
    assert [*needs, gives] == [forall([U, V], (), once), ge(k), at_most(distance, t.power(a, k) * t.norm("1", x - y))]


def test_a_root_asks_for_a_sign_only_if_its_degree_is_even():
    def asked(n):
        return [formula for proviso in provisos("root", a, n) for formula in proviso.formulas]

    assert asked(ONE * 3) == [ge(ONE * 2)]
    assert asked(ONE * 4) == [ge(ONE * 3), ge(a)]
    assert asked(k) == [ge(k - 1), equal(t.power(make("root", a, k), k), a)]
