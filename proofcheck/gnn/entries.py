"""A user's numbers, as exact values or arrays, with a message for each way in which they can be wrong."""

from collections.abc import Sequence
from decimal import Decimal, InvalidOperation
from fractions import Fraction
from functools import lru_cache
from numbers import Rational
from reprlib import repr as brief
from typing import Any

import numpy as np
from scipy.sparse import issparse

from proofcheck.errors import ProofcheckError
from proofcheck.gnn.arithmetic import Array

MAX_NODES = 5_000
_LARGEST_EXPONENT = 100
_SMALLEST_EXPONENT = -400  # below every float64
_LONGEST_NUMBER = 500
_ROUNDED_DIGITS = 14
# How far a matrix that was computed in floating point may be from symmetric, or from a norm of 1.
ROUNDING = {"float64": 1e-13, "float32": 1e-6, "float16": 2e-3}


def number(value: object, name: str) -> Fraction:
    """A float counts as the decimal that it prints as, so an array and a file of it give the same result."""
    try:
        if isinstance(value, Rational | np.bool_):
            exact = Fraction(int(value)) if isinstance(value, np.generic) else Fraction(value)
        elif isinstance(value, str | float | Decimal | np.floating):
            exact = _spelled(str(value))
        else:
            raise ValueError("not a real number")
        if abs(exact.numerator) > 10**_LARGEST_EXPONENT * exact.denominator:
            raise ValueError("out of range")
    except ValueError as error:
        raise ProofcheckError(
            f"{name} is {brief(value) if isinstance(value, str | list | dict) else value}, which is {error}: "
            f'write a number such as 0.25 or "1/4", of size at most 1e{_LARGEST_EXPONENT}'
        ) from None
    return exact


@lru_cache(maxsize=4096)
def _spelled(text: str) -> Fraction:
    top, slash, bottom = text.replace("−", "-").partition("/")
    try:
        parts = Decimal(top), Decimal(bottom if slash else 1)
    except InvalidOperation:
        raise ValueError("not a number with a decimal point" if "," in text else "not a number") from None
    for part in parts:
        if not part.is_finite():
            raise ValueError("not a number (NaN)" if part.is_nan() else "infinite")
        if len(text) > 2 * _LONGEST_NUMBER or not _SMALLEST_EXPONENT <= part.adjusted() <= _LONGEST_NUMBER:
            raise ValueError("out of range")
    if not parts[1]:
        raise ValueError("a division by zero")
    return Fraction(parts[0]) / Fraction(parts[1])


def is_list(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return value.ndim > 0
    return isinstance(value, Sequence) and not isinstance(value, str | bytes)


def check_size(nodes: int, name: str, limit: int = MAX_NODES) -> None:
    if nodes > limit:
        raise ProofcheckError(f"{name} has {nodes:,} nodes, and the limit is {limit:,}: use a subgraph")


def square(value: Any, name: str) -> Array:
    """A square matrix, with its entries still as they were given."""
    if issparse(value) or isinstance(value, np.ndarray):
        check_size(max(value.shape, default=0), name)
        matrix = np.asarray(value.toarray() if issparse(value) else value)
    elif is_list(value) and all(map(is_list, value)):
        check_size(len(value), name)
        for i, row in enumerate(value):
            if len(row) != len(value):
                raise ProofcheckError(
                    f"{name} has {len(value)} rows, and {name}[{i}] has {len(row)} entries: {name} must be square"
                )
        matrix = np.array([np.fromiter(row, dtype=object) for row in value])
    else:
        raise ProofcheckError(f"{name} is {brief(value)}: give a square matrix, as a list of rows")
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1] or not matrix.size:
        raise ProofcheckError(f"{name} has shape {matrix.shape}: give a square matrix with at least one row")
    return matrix


def converted(array: Array, name: str, *, exact: bool) -> Array:
    if not exact and array.dtype.kind in "biufO":
        try:
            floats = array.astype(float)
        except (TypeError, ValueError, OverflowError):
            pass  # rational strings, or an entry that `number` will name
        else:
            if np.maximum(floats.max(), -floats.min()) <= 10.0**_LARGEST_EXPONENT:
                return floats
    result = np.empty(array.shape, dtype=object if exact else float)
    known: dict[str, Fraction | float] = {}  # a large graph has few distinct weights
    for place, entry in np.ndenumerate(array):
        if not isinstance(entry, str) or (value := known.get(entry)) is None:
            value = number(entry, name + "".join(f"[{i}]" for i in place))
            value = known[str(entry)] = value if exact else float(value)
        result[place] = value
    return result


def looks_rounded(value: Fraction) -> bool:
    """Whether the value is a float with nearly all its digits in use, as a computation leaves it."""
    spelled = Decimal(repr(float(value)))
    return Fraction(spelled) == value and len(spelled.normalize().as_tuple().digits) >= _ROUNDED_DIGITS


def precision(values: Array) -> str:
    """The format in which the values were last rounded: float32 if it holds them all, and some need most of its bits.

    Short numbers such as 0.25 are exact in any format, so they show none. Only an array's type shows float16.
    """
    try:
        floats = np.asarray(values, dtype=float)
    except (TypeError, ValueError):
        return "float64"
    name = "float16" if values.dtype == np.float16 else "float32"
    fractional = floats[floats != np.rint(floats)]
    is_long = np.ldexp(np.frexp(fractional)[0], np.finfo(name).nmant * 3 // 4) % 1 != 0
    return name if is_long.any() and (fractional.astype(name) == fractional).all() else "float64"
