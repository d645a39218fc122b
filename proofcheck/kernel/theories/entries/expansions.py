"""Inner products, norms, traces and equations, by the entries of their operands."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from proofcheck.kernel.algebra import apply, dimension, identity, square_matrix
from proofcheck.kernel.formulas import Relation, at_most, equal, forall
from proofcheck.kernel.laws import Law, axiom
from proofcheck.kernel.polynomials import UNIT, Name, Poly, require
from proofcheck.kernel.theories.entries.arrays import FIRST, axes, element, entry, in_dimension, unused_index
from proofcheck.kernel.theories.entrywise import maxabs
from proofcheck.kernel.theories.norms import DUAL, absolute, norm
from proofcheck.kernel.theories.probability.events import indicator
from proofcheck.kernel.theories.sets.largest_terms import largest_term
from proofcheck.kernel.theories.sums import summation
from proofcheck.kernel.theories.traces import trace

WORDS = "entry by entry"
Fold: TypeAlias = Callable[[Name, Poly, Poly], Poly]


def _over_entries(p: Poly, rows: Fold, columns: Fold, of_entry: Callable[[Poly], Poly]) -> Poly:
    i = unused_index(p)
    j = unused_index(p, apply(i))
    each = of_entry(element(p, apply(i) + 1, apply(j) + 1))
    return rows(i, columns(j, each, dimension(p.shape[1])), dimension(p.shape[0]))


@axiom(WORDS)
def inner_by_entries(u: Poly, v: Poly) -> Law:
    require(u.shape == v.shape and u.shape[1] == UNIT, "two columns of one size are needed")
    i = unused_index(u, v)
    each = element(u, apply(i) + 1, FIRST) * element(v, apply(i) + 1, FIRST)
    return Law((), equal(u.T * v, summation(i, each, dimension(u.shape[0]))))


@axiom(WORDS)
def norm_by_entries(kind: Literal["2", "F", "1", "inf"], p: Poly) -> Law:
    """The largest sum over a column or a row. For the other two, the square of the norm is the sum of the squares."""
    size = norm(kind, p)
    if kind in ("1", "inf"):
        return Law((), equal(size, _over_entries(p if kind == "inf" else p.T, largest_term, summation, absolute)))
    require(kind == "F" or (kind == "2" and UNIT in p.shape), "this norm does not follow the entries")
    return Law((), equal(size * size, _over_entries(p, summation, summation, lambda a: a * a)))


@axiom("an entry is at most the norm")
def entry_bound(kind: Literal["2", "F", "1", "inf"], p: Poly, i: Poly, j: Poly) -> Law:
    require(kind in DUAL, "an arbitrary norm may be smaller than an entry")
    return Law((), at_most(absolute(entry(p, *(i, j)[: len(axes(p.shape))])), norm(kind, p)))


@axiom(WORDS)
def maxabs_by_entries(p: Poly) -> Law:
    return Law((), equal(maxabs(p), _over_entries(p, largest_term, largest_term, absolute)))


@axiom(WORDS)
def trace_by_entries(p: Poly) -> Law:
    i = unused_index(square_matrix(p))
    return Law((), equal(trace(p), summation(i, element(p, apply(i) + 1, apply(i) + 1), dimension(p.shape[0]))))


@axiom(WORDS)
def entries_of_zero(p: Poly, i: Poly, j: Poly) -> Law:
    return Law([Relation(p, "=")], Relation(entry(p, *(i, j)[: len(axes(p.shape))]), "="))


@axiom(WORDS)
def zero_by_entries(p: Poly) -> Law:
    i = unused_index(p)
    indices = [i, unused_index(p, apply(i))][: len(axes(p.shape))]
    ranges = [bound for k, key in zip(indices, axes(p.shape), strict=True) for bound in in_dimension(apply(k), key)]
    return Law([forall(indices, ranges, Relation(entry(p, *map(apply, indices)), "="))], Relation(p, "="))


@axiom()
def identity_entry(like: Poly, i: Poly, j: Poly) -> Law:
    key, _ = square_matrix(like).shape
    needs = *in_dimension(i, key), *in_dimension(j, key)
    return Law(needs, equal(entry(identity(like.shape), i, j), indicator(equal(i, j))))
