"""The probability spaces on which a step is tried, the most telling first."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import chain, product
from typing import NamedTuple

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name, Statement, names_of, terms_of
from proofcheck.claims.steps import Context, Step
from proofcheck.numeric.instances.integers import TooLarge, indices_in, is_about_integers
from proofcheck.numeric.instances.padding import PaddingAnalysis
from proofcheck.numeric.instances.settings import Space
from proofcheck.numeric.probability.dependence import Dependence
from proofcheck.numeric.probability.hypotheses import named_values
from proofcheck.numeric.probability.indices import names_in, number_of, places_in
from proofcheck.numeric.probability.layouts import DoesNotFit, Layout, label
from proofcheck.numeric.probability.sections import has_quantified_loss
from proofcheck.numeric.probability.supports import Supports
from proofcheck.numeric.probability.writing_out import counting_names, dependence_for, own_indices, own_terms, scopes

CERTAIN = Layout()  # of one outcome
_FAIR, _WEIGHTED = Layout(2), Layout(2, is_weighted=True)
_THREE_WEIGHTED = Layout(3, is_weighted=True)


class _Recipe(NamedTuple):
    """A layout, but for its whole numbers and its times."""

    layout: Layout
    size: int = 0  # of the integers and indices
    variant: int = 0  # of `Space.variant`
    times: slice = slice(-2, None)  # which of those that the step may depend on have a coin
    is_adapted: bool = False


_WITHOUT_TIMES = tuple(map(_Recipe, (_FAIR, _THREE_WEIGHTED, _WEIGHTED, Layout(4), Layout(3), Layout(6))))
_FOR_FAMILIES = (
    _Recipe(_FAIR, 2),
    _Recipe(_WEIGHTED, 1),
    _Recipe(_FAIR, 3, 1),
    _Recipe(_WEIGHTED, 2, 2),
    _Recipe(_FAIR, 1),
    _Recipe(_FAIR, 3),
    _Recipe(_WEIGHTED, 2, 3),
    _Recipe(_WEIGHTED, 3, 4),
    _Recipe(_THREE_WEIGHTED, 1),
    _Recipe(_FAIR, 4),
    _Recipe(Layout(3), 2),
    _Recipe(_FAIR, 0),
)
_FOR_PROCESSES = (
    _Recipe(_FAIR, 1, is_adapted=True),
    _Recipe(_WEIGHTED, 0),
    _Recipe(_FAIR, 0, times=slice(-1, None), is_adapted=True),
    _Recipe(_WEIGHTED, 1, is_adapted=True),
    _Recipe(_FAIR, 2, is_adapted=True),
    _Recipe(_FAIR, 0, times=slice(-2, -1)),
    _Recipe(_FAIR, 0, is_adapted=True),
    _Recipe(_FAIR, 2, 1, slice(-3, None), is_adapted=True),
    _Recipe(_FAIR, 1, times=slice(-4, None), is_adapted=True),
    _Recipe(_FAIR, 1, 2, slice(0, 1)),
    _Recipe(_THREE_WEIGHTED, 0, times=slice(-1, None), is_adapted=True),
    _Recipe(_FAIR, 3, 3, slice(-3, None)),
    _Recipe(_FAIR, 3, times=slice(-3, None), is_adapted=True),
)
# For noise that never dies down, as with Var(w_k) = σ² > 0 for all k.
_FOR_ENDLESS_NOISE = tuple(
    recipe._replace(layout=replace(recipe.layout, is_endless=True), is_adapted=True)
    for recipe in (
        _Recipe(_FAIR, 1),
        _Recipe(_WEIGHTED, 0),
        _Recipe(_FAIR, 0, times=slice(-1, None)),
        _Recipe(_FAIR, 2),
        _Recipe(_FAIR, 3),
    )
)
_FOR_LONG_SUMS = (_Recipe(_FAIR), _Recipe(_WEIGHTED, times=slice(-3, None)))
_LAST_TIME = 7
_AVERAGES = frozenset([*ops.AVERAGES, ops.DRAW])


def layouts(step: Step) -> Iterator[Layout]:
    """Those of more than one outcome."""
    found = dependence_for(step, _FAIR)
    statements = [hypothesis.statement for hypothesis in step.context.hypotheses]
    separations = {0: [0], 1: [1, 0]}.get(found.has_conditioners, [2, 1, 3, 0])
    values = [1, -1, 0] if named_values(step.context) else [0]
    sections = [True, False] if has_quantified_loss(statements) else [False]
    options = list(product(separations, values, sections))
    recipes = _recipes(found)
    for first, second in sorted(product(range(len(recipes)), range(len(options))), key=lambda at: at[0] + 2 * at[1]):
        recipe, (separation, order, has_sections) = recipes[first], options[second]
        layout = replace(recipe.layout, is_adapted=recipe.is_adapted, separation=separation)
        layout = replace(layout, named_values=order, has_sections=has_sections)
        with suppress(DoesNotFit, TooLarge):
            if found.timed:
                layout = replace(layout, integers=_integers(step, recipe.size, recipe.variant))
                layout = replace(layout, times=tuple(_times_in_play(step, layout)[recipe.times]) or (0,))
            yield layout


def _recipes(found: Dependence) -> Sequence[_Recipe]:
    if not found.timed:
        return [*_WITHOUT_TIMES, _Recipe(Layout(2, is_pairwise=True))] if found.may_be_pairwise else _WITHOUT_TIMES
    if not found.independent_families or found.recursive:
        if _has_lasting_noise(found.context):
            return [*_FOR_ENDLESS_NOISE, *_FOR_PROCESSES]
        return [*_FOR_PROCESSES[:8], _FOR_ENDLESS_NOISE[0], *_FOR_PROCESSES[8:]]
    families = [each._replace(layout=replace(each.layout, is_endless=True)) for each in _FOR_FAMILIES]
    has_filtration = any(isinstance(name, n.Filtration) for name in found.timed)
    return list(chain(*zip(families, _FOR_PROCESSES, strict=False))) if has_filtration else [*families, *_FOR_LONG_SUMS]


def _has_lasting_noise(context: Context) -> bool:
    """Whether a hypothesis for all indices gives a value or a floor to an average that is not plainly linear."""
    for statement in (hypothesis.statement for hypothesis in context.hypotheses):
        if isinstance(statement, n.Relation) and indices_in(statement):
            left, right = statement.operands
            bounded_below = {"=": (left, right), ">=": (left,), ">": (left,), "<=": (right,), "<": (right,)}
            for term in (term for side in bounded_below.get(statement.op, ()) for term in n.walk(side)):
                if term.operator in ops.AVERAGES and not isinstance(term.operand, n.Apply):
                    return True
                if term.operator is ops.VARIANCE:
                    return True
    return False


def _integers(step: Step, size: int, variant: int) -> tuple[tuple[str, int], ...]:
    """Values near this size for the step's indices, and for the numbers on which the coins depend."""
    context, fixed = step.context, [*counting_names(step), *own_indices(step)]
    given = [hypothesis.statement for hypothesis in context.hypotheses]
    relations = [each for each in given if isinstance(each, n.Relation) and not indices_in(each)]
    relations += [*(bound for index in own_indices(step) for bound in context.ranges.get(index, ())), *step.conditions]
    relations = list(filter(is_about_integers, relations))
    names = dict.fromkeys([*(name for relation in relations for name in n.names_in(relation)), *fixed])
    keys = tuple({name.key: None for name in names if isinstance(name, n.Dimension)})
    integers = [name for name in names if isinstance(name, n.Symbol) and name.role == "integer"]
    numbers = (*integers, *own_indices(step))
    space = Space(keys, numbers, tuple(relations), frozenset([*keys, *numbers]), False, {}, lambda _: PaddingAnalysis())
    if (setting := space.choose(space.variant(max(size, 1), size, number=variant))) is None:
        raise DoesNotFit("no whole numbers meet its hypotheses")
    return tuple(
        (label(name), setting.true_sizes[name.key] if isinstance(name, n.Dimension) else setting.integers[name])
        for name in fixed
    )


def _times_in_play(step: Step, layout: Layout) -> list[int]:
    """Those of the coins that the step would depend on, if there were one at every time."""
    fixed, scope = scopes(step, layout)
    definitions = (each.value for name in step.context.random_names for each in step.context.definitions.get(name, ()))
    marks = (number_of(place, scope) for term in (*own_terms(step), *definitions) for place in places_in(term))
    last = max((mark for mark in marks if mark is not None), default=1) + 1
    times = tuple(range(max(last, 0) + 1 if last <= _LAST_TIME else 4))
    supports = Supports(dependence_for(step, layout), replace(layout, times=times), fixed)
    coins = [coin for term in own_terms(step) for coin in supports.of_everything_in(term, scope)]
    for name in {name for term in own_terms(step) for name in names_in(term)} - step.context.random_names:
        for definition in step.context.definitions.get(name, ()):  # such as m = E[X]
            with suppress(DoesNotFit):
                coins += supports.of_everything_in(definition.value, scope)
    found = {coin.time.offset for coin in coins if coin.time.running is None}
    found |= {at[0].offset + supports.dependence.lag(name) for name, at in supports.members if name in supports.growing}
    return sorted(found) or list(times)


def has_randomness(step: Step) -> bool:
    """In the step itself, or in the directives in force."""
    return step.relation is not None and (_in_force(step.context) or any(map(_has_average, own_terms(step))))


@lru_cache(maxsize=32)
def _in_force(context: Context) -> bool:
    return bool(context.random) or any(_speaks_of_averages(hypothesis.statement) for hypothesis in context.hypotheses)


@lru_cache(maxsize=1 << 14)
def _speaks_of_averages(statement: Statement) -> bool:
    return any(map(_has_average, terms_of(statement)))


def _has_average(term: n.Term) -> bool:
    return any(part.operator in _AVERAGES for part in n.walk(term))


def bears_on_randomness(step: Step) -> bool:
    """Whether anything random is in the step, or is tied to it by hypotheses."""
    context = step.context
    reached: set[Name] = set()
    terms = list(own_terms(step))
    waiting = [hypothesis.statement for hypothesis in context.hypotheses]
    while terms:
        if any(map(_has_average, terms)):
            return True
        reached.update(name for term in terms for name in names_in(term) if getattr(name, "role", "") != "index")
        if not reached.isdisjoint(context.random_names):
            return True
        tied = [statement for statement in waiting if not reached.isdisjoint(names_of(statement))]
        waiting = [statement for statement in waiting if statement not in tied]
        terms = [term for statement in tied for term in terms_of(statement)]
    return False
