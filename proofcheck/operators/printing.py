"""Pieces of LaTeX that know how tightly they bind, and so when they need brackets."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from enum import IntEnum
from typing import NamedTuple


class Binding(IntEnum):
    SUM = 0
    SIGNED = 1
    PRODUCT = 2
    BINDER = 3  # its body runs to the right, so it may only be the last factor
    POWER = 4
    SCRIPTED = 5  # a name that has a superscript already
    ATOM = 6


class Piece(NamedTuple):
    text: str
    binding: Binding = Binding.ATOM

    def at(self, level: Binding) -> str:
        """The text, for a place that needs at least this binding."""
        return self.text if self.binding >= level else fenced("(", self.text, ")")


def fenced(opening: str, text: str, closing: str) -> str:
    if re.search(r"\\(frac|sum|prod)", text):
        return rf"\left{opening} {text} \right{closing}"
    space = " " if opening[-1].isalpha() else ""
    return f"{opening}{space}{text}{closing}"


def barred(bar: str, text: str) -> str:
    """Bars around other bars, or before a sign, say which end they are."""
    if "|" not in text and "vert" not in text.lower() and not text.startswith("-"):
        return fenced(bar, text, bar)
    name = "vert" if bar == "|" else "Vert"
    return fenced(rf"\l{name}", text + " ", rf"\r{name}")


def raised(base: Piece, exponent: str) -> Piece:
    return Piece(f"{base.at(Binding.ATOM)}^{{{exponent}}}", Binding.POWER)


def bracketed(arguments: Iterable[Piece]) -> str:
    return fenced("(", ", ".join(argument.text for argument in arguments), ")")


def function(name: str) -> Callable[..., Piece]:
    """Prints name(a, b, ...). A power of a command such as log is bracketed, since log(x)^2 has two readings."""
    binding = Binding.ATOM if name.startswith(r"\operatorname") else Binding.POWER
    return lambda *arguments: Piece(name + bracketed(arguments), binding)
