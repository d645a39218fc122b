r"""A list on one side, as in `\|x\|, \|y\| \le R`: one step, which holds if it holds for each item."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from proofcheck.claims.steps import Step
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, split
from proofcheck.read.layout.links import Link

_MAX_ITEMS = 8
_ORDERS = (r"\le", "<", r"\ge", ">")


def links_for_each(link: Link) -> list[Link]:
    """One for each item. There are none if no side is a list, or if the list may mean something else."""
    left, right = split(link.left, ","), split(link.right, ",")
    # `x = 1, 2` means one of them, and a list in the middle of a chain may be the end of one statement.
    if len(left) > 1 and len(right) == 1 and link.opens_chain and link.relation.text in v.RELATIONS:
        return [replace(link, left=item) for item in left] if _is_list(left) else []
    if len(right) > 1 and len(left) == 1 and link is link.chain.links[-1] and link.relation.text in _ORDERS:
        return [replace(link, right=item) for item in right] if _is_list(right) else []
    return []


def _is_list(items: list[list[Glyph]]) -> bool:
    if not all(items) or len(items) > _MAX_ITEMS:
        return False
    return not any(before[-1].text in v.DIGITS and after[0].text in v.DIGITS for before, after in pairwise(items))


def joined(link: Link, steps: Sequence[Step]) -> Step | None:
    """The steps of the items as the cases of one. None if one of them has no reading at all."""
    opaque = [step.opaque or step for step in steps]
    if any(step.unread or step.ambiguity for step in opaque):
        return None
    doubt = _doubt(link)
    version = _as_cases(opaque, "it has a term with no reading") if any(step.opaque for step in steps) else None
    unread = next((step for step in steps if step.unread), None)
    whole = replace(unread, cases=()) if unread else _as_cases(steps, doubt)
    lhs, rhs = dict.fromkeys(step.lhs for step in steps), dict.fromkeys(step.rhs for step in steps)
    return replace(whole, opaque=version, lhs=", ".join(lhs), rhs=", ".join(rhs))


def _doubt(link: Link) -> str:
    if link.relation.text == "=":
        return "its left side was read as a list of equal things, and may be a tuple"
    is_bound = all(len(item) == 1 for item in split(link.left, ",")) and len(link.right) == 1
    return r"it may be a condition: if so, say it with \text{if }" if is_bound and link.left[0].order > 1 else ""


def _as_cases(steps: Sequence[Step], doubt: str) -> Step:
    first, *cases = (replace(case, cases=(), opaque=None) for step in steps for case in (step, *step.cases))
    whole = replace(
        first,
        cases=tuple(cases),
        narrowest=tuple(case for step in steps for case in step.narrowest),
        opaque_terms=tuple(dict.fromkeys(term for step in steps for term in step.opaque_terms)),
    )
    return whole.with_doubt(doubt) if doubt else whole
