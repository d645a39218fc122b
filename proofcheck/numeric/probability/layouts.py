"""The choices that fix a probability space for a step.

The space is a product of independent coins, each with `size` sides. A coin has a source, which says what may depend
on it, and a time, from which a filtration knows it.
"""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

from proofcheck.claims import nodes as n

MAX_OUTCOMES = 64  # in one expectation or hypothesis
_MAX_SIZE = 8
_MAX_NUMBER = 10**6


class DoesNotFit(Exception):
    """The step cannot be written out on this space. The message says why."""


@dataclass(frozen=True)
class Layout:
    size: int = 1  # of each coin, and of each distribution that is drawn from
    is_weighted: bool = False  # if not, all sides are equally likely
    times: tuple[int, ...] = (0,)  # at which there are coins
    is_endless: bool = False  # each member of an independent family, or of a noise, has a coin whatever its time
    is_adapted: bool = False  # a family that no hypothesis makes known at some time is known at its own
    separation: int = 0  # how the quantities that are conditioned on share out the coins
    is_pairwise: bool = False  # of three quantities that are independent in pairs, one rests on the others' coins
    named_values: int = 0  # if 1, X takes in turn each value c of a hypothesis on P(X = c); if -1, in reverse
    has_sections: bool = False  # a loss ℓ(w, z) is a separate map of w for each value that z takes
    integers: tuple[tuple[str, int], ...] = ()  # by `label`, where the coins depend on them

    def to_data(self) -> dict[str, Any]:
        return {**vars(self), "times": list(self.times), "integers": dict(self.integers)}

    @staticmethod
    def from_data(data: Any) -> Layout:
        """Raises ValueError, TypeError, LookupError or AttributeError on data that `to_data` did not write."""
        layout = Layout(**{**data, "times": tuple(data["times"]), "integers": tuple(data["integers"].items())})
        numbers = [*layout.times, *(value for _, value in layout.integers)]
        if any(type(value) is not type(vars(Layout())[field]) for field, value in vars(layout).items()):
            raise TypeError("a field of the layout has the wrong type")
        if any(type(number) is not int or abs(number) > _MAX_NUMBER for number in numbers):
            raise ValueError("a time or an integer is not a small whole number")
        if not 1 <= layout.size <= _MAX_SIZE or not 1 <= len(set(layout.times)) == len(layout.times) <= _MAX_SIZE:
            raise ValueError("the layout has too few or too many outcomes")
        return layout


def label(name: n.Symbol | n.Dimension) -> str:
    return f"{name.name}@{name.key if isinstance(name, n.Dimension) else name.serial}"
