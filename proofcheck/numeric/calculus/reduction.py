"""Writes a step out with formulas for its maps, and with no derivative or integral left in it."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.defined_maps import applied, is_partial, needing
from proofcheck.claims.derivatives import heads_of, is_tie
from proofcheck.claims.statements import Definition, Forall, Property, Statement, names_of, relations_of, with_terms
from proofcheck.claims.steps import Context, Hypothesis, Step
from proofcheck.numeric.calculus.closed_forms import degree_in, exact_integral
from proofcheck.numeric.calculus.differentiation import derivative, zero
from proofcheck.numeric.calculus.formulas import RATES, STEPS, Family, Formula
from proofcheck.numeric.calculus.quadrature import Method, by_quadrature
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.sets.terms import HIDDEN, ZERO, NoClosedForm, at, mentions, own_symbol, replaced, without_zeros

_KINKED = (ops.ABS, ops.SQRT, ops.ROOT, ops.MAX, ops.MIN, ops.RELU, ops.INDICATOR, *ops.NORMS.values())
# The relative error that Gauss's rule is allowed, on smooth integrands and on others.
_SMOOTH, _ROUGH = Fraction(1, 10**4), Fraction(1, 50)
_MAX_POINTS = 9
_CLOSED = (ops.COMPARISONS["<="], ops.COMPARISONS[">="])


def has_calculus(step: Step) -> bool:
    """Whether a derivative, an integral or a differentiable map is in the step or in force."""
    return _in_force(step.context) or any(map(_has_calculus, _claims(step)))


@lru_cache(maxsize=32)
def _in_force(context: Context) -> bool:
    return any(_has_calculus(hypothesis.statement) for hypothesis in context.hypotheses)


@lru_cache(maxsize=1 << 14)
def _has_calculus(statement: Statement) -> bool:
    return is_tie(statement) or any(term.operator in ops.CALCULUS for term in patterns.terms_of(statement))


def _claims(step: Step) -> list[n.Relation]:
    return [*step.conditions, *([] if step.relation is None else [step.relation])]


def _is_map(term: n.Term) -> bool:
    return isinstance(term, n.Apply) and bool(term.arguments) and not isinstance(term.head, n.Set)


class Reduction:
    """Raises NoClosedForm if the family does not suit the step.

    Unless `is_estimate`, each instance of the ordinary `step` is one of the step that it was made from.
    """

    def __init__(self, step: Step, family: Family, method: Method = "gauss") -> None:
        assert step.relation is not None
        self.original, self.family, self._method = step, family, method
        self.formulas: dict[n.Head, Formula] = {}
        self._values: dict[n.Head, tuple[Sequence[n.Symbol], n.Term]] = {}
        self._tolerance = Fraction(0)
        self._estimates: list[n.Term] = []
        statements = [hypothesis.statement for hypothesis in step.context.hypotheses]
        statements = self._choose_formulas(statements, _claims(step))
        written = [each for statement in statements for each in self._statement(statement)]
        conditions = tuple(map(self._relation, step.conditions))
        self.has_exact_hypotheses = not self._estimates
        relation = self._relation(step.relation)
        self.is_estimate = bool(self._estimates) and method == "gauss"
        coefficients = (name for formula in self.formulas.values() for name in formula.coefficients.values())
        context = replace(
            step.context,
            declared=tuple(name for name in step.context.declared if name not in self._values),
            hypotheses=tuple(map(Hypothesis, dict.fromkeys(written))),
            fixed=step.context.fixed.union(coefficients),
        )
        # An index keeps its range, even if it stood only in a term that is gone.
        indices = context.indices_among(name for each in _claims(step) for name in n.names_in(each))
        conditions += tuple(bound for index in indices for bound in context.ranges.get(index, ()))
        relation = self._loosened(relation) if self.is_estimate else relation
        self.step = replace(step, context=context, relation=relation, conditions=conditions)

    def _loosened(self, relation: n.Relation) -> n.Relation:
        """So that the error of an estimate does not look like a counterexample."""
        if relation.op == "!=" or n.has_big_o(relation) or relation.lhs.is_event:
            return relation
        left, right = relation.operands[:: -1 if relation.op[0] == ">" else 1]
        allowance = n.as_term(self._tolerance) * (n.norm(left, "F") + n.norm(right, "F") + Fraction(1, 10))
        if relation.op == "=":
            return n.norm(left - right, "F") <= allowance
        if not left.sort.is_scalar:
            raise NoClosedForm("an integral in it has no closed form")
        return left <= right + allowance

    # Maps

    def _choose_formulas(self, statements: list[Statement], claims: list[n.Relation]) -> list[Statement]:
        """Returns the statements that the formulas have still to meet."""
        ties = [each for each in statements if isinstance(each, Property) and is_tie(each)]
        others = [each for each in statements if not is_tie(each)]
        for head, (definition, *more) in self.original.context.definitions.items():
            places = definition.target.operands
            is_plain = all(isinstance(place, n.Symbol) for place in places) and len(set(places)) == len(places)
            if definition.variables and is_plain and not more and head not in n.names_in(definition.value):
                self._values[head] = places, definition.value
        others = [each for each in others if not (isinstance(each, Definition) and each.name in self._values)]
        everything = [with_terms(each, self._unfolded) for each in (*others, *claims)]
        used = {name for each in everything for name in names_of(each)}
        for tie in ties:
            is_relevant = len(heads_of(tie)) < len(tie.terms) or not (used | self._values.keys()).isdisjoint(
                heads_of(tie)
            )
            others += self._tie(tie) if is_relevant or len(ties) > 1 else ()
        for term in (term for each in (*everything, *others) for term in patterns.terms_of(each)):
            if isinstance(term, n.Bind) and term.operator in ops.CALCULUS:
                for part in n.walk(term.body):
                    if isinstance(part, n.Apply) and _is_map(part) and mentions(part, term.variable):
                        self._give_formula(part.head)
        return others

    def _give_formula(self, head: n.Head) -> None:
        if head in self._values:
            return
        if head in self.original.context.random_names or (self.family == "steps" and len(head.domain) > 1):
            raise NoClosedForm(f"no formula is known for {head}")
        formula = self.formulas[head] = Formula(head, self.family)
        self._values[head] = formula.variables, formula.value

    def _tie(self, tie: Property) -> Iterator[Statement]:
        """The formulas of the derivatives follow from that of the map. Any that has its own must agree with it."""
        if self.family == "steps":
            raise NoClosedForm("an integral of a differentiable map over an endless range has no closed form")
        (u,), (value, *slopes) = tie.variables, tie.terms
        if isinstance(value, n.Apply) and value.head not in self._values:
            self._give_formula(value.head)
            formula, heads = self.formulas[value.head], heads_of(tie)[1:]
            if len(heads) == len(slopes) and self._values.keys().isdisjoint(heads):
                rates = formula.derivatives()
                self._values |= {head: (formula.variables, each) for head, each in zip(heads, rates, strict=True)}
                if self.family in RATES and u.sort.is_scalar and value.sort.is_scalar and not formula.indices:
                    # Else the sampler solves a linear differential equation by 0, which the other families have too.
                    yield n.Relation(formula.coefficient("scale u"), "!=", ZERO)
                return
        for function, slope in pairwise(tie.terms):
            rate = derivative(self._term(function), u)
            if isinstance(slope, n.Apply) and slope.head not in self._values:
                self._values[slope.head] = slope.operands, rate
            yield Forall((u,), n.Relation(slope, "=", rate))

    def _unfolded(self, term: n.Term) -> n.Term:
        if self._values.keys().isdisjoint(n.names_in(term)):
            return term
        if isinstance(term, n.Bind):  # a formula's own symbols must not be captured
            free = (n.names_in(value).keys() - set(places) for places, value in self._values.values())
            term = n.renamed(term, set().union(*free))
        rebuilt = n.with_operands(term, list(map(self._unfolded, term.operands)))
        if not isinstance(rebuilt, n.Apply) or rebuilt.head not in self._values:
            return rebuilt
        if self.family == "steps" and rebuilt.head in self.formulas and not rebuilt.arguments[0].sort.is_scalar:
            raise NoClosedForm(f"{rebuilt} is both integrated over all vectors and used at one")
        places, value = self._values[rebuilt.head]
        return self._unfolded(applied(value, dict(zip(places, rebuilt.operands, strict=True)), self.original.context))

    # Statements

    def _statement(self, statement: Statement) -> Iterator[Statement]:
        if isinstance(statement, n.Relation):
            yield self._relation(statement)
        elif self._values.keys().isdisjoint(names_of(statement)) and not _has_calculus(statement):
            yield statement
        elif isinstance(statement, Forall):
            yield from self._for_all(statement)
        elif not any(map(self._is_described, patterns.terms_of(statement) if statement.variables else ())) or (
            isinstance(statement, Property) and statement.name in ("minimiser", "maximiser")
        ):
            yield with_terms(statement, self._term)
        elif (claims := relations_of(statement)) and getattr(statement, "name", "") not in ("convex set", "projection"):
            yield from (each for claim in claims for each in self._for_all(claim))
        else:
            raise NoClosedForm("a derivative or an integral in it runs over a filter, a projection or a pointwise map")

    def _is_described(self, term: n.Term) -> bool:
        return isinstance(term, n.Apply) and term.head in self._values

    def _for_all(self, claim: Forall) -> Iterator[Statement]:
        if len(claim.variables) == 1 and self.family == "steps" and not claim.guard:
            (x,) = claim.variables
            pieces = [[self._on_step(side, x, k) for side in claim.relation.operands] for k in (*STEPS, None)]
            if not any(mentions(side, x) for sides in pieces for side in sides):
                yield from (self._relation(n.Relation(left, claim.relation.op, right)) for left, right in pieces)
                return
        relation, guard = self._relation(claim.relation), tuple(map(self._term, claim.guard))
        if relation.op == "=" and (equations := _at_enough_points(relation, claim.variables)):
            yield from equations
            return
        is_constant = not any(mentions(relation, variable) for variable in claim.variables)
        yield relation if is_constant else Forall(claim.variables, relation, guard)
        for t in claim.variables if len(claim.variables) == 1 and not is_constant else ():
            # Samples of the variable seldom fall on an end of its interval, where a polynomial is most often largest.
            ends = [
                side for event in guard if event.operator in _CLOSED and t in event.operands for side in event.operands
            ]
            for end in (end for end in ends if not mentions(end, t)):
                yield n.Relation(at(relation.lhs, t, end), relation.op, at(relation.rhs, t, end))

    def _relation(self, relation: n.Relation) -> n.Relation:
        return n.Relation(self._term(relation.lhs), relation.op, self._term(relation.rhs))

    # Terms

    def _term(self, term: n.Term) -> n.Term:
        term = self._unfolded(_inside_out(term, self._over_steps) if self.family == "steps" else term)
        return _inside_out(_inside_out(term, self._differentiated), self._integrated)

    def _differentiated(self, term: n.Bind) -> n.Term:
        if term.operator is ops.INTEGRAL:
            return term
        slope = derivative(term.body, term.variable)
        if not any(map(is_partial, n.walk(term.body))):  # else the slope needs the body already
            slope = needing([term.body], slope, self.original.context)
        return needing(term.limits, at(slope, term.variable, *term.limits), self.original.context)

    def _integrated(self, term: n.Bind) -> n.Term:
        if term.operator is not ops.INTEGRAL:
            return term
        if term.limits and (exact := exact_integral(term.body, term.variable, *term.limits)) is not None:
            return exact
        parts = set(n.walk(term.body))
        if not term.limits or term.upper.is_infinity or not parts.isdisjoint(self._estimates):
            raise NoClosedForm("an integral in it has no closed form, and is endless or holds another such")
        is_rough = any(part.operator in _KINKED and mentions(part, term.variable) for part in parts)
        self._tolerance = max(self._tolerance, _ROUGH if is_rough else _SMOOTH)
        self._estimates.append(by_quadrature(self._method, term.body, term.variable, *term.limits))
        return self._estimates[-1]

    def _over_steps(self, term: n.Bind) -> n.Term:
        """An endless integral, of a body that is 0 where its maps are."""
        if not is_endless(term) or not any(map(_is_map, n.walk(term.body))):
            return term
        x, outside = term.variable, self._on_step(term.body, term.variable, None)
        has_poles = any(is_partial(part) and mentions(part, x) for part in n.walk(outside))
        if term.limits[:1] not in ((), (ZERO,)) or _powers_of_zero(outside) != zero(term.sort) or has_poles:
            raise NoClosedForm("an endless integral in it has no closed form")
        elsewhere = at(outside, x, zero(x.sort))  # it is 0, or undefined as 0 log 0 is
        bodies = {k: self._on_step(term.body, x, k) for k in STEPS}
        if not any(mentions(body, x) for body in bodies.values()):
            return n.added([elsewhere, *(n.as_term(STEPS[k][1] - STEPS[k][0]) * body for k, body in bodies.items())])
        if not x.sort.is_scalar:
            raise NoClosedForm("an integral over all vectors in it has no closed form")
        return n.added([elsewhere, *(n.Bind(ops.INTEGRAL, body, x, *STEPS[k]) for k, body in bodies.items())])

    def _on_step(self, term: n.Term, x: n.Symbol, k: int | None) -> n.Term:
        """For an x in the k-th set, or in neither."""
        if isinstance(term, n.Apply) and term.head in self.formulas and term.arguments == (x,):
            formula = self.formulas[term.head]
            height = zero(term.sort) if k is None else formula.coefficient(f"value {k}")
            return n.substitute(height, dict(zip(formula.indices, term.indices, strict=True)))
        if isinstance(term, n.Bind) and term.variable == x:
            return term
        return n.with_operands(term, [self._on_step(operand, x, k) for operand in term.operands])


def _at_enough_points(identity: n.Relation, variables: Sequence[n.Symbol]) -> list[n.Relation]:
    """Equations that imply a polynomial identity. The sampler solves equations, and no identities.

    An exponential counts as one more variable.
    """
    gap = identity.lhs - identity.rhs
    growing = (part for part in n.walk(gap) if part.operator is ops.EXP and any(mentions(part, t) for t in variables))
    named = {part: own_symbol(f"{HIDDEN}e{i}") for i, part in enumerate(dict.fromkeys(growing))}
    if any(t.is_whole or not t.sort.is_scalar for t in variables) or (named and any(map(_is_binder, n.walk(gap)))):
        return []
    sides = [identity.operands]
    for part, name in named.items():
        sides = [tuple(replaced(side, part, name) for side in sides[0])]
    for t in (*variables, *named.values()):
        degree = degree_in(sides[0][0] - sides[0][1], t)
        if degree is None or len(sides) * (degree + 1) > _MAX_POINTS:
            return []
        sides = [tuple(at(side, t, n.as_term(k)) for side in pair) for k in range(degree + 1) for pair in sides]
    return [n.Relation(left, "=", right) for left, right in sides]


def _is_binder(term: n.Term) -> bool:
    return isinstance(term, n.Bind)


def is_endless(term: n.Term) -> bool:
    return isinstance(term, n.Bind) and term.operator is ops.INTEGRAL and (not term.limits or term.upper.is_infinity)


def _powers_of_zero(term: n.Term) -> n.Term:
    """With each whole power and root of 0 as that number, and each quotient of it."""
    term = without_zeros(n.with_operands(term, list(map(_powers_of_zero, term.operands))))
    is_power = term.operator is ops.POWER and not is_partial(term)
    is_zero = (is_power or term.operator in (ops.SQRT, ops.DIVIDE)) and term.operand == ZERO
    return ZERO if is_zero or (term.operator in (ops.MAX, ops.MIN) and set(term.operands) == {ZERO}) else term


def _inside_out(term: n.Term, change: Callable[[n.Bind], n.Term]) -> n.Term:
    """With each derivative and integral changed, the innermost first."""
    if not any(part.operator in ops.CALCULUS for part in n.walk(term)):
        return term
    rebuilt = n.with_operands(term, [_inside_out(operand, change) for operand in term.operands])
    return change(rebuilt) if isinstance(rebuilt, n.Bind) and rebuilt.operator in ops.CALCULUS else rebuilt
