"""Which steps are written, and which statement's proof each stands in."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal, TypeAlias

from proofcheck.check import DocumentResult, StepResult
from proofcheck.claims.steps import Step, overall_sign

Run: TypeAlias = list[int]  # the positions of the steps that share a display


@dataclass(eq=False)
class Block:
    """A statement with its proof. A cited one has no proof, and a hidden one is there only to be checked again."""

    statement: Run
    preliminaries: list[Run]  # steps with no name, that only this proof uses
    role: Literal["own", "cited", "hidden"]
    kind: Literal["theorem", "lemma", "claim"]
    has_proof: bool = False  # without one, a chain of the author's own has its reasons in the statement

    @property
    def positions(self) -> list[int]:
        return [position for run in (*self.preliminaries, self.statement) for position in run]


def blocks_of(result: DocumentResult, *, prove_imports: bool) -> list[Block]:
    """In the order of the check, so that the output is proved again in the same way."""
    document, outcomes = result.document, result.steps
    named = {outcome.step.name: position for position, outcome in enumerate(outcomes) if outcome.step.name}
    breaks = {position for position, _ in document.headings}
    breaks |= {
        paragraph.position + 1 if paragraph.is_after else paragraph.position for paragraph in document.paragraphs
    }
    users: dict[int, set[int]] = {}
    blocks: list[Block] = []
    for run in reversed(list(_runs(result))):
        first, last = outcomes[run[0]].step, outcomes[run[-1]].step
        used_by = {user for position in run for user in users.get(position, ())}.difference(run)
        is_imported, is_proved = run[0] in document.imported, all(outcomes[position].support for position in run)
        if is_imported and not used_by:
            continue
        is_printed = prove_imports or not (is_imported and is_proved)
        for position in run:
            for lemma in _lemmas(outcomes[position], named, is_printed=is_printed):
                users.setdefault(lemma, set()).add(position)
        if not is_printed:
            is_cited = any(block.role == "own" and not used_by.isdisjoint(block.positions) for block in blocks)
            blocks.append(Block(run, [], "cited" if is_cited else "hidden", "lemma"))
            continue
        is_named = any(outcomes[position].step.name or outcomes[position].step.title for position in run)
        if used_by and is_proved and not is_named and (block := blocks[-1]).has_proof:
            is_adjacent = (
                block.positions[0] not in breaks and outcomes[block.statement[0]].step.context is first.context
            )
            if is_adjacent and used_by.issubset(block.positions):
                block.preliminaries.insert(0, run)
                continue
        is_result = not blocks or (bool(last.name or first.title) and not used_by)
        has_proof = is_proved and (len(run) == 1 or bool(overall_sign(outcomes[position].step for position in run)))
        blocks.append(
            Block(run, [], "own", "claim" if not is_proved else "theorem" if is_result else "lemma", has_proof)
        )
    return blocks[::-1]


def _lemmas(outcome: StepResult, named: dict[str, int], *, is_printed: bool) -> Iterator[int]:
    yield from (named[each.lemma] for each in outcome.step.applies if each.lemma in named)
    if support := outcome.support:
        yield from support.cited if is_printed else support.lemmas


def _runs(result: DocumentResult) -> Iterator[Run]:
    run: Run = []
    for position in result.document.order:
        if run and not _continues(result.steps[run[-1]].step, result.steps[position].step):
            yield run
            run = []
        run.append(position)
    yield from filter(None, [run])


def _continues(previous: Step, step: Step) -> bool:
    if previous.relation is None or step.relation is None:
        return False
    same = (previous.chain, previous.context, previous.conditions) == (step.chain, step.context, step.conditions)
    return same and previous.relation.sides[1] == step.relation.sides[0]
