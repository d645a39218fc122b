"""The constants that authors take to be non-negative, and seldom say so."""

from __future__ import annotations

from collections.abc import Iterable

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read import vocabulary as v


def likely_nonnegative(said: list[n.Relation], claimed: Iterable[n.Relation]) -> dict[n.Symbol | n.Head, n.Term]:
    """Those that an inequality puts before a norm or above one, unless the text bounds them below or defines them."""
    found: dict[n.Symbol | n.Head, n.Term] = {}
    for relation in (*said, *claimed):
        if relation.op in ("=", "!="):
            continue
        low, high = _ordered(relation)
        products = [part for part in n.walk(relation) if part.operator is ops.MULTIPLY and _has_norm(part)]
        for product in (*products, *([high] if _is_norm(low) else [])):
            for factor in _factors(product):
                if (name := _name_of(factor)) is not None and _is_constant(name):
                    found.setdefault(name, factor)
    settled = {_name_of(side) for relation in said for side in _settled_by(relation)}
    return {name: term for name, term in found.items() if name not in settled}


def _ordered(relation: n.Relation) -> tuple[n.Term, n.Term]:
    return (relation.rhs, relation.lhs) if relation.op in (">", ">=") else (relation.lhs, relation.rhs)


def _settled_by(relation: n.Relation) -> list[n.Term]:
    low, high = _ordered(relation)
    if relation.op == "=" or high.operator is ops.NEGATE or high == n.Number("0"):
        return [low, high]
    return [high] if isinstance(low, n.Number) or low.operator is ops.NEGATE else []


def _name_of(term: n.Term) -> n.Symbol | n.Head | None:
    if isinstance(term, n.Apply):
        return None if term.arguments or isinstance(term.head, n.Opaque) else term.head
    return term if isinstance(term, n.Symbol) else None


def _is_norm(term: n.Term) -> bool:
    return _is_norm(term.operand) if term.operator is ops.POWER else term.operator in (ops.ABS, *ops.NORMS.values())


def _has_norm(product: n.Term) -> bool:
    return any(map(_is_norm, product.operands))


def _factors(term: n.Term) -> list[n.Term]:
    if term.operator in (ops.MULTIPLY, ops.DIVIDE):
        return [factor for operand in term.operands for factor in _factors(operand)]
    return [term]


def _is_constant(name: n.Symbol | n.Head) -> bool:
    letter = name.name.partition("_")[0].rstrip("'")
    is_lettered = letter in v.GREEK or (len(letter) == 1 and (letter.isupper() or letter in "cq"))
    return is_lettered and name.sort.is_scalar and not n.is_whole(name)
