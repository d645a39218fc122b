"""What a display says beside its steps, and what later steps may take from it."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import replace

from proofcheck.read import vocabulary as v
from proofcheck.read.events import Display
from proofcheck.read.files.tex.tokens import Stream
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import WORDS, Glyph, every_glyph, is_bracketed, spell, split_at_relations, texts
from proofcheck.read.glyphs.typeset import glyphs_of
from proofcheck.read.layout.links import Chain, Condition, Link
from proofcheck.read.prose.assertions import Assertion, relations_in, symbols_of
from proofcheck.read.prose.roles import is_name, is_remark

_DIRECTIONS = {"=": {"="}, "<": {"<", r"\le"}, r"\le": {r"\le"}, ">": {">", r"\ge"}, r"\ge": {r"\ge"}}
_OF_A_LINK = ("left", "relation", "right", "place", "words", "links")
_MAX_BRACED = 2_000  # tokens


def conditions_of(conditions: Sequence[Condition]) -> list[Assertion] | None:
    """None if one of them has words that a list of relations cannot say."""
    found: list[Assertion] = []
    for condition in conditions:
        rows = (g.arguments[0] if g.text == WORDS and g.arguments else [g] for g in condition.glyphs)
        glyphs = [glyph for row in rows for glyph in row]
        if any(w.kind_of(g) == "or" or w.may_alter(g) or g.text == r"\exists" for g in filter(w.is_worded, glyphs)):
            return None
        glyphs = [glyph for glyph in (glyphs[1:-1] if is_bracketed(glyphs) else glyphs) if glyph.text != r"\forall"]
        found += relations_in(glyphs, glyphs[0].token.place, spell(glyphs)) if glyphs else ()
    return found


def braced_in(display: Display, synonyms: Mapping[str, str]) -> Iterator[Assertion]:
    r"""What `\underbrace{a + b}_{=: c}` and `\underbrace{q}_{\le 1}` say."""
    for position, token in enumerate(display.tokens):
        if token.text not in (r"\underbrace", r"\overbrace"):
            continue
        stream = Stream.of(display.tokens[position + 1 : position + _MAX_BRACED])
        marked = glyphs_of(stream.argument() or [], synonyms)
        script = stream.argument() if stream.take("_") or stream.take("^") else None
        label = [glyph for glyph in glyphs_of(script or [], synonyms) if glyph.text != ":"]
        sides, relations = split_at_relations(label)
        value = max(sides, key=len)
        if marked and is_name(value) and texts(relations) in ([], ["="]):
            yield Assertion(value, Glyph("=", token), marked, token.place, f"{spell(value)} names {spell(marked)}")
        elif marked and value and len(relations) == 1 and not sides[0] and relations[0].text in v.RELATIONS:
            yield Assertion(marked, relations[0], value, token.place, spell([*marked, *label]))


def statement_of(link: Link) -> Iterator[Assertion]:
    """A link that is stated, with the name that it defines on the left."""
    left, right = link.left, link.right
    if link.relation.text == "=" and is_name(right) and not is_name(left):
        left, right = right, left
    words = spell([*link.left, link.relation, *link.right])
    for assertion in relations_in([*left, link.relation, *right], link.relation.token.place, words):
        yield replace(assertion, links=(link,))


def conclusion_of(run: Sequence[Link], stated: Container[Link]) -> Iterator[Assertion]:
    """How the first side of a chain is related to the last side of these links."""
    chain = run[-1].chain.links
    links = chain[: chain.index(run[-1]) + 1] if run[-1] in chain else []
    # What follows an arrow or an ≈ is a chain of its own.
    links = links[max((i + 1 for i, link in enumerate(links) if link.relation.text not in v.RELATIONS), default=0) :]
    signs = {link.relation.text for link in links} - {"="} or {"="}
    sign = next((sign for sign, group in _DIRECTIONS.items() if sign in signs and signs <= group), None)
    if sign and links and (len(links) > 1 or links[0] not in stated):
        glyphs = [*links[0].left, Glyph(sign, links[-1].relation.token), *links[-1].right]
        for assertion in relations_in(glyphs, run[0].relation.token.place, spell(glyphs)):
            yield replace(assertion, links=tuple(links), is_derived=True)


def ends_of(run: Sequence[Link], stated: Container[Link]) -> Iterator[Assertion]:
    """The links of a longer chain that have a name or a number on one side. Its conclusion does not say those."""
    for link in run:
        is_end = any(is_name(side) or not symbols_of(side) for side in (link.left, link.right))
        if is_end and link not in stated and len(link.chain.links) > 1 and link.relation.text == "=":
            yield from (replace(each, is_derived=True) for each in statement_of(link))


def inner_links_for(run: Sequence[Link], known: Sequence[Assertion]) -> list[Assertion]:
    """The links of the latest chain that has both sides of one of these, as when equality holds all through it."""
    for conclusion in (each for each in reversed(known) if each.is_derived and len(each.links) > 1):
        sides = {side for link in conclusion.links for side in link.spelled[::2]}
        if conclusion.links[0].chain is not run[0].chain and any({*link.spelled[::2]} <= sides for link in run):
            said = (each for link in conclusion.links for each in statement_of(link))
            return [replace(conclusion, **{name: getattr(each, name) for name in _OF_A_LINK}) for each in said]
    return []


def macros_in(link: Link) -> dict[str, str]:
    r"""Each symbol that a macro of the author's stands for by itself, as \vx may for \mathbf{x}, with that macro."""
    typed: dict[tuple[int, int], list[Glyph]] = defaultdict(list)
    for glyph in every_glyph([*link.left, *link.right]):
        typed[id(glyph.token.source), glyph.token.start].append(glyph)
    found = {}
    for glyph, *others in typed.values():
        macro = re.match(
            r"\\[A-Za-z]+(?![A-Za-z{])", glyph.token.source.text[glyph.token.start : glyph.token.start + 40]
        )
        if (
            macro
            and not others
            and not glyph.arguments
            and v.is_unknown_command(macro[0])
            and macro[0] not in v.FONT_SWITCHES
        ):
            found[glyph.text] = macro[0]
    return found


def opens_with_defined_name(link: Link, known: list[Assertion]) -> bool:
    is_named = link.opens_chain and link.relation.text == "=" and is_name(link.left)
    return (
        is_named
        and not link.chain.is_consequence
        and any(each.left[0].text == link.left[0].text for each in known if each.subject)
    )


def is_assignment(link: Link) -> bool:
    """As the `x = x - c y` of an algorithm, which is no equation."""
    count = len(link.left)
    is_repeated = spell(link.right[:count]) == spell(link.left) and texts(link.right[count : count + 1]) in (
        ["+"],
        ["-"],
    )
    return link.relation.text == "=" and len(link.chain.links) == 1 and is_name(link.left) and is_repeated


def brackets_pair(counts: Counter[str]) -> bool:
    """Round and square ones may close each other, as in (a, b], and ⌊x⌉ is the nearest integer."""
    are_mixed = counts[","] and counts["("] + counts["["] == counts[")"] + counts["]"]
    are_mixed = are_mixed or counts[r"\lfloor"] - counts[r"\rfloor"] == counts[r"\rceil"] - counts[r"\lceil"] > 0
    return bool(are_mixed) or all(counts[opening] == counts[closing] for opening, closing in v.BRACKETS.items())


def doubt_about(chain: Chain) -> str:
    """Words beside a step are mostly a remark on it."""
    words = re.match(r'"([^"]*)" may change what it says, and', chain.ambiguity)
    return "" if words and is_remark(words[1]) else chain.ambiguity
