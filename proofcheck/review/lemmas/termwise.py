"""A step between sums, integrals or extrema over one range follows from the same step between their terms."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import EXTREMA, INTEGRAL, SUPREMUM, TOTAL, free_of, size_of_set
from proofcheck.claims.finite_sums import is_generic
from proofcheck.claims.statements import Forall, Property, relations_of
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.review.contexts import pinned
from proofcheck.review.differences import addends_of, are_alike, without_common_terms

_LINEAR = (TOTAL, INTEGRAL, ops.SUM)
_MINUS = n.as_term(-1)
_EXTREMA = (*EXTREMA, ops.LARGEST_TERM, ops.LEAST_TERM)


@dataclass(frozen=True)
class Termwise:
    terms: Step
    signs: tuple[Step, ...]  # of what was taken into an extremum, or out of a logarithm
    shortened: n.Relation  # between the terms, without the factors that they share
    is_plain: bool  # the prover finds the terms by itself


@dataclass(frozen=True)
class _Multiple:
    """A sum or the like, times the scalars above and over those below."""

    binder: n.Term
    above: tuple[n.Term, ...] = ()
    below: tuple[n.Term, ...] = ()
    positive: n.Term | None = None  # the factor of a product whose logarithm it is

    @property
    def frame(self) -> tuple[object, ...]:
        return self.binder.operator, *self.binder.operands[1:]

    def times(self, body: n.Term) -> n.Term:
        product = n.multiplied([*(each for each in self.above if each != _MINUS), body])
        quotient = product / n.multiplied(self.below) if self.below else product
        return -quotient if self.above.count(_MINUS) % 2 else quotient


def termwise(step: Step) -> Termwise | None:
    assert step.relation is not None
    if step.op not in ("=", "<=", ">=") or step.relation.is_loewner:
        return None
    sides = [addends_of(side) for side in without_common_terms(step.relation).operands]
    left, right = ([each for each in map(_multiple, side) if each] for side in sides)
    if len({each.frame for each in (*left, *right)}) != 1:
        return None
    binder = (left or right)[0].binder
    bound = binder.operands[1:2] if isinstance(binder, n.Bind) else binder.operands[2:]
    variables = tuple(each for each in bound if isinstance(each, n.Symbol))
    are_whole = [len(left), len(right)] == [*map(len, sides)]
    is_from_above = (binder.operator in (SUPREMUM, ops.LARGEST_TERM)) == bool(left)
    is_bounded = len(left) + len(right) == 1 and step.op in ("=", "<=" if is_from_above else ">=")
    factors = [each.positive for each in (*left, *right) if each.positive is not None]
    count = None if are_whole else _count_of(binder)
    others = (each for side in sides for each in side if _multiple(each) is None)
    if count is not None and not factors and any(count not in n.walk(t) and t != n.Number("0") for t in others):
        count = None
    fits = (are_whole or count is not None) if binder.operator in _LINEAR else is_bounded
    is_pair = binder.operator in _EXTREMA and are_whole and len(left) == len(right) == 1
    is_plain = isinstance(binder, n.Bind) and not factors
    is_apart = n.names_in(step.relation).keys().isdisjoint(variables) if is_plain else free_of(step.relation, variables)
    if not (fits or is_pair) or not is_apart:
        return None
    lhs, rhs = (n.added([_term_of(each, count) for each in side]) for side in sides)
    terms = _for_all(replace(step, relation=n.Relation(lhs, step.relation.op, rhs)), variables)
    scales = (each.times(n.as_term(1)) for each in (*left, *right) if is_pair and (each.above or each.below))
    signs = [replace(step, relation=scale >= 0, op=">=") for scale in dict.fromkeys(scales)]
    signs += (replace(terms, relation=factor > 0, op=">") for factor in factors)
    signs += [replace(step, relation=count > 0, op=">")] if count is not None and factors else []
    assert terms.relation is not None
    shortened = _shortened(left, right, terms.relation) if are_whole else terms.relation
    return Termwise(terms, tuple(signs), shortened, is_plain)


def _multiple(term: n.Term) -> _Multiple | None:
    if term.operator in (*_LINEAR, *_EXTREMA):
        return _Multiple(term)
    if term.operator is ops.LOG and isinstance(product := term.operand, n.Bind) and product.operator is ops.PRODUCT:
        logarithms = n.Bind(ops.SUM, n.Call(ops.LOG, product.body), product.variable, *product.limits)
        return _Multiple(logarithms, positive=product.body)
    if term.operator in (ops.NEGATE, ops.DIVIDE) and (inner := _multiple(term.operands[0])):
        if term.operator is ops.NEGATE:
            return replace(inner, above=(_MINUS, *inner.above))
        return replace(inner, below=(*inner.below, term.operands[1]))
    if term.operator is ops.MULTIPLY and all(each.sort.is_scalar for each in term.factors[:-1]):
        *others, last = term.factors
        inner = _multiple(last)
        return inner and replace(inner, above=(*others, *inner.above))
    return None


def _count_of(binder: n.Term) -> n.Term | None:
    """How many terms a sum has."""
    if not isinstance(binder, n.Bind):
        return size_of_set(binder) if binder.operator is TOTAL else None
    is_counted = binder.operator is ops.SUM and binder.lower == n.Number("1") and not binder.upper.is_infinity
    return binder.upper if is_counted else None


def _divided(term: n.Term, count: n.Term) -> n.Term:
    if term.operator in (ops.DIVIDE, ops.NEGATE) and count in n.walk(term.operands[0]):
        return n.with_operands(term, [_divided(term.operands[0], count), *term.operands[1:]])
    if count in term.factors:
        return n.multiplied([*_without(term.factors, (count,))] or [n.as_term(1)])
    return term / count


def _term_of(addend: n.Term, count: n.Term | None) -> n.Term:
    """What stands beside a sum is shared out among its terms."""
    if multiple := _multiple(addend):
        return multiple.times(multiple.binder.operands[0])
    return addend if count is None or addend == n.Number("0") else _divided(addend, count)


def _shortened(left: list[_Multiple], right: list[_Multiple], relation: n.Relation) -> n.Relation:
    if len(left) != 1 or len(right) != 1:
        return relation
    ours, theirs = (_split(side[0]) for side in (left, right))
    if _MINUS in (*ours.above, *theirs.above) and relation.op != "=":
        return relation
    bodies = []
    for own, other in ((ours, theirs), (theirs, ours)):
        kept = _Multiple(own.binder, tuple(_without(own.above, other.above)), tuple(_without(own.below, other.below)))
        bodies.append(kept.times(own.binder.operands[0]))
    return n.Relation(bodies[0], relation.op, bodies[1])


def _split(multiple: _Multiple) -> _Multiple:
    """With each quotient among its factors as one factor above and one below."""
    above, below = [], list(multiple.below)
    for factor in multiple.above:
        top, *bottom = factor.operands if factor.operator is ops.DIVIDE else (factor,)
        above += [each for each in top.factors if each != n.Number("1")]
        below += bottom
    return _Multiple(multiple.binder, tuple(above), tuple(each for factor in below for each in factor.factors))


def _without(factors: tuple[n.Term, ...], others: tuple[n.Term, ...]) -> Iterator[n.Term]:
    unused = list(others)
    for factor in factors:
        if (twin := next((each for each in unused if are_alike(each, factor)), None)) is None:
            yield factor
        else:
            unused.remove(twin)


def _for_all(step: Step, variables: tuple[n.Symbol, ...]) -> Step:
    """Without what is said of one value of the variables."""
    at_one_index = pinned(step)

    def is_general(hypothesis: Hypothesis) -> bool:
        statement = hypothesis.statement
        if isinstance(statement, Property):
            return all(free_of(term, variables) for term in statement.terms)
        own = tuple(each for each in variables if not (isinstance(statement, Forall) and each in statement.variables))
        is_free = all(free_of(each.relation, own) for each in relations_of(statement))
        return is_free or (is_generic(hypothesis) and hypothesis not in at_one_index)

    held = tuple(filter(is_general, step.context.hypotheses))
    conditions = tuple(each for each in step.conditions if free_of(each, variables))
    return replace(step, context=replace(step.context, hypotheses=held), conditions=conditions)
