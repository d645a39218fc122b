"""Review several files, each in a process of its own."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

from proofcheck.check import Task, Watch, Workers, available_cores
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_paper
from proofcheck.review.findings import Review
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
    return [each for each in ordered if isinstance(each, Review)], [
        e for e in ordered if isinstance(e, ProofcheckError)
    ]


def _review(file: str, options: Mapping[str, Any], watch: Watch) -> Review | ProofcheckError:
    try:
        return review_paper(read_paper(file, **options), watch.allows)
    except ProofcheckError as error:
        return error
