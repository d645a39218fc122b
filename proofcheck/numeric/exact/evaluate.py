"""The exact value of a term, as written, in a witness."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from fractions import Fraction
from typing import Any, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Context
from proofcheck.numeric.exact import arithmetic, matrices, reals
from proofcheck.numeric.exact.matrices import Matrix, compare, each, filled, identity, matrix, vanishes
from proofcheck.numeric.exact.padded import PaddedArithmetic
from proofcheck.numeric.exact.reals import ONE, ZERO, Real, Undecided, is_zero, sign
from proofcheck.numeric.exact.series import EPSILON, quotient
from proofcheck.numeric.exact.symbolic import Polynomial, Region
from proofcheck.numeric.exact.witness import DividedDifferences, Family, Progression, Witness
from proofcheck.numeric.instances.integers import indices_in, shift_of
from proofcheck.numeric.instances.patterns import Rule, Rules, needs_space_or_set

Scope: TypeAlias = Mapping[n.Term, Matrix]
_MAX_WORK = 2_000_000


class Circular(Exception):
    """A value rests on itself, so its rule is an equation that nothing has solved."""


class Evaluator:
    """Values may hold variables of `region`. Each family has one closed form from member `regular_from` on.

    No index in a statement is further than `spread` from the running index that it is written with.
    """

    def __init__(self, witness: Witness, context: Context, rules: Rules, regular_from: int, spread: int) -> None:
        self.witness, self.context, self.rules = witness, context, rules
        self.regular_from, self.spread = regular_from, spread
        self.padded = PaddedArithmetic(witness)
        self.arithmetic = arithmetic.ExactArithmetic(witness, self.padded)
        self.shape = self.arithmetic.shape
        self.guesses: dict[Rule, Progression] = {}  # closed forms of recursions, which the caller must verify
        self.read: dict[Name, set[tuple[Real, ...]]] = {}  # the members that the witness was asked for
        self._known: dict[tuple[Name, tuple[Real, ...]], Matrix | None] = {}
        self.work, self.most_work = 0, _MAX_WORK

    @property
    def region(self) -> Region:
        return self.arithmetic.region

    @contextmanager
    def reading_big_o(self, reading: Callable[[Real], Real]) -> Iterator[None]:
        """Let each entry of O(g) be `reading(g)`."""
        self.arithmetic.big_o = None if self.context.small is None else reading
        try:
            yield
        finally:
            self.arithmetic.big_o = None

    def scalar(self, term: n.Term, scope: Scope) -> Real:
        return self.value(term, scope)[0, 0]

    def value(self, term: n.Term, scope: Scope) -> Matrix:
        self.work += 1 + self.region.work
        self.region.work = 0
        if self.work > self.most_work:
            raise Undecided
        if isinstance(term, n.Leaf):
            return self.padded.checked(self._leaf(term, scope), term.sort)
        if needs_space_or_set(term):
            raise Undecided
        if isinstance(term, n.Bind):
            values = self._orbit(term, scope) if term.operator is ops.ITERATE else self._over_range(term, scope)
            result: Matrix = term.operator.value(self.arithmetic, values).entries
            return result
        if term.operator is ops.WHERE:
            event, kept, otherwise = term.operands
            return self.value(kept if sign(self.scalar(event, scope)) else otherwise, scope)
        parts = [self.value(operand, scope) for operand in term.operands]
        self.work += sum(map(_cost, (entry for part in parts for entry in part.flat)))
        if isinstance(term, n.Apply):
            indices, arguments = tuple(part[0, 0] for part in parts[: term.head.indices]), parts[term.head.indices :]
            found = self.member(term.head, indices)
            if isinstance(found, DividedDifferences) and self.padded.touches(term.sort):
                raise Undecided
            result = found(*arguments) if arguments else found
            if result.shape != self.shape(term.sort):
                raise Undecided
        else:
            assert isinstance(term, n.Call)
            operands = (arithmetic.Value(p, t.sort, t.is_whole) for p, t in zip(parts, term.operands, strict=True))
            result = term.operator.value(self.arithmetic, *operands).entries
        return self.padded.checked(result, term.sort)

    def _leaf(self, term: n.Leaf, scope: Scope) -> Matrix:
        match term:
            case n.Number():
                return matrix([[term.value]])
            case n.Dimension():
                return matrix([[Fraction(self.witness.true_size(term.key))]])
            case n.Identity():
                return identity(self.shape(term.sort)[0])
            case n.Zero():
                return filled(self.shape(term.sort))
            case n.Symbol() if term in scope:
                return scope[term]
            case n.Symbol(role="real"):
                value: Matrix = self.member(term, ())
                return value
            case n.Symbol(role="integer"):
                return matrix([[Fraction(self.witness.integers[term])]])
            case n.Symbol() if term == self.context.small:
                return matrix([[EPSILON]])
        raise Undecided

    def norm(self, value: Matrix, kind: str) -> Real:
        return matrices.norm(value, self.arithmetic.norm_chosen(kind))

    def _over_range(self, term: n.Bind, scope: Scope) -> arithmetic.Sequence:
        def body(index: Real) -> Matrix:
            return self.value(term.body, {**scope, term.variable: matrix([[index]])})

        lower = self.scalar(term.lower, scope)
        count = None if term.upper.is_infinity else self.scalar(term.upper, scope) - lower + 1
        return arithmetic.Sequence(body, term.sort, lower, count, self.regular_from + self.spread)

    def _orbit(self, term: n.Bind, scope: Scope) -> arithmetic.Orbit:
        if term.variable.is_whole:  # the map's values need not be
            raise Undecided
        count, start = (self.value(limit, scope) for limit in term.limits)
        return arithmetic.Orbit(
            lambda point: self.value(term.body, {**scope, term.variable: point}), term.sort, start, count[0, 0]
        )

    def decide(self, relation: n.Relation, scope: Scope) -> bool:
        gap = self.value(relation.lhs, scope) - self.value(relation.rhs, scope)
        return compare(gap, relation.op)

    def rule_for(self, name: Name, indices: Sequence[Real]) -> tuple[Rule, Scope] | None:
        """The rule that gives this member its value, and the values of the rule's own indices."""
        for rule in self.rules.by_name.get(name, ()):
            scope: dict[n.Term, Matrix] = {}
            for slot, index in zip(rule.slots, indices, strict=True):
                if indices_in(slot) and (shift := shift_of(slot)):
                    scope[shift[0]] = matrix([[index - self.scalar(shift[1], {})]])
                elif sign(index - self.scalar(slot, {})):
                    break
            else:
                if all(self.decide(bound, scope) for index in rule.indices for bound in self.context.ranges[index]):
                    return rule, scope
        return None

    def member(self, name: Name, indices: tuple[Real, ...]) -> Any:
        """A symbol's value, a member of a family, or a map."""
        if (name, indices) in self._known:
            if self._known[name, indices] is None:
                raise Circular
            return self._known[name, indices]
        if not (found := self.rule_for(name, indices)):
            given = self._given(name, indices)
            return self.padded.map(given, name) if isinstance(name, n.Head) and name.domain else given
        rule, scope = found
        if rule.parameters:
            return lambda *values: self.value(rule.value, {**scope, **dict(zip(rule.parameters, values, strict=True))})
        if any(isinstance(index, Polynomial) for index in indices):
            if name not in self.rules.reached_from(rule.value):
                return self.value(rule.value, scope)
            if len(indices) > 1 or not self.region.proves(indices[0] - self.regular_from):
                raise Undecided
            return self.progress(self._guess(rule), indices[0])
        self._known[name, indices] = None
        try:
            value = self.value(rule.value, scope)
        finally:
            del self._known[name, indices]
        self._known[name, indices] = value
        return value

    def _given(self, name: Name, indices: tuple[Real, ...]) -> Any:
        self.read.setdefault(name, set()).add(indices)
        family = self.witness.values.get(name)
        if family is None:
            zero = filled(self.shape(name.sort))
            family = Family((lambda *_: zero) if isinstance(name, n.Head) and name.domain else zero)
        if indices in family.members:
            return family.members[indices]
        moving = [slot for slot, index in enumerate(indices) if isinstance(index, Polynomial)]
        is_past = (self.region.proves(indices[i] - max(key[i] for key in family.members) - 1) for i in moving)
        if moving and family.members and not any(is_past):
            raise Undecided
        if family.tail and reals.is_nonnegative(indices[0] - family.tail.start):
            return self.progress(family.tail, indices[0])
        return family.rest

    def progress(self, tail: Progression, index: Real) -> Any:
        steps = index - tail.start
        return tail.base + tail.direction * (
            steps if vanishes(tail.ratio - 1) else self.arithmetic.whole_power(tail.ratio, steps)
        )

    def _guess(self, rule: Rule) -> Progression:
        if rule not in self.guesses:
            start = self.regular_from
            self.guesses[rule] = progression_through(
                start, *(self.member(rule.name, (ZERO + start + j,)) for j in range(3))
            )
        return self.guesses[rule]


def _cost(number: Real) -> int:
    """Roughly the rational operations that arithmetic on this number takes."""
    if isinstance(number, Fraction):
        return 1 + number.denominator.bit_length() // 500
    terms = getattr(number, "terms", {})
    return 3 + len(terms) * sum(map(_cost, terms.values()))


def progression_through(start: int, first: Matrix, second: Matrix, third: Matrix) -> Progression:
    """The progression that begins with these members, if there is one."""
    step = second - first
    pairs = zip(step.flat, (third - second).flat, strict=True)
    ratio = next((quotient(after, before) for before, after in pairs if not is_zero(before)), ONE)
    if is_zero(ratio - 1):
        return Progression(start, first, step, matrix([[ONE]]))
    direction = each(lambda entry: quotient(entry, ratio - 1), step)
    return Progression(start, first - direction, direction, matrix([[ratio]]))
