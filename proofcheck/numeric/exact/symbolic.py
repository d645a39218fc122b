"""Claims about all values at once: evaluate with variables for numbers, and prove the sign of what comes out.

An absolute value splits the space of the variables in two, so piecewise-linear maps leave a polynomial on each of a few
polyhedra. Other functions become new variables, of which only some true facts are kept, so a proof may fail.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from fractions import Fraction
from math import comb
from typing import Literal, TypeAlias

from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.cones import UNIT, Cone, Sparse
from proofcheck.numeric.exact.reals import ONE, ZERO, Extended, Real, Undecided, is_zero, sign

Monomial: TypeAlias = tuple[int, ...]
_MAX_REGIONS = 400
_MAX_TERMS = 1000
_MARGIN = Fraction(1, 10**9)


@dataclass(frozen=True)
class Variable:
    """A counter is any whole number from 0 on, and a power is `of` raised to the variable `counter`."""

    kind: Literal["free", "counter", "power", "root", "reciprocal", "exp", "sin", "cos"]
    of: Real = None
    counter: int | None = None
    is_positive: bool = False


class Polynomial(Extended):
    level = 4

    def __init__(self, region: Region, terms: dict[Monomial, Real]) -> None:
        self.region, self.terms = region, terms

    def plus(self, other: Real) -> Real:
        terms = dict(self.terms)
        for monomial, factor in terms_of(other).items():
            terms[monomial] = terms.get(monomial, ZERO) + factor
        return self.region.polynomial(terms)

    def times(self, other: Real) -> Real:
        terms: dict[Monomial, Real] = {}
        for first, c in self.terms.items():
            for second, d in terms_of(other).items():
                for monomial, e in self.region.reduced(first + second).items():
                    terms[monomial] = terms.get(monomial, ZERO) + c * d * e
        return self.region.polynomial(terms)

    def sign(self) -> int:
        for side in (1, -1):
            if self.region.proves_positive(self * side):
                return side
        raise Undecided

    def is_nonnegative(self) -> bool:
        return self.region.proves(self) or self.sign() > 0

    def absolute(self) -> Real:
        return self * self.region.side_of(self)

    def reciprocal(self) -> Real:
        side = self.sign()
        return self.region.named(Variable("reciprocal", self * side, is_positive=True)) * side

    def root(self) -> Real:
        (monomial, factor), *others = self.terms.items()
        only = self.region.variables[monomial[0]] if not others and len(monomial) == 1 else None
        if only and only.kind == "power" and sign(only.of) > 0 and sign(factor) > 0:
            return reals.root(factor) * self.region.power(reals.root(only.of), only.counter)
        return self.region.named(Variable("root", self, is_positive=self.region.proves_positive(self)))

    def exp(self) -> Real:
        return self.region.named(Variable("exp", self, is_positive=True))

    def sine_and_cosine(self) -> tuple[Real, Real]:
        return self.region.named(Variable("sin", self)), self.region.named(Variable("cos", self))


def terms_of(number: Real) -> dict[Monomial, Real]:
    return number.terms if isinstance(number, Polynomial) else {(): number}


def for_all(holds: Callable[[Region], bool]) -> bool:
    """Run `holds` once for each region that its absolute values cut out."""
    pending: list[list[int]] = [[]]
    for _ in range(_MAX_REGIONS):
        region = Region(pending.pop())
        if not holds(region):
            return False
        pending += region.other_sides
        if not pending:
            return True
    raise Undecided


class Region:
    """Variables, and a polyhedron that holds their values. `sides` says which way to go at each split."""

    def __init__(self, sides: list[int] | None = None) -> None:
        self.variables: list[Variable] = []
        self.other_sides: list[list[int]] = []
        self.work = 0  # roughly in rational operations, since the evaluator last took it over
        self._cone = Cone()
        self._may_split = sides is not None
        self._sides = sides or []
        self._splits = 0
        self._parities: dict[int | None, int] = {}  # -1 to the power of each counter

    def polynomial(self, terms: dict[Monomial, Real]) -> Real:
        self.work += 1 + len(terms) // 2
        kept = {monomial: factor for monomial, factor in terms.items() if not is_zero(factor)}
        if len(kept) > _MAX_TERMS or any(len(monomial) > 12 for monomial in kept):
            raise Undecided
        return kept.get((), ZERO) if kept.keys() <= {()} else Polynomial(self, kept)

    def fresh(self, variable: Variable) -> Polynomial:
        number = len(self.variables)
        self.variables.append(variable)
        self._cone.add_variable(number)
        if variable.is_positive or variable.kind in ("counter", "root"):
            self._cone.cut({number: ONE})
        return Polynomial(self, {(number,): ONE})

    def named(self, variable: Variable) -> Polynomial:
        """The variable for this function of the others, with what is known of it."""
        for number, known in enumerate(self.variables):
            if (known.kind, known.counter) == (variable.kind, variable.counter) and is_zero(known.of - variable.of):
                return Polynomial(self, {(number,): ONE})
        new = self.fresh(variable)
        for fact in self._facts(variable, new):
            self._cone.cut(_linear_form(fact))
        return new

    def _facts(self, variable: Variable, new: Polynomial) -> Iterator[Polynomial]:
        if variable.kind == "power":
            if sign(variable.of - 1) > 0:
                yield new - 1
            elif sign(variable.of + 1) >= 0:
                yield from (1 - new, new + 1)
            for number, other in enumerate(self.variables[:-1]):
                if other.counter == variable.counter and other.is_positive and variable.is_positive:
                    yield (new - Polynomial(self, {(number,): ONE})) * sign(variable.of - other.of)
        elif variable.kind == "reciprocal":
            least = variable.of.terms.get((), ZERO)
            if sign(least) > 0 and self.proves(variable.of - least):
                yield reals.reciprocal(least) - new
        elif variable.kind == "exp" and self.proves(-variable.of):
            yield 1 - new
        elif variable.kind in ("sin", "cos"):
            yield from (1 - new, new + 1)

    def power(self, ratio: Real, counter: int | None) -> Real:
        if is_zero(ratio - 1):
            return ONE
        if sign(ratio) < 0 and (self._may_split or counter in self._parities):
            if counter not in self._parities:
                self._parities[counter] = self._split()
            return self.power(-ratio, counter) * self._parities[counter]
        return self.named(Variable("power", ratio, counter, is_positive=sign(ratio) > 0))

    def raised(self, base: Real, exponent: Polynomial) -> Real:
        """A constant to a whole power that is linear in the counters."""
        if isinstance(base, Polynomial):
            raise Undecided
        if is_zero(base):
            if exponent.sign() < 0:
                raise reals.Undefined
            return ZERO
        result: Real = ONE
        for monomial, factor in exponent.terms.items():
            if not isinstance(factor, Fraction) or factor.denominator != 1:
                raise Undecided
            ratio = reals.whole_power(base, int(factor))
            if monomial and [self.variables[v].kind for v in monomial] != ["counter"]:
                raise Undecided
            result = result * (self.power(ratio, monomial[0]) if monomial else ratio)
        return result

    def reduced(self, factors: Monomial) -> dict[Monomial, Real]:
        """A product of variables, with a root squared and powers to one counter merged."""
        ordered = tuple(sorted(factors))
        for i, first in enumerate(self.variables[v] for v in ordered):
            for j in range(i + 1, len(ordered)) if first.kind in ("root", "power") else ():
                second = self.variables[ordered[j]]
                if first.kind == "root" and first is second:
                    merged = first.of
                elif first.kind == second.kind == "power" and first.counter == second.counter:
                    merged = self.power(first.of * second.of, first.counter)
                else:
                    continue
                return terms_of(merged * self.polynomial({ordered[:i] + ordered[i + 1 : j] + ordered[j + 1 :]: ONE}))
        return {ordered: ONE}

    @contextmanager
    def unsplit(self) -> Iterator[None]:
        """For the body of a sum, which must have one form for all values of its variable."""
        before, self._may_split = self._may_split, False
        try:
            yield
        finally:
            self._may_split = before

    def side_of(self, value: Polynomial) -> int:
        """A sign s with |value| = s value from here on. If both occur, another region takes the other."""
        self.work += len(self.variables) * len(self._cone.rays)
        is_linear = all(len(monomial) <= 1 for monomial in value.terms)
        if is_linear and len(signs := self._cone.signs(_linear_form(value))) < 2:
            return -1 if signs == {-1} else 1
        for side in () if is_linear else (1, -1):
            if self.proves(value * side):
                return side
        if not self._may_split:
            raise Undecided
        side = self._split()
        if is_linear:
            self._cone.cut(_linear_form(value * side))
        return side

    def assume(self, value: Real) -> None:
        """Leave out the points where the value is negative, if a plane cuts them off."""
        if isinstance(value, Polynomial) and all(len(monomial) <= 1 for monomial in value.terms):
            self._cone.cut(_linear_form(value))

    def _split(self) -> int:
        """1 or -1. Another region takes the other."""
        if self._splits == len(self._sides):
            self.other_sides.append([*self._sides, -1])
            self._sides.append(1)
        self._splits += 1
        return self._sides[self._splits - 1]

    def proves_positive(self, value: Real) -> bool:
        used = {v for monomial in terms_of(value) for v in monomial if self.variables[v].is_positive}
        return any(self.proves(value - self.polynomial({floor: _MARGIN})) for floor in [(), *((v,) for v in used)])

    def proves(self, value: Real) -> bool:
        """Whether the value can be shown never to be negative here."""
        try:
            if not isinstance(value, Polynomial):
                return reals.is_nonnegative(value)
            return self._proves_directly(value) or self._proves_by_clearing(value)
        except Undecided:
            return False

    def _proves_directly(self, value: Polynomial) -> bool:
        if all(len(monomial) <= 2 for monomial in value.terms):
            padded = {(*monomial, UNIT, UNIT)[:2]: factor for monomial, factor in value.terms.items()}
            return self._cone.is_nonnegative({(pair[0], pair[1]): factor for pair, factor in padded.items()})
        return all(
            sign(factor) > 0 and all(monomial.count(v) % 2 == 0 or self._cone.signs({v: ONE}) == {1} for v in monomial)
            for monomial, factor in value.terms.items()
        )

    def _proves_by_clearing(self, value: Polynomial) -> bool:
        """Write the value as a + b w for the last root or reciprocal w, and get rid of w."""
        hidden = [v for monomial in value.terms for v in monomial if self.variables[v].kind in ("root", "reciprocal")]
        if not hidden:
            return False
        last = max(hidden)
        variable = self.variables[last]
        a = self.polynomial({m: c for m, c in value.terms.items() if last not in m})
        with_last = ((m, m.index(last), c) for m, c in value.terms.items() if last in m)
        b = self.polynomial({m[:i] + m[i + 1 :]: c for m, i, c in with_last})
        if variable.kind == "reciprocal":
            return self.proves(a * variable.of + b)
        if self.proves(b):
            return self.proves(a) or self.proves(b * b * variable.of - a * a)
        return self.proves(a) and self.proves(a * a - b * b * variable.of)

    def total(self, body: Real, counter: int, count: Real | None) -> Real:
        """The sum of the body over the first `count` values of the counter, or over all."""
        result: Real = ZERO
        for monomial, factor in ({} if is_zero(body) else terms_of(body)).items():
            outer = self.polynomial({tuple(v for v in monomial if v < counter): factor})
            inner = [self.variables[v] for v in monomial if v > counter]
            if len(inner) > 1 or any(variable.counter != counter for variable in inner):
                raise Undecided
            result = result + outer * self._series(inner[0].of if inner else ONE, monomial.count(counter), count)
        return result

    def _series(self, ratio: Real, degree: int, count: Real | None) -> Real:
        """The sum of i^degree ratio^i."""
        if count is None:
            if sign(reals.absolute(ratio) - 1) >= 0:
                raise Undecided
            # Shifting i by 1 gives each degree from the lower ones.
            sums = [reals.reciprocal(1 - ratio)]
            for d in range(1, degree + 1):
                sums.append(sum((sums[j] * comb(d, j) for j in range(d)), ZERO) * ratio * sums[0])
            return sums[degree]
        if is_zero(ratio - 1) and degree <= 1:
            return count * (count - 1) * reals.HALF if degree else count
        if degree:
            raise Undecided
        return (1 - self.raised(ratio, count)) * reals.reciprocal(1 - ratio)


def _linear_form(value: Polynomial) -> Sparse:
    return {(monomial[0] if monomial else UNIT): factor for monomial, factor in value.terms.items()}
