"""Whether the δ_ij of a document is Kronecker's, and no perturbation, rounding error or distance."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, split_at_relations, texts
from proofcheck.read.prose.sentences import Sentence

KRONECKER = "Kronecker's delta"  # the note on such a glyph
_INDICES = v.words(r"i j k l m n \ell")
_NAMED = re.compile(r"Kronecker('s)?[ -](delta|symbol|\$)", re.IGNORECASE)
_OTHER_MEANING = re.compile(r"perturb|round(ing|-?off)|distance|dissimilar|deviation|\bgaps?\b|\bslack", re.IGNORECASE)


def indices_of_delta(glyph: Glyph) -> list[Glyph]:
    """Two different letters, or else none."""
    indices = [each for each in glyph.subscript or () if each.text != ","]
    is_pair = len(indices) == len({*texts(indices)}) == 2 and {*texts(indices)} <= _INDICES
    return indices if glyph.text == r"\delta" and is_pair and not glyph.superscripts else []


def delta_is_kroneckers(formulas: Iterable[Glyphs], sentences: Sequence[Sentence]) -> bool:
    """If the text says so, or says nothing else of it."""
    if any(_NAMED.search(sentence.words) for sentence in sentences):
        return True
    for sentence in sentences:
        if any(_opens_with_delta(formula.glyphs) for formula in sentence.formulas):
            return False
        if sentence.displays and _OTHER_MEANING.search(sentence.words):
            return False
    return not any(map(_gives_a_size, formulas))


def _opens_with_delta(row: Glyphs) -> bool:
    return any(map(indices_of_delta, row[:1]))


def _gives_a_size(formula: Glyphs) -> bool:
    """Whether it defines or bounds δ_ij, or has it as a relative error."""
    glyphs, (sides, relations) = list(every_glyph(formula)), split_at_relations(formula)
    before = (texts(glyphs[max(0, i - 2) : i]) for i, glyph in enumerate(glyphs) if indices_of_delta(glyph))
    is_alone = [len(side) == 1 and _opens_with_delta(side) for side in sides]
    is_defined = bool(relations) and (is_alone[0] or (any(is_alone) and {*texts(relations)} != {"="}))
    return is_defined or any(each in (["1", "+"], ["=", "("], ["=", "["]) or each[-1:] == ["|"] for each in before)
