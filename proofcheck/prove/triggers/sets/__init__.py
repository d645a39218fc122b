"""Triggers for sets, suprema and minimisers."""

from types import ModuleType

MODULES: tuple[ModuleType, ...] = ()
