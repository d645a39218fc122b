"""What the words around a formula make of it: a hypothesis, a definition, a goal, a case, or a consequence."""

from __future__ import annotations

import re

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, is_bracketed, texts

_FEW_WORDS = 6


def _phrases(text: str) -> re.Pattern[str]:
    return re.compile(rf"\b(?:{'|'.join(line.strip() for line in text.replace(chr(10), ',').split(','))})\b", re.I)


_LAYS_DOWN = _phrases(
    """let, letting, suppose, assume, assumption, define[sd]?, defining, denote[sd]?, consider, such that, satisfy
    satisfies, satisfying, model, called, recall, problem, equations?, objective, constraints?, solve, solving
    setting, solution of"""
)
# These introduce a name's value, and any other formula only if it follows at once.
_NAMES = _phrases(
    """given by, where, with, rule, update, iterat\\w+, set, choose, taking, form, if, assuming, identity, formula
    provided, as long as, whenever, when, requires?"""
)
_DERIVES = _phrases(
    """thus, hence, so, therefore, then, get, obtain, find, gives?, giving, yields?, implies, becomes?, rewrit\\w+
    equivalently, follows, conclude, have, simplif\\w+, expand\\w*, substitut\\w+, plugging, leading, leads, compute
    bounded, also, written, expressed, because, note, observe, notice, see, used, consequence, subtracting, adding
    summing, dividing, multiplying, rearranging, combining, solving for, whence, that is, which is to say
    unrolling, iterating, recursing, telescoping, taking (?:expectations?|norms|logs|logarithms), reduces to"""
)
_GOAL = _phrases(
    """(?<!we )(?<!can )(?:show|prove|verify) that, claim that, claim, want to, wish to, goal is, need to, would like to
    will (?:see|show|prove|establish), suffices to, remains to, aim, must (?:check|show|prove|verify|bound|establish)
    have to show, we want
    we (?:now |first |next )?(?:show|prove|establish|check), let us (?:show|prove|check), to (?:show|prove)
    (?:enough|sufficient) to, (?:is|was) to (?:establish|verify|check), conjectur\\w+
    (?:objective|task|plan|target) is to, (?:need|want|hope for) (?:is|the (?:bound|inequality|identity|estimate))"""
)
_UNCLAIMED = _phrases(
    """not, cannot, \\w+n't, whether, unless, only if, iff, otherwise, would, might, e\\.g, for (?:example|instance)
    either, or, no, never, instead, solve, fails?, contradict\\w+"""
)
_EVENTS = _phrases("equality, probability that, event, until, stops?, terminates?, equivalent, recovers?, assuming it")
_REASONS = _phrases(
    """since, because, us(?:e[sd]?|ing), follows?, holds?, due to, by, (?:in)?equality, step, line, fact"""
)
_WEAKENS = _phrases(
    """up to, mod\\w*, approx\\w*, rough\\w*, order, const\\w*, terms?, wrong, false, incorrect, error, subject, s\\.t
    times, plus, minus, distribution, law, probability, asymptotic\\w*, large, small, if, when, some, one of"""
)
_INEXACT = _phrases(
    """(?:for|is|sufficiently|very) (?:small|large), (?:small|large) enough, ignor\\w+, neglect\\w+, modulo
    (?<!add )(?<!sum )up to, approximately, roughly, (?:is|are) (?:odd|even)
    wrong, mistaken\\w*, (?:common|a) mistake (?:is|to|would), tempting, false
    (?:drop|omit|discard|absorb)\\w* (?:[a-z]+ )?(?:[a-z]+ )?constants?, (?:in|taking|take) the limit
    (?:find|spot) the (?:error|flaw), is it true, to (?:leading|first|lowest) order
    not (?:true|hold|the case), need not, would, might, contradict\\w+, absurd, impossible, contrary, suppose not"""
)
_VARIES = _phrases(
    r"""instead, alternativ\w+, modif\w+, varia(?:nt|tion), version, new, now (?:use|take|consider), another
    (?:some|other) (?:authors|books|texts), convention, with an?, without, general(?:ly|i[sz]\w+), more general
    whereas, while, by contrast, similarly
    likewise, analogous\w*, redefin\w+, renam\w+, overwrit\w+, for (?:the|an?) [a-z-]+"""
)
_COMPUTES = _phrases(
    r"""substitut\w+, plug\w*, insert\w+, rearrang\w+, expand\w*, simplif\w+, combin\w+, solving, rewrit\w+, written
    equivalently, definition, ref, subtracting, adding, summing, dividing, multiplying, unrolling, recall\w*, therefore
    hence, thus, follows"""
)
_CONTRADICTION = _phrases("contradict\\w+, absurd, impossible")
_OTHER_CASE = _phrases(
    """otherwise, conversely, other case, in general, inductive step, induction step, case
    (?:if|when|suppose|assume)\\W+(?:instead|on the other hand), (?:other|reverse|opposite) (?:direction|implication)"""
)
_CASE = _phrases("if, when, whenever, case, for")
_LOCAL = _phrases("taking, (?<!the )(?<!this )(?<!our )setting(?= \\$), sets?, choos\\w+, corresponds, at, with, first")
_SUPPOSES = _phrases("let, assume, suppose, define, where")
_ONE_VALUE = _phrases("induct\\w+, fix, exists?, there is, some, smallest, largest, the first, even, odd, large enough")
_CLAIMS = _phrases(
    """then, we have, holds?, achieves?, obeys?, converges?, guarantees?, with (?:high )?probability, there (?:is|are)
    there exists?, is bounded, gives?, yields?, following, (?:we|one) (?:has|gets?|obtains?|finds?), it follows"""
)
_ASSUMES = _phrases("let, suppose, assume, if, where, define, given, consider, fix")


def _last(words: re.Pattern[str], lead: str) -> int:
    return max((found.end() for found in words.finditer(lead)), default=0)


def lays_down(lead: str, *, has_name: bool = True) -> bool:
    """Whether the last telling word before a display introduces something, and does not draw a consequence."""
    if re.search(r"\b(then|hence|thus|therefore|so|\w+ing,)[^,§]*\bsatisf(y|ies)\W*$", lead, re.IGNORECASE):
        return False
    # In "so, with $p = 2$, [display]" the naming word is about the formula.
    lead = re.sub(r"(?<=[a-z,] )(?:with|where|taking|setting|letting) (?:\$\d+\$(?:,| and)? ?)+[,:]\s*$", "", lead)
    clause = lead if has_name else re.split(r",(?!\s*\$)|§", lead.rstrip(" ,:"))[-1]
    between = clause[_last(_NAMES, clause) :]
    naming = _last(_NAMES, clause) if has_name or (len(between.split()) < 2 and "$" not in between) else 0
    return max(naming, _last(_LAYS_DOWN, clause)) > _last(_DERIVES, clause)


def qualifies(lead: str) -> bool:
    """Whether a display goes on from another with "where", which may define a name or may bound one."""
    return bool(re.search(r"§\W*(where|with)\b[^§]*$", lead))


def derives(lead: str) -> bool:
    return bool(_DERIVES.search(lead)) and not lays_down(lead)


def is_remark(words: str) -> bool:
    """Whether words beside a relation leave it as it is, and do not deny it or say in what sense it holds."""
    return not (_UNCLAIMED.search(words) or _WEAKENS.search(words))


def gives_reasons(words: str) -> bool:
    return bool(_REASONS.search(words) or re.match(r"\s*As\b", words))


def gives_facts(words: str) -> bool:
    """Whether the sentence leads to its display from something that only words say, as "For binary labels," does."""
    return bool(
        re.search(r"(\b[A-Za-z]+ ){3}[A-Za-z]+, (and )?so\b|^\s*(For|On|In|With|At|Under) ([a-z-]+ )+[a-z]+,", words)
    )


def turns_to_variant(lead: str) -> bool:
    """Whether a name that has a formula may now get another one, as when a method is modified."""
    return bool(_VARIES.search(lead))


def only_computes(lead: str) -> bool:
    """Whether the words before a formula are too few, or too much about algebra, to change what its names mean."""
    words = re.findall(r"[A-Za-z]+", lead.rpartition("§")[2])
    return not turns_to_variant(lead) and (len(words) <= _FEW_WORDS or bool(_COMPUTES.search(lead)))


def is_about_steps(words: str) -> bool:
    return bool(re.search(r"\b((in)?equalit(y|ies)|steps?|lines?)\b", words))


def is_inexact(words: str) -> bool:
    """Whether the sentence may not mean its display to be true as it stands."""
    return bool(_INEXACT.search(words))


def finds_contradiction(words: str) -> bool:
    return bool(_CONTRADICTION.search(words)) and not re.search(r"\b(suppose|assume|by)\b.*contradiction", words, re.I)


def opens_case(words: str) -> bool:
    """Whether the sentence turns from what was last supposed to something else."""
    return bool(_OTHER_CASE.search(" ".join(words.split()[:5]))) and not re.search(r"\b(this|that|which) case", words)


def goes_on(words: str) -> bool:
    """Whether a paragraph that opens with these words stays in the case of the one before."""
    return bool(re.match(r"\s*(To (see|check|prove|verify|show) (this|it)|Indeed|In (this|that) case)\b", words))


def leaves_base_case(words: str) -> bool:
    return bool(
        re.search(r"\binduct\w+ (step|case|hypothesis)|\b(suppose|assume)\b.* (holds|is true) for\b", words, re.I)
    )


def may_open_proof(words: str) -> bool:
    return bool(
        re.search(r"\b(pro(of|ve|ving)|show|establish|deriv|to see|indeed|solution|argu)", words, re.IGNORECASE)
    )


def is_goal(lead: str) -> bool:
    return bool(_GOAL.search(lead))


def announces_goal(lead: str) -> bool:
    """Whether the formula is itself what is wanted, and not the start of an argument for it."""
    rest = lead[_last(_GOAL, lead) :]
    return is_goal(lead) and bool(re.fullmatch(r"( (to|show|prove|check|verify|that|the following))*\W*", rest))


def is_hypothesis(lead: str, *, is_last: bool, is_display: bool) -> bool:
    """Of a formula in a theorem's statement. `is_last` says that no relation follows it in its sentence."""
    claim, assumption = max(_last(_CLAIMS, lead), _last(_GOAL, lead)), _last(_ASSUMES, lead)
    if not is_display and re.search(r"\b(for|when|whenever|provided( that)?|as long as) $", lead):
        return True
    if assumption <= claim:
        return not (is_display or is_last or claim)
    # What comes last after "If ...," is the claim, though no "then" says so.
    return not (is_last and re.search(r"\bif\b.*,", lead, re.IGNORECASE) and not _SUPPOSES.search(lead))


def must_be_claim(lead: str) -> bool:
    """Of the last relation in the last sentence of a theorem that has claimed nothing yet."""
    clause = re.split(r"[,;]", re.sub(r"[,:]\s*$", "", lead))[-1]
    return not (
        _CLAIMS.search(lead) or re.search(r"\b(if|where|when\w*|provided|with|as long as|such that)\b|\bfor $", clause)
    )


def is_alternative(rest: str) -> bool:
    """Of the words after a formula, which make it one side of an equivalence or one of several possibilities."""
    return bool(re.match(r",? (?:holds )?(if and only if|iff|(exactly|precisely) when|or (else )?\$)", rest))


def has_proviso(rest: str) -> bool:
    """Whether the words after a formula confine it to one case."""
    return bool(re.match(r",? (?:holds |only )*(if|when|whenever|unless|otherwise)\b(?! we\b)", rest))


def is_supposed(lead: str) -> bool:
    return bool(_ASSUMES.search(lead))


def is_unclaimed(lead: str) -> bool:
    """Of an inline formula or an adjective."""
    lead = re.sub(r"^\s*(If|When|Suppose|Assume),? instead\b", r"\1", lead)
    lead = re.sub(r"\bsolve\b(?=.*\bwhere\b)", "", lead)
    is_quantifier = re.search(r"for (all|any|every|each)[a-z ]*$", lead)
    return bool(_UNCLAIMED.search(lead) or _EVENTS.search(" ".join(lead.split()[-5:])) or is_quantifier)


def is_denied(lead: str) -> bool:
    """Of a display, whose sentence may be long."""
    is_dismissed = re.search(r"\b(clear|trivial|obvious|immediate|nothing to prove|done) (if|when)\W*$", lead)
    return bool(is_dismissed or _UNCLAIMED.search(" ".join(lead.split()[-10:])))


def defines_term(lead: str, *, is_in_definition: bool) -> bool:
    """Whether a formula says what a word means, as in "we call $x$ and $y$ orthogonal if"."""
    verbs = "is|are" if is_in_definition else "say|said|calls?|called"
    return bool(re.search(rf"\b({verbs})\b.* if\W*$", lead))


def is_case(lead: str) -> bool:
    """Whether a formula is the condition of its own sentence."""
    is_near = _CASE.search(" ".join(lead.split()[-4:])) or re.match(r"\s*(If|When)\b(?!.*(\bthen\b|, [a-z]))", lead)
    return bool(is_near) and not _SUPPOSES.search(lead)


def is_local(lead: str, *, is_property: bool) -> bool:
    """Whether a formula or an adjective speaks of one case, and so holds only to the end of its paragraph."""
    is_chosen = _LOCAL.search(re.sub(r"\b(with|at)\b", "", lead) if is_property else lead)
    return bool(_CASE.search(lead) or is_chosen) and not _SUPPOSES.search(lead)


def qualifies_display(words: str) -> bool:
    """Of those between a display and a later formula of its sentence: whether that formula is said for its sake."""
    opens = r"\W*(and )?(where|for|with|whenever|when|provided|if|as|since|because|using|by|which (holds|is|follows))\b"
    return bool(re.match(opens, words)) and not re.search(r"\b(so|hence|thus|therefore|implies|gives)\b", words)


def explains_names(words: str) -> bool:
    """Whether a sentence after a display says what its symbols stand for."""
    return bool(re.match(r"\s*(Here|Where|In (this|the) (formula|equation|expression)|Recall)\b", words))


def is_of_one_value(words: str) -> bool:
    """Whether what the sentence says of x_k or f(x) is said of one k or x."""
    return bool(_ONE_VALUE.search(words))


def is_name(side: Glyphs) -> bool:
    r"""Whether a side is one symbol, or a map at some arguments, as `x_{k+1}`, `\Delta f` and `J(\theta)` are."""
    side = side[1:] if len(side) > 1 and side[0].text in (r"\Delta", r"\delta") else side
    run = next((i for i, glyph in enumerate(side) if not (glyph.letter or glyph.is_word)), len(side))
    is_word = run == 1 or (1 < run <= 4 and all(glyph.text.isupper() and not glyph.spaced for glyph in side[1:run]))
    if not is_word or side[0].text in v.RANDOM:
        return False
    rest = side[run:]
    is_exponential = side[0].letter == "e" and any(len(script) > 1 for script in side[0].superscripts)
    if is_exponential and not is_bracketed(side[0].superscripts[0]):
        return False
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
