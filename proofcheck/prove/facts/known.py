"""What triggers and linear programs may ask about a goal's premises, and what they may propose."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from proofcheck.kernel.formulas import Formula, Property, Relation
from proofcheck.kernel.polynomials import Atom, Poly
from proofcheck.kernel.theories import LAWS
from proofcheck.prove.facts.fact import Fact, Semidefinite, Source, by, prove_each
from proofcheck.prove.facts.goal_context import GoalContext
from proofcheck.prove.facts.store import FactStore


@dataclass(frozen=True)
class Proposal:
    """A fact to learn, and how to use it."""

    fact: Fact | None  # None, for a law whose side conditions were not shown, proposes nothing
    cost: float = 1  # linear programs take cheap facts first
    head: Poly | None = None  # the term that an equation should replace
    solve: bool = True  # whether an equation may replace a term at all
    generation: int | None = None  # of the atoms that it brings in; with None they count as the problem's own
    reciprocals: tuple[Atom, Atom] | None = None  # two atoms whose product it shows to be 1
    semidefinite: Semidefinite | None = None  # what it shows, if it is to serve only for quadratic forms


@lru_cache(maxsize=4096)
def _side_conditions(law: str, arguments: tuple[Any, ...]) -> Sequence[Formula]:
    """Each store of a search asks for much the same instances."""
    return LAWS[law](*arguments).needs


class Known(FactStore, ABC):
    """`reach` says how far to look: past the indices in play, and through how many instances and decompositions."""

    def __init__(self, scope: GoalContext, reach: int) -> None:
        super().__init__(scope.budget)
        self.scope, self.reach = scope, reach
        self.atoms: dict[Atom, None] = {}  # in play
        self.generations: dict[Atom, int] = {}
        self.groups = dict.fromkeys(scope.groups)
        self.properties: dict[Property, Fact] = {}
        self.nonzero: list[Fact] = []
        self.wanted: dict[Poly, None] = {}  # the terms of the goals
        self.unmet: dict[Relation, None] = {}  # the side conditions that kept a law or a hypothesis from being used

    @abstractmethod
    def quick(self, formula: Formula) -> Fact | None:
        """A side condition, from the bounds at hand."""

    @abstractmethod
    def derive(self, formula: Formula) -> Fact | None:
        """A formula that may need instances and norms of its own."""

    @abstractmethod
    def focus(self, *polys: Poly) -> None:
        """Learn what the hypotheses and the laws say about these terms."""

    @abstractmethod
    def studied(self, p: Poly) -> Poly:
        """The reduced form of a term that the search has just come upon."""

    @abstractmethod
    def under(self, conditions: tuple[Formula, ...]) -> Known:
        """What is known of new variables that meet these conditions."""

    @abstractmethod
    def within(self, scope: GoalContext) -> Known:
        """What is known in another scope of this search."""

    @abstractmethod
    def widen(self, index: Poly) -> None:
        """Follow recursions one step further each way from this index."""

    @abstractmethod
    def upper_bounds(self, p: Poly) -> list[Fact]:
        """Ever looser bounds `something - p ≥ 0`."""

    @abstractmethod
    def bounds_on_demand(self, among: Poly | None) -> Source:
        """What triggers propose when asked for a bound. Only the atoms of `among` are compared, if it is given."""

    def law(self, name: str, *arguments: Any) -> Fact | None:
        """The instance of a law at these arguments, if its side conditions can be shown."""
        premises = prove_each(self.side_condition, _side_conditions(name, arguments))
        return None if premises is None else by(name, *arguments, given=premises)

    def side_condition(self, formula: Formula) -> Fact | None:
        fact = self.quick(formula)
        if fact is None and isinstance(formula, Relation):
            self.unmet[formula] = None
        return fact

    def generation(self, atom: Atom) -> int:
        """How many derived facts lie between the atom and the problem."""
        return self.generations.get(atom, 0)

    def of_kind(self, op: str) -> list[Atom]:
        """The atoms in play with this head, whose operands no equation rewrites."""
        return [atom for atom in self.atoms if atom.op == op and self.inside_reduced(atom) is atom]

    def inside_reduced(self, atom: Atom) -> Atom:
        operands = tuple(map(self.reduce, atom.operands))
        return atom if operands == atom.operands else atom.with_operands(operands)

    def neighbours(self) -> Iterator[list[Atom]]:
        """The groups of atoms that stand side by side in one norm, or in one bound."""
        self.refresh()
        norms = (self.reduce(atom.operand) for atom in self.atoms if atom.op == "norm")
        for p in (*map(self.reduce, self.wanted), *norms, *(bound.poly for bound in self.bounds)):
            letters = (letter for atom in p.atoms() for letter in (atom.letters if atom.op == "dot" else (atom,)))
            yield list(dict.fromkeys(a.transposed if a.op == "transpose" else a for a in letters))
