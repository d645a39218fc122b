"""Named properties under which a step may hold. Each is tried on samples here, and proved elsewhere."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import product

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import TOTAL, is_mean
from proofcheck.claims.statements import Forall, Property, Statement, relations_of
from proofcheck.claims.steps import Step
from proofcheck.operators.sorts import SCALAR
from proofcheck.review.conditions import Conditions, parameters_of
from proofcheck.review.contexts import assuming
from proofcheck.review.differences import values_in
from proofcheck.review.samples import screened
from proofcheck.review.substitutions import repeats
from proofcheck.review.wording import read_as

_STARRED = re.compile(r"[_^]\{?(\*|\\star)\}?$")
_WEIGHTS = re.compile(r"([pqw]|\\(pi|alpha|lambda|theta))(_|$)")


def of_matrices(step: Step) -> Iterator[Conditions]:
    """That one is symmetric or orthogonal, or that all are symmetric."""
    assert step.relation is not None
    parts = dict.fromkeys(n.walk(step.relation))
    matrices = [part for part in parts if isinstance(part, n.Symbol | n.Apply) and part.sort.is_square][:4]
    offered: list[Conditions] = [(Property(name, (m,)),) for m in matrices for name in ("symmetric", "orthogonal")]
    offered = [each for each in offered if "^" not in read_as(each[0])]  # such as V^*, which is seldom a matrix
    offered += [tuple(Property("symmetric", (m,)) for m in matrices)] if 1 < len(matrices) < 4 else []
    return (each for each in offered if screened(assuming(step, each)) == "holds")


def of_independence(step: Step) -> Iterator[Conditions]:
    """That its random quantities are independent, where a product or a variance of several splits. No sample says."""
    assert step.relation is not None
    means = [part for part in n.walk(step.relation) if is_mean(part)]
    inside = [{value for value in values_in(mean) if _is_plain_random(value, step)} for mean in means]
    quantities = sorted({value for values in inside for value in values}, key=str)
    families = {value.head for value in quantities if isinstance(value, n.Apply) and len(value.indices) == 1}
    has_range = any(isinstance(part, n.Bind) for part in n.walk(step.relation))
    k = n.Symbol("k", role="index")
    if len(families) == 1 and all(isinstance(value, n.Apply) for value in quantities) and has_range:
        yield (Property("independent family", (families.pop()(k),), (k,)),)
    elif 1 < len(quantities) < 4 and any(len(values) > 1 for values in inside) and not has_range:
        yield (Property("independent", tuple(quantities)),)


def _is_plain_random(value: n.Term, step: Step) -> bool:
    name = value.head if isinstance(value, n.Apply) else value
    return name in step.context.random and name not in step.context.definitions and not getattr(value, "arguments", ())


def of_functions(step: Step) -> Iterator[Conditions]:
    """That a function whose gradient the step has is convex or smooth."""
    assert step.relation is not None
    heads = (part.head for part in n.walk(step.relation) if isinstance(part, n.Apply) and step.op != "=")
    for head in dict.fromkeys(heads):
        if head.name.startswith(r"\nabla ") and len(head.domain) == 1 and not head.indices:
            yield from (each for each in _of_function(head, step) if screened(assuming(step, each)) == "holds")


def _of_function(gradient: n.Head, step: Step) -> Iterator[Conditions]:
    u, f = n.Symbol("u'", gradient.domain[0]), n.Head(gradient.name.removeprefix(r"\nabla "), SCALAR, gradient.domain)
    if gradient.sort == u.sort and not u.sort.is_matrix:
        yield (Property("convex", (f(u), gradient(u)), (u,)),)
        for constant in (each for each in parameters_of(step) if isinstance(each, n.Symbol)):
            if constant.name in ("L", r"\beta", "M"):
                yield (Property("smooth", (f(u), gradient(u), constant), (u,)),)
            elif constant.name in (r"\mu", r"\alpha", "m", r"\lambda", r"\sigma"):
                yield (Property("strongly convex", (f(u), gradient(u), constant), (u,)),)


def of_sums(step: Step) -> Iterator[Conditions]:
    """That a family with the usual name of a distribution is one, and that x̄ is the mean of the x_i."""
    assert step.relation is not None
    parts = dict.fromkeys(n.walk(step.relation))
    totals: dict[n.Head, tuple[n.Term, n.Term]] = {}  # of each family, its member and the sum of that alone
    for total in (part for part in parts if part.operator in (ops.SUM, TOTAL)):
        variables = {total.variable} if isinstance(total, n.Bind) else {*total.operands[2:]}
        for member in (value for value in sorted(values_in(total), key=str) if isinstance(value, n.Apply)):
            if not variables.isdisjoint(member.operands) and type(member.head) is n.Head:
                totals.setdefault(member.head, (member, n.with_operands(total, [member, *total.operands[1:]])))
    weights = [pair for head, pair in totals.items() if _WEIGHTS.match(head.name) and head.sort.is_scalar][:2]
    offers: list[Conditions] = [(n.Relation(total, "=", 1), member >= 0) for member, total in weights]
    offers += [offers[0] + offers[1]] if len(offers) == 2 else []
    for head, (_, total) in totals.items():
        mean = n.Symbol(rf"\bar{{{head.name.removesuffix('_{#1}')}}}", head.sort)
        if mean in parts and isinstance(total, n.Bind) and total.lower == n.Number("1") and not total.upper.is_infinity:
            offers.append((n.Relation(mean, "=", n.as_term(1) / total.upper * total),))
    are_new = (offer for offer in offers if not repeats(relations_of(offer[0])[0].relation, step))
    return (offer for offer in are_new if screened(assuming(step, offer)) == "holds")


def of_minimisers(step: Step) -> Iterator[Conditions]:
    """That a starred point minimises the function of the step, or is a stationary point of it."""
    assert step.relation is not None
    parts = dict.fromkeys(n.walk(step.relation))
    points = [part for part in parts if isinstance(part, n.Symbol) and _STARRED.search(part.name)]
    heads = [part.head for part in parts if isinstance(part, n.Apply) and type(part.head) is n.Head]
    for point, head in product(points[:2], dict.fromkeys(head for head in heads if not head.indices)):
        u = n.Symbol("u", head.domain[0] if head.domain else SCALAR, serial=1)
        offer: Statement | None = None
        if head.domain == (point.sort,) and head.name.startswith(r"\nabla ") and head.sort == point.sort:
            offer = n.Relation(head(point), "=", 0)
        elif head.domain == (point.sort,) and head(point) in parts and head.sort.is_scalar:
            offer = Forall((u,), head(point) <= head(u))
        elif len(head.domain) == 1 and _STARRED.sub("", point.name) == head.name and head.sort == point.sort == SCALAR:
            offer = Forall((u,), point <= head(u))
        is_sole_step = isinstance(offer, Forall) and offer.relation.lhs in step.relation.operands
        if offer is not None and not is_sole_step and screened(assuming(step, [offer])) == "holds":
            yield (offer,)
