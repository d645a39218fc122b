"""Documents, macros, directives and expressions, read as steps that keep their places."""

from proofcheck.read.context.starter import starter_context
from proofcheck.read.documents import (
    read_document,
    read_draft,
    read_expression,
    read_notation,
    read_paper,
    read_step,
    read_text,
)
from proofcheck.read.draft.drafting import Draft
from proofcheck.read.files.parts import documents_in
from proofcheck.read.files.project import SUFFIXES
from proofcheck.read.layout.links import Link
from proofcheck.read.notation import Notation
from proofcheck.read.prose.assertions import Assertion
from proofcheck.read.prose.displays import macros_in
from proofcheck.read.prose.hypotheses import AtOneIndex
from proofcheck.read.prose.passages import Paper, Passage
from proofcheck.read.prose.relevance import bearing_on
from proofcheck.read.prose.together import Reading, read_together
from proofcheck.read.steps.lists import links_for_each

__all__ = [
    "SUFFIXES",
    "Assertion",
    "AtOneIndex",
    "Draft",
    "Link",
    "Notation",
    "Paper",
    "Passage",
    "Reading",
    "bearing_on",
    "documents_in",
    "links_for_each",
    "macros_in",
    "read_document",
    "read_draft",
    "read_expression",
    "read_notation",
    "read_paper",
    "read_step",
    "read_text",
    "read_together",
    "starter_context",
]
