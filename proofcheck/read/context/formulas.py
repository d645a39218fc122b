"""Terms and relations from glyphs, under a scope, with sorts for the names that it lacks."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise
from typing import cast

from proofcheck import operators as ops
from proofcheck.claims import matrices
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import entrywise
from proofcheck.errors import ProofcheckError
from proofcheck.read import vocabulary as v
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.entries import find_sequences
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_bracketed, spell, split_at_relations, texts
from proofcheck.read.grammar.guessing import Guesser
from proofcheck.read.grammar.names import INDEX_LETTERS, OpaqueName, Unknown, is_operator, pattern_of, shown
from proofcheck.read.grammar.parser import Parser, parse
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Comparison, Guesses, Tree, build, opaque_in, unknowns_in
from proofcheck.read.opaque.hypotheses import Source
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.opaque.sorts import OpaqueSorts
from proofcheck.read.source import Unreadable

MEMBERSHIP = "membership"  # the `note` of an \in whose set, such as an interval, is read as an event


def operator_of(relation: Glyph) -> n.Sign:
    if relation.text not in v.RELATIONS:
        raise Unreadable(f"the relation {relation.token.text} has no exact meaning that can be checked", relation.token)
    scripts = filter(None, (relation.subscript, *relation.superscripts))
    if not all(map(_is_remark, scripts)):
        raise Unreadable(f"the relation {spell([relation])} is outside the notation", relation.token)
    return cast(n.Sign, v.RELATIONS[relation.text])


def _is_remark(script: Glyphs) -> bool:
    return is_bracketed(script) or script[0].is_reference or spell(script) in ("!", "*", r"\mathrm{def}", "d e f")


def related(left: n.Term, relation: Glyph, right: n.Term, scope: ContextBuilder | None = None) -> n.Relation:
    operator = operator_of(relation)
    left, right = matrices.alike([left, right])
    try:
        if scope and scope.is_entrywise and operator in ("<=", "<", ">=", ">"):
            if relation.is_denial and not (left.sort.is_scalar and right.sort.is_scalar):
                raise ProofcheckError("the entrywise order is partial, so an inequality in it has no opposite")
            return entrywise(left, operator, right)
        return n.Relation(left, operator, right)
    except ProofcheckError as error:
        raise Unreadable(error.message, relation.token) from None


def read_term(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> n.Term:
    """A term whose names are all declared, or are operators that a hypothesis has used."""
    tree = parse(glyphs, scope.notation([glyphs]), at)
    operators = {Unknown(head.name, len(head.domain)): head for head in scope.opaque.is_settled if type(head) is n.Head}
    for name, glyph in unknowns_in(tree).items():
        if name not in operators:
            raise Unreadable(f"{shown(name)} is not declared: declare it above", glyph.token)
    return build(tree, operators)


def guess(comparisons: Sequence[Comparison], notation: Notation, scope: ContextBuilder) -> Guesses | None:
    if not any(unknowns_in(left, right) for left, _, right in comparisons):
        return {}
    return Guesser(comparisons, notation, scope.keys).guess()


def parse_chain(
    glyphs: Glyphs, notation: Notation, at: Glyph, parser: type[Parser] = Parser
) -> list[tuple[Tree, Glyph, Tree]]:
    sides, relations = split_at_relations(glyphs)
    if not relations:
        cause = f"{spell(glyphs)} is no relation" if glyphs else "a relation is missing here"
        raise Unreadable(f"{cause}: write one for each item, as in `a > 0, b > 0`", (glyphs or [at])[0].token)
    if texts(relations) == [r"\in"] and (notation.declared_set(sides[1]) or relations[0].note == MEMBERSHIP):
        events = parser((), notation).membership(parse(sides[0], notation, at, parser), sides[1], relations[0])
        return [_as_link(event, relations[0]) for event in events]
    for relation in relations:
        operator_of(relation)
    trees = [parse(side, notation, relations[max(0, i - 1)], parser) for i, side in enumerate(sides)]
    return list(zip(trees, relations, trees[1:], strict=False))


def _as_link(event: Tree, at: Glyph) -> tuple[Tree, Glyph, Tree]:
    op = next((op for op, operator in ops.COMPARISONS.items() if event.value is operator), None)
    left, right = event.children if op else (event, Tree("name", n.Number("0"), (), at))
    return left, Glyph(n.SIGNS[op or ">"], at.token), right


def settle(links: Sequence[tuple[Tree, Glyph, Tree]], notation: Notation, scope: ContextBuilder) -> Guesses:
    """Declare the new names of a hypothesis. A sort that the hypothesis forces is no guess."""
    comparisons = [(left, operator_of(relation), right) for left, relation, right in links]
    scope.doubt = scope.doubt or next(iter(notation.doubts), "")
    if not any(unknowns_in(left, right) for left, _, right in comparisons):
        return {}
    guesser = Guesser(comparisons, notation, scope.keys)
    guesses = guesser.guess()
    if guesses is None:
        return guesser.first_choices()
    forced = {unknown for unknown, name in guesses.items() if guesser.is_forced(unknown, name.sort)}
    arrays = {name for other in guesser.other_guesses(guesses) for name in other if not other[name].sort.is_scalar}
    declared = {}
    for unknown, name in guesses.items():
        if isinstance(unknown, OpaqueName):
            continue
        if scope.names.get(unknown.name) == unknown:
            scope.names.remove(unknown)
        elif scope.names.get(unknown.name) is not None:
            place = guesser.unknowns[unknown].token
            raise Unreadable(f"{shown(unknown)} is used here in two ways: declare it", place)
        declared[unknown] = scope.declare(name)
        scope.inferred.add(declared[unknown])
        if unknown in notation.multiplied or (name.sort.is_scalar and unknown in arrays):
            kind = "a map" if unknown in notation.multiplied else "a matrix or a vector"
            scope.ambiguous[declared[unknown]] = f"{shown(unknown)} is undeclared, and may be {kind}: declare it"
        # That n is a scalar does not settle whether it is whole.
        may_be_whole = name.sort.is_scalar and spell(pattern_of(name.name)) in INDEX_LETTERS - {"L", "M", "t"}
        if unknown not in forced or may_be_whole:
            scope.guessed[declared[unknown]] = None
    return declared


def read_hypotheses(
    items: Sequence[Glyphs],
    scope: ContextBuilder,
    at: Glyph,
    variables: Sequence[n.Symbol] = (),
    *,
    opaque: bool = True,
) -> list[tuple[n.Relation, Glyphs]]:
    """The relations in the items, each with the item that it came from."""

    def parsed() -> tuple[list[tuple[tuple[Tree, Glyph, Tree], Glyphs]], Notation]:
        notation = scope.notation(items)
        if variables:
            notation.names = scope.names.copy()
            notation.varying |= {variable.name for variable in variables}
            for variable in variables:
                notation.names.add(variable)
        pairs = (pair for item in items for pair in pairwise(split_at_relations(item)[0]))
        notation.sequences = find_sequences(pairs, notation, scope.keys)
        return [(link, item) for item in items for link in _parse_item(item, notation, at, opaque=opaque)], notation

    links, notation = parsed()
    guesses = settle([link for link, _ in links], notation, scope)
    if not any(opaque_in(a, b) for (a, _, b), _ in links):
        return [(related(build(a, guesses), sign, build(b, guesses), scope), item) for (a, sign, b), item in links]
    links, notation = parsed()  # an opaque term also depends on the names that were just declared
    return [(_with_opaque_terms(*link, notation, scope), item) for link, item in links]


def _parse_item(item: Glyphs, notation: Notation, at: Glyph, *, opaque: bool) -> list[tuple[Tree, Glyph, Tree]]:
    """If opaque terms do not help, the error is that of the plain grammar."""
    refusal = None
    try:
        links = parse_chain(item, notation, at)
        if not any(map(is_operator, unknowns_in(*(tree for a, _, b in links for tree in (a, b))))):
            return links
    except Unreadable as error:
        refusal = error
    if opaque:
        with suppress(Unreadable):
            return parse_chain(item, notation, at, OpaqueParser)
    if refusal:
        raise refusal
    return links


def _with_opaque_terms(left: Tree, sign: Glyph, right: Tree, notation: Notation, scope: ContextBuilder) -> n.Relation:
    """The relation under one reading. The scope keeps what it needs to build the others."""
    comparison, names = (left, operator_of(sign), right), opaque_in(left, right)
    sorts = OpaqueSorts([comparison], notation, {})
    readings = sorts.readings(names)
    guesses = readings[0] if readings else sorts.guess() or sorts.first_choices()
    relation = related(build(left, guesses), sign, build(right, guesses))
    heads = [guesses[name] for name in names]
    is_settled = len(readings or ()) == 1 and all(head.sort.is_named for head in heads)
    if names:
        guessed = scope.guessed.keys() & n.names_in(relation).keys()
        is_guessed = relation.op in ("=", "!=") and any(name.sort.is_scalar for name in guessed)
        sides = {side.head if isinstance(side, n.Apply) else side for side in relation.operands}
        if is_guessed and sorts.lenient:
            scope.opaque.may_be_arrays |= guessed & sides
        scope.opaque.sources[relation] = Source(comparison, is_settled, is_guessed)
        scope.opaque.is_settled |= dict.fromkeys(heads, is_settled)
    return relation


def read_constant(glyphs: Glyphs, scope: ContextBuilder, at: Glyph) -> n.Term:
    """A scalar. A new name in it is one too."""
    zero = Glyph("0", at.token)
    if not glyphs:
        raise Unreadable("a constant is missing here", at.token)
    return read_hypotheses([[*glyphs, Glyph(r"\ge", glyphs[0].token), zero]], scope, at)[0][0].lhs
