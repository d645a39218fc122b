"""What the words before a formula make of it: a hypothesis, a definition, a goal, or a consequence."""

from __future__ import annotations

import re

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, is_bracketed, texts


def _phrases(text: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(line.strip() for line in text.replace(chr(10), ',').split(','))})\b", re.I)


_LAYS_DOWN = _phrases(
    """let, letting, suppose, assume, assuming, assumption, define[sd]?, defining, denote[sd]?, given by, consider
    where, with, such that, satisfy, satisfies, satisfying, model, rule, update, iterat\\w+, set, setting, choose
    taking, form, called, recall, if, problem, equations?, objective, constraints?, identity, formula"""
)
_DERIVES = _phrases(
    """thus, hence, so, therefore, then, get, obtain, find, gives?, giving, yields?, implies, becomes?, rewrit\\w+
    equivalently, follows, conclude, have, simplif\\w+, expand\\w*, substitut\\w+, plugging, leading, leads, compute
    bounded, also, written, expressed, because, note, observe, notice, see, used, consequence"""
)
_GOAL = _phrases(
    """(?<!we )(?<!can )(?:show|prove|verify) that, claim that, claim, want to, wish to, goal is, need to, would like to
    will (?:see|show|prove) that, suffices to"""
)
_UNCLAIMED = _phrases(
    """not, cannot, \\w+n't, whether, unless, only if, iff, otherwise, would, might, e\\.g, for (?:example|instance)
    either, or, no, never, instead, solve, fails?, contradict\\w+"""
)
_REASONS = _phrases(
    """since, because, us(?:e[sd]?|ing), follows?, holds?, due to, by, (?:in)?equality, step, line, fact"""
)
_WEAKENS = _phrases(
    """up to, mod\\w*, approx\\w*, rough\\w*, order, const\\w*, terms?, wrong, false, incorrect, error, subject, s\\.t
    times, plus, minus, distribution, law, probability, asymptotic\\w*, large, small, if, when, some, one of"""
)
_LOCAL = _phrases("if, when, whenever, case, for, taking, setting, sets?, choos\\w+, corresponds, at, with, first")


def lays_down(lead: str) -> bool:
    """Whether the last telling word before a display introduces something, and does not draw a consequence."""
    if re.search(r"\b(then|hence|thus|therefore|so)\b[^,§]*\bsatisf(y|ies)\W*$", lead, re.IGNORECASE):
        return False
    last = [max((found.end() for found in words.finditer(lead)), default=0) for words in (_LAYS_DOWN, _DERIVES)]
    return last[0] > last[1]


def qualifies(lead: str) -> bool:
    """Whether a display goes on from another with "where", which may define a name or may bound one."""
    return bool(re.search(r"§\W*(where|with)\b[^§]*$", lead))


def derives(lead: str) -> bool:
    return bool(_DERIVES.search(lead)) and not lays_down(lead)


def is_remark(words: str) -> bool:
    """Whether words beside a relation leave it as it is, and do not deny it or say in what sense it holds."""
    return not (_UNCLAIMED.search(words) or _WEAKENS.search(words))


def gives_reasons(words: str) -> bool:
    return bool(_REASONS.search(words))


def is_goal(lead: str) -> bool:
    return bool(_GOAL.search(lead))


def is_hypothesis(lead: str) -> bool:
    """Of a formula in a theorem's statement."""
    tail = re.split(r"\b(?:then|we have|it holds|achieves)\b", lead, flags=re.IGNORECASE)
    opens = r"\b(let|suppose|assume|if|where|with|such that|define|given)\b"
    return bool(re.search(opens, tail[-1], re.IGNORECASE))


def is_unclaimed(lead: str) -> bool:
    return bool(_UNCLAIMED.search(lead) or re.search(r"for (all|any|every|each)[a-z ]*$", lead))


def is_denied(lead: str) -> bool:
    """Of a display, whose sentence may be long."""
    return bool(_UNCLAIMED.search(" ".join(lead.split()[-10:])))


def is_local(lead: str) -> bool:
    """Whether a formula speaks of one case, and so holds only to the end of its paragraph."""
    return bool(_LOCAL.search(lead)) and not re.search(r"\b(let|assume|suppose|define|where)\b", lead, re.IGNORECASE)


def is_name(side: Glyphs) -> bool:
    r"""Whether a side is one symbol, or a map at some arguments, as `x_{k+1}`, `\Delta f` and `J(\theta)` are."""
    side = side[1:] if len(side) > 1 and side[0].text in (r"\Delta", r"\delta") else side
    run = next((i for i, glyph in enumerate(side) if not (glyph.letter or glyph.is_word)), len(side))
    is_word = run == 1 or (1 < run <= 4 and all(glyph.text.isupper() and not glyph.spaced for glyph in side[1:run]))
    if not is_word or side[0].text in v.RANDOM:
        return False
    rest = side[run:]
    return not rest or (rest[0].text == "(" and is_bracketed(rest))


def arguments_of(side: Glyphs) -> list[Glyphs]:
    """Of a map on the left of its definition."""
    found: list[list[Glyph]] = [[]]
    for depth, glyph in depths(side):
        if depth == 1 and glyph.text in (",", ";"):
            found.append([])
        elif depth:
            found[-1].append(glyph)
    return [argument for argument in found if argument] if "(" in texts(side) else []
