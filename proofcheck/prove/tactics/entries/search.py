"""The search for a proof by entries. It takes the goal's sums apart, and leaves the rest to linear programs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import TypeAlias

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Relation, equal, free_names
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.kernel.theories import LAWS
from proofcheck.prove.facts.fact import (
    Fact,
    added,
    assume,
    atoms_in,
    by,
    combine,
    is_absolute,
    not_zero,
    product,
    scaled,
)
from proofcheck.prove.facts.goal_context import GoalContext, Premise
from proofcheck.prove.tactics.combinators import Proving, Tactic, first
from proofcheck.prove.tactics.entries import definite, leaves, losses, sharing
from proofcheck.prove.tactics.entries.screening import has_countermodel
from proofcheck.prove.tactics.entries.tangents import tangents
from proofcheck.prove.triggers.entries import shapes as s
from proofcheck.prove.triggers.entries.hypotheses import Hypotheses
from proofcheck.prove.triggers.entries.normal_forms import Normaliser
from proofcheck.prove.triggers.entries.places import Form, for_each, restored
from proofcheck.prove.triggers.sums import DEEPEST, body_at, in_range, summed

MAX_DETOURS = 3  # moves on one path that may lose something, or that open no sum
MAX_IN_PAIRS = 3
Move: TypeAlias = Callable[[], Proving]


def is_about_entries(scope: GoalContext, claim: Relation) -> bool:
    values = (premise.fact.formula for premise in scope.premises if premise.target)
    return s.has_entries(claim.poly) or s.has_entries(*(p for formula in values for p in s.stated(formula)))


def is_near_entries(scope: GoalContext, claim: Relation) -> bool:
    return s.has_entries(claim.poly, *(p for premise in scope.premises for p in s.stated(premise.fact.formula)))


def has_double_sums(scope: GoalContext, claim: Relation) -> bool:
    is_double = any(atom.op == "sum" and any(each.op == "sum" for each in atom.inner) for atom in s.nested(claim.poly))
    sizes = (atom.operand for atom in claim.poly.atoms() if atom.op == "norm" and atom.kind in ("F", "1", "inf"))
    is_double |= any(atom.op == "hadamard" for p in sizes for atom in p.atoms())
    return is_double and not is_near_entries(scope, claim)


def has_curved_sums(scope: GoalContext, claim: Relation) -> bool:
    """Whether it may be Jensen's inequality for a family."""
    sums = [atom for atom in s.nested(claim.poly) if atom.op == "sum"]
    is_curved = any(each.op in ("exp", "log") for atom in sums for each in atom.inner)
    is_outside = any(atom.op in ("exp", "log") and not set(sums).isdisjoint(atom.inner) for atom in claim.poly.atoms())
    return claim.op != "=" and is_curved and is_outside and not is_near_entries(scope, claim)


@dataclass(frozen=True)
class ByEntries:
    leaf: Tactic
    work: int

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if scope.small is not None:
            return None
        if claim.op == "!=":
            size = t.norm("2", claim.poly)
            fact = yield from self(scope, Relation(size, ">"))
            return fact and not_zero("2", claim.poly, fact)
        key = ByEntries, scope.key, claim
        if key not in scope.memory:
            premises = *scope.premises, *map(Premise, definite.on_entries(scope, claim.poly))
            scope.memory[key] = Normaliser(Hypotheses(premises), scope.budget, claim.poly)
        search = _Search(scope, self.leaf, scope.budget.spent + self.work)
        return (yield from search.in_each_form(scope.memory[key], claim))


@dataclass(frozen=True)
class _Goal:
    place: Normaliser
    claim: Relation
    form: Form
    detours: int = MAX_DETOURS

    def with_claim(self, p: Poly, op: str = "") -> _Goal:
        return replace(self, claim=Relation(p, op or self.claim.op))

    def after_detour(self, p: Poly, op: str = "") -> _Goal:
        return replace(self.with_claim(p, op), detours=self.detours - 1)

    def assuming(self, *relations: Relation) -> _Goal:
        return replace(self, place=self.place.assuming(*relations))


class _Search:
    def __init__(self, scope: GoalContext, leaf: Tactic, limit: float) -> None:
        self.scope, self.leaf, self.limit = scope, first(leaf), limit
        self._failed: set[_Goal] = set()

    def in_each_form(self, place: Normaliser, claim: Relation) -> Proving:
        if claim.poly.shape != SCALAR:
            return (yield from self._each_entry(place, claim))
        if fact := place.at_once(claim):
            return fact
        end, tried = self.limit, dict[Poly, Form]()
        for form in Form:
            tried.setdefault(place.reduced(claim.poly, form), form)
        forms = [*tried.values(), *([Form.ORDERED] if len(tried) == 1 else [])]
        for left, form in zip(range(len(forms), 0, -1), forms, strict=True):
            self.limit = end - (end - self.scope.budget.spent) * (left - 1) / (left + 1)
            if fact := (yield from self._show(_Goal(place, claim, form))):
                return fact
        return None

    def _each_entry(self, place: Normaliser, claim: Relation) -> Proving:
        (each,) = LAWS["zero_by_entries"](claim.poly).needs
        assert isinstance(each, Forall)
        variables, conditions, conclusion = self.scope.opening(each)
        assert isinstance(conclusion, Relation)
        inside = place.assuming(*(bound for bound in conditions if isinstance(bound, Relation)))
        fact = yield from self.in_each_form(inside, conclusion)
        return fact and by("zero_by_entries", claim.poly, given=[by("generalise", variables, conditions, given=[fact])])

    def _show(self, goal: _Goal) -> Proving:
        if goal in self._failed or self.scope.budget.spent > self.limit:
            return None
        self._failed.add(goal)
        yield
        equation = goal.place.reduction(goal.claim.poly, goal.form)
        normal = goal.with_claim(goal.claim.poly - equation.poly) if equation else goal
        fact = normal.place.at_once(normal.claim, normal.form)
        for move in self._moves(normal) if fact is None else ():
            try:
                fact = yield from move()
            except Rejected:
                continue
            if fact or self.scope.budget.spent > self.limit:
                break
        if fact:
            self._failed.discard(goal)
        return fact and restored(goal.claim, fact, equation)

    def _moves(self, goal: _Goal) -> Iterator[Move]:
        """The first two lose nothing, so no other is tried beside them."""
        place, p, op = goal.place, goal.claim.poly, goal.claim.op
        atoms = atoms_in([p])
        if question := next(filter(None, map(_question, atoms)), None):
            yield partial(self._cases, goal, question)
            return
        below, above = (_largest_in(p * side) if op != "=" else [] for side in (-1, 1))
        if largest := next((atom for atom in below if atom not in above), None):
            yield partial(self._at_largest, goal, largest)
            return
        if op != "=" and (factor := losses.common_factor(place, goal.claim)):
            yield partial(self._factored, goal, *factor)
        if op != "=" and goal.detours and not sharing.counts_in(p) and (loss := losses.signs_dropped(place, p)):
            yield partial(self._losing, goal, loss)
        yield partial(self._leaf, goal)
        if goal.detours:
            yield from self._simplifications(goal)
        sums = [each for count in sharing.counts_in(p) for each in sharing.opened(p, place.variable("place"), count)]
        for number, option in enumerate(each for sum_ in sums for each in sharing.shared(place, sum_)):
            yield partial(self._termwise, goal, option)
            if number < MAX_IN_PAIRS and op != ">":
                yield partial(self._in_pairs, goal, option)
        if goal.detours:
            yield from self._last_resorts(goal, sums, below)

    def _simplifications(self, goal: _Goal) -> Iterator[Move]:
        place, p = goal.place, goal.claim.poly
        sides = losses.sides_with_roots(place, p)
        if goal.claim.op == "=":
            if sides or any(atom.op in ("largest term", "product") or is_absolute(atom) for atom in p.atoms()):
                yield partial(self._both_ways, goal)
            return
        triangles = filter(None, (losses.triangles(place, p, shares=shares) for shares in (False, True)))
        yield from (partial(self._losing, goal, loss) for loss in {loss.poly: loss for loss in triangles}.values())
        if loss := losses.squared_averages(place, p):
            yield partial(self._losing, replace(goal, form=max(goal.form, Form.ORDERED)), loss)
        if sides:
            yield partial(self._squared, goal, *sides)
        yield from (partial(self._losing, goal, loss) for loss in losses.terms_of_largest(place, p))
        if positive := losses.sides_with_products(place, p):
            yield partial(self._in_logarithms, goal, *positive)
        yield from (partial(self._factorwise, goal, *each) for each in losses.products(place, p))
        ordered = replace(goal, form=max(goal.form, Form.ORDERED), detours=1)
        yield from (partial(self._losing, ordered, loss) for loss in tangents(place, p) if goal.detours > 1)
        yield from (partial(self._exponentiated, goal, *each) for each in losses.lone_logarithms(place, p))

    def _last_resorts(self, goal: _Goal, sums: list[sharing.Opened], largest: list[Atom]) -> Iterator[Move]:
        place, p, spent = goal.place, goal.claim.poly, replace(goal, detours=min(goal.detours - 1, 1))
        ordered = replace(goal, form=max(goal.form, Form.ORDERED))
        if goal.claim.op != "=" and goal.detours > 1 and (sums or goal.detours == MAX_DETOURS):
            yield from (partial(self._losing, ordered, loss) for loss in losses.multiples_of_facts(place, p, goal.form))
        for atom in [atom for atom in dict.fromkeys(p.atoms()) if atom.op == "sum" and goal.detours > 1][:MAX_IN_PAIRS]:
            yield from (partial(self._exchanged, spent, atom, swap) for swap in islice(place.swaps(atom), 1))
        sizes = (atom for atom in p.atoms() if is_absolute(atom) and sharing.counts_in(atom.operand))
        if (size := next(sizes, None)) is not None:
            yield partial(self._cases, ordered.after_detour(p), Relation(size.operand, ">="))
        for sum_ in sums:
            yield from (partial(self._termwise, spent, each) for each in sharing.shared(place, sum_, is_likely=False))
        yield from (partial(self._at_largest, spent, atom) for atom in largest[:1])

    def _exchanged(self, goal: _Goal, atom: Atom, swap: Fact) -> Proving:
        """With one double sum in the other order, in which it then stays."""
        change = scaled(swap, s.cofactor(goal.claim.poly, ((atom, 1),)))
        fact = yield from self._show(replace(goal.with_claim(goal.claim.poly - change.poly), form=Form.WRITTEN))
        return fact and combine(goal.claim, (1, fact), (1, change))

    def _in_logarithms(self, goal: _Goal, larger: Fact, smaller: Fact) -> Proving:
        high, low = t.log(larger.poly), t.log(smaller.poly)
        fact = yield from self._show(replace(goal.after_detour(high - low), form=max(goal.form, Form.ORDERED)))
        undone = [(sign, by("exp_of_log", side.poly, given=[side])) for sign, side in ((-1, larger), (1, smaller))]
        return fact and combine(goal.claim, (1, by("monotone_exp", goal.claim.op, low, high, given=[fact])), *undone)

    def _factorwise(self, goal: _Goal, weight: Fact, atom: Atom, bound: Poly) -> Proving:
        j, count = goal.place.variable("place"), atom.count
        body, inside = body_at(atom, j), replace(goal, place=goal.place.inside(j, count))
        sign = yield from self._show(inside.after_detour(body, ">="))
        each = sign and (yield from self._show(inside.after_detour(bound - body, ">=")))
        if not sign or not each:
            return None
        whole = by("monotone_product", j, body, bound, count, given=[for_each(j, count, f) for f in (sign, each)])
        return (yield from self._losing(goal, product([whole, weight])))

    def _leaf(self, goal: _Goal) -> Proving:
        place, claim = goal.place, goal.claim
        facts = leaves.facts_for(place, claim.poly, goal.form)
        wholes = {atom for p in (claim.poly, *(fact.poly for fact in facts)) for atom in _numbers_in(p)}
        has_indices = any(atom.op != "dimension" for atom in wholes)
        ranges = [fact for fact in place.ranges.facts if has_indices or not fact.poly.free]
        names = s.real_names(claim.poly.free.union(*(fact.poly.free for fact in facts)))
        others = [premise for premise in place.hypotheses.others if names & free_names(premise.fact.formula)]
        self.scope.budget.spend(4 + len(facts))
        if not others and has_countermodel(claim, [fact.relation for fact in (*facts, *ranges)]):
            return None
        premises = (*map(Premise, (*facts, *ranges)), *place.hypotheses.others)
        # At this depth no trigger looks into a sum.
        scope = replace(self.scope, premises=premises, groups=(), depth=self.scope.depth + DEEPEST + 1)
        return (yield from self.leaf(scope, claim))

    def _cases(self, goal: _Goal, question: Relation) -> Proving:
        yes = yield from self._show(goal.assuming(question))
        no = yes and (yield from self._show(goal.assuming(question.negation)))
        return yes and no and by("cases", question, given=[yes, no])

    def _both_ways(self, goal: _Goal) -> Proving:
        p = goal.claim.poly
        above = yield from self._show(goal.with_claim(p, ">="))
        below = above and (yield from self._show(goal.with_claim(-p, ">=")))
        return above and below and by("antisymmetry", p, given=[above, below])

    def _at_largest(self, goal: _Goal, atom: Atom) -> Proving:
        """A largest term on the smaller side is one of the terms."""
        place, j = goal.place, goal.place.variable("place")
        body = body_at(atom, j)
        attained = place.law("largest_term_attained", j, body, atom.count)
        if attained is None:
            return None
        same = equal(body, Poly.of(atom))
        change = losses.replaced_below(goal.claim.poly, atom, assume(same))
        inside = replace(goal, place=place.inside(j, atom.count).assuming(same))
        fact = yield from self._show(inside.with_claim(goal.claim.poly - change.poly))
        if fact is None:
            return None
        guard = (*in_range(j, atom.count), same)
        general = by("generalise", (j,), guard, given=[combine(goal.claim, (1, fact), (1, change))])
        return by("some_value", j, guard, goal.claim, given=[attained, general])

    def _factored(self, goal: _Goal, sign: Fact, rest: Poly) -> Proving:
        fact = yield from self._show(goal.with_claim(rest))
        return fact and combine(goal.claim, (1, product([sign, fact])))

    def _losing(self, goal: _Goal, loss: Fact) -> Proving:
        """The goal, less something that is not negative."""
        fact = yield from self._show(goal.after_detour(goal.claim.poly - loss.poly))
        return fact and combine(goal.claim, (1, fact), (1, loss))

    def _squared(self, goal: _Goal, larger: Fact, smaller: Poly) -> Proving:
        """Of a - b, where a ≥ 0. If b were larger, its square would be too."""
        claim, a = goal.claim, larger.poly
        squares = replace(goal.after_detour(a * a - smaller * smaller), form=max(goal.form, Form.ORDERED))
        if not (fact := (yield from self._show(squares))):
            return None
        denial = assume(claim.negation)
        both = added(denial.relation.op, (1, denial), (2, larger))
        return by("contradiction", claim, given=[combine(FALSE, (1, product([denial, both])), (1, fact))])

    def _exponentiated(self, goal: _Goal, atom: Atom, weight: Fact, side: int) -> Proving:
        """Of side · weight · log S + rest: S is compared with an exponential."""
        place, (p, op) = goal.place, (goal.claim.poly, goal.claim.op)
        exponent = (p - weight.poly * Poly.of(atom) * side) * t.inverse(weight.poly) * -side
        low, high = (t.exp(exponent), atom.operand)[::side]
        positive = place.side_condition(Relation(low, ">"))
        compared = replace(goal.after_detour(high - low), form=max(goal.form, Form.ORDERED))
        if not positive or not (fact := (yield from self._show(compared))):
            return None
        logarithms = by("monotone_log", op, low, high, given=[positive, fact])
        bound = product([weight, added(op, (1, logarithms), (side, by("log_of_exp", exponent)))])
        rest = place.at_once(Relation(p - bound.poly, "="))
        return rest and combine(goal.claim, (1, bound), (1, rest))

    def _rest(self, goal: _Goal, rest: Poly) -> Proving:
        """What is left outside the sum is most often 0, or a multiple of a hypothesis."""
        left = _Goal(goal.place, Relation(rest, "=" if goal.claim.op == "=" else ">="), Form.SIFTED, 0)
        if fact := left.place.at_once(left.claim):
            return fact
        equation = left.place.reduction(rest, Form.SIFTED)
        is_smaller = len(sharing.counts_in(rest)) < len(sharing.counts_in(goal.claim.poly))
        normal = left.with_claim(rest - equation.poly if equation else rest)
        fact = yield from (self._show(replace(normal, detours=1)) if is_smaller else self._leaf(normal))
        return fact and restored(left.claim, fact, equation)

    def _termwise(self, goal: _Goal, sum_: sharing.Opened) -> Proving:
        j, count, term, rest = sum_
        if not (others := (yield from self._rest(goal, rest))):
            return None
        spare = goal.claim.op == ">" and goal.place.at_once(Relation(rest, ">"))
        inside = replace(goal, place=goal.place.inside(j, count)).with_claim(term, ">=" if spare else "")
        each = yield from self._show(inside)
        return each and combine(goal.claim, (1, goal.place.added_up(j, count, each)), (1, spare or others))

    def _in_pairs(self, goal: _Goal, outer: sharing.Opened) -> Proving:
        """A double sum, by the terms at (i, j) and at (j, i) together."""
        i, count, row, rest = outer
        if count not in sharing.counts_in(row) or not (others := (yield from self._rest(goal, rest))):
            return None
        place = goal.place.inside(i, count)
        j = place.variable("place")
        for inner in (each for sum_ in sharing.opened(row, j, count) for each in sharing.shared(place, sum_)):
            if not (none_left := place.at_once(Relation(inner.rest, "="))):
                continue
            mirrored = t.substitute(inner.term, {i: ((), t.apply(j)), j: ((), t.apply(i))})
            inside = replace(goal, place=place.inside(j, count))
            if mirrored != inner.term and (each := (yield from self._show(inside.with_claim(inner.term + mirrored)))):
                half, swap = Fraction(1, 2), by("swap_sums", i, j, inner.term, count, count)
                both = summed(i, count, summed(j, count, each))
                return combine(goal.claim, (half, both), (half, swap), (1, summed(i, count, none_left)), (1, others))
        return None


def _question(atom: Atom) -> Relation | None:
    if not s.is_on_indices(atom):
        return None
    gap = s.difference_in(atom)
    return Relation(s.margin_in(atom) or atom.operand, ">=") if gap is None else Relation(gap, "=")


def _largest_in(p: Poly) -> list[Atom]:
    """The largest terms among the factors of its positive terms."""
    factors = (atom for monomial, c in s.terms_of(p) if c > 0 for atom, _ in monomial)
    return [atom for atom in factors if atom.op == "largest term" and t.is_whole(atom.count)]


def _numbers_in(p: Poly) -> Iterator[Atom]:
    """The whole numbers that stand in it other than as a subscript or a limit."""
    for atom in p.atoms():
        if t.is_whole(Poly.of(atom)):
            yield atom
        elif not atom.is_binder and atom.op not in ("entry", "apply"):
            yield from (each for operand in atom.operands for each in _numbers_in(operand))
