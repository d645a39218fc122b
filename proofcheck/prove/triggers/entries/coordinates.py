"""Basis vectors and vectors of ones, in goals that are otherwise about whole vectors."""

from __future__ import annotations

from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.prove.facts.fact import by, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.entries.hypotheses import Hypotheses
from proofcheck.prove.triggers.entries.normal_forms import Normaliser
from proofcheck.prove.triggers.entries.places import Form
from proofcheck.prove.triggers.entries.ranges import is_on_wholes
from proofcheck.prove.triggers.entries.shapes import HEADS, is_euclidean
from proofcheck.prove.triggers.records import Proposals, Trigger


def _normaliser(known: Known) -> Normaliser:
    key = Normaliser, known.scope.key
    if key not in known.scope.memory:
        ranges = (premise for premise in known.scope.premises if is_on_wholes(premise.fact.formula))
        known.scope.memory[key] = Normaliser(Hypotheses(ranges), known.budget)
    normaliser: Normaliser = known.scope.memory[key]
    return normaliser


def _is_given(letter: Atom) -> bool:
    return (letter.transposed if letter.op == "transpose" else letter).op in HEADS


def inner_product(known: Known, atom: Atom) -> Proposals:
    if any(map(_is_given, atom.letters)) and (equation := _normaliser(known).reduction(Poly.of(atom), Form.WRITTEN)):
        has_sums = any(each.height for each in (Poly.of(atom) - equation.poly).atoms())
        if not has_sums or any(each.op == "entry" for each in known.atoms):
            yield Proposal(equation, head=Poly.of(atom), solve=not has_sums, generation=known.generation(atom))


def norm(known: Known, atom: Atom) -> Proposals:
    letter, size = single_atom(atom.operand), Poly.of(atom)
    if letter is None or letter.op not in ("basis", "ones") or not is_euclidean(atom):
        return
    if square := _normaliser(known).reduction(size * size, Form.WRITTEN):
        yield Proposal(square, head=size * size, generation=known.generation(atom))
        if square.poly == size * size - 1:
            yield Proposal(known.derive(Relation(size - 1, "=")), head=size)


def entry(known: Known, atom: Atom) -> Proposals:
    array, *indices = atom.operands
    for other in known.of_kind("norm"):
        if (
            other.kind != "any"
            and other.operand.shape == array.shape
            and array.terms.keys() <= other.operand.terms.keys()
        ):
            yield Proposal(by("entry_bound", other.kind, other.operand, indices[0], indices[-1]), generation=1)


TRIGGERS = (Trigger("dot", inner_product), Trigger("norm", norm), Trigger("entry", entry))
