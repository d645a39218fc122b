r"""Settle the prose of a display: cut it into phrases, and make a name of each that stands where a term does.

So the words of `\text{total error} + a` are an undeclared symbol, and are never dropped as a remark.
"""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import takewhile

from proofcheck.read import vocabulary as v
from proofcheck.read import words as w
from proofcheck.read.atoms import CELL, DOUBT, FLAW, GAP, ROW, WORDS, Atom, Atoms, texts

PUNCTUATION = frozenset(",;.:")
_SPACING = (CELL, GAP, DOUBT)
# Authors type these with no \text around them.
_BARE_WORDS = v.words(
    "if iff for all any some every each and or not where when with then unless otherwise else since because mod forall "
    "provided whenever assuming except"
)
_IMPLIES = re.compile(r"((which|this|and this) )?(implies|imply|implying)( that)?|only if")
_PHRASE_END = re.compile(r"^\s*[,;.:]|(?:[,;:]|(?<!\.\w)(?<!\b\w)\.)\s*$|,(?=\s*(?:then|we)\b)")
_JOINED_CONDITION = re.compile(r"(\s*(?:and|or|but|while|then|so|hence|thus),?)(\s+(?:for|if|when)\b.*)", re.IGNORECASE)
_JOINED_ITEM = re.compile(r"(.*\w)(\s+(?:and|or)\s*)")
_CONNECTIVES = {r"\wedge": r"\land", r"\vee": r"\lor"}
_NAME = re.compile(r"[\w ()\[\]:.,'*/+-]+")


def with_prose_settled(display: Atoms) -> list[Atom]:
    atoms = _merged(_with_brackets_apart([phrase for atom in with_bare_words(display) for phrase in _phrases(atom)]))
    atoms = [atom for i, atom in enumerate(atoms) if not _ends_proof(atom, atoms, i)]
    in_reason = False
    for i, atom in enumerate(atoms):
        if atom.text in _CONNECTIVES and _joins_statements(atoms, i):
            atom.text = _CONNECTIVES[atom.text]
        elif atom.text == WORDS and _is_term(_Place(atoms, i), in_reason):
            _make_name(atom)
        elif w.is_worded(atom) and w.kind_of(atom) == "reason" and not w.is_enclosed(atom):
            in_reason = any(other.is_relation for other in takewhile(lambda a: a.text != ROW, reversed(atoms[:i])))
        elif atom.text == ROW:
            in_reason = False
    return atoms


def with_words_as_names(atoms: Atoms) -> Atoms:
    r"""A directive holds no prose, so there `\text{prox}` is a name."""
    for atom in atoms:
        if atom.text == WORDS:
            _make_name(atom)
    return atoms


def with_bare_words(atoms: Atoms) -> list[Atom]:
    r"""Read the `if` of `a = b \quad if \quad c > 0` as a word, and not as i times f."""
    found: list[Atom] = []
    i = 0
    while i < len(atoms):
        atom, stop = atoms[i], i + 1
        word = atom.text.removeprefix(r"\mathrm{").removesuffix("}") if atom.is_word else ""
        if _is_plain_letter(atom) and not (i and _is_plain_letter(atoms[i - 1]) and not _is_apart(atom)):
            while stop < len(atoms) and _is_plain_letter(atoms[stop]) and not _is_apart(atoms[stop]):
                stop += 1
            word = "".join(texts(atoms[i:stop]))
        if word.lower() in _BARE_WORDS and not atoms[stop - 1].has_scripts:
            found.append(replace(atom, text=WORDS, note=f" {word} "))
        else:
            found += atoms[i:stop]
        i = stop
    return found


def _is_plain_letter(atom: Atom) -> bool:
    return len(atom.text) == 1 and atom.text.isalpha()


def _is_apart(atom: Atom) -> bool:
    return atom.spaced or atom.padded


def _phrases(atom: Atom) -> list[Atom]:
    r"""Open up `\text{if $x > 0$, then}` into its words, formulas and punctuation."""
    if atom.text in w.SYMBOLS and atom.subscript:  # as in \forall_{x > 0}
        return [replace(atom, subscript=None), *atom.subscript, _mark(":", atom)]
    if atom.text != WORDS or atom.is_reference or atom.has_scripts:
        return [atom]
    if atom.arguments:
        if w.words_of(atom) and w.kind_of(atom) in ("reason", "other"):
            return [atom]
        return [phrase for piece in atom.arguments[0] for phrase in _phrases(piece)]
    if re.fullmatch(r"[\s,;.:()\[\]]*", atom.note):
        return [_mark(mark, atom) for mark in "".join(atom.note.split())]
    if _IMPLIES.fullmatch(" ".join(w.words_of(atom))):
        return [Atom(r"\implies", atom.token, atom.order)]
    is_adjective = w.kind_of(atom) == "other" and w.may_restrict(atom)
    if joined := _JOINED_CONDITION.fullmatch(atom.note) or (is_adjective and _JOINED_ITEM.fullmatch(atom.note)):
        parts = list(joined.groups())
    elif end := _PHRASE_END.search(atom.note):
        parts = [atom.note[: end.start()], end[0], atom.note[end.end() :]]
    else:
        return [atom]
    return [phrase for part in parts for phrase in _phrases(replace(atom, note=part))]


def _mark(text: str, words: Atom) -> Atom:
    return Atom(text, words.token, words.order, spaced=True, padded=True)


def _with_brackets_apart(atoms: list[Atom]) -> list[Atom]:
    r"""Take the brackets out of `\text{(if } a > 0 \text{ here)}`, so that they can pair up."""
    found: list[Atom] = []
    is_open = False
    for atom in atoms:
        note = atom.note.strip() if atom.text == WORDS and not atom.arguments else ""
        excess = note.count("(") - note.count(")")
        if excess > 0 and note.startswith("("):
            found += [_mark("(", atom), replace(atom, note=atom.note.replace("(", " ", 1))]
            is_open = True
        elif excess < 0 and note.endswith(")") and is_open:
            found += [replace(atom, note=atom.note.rstrip()[:-1]), _mark(")", atom)]
            is_open = False
        else:
            found.append(atom)
    return found


def _merged(atoms: list[Atom]) -> list[Atom]:
    r"""Make one phrase of `\text{by } \eqref{a}`, and of `(\text{error})`."""
    merged: list[Atom] = []
    for atom in atoms:
        last = merged[-1] if merged else None
        if last and atom.text == last.text == WORDS and not last.has_scripts and _go_together(last, atom):
            note = last.note if atom.is_reference else f"{last.note} {atom.note}"
            merged[-1] = replace(atom, token=last.token, order=last.order, note=note, is_reference=False)
            merged[-1].padded, merged[-1].arguments = last.padded, last.arguments + atom.arguments
            if atom.is_reference:
                merged[-1].note += rf" \ref{atom.note}"
        elif last and texts([*merged[-2:], atom]) in (["(", WORDS, ")"], ["[", WORDS, "]"]) and not last.has_scripts:
            opening = merged[-2]
            note = f"{opening.text}{last.note.strip()}{atom.text}"
            merged[-2:] = [replace(last, note=note, padded=opening.padded, superscripts=atom.superscripts)]
            merged[-1].subscript = atom.subscript
        else:
            merged.append(atom)
    return merged


def _go_together(first: Atom, second: Atom) -> bool:
    if w.is_enclosed(first) or first.is_reference or (w.is_connective(first) and w.kind_of(first) != "reason"):
        return False
    return w.kind_of(second) == "other" and not w.may_restrict(second)


def _joins_statements(atoms: Atoms, i: int) -> bool:
    r"""Whether a \wedge or \vee is set apart by words or space. Between two terms it may be a min or a max."""
    before, after = atoms[max(0, i - 1) : i], atoms[i + 1 : i + 2]
    is_spaced = atoms[i].padded and any(atom.padded for atom in after) and any(atom.is_relation for atom in atoms[:i])
    return is_spaced or bool({WORDS, GAP} & {*texts(before)}) or texts(after) == [GAP]


def _ends_proof(atom: Atom, atoms: Atoms, i: int) -> bool:
    """A box is an operator too, unless nothing follows it."""
    if atom.text not in v.END_MARKS or atom.has_scripts:
        return False
    rest = takewhile(lambda other: other.text != ROW, atoms[i + 1 :])
    return all(other.text in (*_SPACING, WORDS, *PUNCTUATION, *v.END_MARKS) for other in rest)


class _Place:
    """What stands on each side of some words."""

    def __init__(self, atoms: Atoms, i: int) -> None:
        self.words = atoms[i]
        before = [atom for atom in atoms[max(0, i - 8) : i] if atom.text not in _SPACING]
        self.opens_later_row = texts(before[-1:]) == [ROW]
        before = [atom for atom in before if atom.text != ROW]
        after = [atom for atom in atoms[i + 1 : i + 9] if atom.text not in _SPACING]
        self.previous = before[-1] if before else None
        self.following = after[0] if after and after[0].text != ROW else None
        self.touches_previous = bool(i) and atoms[i - 1] is self.previous
        self.touches_following = self.following is not None and atoms[i + 1] is self.following

    @property
    def lacks_operand(self) -> bool:
        """Whether a relation or an operator before the words still needs its right side."""
        previous = self.previous
        return previous is not None and (previous.is_relation or previous.text in v.OPERATORS)

    @property
    def follows_operand(self) -> bool:
        previous = self.previous
        return not self.opens_later_row and previous is not None and _is_operand(previous) and previous.text != "("

    @property
    def precedes_operand(self) -> bool:
        return self.following is not None and _is_operand(self.following) and self.following.text not in v.CLOSERS


def _is_operand(atom: Atom) -> bool:
    if atom.is_relation or w.is_worded(atom):
        return False
    return atom.text not in v.OPERATORS | v.ARROWS | PUNCTUATION


def _is_term(place: _Place, in_reason: bool) -> bool:
    words, following = place.words, place.following
    kind = w.kind_of(words)
    if words.has_scripts:
        return True
    if place.lacks_operand:
        ends_row = following is None and not place.touches_previous and w.is_reason(words) and not w.is_label(words)
        return not ends_row and not (kind == "reason" and place.precedes_operand)
    if in_reason:
        return False
    if following is not None and (following.is_relation or following.text in v.OPERATORS):
        return _is_left_operand(place, following)
    if kind != "other" or w.is_connective(words) or w.may_restrict(words) or w.may_alter(words):
        return False
    is_tight = words.note == words.note.strip() and not words.padded
    is_word = words.note.strip().isalnum()
    if place.follows_operand and place.touches_previous:
        return is_tight and (is_word or w.is_label(words) or not w.is_reason(words))
    if following is None or not place.precedes_operand or not place.touches_following:
        return False
    if w.names_a_quantity(words) and not place.follows_operand:
        return True
    if w.is_enclosed(words) or words.is_reference:
        return is_tight and w.is_label(words) and not following.padded
    return (is_word and is_tight) or not (place.follows_operand or w.is_reason(words)) or _is_applied(place)


def _is_applied(place: _Place) -> bool:
    r"""Whether words that open a statement may be an operator, as in `\text{Re } z` or `\text{the norm of } x`."""
    words = w.words_of(place.words)
    return not place.follows_operand and (len(words) == 1 or words[-1:] == ["of"])


def _is_left_operand(place: _Place, following: Atom) -> bool:
    words = place.words
    if w.is_label(words):
        return True
    if w.is_connective(words) or w.kind_of(words) == "condition":
        leads_on = w.is_connective(words) or words.note.endswith(" ")
        return not (leads_on and (following.is_relation or following.text == "-"))
    if w.kind_of(words) == "reason":
        return place.previous is None and not w.is_enclosed(words) and not words.note.endswith(" ")
    # Set apart from what follows, "Jensen & \le" is a reason, and "Total error & \le" a left side.
    is_remark = w.is_reason(words) if w.is_enclosed(words) else place.opens_later_row and w.names_a_result(words)
    is_apart = not place.touches_following or (place.follows_operand and not place.touches_previous)
    return not (is_remark and is_apart) or w.names_a_quantity(words)


def _make_name(atom: Atom) -> None:
    text = " ".join(atom.note.replace(r"\_", "_").replace(r"\ref", "").split())
    if atom.arguments or not _NAME.fullmatch(text):
        atom.text, atom.note, atom.arguments = FLAW, f'the words "{text}" stand inside an expression', ()
    elif re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", text):
        atom.text, atom.note = "\\" + text if "\\" + text in v.FUNCTIONS else rf"\mathrm{{{text}}}", ""
    else:
        atom.text, atom.note = r"\text{" + text.replace("_", r"\_") + "}", ""
