"""Read a chain together with the statements that bear on it, so that each name has one sort in all of them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Statement, first_indices
from proofcheck.claims.steps import Context, Hypothesis, Step, Unread
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import SCALAR, Sort
from proofcheck.read import vocabulary as v
from proofcheck.read.context.entries import find_sequences
from proofcheck.read.context.formulas import operator_of, related
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph
from proofcheck.read.grammar.guessing import Slot
from proofcheck.read.grammar.names import Unknown, pattern_of
from proofcheck.read.grammar.parser import parse
from proofcheck.read.grammar.sort_hints import sort_hints_of
from proofcheck.read.grammar.syntax import Comparison, Tree, trees_of, unknowns_in
from proofcheck.read.layout.links import Link
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.prose.assertions import Assertion
from proofcheck.read.prose.calculus.dependence import Dependence
from proofcheck.read.prose.calculus.terms import Builder
from proofcheck.read.prose.cautions import with_cautions
from proofcheck.read.prose.hypotheses import ContextOfText
from proofcheck.read.prose.notation.conventions import without_remainder
from proofcheck.read.prose.notation.grammar import PaperParser
from proofcheck.read.prose.notation.indices import further_indices
from proofcheck.read.prose.notation.sorts import WORK, Sorts
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.shapes.misfits import transposed_numbers
from proofcheck.read.prose.shapes.rectangles import lost_transpose_in
from proofcheck.read.prose.shorthand.operations import with_rows
from proofcheck.read.prose.shorthand.spelling import as_usually_meant
from proofcheck.read.prose.shorthand.writing import Shorthand
from proofcheck.read.prose.subjects.derivatives import derivatives_for
from proofcheck.read.source import Unreadable

_RUNNING = v.words(r"i j k l t s \ell")
_LIKELY = re.compile(r"[Ww]ith (high |overwhelming )?probability(?! (one\b|1\b|\$1\$))|w\.h\.p")
_RETRIES = 4  # of all the sorts, for an assertion that does not fit them
_ONE = pattern_of("1")


@dataclass(eq=False)
class Reading:
    """The steps of a passage under one context. `origins` says where each hypothesis came from."""

    steps: list[Step]
    origins: dict[Hypothesis, Assertion] = field(default_factory=dict)
    reasons: list[Statement] = field(default_factory=list)  # what stands beside or after it, and may be a condition
    spared: list[Statement] = field(default_factory=list)  # those of `Passage.spared`
    misfits: list[str] = field(default_factory=list)  # for each step, why a transpose must be wrong, if one must
    # The hypotheses of the theorems behind `origins`, where they are no longer in force.
    guards: dict[Assertion, Statement] = field(default_factory=dict)


class _Parsed(NamedTuple):
    assertion: Assertion
    comparison: Comparison


def read_together(passage: Passage, links: Sequence[Link], known: Sequence[Assertion]) -> Reading | None:
    """None if the links have no sorts in common. One link always has a reading, which may be an unread step."""
    for parser in (PaperParser, OpaqueParser) if len(links) == 1 else (PaperParser,):
        reader = _Reader(passage, links, known, parser)
        if reader.settle():
            reading = reader.reading()
            # One malformed side would make numbers of the vectors in all the links.
            relations = (step.relation for step in reading.steps if step.relation is not None)
            return None if len(links) > 1 and any(map(transposed_numbers, relations)) else reading
    return reader.reading() if len(links) == 1 else None


class _Reader:
    def __init__(
        self, passage: Passage, links: Sequence[Link], known: Sequence[Assertion], parser: type[OpaqueParser]
    ) -> None:
        self.passage, self.links, self.parser = passage, links, parser
        known = _sure_in(links, known)
        in_force = {each.spelled for each in passage.known}
        self.guards = [guard for each in known for guard in each.guards if guard.spelled not in in_force]
        self.implied = derivatives_for([side for link in links for side in (link.left, link.right)], known)
        self.known = [*passage.conditions, *self.implied, *reversed(known), *passage.reasons, *self.guards]
        sides: dict[int, Glyphs] = {id(side): side for link in links for side in (link.left, link.right)}
        # A step that holds without its remainders holds with them, if the right side keeps the left side's.
        if all(without_remainder(link.left)[1] in ("", without_remainder(link.right)[1]) for link in links):
            sides = {key: without_remainder(side)[0] for key, side in sides.items()}
        sides = dict(zip(sides, with_rows([*sides.values()]), strict=True))
        stated = (side for each in self.known for side in (each.left, each.right) if each.relation)
        self.notation = passage.scope.notation([*sides.values(), *stated])
        self.notation.index_letters |= further_indices(sides.values(), self.notation.formulas)
        maps = {letter for letter, sort in passage.sorts.items() if sort == "map"}
        self.notation.hints = replace(self.notation.hints, maps=self.notation.hints.maps | maps)
        pairs_of_sides = ((link.left, link.right) for link in links)
        self.notation.sequences = find_sequences(pairs_of_sides, self.notation, passage.scope.keys)
        self.notation.any_norm |= r"\|" in passage.sorts
        # A capital is a matrix only where something else suggests linear algebra.
        pairs = (pair for side in sides.values() for pair in pairwise(side))
        has_means = any(glyph.text in v.RANDOM for side in sides.values() for glyph in side)
        scalars = {letter for letter, sort in passage.sorts.items() if sort == "scalar"}
        has_products = not has_means and any(
            all(_is_capital(a) and a.text not in scalars for a in pair) for pair in pairs
        )
        has_matrices = self.notation.hints.linear or has_products
        self.said = passage.sorts if has_matrices else passage.sorts | {"": "scalar"}
        self.said = self.said | dict.fromkeys(_random_vectors([*sides.values()], passage.sorts), "vector")
        self.vectors = frozenset(letter for letter, sort in passage.sorts.items() if sort == "vector")
        self.shorthand = Shorthand(self.notation.formulas, [*sides.values()], self.notation.hints, passage)
        self.trees = {key: self._tree(side, links[0].relation) for key, side in sides.items()}
        self.sorts: dict[Slot, Sort] = {}
        self._is_usual = True
        self._is_linear, self._retries = sort_hints_of(sides.values()).linear, _RETRIES
        self.comparisons = [each for link in links for each in self._comparisons(link)]
        self.parsed: list[_Parsed] = []

    def _tree(self, side: Glyphs, at: Glyph) -> Tree | Unreadable:
        try:
            side = [glyph for glyph in side if not glyph.note.startswith("this row may be a factor")]
            side = self.shorthand.written_out(as_usually_meant(side, self.vectors))
            return parse(side, self.notation, at, self.parser)
        except Unreadable as error:
            return error

    def _comparisons(self, link: Link) -> list[Comparison]:
        trees = [tree for side in (link.left, link.right) if isinstance(tree := self.trees[id(side)], Tree)]
        if len(trees) == 2 and link.relation.text in v.RELATIONS:
            return [(trees[0], v.RELATIONS[link.relation.text], trees[1])]
        return []

    def _fits(self, comparisons: list[Comparison]) -> bool:
        found = Sorts(comparisons, self.notation, self.said, self.sorts).solved(is_usual=self._is_usual)
        if found is None and self.sorts and self._retries:
            # The earlier sorts were only first guesses. What the steps show to be an array stays one.
            self._retries -= 1
            everything = [*self.comparisons, *(each.comparison for each in self.parsed), *comparisons]
            arrays = unknowns_in(*trees_of(self.comparisons)) if self._is_linear else {}
            kept = {
                slot: sort
                for slot, sort in self.sorts.items()
                if slot[0] in arrays and not slot[0].arity and not sort.is_scalar
            }
            found = Sorts(everything, self.notation, self.said, kept, 4 * WORK).solved(is_usual=self._is_usual)
            if found is None and any(sort.is_matrix for sort in kept.values()):
                # A capital under a norm may be a vector after all.
                vectors = {slot: sort for slot, sort in kept.items() if not sort.is_matrix}
                found = Sorts(everything, self.notation, self.said, vectors, WORK).solved(is_usual=self._is_usual)
                found = found if found and not any(found[slot].is_scalar for slot in kept if slot in found) else None
        self.sorts |= found or {}
        return found is not None

    def settle(self) -> bool:
        """Whether the links have sorts. An assertion that does not fit them is left out."""
        self._is_usual = self._fits(self.comparisons)
        if not (self._is_usual or self._fits(self.comparisons)):
            return False
        for assertion in self.known if self.comparisons else ():
            sides = [assertion.left, assertion.right] if assertion.relation else [assertion.right or _ONE] * 2
            left, right = (self._tree(side, self.links[0].relation) for side in sides)
            sign = v.RELATIONS[assertion.relation.text] if assertion.relation else ">="
            if isinstance(left, Tree) and isinstance(right, Tree) and self._fits([(left, sign, right)]):
                self.parsed.append(_Parsed(assertion, (left, sign, right)))
        return True

    def reading(self) -> Reading:
        everything = [*self.comparisons, *(each.comparison for each in self.parsed)]
        guesser = Sorts(everything, self.notation, self.said, self.sorts)
        running = _RUNNING | _stepped(everything)
        guesses = {name: _running(value, running) for name, value in guesser.first_choices().items()}
        stated = [each.comparison for each in self.parsed]
        implied = [each.comparison[0] for each in self.parsed if each.assertion in self.implied]
        dependence = Dependence(self.comparisons, stated, guesses, implied, self.passage.dependent)
        builder = Builder(guesses, dependence)
        context, reasons, guards = (ContextOfText(self.passage.scope.context, builder) for _ in range(3))
        for assertion, comparison in self.parsed:
            with suppress(ProofcheckError):
                target = (
                    reasons if assertion in self.passage.reasons else guards if assertion in self.guards else context
                )
                target.add(assertion, comparison, is_condition=assertion in self.passage.conditions)
        whole = replace(context.finished(self.passage.counts), any_norm=self.notation.any_norm)
        reading = Reading([], context.origins, [hypothesis.statement for hypothesis in reasons.origins])
        reading.spared = [h.statement for h, each in reasons.origins.items() if each in self.passage.spared]
        reading.guards = {assertion: hypothesis.statement for hypothesis, assertion in guards.origins.items()}
        for link in self.links:
            step = self._step(link, whole, tuple(context.conditions), builder)
            reading.misfits.append("" if step.relation is None else lost_transpose_in(step, self.passage))
            reading.steps.append(step if step.relation is None else with_cautions(step, link, self.passage, dependence))
        return reading

    def _step(self, link: Link, context: Context, conditions: tuple[n.Relation, ...], builder: Builder) -> Step:
        step = Step(link.relation.token.place, context, *link.spelled)
        try:
            operator_of(link.relation)
            left, right = builder.sides(self._read(link.left), self._read(link.right), is_step=True)
            relation = related(left, link.relation, right)
            starts = (each for each in first_indices(relation) if getattr(each.lhs, "role", "") == "index")
            return replace(step, relation=relation, conditions=(*conditions, *starts))
        except Unreadable as refusal:
            return replace(step, unread=Unread(refusal.message, refusal.place))

    def _read(self, side: Glyphs) -> Tree:
        if isinstance(tree := self.trees[id(side)], Unreadable):
            raise tree
        return tree


def _sure_in(links: Sequence[Link], known: Sequence[Assertion]) -> list[Assertion]:
    """What holds only with some probability is of no use under an expectation."""
    has_mean = any(g.text in v.RANDOM for link in links for g in every_glyph([*link.left, *link.right]))
    likely = (each for each in known if has_mean and each.relation and _LIKELY.search(each.words))
    unsure = {each for each in likely if not each.is_definition and _is_on_outcomes(each)}
    return [each for each in known if each not in unsure]


def _is_on_outcomes(assertion: Assertion) -> bool:
    """Not a range such as δ > 0, nor a statement about a mean."""
    is_range = len(assertion.symbols) == 1 and len(assertion.left) == len(assertion.right) == 1
    is_greek = all(each.startswith("\\") for each in assertion.symbols)
    return not (is_range and is_greek) and v.RANDOM.isdisjoint(glyph.text for glyph in assertion.left)


def _random_vectors(sides: Sequence[Glyphs], sorts: dict[str, str]) -> set[str]:
    """An X under a norm and a mean is no matrix, unless it is said to be or stands in a product."""
    pairs = [pair for side in sides for pair in pairwise(side)]
    if not any(first.text in v.RANDOM for first, _ in pairs):
        return set()
    in_products = {
        each.text for pair in pairs if all(g.letter and g.text not in v.RANDOM for g in pair) for each in pair
    }
    return {letter for letter in "XYZ" if sorts.get(letter) == "array"} - in_products


def _is_capital(glyph: Glyph) -> bool:
    return glyph.letter.lstrip("\\")[:1].isupper() and glyph.text not in v.RANDOM and glyph.subscript is None


def _stepped(comparisons: Sequence[Comparison]) -> set[str]:
    """The n of x_{n+1}, unless it is also the limit of a sum."""
    parts = [part for tree in trees_of(comparisons) for part in tree.walk()]
    members = (part for part in parts if isinstance(part.value, Unknown) and "#" in part.value.name)
    shifts = (index for member in members for index in member.children if index.value is ops.ADD)
    limits = (limit for part in parts if isinstance(part.value, ops.Binder) for limit in part.children[2:])
    return {"n", "m"} & {name.name for name in unknowns_in(*shifts).keys() - unknowns_in(*limits).keys()}


def _running(name: n.Symbol | n.Head, running: frozenset[str]) -> n.Symbol | n.Head:
    """What is said of x_k is said for every k, and what is said of x_N is not."""
    is_running = isinstance(name, n.Symbol) and name.is_whole and name.name in running
    return n.Symbol(name.name, SCALAR, "index") if is_running else name
