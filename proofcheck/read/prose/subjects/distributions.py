"""The mean and the variance of a named distribution, where every author gives its parameters the same meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, is_bracketed, spell, split, texts

_MEAN, _VARIANCE = r"\mathbb{E}[X]", r"\mathrm{Var}[X]"
_BETWEEN = (("X", r"\ge", "0"), ("X", r"\le", "1"))
# By name and number of parameters. An exponential, gamma or geometric distribution has two usual parametrisations.
_FACTS = {
    ("n|norm(al)?|gauss(ian)?", 2): ((_MEAN, "=", "#1"), (_VARIANCE, "=", "#2")),
    ("ber(n|noulli)?", 1): ((_MEAN, "=", "#1"), (_VARIANCE, "=", r"#1 \cdot (1 - #1)"), *_BETWEEN),
    ("bin(om|omial)?", 2): ((_MEAN, "=", r"#1 \cdot #2"), (_VARIANCE, "=", r"#1 \cdot #2 \cdot (1 - #2)")),
    ("po(i|is|iss|isson)?", 1): ((_MEAN, "=", "#1"), (_VARIANCE, "=", "#1")),
    ("u(nif|niform)?", 2): ((_MEAN, "=", r"\frac{#1 + #2}{2}"), (_VARIANCE, "=", r"\frac{(#2 - #1)^2}{12}")),
    ("beta", 2): (
        (_MEAN, "=", r"\frac{#1}{#1 + #2}"),
        (_VARIANCE, "=", r"\frac{#1 \cdot #2}{(#1 + #2)^2 \cdot (#1 + #2 + 1)}"),
    ),
    ("chi", 1): ((_MEAN, "=", "#1"), (_VARIANCE, "=", "2 #1")),
}
_FONTS = re.compile(r"\\(math[a-z]+|text[a-z]*)|[\\{} ]")
_INEXACT = re.compile(
    r"truncat|censor|clipp|restricted to|asymptotic|approximately|in the limit|for large|(poisson|point) process"
    r"|under (the (null|alternative)|\$H_)",
    re.IGNORECASE,
)
# By the start of a law's name, the words that make it another law.
_VARIANTS = {"u": r"integer|discrete", "ber": r"\\pm|- ?1 ?,|, ?- ?1|[Rr]ademacher|symmetric|\bsigns?\b"}
_SCALE = re.compile(r"precision|standard deviation|\bscale\b")


def facts_of(law: Glyphs, name: str, words: str, drawn: frozenset[str]) -> Iterator[tuple[str, str, str]]:
    """Each as two sides and a relation. `words` are those of its sentence, and `drawn` the letters that have a law."""
    start = next((i for i, glyph in enumerate(law) if glyph.text in ("(", "[")), len(law))
    called = _FONTS.sub("", "".join(glyph.note or glyph.text for glyph in law[:start])).lower()
    parameters = split(law[start + 1 : -1], ",") if is_bracketed(law[start:]) else []
    if called == "chi":
        is_squared = list(map(texts, law[0].superscripts)) == [["2"]]
        parameters = [*([list(law[0].subscript)] if law[0].subscript else []), *parameters] if is_squared else []
    if called.startswith("u") and parameters and texts(parameters[0]) == ["1"]:
        return  # it may be on 1, ..., n
    is_variant = any(called.startswith(stem) and re.search(marks, words) for stem, marks in _VARIANTS.items())
    is_variant |= called != "chi" and any(map(_is_marked, law[:start]))
    # With a random parameter, the moments are only conditional ones.
    is_mixture = any(glyph.text in drawn for each in parameters for glyph in _outside_indices(each))
    if is_variant or is_mixture or _INEXACT.search(words):
        return
    for (pattern, count), facts in _FACTS.items():
        if re.fullmatch(pattern, called) and len(parameters) == count and all(parameters):
            for left, relation, right in facts:
                if right != "#2" or _is_variance(parameters[1], words):
                    yield left.replace("X", name), relation, _filled(right, parameters)


def _is_marked(glyph: Glyph) -> bool:
    """As the N_+ of a half-normal law is. The d of N_d is a dimension."""
    return bool(glyph.superscripts) or not all(each.letter or each.text.isdigit() for each in glyph.subscript or ())


def _outside_indices(glyphs: Glyphs) -> Iterator[Glyph]:
    return every_glyph([replace(glyph, subscript=None) for glyph in glyphs])


def _is_variance(spread: Glyphs, words: str) -> bool:
    """Some authors give a normal law by its standard deviation or its precision."""
    if any(glyph.superscripts or glyph.text in ("/", r"\frac") for glyph in spread) or texts(spread) == ["1"]:
        return True
    return not (_SCALE.search(words) or r"\sigma" in texts(spread))


def _filled(template: str, parameters: list[list[Glyph]]) -> str:
    spelled = [spell(each) if len(each) == 1 or template[2:] == "" else f"({spell(each)})" for each in parameters]
    return re.sub(r"#(\d)", lambda slot: spelled[int(slot[1]) - 1], template)
