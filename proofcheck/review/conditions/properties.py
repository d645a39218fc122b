"""Named properties under which a step may hold."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import chain, product

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INTEGRAL, TOTAL, is_mean
from proofcheck.claims.statements import Forall, Property, Statement, names_of
from proofcheck.claims.steps import Step
from proofcheck.operators.sorts import SCALAR
from proofcheck.read import concave
from proofcheck.review.conditions.extrema import bounds_in
from proofcheck.review.conditions.naturalness import repeats
from proofcheck.review.conditions.ranges import Conditions, parameters_of
from proofcheck.review.contexts import assuming
from proofcheck.review.differences import values_in
from proofcheck.review.samples import screened

_STARRED = re.compile(r"[_^]\{?(\*|\\star)\}?$")
_PROJECTING = re.compile(r"\\Pi|P_|\\mathcal\{P\}|\\mathrm\{[Pp]ro[jx]")


def of_extrema(step: Step) -> Iterator[Conditions]:
    """That its points are in the set of a supremum or an infimum."""
    assert step.relation is not None
    bounds = bounds_in(step.relation) if step.op != "=" else ()
    if bounds and screened(assuming(step, bounds)) == "holds":
        yield bounds


def of_independence(step: Step) -> Iterator[Conditions]:
    """That its random quantities are independent, where a product or a variance of several splits."""
    assert step.relation is not None
    means = [part for part in n.walk(step.relation) if is_mean(part)]
    inside = [{value for value in _quantities_in(mean) if _is_plain_random(value, step)} for mean in means]
    quantities = sorted({value for values in inside for value in values}, key=str)
    families = {value.head for value in quantities if isinstance(value, n.Apply) and len(value.indices) == 1}
    has_range = any(isinstance(part, n.Bind) for part in n.walk(step.relation))
    k = n.Symbol("k", role="index")
    if any(part.operator is ops.COVARIANCE for part in n.walk(step.relation.rhs)):
        return  # it keeps track of a dependence
    if len(families) == 1 and all(isinstance(value, n.Apply) for value in quantities) and has_range:
        yield (Property("independent family", (families.pop()(k),), (k,)),)
    elif 1 < len(quantities) < 4 and any(len(values) > 1 for values in inside) and not has_range:
        yield (Property("independent", tuple(quantities)),)


def of_moments(step: Step) -> Iterator[Conditions]:
    """That μ is the mean of its one random quantity, and σ² the variance."""
    assert step.relation is not None
    values = _quantities_in(step.relation.lhs) | _quantities_in(step.relation.rhs)
    random = [value for value in values if _is_plain_random(value, step) and value.sort.is_scalar]
    constants = {each.name: each for each in values if isinstance(each, n.Symbol) and each.sort.is_scalar}
    if len(random) != 1 or any(isinstance(part, n.Bind) for part in n.walk(step.relation)):
        return
    mean, variance = (n.Call(each, random[0]) for each in (ops.EXPECTATION, ops.VARIANCE))
    offered = [n.Relation(mean, "=", constants[r"\mu"])] if r"\mu" in constants else []
    offered += [n.Relation(variance, "=", constants[r"\sigma"] ** 2)] if r"\sigma" in constants else []
    offers = (*((each,) for each in offered), *([tuple(offered)] if len(offered) > 1 else []))
    are_new = (offer for offer in offers if not any(repeats(each, step) for each in offer))
    yield from (offer for offer in are_new if screened(assuming(step, offer)) == "holds")


def variances(step: Step) -> Conditions:
    """That a σ² which only the right side has is the one variance that only the left side has."""
    assert step.relation is not None
    left, right = (dict.fromkeys(n.walk(side)) for side in step.relation.operands)
    lost = [each for each in left if each.operator is ops.VARIANCE and each not in right and each.sort.is_scalar]
    scales = [each for each in right if isinstance(each, n.Symbol) and each.name == r"\sigma" and each not in left]
    is_plain = (
        len(lost) == len(scales) == 1 and _is_plain_random(lost[0].operand, step) and lost[0] != step.relation.lhs
    )
    return (
        (n.Relation(lost[0], "=", scales[0] ** 2),)
        if is_plain and n.names_in(lost[0]).keys() <= n.names_in(step.relation).keys()
        else ()
    )


def _quantities_in(term: n.Term) -> set[n.Term]:
    """Its values, with the arguments of a map in the place of its value."""
    inner = (_quantities_in(each) for value in values_in(term) for each in getattr(value, "arguments", ()))
    return values_in(term).union(*inner)


def _is_plain_random(value: n.Term, step: Step) -> bool:
    name = value.head if isinstance(value, n.Apply) else value
    return name in step.context.random and name not in step.context.definitions and not getattr(value, "arguments", ())


def of_functions(step: Step) -> Iterator[Conditions]:
    """That a function whose gradient the step has is convex or smooth, or one that it has at an average."""
    offers = chain(((each,) for each in curvatures(step)), _of_averaged(step))
    return (each for each in offers if screened(assuming(step, each)) == "holds")


def _of_averaged(step: Step) -> Iterator[Conditions]:
    """As Jensen's inequality needs. The text may have said which of the two the function is."""
    assert step.relation is not None
    values = [part for part in n.walk(step.relation) if isinstance(part, n.Apply) and type(part.head) is n.Head]
    values = [each for each in values if len(each.operands) == len(each.arguments) == 1 and each.sort.is_scalar]
    stated = (h.statement for h in step.context.hypotheses if not isinstance(h.statement, n.Relation))
    described = {name for each in stated for name in names_of(each)}
    for head in dict.fromkeys(each.head for each in values if step.op != "=" and each.head not in described):
        points = {each.operand for each in values if each.head == head}
        if len(points) > 1 and any(map(_is_average, points)) and not head.domain[0].is_matrix:
            u = n.Symbol("u'", head.domain[0])
            convex = Property("convex", (head(u), n.Head(rf"\nabla {head.name}", u.sort, head.domain)(u)), (u,))
            yield from ((convex,), concave(convex))


def _is_average(point: n.Term) -> bool:
    has_weights = point.operator is ops.ADD and any(each.operator is ops.MULTIPLY for each in point.addends)
    return has_weights or any(is_mean(part) or part.operator in (ops.SUM, TOTAL, INTEGRAL) for part in n.walk(point))


def curvatures(step: Step) -> Iterator[Property]:
    assert step.relation is not None
    heads = (part.head for part in n.walk(step.relation) if isinstance(part, n.Apply) and step.op != "=")
    for head in dict.fromkeys(heads):
        if head.name.startswith(r"\nabla ") and len(head.domain) == 1 and not head.indices:
            yield from _of_function(head, step)


def _of_function(gradient: n.Head, step: Step) -> Iterator[Property]:
    u, f = n.Symbol("u'", gradient.domain[0]), n.Head(gradient.name.removeprefix(r"\nabla "), SCALAR, gradient.domain)
    if gradient.sort == u.sort and not u.sort.is_matrix:
        yield Property("convex", (f(u), gradient(u)), (u,))
        for constant in (each for each in parameters_of(step) if isinstance(each, n.Symbol)):
            if constant.name in ("L", r"\beta", "M"):
                yield Property("smooth", (f(u), gradient(u), constant), (u,))
            elif constant.name in (r"\mu", r"\alpha", "m", r"\lambda", r"\sigma"):
                yield Property("strongly convex", (f(u), gradient(u), constant), (u,))


def of_minimisers(step: Step) -> Iterator[Conditions]:
    """That a starred point minimises the function of the step, or is a stationary point of it."""
    return ((each,) for each in optimalities(step) if screened(assuming(step, [each])) == "holds")


def optimalities(step: Step) -> Iterator[Statement]:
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
        if offer is not None and not is_sole_step:
            yield offer


def of_sequences(step: Step) -> Iterator[Conditions]:
    """That a sequence of which the step has two neighbours falls, or rises."""
    assert step.relation is not None
    members = [each for each in values_in(step.relation) if isinstance(each, n.Apply) and each.sort.is_scalar]
    for member in sorted(members, key=str) if step.op != "=" else ():
        indices = (each for each in n.names_in(member) if isinstance(each, n.Symbol) and each.role == "index")
        for following in (each for k in indices if (each := n.substitute(member, {k: k + 1})) in members):
            offers = (each for each in (following <= member, following >= member) if not repeats(each, step))
            yield from ((each,) for each in offers if screened(assuming(step, [each])) == "holds")


def of_projections(step: Step) -> Iterator[Conditions]:
    """That a projection or a proximal map is non-expansive, and leaves in place the point that it is compared with."""
    assert step.relation is not None
    sizes = (part.operand for part in n.walk(step.relation) if part.is_size and step.op != "=")
    for difference in dict.fromkeys(each for each in sizes if len(each.addends) == 2):
        terms = [each.operand if each.operator is ops.NEGATE else each for each in difference.addends]
        image, point = sorted(terms, key=lambda each: not _is_projection(each))
        if isinstance(image, n.Apply) and _is_projection(image) and point.sort == image.sort:
            u = n.Symbol("u'", image.sort)
            offer: Conditions = (Property("lipschitz", (image.head(*image.indices, u), n.as_term(1)), (u,)),)
            offer += () if _is_projection(point) else (n.Relation(image.head(*image.indices, point), "=", point),)
            yield from [offer] if screened(assuming(step, offer)) == "holds" else ()


def _is_projection(term: n.Term) -> bool:
    is_map = isinstance(term, n.Apply) and term.head.domain == (term.sort,)
    return is_map and bool(_PROJECTING.match(n.latex(term)))
