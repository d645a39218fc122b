"""What a review found. All of it is plain data, so it can cross processes."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, TypeAlias, get_args

from proofcheck.check import Part
from proofcheck.errors import Place
from proofcheck.numeric import Counterexample
from proofcheck.read import Link

Kind: TypeAlias = Literal["proved", "conditional", "suspect", "stated", "open"]
FINDINGS: tuple[Kind, ...] = get_args(Kind)


@dataclass(frozen=True)
class Use:
    """Something that the document says, and that a proof rests on."""

    place: Place
    text: str  # the document's own words
    read_as: str


@dataclass(frozen=True)
class Finding:
    place: Place
    lhs: str
    op: str
    rhs: str
    kind: Kind = "open"
    reason: str = ""
    uses: tuple[Use, ...] = ()
    needs: tuple[str, ...] = ()  # LaTeX
    provided: tuple[str, ...] = ()  # LaTeX: where the sides are defined
    suggestions: tuple[str, ...] = ()
    counterexample: Counterexample | None = None
    alarms: tuple[str, ...] = ()  # faults of proofcheck's own
    part: Part | None = None  # what the suggestion edits
    replacement: str = ""  # LaTeX: that side or relation, as mended

    @classmethod
    def of(cls, link: Link) -> Finding:
        """With nothing found yet."""
        return cls(link.relation.token.place, *link.spelled)


@dataclass(frozen=True)
class Review:
    file: str
    findings: tuple[Finding, ...]
    notes: tuple[str, ...] = ()


def summarise(reviews: Iterable[Review]) -> dict[str, int]:
    counts = Counter(finding.kind for review in reviews for finding in review.findings)
    return {kind: counts[kind] for kind in FINDINGS}
