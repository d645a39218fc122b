"""Signs for all values of some variables: cones, and the polynomials on them."""

import random
from fractions import Fraction
from itertools import combinations_with_replacement, product

import pytest

from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.cones import UNIT, Cone
from proofcheck.numeric.exact.reals import HALF, ONE, Undecided, absolute
from proofcheck.numeric.exact.symbolic import Region, Variable, for_all


def cone_of(variables, *forms):
    cone = Cone()
    for variable in range(variables):
        cone.add_variable(variable)
    for form in forms:
        cone.cut({variable: Fraction(factor) for variable, factor in form.items()})
    return cone


def test_the_generators_of_a_square_are_its_corners():
    square = cone_of(2, {0: 1}, {1: 1}, {UNIT: 1, 0: -1}, {UNIT: 1, 1: -1})
    corners = sorted((ray.get(0, 0) / ray[UNIT], ray.get(1, 0) / ray[UNIT]) for ray in square.rays)
    assert (square.lines, corners) == ([], [(0, 0), (0, 1), (1, 0), (1, 1)])
    assert square.signs({UNIT: 2 * ONE, 0: -ONE, 1: -ONE}) == {1}
    assert square.signs({0: ONE, 1: -ONE}) == {1, -1}


def test_horns_form_is_nonnegative_on_the_orthant_only():
    """It is not a sum of squares and of products of variables, and it is tight."""
    horn = {(i, j): -ONE if (i - j) % 5 in (1, 4) else ONE for i, j in product(range(5), repeat=2)}
    orthant = cone_of(5, *({variable: 1} for variable in range(5)))
    assert orthant.is_nonnegative(horn)
    assert not orthant.is_nonnegative(horn | {(0, 0): Fraction(999, 1000)})
    assert not cone_of(5).is_nonnegative(horn)


def test_random_quadratics_on_a_triangle_agree_with_a_grid():
    rng, answers = random.Random(0), set()
    triangle = cone_of(2, {0: 1}, {1: 1}, {UNIT: 24, 0: -1, 1: -1})
    grid = [{UNIT: 1, 0: x, 1: y} for x in range(25) for y in range(25 - x)]
    for _ in range(60):
        form = {pair: rng.randint(-2, 4) for pair in combinations_with_replacement((UNIT, 0, 1), 2)}
        least = min(sum(factor * point[i] * point[j] for (i, j), factor in form.items()) for point in grid)
        answers.add(answer := triangle.is_nonnegative({pair: Fraction(factor) for pair, factor in form.items()}))
        assert not answer if least < 0 else answer or least <= 2  # between grid points it can dip a little
    assert answers == {True, False}


@pytest.mark.parametrize(
    ("gap", "holds"),
    [
        (lambda x, y: absolute(x) + absolute(y) - absolute(x + y), True),
        (lambda x, y: absolute(x + y) - absolute(x), False),
        (lambda x, y: x * x + y * y - 2 * absolute(x) * absolute(y), True),
        (lambda x, y: x * x + y * y - Fraction(201, 100) * x * y, False),
        (lambda x, y: reals.root(x * x + y * y) - x, True),
        (lambda x, y: reals.root(x * x + y * y) - x - y, False),
        (lambda x, _: 1 - reals.reciprocal(1 + x * x), True),
        (lambda x, _: HALF - reals.reciprocal(1 + x * x), False),
        (lambda x, _: 1 - reals.exp(-absolute(x)), True),
        (lambda x, _: 1 - reals.exp(x), False),
    ],
)
def test_an_inequality_for_all_reals(gap, holds):
    def is_proved(region):
        return region.proves(gap(region.fresh(Variable("free")), region.fresh(Variable("free"))))

    assert for_all(is_proved) == holds


@pytest.mark.parametrize(
    ("gap", "holds"),
    [
        (lambda power: power(HALF) - power(Fraction(1, 3)), True),
        (lambda power: power(Fraction(1, 3)) - power(HALF), False),
        (lambda power: 1 + power(-HALF), True),
        (lambda power: power(-HALF), False),
    ],
)
def test_an_inequality_for_all_exponents(gap, holds):
    def is_proved(region):
        exponent = region.fresh(Variable("counter"))
        return region.proves(gap(lambda base: region.raised(base, exponent)))

    assert for_all(is_proved) == holds


@pytest.mark.parametrize(("degree", "total"), [(0, 2), (1, 2), (2, 6), (3, 26)])
def test_the_sum_of_a_power_of_k_over_two_to_the_k(degree, total):
    region = Region()
    k = region.fresh(Variable("counter"))
    assert region.total(reals.whole_power(k, degree) * region.raised(HALF, k), counter=0, count=None) == total


def test_a_divergent_sum_has_no_total():
    region = Region()
    with pytest.raises(Undecided):
        region.total(region.raised(-ONE, region.fresh(Variable("counter"))), counter=0, count=None)
