"""Whether the limits of a sum can be reversed. SymPy then takes minus the sum between them, and a claim takes 0."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context

Range: TypeAlias = tuple[n.Symbol, n.Term, n.Term]  # a variable and its limits
_MAX_DEPTH = 4
_STOCK: dict[object, Any] = {ops.ADD: sympy.Add, ops.MULTIPLY: sympy.Mul, ops.POWER: sympy.Pow}


def are_in_order(lower: n.Term, upper: n.Term, context: Context, enclosing: Sequence[Range]) -> bool:
    """Whether the bounds in force show that upper ≥ lower − 1. That far, the two meanings agree."""
    polynomials = _Polynomials()
    statements = [hypothesis.statement for hypothesis in context.hypotheses]
    # A hypothesis with an index holds only where that index has a value, and its range may be empty.
    plain = [s for s in statements if isinstance(s, n.Relation) and not context.indices_among(n.names_in(s))]
    facts = [fact for relation in plain for fact in polynomials.non_negative(relation)]
    names = [name for term in (lower, upper) for name in n.names_in(term)]
    for index in context.indices_among(name for name in names if name not in [bound for bound, *_ in enclosing]):
        facts += [fact for bound in context.ranges.get(index, ()) for fact in polynomials.non_negative(bound)]
    for variable, first, last in enclosing:
        ends = [polynomials.of(end) if n.is_whole(end) else None for end in (first, last)]
        inner = polynomials.rebind(variable)
        facts += [sign * (inner - end) for sign, end in zip((1, -1), ends, strict=True) if end is not None]
    count = polynomials.of(upper) - polynomials.of(lower) + 1
    facts += [symbol - 1 for name, symbol in polynomials.symbols.items() if isinstance(name, n.Dimension)]
    return _follows(sympy.expand(count), [sympy.expand(fact) for fact in facts], _MAX_DEPTH)


def _follows(goal: Any, facts: Sequence[Any], depth: int) -> bool:
    """Whether goal ≥ 0, given that each fact is. Multiples of facts cancel one term of the goal after another."""
    if goal.is_number:
        return bool(goal >= 0)
    terms = goal.as_coefficients_dict()
    term = next(term for term in sympy.ordered(terms) if term != 1)
    rests = [goal - terms[term] * term] if terms[term] > 0 and _is_non_negative(term, facts, depth) else []
    for fact in facts:
        if (factor := fact.as_coefficients_dict().get(term, 0)) * terms[term] > 0:
            rests.append(sympy.expand(goal - fact * terms[term] / factor))
    return depth > 0 and any(_follows(rest, facts, depth - 1) for rest in rests)


def _is_non_negative(product: Any, facts: Sequence[Any], depth: int) -> bool:
    powers = product.as_powers_dict().items()
    return not product.is_Symbol and all(power % 2 == 0 or _follows(base, facts, depth) for base, power in powers)


class _Polynomials:
    """Whole terms as stock SymPy expressions."""

    def __init__(self) -> None:
        self.symbols: dict[n.Term, Any] = {}

    def rebind(self, name: n.Term) -> Any:
        self.symbols[name] = sympy.Dummy()
        return self.symbols[name]

    def of(self, term: n.Term) -> Any:
        if isinstance(term, n.Number):
            return sympy.Integer(int(term.value))
        if isinstance(term, n.Leaf):
            return self.symbols[term] if term in self.symbols else self.rebind(term)
        parts = [self.of(operand) for operand in term.operands]
        if term.operator is ops.NEGATE:
            return -parts[0]
        return _STOCK[term.operator](*parts)

    def non_negative(self, relation: n.Relation) -> Iterator[Any]:
        if relation.op != "!=" and all(map(n.is_whole, relation.operands)):
            gap = self.of(relation.lhs) - self.of(relation.rhs)
            yield from {"=": [gap, -gap], ">=": [gap], ">": [gap - 1], "<=": [-gap], "<": [-gap - 1]}[relation.op]
