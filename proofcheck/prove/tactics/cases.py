"""Proof by cases."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Poly
from proofcheck.kernel.theories.linear.loewner import least
from proofcheck.prove.facts.fact import atoms_in, by, is_absolute, offset
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.knowledge import Knowledge, knowledge_of
from proofcheck.prove.linear.asymptotic import big_o_of
from proofcheck.prove.tactics.combinators import Proving, Tactic, first
from proofcheck.prove.tactics.direct import size_of

MAX_SPLITS = 7
FEW_ATOMS = 8


@dataclass(frozen=True)
class Cases:
    """Split on the signs that absolute values, empty ranges and first members leave open."""

    leaf: Tactic
    splits: int = MAX_SPLITS

    def __call__(self, scope: GoalContext, claim: Relation) -> Proving:
        if not self.splits:
            return None
        knowledge, sides = knowledge_of(scope), big_o_of(claim)
        p = sides[0] if sides else size_of(scope, claim)
        yield from knowledge.saturate(p)
        q = next((q for q in self._terms(knowledge, knowledge.reduce(p)) if _has_open_sign(knowledge, q)), None)
        if q is None:
            return None
        question, tactic = Relation(q, ">="), first(self.leaf, replace(self, splits=self.splits - 1))
        yes = yield from tactic(scope.assuming(question), claim)
        no = yes and (yield from tactic(scope.assuming(question.negation), claim))
        return yes and no and by("cases", question, given=[yes, no])

    def _terms(self, knowledge: Knowledge, p: Poly) -> Iterator[Poly]:
        """Those whose signs may matter to p, the likeliest first."""
        own = atoms_in([p])
        yield from (atom.operand for atom in _maxima(p))
        around = atoms_in(bound.poly for bound in knowledge.bounds)
        yield from _ends_of_spectra(knowledge, own | around) if knowledge.semidefinite else ()
        yield from (atom.operand for atom in own | around if is_absolute(atom))
        for atom in own:
            if atom.op in ("sum", "product") and not knowledge.quick(Relation(atom.count, ">=")):
                yield atom.count - 1
        yield from (atom.operand for atom in own if atom.op == "inverse" and atom.shape == SCALAR)
        if self.splits > MAX_SPLITS - 2:
            operands = (operand for atom in own if atom.op == "apply" for operand in atom.operands)
            indices = [index for index in operands if t.is_whole(index) and index.free and not offset(index).constant]
            yield from (index - 1 for index in indices[:1])
            if len(own) < FEW_ATOMS:
                yield from (Poly.of(atom) for atom in own if atom.shape == SCALAR and atom.op in ("apply", "dot"))


def _maxima(p: Poly) -> list[Atom]:
    """The absolute values that p ≥ 0 bounds from above, outermost first.

    A maximum is stated through one. To split on it uses that the maximum is the least upper bound: each case bounds
    one of its arguments, and the others drop out.
    """
    atoms = [a for a in atoms_in([p]) if is_absolute(a) and p.terms.get((((a, 1),), ()), 0) < 0]
    return atoms[::-1]


def _ends_of_spectra(knowledge: Knowledge, atoms: Iterable[Atom]) -> Iterator[Poly]:
    """The norm of a symmetric matrix is the size of its largest eigenvalue, or of its least."""
    for atom in atoms:
        if atom.op == "norm" and atom.kind == "2" and atom.operand.shape == atom.operand.T.shape != SCALAR:
            ends = least(atom.operand) - least(-atom.operand)
            if all(each in knowledge.atoms for each in ends.atoms()):
                yield ends


def _has_open_sign(knowledge: Knowledge, q: Poly) -> bool:
    below = -q - 1 if t.is_whole(q) else -q
    return not knowledge.quick(Relation(q, ">=")) and not knowledge.quick(Relation(below, ">="))
