"""Two things side by side are a product, unless they look like something else."""

from __future__ import annotations

import re

from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import Atoms, spell, texts
from proofcheck.read.source import Unreadable
from proofcheck.read.symbols import Notation

BRACED_SUM = "a brace under a sum may or may not group it: write ( ) around it"


def check_juxtaposition(atoms: Atoms, at: int, notation: Notation) -> None:
    """Refuse the factor that starts at this position, or note a doubt about it."""
    before, atom = atoms[at - 1], atoms[at]
    ahead = "".join(texts(atoms[at : at + 5]))
    if atom.note == "brace":
        raise Unreadable(BRACED_SUM, atom.token)
    if before.text in v.DIGITS and not before.has_scripts:
        if atom.text in v.DIGITS:
            raise Unreadable(r"two numbers stand side by side: write \cdot between them", atom.token)
        if atom.text == r"\frac" and all(set(texts(part)) <= v.DIGITS for part in atom.arguments):
            raise Unreadable(r"a number before a fraction may be a mixed number: write \cdot or +", atom.token)
        if re.match(r"[eE][-+]?\d", ahead) and not (atom.spaced or atom.has_scripts or notation.names.of_atom(atom)):
            raise Unreadable(r"write a power of ten as in 2 \cdot 10^{-3}", atom.token)
    if (atom.spaced or atom.padded) and re.fullmatch(r"\(\d\d?\)", ahead) and not atoms[-1].has_scripts:
        notation.doubts.append(f"{ahead} was read as a factor, and may be the equation's number")
    lone = before.letter and texts(atoms[at : at + 3 : 2]) == ["(", ")"] and not atoms[at + 2].has_scripts
    if lone and (atoms[at + 1].text in v.DIGITS or notation.is_whole(atoms[at + 1])):
        notation.doubts.append(f"{spell(atoms[at - 1 : at + 3])} was read as a product: declare a map if it is a value")
