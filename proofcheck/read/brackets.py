"""Which bracket or bar closes which. A bar does not say whether it opens or closes, so that takes a search."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from proofcheck.read import limits
from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import Atom, Atoms
from proofcheck.read.source import Unreadable

_WANTS_OPERAND = v.OPERATORS | v.FUNCTIONS | {",", ";", r"\sum", r"\prod"}


class _Open(NamedTuple):
    position: int
    outer: _Open | None
    depth: int


class _Pair(NamedTuple):
    opening: int
    closing: int
    earlier: _Pair | None


def pair_brackets(atoms: Atoms) -> dict[int, int]:
    """The position of each opening bracket or bar, and of the one that closes it. `||` is two bars here."""
    _check_brackets(atoms)
    for mixed in (False, True):
        readings = _pairings(atoms, mixed=mixed)
        if (first := next(readings, None)) is not None:
            break
    else:
        raise _unpaired(atoms)
    doubtful = _signed_factors(atoms, first)
    if doubtful is not None and any(_signed_factors(atoms, other) is None for other in islice(readings, 20)):
        cause = r"these bars pair up in two ways: write \lvert and \rvert, or \lVert and \rVert"
        raise Unreadable(cause, doubtful.token)
    return first


def _check_brackets(atoms: Atoms) -> None:
    opened: list[Atom] = []
    for atom in atoms:
        if atom.text in v.BRACKETS:
            opened.append(atom)
            if len(opened) > limits.NESTING:
                raise Unreadable(f"brackets are nested past the limit of {limits.NESTING} levels", atom.token)
        elif atom.text in v.CLOSERS:
            if not opened:
                raise Unreadable(f"this {atom.text} closes nothing", atom.token)
            if v.BRACKETS[(opening := opened.pop()).text] != atom.text:
                raise Unreadable(f"this {atom.text} does not match the {opening.text} before it", atom.token)
    if opened:
        raise Unreadable(f"this {opened[-1].text} is never closed", opened[-1].token)


def _pairings(atoms: Atoms, *, mixed: bool) -> Iterator[dict[int, int]]:
    r"""Every way to pair the bars, the one that closes them soonest first. If `mixed`, \lVert may pair with \|."""
    choices: list[tuple[int, _Open | None, _Pair | None, bool]] = [(0, None, None, False)]
    work = 20 * len(atoms) + 2_000
    while choices and work > 0:
        start, top, pairs, after_operand = choices.pop()
        for i in range(start, len(atoms)):
            work -= 1
            atom = atoms[i]
            is_bar = atom.text in v.BARS
            if not is_bar and atom.text not in v.BRACKETS and atom.text not in v.CLOSERS:
                after_operand = atom.text not in _WANTS_OPERAND and not atom.is_relation
                continue
            opening = atoms[top.position].text if top else ""
            closes = v.BRACKETS.get(opening, opening) == atom.text and atom.side != "l"
            closes = closes and (after_operand or not is_bar or atom.side == "r")
            closes = closes and top is not None and (mixed or bool(atoms[top.position].side) == bool(atom.side))
            opens = atom.text not in v.CLOSERS and atom.side != "r" and not atom.has_scripts
            inner = _Open(i, top, top.depth + 1 if top else 1)
            if inner.depth > 2 * limits.NESTING:
                raise Unreadable(f"bars are nested past the limit of {limits.NESTING} levels", atom.token)
            if closes and top is not None:
                if opens and is_bar:
                    choices.append((i + 1, inner, pairs, False))
                pairs = _Pair(top.position, i, pairs)
                top, after_operand = top.outer, True
            elif opens:
                top, after_operand = inner, False
            else:
                break
        else:
            if top is None:
                found = {}
                while pairs:
                    found[pairs.opening], pairs = pairs.closing, pairs.earlier
                yield found


def _signed_factors(atoms: Atoms, partner: dict[int, int]) -> Atom | None:
    """A bar that this pairing reads as in `y |-1|`, where the author more likely closed a bar."""
    for i in partner:
        follows_operand = i > 0 and i - 1 not in partner and atoms[i - 1].text not in _WANTS_OPERAND
        if follows_operand and atoms[i].text in v.BARS and not atoms[i].side and atoms[i + 1].text in v.SIGNS:
            return atoms[i]
    return None


def _unpaired(atoms: Atoms) -> Unreadable:
    opened: list[Atom] = []
    for i, atom in enumerate(atoms):
        if atom.text in v.BARS:
            after_operand = i > 0 and atoms[i - 1].text not in _WANTS_OPERAND and atoms[i - 1] not in opened[-1:]
            if opened and opened[-1].text == atom.text and atom.side != "l" and after_operand:
                opened.pop()
            else:
                opened.append(atom)
    culprit = opened[0] if opened else next((atom for atom in atoms if atom.text in v.BARS), atoms[0])
    return Unreadable(f"the bar {culprit.token.text} has no partner: the bars here do not pair up", culprit.token)
