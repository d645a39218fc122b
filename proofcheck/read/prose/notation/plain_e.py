"""A plain E is the expectation only in a document that plainly uses it so."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, texts
from proofcheck.read.prose.sentences import Sentence

_TOPIC = re.compile(r"\b(expectations?|expected values?|(co)?variances?|unbiased|random variables?)\b", re.IGNORECASE)
_OTHER_MEANING = re.compile(r"\b(energy|error function|edges?|elliptic)\b", re.IGNORECASE)
_OTHER_USE = re.compile(r"\\math(bb|bf|rm|sf)\{E\}|\\(E|EE)\b|\\(nabla|partial|in)\S* E\b")
_NAME = re.compile(r"E(?: ?\((\\?[a-z]+|\\mathbf\{[a-z]\})\))?(?:$| =)")
_IS_A = r" (?:is|be|denotes?) (?:the|an?|our) (?:(?!expect)[a-z-]+ ){0,2}"
_THINGS = "(?:error|loss|cost|objective|residual|matrix|field)"
_OPERANDS = ("(", "[", r"\{", "|", r"\|", r"\frac", r"\sum", r"\log", r"\exp", r"\max", r"\sup", r"\langle")


def e_is_expectation(formulas: Sequence[Glyphs], sentences: Sequence[Sentence]) -> bool:
    """It has no other sign for one, speaks of means or variances, and has E before brackets at least half the time."""
    text, spelled = " ".join(each.words for each in sentences), " ; ".join(map(spell, formulas))
    is_topic = _TOPIC.search(text) or re.search(r"[Vv] ?a ?r\}? [(\[]|\bE \[", spelled)
    following = [texts(row[i + 1 : i + 2]) in (["("], ["["]) for formula in formulas for row, i in _places(formula)]
    is_applied = 2 * sum(following) >= len(following) > 0
    is_other = _OTHER_MEANING.search(text) or _OTHER_USE.search(spelled) or any(map(_names_e, sentences))
    return bool(is_topic) and is_applied and not is_other


def _names_e(sentence: Sentence) -> bool:
    """Whether it says that E, or E(w), is something else."""
    for number, formula in enumerate(sentence.formulas):
        if found := _NAME.match(spell(formula.glyphs)):
            before, _, after = sentence.words.partition(f"${number}$")
            is_called = re.search(rf"\b{_THINGS} $", before) or re.match(rf"{_IS_A}{_THINGS}\b", after)
            if is_called or (found[1] in ("n", "k") and re.match(_IS_A, after)):
                return True
    return False


def set_expectations(glyphs: Glyphs) -> None:
    """The E of P(E F) and of P(E | F) is an event all the same."""
    for row, i in list(_places(glyphs)):
        after, before = row[i + 1 : i + 2], texts(row[max(0, i - 2) : i])
        is_event = before[-1:] == ["("] and before[0] in ("P", *v.RANDOM) and texts(after) not in (["("], ["["])
        if after and (after[0].letter or after[0].text in _OPERANDS) and not is_event and not row[i].superscripts:
            row[i].text = r"\mathbb{E}"


def _places(row: Glyphs) -> Iterator[tuple[Sequence[Glyph], int]]:
    for i, glyph in enumerate(row):
        yield from [(row, i)] if glyph.text == "E" else ()
        for inner in (*glyph.arguments, *glyph.superscripts):
            yield from _places(inner)
