"""A derivative as a term of the kernel.

An unknown function under it is replaced by its tangent, whose slope is another name. That keeps the derivative, by the
chain rule, and leaves the kernel a formula that it can differentiate.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable

from proofcheck import operators as ops
from proofcheck.claims import averages
from proofcheck.claims import nodes as n
from proofcheck.claims.derivatives import derivatives_of
from proofcheck.claims.statements import Name
from proofcheck.operators import linear
from proofcheck.operators.printing import Binding
from proofcheck.operators.sorts import SCALAR, UNIT, Sort, SortError
from proofcheck.read.prose.calculus.dependence import Dependence, letter_of, name_of, spells
from proofcheck.read.prose.calculus.operators import TOTAL, slope_sort

_SUMS = (averages.TOTAL, averages.INTEGRAL)


def derivative(term: n.Term, dependence: Dependence, names: Collection[Name], fixed: frozenset[str]) -> n.Term:
    """`names` are those of the text, among which each slope looks for its spelling."""
    body, variable = term.operands
    is_square = variable.operator is ops.POWER and variable.exponent == n.Number("2") and variable.sort.is_scalar
    own = variable.operand if is_square else variable
    if not (isinstance(own, n.Symbol) or (isinstance(own, n.Apply) and not own.arguments)):
        return unknown(term)
    if isinstance(own, n.Apply) and _may_be_tied(own, body, dependence):
        return unknown(term)
    is_total = term.operator is TOTAL
    moving = dependence.on(own, fixed, is_total=is_total)
    try:
        found = _Tangents(variable, body, moving, names, is_total=is_total).derivative()
        # What is differentiated depends on the variable somehow.
        everything = {name for name in n.names_in(body) if not n.is_whole(name)}
        if found is None:
            found = _Tangents(variable, body, everything, names, is_total=is_total).derivative()
    except SortError:
        return unknown(term)
    return unknown(term) if found is None else found


def _may_be_tied(member: n.Apply, body: n.Term, dependence: Dependence) -> bool:
    """Whether another member of its family moves with it: a w_{kl} that may be w_{ij}, or an x_{k+1} made from x_k."""
    has_others = any(isinstance(part, n.Apply) and part.head == member.head and part != member for part in n.walk(body))
    is_rebound = any(isinstance(part, n.Bind) and part.variable in n.names_in(member) for part in n.walk(body))
    is_entry = len(member.indices) > 1
    return (has_others and (is_entry or dependence.has_recurrence(member.head))) or (is_entry and is_rebound)


def by_argument(value: n.Term, position: int, names: Collection[Name]) -> n.Term:
    """The slope of a map in one of its arguments."""
    assert isinstance(value, n.Apply)
    head, sort = value.head, slope_sort(value, value.arguments[position])
    if len(head.domain) > 1:
        return n.Head(rf"\nabla_{position + 1} {head.name}", sort, head.domain)(*value.operands)
    gradient = re.sub(r"^\\nabla \\nabla ", r"\\nabla^2 ", rf"\nabla {head.name}")
    return _spelled([_primed(head.name), _dotted(head.name), gradient], sort, head.domain, names)(*value.operands)


def is_tied(head: n.Head, names: Collection[Name]) -> bool:
    """Whether it is the derivative of a map, or the text has its derivative."""
    return any(head in heads for heads in towers(names))


def towers(names: Collection[Name]) -> list[tuple[n.Head, ...]]:
    """Each map of one argument whose derivatives are among the names, with its first two."""
    found: list[tuple[n.Head, ...]] = []
    for head in sorted((name for name in names if type(name) is n.Head and len(name.domain) == 1), key=str):
        (argument,), stem = head.domain, re.sub(r"^\\nabla(\^2)? ", "", head.name).replace("'", "")
        if stem != head.name and argument.columns == UNIT and not head.indices and not re.search(r"[\^ ]", stem):
            function = n.Head(stem, head.sort if argument.is_scalar else SCALAR, head.domain)
            heads = (function, *derivatives_of(function))
            found += [heads] if head in heads and heads not in found else []
    return found


def unknown(term: n.Term) -> n.Term:
    """Some function of the symbols in it."""
    symbols = [name for name in n.names_in(term) if isinstance(name, n.Symbol) and name.is_whole]
    name = n.latex(term).replace("#", "")
    return n.Opaque(name, term.sort, tuple(each.sort for each in symbols), 0, Binding.BINDER)(*symbols)


def _primed(name: str) -> str:
    return re.sub(r"^[^_^]*", lambda stem: stem[0] + "'", name)


def _dotted(name: str) -> str:
    if name.startswith(r"\dot{"):
        return name.replace(r"\dot", r"\ddot", 1)
    return re.sub(r"^[^_^]*", lambda stem: rf"\dot{{{stem[0]}}}", name)


def _spelled(spellings: list[str], sort: Sort, domain: tuple[Sort, ...], names: Collection[Name]) -> n.Head:
    """The first that the text has, or else the last."""
    heads = [n.Head(spelling, sort, domain) for spelling in spellings]
    return next((head for head in heads if head in names or _as_name(head) in names), heads[-1])


def _as_name(head: n.Head) -> n.Symbol | n.Head:
    return head if head.indices or head.domain else n.Symbol(head.name, head.sort)


class _Tangents:
    def __init__(
        self, variable: n.Term, body: n.Term, moving: set[Name], names: Collection[Name], *, is_total: bool
    ) -> None:
        self._variable, self._body, self._moving, self._names, self._is_total = variable, body, moving, names, is_total
        self._own = variable.operand if variable.operator is ops.POWER else variable
        taken = {part.name for part in n.walk(body) if isinstance(part, n.Symbol)}
        self._new = next(n.Symbol(s, variable.sort) for i in range(1, 99) if (s := "u" + "'" * i) not in taken)
        self._has_tangents = False

    def derivative(self) -> n.Term | None:
        """None if nothing moves."""
        body, variable = self._body, self._variable
        moved = self._moved(body)
        if moved == body:
            return None
        if isinstance(body, n.Symbol | n.Apply) and (slopes := self._slopes(body)) and len(slopes) == 1:
            (slope, change), *_ = slopes
            if change == self._new - variable:
                return slope
        binder = ops.DERIVATIVE if variable.sort.is_scalar else ops.GRADIENT
        if isinstance(variable, n.Symbol) and not (self._has_tangents or variable.is_whole):
            return n.Bind(binder, body, variable, variable)
        return n.Bind(binder, moved, self._new, variable)

    def _moved(self, term: n.Term) -> n.Term:
        if term == self._variable:
            return self._new
        if self._own != self._variable and self._own in (term, *term.operands[:1]):
            power = n.rational_value(term.exponent) if term.operator is ops.POWER else None
            if term == self._own or (power and power % 2 == 0):
                return self._new ** int(power / 2) if power else n.Call(ops.SQRT, self._new)
        if isinstance(term, n.Symbol | n.Apply):
            return self._with_slopes(term, self._slopes(term))
        if isinstance(term, n.Bind):
            term = n.renamed(term, n.names_in(self._variable))
            return n.with_operands(term, [self._moved(term.body), term.variable, *map(self._moved, term.operands[2:])])
        if term.operator not in averages.AVERAGES:
            return n.with_operands(term, [self._moved(part) for part in term.operands])
        body, *frame = term.operands
        letter = letter_of(name_of(self._own))
        is_framed = any(spells(name, letter) for part in frame for name in n.names_in(part))
        if term.operator in _SUMS and not is_framed:
            return n.with_operands(term, [self._moved(body), *frame])
        # A distribution may depend on the variable without a word.
        slope = unknown(n.Call(TOTAL, term, self._variable))
        return self._with_slopes(term, [(slope, self._new - self._variable)])

    def _with_slopes(self, value: n.Term, slopes: Iterable[tuple[n.Term, n.Term]]) -> n.Term:
        changes = [_along(slope, change, value.sort) for slope, change in slopes]
        self._has_tangents |= bool(changes)
        return n.added([value, *changes])

    def _slopes(self, value: n.Term) -> list[tuple[n.Term, n.Term]]:
        """Each with the change that it is multiplied by."""
        name, step = name_of(value), self._new - self._variable
        if value == self._variable or any(self._moved(index) != index for index in getattr(value, "indices", ())):
            if value != self._variable:
                raise SortError("an index has no derivative")
            return []
        if (entry := self._of_entry(value)) is not None:
            return [(entry, step)]
        arguments = getattr(value, "arguments", ())
        moved = [(i, new - old) for i, old in enumerate(arguments) if (new := self._moved(old)) != old]
        is_moving = name in self._moving
        if moved and (isinstance(name, n.Opaque) or (is_moving and self._variable not in arguments)):
            return [(unknown(n.Call(TOTAL, value, self._variable)), step)]
        if moved:
            return [(by_argument(value, i, self._names), change) for i, change in moved]
        return [(self._own_slope(value), step)] if is_moving else []

    def _of_entry(self, value: n.Term) -> n.Term | None:
        """By x_i: that of x_j, and that of the vector x."""
        variable = self._variable
        if not isinstance(variable, n.Apply) or len(variable.indices) != 1:
            return None
        if isinstance(value, n.Apply) and value.head == variable.head:
            one = n.Identity(value.sort.rows) if value.sort.is_vector else n.as_term(1)
            return n.Call(ops.WHERE, n.event(n.Relation(value.indices[0], "=", variable.indices[0])), one, 0)
        is_whole = isinstance(value, n.Symbol) and letter_of(value) == letter_of(variable.head)
        if (
            is_whole
            and value.sort.is_vector
            and variable.sort.is_scalar
            and not re.search(r"[_^']|hat|bar|tilde", str(value))
        ):
            return n.Call(ops.BASIS, n.Space(value.sort, "e_{#1}"), *variable.indices)
        return None

    def _own_slope(self, value: n.Term) -> n.Term:
        """Of a name that depends on the variable without showing how."""
        name, variable = name_of(value), self._variable
        own, outer = getattr(value, "indices", ()), getattr(self._own, "indices", ())
        by = name_of(self._own).name + ("^2" if variable != self._own else "")
        by = re.sub(r"#(\d)", lambda slot: f"#{int(slot[1]) + len(own)}", by)
        if not self._is_total:
            spellings = [rf"\nabla_{{{by}}} {name.name}"]
        else:
            spellings = [_primed(name.name), _dotted(name.name)] if by in ("t", "x") else []
            spellings.append(rf"\frac{{d {name.name}}}{{d {by}}}")
        sort, domain = slope_sort(value, variable), getattr(name, "domain", ())
        head = _spelled(spellings, sort, domain, self._names)
        if isinstance(name, n.Opaque):
            head = n.Opaque(head.name, sort, domain, name.serial, Binding.BINDER)
        elif isinstance(symbol := _as_name(head), n.Symbol):
            return symbol
        return head(*own, *outer, *getattr(value, "arguments", ()))


def _along(slope: n.Term, change: n.Term, sort: Sort) -> n.Term:
    if sort != SCALAR or change.sort.is_scalar:
        return n.Call(ops.MULTIPLY, slope, change)
    return n.Call(linear.TRACE_INNER if change.sort.is_matrix else ops.INNER, slope, change)
