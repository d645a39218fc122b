"""What a hypothesis can say."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import Relation, Symbol, Term
from proofcheck.operators.sorts import SCALAR, Sort

Name: TypeAlias = n.Symbol | n.Head | n.Dimension
PropertyName: TypeAlias = Literal[
    "symmetric",
    "orthogonal",
    "invertible",
    "diagonal",
    "permutation",
    "positive definite",
    "positive semidefinite",
    "lipschitz",
    "convex",
    "strongly convex",
    "smooth",
    "pointwise",
    "differentiable",
    "filter",
    "lipschitz filter",
    "integral lipschitz filter",
    "independent",
    "independent family",
    "filtration",
    "measurable",
    "set",
    "convex set",
    "projection",
    "minimiser",
    "maximiser",
]
ON_RANDOM_QUANTITIES = ("independent", "independent family", "filtration", "measurable")
DEFINITENESS: tuple[PropertyName, ...] = ("positive definite", "positive semidefinite")
ON_SETS = ("set", "convex set", "projection", "minimiser", "maximiser")


@dataclass(frozen=True)
class Forall:
    variables: tuple[Symbol, ...]
    relation: Relation
    guard: tuple[Term, ...] = ()  # events: it speaks only of the values at which all of them hold


@dataclass(frozen=True)
class Definition:
    """`target` is a symbol, or a member such as x_{k+1} or x_0, or a map at its `variables`."""

    target: Term
    value: Term
    variables: tuple[Symbol, ...] = ()

    @property
    def name(self) -> Name:
        return self.target.head if isinstance(self.target, n.Apply) else self.target


@dataclass(frozen=True)
class Property:
    """A named property. A map appears in `terms` as its value at the bound `variables`.

    | name | variables | terms |
    |---|---|---|
    | symmetric, orthogonal, invertible, diagonal, permutation, positive (semi)definite | | M |
    | lipschitz (in `norm`) | u | T(u), constant |
    | convex | u | f(u), ∇f(u) |
    | strongly convex, smooth | u | f(u), ∇f(u), constant |
    | pointwise | u | σ(u) |
    | differentiable | u | f(u), its derivative, and its second derivative, which need exist only if it is mentioned |
    | filter | X, Y | H(X), H^{[1]}(X, Y) |
    | lipschitz filter, integral lipschitz filter | X, Y | H(X), H^{[1]}(X, Y), C, a, b |
    | independent | | two or more random quantities or members of a filtration |
    | independent family | its indices, which keep their ranges | X_i |
    | filtration | k, which takes every whole value | F_k |
    | measurable | | x, F_k |
    | set, convex set | u | the event u ∈ C |
    | projection | u | Π(u), the event u ∈ C |
    | minimiser, maximiser | u | the point, f(u), and the events that say where u runs |

    A pointwise map applies one scalar function to every entry. A filter is H(X) = h(X) for a real polynomial h, and
    entry (i, j) of H^{[1]}(X, Y) is the divided difference h[X_ii, Y_jj]. The last two kinds are filters with
    |h[s, t]| ≤ C, or |(s + t) h[s, t]| ≤ 2C, for all s and t in [a, b]. A set is not empty, and a convex
    one is closed too.
    """

    name: PropertyName
    terms: tuple[Term, ...]
    variables: tuple[Symbol, ...] = ()
    norm: ops.NormKind = ""
    defines: bool = False  # of a minimiser or maximiser: its point is a name that gets its value from this


Statement: TypeAlias = Relation | Forall | Definition | Property


def relations_of(statement: Statement) -> tuple[Forall, ...]:
    """The relations that a statement is short for. There are none for `pointwise`, `differentiable`, the
    filters, the properties of random quantities, and `set`. Those for `convex set` leave out that it is closed and not
    empty.
    """
    if isinstance(statement, Relation):
        return (Forall((), statement),)
    if isinstance(statement, Forall):
        return (statement,)
    if isinstance(statement, Definition):
        return (Forall(statement.variables, Relation(statement.target, "=", statement.value)),)
    if statement.name in ON_RANDOM_QUANTITIES:
        return ()
    if statement.name in ON_SETS:
        return _on_sets(statement)
    if statement.name in DEFINITENESS:
        sign = r"\succ" if statement.name == "positive definite" else r"\succeq"
        return (Forall((), Relation(statement.terms[0], sign, 0)),)
    if not statement.variables:
        return tuple(Forall((), Relation(a, "=", b)) for a, b in _matrix_equations(statement.name, statement.terms[0]))
    if statement.name in ("pointwise", "differentiable") or statement.name.endswith("filter"):
        return ()
    return _map_inequalities(statement)


def names_of(statement: Statement) -> dict[Name, None]:
    """The free symbols, heads and dimensions of a statement, in order of first appearance."""
    if isinstance(statement, Relation):
        return n.names_in(statement)
    parts = terms_of(statement)
    return {name: None for part in parts for name in n.names_in(part) if name not in statement.variables}


def terms_of(statement: Statement) -> tuple[Term, ...]:
    if isinstance(statement, Relation):
        return statement.operands
    if isinstance(statement, Definition):
        return statement.target, statement.value
    return statement.terms if isinstance(statement, Property) else (*statement.guard, *statement.relation.operands)


def with_terms(statement: Statement, change: Callable[[Term], Term]) -> Statement:
    """The statement with each of its terms changed. The change must bring in no name that the statement binds."""
    if isinstance(statement, Relation):
        return Relation(change(statement.lhs), statement.op, change(statement.rhs))
    if isinstance(statement, Definition):
        return replace(statement, target=change(statement.target), value=change(statement.value))
    if isinstance(statement, Property):
        return replace(statement, terms=tuple(map(change, statement.terms)))
    relation = Relation(change(statement.relation.lhs), statement.relation.op, change(statement.relation.rhs))
    return Forall(statement.variables, relation, tuple(map(change, statement.guard)))


def _fresh(letter: str, sort: Sort, statement: Property) -> Symbol:
    taken = {name for term in statement.terms for name in n.names_in(term)} | set(statement.variables)
    symbol = Symbol(letter, sort)
    while symbol in taken:
        symbol = Symbol(symbol.name + "'", sort)
    return symbol


def _on_sets(statement: Property) -> tuple[Forall, ...]:
    (u,) = statement.variables
    v = _fresh("v", u.sort, statement)
    if statement.name == "set":
        return ()
    if statement.name == "convex set":
        (has_u,), t = statement.terms, _fresh("t", SCALAR, statement)
        guard = has_u, n.substitute(has_u, {u: v}), n.event(t >= 0), n.event(t <= 1)
        return (Forall((u, v, t), n.holding(n.substitute(has_u, {u: t * u + (1 - t) * v})), guard),)
    if statement.name == "projection":
        image, has_u = statement.terms
        nearest = Forall((u, v), n.norm(u - image, "2") <= n.norm(u - v, "2"), (n.substitute(has_u, {u: v}),))
        return Forall((u,), n.holding(n.substitute(has_u, {u: image}))), nearest
    point, value, *guard_events = statement.terms
    feasible = (Forall((), n.holding(n.substitute(each, {u: point}))) for each in guard_events)
    best = Relation(n.substitute(value, {u: point}), "<=" if statement.name == "minimiser" else ">=", value)
    return *feasible, Forall((u,), best, tuple(guard_events))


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
    v = _fresh("v", u.sort, statement)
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


def first_indices(step: n.Relation) -> tuple[n.Relation, ...]:
    """A step about x_{k-1} is about k ≥ 1, and only there does a recursion lead to x_k."""
    free, starts = n.names_in(step), dict[n.Term, Fraction]()
    bound = {part.variable for part in n.walk(step) if isinstance(part, n.Bind)}
    for index in (each for part in n.walk(step) if isinstance(part, n.Apply) for each in part.indices):
        k, *rest = index.addends
        if k in free and k not in bound and len(rest) == 1 and (shift := n.rational_value(rest[0]) or 0) < 0:
            starts[k] = max(starts.get(k, Fraction(0)), -Fraction(shift))
    return tuple(k >= start for k, start in starts.items())
