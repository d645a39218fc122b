"""The mean and the variance of a named distribution, where every author gives its parameters the same meaning."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_bracketed, spell, split, texts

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


def facts_of(law: Glyphs, name: str) -> Iterator[tuple[str, str, str]]:
    """Each as two sides and a relation."""
    start = next((i for i, glyph in enumerate(law) if glyph.text in ("(", "[")), len(law))
    called = _FONTS.sub("", "".join(glyph.note or glyph.text for glyph in law[:start])).lower()
    parameters = split(law[start + 1 : -1], ",") if is_bracketed(law[start:]) else []
    if called == "chi":
        is_squared = list(map(texts, law[0].superscripts)) == [["2"]]
        parameters = [*([list(law[0].subscript)] if law[0].subscript else []), *parameters] if is_squared else []
    if called.startswith("u") and parameters and texts(parameters[0]) == ["1"]:
        return  # it may be on 1, ..., n
    for (pattern, count), facts in _FACTS.items():
        if re.fullmatch(pattern, called) and len(parameters) == count and all(parameters):
            for left, relation, right in facts:
                yield left.replace("X", name), relation, _filled(right, parameters)


def _filled(template: str, parameters: list[list[Glyph]]) -> str:
    spelled = [spell(each) if len(each) == 1 or template[2:] == "" else f"({spell(each)})" for each in parameters]
    return re.sub(r"#(\d)", lambda slot: spelled[int(slot[1]) - 1], template)
