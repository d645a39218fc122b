"""Expectations and events.

A random quantity is a function of an outcome, and every scalar stands for an outcome. `mean` averages over the
outcomes, under a distribution that a scalar stands for. A σ-algebra is a random quantity that generates it, and to
condition on it is to take the regular conditional distribution at an outcome.

Every term has a mean here, and means are linear and monotone with no side condition. That is exactly true on a finite
space. On any other space each law holds where its expectations exist,
once a null set is left out. A proof may form an expectation that its step and hypotheses do not mention, and that one
need not exist. A proof uses finitely many of those that they do mention, and by Richter's theorem some finite space
inside any set of full measure gives these the same values. The argument has one gap: a hypothesis on expectations that
holds for all real u must not be used at a u that is itself an expectation which fails to exist. The prover takes such
values only from the expectations that are mentioned and from those of their parts.
"""

from types import ModuleType

from proofcheck.kernel.theories.probability import conditioning, events, means

THEORIES: tuple[ModuleType, ...] = (means, conditioning, events)
