"""Series in the small parameter, against known expansions and mpmath's."""

from fractions import Fraction

import mpmath
import pytest

from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.reals import Undecided
from proofcheck.numeric.exact.series import EPSILON, Series, order, quotient


def big_o(power):
    return Series.of({}, Fraction(power))


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [(reals.exp, mpmath.exp), (reals.log, mpmath.log), (reals.sqrt, mpmath.sqrt), (reals.reciprocal, lambda x: 1 / x)],
)
def test_a_function_has_its_taylor_coefficients_and_a_remainder(ours, theirs):
    found = ours(2 - 3 * EPSILON + EPSILON * EPSILON)
    assert found.remainder == 7
    expected = mpmath.taylor(lambda t: theirs(2 - 3 * t + t * t), 0, 6)
    assert [reals.approximate(found.terms[power]) for power in range(7)] == pytest.approx(expected)


def test_the_lowest_power_gives_the_sign():
    assert reals.sign(EPSILON - 10**9 * EPSILON * EPSILON) == 1
    assert reals.sign(EPSILON - reals.sqrt(EPSILON) * Fraction(1, 10**9)) == -1
    assert reals.sign(reals.exp(EPSILON) - 1 - EPSILON) == 1
    assert reals.sign(reals.reciprocal(EPSILON) - 10**9) == 1


def test_a_remainder_hides_the_terms_of_its_order_and_never_cancels():
    assert reals.sign(EPSILON + big_o(2)) == 1
    for number in (EPSILON + big_o(1), big_o(2) - big_o(2), reals.absolute(big_o(1))):
        with pytest.raises(Undecided):
            reals.sign(number)


def test_remainders_follow_products_and_roots():
    assert ((EPSILON + big_o(3)) * (1 + big_o(1))).remainder == 2
    assert order(reals.root(big_o(3))) == Fraction(3, 2)


def test_terms_that_are_dropped_leave_a_remainder():
    power = reals.whole_power(1 + EPSILON, 30)
    assert power.remainder == len(power.terms) < 31
    assert power.terms[2] == 435


def test_a_division_that_comes_out_even_is_exact():
    assert quotient(1 - EPSILON * EPSILON, 1 - EPSILON) - EPSILON == 1
    assert quotient(Fraction(1), 1 - EPSILON).remainder == 7


@pytest.mark.parametrize(("function", "argument"), [(reals.log, EPSILON), (reals.exp, reals.reciprocal(EPSILON))])
def test_what_is_no_power_series_is_undecided(function, argument):
    with pytest.raises(Undecided):
        function(argument)
