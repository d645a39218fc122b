"""A bound that is plain at one value of a name holds at the others, if its derivative has the right sign on the way."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, quotient
from proofcheck.kernel.theories.calculus.differentiation import differentiated, fresh
from proofcheck.prove.facts.fact import assume, atoms_in, by, combine, is_zero, no_norm, product, single_atom
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge, knowledge_of
from proofcheck.prove.tactics.calculus.goals import bounded_norms, either_order, with_last_need
from proofcheck.prove.tactics.combinators import Proving, Tactic, both_ways, first
from proofcheck.prove.triggers.calculus.conditions import maps_of
from proofcheck.prove.triggers.calculus.integrals import replacing

MAX_PATHS = 4


class Path(NamedTuple):
    """The name `moved` is `point`, which depends on x. It starts at x = start, and has its own value at x = end."""

    moved: Atom
    point: Poly
    x: Name
    start: Poly
    end: Poly

    def along(self, p: Poly) -> Poly:
        f, x = replacing(p, {self.moved: self.point}), t.apply(self.x)
        (size,) = t.absolute(x).atoms()
        return f if self.moved.shape == SCALAR else replacing(f, {size: x})  # a vector's path runs from 0 to 1

    def of_goal(self, p: Poly) -> Poly:
        """On a path that ends at 1, a factor x of the whole goal can go, as in ⟨∇f(y) - ∇f(z), y - z⟩."""
        f, (own,) = self.along(p), t.apply(self.x).atoms()
        terms = [((quotient(monomial, ((own, 1),)), word), c) for (monomial, word), c in f.terms.items()]
        divided = Poly(f.shape, (((monomial, word), c) for (monomial, word), c in terms if monomial is not None))
        is_shorter = self.end.constant == 1 and len(divided.terms) == len(terms)
        return divided if is_shorter and not t.at(self.x, divided, self.start) else f

    def at_start(self, p: Poly) -> Poly:
        return t.at(self.x, self.along(p), self.start)


def _is_name(atom: Atom) -> bool:
    return (
        atom.op == "apply"
        and atom.name.kind == "varying"
        and all(map(t.is_whole, atom.operands))
        and bool(not atom.operands or any(index.free for index in atom.operands))
    )


def _paths(scope: GoalContext, p: Poly) -> Iterator[Path]:
    """From 0, 1, 1/2, another name or a bound, to each name that stands inside a function."""
    atoms = atoms_in([p])
    names = [atom for atom in atoms if _is_name(atom)]
    arguments = atoms_in(q for atom in atoms if atom.op not in ("norm", "inverse") for q in atom.operands)
    moving = [name for name in names if name in arguments]
    x = fresh(Name(""), p.free)
    for moved in sorted(moving, key=lambda name: (name.shape != SCALAR, -moving.index(name))):
        value = Poly.of(moved)
        others = [Poly.of(name) for name in moving if name is not moved and name.shape == moved.shape]
        if moved.shape != SCALAR:
            for start in (*others, Poly(moved.shape)):
                yield Path(moved, start + (value - start) * t.apply(x), x, Poly.of(0), Poly.of(1))
            continue
        for start in dict.fromkeys([Poly.of(0), Poly.of(1), Poly.of(Fraction(1, 2)), *others, *_bounds(scope, moved)]):
            yield Path(moved, t.apply(x), x, start, value)


def _bounds(scope: GoalContext, name: Atom) -> Iterator[Poly]:
    for premise in scope.premises:
        formula = premise.fact.formula
        if isinstance(formula, Relation) and formula.op[0] == ">" and not premise.is_lemma:
            bound = Poly.of(name) - formula.poly * formula.poly.terms.get((((name, 1),), ()), 0)
            if name.free.isdisjoint(bound.free) and (bound.constant is not None or single_atom(bound)):
                yield bound


@dataclass(frozen=True)
class AlongPaths:
    """`order` is how many derivatives may be taken. The later ones are taken from where the first path starts."""

    inner: Tactic
    order: int = 4
    start: Poly | None = None

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op == "=" and claim.poly.shape != SCALAR:
            fact = yield from self(scope, no_norm(scope.kind, claim.poly))
            return fact and is_zero(scope.kind, claim.poly, fact)
        return None if claim.op == "!=" else (yield from both_ways(self._inequality)(scope, claim))

    def _inequality(self, scope: GoalContext, claim: Relation) -> Proving:
        knowledge = knowledge_of(scope)
        yield from knowledge.saturate()
        promising = (path for path in self._paths(scope, claim.poly) if _starts_well(knowledge, path, claim.poly))
        for path in list(islice(promising, MAX_PATHS)):
            for method in (self._by_sign, self._by_speed, self._with_factor):
                if fact := (yield from first(partial(method, path))(scope, claim)):
                    return fact
        return None

    def _paths(self, scope: GoalContext, p: Poly) -> Iterator[Path]:
        if self.start is None:
            return _paths(scope, p)
        latest = t.apply(replace(scope, depth=scope.depth - 1).fresh(Name("")))
        x = fresh(Name(""), p.free)
        return (Path(moved, t.apply(x), x, self.start, latest) for moved in latest.atoms() if moved.name in p.free)

    def _then(self, path: Path) -> Tactic:
        deeper = replace(self, order=self.order - 1, start=path.start)
        return first(self.inner, deeper) if self.order > 1 else self.inner

    def _by_sign(self, path: Path, scope: GoalContext, claim: Relation, then: Tactic | None = None) -> Proving:
        f, maps = path.of_goal(claim.poly), maps_of(scope)
        differentiated(path.x, f, maps)  # refuses a term that no rule covers, before any work is done
        op = claim.op if not path.at_start(claim.poly) else ">="
        begun = yield from self.inner(scope, Relation(path.at_start(claim.poly), claim.op if op == ">=" else ">="))

        def rise(case: GoalContext, is_forward: bool) -> Proving:
            ends = (f, path.start, path.end) if is_forward else (-f, path.end, path.start)
            fact = yield from with_last_need(case, then or self._then(path), "rising", op, path.x, *ends, maps)
            return fact and begun and combine(claim, (1, fact), (1, begun))

        return begun and (yield from either_order(scope, path.start, path.end, rise))

    def _by_speed(self, path: Path, scope: GoalContext, claim: Relation) -> Proving:
        """‖e‖ ≤ g, where both start at 0."""
        for atom, weight in bounded_norms(claim.poly):
            if not weight.constant or weight.constant < 0 or claim.op != ">=" or path.at_start(atom.operand):
                continue
            e, g = atom.operand, claim.poly * t.inverse(weight) + Poly.of(atom)
            arguments = atom.kind, path.x, path.along(e), path.along(g), path.start, path.end, maps_of(scope)
            if e.shape == SCALAR or path.at_start(g):
                continue
            if fact := (yield from with_last_need(scope, self._then(path), "bounded_change", *arguments)):
                return combine(claim, (weight.constant, fact))
        return None

    def _with_factor(self, path: Path, scope: GoalContext, claim: Relation) -> Proving:
        """Grönwall's argument: divide by an exponential that the bound holds."""
        growing = (
            atom for atom in dict.fromkeys(claim.poly.atoms()) if atom.op == "exp" and path.moved.free <= atom.free
        )
        for atom in growing if claim.op == ">=" and maps_of(scope) and self.start is None else ():
            factor = t.exp(-atom.operand)
            then = partial(self._without_factor, path, factor)
            if fact := (yield from self._by_sign(path, scope, Relation(claim.poly * factor, ">="), then)):
                negative = product([assume(claim.negation), by("sign", factor)])
                return by("contradiction", claim, given=[combine(FALSE, (1, fact), (1, negative))])
        return None

    def _without_factor(self, path: Path, factor: Poly, scope: GoalContext, claim: Relation) -> Proving:
        here = t.at(path.x, path.along(factor), t.apply(replace(scope, depth=scope.depth - 1).fresh(Name(""))))
        (atom,) = here.atoms()
        rest = replacing(claim.poly, {atom: Poly.of(1)})
        if rest * here != claim.poly:
            return (yield from self.inner(scope, claim))
        fact = yield from self.inner(scope, Relation(rest, ">="))
        return fact and combine(claim, (1, product([fact, by("sign", here)])))


def _starts_well(knowledge: Knowledge, path: Path, p: Poly) -> bool:
    there = path.at_start(p)
    return not there or bool(knowledge.quick(Relation(knowledge.studied(there), ">=")))
