"""Turn a repair into an edit of the source. One is offered only if the edited document reads as the repair says."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress

from proofcheck.claims.nodes import SIGNS, latex
from proofcheck.claims.steps import Document, Step
from proofcheck.errors import ProofcheckError
from proofcheck.lsp.messages import Repair, Request
from proofcheck.lsp.reading import read_buffer
from proofcheck.read import (
    Link,
    Manuscript,
    Splice,
    bearing_on,
    condition_splices,
    directive_splices,
    read_together,
    relation_splices,
    side_splices,
    spliced,
    with_buffers,
)


def edits_for(request: Request, repairs: Sequence[Repair]) -> list[list[Splice] | None]:
    """None for a repair that cannot be placed."""
    try:
        original = _read(request)
    except ProofcheckError:  # a file has changed on the disk
        return [None] * len(repairs)
    return [_edit_for(repair, request, original) for repair in repairs]


def _read(request: Request) -> Manuscript:
    with with_buffers(request.texts):
        return read_buffer(request.path)


def _edit_for(repair: Repair, request: Request, original: Manuscript) -> list[Splice] | None:
    file = os.path.realpath(repair.step.file)
    positions = [i for i, link in enumerate(original.links) if link.relation.token.place == repair.step]
    if len(positions) != 1 or file not in request.texts:  # a macro or an include may make several steps of one
        return None
    tried = {spliced(request.texts[file], [])}
    for splices in _candidates(repair, original, positions[0]):
        text = spliced(request.texts[file], splices)
        if text not in tried:
            tried.add(text)
            with suppress(ProofcheckError):
                edited = _read(Request(request.path, {**request.texts, file: text}))
                if _is_exact(repair, positions[0], original, edited):
                    return splices
    return None


def _candidates(repair: Repair, manuscript: Manuscript, position: int) -> Iterator[list[Splice]]:
    link = manuscript.links[position]
    if repair.part == "directive":
        return directive_splices(link, repair.replacement.split("\n"), manuscript.links)
    if repair.part == "condition":
        return condition_splices(link, repair.replacement)
    if repair.part == "relation":
        return relation_splices(link, repair.replacement)
    old = _parts(_step(manuscript, position))[repair.part]
    return side_splices(link, getattr(link, repair.part), old, repair.replacement, manuscript.links)


def _step(manuscript: Manuscript, position: int) -> Step:
    if isinstance(manuscript.content, Document):
        return manuscript.content.steps[position]
    link = manuscript.links[position]
    passage = next(passage for passage in manuscript.content.passages if link in passage.links)
    reading = read_together(passage, [link], bearing_on([link], passage.known))
    assert reading is not None  # one link always has a reading
    return reading.steps[0]


def _parts(step: Step) -> dict[str, str]:
    left, right = (step.lhs, step.rhs) if step.relation is None else map(latex, step.relation.sides)
    return {"left": left, "relation": SIGNS.get(step.op, step.op), "right": right}


def _is_exact(repair: Repair, position: int, original: Manuscript, edited: Manuscript) -> bool:
    """Whether the step has changed as the repair says, and nothing else has."""
    if len(edited.links) != len(original.links) or edited.inner_directives != original.inner_directives:
        return False
    link = original.links[position]
    for old_link, new_link in zip(original.links, edited.links, strict=True):
        kept = [not _is_edited(repair, link, old_link, part) for part in ("left", "relation", "right")]
        if any(keep and a != b for keep, a, b in zip(kept, old_link.spelled, new_link.spelled, strict=True)):
            return False
        if old_link.opens_chain != new_link.opens_chain:
            return False
    old, new = _step(original, position), _step(edited, position)
    if new.ambiguity and not old.ambiguity:
        return False
    if repair.part == "directive":
        return _parts(new) == _parts(old) and _extends(old, new) and _unread(edited) <= _unread(original)
    if repair.part == "condition":
        added = [rf"\text{{if }} {latex(each)}" for each in new.conditions if each not in old.conditions]
        return added == [repair.replacement] and len(link.chain.links) == 1
    return _parts(new)[repair.part] == repair.replacement and new.conditions == old.conditions


def _is_edited(repair: Repair, link: Link, other: Link, part: str) -> bool:
    """Two steps of a chain share the side between them."""
    return repair.part in ("left", "relation", "right") and getattr(other, part) is getattr(link, repair.part)


def _extends(old: Step, new: Step) -> bool:
    """Whether the new step has all that the old one had, and a further hypothesis or declaration."""
    before, after = set(old.context.hypotheses), set(new.context.hypotheses)
    return before <= after and (before < after or len(new.guessed) < len(old.guessed))


def _unread(manuscript: Manuscript) -> set[int]:
    steps = manuscript.content.steps if isinstance(manuscript.content, Document) else ()
    return {position for position, step in enumerate(steps) if step.unread}
