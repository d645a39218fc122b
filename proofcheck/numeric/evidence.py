"""What running a step on instances showed."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, TypeAlias

# A scalar, a vector or a matrix of exact entries such as "-1/2", or a map or family in words, such as "t ↦ t/2".
Shown: TypeAlias = str | list[str] | list[list[str]]


@dataclass(frozen=True)
class Counterexample:
    """An instance that satisfies every hypothesis and breaks the step, confirmed exactly or with intervals."""

    symbols: Mapping[str, Shown]  # by LaTeX name
    lhs: Shown
    rhs: Shown
    dimensions: Mapping[str, int]  # by LaTeX name; an unnamed dimension is "dimension"
    note: str = ""  # such as the norm chosen under `norm any`
    witness: Mapping[str, Any] = field(default_factory=dict, repr=False)  # JSON data, for `reconfirm`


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
