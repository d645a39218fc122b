"""An exact value for every name, for all indices and all arguments; and the same as JSON data."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields
from fractions import Fraction
from typing import Any, TypeAlias

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.matrices import Matrix, each, identity, matrix, vanishes
from proofcheck.numeric.exact.reals import HALF, ONE, Real, Surd, Undecided
from proofcheck.numeric.exact.series import Series
from proofcheck.numeric.instances import formulas


def _absolute(value: Matrix) -> Matrix:
    return each(reals.absolute, value)


@dataclass(frozen=True)
class Ridge:
    """The offset plus A φ(u − c) for each argument u. The columns of φ(u − c) are cut or padded to fit."""

    weights: tuple[Matrix, ...]
    centres: tuple[Matrix, ...]
    slopes: Matrix
    knots: Matrix
    offset: Matrix

    def __call__(self, *arguments: Matrix) -> Matrix:
        total = self.offset
        for weight, centre, argument in zip(self.weights, self.centres, arguments, strict=True):
            if not vanishes(weight):
                activated = formulas.piecewise_linear(argument - centre, self.slopes, self.knots, _absolute, HALF)
                total = total + weight @ activated @ identity(activated.shape[1], total.shape[1])
        return total


@dataclass(frozen=True)
class Potential:
    gradient: Ridge
    constant: Matrix

    def __call__(self, argument: Matrix) -> Matrix:
        ridge = self.gradient
        point = argument - ridge.centres[0]
        quadratic_part = formulas.potential(point, ridge.weights[0], ridge.slopes, ridge.knots, _absolute, HALF)
        value: Matrix = self.constant + ridge.offset.T @ point + quadratic_part
        return value


@dataclass(frozen=True)
class Table:
    """A map that takes the listed values at the listed arguments, and `otherwise` everywhere else."""

    rows: tuple[tuple[Matrix, ...], ...]  # the arguments, then the value
    otherwise: Matrix

    def __call__(self, *arguments: Matrix) -> Matrix:
        for *keys, value in self.rows:
            gaps = [gap for key, argument in zip(keys, arguments, strict=True) for gap in (key - argument).flat]
            if not any(map(reals.sign, gaps)):
                return value
            # Two curves may pass through one point at different values of ε, and a map does not vary with ε.
            if any(map(varies, keys)) and any(map(varies, arguments)):
                raise Undecided
        return self.otherwise


@dataclass(frozen=True)
class Filter:
    taps: Matrix

    def __call__(self, argument: Matrix) -> Matrix:
        value: Matrix = formulas.polynomial(self.taps, argument, identity(len(argument)))
        return value


@dataclass(frozen=True)
class DividedDifferences:
    taps: Matrix

    def __call__(self, first: Matrix, second: Matrix) -> Matrix:
        value: Matrix = formulas.divided_differences(self.taps, first, second)
        return value


Map: TypeAlias = Ridge | Potential | Table | Filter | DividedDifferences


@dataclass(frozen=True)
class Progression:
    """Member start + j is base + direction × ratio^j; or base + direction × j, if the ratio is 1."""

    start: int
    base: Matrix
    direction: Matrix
    ratio: Matrix


@dataclass(frozen=True)
class Family:
    """The values of one name. A symbol or a single map has only `rest`, which stands for whatever is not listed."""

    rest: Any  # a Matrix or a Map
    members: Mapping[tuple[int, ...], Any] = field(default_factory=dict)
    tail: Progression | None = None


@dataclass(frozen=True)
class Witness:
    dimensions: Mapping[str, int]  # the sizes of the arrays, by key
    integers: Mapping[n.Term, int]  # integers, and the indices of the step
    values: Mapping[Name, Family]  # a name that is missing is 0
    norm: str = "2"  # under `norm any`, this norm times `scale`
    scale: Fraction = ONE
    padded: Mapping[str, int] = field(default_factory=dict)  # true sizes, where the arrays list only some coordinates

    def true_size(self, key: str) -> int:
        return self.padded.get(key, self.dimensions[key])


def varies(value: Matrix) -> bool:
    return any(isinstance(entry, Series) for entry in value.flat)


def are_same(first: Any, second: Any) -> bool:
    """Whether two arrays or maps are written alike."""
    return bool(_write(first) == _write(second))


_RECORDS = {kind.__name__: kind for kind in (Ridge, Potential, Table, Filter, DividedDifferences, Progression)}


def _label(name: Name | n.Term) -> str:
    return f"{name.name}@{name.serial}"


def to_data(witness: Witness) -> dict[str, Any]:
    return {
        "dimensions": dict(witness.dimensions),
        "wholes": {_label(name): value for name, value in witness.integers.items()},
        "values": {
            _label(name): {
                "rest": _write(family.rest),
                "members": [[list(indices), _write(value)] for indices, value in family.members.items()],
                "tail": _write(family.tail),
            }
            for name, family in witness.values.items()
        },
        "norm": witness.norm,
        "scale": str(witness.scale),
        **({"padded": dict(witness.padded)} if witness.padded else {}),
    }


def from_data(data: Any, names: Sequence[Name]) -> Witness:
    """Raises ValueError, TypeError, LookupError or AttributeError on data that `to_data` did not write."""
    known = {_label(name): name for name in names if not isinstance(name, n.Dimension)}
    values = {
        known[label]: Family(
            _read(family["rest"]),
            {tuple(map(_integer, indices)): _read(value) for indices, value in family["members"]},
            _read(family["tail"]),
        )
        for label, family in data["values"].items()
    }
    dimensions = {key: _integer(size) for key, size in data["dimensions"].items()}
    integers: dict[n.Term, int] = {known[label]: _integer(value) for label, value in data["wholes"].items()}
    padded = {key: _integer(size) for key, size in data.get("padded", {}).items()}
    return Witness(dimensions, integers, values, data["norm"], _rational(data["scale"]), padded)


def _write(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return {"matrix": [[_write(entry) for entry in row] for row in value]}
    if isinstance(value, Surd | Series):
        return {type(value).__name__: [[str(key), _write(factor)] for key, factor in value.terms.items()]}
    if isinstance(value, tuple):
        return [_write(part) for part in value]
    if type(value).__name__ in _RECORDS:
        return {type(value).__name__: [_write(getattr(value, part.name)) for part in fields(value)]}
    return str(value) if isinstance(value, Fraction) else value


def _read(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(_read, data))
    if not isinstance(data, dict):
        return None if data is None else _integer(data)
    ((kind, parts),) = data.items()
    if kind == "matrix":
        return matrix([[_read_number(entry) for entry in row] for row in parts])
    return _RECORDS[kind](*map(_read, parts))


def _read_number(data: Any, may_vary: bool = True) -> Real:
    if isinstance(data, str):
        return _rational(data)
    if may_vary and "Series" in data:
        return Series.of({_rational(power): _read_number(factor, False) for power, factor in data["Series"]})
    return sum(
        (reals.root(abs(_rational(radicand))) * _rational(factor) for radicand, factor in data["Surd"]), reals.ZERO
    )


def _rational(text: str) -> Fraction:
    if not re.fullmatch(r"-?[0-9]+(/[1-9][0-9]*)?", text):
        raise ValueError(f"{text!r} is not a fraction")
    return Fraction(text)


def _integer(value: object) -> int:
    if type(value) is not int:
        raise TypeError(f"{value!r} is not a whole number")
    return value
