"""A run of glyphs as one unknown value. The same spelling is the same function of the symbols that it mentions."""

from __future__ import annotations

import hashlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Literal

from proofcheck.claims import nodes as n
from proofcheck.operators.printing import Binding
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import FLAW, Glyph, Glyphs, depths, every_glyph, is_bracketed, spell, texts
from proofcheck.read.grammar.expressions import GROUPS
from proofcheck.read.grammar.names import OpaqueSpelling, Unknown, pattern_of
from proofcheck.read.grammar.parser import parse
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.opaque.signs import is_binder, is_macro, letters_in
from proofcheck.read.source import Unreadable

_ASYMPTOTIC = {"O", "o", r"\Theta", r"\Omega", *(rf"\mathrm{{{word}}}" for word in ("poly", "polylog", "negl"))}
_NO_VALUES = v.commands("pm mp cup cap setminus pmod mod")
_BINARY = v.SIGNS | v.INFIXES - {r"\star"} | {"/", r"\times", r"\odot"}
_SCALARS = v.words(r"\det \dim \deg \gcd \Pr \mathbb{P} \binom \mathrm{det} \mathrm{rank}")
_KEEP_SCALARS = v.UNREAD_FUNCTIONS | v.words(r"\lfloor \lceil \mathbb{E} \mathrm{sign} \mathrm{sgn}")
_MAX_INDICES = 9


def opaque_term(glyphs: Glyphs, notation: Notation, binding: Binding, bound: Glyph | None = None) -> Tree:
    """`bound` is a letter that the term itself binds, so that it does not depend on any symbol of that name."""
    check_well_formed(glyphs)
    template = _Template(notation, _maybe_bound(glyphs))
    spelled = template.of(glyphs)
    names = _names_in(spelled, notation)
    # An unfinished row of dots may go on in any way, so it is a new value each time.
    place = ""
    if _has_open_dots(glyphs):
        place = f"{glyphs[0].token.place} {glyphs[0].order}"
        names |= _names_in([glyph for formula in notation.formulas for glyph in formula], notation)
        names |= dict.fromkeys(notation.bound.values())
    symbols = tuple(name for name in names if isinstance(name, n.Term) and not (bound and name.name == spell([bound])))
    labels = [spell(glyph.label) for glyph in every_glyph(glyphs) if glyph.label]
    # A name that is declared again is another name. The variables of sums and quantifiers are only arguments.
    serials = [(name.name, name.serial) for name in names if name not in symbols and hasattr(name, "serial")]
    meaning = (
        [symbol.sort for symbol in symbols],
        [each for each in serials if each[1]],
        labels,
        notation.any_norm,
        place,
    )
    serial = int.from_bytes(hashlib.sha256(repr(meaning).encode()).digest()[:12])
    name = OpaqueSpelling(spell(spelled), 0, kind_of(glyphs, notation), serial, binding, symbols)
    return Tree("name", name, tuple(template.indices), glyphs[0])


def kind_of(glyphs: Glyphs, notation: Notation) -> Literal["", "scalar", "array"]:
    """What standard notation says of the sort of one term, such as a determinant or a matrix written out."""
    first = glyphs[0]
    if first.is_environment and len(glyphs) == 1:
        return "array" if texts(first.arguments[0])[0].strip("pbB") in ("matrix", "array") else ""
    is_one_term = is_bracketed(glyphs[1:]) or is_bracketed(glyphs) or len(glyphs) == 1
    if (is_one_term and first.text in _SCALARS) or (len(glyphs) == 2 and glyphs[1].text == "!"):
        return "scalar"
    if not is_one_term or first.text not in _KEEP_SCALARS:
        return ""
    letters = (
        (row, i)
        for row in _rows(glyphs)
        for i, g in enumerate(row)
        if g is not first and (g.letter or g.is_word or is_macro(g) or g.is_environment)
    )
    names = (notation.declared(row, i, len(row)) for row, i in letters)
    return "scalar" if all(m and not isinstance(m.name, Unknown) and m.name.sort.is_scalar for m in names) else ""


class _Template:
    """Takes out the indices of families, so that a term at x_{k+1} is the same function as one at x_k."""

    def __init__(self, notation: Notation, maybe_bound: set[str]) -> None:
        self._notation, self._maybe_bound = notation, maybe_bound
        self.indices: list[Tree] = []
        self._slots: dict[Glyph, list[Glyph]] = {}

    def of(self, row: Glyphs) -> list[Glyph]:
        found: list[Glyph] = []
        for position, glyph in enumerate(row):
            if glyph not in self._slots and glyph.letter:
                with suppress(Unreadable):
                    self._take_indices(row, position)
            found += self._slots[glyph] if glyph in self._slots else [self._inside(glyph)]
        return found

    def _inside(self, glyph: Glyph) -> Glyph:
        lowered = glyph.subscript and self.of(glyph.subscript)
        arguments, raised = (tuple(map(self.of, rows)) for rows in (glyph.arguments, glyph.superscripts))
        return replace(glyph, arguments=arguments, subscript=lowered, superscripts=raised)

    def _take_indices(self, row: Glyphs, start: int) -> None:
        notation = self._notation
        match = notation.declared(row, start, len(row)) or notation.undeclared(row, start, len(row))
        own = set(every_glyph(row[start : start + len(match.pattern)]))
        for index in match.indices:
            is_free = self._maybe_bound.isdisjoint(letters_in(index))
            if is_free and own.issuperset(index) and index[0] not in self._slots and len(self.indices) < _MAX_INDICES:
                self.indices.append(parse(index, notation, row[start]))
                self._slots |= {glyph: [] for glyph in index}
                self._slots[index[0]] = [Glyph(f"#{len(self.indices)}", index[0].token)]


def _maybe_bound(glyphs: Glyphs) -> set[str]:
    """The letters that something in the term may bind. Renaming one of those could change its value."""
    found: set[str] = set()
    for glyph in every_glyph(glyphs):
        is_operator = not glyph.letter or glyph.text in v.RANDOM or glyph.letter in ("E", "P")
        named = letters_in(glyph.subscript if is_operator else ()) | letters_in(glyph.label)
        if glyph.text in (r"\{", r"\dots") or glyph.text in v.INTEGRALS or (is_binder(glyph) and not named):
            return letters_in(glyphs)
        found |= named
    return found


def _names_in(glyphs: Glyphs, notation: Notation) -> dict[n.Symbol | n.Dimension | n.Head, None]:
    """The names in force that the glyphs mention. A running variable counts wherever its letter stands."""
    matches = (notation.declared(row, i, len(row)) for row in _rows(glyphs) for i in range(len(row)))
    found = {match.name: None for match in matches if match and not isinstance(match.name, Unknown)}
    letters = letters_in(glyphs)
    running = [notation.names.get(letter) for letter in sorted(letters) if letter not in notation.bound]
    running += [variable for variable in notation.bound.values() if pattern_of(variable.name)[0].letter in letters]
    found |= {name: None for name in running if isinstance(name, n.Symbol) and name.role == "index"}
    # An undeclared y_i may be an entry of y.
    unmatched = (row[i] for row in _rows(glyphs) for i in range(len(row)) if not notation.declared(row, i, len(row)))
    stems = (notation.names.get(glyph.text) for glyph in unmatched if glyph.letter)
    return found | {name: None for name in stems if name is not None and not isinstance(name, Unknown)}


def _rows(glyphs: Glyphs) -> Iterator[Glyphs]:
    yield glyphs
    for glyph in glyphs:
        for row in (*glyph.arguments, glyph.subscript, *glyph.superscripts, glyph.label):
            yield from _rows(row) if row else ()


def _has_open_dots(glyphs: Glyphs) -> bool:
    """Dots in a list from one item to another, as in x_1, ..., x_n, are the only ones with one meaning."""
    for row in _rows(glyphs):
        for i in (i for i, glyph in enumerate(row) if glyph.text == r"\dots"):
            after = texts(row[i + 1 : i + 3])
            if len(after) < 2 or after[0] != "," or after[1] in v.CLOSERS:
                return True
            if spell(row[max(0, i - 2) : i - 1]) == spell(row[i + 2 : i + 3]) and after[1] in v.DIGITS:
                return True  # 1, ..., 1 does not show its length
    return False


def check_well_formed(glyphs: Glyphs) -> None:
    """A slip is never taken for unknown notation."""
    for glyph in every_glyph(glyphs):
        if glyph.text == FLAW and not glyph.is_environment:
            raise Unreadable(glyph.note, glyph.token)
    for depth, glyph in depths(glyphs):
        if depth == 0 and glyph.text in _NO_VALUES:
            raise Unreadable(f"{glyph.text} is outside the notation", glyph.token)
    for row in _rows(glyphs):
        spelled = texts(row)
        if sum(text in v.BRACKETS for text in spelled) != sum(text in v.CLOSERS for text in spelled):
            raise Unreadable("the brackets here do not pair up", row[0].token)
        # A short script may end in a sign, as in x^+ and h \to 0+.
        is_mark = row is not glyphs and (len(row) <= 2 or r"\to" in spelled)
        for glyph, after in zip(row, [*spelled[1:], ""], strict=True):
            if (glyph.letter or glyph.text) in _ASYMPTOTIC and after in GROUPS:
                raise Unreadable(f"{glyph.text}(...) is no one value", glyph.token)
            if glyph.text in v.BRACKETS and after in v.CLOSERS:
                raise Unreadable(f"an expression is missing at this {glyph.token.text}", glyph.token)
            if (glyph.text in _BINARY or glyph.text in v.RELATIONS) and (
                after in v.CLOSERS | _BINARY - v.SIGNS if after else not is_mark
            ):
                raise Unreadable(f"an expression is missing after this {glyph.token.text}", glyph.token)
