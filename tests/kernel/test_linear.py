"""What the property tests of linear algebra cannot show: normal forms, provisos and refusals."""

import pytest

from proofcheck.kernel import Rejected, make
from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.theories import LAWS, provisos
from proofcheck.kernel.theories.linear.blocks import injection, of_cells
from proofcheck.kernel.theories.linear.determinants import det
from proofcheck.kernel.theories.linear.loewner import least

from .drawing import MATRIX, ONE, TALL, A, B, a, b, eq, ge, gt, k, x, y

EYE = t.identity(MATRIX)
W = t.apply(Name("W", shape=TALL))


def test_normal_forms():
    assert least(EYE * a) == a
    assert least(A * 3) == least(A) * 3 != -least(A * -3)
    assert make("least singular value", EYE * a) == t.absolute(a)
    assert make("matrix root", t.inverse(A)) == make("inverse root", A)
    assert det(A.T * t.inverse(B) * t.power(A, k)) == det(A) * t.inverse(det(B)) * t.power(det(A), k)
    assert det(A * 0) == Poly.of(0)
    assert make("lp norm", x, ONE * 2) == make("euclidean dual", x) == t.norm("2", x)
    assert make("trace", t.identity(("n⊕1", "n⊕1"))) == t.dimension("n") + 1


def test_the_shape_of_blocks_does_not_depend_on_their_grouping():
    assert make("stacked", make("stacked", a, b), a).shape == make("stacked", a, b, a).shape == ("n_{3}", "1")
    assert make("stacked", *[a] * 10).shape == ("⊕".join("1" * 10), "1")
    assert of_cells(((A, x), (y.T, a))).shape == ("n⊕1", "n⊕1")


def test_the_provisos_that_are_asked_for():
    def asked(op, *arguments):
        return [formula for proviso in provisos(op, *arguments) for formula in proviso.formulas]

    assert asked("least eigenvalue", A) == asked("largest eigenvalue", A) == [eq(A.T - A)]
    assert asked("least eigenvalue", A + A.T) == asked("loewner below", A, B) == []
    assert asked("matrix root", A) == asked("weighted norm", x, A) == [ge(least(A))]
    assert asked("inverse root", A) == [gt(least(A))]
    assert asked("lp norm", x, a) == [ge(a - 1)]


@pytest.mark.parametrize("label", ["2:n_{2}", "-1:n_{2}", "01:n⊕n", "1:n", "n"])
def test_there_is_no_block_outside_a_dimension(label):
    with pytest.raises(Rejected):
        injection(label)


def test_laws_refuse_arguments_outside_their_scope():
    blocks, large = of_cells(((A, B), (B, A))), ((a,) * 6,) * 6
    ragged = (a, Poly.of(0)), (t.apply(Name("r", shape=("1", "n_{2}"))),)
    for name, *arguments in [
        ("congruence", A, W),
        ("congruence", a, A),
        ("trace_hoelder", a, A),
        ("weighted_cauchy_schwarz", A, A, B),
        ("least_stretch", "1", A, x),
        ("least_stretch", "2", A, a),
        ("root_stretches", "least", A, B),
        ("det_of_outer_product", A, B),
        ("det_of_update", A, a, B),
        ("det_by_expansion", of_cells(large), large),
        ("det_by_expansion", blocks, ((A, B), (B, A))),
        ("det_by_expansion", of_cells(ragged), ragged),
        ("det_of_blocks", "neither", blocks, A, B, B, A),
        ("det_of_blocks", "first", of_cells(((x, A), (a, y.T))), x, A, a, y.T),
        ("norm_of_cells", "1", blocks, ((A, B), (B, A))),
        ("entry_of_blocks", blocks, 1, 1),
        ("minkowski", a, ((A, x),)),
        ("hoelder", A, a, B, b),
    ]:
        with pytest.raises(Rejected):
            LAWS[name](*arguments)
            pytest.fail(f"{name} accepted its arguments")
