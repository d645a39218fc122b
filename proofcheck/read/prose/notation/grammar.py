"""The grammar of `review`. Where `check` refuses to choose, it takes the usual reading, or else an opaque term."""

from __future__ import annotations

from dataclasses import replace
from itertools import chain, islice, pairwise, takewhile

from proofcheck import operators as ops
from proofcheck.operators import linear
from proofcheck.operators.printing import Binding
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, is_transpose, spell, split, split_at_relations, texts
from proofcheck.read.grammar.expressions import ENDS_FACTORS
from proofcheck.read.grammar.names import OpaqueName, Unknown
from proofcheck.read.grammar.sort_hints import SortHints
from proofcheck.read.grammar.special.functions import OF_ANGLES, is_array
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.opaque.parser import WholeExpression
from proofcheck.read.opaque.signs import letters_in, may_bind
from proofcheck.read.opaque.terms import opaque_term
from proofcheck.read.prose.notation.analysis import AnalysisParser
from proofcheck.read.prose.notation.conventions import is_value, rows_of
from proofcheck.read.source import Unreadable

ROUNDINGS = {r"\lfloor": r"\mathrm{floor}", r"\lceil": r"\mathrm{ceil}"}
_TRIGONOMETRIC = v.commands("sin cos tan sinh cosh tanh arctan")
_TRACES = {name.replace("operatorname", "mathrm") for name in ops.BY_KEY["trace"].spellings}
_ENTRIES = v.words(r"i j k l \ell")
ONES = (r"\mathbf{1}", r"\boldsymbol{1}")
_COEFFICIENTS = v.words(r"\alpha \beta \gamma \eta \lambda \mu \rho \tau \omega t")
_SPACES = v.words("F H L X Y E U C W")  # as a subscript, each names a space or a kind of norm


class PaperParser(AnalysisParser):
    reads_series = True

    def expression(self, start: int, end: int, owner: Glyph) -> Tree:
        outer = self.at, self.end
        try:
            return super().expression(start, end, owner)
        except Unreadable:
            top = texts([self.glyphs[i] for i in self.top_level(start, end)])
            if start == end or "," in top or end - start == len(self.glyphs):
                raise
        self.at, self.end = outer
        return opaque_term(self.glyphs[start:end], self.notation, Binding.SUM)

    def end_factors(self, ambiguity: str) -> None:
        """What has two readings is opaque, but 3/2 x is (3/2) x."""
        is_fraction = self.at > 2 and self.glyphs[self.at - 2].text == "/" and self.glyphs[self.at - 3].text in v.DIGITS
        is_number = is_fraction and self.glyphs[self.at - 1].text in v.DIGITS
        if self.peek() and self.peek() not in ENDS_FACTORS and not is_number:
            raise WholeExpression

    def _opaque_factor(self) -> Tree | None:
        start, first = self.at, self.glyphs[self.at]
        found = None
        if first.text in _TRIGONOMETRIC and first.subscript is None:
            found = self._trigonometric(first)
        elif first.text == r"\langle" and _is_weight(self.glyphs[self.partner[start]].subscript):
            found = self._weighted_product(first)
        elif first.text == r"\sum" and r"\ne" in texts(first.subscript):
            found = self._sum_without_one(first)
        elif first.text in ROUNDINGS and not self.glyphs[self.partner[start]].subscript:
            argument, self.at = self.expression(start + 1, self.partner[start], first), self.partner[start] + 1
            found = self.scripted(
                Tree("name", OpaqueName(ROUNDINGS[first.text], 1, "scalar"), (argument,), first), first
            )
        elif first.text == "(" and _applies_operator(self.glyphs[start : self.end], self.notation.hints):
            found = self._applied(start, self.partner[start] + 1)
        elif first.text in ONES and not first.subscript and not self._group_at(start + 1):
            self.at += 1
            found = self.raised(Tree("name", OpaqueName(first.text, 0, "array"), (), first), first, first.superscripts)
        if found is None:
            self.at = start
        return found or super()._opaque_factor()

    def scripted(self, base: Tree, first: Glyph) -> Tree:
        """(A B)_{ij} and [A x]_i are entries."""
        last = self.glyphs[self.at - 1]
        indices = [each for each in last.subscript or () if each.text != ","]
        are_indices = 0 < len(indices) < 3 and all(each.text in _ENTRIES and not each.has_scripts for each in indices)
        names = (part for part in base.walk() if part.kind == "name" and isinstance(part.value, Unknown))
        has_matrix = any(part.glyph.letter.isupper() and not part.children for part in names)
        if not (are_indices and has_matrix and first.text in ("(", "[") and last.text in (")", "]")):
            return super().scripted(base, first)
        entry = Tree("node", ops.ENTRY, (base, *(self.inner([each], last) for each in indices)), first)
        return (
            self.raised(entry, first, last.superscripts)
            if all(map(_is_square, last.superscripts))
            else super().scripted(base, first)
        )

    def is_constant(self, letter: Glyph) -> bool:
        """Where the document uses it as the number, it has been set upright."""
        return False

    def built_in(self, first: Glyph) -> Tree | None:
        """Among matrices, the subscript of I_p is a size."""
        size = first.subscript or ()
        is_size = len(size) in (1, 3) and size[0].letter.islower() and size[0].text not in self.notation.bound
        if first.letter == "I" and is_size and self.notation.hints.linear and not self._group_at(self.at + 1):
            return super().built_in(replace(first, subscript=None))
        return super().built_in(first)

    def guessed(self, first: Glyph) -> Tree:
        """Nobody writes a(b) for a product. A name that is applied to one symbol is a map wherever it has brackets."""
        if first.letter and first.text not in (r"\Delta", r"\nabla") and self._group_at(self.at + 1):
            is_simple = _is_applied(self.glyphs, self.at)
            if is_simple and _is_coefficient(self.glyphs[self.at : self._group_at(self.at + 1)]):
                return self.named(self.notation.undeclared(self.glyphs, self.at, self.end))
            if not is_simple and list(map(texts, first.superscripts)) == [["2"]]:  # as in σ²(a + b)
                return self.named(self.notation.undeclared(self.glyphs, self.at, self.end))
            if is_simple or (self.notation.hints.may_be_map(first) and self._is_applied_elsewhere(first)):
                match = self.notation.undeclared(self.glyphs, self.at, self.end)
                arity = len(split(self.glyphs[self.at + 2 : self.partner[self.at + 1]], ",", ";"))
                if len(match.pattern[-1].superscripts) == len(first.superscripts):
                    return self.named(replace(match, name=Unknown(match.name.name, arity)))
        if first.is_word and not self._group_at(self.at + 1) and self._is_value_elsewhere(first):
            return self.named(self.notation.undeclared(self.glyphs, self.at, self.end))
        return super().guessed(first)

    def _is_value_elsewhere(self, word: Glyph) -> bool:
        """A word that ends a term somewhere is no operator."""
        rows = ([*row, None] for formula in self.notation.formulas for row in rows_of(formula))
        following = (after for row in rows for glyph, after in pairwise(row) if glyph and glyph.text == word.text)
        ends_term = (after is None or after.text in v.SIGNS or after.is_relation for after in following)
        return is_value(word) or any(ends_term)

    def _is_applied_elsewhere(self, name: Glyph) -> bool:
        rows = (row for formula in self.notation.formulas for row in rows_of(formula))
        places = ((row, i) for row in rows for i, glyph in enumerate(row) if glyph.text == name.text)
        return any(_is_applied(row, i) and spell(row[i : i + 1]) == spell([name]) for row, i in places)

    def _trigonometric(self, name: Glyph) -> Tree | None:
        """Of its brackets, or of all up to the next function."""
        start, close = self.at + 1, self._group_at(self.at + 1)
        ends = (i for i in self.top_level(start, self.end) if self.glyphs[i].text in (*_TRIGONOMETRIC, r"\cdot", "d"))
        end = close or min(self._end_of_product(self.at), next(ends, self.end))
        is_power = all(set(texts(script)) <= v.DIGITS for script in name.superscripts)
        if end == start or not is_power or self.glyphs[start].text in v.SIGNS:
            return None
        argument = self.expression(start + 1, end - 1, name) if close else self.expression(start, end, name)
        self.at = end
        tree = Tree("name", OpaqueName(name.text, 1, "scalar"), (argument,), name)
        if name.text in OF_ANGLES and not is_array(argument):
            tree = Tree("node", OF_ANGLES[name.text], (argument,), name)
        elif name.text == r"\tanh" and not is_array(argument):
            top, bottom = (Tree("node", each, (argument,), name) for each in (ops.SINH, ops.COSH))
            tree = Tree("node", ops.DIVIDE, (top, bottom), name)
        for script in name.superscripts:
            tree = Tree("node", ops.POWER, (tree, self.inner(script, name)), name)
        return self.scripted(tree, name) if close else tree

    def _weighted_product(self, first: Glyph) -> Tree | None:
        parts = self.arguments()
        last = self.glyphs[self.at - 1]
        if len(parts) != 2:
            return None
        return self.raised(self._bilinear(parts[0], last, parts[1]), first, last.superscripts)

    def _bilinear(self, left: Tree, closing: Glyph, right: Tree) -> Tree:
        weight = self.inner(closing.subscript or (), closing)
        return Tree("node", ops.INNER, (left, Tree("product", ("", ""), (weight, right), closing)), closing)

    def subscripted_norm(self, inside: Tree, first: Glyph, last: Glyph, pairs: int) -> Tree | None:
        """With nothing declared, the letters say whether this is the weighted or the dual norm of a vector."""
        if (tree := super().subscripted_norm(inside, first, last, pairs)) or pairs > 2 or not _ends_in_vector(inside):
            return tree
        if _is_weight(last.subscript):
            return Tree("node", linear.WEIGHTED_NORM, (inside, self.inner(last.subscript or (), last)), first)
        is_dual = texts(last.subscript) == ["*"] and self.notation.any_norm
        return Tree("node", linear.DUAL_NORM, (inside,), first) if is_dual else None

    def function(self, name: Glyph) -> Tree:
        """The trace of a quadratic form is that number."""
        close = self._group_at(self.at + 1)
        inside = self.glyphs[self.at + 2 : close - 1] if close and name.text in _TRACES else []
        opens_with_row = len(inside) > 1 and any(map(is_transpose, inside[0].superscripts)) and _is_vector(inside[0])
        if opens_with_row and _is_vector(inside[-1]) and not inside[-1].superscripts:
            self.at += 1
            return self.scripted(self.one_argument(name), name)
        return super().function(name)

    def iterated(self) -> Tree:
        r"""A \prod ends with the last factor that mentions its variable."""
        sign, outer = self.glyphs[self.at], self.end
        if sign.text == r"\prod":
            starts = [*self.top_level(self.at + 1, end := self._end_of_product(self.at)), end]
            starts = [*takewhile(lambda i: i == end or self.glyphs[i].text != r"\prod", starts)]
            ends = [stop for start, stop in pairwise(starts) if may_bind(sign) & letters_in(self.glyphs[start:stop])]
            if ends and starts[-1] == end:
                is_applied = self.glyphs[ends[-1] - 1].letter and self._group_at(ends[-1])
                self.end = self._group_at(ends[-1]) if is_applied else ends[-1]
                self.end += texts(self.glyphs[self.end : min(self.end + 1, outer)]) == ["!"]
        try:
            return super().iterated()
        finally:
            self.end = outer

    def limits(self, sign: Glyph) -> tuple[list[Glyph], Tree, Tree]:
        """An upper limit such as |S| or n/2 is some whole number."""
        variables, lower, upper = super().limits(sign)
        is_whole = all(_may_be_whole(part) for part in upper.walk())
        if is_whole or not sign.superscripts or not letters_in(sign.superscripts[0]).isdisjoint(self.notation.bound):
            return variables, lower, upper
        return variables, lower, Tree("name", OpaqueName(spell(sign.superscripts[0])), (), sign)

    def _sum_without_one(self, sign: Glyph) -> Tree | None:
        r"""`\sum_{j=1, j \ne i}^n` is the whole sum, less its term at i."""
        parts = [part for part in split(sign.subscript or (), ",", "\\\\") if part]
        sides, _ = split_at_relations(parts[-1])
        others = [side for side in sides if texts(side) != texts(parts[0][:1])]
        if (
            len(parts) != 2
            or len(sides) != 2
            or len(others) != 1
            or len(others[0]) != 1
            or letters_in(others[0]) & letters_in([*chain(*sign.superscripts)])
        ):
            return None
        glyphs, start = self.glyphs, self.at
        self.glyphs = [*glyphs[:start], replace(sign, subscript=parts[0]), *glyphs[start + 1 :]]
        try:
            if not self.has_limits(self.glyphs[start]):
                return None
            whole = self.iterated()
        finally:
            self.glyphs = glyphs
        body, variable, *_ = whole.children
        index = self.inner(others[0], sign)
        one = Tree("node", ops.SUM, (body, variable, index, index), sign)
        return Tree("node", ops.ADD, (whole, Tree("node", ops.NEGATE, (one,), sign)), sign)


def _is_applied(row: Glyphs, at: int) -> bool:
    """Whether one symbol, or a list, follows in round brackets."""
    if texts(row[at + 1 : at + 2]) != ["("]:
        return False
    inside = [
        glyph for depth, glyph in takewhile(lambda pair: pair[0], islice(depths(row[at + 1 :]), 1, None)) if depth == 1
    ]
    return "," in texts(inside) or (len(inside) == 1 and bool(inside[0].letter or inside[0].text in v.DIGITS))


def _applies_operator(row: Glyphs, hints: SortHints) -> bool:
    """As (T V)(s) does, which is no product."""
    if len(row) < 7 or texts(row[3:5]) != [")", "("] or not (row[1].letter and row[2].letter):
        return False
    return row[1].letter.isupper() and _is_applied(row, 3) and (row[2].text in hints.maps or row[2].letter in "VQUfg")


def _is_square(script: Glyphs) -> bool:
    return texts(script) == ["2"]


def _is_coefficient(term: Glyphs) -> bool:
    r"""In `\alpha_k (r^{(k)})^T`, the brackets only keep two superscripts apart."""
    has_both = len(term) == 4 and term[2].superscripts and term[3].superscripts
    return bool(has_both) and term[0].text in _COEFFICIENTS


def _is_weight(subscript: Glyphs | None) -> bool:
    """Whether the subscript of a norm or an inner product is a matrix."""
    if not subscript:
        return False
    first, is_inverse = subscript[0], ["-", "1"] in map(texts, subscript[-1].superscripts)
    is_capital = first.letter.lstrip("\\")[:1].isupper() and not first.text.startswith((r"\mathcal", r"\mathbb"))
    return is_inverse or (is_capital and len(subscript) == 1 and first.letter not in _SPACES)


def _is_vector(glyph: Glyph) -> bool:
    return glyph.letter.lstrip("\\")[:1].islower()


def _ends_in_vector(tree: Tree) -> bool:
    """Whether some term's last factor is not a capital, which may be a matrix."""
    if tree.kind == "name" or not tree.children:
        return not tree.glyph.letter.lstrip("\\")[:1].isupper()
    ends = (
        tree.children if tree.value is ops.ADD else tree.children[-1:] if tree.kind == "product" else tree.children[:1]
    )
    return tree.value is not ops.TRANSPOSE and tree.kind != "raised T" and any(map(_ends_in_vector, ends))


def _may_be_whole(part: Tree) -> bool:
    if part.kind == "name":
        return not part.children and not (isinstance(part.value, Unknown) and part.value.arity)
    return part.kind == "product" or part.value in (ops.ADD, ops.NEGATE, ops.POWER)
