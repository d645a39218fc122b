r"""A finite set of labels is 1, ..., N for an integer named |\mathcal{S}|, and its elements are indices."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any, Self

from proofcheck.claims import nodes as n
from proofcheck.operators.sorts import Sort


class ElementMap(n.Head):
    """A map on finite sets: a family whose last indices are elements. Its name ends in their places, as P(#1, #2)."""

    sizes: tuple[n.Symbol, ...]  # of the set of each element

    def __new__(cls, name: str, sort: Sort, domain: tuple[Sort, ...], serial: int, sizes: tuple[n.Symbol, ...]) -> Self:
        head = super().__new__(cls, name, sort, domain, serial)
        head.sizes = sizes
        return head

    def _hashable_content(self) -> tuple[Any, ...]:
        return *super()._hashable_content(), self.sizes


def map_on(spelling: str, sizes: tuple[n.Symbol, ...], sort: Sort, domain: tuple[Sort, ...] = ()) -> ElementMap:
    """`spelling` may have places for indices of its own, as V_{#1} has."""
    first = spelling.count("#") + 1
    places = ", ".join(f"#{number}" for number in range(first, first + len(sizes)))
    return ElementMap(f"{spelling}({places})", sort, domain, 0, sizes)


def size_of(name: str) -> n.Symbol:
    return n.Symbol(f"|{name}|", role="integer")


def set_counted_by(size: object) -> str | None:
    """The name of the finite set whose size this is, if it is one's."""
    if isinstance(size, n.Symbol) and size.name.startswith("|") and size.name.endswith("|"):
        return size.name[1:-1]
    return None


def set_ranged_by(bounds: Iterable[n.Relation]) -> str | None:
    """The name of the finite set that an index with these bounds is an element of, if it is an element."""
    ordered = [bound.operands[:: 1 if bound.op == "<=" else -1] for bound in bounds if bound.op in ("<=", ">=")]
    if len(ordered) != 2 or all(smaller != n.as_term(1) for smaller, _ in ordered):
        return None
    return next(filter(None, (set_counted_by(larger) for _, larger in ordered)), None)
