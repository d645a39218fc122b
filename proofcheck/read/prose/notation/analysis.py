r"""The grammar of definite integrals, evaluation bars, extrema over an interval or the whole space, and \arg\min."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators.printing import Binding
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, split, split_at_relations, texts
from proofcheck.read.grammar.calculus.derivatives import DIFFERENTIALS
from proofcheck.read.grammar.expressions import leaf, node
from proofcheck.read.grammar.extrema import without_arg
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.opaque.parser import WholeExpression
from proofcheck.read.opaque.signs import letters_in
from proofcheck.read.opaque.terms import opaque_term
from proofcheck.read.prose.assertions import relations_in, subjects_of
from proofcheck.read.prose.calculus.operators import AT, DEFINITE, EITHER, EXTREMA, OPEN, OPTIMISERS, PARTIAL
from proofcheck.read.prose.notation.averages import AveragesParser
from proofcheck.read.prose.notation.conventions import rows_of

_INFINITY = ([r"\infty"], ["+", r"\infty"])


class AnalysisParser(AveragesParser):
    def _opaque_factor(self) -> Tree | None:
        start, first = self.at, self.glyphs[self.at]
        if first.text in ("(", "[") and self.glyphs[self.partner[start]].subscript:
            return self._attempt(self._evaluation) or super()._opaque_factor()
        if without_arg(self.glyphs[start : self.end]):
            exact = self._attempt(self._optimiser)
        elif first.text in EXTREMA and first.subscript:
            exact = self._attempt(self._extremum)
        elif (
            first.text == r"\int"
            and first.subscript
            and len(first.superscripts) == 1
            and ";" not in texts(first.subscript)
        ):
            exact = self._attempt(self._definite)
        else:
            exact = None
        if exact is None:
            return super()._opaque_factor()
        end, self.at = self.at, start
        if exact.value is DEFINITE:
            loose = self._integral(first)
        else:
            loose = super()._opaque_factor() if exact.value in EXTREMA.values() else None
        if loose is None or self.at != end:
            loose = opaque_term(self.glyphs[start:end], self.notation, Binding.BINDER)
        self.at = end
        return node(EITHER, first, exact, loose)

    def _attempt(self, read: Callable[[], Tree | None]) -> Tree | None:
        place = self.at, self.end
        try:
            tree = self._if_readable(read)
        except WholeExpression:
            tree = None
        if tree is None:
            self.at, self.end = place
        return tree

    def _variable(self, name: Glyph) -> Tree:
        tree = self.inner([name], name)
        if tree.kind != "name" or tree.children or not name.letter:
            raise self.fail("this is no variable", name)
        return tree

    def _definite(self) -> Tree | None:
        sign, start = self.glyphs[self.at], self.at + 1
        (upper,), end = sign.superscripts, self._differential(start)
        if end is None:
            name, self.at = self._in_numerator(sign), start + 1
            top, bottom = self.glyphs[start].arguments
            body = node(ops.DIVIDE, sign, self._or_one(top[:-2], sign), self.inner(bottom, sign))
        else:
            name, self.at = self.glyphs[end + 1], end + 2
            body = self.expression(start, end, sign) if start < end else self._or_one((), sign)
        is_followed = self.peek() and self.peek() not in v.SIGNS and (end == start or self.peek() == "(")
        if is_followed or name.has_scripts or name.letter.isupper() or name.letter in (r"\mu", r"\nu"):
            return None
        high = leaf(n.Infinity(), sign) if texts(upper) in _INFINITY else self.inner(upper, sign)
        return node(DEFINITE, sign, body, self._variable(name), self.inner(sign.subscript or (), sign), high)

    def _evaluation(self) -> Tree | None:
        """[F]_a^b, and [F]_{x = a}."""
        first, close = self.glyphs[self.at], self.partner[self.at]
        last, inside = self.glyphs[close], self.glyphs[self.at + 1 : close]
        (*named, low), relations = split_at_relations(last.subscript or ())
        names = named[0] if texts(relations) == ["="] else self._integrated(inside) if last.superscripts else ()
        if len(names) != 1 or len(relations) > 1 or len(last.superscripts) > 1:
            return None
        body, variable = self.expression(self.at + 1, close, first), self._variable(names[0])
        self.at, start = close + 1, self.inner(low, last)
        if not last.superscripts:
            return node(AT, first, body, variable, start)
        high = split_at_relations(last.superscripts[0])[0][-1]
        if texts(high) in _INFINITY:
            slope = node(PARTIAL, first, body, variable)
            exact = node(DEFINITE, first, slope, variable, start, leaf(n.Infinity(), first))
            loose = opaque_term([first, *inside, replace(last, superscripts=())], self.notation, Binding.ATOM)
            return node(EITHER, first, exact, loose)
        below, above = (node(AT, first, body, variable, end) for end in (start, self.inner(high, last)))
        return node(ops.ADD, first, above, node(ops.NEGATE, first, below))

    def _integrated(self, inside: Glyphs) -> Glyphs:
        """The variables of the integrals in sight that stand here too."""
        rows = (row for formula in self.notation.formulas if r"\int" in texts(formula) for row in rows_of(formula))
        after = (row[i + 1] for row in rows for i, glyph in enumerate(row[:-1]) if glyph.text in DIFFERENTIALS)
        return [*{each.text: each for each in after if each.letter in letters_in(inside)}.values()]

    def _extremum(self) -> Tree | None:
        sign = self.glyphs[self.at]
        if (domain := self._domain(sign)) is None:
            return None
        self.at += 1
        return node(EXTREMA[sign.text], sign, self.term() if self.peek() == "-" else self.product(), *domain)

    def _optimiser(self) -> Tree | None:
        r"""It reaches to the end, since nobody adds a number to an \arg\min."""
        sign, *body = without_arg(self.glyphs[self.at : self.end])
        first = self.glyphs[self.at]
        below = sign.subscript or sign.label or first.subscript or first.label
        sides, relations = split_at_relations(below)
        if not body or len(sides) > 2 or len(sides[0]) != 1 or self.at:
            return None
        variable = self._variable(sides[0][0])
        domain = self._domain(replace(sign, subscript=below))
        self.at = self.end
        cost = self.expression(self.end - len(body), self.end, sign)
        # A set with no reading is known by its spelling.
        ends = domain[1:] if domain else [leaf(n.Symbol(spell([*relations, *sides[-1]])), sign)] * 2
        return node(OPTIMISERS[sign.text], sign, cost, variable, *ends)

    def _domain(self, sign: Glyph) -> list[Tree] | None:
        """The variable and its two ends, if it runs over an interval or the whole space."""
        below = sign.subscript or ()
        sides, relations = split_at_relations(below)
        name = sides[len(sides) // 3]
        indices = (part.text for glyph in every_glyph(self.glyphs) if glyph.letter for part in glyph.subscript or ())
        if len(name) != 1 or len(split(below, ",")) > 1 or sign.superscripts:
            return None
        if name[0].text in self.notation.index_letters and name[0].text in indices:
            return None
        variable = self._variable(name[0])
        ends = {"<": variable, ">": variable}
        for bound in relations_in(below, sign.token.place, ""):
            comparison = v.RELATIONS[bound.relation.text] if bound.relation else "="
            op, is_closed = comparison[0], comparison.endswith("=")
            is_left = spell(bound.left) == spell(name)
            if op not in ends or spell(name) not in (spell(bound.left), spell(bound.right)):
                return None
            end = self.inner(bound.right if is_left else bound.left, sign)
            ends[op if is_left else "<>"[op == "<"]] = end if is_closed else node(OPEN, sign, end)
        is_bounded = any(end is not variable for end in ends.values())
        return [variable, ends[">"], ends["<"]] if is_bounded or subjects_of(below) or not relations else None
