"""Exact linear algebra, against NumPy and values known in closed form."""

from fractions import Fraction

import numpy as np
import pytest

from proofcheck.numeric.exact import matrices, reals
from proofcheck.numeric.exact.reals import Undefined
from proofcheck.numeric.exact.series import EPSILON, order

ROOT_2 = reals.sqrt(Fraction(2))


def exact(rows):
    return matrices.matrix([[Fraction(int(entry)) for entry in row] for row in rows])


def floats(value):
    return matrices.each(reals.approximate, value).astype(float)


def random_matrix(rows, columns):
    return np.random.default_rng([rows, columns]).integers(-5, 6, (rows, columns))


def test_the_inverse_of_a_hilbert_matrix_is_whole():
    hilbert = matrices.matrix([[Fraction(1, i + j + 1) for j in range(3)] for i in range(3)])
    assert matrices.inverse(hilbert).tolist() == [[9, -36, 30], [-36, 192, -180], [30, -180, 180]]


def test_a_matrix_of_surds_is_inverted_with_a_change_of_rows():
    value = exact([[0, 1], [1, 1]]) * ROOT_2
    assert matrices.vanishes(matrices.inverse(value) * ROOT_2 - exact([[-1, 1], [1, 0]]))


@pytest.mark.parametrize("factor", [Fraction(1), ROOT_2])
def test_a_singular_matrix_has_no_inverse(factor):
    with pytest.raises(Undefined):
        matrices.inverse(exact([[1, 2], [2, 4]]) * factor)


@pytest.mark.parametrize("factor", [Fraction(1, 3), ROOT_2])
def test_products_and_powers_match_numpy(factor):
    wide, tall, square = (exact(random_matrix(*shape)) * factor for shape in ((2, 3), (3, 4), (3, 3)))
    assert floats(matrices.product(wide, tall)) == pytest.approx(floats(wide) @ floats(tall))
    for exponent in (-2, 0, 1, 5):
        expected = np.linalg.matrix_power(floats(square), exponent)
        assert floats(matrices.power(square, exponent)) == pytest.approx(expected)


@pytest.mark.parametrize("shape", [(1, 1), (4, 1), (1, 4), (2, 2), (2, 5), (3, 3), (6, 4)])
@pytest.mark.parametrize(("kind", "numpy_kind"), [("1", 1), ("2", 2), ("inf", np.inf), ("F", "fro")])
def test_norms_match_numpy(shape, kind, numpy_kind):
    value = random_matrix(*shape)
    found = reals.approximate(matrices.norm(exact(value), kind))
    assert found == pytest.approx(np.linalg.norm(value, numpy_kind), rel=1e-12)


def test_a_rational_spectral_norm_is_exact():
    assert matrices.norm(exact(np.ones((4, 4))), "2") == 4


def test_an_irrational_spectral_norm_is_enclosed():
    path = exact([[2, -1, 0], [-1, 2, -1], [0, -1, 2]])
    assert matrices.norm(path, "2").ball.contains(reals.enclose(2 + ROOT_2).ball)


def test_the_spectral_norm_of_a_series_has_the_right_leading_term():
    norm = matrices.norm(exact(np.ones((3, 3))) * EPSILON + matrices.identity(3) * EPSILON * EPSILON, "2")
    assert order(norm - 3 * EPSILON) == 2


@pytest.mark.parametrize(
    ("rows", "least_pivot"),
    [
        ([[2, 1], [1, 1]], 1),
        ([[1, 1], [1, 1]], 0),
        ([[0, 0], [0, 1]], 0),
        ([[0, 1], [1, 5]], -1),
        ([[1, 2], [2, 1]], -1),
    ],
)
def test_completing_squares_tells_definite_from_indefinite(rows, least_pivot):
    assert matrices.complete_squares(exact(rows), 2)[0] == least_pivot
