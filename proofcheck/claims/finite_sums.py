"""How means, integrals, sums and extrema under a sign become terms that the kernel can take.

Finitely many integrable functions have the same integrals under some measure with finite support (Richter's theorem).
So a relation between their integrals holds in general if it holds for all finite sums with non-negative weights.
Likewise, of the set under finitely many extrema only the points matter at which one of them is attained.
The means of a step that has only one distribution become plain expectations.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import product
from typing import NamedTuple, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import (
    EXTREMA,
    INTEGRAL,
    MEAN,
    SIGNED,
    SUPREMUM,
    TOTAL,
    averaged_in,
    free_of,
    has_average,
    has_mass_one,
    indices_in,
    is_mean,
    is_unweighted,
    size_of_set,
    varies_with,
)
from proofcheck.claims.randomness import as_expectations, conditions_of, varies_with_outcome
from proofcheck.claims.statements import ON_RANDOM_QUANTITIES, Definition, Forall, Name, Property, Statement, terms_of
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.operators.sorts import SCALAR

_MAX_EXTREMA = 6
_OUTCOMES = n.Symbol(r"|\Omega|", SCALAR, "integer")
_OUTCOME = n.Symbol(r"\omega'", SCALAR, "index")
_NOTHING = n.Relation(0, "=", 0)
_Variables: TypeAlias = tuple[n.Symbol, ...]


class _Scope(NamedTuple):
    """The index that counts the points of a set. With no variables, they are the outcomes."""

    variables: _Variables
    index: n.Symbol

    @property
    def letters(self) -> str:
        return ", ".join(each.name for each in self.variables)


_Scopes: TypeAlias = list[_Scope]  # the first is that of the outcomes


def with_finite_sums(step: Step) -> Step:
    """Each hypothesis keeps its place, and those on the weights have none."""
    assert step.relation is not None
    if not any(part.operator in SIGNED for relation in averaged_in(step) for part in n.walk(relation)):
        return step
    means = [part for each in (step.relation, *step.conditions) for part in n.walk(each) if is_mean(part)]
    labels = set(map(_label_of, means))
    is_one = len(labels) < 2 and not any(_is_family(each, step.relation) for each in means)
    lowering = _FiniteSums(set(step.context.random), next(iter(labels), "") if is_one else None)
    relation, conditions = lowering.relation(step.relation), tuple(map(lowering.relation, step.conditions))
    summed = _only_summed(step.relation)
    held = tuple(
        replace(h, statement=lowering.statement(h.statement, summed if is_generic(h) else []))
        for h in step.context.hypotheses
    )
    conditions += tuple(lowering.on_extrema())
    context = _context(step.context, (*held, *map(Hypothesis, lowering.facts)), lowering.still_random)
    return replace(step, relation=relation, conditions=conditions, context=context)


def _label_of(mean: n.Term) -> str:
    return n.latex(mean.operands[1]).partition("_")[2] if mean.operator is MEAN else ""


def _is_family(mean: n.Term, step: n.Relation) -> bool:
    """Whether its sign stands for a distribution at each value of an index or a bound variable, as E_{x ~ p_t} does."""
    if mean.operator is not MEAN:
        return False
    sign, around = mean.operands[1], (part for part in n.walk(step) if part.operator in SIGNED and mean in n.walk(part))
    bound = tuple(each for part in around for each in part.operands[2:] if isinstance(each, n.Symbol))
    return bool(indices_in(sign)) or any(varies_with(name, bound) for name in n.names_in(sign))


def _only_summed(relation: n.Relation) -> list[_Variables]:
    """The variables of each integral or sum over a set, if no name outside every such sum varies with them."""
    totals = (part for part in n.walk(relation) if part.operator in (TOTAL, INTEGRAL))
    bound = dict.fromkeys(tuple(each for each in total.operands[2:] if isinstance(each, n.Symbol)) for total in totals)
    apart = [each for each in bound if all(other == each or {*other}.isdisjoint(each) for other in bound)]
    return [each for each in apart or [*bound][:1] if free_of(relation, each) and not any(map(n.is_whole, each))]


def is_generic(hypothesis: Hypothesis) -> bool:
    """Whether it is meant for every value of a variable that the step sums over.

    A condition on offer is, and so is an equation between values of maps.
    """
    statement = hypothesis.statement
    if not isinstance(statement, n.Relation) or hypothesis.place is None:
        return isinstance(statement, n.Relation)
    has_maps = all(any(isinstance(part, n.Apply) for part in n.walk(side)) for side in statement.operands)
    return statement.op == "=" and has_maps and not has_average(statement)


@cache
def _context(context: Context, hypotheses: tuple[Hypothesis, ...], random: frozenset[Name]) -> Context:
    return replace(context, hypotheses=hypotheses, random=random)


class _FiniteSums:
    """`label` is that of the one distribution. If it is None, the outcomes are written out too."""

    def __init__(self, random: set[Name], label: str | None) -> None:
        self._random, self._label = random, label
        self.facts: dict[n.Relation, None] = {}
        self._depth = 0
        self._extrema: dict[n.Term, n.Term] = {}  # each with the unknown that stands for it
        self._new_random: set[Name] = set()

    @property
    def still_random(self) -> frozenset[Name]:
        return frozenset(() if self._label is None else self._random | self._new_random)

    def _has_other_distribution(self, terms: tuple[n.Term, ...]) -> bool:
        labels = {_label_of(part) for term in terms for part in n.walk(term) if is_mean(part)}
        return self._label is not None and bool(labels - {self._label})

    def statement(self, statement: Statement, summed: list[_Variables]) -> Statement:
        """It is read at every point of the sets over which these variables run."""
        is_on_outcomes = isinstance(statement, Property) and statement.name in ON_RANDOM_QUANTITIES
        if (is_on_outcomes and self._label is None) or self._has_other_distribution(terms_of(statement)):
            return _NOTHING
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
            is_whole = indices_in(relation.rhs) <= indices_in(relation.lhs)
            return Definition(relation.lhs, relation.rhs) if is_whole else relation
        return self.relation(statement, [each for each in summed if not free_of(statement, each)])

    def relation(self, relation: n.Relation, summed: Sequence[_Variables] = ()) -> n.Relation:
        points = (_Scope(each, n.Symbol(f"p_{{{i}}}'", SCALAR, "index")) for i, each in enumerate(summed))
        scopes = [_Scope((), _OUTCOME), *points]
        left, right = (self._term(side, scopes) for side in relation.operands)
        return n.Relation(left, relation.op, right)

    def _term(self, term: n.Term, scopes: _Scopes) -> n.Term:
        if term.operator is MEAN and self._label is not None:
            return n.Call(ops.EXPECTATION, self._term(term.operand, scopes))
        if term.operator is MEAN:
            sign = term.operands[1]
            outer = (each.index for each in _moving(n.names_in(sign), scopes))
            own = dict.fromkeys([*sorted(indices_in(sign), key=str), *outer])
            return self._expectation(term.operand, _label_of(term), scopes, *own)
        if term.operator in ops.AVERAGES and self._label is None:
            plain = as_expectations(term)
            if plain != term:
                return self._term(plain, scopes)
            if conditions_of(term):
                return self._unknown(term, scopes)
            return self._expectation(term.operand, "", scopes)
        if term.operator in EXTREMA:
            return self._unknown(term, scopes)
        if term.operator in (TOTAL, INTEGRAL):
            return self._total(term, scopes)
        if isinstance(term, n.Bind):
            limits = (self._term(limit, scopes) for limit in term.limits)
            return n.Bind(term.operator, self._term(term.body, scopes), term.variable, *limits)
        parts = [self._term(part, scopes) for part in term.operands]
        if not isinstance(term, n.Symbol | n.Apply):
            return term.func(*parts) if parts else term
        name = term.head if isinstance(term, n.Apply) else term
        moving = [*scopes[: self._label is None and name in self._random], *_moving([name], scopes)]
        if not moving or n.is_whole(name):
            return n.Apply(name, *parts) if isinstance(name, n.Head) else term
        known = getattr(name, "indices", 0)
        indices = [each.index for each in moving]
        slots = "".join(f"@{each.letters}#{i}" for i, each in enumerate(moving, known + 1))
        head = n.Head(name.name + slots, name.sort, getattr(name, "domain", ()), name.serial)
        self._new_random |= {head} if name in self._random else set()
        return n.Apply(head, *parts[:known], *indices, *parts[known:])

    def _unknown(self, term: n.Term, scopes: _Scopes) -> n.Term:
        """An unknown function of all that the term depends on."""
        names = [name for name in n.names_in(term) if term.operator not in EXTREMA or name not in term.operands[2:]]
        symbols = [name for name in names if isinstance(name, n.Symbol)]
        indices = [symbol for symbol in symbols if symbol.is_whole]
        indices += [scopes[0].index] if self._label is None and self._is_random(term) else []
        indices += [each.index for each in _moving(names, scopes)]
        symbols = symbols if self._is_random(term) else [each for each in symbols if each not in self._random]
        arguments = [self._term(symbol, scopes) for symbol in symbols if not symbol.is_whole]
        number = list(self._extrema).index(term) if term in self._extrema else len(self._extrema)
        slots = "".join(f"@#{i}" for i in range(1, len(indices) + 1))
        head = n.Head(f"m_{{{number}}}'{slots}", term.sort, tuple(argument.sort for argument in arguments))
        value = head(*indices, *arguments) if indices or arguments else n.Symbol(head.name, term.sort)
        self._extrema.setdefault(term, value)
        self._new_random |= {head if indices or arguments else value} if self._is_random(term) else set()
        return value

    def _is_random(self, term: n.Term) -> bool:
        """Whether it varies with the outcome."""
        if term.operator is MEAN:
            return False
        if term.operator in ops.AVERAGES or not term.operands or isinstance(term, n.Apply):
            return varies_with_outcome(term, self._random)
        random, variables = self._random, term.operands[2:] if term.operator in SIGNED else ()
        self._random = random.difference(variables)
        try:
            return any(map(self._is_random, term.operands[:1] if variables else term.operands))
        finally:
            self._random = random

    def on_extrema(self) -> Iterator[n.Relation]:
        """Each is attained at a point of its own, and bounds its body at the points of the others over that set.

        A random one has a random point, and that may not be put under an expectation.
        """
        found = [term for term in self._extrema if term.operator in EXTREMA][:_MAX_EXTREMA]
        for term, (number, other) in product(found, enumerate(found)):
            is_moving = self._is_random(other)
            if is_moving and any(map(is_mean, n.walk(term))):
                continue
            is_known = not self._has_other_distribution((term, other))
            if is_known and _set_of(term) == _set_of(other) and term.operands[2:] == other.operands[2:]:
                variables = tuple(each for each in term.operands[2:] if isinstance(each, n.Symbol))
                if is_moving and any(variable.is_whole for variable in variables):
                    continue
                op: n.Sign = "=" if other is term else ">=" if term.operator is SUPREMUM else "<="
                at_point = self._at_point(term.operand, variables, number, is_moving=is_moving)
                yield self.relation(n.Relation(term, op, at_point))

    def _at_point(self, term: n.Term, variables: tuple[n.Symbol, ...], number: int, *, is_moving: bool) -> n.Term:
        """With new names for the variables, and for all that varies with them."""
        parts = [self._at_point(part, variables, number, is_moving=is_moving) for part in term.operands]
        if not isinstance(term, n.Symbol | n.Apply):
            return term.func(*parts) if parts else term
        name = renamed = term.head if isinstance(term, n.Apply) else term
        if varies_with(name, variables):
            spelled = f"{{{name.name}}}^{{[{number}]}}"
            if isinstance(name, n.Head):
                renamed = n.Head(spelled, name.sort, name.domain, name.serial)
            else:
                renamed = n.Symbol(spelled, name.sort, "integer" if name.is_whole else "real", name.serial)
            if is_moving or (name in self._random and name not in variables):
                self._random |= {renamed}
            if isinstance(renamed, n.Symbol) and renamed.is_whole:
                self.facts[renamed >= 0] = None
        return n.Apply(renamed, *parts) if isinstance(renamed, n.Head) else renamed

    def _variable(self) -> n.Symbol:
        self._depth += 1
        return n.Symbol(f"j_{{{self._depth}}}'", SCALAR, "index")

    def _expectation(self, body: n.Term, spelled: str, scopes: _Scopes, *indices: n.Symbol) -> n.Term:
        """`indices` are those that the distribution depends on."""
        slots = "".join(f"@#{i + 2}" for i in range(len(indices)))
        weights, j = n.Head(f"p_{{#1 {spelled.replace('#', '')}}}{slots}", SCALAR), self._variable()
        self.facts[_OUTCOMES >= 1] = self.facts[weights(_OUTCOME, *indices) >= 0] = None
        self.facts[n.Relation(n.Bind(ops.SUM, weights(_OUTCOME, *indices), _OUTCOME, 1, _OUTCOMES), "=", 1)] = None
        inner = self._term(body, [_Scope((), j), *scopes[1:]])
        self._depth -= 1
        return n.Bind(ops.SUM, n.Call(ops.MULTIPLY, weights(j, *indices), inner), j, 1, _OUTCOMES)

    def _total(self, term: n.Term, scopes: _Scopes) -> n.Term:
        body, sign, *variables = term.operands
        symbols = [variable for variable in variables if isinstance(variable, n.Symbol)]
        j, letters = self._variable(), ", ".join(symbol.name for symbol in symbols)
        body = n.substitute(body, {symbol: j for symbol in symbols[:1] if symbol.is_whole})
        inner = self._term(body, [*scopes, _Scope(tuple(symbols), j)])
        self._depth -= 1
        count = n.Symbol(f"N_{{{letters}}}", SCALAR, "integer")
        self.facts[count >= 1] = None
        if is_unweighted(term):
            return n.Bind(ops.SUM, inner, j, 1, count)
        weights = n.Head(f"w_{{#1 {n.latex(sign).replace('#', '')}}}", SCALAR)
        outer = [*(each.index for each in _moving(n.names_in(sign), scopes)), *indices_in(sign)]
        # A policy may depend on the state, though its sign does not say so.
        outer += (each.index for each in scopes[1:] if has_mass_one(term) and each.index not in outer)
        if outer:  # the range depends on another variable
            weights = n.Head(weights.name + "".join(f"@#{i + 2}" for i in range(len(outer))), SCALAR)
        size = size_of_set(term) if has_mass_one(term) or not outer else None
        if size is not None and self._random.isdisjoint(n.names_in(size)):
            self.facts[n.Relation(n.Bind(ops.SUM, weights(_OUTCOME, *outer), _OUTCOME, 1, count), "=", size)] = None
        self.facts[weights(_OUTCOME, *outer) >= 0] = None
        return n.Bind(ops.SUM, n.Call(ops.MULTIPLY, weights(j, *outer), inner), j, 1, count)


def _moving(names: Collection[Name], scopes: _Scopes) -> _Scopes:
    """Those of sets, with which one of the names varies. Their order is the same however the sums are nested."""
    innermost = {each.variables: each for each in scopes[1:]}.values()
    moving = (each for each in innermost if any(varies_with(name, each.variables) for name in names))
    return sorted(moving, key=lambda each: each.letters)


def _set_of(term: n.Term) -> str:
    """The subscript of an operator's sign."""
    return n.latex(term.operands[1]).partition("_")[2]
