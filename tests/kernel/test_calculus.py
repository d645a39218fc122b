"""Each rule of differentiation against difference quotients, and the poles, kinks and jumps that the laws must see."""

from contextlib import suppress
from itertools import product

import pytest

from proofcheck.kernel import Rejected, make
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.theories import LAWS, provisos
from proofcheck.kernel.theories.calculus.differentiation import continuity, differentiated
from proofcheck.kernel.theories.calculus.terms import derivative, integrable, integral

from .drawing import HALF, MATRIX, ONE, ROW, ZERO, A, F, J, a, j, k, x
from .floats import Undecided
from .subjects.calculus import (
    BOUND,
    KINK,
    MAPS,
    OTHERS,
    SINGULAR,
    WAVE,
    CalculusWorld,
    M,
    R,
    T,
    W,
    m,
    r,
    to_differentiate,
    u,
    w,
)

jump = make("step", u)
POINTS = {T: (ONE * 3 * HALF, ZERO, -ONE), W: (x,), M: (A + t.identity(MATRIX) * 4,)}


@pytest.mark.parametrize(("variable", "body"), to_differentiate())
def test_each_rule_gives_the_limit_of_the_quotients(variable, body):
    compared = 0
    for point, world in product(POINTS[variable], map(CalculusWorld, range(3))):
        needs, gives = LAWS["differentiate"](variable, body, point, MAPS)
        with suppress(Undecided):
            if all(map(world.holds, needs)):
                assert world.holds(gives)
                compared += 1
    assert compared or KINK in body.free


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("differentiate", (T, t.absolute(u) + u, ZERO, ())),
        ("differentiate", (T, t.log(u), -ONE, ())),
        ("differentiate", (T, t.inverse(u) + u, ZERO, ())),
        ("differentiate", (T, jump + u, ZERO, ())),
        ("differentiate", (T, t.apply(KINK, u) + u, ZERO, MAPS)),
        ("fundamental_theorem", (T, t.inverse(u), -ONE, ONE, ())),
        ("fundamental_theorem", (T, t.inverse(u), ONE, -ONE, ())),
        ("fundamental_theorem", (T, jump, -ONE, ZERO, ())),  # it jumps at the very end
        ("fundamental_theorem", (T, t.log(u), -ONE, ONE * 2, ())),
        ("rising", (">=", T, -t.inverse(u), -ONE, ONE, ())),
        ("rising", (">=", T, -jump, -ONE, ZERO, ())),
        ("rising", (">=", T, u, ONE, ZERO, ())),
        ("rising", (">=", T, -u, ZERO, ONE, ())),
        ("bounded_change", ("2", T, jump, ZERO, -ONE, ONE, ())),
        ("bounded_change", ("2", T, ZERO, -jump, -ONE, ONE, ())),
        ("bounded_change", ("2", T, u * 2, u, ZERO, ONE, ())),
        ("continuous_integrable", (T, t.inverse(u * u), -ONE, ONE, ())),
        ("integrable_sum", (T, t.inverse(u * u) + u, (ZERO, ONE), ())),
        ("monotone_integral", (">", T, t.inverse(u * u), (ZERO, ONE))),
        ("integral_triangle", ("2", T, ONE, t.inverse(u * u), (ZERO, ONE))),
        ("integral_cauchy_schwarz", (T, ONE, t.inverse(u), u, (ZERO, ONE))),
        ("integral_to_infinity", (T, ONE, ZERO, ())),
        ("integral_to_infinity", (T, t.sqrt(u), ONE, ())),
        ("integral_to_infinity", (T, t.exp(u * HALF * HALF), ZERO, ())),
        ("substitution", (T, ONE, u + jump, -ONE, ONE, ())),
    ],
)
def test_a_condition_fails_where_the_conclusion_does(name, arguments):
    needs, gives = LAWS[name](*arguments)
    world = CalculusWorld(0)
    assert not world.holds(gives)
    assert not all(map(world.holds, needs))


@pytest.mark.parametrize("body", [*SINGULAR, *OTHERS, *BOUND])
def test_a_term_is_continuous_where_its_conditions_hold(body):
    needs, compared = continuity([T], body, MAPS), 0
    for point, world in product((-ONE, ZERO, ONE), map(CalculusWorld, range(3))):
        here, *near = (world.where({T: world.value(point) + step}) for step in (0, 1e-9, -1e-9))
        with suppress(Undecided):
            if all(map(here.holds, needs)):
                assert all(abs(each.value(body) - here.value(body)).max() < 0.01 for each in near)
                compared += 1
    assert compared or KINK in body.free


@pytest.mark.parametrize(
    ("variable", "body"),
    [
        (T, t.apply(F, u)),
        (T, t.apply(Name("two", domain=(u.shape, u.shape)), u, a)),
        (T, t.norm("1", x * u + A * x)),
        (T, t.norm("2", A + t.identity(MATRIX) * u)),
        (T, t.power(A * u + A.T, k)),
        (T, t.maxabs(A * u)),
        (T, make("relu", x * u)),
        (T, make("factorial", u)),
        (T, make("root", a, u)),
        (T, t.series(J, t.power(u, j))),
        (T, t.summation(J, t.exp(u * j), a)),
        (T, integral(R, t.exp(-r * u), ZERO)),
        (W, w * x.T),
        (W, make("tanh", w)),
        (Name("row", shape=ROW), a),
    ],
)
def test_what_no_rule_covers_is_refused(variable, body):
    with pytest.raises(Rejected):
        differentiated(variable, body, ((Name("two", domain=(u.shape, u.shape)),) * 2,))


@pytest.mark.parametrize(
    "body", [t.apply(F, u), t.series(J, t.power(u, j)), t.eigval(A * u), integral(R, t.exp(r * u))]
)
def test_what_may_jump_is_not_called_continuous(body):
    with pytest.raises(Rejected):
        continuity([T], body, MAPS)


def test_laws_refuse_limits_and_factors_that_move():
    for name, *arguments in [
        ("fundamental_theorem", T, u, ZERO, u, ()),
        ("fundamental_theorem", J, j, ZERO, ONE, ()),
        ("fundamental_theorem", W, w, ZERO, ONE, ()),
        ("monotone_integral", ">=", T, u, (u,)),
        ("integrable_sum", T, u * u, (ZERO, ONE), ((u, u),)),
        ("integral_of_sum", T, J, u, k, (ZERO, j)),
        ("affine_substitution", T, u, u * u, ZERO, ONE),
        ("affine_substitution", T, u, t.exp(u), ZERO, ONE),
        ("integral_to_infinity", T, t.apply(WAVE, u) * t.exp(-u), ZERO, MAPS),
        ("integral_to_infinity", T, t.power(u, -u), ONE, ()),
        ("symmetric_hessian", M, make("trace", m), m, m, A),
    ]:
        with pytest.raises(Rejected):
            LAWS[name](*arguments)
            pytest.fail(f"{name} accepted its arguments")


def test_no_equation_on_the_variable_reaches_under_a_derivative():
    slope = derivative(T, u * u, u)
    assert t.at(T, slope, ZERO) == derivative(R, r * r, ZERO)
    assert slope.free == {T}


def test_only_the_parts_with_a_map_are_taken_to_be_integrable():
    wave, limits = t.apply(WAVE, u), (ZERO, ONE)
    body = wave * 2 + (t.exp(u) - 1) * t.inverse(u)
    (proviso,) = provisos("integral", T, body, *limits)
    assert proviso.formulas == [integrable(T, body, limits), integrable(T, wave, limits)]
    assert Relation(integral(T, body, a, a), "=") == Relation(ZERO, "=")
