"""Follow the includes of Quarto, MyST, MkDocs and Jekyll, which may each ask for a part of a file."""

from __future__ import annotations

import os
import re
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from proofcheck.errors import Place
from proofcheck.read.files.markdown.escapes import blanked
from proofcheck.read.files.markdown.sites import Site
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.source import Source

_UNFOLLOWED = ("lines", "start-at", "end-at", "parser")
_SELECTING = {*_UNFOLLOWED, "start-line", "end-line", "start-after", "end-before", "section"}
_SNIPPET = re.compile(r"(?P<name>.*?)(?::(?P<first>\d{0,9})(?::(?P<last>\d{0,9}))?|:(?P<section>[A-Za-z][\w-]*))?")


def include(scanner: Scanner, name: str, options: dict[str, str], place: Place, scan: Callable[[Source], None]) -> None:
    """`options` are those of MyST's include directive."""

    def scan_part(source: Source) -> None:
        part = _part(source.text, options)
        if scanner.project and options.keys() & _SELECTING:
            scanner.project.excerpted.add(source.file)
        if part is None:
            cause = f"cannot tell which part of {name} is included, so its displays were not checked"
            scanner.note(f"{place}: {cause}", incomplete=True)
        else:
            scan(replace(source, text=blanked(source.text[: part[0]]) + source.text[part[0] : part[1]]))

    scanner.include(name, "", place, scan_part, needed=True)


def include_snippet(scanner: Scanner, site: Site, text: str, place: Place, scan: Callable[[Source], None]) -> None:
    """A snippet of PyMdown: `file.md`, `file.md:3:9` or `file.md:section`."""
    found = _SNIPPET.fullmatch(text)
    assert found
    name, options = found["name"], {}
    if found["first"]:
        options["start-line"] = str(max(0, int(found["first"]) - 1))
    if found["last"]:
        options["end-line"] = found["last"]
    if found["section"]:
        options["section"] = found["section"]
    if re.search(r":[\d:,-]*$", name):
        name, options = name.partition(":")[0], {"lines": text}
    paths = (folder / name for folder in site.snippet_folders)
    if scanner.project and (path := next(filter(os.path.isfile, paths), None)):
        name = os.path.relpath(path, Path(scanner.project.base).resolve())
    include(scanner, name, options, place, scan)


def _part(text: str, options: dict[str, str]) -> tuple[int, int] | None:
    first, last = options.get("start-line", "0"), options.get("end-line", str(len(text)))
    if any(key in options for key in _UNFOLLOWED) or not re.fullmatch(r"\d{1,9} \d{1,9}", f"{first} {last}"):
        return None
    lines = text.split("\n")
    start, end = (sum(len(line) + 1 for line in lines[: int(row)]) for row in (first, last))
    after, before = (re.escape(options.get(key, "")) for key in ("start-after", "end-before"))
    if "section" in options:
        after, before = (rf"(?m)^.*8<-+[ \t]+\[ *{edge} *: *{options['section']} *\].*" for edge in ("start", "end"))
    if (opening := re.compile(after).search(text, start, end)) is None:
        return None
    if not before:
        return opening.end(), end
    closing = re.compile(before).search(text, opening.end(), end)
    return (opening.end(), closing.start()) if closing else None
