"""Expectations, integrals, and sums and extrema over sets, as `review` reads them, and what varies under them."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import lru_cache, partial
from typing import Literal

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Name, Property, Statement, names_of
from proofcheck.claims.steps import Context, Step
from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError


def _scalars(*operands: Sorted) -> Sort:
    if not all(operand.sort.is_scalar for operand in operands):
        raise SortError("a variance or covariance is read only for scalars")
    return SCALAR


def _body_sort(name: str, body: Sorted, *_: Sorted) -> Sort:
    if name.endswith("mum") and not body.sort.is_scalar:
        raise SortError(f"a {name} needs a scalar")
    return body.sort


def _unevaluated(*_: object) -> None:
    raise TypeError("it has a value only as a finite sum")


# The second operand is the operator as it is spelled, with its limits. The rest are the variables that it binds.
EXPECTATION = ops.Operator(
    "expectation",
    sort=lambda body, sign: body.sort,
    latex=lambda body, sign: Piece(f"{sign.text}[{body.text}]"),
    value=_unevaluated,
)
COVARIANCE = ops.Operator(
    "covariance",
    sort=_scalars,
    latex=lambda *parts: Piece(rf"\mathrm{{{'Cov' if parts[1:] else 'Var'}}}({', '.join(p.text for p in parts)})"),
    value=_unevaluated,
)
TOTAL, INTEGRAL, SUPREMUM, INFIMUM = (
    ops.Operator(
        name,
        sort=partial(_body_sort, name),
        latex=lambda body, sign, *_: Piece(f"{sign.text} {body.at(Binding.PRODUCT)}", Binding.BINDER),
        value=_unevaluated,
    )
    for name in ("sum over a set", "integral", "supremum", "infimum")
)
EXTREMA: dict[object, Literal["max", "min"]] = {SUPREMUM: "max", INFIMUM: "min"}
AVERAGES = (EXPECTATION, COVARIANCE, TOTAL, INTEGRAL, SUPREMUM, INFIMUM)


def has_average(node: n.Term | n.Relation) -> bool:
    return any(part.operator in AVERAGES for part in n.walk(node))


@lru_cache(maxsize=4096)
def varies_with(name: Name, variables: tuple[n.Symbol, ...]) -> bool:
    """Whether it is one of the variables, or its spelling mentions one, as those of f_x and of an opaque term do."""
    patterns = (rf"(?<![\\A-Za-z]){re.escape(variable.name)}(?![A-Za-z])" for variable in variables)
    return name in variables or any(re.search(pattern, name.name) for pattern in patterns)


def is_spelled_out(symbol: n.Symbol, relation: n.Relation) -> bool:
    """Whether another name has it in its spelling, as an opaque term may. No other value can then take its place."""
    return any(name != symbol and varies_with(name, (symbol,)) for name in n.names_in(relation))


def has_spelled_index(statement: Statement) -> bool:
    """Then it is known only at the step's own value of that index."""
    if not isinstance(statement, n.Relation):
        return False
    return any(is_spelled_out(index, statement) for side in statement.operands for index in indices_in(side))


def averaged_in(step: Step) -> list[n.Relation]:
    relations = [step.relation, *step.conditions, *(_relation_of(h.statement) for h in step.context.hypotheses)]
    return [relation for relation in relations if relation is not None and has_average(relation)]


def with_random_names(step: Step, letters: frozenset[str]) -> Step:
    """With `Context.random` set. The text calls the names with these letters random."""
    averaged = [relation for relation in averaged_in(step) if any(map(_is_random, n.walk(relation)))]
    if not averaged:
        return step
    signs = (part.operands[1] for each in averaged for part in n.walk(each) if part.operator is EXPECTATION)
    letters |= {found[1] for sign in signs if (found := re.search(r"_\{(\S+) \\sim", n.latex(sign)))}
    random = _random_names(averaged, step.context, letters)
    sure = random & {name for relation in averaged for name in n.names_in(relation)}
    for _ in step.context.definitions:  # what is defined from a random name is random
        for name, definitions in step.context.definitions.items():
            sure |= {name} if any(_outside(each.value) & sure for each in definitions) else set()
    random |= sure
    return replace(step, context=replace(step.context, random=frozenset(random)))


def _relation_of(statement: Statement) -> n.Relation | None:
    if isinstance(statement, Definition):
        return n.Relation(statement.target, "=", statement.value)
    return (
        statement.relation
        if isinstance(statement, Forall)
        else statement
        if isinstance(statement, n.Relation)
        else None
    )


def _is_random(term: n.Term | n.Relation) -> bool:
    return isinstance(term, n.Term) and term.operator in (EXPECTATION, COVARIANCE)


def _outside(node: n.Term | n.Relation) -> set[Name]:
    """The names that stand outside every expectation."""
    if _is_random(node):
        return set()
    own = {node} if isinstance(node, n.Symbol) else {node.head} if isinstance(node, n.Apply) else set()
    return own.union(*map(_outside, node.operands))


def _random_names(relations: list[n.Relation], context: Context, letters: frozenset[str]) -> set[Name]:
    """A name that stands beside an expectation is a constant, unless that leaves an expectation of constants only."""
    named = [name for h in context.hypotheses for name in names_of(h.statement)]
    named += [name for relation in relations for name in n.names_in(relation)]
    described = {
        name for h in context.hypotheses if isinstance(h.statement, Property) for name in names_of(h.statement)
    }
    free = {name for name in named if not n.is_whole(name) and not (name in described and isinstance(name, n.Head))}
    constants = described.union(*map(_outside, relations))
    signs = (part.operands[1] for relation in relations for part in n.walk(relation) if part.operator is EXPECTATION)
    given = {each.strip(" {}") for sign in signs for each in n.latex(sign).partition(";")[2].split(",")}
    constants |= {name for name in free if name.name.strip("{}") in given}
    maps = {name for name in free if isinstance(name, n.Head) and name.domain and not isinstance(name, n.Opaque)}
    called = {
        name
        for name in free - maps
        if re.split(r"[_^]", name.name)[0] in letters and name.name.strip("{}") not in given
    }
    random = (free - constants - maps) | called
    for part in (part for relation in relations for part in n.walk(relation) if _is_random(part)):
        for body in part.operands[:1] if part.operator is EXPECTATION else part.operands:
            own = _outside(body) & free
            if not own & random and not any(map(_is_random, n.walk(body))):
                random |= (own - constants) or (own - maps)
    return random


def indices_in(term: n.Term) -> set[n.Symbol]:
    return {name for name in n.names_in(term) if isinstance(name, n.Symbol) and name.role == "index"}
