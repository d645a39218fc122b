"""What small moves show: the conditions that a minimiser and a projection meet."""

from proofcheck.kernel.algebra import apply, scalar
from proofcheck.kernel.formulas import Property, Relation, forall, having, non_negative, positive
from proofcheck.kernel.laws import Law, axiom, classical
from proofcheck.kernel.polynomials import SCALAR, UNIT, Name, Poly, require


@axiom("letting the step tend to 0")
def small_steps(t: Name, limit: Poly, slope: Poly) -> Law:
    require(t.kind == "varying" and t.shape == SCALAR and t not in limit.free | slope.free, "a new scalar is needed")
    step = apply(t)
    at_each = forall([t], [*positive(step), *non_negative(-step + 1)], Relation(limit + step * scalar(slope), ">="))
    return Law([at_each], Relation(limit, ">="))


@classical("the projection theorem")
def obtuse_angle(projection: Property, x: Poly, member: Poly) -> Law:
    """Seen from the nearest point of a convex set, x and any member of the set are at least a right angle apart."""
    require(projection.name == "projection" and x.shape[1] == UNIT, "a projection of columns is needed")
    nearest, _ = projection.at(x)
    _, is_member = projection.at(member)
    convex = having("convex set", projection.variables, projection.terms[1:])
    return Law([projection, convex, *positive(is_member)], Relation((x - nearest).T * (nearest - member), ">="))
