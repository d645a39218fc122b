"""Which coins each random name had best depend on, to meet the hypotheses by construction.

These are guesses. `hypotheses` checks independence and measurability against whatever is chosen here.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, product
from typing import NamedTuple, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.randomness import conditions_of, own_operands
from proofcheck.claims.statements import Definition, Name, Property, Statement, terms_of
from proofcheck.claims.steps import Context
from proofcheck.numeric.instances.integers import bounds_on
from proofcheck.numeric.probability.indices import is_over_a_range, names_in, number_of, shift

Time: TypeAlias = tuple[n.Symbol | None, int]  # k + c, or c
_ROUNDS = 4  # of passing times from a defined name to those that it is defined from


class Equation(NamedTuple):
    target: n.Term
    value: n.Term


@dataclass
class Timing:
    """Times are counted from the name's index in `slot`, or from 0."""

    slot: int | None
    known_at: int | None = None
    unknown_at: int | None = None  # it is independent of what is known then

    @property
    def own(self) -> int:
        """The time of a member's coin, in an independent family."""
        if self.known_at is not None:
            return self.known_at
        return 0 if self.unknown_at is None else self.unknown_at + 1


def name_of(term: n.Term) -> Name:
    return term.head if isinstance(term, n.Apply) else term


def indices_of(term: n.Term) -> tuple[n.Term, ...]:
    return term.indices if isinstance(term, n.Apply) else ()


def is_filtration(term: n.Term) -> bool:
    return isinstance(name_of(term), n.Filtration)


def quantities_given(term: n.Term) -> tuple[n.Term, ...]:
    """The conditions of an average that are neither events nor members of a filtration."""
    conditions = conditions_of(term) if term.operator in ops.AVERAGES else ()
    return tuple(given for given in conditions if not given.is_event and not is_filtration(given))


def conditioned_on(terms: Iterable[n.Term]) -> tuple[n.Term, ...]:
    return tuple({given: None for top in terms for term in n.walk(top) for given in quantities_given(term)})


class Dependence:
    """`given` are the quantities on which a step conditions."""

    def __init__(
        self, context: Context, given: tuple[n.Term, ...], is_adapted: bool, separation: int, is_pairwise: bool
    ) -> None:
        self.context, self.random = context, context.random_names
        statements = [hypothesis.statement for hypothesis in context.hypotheses]
        self._names = sorted(self.random, key=lambda name: (name.name, name.serial))
        self.equations: dict[Name, list[Equation]] = {}
        self.timings: dict[Name, Timing] = {}
        self.independent_families: set[Name] = set()
        self._conflicts: set[frozenset[Name]] = set()
        self._known_to: dict[Name, set[Name]] = {}  # the filtrations
        for statement in sorted(statements, key=lambda each: not isinstance(each, Definition)):
            self._note_equation(statement)
        self.recursive = {name for name in self.equations if name in self._defined_from(name)}
        given += conditioned_on(term for statement in statements for term in terms_of(statement))
        for statement in statements:
            if isinstance(statement, Property):
                self._note_property(statement)
            elif isinstance(statement, n.Relation) and statement.op == "=":
                self._note_conditioning(statement.operands)
        pairs = [each.terms for each in statements if isinstance(each, Property) and each.name == "independent"]
        self.may_be_pairwise = sum(len(terms) == 2 for terms in pairs) >= 3
        if is_pairwise and pairs:
            self._conflicts = {pair for pair in self._conflicts if name_of(pairs[-1][-1]) not in pair}
        conditioners = self._note_given(given)
        self._pass_times_back()
        if is_adapted:
            self._adapt(statements)
        self.sources = self._separated(self._sources(), conditioners, separation)
        self.has_conditioners = len(conditioners)
        self.timed = self._timed()
        # The families whose members depend on ever more coins, if those never end.
        defined = (name for name in self.timed if name in context.definitions and name.indices == 1)
        self.growing = frozenset(name for name in defined if self.recursive & self._defined_from(name))

    def _members(self, term: n.Term) -> Iterator[n.Term]:
        """The random symbols and members outside its averages. In a sum, the last stands for all."""
        if name_of(term) in self.random:
            yield term
        if isinstance(term, n.Bind) and is_over_a_range(term) and not term.upper.is_infinity:
            yield from self._members(n.substitute(term.body, {term.variable: term.upper}))
        elif term.operator not in ops.AVERAGES:
            for operand in term.operands:
                yield from self._members(operand)

    def _defined_from(self, name: Name) -> set[Name]:
        found: set[Name] = set()
        pending = [name]
        while pending:
            for equation in self.equations.get(pending.pop(), ()):
                new = self.random.intersection(names_in(equation.value)) - found
                found |= new
                pending += new
        return found

    def _behind(self, term: n.Term) -> set[Name]:
        """The random names in a term, and those that they are defined from."""
        own = self.random.intersection(names_in(term))
        return {*own, *(other for name in own for other in self._defined_from(name))}

    def _note_equation(self, statement: Statement) -> None:
        if isinstance(statement, Definition):
            if statement.name in self.random:
                self.equations.setdefault(statement.name, []).append(Equation(statement.target, statement.value))
        elif isinstance(statement, n.Relation) and statement.op == "=":
            target, value = statement.operands
            if name_of(target) in self.random and target not in n.walk(value):
                known = self.equations.setdefault(name_of(target), [])
                if all(target != other.target for other in known):
                    known.append(Equation(target, value))

    def _note_property(self, statement: Property) -> None:
        if statement.name == "measurable":
            self._note_known(*statement.terms)
        elif statement.name in ("independent", "independent family"):
            filtrations = [term for term in statement.terms if is_filtration(term)]
            others = [term for term in statement.terms if not is_filtration(term)]
            if not filtrations:
                self.independent_families |= {
                    name for term in others for name in self._behind(term) if getattr(name, "indices", 0)
                }
            for first, second in [*combinations(others, 2), *combinations(filtrations, 2)]:
                self._conflicts.update(map(frozenset, product(self._behind(first), self._behind(second))))
            for term, filtration in product(others, filtrations):
                self._note_unknown(term, filtration)

    def _timing(self, member: n.Term, time: Time) -> tuple[Timing, int] | None:
        """The member's timing, and this time as that counts it."""
        symbol, offset = time
        shifts = enumerate(map(shift, indices_of(member)))
        slot, own = next(((slot, found[1]) for slot, found in shifts if found and found[0] == symbol), (None, 0))
        if slot is None and symbol is not None:
            if symbol.role != "index":
                return None
            floors = bounds_on(symbol, self.context.ranges.get(symbol, ()), "<")
            offset += max((number_of(floor, {}) or 0 for floor in floors), default=0)
        timing = self.timings.setdefault(name_of(member), Timing(slot))
        return (timing, offset - own) if timing.slot == slot else None

    def _set_known(self, term: n.Term, time: Time | None, filtrations: Iterable[Name] = ()) -> None:
        for member in self._members(term):
            self._known_to.setdefault(name_of(member), set()).update(filtrations)
            if time and (found := self._timing(member, time)):
                timing, lag = found
                timing.known_at = lag if timing.known_at is None else min(timing.known_at, lag)

    def _note_known(self, term: n.Term, filtration: n.Term) -> None:
        self._set_known(term, _time_of(filtration), [name_of(filtration)])

    def _note_unknown(self, term: n.Term, filtration: n.Term) -> None:
        time = _time_of(filtration)
        for member in self._members(term):
            found = self._timing(member, time) if time else None
            if found and time and (found[0].slot is not None or time[0] is None):
                found[0].unknown_at = found[1]
                continue
            self._conflicts.update(frozenset([name, name_of(filtration)]) for name in self._behind(member))

    def _note_conditioning(self, sides: tuple[n.Term, ...]) -> None:
        """What stands beside a conditional expectation is known when that is."""
        for filtration in (term for side in sides for term in n.walk(side) if is_filtration(term)):
            for side in sides:
                self._note_known(side, filtration)

    def _note_given(self, given: tuple[n.Term, ...]) -> list[Name]:
        """The names that must know less than everything. A recursion does so by time, as a filtration does."""
        found: dict[Name, None] = {}
        for member in (member for term in given for member in self._members(term)):
            if name_of(member) in self.recursive:
                self._set_known(member, _time_of(member))
            else:
                free = (name for name in self._names if name in self._behind(member) and name not in self.equations)
                found |= dict.fromkeys(list(free)[:1])
        filtrations = [name for name in self._names if isinstance(name, n.Filtration)]
        return [*found, *(name for name in filtrations if len(filtrations) > 1 or not name.indices)]

    def _pass_times_back(self) -> None:
        for _, name in product(range(_ROUNDS), self._names):
            for target, value in self.equations.get(name, ()):
                timing, time = self.timings.get(name), None
                if timing and timing.known_at is not None:
                    start = (None, 0) if timing.slot is None else shift(indices_of(target)[timing.slot])
                    time = start and (start[0], start[1] + timing.known_at)
                self._set_known(value, time, tuple(self._known_to.get(name, ())))

    def _adapt(self, statements: Iterable[Statement]) -> None:
        """What a hypothesis averages given the past is known one step later, and other families at their index."""
        averages = (part for each in statements for top in terms_of(each) for part in n.walk(top))
        for average in (part for part in averages if part.operator in ops.AVERAGES):
            for time in filter(None, map(_time_of, filter(is_filtration, conditions_of(average)))):
                for member in (member for own in own_operands(average) for member in self._members(own)):
                    if (found := self._timing(member, time)) and found[0].known_at is None:
                        found[0].known_at = found[1] + 1
        for name in self._names:
            if getattr(name, "indices", 0) and not isinstance(name, n.Filtration):
                timing = self.timings.setdefault(name, Timing(0))
                timing.known_at = timing.own

    def _sources(self) -> list[frozenset[Name]]:
        """Sets of names that may share a coin, as large as can be, with each name in one at least."""
        sources: list[frozenset[Name]] = []
        for first in self._names:
            if first in self.equations and first not in self.recursive:
                continue
            if not any(first in source for source in sources):
                source = [first]
                uncovered_first = sorted(self._names, key=lambda name: any(name in other for other in sources))
                for name in [*self._known_to.get(first, ()), *uncovered_first]:
                    if name not in source and all(frozenset([name, other]) not in self._conflicts for other in source):
                        source.append(name)
                sources.append(frozenset(source))
        return sources

    def _separated(self, sources: list[frozenset[Name]], given: list[Name], separation: int) -> list[frozenset[Name]]:
        even, odd = given[::2], given[1::2]
        removals = {1: [[], given], 2: [odd, even], 3: [odd, even, given]}.get(separation, [[]])
        parts = [part for source in sources for part in dict.fromkeys(source.difference(each) for each in removals)]
        parts = [frozenset(name for name in part if self._known_to.get(name, set()) <= part) for part in parts]
        return [part for part in parts if part]

    def _timed(self) -> frozenset[Name]:
        """The families whose members depend on different coins."""
        own = {name for name, timing in self.timings.items() if timing.slot is not None}
        own |= self.independent_families | {name for name in self.random if isinstance(name, n.Filtration)}
        own |= self.recursive - self.context.random  # whose first members are constants
        reaching = (name for name in self.random if name in own or own & self._defined_from(name))
        return frozenset(name for name in reaching if getattr(name, "indices", 0))

    def lag(self, name: Name) -> int:
        """How long after its index a member is known."""
        return self.timings.get(name, Timing(0)).own

    def has_times(self, source: frozenset[Name]) -> bool:
        return any(
            name in self.timings or name in self.independent_families or isinstance(name, n.Filtration)
            for name in source
            if getattr(name, "indices", 0) or name in self.timings
        )


def _time_of(member: n.Term) -> Time | None:
    return shift(indices_of(member)[0]) if indices_of(member) else None


dependence = lru_cache(maxsize=64)(Dependence)
