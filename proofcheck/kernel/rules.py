"""The rules of inference, and `check`.

A small parameter is read as a positive infinitesimal. Whole and steady names then take ordinary values, and varying
ones may be infinitely small or large. What holds for every infinitesimal holds for all small enough values. Induction
and finite sums are sound under this reading. The laws of series are not, so no proof may use both.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from proofcheck.kernel import polynomials
from proofcheck.kernel.algebra import apply, is_steady, is_whole
from proofcheck.kernel.binding import Function
from proofcheck.kernel.forms import require_well_formed
from proofcheck.kernel.formulas import FALSE, Forall, Formula, Relation, assignment, equal, forall, free_names, replaced
from proofcheck.kernel.laws import Law, Numbers, Schema
from proofcheck.kernel.polynomials import Name, Poly, Rational, Rejected, require, total
from proofcheck.kernel.rewriting import Rewriter
from proofcheck.kernel.theories import LAWS


@dataclass(frozen=True, eq=False)
class Certificate:
    """One inference: the name of a rule or a law, its arguments, and the certificates of its premises."""

    rule: str
    arguments: tuple[Any, ...] = ()
    premises: tuple[Certificate, ...] = ()

    def inferences(self) -> Iterator[Certificate]:
        """Each inference once, after its premises."""
        seen, pending = {self}, [(self, self._premises())]
        while pending:
            inference, remaining = pending[-1]
            premise = next((p for p in remaining if p not in seen), None)
            if premise is None:
                pending.pop()
                yield inference
            else:
                seen.add(premise)
                pending.append((premise, premise._premises()))

    def _premises(self) -> Iterator[Certificate]:
        parts = type(self.rule), type(self.arguments), type(self.premises)
        require(parts == (str, tuple, tuple) and all(type(p) is Certificate for p in self.premises), "not an inference")
        return iter(self.premises)


@dataclass(frozen=True, eq=False, init=False)
class Theorem:
    hypotheses: tuple[Formula, ...]
    conclusion: Formula
    library: frozenset[str]  # the titles of the classical theorems that its proof rests on
    numbers: frozenset[Numbers]  # those that its proof speaks of

    def __init__(self, *_: object, **__: object) -> None:
        raise Rejected("only `check` makes a theorem")


class Sequent(NamedTuple):
    formula: Formula
    assumptions: frozenset[Formula]


RULES: dict[str, Callable[..., Sequent]] = {}


def rule(infer: Callable[..., Sequent]) -> Callable[..., Sequent]:
    RULES[infer.__name__] = infer
    return infer


def _from(premises: Sequence[Sequent], formula: Formula) -> Sequent:
    return Sequent(formula, frozenset().union(*(premise.assumptions for premise in premises)))


def _detach(premises: Sequence[Sequent], law: Law) -> Sequent:
    require([premise.formula for premise in premises] == list(law.needs), "the premises are not the ones needed")
    return _from(premises, law.gives)


def _relations(premises: Sequence[Sequent], *ops: str) -> list[Relation]:
    relations = [p.formula for p in premises if isinstance(p.formula, Relation) and p.formula.op in ops]
    require(len(relations) == len(premises), f"each premise must be a relation of the kind {' or '.join(ops)}")
    return relations


def _without(sequent: Sequent, *discharged: Formula) -> Sequent:
    return Sequent(sequent.formula, sequent.assumptions.difference(discharged))


@rule
def assume(premises: Sequence[Sequent], formula: Formula) -> Sequent:
    require(not premises and isinstance(formula, Formula), "an assumption is a formula, and has no premises")
    return Sequent(formula, frozenset([formula]))


@rule
def instantiate(premises: Sequence[Sequent], *values: Poly) -> Sequent:
    general = premises[0].formula
    if not isinstance(general, Forall):
        raise Rejected("only a quantified formula has instances")
    chosen = assignment(general.variables, values)
    *needs, gives = (replaced(part, chosen) for part in general.parts)
    return _detach(premises, Law([general, *needs], gives))


@rule
def generalise(premises: Sequence[Sequent], variables: tuple[Name, ...], conditions: tuple[Formula, ...]) -> Sequent:
    (particular,) = (_without(premise, *conditions) for premise in premises)
    require(free_names(tuple(particular.assumptions)).isdisjoint(variables), "an assumption mentions the variable")
    return _from([particular], forall(variables, conditions, particular.formula))


@rule
def cases(premises: Sequence[Sequent], question: Relation) -> Sequent:
    yes, no = premises
    require(yes.formula == no.formula, "the two cases end differently")
    return _from([_without(yes, question), _without(no, question.negation)], yes.formula)


@rule
def contradiction(premises: Sequence[Sequent], claim: Relation) -> Sequent:
    return _without(_detach(premises, Law([FALSE], claim)), claim.negation)


@rule
def combine(premises: Sequence[Sequent], claim: Relation, weights: tuple[Rational, ...]) -> Sequent:
    """The claim is a weighted sum of the premises, plus a constant that is not negative."""
    used = list(zip(_relations(premises, "=", ">=", ">"), weights, strict=True))
    rest = claim.poly - total(claim.poly.shape, (relation.poly * Poly.of(weight) for relation, weight in used))
    bounds = [(relation.op, weight) for relation, weight in used if relation.op != "="]
    if claim.op == "=":
        require(not bounds and not rest, "the equations do not add up to the claim")
    else:
        spare = rest.constant
        adds_up = spare is not None and spare >= 0 and all(weight > 0 for _, weight in bounds)
        require(adds_up, "the bounds do not add up to the claim")
        require(claim.op == ">=" or spare or any(op == ">" for op, _ in bounds), "no bound is strict")
    return _from(premises, claim)


@rule
def multiply(premises: Sequence[Sequent]) -> Sequent:
    factors = _relations(premises, ">=", ">")
    op = ">" if all(factor.op == ">" for factor in factors) else ">="
    return _from(premises, Relation(polynomials.multiply(factor.poly for factor in factors), op))


@rule
def scale(premises: Sequence[Sequent], left: Poly, right: Poly) -> Sequent:
    (equation,) = _relations(premises, "=")
    return _from(premises, Relation(left * equation.poly * right, "="))


@rule
def transpose(premises: Sequence[Sequent]) -> Sequent:
    (equation,) = _relations(premises, "=")
    return _from(premises, Relation(equation.poly.T, "="))


@rule
def rewrite(premises: Sequence[Sequent], p: Poly, heads: tuple[Poly, ...]) -> Sequent:
    rewriter = Rewriter()
    for head, equation in zip(heads, _relations(premises, "="), strict=True):
        rewriter.add(head, equation.poly)
    return _from(premises, equal(p, rewriter.reduce(p)))


@rule
def induction(premises: Sequence[Sequent], n: Name, start: Poly, claim: Formula) -> Sequent:
    """From the claim at `start`, and at n + 1 assuming it at n ≥ start, to the claim assuming n ≥ start."""
    require(n.kind == "whole" and n not in start.free, "induction needs a whole variable, and a start without it")
    begun = Relation(apply(n) - start, ">=")
    base, step = premises
    step = _without(step, claim, begun)
    require(n not in free_names(tuple(step.assumptions)), "an assumption of the step mentions the variable")
    instances = [replaced(claim, assignment([n], [value])) for value in (start, apply(n) + 1)]
    return _from([_detach([base, step], Law(instances, claim)), assume((), begun)], claim)


@rule
def lemma(premises: Sequence[Sequent], theorem: Theorem, bindings: tuple[tuple[Name, Function], ...]) -> Sequent:
    for name, (parameters, body) in bindings:
        distinct = len(set(parameters)) == len(parameters) and not any(p.domain for p in parameters)
        fits = name.domain == tuple(p.shape for p in parameters) and name.shape == body.shape
        require(distinct and fits, "wrong shape")
        steady = all(is_steady(atom, parameters) for atom in body.atoms())
        keeps_kind = {"varying": True, "steady": steady, "whole": is_whole(body), "small": _is_parameter(body)}
        require(keeps_kind[name.kind], f"{name.text} must stay {name.kind}")
    *needs, gives = (replaced(formula, dict(bindings)) for formula in (*theorem.hypotheses, theorem.conclusion))
    return _detach(premises, Law(needs, gives))


def _is_parameter(p: Poly) -> bool:
    return any(name.kind == "small" and p == apply(name) for name in p.free)


def _require_closed(value: object) -> None:
    require(all(isinstance(v.text, str) and v.text[:1] != "#" for v in free_names(value)), "a bound name is loose")


def infer(name: str, arguments: tuple[Any, ...], premises: Sequence[Sequent]) -> Sequent:
    """Carry out one inference."""
    _require_closed(arguments)
    try:
        return RULES[name](premises, *arguments) if name in RULES else _detach(premises, LAWS[name](*arguments))
    except (TypeError, ValueError, LookupError, AttributeError) as error:
        raise Rejected(f"{name}: malformed inference ({error!r})") from error
    except RecursionError:
        raise Rejected(f"{name}: the terms nest too deeply") from None
    except Rejected as error:
        raise Rejected(f"{name}: {error}") from None


def check(
    claim: Formula, hypotheses: Collection[Formula], certificate: Certificate, lemmas: Collection[Theorem] = ()
) -> Theorem:
    """Accept the certificate as a proof of the claim, or raise `Rejected`. The theorem keeps the hypotheses used."""
    sequents: dict[Certificate, Sequent] = {}
    proved = {id(theorem) for theorem in lemmas if type(theorem) is Theorem}
    for step in certificate.inferences():
        data = step.arguments
        if step.rule == "lemma":
            require(data and id(data[0]) in proved, "the lemma has not been proved")
            data = data[1:]
        require_well_formed(data)
        sequents[step] = infer(step.rule, step.arguments, [sequents[premise] for premise in step.premises])
        _require_closed(sequents[step].formula)  # no rule should let one loose; this does not rely on it
    formula, assumptions = sequents[certificate]
    require(formula == claim, "the certificate proves something else")
    needed = tuple(dict.fromkeys(h for h in hypotheses if h in assumptions))
    require(len(needed) == len(assumptions), "the certificate assumes what is not a hypothesis")
    require(not mixes_series_and_small(certificate, hypotheses), "a limit meets a small parameter")
    theorem = object.__new__(Theorem)
    vars(theorem).update(
        hypotheses=needed, conclusion=claim, library=_library(certificate), numbers=_numbers(certificate)
    )
    return theorem


def mixes_series_and_small(certificate: Certificate, hypotheses: Collection[Formula]) -> bool:
    """Whether the proof uses a law of the real numbers only, such as one on series, beside an infinitesimal."""
    numbers = _numbers(certificate)
    return "real" in numbers and ("infinitesimal" in numbers or _has_small(tuple(hypotheses)))


def _library(certificate: Certificate) -> frozenset[str]:
    titles = {law.words for law in _laws(certificate) if law.is_classical}
    return frozenset(titles).union(*(theorem.library for theorem in _cited(certificate)))


def _numbers(certificate: Certificate) -> frozenset[Numbers]:
    numbers = {law.numbers for law in _laws(certificate)}
    if any(_has_small(step.arguments) for step in certificate.inferences()):
        numbers.add("infinitesimal")
    return frozenset(numbers).union(*(theorem.numbers for theorem in _cited(certificate)))


def _laws(certificate: Certificate) -> list[Schema[...]]:
    return [LAWS[step.rule] for step in certificate.inferences() if step.rule in LAWS]


def _cited(certificate: Certificate) -> list[Theorem]:
    return [step.arguments[0] for step in certificate.inferences() if step.rule == "lemma"]


def _has_small(value: object) -> bool:
    return any(name.kind == "small" for name in free_names(value))
