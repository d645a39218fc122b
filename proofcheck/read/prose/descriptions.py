"""The adjectives and the sorts that a text gives its symbols."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise, product

from proofcheck import operators as ops
from proofcheck.claims.statements import PropertyName
from proofcheck.errors import Place
from proofcheck.read.glyphs.glyph import (
    GAP,
    WORDS,
    Glyph,
    Glyphs,
    every_glyph,
    is_bracketed,
    is_transpose,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.prose.assertions import Assertion
from proofcheck.read.prose.sentences import Formula, Sentence

_NAMES: dict[str, PropertyName] = {name: name for name in ("convex", "smooth", "lipschitz", "strongly convex")}
_NAMES |= {name: name for name in ("symmetric", "orthogonal", "invertible")}
_NAMES |= {"gradient lipschitz": "smooth", "nonsingular": "invertible", "definite": "positive definite"}
_NAMES |= {"semidefinite": "positive semidefinite", "psd": "positive semidefinite", "spd": "positive definite"}
_NAMES |= dict.fromkeys(("contraction", "nonexpansive", "non expansive"), "lipschitz")
_NAMES |= dict.fromkeys(("permutation", "rotation", "reflection"), "orthogonal")
_NAMES |= {"concave": "convex"}
_SIGNS = {"positive": ">", "nonnegative": r"\ge", "non negative": r"\ge", "negative": "<"}
_PROPERTY = re.compile(
    r"(?:\$(?P<constant>\d+)\$(?:-| (?=s[mt]|lip))|(?P<unit>one-|normali[sz]ed |1-)|(?<![-\w]))"
    r"(?P<name>strongly[ -]convex|convex|concave(?! on| for)"
    r"|smooth|gradient[ -]lipschitz|lipschitz|symmetric|orthogonal|invertible"
    r"|contraction|non-?expansive|spd|psd|(?:permutation|reflection)(?= matri)|rotation(?= matri|\W*$)"
    r"|(?:skew|anti)[ -]?symmetric"
    r"|nonsingular|positive[ -](?:semi-?)?definite|positive|non-?negative|negative(?![ -](?:semi|definite)))\b"
    r"(?P<gradient>(?: continuous)? gradients?)?"
    r"(?!(?: continuous)? (?:sets?|project(?:ion|or)|columns|rows|Hessian|combination"
    r"|hull|cone|subset|domain|to|part|if)\b)"
    r"(?:[^$]{0,30}(?:constant|parameter|modulus|factor)(?: of)? \$(?P<later>\d+)\$)?",
    re.IGNORECASE,
)
_PROJECTION = re.compile(r"\b(?:the )?(?P<name>idempotent|(?:orthogonal )?(?:projection(?= matri|\W*$)|projector))\b")
# What may stand between a subject and its adjective.
_FILLERS = (
    r"(?:(?:an?|both|also|and|all|twice|continuously|differentiable|closed|proper|continuous|real|square|bounded"
    r"|strictly|globally|strongly|convex|smooth|symmetric|positive|(?:semi-?)?definite|invertible|Lipschitz|fixed"
    r"|function|matrix|idempotent|which|that|is|assumed|to|be|has|with|too)\b|\$\d+\$-|[ ,-])*"
)
_SUBJECT_BEFORE = re.compile(
    rf"(?P<of>(?P<gradient>gradient )?of (?:the [a-z]+ )?)?(?P<formulas>\$\d+\$(?:,? (?:and )?\$\d+\$(?!-))*)"
    rf"(?: +(?:is|be|are|being|has|have)\b{_FILLERS}| +(?:(?:symmetric|convex|differentiable),? (?:and )?)*)$"
)
_NAMED_BEFORE = re.compile(rf"\b(?P<word>[A-Za-z]+)(?: function| map)? is\b{_FILLERS}$")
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
_COUNTED = (r"\sum", r"\prod", r"\mathbb{R}")
_KINDS = {"matri": "matrix", "vector": "vector", "scalar": "scalar", "constant": "scalar", "number": "scalar"}
_KINDS |= dict.fromkeys(("function", "density", "activation"), "map")
_FORMULAS = r"(\$\d+\$(?:,? (?:and )?\$\d+\$)*)"
_SOLVES = re.compile(
    r"\$(\d+)\$ (?:solves?|(?:is|be|denotes?) (?:the|an?) (?:[a-z]+ ){0,2}(?:root|solution) (?:of|to)"
    r"|(?:is|be) (?:defined|determined|given) implicitly by) (?:the equation )?\$(\d+)\$"
)
_DEPENDS = re.compile(
    rf"{_FORMULAS},? (?:(?!not |no |never )[a-z]+ ){{0,3}}?"
    rf"(?:depend(?:s|ing|ent)? (?:[a-z]+ly )?on|functions? of|var(?:y|ies) with) (?:the [a-z]+ |both )?{_FORMULAS}"
)
_DRAWN = re.compile(
    r"\b(?:noise|disturbance)(?: term| vector)? (\$\d+\$)|(?<!of )(?<!at )(?<!in )(\$\d+\$) (?:of [a-z]+ )?"
    r"(?:is|be|denotes?|follows) (?:[a-z-]+ ){0,3}?(?:Gaussian|Poisson|Bernoulli|binomial|exponentially distributed"
    r"|(?:normally|uniformly) distributed|noise|stopping time)\b"
    r"(?! (?:level|var|param|rate|kernel|coeff|dens|cov|power|s))"
)
_KIND_BEFORE = re.compile(rf"\b({'|'.join(_KINDS)})[a-z]* \$(\d+)\$")
_OBJECT = re.compile(r"\b(of|at|in|on|to|by|from) ((an?|the) ([a-z]+ )?)?$")  # as in "its Hessian at $x$ is a matrix"
_KIND_AFTER = re.compile(rf"\$(\d+)\$ (?:is|are|be|denotes?) (?:[a-z-]+ |\$\d+\$ ){{0,4}}?({'|'.join(_KINDS)})")


def properties_in(sentence: Sentence, operators: set[str]) -> Iterator[tuple[Assertion, str]]:
    """Each with the words before it. `operators` are the words that name a map in this document."""
    for found in _PROPERTY.finditer(sentence.words):
        subjects, place, of_gradient = _subjects(sentence, found, operators)
        if place is None or not subjects:
            continue
        at, lead = subjects[0][0].token, sentence.words[: found.start()]
        number = found["constant"] or found["later"]
        constant = split_at_relations(sentence.formulas[int(number)].glyphs)[0][0] if number else []
        constant = constant or ([Glyph("1", at)] if found["unit"] or "expansive" in found["name"] else [])
        word = found["name"].lower().replace("-", " ")
        word = ("semidefinite" if "semi" in word else "definite") if "definite" in word else word
        kind = "smooth" if word == "lipschitz" and (found["gradient"] or of_gradient) else _NAMES.get(word)
        kind = "convex" if kind == "strongly convex" and not constant else kind
        if of_gradient and kind != "smooth":
            continue
        norm: ops.NormKind = "F" if "Frobenius" in sentence.words else ""
        for subject in subjects:
            if word.startswith(("skew", "anti")):
                transposed = replace(subject[0], superscripts=(*subject[0].superscripts, [Glyph(r"\top", at)]))
                if len(subject) == 1 and subject[0].letter.lstrip("\\")[:1].isupper():
                    yield (
                        Assertion([transposed], Glyph("=", at), [Glyph("-", at), *subject], place, sentence.quoted),
                        lead,
                    )
            elif kind is None:
                yield Assertion(subject, Glyph(_SIGNS[word], at), [Glyph("0", at)], place, sentence.quoted), lead
            elif constant or kind not in ("smooth", "lipschitz"):
                said = Assertion(subject, None, constant, place, sentence.quoted, property_name=kind, norm=norm)
                yield replace(said, is_concave=word == "concave"), lead
        if len(constant) == 1 and constant[0].letter and kind in ("smooth", "lipschitz", "strongly convex"):
            yield Assertion(constant, Glyph(">", at), [Glyph("0", at)], place, sentence.quoted), lead
            if word == "contraction":
                yield Assertion(constant, Glyph("<", at), [Glyph("1", at)], place, sentence.quoted), lead


def projections_in(sentence: Sentence) -> Iterator[tuple[Assertion, str]]:
    """That a matrix is its own square, and that an orthogonal projection is symmetric too."""
    for found in _PROJECTION.finditer(sentence.words):
        subjects, place, _ = _subjects(sentence, found, set())
        for subject in subjects if place else ():
            assert place is not None
            lead, equals = sentence.words[: found.start()], Glyph("=", subject[0].token)
            yield Assertion([*subject, *subject], equals, subject, place, sentence.quoted), lead
            if found["name"].startswith("orthogonal"):
                yield Assertion(subject, None, [], place, sentence.quoted, property_name="symmetric"), lead


def ranges_in(sentence: Sentence) -> Iterator[tuple[Assertion, str]]:
    """Those that a noun implies, such as "step size" or "discount factor"."""
    for found in _NOUN.finditer(sentence.words):
        noun, formula = found["before"] or found["after"], sentence.formulas[int(found["first"] or found["last"])]
        is_share = "discount" in noun.lower()
        for subject in _names_in(formula):
            for sign, end in ((r"\ge", "0"), (r"\le", "1")) if is_share else ((">", "0"),):
                at = subject[0].token
                yield Assertion(subject, Glyph(sign, at), [Glyph(end, at)], formula.place, sentence.quoted), "let"


def _subjects(sentence: Sentence, found: re.Match[str], operators: set[str]) -> tuple[list[Glyphs], Place | None, bool]:
    """With their place, and whether the adjective is said of their gradients."""
    before = sentence.words[max(0, found.start() - 160) : found.start()]
    following, named = _SUBJECT_AFTER.match(sentence.words, found.end("name")), _SUBJECT_BEFORE.search(before)
    following = None if found.groupdict().get("later") else following
    if re.search(r"\b(weakly|locally|almost|nearly|approximately|skew|anti|log|quasi) $", before):
        return [], None, False
    if following or (named and (named["gradient"] or not named["of"])):
        numbers = [following[1]] if following else re.findall(r"\d+", named["formulas"] if named else "")
        formulas = [sentence.formulas[int(number)] for number in numbers]
        names = [name for formula in formulas for name in _names_in(formula)]
        gradients = [formula.glyphs[1:] for formula in formulas if texts(formula.glyphs[:-1]) == [r"\nabla"]]
        return names or [*gradients], formulas[0].place, bool(gradients or (named and named["gradient"]))
    word = _NAMED_BEFORE.search(before)
    if word and word["word"] in operators and sentence.formulas and (at := sentence.formulas[0]).glyphs:
        return [[Glyph(rf"\mathrm{{{word['word']}}}", at.glyphs[0].token)]], at.place, False
    return [], None, False


def random_in(sentence: Sentence) -> frozenset[str]:
    """The letters that it calls random, or gives a distribution."""
    words = sentence.words
    called = re.findall(
        r"random [a-z]+ ((?:\$\d+\$(?:,| and)? ?)+)|((?:\$\d+\$(?:,| and)? )+)(?:is|are|be) [a-z. ]{0,30}random", words
    )
    called += _DRAWN.findall(words)
    formulas = [sentence.formulas[int(number)] for number in re.findall(r"\d+", str(called))]
    laws = (formula for formula in sentence.formulas if r"\sim" in texts(formula.glyphs))
    # One formula may hold several statements, with words between them.
    clauses = ((formula, clause) for formula in laws for clause in split(formula.glyphs, WORDS, GAP))
    formulas += (replace(formula, glyphs=clause) for formula, clause in clauses if r"\sim" in texts(clause))
    subjects = [split_at_relations(formula.glyphs)[0][0] for formula in formulas]
    pairs = zip(formulas, subjects, strict=True)
    formulas += [replace(formula, glyphs=[*subject[1:-1]]) for formula, subject in pairs if is_bracketed(subject)]
    return frozenset(name[0].text for formula in formulas for name in _names_in(formula))


def dependent_in(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each letter that it makes a function of another, with that other. So are the parts of θ = (w, b)."""
    for formula in sentence.formulas:
        (name, *others), relations = split_at_relations(formula.glyphs)
        if len(name) != 1 or len(relations) != 1:
            continue
        if relations[0].text in (r"\propto", r"\approx"):
            yield from ((name[0].text, each.text) for each in every_glyph(others[0]) if each.letter)
        elif relations[0].text == "=" and is_bracketed(others[0]) and len(parts := split(others[0][1:-1], ",")) > 1:
            yield from (
                (each[0].text, name[0].text) for each in parts if len(each) == 1 and each[0].text != name[0].text
            )
    for found in _SOLVES.finditer(sentence.words):
        unknown, equation = (sentence.formulas[int(number)] for number in found.groups())
        letters = {each.text for each in every_glyph(equation.glyphs) if each.letter}
        yield from ((name[0].text, each) for name in _names_in(unknown) for each in letters - {name[0].text})
    for found in _DEPENDS.finditer(sentence.words):
        formulas = ([sentence.formulas[int(number)] for number in re.findall(r"\d+", each)] for each in found.groups())
        yield from product(*([name[0].text for formula in each for name in _names_in(formula)] for each in formulas))


def _names_in(formula: Formula) -> list[Glyphs]:
    r"""The f of `f : X \to Y` and of `f(x)`, or the A and B of `A, B \in S`."""
    subject = split_at_relations(split(formula.glyphs, ":")[0])[0][0]
    items = [item[:1] if texts(item[1:2]) == ["("] else item for item in split(subject, ",")]
    return [item for item in items if len(item) == 1 and (item[0].letter or item[0].is_word)]


def sorts_in(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Each letter whose sort, or whose values' sort, the sentence gives. A key ‖ says that the norm may be any."""
    if re.search(r"\b(arbitrary|any|general|some|dual) norm", sentence.words):
        yield r"\|", "any"
    pairs = [(number, word) for word, number in _KIND_BEFORE.findall(sentence.words)]
    subjects = (
        each for each in _KIND_AFTER.finditer(sentence.words) if not _OBJECT.search(each.string[: each.start()])
    )
    for number, word in (*pairs, *(each.groups() for each in subjects)):
        yield from ((name[0].text, _KINDS[word]) for name in _names_in(sentence.formulas[int(number)]))
    for formula in sentence.formulas:
        sides, relations = split_at_relations(formula.glyphs)
        if texts(relations[-1:]) in ([r"\in"], [r"\to"]) and (kind := _kind_of_space(sides[-1])):
            yield from ((name[0].text, kind) for name in _names_in(formula))


def _kind_of_space(space: Glyphs) -> str:
    if texts(space[:1]) == [r"\mathbb{C}"]:
        return "complex"
    if texts(space[:1]) != [r"\mathbb{R}"]:
        return "scalar" if texts(space[:1]) in (["["], ["("]) and not space[-1].has_scripts else ""
    size = texts(list(every_glyph(space[0].superscripts[0]))) if space[0].superscripts else []
    if r"\times" in size or "," in size:
        return "matrix" if size == size[::-1] else "rectangular"
    return "vector" if size and size != ["+"] else "scalar"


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
        for glyph, after in pairwise(each for each in formula if each.text != r"\cdot"):
            votes[glyph.text]["scalar"] += after.letter == "I" and glyph.text in ("L", "M", "K")  # the L of L I
        for before, glyph, after in zip(formula, formula[1:], formula[2:], strict=False):
            if before.text == after.text == r"\|" and not before.has_scripts:
                votes[glyph.text]["array"] += 1
            # The x of (A x)^T.
            if after.text == ")" and any(map(is_transpose, after.superscripts)) and before.letter.isupper():
                votes[glyph.text]["array"] += glyph.letter.islower()
    return {letter: counts.most_common(1)[0][0] for letter, counts in votes.items() if counts.total()}


def counts_in(formulas: Sequence[Glyphs]) -> frozenset[str]:
    """The letters that the document has as the last index of a sum, or as a dimension."""
    signs = (glyph for formula in formulas for glyph in every_glyph(formula) if glyph.text in _COUNTED)
    scripts = (script for sign in signs for script in sign.superscripts[:1])
    return frozenset(spell(script) for script in scripts if len(script) == 1 and script[0].letter)


def _is_plain(row: Glyphs) -> bool:
    """Whether nothing in a denominator or under a root could make a scalar of vectors."""
    has_transpose = any(is_transpose(script) for glyph in row for script in glyph.superscripts)
    return not has_transpose and {r"\|", "|", r"\langle", "(", r"\partial"}.isdisjoint(texts(row))
