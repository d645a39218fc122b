"""A step with what its notation implies, subject by subject."""

from __future__ import annotations

from proofcheck.claims.steps import Step
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.calculus.facts import with_calculus
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.subjects.densities import with_densities, with_means_as_integrals
from proofcheck.read.prose.subjects.dimensions import with_dimension
from proofcheck.read.prose.subjects.entries import with_entries
from proofcheck.read.prose.subjects.finite_sets import with_finite_set
from proofcheck.read.prose.subjects.functions import with_special_functions
from proofcheck.read.prose.subjects.limits import with_limits_evaluated
from proofcheck.read.prose.subjects.partitions import with_partitions
from proofcheck.read.prose.subjects.random_names import with_random_names


def with_implications(step: Step, link: Link, passage: Passage) -> Step:
    step = with_calculus(with_special_functions(with_limits_evaluated(with_partitions(step))))
    step = with_densities(with_means_as_integrals(step, passage.random), " ".join(link.spelled), passage.remarks)
    step = with_entries(with_random_names(with_finite_set(step), passage.random), passage.remarks)
    return with_dimension(step, [*link.left, *link.right], passage.sizes)
