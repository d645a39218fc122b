"""Sorts for undeclared names: the likeliest ones under which the formulas are well sorted."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache, partial, reduce
from itertools import product
from typing import NamedTuple, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators import linear
from proofcheck.operators.sorts import SCALAR, UNIT, Sort, SortError, joined_key
from proofcheck.read import vocabulary as v
from proofcheck.read.grammar.names import OpaqueName, OpaqueSpelling, Unknown, pattern_of
from proofcheck.read.grammar.sort_hints import VECTOR_LETTERS
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import (
    Comparison,
    Guesses,
    Tree,
    build,
    has_known_matrix,
    may_be_square,
    trees_of,
    unknowns_in,
)
from proofcheck.read.source import Unreadable

Sorts: TypeAlias = frozenset[Sort]
Slot: TypeAlias = tuple[Unknown, int]  # an argument of a map, or VALUE
_Known: TypeAlias = dict[Tree, tuple[Sorts, int]]  # the sorts and the size of each part that no new choice has changed
VALUE = -1
_SCALARS = frozenset({SCALAR})
_NOTHING: Sorts = frozenset()
_ARRAY_STYLES = (r"\mathbf", r"\boldsymbol", r"\vec", r"\overrightarrow", r"\underline", r"\underset{\sim}")
_WORK = 40_000  # nodes visited in one search
_MAX_LAYOUTS = 16


class Guesser:
    def __init__(self, comparisons: Sequence[Comparison], notation: Notation, keys: Iterable[str]) -> None:
        self.comparisons, self.notation = comparisons, notation
        self.trees = trees_of(comparisons)
        self.unknowns = unknowns_in(*self.trees)
        self.keys = list(dict.fromkeys([notation.shared, *_keys_of_blocks(self.trees, notation.shared), *keys]))[:5]
        self.every = frozenset(Sort(r, c) for r in (UNIT, *self.keys) for c in (UNIT, *self.keys))
        self.ordered = self.every if notation.is_entrywise else _SCALARS
        self.whole = {name for tree in self.trees for part in _whole_parts(tree) for name in unknowns_in(part)}
        self.whole = {name for name in self.whole if not name.arity and "#" not in name.name}
        self.has_capital = any(_letter(name).isupper() and not name.arity for name in self.unknowns.keys() - self.whole)
        slots = [(name, i) for name in self.unknowns for i in range(VALUE, name.arity)]
        self.options = {slot: self._ranked(slot) for slot in sorted(slots, key=_urgency)}
        self.chosen: dict[Slot, Sorts] = {}
        self.idiomatic = False
        self.lenient = False  # exp, roots, bars and × take matrices and vectors too, as they do outside our notation
        self.work, self.budget = 0, _WORK

    def guess(self) -> dict[Unknown, n.Symbol | n.Head] | None:
        """First try sorts that put no scalar under a norm or a transpose, since authors rarely do."""
        found = self._solve(self.options, idiomatic=True) or self._solve(self.options, idiomatic=False)
        return None if found is None else self._names(found)

    def first_choices(self) -> dict[Unknown, n.Symbol | n.Head]:
        return self._names({slot: options[0] for slot, options in self.options.items()})

    def other_guesses(self, guesses: Guesses) -> list[Guesses]:
        """The guesses in which capital and bold letters are matrices or vectors, wherever the formulas allow that."""
        letters = [name for name in self.unknowns if name not in self.whole and _may_be_array(name)]
        has_products = any(part.kind == "product" and any(part.value) for tree in self.trees for part in tree.walk())
        orders = ["matrix", "vector"] if has_products or any(map(_is_bold, letters)) else ["matrix"]
        found: list[Guesses] = [guesses]
        self.lenient = True
        for kind, first in product(orders, letters):
            if any(_is_a(kind, other[first].sort) for other in found) and first is not letters[0]:
                continue
            slots = [(name, VALUE) for name in dict.fromkeys([first, *letters])]
            options = {slot: sorted(self.options[slot], key=partial(_preference, kind)) for slot in slots}
            for (name, position), sorts in self.options.items():
                is_kept = position == VALUE and not name.arity and not isinstance(name, OpaqueName)
                options.setdefault((name, position), [guesses[name].sort] if is_kept else sorts)
            sorts_found = self._solve(options, idiomatic=False)
            # If the search gives up, the most general sorts stand in, and a step that they do not fit is not proved.
            other = self._names(sorts_found or {slot: sorts[0] for slot, sorts in options.items()})
            if other not in found and any(other[name].sort not in (guesses[name].sort, SCALAR) for name in letters):
                found.append(other)
        self.lenient = False
        return found[1:]

    def is_forced(self, name: Unknown, sort: Sort) -> bool:
        """Whether the formulas leave the name no other sort."""
        if name.arity or name in self.whole:
            return False
        others = [other for other in self.options[name, VALUE] if other != sort]
        return self._solve({**self.options, (name, VALUE): others}, idiomatic=False) is None and self.work > 0

    def _ranked(self, slot: Slot) -> list[Sort]:
        name, position = slot
        if name in self.whole:
            return [SCALAR]
        vectors = [Sort(key, UNIT) for key in self.keys]
        matrices = [Sort(rows, columns) for rows in self.keys for columns in self.keys]
        if isinstance(name, OpaqueName) and name.kind and position == VALUE:
            return [SCALAR] if name.kind == "scalar" else [*matrices, *vectors]
        letter, linear = _letter(name), self.notation.hints.linear or self.has_capital
        if position != VALUE:
            return [*vectors, *matrices, SCALAR] if linear else [SCALAR, *vectors, *matrices]
        if r"\nabla" in name.name:
            return [*matrices, *vectors, SCALAR] if "^2" in name.name else [*vectors, SCALAR, *matrices]
        if not name.arity and (letter.isupper() or letter in v.CAPITAL_GREEK):
            return [*matrices, SCALAR, *vectors]
        if _is_bold(name) or (linear and not name.arity and letter in VECTOR_LETTERS):
            return [*vectors, SCALAR, *matrices]
        return [SCALAR, *vectors, *matrices]

    def _names(self, sorts: dict[Slot, Sort]) -> dict[Unknown, n.Symbol | n.Head]:
        exponents = (
            part.children[1] for tree in self.trees for part in tree.walk() if self._is_matrix_power(part, sorts)
        )
        whole = self.whole | set(unknowns_in(*exponents))
        names: dict[Unknown, n.Symbol | n.Head] = {}
        for name in self.unknowns:
            sort = sorts[name, VALUE]
            if isinstance(name, OpaqueSpelling):
                domain = tuple(symbol.sort for symbol in name.symbols)
                names[name] = n.Opaque(name.name, sort, domain, name.serial, name.binding)
            elif name.arity or "#" in name.name:
                names[name] = n.Head(name.name, sort, tuple(sorts[name, i] for i in range(name.arity)))
            else:
                names[name] = n.Symbol(name.name, sort, "integer" if name in whole and sort.is_scalar else "real")
        return names

    def _is_matrix_power(self, tree: Tree, sorts: dict[Slot, Sort]) -> bool:
        if tree.value is not ops.POWER:
            return False
        self.chosen = {slot: frozenset({sort}) for slot, sort in sorts.items()}
        return SCALAR not in self._sorts(tree.children[0], {})

    def _solve(self, options: dict[Slot, list[Sort]], *, idiomatic: bool) -> dict[Slot, Sort] | None:
        self.idiomatic = idiomatic
        return next(self._solutions(options, list(options)), None)

    def _solutions(self, options: dict[Slot, list[Sort]], slots: list[Slot]) -> Iterator[dict[Slot, Sort]]:
        """Each choice for these slots that fits, in the order of the options, for as long as `work` lasts."""
        self.chosen = {slot: frozenset(sorts) for slot, sorts in options.items()}
        self.work = self.budget
        tried = [0] * len(slots)
        known: _Known = {}
        level = 0 if self._fits(known) else -1
        while level == len(slots) or (level >= 0 and self.work > 0):
            if level == len(slots):
                yield {slot: options[slot][tried[i] - 1] for i, slot in enumerate(slots)}
                level -= 1
                continue
            slot = slots[level]
            for tree in self._holding[slot[0]]:
                known.pop(tree, None)
            if tried[level] == len(options[slot]):
                self.chosen[slot], tried[level] = frozenset(options[slot]), 0
                level -= 1
                continue
            self.chosen[slot] = frozenset({options[slot][tried[level]]})
            tried[level] += 1
            if self._fits(known):
                level += 1

    @cached_property
    def _holding(self) -> dict[Unknown, list[Tree]]:
        """The parts whose sorts depend on each name."""
        holding = defaultdict(list)
        for part in (part for tree in self.trees for part in tree.walk()):
            for name in unknowns_in(part):
                holding[name].append(part)
        return holding

    def _fits(self, known: _Known | None = None) -> bool:
        sorts = {id(tree): self._sorts(tree, {} if known is None else known) for tree in self.trees}
        return all(
            self._comparable(sorts[id(left)] & sorts[id(right)], left, operator, right)
            for left, operator, right in self.comparisons
        )

    def _comparable(self, sorts: Sorts, left: Tree, operator: str, right: Tree) -> bool:
        if operator in linear.ORDERS:  # between vectors these signs mean other orders
            sides = (side for side in (left, right) if self._is_said_to_be_matrix(side) or may_be_square(side))
            return any(sort.is_square for sort in sorts) and any(sides)
        return bool(sorts & (self.every if operator in ("=", "!=", "") else self.ordered))

    def _is_said_to_be_matrix(self, tree: Tree) -> bool:
        """A root or an inner product of matrices is no reason to guess that a name is one."""
        return has_known_matrix(tree)

    def _sorts(self, tree: Tree, known: _Known) -> Sorts:
        """The sorts that the tree can have. It may hold too many until every name has one sort."""
        if tree in known:
            sorts, size = known[tree]
            self.work -= size
            return sorts
        before, self.work = self.work, self.work - 1
        sorts = self._from_parts(tree, [self._sorts(child, known) for child in tree.children])
        known[tree] = sorts, before - self.work
        return sorts

    def _from_parts(self, tree: Tree, parts: list[Sorts]) -> Sorts:
        kind = tree.value
        if not all(parts):
            return _NOTHING
        if tree.kind == "name":
            return self._of_name(kind, parts)
        if tree.kind == "product":
            sorts = parts[0]
            for sign, part in zip(kind[1:], parts[1:], strict=True):
                crossed = {a for a in sorts & part if self.lenient and sign in (r"\times", "*")}
                sorts = frozenset(s for a in sorts for b in part if (s := _times(a, b, dotted=sign == r"\cdot")))
                sorts |= crossed
            return sorts
        if tree.kind == "raised T" or kind is ops.TRANSPOSE:
            plain = self.idiomatic and not isinstance(kind, n.Term | Unknown) and tree.children[0].kind == "name"
            return frozenset(sort.transposed for sort in parts[0] if not (plain and sort.is_scalar))
        if tree.kind == "norm":
            idle = self.idiomatic and parts[0] == _SCALARS and unknowns_in(tree)
            return _NOTHING if idle else _SCALARS
        if tree.kind == "blocks":
            return _sorts_of_blocks(parts, kind)
        if tree.kind == "subscripted norm":
            return _SCALARS
        if kind in (ops.INNER, ops.POWER) and (found := self._of_matrices(tree, parts)):
            return found
        if loose := self._loose_sorts(kind, parts):
            return loose
        if kind is ops.POWER and not self.lenient and any(part.value is ops.DIVIDE for part in tree.children[1].walk()):
            parts[0] &= _SCALARS
        if kind is ops.HADAMARD:
            return parts[0] & parts[1]  # authors often mean vectors, which must not be taken for matrices
        if kind in (ops.MAGNITUDES, ops.WHERE):
            return parts[1] if kind is ops.WHERE else parts[0]
        if kind in (ops.VARIANCE, ops.COVARIANCE):
            return _result_sorts(kind, *parts[: 1 if kind is ops.VARIANCE else 2])
        if kind in ops.AVERAGES or kind is ops.DRAW:
            return parts[0] if kind in (ops.EXPECTATION, ops.DRAW) else parts[0] & _SCALARS
        if kind in ops.OVER_SETS or any(child.is_event for child in tree.children):
            return parts[0] & _SCALARS
        if kind is ops.ITERATE:
            return parts[0] & parts[-1]
        if kind in ops.CALCULUS:
            return _result_sorts(kind, *parts)
        if isinstance(kind, ops.Binder):
            return _result_sorts(kind, parts[0], *[_SCALARS] * (len(parts) - 1))
        if kind.takes_list:
            return reduce(partial(_result_sorts, kind), parts)
        return _result_sorts(kind, *parts)

    def _of_matrices(self, tree: Tree, parts: list[Sorts]) -> Sorts:
        """Those of an inner product of matrices, and of a root of one."""
        if tree.value is ops.INNER:
            fits = any(sort.is_matrix for sort in parts[0] & parts[1])
            return _SCALARS if fits and any(map(self._is_said_to_be_matrix, tree.children)) else _NOTHING
        base, exponent = tree.children
        is_root = any(part.value is ops.DIVIDE for part in exponent.walk()) and not unknowns_in(exponent)
        if is_root and self._is_said_to_be_matrix(base):
            return frozenset(sort for sort in parts[0] if sort.rows == sort.columns)
        return _NOTHING

    def _loose_sorts(self, operator: ops.Operator | ops.Binder, parts: list[Sorts]) -> Sorts:
        """Outside our notation, functions of a scalar take vectors and matrices too, and exponents may be matrices."""
        if not self.lenient:
            return _NOTHING
        if operator is ops.ABS:
            return _SCALARS
        if operator is ops.POWER and parts[0] == _SCALARS:
            return frozenset(sort for sort in parts[1] if sort.rows == sort.columns)
        if operator is ops.PRODUCT or (len(parts) == 1 and _result_sorts(operator, _SCALARS)):
            return parts[0]
        return _NOTHING

    def _of_name(self, name: n.Term | n.Head | Unknown, parts: list[Sorts]) -> Sorts:
        if isinstance(name, Unknown):
            domain = [self.chosen[name, i] for i in range(name.arity)]
            value = self.chosen[name, VALUE]
        elif isinstance(name, n.Identity):
            return frozenset(sort for sort in self.every if sort.is_square)
        elif isinstance(name, n.Term) and name.operator is ops.ONES:
            return frozenset(sort for sort in self.every if sort.is_vector)
        elif isinstance(name, n.Number) and name.value == 0:
            return self.every
        else:
            domain = [frozenset({sort}) for sort in getattr(name, "domain", ())]
            value = frozenset({name.sort})
        return value if all(a & b for a, b in zip(reversed(domain), reversed(parts), strict=False)) else _NOTHING


class _Operand(NamedTuple):
    """Stands for any term of a sort, in a sort rule of the table."""

    sort: Sort
    is_whole: bool = True
    is_infinity: bool = False
    is_event: bool = False


@lru_cache(maxsize=4096)
def _result_sorts(operator: ops.Operator | ops.Binder, *parts: Sorts) -> Sorts:
    are_alike = isinstance(operator, ops.Operator) and operator.same_sorts
    found = set()
    for sorts in product(*parts):
        if not are_alike or len(set(sorts)) == 1:
            with suppress(SortError):
                found.add(operator.sort(*(_Operand(sort, operator not in ops.CALCULUS) for sort in sorts)))
    return frozenset(found)


def _keys_of_blocks(trees: Sequence[Tree], shared: str) -> Iterator[str]:
    """The sizes that a matrix written out is likely to have."""
    for tree in (part for whole in trees for part in whole.walk() if part.kind == "blocks"):
        if not unknowns_in(tree):
            with suppress(Unreadable):
                yield from (key for key in build(tree, {}).sort if key != UNIT)
            continue
        for count in sorted({len(tree.children) // tree.value, tree.value} - {1}):
            yield from (joined_key([key] * count) for key in (UNIT, shared))


def _sorts_of_blocks(cells: Sequence[Sorts], width: int) -> Sorts:
    rows = [cells[i : i + width] for i in range(0, len(cells), width)]

    def keys(lines: Iterable[Sequence[Sorts]], side: int) -> set[str]:
        sizes = [set.intersection(*({sort[side] for sort in cell} for cell in line)) for line in lines]
        if all(sizes) and math.prod(map(len, sizes)) > _MAX_LAYOUTS:  # then only those in which the open sizes agree
            return {joined_key(key if key in line else min(line) for line in sizes) for key in set.union(*sizes)}
        return set(map(joined_key, product(*sizes)))

    return frozenset(Sort(*pair) for pair in product(keys(rows, 0), keys(zip(*rows, strict=True), 1)))


def _letter(name: Unknown) -> str:
    return "" if isinstance(name, OpaqueName) else pattern_of(name.name)[-1].letter


def _is_bold(name: Unknown) -> bool:
    return not isinstance(name, OpaqueName) and any(font in name.name for font in _ARRAY_STYLES)


def _may_be_array(name: Unknown) -> bool:
    return _is_bold(name) or _letter(name).removeprefix("\\").removeprefix("var")[:1].isupper()


def _is_a(kind: str, sort: Sort) -> bool:
    return sort.is_matrix if kind == "matrix" else sort.is_vector


def _preference(kind: str, sort: Sort) -> tuple[bool, bool, bool]:
    return not _is_a(kind, sort), sort.is_scalar, sort.is_matrix and not sort.is_square


def _urgency(slot: Slot) -> int:
    """The spelling says most about capitals, and then about the usual letters for vectors."""
    name, position = slot
    if name.arity or isinstance(name, OpaqueName):
        return 4 if position != VALUE else 3
    letter = _letter(name)
    if _is_bold(name) or letter in v.GREEK - VECTOR_LETTERS - v.CAPITAL_GREEK:
        return 0
    return 1 if letter in VECTOR_LETTERS or letter.isupper() else 2


def _whole_parts(tree: Tree) -> Iterable[Tree]:
    for part in tree.walk():
        if part.kind == "name" and part.children:
            arity = part.value.arity if isinstance(part.value, Unknown) else len(part.value.domain)
            yield from part.children[: max(0, len(part.children) - arity)]
        elif part.value is ops.WHERE:
            yield part.children[0]
        elif part.value in ops.CALCULUS:
            continue
        elif part.value is ops.ITERATE:
            yield from part.children[2:-1]
        elif part.value in (ops.FACTORIAL, ops.BINOMIAL):
            yield from part.children
        elif part.value in (ops.ROOT, ops.ENTRY, ops.BASIS):
            yield from part.children[1:]
        elif isinstance(part.value, ops.Binder) and not part.value.is_guarded and part.value is not ops.DRAW:
            yield from part.children[2:]


def _times(left: Sort, right: Sort, *, dotted: bool) -> Sort | None:
    if left.is_scalar or right.is_scalar:
        return right if left.is_scalar else left
    if dotted and left == right and left.is_vector:
        return SCALAR
    return Sort(left.rows, right.columns) if left.columns == right.rows else None
