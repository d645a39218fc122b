"""The lines that a proved step jumps over, taken from its certificate. Each line is then proved by itself."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple, TypeAlias, cast

from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.certify.outcomes import at_all_outcomes
from proofcheck.certify.premises import hypotheses_of, statement_of
from proofcheck.claims import nodes as n
from proofcheck.claims.nodes import latex
from proofcheck.claims.statements import relations_of
from proofcheck.claims.steps import Application, Hypothesis, Step
from proofcheck.kernel import Certificate
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Formula, Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.kernel.rewriting import Rewriter
from proofcheck.prove.explain.simplifying import unfolded
from proofcheck.prove.facts.fact import replayed, single_atom
from proofcheck.prove.outcome import Proved
from proofcheck.prove.reasons import CITATIONS
from proofcheck.prove.search import SHORT_SEARCH, Search
from proofcheck.prove.to_claims import ToClaims, added

MAX_MOVES = 5
MAX_TERMS = 8
REGROUPING = "add and subtract"
INDUCTION_HYPOTHESIS = "induction hypothesis"
_ARITHMETIC = ("combine", "multiply", "contradiction", "cases", "sign")


class Line(NamedTuple):
    """A relation, the side after it, and what its proof rests on."""

    op: n.Sign
    term: n.Term
    rules: tuple[str, ...]
    hypotheses: tuple[Hypothesis, ...]
    lemmas: tuple[int, ...]  # positions in the document
    applies: tuple[Application, ...]
    assumed: tuple[Hypothesis, ...]  # also through its lemmas


# Searches for a step's proof from these lemmas, with this much work.
Searcher: TypeAlias = Callable[[Step, Sequence[Proved], float], object]


def search_anew(step: Step, lemmas: Sequence[Proved], work: float) -> object:
    return Search(step, lemmas).run(work)


@dataclass(frozen=True)
class LineProver:
    """Proves relations under a step's context and conditions, from these lemmas."""

    step: Step
    lemmas: Sequence[Proved]
    positions: Mapping[Proved, int]
    has_induction_hypothesis: bool = False  # as the last of the conditions
    # Hypotheses that were added to the context, each for what a proved chain says of its ends.
    stand_ins: Mapping[Hypothesis, Sequence[Proved]] = field(default_factory=dict)
    search: Searcher = field(default_factory=lambda: search_anew)

    def prove(self, relation: n.Relation, work: float = SHORT_SEARCH) -> Proved | None:
        """A line that hid an induction of its own would explain nothing."""
        for applies in dict.fromkeys([(), self.step.applies]):
            found = self.search(replace(self.step, relation=relation, applies=applies), self.lemmas, work)
            if isinstance(found, Proved) and "induction" not in found.rules:
                return found
        return None

    def line(self, proved: Proved, reason: str = "") -> Line:
        relation = cast(n.Relation, proved.step.relation)
        rules = (reason,) if reason else proved.rules
        if not self.induction_hypothesis(proved).isdisjoint(proved.theorem.hypotheses):
            rules = (INDUCTION_HYPOTHESIS, *rules)
        links = [link for each in proved.assumed for link in self.stand_ins.get(each, ())]
        lemmas = tuple(sorted(self.positions[lemma] for lemma in (*proved.lemmas, *links)))
        hypotheses = tuple(each for each in proved.hypotheses if each not in self.stand_ins)
        assumed = tuple(each for link in (proved, *links) for each in link.assumed if each not in self.stand_ins)
        return Line(relation.op, relation.rhs, rules, hypotheses, lemmas, proved.step.applies, assumed)

    def induction_hypothesis(self, proved: Proved) -> set[Formula]:
        if not self.has_induction_hypothesis:
            return set()
        formulas = statement_of(proved.step).circumstances.conditions[-1].formulas
        return {*formulas, *map(at_all_outcomes, formulas)}


def lines_of(proved: Proved, prover: LineProver) -> tuple[Line, ...]:
    """From its left side to its right, by as many moves as leave a last line that can be proved. At least one line."""
    goal = cast(n.Relation, proved.step.relation)
    side, lines = goal.lhs, list[Line]()
    finished: tuple[Line, ...] = (prover.line(proved),)
    with suppress(Unsupported):
        for op, term, reason in _Moves(proved, goal, prover.induction_hypothesis(proved)):
            if latex(term) == latex(side):
                continue
            if latex(term) == latex(goal.rhs) or not (move := prover.prove(n.Relation(side, op, term))):
                break
            if op == "=" and not reason and move.rules != ("definitions",):
                continue
            lines.append(prover.line(move, reason))
            if last := prover.prove(n.Relation(side := term, goal.op, goal.rhs)):
                finished = (*lines, prover.line(last))
                if set(last.rules) <= {"algebra", *CITATIONS}:
                    break
    return finished


class _Move(NamedTuple):
    """An inference that bounds an atom from above."""

    step: Certificate
    bound: Poly


class _Moves:
    """Each is a relation, the side after it, and any reason that its proof would not tell. None uses the `kept`."""

    def __init__(self, proved: Proved, relation: n.Relation, kept: set[Formula]) -> None:
        self._relation, self._context = relation, proved.step.context
        names = hypotheses_of(self._context).names | statement_of(proved.step).names
        assumed = [each.relation for h in proved.hypotheses for each in relations_of(h.statement) if not each.variables]
        cited = [lemma.step.relation for lemma in proved.lemmas if lemma.step.relation is not None]
        sides = [side for each in (relation, *proved.step.conditions, *assumed, *cited) for side in each.operands]
        self._claims = ToClaims(self._context, names, sides)
        self._rewriter = Rewriter()
        self._bounds: list[tuple[Certificate, Poly]] = []
        for step, premises, (formula, assumptions) in replayed(proved.certificate):
            if step.rule == "rewrite":
                _, heads = step.arguments
                for head, (equation, _) in zip(heads, premises, strict=True):
                    self._rewriter.add(head, cast(Relation, equation).poly)
            is_general = step.rule not in _ARITHMETIC and assumptions <= set(proved.theorem.hypotheses) - kept
            if is_general and isinstance(formula, Relation) and formula.op in (">=", ">"):
                self._bounds.append((step, formula.poly))
        for side in (side for each in proved.step.conditions for side in each.operands):
            self._claims.spell(self._rewriter.reduce(Lowering(self._context).term(side)), side)

    def __iter__(self) -> Iterator[tuple[n.Sign, n.Term, str]]:
        """Unfold the definitions, and then bound the parts of the left side from the outside in."""
        reduce, claims = self._rewriter.reduce, self._claims
        written, target = (Lowering(self._context).term(side) for side in self._relation.operands)
        side, target = reduce(written), reduce(target)
        if side != written and len(side.terms) <= len(written.terms):
            once = unfolded(self._relation.lhs, self._context, self._is_rewritten)
            yield "=", once if reduce(Lowering(self._context).term(once)) == side else claims.term(side), ""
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

    def _is_rewritten(self, term: n.Term) -> bool:
        p = Lowering(self._context).term(term)
        return self._rewriter.reduce(p) != p

    def _upper_bound(self, atom: Atom) -> _Move | None:
        for step, p in self._bounds:
            reduced = self._rewriter.reduce(p)
            weight = reduced.terms.get((((atom, 1),), ()), 0)
            if weight < 0 and atom not in set((rest := reduced * Fraction(-1, weight) + Poly.of(atom)).atoms()):
                return _Move(step, rest)
        return None

    def _regrouped(self, decomposition: Certificate) -> Iterator[tuple[n.Sign, n.Term, str]]:
        """The argument of a norm as a sum of products, and then the sum of the products of norms."""
        kind, whole, pieces = decomposition.arguments
        claims, parts, sizes = self._claims, [], []
        direction, _ = claims.oriented(whole)
        for piece in sorted(pieces, key=lambda piece: claims.place(t.multiply(factor for _, factor in piece))):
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
