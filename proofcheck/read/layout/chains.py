"""From displays to chains: which expressions each relation links."""

from __future__ import annotations

from itertools import count

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import CELL, GAP, WORDS, Glyph, Glyphs, depths, every_glyph, flaw, texts
from proofcheck.read.glyphs.prose import PUNCTUATION
from proofcheck.read.layout.leads import LeadReader, OpenChains
from proofcheck.read.layout.links import Chain, Condition, Link
from proofcheck.read.layout.premises import connect
from proofcheck.read.layout.segments import Segment, rows_of


class ChainReader:
    """Takes the displays of a document in order, since one may continue the one before."""

    def __init__(self, first_number: int = 0) -> None:
        self._links: list[Link] = []
        self._open = OpenChains()
        self._leads = LeadReader(self._open)
        self._interrupted: Chain | None = None  # the last one in a display that stands apart from the prose
        self._numbers = count(first_number)
        self._display = 0
        self._stacked = False  # the display's rows are parts of one formula
        self._above: list[Chain] = []  # the statements of the row before
        self._columns: dict[int, Chain] = {}
        self._lone: Glyphs = ()  # the last left side that had a row to itself
        self._aligned: Glyph | None = None  # the last relation that opened a cell

    def finish(self) -> list[Link]:
        """Every link, once no display is left to lengthen a side."""
        self.end_chain()
        return self._links

    def read(
        self, glyphs: Glyphs, display: int, *, stacked: bool = False, adjacent: bool = False, inline: bool = False
    ) -> None:
        """`adjacent` says that no prose stands before this display, and `inline` that a sentence holds it."""
        if not inline and self._interrupted and self._open.last not in (None, self._interrupted):
            self._resume(glyphs)
        self._display, self._stacked = display, stacked
        self._open.started, self._columns = [], {}
        rows = [row for row in rows_of(glyphs) if row[0].glyphs or row[0].lead or row[0].doubt]
        first = next((row[0] for row in rows if row[0].glyphs), None)
        self._leads.begin_display(display, adjacent=adjacent)
        if first and not self._continues_display(first, adjacent):
            self._leads.since_statement = [Glyph(".", first.glyphs[0].token)]
            if not first.has(*v.ARROWS):
                self._open.last = None
        known = len(self._leads.parts)
        for row in rows:
            self._read_row(row)
        self._leads.end_display()
        contents = [part.content for part in self._leads.parts[known:]]
        if not any(isinstance(content, Chain) and content.links for content in contents):
            self._read_as_premises([content for content in contents if isinstance(content, Condition)])
        for chain in self._open.started:
            self._finish_chain(chain)
        if not inline:
            self._interrupted = self._open.last

    def _resume(self, glyphs: Glyphs) -> None:
        """Some blogs write all mathematics in $$, so the display before may be a mere symbol in a sentence."""
        first = next((glyph for glyph in glyphs if glyph.text not in (CELL, GAP)), None)
        if self._open.last and first and first.is_relation:
            if self._open.last.links:
                self._open.last.doubt = (
                    self._open.last.doubt or "it was read as going on with a formula inside a sentence"
                )
            else:
                self._open.last = self._interrupted

    def end_chain(self) -> None:
        connect(self._leads.parts)
        self._open.last, self._interrupted, self._leads.parts = None, None, []

    def read_apart(self, glyphs: Glyphs, display: int) -> None:
        """Read a claim, which neither continues a display nor is continued by one."""
        kept = self._open.last, self._interrupted, self._leads.parts
        self._open.last, self._leads.parts = None, []
        self.read(glyphs, display, inline=True)
        self.end_chain()
        self._open.last, self._interrupted, self._leads.parts = kept

    def _continues_display(self, first: Segment, adjacent: bool) -> bool:
        if self._open.last is None or first.has(*v.ARROWS):
            return False
        opening = first.glyphs[0].text
        if first.opens_with_relation or opening in v.OPERATORS - {"-"}:
            return True
        return adjacent and (self._open.last.wants_operand or (opening == "-" and not first.relations))

    def _read_row(self, row: list[Segment]) -> None:
        is_dotted = all(set(texts(segment.glyphs)) <= {r"\dots"} for segment in row) and any(s.glyphs for s in row)
        if is_dotted and self._open.last and self._open.last.side:
            row = row[-1:]
        self._above, self._open.row = self._open.row or self._above, []
        for segment, ahead in self._leads.statements_in(row):
            self._take(segment, ahead)

    def _take(self, segment: Segment, ahead: list[Segment]) -> None:
        continued = self._continued(segment, ahead, Segment(self._leads.since_statement))
        chain = continued or self._start(segment, ahead)
        if chain not in self._open.row or self._leads.parts[-1].content is not chain:
            self._leads.add_part(chain, is_new=continued is None)
        if chain not in self._open.row:
            self._open.row.append(chain)
        self._open.last = chain
        for glyph in segment.glyphs:
            if glyph in segment.relations:
                self._link(chain, glyph, segment.cell, repeatable=glyph is segment.glyphs[0])
            else:
                chain.side.append(glyph)

    def _continued(self, segment: Segment, ahead: list[Segment], lead: Segment) -> Chain | None:
        """The chain that the segment goes on with, if it starts none."""
        chain, first = self._open.last, segment.glyphs[0]
        if chain is None or (lead.has(*v.ARROWS) and not segment.opens_with_relation):
            return None
        if segment.opens_with_relation:
            return self._in_column(segment.cell, chain)
        stopped = lead.has(*PUNCTUATION) or bool({"and", "so", "then", "or", "otherwise", "iff"} & set(lead.kinds))
        if chain.wants_operand and not stopped:
            if chain.side and first.text == chain.side[-1].text:
                repeated = chain.side.pop()
                if first.text == "-":
                    chain.side.append(flaw("a minus sign before and after a break is ambiguous", repeated))
            return chain
        states = bool(segment.relations) or ahead[0].opens_with_relation
        if first.text in v.OPERATORS and not stopped:
            if first.text != "-" or not states or not chain.links or self._minus_continues(segment, chain):
                return chain
            return None
        if self._open.row:
            if chain.links and (states or self._joins_next(ahead)):
                return None
            if not chain.links and (lead.has(":") or (lead.kinds and states)):
                return None
            chain.side += [glyph for glyph in lead.lead if glyph.text in (*PUNCTUATION, WORDS)][:1]
            if chain.links and not lead.has(*PUNCTUATION, WORDS):
                chain.side.append(
                    flaw("this stands apart from the expression before it, and may be no part of it", first)
                )
            return chain
        if stopped or states or lead.kinds:
            return chain if self._stacked and not chain.links and not stopped else None
        indented = segment.has(GAP) or (segment.cell > 0 and bool(chain.links) and chain.cell == segment.cell)
        unfinished = not chain.links and chain in self._open.started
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
        return any(part.content is chain and Segment(part.lead).has(r"\implies") for part in self._leads.parts[-20:])

    def _has_lone_left_side(self, chain: Chain) -> bool:
        return not chain.links or any(glyph in self._lone for glyph in chain.links[0].left[:1])

    def _joins_next(self, ahead: list[Segment]) -> bool:
        """Whether a relation comes later in a list, as in `a \\le b, \\quad x, y \\in C`."""
        return any(segment.relations for segment in ahead) and ahead[0].has(",")

    def _minus_continues(self, segment: Segment, chain: Chain) -> bool:
        if self._open.row:
            return not segment.has(CELL, GAP)
        if self._stacked or (segment.cell > 0 and (segment.has(GAP) or (chain.cell > 0 and segment.cell > chain.cell))):
            return True
        if segment.cell > 0 and chain.links[-1].relation is self._aligned:
            return True
        if segment.relations:
            chain.doubt = chain.doubt or "the row after it starts with a minus sign, and was read as a new statement"
            self._leads.caveats.add_doubt("a row that starts with a minus sign was read as a new statement")
        return False

    def _start(self, segment: Segment, ahead: list[Segment]) -> Chain:
        chain = Chain(next(self._numbers), is_premise=self._leads.leads_to_premise())
        self._open.started.append(chain)
        if segment.cell > 0 and not segment.relations and not ahead[0].glyphs:
            self._lone = segment.glyphs
        return chain

    def _link(self, chain: Chain, relation: Glyph, cell: int, *, repeatable: bool) -> None:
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

    def _read_as_premises(self, conditions: list[Condition]) -> None:
        """Conditions with no statement beside them are statements themselves, though none that is claimed."""
        for condition in conditions:
            altering = next(filter(w.may_alter, filter(w.is_worded, condition.glyphs)), None)
            ambiguity = f"{w.quoted(altering)} may change what it says" if altering else ""
            chain = Chain(next(self._numbers), is_premise=True, ambiguity=ambiguity)
            for depth, glyph in depths(condition.glyphs):
                separates = w.is_worded(glyph) or glyph.text in (GAP, CELL, ":") or (glyph.text == "," and chain.links)
                if depth == 0 and glyph.is_relation:
                    self._link(chain, glyph, 0, repeatable=False)
                elif depth == 0 and separates:
                    chain = Chain(next(self._numbers), is_premise=True, ambiguity=ambiguity)
                else:
                    chain.side.append(glyph)

    def _finish_chain(self, chain: Chain) -> None:
        if not chain.links:
            # Its relations, if any, are all inside brackets. One unread step says so.
            inner = next((glyph for glyph in _shown_glyphs(chain.side) if glyph.is_relation), None)
            if inner is not None:
                self._links.append(Link(inner, chain.side, [], chain, self._display))
            return
        if any(link.relation.text in (r"\to", r"\longrightarrow", r"\vdash", r"\models") for link in chain.links[:-1]):
            chain.doubt = chain.doubt or r"the arrow in it may be an implication: write \implies for one"
        for link in list(chain.links):
            if len(chain.links) > 1 and _is_inside_bars(link):
                self._merge_into_side(link)

    def _merge_into_side(self, link: Link) -> None:
        chain = link.chain
        link.left += [link.relation, *link.right]
        for other in chain.links:
            other.left = link.left if other.left is link.right else other.left
        chain.side = link.left if chain.side is link.right else chain.side
        chain.links.remove(link)
        self._links.remove(link)


def _shown_glyphs(glyphs: Glyphs) -> list[Glyph]:
    """The glyphs, with those in arguments and without those in scripts."""
    return [
        shown for glyph in glyphs for shown in (glyph, *(a for part in glyph.arguments for a in _shown_glyphs(part)))
    ]


def _is_inside_bars(link: Link) -> bool:
    r"""Whether the relation is a slip inside one norm, as in \|a = b\|."""
    if link.relation.text != "=" or not link.left or not link.right or link.left[0].text not in v.BARS:
        return False
    bars = [[a.text for a in every_glyph(side) if a.text in v.BARS] for side in (link.left, link.right)]
    one_row = link.left[0].token.place.line == link.right[-1].token.place.line
    ends = texts(link.left[: len(bars[0])]) == bars[0] == bars[1] == texts(link.right[-len(bars[1]) :])
    return one_row and ends and bars[0] in ([r"\|"], ["|"], ["|", "|"])


def _composed(first: str, second: str) -> str:
    r"""The relation between a and b in `a R \dots S b`."""
    pair = {first, second} - {"="} or {"="}
    if len(pair) == 1:
        return pair.pop() if r"\ne" not in pair else ""
    return "<" if pair == {"<", r"\le"} else ">" if pair == {">", r"\ge"} else ""
