"""Filters, pointwise maps, diagonal matrices and entrywise products."""

from __future__ import annotations

from itertools import product

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property
from proofcheck.kernel.polynomials import UNIT, Atom, Poly
from proofcheck.kernel.theories.entrywise import diagonal
from proofcheck.kernel.theories.spectral import FILTERS
from proofcheck.prove.facts.fact import by_law, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.matrices import keeps_lengths, shared_letter
from proofcheck.prove.triggers.records import Proposals, Trigger


def spectrum(known: Known, atom: Atom) -> Proposals:
    x = atom.operand
    w = t.eigvec(x)
    for part in ("basis", "dual basis", "values", "product"):
        head = w * t.eigval(x) * w.T if part == "product" else None
        yield Proposal(known.law("spectral_theorem", part, x), head=head)


def _is_diagonal(known: Known, p: Poly) -> bool:
    return p.shape[0] == p.shape[1] and not known.reduce(diagonal(p).poly)


def _diagonal_part(atom: Atom) -> Poly | None:
    """X, if the atom is I ∘ X."""
    others = [p for p in atom.operands if any(word for _, word in p.terms)]
    return others[0] if len(others) == 1 else None


def hadamard(known: Known, atom: Atom) -> Proposals:
    value, part = Poly.of(atom), _diagonal_part(atom)
    for g, x in known.scope.entrywise:
        for kind in ("F", "2"):
            yield Proposal(known.law("hadamard_bound", kind, g, x), cost=0.5)
    if part is not None and single_atom(part) and _is_diagonal(known, part):
        yield Proposal(known.law("diagonal_symmetric", part), head=part.T)
        for other in filter(None, map(_diagonal_part, known.of_kind("hadamard"))):
            if other != part and single_atom(other) and _is_diagonal(known, other):
                for side in ("left", "right"):
                    yield Proposal(known.law("diagonal_factor", side, part, other, t.identity(part.shape)))
        return
    for (g, x), (side, end) in product((atom.operands, atom.operands[::-1]), (("left", 0), ("right", -1))):
        parts = shared_letter(x, end)
        if parts and _is_diagonal(known, parts[0]):
            yield Proposal(known.law("diagonal_factor", side, parts[0], g, parts[1]), head=value)


def value_of_map(known: Known, atom: Atom) -> Proposals:
    value, arguments = Poly.of(atom), atom.operands
    for h in list(known.properties):
        if h.name not in ("pointwise", *FILTERS) or not arguments or arguments[-1].shape != h.variables[0].shape:
            continue
        x = arguments[-1]
        if h.name == "pointwise":
            parts = shared_letter(x, 0) if h.at(x)[0] == value else None
            if parts and parts[0].shape[0] == parts[0].shape[1]:
                yield Proposal(known.law("pointwise_equivariance", h, *parts), head=value, generation=0)
        elif h.name in FILTERS and h.at(x, x)[0] == value:
            yield from _conjugate(known, h, x)
        elif h.name in FILTERS and len(arguments) > 1:
            mu = arguments[-2]
            if mu.shape == x.shape and h.at(mu, x)[1] == value:
                yield from _differences(known, h, mu, x)


def _conjugate(known: Known, h: Property, x: Poly) -> Proposals:
    left = shared_letter(x, 0)
    right = left and shared_letter(left[1], -1)
    if left and right and right[0] == left[0].T and right[1].shape == x.shape:
        yield Proposal(known.law("filter_equivariance", h, left[0], right[1]), head=h.at(x, x)[0], generation=0)


def _differences(known: Known, h: Property, mu: Poly, lam: Poly) -> Proposals:
    if h.name != "filter" and known.of_kind("maxabs"):
        yield Proposal(by_law(known.derive, "filter_class", h, mu, lam), cost=0.5)
    values = (a for a in known.of_kind("apply") if a.shape == mu.shape and a.operands)
    inputs = [a.operands[-1] for a in values if a.operands[-1].shape == mu.shape]
    inputs = [x for x in dict.fromkeys(inputs) if any(a in known.atoms for a in h.at(x, x)[0].atoms())]
    squares = (
        Poly.of(a)
        for a in list(known.atoms)
        if a.shape == mu.shape and a.op in ("apply", "eigvec") and UNIT not in a.shape
    )
    bases = [t.identity(mu.shape), *(q for q in squares if keeps_lengths(known, q))]
    rights = [v for v in bases if known.reduce(v * lam * v.T) in inputs]
    for w, v in product((w for w in bases if known.reduce(w * mu * w.T) in inputs), rights):
        # Each side is rewritten into its own eigenbasis, so one shared basis drops out.
        left, right = (bases[0], bases[0]) if w == v else (w, v)
        if mu != lam or w != v:
            law = known.law("loewner", h, left, mu, right, lam)
            yield Proposal(law, head=h.at(mu, mu)[0] if w == v else None, solve=w == v, generation=0)
    if mu == lam and known.scope.small:
        for v, x in product(rights, inputs):
            step = known.reduce(x - v * lam * v.T)
            if step and x != lam and (v != bases[0] or len(rights) == 1):
                law = by_law(known.derive, "daleckii_krein", h, v, lam, step, known.scope.small)
                yield Proposal(law, cost=0.5, generation=0)


TRIGGERS = (
    Trigger("eigval", spectrum),
    Trigger("eigvec", spectrum),
    Trigger("hadamard", hadamard),
    Trigger("apply", value_of_map),
)
