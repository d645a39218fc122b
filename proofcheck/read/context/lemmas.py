"""The bindings of `apply NAME: A_k = H_k(S), y = P^\\top x`."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.claims import nodes as n
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.declarations import is_name
from proofcheck.read.context.formulas import read_term
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, split, split_at_relations, texts
from proofcheck.read.source import Unreadable


def read_bindings(
    items: Sequence[Glyphs], lemma: ContextBuilder, scope: ContextBuilder, at: Glyph
) -> tuple[tuple[n.Term, n.Term], ...]:
    return tuple(_binding(item, lemma, scope, at) for item in items)


def _binding(item: Glyphs, lemma: ContextBuilder, scope: ContextBuilder, at: Glyph) -> tuple[n.Term, n.Term]:
    sides, relations = split_at_relations(item)
    if texts(relations) != ["="]:
        raise Unreadable(
            r"write each binding as an equation, as in `apply NAME: y = P^\top x`", (item or [at])[0].token
        )
    target = read_term(sides[0], _with_parameters(sides[0], lemma), at)
    parameters = target.operands
    symbols = [part for part in parameters if isinstance(part, n.Symbol)]
    if not isinstance(target, n.Symbol | n.Dimension | n.Apply) or len(set(symbols)) < len(parameters):
        cause = f"{target} is not a symbol of the lemma, or a member or a map's value at distinct symbols"
        raise Unreadable(f"{cause}: write one such as y, A_k or f(u)", item[0].token)
    inner = scope.copy() if symbols else scope
    for symbol in symbols:
        inner.names.add(symbol)
    value = read_term(sides[1], inner, relations[0])
    value = n.fit(value, target.sort)
    if [key == "1" for key in value.sort] != [key == "1" for key in target.sort]:
        raise Unreadable(f"{target} is a {target.sort} in the lemma, and {value} is a {value.sort}", relations[0].token)
    return target, value


def _with_parameters(target: Glyphs, lemma: ContextBuilder) -> ContextBuilder:
    """The u of f(u) needs no declaration."""
    match = lemma.notation().declared(target, 0, len(target)) if target else None
    if match is None or not isinstance(match.name, n.Head) or not match.name.domain:
        return lemma
    inner = lemma.copy()
    for glyphs, sort in zip(split(target[len(match.pattern) + 1 : -1], ","), match.name.domain, strict=False):
        if is_name(glyphs) and lemma.names.get(spell(glyphs)) is None:
            inner.names.add(lemma.fresh(n.Symbol(spell(glyphs), sort)))
    return inner
