"""Short and natural conditions under which a step may hold. Each is tried on samples here, and proved elsewhere."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import EXPECTATIONS, TOTAL, is_mean
from proofcheck.claims.statements import Forall, Property, Statement, names_of, relations_of
from proofcheck.claims.steps import Step
from proofcheck.operators.sorts import SCALAR
from proofcheck.review.contexts import assuming, defined_by
from proofcheck.review.differences import size_of, values_in
from proofcheck.review.samples import samples_of, screened
from proofcheck.review.substitutions import local_conditions, repeats
from proofcheck.review.wording import read_as

Conditions: TypeAlias = tuple[Statement, ...]
_SHORT_STEP = 12  # nodes
_SMALL = re.compile(
    r"\\(var)?(epsilon|delta|eta|gamma|alpha|beta|rho|theta|lambda|tau)\b|[pqh]\b|\\[a-z]*(epsilon|eta)_"
)
_STARRED = re.compile(r"[_^]\{?(\*|\\star)\}?$")
_WEIGHTS = re.compile(r"([pqw]|\\(pi|alpha|lambda|theta))(_|$)")
_LARGE = re.compile(r"([nmdkTKNLtBM]|\\kappa)\b")


def parameters_of(step: Step) -> list[n.Term]:
    """The scalar symbols of the step and of what is said about it, its Greek families, and those under a root."""
    assert step.relation is not None
    names = [*n.names_in(step.relation), *(name for h in step.context.hypotheses for name in names_of(h.statement))]
    symbols = [name for name in names if isinstance(name, n.Symbol) and name.role == "real" and name.sort.is_scalar]
    free = n.names_in(step.relation).keys()
    members = [part for part in n.walk(step.relation) if isinstance(part, n.Apply) and part.sort.is_scalar]
    roots = (part.operand for part in n.walk(step.relation) if part.operator in (ops.SQRT, ops.LOG))
    rooted = {factor for root in roots for part in (root, *root.operands) for factor in part.factors}
    members = [part for part in members if not part.arguments and type(part.head) is n.Head]
    members = [part for part in members if _is_greek(part.head) or part in rooted]
    k = n.Symbol("k", role="index")
    families = [
        part.head(k) if part.head.indices == 1 else part
        for part in members
        if part.head.indices == 1 or n.names_in(part).keys() <= free
    ]
    return list(dict.fromkeys([*symbols, *families]))


def _is_greek(head: n.Head) -> bool:
    return head.name.startswith("\\") and "{" not in head.name.partition("_")[0]


def signs(step: Step) -> list[Statement]:
    """That each parameter is positive, unless the text defines it, or it is what has a mean or an absolute value."""
    assert step.relation is not None
    defined = {defined_by(h.statement) for h in step.context.hypotheses}
    relations = [step.relation, *(h.statement for h in step.context.hypotheses if isinstance(h.statement, n.Relation))]
    signed = {part.operand for each in relations for part in n.walk(each) if part.operator in (ops.ABS, *EXPECTATIONS)}
    parameters = (each for each in parameters_of(step) if each not in signed)
    positive = (each > 0 for each in parameters if (each.head if isinstance(each, n.Apply) else each) not in defined)
    return [each for each in positive if samples_of(step).share_broken(each) < 0.9]


def among(reasons: Sequence[Statement], step: Step) -> Iterator[Conditions]:
    """The relations that the text gives beside or after the step, unless one only repeats it."""
    offered = tuple(each for each in reasons if not repeats(relations_of(each)[0].relation, step))
    if offered and screened(assuming(step, offered)) == "holds":
        yield offered


def usual_ranges(step: Step) -> Iterator[Conditions]:
    """Those that authors often leave unsaid: a small parameter is below 1 or 1/L, and a count is at least 1."""
    assert step.relation is not None
    if not _may_need_a_range(step):
        return
    parameters = parameters_of(step)[:8]
    small = [each for each in parameters if _SMALL.match(n.latex(each))]
    large = [each for each in parameters if _LARGE.match(n.latex(each))]
    constants = [each for each in parameters if n.latex(each) in ("L", r"\beta", "M")]
    ranges = [
        *(n.Relation(p, "<", 1) for p in small),
        *(n.Relation(p, ">=", 1) for p in large),
        *(n.Relation(p, "<=", n.as_term(1) / c) for p in small for c in constants if p != c),
        *(n.Relation(p, "<=", Fraction(1, 2)) for p in small),
        *(n.Relation(p, "<=", n.as_term(1) / (2 * c)) for p in small for c in constants if p != c),
    ]
    yield from _sufficient(step, ranges)
    everything, denominators = tuple(ranges[: len(small) + len(large)]), _positive_denominators(step)
    for offer in dict.fromkeys((denominators, everything if len(everything) > 1 else (), everything + denominators)):
        if offer and offer != everything[:1] and screened(assuming(step, offer)) == "holds":
            yield offer


def _positive_denominators(step: Step) -> tuple[n.Relation, ...]:
    """Those that are differences, such as 1 − nε."""
    assert step.relation is not None
    free = n.names_in(step.relation).keys()
    below = (part.operands[1] for part in n.walk(step.relation) if part.operator is ops.DIVIDE)
    differences = (
        factor
        for each in below
        for factor in each.factors
        if factor.operator is ops.ADD and any(term.operator is ops.NEGATE for term in factor.addends)
    )
    return tuple(dict.fromkeys(each > 0 for each in differences if values_in(each) and n.names_in(each).keys() <= free))


def _may_need_a_range(step: Step) -> bool:
    """A bound on one value is not explained by a tighter one."""
    assert step.relation is not None
    left, right = map(values_in, step.relation.operands)
    bounds = (values_in(h.statement) for h in step.context.hypotheses if isinstance(h.statement, n.Relation))
    are_tied = bool(left & right) or any(values & left and values & right for values in bounds)
    counts = Counter(part for part in n.walk(step.relation) if part in left | right)
    return step.op != "=" and (are_tied or max(counts.values(), default=0) > 1 or size_of(step.relation) > _SHORT_STEP)


def _sufficient(step: Step, ranges: list[n.Relation]) -> Iterator[Conditions]:
    assert step.relation is not None
    samples = samples_of(step)
    for each in ranges:
        if samples.screen(step.relation, each) != "fails" and screened(assuming(step, [each])) == "holds":
            yield (each,)


def others(step: Step) -> Iterator[Conditions]:
    """The likeliest first."""
    yield from _properties(step)
    yield from _other_ranges(step)
    yield from local_conditions(step)


def _properties(step: Step) -> Iterator[Conditions]:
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


def _other_ranges(step: Step) -> Iterator[Conditions]:
    assert step.relation is not None
    if not _may_need_a_range(step):
        return
    values = sorted((each for each in values_in(step.relation) if each.sort.is_scalar and not each.is_whole), key=str)
    unsigned = tuple(each >= 0 for each in values if isinstance(each, n.Apply))[:6]
    if unsigned and screened(assuming(step, unsigned)) == "holds":
        yield unsigned
    # To confine a random quantity is to say that its event never happens.
    in_events = {value for part in n.walk(step.relation) if part.is_event for value in values_in(part)}
    confined = {value for value in in_events if step.context.is_random(value)}
    values = [each for each in values if each not in confined]
    parameters = [each for each in parameters_of(step) if isinstance(each, n.Symbol) and each not in confined][:5]
    ranges = [each for p in values[:6] if p not in step.relation.operands for each in (p <= 1, p >= 1)]
    ranges += [each for p in parameters for each in (n.Relation(p, "<=", Fraction(1, 2)), p >= 2)]
    ranges += [
        each
        for p, q in product(parameters, repeat=2)
        if p != q
        for each in (p <= q, p <= n.as_term(1) / q, p <= n.as_term(2) / q)
    ]
    ranges = [each for each in ranges if each.op == "<=" or not _SMALL.match(n.latex(each.lhs))]
    yield from islice(_sufficient(step, ranges), 1)
