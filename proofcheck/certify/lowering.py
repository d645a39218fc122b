"""From claims to the kernel's formulas. A proof is only as good as this translation, so it simplifies nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache, reduce

from sympy import Basic

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Property, Statement, names_of, relations_of
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.steps import Context
from proofcheck.kernel import make
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Formula, Relation, forall, free_names, having, replaced
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, Shape, total
from proofcheck.kernel.theories.asymptotics import within_big_o
from proofcheck.kernel.theories.powers import invertible
from proofcheck.kernel.theories.series import converges

_norm = lru_cache(maxsize=1024)(t.norm)  # the lines of a chain share most of their norms


class Unsupported(Exception):
    """The kernel cannot state this."""


@dataclass(frozen=True)
class Lowered:
    formulas: tuple[Formula, ...]
    conditions: tuple[Formula, ...]  # they hold wherever the statement is defined
    provided: tuple[str, ...]  # the same, in LaTeX
    # Hints for the search, in the statement's own variables. They play no part in its meaning.
    variables: tuple[Name, ...]
    groups: tuple[Poly, ...]  # the vectors and matrices that the author bracketed
    entrywise: tuple[tuple[Poly, Poly], ...]
    target: Poly | None  # of a definition


class Lowering:
    """Lowers one statement. `names` collects what each kernel name stands for."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.names: dict[Name, Declared] = {}
        self._values: dict[n.Symbol, Poly] = {}
        self._variables: list[Name] = []
        self._guards: list[Formula] = []
        self._conditions: dict[Formula, None] = {}
        self._provided: dict[str, None] = {}
        self._groups: dict[Poly, None] = {}
        self._entrywise: list[tuple[Poly, Poly]] = []
        self._outer = 0  # how many of the variables are the statement's own
        self._label = ""  # tells the O terms of one relation from those of any other
        self._unknowns = 0
        self._chosen: list[tuple[Name, Poly]] | None = None  # the O terms of a side that says "some such term"
        self._unfolding: frozenset[Declared] = frozenset()
        self._unfolded: set[tuple[object, ...]] = set()

    def hypothesis(self, statement: Statement, *, for_all_indices: bool = True) -> Lowered:
        indices = self.context.indices_among(names_of(statement)) if for_all_indices else ()
        relations = relations_of(statement)
        variables = relations[0].variables if relations else ()
        with ExitStack() as scopes:
            scopes.enter_context(self._bound(indices))
            self._guards += [guard for index in indices for guard in self.range_of(index)]
            scopes.enter_context(self._bound(variables))
            self._guards += [self.relation(variable >= 0) for variable in variables if n.is_whole(variable)]
            self._outer = len(self._variables)
            target = None
            if isinstance(statement, Definition):
                self._unfolding = frozenset(self.context.definitions)
                target = self.term(statement.target)
            formulas: list[Formula] = [self._comparison(each.relation, assumed=True) for each in relations]
            if isinstance(statement, Property) and not relations:
                formulas.append(self._property(statement))
            if target is not None and not self._unknowns:
                # Where its value is undefined a defined symbol may be anything, such as the kernel's total value.
                self._conditions.clear()
            elif target is not None:
                raise Unsupported("a definition with an O term")
            return self._lowered([forall(self._variables, self._guards, formula) for formula in formulas], target)

    def claim(self, relation: n.Relation) -> Lowered:
        """A step, with its indices free."""
        return self._lowered([self._comparison(relation, assumed=False)], None)

    def _lowered(self, formulas: Sequence[Formula], target: Poly | None) -> Lowered:
        hints = tuple(self._variables), tuple(self._groups), tuple(self._entrywise), target
        return Lowered(tuple(formulas), tuple(self._conditions), tuple(self._provided), *hints)

    def name(self, declared: n.Symbol | n.Head) -> Name:
        domain = (SCALAR,) * declared.indices + declared.domain if isinstance(declared, n.Head) else ()
        role = declared.role if isinstance(declared, n.Symbol) else "real"
        text = f"{declared.serial}:{declared.name}"
        if (
            role == "index"
            and n.Symbol(declared.name, declared.sort, "integer", declared.serial) in self.context.declared
        ):
            text = f"running {text}"  # both are whole, so only the text can tell them apart
        name = Name(text, "varying", _shape(declared.sort), tuple(map(_shape, domain)))
        has_small = self.context.small is not None
        varies = has_small and self.context.varies(declared)
        if role == "small":
            name = name._replace(kind="small")
        elif role != "real":
            if varies:
                raise Unsupported(f"the whole number {declared} varies with the small parameter")
            name = name._replace(kind="whole")
        elif has_small and not varies:
            name = name._replace(kind="steady")
        self.names[name] = declared
        return name

    def function(self, parameters: Sequence[n.Symbol], body: n.Term) -> t.Function:
        with self._bound(parameters):
            return tuple(self._variables), self.term(body)

    def relation(self, relation: n.Relation) -> Relation:
        return _compared(self.term(relation.lhs) - self.term(relation.rhs), relation.op)

    def range_of(self, index: n.Symbol) -> list[Formula]:
        """The bounds on an index, and the conditions under which they are defined."""
        own = Lowering(self.context)
        own.names, own._unfolding = self.names, self._unfolding
        bounds = [own.relation(bound) for bound in self.context.ranges.get(index, (index >= 0,))]
        values: dict[Name, t.Function] = {self.name(symbol): ((), value) for symbol, value in self._values.items()}
        return [replaced(formula, values) for formula in (*bounds, *own._conditions)]

    @contextmanager
    def _bound(self, symbols: Sequence[n.Symbol]) -> Iterator[None]:
        saved = dict(self._values), len(self._variables), len(self._guards)
        for symbol in symbols:
            text = f"bound {len(self._variables)}"
            self._variables.append(Name(text, "whole" if n.is_whole(symbol) else "varying", _shape(symbol.sort)))
            self._values[symbol] = t.apply(self._variables[-1])
        try:
            yield
        finally:
            self._values = saved[0]
            del self._variables[saved[1] :], self._guards[saved[2] :]

    def _property(self, statement: Property) -> Formula:
        start = len(self._variables)
        with self._bound(statement.variables):
            return having(statement.name, self._variables[start:], [self.term(term) for term in statement.terms])

    def _comparison(self, relation: n.Relation, *, assumed: bool) -> Relation:
        if not n.has_big_o(relation):
            return self.relation(relation)
        if self.context.small is None or any(variable.kind != "whole" for variable in self._variables):
            raise Unsupported("an O term needs a small parameter, and no quantifier")
        self._label = _structure(relation) if assumed else "the step"
        left = self.term(relation.lhs)
        self._chosen, conditions = [], dict(self._conditions)
        try:
            return self._up_to_big_o(left - self.term(relation.rhs), relation.op, assumed=assumed)
        except Unsupported:
            if not assumed:
                raise
            self._chosen, self._conditions, self._unfolded = None, conditions, set()
            return _compared(left - self.term(relation.rhs), relation.op)

    def _up_to_big_o(self, difference: Poly, op: n.Sign, *, assumed: bool) -> Relation:
        """Some terms of sizes O(gᵢ), added with scalar weights cᵢ, are some term of size O(Σ |cᵢ gᵢ|)."""
        if not self._chosen:
            return _compared(difference, op)
        zeros: dict[Name, t.Function] = {name: ((), Poly(name.shape)) for name, _ in self._chosen}
        rest = t.substitute(difference, zeros)
        sizes, linear = [], rest
        for name, bound in self._chosen:
            (own,) = t.apply(name).terms
            part = t.substitute(difference, {other: zero for other, zero in zeros.items() if other != name}) - rest
            weights = (
                ((tuple(x for x in monomial if x not in own[0]), ()), c) for (monomial, _), c in part.terms.items()
            )
            weight = Poly(SCALAR, weights)
            if name.shape != difference.shape or not zeros.keys().isdisjoint(weight.free | bound.free):
                raise Unsupported("an O term on the right side must be added to the rest")
            linear += weight * t.apply(name)
            sizes.append(weight * bound)
        size = sizes[0] if len(sizes) == 1 else total(SCALAR, map(t.absolute, sizes))
        if size:
            size *= Fraction(1, t.content(size)[0])
        is_positive = len(size.terms) == 1 and all(map(t.is_positive, size.atoms()))
        if linear != difference or not zeros.keys().isdisjoint(free_names(tuple(self._conditions))):
            raise Unsupported("an O term on the right side must be added to the rest")
        if op == "!=" or (op in ("<", ">") and not is_positive and not assumed):
            raise Unsupported("this relation leaves no room for an O term")
        return within_big_o(self._size(rest) if op == "=" else rest if op[0] == "<" else -rest, size)

    def _size(self, p: Poly) -> Poly:
        return t.norm("any" if self.context.any_norm else "2", p)

    def _big_o(self, term: n.Term) -> Poly:
        bound, shape = self.term(term.args[0]), _shape(term.sort)
        if self._chosen is not None:
            if len(self._variables) > self._outer:
                raise Unsupported("an O term inside a sum on the right side")
            self._chosen.append((Name(f"some O {len(self._chosen)}", "varying", shape), bound))
            return t.apply(self._chosen[-1][0])
        if not self._label:
            raise Unsupported("an O term outside a step or a hypothesis")
        self._unknowns += 1
        name = Name(f"O {self._unknowns} of {self._label}", "varying", shape, (SCALAR,) * len(self._variables))
        value = t.apply(name, *map(t.apply, self._variables))
        self._needs(within_big_o(self._size(value), bound))
        return value

    def _needs(self, condition: Formula, text: str = "") -> None:
        if isinstance(condition, Relation) and condition.poly.constant is not None:
            # 1/0 is defined nowhere, and a proof from that would tell the author nothing.
            if is_false(condition):
                raise Unsupported(f"{text} never holds")
            return
        self._conditions[forall(self._variables, self._guards, condition)] = None
        if text:
            self._provided[text] = None

    def _needs_inverse(self, term: n.Term, p: Poly) -> None:
        if p.shape != SCALAR:
            return self._needs(invertible(p) if p else FALSE, rf"{term} \text{{ is invertible}}")
        if not p:
            return self._needs(FALSE, rf"{term} \ne 0")
        _, monomial, rest = t.content(p)
        for factor in (rest, *(Poly.of(atom) for atom, _ in monomial)):
            self._needs(invertible(factor), rf"{term} \ne 0")

    def _needs_definitions(self, name: Declared, indices: Sequence[Poly]) -> None:
        """A defined symbol is defined only where its value is."""
        if name in self._unfolding or name not in self.context.definitions:
            return
        place = (name, tuple(indices), tuple(self._variables), tuple(self._guards))
        if place in self._unfolded:
            return
        self._unfolded.add(place)
        for definition in self.context.definitions[name]:
            if not n.has_big_o(definition.value):
                # It shares the conditions and the names, but no variable of a sum or quantifier reaches into it.
                inner = copy(self)
                inner._values, inner._guards, inner._groups, inner._entrywise = {}, list(self._guards), {}, []
                inner._unfolding |= {name}
                inner._needs_value(definition, indices)

    def _needs_value(self, definition: Definition, indices: Sequence[Poly]) -> None:
        """The conditions of the definition's value, wherever its target is the member at these indices."""
        running = self.context.indices_among(names_of(definition))
        slots = list(zip(getattr(definition.target, "indices", ()), indices, strict=True))
        for slot, wanted in slots:
            index = next((each for each in running if each in n.names_in(slot) and each not in self._values), None)
            if index is not None and (offset := Lowering(self.context).term(slot - index).constant) is not None:
                self._values[index] = wanted - offset
        with self._bound([index for index in running if index not in self._values]):
            self._guards += [guard for index in running for guard in self.range_of(index)]
            matches = [Relation(gap, "=") for slot, wanted in slots if (gap := self.term(slot) - wanted)]
            self._guards += matches
            if not any(map(is_false, self._guards)):
                self.term(definition.value)

    def _iterated(self, term: n.Bind) -> Poly:
        lower = self.term(term.lower)
        count = None if isinstance(term.upper, n.Infinity) else self.term(term.upper) - lower + 1
        with self._bound([term.variable]):
            j = self._variables[-1]
            self._values[term.variable] = lower + t.apply(j)
            self._guards.append(Relation(t.apply(j), ">="))
            self._guards += [] if count is None else [Relation(count - t.apply(j) - 1, ">=")]
            body = self.term(term.body)
        if count is None:
            self._needs(converges(j, body), rf"{term} \text{{ converges}}")
            return t.series(j, body)
        return (t.summation if term.operator is ops.SUM else t.product)(j, body, count)

    def term(self, term: n.Term) -> Poly:
        if isinstance(term, n.Bind):
            return self._iterated(term)
        if term.operator is ops.BIG_O:
            return self._big_o(term)
        if term.operator is ops.DIVIDE:
            return self.term(term.args[0]) * self._divisor(term.args[1])[1]
        parts = [self.term(operand) for operand in term.operands]
        if term.operator in (ops.INNER, ops.MULTIPLY, ops.TRANSPOSE) and len(self._variables) == self._outer:
            self._groups.update({part: None for part in parts if part.shape != SCALAR})
        return self._operation(term, parts)

    def _operation(self, term: n.Term, parts: list[Poly]) -> Poly:
        shape = _shape(term.sort)
        match term:
            case n.Number():
                return Poly.of(term.value)
            case n.Symbol() if term in self._values:
                return self._values[term]
            case n.Symbol():
                self._needs_definitions(term, ())
                return t.apply(self.name(term))
            case n.Apply():
                self._needs_definitions(term.head, parts[: term.head.indices])
                return t.apply(self.name(term.head), *parts)
            case n.Dimension():
                return t.dimension(term.key)
            case n.Identity():
                return t.identity(shape)
            case n.Zero() | n.Call(operator=ops.ADD):
                return total(shape, parts)
            case n.Call(operator=ops.NEGATE):
                return -parts[0]
            case n.Call(operator=ops.MULTIPLY):
                return t.multiply(parts)
            case n.Call(operator=ops.POWER):
                return self._power(term, *parts)
            case n.Call(operator=ops.TRANSPOSE):
                return parts[0].T
            case n.Call() if term.norm_kind is not None:
                return _norm(term.norm_kind or "2", parts[0])
            case n.Call(operator=ops.INNER):
                return parts[0].T * parts[1]
            case n.Call(operator=ops.ABS):
                return t.absolute(parts[0])
            case n.Call(operator=ops.SQRT | ops.LOG):
                is_root = term.operator is ops.SQRT
                self._needs(
                    Relation(parts[0], ">=" if is_root else ">"),
                    str(term.operand >= 0 if is_root else term.operand > 0),
                )
                return make(term.operator.name, parts[0])
            case n.Call(operator=ops.MAX | ops.MIN):
                sign = 1 if term.operator is ops.MAX else -1
                return reduce(lambda a, b: (a + b + t.absolute(a - b) * sign) * Fraction(1, 2), parts)
            case n.Call(operator=ops.HADAMARD):
                self._entrywise.append((parts[0], parts[1]))
                return t.hadamard(*parts)
            case n.Call():
                return make(term.operator.name, *parts)
        raise Unsupported(f"the kernel has no {type(term).__name__}")

    def _divisor(self, term: n.Term) -> tuple[Poly, Poly]:
        """A value and its reciprocal: factor by factor, so that 1/((1 - q)(1 + q)) shares its atoms with 1/(1 - q)."""
        exponent = term.args[1] if term.operator is ops.POWER else None
        if isinstance(exponent, n.Number) and n.is_whole(exponent) and exponent.value:
            p, reciprocal = (t.power(base, self.term(exponent)) for base in self._divisor(term.args[0]))
        elif term.operator is ops.MULTIPLY and all(factor.sort.is_scalar for factor in term.args):
            p, reciprocal = map(t.multiply, zip(*map(self._divisor, term.args), strict=True))
        else:
            reciprocal = t.inverse(p := self.term(term))
        self._needs_inverse(term, p)
        return p, reciprocal

    def _power(self, term: n.Term, base: Poly, exponent: Poly) -> Poly:
        value = exponent.constant
        if value is not None and value < 0:
            self._needs_inverse(term.args[0], base)
        if isinstance(value, Fraction):
            self._needs(Relation(base, ">="), str(term.args[0] >= 0))
        if value is None and not t.is_whole(exponent) and base.constant is None:
            self._provided[rf"{term} \text{{ is a real number}}"] = None
        return t.power(base, exponent)


def is_false(formula: Formula) -> bool:
    """Whether it compares a number with 0, and wrongly."""
    if not isinstance(formula, Relation) or (value := formula.poly.constant) is None:
        return False
    return {"=": value != 0, "!=": value == 0, ">=": value < 0, ">": value <= 0}[formula.op]


def _compared(difference: Poly, op: n.Sign) -> Relation:
    return Relation(-difference, op.replace("<", ">")) if op[0] == "<" else Relation(difference, op)


def _shape(sort: Shape) -> Shape:
    return sort[0], sort[1]


def _structure(node: object) -> str:
    """Unlike its LaTeX, this differs for any two nodes that differ."""
    if not isinstance(node, Basic):
        return repr(node)
    return f"{type(node).__name__}({', '.join(map(_structure, node._hashable_content()))})"
