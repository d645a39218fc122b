"""What the theories of sets refuse, and what they state. test_laws.py tests their truth on instances."""

import pytest

from proofcheck.certify.premises import statement_of
from proofcheck.kernel import Certificate, Rejected, check, make
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import at_most, equal, forall, having
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.theories import LAWS, provisos
from proofcheck.kernel.theories.sets.existence import exists
from proofcheck.kernel.theories.sets.suprema import is_attained, is_bounded_above, supremum
from proofcheck.read import read_step

from .drawing import HALF, ONE, VECTOR, ZERO, A, Drawing, F, I, J, a, b, epsilon, eq, ge, gt, i, j, k, name_of, x, y
from .subjects.sets import STEP, VALUE, W, Z, a_projection, a_set, value

z, w = t.apply(Z), t.apply(W)
f, GUARD = t.apply(F, z), (gt(z - a),)


def test_laws_refuse_arguments_outside_their_scope():
    d = Drawing(0)
    box, projection, term = a_set(d, "set", "box"), a_projection(d)[0], t.apply(F, j)
    jumping = t.inverse(value), t.log(value), t.apply(F, value), t.exp(t.inverse(value)), supremum(W, value)
    around_x = having("set", [W], [w.T * x])
    for name, *arguments in [
        ("witness", J, (ge(j),), HALF),
        ("witness", W, (), a),
        ("some_value", Z, GUARD, gt(z - a)),
        ("some_value", name_of(a), GUARD, gt(b)),
        ("set_has_member", having("other", box.variables, box.terms), W),
        ("set_has_member", around_x, name_of(x)),
        ("set_has_member", having("set", [Z], [f]), J),
        ("largest_term_bounds", J, term, j),
        ("largest_term_bounds", J, term, a),
        ("largest_term_attained", J, term, j),
        ("largest_term_attained", J, term, a),
        ("largest_term_attained", Z, f, k),
        ("one_term", J, term, k, HALF),
        ("one_term", J, term, a, ONE),
        ("swap_sums", J, J, term, k, k),
        ("swap_sums", I, J, term, k, i),
        ("swap_sums", I, J, term, j, k),
        ("upper_bound", J, term, (), HALF),
        ("upper_bound", W, w, (), x),
        ("least_upper_bound", Z, f, GUARD, VALUE, z - value),
        ("least_upper_bound", Z, f, GUARD, J, -j),
        *(("least_upper_bound", Z, f, GUARD, VALUE, jumps) for jumps in jumping),
        ("norm_is_attained", "F", W, A),
        ("norm_is_attained", "2", Z, A),
        ("norm_is_attained", "2", W, w.T),
        ("norm_is_attained", "2", J, a),
        ("small_steps", STEP, t.apply(STEP), a),
        ("small_steps", STEP, a, t.inverse(t.apply(STEP))),
        ("small_steps", J, a, b),
        ("small_steps", W, a, b),
        ("obtuse_angle", having("other", projection.variables, projection.terms), x, y),
        ("obtuse_angle", projection, A, A),
    ]:
        with pytest.raises(Rejected):
            LAWS[name](*arguments)
            pytest.fail(f"{name} accepted its arguments")


def test_only_a_scalar_under_relations_has_a_supremum():
    for arguments in (("supremum", W, w), ("supremum", Z, f, a), ("largest term", J, x, k), ("least term", Z, f, k)):
        with pytest.raises(Rejected):
            make(*arguments)


def test_laws_ask_no_more_and_give_no_less_than_they_should():
    top, some, bounded = supremum(Z, f, *GUARD), exists(Z, GUARD), is_bounded_above(Z, f, GUARD)
    below_b = forall([Z], GUARD, ge(b - f))
    for (name, *arguments), *law in [
        (("witness", Z, GUARD, b), gt(b - a), some),
        (("some_value", Z, GUARD, gt(b)), some, forall([Z], GUARD, gt(b)), gt(b)),
        (("upper_bound", Z, f, GUARD, b), bounded, gt(b - a), at_most(t.apply(F, b), top)),
        (("least_upper_bound", Z, f, GUARD, VALUE, b - value), some, bounded, below_b, ge(b - top)),
        (("norm_is_attained", "1", W, x.T), exists(W, [eq(t.norm("1", w) - 1), equal(x.T * w, t.norm("inf", x))])),
    ]:
        needs, gives = LAWS[name](*arguments)
        assert [*needs, gives] == law, name


def test_a_guard_keeps_its_signs():
    assert len({exists(Z, [relation(z)]) for relation in (ge, gt, eq)}) == 3


def test_a_strict_bound_does_not_pass_to_a_supremum():
    assert LAWS["least_upper_bound"](Z, z, (gt(-z),), VALUE, -value).gives.op == ">="


def test_nothing_comes_out_of_a_supremum_or_a_largest_term():
    for over in (lambda p: supremum(Z, t.at(J, p, z)), lambda p: make("largest term", J, p, k)):
        term = t.apply(F, j)
        for body in (term * 2, -term, term * a, term + a, a, ZERO):
            (atom,) = over(body).atoms()
            assert len(over(body).terms) == 1
            assert t.at(atom.variable, atom.body, j) == body


def test_the_provisos_that_are_asked_for():
    def asked(op, *arguments):
        return [(list(proviso.formulas), proviso.says) for proviso in provisos(op, *arguments)]

    some, bounded = exists(Z, GUARD), is_bounded_above(Z, f, GUARD)
    finite = [([some], r"\text{ is over a non-empty set}"), ([bounded], r"\text{ is finite}")]
    attained = [([some, bounded, is_attained(Z, f, GUARD)], r"\text{ is attained}")]
    assert asked("supremum", Z, f, *GUARD) == asked("infimum", Z, -f, *GUARD) == finite
    assert asked("maximum", Z, f, *GUARD) == asked("minimum", Z, -f, *GUARD) == attained
    assert asked("supremum", Z, f) == [([is_bounded_above(Z, f, ())], r"\text{ is finite}")]
    assert asked("least term", J, j, k) == [([ge(k - 1)], r"\text{ is over a non-empty range}")]


def test_an_inner_proviso_is_assumed_only_where_the_outer_variable_runs():
    step = read_step("scalar s, t\nmap f: scalar, scalar -> scalar", r"\sup_{s > 0} \sup_t f(s, t) \ge 0")
    lowered = statement_of(step).lowered
    (inner,) = (each for each in lowered.conditions if hasattr(each, "premises"))
    assert inner.premises == (gt(t.apply(*inner.variables)),)
    assert inner.conclusion.name == "bounded above"


def test_the_least_upper_bound_holds_only_of_the_real_numbers():
    """The ordinary numbers are bounded by an infinite one, and have no supremum."""
    law = LAWS["least_upper_bound"](Z, f, GUARD, VALUE, b - value)
    assumed = tuple(Certificate("assume", (premise,)) for premise in law.needs)
    proof = Certificate("least_upper_bound", (Z, f, GUARD, VALUE, b - value), assumed)
    assert check(law.gives, law.needs, proof).conclusion == law.gives
    with pytest.raises(Rejected, match="small parameter"):
        check(law.gives, [*law.needs, gt(epsilon)], proof)


def test_a_new_variable_of_any_sort_may_name_a_member():
    box = a_set(Drawing(0), "convex set", "box")
    assert LAWS["set_has_member"](box, W) == LAWS["set_has_member"](box, Name("other", shape=VECTOR))
