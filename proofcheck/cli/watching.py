"""Run again on every save. Polling a few files works alike for every editor, container and network drive."""

import contextlib
import os
import time
from collections.abc import Callable, Iterable, Sequence
from typing import NoReturn

import click

from proofcheck.errors import ProofcheckError
from proofcheck.read import documents_in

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
