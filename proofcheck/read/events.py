"""What a document holds for the checker, in order, whatever its format."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import Literal, TypeAlias

from proofcheck.read.source import Token


@dataclass(eq=False)
class Directive:
    keyword: str
    token: Token  # spans the whole directive
    text: str  # what follows the keyword, as typed
    tokens: list[Token]  # the same, with macros expanded
    reported: bool = True
    undecided: str = ""  # why we cannot tell whether TeX reads it


@dataclass(eq=False)
class Display:
    tokens: list[Token]
    stacked: bool = False  # its rows are parts of one formula
    adjacent: bool = False  # no prose stands between it and the display before
    inline: bool = False  # it stands inside a sentence of Markdown
    reported: bool = True  # False in the other files of a root document
    directives: list[tuple[int, Directive]] = field(default_factory=list)  # each before the token at that position
    undecided: str = ""  # why we cannot tell whether TeX prints it
    partly_undecided: str = ""  # the same for a term in it, which is marked as broken


ProseKind: TypeAlias = Literal["words", "formula", "begin", "end", "heading", "label", "reference"]


@dataclass(eq=False)
class Prose:
    """A piece of the text between displays. Only `review` asks for these."""

    kind: ProseKind
    text: str  # as typed, or the name of an environment or a label, which for a heading is that of what it proves
    position: int  # how many events stand before it
    tokens: list[Token] = field(default_factory=list)  # of a formula, with macros expanded


# A "definition" is an assumption too, and a "gap" is a part that was not read.
# "other proof" comes before a proof whose title refers to something else than the theorem above it.
TheoremBoundary: TypeAlias = Literal["begin theorem", "end theorem", "other proof"]
Boundary: TypeAlias = Literal["begin proof", "end proof", "begin definition", "end definition", "gap"] | TheoremBoundary
Event: TypeAlias = Directive | Display | Boundary
_DEFINITION = re.compile(
    r"(my)?(def|defn|defi|dfn|defin|d[eé]finitions?|ass|asm|assm|assu|assum|assump|assumptions?|hyp|hypo|hypothes[ie]s"
    r"|cond|conditions?|axioms?|notations?)(box|env)?",
    re.IGNORECASE,
)
_THEOREM = re.compile(
    r"(my)?(thm|theo|th[eé]or[eè]me?|lem|lemm[ae]|prop|proposition|cor|coro|corollary|claim|fact|restatable)(box|env)?",
    re.IGNORECASE,
)


def boundaries(environment: str, *, begins: bool) -> list[Boundary]:
    """What the start or end of an environment with this name, or title, means for the displays in it."""
    if environment == "proof":
        return ["begin proof" if begins else "end proof"]
    if _DEFINITION.fullmatch(environment):
        return ["begin definition" if begins else "end definition"]
    if _THEOREM.fullmatch(environment):
        return ["begin theorem" if begins else "end theorem"]
    return []
