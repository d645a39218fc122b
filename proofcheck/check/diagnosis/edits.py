"""Small edits of a term that undo the slips that people make, each with how unlikely it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.check.diagnosis.exchanges import event_changes, exchanges
from proofcheck.check.diagnosis.ranks import LIKELY, POSSIBLE, UNLIKELY, Change
from proofcheck.claims import nodes as n
from proofcheck.claims.finite_sets import set_counted_by, set_ranged_by
from proofcheck.claims.nodes import latex
from proofcheck.claims.randomness import conditions_of
from proofcheck.claims.statements import Name, names_of, terms_of
from proofcheck.claims.steps import Context
from proofcheck.errors import ProofcheckError

Path: TypeAlias = tuple[int, ...]  # from a term down to a part of it: the position among the operands at each level
_MAX_NAMES = 16
_MAX_PARTS = 150
_MAX_CONDITIONS = 3
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


@dataclass(frozen=True)
class Edit:
    term: n.Term  # the whole side, edited
    wording: Callable[[], str]


class Candidates:
    """The names and pieces that an author may have meant: those of the chain, then those of the hypotheses on it."""

    def __init__(self, sides: Sequence[n.Term], context: Context) -> None:
        self.context = context
        self.parts = dict.fromkeys(part for side in sides for part in n.walk(side))
        names: dict[Name, None] = {name: None for side in sides for name in n.names_in(side)}
        stems = {stem_of(name) for name in names}
        names |= {name: None for name in context.declared[-200:] if stem_of(name) in stems}
        for hypothesis in reversed(context.hypotheses[-200:]):
            mentioned = names_of(hypothesis.statement)
            if len(names) < _MAX_NAMES and mentioned.keys() & names.keys():
                names |= mentioned
        names |= dict.fromkeys(context.declared[-_MAX_NAMES:][: max(0, _MAX_NAMES - len(names))])
        self.names = list(names)
        members = (part for part in self.parts if isinstance(part, n.Apply) and not part.arguments)
        self.values = [*(name for name in names if isinstance(name, n.Term)), *members]
        self.values = [value for value in self.values if n.names_in(value).keys() <= names.keys()]
        binders = [part for part in self.parts if isinstance(part, n.Bind)]
        self.laws = list(dict.fromkeys(part.limits[0] for part in binders if part.operator is ops.DRAW))
        self.sets: dict[n.Term, str | None] = {index: set_ranged_by(ends) for index, ends in context.ranges.items()}
        self.values = [v for v in self.values if not (_is_sigma_algebra(v) or v in self.laws or self.sets.get(v))]
        # The variable of a supremum, a draw or a sum over a finite set is declared too, and is another thing outside.
        variables = {part.variable for part in binders if not part.variable.is_whole or self.sets.get(part.variable)}
        self.bound = variables - {name for side in sides for name in n.names_in(side)}
        self.has_variables = bool(variables) or any(part.operator in ops.EXTREMA for part in binders)
        free = [part for part in self.parts if not self.bound or self.bound.isdisjoint(n.names_in(part))]
        self.conditions = _conditions(free, context)
        norms = [part for part in free if part.norm_kind is not None and len(latex(part)) < 40][:4]
        self.norm: ops.NormKind = "any" if context.any_norm else ""
        norms += [n.norm(value, self.norm) for value in self.values if value.sort.is_matrix]
        roots = [n.Call(ops.SQRT, value) for value in self.values if isinstance(value, n.Dimension)]
        scalars = [value for value in self.values if value.sort.is_scalar and value not in self.bound]
        self.factors: list[n.Term] = list(dict.fromkeys([n.Number("2"), *scalars, *roots, *norms]))
        self.addends = [part for side in sides if side.operator is ops.ADD for part in side.operands][:8]


def _conditions(parts: Sequence[n.Term], context: Context) -> list[n.Term]:
    """Those of the chain's expectations, and then those of the hypotheses'."""
    terms = (term for each in context.hypotheses[-200:] if context.random for term in terms_of(each.statement))
    averages = (
        part for part in (*parts, *(p for term in terms for p in n.walk(term))) if part.operator in ops.AVERAGES
    )
    return list(dict.fromkeys(given for average in averages for given in conditions_of(average)))[:_MAX_CONDITIONS]


def _is_sigma_algebra(term: n.Term) -> bool:
    return isinstance(term, n.Apply) and isinstance(term.head, n.Filtration)


def stem_of(name: Name) -> str:
    """The letter of a name, without accents, fonts, scripts or a leading δ."""
    bare = re.sub(r"^\\([dD]elta|nabla) (?=\S)|\\[a-z]+\{|\}", "", re.split(r"[_^']", name.name)[0])
    return bare.strip()


def edits_of(side: n.Term, candidates: Candidates, rank: int) -> Iterator[Edit]:
    for path, part, parent in list(parts_of(side))[:_MAX_PARTS]:
        for how_unlikely, make in _changes_at(side, path, part, parent, candidates):
            if how_unlikely == rank:
                with suppress(ProofcheckError):
                    if _keeps_variables(side, (edit := edit_at(side, path, make())).term, candidates):
                        yield edit


def _keeps_variables(side: n.Term, edited: n.Term, known: Candidates) -> bool:
    if not (known.has_variables or known.conditions):
        return True
    return known.bound.isdisjoint(n.names_in(edited)) and _idle(edited, known.context) <= _idle(side, known.context)


def _idle(side: n.Term, context: Context) -> int:
    """How many extrema have a body without their variable, and how many conditions have nothing random in them."""
    parts = list(n.walk(side))
    extrema = (part for part in parts if isinstance(part, n.Bind) and part.operator in ops.EXTREMA)
    conditions = (given for part in parts if part.operator in ops.AVERAGES for given in conditions_of(part))
    constants = sum(not context.is_random(given) for given in conditions)
    return constants + sum(part.variable not in n.names_in(part.body) for part in extrema)


def _changes_at(side: n.Term, path: Path, part: n.Term, parent: n.Term | None, known: Candidates) -> Iterator[Change]:
    if part.is_event:
        changes = event_changes(part, known.names)
        yield from changes if isinstance(part, n.Apply) or not _is_range(parent, path) else ()
    elif part in known.laws and _is_range(parent, path):
        yield from ((LIKELY, partial(n.as_term, law)) for law in known.laws)
    elif labels := known.sets.get(part):
        yield from ((LIKELY, partial(n.as_term, other)) for other, its in known.sets.items() if its == labels)
    elif _is_range(parent, path) and isinstance(parent, n.Bind) and set_counted_by(parent.limits[-1]):
        return  # a sum over a finite set has no limits to get wrong
    elif _is_count(parent, path):
        yield from _count_changes(part, known)
    elif parent is not None and parent.operator in ops.AVERAGES and part in conditions_of(parent):
        others = (value for value in known.values if known.context.is_random(value) and not _is_sigma_algebra(part))
        yield from ((POSSIBLE, partial(n.as_term, other)) for other in others)
    else:
        yield from _changes(part, parent, known)
        is_averaged = any(_part_at(side, path[:depth]).operator in ops.AVERAGES for depth in range(len(path)))
        yield from exchanges(part, known.context, known.conditions, is_averaged=is_averaged)


def edit_at(side: n.Term, path: Path, new: n.Term) -> Edit:
    edited = _replaced(side, path, new)
    return Edit(edited, partial(_wording, side, edited, path))


def parts_of(
    term: n.Term, path: Path = (), parent: n.Term | None = None
) -> Iterator[tuple[Path, n.Term, n.Term | None]]:
    """Each part, with its parent. An index, a limit or a guard is one part."""
    yield path, term, parent
    if not (_is_count(parent, path) or _is_range(parent, path)):
        for i, operand in enumerate(term.operands):
            is_fixed = i == 1 and (isinstance(term, n.Bind) or term.operator is ops.BIG_O)  # a variable, or a sort
            is_fixed |= (
                i > 1 and term.operator in ops.CALCULUS and (term.operator is not ops.INTEGRAL or operand.is_infinity)
            )
            if not (is_fixed or isinstance(operand, n.Space)):
                yield from parts_of(operand, (*path, i), term)


def _is_count(parent: n.Term | None, path: Path) -> bool:
    """Whether the path ends at an index, a limit or an integer exponent of the parent."""
    if isinstance(parent, n.Apply):
        return path[-1] < parent.head.indices
    if isinstance(parent, n.Bind):
        return _is_range(parent, path) and not parent.guard
    if parent is not None and parent.operator in (ops.ENTRY, ops.BASIS):
        return path[-1] > 0
    if parent is not None and parent.operator in (ops.FACTORIAL, ops.BINOMIAL):
        return True
    return parent is not None and parent.operator is ops.POWER and path[-1] == 1 and parent.exponent.is_whole


def _is_range(parent: n.Term | None, path: Path) -> bool:
    """Whether the path ends at what says where a binder's variable runs. An iterate's start is an ordinary term."""
    if not isinstance(parent, n.Bind) or parent.operator is ops.INTEGRAL:  # its limits are ordinary terms too
        return False
    return path[-1] > 1 and (parent.operator is not ops.ITERATE or path[-1] == 2)


def _part_at(term: n.Term, path: Path) -> n.Term:
    return _part_at(term.operands[path[0]], path[1:]) if path else term


def _replaced(term: n.Term, path: Path, new: n.Term) -> n.Term:
    if not path:
        return new
    position = path[0]
    before, after = term.operands[:position], term.operands[position + 1 :]
    child = _replaced(term.operands[position], path[1:], new)
    if term.operator is ops.POWER and path == (1,) and child == n.Number("1"):
        return term.operand
    if term.operator is ops.MULTIPLY and child == n.Number("1"):
        return n.multiplied([*before, *after])
    if term.operator is ops.MULTIPLY and len(path) == 1:
        return n.multiplied([*before, *child.factors, *after])
    build: Callable[..., n.Term] = term.head if isinstance(term, n.Apply) else term.func
    return build(*before, child, *after)


def _wording(side: n.Term, edited: n.Term, path: Path) -> str:
    """Name the least piece that a reader can find: a whole member or power, and not a letter inside it."""
    while path:
        parent = _part_at(side, path[:-1])
        is_named = isinstance(parent, n.Apply) or parent.operator is ops.ENTRY
        lone_argument = is_named and isinstance(_part_at(side, path), n.Leaf)
        try:
            counterpart = _part_at(edited, path[:-1])
            same_shape = counterpart.func == parent.func and len(counterpart.operands) == len(parent.operands)
        except IndexError:
            same_shape = False
        if same_shape and not lone_argument and not (_is_count(parent, path) or _is_range(parent, path)):
            break
        path = path[:-1]
    old, new = _part_at(side, path), _part_at(edited, path)
    places = [where for where, part, _ in parts_of(side) if part == old]
    number = places.index(path)
    which = "" if len(places) == 1 else f"the {_ORDINALS[number] if number < len(_ORDINALS) else f'{number + 1}th'} "
    changes_sign = (old.operator is ops.NEGATE) != (new.operator is ops.NEGATE)
    sign = "+ " if changes_sign and path and path[-1] else ""

    def shown(term: n.Term) -> str:
        return latex(term) if term.operator is ops.NEGATE else sign + latex(term)

    return f"write {shown(new)} for {which}{shown(old)}"


def _shifted(count: n.Term, by: int) -> n.Term:
    parts = list(count.addends)
    constant = Fraction(by)
    for part in list(parts):
        digits = part.operand if part.operator is ops.NEGATE else part
        if isinstance(digits, n.Number):
            constant += -digits.value if digits is not part else digits.value
            parts.remove(part)
    return n.added([*parts, n.as_term(constant)] if constant or not parts else parts)


def _count_changes(count: n.Term, candidates: Candidates) -> Iterator[Change]:
    if isinstance(count, n.Infinity):
        return
    for by in (1, -1, 2, -2):
        yield LIKELY if abs(by) == 1 else POSSIBLE, partial(_shifted, count, by)
    symbols = (name for name in (*candidates.names, *candidates.parts) if isinstance(name, n.Symbol))
    for other in dict.fromkeys(symbol for symbol in symbols if symbol.is_whole and not candidates.sets.get(symbol)):
        for name in n.names_in(count):
            if isinstance(name, n.Symbol):
                yield POSSIBLE, partial(n.substitute, count, {name: other})
        yield POSSIBLE, partial(n.as_term, other)
    yield from ((POSSIBLE, partial(n.as_term, usual)) for usual in (0, 1, 2, -1))
    if count.operator is ops.ADD:
        for i, part in enumerate(count.operands):
            yield POSSIBLE, partial(_replaced, count, (i,), _opposite(part))


def _opposite(term: n.Term) -> n.Term:
    opposite: n.Term = term.operand if term.operator is ops.NEGATE else n.Call(ops.NEGATE, term)
    return opposite


def _changes(part: n.Term, parent: n.Term | None, candidates: Candidates) -> Iterator[Change]:
    outer = None if parent is None else parent.operator
    is_under_norm = parent is not None and parent.norm_kind is not None
    yield from _renamings(part, candidates, any_sort=is_under_norm)
    yield from _simplifications(part)
    if outer is ops.ADD or (parent is None and part.operator is not ops.ADD and not part.is_size):
        leads = part.operator is not ops.NEGATE and (parent is None or part is parent.operand)
        yield UNLIKELY if parent is None else POSSIBLE if leads else LIKELY, partial(_opposite, part)
    is_one_value = part.is_size or part.operator is ops.ADD or isinstance(part, n.Symbol | n.Apply)
    is_one_value |= part.operator is ops.ENTRY
    if part.operator is ops.ENTRY and part.operand.sort.is_square:
        array, row, column = part.operands
        yield LIKELY, partial(n.Call, ops.ENTRY, array, column, row)
    if candidates.context.is_entrywise and isinstance(part, n.Symbol | n.Apply) and outer is not ops.MAGNITUDES:
        yield POSSIBLE, partial(n.Call, ops.MAGNITUDES, part)
    if part.sort.is_scalar and is_one_value and parent is not None:
        if outer is not ops.POWER:
            yield LIKELY if part.norm_kind is not None else POSSIBLE, partial(n.Call, ops.POWER, part, 2)
        if not part.is_size and outer is not ops.ABS:
            yield POSSIBLE, partial(n.Call, ops.ABS, part)
            yield UNLIKELY, partial(n.Call, ops.SQRT, part)
    elif part.is_size:
        yield LIKELY, partial(n.Call, ops.POWER, part, 2)
    if part.sort.is_matrix and isinstance(part, n.Symbol | n.Apply) and outer is not ops.ENTRY:
        yield POSSIBLE, partial(n.Call, ops.TRANSPOSE, part)
        yield POSSIBLE, partial(n.Call, ops.POWER, part, -1)
    if not part.sort.is_scalar and not is_under_norm:
        yield POSSIBLE, partial(n.norm, part, candidates.norm)
    if outer not in (ops.MULTIPLY, ops.POWER) and part.operator is not ops.NEGATE and not isinstance(part, n.Number):
        yield from _insertions(part, parent, candidates)


def _renamings(part: n.Term, candidates: Candidates, *, any_sort: bool) -> Iterator[Change]:
    if isinstance(part, n.Number):
        for value in (part.value + 1, part.value - 1, part.value * 2, part.value / 2):
            if value > 0 and value.denominator == 1:
                yield POSSIBLE, partial(n.as_term, value)
    if part.norm_kind is not None:
        kinds: tuple[ops.NormKind, ...] = ("2", "F", "1", "inf")
        used = {other.norm_kind for other in candidates.parts if other.norm_kind is not None}
        for kind in dict.fromkeys([*sorted(used), *kinds]) if used - {"", "any"} else ():
            yield POSSIBLE if kind in used else UNLIKELY, partial(n.norm, part.operand, kind)
    if part.operator in (ops.MAX, ops.MIN):
        yield LIKELY, partial(n.Call, ops.MIN if part.operator is ops.MAX else ops.MAX, *part.operands)
    if not isinstance(part, n.Symbol | n.Apply | n.Dimension):
        return
    name = part.head if isinstance(part, n.Apply) else part
    for other in candidates.names if isinstance(part, n.Apply) else ():
        if _takes_alike(other, name) and other != name and other.sort == part.sort:
            yield LIKELY if stem_of(other) == stem_of(name) else POSSIBLE, partial(n.Apply, other, *part.operands)
    for value in candidates.values if not getattr(name, "domain", ()) else ():
        if value != part and (value.sort == part.sort or (any_sort and not value.sort.is_scalar)):
            akin = stem_of(value.head if isinstance(value, n.Apply) else value) == stem_of(name)
            yield LIKELY if akin and isinstance(value, n.Symbol) else POSSIBLE, partial(n.as_term, value)


def _takes_alike(first: Name, second: Name) -> bool:
    """A set, a filtration and a map on finite sets are heads too, but none can stand for another kind."""
    return type(first) is type(second) and getattr(first, "sizes", ()) == getattr(second, "sizes", ())


def _simplifications(part: n.Term) -> Iterator[Change]:
    if part.operator in (ops.POWER, ops.TRANSPOSE, ops.SQRT, ops.ABS, ops.DIVIDE):
        yield POSSIBLE, partial(n.as_term, part.operand)
    if part.operator is ops.DIVIDE:
        yield UNLIKELY, partial(n.Call, ops.DIVIDE, *reversed(part.operands))
    if part.operator in (ops.MULTIPLY, ops.ADD):
        parts = part.operands
        rank, combined = (UNLIKELY, n.added) if part.operator is ops.ADD else (POSSIBLE, n.multiplied)
        for i in range(len(parts)):
            yield rank, partial(combined, parts[:i] + parts[i + 1 :])
            if part.operator is ops.MULTIPLY and i and parts[i].sort.is_matrix and parts[i - 1].sort.is_matrix:
                yield POSSIBLE, partial(n.Call, ops.MULTIPLY, *parts[: i - 1], parts[i], parts[i - 1], *parts[i + 1 :])


def _insertions(part: n.Term, parent: n.Term | None, candidates: Candidates) -> Iterator[Change]:
    factors = part.factors
    start = 1 if isinstance(factors[0], n.Number) else 0  # a coefficient stays in front
    outermost = parent is None or (parent.operator is ops.ADD and part.sort.is_scalar)
    for factor in candidates.factors:
        is_square = len(factors) > 1 and factor in factors and isinstance(factor, n.Symbol)  # which is another edit
        if (outermost or factor.norm_kind is None) and not is_square:
            rank = POSSIBLE if outermost else UNLIKELY
            yield rank, partial(n.Call, ops.MULTIPLY, *factors[:start], factor, *factors[start:])
    if outermost:
        yield POSSIBLE, partial(n.Call, ops.MULTIPLY, n.Call(ops.DIVIDE, 1, 2), *factors)
    for matrix in (value for value in candidates.values if value.sort.is_matrix) if not part.sort.is_scalar else ():
        for i in range(len(factors) + 1 if part.sort.is_matrix else len(factors)):
            yield UNLIKELY, partial(n.Call, ops.MULTIPLY, *factors[:i], matrix, *factors[i:])
    for addend in candidates.addends if parent is None else ():
        yield UNLIKELY, partial(n.Call, ops.ADD, *part.addends, addend)
