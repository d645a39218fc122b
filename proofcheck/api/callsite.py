"""Places in the Python source of a derivation."""

import ast
import dis
import inspect
import linecache
import os
import re
from contextvars import ContextVar
from dataclasses import dataclass, field
from functools import lru_cache
from types import CodeType, FrameType
from typing import Any

from proofcheck.errors import Place


@dataclass
class Run:
    """One run of a derivation file, and the proofs that it began."""

    path: str
    proofs: list[Any] = field(default_factory=list)

    def shown(self, file: str) -> str:
        """Python makes the path of an imported sibling absolute. Spell it as the user spelled the derivation's."""
        folder = os.path.dirname(self.path)
        inside = os.path.join(os.path.abspath(folder), "")
        return os.path.join(folder, file.removeprefix(inside)) if file.startswith(inside) else file


current_run: ContextVar[Run | None] = ContextVar("current_run", default=None)


def is_ours(frame: FrameType) -> bool:
    return str(frame.f_globals.get("__name__")).startswith("proofcheck.")


def running_file() -> str:
    """The file whose top level is being run."""
    frame = inspect.currentframe()
    while frame and frame.f_code.co_name != "<module>":
        frame = frame.f_back
    return frame.f_code.co_filename if frame else ""


class CallSite:
    """What a frame is executing. By default, the user's call into proofcheck."""

    def __init__(self, frame: FrameType | None = None, instruction: int | None = None) -> None:
        if frame is None:
            frame = inspect.currentframe()
            while frame and frame.f_back and is_ours(frame):
                frame = frame.f_back
        if frame is None:
            raise RuntimeError("this Python has no stack frames")
        self.file = frame.f_code.co_filename
        self.lines = linecache.getlines(self.file)
        span = _spans(frame.f_code)[(frame.f_lasti if instruction is None else instruction) // 2]
        self.place = self._place(span.lineno or frame.f_lineno, span.col_offset, span.end_lineno, span.end_col_offset)
        self.arguments = _arguments("".join(self.lines)).get((span.end_lineno, span.end_col_offset), [])

    def argument(self, position: int) -> Place:
        """The place of a positional argument, or of its relation symbol if it is written as a comparison."""
        if position >= len(self.arguments):
            return self.place
        node = self.arguments[position]
        if isinstance(node, ast.Compare):
            start = node.left.end_col_offset or 0
            for row in range(node.left.end_lineno or node.lineno, node.comparators[0].lineno + 1):
                if sign := re.compile(rb"[^#<>]*([<>]=?)").match(self.lines[row - 1].encode(), start):
                    return self._place(row, sign.start(1), row, sign.end(1))
                start = 0
        return self._place(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset)

    def _place(self, row: int, start: int | None, last_row: int | None, end: int | None) -> Place:
        line = self.lines[row - 1].rstrip("\r\n") if row <= len(self.lines) else ""
        data = line.encode()  # Python counts columns in bytes
        before, marked = data[: start or 0], data[start : end if last_row == row else None]
        run = current_run.get()
        file = run.shown(self.file) if run else self.file
        return Place(file, row, len(before.decode(errors="ignore")) + 1, len(marked.decode(errors="ignore")) or 1, line)


@lru_cache(maxsize=16)
def _spans(code: CodeType) -> list[dis.Positions]:
    return [dis.Positions(*span) for span in code.co_positions()]


@lru_cache(maxsize=16)
def _arguments(source: str) -> dict[tuple[int | None, int | None], list[ast.expr]]:
    """The positional arguments of each call, by where the call ends."""
    try:
        calls = [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.Call)]
    except SyntaxError:  # a notebook cell with magics
        return {}
    plain = (call for call in calls if not any(isinstance(argument, ast.Starred) for argument in call.args))
    return {(call.end_lineno, call.end_col_offset): call.args for call in plain}
