"""Ways to restate a goal for the other tactics: with its derivatives worked out, and with no divisors or weights."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fractions import Fraction

import flint

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Forall, Relation, assignment, replaced
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly, quotient, total
from proofcheck.prove.facts.fact import Fact, added, assume, by, combine, product, prove_each, scaled
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge, knowledge_of
from proofcheck.prove.tactics.combinators import Proving, Tactic
from proofcheck.prove.triggers.calculus.conditions import law, maps_of, opened, shown

MAX_ROUNDS = 4
MAX_FACTORED_TERMS = 60


def _within(atoms: Iterable[Atom]) -> dict[Atom, None]:
    """These and all inside them, also in the bodies of binders."""
    found: dict[Atom, None] = {}
    pending = list(atoms)
    while pending:
        if (atom := pending.pop()) not in found:
            found[atom] = None
            pending += atom.inner
    return found


def _has_derivative(p: Poly) -> bool:
    return any(atom.op == "derivative" for atom in _within(each for each in p.atoms() if each.height))


@dataclass(frozen=True)
class WorkedOut:
    """The inner tactic, on a goal with the values of its derivatives in their places."""

    inner: Tactic
    unfolds_all: bool = False  # every defined map gives way to its formula too

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        p, equations = claim.poly, []
        for _ in range(MAX_ROUNDS):
            if not (values := dict(_values(scope, p, unfolds_all=self.unfolds_all))):
                break
            equations.append(by("rewrite", p, tuple(map(Poly.of, values)), given=list(values.values())))
            p -= equations[-1].poly
        if not equations or claim.op == "!=":
            return (yield from self.inner(scope, claim))
        fact = yield from self.inner(scope, Relation(p, claim.op))
        return fact and combine(claim, (1, fact), *((1, equation) for equation in equations))


def _values(scope: GoalContext, p: Poly, *, unfolds_all: bool) -> Iterator[tuple[Atom, Fact]]:
    """Of the derivatives in p, and of the defined maps whose formulas are derivatives."""
    formulas = {
        premise.defined.name: premise
        for premise in scope.premises
        if premise.defined and premise.defined.name in p.free
        if isinstance(formula := premise.fact.formula, Forall) and isinstance(formula.conclusion, Relation)
        if unfolds_all or _has_derivative(formula.conclusion.poly)
    }
    for atom in _within(p.atoms()) if formulas or _has_derivative(p) else ():
        if any(str(name.text).startswith("#") for name in atom.free):
            continue
        fact = None
        if atom.op == "derivative":
            fact = law(_knowledge(scope), "differentiate", *opened(atom), atom.operand, maps_of(scope))
        elif atom.op == "apply" and (premise := formulas.get(atom.name)) and premise.defined:
            fact = _instance(
                _knowledge(scope), premise.fact, dict(zip(premise.defined.operands, atom.operands, strict=True))
            )
        if fact and Poly.of(atom).terms.keys() <= fact.poly.terms.keys():
            yield atom, fact


def _knowledge(scope: GoalContext) -> Knowledge:
    knowledge = knowledge_of(scope)
    knowledge.focus()
    return knowledge


def _instance(knowledge: Knowledge, general: Fact, places: dict[Poly, Poly]) -> Fact | None:
    formula = general.formula
    if not isinstance(formula, Forall) or any(t.apply(variable) not in places for variable in formula.variables):
        return None
    values = [places[t.apply(variable)] for variable in formula.variables]
    needs = prove_each(knowledge.quick, (replaced(p, assignment(formula.variables, values)) for p in formula.premises))
    return None if needs is None else by("instantiate", *values, given=[general, *needs])


@dataclass(frozen=True)
class Cleared:
    """The inner tactic, on the goal times its divisors. A difference quotient has no value at h = 0."""

    inner: Tactic
    divisors: int = 8
    is_changed: bool = False

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        knowledge, p = knowledge_of(scope), claim.poly
        inverses = [atom for atom in dict.fromkeys(p.atoms()) if atom.op == "inverse" and atom.shape == SCALAR]
        if inverses:
            yield from knowledge.saturate(p)
        for atom in sorted(inverses, key=lambda each: -len(_within([each]))) if self.divisors else ():
            q = atom.operand
            signs = (knowledge.quick(Relation(each, ">")) for each in (q, -q)) if claim.op[0] == ">" else ()
            sign = next(filter(None, signs), None)
            if (sign or claim.op == "=") and (nonzero := shown(knowledge, Relation(q, "!="))):
                return (yield from self._without(scope, claim, atom, by("cancellation", q, given=[nonzero]), sign))
        return (yield from self.inner(scope, claim)) if self.is_changed else None

    def _without(self, scope: GoalContext, claim: Relation, atom: Atom, cancels: Fact, sign: Fact | None) -> Proving:
        p, factor = claim.poly, sign.poly if sign else atom.operand
        divided = (((quotient(m, ((atom, 1),)), word), c) for (m, word), c in p.terms.items())
        numerator = Poly(p.shape, (((m, word), c) for (m, word), c in divided if m is not None))
        excess = scaled(cancels, numerator if factor == atom.operand else -numerator)
        later = replace(self, divisors=self.divisors - 1, is_changed=True)
        if not (fact := (yield from later(scope, Relation(p * factor - excess.poly, claim.op)))):
            return None
        multiple = added(claim.op, (1, fact), (1, excess))
        if sign is None:
            return combine(claim, (1, scaled(multiple, Poly.of(atom))), (-1, scaled(cancels, p)))
        denied = product([assume(claim.negation), sign])
        return by("contradiction", claim, given=[combine(FALSE, (1, multiple), (1, denied))])


@dataclass(frozen=True)
class Factored:
    """The inner tactic, on the goal without its factors of known sign, such as a weight (t - a)(b - t)."""

    inner: Tactic

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if claim.op[0] != ">" or not 1 < len(claim.poly.terms) <= MAX_FACTORED_TERMS:
            return None
        rest, *factors = _factors(claim.poly)
        if len(factors) < 2:
            return None
        knowledge, signs = knowledge_of(scope), []
        yield from knowledge.saturate()
        for factor in factors:
            sign = knowledge.quick(Relation(factor, claim.op)) or knowledge.quick(Relation(-factor, claim.op))
            signs += [sign] if sign else []
            rest *= factor if sign is None else 1 if sign.poly == factor else -1
        fact = (yield from self.inner(scope, Relation(rest, claim.op))) if signs else None
        return fact and combine(claim, (1, product([fact, *signs])))


def _factors(p: Poly) -> list[Poly]:
    """A number, and then the irreducible factors of p as a polynomial in its atoms, each as often as it divides p."""
    atoms = list(dict.fromkeys(p.atoms()))
    ring = flint.fmpq_mpoly_ctx.get(("x", len(atoms)))
    terms = {
        tuple(dict(monomial).get(atom, 0) for atom in atoms): flint.fmpq(c.numerator, c.denominator)
        for (monomial, _), c in p.terms.items()
    }
    number, factors = ring.from_dict(terms).factor()

    def term(powers: Iterable[int], c: flint.fmpq) -> Poly:
        repeated = (Poly.of(atom) for atom, n in zip(atoms, powers, strict=False) for _ in range(n))
        return t.multiply(repeated) * Fraction(int(c.p), int(c.q))

    found = (total(SCALAR, (term(*each) for each in q.terms())) for q, count in factors for _ in range(count))
    return [term((), number), *found]
