"""Expectations, integrals, and sums and extrema over sets, and how they become finite.

Finitely many integrable functions have the same integrals under some measure with finite support (Richter's theorem).
So a relation between their integrals holds in general if it holds for all finite sums with non-negative weights.
Likewise, of the set under finitely many extrema only the points matter at which one of them is attained.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, lru_cache, partial
from itertools import product
from typing import Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Name, Property, Statement, names_of
from proofcheck.claims.steps import Context, Hypothesis, Step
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
_MAX_EXTREMA = 6
_OUTCOMES = n.Symbol(r"|\Omega|", SCALAR, "integer")
_OUTCOME = n.Symbol(r"\omega'", SCALAR, "index")
_POINT = n.Symbol("p'", SCALAR, "index")
_Scopes: TypeAlias = list[tuple[Callable[[Name], bool], n.Symbol]]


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
    return any(is_spelled_out(index, statement) for side in statement.operands for index in _indices(side))


def _averaged(step: Step) -> list[n.Relation]:
    relations = [step.relation, *step.conditions, *(_relation_of(h.statement) for h in step.context.hypotheses)]
    return [relation for relation in relations if relation is not None and has_average(relation)]


def random_names(step: Step) -> frozenset[Name]:
    averaged = [relation for relation in _averaged(step) if any(map(_is_random, n.walk(relation)))]
    return frozenset(_random_names(averaged, step.context) if averaged else ())


def with_finite_sums(step: Step) -> Step:
    """Each hypothesis keeps its place, and those on the weights have none."""
    assert step.relation is not None
    if not _averaged(step):
        return step
    lowering = _FiniteSums(set(random_names(step)))
    relation, conditions = lowering.relation(step.relation), tuple(map(lowering.relation, step.conditions))
    summed = _only_summed(step.relation)
    held = tuple(
        replace(h, statement=lowering.statement(h.statement, summed if _is_generic(h) else ()))
        for h in step.context.hypotheses
    )
    conditions += tuple(lowering.on_extrema())
    context = _context(step.context, (*held, *map(Hypothesis, lowering.facts)))
    return replace(step, relation=relation, conditions=conditions, context=context)


def _only_summed(relation: n.Relation) -> tuple[n.Symbol, ...]:
    """The variables of its first integral or sum over a set, if no name outside every such sum varies with them."""
    totals = [part for part in n.walk(relation) if part.operator in (TOTAL, INTEGRAL)]
    variables = tuple(each for each in (totals[0].operands[2:] if totals else ()) if isinstance(each, n.Symbol))

    def is_free_in(node: n.Term | n.Relation) -> bool:
        name = node.head if isinstance(node, n.Apply) else node
        is_named = isinstance(name, n.Symbol | n.Head) and varies_with(name, variables)
        return node not in totals and (is_named or any(map(is_free_in, node.operands)))

    return () if is_free_in(relation) or any(map(n.is_whole, variables)) else variables


def _is_generic(hypothesis: Hypothesis) -> bool:
    """Whether it is meant for every value of a variable that the step sums over.

    A condition on offer is, and so is an equation between values of maps.
    """
    statement = hypothesis.statement
    if not isinstance(statement, n.Relation) or has_average(statement):
        return False
    has_maps = all(any(isinstance(part, n.Apply) for part in n.walk(side)) for side in statement.operands)
    return hypothesis.place is None or (statement.op == "=" and has_maps)


@cache
def _context(context: Context, hypotheses: tuple[Hypothesis, ...]) -> Context:
    return replace(context, hypotheses=hypotheses)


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


def _random_names(relations: list[n.Relation], context: Context) -> set[Name]:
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
    random = free - constants - maps
    for part in (part for relation in relations for part in n.walk(relation) if _is_random(part)):
        for body in part.operands[:1] if part.operator is EXPECTATION else part.operands:
            own = _outside(body) & free
            if not own & random and not any(map(_is_random, n.walk(body))):
                random |= (own - constants) or (own - maps)
    return random


class _FiniteSums:
    def __init__(self, random: set[Name]) -> None:
        self._random = random
        self.facts: dict[n.Relation, None] = {}
        self._depth = 0
        self._extrema: dict[n.Term, n.Term] = {}  # each with the unknown that stands for it

    def statement(self, statement: Statement, variables: tuple[n.Symbol, ...]) -> Statement:
        """It is read at every point of the set over which the variables run."""
        if isinstance(statement, Property):
            return statement
        if isinstance(statement, Forall):
            random, self._random = self._random, self._random - set(statement.variables)
            try:
                return replace(statement, relation=self.relation(statement.relation))
            finally:
                self._random = random
        if isinstance(statement, Definition):
            relation = self.relation(n.Relation(statement.target, "=", statement.value))
            is_whole = _indices(relation.rhs) <= _indices(relation.lhs)
            return Definition(relation.lhs, relation.rhs) if is_whole else relation
        return self.relation(statement, variables)

    def relation(self, relation: n.Relation, variables: tuple[n.Symbol, ...] = ()) -> n.Relation:
        scopes: _Scopes = [(self._random.__contains__, _OUTCOME)]
        scopes += [(partial(varies_with, variables=variables), _POINT)] if variables else []
        left, right = (self._term(side, scopes) for side in relation.operands)
        return n.Relation(left, relation.op, right)

    def _term(self, term: n.Term, scopes: _Scopes) -> n.Term:
        """Each scope says which names vary with its variable. The first is that of the outcome."""
        if term.operator is COVARIANCE:
            first, second = term.operands[0], term.operands[-1]
            means = [self._expectation(part, None, scopes) for part in (first * second, first, second)]
            return means[0] - n.Call(ops.MULTIPLY, *means[1:])
        if term.operator is EXPECTATION:
            return self._expectation(term.operand, term.operands[1], scopes)
        if term.operator in EXTREMA:
            return self._extremum(term, scopes)
        if term.operator in (TOTAL, INTEGRAL):
            return self._total(term, scopes)
        if isinstance(term, n.Bind):
            limits = (self._term(limit, scopes) for limit in term.limits)
            return n.Bind(term.operator, self._term(term.body, scopes), term.variable, *limits)
        parts = [self._term(part, scopes) for part in term.operands]
        if not isinstance(term, n.Symbol | n.Apply):
            return term.func(*parts) if parts else term
        name = term.head if isinstance(term, n.Apply) else term
        indices = [index for varies, index in scopes if varies(name) and not n.is_whole(name)]
        if not indices:
            return n.Apply(name, *parts) if isinstance(name, n.Head) else term
        known = getattr(name, "indices", 0)
        slots = "".join(f"@#{known + i}" for i in range(1, len(indices) + 1))
        head = n.Head(name.name + slots, name.sort, getattr(name, "domain", ()), name.serial)
        return n.Apply(head, *parts[:known], *indices, *parts[known:])

    def _extremum(self, term: n.Term, scopes: _Scopes) -> n.Term:
        """An unknown function of all that the term depends on."""
        names = [name for name in n.names_in(term) if name not in term.operands[2:]]
        symbols = [name for name in names if isinstance(name, n.Symbol)]
        indices = [symbol for symbol in symbols if symbol.is_whole]
        indices += [index for varies, index in scopes if any(map(varies, names))]
        arguments = [self._term(symbol, scopes) for symbol in symbols if not symbol.is_whole]
        number = list(self._extrema).index(term) if term in self._extrema else len(self._extrema)
        slots = "".join(f"@#{i}" for i in range(1, len(indices) + 1))
        head = n.Head(f"m_{{{number}}}'{slots}", SCALAR, tuple(argument.sort for argument in arguments))
        value = head(*indices, *arguments) if indices or arguments else n.Symbol(head.name)
        self._extrema.setdefault(term, value)
        return value

    def on_extrema(self) -> Iterator[n.Relation]:
        """Each is attained at a point of its own, and bounds its body at the points of the others over that set."""
        found = list(self._extrema)[:_MAX_EXTREMA]
        for term, (number, other) in product(found, enumerate(found)):
            if set_of(term) == set_of(other) and term.operands[2:] == other.operands[2:]:
                variables = tuple(each for each in term.operands[2:] if isinstance(each, n.Symbol))
                op: n.Sign = "=" if other is term else ">=" if term.operator is SUPREMUM else "<="
                yield self.relation(n.Relation(term, op, self._at_point(term.operand, variables, number)))

    def _at_point(self, term: n.Term, variables: tuple[n.Symbol, ...], number: int) -> n.Term:
        """With new names for the variables, and for all that varies with them."""
        parts = [self._at_point(part, variables, number) for part in term.operands]
        if not isinstance(term, n.Symbol | n.Apply):
            return term.func(*parts) if parts else term
        name = renamed = term.head if isinstance(term, n.Apply) else term
        if varies_with(name, variables):
            spelled = f"{{{name.name}}}^{{[{number}]}}"
            if isinstance(name, n.Head):
                renamed = n.Head(spelled, name.sort, name.domain, name.serial)
            else:
                renamed = n.Symbol(spelled, name.sort, "integer" if name.is_whole else "real", name.serial)
            # A point is the same for all outcomes, and a quantity at it is as random as it was.
            self._random |= {renamed} if name in self._random and name not in variables else set()
            self.facts |= (
                {n.Relation(renamed, ">=", 0): None} if isinstance(renamed, n.Symbol) and renamed.is_whole else {}
            )
        return n.Apply(renamed, *parts) if isinstance(renamed, n.Head) else renamed

    def _variable(self) -> n.Symbol:
        self._depth += 1
        return n.Symbol(f"j_{{{self._depth}}}'", SCALAR, "index")

    def _expectation(self, body: n.Term, sign: n.Term | None, scopes: _Scopes) -> n.Term:
        spelled = "" if sign is None else n.latex(sign).partition("_")[2]
        weights, j = n.Head(f"p_{{#1 {spelled.replace('#', '')}}}", SCALAR), self._variable()
        self.facts[_OUTCOMES >= 1] = self.facts[weights(_OUTCOME) >= 0] = None
        self.facts[n.Relation(n.Bind(ops.SUM, weights(_OUTCOME), _OUTCOME, 1, _OUTCOMES), "=", 1)] = None
        inner = self._term(body, [(scopes[0][0], j), *scopes[1:]])
        self._depth -= 1
        return n.Bind(ops.SUM, n.Call(ops.MULTIPLY, weights(j), inner), j, 1, _OUTCOMES)

    def _total(self, term: n.Term, scopes: _Scopes) -> n.Term:
        body, sign, *variables = term.operands
        symbols = [variable for variable in variables if isinstance(variable, n.Symbol)]
        j, letters = self._variable(), ", ".join(symbol.name for symbol in symbols)
        body = n.substitute(body, {symbol: j for symbol in symbols[:1] if symbol.is_whole})
        inner = self._term(body, [*scopes, (partial(varies_with, variables=tuple(symbols)), j)])
        self._depth -= 1
        count = n.Symbol(f"N_{{{letters}}}", SCALAR, "integer")
        self.facts[count >= 1] = None
        if term.operator is TOTAL and re.fullmatch(r"\\sum_\S+", n.latex(sign)):
            return n.Bind(ops.SUM, inner, j, 1, count)
        weights = n.Head(f"w_{{#1 {n.latex(sign).replace('#', '')}}}", SCALAR)
        self.facts[weights(_OUTCOME) >= 0] = None
        outer = [index for _, index in scopes[1:]] + list(_indices(sign))
        if outer:  # the range depends on another variable
            weights = n.Head(weights.name + "".join(f"@#{i + 2}" for i in range(len(outer))), SCALAR)
        return n.Bind(ops.SUM, n.Call(ops.MULTIPLY, weights(j, *outer), inner), j, 1, count)


def _indices(term: n.Term) -> set[n.Symbol]:
    return {name for name in n.names_in(term) if isinstance(name, n.Symbol) and name.role == "index"}


def set_of(term: n.Term) -> str:
    """The subscript of an operator's sign."""
    return n.latex(term.operands[1]).partition("_")[2]
