"""What a sentence says of random quantities: that they are independent or unbiased, and their means and variances."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, split, split_at_relations, texts
from proofcheck.read.prose.assertions import Assertion, written
from proofcheck.read.prose.sentences import Formula, Sentence
from proofcheck.read.prose.subjects.distributions import facts_of

_LIST = r"\$\d+\$(?:,? (?:and )?\$\d+\$)*"
_IS = r"(?: +(?:is|are|be|being|denotes?))"
_IID = r"i\.? ?i\.? ?d\b|independent,? (?:and )?identically"
_INDEPENDENT = rf"(?<!linearly )(?<!conditionally )(?<!pairwise )(?P<word>{_IID}|independent(?! of)|uncorrelated)"
_SAID_INDEPENDENT = (
    re.compile(rf"(?P<names>{_LIST}){_IS}? (?:(?!linearly|conditionally|pairwise)[a-z-]+,? ){{0,4}}?{_INDEPENDENT}"),
    re.compile(rf"{_INDEPENDENT}\.?,? (?:[a-z-]+ ){{0,4}}?(?P<names>{_LIST})"),
    re.compile(r"(?P<names>\$\d+\$(?: [a-z-]+,?){0,8}? (?<!conditionally )(?P<word>independent) of \$\d+\$)"),
)
_UNBIASED = re.compile(rf"\$(\d+)\${_IS} (?:an? )?unbiased (?:[a-z]+ ){{0,2}}(?:of|for) (?:the [a-z ]+)?\$(\d+)\$")
_MOMENT = re.compile(
    r"(?:has|have|with|of|and|is|are|be)(?: an?| common| the same)? "
    r"(?:(?P<kind>mean|expectation|variance) (?:\$(?P<value>\d+)\$|zero)|zero[ -]mean|cent[er]+d)"
)
_SAID_DRAWN = re.compile(
    rf"(?P<names>{_LIST}){_IS}(?: (?:an?|i\.?i\.?d\.?|independent|and|identically|distributed|drawn|random|samples?"
    r"|variables?|from|as|the),?)* (?P<word>Bernoulli|[Bb]inomial|Poisson|[Uu]niform|[Nn]ormal|Beta)? ?(?P<open>\()?"
    r"\$(?P<law>\d+)\$(?(open)\))"
)
_COVARIANCE = re.compile(r"(\\mathrm\{(Var|Cov|var|cov)\}|V a r|C o v) [(\[](?P<name>[^\s,]+)(?P<given> \| \S+)?[)\]]")
_TIMES = (["t"], ["k"])


def drawn_in(formulas: Sequence[Glyphs], sentences: Sequence[Sentence]) -> frozenset[str]:
    """The letters that a document gives a distribution. A prior may come after the law that it is a parameter of."""
    subjects = [split(formula, r"\sim", "|")[0] for formula in formulas if r"\sim" in texts(formula)]
    for sentence in sentences:
        lists = (found["names"] for found in _SAID_DRAWN.finditer(sentence.words) if found["word"])
        subjects += (sentence.formulas[int(number)].glyphs for number in re.findall(r"\d+", " ".join(lists)))
    return frozenset(item[0].text for each in subjects for item in split(each, ",") if len(item) == 1)


def about_randomness(sentence: Sentence, drawn: frozenset[str]) -> Iterator[tuple[Assertion, str]]:
    """Each with the words before it."""
    words = sentence.words
    is_conditional = re.search(r"\b(given|condition(al|ed|ally))\b", words, re.IGNORECASE)
    for found in (
        () if is_conditional else (found for pattern in _SAID_INDEPENDENT for found in pattern.finditer(words))
    ):
        formulas = [sentence.formulas[int(number)] for number in re.findall(r"\$(\d+)\$", found["names"])]
        for assertion in _independence(formulas, found["word"], sentence):
            yield assertion, words[: found.start("word")]
    for found in _UNBIASED.finditer(words):
        estimate, value = (sentence.formulas[int(number)] for number in found.groups())
        subject = split_at_relations(estimate.glyphs)[0][0]
        time = subject[-1].subscript if subject and texts(subject[-1].subscript) in _TIMES else None
        sign = rf"\mathbb{{E}}_{spell(time)}" if time and f"_{spell(time)}" in spell(value.glyphs) else r"\mathbb{E}"
        yield _equation(f"{sign}[{spell(subject)}]", value.glyphs, estimate, sentence), words[: found.start()]
    if not is_conditional:
        yield from _moments(sentence)
        yield from _distributions(sentence, drawn)


def _equation(left: str, right: Glyphs, at: Formula, sentence: Sentence) -> Assertion:
    return Assertion(written(left), Glyph("=", at.glyphs[0].token), right, at.place, sentence.quoted)


def _subjects(formula: Formula) -> list[str]:
    r"""The X and Y of `X, Y \sim P`. For `X_1, \dots, X_n` it is X_i."""
    items = [item for item in split(split_at_relations(formula.glyphs)[0][0], ",") if item]
    names = [item[0] for item in items if len(item) == 1 and item[0].letter]
    if [r"\dots"] in map(texts, items):
        return [f"{names[0].text}_i"] if len({name.text for name in names}) == 1 else []
    is_range = r"\dots" in texts(formula.glyphs)  # as in j = 1, ..., p
    return [spell([name]) for name in names] if len(names) == len(items) and not is_range else []


def _independence(formulas: list[Formula], word: str, sentence: Sentence) -> Iterator[Assertion]:
    names, at = [name for formula in formulas for name in _subjects(formula)], formulas[0]
    if not names or not all(map(_subjects, formulas)):
        return
    if word == "uncorrelated":
        if len(names) == 2:
            yield _equation(rf"\mathrm{{Cov}}({', '.join(names)})", written("0"), at, sentence)
        return
    yield Assertion(written(", ".join(names)), None, [], at.place, sentence.quoted, property_name="independent")
    stem, _, index = names[0].rpartition("_")
    if word != "independent" and len(names) == 1 and index in tuple("ijkt"):
        for moment in (r"\mathbb{E}", r"\mathrm{Var}"):
            yield _equation(f"{moment}[{names[0]}]", written(f"{moment}[{stem}_1]"), at, sentence)


def _moments(sentence: Sentence) -> Iterator[tuple[Assertion, str]]:
    """They are those of the last formula before the words, apart from the values of other moments."""
    found = list(_MOMENT.finditer(sentence.words))
    values = {each["value"] for each in found}
    for each in found:
        lead = sentence.words[: each.start()]
        lists = [names for names in re.finditer(_LIST, lead) if names[0].strip("$") not in values]
        if not lists or len(lead[lists[-1].end() :].split()) > 10:
            continue
        value = sentence.formulas[int(each["value"])].glyphs if each["value"] else written("0")
        sign = r"\mathrm{Var}" if each["kind"] == "variance" else r"\mathbb{E}"
        for formula in (sentence.formulas[int(number)] for number in re.findall(r"\d+", lists[-1][0])):
            for name in _subjects(formula):
                yield _equation(f"{sign}[{name}]", split_at_relations(value)[0][0], formula, sentence), lead


def _distributions(sentence: Sentence, drawn: frozenset[str]) -> Iterator[tuple[Assertion, str]]:
    r"""The moments of `X \sim N(\mu, \sigma^2)`, and the independence that "iid" over the sign states."""
    for number, formula in enumerate(sentence.formulas):
        sides, relations = split_at_relations(formula.glyphs)
        if texts(relations) != [r"\sim"] or not sides[1]:
            continue
        lead = sentence.before(f"${number}$")
        label = spell([*relations[0].label, *(glyph for script in relations[0].superscripts for glyph in script)])
        if re.search(_IID, label.replace(" ", "")):
            yield from ((assertion, lead) for assertion in _independence([formula], "iid", sentence))
        law = sides[1] if sides[1][0].text != "(" else [*written("N"), *sides[1]]  # only a mean and a variance
        yield from ((assertion, lead) for assertion in _drawn_from(law, formula, sentence, drawn))
    for found in _SAID_DRAWN.finditer(sentence.words):
        law = sentence.formulas[int(found["law"])].glyphs
        if found["word"]:
            law = [*written(rf"\mathrm{{{found['word']}}}"), *(written(f"({spell(law)})") if found["open"] else law)]
        for formula in (sentence.formulas[int(number)] for number in re.findall(r"\d+", found["names"])):
            lead = sentence.words[: found.start("law")]
            yield from ((each, lead) for each in _drawn_from(law, formula, sentence, drawn))


def _drawn_from(law: Glyphs, formula: Formula, sentence: Sentence, drawn: frozenset[str]) -> Iterator[Assertion]:
    for name in _subjects(formula):
        for left, sign, right in facts_of(law, name, sentence.quoted, drawn):
            relation = Glyph(sign, formula.glyphs[0].token)
            yield Assertion(written(left), relation, written(right), formula.place, sentence.quoted)


def _has_identity(glyphs: Glyphs) -> bool:
    return any(glyph.letter == "I" for glyph in glyphs)


def covariance_matrix_of(stated: Assertion) -> Iterator[Assertion]:
    r"""What `\mathrm{Var}(e \mid X) = \sigma^2 I` says of the second moments of the vector e."""
    found = _COVARIANCE.fullmatch(stated.subject)
    if found and _has_identity(stated.right):
        name, given = found["name"], found["given"] or ""
        mean = rf"\mathbb{{E}}[{name}{given}]"
        yield replace(stated, left=written(rf"\mathbb{{E}}[{name} {name}^\top{given}] - {mean} {mean}^\top"))
