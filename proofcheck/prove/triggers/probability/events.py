"""Indicators, Markov's inequality and the union bound."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, quotient
from proofcheck.kernel.theories.probability.means import mean
from proofcheck.prove.facts.equations import Equations
from proofcheck.prove.facts.fact import Fact, added, assume, atoms_in, by, combine, product, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.probability.equations import is_open
from proofcheck.prove.triggers.probability.indices import under_mean
from proofcheck.prove.triggers.probability.outcomes import (
    averaged,
    body_at,
    is_bound,
    means_in,
    means_of,
    nested_atoms,
    new_outcome,
    split_constant,
    terms_of,
)
from proofcheck.prove.triggers.records import Proposals, Trigger

MAX_MOMENTS = 3


def indicator(known: Known, atom: Atom) -> Proposals:
    p, value = atom.operand, Poly.of(atom)
    if decided := known.law("event_holds", p) or known.law("event_fails", p):
        yield Proposal(decided, head=value)
        return
    generation = known.generation(atom)
    yield Proposal(by("idempotence", p), head=value * value, generation=generation)
    yield Proposal(by("at_most_one", p), cost=0.5, generation=generation)
    yield Proposal(by("on_the_event", p), cost=2, generation=generation)
    yield Proposal(by("off_the_event", p), cost=2, generation=generation)


def _moments(known: Known) -> tuple[list[Poly], list[Poly]]:
    """The powers, and the rates λ of the exp(λ X), whose means the problem speaks of. Failing both, the square."""
    powers: dict[Poly, None] = {}
    rates: dict[Poly, None] = {}
    stated = (each for premise in known.scope.premises for each in means_of(premise.fact.formula))
    for each in dict.fromkeys([*(atom for p in known.wanted for atom in means_in(p)), *stated]):
        for atom, n in (factor for monomial, _ in each.body.terms for factor in monomial):
            if atom.op == "exp":
                for (monomial, _), c in atom.operand.terms.items():
                    rates[t.of_monomial(tuple(f for f in monomial if each.variable not in f[0].free)) * c] = None
            elif atom.op in ("power", "dot") or n > 1:
                powers[atom.exponent if atom.op == "power" else Poly.of(max(n, 2))] = None

    def usable(found: dict[Poly, None]) -> list[Poly]:
        return [p for p in found if not any(map(is_bound, p.free))][:MAX_MOMENTS]

    return usable(powers) or ([] if rates else [Poly.of(2)]), usable(rates)


class _Reached(NamedTuple):
    """A random size that is at least a constant level on an event."""

    size: Poly
    level: Poly
    proof: Fact
    sign: Fact | None = None  # that the size is never negative, if that is plain


def _rising(known: Known, v: Name, event: Fact, distribution: Poly) -> Iterator[_Reached]:
    gap = combine(Relation(event.poly, ">="), (1, event))
    random, constant = split_constant(event.poly, v)
    powers, rates = _moments(known)
    sizes = [random, *(event.poly - term for term in terms_of(constant) if min(term.terms.values()) < 0)]
    if powers and not all(map(t.is_non_negative, random.atoms())):
        sizes.append(random - known.studied(mean(v, random, distribution)))
    for size in dict.fromkeys(sizes):
        level = size - event.poly
        yield _Reached(size, level, gap)
        is_above = known.quick(Relation(level, ">="))
        for e in powers if all(n == 1 for monomial, _ in random.terms for _, n in monomial) else ():
            if is_above and (sign := known.quick(Relation(e, ">="))):
                grows = by("monotone_base", ">=", level, size, e, given=[is_above, gap, sign])
                square = by("square", size) if e.constant == 2 else None
                yield _Reached(t.power(size, e), t.power(level, e), grows, square)
    for rate in (each * sign for each in rates for sign in (1, -1)):
        if sign := known.quick(Relation(rate, ">=")):
            low, high = -constant * rate, random * rate
            factor = t.exp(-low)
            grows = product([by("monotone_exp", ">=", low, high, given=[product([sign, gap])]), by("sign", factor)])
            scaled = added(">=", (1, grows), (-1, by("exp_of_sum", low, -low)))
            yield _Reached(t.exp(high) * factor, Poly.of(1), scaled)


def _events(known: Known, atom: Atom, p: Poly) -> list[Relation]:
    """Of p ≥ 0 and its opposite, those whose probability the goal may need to be small. The atom is that of p ≥ 0."""
    both = [Relation(p, ">="), Relation(-p, ">")]
    goal = known.reduce(next(iter(known.wanted), p * 0))
    terms = [(rest, c) for (m, _), c in goal.terms.items() if (rest := quotient(m, ((atom, 1),))) is not None]
    known.refresh()
    signs = {known.direction(m) * (1 if c > 0 else -1) for m, c in terms}
    if known.scope.is_in_sum or len(signs) > 1 or 0 in signs:
        return both
    if not signs:
        return [] if any(a.op == "step" for a in nested_atoms(goal)) else both
    return both[:1] if -1 in signs else both[1:]


def markov(known: Known, atom: Atom) -> Proposals:
    v = new_outcome(known.scope)
    if known.generation(atom) or [a.op for a in atom.body.atoms()] != ["step"] or not is_open(known, atom):
        return
    own = single_atom(body := body_at(atom, v))
    if own is None or (inner := under_mean(known, v, body)).reduce(body) != body:
        return
    for event in _events(known, atom, own.operand):
        for size, level, reached, square in _rising(known, v, assume(event), atom.operand):
            if known.quick(Relation(-level, ">=")) or not (sign := square or _sign(inner, size)):
                continue
            premises = by("generalise", (v,), (), given=[sign]), by("generalise", (v,), (event,), given=[reached])
            yield Proposal(by("markov", v, event, size, level, atom.operand, given=premises), generation=1)


def _sign(inner: Known, size: Poly) -> Fact | None:
    inner.studied(size)
    may_be_square = len(size.terms) > 2 and any(n == 2 for monomial, _ in size.terms for _, n in monomial)
    return (inner.derive if may_be_square else inner.quick)(Relation(size, ">="))


def union_bound(known: Known, atom: Atom) -> Proposals:
    """For the mean of a function of a largest term, or for the opposite event."""
    v, j, u = new_outcome(known.scope), known.scope.fresh(), Name("one term")
    if atom.shape != SCALAR or known.generation(atom) or not is_open(known, atom):
        return
    body = body_at(atom, v)
    largest = next((a for a in atoms_in([body]) if a.op == "largest term" and v in a.free), None)
    if largest is None or not t.is_whole(largest.count):
        return
    f = _with_variable(body, largest, u)
    options = [f, -f + 1] if all(a.op == "step" for a in body.atoms()) else [f]
    inner = under_mean(known, v, body)
    for each in options:
        if fact := inner.law("union_bound", u, each, j, body_at(largest, j), largest.count):
            yield Proposal(averaged(v, fact, atom.operand), generation=0)


def _with_variable(p: Poly, atom: Atom, u: Name) -> Poly:
    equations = Equations()
    equations.add(Poly.of(atom), assume(Relation(Poly.of(atom) - t.apply(u), "=")))
    return equations.reduce(p)


TRIGGERS = (Trigger("step", indicator), Trigger("mean", markov), Trigger("mean", union_bound))
