"""Triggers for expectations and events."""

from types import ModuleType

from proofcheck.prove.triggers.probability import dependence, equations, events, inequalities, instances, matrices

MODULES: tuple[ModuleType, ...] = (instances, dependence, equations, matrices, inequalities, events)
