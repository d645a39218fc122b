"""Statements that a later step may not rest on: a claim that is being argued, and an assumption that is given up."""

from __future__ import annotations

import re

from proofcheck.read.glyphs.glyph import every_glyph, spell, split_at_relations, texts
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, subjects_of
from proofcheck.read.prose.scoping.scopes import Scopes
from proofcheck.read.prose.sentences import Sentence

_INDUCTION_LENGTH = 3  # paragraphs, where no proof environment ends it
_GIVES_UP = re.compile(
    r"\b(?:(?:[Ww]e|[Nn]ow|us) (?:drop|remove|relax)|no longer)\b[^,;]{0,45}?"
    r"\b(symmetr|convex|smooth|independen|orthogonal|invertib|definite|Lipschitz)"
)
_INDUCTIVE = re.compile(
    r"\b(suppos(e|ing)|assum(e|ing)|hypothesis)\b(?!.*\b(where|since|because|recall\w*)\b)", re.IGNORECASE
)
_ARGUES = re.compile(
    r"\s*(To (see|check|prove|verify|show) (this|it|why)\b|(Indeed|This (is because|follows|holds (because|since))"
    r"|This (can be|is) (easily )?(seen|shown|proved|verified|checked))\b.*§)"
)
_ANNOUNCES = re.compile(r"\s*((Step|Part) \w+\W*:|Proof of|Is|Does|Why (is|does)) $")
_PICKS_INDEX = re.compile(
    r"\b(?:[Ll]et \$(\d+)\$ (?:be|denote) (?:the (?:first|last|smallest|largest|index)"
    r"|an? (?:[a-z]+ )?(?:such that|with|at which))"
    r"|(?:[Cc]hoose|[Pp]ick|[Tt]here (?:is|exists)) (?:[a-z]+ ){0,3}\$(\d+)\$ (?:such that|with|for which|at which)"
    r"|(?:[Ff]ix|[Cc]onsider) (?:[a-z]+ ){0,2}\$(\d+)\$,? (?:and (?:suppose|assume)|such that|at which|for which))\b"
)
_SET_TO_ZERO = re.compile(r"\b[Ss]et(ting)?\b.* to (zero|0|\$0\$)|\b(first[ -]order|optimality) condition")
_OPENS_CASE = re.compile(r"\W*([A-Z][a-z]+,? )?([Ii]f|[Ww]hen|[Ff]or|[Ss]uppose|[Aa]ssume)\W*(instead|now|that)?\W*")
_CURVED = re.compile(
    r"\$(\d+)\$ (?:is|be) (?:now |instead |strictly |strongly )?(concave|convex|not convex|non-?convex)"
)
_SKETCH = re.compile(r"\b([Pp]roof sketch|[Ss]ketch of|[Ww]e (only )?sketch|(full|complete|detailed) proof)\b")
_ANEW = re.compile(r"\s*(?:Now,? let|Let now|More generally,? (?:let|take|suppose|assume)) \$(\d+)\$")


class Premises:
    def __init__(self, scopes: Scopes) -> None:
        self._scopes = scopes
        self._claimed: list[Assertion] = []  # by the latest sentence
        self._before_heading: list[Assertion] = []
        self._solved: list[Assertion] = []  # equations that hold at their solution only
        self._induction = 0  # the paragraphs that it may still run for
        self._picked: set[str] = set()  # the indices that have one value in this paragraph
        self._is_general = False

    def heading(self) -> None:
        self.block()
        self._scopes.withdraw(self._solved)
        self._solved = []
        self._before_heading = self._scopes.in_force

    def block(self) -> None:
        self._claimed, self._induction = [], 0
        self._picked = set()

    def begin(self, sentence: Sentence) -> None:
        words = sentence.words
        if not words.strip():
            return
        if _ARGUES.match(words):
            self._scopes.withhold(self._claimed)
        self._claimed = []
        self._picked = set() if sentence.opens_paragraph and not roles.goes_on(words) else self._picked
        for found in _PICKS_INDEX.finditer(words):
            glyphs = sentence.formulas[int(next(filter(None, found.groups())))].glyphs
            self._picked |= {glyph.text for glyph in glyphs[:1] if not glyph.has_scripts}
        if self._scopes.kind == "proof" and _SKETCH.search(words):
            self._scopes.sketch()
        self._is_general = bool(re.search(r"\b(all|any|every|each)\b|\\forall", sentence.quoted))
        if re.search(r"\b([Ii]nduct(ion|ive)|[Bb]ase case)", words):
            self._induction = _INDUCTION_LENGTH
        elif self._induction and sentence.opens_paragraph and self._scopes.kind != "proof":
            self._induction -= 1
        if self._scopes.kind != "theorem" and (ended := self._ended_by(sentence)):
            self._scopes.withdraw(ended)

    def note(self, assertion: Assertion, lead: str) -> None:
        """The hypothesis of an induction is about one index, and so is what is said of an index that was picked."""
        if self._induction and _INDUCTIVE.search(lead) and not assertion.is_definition:
            assertion.is_pinned = True
        if texts(assertion.right) == ["0"] and _SET_TO_ZERO.search(f"{lead} {assertion.words}"):
            self._solved.append(assertion)
        if assertion.relation and not assertion.is_derived and _OPENS_CASE.fullmatch(lead):
            self._scopes.withhold_rivals(assertion)
        has_name = bool(assertion.subject) and roles.is_name(assertion.left)
        if assertion.is_definition or assertion.relation is None or (has_name and roles.lays_down(lead)):
            return
        if not (self._is_general or self._picked.isdisjoint(_free_indices(assertion))):
            # To recall a general statement does not narrow it.
            general = (each.spelled for each in self._scopes.in_force if not each.is_pinned)
            assertion.is_pinned |= assertion.spelled not in general
        if _ANNOUNCES.match(lead) and not has_name:
            self._scopes.withhold([assertion])
        elif not (roles.is_case(lead) or roles.is_supposed(lead) or re.search(r"\b([Ss]ince|[Bb]ecause) $", lead)):
            self._claimed.append(assertion)

    def display(self, lead: str) -> None:
        """A display after "because" argues for what its sentence has said."""
        if re.search(r"[$§]\W*(since|because|which follows from)\W*$", lead):
            self._scopes.withhold(self._claimed)

    def _ended_by(self, sentence: Sentence) -> list[Assertion]:
        if found := _GIVES_UP.search(sentence.words):
            return [each for each in self._scopes.in_force if found[1].lower() in (each.property_name or "")]
        if (found := _CURVED.search(sentence.words)) and not _ANEW.match(sentence.words):
            name = spell(sentence.formulas[int(found[1])].glyphs)
            convex = (each for each in self._scopes.in_force if "convex" in (each.property_name or ""))
            return [each for each in convex if spell(each.left) == name and each.is_concave == (found[2] == "convex")]
        if re.search(r"\bconcave case|\b[Ff]or concave\b", sentence.words):
            return [each for each in self._scopes.in_force if each.property_name == "convex" and not each.is_concave]
        if re.match(r"\s*Under the alternative\b", sentence.words):
            return [each for each in self._scopes.in_force if "nder the null" in each.words]
        if found := _ANEW.match(sentence.words):
            # A range takes the place of the value that was chosen.
            sides, relations = split_at_relations(sentence.formulas[int(found[1])].glyphs)
            if relations and "=" not in texts(relations):
                name = spell(sides[len(relations) // 2])
                return [each for each in self._scopes.in_force if each.subject == name and not each.is_definition]
        if found := re.match(r"\s*Let \$(\d+)\$", sentence.words):
            # A section that introduces its own x and y is not bound by an earlier section's equation between them.
            glyphs = sentence.formulas[int(found[1])].glyphs
            names = subjects_of(glyphs) if r"\in" in texts(glyphs) else frozenset()
            supposed = (each for each in self._before_heading if each.is_supposed and each.subject)
            return [each for each in supposed if each.symbols and each.symbols <= names]
        return []


def _free_indices(assertion: Assertion) -> set[str]:
    """The letters in the subscripts of names, but for those that a sum or the like binds."""
    scripted = [glyph for glyph in every_glyph([*assertion.left, *assertion.right]) if glyph.subscript]
    bound = {text for glyph in scripted if not glyph.letter for text in texts(glyph.subscript or ())[:1]}
    return {text for glyph in scripted if glyph.letter for text in texts(glyph.subscript or ())} - bound
