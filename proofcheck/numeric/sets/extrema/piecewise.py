"""A scalar term in one scalar variable, as smooth pieces that meet at kinks."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.extrema import algebra
from proofcheck.numeric.sets.extrema.algebra import Algebra, Exp, Power, Signs
from proofcheck.numeric.sets.extrema.rational_functions import Expression, simplified
from proofcheck.numeric.sets.terms import ONE, ZERO, NoClosedForm, mentions

# What is known of the variable, in SymPy's words.
Assumption: TypeAlias = Literal["real", "positive", "negative", "nonnegative", "nonpositive"]
_MAX_PIECES = 120
_MAX_CANDIDATES = 40
_INCREASING = (ops.ADD, ops.EXP, ops.LOG, ops.TANH, ops.SQRT, ops.ROOT, ops.MAX, ops.MIN, ops.RELU)


class Piece(NamedTuple):
    choices: dict[n.Term, int]  # which branch each maximum, minimum and absolute value takes
    value: Expression


class Restriction(NamedTuple):
    """The term is continuous wherever `operand op 0` holds for all its restrictions."""

    operand: n.Term
    op: Literal[">", ">=", "!="]


class Piecewise:
    def __init__(self, body: n.Term, variable: n.Symbol, signs: Signs, assumption: Assumption) -> None:
        self.body, self.variable = body, variable
        self.algebra = Algebra(signs, sympy.Symbol("t", **{assumption: True}))
        self._pieces: dict[n.Term, list[Piece]] = {}
        self._candidates: dict[int, list[n.Term]] = {}
        self.restrictions: list[Restriction] = []
        self.values: list[Expression] = list(dict.fromkeys(piece.value for piece in self.pieces(body)))

    def pieces(self, term: n.Term) -> list[Piece]:
        if term not in self._pieces:
            self._pieces[term] = _limited(self._split(term))
        return self._pieces[term]

    def _split(self, term: n.Term) -> Iterable[Piece]:
        if not mentions(term, self.variable):
            return [Piece({}, self.algebra.constant(term))]
        if term == self.variable:
            return [Piece({}, self.algebra.variable)]
        if not isinstance(term, n.Call) or not all(operand.sort.is_scalar for operand in term.operands):
            raise NoClosedForm
        if branches := self._branches(term):
            return (
                Piece({**choices, term: number}, value)
                for number, branch in enumerate(branches)
                for choices, value in self.pieces(branch)
            )
        self.restrictions += self._restrictions_of(term)
        return (Piece(choices, self._smooth(term, values)) for choices, values in self._combined(term.operands))

    def _branches(self, term: n.Term) -> Sequence[n.Term]:
        """Of a term that is the largest or least of some others."""
        if term.is_size or term.operator is ops.RELU:
            branches = term.operand, -term.operand if term.is_size else ZERO
            side = self.sign_of(term.operand)
            return branches if side == 0 else branches[:1] if side > 0 else branches[1:]
        return term.operands if term.operator in (ops.MAX, ops.MIN) else ()

    def sign_of(self, term: n.Term) -> int:
        """1 if it is plainly never negative, -1 if never positive, and else 0."""
        values = [piece.value for piece in self.pieces(term)]
        return 1 if all(v.is_nonnegative for v in values) else -1 if all(v.is_nonpositive for v in values) else 0

    def _combined(self, terms: Sequence[n.Term]) -> list[tuple[dict[n.Term, int], list[Expression]]]:
        """A piece of each term, in all the ways that make the same choices."""
        found: list[tuple[dict[n.Term, int], list[Expression]]] = [({}, [])]
        for term in terms:
            found = [
                (choices | piece.choices, [*values, piece.value])
                for choices, values in found
                for piece in self.pieces(term)
                if all(choices.get(switch, branch) == branch for switch, branch in piece.choices.items())
            ]
            if len(found) > _MAX_PIECES:
                raise NoClosedForm("the body of a supremum or minimum in it has too many kinks")
        return found

    def _smooth(self, term: n.Term, operands: list[Expression]) -> Expression:
        first, last = operands[0], operands[-1]
        if algebra.is_arithmetic(term):
            value = algebra.arithmetic(term, operands)
            if value.has(sympy.zoo, sympy.nan):
                raise NoClosedForm
            return value
        if isinstance(term.operator, ops.Operator) and term.operator in algebra.FUNCTIONS:
            return algebra.FUNCTIONS[term.operator](first)
        if term.operator is ops.POWER and not mentions(term.operand, self.variable):
            return Exp(last * self.algebra.constant(n.Call(ops.LOG, term.operand)))
        if self._is_power(term):
            return Power(first, self._exponent(term))
        raise NoClosedForm

    def _is_power(self, term: n.Term) -> bool:
        """Whether it is a root or a power of something that varies, to a constant that is not multiplied out."""
        if term.operator not in (ops.SQRT, ops.ROOT, ops.POWER) or algebra.is_arithmetic(term):
            return False
        return not any(mentions(operand, self.variable) for operand in term.operands[1:])

    def _exponent(self, power: n.Term) -> Expression:
        if power.operator is ops.SQRT:
            return sympy.S.Half
        return self.algebra.constant(ONE / power.exponent if power.operator is ops.ROOT else power.exponent)

    def _restrictions_of(self, term: n.Term) -> Iterator[Restriction]:
        if term.operator is ops.DIVIDE:
            if mentions(term.divisor, self.variable):
                yield Restriction(term.divisor, "!=")
        elif term.operator is ops.LOG:
            yield Restriction(term.operand, ">")
        elif self._is_power(term):
            is_whole = term.operator is ops.POWER and term.exponent.is_whole
            if self._exponent(term).is_negative:
                yield Restriction(term.operand, "!=" if is_whole else ">")
                return
            if term.operator is not ops.SQRT:
                yield Restriction(term.exponent, ">=" if is_whole else ">")
            if not is_whole:
                yield Restriction(term.operand, ">=")
        elif term.operator is ops.POWER and not algebra.is_arithmetic(term):
            yield Restriction(term.operand, ">")
        elif term.operator is ops.POWER and (algebra.literal_exponent(term) or 0) < 0:
            yield Restriction(term.operand, "!=")

    @cached_property
    def slopes(self) -> list[Expression]:
        return [value.diff(self.algebra.variable) for value in self.values]

    @cached_property
    def trend(self) -> int | None:
        """1 if it plainly never falls, -1 if it never rises, and 0 if it is constant."""
        if all(slope == 0 for slope in self.slopes):
            return 0
        return next((side for side in (1, -1) if all((side * s).is_nonnegative for s in self.slopes)), None)

    @cached_property
    def leading_coefficient(self) -> n.Term | None:
        """If all pieces are polynomials with one leading term, of an even degree."""
        t = self.algebra.variable
        if any(value.has(sympy.Function) or not value.is_polynomial(t) for value in self.values):
            return None
        polynomials = [sympy.Poly(value, t) for value in self.values]
        (degree, lead), *others = {(each.degree(), simplified(each.LC())) for each in polynomials}
        return None if others or degree < 2 or degree % 2 else self.algebra.term(lead)

    def candidates(self, side: int) -> list[n.Term]:
        """Points that include the right end of each stretch of local maxima, or of minima if `side` is -1.

        If it is 0, the term is also monotone between any two neighbours among them.
        """
        if side not in self._candidates:
            equations = dict.fromkeys([*self._kinks(self.body, side, set()), *self.slopes])
            found: dict[Expression, n.Term] = {}
            for zero in (zero for equation in equations for zero in self.algebra.zeros(equation)):
                found.setdefault(self.algebra.constant(zero), zero)
                if len(found) > _MAX_CANDIDATES:
                    raise NoClosedForm("the body of a supremum or minimum in it has too many turning points")
            self._candidates[side] = list(found.values())
        return self._candidates[side]

    def _kinks(self, term: n.Term, side: int, seen: set[tuple[n.Term, int]]) -> Iterator[Expression]:
        """Expressions that are 0 at the kinks. A maximum is never largest at a kink of its own, so that is left out."""
        if (term, side) in seen or not mentions(term, self.variable):
            return
        seen.add((term, side))
        if side != (-1 if term.operator is ops.MIN else 1):
            for pair in combinations(self._branches(term), 2):
                yield from (first - second for _, (first, second) in self._combined(pair))
        if self._is_power(term):
            yield from (piece.value for piece in self.pieces(term.operand))
        for position, operand in enumerate(term.operands):
            yield from self._kinks(operand, side * self._influence(term, position), seen)

    def _influence(self, term: n.Term, position: int) -> int:
        """1 if the term plainly rises with this operand, -1 if it falls, and else 0."""
        if term.operator in _INCREASING or term.operator is ops.NEGATE:
            return -1 if term.operator is ops.NEGATE else 1
        others = term.operands[:position] + term.operands[position + 1 :]
        is_factor = term.operator is ops.MULTIPLY or (term.operator is ops.DIVIDE and position == 0)
        if not is_factor or any(mentions(other, self.variable) for other in others):
            return 0
        return self.sign_of(n.multiplied(others)) if others else 1

    def is_continuous_at(self, end: n.Term) -> bool:
        """False if a divisor or the like is 0 there whatever the constants are."""
        point = {self.algebra.variable: self.algebra.constant(end)}
        operands = (each.operand for each in self.restrictions if each.op != ">=")
        values = (piece.value.xreplace(point) for operand in operands for piece in self.pieces(operand))
        return not any(map(_is_singular, values))

    def limit(self, end: n.Term | None, direction: int) -> tuple[Expression, list[n.Term]]:
        """As `Algebra.limit`, with its divisors."""
        divisors: list[n.Term] = []
        limit, *others = {self.algebra.limit(value, end, direction, divisors) for value in self.values}
        return (None, []) if others or limit is None else (limit, divisors)


def _is_singular(value: Expression) -> bool:
    has_zero = any(algebra.argument_of(function) == 0 for function in value.atoms(Power, algebra.Log, algebra.Tanh))
    return has_zero or value.has(sympy.zoo, sympy.nan) or simplified(value) == 0


def _limited(pieces: Iterable[Piece]) -> list[Piece]:
    if len(found := list(pieces)) > _MAX_PIECES:
        raise NoClosedForm("the body of a supremum or minimum in it has too many kinks")
    return found


piecewise = lru_cache(maxsize=256)(Piecewise)
