"""A verdict for each step of a document, from the prover and the refuter."""

from proofcheck.check.alarms import Faults
from proofcheck.check.cache import Cache
from proofcheck.check.diagnosis.edits import edit_at, parts_of, stem_of
from proofcheck.check.results import VERDICTS, Conclusion, DocumentResult, Part, StepResult, Support, summarise
from proofcheck.check.run import check_document, check_documents
from proofcheck.check.verdicts import Settings, Watch
from proofcheck.check.workers import Task, Workers, available_cores
from proofcheck.prove import Induction, Line

__all__ = [
    "VERDICTS",
    "Cache",
    "Conclusion",
    "DocumentResult",
    "Faults",
    "Induction",
    "Line",
    "Part",
    "Settings",
    "StepResult",
    "Support",
    "Task",
    "Watch",
    "Workers",
    "available_cores",
    "check_document",
    "check_documents",
    "edit_at",
    "parts_of",
    "stem_of",
    "summarise",
]
