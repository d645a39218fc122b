"""The sorts that opaque terms may have. A proof must cover all of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators.sorts import SCALAR, UNIT, UNNAMED, Sort
from proofcheck.read.grammar.guessing import VALUE, Guesser, Slot, Sorts
from proofcheck.read.grammar.names import OpaqueName, OpaqueSpelling
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Comparison, Guesses, Tree

_Choice = dict[Slot, Sort]


class OpaqueSorts(Guesser):
    """`guesses` fixes every other name. A size that nothing forces is a new dimension, which stands for any size."""

    def __init__(self, comparisons: Sequence[Comparison], notation: Notation, guesses: Guesses) -> None:
        parts = [part for left, _, right in comparisons for tree in (left, right) for part in tree.walk()]
        names = [guesses.get(part.value, part.value) for part in parts if part.kind == "name"]
        sorts = [sort for name in names if hasattr(name, "sort") for sort in (name.sort, *getattr(name, "domain", ()))]
        super().__init__(comparisons, notation, [key for sort in sorts for key in sort if key != UNIT])
        self._guesses = guesses
        self._has_all_keys = all(sort in self.every for sort in sorts)
        # A function of a vector or a matrix is often a matrix, and authors then write exp and roots of it.
        mentioned = {sort for part in parts if isinstance(part.value, OpaqueName) for sort in self._sorts_in(part)}
        self.lenient = not all(sort.is_scalar for sort in mentioned)
        self._has_matrix = any(sort.is_matrix for sort in mentioned)
        # A scalar is a 1 × 1 matrix, except that its ^T may be a power.
        self._scalars_differ = any(part.kind == "raised T" and part.value is not None for part in parts)
        for name, position in self.options:
            if name in guesses:
                known = guesses[name]
                self.options[name, position] = [known.sort if position == VALUE else known.domain[position]]

    def readings(self, names: Sequence[OpaqueName]) -> list[Guesses] | None:
        """The most general sorts of these names, of which all others are instances. None if there are too many."""
        slots = [slot for slot in self.options if slot[0] in names and slot[0] not in self._guesses]
        choices = list(self._solutions(self.options, slots))
        if self.work <= 0 or not self._has_all_keys:
            return None
        found: list[_Choice] = []
        for choice in sorted(choices, key=lambda each: sum(sort.count(UNIT) for sort in each.values())):
            if not any(self._covers(general, choice) for general in found):
                found.append(self._generalised(choice))
        others = {slot: options[0] for slot, options in self.options.items()}
        named = (self._names(others | choice) for choice in reversed(found))
        return [{name: each[name] for name in names} | dict(self._guesses) for each in named]

    def _generalised(self, choice: _Choice) -> _Choice:
        """Give a new dimension to each size that may differ from the named ones, and to all that must equal it."""
        for number, (slot, side) in enumerate(product(list(choice), range(2))):
            old, new = choice[slot][side], f"{UNNAMED}{number}"
            if old == UNIT or old.startswith(UNNAMED):
                continue
            keys = [*self.keys, new, *(key for sort in choice.values() for key in sort)]
            self.every = frozenset(Sort(*pair) for pair in product({UNIT, *keys}, repeat=2))
            options = {each: list(self.every) for each in self.options if each[0] not in self._guesses}
            options |= {each: list(_renamings(sort, old, new)) for each, sort in choice.items()}
            options[slot] = [sort for sort in options[slot] if sort[side] == new]
            choice = next(self._solutions(self.options | options, list(choice)), choice)
        return choice

    def _covers(self, general: _Choice, choice: _Choice) -> bool:
        sizes: dict[str, str] = {}
        for slot, sort in general.items():
            for key, size in zip(sort, choice[slot], strict=True):
                is_free = key.startswith(UNNAMED) and not (size == UNIT and self._scalars_differ)
                if size != (sizes.setdefault(key, size) if is_free else key):
                    return False
        return True

    def _loose_sorts(self, operator: ops.Operator | ops.Binder, parts: list[Sorts]) -> Sorts:
        if operator is ops.INNER and self._has_matrix and any(sort.is_matrix for sort in parts[0] & parts[1]):
            return frozenset({SCALAR})
        return frozenset() if operator is ops.ABS else super()._loose_sorts(operator, parts)

    def _sorts_in(self, term: Tree) -> set[Sort]:
        names = [self._guesses.get(part.value, part.value) for part in term.walk() if part.kind == "name"]
        names += term.value.symbols if isinstance(term.value, OpaqueSpelling) else ()
        return {name.sort for name in names if isinstance(name, n.Term | n.Head)}


def _renamings(sort: Sort, old: str, new: str) -> Iterator[Sort]:
    """The sort as it is comes first, so that a search changes no more than it must."""
    return (Sort(*pair) for pair in product(*((key, new) if key == old else (key,) for key in sort)))
