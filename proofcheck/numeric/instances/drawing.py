"""Hypothesis draws the sizes and the norm of instances, and shrinks a draw on which a step fails.

Every strategy here is built from booleans. To draw an integer, Hypothesis mixes in constants from whichever modules
happen to be loaded and caches them in the working directory, so the same seed would not give the same draws.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache, partial
from random import Random
from typing import TypeVar

import hypothesis
from hypothesis import Phase
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from proofcheck.numeric.instances.settings import MAX_DIMENSION, NORMS, Draw

T = TypeVar("T")
_ROUNDS = 3
_SIZES_IN_A_DRAW = 4  # dimensions, and as many integers; a step that has more uses them again
_INTEGERS = (0, 1, 1, 2, 2, 3, 3, 4)
_TRIES_TO_FAIL_AGAIN = 100


@lru_cache(maxsize=8)
def draws(seed: int) -> list[Draw]:
    """A few rounds, each of which goes through the dimensions from 1 up."""
    found: list[Draw] = []

    def collect() -> None:
        # One example is one round, since examples cost time.
        @hypothesis.seed(seed)
        @_settings(_ROUNDS + 1, Phase.generate)
        @hypothesis.given(st.tuples(*map(_with_dimension, range(1, MAX_DIMENSION + 1))))
        def record(one_round: tuple[Draw, ...]) -> None:
            found.extend(one_round)

        record()

    _outside_any_test(collect)
    return found[MAX_DIMENSION:]  # the first example is the simplest, whatever the seed


def shrink(draw: Draw, fails: Callable[[Draw], bool], seed: int) -> Draw:
    """The simplest draw up to this one that fails too, as far as Hypothesis can find it."""
    settings = _settings(_TRIES_TO_FAIL_AGAIN, Phase.generate, Phase.shrink)
    with suppress(NoSuchExample):
        return _outside_any_test(partial(hypothesis.find, _up_to(draw), fails, settings=settings, random=Random(seed)))
    return draw


def _with_dimension(largest: int) -> st.SearchStrategy[Draw]:
    """Draws in which one dimension has this size, and none is larger."""
    others = [_one_of(range(1, largest + 1))] * (_SIZES_IN_A_DRAW - 1)
    integer = st.builds(_signed, _one_of(_INTEGERS), st.booleans())
    return st.builds(
        Draw,
        dimensions=st.tuples(st.just(largest), *others),
        integers=st.tuples(*[integer] * _SIZES_IN_A_DRAW),
        norm=_one_of(range(len(NORMS))),
        unrelated=st.just(largest),
        first=_one_of(range(_SIZES_IN_A_DRAW)),
    )


def _up_to(draw: Draw) -> st.SearchStrategy[Draw]:
    def integer(value: int) -> st.SearchStrategy[int]:
        size = _down_from(abs(value), 0)
        return st.builds(_signed, size, st.booleans()) if value < 0 else size

    def smaller(dimensions: tuple[int, ...], integers: tuple[int, ...], norm: int, unrelated: int) -> Draw:
        return replace(draw, dimensions=dimensions, integers=integers, norm=norm, unrelated=unrelated)

    dimensions = st.tuples(*(_down_from(size, 1) for size in draw.dimensions))
    integers = st.tuples(*map(integer, draw.integers))
    return st.builds(smaller, dimensions, integers, _down_from(draw.norm, 0), _down_from(draw.unrelated, 1))


def _one_of(options: Sequence[int]) -> st.SearchStrategy[int]:
    """The booleans are the binary digits of a position."""

    def chosen(digits: tuple[bool, ...]) -> int:
        return options[sum(2**place for place, digit in enumerate(digits) if digit) % len(options)]

    return _booleans((len(options) - 1).bit_length()).map(chosen)


def _down_from(high: int, low: int) -> st.SearchStrategy[int]:
    """Count down to the first True. Half the examples are `high`, and simpler booleans never give a larger value."""

    def counted(stops: tuple[bool, ...]) -> int:
        return high - stops.index(True) if True in stops else low

    return _booleans(high - low).map(counted)


def _booleans(count: int) -> st.SearchStrategy[tuple[bool, ...]]:
    return st.tuples(*[st.booleans()] * count)


def _signed(size: int, is_negative: bool) -> int:
    return -size if is_negative else size


def _settings(examples: int, *phases: Phase) -> hypothesis.settings:
    """Whatever profile the user has loaded."""
    return hypothesis.settings(
        hypothesis.settings.get_profile("default"),
        max_examples=examples,
        phases=phases,
        database=None,
        deadline=None,
        suppress_health_check=list(hypothesis.HealthCheck),
        verbosity=hypothesis.Verbosity.quiet,
    )


def _outside_any_test(run: Callable[[], T]) -> T:
    if not hypothesis.currently_in_test_context():
        return run()
    # Inside the user's own test. Hypothesis refuses to nest runs, and keeps its state for each thread.
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(run).result()
