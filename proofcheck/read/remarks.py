"""What the words and brackets beside a statement do to it, where they are neither a condition nor a plain reason."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, field

from proofcheck.read import vocabulary as v
from proofcheck.read import words as w
from proofcheck.read.atoms import CELL, GAP, WORDS, Atom, Atoms, every_atom, spell, texts
from proofcheck.read.links import Chain
from proofcheck.read.segments import Segment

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

    def note_words(self, words: Atom, segment: Segment, before: Segment | None) -> None:
        """Words in the lead of a segment, outside any condition and any reason."""
        if words.text != WORDS:
            return
        touches = before is not None and words is segment.lead[0] and not w.is_enclosed(words)
        is_unknown = not w.is_understood(words)
        if w.may_alter(words) or (touches and is_unknown and not w.may_restrict(words)):
            self.ambiguity = self.ambiguity or f"{w.quoted(words)} may change what it says, and was not read"
        if is_unknown or (before is not None and w.is_defining(words)):
            self._may_be_condition(w.quoted(words))
        nearby = [atom for other in (before, segment) if other and not other.relations for atom in other.atoms]
        self._note_properties(words, nearby)
        if is_unknown and any(atom.text.startswith(r"\mathbb{") for atom in nearby):
            self.ambiguity = self.ambiguity or f"it is stated {w.quoted(words)} a set, which was not read"

    def note_reason(self, words: Atom, segment: Segment) -> None:
        """Further words of a reason. "By Lemma 2 with a = b" and "since f(u) > 0 for all u" are still that reason."""
        if w.kind_of(words) != "condition":
            restricts = words.text == WORDS and w.may_restrict(words) and not w.is_connective(words)
        elif w.is_universal(words):
            restricts = bool(segment.relations) or segment.has(GAP, CELL)
        else:
            restricts = w.words_of(words) != ["with"]
        if restricts:
            self._may_be_condition(w.quoted(words))

    def note_aside(self, inside: Atoms) -> None:
        words = [atom for atom in inside if atom.text == WORDS]
        is_foreign = any({"mod", "modulo", "complex"} & {*w.words_of(atom)} for atom in words)
        if is_foreign or _CONGRUENCES & {*texts(inside)} or (w.is_worded(inside[0]) and w.kind_of(inside[0]) == "or"):
            self.ambiguity = self.ambiguity or f"({spell(inside)}) may change what it says, and was not read"
        if is_condition(inside):
            return
        for atom in words:
            is_joint = w.words_of(atom) in (["with"], ["for", "all"])
            if (w.may_restrict(atom) and not is_joint) or w.is_defining(atom):
                self._may_be_condition(f"({spell(inside)})")
            self._note_properties(atom, inside)

    def _may_be_condition(self, text: str) -> None:
        self.add_doubt(f"{text} may be a condition, and was not read")

    def _note_properties(self, words: Atom, nearby: Atoms) -> None:
        letters = {atom.text for atom in every_atom([*nearby, words]) if atom.letter}
        letters |= {word for word in words.note.replace("(", " ").split() if len(word) == 1 and word.isupper()}
        self.properties += [(name, letters) for name in w.properties_in(words)]


def is_condition(inside: Atoms) -> bool:
    """Whether a bracket beside a statement says when it holds, and not why."""
    words = [atom for atom in inside if w.is_worded(atom)]
    if v.ARROWS & {*texts(inside)}:
        return False
    if w.is_worded(inside[0]) and w.kind_of(inside[0]) in ("reason", "condition", "so", "then", "iff"):
        return w.kind_of(inside[0]) == "condition"
    if any(atom.text == WORDS and w.is_reason(atom) for atom in words):
        return False
    return bool(words) or any(atom.is_relation for atom in inside)
