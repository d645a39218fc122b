"""The order in which conditions are offered."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from proofcheck.claims.statements import Statement
from proofcheck.claims.steps import Step
from proofcheck.review.conditions import matrices, mentions, properties, ranges
from proofcheck.review.conditions.customs import customs_of, fewest_of
from proofcheck.review.conditions.distributions import of_any_weights, of_sums
from proofcheck.review.conditions.ranges import Conditions
from proofcheck.review.conditions.substitutions import local_conditions
from proofcheck.review.contexts import assuming, only
from proofcheck.review.samples import samples_of, screened


def usual(step: Step) -> Iterator[Conditions]:
    """It holds on the samples under each of these, and so it is no suspect."""
    yield from ranges.usual_ranges(step)
    yield from properties.of_functions(step)
    yield from properties.of_minimisers(step)
    yield from properties.of_projections(step)
    yield from matrices.of_condition_numbers(step)
    yield from of_sums(step)
    yield from properties.of_extrema(step)
    yield from properties.of_moments(step)
    yield from (each for each in properties.of_independence(step) if screened(assuming(step, each)) == "holds")
    if (customs := customs_of(step)) and screened(assuming(step, customs)) == "holds":
        yield fewest_of(customs, step)


def unsure(step: Step, reasons: Sequence[Statement]) -> Iterator[Conditions]:
    """These explain it only with a proof."""
    yield from properties.of_independence(step)
    yield from ranges.halved_ranges(step)
    offered = (*mentions.on_its_names(reasons, step), *matrices.projections(step))
    yield from (each for each in offered if not samples_of(assuming(step, each)).is_exact(step.op))


def less_usual(step: Step) -> Iterator[Conditions]:
    """These are tried only if no edit mends it."""
    yield from matrices.of_matrices(step)
    yield from ranges.other_ranges(step)
    yield from local_conditions(step)
    yield from properties.of_sequences(step)
    yield from ranges.normalisations(step)
    yield from of_any_weights(step)
    if customs := customs_of(step):
        yield from ((*customs, *each) for each in islice(local_conditions(assuming(step, customs)), 1))


def for_no_proof(step: Step, signs: Sequence[Statement], reasons: Sequence[Statement]) -> Iterator[Conditions]:
    """For a step that holds on every sample all the same."""
    if granted := ranges.presuppositions(step):
        yield granted
    yield from mentions.on_its_names(reasons, step)
    if screened(bare := assuming(only(step, ()), signs)) == "fails":
        yield from local_conditions(bare)
