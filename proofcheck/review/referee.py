"""A finding for each step, in the order of the text, since each may rest on what came before."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from proofcheck.check import Entries, Faults
from proofcheck.read import Assertion, Link, Paper, Passage, bearing_on, links_for_each, read_together
from proofcheck.review.cache import Memory
from proofcheck.review.findings import Finding, Kind, Review
from proofcheck.review.judging import Judge

_DISPLAY_NUMBER = re.compile(r"§\d+§")  # which changes with each display that is added above
_LINKS_TOGETHER = 8
_MAX_SPARED = 2
_NAME = 4  # glyphs of a side too short to hold a slip
_WORST_FIRST = ("suspect", "open", "stated", "conditional", "proved")
_DIED = "the process that reviewed this step died, perhaps for lack of memory"


def review_paper(
    paper: Paper,
    allows: Callable[[int], bool] = lambda position: True,
    *,
    found: Callable[[Finding], None] = lambda finding: None,
    entries: Entries | None = None,
) -> Review:
    """`allows` hears of each passage before the work on it, and refuses one that has killed a worker.

    `found` hears of each finding at once. An exception that either raises ends the review.
    `entries` are the paper's in a cache.
    """
    findings: list[Finding] = []
    kinds: dict[Link, Kind] = {}
    memory = Memory(entries, _judged) if entries else None
    for position, passage in enumerate(paper.passages):
        if not allows(position):
            findings += (replace(Finding.of(link), reason=_DIED) for link in passage.links)
            continue
        for start in range(0, len(passage.links), _LINKS_TOGETHER):
            links = passage.links[start : start + _LINKS_TOGETHER]
            for link, finding in zip(links, _findings(passage, links, kinds, memory), strict=True):
                kinds[link] = finding.kind
                findings.append(finding)
                found(finding)
    files = list(dict.fromkeys(finding.place.file for finding in findings))
    findings.sort(key=lambda f: (files.index(f.place.file), f.place.cell or 0, f.place.line, f.place.column))
    return Review(paper.file, tuple(findings), paper.notes)


def _findings(
    passage: Passage, links: Sequence[Link], kinds: Mapping[Link, Kind], memory: Memory | None
) -> list[Finding]:
    """The rest of a chain may use the definition that opens it."""
    items = links_for_each(links[0])
    if len(links) > 1 and (links[0] in passage.stated or items):
        return [*_findings(passage, links[:1], kinds, memory), *_findings(passage, links[1:], kinds, memory)]
    known = [each for each in passage.known if _may_serve(each, links, kinds)]
    if items and links[0] not in passage.stated and links[0].relation.text != "=":
        passage = replace(passage, known=known)
        return [_of_all(links[0], [_findings(passage, [item], kinds, memory)[0] for item in items])]
    known = bearing_on(links, known)
    spared = [each for each in passage.known if _is_spared(each, kinds) and not set(links) & {*each.links}]
    spared = bearing_on(links, spared)[-_MAX_SPARED:]
    reasons = [each for each in passage.reasons if _may_serve(each, links, kinds)]
    passage = replace(passage, reasons=[*reasons, *spared], spared=spared)
    # All else that is known stays out of sight, so that an edit there leaves these findings in the cache.
    guards = {guard.spelled for each in known for guard in each.guards}
    in_force = [each for each in passage.known if guards and each.spelled in guards]
    seen = replace(passage, known=[*known, *in_force], remarks=_DISPLAY_NUMBER.sub("§0§", passage.remarks))
    if found := memory.findings(seen, links, known) if memory else _judged(seen, links, known)[0]:
        return found
    half = len(links) // 2
    return [*_findings(passage, links[:half], kinds, memory), *_findings(passage, links[half:], kinds, memory)]


def _judged(passage: Passage, links: Sequence[Link], known: Sequence[Assertion]) -> tuple[list[Finding], bool]:
    """No findings if the links cannot be read together. Also whether a fault of our own was met."""
    faults = Faults()
    reading = faults.attempt("reader", read_together, passage, links, known)
    had_faults = bool(faults.alarms or faults.limits)
    if reading is None and len(links) > 1:
        return [], had_faults
    judge = reading and Judge(passage, links, reading)
    found = []
    for number, link in enumerate(links):
        finding = judge and faults.attempt("review", judge.finding, number)
        found.append(
            replace(finding or replace(Finding.of(link), reason="; ".join(faults.limits)), alarms=faults.alarms)
        )
        had_faults |= bool(faults.alarms or faults.limits)
        faults = Faults()
    return found, had_faults


def _of_all(link: Link, items: Sequence[Finding]) -> Finding:
    """For a list on one side, which is as good as its worst item."""
    worst = min(items, key=lambda item: _WORST_FIRST.index(item.kind))
    blank = Finding.of(link)
    if worst.kind in ("proved", "conditional"):
        worst = replace(
            worst,
            uses=tuple(dict.fromkeys(use for item in items for use in item.uses)),
            needs=tuple(dict.fromkeys(need for item in items for need in item.needs)),
            provided=tuple(dict.fromkeys(proviso for item in items for proviso in item.provided)),
        )
    return replace(worst, lhs=blank.lhs, rhs=blank.rhs)


def _may_serve(assertion: Assertion, links: Sequence[Link], kinds: Mapping[Link, Kind]) -> bool:
    """No step rests on itself, on a suspect, or on an unproved step that ends in its left side, slip and all."""
    if any(link in links or kinds.get(link) == "suspect" for link in assertion.links):
        return False
    # Equality in an earlier bound is a new claim.
    is_bound = assertion.relation is not None and assertion.relation.text != "=" and len(assertion.links) == 1
    sides = {link.spelled[0] for link in links if not (is_bound and link.relation.text == "=")}
    unproved = (link for link in assertion.links if kinds.get(link) in ("open", "conditional"))
    return not any(link.spelled[2] in sides and len(link.right) > _NAME for link in unproved)


def _is_spared(assertion: Assertion, kinds: Mapping[Link, Kind]) -> bool:
    """Of a chain's conclusion. A wrong line in its middle breaks the steps on both sides of it, and not the ends."""
    marks = "".join("x" if kinds.get(link) == "suspect" else "-" for link in assertion.links)
    return "x" in marks and "x" not in marks.replace("xx", "")
