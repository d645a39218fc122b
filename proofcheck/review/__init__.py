"""A referee's findings on a document as it stands."""

from proofcheck.review.findings import FINDINGS, Finding, Review, Use, summarise
from proofcheck.review.referee import review_paper
from proofcheck.review.run import review_files

__all__ = ["FINDINGS", "Finding", "Review", "Use", "review_files", "review_paper", "summarise"]
