"""Wherever the premises of an axiom or a library lemma hold at the table's values, so does its conclusion."""

from contextlib import suppress
from itertools import product

import pytest

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import at_most, equal, forall, having
from proofcheck.kernel.laws import Law, Order, axiom, ordered
from proofcheck.kernel.polynomials import Name, Poly, require
from proofcheck.kernel.theories import LAWS
from proofcheck.kernel.theories.asymptotics import within_big_o
from proofcheck.kernel.theories.entrywise import diagonal
from proofcheck.kernel.theories.norms import Kind

from .drawing import (
    EPSILON,
    HALF,
    MATRIX,
    ONE,
    TALL,
    A,
    B,
    D,
    Drawing,
    F,
    I,
    J,
    Q,
    V,
    a,
    b,
    c,
    epsilon,
    eq,
    ge,
    gt,
    i,
    j,
    k,
    l,
    name_of,
    ne,
    s,
    x,
    y,
)
from .floats import Undecided
from .instances import DRAWINGS, a_filter, a_map, drawing_of, spoiled
from .subjects import subject_of, subjects

DRAWS = 60
WORLDS = 3
MAX_ROUNDS = 6
# The positions of the premises whose absence no instance here would show.
UNSEEN = {"power_of_product": {0, 1}, "filter_class": {1, 2}, "daleckii_krein": {3}}


# The drawings of these laws also give arguments that they refuse.
LOOSELY_DRAWN = ("sign", "decomposition", "small_enough", "explicit_constant")


def trials(schema, arguments, d, *, may_refuse):
    """Tests one use of a law. For each world it gives the truth of each premise, and of the conclusion."""
    try:
        law = schema(*arguments)
    except (Rejected, KeyError, ValueError):
        assert may_refuse
        return []
    found = []
    for _ in range(WORLDS):
        world = subject_of(schema.state).world(d.getrandbits(32), unbounded=schema.numbers == "infinitesimal")
        with suppress(Undecided):
            *premises, conclusion = map(world.holds, (*law.needs, law.gives))
            assert conclusion or not all(premises), f"{schema.name} fails in world {world.seed}"
            found.append((premises, conclusion))
    return found


def examine(schema):
    subject = subject_of(schema.state)
    (draw, variants), d = drawing_of(schema), Drawing(schema.name)
    is_loose = schema.name in (*LOOSELY_DRAWN, *subject.loosely_drawn)
    results = {words: [] for words in variants}
    # A new operator changes what is drawn, so a round that shows too little is followed by another.
    for _ in range(MAX_ROUNDS):
        for words, _ in product(variants, range(max(DRAWS // len(variants), 12))):
            arguments = draw(d, *words)
            results[words] += trials(schema, arguments, d, may_refuse=is_loose)
            trials(schema, spoiled(d, arguments), d, may_refuse=True)
        if not (gap := shortfall(schema, results)):
            return
    pytest.fail(gap)


def shortfall(schema, results):
    for words, found in results.items():
        if sum(all(premises) for premises, _ in found) < 3:
            return f"{words} is hardly tested"
    # The instances are sharp enough if, without any one of its premises, the law would have failed on them.
    outcomes = [outcome for found in results.values() for outcome in found]
    needed = {premises.index(False) for premises, holds in outcomes if not holds and premises.count(False) == 1}
    excused = (UNSEEN | subject_of(schema.state).unseen).get(schema.name, set())
    unseen = set(range(max(len(premises) for premises, _ in outcomes))) - needed - excused
    return f"no instance needs the premises {unseen}" if unseen else ""


@pytest.mark.parametrize("name", LAWS)
def test_law_holds(name):
    examine(LAWS[name])


def test_no_drawing_has_outlived_its_law():
    assert all(drawings.keys() <= LAWS.keys() for drawings in (DRAWINGS, *(each.drawings for each in subjects())))


def triangle(kind: Kind, p: Poly, q: Poly) -> Law:
    return Law((), at_most(t.norm(kind, p + q), t.norm(kind, p) + t.norm(kind, q)))


def false_of_matrices(p: Poly, q: Poly) -> Law:
    return Law((), equal(t.norm("2", p * q), t.norm("2", q * p)))


def false_when_strict(op: Order, p: Poly) -> Law:
    return Law((), ordered(op, p * p))


def vacuous(p: Poly) -> Law:
    return Law([gt(-p * p)], ge(p))


def overcautious(p: Poly) -> Law:
    return Law([ge(p)], ge(p * p))


def refusing(p: Poly) -> Law:
    require(p.shape == ("k", "k"), "never drawn")
    return Law((), eq(p - p))


def oddly_typed(n: int) -> Law:
    return Law((), ge(Poly.of(n * n)))


def test_a_new_law_needs_no_drawing():
    examine(axiom()(triangle))


@pytest.mark.parametrize(
    ("state", "complaint"),
    [
        (false_of_matrices, "fails in world"),
        (false_when_strict, "fails in world"),
        (vacuous, "hardly tested"),
        (overcautious, "no instance needs"),
        (refusing, "refuses all arguments"),
        (oddly_typed, "cannot be drawn"),
    ],
)
def test_a_new_law_that_is_false_or_goes_untested_is_reported(state, complaint):
    with pytest.raises((AssertionError, pytest.fail.Exception), match=complaint):
        examine(axiom()(state))


def test_the_unseen_premises_are_asked_for():
    h = a_filter(Drawing(0), "filter")
    assert LAWS["power_of_product"](a, b, c).needs == (ge(a), ge(b))
    assert LAWS["daleckii_krein"](h, Q, D, A, EPSILON).needs[3] == within_big_o(t.norm("2", D), ONE)


def pieces(kind, *factors):
    return "decomposition", kind, t.multiply(f for _, f in factors), (factors,)


def test_laws_refuse_arguments_outside_their_scope():
    f, v, tall = t.apply(F, j), t.apply(V, j), t.apply(Name("A", "varying", TALL))
    h, sigma = a_filter(Drawing(0), "filter"), a_map(Drawing(0))
    varying = type(h)(h.name, h.variables, tuple(term * s for term in h.terms))
    for name, *arguments in [
        ("sign", a * a * a),
        ("sign", a * a * b),
        ("sign", -ONE),
        ("square", A),
        ("whole_gap", k * HALF),
        pieces("F", ("F", x.T), ("2", y), ("2", A)),
        pieces("F", ("2", A), ("2", B)),
        pieces("F", ("F", A), ("1", B)),
        pieces("1", ("1", A), ("2", B)),
        pieces("1", ("2", A), ("2", B)),
        pieces("2", ("1", x.T), ("inf", y)),
        ("rank_one", "2", A, B),
        ("rank_one", "2", x.T, y),
        ("isometry", "1", Q, x),
        ("isometry", "any", Q, x),
        ("isometry", "2", Q, a),
        ("reciprocal_sign", "=", a),
        *(("add_exponents", because, a, *e) for because in ("natural", "invertible") for e in ((k, b), (b, k))),
        ("split_range", "sum", J, f, HALF, k),
        ("split_range", "sum", J, f, k, HALF),
        ("split_range", "sum", J, f, j, k),
        ("reverse_sum", J, f, a),
        ("reverse_sum", J, f, j),
        ("constant_terms", "sum", J, f, k),
        ("constant_terms", "sum", J, a, b),
        ("termwise", "!=", J, f, k),
        ("termwise", ">=", J, f, a),
        ("termwise", ">=", J, f, j),
        ("termwise", ">=", name_of(s), s, ONE),
        ("sum_triangle", "2", J, v, a),
        ("small_enough", name_of(a), b),
        ("small_enough", EPSILON, s),
        ("explicit_constant", a, b, t.inverse(epsilon)),
        ("neumann", "2", A, a, B),
        ("neumann", "2", A, B, a),
        ("norm_of_power", "F", A, k),
        ("norm_of_power", "2", a, b),
        ("power_of_product", A, B, k),
        ("power_of_power", A, k, l),
        ("sum_cauchy_schwarz", J, f, f, a),
        ("geometric_converges", "2", J, f),
        ("geometric_converges", "2", name_of(s), a),
        ("geometric_series", J, f),
        ("multiples_converge", J, f, j, f, ONE),
        ("multiples_converge", J, f, ONE, f, j),
        ("bounded_partial_sums", None, J, J, ONE, a),
        ("bounded_partial_sums", None, J, I, f * i, a),
        ("bounded_partial_sums", None, J, I, f, i),
        ("bounded_partial_sums", None, J, name_of(s), f, a),
        ("partial_sum", J, f, a),
        ("filter_class", h, D, D),
        ("filter_equivariance", type(h)("other", h.variables, h.terms), Q, A),
        ("filter_equivariance", h, ONE, A),
        ("filter_equivariance", h, tall, A),
        ("pointwise_equivariance", type(h)("other", sigma.variables, sigma.terms), Q, x),
        ("daleckii_krein", h, Q, D, A, name_of(a)),
        ("daleckii_krein", varying, Q, D, A, EPSILON),
    ]:
        with pytest.raises(Rejected):
            LAWS[name](*arguments)
            pytest.fail(f"{name} accepted its arguments")


def test_laws_ask_no_more_and_give_no_less_than_they_should():
    """A property test passes a law that has become weaker."""
    f, v, norm, power = t.apply(F, j), t.apply(V, j), t.norm, t.power
    total, multiplied, within = t.summation(J, f, k), t.product(J, f, k), [ge(j), ge(k - j - 1)]
    split = equal(power(a, k + l), power(a, k) * power(a, l))
    for (name, *arguments), *law in [
        (("sign", a * a * norm("1", x)), ge(a * a * norm("1", x))),
        (("sign", epsilon), gt(epsilon)),
        (("whole_gap", k), gt(k), ge(k - 1)),
        (
            pieces("F", ("2", A), ("1", a), ("F", B)),
            eq(A * 0),
            at_most(norm("F", A * B * a), norm("2", A * a) * norm("F", B)),
        ),
        (pieces("1", ("1", A), ("1", x)), eq(x * 0), at_most(norm("1", A * x), norm("1", A) * norm("1", x))),
        (pieces("F", ("1", x.T), ("1", y)), eq(a * 0), at_most(t.absolute(x.T * y), norm("inf", x) * norm("1", y))),
        (("euclidean_square", x), equal(norm("2", x) * norm("2", x), x.T * x)),
        (("cancellation", a), ne(a), equal(a * t.inverse(a), ONE)),
        (("add_exponents", "positive", a, k, l), gt(a), split),
        (("add_exponents", "natural", a, k, l), ge(k), ge(l), split),
        (("add_exponents", "invertible", a, k, l), ne(a), split),
        (("empty_range", "sum", J, f, k), ge(-k), eq(total)),
        (("constant_terms", "sum", J, a, k), ge(k), equal(t.summation(J, a, k), a * k)),
        (("termwise", ">=", J, f, k), forall([J], within, ge(f)), ge(total)),
        (("termwise", ">", J, f, k), forall([J], within, gt(f)), ge(k - 1), gt(total)),
        (("product_sign", ">", J, f, k), forall([J], within, gt(f)), gt(multiplied)),
        (("sum_triangle", "1", J, v, k), at_most(norm("1", t.summation(J, v, k)), t.summation(J, norm("1", v), k))),
        (("small_enough", EPSILON, a), gt(ONE - a * epsilon)),
        (("equivalent_norms", "2", "F", A), at_most(norm("2", A), norm("F", A))),
        (("schur_test", A), at_most(norm("2", A) * norm("2", A), norm("1", A) * norm("inf", A))),
        (("rising_powers", ">", a, b, c), gt(a - 1), gt(c - b), gt(power(a, c) - power(a, b))),
        (("power_of_product", a, b, k), equal(power(a * b, k), power(a, k) * power(b, k))),
        (("power_of_power", a, k, l), equal(power(power(a, k), l), power(a, k * l))),
        (("norm_of_power", "2", a, k), equal(t.absolute(power(a, k)), power(t.absolute(a), k))),
        (
            ("monotone_product", J, f, a, k),
            forall([J], within, ge(f)),
            forall([J], within, ge(a - f)),
            ge(t.product(J, a, k) - multiplied),
        ),
        (
            ("bounded_partial_sums", "1", J, I, v, a),
            forall([I], [ge(i)], ge(a - norm("1", t.summation(J, v, i)))),
            ge(a - norm("1", t.series(J, v))),
        ),
        (("exp_tangent", a), at_most(a + 1, t.exp(a))),
        (("diagonal_factor", "left", D, A, B), diagonal(D), equal(t.hadamard(A, D * B), D * t.hadamard(A, B))),
    ]:
        needs, gives = LAWS[name](*arguments)
        assert [*needs, gives] == law, name


def test_a_filter_class_bounds_slopes_on_its_own_interval():
    slopes = t.apply(Name("slopes", "steady", MATRIX, (MATRIX, MATRIX)), A, B)
    h = having("integral lipschitz filter", [name_of(A), name_of(B)], [A, slopes, c, a - b, a + b])
    inside = [at_most(t.norm("2", z - t.identity(MATRIX) * a), b) for z in (A, B)]
    bound = at_most(t.maxabs(A * slopes + slopes * B), c * 2)
    assert LAWS["filter_class"](h, A, B) == ([h, diagonal(A), diagonal(B), *inside], bound)
