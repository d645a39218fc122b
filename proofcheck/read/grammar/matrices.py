r"""The grammar of matrices written out, of \det and \lambda_{\max}, and of weighted, dual and ℓp norms."""

from __future__ import annotations

import re

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators import linear
from proofcheck.read.glyphs.glyph import CELL, GAP, ROW, Glyph, Glyphs, spell, split, texts
from proofcheck.read.grammar.expressions import NORMS, group_at, leaf, node
from proofcheck.read.grammar.maps import MapParser
from proofcheck.read.grammar.syntax import Tree, build, may_be_square, unknowns_in
from proofcheck.read.source import Unreadable

_FENCED = ("pmatrix", "bmatrix", "vmatrix", "psmallmatrix", "bsmallmatrix")
_BARE = ("matrix", "smallmatrix", "array")  # these are matrices only between brackets
_EXTREME = re.compile(r"(?:\\|\\mathrm\{|\\text\{)?(min|max)\}?")
_SPECTRAL = {
    (r"\lambda", "min"): linear.LEAST_EIGENVALUE,
    (r"\lambda", "max"): linear.LARGEST_EIGENVALUE,
    (r"\sigma", "min"): linear.LEAST_SINGULAR_VALUE,
    (r"\sigma", "max"): linear.LARGEST_SINGULAR_VALUE,
}
_MAX_CELLS = 400
_DOTS = re.compile(r"\\\w*dots\w*(\{.*\})?|\.{2,}|(\\cdot){2,}|[⋱⋰]")


def _environment(glyph: Glyph) -> str:
    return glyph.arguments[0][0].text if glyph.is_environment else ""


def _is_matrix(glyphs: Glyphs, at: int) -> bool:
    name = _environment(glyphs[at])
    return name in _FENCED or (
        name in _BARE and at > 0 and texts(glyphs[at - 1 : at + 2 : 2]) in (["(", ")"], ["[", "]"])
    )


class MatrixParser(MapParser):
    def masked(self, glyphs: Glyphs) -> list[Glyph]:
        return [Glyph("0", a.token) if _is_matrix(glyphs, i) else a for i, a in enumerate(super().masked(glyphs))]

    def construct(self) -> Tree | None:
        first = self.glyphs[self.at]
        if _is_matrix(self.glyphs, self.at):
            return self._written_out(first)
        if first.text == r"\det":
            tree = self.function(first)
            if not any(part.value is linear.DETERMINANT and may_be_square(*part.children) for part in tree.walk()):
                raise self.fail("a determinant needs a square matrix", first)
            return tree
        return self._spectral(first) or super().construct()

    def _written_out(self, block: Glyph) -> Tree:
        rows = split([glyph for glyph in block.arguments[1] if glyph.text != GAP], ROW)
        cells = [split(row, CELL) for row in rows if row]
        if not cells or any(len(row) != len(cells[0]) for row in cells):
            raise self.fail("the rows of this matrix do not have the same number of cells", block)
        if len(cells) * len(cells[0]) > _MAX_CELLS:
            raise self.fail(f"this matrix is past the limit of {_MAX_CELLS} cells", block)
        if not all(map(any, (*cells, *zip(*cells, strict=True)))):
            raise self.fail("this matrix has an empty row or column", block)
        if any(_DOTS.fullmatch(spell(cell).replace(" ", "")) for row in cells for cell in row):
            raise self.fail("a matrix with dots in it has no known size", block)
        self.at += 1
        zero = leaf(n.Number("0"), block)
        trees = tuple(self.inner(cell, block) if cell else zero for row in cells for cell in row)
        tree = Tree("blocks", len(cells[0]), trees, block)
        return self.scripted(node(linear.DETERMINANT, block, tree) if _environment(block) == "vmatrix" else tree, block)

    def _spectral(self, name: Glyph) -> Tree | None:
        r"""Before a scalar in brackets, \lambda_{\max} is a factor like any other."""
        start, end = self.at, _EXTREME.fullmatch(spell(name.subscript or ()).replace(" ", ""))
        operator = end and _SPECTRAL.get((name.text, end[1]))
        is_written_out = start + 1 < self.end and _is_matrix(self.glyphs, start + 1)
        if not operator or not (is_written_out or group_at(self.glyphs[: self.end], start + 1)):
            return None
        scripts = ("".join(texts(script)) for script in name.superscripts)
        if self.notation.declared(self.glyphs, start, self.end) or not all(
            re.fullmatch(r"-?[\d/]+", s) for s in scripts
        ):
            return None
        self.at += 1
        parts = [self.factor()] if is_written_out else self.arguments()
        if len(parts) != 1 or not may_be_square(parts[0]):
            self.at = start
            return None
        tree = node(operator, name, parts[0])
        for script in name.superscripts:
            tree = node(ops.POWER, name, tree, self.inner(script, name))
        return tree if is_written_out else self.scripted(tree, name)

    def norm(self, inside: Tree, first: Glyph, last: Glyph, pairs: int) -> Tree:
        return self.subscripted_norm(inside, first, last, pairs) or super().norm(inside, first, last, pairs)

    def subscripted_norm(self, inside: Tree, first: Glyph, last: Glyph, pairs: int) -> Tree | None:
        """None unless the names are declared: the same subscripts on a matrix or a function mean other norms."""
        if not last.subscript or spell(last.subscript) in NORMS or pairs > 2 or unknowns_in(inside):
            return None
        try:
            if not build(inside, {}).sort.is_vector:
                return None
            if spell(last.subscript) in ("*", r"\star"):
                return node(linear.DUAL_NORM if self.notation.any_norm else linear.EUCLIDEAN_DUAL, first, inside)
            subscript = self.inner(_without_ell(last.subscript), last)
            if unknowns_in(subscript):
                return None
            tree = Tree("subscripted norm", None, (inside, subscript), first)
            _, mark = build(tree, {}).operands
        except Unreadable:
            return None
        return tree if mark.sort.is_square or is_exponent(mark) else None


def _without_ell(subscript: Glyphs) -> Glyphs:
    r"""\ell_p and \ell^p are p."""
    first = subscript[0]
    scripts = [script for script in (first.subscript, *first.superscripts) if script]
    return scripts[0] if texts(subscript) == [r"\ell"] and len(scripts) == 1 else subscript


def is_exponent(mark: n.Term) -> bool:
    """A running index or a dimension names some other norm, and a number below 1 none."""
    names = n.names_in(mark)
    if not names:
        return (value := n.rational_value(mark)) is not None and value >= 1
    return all(isinstance(name, n.Symbol) and name.role in ("real", "integer") for name in names)
