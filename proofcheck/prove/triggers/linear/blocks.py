"""Vectors and matrices written out. Rewriting multiplies their blocks."""

from __future__ import annotations

from itertools import pairwise, product

from proofcheck.kernel import terms as t
from proofcheck.kernel.algebra import parts_of
from proofcheck.kernel.formulas import equal
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly, total
from proofcheck.kernel.theories.linear.blocks import Cells, injections, of_cells
from proofcheck.prove.facts.fact import Fact, by, combine, scaled
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.linear.factors import word_poly
from proofcheck.prove.triggers.linear.eigenvalues import norm_as_eigenvalue
from proofcheck.prove.triggers.records import Proposals, Trigger

LARGEST = 12  # parts of a dimension


def is_injection(letter: Atom) -> bool:
    return "injection" in (letter.op, letter.transposed.op)


def is_written_out(p: Poly) -> bool:
    return p.shape != SCALAR and any(is_injection(letter) for _, word in p.terms for letter in word)


def has_only_scalars(key: str) -> bool:
    return set(parts_of(key)) == {UNIT}


def multiplying(key: str) -> Proposals:
    """Eᵢᵀ Eⱼ is I or 0, and one of the Eᵢ Eᵢᵀ is I less the others."""
    columns = injections(key)
    if not 1 < len(columns) <= LARGEST:
        return
    for (i, left), (j, right) in product(enumerate(columns), repeat=2):
        yield Proposal(by("blocks_are_orthogonal", key, i, j), head=left.T * right, generation=0)
    last = max(reversed(columns), key=lambda column: column.shape[1] != UNIT)
    yield Proposal(by("blocks_are_complete", key), head=last * last.T, generation=0)


def injection(_: Known, atom: Atom) -> Proposals:
    return multiplying(atom.shape[0])


def dimension(known: Known, atom: Atom) -> Proposals:
    if len(parts_of(atom.kind)) > 1 and known.of_kind("injection"):
        yield Proposal(by("size_of_blocks", atom.kind), head=Poly.of(atom), generation=0)


def by_entries(known: Known, atom: Atom) -> Proposals:
    """An inner product over a dimension whose entries are written out somewhere."""
    keys = {each.shape[0] for each in known.atoms if each.op == "injection"} if len(atom.letters) > 1 else set()
    if not keys or known.reduce(Poly.of(atom)).constant == 0:
        return
    for cut, (left, right) in enumerate(pairwise(atom.letters), 1):
        key = right.shape[0]
        if key in keys and has_only_scalars(key) and not is_injection(left) and not is_injection(right):
            sides = word_poly(atom.letters[:cut]), word_poly(atom.letters[cut:])
            fact, is_own = scaled(by("blocks_are_complete", key), *sides), known.reduce(Poly.of(atom)) == Poly.of(atom)
            yield Proposal(fact, cost=0.3, head=Poly.of(atom), solve=is_own, generation=0)
            return


def entry(known: Known, atom: Atom) -> Proposals:
    array, *indices = atom.operands
    places = [index.constant for index in indices]
    is_used = any(each.shape[0] in array.shape for each in known.of_kind("injection")) or known.of_kind("det")
    if is_used and all(map(has_only_scalars, array.shape)) and all(isinstance(place, int) for place in places):
        i, j = (places[0] if array.shape[0] != UNIT else 1), (places[-1] if array.shape[1] != UNIT else 1)
        if all(1 <= (place or 0) <= len(parts_of(key)) for place, key in zip((i, j), array.shape, strict=True)):
            yield Proposal(by("entry_of_blocks", array, i, j), head=Poly.of(atom), generation=0)


def cells_of(known: Known, p: Poly, rows: list[Poly], columns: list[Poly]) -> Cells:
    return tuple(tuple(known.reduce(known.reduce(row.T * p) * column) for column in columns) for row in rows)


def entries_of(known: Known, p: Poly, largest: int) -> Cells | None:
    if not all(has_only_scalars(key) and len(parts_of(key)) <= largest for key in p.shape):
        return None
    return cells_of(known, p, *map(injections, p.shape))


def written_as(known: Known, p: Poly, cells: Cells) -> Fact | None:
    """That p has these cells. It is Σ Eᵢ Eᵢᵀ p Eⱼ Eⱼᵀ, even if rewriting cannot see that."""
    claim = equal(p, of_cells(cells))
    if (fact := known.quick(claim)) or UNIT in p.shape:
        return fact
    left, right = (total((key, key), (each * each.T for each in injections(key))) for key in p.shape)
    rows, columns = (by("blocks_are_complete", key) for key in p.shape)
    rest = known.quick(equal(left * p * right, of_cells(cells)))
    return rest and combine(claim, (-1, scaled(rows, Poly.of(1), p)), (-1, scaled(columns, left * p)), (1, rest))


def norm(known: Known, atom: Atom) -> Proposals:
    p, value = atom.operand, Poly.of(atom)
    is_listed = p.shape[1] == UNIT and any(each.shape == p.shape for each in known.atoms if each.op == "injection")
    if not (is_written_out(p) or (is_listed and atom.kind == "2")) or known.generation(atom) > 1:
        return
    is_column = p.shape[1] == UNIT
    if atom.kind in ("1", "inf") and (is_column or all(map(has_only_scalars, p.shape))):
        cells = cells_of(known, p, *map(injections, p.shape))
        written = written_as(known, p, cells)
        yield Proposal(written and by("norm_of_cells", atom.kind, p, cells, given=[written]), head=value, generation=0)
    elif atom.kind == "F":
        yield Proposal(by("trace_of_gram", p), cost=0.3, solve=False, generation=0)
    elif atom.kind == "2" and UNIT in p.shape:
        yield Proposal(by("euclidean_square", p), cost=0.3, solve=False, generation=0)
    elif atom.kind == "2" and not known.generation(atom):
        gram = p.T * p
        yield Proposal(by("euclidean_square", p), cost=0.3, solve=False, generation=1)
        yield Proposal(known.law("congruence", t.identity((p.shape[0], p.shape[0])), p), generation=0)
        yield Proposal(norm_as_eigenvalue(known, gram), cost=0.3, solve=False, generation=0)


def eigenvalue(known: Known, atom: Atom) -> Proposals:
    p = atom.operand
    if is_written_out(p) and (cells := entries_of(known, p, 2)):
        (a, b), (_, d) = cells
        if not known.generation(atom):
            yield Proposal(known.law("least_of_two_by_two", p, a, b, d), cost=1.2, solve=False, generation=0)


TRIGGERS = (
    Trigger("injection", injection),
    Trigger("dimension", dimension),
    Trigger("dot", by_entries),
    Trigger("entry", entry),
    Trigger("norm", norm),
    Trigger("least eigenvalue", eigenvalue),
)
