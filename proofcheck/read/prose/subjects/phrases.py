"""Relations that a sentence states in words: names, bounds, unit and orthogonal vectors, and fixed points."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, split, texts
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, symbols_of, written
from proofcheck.read.prose.notation.kronecker import KRONECKER
from proofcheck.read.prose.sentences import Formula, Sentence

_SUBJECT = r"\$(?P<subject>\d+)\$"
# After one of these, a formula is what the noun is of or about, and not its value.
_NO_NOUNS = (
    "of|in|on|for|to|at|by|with|from|over|under|than|as|and|or|not|is|if|when|where|between|about|around|times|given"
    "|after|before|up|first|last|next|top|largest|smallest|same|order|size|degree|dimension|rank|length|index|step"
    r"|time|round|mod\w*|[a-z]+ing"
)
_NOUN = rf"(?:the|our) (?:(?!(?:{_NO_NOUNS})\b)[a-z-]+ ){{1,3}}"
_ENDS = r"(?=\s*$|\s*[,;:)§]| (?:and|so|then|which|where|of|for|in|to)\b)"
_VALUE = rf"\$(?P<value>\d+)\${_ENDS}"
_NAMINGS = (
    re.compile(rf"\b[Dd]enote by {_SUBJECT} (?:{_NOUN})?{_VALUE}"),
    re.compile(rf"(?:\b[Ww]rit(?:e|ing) |\b[Ww]rite \$\d+\$ for [^.]*? and ){_SUBJECT} for (?:{_NOUN})?{_VALUE}"),
    re.compile(rf"{_SUBJECT} (?:denotes?|stands? for|abbreviates?|is short(?:hand)? for) (?:{_NOUN})?{_VALUE}"),
    re.compile(rf"(?:\b(?:[Ll]et|where|[Hh]ere|and) |^\s*){_SUBJECT} (?:is|be) {_NOUN}{_VALUE}"),
    re.compile(rf"\b(?:[Dd]enote|[Aa]bbreviate) (?:{_NOUN})?\$(?P<value>\d+)\$ (?:by|as) {_SUBJECT}"),
)
_NUMBERS = {"zero": "0", "one": "1", "two": "2", "a half": "1/2", "one half": "1/2", "0": "0", "1": "1", "2": "2"}
_SIGNS = {
    "at most|no (?:more|larger|greater|bigger) than|bounded above by|less than or equal to": r"\le",
    "at least|no (?:less|smaller) than|bounded below by|greater than or equal to": r"\ge",
    "(?:strictly )?(?:less|smaller) than": "<",
    "(?:strictly )?(?:greater|larger|bigger) than": ">",
}
_BOUND = rf"(?:\$(?P<value>\d+)\$|(?P<number>one half|{'|'.join(_NUMBERS)})){_ENDS}"
_BOUNDS = {re.compile(rf"{_SUBJECT} (?:(?:is|be) )?(?:{words}) {_BOUND}"): sign for words, sign in _SIGNS.items()}
_IN_UNIT_INTERVAL = re.compile(rf"{_SUBJECT} (?:is|be|lies) (?P<strictly>strictly )?between (?:0|zero) and (?:1|one)\b")
_UNIT = re.compile(r"\bunit(?:[ -]norm)? vector \$(\d+)\$|\$(\d+)\$ (?:is|be) (?:an?|any) unit(?:[ -]norm)? vector")
_UNITS = re.compile(r"\$(\d+)\$(?:,| and) \$(\d+)\$ (?:are|be) (?:two )?unit vectors")
_COLUMNS = re.compile(r"\$(\d+)\$ (?:has|with|have) orthonormal columns")
_EIGENPAIRS = (
    re.compile(
        r"\$(?P<value>\d+)\$ (?:is|be) an[y]? eigenvalue of \$(?P<matrix>\d+)\$,? (?:with|and) [a-z ]*"
        r"(?:eigenvector \$(?P<vector>\d+)\$|\$(?P<other>\d+)\$ [a-z ]*eigenvector)"
    ),
    re.compile(
        r"\$(?P<vector>\d+)\$ (?:is|be) (?:an[y]?|the) [a-z ]*eigenvector of \$(?P<matrix>\d+)\$,? [a-z ]*"
        r"eigenvalue \$(?P<value>\d+)\$"
    ),
)
_ORTHOGONAL = re.compile(
    r"\$(\d+)\$ (?:and \$(\d+)\$ (?:are|be) (?:orthogonal|perpendicular)(?! to)"
    r"|(?:is|be) (?:orthogonal|perpendicular) to \$(\d+)\$(?! ?(?:for|if)))"
)
_ORTHONORMAL = re.compile(
    r"\$(\d+)\$ (?:is|are|be|forms?) (?:an? )?orthonormal(?! columns)|orthonormal (?:basis|(?:eigen)?vectors) \$(\d+)\$"
)
_FIXED = re.compile(r"\$(\d+)\$ (?:is|be|denotes?) (?:a|the) (?:unique )?fixed[ -]point of (?:the [a-z ]+)?\$(\d+)\$")
_SQUARES = {r"\{-1,1\}": "1", r"\{1,-1\}": "1", r"\{\pm1\}": "1", r"\{0,1\}": "{}"}
_NO_VALUES = v.commands("times dots mapsto to in sim cup cap otimes") | {r"\{", ":", ";"}


def relations_in_words(sentence: Sentence) -> Iterator[tuple[Assertion, str]]:
    """Each with the words before it."""
    for find in (_namings, _bounds, _of_vectors, _of_eigenvectors, _of_orthonormal_families):
        for start, left, sign, right, at in find(sentence):
            relation = Glyph(sign, at.glyphs[0].token)
            yield Assertion(left, relation, right, at.place, sentence.quoted), sentence.words[:start]


_Found = Iterator[tuple[int, Glyphs, str, Glyphs, Formula]]


def _is_value(glyphs: Glyphs) -> bool:
    """Whether it is one expression, and no relation, list, set or size."""
    is_marked = any(glyph.is_relation or glyph.text in _NO_VALUES for glyph in every_glyph(glyphs))
    return bool(glyphs) and not is_marked and len(split(glyphs, ",")) == 1


def _namings(sentence: Sentence) -> _Found:
    for found in (found for pattern in _NAMINGS for found in pattern.finditer(sentence.words)):
        name, value = (sentence.formulas[int(found[part])] for part in ("subject", "value"))
        is_composite = not v.SIGNS.isdisjoint(texts(value.glyphs)) or not {"/", r"\frac"}.isdisjoint(
            texts(value.glyphs)
        )
        is_new = (
            bool(name.glyphs) and roles.is_name(name.glyphs) and name.glyphs[0].text not in symbols_of(value.glyphs)
        )
        if is_composite and is_new and _is_value(value.glyphs):
            yield found.start(), name.glyphs, "=", value.glyphs, name


def _bounds(sentence: Sentence) -> _Found:
    """Of a subject that stands alone: "the norm of $x$ is at most 1" says nothing of x itself."""
    matches = [(found, sign) for pattern, sign in _BOUNDS.items() for found in pattern.finditer(sentence.words)]
    for found, sign in [*matches, *((found, "") for found in _IN_UNIT_INTERVAL.finditer(sentence.words))]:
        subject = sentence.formulas[int(found["subject"])]
        is_object = re.search(r"\b(of|in|on|to|at|by|from|and|between|under|over) $", sentence.words[: found.start()])
        if is_object or not _is_value(subject.glyphs):
            continue
        if not sign:
            low, high = (">", "<") if found["strictly"] else (r"\ge", r"\le")
            yield found.start(), subject.glyphs, low, written("0"), subject
            yield found.start(), subject.glyphs, high, written("1"), subject
            continue
        bound = sentence.formulas[int(found["value"])].glyphs if found["value"] else written(_NUMBERS[found["number"]])
        if _is_value(bound):
            yield found.start(), subject.glyphs, sign, bound, subject


def _of_vectors(sentence: Sentence) -> _Found:
    templates = (
        (_UNIT, r"\|{}\|", "1"),
        (_UNITS, r"\|{0}\|", "1"),
        (_UNITS, r"\|{1}\|", "1"),
        (_ORTHOGONAL, r"\langle {}, {} \rangle", "0"),
        (_COLUMNS, r"{{{0}}}^\top {0}", "I"),
        (_FIXED, "{1}({0})", "{0}"),
    )
    for pattern, left, right in templates:
        for found in pattern.finditer(sentence.words):
            formulas = [sentence.formulas[int(number)] for number in found.groups() if number]
            names = [spell(each.glyphs) for each in formulas if len(each.glyphs) == 1 and each.glyphs[0].letter]
            if len(names) < len(formulas):
                continue
            may_be_matrices = pattern is _ORTHOGONAL and not all(each.glyphs[0].letter.islower() for each in formulas)
            if not may_be_matrices:
                yield found.end(), written(left.format(*names)), "=", written(right.format(*names)), formulas[0]


def _of_eigenvectors(sentence: Sentence) -> _Found:
    for found in (found for pattern in _EIGENPAIRS for found in pattern.finditer(sentence.words)):
        numbers = found["matrix"], found["vector"] or found["other"], found["value"]
        matrix, vector, value = (sentence.formulas[int(number)] for number in numbers)
        if all(len(each.glyphs) == 1 and each.glyphs[0].letter for each in (matrix, vector, value)):
            yield found.end(), [*matrix.glyphs, *vector.glyphs], "=", [*value.glyphs, *vector.glyphs], matrix


def _of_orthonormal_families(sentence: Sentence) -> _Found:
    for found in _ORTHONORMAL.finditer(sentence.words):
        formula = sentence.formulas[int(found[1] or found[2])]
        letters = {glyph.text for glyph in formula.glyphs if glyph.letter and glyph.subscript}
        if len(letters) == 1 and re.search(r"[a-z]\}?$", u := letters.pop()):
            delta = [replace(glyph, note=KRONECKER) for glyph in written(r"\delta_{ij}")]
            yield found.end(), written(rf"\langle {u}_i, {u}_j \rangle"), "=", delta, formula


def of_two_values(formula: Formula, sentence: Sentence) -> Iterator[Assertion]:
    r"""That y^2 = 1 for `y \in \{-1, 1\}`, and y^2 = y for `y \in \{0, 1\}`."""
    name, *rest = split(formula.glyphs, r"\in")
    values = "".join(texts(rest[0])).replace("+", "") if len(rest) == 1 else ""
    square = _SQUARES.get(values)
    if square and len(name) == 1 and name[0].letter and not name[0].superscripts and not rest[0][-1].has_scripts:
        left, right = (written(each.format(spell(name))) for each in ("{}^2", square))
        yield Assertion(left, Glyph("=", name[0].token), right, formula.place, sentence.quoted, is_supposed=True)
