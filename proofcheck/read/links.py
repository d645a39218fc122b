"""What a display is cut into: chains, their links, and the conditions on them."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import Atom


@dataclass(eq=False)
class Condition:
    """A list such as `q \\le 1, k = 1, \\dots, n`, or the `x, y` of `\\forall x, y`."""

    universal: bool
    atoms: list[Atom] = field(default_factory=list)


@dataclass(eq=False)
class Chain:
    number: int
    side: list[Atom] = field(default_factory=list)  # the last one, which later rows may lengthen
    links: list[Link] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    premises: list[Chain] = field(default_factory=list)
    ranges: list[Chain] = field(default_factory=list)  # later statements that may be conditions with no word to say so
    is_premise: bool = False
    is_consequence: bool = False
    is_tight: bool = False  # only a comma or "and" parts it from the chain before
    doubt: str = ""
    cell: int = 0  # of its last relation

    @property
    def is_complete(self) -> bool:
        return bool(self.links) and not self.wants_operand

    @property
    def wants_operand(self) -> bool:
        return not self.side or (self.side[-1].text in v.OPERATORS and not self.side[-1].has_scripts)


@dataclass(eq=False)
class Link:
    relation: Atom
    left: list[Atom]
    right: list[Atom]
    chain: Chain
    display: int
