"""Read the links of one chain as steps, under one scope."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.printing import latex
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Step, Unread
from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import Atom, Atoms, every_atom, spell, split_at_relations
from proofcheck.read.conditions import spelled_out
from proofcheck.read.expressions import parse
from proofcheck.read.formulas import guess, operator_of, parse_chain, related
from proofcheck.read.guessing import Comparison, Guesser
from proofcheck.read.links import Chain, Link
from proofcheck.read.scope import Scope
from proofcheck.read.source import Unreadable
from proofcheck.read.syntax import Guesses, Tree, build, unknowns_in

_JOINT = 12  # the links whose sorts are guessed together


def read_steps(links: Sequence[Link], scope: Scope) -> list[Step]:
    return [step for i in range(0, len(links), _JOINT) for step in _Reading(links[i : i + _JOINT], scope).steps()]


def atoms_of_chain(chain: Chain) -> list[Atom]:
    if not chain.links:
        return chain.side
    return [*chain.links[0].left, *(atom for link in chain.links for atom in (link.relation, *link.right))]


class _Side(NamedTuple):
    term: n.Term | Unreadable
    text: str


class _Reading:
    def __init__(self, links: Sequence[Link], scope: Scope) -> None:
        self.links, self.scope, self.chain = links, scope, links[0].chain
        self.doubt = self.chain.doubt or scope.doubt
        assumed = self._assumed()
        sides = {id(side): side for link in links for side in (link.left, link.right)}
        self.notation = scope.notation([*sides.values(), *assumed])
        self.conditions: list[tuple[Tree, Atom, Tree]] = []
        for atoms in assumed:
            try:
                self.conditions += parse_chain(atoms, self.notation, links[0].relation)
            except Unreadable:
                self.doubt = self.doubt or f"its condition {spell(atoms)} could not be read"
        self.doubt = self.doubt or next(iter(self.notation.doubts), "")
        self.trees: dict[int, Tree | Unreadable] = {}
        self.doubts: dict[int, str] = {}
        self.sides: dict[int, _Side] = {}

    def _assumed(self) -> list[Atoms]:
        assumed: list[Atoms] = [atoms_of_chain(premise) for premise in self.chain.premises if premise.links]
        for condition in self.chain.conditions:
            spelled = spelled_out(condition)
            assumed += spelled.chains
            self.doubt = self.doubt or spelled.doubt
            for name in spelled.whole:
                if len(name) == 1 and self.scope.names.of_atom(name[0]) and not self.scope.names.is_whole(name[0]):
                    self.doubt = self.doubt or f"{spell(name)} is whole here, and is not declared as an integer"
        for other in self.chain.ranges:
            atoms = atoms_of_chain(other) if other.links else [a for c in other.conditions for a in c.atoms]
            subjects = subjects_of(atoms) if other.links else [a for a in every_atom(atoms) if a.letter]
            mentioned = {atom.text for atom in every_atom(atoms_of_chain(self.chain))}
            if not any(subject.text in mentioned for subject in subjects) or not any(a.is_relation for a in atoms):
                continue
            if other.links and all(map(self.scope.names.is_index, subjects)):
                other.is_premise = True
                assumed.append(atoms)
            elif len(other.links) != 1 or any(
                a.text in v.DIGITS for a in every_atom([a.bare() if a.letter else a for a in atoms])
            ):
                other.is_premise = True
                self.doubt = self.doubt or f"{spell(atoms)} beside it may be its condition: say so with \\text{{if }}"
        return assumed

    def _tree(self, side: list[Atom], link: Link) -> Tree:
        if id(side) not in self.trees:
            self.notation.doubts.clear()
            try:
                self.trees[id(side)] = parse(side, self.notation, link.relation)
            except Unreadable as error:
                self.trees[id(side)] = error
            self.doubts[id(side)] = next(iter(self.notation.doubts), "")
        tree = self.trees[id(side)]
        if isinstance(tree, Unreadable):
            raise tree
        return tree

    def _comparison(self, link: Link) -> list[Comparison]:
        trees = []
        for side in (link.left, link.right):
            try:
                trees.append(self._tree(side, link))
            except Unreadable:
                continue
        if len(trees) == 2 and link.relation.text in v.RELATIONS:
            return [(trees[0], v.RELATIONS[link.relation.text], trees[1])]
        return [(tree, "", tree) for tree in trees]

    def steps(self) -> list[Step]:
        own = [self._comparison(link) for link in self.links]
        shared = [(left, v.RELATIONS[relation.text], right) for left, relation, right in self.conditions]
        joint = guess([*shared, *(comparison for part in own for comparison in part)], self.notation, self.scope)
        steps = []
        for link, comparisons in zip(self.links, own, strict=True):
            guesses = joint
            if guesses is None:
                self.sides = {}
                guesser = Guesser([*shared, *comparisons], self.notation, self.scope.keys)
                guesses = guesser.guess() or guesser.first_choices()
            steps.append(self._step(link, guesses))
        return steps

    def _side(self, atoms: list[Atom], link: Link, guesses: Guesses) -> _Side:
        if id(atoms) not in self.sides:
            try:
                term = build(self._tree(atoms, link), guesses)
                self.sides[id(atoms)] = _Side(term, latex(term))
            except Unreadable as error:
                self.sides[id(atoms)] = _Side(error, spell(atoms))
        return self.sides[id(atoms)]

    def _step(self, link: Link, guesses: Guesses) -> Step:
        (left, lhs), (right, rhs) = self._side(link.left, link, guesses), self._side(link.right, link, guesses)
        doubt = self.doubt or self.doubts[id(link.left)] or self.doubts[id(link.right)]
        conditions = []
        for first, relation, second in self.conditions:
            try:
                conditions.append(related(build(first, guesses), relation, build(second, guesses)))
            except Unreadable as error:
                doubt = doubt or f"its condition could not be read: {error.message}"
        trees = [tree for side in (link.left, link.right) if isinstance(tree := self.trees[id(side)], Tree)]
        trees += [tree for first, _, second in self.conditions for tree in (first, second)]
        guessed: dict[Name, None] = {guesses[unknown]: None for unknown in unknowns_in(*trees)} if guesses else {}
        step = Step(
            link.relation.token.place,
            self.scope.context,
            lhs,
            v.RELATIONS.get(link.relation.text, link.relation.text),
            rhs,
            conditions=tuple(conditions),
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
            return replace(step, relation=related(left, link.relation, right))
        except Unreadable as error:
            return replace(step, unread=Unread(error.message, error.place))


def subjects_of(atoms: Atoms) -> list[Atom]:
    """The symbol that a range such as `1 \\le k \\le N` bounds."""
    sides, _ = split_at_relations(atoms)
    return [side[0] for side in (sides[1:-1] or sides) if len(side) == 1 and side[0].letter][:1]
