"""A condition as a list of cases, each of which bounds some terms and gives some names a set to range over."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product, takewhile
from typing import Literal, TypeAlias

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, every_glyph, spell, texts

MAX_CASES = 16
_OPPOSITES = {"=": r"\ne", r"\ne": "=", "<": r"\ge", r"\ge": "<", ">": r"\le", r"\le": ">"}
_MIRRORED = {"<": ">", ">": "<", r"\le": r"\ge", r"\ge": r"\le"}

# "" leaves the name's sort as it is declared, and so does "unknown", which stands for a set that has no reading.
Kind: TypeAlias = Literal["", "unknown", "whole", "real", "vector", "matrix"]
Linear: TypeAlias = dict[str, Fraction]  # the coefficient of each term as spelled, and the constant under ""


@dataclass(frozen=True)
class Bound:
    left: Glyphs
    relation: Glyph
    right: Glyphs

    @property
    def glyphs(self) -> list[Glyph]:
        return [*self.left, self.relation, *self.right]

    @property
    def subject_first(self) -> Bound:
        """The same bound, with a number on the right."""
        if has_letters(self.left):
            return self
        mirrored = replace(self.relation, text=_MIRRORED.get(self.relation.text, self.relation.text))
        return Bound(self.right, mirrored, self.left)


@dataclass(frozen=True)
class Domain:
    """The name ranges over a set of this kind, within the bounds of its case, whatever its declaration says."""

    subject: Glyphs
    kind: Kind = ""
    space: Glyphs = ()  # such as ℝ^n, for a vector or a matrix
    is_set: bool = False  # it is written as a set or a list, and not as bounds
    is_quantified: bool = False  # so that no hypothesis on the name applies either
    is_certain: bool = True  # False if the author may mean only those values that the declaration allows
    is_one_value: bool = False  # the words speak of one value in the set, so a hypothesis does not hold for all
    keeps_other_bounds: bool = False  # only a declared bound that the case plainly goes past may give way


Case: TypeAlias = tuple[Bound | Domain, ...]
Cases: TypeAlias = list[Case]


@dataclass
class Choices:
    """Settles each ambiguity of a condition one way: for the most values, or for the fewest.

    A proof must cover the widest reading, and a counterexample must lie in the narrowest.
    """

    widest: bool
    trusts_declarations: bool = False  # ℕ starts at 0 for a name that is declared to start there
    choice: str = ""  # the first ambiguity that was settled
    doubt: str = ""  # what had no reading at all
    ambiguity: str = ""  # what may make the statement say something else

    def is_wide(self, ambiguity: str) -> bool:
        self.choice = self.choice or ambiguity
        return self.widest

    @contextmanager
    def negated(self) -> Iterator[None]:
        """Under a negation, the narrowest reading leaves the most values."""
        self.widest = not self.widest
        yield
        self.widest = not self.widest


def bound(left: Glyphs, relation: str, right: Glyphs | int, at: Glyph) -> Bound:
    value = [Glyph(character, at.token) for character in str(right)] if isinstance(right, int) else right
    return Bound(left, Glyph(relation, at.token), value)


def bounds_of(case: Case) -> list[Bound]:
    return [item for item in case if isinstance(item, Bound)]


def domains_of(case: Case) -> list[Domain]:
    return [item for item in case if isinstance(item, Domain)]


def all_of(parts: Sequence[Cases]) -> Cases:
    """Past the limit, it stops at one case too many, which the caller can see."""
    cases: Cases = [()]
    for part in parts:
        cases = [first + second for first, second in product(cases, part)][: MAX_CASES + 1]
    return cases


def any_of(parts: Sequence[Cases]) -> Cases:
    return [case for part in parts for case in part]


def negation(cases: Cases) -> Cases | None:
    """None if a case says more than bounds can deny, as `n \\in \\mathbb{N}` does."""
    if any(not bounds_of(case) or any(domain.kind for domain in domains_of(case)) for case in cases):
        return None
    if any(each.relation.text not in _OPPOSITES for case in cases for each in bounds_of(case)):
        return None
    return all_of([[(_opposite(each),) for each in bounds_of(case)] for case in cases])


def _opposite(given: Bound) -> Bound:
    sign = given.relation
    return replace(given, relation=replace(sign, text=_OPPOSITES[sign.text], is_denial=not sign.is_denial))


def has_letters(glyphs: Glyphs) -> bool:
    return any(glyph.letter or glyph.is_word for glyph in every_glyph(glyphs))


def subject_of(cases: Cases) -> str:
    """The one expression that all these cases bound, or ""."""
    subjects = {spell(each.subject_first.left) for case in cases for each in bounds_of(case)}
    return subjects.pop() if len(subjects) == 1 else ""


def overlap(first: Cases, second: Cases) -> Literal["none", "little", "some"]:
    """How far two conditions on one subject hold together. "little" is at one point, or for one sign of a constant."""
    if len(first) != 1 or len(second) != 1 or not subject_of(first + second):
        return "some"
    ours, theirs = ([each.subject_first for each in bounds_of(cases[0])] for cases in (first, second))
    for above, below in [*product(ours, theirs), *product(theirs, ours)]:
        signs = above.relation.text, below.relation.text
        if signs[0] not in ("=", ">", r"\ge") or signs[1] not in ("=", "<", r"\le"):
            continue
        low, high = linear(above.right), linear(below.right)
        gap = constant(difference(low, high))
        if gap is not None and (gap > 0 or (gap == 0 and (signs[0] == ">" or signs[1] == "<"))):
            return "none"
        is_mirrored = low == difference({}, high) and all(weight > 0 for weight in low.values())
        if (gap == 0 and "=" not in signs) or (is_mirrored and gap is None):
            return "little"
    return "some"


def linear(glyphs: Glyphs) -> Linear:
    terms: list[tuple[int, list[Glyph]]] = [(1, [])]
    for depth, glyph in depths(glyphs):
        if depth == 0 and glyph.text in v.SIGNS:
            terms.append((-1 if glyph.text == "-" else 1, []))
        else:
            terms[-1][1].append(glyph)
    found: Linear = defaultdict(Fraction)
    for sign, term in terms:
        value = _number(term)
        digits = list(takewhile(lambda glyph: glyph.text in v.DIGITS and not glyph.has_scripts, term))
        if value is not None:
            found[""] += sign * value
        elif digits and any(glyph.letter for glyph in term[len(digits) :][:1]):
            found[spell(term[len(digits) :])] += sign * (_number(digits) or 1)
        elif term:
            found[spell(term)] += sign
    return {key: weight for key, weight in found.items() if weight}


def difference(first: Linear, second: Linear) -> Linear:
    weights = {key: first.get(key, Fraction(0)) - second.get(key, 0) for key in first | second}
    return {key: weight for key, weight in weights.items() if weight}


def constant(form: Linear) -> Fraction | None:
    return form.get("", Fraction(0)) if form.keys() <= {""} else None


def _number(glyphs: Glyphs) -> Fraction | None:
    if any(glyph.has_scripts for glyph in every_glyph(glyphs)):
        return None
    is_fraction = texts(glyphs) == [r"\frac"]
    text = "/".join("".join(texts(part)) for part in (glyphs[0].arguments if is_fraction else [glyphs]))
    return Fraction(text) if re.fullmatch(r"\d{1,18}(\.\d{1,18}|/[1-9]\d{0,18})?", text) else None
