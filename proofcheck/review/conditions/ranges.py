"""Signs and ranges under which a step may hold."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from fractions import Fraction
from itertools import islice, product
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import EXPECTATIONS, INTEGRAL, TOTAL
from proofcheck.claims.statements import Definition, Forall, Statement, names_of
from proofcheck.claims.steps import Step
from proofcheck.review.contexts import assuming, defined_by
from proofcheck.review.differences import size_of, values_in
from proofcheck.review.samples import presupposed, samples_of, screened

Conditions: TypeAlias = tuple[Statement, ...]
_SHORT_STEP = 12  # nodes
_MAX_NORMS = 3
_SMALL = re.compile(
    r"\\(var)?(epsilon|delta|eta|gamma|alpha|beta|rho|theta|lambda|tau)\b|[pqh]\b|\\[a-z]*(epsilon|eta)_"
)
_SHARE = re.compile(rf"{_SMALL.pattern}|([wt]|\\(nu|omega))\b")
_ORDERED = ("KT", "dT", "tT", "dn", "kn")  # of these two counts, the first is mostly the smaller
_SIGNED = re.compile(r"([abgsuvxyz]|\\(Delta|lambda|mu|nu|xi))(?![A-Za-z])")
_STEP_SIZE = re.compile(r"(\\(eta|gamma|alpha|tau)|[hst])(_|$)")
_SMOOTHNESS = ("L", r"\beta", "M")
_LARGE = re.compile(r"([nmdkTKNLtBM]|\\kappa)\b")


def parameters_of(step: Step) -> list[n.Term]:
    """The scalar symbols of the step and its hypotheses, and the families that are Greek, rooted or divisors."""
    assert step.relation is not None
    names = [*n.names_in(step.relation), *(name for h in step.context.hypotheses for name in names_of(h.statement))]
    symbols = [name for name in names if isinstance(name, n.Symbol) and name.role == "real" and name.sort.is_scalar]
    free = n.names_in(step.relation).keys()
    members = [part for part in n.walk(step.relation) if isinstance(part, n.Apply) and part.sort.is_scalar]
    roots = (part.operand for part in n.walk(step.relation) if part.operator in (ops.SQRT, ops.LOG))
    rooted = {factor for root in roots for part in (root, *root.operands) for factor in part.factors}
    below = (part.operands[1] for part in n.walk(step.relation) if part.operator is ops.DIVIDE and step.op != "=")
    rooted |= {factor for each in below for factor in each.factors}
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
    held, events = step.context.hypotheses, (part for part in n.walk(step.relation) if part.is_event)
    signed |= {each for event in events for each in event.operands[:1] if step.context.is_random(each)}
    signed |= set() if any(isinstance(h.statement, Forall | Definition) for h in held) else _only_arguments(relations)
    parameters = (each for each in parameters_of(step) if each not in signed)
    below = (part.operands[1] for part in n.walk(step.relation) if part.operator is ops.DIVIDE and step.op != "=")
    defined -= {_name_of(factor) for each in below for factor in each.factors}
    positive = (each > 0 for each in parameters if _name_of(each) not in defined)
    return [each for each in positive if samples_of(step).share_broken(each) < 0.9]


def _only_arguments(relations: Sequence[n.Relation]) -> set[n.Term]:
    """The symbols that are never in a sum, a product or the like."""
    outside = {value for relation in relations for value in values_in(relation)}
    arguments = {each for value in outside for each in getattr(value, "arguments", ())}
    return arguments - outside - {part for each in arguments if each.operator for part in n.walk(each)}


def holds_with_a_negative(step: Step, signs: Sequence[Statement]) -> bool:
    """Whether it is a bound that holds if one of the letters which often take either sign is negative."""
    guesses = (each for each in signs if isinstance(each, n.Relation) and _SIGNED.match(n.latex(each.lhs)))
    shares = {name for each in implied_ranges(step) for name in names_of(each)}
    guesses = (each for each in guesses if each.lhs not in shares)
    variants = ([each.lhs < 0, *(other for other in signs if other != each)] for each in guesses)
    return step.op != "=" and any(screened(assuming(step, each)) == "holds" for each in variants)


def _name_of(value: n.Term) -> n.Term | n.Head:
    return value.head if isinstance(value, n.Apply) else value


def usual_ranges(step: Step) -> Iterator[Conditions]:
    """Those that authors often leave unsaid: a small parameter is below 1 or 1/L, and a count is at least 1."""
    assert step.relation is not None
    if not _may_need_a_range(step):
        return
    parameters = parameters_of(step)[:8]
    small = [each for each in parameters if _SMALL.match(n.latex(each))]
    large = [each for each in parameters if _LARGE.match(n.latex(each))]
    constants = [each for each in parameters if n.latex(each) in _SMOOTHNESS]
    counts = [name for name in n.names_in(step.relation) if isinstance(name, n.Symbol) and name.sort.is_scalar]
    ranges = [
        *(n.Relation(p, "<", 1) for p in small),
        *(n.Relation(p, ">=", 1) for p in large),
        *(n.Relation(p, "<=", n.as_term(1) / c) for p in small for c in constants if p != c),
        *(p <= q for p, q in product(counts, repeat=2) if f"{p}{q}" in _ORDERED),
    ]
    yield from _sufficient(step, ranges)
    everything, denominators = tuple(ranges[: len(small) + len(large)]), positive_differences(step)
    for offer in dict.fromkeys((denominators, everything if len(everything) > 1 else (), everything + denominators)):
        if offer and offer != everything[:1] and screened(assuming(step, offer)) == "holds":
            yield offer


def step_size_bounds(step: Step) -> Conditions:
    parameters = parameters_of(step)[:8]
    constants = [each for each in parameters if n.latex(each) in _SMOOTHNESS][:1]
    sizes = (each for each in parameters if _STEP_SIZE.match(n.latex(each)))
    return tuple(size <= n.as_term(1) / constant for size in sizes for constant in constants)


def coefficient_signs(step: Step) -> Conditions:
    """That no member of a family is negative, if one is the first factor of a term."""
    assert step.relation is not None
    terms = (
        each.operand if each.operator is ops.NEGATE else each
        for side in step.relation.operands
        for each in side.addends
    )
    firsts = (term.factors[0] for term in terms if term.operator is ops.MULTIPLY and step.op != "=")
    heads = (each.head for each in firsts if isinstance(each, n.Apply) and each.sort.is_scalar and not each.arguments)
    k = n.Symbol("k", role="index")
    return tuple(head(k) >= 0 for head in dict.fromkeys(heads) if type(head) is n.Head and head.indices == 1)


def implied_ranges(step: Step) -> Conditions:
    """A small parameter that a bound subtracts from 1, or raises to a count, is below 1. A slip shows there too."""
    assert step.relation is not None
    parts = list(n.walk(step.relation)) if step.op != "=" else []
    sums = (part.addends for part in parts if part.operator is ops.ADD)
    shares = [
        rest[0].operand
        for one, *rest in sums
        if one == n.Number("1") and [each.operator for each in rest] == [ops.NEGATE]
    ]
    shares += _bases(step.relation) if parts else ()
    free = n.names_in(step.relation).keys()
    small = (each for each in dict.fromkeys(shares) if _SHARE.match(n.latex(each)) and n.names_in(each).keys() <= free)
    ranges = (n.Relation(each, "<", 1) for each in small if each.sort.is_scalar)
    return tuple(each for each in ranges if 0 < samples_of(step).share_broken(each) < 1)


def halved_ranges(step: Step) -> Iterator[Conditions]:
    """That a small parameter is at most 1/2 or 1/(2L). The samples that are left may be small in all else too."""
    parameters = parameters_of(step)[:8] if _may_need_a_range(step) else []
    small = [each for each in parameters if _SMALL.match(n.latex(each))]
    halves = [n.as_term(Fraction(1, 2)), *(n.as_term(1) / (2 * c) for c in parameters if n.latex(c) in _SMOOTHNESS)]
    yield from _sufficient(step, [p <= half for half in halves for p in small if p not in n.walk(half)])


def positive_differences(step: Step) -> tuple[n.Relation, ...]:
    """Those such as 1 − nε that are denominators, or are raised to a power that is no number."""
    assert step.relation is not None
    free = n.names_in(step.relation).keys()
    below = [part.operands[1] for part in n.walk(step.relation) if part.operator is ops.DIVIDE]
    below += _bases(step.relation)
    differences = (
        factor
        for each in below
        for factor in each.factors
        if factor.operator is ops.ADD and any(term.operator is ops.NEGATE for term in factor.addends)
    )
    return tuple(dict.fromkeys(each > 0 for each in differences if values_in(each) and n.names_in(each).keys() <= free))


def presuppositions(step: Step) -> Conditions:
    """What a step that holds on every sample may take for granted: a weight is definite, and so on."""
    assert step.relation is not None
    logarithms = (part.operand for part in n.walk(step.relation) if part.operator is ops.LOG)
    products = (part for part in n.walk(step.relation) if part.operator is ops.PRODUCT and step.op == "=")
    factors = (each for operand in (*logarithms, *products) for each in _factors_in(operand))
    positive = (
        each > 0 for each in factors if isinstance(each, n.Apply) or (each.operator is ops.ADD and _is_share(each))
    )
    roots = (part.operand for part in n.walk(step.relation) if part.operator is ops.SQRT)
    shares = (each >= 0 for root in roots for each in _factors_in(root) if _is_share(each))
    return tuple(dict.fromkeys((*presupposed([step.relation]), *positive_differences(step), *positive, *shares)))


def _factors_in(term: n.Term) -> Iterator[n.Term]:
    if term.operator in (ops.MULTIPLY, ops.DIVIDE):
        yield from (each for part in term.operands for each in _factors_in(part))
    elif term.operator in (ops.POWER, ops.PRODUCT, ops.SUM, TOTAL, INTEGRAL):
        yield from _factors_in(term.operands[0])
    elif term.sort.is_scalar:
        yield term


def _is_share(difference: n.Term) -> bool:
    """As 1 − θ is."""
    return difference.addends[0] == n.Number("1") and [each.operator for each in difference.addends[1:]] == [ops.NEGATE]


def _bases(relation: n.Relation) -> list[n.Term]:
    powers = (part for part in n.walk(relation) if part.operator is ops.POWER and part.sort.is_scalar)
    return [power.operand for power in powers if n.names_in(power.exponent)]


def _may_need_a_range(step: Step) -> bool:
    """A bound on one value is not explained by a tighter one."""
    assert step.relation is not None
    left, right = map(values_in, step.relation.operands)
    bounds = (values_in(h.statement) for h in step.context.hypotheses if isinstance(h.statement, n.Relation))
    are_tied = bool(left & right) or any(values & left and values & right for values in bounds)
    counts = Counter(part for part in n.walk(step.relation) if part in left | right)
    has_cases = any(part.operator in (ops.ABS, ops.MAX, ops.MIN) for part in n.walk(step.relation))
    return (step.op != "=" or has_cases) and (
        are_tied or max(counts.values(), default=0) > 1 or size_of(step.relation) > _SHORT_STEP
    )


def _sufficient(step: Step, ranges: list[n.Relation]) -> Iterator[Conditions]:
    assert step.relation is not None
    samples = samples_of(step)
    for each in ranges:
        if samples.screen(step.relation, each) != "fails" and screened(assuming(step, [each])) == "holds":
            yield (each,)


def other_ranges(step: Step) -> Iterator[Conditions]:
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
    terms = {
        each.operand if each.operator is ops.NEGATE else each
        for side in step.relation.operands
        for each in side.addends
    }
    under_bars = {part.operand for part in n.walk(step.relation) if part.operator is ops.ABS}
    ranges = [p >= 0 for p in values[:6] if p in under_bars]
    shares = [p for p in values[:6] if p not in terms and (not isinstance(p, n.Apply) or _may_be_share(p.head))]
    ranges += [each for p in shares for each in (p <= 1, p >= 1)]
    ranges += [each for p in parameters for each in (n.Relation(p, "<=", Fraction(1, 2)), p >= 2)]
    ranges += [
        each
        for p, q in product(parameters, repeat=2)
        if p != q and p not in step.relation.operands and q not in step.relation.operands
        for each in (p <= q, p <= n.as_term(1) / q, p <= n.as_term(2) / q)
    ]
    ranges = [each for each in ranges if each.op == "<=" or not _SMALL.match(n.latex(each.lhs))]
    # Any probability is at most a number that is at least 1.
    ranges = [each for each in ranges if not (in_events and each.op == ">=" and each.lhs in terms)]
    ranges = [each for each in ranges if each.op == ">=" or values_in(each.rhs) or not _LARGE.match(n.latex(each.lhs))]
    yield from islice(_sufficient(step, ranges), 1)


def _may_be_share(head: n.Head) -> bool:
    return _is_greek(head) or bool(_SMALL.match(head.name.partition("_")[0]))


def normalisations(step: Step) -> Iterator[Conditions]:
    """That the few norms which only the left side has are 1, or at most 1."""
    assert step.relation is not None
    left, right = step.relation.operands
    kept = values_in(right)
    norms = (part for part in n.walk(left) if part.norm_kind is not None and part.operand in values_in(left) - kept)
    offer = tuple(n.Relation(each, "=" if step.op == "=" else "<=", 1) for each in dict.fromkeys(norms))
    is_part = bool(kept) and 0 < len(offer) <= _MAX_NORMS and ">" not in step.op
    if is_part and screened(assuming(step, offer)) == "holds":
        yield offer


def for_convergence(step: Step) -> Iterator[n.Relation]:
    """That the ratio of each geometric series is below 1 in size. A proof takes a series to converge."""
    assert step.relation is not None
    for part in n.walk(step.relation):
        if isinstance(part, n.Bind) and part.operator is ops.SUM and part.upper.is_infinity:
            moving = [each for each in part.body.factors if part.variable in n.names_in(each)]
            if len(moving) == 1 and moving[0].operator is ops.POWER and moving[0].sort.is_scalar:
                ratio, exponent = moving[0].operands
                if part.variable in exponent.addends and part.variable not in n.names_in(ratio):
                    yield abs(ratio) < 1
