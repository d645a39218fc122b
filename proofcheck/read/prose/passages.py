"""A document as `review` takes it: its chains, each with what the text says around it."""

from __future__ import annotations

from dataclasses import dataclass, field

from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.assertions import Assertion


@dataclass(eq=False)
class Passage:
    """One chain, or as much of it as stands in one display."""

    links: list[Link]
    stated: dict[Link, str]  # the links that are not derived here, each with the words that show this
    laid_down: frozenset[Link]  # those of them that surely follow from nothing
    known: list[Assertion]  # oldest first
    conditions: list[Assertion]
    scope: ContextBuilder  # what the directives say
    sorts: dict[str, str]  # of letters, where the text or their use gives one
    unreadable: str  # why it may say something else than was read
    reasons: list[Assertion] = field(default_factory=list)  # relations beside it, or in the sentence after it
    # Those of them that conclude a chain with a suspect line in its middle.
    spared: list[Assertion] = field(default_factory=list)
    brackets_pair: bool = False  # in its display as a whole, though one may close in another side
    doubt: str = ""  # why it may be right though it fails as it was read
    is_justified: bool = False  # words give a reason for it, which may not have been read
    remarks: str = ""  # the words of its paragraph so far, of its display, and of the reasons after it
    may_redefine: bool = False  # it opens with a name that has a formula, and the text may be giving it another
    random: frozenset[str] = frozenset()  # the letters that the text calls random
    dependent: frozenset[tuple[str, str]] = frozenset()  # each letter that it calls a function of another, with that
    sizes: dict[str, str] = field(default_factory=dict)  # of the spaces that letters are in
    fixed: frozenset[str] = frozenset()  # the indices that its paragraph gives a value
    from_zero: frozenset[str] = frozenset()  # the families and indices that may start at 0
    counts: frozenset[str] = frozenset()  # the letters that the document counts with


@dataclass(frozen=True)
class Paper:
    file: str
    passages: list[Passage]
    notes: tuple[str, ...]
