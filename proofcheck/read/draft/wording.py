"""What a draft needs of the prose beyond its assertions: the shapes that it gives, and what it only claims."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from proofcheck.errors import Place
from proofcheck.operators.sorts import SCALAR, SHARED, UNIT, Sort
from proofcheck.read.events import Display, Event, Prose, boundaries
from proofcheck.read.glyphs.glyph import Glyphs, is_bracketed, spell, split, texts
from proofcheck.read.glyphs.typeset import glyphs_of

_SENTENCE_END = re.compile(r"(?<!\bi\.e)(?<!\be\.g)(?<!\bs\.t)[.?!](?=\s|$)|(?<=§)(?=\s*[A-Z])")
_THEOREM = re.compile(r"thm|theo|lem|prop|cor|claim|fact|conjecture|exercise|problem|question|restatable", re.I)
_CUES = re.compile(
    r"\b(?:(?P<supposes>suppose|assume)|(?P<introduces>let|define[sd]?|denote[sd]?|given by|such that|subject to)"
    r"|(?P<condition>if|when|whenever|provided|since|because|assuming|supposing|letting|defining|writing|setting"
    r"|choosing|taking|putting)"
    r"|(?P<aside>for|with|where|given|write|set|put|fix|choose|take|consider)"
    r"|(?P<reports>have|has|holds)"
    r"|(?P<claims>then|thus|hence|so|therefore|implies|follows|obtain|get|conclude|show|prove|claim|yields|gives"
    r"|find|see|becomes))\b",
    re.IGNORECASE,
)
_CASE = re.compile(r"\b(?:if|when|whenever|case|for)\b(?:(?!\b(?:let|where|defin\w+)\b)[^§])*$", re.IGNORECASE)
_CLAUSES = ("condition", "aside")
_FOR_EVERY = re.compile(r"\b(?:all|any|every|each)\b|\\forall|\\[lc]?dots", re.IGNORECASE)


@dataclass(frozen=True)
class Lead:
    """The words of a sentence up to a formula, with $ for each earlier formula and § for each display."""

    words: str = ""
    sentence: int = 0  # its number
    in_theorem: bool = False
    in_assumption: bool = False
    ends_theorem: bool = False  # no word that claims comes after it there, so it may be the claim itself

    @property
    def is_case(self) -> bool:
        return bool(_CASE.search(self.words))

    @property
    def cue(self) -> str:
        """Whether the last word that tells "assumes", "claims" or "reports". A comma closes what "if" opens."""
        if self.in_assumption:
            return "assumes"
        is_reported = False  # "we have" claims, but not after "suppose that"
        for found in reversed(list(_CUES.finditer(self.words))):
            kind, rest = found.lastgroup, self.words[found.end() :]
            is_open = not re.search(r"[,:](?!\s*and\b)|§", rest) or not rest.strip(" :\n")
            if kind == "supposes" or (not is_reported and (kind == "introduces" or (is_open and kind in _CLAUSES))):
                return "assumes"
            if kind == "reports":
                is_reported = True
            elif kind != "aside":
                return "claims"
        return "reports" if is_reported else ""


@dataclass(frozen=True)
class Shape:
    """A size that is no single letter is SHARED."""

    name: Glyphs
    sort: Sort
    domain: tuple[Sort, ...]
    place: Place
    position: int  # how many events stand before it
    is_whole: bool = False
    is_any_real: bool = False


class Wording:
    def __init__(self, events: Sequence[Event], prose: Sequence[Prose], synonyms: Mapping[str, str]) -> None:
        self.leads: dict[Place | int, Lead] = {}  # by the place of a formula, or the number of a display
        self.shapes: list[Shape] = []
        self.has_sentences = any(re.search("[A-Za-z]{2}", piece.text) for piece in prose if piece.kind == "words")
        self.has_sentences |= any(piece.kind == "formula" for piece in prose)
        self._events = events
        lead, position = Lead(), 0
        last: Place | int | None = None  # the latest formula or display that no word of claim follows
        for piece in (*prose, Prose("heading", "", len(events))):
            for number in range(position, piece.position):
                if isinstance(events[number], Display):
                    self.leads[number], lead, last = lead, replace(lead, words=lead.words + "§"), number
            position = piece.position
            if piece.kind == "formula" and piece.tokens:
                place = piece.tokens[0].place
                self.leads[place], lead = lead, replace(lead, words=lead.words + "$")
                self.shapes += _shapes(glyphs_of(piece.tokens, synonyms), place, position)
                last = last if isinstance(last, int) else place
                continue
            following = _after(lead, piece)
            if lead.in_theorem and not following.in_theorem and last is not None:
                self.leads[last] = replace(self.leads[last], ends_theorem=True)
            if lead.in_theorem != following.in_theorem or (piece.kind == "words" and Lead(piece.text).cue == "claims"):
                last = None
            lead = following

    def around(self, place: Place) -> Lead:
        """That of the display that holds this place."""
        for number, event in enumerate(self._events):
            if isinstance(event, Display) and any(token.place == place for token in event.tokens):
                return self.leads[number]
        return Lead()


def says_every(words: str) -> bool:
    return bool(_FOR_EVERY.search(words))


def _after(lead: Lead, piece: Prose) -> Lead:
    if piece.kind == "words":
        *finished, words = _SENTENCE_END.split(lead.words[-400:] + piece.text)
        return replace(lead, words=words, sentence=lead.sentence + len(finished))
    if piece.kind in ("label", "reference"):
        return lead
    fresh = Lead(sentence=lead.sentence + 1)
    if piece.kind == "heading":
        return fresh
    begins = piece.kind == "begin"
    if "begin definition" in boundaries(piece.text, begins=True):
        return replace(fresh, in_assumption=begins)
    if _THEOREM.match(piece.text):
        return replace(fresh, in_theorem=begins)
    return fresh if piece.text.lower() == "proof" else lead


def _shapes(glyphs: Glyphs, place: Place, position: int) -> Iterator[Shape]:
    r"""Those of `x, y \in \mathbb{R}^n, A \in \mathbb{R}^{m \times n}` or of `f : \mathbb{R}^n \to \mathbb{R}`."""
    subjects, *signature = split(glyphs, ":", r"\colon")
    if len(signature) == 1 and len(halves := split(signature[0], r"\to", r"\rightarrow", r"\mapsto")) == 2:
        sorts = [_sort_of(space) for space in (halves[1], *split(halves[0], r"\times"))]
        value, *domain = (sort for sort in (*sorts, SCALAR) if sort)
        if all(sorts):
            yield from (Shape(name, value, tuple(domain[:-1]), place, position) for name in split(subjects, ","))
        return
    waiting: list[Glyphs] = []
    for item in split(glyphs, ","):
        name, *spaces = split(item, r"\in")
        waiting.append(name)
        if len(spaces) == 1 and (sort := _sort_of(spaces[0])):
            is_whole, is_real = spaces[0][0].text == r"\mathbb{N}", spell(spaces[0]) == r"\mathbb{R}"
            yield from (Shape(each, sort, (), place, position, is_whole, is_real) for each in waiting)
        if spaces or any(glyph.is_relation for glyph in item):
            waiting = []


def _sort_of(space: Glyphs) -> Sort | None:
    space = space[:-1] if texts(space[-1:]) in (["."], [";"]) else space
    if len(split(space[1:-1], ",")) == 2 and space[0].text in "[(" and not space[-1].has_scripts:
        return SCALAR
    if len(space) != 1 or space[0].text not in (r"\mathbb{R}", r"\mathbf{R}", r"\mathbb{N}"):
        return None
    exponent = space[0].superscripts[0] if space[0].superscripts else ()
    if texts(exponent) in ([], ["+"], ["*"]):
        return SCALAR
    sizes = [_key_of(size) for size in split(exponent, r"\times", ",")]
    return Sort(*[*sizes, UNIT][:2]) if len(sizes) <= 2 else None


def _key_of(size: Glyphs) -> str:
    size = size[1:-1] if is_bracketed(size) else size
    if texts(size) == [UNIT]:
        return UNIT
    is_name = len(size) == 1 and size[0].letter and not size[0].superscripts
    return spell(size) if is_name and not {*texts(size[0].subscript)} & {*"ijklt", r"\ell"} else SHARED
