r"""The grammar of \frac{d}{dt} and \nabla_x."""

from __future__ import annotations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.derivatives import defined_from
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, texts
from proofcheck.read.grammar.entries import EntriesParser
from proofcheck.read.grammar.expressions import leaf, node
from proofcheck.read.grammar.names import OpaqueName, is_map, shown
from proofcheck.read.grammar.syntax import Tree, build, unknowns_in
from proofcheck.read.source import Unreadable

DIFFERENTIALS = ("d", r"\mathrm{d}", r"\text{d}")
_DERIVATIVES = (ops.DERIVATIVE, ops.GRADIENT)
_MAX_ORDER = 4


class DerivativeParser(EntriesParser):
    def is_prefix(self, glyphs: Glyphs, i: int) -> bool:
        glyph = glyphs[i]
        is_fraction = self._is_leibniz(glyph) and len(glyph.arguments[0]) == 1
        return is_fraction or _is_subscripted(glyph) or super().is_prefix(glyphs, i)

    def construct(self) -> Tree | None:
        sign = self.glyphs[self.at]
        if self._is_leibniz(sign):
            return self._leibniz(sign)
        if _is_subscripted(sign) and not self.notation.declared(self.glyphs, self.at, self.end):
            return self._subscripted(sign)
        return super().construct()

    def _subscripted(self, sign: Glyph) -> Tree | None:
        r"""None where \nabla_x f is no gradient of a term, and so is the name of a map."""
        start, end, self.at = self.at, self.end, self.at + 1
        may_be_name = sign.text == r"\nabla" and bool(self.peek()) and bool(self.glyphs[self.at].letter)
        binder = ops.GRADIENT if sign.text == r"\nabla" else ops.DERIVATIVE
        try:
            body = self.product()
            if not (may_be_name and unknowns_in(body)):
                return self._derivatives(binder, sign, [sign.subscript or ()] * self._order(sign), body)
        except Unreadable:
            if not may_be_name:
                raise
        self.at, self.end = start, end
        return None

    def _is_leibniz(self, glyph: Glyph) -> bool:
        """A declared d makes it a quotient, unless d is a vector, by which nothing is divided."""
        if glyph.text != r"\frac":
            return False
        top, bottom = glyph.arguments
        is_shaped = len(bottom) > 1 and texts(top[:1]) == texts(bottom[:1]) and bool(bottom[1].letter)
        if not is_shaped or bottom[0].text not in (*DIFFERENTIALS, r"\partial") or bottom[0].has_scripts:
            return False
        match = self.notation.declared(bottom, 0, len(bottom))
        return match is None or (
            len(match.pattern) == 1 and isinstance(match.name, n.Symbol) and match.name.sort.is_vector
        )

    def _order(self, glyph: Glyph) -> int:
        order = "".join(text for script in glyph.superscripts for text in texts(script)) or "1"
        if order not in map(str, range(1, _MAX_ORDER + 1)):
            raise self.fail(f"the order of a derivative must be a number up to {_MAX_ORDER}", glyph)
        return int(order)

    def _leibniz(self, sign: Glyph) -> Tree:
        (d, *operand), bottom = sign.arguments
        names: list[Glyphs] = []
        for name in bottom[1::2]:
            names += [[Glyph(name.text, name.token, subscript=name.subscript)]] * self._order(name)
        is_alternating = len(bottom) % 2 == 0 and all(each.text == d.text for each in bottom[::2])
        if not is_alternating or len(names) != self._order(d) or sign.has_scripts or d.subscript:
            raise self.fail(r"write a derivative as in \frac{d}{dt} or \frac{\partial^2}{\partial s \partial t}", sign)
        self.at += 1
        if operand and self.peek() == "(":
            raise self.fail("these brackets may hold the point of the derivative: put its operator in front", sign)
        return self._derivatives(ops.DERIVATIVE, sign, names, self.inner(operand, sign) if operand else self.product())

    def _derivatives(self, binder: ops.Binder, sign: Glyph, names: list[Glyphs], body: Tree) -> Tree:
        if body.kind == "product" and any(factor.value in _DERIVATIVES for factor in body.children[1:]):
            self.notation.doubts.append("a derivative was read as reaching over the next one: add brackets")
        for name in reversed(names):
            body = self.derivative(binder, sign, name, body)
        return body

    def derivative(self, binder: ops.Binder, sign: Glyph, name: Glyphs, body: Tree) -> Tree:
        if not self.notation.declared(name, 0, len(name)) and self.notation.array_before(name):
            entry = self.inner(name, sign)  # a partial derivative is an entry of the gradient
            if entry.value is ops.ENTRY and not unknowns_in(body) and build(body, {}).sort.is_scalar:
                gradient = self.derivative(ops.GRADIENT, sign, [name[0].bare()], body)
                return node(ops.ENTRY, sign, gradient, *entry.children[1:])
        variable = self._real(self.variable(name, sign).value, sign)
        for unknown, glyph in unknowns_in(body).items():
            if isinstance(unknown, OpaqueName) or not unknown.arity:
                raise self.fail(f"{shown(unknown)} may depend on {variable}: declare it, or a map", glyph)
        if binder is ops.DERIVATIVE and not variable.sort.is_scalar:
            raise self.fail(rf"{variable} is a {variable.sort}: write \nabla_{{{variable}}} for a gradient", sign)
        self._require_no_hidden_use(variable, body)
        parts = list(body.walk())
        has_map = any(part.kind == "name" and is_map(part.value) for part in parts)
        if (has_map or body.kind == "name") and not any(part.value == variable for part in parts):
            raise self.fail(f"this does not show how it depends on {variable}: write it as in f({variable})", sign)
        is_gradient = body.value is ops.GRADIENT or body.glyph.text == r"\nabla"
        is_scalar = variable.sort.is_scalar or (not unknowns_in(body) and build(body, {}).sort.is_scalar)
        if binder is ops.GRADIENT and not (is_scalar or (is_gradient and body.kind != "product")):
            raise self.fail("a gradient is taken of a scalar: add brackets to show where it ends", sign)
        return node(binder, sign, body, leaf(variable, sign), leaf(variable, sign))

    def _real(self, variable: n.Symbol, sign: Glyph) -> n.Symbol:
        if variable.role != "real" or variable in self.notation.random:
            raise self.fail(f"the variable {variable} must be real, and not whole, small or random", sign)
        return variable

    def _require_no_hidden_use(self, variable: n.Symbol, body: Tree) -> None:
        names = {part.value: part.glyph for part in body.walk() if part.kind == "name"}
        if (hidden := defined_from(variable, names, self.notation.definitions)) is not None:
            cause = f"{shown(hidden)} is defined from {variable}, which is bound here"
            raise self.fail(f"{cause}: define a map, as in `define g({variable}) = ...`", names[hidden])


def _is_subscripted(glyph: Glyph) -> bool:
    return glyph.text in (r"\nabla", r"\partial") and bool(glyph.subscript)
