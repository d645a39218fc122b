"""Entries through the Python API, the reports and `review`."""

import pytest

from proofcheck import Proof, ProofcheckError, det, diag, entry, entrywise, eq, magnitudes, norm, ones, summation
from proofcheck.check import check_document
from proofcheck.read import read_text
from proofcheck.report.latex import as_latex


def test_a_derivation_and_its_latex_get_the_same_verdicts():
    proof = Proof("Entries")
    n, i = proof.dimension("n"), proof.index("i")
    (x, y), A, e = proof.vector("x", "y"), proof.matrix("A"), proof.basis("e_i")
    proof.assume(entry(x, i) >= 0, entrywise(magnitudes(y), "<=", x))
    proof.claim(eq(norm(x, 1), ones().T * x))
    proof.claim(entrywise(A * y, "<=", magnitudes(A) * x))
    proof.claim(eq(summation(diag(x) * e[i], i, 1, n), x))
    proof.claim(entrywise(A * y, "<=", A * x))
    result = check_document(proof.document, diagnose=False, instances=20)
    again = check_document(read_text(as_latex(result)), diagnose=False, instances=20)
    for each in (result, again):
        assert [step.verdict for step in each.steps] == ["proved", "proved", "proved", "refuted"]
        assert not any(step.has_proviso for step in each.steps)


def test_the_name_of_a_dimension_does_not_fix_its_size():
    proof = Proof("Sizes")
    m = proof.dimension("n_{3}", shared=False)
    for A in (proof.matrix("A", shape=(m, m)), proof.matrix("B", shape=(2, 2))):
        proof.claim(eq(det(2 * A), (8 if A.name == "A" else 4) * det(A)))
    steps = check_document(proof.document, diagnose=False, instances=20).steps
    assert [step.verdict for step in steps] == ["refuted", "proved"]


def test_what_has_no_entries_is_refused():
    proof = Proof("Entries")
    x, a = proof.vector("x"), proof.scalar("a")
    for make in (lambda: entry(x, 1, 1), lambda: entry(a, 1), lambda: entry(x, a), lambda: diag(a), lambda: x <= x):
        with pytest.raises(ProofcheckError):
            make()


@pytest.mark.parametrize("claim", [r"x_{n+1} = x_{n+1} + 1", r"\sum_{i=1}^{n+1} x_i = 1"])
def test_an_entry_past_the_end_has_no_value(claim):
    (step,) = check_document(read_text(rf"\[ {claim} \]", context="dimension n\nvector x"), instances=20).steps
    assert step.verdict not in ("proved", "refuted")


def test_an_omitted_term_need_not_be_defined():
    claim = r"\[ \sum_i \sum_{j \ne i} \frac{1}{x_i - x_j} = 0, \qquad \sum_{j \ne 1} \frac{1}{x_1 - x_j} = 0 \]"
    _, second = check_document(read_text(claim, context="vector x"), diagnose=False, instances=20).steps
    assert second.verdict == "refuted"
