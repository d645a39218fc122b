"""Hypotheses with opaque terms. They stay out of the context, and join only the opaque version of a step."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Name, Property, Statement, names_of, relations_of
from proofcheck.claims.steps import Hypothesis
from proofcheck.read.grammar.names import OpaqueName, pattern_of
from proofcheck.read.grammar.syntax import Comparison, Guesses, build, opaque_in
from proofcheck.read.opaque.signs import symbols_in


class Source(NamedTuple):
    """What a relation was built from, so that it can be built again with other sorts."""

    comparison: Comparison
    is_settled: bool  # it leaves each of its opaque terms one sort
    is_guessed: bool  # that sort may follow from the guess that an undeclared name is a scalar

    @property
    def names(self) -> list[OpaqueName]:
        left, _, right = self.comparison
        return opaque_in(left, right)


@dataclass(frozen=True, eq=False)
class OpaqueHypothesis:
    hypothesis: Hypothesis
    source: Source | None  # None if it is no plain relation, such as `lipschitz f: \sin(1)`
    is_settled: bool

    @property
    def is_general(self) -> bool:
        """Whether it may bear on a step that shares no symbol with it: through the norm, or the dimension."""
        statement = self.hypothesis.statement
        is_on_arrays = isinstance(statement, Forall) and not all(each.sort.is_scalar for each in statement.variables)
        return is_on_arrays or any(re.search(r"\\dim|rank", name.name) for name in names_of(statement))

    def under(self, guesses: Guesses) -> Hypothesis:
        if self.source is None:
            return self.hypothesis
        left, op, right = self.source.comparison
        relation = n.Relation(build(left, guesses), op, build(right, guesses))
        match self.hypothesis.statement:
            case Forall(variables, _, guard):
                return replace(self.hypothesis, statement=Forall(variables, relation, guard))
            case Definition(_, _, variables):
                return replace(self.hypothesis, statement=Definition(relation.lhs, relation.rhs, variables))
        return replace(self.hypothesis, statement=relation)


@dataclass
class OpaqueHypotheses:
    held: list[OpaqueHypothesis] = field(default_factory=list)
    sources: dict[n.Relation, Source] = field(default_factory=dict)
    is_settled: dict[Name, bool] = field(default_factory=dict)  # for each opaque head that a hypothesis has used
    may_be_arrays: frozenset[Name] = frozenset()  # guessed scalars that are equal to an opaque term

    def copy(self) -> OpaqueHypotheses:
        return OpaqueHypotheses(list(self.held), dict(self.sources), dict(self.is_settled), self.may_be_arrays)

    def noncommuting(self, relation: n.Relation) -> Name | None:
        """A guessed scalar in a product that it would not commute in, if it were a matrix."""
        for product in n.walk(relation) if self.may_be_arrays else ():
            factors = [each for each in product.factors if not each.is_size]
            guessed = [found for each in factors if (found := self.may_be_arrays & n.names_in(each).keys())]
            has_array = any(not each.sort.is_scalar for each in factors)
            if len(factors) > 1 and guessed and (has_array or (len(guessed) > 1 and relation.op == "=")):
                return min(guessed[0], key=str)
        return None

    def take(self, hypothesis: Hypothesis) -> bool:
        """Keep the hypothesis if it has an opaque term."""
        statement = hypothesis.statement
        heads = names_of(statement).keys() & self.is_settled.keys() if self.is_settled else ()
        if heads:
            source = None if isinstance(statement, Property) else self.sources.get(relations_of(statement)[0].relation)
            is_settled = source.is_settled if source else all(self.is_settled[head] for head in heads)
            self.held.append(OpaqueHypothesis(hypothesis, source, is_settled))
        return bool(heads)

    def release(self, declared: Name) -> list[Hypothesis]:
        """The hypotheses that have no opaque term left, now that this operator is declared."""
        if self.is_settled.pop(declared, None) is None:
            return []
        named = {each: names_of(each.hypothesis.statement).keys() for each in self.held if each.is_settled}
        plain = [each for each, names in named.items() if declared in names and names.isdisjoint(self.is_settled)]
        self.held = [each for each in self.held if each not in plain]
        return [each.hypothesis for each in plain]

    def bearing_on(self, symbols: set[str], others: Iterable[Statement]) -> list[OpaqueHypothesis]:
        """Those that a chain of shared symbols connects with these.

        It goes by spelling, since an opaque term may hold a name that is declared later.
        """
        own = {each: _symbols_of(each.hypothesis.statement) for each in self.held}
        pending = [*map(_symbols_of, others), *own.values()]
        while reached := [group for group in pending if group & symbols]:
            pending = [group for group in pending if not group & symbols]
            symbols = symbols.union(*reached)
        return [each for each, group in own.items() if group & symbols or each.is_general]


def usable(hypotheses: Sequence[OpaqueHypothesis], spellings: set[str]) -> list[OpaqueHypothesis]:
    """Each unsettled one multiplies the readings, so it counts only if it defines a name or shares a term."""
    chosen: list[OpaqueHypothesis] = []
    for _ in range(2):  # once more for those that share a term with a chosen one
        for each in hypotheses:
            own = {name.name for name in each.source.names} if each.source else set()
            is_needed = bool(own & spellings) or (bool(own) and isinstance(each.hypothesis.statement, Definition))
            if each not in chosen and (each.is_settled or is_needed):
                chosen.append(each)
                spellings = spellings | own
    return [each for each in hypotheses if each in chosen]


def _symbols_of(statement: Statement) -> set[str]:
    return set().union(*(_symbols_of_name(name.name) for name in names_of(statement)))


@lru_cache(maxsize=20_000)
def _symbols_of_name(name: str) -> set[str]:
    return symbols_in(pattern_of(name))
