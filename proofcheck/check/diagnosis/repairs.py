"""The search for edits under which the kernel proves every step that they touch."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.check.diagnosis.constants import constant_edits
from proofcheck.check.diagnosis.edits import Candidates, Edit, edits_of
from proofcheck.check.diagnosis.ranks import LIKELY, POSSIBLE, UNLIKELY
from proofcheck.check.diagnosis.spellings import read_or_none, respellings
from proofcheck.check.diagnosis.variants import VariantChecker
from proofcheck.check.results import Part, StepResult, Suggestion
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.claims.steps import Context, Step
from proofcheck.errors import ProofcheckError
from proofcheck.prove import Proved

_OTHER_RELATIONS: dict[str, dict[str, int]] = {
    "=": {"<=": LIKELY, ">=": LIKELY},
    "<": {"<=": LIKELY, ">": POSSIBLE},
    ">": {">=": LIKELY, "<": POSSIBLE},
    "<=": {">=": POSSIBLE},
    ">=": {"<=": POSSIBLE},
    r"\prec": {r"\preceq": LIKELY, r"\succ": POSSIBLE},
    r"\succ": {r"\succeq": LIKELY, r"\prec": POSSIBLE},
    r"\preceq": {r"\succeq": POSSIBLE},
    r"\succeq": {r"\preceq": POSSIBLE},
}
_COST_PER_RANK = 0.25  # against a relative slack, which lies in [0, 1]
_PROOFS_PER_ROUND = 3
_FIRST_SLIPS = 2  # tried as the first of two


@dataclass(frozen=True)
class _Draft:
    """A chain with some edits made. Step i links the sides i and i + 1, and an unreadable side is None."""

    sides: tuple[n.Term | None, ...]
    operators: tuple[str, ...]


@dataclass(frozen=True)
class _Move:
    draft: _Draft
    steps: tuple[int, ...]  # those that it touches
    side: int | None = None  # None for an edit of a relation
    edit: Edit | None = None


_Round: TypeAlias = tuple[float, Iterable[_Move]]


def with_guesses(steps: Iterable[Step], context: Context) -> Context:
    guessed = dict.fromkeys(name for step in steps for name in step.guessed if name not in context.declared)
    return replace(context, declared=(*guessed, *context.declared)) if guessed else context


def sides_of(steps: Sequence[Step]) -> list[n.Term | None]:
    """The good side of an unread step is read again from its text."""
    sides: list[n.Term | None] = [None] * (len(steps) + 1)
    for i, step in enumerate(steps):
        if step.relation is not None:
            sides[i : i + 2] = step.relation.sides
    for i, step in enumerate(steps):
        for j, text in enumerate((step.lhs, step.rhs), i) if step.unread else ():
            term = None if sides[j] is not None else read_or_none(text, with_guesses(steps, step.context))
            if term is not None and latex(term) == text:
                sides[j] = term
    return sides


class Repairs:
    def __init__(self, chain: Mapping[int, StepResult], checker: VariantChecker) -> None:
        self.positions, self.results, self.checker = list(chain), list(chain.values()), checker
        self.steps = [result.step for result in self.results]
        self.proofs: dict[int, Proved] = {}  # of the edited steps, by position
        self.wrong = {i for i, result in enumerate(self.results) if _is_wrong(result)}
        self._partial_repairs: list[_Move] = []
        self._failed: set[n.Relation] = set()

    @cached_property
    def _original(self) -> _Draft:
        return _Draft(tuple(sides_of(self.steps)), tuple(step.op for step in self.steps))

    @cached_property
    def _candidates(self) -> Candidates:
        return Candidates([side for side in self._original.sides if side is not None], self.steps[-1].context)

    def suggestions(self) -> list[Suggestion]:
        if not self.wrong:
            return []
        draft, found = self._original, []
        settled = -1  # sides up to this one have been edited, or lie before an edit
        for i in sorted(self.wrong):
            if i not in self.wrong or draft.operators[i] not in SIGNS:
                continue
            moves = self._moves(draft, i, settled)
            for move in moves:
                found.append(self._suggestion(move, len(moves) > 1))
                draft, settled = move.draft, max(settled, move.side or 0)
            self.wrong -= {step for move in moves for step in move.steps}
            found += [] if moves else self._constant_alone(draft, i)
        return found

    def _moves(self, draft: _Draft, i: int, settled: int) -> list[_Move]:
        """Of two wrong steps, the side that they share is the likeliest to hold a slip."""
        sides = [j for j in (i + 1, i) if j > settled]
        self._partial_repairs = []
        if i + 1 in self.wrong:
            move = self._repair(draft, i, sides[:1], relation=False)
            if moves := [move] if move else self._repair_two(i):
                return moves
            del sides[0]
        move = self._repair(draft, i, sides)
        return [move] if move else []

    def _repair(self, draft: _Draft, i: int, sides: Sequence[int], *, relation: bool = True) -> _Move | None:
        """Authors write bounds that are nearly tight, so a move costs its slack as well as its unlikeliness."""
        waiting: list[tuple[float, _Move]] = []
        for cost, moves in (*self._rounds(draft, i, sides, relation), (math.inf, ())):
            waiting.sort(key=lambda fit: fit[0])
            due = [move for total, move in waiting if total <= cost]
            del waiting[: len(due)]
            likeliest = (move for move in due if self._fits_closely(move.draft, move.steps))
            for move in islice(likeliest, _PROOFS_PER_ROUND):
                if self._proves(move.draft, move.steps):
                    return move
            waiting += [(cost + slack, move) for move in moves if (slack := self._fit(move, i)) is not None]
        return None

    def _repair_two(self, i: int) -> list[_Move]:
        """An edit may repair this step, and leave the next one to a second slip."""
        firsts = (move for move in list(self._partial_repairs) if self._fits_closely(move.draft, [i]))
        for first in islice(firsts, _FIRST_SLIPS):
            if self._proves(first.draft, [i]) and (second := self._repair(first.draft, i + 1, [i + 2])):
                return [first, second]
        return []

    def _rounds(self, draft: _Draft, i: int, sides: Sequence[int], relation: bool) -> Iterator[_Round]:
        """Groups of moves in order of cost. A move is worked out only when it is asked for."""
        unreadable = [j for j in (i, i + 1) if draft.sides[j] is None]
        if unreadable:
            repairable = len(unreadable) == 1 and unreadable[0] in sides
            moves = self._respelled(draft, unreadable[0]) if repairable else iter(())
            yield from ((float(cost), islice(moves, 2)) for cost in range(60))
            return
        for rank in (LIKELY, POSSIBLE, UNLIKELY):
            cost = rank * _COST_PER_RANK
            yield cost, self._with_relations(draft, i, rank) if relation else ()
            yield cost, self._with_constants(draft, i, sides) if rank == POSSIBLE else ()
            yield cost, self._edited(draft, sides, rank)
        yield from ((2.0, self._respelled(draft, j)) for j in sides)

    def _with_relations(self, draft: _Draft, i: int, rank: int) -> Iterator[_Move]:
        for other, how_unlikely in _OTHER_RELATIONS.get(draft.operators[i], {}).items():
            operators = (*draft.operators[:i], other, *draft.operators[i + 1 :])
            if _changes_direction(operators) != _changes_direction(draft.operators):
                how_unlikely = UNLIKELY if _changes_direction(operators) else LIKELY
            if how_unlikely == rank:
                yield _Move(replace(draft, operators=operators), (i,))

    def _with_constants(self, draft: _Draft, i: int, sides: Sequence[int]) -> Iterator[_Move]:
        for j in sides:
            yield from (self._with_side(draft, j, edit) for edit in self._constants(draft, i, j))

    def _edited(self, draft: _Draft, sides: Sequence[int], rank: int) -> Iterator[_Move]:
        for j in sides:
            side = draft.sides[j]
            assert side is not None
            seen = {side}
            for edit in edits_of(side, self._candidates, rank):
                if edit.term not in seen and not _cancels(edit.term) and self.checker.screenings.left > 100:
                    seen.add(edit.term)
                    yield self._with_side(draft, j, edit)

    def _respelled(self, draft: _Draft, j: int) -> Iterator[_Move]:
        step = self.steps[max(0, j - 1)]
        text, context = step.rhs if j else step.lhs, with_guesses(self.steps, step.context)
        for edit in respellings(text, context, self.checker, is_readable=draft.sides[j] is not None):
            yield self._with_side(draft, j, edit)

    def _constants(self, draft: _Draft, i: int, j: int) -> Iterator[Edit]:
        side, operator = draft.sides[j], draft.operators[i]

        def holds(term: n.Term) -> bool:
            step = self._step(replace(draft, sides=(*draft.sides[:j], term, *draft.sides[j + 1 :])), i)
            return step is not None and self.checker.slack(step, closely=True) is not None

        if side is not None and operator[0] in "<>" and self.steps[i].relation is not None:
            is_larger = (operator[0] == "<") == (j > i)
            yield from constant_edits(side, holds, is_larger=is_larger)

    def _with_side(self, draft: _Draft, j: int, edit: Edit) -> _Move:
        steps = tuple(i for i in (j - 1, j) if 0 <= i < len(self.steps))
        return _Move(replace(draft, sides=(*draft.sides[:j], edit.term, *draft.sides[j + 1 :])), steps, j, edit)

    def _step(self, draft: _Draft, i: int) -> Step | None:
        left, right = draft.sides[i : i + 2]
        if left is None or right is None:
            return None
        try:
            relation = n.Relation(left, draft.operators[i], right)
        except ProofcheckError:
            return None
        step = self.steps[i]
        known = {*self._candidates.names, *step.context.declared[-200:], *step.guessed}
        # An edit may not free the variable of a sum, nor keep the undeclared symbol that is under suspicion.
        suspects = set(step.guessed) if self.results[i].verdict == "unknown" and i in self.wrong else set()
        names = n.names_in(relation).keys()
        if not names <= known or names & suspects:
            return None
        return replace(step, op=relation.sign, relation=relation, unread=None)

    def _fit(self, move: _Move, i: int) -> float | None:
        """The mean slack of the steps that the move touches, if they all seem true."""
        slacks = []
        for touched in sorted(move.steps, key=lambda other: other != i):
            step = self._step(move.draft, touched)
            slack = None if step is None else self.checker.slack(step)
            if slack is None:
                if touched == i + 1 and touched in self.wrong:
                    self._partial_repairs.append(move)
                return None
            slacks.append(slack)
        repeats = any(move.draft.sides[j] == move.draft.sides[j + 1] for j in move.steps)
        return 1.0 if repeats else sum(slacks) / len(slacks)

    def _fits_closely(self, draft: _Draft, steps: Iterable[int]) -> bool:
        variants = map(partial(self._step, draft), steps)
        return all(step and self.checker.slack(step, closely=True) is not None for step in variants)

    def _proves(self, draft: _Draft, steps: Iterable[int]) -> bool:
        proofs: dict[int, Proved] = {}
        for i in steps:
            step = self._step(draft, i)
            if step is None or step.relation is None or step.relation in self._failed:
                return False
            position = self.positions[i]
            if (proved := self.checker.proof(step, position, [*self.proofs.values(), *proofs.values()])) is None:
                self._failed.add(step.relation)
                return False
            proofs[position] = proved
        self.proofs |= proofs
        self.checker.found += proofs.values()
        return True

    def _suggestion(self, move: _Move, with_another: bool) -> Suggestion:
        repaired = [i for i in move.steps if i in self.wrong]
        first = self.steps[repaired[0]]
        part: Part = "relation" if move.edit is None else "left" if move.side == repaired[0] else "right"
        if move.edit is None:
            replacement = SIGNS[move.draft.operators[repaired[0]]]
            action = f"write {replacement} for {SIGNS[first.op]}"
        else:
            replacement = latex(move.edit.term)
            action = f"on the {part} side, {move.edit.wording()}"
        proved = "this step is" if len(move.steps) == 1 else "this step and the next are"
        proved = "this step and the one before are" if move.steps[0] < repaired[0] else proved
        together = ", with the other edit suggested for this chain," if with_another else ""
        positions = tuple(self.positions[i] for i in repaired)
        return Suggestion(f"{action}: then{together} {proved} proved", positions, first.place, replacement, part)

    def _constant_alone(self, draft: _Draft, i: int) -> list[Suggestion]:
        """The constant that can be proved is worth knowing even if the rest of the chain cannot carry it."""
        if self.results[i].verdict != "refuted" or i + 1 == len(self.steps):
            return []
        for edit in self._constants(draft, i, i + 1):
            if self._proves(self._with_side(draft, i + 1, edit).draft, [i]):
                text = f"the constant that can be proved here gives {edit.term}, and the next step must then change too"
                return [Suggestion(text, (self.positions[i],), self.steps[i].place)]
        return []


def _changes_direction(operators: Sequence[str]) -> bool:
    """Whether a chain goes both up and down."""
    starts = {operator[: len(r"\prec")].removesuffix("=") for operator in operators}
    return {"<", ">"} <= starts or {r"\prec", r"\succ"} <= starts


def _cancels(term: n.Term) -> bool:
    """Writing a - a makes many steps true, and is never what the author meant."""
    sums = (part.operands for part in n.walk(term) if part.operator is ops.ADD and len(part.operands) == 2)
    return any(second.operator is ops.NEGATE and second.operand == first for first, second in sums)


def _is_wrong(result: StepResult) -> bool:
    """One undeclared symbol in a failing step may itself be the slip."""
    step = result.step
    if result.verdict != "unknown":
        return result.verdict in ("refuted", "unread")
    fails = bool(result.evidence and result.evidence.counterexample)
    return fails and len(step.guessed) == 1 and bool(step.context.declared) and not (step.is_premise or step.doubt)
