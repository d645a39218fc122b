"""Sums that telescope. SymPy's Gosper algorithm suggests a closed form, and an induction has to prove it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import lru_cache
from typing import Any

import sympy
from sympy.concrete.gosper import gosper_term

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation, non_negative
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, total
from proofcheck.prove.facts.fact import atoms_in, by, combine, prove_each
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.tactics.induction import Induction
from proofcheck.prove.triggers.sums import body_at, gathered

MAX_SUMS = 6
MAX_DEGREE = 8  # of a term, in all its atoms; and the largest number in an atom
MAX_PARAMETERS = 3
ORACLE_WORK = 300
_FUNCTIONS = {"power": sympy.Pow, "exp": sympy.exp, "factorial": sympy.factorial, "binomial": sympy.binomial}


def _is_elementary(p: Poly, j: Name) -> bool:
    """And small, since the oracle's work cannot be bounded from outside."""
    moving = [atom for atom in atoms_in([p]) if j in atom.free]
    inside = [q for atom in moving for q in atom.operands]
    degrees = (sum(n for _, n in monomial) for q in (p, *inside) for monomial, _ in q.terms)
    return (
        p.shape == SCALAR
        and 0 < len(moving) <= MAX_DEGREE
        and len(p.free) <= MAX_PARAMETERS + 1
        and all(atom.op in (*_FUNCTIONS, "inverse") or Poly.of(atom) == t.apply(j) for atom in moving)
        and all(
            atom.op != "power" or j not in atom.base.free or atom.exponent.constant in range(MAX_DEGREE)
            for atom in moving
        )
        and max(degrees) <= MAX_DEGREE
        and all(abs(Fraction(c)) <= MAX_DEGREE**2 for q in inside for c in q.terms.values())
    )


class _Translation:
    def __init__(self, j: Name) -> None:
        self.j, self.index = j, sympy.Symbol("j", integer=True)
        self.values: dict[Any, Poly] = {self.index: t.apply(j)}

    def of(self, p: Poly) -> Any:
        terms = ((c, *(self._atom(atom) ** n for atom, n in monomial)) for (monomial, _), c in p.terms.items())
        return sympy.Add(*(sympy.Mul(*map(sympy.sympify, factors)) for factors in terms))

    def _atom(self, atom: Atom) -> Any:
        if atom.op == "inverse":
            return 1 / self.of(atom.operand)
        if self.j in atom.free and atom.op in _FUNCTIONS:
            return _FUNCTIONS[atom.op](*map(self.of, atom.operands))
        known = next((symbol for symbol, value in self.values.items() if value == Poly.of(atom)), None)
        symbol = sympy.Symbol(f"a{len(self.values)}") if known is None else known
        self.values[symbol] = Poly.of(atom)
        return symbol

    def back(self, e: Any) -> Poly:
        if e in self.values:
            return self.values[e]
        if e.is_Rational:
            return Poly.of(Fraction(e.p, e.q))
        if e is sympy.E:
            return t.exp(Poly.of(1))
        parts = [self.back(each) for each in e.args]
        if e.is_Add or e.is_Mul:
            return total(SCALAR, parts) if e.is_Add else t.multiply(parts)
        if e.is_Pow and e.exp.is_Integer:
            base = parts[0] if e.exp > 0 else t.inverse(parts[0])
            return t.multiply([base] * abs(int(e.exp)))
        if e.func is sympy.exp:
            return t.exp(*parts)
        raise ValueError(e)


def _is_growing(atom: Atom, j: Name) -> bool:
    """Whether it is no rational function of j."""
    return any(each.op in _FUNCTIONS and j in each.operands[-1].free for each in atoms_in([Poly.of(atom)]))


@lru_cache(maxsize=256)
def antidifference(body: Poly, j: Name) -> Poly | None:
    """A guess at an F with F(j + 1) - F(j) = body."""
    translation = _Translation(j)
    _, common, _ = t.content(body)
    growing = t.of_monomial(tuple((atom, n) for atom, n in common if _is_growing(atom, j)))
    try:
        term = sympy.factor(translation.of(body))
        ratio = gosper_term(term, translation.index)
        if ratio is None:
            return None
        return translation.back(sympy.factor(sympy.cancel(ratio * term / translation.of(growing)))) * growing
    except (ValueError, TypeError, ArithmeticError, NotImplementedError, sympy.BasePolynomialError):
        return None


def _summands(p: Poly, j: Name) -> Iterator[list[tuple[Poly, Poly]]]:
    """Terms and counts. Then the sums over one range together, which may telescope where none does alone."""
    sums = [atom for atom in atoms_in([p]) if atom.op == "sum" and t.is_whole(atom.count)]
    own = [(body_at(atom, j), atom.count) for atom in sums if _is_elementary(body_at(atom, j), j)]
    is_geometric = all(atom.op == "power" for body, _ in own for atom in body.atoms()) and all(
        j not in atom.base.free for body, _ in own for atom in body.atoms()
    )
    if is_geometric or len(own) > MAX_SUMS:
        return
    yield own
    together = [(gathered(p, j, count)[0], count) for count in dict.fromkeys(count for _, count in own)]
    if len(together) < len(own):
        yield [(body, count) for body, count in together if body and _is_elementary(body, j)]


@dataclass(frozen=True)
class ClosedForms:
    identity: Tactic  # for the start and the step of the induction
    rest: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        j = scope.fresh()
        for summands in _summands(claim.poly, j):
            facts = []
            for body, count in summands:
                if fact := (yield from self._closed(scope, j, body, count)):
                    facts.append(fact)
            if facts and (proof := (yield from self.rest(scope.knowing(*facts), claim))):
                return proof
        return None

    def _closed(self, scope: GoalContext, j: Name, body: Poly, count: Poly) -> Proving:
        scope.budget.spend(ORACLE_WORK)
        if (closed := antidifference(body, j)) is None:
            return None
        m = scope.fresh(number=1)
        end, knowledge = t.apply(m), knowledge_of(scope)
        yield from knowledge.saturate(count)
        if (in_range := prove_each(knowledge.quick, non_negative(count, Poly.of(0)))) is None:
            return None
        conditions = non_negative(end, count - end)
        equation = Relation(t.summation(j, body, end) - t.at(j, closed, end) + t.at(j, closed, Poly.of(0)), "=")
        fact = yield from Induction(self.identity, lambda _: [m])(scope.deeper().assuming(*conditions), equation)
        return fact and by("instantiate", count, given=[by("generalise", (m,), conditions, given=[fact]), *in_range])


@dataclass(frozen=True)
class ByPartialSums:
    """A series is at most what each of its partial sums is."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        found = [atom for atom in claim.poly.atoms() if atom.op == "series"]
        weight = -claim.poly.terms.get((((found[0], 1),), ()), 0) if len(found) == 1 else 0
        if claim.op != ">=" or weight <= 0:
            return None
        j, m = scope.fresh(), scope.fresh(number=2)  # in a deeper scope, the induction would not look into sums
        body, bound = body_at(found[0], j), claim.poly * Fraction(1, weight) + Poly.of(found[0])
        conditions = non_negative(t.apply(m))
        partial = Relation(bound - t.summation(j, body, t.apply(m)), ">=")
        if not (fact := (yield from self.inner(scope.assuming(*conditions), partial))):
            return None
        each = by("generalise", (m,), conditions, given=[fact])
        return combine(claim, (weight, by("bounded_partial_sums", None, j, m, body, bound, given=[each])))
