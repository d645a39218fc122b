"""The steps that a test is about, given a document, a result, a lemma or a step."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache

from proofcheck.api.proof import Lemma
from proofcheck.api.sources import load
from proofcheck.claims.steps import Context, Document, Step
from proofcheck.errors import ProofcheckError


def step_of(source: object) -> Step | None:
    """Of a step, a lemma, or one of a result's steps. Results are known by their parts, to load no prover."""
    if isinstance(source, Lemma):
        if source.bindings:
            raise ProofcheckError(f"where only applies the lemma {source.name}: pass the lemma, or the step with by=")
        return source._step
    step = getattr(source, "step", source)
    return step if isinstance(step, Step) else None


def document_in(source: object) -> Document | None:
    """Of a path or a result."""
    if isinstance(source, str | os.PathLike):
        path = os.fsdecode(source)
        if not os.path.isfile(path):
            raise ProofcheckError(f"there is no file {path}: give the path of a document or a derivation")
        status = os.stat(path)
        return _loaded(path, (status.st_ino, status.st_size, status.st_mtime_ns))
    document = getattr(source, "document", None)
    return document if isinstance(document, Document) else None


@lru_cache(maxsize=8)
def _loaded(path: str, _version: object) -> Document:
    """A test names its document again for each instance."""
    return load(path)


def own_steps(document: Document) -> list[Step]:
    """Without those of imported lemmas, whose symbols mean something else."""
    file = document.steps[-1].place.file if document.headings else None
    return [step for step in document.steps if file in (None, step.place.file)]


def why_untestable(step: Step) -> str:
    """Empty unless values that break the step would not show that it is wrong."""
    if step.unread:
        return step.unread.cause
    if step.guessed:
        return f"{step.guessed[0]} is not declared"
    return step.ambiguity or step.doubt or ("it is a premise" if step.is_premise else "")


def is_in_force(step: Step, context: Context) -> bool:
    """Whether the context has all that the step's own has."""
    own = step.context
    return own is context or (
        set(own.declared) <= set(context.declared)
        and set(own.hypotheses) <= set(context.hypotheses)
        and own.ranges.items() <= context.ranges.items()
    )


def fullest_contexts(steps: Sequence[Step]) -> list[Context]:
    """Each step is in force in one of them. A document without scopes has one."""
    found: list[Context] = []
    for step in reversed(steps):
        if not any(is_in_force(step, context) for context in found):
            found.insert(0, step.context)
    return found
