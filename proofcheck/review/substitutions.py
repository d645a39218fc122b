"""Conditions on the parts that a step changes: a substitution or a bound for each."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice, product

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, EXPECTATIONS, INTEGRAL, TOTAL, has_average, is_mean
from proofcheck.claims.statements import names_of
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.review.contexts import defined_by
from proofcheck.review.differences import addends_of, are_alike, bodies_of, differences, likeness, size_of, values_in
from proofcheck.review.samples import Samples, samples_of

_MAX_LENGTH = 110  # of a condition, in characters
_MAX_CONDITIONS = 3
_MAX_SUBSTITUTIONS = 150
_SMALL_PART = 8  # nodes
_FONTS = re.compile(r"\\(math[a-z]+|boldsymbol|vec|left|right)|[{} ]")
_SHARE = n.Symbol("s''")
_TRACE = ops.BY_KEY["trace"]
_MEANS = (*EXPECTATIONS, *ops.AVERAGES, INTEGRAL, TOTAL, ops.SUM)


def local_conditions(step: Step) -> Iterator[tuple[n.Relation, ...]]:
    samples = samples_of(step)
    offers = (each for find in (_substitutions, _at_differences) for each in find(step, samples))
    natural = (offer for offer in offers if all(_is_natural(each, step) for each in offer))
    return iter(dict.fromkeys(islice(natural, 4)))


def repeats(condition: n.Relation, step: Step) -> bool:
    assert step.relation is not None
    sides = step.relation.operands
    return any(all(map(are_alike, condition.operands, each)) for each in (sides, sides[::-1]))


def _substitutions(step: Step, samples: Samples) -> Iterator[tuple[n.Relation, ...]]:
    """One part that only one side has, against one that only the other side has, or against 0 or 1."""
    relation = step.relation
    assert relation is not None
    left, right = (_own_parts(*sides) for sides in (relation.operands, relation.operands[::-1]))
    pairs = [*product(left, right), *product(right, left), *product([*left, *right], map(n.as_term, (0, 1)))]
    pairs = [(old, new) for old, value in pairs if (new := n.fit(value, old.sort)).sort == old.sort]
    for old, new in sorted(pairs, key=lambda pair: size_of(pair[0]) + size_of(pair[1]))[:_MAX_SUBSTITUTIONS]:
        if _indices(new) - _indices(old) - n.names_in(relation).keys() or not _holds_with(new, old, relation, samples):
            continue
        if step.op == "=":
            yield (n.Relation(old, "=", new),)
            continue
        # At its bound the part must use up the step's slack, or else the bound is far more than the step needs.
        at_bound = _with(new, old, relation)
        is_identity = samples.screen(n.Relation(at_bound.lhs, "=", at_bound.rhs)) == "holds"
        if not (is_identity or (values_in(new) and samples.is_tight(at_bound))):
            continue
        if old.sort.is_scalar:
            share = abs(_SHARE) / (1 + abs(_SHARE))
            lower = new * share if old.is_size else new - share * abs(new + _SHARE)
            bounds = ((lower, old <= new), (new + abs(_SHARE), old >= new))
            yield from ((bound,) for value, bound in bounds if _holds_with(value, old, relation, samples))
        if not is_identity and values_in(at_bound.lhs) == values_in(at_bound.rhs):
            yield (n.Relation(old, "=", new),)


def _own_parts(side: n.Term, other: n.Term) -> list[n.Term]:
    """Those with a value that the other side lacks. A condition on the whole side would only repeat the step."""
    theirs = _atoms(other)
    parts = (
        part for part in islice(_parts(side), 1, None) if part.operator is not ops.NEGATE and _atoms(part) - theirs
    )
    return [part for part in dict.fromkeys(parts) if not part.is_whole or isinstance(part, n.Symbol)][:24]


def _parts(term: n.Term) -> Iterator[n.Term]:
    yield from () if term.is_event else [term]
    for part in term.arguments if isinstance(term, n.Apply) else bodies_of(term):
        yield from _parts(part)


def _atoms(term: n.Term) -> set[n.Term]:
    """Its values, with each expectation, trace or norm as one more."""
    wholes = (part for part in _parts(term) if part.operator in (*AVERAGES, _TRACE) or part.is_size)
    return {*values_in(term), *wholes}


def _indices(term: n.Term) -> set[n.Term]:
    return {name for name in n.names_in(term) if isinstance(name, n.Symbol) and name.role == "index"}


def _holds_with(new: n.Term, old: n.Term, relation: n.Relation, samples: Samples) -> bool:
    with suppress(ProofcheckError):
        return samples.screen(_with(new, old, relation)) == "holds"
    return False


def _with(new: n.Term, old: n.Term, relation: n.Relation) -> n.Relation:
    return n.Relation(_replaced(relation.lhs, old, new), relation.op, _replaced(relation.rhs, old, new))


def _replaced(term: n.Term, old: n.Term, new: n.Term) -> n.Term:
    if term == old:
        return new
    parts = tuple(_replaced(part, old, new) for part in term.operands)
    if all(a is b for a, b in zip(parts, term.operands, strict=True)):
        return term
    rebuilt: n.Term = term.head(*parts) if isinstance(term, n.Apply) else term.func(*parts)
    return rebuilt


def _at_differences(step: Step, samples: Samples) -> Iterator[tuple[n.Relation, ...]]:
    """The smallest parts first. An inequality is explained only by bounds."""
    assert step.relation is not None
    direction = 0 if step.op == "=" else 1 if "<" in step.op else -1
    left, right = map(addends_of, step.relation.operands)
    keeps_a_term = any(are_alike(*pair) for pair in product(left, right))
    brings_values = has_average(step.relation) or len(set(map(frozenset, map(values_in, step.relation.operands)))) > 1
    for depth in (9, 3, 2, 1):
        with suppress(ProofcheckError):
            parts = differences(step.relation.lhs, step.relation.rhs, direction, depth)
            wanted = [n.Relation(old, "<=" if sign > 0 else ">=" if sign else "=", new) for old, new, sign in parts]
            needed = tuple(dict.fromkeys(each for each in wanted if samples.screen(each) != "holds"))
            is_bound = all((each.op == "=") == (step.op == "=") for each in needed)
            drops_all = not keeps_a_term and len(parts) == len(needed) and not all(map(_has_two_values, needed))
            are_paired = len(needed) == 1 or (brings_values and all(map(_is_likely_pair, needed)))
            if 0 < len(needed) <= _MAX_CONDITIONS and is_bound and are_paired and not drops_all:
                yield needed


def _has_two_values(condition: n.Relation) -> bool:
    return all(map(values_in, condition.operands))


def _is_likely_pair(condition: n.Relation) -> bool:
    """Among several terms that change, one may turn into a few symbols, or into something like itself."""
    is_named = any(
        size_of(side) <= _SMALL_PART and not any(getattr(each, "arguments", ()) for each in values_in(side))
        for side in condition.operands
    )
    return is_named or likeness(*condition.operands) > 0.3


def _is_natural(condition: n.Relation, step: Step) -> bool:
    """It is short, and it is no false identity and not the step itself."""
    assert step.relation is not None
    old, new = condition.operands
    is_large = 5 * size_of(condition) > 4 * size_of(step.relation) or len(_FONTS.sub("", str(condition))) > _MAX_LENGTH
    if (
        is_large
        or any(side in step.relation.operands and values_in(side) for side in (old, new))
        or _atoms(old) == _atoms(new)
    ):
        return False
    values = values_in(condition)
    # Without a value that it leaves alone, the step is only this condition with numbers added.
    if values_in(step.relation) <= values and not has_average(step.relation):
        return False
    if condition.op != "=":
        if values_in(old) == values_in(new):
            return False
        is_false = samples_of(step).share_broken(condition) == 1 and _is_determined(values, step)
        return not is_false and not _says_negative(condition)
    if old.operator in EXPECTATIONS and old.operand == new:
        return True  # it is not random
    if not _has_two_values(condition):
        return _may_be_constant(*sorted((old, new), key=lambda side: not values_in(side)))
    is_identity = not has_average(condition) and values_in(old) == values_in(new)
    renames = _renames(old, new)
    is_inside = old in n.walk(new) or new in n.walk(old)
    ties = all(isinstance(each, n.Symbol) for each in values) and not any(map(_is_whole_value, (old, new)))
    is_moved = _means_around(old, step.relation) != _means_around(new, step.relation)
    return not (is_identity or renames or is_inside or ties or is_moved or _is_determined(values, step))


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
    is_product = part.operator is ops.INNER or sum(not factor.sort.is_scalar for factor in part.factors) > 1
    return is_product or (bool(is_stationary) and is_zero) or (part.norm_kind is not None and not is_zero)


def _means_around(part: n.Term, relation: n.Relation) -> bool:
    """Whether it stands under a mean or a sum. What does is not equal to what does not."""
    pieces = {*part.factors, *part.addends} - {n.Number("1")}
    under = {inner for outer in n.walk(relation) if outer.operator in _MEANS for inner in n.walk(outer.operand)}
    return part in under or (part not in n.walk(relation) and bool(pieces) and pieces <= under)


def _is_determined(values: set[n.Term], step: Step) -> bool:
    """Whether the text defines one of them from the others. Then a new relation between them would clash with it."""
    names = {name for value in values for name in n.names_in(value) if not n.is_whole(name)}
    statements = (h.statement for h in step.context.hypotheses if defined_by(h.statement) in names)
    return any(names <= names_of(statement).keys() for statement in statements)
