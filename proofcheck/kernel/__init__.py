"""The trusted part: terms in normal form, the rules of inference, and `check`. Standard library only.

Read the core in this order: polynomials, algebra, binding, formulas, laws, rewriting, forms, rules. It names no
operation but those of the normal form itself. All others are in `theories`, with their laws.
"""

from proofcheck.kernel.polynomials import Rejected
from proofcheck.kernel.rules import Certificate, Theorem, check
from proofcheck.kernel.theories import make

__all__ = ["Certificate", "Rejected", "Theorem", "check", "make"]
