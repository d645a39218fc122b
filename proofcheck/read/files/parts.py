"""Which files are documents, and which are parts of another."""

from __future__ import annotations

import os
import re
from contextlib import suppress
from functools import lru_cache, partial
from pathlib import Path
from typing import NoReturn

from proofcheck.errors import ProofcheckError
from proofcheck.read.files.project import SUFFIXES, TEX_SUFFIXES, OutsideError, Project, tidied
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.source import Source, buffer_of, is_file, load

_ROOT = re.compile(r"^[ \t]*%[ \t]*!\s*tex[ \t]+root[ \t]*=[ \t]*(\S[^\n]*?)[ \t]*$", re.IGNORECASE | re.MULTILINE)
_PARENT = re.compile(r"^[ \t]*\\documentclass\[([^\]\n]+)\]\{subfiles\}", re.MULTILINE)
_MAIN = re.compile(r"^[^%\n]*\\(documentclass|begin\{document\})", re.MULTILINE)
_MAY_INCLUDE = re.compile(
    r"\\(sub)?(input|include(?!graphics)|import|file)|\\InputIf|[{<%-]\s*include|--8<--|\bchild\s*="
)
_LOOKS_LIKE_TEX = re.compile(r"^\s*(\\documentclass|\\begin\{document\}|%+\s*pc:)", re.MULTILINE)
_GENERATED = ("node_modules", "__pycache__", "site-packages", "_site", "_build", "_freeze")


def scan_by_suffix(scanner: Scanner, source: Source) -> None:
    suffix = Path(source.file).suffix.lower()
    if suffix in TEX_SUFFIXES or (suffix == ".txt" and _LOOKS_LIKE_TEX.search(source.text)):
        scanner.scan(source)
    elif suffix in SUFFIXES:
        from proofcheck.read.files.markdown.documents import scan_markdown  # slow to load, and TeX does without it

        scan_markdown(scanner, source, suffix)
    else:
        raise ProofcheckError(f"cannot tell the format of {source.file}: its name must end in {', '.join(SUFFIXES)}")


def documents_in(folder: str) -> list[str]:
    """The documents under a folder, but for those that another of them includes."""
    found: list[Path] = []
    for parent, folders, files in os.walk(folder, onerror=_refuse_folder):
        if "pyvenv.cfg" in files:
            folders.clear()
            continue
        folders[:] = sorted(name for name in folders if not name.startswith(".") and name not in _GENERATED)
        found += [Path(parent, name) for name in sorted(files) if name.lower().endswith(SUFFIXES) and name[0] != "."]
    parts = {path.resolve(): included_by(path) for path in found}
    # Only a file that nothing includes speaks for its parts. So a cycle stays, and reading it reports the cycle.
    included = {part for own in parts.values() for part in own}
    inside = {part for path, own in parts.items() if path not in included for part in own}
    return [str(path) for path in found if path.resolve() not in inside]


def _refuse_folder(error: OSError) -> NoReturn:
    cause = (error.strerror or "it cannot be listed").lower()
    raise ProofcheckError(f"cannot read the folder {error.filename}: {cause}. Make it readable, or name the others")


def included_by(main: Path) -> set[Path]:
    """The other files that a document includes whole, up to its first error."""
    project = Project(str(main), None)
    with suppress(ProofcheckError):
        source = load(str(main))
        if _MAY_INCLUDE.search(source.text):
            scanner = Scanner(project)
            scanner.enter(source, partial(scan_by_suffix, scanner))
    return {Path(file).resolve() for file in project.files.keys() - project.excerpted} - {main.resolve()}


def root_of(source: Source, project: Project, scanner: Scanner) -> Source | None:
    """The main file of a chapter: the one that it names, or else the one in the project that includes it."""
    chapter = Path(source.file).resolve()
    named = _ROOT.search(source.text, 0, 4_000) or _PARENT.search(source.text, 0, 4_000)
    if named is None:
        roots = [] if _MAIN.search(source.text) else _roots_including(chapter, project)
        if len(roots) > 1:
            cause = f"{source.file} is a part of {' and of '.join(map(str, roots))}, so it was read without either"
            scanner.note(f"{cause}: name one in a line `% !TeX root = FILE`", incomplete=True)
        if len(roots) != 1:
            return None
        project.base = roots[0].parent
        return project.load(str(roots[0]))
    place, name = source.place(*named.span(1)), named[1].strip('"')
    path = project.base / (name if name.lower().endswith(TEX_SUFFIXES) else name + ".tex")
    lost = "so this file was checked without its macros and directives"
    if not is_file(path):
        scanner.note(f"{place}: the root file {tidied(path)} was not found, {lost}", incomplete=True)
        return None
    if path.resolve() == chapter:
        return None
    # The main file's folder is the project's, if the chapter lies in it and is one of its parts.
    if chapter.is_relative_to(path.resolve().parent) and not project.is_inside(path) and chapter in included_by(path):
        project.folders[0] = path.resolve().parent
    try:
        project.require_inside(path, name, place)
    except OutsideError as error:
        scanner.note(f"{place}: the root file {error.message}, {lost}", incomplete=True)
        return None
    project.base = Path(tidied(path)).parent
    return project.load(tidied(path), place)


def _roots_including(chapter: Path, project: Project) -> list[Path]:
    """The main files that include a chapter, from the nearest folder of the project above it that has any."""
    for folder in filter(project.is_inside, chapter.parents):
        nearby = Path(tidied(project.base / os.path.relpath(folder, project.base.resolve())))
        if roots := [path for path in _main_files(nearby, project) if chapter in included_by(path)]:
            return roots
    return []


def _main_files(folder: Path, project: Project) -> list[Path]:
    found: list[Path] = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if not entry.name.lower().endswith(TEX_SUFFIXES) or not entry.is_file():
                continue
            if not entry.is_symlink() or project.is_inside(Path(entry.path)):
                status = entry.stat()
                version = status.st_mtime_ns, status.st_size, hash(buffer_of(entry.path))
                if _may_be_root(os.path.abspath(entry.path), *version):
                    found.append(folder / entry.name)
    return sorted(found)


@lru_cache(maxsize=4096)
def _may_be_root(file: str, *version: int) -> bool:
    """Remembered, since each file of a folder asks about all the others."""
    try:
        text = load(file).text
    except ProofcheckError:
        return False
    return bool(_MAIN.search(text) and _MAY_INCLUDE.search(text)) and not _PARENT.search(text)
