"""The files that belong to a document, and the folder that they must stay in."""

from __future__ import annotations

import os
import re
from pathlib import Path

from proofcheck.errors import Place, ProofcheckError
from proofcheck.read import limits
from proofcheck.read.source import Source, load

SUFFIXES = (".tex", ".md", ".qmd", ".txt", ".ipynb")
_ROOT = re.compile(r"^[ \t]*%[ \t]*!\s*tex[ \t]+root[ \t]*=[ \t]*(\S[^\n]*?)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_PARENT = re.compile(r"^[ \t]*\\documentclass\[([^\]\n]+)\]\{subfiles\}", re.MULTILINE)
_INCLUDE = re.compile(r"%[^\n]*|\\(?:input|include|subfile)\s*\{([^{}]+)\}|\{\{<\s*include\s+(\S+)\s*>\}\}")
_GENERATED = ("node_modules", "__pycache__", "site-packages", "_site", "_build", "_freeze")


class Project:
    def __init__(self, file: str, include_root: str | None) -> None:
        if include_root is not None and not Path(include_root).is_dir():
            raise ProofcheckError(f"--include-root names {include_root}, which is not a folder")
        self.base = Path(file).parent  # TeX looks for every file from the main one's folder
        self.folders = [_project_folder(self.base.resolve())]
        self.folders += [Path(include_root).resolve()] if include_root is not None else []
        self.files: dict[str, None] = {}
        self._reads = 0

    def load(self, file: str, place: Place | None = None) -> Source:
        self._reads += 1
        if self._reads > limits.INCLUDES:
            raise ProofcheckError(f"the document includes files past the limit of {limits.INCLUDES:,} times", place)
        self.files[file] = None
        return load(file, place)

    def find(self, name: str, suffix: str, place: Place) -> str | None:
        """The file that an include names. Its own folder's neighbours are tried after the main file's."""
        folders = dict.fromkeys([self.base, Path(place.file).parent, *self.folders[1:]])
        names = [name] if name.endswith(suffix) else [name + suffix, name] if suffix == ".tex" else [name + suffix]
        for path in (folder / each for folder in folders for each in names):
            if os.path.isfile(path):
                self._require_inside(path, name, place)
                return _tidied(path)
        return None

    def root_of(self, source: Source) -> Source | None:
        """The main file that a chapter names."""
        named = _ROOT.search(source.text, 0, 4_000) or _PARENT.search(source.text, 0, 4_000)
        if named is None:
            return None
        place = source.place(*named.span(1))
        name = named[1].strip('"')
        path = self.base / (name if name.endswith(".tex") else name + ".tex")
        if not os.path.isfile(path):
            raise ProofcheckError(f"the root file {_tidied(path)} does not exist: correct this line", place)
        if path.resolve() == Path(source.file).resolve():
            return None
        # The main file's folder is the project's, if the chapter lies in it and is one of its parts.
        above = self.base.resolve().is_relative_to(path.resolve().parent)
        if above and not self._is_inside(path) and Path(source.file).resolve() in included_by(path):
            self.folders[0] = path.resolve().parent
        self._require_inside(path, name, place)
        self.base = Path(_tidied(path)).parent
        return self.load(_tidied(path), place)

    def _is_inside(self, path: Path) -> bool:
        return any(path.resolve().is_relative_to(folder) for folder in self.folders)

    def _require_inside(self, path: Path, name: str, place: Place) -> None:
        if not self._is_inside(path):
            cause = f"{name} lies outside the project folder {self.folders[0]}"
            raise ProofcheckError(f"{cause}: to allow it, name a folder that holds it with --include-root", place)


def documents_in(folder: str) -> list[str]:
    """The documents under a folder, but for those that another of them includes."""
    found: list[Path] = []
    for parent, folders, files in os.walk(folder):
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _GENERATED)
        found += [Path(parent, name) for name in sorted(files) if name.lower().endswith(SUFFIXES) and name[0] != "."]
    parts = {path: included_by(path) for path in found if path.suffix in (".tex", ".qmd")}
    # Files that include each other stay, so that reading them reports the cycle.
    inside = {part for path, own in parts.items() if path.resolve() not in own for part in own}
    return [str(path) for path in found if path.resolve() not in inside]


def included_by(main: Path) -> set[Path]:
    """The files under a main file's folder that it names, directly or not."""
    found: set[Path] = set()
    pending = [main]
    while pending and len(found) < limits.INCLUDES:
        path = pending.pop()
        try:
            text = load(str(path)).text
        except ProofcheckError:
            continue
        for name in filter(None, (match[1] or match[2] for match in _INCLUDE.finditer(text))):
            options = (folder / (name.strip() + end) for folder in (main.parent, path.parent) for end in (".tex", ""))
            part = next((option.resolve() for option in options if os.path.isfile(option)), None)
            if part and part not in found and part.is_relative_to(main.resolve().parent):
                found.add(part)
                pending.append(part)
    return found


def _project_folder(folder: Path) -> Path:
    marks = ("pyproject.toml", ".git", "_quarto.yml", ".latexmkrc", "latexmkrc")
    return next((f for f in (folder, *folder.parents) if any(os.path.exists(f / mark) for mark in marks)), folder)


def _tidied(path: Path) -> str:
    short = os.path.normpath(path)
    return short if Path(short).resolve() == path.resolve() else str(path)
