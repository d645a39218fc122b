"""Define the macros that a configuration gives. Where it cannot be read, they become unknown."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from proofcheck.errors import Place, ProofcheckError
from proofcheck.read.files.markdown import markup
from proofcheck.read.files.markdown.settings import UNKNOWN, SettingsError
from proofcheck.read.files.tex.meanings import Macro
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.files.tex.tokens import BRACES, Stream, tokenise
from proofcheck.read.source import Source

_SCRIPT = re.compile(r"<!--|`+|<(pre|code|textarea|script)(\s[^<>]*)?>", re.IGNORECASE)
_RENDERER = re.compile(r"mathjax|katex|renderMathIn", re.IGNORECASE)
_PHYSICS = re.compile(r"""^(?![ \t]*//).*["'](?:\[tex\]/physics|[^"'\s]*physics\.js)["']""", re.MULTILINE)
_REMOTE = re.compile(r"(?:[a-z]+:)?//|.*\{[{%]")
_LIBRARY = re.compile(r"(?:^|/)(?:(?:katex|auto-render|mhchem)\.min|tex-(?:mml|chtml|svg)[\w-]*)\.js")
_CONFIGURATION_BYTES = 1_000_000


class Configuration:
    """The settings of one level: a site's, or a page's, which overrides it."""

    def __init__(self, scanner: Scanner) -> None:
        self.scanner = scanner
        self._defined: dict[str, Macro] = {}
        self._read: set[Path] = set()

    def note(self, place: Place, cause: str) -> None:
        self.scanner.note(f"{place}: {cause}. Give plain definitions with --macros")

    def load(self, path: Path, place: Place | None = None) -> Source | None:
        """A file of the project, unless it was read already. `place` is where it is named."""
        project = self.scanner.project
        if project is None:
            return None
        file = os.path.normpath(project.base / os.path.relpath(path, project.base.resolve()))
        place = place or Place(file)
        try:
            if not os.path.isfile(path):
                raise ProofcheckError(f"{file} was not found")
            if path.resolve() in self._read:
                return None
            self._read.add(path.resolve())
            project.require_inside(path, file, place)
            if path.stat().st_size > _CONFIGURATION_BYTES:
                raise ProofcheckError(f"{file} is past the limit of {_CONFIGURATION_BYTES // 10**6} MB")
            return project.load(file if os.path.isfile(file) and path.samefile(file) else str(path), place)
        except ProofcheckError as error:
            self.scanner.note(f"{error.place or place}: {error.message}, so any macros in it are unknown")
            return None

    def parse(self, text: str, parser: Callable[[str], object], place: Place) -> object:
        try:
            return parser(text)
        except SettingsError as error:
            self.note(place, f"this configuration was not read, since {error}, so any macros in it are unknown")
            if re.search("macros|math", text, re.IGNORECASE):
                # Any key may name a macro, even one that has a standard meaning.
                for name in re.findall(r"""\b([A-Za-z]+)["']?\]?\s*[:=]""", text):
                    self._forget("\\" + name)
            return None

    def read_file(self, name: object, folder: Path, place: Place) -> None:
        """A script, a TeX preamble or a piece of HTML that a setting names."""
        if not isinstance(name, str):
            self.note(place, "the name of a file cannot be told from this configuration, so its macros are unknown")
        elif _REMOTE.match(name) or _LIBRARY.search(name):  # the renderer itself
            return
        elif source := self.load(folder / name.partition("?")[0].lstrip("/"), place):
            if source.file.endswith((".js", ".mjs")):
                self.read_script(source.text, Place(source.file))
            else:
                self.read_header(source)

    def read_header(self, source: Source) -> None:
        """HTML or TeX that is put on every page."""
        self.read_scripts(source)
        text = re.sub(r"<!--.*?(?:-->|\Z)|<script.*?(?:</script>|\Z)", " ", source.text, flags=re.DOTALL)
        with self._defining(Place(source.file)):
            if source.file.endswith((".tex", ".sty")) and text == source.text and not re.search(r"\$\$|\\\(", text):
                self.scanner.enter(source, self.scanner.scan_definitions)
            else:
                take_definitions(self.scanner, source, re.sub(r"(?m)^[ \t]*%.*", "", text), 0)

    def read_scripts(self, source: Source) -> None:
        """The scripts of a page, but for those in comments and in code."""
        text, position, unclosed = source.text, 0, set()
        while found := _SCRIPT.search(text, position):
            position = found.end()
            closer = f"</{found[1]}>" if found[1] else "-->"
            if found[0][0] == "`":
                position = markup.end_of_code_span(text, found)
            elif closer in unclosed or (end := text.find(closer, position)) < 0:
                unclosed.add(closer)
            else:
                if closer.lower() == "</script>":
                    self._script_element(found[2] or "", text[position:end], source.place(*found.span()))
                position = end

    def _script_element(self, attributes: str, script: str, place: Place) -> None:
        named = re.search(r"""\bsrc\s*=\s*["']([^"']+)""", attributes)
        handler = re.search(r"""\bonload\s*=\s*(?:"([^"]*)"|'([^']*)')""", attributes)
        if named and re.search("math|katex|macro", named[1], re.IGNORECASE):
            self.read_file(named[1], Path(place.file).resolve().parent, place)
        if handler:
            self.read_script(handler[1] or handler[2] or "", place)
        if not re.search(r"math/tex|json|template", attributes):
            self.read_script(script, place)

    def read_script(self, script: str, place: Place) -> None:
        if not _RENDERER.search(script):
            return
        if _PHYSICS.search(script):
            self.scanner.macros.load_physics()
        if re.search(r"\b[Mm]acros?\b|defineMacro", script):
            from proofcheck.read.files.markdown.javascript import macro_tables

            tables = self.parse(script, macro_tables, place)
            for table in tables if isinstance(tables, list) else []:
                self.define(table, place)

    def define(self, table: object, place: Place) -> None:
        """A table of macros, in the form that MathJax, KaTeX or MyST takes."""
        if table is None:
            return
        if not isinstance(table, dict) or UNKNOWN in table:
            self.note(place, "this configuration does not spell out all its macros, so some are unknown")
        with self._defining(place):
            for key, value in table.items() if isinstance(table, dict) else ():
                if key is UNKNOWN:
                    continue
                name = "\\" + str(key).removeprefix("\\")
                if definition := _definition(name, value):
                    self.scanner.macros.expanded(tokenise(definition))
                else:
                    self.note(place, f"the definition of {key} cannot be read, so that macro is unknown")
                    self._forget(name)

    def _forget(self, name: str) -> None:
        if len(name) > 2 or name[1:].isalpha():
            self.scanner.macros.table[name] = Macro((), style="opaque")

    @contextmanager
    def _defining(self, place: Place) -> Iterator[None]:
        """Where two parts of a configuration disagree, which of them holds depends on the output."""
        table = self.scanner.macros.table
        before = dict(table)
        yield
        for name, macro in list(table.items()):
            if macro is not before.get(name) and _spelled(self._defined.setdefault(name, macro)) != _spelled(macro):
                self.note(place, f"{name} is configured in two ways, so that macro is unknown")
                self._forget(name)


def take_definitions(scanner: Scanner, source: Source, text: str, offset: int) -> None:
    """Take in the definitions in a stretch of text, and nothing else."""
    position = 0
    while found := markup.DEFINITION.search(text, position):
        start = found.start()
        position = max(
            found.end(), take_definition(scanner, source, text[start : start + 5_000], offset + start) - offset
        )


def take_definition(scanner: Scanner, source: Source, text: str, offset: int) -> int:
    """Take in the definition that a text starts with, and say where it ends."""
    if (found := markup.DEFINITION.match(text)) and found["physics"]:
        scanner.macros.load_physics()
        return offset + found.end()
    stream = Stream(source, text, offset)
    scanner.macros.handle(next(stream), stream, in_math=False)
    return stream.pending[-1].start if stream.pending else offset + stream.position


def _spelled(macro: Macro) -> tuple[object, ...]:
    return [token.text for token in (*macro.body, *(macro.default or ()))], macro.delimiters, macro.style


def _definition(name: str, value: object) -> str | None:
    """The TeX for a body, for `[body, count]` or `[body, count, default]`, or for MyST's `{macro: body}`."""
    if isinstance(value, dict):
        value = value.get("macro")
    body, *rest = value if isinstance(value, list) and value else [value]
    if not isinstance(body, str) or not _is_whole(body) or not re.fullmatch(r"\\(?:[A-Za-z]+|.)", name):
        return None
    used = max(map(int, re.findall(r"(?<![\\#])#([1-9])", body)), default=0)
    count = str(rest[0]) if rest and isinstance(rest[0], int | str) else "" if rest else str(used)
    if not re.fullmatch("[0-9]", count) or int(count) < used or len(rest) > 2:
        return None
    if len(rest) < 2:
        return rf"\gdef{name}{''.join(f'#{number + 1}' for number in range(int(count)))}{{{body}}}"
    if not isinstance(rest[1], str) or not _is_whole(rest[1]) or "]" in rest[1]:
        return None
    return rf"\renewcommand{{{name}}}[{count}][{rest[1]}]{{{body}}}"


def _is_whole(body: str) -> bool:
    r"""Whether a body is balanced, and has no trace of a backslash that was not doubled, as in "\frac"."""
    depth = 0
    for mark in re.findall(r"\\.|[{}%\\]", body, re.DOTALL):
        depth += BRACES.get(mark, 0)
        if depth < 0 or mark in ("%", "\\"):
            return False
    return depth == 0 and not re.search(r"[\0-\x08\x0b-\x1f\ud800-\udfff]|\t[a-z]", body)
