"""One run of `check` or `review` on a buffer, in the worker."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from proofcheck.check import Cache, Settings, check_documents
from proofcheck.claims.steps import Document
from proofcheck.errors import Place, ProofcheckError
from proofcheck.lsp import marks
from proofcheck.lsp.messages import Mark, Report, Request
from proofcheck.lsp.reading import is_document, read_buffer
from proofcheck.read import Paper, with_buffers
from proofcheck.report import phrases
from proofcheck.report import review as review_report
from proofcheck.review import review_paper

_SETTINGS = Settings(outlines=True)


def analyse(request: Request, cache_folder: Path, tell: Callable[[Report], None]) -> Report:
    """`tell` hears of the steps as they are decided."""
    if not is_document(request.path):
        return Report({}, is_final=True)
    with with_buffers(request.texts) as asked:
        try:
            manuscript = read_buffer(request.path)
        except ProofcheckError as error:
            return Report({}, marks.of_error(error, request.path), frozenset(asked), "not checked", is_final=True)
    content = manuscript.content
    blanks = [marks.waiting(link) for link in manuscript.links]
    notes = tuple(marks.of_note(note, request.path) for note in content.notes)
    tell(Report(dict(enumerate(blanks)), notes, frozenset(asked)))
    if isinstance(content, Paper):
        steps, summary = _review(content, blanks)
    else:
        steps, summary = _check(content, blanks, cache_folder)
    return Report(steps, notes, frozenset(asked), summary, is_final=True)


def _check(document: Document, blanks: list[Mark], cache_folder: Path) -> tuple[dict[int, Mark], str]:
    cache = Cache(cache_folder)
    (result,) = check_documents([document], _SETTINGS, cache=cache)
    return {i: marks.of_step(blank, result, i) for i, blank in enumerate(blanks)}, phrases.summary([result])


def _review(paper: Paper, blanks: list[Mark]) -> tuple[dict[int, Mark], str]:
    review = review_paper(paper)
    waiting: dict[Place, list[int]] = {}
    for i, blank in enumerate(blanks):
        waiting.setdefault(blank.place, []).append(i)
    steps = {}
    for finding in review.findings:
        i = waiting[finding.place].pop(0)
        steps[i] = marks.of_finding(blanks[i], finding)
    return steps, review_report.summary([review])
