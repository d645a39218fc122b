"""What the form of a term says of its entries, indices and sums."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from fractions import Fraction
from functools import lru_cache
from math import lcm

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Relation
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Monomial, Name, Poly, quotient
from proofcheck.prove.facts.fact import is_absolute, offset, single_atom

HEADS = frozenset({"entry", "ones", "basis", "diag", "magnitudes"})


@lru_cache(maxsize=1 << 14)
def _nested(atom: Atom) -> tuple[Atom, ...]:
    return *dict.fromkeys(each for inner in atom.inner for each in _nested(inner)), atom


def nested(*polys: Poly) -> list[Atom]:
    """Every atom, also in the bodies of binders, after those inside it."""
    return list(dict.fromkeys(each for p in polys for atom in p.atoms() for each in _nested(atom)))


def stated(formula: Formula) -> list[Poly]:
    inner = formula.innermost if isinstance(formula, Forall) else formula
    return [inner.poly] if isinstance(inner, Relation) else []


def has_entries(*polys: Poly) -> bool:
    return any(
        atom.op in HEADS or (atom.op == "hadamard" and "1" in atom.shape) or is_on_indices(atom)
        for atom in nested(*polys)
    )


def is_on_indices(atom: Atom) -> bool:
    """Whether it is the indicator of a comparison of whole numbers."""
    return margin_in(atom) is not None or difference_in(atom) is not None


def margin_in(atom: Atom) -> Poly | None:
    """The whole number k of the indicator that k ≥ 0. The normal form may have divided it by something."""
    if atom.op != "step":
        return None
    p = atom.operand * lcm(*(c.denominator for c in atom.operand.terms.values()))
    return p if t.is_whole(p) else None


def difference_in(atom: Atom) -> Poly | None:
    """The i - j of the indicator that i = j."""
    size = single_atom(-atom.operand) if atom.op == "step" else None
    return size.operand if size is not None and is_absolute(size) and t.is_whole(size.operand) else None


def is_identity_entry(atom: Atom) -> bool:
    return atom.op == "entry" and not any(atom.operands[0].atoms())


def is_euclidean(atom: Atom) -> bool:
    """Whether it is a norm whose square is the sum of the squares of the entries."""
    return (
        atom.op == "norm"
        and not is_absolute(atom)
        and (atom.kind == "F" or (atom.kind == "2" and UNIT in atom.operand.shape))
    )


def is_open(p: Poly) -> bool:
    """Whether it mentions no variable of a binder around it."""
    return not any(str(name.text).startswith("#") for name in p.free)


def subscripts(atom: Atom) -> tuple[Poly, ...]:
    if atom.op in ("entry", "basis"):
        return atom.operands[1:]
    return tuple(filter(t.is_whole, atom.operands)) if atom.op == "apply" else ()


def indices_in(*polys: Poly) -> list[Poly]:
    """The subscripts that no binder reaches."""
    return list(dict.fromkeys(p for atom in nested(*polys) for p in subscripts(atom) if is_open(p)))


def real_names(names: Iterable[Name]) -> frozenset[Name]:
    return frozenset(name for name in names if name.kind != "whole")


def solved_for(variable: Name, pattern: Poly, value: Poly) -> Poly | None:
    """The value of the variable at which the pattern, which is ± the variable plus a rest, has this value."""
    (term,) = t.apply(variable).terms
    weight = pattern.terms.get(term) if variable.shape == pattern.shape else None
    if weight not in (1, -1) or variable in (rest := pattern - t.apply(variable) * weight).free:
        return None
    return (value - rest) * weight


def match(pattern: Atom, atom: Atom, variables: frozenset[Name], found: dict[Name, Poly]) -> bool:
    """Of entries, members of families and values of maps. What it finds is added to `found`."""
    if pattern.op != atom.op or pattern.shape != atom.shape or pattern.op not in ("entry", "apply", "basis"):
        return pattern is atom
    if (pattern.op == "apply" and pattern.name != atom.name) or len(pattern.operands) != len(atom.operands):
        return False
    for wanted, value in zip(pattern.operands, atom.operands, strict=True):
        own, inner, other = wanted.free & variables, single_atom(wanted), single_atom(value)
        solution = solved_for(min(own), wanted, value) if len(own) == 1 else None
        if solution is not None:
            (variable,) = own
            if found.setdefault(variable, solution) != solution or (
                variable.kind == "whole" and not t.is_whole(solution)
            ):
                return False
        elif not (match(inner, other, variables, found) if own and inner and other else wanted == value):
            return False
    return True


def place_of(atom: Atom) -> Fraction | int:
    """How late a member is in its family."""
    return sum(offset(index).constant for index in subscripts(atom))


def terms_of(p: Poly) -> Iterator[tuple[Monomial, Fraction | int]]:
    return ((monomial, c) for (monomial, _), c in p.terms.items())


def without(monomial: Monomial, atom: Atom) -> Monomial:
    return quotient(monomial, ((atom, 1),)) or ()


def cofactor(p: Poly, divisor: Monomial) -> Poly:
    """The multiples of the divisor among the terms of p, divided by it."""
    parts = ((quotient(monomial, divisor), c) for monomial, c in terms_of(p))
    return Poly(SCALAR, (((rest, ()), c) for rest, c in parts if rest is not None))


def sums_among(monomial: Monomial) -> list[Atom]:
    return [atom for atom, _ in monomial if atom.op == "sum" and t.is_whole(atom.count)]
