"""Sets, suprema and minimisers."""

from types import ModuleType

THEORIES: tuple[ModuleType, ...] = ()
