r"""TeX's own conditionals, which \fi closes."""

from __future__ import annotations

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from proofcheck.read import limits
from proofcheck.read.files.tex import standard
from proofcheck.read.files.tex.meanings import Branching, Macro, Meanings
from proofcheck.read.files.tex.tokens import BRACES, MARK, PARAGRAPH, UNKNOWN_PART, Stream
from proofcheck.read.source import Token
from proofcheck.read.vocabulary import DIGITS, commands

COMPARISONS: dict[str, Callable[[int, int], bool]] = {"<": operator.lt, "=": operator.eq, ">": operator.gt}
_FIRST, _NEXT, _LAST, _JOIN = (MARK + word for word in ("first", "next", "last", "join"))
_CONSTANTS = {r"\iftrue": True, r"\iffalse": False}
_SIMPLE = (r"\relax", *_CONSTANTS)  # commands that LaTeX has under no other name
# These start with no character, so \if0 before one of them is false.
_NO_CHARACTERS = commands(
    "relax par [ ( begin end chapter section subsection subsubsection paragraph noindent item input include label"
)
_FI = re.compile(r"\\fi(?![A-Za-z])")


def alternatives(
    branches: Sequence[Sequence[Token]], at: Token, cause: str, *, exhaustive: bool = False
) -> list[Token]:
    """Tokens that make the reader take each branch in turn, as those of a test that it cannot decide."""
    tokens: list[Token] = []
    for number, branch in enumerate(branches):
        mark = _FIRST + cause if not number else _LAST if exhaustive and number == len(branches) - 1 else _NEXT
        tokens += [at.respelled(mark), *branch]
    return [*tokens, at.respelled(_JOIN)] if tokens else []


def undecided_cause(test: Token) -> str:
    return f"the {test.text} at {test.place} cannot be decided"


@dataclass(eq=False)
class _Open:
    name: str  # or _FIRST, for the tokens of `alternatives`
    branching: Branching | None = None
    rest: str = ""  # set if a branch ends the file, so that what follows it is undecided too


class Conditionals:
    def __init__(self, meanings: Meanings, expand: Callable[[Token, Stream], bool]) -> None:
        self.meanings, self._expand = meanings, expand
        self.guesses = 0  # how many tests could not be decided
        self.made: Token | None = None  # the last command that \csname made, which is \relax if it is undefined
        self._open: list[_Open] = []

    @property
    def level(self) -> int:
        return len(self._open)

    @property
    def undecided(self) -> Branching | None:
        """The innermost conditional, if it is undecided."""
        return self._open[-1].branching if self._open else None

    def close_to(self, level: int) -> None:
        while len(self._open) > level:
            if (branching := self._open.pop().branching) is not None:
                self.meanings.join(branching)

    def end_file(self, level: int, command: Token, *, keep_definitions: bool) -> bool:
        """Say whether a command that ends a file is surely run. If not, the rest of the file is undecided too."""
        guessed = [each for each in self._open[level:] if each.branching is not None]
        for each in guessed if not keep_definitions else ():
            each.rest = f"the {command.text} at {command.place} may or may not be run"
        return not guessed

    def act(self, token: Token, stream: Stream, *, in_math: bool) -> bool:
        r"""Act on a token that opens, divides or closes a conditional, and say whether it was one."""
        name = self.meanings.primitive(token)
        if name.startswith((_FIRST, _NEXT, _LAST, _JOIN)):
            self._mark(token, stream)
        elif name in (r"\else", r"\or", r"\fi"):
            return self._divide(name, token, stream)
        elif name == r"\unless" and stream.peek():
            self._test(next(stream), stream, in_math, reverse=True)
        elif self._opens(token, stream) is False or (self._opens(token, stream) is None and not _has_fi(stream)):
            return False
        else:
            self._test(token, stream, in_math, reverse=False)
        return True

    def _opens(self, token: Token, stream: Stream) -> bool | None:
        """Whether a token opens a conditional. None for an unknown command that looks as if it does."""
        name = self.meanings.primitive(token)
        if not name:
            macro = self.meanings.table[token.text]
            return macro.style == "switch" or (None if macro.style == "foreign" and token.text[1:3] == "if" else False)
        if not name.startswith(r"\if"):
            return False
        if standard.is_conditional(name):
            return True
        return False if standard.is_standard(name) or stream.peek() == "{" else None

    def _guess(self, name: str, cause: str) -> None:
        self.guesses += 1
        self._open.append(_Open(name, self.meanings.branch(cause)))

    def _mark(self, token: Token, stream: Stream) -> None:
        if token.text.startswith(_FIRST):
            self._guess(_FIRST, token.text.removeprefix(_FIRST))
            return
        level = next((i for i in reversed(range(self.level)) if self._open[i].name == _FIRST), None)
        if level is not None:
            self.close_to(level + 1)
            self._go_on(token, stream, ends=token.text == _JOIN, last=token.text == _LAST)

    def _divide(self, name: str, token: Token, stream: Stream) -> bool:
        if not self._open or self._open[-1].name == _FIRST or (name == r"\or" and self._open[-1].name != r"\ifcase"):
            return False
        if self.undecided is not None:
            self._go_on(token, stream, ends=name == r"\fi", last=name == r"\else")
            return True
        self._open.pop()
        if name != r"\fi" and not self._skip(stream, None):
            self._guess(name, f"the {token.text} at {token.place} is never closed")
        return True

    def _go_on(self, token: Token, stream: Stream, *, ends: bool, last: bool) -> None:
        branching = self.undecided
        assert branching is not None
        branching.is_exhaustive |= last
        if not ends:
            self.meanings.next_branch(branching)
            return
        rest = self._open[-1].rest
        self.close_to(self.level - 1)
        if rest:
            self.meanings.branch(rest)
        if branching.takes_arguments:
            stream.push(alternatives(stream.groups(), token, branching.cause))

    def _test(self, token: Token, stream: Stream, in_math: bool, *, reverse: bool) -> None:
        name, guesses = self.meanings.primitive(token), self.guesses
        level = self.level  # a conditional among its operands may still be open after them
        if name == r"\ifcase":
            case = self.number(stream)
        else:
            holds = in_math if name == r"\ifmmode" else self._holds(name, stream)
            case = None if holds is None else 0 if holds != reverse else -1
        if case is None or guesses != self.guesses:
            self._guess(name, undecided_cause(token))
        elif case == 0:
            self._open.insert(level, _Open(name))
        else:
            self._choose(case, token, stream, level)

    def _choose(self, case: int, token: Token, stream: Stream, level: int) -> None:
        reached = self._skip(stream, case, inner=max(0, self.level - level))
        if not reached:
            self._guess(token.text, f"the {token.text} at {token.place} is never closed")
            return
        del self._open[level:]
        if reached != r"\fi":
            self._open.append(_Open(self.meanings.primitive(token)))

    def _skip(self, stream: Stream, case: int | None, inner: int = 0) -> str:
        r"""Pass over hidden text, to the \or of a case, the \else, or with no case the \fi. Say which ended it."""
        for count_unknown in (True, False) if stream.unclosed[r"\fi"] < limits.UNCLOSED else ():
            taken: list[Token] = []
            depth, cases, start = inner, 0, stream.bookmark()
            for token in stream:
                taken.append(token)
                name = self.meanings.primitive(token) if token.is_command else None
                if name in (r"\fi", r"\else", r"\or") and not depth:
                    cases += name == r"\or"
                    if name == r"\fi" or (case is not None and (name == r"\else" or cases == case)):
                        return name
                elif name == r"\fi":
                    depth -= 1
                elif name is not None:
                    opens = self._opens(token, stream)
                    is_new = len(taken) > 1 and taken[-2].text in (r"\newif", r"\let", r"\def")
                    unseen = count_unknown and not is_new and not self.meanings.loaded.is_complete
                    depth += unseen if opens is None else opens
            stream.rewind(start, taken)
        stream.unclosed[r"\fi"] += 1
        return ""

    def _holds(self, name: str, stream: Stream) -> bool | None:
        if name == r"\ifodd":
            return None if (number := self.number(stream)) is None else number % 2 == 1
        if name in (r"\ifnum", r"\ifdim"):
            left = self.number(stream) if name == r"\ifnum" else None
            if left is None or self._ahead(stream) not in COMPARISONS:
                _skip_comparison(stream)
                return None
            compare, right = COMPARISONS[next(stream).text], self.number(stream)
            return None if right is None else compare(left, right)
        if name == r"\ifcsname":
            made = self.name(stream)
            return None if UNKNOWN_PART in made else self.meanings.is_defined("\\" + made)
        if name == r"\ifdefined" and stream.peek():
            token = next(stream)
            return True if token is self.made or not token.is_command else self.meanings.is_defined(token.text)
        if name == r"\ifx" and stream.peek():
            first = next(stream)
            if not stream.peek() or (not first.is_command and stream.pending[-1].spaced):
                return None
            return self._mean_the_same(first, next(stream))
        if name == r"\if":
            return self._same_character(stream)
        return _CONSTANTS.get(name)

    def _ahead(self, stream: Stream) -> str:
        """Expand until a token comes that cannot be, or that ends the branch. It stays in the stream."""
        level = self.level
        for token in stream:
            name = self.meanings.primitive(token)
            macro = None if token.final else self.meanings.table.get(token.text)
            stops = (name in (r"\else", r"\or", r"\fi") and self.level <= level) or (macro and macro.style == "opaque")
            if stops or not token.is_command or not self._expand(token, stream):
                stream.push([token])
                return token.text
        return ""

    def number(self, stream: Stream) -> int | None:
        """A number that is spelled in digits, or by macros. A register's value is unknown."""
        sign, digits = 1, list[Token]()
        after_command = stream.peek().startswith("\\")
        while self._ahead(stream) in ("+", "-", r"\number"):
            sign *= -1 if next(stream).text == "-" else 1
        while stream.peek() in DIGITS and len(digits) < 10 and not (digits and stream.pending[-1].spaced):
            digits.append(next(stream))
        if not digits:
            return None
        # TeX drops the space after a command, so more digits may belong to this number.
        if stream.peek():
            following = stream.pending[-1]
            macro = self.meanings.table.get(following.text)
            is_digit = following.text in DIGITS or bool(macro and macro.body and macro.body[0].text in DIGITS)
            if is_digit and (after_command or not following.spaced):
                return None
        return sign * int("".join(digit.text for digit in digits))

    def name(self, stream: Stream) -> str:
        r"""The letters up to \endcsname."""
        parts: list[str] = []
        while (text := self._ahead(stream)) not in ("", PARAGRAPH, r"\endcsname") and len(parts) < 200:
            parts.append(text if len(next(stream).text) == 1 else UNKNOWN_PART)
        return "".join(parts) if stream.take(r"\endcsname") else "".join(parts) + UNKNOWN_PART

    def _same_character(self, stream: Stream) -> bool | None:
        r"""\if, to which all commands that cannot be expanded are alike."""
        found: list[str | None] = []
        typed = False  # whether the first operand stands in the text, so that a space after it counts
        while len(found) < 2:
            if typed and stream.peek() and stream.pending[-1].spaced:
                found.append(" ")
                break
            typed = not stream.peek().startswith("\\")
            if self._ahead(stream) in ("", r"\else", r"\fi"):
                return None
            token = next(stream)
            name = self.meanings.primitive(token)
            if name == r"\detokenize":
                stream.push([token.respelled(part.text[0].replace("\\", "?")) for part in stream.argument() or []])
            else:
                found.append(name if len(name) == 1 else r"\relax" if name in _NO_CHARACTERS else None)
        return None if None in found else found[0] == found[1]

    def _meaning(self, token: Token) -> Macro | str | None:
        r"""A macro, a built-in token, "" if it is undefined, or None if that cannot be told."""
        macro = None if token.final else self.meanings.table.get(token.text)
        if macro is not None and (macro.may_be_undefined or macro.style not in ("plain", "copy")):
            return None
        name = self.meanings.primitive(token)
        if not name.startswith("\\"):
            return name or macro
        if name == r"\empty":
            return Macro(())
        defined = self.meanings.loaded.defines(name)
        return None if defined is None else name if defined else r"\relax" if token is self.made else ""

    def _mean_the_same(self, first: Token, second: Token) -> bool | None:
        if first.text == second.text:
            return True
        one, other = self._meaning(first), self._meaning(second)
        if one is None or other is None:
            return None
        if isinstance(one, Macro) and isinstance(other, Macro):
            # Whether \newcommand makes a macro \long depends on the version of LaTeX.
            return one.reads_like(other) and (one.long == other.long or None)
        # Two built-in commands may be one under two names, and either may be a macro.
        plain = [each for each in (one, other) if isinstance(each, str) and (len(each) <= 1 or each in _SIMPLE)]
        return one == other or (False if plain else None)


def _skip_comparison(stream: Stream) -> None:
    """Drop a left side that we cannot work out, and its sign, which is no relation of a formula."""
    taken: list[Token] = []
    depth = 0
    while len(taken) < 50 and (text := stream.peek()) and not text.startswith((r"\if", r"\else", r"\fi", "%")):
        taken.append(next(stream))
        depth += BRACES.get(text, 0)
        if text in COMPARISONS and not depth:
            return
    stream.push(taken)


def _has_fi(stream: Stream) -> bool:
    return any(token.text == r"\fi" for token in stream.pending) or bool(_FI.search(stream.text, stream.position))
