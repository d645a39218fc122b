"""Where stock SymPy would give a claim another meaning, or take its nodes for its own."""

import pytest
import sympy as sp

from proofcheck import Proof, ProofcheckError, from_sympy, norm
from proofcheck import operators as ops
from proofcheck.claims import nodes

j, k = sp.symbols("j k", integer=True)
m, n = sp.symbols("m n", integer=True, nonnegative=True)


@pytest.mark.parametrize(
    "stock",
    [
        sp.Sum(1, (k, 3, n)),
        sp.Product(2, (k, 2, n)),
        sp.Sum(k, (k, m, n)),
        sp.Sum(k, (k, 1, n - 1)),
        sp.Sum(k, (k, 0, n * (m - 1))),
        sp.Sum(1, (j, k + 2, n), (k, 0, n)),
        sp.Sum(sp.Sum(1, (j, 2, k)), (k, 0, sp.oo)),
    ],
    ids=str,
)
def test_limits_that_may_be_reversed_are_refused(stock):
    with pytest.raises(ProofcheckError, match="reversed limits"):
        from_sympy(stock, Proof())


@pytest.mark.parametrize(
    "stock",
    [
        sp.Sum(k, (k, 1, n)),
        sp.Product(2, (k, 0, n - 1)),
        sp.Sum(k, (k, m, m + n)),
        sp.Sum(k, (k, -n, n * m + m**2)),
        sp.Sum(j, (j, k + 1, n), (k, 0, n)),
        sp.Sum(j, (j, 1, k), (k, 0, n)),
    ],
    ids=str,
)
def test_limits_in_order_are_converted(stock):
    assert isinstance(from_sympy(stock, Proof()), nodes.Bind)


def test_the_bounds_of_the_proof_put_limits_in_order():
    proof = Proof()
    proof.integer("n", at_least=2)
    proof.claim(from_sympy(sp.Eq(sp.Sum(1, (k, 3, n)), n - 2, evaluate=False), proof))
    assert proof.check(instances=10).verdicts == ["proved"]


def test_a_bound_variable_does_not_take_the_range_of_an_index_of_its_name():
    proof = Proof()
    proof.index("k", at_least=5)
    assert from_sympy(sp.Sum(1, (j, 3, k)), proof).operator is ops.SUM
    with pytest.raises(ProofcheckError, match="reversed limits"):
        from_sympy(sp.Sum(1, (j, 3, k), (k, 0, n)), proof)


def test_the_range_of_an_idx_is_not_dropped():
    with pytest.raises(ProofcheckError, match="range does not carry over"):
        from_sympy(sp.Idx(n, (1, 5)) + 1, Proof())


def terms():
    proof = Proof()
    a, x, A, i = proof.scalar("a"), proof.vector("x"), proof.matrix("A"), proof.index("i")
    z, f = proof.vector("z_i"), proof.map("f")
    scalars = [
        a - 1,
        a / 2,
        a**2,
        abs(a),
        norm(x),
        nodes.Call(ops.MAX, a, 1),
        nodes.Call(ops.SQRT, a),
        nodes.Bind(ops.PRODUCT, a, i, 0, 3),
    ]
    return [*scalars, x + x, A.T, A * x, nodes.Bind(ops.SUM, z[i], i, 0, 3), z, f(x), nodes.Identity(), a, a <= 1]


@pytest.mark.parametrize("term", terms(), ids=str)
def test_sympy_prints_a_term_as_text_or_says_that_it_cannot(term, capsys):
    sp.pprint([term])
    assert capsys.readouterr().out == f"[{term}]\n"
    assert sp.pretty(term, use_unicode=False) == str(term)
    for printer in (sp.mathml, sp.pycode, sp.ccode):
        with pytest.raises(ProofcheckError, match="only as text or LaTeX"):
            printer(term)


def test_a_term_keeps_its_brackets_inside_a_stock_product():
    assert "(a + 1)" in sp.pretty(sp.Mul(n, Proof().scalar("a") + 1, evaluate=False))
