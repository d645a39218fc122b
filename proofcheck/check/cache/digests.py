"""Digests of values that are the same in every process."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import fields, is_dataclass
from hashlib import blake2b
from typing import Any

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.kernel.polynomials import Atom, Poly


class Digests:
    """Of terms, statements, formulas, and plain data made of them. No value may change once it has been seen."""

    def __init__(self) -> None:
        self._seen: dict[int, tuple[object, str]] = {}  # with the value, or its id could be used again

    def __call__(self, *values: object) -> str:
        return self._joined(map(self._of, values))

    def _of(self, value: Any) -> str:
        if seen := self._seen.get(id(value)):
            return seen[1]
        if value is None or isinstance(value, (str, int, float)):
            return ascii(value)
        if isinstance(value, (tuple, list)):
            return f"({','.join(map(self._of, value))})"
        if isinstance(value, (Poly, Atom, ops.Operator, ops.Binder)):
            return f"<{value.key}>"
        if isinstance(value, (set, frozenset)):
            return self._joined(sorted(map(self._of, value)))
        if isinstance(value, Mapping):
            return self(*value.items())
        self._seen[id(value)] = value, self(type(value).__name__, *self._parts(value))
        return self._seen[id(value)][1]

    def _parts(self, value: Any) -> Iterable[object]:
        """What tells it from the others of its class."""
        if isinstance(value, n.Relation):
            return value.lhs, value.op, value.rhs
        if isinstance(value, n.Leaf | n.Head):
            return value.__getnewargs__()
        if isinstance(value, n.Term):
            return value.operator, *value._args  # `args` would look at the stack
        if is_dataclass(value):
            return [getattr(value, each.name) for each in fields(value) if each.compare]
        raise TypeError(f"a {type(value).__name__} has no digest")

    @staticmethod
    def _joined(digests: Iterable[str]) -> str:
        return blake2b(",".join(digests).encode(), digest_size=12).hexdigest()
