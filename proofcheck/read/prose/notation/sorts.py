"""The likeliest sorts of a paper's names, from their spelling and from what the text says of them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from proofcheck.operators.sorts import Sort
from proofcheck.read.grammar.guessing import VALUE, Guesser, Slot
from proofcheck.read.grammar.names import OpaqueName, pattern_of
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Comparison, Tree, has_known_matrix, unknowns_in

_LOOKS_LIKE_ARRAY = re.compile(r"\\(mathbf|boldsymbol|vec|nabla|top|begin\{[pb]?(matrix|array))|diag|\\dagger")
_IS_SCALAR = re.compile(r"\\(det|Pr|mathbb\{P\}|sin|cos|log|m(ax|in)|sup|inf|mathrm\{([tT]r|det|KL))|P \(|\\\|")
WORK = 6_000  # nodes visited in one search for sorts


class Sorts(Guesser):
    """Names that an earlier formula settled keep their sorts, and the others start from what the text says.

    `said` has the sort of each letter, and under "" that of any other.
    """

    def __init__(
        self,
        comparisons: Sequence[Comparison],
        notation: Notation,
        said: dict[str, str],
        settled: dict[Slot, Sort],
        work: int = WORK,
    ) -> None:
        self._said, self._settled = said, settled
        super().__init__(comparisons, notation, ())
        self.budget = work

    def _ranked(self, slot: Slot) -> list[Sort]:
        if slot in self._settled:
            return [self._settled[slot]]
        (name, position), sorts = slot, super()._ranked(slot)
        if position != VALUE:
            return sorts
        if name.name.startswith(r"\nabla^2") and self.notation.hints.linear:
            return [sort for sort in sorts if not sort.is_vector] or sorts
        if isinstance(name, OpaqueName):
            kind = "array" if _LOOKS_LIKE_ARRAY.search(name.name) and not _IS_SCALAR.match(name.name) else "scalar"
        else:
            kind = "" if r"\nabla" in name.name else self._said.get(pattern_of(name.name)[-1].text, "")
            kind = kind or ("" if _LOOKS_LIKE_ARRAY.search(name.name) else self._said.get("", ""))
        fits = {"scalar": "is_scalar", "vector": "is_vector", "matrix": "is_matrix", "rectangular": "is_matrix"}
        if kind in ("matrix", "rectangular") and not name.arity and "_" not in name.name:
            return [sort for sort in sorts if sort.is_matrix] or sorts  # an index has no other sort
        if kind == "array":
            return sorted(sorts, key=lambda sort: sort.is_scalar)
        return sorted(sorts, key=lambda sort: not getattr(sort, fits[kind])) if kind in fits else sorts

    def _is_said_to_be_matrix(self, tree: Tree) -> bool:
        names = (name for name in unknowns_in(tree) if not isinstance(name, OpaqueName))
        said = (self._said.get(pattern_of(name.name)[-1].text) for name in names)
        return has_known_matrix(tree) or any(kind in ("matrix", "rectangular") for kind in said)

    def solved(self, *, is_usual: bool) -> dict[Slot, Sort] | None:
        """In the usual sorts, no small letter is a matrix."""
        options = {
            slot: [sort for sort in sorts if not (sort.is_matrix and is_usual and self._is_small(slot))] or sorts
            for slot, sorts in self.options.items()
        }
        found = self._solve(options, idiomatic=True)
        return self._solve(options, idiomatic=False) if found is None else found

    def _is_small(self, slot: Slot) -> bool:
        name, position = slot
        if name.name in (r"\mathbf{1}", r"\boldsymbol{1}"):
            return True
        if position != VALUE or isinstance(name, OpaqueName) or r"\nabla" in name.name:
            return False
        last = pattern_of(name.name)[-1]
        is_said = self._said.get(last.text) in ("matrix", "rectangular")
        return last.letter.removeprefix("\\").removeprefix("var")[:1].islower() and not is_said
