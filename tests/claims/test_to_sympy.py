"""`to_sympy` keeps values, `from_sympy` takes them back, and SymPy refuses to compute with our own terms."""

import inspect
import random
from fractions import Fraction

import numpy as np
import pytest
import sympy as sp
from hypothesis import given, settings

import proofcheck as pc
from proofcheck import Proof, ProofcheckError, eq, from_sympy, norm, summation, to_sympy
from proofcheck.claims import inert
from proofcheck.strategies import instances

proof = Proof()
a, b = proof.scalar("a", r"\beta", above=0)
c, e = proof.scalar("c"), proof.scalar("e", at_most=0)
n, k, j = proof.integer("n", at_most=3), proof.index("k"), proof.index("j", at_least=1)
d = proof.dimension("d")
x, y = proof.vector("x", "y")
A, B = proof.matrix("A", "B")
NAMES = (a, b, c, e, n, d, x, y, A, B)


class Terms:
    """Random terms. Partial functions mostly get arguments on which they are defined."""

    def __init__(self, seed):
        self.pick = random.Random(seed).choice

    def scalar(self, depth, bound=()):
        if depth == 0:
            return self.pick([a, b, c, c, e, n, d, c - Fraction(1, 3), n - 2, *bound, *bound])
        s, v, m = (lambda part=part: part(depth - 1, bound) for part in (self.scalar, self.vector, self.matrix))
        index = self.pick([k, j])
        forms = [
            lambda: s() + s(),
            lambda: s() - s(),
            lambda: s() * s(),
            lambda: s() / (a + abs(s())),
            lambda: s() ** self.pick([0, 2, 3, n]),
            lambda: a ** pc.tanh(s()),
            lambda: pc.sqrt(s() ** 2),
            lambda: pc.root(s(), 3),
            lambda: pc.log(b + abs(s())),
            lambda: self.pick([pc.sin, pc.cos, pc.tanh, pc.relu, abs, norm])(s()),
            lambda: self.pick([pc.exp, pc.sinh, pc.cosh, pc.tan])(pc.sin(s())),
            lambda: self.pick([pc.maximum, pc.minimum])(s(), s()),
            lambda: pc.factorial(n) + pc.binomial(n, 2) * pc.pi,
            lambda: self.pick([summation, pc.product])(
                self.scalar(depth - 1, (*bound, index)), index, self.pick([-1, 0, 1, 3]), self.pick([n, n - 2, 2])
            ),
            lambda: pc.inner(v(), v()),
            lambda: v().T * m() * v(),
            lambda: norm(v(), self.pick([None, 1, "inf", 3])),
            lambda: norm(m(), self.pick([None, 1, "inf", "F"])),
            lambda: self.pick([pc.trace, pc.det, pc.maxabs, pc.svmin])(m()),
            lambda: self.pick([pc.eigmin, pc.eigmax])(A + A.T),
            lambda: pc.entry(v(), d) - pc.entry(m(), 1, d),
        ]
        return self.pick(forms)()

    def vector(self, depth, bound=()):
        if depth == 0:
            return self.pick([x, y])
        s, v, m = (lambda part=part: part(depth - 1, bound) for part in (self.scalar, self.vector, self.matrix))
        forms = [
            lambda: v() - v(),
            lambda: s() * v(),
            lambda: m() * v(),
            lambda: v() + pc.ones(),
            lambda: self.pick([pc.relu, pc.tanh, pc.magnitudes])(v()),
            lambda: summation(self.vector(depth - 1, (*bound, k)) * k, k, 2, n),
        ]
        return self.pick(forms)()

    def matrix(self, depth, bound=()):
        if depth == 0:
            return self.pick([A, B])
        s, v, m = (lambda part=part: part(depth - 1, bound) for part in (self.scalar, self.vector, self.matrix))
        forms = [
            lambda: m() - m(),
            lambda: m() * m(),
            lambda: m().T + s() * pc.I,
            lambda: m() ** self.pick([2, n]),
            lambda: (A.T * A + a * pc.I) ** -1,
            lambda: v() * v().T,
            lambda: pc.hadamard(m(), m()),
            lambda: pc.diag(v()),
        ]
        return self.pick(forms)()


@pytest.fixture(scope="module")
def drawn():
    """Instances with no zero or symmetric values, on which a wrong conversion could pass."""
    sampled = Proof()
    sampled._context = proof._context
    sampled.claim(norm(A * x + B * y) + a + b + c + e + n + d >= 0)
    found = []

    @settings(max_examples=120, derandomize=True, database=None, deadline=None)
    @given(instances(sampled, dimensions=2))
    def collect(instance):
        arrays = [np.abs(instance.array(name)) for name in (a, b, c, x, y, A, B)]
        if all((array > 0.01).all() and (array < 20).all() for array in arrays):
            found.append(instance)

    collect()
    assert {instance[n] for instance in found} >= {0, 3} and {instance[c] > 0 for instance in found} == {True, False}
    return found


def exact(value):
    if isinstance(value, np.ndarray):
        return sp.ImmutableMatrix(value).applyfunc(sp.Rational)
    return sp.Rational(value)


def evaluated(e, values):
    """From the leaves up, by SymPy's own meaning of each class."""
    if e in values:
        return values[e]
    if isinstance(e, sp.FunctionMatrix):
        shape, (row, column) = [evaluated(size, values) for size in e.shape], e.lamda.variables
        return sp.ImmutableMatrix(*shape, lambda i, j: evaluated(e.lamda.expr, {**values, row: i, column: j}))
    if isinstance(e, sp.Sum | sp.Product):
        *inner, (index, *limits) = e.limits
        body, (lower, upper) = (
            e.func(e.function, *inner) if inner else e.function,
            (evaluated(z, values) for z in limits),
        )
        assert upper >= lower - 1, "SymPy gives reversed limits a meaning of its own"
        parts = (evaluated(body, {**values, index: sp.Integer(i)}) for i in range(lower, upper + 1))
        return (sp.Add if isinstance(e, sp.Sum) else sp.Mul)(*parts)
    if not e.args or isinstance(e, sp.MatrixBase):
        return e
    arguments = [evaluated(argument, values) for argument in e.args]
    if hasattr(e, "_imp_"):
        return sp.Float(e._imp_(*arguments))
    value = e.func(*arguments).doit()
    value = value.as_explicit() if isinstance(value, sp.MatrixExpr) else value
    return value if value.is_Integer else value.evalf(30)


@pytest.mark.parametrize("seed", range(6))
def test_values_are_kept_there_and_back(drawn, seed):
    terms = Terms(seed)
    for _ in range(25):
        term = terms.pick([terms.scalar] * 4 + [terms.vector, terms.matrix])(terms.pick([1, 2, 2, 3]))
        stock, instance = to_sympy(term), terms.pick(drawn)
        values = {to_sympy(name): exact(instance.array(name)) for name in NAMES}
        expected = pytest.approx(np.ravel(instance.array(term)), rel=1e-6, abs=1e-5)
        assert np.array(evaluated(stock, values), dtype=float).ravel() == expected, term
        assert np.ravel(instance.array(from_sympy(stock, proof))) == expected, term


def test_signs_and_wholeness_are_assumptions():
    own = Proof()
    mu, count = own.scalar(r"\mu", above=0), own.integer("N", at_least=1)
    L, q, r = own.scalar("L", at_least=mu), own.scalar("q", at_least=0, below=1), own.scalar("r", at_least=-1)
    assert to_sympy(mu) == sp.Symbol("mu", positive=True) and to_sympy(L) == sp.Symbol("L", positive=True)
    assert to_sympy(q) == sp.Symbol("q", nonnegative=True) and to_sympy(r) == sp.Symbol("r", real=True)
    assert to_sympy(count) == sp.Symbol("N", integer=True, positive=True)
    assert to_sympy(A * x) == sp.MatrixSymbol("A", to_sympy(d), to_sympy(d)) * sp.MatrixSymbol("x", to_sympy(d), 1)


def test_a_sign_is_not_taken_from_where_it_does_not_hold():
    own, other = Proof(), Proof()
    s, t, i = own.scalar("s"), own.scalar("t"), own.index("i", at_least=1)
    with own.scope():
        own.assume(s > 0)
    earlier = own.lemma("earlier", abs(t) >= t)
    own.assume(t > 0)
    assert to_sympy(earlier).lhs == sp.Abs(sp.Symbol("t", real=True))
    assert to_sympy(sp.sqrt(other.scalar("s", above=0) ** 2)) == sp.Symbol("s", positive=True)
    assert to_sympy(sp.sqrt(s**2)) == sp.Abs(sp.Symbol("s", real=True))  # and not what SymPy remembers of the other s
    assert to_sympy(summation(abs(i), i, -2, 1)).doit() == 4


def test_a_lemma_and_a_step_give_their_relation(write):
    own = Proof()
    s, t = own.scalar("s", "t", above=0)
    lemma = own.lemma("square", 2 * s <= 1 + s**2)
    step, S = own.check(instances=5).steps[0], to_sympy(s)
    assert lemma.relation == step.relation == (2 * s <= 1 + s**2)
    assert to_sympy(lemma) == to_sympy(step) == to_sympy(step.relation) == sp.Le(2 * S, 1 + S**2)
    assert to_sympy(lemma.where({s: t})) == to_sympy(lemma).subs(S, to_sympy(t))
    assert from_sympy(to_sympy(lemma), own) == (2 * s <= s**2 + 1)

    write("notes.tex", "% pc: scalar s\n% pc: assume s > 0\n\\[ 2 s \\le 1 + s^2 \\]\n\\[ s \\le \\frac{1} \\]\n")
    read, unread = pc.check_file("notes.tex", instances=5).steps
    assert to_sympy(read) == to_sympy(read.relation) == to_sympy(lemma)
    assert unread.relation is None
    with pytest.raises(ProofcheckError, match="unread step"):
        to_sympy(unread)


def test_families_maps_and_binders_come_back():
    own = Proof()
    i, count, C = own.index("i"), own.integer("N"), own.set("C")
    (u, w), (z, v), f = own.scalar("u_i", "u"), own.vector("z_i", "v"), own.map("f", "vector -> scalar")
    noise, T = own.scalar("X", random=True), own.map("T")
    terms = [summation(u[i], i, 0, count), summation(z[i + 1], i, 1, count), pc.supremum(f(T(v)), v, C)]
    terms += [pc.expectation(noise**2), pc.probability(noise >= w), pc.integral(pc.exp(w), w, 0, count), w]
    assert [from_sympy(to_sympy(term), own) for term in terms] == terms


def test_a_bound_can_be_plotted():
    variables = [to_sympy(name) for name in (a, A, x)]
    bound = sp.lambdify(variables, to_sympy(norm(A) * norm(x) / a), [{"Trace": np.trace}, "numpy"])
    assert bound(2.0, np.diag([1.0, -3.0]), np.array([[3.0], [4.0]])) == pytest.approx(7.5)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (pc.preceq(A, B), "no Loewner order"),
        (pc.eigvec(A), "several values"),
        (a / 0, "undefined"),
        (pc.sqrt(-a) <= 1, "undefined"),
        (proof, "one term, relation, lemma or step"),
        ("a + 1", "one term, relation, lemma or step"),
        (None, "not a term"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_what_sympy_cannot_say_is_refused(source, cause):
    with pytest.raises(ProofcheckError, match=cause):
        to_sympy(source)


FUNCTIONS = "simplify expand factor cancel together apart N nsimplify trigsimp powsimp fraction cse refine"
WITH_A_VARIABLE = "diff integrate solve solveset series collect Poly degree"


@pytest.mark.parametrize("term", [(a + c) ** 2 / a, summation(k * a, k, 0, n), a * a <= 1], ids=str)
def test_sympy_says_that_it_cannot_compute_with_a_term(term):
    calls = [lambda name=name: getattr(sp, name)(term) for name in FUNCTIONS.split()]
    calls += [lambda name=name: getattr(sp, name)(term, a) for name in WITH_A_VARIABLE.split()]
    calls += [lambda: sp.lambdify(a, term), lambda: sp.limit(term, a, 0), term.simplify, term.doit]
    calls += [term.evalf, term.expand, lambda: float(term)] if isinstance(term, sp.Expr) else []
    for call in calls:
        with pytest.raises(ProofcheckError, match="to_sympy"):
            call()


@pytest.mark.parametrize("function", [sp.simplify, sp.expand, sp.N, lambda e: e.diff(a)])
def test_nor_with_one_inside_its_own_expression(function):
    with pytest.raises(ProofcheckError, match="to_sympy"):
        function(sp.exp(a * (a + 1)))


def test_a_term_answers_what_it_can():
    total = summation(k * a, k, 0, n)
    assert n.is_integer and (n + 1).is_integer and c.is_integer is None
    assert total.free_symbols == {a, n} and (a * c).atoms(sp.Symbol) == {a, c}
    assert total.subs(k, 2) == total
    assert to_sympy(total.subs({a: k, n: 2})).doit() == 3 * to_sympy(k)
    assert (a - c).subs({a: c, c: a}) == c - a
    for arguments in [(), (3,), ("a", 1), (sp.Symbol("a"), 1), (a, 0.5), (a, x)]:
        with pytest.raises(ProofcheckError):
            total.subs(*arguments)


def test_sympy_functions_and_numpy_integers_stand_in_a_claim():
    own = Proof()
    s, t = own.scalar("s", above=0), own.scalar("t")
    own.claim(sp.Eq(sp.sqrt(t**2), sp.Abs(t)))
    own.claim(sp.exp(t) >= 1 + t)
    own.claim(sp.log(s) <= s - np.int64(1))
    own.claim(sp.Max(s, t) >= t)
    own.claim(sp.sin(t) <= np.int32(1))
    own.claim(sp.Eq(sp.sqrt(t**2), t))
    own.claim(eq(sp.exp(t), sp.exp(-t)))
    assert own.check(instances=20).verdicts == ["proved"] * 5 + ["refuted"] * 2
    with pytest.raises(ProofcheckError, match="evaluate=False"):
        own.claim(sp.Eq(t, t))


def test_a_stock_expression_may_hold_terms():
    own, i = Proof(), sp.Symbol("i", integer=True)
    s, count = own.scalar("s"), own.integer("N")
    own.claim(eq(from_sympy(sp.Sum(s, (i, 1, count)), own), count * s))
    assert own.check(instances=5).verdicts == ["proved"]
    assert str(from_sympy(sp.IndexedBase("w")[count], own)) == "w_{N}"


def test_checking_never_looks_at_the_stack(root, monkeypatch):
    """So what a user's code does around it cannot change a verdict, and it costs no time."""
    looks = []
    monkeypatch.setattr(inert, "_called_function", lambda: looks.append(inspect.stack(0)[2:4]))
    assert pc.check_file(root / "derivations" / "descent_lemma.py", instances=5).passes(strict=True)
    assert looks == []
