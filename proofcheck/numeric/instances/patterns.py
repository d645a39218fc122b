"""Hypotheses of a form that instances can meet by construction."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims import statements as s
from proofcheck.claims.statements import Definition, Forall, Name, Property, Statement, names_of, relations_of
from proofcheck.claims.steps import Context
from proofcheck.numeric.instances.integers import bounds_on, indices_in, integer_value, is_about_integers, shift_of
from proofcheck.operators.records import written_out_first

names = lru_cache(maxsize=1 << 14)(names_of)
relations = lru_cache(maxsize=1 << 14)(relations_of)


def terms_of(statement: Statement) -> Iterator[n.Term]:
    """Every term in a statement."""
    return (term for top in s.terms_of(statement) for term in n.walk(top))


def needs_space_or_set(term: n.Term) -> bool:
    """Whether this node has a value only once it is written out over outcomes or points."""
    if isinstance(term, n.Apply):
        return isinstance(term.head, n.Set | n.Filtration)
    return isinstance(term, n.Call | n.Bind) and term.operator.value is written_out_first


def is_about_space_or_set(statement: Property) -> bool:
    """Whether it says more of random quantities or of a set than its relations do."""
    return statement.name in (*s.ON_RANDOM_QUANTITIES, "set", "convex set", "projection")


def may_vary(name: Name, context: Context) -> bool:
    """Whether an instance may give this name a value that depends on the small parameter."""
    is_map = isinstance(name, n.Head) and bool(name.domain)
    return context.small is not None and not (name.sort.is_scalar or is_map or name in context.fixed)


@dataclass(frozen=True)
class Lipschitz:
    """‖f(.., u, ..) − f(.., v, ..)‖ ≤ constant ‖u − v‖ for all u and v, which are the argument at `position`."""

    value: n.Apply
    position: int
    constant: n.Term
    kind: ops.NormKind

    def scale_power(self) -> int:
        """Under a norm that is c times a standard one, the power of c that the left side gains on the right."""
        sorts = self.value.sort, self.value.head.domain[self.position]
        gained, lost = (self.kind == "any" and not sort.is_matrix and not sort.is_scalar for sort in sorts)
        return 0 if gained == lost else 1 if gained else -1


@lru_cache(maxsize=1 << 12)
def as_lipschitz(claim: Forall) -> Lipschitz | None:
    relation = claim.relation
    if relation.op not in ("<=", ">=") or claim.guard:
        return None
    small, large = relation.operands if relation.op == "<=" else relation.operands[::-1]
    factors = large.factors
    moving = [factor for factor in factors if any(name in claim.variables for name in n.names_in(factor))]
    if len(moving) != 1 or not (outer := _distance(small)) or not (inner := _distance(moving[0])):
        return None
    first, second = outer[:2]
    if not isinstance(first, n.Apply) or not isinstance(second, n.Apply):
        return None
    if (first.head, first.indices) != (second.head, second.indices):
        return None
    pairs = list(zip(first.arguments, second.arguments, strict=True))
    changed = [i for i, (u, v) in enumerate(pairs) if u != v]
    kinds = {kind for *_, kind in (outer, inner) if kind} or {"2"}
    if len(changed) != 1 or set(pairs[changed[0]]) != set(inner[:2]) or len(kinds) != 1:
        return None
    if any(argument not in claim.variables for pair in pairs for argument in pair):
        return None
    if any(name in claim.variables for index in first.indices for name in n.names_in(index)):
        return None
    source, target = first.head.domain[changed[0]], first.sort
    if source.is_row or target.is_row or source.is_matrix != target.is_matrix:
        return None
    constant = n.Call(ops.MULTIPLY, 1, 1, *(factor for factor in factors if factor is not moving[0]))
    return None if n.has_big_o(constant) else Lipschitz(first, changed[0], constant, kinds.pop())


def _distance(term: n.Term) -> tuple[n.Term, n.Term, ops.NormKind] | None:
    """The a, b and kind of ‖a − b‖. The kind is "" for scalars, where it does not matter."""
    if not term.is_size:
        return None
    parts = term.operand.addends
    if len(parts) != 2 or parts[1].operator is not ops.NEGATE:
        return None
    return parts[0], parts[1].operand, "" if term.operand.sort.is_scalar else term.norm_kind or "2"


@dataclass(frozen=True)
class Rule:
    """An equation that gives its value to a symbol, to members of a family, or to a map at all of its arguments."""

    statement: Statement
    target: n.Term
    value: n.Term
    indices: tuple[n.Symbol, ...]  # those that run

    @property
    def name(self) -> Name:
        return next(iter(n.names_in(self.target)))

    @property
    def slots(self) -> tuple[n.Term, ...]:
        return self.target.indices if isinstance(self.target, n.Apply) else ()

    @property
    def parameters(self) -> tuple[n.Term, ...]:
        return self.target.arguments if isinstance(self.target, n.Apply) else ()


class Rules:
    """The equations that can be read as assignments. Running ones are kept only if their recursion is well-founded."""

    def __init__(self, statements: Sequence[Statement], context: Context) -> None:
        self.by_name: dict[Name, list[Rule]] = {}
        self.by_statement: dict[Statement, Rule] = {}
        self._context = context
        self._mentioned: set[Name] = set()
        for statement in sorted(statements, key=lambda statement: not isinstance(statement, Definition)):
            rule = next(filter(self._fits, self._readings(statement)), None)
            if rule is None:
                continue
            siblings = self.by_name.setdefault(rule.name, [])
            siblings.append(rule)
            if rule.indices and not self._descends():
                siblings.pop()
                continue
            siblings.sort(key=lambda sibling: bool(sibling.indices))
            self.by_statement[statement] = rule
            self._mentioned.update(n.names_in(rule.value))

    def reached_from(self, term: n.Term) -> set[Name]:
        """The names that the term's value rests on."""
        found, pending = set(), list(n.names_in(term))
        while pending:
            if (name := pending.pop()) not in found:
                found.add(name)
                pending += [other for rule in self.by_name.get(name, ()) for other in n.names_in(rule.value)]
        return found

    def _readings(self, statement: Statement) -> Iterator[Rule]:
        if isinstance(statement, Property):
            return
        (claim,) = relations(statement)
        if claim.relation.op != "=" or claim.guard or n.has_big_o(claim.relation):
            return
        indices = self._context.indices_among(names(statement))
        sides = claim.relation.operands
        for target, value in [sides] if isinstance(statement, Definition) else [sides, sides[::-1]]:
            if isinstance(target, n.Apply):
                is_general = len(target.arguments) == len(claim.variables) == len(set(target.arguments))
                if is_general and set(target.arguments) == set(claim.variables):
                    yield Rule(statement, target, value, indices)
            elif isinstance(target, n.Symbol) and target.role == "real" and not claim.variables:
                yield Rule(statement, target, value, indices)

    def _fits(self, rule: Rule) -> bool:
        context, is_definition = self._context, isinstance(rule.statement, Definition)
        shifts = [shift_of(slot) for slot in rule.slots if indices_in(slot)]
        if len(shifts) != len(rule.indices) or {shift and shift[0] for shift in shifts} != set(rule.indices):
            return False
        for index in rule.indices:
            bounds = context.ranges.get(index, ())
            floors = [floor for floor in bounds_on(index, bounds, "<") if not indices_in(floor)]
            if not floors or not all(map(is_about_integers, bounds)):
                return False
        if any(old.target == rule.target or (old.indices and rule.indices) for old in self.by_name.get(rule.name, ())):
            return False
        is_constant = context.small is not None and not is_definition and not may_vary(rule.name, context)
        if is_constant and any(context.varies(name) for name in n.names_in(rule.value)):
            return False
        if not rule.parameters and (rule.indices or (rule.slots and is_definition)):
            return rule.target not in n.walk(rule.value)
        return rule.name not in (
            self.reached_from(rule.value) if rule.name in self._mentioned else n.names_in(rule.value)
        )

    def _descends(self) -> bool:
        """Whether each cycle of references among running rules goes down in the index."""
        running = {
            name: rule for name, rules in self.by_name.items() for rule in rules if rule.indices or rule.parameters
        }
        rise: dict[Name, dict[Name, float]] = {name: {} for name in running}
        for name, rule in running.items():
            for other, step in _references(rule, rule.value, {}):
                if other in running:
                    rise[name][other] = max(rise[name].get(other, -math.inf), step)
        for middle in running:
            for start in (name for name in running if middle in rise[name]):
                for end, step in list(rise[middle].items()):
                    rise[start][end] = max(rise[start].get(end, -math.inf), rise[start][middle] + step)
        return all(rise[name].get(name, -1) < 0 for name in running)


def _references(rule: Rule, term: n.Term, limits: dict[n.Symbol, float]) -> Iterator[tuple[Name, float]]:
    """Each family or map that the term uses, with the most by which its index exceeds that of the rule's target."""

    def rise(index: n.Term) -> float:
        moving, own = shift_of(index), shift_of(rule.slots[0]) if len(rule.slots) == 1 else None
        if not moving or not own or n.names_in(moving[1]) or n.names_in(own[1]):
            return math.inf
        base = limits.get(moving[0], -integer_value(own[1], {}) if moving[0] == own[0] else math.inf)
        return base + integer_value(moving[1], {})

    if isinstance(term, n.Bind) and term.variable.is_whole and term.limits:
        yield from _references(rule, term.body, {**limits, term.variable: rise(term.upper)})
        return
    # A member at a fixed index is one value. Evaluating it shows whether it rests on itself.
    if isinstance(term, n.Apply) and (term.arguments or any(map(indices_in, term.indices))):
        yield term.head, rise(term.indices[0]) if len(term.indices) == 1 else math.inf
    for operand in term.operands:
        yield from _references(rule, operand, limits)
