"""A search for a proof that first asks what earlier searches found. A stored proof goes through the kernel again."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from proofcheck import prove
from proofcheck.check.cache.memo import Memo
from proofcheck.claims.steps import Step
from proofcheck.prove import Paused, Proved, Stuck

_PROOFS_OF_A_CLAIM = 3
_TO_NEXT_PAUSE = 1e-6
_WORK_BETWEEN_PULSES = 200


class CachedSearch:
    """As `prove.Search`. A search is stored by all that it had looked at, with the work that it had done.

    With `any_proof`, a stored proof of the claim is tried first, even if this search would find another or none.
    """

    def __init__(self, memo: Memo, step: Step, earlier: Sequence[Proved] = (), *, any_proof: bool = True) -> None:
        self._any_proof = any_proof
        self._memo, self._step, self._earlier = memo, step, tuple(earlier)
        self._claim = memo.claim_key(step) if any_proof else memo.digest("line", memo.claim_key(step))
        self._search: prove.Search | None = None
        self._paused_at = 0.0
        self._outcome: Proved | Paused | Stuck = Paused()

    @property
    def has_begun(self) -> bool:
        """Whether to drop it would lose work."""
        return self._search is not None and isinstance(self._outcome, Paused)

    def serves_with(self, earlier: Sequence[Proved]) -> bool:
        """Whether it would be the same search after these proofs."""
        return tuple(earlier) == self._earlier or list(self._keys()) == list(self._keys(earlier))

    def run_to(self, work: float) -> Proved | Paused | Stuck:
        """Until this much has been done in all."""
        if isinstance(self._outcome, Paused):
            self._outcome = (None if self._search else self._recalled(work)) or self._searched(work)
        return self._outcome

    def _keys(self, earlier: Sequence[Proved] | None = None) -> Iterator[str]:
        """One for each attempt. The first attempts take no earlier step, so they are the same after any."""
        key = self._claim
        for inputs in prove.Search(self._step, self._earlier if earlier is None else earlier).inputs():
            yield (key := self._memo.digest(key, inputs))

    def _recalled(self, work: float) -> Proved | Paused | Stuck | None:
        entries = self._memo.entries
        if entries.get(self._claim) is None:
            return None
        with suppress(TypeError, LookupError, AttributeError):  # an entry may hold anything at all
            # Only an earlier run's proofs, so that the way in which this run is shared out changes nothing.
            keys = entries.stored.get(self._claim, ()) if self._any_proof else ()
            proofs = filter(None, map(self._replayed, keys))
            if len(keys) == 1 and (proved := next(proofs, None)):
                return proved
            same = self._same_search(work)
            return same if isinstance(same, Proved) else next(proofs, same)
        return None

    def _same_search(self, work: float) -> Proved | Paused | Stuck | None:
        for key in self._keys():
            if entry := self._memo.entries.get(key):
                if entry["paused_at"] >= work:
                    return Paused()
                if outcome := Stuck() if entry["is_stuck"] else self._replayed(key):
                    return outcome
        return None

    def _replayed(self, key: str) -> Proved | None:
        rows = (self._memo.entries.get(key) or {}).get("proof")
        return prove.replay(self._step, rows, self._earlier) if rows else None

    def _searched(self, work: float) -> Proved | Paused | Stuck:
        search = self._search = self._search or prove.Search(self._step, self._earlier)
        outcome: Proved | Paused | Stuck = Paused()
        self._outcome, pulse_at = Stuck(), -math.inf  # after a fault, which is stored nowhere
        while isinstance(outcome, Paused) and search.work < work:
            if search.work >= pulse_at:
                self._memo.pulse()
                pulse_at = search.work + _WORK_BETWEEN_PULSES
            if isinstance(outcome := search.run(_TO_NEXT_PAUSE), Paused):
                self._paused_at = search.work
        self._store(search, outcome)
        return outcome

    def _store(self, search: prove.Search, outcome: Proved | Paused | Stuck) -> None:
        entries, key = self._memo.entries, self._claim
        for inputs in search.inputs_so_far:
            key = self._memo.digest(key, inputs)
        if key == self._claim:
            return
        entry: dict[str, Any] = {"paused_at": self._paused_at, "is_stuck": isinstance(outcome, Stuck)}
        proofs = entries.get(self._claim) or []
        if isinstance(outcome, Proved):
            entry["proof"] = prove.to_json(outcome)
            proofs = list(dict.fromkeys([key, *proofs]))[:_PROOFS_OF_A_CLAIM]
        entries.put(key, entry)
        entries.put(self._claim, proofs)
