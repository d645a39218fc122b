"""The hypotheses of a theory in one setting, compiled to a procedure that turns raw samples into instances.

Equations are solved for an unknown where they can be. The other unknowns are ranked, and each hypothesis is met by
moving the highest unknown in it, so that no unknown of lower rank has to move again.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial, reduce

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import DEFINITENESS, Definition, Forall, Property, Statement
from proofcheck.numeric.floating import cones, probes, solving
from proofcheck.numeric.floating.arithmetic import FLOATS
from proofcheck.numeric.floating.compile_graph import Bindings, GraphBuilder, Scope
from proofcheck.numeric.floating.graph import Array, Node, Unknown, ordered, unknowns_in
from proofcheck.numeric.floating.repair import Line, Repair, projected
from proofcheck.numeric.floating.values import BatchValues, Constraint, in_every_lane
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.bound_code import FLOAT64, coarsest
from proofcheck.numeric.instances.integers import TooLarge, bounds_on, indices_in, is_about_integers
from proofcheck.numeric.instances.settings import Setting
from proofcheck.numeric.instances.theory import Theory

# With a small parameter, each instance takes one lane for each of these values.
EPSILONS = 4.0 ** -np.arange(3, 9)
# Kinds of unknown, from the lowest rank to the highest. No one order suits all hypotheses.
ORDERINGS = (
    "scalar slopes knots matrix weights taps centre offset constant vector entry",
    "quantified slopes knots matrix weights taps centre offset constant vector entry scalar",
    "scalar slopes knots centre vector matrix weights taps offset constant entry",
    "scalar slopes knots matrix weights taps centre offset constant vector entry reversed",
)
_MAX_INDEX_VALUES = 3000


def index_values(
    builder: GraphBuilder, statement: Statement, indices: Sequence[n.Symbol], horizon: int
) -> list[dict[n.Term, int]]:
    """The values of the indices in their ranges, up to the horizon or the end of a short range."""
    scopes: list[dict[n.Term, int]] = [{}]
    guard = [n.holding(event) for event in statement.guard] if isinstance(statement, Forall) else []
    for index in indices:
        bounds = list(filter(is_about_integers, builder.theory.context.ranges.get(index, ())))
        bounds += (bound for bound in guard if is_about_integers(bound) and indices_in(bound) == [index])
        longer = []
        for scope in scopes:
            low = max((builder.integer_value(bound, scope) for bound in bounds_on(index, bounds, "<")), default=0)
            high = min(
                (builder.integer_value(bound, scope) for bound in bounds_on(index, bounds, ">")), default=horizon
            )
            for value in range(low, min(high if high < low + 200 else horizon, low + _MAX_INDEX_VALUES) + 1):
                wider = {**scope, index: value}
                if all(builder.is_true(bound, wider) for bound in bounds):
                    longer.append(wider)
            if len(longer) > _MAX_INDEX_VALUES:
                raise TooLarge("its hypotheses hold for too many values of their indices")
        scopes = longer
    return scopes


@dataclass
class Instances:
    """A batch. `violation` is 0 in the lanes that meet every hypothesis."""

    env: BatchValues
    violation: Array


class Model:
    def __init__(
        self,
        theory: Theory,
        setting: Setting,
        horizon: int,
        conditions: tuple[n.Relation, ...],
        ordering: int,
        bindings: Bindings,
    ) -> None:
        self.theory, self.horizon, self.ordering = theory, horizon, ordering
        self.builder = GraphBuilder(theory, setting, bindings)
        self.epsilons = 1 if theory.context.small is None else len(EPSILONS)  # lanes for each instance
        self.constraints: list[Constraint] = []
        self.quantified: list[tuple[Forall, Scope]] = []  # those that are not met by construction
        self.ruled: set[Unknown] = set()  # those whose values a rule gives
        self._spectral_bounds: list[Constraint] = []
        self._equations: list[tuple[Statement, Constraint]] = []
        self._in_solutions: set[Node] = set()
        context = theory.context
        indexed = [(context.indices_among(patterns.names(statement)), statement) for statement in theory.statements]
        for indices, statement in sorted(indexed, key=lambda pair: bool(pair[0])):
            if not is_about_bound_names(statement, bindings):
                for scope in index_values(self.builder, statement, indices, horizon):
                    self._impose(statement, scope)
        for condition in conditions:
            self._impose(condition, {})
        self._solve_equations()
        self.unknowns = self._rank(ORDERINGS[ordering].split())
        self.repairs = {unknown: Repair(unknown, bindings.values()) for unknown in self.unknowns}
        self._assign_repairs()

    def _impose(self, statement: Statement, scope: Scope) -> None:
        builder = self.builder
        if isinstance(statement, Property):
            if patterns.is_about_space_or_set(statement):
                raise TooLarge(f"`{statement.name}` can be met only on a given probability space or set")
            if statement.name.endswith("filter") or statement.name == "pointwise":
                return self._impose_filter_bound(statement, scope)
            if not statement.variables and statement.name not in DEFINITENESS:
                matrix = builder.node(statement.terms[0], scope)
                if statement.name == "invertible":
                    inverse = builder.make("inverse", matrix)
                    return self.constraints.append(Constraint(inverse, "=", inverse))
                if self._give_form(matrix, statement.name):
                    return None
        for claim in patterns.relations(statement):
            if not claim.variables:
                for name in cones.needing_symmetry(claim.relation) if not claim.guard else ():
                    self._give_form(builder.node(name, scope), "symmetric")
                if claim.relation.is_loewner and not claim.guard:
                    self._impose_symmetry(statement, claim.relation, scope)
                self._impose_relation(statement, builder.guarded(claim, scope))
            elif statement not in self.theory.rules.by_statement and not self._impose_lipschitz(claim, scope):
                self.quantified.append((claim, scope))
                self.constraints.append(probes.probed(builder, claim, scope, probes.MANY))
                self._spectral_bounds.append(probes.probed(builder, claim, scope, probes.FEW))
        return None

    def _impose_symmetry(self, statement: Statement, relation: n.Relation, scope: Scope) -> None:
        """Only the difference of the sides need be symmetric, so the last ordering tries sides that are not."""
        parts = cones.symmetric_parts(relation)
        if self.ordering == len(ORDERINGS) - 1 and len(parts) > 1:
            parts = []
        formed = [part for part in parts if self._give_form(self.builder.node(part, scope), "symmetric")]
        arrays = (part for part in n.walk(relation) if isinstance(part, n.Symbol | n.Apply) and not part.sort.is_scalar)
        if not all(part in formed for part in arrays):
            difference = self.builder.node(relation.lhs, scope).operand
            self._equations.append((statement, Constraint(self.builder.transpose(difference), "=", difference)))

    def _give_form(self, matrix: Node, form: str) -> bool:
        is_plain = isinstance(matrix, Unknown) and not self.theory.rules.by_name.get(matrix.name)
        if isinstance(matrix, Unknown) and is_plain:
            matrix.forms.add(form)
        return is_plain

    def _impose_relation(self, statement: Statement, constraint: Constraint) -> None:
        if constraint.op in ("<", "<=") and constraint.left.shape != (1, 1):
            places = np.ndindex(constraint.left.shape)
            pairs = ([self.builder.entry(side, *place) for side in constraint.sides] for place in places)
            return self.constraints.extend(Constraint(left, constraint.op, right) for left, right in pairs)
        if constraint.op != "=":
            return self.constraints.append(constraint)
        for one, other in (constraint.sides, constraint.sides[::-1]):
            if one.op == "transpose" and one.operand is other:
                self._give_form(other, "symmetric")
            elif one.op == "matmul" and other.op == "eye":
                for plain, turned in (one.operands, one.operands[::-1]):
                    if turned.op == "transpose" and turned.operand is plain:
                        self._give_form(plain, "orthogonal")
        return self._equations.append((statement, constraint))

    def _impose_filter_bound(self, statement: Property, scope: Scope) -> None:
        builder, value = self.builder, statement.terms[0]
        if len(statement.terms) > 2 and isinstance(value, n.Apply):
            taps = builder.taps((value.head, tuple(builder.integer_value(index, scope) for index in value.indices)))
            constant, low, high = (builder.node(term, scope) for term in statement.terms[2:])
            bounds = builder.make("filter_bounds", taps, low, high, data=statement.name.startswith("integral"))
            self.constraints.append(Constraint(builder.make("maxabs", bounds, shape=(1, 1)), "<=", constant))

    def _impose_lipschitz(self, claim: Forall, scope: Scope) -> bool:
        builder, found = self.builder, patterns.as_lipschitz(claim)
        if not found or self.theory.kinds.get(found.value.head) != "ridge":
            return False
        member = (found.value.head, tuple(builder.integer_value(index, scope) for index in found.value.indices))
        gain = builder.norm(builder.weights(member)[found.position], "2" if found.kind == "F" else found.kind)
        gain = builder.make("times", builder.fill(builder.setting.scale ** found.scale_power()), gain)
        self.constraints.append(Constraint(gain, "<=", builder.node(found.constant, scope)))
        return True

    def _solve_equations(self) -> None:
        rules = self.theory.rules.by_statement
        for statement, equation in sorted(self._equations, key=lambda pair: pair[0] not in rules):
            if (rule := rules.get(statement)) and not rule.parameters:
                is_left = patterns.relations(statement)[0].relation.lhs == rule.target
                target, value = equation.sides if is_left else equation.sides[::-1]
                if isinstance(target, Unknown) and self._solve(target, value):
                    self.ruled.add(target)
                    if not isinstance(statement, Definition):
                        self.constraints.append(equation)
                    continue
            self.constraints.append(equation)
            for unknown, value in solving.solutions(self.builder, equation):
                keeps_form = not unknown.forms or (value.is_zero and not unknown.is_immovable)
                if keeps_form and (unknown.order or not self._varies(value)) and self._solve(unknown, value):
                    break

    def _solve(self, unknown: Unknown, value: Node) -> bool:
        # Earlier solutions need a look only if the unknown occurs in one. That keeps long recursions linear.
        known = set[Node]() if unknown in self._in_solutions else self._in_solutions
        reached = list(ordered([value], known.__contains__))
        if not unknown.is_free or unknown in reached:
            return False
        self._in_solutions.update(reached)
        unknown.solve(value)
        return True

    def _varies(self, node: Node) -> bool:
        return self.epsilons > 1 and any(unknown.order or unknown.part == "small" for unknown in unknowns_in([node]))

    def _rank(self, kinds: list[str]) -> list[Unknown]:
        centres = set(self.theory.centres.values())

        def rank(numbered: tuple[int, Unknown]) -> tuple[object, ...]:
            number, unknown = numbered
            kind: str = unknown.part
            if unknown.is_scalar:
                is_quantified = "quantified" in kinds and unknown.name in self.theory.quantified
                kind = "quantified" if is_quantified else "scalar"
            elif unknown.part == "value":
                kind = "centre" if unknown.name in centres else "matrix" if unknown.name.sort.is_matrix else "vector"
            place = -1 if unknown.is_immovable else kinds.index(kind)
            return (
                bool(unknown.order) and place >= 0,
                place,
                unknown.indices,
                -number if "reversed" in kinds else number,
            )

        free = [unknown for unknown in self.builder.unknowns.values() if unknown.is_free]
        ranked = [unknown for _, unknown in sorted(enumerate(free), key=rank)]
        for position, unknown in enumerate(ranked):
            unknown.rank = position
        self._ranked: set[Node] = set(ranked)
        return ranked

    def _compute_ranks(self, *roots: Node) -> None:
        for node in ordered(roots, self._ranked.__contains__):
            node.rank = max((operand.rank for operand in node.operands), default=-1)
            self._ranked.add(node)

    def _assign_repairs(self) -> None:
        pending = list(self.constraints)
        for constraint in pending:
            self._compute_ranks(*constraint.sides)
            if constraint.rank < 0 or constraint.left is constraint.right:
                continue
            pivot = self.unknowns[constraint.rank]
            if hint := solving.without_norms(self.builder, constraint):
                pending.append(hint)
            if not pivot.order and any(map(self._varies, constraint.sides)):
                continue
            if cones.matrix_of(constraint) and pivot.shape == constraint.right.operand.shape:
                self.repairs[pivot].cones.append(constraint)
            if (entries := solving.entries_in(constraint, pivot)) is not None:
                self.repairs[pivot].entry_lines.append(Line(constraint, None, False, entries))
            sizes = solving.sizes_around(constraint, pivot)
            if constraint.op == "=" and not (constraint.is_probed or (sizes and constraint.left.shape == (1, 1))):
                self.repairs[pivot].equations.append(constraint)
                continue
            centres = () if constraint.is_probed else (solving.centre(self.builder, size, pivot) for size in sizes)
            centre = next(filter(None, centres), None)
            self._compute_ranks(*filter(None, [centre]))
            is_ball = bool(sizes) and constraint.right.rank < pivot.rank and not constraint.is_probed
            self.repairs[pivot].lines.append(Line(constraint, centre, is_ball))
        for repair in self.repairs.values():
            repair.lines.sort(key=lambda line: line.centre is not None)
            repair.entry_lines.sort(key=lambda line: (line.constraint.op == "=", np.sum(line.entries != 0)))
        for bound in self._spectral_bounds:
            self._assign_spectral_bound(bound)

    def _assign_spectral_bound(self, bound: Constraint) -> None:
        self._compute_ranks(*bound.sides)
        square = [u for u in unknowns_in(bound.sides) if u.shape[0] == u.shape[1] and not u.is_immovable]
        operators = [u for u in square if u.part == "weights" or (u.part == "value" and u.name.sort.is_matrix)]
        if not operators:
            return
        repair = self.repairs[max(operators, key=lambda unknown: unknown.rank)]
        repair.spectral_bounds.append(bound)
        is_constant: dict[Node, bool] = {}
        for node in ordered(bound.sides):
            is_scalar = node.shape == (1, 1) and node.op != "given" and node.rank < repair.unknown.rank
            is_constant[node] = is_scalar and all(is_constant[operand] for operand in node.operands)
            if isinstance(node, Unknown) and not node.is_scalar and node.is_free:
                is_constant[node] = False
            if not is_constant[node] or isinstance(node, Unknown):
                near = [node] if is_constant[node] else [operand for operand in node.operands if is_constant[operand]]
                repair.constants += [m for m in near if m not in repair.constants and not m.is_zero]
        del repair.constants[5:]

    def _raw_by_epsilon(self, unknown: Unknown, raw: Callable[[Unknown], Array], lanes: int) -> Array:
        """An unknown's raw values, with a lane for each of EPSILONS."""
        if self.epsilons == 1:
            return raw(unknown)
        small = np.tile(EPSILONS, lanes)[:, None, None]
        if unknown.part == "small":
            return small
        # With larger values, EPSILONS would not be small enough to show a limit.
        value = np.repeat(np.clip(raw(unknown), -8, 8), self.epsilons, axis=0)
        if unknown.order and not unknown.is_immovable:
            value = value * small ** np.repeat(projected(unknown.order, raw(unknown.order)), self.epsilons, axis=0)
        return value

    def unconstrained(self, unknown: Unknown, raw: Callable[[Unknown], Array], lanes: int) -> Array:
        """The values of an unknown that only a step mentions."""
        return projected(unknown, self._raw_by_epsilon(unknown, raw, lanes))

    def build(self, raw: Callable[[Unknown], Array], lanes: int, inset: Array | None = None) -> Instances:
        env = BatchValues(FLOATS, _not_yet_sampled)
        insets = np.zeros((1, 1, 1)) if inset is None else np.repeat(inset, self.epsilons, axis=0)
        for unknown in self.unknowns:
            own_inset = insets * 0 if unknown.order else insets * (1 + 4.3 * unknown.rank) % 1
            env.values[unknown] = self.repairs[unknown].satisfy(
                env, self._raw_by_epsilon(unknown, raw, lanes), own_inset
            )
        return Instances(env, self.violation(self.constraints, env, lanes))

    def admits_zero(self) -> bool:
        """A quick way to see that the hypotheses can be met: with every unknown as near 0 as its form allows."""
        env = BatchValues(
            FLOATS, partial(self.unconstrained, raw=lambda unknown: np.zeros((1, *unknown.shape)), lanes=1)
        )
        return not self.violation(self.constraints, env, 1).any()

    def violation(self, constraints: Sequence[Constraint], env: BatchValues, lanes: int) -> Array:
        # Code in float32 has no fixed point, say, to more digits than it computes.
        precision = coarsest(self.builder.bindings.values())
        rounding = None if precision is FLOAT64 else precision.tolerance / 8
        margins = (np.minimum(each.margin(env, rounding if each.op == "=" else None), 0) for each in constraints)
        total: Array = -reduce(np.add, margins, np.zeros((lanes * self.epsilons, 1, 1))).reshape(lanes, -1).sum(axis=1)
        for constraint in constraints if self.epsilons > 1 else ():
            total = total + self._fails_at_smaller_epsilon(constraint, env, lanes)
        return total

    def _fails_at_smaller_epsilon(self, constraint: Constraint, env: BatchValues, lanes: int) -> Array:
        """A bound such as √ε / 1000 ≤ ε holds at all of EPSILONS, but its left side shrinks more slowly."""
        if constraint.is_probed or constraint.op not in ("<=", "<"):
            return np.zeros(lanes)
        left, right, scale = (
            in_every_lane(values.astype(float), lanes * self.epsilons).reshape(lanes, -1)
            for values in (env[constraint.left], env[constraint.right], constraint.scale(env))
        )
        gains = left[:, -1] * right[:, -3] > 1.5 * left[:, -3] * right[:, -1]
        return np.where(gains & (left[:, -1] > FLOATS.noise * scale[:, -1]) & (left[:, -3] > 0), 1.0, 0.0)

    def instantiations(self, builder: GraphBuilder, roots: Sequence[Node]) -> Iterator[Constraint]:
        """The quantified hypotheses again, at the points where a step and the hypotheses apply their maps."""
        if self.quantified:
            vectors = [unknown for unknown in unknowns_in(roots) if unknown.part == "value" and not unknown.is_scalar]
            points = list(dict.fromkeys([*builder.points, *vectors, *self.builder.points]))
            yield from filter(None, (probes.at_points(builder, *claim, points) for claim in self.quantified))


def is_about_bound_names(statement: Statement, bindings: Bindings) -> bool:
    """Whether it is for the user's code to meet this hypothesis."""
    names = [
        name for name in patterns.names(statement) if isinstance(name, n.Head) or getattr(name, "role", "") == "real"
    ]
    bound = [name for name in names if name in bindings]
    is_quantified = not isinstance(statement, n.Relation) and bool(statement.variables)
    return bool(bound) and (bound == names or (is_quantified and any(getattr(name, "domain", ()) for name in bound)))


def _not_yet_sampled(unknown: Unknown) -> Array:
    raise LookupError(f"{unknown.key} is used before it has a value")
