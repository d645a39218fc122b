"""The terms of a relation, with its calculus as the kernel knows it."""

from __future__ import annotations

from proofcheck.claims import nodes as n
from proofcheck.read.grammar.syntax import Guesses, Tree, build
from proofcheck.read.prose.calculus.binders import settled
from proofcheck.read.prose.calculus.dependence import Dependence
from proofcheck.read.prose.calculus.derivatives import by_argument, derivative, unknown
from proofcheck.read.prose.calculus.operators import AT, BY_ARGUMENT, DERIVATIVES, EITHER

_PROVISIONAL = (*DERIVATIVES, BY_ARGUMENT, AT, EITHER)


class Builder:
    """For formulas that are read together."""

    def __init__(self, guesses: Guesses, dependence: Dependence) -> None:
        self.guesses, self.dependence, self._names = guesses, dependence, set(guesses.values())

    def sides(self, *trees: Tree, fixed: frozenset[str] = frozenset(), is_step: bool = False) -> list[n.Term]:
        """`fixed` are the variables that a statement holds for, none of which depends on another."""
        terms = [build(tree, self.guesses) for tree in trees]
        if not any(part.value in _PROVISIONAL for tree in trees for part in tree.walk()):
            return terms
        terms = settled(terms, self.dependence, self._names, is_step=is_step)
        return [self._lowered(term, fixed) for term in terms]

    def _lowered(self, term: n.Term, fixed: frozenset[str]) -> n.Term:
        parts = tuple(self._lowered(part, fixed) for part in term.operands)
        term = term if parts == term.operands else n.with_operands(term, parts)
        if term.operator in DERIVATIVES:
            return derivative(term, self.dependence, self._names, fixed)
        if term.operator is BY_ARGUMENT:
            return by_argument(term.operand, int(str(parts[2])), self._names)
        return self._evaluated(term) if term.operator is AT else term

    def _evaluated(self, term: n.Term) -> n.Term:
        body, variable, point = term.operands
        if not isinstance(variable, n.Symbol) or variable.is_whole or variable not in n.names_in(body):
            return unknown(term)
        is_hidden = not self.dependence.on(variable, frozenset(), is_total=True).isdisjoint(n.names_in(body))
        return unknown(term) if is_hidden else n.substitute(body, {variable: point})
