"""The context while directives build it up."""

from __future__ import annotations

import copy
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import dropwhile

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.derivatives import tied
from proofcheck.claims.entries import Basis, where_entries_exist
from proofcheck.claims.finite_sets import ElementMap
from proofcheck.claims.statements import Definition, Name, Statement, names_of, with_terms
from proofcheck.claims.steps import Context, Hypothesis
from proofcheck.errors import Place, ProofcheckError
from proofcheck.operators.sorts import SHARED, Sort, fixed_size, is_written_out
from proofcheck.read.glyphs.glyph import Glyphs
from proofcheck.read.grammar.names import Names, Unknown, pattern_of, script_letters, shown
from proofcheck.read.grammar.parser import parse
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import build
from proofcheck.read.opaque.hypotheses import OpaqueHypotheses


class ContextBuilder:
    def __init__(self, context: Context | None = None) -> None:
        context = context or Context()
        self.declared = dict.fromkeys(context.declared)
        self.names = Names(context.declared)
        self.ranges = dict(context.ranges)
        self.hypotheses = list(context.hypotheses)
        self.definitions = dict(context.definitions)
        self.fixed, self.any_norm, self.small = context.fixed, context.any_norm, context.small
        self.random, self.is_entrywise = context.random, context.is_entrywise
        self.may_be_random: frozenset[Name] = frozenset()  # defined in a way that the context does not hold
        self.dimensions = [name for name in context.declared if isinstance(name, n.Dimension)]
        self._written_keys = tuple(key for name in context.declared for key in name.sort if is_written_out(key))
        self.shared = SHARED  # the key of what is declared without a shape
        self.guessed: dict[Name, None] = {}  # names in hypotheses whose sorts nothing settles
        self.inferred: set[Name] = set()  # names that a hypothesis introduced, guessed or not
        self.defining: set[Name] = set()  # names in the values of definitions
        self.ambiguous: dict[Name, str] = {}  # guessed names that may be of another sort, each with the reason
        self.unassumed: dict[frozenset[Name], str] = {}  # what a display lays down and no directive does
        self.doubts_on: dict[Name, str] = {}  # names of which a hypothesis may say more than was assumed
        self.opaque = OpaqueHypotheses()
        self.doubt = ""
        self.notes: list[str] = []  # for the whole document, so copies share the list
        self._context: Context | None = context
        self._extended: dict[tuple[Context, tuple[Hypothesis, ...], frozenset[Name]], Context] = {}

    def copy(self) -> ContextBuilder:
        other = copy.copy(self)
        for name in (
            "declared",
            "names",
            "ranges",
            "hypotheses",
            "definitions",
            "dimensions",
            "guessed",
            "inferred",
            "defining",
            "ambiguous",
            "unassumed",
            "doubts_on",
            "opaque",
        ):
            setattr(other, name, getattr(self, name).copy())
        return other

    @property
    def context(self) -> Context:
        if self._context is None:
            hypotheses = tuple(self.hypotheses)
            random = self.random and self.random | self.may_be_random
            declared, ranges = tuple(self.declared), dict(self.ranges)
            self._context = Context(declared, ranges, hypotheses, self.fixed, self.any_norm, random, self.is_entrywise)
        return self._context

    def context_with(self, more: tuple[Hypothesis, ...], opaque: frozenset[Name] = frozenset()) -> Context:
        """Beside random quantities, what has no reading may be one too."""
        context = self.context
        key = context, more, context.random and opaque
        if (more or key[-1]) and key not in self._extended:
            hypotheses, random = (*context.hypotheses, *more), context.random | key[-1]
            self._extended[key] = replace(context, hypotheses=hypotheses, random=random)
        return self._extended.get(key, context)

    def changed(self) -> None:
        self._context = None

    def notation(self, formulas: Iterable[Glyphs] = ()) -> Notation:
        varying = frozenset([] if self.small is None else [self.small.name])
        notation = Notation(self.names, list(formulas), self.any_norm, bool(varying), self.shared, varying=varying)
        notation.ranges, notation.has_finite_sets = self.ranges, self.names.has_finite_sets
        notation.declares_fixed_sizes = any(map(fixed_size, self.keys))
        notation.random = self.context.random_names if self.random else frozenset()
        notation.reads_entries, notation.is_entrywise, notation.dimensions = True, self.is_entrywise, self.dimensions
        notation.definitions = self.definitions
        return notation

    @property
    def keys(self) -> list[str]:
        """Those of the dimensions, and those that names have taken from matrices written out."""
        return list(dict.fromkeys([*(dimension.key for dimension in self.dimensions), *self._written_keys]))

    def hold(self, statement: Statement, place: Place, *, is_bound: bool = False) -> None:
        hypothesis = Hypothesis(where_entries_exist(statement, self.ranges, self.dimensions), place, is_bound)
        if not self.opaque.take(hypothesis):
            self.hypotheses.append(hypothesis)
        elif isinstance(statement, Definition):
            self.may_be_random |= {statement.name}
        else:
            return
        self.changed()

    def tie_derivatives(self) -> None:
        """After a directive on a map, which may bear on what `differentiable` says of it."""
        if (hypotheses := tied(self.hypotheses)) != self.hypotheses:
            self.hypotheses = hypotheses
            self.changed()
            self.definitions |= self.context.definitions

    def make_random(self, name: Name) -> None:
        self.random |= {name}
        self.changed()

    def hold_constant(self, member: n.Term) -> None:
        """For a member of a random family that is declared apart, and not as random."""
        self.hypotheses.append(Hypothesis(n.Relation(member, "=", n.Call(ops.EXPECTATION, member))))
        self.changed()

    def declare(self, name: Name, *, afresh: bool = False, is_random: bool = False) -> Name:
        """Put a name in force. Declared again in the same way, it stays the symbol that it was, unless `afresh`."""
        old = self.names.get(name.name)
        assert not isinstance(old, Unknown)
        if old is not None and _with_serial(old, 0) == _with_serial(name, 0) and not afresh:
            self.inferred.discard(old)
            self.guessed.pop(old, None)
            self.ambiguous.pop(old, None)
            self.opaque.may_be_arrays -= {old}
            if is_random:
                self.make_random(old)
            return old
        if old in self.inferred or (
            isinstance(name, n.Dimension) and isinstance(old, n.Symbol) and old.role == "integer"
        ):
            if not isinstance(old, n.Symbol) or not old.sort.is_scalar or not _refines_scalar(name):
                raise ProofcheckError(f"a hypothesis above already uses {shown(name)}: move this declaration before it")
            self.identify(old, name)
        elif old is not None and not isinstance(name, n.Dimension):
            name = _with_serial(
                name, 1 + max(getattr(d, "serial", 0) for d in self.declared if d.name in (old.name, name.name))
            )
        self.declared[name] = None
        self._written_keys += tuple(filter(is_written_out, name.sort))
        self.names.add(name)
        if is_random:
            self.make_random(name)
        self.hypotheses += self.opaque.release(name)
        self.changed()
        if isinstance(name, n.Dimension):
            self.dimensions.append(name)
        elif isinstance(name, n.Head) and name.indices and not name.domain and not isinstance(name, Basis):
            for member in self.members_of(name):
                if member.sort == name.sort:
                    self.absorb(member)
        return name

    def hide(self, old: n.Symbol | n.Head, name: n.Symbol | n.Head) -> n.Symbol | n.Head:
        """Give the spelling of a name to a new one, of which the hypotheses say nothing."""
        self.inferred.discard(old)
        new = self.declare(name, afresh=True, is_random=old in self.context.random_names)
        assert not isinstance(new, n.Dimension)
        if old in self.guessed:
            self.guessed[new] = None
        return new

    def make_whole(self, old: n.Symbol) -> None:
        """Turn a real number into an integer, with all that is known of it."""
        new = self.fresh(n.Symbol(old.name, old.sort, "integer", old.serial))
        self.declared = {name: None for known in self.declared for name in ([new, old] if known == old else [known])}
        if old in self.guessed:
            self.guessed[new] = None
        self.identify(old, new)
        self.names.add(new)

    def bounds_of(self, name: Name) -> list[n.Relation]:
        """The bounds that its own declaration gave a name."""
        if name in self.ranges:
            return list(self.ranges[name])
        bounds = (h.statement for h in self.hypotheses if h.is_bound and isinstance(h.statement, n.Relation))
        own = [bound for bound in bounds if name in n.names_in(bound)]
        later = set(dropwhile(lambda other: other != name, self.declared)) - {name} if own else set()
        return [bound for bound in own if name in _bare_sides(bound) and not later & _bare_sides(bound)]

    def fresh(self, symbol: n.Symbol) -> n.Symbol:
        """A variable that differs from every declared name."""
        while symbol in self.declared:
            symbol = n.Symbol(symbol.name, symbol.sort, symbol.role, symbol.serial + 1)
        return symbol

    def variable(self, letter: str, sort: Sort) -> n.Symbol:
        """One that is spelled like no name in force."""
        while self.names.get(letter) is not None:
            letter += "'"
        return self.fresh(n.Symbol(letter, sort))

    def spelled_with(self, letter: str) -> list[Name]:
        """The names in force that have this letter in a script, as a label."""
        return [
            name
            for name in self.declared
            if letter in name.name[1:]
            and any(glyph.text == letter for glyph in script_letters(pattern_of(name.name)))
            and self.names.get(name.name) == name
        ]

    def forget(self, name: Name) -> None:
        del self.declared[name]
        self.random -= {name}
        self.names.remove(name)
        self.inferred.discard(name)
        self.guessed.pop(name, None)
        self.changed()

    def mentions(self, name: Name) -> bool:
        return any(name in names_of(hypothesis.statement) for hypothesis in self.hypotheses if not hypothesis.is_bound)

    def members_of(self, family: n.Head | Unknown) -> list[n.Symbol]:
        """The symbols such as x_0 and x_N, declared before the family x_k, that are spelled as its members."""
        if "#" not in family.name:
            return []
        symbols = self.names.starting_with(pattern_of(family.name)[0])
        return [s for s in symbols if isinstance(s, n.Symbol) and s.role == "real" and self._is_member(s, family)]

    def _is_member(self, symbol: n.Symbol, family: n.Head | Unknown) -> bool:
        pattern, general = pattern_of(symbol.name), pattern_of(family.name)
        same_form = [len(glyph.superscripts) for glyph in pattern] == [len(glyph.superscripts) for glyph in general]
        matches = (match for match in self.names.matches(pattern, 0, len(pattern)) if match.name == family)
        return same_form and any(
            all(self.names.is_whole(glyph) for index in match.indices for glyph in index if glyph.letter)
            for match in matches
        )

    def absorb(self, symbol: n.Symbol) -> None:
        """Replace a symbol by the member of a family that is spelled like it."""
        pattern = pattern_of(symbol.name)
        self.names.remove(symbol)
        member = build(parse(pattern, self.notation(), pattern[0]), {})
        assert isinstance(member, n.Apply)
        if symbol in self.random and member.head not in self.random:
            self.doubt = self.doubt or f"{symbol} is random, so all of {shown(member.head)} was read as random"
            self.make_random(member.head)
        elif member.head in self.random and symbol not in self.random | self.inferred | self.definitions.keys():
            self.hold_constant(member)
        self.identify(symbol, member)

    def identify(self, old: n.Symbol, new: n.Term) -> None:
        def swap(term: n.Term) -> n.Term:
            return n.substitute(term, {old: new})

        self.hypotheses = [replace(h, statement=with_terms(h.statement, swap)) for h in self.hypotheses]
        self.ranges = {index: tuple(mapped_relations(bounds, swap)) for index, bounds in self.ranges.items()}
        if old in self.fixed:
            self.fixed -= {old}
            self.doubt = f"`fixed {old}` names one member of a family: fix the whole family, or rename it"
        self.forget(old)
        self.definitions = dict(self.context.definitions)
        self.changed()


def ordered(relation: n.Relation) -> tuple[n.Term, n.Term, bool]:
    """The lower side of an inequality, its upper side, and whether they differ."""
    low, high = relation.operands[::-1] if relation.op in (">", ">=") else relation.operands
    return low, high, relation.op in ("<", ">")


def floor_in(bounds: Iterable[n.Relation], name: n.Symbol) -> Fraction | None:
    """The least value of a whole number, if a plain number bounds it below."""
    floors = []
    for low, high, is_strict in (ordered(bound) for bound in bounds if bound.op != "!="):
        if high == name and (value := number_in(low)) is not None:
            floors.append(value + 1 if is_strict else value)
    return max(floors, default=None)


def number_in(term: n.Term) -> Fraction | None:
    """The value of a number, a negative one, or a fraction."""
    if isinstance(term, n.Number):
        return term.value
    values = [number_in(part) for part in term.operands] if term.operator in (ops.NEGATE, ops.DIVIDE) else [None]
    first, last = values[0], values[-1]
    if first is None or last is None:
        return None
    return -first if term.operator is ops.NEGATE else first / last if last else None


def _bare_sides(bound: n.Relation) -> set[n.Term | n.Head]:
    return {side.head if isinstance(side, n.Apply) else side for side in bound.operands}


def mapped_relations(relations: Sequence[n.Relation], change: Callable[[n.Term], n.Term]) -> list[n.Relation]:
    return [n.Relation(change(relation.lhs), relation.op, change(relation.rhs)) for relation in relations]


def _with_serial(name: Name, serial: int) -> Name:
    if isinstance(name, n.Symbol):
        return n.Symbol(name.name, name.sort, name.role, serial)
    if isinstance(name, ElementMap):
        return ElementMap(name.name, name.sort, name.domain, serial, name.sizes)
    return type(name)(name.name, name.sort, name.domain, serial) if isinstance(name, n.Head) else name


def _refines_scalar(name: Name) -> bool:
    return isinstance(name, n.Dimension) or (isinstance(name, n.Symbol) and name.role in ("integer", "small"))
