"""A TeX tokeniser. White space is a flag on the next token, and a comment is dropped unless it is a directive."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from proofcheck.read.source import Source, Token

DIRECTIVE = "%pc"  # the token's span is the text after "pc:"
PARAGRAPH = r"\par"

_INVISIBLE = "\u00ad\u200b-\u200f\u2060-\u2063\ufeff"
_TOKEN = re.compile(
    rf"""(?P<space>[\s{_INVISIBLE}]+)
      | %+[^\S\n]*(?i:pc)[^\S\n]*:(?P<directive>[^\n]*)
      | (?P<comment>%[^\n]*)
      | \\[A-Za-z@]+ | \\. | .""",
    re.VERBOSE | re.DOTALL,
)
_PROSE = re.compile(r"(?:[^\\%$\n{}]+|\n(?![^\S\n]*\n))*")


class Stream:
    """The tokens of a stretch of text, with room to put tokens back.

    `text` stands in for the source's own text when markup has been blanked out of it. It starts at `offset`.
    """

    def __init__(self, source: Source, text: str | None = None, offset: int = 0) -> None:
        self.source, self.offset = source, offset
        self.text = source.text if text is None else text
        self.position = 0
        self.pending: list[Token] = []

    @classmethod
    def of(cls, tokens: Sequence[Token]) -> Stream:
        stream = cls(Source("", ""))
        stream.push(tokens)
        return stream

    def __iter__(self) -> Stream:
        return self

    def __next__(self) -> Token:
        if self.pending:
            return self.pending.pop()
        spaced = False
        while found := _TOKEN.match(self.text, self.position):
            start, self.position = found.span()
            text, kind = found[0], found.lastgroup
            if kind == "comment" or (kind == "space" and text.count("\n") < 2):
                spaced = True
                continue
            if kind == "space":
                text = PARAGRAPH
            elif kind == "directive":
                text, start = DIRECTIVE, found.start(kind)
            elif text[0] == "\\" and text[1:].isspace():
                text = "\\ "
            return Token(text, self.source, start + self.offset, self.position + self.offset, spaced)
        raise StopIteration

    def push(self, tokens: Sequence[Token]) -> None:
        self.pending.extend(reversed(tokens))

    def peek(self) -> str:
        token = next(self, None)
        if token is None:
            return ""
        self.pending.append(token)
        return token.text

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(next(self))

    def skip_prose(self) -> bool:
        """Pass over plain text quickly, and say whether there were words in it."""
        found = None if self.pending else _PROSE.match(self.text, self.position)
        if not found:
            return False
        self.position = found.end()
        return bool(found[0].strip())

    def skip_past(self, marker: str) -> None:
        """Pass over verbatim text."""
        if self.pending:
            self.position = max(0, min(self.position, self.pending[-1].start - self.offset))
            self.pending.clear()
        end = self.text.find(marker, self.position)
        self.position = len(self.text) if end < 0 else end + len(marker)

    def until(self, closing: Sequence[str]) -> list[Token] | None:
        """The tokens before `closing`, outside braces. If it never comes, nothing is consumed."""
        taken: list[Token] = []
        depth = paragraphs = 0
        for token in self:
            taken.append(token)
            if depth == 0 and token.text == closing[-1] and [t.text for t in taken[-len(closing) :]] == list(closing):
                return taken[: -len(closing)]
            depth += (token.text == "{") - (token.text == "}")
            paragraphs += token.text == PARAGRAPH
            # Without a bound, each unclosed brace would cost a pass over the rest of the file.
            if depth < 0 or paragraphs > 100 or len(taken) > 50_000:
                break
        self.push(taken)
        return None

    def argument(self) -> list[Token] | None:
        """A braced group without its braces, or one token."""
        if self.peek() in ("", "}", PARAGRAPH, DIRECTIVE):
            return None
        token = next(self)
        if token.text != "{":
            return [token]
        group = self.until("}")
        if group is None:
            self.push([token])
        return group

    def optional(self, opening: str = "[", closing: str = "]") -> list[Token] | None:
        if self.peek() != opening:
            return None
        token = next(self)
        group = self.until([closing])
        if group is None:
            self.push([token])
        return group

    def word(self) -> str:
        """An argument as text, such as the name of an environment or a file."""
        return text_of(self.argument() or ()).strip()


def tokenise(text: str) -> list[Token]:
    return list(Stream(Source("<text>", text)))


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(" " * token.spaced + token.text for token in tokens)
