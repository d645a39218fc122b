"""A counterexample to a step that was written out, as tables of outcomes in the author's names."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from itertools import product
from math import prod
from typing import NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Name
from proofcheck.claims.steps import Step
from proofcheck.numeric.evidence import Counterexample, Outcomes, Shown
from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact.confirm import NOT_CONFIRMED, Confirmation
from proofcheck.numeric.exact.evaluate import Scope
from proofcheck.numeric.exact.matrices import filled, matrix
from proofcheck.numeric.exact.reals import Real
from proofcheck.numeric.exact.witness import Family
from proofcheck.numeric.instances.integers import indices_in
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.probability.dependence import indices_of, name_of
from proofcheck.numeric.probability.indices import Index, is_over_a_range
from proofcheck.numeric.probability.layouts import DoesNotFit
from proofcheck.numeric.probability.supports import Coin, Support
from proofcheck.numeric.probability.writing_out import WrittenOut, own_terms
from proofcheck.numeric.refute.display import member_name, writer_for
from proofcheck.numeric.refute.refuting import names_around, read_witness
from proofcheck.operators.sorts import Sort

_FEW_MEMBERS = 6  # of a sum, that are listed even if they are like the rest
_FEW_ROWS = 16  # with more, independent quantities are described one by one
_MAX_ROWS = 256
_RUNNING = n.Symbol("k", role="index")
_OTHER = r"\text{other } "


class Column(NamedTuple):
    coins: Support
    values: Mapping[tuple[int, ...], Shown]  # by the sides of the coins
    is_own: bool = False  # whether the step depends on it

    def at(self, outcome: Mapping[Coin, int]) -> Shown:
        return self.values[tuple(outcome.get(coin, 0) for coin in self.coins)]

    def trimmed(self) -> Column:
        """Without the coins that make no difference."""
        is_rounded = "≈" in str(self.values)  # which may hide a difference
        for position in range(0 if is_rounded else len(self.coins)):
            rest = {sides[:position] + sides[position + 1 :]: value for sides, value in self.values.items()}
            if all(rest[sides[:position] + sides[position + 1 :]] == value for sides, value in self.values.items()):
                return Column(self.coins[:position] + self.coins[position + 1 :], rest, self.is_own).trimmed()
        return self


def with_tables(written: WrittenOut, example: Counterexample, plain: tuple[Step, object] | None) -> Counterexample:
    """`plain` is the step that the sampler confirmed, with its witness. Without it there are no tables."""
    integers = {name.name: str(value) for name, value in written.integers.items() if isinstance(name, n.Symbol)}
    example = replace(example, symbols={**example.symbols, **integers})
    if plain is not None:
        with suppress(DoesNotFit, *NOT_CONFIRMED):
            return _Tables(written, *plain).around(example)
    return example


class _Tables:
    def __init__(self, written: WrittenOut, step: Step, witness: object) -> None:
        self.written, self.terms, self.supports = written, written.terms.fork(), written.terms.supports.fork()
        parts = partition(step.context)
        confirmation = Confirmation(read_witness(step, witness), step, parts.rules, parts.statements)
        self.exact, self.writer, self.sides = confirmation.exact, writer_for(step), range(written.layout.size)
        # Writing out the sets may have turned vectors into scalars.
        plain = {(name.name, name.serial): name for name in names_around(step) if not isinstance(name, n.Dimension)}
        self._plain: dict[Name, Name] = {}
        self._names: dict[Name, list[Name]] = {}  # for each random name or distribution, those of its values
        for name in names_around(written.step):
            origin = self.terms.origins.get(name, name)
            if (origin in self.supports.dependence.random or name in self.terms.origins) and not _is_map(name):
                if (name.name, name.serial) not in plain:
                    raise DoesNotFit(f"{name} has no value of its own")
                self._plain[name] = plain[name.name, name.serial]
                self._names.setdefault(origin, []).append(self._plain[name])
        self._origins = {new: self.terms.origins.get(old, old) for old, new in self._plain.items()}
        confirmation.sides()
        self._read_by_step = {name: set(read) for name, read in self.exact.read.items()}
        self._in_step = {member for side in own_terms(step) for member in self._members_in(side, confirmation.scope)}
        confirmation.is_instance()
        self._read = {name: set(read) for name, read in self.exact.read.items()}

    def _members_in(self, term: n.Term, scope: Scope) -> Iterator[tuple[Name, tuple[int, ...]]]:
        """By the names that they had before they were written out."""
        scopes = [scope]
        with suppress(*NOT_CONFIRMED):
            if isinstance(term, n.Symbol | n.Apply):
                at = tuple(int(self.exact.scalar(index, scope)) for index in indices_of(term))
                yield self._origins.get(name_of(term), name_of(term)), at
            elif isinstance(term, n.Bind) and is_over_a_range(term):
                lower, upper = (int(self.exact.scalar(limit, scope)) for limit in term.limits)
                values = range(lower, upper + 1)[:_FEW_MEMBERS]
                scopes = [{**scope, term.variable: matrix([[Fraction(value)]])} for value in values]
        for inner, operand in product(scopes, term.operands):
            yield from self._members_in(operand, inner)

    def around(self, example: Counterexample) -> Counterexample:
        random = [name for name in self._names if name not in self.terms.laws]
        random.sort(key=lambda name: all(name != own for own, _ in self._in_step))
        columns = {title: column.trimmed() for name in random for title, column in self._columns(name)}
        symbols, tables, notes = self._space(columns)
        for law in self.terms.laws:
            for title, column in self._columns(law) if law in self._names else ():
                table = self._table({title: column}, self._probabilities(law), distribution=title)
                symbols[title] = _in_words(table, title)
                tables.append(table)
        names = [*(name for own in self._names.values() for name in own), *self.terms.weights]
        replaced = re.compile("|".join(map(_spellings, names)) or "$^")
        others = {key: value for key, value in example.symbols.items() if not replaced.fullmatch(key)}
        if random and not any(column.coins for column in columns.values()):
            notes.append("each random quantity is a constant")
        note = "; ".join(filter(None, [example.note, *notes]))
        return replace(example, symbols=symbols | self._with_sections(others), note=note, outcomes=tuple(tables))

    def _space(self, columns: Mapping[str, Column]) -> tuple[dict[str, Shown], list[Outcomes], list[str]]:
        """The table has what the step depends on. What is independent of that is given in words alone."""
        symbols: dict[str, Shown] = {title: column.at({}) for title, column in columns.items()}
        groups = _independent_groups({title: column for title, column in columns.items() if column.coins})
        main = [group for group in groups if any(column.is_own for column in group.values())]
        main = main or [group for group in groups if not _is_endless(group)][:1]
        varying = {title: column for title, column in columns.items() if any(title in group for group in main)}
        known = self._filtrations(_coins_of(varying))
        if not known and len(main) > 1 and len(self.sides) ** len(_coins_of(varying)) > _FEW_ROWS:
            main, varying = [], {}
        notes = []
        for group in (group for group in groups if group not in main):
            table = self._table(group)
            for title in group:
                partners = ", ".join(other for other in group if other != title)
                how = [f"jointly with {partners}" if partners else "independently", *self._when_known(group)]
                symbols[title] = ", ".join([_in_words(table, title), *how])
        if not varying:
            is_placed = self.written.is_random and groups
            return symbols, [], ["it fails where each random quantity has its first value"] if is_placed else []
        table = self._table({**varying, **{title: column for title, column in known.items() if column.coins}})
        symbols |= {title: _in_words(table, title) for title in varying}
        symbols |= {title: _as_partition(table.values.get(title, ())) for title in known}
        if known:
            notes.append("of these outcomes, a filtration knows nothing before the first member shown")
        return symbols, [replace(table, failing=0 if self.written.is_random else None)], notes

    def _when_known(self, columns: Mapping[str, Column]) -> list[str]:
        filtrations = (name for name, _ in self.written.members if isinstance(name, n.Filtration) and name.indices)
        sources, coins = self.supports.dependence.sources, _coins_of(columns)
        if not any(name in sources[coin.source] for name in filtrations for coin in coins):
            return []
        times = (coin.time._replace(running=coin.time.running and _RUNNING).term for coin in coins)
        return [f"revealed at time {' and '.join(map(n.latex, times))}"]

    def _filtrations(self, coins: Support) -> dict[str, Column]:
        """The members that the step conditions on, and those that know more than the one before."""
        found = {}
        for name in dict.fromkeys(name for name, _ in self.written.members if isinstance(name, n.Filtration)):
            own = [at[0].offset for other, at in self.written.own_members if other == name and at and not at[0].running]
            for time in sorted({*own, *(coin.time.offset for coin in coins)}):
                member = name, (Index(time),) * name.indices
                known = tuple(coin for coin in coins if self.supports.knows(member, coin))
                cells = enumerate(product(self.sides, repeat=len(known)), start=1)
                found[member_name(name, [time, *"jklmnpqr"])] = Column(known, {at: f"#{cell}" for cell, at in cells})
        return found

    def _probabilities(self, owner: Coin | Name) -> list[Real]:
        odds = [self.exact.scalar(weight, {}) for weight in self.terms.odds(owner)]
        if not all(map(reals.sign, odds)):  # a weight that nothing uses has no value
            odds = [reals.ONE for _ in odds]
        return [each * reals.reciprocal(sum(odds)) for each in odds]

    def _table(
        self, columns: Mapping[str, Column], given: Sequence[Real] | None = None, distribution: str = ""
    ) -> Outcomes:
        """Outcomes at which all the columns agree are one row."""
        coins = _coins_of(columns)
        if len(self.sides) ** len(coins) > _MAX_ROWS:
            raise DoesNotFit("too many rows")
        chances = {coin: given or self._probabilities(coin) for coin in coins}
        rows: dict[str, tuple[list[Shown], Real]] = {}
        for sides in product(self.sides, repeat=len(coins)):
            outcome = dict(zip(coins, sides, strict=True))
            values = [column.at(outcome) for column in columns.values()]
            _, before = rows.get(str(values), (values, reals.ZERO))
            rows[str(values)] = values, before + prod((chances[c][s] for c, s in outcome.items()), start=reals.ONE)
        return Outcomes(
            tuple(self.writer.number(chance) for _, chance in rows.values()),
            {title: tuple(values[i] for values, _ in rows.values()) for i, title in enumerate(columns)},
            distribution,
        )

    def _columns(self, name: Name) -> Iterator[tuple[str, Column]]:
        """One for each member that matters, and one for all the others."""
        count = getattr(name, "indices", 0)
        heads = self._names[name]
        is_timed = name in self.supports.timed
        asked = [at for other, at in self.written.members if other == name and is_timed]
        read = {at for head in heads for at in self._read.get(head, ())}
        patterns = {at for at in asked if any(index.running for index in at)}
        if not is_timed and not all(map(_is_number, read)):
            patterns = {tuple(map(self.supports.late, range(count)))}
        rests = dict(filter(None, (self._rest(name, self._general(at)) for at in sorted(patterns, key=str))))
        own = {at for other, at in self._in_step if other == name}
        own |= {tuple(map(int, at)) for head in heads for at in self._read_by_step.get(head, ()) if _is_number(at)}
        listed = {tuple(index.offset for index in at) for at in asked if at not in patterns}
        listed |= {tuple(map(int, at)) for at in read if _is_number(at)}
        shown = False
        for at in sorted(own | listed):
            with suppress(*NOT_CONFIRMED):
                if at in own or not self._follows_from_rule(name, at):
                    column = self._member(name, at)._replace(is_own=at in own)
                    if at in own or not (
                        count == 1 and any(self._is_like(name, at, column, rest) for rest in rests.values())
                    ):
                        shown = True
                        yield member_name(name, at), column
        yield from (((_OTHER if shown else "") + title, column) for title, column in rests.items())

    def _general(self, indices: tuple[Index, ...]) -> tuple[Index, ...]:
        return tuple(self.supports.late(slot) if index.running else index for slot, index in enumerate(indices))

    def _values_of(self, name: Name, indices: tuple[Index, ...]) -> tuple[Support, dict[tuple[int, ...], Name]]:
        if name in self.terms.laws:
            coins: Support = (Coin(-1, Index(0)),)
            names = self.terms.atoms(name)
        else:
            coins = self.supports.of_member(name, indices if name in self.supports.timed else ())
            names = [self.terms.value_name(name, sides) for sides in product(self.sides, repeat=len(coins))]
        outcomes = product(self.sides, repeat=len(coins))
        return coins, {sides: self._plain.get(each, each) for sides, each in zip(outcomes, names, strict=True)}

    def _follows_from_rule(self, name: Name, at: tuple[int, ...]) -> bool:
        """From a definition, or from an equation for all indices."""
        _, names = self._values_of(name, tuple(map(Index, at)))
        found = self.exact.rule_for(next(iter(names.values())), tuple(map(Fraction, at)))
        return bool(found and (found[0].indices or isinstance(found[0].statement, Definition)))

    def _member(self, name: Name, at: tuple[int, ...]) -> Column:
        coins, names = self._values_of(name, tuple(map(Index, at)))
        members = {sides: self.exact.member(each, tuple(map(Fraction, at))) for sides, each in names.items()}
        return Column(coins, {sides: self.writer.shown(value, self._sort(name)) for sides, value in members.items()})

    def _sort(self, name: Name) -> Sort:
        return self.terms.laws.get(name, name.sort)

    def _rest(self, name: Name, indices: tuple[Index, ...]) -> tuple[str, Column] | None:
        """None if an equation among the hypotheses gives each of these members its own value."""
        coins, names = self._values_of(name, indices)
        values = {}
        for sides, each in names.items():
            rule = next((rule for rule in self.exact.rules.by_name.get(each, ()) if rule.indices), None)
            if rule and indices_in(rule.value):
                return None
            values[sides] = (
                self.writer.shown(self.exact.value(rule.value, {}), self._sort(name))
                if rule
                else self._later_value(each)
            )
        letters = "k" if len(indices) == 1 else "ijklmnpqr"
        title = member_name(name, [letters[slot] if at.running else at.offset for slot, at in enumerate(indices)])
        return title, Column(coins, values)

    def _later_value(self, name: Name) -> Shown:
        family = self.exact.witness.values.get(name, Family(filled(self.exact.shape(name.sort))))
        *_, (_, value) = self.writer.family(name, family, is_ruled=False)
        return value

    def _is_like(self, name: Name, at: tuple[int, ...], column: Column, rest: Column) -> bool:
        """Whether the column for all other members describes this one too."""
        if name in self.supports.timed and at[0] < self.supports.settled:
            is_alone = self.written.layout.is_endless and len(self._names) == 1 and _is_endless({"": rest})
            return column.values == rest.values if is_alone else column.trimmed() == rest.trimmed()
        return column.values == rest.values

    def _with_sections(self, symbols: Mapping[str, Shown]) -> dict[str, Shown]:
        renamed = dict(symbols)
        sections = self.written.sections
        for section, (head, slot, point) in sections.origins.items() if sections else ():
            arguments = [r"\cdot"] * len(head.domain)
            arguments[slot] = self.writer.text(self.exact.value(point, {}))
            tag = section.name.removeprefix(head.name)
            for key in filter(re.compile(_spellings(section)).fullmatch, symbols):
                renamed[key.replace(tag, f"({', '.join(arguments)})")] = renamed.pop(key)
                if sections and sections.repeats_first:
                    renamed.setdefault(_OTHER + key.replace(tag, ""), symbols[key])
        return renamed


def _is_map(name: Name) -> bool:
    return isinstance(name, n.Head) and bool(name.domain)


def _is_number(indices: tuple[Real, ...]) -> bool:
    return all(isinstance(index, Fraction) for index in indices)


def _spellings(name: Name) -> str:
    """A pattern for the keys that `display` gives to a name and its members."""
    member = re.sub(r"\\#[1-9]", "(-?[0-9]+|[a-z])", re.escape(name.name))
    return rf"(?:{re.escape(_OTHER)})?{member}(?:\\ \(k .*\))?"


def _coins_of(columns: Mapping[str, Column]) -> Support:
    coins = dict.fromkeys(coin for column in columns.values() for coin in column.coins)
    return tuple(sorted(coins, key=lambda coin: coin.time.offset))


def _is_endless(columns: Mapping[str, Column]) -> bool:
    return any(index.running for coin in _coins_of(columns) for index in coin.indices)


def _independent_groups(columns: Mapping[str, Column]) -> list[dict[str, Column]]:
    groups: list[dict[str, Column]] = []
    for title, column in columns.items():
        tied = [group for group in groups if not set(column.coins).isdisjoint(_coins_of(group))]
        groups = [group for group in groups if group not in tied]
        groups.append({key: value for group in (*tied, {title: column}) for key, value in group.items()})
    return groups


def _in_words(table: Outcomes, title: str) -> str:
    values = (str(value).replace("'", "") for value in table.values[title])
    return ", ".join(f"{value} w.p. {chance}" for value, chance in zip(values, table.probabilities, strict=True))


def _as_partition(cells: Sequence[Shown]) -> str:
    """Of the outcomes, counted from 1."""
    rows: dict[str, list[str]] = {}
    for row, cell in enumerate(cells, start=1):
        rows.setdefault(str(cell), []).append(str(row))
    return (
        "generated by the outcomes " + ", ".join(f"{{{', '.join(each)}}}" for each in rows.values())
        if rows
        else "trivial"
    )
