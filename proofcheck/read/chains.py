"""From displays to chains: which expressions each relation links, and under which conditions."""

from __future__ import annotations

import re
from itertools import count

from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import CELL, GAP, WORDS, Atom, Atoms, every_atom, flaw, spell, texts
from proofcheck.read.links import Chain, Condition, Link
from proofcheck.read.segments import PUNCTUATION, Segment, end_of_quantifier, is_qualifier, is_range, is_worded, rows_of
from proofcheck.read.words import is_universal, kind_of, may_restrict, words_of


class ChainReader:
    """Takes the displays of a document in order, since one may continue the one before."""

    def __init__(self, first_number: int = 0) -> None:
        self.links: list[Link] = []
        self.chain: Chain | None = None
        self._interrupted: Chain | None = None  # the last one in a display that stands apart from the prose
        self._numbers = count(first_number)
        self._display = 0
        self._stacked = False  # the display's rows are parts of one formula
        self._row: list[Chain] = []
        self._above: list[Chain] = []  # the statements of the row before
        self._columns: dict[int, Chain] = {}
        self._lead: list[Atom] = []  # what has separated the last atoms read from the next
        self._mode = "statement"  # or "condition" or "reason", once words have said so
        self._condition = Condition(False)
        self._waiting: list[Condition] = []  # conditions that came before their statement
        self._waiting_doubt = ""
        self._started: list[Chain] = []
        self._constraints = False  # as in `minimise f subject to ...`: what follows is asked for, and not claimed
        self._lone: Atoms = ()  # the last left side that had a row to itself
        self._aligned: Atom | None = None  # the last relation that opened a cell

    def read(
        self, atoms: Atoms, display: int, *, stacked: bool = False, adjacent: bool = False, inline: bool = False
    ) -> None:
        """`adjacent` says that no prose stands before this display, and `inline` that a sentence holds it."""
        if not inline and self._interrupted and self.chain not in (None, self._interrupted):
            self._resume(atoms)
        self._display, self._stacked = display, stacked
        self._started, self._columns, self._constraints = [], {}, False
        rows = [row for row in rows_of(atoms) if row[0].atoms or row[0].lead]
        first = next((row[0] for row in rows if row[0].atoms), None)
        if first and not self._continues_display(first, adjacent):
            self._lead = [Atom(".", first.atoms[0].token)]
            if not first.has(*v.ARROWS):
                self.chain = None
        for row in rows:
            self._read_row(row)
        self._release_waiting()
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
        self.chain = self._interrupted = None

    def read_apart(self, atoms: Atoms, display: int) -> None:
        """Read a claim, which neither continues a display nor is continued by one."""
        chain, self.chain = self.chain, None
        self.read(atoms, display, inline=True)
        self.chain = chain

    def _continues_display(self, first: Segment, adjacent: bool) -> bool:
        if self.chain is None or first.has(*v.ARROWS):
            return False
        opening = first.atoms[0].text
        if first.opens_with_relation or opening in v.OPERATORS - {"-"}:
            return True
        return adjacent and (self.chain.wants_operand or (opening == "-" and not first.relations))

    def _read_row(self, row: list[Segment]) -> None:
        if all(set(texts(segment.atoms)) <= {r"\dots"} for segment in row) and self.chain and self.chain.side:
            row = row[-1:]
        self._above, self._row, self._mode = self._row or self._above, [], "statement"
        for i, segment in enumerate(row):
            if self._follows_whole_remark(segment, row[i + 1 :]):
                segment, self._mode = segment.after_words, "statement"
            self._note_words(segment, row[i + 1 :])
            if self._mode == "condition" and segment.atoms:
                segment = self._take_condition(segment, row[i + 1 :])
            self._lead += segment.lead
            if segment.atoms and not self._is_reason(segment, row[i + 1 :]):
                self._take(segment, row[i + 1 :])
                self._lead = []
        if self._mode == "condition" and not self._condition.atoms and not self._condition.universal:
            self._doubt("a condition in words could not be read")

    def _doubt(self, doubt: str) -> None:
        for chain in self._row or filter(None, [self.chain]):
            chain.doubt = chain.doubt or doubt
        if not self._row:
            self._waiting_doubt = self._waiting_doubt or doubt

    def _note_words(self, segment: Segment, ahead: list[Segment]) -> None:
        if segment.doubt:
            self._doubt(segment.doubt)
        if segment.has(*v.ARROWS):
            self._mode = "statement"
        for atom, kind in zip(filter(is_worded, segment.lead), segment.kinds, strict=True):
            if atom.text == r"\exists" or (atom.text == WORDS and may_restrict(atom)):
                self._doubt(f'"{atom.note.strip() or atom.text}" may be a condition, and was not read')
            follows_objective = self.chain in self._started and not self._started[-1].links
            if kind == "condition" and follows_objective and not is_universal(atom):
                self._constraints = True
            elif kind == "condition" and self._mode != "reason":
                self._open_condition(is_universal(atom) or "for" in atom.note.split())
            elif kind == "reason" and (self._row or segment.cell > 1):
                self._mode = "reason"
            elif self._mode == "statement" and self._opens_remark(atom, segment, ahead):
                self._mode = "reason"
                if segment.relations and words_of(atom)[-1:] in (["for"], ["on"], ["where"]):
                    self._doubt("the words after it may introduce a condition")
            elif kind in ("so", "then", "iff") or (kind == "or" and self._mode != "condition"):
                self._mode = "statement"
            elif kind in ("other", "or") and self._mode == "condition":
                self._doubt(f'the condition with "{atom.note.strip() or atom.text}" could not be read')
                self._condition.atoms.append(flaw("a condition in words", atom))

    def _follows_whole_remark(self, segment: Segment, ahead: list[Segment]) -> bool:
        r"""Whether a statement starts here, as the second does in `a = b \text{ (by 1)}, \quad c = d`."""
        words = [atom for atom in segment.lead if atom.text == WORDS]
        if not self._row or not words or not words[-1].note.rstrip(" ,;.").endswith((")", "]")):
            return False
        states = bool(segment.atoms) and (bool(segment.relations) or ahead[0].opens_with_relation)
        plain = not any(may_restrict(atom) or kind_of(atom) == "condition" for atom in words)
        return states and plain and not segment.opens_with_relation and segment.after_words.has(GAP, CELL)

    def _opens_remark(self, words: Atom, segment: Segment, ahead: list[Segment]) -> bool:
        """Whether the rest of the row is a reason: words in brackets, or beside the relations of an aligned chain."""
        if not self._row or not self._row[-1].is_complete or words.text != WORDS or not words_of(words):
            return False
        if any(other.opens_with_relation for other in (segment, *ahead)) or words.note.rstrip().endswith(":"):
            return False
        if (segment.atoms and segment.atoms[0].text in v.OPERATORS) or segment.after_words.has(GAP, CELL):
            return False
        beside = kind_of(words) == "other" and segment.has(CELL, GAP) and self._row[-1].cell > 0
        return beside or (words.note.lstrip()[0] in "([" and not re.search(r"[)\]]", words.note))

    def _open_condition(self, universal: bool) -> None:
        self._mode, self._condition = "condition", Condition(universal)
        if not self._row or not self._row[-1].links:
            self._waiting.append(self._condition)
            return
        self._row[-1].conditions.append(self._condition)
        for chain in self._row[:-1]:
            chain.ranges.append(Chain(-1, conditions=[self._condition]))

    def _take_condition(self, segment: Segment, ahead: list[Segment]) -> Segment:
        """Add the segment to the open condition. Give back whatever of it starts a statement."""
        held = self._condition.atoms
        leading = self._condition in self._waiting
        atoms = segment.atoms
        cut = end_of_quantifier(atoms) if leading and self._condition.universal else len(atoms)
        glued = bool(held) and (atoms[0].is_relation or held[-1].is_relation or held[-1].text in v.OPERATORS)
        if held and not glued and segment.relations and not self._is_more_condition(segment, ahead, leading):
            cut = 0
        if glued and leading and segment.opens_with_relation and any(atom.is_relation for atom in held[:-1]):
            cut = 0
        if cut:
            held += [Atom(",", atoms[0].token)] * (bool(held) and not glued) + atoms[:cut]
        if cut < len(atoms):
            self._mode = "statement"
        rest = atoms[cut:]
        return Segment([] if cut else segment.lead, rest, [a for a in segment.relations if a in rest], segment.cell)

    def _is_more_condition(self, segment: Segment, ahead: list[Segment], leading: bool) -> bool:
        if is_qualifier(segment, ahead):
            return True
        if ahead and "condition" in ahead[0].kinds and not is_range(segment.atoms):
            return False
        if "and" in segment.kinds:
            return True
        more_follows = any(other.relations for other in ahead)
        if is_range(segment.atoms) and not segment.has(GAP, CELL, ":") and (more_follows or not leading):
            return True
        if not leading and not segment.has(GAP, CELL, "."):
            self._doubt(f"{spell(segment.atoms)} may be one more condition")
        return False

    def _is_reason(self, segment: Segment, ahead: list[Segment]) -> bool:
        if self._mode == "reason":
            resumes = segment.opens_with_relation and segment.has(CELL) and not self._row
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
            self._open_condition(universal=True)
            self._condition.atoms += segment.atoms
            return
        chain = self._continued(segment, ahead, lead) or self._start(segment, ahead, lead)
        if chain not in self._row:
            self._row.append(chain)
        chain.conditions += self._waiting
        chain.doubt = chain.doubt or self._waiting_doubt
        self.chain, self._waiting, self._waiting_doubt = chain, [], ""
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
        stopped = lead.has(*PUNCTUATION) or bool({"and", "so", "then", "or", "iff"} & set(lead.kinds))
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
        if above not in self._above or last not in self._above or last.is_consequence or not last.is_complete:
            return last
        if last.cell == cell:
            above.doubt = above.doubt or "a row after two statements was read as going on with the first"
        return above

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
            self._doubt("a row that starts with a minus sign was read as a new statement")
        return False

    def _start(self, segment: Segment, ahead: list[Segment], lead: Segment) -> Chain:
        chain, before = Chain(next(self._numbers)), self.chain
        self._started.append(chain)
        if segment.cell > 0 and not segment.relations and not ahead[0].atoms:
            self._lone = segment.atoms
        kinds = set(lead.kinds)
        chain.is_tight = "and" in kinds or not lead.has(GAP, CELL, ".", ";")
        chain.is_premise = self._constraints
        if lead.has(r"\iff", r"\impliedby") or kinds & {"iff", "or"}:
            chain.is_premise = True
            for other in self._row or filter(None, [before]):
                other.is_premise = True
            if before and lead.has(r"\impliedby"):
                before.premises.append(chain)
        elif lead.has(r"\implies"):
            self._follow(chain, before)
        elif "so" in kinds and before and (before.conditions or before.premises or before.is_premise):
            chain.doubt = "it may rest on the conditions of the statement before it"
        elif "reason" in kinds or ("other" in kinds and self._row):
            chain.is_premise = True
            if before and self._row:
                before.doubt = before.doubt or "the words after it may introduce a condition"
        elif self._row and before:
            if is_range(segment.atoms) and not any(other.atoms for other in ahead if not is_range(other.atoms)):
                for other in self._row:
                    other.ranges.append(chain)
            if before.is_consequence and not lead.has(GAP, CELL):
                chain.doubt = "the premise of the statement before it may apply to it too"
        return chain

    def _follow(self, chain: Chain, before: Chain | None) -> None:
        chain.is_consequence = True
        if before is None or not before.links:
            chain.doubt = "its premise is no relation that can be read"
            return
        chain.premises.append(before)
        others = [other for other in self._row if other is not before and not other.is_consequence]
        for premise in [before, *others]:
            premise.is_premise |= len(premise.links) == 1 and not premise.is_consequence
            premise.ranges.clear()
        while others and chain.premises[0].is_tight and not before.is_consequence and others[-1].links:
            chain.premises.insert(0, others.pop())
        if others or before.is_consequence or any(premise.conditions or premise.doubt for premise in chain.premises):
            chain.doubt = "only the statement just before the arrow was assumed, and it may rest on earlier ones too"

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
        self.links.append(link)

    def _release_waiting(self) -> None:
        """Conditions with no statement after them belong to the one before, or are statements themselves."""
        waiting, self._waiting, self._waiting_doubt = self._waiting, [], ""
        if self.chain and self.chain.links and self.chain.links[-1].display == self._display:
            self.chain.conditions += waiting
            for other in self._started[:-1] if waiting else ():
                other.ranges.append(Chain(-1, conditions=waiting))
            return
        for condition in waiting:
            chain = Chain(next(self._numbers), is_premise=True)
            for atom in condition.atoms:
                if atom.is_relation:
                    self._link(chain, atom, 0, repeatable=False)
                elif atom.text == "," and chain.links:
                    chain = Chain(next(self._numbers), is_premise=True)
                else:
                    chain.side.append(atom)

    def _tidy(self, chain: Chain) -> None:
        if not chain.links:
            # Its relations, if any, are all inside brackets. One unread step says so.
            inner = next((atom for atom in _shown_atoms(chain.side) if atom.is_relation), None)
            if inner is not None:
                self.links.append(Link(inner, chain.side, [], chain, self._display))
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
        self.links.remove(link)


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
