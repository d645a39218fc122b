"""All that must hold for a step's sides to have values.

Lowering gives a proof only the provisos that are cheap to state. The others can withdraw a verdict, but never make one.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from copy import copy
from typing import Any

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering, is_false
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.steps import Context
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Formula, Relation, forall, having
from proofcheck.kernel.polynomials import Poly

REAL_POWER = "real power"  # a property of a base and an exponent


def provisos_of(relation: n.Relation, context: Context) -> dict[Formula, str]:
    """Each with its LaTeX."""
    collector = _Collector(context)
    collector.claim(relation)
    return collector.provisos


class Collecting(Lowering, ABC):
    """Hands each proviso to `_collect`. Those of a guard are part of the guard, and so are lowered as usual."""

    _is_in_guard = False

    def _restrict(self, events: Sequence[n.Term]) -> None:
        before, self._is_in_guard = self._is_in_guard, True
        super()._restrict(events)
        self._is_in_guard = before

    def _with_conditions(self, term: n.Term) -> tuple[Poly, dict[Formula, str]]:
        before, self._is_in_guard = self._is_in_guard, True
        try:
            return super()._with_conditions(term)
        finally:
            self._is_in_guard = before

    def _needs(self, condition: Formula, text: str = "") -> None:
        if self._is_in_guard:
            super()._needs(condition, text)
        else:
            self._collect(condition, text)

    @abstractmethod
    def _collect(self, condition: Formula, text: str) -> None: ...


class _Collector(Collecting):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.provisos: dict[Formula, str] = {}
        self._members: dict[Declared, Sequence[Poly]] = {}  # the indices at which each family is being unfolded
        self._followed: frozenset[Declared] = frozenset()

    def _collect(self, condition: Formula, text: str) -> None:
        if not text:  # it bounds an O term
            return
        if isinstance(condition, Relation) and condition.poly.constant is not None:
            if not is_false(condition):
                return
            condition = FALSE
        self.provisos.setdefault(forall(self._variables, self._guards, condition), text)

    def _passes_over(self, condition: Formula, text: str) -> None:
        if not self._is_in_guard:
            self._collect(condition, text and rf"{text} \text{{ all over the range of the integral}}")

    def _made(self, name: str, arguments: Sequence[Any], term: n.Term) -> Poly:
        if term.operator is ops.POWER and not self._is_in_guard:
            base, exponent = arguments
            if exponent.constant is None and (base.constant is None or base.constant <= 0):
                self._needs(having(REAL_POWER, (), (base, exponent)), rf"{term} \text{{ exists}}")
        return super()._made(name, arguments, term)

    def _needs_definitions(self, name: Declared, indices: Sequence[Poly]) -> None:
        if name not in self.context.definitions:
            return
        inner = copy(self)
        if name not in self._unfolding:
            inner._members = self._members | {name: indices}
            Lowering._needs_definitions(inner, name, indices)
        elif name in self._members and name not in self._followed:
            # A member that needs the one d places before it needs those 2d, 3d, ... places before it too.
            strides = [later - earlier for later, earlier in zip(self._members[name], indices, strict=True)]
            if any(strides) and all(stride.constant is not None for stride in strides):
                inner._unfolding, inner._followed = self._unfolding - {name}, self._followed | {name}
                with inner._bound([n.Symbol("steps back", role="index")]):
                    back = t.apply(inner._variables[-1])
                    inner._guards.append(Relation(back, ">="))
                    members = [index - stride * back for index, stride in zip(indices, strides, strict=True)]
                    Lowering._needs_definitions(inner, name, members)
