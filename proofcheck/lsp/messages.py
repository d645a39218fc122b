"""What the server and its worker tell each other. It is plain data, and imports nothing heavy."""

from __future__ import annotations

import os
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Literal, TypeAlias

from proofcheck.errors import Place

if TYPE_CHECKING:
    from proofcheck.check import Part

Severity: TypeAlias = Literal["error", "warning", "information", "hint"]


@dataclass(frozen=True)
class Request:
    path: str  # of the document to check
    texts: Mapping[str, str]  # of every open buffer, by its real path


@dataclass(frozen=True)
class Repair:
    title: str
    step: Place  # of its relation
    part: Part
    replacement: str  # LaTeX, or directives with one on a line


@dataclass(frozen=True)
class Mark:
    """What the editor shows of one step, or of one remark on a document."""

    place: Place
    verdict: str = ""  # empty while the step is being checked
    severity: Severity | None = None  # of its diagnostic, if it has one
    message: str = ""
    hover: str = ""
    hint: str = ""
    extent: tuple[Place, Place] | None = None  # of a step: where its own sides begin and end
    repairs: tuple[Repair, ...] = ()

    @cached_property
    def file(self) -> str:
        return os.path.realpath(self.place.file)


@dataclass(frozen=True)
class Report:
    """News of a run. The first report and the final one have every step."""

    steps: Mapping[int, Mark]  # by position
    remarks: tuple[Mark, ...] = ()
    sources: frozenset[str] = frozenset()  # the real path of each file that the reader asked for
    status: str = ""  # the step in hand, or at the end a summary
    is_final: bool = False
