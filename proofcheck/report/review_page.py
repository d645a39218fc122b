"""The report of a review as one web page without scripts."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from markupsafe import Markup, escape

from proofcheck.claims.nodes import SIGNS
from proofcheck.errors import ProofcheckError
from proofcheck.read import Notation
from proofcheck.report import review
from proofcheck.report.console import harmless_lines
from proofcheck.report.mathml import mathml
from proofcheck.report.page import macros_of
from proofcheck.review import Finding, Review, Use, summarise

# Each finding has a sign of its own, so that the page reads without colour.
_SIGNS = {"suspect": "✗", "conditional": "!", "proved": "✓", "open": "?", "stated": "§"}
_INLINE = re.compile(r"\$((?:[^$\\]|\\.)+)\$")
_DISPLAY = "[display]"  # stands for one in a quoted sentence
_WORD = re.compile(r"[A-Za-z]{2,}[,:;.]?")
_DIRECTIVE = re.compile(r"\s*(%+|<!--)\s*pc:")


def as_page(reviews: Sequence[Review], notations: Mapping[str, Notation], errors: Sequence[ProofcheckError]) -> str:
    """`notations` holds that of each review's file."""
    papers = [_Paper(each, notations[each.file]) for each in reviews]
    page = macros_of("review.html").page(papers, errors, _SIGNS, summarise(reviews), review.summary(reviews))
    return harmless_lines(str(page))


class _Paper:
    """One review, and the means to typeset its text."""

    def __init__(self, reviewed: Review, notation: Notation) -> None:
        self.file, self.notes, self.title = reviewed.file, reviewed.notes, notation.title
        self.conditions = review.conditions(reviewed)
        self._findings, self._notation = reviewed.findings, notation
        self._numbers = {id(finding): number for number, finding in enumerate(reviewed.findings)}

    def findings(self, *kinds: str) -> list[Finding]:
        return [finding for finding in self._findings if finding.kind in kinds]

    def number(self, finding: Finding) -> int:
        return self._numbers[id(finding)]

    def claim(self, finding: Finding) -> Markup:
        return mathml(f"{finding.lhs} {SIGNS.get(finding.op, finding.op)} {finding.rhs}")

    def grounds(self, finding: Finding) -> list[list[Use]]:
        """Its uses in the order of the text, with those of one sentence together."""
        uses = sorted(finding.uses, key=lambda use: (use.place.file, use.place.cell or 0, use.place.line))
        return [list(group) for _, group in groupby(uses, key=lambda use: use.text)]

    def is_sentence(self, text: str) -> bool:
        return bool(_INLINE.search(text)) or _DISPLAY in text

    def quoted(self, text: str) -> Markup:
        """The document's own words: a sentence, a directive, or a formula from a display."""
        if _DIRECTIVE.match(text):
            return Markup("<code>{}</code>").format(text)
        return self.sentence(text) if self.is_sentence(text) else self.mixed(text)

    def sentence(self, text: str) -> Markup:
        parts = _INLINE.split(text)  # words and formulas in turn
        return Markup("").join(
            self._formula(part) if number % 2 else escape(part.replace(_DISPLAY, "[…]"))
            for number, part in enumerate(parts)
        )

    def mixed(self, text: str) -> Markup:
        r"""Our own words around LaTeX that has no dollars, as in "write \sqrt{d} for d"."""
        runs = groupby(_pieces(text), key=lambda piece: bool(_WORD.fullmatch(piece)))
        return Markup(" ").join(
            escape(" ".join(run)) if are_words else self._formula(" ".join(run)) for are_words, run in runs
        )

    def _formula(self, typed: str) -> Markup:
        expanded = self._notation.expanded(typed)
        return mathml(expanded) if expanded else Markup("<code>{}</code>").format(typed)


def _pieces(text: str) -> Iterator[str]:
    """Split at the spaces outside braces."""
    piece, depth = "", 0
    for token in re.findall(r"\\.|.", text, re.DOTALL):
        depth += {"{": 1, "}": -1}.get(token, 0)
        if depth > 0 or not token.isspace():
            piece += token
        elif piece:
            yield piece
            piece = ""
    yield from filter(None, [piece])
