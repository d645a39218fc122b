"""Whether the integrals and extrema of a relation are read exactly, or only as sums and bounds under their signs."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, is_mean
from proofcheck.claims.optimisers import ARGMAX, ARGMIN, ORDER_OF_MAX, ORDER_OF_MIN, varying_with
from proofcheck.claims.statements import Name
from proofcheck.read.grammar.extrema import OVER_SETS
from proofcheck.read.prose.calculus.dependence import Dependence, is_part_of, letter_of
from proofcheck.read.prose.calculus.derivatives import is_tied
from proofcheck.read.prose.calculus.operators import DEFINITE, EITHER, EXTREMA, OPEN, OPTIMISERS

_PREDICTIONS = {"y", "Y", "p", "f"}  # with a hat, each is made from the parameters
# A normaliser, a loss or a penalty is often written without its argument.
_OBJECTIVE = re.compile(r"(Z|J|\\ell|\\Omega|\\mathcal\{[LJRZ]\})($|_)")
_BINDERS = {operator: OVER_SETS[sign] for sign, operator in EXTREMA.items()}
_BINDERS |= {OPTIMISERS[r"\min"]: ARGMIN, OPTIMISERS[r"\max"]: ARGMAX}
_ORDERS = {OPTIMISERS[r"\min"]: ORDER_OF_MIN, OPTIMISERS[r"\max"]: ORDER_OF_MAX}


def settled(sides: Sequence[n.Term], dependence: Dependence, names: Collection[Name], *, is_step: bool) -> list[n.Term]:
    """All alike, so that those of one side can be compared with those of the other."""
    exact = [_taken(side, 0) for side in sides]
    if exact == [*sides]:
        return exact
    parts = [part for side in exact for part in n.walk(side)]
    binders = [part for part in parts if part.operator is DEFINITE or part.operator in _BINDERS]
    are_real = all(isinstance(each.operands[1], n.Symbol) and not each.operands[1].is_whole for each in binders)
    if are_real and is_step and len(binders) == 2 and binders == exact and _have_one_set(binders, dependence):
        return [n.Bind(_ORDERS[each.operator], *each.operands[:2]) for each in binders]  # type: ignore[index]
    if not are_real or any(part.operator in AVERAGES for part in parts):
        is_exact = False
    elif all(each.operator is DEFINITE for each in binders):
        outside = {name for side in exact for name in _outside_integrals(side)}
        is_exact = all(_is_known_integral(each, dependence, names, outside) for each in binders)
    else:
        is_named = any(isinstance(side, n.Symbol | n.Apply) for side in exact)
        is_exact = is_step and len(binders) == 1 and not is_named and _has_formula(binders[0], exact, dependence)
    return [*map(_bound, exact)] if is_exact else [_taken(side, 1) for side in sides]


def _taken(term: n.Term, which: int) -> n.Term:
    if term.operator is EITHER:
        return _taken(term.operands[which], which)
    parts = tuple(_taken(part, which) for part in term.operands)
    return term if parts == term.operands else n.with_operands(term, parts)


def _bound(term: n.Term) -> n.Term:
    parts = [_bound(part) for part in term.operands]
    if term.operator is DEFINITE:
        return n.Bind(ops.INTEGRAL, *parts)
    if term.operator not in _BINDERS:
        return n.with_operands(term, parts)
    body, variable, low, high = parts
    guard = [] if low == variable else [variable > low.operand if low.operator is OPEN else variable >= low]
    guard += [] if high == variable else [variable < high.operand if high.operator is OPEN else variable <= high]
    return n.Bind(_BINDERS[term.operator], body, variable, *map(n.event, guard))


def _outside_integrals(term: n.Term) -> set[Name]:
    if term.operator is DEFINITE:
        return {name for end in term.operands[2:] for name in n.names_in(end)}
    own = {term} if isinstance(term, n.Symbol) else set()
    return own.union(*map(_outside_integrals, term.operands))


def _moving_maps(body: n.Term, variable: n.Term) -> set[n.Head]:
    values = (part for part in n.walk(body) if isinstance(part, n.Apply))
    return {value.head for value in values if variable in n.names_in(value)}


def _hides(body: n.Term, variable: n.Symbol, dependence: Dependence) -> bool:
    """Whether a name in it depends on the variable through a definition, or may be an entry of it."""
    names = [name for name in n.names_in(body) if name != variable]
    entries = (name for name in names if type(name) is not n.Opaque and name.name.startswith(f"{variable.name}_"))
    defined = dependence.defined_from(variable) | {name for name in names if is_part_of(name, variable)}
    defined |= {
        name
        for name in names
        if name.name.startswith(r"\hat") and letter_of(name) in _PREDICTIONS - {letter_of(variable)}
    }
    return any(name.sort != variable.sort for name in entries) or not defined.isdisjoint(names)


def _is_spelled(body: n.Term, variable: n.Symbol) -> bool:
    return bool(varying_with(variable, body) - {variable})


def _is_known_integral(integral: n.Term, dependence: Dependence, names: Collection[Name], outside: set[Name]) -> bool:
    body, variable, low, high = integral.operands
    assert isinstance(variable, n.Symbol)
    maps = _moving_maps(body, variable)
    are_known = all(is_tied(head, names) or dependence.has_formula(head) for head in maps)
    # Over [0, 1] the variable is mostly the parameter of a segment, and no time.
    is_segment = (low, high) == (n.Number("0"), n.Number("1")) and variable in n.names_in(body)
    functions = set() if is_segment else dependence.on(variable, frozenset(), is_total=True) - outside
    is_hidden = not functions.isdisjoint(n.names_in(body)) or _hides(body, variable, dependence)
    is_bare = variable not in n.names_in(body) and not outside >= n.names_in(body).keys()
    is_opaque = any(isinstance(name, n.Opaque) for name in n.names_in(body))
    return are_known and not (is_hidden or is_bare or is_opaque or _is_spelled(body, variable))


def _has_formula(problem: n.Term, sides: Sequence[n.Term], dependence: Dependence) -> bool:
    body, variable, low, high = problem.operands
    assert isinstance(variable, n.Symbol)
    is_unread_set = low == high != variable or (problem.operator in _ORDERS and problem not in sides)
    is_shown = variable in n.names_in(body) and not (_hides(body, variable, dependence) or _is_spelled(body, variable))
    return is_shown and not is_unread_set and all(map(dependence.has_formula, _moving_maps(body, variable)))


def _have_one_set(problems: Sequence[n.Term], dependence: Dependence) -> bool:
    first, second = problems
    if not all(each.operator in _ORDERS for each in problems) or first.operands[1:] != second.operands[1:]:
        return False
    variable = first.operands[1]
    assert isinstance(variable, n.Symbol)
    bodies = [each.operand for each in problems]
    are_shown = all(varying_with(variable, body) for body in bodies)
    has_mean = any(is_mean(part) for body in bodies for part in n.walk(body))
    dropped = n.names_in(bodies[0]).keys() ^ n.names_in(bodies[1]).keys()
    if any(
        isinstance(each, n.Symbol) and _OBJECTIVE.match(each.name) and not dependence.has_formula(each)
        for each in dropped
    ):
        return False
    return are_shown and not has_mean and not any(_hides(body, variable, dependence) for body in bodies)
