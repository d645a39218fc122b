"""Parse the sides of some links and their conditions together, under one scope."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Step, Unread
from proofcheck.read import vocabulary as v
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.cases import Bound
from proofcheck.read.context.entries import find_sequences
from proofcheck.read.context.formulas import guess, operator_of, parse_chain, related
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import WORDS, Glyph, Glyphs, spell, split_at_relations
from proofcheck.read.grammar.guessing import Guesser
from proofcheck.read.grammar.names import OpaqueName, Unknown, is_operator, shown
from proofcheck.read.grammar.parser import Parser, parse
from proofcheck.read.grammar.syntax import Comparison, Guesses, Tree, build, unknowns_in
from proofcheck.read.layout.links import Link
from proofcheck.read.source import Unreadable

# Equal in distribution, in probability, up to a constant, almost surely, and not identically equal.
_WEAKER = v.words(r"d \mathrm{d} D \mathcal{D} \mathcal{L} p P \mathbb{P} c + \cdot a.s a.e \equiv")


def label_doubt(relation: Glyph) -> str:
    """What stands over a relation is a reason, unless it may weaken the relation, as "a.s." does."""
    label = relation.label or next(filter(None, relation.superscripts), ())
    is_weaker = spell(label).replace(" ", "").rstrip(".") in _WEAKER or any(
        w.words_of(glyph) in (["law"], ["dist"]) for glyph in label
    )
    is_asked_for = spell(label) == "!" and relation.text == "="
    if is_weaker or is_asked_for or any(glyph.text == WORDS and w.may_restrict(glyph) for glyph in label):
        return f"the {spell(label)} on its relation may weaken it, and was not read"
    return ""


class _Side(NamedTuple):
    term: n.Term | Unreadable
    text: str


class Reading:
    parser = Parser

    def __init__(self, links: Sequence[Link], bounds: Sequence[Bound], scope: ContextBuilder, *, as_maps: bool) -> None:
        self.links, self.scope, self.chain = links, scope, links[0].chain
        sides = {id(side): side for link in links for side in (link.left, link.right)}
        self.notation = scope.notation([*sides.values(), *(bound.glyphs for bound in bounds)])
        self.notation.as_maps = as_maps
        pairs: list[tuple[Glyphs, Glyphs]] = [(link.left, link.right) for link in links]
        pairs += (pair for bound in bounds for pair in pairwise(split_at_relations(bound.glyphs)[0]))
        self.notation.sequences = find_sequences(pairs, self.notation, scope.keys)
        self.doubt = ""
        self.conditions: list[tuple[Tree, Glyph, Tree]] = []
        for bound in bounds:
            self.doubt = self.doubt or label_doubt(bound.relation)
            try:
                self.conditions += parse_chain(bound.glyphs, self.notation, links[0].relation, self.parser)
            except Unreadable:
                self.doubt = self.doubt or f"its condition {spell(bound.glyphs)} could not be read"
        # A condition that was misread may be stronger than the author's, so it is not assumed either.
        self.doubt = self.doubt or next(iter(self.notation.doubts), "")
        if self.doubt:
            self.conditions = []
        self.shared = [(left, v.RELATIONS[relation.text], right) for left, relation, right in self.conditions]
        self.trees: dict[int, Tree | Unreadable] = {}
        self.doubts: dict[int, str] = {}
        self.sides: dict[int, _Side] = {}

    @classmethod
    def each(cls, links: Sequence[Link], bounds: Sequence[Bound], scope: ContextBuilder) -> Iterator[list[Step]]:
        """A step for each link under the likeliest sorts, and then under each other sort that a proof must cover."""
        likeliest = cls(links, bounds, scope, as_maps=False)
        yield from likeliest.steps()
        if likeliest.notation.multiplied:
            yield from cls(links, bounds, scope, as_maps=True).steps()

    def _tree(self, side: list[Glyph], link: Link) -> Tree:
        if id(side) not in self.trees:
            self.notation.doubts.clear()
            try:
                self.trees[id(side)] = parse(side, self.notation, link.relation, self.parser)
            except Unreadable as error:
                self.trees[id(side)] = error
            self.doubts[id(side)] = next(iter(self.notation.doubts), "")
        tree = self.trees[id(side)]
        if isinstance(tree, Unreadable):
            raise tree
        return tree

    def comparison(self, link: Link) -> list[Comparison]:
        trees = []
        for side in (link.left, link.right):
            try:
                trees.append(self._tree(side, link))
            except Unreadable:
                continue
        if len(trees) == 2 and link.relation.text in v.RELATIONS:
            return [(trees[0], v.RELATIONS[link.relation.text], trees[1])]
        return [(tree, "", tree) for tree in trees]

    def steps(self) -> Iterator[list[Step]]:
        own = [self.comparison(link) for link in self.links]
        comparisons = [*self.shared, *(comparison for part in own for comparison in part)]
        if (joint := guess(comparisons, self.notation, self.scope)) is not None:
            others = Guesser(comparisons, self.notation, self.scope.keys).other_guesses(joint) if joint else []
            for guesses in (joint, *others):
                self.sides = {}
                yield [self.step(link, guesses) for link in self.links]
            return
        apart = []
        for link, part in zip(self.links, own, strict=True):
            guesser = Guesser([*self.shared, *part], self.notation, self.scope.keys)
            found = guesser.guess()
            if found is None and self.notation.as_maps and len(part) == 1:
                return  # its other uses rule the maps out
            steps = []
            for guesses in [guesser.first_choices()] if found is None else [found, *guesser.other_guesses(found)]:
                self.sides = {}
                steps.append(self.step(link, guesses))
            apart.append(steps)
        for i in range(max(map(len, apart))):
            yield [steps[min(i, len(steps) - 1)] for steps in apart]

    def _side(self, glyphs: list[Glyph], link: Link, guesses: Guesses) -> _Side:
        if id(glyphs) not in self.sides:
            try:
                term = build(self._tree(glyphs, link), guesses)
                self.sides[id(glyphs)] = _Side(term, latex(term))
            except Unreadable as error:
                self.sides[id(glyphs)] = _Side(error, spell(glyphs))
        return self.sides[id(glyphs)]

    def step(self, link: Link, guesses: Guesses) -> Step:
        (left, lhs), (right, rhs) = self._side(link.left, link, guesses), self._side(link.right, link, guesses)
        doubt = self.doubt or self.doubts[id(link.left)] or self.doubts[id(link.right)]
        try:
            conditions = [related(build(a, guesses), s, build(b, guesses), self.scope) for a, s, b in self.conditions]
        except Unreadable as error:
            conditions, doubt = [], f"its condition could not be read: {error.message}"
        trees = [tree for side in (link.left, link.right) if isinstance(tree := self.trees[id(side)], Tree)]
        trees += [tree for first, _, second in self.conditions for tree in (first, second)]
        guessed: dict[Name, None] = {guesses[unknown]: None for unknown in unknowns_in(*trees)} if guesses else {}
        step = Step(
            link.relation.token.place,
            self.scope.context,
            lhs,
            v.RELATIONS.get(link.relation.text, link.relation.text),
            rhs,
            conditions=tuple(dict.fromkeys(conditions)),
            is_premise=self.chain.is_premise,
            guessed=tuple(guessed | self.scope.guessed),
            doubt=doubt,
            chain=self.chain.number,
        )
        try:
            operator_of(link.relation)
            if isinstance(left, Unreadable):
                raise left
            if isinstance(right, Unreadable):
                raise right
            relation = related(left, link.relation, right, self.scope)
        except Unreadable as error:
            return replace(step, unread=Unread(error.message, error.place))
        for name, glyph in unknowns_in(*trees[:2]).items():
            if _is_unknown_operator(name):
                return replace(step, unread=Unread(_how_to_declare(guesses[name]), glyph.token.place))
        if any(map(_is_unknown_operator, unknowns_in(*trees[2:]))):
            step, doubt = replace(step, conditions=()), doubt or "its condition has an unknown operator"
        return replace(step, relation=relation, doubt=doubt or self._size_doubt(relation))

    def _size_doubt(self, relation: n.Relation) -> str:
        """An I that nothing shapes gets the shared dimension, which a context of other shapes does not have."""
        scope = self.scope
        unshaped = {n.Identity(scope.shared), n.ones(scope.shared)}
        if not scope.keys or scope.shared in scope.keys or unshaped.isdisjoint(n.walk(relation)):
            return ""
        if n.Identity(scope.shared) not in n.walk(relation):
            is_used = any(scope.shared in name.sort for name in n.names_in(relation))
            return "" if is_used else r"nothing says what size \mathbf{1} has: write it as in \mathbf{1}_n"
        is_used = any(scope.shared in name.sort for name in scope.declared)
        return "" if is_used else "nothing says what size I has: write it as in I_n"


def _is_unknown_operator(name: Unknown) -> bool:
    return is_operator(name) and not isinstance(name, OpaqueName)


def _how_to_declare(operator: n.Symbol | n.Head) -> str:
    assert isinstance(operator, n.Head)
    name, sorts = shown(operator, "k"), f"{', '.join(map(str, operator.domain))} -> {operator.sort}"
    return f"the operator {name} is unknown: declare it, as in `map {name}: {sorts}`, and say what is assumed of it"
