"""Signs, absolute values, reciprocals, exp and log."""

from __future__ import annotations

from fractions import Fraction
from typing import TYPE_CHECKING

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Poly
from proofcheck.prove.facts.fact import Fact, added, by, product, scaled, single_atom

if TYPE_CHECKING:
    from proofcheck.prove.facts.knowledge import Knowledge

MAX_COMPARED = 8
LARGEST_MULTIPLE = 12


def signed(knowledge: Knowledge, p: Poly) -> tuple[int, Fact] | None:
    """The sign of p, with a proof that is strict if it can be."""
    for sign in (1, -1):
        if fact := knowledge.quick(Relation(p * sign, ">=")):
            return sign, knowledge.quick(Relation(p * sign, ">")) or fact
    return None


def compare(knowledge: Knowledge, law: str, a: Poly, b: Poly, *more: Poly) -> None:
    """Apply a law of monotonicity, in whichever direction its premises hold."""
    for low, high in ((a, b), (b, a)) if a != b else ():
        if fact := knowledge.law(law, ">=", low, high, *more):
            knowledge.learn(knowledge.law(law, ">", low, high, *more) or fact, 0.7)


def study_sign(knowledge: Knowledge, atom: Atom) -> None:
    p = Poly.of(atom)
    if t.is_small(atom):
        below_steady_bounds(knowledge, atom)
    if knowledge.reduce(p) != p:
        if t.is_non_negative(atom):
            knowledge.learn(by("sign", p), generation=0)
        return
    knowledge.refresh()
    known = knowledge.sign(((atom, 1),))
    if known is not None and known[1]:
        return
    entries = knowledge.by_atom.get(atom, ())
    if known and any(
        c * known[0] < 0 and all(atom in dict(m) for m, _ in b.poly.terms) for b, _, c in entries if b.cost < 2
    ):
        knowledge.learn(knowledge.derive(Relation(p, "=")))
    if known and any(b.op == ">" and len(b.poly.terms) == 1 for b, _, _ in entries):
        knowledge.learn(knowledge.derive(Relation(p * known[0], ">")), generation=0)
        return
    for sign in (known[0],) if known else (1, -1):
        bounds = [
            b for b, monomial, c in entries if (c * sign > 0 or b.op == "=") and (atom, 1) in monomial and b.cost < 2
        ]
        if known:
            bounds = [
                b for b in bounds if b.op == ">" or ONE in b.poly.terms or (atom.op != "norm" and len(b.poly.terms) < 4)
            ]
        if bounds and (fact := knowledge.quick(Relation(p * sign, ">" if known else ">="))):
            knowledge.learn(fact if known else knowledge.quick(Relation(p * sign, ">")) or fact, generation=0)
            return


def study_dimension(knowledge: Knowledge, atom: Atom) -> None:
    knowledge.learn(knowledge.law("whole_gap", Poly.of(atom)), 0.7)


def study_absolute(knowledge: Knowledge, atom: Atom) -> None:
    size, p = Poly.of(atom), atom.args[1]
    if knowledge.reduce(size) == size:
        for q in (p, -p):
            if knowledge.learn(knowledge.law("absolute_value", q), head=size):
                return
    inner = single_atom(p)
    if inner is not None and inner.op == "power" and t.is_whole(inner.args[1]):
        knowledge.learn(by("norm_of_power", "2", *inner.args), head=size)
        return
    knowledge.learn(by("absolute_bound", p), 0.6)
    knowledge.learn(by("absolute_bound", -p), 0.6)
    if len(p.terms) <= 6:
        knowledge.learn(by("euclidean_square", p), 2, solve=False)


def study_reciprocal(knowledge: Knowledge, atom: Atom) -> None:
    p, flipped = atom.args[0], Poly.of(atom)
    known = signed(knowledge, p)
    if known is not None:
        knowledge.learn(by("reciprocal_sign", known[1].relation.op, p * known[0], given=[known[1]]))
    cancels = knowledge.law("cancellation", p)
    if cancels is None:
        return
    if (inner := single_atom(p)) is not None:
        knowledge.reciprocals.update({atom: inner, inner: atom})
    # Partial fractions would hide the order in ε.
    is_perturbed = len(p.terms) > 1 and any(map(t.is_small, p.atoms()))
    monomial = max((m for m, _ in p.terms), key=lambda m: (sum(n for _, n in m), [a.key for a, _ in m]))
    knowledge.learn(cancels, 0.5, head=flipped * t.of_monomial(monomial), solve=not is_perturbed)


def _exponents(knowledge: Knowledge) -> list[Poly]:
    found = [*(atom.args[0] for atom in knowledge.of_kind("exp")), *map(Poly.of, knowledge.of_kind("log"))]
    return [Poly.of(0), *found[:MAX_COMPARED]]


def study_exp(knowledge: Knowledge, atom: Atom) -> None:
    value, p = Poly.of(atom), atom.args[0]
    knowledge.learn(by("exp_tangent", p), 0.8)
    # exp(p) (1 - p) ≤ 1, from the tangent at -p.
    opposite = by("exp_of_sum", p, -p)
    knowledge.learn(added(">=", (1, product([by("exp_tangent", -p), by("sign", value)])), (1, opposite)))
    for other in _exponents(knowledge):
        compare(knowledge, "monotone_exp", p, other)
    (term, c), *others = p.terms.items()
    first, inner = Poly(SCALAR, [(term, c)]), single_atom(Poly(SCALAR, [(term, 1)]))
    if others:
        knowledge.learn(by("exp_of_sum", first, p - first), head=value)
    elif c < 0:
        knowledge.learn(opposite, head=value * t.exp(-p))
        knowledge.reciprocals.update({atom: (rising := next(t.exp(-p).atoms())), rising: atom})
    elif inner is not None and inner.op == "log" and c == 1:
        knowledge.learn(knowledge.law("exp_of_log", inner.args[0]), head=value)
    elif c.numerator in range(2, LARGEST_MULTIPLE):
        knowledge.learn(by("power_of_exp", p * Fraction(1, c.numerator), Poly.of(c.numerator)), head=value)
    for rival in knowledge.of_kind("exp"):
        ratio = Fraction(rival.args[0].terms.get(term, 0), c)
        if not others and rival.args[0] == p * ratio and ratio.denominator == 1 and 1 < ratio < LARGEST_MULTIPLE:
            knowledge.learn(by("power_of_exp", p, Poly.of(ratio)), head=Poly.of(rival))


def study_log(knowledge: Knowledge, atom: Atom) -> None:
    value, p = Poly.of(atom), atom.args[0]
    undone = knowledge.law("exp_of_log", p) if p else None  # in a contradictory case, even 0 is positive
    if undone is None:
        return
    knowledge.learn(added(">=", (1, by("exp_tangent", value)), (-1, undone)), 0.8, generation=0)
    knowledge.learn(undone, head=t.exp(value), generation=0)
    for other in (Poly.of(1), *(a.args[0] for a in knowledge.of_kind("log")[:MAX_COMPARED])):
        compare(knowledge, "monotone_log", p, other)
    coefficient, monomial, rest = t.content(p)
    factors = [
        q for q in (Poly.of(coefficient), *(Poly.of(a) for a, n in monomial for _ in range(n)), rest) if q != Poly.of(1)
    ]
    inner = single_atom(p)
    if len(factors) > 1:
        knowledge.learn(knowledge.law("log_of_product", factors[0], t.multiply(factors[1:])), head=value)
    elif inner is not None and inner.op == "exp":
        knowledge.learn(by("log_of_exp", inner.args[0]), head=value)
    elif inner is not None and inner.op in ("power", "sqrt", "inverse"):
        exponent = inner.args[1] if inner.op == "power" else Poly.of(Fraction(1, 2) if inner.op == "sqrt" else -1)
        knowledge.learn(knowledge.law("log_of_power", inner.args[0], exponent), head=value)


def below_steady_bounds(knowledge: Knowledge, epsilon: Atom) -> None:
    """ε is below every positive constant."""
    for bound in list(knowledge.bounds):
        p = bound.poly
        if (
            bound.op == ">"
            and p.constant is None
            and all(map(t.is_steady, p.atoms()))
            and (cancels := knowledge.law("cancellation", p))
        ):
            small = by("small_enough", epsilon.args[0], t.inverse(p) * 1000)
            knowledge.learn(
                added(">", (1, product([small, bound.fact])), (1000, scaled(cancels, Poly.of(epsilon)))), 1.9
            )
