"""Where a document's files are looked for, and the folder that they must stay in."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from proofcheck.errors import Place, ProofcheckError
from proofcheck.read import limits
from proofcheck.read.source import Source, is_file, load

TEX_SUFFIXES = (".tex", ".ltx")
SUFFIXES = (*TEX_SUFFIXES, ".md", ".markdown", ".qmd", ".rmd", ".txt", ".ipynb")
PROJECT_MARKS = ("pyproject.toml", ".git", "_quarto.yml", ".latexmkrc", "latexmkrc")
_SITE_MARKS = ("_quarto.yml", "_quarto.yaml", "myst.yml", "_toc.yml", "conf.py")


class OutsideError(ProofcheckError):
    """A file lies outside the project, and is not read."""


class Project:
    def __init__(self, file: str, include_root: str | None) -> None:
        if include_root is not None and not Path(include_root).is_dir():
            raise ProofcheckError(f"--include-root names {include_root}, which is not a folder")
        self._named = file
        self.base = Path(file).parent  # TeX looks for every file from the main one's folder
        self.folders = [_folder_with(PROJECT_MARKS, self.base.resolve()) or self.base.resolve()]
        self.folders += [Path(include_root).resolve()] if include_root is not None else []
        self.files: dict[str, None] = {}
        self.excerpted: set[str] = set()  # those of which only a part was asked for
        self._imports: list[Path] = []  # the folder of each open \import, innermost first
        self._reads = 0

    def load(self, file: str, place: Place | None = None) -> Source:
        self._reads += 1
        if self._reads > limits.INCLUDES:
            raise ProofcheckError(f"the document includes files past the limit of {limits.INCLUDES:,} times", place)
        self.files[file] = None
        return load(file, place)

    def find(self, name: str, suffix: str, place: Place, input_path: Sequence[str] = ()) -> str | None:
        """The file that an include names. `suffix` is the one that TeX would add, and is empty in Markdown."""
        if not suffix and name.startswith("/"):
            site = _folder_with(_SITE_MARKS, self.base.resolve()) or self.folders[0]
            name = os.path.relpath(site / name.lstrip("/"), self.base.resolve())
        elif os.path.isabs(name):
            return self._first([self.base], os.path.relpath(name, self.base), suffix, place)
        listed = [self.base / folder for folder in input_path]
        folders = [*self._imports, self.base, *listed, Path(place.file).parent, *self.folders[1:]]
        return self._first(folders, name, suffix, place)

    def _first(self, folders: Sequence[Path], name: str, suffix: str, place: Place) -> str | None:
        names = [name] if name.endswith(suffix) else [name + suffix, name] if suffix == ".tex" else [name + suffix]
        for path in (folder / each for folder in folders for each in names):
            if is_file(path):
                self.require_inside(path, name, place)
                # A chapter that its root includes keeps the name that it was given.
                return self._named if path.resolve() == Path(self._named).resolve() else tidied(path)
        return None

    @contextmanager
    def importing(self, folder: str, *, relative: bool) -> Iterator[Path]:
        r"""While a file of \import is read, its folder is searched first. That of \subimport extends the last one."""
        path = (self._imports[0] if relative and self._imports else self.base) / folder
        if relative and not os.path.isdir(path):
            path = self.base / folder  # older versions of `subfiles` start every path from the main file
        self._imports.insert(0, path)
        try:
            yield path
        finally:
            del self._imports[0]

    def is_inside(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(folder) for folder in self.folders)

    def require_inside(self, path: Path, name: str, place: Place) -> None:
        if not self.is_inside(path):
            cause = f"{name} lies outside the project folder {self.folders[0]}"
            raise OutsideError(f"{cause} (to allow it, name a folder that holds it with --include-root)", place)


def _folder_with(marks: Sequence[str], start: Path) -> Path | None:
    return next((f for f in (start, *start.parents) if any(os.path.exists(f / mark) for mark in marks)), None)


def tidied(path: Path) -> str:
    short = os.path.normpath(path)
    return short if Path(short).resolve() == path.resolve() else str(path)
