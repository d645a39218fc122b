"""Prose inside a display: a reason, a condition, a connective, or the name of something."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import CELL, GAP, ROW, WORDS, Atom, Atoms

Kind: TypeAlias = Literal["reason", "condition", "and", "so", "then", "or", "iff", "other"]

_OPENERS: dict[Kind, str] = {
    "reason": "by since because from using use due cf see via per recall note as eq eqn equation "
    "let define set choose take put",
    "condition": "if when whenever provided assuming for where with given s.t such subject suppose all every any each "
    "assume case",
    "and": "and also but while whereas similarly moreover likewise",
    "so": "so hence thus therefore i.e whence consequently which implies implying giving gives we that",
    "then": "then",
    "or": "or otherwise else",
    "iff": "iff equivalently",
}
_KINDS = {word: kind for kind, words in _OPENERS.items() for word in words.split()}
_FILLERS = frozenset(
    [*_OPENERS["condition"].split(), "that", "and", "as", "long", "holds", "to", "real", "integer", "integers"]
)
_EXPLAINING = v.words("use used uses using applied follows equality")  # as in "where we used"
_HEDGES = v.words(
    """if when whenever provided assuming unless otherwise except eventually sufficiently enough large small almost a.s
    a.e w.h.p whp w.p probability asymptotically approximately mod modulo locally infinitely often only suitable resp
    respectively si wenn falls"""
)
# These restrict a statement only if they open the remark: "on the ball" does, and "induction on k" does not.
_PREPOSITIONS = v.words("under for where with on in as some up at near für pour para se")


def words_of(atom: Atom) -> list[str]:
    return re.findall(r"[^\W\d_]+(?:[.'-][^\W\d_]+)*", atom.note.lower())


def kind_of(atom: Atom) -> Kind:
    words = words_of(atom)
    if words[:3] == ["as", "long", "as"] or words[:2] in (["holds", "if"], ["holds", "for"]):
        return "condition"
    if words[:4] == ["if", "and", "only", "if"] or words[:2] == ["or", "equivalently"]:
        return "iff"
    if _KINDS.get(next(iter(words), "")) in ("condition", "so") and _EXPLAINING.intersection(words):
        return "reason"
    if words[:1] == ["and"] and words[1:] and _KINDS.get(words[1]) in ("so", "then"):
        return "so"
    return _KINDS.get(words[0], "other") if words else "other"


def may_restrict(atom: Atom) -> bool:
    """Whether the words may limit when a statement holds, in a way that no formula beside them spells out."""
    words, kind = words_of(atom), kind_of(atom)
    if kind == "condition":
        typed_formula = re.search(r"[<>=≤≥\d]|\\[a-z]", atom.note)
        return bool(typed_formula) or any(word not in _FILLERS and len(word) > 1 for word in words)
    if kind == "reason":
        bounded = any(part.text in v.RELATIONS for argument in atom.arguments for part in argument)
        return (words[0] == "as" and not bounded) or any(
            word in ("if", "when", "provided", "assuming") for word in words
        )
    opens = any(word in _PREPOSITIONS for word in (words[:1] if kind == "other" else words))
    return kind == "or" or (kind != "iff" and (opens or any(word in _HEDGES for word in words)))


def is_universal(atom: Atom) -> bool:
    return atom.text == r"\forall" or (atom.text == WORDS and bool({"all", "every", "any", "each"} & {*words_of(atom)}))


def with_words_settled(atoms: Atoms) -> list[Atom]:
    r"""Open up `\text{if $x > 0$}`, and read the `\text{tr}` of `\text{tr}(A)` as a name."""
    opened: list[Atom] = []
    for atom in atoms:
        if atom.text == WORDS and atom.arguments and kind_of(atom) not in ("reason", "other"):
            opened += [piece for piece in atom.arguments[0] if piece.text != WORDS or words_of(piece)]
        elif atom.text == WORDS and atom.note.strip() in (",", ";", "."):
            opened.append(Atom(atom.note.strip(), atom.token, atom.order))
        elif atom.text == WORDS and atom.note.strip() == "implies":
            opened.append(Atom(r"\implies", atom.token, atom.order))
        else:
            opened.append(atom)
    for i, atom in enumerate(opened):
        if atom.text == WORDS and _is_name(atom, opened[max(0, i - 3) : i], opened[i + 1 : i + 4]):
            _make_name(atom)
    return opened


def with_words_as_names(atoms: Atoms) -> Atoms:
    r"""A directive holds no prose, so there `\text{prox}` is a name."""
    for atom in atoms:
        if atom.text == WORDS and atom.note.isalnum():
            _make_name(atom)
    return atoms


def _make_name(atom: Atom) -> None:
    word = atom.note.strip()
    atom.text, atom.note = "\\" + word if "\\" + word in v.FUNCTIONS else rf"\mathrm{{{word}}}", ""


def _is_name(atom: Atom, before: Atoms, after: Atoms) -> bool:
    if not re.fullmatch(r"[A-Za-z][A-Za-z0-9]*", atom.note.strip()) or atom.arguments:
        return False
    if atom.has_scripts:
        return True
    if kind_of(atom) != "other" or atom.note.strip().lower() in _HEDGES | _PREPOSITIONS:
        return False
    previous = next((other for other in reversed(before) if other.text not in (CELL, GAP)), None)
    if previous and (previous.is_relation or previous.text in v.OPERATORS):
        return True
    following = next((other for other in after if other.text not in (CELL, GAP)), None)
    if following and following.is_relation:
        # At the start of a later row, "Jensen & \le" is more often a reason than a left side.
        return previous is None or previous.text != ROW or following is after[0] or atom.note.strip().islower()
    if atom.note != atom.note.strip():
        return False
    if after and after[0].text in (*v.OPERATORS, "(", "[", r"\{"):
        return True
    touches = bool(before) and before[-1].text not in (CELL, GAP, ROW, ",", ".", "(", "[", WORDS)
    return touches or (bool(after) and bool(after[0].letter or after[0].is_word))
