"""Why a step that fails on samples may be right all the same."""

from __future__ import annotations

import re
from fractions import Fraction

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INTEGRAL, TOTAL, has_average
from proofcheck.claims.statements import terms_of
from proofcheck.claims.steps import Step
from proofcheck.review.contexts import defined_by
from proofcheck.review.differences import values_in
from proofcheck.review.samples import samples_of

_COUNTS = tuple("ktnmdKTN")
_LARGE = 20
_GENERIC = (n.Symbol("C"), n.Symbol("C'"))


def may_be_right(step: Step) -> bool:
    """Whether it fails only through rounding, its logarithms' base, a generic constant or a made-up distribution."""
    assert step.relation is not None
    relation, samples = step.relation, samples_of(step)
    parts = list(n.walk(relation))
    # A tail bound rests on a distribution or on a cited result, unless it goes on from one on the same event.
    is_tail_bound = any(part.is_event for part in parts) and not all(map(has_average, relation.operands))
    statements = (*step.conditions, *(h.statement for h in step.context.hypotheses))
    known = (term for statement in statements for term in terms_of(statement))
    is_joint = any(part.operator is ops.INTERSECTION for part in parts)
    is_tail_bound &= is_joint or not any(part.is_event and part in parts for each in known for part in n.walk(each))
    if is_tail_bound or (has_average(relation) and samples.lacks_structure and step.op != "="):
        return True
    if _has_generic_constant(step) or _holds_eventually(step) or _holds_for_whole_turns(step):
        return True
    has_mass = any(part.operator in (INTEGRAL, TOTAL) for part in parts)
    is_evaluated = has_mass and step.op == "=" and not all(map(has_average, relation.operands))
    if is_evaluated or (step.op != "=" and _has_limits(parts)) or (has_mass and not values_in(relation)):
        return True
    logarithms = [part.operand for part in parts if part.operator is ops.LOG]
    if logarithms and n.Number("2") not in logarithms:
        left, right = (_in_bits(side) for side in relation.operands)
        if samples.screen(n.Relation(left, relation.op, right)) == "holds":
            return True
    if step.op != "=" or values_in(relation) or not relation.lhs.sort.is_scalar:
        return False
    is_near = abs(relation.lhs - relation.rhs) <= abs(relation.rhs) / 1000
    if re.fullmatch(r"-?[1-9]\d*000|-?\d+\.\d*0", n.latex(relation.rhs)) and samples.screen(is_near) == "holds":
        return True
    decimals = [len(n.latex(part).partition(".")[2]) for part in parts if isinstance(part, n.Number)]
    unit = n.as_term(Fraction(1, 10 ** max(decimals, default=0)))
    is_rounded = max(decimals, default=0) > 0 or (isinstance(relation.rhs, n.Number) and relation.rhs.value >= 100)
    return is_rounded and samples.screen(abs(relation.lhs - relation.rhs) <= unit * Fraction(11, 10)) == "holds"


def _has_generic_constant(step: Step) -> bool:
    """Whether it holds if the C on its right may differ from the one on its left."""
    assert step.relation is not None
    left, right = step.relation.operands
    constants = [each for each in _GENERIC if each in values_in(left) & values_in(right) and step.op != "="]
    free = (each for each in constants if all(defined_by(h.statement) != each for h in step.context.hypotheses))
    others = (n.substitute(right, {each: each * scale}) for each in free for scale in (100, Fraction(1, 100)))
    return any(samples_of(step).screen(n.Relation(left, step.relation.op, other)) == "holds" for other in others)


def _holds_eventually(step: Step) -> bool:
    """Whether it is a bound in one count alone, which holds once that is large."""
    assert step.relation is not None
    count, *others = values_in(step.relation) or [None]
    if step.op == "=" or others or not isinstance(count, n.Symbol) or count.name not in _COUNTS:
        return False
    left, right = (n.substitute(side, {count: count + _LARGE}) for side in step.relation.operands)
    return samples_of(step).screen(n.Relation(left, step.relation.op, right)) == "holds"


def _holds_for_whole_turns(step: Step) -> bool:
    """Whether it has an angle such as 2πn, and holds where such letters are whole numbers."""
    assert step.relation is not None
    angles = (part.operand for part in n.walk(step.relation) if part.operator in (ops.SIN, ops.COS))
    turns = (term for angle in angles for term in angle.addends if r"\pi" in n.latex(term))
    counts = {each for term in turns for each in values_in(term) if isinstance(each, n.Symbol) and each.name in "jklmn"}
    variants = (
        [n.substitute(side, dict.fromkeys(counts, n.as_term(i))) for side in step.relation.operands] for i in (2, 3)
    )
    return bool(counts) and all(
        samples_of(step).screen(n.Relation(a, step.relation.op, b)) == "holds" for a, b in variants
    )


def _has_limits(parts: list[n.Term]) -> bool:
    return any(part.operator is INTEGRAL and "^" in n.latex(part.operands[1]) for part in parts)


def _in_bits(term: n.Term) -> n.Term:
    parts = [part if part.is_whole else _in_bits(part) for part in term.operands]
    if not parts:
        return term
    rebuilt: n.Term = term.head(*parts) if isinstance(term, n.Apply) else term.func(*parts)
    return rebuilt / n.Call(ops.LOG, 2) if term.operator is ops.LOG else rebuilt
