"""What the words and brackets beside a statement do to it, where they are neither a condition nor a plain reason."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import CELL, GAP, WORDS, Glyph, Glyphs, every_glyph, spell, texts
from proofcheck.read.layout.links import Chain
from proofcheck.read.layout.segments import Segment

_CONGRUENCES = frozenset({r"\pmod", r"\bmod", r"\mod"})


@dataclass
class Caveats:
    doubt: str = ""
    ambiguity: str = ""
    properties: list[tuple[str, set[str]]] = field(default_factory=list)

    def attach_to(self, chains: Iterable[Chain | None]) -> None:
        for chain in filter(None, chains):
            chain.doubt, chain.ambiguity = chain.doubt or self.doubt, chain.ambiguity or self.ambiguity
            chain.properties += self.properties

    def add_doubt(self, doubt: str) -> None:
        self.doubt = self.doubt or doubt

    def note_words(self, words: Glyph, segment: Segment, before: Segment | None) -> None:
        """Words in the lead of a segment, outside any condition and any reason."""
        if words.text != WORDS:
            return
        touches = before is not None and words is segment.lead[0] and not w.is_enclosed(words)
        is_unknown = not w.is_understood(words)
        if w.may_alter(words) or (touches and is_unknown and not w.may_restrict(words)):
            self.ambiguity = self.ambiguity or f"{w.quoted(words)} may change what it says, and was not read"
        if is_unknown or (before is not None and w.is_defining(words)):
            self._may_be_condition(w.quoted(words))
        nearby = [glyph for other in (before, segment) if other and not other.relations for glyph in other.glyphs]
        self._note_properties(words, nearby)
        if is_unknown and any(glyph.text.startswith(r"\mathbb{") for glyph in nearby):
            self.ambiguity = self.ambiguity or f"it is stated {w.quoted(words)} a set, which was not read"

    def note_reason(self, words: Glyph, segment: Segment) -> None:
        """Further words of a reason. "By Lemma 2 with a = b" and "since f(u) > 0 for all u" are still that reason."""
        if w.kind_of(words) != "condition":
            restricts = words.text == WORDS and w.may_restrict(words) and not w.is_connective(words)
        elif w.is_universal(words):
            restricts = bool(segment.relations) or segment.has(GAP, CELL)
        else:
            restricts = w.words_of(words) != ["with"]
        if restricts:
            self._may_be_condition(w.quoted(words))

    def note_aside(self, inside: Glyphs) -> None:
        words = [glyph for glyph in inside if glyph.text == WORDS]
        is_foreign = any({"mod", "modulo", "complex"} & {*w.words_of(glyph)} for glyph in words)
        if is_foreign or _CONGRUENCES & {*texts(inside)} or (w.is_worded(inside[0]) and w.kind_of(inside[0]) == "or"):
            self.ambiguity = self.ambiguity or f"({spell(inside)}) may change what it says, and was not read"
        if is_condition(inside):
            return
        for glyph in words:
            is_joint = w.words_of(glyph) in (["with"], ["for", "all"])
            if (w.may_restrict(glyph) and not is_joint) or w.is_defining(glyph):
                self._may_be_condition(f"({spell(inside)})")
            self._note_properties(glyph, inside)

    def _may_be_condition(self, text: str) -> None:
        self.add_doubt(f"{text} may be a condition, and was not read")

    def _note_properties(self, words: Glyph, nearby: Glyphs) -> None:
        letters = {glyph.text for glyph in every_glyph([*nearby, words]) if glyph.letter}
        letters |= {word for word in words.note.replace("(", " ").split() if len(word) == 1 and word.isupper()}
        self.properties += [(name, letters) for name in w.properties_in(words)]


def is_condition(inside: Glyphs) -> bool:
    """Whether a bracket beside a statement says when it holds, and not why."""
    words = [glyph for glyph in inside if w.is_worded(glyph)]
    if v.ARROWS & {*texts(inside)}:
        return False
    if w.is_worded(inside[0]) and w.kind_of(inside[0]) in ("reason", "condition", "so", "then", "iff"):
        return w.kind_of(inside[0]) == "condition"
    if any(glyph.text == WORDS and w.is_reason(glyph) for glyph in words):
        return False
    return bool(words) or any(glyph.is_relation for glyph in inside)
