"""What the text asserts, as the hypotheses of a context."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import product

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import TOTAL, free_indices_in, has_spelled_index, is_spelled_out, varies_with
from proofcheck.claims.optimisers import varying_with
from proofcheck.claims.statements import DEFINITENESS, Definition, Forall, Name, Property, Statement
from proofcheck.claims.steps import Context, Hypothesis
from proofcheck.operators.sorts import SCALAR, UNIT
from proofcheck.read.glyphs.glyph import spell, split
from proofcheck.read.grammar.syntax import Comparison
from proofcheck.read.prose.assertions import Assertion
from proofcheck.read.prose.calculus.terms import Builder
from proofcheck.read.prose.subjects.concavity import concave

_OF_ONE_LENGTH = re.compile(r"\b(such that|so that|for which|for some|exists?|there is|last|final)\b", re.IGNORECASE)
_ESTIMATE = re.compile(r"\\(bar|hat|overline)\b")


class AtOneIndex(Hypothesis):
    """It holds at the step's own value of each index, and perhaps at no other."""


class ContextOfText:
    def __init__(self, declared: Context, builder: Builder) -> None:
        self._declared, self._builder, self._guesses = declared, builder, builder.guesses
        self.origins: dict[Hypothesis, Assertion] = {}
        self.conditions: list[n.Relation] = []
        self._defined: dict[Name, set[Name]] = {}

    def add(self, assertion: Assertion, comparison: Comparison, *, is_condition: bool) -> None:
        left, op, right = comparison
        statement: Statement | None
        if assertion.property_name:
            statement = self._property(assertion, self._builder.sides(right)[0] if assertion.right else None)
        else:
            first, second = self._builder.sides(left, right, fixed=assertion.variables)
            relation = n.Relation(first, op, second)
            if not (assertion.is_derived or assertion.is_pinned or _OF_ONE_LENGTH.search(assertion.words)):
                relation = _for_every_length(relation, self._builder, is_definition=assertion.is_definition)
            if not assertion.is_supposed and _is_identity(relation, is_derived=assertion.is_derived):
                return
            if _has_loose_index(relation) and relation.op == "=" and not any(map(n.is_whole, relation.operands[:1])):
                self.origins.setdefault(AtOneIndex(relation, assertion.place), assertion)
                return
            # A bound on an index itself, as in k ≥ 1, is about the step in hand.
            if _has_loose_index(relation) or (is_condition and _indices(relation)):
                self.conditions += [relation] if is_condition or relation.op != "=" else []
                return
            if (
                has_spelled_index(relation)
                or (assertion.is_pinned and _indices(relation))
                or _is_off_diagonal(relation)
                or _names_one_sum(relation)
            ):
                self.origins.setdefault(AtOneIndex(relation, assertion.place), assertion)
                return
            statement = self._generalised(relation, assertion)
        if statement is None:
            return
        for each in concave(statement) if assertion.is_concave and isinstance(statement, Property) else (statement,):
            self.origins.setdefault(Hypothesis(each, assertion.place), assertion)

    def _generalised(self, relation: n.Relation, assertion: Assertion) -> Statement:
        names = n.names_in(relation)
        variables = tuple(
            s for s in names if isinstance(s, n.Symbol) and s.name in assertion.variables and s.role == "real"
        )
        if relation.op == "=" and isinstance(relation.lhs, n.Apply) and relation.lhs in n.walk(relation.rhs):
            return relation  # f(x) = f(x) + g(x) defines nothing, and is about one x
        if variables := tuple(each for each in variables if not _is_hidden_in(each, relation)):
            return Forall(variables, relation)
        stated, relation = relation, _solved_for_remainder(relation)
        target = relation.lhs
        name = target.head if isinstance(target, n.Apply) and not target.arguments else target
        is_name = (isinstance(name, n.Symbol) and name.role == "real") or type(name) is n.Head
        if (
            relation.op != "="
            or not is_name
            or name in self._defined
            or not free_indices_in(relation.rhs) <= _indices(target)
        ):
            return stated
        used = set(n.names_in(relation.rhs))
        if (name in used and not _is_recurrence(relation)) or name in self._reached(used - {name}):
            return stated
        self._defined[name] = used
        return Definition(target, relation.rhs)

    def _reached(self, names: set[Name]) -> set[Name]:
        found = set(names)
        while more := set().union(*(self._defined.get(name, set()) for name in found)) - found:
            found |= more
        return found

    def _property(self, assertion: Assertion, constant: n.Term | None) -> Property | None:
        """None if the formulas do not use its subject, or use it with other sorts."""
        kind, spelled = assertion.property_name, spell(assertion.left)
        assert kind is not None
        names = [*self._guesses.values(), *self._declared.declared]
        if kind == "independent":
            return _independence(assertion, names)
        if kind in ("symmetric", "orthogonal", "invertible", *DEFINITENESS):
            matrices = (each for each in _terms_spelled(spelled, names) if each.sort.is_square)
            return next((Property(kind, (each,)) for each in matrices), None)
        maps = {h.name: h for h in names if type(h) is n.Head and len(h.domain) == 1 and not h.indices}
        used = maps.get(spelled) or maps.get(rf"\nabla {spelled}")
        if used is None or (constant is None and kind != "convex"):
            return None
        u, constants = n.Symbol("u'", used.domain[0]), [] if constant is None or kind == "convex" else [constant]
        if kind == "lipschitz":
            return Property(kind, (used(u), *constants), (u,), assertion.norm) if used.name == spelled else None
        value, gradient = n.Head(spelled, SCALAR, used.domain), n.Head(rf"\nabla {spelled}", u.sort, used.domain)
        fits = u.sort.columns == UNIT and all(maps.get(head.name, head) == head for head in (value, gradient))
        return Property(kind, (value(u), gradient(u), *constants), (u,)) if fits else None

    def finished(self, counted: frozenset[str]) -> Context:
        """A whole number that the text does not bound is a count, and a letter that counts elsewhere is positive."""
        counts = [name for name in self._guesses.values() if isinstance(name, n.Symbol) and name.role == "integer"]
        may_be_zero = {h.statement for h in self.origins}
        bounds = [Hypothesis(count >= (0 if (count >= 0) in may_be_zero else 1), is_bound=True) for count in counts]
        reals = (name for name in self._guesses.values() if isinstance(name, n.Symbol) and name.role == "real")
        bounds += (
            Hypothesis(each > 0, is_bound=True) for each in reals if each.name in counted and each.sort.is_scalar
        )
        declared = self._declared
        return replace(declared, hypotheses=(*declared.hypotheses, *bounds, *reversed(self.origins)))


def _for_every_length(relation: n.Relation, builder: Builder, *, is_definition: bool) -> n.Relation:
    """S_n = x_1 + ... + x_n defines S for every n, and so does E_{n, ε} := n ε."""
    target, parts = relation.lhs, list(n.walk(relation.rhs))
    if relation.op != "=" or not isinstance(target, n.Apply) or len(target.indices) != 1 or target.arguments:
        return relation
    last = target.indices[0].addends[0]
    totals = (part for part in parts if isinstance(part, n.Bind) and part.operator in (ops.SUM, ops.PRODUCT))
    is_limit = any(last in total.upper.addends for total in totals)
    others = [name for name in n.names_in(relation.rhs) if name != last]
    is_closed = is_definition and all(
        isinstance(name, n.Symbol) and varies_with(target.head, (name,)) for name in others
    )
    if not ((is_limit or is_closed) and isinstance(last, n.Symbol) and last.role == "integer"):
        return relation
    if not is_closed and any(isinstance(name, n.Symbol) and name.role == "real" for name in others):
        return relation  # as a mean may, such a name may depend on n
    means = (name for name in builder.guesses.values() if isinstance(name, n.Symbol) and _ESTIMATE.match(name.name))
    moving = {target.head}.union(*map(builder.dependence.defined_from, (last, *means)))
    if not moving.isdisjoint(n.names_in(relation.rhs)):
        return relation  # as w_i = 1/n does, and w_n = 1 - w_1 - ... - w_{n-1} is about the last member
    index = n.Symbol(f"{last.name}'", SCALAR, "index")
    return n.Relation(n.substitute(target, {last: index}), "=", n.substitute(relation.rhs, {last: index}))


def _is_hidden_in(variable: n.Symbol, relation: n.Relation) -> bool:
    """Whether another name may depend on it. No other value can then take its place."""
    if variable.sort.is_scalar or variable not in n.names_in(relation.rhs):
        return is_spelled_out(variable, relation)
    return varying_with(variable, relation.lhs - relation.rhs) != {variable}


def _terms_spelled(spelled: str, names: list[Name]) -> Iterator[n.Term]:
    """The symbol with this spelling, or the member of a family at the one index that it shows."""
    yield from (each for each in names if isinstance(each, n.Symbol) and each.name == spelled)
    stem, _, letter = spelled.rpartition("_")
    indices = (each for each in names if isinstance(each, n.Symbol) and each.is_whole and each.name == letter)
    families = (each for each in names if type(each) is n.Head and each.name == f"{stem}_{{#1}}" and not each.domain)
    yield from (family(index) for family, index in product(families, indices))


def _independence(assertion: Assertion, names: list[Name]) -> Property | None:
    """Of one family, or of those among the listed names that the formulas use."""
    k, terms = n.Symbol("k", role="index"), []
    listed = split(assertion.left, ",")
    for item in listed:
        spelled = spell(item)
        general = re.sub(r"_[ijkt]$", "_{#1}", spelled)
        terms += [each for each in names if isinstance(each, n.Symbol) and each.name == spelled][:1]
        terms += [each(k) for each in names if type(each) is n.Head and each.name == general and not each.domain][:1]
    if len(listed) == 1:
        return Property("independent family", (terms[0],), (k,)) if terms and terms[0].operands else None
    return Property("independent", tuple(terms)) if len(terms) > 1 else None


def _solved_for_remainder(relation: n.Relation) -> n.Relation:
    """The ε of (1 + a)(1 + b) = 1 + ε, or of 2 (1 + a)^2 = 2 (1 + ε), is defined by that equation."""
    *numbers, bracket = relation.rhs.factors
    *others, last = bracket.addends
    is_named = isinstance(last, n.Symbol) and last.role == "real" and last not in n.names_in(relation.lhs)
    are_numbers = all(isinstance(each, n.Number) and each.value for each in (*numbers, *others))
    if relation.op != "=" or not (is_named and others and are_numbers and relation.lhs.operator):
        return relation
    scaled = relation.lhs / n.multiplied(numbers) if numbers else relation.lhs
    return n.Relation(last, "=", scaled - n.added(others))


def _indices(node: n.Term | n.Relation) -> set[Name]:
    return {name for name in n.names_in(node) if isinstance(name, n.Symbol) and name.role == "index"}


def _is_identity(relation: n.Relation, *, is_derived: bool) -> bool:
    """A claimed identity says nothing new if it is true, and would prove anything if it is a slip.

    One between matrices, such as AB = BA, is a fact about them, unless a chain has derived it.
    """
    names = n.names_in(relation.lhs).keys()
    is_about_matrices = not is_derived and any(name.sort.is_matrix or getattr(name, "domain", ()) for name in names)
    is_name = isinstance(relation.lhs, n.Symbol | n.Apply)
    left, right = (
        {part for part in n.walk(side) if isinstance(part, n.Apply) and not part.arguments}
        for side in relation.operands
    )
    is_alike = names == n.names_in(relation.rhs).keys() and left == right
    return relation.op == "=" and not is_name and is_alike and not is_about_matrices


def _is_off_diagonal(relation: n.Relation) -> bool:
    """⟨u_i, u_j⟩ = 0 and E[X_i X_j] = 0 are meant for i ≠ j."""
    members = {part for part in n.walk(relation.lhs) if isinstance(part, n.Apply) and _indices(part)}
    has_pair = any(a.head == b.head and _indices(a) != _indices(b) for a, b in product(members, repeat=2))
    return relation.op == "=" and relation.rhs == n.Number("0") and has_pair


def _names_one_sum(relation: n.Relation) -> bool:
    """r = Σ_j a_ij is meant for one i."""
    is_name = relation.op == "=" and isinstance(relation.lhs, n.Symbol)
    return is_name and bool(free_indices_in(relation.rhs)) and any(p.operator is TOTAL for p in n.walk(relation.rhs))


def _has_loose_index(relation: n.Relation) -> bool:
    """Whether an index stands in it, and selects no member."""
    members = (part for part in n.walk(relation) if isinstance(part, n.Apply))
    return bool(free_indices_in(relation) - {name for part in members for name in _indices(part)})


def _is_recurrence(relation: n.Relation) -> bool:
    target = relation.lhs
    if not isinstance(target, n.Apply) or len(target.indices) != 1 or not _indices(target):
        return False
    offsets = [
        _offset(part.indices[0])
        for part in n.walk(relation.rhs)
        if isinstance(part, n.Apply) and part.head == target.head
    ]
    own = _offset(target.indices[0])
    return own is not None and all(offset is not None and offset < own for offset in offsets)


def _offset(index: n.Term) -> int | None:
    """The c of k + c."""
    found = re.fullmatch(r"\\?[a-z]+(?: ([+-]) (\d+))?", n.latex(index))
    return None if found is None else int((found[1] or "") + (found[2] or "0"))
