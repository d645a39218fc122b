"""What stands between the statements of a display: punctuation, words, conditions and reasons."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Literal

from proofcheck.read import vocabulary as v
from proofcheck.read.context.cases import has_letters
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import CELL, GAP, WORDS, Glyph, spell, split_at_relations, texts
from proofcheck.read.glyphs.prose import PUNCTUATION
from proofcheck.read.layout.links import Chain, Condition, Part
from proofcheck.read.layout.remarks import Caveats, is_condition
from proofcheck.read.layout.segments import Segment, end_of_quantifier, is_qualifier, is_range


@dataclass
class OpenChains:
    """The chains that have been read so far, as far as they bear on what comes next."""

    last: Chain | None = None
    row: list[Chain] = field(default_factory=list)
    started: list[Chain] = field(default_factory=list)  # in this display


class LeadReader:
    """Takes the conditions and reasons out of each row, and records where they stand among the chains."""

    def __init__(self, chains: OpenChains) -> None:
        self.chains = chains
        self.parts: list[Part] = []
        self.since_statement: list[Glyph] = []  # what has separated the last statement's glyphs from the next
        self.caveats = Caveats()  # of the row
        self._marks: list[Glyph] = []  # as much of `since_statement` as follows the last condition
        self._opening: list[Glyph] = []  # the marks that open the row
        self._mode: Literal["statement", "condition", "reason"] = "statement"
        self._display = self._row_number = 0
        self._after_prose = True
        self._constraints = False  # as in `minimise f subject to ...`: what follows is asked for, and not claimed
        self._is_unsure = False  # the next statement may be one more condition
        self._has_led = False  # a condition of this display has stood before its statement
        # The open condition, its column, whether a statement precedes it in its row, and whether its own follows.
        self._condition, self._condition_cell, self._shares_row, self._is_leading = Condition(), 0, False, False

    def begin_display(self, display: int, *, adjacent: bool) -> None:
        self._display, self._after_prose = display, not adjacent
        self._constraints = self._has_led = False
        if not adjacent:
            self._marks = []

    def end_display(self) -> None:
        self._end_condition()
        self.caveats, self._is_unsure = Caveats(), False

    def statements_in(self, row: list[Segment]) -> Iterator[tuple[Segment, list[Segment]]]:
        """Each segment that belongs to a chain, with the rest of its row. The caller adds it before the next."""
        self._row_number += 1
        goes_on = self._mode == "condition" and self._goes_on_with_condition(row)
        if self._mode == "condition" and not goes_on:
            self._note_row_under_condition(row)
        if not goes_on:
            self._end_condition()
        self._opening = row[0].lead
        for i, segment in enumerate(row):
            ahead = row[i + 1 :]
            if self._follows_whole_remark(segment, ahead):
                segment, self._mode = segment.after_words, "statement"
            self._note_lead(segment, row[i - 1] if i else None, ahead)
            if self._mode == "condition" and segment.glyphs:
                segment = self._take_condition(segment, ahead, is_announced=goes_on and not i)
            self.since_statement += segment.lead
            if not segment.glyphs or self._is_reason(segment, ahead):
                continue
            if self._is_unmarked_condition(segment, ahead):
                self._open_condition(segment.cell)
                self._condition.glyphs += segment.glyphs
            else:
                yield segment, ahead
                self._marks, self._is_unsure = [], False
            self.since_statement = []
        # A remark on a row of its own may speak of the statement above it, or of the one below.
        self.caveats.attach_to(
            self.chains.row or [self.chains.last if self.chains.last in self.chains.started else None]
        )
        if self.chains.row:
            self.caveats = Caveats()

    def leads_to_premise(self) -> bool:
        """Whether the statement that starts here is supposed or asked for, and not claimed."""
        kinds = {w.kind_of(glyph) for glyph in self._marks if w.is_worded(glyph) and not w.is_enclosed(glyph)}
        if kinds & {"so", "then"} or not ("reason" in kinds or ("other" in kinds and self.chains.row)):
            return self._constraints or self._is_unsure
        if self.chains.row and not Segment(self._marks).has(*v.ARROWS):
            self.caveats.add_doubt("the words after it may introduce a condition")
        return True

    def _is_unmarked_condition(self, segment: Segment, ahead: list[Segment]) -> bool:
        follows_statement = bool(self.chains.row) and self.chains.row[-1].is_complete
        return follows_statement and is_qualifier(segment, ahead) and not Segment(self.since_statement).has(*v.ARROWS)

    def _goes_on_with_condition(self, row: list[Segment]) -> bool:
        """Whether the row holds the rest of the condition that the row above left open."""
        held, first = self._condition.glyphs, row[0]
        if held and (held[-1].is_relation or held[-1].text in v.OPERATORS):
            return True
        marks = Segment([*self._marks, *first.lead])
        kinds = set(marks.kinds)
        if (
            not (kinds or (marks.has(",") and self._is_under(first)))
            or kinds - {"and", "or", "condition"}
            or marks.has(".", ";", *v.ARROWS)
            or first.opens_with_relation
        ):
            return False
        if not held:
            return not first.kinds
        has_own = any("condition" in segment.kinds for segment in row)
        return not has_own and (
            "or" in kinds or is_range(first.glyphs) or not self.chains.started or self._is_under(first)
        )

    def _is_under(self, first: Segment) -> bool:
        """Whether a row starts in the column of the open condition, to the right of its statement."""
        return self.chains.last is not None and first.cell >= self._condition_cell > self.chains.last.cell

    def _note_row_under_condition(self, row: list[Segment]) -> None:
        """A row that is read as no part of the condition above it may still be one."""
        first, marks = row[0], Segment([*self._marks, *row[0].lead])
        if self.chains.last is None or not first.glyphs or marks.has(".", ";", *v.ARROWS) or first.opens_with_relation:
            return
        if first.glyphs[0].text in v.OPERATORS and not first.relations and first.cell >= self._condition_cell:
            self.chains.last.ambiguity = (
                self.chains.last.ambiguity or "a row may go on with its side, or with its condition"
            )
        is_joined = "and" in marks.kinds or (marks.has(",") and not self._shares_row)
        if (is_joined or self._is_under(first)) and not any("condition" in segment.kinds for segment in row):
            self.chains.last.doubt = self.chains.last.doubt or f"{spell(first.glyphs)} may be one more condition"
            self._is_unsure = True

    def _note_lead(self, segment: Segment, before: Segment | None, ahead: list[Segment]) -> None:
        self.caveats.add_doubt(segment.doubt)
        for glyph in segment.lead:
            if glyph.text in v.ARROWS:
                self._end_condition()
            elif w.is_worded(glyph):
                self._note_words(glyph, segment, before, ahead)
            elif glyph in segment.asides:
                self._note_aside(segment.asides[glyph])
            self._marks.append(glyph)

    def _note_aside(self, inside: list[Glyph]) -> None:
        if self._mode == "reason" and not Segment(self._marks[-1:]).has(GAP, CELL):
            return  # as in "by Young (c > 0)"
        if is_condition(inside):
            self._end_condition()
            self.add_part(Condition(inside, is_bracketed=True, row=self._row_number))
        self.caveats.note_aside(inside)

    def _note_words(self, glyph: Glyph, segment: Segment, before: Segment | None, ahead: list[Segment]) -> None:
        kind = w.kind_of(glyph)
        is_apart = w.is_enclosed(glyph) or any(mark.text in (GAP, CELL) for mark in self._marks)
        if self._mode == "condition":
            is_remark = kind == "reason" or (kind == "other" and is_apart and w.is_reason(glyph))
            leads_on = kind in ("so", "then", "iff", "otherwise") or (kind == "other" and w.is_connective(glyph))
            is_parted = kind == "condition" and bool(self._condition.glyphs) and self._is_parted()
            if not (is_remark or leads_on or is_parted):
                return
            self._end_condition()
        if self._mode == "reason" and kind not in ("so", "then", "iff", "or"):
            self.caveats.note_reason(glyph, segment)
        elif (
            kind == "condition"
            and self.chains.last in self.chains.started
            and not self.chains.started[-1].links
            and not w.is_universal(glyph)
        ):
            self._constraints = True
        elif kind == "condition":
            self._open_condition(segment.cell)
        else:
            self.caveats.note_words(glyph, segment, before)
            if kind == "otherwise" and self.chains.row and not segment.glyphs:
                self.chains.row[-1].is_otherwise = True
            if w.words_of(glyph) == ["from"] and segment.relations:
                self.caveats.add_doubt(f"from {spell(segment.glyphs)} may be a condition")
            gives_reason = kind == "reason" and (bool(self.chains.row) or segment.cell > 1) and not w.is_enclosed(glyph)
            self._mode = "reason" if gives_reason or self._opens_remark(glyph, segment, ahead) else "statement"

    def _is_parted(self) -> bool:
        """Whether what has come since the open condition's last formula ends that condition."""
        marks = Segment(self._marks)
        return marks.has(GAP, CELL, *PUNCTUATION) and not {"or", "condition"} & {*marks.kinds}

    def _follows_whole_remark(self, segment: Segment, ahead: list[Segment]) -> bool:
        r"""Whether a statement starts here, as the second does in `a = b \text{ (by 1)}, \quad c = d`."""
        words = [glyph for glyph in segment.lead if glyph.text == WORDS]
        if not self.chains.row or not words or not words[-1].note.rstrip(" ,;.").endswith((")", "]")):
            return False
        states = bool(segment.glyphs) and (bool(segment.relations) or ahead[0].opens_with_relation)
        plain = all(map(w.is_understood, words)) and not segment.asides and self._mode != "condition"
        return states and plain and not segment.opens_with_relation and segment.after_words.has(GAP, CELL)

    def _opens_remark(self, words: Glyph, segment: Segment, ahead: list[Segment]) -> bool:
        """Whether the rest of the row is a reason: words in brackets, or beside the relations of an aligned chain."""
        if not self.chains.row or not self.chains.row[-1].is_complete or words.text != WORDS or not w.words_of(words):
            return False
        if any(other.opens_with_relation for other in (segment, *ahead)) or segment.after_words.has(":"):
            return False
        if (segment.glyphs and segment.glyphs[0].text in v.OPERATORS) or segment.after_words.has(GAP, CELL):
            return False
        beside = w.kind_of(words) == "other" and segment.has(CELL, GAP) and self.chains.row[-1].cell > 0
        beside = beside and not w.is_enclosed(words)
        return beside or (words.note.lstrip()[0] in "([" and not re.search(r"[)\]]", words.note))

    def add_part(self, content: Chain | Condition, *, is_new: bool = True) -> None:
        part = Part(content, self._marks, self._row_number, self._display, is_new, self._after_prose)
        part.opening = [glyph for glyph in self._marks if glyph in self._opening]
        self.parts.append(part)
        self._marks, self._after_prose = [], False

    def _open_condition(self, cell: int) -> None:
        self._condition_cell, self._shares_row = cell, bool(self.chains.row)
        row, started = self.chains.row, self.chains.started
        follows_chain = bool(self.parts) and isinstance(self.parts[-1].content, Chain)
        if Segment(self._marks).has(".", ";", *v.ARROWS) or (follows_chain and "and" in Segment(self._marks).kinds):
            self._is_leading = True
        elif row:
            self._is_leading = not row[-1].links
        else:  # under a statement it trails that, unless the rows are a list of cases
            self._is_leading = not (started and started[-1].is_complete) or self._has_led
        self._has_led |= self._is_leading
        self._mode, self._condition = "condition", Condition(row=self._row_number)
        self.add_part(self._condition)

    def _end_condition(self) -> None:
        """Give the open condition the words that trail it. The other marks lead to what follows."""
        if self._mode == "condition":
            own = [i for i, glyph in enumerate(self._marks) if w.is_worded(glyph) and not _only_joins(glyph)]
            stop = own[-1] + 1 if own else 0
            self._condition.glyphs += self._marks[:stop]
            self._marks = self._marks[stop:]
        self._mode = "statement"

    def _take_condition(self, segment: Segment, ahead: list[Segment], *, is_announced: bool) -> Segment:
        """Add the segment to the open condition. Give back whatever of it starts a statement."""
        held, glyphs, leading = self._condition.glyphs, segment.glyphs, self._is_leading
        words = [glyph for glyph in self._marks if w.is_worded(glyph)]
        is_announced |= bool(words) and words[-1] is self._marks[-1] and w.kind_of(words[-1]) == "condition"
        is_announced |= not held and not Segment(self._marks).has(",", ":")
        may_hold_statement = (leading or len(segment.relations) > 1) and any(map(w.is_universal, (*held, *words)))
        cut = end_of_quantifier(glyphs) if may_hold_statement else len(glyphs)
        glued = bool(held) and (glyphs[0].is_relation or held[-1].is_relation or held[-1].text in v.OPERATORS)
        if not is_announced and not glued and segment.relations and not self._is_more_condition(segment, ahead):
            cut = 0
        if glued and leading and segment.opens_with_relation and any(glyph.is_relation for glyph in held[:-1]):
            cut = 0
        if leading and held and not (segment.relations or glued) and ahead[0].opens_with_relation:
            cut = 0
        if cut:
            held += [glyph for glyph in self._marks if not (glued and glyph.text in (GAP, CELL))] + glyphs[:cut]
            self._marks = []
        if cut < len(glyphs):
            self._end_condition()
        rest = glyphs[cut:]
        return Segment([] if cut else segment.lead, rest, [a for a in segment.relations if a in rest], segment.cell)

    def _is_more_condition(self, segment: Segment, ahead: list[Segment]) -> bool:
        marks, leading = Segment(self._marks), self._is_leading
        if is_qualifier(segment, ahead) and not marks.has(":", "."):
            return True
        if ahead and "condition" in ahead[0].kinds and not is_range(segment.glyphs):
            return False
        if {"and", "or"} & {*marks.kinds} and not marks.has(".", ";"):
            return True
        clause = takewhile(lambda other: "condition" not in other.kinds and not other.has(".", ";"), ahead)
        if leading and not marks.has(":") and any("then" in other.kinds or other.has(":") for other in clause):
            return True
        more_follows = any(other.relations for other in ahead) and not ahead[0].has(*v.ARROWS)
        if is_range(segment.glyphs) and not marks.has(GAP, CELL, ":", ".") and (more_follows or not leading):
            return True
        if (leading and not more_follows) or marks.has(".", ":"):
            return False
        held = [glyph for glyph in self._condition.glyphs if not w.is_worded(glyph)]
        sides, relations = split_at_relations(segment.glyphs)
        subject = sides[0] if has_letters(sides[0]) else sides[-1]
        has_same_subject = len(relations) == 1 and spell(held[:1]) == spell(subject)
        if has_same_subject and not marks.has(";", *([GAP, CELL] if leading else [])):
            return True  # one more case, as in `for a = 1, a = -1`
        if leading:
            return False
        if held and not any(glyph.is_relation for glyph in held) and texts(self._marks) == [","] and len(held) > 1:
            return True  # the relation of a list, as in `if |a|, |b| < 1`
        if not marks.has(GAP, CELL) or is_range(segment.glyphs):
            self.caveats.add_doubt(f"{spell(segment.glyphs)} may be one more condition")
            self.caveats.attach_to([self.chains.last])
            self._is_unsure = True
        return False

    def _is_reason(self, segment: Segment, ahead: list[Segment]) -> bool:
        if self._mode == "reason":
            goes_on = segment.opens_with_relation or segment.glyphs[0].text in v.OPERATORS - {"-"}
            is_apart = segment.has(WORDS) and segment.after_words.has(CELL, GAP)
            resumes = goes_on and (is_apart or (segment.has(CELL) and not self.chains.row))
            self._mode = "statement" if resumes else "reason"
            return not resumes
        if segment.relations or segment.glyphs[0].text in v.OPERATORS:
            return False
        kinds = segment.kinds
        if not self.chains.row:
            return (
                "reason" in kinds
                and ahead[0].opens_with_relation
                and bool(self.chains.last and self.chains.last.is_complete)
            )
        worded = bool({"other", "reason"} & {*kinds, *ahead[0].kinds})
        worded |= any(other.has(WORDS) for other in ahead) and not any(other.relations for other in ahead)
        apart = any(
            glyph.text in (GAP, CELL, *PUNCTUATION) or glyph.note.lstrip().startswith("(")
            for glyph in self.since_statement
        )
        return self.chains.row[-1].is_complete and apart and worded and not ahead[0].opens_with_relation


def _only_joins(words: Glyph) -> bool:
    return w.kind_of(words) in ("and", "or") and (words.text != WORDS or w.is_understood(words))
