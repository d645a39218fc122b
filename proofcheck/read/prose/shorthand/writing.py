"""All the rewritings, in their order."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from proofcheck.read.glyphs.glyph import Glyph, Glyphs
from proofcheck.read.grammar.sort_hints import SortHints
from proofcheck.read.prose.shorthand.comparators import iterated_letters, with_primed_comparators
from proofcheck.read.prose.shorthand.events import with_plain_events
from proofcheck.read.prose.shorthand.functions import composes_maps, with_bracketed_arguments, with_powers_of_values
from proofcheck.read.prose.shorthand.integrals import with_plain_integrals
from proofcheck.read.prose.shorthand.norms import hilbert_space_of, without_space
from proofcheck.read.prose.shorthand.operations import with_operations
from proofcheck.read.prose.shorthand.rows import at_all_depths
from proofcheck.read.prose.shorthand.sums import Ranges, with_whole_summands


class Shorthand:
    """That of formulas which are read together. `own` are the sides of the steps among them."""

    def __init__(
        self, formulas: Sequence[Glyphs], own: Sequence[Glyphs], hints: SortHints, sorts: Mapping[str, str]
    ) -> None:
        self._ranges, self._space = Ranges(formulas, own), hilbert_space_of(formulas)
        self._hints, self._sorts, self._iterated = hints, sorts, iterated_letters(formulas)
        self._has_powers = not composes_maps(formulas)

    def written_out(self, side: Glyphs) -> list[Glyph]:
        row = at_all_depths(without_space(side, self._space), with_plain_events)
        row = at_all_depths(row, self._ranges.written_out)
        row = with_operations(at_all_depths(row, with_whole_summands), self._hints, self._sorts)
        row = at_all_depths(row, with_powers_of_values) if self._has_powers else row
        row = with_primed_comparators(row, self._iterated)
        return at_all_depths(at_all_depths(row, with_plain_integrals), with_bracketed_arguments)
