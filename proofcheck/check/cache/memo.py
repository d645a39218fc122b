"""Questions about a step, with a memory of the answers, by the part of the context that can reach it.

A stored counterexample is confirmed again. All else here counts instances, or says that something was not found.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any

from proofcheck import numeric, prove
from proofcheck.check.cache.digests import Digests
from proofcheck.check.cache.reach import Groups
from proofcheck.check.cache.store import Entries
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.numeric import Evidence
from proofcheck.prove import Proved


@dataclass(frozen=True)
class _Surroundings:
    groups: Groups
    digest: str  # of all in a context that may bear on any step


class Memo:
    """`pulse` is called every so often during the work."""

    def __init__(self, seed: int, entries: Entries | None = None, pulse: Callable[[], None] = lambda: None) -> None:
        self.seed, self.entries, self.pulse = seed, entries or Entries(), pulse
        self.digest = Digests()
        self._surroundings = lru_cache(maxsize=32)(self._surroundings_of)
        self._restricts: dict[tuple[object, ...], bool] = {}

    def typical_slack(self, step: Step, *, closely: bool = False) -> float | None:
        key = self._key(step, "slack", closely)
        if (entry := self.entries.get(key)) is None:
            self.pulse()
            self.entries.put(key, entry := [numeric.typical_slack(step, seed=self.seed, closely=closely)])
        return None if entry[0] is None else float(entry[0])

    def examine(self, step: Step, *, instances: int = 200, thorough: bool = True, to_show: bool = False) -> Evidence:
        """A counterexample `to_show` has values for the whole context, and so is stored by all of it."""
        key, whole = self._evidence_keys(step, instances, thorough, to_show)
        entry = self.entries.get(key) or self.entries.get(whole)
        if (evidence := _evidence_from(entry, step)) is None:
            self.pulse()
            evidence = numeric.examine(step, seed=self.seed, instances=instances, thorough=thorough)
            example = evidence.counterexample
            entry = vars(evidence) | {"counterexample": example and example.witness}
            self.entries.put(whole if example and to_show else key, entry)
        return evidence

    def was_refuted(self, step: Step, *, instances: int) -> bool:
        """Whether an earlier run showed a counterexample from a quick examination, and had no proof of the claim."""
        if self.entries.stored.get(self.claim_key(step)) != []:
            return False
        return self._evidence_keys(step, instances, False, True)[1] in self.entries.stored

    def _evidence_keys(self, step: Step, instances: int, thorough: bool, to_show: bool) -> tuple[str, str]:
        """By the part of the context that reaches the step, and by the whole."""
        key = self._key(step, "evidence", instances, thorough, to_show)
        return key, self.digest(key, step.context)

    def clash(self, step: Step) -> tuple[Hypothesis, ...]:
        """Among the hypotheses of its context."""
        return self._unless_missed(self._key(step, "clash"), lambda: prove.find_clash(step.context) or ())

    def impossible_provisos(self, step: Step, earlier: Sequence[Proved] = (), *, thorough: bool) -> tuple[str, ...]:
        lemmas = [proved.theorem.conclusion for proved in earlier] if thorough else None
        key = self._key(step, "provisos", lemmas)
        return self._unless_missed(key, lambda: prove.impossible_provisos(step, earlier, thorough=thorough))

    def _unless_missed(self, key: str, search: Callable[[], tuple[Any, ...]]) -> tuple[Any, ...]:
        if self.entries.get(key):
            return ()
        if not (found := search()):
            self.entries.put(key, True)
        return found

    def claim_key(self, step: Step) -> str:
        """The same under any context."""
        return self.digest("claim", step.relation, step.conditions)

    def _key(self, step: Step, *question: object) -> str:
        surroundings = self._surroundings(step.context)
        reaching = surroundings.groups.reaching(step)
        claim = step.relation, step.conditions, step.guessed
        return self.digest(*question, self.seed, claim, reaching, surroundings.digest)

    def _surroundings_of(self, context: Context) -> _Surroundings:
        groups = Groups(context)
        flags = context.fixed, context.random, context.small, context.any_norm, context.is_entrywise
        common = self.digest(context.ranges, flags)
        restricting = [group for group in groups if self._may_restrict(context, group, common)]
        return _Surroundings(groups, self.digest(common, restricting))

    def _may_restrict(self, context: Context, group: tuple[Hypothesis, ...], common: str) -> bool:
        """Hypotheses on other names still bear on a step if they rule out some dimensions, or all."""
        if (own := (common, *map(id, group))) not in self._restricts:
            key = self.digest("restricts", common, group)
            if self.entries.get(key) is None:
                self.entries.put(key, not numeric.is_met_at_any_size(replace(context, hypotheses=group)))
            self._restricts[own] = bool(self.entries.get(key))
        return self._restricts[own]


def _evidence_from(entry: Any, step: Step) -> Evidence | None:
    """None also if its counterexample is not confirmed."""
    if entry is None:
        return None
    with suppress(TypeError, ValueError, LookupError):
        witness, slack = entry["counterexample"], entry["smallest_slack"]
        counterexample = None if witness is None else numeric.reconfirm(step, witness)
        if counterexample or witness is None:
            return Evidence(
                instances=int(entry["instances"]),
                confirmed=int(entry["confirmed"]),
                digits=int(entry["digits"]),
                dimensions=tuple(map(int, entry["dimensions"])),
                smallest_slack=None if slack is None else float(slack),
                slacks=tuple(map(float, entry["slacks"])),
                counterexample=counterexample,
                held=bool(entry["held"]),
                reason=str(entry["reason"]),
            )
    return None
