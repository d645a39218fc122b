"""Which of the statements in force bear on a chain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from proofcheck.read.layout.links import Link
from proofcheck.read.prose.assertions import Assertion, symbols_of
from proofcheck.read.prose.roles import is_name

_MAX_CHOSEN = 14
_RECENT = 4
_MAX_LENGTH = 160  # glyphs


def bearing_on(links: Sequence[Link], known: Sequence[Assertion]) -> list[Assertion]:
    """In the order of the text."""
    current = _current(known)
    symbols = set(symbols_of([glyph for link in links for glyph in (*link.left, *link.right)]))
    chosen: dict[Assertion, None] = {}
    for _ in range(3):
        reached = set(symbols)
        for number, each in enumerate(current):
            shared = each.symbols & symbols
            if each not in chosen and shared and len(chosen) < _MAX_CHOSEN:
                subject = symbols_of(each.left[:1] if is_name(each.left) else each.left)
                is_about = (
                    bool(subject)
                    and subject - each.variables <= symbols
                    and (is_name(each.left) or not each.subject or len(subject) > 1)
                )
                is_near = number < _RECENT and 2 * len(shared) >= len(each.symbols)
                if each.is_cited or is_about or is_near or each.symbols - each.variables <= symbols:
                    chosen[each] = None
                    reached |= each.symbols
        symbols = reached
    return [each for each in known if each in chosen]


def _current(known: Sequence[Assertion]) -> list[Assertion]:
    """The latest first. A name that is given a new meaning loses all that was said of the old one."""
    definitions = Counter(each.subject for each in known if each.subject and not each.is_derived)
    current: list[Assertion] = []
    replaced: set[str] = set()
    for each in reversed(known):
        is_stale = each.subject in replaced or any(definitions[name] > 1 for name in replaced & each.spellings)
        if not is_stale and len(each.left) + len(each.right) <= _MAX_LENGTH:
            current.append(each)
            replaced |= {each.subject} if each.subject and not each.is_derived else set()
    return current
