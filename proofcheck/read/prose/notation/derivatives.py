"""Derivatives where nothing is declared. One is read only if its body shows all that may depend on its variable."""

from __future__ import annotations

import re

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, texts
from proofcheck.read.grammar.expressions import node
from proofcheck.read.grammar.names import OpaqueName, Unknown, is_map, pattern_of
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.opaque.signs import letters_in

_FUNCTIONS = v.words(r"f g h p q r u v w x y z E F V \theta \phi \varphi \psi")  # after d/dt, these are mostly of t
_COMPUTED = re.compile(r"\\(hat|bar|tilde|dot)\b|'")  # such a name is mostly made from others


class DerivativesParser(OpaqueParser):
    def _subscripted(self, sign: Glyph) -> Tree | None:
        r"""`\nabla_x x^\top A x` starts no name of a map."""
        below, start = sign.subscript or (), self.at
        if sign.text != r"\nabla" or sign.superscripts or texts(self.glyphs[start + 1 : start + 2]) != texts(below):
            return super()._subscripted(sign)
        self.at += 1
        return self.derivative(ops.GRADIENT, sign, below, self.product())

    def derivative(self, binder: ops.Binder, sign: Glyph, name: Glyphs, body: Tree) -> Tree:
        variable = self.inner(name, sign)
        names = {part.value for part in body.walk() if part.kind == "name" and not _is_number(part.value)}
        glyphs = (glyph for formula in self.notation.formulas for glyph in every_glyph(formula))
        is_index = any(spell(name) in texts(glyph.subscript) for glyph in glyphs if glyph.letter)
        is_real = not isinstance(variable.value, n.Term) or not variable.value.is_whole
        is_total = sign.text == r"\frac" and sign.arguments[0][0].text != r"\partial"
        others = names - {variable.value}
        is_hidden = any(_may_depend(other, name, is_total=is_total) for other in others)
        if variable.children or variable.value not in names or is_hidden or is_index or not is_real:
            raise self.fail("this does not show all that depends on the variable", sign)
        return node(ops.GRADIENT if self.notation.hints.linear else binder, sign, body, variable, variable)


def _may_depend(other: object, variable: Glyphs, *, is_total: bool) -> bool:
    if isinstance(other, OpaqueName) or not isinstance(other, Unknown | n.Symbol | n.Head):
        return True
    spelled = pattern_of(other.name)
    is_function = is_map(other) or (is_total and spelled[0].letter in _FUNCTIONS)
    return is_function or bool(_COMPUTED.search(other.name)) or not letters_in(variable).isdisjoint(letters_in(spelled))


def _is_number(name: object) -> bool:
    return isinstance(name, n.Term) and not n.names_in(name)
