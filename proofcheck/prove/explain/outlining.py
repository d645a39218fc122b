"""The lines that a proved step jumps over, taken from its certificate. Each line is then proved by itself."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias, cast

from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import relations_of
from proofcheck.errors import ProofcheckError
from proofcheck.kernel import Certificate, Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.kernel.rewriting import Rewriter
from proofcheck.prove.facts.fact import replayed, single_atom
from proofcheck.prove.outcome import Proved
from proofcheck.prove.reasons import CITATIONS
from proofcheck.prove.search import prove
from proofcheck.prove.to_claims import ToClaims, added

Line: TypeAlias = tuple[n.Sign, n.Term, str]  # a relation, the side after it, and the reason
MAX_MOVES = 5
MAX_TERMS = 8
REGROUPING = "add and subtract"
_ARITHMETIC = ("combine", "multiply", "contradiction", "cases", "sign")


@dataclass(frozen=True)
class Outline:
    lines: tuple[Line, ...] = ()
    induction: tuple[n.Symbol, n.Relation, n.Relation] | None = None  # the variable, the base, and the step's goal


def outline(proved: Proved) -> Outline:
    relation = proved.step.relation
    with suppress(Unsupported, Rejected, ProofcheckError):
        if relation is not None and relation.op != "!=" and not relation.is_loewner:
            outliner = _Outliner(proved, relation)
            induction = outliner.induction()
            return Outline(() if induction else outliner.lines(), induction)
    return Outline()


class _Move(NamedTuple):
    """An inference that bounds an atom from above."""

    step: Certificate
    bound: Poly


class _Outliner:
    def __init__(self, proved: Proved, relation: n.Relation) -> None:
        self._proved, self._relation, self._context = proved, relation, proved.step.context
        self._names = hypotheses_of(self._context).names | statement_of(proved.step).names
        assumed = [each.relation for h in proved.hypotheses for each in relations_of(h.statement) if not each.variables]
        cited = [lemma.step.relation for lemma in proved.lemmas if lemma.step.relation is not None]
        sides = [side for each in (relation, *assumed, *cited) for side in each.operands]
        self._claims = ToClaims(self._context, self._names, sides)
        self._rewriter = Rewriter()
        self._bounds: list[tuple[Certificate, Poly]] = []
        for step, premises, (formula, assumptions) in replayed(proved.certificate):
            if step.rule == "rewrite":
                _, heads = step.arguments
                for head, (equation, _) in zip(heads, premises, strict=True):
                    self._rewriter.add(head, cast(Relation, equation).poly)
            is_general = step.rule not in _ARITHMETIC and assumptions <= set(proved.theorem.hypotheses)
            if is_general and isinstance(formula, Relation) and formula.op in (">=", ">"):
                self._bounds.append((step, formula.poly))

    def induction(self) -> tuple[n.Symbol, n.Relation, n.Relation] | None:
        for step in self._proved.certificate.inferences():
            match step.rule, step.arguments:
                # The prover's induction runs up to the author's variable, and its first premise says so.
                case "induction", (counter, start, Forall(premises=(Relation() as gap, *_))):
                    end = single_atom(gap.poly + t.apply(counter))
                    variable = self._names.get(end.name) if end and end.op == "apply" else None
                    if isinstance(variable, n.Symbol):
                        return variable, self._at(variable, self._claims.term(start)), self._at(variable, variable + 1)
        return None

    def _at(self, variable: n.Symbol, value: n.Term) -> n.Relation:
        left, right = (n.substitute(side, {variable: value}) for side in self._relation.operands)
        return n.Relation(left, self._relation.op, right)

    def lines(self) -> tuple[Line, ...]:
        """As many of the moves as leave a last line that can be proved."""
        goal, side = self._relation, self._relation.lhs
        lines: list[Line] = []
        finished: tuple[Line, ...] = ()
        with suppress(Unsupported):
            for op, term, reason in self._moves():
                if term == goal.rhs or not (rules := self._rules(n.Relation(side, op, term))):
                    break
                if op == "=" and not reason and rules != ("definitions",):
                    continue
                lines.append((op, side := term, reason or ", ".join(rules[:2])))
                if last := self._rules(n.Relation(side, goal.op, goal.rhs)):
                    finished = (*lines, (goal.op, goal.rhs, ", ".join(last[:2])))
                    if set(last) <= {"algebra", *CITATIONS}:
                        break
        return finished

    def _rules(self, relation: n.Relation) -> tuple[str, ...]:
        proved = prove(replace(self._proved.step, relation=relation), self._proved.lemmas, thorough=False)
        return proved.rules if proved else ()

    def _moves(self) -> Iterator[Line]:
        """Unfold the definitions, and then bound the parts of the left side from the outside in."""
        reduce, claims = self._rewriter.reduce, self._claims
        written, target = (Lowering(self._context).term(side) for side in self._relation.operands)
        side, target = reduce(written), reduce(target)
        if side != written and len(side.terms) <= len(written.terms):
            yield "=", claims.term(side), ""
        settled = set(target.atoms())
        for _ in range(MAX_MOVES if self._relation.op in ("<=", "<") else 0):
            rising = (atom for (monomial, _), c in side.terms.items() if c > 0 for atom, _ in monomial)
            moves = {atom: move for atom in rising if atom not in settled and (move := self._upper_bound(atom))}
            # One kind of reason a line.
            moves = {atom: move for atom, move in moves.items() if move.step.rule == "decomposition"} or moves
            if not moves:
                return
            settled |= moves.keys()
            step, _ = next(iter(moves.values()))
            is_alone = single_atom(side) is not None and step.rule == "decomposition"
            side = _with(side, {atom: move.bound for atom, move in moves.items()})
            if side == target or len(side.terms) > MAX_TERMS:
                return
            if is_alone:
                yield from self._regrouped(step)
            else:
                yield "<=", claims.term(side), ""

    def _upper_bound(self, atom: Atom) -> _Move | None:
        for step, p in self._bounds:
            reduced = self._rewriter.reduce(p)
            weight = reduced.terms.get((((atom, 1),), ()), 0)
            if weight < 0 and atom not in set((rest := reduced * Fraction(-1, weight) + Poly.of(atom)).atoms()):
                return _Move(step, rest)
        return None

    def _regrouped(self, decomposition: Certificate) -> Iterator[Line]:
        """The argument of a norm as a sum of products, and then the sum of the products of norms."""
        kind, whole, pieces = decomposition.arguments
        claims, parts, sizes = self._claims, [], []
        direction, _ = claims.oriented(whole)
        for piece in pieces:
            weight, factors, norms = Fraction(direction), [], []
            for measure, factor in piece:
                if factor.constant is not None:
                    weight *= factor.constant
                    continue
                sign, term = claims.oriented(factor)
                weight *= sign
                factors.append(term)
                size = self._rewriter.reduce(t.norm(measure, factor))
                norms.append(claims.term(size) if factor.shape == SCALAR else claims.norm(measure, term))
            parts.append((weight, factors))
            sizes.append((abs(weight), norms))
        if len(pieces) > 1 and sum(len(t.multiply(f for _, f in piece).terms) for piece in pieces) > len(whole.terms):
            yield "=", claims.norm(kind, added(parts)), REGROUPING
        yield "<=", added(sizes), ""


def _with(p: Poly, values: dict[Atom, Poly]) -> Poly:
    """The positive terms of a scalar with these atoms replaced."""
    result = Poly(SCALAR)
    for (monomial, _), c in p.terms.items():
        factors = (
            values.get(atom, Poly.of(atom)) if c > 0 else Poly.of(atom) for atom, n in monomial for _ in range(n)
        )
        result += t.multiply(factors) * c
    return result
