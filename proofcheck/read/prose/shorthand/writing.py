"""All the rewritings, in their order."""

from __future__ import annotations

from collections.abc import Sequence

from proofcheck.read.glyphs.glyph import Glyph, Glyphs
from proofcheck.read.grammar.sort_hints import SortHints
from proofcheck.read.prose.notation.nested_means import has_nested_means, with_joint_means
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.shorthand.comparators import iterated_letters, with_primed_comparators
from proofcheck.read.prose.shorthand.events import with_plain_events
from proofcheck.read.prose.shorthand.functions import composes_maps, with_bracketed_arguments, with_powers_of_values
from proofcheck.read.prose.shorthand.integrals import with_plain_integrals
from proofcheck.read.prose.shorthand.norms import hilbert_space_of, without_space
from proofcheck.read.prose.shorthand.operations import with_operations
from proofcheck.read.prose.shorthand.rows import at_all_depths
from proofcheck.read.prose.shorthand.sums import Ranges, with_whole_summands


class Shorthand:
    """That of formulas which are read together. `own` are the sides of the passage's steps among them."""

    def __init__(self, formulas: Sequence[Glyphs], own: Sequence[Glyphs], hints: SortHints, passage: Passage) -> None:
        self._ranges, self._space = Ranges(formulas, own, passage), hilbert_space_of(formulas)
        self._hints, self._passage, self._iterated = hints, passage, iterated_letters(formulas)
        self._has_powers, self._has_nested_means = (
            not composes_maps(formulas, passage.remarks),
            has_nested_means(formulas),
        )

    def written_out(self, side: Glyphs) -> list[Glyph]:
        row = without_space(side if self._has_nested_means else with_joint_means(side), self._space)
        row = at_all_depths(row, lambda each: with_plain_events(each, self._passage.from_zero))
        row = at_all_depths(at_all_depths(row, self._ranges.written_out), with_whole_summands)
        row = with_primed_comparators(with_operations(row, self._hints, self._passage.sorts), self._iterated)
        row = at_all_depths(row, with_powers_of_values) if self._has_powers else row
        return at_all_depths(at_all_depths(row, with_plain_integrals), with_bracketed_arguments)
