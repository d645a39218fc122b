"""The prover and the refuter on special functions and ellipses. The steps are in special.txt."""

from pathlib import Path

import pytest
import sympy

import proofcheck as pc
from proofcheck.kernel.polynomials import Name
from proofcheck.kernel.terms import apply, inverse
from proofcheck.numeric import examine
from proofcheck.prove import prove
from proofcheck.prove.tactics.special import closed_forms

from .test_sets import Case, cases_in, step_of

CASES = list(cases_in(Path(__file__).with_name("special.txt").read_text("utf-8")))


def labelled(label):
    return pytest.mark.parametrize("case", [case for case in CASES if case.label == label], ids=lambda case: case.claim)


@labelled("true")
def test_a_true_step_is_proved(case):
    assert prove(step_of(case))


@labelled("false")
def test_a_false_step_is_refuted(case):
    assert examine(step_of(case), seed=0).counterexample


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
