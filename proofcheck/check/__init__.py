"""A verdict for each step of a document, from the prover and the refuter."""

from proofcheck.check.alarms import Faults
from proofcheck.check.cache.digests import Digests
from proofcheck.check.cache.store import Cache, Entries
from proofcheck.check.diagnosis.edits import edit_at, parts_of, stem_of
from proofcheck.check.results import VERDICTS, Conclusion, DocumentResult, Part, StepResult, Support, summarise
from proofcheck.check.run import check_document, check_documents
from proofcheck.check.verdicts import Settings
from proofcheck.check.workers import Task, Watch, Workers, available_cores, in_parts, jobs_for
from proofcheck.prove import Induction, Line

__all__ = [
    "VERDICTS",
    "Cache",
    "Conclusion",
    "Digests",
    "DocumentResult",
    "Entries",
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
    "in_parts",
    "jobs_for",
    "parts_of",
    "stem_of",
    "summarise",
]
