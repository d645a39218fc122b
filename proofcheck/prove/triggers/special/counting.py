"""Factorials and binomial coefficients."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, offset, scaled, single_atom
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


def _binomials(known: Known) -> list[tuple[Poly, ...]]:
    return [other.operands for other in known.atoms if other.op == "binomial"]


def _value(known: Known, atom: Atom) -> Fact | None:
    """An equation that replaces a binomial coefficient by simpler ones."""
    n, k = atom.operands
    others = _binomials(known)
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
    elif k.constant is None and any(m == n and _is_above(k, i) for m, i in _binomials(known)):
        in_row = added("=", (1, by("absorption", n + 1, k)), (-1, scaled(by("pascal", n + 1, k), k)))
        leading = max(offset(k).base.terms, key=lambda term: (term not in n.terms, Poly(k.shape, [(term, 1)]).key))
        yield Proposal(in_row, head=Poly(k.shape, [(leading, 1)]) * value)


def _of_goal(known: Known) -> list[Atom]:
    return list(atoms_in(q for p in known.wanted for q in (p, known.reduce(p))))


def _estimates(known: Known, atom: Atom) -> Iterator[Fact | None]:
    """Those whose powers the goal shows."""
    goal, k = _of_goal(known), atom.operands[-1]
    powers = [each for each in goal if each.op == "power"]
    bases = [each.base for each in powers if each.exponent == k]
    if atom.op == "binomial":
        n, _ = atom.operands
        if bases or (k.constant is None and any(each.op == "factorial" for each in goal)):
            yield known.law("binomial_bound", "factorial", n, k)
        if any(each.base.constant is not None for each in powers):
            yield known.law("binomial_bound", "subsets", n, k)
        if any(base.free & k.free for base in bases):
            yield known.law("binomial_bound", "ratio", n, k)
    elif bases and any(each.op == "exp" for each in goal):
        exponents = [each.operand * side for each in goal if each.op == "exp" for side in (1, -1)]
        yield from (known.law("exponential_term", a, k) for a in dict.fromkeys([k, *exponents]) if a in bases)
    elif k in bases:
        yield known.law("factorial_below_power", k)


def estimates(known: Known, atom: Atom) -> Proposals:
    if not known.scope.unfolds_special and all(map(t.is_whole, atom.operands)):
        yield from (Proposal(fact, generation=1) for fact in _estimates(known, atom))


def estimates_of_logarithm(known: Known, atom: Atom) -> Proposals:
    inner = single_atom(atom.operand)
    if inner is None or inner.op not in ("factorial", "binomial") or not all(map(t.is_whole, inner.operands)):
        return
    if inner.op == "binomial":
        laws = [("log_binomial_bound", bound) for bound in ("ratio", "factorial", "subsets")]
    else:
        sharp = ("lower", "upper") if not known.generation(atom) else ()
        laws = [("stirling", side) for side in ("rough lower", "rough upper", *sharp)]
    yield from (Proposal(known.law(*law, *inner.operands), generation=1) for law in laws)


TRIGGERS = (
    Trigger("factorial", recurrence),
    Trigger("factorial", estimates),
    Trigger("binomial", binomial_equations),
    Trigger("binomial", estimates),
    Trigger("log", estimates_of_logarithm),
    BoundTrigger("factorial", other_factorials),
)
