"""What a declared set is in an instance: a few points, a box, a segment or an open interval."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.sets.terms import ONE, QUOTIENT, ZERO, NoClosedForm, Workspace, all_of, choice, clipped, extreme
from proofcheck.operators.sorts import Sort


@dataclass(frozen=True)
class Finite:
    points: tuple[n.Term, ...]  # which may coincide

    def has(self, point: n.Term) -> n.Term:
        events = [n.event(n.Relation(point, "=", each)) for each in self.points]
        return n.Call(ops.UNION, *events) if len(events) > 1 else events[0]

    def distance(self, point: n.Term) -> n.Term:
        return extreme(-1, (n.norm(point - each, "F") for each in self.points))

    def placing(self, point: n.Term, work: Workspace) -> list[n.Relation]:
        """Relations that put the point in the set, in a form that the sampler can solve."""
        if point in self.points:
            return []
        chosen, *others = self.points
        for other in others:
            chosen = choice(n.event(work.unknown_beside(point) > 0), other, chosen)
        return [n.Relation(point, "=", chosen)]


@dataclass(frozen=True)
class Convex(ABC):
    """The least set of its kind that has the points `low` and `high`."""

    low: n.Term
    high: n.Term

    @abstractmethod
    def nearest(self, point: n.Term) -> n.Term: ...

    def has(self, point: n.Term) -> n.Term:
        return n.event(n.Relation(point, "=", self.nearest(point)))

    def distance(self, point: n.Term) -> n.Term:
        return n.norm(point - self.nearest(point), "2")

    def placing(self, point: n.Term, work: Workspace) -> list[n.Relation]:
        is_free = isinstance(point, n.Symbol | n.Apply) and work.is_free(point)
        source = work.unknown_beside(point, point.sort) if is_free else point
        return [n.Relation(point, "=", self.nearest(source))]


@dataclass(frozen=True)
class Box(Convex):
    """An interval, or a product of intervals. `width` is high − low, and has no negative entry."""

    width: n.Term

    @staticmethod
    def unknown(name: str, sort: Sort, work: Workspace) -> Box:
        low, other = (work.constant(f"{name} {end}", sort) for end in ("low", "high"))
        if sort.is_scalar:
            work.statements.append(low <= other)
            return Box(low, other, other - low)
        return Box(low, low + _positive_part(other), _positive_part(other))

    def nearest(self, point: n.Term) -> n.Term:
        if point.sort.is_scalar:
            return clipped(point, self.low, self.high)
        return self.low + _positive_part(point - self.low) - _positive_part(point - self.high)

    def reach_from(self, point: n.Term) -> n.Term:
        """For each entry, how far the further end is."""
        offset = point - self.low - self.width / 2
        return _positive_part(offset) + _positive_part(-offset) + self.width / 2

    def has(self, point: n.Term) -> n.Term:
        if point.sort.is_scalar:
            return all_of([n.event(point >= self.low), n.event(point <= self.high)])
        return super().has(point)

    def placing(self, point: n.Term, work: Workspace) -> list[n.Relation]:
        return [self.low <= point, point <= self.high] if point.sort.is_scalar else super().placing(point, work)


@dataclass(frozen=True)
class Segment(Convex):
    """From `low` to `high`, in any direction."""

    @staticmethod
    def unknown(name: str, sort: Sort, work: Workspace) -> Segment:
        return Segment(*(work.constant(f"{name} {end}", sort) for end in ("low", "high")))

    def at(self, share: n.Term) -> n.Term:
        return self.low + share * (self.high - self.low)

    def nearest(self, point: n.Term) -> n.Term:
        way = self.high - self.low
        share = n.Call(QUOTIENT, n.Call(ops.INNER, point - self.low, way), n.Call(ops.INNER, way, way), ZERO)
        return self.at(clipped(share, ZERO, ONE))


@dataclass(frozen=True)
class OpenInterval:
    low: n.Term
    high: n.Term

    @staticmethod
    def unknown(name: str, sort: Sort, work: Workspace) -> OpenInterval:
        low, high = (work.constant(f"{name} {end}", sort) for end in ("low", "high"))
        work.statements.append(low < high)
        return OpenInterval(low, high)

    def has(self, point: n.Term) -> n.Term:
        return all_of([n.event(point > self.low), n.event(point < self.high)])

    def distance(self, point: n.Term) -> n.Term:
        raise NoClosedForm("a point outside an open set may have distance 0 from it")

    def placing(self, point: n.Term, work: Workspace) -> list[n.Relation]:
        return [self.low < point, point < self.high]


Shape: TypeAlias = Finite | Convex | OpenInterval


def _positive_part(term: n.Term) -> n.Term:
    return n.Call(ops.RELU, term)
