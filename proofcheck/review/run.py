"""Review several files, each in a process of its own."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from proofcheck.check import Task, Watch, Workers, available_cores
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_paper
from proofcheck.review.findings import Finding, Review
from proofcheck.review.referee import review_paper


def review_files(
    files: Sequence[str], options: Mapping[str, Any], *, jobs: int | None = None
) -> tuple[list[Review], list[ProofcheckError]]:
    """`options` are those of `read_paper`. A file that cannot be read does not stop the others."""
    outcomes: dict[str, Review | ProofcheckError] = {}
    workers = Workers(None, lambda: None)
    for file in files:
        workers.add(Task(partial(_review, file, options), partial(outcomes.__setitem__, file)))
    workers.run(min(jobs or available_cores(), len(files)))
    ordered = [outcomes[file] for file in files]
    errors = {str(each): each for each in ordered if isinstance(each, ProofcheckError)}
    return list(_without_repeats(each for each in ordered if isinstance(each, Review))), list(errors.values())


def _without_repeats(reviews: Iterable[Review]) -> Iterator[Review]:
    """A commit may hold a root document and its chapter, and each has the chapter's findings."""
    seen: set[object] = set()
    for review in reviews:
        yield replace(review, findings=tuple(each for each in review.findings if _key(each) not in seen))
        seen.update(map(_key, review.findings))


def _key(finding: Finding) -> object:
    place = replace(finding.place, file=os.path.realpath(finding.place.file))
    return place, finding.lhs, finding.rhs, finding.kind, finding.needs


def _review(file: str, options: Mapping[str, Any], watch: Watch) -> Review | ProofcheckError:
    try:
        return review_paper(read_paper(file, **options), watch.allows)
    except ProofcheckError as error:
        return error
