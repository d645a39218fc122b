"""Untrusted search for certificates."""

from proofcheck.prove.outcome import Proved
from proofcheck.prove.outlining import Outline, outline
from proofcheck.prove.steps import find_clash, prove
from proofcheck.prove.storing import replay, to_json

__all__ = ["Outline", "Proved", "find_clash", "outline", "prove", "replay", "to_json"]
