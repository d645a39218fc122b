"""The options of classes and packages, and the code that waits for the start of the document."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager

from proofcheck.read.files.tex.conditionals import alternatives
from proofcheck.read.files.tex.macros import Macros
from proofcheck.read.files.tex.tokens import Stream
from proofcheck.read.source import Token
from proofcheck.read.vocabulary import commands

_AT_START = commands("AtBeginDocument AtEndPreamble AfterPreamble AfterEndPreamble")
_AT_END = commands("AtEndOfPackage AtEndOfClass")
_PASSING = commands("PassOptionsToPackage PassOptionsToClass")
SETUP = _AT_START | _AT_END | _PASSING | commands("DeclareOption ExecuteOptions ProcessOptions")


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",") if item.strip()]


class Packages:
    def __init__(self, macros: Macros) -> None:
        self.macros = macros
        self.of_class: list[str] = []  # every package is offered these options too
        self._passed: dict[str, list[str]] = {}
        self._given: list[str] = []
        self._declared: dict[str, list[Token]] = {}
        self._at_start: list[Token] | None = []

    @contextmanager
    def loading(self, name: str, options: list[str]) -> Iterator[list[str]]:
        outer = self._given, self._declared
        self._given, self._declared = [*self.of_class, *self._passed.get(name, []), *options], {}
        try:
            yield self._given
        finally:
            self._given, self._declared = outer

    def begin_document(self) -> list[Token]:
        waiting, self._at_start = self._at_start or [], None
        return waiting

    def act(self, command: Token, stream: Stream) -> None:
        """Act on a command of SETUP."""
        name = command.text
        if name in _PASSING:
            options = items(stream.word())
            for package in items(stream.word()):
                self._passed.setdefault(package, []).extend(options)
        elif name == r"\DeclareOption":
            option = "*" if stream.take("*") else stream.word()
            self._declared[option] = self._as_now(stream.argument() or [], command)
        elif name == r"\ExecuteOptions":
            stream.push([token for option in items(stream.word()) for token in self._declared.get(option, [])])
        elif name == r"\ProcessOptions":
            order = self._given if stream.take("*") else [each for each in self._declared if each in self._given]
            code = [token for option in order for token in self._declared.get(option, [])]
            if set(self._given) - self._declared.keys():
                cause = f"the options of {command.place.file} cannot be followed"
                code += alternatives([self._declared.get("*", [])], command, cause)
            self._declared = {}
            stream.push(code)
        elif name in _AT_END:
            stream.at_end += stream.argument() or []
        elif self._at_start is not None and self.macros.meanings.loaded.has_preamble:
            self._at_start += self._as_now(stream.argument() or [], command)
        else:
            stream.push(stream.argument() or [])

    def _as_now(self, code: list[Token], at: Token) -> list[Token]:
        """Code that is put off under an undecided test is undecided when it runs."""
        return alternatives([code], at, self.macros.undecided) if self.macros.undecided else code
