"""Find the displays and directives of a TeX document, through its macros and includes."""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from proofcheck.errors import Place, ProofcheckError
from proofcheck.read import limits
from proofcheck.read.events import Boundary, Directive, Display, Event, Prose, ProseKind, boundaries
from proofcheck.read.files.project import OutsideError, Project
from proofcheck.read.files.tex import preludes
from proofcheck.read.files.tex.displays import as_cases, doubled, ends_display, mark_undecided
from proofcheck.read.files.tex.macros import DISPLAYS, VERBATIM_COMMANDS, Macros
from proofcheck.read.files.tex.packages import SETUP, Packages, items
from proofcheck.read.files.tex.programming import branches_of
from proofcheck.read.files.tex.tokens import BRACES, DIRECTIVE, PARAGRAPH, Stream, text_of
from proofcheck.read.files.tex.unfollowed import DISPLAY_OPENERS
from proofcheck.read.source import Source, Token
from proofcheck.read.vocabulary import REFERENCES, commands, words

_VERBATIM = words("verbatim Verbatim lstlisting minted comment alltt filecontents tikzpicture pycode")
_IMPORTS = commands("import subimport inputfrom subinputfrom includefrom subincludefrom")
_SUBFILES = commands("subfile subfileinclude")
_INCLUDES = commands("input include @input @@input includestandalone") | _IMPORTS | _SUBFILES
_BUILT_IN = words("amsmath amsthm mathtools etoolbox ifthen")  # a copy beside the document is not read
# Any other package that is not beside the document is taken to be one of TeX's own.
_OWN_MACROS = re.compile(r"(my|math)?[-_]?(macros?|defs|commands|notations?|preamble|shortcuts)", re.IGNORECASE)
_SKIPPING_PREAMBLES = words("standalone docmute")  # under these, TeX passes over the preamble of an included file
_PICTURES = (".pdf_tex", ".pgf", ".tikz", ".bbl", ".pdf_t", ".eps_tex")
# Files of TeX itself that papers load with \input.
_DISTRIBUTED = words("glyphtounicode xy xypic epsf psfig amssym pdfcolor")
_CLASSES = commands("documentclass LoadClass LoadClassWithOptions")
_PACKAGES = commands("usepackage RequirePackage RequirePackageWithOptions") | _CLASSES
_HEADINGS = commands("part chapter section subsection subsubsection")
_SECTION_OF_PROOF = re.compile(r"\W*(?:[A-Za-z]+ )?[Pp]roof of[^\\]{0,30}\\[A-Za-z]*ref\s*\{([^{},]*)\}")
_PARAGRAPHS = commands("par item paragraph frametitle rule hrule vspace smallskip medskip bigskip newpage clearpage")
# How many arguments of a command are lengths, keys or colours, and no words.
_UNWORDED = {r"\rule": 2} | dict.fromkeys(commands("vspace hspace color textcolor index cite citep citet"), 1)
_CLASS = re.compile(r"^[^%\n]*\\documentclass", re.MULTILINE)
_VERB = re.compile(r"\*?(?:\[[^\]\n]*\])?(?:\{[^}\n]*\}|(\S)[^\n]*?\1)")
_PROOF_OF = re.compile(r"\s*\[[^\]]{0,200}?ref\*?\{([^{}]*)\}")
_KEYWORD = re.compile(
    r"\s*((?:integral\s+)?lipschitz\s+filter\b|strongly[\s-]+convex\b|(?:convex|finite)\s+set\b"
    r"|positive[\s-]+(?:semi)?definite\b|[A-Za-z]*)",
    re.IGNORECASE,
)


class Scanner:
    """Gathers a document's events. The Markdown reader hands it what it finds."""

    def __init__(self, project: Project | None = None) -> None:
        self.project = project
        self.macros = Macros(self.note)
        self.events: list[Event] = []
        self.prose: list[Prose] | None = None  # a list, if the text between displays is wanted
        self.notes: list[str] = []
        self._noted: set[str] = set()
        self.incomplete = False  # a part of the document was not read
        self.title = ""
        self.prose_since_display = True
        self.only: Path | None = None  # the one chapter of a root document whose steps are reported
        self.reached = False
        self._open: list[Path] = []
        self._loaded: set[str] = set()
        self._packages = Packages(self.macros)
        self._chapters: list[str] | None = None  # those of \includeonly
        # Their macros may be defined further down. Each has the depth of its group.
        self._early: list[tuple[Directive, int]] = []
        self._in_body = False
        self._theorem = "", 0  # the text that holds the last theorem, and where that begins

    @property
    def _reporting(self) -> bool:
        return self.only is None or self.only in self._open

    def enter(self, source: Source, scan: Callable[[Source], None], place: Place | None = None) -> None:
        path = Path(source.file).resolve()
        if path in self._open:
            cycle = " -> ".join(p.name for p in (*self._open[self._open.index(path) :], path))
            raise ProofcheckError(f"these files include each other in a cycle ({cycle}): remove one include", place)
        if len(self._open) > limits.INCLUDE_DEPTH:
            raise ProofcheckError(f"includes are nested past the limit of {limits.INCLUDE_DEPTH} levels", place)
        self._open.append(path)
        scan(source)
        self._open.pop()
        self.reached |= path == self.only

    def note(self, text: str, *, incomplete: bool = False) -> None:
        if text not in self._noted:
            self._noted.add(text)
            self.notes.append(text)
        if incomplete:
            self.incomplete = True
            self.events.append("gap")

    def keep(self, kind: ProseKind, text: str, tokens: Sequence[Token] = ()) -> None:
        if self.prose is not None and (text or kind != "words"):
            self.prose.append(Prose(kind, text, len(self.events), list(tokens)))

    def include(self, name: str, suffix: str, place: Place, scan: Callable[[Source], None], *, needed: bool) -> None:
        """Read another file. One that is outside the project gets a note, as does a `needed` one that is missing."""
        try:
            file = self.project.find(name, suffix, place, self._input_path()) if self.project else None
        except OutsideError as error:
            self._not_read(error.message, place)
            return
        if self.project and file:
            self.enter(self.project.load(file, place), scan, place)
        elif needed:
            self._not_read(f"{os.path.relpath(name) if suffix and os.path.isabs(name) else name} was not found", place)

    def _not_read(self, cause: str, place: Place) -> None:
        lost = "its displays were not checked, and later steps were read without any macros or directives in it"
        self.macros.meanings.loaded.unseen = True
        self.events.append("gap")
        # A chapter is whole without the chapters before it, but not without the preamble.
        self.note(f"{place}: {cause}, so {lost}", incomplete=self._reporting or not self._in_body)

    def _input_path(self) -> list[str]:
        listed = self.macros.table.get(r"\input@path")
        folders = self.macros.expander.fully_expanded(listed.body) if listed else None
        return re.findall(r"\{([^{}]*)\}", text_of(folders or []))

    def scan_definitions(self, source: Source) -> None:
        """Read a file for its macros alone."""
        events, early, in_body = len(self.events), self._early, self._in_body
        prose, self.prose, self._early = self.prose, None, []
        self.scan(source, definitions_only=True)
        del self.events[events:]
        self.prose, self._early, self._in_body = prose, early, in_body

    def scan(self, source: Source, *, definitions_only: bool = False) -> None:
        macros, meanings = self.macros, self.macros.meanings
        meanings.loaded.has_preamble |= not definitions_only and bool(_CLASS.search(source.text))
        grouping, macros.grouping = macros.grouping, True
        level, guesses = macros.conditionals.level, len(meanings.branchings)
        stream = Stream(source)
        self._prose(stream, definitions_only)
        while stream.at_end:
            code, stream = stream.at_end, Stream.of(stream.at_end)
            macros.expander.charge(code[0], len(code), fresh=False)
            self._prose(stream, definitions_only)
        macros.conditionals.close_to(level)
        if meanings.branchings[guesses:]:
            meanings.join(meanings.branchings[guesses])
        macros.grouping = grouping

    def _prose(self, stream: Stream, definitions_only: bool) -> None:
        level = self.macros.conditionals.level
        inline = ""
        text_groups = 0
        formula: list[Token] = []  # from its opening dollar
        while not self.reached:
            if self.prose is None or not inline:
                words = stream.skip_prose()
                self.prose_since_display |= bool(words.strip())
                self.keep("words", words)
            if (token := next(stream, None)) is None:
                return
            text = token.text
            if self.macros.handle(token, stream, in_math=bool(inline)):
                continue
            if text == DIRECTIVE:
                self.events.append(self.directive(source=token.source, start=token.start, end=token.end))
            elif inline:
                text_groups = max(0, text_groups + BRACES.get(text, 0))
                if text == PARAGRAPH or (text == inline and not text_groups) or text == r"\[":
                    inline, text_groups = "", 0
                    self.macros.meanings.close("$")
                    stream.push([token] if text == r"\[" else [])
                    self.keep("formula", _as_typed(formula, token), formula[1:])
                else:
                    formula.append(token)
            elif text == r"\(" or (text == "$" and not doubled(stream)):
                if not definitions_only:
                    inline, formula = "$" if text == "$" else r"\)", [token]
                    self.prose_since_display |= self.prose is not None
                    self.macros.open_group("$")
            elif text in ("$", r"\["):
                if not definitions_only:
                    self.display(stream, "$" if text == "$" else r"\]")
            elif not token.is_command:
                self.keep("words", "" if text in BRACES else text_of([token]))
            elif self._command(token, stream, definitions_only):
                if not self.macros.conditionals.end_file(level, token, keep_definitions=definitions_only):
                    continue
                if text != r"\endinput":
                    return
                stream.end_with_line(token)

    def _command(self, token: Token, stream: Stream, definitions_only: bool) -> bool:
        """Act on a command in prose, and say whether it ends the file."""
        text = token.text
        if self.prose is not None:
            self._keep_command(text, stream)
        if text == r"\begin":
            self._begin(token, stream, definitions_only)
        elif text == r"\end":
            name = stream.word().rstrip("*")
            self.keep("end", self._title_of(name))
            self.events += self._boundaries(name, begins=False)
            return name == "document"
        elif text in VERBATIM_COMMANDS:
            verbatim = None if stream.pending else _VERB.match(stream.text, stream.position)
            stream.position = verbatim.end() if verbatim else stream.position
        elif text in _INCLUDES:
            self._input(token, stream, definitions_only)
        elif text == r"\includeonly":
            self._chapters = None if self.macros.undecided else items(self._file_name(stream))
        elif text == r"\IfFileExists":
            stream.push(branches_of(self._exists(self._file_name(stream), token.place), token, stream))
        elif text == r"\ExecuteMetaData":
            self._not_read(f"{text} is not followed", token.place)
        elif text == r"\documentclass" and self._in_body and self.macros.meanings.loaded.names & _SKIPPING_PREAMBLES:
            body = stream.text.find(r"\begin{document}", stream.position)
            stream.position = max(stream.position, body)
        elif text in _PACKAGES:
            options = items(text_of(stream.optional() or []))
            for name in items(stream.word()):
                self._package(name, options, token)
        elif text in SETUP:
            self._packages.act(token, stream)
        elif text == r"\title" and not self.title:
            stream.optional()
            title = stream.argument() or []
            self.title = text_of(title).strip() if not any(part.is_command for part in title) else ""
        return text == r"\endinput"

    def _keep_command(self, name: str, stream: Stream) -> None:
        """Titles and labels are no part of a sentence."""
        if name in _HEADINGS | REFERENCES | {r"\label"}:
            stream.take("*")
            stream.optional()
            argument = text_of(stream.argument() or [])
            if name in _HEADINGS:
                proved = _SECTION_OF_PROOF.match(argument)
                is_one = proved and "ref" not in argument[proved.end() :]
                self.keep("heading", "".join(proved[1].split()) if proved and is_one else "")
                return
            self.keep("label" if name == r"\label" else "reference", argument)
        for _ in range(_UNWORDED.get(name, 0)):
            stream.take("*")
            while stream.optional() is not None:
                pass
            stream.argument()
        self.keep("words", "\n\n" if name in _PARAGRAPHS else "(ref)" if name in REFERENCES else " ")

    def _begin(self, token: Token, stream: Stream, definitions_only: bool) -> None:
        name = stream.word()
        kind = name.rstrip("*")
        self.keep("begin", self._title_of(kind))
        if kind in DISPLAYS:
            self.display(stream, rf"\end{{{name}}}", environment=kind)
        elif kind in _VERBATIM or kind == "math":
            start = stream.position
            if not stream.skip_environment(name) and not definitions_only:
                self.note(f"{token.place}: this {name} is never closed, so it hides the rest", incomplete=True)
            elif kind == "tikzpicture" and DISPLAY_OPENERS.search(stream.text, start, stream.position):
                self.note(f"{token.place}: the displays in this picture were not checked")
            self.macros.meanings.close(name)
        elif found := self._boundaries(kind, begins=True):
            if "begin theorem" in found:
                self._theorem = stream.text, stream.position
            elif "begin proof" in found and self._proves_another(stream):
                self.events.append("other proof")
            self.events += found
        elif kind == "document":
            # A test that is still open was misread, or chooses between preambles.
            if self.macros.undecided and not self._in_body and len(self._open) <= 1:
                self.macros.conditionals.close_to(0)
            groups = self.macros.meanings.groups
            if groups and groups[-1].kind == "subfile" and self._open[-1] != self.only:
                # A subfile's own preamble counts only when it is typeset alone.
                self.macros.meanings.close("subfile")
                self.macros.open_group("subfile")
            self._in_body = True
            stream.push(self._packages.begin_document())

    def _boundaries(self, name: str, *, begins: bool) -> list[Boundary]:
        found = [*boundaries(name, begins=begins), *boundaries(self._title_of(name), begins=begins)]
        # An environment named `prop` may be titled "Assumption", and its displays are then never refuted.
        return sorted(found, key=lambda boundary: boundary.endswith("theorem"))[:1]

    def _proves_another(self, stream: Stream) -> bool:
        r"""As in \begin{proof}[Proof of Theorem~\ref{main}], where the last theorem has no such label."""
        title = None if stream.pending else _PROOF_OF.match(stream.text, stream.position)
        if title is None:
            return False
        text, start = self._theorem
        statement = text[start : stream.position if text is stream.text else None]
        return rf"\label{{{title[1]}}}" not in statement

    def _title_of(self, environment: str) -> str:
        r"""The last word that \newtheorem prints for it, or else its name."""
        return self.macros.meanings.titles.get(environment, "").rpartition(" ")[2] or environment

    def _exists(self, name: str, place: Place) -> bool | None:
        try:
            found = self.project and self.project.find(name, ".tex", place, self._input_path())
        except OutsideError:
            return None
        # TeX's own folders may hold a package or a font.
        return True if found else False if self.project and re.fullmatch(r"[^\\.]*(\.tex)?", name) else None

    def _input(self, command: Token, stream: Stream, definitions_only: bool) -> None:
        text, place = command.text, command.place
        if text in _IMPORTS:
            stream.take("*")
        elif text == r"\includestandalone":
            stream.optional()
        folder = self._file_name(stream) if text in _IMPORTS else ""
        name = self._file_name(stream)
        if not name or "#" in name or Path(name).suffix in _PICTURES:
            return
        if text == r"\include" and self._chapters is not None and name not in self._chapters and self.only is None:
            self.note(rf"{place}: \includeonly leaves out {name}, so it was not checked")
            return
        scan = self.scan_definitions if definitions_only else self.scan
        needed = text != r"\@input" and Path(name).stem not in _DISTRIBUTED
        if command.source.is_package and ("\\" in name or Path(name).suffix not in ("", ".tex")):
            needed, self.macros.meanings.loaded.unseen = False, True  # TeX's own folders hold it
        if text in _SUBFILES:
            folder, name = os.path.split(name)
        if self.project is None or text not in _IMPORTS | _SUBFILES:
            self.include(os.path.join(folder, name), ".tex", place, scan, needed=needed)
            return
        groups = len(self.macros.meanings.groups)
        if text in _SUBFILES:
            self.macros.open_group("subfile")
        with self.project.importing(folder, relative=text.startswith(r"\sub")) as path:
            self.include(os.path.abspath(path / name), ".tex", place, scan, needed=True)
        if text in _SUBFILES and not self.reached:
            self.macros.meanings.close_to(groups)

    def _file_name(self, stream: Stream) -> str:
        is_braced = stream.peek() == "{"
        name = stream.argument() or []
        if not is_braced:  # as in plain TeX, where a space ends it
            for token in stream:
                if token.spaced or not re.fullmatch(r'[\w./"-]', token.text):
                    stream.push([token])
                    break
                name.append(token)
        return text_of(self.macros.expander.fully_expanded(name) or name).strip().strip('"')

    def _package(self, name: str, options: list[str], command: Token) -> None:
        suffix = ".cls" if command.text in _CLASSES else ".sty"
        if name + suffix in self._loaded:
            return
        self._loaded.add(name + suffix)
        if command.text == r"\documentclass":
            self._packages.of_class = options
        found: list[Source] = []

        def scan(source: Source) -> None:
            found.append(source)
            self.scan_definitions(source)

        with self._packages.loading(name, options) as given:
            if name == "physics":
                self.macros.load_physics(functions="notrig" not in given)
            elif name in preludes.DROPPING and preludes.DROPPING[name][0] in given:
                self.macros.load_prelude(preludes.DROPPING[name][1])
            elif name not in _BUILT_IN:
                self.include(name, suffix, command.place, scan, needed="/" in name)
                if not found and _OWN_MACROS.fullmatch(name):
                    self.note(
                        f"{command.place}: the macro file {name}{suffix} was not found, so its macros are unknown"
                    )
        self.macros.meanings.loaded.add(name, was_read=bool(found), surely=not self.macros.undecided)

    def display(self, stream: Stream, closer: str = "", environment: str = "", *, inline: bool = False) -> None:
        """Read a display up to its closer, or to the end of the stream."""
        macros, meanings = self.macros, self.macros.meanings
        display = Display([], environment == "multline", not self.prose_since_display, inline, self._reporting)
        display.undecided = macros.undecided
        if environment in ("alignat", "xalignat", "xxalignat", "IEEEeqnarray", "empheq"):
            stream.optional()
            stream.argument()
        elif environment in ("dmath", "darray", "mathpar"):
            stream.optional()
        elif environment.endswith("numcases"):
            stream.push(as_cases(stream, environment))
        groups, level, guesses = len(meanings.groups), macros.conditionals.level, len(meanings.branchings)
        macros.open_group("display")
        depth = 0
        for token in stream:
            text = token.text
            if macros.handle(token, stream, in_math=True):
                continue
            if text == DIRECTIVE:
                display.directives.append((len(display.tokens), self.directive(token.source, token.start, token.end)))
                continue
            if closer and ends_display(token, stream, closer, depth):
                break
            depth += BRACES.get(text, 0)
            if len(meanings.branchings) > guesses:
                mark_undecided(token, display, macros.undecided)
            display.tokens.append(token)
            if len(display.tokens) > limits.DISPLAY_TOKENS:
                cause = f"this display is past the limit of {limits.DISPLAY_TOKENS:,} tokens: see whether it is closed"
                raise ProofcheckError(cause, display.tokens[0].place)
        if not closer or len(meanings.branchings) > guesses:
            macros.conditionals.close_to(level)
        meanings.close_to(groups)
        if any(token.text not in ("{", "}", PARAGRAPH) for token in display.tokens):
            display.stacked |= "multline" in text_of(display.tokens[:12])
            self.events.append(display)
            self.prose_since_display, self._in_body = False, True
            self.settle_directives()
        else:
            self.events += [directive for _, directive in display.directives]

    def directive(self, source: Source, start: int, end: int, text: str | None = None) -> Directive:
        """`text` stands in for source.text[start:end] when markup has been blanked out of it."""
        text = source.text[start:end] if text is None else text
        keyword = _KEYWORD.match(text)
        assert keyword
        rest = text[keyword.end() :]
        tokens = self.macros.expanded(
            [t for t in Stream(source, rest, start + keyword.end()) if t.text not in (DIRECTIVE, "$")]
        )
        whole = Token(keyword[1] or "?", source, start + keyword.start(1), start + len(text.rstrip()))
        name = " ".join(keyword[1].lower().replace("-", " ").split())
        directive = Directive(name, whole, rest.partition("%")[0].strip(), tokens, self._reporting)
        directive.undecided = self.macros.undecided
        self._early.append((directive, len(self.macros.meanings.groups)))
        return directive

    def settle_directives(self) -> None:
        """A directive may stand above the macros that it uses, as those of a context file always do."""
        for directive, depth in self._early:
            # A group that opened after it may give a standard command another meaning.
            inside = len(self.macros.meanings.groups) > depth
            expand = self.macros.expanded_where_unknown if inside else self.macros.expanded
            directive.tokens = expand(directive.tokens)
        self._early = []


def _as_typed(formula: list[Token], closing: Token) -> str:
    """The source of an inline formula, unless a macro made its dollars."""
    opening = formula[0]
    is_typed = opening.source is closing.source and opening.end <= closing.start
    return opening.source.text[opening.end : closing.start] if is_typed else text_of(formula[1:])
