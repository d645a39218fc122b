"""Which statements each condition governs, and which are the premises of each arrow.

Where the layout leaves that open, a condition is only `possible`: no proof uses it, and a counterexample must meet it.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, takewhile
from typing import Literal

from proofcheck.read import vocabulary as v
from proofcheck.read.context.cases import has_letters
from proofcheck.read.context.sets import NUMBER_SETS
from proofcheck.read.glyphs import words as w
from proofcheck.read.glyphs.glyph import (
    CELL,
    DEFINES,
    GAP,
    WORDS,
    Glyph,
    Glyphs,
    every_glyph,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.layout.links import Chain, Condition, Part
from proofcheck.read.layout.segments import is_range

_MAX_PREMISES = 40


@dataclass(eq=False)
class _Statement:
    chain: Chain
    lead: list[Glyph]  # with that of any condition between it and the statement before
    row: int
    display: int
    after_prose: bool
    last_row: int
    opening: list[Glyph]  # as much of its lead as opens its row
    leading: list[Condition] = field(default_factory=list)  # those of its conditions that stand before it
    premises: list[Condition] = field(default_factory=list)

    def has(self, *marks: str) -> bool:
        return _has(self.lead, *marks)

    @property
    def kinds(self) -> set[w.Kind]:
        return _kinds(self.lead)

    @property
    def trailing(self) -> list[Condition]:
        return [c for c in self.chain.conditions if c not in self.leading and c not in self.premises]

    @property
    def opens_sentence(self) -> bool:
        return self.after_prose or self.has(".")

    @property
    def is_lone(self) -> bool:
        """Whether it is one relation, or the two bounds of `0 < a < 1`."""
        links = self.chain.links
        return len(links) == 1 or is_range(self.chain.glyphs) or (len(links) == 2 and not has_letters(links[0].left))


def connect(parts: Sequence[Part]) -> None:
    statements: dict[Chain, _Statement] = {}
    lead: list[Glyph] = []
    after_prose = False
    for part in parts:
        lead, after_prose = lead + part.lead, after_prose or part.after_prose
        if isinstance(chain := part.content, Chain):
            new = _Statement(chain, lead, part.row, part.display, after_prose, part.row, part.opening)
            statements.setdefault(chain, new).last_row = part.row
            lead, after_prose = [], False
    displays = [list(group) for _, group in groupby(parts, key=lambda part: part.display)]
    for i, display in enumerate(displays):
        if any(isinstance(part.content, Chain) for part in display):
            _Display(display, statements).attach_conditions()
            continue
        neighbours = [*(displays[i - 1] if i else ()), *(displays[i + 1] if i + 1 < len(displays) else ())]
        for chain in {part.content for part in neighbours if isinstance(part.content, Chain)}:
            chain.possible += [part.content for part in display if isinstance(part.content, Condition)]
    ordered = list(statements.values())
    for i, statement in enumerate(ordered):
        _follow(statement, ordered[max(0, i - _MAX_PREMISES) : i])


class _Display:
    def __init__(self, parts: list[Part], statements: dict[Chain, _Statement]) -> None:
        self.parts, self.statements = parts, statements

    def attach_conditions(self) -> None:
        for i, part in enumerate(self.parts):
            if isinstance(condition := part.content, Condition):
                direction = self._direction(i)
                if direction != "forward":
                    self._attach_backward(condition, i, is_sure=direction == "backward")
                if direction != "backward":
                    self._attach_forward(condition, i, is_sure=direction == "forward")

    def _chains(self, parts: Sequence[Part]) -> Iterator[tuple[Part, _Statement]]:
        return ((part, self.statements[part.content]) for part in parts if isinstance(part.content, Chain))

    def _direction(self, i: int) -> Literal["backward", "forward", "either"]:
        part = self.parts[i]
        before, earlier = next(self._chains(self.parts[:i][::-1]), (None, None))
        after, _ = next(self._chains(self.parts[i + 1 :]), (None, None))
        if before is None or earlier is None or (after and _has(part.lead, *v.ARROWS)):
            return "forward"
        if after is None or not after.is_new or _has(after.lead, ".", *v.ARROWS):
            return "backward"
        assert isinstance(part.content, Condition)
        announces = _has(after.lead, ":") or "then" in _kinds(after.lead) or _says(after.lead, "we")
        announces = announces and (after is self.parts[i + 1] or before.row < part.row)
        if before.row < part.row:
            if announces or after.row == part.row or _has(part.lead, ".") or _says(part.content.glyphs, "case"):
                return "forward"
            return "backward" if _has(after.lead, ";") or "and" in _kinds(after.lead) else "either"
        if not _strength(part.lead):
            return "backward"
        if "and" in _kinds(part.lead) and before is self.parts[i - 1]:
            return "forward"
        if announces or (after.row == part.row and (_has(part.lead, ".", ";") or earlier.leading)):
            return "forward"
        return "either" if after.row == part.row and _strength(part.lead) > _strength(after.lead) else "backward"

    def _attach_backward(self, condition: Condition, i: int, *, is_sure: bool) -> None:
        earlier = list(dict.fromkeys(statement for _, statement in self._chains(self.parts[:i][::-1])))
        own = earlier[0].chain
        is_next = isinstance(self.parts[i - 1].content, Condition) or bool(_kinds(self.parts[i].lead) & {"and", "or"})
        if _is_universal(condition) and not any(glyph.is_relation for glyph in condition.glyphs):
            # A link that holds "for all a" may not use the condition of a link above it.
            above = [c for c in earlier[0].trailing if c.row < condition.row and any(map(_restricts, c.glyphs))]
            if above and not is_next:
                own.conditions, own.possible = [c for c in own.conditions if c not in above], [*own.possible, *above]
        same_row = [c for c in earlier[0].trailing if c.row == condition.row or is_next]
        if is_sure and same_row:
            same_row[-1].glyphs += [*self.parts[i].lead, Glyph(",", condition.glyphs[0].token), *condition.glyphs]
        else:
            (own.conditions if is_sure else own.possible).append(condition)
        is_universal = _is_universal(condition)
        is_listed = is_sure and _only_names_sets(condition.glyphs)
        for later, statement in pairwise(earlier):
            is_listed = is_listed and (later.has(",") or "and" in later.kinds) and not statement.trailing
            is_reason = condition.is_bracketed and not (is_universal or later.has(","))
            if later.opens_sentence or (is_reason and later.row > statement.last_row):
                break
            if is_listed:
                statement.chain.conditions.append(condition)
            elif is_universal or not statement.trailing:
                statement.chain.possible.append(condition)

    def _attach_forward(self, condition: Condition, i: int, *, is_sure: bool) -> None:
        later = [
            j
            for j in range(i + 1, len(self.parts))
            if isinstance(self.parts[j].content, Chain) and self.parts[j].is_new
        ]
        for j in later:
            ((part, statement),) = self._chains([self.parts[j]])
            if j != later[0]:
                has_own = isinstance(self.parts[j - 1].content, Condition) and self._direction(j - 1) != "backward"
                if has_own and not any(map(w.is_universal, condition.glyphs)) and not statement.has(*v.ARROWS):
                    return
                is_sure = is_sure and part.row == self.parts[later[0]].row and not (has_own or self._stands_apart(j))
            if is_sure:
                statement.leading.append(condition)
            (statement.chain.conditions if is_sure else statement.chain.possible).append(condition)

    def _stands_apart(self, i: int) -> bool:
        """Whether the words before a statement, or a quantifier after it, free it from the condition of its row."""
        lead = self.parts[i].lead
        words = {word for glyph in lead if glyph.text == WORDS for word in w.words_of(glyph)}
        after = self.parts[i + 1].content if i + 1 < len(self.parts) else None
        is_quantified = isinstance(after, Condition) and _is_universal(after) and self._direction(i + 1) != "forward"
        return _has(lead, ".", ";") or not words <= {"and", "also", "so", "hence", "thus", "therefore"} or is_quantified


def _follow(statement: _Statement, earlier: list[_Statement]) -> None:
    """Relate a statement to those before it, as its lead says."""
    chain = statement.chain
    same_row = list(takewhile(lambda other: other.last_row == statement.row, reversed(earlier)))[::-1]
    chain.is_tight = texts(statement.lead) == [","]
    chain.is_argued = statement.has(*v.ARROWS) or bool(
        statement.kinds & {"or", "iff"} or (same_row and statement.has(":"))
    )
    if statement.has(r"\implies"):
        _conclude(statement, earlier)
    elif statement.has(r"\iff", r"\impliedby") or statement.kinds & {"iff", "or"}:
        _claim_neither(statement, same_row or earlier[-1:])
        if statement.has(r"\iff") and earlier and (len(same_row) < 2 or earlier[-1].has(r"\iff")):
            chain.equivalent = earlier[-1].chain.links
    elif len(same_row) == 1 and same_row[0].is_lone and _draws_on(statement):
        same_row[0].chain.is_premise = True
        chain.possible.append(_as_condition(same_row))
    elif statement.kinds & {"so", "then"} and earlier and not statement.after_prose and not statement.leading:
        sentence = _sentence(earlier)
        if any(other.chain.conditions for other in sentence):
            chain.doubt = chain.doubt or "it may rest on the conditions of the statement before it"
        chain.possible += [_as_condition([other]) for other in sentence]
    elif same_row and is_range(chain.glyphs) and not same_row[-1].chain.is_consequence:
        is_claimed = statement.has(".", ";") or ("and" in statement.kinds and not same_row[0].chain.ranges)
        for other in same_row:
            if is_claimed:
                other.chain.possible.append(_as_condition([statement]))
            else:
                other.chain.ranges.append(chain)
    else:
        _may_qualify(statement, same_row)
    if not statement.after_prose:
        chain.possible += [_as_condition([other]) for other in _sentence(earlier, across=True) if _stipulates(other)]
    if not (statement.opens_sentence or statement.has(";", *v.ARROWS)):  # it may be one more conclusion
        concluded = (other for other in _sentence(earlier) if other.chain.is_consequence)
        last = next((other for other in concluded if other.display == statement.display), None)
        chain.possible += last.premises if last else []
    arrow = next((other for other in reversed([*same_row, statement]) if other.has(*v.ARROWS)), None)
    if arrow and arrow.has(r"\impliedby") and (position := [*earlier, statement].index(arrow)):
        _justify(earlier[position - 1], [*earlier[position:], statement])


def _draws_on(statement: _Statement) -> bool:
    r"""Whether its lead makes a premise of the statement before it, as in `a \ge 0: |a| = a`."""
    return not statement.leading and (statement.has(":") or _says(statement.lead, "gives", "yields"))


def _claim_neither(statement: _Statement, others: list[_Statement]) -> None:
    for other in (statement, *others):
        other.chain.is_premise = True
    for other in others if "or" in statement.kinds else ():
        if cut_short := [condition for condition in other.trailing if not condition.is_bracketed]:
            other.chain.conditions = [each for each in other.chain.conditions if each not in cut_short]
            other.chain.doubt = other.chain.doubt or 'the "or" after it may go on with its condition'


def _may_qualify(statement: _Statement, same_row: list[_Statement]) -> None:
    r"""A short statement at the end of a row, such as `|a| < 1` or `x \perp y`, may say when the others hold."""
    chain = statement.chain
    sides, relations = split_at_relations(chain.glyphs)
    is_plain = all(relation.text in v.RELATIONS for relation in relations) and len(split(chain.glyphs, ",")) == 1
    names_value = len(sides[0]) == 1 and texts(relations) == ["="]
    named = [glyph for glyph in every_glyph(chain.glyphs) if glyph.letter]
    is_bound = len(named) == 1 and "=" not in texts(relations)
    letters = set(texts(named))
    for other in same_row if not statement.has(".", ";") else ():
        own = {glyph.text for glyph in every_glyph(other.chain.glyphs) if glyph.letter}
        if letters & own and (is_bound or names_value or not is_plain or not relations):
            other.chain.possible.append(_as_condition([statement]))


def _justify(conclusion: _Statement, premises: list[_Statement]) -> None:
    r"""`B \impliedby A`. It is called again for each further statement of A."""
    chain = conclusion.chain
    chain.conditions = [condition for condition in chain.conditions if condition not in conclusion.premises]
    conclusion.premises = _assumed(premises, chain)
    chain.conditions += conclusion.premises
    premises[-1].chain.is_premise = True


def _conclude(statement: _Statement, earlier: list[_Statement]) -> None:
    chain = statement.chain
    chain.is_consequence = True
    if not earlier:
        chain.doubt = chain.doubt or "its premise is no relation that can be read"
        return
    arrow = next(glyph for glyph in statement.lead if glyph.text == r"\implies")
    label = arrow.label or arrow.subscript or next(iter(arrow.superscripts), ())
    chain.possible += [Condition([*label], is_premise=True)] if any(glyph.is_relation for glyph in label) else []
    named = [a for a in takewhile(lambda glyph: glyph is not arrow, statement.opening) if a.text == WORDS]
    if named and not all(w.is_connective(words) and not w.may_restrict(words) for words in named):
        chain.doubt = chain.doubt or f"its premise {w.quoted(named[0])} is no relation that can be read"
        return
    group, rest = earlier[-1:], earlier[:-1]
    while rest and not group[0].chain.is_consequence and _is_also_premise(rest[-1], group[0]):
        group.insert(0, rest.pop())
    # An arrow with a premise on its own row may or may not draw on the rows above.
    while group[-1].last_row == statement.row and group[0].last_row < group[-1].row and not _is_joined_up(group):
        group[0].chain.is_premise = True
        chain.possible.append(_as_condition([group.pop(0)]))
    first = group[0]
    statement.premises = [*first.premises, *_assumed(group, chain)]
    if first.chain.is_consequence:
        chain.doubt = chain.doubt or first.chain.doubt
        chain.possible += first.chain.possible
    elif "or" in first.kinds:
        chain.doubt, statement.premises = chain.doubt or 'an "or" reaches back beyond its premise', []
    elif rest and not first.opens_sentence and not first.has(";") and _may_be_premise(rest[-1], first, statement):
        chain.possible += [*rest[-1].premises, _as_condition(rest[-1:])]
    statement.premises += [c for other in group for c in other.leading if c not in (*chain.conditions, *first.premises)]
    chain.conditions += statement.premises
    for other in group:
        other.chain.is_premise |= other.is_lone and not other.chain.is_consequence
        other.chain.ranges.clear()
    for other in rest:
        other.chain.ranges = [later for later in other.chain.ranges if later not in [each.chain for each in group]]


def _is_joined_up(group: list[_Statement]) -> bool:
    return all(statement.kinds for statement in group[1:])


def _is_also_premise(candidate: _Statement, first: _Statement) -> bool:
    if candidate.chain.is_consequence or not candidate.chain.links or first.opens_sentence or first.has(";"):
        return False
    if candidate.display != first.display:
        return bool(first.kinds) and first.kinds <= {"and", "or"}
    if first.has(*v.ARROWS) or first.kinds - {"and", "or"} or (first.leading and first.leading != candidate.leading):
        return False
    is_joined = bool(first.kinds) or (candidate.last_row == first.row and not first.has(GAP, CELL))
    return is_joined or (candidate.is_lone and not (candidate.trailing and candidate.last_row < first.row))


def _may_be_premise(candidate: _Statement, first: _Statement, conclusion: _Statement) -> bool:
    if candidate.display != first.display:
        return first.display != conclusion.display
    if not candidate.chain.is_consequence or first.has(*v.ARROWS):
        return True
    if candidate.last_row == first.row:
        return not first.has(GAP, CELL)
    return first.last_row < conclusion.row


def _assumed(group: list[_Statement], chain: Chain) -> list[Condition]:
    """The premises as conditions. One that holds only under a condition of its own cannot be assumed outright."""
    own = [condition for other in group for condition in other.trailing]
    restricting = [condition for condition in own if any(map(_restricts, condition.glyphs))]
    bracketed = [c for c in restricting if c.is_bracketed and not any(map(w.is_universal, c.glyphs))]
    doubts = [other.chain.ambiguity or other.chain.doubt for other in group if not other.chain.is_consequence]
    has_cases = any("or" in other.kinds for other in group[1:])
    if any(doubts) or len(bracketed) < len(restricting) or (has_cases and restricting):
        chain.doubt = chain.doubt or "its premise holds under a condition of its own, and was not assumed"
        return []
    if len(own) > len(bracketed) or any(other.chain.properties for other in group):
        chain.doubt = chain.doubt or "its premise was assumed only for the values at hand"
    return [_as_condition(group), *bracketed]


def _restricts(glyph: Glyph) -> bool:
    return (
        glyph.is_relation
        or glyph.text in (r"\exists", r"\nexists")
        or (glyph.text == WORDS and not w.is_universal(glyph))
    )


def _as_condition(group: Sequence[_Statement]) -> Condition:
    glyphs: list[Glyph] = []
    for statement in group:
        if glyphs:
            word = r"\lor" if "or" in statement.kinds else r"\land" if "and" in statement.kinds else GAP
            is_tight = word == GAP and texts(statement.lead) == [","] and statement.row == group[0].row
            glyphs.append(Glyph("," if is_tight else word, glyphs[-1].token))
        glyphs += statement.chain.glyphs
    return Condition(glyphs, is_premise=True)


def _sentence(earlier: list[_Statement], *, across: bool = False) -> list[_Statement]:
    """The latest statements, back to a full stop, or `across` those to the prose."""
    found: list[_Statement] = []
    for statement in reversed(earlier):
        found.append(statement)
        if statement.after_prose or (statement.has(".") and not across):
            break
    return [statement for statement in found if statement.chain.links]


def _stipulates(statement: _Statement) -> bool:
    """Whether it is laid down, as in "let c = a + b", and not claimed."""
    is_given = "reason" in statement.kinds or any(w.is_defining(glyph) for glyph in statement.lead)
    return is_given or any(link.relation.note == DEFINES for link in statement.chain.links)


def _only_names_sets(glyphs: Glyphs) -> bool:
    r"""Whether a condition only says what kind of number something is, as `n \in \mathbb{N}` does."""
    relations = [i for i, glyph in enumerate(glyphs) if glyph.is_relation]
    in_sets = all(glyphs[i].text == r"\in" and set(texts(glyphs[i + 1 : i + 2])) <= {*NUMBER_SETS} for i in relations)
    is_worded = _says(glyphs, "integer", "integers", "natural") and not _says(glyphs, "if", "when", "unless")
    return in_sets and (is_worded or (bool(relations) and all(a.text != WORDS or w.is_universal(a) for a in glyphs)))


def _is_universal(condition: Condition) -> bool:
    return any(map(w.is_universal, condition.glyphs)) or r"\in" in texts(condition.glyphs)


def _strength(lead: Glyphs) -> int:
    """How firmly these marks part what stands on their two sides."""
    marks = [_has(lead, ",", ";", "."), _has(lead, ";", "."), _has(lead, GAP, CELL), bool(_kinds(lead))]
    return sum(marks)


def _has(glyphs: Glyphs, *marks: str) -> bool:
    return any(glyph.text in marks for glyph in glyphs)


def _kinds(glyphs: Glyphs) -> set[w.Kind]:
    return {w.kind_of(glyph) for glyph in glyphs if w.is_worded(glyph)}


def _says(glyphs: Glyphs, *words: str) -> bool:
    return any(word in words for glyph in glyphs if glyph.text == WORDS for word in w.words_of(glyph))
