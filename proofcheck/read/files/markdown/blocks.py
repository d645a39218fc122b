"""The blocks of a page that are not plain prose: code, formulas, includes, and the edges of containers."""

from __future__ import annotations

import re
from collections import Counter
from dataclasses import dataclass, field
from itertools import accumulate
from typing import Literal, TypeAlias

from markdown_it.token import Token

from proofcheck.errors import ProofcheckError
from proofcheck.read import limits
from proofcheck.read.files.markdown import containers
from proofcheck.read.files.markdown.containers import Container
from proofcheck.read.files.markdown.parser import parser, respelled
from proofcheck.read.source import Source

Kind: TypeAlias = Literal["code", "unclosed", "indented", "unknown", "math", "tex", "include", "open", "close"]

_DIRECTIVE = re.compile(r"\s*\{(=?[A-Za-z][\w:-]*)(?:[\s,][^}]*)?\}\s*(.*)")
_OPTION = re.compile(r"\s*:([\w-]+):(.*)")
_YAML_OPTION = re.compile(r"\s*([\w-]+):\s*(.*)")
_OPEN_ELEMENT = re.compile(r"<(div|details|p|center|blockquote)\b(?!.*</\1>)")
_CHILD = re.compile(r"""\bchild\s*=\s*["']([^"']+)["']""")


@dataclass(frozen=True)
class Block:
    kind: Kind
    start: int
    end: int
    name: str = ""  # of an unknown directive, or of an included file
    container: Container = field(default_factory=lambda: Container("block"))
    options: dict[str, str] = field(default_factory=dict)


class Layout:
    """`text` stands in for the source's, with the same offsets."""

    def __init__(self, source: Source, text: str, *, indented_code: bool) -> None:
        self.source, self.indented_code = source, indented_code
        self.lines = text.split("\n")
        self.starts = [0, *accumulate(len(line) + 1 for line in self.lines)]
        self.blocks: list[Block] = []  # in order, and apart
        self.quoted: Counter[int] = Counter()  # how many block quotes hold each row
        self.has_myst = False
        # Two blank lines would end an admonition for the plugin, though not for MkDocs.
        blank = [line.strip() if not line.strip("> \t") else None for line in self.lines]
        rows = [row for row, marks in enumerate(blank) if marks is None or row == 0 or marks != blank[row - 1]]
        self._parse([respelled(self.lines[row]) for row in rows], rows, 0)

    def _add(self, kind: Kind, first: int, end: int, name: str = "") -> None:
        if first < end:
            self.blocks.append(Block(kind, self.starts[first], self.starts[end], name))

    def _edge(self, kind: Kind, row: int, container: Container) -> None:
        self.blocks.append(Block(kind, self.starts[row], self.starts[row], container=container))

    def _parse(self, lines: list[str], rows: list[int], depth: int) -> None:
        """Lay out some lines, less the marks of what holds them. `rows` says where each stands in the page."""
        admonitions: list[int] = []  # where each open one ends
        for token in parser().parse("\n".join(lines) + "\n"):
            if token.type == "admonition_close":
                self._edge("close", admonitions.pop(), Container("block"))
            if token.map is None or not (own := rows[token.map[0] : token.map[1]]):
                continue
            first, end = own[0], own[-1] + 1
            if token.level >= limits.NESTING - 3 or depth > limits.INCLUDE_DEPTH:
                place = self.source.place(self.starts[first], self.starts[end])
                raise ProofcheckError("blocks are nested past the limit here: see whether each is closed", place)
            if token.type == "blockquote_open":
                self.quoted.update(range(first, end))
            elif token.type == "admonition_open":
                heading = re.split(r"[!?=]{3}[+!]*", self.lines[first], maxsplit=1)[-1]
                self._edge("open", first, containers.from_heading("block", heading))
                admonitions.append(end)
            elif token.type == "division":
                self._division(token, first)
            elif token.type in ("fence", "colon_fence"):
                self._fence(token, own, depth)
            elif token.type == "code_block" and self.indented_code and not self._is_in_element(first):
                self._add("indented", first, end)

    def _is_in_element(self, row: int) -> bool:
        """Whether indented text is the body of an HTML element, and so is no code."""
        above = (line for line in reversed(self.lines[max(0, row - 200) : row]) if line[:1].strip())
        return bool(_OPEN_ELEMENT.match(next(above, "")))

    def _division(self, token: Token, row: int) -> None:
        marker = token.markup[0]
        if token.info:
            self._edge("open", row, containers.from_division(marker, token.info))
        else:
            self._edge("close", row, Container(marker))
        if "$$" not in token.info:
            self._add("code", row, row + 1)

    def _fence(self, token: Token, rows: list[int], depth: int) -> None:
        lines = token.content.split("\n")[:-1]
        first, end, body = rows[0], rows[-1] + 1, rows[1 : len(lines) + 1]
        closed = len(rows) > len(lines) + 1
        body_end = end - 1 if closed else end
        directive = _DIRECTIVE.match(token.info)
        if directive is None:
            if token.info.lower().split()[:1] == ["math"]:
                self._add("code", first, first + 1)
                self._add("math", first + 1, body_end)
                self._add("code", body_end, end)
            else:
                self._add("code" if closed else "unclosed", first, end)
            return
        name, argument = directive[1].lower(), directive[2].strip()
        options, count = _options(lines)
        lines, body = lines[count:], body[count:]
        body_first = body[0] if body else body_end
        opening = self.starts[first]
        argument_start = opening + len(self.lines[first].rstrip()) - len(argument)
        if name == "raw":
            name, argument_start = "=" + argument.lower(), self.starts[first + 1]
        self.has_myst |= containers.holds_markdown(name) or name in ("math", "include", "code-cell", "code-block")
        child = _CHILD.search(token.info)
        if child or (name == "include" and not options.keys() & {"literal", "code", "lang", "language"}):
            self.blocks.append(
                Block("include", opening, self.starts[end], child[1] if child else argument, options=options)
            )
        elif name in ("math", "=latex", "=tex", "=html") or containers.holds_markdown(name):
            self._edge("open", first, containers.from_directive(name, options))
            self.blocks.append(Block("code", opening, argument_start))
            if name == "math":
                self.blocks.append(Block("math", argument_start, self.starts[first + 1]))
            self._add("code", first + 1, body_first)
            if name == "math":
                self._equations(body_first, body_end)
            elif name in ("=latex", "=tex"):
                self._add("tex", body_first, body_end)
            elif name != "=html":
                self._parse(lines, body, depth + 1)
            self._add("code", body_end, end)
            self._edge("close", end, Container("block"))
        elif containers.holds_code(name) or name == "include":
            self._add("code" if closed else "unclosed", first, end)
        else:
            self._add("unknown", first, end, directive[1])

    def _equations(self, first: int, end: int) -> None:
        """In Sphinx's math directive, a blank line separates two equations."""
        depth = 0
        for row in range(first, end):
            line = re.sub(r"\\[\\{}%]|%.*", " ", self.lines[row])
            depth += line.count(r"\begin{") - line.count(r"\end{") + line.count("{") - line.count("}")
            if depth <= 0 and not self.lines[row].strip("> \t"):
                self._add("math", first, row)
                first = row + 1
        self._add("math", first, end)


def _options(lines: list[str]) -> tuple[dict[str, str], int]:
    """The options at the head of a directive's body, and how many lines they take."""
    if lines and lines[0].strip() == "---":
        end = next((row for row in range(1, len(lines)) if lines[row].strip() == "---"), 0)
        found = [option for line in lines[1:end] if (option := _YAML_OPTION.match(line))]
        count = end + 1 if end else 0
    else:
        blank = next((row for row, line in enumerate(lines) if line.strip()), 0)
        count = next((row for row in range(blank, len(lines)) if not _OPTION.match(lines[row])), len(lines))
        found = [option for line in lines[:count] if (option := _OPTION.match(line))]
    return {option[1]: option[2].strip().strip("\"'") for option in found}, count
