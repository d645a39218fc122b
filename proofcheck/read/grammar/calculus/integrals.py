r"""The grammar of \int."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, texts
from proofcheck.read.grammar.calculus.derivatives import DIFFERENTIALS, DerivativeParser
from proofcheck.read.grammar.expressions import leaf, node
from proofcheck.read.grammar.names import OpaqueName, shown
from proofcheck.read.grammar.syntax import Tree, unknowns_in

_INFINITY = ([r"\infty"], ["+", r"\infty"])
_MEASURES = v.commands("mu nu lambda")


class IntegralParser(DerivativeParser):
    def is_prefix(self, glyphs: Glyphs, i: int) -> bool:
        return glyphs[i].text == r"\int" or super().is_prefix(glyphs, i)

    def construct(self) -> Tree | None:
        sign = self.glyphs[self.at]
        return self.integral(sign) if sign.text == r"\int" else super().construct()

    def integral(self, sign: Glyph) -> Tree:
        start, limits = self.at + 1, self._limits(sign)
        end = self._differential(start)
        if end is None:
            name, self.at = self._in_numerator(sign), start + 1
        else:
            name, self.at = self.glyphs[end + 1], end + 2
        if name.superscripts or (self.peek() == "(" and not self.glyphs[self.at].padded):
            raise self.fail("only an integral over a variable is read, and none against a measure or a process", name)
        if end == start and self.peek() and self.peek() not in (*v.SIGNS, ",", ";"):
            raise self.fail("the integrand may follow its differential: put the differential last", name)
        if not limits and not sign.has_scripts and self.notation.names.of_glyph(name) is None:
            raise self.fail(f"an integral with no limits runs over a sort: declare {spell([name])}", name)
        with self._integrating(name, sign) as variable:
            if end is None:
                top, bottom = self.glyphs[start].arguments
                body = node(ops.DIVIDE, sign, self._or_one(top[:-2], sign), self.inner(bottom, sign))
            else:
                body = self.expression(start, end, sign) if start < end else self._or_one((), sign)
        for unknown, glyph in unknowns_in(body).items():
            if not isinstance(unknown, OpaqueName) and not unknown.arity:
                raise self.fail(f"{shown(unknown)} may depend on {variable}: declare it, or a map", glyph)
        if name.text in _MEASURES and all(part.value != variable for part in body.walk()):
            raise self.fail(f"{variable} may be a measure, and only an integral over a variable is read", name)
        self._require_no_hidden_use(variable, body)
        if not sign.has_scripts:
            self._doubt_if_indefinite(variable)
        elif not variable.sort.is_scalar:
            raise self.fail(f"an integral with limits needs a scalar variable, and {variable} is not one", name)
        return node(ops.INTEGRAL, sign, body, leaf(variable, sign), *limits)

    def _or_one(self, glyphs: Glyphs, sign: Glyph) -> Tree:
        return self.inner(glyphs, sign) if glyphs else leaf(n.Number("1"), sign)

    def _limits(self, sign: Glyph) -> list[Tree]:
        """None, for the whole line."""
        if not sign.has_scripts:
            return []
        if not sign.subscript or len(sign.superscripts) != 1:
            raise self.fail(r"an integral has two limits or none, as in \int_a^b", sign)
        (upper,) = sign.superscripts
        if texts(upper) not in _INFINITY:
            return [self.inner(sign.subscript, sign), self.inner(upper, sign)]
        is_line = texts(sign.subscript) == ["-", r"\infty"]
        return [] if is_line else [self.inner(sign.subscript, sign), leaf(n.Infinity(), sign)]

    def _differential(self, start: int) -> int | None:
        """Where the dt of this integral stands. A declared d is a factor, if there are too many."""
        outside = list(self.top_level(start, self.end))
        found = [i for i in outside if _is_differential(self.glyphs[i : min(i + 2, self.end)])]
        signs = [i for i in outside if self.glyphs[i].text in v.INTEGRALS]
        if self.notation.names.get("d") is not None and len(found) > len(signs) + 1:
            found = [i for i in found if self.glyphs[i].padded or self.glyphs[i].text != "d"]
        if start < self.end and self.glyphs[start].text == r"\frac" and not self._is_leibniz(self.glyphs[start]):
            has_own = _is_differential(self.glyphs[start].arguments[0][-2:])
            if has_own and (len(found) <= len(signs) or self.notation.names.get("d") is None):
                return None
        return next((i for count, i in enumerate(found) if count == sum(sign < i for sign in signs)), None)

    def _in_numerator(self, sign: Glyph) -> Glyph:
        r"""The t of \int \frac{dt}{t}."""
        fraction = self.glyphs[self.at + 1] if self.at + 1 < self.end else sign
        is_last = self.at + 2 >= self.end or self.glyphs[self.at + 2].text in v.SIGNS
        if fraction.text != r"\frac" or fraction.has_scripts or not is_last:
            raise self.fail(r"this integral has no differential: end it as in \, dt", sign)
        top, _ = fraction.arguments
        if not _is_differential(top[-2:]):
            raise self.fail(r"this integral has no differential: end it as in \, dt", sign)
        return top[-1]

    @contextmanager
    def _integrating(self, name: Glyph, sign: Glyph) -> Iterator[n.Symbol]:
        """The variable, which needs no declaration if it is a plain small letter."""
        notation, spelling = self.notation, spell([name])
        is_new = notation.declared([name], 0, 1) is None and name.letter.lstrip("\\").islower() and not name.subscript
        variable = n.Symbol(spelling, serial=-1) if is_new else self._real(self.variable([name], sign).value, sign)
        outer = notation.names, notation.varying
        if is_new:
            notation.names = notation.names.copy()
            notation.names.add(variable)
        notation.varying |= {spelling}
        try:
            yield variable
        finally:
            notation.names, notation.varying = outer

    def _doubt_if_indefinite(self, variable: n.Symbol) -> None:
        """An antiderivative has its variable outside too."""
        for formula in self.notation.formulas:
            if not v.INTEGRALS.intersection(texts(formula)) and self._mentions(formula, [variable]):
                self.notation.doubts.append(rf"\int was read as over all {variable}, and may be an antiderivative")


def _is_differential(pair: Glyphs) -> bool:
    return len(pair) == 2 and pair[0].text in DIFFERENTIALS and not pair[0].has_scripts and bool(pair[1].letter)
