"""A finding for each step, in the order of the text, since each may rest on what came before."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace

from proofcheck.check import Faults
from proofcheck.read import Link, Paper, Passage, bearing_on, read_together
from proofcheck.review.findings import Finding, Review
from proofcheck.review.judging import Judge

_LINKS_TOGETHER = 8
_DIED = "the process that reviewed this step died, perhaps for lack of memory"


def review_paper(paper: Paper, allows: Callable[[int], bool] = lambda position: True) -> Review:
    """`allows` hears of each passage before the work on it, and refuses one that has killed a worker."""
    findings: list[Finding] = []
    suspects: set[Link] = set()
    for position, passage in enumerate(paper.passages):
        if not allows(position):
            findings += (replace(Finding.of(link), reason=_DIED) for link in passage.links)
            continue
        for start in range(0, len(passage.links), _LINKS_TOGETHER):
            links = passage.links[start : start + _LINKS_TOGETHER]
            found = _findings(passage, links, suspects)
            suspects |= {link for link, finding in zip(links, found, strict=True) if finding.kind == "suspect"}
            findings += found
    files = list(dict.fromkeys(finding.place.file for finding in findings))
    findings.sort(key=lambda f: (files.index(f.place.file), f.place.cell or 0, f.place.line, f.place.column))
    return Review(paper.file, tuple(findings), paper.notes)


def _findings(passage: Passage, links: Sequence[Link], suspects: set[Link]) -> list[Finding]:
    """No step rests on itself or on a suspect. The rest of a chain may use the definition that opens it."""
    if len(links) > 1 and links[0] in passage.stated:
        return [*_findings(passage, links[:1], suspects), *_findings(passage, links[1:], suspects)]
    known = [each for each in passage.known if suspects.isdisjoint(each.links) and set(links).isdisjoint(each.links)]
    faults = Faults()
    reading = faults.attempt("reader", read_together, passage, links, bearing_on(links, known))
    if reading is None and len(links) > 1:
        half = len(links) // 2
        return [*_findings(passage, links[:half], suspects), *_findings(passage, links[half:], suspects)]
    judge = reading and Judge(passage, links, reading)
    found = []
    for number, link in enumerate(links):
        finding = judge and faults.attempt("review", judge.finding, number)
        found.append(
            replace(finding or replace(Finding.of(link), reason="; ".join(faults.limits)), alarms=faults.alarms)
        )
        faults = Faults()
    return found
