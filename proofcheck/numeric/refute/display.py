"""A witness in words and plain numbers."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Step
from proofcheck.numeric.evidence import Counterexample, Shown
from proofcheck.numeric.exact import reals
from proofcheck.numeric.exact import witness as w
from proofcheck.numeric.exact.confirm import NOT_CONFIRMED, Confirmation
from proofcheck.numeric.exact.matrices import Matrix, identity, vanishes
from proofcheck.numeric.exact.reals import Real, Surd
from proofcheck.numeric.exact.series import Series
from proofcheck.numeric.floating.arithmetic import mp
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.theory import keys_of
from proofcheck.operators.sorts import Sort, fixed_size

_NORMS = {"1": "the 1-norm", "2": "the Euclidean norm", "inf": "the ∞-norm"}
_DIGITS = 12
_LONGEST_NUMBER = 90


def counterexample(confirmation: Confirmation, left: Matrix, right: Matrix) -> Counterexample:
    step, witness = confirmation.step, confirmation.exact.witness
    small = step.context.small
    writer = writer_for(step)
    relation = step.relation
    claims = [*([] if relation is None else [relation]), *step.conditions]
    terms = [term for claim in claims for term in n.walk(claim)]
    # The step's own names come first, then what they rest on, then the rest.
    own = {name: None for claim in claims for name in n.names_in(claim)}
    reached = {name for term in terms for name in confirmation.exact.rules.reached_from(term)}
    others = [name for statement in confirmation.statements for name in patterns.names(statement)]
    symbols: dict[str, Shown] = {}
    for name in dict.fromkeys([*own, *(name for name in others if name in reached), *others, *witness.integers]):
        if isinstance(name, n.Symbol) and name in witness.integers:
            symbols[name.name] = str(witness.integers[name])
        elif name in witness.values and (starts := _starts(confirmation, name)) is not None:
            symbols |= {
                member_name(name, at): writer.shown(confirmation.exact.member(name, at), name.sort) for at in starts
            }
        elif name in witness.values:
            symbols |= writer.family(name, witness.values[name], bool(confirmation.exact.rules.by_name.get(name)))
        if name in own and confirmation.exact.rules.by_name.get(name):
            symbols |= _derived(confirmation, writer, name, terms)

    named = {name.key: name.name for name in step.context.declared if isinstance(name, n.Dimension)}
    used = keys_of([*terms, *(term for statement in confirmation.statements for term in patterns.terms_of(statement))])
    dimensions = {
        named.get(key, key or "dimension"): witness.true_size(key)
        for key in used
        if key in named or not fixed_size(key)
    }
    padded = [witness.padded[key] for key in used if key in witness.padded]
    notes = [_how_padded(confirmation, padded)] if padded else []
    if step.context.any_norm and used:
        factor = "" if witness.scale == 1 else f"{witness.scale} times "
        notes.append(f"the norm is {factor}{_NORMS[witness.norm]}")
    if small is not None and any(map(w.varies, (left, right))):
        notes.append(f"it fails for all small enough {writer.small}")
    sort = Sort("", "") if relation is None else relation.sides[0].sort
    if relation is not None and relation.is_loewner:
        left, right = (confirmation.exact.value(side, confirmation.scope) for side in relation.sides)
    return Counterexample(
        symbols, writer.shown(left, sort), writer.shown(right, sort), dimensions, "; ".join(notes), w.to_data(witness)
    )


def writer_for(step: Step) -> Writer:
    small = step.context.small
    return Writer("ε" if small is None or "epsilon" in small.name else small.name.lstrip("\\"))


def _how_padded(confirmation: Confirmation, sizes: Iterable[int]) -> str:
    repeating = confirmation.exact.padded.repeating
    exceptions = []
    if any(not sort.is_matrix for sort in repeating):
        exceptions.append("a vector repeats its last entry")
    if any(sort.is_square for sort in repeating):
        exceptions.append("a square matrix repeats its last diagonal entry")
    *others, last = map(str, sorted(set(sizes)))
    start = f"padded to sizes {', '.join(others)} and {last}" if others else f"padded to size {last}"
    return f"{start} with zeros" + (f", except that {' and '.join(exceptions)}" if exceptions else "")


def _starts(confirmation: Confirmation, name: Name) -> list[tuple[Real, ...]] | None:
    """The few members that a recursion starts from, if nothing needs any other that it leaves free."""
    exact = confirmation.exact
    read = exact.read.get(name, set())
    is_recursive = any(rule.indices and not rule.parameters for rule in exact.rules.by_name.get(name, ()))
    return sorted(read) if is_recursive and all(isinstance(i, Fraction) for at in read for i in at) else None


def _derived(confirmation: Confirmation, writer: Writer, name: Name, terms: Sequence[n.Term]) -> dict[str, Shown]:
    """The values that rules give to what the step mentions."""
    found, exact = {}, confirmation.exact
    for term in terms:
        if term == name or (isinstance(term, n.Apply) and term.head == name and not term.arguments):
            with suppress(*NOT_CONFIRMED):
                indices = [exact.scalar(index, confirmation.scope) for index in term.operands]
                found[member_name(name, indices)] = writer.shown(exact.value(term, confirmation.scope), term.sort)
    return found


def member_name(name: Name, indices: Sequence[object]) -> str:
    return re.sub(r"#([1-9])", lambda slot: str(indices[int(slot[1]) - 1]), name.name)


def labels_of(name: Name) -> re.Pattern[str]:
    """Those under which a counterexample shows a name, or members of it."""
    members = ".+".join(map(re.escape, re.split("#[1-9]", name.name)))
    return re.compile(rf"(\\text\{{other \}} )?{members}")


def own_names_first(step: Step, example: Counterexample) -> Counterexample:
    """For a counterexample that was made for another step, in which this one is written out."""
    own = [labels_of(name) for name in n.names_in(step.relation)] if step.relation is not None else []
    symbols = sorted(example.symbols.items(), key=lambda item: not any(labels.fullmatch(item[0]) for labels in own))
    return replace(example, symbols=dict(symbols))


class Writer:
    def __init__(self, small: str) -> None:
        self.small = small

    def number(self, value: Real) -> str:
        if isinstance(value, Series):
            terms = [self._scaled(factor, self._small_power(power)) for power, factor in sorted(value.terms.items())]
            rest = [*sorted(value.terms)[4:], value.remainder][0]
            return _sum(terms[:4] + ([f"O({self._small_power(rest) or 1})"] if isinstance(rest, Fraction) else []))
        if isinstance(value, Surd):
            text = _sum([self._scaled(c, f"√{r}" if r > 1 else "") for r, c in sorted(value.terms.items())])
        else:
            text = str(value) if isinstance(value, Fraction) else ""
        if text and len(text) <= _LONGEST_NUMBER:
            return text
        known = value.ball.rel_accuracy_bits() * 3 // 10 - 1 if isinstance(value, reals.Interval) else _DIGITS
        return f"≈{mp.nstr(mp.mpf(reals.midpoint(value)), min(max(known, 2), _DIGITS))}"

    def _small_power(self, power: Fraction) -> str:
        if power == 0:
            return ""
        if power == 1:
            return self.small
        return f"{self.small}^{power}" if power.denominator == 1 and power > 0 else f"{self.small}^({power})"

    def _scaled(self, factor: Real, text: str) -> str:
        if reals.is_zero(factor) or not text:
            return self.number(factor)
        if not isinstance(factor, Fraction):
            return f"({self.number(factor)}) {text}"
        space = " " if text.startswith(("max", "min")) else ""
        top = {1: "", -1: "-"}.get(factor.numerator, f"{factor.numerator}{space}") + text
        return top if factor.denominator == 1 else f"{top}/{factor.denominator}"

    def shown(self, value: Matrix, sort: Sort) -> Shown:
        rows = [[self.number(entry) for entry in row] for row in value]
        return rows[0][0] if sort.is_scalar else [row[0] for row in rows] if sort.is_vector else rows

    def text(self, value: Matrix) -> str:
        rows = [", ".join(map(self.number, row)) for row in value]
        if value.shape[1] == 1:
            return rows[0] if len(rows) == 1 else f"({', '.join(rows)})"
        return "[" + ", ".join(f"[{row}]" for row in rows) + "]"

    def family(self, name: Name, family: w.Family, is_ruled: bool) -> Iterator[tuple[str, Shown]]:
        def shown(value: Any) -> Shown:
            return self.shown(value, name.sort) if isinstance(value, np.ndarray) else self.map(value)

        count = getattr(name, "indices", 0)
        for indices, value in sorted(family.members.items()):
            yield member_name(name, indices), shown(value)
        general = member_name(name, "k" if count == 1 else "ijklmnpqr")
        if tail := family.tail:
            steps = f"(k - {tail.start})" if tail.start else "k"
            ratio = self.text(tail.ratio)
            growth = steps if ratio == "1" else f"({ratio})^{steps}"
            formula = _sum([self._product(tail.base, ""), self._product(tail.direction, growth)])
            yield rf"{general}\ (k \ge {tail.start})", formula
        elif family.members or (is_ruled and count):
            yield rf"\text{{other }} {general}", shown(family.rest)
        else:
            yield general, shown(family.rest)

    def _product(self, factor: Matrix, text: str) -> str:
        """An array times a formula."""
        if vanishes(factor):
            return "0"
        is_isotropic = factor.shape[0] == factor.shape[1] and vanishes(factor - identity(len(factor)) * factor[0, 0])
        if is_isotropic and (text or len(factor) == 1):
            return self._scaled(factor[0, 0], text)
        return f"{self.text(factor)} {text}".strip()

    def map(self, value: w.Map) -> str:
        match value:
            case w.Ridge():
                names = ["u"] if len(value.weights) == 1 else list("uvwxyz"[: len(value.weights)])
                pairs = zip(names, value.weights, value.centres, strict=False)
                parts = [
                    self._product(weight, self._piecewise_linear(value, self._shifted(u, centre)))
                    for u, weight, centre in pairs
                ]
                return f"{', '.join(names)} ↦ {_sum([*parts, self._product(value.offset, '')])}"
            case w.Potential():
                return f"u ↦ {self._potential(value)}"
            case w.Table():
                rows = [f"{', '.join(map(self.text, row[:-1]))} ↦ {self.text(row[-1])}" for row in value.rows]
                return "; ".join([*rows, f"{'all else' if rows else 'u'} ↦ {self.text(value.otherwise)}"])
        powers = ["", "t", *(f"t^{k}" for k in range(2, len(value.taps)))]
        polynomial = _sum([self._scaled(tap, power) for tap, power in zip(value.taps.flat, powers, strict=True)])
        return f"the {'filter' if isinstance(value, w.Filter) else 'divided differences of'} t ↦ {polynomial}"

    def _shifted(self, text: str, by: Matrix) -> str:
        return _sum([text, self._product(-by, "")])

    def _kinks(self, ridge: w.Ridge, point: str) -> Iterator[tuple[Real, str]]:
        left, middle, right = ridge.slopes.flat
        for word, side, slope, knot in zip(("min", "max"), (1, -1), (left, right), ridge.knots.flat, strict=True):
            yield slope - middle, f"{word}({_sum([point, self.number(reals.absolute(knot) * side)])}, 0)"

    def _piecewise_linear(self, ridge: w.Ridge, point: str) -> str:
        left, middle, right = ridge.slopes.flat
        # A side whose knot is 0 leaves nothing to the middle slope.
        if (
            vanishes(ridge.knots)
            or (middle == right and reals.is_zero(ridge.knots[0, 0]))
            or (middle == left and reals.is_zero(ridge.knots[1, 0]))
        ):
            if left == -right != 0:
                return _bracketed(self._scaled(right, f"|{point}|"))
            if left != right:
                return _bracketed(
                    _sum([self._scaled(left, f"min({point}, 0)"), self._scaled(right, f"max({point}, 0)")])
                )
        parts = [self._scaled(change, text) for change, text in self._kinks(ridge, point)]
        return _bracketed(_sum([self._scaled(middle, _bracketed(point)), *parts]))

    def _potential(self, value: w.Potential) -> str:
        ridge = value.gradient
        point, weights = self._shifted("u", ridge.centres[0]), ridge.weights[0]
        pieces = [(ridge.slopes[1, 0], _bracketed(point)), *self._kinks(ridge, point)]
        if len(weights) == 1:
            parts = [self._scaled(factor * weights[0, 0] * reals.HALF, f"{text}^2") for factor, text in pieces]
            parts.append(self._scaled(ridge.offset[0, 0], _bracketed(point)))
        else:
            scaled = [weights, *[weights * identity(len(weights))] * 2]
            pairs = zip(pieces, scaled, strict=True)
            parts = [f"⟨{z}, {self._product(a * f, z)}⟩/2" for (f, z), a in pairs if not vanishes(a * f)]
            parts += [] if vanishes(ridge.offset) else [f"⟨{self.text(ridge.offset)}, {point}⟩"]
        return _sum([*parts, self.text(value.constant)])


def _sum(parts: Sequence[str]) -> str:
    kept = [part for part in parts if part != "0"] or ["0"]
    return kept[0] + "".join(f" - {part[1:]}" if part.startswith("-") else f" + {part}" for part in kept[1:])


def _bracketed(text: str) -> str:
    is_single = re.fullmatch(r"[a-z]|\|[^|]*\||m(ax|in)\([^()]*\)|\([^()]*\)", text)
    return text if is_single else f"({text})"
