"""Finite sums and products."""

from __future__ import annotations

from typing import TYPE_CHECKING

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Formula, Relation, non_negative
from proofcheck.kernel.polynomials import SCALAR, Atom, Monomial, Name, Poly, quotient, total
from proofcheck.prove.facts.fact import Fact, added, by, combine, single_atom
from proofcheck.prove.facts.matching import offset
from proofcheck.prove.tactics.descent import Descent

if TYPE_CHECKING:
    from proofcheck.prove.facts.knowledge import Knowledge

DEEPEST = 3
MAX_SUMS = 24  # each law of sums makes new ones


def body_at(atom: Atom, j: Name) -> Poly:
    return t.at(atom.args[0], atom.args[1], t.apply(j))


def in_range(j: Name, count: Poly | None) -> tuple[Formula, ...]:
    return non_negative(t.apply(j), *([] if count is None else [count - t.apply(j) - 1]))


def summed(j: Name, count: Poly, fact: Fact) -> Fact:
    """Add up a fact about the j-th term."""
    if fact.relation.op == ">":
        fact = combine(Relation(fact.poly, ">="), (1, fact))
    general = by("generalise", (j,), in_range(j, count), given=[fact])
    return by("termwise", fact.relation.op, j, fact.poly, count, given=[general])


def sums_in(p: Poly) -> list[Atom]:
    """The sums that are factors of a term, also within an inner product."""
    letters = (letter for atom in p.atoms() for letter in (atom.args if atom.op == "dot" else (atom,)))
    return list(dict.fromkeys(letter for letter in letters if letter.op == "sum"))


def gathered(p: Poly, j: Name, count: Poly) -> tuple[Poly, Poly]:
    """A j-th term and a rest, such that p is the sum of `count` terms plus the rest."""
    inside = []
    for (monomial, word), c in p.terms.items():
        term = Poly(p.shape, [((monomial, word), c)])
        atom = next((a for a in sums_in(term) if a.args[2] == count), None)
        if atom is not None:
            factors = [a for a, n in monomial for _ in range(n)]
            dot = next((a for a in factors if a.op == "dot" and atom in a.args), None)
            letters = [*factors, *word] if dot is None else [*(a for a in factors if a is not dot), *dot.args]
            parts = [body_at(a, j) if a is atom else Poly.of(a) for a in letters]
            body = t.multiply(parts) * c * (t.identity(p.shape) if not word else 1)
            if body.shape == p.shape and t.summation(j, body, count) == term:
                inside.append(body)
    body = total(p.shape, inside)
    return body, p - t.summation(j, body, count)


def _is_own(knowledge: Knowledge, atom: Atom) -> bool:
    """Inside a sum, only the sums that depend on its variable are worth a look."""
    scope = knowledge.scope
    is_nested = any(str(name.text).startswith(f"new {scope.depth - 1}.") for name in atom.free)
    return scope.depth <= DEEPEST and (is_nested or not scope.is_inside) and len(knowledge.of_kind(atom.op)) <= MAX_SUMS


def _is_open(knowledge: Knowledge, atom: Atom) -> bool:
    """Whether a sum or product is worth a look, and no equation has replaced it."""
    return _is_own(knowledge, atom) and t.is_whole(atom.args[2]) and knowledge.reduce(Poly.of(atom)) == Poly.of(atom)


def _shorten(knowledge: Knowledge, atom: Atom, j: Name) -> bool:
    """An empty or constant range, or one that is a few terms longer than another in play."""
    value, body, count = Poly.of(atom), body_at(atom, j), atom.args[2]
    if knowledge.learn(knowledge.law("empty_range", atom.op, j, body, count), head=value):
        return True
    if j not in body.free:
        return knowledge.learn(knowledge.law("constant_terms", atom.op, j, body, count), head=value)
    rest, place = offset(count)
    places = [
        offset(a.args[2])[1]
        for a in (*knowledge.of_kind("sum"), *knowledge.of_kind("product"))
        if offset(a.args[2])[0] == rest
    ]
    if place > 0 or min(places) < place:
        return knowledge.learn(knowledge.law("split_range", atom.op, j, body, count - 1, Poly.of(1)), head=value)
    for other in knowledge.of_kind(atom.op):
        if other.args[:2] == atom.args[:2] and (count - other.args[2]).constant is None:
            knowledge.learn(
                knowledge.law("split_range", atom.op, j, body, other.args[2], count - other.args[2]), solve=False
            )
    return False


def _shift(knowledge: Knowledge, j: Name, body: Poly, count: Poly) -> Fact | None:
    """Σ f(j + 1) = Σ f(j) + f(count) - f(0)."""
    last = knowledge.law("split_range", "sum", j, body, count, Poly.of(1))
    first = knowledge.law("split_range", "sum", j, body, Poly.of(1), count)
    return first and last and added("=", (1, last), (-1, first))


def _commuted_outwards(body: Poly, j: Name) -> Poly:
    """With B·Bᵉ at the end of a word written as Bᵉ·B, so that B can leave the sum."""
    terms = []
    for (monomial, word), c in body.terms.items():
        end = len(word)
        while end > 2 and word[end - 1].op == "power" and single_atom(word[end - 1].args[0]) is word[end - 2]:
            if not any(j in letter.free for letter in word[: end - 2]):
                break
            word, end = (*word[: end - 2], word[end - 1], word[end - 2], *word[end:]), end - 1
        terms.append(((monomial, word), c))
    return Poly(body.shape, terms)


def study_sum(knowledge: Knowledge, atom: Atom) -> None:
    j, value = knowledge.scope.fresh(), Poly.of(atom)
    if not _is_open(knowledge, atom) or _shorten(knowledge, atom, j):
        return
    body, count = body_at(atom, j), atom.args[2]
    inner = knowledge.under(in_range(j, count))
    inner.focus(body)
    simpler = _commuted_outwards(inner.reduce(body), j)
    if t.summation(j, simpler, count) != value and (same := inner.quick(Relation(body - simpler, "="))):
        knowledge.learn(summed(j, count, same), head=value)
        return
    _relate(knowledge, atom, j)
    if atom.shape != SCALAR:
        return
    if (sign := inner.quick(Relation(body, ">="))) is not None:
        knowledge.learn(summed(j, count, sign))
    if knowledge.matcher.generation(atom) == 0:
        if knowledge.scope.looks_ahead:
            inner.matcher.widen(t.apply(j))
            inner.focus()
        inner.refresh()
        (term,) = body.terms
        facts = [b.fact for b in inner.bounds if _has_multiple(b.poly, term[0], j) and len(b.poly.terms) > 1][:6]
        for fact in (*facts, *Descent(inner, Poly.of(0)).stages(body)):
            knowledge.learn(summed(j, count, fact), solve=False, generation=1)
        _cauchy_schwarz(knowledge, atom, j)


def _has_multiple(p: Poly, monomial: Monomial, j: Name) -> bool:
    """Whether a term of p is the monomial times something that does not depend on j."""
    rests = (quotient(other, monomial) for other, _ in p.terms)
    return any(rest is not None and not any(j in atom.free for atom, _ in rest) for rest in rests)


def _relate(knowledge: Knowledge, atom: Atom, j: Name) -> None:
    """Sums that differ by a shift or a reversal, and geometric sums, which a shift multiplies."""
    body, count, value = body_at(atom, j), atom.args[2], Poly.of(atom)
    earlier = t.at(j, body, t.apply(j) - 1)
    for other in (a for a in knowledge.of_kind("sum") if a is not atom and a.args[2] == count):
        if body_at(other, j) == earlier:
            knowledge.learn(_shift(knowledge, j, earlier, count), head=value)
        elif body_at(other, j) == t.at(j, body, t.apply(j) + 1):
            knowledge.learn(_shift(knowledge, j, body, count), head=Poly.of(other))
        elif body_at(other, j) == t.at(j, body, count - t.apply(j) - 1):
            knowledge.learn(by("reverse_sum", j, body, count))
    atoms = [a for a in body.atoms() if a is not single_atom(t.apply(j))]
    if all(a.op == "power" and j not in a.args[0].free for a in atoms) and knowledge.matcher.generation(atom) < 2:
        (term,) = t.apply(j).terms
        is_falling = all(a.args[1].terms.get(term, 0) < 0 for a in atoms)
        if atoms and not any(a.args[1].terms.get(term, 0) < 0 for a in atoms if not is_falling):
            knowledge.learn(
                _shift(knowledge, j, earlier if is_falling else body, count), 0.5, solve=False, generation=2
            )
        elif not atoms:
            knowledge.learn(_shift(knowledge, j, body * t.apply(j), count), 0.5, generation=2, head=value)


def _cauchy_schwarz(knowledge: Knowledge, atom: Atom, j: Name) -> None:
    def root(other: Atom) -> Poly | None:
        ((monomial, _),) = body_at(other, j).terms
        is_square = other.shape == SCALAR and other.args[2] == atom.args[2] and all(n % 2 == 0 for _, n in monomial)
        return t.of_monomial(tuple((a, n // 2) for a, n in monomial)) if is_square else None

    if (f := root(atom)) is not None:
        for g in [Poly.of(1), *(g for other in knowledge.of_kind("sum") if other is not atom and (g := root(other)))][
            :4
        ]:
            knowledge.learn(by("sum_cauchy_schwarz", j, f, g, atom.args[2]), generation=1)


def study_norm(knowledge: Knowledge, atom: Atom) -> None:
    (kind, p), j = atom.args, knowledge.scope.fresh()
    sums = [a for a in sums_in(p) if t.is_whole(a.args[2]) and knowledge.reduce(Poly.of(a)) == Poly.of(a)]
    if not sums or not _is_own(knowledge, sums[0]):
        return
    for count in dict.fromkeys(a.args[2] for a in sums):
        bodies = [gathered(p, j, count)[0], *(body_at(a, j) for a in sums if a.args[2] == count)]
        for body in dict.fromkeys(filter(None, bodies)):
            knowledge.learn(by("sum_triangle", kind, j, body, count), 0.5, generation=0)


def study_product(knowledge: Knowledge, atom: Atom) -> None:
    j = knowledge.scope.fresh()
    if not _is_open(knowledge, atom) or _shorten(knowledge, atom, j):
        return
    body, count = body_at(atom, j), atom.args[2]
    knowledge.learn(
        knowledge.law("product_sign", ">", j, body, count) or knowledge.law("product_sign", ">=", j, body, count)
    )
    if knowledge.matcher.generation(atom) == 0:
        inner = knowledge.under(in_range(j, count))
        above = [body + fact.poly for fact in Descent(inner, Poly.of(0)).stages(body)]
        for other in (
            *above,
            *(body_at(a, j) for a in knowledge.of_kind("product") if a is not atom and a.args[2] == count),
        ):
            knowledge.learn(knowledge.law("monotone_product", j, body, other, count), generation=1)
