"""What is known, what is independent, and conditional expectations.

A term with two outcome variables, v and w, says which occurrences of the outcome a law acts on.
"""

from functools import lru_cache

from proofcheck.kernel.algebra import apply, is_whole, scalar
from proofcheck.kernel.binding import at, bind, binder
from proofcheck.kernel.formulas import Formula, Property, equal, forall, having
from proofcheck.kernel.laws import Law, axiom, classical, require_whole
from proofcheck.kernel.polynomials import Atom, Name, Poly, operation, require
from proofcheck.kernel.theories.probability.means import UNCONDITIONAL, mean, require_outcome
from proofcheck.kernel.theories.sums import in_range, product

MEASURABLE, INDEPENDENT = "measurable", "independent"
OVER_RANGES = ("sum", "product", "largest term")


def measurable(v: Name, quantity: Poly, known: Poly) -> Property:
    """As the outcome v varies, the quantity is a function of what is known."""
    require_outcome(v)
    return having(MEASURABLE, [v], [quantity, known])


def independent(v: Name, first: Poly, second: Poly) -> Property:
    require_outcome(v)
    return having(INDEPENDENT, [v], [first, second])


@operation("joint")
def joint(*parts: Poly) -> Poly:
    """One scalar from which all of these can be recovered."""
    return parts[0] if len(parts) == 1 and parts[0].shape == UNCONDITIONAL.shape else joint.atom(*parts)


@binder("given", steady="with its names")
@lru_cache(maxsize=1 << 12)
def given(v: Name, known: Poly, outcome: Poly) -> Poly:
    """The distribution of the outcomes v, given that what is known is as it is at this outcome.

    A finite space leaves most scalars as outcomes of probability 0. Where nothing of positive probability looks like
    such an outcome, it is certain. Independent quantities take no value of probability 0.
    """
    require_outcome(v)
    return bind(given, v, scalar(known), scalar(outcome)) if v in known.free else UNCONDITIONAL


def _only_atom(p: Poly) -> Atom | None:
    return next((atom for atom in p.atoms() if Poly.of(atom) == p), None)


@axiom()
def known_parts(v: Name, j: Name, p: Poly, known: Poly) -> Law:
    """What is made of known quantities and constants is known. The variable j serves to open a binder."""
    atom = _only_atom(p)
    require(p != apply(v), "the outcome has no parts")
    if atom is None or not atom.is_binder:
        parts = dict.fromkeys(p.atoms() if atom is None else atom.inner)
        return Law([measurable(v, Poly.of(part), known) for part in parts if v in part.free], measurable(v, p, known))
    require(j not in p.free | known.free | {v} and j.kind == atom.variable.kind, "a new variable is needed")
    limits = in_range(j, atom.count) if atom.op in OVER_RANGES and is_whole(atom.count) else ()
    inside = (at(atom.variable, part, apply(j)) for part in (atom.body, *(each.poly for each in atom.guard)))
    needs: list[Formula] = [forall([j], limits, measurable(v, part, known)) for part in inside if v in part.free]
    return Law(needs + [measurable(v, part, known) for part in atom.operands], measurable(v, p, known))


@axiom()
def known_component(v: Name, p: Poly, known: Poly) -> Law:
    atom = _only_atom(known)
    require(p == known or (atom is not None and atom.operation is joint and p in atom.operands), "not a component")
    return Law((), measurable(v, p, known))


@axiom()
def known_distribution(v: Name, known: Poly) -> Law:
    return Law((), measurable(v, given(v, known, apply(v)), known))


@axiom()
def known_through(v: Name, p: Poly, between: Poly, known: Poly) -> Law:
    return Law([measurable(v, p, between), measurable(v, between, known)], measurable(v, p, known))


@classical("taking out what is known")
def take_out_known(v: Name, w: Name, body: Poly, known: Poly, outcome: Poly) -> Law:
    require(v != w, "two variables are needed")
    require_outcome(v, outcome)
    require_outcome(w, known, outcome)
    is_known = forall([v], (), measurable(w, body, at(v, known, apply(w))))
    inside, outside = (mean(v, at(w, body, place), given(v, known, outcome)) for place in (apply(v), outcome))
    return Law([is_known], equal(inside, outside))


@classical("the tower rule")
def tower(v: Name, body: Poly, finer: Poly, coarser: Poly, outcome: Poly) -> Law:
    """With a constant for `coarser`, the outer mean is unconditional."""
    outer = given(v, coarser, outcome)
    nested = mean(v, mean(v, body, given(v, finer, apply(v))), outer)
    return Law([measurable(v, coarser, finer)], equal(nested, mean(v, body, outer)))


@axiom()
def independence_is_mutual(v: Name, first: Poly, second: Poly) -> Law:
    return Law([independent(v, first, second)], independent(v, second, first))


@axiom()
def functions_of_independent(v: Name, f: Poly, g: Poly, first: Poly, second: Poly) -> Law:
    return Law([independent(v, first, second), measurable(v, f, first), measurable(v, g, second)], independent(v, f, g))


@classical("independence")
def independent_outcomes(v: Name, w: Name, body: Poly, first: Poly, second: Poly) -> Law:
    """Two independent quantities may as well be read at two outcomes that are drawn one after the other."""
    require(v != w, "two variables are needed")
    require_outcome(w, first, second)
    needs = [
        independent(v, first, second),
        forall([w], (), measurable(v, body, first)),
        forall([v], (), measurable(w, body, at(v, second, apply(w)))),
    ]
    together, apart = at(w, body, apply(v)), mean(w, body, UNCONDITIONAL)
    return Law(needs, equal(mean(v, together, UNCONDITIONAL), mean(v, apart, UNCONDITIONAL)))


@classical("independence")
def independent_condition(v: Name, body: Poly, known: Poly, outcome: Poly) -> Law:
    return Law(
        [independent(v, body, known)], equal(mean(v, body, given(v, known, outcome)), mean(v, body, UNCONDITIONAL))
    )


@classical("independence")
def independent_factors(v: Name, j: Name, body: Poly, count: Poly) -> Law:
    """Each factor is independent of the product of those before it."""
    require_whole(count)
    require(j not in count.free, "wrong limits")
    each = forall([j], in_range(j, count), independent(v, body, product(j, body, apply(j))))
    whole, factor = mean(v, product(j, body, count), UNCONDITIONAL), mean(v, body, UNCONDITIONAL)
    return Law([each], equal(whole, product(j, factor, count)))
