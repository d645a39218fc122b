"""Cut a display at what separates its parts: rows, cells, gaps, punctuation, arrows and words."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import CELL, GAP, ROW, WORDS, Atom, Atoms, flaw, is_bracketed, spell, texts
from proofcheck.read.words import Kind, kind_of, may_restrict, with_words_settled

PUNCTUATION = frozenset(",;.:")
QUANTIFIERS = frozenset({r"\forall", r"\exists"})
_LAYOUT = frozenset({ROW, CELL, GAP})
_SYMBOL_KINDS: dict[str, Kind] = {r"\land": "and", r"\&": "and", r"\lor": "or", r"\iff": "iff"}
_SYMBOL_KINDS |= {r"\therefore": "so", r"\because": "reason", r"\forall": "condition", r"\exists": "condition"}
_SEPARATORS = _LAYOUT | PUNCTUATION | v.ARROWS | {WORDS, *_SYMBOL_KINDS}
_REFERENCE = "this label stands for an expression elsewhere"
_TAG = re.compile(r"(\*|\\star|\\dagger|\\ddagger|\\triangle|\\clubsuit|\\spadesuit)+|\d+(\.\d+)*[a-z]?|[a-z]|[ivx]+")


@dataclass
class Segment:
    lead: list[Atom]  # the separators before it
    atoms: list[Atom] = field(default_factory=list)
    relations: list[Atom] = field(default_factory=list)  # those outside brackets
    cell: int = 0
    doubt: str = ""  # for the statement before it

    def has(self, *separators: str) -> bool:
        return any(atom.text in separators for atom in self.lead)

    @property
    def kinds(self) -> list[Kind]:
        return [kind_of(a) if a.text == WORDS else _SYMBOL_KINDS[a.text] for a in self.lead if is_worded(a)]

    @property
    def after_words(self) -> Segment:
        """The segment without what leads up to its last words."""
        last = max((i for i, atom in enumerate(self.lead) if atom.text == WORDS), default=-1)
        return replace(self, lead=self.lead[last + 1 :])

    @property
    def opens_with_relation(self) -> bool:
        return bool(self.relations) and self.relations[0] is self.atoms[0]


def is_worded(atom: Atom) -> bool:
    return atom.text == WORDS or atom.text in _SYMBOL_KINDS


def rows_of(display: Atoms) -> list[list[Segment]]:
    """The last segment of a row holds no atoms, only what trails the row."""
    atoms = _with_angles(with_words_settled(display))
    partner = _closed_brackets(atoms)
    rows: list[list[Segment]] = [[Segment([])]]
    i = 0
    while i < len(atoms):
        atom, row = atoms[i], rows[-1]
        stop = partner.get(i, i) + 1
        group = atoms[i:stop]
        aside = _as_aside(group, row, atoms[stop : stop + 3]) if stop > i + 1 else None
        if aside and _is_left_side(aside, rows, atoms[stop : stop + 3]):
            row[-1].atoms.append(flaw(f"{_REFERENCE}: write it out", atom))
        elif aside:
            if {*texts(row[-1].atoms)} == {r"\dots"} and len(row) > 1:
                row[-1].atoms.clear()  # the dots that lead to an equation's number
            _open_segment(row)
            _add_aside(aside, row)
        elif atom.text == ROW:
            _open_segment(row)
            rows.append([Segment([])])
        elif atom.text in _SEPARATORS and not _is_inside_number(atoms, i):
            _open_segment(row).lead.append(atom)
            row[-1].cell += atom.text == CELL
        else:
            row[-1].atoms += [part for part in group if part.text not in _LAYOUT]
            row[-1].relations += [atom] * atom.is_relation
        i = stop
    _open_segment(rows[-1])
    return rows


def is_range(atoms: Atoms) -> bool:
    """Whether a statement only bounds one symbol, as `k \\ge 1` and `0 < t < T` do."""
    sides: list[list[Atom]] = [[]]
    for atom in atoms:
        if atom.text in (r"\le", "<", r"\ge", ">", r"\ne", r"\in"):
            sides.append([])
        else:
            sides[-1].append(atom)
    short = all(0 < len(side) <= 4 and not any(a.text in v.BARS or a.is_relation for a in side) for side in sides)
    return len(sides) in (2, 3) and short and any(len(side) == 1 and side[0].letter for side in sides)


def is_qualifier(segment: Segment, ahead: list[Segment]) -> bool:
    r"""Whether this starts `x \in C` or `k = 0, 1, \dots`, which need no word to mark them as conditions."""
    if texts(segment.relations) == [r"\in"]:
        return segment.atoms[1:2] == segment.relations or bool(segment.atoms[0].text == "(")
    if not segment.relations:
        single = len(segment.atoms) == 1 and bool(segment.atoms[0].letter)
        return single and bool(ahead[0].atoms) and ahead[0].has(",") and is_qualifier(ahead[0], ahead[1:])
    if texts(segment.relations) != ["="] or segment.atoms[1:2] != segment.relations:
        return False
    for other in [segment, *ahead[:5]]:
        if other is not segment and (other.relations or not other.has(",")):
            return False
        if r"\dots" in texts(other.atoms) and (other is not segment or not v.OPERATORS & {*texts(other.atoms)}):
            return True
    return False


def end_of_quantifier(atoms: Atoms) -> int:
    r"""Where the statement starts in `\forall x \, f(x) \le 1`, which has no punctuation."""
    if len(atoms) > 2 and atoms[0].letter and (atoms[1].padded or atoms[1].text in (*v.BARS, "(")):
        return len(atoms) if atoms[1].is_relation or (not atoms[1].padded and atoms[1].text == "(") else 1
    relations = [i for i, atom in enumerate(atoms) if atom.is_relation]
    if len(relations) < 2:
        return len(atoms)
    return next((i for i in range(relations[0] + 2, relations[1]) if atoms[i].padded), len(atoms))


def _open_segment(row: list[Segment]) -> Segment:
    if row[-1].atoms:
        row.append(Segment([], cell=row[-1].cell))
    return row[-1]


def _is_inside_number(atoms: Atoms, i: int) -> bool:
    """A decimal point, or what may be a decimal comma or a product written with a full stop."""
    following = atoms[i + 1] if i + 1 < len(atoms) else None
    if following is None or following.spaced or following.padded:
        return False
    if atoms[i].text == ".":
        return following.text not in _SEPARATORS and not following.is_relation
    rest = texts(atoms[i + 1 : i + 12])
    listed = r"\dots" in rest or r"\dots" in texts(atoms[max(0, i - 6) : i])
    return (
        atoms[i].text == ","
        and i > 0
        and {atoms[i - 1].text, following.text} <= v.DIGITS
        and not listed
        and (not atoms[i - 1].has_scripts and not any(text in v.RELATIONS for text in rest[:3]))
    )


def _as_aside(group: Atoms, row: list[Segment], after: Atoms) -> list[Atom] | None:
    """The inside of a bracket that stands beside the chain, and is no part of it."""
    if not is_bracketed(group) or group[0].text not in ("(", "[", r"\{") or group[0].note:
        return None
    inside = [atom for atom in group[1:-1] if atom.text not in _LAYOUT]
    if not inside:
        return None
    if inside[0].text in (WORDS, r"\because", *QUANTIFIERS) or (
        inside[-1].text == WORDS and (group[0].padded or not row[-1].atoms)
    ):
        return inside
    earlier = [segment for segment in row if segment.atoms]
    following = next((atom for atom in after if atom.text not in (CELL, GAP)), None)
    ends_row = following is None or following.text in (ROW, WORDS, ",", ".")
    if not earlier:
        labels_row = following is not None and (following.is_relation or after[0].text in (CELL, GAP))
        worded = any(atom.text == WORDS or atom.is_relation for atom in inside)
        tag = _TAG.fullmatch("".join(texts(inside))) and not any(atom.has_scripts for atom in inside)
        named = len(inside) == 1 and inside[0].is_word
        return (
            inside if (labels_row and (tag or worded or named)) or (ends_row and worded and row[-1].cell > 1) else None
        )
    last = earlier[-1].atoms[-1]
    if last.is_relation or last.text in v.OPERATORS or not any(segment.relations for segment in earlier):
        return None
    if not row[-1].atoms or {*texts(row[-1].atoms)} == {r"\dots"}:
        apart = ends_row or after[0].text in (CELL, GAP)
        return inside if apart and (following is None or not following.is_relation) else None
    tag = group[0].padded and _TAG.fullmatch("".join(texts(inside))) and not inside[0].letter
    bound = group[0].padded and is_range(inside)
    return inside if ends_row and (tag or bound) else None


def _is_left_side(inside: Atoms, rows: list[list[Segment]], after: Atoms) -> bool:
    r"""Whether a label is the left side, as in `(I) \le 1`. Further down a chain, it labels its row."""
    following = next((atom for atom in after if atom.text not in (CELL, GAP)), None)
    if following is None or not following.is_relation or any(segment.atoms for segment in rows[-1]):
        return False
    if any(atom.is_relation or (atom.text == WORDS and len(atom.note.strip()) > 3) for atom in inside):
        return False
    first = next((segment.atoms[0] for row in rows for segment in row if segment.atoms), None)
    return first is None or first.note.startswith(_REFERENCE)


def _add_aside(inside: list[Atom], row: list[Segment]) -> None:
    first = inside[0]
    if first.text in QUANTIFIERS or (first.text == WORDS and kind_of(first) == "condition"):
        for atom in inside:
            if atom.text in _SEPARATORS:
                _open_segment(row).lead.append(atom)
            else:
                row[-1].atoms.append(atom)
                row[-1].relations += [atom] * atom.is_relation
        _open_segment(row)
        return
    listed = r"\dots" in texts(inside) or r"\in" in texts(inside)
    hedged = first.text == WORDS and may_restrict(first)
    bounding = first.text != WORDS and is_range(inside) and not row[-1].has(CELL)
    if listed or hedged or bounding or {r"\pmod", r"\bmod", r"\mod", r"\to"} & set(texts(inside)):
        row[-1].doubt = f"({spell(inside)}) was read as a reason, and may be a condition"
    row[-1].lead.append(Atom(GAP, first.token, first.order))


def _closed_brackets(atoms: list[Atom]) -> dict[int, int]:
    """The brackets that close. One that runs into the relation of a later row does not."""
    partner: dict[int, int] = {}
    opened: list[int] = []
    broken = False
    for i, atom in enumerate(atoms):
        if atom.text in v.BRACKETS:
            opened.append(i)
        elif atom.text in v.CLOSERS and opened:
            # Any closer will do, so that the interval [0, 1) keeps its comma.
            partner[opened.pop()] = i
        elif atom.text == ROW:
            broken = bool(opened)
        elif atom.is_relation and opened and (broken or (i and atoms[i - 1].text == CELL)):
            opened.clear()
        broken = broken and bool(opened)
    return partner


def _with_angles(atoms: list[Atom]) -> list[Atom]:
    r"""Read <u, v> as an inner product where its signs cannot be relations, and likewise \langle u | v \rangle."""
    for i, atom in enumerate(atoms):
        if atom.text not in ("<", r"\langle"):
            continue
        closer = ">" if atom.text == "<" else r"\rangle"
        ahead = atoms[i + 1 : i + 80]
        end = next((j for j, a in enumerate(ahead) if a.is_relation or a.text in (closer, *_LAYOUT)), None)
        if end is None or ahead[end].text != closer:
            continue
        inside = texts(ahead[:end])
        if closer != ">":
            if "," not in inside and inside.count("|") == 1:
                ahead[inside.index("|")].text = ","
        elif "," in inside and (
            _lacks_operand(atoms[max(0, i - 3) : i][::-1], "") or _lacks_operand(ahead[end + 1 :], "-")
        ):
            atom.text, ahead[end].text = r"\langle", r"\rangle"
    return atoms


def _lacks_operand(outwards: Atoms, harmless: str) -> bool:
    atom = next((atom for atom in outwards if atom.text not in (CELL, GAP, ROW)), None)
    if atom is None:
        return True
    enclosing = v.CLOSERS if harmless else v.BRACKETS
    return atom.is_relation or atom.text in enclosing or atom.text in (v.OPERATORS | PUNCTUATION) - {harmless}
