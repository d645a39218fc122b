"""Equal expressions meet in the normal form, different ones stay apart, and substitution captures nothing."""

import pickle
from contextlib import suppress
from fractions import Fraction

import pytest

from proofcheck.kernel import Rejected, make
from proofcheck.kernel import terms as t
from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.forms import require_well_formed
from proofcheck.kernel.formulas import Forall, assignment, at_most, equal, forall, free_names, having, replaced
from proofcheck.kernel.polynomials import Name, Poly, quotient, total

from .drawing import (
    HALF,
    MATRIX,
    ONE,
    SCALAR,
    TALL,
    VECTOR,
    ZERO,
    A,
    B,
    Drawing,
    F,
    G,
    I,
    J,
    K,
    V,
    a,
    b,
    built,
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
from .floats import Undecided, number
from .worlds import World, same

UNIT_MATRIX = t.identity(MATRIX)
R = t.apply(Name("A", "varying", TALL))


def f(p):
    return t.apply(F, p)


def v(p):
    return t.apply(V, p)


def test_substitution_is_evaluation_at_the_new_values():
    d, compared = Drawing(0), 0
    for _ in range(100):
        p = built(d.tree(d.shape(), 2, (J,)))
        values = {name: d.term(name.shape, 1, (I,)) for name in sorted(p.free) if not name.domain}
        values |= {name: d.one(d.whole(), i, j) for name in values if name.kind == "whole"}
        changed, world = t.substitute(p, {name: ((), value) for name, value in values.items()}), World(d.random())
        require_well_formed((changed,))
        with suppress(Undecided):
            expected = world.where({name: world.value(value) for name, value in values.items()}).value(p)
            assert same(world.value(changed), expected)
            compared += 1
    assert compared > 85


def test_only_a_scalar_factor_comes_out_of_a_series():
    assert t.series(J, f(j) + f(j + 1)) != t.series(J, f(j)) + t.series(J, f(j + 1))
    assert t.series(J, A * v(j)) != A * t.series(J, v(j))


def test_ring_laws():
    d = Drawing(0)
    for _ in range(25):
        rows, left, right, columns = (d.choice("1nm") for _ in range(4))
        p, r, w = d.term((rows, left)), d.term((left, right)), d.term((right, columns))
        other = d.term(p.shape)
        assert (p * r) * w == p * (r * w)
        assert (p + other) * r == other * r + p * r
        assert (p * r).T == r.T * p.T
        assert p.T.T == p == -p * -1
        assert not p - p
        assert hash(p + other) == hash(other + p)


def test_equal_expressions_have_one_form():
    exp, sqrt, log = t.exp, t.sqrt, t.log
    lopsided = [t.summation(n, t.norm("2", v(t.apply(n)) * 2 - y), k) for n in (Name(z, "whole") for z in "ijpqrs")]
    for left, right in [
        *((each, lopsided[0]) for each in lopsided),
        (x.T * A * y, y.T * A.T * x),
        (x * y.T * x, x * (x.T * y)),
        (x.T * y * x.T * y, t.power(x.T * y, ONE * 2)),
        (x * (y.T * A) * (B * y * x.T * A), x * x.T * A * (y.T * A * B * y)),
        (t.summation(J, x.T * t.power(A, j) * y, k), x.T * t.summation(J, t.power(A, j), k) * y),
        (t.summation(J, A * x * f(j), k), A * x * t.summation(J, f(j), k)),
        (t.product(J, a, ONE * 64), t.power(a, ONE * 64)),
        (t.norm("1", x.T), t.norm("inf", x)),
        (t.norm("F", x), t.norm("2", x)),
        (t.norm("any", a), t.absolute(-a)),
        (t.norm("F", UNIT_MATRIX), sqrt(t.dimension("n"))),
        (t.norm("any", UNIT_MATRIX), ONE),
        (t.norm("2", A * 0), ZERO),
        (t.norm("1", (y - x) * a * a * b * -3), t.norm("1", x - y) * a * a * t.absolute(b) * 3),
        (t.absolute(t.inverse(a) * exp(b)), t.inverse(t.absolute(a)) * exp(b)),
        (t.inverse(t.inverse(a + b) * c * 2), (a + b) * t.inverse(c) * HALF),
        (t.inverse(UNIT_MATRIX * a), UNIT_MATRIX * t.inverse(a)),
        (t.inverse(A).T, t.inverse(A.T)),
        (t.inverse(ZERO), ZERO),
        (t.power(A, k).T, t.power(A.T, k)),
        (t.power(ZERO, ZERO), ONE),
        (t.power(ONE, a), ONE),
        (t.power(a, HALF), sqrt(a)),
        (t.power(A, -ONE * 2), t.inverse(A) * t.inverse(A)),
        (t.power(a + b, ONE * 2), a * a + a * b * 2 + b * b),
        (t.power(a, ONE * 512), t.multiply([a] * 512)),
        (sqrt(ZERO) + log(ONE), ZERO),
        (sqrt(ONE), exp(ZERO)),
        (t.hadamard(A, B + A).T, t.hadamard(B.T, A.T) + t.hadamard(A.T, A.T)),
        (t.hadamard(UNIT_MATRIX, UNIT_MATRIX), UNIT_MATRIX),
        (t.dimension("1"), ONE),
        (t.summation(J, j, ONE * 64), ONE * 2016),
        (t.product(J, j + 1, ONE * 4), ONE * 24),
        (t.summation(J, j, -ONE), ZERO),
        (t.summation(J, A * v(j) * a + v(j) * 2, k), (A * a + UNIT_MATRIX * 2) * t.summation(I, v(i), k)),
        (t.summation(J, v(j).T * x, k), x.T * t.summation(J, v(j), k)),
        (t.summation(J, v(j), k).T, t.summation(J, v(j).T, k)),
        (t.series(J, v(j) * a * 2), t.series(I, v(i)) * a * 2),
        (t.series(J, ZERO), ZERO),
        (t.at(name_of(a), t.series(J, f(j + a)), b), t.series(J, f(j + b))),
        (t.at(name_of(A), t.eigvec(A), B), t.eigvec(B)),
        (rebuild(next(t.dimension("n").atoms()), lambda p: p), t.dimension("n")),
    ]:
        assert left == right


def test_different_expressions_stay_apart():
    for left, right in [
        (A * B, B * A),
        (A.T, A),
        (ONE, UNIT_MATRIX),
        (x * 0, ZERO),
        (ONE, 1),
        (a * t.inverse(a), ONE),
        (t.inverse(A * B), t.inverse(B) * t.inverse(A)),
        (t.norm("any", x.T), t.norm("any", x)),
        (t.norm("F", A), t.norm("2", A)),
        (t.dimension("n"), t.dimension("m")),
        (t.eigvec(A), t.eigval(A)),
        (t.power(A, HALF), t.power(A, ONE)),
        (t.summation(J, ONE, k), k),
        (t.summation(J, ONE, HALF), ZERO),
        (t.apply(Name("a", "varying")), a),
    ]:
        assert left != right


def test_huge_powers_and_long_sums_stay_folded():
    nested = t.power(t.power(t.power(a, ONE * 500), ONE * 500), ONE * 500)
    tower = t.power(ONE * 9**500, ONE * 500)
    for p in (nested, tower, t.power(a, ONE * 513), t.power(A + B, ONE * 3), t.power(A * B * A, ONE * 400)):
        assert [atom.op for atom in p.atoms()] == ["power"]
    assert [atom.op for atom in (t.summation(J, j, ONE * 65) + t.product(J, j, ONE * 65)).atoms()] == ["sum", "product"]
    wide = total(SCALAR, (f(ONE * n) for n in range(224)))
    with pytest.raises(Rejected):
        wide * wide


def test_substitution_captures_no_variable():
    inner = t.summation(J, f(j * i), k)
    assert t.at(I, inner, j) == t.summation(I, f(i * j), k)
    assert t.at(J, inner, l) == inner
    assert t.at(K, t.summation(K, f(k), k), l) == t.summation(J, f(j), l)
    double = t.summation(I, f(t.summation(J, f(i - j), i)), k)
    assert double.free == {F, K}
    assert double != t.summation(I, f(t.summation(J, f(j - i), i)), k)
    assert t.at(K, double, ONE * 2) == f(ZERO) + f(f(ONE))


def test_functions_are_replaced_all_at_once():
    u, swap = name_of(a), {name_of(a): ((), b), name_of(b): ((), a)}
    assert t.substitute(f(f(b)) * a, {F: ((u,), f(a) + b), name_of(b): ((), c)}) == (f(f(c) + b) + b) * a
    assert t.substitute(a - b * 2, swap) == b - a * 2
    outer, inner = (t.summation(J, f(j * a), count) for count in (k, l))
    assert t.substitute(outer, {F: ((u,), inner)}) == t.summation(I, t.summation(J, f(j * i * a), l), k)


def test_a_sum_is_never_opened_inside_itself():
    p = t.summation(J, f(j * a), k)
    with pytest.raises(Rejected):
        t.substitute(p, {F: ((name_of(a),), p)})


def test_what_is_whole_steady_or_bounded():
    big_o, exp = t.big_o(s, epsilon), t.exp(a)
    fixed = [a, k, f(a), t.inverse(a), big_o, t.inverse(big_o), t.summation(J, f(j) * exp, k), t.series(J, f(j))]
    fixed.append(t.summation(J, t.big_o(s, j) * f(j), k))
    moving = [s, f(s), f(epsilon), t.inverse(epsilon), t.inverse(big_o + s), t.norm("2", x), t.summation(J, j, s)]
    assert all(t.is_bounded(p * epsilon + 1) and all(map(t.is_steady, p.atoms())) for p in fixed)
    assert not any(t.is_bounded(p + a) for p in (*moving, f(big_o), t.series(J, f(j) * t.inverse(big_o + j))))
    assert not t.is_steady(next(epsilon.atoms()))
    assert t.is_steady(next(t.inverse(big_o + f(s)).atoms()), (name_of(s),))
    assert all(map(t.is_whole, (ZERO, k * l - 2, t.dimension("n"), k * HALF * 2)))
    assert not any(map(t.is_whole, (HALF, k * HALF, a, k + a, f(k), t.inverse(k), t.absolute(a), UNIT_MATRIX)))


def test_known_signs():
    size, exp = t.norm("2", x), t.exp(a)
    positive = [exp, epsilon, t.dimension("n")]
    signed = [size, t.inverse(size), t.sqrt(a), t.maxabs(A), t.big_o(a, b)]
    unknown = [a, k, f(size), t.inverse(a), t.inverse(size - 1), t.inverse(exp - size), t.inverse(A * size), x.T * y]
    for p in (*positive, *signed, *unknown, t.log(size), t.power(a, k)):
        (atom,) = p.atoms()
        assert (t.is_positive(atom), t.is_non_negative(atom)) == (p in positive, p in positive + signed)


def test_the_parts_of_an_atom_have_names():
    (power,), (size,), (dot,), (summed,) = (
        p.atoms() for p in (t.power(a, k), t.norm("1", x), x.T * x, t.summation(J, f(j), k))
    )
    assert (power.base, power.exponent, size.kind, size.operand) == (a, k, "1", x)
    assert list(map(Poly.of, dot.letters)) == [x.T, x]
    assert (summed.body, summed.count, summed.guard) == (f(t.apply(summed.variable)), k, ())
    assert Poly.of(size.with_operands([y])) == t.norm("1", y)
    assert Poly.of(summed.with_operands([l])) == t.summation(J, f(j), l)


def test_quotients_of_monomials():
    ((top, _),), ((bottom, _),) = (a * a * b).terms, (a * b).terms
    assert t.of_monomial(quotient(top, bottom)) == a
    assert quotient(top, top) == ()
    assert quotient(bottom, top) is None
    assert quotient((), bottom) is None


def test_terms_survive_pickling():
    p = t.summation(J, t.norm("2", v(j) - x), k)
    assert pickle.loads(pickle.dumps(p)) == p


def test_spectral_functions_have_their_shapes():
    assert [make(op, A).shape for op in ("maxabs", "eigval", "eigvec")] == [SCALAR, MATRIX, MATRIX]


def test_negation_is_exact():
    assert (at_most(a, b), equal(a, b), eq(a).negation) == (ge(b - a), eq(a - b), ne(a))
    for relation in (ge(a), gt(a), eq(a), ne(a)):
        for value in (-1, 0, 1):
            world = World(0).where({name_of(a): number(value)})
            assert world.holds(relation) != world.holds(relation.negation)
        assert relation.negation.negation == relation


def test_quantifiers_bind_their_variables():
    general = forall([J, name_of(x)], [ge(j - k)], eq(v(j) - x))
    assert general == forall([I, name_of(y)], [ge(i - k)], eq(v(i) - y))
    assert free_names(general) == {K, V}
    assert replaced(general, assignment([K, J], [j, l])) == forall([I, name_of(x)], [ge(i - j)], eq(v(i) - x))
    assert forall([], [], ge(a)) == ge(a)
    assert replaced(forall([], [ge(a), ge(b), ge(k)], gt(a)), assignment([K], [l])).premises == (ge(a), ge(b), ge(l))
    assert forall([], [ge(b)], ge(a)) == Forall((), (ge(b),), ge(a))
    named = having("converges", [J], [f(j) * a])
    assert named == having("converges", [I], [f(i) * a])
    require_well_formed((general, named))
    assert named != having("diverges", [J], [f(j) * a])
    assert named.at(k) == (f(k) * a,)
    assert replaced(named, assignment([name_of(a)], [j])) == having("converges", [I], [f(i) * j])
    assert free_names([named, (J, "text", b)]) == {F, name_of(a), J, name_of(b)}
    assert forall([J], [], having("converges", [I], [f(i - j)])) != forall(
        [J], [], having("converges", [I], [f(j - i)])
    )


def test_ill_sorted_terms_and_formulas_are_refused():
    for position, build in enumerate([
        lambda: x + a,
        lambda: total(VECTOR, [x, x.T]),
        lambda: x * y,
        lambda: R * R,
        lambda: a * 0.5,
        lambda: t.identity(TALL),
        lambda: t.apply(G, a),
        lambda: t.apply(G),
        lambda: t.apply(Name("k", "whole", VECTOR)),
        lambda: t.apply(Name("k", "whole", SCALAR, (SCALAR,)), a),
        lambda: t.apply(Name("e", "small", VECTOR)),
        lambda: t.norm("3", x),
        lambda: t.absolute(x),
        lambda: t.inverse(R),
        lambda: t.power(x, ONE),
        lambda: t.power(a, x),
        lambda: make("arctan", a),
        lambda: make("add"),
        lambda: make("add", a, x),
        lambda: make("inner", A, B),
        lambda: make("inner", x, a),
        lambda: make("max", x),
        lambda: make("min", x),
        lambda: make("max", a, x),
        lambda: make("exp", a, b),
        lambda: t.exp(A),
        lambda: make("big_o", a),
        lambda: t.big_o(a, x),
        lambda: t.maxabs(a),
        lambda: t.eigval(R),
        lambda: make("eigvec", A, B),
        lambda: t.hadamard(A, R),
        lambda: t.hadamard(a, a),
        lambda: t.summation(J, j, x),
        lambda: t.summation(name_of(a), a, k),
        lambda: t.product(J, A, k),
        lambda: t.product(J, A, ONE),
        lambda: t.series(name_of(epsilon), epsilon),
        lambda: t.at(name_of(a), a, x),
        lambda: t.at(F, a, a),
        lambda: t.at(name_of(a), b, x),
        lambda: ge(x),
        lambda: gt(A),
        lambda: type(ge(a))(a, "<"),
        lambda: forall([name_of(a)], [], ge(a)),
        lambda: forall([name_of(epsilon)], [], ge(epsilon)),
        lambda: forall([J, J], [], ge(j)),
        lambda: forall([V], [], ge(a)),
        lambda: assignment([J], [HALF]),
        lambda: assignment([J], [k, l]),
        lambda: assignment([name_of(x)], [a]),
        lambda: assignment([V], [x]),
    ]):  # fmt: skip
        with pytest.raises(Rejected):
            build()
            pytest.fail(f"item {position} was accepted")


def test_coefficients_are_exact():
    assert (ONE * Fraction(1, 3) * 3).terms == ONE.terms
    assert type((HALF * 2).constant) is int
    assert (ZERO.constant, a.constant, UNIT_MATRIX.constant, (x * 0).constant) == (0, None, None, None)
    assert Poly.of(a) is a
