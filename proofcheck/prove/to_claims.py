"""From the kernel's normal form back to terms, as near as can be to how the author writes them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import TypeAlias, cast

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.certify.outcomes import OUTCOME
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.steps import Context
from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, Rational, Shape, Term, term_key
from proofcheck.operators.sorts import Sort
from proofcheck.prove.facts.fact import single_atom
from proofcheck.prove.triggers.probability.outcomes import body_at, condition_of

_Rank: TypeAlias = tuple[bool, list[int]]
_Place: TypeAlias = tuple[_Rank, int, list[_Rank], tuple[object, ...]]


class ToClaims:
    """`written` holds the author's own terms, whose spelling and order of names are followed."""

    def __init__(self, context: Context, names: Mapping[Name, Declared], written: Iterable[n.Term]) -> None:
        self._context, self._names = context, names
        self._spelled: dict[Poly, n.Term] = {}
        self._ranks: dict[Name, int] = {}
        self._places: dict[Term, int] = {}  # of the products that the author wrote
        for part in (part for term in written for part in n.walk(term)):
            with suppress(Unsupported, Rejected):
                p = Lowering(context).term(part)
                if all(name in names for name in p.free):
                    self._spelled.setdefault(p, part)
                if len(p.terms) == 1:
                    self._places.setdefault(next(iter(p.terms)), len(self._places))
                if isinstance(part, n.Symbol | n.Apply) and not n.is_whole(part):
                    self._ranks.setdefault(next(p.atoms()).name, len(self._ranks))

    def spell(self, p: Poly, term: n.Term) -> None:
        """Write p as this term, which definitions make equal to it."""
        self._spelled.setdefault(p, term)

    def term(self, p: Poly) -> n.Term:
        if p in self._spelled:
            return self._spelled[p]
        if not p:
            return n.fit(n.as_term(0), Sort(*p.shape))
        terms = self._ranked(p)
        opening = next((term for term in terms if p.terms[term] > 0), terms[0])
        terms.remove(opening)
        return added([self._product(p.shape, term, p.terms[term]) for term in (opening, *terms)])

    def oriented(self, p: Poly) -> tuple[int, n.Term]:
        """p as a sign and a term that does not open with a minus."""
        is_flipped = p not in self._spelled and (-p in self._spelled or p.terms[self._ranked(p)[0]] < 0)
        return (-1, self.term(-p)) if is_flipped else (1, self.term(p))

    def norm(self, kind: str, inside: n.Term) -> n.Term:
        if inside.sort.is_scalar:
            return n.Call(ops.ABS, inside)
        return n.norm(inside, cast(ops.NormKind, "" if kind == "2" and not self._context.any_norm else kind))

    def place(self, p: Poly) -> list[_Place]:
        """To sort polynomials by, as the terms of a sum are sorted."""
        return sorted(map(self._place, p.terms))

    def _ranked(self, p: Poly) -> list[Term]:
        return sorted(p.terms, key=self._place)

    def _place(self, term: Term) -> _Place:
        """It leaves no tie, since the order of a polynomial's own terms depends on what the process did before."""
        monomial, word = term
        names = frozenset().union(*(atom.free for atom in (*dict(monomial), *word)))
        letters = [self._rank(letter.free) for letter in word]
        return self._rank(names), self._places.get(term, len(self._places)), letters, term_key(term)

    def _rank(self, names: frozenset[Name]) -> _Rank:
        """Constants come last, and the rest in the order in which the author first wrote their names."""
        return not names, sorted(self._ranks.get(name, len(self._ranks)) for name in names if name.kind != "whole")

    def _product(self, shape: Shape, term: Term, c: Rational) -> tuple[Rational, list[n.Term]]:
        monomial, word = term
        powers = dict(monomial)
        scalars = sorted(powers, key=lambda atom: (atom.op != "apply", self._rank(atom.free)))
        factors = [self._atom(atom) if powers[atom] == 1 else self._atom(atom) ** powers[atom] for atom in scalars]
        factors += map(self._atom, word)
        if not word and shape != SCALAR:
            factors.append(n.Identity(Sort(*shape).rows))
        return c, factors

    def _atom(self, atom: Atom) -> n.Term:
        """An operation goes back to the table's operator of that name, unless the normal form has its own shape."""
        if Poly.of(atom) in self._spelled:
            return self._spelled[Poly.of(atom)]
        match atom.op:
            case "apply" if isinstance(declared := self._names.get(atom.name), n.Symbol | n.Head):
                operands = list(atom.operands)
                if declared in self._context.random_names:
                    *operands, outcome = operands
                    if outcome != t.apply(OUTCOME):
                        raise Unsupported(f"{declared} is read at another outcome")
                return declared if isinstance(declared, n.Symbol) else n.Apply(declared, *map(self.term, operands))
            case "mean":
                return self._expectation(atom)
            case "step":
                return n.Call(ops.INDICATOR, self._event(atom.operand))
            case "norm":
                _, inside = self.oriented(atom.operand)
                return self.norm(atom.kind, inside)
            case "transpose":
                return self._atom(atom.transposed).T
            case "dot":
                row, *rest = atom.letters
                return n.Call(ops.INNER, self._atom(row.transposed), multiplied(list(map(self._atom, rest))))
            case "inverse":
                inverted = self.term(atom.operand)
                return n.Call(ops.DIVIDE, 1, inverted) if atom.shape == SCALAR else inverted**-1
        if isinstance(operator := ops.BY_KEY.get(atom.op), ops.Operator):
            return n.Call(operator, *map(self.term, atom.operands))
        raise Unsupported(f"there is no way to write this {atom.op}")

    def _event(self, p: Poly) -> n.Term:
        """That p ≥ 0."""
        larger = Poly(p.shape, ((term, c) for term, c in p.terms.items() if c > 0))
        return n.event(self.term(larger) >= self.term(larger - p))

    def _expectation(self, atom: Atom) -> n.Term:
        """What was taken out of a conditional expectation goes back in, since it is known there."""
        body, (known, _) = body_at(atom, OUTCOME), condition_of(atom, OUTCOME)
        joint = single_atom(known)
        parts = joint.operands if joint and joint.op == "joint" else [known] if known else []
        conditions, event = list(map(self.term, parts)), single_atom(body)
        if event and event.op == "step":
            return n.Call(ops.PROBABILITY, self._event(event.operand), *conditions)
        return n.Call(ops.EXPECTATION, self.term(body), *conditions)


def multiplied(factors: Sequence[n.Term]) -> n.Term:
    return n.multiplied([part for factor in factors for part in factor.factors])


def added(parts: Sequence[tuple[Rational, Sequence[n.Term]]]) -> n.Term:
    """The sum of products, each with its coefficient."""
    terms = []
    for c, factors in parts:
        size = multiplied(factors if factors and abs(c) == 1 else [n.as_term(abs(Fraction(c))), *factors])
        terms.append(-size if c < 0 else size)
    return n.added(terms)
