"""ReLU of a vector, and tanh. ReLU of a scalar is a maximum, and needs nothing here."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property, Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly, quotient
from proofcheck.kernel.theories.functions.activations import ACTIVATIONS, relu, tanh
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.matrices import keeps_lengths, scalar_factor, shared_letter
from proofcheck.prove.triggers.monotonicity import MAX_COMPARED, monotone
from proofcheck.prove.triggers.records import BoundTrigger, PropertyTrigger, Proposals, Side, Trigger

FEW_VALUES = 3  # of one activation: all their pairs are compared, and not only neighbours


def _kinds(known: Known, atom: Atom) -> list[str]:
    """The norms in play in which an activation is 1-Lipschitz."""
    if atom.shape == SCALAR:
        return ["2"]
    kinds = [other.kind for other in known.of_kind("norm") if other.operand.shape != SCALAR and other.kind != "any"]
    if any(other.op == "dot" for other in known.atoms):  # Hölder's inequality may bring in the dual
        kinds += [t.DUAL[kind] for kind in kinds]
    euclidean = "2" if UNIT in atom.shape else "F"
    return list(dict.fromkeys(euclidean if kind in ("2", "F") else kind for kind in kinds)) or [euclidean]


def _has_squares(known: Known) -> bool:
    """Whether a goal has an inner product or a square, so that more than norms may matter."""
    return any(a.op == "dot" or n > 1 for p in known.wanted for monomial, _ in p.terms for a, n in monomial)


def _values(known: Known, atom: Atom) -> list[Atom]:
    """The other values of this activation that are part of the problem."""
    same = (other for other in known.of_kind(atom.op) if other.shape == atom.shape and other is not atom)
    return [other for other in same if known.reduce(Poly.of(other)) == Poly.of(other) and not known.generation(other)]


def _partners(known: Known, atom: Atom) -> list[Poly]:
    """The arguments of the values to compare this one with."""
    values = _values(known, atom)
    if len(values) >= FEW_VALUES:
        near = {other for group in known.neighbours() if atom in group for other in group}
        values = [other for other in values if other in near]
    return [other.operand for other in values[:MAX_COMPARED]]


def slopes(known: Known, atom: Atom) -> Proposals:
    if known.generation(atom) or known.reduce(Poly.of(atom)) != Poly.of(atom):
        return
    u = atom.operand
    for v in (Poly(u.shape), *_partners(known, atom)):
        for kind in _kinds(known, atom):
            yield Proposal(by("activation_lipschitz", atom.op, kind, u, v), generation=1)
        is_alone = atom.shape == SCALAR and len(known.of_kind(atom.op)) <= FEW_VALUES
        if is_alone or (atom.shape[1] == UNIT and _has_squares(known)):
            yield Proposal(by("activation_cocoercive", atom.op, u, v), cost=1.5, generation=1)


def permuted(known: Known, atom: Atom) -> Proposals:
    for side, end in (("left", 0), ("right", -1)):
        parts = shared_letter(atom.operand, end)
        if parts and parts[0].shape[0] == parts[0].shape[1] and keeps_lengths(known, parts[0]):
            law = known.law("activation_equivariance", atom.op, side, *parts)
            yield Proposal(law, head=Poly.of(atom), generation=known.generation(atom))


def is_pointwise(known: Known, wanted: Property) -> Fact | None:
    variable = Name("entries", shape=wanted.variables[0].shape)
    facts = (by("activation_pointwise", name, variable) for name in ACTIVATIONS)
    return next((fact for fact in facts if fact.formula == wanted), None)


def _positive_factor(known: Known, u: Poly) -> tuple[Poly, Poly] | None:
    """A scalar other than 1 that is not negative, and a rest, whose product is u."""
    coefficient, monomial, rest = t.content(u)
    factors = [((atom, n),) for atom, n in monomial]
    largest = max(map(abs, map(Fraction, u.terms.values())))
    splits = [(t.of_monomial(m), t.of_monomial(quotient(monomial, m) or ()) * rest * coefficient) for m in factors]
    if all(c in (largest, -largest) for c in u.terms.values()):
        splits.append((Poly.of(largest), u * (1 / largest)))
    splits += filter(None, [scalar_factor(u)])
    signed = ((c * sign, v * sign) for c, v in splits for sign in (1, -1) if c != Poly.of(1))
    return next(((c, v) for c, v in signed if known.quick(Relation(c, ">="))), None)


def relu_equations(known: Known, atom: Atom) -> Proposals:
    u, value, generation = atom.operand, Poly.of(atom), known.generation(atom)
    if (inner := single_atom(u)) is not None and inner.op == "relu":
        yield Proposal(by("relu_idempotent", inner.operand), head=value, generation=generation)
    elif split := _positive_factor(known, u):
        yield Proposal(known.law("relu_homogeneous", *split), head=value, generation=generation)


def relu_parts(known: Known, atom: Atom) -> Proposals:
    """The negative part is brought in if it is there already, or if the argument stands beside its positive part."""
    u, value, others = atom.operand, Poly.of(atom), _values(known, atom)
    if known.generation(atom) or known.reduce(value) != value:
        return
    has_opposite = any(other.operand == -u for other in others)
    is_beside = any(atom in group and not set(group).isdisjoint(u.atoms()) for group in known.neighbours())
    if has_opposite or is_beside or _has_squares(known):
        is_column = atom.shape[1] == UNIT
        for kind in (kind for kind in _kinds(known, atom) if is_column or kind == "F"):
            yield Proposal(by("relu_norm_of_parts", kind, u), solve=False, generation=1)
        for v in (other.operand for other in others[:FEW_VALUES] if is_column):
            yield from (Proposal(by("relu_inner_product", w, v), generation=1) for w in (u, -u))
        negative = u if all(c < 0 for c in u.terms.values()) or (has_opposite and t.content(u)[0] < 0) else -u
        yield Proposal(by("relu_parts", u), head=relu(negative), generation=1)


def relu_of_sum(known: Known, atom: Atom) -> Proposals:
    arguments = [] if known.generation(atom) else [other.operand for other in _values(known, atom)[:MAX_COMPARED]]
    for u in (u for u in arguments if atom.operand - u in arguments):
        for kind in _kinds(known, atom):
            yield Proposal(by("relu_subadditive", kind, u, atom.operand - u), generation=1)


def tanh_bounds(known: Known, atom: Atom) -> Proposals:
    u, value = atom.operand, Poly.of(atom)
    is_opposite = t.content(u)[0] < 0 and any(other.operand == -u for other in _values(known, atom))
    if known.reduce(value) != value:
        return
    if is_opposite or all(c < 0 for c in u.terms.values()):
        yield Proposal(by("tanh_odd", u), head=value, generation=known.generation(atom))
        return
    for kind in _kinds(known, atom):
        yield Proposal(by("tanh_bounded", kind, u), generation=1)
    if atom.shape != SCALAR:
        return
    for sign in (1, -1):
        yield Proposal(added(">", (1, by("tanh_bounded", "2", u)), (1, by("absolute_bound", value * sign))), cost=0.8)
    for side in ("upper", "lower"):
        yield from monotone(known, "monotone_tanh", side, u, Poly.of(0))


def tanh_beside_tanh(known: Known, atom: Atom) -> Proposals:
    """Since tanh is odd, a sum of two values is a difference."""
    for other in [] if known.generation(atom) else _values(known, atom)[:MAX_COMPARED]:
        for kind in _kinds(known, atom):
            if all(size in known.atoms for size in t.norm(kind, Poly.of(atom) + Poly.of(other)).atoms()):
                yield Proposal(by("tanh_odd", other.operand), head=tanh(-other.operand), generation=1)
                yield Proposal(by("activation_lipschitz", "tanh", kind, atom.operand, -other.operand), generation=1)


def tanh_equations(known: Known, atom: Atom) -> Proposals:
    if atom.shape != SCALAR or known.generation(atom):
        return
    a, arguments = atom.operand, [other.operand for other in _values(known, atom)[:MAX_COMPARED]]
    if any(other.op == "exp" and other.free == atom.free for other in atoms_in(known.wanted)):
        yield Proposal(by("tanh_by_exp", a), solve=False, generation=1)
    for b in (b for b in arguments if a - b in arguments):
        yield Proposal(by("tanh_of_sum", b, a - b), solve=False, generation=1)


def other_values(known: Known, atom: Atom, side: Side, others: Sequence[Atom]) -> Proposals:
    comparable = [other for other in others if other.op == "tanh" and other.shape == atom.shape == SCALAR]
    for other in comparable[:MAX_COMPARED]:
        yield from monotone(known, "monotone_tanh", side, atom.operand, other.operand)


TRIGGERS = (
    Trigger("relu", relu_equations),
    Trigger("relu", permuted),
    Trigger("relu", slopes),
    Trigger("relu", relu_of_sum),
    Trigger("relu", relu_parts),
    Trigger("tanh", tanh_bounds),
    Trigger("tanh", permuted),
    Trigger("tanh", slopes),
    Trigger("tanh", tanh_beside_tanh),
    Trigger("tanh", tanh_equations),
    BoundTrigger("tanh", other_values),
    PropertyTrigger("pointwise", is_pointwise),
)
