from fractions import Fraction

import pytest

import proofcheck
from proofcheck import Proof, ProofcheckError, eq, norm
from proofcheck.api.sources import load
from proofcheck.claims.statements import Forall
from proofcheck.report.directives import Setting, directives


def context_of(proof):
    proof.claim(eq(0, 0))
    return proof.document.steps[-1].context


def test_every_public_name_exists():
    assert all(getattr(proofcheck, name) is not None for name in proofcheck.__all__)


@pytest.mark.parametrize(
    ("name", "member"),
    [
        ("x_k", "x_{k + 1}"),
        ("x^{(k)}", "x^{(k + 1)}"),
        (r"\tilde{x}_{k}", r"\tilde{x}_{k + 1}"),
        ("X_{t_k}", "X_{t_{k + 1}}"),
        ("γ_k", r"\gamma_{k + 1}"),
    ],
)
def test_an_index_in_a_script_makes_a_family(name, member):
    proof = Proof()
    k = proof.index("k")
    assert str(proof.vector(name)[k + 1]) == member


@pytest.mark.parametrize("name", ["c_h", "x_{peak}", r"x_{\mathrm{k}}", r"\kappa", r"\tilde{k}"])
def test_other_names_are_single_symbols(name):
    proof = Proof()
    proof.index("k")
    assert str(proof.vector(name)) == name


def test_every_directive_can_be_stated():
    proof = Proof()
    n, m = proof.dimension("n"), proof.dimension("m", shared=False)
    N = proof.integer("N", at_least=1)
    proof.index("i", at_least=1, at_most=N)
    q = proof.scalar("q", above=0, below=Fraction(1, 2))
    proof.small(r"\epsilon")
    proof.matrix("W", shape=(m, n))
    S, P = proof.matrix("S", "P")
    u = proof.vector("u")
    f, T = proof.map("f", "vector -> scalar"), proof.map("T")
    proof.symmetric(S)
    proof.permutation(P)
    proof.lipschitz(T, q, norm="inf")
    proof.pointwise(T)
    proof.strongly_convex(f, q)
    proof.integral_lipschitz_filter(proof.filter("H_i"), 2, on=(-1, 1))
    proof.assume(f(u) >= 0, forall=u)
    proof.define(r"\kappa", norm(S))
    proof.fixed(S)
    context = context_of(proof)
    assert list(directives(Setting(context, []), type(context)())) == [
        "dimension n",
        r"integer N \ge 1",
        r"index 1 \le i \le N",
        r"scalar 0 < q < \frac{1}{2}",
        r"small \epsilon",
        r"matrix W \in \mathbb{R}^{m \times n}, S, P",
        "vector u",
        "map f: vector -> scalar",
        "map T: vector -> vector",
        r"map \nabla f: vector -> vector",
        "map H_{i}: matrix -> matrix",
        "map H^{[1]}_{i}: matrix, matrix -> matrix",
        r"scalar \kappa",
        "symmetric S",
        "permutation P",
        r"lipschitz T: q in \infty",
        "pointwise T",
        "strongly convex f: q",
        "filter H_{i}",
        "integral lipschitz filter H_{i}: 2 on -1, 1",
        r"assume forall vector u: f(u) \ge 0",
        r"define \kappa = \|S\|",
        "fixed S",
    ]


def test_a_quantified_variable_hides_the_declared_symbol():
    proof = Proof()
    u = proof.vector("u")
    proof.assume(norm(proof.map("T")(u)) <= 1, forall=u)
    (hypothesis,) = context_of(proof).hypotheses
    assert isinstance(hypothesis.statement, Forall)
    assert u not in hypothesis.statement.variables


def test_an_unmarked_norm_follows_the_proof():
    verdicts = []
    for kind in ("euclidean", "any"):
        proof = Proof(norm=kind)
        A = proof.matrix("A")
        proof.claim(eq(norm(A.T), norm(A)))
        verdicts += proof.check().verdicts
    assert verdicts == ["proved", "refuted"]


def test_scopes_and_conditions_end():
    proof = Proof()
    a = proof.scalar("a")
    with proof.scope():
        proof.assume(a >= 2)
        proof.claim(a >= 1)
    proof.claim(a >= 1, when=a >= 3)
    proof.claim(a >= 1)
    assert proof.check().verdicts == ["proved", "proved", "refuted"]


MISTAKES = [
    ("p.assume(a == 1)", "write eq(a, b)"),
    ("p.assume('a > 0')", "is not a relation"),
    ("p.claim(0 <= a <= 1)", "as two claims"),
    ("p.claim(a <= 0.5)", "Fraction('0.5')"),
    ("p.claim(x + a <= 1)", "cannot add"),
    ("p.claim(Proof().scalar('b') <= 1)", "b is not declared in this proof"),
    ("p.claim(a <= O(a))", "needs a small parameter"),
    ("p.claim(a <= 1, by='triangle')", "by takes what Proof.lemma returned"),
    ("p.claim(norm(x, 0) <= 1)", "there is no norm 0"),
    ("p.scalar('a')", "declared already"),
    ("p.scalar('b, c')", "its own argument"),
    ("p.scalar('\\theta')", "put r before"),
    ("p.scalar(r'\\input{secret}')", "cannot stand in the name"),
    ("p.scalar('b^^5c')", "is not a name"),
    ("p.scalar('</script>')", "cannot stand in the name"),
    ("p.scalar('b', above=x)", "must be a scalar"),
    ("p.scalar('b', over=0)", "unexpected keyword argument 'over'"),
    ("p.vector('y', size=2.5)", "a size is a whole number or a dimension"),
    ("p.map('f', 'vector to vector')", "is not a signature"),
    ("p.symmetric(x)", "needs a square matrix"),
    ("p.lipschitz(x, 1)", "needs a map of one argument"),
    ("p.convex(p.map('f'))", "vector -> scalar"),
    ("p.define(2 * a, 1)", "use assume"),
    ("p.chain(a, '=<', 1)", "a chain goes on with one of"),
    ("p.chain(a, '<=')", "and then a term"),
    ("p.lemma('a b', a <= 1)", "cannot name a lemma"),
    ("p.claim(a <= 1, by=p.lemma('l', a <= 2).where({a: x}))", "cannot replace it"),
    ("Proof(norm='max')", 'norm is "euclidean" or "any"'),
    ("p.claim(z <= 1)", "NameError"),
    ("p.claim(a <= 1", "Python cannot read this line"),
    ("raise SystemExit(0)", "SystemExit"),
]


@pytest.mark.parametrize(("line", "cause"), MISTAKES)
def test_a_mistake_gets_its_place_and_cause(write, line, cause):
    opening = "from proofcheck import *\np = Proof()\na, x = p.scalar('a'), p.vector('x')\n"
    with pytest.raises(ProofcheckError) as caught:
        load(write("wrong.py", f"{opening}{line}\n"))
    assert cause in caught.value.message
    assert (caught.value.place.file, caught.value.place.line) == ("wrong.py", 4)


def test_a_step_points_to_its_relation(write):
    source = """
        from proofcheck import *
        p = Proof()
        γ = p.scalar("γ")
        p.claim((γ - 1) <= γ)
        p.chain(γ, "<", γ + 1,
            "<=", γ + 2)
    """
    places = [step.place for step in load(write("places.py", source)).steps]
    assert [(place.line, place.column, place.width) for place in places] == [(4, 17, 2), (5, 12, 3), (6, 5, 4)]


LEMMA = """
    from proofcheck import *
    p = Proof("Squares")
    a = p.scalar("a")
    bound = p.lemma("bound", 2 * a <= a**2 + 1)
"""
USE = """
    from proofcheck import *
    import squares
    p = Proof("Uses")
    b = p.scalar("b")
    p.lemma("bound", 2 * b <= b**2 + 1, by=squares.bound.where({squares.a: b}))
    p.claim(4 * b <= 4 * b**2 + 1, by=squares.bound.where({squares.a: 2 * b}))
"""


def test_a_lemma_from_a_sibling_comes_first_and_once(write, steps_of):
    write("work/squares.py", LEMMA)
    steps = steps_of(write("work/use.py", USE))
    assert [(step["file"], step["name"], step["verdict"]) for step in steps] == [
        ("work/squares.py", "bound", "proved"),
        ("work/use.py", "bound-2", "proved"),
        ("work/use.py", "", "proved"),
    ]


def test_an_edited_sibling_is_read_again(write, steps_of):
    write("squares.py", LEMMA)
    assert steps_of(write("use.py", USE))[0]["verdict"] == "proved"
    write("squares.py", LEMMA.replace("2 * a <=", "3 * a <="))
    assert steps_of("use.py")[0]["verdict"] == "refuted"


def test_a_proof_that_only_a_function_holds_is_checked(write, steps_of):
    source = """
        from proofcheck import *
        def state():
            print("not part of the report")
            Proof().claim(eq(1, 2))
        state()
    """
    assert [step["verdict"] for step in steps_of(write("inner.py", source))] == ["refuted"]
