"""Lemmas that make a step easier. They are only proposals: the kernel proves each, and then the step from them."""

from proofcheck.review.lemmas.changed_parts import ChangedParts, changed_parts
from proofcheck.review.lemmas.continuations import continuations
from proofcheck.review.lemmas.logarithms import by_logarithms
from proofcheck.review.lemmas.ranges import likely_ranges
from proofcheck.review.lemmas.termwise import termwise

__all__ = ["ChangedParts", "by_logarithms", "changed_parts", "continuations", "likely_ranges", "termwise"]
