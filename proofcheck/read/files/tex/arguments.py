"""The arguments of a macro, and its body with them in place."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.read.files.tex.meanings import Macro, Parameter
from proofcheck.read.files.tex.tokens import DIRECTIVE, Stream
from proofcheck.read.source import Token
from proofcheck.read.vocabulary import BRACKETS, DIGITS

NO_VALUE = r"\NoValue"  # what xparse passes for an optional argument that was left out
TRUE, FALSE = r"\BooleanTrue", r"\BooleanFalse"
_NO_ARGUMENTS = ("&", "$", "\\\\", r"\]", r"\end", DIRECTIVE)


def arguments_of(macro: Macro, stream: Stream, use: Token) -> list[list[Token]] | None:
    """None if one is lacking. What was taken until then is put back."""
    if not all(stream.take(text) for text in macro.prefix):
        return None
    arguments: list[list[Token]] = []
    for number in range(len(macro.signature or macro.delimiters)):
        if macro.signature:
            argument = _signed(macro.signature[number], stream, use)
        elif macro.default is not None and not arguments:
            argument = stream.optional()
            argument = _unplaced(macro.default) if argument is None else argument
        elif macro.delimiters[number]:
            argument = stream.until(macro.delimiters[number])
        elif stream.peek() in _NO_ARGUMENTS or (macro.style == "sized" and stream.peek() in BRACKETS):
            argument = None
        else:
            argument = stream.argument()
        if argument is None:
            stream.push([token for taken in arguments for token in taken if token.start >= 0])
            return None
        arguments.append(argument)
    return arguments


def _unplaced(tokens: Sequence[Token]) -> list[Token]:
    return [replace(token, start=-1) for token in tokens]


def _signed(parameter: Parameter, stream: Stream, use: Token) -> list[Token] | None:
    letter, marks, default = parameter
    if letter == "t":
        return _unplaced([use.respelled(TRUE if stream.take(marks[0]) else FALSE)])
    if letter == "b":
        return stream.environment(use.text.partition("{")[2][:-1])
    if letter == "m":
        return None if stream.peek() in _NO_ARGUMENTS else stream.argument()
    argument = (stream.argument() if stream.peek() == "{" else None) if letter == "g" else stream.nested(*marks)
    if argument is not None or letter == "r":
        return argument
    return _unplaced([use.respelled(NO_VALUE)] if default is None else default)


def substituted(body: Sequence[Token], arguments: Sequence[Sequence[Token]], use: Token) -> list[Token]:
    def moved(token: Token) -> Token:
        return Token(token.text, use.source, use.start, use.end, token.spaced, token.final)

    result: list[Token] = []
    tokens = iter(body)
    for token in tokens:
        if token.text == DIRECTIVE:
            result.append(token)
        elif token.text == "#" and (mark := next(tokens, token)).text in list("123456789"[: len(arguments)]):
            argument = [moved(part) if part.start < 0 else part for part in arguments[int(mark.text) - 1]]
            if argument and token.spaced and result and result[-1].text in DIGITS:
                argument[0] = replace(argument[0], spaced=True)  # the space ends a number
            result += argument
        else:
            result.append(moved(token))
    if result:
        result[0] = replace(result[0], spaced=use.spaced)
    return result
