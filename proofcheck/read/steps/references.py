r"""An \eqref in the place of a side is the last side of the row with that label."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile

from proofcheck.read.events import Display, Event
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.layout.links import Link


def resolve_references(events: Sequence[Event], links: Mapping[int, list[Link]]) -> None:
    """Only an earlier row counts, and a label that is used twice names the later one."""
    sides: dict[str, list[Glyph]] = {}
    for number, event in enumerate(events):
        own = links.get(number, [])
        ends = dict(_ends_of_labelled_rows(event)) if isinstance(event, Display) else {}
        for link in own:
            for side in (link.left, link.right):
                key = side[0].text.removeprefix(r"\text{(").removesuffix(")}") if len(side) == 1 else ""
                if (key := key.replace(r"\_", "_")) in sides and side[0].is_reference and not side[0].has_scripts:
                    side[:] = sides[key]
            for label, end in ends.items():
                is_last = not any(link.relation.order < other.relation.order < end for other in own)
                if link.relation.order < end and is_last:
                    sides[label] = link.right


def _ends_of_labelled_rows(display: Display) -> Iterator[tuple[str, int]]:
    """Each label, with the position at which its row ends. The rows of an inner environment have no labels."""
    waiting: list[str] = []
    depth = 0
    for position, token in enumerate(display.tokens):
        if token.text in ("{", r"\begin", "}", r"\end"):
            depth += 1 if token.text in ("{", r"\begin") else -1
        elif token.text == r"\label":
            argument = takewhile(lambda each: each.text != "}", display.tokens[position + 2 :])
            waiting.append("".join(each.text for each in argument))
        elif token.text == "\\\\" and depth <= 0 and not display.stacked:
            yield from ((label, position) for label in waiting)
            waiting = []
    yield from ((label, len(display.tokens)) for label in waiting)
