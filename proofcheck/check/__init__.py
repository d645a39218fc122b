"""A verdict for each step of a document, from the prover and the refuter."""

from proofcheck.check.cache import Cache
from proofcheck.check.results import VERDICTS, Conclusion, DocumentResult, StepResult, Support, summarise
from proofcheck.check.run import check_document, check_documents
from proofcheck.check.verdicts import Settings

__all__ = [
    "VERDICTS",
    "Cache",
    "Conclusion",
    "DocumentResult",
    "Settings",
    "StepResult",
    "Support",
    "check_document",
    "check_documents",
    "summarise",
]
