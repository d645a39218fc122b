"""Sends a step to the sampler, once its calculus, its random quantities and then its sets are written out."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import chain

from proofcheck.claims.nodes import Relation
from proofcheck.claims.steps import Context, Step
from proofcheck.errors import Place
from proofcheck.numeric import calculus, probability, sets
from proofcheck.numeric.evidence import Counterexample, Evidence
from proofcheck.numeric.refute import display, examining, refuting, screening


def examine(step: Step, *, seed: int = 0, instances: int = 200, thorough: bool = True) -> Evidence:
    """Run a readable step on instances of its hypotheses. With `thorough`, also hunt for a counterexample."""
    step = sets.unfolded(step)
    if calculus.has_calculus(step):
        found = calculus.examine(step, _WITHOUT_CALCULUS, seed=seed, instances=instances, thorough=thorough)
    elif probability.has_randomness(step):
        found = probability.examine(step, _SAMPLER, seed=seed, instances=instances, thorough=thorough)
    else:
        return _examine(step, seed=seed, instances=instances, thorough=thorough)
    return replace(found, counterexample=found.counterexample and display.own_names_first(step, found.counterexample))


def reconfirm(step: Step, witness: object) -> Counterexample | None:
    """Confirm `Counterexample.witness` again. Data that is stale, corrupt or forged gives None."""
    step = sets.unfolded(step)
    if calculus.has_calculus(step):
        found = calculus.reconfirm(step, witness, _WITHOUT_CALCULUS)
    elif probability.has_randomness(step):
        found = probability.reconfirm(step, witness, _SAMPLER)
    else:
        return _reconfirm(step, witness)
    return found and display.own_names_first(step, found)


def typical_slack(step: Step, *, seed: int = 0, closely: bool = False) -> float | None:
    """The mean relative slack, in [0, 1]. None if the step fails on an instance, or if no instance was found."""
    step = sets.unfolded(step)
    if calculus.has_calculus(step):
        return calculus.typical_slack(step, _WITHOUT_CALCULUS, seed=seed, closely=closely)
    if probability.has_randomness(step):
        return probability.typical_slack(step, _SAMPLER, seed=seed, closely=closely)
    return _typical_slack(step, seed=seed, closely=closely)


def is_met_at_any_size(context: Context) -> bool:
    """Whether its hypotheses leave the instances of a step on other names as they are without them."""
    step = Step(Place(""), context, "0", "=", "0", Relation(0, "=", 0))
    return not is_written_out(step) and screening.is_met_at_any_size(context)


def is_padded(step: Step) -> bool:
    """Whether the step's instances list only some coordinates of a dimension."""
    plain = next(on_finite_spaces(step), None)
    if plain is None:
        return False
    return sets.is_padded(plain, examining.is_padded) if sets.has_sets(plain) else examining.is_padded(plain)


def is_written_out(step: Step) -> bool:
    """Whether its instances are those of other steps, in which its calculus, randomness and sets are written out."""
    step = sets.unfolded(step)
    return calculus.has_calculus(step) or probability.has_randomness(step) or sets.has_sets(step)


def on_finite_spaces(step: Step) -> Iterator[Step]:
    """Steps with nothing random in them, the most telling first. Each instance of one is an instance of this step."""
    step = sets.unfolded(step)
    if calculus.has_calculus(step):
        return chain.from_iterable(map(on_finite_spaces, calculus.written_out(step)))
    return probability.on_finite_spaces(step) if probability.has_randomness(step) else iter([step])


def written_out(step: Step, witness: object) -> tuple[Step, object] | None:
    """The step without random quantities or sets that a witness is about, and its own witness. Nothing is confirmed."""
    step = sets.unfolded(step)
    if calculus.has_calculus(step):
        plain = calculus.on_its_plan(step, witness)
        return plain and written_out(*plain)
    if not probability.has_randomness(step):
        return _written_out(step, witness)
    found = probability.on_its_space(step, witness)
    return found and _written_out(*found)


# The same, for a step with nothing random in it.


def _examine(step: Step, *, seed: int, instances: int, thorough: bool, effort: float = 1) -> Evidence:
    plain = partial(examining.examine, effort=effort)
    examine = partial(sets.examine, plain=plain) if sets.has_sets(step) else plain
    return examine(step, seed=seed, instances=instances, thorough=thorough)


def _reconfirm(step: Step, witness: object) -> Counterexample | None:
    if sets.has_sets(step):
        return sets.reconfirm(step, witness, refuting.reconfirm)
    return refuting.reconfirm(step, witness)


def _typical_slack(step: Step, *, seed: int, closely: bool) -> float | None:
    if sets.has_sets(step):
        return sets.typical_slack(step, screening.typical_slack, seed=seed, closely=closely)
    return screening.typical_slack(step, seed=seed, closely=closely)


def _written_out(step: Step, witness: object) -> tuple[Step, object] | None:
    return sets.on_its_plan(step, witness) if sets.has_sets(step) else (step, witness)


_SAMPLER = probability.Sampler(_examine, _reconfirm, _typical_slack, _written_out)
_WITHOUT_CALCULUS = calculus.Plain(examine, reconfirm, typical_slack)
