"""What the name and the attributes of a container say about its contents."""

from __future__ import annotations

import re
from dataclasses import dataclass

from proofcheck.read.vocabulary import words

_STATEMENTS = words(
    """proof theorem lemma corollary proposition conjecture definition assumption axiom algorithm criterion example
    remark observation property notation hypothesis claim exercise solution"""
)
# The directives of docutils, Sphinx, MyST and their usual extensions whose body is Markdown.
_MARKDOWN = _STATEMENTS | words(
    """admonition attention caution danger error hint important note seealso tip warning todo versionadded
    versionchanged versionremoved deprecated topic sidebar margin aside epigraph highlights pull-quote blockquote
    compound container div rubric centered only ifconfig glossary hlist figure figure-md subfigure glue:figure table
    list-table dropdown toggle tab tabs tabbed tab-set tab-item group-tab card card-carousel grid grid-item
    grid-item-card panels exercise-start exercise-end solution-start solution-end"""
)
_CODE = words(
    """code code-block sourcecode code-cell code-tab raw-cell literalinclude parsed-literal doctest testcode testoutput
    testsetup ipython jupyter-execute plot mermaid graphviz dot tikz r python julia ojs bash sh sql stan rcpp js css"""
)
_LABELS = {"thm": "theorem", "lem": "lemma", "cor": "corollary", "prp": "proposition", "def": "definition"}
_HIDING_CLASSES = words("hidden content-hidden d-none remove-cell")
_HIDING_STYLE = re.compile(r"display\s*:\s*none|visibility\s*:\s*hidden")
_ATTRIBUTE = re.compile(r"""([^\s={}"']+)(?:\s*=\s*("[^"]*"|'[^']*'|[^\s}]*))?""")


@dataclass(frozen=True)
class Container:
    marker: str  # what closes it: ":", "/", the name of an HTML element, or "block" where the parser finds its end
    environment: str = ""  # the LaTeX environment that it stands for
    hidden: bool = False


def holds_markdown(directive: str) -> bool:
    return directive in _MARKDOWN or directive.startswith(("prf:", "proof:"))


def holds_code(directive: str) -> bool:
    return directive in _CODE


def from_directive(name: str, options: dict[str, str]) -> Container:
    classes = f"{options.get('class', '')} {options.get('tags', '')}"
    names = re.findall(r"[\w-]+", classes)
    hidden = options.get("hidden", "false") != "false" or not _HIDING_CLASSES.isdisjoint(names)
    return Container("block", _environment([name.rpartition(":")[2], *names]), hidden)


def from_heading(marker: str, heading: str) -> Container:
    """An admonition, as in `!!! proof "Title"`, `/// proof | Title` or `:::proof[Title]`."""
    return Container(marker, _environment(re.split(r"""["'|\[]""", heading)[0].lower().split()[:1]))


def from_attributes(marker: str, attributes: str) -> Container:
    """A div or span of pandoc, or an HTML element."""
    pairs = {key.lower(): value.strip("\"'") for key, value in _ATTRIBUTE.findall(attributes)}
    names = [name for key in pairs if key[0] in ".#" for name in re.findall(r"[\w-]+", key)]
    names += pairs.get("class", "").split()
    # With a condition, some output shows it.
    conditional = "content-hidden" in names and any(key.startswith(("when-", "unless-")) for key in pairs)
    hidden = not conditional and not _HIDING_CLASSES.isdisjoint(names)
    hidden |= "hidden" in pairs or bool(_HIDING_STYLE.search(pairs.get("style", "").lower()))
    labelled = [_LABELS.get(key[1:4], "") for key in pairs if key[0] == "#" and key[4:5] == "-"]
    return Container(marker, _environment([*names, *labelled]), hidden or marker == "template")


def from_division(marker: str, info: str) -> Container:
    if marker == "/":
        return from_heading(marker, info)
    # A bare word is a class.
    return from_attributes(marker, info if info.startswith("{") else "." + re.split(r"[\s\[]", info)[0])


def _environment(names: list[str]) -> str:
    if any(re.match(r"proof\b", name) for name in names):
        return "proof"
    return next((name for name in names if name in _STATEMENTS), "")
