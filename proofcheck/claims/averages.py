"""Means, integrals, sums and extrema over a distribution or a set that only their signs name.

A paper seldom declares those, so `review` knows them by their spelling alone.
"""

from __future__ import annotations

import re
from functools import lru_cache, partial
from typing import Literal

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Name, Statement
from proofcheck.claims.steps import Step
from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import written_out_first
from proofcheck.operators.sorts import Sort, Sorted, SortError

UNNAMED_COUNT = "last"  # how the name of the last index of a sum with no limits begins
_STAR = r"\^\{?(\*|\\star)|_\{?\\(max|min|mathrm\{m(ax|in)\})"  # x^* and x_max are fixed, whatever x is


def _body_sort(name: str, body: Sorted, *_: Sorted) -> Sort:
    if name.endswith("mum") and not body.sort.is_scalar:
        raise SortError(f"a {name} needs a scalar")
    return body.sort


def _under_sign(body: Piece, sign: Piece, *variables: Piece) -> Piece:
    differentials = "".join(rf" \, d{each.text}" for each in variables if sign.text.startswith(r"\int"))
    return Piece(f"{sign.text} {body.at(Binding.PRODUCT)}{differentials}", Binding.BINDER)


# The second operand is the operator as it is spelled, with its limits. The rest are the variables that it binds.
MEAN = ops.Operator(
    "mean under a sign",
    sort=lambda body, sign: body.sort,
    latex=lambda body, sign: Piece(f"{sign.text}[{body.text}]"),
    value=written_out_first,
)
TOTAL, INTEGRAL, SUPREMUM, INFIMUM = (
    ops.Operator(
        f"{name} under a sign",
        sort=partial(_body_sort, name),
        latex=_under_sign,
        value=written_out_first,
    )
    for name in ("sum", "integral", "supremum", "infimum")
)
EXTREMA: dict[object, Literal["max", "min"]] = {SUPREMUM: "max", INFIMUM: "min"}
SIGNED = (MEAN, TOTAL, INTEGRAL, SUPREMUM, INFIMUM)
EXPECTATIONS = (MEAN, ops.EXPECTATION)
AVERAGES = (*SIGNED, *ops.AVERAGES)


def is_mean(node: n.Term | n.Relation) -> bool:
    """Whether it is taken over outcomes."""
    return isinstance(node, n.Term) and (node.operator is MEAN or node.operator in ops.AVERAGES)


def is_frame(term: n.Term, position: int) -> bool:
    """Whether this operand only says what an average is taken over: its sign, a variable or a condition."""
    return term.operator in AVERAGES and position >= (2 if term.operator is ops.COVARIANCE else 1)


def has_average(node: n.Term | n.Relation) -> bool:
    return any(part.operator in AVERAGES for part in n.walk(node))


@lru_cache(maxsize=4096)
def varies_with(name: Name, variables: tuple[n.Symbol, ...]) -> bool:
    """Whether it is one of the variables, or its spelling mentions one, as those of f_x and of an opaque term do."""
    patterns = (rf"(?<![\\A-Za-z]){re.escape(variable.name)}(?![A-Za-z]|{_STAR})" for variable in variables)
    return name in variables or any(re.search(pattern, name.name) for pattern in patterns)


def free_of(node: n.Term | n.Relation, variables: tuple[n.Symbol, ...]) -> bool:
    """Whether nothing in it varies with them, apart from what a sign in it binds."""
    name = node.head if isinstance(node, n.Apply) else node
    if isinstance(name, n.Symbol | n.Head) and varies_with(name, variables):
        return False
    if isinstance(node, n.Term) and node.operator in SIGNED and node.operands[2:]:
        variables = tuple(each for each in variables if each not in node.operands[2:])
        return all(free_of(part, variables) for part in node.operands[:2])
    if isinstance(node, n.Bind):
        inner = tuple(each for each in variables if each != node.variable)
        return all(free_of(part, inner) for part in (node.body, *node.guard)) and all(
            free_of(limit, variables) for limit in node.limits
        )
    return all(free_of(part, variables) for part in node.operands)


def is_unweighted(total: n.Term) -> bool:
    """Whether it is a sum over all values of one letter, which is the same range wherever it stands."""
    return total.operator is TOTAL and bool(re.fullmatch(r"\\sum_\S+", n.latex(total.operands[1])))


def is_limit(term: n.Term) -> bool:
    """A limit is linear and monotone, as a sum with weights is."""
    return term.operator is TOTAL and n.latex(term.operands[1]).startswith(r"\lim")


def has_mass_one(term: n.Term) -> bool:
    """Whether it is a limit, or a mean that is read as a sum."""
    return term.operator is TOTAL and n.latex(term.operands[1]).startswith((r"\lim", r"\mathbb{E}"))


def size_of_set(total: n.Term) -> n.Term | None:
    r"""The |S| of a sum over `x \in S`, and the length of an interval between two digits."""
    if has_mass_one(total):
        return n.as_term(1)
    if total.operator is INTEGRAL and (ends := re.fullmatch(r"\\int_(\d)\^(\d)", n.latex(total.operands[1]))):
        return n.as_term(int(ends[2]) - int(ends[1]))
    found = re.fullmatch(r"\\sum_\{[^:=<>]+ \\in ([^\s:,]+)\}", n.latex(total.operands[1]))
    return abs(n.Symbol(found[1])) if found and total.operator is TOTAL else None


def is_spelled_out(symbol: n.Symbol, relation: n.Relation) -> bool:
    """Whether another name has it in its spelling, as an opaque term may. No other value can then take its place."""
    return any(name != symbol and varies_with(name, (symbol,)) for name in n.names_in(relation))


def has_spelled_index(statement: Statement) -> bool:
    """Then it is known only at the step's own value of that index."""
    if not isinstance(statement, n.Relation):
        return False
    return any(is_spelled_out(index, statement) for index in free_indices_in(statement))


def averaged_in(step: Step) -> list[n.Relation]:
    relations = [step.relation, *step.conditions, *(_relation_of(h.statement) for h in step.context.hypotheses)]
    return [relation for relation in relations if relation is not None and has_average(relation)]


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


def indices_in(term: n.Term) -> set[n.Symbol]:
    return {name for name in n.names_in(term) if isinstance(name, n.Symbol) and name.role == "index"}


def free_indices_in(node: n.Term | n.Relation) -> set[n.Symbol]:
    """Without those that only the sign of a sum or the like binds."""
    indices = (name for name in n.names_in(node) if isinstance(name, n.Symbol) and name.role == "index")
    return {index for index in indices if not free_of(node, (index,))}
