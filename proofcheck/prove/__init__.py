"""Untrusted search for certificates."""

from proofcheck.prove.outcome import Proved
from proofcheck.prove.steps import find_clash, prove

__all__ = ["Proved", "find_clash", "prove"]
