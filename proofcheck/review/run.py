"""Review several files, each in a process of its own."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from proofcheck.check import Cache, Task, Watch, Workers, available_cores
from proofcheck.errors import Place, ProofcheckError
from proofcheck.read import read_paper
from proofcheck.review.findings import Finding, Review
from proofcheck.review.referee import review_paper


@dataclass(frozen=True)
class _Begun:
    place: Place  # of the chain in hand
    share: float  # of its paper's chains that are done


def review_files(
    files: Sequence[str],
    options: Mapping[str, Any],
    *,
    jobs: int | None = None,
    cache: Cache | None = None,
    progress: Callable[[float], None] = lambda share: None,
    begin: Callable[[Place], None] = lambda place: None,
    found: Callable[[Finding], None] = lambda finding: None,
) -> tuple[list[Review], list[ProofcheckError]]:
    """`options` are those of `read_paper`. A file that cannot be read does not stop the others.

    `progress` hears what share of the work is done, `begin` of the chain in hand, and `found` of each finding at once.
    """
    outcomes: dict[str, Review | ProofcheckError] = {}
    shares: dict[str, float] = {}
    workers = Workers(None, lambda: progress(sum((shares | dict.fromkeys(outcomes, 1)).values()) / len(files)))

    def hear(file: str, position: int, news: Finding | _Begun) -> None:
        if isinstance(news, Finding):
            found(news)
        else:
            shares[file] = news.share
            begin(news.place)
        workers.tick()

    for file in files:
        work = partial(_review, file, options, cache)
        workers.add(Task(work, partial(outcomes.__setitem__, file), found=partial(hear, file)))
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


def _review(file: str, options: Mapping[str, Any], cache: Cache | None, watch: Watch) -> Review | ProofcheckError:
    def allows(position: int) -> bool:
        for link in paper.passages[position].links[:1]:
            watch.found(position, _Begun(link.relation.token.place, position / len(paper.passages)))
        return watch.allows(position)

    try:
        paper = read_paper(file, **options)
        with cache.entries("review", file) if cache else nullcontext() as entries:
            review = review_paper(paper, allows, found=partial(watch.found, 0), entries=entries)
    except ProofcheckError as error:
        return error
    if cache:
        cache.prune()
    return review
