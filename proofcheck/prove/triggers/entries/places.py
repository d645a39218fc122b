"""A place inside some sums: the ranges that are assumed there, and what can be shown of signs."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from fractions import Fraction
from functools import cached_property
from itertools import islice, product
from typing import Any, Self

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Formula, Relation, assignment, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Monomial, Name, Poly, quotient
from proofcheck.prove.facts import fact as facts
from proofcheck.prove.facts.budget import Budget
from proofcheck.prove.facts.fact import Fact, added, assume, by, by_law, combine, not_zero
from proofcheck.prove.triggers.entries.hypotheses import Hypotheses, Hypothesis
from proofcheck.prove.triggers.entries.ranges import Ranges, is_on_wholes
from proofcheck.prove.triggers.entries.shapes import indices_in, real_names, terms_of
from proofcheck.prove.triggers.sums import body_at, in_range, summed

MAX_INSTANCES = 16  # of one hypothesis, for one term


class Form(IntEnum):
    """How far a term is worked out."""

    WRITTEN = 0  # by its entries, with the sums as they stand
    ORDERED = 1  # with nested sums in one order, and sums that a hypothesis gives replaced
    SIFTED = 2  # with indicators in place of shorter ranges, and no sum over a single chosen term


class Place(ABC):
    def __init__(self, hypotheses: Hypotheses, budget: Budget) -> None:
        self.hypotheses, self.budget = hypotheses, budget
        self.ranges = Ranges(hypotheses.ranges)
        self.assumed: tuple[Relation, ...] = ()  # since the start
        self.points: tuple[tuple[Name, Poly], ...] = ()  # the variables that were opened, with their counts
        self.memory: dict[Any, Any] = {}  # shared by all places of one search
        self._signs: dict[Atom, Fact | None] = {}

    @abstractmethod
    def reduction(self, p: Poly, form: Form) -> Fact | None:
        """p - q = 0 for its normal form q. None if it has that form."""

    def reduced(self, p: Poly, form: Form) -> Poly:
        equation = self.reduction(p, form)
        return p - equation.poly if equation else p

    def normal(self, fact: Fact, form: Form) -> Fact:
        if fact.relation.op == "!=":
            size = self.normal(by("definiteness", "2", fact.poly, given=[fact]), Form.WRITTEN)
            return size if size.poly != t.absolute(fact.poly) else fact
        equation = self.reduction(fact.poly, form)
        return added(fact.relation.op, (1, fact), (-1, equation)) if equation else fact

    def assuming(self, *relations: Relation, point: tuple[Name, Poly] | None = None) -> Self:
        key = "place", (*self.assumed, *relations)
        if key not in self.memory:
            other = self.memory[key] = object.__new__(type(self))
            shared = {name: value for name, value in vars(self).items() if name != "cases"}
            vars(other).update(shared, assumed=key[1], _signs={})
            other.ranges = Ranges([*self.ranges.facts, *map(assume, filter(is_on_wholes, relations))])
            for bound in (each for each in relations if each.op in (">=", ">") and is_on_wholes(each) and not point):
                # A case may leave an index only one value.
                if tight := other.ranges.show(Relation(bound.poly - 1 if bound.op == ">" else bound.poly, "=")):
                    other.ranges = Ranges([*other.ranges.facts, tight])
            other.points = (*self.points, point) if point else self.points
        place: Self = self.memory[key]
        return place

    def variable(self, word: str = "term") -> Name:
        return Name(f"{word} {len(self.points)}", "whole")

    def inside(self, j: Name, count: Poly) -> Self:
        bounds = (bound for bound in in_range(j, count) if isinstance(bound, Relation))
        return self.assuming(*bounds, point=(j, count))

    def has_index(self, position: Poly, count: Poly) -> bool:
        return all(self.ranges.show(Relation(end, ">=")) for end in (position, count - position - 1))

    def depth_of(self, p: Poly) -> int:
        """That of the innermost variable in it."""
        return max((depth for depth, (j, _) in enumerate(self.points, 1) if j in p.free), default=0)

    @cached_property
    def cases(self) -> list[Hypothesis]:
        """What was assumed here of real numbers."""
        found = [Hypothesis(assume(each), (), (), each) for each in self.assumed if not is_on_wholes(each)]
        for each in found:
            each.names = real_names(each.relation.poly.free)
        return found

    def instances(self, hypothesis: Hypothesis, indices: Sequence[Poly], form: Form) -> Iterator[Fact]:
        """At these indices, and where a subscript of the hypothesis is one of them."""
        options = []
        for variable in hypothesis.variables:
            shifts = (facts.offset(p) for p in hypothesis.subscripts if p.free == {variable})
            own = dict.fromkeys([0, *(shift.constant for shift in shifts)])
            options.append(list(dict.fromkeys(index - shift for shift in own for index in indices)))
        made = (self._normal_instance(hypothesis, values, form) for values in product(*options))
        return islice(filter(None, islice(made, 4 * MAX_INSTANCES)), MAX_INSTANCES)

    def _normal_instance(self, hypothesis: Hypothesis, values: tuple[Poly, ...], form: Form) -> Fact | None:
        key = hypothesis, values, form, self.assumed
        if key not in self.memory:
            self.memory[key] = None
            self.budget.spend(1)
            fact = hypothesis.at(values, self.side_condition)
            self.memory[key] = fact and self.normal(fact, form)
        found: Fact | None = self.memory[key]
        return found

    def side_condition(self, formula: Formula) -> Fact | None:
        if isinstance(formula, Forall):
            return self._at_each_index(formula)
        if not isinstance(formula, Relation):
            return None
        if formula.poly.shape != SCALAR:
            given = (self.normal(each, Form.WRITTEN) for each in self.hypotheses.inverses)
            return next((each for each in given if each.formula == formula), None)
        if is_on_wholes(formula):
            return self.ranges.show(formula)
        if known := next((h.fact for h in (*self.hypotheses.all, *self.cases) if h.fact.formula == formula), None):
            return known
        if formula.op == "!=":
            return self._nonzero(formula.poly)
        fact = self.sign(formula.poly) if formula.op != "=" else None
        return combine(formula, (1, fact)) if fact and formula.op in (">=", fact.relation.op) else None

    def _at_each_index(self, formula: Forall) -> Fact | None:
        variables = tuple(Name(f"each {len(self.assumed)} {i}", "whole") for i, _ in enumerate(formula.variables))
        chosen = assignment(formula.variables, [t.apply(variable) for variable in variables])
        *conditions, claim = (replaced(part, chosen) for part in formula.parts)
        if not isinstance(claim, Relation):
            return None
        inside = self.assuming(*(each for each in conditions if isinstance(each, Relation)))
        fact = inside.at_once(claim, Form.WRITTEN)
        return fact and by("generalise", variables, tuple(conditions), given=[fact])

    def at_once(self, claim: Relation, form: Form = Form.SIFTED) -> Fact | None:
        """By its normal form, and the signs of its terms."""
        if claim.op == "!=":
            size = self.at_once(Relation(t.absolute(claim.poly), ">"), Form.ORDERED)
            return size and not_zero("2", claim.poly, size)
        equation = self.reduction(claim.poly, form)
        p = claim.poly - equation.poly if equation else claim.poly
        if claim.op == "=":
            return None if p else restored(claim, combine(Relation(p, "=")), equation)
        sign = self.sign(p)
        return restored(claim, sign, equation) if sign and claim.op in (">=", sign.relation.op) else None

    def law(self, name: str, *arguments: Any) -> Fact | None:
        return by_law(self.side_condition, name, *arguments)

    def _nonzero(self, p: Poly) -> Fact | None:
        if (sign := self.sign(p)) and sign.relation.op == ">":
            return not_zero("2", p, combine(Relation(t.absolute(p), ">"), (1, sign), (1, by("absolute_bound", p))))
        size = self.sign(t.absolute(p))
        return not_zero("2", p, size) if size and size.relation.op == ">" else None

    def facts_on(self, p: Poly, ops: Iterable[str]) -> Iterator[Fact]:
        """The instances of hypotheses that may mention the atoms of p."""
        names, indices = real_names(p.free), indices_in(p) or [Poly.of(1)]
        for each in (*self.hypotheses.all, *self.cases):
            if each.use == "fact" and each.relation.op in ops and names <= each.names and not each.is_lemma:
                yield from self.instances(each, indices, Form.WRITTEN)

    def sign(self, p: Poly) -> Fact | None:
        """p ≥ 0, or p > 0 if that is as plain."""
        if t.is_whole(p):
            return self.ranges.show(Relation(p, ">")) or self.ranges.show(Relation(p, ">="))
        signs = []
        for monomial, c in terms_of(p):
            if c < 0 or (each := self.sign_of_product(monomial)) is None:
                return self._stated_sign(p)
            signs.append((c, each))
        return added(">" if any(each.relation.op == ">" for _, each in signs) else ">=", *signs)

    def _stated_sign(self, p: Poly) -> Fact | None:
        if (atom := facts.single_atom(-p + 1)) and atom.op == "step":
            return by("at_most_one", atom.operand)
        if len(p.terms) > 1 and (grouped := self._sign_by_groups(p)):
            return grouped
        term = next(iter(p.terms))
        for fact in self.facts_on(p, (">=", ">")) if len(p.terms) < 4 else ():
            weight = Fraction(p.terms[term], fact.poly.terms.get(term) or -p.terms[term])
            if weight > 0 and (spare := (p - fact.poly * weight).constant) is not None and spare >= 0:
                return combine(Relation(p, ">" if spare else fact.relation.op), (weight, fact))
        return None

    def _sign_by_groups(self, p: Poly) -> Fact | None:
        """As of (1 - t) x_i + t y_i, whose terms are gathered by their factors that have indices."""
        groups: dict[Monomial, Poly] = {}
        for monomial, c in terms_of(p):
            indexed = tuple(factor for factor in monomial if indices_in(Poly.of(factor[0])))
            groups[indexed] = groups.get(indexed, Poly(SCALAR)) + t.of_monomial(quotient(monomial, indexed) or ()) * c
        if len(groups) == len(p.terms) or list(groups) == [()]:
            return None
        signs = []
        for indexed, weight in groups.items():
            first = self.sign_of_product(indexed)
            if not first or not (second := self.sign(weight)):
                return None
            signs.append((1, facts.product([first, second])))
        return added(">" if any(each.relation.op == ">" for _, each in signs) else ">=", *signs)

    def sign_of_product(self, monomial: Monomial) -> Fact | None:
        signs = []
        for atom, n in monomial:
            sign = self.sign_of(atom)
            if sign is None and n % 2:
                return None
            signs += [sign] * n if sign else [by("sign", t.of_monomial(((atom, n),)))]
        return facts.product(signs) if signs else by("sign", Poly.of(1))

    def sign_of(self, atom: Atom) -> Fact | None:
        if atom not in self._signs:
            plain = self._signs[atom] = by("sign", Poly.of(atom)) if t.is_non_negative(atom) else None
            self.budget.spend(0.5)
            found = [] if t.is_positive(atom) else list(filter(None, self._signs_of(atom)))
            sign = next((each for each in found if each.relation.op == ">"), plain or next(iter(found), None))
            self._signs[atom] = (sign and sign.relation.op == ">=" and self._strict(sign)) or sign
        return self._signs[atom]

    def _strict(self, sign: Fact) -> Fact | None:
        """Of an atom that is not negative, and that is not 0 either."""
        p, atom = sign.poly, next(sign.poly.atoms())
        if atom.op == "sqrt" and (inner := self.side_condition(Relation(atom.operand, ">"))):
            square, denial = self.law("root", atom.operand), facts.product([assume(Relation(-p, ">=")), sign])
            absurd = square and combine(FALSE, (1, denial), (1, square), (1, inner))
            return absurd and by("contradiction", Relation(p, ">"), given=[absurd])
        inner_atom = atom.operand if facts.is_absolute(atom) else p
        for fact in self.facts_on(inner_atom, ("!=",)) if real_names(atom.free) else ():
            size = by("definiteness", "2", fact.poly, given=[fact]) if fact.relation.op == "!=" else fact
            if size.poly == p:
                return size
            if size.poly == t.absolute(p):
                return combine(Relation(p, ">"), (1, size), (-1, by("absolute_value", p, given=[sign])))
        return None

    def _signs_of(self, atom: Atom) -> Iterator[Fact | None]:
        value = Poly.of(atom)
        if t.is_whole(value):
            yield self.sign(value)
        elif atom.op == "inverse" and (sign := self.sign(atom.operand)):
            yield by("reciprocal_sign", sign.relation.op, atom.operand, given=[sign])
        elif atom.op in ("sum", "product", "largest term") and t.is_whole(atom.count):
            yield self._sign_of_terms(atom)
        for fact in self.facts_on(value, (">=", ">")) if real_names(atom.free) else ():
            c = fact.poly.terms.get((((atom, 1),), ()), 0)
            if c > 0 and len(fact.poly.terms) < 4:
                rest = value * c - fact.poly
                if atom not in rest.atoms() and (low := self.sign(rest)):
                    op = ">" if ">" in (fact.relation.op, low.relation.op) else ">="
                    yield combine(Relation(value, op), (Fraction(1, c), fact), (Fraction(1, c), low))

    def _sign_of_terms(self, atom: Atom) -> Fact | None:
        j, count = self.variable(), atom.count
        body = body_at(atom, j)
        if atom.op == "largest term":
            bound = self.term_of_largest(atom, Poly.of(0))
            first = bound and self.sign(Poly.of(atom) - bound.poly)
            return bound and first and added(first.relation.op, (1, bound), (1, first))
        if (each := self.inside(j, count).sign(body)) is None:
            return None
        if atom.op == "product":
            return by("product_sign", each.relation.op, j, body, count, given=[for_each(j, count, each)])
        return self.added_up(j, count, each)

    def added_up(self, j: Name, count: Poly, each: Fact) -> Fact:
        if each.relation.op == ">" and (some := self.ranges.show(Relation(count - 1, ">="))):
            return by("termwise", ">", j, each.poly, count, given=[for_each(j, count, each), some])
        return summed(j, count, each)

    def term_of_largest(self, atom: Atom, position: Poly) -> Fact | None:
        """The largest term is at least the one at this position, counted from 0."""
        j = self.variable()
        bounds = Hypothesis.of(by("largest_term_bounds", j, body_at(atom, j), atom.count))
        return None if bounds is None else bounds.at([position], self.ranges.show)


def restored(claim: Relation, fact: Fact, equation: Fact | None) -> Fact:
    return combine(claim, (1, fact), *([(1, equation)] if equation else []))


def for_each(j: Name, count: Poly, fact: Fact) -> Fact:
    return by("generalise", (j,), in_range(j, count), given=[fact])
