"""Untrusted search for certificates."""

from proofcheck.prove.chaining import by_transitivity
from proofcheck.prove.definedness.implied import provisos_left
from proofcheck.prove.definedness.undefined import impossible_provisos, impossible_together
from proofcheck.prove.explain.inductions import Induction
from proofcheck.prove.explain.jumps import Line
from proofcheck.prove.explain.outlining import Outline, outline
from proofcheck.prove.needs import Need
from proofcheck.prove.outcome import Alarm, Proved
from proofcheck.prove.search import LONG_SEARCH, SHORT_SEARCH, Paused, Search, Stuck, find_clash, prove
from proofcheck.prove.storing import replay, to_json

__all__ = [
    "LONG_SEARCH",
    "SHORT_SEARCH",
    "Alarm",
    "Induction",
    "Line",
    "Need",
    "Outline",
    "Paused",
    "Proved",
    "Search",
    "Stuck",
    "by_transitivity",
    "find_clash",
    "impossible_provisos",
    "impossible_together",
    "outline",
    "prove",
    "provisos_left",
    "replay",
    "to_json",
]
