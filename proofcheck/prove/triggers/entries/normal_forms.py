"""A term by its entries, with the proof that it is equal to that. Equal double sums end in one form."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Monomial, Name, Poly, multiply, require
from proofcheck.kernel.theories.entries.arrays import axes
from proofcheck.prove.facts.budget import Budget
from proofcheck.prove.facts.fact import Fact, added, atoms_in, by, is_absolute, offset, scaled, single_atom
from proofcheck.prove.triggers.entries import shapes as s
from proofcheck.prove.triggers.entries.hypotheses import Hypotheses, Hypothesis, turned
from proofcheck.prove.triggers.entries.places import Form, Place, for_each
from proofcheck.prove.triggers.probability.outcomes import averaged
from proofcheck.prove.triggers.sums import body_at, summed

MAX_PASSES = 24
MAX_TERMS = 400
MAX_DEPTH = 7
MAX_WRITTEN_OUT = 3  # a dimension of this size, as the kernel writes out a largest term
MAX_ORDERS = 6  # of one nest of sums


class Rule(NamedTuple):
    head: Poly
    equation: Fact


def difference(*equations: Fact | None) -> Fact | None:
    """p - r = 0, from p - q = 0 and q - r = 0."""
    found = [(1, equation) for equation in equations if equation is not None]
    return added("=", *found) if len(found) > 1 else found[0][1] if found else None


@lru_cache(maxsize=1 << 14)
def _size(atom: Atom) -> float:
    """A factor counts for more the more sums stand around it."""
    inside = sum(map(_size, dict.fromkeys(atom.inner)))
    return 2 * inside + 1 if atom.is_binder else inside + 1


def _complexity(p: Poly) -> list[tuple[float, int]]:
    """Terms are compared by their largest atoms first."""
    return sorted(((_size(atom), atom.key) for atom in set(p.atoms())), reverse=True)


def _earliest_in(p: Poly) -> dict[Name, Fraction | int]:
    members = sorted((atom for atom in s.nested(p) if atom.op == "apply"), key=s.place_of, reverse=True)
    return {atom.name: s.place_of(atom) for atom in members}


class Normaliser(Place):
    def __init__(self, hypotheses: Hypotheses, budget: Budget, goal: Poly | None = None) -> None:
        super().__init__(hypotheses, budget)
        self.is_replacing_sums = True
        self.earliest = _earliest_in(goal or Poly.of(0))  # recursions are followed down to these
        if goal and goal.shape == SCALAR and hypotheses.used_as("recursion"):  # a definition may hide its members
            unfolded = Normaliser(hypotheses, budget).reduced(goal, Form.WRITTEN)
            self.earliest = _earliest_in(unfolded) | self.earliest

    def reduction(self, p: Poly, form: Form) -> Fact | None:
        key = "reduction", p, form, self._known_of(p)
        if not self._is_remembered(key):
            steps: list[Fact] = []
            while len(steps) < MAX_PASSES and (rules := self._rules(p, form)):
                step = rewritten(p, rules)
                self.budget.spend(1 + (len(p.terms) + len(step.poly.terms)) / 4)
                if not step.poly:
                    break
                steps.append(step)
                p -= step.poly
                require(len(p.terms) <= MAX_TERMS, "too many terms")
            self.memory[key] = difference(*steps), self.assumed
        found: Fact | None = self.memory[key][0]
        return found

    def _known_of(self, p: Poly) -> object:
        return self.is_replacing_sums, tuple(each for each in self.assumed if each.poly.free & p.free)

    def _is_remembered(self, key: object) -> bool:
        """What was found elsewhere holds here, unless it rests on something that is assumed only there."""
        if key not in self.memory:
            return False
        fact, assumed = self.memory[key]
        return fact is None or fact.sequent.assumptions.isdisjoint(set(assumed).difference(self.assumed))

    def _rules(self, p: Poly, form: Form) -> list[Rule]:
        """For the innermost atoms that are not in normal form, and then for powers."""
        rules: list[Rule] = []
        waiting: set[Atom] = set()
        atoms = atoms_in([p])
        for atom in atoms:
            if not atom.is_binder and not waiting.isdisjoint(atom.inner):
                waiting.add(atom)
            elif equation := self._equation(atom, form):
                rules.append(Rule(Poly.of(atom), equation))
                waiting.add(atom)
        if rules:
            return rules
        polys = (p, *(operand for atom in atoms for operand in atom.operands))
        monomials = dict.fromkeys(monomial for each in polys for monomial, _ in each.terms)
        return list({rule.head: rule for each in monomials for rule in self._for_powers(each, form)}.values())

    def _equation(self, atom: Atom, form: Form) -> Fact | None:
        key = "equation", atom, form, self._known_of(Poly.of(atom))
        if not self._is_remembered(key):
            self.memory[key] = None, ()
            self.budget.spend(0.25)
            (term,) = Poly.of(atom).terms
            found = next((each for each in self._equations(atom, form) if each and term in each.poly.terms), None)
            self.memory[key] = found and added("=", (Fraction(1, found.poly.terms[term]), found)), self.assumed
        equation: Fact | None = self.memory[key][0]
        return equation

    def _equations(self, atom: Atom, form: Form) -> Iterator[Fact | None]:
        match atom.op:
            case "apply" if atom.name.kind == "whole":
                yield self._value_of_index(atom)
            case "apply" | "entry":
                yield from self._of_member(atom)
            case "dot":
                row, *rest = map(Poly.of, atom.letters)
                yield by("inner_by_entries", row.T, multiply(rest))
            case "norm" if is_absolute(atom):
                if (inner := single_atom(atom.operand)) and inner.op == "product":
                    yield by("absolute_product", self.variable(), body_at(inner, self.variable()), inner.count)
                if form > Form.WRITTEN or t.is_whole(atom.operand):
                    yield self.law("absolute_value", atom.operand) or self.law("absolute_value", -atom.operand)
            case "norm" if atom.kind in ("1", "inf"):
                yield by("norm_by_entries", atom.kind, atom.operand)
            case "norm" if atom.kind == "2" and atom.operand.shape[0] == atom.operand.shape[1]:
                yield self.law("norm_of_diagonal", atom.operand) if self._may_be_diagonal(atom.operand) else None
            case "trace" | "maxabs":
                yield by(f"{atom.op}_by_entries", atom.operand)
            case "step" if s.is_on_indices(atom):
                yield self._decided(atom)
                yield from self._in_one_order(p) if form is Form.SIFTED and (p := s.margin_in(atom)) else ()
            case "dimension" if form is Form.SIFTED:
                size = Poly.of(atom)
                values = (Relation(size - n, "=") for n in range(1, MAX_WRITTEN_OUT + 1))
                yield next(filter(None, map(self.ranges.show, values)), None) if self.hypotheses.has_sizes else None
            case "mean" if atom.shape == SCALAR:
                yield from self._of_mean(atom, form)
            case "exp" | "log" if form > Form.WRITTEN:
                yield self._exponential(atom.operand) if atom.op == "exp" else self._logarithm(atom.operand)
            case "sum" | "product" | "largest term" if atom.shape == SCALAR and t.is_whole(atom.count):
                if len(self.points) < MAX_DEPTH:
                    yield from self._of_binder(atom, form)

    def _value_of_index(self, atom: Atom) -> Fact | None:
        """Of two indices that are equal, the inner one gives way."""
        for fact in self.ranges.facts:
            names = [name for name in fact.poly.free if s.solved_for(name, fact.poly, Poly.of(0)) is not None]
            if fact.relation.op == "=" and atom.name == max(names, key=self._rank, default=None):
                return fact
        return None

    def _rank(self, name: Name) -> tuple[int, str]:
        return self.depth_of(t.apply(name)), str(name.text)

    def _of_member(self, atom: Atom) -> Iterator[Fact | None]:
        letter = single_atom(atom.operands[0]) if atom.op == "entry" else atom
        if s.is_identity_entry(atom):
            if not any(j in atom.free for j, _ in self.points if str(j.text).startswith("term")):
                yield self.law("identity_entry", *atom.operands)
        elif letter is not None and letter.op == "apply":
            for rule in self.hypotheses.values.get(letter.name, ()):
                if rule.use == "value" or s.place_of(letter) > self.earliest.get(letter.name, s.place_of(letter)):
                    yield self._instance(rule, atom)
        elif letter is not None and letter.op == "inverse" and self._may_be_diagonal(letter.operand):
            for because in ("matrix", "entries"):
                yield self.law("inverse_of_diagonal", because, letter.operand, *s.subscripts(atom))
        elif letter is not None and letter.op == "matrix root" and self._may_be_diagonal(letter.operand):
            yield self.law("root_of_diagonal", letter.operand, *s.subscripts(atom))
        for rule in self.hypotheses.used_as("diagonal"):
            if (diagonal := self._instance(rule, atom)) and self.ranges.apart(atom.operands[1] - atom.operands[2]):
                delta = next(filter(s.is_identity_entry, diagonal.poly.atoms()))
                if zero := self.reduction(Poly.of(delta), Form.WRITTEN):
                    yield added("=", (1, diagonal), (-1, scaled(zero, s.cofactor(diagonal.poly, ((delta, 1),)))))
        order = [(self.depth_of(index), index.key) for index in s.subscripts(atom)]
        if len(order) == 2 and order[0] > order[1]:
            for rule in self.hypotheses.used_as("symmetry"):
                yield self._instance(rule, atom) or self._instance(rule, turned(atom))

    def _may_be_diagonal(self, p: Poly) -> bool:
        return any(atom.op == "diag" for atom in s.nested(p)) or bool(self.hypotheses.used_as("diagonal"))

    def _in_one_order(self, p: Poly) -> Iterator[Fact]:
        """Of p ≥ 0. In the end each such indicator says that the innermost index is below a bound."""
        if not (depth := self.depth_of(p)):
            return
        j, count = self.points[depth - 1]
        if self.ranges.show(Relation(p + 1, ">=")):
            yield by("indicators_of_order", "next", p + 1)
        (term,), index = t.apply(j).terms, s.solved_for(j, p, Poly.of(0))
        if p.terms.get(term) == 1:
            yield by("indicators_of_order", "opposite", p)
        elif index is not None and self.has_index(index, count) and not self.has_index(index - 1, count):
            yield by("indicators_of_order", "next", p)

    def _instance(self, rule: Hypothesis, atom: Atom) -> Fact | None:
        found: dict[Name, Poly] = {}
        if not rule.head or not s.match(rule.head, atom, frozenset(rule.variables), found):
            return None
        return (
            rule.at((found[v] for v in rule.variables), self.side_condition)
            if len(found) == len(rule.variables)
            else None
        )

    def _decided(self, atom: Atom) -> Fact | None:
        p, gap = s.margin_in(atom) or atom.operand, s.difference_in(atom)
        if gap is None:
            return self.law("event_holds", p) or self.law("event_fails", p)
        apart = self.ranges.apart(gap)
        return apart and by("event_fails", p, given=[apart])

    def _exponential(self, p: Poly) -> Fact | None:
        term, c = min(p.terms.items(), key=lambda item: Poly(SCALAR, [item]).key)
        if len(p.terms) > 1:
            return by("exp_of_sum", Poly(SCALAR, [(term, c)]), p - Poly(SCALAR, [(term, c)]))
        if c < 0:
            cancels, both = self.law("cancellation", t.exp(-p)), by("exp_of_sum", p, -p)
            inverse = t.inverse(t.exp(-p))
            return cancels and added("=", (1, scaled(both, inverse)), (1, scaled(cancels, t.exp(p))))
        inner = single_atom(p)
        return self.law("exp_of_log", inner.operand) if inner and inner.op == "log" else None

    def _logarithm(self, p: Poly) -> Fact | None:
        inner = single_atom(p)
        if inner is not None and inner.op == "product" and t.is_whole(inner.count):
            return self.law("log_of_factors", self.variable(), body_at(inner, self.variable()), inner.count)
        if inner is not None and inner.op in ("exp", "inverse"):
            is_exp = inner.op == "exp"
            return by("log_of_exp", inner.operand) if is_exp else self.law("log_of_power", inner.operand, Poly.of(-1))
        (monomial, c), *others = s.terms_of(p) if p else [((), 0)]
        if others or inner is not None or not monomial:
            return None
        first, _ = monomial[0]
        return self.law("log_of_product", Poly.of(first), t.of_monomial(s.without(monomial, first)) * c)

    def _for_powers(self, monomial: Monomial, form: Form) -> Iterator[Rule]:
        factors = dict(monomial)
        for atom, n in monomial:
            value, equation = Poly.of(atom), None
            if atom.op == "inverse" and (base := single_atom(atom.operand)) in factors and form > Form.WRITTEN:
                if base and (equation := self.law("cancellation", atom.operand)):
                    yield Rule(value * Poly.of(base), equation)
                continue
            if n < 2:
                continue
            if atom.op == "step":
                equation = by("idempotence", atom.operand)
            elif atom.op == "sqrt" and form > Form.WRITTEN:
                equation = self.law("root", atom.operand)
            elif is_absolute(atom):
                equation = by("euclidean_square", atom.operand) if form > Form.WRITTEN else None
            elif atom.op == "norm" and s.is_euclidean(atom):
                equation = by("norm_by_entries", atom.kind, atom.operand)
            if equation:
                yield Rule(value * value, equation)

    def _of_mean(self, atom: Atom, form: Form) -> Iterator[Fact]:
        """A sum over entries comes out of an expectation."""
        v, j = Name(f"new term {len(self.points)}.{atom.height} outcome"), self.variable()
        body = body_at(atom, v)
        if same := self.reduction(body, form):
            yield averaged(v, same, atom.operand)
        for monomial, c in s.terms_of(body) if len(body.terms) == 1 else ():
            for inner in s.sums_among(monomial):
                each = t.of_monomial(s.without(monomial, inner)) * body_at(inner, j) * c
                yield by("mean_of_sum", v, j, each, inner.count, atom.operand)

    def _of_binder(self, atom: Atom, form: Form, *, reorders: bool = True) -> Iterator[Fact | None]:
        j, count = self.variable(), atom.count
        body, inside = body_at(atom, j), self.inside(j, count)
        if same := inside.reduction(body, form):
            if atom.op == "sum":
                yield summed(j, count, same)
            else:
                yield by("same_terms", atom.op, j, body, body - same.poly, count, given=[for_each(j, count, same)])
        if atom.op == "largest term":
            return
        if j not in body.free and not (form is Form.SIFTED and atom.op == "sum" and self.depth_of(count)):
            yield self.law("constant_terms", atom.op, j, body, count)
        if atom.op != "sum" or len(body.terms) != 1:
            return
        yield self._sifted(j, body, count, form)
        if form > Form.WRITTEN:
            yield self._over_whole_range(j, body, count, form)
            yield from self._given_sums(atom, form)
            if reorders:
                yield self._reordered(atom, form)

    def _sifted(self, j: Name, body: Poly, count: Poly, form: Form) -> Fact | None:
        """A sum with a factor that is 0 at all indices but one."""
        inside, ((monomial, c),) = self.inside(j, count), s.terms_of(body)
        for atom, _ in monomial:
            rest, steps = t.of_monomial(s.without(monomial, atom)) * c, []
            if atom.op == "entry" and not s.is_identity_entry(atom):
                rules = self.hypotheses.used_as("diagonal")
                diagonal = next(filter(None, (inside._instance(rule, atom) for rule in rules)), None)
                if diagonal is None or not diagonal.poly:
                    continue
                steps.append(scaled(diagonal, rest * Fraction(1, diagonal.poly.terms[((atom, 1),), ()])))
                atom, rest = next(filter(s.is_identity_entry, diagonal.poly.atoms())), body
            if s.is_identity_entry(atom) and (chosen := inside.law("identity_entry", *atom.operands)):
                steps.append(scaled(chosen, rest))
                gap: Poly | None = atom.operands[1] - atom.operands[2]
            else:
                gap = s.difference_in(atom) if form is Form.SIFTED else None
            index = gap and s.solved_for(j, gap, Poly.of(0))
            if index is not None and gap and (one := self.law("chosen_term", j, rest, count, index)):
                same = difference(*steps)
                return difference(same and summed(j, count, same), one)
        return None

    def _over_whole_range(self, j: Name, body: Poly, count: Poly, form: Form) -> Fact | None:
        """A sum over a part of a range, as one over all of it with indicators."""
        has_indices = any(name.kind == "whole" for name in count.free)
        if single_atom(count) in _sizes(body, j) or not (has_indices or form is Form.SIFTED):
            return None
        shifts = [index - t.apply(j) - 1 for atom in s.nested(body) for index in s.subscripts(atom) if j in index.free]
        starts = sorted((shift for shift in shifts if j not in shift.free), key=lambda p: (offset(p).constant, p.key))
        wholes = [*map(Poly.of, _sizes(body, j))] or [each for k, each in self.points if k in count.free]
        for whole in wholes:
            ends = [Poly.of(0), whole - count]  # a count such as n - i is that of the last terms
            for start in dict.fromkeys([*starts[:1], *ends[:: 1 if whole.terms.keys() - count.terms.keys() else -1]]):
                moved = t.at(j, body, t.apply(j) - start)
                if whole != count and (part := self.law("part_of_range", j, moved, whole, start, count)):
                    return part
        return None

    def _given_sums(self, atom: Atom, form: Form) -> Iterator[Fact]:
        names, (term,) = s.real_names(atom.free), Poly.of(atom).terms
        for rule in self.hypotheses.used_as("sum") if self.is_replacing_sums else ():
            if not names or not names <= rule.names:
                continue
            for fact in self._keeping_sums().instances(rule, s.indices_in(Poly.of(atom)), form):
                heads = (head for each in fact.poly.terms if (head := single_atom(Poly(SCALAR, [(each, 1)]))))
                largest = max(
                    (head for head in heads if head.op == "sum"), key=lambda a: (_size(a), a.key), default=None
                )
                rest = fact.poly - Poly.of(atom) * fact.poly.terms.get(term, 0)
                if largest is atom and atom not in s.nested(rest):
                    yield fact

    def _keeping_sums(self) -> Normaliser:
        other = object.__new__(type(self))
        vars(other).update(vars(self), is_replacing_sums=False, _signs={})
        other.memory = self.memory.setdefault("keeping sums", {})
        return other

    def _reordered(self, atom: Atom, form: Form) -> Fact | None:
        """The least of the forms that exchanging sums gives."""
        if atom.height < 2:
            return None
        reached: dict[Poly, Fact | None] = {Poly.of(atom): None}
        pending = [Poly.of(atom)]
        while pending and len(reached) <= MAX_ORDERS:
            current = pending.pop(0)
            ((monomial, c),) = s.terms_of(current)
            for swap in self.swaps(monomial[0][0]):
                steps = [reached[current], scaled(swap, Poly.of(c))]
                other = current - swap.poly * c
                if (outer := _lone_sum(other)) is not None:
                    same = next(filter(None, self._of_binder(outer, form, reorders=False)), None)
                    (term,) = Poly.of(outer).terms
                    if same and term in same.poly.terms:
                        steps.append(same := scaled(same, Poly.of(Fraction(other.terms[term], same.poly.terms[term]))))
                        other -= same.poly
                (own,) = Poly.of(atom).terms
                if other.terms.get(own, 1) != 1:  # as where the sum is minus itself, or half of one over all pairs
                    return difference(*steps)
                if other not in reached:
                    reached[other] = difference(*steps)
                    pending += [other] if _lone_sum(other) else []
        return reached[min(reached, key=_complexity)]

    def swaps(self, atom: Atom) -> Iterator[Fact]:
        i = self.variable()
        j = self.inside(i, atom.count).variable()
        (monomial, c), *others = s.terms_of(body_at(atom, i))
        for inner in s.sums_among(monomial) if not others else ():
            if i not in inner.count.free:
                self.budget.spend(3)
                each = t.of_monomial(s.without(monomial, inner)) * body_at(inner, j) * c
                yield by("swap_sums", i, j, each, atom.count, inner.count)


def rewritten(p: Poly, rules: list[Rule]) -> Fact:
    return by("rewrite", p, tuple(head for head, _ in rules), given=[equation for _, equation in rules])


def _lone_sum(p: Poly) -> Atom | None:
    atom = single_atom(Poly(SCALAR, ((term, 1) for term in p.terms))) if ONE not in p.terms else None
    return atom if atom is not None and atom.op == "sum" else None


def _sizes(body: Poly, j: Name) -> list[Atom]:
    """The dimensions that j runs through as the index of an entry."""
    entries = (atom for atom in s.nested(body) if atom.op == "entry")
    pairs = (pair for atom in entries for pair in zip(atom.operands[1:], axes(atom.operands[0].shape), strict=True))
    return list(dict.fromkeys(size for index, key in pairs if j in index.free for size in t.dimension(key).atoms()))
