"""Upper bounds by taking a term apart, with no search. This is what long products and deep networks need."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import islice

from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Monomial, Poly
from proofcheck.kernel.terms import of_monomial
from proofcheck.prove.facts.fact import Bound, Fact, added, combine, product, single_atom
from proofcheck.prove.facts.known import Known
from proofcheck.prove.linear.sources import NormBounds

MAX_TERMS = 300


class Descent:
    """Bounds each atom by one hypothesis or decomposition, and so on down to the atoms of `target`."""

    def __init__(self, known: Known, target: Poly) -> None:
        known.refresh()
        self.known = known
        self._norms = NormBounds(known, target)
        self._ends = set(target.atoms())
        self._bounds: dict[Atom, Fact | None] = {}

    def stages(self, p: Poly, is_kept: Callable[[Atom], bool] = lambda _: False) -> list[Fact]:
        """Ever looser bounds `something - p ≥ 0`, each one level further down. Some atoms may be kept as they are."""
        facts: list[Fact] = []
        for _ in range(4):
            bound = self.known.studied(p + facts[-1].poly if facts else p)
            self.known.focus(bound)
            self._bounds = {
                a: next((self._solved(a, option) for option in self._options(a)), None)
                for a in bound.atoms()
                if not is_kept(a)
            }
            step = self._substituted(bound)
            if step is None or not step.poly:
                break
            before = facts[-1] if facts else combine(Relation(Poly(SCALAR), ">="))
            facts.append(added(">=", (1, before), (1, step), (-1, self.known.equations.reduction(p + before.poly))))
        return facts

    def above(self, p: Poly) -> Fact | None:
        """`something - p ≥ 0`, where the something has no atoms that could be bounded further."""
        for atom in dict.fromkeys(a for (monomial, _), c in p.terms.items() if c > 0 for a, _ in monomial):
            if not self._descend(atom):
                return None
        return self._substituted(p)

    def _descend(self, atom: Atom) -> bool:
        if atom in self._ends:
            return True
        if atom not in self._bounds:
            self._bounds[atom] = None
            for option in self._options(atom):
                step = self._solved(atom, option)
                rest = self.above(step.poly + Poly.of(atom))
                if rest is not None:
                    self._bounds[atom] = added(">=", (1, step), (1, rest))
                    break
        return self._bounds[atom] is not None or atom.op != "norm"

    def _options(self, atom: Atom) -> Iterator[Bound]:
        def is_upper_bound(bound: Bound) -> bool:
            others = [(m, c) for (m, _), c in bound.poly.terms.items() if m != ((atom, 1),)]
            is_plain = all(
                c > 0 and self.known.direction(m) > 0 and all(a is not atom for a, _ in m) for m, c in others
            )
            return (
                is_plain
                and len(others) < len(bound.poly.terms)
                and bound.op != "="
                and bound.poly.terms[((atom, 1),), ()] < 0
            )

        self.known.refresh()
        direct = [bound for bound, _, _ in self.known.by_atom.get(atom, ()) if is_upper_bound(bound)]
        yield from sorted(direct, key=lambda bound: bound.cost)
        if atom.op == "norm":
            yield from islice(filter(is_upper_bound, self._norms.decomposer.bounds(atom.kind, atom.operand)), 3)

    @staticmethod
    def _solved(atom: Atom, bound: Bound) -> Fact:
        return added(">=", (Fraction(-1, bound.poly.terms[((atom, 1),), ()]), bound.fact))

    def _substituted(self, p: Poly) -> Fact | None:
        """Each positive term, with its atoms replaced by their bounds."""
        steps = [(Fraction(1), combine(Relation(Poly(SCALAR), ">=")))]
        for (monomial, _), c in p.terms.items():
            atom = single_atom(of_monomial(monomial))
            if c > 0 and atom is not None:
                steps += [(Fraction(c), step) for step in filter(None, [self._bounds.get(atom)])]
            elif c > 0 and all(self.known.direction(((atom, 1),)) > 0 for atom, _ in monomial):
                steps += [(Fraction(c), step) for step in self._replacements(monomial)]
        fact = added(">=", *steps)
        return fact if len(fact.poly.terms) <= MAX_TERMS else None

    def _replacements(self, monomial: Monomial) -> Iterator[Fact]:
        """b₁b₂ - a₁a₂ = (b₁ - a₁)a₂ + b₁(b₂ - a₂), and so on."""
        done: list[Fact] = []
        waiting = dict(monomial)
        for atom, n in monomial:
            step = self._bounds.get(atom)
            if step is None:
                continue
            for _ in range(n):
                waiting[atom] -= 1
                self.known.budget.spend()
                rest = self.known.sign_fact(tuple(item for item in waiting.items() if item[1]))
                yield product([step, rest, *done])
                done = [product([*done, added(">=", (1, step), (1, self.known.sign_fact(((atom, 1),))))])]
