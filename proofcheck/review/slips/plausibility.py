"""Whether an edit under which a step holds undoes a slip, and does not make the step trivial or another one."""

from __future__ import annotations

import re
from collections import Counter
from itertools import combinations, permutations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import SIGNED, is_mean, varies_with
from proofcheck.claims.optimisers import has_optimiser
from proofcheck.claims.statements import Property, names_of, terms_of
from proofcheck.claims.steps import Step
from proofcheck.operators.sorts import SCALAR
from proofcheck.review.contexts import assuming, only
from proofcheck.review.differences import are_alike, values_in, without_common_terms
from proofcheck.review.samples import Samples, samples_of, screened
from proofcheck.review.slips.edits import Mending

_MAX_TERMS = 8
_ORTHOGONAL = re.compile(r"(\\[a-z]+\{)?[OPQRUVW]\}?(_|$)")


def is_plausible(edit: Mending, step: Step, samples: Samples) -> bool:
    relation = edit.relation
    assert step.relation is not None
    # To rename the last mention of a name, or to make a side vanish, may undo a substitution that was meant.
    keeps_names = _spellings(step.relation) <= _spellings(relation) and (all(map(values_in, relation.operands)))
    # A substitution is made all through a side, so one that has both spellings has lost a script.
    if edit.side is not None and all(map(values_in, relation.operands)):
        keeps_names |= _spellings(relation.operands[edit.side]) <= _spellings(step.relation.operands[edit.side])
    if are_alike(relation.lhs, relation.rhs) or (edit.kind == "symbol" and not keeps_names):
        return False
    if (
        n.latex(relation.lhs) + n.latex(relation.rhs) == n.latex(step.relation.lhs) + n.latex(step.relation.rhs)
        and edit.side is not None
    ):
        return False  # it only puts a free index for a bound one of the same letter
    if _idle_binders(relation) > _idle_binders(step.relation):
        return False
    if _cancelling(relation) > _cancelling(step.relation) and not _adds_and_subtracts(edit, step.relation):
        return False
    # What is known of one index or name, the text may well have shown of another.
    stated = (h.statement for h in step.context.hypotheses if isinstance(h.statement, n.Relation))
    if edit.kind in ("index", "symbol") and any(each.lhs == relation.lhs != step.relation.lhs for each in stated):
        return False
    if relation.op != "=" and _is_probability(step.relation.lhs) and _says_nothing_new(relation, step, samples):
        return False
    if edit.kind == "quotient" and _is_probability(step.relation.lhs) and _roots(relation) > _roots(step.relation):
        return False  # a count is at least its root
    if edit.kind == "power" and _has_high_moment(step.relation):
        return False
    if edit.kind in ("quotient", "power") and _may_be_orthogonal(step):
        return False
    if relation.op != "=" and edit.kind == "symbol" and any(a in b.addends for a, b in permutations(relation.operands)):
        return False
    # To put a bound in the place of a value is what such a step is for.
    if relation.op != "=" and edit.kind == "symbol" and not samples.share_broken(_reversed(relation)):
        return False
    if relation.op != "=" and edit.kind == "symbol" and _bounds_in(relation) > _bounds_in(step.relation):
        return False
    if relation.op != "=" and edit.kind == "symbol" and _only_scales(relation):
        return False
    may_equate = edit.kind in ("index", "symbol", "transpose") or (edit.kind == "power" and relation.lhs.sort != SCALAR)
    if may_equate and _equal_terms(relation, samples) > _equal_terms(step.relation, samples):
        return False
    if edit.kind == "transpose" and _may_be_symmetric(step):
        return False
    # Any term can be given a sign by squaring it.
    is_squared = edit.kind == "power" and (relation.op != "=" or has_optimiser(relation))
    if is_squared and any(samples.share_broken(base >= 0) for base in _bases(relation) - _bases(step.relation)):
        return False
    if relation.op == "=":
        return "factor" not in edit.kind or all(map(values_in, step.relation.operands))  # a number may have a unit
    # A term that is carried over unchanged is hardly the slip.
    if edit.kind in ("index", "symbol") and _changed_terms(relation) > _changed_terms(step.relation):
        return False
    # To bound a value by something that holds it says nothing.
    if _shared_values(relation) and not _shared_values(step.relation):
        return False
    if edit.side is None:
        # A bound by a number turns round with a sign, and the signs here are guesses.
        text = only(step, (h for h in step.context.hypotheses if h.place))
        return all(map(values_in, relation.operands)) or samples_of(text).screen(relation) == "holds"
    # A new name on the right may stand for a part of the left side.
    said = {name for h in step.context.hypotheses if h.place for name in names_of(h.statement)}
    left, right = ({name for name in n.names_in(side) if not n.is_whole(name)} for side in relation.operands)
    if left - right and right - left - said:
        return False
    return samples.is_tight(relation) and samples.is_tight(without_common_terms(relation))


def _has_high_moment(relation: n.Relation) -> bool:
    """A third or a fourth one depends on the law, which the samples do not have."""
    powers = (part for mean in n.walk(relation) if is_mean(mean) for part in n.walk(mean) if part.operator is ops.POWER)
    return any(isinstance(each.exponent, n.Number) and each.exponent.value > 2 for each in powers)


def _roots(relation: n.Relation) -> int:
    means = (part for part in n.walk(relation) if is_mean(part))
    return sum(part.operator is ops.SQRT for mean in means for part in n.walk(mean))


def _is_probability(side: n.Term) -> bool:
    return any(part.is_event for part in side.operands)


def _says_nothing_new(bound: n.Relation, step: Step, samples: Samples) -> bool:
    """Whether it no longer bounds a probability, or does so by 1 or as the text has. A second bound is sharper."""
    low, high = bound.operands if "<" in bound.op else bound.operands[::-1]
    stated = (h.statement for h in step.context.hypotheses if isinstance(h.statement, n.Relation))
    earlier = (each.rhs for each in stated if each.lhs == low and "<" in each.op)
    return not _is_probability(bound.lhs) or any(
        samples.screen(each) == "holds" for each in (high >= 1, *(n.Relation(high, "=", e) for e in earlier))
    )


def _may_be_orthogonal(step: Step) -> bool:
    """Whether it holds if a matrix that stands beside its transpose, and has a usual letter, is orthogonal."""
    assert step.relation is not None
    transposed = {part.operand for part in n.walk(step.relation) if part.operator is ops.TRANSPOSE}
    matrices = (each for each in transposed if each.sort.is_square and _ORTHOGONAL.match(n.latex(each)))
    return any(screened(assuming(step, [Property("orthogonal", (each,))])) == "holds" for each in matrices)


def _adds_and_subtracts(edit: Mending, step: n.Relation) -> bool:
    """Whether the right side brings in the term whose sign is changed. Nobody does that with a term that is 0."""
    changed = Counter(step.rhs.addends) - Counter(edit.relation.rhs.addends)
    return step.op == "=" and edit.kind == "sign" and any(values_in(each) - values_in(step.lhs) for each in changed)


def _only_scales(bound: n.Relation) -> bool:
    """Whether it only gives one term a further factor. The step compared two things, with that constant."""
    old, new = without_common_terms(bound).operands
    return len(old.addends) == len(new.addends) == 1 and bool(values_in(old)) and values_in(old) < values_in(new)


def _reversed(inequality: n.Relation) -> n.Relation:
    return n.Relation(inequality.rhs, inequality.op, inequality.lhs)


def _bounds_in(relation: n.Relation) -> int:
    """How often it has a name such as x_max."""
    return sum(isinstance(part, n.Symbol) and bool(re.search("max|min", part.name)) for part in n.walk(relation))


def _equal_terms(relation: n.Relation, samples: Samples) -> int:
    """How many pairs of terms in one sum have the same value. To collect two terms is to say that they do."""
    sums = (part for part in n.walk(relation) if part.operator is ops.ADD)
    own = (each for each in sums if n.names_in(each).keys() <= n.names_in(relation).keys())
    pairs = (pair for each in own for pair in combinations(each.addends[:_MAX_TERMS], 2))
    return sum(samples.screen(n.Relation(a, "=", b)) == "holds" for a, b in pairs)


def _changed_terms(relation: n.Relation) -> int:
    return sum(len(side.addends) for side in without_common_terms(relation).operands)


def _may_be_symmetric(step: Step) -> bool:
    """Whether it holds if one matrix is symmetric, and neither it nor the text transposes that one."""
    assert step.relation is not None
    terms = [*step.relation.operands, *(term for h in step.context.hypotheses for term in terms_of(h.statement))]
    transposed = {part.operand for term in terms for part in n.walk(term) if part.operator is ops.TRANSPOSE}
    matrices = (each for each in values_in(step.relation) - transposed if each.sort.is_square)
    return any(screened(assuming(step, [Property("symmetric", (each,))])) == "holds" for each in matrices)


def _shared_values(relation: n.Relation) -> set[n.Term]:
    return values_in(relation.lhs) & values_in(relation.rhs)


def _bases(relation: n.Relation) -> set[n.Term]:
    return {part.operand for part in n.walk(relation) if part.operator is ops.POWER and part.sort.is_scalar}


def _spellings(node: n.Term | n.Relation) -> set[str]:
    return {name.name.lower() for name in n.names_in(node) if not n.is_whole(name)}


def _cancelling(relation: n.Relation) -> int:
    """How many terms stand in one sum with their own negatives, or are divided by themselves."""
    sums = (part.addends for part in n.walk(relation) if part.operator is ops.ADD)
    quotients = (part.operands for part in n.walk(relation) if part.operator is ops.DIVIDE)
    return sum(not {*top.factors}.isdisjoint(bottom.factors) for top, bottom in quotients) + sum(
        term.operator is ops.NEGATE and term.operand in terms for terms in sums for term in terms
    )


def _idle_binders(relation: n.Relation) -> int:
    """How many bind a variable that their body does not mention."""
    parts = list(n.walk(relation))
    binders: list[tuple[n.Term, tuple[n.Term, ...]]] = [
        (part.body, (part.variable,)) for part in parts if isinstance(part, n.Bind)
    ]
    binders += [(part.operand, part.operands[2:]) for part in parts if part.operator in SIGNED and part.operands[2:]]
    return sum(not any(varies_with(name, variables) for name in n.names_in(body)) for body, variables in binders)
