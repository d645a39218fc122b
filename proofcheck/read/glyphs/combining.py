"""How neighbouring glyphs combine: ligatures, fonts, accents, and braces that do not show."""

from __future__ import annotations

from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.brackets import pair_brackets
from proofcheck.read.glyphs.glyph import DEFINES, FLAW, GAP, WORDS, Glyph, Glyphs, is_transpose, texts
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


def is_open_sum(glyphs: Glyphs) -> bool:
    """Whether the glyphs are a sum with nothing around it."""
    signs = [i for i, glyph in enumerate(glyphs) if i and glyph.text in v.SIGNS]
    if not signs or any(glyph.is_relation for glyph in glyphs):
        return False
    try:
        partner = pair_brackets(glyphs)
    except Unreadable:
        return False
    i = 0
    while i < len(glyphs) and not (i and glyphs[i].text in v.SIGNS):
        i = partner.get(i, i) + 1
    return i < len(glyphs)


def kept_together(glyphs: list[Glyph], start: Glyph, end: Token) -> list[Glyph]:
    """A brace under a sum groups it for some authors and not for others. The parser minds only where that matters."""
    if not is_open_sum(glyphs) or glyphs[0].text in v.SIGNS:
        return glyphs
    return [Glyph("(", start.token, start.order, note="brace"), *glyphs, Glyph(")", end, glyphs[-1].order)]


def fuse(glyphs: list[Glyph], new: Glyph) -> bool:
    """Join the characters of <= and the like."""
    if not glyphs or glyphs[-1].has_scripts:
        return False
    last = glyphs[-1]
    if new.text == "." and texts(glyphs[-2:]) == [".", "."]:
        del glyphs[-1]
        glyphs[-1].text = r"\dots"
        return True
    if new.text == "." and last.text == r"\dots":
        return True
    fused = r"\ne" if (last.text, new.text) == ("!", "=") and last.spaced else _LIGATURES.get((last.text, new.text))
    if fused is None or (new.spaced and last.text != ":"):
        return False
    if last.text == ">" and _in_angles(glyphs):
        return False
    if ":" in (last.text, new.text):
        last.note = DEFINES
    last.text = fused
    if last.token.source is new.token.source and last.token.start < new.token.end:
        last.token = replace(last.token, end=new.token.end)
    return True


def _in_angles(glyphs: list[Glyph]) -> bool:
    """Whether the last glyph may close an inner product typed as <u, v>."""
    recent = texts(glyphs[-40:-1])
    if "<" not in recent:
        return False
    since = recent[len(recent) - recent[::-1].index("<") :]
    return "," in since and not glyphs[-1].spaced and not any(text in v.RELATIONS or text == GAP for text in since)


def fraction_by_over(glyphs: list[Glyph]) -> list[Glyph]:
    for i, glyph in enumerate(glyphs):
        if glyph.text in (r"\over", r"\choose") and not any(other.is_relation for other in glyphs):
            prefix = r"\frac" if glyph.text == r"\over" else r"\binom"
            return [Glyph(prefix, glyph.token, glyph.order, arguments=(glyphs[:i], glyphs[i + 1 :]))]
    return glyphs


def segments(script: list[Glyph]) -> tuple[Glyphs, ...]:
    """Split x^{*T} and x^{(k)T} into the part that names the symbol and the part that acts on it."""
    marks = next((i for i, glyph in enumerate(script) if glyph.text not in v.MARKS), len(script))
    rest = script[marks:]
    tail = [rest[:-1], rest[-1:]] if len(rest) > 3 and rest[-2].text == ")" and is_transpose(rest[-1:]) else [rest]
    return (*([mark] for mark in script[:marks]), *filter(None, tail))


def in_font(font: str, glyphs: list[Glyph]) -> list[Glyph]:
    plain = [glyph for glyph in glyphs if glyph.text != GAP]
    letters = all(len(glyph.text) == 1 and glyph.text.isalnum() for glyph in plain)
    upright = font in (r"\mathrm", r"\operatorname", r"\mathit", r"\mathsf", r"\mathtt")
    if upright and len(plain) > 1 and letters and not any(glyph.has_scripts for glyph in plain[:-1]):
        word = "".join(texts(plain))
        if word.isdigit():
            return plain
        if font == r"\mathrm" and not plain[-1].has_scripts and any(a.padded or a.spaced for a in plain[1:]):
            spaced = "".join(f" {glyph.text}" if glyph.padded or glyph.spaced else glyph.text for glyph in plain)
            if len(spaced.split()) < len(word):
                return [Glyph(WORDS, plain[0].token, plain[0].order, note=f" {spaced} ")]
        text = "\\" + word if "\\" + word in v.FUNCTIONS else rf"\mathrm{{{word}}}"
        return [replace(plain[-1], text=text, token=plain[0].token, order=plain[0].order)]
    if font == r"\mathit":
        return glyphs
    font = r"\mathrm" if font == r"\operatorname" else font
    for glyph in glyphs:
        if glyph.text in (r"\frac", r"\sqrt") and not upright:
            glyph.arguments = tuple(in_font(font, list(argument)) for argument in glyph.arguments)
        letter = glyph.letter or (glyph.text if glyph.text == "1" and len(glyphs) == 1 and not upright else "")
        if letter and not (font == r"\mathrm" and letter in v.CAPITAL_GREEK) and f"{font}{{" not in glyph.text:
            before, _, after = glyph.text.rpartition(letter)
            glyph.text = f"{before}{font}{{{letter}}}{after}"
    return glyphs


def accented(accent: Glyph, inside: list[Glyph]) -> Glyph:
    if len(inside) == 1 and inside[0].text == FLAW:
        return inside[0]
    if texts(inside) == ["0"]:
        return inside[0]
    # The bar of a square is not the square of a bar, so only scripts that are part of a name move out.
    if len(inside) == 1 and inside[0].letter and all(s[0].text in (*v.MARKS, "(") for s in inside[0].superscripts):
        return replace(inside[0], text=f"{accent.text}{{{inside[0].text}}}", token=accent.token, order=accent.order)
    accent.arguments = (inside,)
    return accent
