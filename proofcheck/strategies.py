"""Hypothesis strategies of instances that satisfy the hypotheses of a proof, a document or a step."""

from __future__ import annotations

import os
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from itertools import islice
from numbers import Integral
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from hypothesis import reject
from hypothesis import strategies as st

from proofcheck import operators as ops
from proofcheck.api import selection
from proofcheck.api.proof import Lemma, Proof
from proofcheck.claims import nodes as n
from proofcheck.claims.defined_maps import without_defined_maps
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Context, Document, Step
from proofcheck.errors import Place, ProofcheckError
from proofcheck.numeric import examine, is_written_out, on_finite_spaces, sets
from proofcheck.numeric.floating import local_search
from proofcheck.numeric.floating.arithmetic import FLOAT_TOLERANCE, mp
from proofcheck.numeric.floating.graph import Array
from proofcheck.numeric.floating.trial import Batch
from proofcheck.numeric.instance import Drawn, DrawnForStep, Instance, Pinned, PinnedForStep, find_name
from proofcheck.numeric.instance import OfOneStep as OfOneStep  # for `testing`
from proofcheck.numeric.instances.bound_code import Bound, with_formulas_assumed
from proofcheck.numeric.instances.bound_code import checked_tolerance as checked_tolerance  # for `testing`
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.settings import NORMS, Setting
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.problem import SamplingProblem
from proofcheck.numeric.refute.refuting import names_around
from proofcheck.operators.sorts import UNIT

if TYPE_CHECKING:
    from proofcheck.api.result import Result
    from proofcheck.check import StepResult

__all__ = ["Instance", "instances", "mp", "pinned"]

Sizes: TypeAlias = Mapping[Any, int] | int | None
Source: TypeAlias = "Proof | Result | str | os.PathLike[str] | Step | StepResult | Lemma"
Instances: TypeAlias = st.SearchStrategy[Instance]
_SPACES, _CHOICES_OF_SETS = 4, 3  # on which a step is written out
_LARGEST_SIZE = 6  # of integers and indices
_SEEDS = 64
_LANES = 96
_EDITED_NAMES = 10
# What an unknown may shrink to, the simplest first.
_EDITS: Sequence[Callable[[Array], Array]] = (
    np.zeros_like,
    lambda value: np.eye(*value.shape),
    np.ones_like,
    np.round,
    lambda value: np.round(4 * value) / 4,
)


@dataclass(frozen=True)
class _Options:
    bind: Mapping[Any, Any]
    max_dimension: int
    dimensions: Sizes
    tolerance: float | None


def instances(
    source: Source,
    *,
    bind: Mapping[Any, Any] | None = None,
    max_dimension: int = 8,
    dimensions: Mapping[Any, int] | int | None = None,
    tolerance: float | None = None,
) -> st.SearchStrategy[Instance]:
    """Instances that satisfy every hypothesis. Those of a step also meet its conditions, and have its sides defined.

    `source` is a proof, the path of a document, a result, one of a result's steps, or a lemma.

    `bind` gives symbols values of your own: a number or an array, or for a family or a map a function that takes the
    indices and then the arguments, as floats and NumPy arrays. The hypotheses on a bound symbol are then yours to
    meet, and `Instance.unmet_hypotheses` tests them. `dimensions` fixes one size for all, or sizes by dimension.
    `tolerance` is the relative error to allow. By default it suits the precision that bound code returns.

    With random quantities, sets or calculus, each instance is drawn for one step, and can judge only that step.
    """
    if not isinstance(bind, Mapping | None):
        raise ProofcheckError(f"bind takes a dictionary such as {{sigma: numpy.tanh}}, not {bind!r}")
    allowed = None if tolerance is None else checked_tolerance(tolerance)
    options = _Options(bind or {}, _require_size("max_dimension", max_dimension), dimensions, allowed)
    if isinstance(source, Proof):
        return _for_context(source._context, source._steps_in_force(), source.document.steps, options)
    if step := selection.step_of(source):
        if step.unread:
            raise ProofcheckError(f"an unread step has no instances: {step.unread.cause}", step.unread.place)
        return (_for_steps if is_written_out(step) else _ordinary)([step], options)
    if document := selection.document_in(source):
        return _for_document(document, options)
    raise ProofcheckError(f"instances takes a Proof, a document's path, a Result, a step or a lemma, not {source!r}")


def _for_document(document: Document, options: _Options) -> Instances:
    """Each instance is of one scope. With `bind`, only those that have a bound name count."""
    reasons = {step: selection.why_untestable(step) for step in selection.own_steps(document)}
    steps = [step for step, reason in reasons.items() if not reason]
    omitted = [f"{step.place}: {reason}" for step, reason in reasons.items() if reason and not step.is_premise]
    if not steps:
        raise ProofcheckError("\n".join([f"{document.file} has no step that can be tested", *omitted]))
    if omitted:
        warnings.warn("\n".join(["these steps are not tested:", *omitted]), stacklevel=3)
    contexts = selection.fullest_contexts(steps)
    for key in (*options.bind, *(options.dimensions if isinstance(options.dimensions, Mapping) else ())):
        if not any(_among({key: None}, context) for context in contexts):
            find_name(key, dict.fromkeys(name for context in contexts for name in context.declared))
    strategies = []
    for context in contexts:
        own = [step for step in steps if selection.is_in_force(step, context)]
        bind, sizes = _among(options.bind, context), options.dimensions
        if isinstance(sizes, Mapping):
            sizes = _among(sizes, context)
        if bind or not options.bind:
            strategies.append(_for_context(context, own, own, replace(options, bind=bind, dimensions=sizes)))
    return st.one_of(strategies)


def _among(given: Mapping[Any, Any], context: Context) -> dict[Name, Any]:
    found = {}
    for key, value in given.items():
        with suppress(ProofcheckError):
            found[find_name(key, context.declared)] = value
    return found


def _for_context(context: Context, in_force: Sequence[Step], steps: Sequence[Step], options: _Options) -> Instances:
    trivial = Step(Place(""), context, "0", "=", "0", n.Relation(0, "=", 0))
    if any(map(is_written_out, (trivial, *in_force))):
        return _for_steps(in_force, options)
    declared = set(context.declared)
    goals = [step for step in steps if set(names_around(step)) <= declared and not is_written_out(step)]
    return _ordinary([trivial, *goals], options, is_proof=True)


def _for_steps(steps: Sequence[Step], options: _Options) -> Instances:
    """Each instance is one of an ordinary step, in which one of these has its outcomes and its sets written out."""
    if not steps:
        raise ProofcheckError("random quantities, sets and calculus need a step to draw instances for: state one first")
    strategies = []
    for step in steps:
        names = names_around(step)
        bound = {find_name(key, names): value for key, value in options.bind.items()}
        for name in bound:
            if name in step.context.random_names or sets.has_sets(step):
                raise ProofcheckError(f"{name} cannot be bound: it is random, or sets are chosen together with it")
        versions = [each for plain in islice(on_finite_spaces(step), _SPACES) for each in _without_sets(plain)]
        if not versions:
            reason = examine(step, instances=1, thorough=False).reason
            raise ProofcheckError(f"no instance can be drawn: {reason}", step.place)
        drawn = (
            _ordinary([each], replace(options, bind=bound)).map(partial(DrawnForStep, step, each.relation))
            for each in versions
            if each.relation is not None
        )
        strategies.append(st.sampled_from(list(drawn)).flatmap(lambda strategy: strategy))
    return st.one_of(strategies)


def _without_sets(step: Step) -> Iterable[Step]:
    return islice(sets.written_out(step), _CHOICES_OF_SETS) if sets.has_sets(step) else [step]


def _ordinary(steps: Sequence[Step], options: _Options, *, is_proof: bool = False) -> Instances:
    """For the context of the first step. Of a proof, that step says nothing."""
    stated = steps[0].context
    names = list(stated.declared) if is_proof else names_around(steps[0])
    given = {find_name(key, names): value for key, value in options.bind.items()}
    assumed = (replace(step, context=with_formulas_assumed(step.context, frozenset(given))) for step in steps)
    steps = list(map(without_defined_maps, assumed))
    context = steps[0].context
    steps = steps[1:] if is_proof else steps
    sorts = [sort for name in names for sort in (name.sort, *getattr(name, "domain", ())) if not sort.is_scalar]
    sizes = _sizes(options.dimensions, names, [key for sort in sorts for key in sort if key != UNIT])
    bindings = {name: Bound(name, value, sizes) for name, value in given.items()}
    mentions = (
        *map(n.Zero, dict.fromkeys(sorts)),
        *(
            name
            for name in names
            if not isinstance(name, n.Head) and (is_proof or getattr(name, "role", "") != "index")
        ),
        *(side for step in steps if is_proof and step.relation is not None for side in step.relation.operands),
    )
    goals = [(step.relation, step.conditions) for step in steps if not (is_proof and step.conditions)]
    problems = [
        SamplingProblem(partition(context), relation, conditions, mentions, bindings, sizes, is_whole_context=True)
        for relation, conditions in ([(None, ()), *goals] if is_proof else goals)
    ]
    if reason := problems[0].why_not_padded():
        raise ProofcheckError(f"no instance can be drawn, because {reason}: to write it out, give it in dimensions=")
    return _instances(problems, stated, names, options)


def pinned(step: Step, witness: object) -> Instance:
    """The instance that a counterexample's `witness` describes, for `@example`."""
    return PinnedForStep(step, witness) if is_written_out(step) else Pinned(step, witness)


@st.composite
def _instances(
    draw: st.DrawFn, problems: Sequence[SamplingProblem], context: Context, names: Sequence[Name], options: _Options
) -> Instance:
    """Hypothesis draws the structure and NumPy screens a batch, of which the lanes that break a step come first."""
    problem = draw(st.sampled_from(problems))
    dimension, size = draw(st.integers(1, options.max_dimension)), draw(st.integers(0, _LARGEST_SIZE))
    norm, seed = draw(st.integers(0, len(NORMS) - 1)), draw(st.integers(0, _SEEDS - 1))
    # Equally many choices for all settings, or shrinking would prefer those that need fewer.
    rank = draw(st.integers(0, _LANES - 1))
    edits = [draw(st.integers(0, 8 * len(_EDITS))) for _ in range(_EDITED_NAMES)]
    if (setting := problem.setting(problem.space.variant(dimension, size, norm, seed))) is None:
        reject()
    with np.errstate(all="ignore"):
        try:
            batch, lanes = _screened(problem, setting, seed)
        except TooLarge as limit:
            raise ProofcheckError(f"no instance can be drawn, because {limit}") from None
        if not lanes:
            reject()
        row = batch.state[lanes[rank % len(lanes)]]
        chosen = batch.trial.run(_edited(batch, row, edits)[None])
        is_breaking = problem.relation is not None and batch.breaks.any()
        if not (chosen.breaks if is_breaking else chosen.is_valid).all():
            draw(st.booleans())  # one more choice, so that shrinking prefers edits that can be kept
            chosen = batch.trial.run(row[None])
        if not chosen.is_valid.all():
            reject()
        drawn = Drawn(chosen, context, names, seed, problem.relation)
        # An indicator jumps, so no tolerance covers a hypothesis that holds only up to rounding.
        is_rounded = drawn.tolerance >= FLOAT_TOLERANCE and not chosen.trial.has_float_accuracy
        if is_rounded and is_breaking and _has_event(problem.relation):
            reject()
        if options.tolerance:
            drawn.tolerance = options.tolerance
        return drawn


def _has_event(relation: n.Relation | None) -> bool:
    return relation is not None and any(term.operator is ops.INDICATOR for term in n.walk(relation))


@lru_cache(maxsize=32)
def _screened(problem: SamplingProblem, setting: Setting, seed: int) -> tuple[Batch, list[int]]:
    batch = problem.batch(setting, seed, 16 if problem.bindings else _LANES)
    for term in problem.mentions:
        batch.trial.builder.node(term, {})
    if not batch.is_valid.any():
        batch = local_search.hill_climb(batch, seed=seed, generations=8)
    elif problem.relation is not None and not problem.bindings and not batch.breaks.any() and seed % 16 == 0:
        climbed = local_search.hill_climb(batch, seed=seed, generations=12)
        batch = climbed if climbed.breaks.any() else batch
    is_breaking = problem.relation is not None and batch.breaks.any()
    lanes = np.flatnonzero(batch.breaks if is_breaking else batch.is_valid)
    return batch, lanes[np.argsort(local_search.complexity(batch)[lanes], kind="stable")].tolist()


def _edited(batch: Batch, row: Array, edits: Sequence[int]) -> Array:
    """Mostly the row as it is. Shrinking makes one name after another plain."""
    row = row.copy()
    for members, choice in zip(local_search.families(batch.trial), edits, strict=False):
        if choice < len(_EDITS):
            for member in members:
                columns = batch.trial.columns[member]
                row[columns] = _EDITS[choice](row[columns].reshape(member.shape)).ravel()
    return row


def _sizes(dimensions: Sizes, names: Sequence[Name], keys: Sequence[str]) -> dict[str, int]:
    if dimensions is None:
        return {}
    if not isinstance(dimensions, Mapping):
        return dict.fromkeys(keys, _require_size("dimensions", dimensions))
    named = [name for name in names if isinstance(name, n.Dimension)]
    return {find_name(key, named).key: _require_size(f"dimension {key}", size) for key, size in dimensions.items()}


def _require_size(what: str, size: object) -> int:
    if isinstance(size, bool) or not isinstance(size, Integral) or int(size) < 1:
        raise ProofcheckError(f"{what} must be a whole number from 1, not {size!r}")
    return int(size)
