"""Documents, macros, directives and expressions, read as steps that keep their places."""

from importlib import import_module
from typing import TYPE_CHECKING

from proofcheck.read.context.starter import starter_context
from proofcheck.read.documents import (
    Manuscript,
    read_document,
    read_draft,
    read_expression,
    read_manuscript,
    read_notation,
    read_paper,
    read_step,
    read_text,
)
from proofcheck.read.files.parts import documents_in
from proofcheck.read.files.project import SUFFIXES
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.layout.links import Chain, Link
from proofcheck.read.notation import Notation
from proofcheck.read.source import Token, with_buffers
from proofcheck.read.steps.lists import links_for_each

if TYPE_CHECKING:
    from proofcheck.read.draft.drafting import Draft
    from proofcheck.read.editing.additions import condition_splices, directive_splices
    from proofcheck.read.editing.sides import relation_splices, side_splices
    from proofcheck.read.editing.splices import Splice, extent_of, spliced
    from proofcheck.read.prose.assertions import Assertion
    from proofcheck.read.prose.displays import macros_in
    from proofcheck.read.prose.hypotheses import AtOneIndex
    from proofcheck.read.prose.passages import Paper, Passage
    from proofcheck.read.prose.relevance import bearing_on
    from proofcheck.read.prose.shapes.misfits import MISSHAPEN
    from proofcheck.read.prose.subjects.concavity import concave, only_negates
    from proofcheck.read.prose.together import Reading, read_together

__all__ = [
    "MISSHAPEN",
    "SUFFIXES",
    "Assertion",
    "AtOneIndex",
    "Chain",
    "Draft",
    "Glyph",
    "Link",
    "Manuscript",
    "Notation",
    "Paper",
    "Passage",
    "Reading",
    "Splice",
    "Token",
    "bearing_on",
    "concave",
    "condition_splices",
    "directive_splices",
    "documents_in",
    "extent_of",
    "links_for_each",
    "macros_in",
    "only_negates",
    "read_document",
    "read_draft",
    "read_expression",
    "read_manuscript",
    "read_notation",
    "read_paper",
    "read_step",
    "read_text",
    "read_together",
    "relation_splices",
    "side_splices",
    "spliced",
    "starter_context",
    "with_buffers",
]
# `check` needs none of these, so each is imported at its first use.
_LATE = {
    "draft.drafting": ("Draft",),
    "editing.additions": ("condition_splices", "directive_splices"),
    "editing.sides": ("relation_splices", "side_splices"),
    "editing.splices": ("Splice", "extent_of", "spliced"),
    "prose.assertions": ("Assertion",),
    "prose.displays": ("macros_in",),
    "prose.hypotheses": ("AtOneIndex",),
    "prose.passages": ("Paper", "Passage"),
    "prose.relevance": ("bearing_on",),
    "prose.shapes.misfits": ("MISSHAPEN",),
    "prose.subjects.concavity": ("concave", "only_negates"),
    "prose.together": ("Reading", "read_together"),
}

if not TYPE_CHECKING:  # or any misspelled name would pass

    def __getattr__(name: str) -> object:
        for module, names in _LATE.items():
            if name in names:
                return getattr(import_module(f"{__name__}.{module}"), name)
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
