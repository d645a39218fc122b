r"""The d of `x \in \mathbb{R}^d` or of `I_d` is the dimension of a step's arrays, if they have no other."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import size_of
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.operators.sorts import SHARED
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, spell, split, split_at_relations, texts
from proofcheck.read.prose.notation.grammar import ONES
from proofcheck.read.prose.sentences import Sentence

_SIZED = (
    re.compile(r"\$(?P<size>\d+)\$(?: [a-z]+){0,2} matrix \$(?P<name>\d+)\$"),
    re.compile(r"\$(?P<name>\d+)\$ (?:is|be) (?:an?|the)?(?: [a-z]+){0,2} ?\$(?P<size>\d+)\$"),
)
_OF_SQUARES = (ops.BY_KEY["trace"], ops.BY_KEY["det"])


def sizes_in(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each name that it puts in a space, with the size of that. Two different sizes have a × between them."""
    yield from _sizes_in_words(sentence)
    for formula in sentence.formulas:
        sides, relations = split_at_relations(formula.glyphs)
        if texts(relations) == [r"\in"] and texts(sides[1]) == [r"\mathbb{R}"] and sides[1][0].superscripts:
            sizes = dict.fromkeys(map(spell, split(sides[1][0].superscripts[0], r"\times")))
            yield from ((_key_of(spell(item)), " × ".join(sizes)) for item in split(sides[0], ",") if len(item) == 1)


def _sizes_in_words(sentence: Sentence) -> Iterator[tuple[str, str]]:
    for found in (found for pattern in _SIZED for found in pattern.finditer(sentence.words)):
        name, size = (sentence.formulas[int(found[part])].glyphs for part in ("name", "size"))
        if len(name) == 1 and len(sizes := split(size, r"\times")) == 2:
            yield _key_of(spell(name)), " × ".join(dict.fromkeys(map(spell, sizes)))


def _key_of(name: str) -> str:
    """All members of a family have one size, and x_1 and x_2 need not."""
    return re.sub(r"_\{?(#1|[ijkt])\}?$", "_#", name)


def with_dimension(step: Step, glyphs: Glyphs, sizes: Mapping[str, str]) -> Step:
    """`glyphs` are those of the step. A bold 1 among vectors is the vector of ones."""
    assert step.relation is not None
    names = n.names_in(step.relation)
    ones = [each for each in names if isinstance(each, n.Symbol) and each.name in ONES and each.sort.is_vector]
    facts = [n.Relation(each, "=", n.ones(SHARED)) for each in ones]
    arrays = [name for name in names if not name.sort.is_scalar and name not in ones]
    stated = {sizes.get(_key_of(name.name)) for name in arrays}
    identities = {spell(each.subscript) for each in every_glyph(glyphs) if each.letter == "I" and each.subscript}
    is_of_squares = any(part.operator in _OF_SQUARES for part in n.walk(step.relation))
    has_norm = any(part.norm_kind is not None for part in n.walk(step.relation))
    found = stated - {None} | identities if identities and is_of_squares and not has_norm else stated | identities
    letters = (name for name in names if isinstance(name, n.Symbol) and name.sort.is_scalar and found == {name.name})
    facts += (n.Relation(letter, "=", size_of(SHARED, ())) for letter in letters)
    held = (*step.context.hypotheses, *(Hypothesis(each, is_bound=True) for each in facts))
    return replace(step, context=replace(step.context, hypotheses=held)) if facts else step
