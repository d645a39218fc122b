"""A step with each mean, norm and inner product as an unknown number.

Rearranging, summing and telescoping earlier results need no more, and the search is far shorter for it.
"""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import MEAN, has_average, is_mean
from proofcheck.claims.statements import Definition, Statement
from proofcheck.claims.steps import Hypothesis, Step
from proofcheck.operators.sorts import SCALAR

_NOTHING = n.Relation(0, "=", 0)
_MAX_INDICES = 9
# Nothing under these varies with anything but an index.
_ARITHMETIC: tuple[ops.Operator | ops.Binder, ...]
_ARITHMETIC = (ops.ADD, ops.NEGATE, ops.MULTIPLY, ops.DIVIDE, ops.POWER, ops.SQRT, ops.EXP, ops.LOG, ops.ABS)
_ARITHMETIC += (ops.MAX, ops.MIN, ops.SUM, ops.PRODUCT, ops.LARGEST_TERM, ops.LEAST_TERM)


def abstracted(step: Step) -> Step | None:
    """Each hypothesis keeps its place. None unless a statement of the text has one of the step's unknowns."""
    assert step.relation is not None
    unknowns = _Unknowns()
    relation = unknowns.relation(step.relation)
    own = set(unknowns.names)
    held = tuple(replace(h, statement=unknowns.statement(h.statement)) for h in step.context.hypotheses)
    stated = (h.statement for h in held if h.place and isinstance(h.statement, n.Relation))
    if relation is None or all(own.isdisjoint(n.names_in(each)) for each in stated):
        return None
    conditions = tuple(each for each in map(unknowns.relation, step.conditions) if each is not None)
    signs = map(Hypothesis, unknowns.signs)
    context = replace(step.context, hypotheses=(*held, *signs), random=frozenset())
    return replace(step, relation=relation, conditions=conditions, context=context)


class _Unknowns:
    """Parts that differ only in their indices are members of one family."""

    def __init__(self) -> None:
        self.names: set[n.Symbol | n.Head] = set()
        self._serials: dict[n.Term, int] = {}
        self.signs: dict[n.Relation, None] = {}

    def statement(self, statement: Statement) -> Statement:
        if isinstance(statement, Definition):
            # As a relation, a_t = 1/t would also say that its value is defined at t = 0.
            if statement.target.sort.is_scalar and not statement.variables and _is_plain(statement.value):
                return statement
            statement = n.Relation(statement.target, "=", statement.value)
        relation = self.relation(statement) if isinstance(statement, n.Relation) else None
        return _NOTHING if relation is None else relation

    def relation(self, relation: n.Relation) -> n.Relation | None:
        """None unless it is between numbers, and no mean is left in it."""
        if not relation.lhs.sort.is_scalar or relation.lhs.is_event or relation.is_loewner:
            return None
        abstract = n.Relation(self._term(relation.lhs), relation.op, self._term(relation.rhs))
        return None if has_average(abstract) else abstract

    def _term(self, term: n.Term) -> n.Term:
        if not term.sort.is_scalar:
            return term
        if is_mean(term) or term.norm_kind is not None or term.operator is ops.INNER:
            return self._unknown(term)
        if term.operator in _ARITHMETIC:
            return n.with_operands(term, [self._term(part) for part in term.operands])
        return term

    def _unknown(self, term: n.Term) -> n.Term:
        slots: dict[n.Term, n.Symbol] = {}
        bound = {part.variable for part in n.walk(term) if isinstance(part, n.Bind)}
        pattern = _with_slots(term, slots, bound)
        is_shown = all(slot.name in n.latex(pattern) for slot in slots.values())
        if len(slots) > _MAX_INDICES or not is_shown or not bound.isdisjoint(n.names_in(term)):
            return term
        serial = self._serials.setdefault(pattern, len(self._serials) + 1)
        if slots:
            name: n.Symbol | n.Head = n.Head(n.latex(pattern), SCALAR, serial=serial)
        else:
            name = n.Symbol(n.latex(pattern), SCALAR, serial=serial)
        self.names.add(name)
        if is_nonnegative(term):
            self.signs[_member(name, map(_index, range(len(slots)))) >= 0] = None
        return _member(name, slots)


def _is_plain(value: n.Term) -> bool:
    return not has_average(value) and all(part.sort.is_scalar and part.norm_kind is None for part in n.walk(value))


def _member(name: n.Symbol | n.Head, indices: Iterable[n.Term]) -> n.Term:
    return name(*indices) if isinstance(name, n.Head) else name


def _index(number: int) -> n.Symbol:
    return n.Symbol(f"j_{{{number}}}''", SCALAR, "index")


def _slot(number: int) -> n.Symbol:
    return n.Symbol(f"#{number + 1}", SCALAR, "index")


def _with_slots(term: n.Term, slots: dict[n.Term, n.Symbol], bound: set[n.Symbol]) -> n.Term:
    """Every free index is taken out: that of a member as a whole, and any other by itself."""
    if isinstance(term, n.Symbol) and term.role == "index" and term not in bound:
        return slots.setdefault(term, _slot(len(slots)))
    count = term.head.indices if isinstance(term, n.Apply) else 0
    parts = [
        slots.setdefault(part, _slot(len(slots)))
        if position < count and bound.isdisjoint(n.names_in(part))
        else _with_slots(part, slots, bound)
        for position, part in enumerate(term.operands)
    ]
    return n.with_operands(term, parts) if parts else term


def is_nonnegative(term: n.Term) -> bool:
    if term.operator in (ops.EXPECTATION, MEAN):
        return is_nonnegative(term.operand)
    if term.operator is ops.POWER:
        return term.sort.is_scalar and (term.exponent == n.Number("2") or is_nonnegative(term.operand))
    return term.is_size or term.operator in (ops.PROBABILITY, ops.VARIANCE)
