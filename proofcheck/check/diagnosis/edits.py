"""Small edits of a term that undo the slips that people make, each with how unlikely it is."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from typing import TypeAlias

from proofcheck.claims import nodes as n
from proofcheck.claims.printing import latex
from proofcheck.claims.statements import Name, names_of
from proofcheck.claims.steps import Context
from proofcheck.errors import ProofcheckError

Path: TypeAlias = tuple[int, ...]
Change: TypeAlias = tuple[int, Callable[[], n.Term]]  # built late, since many are ill-sorted
LIKELY, POSSIBLE, UNLIKELY = range(3)
_MAX_NAMES = 16
_MAX_PARTS = 150
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth")


@dataclass(frozen=True)
class Edit:
    term: n.Term  # the whole side, edited
    rank: int
    wording: Callable[[], str]


class Stock:
    """The names and pieces that an author may have meant: those of the chain, then those of the hypotheses on it."""

    def __init__(self, sides: Sequence[n.Term], context: Context) -> None:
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
        norms = [part for part in self.parts if isinstance(part, n.Norm) and len(latex(part)) < 40][:4]
        self.norm: n.NormKind = "any" if context.any_norm else ""
        norms += [n.Norm(value, self.norm) for value in self.values if value.sort.is_matrix]
        roots = [n.Sqrt(value) for value in self.values if isinstance(value, n.Dimension)]
        scalars = [value for value in self.values if value.sort.is_scalar]
        self.factors: list[n.Term] = list(dict.fromkeys([n.Number("2"), *scalars, *roots, *norms]))
        self.addends = [part for side in sides if isinstance(side, n.Add) for part in side.operands][:8]


def stem_of(name: Name) -> str:
    """The letter of a name, without accents, fonts, scripts or a leading δ."""
    bare = re.sub(r"^\\([dD]elta|nabla) (?=\S)|\\[a-z]+\{|\}", "", re.split(r"[_^']", name.name)[0])
    return bare.strip()


def edits_of(side: n.Term, stock: Stock, rank: int) -> Iterator[Edit]:
    for path, part, parent in list(parts_of(side))[:_MAX_PARTS]:
        counts = _is_count(parent, path)
        for how_unlikely, make in _count_changes(part, stock) if counts else _changes(part, parent, stock):
            if how_unlikely == rank:
                with suppress(ProofcheckError):
                    yield edit_at(side, path, make(), rank)


def edit_at(side: n.Term, path: Path, new: n.Term, rank: int) -> Edit:
    edited = _replaced(side, path, new)
    return Edit(edited, rank, partial(_wording, side, edited, path))


def parts_of(
    term: n.Term, path: Path = (), parent: n.Term | None = None
) -> Iterator[tuple[Path, n.Term, n.Term | None]]:
    """Each part, with its parent. An index or a limit is one part."""
    yield path, term, parent
    if not _is_count(parent, path):
        for i, argument in enumerate(term.args):
            if isinstance(argument, n.Term) and not (isinstance(term, n.Iterated | n.BigO) and i == 1):
                yield from parts_of(argument, (*path, i), term)


def _is_count(parent: n.Term | None, path: Path) -> bool:
    if isinstance(parent, n.Apply):
        return path[-1] <= parent.head.indices
    return (isinstance(parent, n.Iterated) and path[-1] > 1) or (
        isinstance(parent, n.Power) and path[-1] == 1 and n.is_whole(parent.args[1])
    )


def _part_at(term: n.Term, path: Path) -> n.Term:
    return _part_at(term.args[path[0]], path[1:]) if path else term


def _replaced(term: n.Term, path: Path, new: n.Term) -> n.Term:
    if not path:
        return new
    arguments = list(term.args)
    child = arguments[path[0]] = _replaced(arguments[path[0]], path[1:], new)
    if isinstance(term, n.Power) and path == (1,) and child == n.Number("1"):
        base: n.Term = arguments[0]
        return base
    if isinstance(term, n.Multiply) and child == n.Number("1"):
        return _joined(n.Multiply, [factor for i, factor in enumerate(arguments) if i != path[0]])
    if isinstance(term, n.Multiply) and isinstance(child, n.Multiply) and len(path) == 1:
        arguments[path[0] : path[0] + 1] = child.args
    rebuilt: n.Term = term.func(*arguments)
    return rebuilt


def _joined(kind: Callable[..., n.Term], parts: Sequence[n.Term]) -> n.Term:
    return parts[0] if len(parts) == 1 else kind(*parts)


def _wording(side: n.Term, edited: n.Term, path: Path) -> str:
    """Name the least piece that a reader can find: a whole member or power, and not a letter inside it."""
    while path:
        parent = _part_at(side, path[:-1])
        lone_argument = isinstance(parent, n.Apply) and isinstance(_part_at(side, path), n.Leaf)
        try:
            same_shape = len(_part_at(edited, path[:-1]).args) == len(parent.args)
            same_shape &= type(_part_at(edited, path[:-1])) is type(parent)
        except IndexError:
            same_shape = False
        if same_shape and not lone_argument and not _is_count(parent, path):
            break
        path = path[:-1]
    old, new = _part_at(side, path), _part_at(edited, path)
    places = [where for where, part, _ in parts_of(side) if part == old]
    number = places.index(path)
    which = "" if len(places) == 1 else f"the {_ORDINALS[number] if number < len(_ORDINALS) else f'{number + 1}th'} "
    sign = "+ " if isinstance(old, n.Negate) != isinstance(new, n.Negate) and path and path[-1] else ""

    def shown(term: n.Term) -> str:
        return latex(term) if isinstance(term, n.Negate) else sign + latex(term)

    return f"write {shown(new)} for {which}{shown(old)}"


def _shifted(count: n.Term, by: int) -> n.Term:
    parts = list(count.args) if isinstance(count, n.Add) else [count]
    constant = Fraction(by)
    for part in list(parts):
        digits = part.args[0] if isinstance(part, n.Negate) else part
        if isinstance(digits, n.Number):
            constant += -digits.value if digits is not part else digits.value
            parts.remove(part)
    return _joined(n.Add, [*parts, n.as_term(constant)] if constant or not parts else parts)


def _count_changes(count: n.Term, stock: Stock) -> Iterator[Change]:
    if isinstance(count, n.Infinity):
        return
    for by in (1, -1, 2, -2):
        yield LIKELY if abs(by) == 1 else POSSIBLE, partial(_shifted, count, by)
    wholes = [name for name in (*stock.names, *stock.parts) if isinstance(name, n.Symbol) and n.is_whole(name)]
    for other in dict.fromkeys(wholes):
        for name in n.names_in(count):
            if isinstance(name, n.Symbol):
                yield POSSIBLE, partial(n.substitute, count, {name: other})
        yield POSSIBLE, partial(n.as_term, other)
    yield from ((POSSIBLE, partial(n.as_term, usual)) for usual in (0, 1, 2, -1))
    if isinstance(count, n.Add):
        for i, part in enumerate(count.operands):
            yield POSSIBLE, partial(_replaced, count, (i,), _opposite(part))


def _opposite(term: n.Term) -> n.Term:
    opposite: n.Term = term.args[0] if isinstance(term, n.Negate) else n.Negate(term)
    return opposite


def _changes(part: n.Term, parent: n.Term | None, stock: Stock) -> Iterator[Change]:
    yield from _renamings(part, stock, any_sort=isinstance(parent, n.Norm))
    yield from _simplifications(part)
    if isinstance(parent, n.Add) or (parent is None and not isinstance(part, n.Add)):
        leads = not isinstance(part, n.Negate) and (parent is None or part is parent.args[0])
        yield UNLIKELY if parent is None else POSSIBLE if leads else LIKELY, partial(_opposite, part)
    if part.sort.is_scalar and isinstance(part, n.Norm | n.Abs | n.Symbol | n.Apply | n.Add) and parent is not None:
        if not isinstance(parent, n.Power):
            yield LIKELY if isinstance(part, n.Norm) else POSSIBLE, partial(n.Power, part, 2)
        if not isinstance(part, n.Norm | n.Abs):
            yield POSSIBLE, partial(n.Abs, part)
            yield UNLIKELY, partial(n.Sqrt, part)
    elif isinstance(part, n.Norm | n.Abs):
        yield LIKELY, partial(n.Power, part, 2)
    if part.sort.is_matrix and isinstance(part, n.Symbol | n.Apply):
        yield POSSIBLE, partial(n.Transpose, part)
        yield POSSIBLE, partial(n.Power, part, -1)
    if not part.sort.is_scalar and not isinstance(parent, n.Norm):
        yield POSSIBLE, partial(n.Norm, part, stock.norm)
    if not isinstance(parent, n.Multiply | n.Power) and not isinstance(part, n.Negate | n.Number):
        yield from _insertions(part, parent, stock)


def _renamings(part: n.Term, stock: Stock, *, any_sort: bool) -> Iterator[Change]:
    if isinstance(part, n.Number):
        for value in (part.value + 1, part.value - 1, part.value * 2, part.value / 2):
            if value > 0 and value.denominator == 1:
                yield POSSIBLE, partial(n.as_term, value)
    if isinstance(part, n.Norm):
        kinds: tuple[n.NormKind, ...] = ("2", "F", "1", "inf")
        used = {other.kind for other in stock.parts if isinstance(other, n.Norm)}
        for kind in dict.fromkeys([*sorted(used), *kinds]) if used - {"", "any"} else ():
            yield POSSIBLE if kind in used else UNLIKELY, partial(n.Norm, part.args[0], kind)
    if isinstance(part, n.Extremum):
        yield LIKELY, partial(n.Min if isinstance(part, n.Max) else n.Max, *part.args)
    if not isinstance(part, n.Symbol | n.Apply | n.Dimension):
        return
    name = part.head if isinstance(part, n.Apply) else part
    for other in stock.names if isinstance(part, n.Apply) else ():
        if isinstance(other, n.Head) and other != name and other.sort == part.sort:
            yield LIKELY if stem_of(other) == stem_of(name) else POSSIBLE, partial(n.Apply, other, *part.operands)
    for value in stock.values if not getattr(name, "domain", ()) else ():
        if value != part and (value.sort == part.sort or (any_sort and not value.sort.is_scalar)):
            akin = stem_of(value.head if isinstance(value, n.Apply) else value) == stem_of(name)
            yield LIKELY if akin and isinstance(value, n.Symbol) else POSSIBLE, partial(n.as_term, value)


def _simplifications(part: n.Term) -> Iterator[Change]:
    if isinstance(part, n.Power | n.Transpose | n.Sqrt | n.Abs | n.Divide):
        yield POSSIBLE, partial(n.as_term, part.args[0])
    if isinstance(part, n.Divide):
        yield UNLIKELY, partial(n.Divide, *reversed(part.args))
    if isinstance(part, n.Multiply | n.Add):
        parts = part.operands
        for i in range(len(parts)):
            yield (
                UNLIKELY if isinstance(part, n.Add) else POSSIBLE,
                partial(_joined, type(part), parts[:i] + parts[i + 1 :]),
            )
            if isinstance(part, n.Multiply) and i and parts[i].sort.is_matrix and parts[i - 1].sort.is_matrix:
                yield POSSIBLE, partial(n.Multiply, *parts[: i - 1], parts[i], parts[i - 1], *parts[i + 1 :])


def _insertions(part: n.Term, parent: n.Term | None, stock: Stock) -> Iterator[Change]:
    factors = part.operands if isinstance(part, n.Multiply) else (part,)
    numbered = isinstance(factors[0], n.Number)
    outermost = parent is None or (isinstance(parent, n.Add) and part.sort.is_scalar)
    for factor in stock.factors:
        if outermost or not isinstance(factor, n.Norm):
            rank = POSSIBLE if outermost else UNLIKELY
            yield rank, partial(n.Multiply, *factors[:numbered], factor, *factors[numbered:])
    if outermost:
        yield POSSIBLE, partial(n.Multiply, n.Divide(1, 2), *factors)
    for matrix in (value for value in stock.values if value.sort.is_matrix) if not part.sort.is_scalar else ():
        for i in range(len(factors) + part.sort.is_matrix):
            yield UNLIKELY, partial(n.Multiply, *factors[:i], matrix, *factors[i:])
    for addend in stock.addends if parent is None else ():
        yield UNLIKELY, partial(n.Add, *(part.operands if isinstance(part, n.Add) else (part,)), addend)
