"""Proof by induction."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Formula, Relation, assignment, forall, replaced
from proofcheck.kernel.polynomials import Atom, Name, Poly
from proofcheck.prove.facts.fact import assume, atoms_in, by, offset, prove_each
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge
from proofcheck.prove.tactics.combinators import Proving, Tactic, show


@dataclass(frozen=True)
class Induction:
    inner: Tactic
    counters: Callable[[Poly], list[Name]] | None = None  # the variables to try, if not the usual ones

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        for variable in (self.counters or _counters)(claim.poly)[:2]:
            start = _start(Knowledge(scope, 0), variable)
            if start is None:
                continue
            carried = tuple(
                f for f in scope.local if isinstance(f, Relation) and variable in f.poly.free and not t.is_whole(f.poly)
            )
            for guards in dict.fromkeys([carried, ()]):
                if fact := (yield from self._induct(scope, claim, variable, start, guards)):
                    return fact
        return None

    def _induct(
        self, scope: GoalContext, claim: Relation, variable: Name, start: Poly, guards: tuple[Formula, ...]
    ) -> Proving:
        """On a new variable that runs up to the old one, whose own hypotheses stay as they are."""
        m, end = scope.fresh(), t.apply(variable)
        general = replaced(forall((), guards, claim), assignment([variable], [t.apply(m)]))
        *conditions, conclusion = general.parts if isinstance(general, Forall) else (general,)
        begun, premises = Relation(t.apply(m) - start, ">="), (Relation(end - t.apply(m), ">="), *conditions)
        statement = forall((), premises, conclusion)

        def instance(value: Poly, *known: Formula) -> Proving:
            groups = tuple(t.at(variable, group, value) for group in scope.groups)
            inner = replace(scope.deeper(), groups=groups).assuming(*known)
            return show(self.inner, inner, replaced(statement, assignment([m], [value])))

        base = yield from instance(start)
        step = base and (yield from instance(t.apply(m) + 1, begun, statement))
        if base is None or step is None:
            return None
        everywhere = by("induction", m, start, statement, given=[base, step])
        opened = by("instantiate", given=[everywhere, *map(assume, premises)])
        closed = by("generalise", (m,), (begun, *premises), given=[opened])
        needed = [Relation(end - start, ">="), Relation(Poly.of(0), ">="), *guards]
        facts = prove_each(Knowledge(scope, 0).quick, needed)
        return by("instantiate", end, given=[closed, *facts]) if facts else None


def _counters(p: Poly) -> list[Name]:
    """The whole variables that stand in an index, an exponent or a limit, the most frequent first."""
    places = (q for atom in atoms_in([p]) for q in _places(atom))
    found = [a.name for q in places if t.is_whole(q) for a in q.atoms() if a.op == "apply"]
    return sorted(dict.fromkeys(found), key=lambda name: -found.count(name))


def _places(atom: Atom) -> Sequence[Poly]:
    if atom.op == "power":
        return [atom.exponent]
    if atom.op in ("sin", "cos"):
        return [Poly.of(factor) for factor in atom.operand.atoms()]
    if atom.op == "mean":
        inside = (place for inner in atoms_in([atom.body]) for place in _places(inner))
        return [place for place in inside if place.free <= atom.free]
    return atom.operands if atom.is_binder or atom.op in ("apply", "factorial", "binomial") else ()


def _start(knowledge: Knowledge, variable: Name) -> Poly | None:
    """The least value of the variable: a number if the premises give one."""
    value = t.apply(variable)
    lower = [value - g.poly for g in knowledge.given if g.op == ">=" and variable in g.poly.free]
    if all(p.constant is None for p in lower):
        for p in lower:
            if t.is_whole(p) and variable not in p.free and all(c > 0 for c in offset(p).base.terms.values()):
                return p
    constants = sorted({*(p.constant for p in lower if isinstance(p.constant, int)), 0, 1, 2}, reverse=True)
    return next((Poly.of(c) for c in constants if knowledge.quick(Relation(value - c, ">="))), None)
