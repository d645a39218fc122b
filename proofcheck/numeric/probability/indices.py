"""The value of an index: a number, or any number from some floor on."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.instances.integers import integer_value
from proofcheck.numeric.probability.layouts import DoesNotFit

names_in = lru_cache(maxsize=1 << 14)(n.names_in)


class TooEarly(DoesNotFit):
    """A running index starts too low for all its values to be written out alike."""


class Index(NamedTuple):
    """`offset`, plus the symbol `running` if there is one. That takes every value from `floor` on."""

    offset: int
    running: n.Symbol | None = None
    floor: int = 0

    @property
    def least(self) -> int:
        return self.floor + self.offset

    @property
    def term(self) -> n.Term:
        if self.running is None:
            return n.as_term(self.offset)
        return self.running + self.offset if self.offset else self.running

    def plus(self, step: int) -> Index:
        return self._replace(offset=self.offset + step)

    def is_at_most(self, other: Index) -> bool:
        """The answer holds at all values of the running symbols."""
        if self.running == other.running:
            return self.offset <= other.offset
        if self.running is None and self.offset <= other.least:
            return True
        if other.running is None and other.offset < self.least:
            return False
        raise TooEarly("it compares two running indices of random quantities")

    def never_equals(self, other: Index) -> bool:
        if self.running == other.running:
            return self.offset != other.offset
        return any(one.running is None and one.offset < two.least for one, two in ((self, other), (other, self)))


# What stands for each bound or fixed name. A bound variable that stays bound stands for itself.
Scope: TypeAlias = Mapping[n.Term, Index | n.Term]


def index_of(term: n.Term, scope: Scope) -> Index:
    """The value of a whole term, which may hold one running symbol as an addend."""
    if (number := number_of(term, scope)) is not None:
        return Index(number)
    if isinstance(value := scope.get(term), Index):
        return value
    if term.operator is ops.ADD:
        parts = [index_of(addend, scope) for addend in term.addends]
        running, *others = (part for part in parts if part.running is not None)
        if not others:
            return running._replace(offset=sum(part.offset for part in parts))
    raise DoesNotFit(f"the index {term} of a random quantity is not a running index plus a number")


def number_of(term: n.Term, scope: Scope) -> int | None:
    """The value of a term, if it is whole and the scope gives a number to each name in it."""
    if not term.is_whole:
        return None
    values = {}
    for name in names_in(term):
        if not isinstance(value := scope.get(name), Index) or value.running is not None:
            return None
        values[name] = value.offset
    return integer_value(term, values)


def shift(term: n.Term) -> tuple[n.Symbol | None, int] | None:
    """The k and c of a term k + c or c, where c is a number."""
    symbols = [name for name in names_in(term) if isinstance(name, n.Symbol)]
    try:
        index = index_of(term, {symbol: Index(0, symbol) for symbol in symbols})
    except DoesNotFit:
        return None
    return index.running, index.offset


def is_over_a_range(term: n.Bind) -> bool:
    return term.operator in (ops.SUM, ops.PRODUCT, ops.LARGEST_TERM, ops.LEAST_TERM)


def places_in(term: n.Term) -> Iterator[n.Term]:
    """Its indices, and the limits of its ranges."""
    for part in n.walk(term):
        if isinstance(part, n.Apply):
            yield from part.indices
        elif isinstance(part, n.Bind) and is_over_a_range(part):
            yield from part.limits
