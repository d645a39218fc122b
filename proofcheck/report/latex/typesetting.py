"""Displays, paragraphs and comments as lines of LaTeX."""

from __future__ import annotations

import itertools
import re
import textwrap
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from proofcheck.numeric import Outcomes
from proofcheck.report import phrases
from proofcheck.report.breaking import rows, width
from proofcheck.report.escaping import escaped, safe_math
from proofcheck.report.phrases import Phrase

_LINE = 335.0  # points: a little under the text width of a plain article, so that a fragment fits anywhere
_HANGING_SIDE = 75.0  # a first side up to this wide shares its row with the second
_REASON_LETTERS = 78  # what fits on a line in small type
_BRACKETED_NORM = re.compile(r"\\\|\(([^|&\n]*\\odot[^|&\n]*)\)\\\|")


class Raw(str):
    """LaTeX of our own, such as a reference, in a phrase."""


class Row(NamedTuple):
    """A link of a chain."""

    sign: str
    side: str
    reason: str = ""  # LaTeX
    directives: tuple[str, ...] = ()


def aligned(first: str, links: Sequence[Row], condition: str = "", mark: str = ".") -> Iterator[str]:
    """A chain, then a condition, and then a mark of punctuation."""
    start = safe_math(first)
    sides = [safe_math(link.side) for link in links]
    widest = max(map(width, sides)) + width("=")
    hangs = width(start) + widest <= _LINE and (len(links) == 1 or width(start) <= _HANGING_SIDE)
    indent = r"\qquad {}"
    head, *rest = rows(start, _LINE - 25)
    table = [] if hangs else [f"& {head}", *(f"&{indent} {row}" for row in rest)]
    tags: dict[int, str] = {}
    for place, (link, side) in enumerate(zip(links, sides, strict=True)):
        head, *rest = [side] if hangs else rows(side, _LINE - 30)
        opening = f"{start} &" if hangs and not table else "&" if hangs else r"&\;"
        above = "".join(f"{comment}\n  " for comment in comments(link.directives if place else ()))
        table += [f"{above}{opening}{link.sign} {head}", *(f"&{indent} {row}" for row in rest)]
        tags[len(table) - 1] = _tag(link.reason)
    if condition and (width(start) if hangs else 0) + width(sides[-1]) + width(condition) + 30 > _LINE:
        table.append("&")
    table[-1] += condition + mark
    # A page may break only where a link ends, and not before the last row.
    ends = [r" \\" if place in tags and place < len(table) - 2 else r" \\*" for place in range(len(table) - 1)]
    body = "\n".join(f"  {table[place]}{tags.get(place, '')}{end}" for place, end in enumerate([*ends, ""]))
    yield from (*comments(links[0].directives), r"\begin{align*}", _spaced(body), r"\end{align*}")


def centred(formula: str, ending: str) -> Iterator[str]:
    """Set off like a display but inline, so that it does not count as one more step."""
    pieces = rows(safe_math(formula), _LINE, indent="{}")
    if width(pieces[-1] + ending) > _LINE and len(ending) > 1:
        pieces.append("")
    pieces[-1] += ending
    body = " \\\\\n".join(rf"$\displaystyle {_spaced(piece)}$" for piece in pieces)
    yield from (r"\begin{center}", body, r"\end{center}")


def itemised(items: Iterable[tuple[str, Phrase]]) -> Iterator[str]:
    """Each item is a label and what it says."""
    yield r"\begin{list}{}{\leftmargin=3em \labelwidth=2.5em \itemsep=0pt}\raggedright"
    for label, phrase in items:
        yield _filled(rf"\item[\textup{{{label}}}] {prose(phrase)}", "  ")
    yield r"\end{list}"


def tabular(table: Outcomes) -> Iterator[str]:
    head, *body = (" & ".join(map(prose, row)) + r" \\" for row in phrases.table_rows(table))
    yield rf"\begin{{center}}\small\begin{{tabular}}{{c|{'c' * len(table.values)}}}"
    yield from (rf"  {head} \hline", *(rf"  \relax {row}" for row in body), r"\end{tabular}\end{center}")


def with_end_mark(proof: str) -> str:
    """A proof that ends in a display has its box beside the last reason, and not on a line of its own."""
    return re.sub(r"(\\tag\*\{.*)\}(?=\n\\end\{align\*\}\Z)", r"\1\\quad\\qedhere}", proof)


def comments(directives: Iterable[str]) -> Iterator[str]:
    return (f"% pc: {safe_math(line)}" for line in directives)


def prose(phrase: Phrase) -> str:
    def inline(math: str) -> str:
        return " ".join(f"${_spaced(row)}$" for row in rows(safe_math(math), _LINE - 30, indent="{}"))

    return phrases.render(phrase, inline, lambda words: words if isinstance(words, Raw) else escaped(words))


def paragraph(phrase: Phrase) -> str:
    return _filled(prose(phrase).strip())


def _spaced(math: str) -> str:
    """Four bars in a row blur, and so does q q^k. The bars of a norm need no brackets inside them."""
    math = re.sub(r"(?<![\w\\])(?<![\^_]\{)([A-Za-z]|\\[a-z]+) (?=\1\^\{(?!\\top|-1))", r"\1 \\cdot ", math)
    return _BRACKETED_NORM.sub(_unbracketed, math).replace(r"\| \|", r"\| \, \|")


def _unbracketed(norm: re.Match[str]) -> str:
    depths = itertools.accumulate({"(": 1, ")": -1}.get(letter, 0) for letter in norm[1])
    return rf"\|{norm[1]}\|" if min(depths) >= 0 else norm[0]


def _tag(reason: str) -> str:
    """amsmath moves a tag down where it would not fit beside its line."""
    if len(re.sub(r"\\ref\{[^}]*\}", "00", reason)) > _REASON_LETTERS:
        reason = rf"\parbox[t]{{0.8\linewidth}}{{\raggedleft {reason}}}"
    return reason and f"\n    \\tag*{{\\footnotesize {reason}}}"


def _filled(text: str, indent: str = "") -> str:
    return textwrap.indent(textwrap.fill(text, 110, break_long_words=False, break_on_hyphens=False), indent)
