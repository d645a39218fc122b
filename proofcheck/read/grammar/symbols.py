"""Which name stands at a place in a formula: a declared one, a built-in one, or one to guess."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from proofcheck.claims import entries, finite_sets
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name
from proofcheck.operators.sorts import SCALAR, SHARED
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, is_bracketed, is_transpose, spell, split, texts
from proofcheck.read.grammar.names import (
    INDEX_LETTERS,
    Match,
    Names,
    Unknown,
    abstracted,
    is_map,
    is_mark,
    may_be_indices,
    script_letters,
    shown,
)
from proofcheck.read.grammar.sort_hints import VECTOR_LETTERS, SortHints, sort_hints_of
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.source import Unreadable

_TENSOR_INDICES = v.words(r"i j k l \ell \mu \nu \rho \sigma \lambda")
_SETS = {rf"\mathbb{{{letter}}}" for letter in "RNZQC"}


@dataclass
class Notation:
    """What the parser needs to know of the context. It also gathers the parser's doubts."""

    names: Names
    formulas: list[Glyphs] = field(default_factory=list)  # those that are read together
    any_norm: bool = False
    has_small: bool = False
    shared: str = SHARED
    bound: dict[str, n.Symbol] = field(default_factory=dict)  # the variables of the enclosing sums
    varying: frozenset[str] = frozenset()  # the quantified variables, and the small parameter
    doubts: list[str] = field(default_factory=list)
    multiplied: list[Unknown] = field(default_factory=list)  # undeclared names read as factors, which may be maps
    as_maps: bool = False  # read those as maps
    ranges: Mapping[n.Symbol, Sequence[n.Relation]] = field(default_factory=dict)  # of the declared indices
    random: frozenset[Name] = frozenset()
    definitions: Mapping[Name, Sequence[Definition]] = field(default_factory=dict)
    has_finite_sets: bool = False
    index_letters: frozenset[str] = INDEX_LETTERS
    declares_fixed_sizes: bool = False
    elements: list[Tree] = field(default_factory=list)  # the arguments of the maps that are written without any
    reads_entries: bool = False  # only declarations can tell the entry x_k from a member of a sequence
    is_entrywise: bool = False
    dimensions: Sequence[n.Dimension] = ()
    sequences: frozenset[str] = frozenset()  # the declared arrays whose subscripts are no entries here
    subscripted: set[str] = field(default_factory=set)  # those whose entries were read
    _bound_sizes: dict[str, object] = field(default_factory=dict)  # the upper limit of each bound variable

    @cached_property
    def hints(self) -> SortHints:
        return sort_hints_of(self.formulas)

    @cached_property
    def has_fixed_sizes(self) -> bool:
        """Whether I_2 is an identity: a size is declared as a number, or a matrix is written out."""
        return self.declares_fixed_sizes or any(glyph.is_environment for row in self.formulas for glyph in row)

    def is_whole(self, glyph: Glyph) -> bool:
        return spell([glyph]) in self.bound or self.names.is_whole(glyph)

    def is_running(self, glyph: Glyph) -> bool:
        """Whether it is an index, and not some fixed whole number."""
        return self._runs(glyph) or (glyph.text in (*"ijkl", r"\ell") and self._is_new(glyph))

    def size_named(self, key: str) -> n.Dimension:
        return entries.size_of(key, self.dimensions)

    def array_before(self, glyphs: Glyphs) -> Match | None:
        """The declared vector or matrix that the glyphs name without their last subscript, unless they name more."""
        bare = [*glyphs[:-1], replace(glyphs[-1], subscript=None)]
        match = self.declared(bare, 0, len(bare))
        if match is None or len(match.pattern) != len(bare) or isinstance(match.name, Unknown | entries.Basis):
            return None
        whole = self.declared(glyphs, 0, len(glyphs))
        is_declared = whole is not None and len(whole.pattern) == len(glyphs)
        return None if is_declared or is_map(match.name) or match.name.sort.is_scalar else match

    @contextmanager
    def binding(self, ranges: Sequence[tuple[Glyph, Tree, Tree]]) -> Iterator[list[n.Symbol]]:
        """Put the variables of a sum in force."""
        symbols = [n.Symbol(spell([variable]), SCALAR, "index") for variable, _, _ in ranges]
        outer = self.bound, self._bound_sizes
        self.bound = self.bound | {symbol.name: symbol for symbol in symbols}
        self._bound_sizes = self._bound_sizes | {spell([variable]): upper.value for variable, _, upper in ranges}
        try:
            yield symbols
        finally:
            self.bound, self._bound_sizes = outer

    def bounds_of(self, index: n.Symbol) -> list[n.Relation]:
        """Its declared range, in terms of the variables that are bound here."""
        values = {name: new for new in self.bound.values() if isinstance(name := self.names.get(new.name), n.Symbol)}
        values.pop(index, None)
        return [
            n.Relation(n.substitute(bound.lhs, values), bound.op, n.substitute(bound.rhs, values))
            for bound in self.ranges[index]
        ]

    def ends_of(self, glyphs: Glyphs) -> tuple[n.Term, n.Term] | None:
        """The first and last value of a declared index, if its range says just those."""
        index = self.names.of_glyph(glyphs[0]) if len(glyphs) == 1 else None
        if not isinstance(index, n.Symbol) or len(self.ranges.get(index, ())) != 2:
            return None
        lower, upper = None, None
        for bound in self.bounds_of(index):
            low, high = bound.operands[::-1] if bound.op in (">", ">=") else bound.operands
            if bound.op in ("=", "!=") or not (low.is_whole and high.is_whole):
                return None
            if high == index and index not in n.names_in(low):
                lower = low + 1 if bound.op in ("<", ">") else low
            elif low == index and index not in n.names_in(high):
                upper = high - 1 if bound.op in ("<", ">") else high
        return None if lower is None or upper is None else (lower, upper)

    def size_of(self, glyphs: Glyphs) -> n.Symbol | None:
        """That of the finite set that the glyphs name."""
        is_name = self.has_finite_sets and len(glyphs) == 1 and not glyphs[0].arguments
        size = self.names.get(finite_sets.size_of(spell(glyphs)).name) if is_name else None
        return size if isinstance(size, n.Symbol) else None

    def size_for(self, index: n.Symbol) -> n.Symbol | None:
        """That of the finite set of a declared element."""
        name = finite_sets.set_ranged_by(self.ranges.get(index, ()))
        return None if name is None else finite_sets.size_of(name)

    def set_of(self, glyphs: Glyphs) -> object:
        """The size of the finite set whose element the glyphs name, if they name one."""
        if (spelling := spell(glyphs)) in self.bound:
            return self._bound_sizes.get(spelling)
        index = self.names.get(spelling)
        return self.size_for(index) if isinstance(index, n.Symbol) else None

    def declared_set(self, glyphs: Glyphs) -> Match | None:
        match = self.declared(glyphs, 0, len(glyphs)) if glyphs else None
        if match is None or not isinstance(match.name, n.Set) or len(match.pattern) != len(glyphs):
            return None
        return match if len(match.pattern[-1].superscripts) == len(glyphs[-1].superscripts) else None

    def declared(self, glyphs: Glyphs, start: int, end: int) -> Match | None:
        """The longest name that is declared, or bound by a sum."""
        glyph = glyphs[start]
        if self.bound:
            stem = replace(glyph, superscripts=tuple(s for s in glyph.superscripts if is_mark(s)))
            if variable := self.bound.get(spell([stem])):
                return Match(variable, [stem], ())
        matches = [match for match in self.names.matches(glyphs, start, end) if self._is_sound(match)]
        if not matches:
            return None
        best = matches[0]
        last = glyphs[start + len(best.pattern) - 1]
        if best.indices and best.indices[-1] in last.superscripts:
            return self._member_or_operation(matches, last)
        left_over = last.superscripts[len(best.pattern[-1].superscripts) :]
        if left_over and (is_mark(left_over[0]) or self._is_iterate(best, left_over[0])):
            return None
        return best

    def _is_sound(self, match: Match) -> bool:
        if self.bound and any(spell([letter]) in self.bound for letter in may_be_indices(match.pattern)):
            return False
        for index in match.indices:
            letters = [glyph for glyph in index if glyph.letter]
            if any(self.names.of_glyph(glyph) is not None and not self.is_whole(glyph) for glyph in letters):
                return False
            running = [bool(glyph.letter) and (self._runs(glyph) or self._is_new(glyph)) for glyph in index]
            if any(first and second for first, second in pairwise(running)):
                return False
        return True

    def _runs(self, glyph: Glyph) -> bool:
        return spell([glyph]) in self.bound or self.names.is_index(glyph)

    def _is_new(self, glyph: Glyph) -> bool:
        return not self.is_whole(glyph) and self.names.of_glyph(glyph) is None

    def _member_or_operation(self, matches: list[Match], last: Glyph) -> Match:
        """With both x and x^k declared, x^T and x^{-1} have two readings."""
        script = matches[0].indices[-1]
        if len(matches) == 1 or not (is_transpose(script) or texts(script) == ["-", "1"]):
            return matches[0]
        if is_transpose(script) and not self.is_whole(script[0]):
            return matches[1]
        cause = (
            f"{spell([last])} may be a member of {shown(matches[0].name)}, or an operation on {shown(matches[1].name)}"
        )
        raise Unreadable(f"{cause}: rename one of the two", last.token)

    def _is_iterate(self, base: Match, script: Glyphs) -> bool:
        """Whether a superscript in brackets, as in x^{(k)}, makes another name."""
        if not is_bracketed(script):
            return False
        sort = None if isinstance(base.name, Unknown) else base.name.sort
        if sort is None or sort.rows != sort.columns or script[0].text != "(" or is_map(base.name):
            return True
        if all(glyph.text != "/" and not glyph.arguments for glyph in script):
            self.doubts.append(f"^{{{spell(script)}}} on {shown(base.name)} was read as a power, and may be an index")
        return False

    def undeclared(self, glyphs: Glyphs, start: int, end: int) -> Match:
        """The name to guess a sort for. Its arity is left at 0."""
        self._refuse_foreign(glyphs, start, end)
        glyph = glyphs[start]
        following = glyphs[start + 1] if start + 1 < end else None
        stop = start + 1
        if following and following.letter and self._is_prefix(glyph, following):
            stop += 1
        elif glyph.text == r"\nabla":
            raise Unreadable(r"\nabla is only read as part of a name, such as \nabla f", glyph.token)
        last = glyphs[stop - 1]
        kept = 0
        while kept < len(last.superscripts) and self._is_in_name(last, last.superscripts[kept]):
            kept += 1
        pattern = [*glyphs[start : stop - 1], replace(last, superscripts=last.superscripts[:kept])]
        name, indices = abstracted(pattern, self.may_be_index, self.is_whole)
        if not indices and last.subscript and set(texts(last.subscript)) <= v.DIGITS and self._is_family(last):
            name = spell([*pattern[:-1], replace(pattern[-1], subscript=[Glyph("#1", last.token)])])
            indices = (last.subscript,)
        if not indices and kept and (number := _numeral_in(last.superscripts[0])) and self._is_raised_family(last):
            slot = [
                Glyph("#1", each.token) if each is number[0] else each
                for each in last.superscripts[0]
                if each not in number[1:]
            ]
            name = spell([*pattern[:-1], replace(pattern[-1], superscripts=(slot, *last.superscripts[1:kept]))])
            indices = (number,)
        in_slots = {id(part) for index in indices for part in index}
        bound = (letter for letter in may_be_indices(pattern) if spell([letter]) in self.bound)
        for letter in (*script_letters(pattern), *bound):
            if id(letter) not in in_slots and self._runs(letter):
                raise Unreadable(f"the script of {spell(pattern)} is no whole-number expression", letter.token)
        return Match(Unknown(name), pattern, indices)

    def _refuse_foreign(self, glyphs: Glyphs, start: int, end: int) -> None:
        glyph = glyphs[start]
        following = glyphs[start + 1].text if start + 1 < end else ""
        if glyph.text in v.RANDOM or (glyph.letter in ("E", "P") and following == "["):
            cause = "an expectation or a probability needs its random quantities"
            raise Unreadable(f"{cause}: declare them, as in `random scalar X`", glyph.token)
        whole = self.names.get(glyph.text) if glyph.subscript and glyph.text in self.varying else None
        if isinstance(whole, n.Symbol) and not whole.sort.is_scalar:
            raise Unreadable(f"{spell([glyph])} may be an entry of {whole}, which is outside the notation", glyph.token)
        if glyph.text in _SETS:
            raise Unreadable("sets are outside the notation", glyph.token)
        if glyph.text == r"\mathrm{d}":
            raise Unreadable("differentials are outside the notation", glyph.token)
        if glyph.text in ("o", r"\Theta", r"\Omega", r"\tilde{O}", r"\tilde{\mathcal{O}}") and following == "(":
            raise Unreadable(f"{glyph.text}(...) is outside the notation: only O(...) is read", glyph.token)
        inside = texts(glyph.subscript)
        if "(" in inside[1:] and (maps := [head for head in self.names.families_of(glyph) if head.domain]):
            cause = (
                f"this brace closes after the argument of the map {shown(maps[0])}, which puts that in the subscript"
            )
            raise Unreadable(f"{cause}: close it before the (", glyph.subscript_end or glyph.token)

    def _is_prefix(self, glyph: Glyph, following: Glyph) -> bool:
        if glyph.text == r"\nabla":
            return True
        latin = following.letter not in v.GREEK and not glyph.has_scripts and not following.padded
        return latin and (glyph.text == r"\Delta" or (glyph.text == r"\delta" and not self.hints.lone_delta))

    def _is_in_name(self, base: Glyph, script: Glyphs) -> bool:
        if is_mark(script) or (is_bracketed(script) and "/" not in texts(script)):
            return True
        if texts(script) == [r"\pi"] and self._is_new(script[0]):
            return True  # a policy
        if len(script) > 1 and all(a.text in _TENSOR_INDICES and (self._is_new(a) or self._runs(a)) for a in script):
            return True  # as in g^{ij}
        iterate = base.letter in VECTOR_LETTERS or base.text.startswith((r"\mathbf", r"\boldsymbol"))
        if texts(script) in (["0"], ["1"]):  # authors number things this way, and seldom write these powers
            if iterate:
                return True
            stem = spell([replace(base, superscripts=())])
            name = f"{stem}^{script[0].text}"
            raise Unreadable(f"{name} may be a power or a name: declare {stem} or {name}", base.token)
        if not iterate or not self.hints.linear or is_transpose(script):
            return False
        return script[0].text in INDEX_LETTERS and all(a.text in v.DIGITS | v.SIGNS for a in script[1:])

    def may_be_index(self, glyph: Glyph) -> bool:
        is_usual = glyph.text in self.index_letters and not glyph.has_scripts
        return self.is_whole(glyph) or (is_usual and self._is_new(glyph))

    def _is_family(self, member: Glyph) -> bool:
        """Whether x_0 stands beside some x_k."""
        rows = [*self.formulas]
        while rows:
            for glyph in rows.pop():
                rows.extend(glyph.arguments)
                lowered = glyph.subscript or ()
                if glyph.text == member.text and len(split(lowered, ",")) == 1 and any(map(self.may_be_index, lowered)):
                    return True
        return False

    def _is_raised_family(self, member: Glyph) -> bool:
        """Whether x^{(0)} stands beside some x^{(k)}."""
        opening = texts(member.superscripts[0][:1]) if is_bracketed(member.superscripts[0]) else []
        for glyph in (glyph for formula in self.formulas for glyph in every_glyph(formula)):
            script = glyph.superscripts[0] if glyph.text == member.text and glyph.superscripts else []
            is_alike = (texts(script[:1]) if is_bracketed(script) else []) == opening and not is_transpose(script)
            if is_alike and any(map(self.may_be_index, script)) and self._is_in_name(glyph, script):
                return True
        return False


def _numeral_in(script: Glyphs) -> Glyphs:
    """The digits of a script such as 0 or (10). Empty for any other script."""
    digits = script[1:-1] if is_bracketed(script) else script
    return digits if set(texts(digits)) <= v.DIGITS else []
