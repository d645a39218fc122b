"""What a line or a claim rests on, in words."""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, TypeAlias

from proofcheck.check import Line, StepResult, Support
from proofcheck.claims.nodes import latex
from proofcheck.report.latex.setting import Section
from proofcheck.report.latex.typesetting import Raw, prose
from proofcheck.report.phrases import Math, Phrase, listed

Grounds: TypeAlias = Support | Line
_BESIDE_A_LINE = 2  # rules that are named
_IN_A_SENTENCE = 3
_UNSAID = ("hypotheses", "an earlier step", "definitions", "algebra")  # the citations say so, or nothing need be said
# These are named only where no other rule is, and no step is cited.
_LEAST_TELLING = (
    "cases",
    "a square is not negative",
    "continuous functions are integrable",
    "differentiability",
    "expanding a square",
    "the definition of max and min",
    "the norm of a transpose",
)


class Reference(NamedTuple):
    """How to cite a step, as in "Lemma 2" or "the display above"."""

    word: str
    number: str = ""  # LaTeX
    bounds: frozenset[int] = frozenset()  # of a lemma that joins the ends of a chain: the links that are no equations


class Reasons:
    def __init__(self, section: Section, references: Mapping[int, Reference]) -> None:
        self._section, self._references = section, references

    def beside(self, grounds: Grounds, opening: str = "", run: Sequence[int] = ()) -> str:
        """LaTeX for the margin of a line in this run."""
        if isinstance(grounds, Support) and grounds.induction:
            return f"{opening}induction"
        rules, cited = ", ".join(_rules(grounds)[:_BESIDE_A_LINE]), listed(self._citations(grounds, run), last=", ")
        if rules and cited:
            return prose([opening, rules, "; ", *cited])
        return prose(["by ", *cited] if cited else [opening, rules or "algebra"])

    def source(self, grounds: Grounds, preposition: str) -> Phrase:
        """Such as "from Lemma 1 and (H2) (triangle inequality)"."""
        rules, cited = ", ".join(_rules(grounds)[:_IN_A_SENTENCE]), listed(self._citations(grounds))
        if not cited:
            return [f"directly ({rules})" if rules else "by algebra"]
        return [f"{preposition} ", *cited, *([f" ({rules})"] if rules else [])]

    def applications(self, outcome: StepResult, used: Mapping[str, int]) -> list[Phrase]:
        """Such as "Lemma 2 with A := B". `used` has the position of each named lemma that the proof rests on."""
        found: list[Phrase] = []
        for application in outcome.step.applies:
            pairs = ((latex(pattern), latex(value)) for pattern, value in application.bindings)
            values = listed([Math(f"{pattern} := {value}")] for pattern, value in pairs if pattern != value)
            if values and application.lemma in used:
                found.append([*_together([self._references[used[application.lemma]]])[0], " with ", *values])
        return found

    def _citations(self, grounds: Grounds, run: Sequence[int] = ()) -> list[Phrase]:
        found: dict[Reference, None] = {}
        for lemma in grounds.lemmas:
            word, number, bounds = (
                Reference("line", str(run.index(lemma) + 1)) if lemma in run else self._references[lemma]
            )
            found[Reference(word if bounds.issubset(grounds.lemmas) else f"the proof of {word}", number)] = None
        return [*_together(found), *([tag] for tag in self._section.tags(grounds.hypotheses))]


def _together(references: Iterable[Reference]) -> list[Phrase]:
    """Such as "Lemmas 1 and 2"."""
    found: list[Phrase] = []
    for word, group in itertools.groupby(references, lambda reference: reference.word):
        numbers = [reference.number for reference in group]
        plural = "s" if len(numbers) > 1 else ""
        found.append([Raw(f"{word}{plural}~" + "".join(listed([each] for each in numbers)) if numbers[0] else word)])
    return found


def _rules(grounds: Grounds) -> list[str]:
    """Classical results come first, since a reader would not think of them."""
    first = ("induction", *(grounds.library if isinstance(grounds, Support) else ()))
    rules = [rule for rule in grounds.rules if rule not in _UNSAID]
    telling = [rule for rule in rules if rule not in _LEAST_TELLING]
    return sorted(telling, key=lambda rule: rule not in first) or ([] if grounds.lemmas else rules[:1])
