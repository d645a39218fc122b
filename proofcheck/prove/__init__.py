"""Untrusted search for certificates."""

from proofcheck.prove.chaining import by_transitivity
from proofcheck.prove.definedness.undefined import impossible_provisos, impossible_together
from proofcheck.prove.explain.outlining import Outline, outline
from proofcheck.prove.outcome import Proved
from proofcheck.prove.steps import Alarm, find_clash, prove
from proofcheck.prove.storing import replay, to_json

__all__ = [
    "Alarm",
    "Outline",
    "Proved",
    "by_transitivity",
    "find_clash",
    "impossible_provisos",
    "impossible_together",
    "outline",
    "prove",
    "replay",
    "to_json",
]
