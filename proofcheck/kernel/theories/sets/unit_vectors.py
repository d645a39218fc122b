"""A norm is attained on the unit sphere, since every dimension is finite and at least 1."""

from proofcheck.kernel.algebra import apply
from proofcheck.kernel.formulas import equal
from proofcheck.kernel.laws import Law, classical
from proofcheck.kernel.polynomials import UNIT, Name, Poly, require
from proofcheck.kernel.theories.norms import OPERATOR_NORMS, Kind, norm
from proofcheck.kernel.theories.sets.existence import Guard, exists


def norming(kind: str, x: Name, p: Poly) -> Guard:
    """That x is a unit vector which p stretches the most. A row sends it to the row's norm, and not to minus that."""
    require(kind in OPERATOR_NORMS and x.kind == "varying", "an operator norm and a variable are needed")
    require(x.shape == (p.shape[1], UNIT) and x not in p.free, "the variable must be a new column that fits")
    image = p * apply(x)
    size = image if p.shape[0] == UNIT else norm(kind, image)
    return equal(norm(kind, apply(x)), Poly.of(1)), equal(size, norm(kind, p))


@classical("an operator norm is attained")
def norm_is_attained(kind: Kind, x: Name, p: Poly) -> Law:
    return Law((), exists(x, norming(kind, x, p)))
