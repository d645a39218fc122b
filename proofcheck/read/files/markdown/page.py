"""Find the displays and directives of one Markdown file or cell."""

from __future__ import annotations

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace

from proofcheck.errors import ProofcheckError
from proofcheck.read.events import Directive, boundaries
from proofcheck.read.files.markdown import markup
from proofcheck.read.files.markdown.blocks import Block, Layout
from proofcheck.read.files.markdown.configuration import Configuration, take_definition, take_definitions
from proofcheck.read.files.markdown.containers import from_attributes
from proofcheck.read.files.markdown.escapes import blanked, unescaped
from proofcheck.read.files.markdown.includes import include, include_snippet
from proofcheck.read.files.markdown.nesting import Nesting
from proofcheck.read.files.markdown.sites import Site, read_front_matter
from proofcheck.read.files.tex.displays import SENTENCE
from proofcheck.read.files.tex.scanner import Scanner
from proofcheck.read.files.tex.tokens import Stream
from proofcheck.read.source import Source

_FRONT_MATTER = re.compile(
    r"\A\s*(---|\+\+\+)[ \t]*\n(?=(?:\#[^\n]*\n)*[\w\"'#-]+[^\n]*[:=])(.*?)\n(?:\1|\.\.\.)[ \t]*$",
    re.DOTALL | re.MULTILINE,
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_HEADING = re.compile(r"\n#{1,6} [^\n]*")
_PERCENT_DIRECTIVE = re.compile(r"%+\s*pc\s*:", re.IGNORECASE)
_SNIPPET_EDGE = re.compile(r"^[ \t>]*-+8<-+[ \t]*$", re.MULTILINE)


class Page:
    def __init__(self, scanner: Scanner, source: Source, site: Site, nesting: Nesting, indented_code: bool) -> None:
        self.scanner, self.source, self.site, self.nesting = scanner, source, site, nesting
        self.text = source.text.replace("\u00a0", " ")
        self.matter = _FRONT_MATTER.match(self.text)
        if self.matter:
            self.text = blanked(self.matter[0]) + self.text[self.matter.end() :]
        self.layout = Layout(source, self.text, indented_code=indented_code)
        self.is_myst = self.layout.has_myst or bool(self.matter and re.search(r"\bmyst\b", self.matter[2]))
        self._fences = [block.start for block in self.layout.blocks if block.kind not in ("indented", "close")]
        self._absent: set[str] = set()

    def configure(self) -> None:
        """Take in the macros that hold on the whole page, wherever they stand."""
        configuration = Configuration(self.scanner)
        if self.matter:
            start, end = self.matter.span(2)
            read_front_matter(configuration, self.source, start, end)
            if not markup.DEFINITION.search(self.matter[2]) and re.search(r"\$\$.+?\$\$", self.matter[2], re.DOTALL):
                self._note(start, "a display in the front matter is not checked")
        if "<script" in self.text:
            parts, position = [], 0
            for block in self.layout.blocks:
                parts += [self.text[position : block.start], blanked(self.text[block.start : block.end])]
                position = block.end
            configuration.read_scripts(replace(self.source, text="".join(parts) + self.text[position:]))

    def scan(self) -> None:
        position = 0
        found = markup.MARKUP.search(self.text)
        for block in [*self.layout.blocks, Block("code", len(self.text) + 1, len(self.text) + 1)]:
            while True:
                if found and found.start() < position:
                    found = markup.MARKUP.search(self.text, position)
                if found is None or found.start() >= block.start:
                    break
                self._pass_prose(position, found.start())
                position = self._act(found)
            # A block that starts inside a display or a comment is none, but one that the parser opened must close.
            if block.start >= position or (block.kind in ("open", "close") and block.container.marker == "block"):
                self._pass_prose(position, block.start)
                self._block(block)
                position = max(position, block.end)
            elif block.kind != "indented" and block.end > position:
                self._passed_over(replace(block, kind="unclosed", start=position))
                position = block.end

    def _pass_prose(self, start: int, end: int) -> None:
        self.scanner.prose_since_display |= bool(self.text[start:end].strip("> \t\n"))
        if not self.nesting.hidden:
            for number, words in enumerate(_HEADING.split(self.text[start:end])):
                if number:
                    self.scanner.keep("heading", "")
                self.scanner.keep("words", words)

    def _note(self, start: int, text: str, *, incomplete: bool = False) -> None:
        self.scanner.note(f"{self.source.place(start, start)}: {text}", incomplete=incomplete)

    def _block(self, block: Block) -> None:
        place = self.source.place(min(block.start, len(self.text)), block.end)
        if block.kind == "open":
            self.nesting.open(block.container, place)
        elif block.kind == "close":
            self.nesting.close(block.container.marker)
        elif block.kind == "math":
            self._display(block.start, block.end, fenced=True)
        elif block.kind == "include":
            include(self.scanner, block.name, block.options, place, self._scan_included)
        elif block.kind == "tex":
            text = "\n" * (place.line - 1) + self._unquoted(block.start, block.end)
            scan = self.scanner.scan_definitions if self.nesting.hidden else self.scanner.scan
            scan(replace(self.source, text=text))
        elif block.kind != "code":
            self._passed_over(block)

    def _passed_over(self, block: Block) -> None:
        """Say so, if what is not read may have been meant to be."""
        text = self.text[block.start : block.end]
        if self.nesting.hidden:
            return
        lines = [line.lstrip("> \t") for line in text.split("\n")]
        if block.kind == "indented" and any(map(markup.DISPLAY.match, lines)):
            self._note(block.start, "this is indented as code, so the display in it was not checked")
        elif block.kind == "indented" and any(map(markup.DIRECTIVE.match, lines)):
            self._note(block.start, "this is indented as code, so the directive in it is not in force")
        elif block.kind == "unclosed" and markup.DISPLAY.search(text):
            cause = "a code fence is left open here, so the displays after it were not checked"
            self._note(block.start, cause, incomplete=True)
        elif block.kind == "unknown" and markup.holds_mathematics(text):
            cause = f"{{{block.name}}} is not a directive that proofcheck knows, so the mathematics in it was not read"
            self._note(block.start, cause, incomplete=True)
            self._doubt_directives(block)

    def _find(self, closer: str, start: int) -> int:
        """Remembering what never comes keeps a page of unclosed marks linear."""
        end = -1 if closer in self._absent else self.text.find(closer, start)
        if end < 0:
            self._absent.add(closer)
        return end

    def _act(self, found: re.Match[str]) -> int:
        """Act on a piece of markup, and say where to go on."""
        start, end = found.span()
        kind, text = found.lastgroup, self.text
        if kind == "comment":
            return self._comment(start, end)
        if kind in ("percent", "stray"):
            return self._percent(start + found[0].index("%"), is_comment=kind == "percent" and self.site.myst)
        if kind == "code":
            return max(self._find(f"</{found['code']}>", end), end)
        if kind == "verbatim":
            return max(self._find(rf"\end{{{found[kind]}}}", end), end)
        if kind == "liquid":
            return max(self._find("/highlight" if "<" in found[0] else f"end{found[0].strip('{%- ')}", end), end)
        if kind == "ticks":
            end = markup.end_of_code_span(text, found)
            if text.endswith("{math}", 0, start):
                take_definitions(self.scanner, self.source, text[start:end], start)
        elif kind == "environment":
            return self._delimited(start, rf"\end{{{found['environment']}}}", keep_closer=True)
        elif kind in ("dollars", "bracket", "script"):
            return self._delimited(end, "</script>" if kind == "script" else found[0].replace("[", "]"))
        elif kind == "shortcode":
            return self._delimited(end, "{%" if "%" in found[0] else "{{<")
        elif kind == "boundary":
            edge, _, name = found[kind].rstrip("}").partition("{")
            self.scanner.keep("begin" if edge == "begin" else "end", name)
            self.scanner.events += boundaries(name, begins=edge == "begin")
        elif kind == "element":
            self._element(found)
        elif kind == "span":
            if not from_attributes("", found[0].rpartition("]")[2]).hidden:
                return start + 1
            take_definitions(self.scanner, self.source, found[0], start)
        elif kind in ("include", "liquid_include", "book_include", "bang_include"):
            include(self.scanner, found[kind].strip("\"'"), {}, self.source.place(start, end), self._scan_included)
        elif kind == "site_include":
            include(self.scanner, "/_includes/" + found[kind], {}, self.source.place(start, end), self._scan_included)
        elif kind == "input":
            scan = self.scanner.scan_definitions if self.nesting.hidden else self.scanner.scan
            self.scanner.include(found[kind], ".tex", self.source.place(start, end), scan, needed=True)
        elif kind == "snippet":
            return self._snippets(found)
        elif kind == "inline":
            take_definitions(self.scanner, self.source, found[0], start)
            self._keep_formula(found[0], start)
        elif kind == "definition":
            return max(end, take_definition(self.scanner, self.source, text[start : start + 5_000], start))
        return end

    def _keep_formula(self, text: str, start: int) -> None:
        if self.scanner.prose is not None and not self.nesting.hidden and not markup.DEFINITION.search(text):
            width = 1 if text[0] == "$" else 2
            body = text[width:-width]
            tokens = self.scanner.macros.expanded(list(Stream(self.source, unescaped(body), start + width)))
            self.scanner.keep("formula", body, tokens)

    def _element(self, found: re.Match[str]) -> None:
        slash, name, attributes = re.split(r"(\w+)", found[0][1:-1], maxsplit=1)
        if slash:
            self.nesting.close(name)
        elif not attributes.endswith("/"):
            container = from_attributes(name, attributes)
            # A paragraph need not be closed, so a plain one is not tracked.
            if name != "p" or container.hidden or container.environment:
                self.nesting.open(container, self.source.place(*found.span()))

    def _snippets(self, found: re.Match[str]) -> int:
        """One name in quotes, or a name on each line up to the next pair of scissors."""
        names, end = re.findall(r"[\"'](.+)[\"']", found[0]), found.end()
        if not names and (closing := _SNIPPET_EDGE.search(self.text, end)):
            names, end = self._unquoted(end, closing.start()).split("\n"), closing.end()
        for name in map(str.strip, names):
            if name and name[0] != ";":
                place = self.source.place(*found.span("snippet"))
                include_snippet(self.scanner, self.site, name, place, self._scan_included)
        return end

    def _scan_included(self, source: Source) -> None:
        page = Page(self.scanner, source, self.site, self.nesting, indented_code=True)
        page.configure()
        page.scan()

    def _percent(self, start: int, *, is_comment: bool) -> int:
        """A line that starts with % is a comment in MyST, and text elsewhere."""
        end = self.layout.starts[bisect_right(self.layout.starts, start)] - 1
        marked = _PERCENT_DIRECTIVE.match(self.text, start, end)
        if marked and (directive := self._directive(marked.end(), self.text[marked.end() : end])) and not is_comment:
            cause = "% starts no comment in this Markdown (write <!-- pc: ... -->)"
            if directive.keyword == "skip":  # to obey it risks no verdict
                self._note(start, cause)
            else:
                directive.undecided = cause
        return end if is_comment or marked else start + 1

    def _comment(self, start: int, end: int) -> int:
        close = self._find("-->", end)
        marked = re.compile(r"-?\s*pc\s*:", re.IGNORECASE).match(self.text, end)
        if marked and (close < 0 or "<!--" in self.text[end:close]):
            raise ProofcheckError("this directive's comment is never closed: add -->", self.source.place(start, end))
        if marked:
            body = self._unquoted(marked.end(), close).rstrip("-")
            for line in re.finditer(r"^[ \t]*(?:pc:)?[ \t]*([^\s#][^\n]*)", body, re.MULTILINE):
                self._directive(marked.end() + line.start(1), line[1])
        return end if close < 0 else close + 3

    def _directive(self, start: int, text: str) -> Directive | None:
        if self.nesting.hidden:
            self._note(start, "this directive stands in hidden content, so it is not in force")
            return None
        directive = self.scanner.directive(self.source, start, start + len(text), unescaped(text))
        self.scanner.events.append(directive)
        return directive

    def _doubt_directives(self, block: Block) -> None:
        """The directives in a container that we do not know may hold for the steps after it."""
        events = self.scanner.events
        count = len(events)
        for opening in re.compile("<!--").finditer(self.text, block.start, block.end):
            self._comment(*opening.span())
        found = [event for event in events[count:] if isinstance(event, Directive)]
        for directive in found:
            directive.undecided = f"{{{block.name}}} was not read"
            if directive.keyword == "given":  # its display is lost with the container
                directive.keyword = "assume"
        events[count:] = [directive for directive in found if directive.keyword not in ("skip", "lemma", "apply")]

    def _delimited(self, start: int, closer: str, *, keep_closer: bool = False) -> int:
        close = self._find(closer, start)
        following = bisect_left(self._fences, start + 1)
        fence = self._fences[following] if following < len(self._fences) else len(self.text)
        if close > fence:
            close = -1
        gap = _BLANK_LINE.search(self.text, start, fence if close < 0 else close)
        after_gap = re.sub(r"\\[a-z]+\{[^}]*\}|%.*", "", self.text[gap.end() : close]) if gap and close >= 0 else ""
        if close < 0 or SENTENCE.search(after_gap) or "<!--" in after_gap:
            # Left open. It ends with its paragraph, so that the displays after it keep their own delimiters.
            end = gap.start() if gap else fence
            self._display(start, end)
            return max(end, start + 1)
        end = close + len(closer)
        self._display(start, end if keep_closer else close)
        return end

    def _unquoted(self, start: int, end: int) -> str:
        """A stretch of text, without the quote marks that its first line also has."""
        levels = self.layout.quoted[bisect_right(self.layout.starts, start) - 1]
        if not levels:
            return self.text[start:end]
        before = max(0, start - 1)  # so that a stretch which starts a line loses that line's marks too
        marks = re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{levels}}}")
        return marks.sub(lambda found: blanked(found[0]), self.text[before:end])[start - before :]

    def _included_display(self, source: Source) -> None:
        if self.nesting.hidden:
            take_definitions(self.scanner, source, source.text, 0)
        else:
            self.scanner.display(Stream(source))

    def _display(self, start: int, end: int, *, fenced: bool = False) -> None:
        body = self._unquoted(start, end)
        if included := markup.LONE_INCLUDE.fullmatch(body):  # how Quarto pages share their macros
            include(self.scanner, included[1], {}, self.source.place(start, end), self._included_display)
            return
        if self.nesting.hidden:
            take_definitions(self.scanner, self.source, unescaped(body), start)
            return
        if r"\require{physics}" in body:
            self.scanner.macros.load_physics()
        body = re.sub(
            r"<!--\s*pc:([^\n]*?)-->(?=[ \t]*(\n|$))", lambda m: f"%pc:{m[1]}".rjust(len(m[0]) - 3) + "   ", body
        )
        body = re.sub(r"<!--.{0,2000}?-->", lambda m: blanked(m[0]), body, flags=re.DOTALL)
        if fenced:  # GitHub lets the dollars stand in a math fence too
            body = re.sub(r"(?m)^[ \t]*\$\$|\$\$[ \t]*$", lambda m: blanked(m[0]), body)
        line = self.text[max(0, start - 200) : start].rpartition("\n")[2], self.text[end : end + 200].partition("\n")[0]
        inline = "\n" not in body and any(re.search(r"(?<![\\{#<])\b[^\W\d]{2}", part) for part in line)
        self.scanner.display(Stream(self.source, unescaped(body), start), inline=inline and not fenced)
