"""Expectations and events."""

from types import ModuleType

THEORIES: tuple[ModuleType, ...] = ()
