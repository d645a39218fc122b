"""From claims to the kernel's formulas. A proof is only as good as this translation, so it simplifies nothing."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from typing import Any, NamedTuple

from sympy import Basic

from proofcheck import operators as ops
from proofcheck.certify.outcomes import OUTCOME, drawn, mutually_independent
from proofcheck.claims import nodes as n
from proofcheck.claims.defined_maps import with_formulas
from proofcheck.claims.entries import at_an_entry, for_each_entry
from proofcheck.claims.randomness import conditions_of, own_operands
from proofcheck.claims.statements import ON_RANDOM_QUANTITIES, Definition, Property, Statement, names_of, relations_of
from proofcheck.claims.statements import Name as Declared
from proofcheck.claims.steps import Context
from proofcheck.kernel import terms as t
from proofcheck.kernel import theories
from proofcheck.kernel.formulas import Formula, Relation, assignment, forall, free_names, having, replaced
from proofcheck.kernel.polynomials import SCALAR, Name, Poly, Shape, require, total
from proofcheck.kernel.theories.asymptotics import within_big_o
from proofcheck.kernel.theories.calculus.terms import inside
from proofcheck.kernel.theories.probability.conditioning import given, independent, joint, measurable
from proofcheck.kernel.theories.probability.events import indicator
from proofcheck.kernel.theories.probability.means import UNCONDITIONAL, mean
from proofcheck.kernel.theories.sums import in_range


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


class _Divisor(NamedTuple):
    value: Poly
    reciprocal: Poly


class Lowering:
    """Lowers one statement. `names` collects what each kernel name stands for."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.names: dict[Name, Declared] = {}
        self._values: dict[n.Symbol, Poly] = {}
        self._variables: list[Name] = []
        self._outcome = OUTCOME  # at which random quantities are read
        self._guards: list[Formula] = []
        self._around: list[Formula] | None = None  # under a derivative or an integral: the guards outside it
        self._conditions: dict[Formula, None] = {}
        self._provided: dict[str, None] = {}
        self._texts: dict[Formula, str] = {}  # how each condition is worded
        self._groups: dict[Poly, None] = {}
        self._entrywise: list[tuple[Poly, Poly]] = []
        self._outer = 0  # how many of the variables are the statement's own
        self._averaged = 0  # how many of the variables are outcomes
        self._opened = 0  # how many of the variables stay free in a condition
        self._label = ""  # tells the O terms of one relation from those of any other
        self._unknowns = 0
        self._chosen: list[tuple[Name, Poly]] | None = None  # the O terms of a side that says "some such term"
        self._unfolding: frozenset[Declared] = frozenset()
        self._unfolded: set[tuple[object, ...]] = set()

    def hypothesis(self, statement: Statement, *, for_all_indices: bool = True) -> Lowered:
        """At `OUTCOME` alone."""
        indices = self.context.indices_among(names_of(statement)) if for_all_indices else ()
        with ExitStack() as scopes:
            scopes.enter_context(self._bound(indices))
            self._guards += [guard for index in indices for guard in self.range_of(index)]
            if isinstance(statement, Property) and statement.name in ("minimiser", "maximiser"):
                statement = self._with_point_fixed(statement)
            relations = tuple(map(for_each_entry, relations_of(statement)))
            target, variables, formulas = None, tuple(self._variables), []
            if isinstance(statement, Definition):
                self._unfolding = frozenset(self.context.definitions)
            for each in relations:
                with self._bound(each.variables):
                    self._guards += [self.relation(variable >= 0) for variable in each.variables if variable.is_whole]
                    self._restrict(each.guard)
                    self._outer, variables = len(self._variables), tuple(self._variables)
                    if isinstance(statement, Definition):
                        target = self.term(statement.target)
                    formulas.append(
                        forall(self._variables, self._guards, self._comparison(each.relation, assumed=True))
                    )
            if isinstance(statement, Property) and statement.name in ON_RANDOM_QUANTITIES:
                formulas += self._dependence(statement)
            elif isinstance(statement, Property) and statement.name == "differentiable":
                steps = (replace(statement, terms=pair) for pair in pairwise(statement.terms))
                formulas += [forall(self._variables, self._guards, self._property(each)) for each in steps]
            elif isinstance(statement, Property) and (not relations or statement.name in ("convex set", "projection")):
                self._outer = len(self._variables)
                formulas.append(forall(self._variables, self._guards, self._property(statement)))
            if target is not None and not self._unknowns:
                # Where its value is undefined a defined symbol may be anything, such as the kernel's total value.
                self._conditions.clear()
            elif target is not None:
                raise Unsupported("a definition with an O term")
            return replace(self._lowered(formulas, target), variables=variables)

    def _with_point_fixed(self, statement: Property) -> Property:
        """A random minimiser is read at this outcome, also where it goes into an expectation in its problem."""
        point, *problem = statement.terms
        if not self.context.is_random(point):
            if any(map(self.context.is_random, problem)):
                raise Unsupported("a constant cannot stand for the solution of a random problem")
            return statement
        fixed = n.Symbol(str(point), point.sort, serial=-1)  # no declared name has this serial
        self._values[fixed] = self.term(point)
        return replace(statement, terms=(fixed, *problem))

    def claim(self, relation: n.Relation) -> Lowered:
        """A step, with its indices free. An entrywise one has two more, for the row and the column."""
        if relation.is_entrywise:
            _, indices = at_an_entry(relation)
            gap = theories.make("entry", self.term(relation.lhs) - self.term(relation.rhs), *map(self.value, indices))
            return self._lowered([_compared(gap, relation.op)], None)
        return self._lowered([self._comparison(relation, assumed=False)], None)

    def _lowered(self, formulas: Sequence[Formula], target: Poly | None) -> Lowered:
        hints = tuple(self._variables), tuple(self._groups), tuple(self._entrywise), target
        return Lowered(tuple(formulas), tuple(self._conditions), tuple(self._provided), *hints)

    def name(self, declared: n.Symbol | n.Head) -> Name:
        domain = (SCALAR,) * declared.indices + declared.domain if isinstance(declared, n.Head) else ()
        role = declared.role if isinstance(declared, n.Symbol) else "real"
        text = f"{declared.serial}:{declared.name}"
        if role == "index" and n.Symbol(declared.name, role="integer", serial=declared.serial) in self.context.declared:
            text = f"running {text}"  # an integer is spelled alike, and only the text can tell two whole names apart
        name = Name(text, "varying", _shape(declared.sort), tuple(map(_shape, domain)))
        if declared in self.context.random_names:
            if role != "real":
                raise Unsupported(f"{declared} is random, so it must be a real number")
            name = name._replace(domain=(*name.domain, OUTCOME.shape))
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

    def value(self, declared: n.Symbol | n.Head, *operands: Poly) -> Poly:
        """A random name takes the outcome as its last argument."""
        outcome = [t.apply(self._outcome)] if declared in self.context.random_names else []
        return t.apply(self.name(declared), *operands, *outcome)

    def function(self, parameters: Sequence[n.Symbol], body: n.Term) -> t.Function:
        with self._bound(parameters):
            return tuple(self._variables), self.term(body)

    def relation(self, relation: n.Relation) -> Relation:
        return _compared(self.term(relation.lhs) - self.term(relation.rhs), relation.op)

    def range_of(self, index: n.Symbol) -> list[Formula]:
        """The bounds on an index, and the conditions under which they are defined."""
        own = Lowering(self.context)
        own.names, own._unfolding, own._outcome = self.names, self._unfolding, self._outcome
        bounds = [own.relation(bound) for bound in self.context.ranges.get(index, (index >= 0,))]
        values: dict[Name, t.Function] = {self.name(symbol): ((), value) for symbol, value in self._values.items()}
        return [replaced(formula, values) for formula in (*bounds, *own._conditions)]

    @contextmanager
    def _bound(self, symbols: Sequence[n.Symbol]) -> Iterator[None]:
        values, variable_count, guard_count = dict(self._values), len(self._variables), len(self._guards)
        for symbol in symbols:
            text = f"bound {len(self._variables)}"
            self._variables.append(Name(text, "whole" if n.is_whole(symbol) else "varying", _shape(symbol.sort)))
            self._values[symbol] = t.apply(self._variables[-1])
        try:
            yield
        finally:
            self._values = values
            del self._variables[variable_count:], self._guards[guard_count:]

    @contextmanager
    def _new_outcome(self) -> Iterator[Name]:
        """A bound variable, so the provisos that arise under it hold at all outcomes."""
        outcome, hinted = self._outcome, len(self._groups)
        with self._bound([n.Symbol("outcome")]):
            v = self._variables[-1]
            self._averaged += 1
            try:
                yield v
            finally:
                self._outcome, self._averaged = outcome, self._averaged - 1
        for group in list(self._groups)[hinted:]:
            del self._groups[group]
            self._groups[t.at(v, group, t.apply(OUTCOME))] = None

    def _restrict(self, events: Sequence[n.Term]) -> None:
        """From here on, the bound variables run only where these events hold."""
        for event in events:
            if event.operator is ops.INTERSECTION:
                self._restrict(event.operands)
                continue
            # Where an event is undefined it does not hold, so its provisos are part of it.
            own = copy(self)
            own._conditions, own._provided, own._variables, own._guards = {}, {}, list(self._variables), []
            own._unfolded, own._opened, own._values = set(), len(self._variables), dict(self._values)
            holds = own.relation(n.holding(event))
            self._guards += [*own._conditions, holds]

    def _property(self, statement: Property) -> Formula:
        start = len(self._variables)
        with self._bound(statement.variables):
            return having(statement.name, self._variables[start:], [self.term(term) for term in statement.terms])

    def _dependence(self, statement: Property) -> list[Formula]:
        """What is known and what is independent. These properties bind the outcome."""
        if statement.name == "independent family":
            return self._independent_members(statement)
        if statement.name == "filtration":
            with self._bound(statement.variables):
                k, earlier = self._variables[-1], self.term(statement.terms[0])
                with self._bound(statement.variables):
                    order = Relation(t.apply(self._variables[-1]) - t.apply(k), ">=")
                    rising = measurable(OUTCOME, earlier, self.term(statement.terms[0]))
                    return [forall(self._variables, [*self._guards, order], rising)]
        terms = [self.term(term) for term in statement.terms]
        stated = [measurable(OUTCOME, *terms)] if statement.name == "measurable" else mutually_independent(terms)
        return [forall(self._variables, self._guards, each) for each in stated]

    def _independent_members(self, statement: Property) -> list[Formula]:
        """Each member is independent of one quantity, under a new name, from which all the others are known."""
        (written,), count = statement.terms, len(statement.variables)
        with self._bound(statement.variables):
            self._guards += [guard for index in statement.variables for guard in self.range_of(index)]
            places = [*map(t.apply, self._variables), t.apply(OUTCOME)]
            text = f"the others of {_structure(written)} over {list(map(_structure, statement.variables))}"
            others = t.apply(Name(text, "varying", SCALAR, (SCALAR,) * len(places)), *places)
            formulas = [forall(self._variables, self._guards, independent(OUTCOME, self.term(written), others))]
            own = self._variables[-count:]
            with self._bound(statement.variables):
                self._guards += [guard for index in statement.variables for guard in self.range_of(index)]
                is_known = measurable(OUTCOME, self.term(written), others)
                for i, j in zip(own, self._variables[-count:], strict=True):
                    differs = Relation(t.apply(i) - t.apply(j), "!=")
                    formulas.append(forall(self._variables, [*self._guards, differs], is_known))
        return formulas

    def _comparison(self, relation: n.Relation, *, assumed: bool) -> Relation:
        if not n.has_big_o(relation):
            return self.relation(relation)
        if self.context.small is None or any(variable.kind != "whole" for variable in self._variables):
            raise Unsupported("an O term needs a small parameter, and no quantifier")
        if self.context.is_random(relation):
            raise Unsupported("an O term does not say whether its constant is random")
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
            others = {other: zero for other, zero in zeros.items() if other != name}
            weight = _weight_of(name, t.substitute(difference, others) - rest)
            if name.shape != difference.shape or not zeros.keys().isdisjoint(weight.free | bound.free):
                raise Unsupported("an O term on the right side must be added to the rest")
            linear += weight * t.apply(name)
            sizes.append(weight * bound)
        if linear != difference or not zeros.keys().isdisjoint(free_names(tuple(self._conditions))):
            raise Unsupported("an O term on the right side must be added to the rest")
        size = sizes[0] if len(sizes) == 1 else total(SCALAR, map(t.absolute, sizes))
        if size:
            coefficient, _, _ = t.content(size)
            size *= Fraction(1, coefficient)
        is_positive = len(size.terms) == 1 and all(map(t.is_positive, size.atoms()))
        if op == "!=" or (op in ("<", ">") and not is_positive and not assumed):
            raise Unsupported("this relation leaves no room for an O term")
        if op == "=":
            return within_big_o(self._size(rest), size)
        return within_big_o(rest if op in ("<", "<=") else -rest, size)

    def _size(self, p: Poly) -> Poly:
        return t.norm("any" if self.context.any_norm else "2", p)

    def _big_o(self, term: n.Term) -> Poly:
        bound, shape = self.term(term.operand), _shape(term.sort)
        if self._chosen is not None:
            if len(self._variables) > self._outer:
                raise Unsupported("an O term inside a sum on the right side")
            name = Name(f"some O {len(self._chosen)}", "varying", shape)
            self._chosen.append((name, bound))
            return t.apply(name)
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
        if condition in self._guards:  # as the range of a sum is for the entries in it
            return
        formula = forall(self._variables[self._opened :], self._guards, condition)
        self._conditions[formula], self._texts[formula] = None, text
        if text:
            self._provided[text] = None

    def _needs_provisos(self, name: str, arguments: Sequence[object], term: n.Term, operands: Sequence[n.Term]) -> None:
        """What the kernel's operation asks of its arguments. The term and its operands serve to word that."""
        for proviso in theories.provisos(name, *arguments):
            text = f"{term if proviso.operand is None else operands[proviso.operand]} {proviso.says}"
            for formula in proviso.formulas:
                self._needs(formula, text)
            if not proviso.formulas:
                self._provided[text] = None

    def _needs_definitions(self, name: Declared, operands: Sequence[Poly]) -> None:
        """A defined symbol is defined only where its value is."""
        if name in self._unfolding or name not in self.context.definitions:
            return
        place = (name, tuple(operands), tuple(self._variables), tuple(self._guards), self._outcome)
        if place in self._unfolded:
            return
        self._unfolded.add(place)
        for definition in self.context.definitions[name]:
            if not n.has_big_o(definition.value):
                # It shares the conditions and the names, but no variable of a sum or quantifier reaches into it.
                inner = copy(self)
                inner._values, inner._guards, inner._groups, inner._entrywise = {}, list(self._guards), {}, []
                inner._unfolding |= {name}
                inner._needs_value(definition, operands)

    def _needs_value(self, definition: Definition, operands: Sequence[Poly]) -> None:
        """The conditions of the definition's value, wherever its target has these indices and arguments."""
        indices = operands[: len(getattr(definition.target, "indices", ()))]
        self._values |= dict(zip(getattr(definition.target, "arguments", ()), operands[len(indices) :], strict=True))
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

    def term(self, term: n.Term) -> Poly:
        match term:
            case n.Call(operator=ops.BIG_O):
                return self._big_o(term)
            case n.Call(operator=ops.DIVIDE):
                return self.term(term.operand) * self._divisor(term.divisor).reciprocal
            case n.Call(operator=ops.IN_ORDER):
                return self.term(term.operand)
            case n.Call(operator=ops.WHERE):
                return self._where(*term.operands)
            case n.Call() if term.operator in ops.EVENTS:
                return self._indicator(term)
            case n.Call() if term.operator in ops.AVERAGES:
                return self._average(term)
            case n.Call():
                operands = [self.term(operand) for operand in term.operands]
                self._note_hints(term.operator, operands)
                return self._made(term.operator.name, [*term.operator.labels, *operands], term)
            case n.Bind():
                return self._binder(term)
            case n.Number():
                return Poly.of(term.value)
            case n.Symbol() if term in self._values:
                return self._values[term]
            case n.Symbol():
                self._needs_definitions(term, ())
                return self.value(term)
            case n.Apply() if (formula := self._formula_of_member(term)) is not None:
                return self.term(formula)
            case n.Apply():
                operands = [self.term(operand) for operand in term.operands]
                self._needs_definitions(term.head, operands)
                return self.value(term.head, *operands)
            case n.Dimension():
                return t.dimension(term.key)
            case n.Identity():
                return t.identity(_shape(term.sort))
            case n.Zero():
                return Poly(_shape(term.sort))
        raise Unsupported(f"the kernel has no {type(term).__name__}")

    def _made(self, name: str, arguments: Sequence[Any], term: n.Term) -> Poly:
        """Only the name crosses from the table to the kernel, which has its own shapes, meaning and provisos."""
        made = theories.make(name, *arguments)
        require(made.shape == term.sort, f"the table and the kernel disagree on the shape of {name}")
        self._needs_provisos(name, arguments, term, term.operands)
        return made

    def _indicator(self, event: n.Term) -> Poly:
        if event.operator is ops.INDICATOR:
            return self._indicator(event.operand)
        if event.operator is ops.INTERSECTION:
            return t.multiply(map(self._indicator, event.operands))
        if event.operator is ops.UNION:
            return -t.multiply(-self._indicator(each) + 1 for each in event.operands) + 1
        return indicator(self.relation(n.holding(event)))

    def _where(self, event: n.Term, kept: n.Term, otherwise: n.Term) -> Poly:
        weight = self._indicator(event)
        with self._bound(()):
            self._restrict([event])
            value = self.term(kept)
        return weight * value + (-weight + 1) * self._without_provisos(otherwise)

    def _average(self, term: n.Term) -> Poly:
        """To condition on an event is to weight by its indicator, and to divide by its probability."""
        events = [each for each in conditions_of(term) if each.is_event]
        with self._new_outcome() as v:
            self._outcome = v
            known = [self.term(each) for each in conditions_of(term) if not each.is_event]
            weight = t.multiply(map(self._indicator, events))
            self._restrict(events)  # the body need not be defined off the event
            own = [self._indicator(each) if each.is_event else self.term(each) for each in own_operands(term)]
        distribution = given(v, joint(*known), t.apply(self._outcome)) if known else UNCONDITIONAL
        chance = mean(v, weight, distribution)
        if events:
            both = events[0] if len(events) == 1 else n.Call(ops.INTERSECTION, *events)
            written = n.Call(ops.PROBABILITY, both, *(each for each in conditions_of(term) if not each.is_event))
            self._needs_provisos("inverse", [chance], written, [written])
        if term.operator is not ops.PROBABILITY:
            self._provided[rf"{term} \text{{ exists}}"] = None

        def average(p: Poly) -> Poly:
            return mean(v, weight * p, distribution) * t.inverse(chance)

        if term.operator in (ops.EXPECTATION, ops.PROBABILITY):
            return average(own[0])
        first, second = own[0], own[-1].T
        return average(first * second) - average(first) * average(second)

    def _draw(self, term: n.Bind) -> Poly:
        if term.variable.is_whole:
            raise Unsupported(f"the draw {term.variable} is a whole number")
        (distribution,) = map(self.term, term.limits)
        with self._new_outcome() as v:
            self._values[term.variable] = drawn(distribution, _shape(term.variable.sort), t.apply(v))
            body = self.term(term.body)
        self._provided[rf"{term} \text{{ exists}}"] = None
        return mean(v, body, UNCONDITIONAL)

    def _binder(self, term: n.Bind) -> Poly:
        if term.operator is ops.DRAW:
            return self._draw(term)
        if term.operator in ops.CALCULUS:
            return self._calculus(term)
        if term.operator.is_guarded:
            return self._over_set(term)
        if term.operator is ops.ITERATE:
            limits = [self.term(limit) for limit in term.limits]
            with self._bound([term.variable]):
                variable, body = self._variables[-1], self._without_provisos(term.body)
            return self._made(term.operator.name, (variable, body, *limits), term)
        if term.variable.is_whole and len(term.limits) == 2:
            return self._over_range(term)
        if term.variable.is_whole or term.limits:
            # The body's provisos would be assumed at values that the variable does not take.
            raise Unsupported(f"the range of {term.variable} is not known")
        with self._bound([term.variable]):
            arguments = self._variables[-1], self.term(term.body)
        return self._made(term.operator.name, arguments, term)

    def _calculus(self, term: n.Bind) -> Poly:
        """The body is not assumed to be defined all over the range, or a pole inside would prove anything."""
        limits = [self.term(limit) for limit in term.limits if not limit.is_infinity]
        unfolded = with_formulas(term, self.context)  # no equation of the kernel reaches under a binder
        assert isinstance(unfolded, n.Bind)
        with self._bound([unfolded.variable]):
            variable, (body, conditions) = self._variables[-1], self._with_conditions(unfolded.body)
        for condition, text in conditions.items():
            if variable not in free_names(condition):
                self._needs(condition, text)
            elif term.operator is ops.INTEGRAL:
                self._passes_over(forall([variable], inside(variable, limits), condition), text)
            else:
                self._needs(replaced(condition, assignment([variable], limits)), text)
        if term.operator is ops.INTEGRAL:
            return self._made(term.operator.name, (variable, body, *limits), term)
        self._provided[rf"{term} \text{{ exists}}"] = None
        return self._made(ops.DERIVATIVE.name, (variable, body, *limits), term)

    def _with_conditions(self, term: n.Term) -> tuple[Poly, dict[Formula, str]]:
        """The term, and the provisos that it would bring, in which the bound variables are free."""
        own = copy(self)
        own._conditions, own._provided, own._variables, own._guards = {}, {}, list(self._variables), []
        own._unfolded, own._opened, own._around = set(), len(self._variables), [*(self._around or ()), *self._guards]
        value = own.term(term)
        if own._unknowns != self._unknowns:
            raise Unsupported("an O term under a derivative or an integral")
        return value, {condition: self._texts.get(condition, "") for condition in own._conditions}

    def _formula_of_member(self, term: n.Apply) -> n.Term | None:
        """Under a derivative or an integral: that of a family of maps, at the indices of its definition, in range."""
        if self._around is None or not (term.indices and term.arguments):
            return None
        definition, *others = self.context.definitions.get(term.head, (None,))
        if definition is None or others or definition.target.operands != (*term.indices, *definition.variables):
            return None
        names = n.names_in(definition.value).keys() - set(definition.target.operands)
        if not all(index in self.context.ranges for index in term.indices) or not names.isdisjoint(self._values):
            return None
        needed = (bound for index in term.indices if index in self._values for bound in self.range_of(index))
        if term.head in names or not {*self._around, *self._guards}.issuperset(needed):
            return None
        return n.substitute(definition.value, dict(zip(definition.variables, term.arguments, strict=True)))

    def _passes_over(self, condition: Formula, text: str) -> None:
        """A proviso that no proof may assume."""

    def _without_provisos(self, term: n.Term) -> Poly:
        """For a body that is used at some values of its variable only, so that its provisos need not hold at all."""
        conditions, unfolded = dict(self._conditions), set(self._unfolded)
        value = self.term(term)
        self._conditions.clear()
        self._conditions |= conditions
        self._unfolded &= unfolded
        return value

    def _over_set(self, term: n.Bind) -> Poly:
        with self._bound([term.variable]):
            start = len(self._guards)
            self._restrict(term.guard)
            guard = self._guards[start:]
            if not all(isinstance(formula, Relation) for formula in guard):
                raise Unsupported(f"the range of {term.variable} has a quantifier in it")
            arguments = self._variables[-1], self.term(term.body), *guard
        return self._made(term.operator.name, arguments, term)

    def _over_range(self, term: n.Bind) -> Poly:
        """The kernel counts from 0 and takes the number of terms. To it, a sum with no end is another operation."""
        if term.upper.is_infinity and term.operator is not ops.SUM:
            raise Unsupported(f"the kernel has no infinite {term.operator.name}")
        lower = self.term(term.lower)
        count = None if term.upper.is_infinity else self.term(term.upper) - lower + 1
        with self._bound([term.variable]):
            j = self._variables[-1]
            self._values[term.variable] = lower + t.apply(j)
            self._guards += in_range(j, count)
            body = self.term(term.body)
        if count is None:
            return self._made("series", (j, body), term)
        return self._made(term.operator.name, (j, body, count), term)

    def _divisor(self, term: n.Term) -> _Divisor:
        """Inverted factor by factor, so that 1/((1 - q)(1 + q)) shares its atoms with 1/(1 - q)."""
        if term.operator is ops.POWER and _is_positive_integer(term.exponent):
            value, reciprocal = (t.power(base, self.term(term.exponent)) for base in self._divisor(term.operand))
        elif term.operator is ops.MULTIPLY and all(factor.sort.is_scalar for factor in term.operands):
            value, reciprocal = map(t.multiply, zip(*map(self._divisor, term.operands), strict=True))
        else:
            value = self.term(term)
            reciprocal = t.inverse(value)
        self._needs_provisos("inverse", [value], term, [term])
        return _Divisor(value, reciprocal)

    def _note_hints(self, operator: ops.Operator, operands: Sequence[Poly]) -> None:
        is_under_binder = len(self._variables) != self._outer + self._averaged
        if operator in (ops.INNER, ops.MULTIPLY, ops.TRANSPOSE) and not is_under_binder:
            self._groups.update({operand: None for operand in operands if operand.shape != SCALAR})
        if operator is ops.HADAMARD:
            left, right = operands
            self._entrywise.append((left, right))


def _weight_of(name: Name, p: Poly) -> Poly:
    """The scalar c with p = c · name. If there is none, the result is of no use, so the caller must check it."""
    (own,) = t.apply(name).atoms()
    terms = ((tuple(factor for factor in monomial if factor != (own, 1)), c) for (monomial, _), c in p.terms.items())
    return total(SCALAR, (t.of_monomial(monomial) * c for monomial, c in terms))


def _is_positive_integer(term: n.Term) -> bool:
    return isinstance(term, n.Number) and term.is_whole and term.value > 0


def is_false(formula: Formula) -> bool:
    """Whether it compares a number with 0, and wrongly."""
    if not isinstance(formula, Relation) or (value := formula.poly.constant) is None:
        return False
    return {"=": value != 0, "!=": value == 0, ">=": value < 0, ">": value <= 0}[formula.op]


def _compared(difference: Poly, op: n.Sign) -> Relation:
    return Relation(-difference, op.replace("<", ">")) if op in ("<", "<=") else Relation(difference, op)


def _shape(sort: Shape) -> Shape:
    rows, columns = sort
    return rows, columns


def _structure(node: object) -> str:
    """Unlike its LaTeX, this differs for any two nodes that differ."""
    if not isinstance(node, Basic):
        return repr(node)
    return f"{type(node).__name__}({', '.join(map(_structure, node._hashable_content()))})"
