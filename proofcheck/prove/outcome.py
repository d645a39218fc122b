"""What the rest of the product needs to know about a proof."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from proofcheck.claims.steps import Hypothesis, Step

if TYPE_CHECKING:
    from proofcheck.kernel import Certificate, Theorem


@dataclass(frozen=True, eq=False)
class Proved:
    """A step whose certificate the kernel accepted, and whose identities SymPy confirmed."""

    step: Step
    theorem: Theorem
    certificate: Certificate
    rules: tuple[str, ...]  # in words, the telling ones first: "triangle inequality", "algebra"
    hypotheses: tuple[Hypothesis, ...]  # used directly
    lemmas: tuple[Proved, ...]  # earlier steps used directly
    library: tuple[str, ...]  # classical results that it rests on, also through its lemmas
    provided: tuple[str, ...]  # LaTeX: where both sides are defined
