"""The adjectives and the sorts that a text gives its symbols."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from proofcheck import operators as ops
from proofcheck.claims.statements import PropertyName
from proofcheck.errors import Place
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, is_transpose, split, split_at_relations, texts
from proofcheck.read.prose.assertions import Assertion
from proofcheck.read.prose.sentences import Formula, Sentence

_NAMES: dict[str, PropertyName] = {name: name for name in ("convex", "smooth", "lipschitz", "strongly convex")}
_NAMES |= {name: name for name in ("symmetric", "orthogonal", "invertible")}
_NAMES["gradient lipschitz"] = "smooth"
_PROPERTY = re.compile(
    r"(?P<denied>\bnot |\bnon-?)?(?:\$(?P<constant>\d+)\$[- ]|(?P<unit>one-|normali[sz]ed |1-))?"
    r"\b(?P<name>strongly[ -]convex|convex|smooth|gradient[ -]lipschitz|lipschitz|symmetric|orthogonal|invertible"
    r"|positive(?![ -](?:semi|definite))|non-?negative)\b(?P<gradient>(?: continuous)? gradient)?"
    r"(?:[^$]{0,30}(?:constant|parameter|modulus)(?: of)? \$(?P<later>\d+)\$)?",
    re.IGNORECASE,
)
_SUBJECT_BEFORE = re.compile(
    r"(?:\$(?P<formula>\d+)\$|\b(?P<word>[A-Za-z]+))(?: [a-z/ ]{0,40}?)?? (?:is|be|are|being|has)\b(?:[^$]|\$\d+\$-)*$"
)
_SUBJECT_AFTER = re.compile(
    r"(?:[a-z, -]{0,30} )?(?:function|map|matrix|matrices|constants?|numbers?|scalars?) \$(\d+)\$"
)
_NOUNS = (
    r"(?:step[ -]?(?:size|length)|learning[ -]rate|radius|temperature|tolerance|(?:penalty|regulari[sz]ation) parameter"
    r"|discount(?: factor| rate)?)s?"
)
_NOUN = re.compile(
    rf"\b(?P<before>{_NOUNS}),? (?:of )?\$(?P<first>\d+)\$"
    rf"|\$(?P<last>\d+)\$ (?:is|are|be|denotes?) (?:[a-z-]+ ){{0,3}}?(?P<after>{_NOUNS})\b",
    re.IGNORECASE,
)
_KINDS = {"matri": "matrix", "vector": "vector", "scalar": "scalar", "constant": "scalar", "number": "scalar"}
_KIND_BEFORE = re.compile(rf"\b({'|'.join(_KINDS)})[a-z]* \$(\d+)\$")
_KIND_AFTER = re.compile(
    rf"\$(\d+)\$ (?:is|be|denotes?) (?:a|an|the) (?:[a-z-]+ |\$\d+\$ ){{0,3}}?({'|'.join(_KINDS)})"
)


def properties_in(sentence: Sentence, operators: set[str]) -> Iterator[Assertion]:
    """`operators` are the words that name a map in this document."""
    for found in _PROPERTY.finditer(sentence.words):
        subjects, place = _subjects(sentence, found, operators)
        if found["denied"] or place is None:
            continue
        number = found["constant"] or found["later"]
        one = [Glyph("1", subjects[0][0].token)] if found["unit"] and subjects else []
        constant = sentence.formulas[int(number)].glyphs if number else one
        word = found["name"].lower().replace("-", " ")
        kind = "smooth" if found["gradient"] else _NAMES.get(word)
        kind = "convex" if kind == "strongly convex" and not constant else kind
        norm: ops.NormKind = "F" if "Frobenius" in sentence.words else ""
        lead = sentence.words[: found.start()]
        lead = lead if re.search(r"\b(then|show|prove)\b", lead, re.IGNORECASE) else "let"
        for subject in subjects:
            if kind is None:
                sign = Glyph(">" if word == "positive" else r"\ge", subject[0].token)
                yield Assertion(subject, sign, [Glyph("0", sign.token)], place, sentence.quoted, lead=lead)
            elif constant or kind not in ("smooth", "lipschitz"):
                value = split_at_relations(constant)[0][0]
                yield Assertion(subject, None, value, place, sentence.quoted, property_name=kind, norm=norm, lead=lead)


def ranges_in(sentence: Sentence) -> Iterator[Assertion]:
    """Those that a noun implies, such as "step size" or "discount factor"."""
    for found in _NOUN.finditer(sentence.words):
        noun, formula = found["before"] or found["after"], sentence.formulas[int(found["first"] or found["last"])]
        is_share = "discount" in noun.lower()
        for subject in _names_in(formula):
            for sign, end in ((r"\ge", "0"), (r"\le", "1")) if is_share else ((">", "0"),):
                at = subject[0].token
                yield Assertion(subject, Glyph(sign, at), [Glyph(end, at)], formula.place, sentence.quoted)


def _subjects(sentence: Sentence, found: re.Match[str], operators: set[str]) -> tuple[list[Glyphs], Place | None]:
    following = _SUBJECT_AFTER.match(sentence.words, found.end("name"))
    start = max(0, found.start() - 160)
    before = sentence.words[start : found.start()]
    candidates = (_SUBJECT_BEFORE.match(before, mark.start()) for mark in re.finditer(r"\$\d|\b[A-Za-z]", before))
    named = [each for each in candidates if each and (each["formula"] or each["word"] in operators)]
    if following or (named and named[-1]["formula"]):
        formula = sentence.formulas[int(following[1] if following else named[-1]["formula"])]
        return _names_in(formula), formula.place
    if named and sentence.formulas:
        at = sentence.formulas[0]
        return [[Glyph(rf"\mathrm{{{named[-1]['word']}}}", at.glyphs[0].token)]] if at.glyphs else [], at.place
    return [], None


def _names_in(formula: Formula) -> list[Glyphs]:
    r"""The f of `f : X \to Y` and of `f(x)`, or the A and B of `A, B \in S`."""
    subject = split_at_relations(split(formula.glyphs, ":")[0])[0][0]
    items = [item[:1] if texts(item[1:2]) == ["("] else item for item in split(subject, ",")]
    return [item for item in items if len(item) == 1 and (item[0].letter or item[0].is_word)]


def sorts_in(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each letter whose sort, or whose values' sort, the sentence gives: "scalar", "vector" or "matrix"."""
    for formula in sentence.formulas:
        sides, relations = split_at_relations(formula.glyphs)
        if texts(relations[-1:]) in ([r"\in"], [r"\to"]) and (kind := _kind_of_space(sides[-1])):
            yield from ((name[0].text, kind) for name in _names_in(formula))
    pairs = [(number, word) for word, number in _KIND_BEFORE.findall(sentence.words)]
    for number, word in (*pairs, *_KIND_AFTER.findall(sentence.words)):
        yield from ((name[0].text, _KINDS[word]) for name in _names_in(sentence.formulas[int(number)]))


def _kind_of_space(space: Glyphs) -> str:
    if texts(space[:1]) != [r"\mathbb{R}"]:
        return "scalar" if texts(space[:1]) in (["["], ["("]) and not space[-1].has_scripts else ""
    size = texts(list(every_glyph(space[0].superscripts[0]))) if space[0].superscripts else []
    return "matrix" if r"\times" in size or "," in size else "vector" if size and size != ["+"] else "scalar"


def sorts_by_use(formulas: Sequence[Glyphs]) -> dict[str, str]:
    """The letters that the whole document uses as scalars, or else under norms and transposes."""
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for formula in formulas:
        for glyph in every_glyph(formula):
            if glyph.text in (r"\frac", r"\sqrt") and glyph.arguments and _is_plain(glyph.arguments[-1]):
                for part in glyph.arguments[-1]:
                    votes[part.text]["scalar"] += 1
            if [r"\top"] in map(texts, glyph.superscripts):
                votes[glyph.text]["array"] += 1
        for before, glyph, after in zip(formula, formula[1:], formula[2:], strict=False):
            if before.text == after.text == r"\|" and not before.has_scripts:
                votes[glyph.text]["array"] += 1
    return {letter: counts.most_common(1)[0][0] for letter, counts in votes.items()}


def _is_plain(row: Glyphs) -> bool:
    """Whether nothing in a denominator or under a root could make a scalar of vectors."""
    has_transpose = any(is_transpose(script) for glyph in row for script in glyph.superscripts)
    return not has_transpose and {r"\|", "|", r"\langle", "(", r"\partial"}.isdisjoint(texts(row))
