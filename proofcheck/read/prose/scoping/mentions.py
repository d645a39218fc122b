"""What a document has mentioned so far, in force or not."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import islice

from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, spell
from proofcheck.read.prose.assertions import Assertion, symbols_of

_REMEMBERED = 200  # relations
_MAX_OFFERS = 4
_NUMBERS = ("e", r"\mathrm{e}", r"\mathrm{\pi}")
_RECENT = 4  # statements


class Mentions:
    def __init__(self) -> None:
        self._relations: deque[Assertion] = deque(maxlen=_REMEMBERED)
        self._letters: set[str] = set()
        self._claims: list[Assertion] = []  # of the theorems that have had no proof

    def note_symbols(self, glyphs: Glyphs) -> None:
        self._letters |= {glyph.text for glyph in every_glyph(glyphs)}

    def is_new(self, name: Glyphs) -> bool:
        return bool(name) and name[0].text not in self._letters

    def note(self, assertions: Iterable[Assertion]) -> None:
        """One that gives a symbol a number, or only renames it, is about one example."""
        related = (each for each in assertions if each.relation and len(each.symbols) > 1)
        self._relations += (each for each in related if not each.subject or len(each.left) + len(each.right) > 2)

    def note_claims(self, claims: Iterable[Assertion]) -> None:
        self._claims += (each for each in claims if each.relation and len(each.symbols) > 1)

    def forget_claims(self) -> None:
        """What follows may be their proof."""
        self._claims = []

    def offers(self, chain: Glyphs, known: Sequence[Assertion]) -> list[Assertion]:
        """The latest relations on a chain's own symbols that are not in force. The text may still mean one."""
        symbols, in_force = symbols_of(chain), {each.spelled for each in known}
        defined = {each.subject for each in known if each.subject}
        # A theorem may be applied at values that the text has just chosen.
        wider = symbols.union(_NUMBERS, *(each.symbols for each in known[-_RECENT:] if each.subject))
        candidates = [*(each for each in reversed(self._claims) if each.symbols <= wider)][:2]
        candidates += (each for each in reversed(self._relations) if each.symbols <= symbols)
        found = {
            each.spelled: replace(each)
            for each in candidates
            if each.spelled not in in_force and spell(each.left) not in defined
        }
        return list(islice(found.values(), _MAX_OFFERS))
