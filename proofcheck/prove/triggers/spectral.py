"""Filters, pointwise maps, diagonal matrices and entrywise products."""

from __future__ import annotations

from itertools import product
from typing import TYPE_CHECKING

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property
from proofcheck.kernel.polynomials import UNIT, Atom, Poly
from proofcheck.kernel.theories.entrywise import diagonal
from proofcheck.kernel.theories.spectral import FILTERS
from proofcheck.prove.facts.fact import by_law, single_atom
from proofcheck.prove.triggers.matrices import keeps_lengths, shared_letter

if TYPE_CHECKING:
    from proofcheck.prove.facts.knowledge import Knowledge


def study_spectrum(knowledge: Knowledge, atom: Atom) -> None:
    x = atom.args[0]
    w = t.eigvec(x)
    for part in ("basis", "dual basis", "values", "product"):
        head = w * t.eigval(x) * w.T if part == "product" else None
        knowledge.learn(knowledge.law("spectral_theorem", part, x), head=head)


def _is_diagonal(knowledge: Knowledge, p: Poly) -> bool:
    return p.shape[0] == p.shape[1] and not knowledge.reduce(diagonal(p).poly)


def _diagonal_part(atom: Atom) -> Poly | None:
    """X, if the atom is I ∘ X."""
    others = [p for p in atom.args if any(word for _, word in p.terms)]
    return others[0] if len(others) == 1 else None


def study_hadamard(knowledge: Knowledge, atom: Atom) -> None:
    value, part = Poly.of(atom), _diagonal_part(atom)
    for g, x in knowledge.scope.entrywise:
        for kind in ("F", "2"):
            knowledge.learn(knowledge.law("hadamard_bound", kind, g, x), 0.5)
    if part is not None and single_atom(part) and _is_diagonal(knowledge, part):
        knowledge.learn(knowledge.law("diagonal_symmetric", part), head=part.T)
        for other in filter(None, map(_diagonal_part, knowledge.of_kind("hadamard"))):
            if other != part and single_atom(other) and _is_diagonal(knowledge, other):
                for side in ("left", "right"):
                    knowledge.learn(knowledge.law("diagonal_factor", side, part, other, t.identity(part.shape)))
        return
    for (g, x), (side, end) in product((atom.args, atom.args[::-1]), (("left", 0), ("right", -1))):
        parts = shared_letter(x, end)
        if parts and _is_diagonal(knowledge, parts[0]):
            knowledge.learn(knowledge.law("diagonal_factor", side, parts[0], g, parts[1]), head=value)


def study_value(knowledge: Knowledge, atom: Atom) -> None:
    value, arguments = Poly.of(atom), atom.args[1:]
    for known in list(knowledge.properties):
        shapes = tuple(variable.shape for variable in known.variables)
        if not arguments or arguments[-1].shape != shapes[0]:
            continue
        x = arguments[-1]
        if known.name == "pointwise":
            parts = shared_letter(x, 0) if known.at(x)[0] == value else None
            if parts and parts[0].shape[0] == parts[0].shape[1]:
                knowledge.learn(knowledge.law("pointwise_equivariance", known, *parts), head=value, generation=0)
        elif known.name in FILTERS and known.at(x, x)[0] == value:
            _conjugate(knowledge, known, x)
        elif (
            known.name in FILTERS
            and len(arguments) > 1
            and arguments[-2].shape == x.shape
            and known.at(*arguments[-2:])[1] == value
        ):
            _study_differences(knowledge, known, *arguments[-2:])


def _conjugate(knowledge: Knowledge, h: Property, x: Poly) -> None:
    left = shared_letter(x, 0)
    right = left and shared_letter(left[1], -1)
    if left and right and right[0] == left[0].T and right[1].shape == x.shape:
        knowledge.learn(knowledge.law("filter_equivariance", h, left[0], right[1]), head=h.at(x, x)[0], generation=0)


def _study_differences(knowledge: Knowledge, h: Property, mu: Poly, lam: Poly) -> None:
    if h.name != "filter" and knowledge.of_kind("maxabs"):
        knowledge.learn(by_law(knowledge.derive, "filter_class", h, mu, lam), 0.5)
    inputs = [
        a.args[-1]
        for a in knowledge.of_kind("apply")
        if a.shape == mu.shape and len(a.args) > 1 and a.args[-1].shape == mu.shape
    ]
    inputs = [x for x in dict.fromkeys(inputs) if any(a in knowledge.atoms for a in h.at(x, x)[0].atoms())]
    squares = (
        Poly.of(a)
        for a in list(knowledge.atoms)
        if a.shape == mu.shape and a.op in ("apply", "eigvec") and UNIT not in a.shape
    )
    bases = [t.identity(mu.shape), *(q for q in squares if keeps_lengths(knowledge, q))]
    rights = [v for v in bases if knowledge.reduce(v * lam * v.T) in inputs]
    for w, v in product((w for w in bases if knowledge.reduce(w * mu * w.T) in inputs), rights):
        # Each side is rewritten into its own eigenbasis, so one shared basis drops out.
        left, right = (bases[0], bases[0]) if w == v else (w, v)
        if mu != lam or w != v:
            law = knowledge.law("loewner", h, left, mu, right, lam)
            knowledge.learn(law, head=h.at(mu, mu)[0] if w == v else None, solve=w == v, generation=0)
    if mu == lam and knowledge.scope.small:
        for v, x in product(rights, inputs):
            step = knowledge.reduce(x - v * lam * v.T)
            if step and x != lam and (v != bases[0] or len(rights) == 1):
                law = by_law(knowledge.derive, "daleckii_krein", h, v, lam, step, knowledge.scope.small)
                knowledge.learn(law, 0.5, generation=0)
