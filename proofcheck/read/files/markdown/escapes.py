"""Undo what authors do to get TeX past Markdown. Every offset stays."""

from __future__ import annotations

import re

_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "&le;": "≤", "&ge;": "≥", "&#124;": "|"}
_ESCAPES = {r"\_": "_", r"\*": "*", r"\<": "<", r"\=": "=", r"\+": "+", r"\^": "^", "<br>": " ", "<br/>": " "}
_REPLACEMENTS = _ENTITIES | _ESCAPES | {"<br />": " "}
_ESCAPED = re.compile(r"(?P<row>\\{3,4}(?=[\s&\[]|$)|\\\\)|" + "|".join(map(re.escape, _REPLACEMENTS)))


def unescaped(formula: str) -> str:
    for mark in (r"\|", "[{}]", "[,;!]", "[A-Za-z]{2}"):
        if _is_doubled(mark, formula):
            formula = re.sub(rf"(?<!\\)\\++(?={mark})", lambda run: "\\".rjust(len(run[0])), formula)
    return _ESCAPED.sub(lambda m: (r"\\" if m["row"] else _REPLACEMENTS[m[0]]).ljust(len(m[0])), formula)


def _is_doubled(mark: str, formula: str) -> bool:
    """Whether the backslash before a mark is doubled throughout, where a row break would make no sense."""
    runs = [len(found[1]) for found in re.finditer(rf"(\\++)({mark})?", formula) if found[2]]
    if not runs or min(runs) == 1:
        return False
    if mark == r"\|":
        bare_bars = re.search(r"(?<!\\)\|", formula)
        return len(runs) % 2 == 0 and (not bare_bars or bool(re.search(r"\\\\\|\s*(\n|$|[_^<>=+])", formula)))
    return "A" not in mark or bool(re.search(r"\\\\(frac|leq?|geq?|sum|begin)(?![a-z])", formula))


def blanked(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)
