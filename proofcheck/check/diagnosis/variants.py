"""Where variants of a step are tried: screened in floating point, then proved, within a budget of work."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from proofcheck import numeric, prove
from proofcheck.claims.steps import Step
from proofcheck.prove import Proved


@dataclass
class Budget:
    for_chain: int
    for_document: int
    left: int = 0

    def renew(self) -> None:
        self.left = min(self.for_chain, self.for_document)

    def spend(self, work: int = 1) -> bool:
        if self.left < work:
            return False
        self.left, self.for_document = self.left - work, self.for_document - work
        return True


class VariantChecker:
    def __init__(self, proofs: Mapping[int, Proved], seed: int) -> None:
        self.proofs, self.seed = proofs, seed
        self.found: list[Proved] = []
        self._positions = sorted(proofs)
        self._proofs = [proofs[position] for position in self._positions]
        self.readings = Budget(600, 6_000)
        self.screenings = Budget(900, 9_000)
        self.contexts = Budget(60, 600)  # each new hypothesis needs instances of its own
        # A search that finds its proof ends early, so only those that fail are counted.
        self.quick_failures = Budget(8, 120)
        self.long_failures = Budget(1, 8)
        self.examinations = Budget(1, 60)

    def start_chain(self) -> None:
        for budget in vars(self).values():
            if isinstance(budget, Budget):
                budget.renew()

    def slack(self, step: Step, *, closely: bool = False) -> float | None:
        """None if the step seems false, or if the work is spent."""
        if not self.screenings.spend(5 if closely else 1):
            return None
        return numeric.typical_slack(step, seed=self.seed, closely=closely)

    def proof(self, step: Step, position: int, lemmas: Sequence[Proved] = (), *, long: bool = True) -> Proved | None:
        """It may use the proofs before `position`."""
        earlier = [*self._proofs[: bisect_left(self._positions, position)], *lemmas]
        search = prove.Search(step, earlier)
        for thorough in (False, True) if long else (False,):
            failures = self.long_failures if thorough else self.quick_failures
            if failures.left:
                outcome = search.run() if thorough else search.run(prove.SHORT_SEARCH)
                if isinstance(outcome, Proved):
                    return outcome
                failures.spend()
        return None
