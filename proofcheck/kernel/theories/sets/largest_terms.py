"""The largest and the least term, over the whole numbers j with 0 ≤ j < count. With no terms they are 0."""

from collections.abc import Iterator

from proofcheck.kernel.algebra import scalar
from proofcheck.kernel.binding import at, bind, binder
from proofcheck.kernel.formulas import at_most, equal, non_negative
from proofcheck.kernel.laws import Law, Proviso, axiom, require_whole
from proofcheck.kernel.polynomials import Name, Poly, operation, require
from proofcheck.kernel.theories.norms import maximum
from proofcheck.kernel.theories.sets.existence import exists
from proofcheck.kernel.theories.sums import each_term, in_range, require_index

WORDS = "the definition of max and min"
WRITTEN_OUT = 3  # with at most this many terms, since each further one nests another absolute value


def _has_terms(j: Name, body: Poly, count: Poly) -> Iterator[Proviso]:
    yield Proviso(non_negative(count - 1), r"\text{ is over a non-empty range}", operand=None)


@binder("largest term", steady="with its parts", defined=_has_terms)
def largest_term(j: Name, body: Poly, count: Poly) -> Poly:
    require_index(j)
    body, n = scalar(body), scalar(count).constant
    if not isinstance(n, int) or n > WRITTEN_OUT:
        return bind(largest_term, j, body, count)
    return maximum(*(at(j, body, Poly.of(i)) for i in range(n))) if n > 0 else Poly.of(0)


@operation("least term", defined=_has_terms)
def least_term(j: Name, body: Poly, count: Poly) -> Poly:
    return -largest_term(j, -body, count)


@axiom(WORDS)
def largest_term_bounds(j: Name, body: Poly, count: Poly) -> Law:
    return Law((), each_term(j, count, at_most(body, largest_term(j, body, count))))


@axiom(WORDS)
def largest_term_attained(j: Name, body: Poly, count: Poly) -> Law:
    require_whole(count)
    require(j not in count.free, "wrong limits")
    return Law(non_negative(count - 1), exists(j, [*in_range(j, count), equal(body, largest_term(j, body, count))]))
