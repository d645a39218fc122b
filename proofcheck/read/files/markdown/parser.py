"""One markdown-it parser for the block structure of CommonMark, MyST, pandoc and MkDocs."""

from __future__ import annotations

import re
from functools import cache

from markdown_it import MarkdownIt, rules_block
from markdown_it.rules_block import StateBlock
from mdit_py_plugins.admon import admon_plugin
from mdit_py_plugins.colon_fence import colon_fence_plugin
from mdit_py_plugins.deflist import deflist_plugin
from mdit_py_plugins.footnote import footnote_plugin

from proofcheck.read import limits

_INTERRUPTED = ["paragraph", "reference", "blockquote", "list"]
_MYST_COLONS = re.compile(r":{3,}[ \t]*\{[A-Za-z][\w:-]*\}")
_DIVISION = re.compile(r"(:{3,}|/{3,}(?=\s|$))(.*)")
_RAW_HTML = re.compile(r"<!--|<(pre|script|style|textarea)(?=[\s>]|$)")
_ADMONITION = re.compile(r"""^([ \t>]*(?:[-*+] +|\d+\. +)?)(?:!!!|\?\?\?\+?|===[+!]{0,2}(?= +["']))(?= *[\w"'])""")
_FANCY_ITEM = re.compile(
    r"""^([ \t>]*(?:[-*+][ ]+)?)
        (\(?@[\w-]*[.)] | \(\d{1,7}\) | \(?(?:[A-Za-z\#]|[ivxlc]{2,7}|[IVXLC]{2,7})\)
         | (?:[a-z\#]|[ivxlc]{2,7}|[IVXLC]{2,7})\. | [A-Z]\.(?=[ ]{2}|\t))
        (?=[ \t])""",
    re.VERBOSE,
)


@cache
def parser() -> MarkdownIt:
    markdown = MarkdownIt("commonmark", {"maxNesting": limits.NESTING})
    markdown.use(admon_plugin).use(colon_fence_plugin).use(deflist_plugin)
    markdown.use(footnote_plugin, inline=False, move_to_end=False)
    markdown.disable(["inline", "reference", "lheading"])
    rules = markdown.block.ruler
    rules.before("colon_fence", "division", _division, {"alt": _INTERRUPTED})
    rules.at("fence", _fence, {"alt": _INTERRUPTED})
    rules.at("html_block", _raw_html, {"alt": _INTERRUPTED[:3]})
    return markdown


def respelled(line: str) -> str:
    """The line with a marker that no plugin knows replaced by one that gives the same structure.

    A tab of MkDocs is laid out as an admonition is, and pandoc's `(a)`, `iv.` and `(@)` as numbers of their width.
    """
    if admonition := _ADMONITION.match(line):
        return f"{admonition[1]}!!! note"
    if item := _FANCY_ITEM.match(line):
        # Only an item numbered 1 may interrupt a paragraph, and pandoc's do so only inside another list.
        first = (
            "1." if item[1].endswith(("  ", "\t")) and item[2].strip("().") in ("a", "A", "i", "I", "1", "#") else "2."
        )
        number = "2.  " if "@" in item[2] else first.zfill(len(item[2]))
        return item[1] + number + (line[item.end() :].lstrip() if "@" in item[2] else line[item.end() :])
    return line


def _text_of(state: StateBlock, row: int) -> str:
    return state.src[state.bMarks[row] + state.tShift[row] : state.eMarks[row]]


def _division(state: StateBlock, row: int, _end: int, silent: bool) -> bool:
    """One line of a pandoc div or a PyMdown block. Unlike the plugins' fences, these nest at equal lengths."""
    line = _text_of(state, row)
    found = _DIVISION.match(line)
    if not found or _MYST_COLONS.match(line) or state.is_code_block(row):
        return False
    if not silent:
        token = state.push("division", "", 0)
        token.markup, token.info, token.map = found[1], found[2].strip(": \t"), [row, row + 1]
        state.line = row + 1
    return True


def _fence(state: StateBlock, row: int, end: int, silent: bool) -> bool:
    """A fence, unless its tildes are TeX's spaces at the start of a row of a display."""
    if silent and _text_of(state, row).startswith("~~~"):
        above = state.src[max(0, state.bMarks[row] - 2_000) : state.bMarks[row]].rpartition("\n\n")[2]
        if above.count("$$") % 2 or above.count(r"\begin{") > above.count(r"\end{"):
            return False
    return rules_block.fence(state, row, end, silent)


def _raw_html(state: StateBlock, row: int, end: int, silent: bool) -> bool:
    """A comment or a script, in which a fence opens nothing. Other elements hold Markdown in most dialects."""
    found = _RAW_HTML.match(_text_of(state, row))
    if not found:
        return False
    closer = f"</{found[1]}>" if found[1] else "-->"
    if closer not in state.env:
        state.env[closer] = state.src.rfind(closer)
    return state.env[closer] > state.bMarks[row] and rules_block.html_block(state, row, end, silent)
