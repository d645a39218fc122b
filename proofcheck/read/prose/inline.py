"""What the inline formulas and adjectives of one sentence assert, and of which values."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, split_at_relations, texts
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, quantified_in, relations_in, subjects_of, symbols_of
from proofcheck.read.prose.descriptions import projections_in, properties_in, ranges_in
from proofcheck.read.prose.scoping.ranges import variable_of
from proofcheck.read.prose.sentences import Sentence
from proofcheck.read.prose.subjects.minimisers import about_minimisers
from proofcheck.read.prose.subjects.phrases import of_two_values, relations_in_words
from proofcheck.read.prose.subjects.probability import about_randomness

_INDICES = v.words(r"i j k l t s n \ell")
_RESTRICTS = re.compile(r"\b(with|such that|for|when|whenever|if|satisfying|all|any|every) *$")
_AT_A_POINT = re.compile(
    r"\b[Aa]t (?:the|an?|this|that|any) (?:[a-z]+ )?(?:optimum|m(?:in|ax)im(?:um|i[sz]er)|equilibrium|root|boundary"
    r"|(?:stationary|critical|saddle|crossing) point)|\b[Aa]t (?:optimality|equilibrium|convergence)"
)
_AT_THAT_POINT = re.compile(
    rf"(\$\d+\$|§)\W*(only )?({_AT_A_POINT.pattern}|at (the|a|some) point (\$\d+\$ )?(where|at which|of)\b"
    r"|where \$\d+\$ is (the|an?) ([a-z]+ )?(root|zero|solution|m(in|ax)imi[sz]er|(fixed|critical|stationary) point)\b)"
)
_PICKS_POINT = re.compile(
    r"(\b([Cc]hoose|[Pp]ick|[Ff]ix|[Tt]here (is|exists)) ([a-z]+ ){0,3}\$\d+\$ (such that|with|for which|at which)"
    r"|\$\d+\$ (be|is|denotes?) (the|an?) ([a-z]+ )?(point|root|solution))\b"
)
_CHOSEN = re.compile(r"\\(hat|tilde|bar|star)\b|\*")  # the marks of a particular point
_OF_SOME = re.compile(
    r"\b(for (some|at least one|(infinitely|finitely) many|(all |any |every )?(sufficiently )?large)|eventually"
    r"|distinct|indices differ|(cross|off-diagonal) terms?|(last|final|best) (step|iterat\w+|round|index)|the index)\b",
    re.IGNORECASE,
)
_ARBITRARY = re.compile(
    r"\b[Ll]et \$(\d+)\$ be (?:any|an arbitrary|arbitrary)\b|\b[Ff]or (?:a )?(?:general|arbitrary) \$(\d+)\$"
    r"|^\s*(?:For|With|At) (?:an? )?(?:general|arbitrary|any other) (?:[a-z-]+ ){0,2}\$(\d+)\$"
    r"|^\s*For any \$(\d+)\$"
    r"|\b(?:[Nn]ow|[Ff]rom here(?: on)?|[Ff]rom now on|[Hh]enceforth|In this (?:section|chapter)),? "
    r"\$(\d+)\$ (?:is (?:an?|the)|denotes|counts)\b"
    r"|\$(\d+)\$ (?:is now (?:an?|the)|now (?:denotes|counts|stands for|being))\b"
)
# What follows is another claim, or the range of this one, or the meaning of its names.
_ENDS_CLAIM = re.compile(
    r",? and \$\d+\$\W*$"
    r"|(;|,? (holds|is (true|valid)|for|if|when|whenever|provided|where)\b)(?!.*\b(then|we have|satisf\w+)\b)"
)
_DISMISSED = re.compile(r" (is|being) (trivial|clear|obvious|immediate|similar|analogous|symmetric)\b")


class Said(NamedTuple):
    assertion: Assertion
    lead: str  # the words before it
    is_last: bool = False  # no relation follows it in its sentence
    has_proviso: bool = False  # "if" or the like follows it


def said_in(sentence: Sentence, operators: set[str], drawn: frozenset[str]) -> Iterator[Said]:
    """`operators` are the words that name a map in this document, and `drawn` the letters that it gives a law."""
    for found in _ARBITRARY.finditer(sentence.words):
        formula = sentence.formulas[int(next(filter(None, found.groups())))]
        name = split_at_relations(formula.glyphs)[0][0]
        if spell(name) not in _INDICES:
            yield Said(Assertion(name, None, [], formula.place, sentence.quoted, is_retraction=True), "let")
    relations = [i for i, formula in enumerate(sentence.formulas) if any(g.text in v.RELATIONS for g in formula.glyphs)]
    for number, formula in enumerate(sentence.formulas):
        lead, _, rest = sentence.words.partition(f"${number}$")
        is_last = (relations[-1:] == [number] or bool(_ENDS_CLAIM.match(rest))) and "§" not in rest
        if texts(formula.glyphs[1:2]) in ([r"\gets"], [r"\leftarrow"]):
            yield Said(Assertion(formula.glyphs[:1], None, [], formula.place, formula.text, is_retraction=True), "let")
        elif not roles.is_unclaimed(lead) and not _names_a_case(lead, rest) and not roles.is_alternative(rest):
            for each in relations_in(formula.glyphs, formula.place, sentence.quoted):
                yield Said(in_sentence(each, sentence, lead), lead, is_last, roles.has_proviso(rest))
    for assertion, lead in relations_in_words(sentence):
        if not (roles.is_unclaimed(lead) or re.search(r"\b[Ww]e say\b[^,;]*$", lead)):
            yield Said(in_sentence(assertion, sentence, lead), lead, _is_last(sentence, lead, relations))
    for formula in sentence.formulas:
        lead = sentence.before(f"${sentence.formulas.index(formula)}$")
        if not roles.is_unclaimed(lead):
            yield from (Said(each, lead) for each in of_two_values(formula, sentence))
    in_words = (
        properties_in(sentence, operators),
        projections_in(sentence),
        ranges_in(sentence),
        about_randomness(sentence, drawn),
        about_minimisers(sentence),
    )
    for assertion, lead in chain(*in_words):
        if not roles.is_unclaimed(lead):
            yield Said(assertion, lead, _is_last(sentence, lead, relations))


def _names_a_case(lead: str, rest: str) -> bool:
    """Of the words after a formula, as in "$p = 1$ recovers the median". It does hold for a display that follows."""
    if lead.endswith("case ") and _DISMISSED.match(rest):
        return True
    return bool(re.match(r" (recovers|gives|corresponds|is the case)\b", rest)) and "§" not in rest


def _is_last(sentence: Sentence, lead: str, relations: list[int]) -> bool:
    """Of what is said in words after this lead. In a theorem it is then the claim, unless a word supposes it."""
    rest = sentence.words.removeprefix(lead)
    is_quantified = re.search(r"\b(every|any|each|all|for an?) $", lead, re.IGNORECASE)
    goes_on = re.search(r"§|\bthen\b", rest) or any(f"${number}$" in rest for number in relations)
    return not (is_quantified or goes_on)


def in_sentence(assertion: Assertion, sentence: Sentence, lead: str) -> Assertion:
    """With the variables for which it holds. f(x) = x^2 is for every x, and f(x) = c is not."""
    restricted = frozenset().union(*_restricted(sentence))
    is_of_one = roles.is_of_one_value(lead)
    variables = quantified_in(sentence) | assertion.variables
    is_at_one_point = _AT_A_POINT.search(lead) or _PICKS_POINT.search(lead)
    is_equation = re.search(r"\b(satisf\w+|such that|solution|solves|fixed point)\b", lead) or is_at_one_point
    is_equation = is_equation or _AT_THAT_POINT.match(re.sub(r"§\d+§", "§", sentence.words).removeprefix(lead))
    name = assertion.left[1:] if texts(assertion.left[:1]) == [r"\nabla"] else assertion.left
    if assertion.subject and name and roles.is_name(name) and not (is_of_one or is_equation):
        arguments = {spell(each) for each in roles.arguments_of(assertion.left) if len(each) == 1 and each[0].letter}
        mentioned = {spell([replace(glyph, superscripts=())]) for glyph in every_glyph(assertion.right)}
        is_one_point = len(arguments) == 1 and min(arguments).endswith(("_0", "_*"))
        is_one_point |= not assertion.is_definition and any(map(_CHOSEN.search, arguments))
        variables |= arguments if arguments & mentioned and not is_one_point else set()
    is_definition = bool(assertion.subject) and roles.is_name(assertion.left)
    is_pinned = not restricted.isdisjoint(_INDICES) or ((is_of_one or _is_of_some(sentence)) and not is_definition)
    points = symbols_of([*chain(*roles.arguments_of(assertion.left))]) if is_at_one_point else frozenset()
    return replace(
        assertion,
        variables=variables - restricted,
        is_pinned=is_pinned,
        is_supposed=roles.is_supposed(lead),
        ranges=(*assertion.ranges, *_ranges_in(sentence)),
        points=points.difference(variables, restricted, *map(symbols_of, _ranges_in(sentence))),
    )


def _ranges_in(sentence: Sentence) -> Iterator[Glyphs]:
    for number, formula in enumerate(sentence.formulas):
        is_range = _RESTRICTS.search(sentence.before(f"${number}$").lower())
        if is_range and variable_of(formula.glyphs) and not subjects_of(formula.glyphs):
            yield formula.glyphs


def _is_of_some(sentence: Sentence) -> bool:
    """Whether it speaks of some values of an index only, in words or with an i ≠ j."""
    triples = (texts(each.glyphs[i : i + 3]) for each in sentence.formulas for i in range(len(each.glyphs) - 2))
    if any(sign == r"\ne" and {left, right} <= _INDICES for left, sign, right in triples):
        return True
    for found in _OF_SOME.finditer(sentence.words):
        # "For some $C$" is about a constant.
        following = re.match(r"[a-z ]*\$(\d+)\$", sentence.words[found.end() :])
        glyphs = sentence.formulas[int(following[1])].glyphs if following else []
        if not found[0].lower().startswith("for") or not _INDICES.isdisjoint(texts(glyphs[:1])):
            return True
    return False


def _restricted(sentence: Sentence) -> Iterator[frozenset[str]]:
    """The letters that the sentence confines to some of their values, as "for x > 0" and "for i ≠ j" do."""
    for number, formula in enumerate(sentence.formulas):
        if _RESTRICTS.search(sentence.before(f"${number}$")) and not is_whole_range(formula.glyphs):
            sides, relations = split_at_relations(formula.glyphs)
            yield symbols_of(sides[len(relations) // 2]) if relations and relations[0].text != "=" else frozenset()


def is_whole_range(glyphs: Glyphs) -> bool:
    r"""Whether it only gives an index its usual range, as `k \ge 1` and `i \in [n]` do, or a vector its space."""
    sides, relations = split_at_relations([glyph for glyph in glyphs if glyph.text != r"\forall"])
    if not relations:
        return True
    if relations[0].text == r"\in":
        return texts(sides[1][:1]) in (["["], [r"\{"], [r"\mathbb{N}"], [r"\mathbb{Z}"], [r"\mathbb{R}"])
    is_index = any(len(side) == 1 and side[0].text in _INDICES for side in sides[:2])
    floor = sides[1] if relations[0].text in (r"\ge", ">") else [Glyph("0", relations[0].token)]
    return is_index and r"\ne" not in texts(relations) and texts(floor) in (["0"], ["1"])
