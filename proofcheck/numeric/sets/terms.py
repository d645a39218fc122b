"""Terms that closed forms are built from, and the notes that are kept while a step is written out."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name, Statement
from proofcheck.numeric.instances.integers import indices_in
from proofcheck.operators.printing import function
from proofcheck.operators.sorts import SCALAR, Sort

ZERO, ONE = n.Number("0"), n.Number("1")
HIDDEN = "@"  # starts the name of an unknown that no report shows
_SERIAL = -2  # which no author's name has
_LARGEST_UNNAMED = 12
_LARGEST_TERM = 6000


class NoClosedForm(Exception):
    """This plan cannot write the step out. The message says what stands in the way."""

    def __init__(self, message: str = "no closed form is known for a supremum or minimum in it") -> None:
        super().__init__(message)


def _choice(ar: ops.Arithmetic[Any], event: Any, first: Any, second: Any) -> Any:
    otherwise = ar.add(ar.identity(SCALAR), ar.negate(event))
    return ar.add(ar.multiply(event, first), ar.multiply(otherwise, second))


# The first value where the event holds, and else the second. Both must be defined.
CHOICE = ops.Operator("choice", sort=lambda _, first, __: first.sort, latex=function("choice"), value=_choice)
# A quotient whose value does not matter where the divisor is 0. The third operand is that 0.
QUOTIENT = ops.Operator(
    "quotient",
    sort=lambda top, *_: top.sort,
    latex=function("quotient"),
    value=lambda ar, top, bottom, zero: ar.divide(top, ar.add(bottom, ar.compare(bottom, "=", zero))),
)


def choice(event: n.Term, first: n.Term, second: n.Term) -> n.Term:
    return first if first == second else n.Call(CHOICE, event, first, second)


def all_of(events: Sequence[n.Term]) -> n.Term:
    return events[0] if len(events) == 1 else n.Call(ops.INTERSECTION, *events)


def extreme(side: int, values: Iterable[n.Term]) -> n.Term:
    """The largest value if `side` is 1, and the least if it is -1."""
    first, *others = dict.fromkeys(values)
    return n.Call(ops.MAX if side > 0 else ops.MIN, first, *others) if others else first


def clipped(value: n.Term, low: n.Term, high: n.Term) -> n.Term:
    return extreme(-1, [extreme(1, [value, low]), high])


def at_most(side: int, first: n.Term, second: n.Term, *, is_strict: bool = False) -> n.Relation:
    """first ≤ second if `side` is 1, and first ≥ second if it is -1."""
    small, large = (first, second) if side > 0 else (second, first)
    return n.Relation(small, "<" if is_strict else "<=", large)


def minus(first: n.Term, second: n.Term) -> n.Term:
    return first if second == ZERO else -second if first == ZERO else first - second


@lru_cache(maxsize=1 << 14)
def _symbols_in(term: n.Term) -> frozenset[Name]:
    if isinstance(term, n.Call | n.Apply):
        return frozenset().union(*map(_symbols_in, term.operands))
    return frozenset(n.names_in(term))


def mentions(node: n.Term | n.Relation, variable: n.Symbol) -> bool:
    terms = node.operands if isinstance(node, n.Relation) else (node,)
    return any(variable in _symbols_in(term) for term in terms)


def at(body: n.Term, variable: n.Symbol, point: n.Term) -> n.Term:
    """As `substitute`, but closed forms repeat their parts, and each is visited once."""

    @cache
    def moved(term: n.Term) -> n.Term:
        if not mentions(term, variable):
            return term
        if isinstance(term, n.Bind | n.Leaf):
            return n.substitute(term, {variable: point})
        return n.with_operands(term, list(map(moved, term.operands)))

    return within_limit(moved(body))


def without_zeros(term: n.Term) -> n.Term:
    """The same value wherever the term has one, so that a product with 0 no longer mentions its other factors."""
    if not isinstance(term, n.Call):
        return term
    operands = list(map(without_zeros, term.operands))
    others = [operand for operand in operands if operand != ZERO and not isinstance(operand, n.Zero)]
    if len(others) == len(operands):
        return n.with_operands(term, operands)
    if term.operator is ops.ADD and others:
        return n.added(others)
    if term.is_size or term.operator in (ops.ADD, ops.NEGATE, ops.MULTIPLY, ops.INNER, ops.TRANSPOSE):
        return ZERO if term.sort.is_scalar else n.Zero(term.sort)
    return n.with_operands(term, operands)


def within_limit(term: n.Term) -> n.Term:
    if _is_larger(term, _LARGEST_TERM):
        raise NoClosedForm("written out over points, it is too large")
    return term


def _is_larger(term: n.Term, size: int) -> bool:
    return next(islice(n.walk(term), size, None), None) is not None


def replaced(term: n.Term, old: n.Term, new: n.Term) -> n.Term:
    """No binder in the term may bind a symbol of `old` or `new`."""
    return new if term == old else n.with_operands(term, [replaced(operand, old, new) for operand in term.operands])


def own_symbol(name: str, sort: Sort = SCALAR, role: n.Role = "real") -> n.Symbol:
    return n.Symbol(name, sort, role, _SERIAL)


def own_family(name: str, sort: Sort) -> n.Head:
    return n.Head(name, sort, (), _SERIAL)


class Workspace:
    """A closed form is right only where its requirements hold, so each of them becomes a hypothesis or a condition."""

    def __init__(self, signs: Mapping[n.Symbol, bool], defined: Collection[Name]) -> None:
        self._signs, self._defined = signs, defined
        self.requirements: dict[n.Relation, None] = {}
        self.statements: list[Statement] = []  # about the unknowns that were brought in
        self.constants: list[Name] = []  # those unknowns that may not vary with a small parameter
        self.bound: list[n.Symbol] = []  # the variables of the binders around the term in hand
        self._named: dict[n.Term, n.Symbol] = {}
        self._count = 0

    def signs_in(self, node: n.Term | n.Relation) -> frozenset[tuple[n.Symbol, bool]]:
        """The symbols that a hypothesis keeps from being negative, each with whether it is positive."""
        free = (name for name in n.names_in(node) if name not in self.bound)
        return frozenset((name, self._signs[name]) for name in free if name in self._signs)

    def is_defined(self, name: Name) -> bool:
        return name in self._defined

    def is_free(self, term: n.Term) -> bool:
        """Whether it rests on no definition and no bound variable."""
        return not any(name in self._defined or name in self.bound for name in n.names_in(term))

    def require(self, relation: n.Relation) -> None:
        self.requirements[relation] = None

    @contextmanager
    def binding(self, *variables: n.Symbol) -> Iterator[list[n.Relation]]:
        """Afterwards the list has the requirements on these variables. The caller must see that they always hold."""
        outer, self.requirements = self.requirements, {}
        dependent: list[n.Relation] = []
        self.bound += variables
        try:
            yield dependent
        finally:
            del self.bound[len(self.bound) - len(variables) :]
            inner, self.requirements = self.requirements, outer
        for relation in inner:
            if any(mentions(relation, variable) for variable in variables):
                dependent.append(relation)
            else:
                self.require(relation)

    def variable(self, sort: Sort = SCALAR) -> n.Symbol:
        """One that no binder around has."""
        return own_symbol(f"{HIDDEN}t{len(self.bound)}", sort)

    def _new_name(self) -> str:
        self._count += 1
        return f"{HIDDEN}{self._count}"

    def new_symbol(self, sort: Sort = SCALAR, role: n.Role = "real") -> n.Symbol:
        return own_symbol(self._new_name(), sort, role)

    def constant(self, name: str, sort: Sort) -> n.Symbol:
        self.constants.append(symbol := own_symbol(HIDDEN + name, sort))
        return symbol

    def unknown_beside(self, term: n.Term, sort: Sort = SCALAR) -> n.Term:
        """A new unknown for each value of the term's indices."""
        indices = indices_in(term)
        if not indices:
            return self.new_symbol(sort)
        slots = ", ".join(f"#{i}" for i in range(1, len(indices) + 1))
        return own_family(f"{self._new_name()}_{{{slots}}}", sort)(*indices)

    def named(self, term: n.Term, *, is_forced: bool = False) -> n.Term:
        """A symbol for a long term that has one value, so that it is worked out once."""
        if not (is_forced or _is_larger(term, _LARGEST_UNNAMED)) or indices_in(term) or n.has_big_o(term):
            return term
        if any(name in self.bound for name in n.names_in(term)):
            return term
        if term not in self._named:
            self._named[term] = self.new_symbol(term.sort)
            self.statements.append(Definition(self._named[term], term))
        return self._named[term]
