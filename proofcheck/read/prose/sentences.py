"""The text of a document as sentences, each with the formulas and displays that stand in it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from heapq import merge

from proofcheck.errors import Place
from proofcheck.read.events import Directive, Display, Event, Prose
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.glyphs.prose import with_prose_settled
from proofcheck.read.glyphs.typeset import glyphs_of

_ABBREVIATIONS = r"(?<!\bi\.e)(?<!\be\.g)(?<!\b[Ee]q)(?<!\bcf)(?<!\bs\.t)(?<!\bresp)(?<!\bw\.r\.t)(?<!\bi\.i\.d)"
_BREAK = re.compile(rf"(\n[ \t]*\n\s*|\n[ \t]*(?:[*-]|\d+\.)[ \t]+)|{_ABBREVIATIONS}[.?!](?=\s|$)")
_MARKUP = re.compile(r"[*_`{}>#~]+|\]\([^)\s]*\)|\{#[^}]*\}")


@dataclass(eq=False)
class Formula:
    text: str  # as typed
    glyphs: list[Glyph]
    place: Place


@dataclass(eq=False)
class Sentence:
    """In `words`, $0$ stands for the first of `formulas`, and §7§ for the display that is event 7."""

    words: str = ""
    formulas: list[Formula] = field(default_factory=list)
    displays: list[int] = field(default_factory=list)
    opens_paragraph: bool = False
    references: list[str] = field(default_factory=list)  # the labels that it cites
    ends_in_gap: bool = False  # a blank line follows its words so far

    @property
    def quoted(self) -> str:
        text = re.sub(r"\$(\d+)\$", lambda found: f"${self.formulas[int(found[1])].text}$", self.words)
        return " ".join(re.sub(r"§\d+§", "[display]", text).split())

    def add(self, words: str) -> None:
        """With one space for each run of blanks, so that no rule depends on where the lines were wrapped."""
        words = re.sub(r"\s+", " ", words)
        self.words += words.lstrip() if self.words.endswith(" ") else words
        self.ends_in_gap &= not words.strip()

    def before(self, mark: str) -> str:
        return self.words.partition(mark)[0]


def sentences_of(
    events: Sequence[Event], prose: Sequence[Prose], synonyms: Mapping[str, str]
) -> Iterator[Sentence | Prose | tuple[int, Directive]]:
    """With the headings, the labels, the ends of environments and the directives between them."""
    pieces = merge(((piece.position, piece) for piece in prose), enumerate(events), key=lambda pair: pair[0])
    current = Sentence(opens_paragraph=True)
    for number, piece in pieces:
        if isinstance(piece, Directive):
            yield number, piece
        elif isinstance(piece, Display):
            current.add(f" §{number}§ ")
            current.displays.append(number)
        elif not isinstance(piece, Prose):
            continue
        elif piece.kind == "formula" and piece.tokens:
            current.add(f"${len(current.formulas)}$")
            glyphs = with_prose_settled(glyphs_of(piece.tokens, synonyms))
            current.formulas.append(Formula(piece.text, glyphs, piece.tokens[0].place))
        elif piece.kind == "reference":
            current.references += "".join(piece.text.split()).split(",")
        elif piece.kind == "label":
            yield piece
        elif piece.kind == "words":
            *finished, current = _with_words(current, piece.text.replace("$", "").replace("§", ""))
            yield from finished
        elif piece.text == "frame":
            yield current
            current = Sentence(opens_paragraph=True)
        elif piece.kind == "heading" or is_block(piece.text):
            yield from (current, piece)
            current = Sentence(opens_paragraph=True)
    yield current


def _with_words(current: Sentence, text: str) -> Iterator[Sentence]:
    """The sentences that this text finishes, and last the one that it leaves open."""
    position = 0
    for found in [*_BREAK.finditer(text), None]:
        words = _MARKUP.sub("", text[position : found.start() if found else None])
        follows_display = current.words.rstrip().endswith("§")
        if (follows_display or current.ends_in_gap) and re.match(r"\s*[A-Z]", words):
            yield current
            current = Sentence(opens_paragraph=not follows_display)
        current.add(words)
        if found is None:
            break
        position = found.end()
        # Markdown has blank lines around each display, also in the middle of a sentence.
        goes_on = not re.match(r"[A-Z]", text[position:])
        is_gap = bool(found[1]) and ((current.words.rstrip().endswith("§") and goes_on) or not text[position:].strip())
        if is_gap and current.words.strip():
            current.add(" ")
            current.ends_in_gap = True
        elif current.words.strip():
            yield current
            current = Sentence(opens_paragraph=bool(found[1]))
        else:
            current.opens_paragraph |= bool(found[1])
    yield current


_BLOCKS = {
    "theorem": r"(my|r)?(thm|theo(rem)?|lem(ma)?|pro|prop(osition)?|cor(ollary)?|claim|fact|conjecture|restatable"
    r"|observation|result|property|[a-z]*(theorem|lemma|thm)[a-z]*"
    r"|exercise|problem|question)(box|env)?",
    "definition": r"(my)?(def[a-z]*|ass(m|u[a-z]*)?|asm|hyp[a-z]*|cond(ition)?s?|axioms?|notations?)(box|env)?",
    "proof": r"(my)?(proof|pf|solution|sol|answer)(of|box|env)?",
    "aside": r"abstract|example|remark|figure|table|algorithm(ic)?",
}


def block_of(name: str) -> str:
    """What kind of environment has this name or title, if it limits what is said in it."""
    return next((kind for kind, names in _BLOCKS.items() if re.fullmatch(names, name.lower())), "")


def is_block(name: str) -> bool:
    return bool(block_of(name))
