"""Derivatives where nothing is declared: where the operand ends, and what the variable is.

What in the operand depends on that variable is settled later, once the names have their sorts.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, is_transpose, spell, split, texts
from proofcheck.read.grammar.expressions import group_at, leaf, node
from proofcheck.read.grammar.names import OpaqueName, Unknown
from proofcheck.read.grammar.syntax import Tree, unknowns_in
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.opaque.signs import letters_in
from proofcheck.read.prose.calculus.operators import BY_ARGUMENT, BY_ENTRY, PARTIAL, TOTAL
from proofcheck.read.prose.notation.conventions import rows_of

_OBJECTIVES = v.words(r"f g h F J L R V E \ell \phi \psi")
_USUAL_VARIABLES = v.words(r"x w \theta \beta")


class DerivativesParser(OpaqueParser):
    def _opaque_factor(self) -> Tree | None:
        sign, following = self.glyphs[self.at], self.glyphs[self.at + 1 : min(self.at + 2, self.end)]
        if sign.text == r"\nabla" and not sign.subscript and following and not following[0].letter:
            return self._if_readable(lambda: self._subscripted(sign)) or super()._opaque_factor()
        return super()._opaque_factor()

    def _subscripted(self, sign: Glyph) -> Tree | None:
        order, start = self._order(sign), self.at + 1
        self.at = start
        body, scripts = self._operand(sign)
        name = sign.subscript or self._implied_variable(self.glyphs[start : self.at], sign)
        if len(name) != 1 or not name[0].letter or name[0].text == "i":
            raise self.fail("this is no variable", sign)
        return self.raised(self._nested(PARTIAL, sign, [name[0]] * order, body), sign, scripts)

    def _leibniz(self, sign: Glyph) -> Tree:
        (d, *operand), bottom = sign.arguments
        names, order = list(bottom[1::2]), self._order(d)
        if len(names) == 1 < order == self._order(names[0]):
            names = [replace(names[0], superscripts=())] * order
        is_alternating = len(bottom) % 2 == 0 and all(each.text == d.text for each in bottom[::2])
        if not is_alternating or len(names) != order or d.subscript or sign.subscript or not names[-1].letter:
            raise self.fail("this derivative has no reading", sign)
        # By a row, a first derivative is a row, and a second one is the Hessian.
        scripts = tuple(filter(is_transpose, names[0].superscripts)) if order == 1 else ()
        names = [
            replace(each, superscripts=tuple(s for s in each.superscripts if not is_transpose(s))) for each in names
        ]
        operator = PARTIAL if d.text == r"\partial" else TOTAL
        self.at += 1
        if not operand and not sign.superscripts:
            body, later = self._operand(sign)
            return self.raised(self._nested(operator, sign, names, body), sign, scripts + later)
        if self.peek() != "(":
            tree = self._nested(operator, sign, names, self.inner(operand, sign))
            return self.raised(tree, sign, scripts + sign.superscripts)
        position = self._position(operand[0], names[0]) if len(operand) == len(names) == 1 else None
        start, self.at = self.at, self.partner[self.at] + 1
        point = [*self.glyphs[start : self.at - 1], replace(self.glyphs[self.at - 1], superscripts=())]
        value = self.inner([*operand, *point], sign)
        if position is None or scripts or sign.superscripts or position >= len(_arguments(value)):
            raise self.fail("these brackets may hold a factor, or the point of the derivative", sign)
        return self.scripted(_by_argument(value, position, sign), sign)

    def _nested(self, operator: ops.Operator, sign: Glyph, names: Glyphs, body: Tree) -> Tree:
        position = self._position_in(body, names[-1]) if len(names) == 1 else None
        if position is not None:
            return _by_argument(body, position, sign)
        for name in reversed(names):
            is_entry = name.subscript and Unknown(name.text) in unknowns_in(body)
            body = node(BY_ENTRY if is_entry else operator, sign, body, self.inner([name], sign))
        return body

    def _position_in(self, value: Tree, variable: Glyph) -> int | None:
        r"""The argument that the x of `\nabla_x L(x^*, y)` or `\nabla_x L(0, y)` names. It is no variable there."""
        arguments = _arguments(value)
        shown = {part.value.name for part in value.walk() if isinstance(part.value, Unknown | n.Symbol)}
        if not arguments or spell([variable]) in shown or variable.has_scripts:
            return None
        if variable.letter in letters_in([value.glyph]):
            return None
        alike = [i for i, each in enumerate(arguments) if each.kind == "name" and each.glyph.letter == variable.letter]
        position = alike[0] if len(alike) == 1 else self._position(value.glyph, variable)
        return position if position is not None and position < len(arguments) else None

    def _position(self, name: Glyph, variable: Glyph) -> int | None:
        """Of the variable among the arguments of this map, if the formulas agree on one."""
        lists = (arguments for glyph, arguments in self._applications() if spell([glyph]) == spell([name]))
        found = {i for arguments in lists for i, each in enumerate(arguments) if spell(each) == spell([variable])}
        return found.pop() if len(found) == 1 else None

    def _applications(self) -> Iterator[tuple[Glyph, list[list[Glyph]]]]:
        for row in (row for formula in self.notation.formulas for row in rows_of(formula)):
            for i in (i for i, glyph in enumerate(row[1:]) if glyph.text == "(" and row[i].letter):
                yield row[i], split(group_at(row, i + 1), ",", ";")

    def _implied_variable(self, operand: Glyphs, sign: Glyph) -> Glyphs:
        """The one argument of the maps that are in sight, or else the one usual letter for a variable."""
        shown = {spell([each]): each for each in (replace(g, superscripts=()) for g in every_glyph(operand))}
        sole = {
            spell(each[0]) for g, each in self._applications() if len(each) == 1 and g.text in self.notation.hints.maps
        }
        usual = {spelling for spelling, glyph in shown.items() if glyph.letter in _USUAL_VARIABLES}
        found = (sole & shown.keys()) or usual
        if len(found) != 1:
            raise self.fail("this gradient does not show its variable", sign)
        return [shown[found.pop()]]

    def _operand(self, sign: Glyph) -> tuple[Tree, tuple[Glyphs, ...]]:
        r"""With the scripts that are meant for the derivative, as that of `\nabla_x f(x)^\top` is."""
        start, end = self.at, self._end_of_product(self.at)
        stop = self._end_of_function(sign) if start < end else 0
        if not stop:
            return self.product(), ()
        last, is_leibniz = self.glyphs[stop - 1], sign.text == r"\frac"
        if is_leibniz and self.glyphs[start].text != r"\log" and not last.superscripts and stop < end:
            raise self.fail("this derivative may be of the first factor, or of the product", sign)
        if is_leibniz and (self.glyphs[start].text != r"\log" or stop == end):
            return self.product(), ()
        scripts = tuple(each for each in last.superscripts if last.text in v.CLOSERS or is_transpose(each))
        own = replace(last, superscripts=last.superscripts[: len(last.superscripts) - len(scripts)])
        self.at = stop
        return self.inner([*self.glyphs[start : stop - 1], own], sign), scripts

    def _end_of_function(self, sign: Glyph) -> int:
        """Just past the value of a map, or its logarithm, that starts here. 0 if none does."""
        at = self.at + (self.peek() == r"\log" and self.at + 1 < self.end)
        first, close = self.glyphs[at], self._group_at(at + 1)
        if group := self._group_at(at):
            is_whole = not self.glyphs[group - 1].has_scripts and (at > self.at or sign.text != r"\frac")
            return group if is_whole else 0
        if not (first.letter or first.is_word):
            return 0
        is_variable = first.text in texts(sign.subscript)
        if close and (first.is_word or first.text in v.RANDOM or self.notation.hints.may_be_map(first)):
            return 0 if is_variable else close
        if sign.text == r"\frac" or first.is_word or first.text in v.RANDOM:
            return 0
        rest = self.glyphs[at : self._end_of_product(self.at)]
        shows_variable = not set(texts(sign.subscript)).isdisjoint(glyph.text for row in rows_of(rest) for glyph in row)
        return 0 if is_variable or (shows_variable and first.letter not in _OBJECTIVES) else close or at + 1


def _arguments(value: Tree) -> tuple[Tree, ...]:
    is_map = isinstance(value.value, Unknown) and not isinstance(value.value, OpaqueName) and value.value.arity
    return value.children[-value.value.arity :] if is_map else ()


def _by_argument(value: Tree, position: int, sign: Glyph) -> Tree:
    return node(BY_ARGUMENT, sign, value, _arguments(value)[position], leaf(n.Number(str(position)), sign))
