r"""The \arg\min and \arg\max of a paper, and the relations between numbers that a step about them follows from."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from fractions import Fraction
from itertools import product

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import varies_with
from proofcheck.claims.statements import Name
from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import written_out_first

_MAX_COEFFICIENTS = 4
_ACCENT = re.compile(r"^\\(hat|tilde|bar)\{")


def _binder(name: str, sign: str) -> ops.Binder:
    def latex(body: Piece, variable: Piece, *guard: Piece) -> Piece:
        below = ", ".join(each.text for each in guard) or variable.text
        return Piece(rf"\arg{sign}_{{{below}}} {body.at(Binding.PRODUCT)}", Binding.BINDER)

    return ops.Binder(name, lambda body, variable, *_: variable.sort, latex, written_out_first, is_guarded=True)


ARGMIN, ARGMAX = _binder("minimiser", r"\min"), _binder("maximiser", r"\max")
# These stand on both sides of an equation, over one set. It holds if the two bodies put all points in the same order.
ORDER_OF_MIN, ORDER_OF_MAX = _binder("order of a minimiser", r"\min"), _binder("order of a maximiser", r"\max")
ORDERS = (ORDER_OF_MIN, ORDER_OF_MAX)
OPTIMISERS = (ARGMIN, ARGMAX, *ORDERS)

Goals = tuple[n.Relation, ...]


def has_optimiser(relation: n.Relation) -> bool:
    return any(part.operator in OPTIMISERS for part in n.walk(relation))


def sufficient_for(relation: n.Relation) -> Iterator[tuple[Goals, Goals]]:
    """Ways to prove it: each has its goals, and what they may assume."""
    problem, other = sorted(relation.operands, key=lambda side: side.operator not in OPTIMISERS)
    if relation.op != "=" or not isinstance(problem, n.Bind) or problem.operator not in OPTIMISERS:
        return
    x, cost = problem.variable, _cost(problem)
    if problem.operator not in ORDERS:
        anywhere = tuple(n.holding(at_point(each, {x}, 1)) for each in problem.guard)
        feasible = (n.holding(n.substitute(each, {x: other})) for each in problem.guard)
        yield (n.substitute(cost, {x: other}) <= at_point(cost, {x}, 1), *feasible), anywhere
    elif isinstance(other, n.Bind) and other.operator in ORDERS and other.variable == x:
        moving = varying_with(x, cost) | varying_with(x, other.body)
        for first, second in _rescalings(cost, _cost(other)):
            ratios = dict.fromkeys(
                a / b for a, b in product(_coefficients(first, moving), _coefficients(second, moving))
            )
            for factor in (*ratios, *(each * scale for each in ratios for scale in (2, Fraction(1, 2)))):
                size = factor * -1 if _is_negative(factor) else factor
                gap = first - size * second
                yield (n.Relation(at_point(gap, moving, 1), "=", at_point(gap, moving, 2)), size > 0), ()


def _cost(problem: n.Bind) -> n.Term:
    return problem.body if problem.operator in (ARGMIN, ORDER_OF_MIN) else -problem.body


def _rescalings(first: n.Term, second: n.Term) -> Iterator[tuple[n.Term, n.Term]]:
    yield first, second
    yield from ((each, second) for each in _increasing_functions_of(first))
    yield from ((first, each) for each in _increasing_functions_of(second))


def _increasing_functions_of(cost: n.Term) -> Iterator[n.Term]:
    if cost.operator is ops.NEGATE:
        yield from (-each for each in _increasing_functions_of(cost.operand))
    elif cost.is_size or cost.operator is ops.SQRT:
        yield cost**2
    elif cost.operator is not ops.ADD:
        yield n.Call(ops.LOG, cost)


def _is_negative(term: n.Term) -> bool:
    """By the signs that it shows."""
    flips = sum(map(_is_negative, term.operands)) if term.operator in (ops.NEGATE, ops.MULTIPLY, ops.DIVIDE) else 0
    return (flips + (term.operator is ops.NEGATE)) % 2 == 1


def _coefficients(term: n.Term, names: set[Name]) -> list[n.Term]:
    return [*dict.fromkeys([*_constant_factors(term, names), n.as_term(1)])][:_MAX_COEFFICIENTS]


def _constant_factors(term: n.Term, names: set[Name]) -> Iterator[n.Term]:
    """For each term that has one of the names, the numbers that it is multiplied by."""
    moving = [part for part in term.operands if not names.isdisjoint(n.names_in(part))]
    if term.operator in (ops.ADD, ops.NEGATE):
        yield from (each for part in moving for each in _constant_factors(part, names))
    elif isinstance(term, n.Bind) and term.operator is ops.SUM:
        yield from (each for each in _constant_factors(term.body, names) if term.variable not in n.names_in(each))
    elif term.operator is ops.DIVIDE and term.divisor not in moving:
        yield from (each / term.divisor for each in _constant_factors(term.operand, names))
    elif term.operator is ops.MULTIPLY:
        fixed = [part for part in term.operands if part not in moving and part.sort.is_scalar]
        inner = _constant_factors(moving[0], names) if len(moving) == 1 else [n.as_term(1)]
        yield from (n.multiplied([*fixed, each]) for each in inner)
    elif term.operator is ops.LOG and term.operand.operator is ops.EXP:
        yield from _constant_factors(term.operand.operand, names)
    else:
        yield n.as_term(1)


def varying_with(x: n.Symbol, term: n.Term) -> set[Name]:
    """x, and the names in the term that are spelled with it, such as p_x. Beside x, an iterate x_k is another point."""
    names = n.names_in(term)
    members = (part for part in n.walk(term) if isinstance(part, n.Apply))
    summed = {each.head for each in members if not n.names_in(each).keys() <= names.keys()}
    same = (name for name in names if type(name) is not n.Opaque and name.sort == x.sort and name not in summed)
    points = {name for name in same if x in names and _ACCENT.sub("", name.name).startswith(x.name)} - {x}
    return {name for name in names if varies_with(name, (x,))} - points


def at_point(term: n.Term, names: Collection[Name], number: int) -> n.Term:
    """With new names for these, of which no hypothesis speaks."""
    parts = [at_point(part, names, number) for part in term.operands]
    name = term.head if isinstance(term, n.Apply) else term
    if not isinstance(name, n.Symbol | n.Head) or name not in names:
        return n.with_operands(term, parts)
    spelled = f"{{{name.name}}}^{{[{number}]}}"
    if isinstance(name, n.Symbol):
        return n.Symbol(spelled, name.sort, name.role, name.serial)
    return n.Head(spelled, name.sort, name.domain, name.serial)(*parts)
