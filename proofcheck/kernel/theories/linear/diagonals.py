"""The inverse, the square root and the norm of a diagonal matrix."""

from collections.abc import Callable
from typing import Literal

from proofcheck.kernel.algebra import apply, dimension, identity, square_matrix
from proofcheck.kernel.formulas import Formula, Relation, equal, forall
from proofcheck.kernel.laws import Law, axiom
from proofcheck.kernel.polynomials import Poly
from proofcheck.kernel.theories.entries.arrays import entry, in_dimension, unused_index
from proofcheck.kernel.theories.linear.matrix_roots import matrix_root
from proofcheck.kernel.theories.norms import absolute, norm
from proofcheck.kernel.theories.powers import inverse, invertible, sqrt
from proofcheck.kernel.theories.sets.largest_terms import largest_term

WORDS = "a diagonal matrix acts on each entry"


def is_diagonal(p: Poly) -> Formula:
    key, _ = square_matrix(p).shape
    i = unused_index(p)
    j = unused_index(p, apply(i))
    apart = *in_dimension(apply(i), key), *in_dimension(apply(j), key), Relation(apply(i) - apply(j), "!=")
    return forall([i, j], apart, Relation(entry(p, apply(i), apply(j)), "="))


def _on_diagonal(p: Poly, op: str) -> Formula:
    i = unused_index(p)
    return forall([i], in_dimension(apply(i), p.shape[0]), Relation(entry(p, apply(i), apply(i)), op))


def _acts_on_diagonal(image: Poly, of_entry: Callable[[Poly], Poly], p: Poly, i: Poly, j: Poly) -> Relation:
    return equal(entry(image, i, j), entry(identity(p.shape), i, j) * of_entry(entry(p, i, i)))


@axiom(WORDS)
def inverse_of_diagonal(because: Literal["matrix", "entries"], p: Poly, i: Poly, j: Poly) -> Law:
    is_regular = {"matrix": invertible(p), "entries": _on_diagonal(p, "!=")}[because]
    return Law([is_diagonal(p), is_regular], _acts_on_diagonal(inverse(p), inverse, p, i, j))


@axiom(WORDS)
def root_of_diagonal(p: Poly, i: Poly, j: Poly) -> Law:
    return Law([is_diagonal(p), _on_diagonal(p, ">=")], _acts_on_diagonal(matrix_root(p), sqrt, p, i, j))


@axiom(WORDS)
def norm_of_diagonal(p: Poly) -> Law:
    i = unused_index(p)
    largest = largest_term(i, absolute(entry(p, apply(i) + 1, apply(i) + 1)), dimension(p.shape[0]))
    return Law([is_diagonal(p)], equal(norm("2", p), largest))
