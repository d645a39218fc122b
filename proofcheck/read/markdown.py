"""Find the displays and directives of Markdown, and of the Markdown cells of a notebook."""

from __future__ import annotations

import json
import re
from bisect import bisect_right
from itertools import accumulate

from markdown_it import MarkdownIt

from proofcheck.errors import Place, ProofcheckError
from proofcheck.read.macros import DEFINERS
from proofcheck.read.source import Source, from_text
from proofcheck.read.tex import DISPLAYS, SENTENCE, Scanner
from proofcheck.read.tokens import Stream

_ENVIRONMENTS = "|".join(sorted(DISPLAYS | {"aligned", "split", "gathered"}))
_PARAGRAPH = r"(?:[^\n{stop}]|\n(?![ \t]*\n))"
_MARKUP = re.compile(
    rf"""(?P<comment><!--)
      | (?P<script><script[^>\n]*math/tex;\s*mode=display[^>\n]*>)
      | (?P<shortcode>\{{%-?\s*katex\s+display\s*-?%\}}|\{{\{{<\s*katex\s+display[^>\n]*>\}}\}})
      | <(?P<code>pre|code|script|style)[\s>]
      | (?P<liquid>\{{%-?\s*(?:highlight|comment)\b)
      | (?P<ticks>`+)
      | (?P<dollars>\$\$)
      | (?P<bracket>\\\\?\[)
      | \\begin\{{(?P<environment>(?:{_ENVIRONMENTS})(?:\\?\*)?)\}}
      | \\(?P<proof>begin|end)\{{proof\}}
      | ^[ \t]*(?P<division>:{{3,}}[^\n]*)
      | \{{\{{<\s*include\s+(?P<include>\S+)\s*>\}}\}}
      | (?P<physics>\\(?:require|usepackage)\{{physics\}})
      | (?P<definition>{"|".join(map(re.escape, sorted(DEFINERS, key=len, reverse=True)))})(?![A-Za-z])
      | (?P<inline>\$(?![\s$]){_PARAGRAPH.format(stop="$")}{{1,2000}}(?<![\s\\])\$(?!\d)
          | \$[ ][^\n$]{{1,500}}\$(?!\$)
          | \\\({_PARAGRAPH.format(stop="")}{{1,2000}}?\\\))
      | \\.""",
    re.VERBOSE | re.MULTILINE,
)
_FRONT_MATTER = re.compile(
    r"\A(---|\+\+\+)[ \t]*\n(?=[\w\"'#-]+[^\n]*[:=])(.*?)\n(?:\1|\.\.\.)[ \t]*$", re.DOTALL | re.MULTILINE
)
_BLANK_LINE = re.compile(r"\n[ \t]*\n")
_ENTITIES = {"&lt;": "<", "&gt;": ">", "&amp;": "&", "&nbsp;": " ", "&le;": "≤", "&ge;": "≥", "&#124;": "|"}
_ESCAPES = {r"\_": "_", r"\*": "*", r"\<": "<", r"\=": "=", r"\+": "+", r"\^": "^", "<br>": " ", "<br/>": " "}
_REPLACEMENTS = _ENTITIES | _ESCAPES | {"<br />": " "}
_ESCAPED = re.compile(r"(?P<row>\\{3,4}(?=[\s&\[]|$)|\\\\)|" + "|".join(map(re.escape, _REPLACEMENTS)))


def scan_markdown(scanner: Scanner, source: Source, *, indented_code: bool = True) -> None:
    _Page(scanner, source, indented_code).scan()


def scan_notebook(scanner: Scanner, source: Source) -> None:
    try:
        cells = json.loads(source.text)["cells"]
        pages = [(i, "".join(cell["source"])) for i, cell in enumerate(cells, 1) if cell["cell_type"] == "markdown"]
    except json.JSONDecodeError as error:
        place = Place(source.file, error.lineno, error.colno)
        raise ProofcheckError(f"this notebook is not JSON ({error.msg}): save it again from Jupyter", place) from None
    except (KeyError, TypeError, ValueError, RecursionError):
        cause = "this is not a notebook of format 4, with a list of cells: save it again from Jupyter"
        raise ProofcheckError(cause, Place(source.file)) from None
    for number, text in pages:
        scan_markdown(scanner, from_text(source.file, text.encode(errors="replace").decode(), number))


class _Page:
    def __init__(self, scanner: Scanner, source: Source, indented_code: bool) -> None:
        self.scanner, self.source = scanner, source
        self.code: list[tuple[int, int, str]] = []  # spans, with "fence", "math" or "indented"
        self.divisions: list[bool] = []  # whether each open ::: block is a proof
        self._absent: set[str] = set()
        self.text = self._without_structure(source.text.replace("\u00a0", " "), indented_code)

    def _without_structure(self, text: str, indented_code: bool) -> str:
        """Note where the code is, and blank out the marks of block quotes. Every offset stays."""
        if matter := _FRONT_MATTER.match(text):
            self._take_definitions(text, *matter.span(2))
            text = re.sub(r"[^\n]", " ", matter[0]) + text[matter.end() :]
        lines = text.split("\n")
        starts = [0, *accumulate(len(line) + 1 for line in lines)]
        parser = MarkdownIt("commonmark", {"html": False}).disable(["inline", "reference", "lheading"])
        quoted: dict[int, int] = {}
        for block in parser.parse(text):
            first, last = block.map or (0, 0)
            if block.type == "blockquote_open":
                quoted |= {row: quoted.get(row, 0) + 1 for row in range(first, last)}
            elif block.type == "fence" and block.info.strip().strip("{}").split("}")[0] == "math":
                self.code.append((starts[first + 1], starts[first + 1 + block.content.count("\n")], "math"))
                self.code.insert(-1, (starts[first], starts[first + 1], "fence"))
                self.code.append((self.code[-1][1], starts[last], "fence"))
            elif block.type == "fence" and not re.match(r"\{(prf:\w+|note|admonition|tip|warning)\}", block.info):
                self.code.append((starts[first], starts[last], "fence"))
            elif block.type == "fence":
                self.code.append((starts[first], starts[first + 1], "fence"))
                self.code.append((starts[last - 1], starts[last], "fence"))
            elif block.type == "code_block" and indented_code and not _is_callout(lines, first):
                self.code.append((starts[first], starts[last], "indented"))
        self.quoted, self.starts = quoted, starts
        return text

    def _take_definitions(self, text: str, start: int, end: int) -> None:
        position = start
        while found := _MARKUP.search(text, position, end):
            position = found.start() + 1
            if found["physics"]:
                self.scanner.macros.load_physics()
            elif found["definition"]:
                stream = Stream(self.source, text[found.start() : min(end, found.start() + 5_000)], found.start())
                self.scanner.macros.handle(next(stream), stream, in_math=False)
                position = stream.pending[-1].start if stream.pending else found.start() + stream.position

    def scan(self) -> None:
        position = block = 0
        found = _MARKUP.search(self.text)
        while True:
            if found and found.start() < position:
                found = _MARKUP.search(self.text, position)
            while block < len(self.code) and self.code[block][0] < position and self.code[block][1] <= position:
                block += 1
            if block < len(self.code) and (found is None or self.code[block][0] <= found.start()):
                start, end, kind = self.code[block]
                block += 1
                if kind == "math":
                    self._display(start, end)
                if kind != "indented" or start >= position:
                    position = max(position, end)
            elif found is None:
                return
            else:
                self.scanner.prose_since_display |= bool(self.text[position : found.start()].strip("> \t\n"))
                position = self._act(found)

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
        if kind in ("code", "liquid"):
            close = self._find(f"</{found['code']}>" if kind == "code" else "{% end", end)
            return max(close, end)
        if kind == "ticks":
            span = re.compile(rf"{_PARAGRAPH.format(stop='')}{{0,2000}}?(?<!`){found[0]}(?!`)").match(text, end)
            return span.end() if span else end
        if kind == "environment":
            name = found["environment"]
            return self._delimited(start, rf"\end{{{name}}}", keep_closer=True)
        if kind in ("dollars", "bracket", "script"):
            closer = "</script>" if kind == "script" else found[0].replace("[", "]")
            return self._delimited(end, closer)
        if kind == "shortcode":
            return self._delimited(end, "{%" if "%" in found[0] else "{{<")
        if kind == "division" and found[0].strip(": \t") == "{math}":
            return self._delimited(min(end + 1, len(text)), ":::")
        if kind == "proof":
            self.scanner.events.append("begin proof" if found["proof"] == "begin" else "end proof")
        elif kind == "division":
            self._division(found["division"].strip(": \t"))
        elif kind == "include":
            place = self.source.place(start, end)
            self.scanner.include(found["include"].strip('"'), "", place, self._scan_included, needed=True)
        elif kind in ("inline", "physics"):
            self._take_definitions(text, start + (kind == "inline"), end)
        elif kind == "definition":
            stream = Stream(self.source, text[start : start + 5_000], start)
            self.scanner.macros.handle(next(stream), stream, in_math=False)
            return max(end, stream.pending[-1].start if stream.pending else start + stream.position)
        return end

    def _scan_included(self, source: Source) -> None:
        scan_markdown(self.scanner, source)

    def _division(self, attributes: str) -> None:
        if attributes:
            self.divisions.append(bool(re.search(r"(^|[.{:])proof\b", attributes)))
            self.scanner.events += ["begin proof"] * self.divisions[-1]
        elif self.divisions and self.divisions.pop():
            self.scanner.events.append("end proof")

    def _comment(self, start: int, end: int) -> int:
        close = self._find("-->", end)
        marked = re.compile(r"-?\s*pc\s*:", re.IGNORECASE).match(self.text, end)
        if marked and (close < 0 or "<!--" in self.text[end:close]):
            raise ProofcheckError("this directive's comment is never closed: add -->", self.source.place(start, end))
        if marked:
            body = self._unquoted(marked.end(), close).rstrip("-")
            for line in re.finditer(r"^[ \t]*(?:pc:)?[ \t]*([^\s#][^\n]*)", body, re.MULTILINE):
                first, last = (marked.end() + offset for offset in line.span(1))
                self.scanner.events.append(self.scanner.directive(self.source, first, last, _unescaped(line[1])))
        return end if close < 0 else close + 3

    def _delimited(self, start: int, closer: str, *, keep_closer: bool = False) -> int:
        close = self._find(closer, start)
        gap = _BLANK_LINE.search(self.text, start, len(self.text) if close < 0 else close)
        after_gap = re.sub(r"\\[a-z]+\{[^}]*\}|%.*", "", self.text[gap.end() : close]) if gap and close >= 0 else ""
        if close < 0 or SENTENCE.search(after_gap) or "<!--" in after_gap:
            # Left open. It ends with its paragraph, so that the displays after it keep their own delimiters.
            end = gap.start() if gap else len(self.text)
            self._display(start, end)
            return max(end, start + 1)
        end = close + len(closer)
        self._display(start, end if keep_closer else close)
        return end

    def _unquoted(self, start: int, end: int) -> str:
        """A stretch of text, without the quote marks that its first line also has."""
        levels = self.quoted.get(bisect_right(self.starts, start) - 1, 0)
        marks = re.compile(rf"(?<=\n)(?:[ \t]*>){{1,{levels or 1}}}")
        return marks.sub(lambda found: " " * len(found[0]), self.text[start:end]) if levels else self.text[start:end]

    def _display(self, start: int, end: int) -> None:
        body = self._unquoted(start, end)
        if r"\require{physics}" in body:
            self.scanner.macros.load_physics()
        body = re.sub(
            r"<!--\s*pc:([^\n]*?)-->(?=[ \t]*(\n|$))", lambda m: f"%pc:{m[1]}".rjust(len(m[0]) - 3) + "   ", body
        )
        body = re.sub(
            r"<!--.{0,2000}?-->|\A(?::\w+:[^\n]*\n)+", lambda m: re.sub(r"[^\n]", " ", m[0]), body, flags=re.DOTALL
        )
        line = self.text[max(0, start - 200) : start].rpartition("\n")[2], self.text[end : end + 200].partition("\n")[0]
        inline = "\n" not in body and any(re.search(r"(?<![\\{#<])\b[^\W\d]{2}", part) for part in line)
        self.scanner.display(Stream(self.source, _unescaped(body), start), inline=inline)


def _is_callout(lines: list[str], row: int) -> bool:
    """Whether indented text is the body of an admonition or of an HTML block, and so is no code."""
    above = (line for line in reversed(lines[max(0, row - 200) : row]) if line.strip() and line[0] not in " \t")
    return bool(re.match(r"!!!|\?\?\?|=== |<(div|details|p|center|blockquote)\b|\[\^", next(above, "")))


def _unescaped(formula: str) -> str:
    """Undo what authors do to get TeX past Markdown. Every offset stays."""
    for mark in (r"\|", "[{}]", "[,;!]", "[A-Za-z]{2}"):
        if _is_doubled(mark, formula):
            formula = re.sub(rf"(?<!\\)\\++(?={mark})", lambda run: "\\".rjust(len(run[0])), formula)
    return _ESCAPED.sub(lambda m: (r"\\" if m["row"] else _REPLACEMENTS[m[0]]).ljust(len(m[0])), formula)


def _is_doubled(mark: str, formula: str) -> bool:
    """Whether the backslash before a mark is doubled throughout, where a row break would make no sense."""
    runs = [len(found[1]) for found in re.finditer(rf"(\\++)({mark})?", formula) if found[2]]
    if not runs or min(runs) == 1:
        return False
    if mark == r"\|":
        bare_bars = re.search(r"(?<!\\)\|", formula)
        return len(runs) % 2 == 0 and (not bare_bars or bool(re.search(r"\\\\\|\s*(\n|$|[_^<>=+])", formula)))
    return "A" not in mark or bool(re.search(r"\\\\(frac|leq?|geq?|sum|begin)(?![a-z])", formula))
