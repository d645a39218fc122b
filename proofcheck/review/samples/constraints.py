"""Hypotheses as ways to build values: a name that is defined is computed, and one that is bounded is drawn in range."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, EXPECTATIONS, INTEGRAL, TOTAL, free_indices_in, has_average
from proofcheck.claims.statements import (
    DEFINITENESS,
    ON_RANDOM_QUANTITIES,
    Definition,
    Forall,
    Property,
    PropertyName,
    Statement,
    terms_of,
)
from proofcheck.operators import linear
from proofcheck.operators.sorts import UNIT
from proofcheck.review.contexts import idempotent_in
from proofcheck.review.samples.conditioning import Conditioning
from proofcheck.review.samples.equations import offset_of, solutions_of

Kind: TypeAlias = Literal[
    "value", "mean", "variance", "square", "at most", "at least", "size", "below", "above", "image"
]
_CURVATURES = ("convex", "strongly convex", "smooth")
_BUILT = ("symmetric", "orthogonal", "invertible", "lipschitz", "differentiable", *_CURVATURES, *DEFINITENESS)
_PRESUPPOSED: dict[object, PropertyName] = {
    **dict.fromkeys((linear.WEIGHTED_NORM, linear.MATRIX_ROOT, linear.INVERSE_ROOT), "positive definite"),
    **dict.fromkeys((linear.LEAST_EIGENVALUE, linear.LARGEST_EIGENVALUE), "symmetric"),
}
_KINDS: dict[str, tuple[Kind, Kind]] = {  # of the left side, and of the right
    "=": ("value", "value"),
    **dict.fromkeys(("<", "<="), ("at most", "at least")),
    **dict.fromkeys((">", ">="), ("at least", "at most")),
}


@dataclass(frozen=True, eq=False)
class Rule:
    """What `bound` is to every term that `pattern` matches."""

    pattern: n.Term
    kind: Kind
    bound: n.Term
    variables: frozenset[n.Symbol]
    norm: ops.NormKind = ""  # of a size
    vector: n.Term | None = None  # whose image under the pattern is the bound


class Constraints:
    def __init__(self, statements: Sequence[Statement], conditions: Sequence[n.Relation]) -> None:
        self.rules: dict[object, list[Rule]] = defaultdict(list)  # by `key_of` their patterns
        self.stationary: dict[object, n.Term] = {}  # for a convex or smooth function, a point where its gradient is 0
        self.properties: dict[object, list[Property]] = defaultdict(list)
        self.on_integers: list[n.Relation] = []
        self.filters: list[n.Relation] = []  # samples that break one of these are dropped
        self.unmet: set[str] = set()  # the signs of the hypotheses that the rules and filters do not wholly say
        self.known: list[n.Term] = []  # random quantities that are known when an expectation is taken
        self.conditioning = Conditioning()
        self.roots: dict[n.Symbol, n.Term] = {}  # each name is chosen so that its term is 0
        self.projections: set[object] = set()
        self.two_valued: dict[object, int] = {}  # each name is 1 or else this
        self.skew: set[object] = set()
        self.totals: dict[n.Head, n.Term] = {}  # each family is scaled so that this sum of it is 1
        self.independent: set[object] = set()  # names and families
        self.recurrences: set[Rule] = set()  # they lead back to earlier members of their own family
        self._implicit: list[n.Relation] = []  # equations that give no name its value
        self._needs: dict[object, set[object]] = defaultdict(set)
        # Properties first, then definitions, and among each kind the latest.
        ranked = sorted(statements, key=lambda each: (isinstance(each, Property), isinstance(each, Definition)))
        for statement in reversed(ranked):
            self._add(statement)
        for condition in conditions:
            self._relation(condition, frozenset())
        for equation in self._implicit:
            if not self._solve(equation):
                self._relation(equation, frozenset(), may_solve=False)

    @property
    def has_independence(self) -> bool:
        return bool(self.independent)

    def presuppose(self, properties: Iterable[Property]) -> None:
        """Of the matrices that no rule gives a value."""
        for each in properties:
            key = key_of(each.terms[0])
            if all(rule.kind != "value" for rule in self.rules.get(key, ())):
                self.properties[key].append(each)

    def _add(self, statement: Statement) -> None:
        if isinstance(statement, Forall) and (lipschitz := _as_lipschitz(statement)):
            statement = lipschitz
        if isinstance(statement, Property) and statement.name in ON_RANDOM_QUANTITIES:
            self.known += statement.terms[:1] if statement.name == "measurable" else ()
            self.independent.update(map(key_of, statement.terms if statement.name.startswith("independent") else ()))
            self.unmet |= {"="} if self.has_independence else set()
            return
        if isinstance(statement, Property):
            subjects = statement.terms[
                : 1 if statement.name == "lipschitz" else 3 if statement.name == "differentiable" else 2
            ]
            for subject in subjects:
                self.properties[subject.head if isinstance(subject, n.Apply) else subject].append(statement)
            self.unmet |= set() if statement.name in _BUILT else {"="}
            return
        indices = {index for term in terms_of(statement) for index in free_indices_in(term)}
        if isinstance(statement, Definition):
            self._relation(n.Relation(statement.target, "=", statement.value), frozenset(indices))
        elif isinstance(statement, Forall):
            self._relation(statement.relation, frozenset({*indices, *statement.variables}))
        else:
            self._relation(statement, frozenset(indices))

    def _relation(self, relation: n.Relation, variables: frozenset[n.Symbol], *, may_solve: bool = True) -> None:
        if (matrix := idempotent_in(relation)) is not None:
            self.projections.add(key_of(matrix))
            self.unmet |= {"="}  # the samples have only some of the projections
            return
        if (name := _two_valued_in(relation)) is not None:
            self.two_valued[key_of(name)] = 0 if relation.rhs == name else -1
            self.unmet |= {"="}  # a given mean would move it
            return
        if (matrix := _skew_in(relation)) is not None:
            self.skew.add(key_of(matrix))
            return
        if relation.op == "=" and relation.lhs.operator is ops.EXPECTATION and relation.lhs.operands == (relation.rhs,):
            self.known += (part for part in n.walk(relation.rhs) if not getattr(part, "arguments", ()))
            return
        if (weight := _weight_in(relation)) is not None and weight.head not in self.totals:
            self.totals[weight.head] = relation.lhs
            return
        if relation.op == "!=" or relation.lhs.is_event:
            self.unmet |= {"="} if relation.lhs.is_event else set()
            return
        point = relation.lhs.arguments if isinstance(relation.lhs, n.Apply) else ()
        is_zero = relation.op == "=" and not n.names_in(relation.rhs) and len(point) == 1 and not variables
        if is_zero and relation.rhs == n.fit(n.as_term(0), relation.rhs.sort) and self._is_gradient(relation.lhs):
            self.stationary.setdefault(key_of(self.properties[key_of(relation.lhs)][0].terms[0]), point[0])
            return
        if all(map(n.is_whole, n.names_in(relation))):
            self.on_integers.append(relation)
            return
        rule = next(filter(self._fits, _rules_of(relation, variables)), None)
        side, other = relation.operands if n.names_in(relation.lhs) else relation.operands[::-1]
        if rule is None and relation.op == "=" and may_solve and not variables and not has_average(relation):
            self._implicit.append(relation)
            return
        if rule is None and relation.op == "=" and not has_average(relation):
            solved = (Rule(value, "value", solution, variables) for value, solution in solutions_of(relation))
            rule = next(filter(self._fits, solved), None)
        if rule is None and relation.op == "=" and side not in n.walk(other):
            # Where such a side is written out, it takes the other one's value.
            rule = Rule(side, "value", other, variables)
        if rule:
            key = key_of(rule.pattern)
            self.rules[key].append(rule)
            self.recurrences |= {rule} if self._leads_back(rule) else set()
            self._needs[key] |= {key_of(part) for part in n.walk(rule.bound) if is_atom(part)} - {key}
            is_name = isinstance(rule.pattern, n.Symbol | n.Apply) and key not in self.properties
            # A bound that cannot be met, such as a negative one on a size, rules its sample out.
            self.filters += [relation] if rule.kind != "value" and not variables else []
            is_name &= rule.kind not in ("variance", "square")  # scaling may break its other bounds
            is_met = is_name and (len(self.rules[key]) == 1 or rule.kind != "value")
        else:
            self.filters += [relation] if all(variable.is_whole for variable in variables) else []
            is_met = not variables
        self.unmet |= set() if is_met else {relation.op}

    def _solve(self, equation: n.Relation) -> bool:
        """Whether it has a free scalar or vector to solve for. A vector is tried first, and then the last name."""
        names = [name for name in n.names_in(equation) if isinstance(name, n.Symbol) and name.role == "real"]
        is_vector = equation.lhs.sort.is_vector
        names = [name for name in reversed(names) if name.sort.is_vector or (name.sort.is_scalar and not is_vector)]
        atoms = {key_of(part) for part in n.walk(equation) if is_atom(part)}
        for name in sorted(names, key=lambda name: not name.sort.is_vector):
            is_free = name not in self.roots and all(rule.kind != "value" for rule in self.rules.get(name, ()))
            if is_free and equation.lhs.sort.columns == UNIT and name not in self._reached(atoms - {name}):
                self.roots[name] = equation.lhs - equation.rhs
                self._needs[name] |= atoms - {name}
                self.filters.append(equation)
                return True
        return False

    def _reached(self, keys: set[object]) -> set[object]:
        """All from which their values are made."""
        reached: set[object] = set()
        while more := set().union(*(self._needs.get(key, ()) for key in keys | reached)) - reached:
            reached |= more
        return reached

    def _is_gradient(self, value: n.Term) -> bool:
        curved = (each for each in self.properties.get(key_of(value), ()) if each.name in _CURVATURES)
        return any(key_of(each.terms[1]) == key_of(value) for each in curved)

    def _fits(self, rule: Rule) -> bool:
        """Whether it makes no circle, and its subject has no value yet."""
        key, pattern = key_of(rule.pattern), rule.pattern
        if not rule.variables & n.names_in(rule.bound).keys() <= n.names_in(pattern).keys():
            return False
        valued = (other for other in self.rules.get(key, ()) if other.kind == "value")
        if any(other.pattern == pattern or (other.variables and key is not pattern.operator) for other in valued):
            return not rule.variables and rule.kind == "value" and all(map(_is_number, pattern.operands or [pattern]))
        keeps_properties = rule.kind in ("size", "below", "above", "image") and not pattern.operands
        if pattern in n.walk(rule.bound) or (key in self.properties and not keeps_properties):
            return False
        return key is pattern.operator or not self._leads_back(rule) or self._looks_back(rule, key, 0, {key})

    def _leads_back(self, rule: Rule) -> bool:
        """Through other names, as x_{k+1} = y_k does if y_k is made from x_k."""
        key = key_of(rule.pattern)
        return key in self._reached({key_of(part) for part in n.walk(rule.bound) if is_atom(part)} - {key})

    def _looks_back(self, rule: Rule, family: object, lead: int, seen: set[object]) -> bool:
        """Whether each member of the family that the rule leads to is an earlier one. Its subject is `lead` ahead."""
        own = offset_of(rule.pattern)
        if own is None or not rule.variables:
            return False
        for part in filter(is_atom, n.walk(rule.bound)):
            key, offset = key_of(part), offset_of(part)
            if key != family and (key in seen or family not in self._reached({key})):
                continue
            if offset is None or (key == family and lead + offset >= own):
                return False
            further = () if key == family else self.rules.get(key, ())
            if not all(self._looks_back(each, family, lead + offset - own, seen | {key}) for each in further):
                return False
        return True


def presupposed(nodes: Iterable[n.Term | n.Relation]) -> tuple[Property, ...]:
    """A weight, a matrix under a root or one with real eigenvalues has no value on a plain random sample."""
    found: dict[Property, None] = {}
    for term in (term for node in nodes for term in n.walk(node) if term.operator in _PRESUPPOSED):
        products = ([part for part in each.factors if not part.sort.is_scalar] for each in term.operands[-1].addends)
        inside = (factors[0] for factors in products if len(factors) == 1)
        for part in (each.operand if each.operator in (ops.POWER, ops.NEGATE) else each for each in inside):
            if isinstance(part, n.Symbol | n.Apply) and part.sort.is_square:
                found[Property(_PRESUPPOSED[term.operator], (part,))] = None
    return tuple(found)


def _two_valued_in(relation: n.Relation) -> n.Term | None:
    """The y of y² = y or of y² = 1."""
    square, value = relation.operands
    if relation.op != "=" or square.operator is not ops.POWER or square.exponent != n.Number("2"):
        return None
    is_name = isinstance(square.operand, n.Symbol | n.Apply) and square.sort.is_scalar and not square.operand.is_whole
    return square.operand if is_name and value in (square.operand, n.Number("1")) else None


def _skew_in(relation: n.Relation) -> n.Term | None:
    """The S of Sᵀ = −S, or of S = −Sᵀ."""
    left, right = relation.operands
    if relation.op != "=" or right.operator is not ops.NEGATE or not left.sort.is_square:
        return None
    pairs = ((left, right.operand), (right.operand, left))
    return next((a for a, b in pairs if isinstance(a, n.Symbol) and b == n.Call(ops.TRANSPOSE, a)), None)


def _weight_in(relation: n.Relation) -> n.Apply | None:
    """The p_i of Σ p_i = 1."""
    total = relation.lhs
    if relation.op != "=" or relation.rhs != n.Number("1") or total.operator not in (ops.SUM, TOTAL, INTEGRAL):
        return None
    is_plain = not (isinstance(total, n.Bind) and total.upper.is_infinity)
    return total.operand if is_plain and isinstance(total.operand, n.Apply) else None


def _is_number(term: n.Term) -> bool:
    return isinstance(term, n.Number)


def key_of(term: n.Term) -> object:
    return term.head if isinstance(term, n.Apply) else term.operator or term


def is_atom(term: n.Term) -> bool:
    """Whether its value is not made from the values of its operands alone."""
    return (isinstance(term, n.Symbol | n.Apply) and not term.is_whole) or term.operator in AVERAGES


def _rules_of(relation: n.Relation, variables: frozenset[n.Symbol]) -> Iterator[Rule]:
    """One for each thing that the relation can be solved for: a whole side first, and then a term of one."""
    if relation.is_loewner:
        low, high = relation.sides if "prec" in relation.sign else relation.sides[::-1]
        rules = Rule(high, "above", low, variables), Rule(low, "below", high, variables)
        yield from (rule for rule in rules if isinstance(rule.pattern, n.Symbol | n.Apply))
        return
    sides = list(zip(relation.operands, reversed(relation.operands), _KINDS[relation.op], strict=True))
    for side, other, kind in sides:
        if side.operator in EXPECTATIONS and kind == "value" and isinstance(side.operand, n.Symbol | n.Apply):
            yield Rule(side.operand, "mean", other, variables)
        if kind == "value" and (moment := _second_moment(side)):
            yield Rule(*moment, other, variables)
        if isinstance(side, n.Symbol | n.Apply) and is_atom(side):
            yield Rule(side, kind, other, variables)
        is_square = side.operator is ops.POWER and side.exponent == n.Number("2")
        size = side.operand if is_square else side
        if kind == "at most" and size.is_size and isinstance(size.operand, n.Symbol | n.Apply):
            bound = n.Call(ops.SQRT, other) if is_square else other
            yield Rule(size.operand, "size", bound, variables, size.norm_kind or "")
    for side, other, kind in sides:
        # Solved for the vector, A v = λ v and A v = 0 would make it 0.
        matrix, vector = side.factors[0], side.factors[-1]
        is_image = len(side.factors) == 2 and isinstance(matrix, n.Symbol) and matrix.sort.is_square
        if (
            kind == "value"
            and is_image
            and vector.sort.is_vector
            and (vector in other.factors or not n.names_in(other))
        ):
            yield Rule(matrix, "image", other, variables, vector=vector)
        if side.operator in AVERAGES and kind == "value":
            yield Rule(side, kind, other, variables)
    for side, other, kind in sides if relation.op == "=" else ():
        for i, term in reversed(list(enumerate(side.addends if side.operator is ops.ADD else ()))):
            if isinstance(term, n.Symbol | n.Apply) and is_atom(term):
                yield Rule(term, kind, other - n.added([*side.addends[:i], *side.addends[i + 1 :]]), variables)


def _second_moment(side: n.Term) -> tuple[n.Term, Kind] | None:
    """The X of Var(X) or E[X²], for a number."""
    if side.operator not in (ops.VARIANCE, ops.EXPECTATION) or len(side.operands) != 1:
        return None
    body = side.operand
    is_square = body.operator is ops.POWER and body.exponent == n.Number("2")
    if is_square != (side.operator is ops.EXPECTATION):
        return None
    name = body.operand if is_square else body
    is_plain = isinstance(name, n.Symbol | n.Apply) and name.sort.is_scalar and not getattr(name, "arguments", ())
    return (name, "square" if is_square else "variance") if is_plain else None


def _as_lipschitz(statement: Forall) -> Property | None:
    """‖T(u) − T(v)‖ ≤ c ‖u − v‖."""
    left, right = statement.relation.operands
    if statement.relation.op != "<=" or not left.is_size or not right.factors[-1].is_size:
        return None
    values = [part for part in n.walk(left) if isinstance(part, n.Apply) and {*part.arguments} < {*statement.variables}]
    constant = n.multiplied([n.as_term(1), *right.factors[:-1]])
    if len(values) != 2 or values[0].head != values[1].head or n.names_in(constant).keys() & {*statement.variables}:
        return None
    return Property("lipschitz", (values[0], constant))


Binding: TypeAlias = list[tuple[n.Term, n.Term]]


@lru_cache(maxsize=8192)
def matched(rule: Rule, term: n.Term) -> Binding | None:
    """Each index expression or variable of the pattern, with the part of the term in its place."""
    found: Binding = []
    return found if _match(rule.pattern, term, rule.variables, {}, found) else None


def _match(
    pattern: n.Term, term: n.Term, variables: frozenset[n.Symbol], bound: Mapping[n.Symbol, n.Term], found: Binding
) -> bool:
    if pattern.is_whole and term.is_whole and not bound.keys().isdisjoint(n.names_in(pattern)):
        return n.substitute(pattern, bound) == term
    if pattern.sort == term.sort and (pattern in variables or (pattern.is_whole and term.is_whole)):
        found.append((pattern, term))
        return term.is_whole or not pattern.is_whole
    if key_of(pattern) != key_of(term) or len(pattern.operands) != len(term.operands):
        return False
    if isinstance(pattern, n.Bind) and isinstance(term, n.Bind):
        bound = {**bound, pattern.variable: term.variable}
    return all(_match(a, b, variables, bound, found) for a, b in zip(pattern.operands, term.operands, strict=True))
