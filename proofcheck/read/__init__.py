"""Documents, macros, directives and expressions, read as steps that keep their places."""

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
from proofcheck.read.draft.drafting import Draft
from proofcheck.read.editing.additions import condition_splices, directive_splices
from proofcheck.read.editing.sides import relation_splices, side_splices
from proofcheck.read.editing.splices import Splice, extent_of, spliced
from proofcheck.read.files.parts import documents_in
from proofcheck.read.files.project import SUFFIXES
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.layout.links import Chain, Link
from proofcheck.read.notation import Notation
from proofcheck.read.prose.assertions import Assertion
from proofcheck.read.prose.cautions import MISSHAPEN
from proofcheck.read.prose.displays import macros_in
from proofcheck.read.prose.hypotheses import AtOneIndex
from proofcheck.read.prose.passages import Paper, Passage
from proofcheck.read.prose.relevance import bearing_on
from proofcheck.read.prose.together import Reading, read_together
from proofcheck.read.source import Token, with_buffers
from proofcheck.read.steps.lists import links_for_each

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
    "condition_splices",
    "directive_splices",
    "documents_in",
    "extent_of",
    "links_for_each",
    "macros_in",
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
