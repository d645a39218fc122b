"""The small edits that undo people's slips, the likeliest first."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import chain, islice, product

from proofcheck import operators as ops
from proofcheck.check import Part, edit_at, parts_of, stem_of
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import is_frame
from proofcheck.claims.densities import density_of
from proofcheck.claims.statements import names_of, terms_of
from proofcheck.claims.steps import Step
from proofcheck.errors import ProofcheckError
from proofcheck.operators import linear

_REVERSED: dict[str, n.Sign] = {"<=": ">=", ">=": "<=", "<": ">", ">": "<"}
_PAIRS: list[tuple[ops.Operator | ops.Binder, ops.Operator | ops.Binder]]
_PAIRS = [(ops.MAX, ops.MIN), (ops.LARGEST_TERM, ops.LEAST_TERM), (ops.UNION, ops.INTERSECTION)]
_PAIRS += [(ops.COMPARISONS[op], ops.COMPARISONS[_REVERSED[op]]) for op in ("<", "<=")]
_PAIRS += [(ops.SIN, ops.COS), (ops.SINH, ops.COSH)]
_OPPOSITES: dict[object, ops.Operator | ops.Binder] = dict([*_PAIRS, *(pair[::-1] for pair in _PAIRS)])
_SQUARED = (ops.ADD, ops.INNER, ops.SUM, linear.WEIGHTED_NORM)
_Change = tuple[str, Callable[[], n.Term]]  # built late, since many are ill-sorted
_Placed = tuple[str, int, tuple[int, ...], Callable[[], n.Term]]  # the same, with its side and its path there
_KINDS = (
    "sign",
    "power",
    "number",
    "coefficient",
    "index",
    "symbol",
    "quotient",
    "transpose",
    "factor",
    "dropped factor",
    "term",
    "other symbol",
)
BOLD = ("term", "other symbol")  # these count only if they mend the next step too


@dataclass(frozen=True)
class Mending:
    kind: str
    wording: Callable[[], str]
    relation: n.Relation  # as mended
    side: int | None  # 0 for the left side, and None for the relation
    mends_next: bool = False

    @property
    def words(self) -> str:
        return self.wording() if self.side is None else f"on the {self.part} side, {self.wording()}"

    @property
    def part(self) -> Part:
        return "relation" if self.side is None else "right" if self.side else "left"

    @property
    def replacement(self) -> str:
        return n.SIGNS[self.relation.op] if self.side is None else n.latex(self.relation.sides[self.side])


def edits_of(step: Step, *, boldly: bool) -> Iterator[Mending]:
    relation = step.relation
    assert relation is not None
    if step.op in _REVERSED:
        op = _REVERSED[step.op]
        words = f"write {n.SIGNS[op]} for {n.SIGNS[step.op]}"
        yield Mending("direction", lambda: words, n.Relation(relation.lhs, op, relation.rhs), None)
    values, larger = _values_near(step), 1 if step.op in ("<", "<=") else 0
    changes = [
        (kind, side, path, make)
        for side in (1, 0)
        for path, part, parent in parts_of(relation.operands[side])
        if not _is_in_frame(relation.operands[side], path)
        for kind, make in _changes(part, parent, path, values)
        if step.op == "=" or _fits_an_inequality(kind, relation.operands[side], path, is_larger=side == larger)
    ]
    changes += _common_factors(relation)
    changes += chain(_lost_shifts(relation), _lost_powers(relation)) if step.op == "=" else ()
    changes += _bold_changes(relation, values) if boldly else ()
    seen = {relation}
    for kind, side, path, make in sorted(changes, key=lambda change: _KINDS.index(change[0])):
        with suppress(ProofcheckError):
            edit = edit_at(relation.operands[side], path, make())
            sides = (relation.lhs, edit.term) if side else (edit.term, relation.rhs)
            if (edited := n.Relation(sides[0], relation.op, sides[1])) not in seen:
                seen.add(edited)
                yield Mending(kind, edit.wording, edited, side)


def _is_in_frame(term: n.Term, path: tuple[int, ...]) -> bool:
    """Whether the path leads into the sign or the conditions of an average."""
    for position in path:
        if is_frame(term, position) or _is_of_tangents(term) or (isinstance(term, n.Bind) and position == 1):
            return True
        term = term.operands[position]
    return False


def _is_of_tangents(term: n.Term) -> bool:
    """The body of such a derivative is not as its author wrote it."""
    return term.operator in (ops.DERIVATIVE, ops.GRADIENT) and n.latex(term.operands[1]).startswith("u'")


def _common_factors(relation: n.Relation) -> Iterator[_Placed]:
    """Another number for the one that opens every term of the right side, as 3 for 2 before each of three squares."""
    terms = relation.rhs.addends
    first = terms[0].factors[0]
    if len(terms) > 1 and isinstance(first, n.Number) and all(term.factors[0] == first != term for term in terms):
        for number in sorted({first.value + 1, first.value * 2, Fraction(len(terms))} - {first.value}):
            scaled = [n.multiplied([n.as_term(number), *term.factors[1:]]) for term in terms]
            yield "number", 1, (), partial(n.added, scaled)


def _lost_shifts(relation: n.Relation) -> Iterator[_Placed]:
    """d - 2 for a d, where the step has both."""
    sums = (part for part in n.walk(relation) if len(part.addends) == 2 and not n.names_in(part.addends[1]))
    shifted = [each for each in dict.fromkeys(sums) if isinstance(each.addends[0], n.Symbol)]
    for side, term in enumerate(relation.operands):
        for path, part, parent in parts_of(term):
            is_plain = (
                parent is not None and parent.operator in (ops.DIVIDE, ops.MULTIPLY) and not _is_in_frame(term, path)
            )
            yield from (
                ("number", side, path, partial(n.as_term, each))
                for each in shifted
                if is_plain and each.addends[0] == part
            )


def _lost_powers(relation: n.Relation) -> Iterator[_Placed]:
    """A part that is raised to a power elsewhere in the step, with that power."""
    powers = dict.fromkeys(part for part in n.walk(relation) if part.operator is ops.POWER and part.operand.operator)
    for side, term in enumerate(relation.operands):
        for (path, part, parent), power in product(parts_of(term), powers):
            if _is_in_frame(term, path) or (parent is not None and parent.operator is ops.POWER):
                continue
            own, factors = power.operand.factors, part.factors
            for at in (i for i in range(len(factors)) if factors[i : i + len(own)] == own):
                yield "power", side, path, partial(n.multiplied, [*factors[:at], power, *factors[at + len(own) :]])


def _bold_changes(relation: n.Relation, values: list[n.Term]) -> Iterator[_Placed]:
    """Of the right side: a term that was lost or is too many, and any value for another."""
    lost = [term for part in n.walk(relation.lhs) if part.operator is ops.ADD for term in part.operands]
    for path, part, parent in parts_of(relation.rhs):
        if part.operator is ops.ADD or parent is None:
            yield from (("term", 1, path, partial(n.Call, ops.ADD, *part.addends, term)) for term in lost)
        for i in range(len(part.operands) if part.operator is ops.ADD else 0):
            yield "term", 1, path, partial(n.added, [*part.operands[:i], *part.operands[i + 1 :]])
        if part in values and parent is not None:
            others = (other for other in values if other.sort == part.sort)
            yield from (("other symbol", 1, path, partial(n.as_term, other)) for other in others)


def _fits_an_inequality(kind: str, side: n.Term, path: tuple[int, ...], *, is_larger: bool) -> bool:
    """To negate a term of the smaller side, or to scale an inner part, mends too many steps that are right."""
    is_outermost = len(path) <= (1 if side.operator is ops.ADD else 0)
    if kind == "sign" and is_outermost:
        return is_larger and (side.operands[path[0]] if path else side).operator is ops.NEGATE
    if kind == "sign" and not is_larger and _only_adds(side, path):
        return False
    return is_outermost or kind not in ("factor", "dropped factor")


def _only_adds(term: n.Term, path: tuple[int, ...]) -> bool:
    """Whether the part at this path has no minus, and only sums, products and numerators are around it."""
    for position in path:
        if term.operator not in (ops.ADD, ops.MULTIPLY) and (term.operator is not ops.DIVIDE or position):
            return False
        term = term.operands[position]
    return term.operator is not ops.NEGATE


def _values_near(step: Step) -> list[n.Term]:
    """What the author may have dropped or confused: values on one side only, and the parameters of the hypotheses."""
    assert step.relation is not None
    own = [part for part in n.walk(step.relation) if isinstance(part, n.Symbol | n.Apply) and not part.is_whole]
    numbers = [part for part in n.walk(step.relation) if isinstance(part, n.Number | n.Symbol)]
    said = [name for h in step.context.hypotheses for name in names_of(h.statement) if isinstance(name, n.Symbol)]
    terms = (term for h in step.context.hypotheses for term in terms_of(h.statement))
    gains = [part for term in terms for part in n.walk(term) if _is_gain(part)]
    return list(dict.fromkeys([*own, *numbers, *gains, *(name for name in said if name.role != "index")]))


def _is_gain(term: n.Term) -> bool:
    """The norm of a matrix."""
    return term.norm_kind is not None and term.operand.sort.is_matrix


def _changes(part: n.Term, parent: n.Term | None, path: tuple[int, ...], values: list[n.Term]) -> Iterator[_Change]:
    outer = None if parent is None else parent.operator
    is_index = isinstance(parent, n.Apply) and path[-1] < parent.head.indices
    if is_index or (isinstance(parent, n.Bind) and path[-1] > 1):
        yield from (("index", partial(_plus, part, by)) for by in (1, -1) if not part.is_infinity)
        return
    is_exponent = outer is ops.POWER and path[-1] == 1
    if part.operator is ops.NEGATE:
        yield "sign", partial(n.as_term, part.operand)
    elif outer in (None, ops.ADD) or is_exponent or (part.operator is ops.ADD and outer is not ops.NEGATE):
        yield "sign", partial(n.Call, ops.NEGATE, part)
    if isinstance(part, n.Number):
        others = {part.value + 1, part.value - 1, part.value * 2, part.value / 2}
        others |= {value.value for value in values if isinstance(value, n.Number)}
        yield from (("power" if is_exponent else "number", partial(n.as_term, x)) for x in sorted(others) if x > 0)
        return
    yield from _other_operators(part, outer)
    yield from _other_symbols(part, values)
    is_term = outer in (ops.ADD, ops.NEGATE, ops.DIVIDE) or (parent is None and part.operator is not ops.ADD)
    yield from _other_factors(part, values, is_term=is_term and part.operator is not ops.NEGATE)


def _other_operators(part: n.Term, outer: ops.Operator | ops.Binder | None) -> Iterator[_Change]:
    is_value = isinstance(part, n.Symbol) or (isinstance(part, n.Apply) and type(part.head) is n.Head)
    if part.operator in (ops.POWER, ops.SQRT):
        yield "power", partial(n.as_term, part.operand)
    if outer is not ops.POWER and part.sort.is_scalar and (part.is_size or part.operator in _SQUARED or is_value):
        yield "power", partial(n.Call, ops.POWER, part, 2)
    if outer is ops.ADD and part.sort.is_scalar and len(part.factors) == 2 and all(map(n.names_in, part.factors)):
        yield "power", partial(n.Call, ops.POWER, part, 2)
    if outer is not ops.POWER and part.sort.is_scalar and isinstance(part, n.Symbol):
        yield "quotient", partial(n.Call, ops.SQRT, part)
    if outer not in (ops.POWER, ops.DIVIDE) and part.sort.is_scalar and isinstance(part, n.Symbol):
        yield "quotient", partial(n.Call, ops.DIVIDE, 1, part)
    if part.operator is ops.DIVIDE:
        yield "quotient", partial(n.Call, ops.DIVIDE, *reversed(part.operands))
    if part.operator in _OPPOSITES:
        yield "quotient", partial(n.with_operator, part, _OPPOSITES[part.operator])
    if part.operator is ops.TRANSPOSE and part.sort.is_matrix:
        yield "transpose", partial(n.as_term, part.operand)
    if part.sort.is_matrix and is_value:
        yield "transpose", partial(n.Call, ops.TRANSPOSE, part)
    if part.sort.is_square and outer is not ops.POWER and (is_value or part.operator in (ops.MULTIPLY, ops.ADD)):
        yield "quotient", partial(n.Call, ops.POWER, part, -1)


def _other_symbols(part: n.Term, values: list[n.Term]) -> Iterator[_Change]:
    if part in values:
        yield from (("symbol", partial(n.as_term, other)) for other in values if _are_akin(part, other))
    if isinstance(part, n.Apply) and part.arguments:
        for head in dict.fromkeys(value.head for value in values if isinstance(value, n.Apply)):
            is_gradient = head.name == rf"\nabla {part.head.name}"
            if head != part.head and (is_gradient or stem_of(head) == stem_of(part.head)):
                yield "symbol", partial(n.Apply, head, *part.operands)


def _other_factors(part: n.Term, values: list[n.Term], *, is_term: bool) -> Iterator[_Change]:
    for i, factor in enumerate(part.factors if part.operator is ops.MULTIPLY else ()):
        if isinstance(factor, n.Number) or _is_coefficient(factor):
            kind = "number" if isinstance(factor, n.Number) else "dropped factor"
            yield kind, partial(n.multiplied, [*part.factors[:i], *part.factors[i + 1 :]])
    if is_term:
        yield from (("coefficient", partial(n.Call, ops.MULTIPLY, c, *part.factors)) for c in (2, Fraction(1, 2)))
        scalars = (value for value in values if _is_coefficient(value) and value != part and _may_stand_in(value, part))
        yield from (("factor", partial(n.Call, ops.MULTIPLY, each, *part.factors)) for each in islice(scalars, 8))


def _may_stand_in(value: n.Term, part: n.Term) -> bool:
    """Whether it has no index that a sum in the part binds."""
    return n.names_in(value).keys().isdisjoint(inner.variable for inner in n.walk(part) if isinstance(inner, n.Bind))


def _is_coefficient(term: n.Term) -> bool:
    is_name = isinstance(term, n.Symbol) or (
        isinstance(term, n.Apply) and type(term.head) is n.Head and not term.arguments
    )
    return (is_name and term.sort.is_scalar) or _is_gain(term) or density_of(term) is not None


def _plus(count: n.Term, by: int) -> n.Term:
    opposite = n.as_term(-by)
    rest = [part for part in count.addends if part != opposite]
    return n.added(rest) if rest and len(rest) < len(count.addends) else count + by if by > 0 else count - 1


def _are_akin(first: n.Term, second: n.Term) -> bool:
    """Whether they differ only in an accent or a script."""
    names = [term.head if isinstance(term, n.Apply) else term for term in (first, second)]
    if first == second or first.sort != second.sort or not all(isinstance(name, n.Symbol | n.Head) for name in names):
        return False
    points = [getattr(term, "arguments", ()) for term in (first, second)]
    if all(points) and points[0] != points[1]:
        return False  # to change an argument is to substitute
    return not any(isinstance(name, n.Opaque) for name in names) and stem_of(names[0]) == stem_of(names[1])
