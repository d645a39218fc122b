"""Run again on every save, and say what changed. Polling works alike for every editor, container and network drive."""

import contextlib
import os
import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import zip_longest
from typing import NoReturn

import click

from proofcheck.check import DocumentResult, StepResult
from proofcheck.errors import ProofcheckError
from proofcheck.read import documents_in
from proofcheck.report.console import counted, heading

_POLL_SECONDS = 0.25


def run_on_every_save(run: Callable[[], Iterable[str]], paths: Sequence[str]) -> NoReturn:
    """`run` returns the files that it read. Ends with Ctrl-C."""
    watched = set(paths)
    while True:
        before = _state(watched)  # taken first, so that a save during the run counts
        watched.update(run())
        seen = _state(watched) | before
        click.echo("Watching for changes. Ctrl-C ends it.", err=True)
        while (state := _state(watched)) == seen:
            time.sleep(_POLL_SECONDS)
        while state != seen:  # an editor may save in several moves
            time.sleep(_POLL_SECONDS / 2)
            seen, state = state, _state(watched)
        click.clear()


def _state(paths: Iterable[str]) -> dict[str, tuple[int, int]]:
    state = {}
    for path in paths:
        with contextlib.suppress(OSError, ProofcheckError):
            for file in documents_in(path) if os.path.isdir(path) else [path]:
                status = os.stat(file)
                state[file] = status.st_mtime_ns, status.st_size
    return state


def changes(before: Sequence[DocumentResult], after: Sequence[DocumentResult]) -> list[str]:
    """A line for each step that is new, edited or has another verdict. A step that only moved has none."""
    earlier: dict[str, Sequence[StepResult]] = defaultdict(tuple, {each.document.file: each.steps for each in before})
    lines, removed = [], 0
    for result in after:
        for old, new in _paired(earlier[result.document.file], result.steps):
            if new is None:
                removed += 1
            elif old is None:
                lines.append(heading(new.step.place, "new", new.verdict))
            elif _claim(old) != _claim(new) or old.verdict != new.verdict:
                what = "changed" if _claim(old) == _claim(new) else "edited"
                verdicts = f"still {new.verdict}" if old.verdict == new.verdict else f"{old.verdict} → {new.verdict}"
                lines.append(heading(new.step.place, what, verdicts))
    lines += [f"{counted(removed, 'step')} removed"] if removed else []
    title = "Since the last check:" if lines else "Since the last check, no step and no verdict has changed."
    return [click.style(title, bold=True), *(f"  {line}" for line in lines)]


def _paired(
    old: Sequence[StepResult], new: Sequence[StepResult]
) -> Iterator[tuple[StepResult | None, StepResult | None]]:
    matcher = SequenceMatcher(None, list(map(_claim, old)), list(map(_claim, new)), autojunk=False)
    for _, old_start, old_end, new_start, new_end in matcher.get_opcodes():
        yield from zip_longest(old[old_start:old_end], new[new_start:new_end])


def _claim(result: StepResult) -> tuple[str, str, str]:
    return result.step.lhs, result.step.op, result.step.rhs
