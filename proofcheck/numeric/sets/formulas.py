"""Formulas for the maps that a supremum or minimum runs over: sums of simple functions, with unknown coefficients."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Literal, NamedTuple, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Property
from proofcheck.numeric.sets.extrema.on_a_line import jump
from proofcheck.numeric.sets.terms import HIDDEN, ONE, ZERO, Workspace, clipped, own_family
from proofcheck.operators.sorts import SCALAR, Sort

# With "own", a map keeps the form that the sampler gives it.
Family: TypeAlias = Literal["own", "quadratic", "affine", "kinked", "bounded"]
FAMILIES: tuple[Family, ...] = ("own", "quadratic", "affine", "kinked", "bounded")
LETTERS = "uvwxyz"


class Traits(NamedTuple):
    has_gradient: bool = False
    is_lipschitz: bool = False
    is_quantified: bool = False  # some hypothesis speaks of it at all arguments


class Summand(NamedTuple):
    role: str  # of its coefficient
    sort: Sort  # of its coefficient
    text: str  # what the coefficient multiplies
    value: Callable[[n.Term, Sequence[n.Term]], n.Term]  # from the coefficient and the arguments


@dataclass(frozen=True)
class Formula:
    head: n.Head
    summands: tuple[Summand, ...]
    coefficients: dict[str, n.Symbol | n.Head]  # by role

    def coefficient(self, role: str, indices: Sequence[n.Term]) -> n.Term:
        found = self.coefficients.get(role, ZERO)
        return found(*indices) if isinstance(found, n.Head) else found

    def __call__(self, indices: Sequence[n.Term], arguments: Sequence[n.Term]) -> n.Term:
        return n.added([each.value(self.coefficient(each.role, indices), arguments) for each in self.summands])

    def sufficient_for(self, statement: Property, indices: Sequence[n.Term]) -> Iterator[n.Relation]:
        """Bounds on the coefficients, which the sampler meets more easily than the property itself."""
        slope, curvature, bend = (self.coefficient(role, indices) for role in ("slope", "curvature", "bend"))
        curvatures, constant = [curvature, *([] if bend == ZERO else [curvature + bend])], statement.terms[-1]
        if statement.name in ("convex", "strongly convex"):
            yield from (each >= (ZERO if statement.name == "convex" else constant) for each in curvatures)
        elif statement.name == "smooth":
            yield from (abs(each) <= constant for each in curvatures)
        elif statement.name == "lipschitz" and statement.norm in ("", "2"):
            kink = self.coefficient("kink", indices)
            yield (n.norm(slope, "2") if kink == ZERO else abs(slope) + abs(kink)) <= constant


def formula_for(head: n.Head, family: Family, traits: Traits, work: Workspace) -> Formula:
    summands = (Summand("constant", head.sort, "", lambda c, _: c), *_summands(head, family, traits))
    coefficients: dict[str, n.Symbol | n.Head] = {}
    for each in summands:
        if head.indices:
            coefficients[each.role] = own_family(rf"\text{{{each.role} of }} {head.name}", each.sort)
            work.constants.append(coefficients[each.role])
        else:
            coefficients[each.role] = work.constant(f"{each.role} {head.name}{HIDDEN}{head.serial}", each.sort)
    return Formula(head, summands, coefficients)


def gradient_of(function: Formula, head: n.Head) -> Formula:
    (sort,) = head.domain
    derivatives = {
        "slope": Summand("slope", sort, "", lambda c, _: c),
        "curvature": Summand("curvature", SCALAR, "u", lambda c, at: c * at[0]),
        "bend": Summand("bend", SCALAR, "max(u, 0)", lambda c, at: c * _positive_part(at[0])),
    }
    summands = tuple(derivatives[each.role] for each in function.summands if each.role != "constant")
    return Formula(head, summands, function.coefficients)


def _positive_part(term: n.Term) -> n.Term:
    return n.Call(ops.RELU, term)


def _dot(left: n.Term, right: n.Term) -> n.Term:
    return left * right if left.sort.is_scalar else n.Call(ops.INNER, left, right)


def _summands(head: n.Head, family: Family, traits: Traits) -> Iterator[Summand]:
    places = [i for i, sort in enumerate(head.domain[: len(LETTERS)]) if sort.is_scalar or sort.is_vector]
    is_scalar = head.sort.is_scalar and all(sort.is_scalar for sort in head.domain)
    if family == "bounded" and is_scalar and not traits.has_gradient:
        yield from _bounded(places, is_continuous=traits.is_quantified)
        return
    is_curved = family in ("quadratic", "kinked") and head.sort.is_scalar and not traits.is_lipschitz
    for i in places:
        yield from _in_one_argument(head, i, is_curved=is_curved)
    for i, j in combinations(places, 2):
        if head.sort.is_scalar and head.domain[i] == head.domain[j] and not traits.is_lipschitz:
            text = f"{LETTERS[i]} {LETTERS[j]}" if head.domain[i].is_scalar else f"⟨{LETTERS[i]}, {LETTERS[j]}⟩"
            yield Summand(f"coupling {i + 1}{j + 1}", SCALAR, text, _of_two(_dot, i, j))
    if family == "kinked" and is_scalar and len(places) == 1:
        if not traits.has_gradient:
            yield Summand("kink", SCALAR, "|u|", lambda c, at: c * abs(at[0]))
        elif is_curved:
            yield Summand("bend", SCALAR, "max(u, 0)^2/2", lambda c, at: c * _positive_part(at[0]) ** 2 / 2)


def _of_two(join: Callable[[n.Term, n.Term], n.Term], i: int, j: int) -> Callable[[n.Term, Sequence[n.Term]], n.Term]:
    return lambda c, at: c * join(at[i], at[j])


def _in_one_argument(head: n.Head, i: int, *, is_curved: bool) -> Iterator[Summand]:
    sort, u, number = head.domain[i], LETTERS[i], f" {i + 1}" if len(head.domain) > 1 else ""
    if head.sort.is_scalar:
        yield Summand(f"slope{number}", sort, u, lambda c, at: _dot(c, at[i]))
    elif sort.is_scalar or sort == head.sort:
        yield Summand(f"slope{number}", head.sort if sort.is_scalar else SCALAR, u, lambda c, at: c * at[i])
    if is_curved and sort.is_scalar:
        yield Summand(f"curvature{number}", SCALAR, f"{u}^2/2", lambda c, at: c * at[i] ** 2 / 2)
    elif is_curved:
        yield Summand(f"curvature{number}", SCALAR, f"‖{u}‖^2/2", lambda c, at: c * n.norm(at[i], "2") ** 2 / 2)


def _bounded(places: Sequence[int], *, is_continuous: bool) -> Iterator[Summand]:
    def rise(argument: n.Term) -> n.Term:
        return clipped(argument, ZERO, ONE) if is_continuous else jump(argument)

    def of(chosen: Sequence[int]) -> Summand:
        text = " ".join(f"min(max({LETTERS[i]}, 0), 1)" if is_continuous else f"1{{{LETTERS[i]} > 0}}" for i in chosen)
        role = "slope" if len(places) == 1 else "rise " + "".join(str(i + 1) for i in chosen)
        return Summand(role, SCALAR, text, lambda c, at: n.multiplied([c, *(rise(at[i]) for i in chosen)]))

    return (of(chosen) for count in (1, 2) for chosen in combinations(places, count))
