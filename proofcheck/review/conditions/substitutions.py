"""Conditions on the parts that a step changes: a substitution or a bound for each."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice, product

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import UNNAMED_COUNT, has_average, is_limit
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.review.conditions.naturalness import atoms_in, has_two_values, is_natural, is_termwise_bound, parts_in
from proofcheck.review.differences import (
    addends_of,
    are_alike,
    differences,
    likeness,
    replaced,
    size_of,
    values_in,
    without_common_terms,
)
from proofcheck.review.lemmas import continuations, termwise
from proofcheck.review.samples import Samples, samples_of

_MAX_CONDITIONS = 3
_MAX_CONTINUED = 2
_MAX_SUBSTITUTIONS = 150
_SMALL_PART = 8  # nodes
_SCALING = (ops.MULTIPLY, ops.DIVIDE)
_SHARE = n.Symbol("s''")


def local_conditions(step: Step) -> Iterator[tuple[n.Relation, ...]]:
    """On the terms of its sums, on the step as it stands, and on what it adds to an earlier statement."""
    assert step.relation is not None
    if any(map(is_limit, n.walk(step.relation))):
        return  # what only tends to a value is not equal to it
    continued = (offer for each in islice(continuations(step), _MAX_CONTINUED) for offer in _on_parts(each))
    own = chain(_on_terms(step), _on_parts(step))
    seen = set()
    for offer in chain(own, continued) if step.op == "=" else chain(continued, own):
        if offer not in seen and not any(map(_has_unnamed_count, offer)):
            seen.add(offer)
            yield offer


def _has_unnamed_count(condition: n.Relation) -> bool:
    return any(
        UNNAMED_COUNT in str(value)
        for part in n.walk(condition)
        if part.operator in _SCALING
        for value in part.operands
        if isinstance(value, n.Symbol)
    )


def _on_parts(step: Step) -> Iterator[tuple[n.Relation, ...]]:
    samples = samples_of(step)
    offers = (each for find in (_substitutions, _at_differences, _on_dropped_terms) for each in find(step, samples))
    return islice((offer for offer in offers if all(is_natural(each, step) for each in offer)), 2)


def _on_terms(step: Step) -> Iterator[tuple[n.Relation, ...]]:
    if (found := termwise(step)) is None:
        return
    terms = replace(found.terms, relation=found.shortened)
    yield from islice(chain(_on_terms(terms), _on_parts(terms)), 1)
    bound = _without_common_factors(found.shortened)
    if is_termwise_bound(bound) and termwise(terms) is None:
        yield (bound,)


def _without_common_factors(bound: n.Relation) -> n.Relation:
    parts = differences(bound.lhs, bound.rhs, 1, 1) if bound.lhs.operator is bound.rhs.operator is ops.MULTIPLY else []
    return n.Relation(parts[0].old, bound.op, parts[0].new) if len(parts) == 1 and parts[0].direction == 1 else bound


def _on_dropped_terms(step: Step, samples: Samples) -> Iterator[tuple[n.Relation, ...]]:
    """Two terms of opposite signs that only one side has."""
    assert step.relation is not None
    rest = without_common_terms(step.relation)
    for side, other in (rest.operands, rest.operands[::-1]):
        plus, minus = ([each for each in addends_of(side) if (each.operator is ops.NEGATE) == sign] for sign in (0, 1))
        if len(plus) == len(minus) == 1 and not values_in(other) and rest != step.relation:
            pair = plus[0], minus[0].operand
            left, right = pair if side is rest.lhs else pair[::-1]
            yield (n.Relation(left, step.relation.op, right),)


def _substitutions(step: Step, samples: Samples) -> Iterator[tuple[n.Relation, ...]]:
    """One part that only one side has, against one that only the other side has, or against 0 or 1."""
    relation = step.relation
    assert relation is not None
    if samples.screen(relation) == "untested":
        return
    left, right = (_own_parts(*sides) for sides in (relation.operands, relation.operands[::-1]))
    pairs = [*product(left, right), *product(right, left), *product([*left, *right], map(n.as_term, (0, 1)))]
    kept = sorted(values_in(relation.lhs) & values_in(relation.rhs), key=str)
    pairs += (pair for pair in product(left, kept) if _drops_an_index(*pair))
    pairs += product(left, (-each for each in right if isinstance(each, n.Symbol) and not each.sort.is_scalar))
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


def _drops_an_index(old: n.Term, new: n.Term) -> bool:
    """As V(s) does for V_k(s), where the family is constant."""
    if not isinstance(old, n.Apply) or not isinstance(new, n.Apply):
        return False
    return old.arguments == new.arguments and not new.indices and old.head.name.startswith(f"{new.head.name}_")


def _own_parts(side: n.Term, other: n.Term) -> list[n.Term]:
    """Those with a value that the other side lacks. A condition on the whole side would only repeat the step."""
    theirs = atoms_in(other)
    parts = (
        part for part in islice(parts_in(side), 1, None) if part.operator is not ops.NEGATE and atoms_in(part) - theirs
    )
    return [part for part in dict.fromkeys(parts) if not part.is_whole or isinstance(part, n.Symbol)][:24]


def _indices(term: n.Term) -> set[n.Term]:
    return {name for name in n.names_in(term) if isinstance(name, n.Symbol) and name.role == "index"}


def _holds_with(new: n.Term, old: n.Term, relation: n.Relation, samples: Samples) -> bool:
    with suppress(ProofcheckError):
        return samples.screen(_with(new, old, relation)) == "holds"
    return False


def _with(new: n.Term, old: n.Term, relation: n.Relation) -> n.Relation:
    return n.Relation(replaced(relation.lhs, old, new), relation.op, replaced(relation.rhs, old, new))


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
            drops_all = not keeps_a_term and len(parts) == len(needed) and not all(map(has_two_values, needed))
            are_paired = len(needed) == 1 or (brings_values and all(map(_is_likely_pair, needed)))
            if 0 < len(needed) <= _MAX_CONDITIONS and is_bound and are_paired and not drops_all:
                yield needed


def _is_likely_pair(condition: n.Relation) -> bool:
    """Among several terms that change, one may turn into a few symbols, or into something like itself."""
    is_named = any(
        size_of(side) <= _SMALL_PART and not any(getattr(each, "arguments", ()) for each in values_in(side))
        for side in condition.operands
    )
    return is_named or likeness(*condition.operands) > 0.3
