"""The options that several commands share. Heavy modules are imported late, so that --help stays quick."""

from __future__ import annotations

import atexit
import functools
import gc
import importlib
import os
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from proofcheck.cli.outputs import Output
from proofcheck.errors import Place, ProofcheckError
from proofcheck.project import Project, find_project

if TYPE_CHECKING:
    from proofcheck.check import DocumentResult, StepResult
    from proofcheck.claims.steps import Document

_OBJECTS_BETWEEN_COLLECTIONS = 1_000_000


@dataclass(frozen=True)
class Reading:
    context_file: str | None
    macros: tuple[str, ...]
    include_root: str | None
    project: Project

    @property
    def options(self) -> dict[str, Any]:
        """As the readers take them."""
        return {"context_file": self.context_file, "macros": self.macros, "include_root": self.include_root}

    def load(self, path: str) -> Document:
        from proofcheck.api.sources import load

        return load(path, **self.options)

    def load_to_write(self, path: str, output: Output) -> Document:
        """The one document that `output` is to be made from."""
        from proofcheck.report.console import print_notes

        document = self.load(path)
        if not document.steps:
            print_notes(path, document.notes)
            raise ProofcheckError("there is no step to write: put a relation in a displayed formula", Place(path))
        output.check(self.inputs([document]))
        return document

    def files_in(self, paths: Sequence[str]) -> tuple[list[str], list[ProofcheckError]]:
        files, errors = [], []
        for path in paths:
            try:
                files += _documents_in(path) if os.path.isdir(path) else [path]
            except ProofcheckError as error:
                errors.append(error)
        return list(dict.fromkeys(files)), errors

    def load_all(self, paths: Sequence[str]) -> tuple[list[Document], list[ProofcheckError]]:
        """Files and folders. A file that cannot be read does not stop the others."""
        documents = []
        files, errors = self.files_in(paths)
        for file in files:
            try:
                documents.append(self.load(file))
            except ProofcheckError as error:
                errors.append(error)
        return documents, list({str(error): error for error in errors}.values())

    def or_project(self, paths: tuple[str, ...]) -> tuple[str, ...]:
        if not (paths or self.project.paths):
            raise click.UsageError("name a PATH, or set paths under [tool.proofcheck] in pyproject.toml")
        return paths or self.project.paths

    def inputs(self, documents: Sequence[Document], errors: Sequence[ProofcheckError] = ()) -> list[str]:
        """Every file that went into these documents, or caused one of these errors."""
        from proofcheck.api.sources import files_of

        named = [file for file in (self.project.file, self.context_file, *self.macros) if file]
        named += [error.place.file for error in errors if error.place]
        return named + [file for document in documents for file in files_of(document)]


@dataclass(frozen=True)
class Checking:
    seed: int
    instances: int
    jobs: int | None
    no_cache: bool

    def check(
        self, documents: Sequence[Document], *, diagnose: bool = True, outlines: bool = False, arguments: bool = False
    ) -> list[DocumentResult]:
        from proofcheck.check import Cache, Settings, check_documents
        from proofcheck.report.console import counted
        from proofcheck.report.progress import Progress
        from proofcheck.report.text import headline

        def found(document: Document, position: int, result: StepResult) -> None:
            if result.verdict == "refuted":
                progress.wrong(result.step.place, result.verdict, headline(result))

        cache = None if self.no_cache else Cache(cache_folder())
        settings = Settings(self.seed, self.instances, diagnose, outlines, arguments)
        with Progress(f"checking {counted(sum(len(document.steps) for document in documents), 'step')}") as progress:
            results = check_documents(
                documents,
                settings,
                jobs=self.jobs,
                cache=cache,
                progress=progress.show,
                begin=lambda step: progress.begin(step.place),
                found=found,
            )
        if cache:
            cache.prune()
        return results


def cache_folder() -> Path:
    from platformdirs import user_cache_dir

    return Path(os.environ.get("PROOFCHECK_CACHE_DIR") or user_cache_dir("proofcheck"))


def _documents_in(folder: str) -> list[str]:
    from proofcheck.read import documents_in

    if found := documents_in(folder):
        return found
    raise ProofcheckError(f"the folder {folder} holds no document: name each .py derivation itself, since it is run")


def reading_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command one `reading` argument."""

    @click.option("--context", metavar="FILE", help="Read directives from FILE first, one a line.")
    @click.option("--macros", metavar="FILE", multiple=True, help="Read macro definitions from FILE. Repeatable.")
    @click.option("--include-root", metavar="DIR", help="Follow includes anywhere inside DIR.")
    @functools.wraps(command)
    def wrapped(context: str | None, macros: tuple[str, ...], include_root: str | None, **rest: Any) -> None:
        project = find_project()
        root = include_root or project.include_root
        command(reading=Reading(context or project.context, (*project.macros, *macros), root, project), **rest)

    return wrapped


def checking_options(command: Callable[..., None]) -> Callable[..., None]:
    """Passes the command one `checking` argument."""
    natural, positive, enough = click.IntRange(min=0), click.IntRange(min=1), click.IntRange(1, 100_000)

    @click.option("--seed", type=natural, default=0, metavar="N", help="Seed of the random instances.")
    @click.option("--instances", type=enough, default=200, metavar="N", help="Least number of instances a step.")
    @click.option("--jobs", "-j", type=positive, metavar="N", help="Worker processes. By default, one a core.")
    @click.option("--no-cache", is_flag=True, help="Neither read nor write the cache.")
    @functools.wraps(command)
    def wrapped(seed: int, instances: int, jobs: int | None, no_cache: bool, **rest: Any) -> None:
        prepare_process()
        command(checking=Checking(seed, instances, jobs, no_cache), **rest)

    return wrapped


@functools.cache
def prepare_process() -> None:
    # Our matrices are tiny, and BLAS threads would only compete with the workers.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Modules and terms are many and long-lived, so collections among them, and the one at exit, find almost nothing.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    importlib.import_module("proofcheck.check")
    gc.freeze()
    atexit.register(gc.freeze)
    # Hypothesis asks the collector who owns its generator, and a frozen owner is not found.
    warnings.filterwarnings("ignore", "It looks like `register_random` was passed an object that could be garbage")
