r"""What follows from "let $x^*$ be a minimiser of $f$", and from `x^* = \arg\min_x f(x)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace

from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_bracketed, spell, split_at_relations, texts
from proofcheck.read.grammar.extrema import without_arg
from proofcheck.read.opaque.signs import letters_in
from proofcheck.read.prose.assertions import Assertion, subjects_of, written
from proofcheck.read.prose.sentences import Sentence

_SAID = (
    re.compile(
        r"\$(?P<point>\d+)\$ (?:is|be|denotes?) (?:an?|the|any) (?:global |unique )*(?P<which>min|max)imi[sz]er of "
        r"(?:the [a-z ]+)?\$(?P<function>\d+)\$(?P<rest>.{0,14})"
    ),
    re.compile(r"\$(?P<point>\d+)\$ (?P<which>min|max)imi[sz]es? \$(?P<function>\d+)\$(?P<rest>.{0,14})"),
    re.compile(
        r"\$(?P<function>\d+)\$[^$]{0,50}(?:with|has|attains|admits) (?:an?|its|the)? ?(?:global |unique )*"
        r"(?P<which>min|max)im(?:um|i[sz]er)(?: at)? \$(?P<point>\d+)\$(?P<rest>.{0,14})"
    ),
)
_BOUNDS = {r"\min": r"\le", r"\inf": r"\le", r"\max": r"\ge", r"\sup": r"\ge"}
CONSTRAINED = re.compile(r"\b(project\w*|(?<!un)constrain\w+|feasible|subject to)\b", re.IGNORECASE)


def about_minimisers(sentence: Sentence) -> Iterator[tuple[Assertion, str]]:
    """Each with the words before it. One over a set says nothing here, since membership is not read."""
    for found in (found for pattern in _SAID for found in pattern.finditer(sentence.words)):
        point, function = (sentence.formulas[int(found[part])] for part in ("point", "function"))
        name = function.glyphs[:1]
        is_named = len(function.glyphs) == 1 or texts(function.glyphs[1:4:2]) in (["(", ")"], [":", r"\to"])
        if is_named and name and name[0].letter and not re.match(r"\s*(over|on|in|among|subject)\b", found["rest"]):
            stated = Assertion(split_at_relations(point.glyphs)[0][0], None, [], point.place, sentence.quoted)
            lead = sentence.words[: found.start()]
            yield from ((each, lead) for each in _optimality(stated, found["which"], "u", written(f"{spell(name)}(u)")))


def consequences_of(stated: Assertion) -> Iterator[Assertion]:
    r"""Those of a point that is, or is in, an \arg\min. Over a set, it only has the least value."""
    yield from _bound_by_extremum(stated)
    glyphs = without_arg(stated.right)
    if len(glyphs) < 2 or not glyphs[0].subscript or len(stated.left) != 1:
        return
    sign, *body = glyphs
    below = sign.subscript or ()
    variable, *_ = below
    if subjects_of(below) == {spell([variable])}:
        yield from _optimality(stated, sign.text[1:], spell([variable]), body)
    elif variable.letter and texts(below[1:2]) == [r"\in"]:
        at_point, opening = _replaced(body, spell([variable]), stated.left), Glyph("(", sign.token)
        least = [sign, opening, *body, Glyph(")", sign.token)]
        yield replace(stated, left=at_point, relation=Glyph("=", sign.token), right=least)


def _bound_by_extremum(stated: Assertion) -> Iterator[Assertion]:
    r"""The f^* of `f^* = \min_x f(x)` is at most each value of f."""
    sign, *body = stated.right or stated.left
    variable = spell((sign.subscript or ())[:1])
    if not stated.subject or sign.text not in _BOUNDS or subjects_of(sign.subscript or ()) != {variable}:
        return
    is_one_value = len(body) > 3 and body[0].letter and is_bracketed(body[1:]) and not body[-1].has_scripts
    if is_one_value and variable not in letters_in(stated.left):
        relation, variables = Glyph(_BOUNDS[sign.text], sign.token), stated.variables | {variable}
        yield replace(stated, relation=relation, right=body, variables=variables, is_unconstrained=True)


def _optimality(stated: Assertion, which: str, variable: str, body: Glyphs) -> Iterator[Assertion]:
    if len(stated.left) != 1 or spell(stated.left) == variable:
        return
    stated = replace(stated, is_unconstrained=True)
    at, value = stated.left[0].token, _replaced(body, variable, stated.left)
    relation = Glyph(r"\le" if which == "min" else r"\ge", at)
    yield replace(stated, left=value, relation=relation, right=body, variables=frozenset({variable}))
    if texts(body[1:]) == ["(", variable, ")"] and not body[-1].has_scripts:
        gradient = [Glyph(r"\nabla", at), *value]
        yield replace(stated, left=gradient, relation=Glyph("=", at), right=written("0"))


def _replaced(glyphs: Glyphs, variable: str, point: Glyphs) -> list[Glyph]:
    row = []
    for glyph in glyphs:
        if spell([replace(glyph, superscripts=())]) == variable:
            row.append(replace(point[0], superscripts=point[0].superscripts + glyph.superscripts))
            continue
        lowered = glyph.subscript and _replaced(glyph.subscript, variable, point)
        rows = (
            tuple(_replaced(each, variable, point) for each in rows) for rows in (glyph.arguments, glyph.superscripts)
        )
        arguments, raised = rows
        row.append(replace(glyph, arguments=arguments, subscript=lowered, superscripts=raised))
    return row
