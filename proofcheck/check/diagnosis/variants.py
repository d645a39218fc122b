"""Where variants of a step are tried: screened in floating point, then proved, within a budget of work."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from proofcheck import prove
from proofcheck.check.cache.memo import Memo
from proofcheck.check.cache.search import CachedSearch
from proofcheck.claims.steps import Step
from proofcheck.prove import Proved

_FIRST_WORK = 1_000  # units of search, which prove most true variants
_OUTCOMES_WORK = 4  # more for a screening, when each variant has to be written out over a probability space
_INSTANCES = 40  # the least number that reaches every dimension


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
    def __init__(self, proofs: Mapping[int, Proved], order: Sequence[int], memo: Memo) -> None:
        self.proofs, self.memo = proofs, memo
        self.found: list[Proved] = []
        self._order = order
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
        work = 5 if closely else 1
        if not self.screenings.spend(work + _OUTCOMES_WORK if step.context.random else work):
            return None
        return self.memo.typical_slack(step, closely=closely)

    def holds_under_guess(self, step: Step) -> bool:
        """Edits with random quantities soon spend the screenings, and guessed hypotheses have a budget of their own."""
        if step.context.random:
            return self.memo.typical_slack(step, closely=True) is not None
        return self.slack(step, closely=True) is not None

    def proof(
        self, step: Step, position: int, lemmas: Sequence[Proved] = (), *, work: float = prove.LONG_SEARCH
    ) -> Proved | None:
        """From at most this much search, which may use the proofs that came before that at `position`.

        Most variants that are not proved at once are false, and the refuter shows that sooner than a search gives up.
        """
        if not self.quick_failures.left:
            return None
        before = self._order[: self._order.index(position)]
        search = CachedSearch(
            self.memo, step, [*(self.proofs[each] for each in before if each in self.proofs), *lemmas]
        )
        outcome = search.run_to(_FIRST_WORK)
        if isinstance(outcome, prove.Paused) and not self._is_refuted(step, thorough=False):
            outcome = search.run_to(prove.SHORT_SEARCH)
            if isinstance(outcome, prove.Paused) and work > prove.SHORT_SEARCH and self.long_failures.left:
                if not self._is_refuted(step, thorough=True):
                    outcome = search.run_to(work)
                if not isinstance(outcome, Proved):
                    self.long_failures.spend()
        if isinstance(outcome, Proved):
            return outcome
        self.quick_failures.spend()
        return None

    def _is_refuted(self, step: Step, *, thorough: bool) -> bool:
        return bool(self.memo.examine(step, instances=_INSTANCES, thorough=thorough).counterexample)
