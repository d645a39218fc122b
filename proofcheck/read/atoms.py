"""Formulas as a reader sees them: a row of atoms, each a symbol with its scripts, with the typesetting gone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeAlias

from proofcheck.read import vocabulary as v
from proofcheck.read.source import Token

WORDS = "%words"  # prose inside a formula; `note` holds the words
FLAW = "%flaw"  # something that cannot be read; `note` says why
DOUBT = "%doubt"  # marks a row whose tag or footnote may hold a condition; `note` says so
DEFINES = "defines"  # the `note` of a relation that is spelled as a definition, such as :=
RADICAL = "√"  # a root of the bracket after it
ROW, CELL, GAP = "\\\\", "&", r"\quad"
_TRANSPOSES = ("T", r"\top", r"\intercal", r"\mathsf{T}", r"\mathrm{T}")
_SIDED_NAMES = {meaning: name for name, meaning in v.SIDED_BARS.items()}


@dataclass(slots=True, eq=False)
class Atom:
    """Brackets and bars are atoms of their own, and the closing one carries the scripts."""

    text: str  # in one standard spelling, such as \tilde{\mathbf{x}}
    token: Token
    order: int = 0  # its position among the tokens of its display
    arguments: tuple[Atoms, ...] = ()
    subscript: Atoms | None = None
    superscripts: tuple[Atoms, ...] = ()  # x^{*T} and {x^*}^T have two
    side: str = ""  # "l" or "r", if the spelling says which end a bar is
    spaced: bool = False  # white space precedes it
    padded: bool = False  # a spacing command precedes it
    note: str = ""
    is_reference: bool = False  # of words that stand for an \eqref or the like
    label: Atoms = ()  # what is written over or under a relation
    # If the scripts stand on a braced group, as in {a b}^2: the group's first atom.
    group: Atom | None = field(default=None, repr=False)
    subscript_end: Token | None = field(default=None, repr=False)

    @property
    def has_scripts(self) -> bool:
        return self.subscript is not None or bool(self.superscripts)

    @property
    def is_relation(self) -> bool:
        return self.text in v.RELATIONS or self.text in v.OTHER_RELATIONS

    @property
    def letter(self) -> str:
        """The letter under the accents and fonts, or "" if it is no letter."""
        core = self.text.rstrip("}").rpartition("{")[2]
        return core if core in v.LETTERS and not self.note else ""

    @property
    def is_word(self) -> bool:
        return self.text.startswith((r"\mathrm{", r"\text{")) and not self.letter

    def bare(self) -> Atom:
        return Atom(self.text, self.token, self.order)


Atoms: TypeAlias = Sequence[Atom]


def flaw(cause: str, at: Atom) -> Atom:
    return Atom(FLAW, at.token, at.order, note=cause)


def texts(atoms: Atoms | None) -> list[str]:
    return [atom.text for atom in atoms or ()]


def every_atom(atoms: Atoms) -> Iterator[Atom]:
    for atom in atoms:
        yield atom
        for part in (*atom.arguments, atom.subscript or (), *atom.superscripts):
            yield from every_atom(part)


def depths(atoms: Atoms) -> Iterator[tuple[int, Atom]]:
    """Each atom with the number of brackets around it. A bracket is outside itself."""
    depth = 0
    for atom in atoms:
        depth -= atom.text in v.CLOSERS and depth > 0
        yield depth, atom
        depth += atom.text in v.BRACKETS


def split(atoms: Atoms, *separators: str) -> list[list[Atom]]:
    """Split outside brackets."""
    parts: list[list[Atom]] = [[]]
    for depth, atom in depths(atoms):
        if depth == 0 and atom.text in separators:
            parts.append([])
        else:
            parts[-1].append(atom)
    return parts


def split_at_relations(atoms: Atoms) -> tuple[list[list[Atom]], list[Atom]]:
    """The sides of a chain, and the relations between them."""
    relations = [atom for depth, atom in depths(atoms) if depth == 0 and atom.is_relation]
    return split(atoms, *set(texts(relations))), relations


def is_bracketed(atoms: Atoms) -> bool:
    """Whether one pair of brackets holds everything."""
    if len(atoms) < 2 or v.BRACKETS.get(atoms[0].text) != atoms[-1].text or atoms[-1].has_scripts:
        return False
    return sum(depth == 0 for depth, _ in depths(atoms)) == 2


def is_transpose(script: Atoms) -> bool:
    return len(script) == 1 and script[0].text in _TRANSPOSES and not script[0].has_scripts


def spell(atoms: Atoms) -> str:
    """LaTeX for the atoms. Two spellings of one name give the same text."""
    text = previous = ""
    for atom in atoms:
        numeral = (previous in v.DIGITS or previous == ".") and (atom.text in v.DIGITS or atom.text == ".")
        tight = numeral or previous in ("", "(", "[") or atom.text in (")", "]", ",")
        text += ("" if tight else " ") + _spell_atom(atom)
        previous = "^" if atom.has_scripts else atom.text
    return text


def _spell_atom(atom: Atom) -> str:
    if atom.text in (FLAW, WORDS):
        return rf"\text{{{atom.note}}}" if atom.text == WORDS else "?"
    text = _SIDED_NAMES.get((atom.text, atom.side), atom.text)
    if not atom.arguments and not atom.has_scripts:
        return text
    arguments = [spell(argument) for argument in atom.arguments]
    if atom.text == r"\sqrt" and len(arguments) == 2:
        text += f"[{arguments.pop()}]"
    text += "".join(f"{{{argument}}}" for argument in arguments)
    raised = list(atom.superscripts)
    while raised and texts(raised[0]) == [r"\prime"]:
        text += "'"
        del raised[0]
    lowered = "" if atom.subscript is None else "_" + _script(spell(atom.subscript))
    above = "^" + _script(" ".join(map(spell, raised))) if raised else ""
    return text + (above + lowered if above.startswith("^{[") else lowered + above)


def _script(text: str) -> str:
    return text if len(text) == 1 or text in v.LETTERS else f"{{{text}}}"
