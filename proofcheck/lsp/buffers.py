"""The editor's open texts: their files, and their positions."""

from __future__ import annotations

import os
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from proofcheck.errors import Place

_SUFFIXES = dict.fromkeys(("latex", "tex", "plaintex"), ".tex") | {"markdown": ".md", "quarto": ".qmd", "rmd": ".rmd"}
_untitled = count(1)


@dataclass(frozen=True)
class Buffer:
    uri: str
    path: str
    text: str
    version: int

    @classmethod
    def opened(cls, item: types.TextDocumentItem, folder: str) -> Buffer:
        """One with no file is read as if it lay in `folder`, in the format of its language."""
        path = to_fs_path(item.uri) or f"untitled buffer {next(_untitled)}{_SUFFIXES.get(item.language_id, '')}"
        return cls(item.uri, os.path.abspath(os.path.join(folder, path)), item.text, item.version)

    @cached_property
    def file(self) -> str:
        return os.path.realpath(self.path)

    @property
    def newline(self) -> str:
        found = re.search(r"\r\n?|\n", self.text)
        return found[0] if found else "\n"


@dataclass(frozen=True)
class Positions:
    """From places to the editor's units. Python's `splitlines`, which pygls uses, also ends a line at a form feed."""

    codec: PositionCodec
    buffer: Buffer | None

    def at(self, place: Place, offset: int = 0) -> types.Position:
        has_mark = place.line == 1 and self.buffer is not None and self.buffer.text.startswith("\ufeff")
        before = ("\ufeff" if has_mark else "") + place.source_line[: place.column - 1 + offset]
        return types.Position(place.line - 1, self.codec.client_num_units(before))

    def of(self, place: Place) -> types.Range:
        return types.Range(self.at(place), self.at(place, place.width))

    def between(self, start: Place, end: Place) -> types.Range:
        return types.Range(self.at(start), self.at(end))
