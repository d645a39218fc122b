"""Facts: formulas that carry their certificates."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, NamedTuple, TypeAlias

from proofcheck.kernel import Certificate, Rejected
from proofcheck.kernel.formulas import FALSE, Formula, Relation
from proofcheck.kernel.polynomials import ONE, SCALAR, Atom, Monomial, Poly, Rational
from proofcheck.kernel.rules import Sequent, infer
from proofcheck.kernel.terms import norm
from proofcheck.kernel.theories import LAWS


@dataclass(frozen=True, eq=False)
class Fact:
    sequent: Sequent
    certificate: Certificate

    @property
    def formula(self) -> Formula:
        return self.sequent.formula

    @property
    def relation(self) -> Relation:
        if not isinstance(self.sequent.formula, Relation):
            raise Rejected("not a relation")
        return self.sequent.formula

    @property
    def poly(self) -> Poly:
        return self.relation.poly


@dataclass(eq=False)
class Bound:
    """`poly op 0` in reduced form. Most are never used, so the proof is made on demand."""

    poly: Poly
    op: str
    cost: float
    make: Callable[[], Fact]

    @cached_property
    def fact(self) -> Fact:
        return self.make()


@dataclass(frozen=True, eq=False)
class Semidefinite:
    """A matrix, and the fact that it is positive semidefinite."""

    poly: Poly
    fact: Fact
    cost: float


Prover: TypeAlias = Callable[[Formula], Fact | None]
# Bounds made on demand, for a monomial that needs a term of this sign: 1, -1, or 0 for either.
Source: TypeAlias = Callable[[Monomial, int], Iterable[Bound]]


def replayed(certificate: Certificate) -> Iterator[tuple[Certificate, list[Sequent], Sequent]]:
    """Each inference after its premises, with what they say and what it concludes."""
    sequents: dict[Certificate, Sequent] = {}
    for step in certificate.inferences():
        premises = [sequents[premise] for premise in step.premises]
        sequents[step] = infer(step.rule, step.arguments, premises)
        yield step, premises, sequents[step]


# The stores of one search make much the same instances, and substitution is expensive.
_infer_once = lru_cache(maxsize=8192)(infer)


def by(rule: str, *arguments: Any, given: Sequence[Fact] = ()) -> Fact:
    carry_out = _infer_once if rule in LAWS or rule in ("instantiate", "generalise") else infer
    sequent = carry_out(rule, arguments, tuple(fact.sequent for fact in given))
    return Fact(sequent, Certificate(rule, arguments, tuple(fact.certificate for fact in given)))


def assume(formula: Formula) -> Fact:
    return by("assume", formula)


def prove_each(prover: Prover, formulas: Iterable[Formula]) -> list[Fact] | None:
    facts = []
    for formula in formulas:
        fact = prover(formula)
        if fact is None:
            return None
        facts.append(fact)
    return facts


def by_law(prover: Prover, name: str, *arguments: Any) -> Fact | None:
    """The conclusion of a law, if the prover can show its premises."""
    premises = prove_each(prover, LAWS[name](*arguments).needs)
    return None if premises is None else by(name, *arguments, given=premises)


def combine(claim: Relation, *weighted: tuple[Rational, Fact]) -> Fact:
    if len(weighted) == 1 and weighted[0][1].formula == claim:
        return weighted[0][1]
    return by("combine", claim, tuple(weight for weight, _ in weighted), given=[fact for _, fact in weighted])


def added(op: str, *weighted: tuple[Rational, Fact]) -> Fact:
    poly = Poly(weighted[0][1].poly.shape)
    for weight, fact in weighted:
        poly += fact.poly * weight
    return combine(Relation(poly, op), *weighted)


def product(facts: Sequence[Fact]) -> Fact:
    return facts[0] if len(facts) == 1 else by("multiply", given=facts)


def scaled(equation: Fact, left: Poly, right: Poly | None = None) -> Fact:
    return by("scale", left, Poly.of(1) if right is None else right, given=[equation])


def not_zero(kind: str, p: Poly, positive_norm: Fact) -> Fact:
    """p ≠ 0, from ‖p‖ > 0."""
    vanishes = by("decomposition", kind, p, (), given=[assume(Relation(p, "="))])
    return by("contradiction", Relation(p, "!="), given=[combine(FALSE, (1, vanishes), (1, positive_norm))])


def is_zero(kind: str, p: Poly, small_norm: Fact) -> Fact:
    """p = 0, from -‖p‖ ≥ 0."""
    positive = by("definiteness", kind, p, given=[assume(Relation(p, "!="))])
    return by("contradiction", Relation(p, "="), given=[combine(FALSE, (1, positive), (1, small_norm))])


def no_norm(kind: str, p: Poly) -> Relation:
    return Relation(-norm(kind, p), ">=")


def atoms_in(polys: Iterable[Poly], seen: dict[Atom, None] | None = None) -> dict[Atom, None]:
    """Every atom, after those inside it. The bodies of sums are left closed."""
    found = {} if seen is None else seen
    for p in polys:
        _gather(p.atoms(), found)
    return found


def _gather(atoms: Iterable[Atom], found: dict[Atom, None]) -> None:
    for atom in atoms:
        if atom not in found:
            if atom.is_binder:
                atoms_in(atom.operands, found)
            else:
                _gather(atom.inner, found)
            found[atom] = None


def single_atom(p: Poly) -> Atom | None:
    if len(p.terms) != 1:
        return None
    ((monomial, word),) = p.terms
    atom = monomial[0][0] if monomial else word[0] if word else None
    return atom if atom is not None and p == atom.alone else None


def is_absolute(atom: Atom) -> bool:
    return atom.op == "norm" and atom.operand.shape == SCALAR


class Offset(NamedTuple):
    base: Poly
    constant: Rational


def offset(p: Poly) -> Offset:
    """p without its constant term, and that term: k + 1 is k and 1."""
    constant = p.terms.get(ONE, 0)
    return Offset(p - constant if constant else p, constant)
