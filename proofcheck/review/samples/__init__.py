"""Random values that meet a step's hypotheses, on which many variants of the step are tried quickly.

Nothing here is trusted: it only says what is worth a search, and which edits and conditions are worth a proof.
"""

from proofcheck.review.samples.constraints import presupposed
from proofcheck.review.samples.screening import Outcome, Samples, samples_of, screened

__all__ = ["Outcome", "Samples", "presupposed", "samples_of", "screened"]
