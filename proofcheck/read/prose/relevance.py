"""Which of the statements in force bear on a chain."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import islice, takewhile

from proofcheck.read.glyphs.glyph import spell
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.assertions import Assertion, in_general, symbols_of
from proofcheck.read.prose.roles import is_name

_MAX_DEFINITIONS = 12
_MAX_OTHERS = 14
_MAX_SIGNS = 16
_ROUNDS = 3
_RECENT = 4
_MAX_LENGTH = 160  # glyphs


def bearing_on(links: Sequence[Link], known: Sequence[Assertion]) -> list[Assertion]:
    """In the order of the text: the definitions that the links lead to, and the latest statements on those names."""
    current = list({each.spelled: each for each in reversed(_current(known))}.values())
    current.sort(key={each: -number for number, each in enumerate(known)}.__getitem__)
    symbols = set(symbols_of([glyph for link in links for glyph in (*link.left, *link.right)]))
    definitions = [each for each in current if each.subject and is_name(each.left)]
    chosen: list[Assertion] = []
    for _ in range(_ROUNDS):
        reached = (each for each in definitions if each not in chosen and _stem(each) <= symbols)
        chosen += islice(reached, _MAX_DEFINITIONS - len(chosen))
        symbols = symbols.union(*(each.symbols for each in chosen))
    own = set(symbols)
    defined = len(chosen)
    for most in (_MAX_OTHERS, _MAX_OTHERS // 2):
        room = min(most, _MAX_OTHERS + _MAX_OTHERS // 4 + defined - len(chosen))
        others = [each for age, each in enumerate(current) if each not in chosen and _bears(each, age, symbols)]
        others.sort(key=lambda each: not each.is_cited)
        chosen += [each for each in others if len(each.symbols) > 1 or each.relation is None][:room]
        symbols = symbols.union(*(each.symbols for each in chosen))
    # A parameter that only those statements have may be chosen for this chain.
    chosen += [each for each in definitions if each not in chosen and _stem(each) <= symbols - own][:_RECENT]
    chosen += [each for each in current if len(each.symbols) == 1 and each.symbols <= symbols][:_MAX_SIGNS]
    return [each for each in known if each in chosen]


def _stem(definition: Assertion) -> frozenset[str]:
    """The letters of the name that it defines."""
    name = list(takewhile(lambda glyph: glyph.text != "(", definition.left))
    return frozenset(glyph.text for glyph in name)


def _bears(assertion: Assertion, age: int, symbols: set[str]) -> bool:
    own, subject = assertion.symbols - assertion.variables, symbols_of(assertion.left) - assertion.variables
    is_about = bool(subject) and subject <= symbols and (not assertion.subject or len(subject) > 1)
    is_near = age < _RECENT and 2 * len(own & symbols) >= len(own)
    return assertion.is_cited or (not own.isdisjoint(symbols) and (is_about or is_near or own <= symbols))


def _current(known: Sequence[Assertion]) -> list[Assertion]:
    """The latest first. A name that is given a new meaning loses all that was said of the old one."""
    definitions = Counter(each.subject for each in known if each.subject and not each.is_derived)
    current: list[Assertion] = []
    replaced: set[str] = set()
    retracted: set[str] = set()
    for each in reversed(known):
        if each.is_retraction:
            retracted |= {spell(each.left), in_general(each.left)}
            continue
        is_stale = each.defines in replaced | retracted or any(
            definitions[name] > 1 for name in replaced & each.spellings
        )
        if (
            not is_stale
            and retracted.isdisjoint(each.spellings - each.variables)
            and len(each.left) + len(each.right) <= _MAX_LENGTH
        ):
            current.append(each)
            replaced |= {each.subject, each.defines} if each.subject and not each.is_derived else set()
    return current
