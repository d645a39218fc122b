"""Norms and absolute values, and the larger and the smaller of two numbers."""

from fractions import Fraction
from functools import lru_cache, reduce
from itertools import pairwise
from typing import Literal, TypeAlias

from proofcheck.kernel.algebra import content, dimension, identity, is_non_negative, is_whole, scalar
from proofcheck.kernel.formulas import Relation, at_most, equal, non_negative, positive
from proofcheck.kernel.laws import Law, axiom, classical
from proofcheck.kernel.polynomials import ONE, SCALAR, UNIT, Atom, Poly, multiply, operation, require, total
from proofcheck.kernel.theories.powers import inverse, invertible, power, sqrt

# "any" is one arbitrary norm for each dimension. All but "F" are operator norms, also of columns and rows.
Kind: TypeAlias = Literal["2", "F", "1", "inf", "any"]
OPERATOR_NORMS = ("2", "1", "inf", "any")
DUAL = {"2": "2", "F": "F", "1": "inf", "inf": "1"}
Piece: TypeAlias = tuple[tuple[str, Poly], ...]  # the factors of a product, each with the norm that measures it


@operation("norm", label=str, sign=">=")
@lru_cache(maxsize=1 << 14)
def norm(kind: str, p: Poly) -> Poly:
    require(kind == "F" or kind in OPERATOR_NORMS, f"there is no norm {kind!r}")
    if not p:
        return Poly.of(0)
    if p.shape[0] == UNIT != p.shape[1] and kind in DUAL:
        return norm(DUAL[kind], p.T)
    if p.shape == SCALAR or (kind == "F" and p.shape[1] == UNIT):
        kind = "2"
    coefficient, monomial, rest = content(p)
    scale = multiply(power(_magnitude(atom) if n % 2 else Poly.of(atom), Poly.of(n)) for atom, n in monomial)
    scale *= max(coefficient, -coefficient)
    if rest.terms == {ONE: 1}:
        return scale * sqrt(dimension(p.shape[0])) if kind == "F" else scale
    return scale * norm.atom(kind, rest)


def _magnitude(atom: Atom) -> Poly:
    if is_non_negative(atom):
        return Poly.of(atom)
    return inverse(absolute(atom.operand)) if atom.operation is inverse else norm.atom("2", Poly.of(atom))


@operation("abs")
def absolute(p: Poly) -> Poly:
    return norm("2", scalar(p))


@operation("max")
def maximum(first: Poly, *rest: Poly) -> Poly:
    return reduce(lambda a, b: (a + b + absolute(a - b)) * Fraction(1, 2), rest, scalar(first))


@operation("min")
def minimum(first: Poly, *rest: Poly) -> Poly:
    return reduce(lambda a, b: (a + b - absolute(a - b)) * Fraction(1, 2), rest, scalar(first))


@axiom()
def absolute_value(p: Poly) -> Law:
    return Law(non_negative(p), equal(absolute(p), p))


@axiom()
def absolute_bound(p: Poly) -> Law:
    return Law((), at_most(p, absolute(p)))


@axiom()
def definiteness(kind: Kind, p: Poly) -> Law:
    return Law([Relation(p, "!=")], Relation(norm(kind, p), ">"))


@axiom()
def homogeneity(kind: Kind, c: Poly, p: Poly) -> Law:
    return Law((), equal(norm(kind, c * p), absolute(c) * norm(kind, p)))


@axiom()
def decomposition(kind: Kind, p: Poly, pieces: tuple[Piece, ...]) -> Law:
    """If p = Σ Π f then ‖p‖ ≤ Σ Π ‖f‖: triangle, submultiplicativity, homogeneity and Cauchy–Schwarz at once."""
    for piece in pieces:
        chain = [(measure, f.shape) for measure, f in piece if f.shape != SCALAR]
        require(all(a[1] == b[0] for (_, a), (_, b) in pairwise(chain)), "the factors do not form a matrix product")
        measures = sorted(measure for measure, _ in chain)
        if kind == "F" and p.shape != SCALAR:
            require(measures == ["2"] * (len(chain) - 1) + ["F"], "one factor takes the Frobenius norm")
        else:
            require(len(set(measures)) <= 1 and (p.shape == SCALAR or measures[:1] == [kind]), "the norms differ")
    parts = total(p.shape, (multiply(f for _, f in piece) for piece in pieces))
    bound = total(SCALAR, (multiply(norm(measure, f) for measure, f in piece) for piece in pieces))
    return Law([equal(p, parts)], at_most(norm(kind, p), bound))


@axiom("expanding a square")
def euclidean_square(p: Poly) -> Law:
    """‖v‖² = ⟨v, v⟩, and for a matrix ‖A‖² = ‖AᵀA‖."""
    size = norm("2", p)
    return Law((), equal(size * size, p.T * p if p.shape[1] == UNIT else norm("2", p.T * p)))


@axiom("the norm of a transpose")
def adjoint(kind: Kind, p: Poly) -> Law:
    return Law((), equal(norm(kind, p), norm(DUAL[kind], p.T)))


@axiom("the norm of an outer product")
def rank_one(kind: Kind, column: Poly, row: Poly) -> Law:
    require(column.shape[1] == row.shape[0] == UNIT, "a column and a row are needed")
    return Law((), equal(norm(kind, column * row), norm(kind, column) * norm(kind, row)))


@axiom("orthogonal invariance")
def isometry(kind: Kind, q: Poly, p: Poly) -> Law:
    require(kind in ("2", "F") and q.shape[1] == p.shape[0], "an isometry keeps only the 2 and Frobenius norms")
    return Law([equal(q.T * q, identity((q.shape[1], q.shape[1])))], equal(norm(kind, q * p), norm(kind, p)))


@classical("equivalence of norms")
def equivalent_norms(lower: Kind, upper: Kind, p: Poly) -> Law:
    rows, columns = map(dimension, p.shape)
    m, n = sqrt(rows), sqrt(columns)
    factors = {
        "2": {"F": Poly.of(1), "1": n, "inf": m},
        "F": {"2": n, "1": n, "inf": m},
        "1": {"2": m, "F": m, "inf": rows},
        "inf": {"2": n, "F": n, "1": columns},
    }
    return Law((), at_most(norm(lower, p), factors[lower][upper] * norm(upper, p)))


@classical("Schur's test")
def schur_test(p: Poly) -> Law:
    return Law((), at_most(norm("2", p) * norm("2", p), norm("1", p) * norm("inf", p)))


@classical("Neumann's criterion")
def neumann(kind: Kind, p: Poly, left: Poly, right: Poly) -> Law:
    require(p.shape == left.shape == right.shape, "matrices of one shape are needed")
    return Law(positive(-norm(kind, identity(p.shape) - left * p * right) + 1), invertible(p))


@classical("laws of powers")
def norm_of_power(kind: Kind, base: Poly, e: Poly) -> Law:
    require(kind in OPERATOR_NORMS and is_whole(e), "an operator norm and a whole exponent are needed")
    sides = norm(kind, power(base, e)), power(norm(kind, base), e)
    return Law((), equal(*sides)) if base.shape == SCALAR else Law(non_negative(e), at_most(*sides))
