"""The user's own values and functions in an instance, and the precision that they come in."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name, relations_of
from proofcheck.claims.steps import Context, Hypothesis
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import UNIT, Sort


@dataclass(frozen=True, order=True)
class Precision:
    """A number format. Nothing is judged on numbers whose squares it cannot hold."""

    tolerance: float  # relative to the largest term of a comparison
    name: str
    smallest: float = 0  # below this size its errors are absolute
    largest: float = np.inf


FLOAT64 = Precision(1e-10, "float64")
# The 16-bit formats get four units in the last place. In float16 an error of 1% then still shows.
_COARSE = (
    Precision(1e-5, "float32", 1e-19, 1e18),
    Precision(4e-3, "float16", 1e-2, 200),
    Precision(3e-2, "bfloat16", 1e-19, 1e18),
)


class Bound:
    """A user's value or function, on the 2-D arrays that instances are made of. An array adds its shape to `sizes`."""

    def __init__(self, name: Name, given: Any, sizes: dict[str, int]) -> None:
        self.name, self.given = name, given
        self.precision = FLOAT64  # the coarsest that it has returned so far
        self.domain: tuple[Sort, ...] = getattr(name, "domain", ())
        if not isinstance(name, n.Head) and getattr(name, "role", "") != "real":
            raise ProofcheckError(f"{name} cannot be bound: only real symbols, families and maps can")
        if self.domain and not callable(given):
            raise ProofcheckError(f"{name} is a map, so bind it to a function, not to {given!r}")
        if not callable(given):
            for key, size in zip(name.sort, self._checked(given).shape, strict=True):
                if key != UNIT and sizes.setdefault(key, size) != size:
                    raise ProofcheckError(f"the value of {name} has size {size} where others have {sizes[key]}")

    def __call__(self, *operands: Any) -> NDArray[Any]:
        if not callable(self.given):
            return self._checked(self.given)
        count = len(operands) - len(self.domain)
        arguments = (
            float(value[0, 0]) if sort.is_scalar else value[:, 0].copy() if sort.is_vector else value.copy()
            for value, sort in zip(operands[count:], self.domain, strict=True)
        )
        return self._checked(self.given(*operands[:count], *arguments))

    def _checked(self, value: Any) -> NDArray[Any]:
        sort = self.name.sort
        try:
            # NumPy cannot take a tensor that has a gradient, lies on a GPU or is in bfloat16, but each has `tolist`.
            is_tensor = hasattr(value, "tolist") and not isinstance(value, np.ndarray | np.generic)
            given = np.asarray(value.tolist() if is_tensor else value)
            array = np.zeros(0) if given.dtype.kind in "cSU" else given.astype(float)
        except (TypeError, ValueError):
            array = np.zeros(0)
        wanted = sum(key != UNIT for key in sort)
        is_column = sort.is_vector and array.shape[1:] == (1,)
        if value is None or not array.size or not (array.ndim == wanted or is_column):
            raise ProofcheckError(f"the value of {self.name} must be a {sort}, not {value!r}")
        self.precision = max(self.precision, _precision_of(getattr(value, "dtype", given.dtype)))
        return array.reshape(1 if sort.rows == UNIT else len(array), -1)


@lru_cache(maxsize=32)
def _precision_of(dtype: object) -> Precision:
    """Each library has types of its own, which print as float32, torch.float32 and so on."""
    return next((each for each in _COARSE if re.search(rf"\b{each.name}\b", str(dtype))), FLOAT64)


def coarsest(bindings: Iterable[object]) -> Precision:
    return max((each.precision for each in bindings if isinstance(each, Bound)), default=FLOAT64)


def checked_tolerance(tolerance: object) -> float:
    if isinstance(tolerance, bool) or not isinstance(tolerance, Real) or not 0 < float(tolerance) < 1:
        raise ProofcheckError(f"tolerance is a relative error between 0 and 1, such as 1e-5, not {tolerance!r}")
    return float(tolerance)


@lru_cache(maxsize=64)
def with_formulas_assumed(context: Context, bound: frozenset[Name]) -> Context:
    """The formula of a map that is bound does not replace it: it is a hypothesis for the code to meet."""

    def assumed(hypothesis: Hypothesis) -> Hypothesis:
        statement = hypothesis.statement
        if isinstance(statement, Definition) and statement.variables and statement.name in bound:
            return replace(hypothesis, statement=relations_of(statement)[0])
        return hypothesis

    if bound.isdisjoint(context.definitions):
        return context
    return replace(context, hypotheses=tuple(map(assumed, context.hypotheses)))
