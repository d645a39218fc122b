"""The oracle for closed forms, and special functions in Python. The steps about them are in special.txt."""

import sympy

import proofcheck as pc
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.terms import apply, inverse
from proofcheck.prove import prove
from proofcheck.prove.tactics.special import closed_forms

from .test_listed_steps import Case, step_of


def test_a_wrong_closed_form_proves_nothing(monkeypatch):
    step = step_of(Case("false", r"\sum_{j=1}^n \frac{1}{j} \le 1", ("integer n",)))
    asked = []

    def oracle(body, j: Name):
        asked.append(body)
        return -inverse(apply(j) + 1)

    monkeypatch.setattr(closed_forms, "antidifference", oracle)
    assert prove(step, thorough=False) is None
    assert asked


def test_the_python_api_and_sympy_give_the_same_terms():
    proof = pc.Proof()
    x, n = proof.scalar("x"), proof.integer("n")
    own = pc.sin(x), pc.cos(x), pc.tan(x), pc.sinh(x), pc.cosh(x), pc.pi, pc.factorial(n), pc.binomial(n, 2)
    u, m = sympy.Symbol("x"), sympy.Symbol("n")
    stock = [f(u) for f in (sympy.sin, sympy.cos, sympy.tan, sympy.sinh, sympy.cosh)]
    stock += [sympy.pi, sympy.factorial(m), sympy.binomial(m, 2)]
    assert [pc.from_sympy(each, proof) for each in stock] == list(own)
