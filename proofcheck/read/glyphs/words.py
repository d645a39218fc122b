"""What prose inside a display says: a reason, a condition, a connective, or something that we cannot tell."""

from __future__ import annotations

import re
from typing import Literal, TypeAlias

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import WORDS, Glyph

Kind: TypeAlias = Literal["reason", "condition", "and", "so", "then", "or", "otherwise", "iff", "other"]

_OPENERS: dict[Kind, str] = {
    "reason": "by since because from using use due cf see via per recall note as eq eqn equation "
    "let define set choose take put",
    "condition": "if when whenever provided assuming for where with given s.t such subject suppose all every any each "
    "assume case unless except",
    "and": "and also but while whereas similarly moreover likewise",
    "so": "so hence thus therefore i.e whence consequently which implies implying giving gives we that",
    "then": "then",
    "or": "or",
    "otherwise": "otherwise else",
    "iff": "iff equivalently",
}
_KINDS = {word: kind for kind, words in _OPENERS.items() for word in words.split()}
_SYMBOL_KINDS: dict[str, Kind] = {r"\land": "and", r"\&": "and", r"\lor": "or", r"\iff": "iff"}
_SYMBOL_KINDS |= {r"\therefore": "so", r"\because": "reason", r"\forall": "condition", r"\exists": "condition"}
_SYMBOL_KINDS |= {r"\nexists": "condition"}
SYMBOLS = frozenset(_SYMBOL_KINDS)
_CONDITION_PHRASES = re.compile(
    r"((as|so) long as|(which |this )?(holds?|is true|is valid|valid|true) (if|for|when|whenever|provided)"
    r"|in (the )?case|on (the )?condition|under the (condition|assumption) that|there (exists?|is|are))\b"
)
_EXPLAINING = v.words("use used uses using applied follows equality")  # as in "where we used"
_DEFINING = v.words("let define defining denote denoting put set writing")
# These lead from one statement to the next, and say nothing of their own.
_CONNECTIVES = frozenset(_KINDS) | v.words(
    """a an the this it is are be to of in one us have has get obtain find conclude deduce yields yielding shows means
    follows holds now finally first second next further furthermore clearly indeed however namely particular turn other
    words again still at last equals becomes reads leads claim goal fact step show prove want need e.g example
    either both equivalent"""
)
# A remark with one of these names why a step holds. So does one with a proper name, or with one of the endings.
_REASONS = v.words(
    """thm prop def defn ih step rule law identity formula bound bounds
    norm norms algebra calculus ineq series sum sums product update expand rearrange simplify telescope factor
    cancel collect combine regroup group substitute subst plug insert add subtract multiply divide drop complete apply
    split swap reindex rewrite unroll iterate integrate differentiate solve compute above previous earlier below qed
    q.e.d desired claimed required trivial obvious clear symmetry duality isometry argument estimate trick line
    subadditive submultiplicative commutative associative distributive derivative gradient transpose adjoint
    distribute pull square term vanish denominator numerator binomial side base proof done always"""
)
_RESULTS = v.words(
    """inequality lemma theorem proposition corollary definition assumption hypothesis induction triangle linearity
    convexity smoothness jensen cauchy schwarz young hölder holder minkowski markov chebyshev bernoulli taylor"""
)
_QUANTITIES = v.words("term bound sum product norm error gap side rh lh size factor part const constant quantity")
_REASON_ENDINGS = ("ity", "ities", "ness", "tion", "tions", "sion", "ing", "ance", "ence", "perty", "perties")
_HEDGES = v.words(
    """if when whenever provided assuming supposing unless otherwise except excluding eventually sufficiently enough
    large small almost a.s a.e w.h.p whp w.p neglecting ignoring asymptotically approximately locally
    infinitely often only suitable resp respectively case cases wlog w.l.o.g typically usually sometimes contradiction
    absurd impossible conjecture constraint restriction initially general generic even odd si wenn falls"""
)
_ADJECTIVES = v.words(
    """positive negative nonnegative non-negative nonpositive non-positive nonzero non-zero zero prime integer
    integers natural whole rational unit distinct equal constant finite bounded definite semidefinite psd normal
    unitary commute commuting parallel perpendicular increasing decreasing monotone concave affine linear"""
)
# These restrict a statement unless a directive has said them.
PROPERTIES = v.words("symmetric orthogonal invertible diagonal convex smooth lipschitz")
# These restrict a statement only if they open the remark: "on the ball" does, and "induction on k" does not.
_PREPOSITIONS = v.words(
    """under for where with on in as some up at near over inside outside during after before until throughout
    für pour para se"""
)
# These may make a statement say something else, and not only less.
_ALTERING = v.words(
    """not no never neither nor false fails fail cannot can't doesn't don't isn't mod modulo plus minus times squared
    cubed halved doubled percent complex"""
)
_TAG = re.compile(r"[a-z]|[ivx]+")


def words_of(glyph: Glyph) -> list[str]:
    return _split(glyph.note.lower())


def _split(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+(?:[.'-][^\W\d_]+)*", re.sub(r"\\[a-zA-Z]*ref\b ?\S*|\\cite\w* ?\S*", "", text))


def is_worded(glyph: Glyph) -> bool:
    return glyph.text == WORDS or glyph.text in SYMBOLS


def kind_of(glyph: Glyph) -> Kind:
    if glyph.text in SYMBOLS:
        return _SYMBOL_KINDS[glyph.text]
    words = [] if glyph.is_reference else words_of(glyph)
    if words[:4] == ["if", "and", "only", "if"] or words[:2] == ["or", "equivalently"]:
        return "iff"
    if words[:2] == ["and", "or"]:
        return "or"
    if _CONDITION_PHRASES.match(" ".join(words)):
        return "condition"
    if _KINDS.get(next(iter(words), "")) in ("condition", "so") and _EXPLAINING.intersection(words):
        return "reason"
    if words[:1] == ["and"] and words[1:] and _KINDS.get(words[1]) in ("so", "then"):
        return "so"
    return _KINDS.get(words[0], "other") if words else "other"


def is_universal(glyph: Glyph) -> bool:
    return glyph.text == r"\forall" or (
        glyph.text == WORDS and bool({"all", "every", "any", "each"} & {*words_of(glyph)})
    )


def is_connective(glyph: Glyph) -> bool:
    """Whether the words only lead on to a statement, as "and so we get" does."""
    words = words_of(glyph)
    return not is_label(glyph) and bool(words) and _CONNECTIVES.issuperset(words)


def is_label(glyph: Glyph) -> bool:
    """Whether the words are a reference, or a tag such as (ii) or (A1)."""
    return glyph.is_reference or (is_enclosed(glyph) and all(map(_TAG.fullmatch, words_of(glyph))))


def is_enclosed(glyph: Glyph) -> bool:
    return bool(re.fullmatch(r"\s*(\(.*\)|\[.*\])[\s.,;]*", glyph.note))


def is_defining(glyph: Glyph) -> bool:
    return glyph.text == WORDS and not _DEFINING.isdisjoint(words_of(glyph)[:2])


def is_reason(glyph: Glyph) -> bool:
    """Whether the words are known to say why a statement holds, and not when."""
    if is_label(glyph):
        return True
    if may_restrict(glyph):
        return False
    named = any(word[0].isupper() and len(word) > 1 for word in _split(glyph.note))
    return kind_of(glyph) == "reason" or named or _has_reason_word(words_of(glyph)) or bool(properties_in(glyph))


def _has_reason_word(words: list[str]) -> bool:
    for word in set("-".join(each for each in words if each not in _ADJECTIVES).split("-")):
        stems = {word, word[:-1], word.removesuffix("ed"), word.removesuffix("ied") + "y"}
        if stems & (_REASONS | _RESULTS) or word.endswith(_REASON_ENDINGS):
            return True
    return False


def names_a_result(glyph: Glyph) -> bool:
    """Whether the words name a result, as "Jensen" and "Lemma 2" do. A quantity may have a capital letter too."""
    return not _RESULTS.isdisjoint(part for word in words_of(glyph) for part in re.split("['-]", word))


def names_a_quantity(glyph: Glyph) -> bool:
    """Whether the words may stand for a term, as "(cross term)" and "Jensen gap" may."""
    return not _QUANTITIES.isdisjoint(word.removesuffix("s") for word in words_of(glyph)[-1:] + words_of(glyph)[:1])


def may_restrict(glyph: Glyph) -> bool:
    """Whether the words are known to limit when a statement holds."""
    words, kind = words_of(glyph), kind_of(glyph)
    if is_label(glyph) or kind == "iff" or not words:
        return False
    if kind == "reason":
        bounded = any(part.text in v.RELATIONS for argument in glyph.arguments for part in argument)
        vague = words[0] == "as" and not bounded and not {"desired", "claimed", "required", "above"} & {*words}
        return vague or not {"if", "when", "provided", "assuming", "unless"}.isdisjoint(words)
    if is_connective(glyph):
        return kind in ("condition", "otherwise") or not {"if", "when", "for", "unless", "otherwise"}.isdisjoint(words)
    opens = any(word in _PREPOSITIONS for word in (words[:1] if kind == "other" else words))
    if kind in ("condition", "or", "otherwise") or opens or not _HEDGES.isdisjoint(words):
        return words != ["base", "case"]
    # In "drop the negative term" the adjective belongs to the reason, and in "a is negative" to a symbol.
    return not _ADJECTIVES.isdisjoint(words) and (bool(glyph.arguments) or not _has_reason_word(words))


def may_alter(glyph: Glyph) -> bool:
    """Whether the words may deny a statement, or change its arithmetic."""
    words = [] if glyph.is_reference or kind_of(glyph) == "reason" else words_of(glyph)
    return not _ALTERING.isdisjoint(words) or words[:2] == ["one", "of"]


def is_understood(glyph: Glyph) -> bool:
    return is_reason(glyph) or (is_connective(glyph) and not may_restrict(glyph)) or not glyph.note.strip(" ,;.:()[]")


def properties_in(glyph: Glyph) -> set[str]:
    words = [] if glyph.is_reference or kind_of(glyph) == "reason" else words_of(glyph)
    return {part for word in words for part in word.split("-")} & PROPERTIES


def quoted(glyph: Glyph) -> str:
    return f'"{" ".join(glyph.note.split())}"' if glyph.text == WORDS else glyph.text
