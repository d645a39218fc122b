"""Triggers for expectations and events."""

from types import ModuleType

MODULES: tuple[ModuleType, ...] = ()
