"""A sort for each name in each display: the shapes that the text gives, carried through all the formulas at once."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.errors import Place
from proofcheck.operators.sorts import SCALAR, SHARED, UNIT, Sort
from proofcheck.read import vocabulary as v
from proofcheck.read.context.declarations import is_name
from proofcheck.read.draft.wording import Shape
from proofcheck.read.glyphs.glyph import Glyph, Glyphs
from proofcheck.read.grammar.guessing import VALUE, Guesser, Slot
from proofcheck.read.grammar.names import (
    INDEX_LETTERS,
    Names,
    OpaqueName,
    OpaqueSpelling,
    Unknown,
    abstracted,
    pattern_of,
)
from proofcheck.read.grammar.parser import Parser, parse
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Comparison, trees_of, unknowns_in
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.source import Unreadable

Named: TypeAlias = n.Symbol | n.Head
Table: TypeAlias = dict[str, Named]  # by spelling
_Key: TypeAlias = tuple[str, int, int]  # a spelling, its number of arguments, and one of them or VALUE
_MAX_DIMENSIONS = 4
_WORK = 6_000  # nodes visited in one search
_OFTEN_REAL = v.words("t L M")


@dataclass(eq=False)
class Formula:
    display: int  # the one that it stands in, or else the next
    comparison: Comparison
    notation: Notation

    @cached_property
    def names(self) -> dict[Unknown, Glyph]:
        """A reference such as (3) stands for a term that is not known, and so is never declared."""
        left, _, right = self.comparison
        found = unknowns_in(left, right).items()
        return {name: at for name, at in found if not isinstance(name, OpaqueSpelling) and not at.is_reference}


def formula_of(left: Glyphs, sign: Glyph, right: Glyphs, beside: Sequence[Glyphs], display: int) -> Formula | None:
    """`beside` are the formulas whose habits of notation it shares. None if it has no reading."""
    for parser in (Parser, OpaqueParser) if sign.text in v.RELATIONS else ():
        notation = Notation(Names(), list(beside))
        with suppress(Unreadable):
            first, second = (parse(side, notation, sign, parser) for side in (left, right))
            return Formula(display, (first, v.RELATIONS[sign.text], second), notation)
    return None


def spelling_of(name: Glyphs) -> str:
    """As an undeclared name is spelled, with a slot for each index."""
    return abstracted(name, lambda glyph: glyph.text in INDEX_LETTERS, lambda glyph: False)[0]


class Sorts:
    """`usual` holds the commonest sort of each name, and `at` those of a display."""

    def __init__(self, formulas: Sequence[Formula], shapes: Sequence[Shape], votes: Iterable[Named]) -> None:
        shapes = [shape for shape in shapes if is_name(shape.name)]
        sizes = Counter(key for shape in shapes for sort in (shape.sort, *shape.domain) for key in sort)
        self.dimensions = [key for key, _ in sizes.most_common() if key not in (UNIT, SHARED)][:_MAX_DIMENSIONS]
        self.shapes: dict[Named, Shape] = {}  # where the text gave a name its sort
        self._votes = Counter(votes)
        self._spellings = {name.name for formula in formulas for name in formula.names}
        parts = (part for formula in formulas for tree in trees_of([formula.comparison]) for part in tree.walk())
        members = (part for part in parts if isinstance(part.value, Unknown) and "#" in part.value.name)
        self.shifted = {part.value.name for part in members if any(each.value is ops.ADD for each in part.children)}
        self._tables: dict[int, Table] = {}
        self.used: dict[int, set[str]] = defaultdict(set)  # the spellings in each display
        for part, said in _parts(formulas, shapes):
            self._solve_part(part, said)
        self.first_uses: dict[Named, Place] = {}
        for formula in sorted(formulas, key=lambda each: each.display):
            for unknown, glyph in formula.names.items():
                if (name := self._tables[formula.display].get(self.family_of(unknown.name))) is not None:
                    self.first_uses.setdefault(name, glyph.token.place)
        counts = Counter(name for table in self._tables.values() for name in table.values())
        self.usual: Table = {}
        for name in sorted(self.first_uses, key=lambda name: (not n.is_whole(name), -counts[name])):
            self.usual.setdefault(name.name, name)
        self._tables = {display: self.usual | table for display, table in self._tables.items()}

    def at(self, display: int) -> Table:
        return self._tables.get(display, self.usual)

    def displays_with(self, name: Named) -> list[int]:
        return sorted(display for display, table in self._tables.items() if table.get(name.name) == name)

    def family_of(self, spelling: str) -> str:
        """x_0 is a member of x_k, if the document has both."""
        family = re.sub(r"_(?:\d|\{\d+\})", "_{#1}", spelling, count=1)
        return family if family in self._spellings else spelling

    def _solve_part(self, formulas: list[Formula], said: dict[str, Shape]) -> None:
        arities = self._arities(formulas, said)
        solver = _Solver(self, said)
        fitting = [each for each in formulas if all(self._has_arity(each, name, arities) for name in each.names)]
        solved = solver.solve(fitting)
        whole = solver.table()
        by_display: dict[int, list[Formula]] = defaultdict(list)
        for formula in formulas:
            by_display[formula.display].append(formula)
        for display, own in by_display.items():
            table = dict(whole)
            if any(each not in solved for each in own):
                apart = _Solver(self, said, likely=solver.domains)
                table |= apart.table() if len(apart.solve(own)) > sum(each in solved for each in own) else {}
            self.used[display] = {self.family_of(name.name) for each in own for name in each.names}
            has_members = any("#" in spelling for spelling in self.used[display])
            for letter in () if has_members else _OFTEN_REAL & table.keys():
                is_whole = any(Unknown(letter) in Guesser([each.comparison], each.notation, ()).whole for each in own)
                if n.is_whole(table[letter]) and not is_whole and not (letter in said and said[letter].is_whole):
                    table[letter] = n.Symbol(letter)
            # A name that only stands before brackets may be a map. Left undeclared, a proof must cover that too.
            self._tables[display] = {
                s: table[s] for s in self.used[display] & table.keys() if s in arities or not _is_plain(table[s])
            }
            self.shapes |= {
                name: said[s] for s, name in table.items() if s in said and _is_plain(name) != bool(said[s].domain)
            }

    def _arities(self, formulas: Sequence[Formula], said: Mapping[str, Shape]) -> dict[str, int]:
        uses: dict[str, Counter[int]] = defaultdict(Counter)
        for formula in formulas:
            for name in formula.names:
                if name not in formula.notation.multiplied or pattern_of(name.name)[-1].letter in v.GREEK:
                    uses[self.family_of(name.name)][name.arity] += 1
        arities = {spelling: max(counts, key=lambda arity: (counts[arity], arity)) for spelling, counts in uses.items()}
        return arities | {spelling: len(shape.domain) for spelling, shape in said.items()}

    def _has_arity(self, formula: Formula, name: Unknown, arities: Mapping[str, int]) -> bool:
        return arities.get(self.family_of(name.name), name.arity) == name.arity

    def options(self, name: Unknown, position: int, said: Mapping[str, Shape], usual: list[Sort]) -> list[Sort]:
        """The likeliest first. W' is likely to have the shape of W."""
        spelling = self.family_of(name.name)
        shape = said.get(spelling)
        if shape and len(shape.domain) == name.arity:
            sort = shape.sort if position == VALUE else shape.domain[position]
            return [each for each in self._every if self._is_like(each, sort)] or usual
        if isinstance(name, OpaqueName) or usual == [SCALAR]:
            return usual
        letter = pattern_of(name.name)[-1].text
        kin = [s.sort for s in said.values() if s.name[-1].text == letter and not s.domain and not name.arity]
        votes: Counter[tuple[bool, bool]] = Counter()
        for vote, count in self._votes.items():
            sorts = (*getattr(vote, "domain", ()), vote.sort)
            if vote.name == spelling and len(sorts) == name.arity + 1:
                votes[sorts[position].is_scalar, sorts[position].is_vector] += count
        return sorted(usual, key=lambda sort: (sort not in kin, -votes[sort.is_scalar, sort.is_vector]))

    @property
    def _every(self) -> list[Sort]:
        keys = [*(self.dimensions or [SHARED]), UNIT]
        return [Sort(rows, columns) for rows in keys for columns in keys]

    def _is_like(self, sort: Sort, said: Sort) -> bool:
        named = (UNIT, *self.dimensions)
        return all(key == wanted if wanted in named else key != UNIT for key, wanted in zip(sort, said, strict=True))


def _is_plain(name: Named) -> bool:
    return not (isinstance(name, n.Head) and name.domain)


def _parts(formulas: Sequence[Formula], shapes: Sequence[Shape]) -> list[tuple[list[Formula], dict[str, Shape]]]:
    """The document, cut where the text gives a name another shape. Each part comes with the shapes that hold in it."""
    said: dict[str, Shape] = {}
    for shape in shapes:
        said.setdefault(spelling_of(shape.name), shape)
    parts: list[tuple[list[Formula], dict[str, Shape]]] = [([], said)]
    pending = list(reversed(shapes))
    for formula in sorted(formulas, key=lambda each: each.display):
        while pending and pending[-1].position <= formula.display:
            shape = pending.pop()
            old = said[spelling_of(shape.name)]
            if (old.sort, old.domain) != (shape.sort, shape.domain):
                said = said | {spelling_of(shape.name): shape}
                parts.append(([], said))
        parts[-1][0].append(formula)
    return [(part, said) for part, said in parts if part]


class _Narrowing(Guesser):
    def __init__(self, formula: Formula, dimensions: list[str]) -> None:
        formula.notation.shared = dimensions[0] if dimensions else SHARED
        super().__init__([formula.comparison], formula.notation, dimensions)
        self.budget = _WORK

    def solution(self, options: dict[Slot, list[Sort]]) -> dict[Slot, Sort] | None:
        found = self._solve(options, idiomatic=True)
        return self._solve(options, idiomatic=False) if found is None else found

    def names(self, sorts: dict[Slot, Sort]) -> dict[Unknown, Named]:
        return self._names(sorts)

    def narrowed(self, options: dict[Slot, list[Sort]]) -> dict[Slot, list[Sort]] | None:
        """Without the sorts that no choice for the other names would fit. None if there is no solution."""
        if self.solution(options) is None:
            return None
        self.chosen = {slot: frozenset(sorts) for slot, sorts in options.items()}
        left = {}
        for slot, sorts in options.items():
            left[slot] = [sort for sort in sorts if len(sorts) == 1 or self._allows(slot, sort)] or sorts
            self.chosen[slot] = frozenset(left[slot])
        return left

    def _allows(self, slot: Slot, sort: Sort) -> bool:
        self.chosen[slot] = frozenset({sort})
        return self._fits()


class _Solver:
    """Every formula rules sorts out before any is chosen, so that an early guess does not spoil a later formula."""

    def __init__(self, sorts: Sorts, said: dict[str, Shape], likely: Mapping[_Key, list[Sort]] | None = None) -> None:
        self._sorts, self._said, self._likely = sorts, said, likely or {}
        self.domains: dict[_Key, list[Sort]] = {}
        self._whole = {spelling for spelling, shape in said.items() if shape.is_whole}
        self._names: dict[str, int] = {}

    def solve(self, formulas: Sequence[Formula]) -> set[Formula]:
        """Gives those that fit."""
        guessers = {formula: _Narrowing(formula, self._sorts.dimensions) for formula in formulas}
        for _ in range(2):
            guessers = {formula: guesser for formula, guesser in guessers.items() if self._narrow(guesser)}
        return {formula for formula, guesser in guessers.items() if self._choose(guesser)}

    def _key(self, slot: Slot) -> _Key:
        name, position = slot
        return self._sorts.family_of(name.name), name.arity, position

    def _options(self, guesser: _Narrowing) -> dict[Slot, list[Sort]]:
        options = {}
        for slot, usual in guesser.options.items():
            likely = self._likely.get(self._key(slot), [])
            known = self.domains.get(self._key(slot))
            sorts = known or sorted(self._sorts.options(*slot, self._said, usual), key=lambda sort: sort not in likely)
            is_scalar = slot[0] in guesser.whole or slot[0].name in self._sorts.dimensions
            options[slot] = [sort for sort in sorts if sort.is_scalar or not is_scalar]
        return options

    def _narrow(self, guesser: _Narrowing) -> bool:
        options = self._options(guesser)
        left = guesser.narrowed(options) if all(options.values()) else None
        self.domains |= {self._key(slot): sorts for slot, sorts in (left or {}).items()}
        return left is not None

    def _choose(self, guesser: _Narrowing) -> bool:
        options = self._options(guesser)
        for (name, position), sorts in options.items():
            if position == VALUE and name.arity == 1:  # a map to arrays mostly keeps the shape of its argument
                like = [sort for sort in options[name, 0][:1] if sort in sorts and not sorts[0].is_scalar]
                options[name, position] = list(dict.fromkeys([*like, *sorts]))
        found = guesser.solution(options)
        if found is None:
            return False
        self.domains |= {self._key(slot): [sort] for slot, sort in found.items()}
        for unknown, name in guesser.names(found).items():
            if not isinstance(name, n.Opaque) and is_name(pattern_of(re.sub("#[1-9]", "k", name.name))):
                self._names.setdefault(self._sorts.family_of(name.name), unknown.arity)
                self._whole |= {name.name} if n.is_whole(name) else set()
        return True

    def table(self) -> Table:
        table: Table = {}
        for spelling, arity in self._names.items():
            sort, *domain = (self.domains[spelling, arity, position][0] for position in range(VALUE, arity))
            if arity or "#" in spelling:
                table[spelling] = n.Head(spelling, sort, tuple(domain))
            elif spelling not in self._sorts.dimensions:
                table[spelling] = n.Symbol(spelling, sort, "integer" if spelling in self._whole else "real")
        return table
