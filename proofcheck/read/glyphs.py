"""How neighbouring atoms combine: ligatures, fonts, accents, and braces that do not show."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import DEFINES, FLAW, GAP, WORDS, Atom, Atoms, is_transpose, texts
from proofcheck.read.brackets import pair_brackets
from proofcheck.read.source import Token, Unreadable

_LIGATURES = {
    (":", "="): "=",
    ("=", ":"): "=",
    ("=", "="): "=",
    ("<", "="): r"\le",
    (">", "="): r"\ge",
    ("=", ">"): r"\implies",
    (r"\le", ">"): r"\iff",
    ("-", ">"): r"\to",
    ("<", "<"): r"\ll",
    (">", ">"): r"\gg",
}


def is_open_sum(atoms: Atoms) -> bool:
    """Whether the atoms are a sum with nothing around it."""
    signs = [i for i, atom in enumerate(atoms) if i and atom.text in v.SIGNS]
    if not signs or any(atom.is_relation for atom in atoms):
        return False
    try:
        partner = pair_brackets(atoms)
    except Unreadable:
        return False
    i = 0
    while i < len(atoms) and not (i and atoms[i].text in v.SIGNS):
        i = partner.get(i, i) + 1
    return i < len(atoms)


def kept_together(atoms: list[Atom], start: Atom, end: Token) -> list[Atom]:
    """A brace under a sum groups it for some authors and not for others. The parser minds only where that matters."""
    if not is_open_sum(atoms) or atoms[0].text in v.SIGNS:
        return atoms
    return [Atom("(", start.token, start.order, note="brace"), *atoms, Atom(")", end, atoms[-1].order)]


def fuse(atoms: list[Atom], new: Atom) -> bool:
    """Join the characters of <= and the like."""
    if not atoms or atoms[-1].has_scripts:
        return False
    last = atoms[-1]
    if new.text == "." and texts(atoms[-2:]) == [".", "."]:
        del atoms[-1]
        atoms[-1].text = r"\dots"
        return True
    if new.text == "." and last.text == r"\dots":
        return True
    fused = r"\ne" if (last.text, new.text) == ("!", "=") and last.spaced else _LIGATURES.get((last.text, new.text))
    if fused is None or (new.spaced and last.text != ":"):
        return False
    if last.text == ">" and _in_angles(atoms):
        return False
    if ":" in (last.text, new.text):
        last.note = DEFINES
    last.text = fused
    if last.token.source is new.token.source and last.token.start < new.token.end:
        last.token = replace(last.token, end=new.token.end)
    return True


def _in_angles(atoms: list[Atom]) -> bool:
    """Whether the last atom may close an inner product typed as <u, v>."""
    recent = texts(atoms[-40:-1])
    if "<" not in recent:
        return False
    since = recent[len(recent) - recent[::-1].index("<") :]
    return "," in since and not atoms[-1].spaced and not any(text in v.RELATIONS or text == GAP for text in since)


def fraction_by_over(atoms: list[Atom]) -> list[Atom]:
    for i, atom in enumerate(atoms):
        if atom.text == r"\over" and not any(other.is_relation for other in atoms):
            return [Atom(r"\frac", atom.token, atom.order, arguments=(atoms[:i], atoms[i + 1 :]))]
    return atoms


def segments(script: list[Atom]) -> tuple[Atoms, ...]:
    """Split x^{*T} and x^{(k)T} into the part that names the symbol and the part that acts on it."""
    marks = next((i for i, atom in enumerate(script) if atom.text not in v.MARKS), len(script))
    rest = script[marks:]
    tail = [rest[:-1], rest[-1:]] if len(rest) > 3 and rest[-2].text == ")" and is_transpose(rest[-1:]) else [rest]
    return (*([mark] for mark in script[:marks]), *filter(None, tail))


def in_font(font: str, atoms: list[Atom]) -> list[Atom]:
    plain = [atom for atom in atoms if atom.text != GAP]
    letters = all(len(atom.text) == 1 and atom.text.isalnum() for atom in plain)
    upright = font in (r"\mathrm", r"\operatorname", r"\mathit", r"\mathsf", r"\mathtt")
    if upright and len(plain) > 1 and letters and not any(atom.has_scripts for atom in plain[:-1]):
        word = "".join(texts(plain))
        if word.isdigit():
            return plain
        if font == r"\mathrm" and not plain[-1].has_scripts and any(a.padded or a.spaced for a in plain[1:]):
            spaced = "".join(" " * (atom.padded or atom.spaced) + atom.text for atom in plain)
            if len(spaced.split()) < len(word):
                return [Atom(WORDS, plain[0].token, plain[0].order, note=f" {spaced} ")]
        text = "\\" + word if "\\" + word in v.FUNCTIONS else rf"\mathrm{{{word}}}"
        return [replace(plain[-1], text=text, token=plain[0].token, order=plain[0].order)]
    if font == r"\mathit":
        return atoms
    font = r"\mathrm" if font == r"\operatorname" else font
    for atom in atoms:
        if atom.text in (r"\frac", r"\sqrt") and not upright:
            atom.arguments = tuple(in_font(font, list(argument)) for argument in atom.arguments)
        letter = atom.letter or (atom.text if atom.text == "1" and len(atoms) == 1 and not upright else "")
        if letter and not (font == r"\mathrm" and letter in v.CAPITAL_GREEK) and f"{font}{{" not in atom.text:
            before, _, after = atom.text.rpartition(letter)
            atom.text = f"{before}{font}{{{letter}}}{after}"
    return atoms


def accented(accent: Atom, inside: list[Atom]) -> Atom:
    if len(inside) == 1 and inside[0].text == FLAW:
        return inside[0]
    if texts(inside) == ["0"]:
        return inside[0]
    # The bar of a square is not the square of a bar, so only scripts that are part of a name move out.
    if len(inside) == 1 and inside[0].letter and all(s[0].text in (*v.MARKS, "(") for s in inside[0].superscripts):
        return replace(inside[0], text=f"{accent.text}{{{inside[0].text}}}", token=accent.token, order=accent.order)
    accent.arguments = (inside,)
    return accent
