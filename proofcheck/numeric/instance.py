"""One instance, as a test sees it: values in mpmath or NumPy, by name."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from copy import copy
from fractions import Fraction
from functools import partial, reduce
from typing import Any

import numpy as np
from mpmath import libmp
from numpy.typing import DTypeLike

from proofcheck.claims import nodes as n
from proofcheck.claims.defined_maps import without_defined_maps
from proofcheck.claims.spelling import command_for
from proofcheck.claims.statements import Forall, Name
from proofcheck.claims.steps import Context, Step
from proofcheck.errors import Place, ProofcheckError
from proofcheck.numeric.dispatch import reconfirm
from proofcheck.numeric.evidence import Counterexample, Shown
from proofcheck.numeric.exact import matrices, reals
from proofcheck.numeric.exact.confirm import NOT_CONFIRMED, Confirmation
from proofcheck.numeric.exact.series import Series
from proofcheck.numeric.floating import probes, sampling
from proofcheck.numeric.floating.arithmetic import FLOATS, PRECISE, Perturbed, mp, size_of
from proofcheck.numeric.floating.compile_graph import given
from proofcheck.numeric.floating.graph import Array, Node, Unknown, ordered
from proofcheck.numeric.floating.model import index_values, is_about_bound_names
from proofcheck.numeric.floating.trial import Batch, Goal
from proofcheck.numeric.floating.values import BatchValues, Constraint
from proofcheck.numeric.instances import patterns
from proofcheck.numeric.instances.bound_code import FLOAT64, Precision, coarsest, with_formulas_assumed
from proofcheck.numeric.instances.integers import TooLarge
from proofcheck.numeric.instances.padding import free_entries, written_out
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute import refuting
from proofcheck.numeric.refute.display import member_name
from proofcheck.numeric.sets.terms import HIDDEN
from proofcheck.operators.records import written_out_first
from proofcheck.operators.sorts import Sort

_MAX_ENTRIES = 100_000  # of a padded value that is written out
_PERTURBATIONS = 6  # of the results of bound code, to see how much a relation amplifies their rounding
_TINY = mp.mpf(10) ** -12  # the small parameter of a pinned family


def find_name(key: object, names: Iterable[Name]) -> Name:
    r"""A symbol, a family or a map, given as itself or in LaTeX: `x_{#1}`, `x_k` and `x` all name the family x_k."""
    names = list(names)
    if not isinstance(key, str):
        found = [name for name in names if name == key]
    else:
        found = next(filter(None, (_spelled(key, names, spell) for spell in (_bare, _plain))), [])
    if len({name.name for name in found}) != 1:
        raise ProofcheckError(f"there is no symbol {key}: use one of {', '.join(name.name for name in names)}")
    return found[-1]


def _spelled(key: str, names: Sequence[Name], spell: Callable[[str], str]) -> list[Name]:
    letter = spell(key).partition("_")[0]
    families = [name for name in names if "#" in name.name and re.split(r"_|\^?\(?#", spell(name.name))[0] == letter]
    return [name for name in names if spell(name.name) == spell(key)] or families


def _plain(latex: str) -> str:
    r"""sigma and σ are \sigma."""
    return _bare("".join(command_for(letter) or letter for letter in latex)).replace("\\", "")


def _bare(latex: str) -> str:
    return "".join(letter for letter in latex if letter not in "{} ")


class Instance:
    """Values that meet the hypotheses of a context.

    `instance[x]` is an int, an mpf or an mp.matrix. A family or a map is a function of its indices, then its arguments.
    `array` gives the same in NumPy.
    """

    _accuracy = 1e-40  # to which the values meet the hypotheses
    _chosen: float | None = None
    _bound: frozenset[Name] = frozenset()

    def __init__(
        self,
        context: Context,
        names: Sequence[Name],
        dimensions: Mapping[str, int],
        listed_sizes: Mapping[str, int],
        integers: Mapping[n.Term, int],
        norm: tuple[str, Any],
    ) -> None:
        self.dimensions, self._listed_sizes = dict(dimensions), listed_sizes
        self._context, self._names, self._integers, self._norm = context, names, integers, norm

    def __getitem__(self, key: Name | str) -> Any:
        name = find_name(key, self._names)
        return partial(self._apply, name) if isinstance(name, n.Head) else self.value(name)

    @property
    def tolerance(self) -> float:
        """The relative error to allow, given how precisely the hypotheses hold and bound code computes."""
        return self._chosen or (self._accuracy if self._precision is FLOAT64 else self._precision.tolerance)

    @tolerance.setter
    def tolerance(self, value: float) -> None:
        self._chosen = value

    @property
    def _precision(self) -> Precision:
        return FLOAT64

    def array(self, key: n.Term | Name | str, dtype: DTypeLike = np.float64) -> Any:
        """The value of a name or a term in NumPy: a scalar, a vector of shape (n,), or a matrix. A whole number stays
        an int, and a family or a map is a function that returns such values.
        """
        if isinstance(key, n.Term):
            return _in_numpy(self.value(key), key.sort, dtype)
        value, name = self[key], find_name(key, self._names)
        if isinstance(name, n.Head):
            return lambda *operands: _in_numpy(value(*operands), name.sort, dtype)
        return _in_numpy(value, name.sort, dtype)

    def value(self, term: n.Term) -> Any:
        """The value of a term in the declared symbols."""
        for name in n.names_in(term):
            if getattr(name, "role", "") in ("index", "integer") and name not in self._integers:
                raise ProofcheckError(f"{name} has no value in this instance: draw from a step that mentions it")
        value = self._public(self._evaluate(self._unfolded(n.Relation(term, "=", term)).lhs, {}), term.sort)
        return int(value) if n.is_whole(term) else value

    def norm(self, value: Any, kind: str = "") -> Any:
        """`kind` is "2", "F", "1", "inf", or "any" for the norm that this instance chose under `norm any`."""
        array = _array(value)
        is_scaled = kind == "any" and isinstance(value, mp.matrix) and value.cols == 1
        node = Node("norm", (), (1, 1), self._norm[0] if kind == "any" else kind or "2")
        return PRECISE.norm(node, array[None])[0, 0, 0] * (PRECISE.number(self._norm[1]) if is_scaled else 1)

    def satisfies(self, relation: n.Relation) -> bool:
        """Whether the relation holds here, up to `tolerance`. It does where a side is undefined."""
        raise NotImplementedError

    def unmet_hypotheses(self) -> list[str]:
        """The hypotheses on bound symbols that the bound code breaks here, each with the place and both sides."""
        return []

    def _meets(self, condition: n.Relation) -> bool:
        """A coarse tolerance must not let in values that a step's condition rules out."""
        return self.satisfies(condition)

    def _failure(self, relation: n.Relation) -> str:
        """What follows the words that the relation fails."""
        if n.has_big_o(relation):
            return ""
        relation = self._unfolded(relation)
        return _sides(relation, *(self._evaluate(side, {}) for side in relation.sides))

    def _allowance(self) -> list[str]:
        """A line on the tolerance, if bound code or the user has set it."""
        if self._chosen:
            return [f"the relative tolerance is {self.tolerance:g}"]
        reason = f"for {self._precision.name}: pass tolerance= if your code is less precise than what it returns"
        return [f"the relative tolerance is {self.tolerance:g}, {reason}"] if self._bound else []

    def _evaluate(self, term: n.Term, arguments: Mapping[n.Term, Array]) -> Array:
        raise NotImplementedError

    def _unfolded(self, relation: n.Relation) -> n.Relation:
        """With each defined map replaced by its formula."""
        context = with_formulas_assumed(self._context, self._bound)
        step = without_defined_maps(Step(Place(""), context, "", relation.op, "", relation))
        assert step.relation is not None
        for term in n.walk(step.relation):
            if (term.operator and term.operator.value is written_out_first) or isinstance(
                getattr(term, "head", None), n.Set
            ):
                raise ProofcheckError(f"{term} has no value in this instance: draw from a step that has it")
        return step.relation

    def _apply(self, head: n.Head, *operands: Any) -> Any:
        if len(operands) != head.indices + len(head.domain):
            raise ProofcheckError(f"{head} takes {head.indices} indices, then {len(head.domain)} arguments")
        slots = [n.Symbol(f"#{number}", sort) for number, sort in enumerate(head.domain)]
        arguments: dict[n.Term, Array] = dict(zip(slots, map(_array, operands[head.indices :]), strict=True))
        for slot, value in arguments.items():
            if value.shape != (shape := tuple(self.dimensions.get(key, 1) for key in slot.sort)):
                raise ProofcheckError(f"{head} takes an argument of shape {shape} here, not {value.shape}")
            rows, columns = (self._listed_sizes.get(key, 1) for key in slot.sort)
            arguments[slot] = listed = value[:rows, :columns]
            if listed.shape != shape and not self._is_padded(value, listed, slot.sort):
                raise ProofcheckError(f"{head} takes only arguments that are padded as this instance's own values are")
        term = n.Apply(head, *map(int, operands[: head.indices]), *slots)
        return self._public(self._evaluate(self._unfolded(n.Relation(term, "=", term)).lhs, arguments), head.sort)

    def _is_padded(self, value: Array, listed: Array, sort: Sort) -> bool:
        keys = [key for key, size in self.dimensions.items() if size != self._listed_sizes[key]]
        if sort.is_matrix and listed[~free_entries(sort, (len(listed), listed.shape[1]), keys)].any():
            return False
        return bool((_array(self._public(listed, sort)) == value).all())

    def _public(self, value: Array, sort: Sort) -> Any:
        if sort.is_scalar:
            return mp.mpf(value[0, 0])
        rows, columns = (self.dimensions.get(key, 1) for key in sort)
        if value.shape == (rows, columns):
            return mp.matrix(value.tolist())
        if rows * columns > _MAX_ENTRIES:
            advice = "use instance.satisfies, or instance.value of a scalar term"
            raise ProofcheckError(f"a value of {rows} × {columns} entries is too large to write out: {advice}")
        full = mp.matrix(rows, columns)
        for row, column, entry in written_out(value, sort, (rows, columns)):
            full[row, column] = entry
        return full


class Drawn(Instance):
    """The one lane of a batch. It prints the symbols of `shown` first."""

    def __init__(
        self, batch: Batch, context: Context, names: Sequence[Name], seed: int, shown: n.Relation | None
    ) -> None:
        trial = batch.trial
        setting = trial.setting
        norm = setting.norm, setting.scale
        super().__init__(context, names, setting.true_sizes, setting.dimensions, setting.integers, norm)
        self._batch, self._seed, self._model = batch, seed, trial.model
        self._builder, self._known = trial.builder.fork(setting), batch.precisely(np.zeros(1, int))
        self._env = BatchValues(PRECISE, self._source)
        with np.errstate(all="ignore"):
            self._accuracy = float(trial.noise(self._known, 1)[0])
        self._shown = shown
        self._bound = frozenset(self._builder.bindings)

    @property
    def _precision(self) -> Precision:
        return coarsest(self._builder.bindings.values())

    def _source(self, unknown: Unknown) -> Array:
        if unknown in self._batch.trial.columns or unknown in self._model.repairs:
            return self._known[unknown]
        model = self._model
        is_constrained = model.theory.is_indexed and unknown.name in model.theory.names
        if is_constrained and max(unknown.indices, default=0) > model.horizon:
            member = member_name(unknown.name, unknown.indices)
            raise ProofcheckError(f"{member} lies past the indices that this instance has, up to {model.horizon}")
        return PRECISE.lift(model.unconstrained(unknown, partial(sampling.sample, seed=self._seed, lanes=1), 1))

    def _in_floats(self, unknown: Unknown) -> Array:
        return self._env[unknown].astype(float)

    def _evaluate(self, term: n.Term, arguments: Mapping[n.Term, Array]) -> Array:
        scope = {slot: given(value[None]) for slot, value in arguments.items()}
        try:
            with np.errstate(all="ignore"):
                value: Array = self._env[self._builder.node(term, scope)][-1]
        except TooLarge as limit:
            raise ProofcheckError(f"{term} cannot be computed, because {limit}") from None
        return value

    def satisfies(self, relation: n.Relation) -> bool:
        with np.errstate(all="ignore"):
            goal = Goal(self._builder, self._unfolded(relation), {}, self._model.epsilons)
            if not goal.judge(self._env, 1, min(self._accuracy, self.tolerance)).fails[0]:
                return True
            if self.tolerance <= self._accuracy:
                return False
            if goal.epsilons > 1:
                return not goal.judge(self._env, 1, self.tolerance).fails[0]
            return not self._exceeds(goal.constraint, self._env).any()

    def _meets(self, condition: n.Relation) -> bool:
        with np.errstate(all="ignore"):
            goal = Goal(self._builder, self._unfolded(condition), {}, self._model.epsilons)
            return not goal.judge(self._env, 1, self._accuracy).fails[0]

    def _exceeds(self, constraint: Constraint, env: BatchValues, points: Iterable[Array] = ()) -> Array:
        """Where the constraint fails by more than the rounding of bound code explains."""
        gap, precision = constraint.gap(env), self._precision  # the code shows its precision once it has run
        allowed = self.tolerance * np.maximum(constraint.scale(env), precision.smallest)
        for seed in range(_PERTURBATIONS):
            if (gap < -allowed).any():
                moved = BatchValues(Perturbed(self.tolerance / 4, seed), self._in_floats)
                shifts = (size_of(moved[side] - env[side]) for side in constraint.sides)
                allowed = np.fmax(allowed, np.nan_to_num(sum(shifts), posinf=0))
        holds = (gap >= -allowed) & np.isfinite(gap) & ((gap != 0) | (not constraint.is_strict))
        calls = (node for node in ordered(constraint.sides) if node.op == "call")
        sizes = [*map(size_of, points), *(env.size(argument) for call in calls for argument in call.operands)]
        # A side that has overflowed is excused by the size of the other one.
        sizes += [np.where(np.isfinite(gap), 0, np.nan_to_num(env.size(side), posinf=0)) for side in constraint.sides]
        exceeding: Array = ~holds & ~(reduce(np.fmax, sizes) > precision.largest)
        return exceeding

    def unmet_hypotheses(self) -> list[str]:
        builder, theory, found = self._builder, self._model.theory, list[str]()
        env = BatchValues(FLOATS, self._in_floats)
        for statement in (s for s in theory.statements if is_about_bound_names(s, builder.bindings)):
            indices = theory.context.indices_among(patterns.names(statement))
            scopes = index_values(builder, statement, indices, self._model.horizon)
            with np.errstate(all="ignore"):
                claims = patterns.relations(statement)
                breaches = (self._breach(env, claim, scope) for claim in claims for scope in scopes)
                found += filter(None, [next(filter(None, breaches), None)])
        return found

    def _breach(self, env: BatchValues, claim: Forall, indices: Mapping[n.Term, int]) -> str | None:
        rng, points = np.random.default_rng(self._seed), {}
        for position, variable in enumerate(claim.variables):
            shape = self._builder.shape(variable.sort)
            near = rng.normal(size=(probes.MANY, 1, *shape)) * 10 ** rng.uniform(-2, 1, (probes.MANY, 1, 1, 1))
            points[variable] = np.concatenate([near.round(3), probes.sample_points(shape, position, probes.MANY)])
        scope = {**indices, **{variable: given(values) for variable, values in points.items()}}
        constraint = self._builder.guarded(claim, scope)
        fails = self._exceeds(constraint, env, points.values())[..., -1, 0, 0].ravel()
        if not fails.any():
            return None
        at = int(fails.argmax())
        where = [f"{index} = {value}" for index, value in indices.items()]
        where += [f"{name} = {_text(values[at, 0], name.sort)}" for name, values in points.items()]
        values = (env[self._builder.node(side, scope)] for side in claim.relation.sides)
        left, right = (value[at, -1] if value.ndim > 3 else value[-1] for value in values)
        place = f" at {', '.join(where)}" if where else ""
        return f"{claim.relation}{place}{_sides(claim.relation, left, right)}{self._own_values(claim.relation)}"

    def _failure(self, relation: n.Relation) -> str:
        return super()._failure(relation) + self._own_values(relation)

    def _own_values(self, relation: n.Relation) -> str:
        names = n.names_in(relation)
        own = [text for name, text in self._values(relation) if name in names]
        return f"\n  with {'; '.join(own)}" if own else ""

    def _values(self, relation: n.Relation | None) -> list[tuple[Name, str]]:
        """Each name with a value in words. Those of the relation come first, in its order."""
        found: list[tuple[Name, str]] = [(name, f"{name} = {value}") for name, value in self._integers.items()]
        unknowns = self._batch.trial.builder.unknowns
        for (name, indices, part, _), unknown in sorted(unknowns.items(), key=lambda item: item[1].indices):
            if part not in ("remainder", "order"):
                label = member_name(name, indices) + ("" if part in ("value", "small") else f" ({part})")
                with suppress(LookupError), np.errstate(all="ignore"):
                    sort = name.sort if part in ("value", "small", "entry") else None
                    found.append((name, f"{label} = {_text(self._batch.env[unknown][-1], sort)}"))
        own = () if relation is None else n.names_in(relation)
        order = {name: place for place, name in enumerate(dict.fromkeys([*own, *self._names]))}
        return sorted(found, key=lambda pair: order.get(pair[0], len(order)))

    def _listed(self) -> Iterator[str]:
        yield from (f"dimension {key}".strip() + f" = {size}" for key, size in self.dimensions.items())
        if self.dimensions != self._listed_sizes:
            yield "the last listed coordinate stands for all later ones"
        if self._model.theory.context.any_norm:
            yield f"norm = {self._norm[1]} × the {self._norm[0]}-norm"
        yield from (text for _, text in self._values(self._shown))

    def __repr__(self) -> str:
        return f"Instance({'; '.join(self._listed())})"


class Pinned(Instance):
    """A confirmed counterexample."""

    def __init__(self, step: Step, data: object) -> None:
        example, context, names = _confirmed(step, data), step.context, refuting.names_around(step)
        step = without_defined_maps(step)
        witness, parts = refuting.read_witness(step, data), partition(step.context)
        sizes = {**witness.dimensions, **witness.padded}
        super().__init__(context, names, sizes, witness.dimensions, witness.integers, (witness.norm, witness.scale))
        self._confirmation, self._symbols = Confirmation(witness, step, parts.rules, parts.statements), example.symbols

    def _evaluate(self, term: n.Term, arguments: Mapping[n.Term, Array]) -> Array:
        scope = {**self._confirmation.scope, **{slot: matrices.each(_exact, v) for slot, v in arguments.items()}}
        try:
            return matrices.each(_rounded, self._confirmation.exact.value(term, scope))
        except NOT_CONFIRMED:
            return np.full(self._confirmation.exact.shape(term.sort), mp.nan, dtype=object)

    def satisfies(self, relation: n.Relation) -> bool:
        with suppress(*NOT_CONFIRMED):
            return self._confirmation.sides_of(self._unfolded(relation)) is None
        return True

    def __repr__(self) -> str:
        return _described(self._symbols)


class OfOneStep(Instance):
    """A probability space, or a choice of sets, that was made to suit one step. It can judge only that step."""

    def __init__(self, step: Step, dimensions: Mapping[str, int]) -> None:
        super().__init__(step.context, (), dimensions, dimensions, {}, ("2", 1))
        self.step = step

    def __getitem__(self, key: Name | str) -> Any:
        raise self._refusal(key)

    def value(self, term: n.Term) -> Any:
        raise self._refusal(term)

    def satisfies(self, relation: n.Relation) -> bool:
        if relation != self.step.relation:
            raise self._refusal(relation)
        return self._satisfies_step()

    def _satisfies_step(self) -> bool:
        raise NotImplementedError

    def _failure(self, relation: n.Relation) -> str:
        return ""

    def _refusal(self, asked: object) -> ProofcheckError:
        kind = "an instance with random quantities, sets or calculus decides only the step that it was drawn for"
        return ProofcheckError(f"{asked} has no value here: {kind}, so call assert_obeys or satisfies with that")


class DrawnForStep(OfOneStep):
    """An instance of an ordinary step in which this one is written out."""

    def __init__(self, step: Step, written: n.Relation, drawn: Instance) -> None:
        super().__init__(step, drawn.dimensions)
        self._written, self._drawn = written, drawn
        self._accuracy, self._chosen, self._bound = drawn._accuracy, drawn._chosen, drawn._bound

    @property
    def _precision(self) -> Precision:
        return self._drawn._precision

    def _with_tolerance(self) -> Instance:
        drawn = copy(self._drawn)
        drawn._chosen = self._chosen
        return drawn

    def _satisfies_step(self) -> bool:
        return self._with_tolerance().satisfies(self._written)

    def unmet_hypotheses(self) -> list[str]:
        return self._with_tolerance().unmet_hypotheses()

    def _failure(self, relation: n.Relation) -> str:
        return Instance._failure(self._drawn, self._written)

    def __repr__(self) -> str:
        return f"{self._drawn!r}, on which the step reads {self._written}".replace(HIDDEN, "")


class PinnedForStep(OfOneStep):
    """A counterexample that has just been confirmed again, exactly."""

    def __init__(self, step: Step, data: object) -> None:
        self._symbols = _confirmed(step, data).symbols
        super().__init__(step, {})

    def _satisfies_step(self) -> bool:
        return False

    def __repr__(self) -> str:
        return _described(self._symbols)


def _confirmed(step: Step, data: object) -> Counterexample:
    if (example := reconfirm(step, data)) is None:
        raise ProofcheckError("the pinned counterexample does not fit its step: remove it, or generate it again")
    return example


def _described(symbols: Mapping[str, Shown]) -> str:
    listed = (f"{name} = " + str(value).replace("'", "") for name, value in symbols.items())
    return f"Instance({'; '.join(listed)})"


def _exact(number: Any) -> Any:
    """The fraction, or root of one, that was rounded to this number: a table knows only exact arguments."""
    value = Fraction(*map(int, libmp.to_rational(mp.mpf(number)._mpf_)))
    for power in (1, 2):
        if abs((plain := (value**power).limit_denominator(10**20)) - value**power) < Fraction(1, 10**50):
            return plain if power == 1 else reals.root(plain) * reals.sign(value)
    return value


def _rounded(number: Any) -> Any:
    if isinstance(number, Series):
        return mp.fsum(_rounded(factor) * _TINY ** PRECISE.number(power) for power, factor in number.terms.items())
    return mp.mpf(reals.midpoint(number))


def _array(value: Any) -> Array:
    array = np.array(value.tolist() if hasattr(value, "tolist") else value, dtype=object)
    return PRECISE.lift(array.reshape(len(array) if array.ndim else 1, -1))


def _in_numpy(value: Any, sort: Sort, dtype: DTypeLike) -> Any:
    if isinstance(value, int):
        return value
    array = _array(value).astype(float).astype(dtype)
    return array[0, 0] if sort.is_scalar else array[:, 0] if sort.is_vector else array


def _sides(relation: n.Relation, left: Array, right: Array) -> str:
    """With enough digits to tell them apart."""
    sort = relation.sides[0].sort
    digits = next((count for count in (6, 9, 17) if _text(left, sort, count) != _text(right, sort, count)), 6)
    return f": the left side is {_text(left, sort, digits)} and the right side is {_text(right, sort, digits)}"


def _text(value: Array, sort: Sort | None, digits: int = 6) -> str:
    rows = [", ".join(f"{float(entry) + 0:.{digits}g}" for entry in row) for row in value]
    if sort and sort.is_scalar:
        return rows[0]
    return "[" + ", ".join(rows if value.shape[1] == 1 else (f"[{row}]" for row in rows)) + "]"
