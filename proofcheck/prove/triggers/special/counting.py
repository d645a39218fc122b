"""Factorials and binomial coefficients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, offset, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.monotonicity import MAX_COMPARED
from proofcheck.prove.triggers.records import BoundTrigger, Proposals, Side, Trigger

FARTHEST = 8  # steps of a recurrence
ZERO = Poly.of(0)


def _is_above(p: Poly, q: Poly) -> bool:
    """By a few whole steps."""
    return (p - q).constant in range(1, FARTHEST + 1)


def recurrence(known: Known, atom: Atom) -> Proposals:
    """Factorials that differ by a few factors are brought down to the least."""
    n, value = atom.operand, Poly.of(atom)
    yield Proposal(known.law("monotone_factorial", ZERO, n), cost=0.7)
    others = [offset(n).base, *(other.operand for other in known.atoms if other.op == "factorial")]
    if n.constant is None and any(_is_above(n, other) for other in others):
        yield Proposal(known.law("factorial_step", n), head=value)
    elif known.of_kind("product"):
        yield Proposal(known.law("factorial_as_product", known.scope.fresh(), n), head=value)
    elif known.scope.uses_curvature and not known.generation(atom):
        yield Proposal(known.law("factorial_step", n), solve=False, generation=1)


def other_factorials(known: Known, atom: Atom, side: Side, others: Sequence[Atom]) -> Proposals:
    for other in [other.operand for other in others if other.op == "factorial"][:MAX_COMPARED]:
        low, high = (atom.operand, other) if side == "upper" else (other, atom.operand)
        yield Proposal(known.law("monotone_factorial", low, high), cost=0.7)


def _value(known: Known, atom: Atom) -> Fact | None:
    """An equation that replaces a binomial coefficient by simpler ones."""
    n, k = atom.operands
    others = [other.operands for other in known.atoms if other.op == "binomial"]
    if zero := known.law("binomial_vanishes", "below", n, k) or known.law("binomial_vanishes", "above", n, k):
        return zero
    is_mirrored = (n, n - k) in others and (len(k.terms), k.key) > (len((n - k).terms), (n - k).key)
    if ((n - k).constant is not None or is_mirrored) and (mirrored := known.law("binomial_symmetry", n, k)):
        return mirrored
    if known.scope.unfolds_special and (quotient := known.law("binomial_by_factorials", n, k)):
        return quotient
    is_near = any(_is_above(n, m) and (k - i).constant is not None for m, i in others)
    return by("pascal", n, k) if is_near else None


def binomial_equations(known: Known, atom: Atom) -> Proposals:
    """Pascal's rule brings neighbours down to one row, and in a row k C(n, k) = (n - k + 1) C(n, k - 1)."""
    n, k = atom.operands
    if not (t.is_whole(n) and t.is_whole(k)):
        return
    value = Poly.of(atom)
    yield Proposal(known.law("binomial_at_least_one", n, k) or known.law("binomial_sign", n, k), cost=0.7)
    if simpler := _value(known, atom):
        yield Proposal(simpler, head=value)
    elif k.constant is None and any(
        o.operands[0] == n and _is_above(k, o.operands[1]) for o in known.of_kind("binomial")
    ):
        in_row = added(
            "=", (1, by("absorption", n + 1, k)), (-1, by("scale", k, Poly.of(1), given=[by("pascal", n + 1, k)]))
        )
        leading = max(offset(k).base.terms, key=lambda term: (term not in n.terms, Poly(k.shape, [(term, 1)]).key))
        yield Proposal(in_row, head=Poly(k.shape, [(leading, 1)]) * value)


def _of_goal(known: Known) -> list[Atom]:
    return list(atoms_in(q for p in known.wanted for q in (p, known.reduce(p))))


def _estimates(known: Known, atom: Atom) -> Iterator[Fact | None]:
    """Each says that one product is below another."""
    goal = _of_goal(known)
    if atom.op == "binomial":
        n, k = atom.operands
        yield known.law("binomial_bound", "factorial", n, k)
        if any(each.op == "log" or (each.op == "power" and each.base.constant is not None) for each in goal):
            yield known.law("binomial_bound", "subsets", n, k)
        yield known.law("binomial_bound", "ratio", n, k)
        return
    k = atom.operand
    exponents = [each.operand for each in goal if each.op == "exp" and each.free]
    bases = [each.base for each in goal if each.op == "power" and each.exponent == k] if exponents else []
    for a in dict.fromkeys([k, *(base for base in bases if base in exponents or -base in exponents)]):
        yield known.law("exponential_term", a, k)
    yield known.law("factorial_below_power", k)
    if any(each.op in ("sqrt", "pi", "log") for each in goal):
        yield from (known.law("stirling", side, k) for side in ("lower", "upper"))


def estimates(known: Known, atom: Atom) -> Proposals:
    is_compared = any(each.op in ("power", "exp", "factorial") and each is not atom for each in _of_goal(known))
    if (
        is_compared
        and not known.scope.unfolds_special
        and known.generation(atom) < 2
        and all(map(t.is_whole, atom.operands))
    ):
        yield from (Proposal(fact, generation=known.generation(atom) + 1) for fact in _estimates(known, atom))


def logarithms_of_estimates(known: Known, atom: Atom) -> Proposals:
    inner = single_atom(atom.operand)
    if inner is None or inner.op not in ("factorial", "binomial") or not all(map(t.is_whole, inner.operands)):
        return
    for fact in filter(None, _estimates(known, inner)):
        low, high = (
            Poly(fact.poly.shape, ((term, c * side) for term, c in fact.poly.terms.items() if c * side > 0))
            for side in (-1, 1)
        )
        known.studied(low * high)
        if sign := known.quick(Relation(low, ">")):
            yield Proposal(by("monotone_log", ">=", low, high, given=[sign, fact]), generation=1)


TRIGGERS = (
    Trigger("factorial", recurrence),
    Trigger("factorial", estimates),
    Trigger("binomial", binomial_equations),
    Trigger("binomial", estimates),
    Trigger("log", logarithms_of_estimates),
    BoundTrigger("factorial", other_factorials),
)
