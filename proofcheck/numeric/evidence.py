"""What running a step on instances showed."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

# A scalar, a vector or a matrix of exact entries such as "-1/2", or a map or family in words, such as "t ↦ t/2".
Shown: TypeAlias = str | list[str] | list[list[str]]
_PLOTTED = 200
UNCONFIRMED = "it fails on some instances in floating point, but no counterexample could be confirmed exactly"


@dataclass(frozen=True)
class Outcomes:
    """A finite probability space or distribution, as a table with one row for each outcome."""

    probabilities: tuple[str, ...]  # exact, such as "1/4"
    values: Mapping[str, tuple[Shown, ...]]  # by LaTeX name: one value for each outcome
    distribution: str = ""  # the LaTeX name of the D that z ∼ D draws from; empty for the probability space
    failing: int | None = None  # where the sides are random: the row, from 0, at which they have the values given


@dataclass(frozen=True)
class Counterexample:
    """An instance that satisfies every hypothesis and breaks the step, confirmed exactly or with intervals."""

    symbols: Mapping[str, Shown]  # by LaTeX name
    lhs: Shown
    rhs: Shown
    dimensions: Mapping[str, int]  # by LaTeX name; an unnamed dimension is "dimension"
    note: str = ""  # such as the norm chosen under `norm any`
    witness: Mapping[str, Any] = field(default_factory=dict, repr=False)  # JSON data, for `reconfirm`
    outcomes: tuple[Outcomes, ...] = ()  # `symbols` has each name of their `values` too, with the table in words


@dataclass(frozen=True)
class Evidence:
    instances: int = 0  # with non-zero data, that met every hypothesis
    confirmed: int = 0  # the tightest of them, run again in mpmath
    digits: int = 0
    dimensions: tuple[int, ...] = ()
    smallest_slack: float | None = None
    slacks: tuple[float, ...] = ()  # a sample of relative slacks in [0, 1], for plots
    counterexample: Counterexample | None = None
    held: bool = False  # enough instances met the hypotheses, and the step held on all of them
    reason: str = ""  # why it has neither held nor been refuted


def merged(runs: Iterable[Evidence]) -> Evidence:
    """The instances of several runs, with no verdict on them."""
    used = [each for each in runs if each.instances]
    slacks = [slack for each in used for slack in each.slacks]
    return Evidence(
        instances=sum(each.instances for each in used),
        confirmed=sum(each.confirmed for each in used),
        digits=max((each.digits for each in used), default=0),
        dimensions=tuple(sorted({size for each in used for size in each.dimensions})),
        smallest_slack=min((each.smallest_slack for each in used if each.smallest_slack is not None), default=None),
        slacks=tuple(slacks[:: len(slacks) // _PLOTTED + 1]),
    )
