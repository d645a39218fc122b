"""The records that a module of triggers lists in its `TRIGGERS`. A head is the name of a kernel operation."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, TypeAlias

from proofcheck.kernel.formulas import Property
from proofcheck.kernel.polynomials import Atom
from proofcheck.prove.facts.fact import Fact
from proofcheck.prove.facts.known import Known, Proposal

ANY_HEAD = "*"
Proposals: TypeAlias = Iterator[Proposal]
Side: TypeAlias = Literal["upper", "lower"]


@dataclass(frozen=True)
class Trigger:
    """Fires when an atom with this head comes into play. Each proposal is learned before the next is asked for."""

    head: str
    propose: Callable[[Known, Atom], Iterable[Proposal]]


@dataclass(frozen=True)
class BoundTrigger:
    """Fires only when a linear program lacks a bound on this side of an atom, and serves only that program.

    It is also given the other atoms that are worth comparing with this one.
    """

    head: str
    propose: Callable[[Known, Atom, Side, Sequence[Atom]], Iterable[Proposal]]


@dataclass(frozen=True)
class PropertyTrigger:
    """Fires when a side condition is a property with this name."""

    name: str
    show: Callable[[Known, Property], Fact | None]
