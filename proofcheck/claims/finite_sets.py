r"""A finite set of labels is 1, ..., N for an integer named |\mathcal{S}|, and its elements are indices."""

from __future__ import annotations

from collections.abc import Iterable

from proofcheck.claims import nodes as n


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
