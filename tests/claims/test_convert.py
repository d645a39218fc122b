import pytest
import sympy as sp

from proofcheck import Proof, ProofcheckError, from_sympy, norm
from proofcheck.claims.nodes import latex

a, b, c = sp.symbols("a b c")
k, L = sp.symbols("k L", integer=True, nonnegative=True)
m, n = sp.symbols("m n", integer=True, positive=True)
A, B = sp.MatrixSymbol("A", n, n), sp.MatrixSymbol("B", n, n)
W, x, y = sp.MatrixSymbol("W", m, n), sp.MatrixSymbol("x", n, 1), sp.MatrixSymbol("y", n, 1)
u, f = sp.IndexedBase("u"), sp.Function("f")


def hypotheses(proof):
    return [latex(hypothesis.statement) for hypothesis in proof._context.hypotheses]


@pytest.mark.parametrize(
    ("stock", "expected"),
    [
        (a - 2 * b / 3 <= sp.sqrt(c), r"a - \frac{2 b}{3} \le \sqrt{c}"),
        (sp.Ne(1 / sp.sqrt(a), -(b**-2)), r"\frac{1}{\sqrt{a}} \ne -\frac{1}{b^{2}}"),
        (sp.Max(a, b) > sp.Abs(c) + sp.E, r"\max(a, b) > |c| + \exp(1)"),
        (sp.log(a, 2) + sp.exp(b), r"\exp(b) + \frac{\log(a)}{\log(2)}"),
        (sp.Symbol("epsilon") * sp.Symbol("x1"), r"\epsilon x_{1}"),
        (sp.Mul(a, 1 / a, evaluate=False), r"\frac{a}{a}"),
        (sp.Sum(a**k, (k, 0, sp.oo)), r"\sum_{k = 0}^{\infty} a^{k}"),
        (sp.Product(u[k + 1], (k, 1, L)), r"\prod_{k = 1}^{L} u_{k + 1}"),
        (f(a, b) >= 0, r"f(a, b) \ge 0"),
        (sp.Eq(A * B, B * A), "A B = B A"),
        (A.I * x / 2 - y, r"-y + \frac{A^{-1} x}{2}"),
        (W.T * W * A**L, r"W^{\top} W A^{L}"),
        (n * sp.Identity(n), "n I"),
        (sp.Eq(A * x, sp.ZeroMatrix(n, 1)), "A x = 0"),
        (sp.HadamardProduct(A, B), r"(A \odot B)"),
        (sp.DotProduct(x, y), r"\langle x, y \rangle"),
        (sp.Trace(x.T * A * x) >= 0, r"x^{\top} A x \ge 0"),
    ],
    ids=str,
)
def test_conversion(stock, expected):
    assert latex(from_sympy(stock, Proof())) == expected


def test_assumptions_become_hypotheses_once():
    proof = Proof()
    stock = sp.Symbol("p", positive=True) * sp.Symbol("q", nonzero=True) + sp.Symbol("r", nonpositive=True) + L
    assert from_sympy(stock, proof) == from_sympy(stock, proof)
    assert sorted(hypotheses(proof)) == [r"L \ge 0", "p > 0", r"q \ne 0", r"r \le 0"]


def test_declared_symbols_are_found_by_name_or_by_the_dictionary():
    proof = Proof()
    j, own, epsilon = proof.index("j"), proof.matrix("A"), proof.scalar(r"\epsilon")
    z = proof.vector("z_j")
    assert from_sympy(sp.Symbol("epsilon") * A * x, proof, symbols={x: z[j]}) == epsilon * own * z[j]
    assert from_sympy(W, proof).sort.columns == own.sort.rows != from_sympy(W, proof).sort.rows


def test_a_fixed_size_is_a_hypothesis():
    proof = Proof()
    from_sympy(sp.MatrixSymbol("R", 2, 3), proof)
    assert hypotheses(proof) == ["n_{2} = 2", "n_{3} = 3"]


@pytest.mark.parametrize(
    ("stock", "cause"),
    [
        ("__import__('os').getpid()", "not a term"),
        (a + 0.1, "not exact"),
        (a + sp.atan(b), "no atan"),
        (a + sp.I, "no ImaginaryUnit"),
        (sp.Eq(a, a), "evaluate=False"),
        (a + sp.O(a**2), "proofcheck.O"),
        (sp.Sum(a, (k, 5, 1)), "reversed limits"),
        (sp.Symbol("p", prime=True), "declare it in the proof"),
        (sp.Symbol("p", commutative=False), "declare it in the proof"),
        (sp.Symbol("j", integer=True), "lower bound"),
        (sp.Function("g", positive=True)(a), "do not carry over"),
        (sp.IndexedBase("w", positive=True)[k], "do not carry over"),
        (a + sp.Symbol("a", positive=True), "two different symbols"),
        (sp.Symbol(r"\input{secret}"), "cannot stand in the name"),
        (sp.MatrixSymbol("R", n + 1, 1), "give this one a name"),
        (sp.Symbol("M") * a, "let it commute"),
        (sp.MatrixSymbol("M", m, n), "its shape"),
        (sp.MatrixSymbol("M", n, 1), "its shape"),
        (sp.FunctionMatrix(n, n, sp.Lambda((k, L), k + L)), "no matrix with such entries"),
        (sp.Piecewise((a, a > 0)), "last case"),
        (sp.Integral(a, a), "lower limit"),
    ],
    ids=str,
)
def test_what_would_change_its_meaning_is_refused(stock, cause):
    proof = Proof()
    proof.matrix("M")
    before = proof._context
    with pytest.raises(ProofcheckError, match=cause):
        from_sympy(stock, proof)
    assert proof._context is before


def test_converted_claims_get_verdicts():
    proof = Proof()
    proof.claim(from_sympy(sp.Eq((A + B) * x, A * x + B * x), proof))
    proof.claim(from_sympy(sp.Eq(A * B, B * A), proof))
    proof.claim(norm(from_sympy(W * x, proof)) <= norm(from_sympy(W, proof)) * norm(from_sympy(x, proof)))
    assert proof.check().verdicts == ["proved", "refuted", "proved"]
