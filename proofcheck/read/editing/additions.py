"""Where a new directive or a new condition may stand."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.read.editing.pieces import typed_pieces
from proofcheck.read.editing.splices import Splice
from proofcheck.read.files.project import TEX_SUFFIXES
from proofcheck.read.glyphs.glyph import every_glyph
from proofcheck.read.layout.links import Link

_OPENER = re.compile(r"(?<!\\)\\{1,2}\[(?![\d.-]+[a-z]{2}\])|\$\$|\\begin\s*\{|```+|~~~+|:::+|%+\s*pc:|<!--")
_MARGIN = re.compile(r"[ \t>]*")
_OPENERS_TRIED = 4


def condition_splices(link: Link, condition: str) -> Iterator[list[Splice]]:
    source = link.relation.token.source
    if typed := typed_pieces(link.right, source):
        yield [Splice.of(source, typed[-1].end, typed[-1].end, rf" \quad {condition}")]


def directive_splices(link: Link, directives: Sequence[str], links: Sequence[Link]) -> Iterator[list[Splice]]:
    """Before each mark that may open the link's display or `claim`, the nearest first."""
    source = link.relation.token.source
    text = source.text
    first = next(each for each in links if each.display == link.display)
    own = every_glyph([*(first.left if first.opens_chain else ()), first.relation])
    start = min((glyph.token.start for glyph in own if glyph.token.source is source), default=0)
    earlier = (each.relation.token for each in links if each.display < link.display)
    floor = max((token.end for token in earlier if token.source is source and token.end < start), default=0)
    is_tex = source.file.lower().endswith(TEX_SUFFIXES) or bool(re.search(r"(?m)^[ \t]*%+\s*pc:", text))
    comments = [f"% pc: {each}" if is_tex else f"<!-- pc: {each} -->" for each in directives]
    for opener in list(_OPENER.finditer(text, floor, start))[: -_OPENERS_TRIED - 1 : -1]:
        at = opener.start()
        before = text[text.rfind("\n", 0, at) + 1 : at]
        if _MARGIN.fullmatch(before):
            yield [Splice.of(source, at, at, "".join(f"{comment}\n{before}" for comment in comments))]
        elif not is_tex:
            yield [Splice.of(source, at, at, " ".join([*comments, ""]))]
        elif not re.search(r"(?<!\\)%", before):
            yield [Splice.of(source, len(text[:at].rstrip(" \t")), at, "\n".join(["", *comments, ""]))]
