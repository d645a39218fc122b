"""Cut a display at what separates its parts: rows, cells, gaps, punctuation, arrows and words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import (
    CELL,
    DOUBT,
    GAP,
    ROW,
    WORDS,
    Glyph,
    Glyphs,
    flaw,
    is_bracketed,
    split_at_relations,
    texts,
)
from proofcheck.read.glyphs.prose import PUNCTUATION, with_prose_settled

_LAYOUT = frozenset({ROW, CELL, GAP})
_SEPARATORS = _LAYOUT | PUNCTUATION | v.ARROWS | {WORDS, *w.SYMBOLS}
_TAG = re.compile(r"(\*|\\star|\\dagger|\\ddagger|\\triangle|\\clubsuit|\\spadesuit)+|\d+(\.\d+)*[a-z]?|[a-z]|[ivx]+")


@dataclass
class Segment:
    lead: list[Glyph]  # the separators before it
    glyphs: list[Glyph] = field(default_factory=list)
    relations: list[Glyph] = field(default_factory=list)  # those outside brackets
    cell: int = 0
    # The inside of each bracket beside the chain, under the gap that stands for it in the lead.
    asides: dict[Glyph, list[Glyph]] = field(default_factory=dict)
    doubt: str = ""  # for the statements of its row

    def has(self, *separators: str) -> bool:
        return any(glyph.text in separators for glyph in self.lead)

    @property
    def kinds(self) -> list[w.Kind]:
        return [w.kind_of(glyph) for glyph in self.lead if w.is_worded(glyph)]

    @property
    def after_words(self) -> Segment:
        """The segment without what leads up to its last words."""
        last = max((i for i, glyph in enumerate(self.lead) if glyph.text == WORDS), default=-1)
        return replace(self, lead=self.lead[last + 1 :])

    @property
    def opens_with_relation(self) -> bool:
        return bool(self.relations) and self.relations[0] is self.glyphs[0]


def rows_of(display: Glyphs) -> list[list[Segment]]:
    """The last segment of a row holds no glyphs, only what trails the row."""
    glyphs = _with_angles(with_prose_settled(display))
    partner = _closed_brackets(glyphs)
    rows: list[list[Segment]] = [[Segment([])]]
    i = 0
    while i < len(glyphs):
        glyph, row = glyphs[i], rows[-1]
        stop = partner.get(i, i) + 1
        group = glyphs[i:stop]
        aside = _as_aside(group, row, glyphs[stop : stop + 3]) if stop > i + 1 else None
        if glyph.text == DOUBT:
            row[-1].doubt = glyph.note
        elif aside and _is_left_side(aside, rows, glyphs[stop : stop + 3]):
            row[-1].glyphs.append(flaw("this label may stand for an expression elsewhere: write it out", glyph))
        elif aside:
            if {*texts(row[-1].glyphs)} == {r"\dots"} and len(row) > 1:
                row[-1].glyphs.clear()  # the dots that lead to an equation's number
            gap = Glyph(GAP, glyph.token, glyph.order)
            _open_segment(row).lead.append(gap)
            row[-1].asides[gap] = aside
        elif glyph.text == ROW:
            _open_segment(row)
            rows.append([Segment([])])
        elif glyph.text in _SEPARATORS and not _is_inside_number(glyphs, i):
            _open_segment(row).lead.append(glyph)
            row[-1].cell += glyph.text == CELL
        else:
            row[-1].glyphs += [part for part in group if part.text not in (*_LAYOUT, DOUBT)]
            if glyph.is_relation:
                row[-1].relations.append(glyph)
        i = stop
    _open_segment(rows[-1])
    return rows


def is_range(glyphs: Glyphs) -> bool:
    """Whether a statement only bounds one symbol, as `k \\ge 1` and `0 < t < T` do."""
    sides: list[list[Glyph]] = [[]]
    for glyph in glyphs:
        if glyph.text in (r"\le", "<", r"\ge", ">", r"\ne", r"\in"):
            sides.append([])
        else:
            sides[-1].append(glyph)
    is_plain = not any(glyph.text in v.BARS or glyph.is_relation for side in sides for glyph in side)
    if len(sides) not in (2, 3) or not all(sides) or not is_plain:
        return False
    is_symbol = [len(side) == 1 and bool(side[0].letter) and not _is_raised(side[0]) for side in sides]
    is_number = [not any(glyph.letter or glyph.arguments for glyph in side) for side in sides]
    is_short = all(len(side) <= 4 or number for side, number in zip(sides, is_number, strict=True))
    return (any(is_symbol) and is_short) or (len(sides) == 3 and is_symbol[1] and is_number[0])


def _is_raised(glyph: Glyph) -> bool:
    return any(script[0].text in v.DIGITS for script in glyph.superscripts)


def is_qualifier(segment: Segment, ahead: list[Segment]) -> bool:
    r"""Whether this starts `x \in C` or `k = 0, 1, \dots`, which need no word to mark them as conditions."""
    if texts(segment.relations) == [r"\in"]:
        return segment.glyphs[1:2] == segment.relations or bool(segment.glyphs[0].text == "(")
    if not segment.relations:
        single = len(segment.glyphs) == 1 and bool(segment.glyphs[0].letter)
        return single and bool(ahead[0].glyphs) and ahead[0].has(",") and is_qualifier(ahead[0], ahead[1:])
    if texts(segment.relations) != ["="] or segment.glyphs[1:2] != segment.relations:
        return False
    is_listed = ahead[0].has(",") and bool(ahead[0].glyphs) and not ahead[0].relations and not ahead[0].has(GAP, CELL)
    if is_listed and not any(glyph.letter for glyph in (*segment.glyphs[2:], *ahead[0].glyphs)):
        return True
    for other in [segment, *ahead[:12]]:
        if other is not segment and (other.relations or not other.has(",")):
            return False
        if r"\dots" in texts(other.glyphs) and (other is not segment or not v.OPERATORS & {*texts(other.glyphs)}):
            return True
    return False


def end_of_quantifier(glyphs: Glyphs) -> int:
    r"""Where the statement starts in `\forall x \, f(x) \le 1`, which has no punctuation."""
    if len(glyphs) > 2 and glyphs[0].letter and (glyphs[1].padded or glyphs[1].text in (*v.BARS, "(")):
        return len(glyphs) if glyphs[1].is_relation or (not glyphs[1].padded and glyphs[1].text == "(") else 1
    relations = [i for i, glyph in enumerate(glyphs) if glyph.is_relation]
    if len(relations) < 2:
        return len(glyphs)
    return next((i for i in range(relations[0] + 2, relations[1]) if glyphs[i].padded), len(glyphs))


def _open_segment(row: list[Segment]) -> Segment:
    if row[-1].glyphs:
        row.append(Segment([], cell=row[-1].cell))
    return row[-1]


def _is_inside_number(glyphs: Glyphs, i: int) -> bool:
    """A decimal point, or what may be a decimal comma or a product written with a full stop."""
    following = glyphs[i + 1] if i + 1 < len(glyphs) else None
    if following is None or following.spaced or following.padded:
        return False
    if glyphs[i].text == ".":
        return following.text not in _SEPARATORS and not following.is_relation
    rest = texts(glyphs[i + 1 : i + 12])
    listed = r"\dots" in rest or r"\dots" in texts(glyphs[max(0, i - 6) : i])
    return (
        glyphs[i].text == ","
        and i > 0
        and {glyphs[i - 1].text, following.text} <= v.DIGITS
        and not listed
        and (not glyphs[i - 1].has_scripts and not any(text in v.RELATIONS for text in rest[:3]))
    )


def _as_aside(group: Glyphs, row: list[Segment], after: Glyphs) -> list[Glyph] | None:
    """The inside of a bracket that stands beside the chain, and is no part of it."""
    if not is_bracketed(group) or group[0].text not in ("(", "[", r"\{") or group[0].note:
        return None
    inside = [glyph for glyph in group[1:-1] if glyph.text not in (*_LAYOUT, DOUBT)]
    here = row[-1]
    if not inside or (not here.glyphs and here.kinds[-1:] in (["condition"], ["and"], ["or"])):
        return None
    if here.glyphs and (here.glyphs[-1].is_relation or here.glyphs[-1].text in v.OPERATORS | {r"\neg"}):
        return None
    is_quantified = inside[0].text in (r"\forall", r"\exists", r"\nexists")
    if here.glyphs and _takes_event(here.glyphs[-1]) and not group[0].padded and (is_quantified or not group[0].spaced):
        return None
    if w.is_worded(inside[0]) or (inside[-1].text == WORDS and (group[0].padded or not here.glyphs)):
        return inside
    earlier = [segment for segment in row if segment.glyphs]
    following = next((glyph for glyph in after if glyph.text not in (CELL, GAP, DOUBT)), None)
    ends_row = following is None or following.text in (ROW, WORDS, ",", ".", ";")
    is_tag = bool(_TAG.fullmatch("".join(texts(inside)))) and not any(glyph.has_scripts for glyph in inside)
    is_related = any(glyph.is_relation for glyph in inside)
    if following is not None and following.text in v.ARROWS | {r"\land", r"\lor"} and not earlier:
        return None
    if not earlier:
        labels_row = following is not None and (following.is_relation or after[0].text in (CELL, GAP))
        worded = is_related or WORDS in texts(inside)
        named = len(inside) == 1 and inside[0].is_word
        return (
            inside if (labels_row and (is_tag or worded or named)) or (ends_row and worded and here.cell > 1) else None
        )
    last = earlier[-1].glyphs[-1]
    if last.is_relation or last.text in v.OPERATORS or not any(segment.relations for segment in earlier):
        return None
    if not here.glyphs or {*texts(here.glyphs)} == {r"\dots"}:
        apart = ends_row or after[0].text in (CELL, GAP)
        is_plain = is_tag or is_related or here.has(CELL) or is_prose(inside)
        return inside if apart and is_plain and (following is None or not following.is_relation) else None
    is_condition = group[0].text == "(" and bool(split_at_relations(inside)[1]) and not _takes_event(last)
    return inside if ends_row and group[0].padded and ((is_tag and not inside[0].letter) or is_condition) else None


def _takes_event(sign: Glyph) -> bool:
    return sign.is_word or sign.text == r"\Pr" or sign.letter in ("P", "E", "I") or sign.text.endswith("{1}")


def is_prose(glyphs: Glyphs) -> bool:
    """Whether these are words, even if typed as mathematics, as in (AM-GM) and (Lemma 2)."""
    letters = "".join(f" {glyph.text}" if glyph.spaced else glyph.text for glyph in glyphs)
    is_typed = re.fullmatch(r"[ A-Za-z\d.,-]*", letters) and re.search(r"[A-Z][A-Za-z\d]|[a-z]{4}", letters)
    return bool(is_typed) or any(glyph.text == WORDS or glyph.is_word for glyph in glyphs)


def _is_left_side(inside: Glyphs, rows: list[list[Segment]], after: Glyphs) -> bool:
    r"""Whether a label may be the left side, as in `(1) \le 2`. Under a reason, it is one more reason."""
    following = next((glyph for glyph in after if glyph.text not in (CELL, GAP)), None)
    if following is None or not following.is_relation or any(segment.glyphs for segment in rows[-1]):
        return False
    if any(row[0].opens_with_relation and (row[0].asides or row[0].has(WORDS)) for row in rows[:-1]):
        return False
    is_reason = any(glyph.text == WORDS and w.is_reason(glyph) and not w.is_label(glyph) for glyph in inside)
    return not is_reason and not any(glyph.is_relation for glyph in inside)


def _closed_brackets(glyphs: list[Glyph]) -> dict[int, int]:
    """The brackets that close. One that runs into the relation of a later row does not."""
    partner: dict[int, int] = {}
    opened: list[int] = []
    broken = False
    for i, glyph in enumerate(glyphs):
        if glyph.text in v.BRACKETS:
            opened.append(i)
        elif glyph.text in v.CLOSERS and opened:
            # Any closer will do, so that the interval [0, 1) keeps its comma.
            partner[opened.pop()] = i
        elif glyph.text == ROW:
            broken = bool(opened)
        elif glyph.is_relation and opened and (broken or (i and glyphs[i - 1].text == CELL)):
            opened.clear()
        broken = broken and bool(opened)
    return partner


def _with_angles(glyphs: list[Glyph]) -> list[Glyph]:
    r"""Read <u, v> as an inner product where its signs cannot be relations, and likewise \langle u | v \rangle."""
    for i, glyph in enumerate(glyphs):
        if glyph.text not in ("<", r"\langle"):
            continue
        closer = ">" if glyph.text == "<" else r"\rangle"
        ahead = glyphs[i + 1 : i + 80]
        end = next((j for j, a in enumerate(ahead) if a.is_relation or a.text in (closer, *_LAYOUT)), None)
        if end is None or ahead[end].text != closer:
            continue
        inside = texts(ahead[:end])
        if closer != ">":
            if "," not in inside and inside.count("|") == 1:
                ahead[inside.index("|")].text = ","
        elif "," in inside and (
            _lacks_operand(glyphs[max(0, i - 3) : i][::-1], "") or _lacks_operand(ahead[end + 1 :], "-")
        ):
            glyph.text, ahead[end].text = r"\langle", r"\rangle"
    return glyphs


def _lacks_operand(outwards: Glyphs, harmless: str) -> bool:
    glyph = next((glyph for glyph in outwards if glyph.text not in (CELL, GAP, ROW)), None)
    if glyph is None:
        return True
    enclosing = v.CLOSERS if harmless else v.BRACKETS
    return glyph.is_relation or glyph.text in enclosing or glyph.text in (v.OPERATORS | PUNCTUATION) - {harmless}
