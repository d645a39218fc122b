"""Two laws of sums over finite sets."""

from proofcheck.kernel.binding import at
from proofcheck.kernel.formulas import Relation, at_most, equal, non_negative
from proofcheck.kernel.laws import Law, axiom, require_whole
from proofcheck.kernel.polynomials import Name, Poly, require
from proofcheck.kernel.theories.sums import each_term, summation


@axiom("a term is at most the sum")
def one_term(j: Name, body: Poly, count: Poly, index: Poly) -> Law:
    require_whole(index)
    needs = each_term(j, count, Relation(body, ">=")), *non_negative(index, count - index - 1)
    return Law(needs, at_most(at(j, body, index), summation(j, body, count)))


@axiom("exchanging the sums")
def swap_sums(i: Name, j: Name, body: Poly, i_count: Poly, j_count: Poly) -> Law:
    require(i != j and {i, j}.isdisjoint(i_count.free | j_count.free), "a range depends on a variable")
    by_rows, by_columns = (
        summation(i, summation(j, body, j_count), i_count),
        summation(j, summation(i, body, i_count), j_count),
    )
    return Law((), equal(by_rows, by_columns))
