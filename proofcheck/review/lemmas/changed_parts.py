"""A line that changes only what stands in a root, a logarithm, a power, a norm or a map."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step
from proofcheck.review.differences import likeness, values_in
from proofcheck.review.samples import samples_of

_MAX_PARTS = 3
# These bind nothing, so a part under them has the value that it has by itself.
_ARITHMETIC = (ops.ADD, ops.NEGATE, ops.MULTIPLY, ops.DIVIDE, ops.POWER)
_MONOTONE = (ops.SQRT, ops.EXP, ops.LOG, ops.POWER)
_SIGNS: tuple[n.Sign, ...] = ("=", "<=", ">=")


@dataclass(frozen=True)
class ChangedParts:
    lemmas: tuple[Step, ...]  # how each old part compares with the new one
    outline: Step  # the step with an unknown for each part, and with the lemmas as conditions on those


def changed_parts(step: Step) -> ChangedParts | None:
    assert step.relation is not None
    # Whether a condition holds at one outcome or at all depends on whether its step is random.
    if n.has_big_o(step.relation) or (step.conditions and step.context.is_random(step.relation)):
        return None
    left, right = (dict.fromkeys(_values(side)) for side in step.relation.operands)
    pairs = [(a, b) for a in left if a not in right for b in right if b not in left and _are_of_one_function(a, b)]
    lemmas: list[n.Relation] = []
    unknowns: dict[n.Term, n.Term] = {}
    for old, new in sorted(pairs, key=lambda pair: -likeness(*pair))[:_MAX_PARTS]:
        parts = _argument(old), _argument(new)
        if unknowns.keys().isdisjoint(parts) and (found := _compared(old, *parts, step)):
            lemmas += found
            unknowns |= {part: n.Symbol(f"({part})", part.sort, serial=-2) for part in parts}  # no name has this serial
    if not lemmas:
        return None
    conditions = (*step.conditions, *(_with(unknowns, lemma) for lemma in lemmas))
    outline = replace(step, relation=_with(unknowns, step.relation), conditions=conditions)
    return ChangedParts(tuple(replace(step, relation=lemma, op=lemma.op) for lemma in lemmas), outline)


def _is_function(term: n.Term) -> bool:
    if isinstance(term, n.Apply):
        return len(term.arguments) == 1 and not term.is_event and type(term.head) is n.Head
    return term.operator in (*_MONOTONE, ops.ABS) or (term.norm_kind is not None and len(term.operands) == 1)


def _values(term: n.Term) -> Iterator[n.Term]:
    """The outermost values of functions. A square is plain algebra."""
    if _is_function(term) and not (term.operator is ops.POWER and term.exponent == n.Number("2")):
        yield from [term] if values_in(_argument(term)) and not _argument(term).is_whole else ()
    elif term.operator in _ARITHMETIC:
        yield from (value for part in term.operands for value in _values(part))


def _argument(value: n.Term) -> n.Term:
    return value.arguments[0] if isinstance(value, n.Apply) else value.operand


def _are_of_one_function(first: n.Term, second: n.Term) -> bool:
    old, new = _argument(first), _argument(second)
    return old.sort == new.sort and n.with_operands(first, [new if p == old else p for p in first.operands]) == second


def _compared(value: n.Term, old: n.Term, new: n.Term, step: Step) -> list[n.Relation]:
    """As the samples have it. A power rises only where its base is not negative."""
    samples = samples_of(step)
    may_differ = step.op != "=" and value.operator in _MONOTONE and old.sort.is_scalar
    relations = (n.Relation(old, sign, new) for sign in _SIGNS[: 3 if may_differ else 1])
    lemma = next((each for each in relations if samples.screen(each) == "holds"), None)
    if lemma is None or lemma.op == "=" or value.operator is not ops.POWER:
        return [lemma] if lemma is not None else []
    sign = (old if lemma.op == "<=" else new) >= 0
    return [lemma, sign] if samples.screen(sign) == "holds" else []


def _with(unknowns: Mapping[n.Term, n.Term], relation: n.Relation) -> n.Relation:
    def changed(term: n.Term) -> n.Term:
        if term in unknowns:
            return unknowns[term]
        is_open = term.operator in _ARITHMETIC or _is_function(term)
        return n.with_operands(term, list(map(changed, term.operands))) if is_open else term

    return n.Relation(changed(relation.lhs), relation.op, changed(relation.rhs))
