"""Parse the sides of some links with an unknown value for each term that has no reading."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import names_of
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.cases import Bound
from proofcheck.read.grammar.guessing import Guesser
from proofcheck.read.grammar.names import OpaqueName, pattern_of
from proofcheck.read.grammar.syntax import Comparison, Guesses, opaque_in, trees_of
from proofcheck.read.layout.links import Link
from proofcheck.read.opaque.hypotheses import OpaqueHypothesis, usable
from proofcheck.read.opaque.parser import OpaqueParser
from proofcheck.read.opaque.signs import symbols_in
from proofcheck.read.opaque.sorts import OpaqueSorts
from proofcheck.read.steps.sides import Reading


def hypotheses_for(link: Link, scope: ContextBuilder) -> list[OpaqueHypothesis]:
    """The opaque hypotheses that may bear on a link."""
    if not scope.opaque.held:
        return []
    conditions = (glyph for condition in (*link.chain.conditions, *link.chain.possible) for glyph in condition.glyphs)
    bounds = [bound for bounds in scope.ranges.values() for bound in bounds]
    statements = [*(hypothesis.statement for hypothesis in scope.hypotheses), *bounds]
    sizes = (glyph for dimension in scope.dimensions for glyph in pattern_of(dimension.name))
    return scope.opaque.bearing_on(symbols_in([*link.left, *link.right, *conditions, *sizes]), statements)


class OpaqueReading(Reading):
    parser = OpaqueParser

    def __init__(self, links: Sequence[Link], bounds: Sequence[Bound], scope: ContextBuilder, *, as_maps: bool) -> None:
        super().__init__(links, bounds, scope, as_maps=as_maps)
        self.own = {link: self.comparison(link) for link in links}
        self._guessed: dict[tuple[Comparison, ...], list[Guesses]] = {}

    def steps(self) -> Iterator[list[Step]]:
        versions = [list(self._versions(link)) for link in self.links]
        for i in range(max(map(len, versions))):
            yield [steps[min(i, len(steps) - 1)] for steps in versions]

    def _versions(self, link: Link) -> Iterator[Step]:
        own = trees_of([*self.shared, *self.own[link]])
        spellings = {getattr(part.value, "name", "") for tree in own for part in tree.walk() if part.kind == "name"}
        hypotheses = usable(hypotheses_for(link, self.scope), spellings)
        firm = [each for each in hypotheses if not (each.source and each.source.is_guessed)]
        # `assume p = expm(A)` must not make expm(A) a scalar, merely because p is guessed to be one.
        if firm != hypotheses and not _have_one_sort(opaque_in(*own), self._sorts(link, firm)):
            hypotheses = firm
        readings = self._sorts(link, hypotheses)
        for guesses in readings:
            yield self._version(link, guesses, hypotheses)
        if not readings:
            self.sides = {}
            guesses = Guesser([*self.shared, *self.own[link]], self.notation, self.scope.keys).first_choices()
            yield replace(self.step(link, guesses), relation=None)

    def _sorts(self, link: Link, hypotheses: list[OpaqueHypothesis]) -> list[Guesses]:
        """None at all if some are past the limit, since a proof must cover every one."""
        own = (*self.shared, *self.own[link], *(each.source.comparison for each in hypotheses if each.source))
        # The other lines of the chain may force a sort, unless they do not fit together.
        chain = tuple(dict.fromkeys([*(each for other in self.links for each in self.own[other]), *own]))
        comparisons = chain if self._guesses(chain) else own
        names, found = opaque_in(*trees_of(own)), []
        # An operator that a hypothesis used may have been declared since.
        declared = ((name, self.scope.names.get(name.name)) for name in names if name.arity)
        maps: Guesses = {
            name: head for name, head in declared if isinstance(head, n.Head) and len(head.domain) == name.arity
        }
        for guesses in self._guesses(comparisons):
            readings = OpaqueSorts(comparisons, self.notation, {**guesses, **maps}).readings(names)
            if not readings:
                return []
            found += readings
        return found

    def _guesses(self, comparisons: tuple[Comparison, ...]) -> list[Guesses]:
        """For the undeclared names that are not opaque: the likeliest sorts, and the others that a proof must cover."""
        if comparisons not in self._guessed:
            guesser = Guesser(comparisons, self.notation, self.scope.keys)
            first = guesser.guess()
            self._guessed[comparisons] = [
                {name: value for name, value in guesses.items() if not isinstance(name, OpaqueName)}
                for guesses in ([] if first is None else [first, *guesser.other_guesses(first)])
            ]
        return self._guessed[comparisons]

    def _version(self, link: Link, guesses: Guesses, hypotheses: list[OpaqueHypothesis]) -> Step:
        self.sides = {}
        step = self.step(link, guesses)
        heads = {head for name, head in guesses.items() if isinstance(name, OpaqueName)} - self.scope.declared.keys()
        try:
            more = tuple(each.under(guesses) for each in hypotheses)
        except ProofcheckError:
            return replace(step, relation=None)
        unknown = {name for each in more for name in names_of(each.statement) if name in self.scope.opaque.is_settled}
        context = self.scope.context_with(more, frozenset(heads | unknown))
        relations = () if step.relation is None else (step.relation, *step.conditions)
        return replace(
            step,
            context=context,
            guessed=tuple(name for name in step.guessed if name not in heads),
            opaque_terms=tuple(dict.fromkeys(term for each in relations for term in _opaque_terms(each, heads))),
        )


def _have_one_sort(names: list[OpaqueName], readings: list[Guesses]) -> bool:
    sorts = [{guesses[name].sort for guesses in readings} for name in names]
    return all(len(each) == 1 and min(each).is_named for each in sorts)


def _opaque_terms(node: n.Term | n.Relation, heads: set[n.Symbol | n.Head]) -> Iterator[str]:
    if isinstance(node, n.Apply) and node.head in heads:
        yield n.latex(node)
    elif isinstance(node, n.Call) and node.operator is ops.SOME_NORM:
        inside, subscript = node.operands
        yield from (rf"\|\cdot\|_{{{subscript}}}", *_opaque_terms(inside, heads))
    else:
        for operand in node.operands:
            yield from _opaque_terms(operand, heads)
