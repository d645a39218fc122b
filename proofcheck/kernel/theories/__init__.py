"""The operations and laws that the kernel knows: those of the modules that `THEORIES` lists, and no others."""

from __future__ import annotations

from collections.abc import Iterable
from types import ModuleType
from typing import Any, TypeVar

from proofcheck.kernel import algebra, polynomials
from proofcheck.kernel.laws import Proviso, Schema
from proofcheck.kernel.polynomials import Operation, Poly, Rejected, require
from proofcheck.kernel.theories import (
    arithmetic,
    asymptotics,
    calculus,
    entries,
    entrywise,
    exponentials,
    functions,
    linear,
    norms,
    order,
    powers,
    probability,
    seminorms,
    series,
    sets,
    special,
    spectral,
    sums,
    traces,
)

THEORIES = (
    arithmetic,
    order,
    powers,
    exponentials,
    norms,
    seminorms,
    sums,
    series,
    asymptotics,
    entrywise,
    spectral,
    traces,
    *functions.THEORIES,
    *linear.THEORIES,
    *special.THEORIES,
    *probability.THEORIES,
    *sets.THEORIES,
    *entries.THEORIES,
    *calculus.THEORIES,
)

Record = TypeVar("Record", Operation[...], Schema[...])


def records(kind: type[Record], modules: Iterable[ModuleType]) -> dict[str, Record]:
    """The operations, or the laws, that these modules hold, by name."""
    found: dict[str, Record] = {}
    for module in modules:
        for record in vars(module).values():
            if isinstance(record, kind):
                require(found.setdefault(record.name, record) is record, f"two records are named {record.name!r}")
    return found


OPERATIONS: dict[str, Operation[...]] = records(Operation, (polynomials, algebra, *THEORIES))
LAWS: dict[str, Schema[...]] = records(Schema, THEORIES)


def operation_named(name: str) -> Operation[...]:
    require(name in OPERATIONS, f"there is no operation {name!r}")
    return OPERATIONS[name]


def make(name: str, *arguments: Any) -> Poly:
    """The named operation on these arguments, in normal form."""
    try:
        return operation_named(name).build(*arguments)
    except (TypeError, AttributeError) as error:
        raise Rejected(f"wrong arguments for {name} ({error})") from error


def provisos(name: str, *arguments: Any) -> list[Proviso]:
    """What must hold for the term that `make` makes to be defined as it is written."""
    defined = operation_named(name).defined
    return list(defined(*arguments)) if defined else []
