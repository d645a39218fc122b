"""Where a command writes: which files it may replace, and what it says afterwards."""

from __future__ import annotations

import functools
import os
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from proofcheck.errors import ProofcheckError
from proofcheck.files import refuse_to_overwrite, write_whole

if TYPE_CHECKING:
    from proofcheck.check import DocumentResult

# How our outputs open. Files of every release must match, so a pattern is never removed.
_PAGE = re.compile(rb"\s*<!DOCTYPE html>.*<title>proofcheck: .*<h1>proofcheck (report|review)</h1>", re.DOTALL)
_MATPLOTLIB_PDF = rb"%PDF-1\.[0-9]\n%\xac\xdc \xab\xba\n"  # a paper that includes a plot holds its mark too
_OURS = (
    _PAGE,
    re.compile(rb"% Written by `proofcheck latex`\."),
    re.compile(rb'"""Property-based tests of a derivation, written by `proofcheck tests`\.'),
    re.compile(rb"(\x89PNG|<\?xml).{,1000}Drawn by proofcheck gnn", re.DOTALL),
    re.compile(_MATPLOTLIB_PDF + rb".*Drawn by proofcheck gnn", re.DOTALL),
    # Plots of 0.1.0 have no mark. They are Matplotlib's, with one or three rows of panels of our size.
    re.compile(rb"\x89PNG.{8}IHDR\0\0\x04\x92\0\0(\x01\xba|\x05\x2e).{13}tEXtSoftware\0Matplotlib", re.DOTALL),
    re.compile(_MATPLOTLIB_PDF + rb".*/MediaBox \[ 0 0 648 (244\.8|734\.4) \]", re.DOTALL),
    re.compile(rb'<\?xml.*width="648pt".*<!-- change in the output -->.*<!-- depth \(layers\) -->', re.DOTALL),
)
_BYTES_TO_RECOGNISE = 2**20

force_option = click.option("--force", is_flag=True, help="Replace a file that proofcheck did not write.")


def check_replaceable(path: str | Path, inputs: Iterable[str | Path], *, force: bool) -> None:
    """Call it before the work, to fail early."""
    refuse_to_overwrite(path, inputs)
    if os.path.isfile(path) and os.path.getsize(path) and not force and not _opens_as(path, _OURS):
        raise ProofcheckError(f"proofcheck did not write {path}: choose another name, or pass --force to replace it")


@dataclass(frozen=True)
class Output:
    path: str  # "-" for standard output
    force: bool

    def check(self, inputs: Iterable[str], *, all_were_read: bool = True) -> None:
        if self.path == "-":
            return
        # A document that failed half-way may include any file but a page of ours.
        if not all_were_read and os.path.isfile(self.path) and not _opens_as(self.path, [_PAGE]):
            refuse_to_overwrite(self.path, inputs)
            raise ProofcheckError(
                f"the output {self.path} may be part of a document that could not be read: choose another name, "
                "or mend that document first"
            )
        check_replaceable(self.path, inputs, force=self.force)

    def deliver(self, content: str, results: Sequence[DocumentResult]) -> None:
        from proofcheck.report.phrases import summary

        self.write(content, summary(results), {result.document.file: result.notes for result in results})

    def write(self, content: str, said: str, notes: Mapping[str, Sequence[str]]) -> None:
        """Write the output, and say what it holds and what each file's notes are."""
        from proofcheck.report.console import harmless, print_notes

        if self.path == "-":
            click.echo(content.encode(errors="replace"), nl=False)
        else:
            write_whole(self.path, content)
            said = f"Wrote {harmless(self.path)}. {said}"
        for file, own in notes.items():
            print_notes(file, own)
        click.echo(said, err=True)


def output_options(example: str) -> Callable[[Callable[..., None]], Callable[..., None]]:
    """Passes the command one `output` argument."""

    def decorate(command: Callable[..., None]) -> Callable[..., None]:
        @click.option(
            "--output", "-o", default="-", metavar=example, help="Where to write. By default, standard output."
        )
        @force_option
        @functools.wraps(command)
        def wrapped(output: str, force: bool, **rest: Any) -> None:
            command(output=Output(output, force), **rest)

        return wrapped

    return decorate


def _opens_as(path: str | Path, patterns: Iterable[re.Pattern[bytes]]) -> bool:
    try:
        with open(path, "rb") as file:
            opening = file.read(_BYTES_TO_RECOGNISE)
    except OSError:
        return False
    return any(pattern.match(opening) for pattern in patterns)
