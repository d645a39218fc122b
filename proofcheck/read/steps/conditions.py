"""The cases that a condition stands for. It is read whole, or not at all."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise

from proofcheck.read import vocabulary as v
from proofcheck.read.context import cases as c
from proofcheck.read.context.builder import ContextBuilder
from proofcheck.read.context.cases import Bound, Cases, Choices, Domain, Kind
from proofcheck.read.context.sets import SetReader
from proofcheck.read.glyphs.glyph import (
    CELL,
    GAP,
    WORDS,
    Glyph,
    Glyphs,
    every_glyph,
    is_bracketed,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.layout.links import Condition
from proofcheck.read.steps.phrases import Clause, Item, Joint, Mode, clauses_of

_SIGNS = {"positive": ">", "negative": "<", "nonnegative": r"\ge", "nonpositive": r"\le", "nonzero": r"\ne"}
_KINDS: dict[str, Kind] = {"integer": "whole", "real": "real", "scalar": "real", "vector": "vector"}
_KINDS |= {"matrix": "matrix", "matrice": "matrix"}
_NATURAL = ("natural", "whole")
_PLAIN = v.words("is are be a an number value fixed given both strictly index indice point")
# Beside a part that has no reading, these may take a statement beyond the values that are declared.
_WIDENING = v.words("negative nonpositive real complex vector matrix matrice no sign")
_DENIED = {r"\nleq": ">", r"\ngeq": "<", r"\nless": r"\ge", r"\ngtr": r"\le"}
_UPWARDS, _DOWNWARDS = {"<", r"\le"}, {">", r"\ge"}


def cases_of(conditions: Sequence[Condition], statement: Glyphs, scope: ContextBuilder, choices: Choices) -> Cases:
    """The cases in which all the conditions hold. One that has no reading only widens the names that it binds."""
    letters = {glyph.text for glyph in every_glyph(statement) if glyph.letter}
    parts = []
    for condition in conditions:
        own = Choices(choices.widest, choices.trusts_declarations)
        cases = _Reader(condition, letters, scope, own).read(condition.glyphs)
        if len(cases) > c.MAX_CASES:
            own.doubt = f"its condition has more cases than the limit of {c.MAX_CASES}"
        parts.append([_widening(cases)] if own.doubt else cases)
        choices.choice, choices.doubt = choices.choice or own.choice, choices.doubt or own.doubt
        choices.ambiguity = choices.ambiguity or own.ambiguity
    stated = [part for part, condition in zip(parts, conditions, strict=True) if not condition.is_premise]
    if any(c.overlap(first, second) != "some" for first, second in combinations(stated, 2)):
        choices.ambiguity = choices.ambiguity or "its conditions seem to be separate cases: give each its own chain"
    cases = c.all_of(parts)
    if len(cases) > c.MAX_CASES:
        choices.doubt = choices.doubt or f"its conditions have more cases than the limit of {c.MAX_CASES}"
        return [_widening(cases)]
    return cases


def quantified_names(condition: Condition) -> list[Glyphs]:
    r"""The names of a bare `\forall x, y`."""
    names: list[Glyphs] = []
    for clause in clauses_of(condition.glyphs):
        for group in _groups(clause.items) if clause.mode == "all" else ():
            is_bare = all(_is_name(item.formula) for item in group)
            names += [item.formula for item in group if is_bare]
    return names


def _groups(items: list[Item]) -> Iterator[list[Item]]:
    while items:
        count = _extent(items)
        yield items[:count]
        items = items[count:]


def _widening(cases: Cases) -> c.Case:
    domains = (domain for case in cases for domain in c.domains_of(case))
    return tuple(replace(domain, kind="") if domain.kind == "whole" else domain for domain in domains)


@dataclass
class _Unit:
    """One or more items that make a statement, as `a, b > 0` do."""

    joint: Joint
    cases: Cases


class _Reader:
    def __init__(self, condition: Condition, letters: set[str], scope: ContextBuilder, choices: Choices) -> None:
        self.condition, self.letters, self.scope, self.choices = condition, letters, scope, choices
        self.at = condition.glyphs[0]
        self.mode: Mode = "if"
        self.is_first = True  # of its clause
        self.is_one_value = False  # as in "for a fixed n" and "where n is whole", which quantify nothing

    def read(self, glyphs: Glyphs) -> Cases:
        clauses = clauses_of(glyphs)
        units = [_Unit(clause.joint, self._clause(clause, clauses[:i])) for i, clause in enumerate(clauses)]
        words = {_stem(word) for clause in clauses for item in clause.items for word in (*item.before, *item.after)}
        is_widening = bool(words & _WIDENING) and any(clause.mode != "if" for clause in clauses)
        if self.choices.doubt and (is_widening or any(clause.mode == "some" for clause in clauses[:-1])):
            self.choices.ambiguity = self.choices.ambiguity or self.choices.doubt
        if _may_list_cases(clauses, units) and self.choices.is_wide("its condition may list several cases"):
            return c.any_of([unit.cases for unit in units])
        return self._joined(units, is_list=all(clause.mode == "for" for clause in clauses))

    def _unread(self, cause: str = "could not be read") -> Cases:
        self.choices.doubt = self.choices.doubt or f"the condition {shown_condition(self.condition.glyphs)} {cause}"
        return [()]

    def _clause(self, clause: Clause, earlier: list[Clause]) -> Cases:
        if not clause.items:
            return self._unread()
        self.mode = clause.mode
        if self.mode == "some":
            self._unread("says only that some value exists")
            if any(not _surely_exists(item.formula) for item in clause.items):
                self.choices.ambiguity = self.choices.ambiguity or self.choices.doubt
            return [()]
        if self.mode in ("all", "for") and (
            "if" in clause.opener or any(other.mode in ("if", "where") for other in earlier)
        ):
            self._check_inner_quantifier(clause)
        if self.mode == "unless":
            with self.choices.negated():
                denied = c.negation(self._joined(self._units(clause.items), is_list=True))
            return denied or self._unread()
        return self._joined(self._units(clause.items), is_list=self.mode in ("for", "all"))

    def _check_inner_quantifier(self, clause: Clause) -> None:
        """In "if x_k > 0 for all k", the quantifier may belong to the condition, which then says far more."""
        glyphs = self.condition.glyphs
        before = {glyph.text for glyph in every_glyph(glyphs[: _position(clause, glyphs)]) if glyph.letter}
        own = {glyph.text for item in clause.items for glyph in every_glyph(item.formula) if glyph.letter}
        if "if" in clause.opener or (own & before) - self.letters:
            self._unread("has a quantifier of its own")
        elif own & before and self.mode == "all":
            self.choices.choice = self.choices.choice or "the quantifier may belong to its condition"
            if not self.choices.widest:
                self._unread("may have a quantifier of its own")

    def _joined(self, units: Sequence[_Unit], *, is_list: bool) -> Cases:
        parts = [unit.cases for unit in units]
        joints = {unit.joint for unit in units[1:]}
        has_one_subject = bool(c.subject_of(c.any_of(parts)))
        if "or" in joints:
            if joints != {"or"} and ("and" in joints or not has_one_subject):
                self._unread('mixes "and" with "or": add brackets')
            return c.any_of(parts)
        if self.condition.is_premise:
            return c.all_of(parts)
        pairs = list(combinations(parts, 2))
        overlaps = {c.overlap(first, second) for first, second in pairs}
        if is_list and any(_are_values(first, second) for first, second in pairs):
            overlaps.add("little")
        if is_list and has_one_subject and len(parts) > 1 and all(len(c.bounds_of(part[0])) == 2 for part in parts):
            overlaps.add("little")  # nobody writes an intersection as two intervals
        if overlaps <= {"some"}:
            return c.all_of(parts)
        if not has_one_subject:
            self._unread("may list several cases")
            return c.any_of(parts)
        if "none" in overlaps and is_list:
            return c.any_of(parts)
        return c.any_of(parts) if self.choices.is_wide("its condition may list several cases") else c.all_of(parts)

    def _units(self, items: list[Item]) -> list[_Unit]:
        units: list[_Unit] = []
        rest = list(items)
        for group in _groups(items):
            self.is_first, rest = not units, rest[len(group) :]
            self.is_one_value = self.mode == "where" or not {"a", "an", "fixed"}.isdisjoint(group[0].before)
            units.append(_Unit(group[0].joint, self._unit(group, rest)))
            if rest and _may_share_bound(group[-1], rest[0]) and not self.choices.is_wide("a bound may be shared"):
                self._unread()
        return units

    def _unit(self, group: list[Item], rest: list[Item]) -> Cases:
        first, last = group[0], group[-1]
        words = [*first.before, *last.after]
        inner = [word for item in group[1:] for word in item.before] + [
            word for item in group[:-1] for word in item.after
        ]
        if inner or "both" in first.before or any(item.is_broken or not item.formula for item in group):
            return self._unread()
        if "not" not in words:
            return self._described(group, rest, words)
        if words.count("not") > 1 or (rest and "not" in first.before and not is_bracketed(first.formula)):
            return self._unread("has a negation whose reach is not clear: add brackets")
        with self.choices.negated():
            denied = c.negation(self._described(group, rest, [word for word in words if word != "not"]))
        return denied if denied and len(group) == 1 else self._unread()

    def _described(self, group: list[Item], rest: list[Item], words: list[str]) -> Cases:
        formulas = [item.formula for item in group]
        related = [i for i, formula in enumerate(formulas) if _relations(formula)]
        if len(group) == 1 and is_bracketed(formulas[0]) and not related and not words:
            mode, inside = self.mode, self.read(formulas[0][1:-1])
            self.mode = mode
            return inside
        if not related:
            is_plain = all(map(_is_name, formulas)) and (self.mode == "all" or (self.mode == "for" and bool(words)))
            parts = [self._adjectives(formula, words) for formula in formulas]
            if not is_plain and _PLAIN.issuperset(map(_stem, words)):
                return self._unread()
            return c.any_of(parts) if any(item.joint == "or" for item in group[1:]) else c.all_of(parts)
        subjects, cases = self._formulas(group, related)
        return c.all_of([*(self._adjectives(subject, words) for subject in subjects), cases])

    def _adjectives(self, subject: Glyphs, words: list[str]) -> Cases:
        parts: list[Cases] = []
        for word in map(_stem, words):
            if word in _SIGNS:
                sign = c.bound(subject, _SIGNS[word], 0, self.at)
                parts.append([(self._domain(subject), sign) if self.mode == "all" else (sign,)])
            elif word in _NATURAL:
                parts.append(self._sets(subject).naturals())
            elif word in _KINDS:
                parts.append([(replace(self._domain(subject), kind=_KINDS[word]),)])
            elif word not in _PLAIN and not (word == "constant" and self.mode == "all"):  # else it may be "for some"
                self._unread()
        return c.all_of(parts)

    def _formulas(self, group: list[Item], related: list[int]) -> tuple[list[Glyphs], Cases]:
        """The subjects of a unit with a relation in it, and its cases."""
        at = related[0]
        sides, relations = split_at_relations(group[at].formula)
        listed: list[Glyphs] = [item.formula for item in group[at + 1 :]]
        subjects: list[Glyphs] = [*(item.formula for item in group[:at]), sides[0]]
        joints = {item.joint for item in group[1 : at + 1]}
        combined = c.any_of if "or" in joints else c.all_of
        if listed and texts(relations) not in (["="], [r"\ne"]):
            return self._shared_bounds(group, sides, relations[0])
        if not all(sides) or (listed and len(subjects) > 1 and texts(relations) == [r"\ne"] and "or" in joints):
            return [], self._unread()
        if len(subjects) == 1 and len(relations) > 1:
            return list(sides[1:-1]), self._chain(sides, relations)
        parts = [self._relation(subject, sides[1:], relations, listed) for subject in subjects]
        return (subjects if c.has_letters(sides[0]) else [sides[1]]), combined(parts)

    def _relation(
        self, subject: Glyphs, sides: Sequence[Glyphs], relations: list[Glyph], listed: list[Glyphs]
    ) -> Cases:
        sign = relations[0].text if len(relations) == 1 else ""
        if sign in (r"\in", r"\notin"):
            sets = self._sets(subject)
            return sets.members(sides[0]) if sign == r"\in" else sets.outside(sides[0])
        has_dots = r"\dots" in texts(sides[0]) and not v.OPERATORS & {*texts(sides[0][1:-2])}
        is_list = bool(listed) or has_dots or texts(sides[0][:1]) == [r"\pm"]
        if sign == "=" and (is_list or (self.mode in ("for", "all") and not c.has_letters(sides[0]))):
            return self._sets(subject).listed([sides[0], *listed])
        if sign == r"\ne" and is_list:
            return c.negation(self._sets(subject).listed([sides[0], *listed])) or self._unread()
        return self._chain([subject, *sides], relations)

    def _chain(self, sides: Sequence[Glyphs], relations: Sequence[Glyph]) -> Cases:
        found: list[Bound | Domain] = []
        for (left, right), relation in zip(pairwise(sides), relations, strict=True):
            if relation.text in _DENIED:
                relation = replace(relation, text=_DENIED[relation.text], is_denial=True)
            if relation.text in (r"\in", r"\notin") and right is sides[-1]:
                return c.all_of([[tuple(found)], self._relation(left, [right], [relation], [])])
            if relation.text not in v.RELATIONS:
                return self._unread()
            if not _is_trivial(left, relation, right):
                found.append(Bound(left, relation, right))
        bounded = sides[1:-1] or [sides[0] if c.has_letters(sides[0]) else sides[1]]
        if self.mode == "all":
            found += [replace(self._domain(_sole_name(side)), is_certain=self.is_first) for side in bounded]
        elif self.mode == "for" or self.condition.is_bracketed:
            is_whole_line = len(found) < len(relations)  # an infinite end is a bound too
            found += [Domain(side, is_certain=False, keeps_other_bounds=not is_whole_line) for side in bounded]
        return [tuple(found)]

    def _shared_bounds(self, group: list[Item], sides: list[list[Glyph]], first: Glyph) -> tuple[list[Glyphs], Cases]:
        """`0 < a, b`, or `0 \\le a, b \\le 1`."""
        ends, closing = split_at_relations(group[-1].formula)
        subjects: list[Glyphs] = [sides[1], *(item.formula for item in group[1:-1]), ends[0]]
        if any(item.joint == "or" for item in group[1:]) or not _relations(group[0].formula):
            return [], self._unread()
        if closing and len(group) == 2:
            is_usual = not c.has_letters(sides[0]) or c.linear(sides[0]) == c.difference({}, c.linear(ends[1]))
            ambiguity = f"{spell(sides[1])} and {spell(ends[0])} may or may not share both bounds"
            if not (is_usual and group[1].joint == ",") and self.choices.is_wide(ambiguity):
                return subjects, c.all_of([self._chain(sides, [first]), self._chain(ends, closing)])
        return subjects, c.all_of([self._chain([sides[0], name, *ends[1:]], [first, *closing]) for name in subjects])

    def _domain(self, subject: Glyphs) -> Domain:
        is_certain = self.mode in ("all", "for") or (self.mode == "where" and not self.condition.is_premise)
        is_bare = not self.condition.is_premise and not any(glyph.note for glyph in self.condition.glyphs)
        domain = Domain(subject, is_quantified=self.mode == "all", is_certain=is_certain or is_bare)
        return replace(domain, is_one_value=self.is_one_value and not domain.is_quantified)

    def _sets(self, subject: Glyphs) -> SetReader:
        return SetReader(replace(self._domain(subject), is_set=True), self.scope, self.choices, self.at)


def _may_list_cases(clauses: list[Clause], units: list[_Unit]) -> bool:
    """Whether one opener comes again, as in "for a = 0 and for b = 0". The ranges of two indices hold together."""
    if len(clauses) < 2 or not all(clause.joint in ("and", ",", "gap") for clause in clauses[1:]):
        return False
    if any(clause.opener != clauses[0].opener or clause.mode not in ("for", "if") for clause in clauses):
        return False
    if c.subject_of(c.any_of([unit.cases for unit in units])) and clauses[0].mode == "for":
        return c.overlap(units[0].cases, units[1].cases) != "none" and not _are_values(units[0].cases, units[1].cases)
    return not all(any(domain.kind for case in unit.cases for domain in c.domains_of(case)) for unit in units)


def _extent(items: list[Item]) -> int:
    """How many of the items make the first unit."""
    names = 0
    while not _relations(items[names].formula):
        pair = items[names : names + 2]
        if len(pair) < 2 or pair[0].after or pair[1].before or any(map(_holds_condition, pair)):
            return names + 1
        names += 1
    sides, relations = split_at_relations(items[names].formula)
    end = names + 1
    while end < len(items) and _is_bare(items[end]) and not items[end - 1].after:
        end += 1
    following = items[end] if end < len(items) and not items[end].before else None
    if texts(relations) in (["="], [r"\ne"]):
        # In `a = 1, b, c > 0`, b goes with c. In `k = 1, ..., n, j > 0`, n goes with the dots.
        while following and end > names + 1 and _is_name(items[end - 1].formula):
            if r"\dots" in texts(items[end - 2].formula):
                break
            end -= 1
        return end
    ends_in_name = len(relations) == 1 and relations[0].text in _UPWARDS | _DOWNWARDS and _is_name(sides[1])
    if names or not ends_in_name or not all(_is_name(item.formula) for item in items[1:end]):
        return names + 1
    if following is None:
        return end
    return (
        end + 1 if following.joint in (",", "gap") and _closes_bounds(sides[0], relations[0], following.formula) else 1
    )


def _may_share_bound(item: Item, following: Item) -> bool:
    r"""As in `0 \le a \le b, c \le 1`."""
    sides, relations = split_at_relations(item.formula)
    is_chain = len(relations) > 1 and _is_name(sides[-1]) and following.joint == ","
    return is_chain and _closes_bounds(sides[0], relations[-1], following.formula)


def _closes_bounds(low: Glyphs, relation: Glyph, formula: Glyphs) -> bool:
    sides, relations = split_at_relations(formula)
    direction = _UPWARDS if relation.text in _UPWARDS else _DOWNWARDS
    if len(relations) != 1 or relations[0].text not in direction or not _is_name(sides[0]):
        return False
    width = c.constant(c.difference(c.linear(sides[1]), c.linear(low)))
    return width is None or (width > 0 if direction is _UPWARDS else width < 0)


def _relations(formula: Glyphs) -> list[Glyph]:
    return split_at_relations(formula)[1]


def _holds_condition(item: Item) -> bool:
    return is_bracketed(item.formula) and any(glyph.is_relation for glyph in item.formula)


def _is_bare(item: Item) -> bool:
    return bool(item.formula) and not (item.before or item.after or any(glyph.is_relation for glyph in item.formula))


def _is_name(glyphs: Glyphs) -> bool:
    return (
        0 < len(glyphs) <= 2
        and all(glyph.letter for glyph in glyphs)
        and (len(glyphs) == 1 or glyphs[0].text == r"\delta")
    )


def _sole_name(side: Glyphs) -> Glyphs:
    r"""The x of `\|x\|`."""
    letters = [glyph for glyph in side if glyph.letter]
    return letters if len(letters) == 1 else side


def _is_trivial(left: Glyphs, relation: Glyph, right: Glyphs) -> bool:
    r"""Whether this only says that a number is finite, as `x < \infty` does."""
    low, high = (left, right) if relation.text in _UPWARDS else (right, left)
    infinite = texts(high) in ([r"\infty"], ["+", r"\infty"]) and _is_name(low)
    return relation.text in _UPWARDS | _DOWNWARDS and (infinite or (texts(low) == ["-", r"\infty"] and _is_name(high)))


def _are_values(first: Cases, second: Cases) -> bool:
    """Whether one of two conditions on a subject fixes its value, so that they are likely to be separate cases."""
    signs = {each.relation.text for case in (*first, *second) for each in c.bounds_of(case)}
    both = all(c.bounds_of(case) for case in (*first, *second))
    return both and "=" in signs and r"\ne" not in signs and bool(c.subject_of(first + second))


def _surely_exists(formula: Glyphs) -> bool:
    """Whether this is a name, or one bound on a name by a number."""
    sides, relations = split_at_relations(formula)
    is_simple = len(relations) == 1 and relations[0].text in v.RELATIONS and not c.has_letters(sides[1])
    return _is_name(sides[0]) and (not relations or is_simple)


def _stem(word: str) -> str:
    word = word.replace("-", "")
    return word if word == "is" else word.removesuffix("s")


def _position(clause: Clause, glyphs: Glyphs) -> int:
    first = next((glyph for item in clause.items for glyph in item.formula if glyph in glyphs), None)
    return len(glyphs) if first is None else glyphs.index(first)


def shown_condition(glyphs: Glyphs) -> str:
    parts = [part for part in split(glyphs, GAP, CELL) if part]
    words = (glyph.note.strip() if glyph.text == WORDS else spell([glyph]) for part in parts for glyph in part)
    return '"' + " ".join(words).replace(" ,", ",").strip(" ,.") + '"'
