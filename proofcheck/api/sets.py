"""The part of the Python API that declares sets, and what is defined from them."""

from __future__ import annotations

from typing import Any

from proofcheck.api.declarations import BOUND_VARIABLE, SORTS, Declarations, Map
from proofcheck.api.functions import FiniteSet, guard_of
from proofcheck.claims import nodes as n
from proofcheck.claims import spelling
from proofcheck.claims.nodes import Head, Operand, SelectedMap, Symbol, Term
from proofcheck.claims.randomness import varies_with_outcome
from proofcheck.claims.statements import Property, PropertyName
from proofcheck.errors import ProofcheckError
from proofcheck.operators.sorts import SCALAR


class Sets(Declarations):
    def set(self, name: str, sort: str = "vector") -> Head:
        """A non-empty set of scalars, vectors or matrices. `C(x)` says that x is in it."""
        return self._set("set", name, sort)

    def convex_set(self, name: str, sort: str = "vector") -> Head:
        """A `set` that is closed and convex."""
        return self._set("convex set", name, sort)

    def finite_set(self, name: str) -> FiniteSet:
        """One or more labels, such as states. Its `size` counts them."""
        labels = FiniteSet(spelling.spelled(name))
        self._add_name(labels.size)
        self._hold(labels.size >= 1, is_bound=True)
        return labels

    def element(self, *names: str, of: FiniteSet) -> Any:
        """Running names for the elements of a finite set. A hypothesis that mentions one holds for all of them."""
        if not isinstance(of, FiniteSet):
            raise ProofcheckError(f"of takes what finite_set returned, not {of!r}: for another set, assume C(x)")
        return self.index(*names, at_least=1, at_most=of.size)

    def projection(self, name: str, onto: Map) -> Head:
        """Declare the Euclidean projection on a convex set."""
        head = onto.head if isinstance(onto, SelectedMap) else onto
        properties = (each.statement for each in self._context.hypotheses if isinstance(each.statement, Property))
        convex = (getattr(each.terms[0], "head", None) for each in properties if each.name == "convex set")
        if not isinstance(head, n.Set) or head not in convex or head.domain[0].is_matrix:
            raise ProofcheckError(f"a projection needs a convex_set of scalars or vectors of this proof, not {head!r}")
        is_inside, u = self._applied(onto)
        _, own = spelling.template(spelling.spelled(name), [index.name for index in self._context.ranges])
        if missing := [each for each in self._context.indices_among(n.names_in(is_inside)) if each.name not in own]:
            raise ProofcheckError(f"the set varies with {missing[0]}, so the projection needs that index in its name")
        projection: Head = self._declare(name, u.sort, (u.sort,))
        self._hold(Property("projection", (projection(*self._running[projection], u), is_inside), (u,)))
        return projection

    def minimiser(self, point: str | Term, body: Operand, variable: Symbol, *where: Any) -> Any:
        """The point is among the values that `variable` takes, as in `infimum`, and none gives a smaller `body`.

        A string declares the point, which is random if the problem is, and returns it.
        """
        return self._optimum("minimiser", point, body, variable, where)

    def maximiser(self, point: str | Term, body: Operand, variable: Symbol, *where: Any) -> Any:
        """As `minimiser`, for the largest `body`."""
        return self._optimum("maximiser", point, body, variable, where)

    def _set(self, kind: PropertyName, name: str, sort: str) -> Head:
        if not isinstance(sort, str) or sort not in SORTS:
            raise ProofcheckError(f'the members of a set are of the sort "scalar", "vector" or "matrix", not {sort!r}')
        head: Head = self._declare(name, SCALAR, (SORTS[sort],), kind=n.Set)
        is_inside, u = self._applied(head)
        self._hold(Property(kind, (is_inside,), (u,)))
        return head

    def _optimum(self, kind: PropertyName, point: str | Term, body: Operand, variable: Symbol, where: Any) -> Any:
        if not isinstance(variable, Symbol) or variable.role != "real":
            raise ProofcheckError(f"a {kind} runs over a declared scalar, vector or matrix, not {variable!r}")
        self._require([variable])
        if not where:
            self._require_unbounded(variable, f"the {kind}")
        hidden = Symbol(variable.name, variable.sort, serial=BOUND_VARIABLE)
        parts = (self._constant(body), *map(self._checked, guard_of(variable, where)))
        is_random = any(varies_with_outcome(part, self._context.random_names - {variable}) for part in parts)
        named = self._marked(self._declare(point, variable.sort), is_random) if isinstance(point, str) else point
        if (member := n.fit(self._member(named), variable.sort)).sort != variable.sort:
            raise ProofcheckError(f"{member} is a {member.sort}, and {variable} a {variable.sort}")
        terms = member, *(n.substitute(part, {variable: hidden}) for part in parts)
        self._hold(Property(kind, terms, (hidden,), defines=isinstance(point, str)))
        return named
