"""Whether a referee would write a condition down: it is short, and it is no false identity and not the step itself."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, EXPECTATIONS, INTEGRAL, TOTAL, has_average, is_mean
from proofcheck.claims.statements import Statement, names_of, relations_of
from proofcheck.claims.steps import Step
from proofcheck.review.contexts import defined_by
from proofcheck.review.differences import are_alike, bodies_of, size_of, values_in
from proofcheck.review.samples import samples_of

_MAX_LENGTH = 110  # of a condition, in characters
_FONTS = re.compile(r"\\(math[a-z]+|boldsymbol|vec|left|right)|[{} ]")
_TRACE, _DETERMINANT = ops.BY_KEY["trace"], ops.BY_KEY["det"]
_MEANS = (*EXPECTATIONS, *ops.AVERAGES, INTEGRAL, TOTAL, ops.SUM)


def repeats(condition: n.Relation, step: Step) -> bool:
    assert step.relation is not None
    sides = step.relation.operands
    return any(all(map(are_alike, condition.operands, each)) for each in (sides, sides[::-1]))


def is_natural(condition: n.Relation, step: Step) -> bool:
    assert step.relation is not None
    old, new = condition.operands
    is_naming = _names_a_factor(condition, step)
    if (
        _is_long(condition)
        or (5 * size_of(condition) > 4 * size_of(step.relation) and not is_naming)
        or any(side in step.relation.operands and values_in(side) for side in (old, new))
        or atoms_in(old) == atoms_in(new)
    ):
        return False
    values = values_in(condition)
    # Without a value that it leaves alone, the step is only this condition with numbers added.
    if values_in(step.relation) <= values and not (is_naming or has_average(step.relation)):
        return False
    if condition.op != "=":
        if values_in(old) == values_in(new):
            return False
        is_false = samples_of(step).share_broken(condition) == 1 and _is_determined(values, step)
        return not is_false and not _says_negative(condition)
    if old.operator in EXPECTATIONS and old.operand == new:
        return True  # it is not random
    if not has_two_values(condition):
        return _may_be_constant(*sorted((old, new), key=lambda side: not values_in(side)))
    is_identity = not has_average(condition) and values_in(old) == values_in(new)
    renames = _renames(old, new) or _relates_derivatives(values)
    is_inside = old in n.walk(new) or new in n.walk(old)
    ties = all(isinstance(each, n.Symbol) for each in values) and not any(map(_is_whole_value, (old, new)))
    is_moved = _means_around(old, step.relation) != _means_around(new, step.relation)
    return not (
        is_identity or renames or is_inside or (ties and not is_naming) or is_moved or _is_determined(values, step)
    )


def is_termwise_bound(bound: n.Relation) -> bool:
    """Of a relation between the terms of two sums. It says more than the step does."""
    old, new = bound.operands
    return bound.op != "=" and not _is_long(bound) and values_in(old) != values_in(new) and not _says_negative(bound)


def _is_long(condition: n.Relation) -> bool:
    """Or it has a derivative in our own notation, which its author would not know again."""
    return len(_FONTS.sub("", str(condition))) > _MAX_LENGTH or "u'" in str(condition)


def _names_a_factor(condition: n.Relation, step: Step) -> bool:
    """Whether it gives a formula to a name that has none, and that the step brings in beside another factor."""
    assert step.relation is not None
    old, new = condition.operands
    name = new.operand if new.operator is ops.NEGATE else new
    if condition.op != "=" or not isinstance(name, n.Symbol | n.Apply) or not old.operator:
        return False
    is_defined = any(defined_by(h.statement) == getattr(name, "head", name) for h in step.context.hypotheses)
    products = (part.factors for part in n.walk(step.relation.rhs) if name in part.factors)
    is_factor = any(values_in(each) for factors in products for each in factors if each != name)
    return is_factor and not is_defined and name not in values_in(step.relation.lhs)


def _renames(first: n.Term, second: n.Term) -> bool:
    """Whether both are plain names. To say that η_t is the constant η is no mere renaming."""
    if not all(
        isinstance(each, n.Symbol) or (isinstance(each, n.Apply) and not each.arguments) for each in (first, second)
    ):
        return False
    member, constant = sorted((first, second), key=lambda each: isinstance(each, n.Symbol))
    return not (
        isinstance(member, n.Apply) and isinstance(constant, n.Symbol) and member.head.name.startswith(constant.name)
    )


def _relates_derivatives(values: set[n.Term]) -> bool:
    """Whether it has a map beside its own derivative, and so is a differential equation."""
    maps = {each.head.name for each in values if isinstance(each, n.Apply) and each.arguments}
    return any(f"{name}'" in maps or rf"\dot{{{name}}}" in maps for name in maps)


def _is_whole_value(side: n.Term) -> bool:
    return isinstance(side, n.Symbol) or any(part.operator in (*AVERAGES, _TRACE) for part in side.factors)


def _says_negative(bound: n.Relation) -> bool:
    """That a value with no minus in it is at most 0. A probability or a loss is not."""
    low, high = bound.operands if "<" in bound.op else bound.operands[::-1]
    return high == n.Number("0") and not any(part.operator in (ops.NEGATE, ops.INNER) for part in n.walk(low))


def _may_be_constant(part: n.Term, value: n.Term) -> bool:
    """A mean, a norm or a product of arrays may be 0 or 1. To say that of a name fixes a free parameter."""
    is_zero = isinstance(value, n.Zero) or value == n.Number("0")
    if part.operator is ops.VARIANCE:
        return not is_zero
    if part.operator in _MEANS:
        return is_mean(part) or is_zero == any(p.operator is ops.NEGATE for p in n.walk(part))
    is_stationary = (
        isinstance(part, n.Apply) and part.head.name.startswith(r"\nabla") and re.search(r"\*|star", str(part))
    )
    if isinstance(part, n.Apply) and not part.arguments and part.indices == (n.Number("0"),):
        return is_zero  # a sequence starts there
    is_measure = part.norm_kind is not None or part.operator is _DETERMINANT
    is_product = part.operator is ops.INNER or sum(not factor.sort.is_scalar for factor in part.factors) > 1
    is_product &= not any(each.operator is ops.POWER and each.sort.is_matrix for each in part.factors)
    return is_product or (bool(is_stationary) and is_zero) or (is_measure and not is_zero)


def _means_around(part: n.Term, relation: n.Relation) -> bool:
    """Whether it stands under a mean or a sum. What does is not equal to what does not."""
    pieces = {*part.factors, *part.addends} - {n.Number("1")}
    under = {inner for outer in n.walk(relation) if outer.operator in _MEANS for inner in n.walk(outer.operand)}
    return part in under or (part not in n.walk(relation) and bool(pieces) and pieces <= under)


def _is_determined(values: set[n.Term], step: Step) -> bool:
    """Whether the text defines one of them from the others. Then a new relation between them would clash with it."""
    names = {name for value in values for name in n.names_in(value) if not n.is_whole(name)}
    statements = (h.statement for h in step.context.hypotheses if defined_by(h.statement) in names)
    return any(names <= names_of(each).keys() and not _is_recurrence(each) for each in statements)


def _is_recurrence(definition: Statement) -> bool:
    return defined_by(definition) in n.names_in(relations_of(definition)[0].relation.rhs)


def has_two_values(condition: n.Relation) -> bool:
    return all(map(values_in, condition.operands))


def parts_in(term: n.Term) -> Iterator[n.Term]:
    yield from () if term.is_event else [term]
    for part in term.arguments if isinstance(term, n.Apply) else bodies_of(term):
        yield from parts_in(part)


def atoms_in(term: n.Term) -> set[n.Term]:
    """Its values, with each expectation, trace or norm as one more."""
    wholes = (part for part in parts_in(term) if part.operator in (*AVERAGES, _TRACE) or part.is_size)
    return {*values_in(term), *wholes}
