"""The trusted part: terms in normal form, the rules of inference, and `check`. Standard library only.

Read it in this order: polynomials, terms, formulas, rewriting, axioms, library, spectral, forms, rules.
"""

from proofcheck.kernel.polynomials import Rejected
from proofcheck.kernel.rules import Certificate, Theorem, check

__all__ = ["Certificate", "Rejected", "Theorem", "check"]
