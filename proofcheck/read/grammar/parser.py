"""The whole grammar. Each layer adds one subject to the one below, from expressions on."""

from __future__ import annotations

from proofcheck.read import limits
from proofcheck.read.glyphs.glyph import Glyph, Glyphs
from proofcheck.read.grammar.calculus.integrals import IntegralParser
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.source import Unreadable

Parser = IntegralParser


def parse(glyphs: Glyphs, notation: Notation, at: Glyph, parser: type[Parser] = Parser) -> Tree:
    """`at` is the place to blame if there are no glyphs."""
    try:
        return parser(glyphs, notation).expression(0, len(glyphs), at)
    except RecursionError:
        raise Unreadable(f"this is nested past the limit of {limits.NESTING} levels", at.token) from None
