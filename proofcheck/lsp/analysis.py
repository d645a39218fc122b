"""One run of `check` or `review` on a buffer, in the worker."""

from __future__ import annotations

import time
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

from proofcheck.check import Cache, DocumentResult, Settings, StepResult, check_documents
from proofcheck.claims.steps import Document
from proofcheck.errors import Place, ProofcheckError
from proofcheck.lsp import marks
from proofcheck.lsp.messages import Mark, Report, Request
from proofcheck.lsp.reading import is_document, read_buffer
from proofcheck.read import Paper, with_buffers
from proofcheck.report import phrases
from proofcheck.report import review as review_report
from proofcheck.review import Finding, review_paper

_SETTINGS = Settings(outlines=True)
_SECONDS_BETWEEN_REPORTS = 0.2
_cache = lru_cache(maxsize=1)(Cache)  # it keeps recent documents in memory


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
    cache = _cache(cache_folder)
    if isinstance(content, Paper):
        steps, summary = _review(content, blanks, cache, _News(tell))
    else:
        steps, summary = _check(content, blanks, cache, _News(tell))
    return Report(steps, notes, frozenset(asked), summary, is_final=True)


class _News:
    """Gathers marks, so that a run from the cache does not send a report for each step."""

    def __init__(self, tell: Callable[[Report], None]) -> None:
        self._tell, self._due = tell, time.monotonic() + _SECONDS_BETWEEN_REPORTS
        self._marks: dict[int, Callable[[], Mark]] = {}
        self._status = ""

    def begin(self, place: Place) -> None:
        self._status = f"{Path(place.file).name}:{place.line}"
        self.send_if_due()

    def found(self, position: int, mark: Callable[[], Mark]) -> None:
        self._marks[position] = mark
        self.send_if_due()

    def send_if_due(self) -> None:
        if (self._marks or self._status) and time.monotonic() >= self._due:
            self._tell(Report({position: mark() for position, mark in self._marks.items()}, status=self._status))
            self._marks, self._due = {}, time.monotonic() + _SECONDS_BETWEEN_REPORTS


def _check(document: Document, blanks: list[Mark], cache: Cache, news: _News) -> tuple[dict[int, Mark], str]:
    so_far = [StepResult(step, "unknown") for step in document.steps]

    def found(_: Document, position: int, result: StepResult) -> None:
        so_far[position] = result
        if _is_final(result):
            news.found(
                position, lambda: marks.of_step(blanks[position], DocumentResult(document, tuple(so_far)), position)
            )

    (result,) = check_documents(
        [document],
        _SETTINGS,
        cache=cache,
        progress=lambda share: news.send_if_due(),
        begin=lambda step: news.begin(step.place),
        found=found,
    )
    return {i: marks.of_step(blank, result, i) for i, blank in enumerate(blanks)}, phrases.summary([result])


def _is_final(result: StepResult) -> bool:
    """A miss may yet get a longer turn, and a proof waits for its run on instances."""
    if result.verdict == "proved":
        return result.evidence is not None and not result.evidence.counterexample
    return result.verdict in ("refuted", "vacuous")


def _review(paper: Paper, blanks: list[Mark], cache: Cache, news: _News) -> tuple[dict[int, Mark], str]:
    findings: list[Finding] = []  # in the order of the links, as the blanks are

    def found(finding: Finding) -> None:
        findings.append(finding)
        position = len(findings) - 1
        news.found(position, partial(marks.of_finding, blanks[position], finding))
        for blank in blanks[position + 1 : position + 2]:
            news.begin(blank.place)

    with cache.entries("review", paper.file) as entries:
        review = review_paper(paper, found=found, entries=entries)
    return dict(enumerate(map(marks.of_finding, blanks, findings))), review_report.summary([review])
