"""The quick arithmetic of the linear programs, against the plain one."""

import random
from fractions import Fraction

from proofcheck.kernel.polynomials import UNIT, Name
from proofcheck.kernel.terms import apply
from proofcheck.prove.linear.programs import Column, is_badly_scaled
from proofcheck.prove.linear.squares import _nearest, square_of


def test_weights_are_rounded_to_the_nearest_simple_fraction():
    draw = random.Random(0)
    for x in [0.0, 1.0, -1.0, 0.5, -0.5, 0.375, 0.75, *(round(draw.uniform(-1, 1), 9) for _ in range(300))]:
        for largest in (1, 2, 4, 12, 100, 10_000):
            assert _nearest(x, largest) == Fraction(x).limit_denominator(largest).as_integer_ratio()


def test_a_square_is_the_same_in_whole_numbers():
    a = apply(Name("a"))
    x, y = (apply(Name(letter, shape=("n", UNIT))) for letter in "xy")
    for root in (a - 2, a * Fraction(2, 3) + Fraction(1, 2), x * Fraction(1, 2) - a * y * Fraction(3, 7) + y):
        assert square_of(root) == root.T * root


def test_entries_far_from_one_are_badly_scaled():
    entries = (1, -999_999, Fraction(-1, 999_999), 10**6, Fraction(-1, 10**7), 10**400)
    assert [is_badly_scaled([Column({"row": entry}, False, False)]) for entry in entries] == [False] * 3 + [True] * 3
