"""A loss ℓ(w, z) as a separate map of w for each value that z takes.

The sampler's maps of two arguments are sums of maps of one, and few losses are. A hypothesis for all z is then one
hypothesis for each of those values, and one for all other z.
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from itertools import combinations, product

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Forall, Name, Statement, terms_of, with_terms
from proofcheck.numeric.probability.dependence import indices_of, name_of
from proofcheck.numeric.probability.layouts import DoesNotFit

_MAX_POINTS = 8


def _variables(statement: Statement) -> tuple[n.Symbol, ...]:
    return () if isinstance(statement, n.Relation) else statement.variables


def _applications(statement: Statement) -> Iterator[n.Apply]:
    terms = (term for top in terms_of(statement) for term in n.walk(top))
    return (term for term in terms if isinstance(term, n.Apply) and len(term.arguments) > 1)


def has_quantified_loss(statements: Sequence[Statement]) -> bool:
    return any(isinstance(each, Forall) and any(True for _ in _applications(each)) for each in statements)


class Sections:
    """`drawn` are the names of the values of random quantities and of distributions."""

    def __init__(self, statements: Sequence[Statement], drawn: Collection[Name]) -> None:
        terms = (term for each in statements for top in terms_of(each) for term in n.walk(top))
        self._bound = {term.variable for term in terms if isinstance(term, n.Bind)}
        self._bound |= {variable for each in statements for variable in _variables(each)}
        uses = [(each, term) for each in statements for term in _applications(each)]
        self._slots: dict[n.Head, int] = {}
        for head in dict.fromkeys(term.head for each, term in uses if isinstance(each, Forall)):
            own = [(each, term) for each, term in uses if term.head == head]
            for slot in range(len(head.domain)):
                is_drawn = any(name_of(term.arguments[slot]) in drawn for _, term in own)
                if is_drawn and all(self._can_split(each, term, slot) for each, term in own):
                    self._slots[head] = slot
        arguments = (term.arguments[self._slots[term.head]] for _, term in uses if term.head in self._slots)
        self._points = list(dict.fromkeys(filter(self._is_point, arguments)))
        if not 0 < len(self._points) <= _MAX_POINTS:
            raise DoesNotFit("no map in it is applied to a few random values")
        self.origins: dict[n.Head, tuple[n.Head, int, n.Term]] = {}  # the map, the slot and the point
        # If no hypothesis sees z but through the maps, they can do at all other z what they do at the first point.
        self.repeats_first = not any(self._shows_variable(each) for each in statements)

    def _is_point(self, term: n.Term) -> bool:
        if isinstance(term, n.Apply):
            return not term.arguments and not any(map(n.names_in, indices_of(term)))
        return isinstance(term, n.Symbol) and term.role == "real" and term not in self._bound

    def _can_split(self, statement: Statement, term: n.Apply, slot: int) -> bool:
        if isinstance(statement, Definition) and statement.name == term.head:
            return False
        if isinstance(statement, Forall) and term.arguments[slot] in statement.variables:
            binders = (part for top in terms_of(statement) for part in n.walk(top) if isinstance(part, n.Bind))
            return all(binder.variable != term.arguments[slot] for binder in binders)
        return self._is_point(term.arguments[slot])

    def _split_variables(self, statement: Statement) -> list[n.Symbol]:
        used = {term.arguments[self._slots[term.head]] for term in _applications(statement) if term.head in self._slots}
        return [variable for variable in _variables(statement) if variable in used]

    def _shows_variable(self, statement: Statement) -> bool:
        variables = self._split_variables(statement)
        in_slots = [
            term.arguments[self._slots[term.head]] for term in _applications(statement) if term.head in self._slots
        ]
        anywhere = [term for top in terms_of(statement) for term in n.walk(top)]
        return any(anywhere.count(variable) > in_slots.count(variable) for variable in variables)

    def distinct(self) -> list[Statement]:
        pairs = combinations(self._points, 2)
        return [n.Relation(first, "!=", second) for first, second in pairs if first.sort == second.sort]

    def written(self, statement: Statement) -> Iterator[Statement]:
        variables = self._split_variables(statement)
        choices = [[point for point in self._points if point.sort == variable.sort] for variable in variables]
        if not self.repeats_first:
            choices = [[*points, variable] for points, variable in zip(choices, variables, strict=True)]
        for chosen in product(*choices):
            values = {variable: value for variable, value in zip(variables, chosen, strict=True) if value != variable}
            changed = with_terms(statement, partial(self._term, values=values))
            if isinstance(changed, Forall):
                left = tuple(variable for variable in changed.variables if variable not in values)
                changed = Forall(left, changed.relation, changed.guard) if left or changed.guard else changed.relation
            yield changed

    def _term(self, term: n.Term, values: Mapping[n.Symbol, n.Term]) -> n.Term:
        if isinstance(term, n.Leaf):
            return values.get(term, term) if isinstance(term, n.Symbol) else term
        term = n.with_operands(term, [self._term(operand, values) for operand in term.operands])
        if not isinstance(term, n.Apply) or term.head not in self._slots:
            return term
        head, slot = term.head, self._slots[term.head]
        if (point := term.arguments[slot]) not in self._points:
            return term
        domain = head.domain[:slot] + head.domain[slot + 1 :]
        section = n.Head(f"{head.name}[z_{self._points.index(point) + 1}]", head.sort, domain, -2 - abs(head.serial))
        self.origins[section] = head, slot, point
        return section(*term.indices, *term.arguments[:slot], *term.arguments[slot + 1 :])
