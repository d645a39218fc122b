"""Finite sums and products."""

from __future__ import annotations

from functools import lru_cache

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Formula, Relation, non_negative
from proofcheck.kernel.polynomials import SCALAR, Atom, Monomial, Name, Poly, quotient, total
from proofcheck.prove.facts.fact import Fact, added, by, combine, offset, single_atom
from proofcheck.prove.facts.known import Known, Proposal
from proofcheck.prove.triggers.records import Proposals, Trigger

DEEPEST = 3
MAX_SUMS = 24  # each law of sums makes new ones


@lru_cache(maxsize=1024)
def body_at(atom: Atom, j: Name) -> Poly:
    return t.at(atom.variable, atom.body, t.apply(j))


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
    letters = (letter for atom in p.atoms() for letter in (atom.letters if atom.op == "dot" else (atom,)))
    return list(dict.fromkeys(letter for letter in letters if letter.op == "sum"))


def gathered(p: Poly, j: Name, count: Poly) -> tuple[Poly, Poly]:
    """A j-th term and a rest, such that p is the sum of `count` terms plus the rest."""
    inside = []
    for (monomial, word), c in p.terms.items():
        term = Poly(p.shape, [((monomial, word), c)])
        atom = next((a for a in sums_in(term) if a.count == count), None)
        if atom is not None:
            factors = [a for a, n in monomial for _ in range(n)]
            dot = next((a for a in factors if a.op == "dot" and atom in a.letters), None)
            letters = [*factors, *word] if dot is None else [*(a for a in factors if a is not dot), *dot.letters]
            parts = [body_at(a, j) if a is atom else Poly.of(a) for a in letters]
            body = t.multiply(parts) * c * (t.identity(p.shape) if not word else 1)
            if body.shape == p.shape and t.summation(j, body, count) == term:
                inside.append(body)
    body = total(p.shape, inside)
    return body, p - t.summation(j, body, count)


def _is_own(known: Known, atom: Atom) -> bool:
    """Inside a sum, only the sums that depend on its variable are worth a look."""
    scope = known.scope
    is_nested = any(str(name.text).startswith(f"new {scope.depth - 1}.") for name in atom.free)
    return scope.depth <= DEEPEST and (is_nested or not scope.is_in_sum) and len(known.of_kind(atom.op)) <= MAX_SUMS


def _is_open(known: Known, atom: Atom) -> bool:
    """Whether a sum or product is worth a look, and no equation has replaced it."""
    return _is_own(known, atom) and t.is_whole(atom.count) and known.reduce(Poly.of(atom)) == Poly.of(atom)


def _shortened(known: Known, atom: Atom, j: Name) -> Fact | None:
    """An equation for an empty or constant range, or for one that is a few terms longer than another in play."""
    body, count = body_at(atom, j), atom.count
    if empty := known.law("empty_range", atom.op, j, body, count):
        return empty
    if j not in body.free:
        return known.law("constant_terms", atom.op, j, body, count)
    rest, place = offset(count)
    offsets = (offset(other.count) for other in (*known.of_kind("sum"), *known.of_kind("product")))
    if place > 0 or any(other_rest == rest and other_place < place for other_rest, other_place in offsets):
        return known.law("split_range", atom.op, j, body, count - 1, Poly.of(1))
    return None


def ranges(known: Known, atom: Atom) -> Proposals:
    """Shorten the range, or else split it where another range over the same terms ends."""
    j = known.scope.fresh()
    if not _is_open(known, atom):
        return
    if shorter := _shortened(known, atom, j):
        yield Proposal(shorter, head=Poly.of(atom))
        return
    for other in known.of_kind(atom.op):
        rest = atom.count - other.count
        if other.body == atom.body and rest.constant is None:
            yield Proposal(known.law("split_range", atom.op, j, body_at(atom, j), other.count, rest), solve=False)


def _shift(known: Known, j: Name, body: Poly, count: Poly) -> Fact | None:
    """Σ f(j + 1) = Σ f(j) + f(count) - f(0)."""
    last = known.law("split_range", "sum", j, body, count, Poly.of(1))
    first = known.law("split_range", "sum", j, body, Poly.of(1), count)
    return first and last and added("=", (1, last), (-1, first))


def _commuted_outwards(body: Poly, j: Name) -> Poly:
    """With B·Bᵉ at the end of a word written as Bᵉ·B, so that B can leave the sum."""
    terms = []
    for (monomial, word), c in body.terms.items():
        end = len(word)
        while end > 2 and word[end - 1].op == "power" and single_atom(word[end - 1].base) is word[end - 2]:
            if not any(j in letter.free for letter in word[: end - 2]):
                break
            word, end = (*word[: end - 2], word[end - 1], word[end - 2], *word[end:]), end - 1
        terms.append(((monomial, word), c))
    return Poly(body.shape, terms)


def summation(known: Known, atom: Atom) -> Proposals:
    j, value = known.scope.fresh(), Poly.of(atom)
    if not _is_open(known, atom):
        return
    body, count = body_at(atom, j), atom.count
    inner = known.under(in_range(j, count))
    inner.focus(body)
    simpler = _commuted_outwards(inner.reduce(body), j)
    if t.summation(j, simpler, count) != value and (same := inner.quick(Relation(body - simpler, "="))):
        yield Proposal(summed(j, count, same), head=value)
        return
    yield from _relate(known, atom, j)
    if atom.shape != SCALAR:
        return
    if (sign := inner.quick(Relation(body, ">="))) is not None:
        yield Proposal(summed(j, count, sign))
    if known.generation(atom) == 0:
        if known.scope.looks_ahead:
            inner.widen(t.apply(j))
            inner.focus()
        inner.refresh()
        (term,) = body.terms
        facts = [b.fact for b in inner.bounds if _has_multiple(b.poly, term[0], j) and len(b.poly.terms) > 1][:6]
        for fact in (*facts, *inner.upper_bounds(body)):
            yield Proposal(summed(j, count, fact), solve=False, generation=1)
        yield from _cauchy_schwarz(known, atom, j)


def _has_multiple(p: Poly, monomial: Monomial, j: Name) -> bool:
    """Whether a term of p is the monomial times something that does not depend on j."""
    rests = (quotient(other, monomial) for other, _ in p.terms)
    return any(rest is not None and not any(j in atom.free for atom, _ in rest) for rest in rests)


@lru_cache(maxsize=1024)
def _neighbours(atom: Atom, j: Name) -> tuple[Poly, ...]:
    """The term before the j-th, the one after it, and the j-th from the end."""
    index = t.apply(j)
    return tuple(t.at(j, body_at(atom, j), other) for other in (index - 1, index + 1, atom.count - index - 1))


def _relate(known: Known, atom: Atom, j: Name) -> Proposals:
    """Sums that differ by a shift or a reversal, and geometric sums, which a shift multiplies."""
    body, count, value = body_at(atom, j), atom.count, Poly.of(atom)
    earlier, later, reversed_ = _neighbours(atom, j)
    for other in (a for a in known.of_kind("sum") if a is not atom and a.count == count):
        if body_at(other, j) == earlier:
            yield Proposal(_shift(known, j, earlier, count), head=value)
        elif body_at(other, j) == later:
            yield Proposal(_shift(known, j, body, count), head=Poly.of(other))
        elif body_at(other, j) == reversed_:
            yield Proposal(by("reverse_sum", j, body, count))
    atoms = [a for a in body.atoms() if a is not single_atom(t.apply(j))]
    if all(a.op == "power" and j not in a.base.free for a in atoms) and known.generation(atom) < 2:
        (term,) = t.apply(j).terms
        falling = [a.exponent.terms.get(term, 0) < 0 for a in atoms]
        is_falling = all(falling)
        if atoms and (is_falling or not any(falling)):
            yield Proposal(_shift(known, j, earlier if is_falling else body, count), 0.5, solve=False, generation=2)
        elif not atoms:
            yield Proposal(_shift(known, j, body * t.apply(j), count), cost=0.5, generation=2, head=value)


def _cauchy_schwarz(known: Known, atom: Atom, j: Name) -> Proposals:
    def root(other: Atom) -> Poly | None:
        ((monomial, _),) = body_at(other, j).terms
        is_square = other.shape == SCALAR and other.count == atom.count and all(n % 2 == 0 for _, n in monomial)
        return t.of_monomial(tuple((a, n // 2) for a, n in monomial)) if is_square else None

    if (f := root(atom)) is not None:
        others = [g for other in known.of_kind("sum") if other is not atom and (g := root(other))]
        for g in (Poly.of(1), *others[:3]):
            yield Proposal(by("sum_cauchy_schwarz", j, f, g, atom.count), generation=1)


def norm_of_sum(known: Known, atom: Atom) -> Proposals:
    kind, p, j = atom.kind, atom.operand, known.scope.fresh()
    sums = [a for a in sums_in(p) if t.is_whole(a.count) and known.reduce(Poly.of(a)) == Poly.of(a)]
    if not sums or not _is_own(known, sums[0]):
        return
    for count in dict.fromkeys(a.count for a in sums):
        bodies = [gathered(p, j, count)[0], *(body_at(a, j) for a in sums if a.count == count)]
        for body in dict.fromkeys(filter(None, bodies)):
            yield Proposal(by("sum_triangle", kind, j, body, count), cost=0.5, generation=0)


def sum_of_distances(known: Known, atom: Atom) -> Proposals:
    """The steps of a sequence add up to at least the distance between its ends."""
    j = known.scope.fresh()
    size = single_atom(body_at(atom, j))
    if size is None or size.op != "norm" or len(size.operand.terms) != 2 or not _is_open(known, atom):
        return
    first, second = (Poly(size.operand.shape, [item]) for item in size.operand.terms.items())
    for early, late in ((first, second), (second, first)):
        if t.at(j, early, t.apply(j) + 1) == -late and (shift := _shift(known, j, early, atom.count)):
            yield Proposal(shift, head=t.summation(j, late, atom.count), generation=0)
            yield Proposal(by("sum_triangle", size.kind, j, size.operand, atom.count), cost=0.5, generation=0)


def product(known: Known, atom: Atom) -> Proposals:
    j = known.scope.fresh()
    if not _is_open(known, atom):
        return
    body, count = body_at(atom, j), atom.count
    yield Proposal(known.law("product_sign", ">", j, body, count) or known.law("product_sign", ">=", j, body, count))
    if known.generation(atom) == 0:
        inner = known.under(in_range(j, count))
        above = [body + fact.poly for fact in inner.upper_bounds(body)]
        for other in (
            *above,
            *(body_at(a, j) for a in known.of_kind("product") if a is not atom and a.count == count),
        ):
            yield Proposal(known.law("monotone_product", j, body, other, count), generation=1)


TRIGGERS = (
    Trigger("sum", ranges),
    Trigger("sum", summation),
    Trigger("sum", sum_of_distances),
    Trigger("product", ranges),
    Trigger("product", product),
    Trigger("norm", norm_of_sum),
)
