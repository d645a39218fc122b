"""The directives on random quantities: `random`, `independent`, `filtration` and `measurable`."""

from __future__ import annotations

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Property
from proofcheck.operators.sorts import SCALAR
from proofcheck.read.context import declarations as d
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.formulas import read_term
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, split
from proofcheck.read.grammar.names import shown
from proofcheck.read.grammar.parser import Parser
from proofcheck.read.grammar.syntax import build, unknowns_in
from proofcheck.read.source import Unreadable


def declare_random(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    word, items = d.take_word(glyphs, *d.SORT_WORDS)
    if not word:
        raise Unreadable("`random` needs a sort, as in `random scalar X` or `random vector g_k`", at.token)
    d.declare_items(word, items, scope, at, is_random=True)


def declare_filtration(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    for item in split(glyphs, ","):
        spelling, indices = d.name_in(item, scope, at)
        if len(indices) != 1 or len(item) != 1:
            cause = "a filtration is a family with one index"
            raise Unreadable(rf"{cause}, as in `index k` and then `filtration \mathcal{{F}}_k`", item[0].token)
        family = scope.declare(n.Filtration(spelling, SCALAR), is_random=True)
        assert isinstance(family, n.Head)
        time = scope.fresh(n.Symbol(spell([glyph for glyph in indices[0] if glyph.letter][:1]), SCALAR, "index"))
        scope.hold(Property("filtration", (family(time),), (time,)), d.place_of(item))


def hold_measurable(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    parts = split(glyphs, ":")
    past = _quantity_or_past(parts[1], scope, at) if len(parts) == 2 and parts[1] else None
    if not isinstance(past, n.Apply) or not isinstance(past.head, n.Filtration):
        raise Unreadable(r"write it as in `measurable x_k: \mathcal{F}_k`, below `filtration \mathcal{F}_k`", at.token)
    for item in split(parts[0], ","):
        scope.hold(Property("measurable", (read_term(item, scope, at), past)), d.place_of(item))


def hold_independent(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> None:
    items = split(glyphs, ",")
    terms = tuple(_quantity_or_past(item, scope, at) for item in items)
    for term, item in zip(terms, items, strict=True):
        if not scope.context.is_random(term):
            raise Unreadable(f"{term} is not random: declare it, as in `random scalar {term}`", item[0].token)
    if len(terms) > 1:
        scope.hold(Property("independent", terms), d.place_of(glyphs))
        return
    (member,) = terms
    indices = tuple(name for name in n.names_in(member) if isinstance(name, n.Symbol) and name.role == "index")
    if not indices or any(isinstance(name, n.Filtration) for name in n.names_in(member)):
        raise Unreadable("`independent` needs a list or a family, as in `independent X, Y` or `X_i`", at.token)
    scope.hold(Property("independent family", terms, indices), d.place_of(glyphs))


def _quantity_or_past(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> n.Term:
    tree = Parser((), scope.notation([glyphs])).quantity_or_past(glyphs, at)
    for name, glyph in unknowns_in(tree).items():
        raise Unreadable(f"{shown(name)} is not declared: declare it above", glyph.token)
    return build(tree, {})
