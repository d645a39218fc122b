"""The grammar of expectations, integrals, and sums and extrema over sets, which `check` leaves opaque."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.claims.averages import COVARIANCE, EXPECTATION, INFIMUM, INTEGRAL, SUPREMUM, TOTAL
from proofcheck.operators import Operator
from proofcheck.operators.printing import Binding
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, split, split_at_relations, texts
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.opaque.signs import letters_in
from proofcheck.read.opaque.terms import opaque_term
from proofcheck.read.source import Unreadable

_VARIANCES = {r"\mathrm{Var}": 1, r"\mathrm{var}": 1, r"\mathbb{V}": 1, r"\mathrm{Cov}": 2, r"\mathrm{cov}": 2}
_EXTREMA = {r"\sup": SUPREMUM, r"\max": SUPREMUM, r"\inf": INFIMUM, r"\min": INFIMUM}
_EXPECTATIONS = (r"\mathbb{E}", r"\mathrm{E}", r"\mathbf{E}")


class AveragesParser(OpaqueParser):
    def _opaque_factor(self) -> Tree | None:
        start, first = self.at, self.glyphs[self.at]
        found = None
        if not self.notation.declared(self.glyphs, start, self.end):
            is_square = start + 1 < self.end and self.glyphs[start + 1].text in ("[", r"\{")
            if first.text in _EXPECTATIONS[:2] or (first.letter == "E" and is_square):
                found = self._expectation(first)
            elif first.text in _VARIANCES and start + 1 not in self._events:
                found = self._variance(first)
            elif first.text == r"\sum" and not self._has_limits(first):
                found = self._over_set(first, TOTAL)
            elif (
                first.text in _EXTREMA
                and first.subscript
                and not self._binds_beyond(start, self._end_of_product(start))
            ):
                found = self._over_set(first, _EXTREMA[first.text])
            elif first.text == r"\int":
                found = self._integral(first)
        if found is None:
            self.at = start
        return found or super()._opaque_factor()

    def _sign(self, glyph: Glyph) -> Tree:
        return opaque_term([glyph], self.notation, Binding.ATOM)

    def _expectation(self, sign: Glyph) -> Tree | None:
        start, close = self.at, self._group_at(self.at + 1)
        if sign.superscripts or start + 1 == self.end:
            return None
        is_conditional = start + 1 in self._events
        # An inner one that is conditional is random itself, so it stays opaque.
        if (is_conditional or sign.subscript) and any(
            self._group_at(i + 1) > start for i in range(start) if self.glyphs[i].letter == "E"
        ):
            return None
        if is_conditional:
            return self._conditional(sign, close)
        is_round = bool(close) and self.glyphs[start + 1].text == "("
        has_sum = is_round and not v.SIGNS.isdisjoint(texts(self.glyphs[start + 2 : close - 1]))
        goes_on = is_round and (self.glyphs[close - 1].has_scripts or (has_sum and close < self._end_of_product(start)))
        self.at = start + 1
        if close and not goes_on:
            return self.scripted(Tree("node", EXPECTATION, (self.one_argument(sign), self._sign(sign)), sign), sign)
        return None if self._is_nested(start) else Tree("node", EXPECTATION, (self.product(), self._sign(sign)), sign)

    def _conditional(self, sign: Glyph, close: int) -> Tree | None:
        """The condition joins the subscript, since both only say which distribution is meant."""
        body, *conditions = split(self.glyphs[self.at + 2 : close - 1], "|")
        if len(conditions) != 1:
            return None
        given = replace(sign, subscript=[*(sign.subscript or ()), Glyph(";", sign.token), *conditions[0]])
        tree = Tree("node", EXPECTATION, (self.inner(body, sign), self._sign(given)), sign)
        self.at = close
        return self.scripted(tree, sign)

    def _is_nested(self, start: int) -> bool:
        return start > 0 and self.glyphs[start - 1].text in v.FUNCTIONS | {"/"}

    def _variance(self, sign: Glyph) -> Tree | None:
        if not self._group_at(self.at + 1) or sign.has_scripts:
            return None
        self.at += 1
        parts = self.arguments()
        is_whole = len(parts) == _VARIANCES[sign.text]
        return self.scripted(Tree("node", COVARIANCE, tuple(parts), sign), sign) if is_whole else None

    def _has_limits(self, sign: Glyph) -> bool:
        try:
            super(OpaqueParser, self).limits(sign)
        except Unreadable:
            return False
        return True

    def _over_set(self, sign: Glyph, operator: Operator) -> Tree | None:
        sides, relations = split_at_relations(split(sign.subscript or (), ":")[0])
        sides = sides[1:] if len(sides) == 3 and set(texts(sides[0])) <= v.DIGITS else sides
        subject = sides[0][1:-1] if texts(sides[0][:1]) == ["("] else sides[0]
        names = split(subject, ",")
        are_letters = all(len(name) == 1 and name[0].letter and not name[0].subscript for name in names)
        is_pair = len(sides) == 2 and texts(relations[:1]) == ["<"] and texts(sides[1]) in (["j"], ["k"], ["l"])
        if len(sides) > 2 or self.at + 1 == self.end or not are_letters or is_pair:
            return None
        self.at += 1
        return Tree(
            "node",
            operator,
            (self.term() if self.peek() == "-" else self.product(), self._sign(sign), *self._bound_names(names)),
            sign,
        )

    def _integral(self, sign: Glyph) -> Tree | None:
        start, end = self.at + 1, self._end_of_product(self.at)
        differential = self.glyphs[max(start, end - 2) : end]
        if end - start < 3 or differential[0].text not in ("d", r"\mathrm{d}") or not differential[1].letter:
            return None
        variable, limits = differential[1], [spell(each) for each in (sign.subscript or (), *sign.superscripts)]
        is_reversed = len(limits) == 2 and all(map(str.isdigit, limits)) and int(limits[0]) > int(limits[1])
        is_process = variable.letter.isupper() or variable.subscript is not None
        # If the integrand does not show its variable, any of its names may depend on it.
        if is_reversed or is_process or variable.letter not in letters_in(self.glyphs[start : end - 2]):
            return None
        body = self.expression(start, end - 2, sign)
        self.at = end
        return Tree("node", INTEGRAL, (body, self._sign(sign), *self._bound_names([differential[1:]])), sign)

    def _bound_names(self, names: list[Glyphs] | list[list[Glyph]]) -> list[Tree]:
        trees = [self.inner([replace(name[0])], name[0]) for name in names]
        if not all(tree.kind == "name" and not tree.children for tree in trees):
            raise self.fail("this is no variable", names[0][0])
        return trees
