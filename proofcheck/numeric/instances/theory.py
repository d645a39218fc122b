"""What a context says about its names, split into parts that share no real value."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall, Name, Property, Statement
from proofcheck.claims.steps import Context
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.assignments import for_whole_array
from proofcheck.numeric.instances.integers import indices_in, is_about_integers
from proofcheck.numeric.instances.patterns import Rules
from proofcheck.operators.sorts import JOINED, UNIT, Sort

# A table is an arbitrary map, of which only finitely many values matter.
MapKind: TypeAlias = Literal["table", "ridge", "potential", "filter", "divided differences"]


def is_real(name: Name) -> bool:
    return isinstance(name, n.Head) or (isinstance(name, n.Symbol) and name.role == "real")


def keys_of(terms: Iterable[n.Term]) -> dict[str, None]:
    """The keys of the dimensions that these terms have."""
    sorts = (Sort(term.key, UNIT) if isinstance(term, n.Dimension) else term.sort for term in terms)
    return {part: None for sort in sorts for key in sort for part in key.split(JOINED) if part != UNIT}


@lru_cache(maxsize=1 << 14)
def _keys_in(statement: Statement) -> dict[str, None]:
    return keys_of(patterns.terms_of(statement))


def _dimensions_and_integers(statements: Sequence[Statement]) -> tuple[dict[str, None], tuple[n.Symbol, ...]]:
    """The dimensions and the integers."""
    names = {name: None for statement in statements for name in patterns.names(statement)}
    integers = tuple(name for name in names if isinstance(name, n.Symbol) and name.role == "integer")
    return {key: None for statement in statements for key in _keys_in(statement)}, integers


class Theory:
    """Some hypotheses, with the kind of map that can meet them for each head."""

    def __init__(self, statements: tuple[Statement, ...], context: Context) -> None:
        self.statements, self.context = statements, context
        self.rules = Rules(statements, context)
        self.names = {name: None for statement in statements for name in patterns.names(statement)}
        indices = context.indices_among(self.names)
        self.is_indexed = bool(indices)
        self.keys, self.integers = _dimensions_and_integers(
            [*statements, *(b for i in indices for b in context.ranges.get(i, ()))]
        )
        self.kinds: dict[Name, MapKind] = {}
        self.partners: dict[Name, n.Head] = {}  # a function's gradient, and the filter of divided differences
        self.pointwise: set[Name] = set()
        self.centres: dict[Name, n.Symbol] = {}  # a point at which the hypotheses speak of the map
        self.quantified: set[Name] = set()  # names in quantified hypotheses
        for statement in statements:
            self._classify(statement)
        for statement in statements:
            self._find_quadratics(statement)
        for statement in statements:
            self._find_centres(statement)

    def _classify(self, statement: Statement) -> None:
        if isinstance(statement, Property) and patterns.is_about_space_or_set(statement):
            return
        if isinstance(statement, Property) and not patterns.relations(statement):
            first, *others = (term.head for term in statement.terms[:2] if isinstance(term, n.Apply))
            if statement.name == "pointwise":
                self.kinds[first] = "ridge"
                self.pointwise.add(first)
            else:
                self.kinds |= {first: "filter", others[0]: "divided differences"}
                self.partners[others[0]] = first
        elif not isinstance(statement, n.Relation) and statement.variables:
            if statement in self.rules.by_statement:
                return
            sides = (
                side for claim in patterns.relations(statement) for side in (*claim.guard, *claim.relation.operands)
            )
            used = {name for side in sides for name in self.rules.reached_from(side)}
            self.quantified |= used
            maps = [name for name in self.names if name in used and isinstance(name, n.Head) and name.domain]
            maps = [head for head in maps if not self.rules.by_name.get(head)]
            for head in maps:
                self.kinds.setdefault(head, "ridge")
            for function in (head for head in maps if head.sort.is_scalar and len(head.domain) == 1):
                shape = (function.domain, function.domain[0], function.indices)
                gradient = next((g for g in maps if g != function and (g.domain, g.sort, g.indices) == shape), None)
                is_taken = function in self.partners or function in self.partners.values()
                if not gradient or is_taken or gradient in self.partners or gradient.sort.is_matrix:
                    continue
                if not gradient.sort.is_scalar or function.name in gradient.name:
                    self.kinds[function], self.partners[function] = "potential", gradient

    def _find_quadratics(self, statement: Statement) -> None:
        """A function that is compared with a square, as a Lyapunov function is, gets a gradient that has no name."""
        terms = list(patterns.terms_of(statement)) if isinstance(statement, Forall) else []
        products = (t for t in terms if t.operator in (ops.POWER, ops.INNER, ops.TRANSPOSE))
        if not any(not name.sort.is_scalar for term in products for name in n.names_in(term)):
            return
        claims = (claim for other in self.statements for claim in patterns.relations(other))
        flat = {found.value.head for claim in claims if (found := patterns.as_lipschitz(claim))}
        for head in (term.head for term in terms if isinstance(term, n.Apply) and term.head not in flat):
            if self.kinds.get(head) == "ridge" and head.sort.is_scalar and [s.is_vector for s in head.domain] == [True]:
                gradient = n.Head(head.name, head.domain[0], head.domain, serial=-1)
                self.kinds[head], self.partners[head] = "potential", gradient

    def _find_centres(self, statement: Statement) -> None:
        is_equation = isinstance(statement, n.Relation) and statement.op == "="
        if not is_equation and not isinstance(statement, Forall):
            return
        for term in patterns.terms_of(statement):
            if isinstance(term, n.Apply) and len(term.arguments) == 1 and term.head in self.kinds:
                (point,) = term.arguments
                if isinstance(point, n.Symbol) and is_real(point) and point in patterns.names(statement):
                    is_constant = point not in self.rules.by_name and not patterns.may_vary(point, self.context)
                    if is_constant and term.head not in self.pointwise:
                        self.centres.setdefault(self.partners.get(term.head, term.head), point)


@lru_cache(maxsize=1 << 14)
def _on_integers_alone(statement: Statement) -> n.Relation | None:
    claims = patterns.relations(statement)
    plain = claims[0].relation if len(claims) == 1 and not (claims[0].variables or claims[0].guard) else None
    return plain if plain is not None and is_about_integers(plain) and not indices_in(plain) else None


class Partition:
    """A context as hypotheses on integers alone, and groups of the others that can be met independently."""

    def __init__(self, context: Context) -> None:
        self.context = context
        self.statements = tuple(dict.fromkeys(for_whole_array(each.statement, context) for each in context.hypotheses))
        self.integer_relations: list[n.Relation] = []
        self.group_of: dict[Name, int] = {}
        groups: dict[int, list[int]] = {}
        members: dict[int, list[Name]] = {}
        for position, statement in enumerate(self.statements):
            if (plain := _on_integers_alone(statement)) is not None:
                self.integer_relations.append(plain)
                continue
            names = [name for name in self._names_with_ranges(patterns.names(statement)) if is_real(name)]
            joined = sorted(
                {self.group_of[name] for name in names if name in self.group_of}, key=lambda g: len(groups[g])
            )
            home = joined.pop() if joined else position
            groups.setdefault(home, []).append(position)
            for group in joined:
                groups[home] += groups.pop(group)
                names += members.pop(group)
            members.setdefault(home, []).extend(name for name in names if self.group_of.get(name) != home)
            self.group_of |= dict.fromkeys(names, home)
        self.groups = groups
        self.keys, self.integers = _dimensions_and_integers(
            [*self.statements, *(b for bs in context.ranges.values() for b in bs)]
        )
        self._theories: dict[frozenset[int], Theory] = {}

    def _names_with_ranges(self, given: Iterable[Name]) -> list[Name]:
        names = list(given)
        if not self.context.ranges:
            return names
        bounds = [bound for index in self.context.indices_among(names) for bound in self.context.ranges.get(index, ())]
        return names + [name for bound in bounds for name in n.names_in(bound)]

    def groups_for(self, names: Iterable[Name]) -> frozenset[int]:
        return frozenset(self.group_of[name] for name in self._names_with_ranges(names) if name in self.group_of)

    def theory(self, groups: frozenset[int]) -> Theory:
        if groups not in self._theories:
            self._theories[groups] = self._theory_at([i for group in groups for i in self.groups[group]])
        return self._theories[groups]

    def _theory_at(self, positions: list[int]) -> Theory:
        statements, context = tuple([self.statements[i] for i in sorted(positions)]), self.context
        ranges: tuple[tuple[n.Relation, ...], ...] = ()
        if context.ranges:
            indices = context.indices_among(name for statement in statements for name in patterns.names(statement))
            ranges = tuple(context.ranges.get(index, ()) for index in indices)
        return _theory(_TheoryKey(statements, ranges, None if context.small is None else context, context))

    @cached_property
    def own_theories(self) -> dict[int, Theory]:
        """Of each group by itself."""
        return {group: self._theory_at(positions) for group, positions in self.groups.items()}

    @cached_property
    def rules(self) -> Rules:
        return Rules(self.statements, self.context)


@dataclass(unsafe_hash=True, slots=True)  # a frozen one is slow to make
class _TheoryKey:
    """What a theory depends on. Contexts share theories, so one more hypothesis does not rebuild every instance."""

    statements: tuple[Statement, ...]
    ranges: tuple[tuple[n.Relation, ...], ...]
    asymptotic: Context | None
    context: Context = field(compare=False)


@lru_cache(maxsize=4096)
def _theory(key: _TheoryKey) -> Theory:
    return Theory(key.statements, key.context)


partition = lru_cache(maxsize=16)(Partition)
