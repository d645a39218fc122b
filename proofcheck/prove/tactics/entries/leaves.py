"""The facts that a linear program gets for a goal in normal form: instances at its indices, and bounds on its sums."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, quotient
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, combine, is_absolute
from proofcheck.prove.tactics.entries import sharing
from proofcheck.prove.triggers.entries import shapes as s
from proofcheck.prove.triggers.entries.normal_forms import Normaliser, difference
from proofcheck.prove.triggers.entries.places import Form, for_each
from proofcheck.prove.triggers.sums import body_at, summed

MAX_FACTS = 40
MAX_INDICES = 4
MAX_NEW = 5  # atoms that one fact brings in
ROUNDS = 3


def indices_at(place: Normaliser, p: Poly) -> list[Poly]:
    own = [place.reduced(t.apply(j) + 1, Form.WRITTEN) for j, _ in reversed(place.points)]
    return list(dict.fromkeys([*s.indices_in(p), *own]))[:MAX_INDICES] or [Poly.of(1)]


def _real_atoms(p: Poly) -> set[Atom]:
    return {atom for atom in atoms_in([p]) if (atom.is_binder or s.real_names(atom.free)) and atom.shape == SCALAR}


def hypotheses_on(place: Normaliser, p: Poly, form: Form) -> list[Fact]:
    """The instances that a chain of shared names connects with p."""
    names, indices = set(place.hypotheses.reached_from(p.free)), indices_at(place, p)
    usable = [each for each in (*place.hypotheses.all, *place.cases) if each.use not in ("value", "recursion")]
    for _ in range(2):
        names.update(name for each in usable if each.names & names and not each.is_lemma for name in each.names)
    near = (each for each in usable if each.names & names or not each.names)
    found = (fact for each in near for fact in place.instances(each, indices, form))
    return list({fact.formula: fact for fact in found if fact.poly or fact.relation.op == ">"}.values())


def facts_for(place: Normaliser, p: Poly, form: Form) -> list[Fact]:
    pool = [(fact, _real_atoms(fact.poly)) for fact in hypotheses_on(place, p, form)]
    indices, own = indices_at(place, p), _real_atoms(p)
    given = (fact for each in place.hypotheses.used_as("sum") for fact in place.instances(each, indices, Form.WRITTEN))
    for atom in atoms_in([p, *(fact.poly for fact, _ in pool), *(fact.poly for fact in given)]):
        for fact in filter(None, _bounds(place, atom, indices, own)):
            normal = place.normal(fact, form)
            atoms = _real_atoms(normal.poly) - {atom}
            if normal.poly and (atom in own or atoms & own or (not atoms and atom.op != "norm")):
                pool.append((normal, atoms | {atom}))
    for fact in _sizes_of_sums(place, p) if any(map(is_absolute, own)) else ():
        normal = place.normal(fact, form)
        if all(atom in own or atom.is_binder for atom in _real_atoms(normal.poly) if is_absolute(atom)):
            pool.append((normal, _real_atoms(normal.poly)))
    chosen: dict[Relation, Fact] = {}
    reached = set(own)
    for _ in range(ROUNDS):
        near = [
            (fact, atoms) for fact, atoms in pool if not atoms or (atoms & reached and len(atoms - reached) <= MAX_NEW)
        ]
        chosen |= {fact.relation: fact for fact, _ in near}
        reached.update(*(atoms for _, atoms in near))
    # Sorted, since a set's order follows the atoms' addresses, which differ from run to run.
    for atom in sorted(filter(s.is_euclidean, reached), key=lambda atom: atom.key):
        square = by("norm_by_entries", atom.kind, atom.operand)
        rest = Poly.of(atom) * Poly.of(atom) - square.poly
        same = place.reduction(rest, form)
        chosen[square.relation] = difference(square, same) or square
    sums = [atom for atom in atoms_in([p, *(each.poly for each in chosen)]) if atom.op == "sum"]
    return [*list(chosen.values())[:MAX_FACTS], *_cauchy_schwarz(place, sums, form)]


def _sizes_of_sums(place: Normaliser, p: Poly) -> Iterator[Fact]:
    """From an equation that gives a sum its value: that is no larger than the sum of the absolute values."""
    j = place.variable()
    for fact in hypotheses_on(place, p, Form.WRITTEN):
        for count in sharing.counts_in(fact.poly)[:1] if fact.relation.op == "=" else ():
            _, _, term, rest = next(sharing.opened(fact.poly, j, count))
            same = by("decomposition", "2", rest, ((("2", rest - fact.poly),),), given=[fact])
            yield added(">=", (1, same), (1, by("sum_triangle", "2", j, term, count)))


def _bounds(place: Normaliser, atom: Atom, indices: list[Poly], wanted: set[Atom]) -> Iterator[Fact | None]:
    if atom.op == "norm" and atom.kind in ("2", "F") and atom.operand.shape != SCALAR:
        entries = [each for each in wanted if each.op == "entry" and each.operands[0].free <= atom.free]
        pairs = dict.fromkeys((each.operands[1], each.operands[-1]) for each in sorted(entries, key=lambda a: a.key))
        yield from (by("entry_bound", atom.kind, atom.operand, *pair) for pair in pairs)
    if not atom.is_binder or atom.op not in ("sum", "product", "largest term") or not t.is_whole(atom.count):
        return
    yield place.sign_of(atom) if atom.shape == SCALAR else None
    if atom.op == "largest term":
        yield from _terms_of_largest(place, atom, indices)
        j = place.variable()
        if place.reduced(t.summation(j, body_at(atom, j), atom.count), Form.ORDERED).constant is not None:
            each = place.inside(j, atom.count).term_of_largest(atom, t.apply(j))
            yield each and place.normal(summed(j, atom.count, each), Form.ORDERED)
    elif atom.op == "sum" and atom.shape == SCALAR:
        j = place.variable()
        body = body_at(atom, j)
        for index in indices:
            if _real_atoms(t.at(j, body, index - 1)) & wanted and (sign := place.inside(j, atom.count).sign(body)):
                each = for_each(j, atom.count, combine(Relation(body, ">="), (1, sign)))
                ends = [place.ranges.show(Relation(end, ">=")) for end in (index - 1, atom.count - index)]
                if all(ends):
                    yield by("one_term", j, body, atom.count, index - 1, given=[each, *filter(None, ends)])


def _terms_of_largest(place: Normaliser, atom: Atom, indices: list[Poly]) -> Iterator[Fact]:
    for bound in filter(None, (place.term_of_largest(atom, index - 1) for index in indices)):
        yield bound
        for inner in (each for each in bound.poly.atoms() if each.op == "largest term" and each is not atom):
            yield from _terms_of_largest(place, inner, indices)


def _cauchy_schwarz(place: Normaliser, sums: list[Atom], form: Form) -> Iterator[Fact]:
    """For each way to see the terms of a sum as products, if the sums of the squares are in play too."""
    j = place.variable()
    if not any(all(n % 2 == 0 for monomial, _ in atom.body.terms for _, n in monomial) for atom in sums):
        return
    for atom in (atom for atom in sums if atom.shape == SCALAR and t.is_whole(atom.count)):
        (monomial, _), *others = s.terms_of(body_at(atom, j))
        if others or len(monomial) > 2 or atom.height > 1:
            continue
        if all(n % 2 == 0 for _, n in monomial):
            root = t.of_monomial(tuple((factor, n // 2) for factor, n in monomial))
            for f in dict.fromkeys([root, t.absolute(root)]):
                if place.reduced(t.summation(j, f, atom.count), Form.ORDERED).constant:
                    yield place.normal(by("sum_cauchy_schwarz", j, f, Poly.of(1), atom.count), Form.ORDERED)
        for powers in product(*(range(n + 1) for _, n in monomial)):
            part = tuple((factor, n) for (factor, _), n in zip(monomial, powers, strict=True) if n)
            f, g = t.of_monomial(part), t.of_monomial(quotient(monomial, part) or ())
            squares = [
                place.reduced(t.summation(j, each * each, atom.count), max(form, Form.ORDERED)) for each in (f, g)
            ]
            if f.key < g.key and all(a in sums for each in squares for a in each.atoms() if a.op == "sum"):
                yield place.normal(by("sum_cauchy_schwarz", j, f, g, atom.count), max(form, Form.ORDERED))
