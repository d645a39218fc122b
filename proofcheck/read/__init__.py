"""Documents, macros, directives and expressions, read as steps that keep their places."""

from proofcheck.read.documents import read_document, read_expression, read_text
from proofcheck.read.parts import documents_in
from proofcheck.read.project import SUFFIXES
from proofcheck.read.starter import starter_context

__all__ = ["SUFFIXES", "documents_in", "read_document", "read_expression", "read_text", "starter_context"]
