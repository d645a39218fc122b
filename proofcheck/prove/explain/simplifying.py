"""A term at one value of a whole variable, as a person would write it: with no 1·c, 0·β or (L + 1) − 1."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import Rejected


def at(term: n.Term, variable: n.Symbol, value: n.Term, context: Context) -> n.Term:
    """The parts that do not mention the variable stay as they were written."""
    if variable not in n.names_in(term):
        return term
    if isinstance(term, n.Leaf):
        return value
    if isinstance(term, n.Bind):
        term = n.renamed(term, {variable, *n.names_in(value)})
    changed = n.with_operands(term, [at(operand, variable, value, context) for operand in term.operands])
    if (number := _constant(changed, context)) is not None:
        return n.as_term(number)
    return _few_terms(changed, context) if isinstance(changed, n.Bind) else _without_neutrals(changed)


def unfolded(term: n.Term, context: Context, is_wanted: Callable[[n.Term], bool]) -> n.Term:
    """Each member such as x_{k+2} that a recursion defines, as its value T(x_{k+1}). It goes no deeper."""
    if isinstance(term, n.Leaf | n.Bind):
        return term
    if isinstance(term, n.Apply) and len(term.operands) == len(term.indices) == 1 and is_wanted(term):
        for definition in context.definitions.get(term.head, ()):
            for index in context.indices_among(n.names_in(definition.target))[-1:]:
                if (offset := _constant(definition.target.operand - index, context)) is not None:
                    return at(definition.value, index, shifted(term.operand, -int(offset)), context)
    return n.with_operands(term, [unfolded(operand, context, is_wanted) for operand in term.operands])


def shifted(term: n.Term, by: int) -> n.Term:
    return _sum([term, n.as_term(by)])


def _constant(term: n.Term, context: Context) -> Fraction | None:
    with suppress(Unsupported, Rejected):
        if term.sort.is_scalar and not term.is_event and not n.has_big_o(term):
            constant = Lowering(context).term(term).constant
            return None if constant is None else Fraction(constant)
    return None


def _few_terms(term: n.Bind, context: Context) -> n.Term:
    """A sum or a product of no term, or of one."""
    is_finite = term.operator in (ops.SUM, ops.PRODUCT) and not term.upper.is_infinity
    span = _constant(term.upper - term.lower, context) if is_finite else None
    if span is None or span > 0:
        return term
    if span == 0:
        return at(term.body, term.variable, term.lower, context)
    return n.fit(n.as_term(0 if term.operator is ops.SUM else 1), term.sort)


def _without_neutrals(term: n.Term) -> n.Term:
    zero = n.fit(n.as_term(0), term.sort)
    if term.operator is ops.ADD:
        return n.fit(_sum(list(term.operands)), term.sort)
    if term.operator is ops.MULTIPLY:
        if any(map(_is_zero, term.operands)):
            return zero
        return _product(term)
    if term.operator in (ops.NEGATE, ops.DIVIDE) and _is_zero(term.operand):
        return zero
    if term.operator in (ops.DIVIDE, ops.POWER) and n.rational_value(term.exponent) == 1:
        return term.operand
    if term.operator is ops.POWER and term.sort.is_square and _is_zero(term.exponent):
        return n.Identity(term.sort.rows)
    return term


def _is_zero(term: n.Term) -> bool:
    return isinstance(term, n.Zero) or n.rational_value(term) == 0


def _sum(addends: list[n.Term]) -> n.Term:
    """Whole parts lose their brackets, and numbers are added up where the last of them stood."""
    parts = [part for addend in addends for part in _opened(addend)]
    numbers = {place: value for place, part in enumerate(parts) if (value := n.rational_value(part)) is not None}
    if len(numbers) > 1:
        parts[max(numbers)] = n.as_term(sum(numbers.values()))
        parts = [part for place, part in enumerate(parts) if place not in numbers or place == max(numbers)]
    return n.added([part for part in parts if not _is_zero(part)] or [n.as_term(0)])


def _opened(term: n.Term) -> list[n.Term]:
    if term.is_whole and term.operator is ops.NEGATE:
        return [part.operand if part.operator is ops.NEGATE else -part for part in _opened(term.operand)]
    return list(term.addends) if term.is_whole else [term]


def _product(term: n.Term) -> n.Term:
    """Its numbers as one coefficient, in front."""
    coefficient, rest = Fraction(1), []
    for factor in term.operands:
        if (value := n.rational_value(factor)) is None:
            rest.append(factor)
        else:
            coefficient *= value
    rest = [factor for factor in rest if not isinstance(factor, n.Identity)] if _has_other_array(rest) else rest
    size = n.multiplied(rest if rest and abs(coefficient) == 1 else [n.as_term(abs(coefficient)), *rest])
    return -size if coefficient < 0 else size


def _has_other_array(factors: list[n.Term]) -> bool:
    return any(not factor.sort.is_scalar and not isinstance(factor, n.Identity) for factor in factors)
