"""The grammar with opaque terms. It finds where each ends, and in doubt takes more.

Taking more is always sound: a whole product, or all that a pair of brackets holds, is some value whatever it means.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators.printing import Binding
from proofcheck.read import vocabulary as v
from proofcheck.read.files.tex.standard import is_standard
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, every_glyph, is_transpose, spell, split, texts
from proofcheck.read.grammar.events import INDICATORS
from proofcheck.read.grammar.expressions import GROUPS, NORMS
from proofcheck.read.grammar.names import Match, OpaqueName, Unknown, is_map, is_mark, is_operator
from proofcheck.read.grammar.parser import Parser
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.opaque.signs import (
    binds_its_subscript,
    is_binder,
    is_expectation,
    is_macro,
    letters_in,
    limits_of,
    may_bind,
    surely_binds,
)
from proofcheck.read.opaque.terms import check_well_formed, kind_of, opaque_term
from proofcheck.read.source import Unreadable

_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial", r"\dd")
# Subscripts that may stand for no norm, such as 0, 1/2 and \ell_0; and those of norms of functions, such as L^2.
_BELOW_ONE = re.compile(r"/|\\frac|(?<!\d)[0.]|^-|, \\infty|\\min")
_OF_FUNCTIONS = re.compile(r"(\\math\w+\{)?(L|[CHW]\}?\^|\\[pP]si)")
_ENDS_PRODUCT = v.SIGNS | {",", ";"}
_PREFIXES = v.BINDING_SIGNS | v.UNREAD_FUNCTIONS | v.FUNCTIONS | v.RANDOM
_WANTS_OPERAND = _PREFIXES | v.OPERATORS - v.SIGNS


class _WholeProduct(Exception):
    """The term runs to the end of its product."""


class WholeExpression(Exception):
    """The term may reach past its product."""


class OpaqueParser(Parser):
    _is_argument = False  # of a function with no brackets, as in \log \det A

    def masked(self, glyphs: Glyphs) -> list[Glyph]:
        """The bars and relations in an event, as in P(A | x > 0), play no part in pairing."""
        self._events = dict(self._events_in(glyphs))
        masked = super().masked(glyphs)
        return [Glyph("0", glyph.token) if glyph.is_environment else glyph for glyph in masked]

    def enclosed(self, glyphs: Glyphs) -> Iterator[int]:
        yield from super().enclosed(glyphs)
        yield from self._events

    def is_prefix(self, glyphs: Glyphs, i: int) -> bool:
        return glyphs[i].text in _PREFIXES or super().is_prefix(glyphs, i)

    def _events_in(self, glyphs: Glyphs) -> Iterator[tuple[int, int]]:
        opened: list[tuple[int, list[Glyph]]] = []  # each open bracket, and what stands directly in it
        for i, glyph in enumerate(glyphs):
            if glyph.text in v.CLOSERS and opened:
                start, own = opened.pop()
                is_applied = start > 0 and glyphs[start].text in GROUPS
                if (
                    is_applied
                    and _is_event(glyphs[start - 1], own)
                    and not self.notation.declared(glyphs, start - 1, i)
                ):
                    yield start, i
            if opened:
                opened[-1][1].append(glyph)
            if glyph.text in v.BRACKETS:
                opened.append((i, []))

    def expression(self, start: int, end: int, owner: Glyph) -> Tree:
        outer = self.at, self.end
        top = texts([self.glyphs[i] for i in self.top_level(start, end)])
        if end - start == len(self.glyphs) and (connective := self._connective(start, end)):
            raise self.fail(f"{connective.text} may join two statements: put brackets around a term", connective)
        try:
            if v.INFIXES.isdisjoint(top[1:]) or "," in top:
                return super().expression(start, end, owner)
        except WholeExpression:
            self.at, self.end = outer
        if "," in top:
            raise self.fail("a list is not an expression: write one relation for each item", owner)
        return opaque_term(self.glyphs[start:end], self.notation, Binding.SUM)

    def _connective(self, start: int, end: int) -> Glyph | None:
        r"""A sign that may end one relation and start another, as in `a = 0 \vee b = 0`."""
        for i in self.top_level(start, end):
            glyph = self.glyphs[i]
            is_bare = is_macro(glyph) and not (glyph.arguments or glyph.has_scripts or i + 1 in self.partner)
            if glyph.text in (r"\wedge", r"\vee") or (is_bare and _is_between_operands(self.glyphs, i)):
                return glyph
        return None

    def product(self) -> Tree:
        start, end = self.at, self._end_of_product(self.at)
        outer, self._is_argument = self._is_argument, False
        try:
            if not self.has_dots(start, end):
                return super().product()
            if end - start == 1:
                return self._span(start, end, Binding.ATOM)
            return self._if_readable(super().product) or self._span(start, end, Binding.PRODUCT)
        finally:
            self._is_argument = outer

    def factor(self) -> Tree:
        start, outer = self.at, self._is_argument
        self._is_argument = True
        try:
            tree = (self._opaque_factor() if self.peek() else None) or super().factor()
            while self.peek() == "!" and not self.glyphs[self.at].spaced:  # a != b is no factorial
                tree = self._closed(start, self.at + 1)
            return tree
        except _WholeProduct:
            if outer:
                raise
            return self._rest_of_product(start)
        finally:
            self._is_argument = outer

    def _opaque_factor(self) -> Tree | None:
        """None if the grammar without opaque terms reads what starts here."""
        start, first = self.at, self.glyphs[self.at]
        text, close = first.text, self._group_at(start + 1)
        if self.notation.declared(self.glyphs, start, self.end):
            return self._closed(start, close) if close and first.letter and self._lists_dots(start + 1) else None
        if tree := self._if_readable(self.construct):
            return tree
        if first.is_environment or text == r"\binom":
            return self._closed(start, start + 1)
        if text in v.ACCENTS and first.arguments:
            return self._applied(start, start + 1)
        if text in (r"\lfloor", r"\lceil"):
            return self._closed(start, self.partner[start] + 1)
        if text == r"\frac" and self._is_derivative(first):
            if len(first.arguments[0]) == 1:
                raise _WholeProduct
            return self._applied(start, start + 1)
        if text == "(" and (applied := self._group_at(self.partner[start] + 1)):
            inside = self.glyphs[start + 1 : self.partner[start]]
            is_function = any(self._makes_functions(glyph) for depth, glyph in depths(inside) if depth == 0)
            return self._applied(start, applied) if is_function else None
        if text in v.RANDOM or (first.letter in ("E", "P") and close and self.glyphs[start + 1].text == "["):
            if not close or (is_expectation(first) and self.glyphs[start + 1].text == "("):
                raise _WholeProduct
            return self._closed(start, close)
        if self._is_unread_binder(first):
            raise _WholeProduct
        if close and (start + 1 in self._events or self._lists_dots(start + 1)) and _may_be_applied(first):
            return self._closed(start, close)
        if text in v.UNREAD_FUNCTIONS:
            if not close or letters_in([first]):
                raise _WholeProduct
            arity = len(split(self.glyphs[start + 2 : close - 1], ",", ";"))
            return self.named(Match(OpaqueName(spell([first]), arity), [first], ()))
        if text in INDICATORS and any(glyph.is_relation for glyph in every_glyph([first])):
            return self._applied(start, start + 1)
        return self._macro(first) if is_macro(first) else None

    def _if_readable(self, read: Callable[[], Tree | None]) -> Tree | None:
        place = self.at, self.end, len(self.notation.doubts)
        try:
            return read()
        except Unreadable:
            self.at, self.end, doubts = place
            del self.notation.doubts[doubts:]
            return None

    def distribution(self, glyphs: Glyphs, at: Glyph) -> Tree:
        if tree := self._if_readable(partial(super().distribution, glyphs, at)):
            return tree
        spelled = opaque_term(glyphs, self.notation, Binding.ATOM)
        return replace(spelled, value=replace(spelled.value, kind="scalar"))

    def _macro(self, macro: Glyph) -> Tree:
        """It may be an operator on what follows, unless brackets hold its operand."""
        start, close = self.at, self._group_at(self.at + 1)
        is_last = start + 1 == self.end or self.glyphs[start + 1].text in _ENDS_PRODUCT | {"/", r"\cdot", r"\times"}
        before = self.glyphs[start - 1]
        is_attached = start > 0 and not (macro.spaced or macro.padded) and (before.letter or before.text == ")")
        if is_attached and is_last and not macro.arguments:
            raise WholeExpression  # it may act on what stands before it, as in A\inv
        if is_standard(macro.text) or not (close or is_last or (macro.arguments and is_macro(self.glyphs[start + 1]))):
            raise _WholeProduct
        if close and self.glyphs[start + 1].text != "(":
            return self._closed(start, close)
        return self._applied(start, start + 1)

    def _is_unread_binder(self, sign: Glyph) -> bool:
        following = self.glyphs[self.at + 1] if self.at + 1 < self.end else None
        if sign.text == r"\nabla":
            return following is None or not following.letter
        if sign.text in (r"\sum", r"\prod"):
            return False  # unless `iterated` finds otherwise
        if sign.text in (r"\max", r"\min") and not limits_of(sign):
            close = self._group_at(self.at + 1)
            return not close or len(split(self.glyphs[self.at + 2 : close - 1], ",", ";")) == 1
        return is_binder(sign)

    def _makes_functions(self, glyph: Glyph) -> bool:
        r"""Whether brackets that hold this may hold a function, as (f \circ g) and (\partial_t - \Delta) do."""
        is_derivative = glyph.text == r"\partial" or (glyph.text == r"\frac" and self._is_derivative(glyph))
        return is_derivative or glyph.text in v.INFIXES or glyph.text in (r"\lim", r"\limsup", r"\liminf")

    def _is_derivative(self, fraction: Glyph) -> bool:
        top, bottom = fraction.arguments
        if (
            len(bottom) < 2
            or bottom[1].text in v.SIGNS
            or bottom[0].text not in _DIFFERENTIALS
            or texts(top[:1]) != texts(bottom[:1])
        ):
            return False
        return self.notation.declared(bottom, 0, len(bottom)) is None

    def iterated(self) -> Tree:
        if not self.has_limits(self.glyphs[self.at]):
            raise _WholeProduct
        return super().iterated()

    def has_limits(self, sign: Glyph) -> bool:
        try:
            self.ranges(sign)
        except Unreadable:
            return False
        return True

    def named(self, match: Match) -> Tree:
        start, name = self.at, match.name
        after = start + len(match.pattern)
        if isinstance(name, OpaqueName) or (isinstance(name, Unknown) and is_operator(name)):
            term = self.glyphs[start : self._group_at(after) or after]
            check_well_formed(term)
            if self._group_at(after) and self.notation.varying & letters_in(match.pattern):
                return self._closed(start, start + len(term))
            kind = kind_of([*term[:-1], replace(term[-1], superscripts=())], self.notation)
            match = replace(match, name=OpaqueName(name.name, name.arity, kind if len(term) > 1 else ""))
        has_power = len(self.glyphs[after - 1].superscripts) > len(match.pattern[-1].superscripts)
        try:
            return super().named(match)
        except Unreadable:
            if not isinstance(match.name, OpaqueName) and not (is_map(name) and has_power):
                raise
        if close := self._group_at(after):
            return self._closed(start, close)
        raise _WholeProduct

    def scripted(self, base: Tree, first: Glyph) -> Tree:
        last = self.glyphs[self.at - 1]
        if last.subscript is not None or not all(map(_is_power, last.superscripts)):
            return self._applied(self.glyphs.index(first), self.at)
        return super().scripted(base, first)

    def raised(self, base: Tree, first: Glyph, scripts: tuple[Glyphs, ...]) -> Tree:
        if any(len(script) == 1 and is_macro(script[0]) and not script[0].arguments for script in scripts):
            return self._applied(self.glyphs.index(first), self.at)  # as in A^\T
        return super().raised(base, first, scripts)

    def norm(self, inside: Tree, first: Glyph, last: Glyph, pairs: int) -> Tree:
        if last.subscript is None or spell(last.subscript) in NORMS or pairs > 2:
            return super().norm(inside, first, last, pairs)
        if tree := self.subscripted_norm(inside, first, last, pairs):
            return tree
        if not self._is_norm(last.subscript, inside):
            glyphs = [*self.glyphs[self.glyphs.index(first) : self.at - 1], replace(last, superscripts=())]
            return opaque_term(glyphs, self.notation, Binding.ATOM)
        return Tree("node", ops.SOME_NORM, (inside, opaque_term(last.subscript, self.notation, Binding.ATOM)), first)

    def _is_norm(self, subscript: Glyphs, inside: Tree) -> bool:
        """Whether the subscript surely names a norm, out of which the scalars in this operand may be taken."""
        spelled = spell(subscript)
        names = [self.notation.names.of_glyph(glyph) for glyph in subscript]
        if _BELOW_ONE.search(spelled) or any(
            isinstance(name, n.Symbol) and name.sort.is_scalar and not name.is_whole for name in names
        ):
            return False
        products = (part.children for part in inside.walk() if part.kind == "product")
        has_product = any(sum(not isinstance(each.value, n.Number) for each in factors) > 1 for factors in products)
        return not (has_product and _OF_FUNCTIONS.match(spelled))

    def _applied(self, start: int, end: int) -> Tree:
        """What may be a function takes the round brackets after it."""
        while (close := self._group_at(end)) and self.glyphs[end].text == "(":
            end = close
        return self._closed(start, end)

    def _closed(self, start: int, end: int) -> Tree:
        """A term that ends here for certain, raised to the powers on its last glyph."""
        self.at, first, last = end, self.glyphs[start], self.glyphs[end - 1]
        is_bracket = last.text in v.CLOSERS or last.text in v.BARS
        are_powers = all(_is_power(s) if is_bracket else _is_plain_power(s) for s in last.superscripts)
        if not are_powers or any(map(is_macro, (script[0] for script in last.superscripts))):
            return self._span(start, end, Binding.SCRIPTED)
        glyphs = [*self.glyphs[start : end - 1], replace(last, superscripts=())]
        return super().raised(opaque_term(glyphs, self.notation, Binding.ATOM), first, last.superscripts)

    def _rest_of_product(self, start: int) -> Tree:
        end = self._end_of_product(start)
        glyphs, first = self.glyphs[start:end], self.glyphs[start]
        if glyphs[-1].text in _WANTS_OPERAND or (len(glyphs) == 1 and first.text in (r"\frac", r"\nabla")):
            raise self.fail(f"an expression is missing after this {glyphs[-1].token.text}", glyphs[-1])
        before = [text for text in texts(self.glyphs[max(0, start - 2) : start]) if text != "-"]
        is_unfinished = bool(v.INTEGRALS.intersection(texts(glyphs))) and self._has_differential_after(end)
        if before[-1:] in (["/"], [r"\odot"]) or is_unfinished or self._binds_beyond(start, end):
            raise WholeExpression
        self.at = end
        return opaque_term(glyphs, self.notation, Binding.BINDER, surely_binds(first, glyphs[1:]))

    def _binds_beyond(self, start: int, end: int) -> bool:
        """Whether a later term mentions a letter that is bound here, before any binder of its own takes that letter."""
        letters: set[str] = set()
        for i in self.top_level(start, end):
            if (is_binder(sign := self.glyphs[i]) or sign.text in v.RANDOM) and sign.text not in v.INTEGRALS:
                is_silent = sign.text in v.BINDING_SIGNS and binds_its_subscript(sign) and not limits_of(sign)
                letters |= letters_in(self.glyphs[i:end]) if is_silent else may_bind(sign)
        while letters and end < self.end:
            start, end = end, self._end_of_product(end + 1)
            free = set(letters)
            for glyph in self.glyphs[start:end]:
                if binds_its_subscript(glyph):
                    free = free - may_bind(glyph) if limits_of(glyph) else set()
                if free & letters_in([glyph]):
                    return True
        return False

    def _has_differential_after(self, end: int) -> bool:
        r"""As in \int f + g \, dx, where the integral goes on past its first product."""
        for glyph in every_glyph(self.glyphs[end : self.end]):
            if glyph.text in v.INTEGRALS or glyph.text in _DIFFERENTIALS or is_macro(glyph):
                return glyph.text not in v.INTEGRALS
        return False

    def _span(self, start: int, end: int, binding: Binding) -> Tree:
        self.at = end
        return opaque_term(self.glyphs[start:end], self.notation, binding)

    def _end_of_product(self, start: int) -> int:
        """A sign after an operator, as in `a \\cdot -b`, ends nothing."""
        for i in self.top_level(start, self.end):
            if self.glyphs[i].text in _ENDS_PRODUCT and i > start and self.glyphs[i - 1].text not in _WANTS_OPERAND:
                return i
        return self.end

    def _group_at(self, start: int) -> int:
        """Just past the brackets that open here, or 0 if none do."""
        return self.partner[start] + 1 if start < self.end and self.glyphs[start].text in GROUPS else 0

    def _lists_dots(self, start: int) -> bool:
        return [r"\dots"] in map(texts, split(self.glyphs[start + 1 : self.partner[start]], ","))


def _is_event(name: Glyph, inside: Glyphs) -> bool:
    is_operator = name.is_word or is_macro(name) or name.text in (*v.RANDOM, *INDICATORS)
    if any(glyph.is_relation for glyph in inside):
        return is_operator or name.letter in ("E", "P", "p", "q")
    return (is_operator or bool(name.letter)) and _has_dividing_bar(inside)


def _has_dividing_bar(glyphs: Glyphs) -> bool:
    r"""Whether a bar with no partner stands between two operands, as in `x \mid y` and `p \| q`."""
    doubled = [i for i, glyph in enumerate(glyphs) if glyph.text == "|"]
    if len(doubled) == 2 and doubled[1] == doubled[0] + 1 and 0 < doubled[0] < len(glyphs) - 2:
        return True
    for bar in v.BARS:
        places = [i for i, glyph in enumerate(glyphs) if glyph.text == bar and not glyph.side]
        if len(places) % 2 and any(_is_between_operands(glyphs, i) for i in places):
            return True
    return False


def _is_between_operands(glyphs: Glyphs, i: int) -> bool:
    neighbours = texts(glyphs[i - 1 : i + 2 : 2]) if i else []
    return len(neighbours) == 2 and v.OPERATORS.isdisjoint(neighbours) and not glyphs[i].has_scripts


def _may_be_applied(name: Glyph) -> bool:
    return bool(name.letter) or name.is_word or is_macro(name) or name.text in (r"\max", r"\min", *INDICATORS)


def _is_power(script: Glyphs) -> bool:
    return not is_mark(script)


def _is_plain_power(script: Glyphs) -> bool:
    r"""On a name that we do not know, ^k and ^0 may be indices."""
    return is_transpose(script) or bool(re.fullmatch(r"[2-9]|- 1", spell(script)))
