"""A TeX tokeniser. White space is a flag on the next token, and a comment is dropped unless it is a directive."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from proofcheck.read import limits
from proofcheck.read.source import Source, Token

DIRECTIVE = "%pc"  # the token's span is the text after "pc:"
PARAGRAPH = r"\par"
BROKEN = "%broken"  # a macro that could not be expanded: the reason follows in the token's text
UNKNOWN_NAME = "%name"  # a command that \csname put together: its letters follow, with UNKNOWN_PART for each gap
UNKNOWN_PART = "\0"
MARK = "%%"  # starts the text of a token that only the reader acts on, and that is no macro's argument

BRACES = {"{": 1, "}": -1}  # how each changes the depth of groups

_SHORT_SEARCH = 200  # tokens
_INVISIBLE = "\u00ad\u200b-\u200f\u2060-\u2063\ufeff"
_TOKEN = re.compile(
    rf"""(?P<space>[\s{_INVISIBLE}]+)
      | %+[^\S\n]*(?i:pc)[^\S\n]*:(?P<directive>[^\n]*)
      | (?P<comment>%[^\n]*)
      | \\[A-Za-z@]+ | \\. | .""",
    re.VERBOSE | re.DOTALL,
)
_PROSE = re.compile(r"(?:[^\\%$&\n{}]+|\n(?![^\S\n]*\n))*")


class Stream:
    """The tokens of a stretch of text, with room to put tokens back.

    `text` stands in for the source's own text when markup has been blanked out of it. It starts at `offset`.
    """

    def __init__(self, source: Source, text: str | None = None, offset: int = 0) -> None:
        self.source, self.offset = source, offset
        self.text = source.text if text is None else text
        self.position = 0
        self.pending: list[Token] = []
        self.at_end: list[Token] = []  # code that a package puts off until its last line
        self.unclosed = Counter[str]()  # for each closing token, how many long searches have failed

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

    def bookmark(self) -> tuple[int, int]:
        return self.position, len(self.pending)

    def rewind(self, bookmark: tuple[int, int], taken: Sequence[Token]) -> None:
        """Put back all that was taken since a bookmark. Text stays text, since some of it may be verbatim."""
        self.position, pending = bookmark
        self.push(taken[:pending])

    def peek(self) -> str:
        token = next(self, None)
        if token is None:
            return ""
        self.pending.append(token)
        return token.text

    def take(self, text: str) -> bool:
        return self.peek() == text and bool(next(self))

    def skip_prose(self) -> str:
        """Pass over plain text quickly, and give it."""
        found = None if self.pending else _PROSE.match(self.text, self.position)
        if not found:
            return ""
        self.position = found.end()
        return found[0]

    def end_with_line(self, token: Token) -> None:
        r"""Drop all that follows a token's line, as \endinput does."""
        end = self.text.find("\n", token.end - self.offset if token.source is self.source else self.position)
        if end >= 0:
            self.text = self.text[:end]
            self.pending = [t for t in self.pending if t.source is not self.source or t.start < end + self.offset]

    def skip_environment(self, name: str) -> bool:
        r"""Pass over verbatim text and its \end, and say whether there was one."""
        marker = rf"\end{{{name}}}"
        while self.pending:
            if self.pending[-1].text.startswith(MARK):
                return False
            if self.pending.pop().text == r"\end" and self.peek() == "{" and self.word() == name:
                return True
        end = self.text.find(marker, self.position)
        self.position = len(self.text) if end < 0 else end + len(marker)
        return end >= 0

    def environment(self, name: str) -> list[Token] | None:
        r"""The tokens before the \end of an open environment, which stays. If it never comes, nothing is consumed."""
        taken: list[Token] = []
        depth, position, pending = 0, self.position, list(self.pending)
        for token in self if self.unclosed[r"\end"] < limits.UNCLOSED else ():
            taken.append(token)
            if token.text in (r"\begin", r"\end") and self.peek() == "{":
                word = self.argument() or []
                named = [token.respelled("{"), *word, token.respelled("}")]
                depth += (1 if token.text == r"\begin" else -1) if text_of(word) == name else 0
                if depth < 0:
                    self.push([token, *named])
                    return taken[:-1]
                taken += named
        self.unclosed[r"\end"] += 1
        self.position, self.pending = position, pending
        return None

    def until(self, closing: Sequence[str]) -> list[Token] | None:
        """The tokens before `closing`, outside braces. If it never comes, nothing is consumed."""
        taken: list[Token] = []
        start = self.bookmark()
        depth = paragraphs = 0
        # Without a bound that shrinks, each unclosed brace would cost a pass over the rest of the file.
        failures = self.unclosed[closing[-1]]
        bounded = closing[-1] != "}" or failures >= limits.UNCLOSED
        bound = max(_SHORT_SEARCH, 50_000 // (failures + 1))
        for token in self:
            taken.append(token)
            if depth == 0 and token.text == closing[-1] and [t.text for t in taken[-len(closing) :]] == list(closing):
                return taken[: -len(closing)]
            depth += BRACES.get(token.text, 0)
            paragraphs += token.text == PARAGRAPH
            if depth < 0 or (bounded and (paragraphs > 100 or len(taken) > bound)):
                break
        self.unclosed[closing[-1]] += len(taken) > _SHORT_SEARCH
        self.rewind(start, taken)
        return None

    def argument(self) -> list[Token] | None:
        """A braced group without its braces, or one token."""
        if self.peek() in ("", "}", PARAGRAPH, DIRECTIVE) or self.peek().startswith(MARK):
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

    def nested(self, opening: str, closing: str) -> list[Token] | None:
        """An optional argument of xparse, in which its brackets may nest."""
        if self.peek() != opening:
            return None
        taken = [next(self)]
        while (part := self.until([closing])) is not None:
            taken += part
            marks = [token.text for token in taken]
            if opening == closing or marks.count(opening) <= marks.count(closing) + 1:
                return taken[1:]
            taken.append(taken[-1].respelled(closing))
            if marks.count(closing) > limits.NESTING:
                break
        self.push(taken)
        return None

    def groups(self) -> list[list[Token]]:
        """The arguments that a command of unknown parameters may take: all that follow in brackets or braces."""
        groups: list[list[Token]] = []
        while self.peek() in ("{", "[", "*"):
            if self.take("*"):
                continue
            if (group := self.argument() if self.peek() == "{" else self.optional()) is None:
                break
            groups.append(group)
        return groups

    def word(self) -> str:
        """An argument as text, such as the name of an environment or a file."""
        return text_of(self.argument() or ()).strip()


def tokenise(text: str) -> list[Token]:
    return list(Stream(Source("<text>", text)))


def text_of(tokens: Iterable[Token]) -> str:
    return "".join(f" {token.text}" if token.spaced else token.text for token in tokens)
