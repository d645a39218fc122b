"""What one sentence or formula asserts, and of which values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from proofcheck import operators as ops
from proofcheck.claims.statements import PropertyName
from proofcheck.errors import Place
from proofcheck.read import vocabulary as v
from proofcheck.read.files.tex.tokens import tokenise
from proofcheck.read.glyphs.glyph import (
    CELL,
    DEFINES,
    GAP,
    WORDS,
    Glyph,
    Glyphs,
    every_glyph,
    is_bracketed,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.grammar.expressions import NORMS
from proofcheck.read.grammar.extrema import without_arg
from proofcheck.read.grammar.names import is_mark
from proofcheck.read.layout.links import Link
from proofcheck.read.opaque.signs import letters_in, may_bind
from proofcheck.read.prose.sentences import Sentence

_QUANTIFIED = re.compile(r"\bfor (?:all|any|every|each)\b[a-z -]*((?:\$\d+\$(?:,| and|, and)?\s*)+)", re.IGNORECASE)
_EXTREMA = v.commands("min max inf sup")
_RESTRICTING = v.words(r"+ * > \ge \setminus \cap - |")


@dataclass(eq=False)
class Assertion:
    """A relation that the text states, or a named property of `left`, whose constant is then `right`."""

    left: Glyphs
    relation: Glyph | None
    right: Glyphs
    place: Place
    words: str  # the document's own
    variables: frozenset[str] = frozenset()  # it holds for all values of the names that are spelled so
    property_name: PropertyName | None = None
    norm: ops.NormKind = ""
    links: tuple[Link, ...] = ()  # the steps that it comes from
    is_derived: bool = False
    is_cited: bool = False  # by the step that it is offered to
    is_concave: bool = False  # its property is that of the negative of `left`
    is_supposed: bool = False  # after "let", "if" or the like, so that it is no claim
    is_pinned: bool = False  # it is said of one value of its index, or of some only
    is_retraction: bool = False  # it only ends all that was said of `left`
    is_unconstrained: bool = False  # it holds only in a text that minimises over the whole space
    ranges: tuple[Glyphs, ...] = ()  # those of its letters for which it is stated
    points: frozenset[str] = frozenset()  # the letters that have one value in it
    guards: tuple[Assertion, ...] = ()  # the hypotheses of the theorem that claimed it

    @property
    def is_definition(self) -> bool:
        return self.relation is not None and self.relation.note == DEFINES

    @cached_property
    def symbols(self) -> frozenset[str]:
        return symbols_of([*self.left, *self.right])

    @cached_property
    def spelled(self) -> str:
        sign = self.relation.text if self.relation else "concave" if self.is_concave else self.property_name
        return f"{spell(self.left)} {sign} {spell(self.right)}"

    @cached_property
    def spellings(self) -> frozenset[str]:
        """Of each glyph, with its subscript and its marks."""
        glyphs = every_glyph([*self.left, *self.right])
        return frozenset(spell([replace(g, superscripts=tuple(filter(is_mark, g.superscripts)))]) for g in glyphs)

    @cached_property
    def subject(self) -> str:
        """The left side of an equation."""
        return spell(self.left) if self.relation and self.relation.text == "=" else ""

    @cached_property
    def defines(self) -> str:
        """The subject, whatever letters stand for its index and its arguments."""
        return in_general(self.left, self.variables) if self.subject else ""


def written(latex: str) -> list[Glyph]:
    """A formula that the text states in words."""
    return glyphs_of(tokenise(latex), {"": ""})


def in_general(name: Glyphs, variables: frozenset[str] = frozenset()) -> str:
    """The same for x_{k+1} and x_{t+1}, and for f(x) and f(y) where x and y are variables."""
    spelled = re.sub(r"(?<=[_^{(])[ijknt](?=[ })]|$)", "k", spell(name))
    return re.sub(r"(?<=[( ])(\\?[A-Za-z]+)(?=[,)])", lambda found: "." if found[1] in variables else found[1], spelled)


def symbols_of(glyphs: Glyphs) -> frozenset[str]:
    """The letters and words, but for those in the subscripts of names."""
    found = {glyph.text for glyph in glyphs if glyph.letter or glyph.is_word or v.is_unknown_command(glyph.text)}
    inner = (row for glyph in glyphs for row in (*glyph.arguments, *glyph.superscripts))
    marks = (glyph.subscript for glyph in glyphs if glyph.subscript and glyph.text in (r"\|", r"\rangle"))
    weights = (mark for mark in marks if spell(mark) not in NORMS)
    return frozenset(found.union(*map(symbols_of, (*inner, *weights))) - v.RANDOM)


def relations_in(glyphs: Glyphs, place: Place, words: str) -> Iterator[Assertion]:
    r"""Those of a formula such as `a, b > 0, 0 < c \le 1` or `q \in (0, 1]`."""
    glyphs = [replace(glyph, text=",") if glyph.text in (GAP, CELL, WORDS, ";") else glyph for glyph in glyphs]
    waiting: list[Glyphs] = []
    is_elided = False
    for item in _items(glyphs):
        sides, relations = split_at_relations(item)
        if not relations:
            is_elided |= r"\dots" in texts(item)
            waiting = [*waiting, item] if r"\dots" not in texts(item) else waiting
            continue
        for number, (left, relation, right) in enumerate(zip(sides, relations, sides[1:], strict=False)):
            subjects: list[Glyphs] = [*waiting, left] if number == 0 else [left]
            subjects = [left[1:]] if relation.text == "=" and _defines_objective(left, right) else subjects
            subjects = _filled_in(subjects) if is_elided and number == 0 else subjects
            if texts(left[:1]) == [r"\max"] and is_bracketed(left[1:]) and relation.text in (r"\le", "<"):
                subjects = [*split(left[2:-1], ",")]
            for subject in subjects:
                if subject and right and relation.text in v.RELATIONS:
                    yield Assertion(subject, relation, right, place, words)
                elif subject and relation.text == r"\in" and without_arg(right):
                    yield Assertion(subject, Glyph("=", relation.token), right, place, words)
                elif subject and relation.text == r"\in":
                    yield from (Assertion(*bound, place, words) for bound in _interval(subject, right, relation))
        waiting, is_elided = [], False


def _defines_objective(left: Glyphs, right: Glyphs) -> bool:
    r"""Whether the equation is about f(x) alone, as `\min_x f(x) = \|A x - b\|^2` is."""
    if len(left) < 2 or left[0].text not in _EXTREMA or not left[1].letter or not is_bracketed(left[2:]):
        return False
    variables = may_bind(left[0])
    return bool(variables) and variables <= letters_in(right) and _EXTREMA.isdisjoint(texts(right))


def _filled_in(items: list[Glyphs]) -> list[Glyphs]:
    """What x_1, ..., x_5 leaves out, or x_k for x_1, ..., x_n."""
    first, last = items[0], items[-1]
    places = [i for i, pair in enumerate(zip(first, last, strict=False)) if spell(pair[:1]) != spell(pair[1:])]
    if len(first) != len(last) or len(places) != 1 or texts(first[places[0]].subscript) not in (["0"], ["1"]):
        return items
    at, end = places[0], "".join(texts(last[places[0]].subscript))
    indices = [*map(str, range(2, int(end)))] if end in v.DIGITS else ["k"]
    members = (replace(first[at], subscript=[Glyph(index, first[at].token)]) for index in indices)
    return [*items, *([*first[:at], member, *first[at + 1 :]] for member in members)]


def _items(glyphs: Glyphs) -> list[list[Glyph]]:
    """A range such as `k = 1, ..., n` says nothing of its first value."""
    items = [item for item in split(_without_quantifier(glyphs), ",") if item]
    return [] if [r"\dots"] in map(texts, items) and "=" in texts(items[0]) else items


def _without_quantifier(glyphs: Glyphs) -> Glyphs:
    spelled = texts(glyphs)
    end = spelled.index(r"\forall") if r"\forall" in spelled[1:] else len(glyphs)
    return glyphs[: end - 1] if end and spelled[end - 1] == "." else glyphs[:end]


def _interval(subject: Glyphs, space: Glyphs, at: Glyph) -> Iterator[tuple[Glyphs, Glyph, Glyphs]]:
    ends = split(space[1:-1], ",") if len(space) > 4 and not space[-1].has_scripts else []
    if len(ends) == 2 and space[0].text in "[(" and space[-1].text in "])":
        if r"\infty" not in texts(ends[0]):
            yield subject, Glyph(r"\ge" if space[0].text == "[" else ">", at.token), ends[0]
        if r"\infty" not in texts(ends[1]):
            yield subject, Glyph(r"\le" if space[-1].text == "]" else "<", at.token), ends[1]


def quantified_in(sentence: Sentence) -> frozenset[str]:
    lists = (found[1] for found in _QUANTIFIED.finditer(sentence.words))
    formulas = [sentence.formulas[int(number)].glyphs for each in lists for number in re.findall(r"\d+", each)]
    return frozenset().union(*map(subjects_of, formulas), *map(after_forall, (f.glyphs for f in sentence.formulas)))


def after_forall(glyphs: Glyphs) -> frozenset[str]:
    marks = (i for i, g in enumerate(glyphs) if g.text == r"\forall" or re.search(r"\b(all|any|every)\s*$", g.note))
    return frozenset().union(*(subjects_of(glyphs[i + 1 :]) for i in marks))


def _is_whole_space(space: Glyphs) -> bool:
    """ℝ or ℝ^n, and not ℝ_+ or ℝ without some of it."""
    marks = {glyph.text for glyph in every_glyph(space)}
    return texts(space[:1]) == [r"\mathbb{R}"] and space[0].subscript is None and marks.isdisjoint(_RESTRICTING)


def subjects_of(glyphs: Glyphs) -> frozenset[str]:
    r"""The x and y of `x, y \in C`. A name with a bound, as in `t > 0`, ranges over less than its sort."""
    sides, relations = split_at_relations(glyphs)
    if relations and relations[0].text != r"\in":
        return frozenset()
    is_whole_space = not relations or _is_whole_space(sides[1])
    names = (item for item in split(sides[0], ",") if len(item) == 1 and item[0].letter)
    return frozenset(map(spell, names)) if is_whole_space else frozenset()
