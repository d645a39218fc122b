"""From the kernel's normal form back to terms, as near as can be to how the author writes them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import cast

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.steps import Context
from proofcheck.kernel import Rejected
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, Rational, Term
from proofcheck.operators.sorts import Sort


class ToClaims:
    """`written` holds the author's own terms, whose spelling and order of names are followed."""

    def __init__(self, context: Context, names: Mapping[Name, Declared], written: Iterable[n.Term]) -> None:
        self._context, self._names = context, names
        self._spelled: dict[Poly, n.Term] = {}
        self._ranks: dict[Name, int] = {}
        for part in (part for term in written for part in n.walk(term)):
            with suppress(Unsupported, Rejected):
                p = Lowering(context).term(part)
                if all(name in names for name in p.free):
                    self._spelled.setdefault(p, part)
                if isinstance(part, n.Symbol | n.Apply) and not n.is_whole(part):
                    self._ranks.setdefault(next(p.atoms()).args[0], len(self._ranks))

    def term(self, p: Poly) -> n.Term:
        if p in self._spelled:
            return self._spelled[p]
        if not p:
            return n.fit(n.as_term(0), Sort(*p.shape))
        return added([self._product(p.shape, term, c) for term, c in self._in_order(p)])

    def oriented(self, p: Poly) -> tuple[int, n.Term]:
        """p as a sign and a term that does not open with a minus."""
        is_flipped = p not in self._spelled and (-p in self._spelled or min(p.terms.items(), key=self._rank)[1] < 0)
        return (-1, self.term(-p)) if is_flipped else (1, self.term(p))

    def norm(self, kind: str, inside: n.Term) -> n.Term:
        if inside.sort.is_scalar:
            return n.Call(ops.ABS, inside)
        return n.norm(inside, cast(ops.NormKind, "" if kind == "2" and not self._context.any_norm else kind))

    def _in_order(self, p: Poly) -> list[tuple[Term, Rational]]:
        terms = sorted(p.terms.items(), key=self._rank)
        opening = next((item for item in terms if item[1] > 0), terms[0])
        return [opening, *(item for item in terms if item is not opening)]

    def _rank(self, item: tuple[Term, Rational]) -> tuple[bool, list[int]]:
        (monomial, word), _ = item
        names = {name for atom in (*(atom for atom, _ in monomial), *word) for name in atom.free}
        return not names, sorted(self._ranks.get(name, len(self._ranks)) for name in names if name.kind != "whole")

    def _product(self, shape: tuple[str, str], term: Term, c: Rational) -> tuple[Rational, list[n.Term]]:
        monomial = sorted(term[0], key=lambda item: (item[0].op != "apply", self._rank((((item,), ()), 1))))
        scalars = [self._atom(atom) if power == 1 else self._atom(atom) ** power for atom, power in monomial]
        letters = [self._atom(letter) for letter in term[1]]
        return c, scalars + (letters or [n.Identity(shape[0])] * (shape != SCALAR))

    def _atom(self, atom: Atom) -> n.Term:
        op, args = atom.op, atom.args
        if Poly.of(atom) in self._spelled:
            return self._spelled[Poly.of(atom)]
        if op == "apply" and isinstance(declared := self._names.get(args[0]), n.Symbol | n.Head):
            return declared if isinstance(declared, n.Symbol) else n.Apply(declared, *map(self.term, args[1:]))
        if op == "norm":
            return self.norm(args[0], self.oriented(args[1])[1])
        if op == "transpose":
            return self._atom(args[0]).T
        if op == "dot":
            return n.Call(
                ops.INNER, self._atom(args[0].transposed), multiplied([self._atom(letter) for letter in args[1:]])
            )
        if op == "inverse":
            return n.Call(ops.DIVIDE, 1, self.term(args[0])) if atom.shape == SCALAR else self.term(args[0]) ** -1
        if isinstance(operator := ops.BY_KEY.get(op), ops.Operator):
            return n.Call(operator, *map(self.term, args))
        raise Unsupported(f"there is no way to write this {op}")


def multiplied(factors: Sequence[n.Term]) -> n.Term:
    return n.multiplied([part for factor in factors for part in factor.factors])


def added(parts: Sequence[tuple[Rational, Sequence[n.Term]]]) -> n.Term:
    """The sum of products, each with its coefficient."""
    terms = []
    for c, factors in parts:
        size = multiplied([n.as_term(abs(Fraction(c)))] * (abs(c) != 1 or not factors) + list(factors))
        terms.append(-size if c < 0 else size)
    return n.added(terms)
