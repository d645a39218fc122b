"""A chain's conclusion by transitivity. It takes no search: the certificate adds up the theorems of the links."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from proofcheck.certify.acceptance import accept_chain
from proofcheck.certify.lowering import Unsupported
from proofcheck.certify.premises import statement_of
from proofcheck.claims.steps import Step
from proofcheck.kernel import Rejected
from proofcheck.kernel.formulas import FALSE, Relation
from proofcheck.prove.facts.fact import Fact, assume, by, combine
from proofcheck.prove.outcome import Proved, alarm_if_rejected


def by_transitivity(whole: Step, links: Sequence[Proved]) -> tuple[str, ...] | None:
    """None unless the kernel accepts it. Otherwise the provisos that it needs beyond those of its own two sides."""
    with suppress(Unsupported, Rejected):  # the links need not add up: an O term means something else in each
        facts = [by("lemma", link.theorem, (), given=[*map(assume, link.theorem.hypotheses)]) for link in links]
        fact = _added_up(statement_of(whole).claim, facts, is_rising=whole.op[0] == "<")
        with alarm_if_rejected("the kernel rejected the certificate of a chain's conclusion"):
            return accept_chain(whole, fact.certificate, [(link.step, link.theorem) for link in links])
    return None


def _added_up(claim: Relation, links: Sequence[Fact], *, is_rising: bool) -> Fact:
    if claim.op != "!=":
        # An equation says that its left side minus its right side is 0.
        return combine(claim, *((-1 if is_rising and link.relation.op == "=" else 1, link) for link in links))
    unequal = next((link for link in links if link.relation.op == "!="), links[0])
    others = [(-1, link) for link in links if link is not unequal]
    equal = combine(unequal.relation.negation, (1, assume(claim.negation)), *others)
    no_norm = by("decomposition", "2", unequal.poly, (), given=[equal])
    some_norm = by("definiteness", "2", unequal.poly, given=[unequal])
    return by("contradiction", claim, given=[combine(FALSE, (1, no_norm), (1, some_norm))])
