"""A second opinion: SymPy's `expand` works out again each sum and product that a certificate claims.

It shares no arithmetic with the kernel's normal form. It can stop a proof, but never make one.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any

import sympy

from proofcheck.kernel import Certificate, Rejected
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Poly, Word
from proofcheck.prove.facts.fact import replayed


def confirm(certificate: Certificate) -> None:
    """Raise `Rejected` unless every identity expands to 0."""
    algebra = _Algebra()
    for step, premises, conclusion in replayed(certificate):
        relations = [s.formula for s in (*premises, conclusion) if isinstance(s.formula, Relation)]
        for difference, may_be_positive in _identities(algebra, step, relations):
            rest = algebra.expanded(difference)
            if rest != 0 and not (may_be_positive and rest.is_Rational and rest > 0):
                raise Rejected(f"{step.rule}: SymPy does not confirm the identity")


def _identities(algebra: _Algebra, step: Certificate, relations: Sequence[Relation]) -> Iterator[tuple[Any, bool]]:
    """What should vanish, and whether a positive number would do as well."""
    if step.rule not in ("combine", "multiply", "scale", "decomposition"):
        return
    *given, result = (algebra.of(relation.poly) for relation in relations)
    if step.rule == "combine":
        claim, weights = step.arguments
        weighted = (_number(weight) * premise for weight, premise in zip(weights, given, strict=True))
        yield result - sympy.Add(*weighted), claim.op != "="
    elif step.rule == "multiply":
        yield result - sympy.Mul(*given), False
    elif step.rule == "scale":
        left, right = step.arguments
        yield result - algebra.product([left, relations[0].poly, right]), False
    else:
        _, whole, pieces = step.arguments
        parts = (algebra.product([factor for _, factor in piece]) for piece in pieces)
        yield given[0] - algebra.of(whole) + sympy.Add(*parts), False


def _number(value: Any) -> Any:
    return sympy.Rational(value.numerator, value.denominator)


class _Algebra:
    """Scalar atoms become commuting symbols, and vectors and matrices symbols that do not commute."""

    def __init__(self) -> None:
        self._symbols: dict[object, Any] = {}
        self._letters: dict[Any, Atom] = {}
        self._expressions: dict[Poly, Any] = {}

    def of(self, p: Poly) -> Any:
        if p not in self._expressions:
            terms = (
                sympy.Mul(_number(c), *(self._symbol(atom) ** n for atom, n in monomial), *map(self._symbol, word))
                for (monomial, word), c in p.terms.items()
            )
            self._expressions[p] = sympy.Add(*terms)
        return self._expressions[p]

    def product(self, factors: Sequence[Poly]) -> Any:
        return sympy.Mul(*map(self.of, factors))

    def expanded(self, expression: Any) -> Any:
        terms = sympy.Add.make_args(sympy.expand(expression, power_base=False, power_exp=False, log=False))
        return sympy.Add(*map(self._closed, terms))

    def _symbol(self, atom: Atom) -> Any:
        if atom.op == "dot":
            return self._inner_product(atom.letters)
        if atom not in self._symbols:
            self._symbols[atom] = sympy.Symbol(f"a{len(self._symbols)}", commutative=atom.shape == SCALAR)
            self._letters[self._symbols[atom]] = atom
        return self._symbols[atom]

    def _inner_product(self, word: Word) -> Any:
        readings = frozenset([word, tuple(letter.transposed for letter in reversed(word))])
        return self._symbols.setdefault(readings, sympy.Symbol(f"a{len(self._symbols)}"))

    def _closed(self, term: Any) -> Any:
        """With each stretch from a row to a column replaced by its scalar."""
        if term.is_commutative:
            return term
        scalars, powers = term.args_cnc()
        word: list[Atom] = []
        for letter in (self._letters[base] for base, n in (p.as_base_exp() for p in powers) for _ in range(n)):
            word.append(letter)
            rows = [i for i, earlier in enumerate(word) if earlier.shape[0] == UNIT]
            if rows and letter.shape[1] == UNIT:
                scalars.append(self._inner_product(tuple(word[rows[-1] :])))
                del word[rows[-1] :]
        return sympy.Mul(*scalars, *map(self._symbol, word))
