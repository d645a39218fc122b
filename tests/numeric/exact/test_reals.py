"""Rationals, surds and intervals, against mpmath at a much higher precision."""

import operator
import random
from concurrent.futures import ThreadPoolExecutor
from fractions import Fraction

import flint
import mpmath
import pytest

from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.reals import Interval, Surd, Undecided, Undefined

mp = mpmath.MPContext()
mp.prec = 2000
TWO, THREE = Fraction(2), Fraction(3)
UNARY = [
    (reals.absolute, abs),
    (operator.neg, operator.neg),
    (lambda x: reals.sqrt(reals.absolute(x)), lambda x: mp.sqrt(abs(x))),
    (lambda x: reals.reciprocal(x * x + 1), lambda x: 1 / (x * x + 1)),
    (lambda x: reals.exp(-reals.absolute(x)), lambda x: mp.exp(-abs(x))),
    (lambda x: reals.log(reals.absolute(x) + 1), lambda x: mp.log(abs(x) + 1)),
    (lambda x: reals.whole_power(x, 3), lambda x: x**3),
]
BINARY = [(operator.add,) * 2, (operator.sub,) * 2, (operator.mul,) * 2, (reals.maximum, max)]


def random_number(rng, depth):
    """One value, in our arithmetic and in mpmath."""
    if not depth:
        top, bottom = rng.randint(-9, 9), rng.randint(1, 4)
        return Fraction(top, bottom), mp.mpf(top) / bottom
    arity = rng.choice([1, 2])
    ours, theirs = rng.choice(UNARY if arity == 1 else BINARY)
    exact, precise = zip(*(random_number(rng, depth - 1) for _ in range(arity)), strict=True)
    return ours(*exact), theirs(*precise)


def unproven_zero():
    return reals.log(Fraction(6)) - reals.log(TWO) - reals.log(THREE)


def test_random_formulas_are_enclosed_tightly_and_get_the_right_sign():
    rng, kinds, tiny = random.Random(0), set(), mp.mpf(2) ** -900
    for _ in range(400):
        exact, precise = random_number(rng, 4)
        kinds.add(type(exact))
        ball = reals.enclose(exact).ball
        assert abs(mp.mpf(ball.mid()) - precise) <= mp.mpf(ball.rad()) + tiny
        assert mp.mpf(ball.rad()) < 1e-20 * (1 + abs(precise))
        if abs(precise) > 1e-20:
            assert reals.sign(exact) == mp.sign(precise)
            assert reals.is_nonnegative(exact) == (precise > 0)
    assert kinds == {Fraction, Surd, Interval}


def test_sums_of_square_roots_cancel_exactly():
    root2, root3 = reals.sqrt(TWO), reals.sqrt(THREE)
    assert reals.sqrt(Fraction(9, 4)) == Fraction(3, 2)
    assert reals.sqrt(Fraction(8)) - 2 * root2 == 0
    assert (root2 + root3) * (root2 + root3) - 2 * reals.sqrt(Fraction(6)) == 5
    assert reals.reciprocal(root3 - root2) - root2 - root3 == 0


def test_a_sign_is_found_far_below_the_precision_of_floats():
    assert reals.sign(reals.sqrt(Fraction(10**40 + 1)) - 10**20) == 1
    assert reals.sign(reals.log(1 + Fraction(1, 10**40)) - Fraction(1, 10**40)) == -1


@pytest.mark.parametrize("question", [reals.sign, reals.is_nonnegative, reals.reciprocal, reals.sqrt, reals.log])
def test_an_interval_around_zero_answers_nothing(question):
    for number in (unproven_zero(), -unproven_zero(), reals.absolute(unproven_zero()) - Fraction(1, 10**200)):
        with pytest.raises(Undecided):
            question(number)


def test_an_absolute_value_stays_nonnegative_but_is_not_positive():
    size = reals.absolute(unproven_zero())
    for number in (size, size * Fraction(1, 3), size + size, -size * -size, reals.sqrt(size * 3)):
        assert reals.is_nonnegative(number)
        with pytest.raises(Undecided):
            reals.sign(number)
    for number in (-size, size - size):
        with pytest.raises(Undecided):
            reals.is_nonnegative(number)


@pytest.mark.parametrize(
    ("function", "argument"),
    [(reals.reciprocal, 0), (reals.sqrt, -1), (reals.log, 0), (reals.log, -2), (lambda x: reals.whole_power(x, -1), 0)],
)
def test_what_has_no_value_is_undefined(function, argument):
    with pytest.raises(Undefined):
        function(Fraction(argument))


def test_huge_numbers_become_intervals_or_are_given_up():
    power = reals.whole_power(THREE, 10**6)
    assert isinstance(power, Interval)
    assert mp.almosteq(mp.mpf(reals.midpoint(power)), mp.mpf(3) ** 10**6, 1e-80)
    with pytest.raises(Undecided):
        reals.exp(power)
    with pytest.raises(Undecided):
        reals.whole_power(THREE, 2**70)


@pytest.mark.parametrize("users_precision", [10, 1000])
def test_the_users_precision_neither_matters_nor_changes(users_precision):
    def radius(_):
        return reals.log(reals.exp(reals.sqrt(TWO)) + 1).ball.rad()

    expected = radius(None)
    with flint.ctx.workprec(users_precision), ThreadPoolExecutor(4) as threads:
        assert all(found == expected for found in threads.map(radius, range(400)))
        assert flint.ctx.prec == users_precision
