"""Which commands LaTeX and its packages define, as far as we can tell without opening them."""

from __future__ import annotations

import re
from functools import cache
from importlib.resources import files

from proofcheck.read.vocabulary import commands, is_unknown_command

_CONDITIONALS = commands("ifpdfprimitive ifpdfabsnum ifpdfabsdim iffontchar ifincsname")
_NEVER_DEFINED = commands("undefined @undefined UNDEFINED UnDeFiNeD")
_ENGINE = re.compile(r"\\(.*@.*|pdf.*|XeTeX.*|.*lua.*|U[a-z]+|HCode|the.+)")
# Most classes and many packages load these.
_USUAL = ("amsmath", "amssymb", "mathtools")


@cache
def _lists() -> dict[str, frozenset[str]]:
    _, *parts = re.split(r"\[(\w+)\]", files(__package__).joinpath("standard_names.txt").read_text("ascii"))
    return {package: commands(names) for package, names in zip(parts[::2], parts[1::2], strict=True)}


@cache
def _everything() -> frozenset[str]:
    return frozenset().union(*_lists().values())


def names_of(package: str) -> frozenset[str]:
    return _lists()[package]


def is_standard(name: str) -> bool:
    return name in _everything() or is_conditional(name) or ("@" not in name and not is_unknown_command(name))


def is_conditional(name: str) -> bool:
    r"""Whether a command is known to open a conditional that \fi closes."""
    return name + "?" in _everything() or name in _CONDITIONALS or name.startswith(r"\if@")


class Loaded:
    """The classes and packages of a document."""

    def __init__(self) -> None:
        self.names = {"latex"}
        self.has_preamble = False
        self.unseen = False  # something that we could not read may have defined commands

    def add(self, package: str, *, was_read: bool, surely: bool) -> None:
        if surely:
            self.names.add(package)
        self.unseen |= not surely or (not was_read and package not in _lists())

    @property
    def is_complete(self) -> bool:
        return self.has_preamble and not self.unseen

    def defines(self, name: str) -> bool | None:
        """None if we cannot tell."""
        if name in _NEVER_DEFINED:
            return False
        if _ENGINE.fullmatch(name):
            return None
        lists = (_lists().get(package, frozenset()) for package in self.names)
        if not name[1:].isalpha() or any(name in names or name + "?" in names for names in lists):
            return True
        return False if self.is_complete else None

    def likely_defines(self, name: str) -> bool:
        known = self.defines(name)
        return any(name in names_of(package) for package in ("latex", *_USUAL)) if known is None else known
