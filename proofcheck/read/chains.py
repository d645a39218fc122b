"""From displays to chains: which expressions each relation links, and under which conditions."""

from __future__ import annotations

import re
from itertools import count, takewhile

from proofcheck.read import vocabulary as v
from proofcheck.read import words as w
from proofcheck.read.atoms import CELL, GAP, WORDS, Atom, Atoms, depths, every_atom, flaw, spell, texts
from proofcheck.read.links import Chain, Condition, Link, Part
from proofcheck.read.premises import connect
from proofcheck.read.prose import PUNCTUATION
from proofcheck.read.remarks import Caveats, is_condition
from proofcheck.read.segments import Segment, end_of_quantifier, is_qualifier, is_range, rows_of


class ChainReader:
    """Takes the displays of a document in order, since one may continue the one before."""

    def __init__(self, first_number: int = 0) -> None:
        self._links: list[Link] = []
        self._parts: list[Part] = []
        self.chain: Chain | None = None
        self._interrupted: Chain | None = None  # the last one in a display that stands apart from the prose
        self._numbers = count(first_number)
        self._display = self._row_number = 0
        self._after_prose = True
        self._stacked = False  # the display's rows are parts of one formula
        self._row: list[Chain] = []
        self._above: list[Chain] = []  # the statements of the row before
        self._columns: dict[int, Chain] = {}
        self._lead: list[Atom] = []  # what has separated the last statement's atoms from the next
        self._marks: list[Atom] = []  # as much of that as follows the last condition
        self._mode = "statement"  # or "condition" or "reason", once words have said so
        self._condition = Condition()
        self._is_leading = False  # the open condition stands before its statement
        self._is_unsure = False  # the next statement may be one more condition
        self._caveats = Caveats()  # of the row
        self._started: list[Chain] = []
        self._constraints = False  # as in `minimise f subject to ...`: what follows is asked for, and not claimed
        self._lone: Atoms = ()  # the last left side that had a row to itself
        self._aligned: Atom | None = None  # the last relation that opened a cell

    def finish(self) -> list[Link]:
        """Every link, once no display is left to lengthen a side."""
        self.end_chain()
        return self._links

    def read(
        self, atoms: Atoms, display: int, *, stacked: bool = False, adjacent: bool = False, inline: bool = False
    ) -> None:
        """`adjacent` says that no prose stands before this display, and `inline` that a sentence holds it."""
        if not inline and self._interrupted and self.chain not in (None, self._interrupted):
            self._resume(atoms)
        self._display, self._stacked = display, stacked
        self._started, self._columns, self._constraints = [], {}, False
        rows = [row for row in rows_of(atoms) if row[0].atoms or row[0].lead or row[0].doubt]
        first = next((row[0] for row in rows if row[0].atoms), None)
        self._after_prose, self._marks = not adjacent, self._marks if adjacent else []
        if first and not self._continues_display(first, adjacent):
            self._lead = [Atom(".", first.atoms[0].token)]
            if not first.has(*v.ARROWS):
                self.chain = None
        known = len(self._parts)
        for row in rows:
            self._read_row(row)
        self._end_condition()
        if not any(isinstance(part.content, Chain) and part.content.links for part in self._parts[known:]):
            self._release([part.content for part in self._parts[known:] if isinstance(part.content, Condition)])
        self._caveats = Caveats()
        for chain in self._started:
            self._tidy(chain)
        if not inline:
            self._interrupted = self.chain

    def _resume(self, atoms: Atoms) -> None:
        """Some blogs write all mathematics in $$, so the display before may be a mere symbol in a sentence."""
        first = next((atom for atom in atoms if atom.text not in (CELL, GAP)), None)
        if self.chain and first and first.is_relation:
            if self.chain.links:
                self.chain.doubt = self.chain.doubt or "it was read as going on with a formula inside a sentence"
            else:
                self.chain = self._interrupted

    def end_chain(self) -> None:
        connect(self._parts)
        self.chain, self._interrupted, self._parts = None, None, []

    def read_apart(self, atoms: Atoms, display: int) -> None:
        """Read a claim, which neither continues a display nor is continued by one."""
        kept = self.chain, self._interrupted, self._parts
        self.chain, self._parts = None, []
        self.read(atoms, display, inline=True)
        self.end_chain()
        self.chain, self._interrupted, self._parts = kept

    def _continues_display(self, first: Segment, adjacent: bool) -> bool:
        if self.chain is None or first.has(*v.ARROWS):
            return False
        opening = first.atoms[0].text
        if first.opens_with_relation or opening in v.OPERATORS - {"-"}:
            return True
        return adjacent and (self.chain.wants_operand or (opening == "-" and not first.relations))

    def _read_row(self, row: list[Segment]) -> None:
        is_dotted = all(set(texts(segment.atoms)) <= {r"\dots"} for segment in row) and any(s.atoms for s in row)
        if is_dotted and self.chain and self.chain.side:
            row = row[-1:]
        self._above, self._row = self._row or self._above, []
        self._row_number += 1
        if self._mode != "condition" or not self._goes_on_with_condition(row):
            self._end_condition()
        for i, segment in enumerate(row):
            if self._follows_whole_remark(segment, row[i + 1 :]):
                segment, self._mode = segment.after_words, "statement"
            self._note_lead(segment, row[i - 1] if i else None, row[i + 1 :])
            if self._mode == "condition" and segment.atoms:
                segment = self._take_condition(segment, row[i + 1 :])
            self._lead += segment.lead
            if segment.atoms and not self._is_reason(segment, row[i + 1 :]):
                self._take(segment, row[i + 1 :])
                self._lead = []
        # A remark on a row of its own may speak of the statement above it, or of the one below.
        self._caveats.attach_to(self._row or [chain for chain in [self.chain] if chain in self._started])
        if self._row:
            self._caveats = Caveats()

    def _goes_on_with_condition(self, row: list[Segment]) -> bool:
        """Whether the row holds the rest of the condition that the row above left open."""
        held, first = self._condition.atoms, row[0]
        if held and (held[-1].is_relation or held[-1].text in v.OPERATORS):
            return True
        marks = Segment([*self._marks, *first.lead])
        kinds = set(marks.kinds)
        if (
            not kinds
            or kinds - {"and", "or", "condition"}
            or marks.has(".", ";", *v.ARROWS)
            or first.opens_with_relation
        ):
            return False
        if not held:
            return not first.kinds
        has_own = any("condition" in segment.kinds for segment in row)
        return not has_own and ("or" in kinds or is_range(first.atoms))

    def _note_lead(self, segment: Segment, before: Segment | None, ahead: list[Segment]) -> None:
        self._caveats.add_doubt(segment.doubt)
        for atom in segment.lead:
            if atom.text in v.ARROWS:
                self._end_condition()
            elif w.is_worded(atom):
                self._note_words(atom, segment, before, ahead)
            self._marks.append(atom)
        for aside in segment.asides if self._mode != "reason" else ():
            if is_condition(aside):
                self._end_condition()
                # The words and arrows of this lead belong to what follows the bracket.
                later = [a for a in self._marks if a in segment.lead and (w.is_worded(a) or a.text in v.ARROWS)]
                self._marks = [atom for atom in self._marks if atom not in later]
                self._add_part(Condition(aside, is_bracketed=True, row=self._row_number))
                self._marks = later
            self._caveats.note_aside(aside)

    def _note_words(self, atom: Atom, segment: Segment, before: Segment | None, ahead: list[Segment]) -> None:
        kind = w.kind_of(atom)
        is_apart = w.is_enclosed(atom) or any(mark.text in (GAP, CELL) for mark in self._marks)
        if self._mode == "condition":
            is_remark = kind == "reason" or (kind == "other" and is_apart and w.is_reason(atom))
            leads_on = kind in ("so", "then", "iff", "otherwise") or (kind == "other" and w.is_connective(atom))
            is_parted = kind == "condition" and bool(self._condition.atoms) and self._is_parted()
            if not (is_remark or leads_on or is_parted):
                return
            self._end_condition()
        if self._mode == "reason" and kind not in ("so", "then", "iff", "or"):
            self._caveats.note_reason(atom, segment)
        elif (
            kind == "condition"
            and self.chain in self._started
            and not self._started[-1].links
            and not w.is_universal(atom)
        ):
            self._constraints = True
        elif kind == "condition":
            self._open_condition()
        else:
            self._caveats.note_words(atom, segment, before)
            gives_reason = kind == "reason" and (bool(self._row) or segment.cell > 1) and not w.is_enclosed(atom)
            self._mode = "reason" if gives_reason or self._opens_remark(atom, segment, ahead) else "statement"

    def _is_parted(self) -> bool:
        """Whether what has come since the open condition's last formula ends that condition."""
        marks = Segment(self._marks)
        return marks.has(GAP, CELL, *PUNCTUATION) and not {"or", "condition"} & {*marks.kinds}

    def _follows_whole_remark(self, segment: Segment, ahead: list[Segment]) -> bool:
        r"""Whether a statement starts here, as the second does in `a = b \text{ (by 1)}, \quad c = d`."""
        words = [atom for atom in segment.lead if atom.text == WORDS]
        if not self._row or not words or not words[-1].note.rstrip(" ,;.").endswith((")", "]")):
            return False
        states = bool(segment.atoms) and (bool(segment.relations) or ahead[0].opens_with_relation)
        plain = all(map(w.is_understood, words)) and not segment.asides and self._mode != "condition"
        return states and plain and not segment.opens_with_relation and segment.after_words.has(GAP, CELL)

    def _opens_remark(self, words: Atom, segment: Segment, ahead: list[Segment]) -> bool:
        """Whether the rest of the row is a reason: words in brackets, or beside the relations of an aligned chain."""
        if not self._row or not self._row[-1].is_complete or words.text != WORDS or not w.words_of(words):
            return False
        if any(other.opens_with_relation for other in (segment, *ahead)) or segment.after_words.has(":"):
            return False
        if (segment.atoms and segment.atoms[0].text in v.OPERATORS) or segment.after_words.has(GAP, CELL):
            return False
        beside = w.kind_of(words) == "other" and segment.has(CELL, GAP) and self._row[-1].cell > 0
        beside = beside and not w.is_enclosed(words)
        return beside or (words.note.lstrip()[0] in "([" and not re.search(r"[)\]]", words.note))

    def _add_part(self, content: Chain | Condition, *, is_new: bool = True) -> None:
        self._parts.append(Part(content, self._marks, self._row_number, self._display, is_new, self._after_prose))
        self._marks, self._after_prose = [], False

    def _open_condition(self) -> None:
        self._is_leading = not self._row or not self._row[-1].links or Segment(self._marks).has(".", ";", *v.ARROWS)
        self._mode, self._condition = "condition", Condition(row=self._row_number)
        self._add_part(self._condition)

    def _end_condition(self) -> None:
        """Give the open condition the words that trail it. The other marks lead to what follows."""
        if self._mode == "condition":
            own = [i for i, atom in enumerate(self._marks) if w.is_worded(atom) and not _only_joins(atom)]
            stop = own[-1] + 1 if own else 0
            self._condition.atoms += self._marks[:stop]
            self._marks = self._marks[stop:]
        self._mode = "statement"

    def _take_condition(self, segment: Segment, ahead: list[Segment]) -> Segment:
        """Add the segment to the open condition. Give back whatever of it starts a statement."""
        held, atoms, leading = self._condition.atoms, segment.atoms, self._is_leading
        words = [atom for atom in self._marks if w.is_worded(atom)]
        is_announced = bool(words) and words[-1] is self._marks[-1] and w.kind_of(words[-1]) == "condition"
        is_announced = is_announced or (not held and not Segment(self._marks).has(",", ":"))
        cut = end_of_quantifier(atoms) if leading and any(map(w.is_universal, (*held, *words))) else len(atoms)
        glued = bool(held) and (atoms[0].is_relation or held[-1].is_relation or held[-1].text in v.OPERATORS)
        if not is_announced and not glued and segment.relations and not self._is_more_condition(segment, ahead):
            cut = 0
        if glued and leading and segment.opens_with_relation and any(atom.is_relation for atom in held[:-1]):
            cut = 0
        if leading and held and not (segment.relations or glued) and ahead[0].opens_with_relation:
            cut = 0
        if cut:
            held += [atom for atom in self._marks if not (glued and atom.text in (GAP, CELL))] + atoms[:cut]
            self._marks = []
        if cut < len(atoms):
            self._end_condition()
        rest = atoms[cut:]
        return Segment([] if cut else segment.lead, rest, [a for a in segment.relations if a in rest], segment.cell)

    def _is_more_condition(self, segment: Segment, ahead: list[Segment]) -> bool:
        marks, leading = Segment(self._marks), self._is_leading
        if is_qualifier(segment, ahead) and not marks.has(":", "."):
            return True
        if ahead and "condition" in ahead[0].kinds and not is_range(segment.atoms):
            return False
        if {"and", "or"} & {*marks.kinds} and not marks.has(".", ";"):
            return True
        clause = takewhile(lambda other: "condition" not in other.kinds and not other.has(".", ";"), ahead)
        if leading and not marks.has(":") and any("then" in other.kinds or other.has(":") for other in clause):
            return True
        more_follows = any(other.relations for other in ahead) and not ahead[0].has(*v.ARROWS)
        if is_range(segment.atoms) and not marks.has(GAP, CELL, ":", ".") and (more_follows or not leading):
            return True
        if leading or marks.has(".", ":"):
            return False
        held = [atom for atom in self._condition.atoms if not w.is_worded(atom)]
        if (
            spell(held[:1]) == spell(segment.atoms[:1])
            and segment.atoms[1:2] == segment.relations
            and not marks.has(";")
        ):
            return True  # one more case, as in `for a = 1, a = -1`
        if not marks.has(GAP, CELL) or is_range(segment.atoms):
            self._caveats.add_doubt(f"{spell(segment.atoms)} may be one more condition")
            self._is_unsure = True
        return False

    def _is_reason(self, segment: Segment, ahead: list[Segment]) -> bool:
        if self._mode == "reason":
            goes_on = segment.opens_with_relation or segment.atoms[0].text in v.OPERATORS - {"-"}
            is_apart = segment.has(WORDS) and segment.after_words.has(CELL, GAP)
            resumes = goes_on and (is_apart or (segment.has(CELL) and not self._row))
            self._mode = "statement" if resumes else "reason"
            return not resumes
        if segment.relations or segment.atoms[0].text in v.OPERATORS:
            return False
        kinds = segment.kinds
        if not self._row:
            return "reason" in kinds and ahead[0].opens_with_relation and bool(self.chain and self.chain.is_complete)
        worded = bool({"other", "reason"} & {*kinds, *ahead[0].kinds})
        worded |= any(other.has(WORDS) for other in ahead) and not any(other.relations for other in ahead)
        apart = any(atom.text in (GAP, CELL, *PUNCTUATION) or atom.note.lstrip().startswith("(") for atom in self._lead)
        return self._row[-1].is_complete and apart and worded and not ahead[0].opens_with_relation

    def _take(self, segment: Segment, ahead: list[Segment]) -> None:
        lead = Segment(self._lead)
        if self._row and self._row[-1].is_complete and is_qualifier(segment, ahead) and not lead.has(*v.ARROWS):
            self._open_condition()
            self._condition.atoms += segment.atoms
            return
        continued = self._continued(segment, ahead, lead)
        chain = continued or self._start(segment, ahead)
        if chain not in self._row or self._parts[-1].content is not chain:
            self._add_part(chain, is_new=continued is None)
        if chain not in self._row:
            self._row.append(chain)
        self.chain, self._marks, self._is_unsure = chain, [], False
        for atom in segment.atoms:
            if atom in segment.relations:
                self._link(chain, atom, segment.cell, repeatable=atom is segment.atoms[0])
            else:
                chain.side.append(atom)

    def _continued(self, segment: Segment, ahead: list[Segment], lead: Segment) -> Chain | None:
        """The chain that the segment goes on with, if it starts none."""
        chain, first = self.chain, segment.atoms[0]
        if chain is None or (lead.has(*v.ARROWS) and not segment.opens_with_relation):
            return None
        if segment.opens_with_relation:
            return self._in_column(segment.cell, chain)
        stopped = lead.has(*PUNCTUATION) or bool({"and", "so", "then", "or", "otherwise", "iff"} & set(lead.kinds))
        if chain.wants_operand and not stopped:
            if chain.side and first.text == chain.side[-1].text:
                repeated = chain.side.pop()
                chain.side += [flaw("a minus sign before and after a break is ambiguous", repeated)] * (
                    first.text == "-"
                )
            return chain
        states = bool(segment.relations) or ahead[0].opens_with_relation
        if first.text in v.OPERATORS and not stopped:
            if first.text != "-" or not states or not chain.links or self._minus_continues(segment, chain):
                return chain
            return None
        if self._row:
            if chain.links and (states or self._joins_next(ahead)):
                return None
            if not chain.links and (lead.has(":") or (lead.kinds and states)):
                return None
            chain.side += [atom for atom in lead.lead if atom.text in (*PUNCTUATION, WORDS)][:1]
            if chain.links and not lead.has(*PUNCTUATION, WORDS):
                chain.side.append(
                    flaw("this stands apart from the expression before it, and may be no part of it", first)
                )
            return chain
        if stopped or states or lead.kinds:
            return chain if self._stacked and not chain.links and not stopped else None
        indented = segment.has(GAP) or (segment.cell > 0 and bool(chain.links) and chain.cell == segment.cell)
        unfinished = not chain.links and chain in self._started
        if self._stacked or unfinished or (indented and not self._has_lone_left_side(chain)):
            chain.side.append(flaw(r"this row may be a factor of the one before: start it with \cdot or \times", first))
            return chain
        return None

    def _in_column(self, cell: int, last: Chain) -> Chain:
        """A relation goes on with the one that it is aligned under, and not with a remark beside that."""
        above = self._columns.get(cell, last)
        if above is last or last in self._columns.values():
            return above if last.is_complete else last
        if above not in self._above or last not in self._above or self._follows_arrow(last) or not last.is_complete:
            return last
        if last.cell == cell:
            above.doubt = above.doubt or "a row after two statements was read as going on with the first"
        return above

    def _follows_arrow(self, chain: Chain) -> bool:
        return any(part.content is chain and Segment(part.lead).has(r"\implies") for part in self._parts[-20:])

    def _has_lone_left_side(self, chain: Chain) -> bool:
        return not chain.links or any(atom in self._lone for atom in chain.links[0].left[:1])

    def _joins_next(self, ahead: list[Segment]) -> bool:
        """Whether a relation comes later in a list, as in `a \\le b, \\quad x, y \\in C`."""
        return any(segment.relations for segment in ahead) and ahead[0].has(",")

    def _minus_continues(self, segment: Segment, chain: Chain) -> bool:
        if self._row:
            return not segment.has(CELL, GAP)
        if self._stacked or (segment.cell > 0 and (segment.has(GAP) or (chain.cell > 0 and segment.cell > chain.cell))):
            return True
        if segment.cell > 0 and chain.links[-1].relation is self._aligned:
            return True
        if segment.relations:
            chain.doubt = chain.doubt or "the row after it starts with a minus sign, and was read as a new statement"
            self._caveats.add_doubt("a row that starts with a minus sign was read as a new statement")
        return False

    def _start(self, segment: Segment, ahead: list[Segment]) -> Chain:
        chain = Chain(next(self._numbers), is_premise=self._constraints or self._is_unsure)
        self._started.append(chain)
        if segment.cell > 0 and not segment.relations and not ahead[0].atoms:
            self._lone = segment.atoms
        kinds = {w.kind_of(atom) for atom in self._marks if w.is_worded(atom) and not w.is_enclosed(atom)}
        if not kinds & {"so", "then"} and ("reason" in kinds or ("other" in kinds and self._row)):
            chain.is_premise = True
            if self._row and not Segment(self._marks).has(*v.ARROWS):
                self._caveats.add_doubt("the words after it may introduce a condition")
        return chain

    def _link(self, chain: Chain, relation: Atom, cell: int, *, repeatable: bool) -> None:
        last = chain.links[-1] if chain.links else None
        chain.cell = cell
        if repeatable and cell:
            self._aligned, self._columns[cell] = relation, chain
        if last and not chain.side and repeatable and last.relation.text == relation.text:
            return
        if last and texts(chain.side) == [r"\dots"] and (both := _composed(last.relation.text, relation.text)):
            chain.side.clear()
            last.relation.text = both
            return
        link = Link(relation, chain.side, [], chain, self._display)
        chain.side = link.right
        chain.links.append(link)
        self._links.append(link)

    def _release(self, conditions: list[Condition]) -> None:
        """Conditions with no statement beside them are statements themselves, though none that is claimed."""
        for condition in conditions:
            altering = next(filter(w.may_alter, filter(w.is_worded, condition.atoms)), None)
            ambiguity = f"{w.quoted(altering)} may change what it says" if altering else ""
            chain = Chain(next(self._numbers), is_premise=True, ambiguity=ambiguity)
            for depth, atom in depths(condition.atoms):
                separates = w.is_worded(atom) or atom.text in (GAP, CELL, ":") or (atom.text == "," and chain.links)
                if depth == 0 and atom.is_relation:
                    self._link(chain, atom, 0, repeatable=False)
                elif depth == 0 and separates:
                    chain = Chain(next(self._numbers), is_premise=True, ambiguity=ambiguity)
                else:
                    chain.side.append(atom)

    def _tidy(self, chain: Chain) -> None:
        if not chain.links:
            # Its relations, if any, are all inside brackets. One unread step says so.
            inner = next((atom for atom in _shown_atoms(chain.side) if atom.is_relation), None)
            if inner is not None:
                self._links.append(Link(inner, chain.side, [], chain, self._display))
            return
        if any(link.relation.text in (r"\to", r"\longrightarrow") for link in chain.links[:-1]):
            chain.doubt = chain.doubt or r"the arrow in it may be an implication: write \implies for one"
        for link in list(chain.links):
            if len(chain.links) > 1 and _is_inside_bars(link):
                self._dissolve(link)

    def _dissolve(self, link: Link) -> None:
        chain = link.chain
        link.left += [link.relation, *link.right]
        for other in chain.links:
            other.left = link.left if other.left is link.right else other.left
        chain.side = link.left if chain.side is link.right else chain.side
        chain.links.remove(link)
        self._links.remove(link)


def _only_joins(words: Atom) -> bool:
    return w.kind_of(words) in ("and", "or") and (words.text != WORDS or w.is_connective(words))


def _shown_atoms(atoms: Atoms) -> list[Atom]:
    """The atoms, with those in arguments and without those in scripts."""
    return [shown for atom in atoms for shown in (atom, *(a for part in atom.arguments for a in _shown_atoms(part)))]


def _is_inside_bars(link: Link) -> bool:
    r"""Whether the relation is a slip inside one norm, as in \|a = b\|."""
    if link.relation.text != "=" or not link.left or not link.right or link.left[0].text not in v.BARS:
        return False
    bars = [[a.text for a in every_atom(side) if a.text in v.BARS] for side in (link.left, link.right)]
    one_row = link.left[0].token.place.line == link.right[-1].token.place.line
    ends = texts(link.left[: len(bars[0])]) == bars[0] == bars[1] == texts(link.right[-len(bars[1]) :])
    return one_row and ends and bars[0] in ([r"\|"], ["|"], ["|", "|"])


def _composed(first: str, second: str) -> str:
    r"""The relation between a and b in `a R \dots S b`."""
    pair = {first, second} - {"="} or {"="}
    if len(pair) == 1:
        return pair.pop() if r"\ne" not in pair else ""
    return "<" if pair == {"<", r"\le"} else ">" if pair == {">", r"\ge"} else ""
