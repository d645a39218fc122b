"""Documents, macros, directives and expressions, read as steps that keep their places."""

from proofcheck.read.context.starter import starter_context
from proofcheck.read.documents import read_document, read_expression, read_step, read_text
from proofcheck.read.files.parts import documents_in
from proofcheck.read.files.project import SUFFIXES

__all__ = ["SUFFIXES", "documents_in", "read_document", "read_expression", "read_step", "read_text", "starter_context"]
