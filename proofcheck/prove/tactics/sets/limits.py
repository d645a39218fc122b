"""Facts about every small step, and what is left of them as the step tends to 0."""

from __future__ import annotations

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Relation, non_negative, positive
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, quotient
from proofcheck.prove.facts.fact import Fact, assume, by, combine, product
from proofcheck.prove.triggers.sets.shapes import affine

STEP = Name("small step")
SMALL_STEP = (*positive(t.apply(STEP)), *non_negative(-t.apply(STEP) + 1))


def at_no_step(fact: Fact) -> Fact | None:
    """a ≥ 0, from a + bt ≥ 0."""
    if STEP not in fact.poly.free:
        line: tuple[Poly, Poly] | None = Poly.of(0), fact.poly
    else:
        line = affine(fact.poly, STEP)
    if line is None:
        return None
    slope, limit = line
    return by("small_steps", STEP, limit, slope, given=[by("generalise", (STEP,), SMALL_STEP, given=[fact])])


def per_step(fact: Fact) -> Fact | None:
    """p ≥ 0, from tp ≥ 0."""
    step = t.apply(STEP)
    (atom,) = step.atoms()
    parts = ((quotient(monomial, ((atom, 1),)), c) for (monomial, _), c in fact.poly.terms.items())
    claim = Relation(Poly(SCALAR, (((rest, ()), c) for rest, c in parts if rest is not None)), ">=")
    if claim.poly * step != fact.poly:
        return None
    absurd = combine(FALSE, (1, product([assume(claim.negation), assume(SMALL_STEP[0])])), (1, fact))
    return by("contradiction", claim, given=[absurd])
