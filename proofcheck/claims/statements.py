"""What a hypothesis can say."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import Relation, Symbol, Term

Name: TypeAlias = n.Symbol | n.Head | n.Dimension
PropertyName: TypeAlias = Literal[
    "symmetric",
    "orthogonal",
    "invertible",
    "diagonal",
    "permutation",
    "lipschitz",
    "convex",
    "strongly convex",
    "smooth",
    "pointwise",
    "filter",
    "lipschitz filter",
    "integral lipschitz filter",
]


@dataclass(frozen=True)
class Forall:
    variables: tuple[Symbol, ...]
    relation: Relation


@dataclass(frozen=True)
class Definition:
    """`target` is a symbol, or a member such as x_{k+1} or x_0."""

    target: Term
    value: Term


@dataclass(frozen=True)
class Property:
    """A named property. A map appears in `terms` as its value at the bound `variables`.

    | name | variables | terms |
    |---|---|---|
    | symmetric, orthogonal, invertible, diagonal, permutation | | M |
    | lipschitz (in `norm`) | u | T(u), constant |
    | convex | u | f(u), ∇f(u) |
    | strongly convex, smooth | u | f(u), ∇f(u), constant |
    | pointwise | u | σ(u) |
    | filter | X, Y | H(X), H^{[1]}(X, Y) |
    | lipschitz filter, integral lipschitz filter | X, Y | H(X), H^{[1]}(X, Y), C, a, b |

    A pointwise map applies one scalar function to every entry. A filter is H(X) = h(X) for a real polynomial h, and
    entry (i, j) of H^{[1]}(X, Y) is the divided difference h[X_ii, Y_jj]. The last two kinds are filters with
    |h[s, t]| ≤ C, or |(s + t) h[s, t]| ≤ 2C, for all s and t in [a, b].
    """

    name: PropertyName
    terms: tuple[Term, ...]
    variables: tuple[Symbol, ...] = ()
    norm: ops.NormKind = ""


Statement: TypeAlias = Relation | Forall | Definition | Property


def relations_of(statement: Statement) -> tuple[Forall, ...]:
    """The relations that a statement is short for. There are none for `pointwise` and the filters."""
    if isinstance(statement, Relation):
        return (Forall((), statement),)
    if isinstance(statement, Forall):
        return (statement,)
    if isinstance(statement, Definition):
        return (Forall((), Relation(statement.target, "=", statement.value)),)
    if not statement.variables:
        return tuple(Forall((), Relation(a, "=", b)) for a, b in _matrix_equations(statement.name, statement.terms[0]))
    if statement.name == "pointwise" or statement.name.endswith("filter"):
        return ()
    return _map_inequalities(statement)


def names_of(statement: Statement) -> dict[Name, None]:
    """The free symbols, heads and dimensions of a statement, in order of first appearance."""
    if isinstance(statement, Relation):
        return n.names_in(statement)
    if isinstance(statement, Definition):
        return n.names_in(statement.target) | n.names_in(statement.value)
    parts = statement.terms if isinstance(statement, Property) else statement.relation.operands
    return {name: None for part in parts for name in n.names_in(part) if name not in statement.variables}


def _matrix_equations(name: PropertyName, matrix: Term) -> list[tuple[Term, Term]]:
    identity = n.Identity(matrix.sort.columns)
    if name == "symmetric":
        return [(matrix.T, matrix)]
    if name == "invertible":
        return [(n.Call(ops.MULTIPLY, matrix, matrix**-1), identity)]
    if name == "diagonal":
        return [(n.Call(ops.HADAMARD, identity, matrix), matrix)]
    orthogonal: list[tuple[Term, Term]] = [
        (matrix.T * matrix, identity),
        (n.Call(ops.MULTIPLY, matrix, matrix.T), identity),
    ]
    return orthogonal if name == "orthogonal" else [*orthogonal, (n.Call(ops.HADAMARD, matrix, matrix), matrix)]


def _map_inequalities(statement: Property) -> tuple[Forall, ...]:
    (u,) = statement.variables
    taken = {name for term in statement.terms for name in n.names_in(term)} | {u}
    v = Symbol("v", u.sort)
    while v in taken:
        v = Symbol(v.name + "'", u.sort)
    at_u, constant = statement.terms[0], statement.terms[-1]
    at_v = n.substitute(at_u, {u: v})
    if statement.name == "lipschitz":
        return (Forall((u, v), n.norm(at_u - at_v, statement.norm) <= constant * n.norm(u - v, statement.norm)),)
    slope = statement.terms[1]
    gap = at_v - at_u - (slope * (v - u) if u.sort.is_scalar else n.Call(ops.INNER, slope, v - u))
    if statement.name == "convex":
        return (Forall((u, v), gap >= 0),)
    square = constant / 2 * n.norm(v - u, "2") ** 2
    if statement.name == "strongly convex":
        return (Forall((u, v), gap >= square),)
    steady_slope = n.norm(slope - n.substitute(slope, {u: v}), "2") <= constant * n.norm(u - v, "2")
    return Forall((u, v), abs(gap) <= square), Forall((u, v), steady_slope)
