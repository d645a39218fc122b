"""The order of the real numbers, and of the whole numbers."""

from proofcheck.kernel.algebra import is_non_negative, is_positive, scalar
from proofcheck.kernel.formulas import Relation, non_negative, positive
from proofcheck.kernel.laws import Law, axiom, require_whole
from proofcheck.kernel.polynomials import UNIT, Poly, require


@axiom()
def sign(p: Poly) -> Law:
    """A product of even powers, and of atoms such as norms that are never negative, is not negative."""
    (((monomial, _), coefficient),) = scalar(p).terms.items()
    require(coefficient > 0 and all(n % 2 == 0 or is_non_negative(atom) for atom, n in monomial), "no known sign")
    return Law((), Relation(p, ">" if all(is_positive(atom) for atom, _ in monomial) else ">="))


@axiom("a square is not negative")
def square(v: Poly) -> Law:
    require(v.shape[1] == UNIT, "only a scalar or a column has a square")
    return Law((), Relation(v.T * v, ">="))


@axiom()
def antisymmetry(p: Poly) -> Law:
    return Law(non_negative(p, -p), Relation(p, "="))


@axiom()
def whole_gap(n: Poly) -> Law:
    """No whole number lies between 0 and 1."""
    require_whole(n)
    return Law(positive(n), Relation(n - 1, ">="))
