"""A subject whose terms need worlds or drawings of their own has a module here, with a `SUBJECT`.

The tests of laws and operations still run on everything that the kernel has. A subject only says how.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from pkgutil import iter_modules
from types import ModuleType

from ..worlds import World


@dataclass(frozen=True)
class Subject:
    theories: tuple[ModuleType, ...] = ()  # its laws and operations are those that these define
    world: type[World] = World
    drawings: dict[str, tuple] = field(default_factory=dict)  # as in instances.py
    unseen: dict[str, set[int]] = field(default_factory=dict)  # as in test_laws.py
    loosely_drawn: tuple[str, ...] = ()  # likewise
    uses: dict[str, Callable] = field(default_factory=dict)  # for an operation, from a drawing to a `Written` use
    unlisted: tuple[str, ...] = ()  # operations that the table of operators does not have
    expanded: tuple[str, ...] = ()  # names in the table that are gone before they reach the kernel
    # For an operator that has no value on single numbers, by name: the test that it is lowered rightly.
    lowering_tests: dict[str, Callable] = field(default_factory=dict)


@cache
def subjects():
    return tuple(import_module(f"{__name__}.{module.name}").SUBJECT for module in iter_modules(__path__))


def subject_of(function):
    """That of the theory which defines a law's statement or an operation's `build`."""
    owners = (each for each in subjects() if any(theory.__name__ == function.__module__ for theory in each.theories))
    return next(owners, Subject())
