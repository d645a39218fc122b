"""Tactics for sine and cosine, factorials and binomial coefficients, and for sums that have a closed form."""

from proofcheck.prove.tactics.combinators import first, reduced
from proofcheck.prove.tactics.direct import MEDIUM_LP, SMALL_LP
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.tactics.logarithms import LogarithmsOfProducts
from proofcheck.prove.tactics.special.closed_forms import ByPartialSums, ClosedForms
from proofcheck.prove.tactics.special.identities import Cleared, curved, if_special, rewritten, unfolded

_CLEARED = first(rewritten, Cleared(rewritten), reduced(Cleared(rewritten)))
_IDENTITY = first(_CLEARED, if_special(unfolded(_CLEARED)))
_CLOSED = ClosedForms(_IDENTITY, first(_IDENTITY, SMALL_LP))

FIRST = if_special(first(_IDENTITY, LogarithmsOfProducts(SMALL_LP)))
EARLY = first(
    if_special(first(curved(SMALL_LP), unfolded(SMALL_LP), Induction(_IDENTITY))),
    _CLOSED,
    ByPartialSums(_CLOSED),
)
LATE = if_special(first(unfolded(first(MEDIUM_LP, curved(MEDIUM_LP))), unfolded(Induction(first(SMALL_LP, MEDIUM_LP)))))
