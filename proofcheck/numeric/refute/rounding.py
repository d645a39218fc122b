"""From one lane of floats to exact values. These are guesses, and the exact side checks them."""

from __future__ import annotations

import math
from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact import witness as w
from proofcheck.numeric.exact.evaluate import progression_through
from proofcheck.numeric.exact.matrices import Matrix, filled, identity, matrix, vanishes
from proofcheck.numeric.exact.reals import HALF, ONE, ZERO, Real
from proofcheck.numeric.exact.series import Series
from proofcheck.numeric.floating.compile_graph import Member
from proofcheck.numeric.floating.graph import Array, Node, Unknown, ordered, unknowns_in
from proofcheck.numeric.floating.model import EPSILONS
from proofcheck.numeric.floating.trial import Batch
from proofcheck.numeric.instances.formulas import FILTER_DEGREE


def _fraction_near(value: float, tolerance: float, largest: int) -> Fraction | None:
    for limit in (10**power for power in range(len(str(largest)))):
        if abs((fraction := Fraction(value).limit_denominator(limit)) - value) <= tolerance:
            return fraction
    return None


def exact_number(value: float, digits: int) -> Real:
    """A plain fraction or root of a quadratic if it is one, and otherwise a decimal."""
    if not math.isfinite(value) or not value:
        return ZERO
    if abs(value) < 1e-11:  # most often a rounding error, but a bound such as 10⁻¹⁶ is meant
        is_plain = math.isclose(value, float(f"{value:.3g}"), rel_tol=1e-11)
        return Fraction(f"{value:.3g}") if is_plain and digits > 10 else ZERO
    if (fraction := _fraction_near(value, 1e-11 * abs(value), 10**4)) is not None:
        return fraction
    if abs(value) < 1e3 and (square := _fraction_near(value**2, 1e-11 * value**2, 10**3)):
        return reals.root(square) if value > 0 else -reals.root(square)
    if 1e-2 < abs(value) < 1e2 and (surd := _quadratic_near(value)) is not None:
        return surd
    return _fraction_near(value, 3e-13 * abs(value), 10**5) or Fraction(f"{value:.{digits}g}")


def _quadratic_near(value: float) -> Real | None:
    """The root of a t² + b t + c near the value, for small whole a, b and c."""
    a, b = np.mgrid[1:17, -32:33]
    c = -(a * value + b) * value
    for at in zip(*np.nonzero(np.abs(c - c.round()) < 1e-11), strict=True):
        centre, last = Fraction(-int(b[at]), 2 * int(a[at])), Fraction(round(c[at]), int(a[at]))
        if centre**2 > last:
            return centre + reals.root(centre**2 - last) * (1 if value > centre else -1)
    return None


def exact_orthonormal(values: Array, denominator: int) -> Matrix:
    """Exactly orthonormal columns near these, as a product of rational reflections."""
    rows, columns = values.shape
    result = identity(rows)
    for column in range(columns):
        normal = values[:, column : column + 1] - np.eye(rows)[:, column : column + 1]
        if (size := np.abs(normal).max()) > 1e-9:
            values = values - 2 * normal @ (normal.T @ values) / (normal.T @ normal)
            exact = matrix([[Fraction(entry).limit_denominator(denominator)] for entry in normal[:, 0] / size])
            result = result - 2 * (result @ exact) @ exact.T / (exact.T @ exact)
    return result[:, :columns]


def exact_series(values: Array, terms: int) -> Real:
    """The first terms of a series in ε, from its values at EPSILONS."""
    found: dict[Fraction, Real] = {}
    noise = 1e-12 * abs(values[-1]) + 1e-300
    for _ in range(terms):
        if not np.isfinite(values).all() or abs(values[-1]) < 10 * noise or not values[-2]:
            break
        power = Fraction(round(2 * math.log(abs(values[-2] / values[-1]), EPSILONS[-2] / EPSILONS[-1])), 2)
        if found and power <= max(found):
            break
        float_env, fine = values[-2:] / EPSILONS[-2:] ** float(power)
        error = abs(fine - float_env) + noise / EPSILONS[-1] ** float(power)
        factor = _fraction_near(float(fine), float(error), 100) or exact_number(float(fine), 6)
        found[power], values = factor, values - reals.approximate(factor) * EPSILONS ** float(power)
    return Series.of(found)


class Rounding:
    """`is_fine` keeps more digits of a number, and fewer terms of a series: either may be what meets a bound."""

    def __init__(self, batch: Batch, *, is_fine: bool) -> None:
        self.batch, self.is_fine = batch, is_fine
        self.builder, self.theory = batch.trial.builder, batch.trial.model.theory
        self.members: dict[Name, dict[tuple[int, ...], Any]] = {}
        for (name, indices, part, _), unknown in list(self.builder.unknowns.items()):
            is_nameless = name in self.theory.partners.values() and name not in self.theory.names
            if is_nameless or part in ("remainder", "small") or indices in self.members.get(name, ()):
                continue
            if part != "value":
                self.members.setdefault(name, {})[indices] = self._map((name, indices))
            elif unknown not in batch.trial.model.ruled:
                self.members.setdefault(name, {})[indices] = self._array(unknown)
        for name, kind in self.theory.kinds.items():
            if kind == "divided differences":
                filters = self.members.get(self.theory.partners[name], {})
                self.members[name] = {indices: w.DividedDifferences(found.taps) for indices, found in filters.items()}

    def _array(self, node: Node) -> Matrix:
        values = self.batch.env[node]
        if len(values) == 1 or not any(u.order or u.part == "small" for u in unknowns_in([node])):
            plain = matrix([[exact_number(float(v), 15 if self.is_fine else 5) for v in row] for row in values[-1]])
            return self._with_its_length(node, plain, values[-1]) if isinstance(node, Unknown) else plain
        return matrix([[exact_series(v, 2 if self.is_fine else 3) for v in row] for row in np.moveaxis(values, 0, -1)])

    def _with_its_length(self, unknown: Unknown, plain: Matrix, floats: Array) -> Matrix:
        """Rounding each entry spoils an orthogonal matrix, or a vector of a given length."""
        repair = self.batch.trial.model.repairs.get(unknown)
        sides = [s for c in (repair.constraints if repair else ()) if c.op == "=" for s in ordered(c.sides)]
        has_length = unknown.shape[1] == 1 and any(
            s.op == "norm" and s.data == "2" and s.operands == (unknown,) for s in sides
        )
        if not (has_length or "orthogonal" in unknown.forms) or not np.isfinite(floats).all() or not floats.any():
            return plain
        if floats.shape[0] < floats.shape[1]:
            return self._with_its_length(unknown, plain.T, floats.T).T
        size = math.hypot(*floats[:, 0])
        length = exact_number(size, 15)
        if vanishes(plain.T @ plain - identity(plain.shape[1]) * length * length):
            return plain
        scaled: Matrix = exact_orthonormal(floats / size, 10**6 if self.is_fine else 30) * length
        return scaled

    def _map(self, member: Member) -> w.Map:
        head, builder = member[0], self.builder
        match self.theory.kinds.get(head, "table"):
            case "filter":
                return w.Filter(self._array(builder.taps(member)))
            case "ridge":
                return self._ridge(member)
            case "potential":
                constant = self._array(builder.unknown(member, "constant", (1, 1)))
                return w.Potential(self._ridge((self.theory.partners[head], member[1])), constant)
        rows: list[tuple[Matrix, ...]] = []
        for row in (tuple(map(self._array, nodes)) for nodes in builder.tables[member]):
            if not any(all(vanishes(a - b) for a, b in zip(row[:-1], old, strict=False)) for old in rows):
                rows.append(row)
        is_constant = all(vanishes(row[-1] - rows[0][-1]) for row in rows) and not w.varies(rows[0][-1])
        otherwise = rows[0][-1] if is_constant else filled(rows[0][-1].shape)
        return w.Table(tuple(row for row in rows if not vanishes(row[-1] - otherwise)), otherwise)

    def _ridge(self, member: Member) -> w.Ridge:
        builder = self.builder

        def known(node: Node) -> Matrix:
            is_new = isinstance(node, Unknown) and node.is_free and node not in self.batch.trial.columns
            return filled(node.shape) if is_new else self._array(node)

        weights, centres = (tuple(map(known, nodes)) for nodes in (builder.weights(member), builder.centres(member)))
        slopes, knots = map(known, builder.slopes_and_knots(member))
        return w.Ridge(weights, centres, slopes, knots, known(builder.offset(member)))

    def options(self) -> dict[Name, list[w.Family]]:
        """For each name, ways to give it a value at all indices. The simplest come first."""
        found = {name: list(self._continuations(name, members)) for name, members in self.members.items() if members}
        for name in self.theory.kinds.keys() - found.keys():
            found[name] = [w.Family(self._zero(name))]
        return found

    def _zero(self, name: Name) -> Any:
        shape, taps = self.builder.shape(name.sort), filled((FILTER_DEGREE + 1, 1))
        match self.theory.kinds.get(name, "table"):
            case "filter":
                return w.Filter(taps)
            case "divided differences":
                return w.DividedDifferences(taps)
            case "ridge":
                domain = [self.builder.shape(sort) for sort in name.domain]
                weights, centres = (filled((shape[0], rows)) for rows, _ in domain), map(filled, domain)
                return w.Ridge(tuple(weights), tuple(centres), filled((3, 1), ONE), filled((2, 1)), filled(shape))
        return w.Table((), filled(shape)) if getattr(name, "domain", ()) else filled(shape)

    def _continuations(self, name: Name, members: dict[tuple[int, ...], Any]) -> Iterator[w.Family]:
        if () in members:
            yield w.Family(members[()])
            return
        horizon = self.batch.trial.model.horizon
        is_ruled = any(rule.indices for rule in self.theory.rules.by_name.get(name, ()))
        needed = {key: value for key, value in members.items() if not horizon or max(key) < horizon}
        for head in [needed, members] if needed and len(needed) < len(members) else [members]:
            last = head[max(head)]
            yield _family(last, head)
            yield _family(self._zero(name), head)
            if isinstance(last, np.ndarray) and len(max(head)) == 1 and not is_ruled:
                yield from (w.Family(filled(last.shape), head, tail) for tail in self._progressions(name, head))

    def _progressions(self, name: Name, head: dict[tuple[int, ...], Matrix]) -> Iterator[w.Progression]:
        (end,) = max(head)
        last, zero = head[end,], filled(head[end,].shape)
        symbols = {other: found[()] for other, found in self.members.items() if isinstance(other, n.Symbol)}
        limits = [value for other, value in symbols.items() if other.sort == name.sort][:3]
        ratios = [value for other, value in symbols.items() if other.sort.is_scalar and reals.sign(value[0, 0]) > 0][:3]
        yield from (w.Progression(end + 1, limit, zero, matrix([[ONE]])) for limit in limits)
        for ratio in [matrix([[HALF]]), *ratios, matrix([[Fraction(1, 100)]]), matrix([[2 * ONE]])]:
            if not vanishes(ratio - 1):
                yield w.Progression(end, zero, last, ratio)
        if (end - 1,) in head:
            yield w.Progression(end, last, last - head[end - 1,], matrix([[ONE]]))
            if (end - 2,) in head and not any(w.varies(head[end - j,]) for j in range(3)):
                yield progression_through(end - 2, head[end - 2,], head[end - 1,], last)
        yield w.Progression(end, last, zero + 1, matrix([[ONE]]))


def _family(rest: Any, members: dict[tuple[int, ...], Any]) -> w.Family:
    return w.Family(rest, {key: value for key, value in members.items() if not w.are_same(value, rest)})
