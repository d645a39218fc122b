"""Formulas as a reader sees them: a row of glyphs, each a symbol with its scripts, with the typesetting gone."""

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
class Glyph:
    """Brackets and bars are glyphs of their own, and the closing one carries the scripts."""

    text: str  # in one standard spelling, such as \tilde{\mathbf{x}}
    token: Token
    order: int = 0  # its position among the tokens of its display
    arguments: tuple[Glyphs, ...] = ()
    subscript: Glyphs | None = None
    superscripts: tuple[Glyphs, ...] = ()  # x^{*T} and {x^*}^T have two
    side: str = ""  # "l" or "r", if the spelling says which end a bar is
    spaced: bool = False  # white space precedes it
    padded: bool = False  # a spacing command precedes it
    note: str = ""
    is_reference: bool = False  # of words that stand for an \eqref or the like
    is_denial: bool = False  # of a relation that stands for the negation of its opposite
    label: Glyphs = ()  # what is written over or under it
    # If the scripts stand on a braced group, as in {a b}^2: the group's first glyph.
    group: Glyph | None = field(default=None, repr=False)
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

    @property
    def is_environment(self) -> bool:
        """Whether it stands for a whole environment such as `cases`. `arguments` holds its name and its body."""
        return self.text == FLAW and bool(self.arguments)

    def bare(self) -> Glyph:
        return Glyph(self.text, self.token, self.order)


Glyphs: TypeAlias = Sequence[Glyph]


def flaw(cause: str, at: Glyph) -> Glyph:
    return Glyph(FLAW, at.token, at.order, note=cause)


def texts(glyphs: Glyphs | None) -> list[str]:
    return [glyph.text for glyph in glyphs or ()]


def every_glyph(glyphs: Glyphs) -> Iterator[Glyph]:
    for glyph in glyphs:
        yield glyph
        for part in (*glyph.arguments, glyph.subscript or (), *glyph.superscripts):
            yield from every_glyph(part)


def depths(glyphs: Glyphs) -> Iterator[tuple[int, Glyph]]:
    """Each glyph with the number of brackets around it. A bracket is outside itself."""
    depth = 0
    for glyph in glyphs:
        if glyph.text in v.CLOSERS and depth > 0:
            depth -= 1
        yield depth, glyph
        if glyph.text in v.BRACKETS:
            depth += 1


def split(glyphs: Glyphs, *separators: str) -> list[list[Glyph]]:
    """Split outside brackets."""
    parts: list[list[Glyph]] = [[]]
    for depth, glyph in depths(glyphs):
        if depth == 0 and glyph.text in separators:
            parts.append([])
        else:
            parts[-1].append(glyph)
    return parts


def split_at_relations(glyphs: Glyphs) -> tuple[list[list[Glyph]], list[Glyph]]:
    """The sides of a chain, and the relations between them."""
    relations = [glyph for depth, glyph in depths(glyphs) if depth == 0 and glyph.is_relation]
    return split(glyphs, *set(texts(relations))), relations


def is_bracketed(glyphs: Glyphs) -> bool:
    """Whether one pair of brackets holds everything."""
    if len(glyphs) < 2 or v.BRACKETS.get(glyphs[0].text) != glyphs[-1].text or glyphs[-1].has_scripts:
        return False
    return sum(depth == 0 for depth, _ in depths(glyphs)) == 2


def is_transpose(script: Glyphs) -> bool:
    return len(script) == 1 and script[0].text in _TRANSPOSES and not script[0].has_scripts


def spell(glyphs: Glyphs) -> str:
    """LaTeX for the glyphs. Two spellings of one name give the same text."""
    text = previous = ""
    for glyph in glyphs:
        numeral = (previous in v.DIGITS or previous == ".") and (glyph.text in v.DIGITS or glyph.text == ".")
        tight = numeral or previous in ("", "(", "[") or glyph.text in (")", "]", ",")
        text += ("" if tight else " ") + _spell_glyph(glyph)
        previous = "^" if glyph.has_scripts else glyph.text
    return text


def _spell_glyph(glyph: Glyph) -> str:
    text = _spell_base(glyph)
    if not glyph.has_scripts:
        return text
    raised = list(glyph.superscripts)
    while raised and texts(raised[0]) == [r"\prime"]:
        text += "'"
        del raised[0]
    lowered = "" if glyph.subscript is None else "_" + _script(spell(glyph.subscript))
    above = "^" + _script(" ".join(map(spell, raised))) if raised else ""
    return text + (above + lowered if above.startswith("^{[") else lowered + above)


def _spell_base(glyph: Glyph) -> str:
    arguments = [spell(argument) for argument in glyph.arguments]
    if glyph.is_environment:
        name, body = arguments
        return rf"\begin{{{name}}} {body} \end{{{name}}}"
    if glyph.text == WORDS:
        return arguments[0] if arguments else rf"\text{{{glyph.note}}}"
    text = "?" if glyph.text == FLAW else _SIDED_NAMES.get((glyph.text, glyph.side), glyph.text)
    if glyph.text == r"\sqrt" and len(arguments) == 2:
        text += f"[{arguments.pop()}]"
    return text + "".join(f"{{{argument}}}" for argument in arguments)


def _script(text: str) -> str:
    return text if len(text) == 1 or text in v.LETTERS else f"{{{text}}}"
