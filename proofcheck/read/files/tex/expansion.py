r"""Expand one token: a macro, a conditional, \csname or \expandafter."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Protocol

from proofcheck.errors import ProofcheckError
from proofcheck.read import limits
from proofcheck.read.files.tex import standard
from proofcheck.read.files.tex.arguments import arguments_of, substituted
from proofcheck.read.files.tex.conditionals import Conditionals, alternatives
from proofcheck.read.files.tex.meanings import Macro, Meanings
from proofcheck.read.files.tex.programming import BracedTests
from proofcheck.read.files.tex.tokens import BROKEN, UNKNOWN_NAME, UNKNOWN_PART, Stream
from proofcheck.read.files.tex.unfollowed import forget_targets, makes_a_display, reachable
from proofcheck.read.source import Token
from proofcheck.read.vocabulary import SIZES, commands

_PROGRAMMING = commands("futurelet loop afterassignment scantokens @for @tfor @whilenum")
_FOLLOWED = commands("@ifstar @ifnextchar @ifundefined @ifpackageloaded @ifclassloaded @undefined g@addto@macro")
_EXPANDABLE = commands("expandafter csname noexpand unless else or fi processifversion")
_EXPANDABLE |= commands("loop whiledo whileboolexpr unlessboolexpr")
_UNKNOWN_VALUES = commands("the number value arabic roman alph string meaning detokenize romannumeral")
_MARGIN_NOTES = (r"\marginpar", r"\marginnote")
_MAX_GUESSES = 30  # undecided tests in one use of a macro, after which a recursion is given up


class Note(Protocol):
    def __call__(self, text: str, *, incomplete: bool = False) -> None: ...


class Expander:
    def __init__(self, meanings: Meanings, note: Note) -> None:
        self.meanings, self.note = meanings, note
        self.conditionals = Conditionals(meanings, self.expand)
        self.braced = BracedTests(meanings, self.fully_expanded)
        self.in_math = False
        self._use: Token | None = None
        self._spent = self._total = self._depth = self._guesses = 0
        self._entered: set[str] = set()  # the macros that this use has expanded
        self._noted: set[tuple[str, str]] = set()

    def expand(self, token: Token, stream: Stream) -> bool:
        """If the token can be expanded, consume its arguments and put back what it stands for."""
        macro = None if token.final else self.meanings.table.get(token.text)
        if macro is not None and macro.style == "foreign":
            return False
        if macro is not None and macro.style not in ("copy", "switch"):
            self.call(token, macro, stream)
            return True
        name = self.meanings.primitive(token)
        if macro is None and not name.startswith((r"\if", r"\If", r"\@if", r"\not", "%")) and name not in _EXPANDABLE:
            return False
        with self.nesting(token):
            if name == r"\expandafter":
                self._expand_after(stream)
            elif name == r"\csname":
                self._name(token, stream)
            elif name == r"\noexpand":
                stream.push([replace(following, final=True) for following in _next(stream)])
            elif (branch := self.braced.choose(name, token, stream)) is not None:
                self.charge(token, len(branch) // 100, fresh=True)
                stream.push(branch)
            else:
                return self.conditionals.act(token, stream, in_math=self.in_math)
        return True

    @contextmanager
    def nesting(self, token: Token) -> Iterator[None]:
        if self._depth >= limits.NESTING:
            raise ProofcheckError(f"{token.text} is nested past the limit of {limits.NESTING} levels", token.place)
        self._depth += 1
        try:
            yield
        finally:
            self._depth -= 1

    def fully_expanded(self, tokens: Sequence[Token]) -> list[Token] | None:
        r"""What \edef makes of some tokens. None if that cannot be told."""
        stream, result = Stream.of(tokens), []
        level, guesses = self.conditionals.level, self.conditionals.guesses
        known = True
        for token in stream:
            macro = None if token.final else self.meanings.table.get(token.text)
            if token.text in (r"\noexpand", r"\protect"):
                result += _next(stream)
            elif token.text == r"\unexpanded":
                if stream.peek() == r"\expandafter":
                    self.expand(next(stream), stream)
                result += stream.argument() or []
            elif token.text == r"\number" and (number := self.conditionals.number(stream)) is not None:
                result += [token.respelled(digit) for digit in str(number)]
            elif token.text in _UNKNOWN_VALUES or token.text.startswith((BROKEN, UNKNOWN_NAME)):
                known = False
            elif macro is not None and (macro.protected or macro.default is not None or macro.style == "sized"):
                result.append(token)
            elif macro is not None and macro.style not in ("copy", "switch") and not self.follows(token, macro):
                known = False
            elif not token.is_command or not self.expand(token, stream):
                # TeX expands a package's macro here too, so a later definition of that name must not reach it.
                unseen = token.is_command and macro is None and not standard.is_standard(token.text)
                result.append(replace(token, final=True) if unseen else token)
        self.conditionals.close_to(level)
        return result if known and guesses == self.conditionals.guesses else None

    def _expand_after(self, stream: Stream) -> None:
        first, second = _next(stream), _next(stream)
        if not second:
            stream.push(first)
        elif self.meanings.primitive(second[0]) in (r"\else", r"\fi") and (branching := self.conditionals.undecided):
            # The first token would take its arguments from past the \fi.
            branching.takes_arguments = True
            macro = self.meanings.table.get(first[0].text)
            stream.push(second)
            if macro is not None:
                self._give_up(first[0], macro, Stream.of([]), branching.cause)
        else:
            if not (second[0].is_command and self.expand(second[0], stream)):
                stream.push(second)
            stream.push(first)

    def _name(self, command: Token, stream: Stream) -> None:
        r"""Put together the name up to \endcsname. One with an unknown part becomes a pattern."""
        name = self.conditionals.name(stream)
        if UNKNOWN_PART not in name:
            stream.push([made := command.respelled("\\" + name, command.spaced)])
            self.conditionals.made = made
        else:
            stream.push([command.respelled(UNKNOWN_NAME + name)])

    def follows(self, use: Token, macro: Macro) -> bool:
        """Whether running a macro tells what it does."""
        if macro.style in ("opaque", "foreign", "maybe hidden") or macro.names & _PROGRAMMING:
            return False
        recurs = use.text in macro.names and macro.style != "loop"
        if not recurs and not any(name.startswith((r"\if", r"\@if", r"\expandafter")) for name in macro.names):
            return True
        if any("@" in name and name not in self.meanings.table and name not in _FOLLOWED for name in macro.names):
            return False
        guesses = self.conditionals.guesses - self._guesses
        return not (guesses > _MAX_GUESSES or (guesses and recurs and use.text in self._entered))

    def call(self, use: Token, macro: Macro, stream: Stream) -> None:
        fresh = not stream.pending or (use.source.text.startswith(use.text, use.start) and self._is_new(use))
        self.charge(use, 1, fresh=fresh)
        is_margin_note = any(name.startswith(_MARGIN_NOTES) for name in macro.names) and r"\ifoddpage" in macro.names
        if self.in_math and is_margin_note:
            # Which margin it goes to is no matter here, and could not be told.
            note = (arguments_of(macro, stream, use) or [[]])[-1]
            stream.push([replace(use, text=r"\marginpar", final=True), use.respelled("{"), *note, use.respelled("}")])
            return
        if not self.follows(use, macro):
            self._give_up(use, macro, stream, macro.cause or "it is defined by TeX programming")
            return
        self._entered.add(use.text)
        if macro.style in ("sized", "quantity") and not stream.take("*"):
            if stream.peek() in SIZES:
                next(stream)
            elif macro.style == "sized":
                stream.optional()
        if macro.style == "quantity":
            if stream.peek() == "{":
                stream.push([use.respelled(r"\{"), *(stream.argument() or [next(stream)]), use.respelled(r"\}")])
        elif macro.style == "loop":
            for item in reversed(stream.until([use.text]) or []):
                self.charge(use, len(macro.body) + 1, fresh=False)
                stream.push(substituted(macro.body, [[item]], use))
        elif (arguments := arguments_of(macro, stream, use)) is None:
            if self.meanings.branchings:
                self.meanings.branchings[-1].takes_arguments = True
            stream.push([use.respelled(f"{BROKEN}the macro {use.text} lacks an argument")])
        else:
            result = substituted(macro.body, arguments, use)
            # An argument may be a whole section, which is no sign of a runaway.
            given = sum(map(len, arguments))
            self.charge(use, max(0, len(result) - given) + given // 10, fresh=False)
            stream.push(result)

    def _give_up(self, use: Token, macro: Macro, stream: Stream, cause: str) -> None:
        """Use a macro that we do not follow. It may define others, and may drop or repeat its arguments."""
        unknown = f"the meaning of {use.text} is unknown: {cause}"
        bodies = reachable(macro, self.meanings)
        self.charge(use, sum(len(each.body) for each in bodies) // 100, fresh=False)
        forget_targets(bodies, use, stream, self.meanings, f"{use.text} at {use.place} may change it")
        if self.in_math:
            stream.push([use.respelled(BROKEN + unknown)])
            if (use.text, cause) not in self._noted:
                self._noted.add((use.text, cause))
                self.note(f"{use.place}: {unknown}. The steps that use it are unread")
            return
        # A class's own macros reach its code for displays in many ways that print none.
        own = [each for each in bodies if each is macro or not each.is_packaged]
        if not use.source.is_package and any(map(makes_a_display, own)):
            self.note(f"{use.place}: {unknown}. A display that it makes was not checked", incomplete=True)
        stream.push(alternatives(stream.groups(), use, f"the meaning of {use.text} at {use.place} is unknown"))

    def _is_new(self, use: Token) -> bool:
        return self._use is None or use.source is not self._use.source or use.start > self._use.start

    def charge(self, use: Token, tokens: int, *, fresh: bool) -> None:
        if self._use is None or (fresh and (use.source, use.start) != (self._use.source, self._use.start)):
            self._use, self._spent, self._guesses, self._entered = use, 0, self.conditionals.guesses, set()
        self._spent += tokens
        self._total += tokens
        if self._spent > limits.EXPANSION:
            cause = f"the macro {self._use.text} grows past the limit of {limits.EXPANSION:,} tokens"
            raise ProofcheckError(f"{cause}: see whether {use.text} is defined through itself", self._use.place)
        if self._total > limits.DOCUMENT_EXPANSION:
            cause = f"the document's macros grow past the limit of {limits.DOCUMENT_EXPANSION:,} tokens"
            raise ProofcheckError(f"{cause}: look for a runaway macro, or check it in parts", use.place)


def _next(stream: Stream) -> list[Token]:
    return [next(stream)] if stream.peek() else []
