"""The Python API for random quantities, sets and defined maps."""

import pytest
import sympy
from sympy import stats

import proofcheck as pc
from proofcheck import Proof, ProofcheckError, eq, expectation, from_sympy
from proofcheck.claims.statements import relations_of


def last_hypothesis(proof):
    proof.claim(eq(0, 0))
    return proof.document.steps[-1].context.hypotheses[-1].statement


@pytest.fixture
def names():
    p = Proof()
    k = p.index("k")
    X, Y = p.scalar("X", "Y", random=True)
    a, t = p.scalar("a"), p.scalar("t", at_least=0)
    (x, z), g = p.vector("x", "z"), p.vector("g_k", random=True)
    F, C, D = p.filtration("F_k"), p.convex_set("C"), p.set("D")
    S, A = p.finite_set("S"), p.finite_set("A")
    s, b = p.element("s", of=S), p.element("b", of=A)
    f, T, Q = p.map("f", "vector -> scalar"), p.map("T"), p.map("Q", f"{S}, {A} -> scalar")
    return {name: getattr(pc, name) for name in pc.__all__} | locals()


@pytest.mark.parametrize(
    ("python", "printed"),
    [
        ("expectation(g[k], given=F[k])", r"\mathbb{E}[g_{k} \mid F_{k}]"),
        ("expectation(X, given=(Y, X >= a))", r"\mathbb{E}[X \mid Y, X \ge a]"),
        ("expectation(f(z), draw=(z, 'P'))", r"\mathbb{E}_{z \sim P}[f(z)]"),
        ("probability(union(X >= a, Y < 0))", r"\mathbb{P}(\{X \ge a\} \cup \{Y < 0\})"),
        ("probability((X >= a, C(g[k])))", r"\mathbb{P}(\{X \ge a\} \cap \{g_{k} \in C\})"),
        ("variance(X) - covariance(X, Y)", r"\operatorname{Var}(X) - \operatorname{Cov}(X, Y)"),
        ("indicator(eq(X, 0))", r"\mathbf{1}\{X = 0\}"),
        ("supremum(f(x), x, C)", r"\sup_{x \in C} f(x)"),
        ("minimum_over(f(x), x, norm(x) <= 1)", r"\min_{\|x\| \le 1} f(x)"),
        ("infimum(f(x), x)", r"\inf_{x} f(x)"),
        ("maximum_over(norm(g[k]), k, 1, 3)", r"\max_{1 \le k \le 3} \|g_{k}\|"),
        ("iterate(T, k, relu(x))", r"T^{k}(\operatorname{ReLU}(x))"),
        ("root(tanh(a), 3)", r"\sqrt[3]{\tanh(a)}"),
    ],
)
def test_a_term_is_stated_as_written(names, python, printed):
    term = eval(python, names)
    names["p"].claim(eq(term, term))
    assert names["p"].document.steps[-1].lhs == printed


def test_a_sum_over_a_finite_set_counts_its_elements(names):
    assert eval("sum_over(Q(s, b), b, A) == summation(Q(s, b), b, 1, A.size)", names)


@pytest.mark.parametrize(
    ("python", "cause"),
    [
        ("p.claim(C(x) <= 5)", "is an event, and has no value"),
        ("p.claim(C(x) + 1 >= 0)", "is an event, and has no value"),
        ("p.claim(C(x))", "a step compares two values"),
        ("p.claim(expectation(X, given=a) >= 0)", "the condition a is not random"),
        ("p.claim(expectation(f(z), draw=(z, 'a')) >= 0)", "cannot name a distribution"),
        ("(q := Proof()).claim(expectation(q.scalar('X')) >= 0)", "nothing in .* is random"),
        ("probability(C(x) <= 0)", "is not an event"),
        ("probability(X == 1)", "write eq"),
        ("probability(X)", "is not an event"),
        ("p.claim(expectation(F[k]) >= 0)", "is a σ-algebra"),
        ("p.independent(X, a)", "random=True"),
        ("p.independent(X)", "two or more"),
        ("p.independent(X, X)", "twice"),
        ("p.independent(X + Y, X)", "define a name"),
        ("p.measurable(F, g)", "and then a member of a filtration"),
        ("p.filtration('G')", "one declared index"),
        ("p.index('j', at_most=X)", "cannot bound"),
        ("p.claim(Q(b, s) >= 0)", "needs an element of S"),
        ("p.claim(Q(s + 1, b) >= 0)", "needs an element of S"),
        ("p.claim(sum_over(Q(s, b), s, A) >= 0)", "must run over that set"),
        ("p.map('R', 'vector, S -> scalar')", "finite sets first"),
        ("p.scalar('S')", "declared already"),
        ("p.scalar('Q')", "declared already"),
        ("p.element('c', of=C)", "what finite_set returned"),
        ("p.projection('P', D)", "needs a convex_set"),
        ("p.claim(supremum(t, t) >= 0)", "would ignore the bounds of t"),
        ("supremum(norm(g[k]), k)", "from a first to a last value"),
        ("p.assume(f(x) >= 0, when=C(x))", "restricts the symbols of forall"),
        ("p.define(f(2 * x), 1)", "use assume"),
        ("p.minimiser(a, f(x), x, C)", "is a scalar"),
        ("iterate(f, 2, x)", "from one sort to itself"),
        ("expectation(f(z), draw=z)", "a declared symbol and a name"),
        ("p.claim(a <= a, by=p.lemma('l', a <= a).where({C(x): norm(x)}))", "is not an event"),
        ("p.claim(a <= a, by=p.lemma('l', a <= a).where({F[k]: X}))", "only another can replace it"),
        ("p.claim(a <= a, by=p.lemma('l', a <= a).where({X: F[k]}))", "is a σ-algebra"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(names, python, cause):
    with pytest.raises(ProofcheckError, match=cause):
        eval(python, names)


def test_a_name_is_random_if_it_is_declared_so_or_defined_from_one():
    proof = Proof()
    X, a = proof.scalar("X", random=True), proof.scalar("a")
    Z, m = proof.define("Z", X + a), proof.define("m", expectation(X))
    proof.claim(m >= Z)
    assert proof.document.steps[0].context.random_names == {X, Z}


def test_a_guard_and_its_relation_share_the_quantified_variable():
    proof = Proof()
    u, C, D = proof.vector("u"), proof.set("C"), proof.set("D")
    proof.assume(D(u), forall=u, when=C(u))
    statement = last_hypothesis(proof)
    (bound,) = statement.variables
    assert bound != u
    assert (statement.guard, statement.relation.lhs) == ((C(bound),), D(bound))


def test_a_minimiser_may_be_spelled_like_its_variable():
    proof = Proof()
    x, f, C = proof.vector("x"), proof.map("f", "vector -> scalar"), proof.set("C")
    proof.minimiser(x, f(x), x, C)
    feasible, best = relations_of(last_hypothesis(proof))
    assert feasible.relation.lhs == C(x)
    assert best.relation.operands == (f(x), f(*best.variables))
    assert best.variables != (x,)


def test_a_defined_map_has_its_formula_at_every_argument():
    proof = Proof()
    (u, a), f = proof.scalar("u", "a"), proof.map("f", "scalar -> scalar")
    proof.define(f(u), u**2 + a)
    proof.claim(f(a + u) >= a)
    proof.claim(eq(f(a), u**2 + a))
    assert proof.check(instances=20).verdicts == ["proved", "refuted"]


def test_sympy_s_averages_are_converted():
    X, Y = (stats.rv.RandomSymbol(sympy.Symbol(name)) for name in "XY")
    proof = Proof()
    stock = stats.Expectation(X, Y > 0), stats.Probability((X > 1) | (Y > 1)), stats.Variance(X), stats.Covariance(X, Y)
    assert [str(from_sympy(each, proof)) for each in stock] == [
        r"\mathbb{E}[X \mid Y > 0]",
        r"\mathbb{P}(\{X > 1\} \cup \{Y > 1\})",
        r"\operatorname{Var}(X)",
        r"\operatorname{Cov}(X, Y)",
    ]
    proof.claim(eq(0, 0))
    assert {name.name for name in proof.document.steps[0].context.random} == {"X", "Y"}


def test_a_distribution_or_a_constant_is_not_taken_for_any_random_quantity():
    proof = Proof()
    with pytest.raises(ProofcheckError, match="distribution does not carry over"):
        from_sympy(stats.Expectation(stats.Normal("X", 0, 1)), proof)
    proof.scalar("X")
    with pytest.raises(ProofcheckError, match="not a random scalar"):
        from_sympy(stats.Expectation(stats.Normal("X", 0, 1)), proof)


def test_the_minimiser_of_a_random_problem_is_random():
    proof = Proof()
    t, X = proof.scalar("t"), proof.scalar("X", random=True)
    best, mean = proof.minimiser("b", (t - X) ** 2, t), proof.minimiser("m", expectation((t - X) ** 2), t)
    proof.claim(eq(best, mean))
    assert proof.document.steps[0].context.random == {X, best}


@pytest.mark.parametrize("is_lemma_random", [False, True])
def test_a_lemma_about_a_constant_says_nothing_of_a_random_quantity(is_lemma_random):
    lemmas, uses = Proof(), Proof()
    X, a = lemmas.scalar("X", random=True), lemmas.scalar("a", random=is_lemma_random)
    factor = lemmas.lemma("factor", eq(expectation(a * X), a * expectation(X)))
    Y, same_name, c = *uses.scalar("X", "a", random=True), uses.scalar("c")
    uses.claim(eq(expectation(same_name * Y), same_name * expectation(Y)), by=factor)
    uses.claim(eq(expectation(Y * Y), Y * expectation(Y)), by=factor.where({a: Y}))
    uses.claim(eq(expectation(c * Y**2), c * expectation(Y**2)), by=factor.where({a: c, X: Y**2}))
    first = "refuted" if is_lemma_random else "proved"
    assert uses.check(instances=20).verdicts == [first, "refuted", "refuted", "proved"]
