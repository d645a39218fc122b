"""The trace of a square matrix."""

from proofcheck.kernel.algebra import linear, of_word, size_of, square_matrix
from proofcheck.kernel.formulas import at_most, equal
from proofcheck.kernel.laws import Law, axiom, classical
from proofcheck.kernel.polynomials import UNIT, Poly, Word, multiply, operation, require, term_key, transposed
from proofcheck.kernel.theories.norms import absolute, norm


@operation("trace")
def trace(p: Poly) -> Poly:
    """Linear, and the same for each rotation of a product and for its transpose."""
    size, _ = square_matrix(p).shape
    return linear(p, lambda word: _of_product(word) if word else size_of(size))


def _of_product(word: Word) -> Poly:
    rotations = [each[i:] + each[:i] for each in (word, transposed(word)) for i in range(len(word))]
    for rotation in rotations:
        if rotation[0].shape[0] == UNIT:  # tr x yᵀ = yᵀx
            return multiply(map(Poly.of, rotation))
    least = min(rotations, key=lambda rotation: (_transposes(rotation), term_key(((), rotation))))
    size, _ = least[0].shape
    return trace.atom(of_word((size, size), least))


def _transposes(word: Word) -> int:
    """With the fewest of these, the trace of a symmetric matrix is one that no equation rewrites."""
    return sum(inner.op == "transpose" for letter in word for inner in (letter, *letter.inner))


def untransposed(p: Poly) -> Poly:
    """One of p and its transpose, the same for both."""
    return min(p, p.T, key=lambda each: (_transposes(tuple(each.atoms())), each.key))


@axiom()
def trace_of_equals(a: Poly, b: Poly) -> Law:
    """Rewriting sees one rotation of a product. With this, an equation reaches the others, as in tr(Qᵀ A Q)."""
    return Law([equal(a, b)], equal(trace(a), trace(b)))


@axiom("the Frobenius norm as a trace")
def trace_of_gram(a: Poly) -> Law:
    return Law((), equal(trace(a.T * a), norm("F", a) * norm("F", a)))


@classical("Cauchy–Schwarz for the trace")
def trace_cauchy_schwarz(a: Poly, b: Poly) -> Law:
    require(a.shape == b.shape, "matrices of one shape are needed")
    return Law((), at_most(absolute(trace(a.T * b)), norm("F", a) * norm("F", b)))
