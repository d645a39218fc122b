"""What a display is cut into: chains, their links, and the conditions on them."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, spell


@dataclass(eq=False)
class Condition:
    """Words and formulas, such as `for all k \\ge 1 and q < 1`. The premises of an arrow make one too."""

    glyphs: list[Glyph] = field(default_factory=list)
    is_bracketed: bool = False
    is_premise: bool = False
    row: int = 0


@dataclass(eq=False)
class Chain:
    number: int
    side: list[Glyph] = field(default_factory=list)  # the last one, which later rows may lengthen
    links: list[Link] = field(default_factory=list)
    conditions: list[Condition] = field(default_factory=list)
    possible: list[Condition] = field(default_factory=list)  # these may or may not be meant as its conditions
    ranges: list[Chain] = field(default_factory=list)  # later statements that may be conditions with no word to say so
    # Each adjective beside it, such as "symmetric", with the letters that stand near the word.
    properties: list[tuple[str, set[str]]] = field(default_factory=list)
    is_premise: bool = False
    is_consequence: bool = False
    is_argued: bool = False  # an arrow, a colon or an "or" joins it to the statement before it
    equivalent: list[Link] = field(default_factory=list)  # the statement before an "if and only if" that leads to it
    is_tight: bool = False  # only a comma does
    is_otherwise: bool = False  # it holds where the conditions near it do not
    doubt: str = ""  # why it may hold under more conditions than were read
    ambiguity: str = ""  # why it may say something else than was read
    cell: int = 0  # of its last relation

    @property
    def is_complete(self) -> bool:
        return bool(self.links) and not self.wants_operand

    @property
    def wants_operand(self) -> bool:
        return not self.side or (self.side[-1].text in v.OPERATORS and not self.side[-1].has_scripts)

    @property
    def glyphs(self) -> list[Glyph]:
        if not self.links:
            return self.side
        return [*self.links[0].left, *(glyph for link in self.links for glyph in (link.relation, *link.right))]


@dataclass(eq=False)
class Link:
    relation: Glyph
    left: list[Glyph]
    right: list[Glyph]
    chain: Chain
    display: int

    @property
    def opens_chain(self) -> bool:
        return self.chain.links[:1] == [self]

    @property
    def spelled(self) -> tuple[str, str, str]:
        return spell(self.left), v.RELATIONS.get(self.relation.text, self.relation.text), spell(self.right)


@dataclass(eq=False)
class Part:
    """A condition, or as much of a chain as stands in one row."""

    content: Chain | Condition
    lead: list[Glyph]  # the punctuation, gaps, arrows and words before it
    row: int
    display: int
    is_new: bool = True  # False where a chain goes on
    after_prose: bool = False  # it opens a display that prose parts from the one before
    opening: list[Glyph] = field(default_factory=list)  # as much of its lead as opens its row
