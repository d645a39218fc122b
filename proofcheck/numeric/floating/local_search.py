"""Local search on rows of raw values: for the least slack, and for the simplest entries that still break a step."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import TypeAlias

import numpy as np

from proofcheck.numeric.floating.graph import Array, Unknown
from proofcheck.numeric.floating.trial import Batch, Trial

Move: TypeAlias = tuple[Array, Array]  # columns, and their new values
_CHAINS, _OFFSPRING = 16, 10
_PLAIN = np.array([0, 1, -1, 2, 0.5, -0.5, -2, 3, 0.25, 4])
_DENOMINATORS = np.array([1, 2, 4, 3, 5, 8, 10, 6, 16, 20, 32, 50, 64, 100, 256, 1000, 10_000])
_BITS_OF_A_FLOAT = 30.0
_MAX_MOVES = 500


def families(trial: Trial) -> list[list[Unknown]]:
    found: dict[tuple[object, ...], list[Unknown]] = {}
    for unknown in trial.columns:
        found.setdefault((unknown.name, unknown.key, unknown.shape), []).append(unknown)
    return list(found.values())


def _loss(batch: Batch) -> Array:
    """Lanes with only zero data are penalised, or a chain would stay at their tie for ever."""
    relative = batch.judgement.relative
    loss = np.where(batch.is_valid, np.where(batch.is_nontrivial, relative, relative + 1), 3 + batch.violation)
    return np.where(batch.breaks, np.minimum(relative, 0) - 1, loss)


class _Mutator:
    def __init__(self, trial: Trial, rng: np.random.Generator) -> None:
        self.rng = rng
        width = max((columns.stop for columns in trial.columns.values()), default=0)
        # For each column: its unknown, its family, and the same entry of the family's first member.
        self.unknown, self.family, self.leader = np.zeros((3, width), int)
        for number, members in enumerate(families(trial)):
            first = trial.columns[members[0]]
            for member in members:
                columns = trial.columns[member]
                self.unknown[columns], self.family[columns] = columns.start, number
                self.leader[columns] = np.arange(first.start, first.stop)

    def __call__(self, state: Array, steps: Array) -> Array:
        rng, (lanes, width) = self.rng, state.shape
        if not width:
            return state
        how, reach = rng.random((2, lanes, 1))
        chosen = rng.choice(np.unique(self.unknown), (lanes, 1))
        touched = np.select(
            [reach < 0.15, reach < 0.35, reach < 0.65, reach < 0.8],
            [
                np.arange(width) == rng.integers(0, width, (lanes, 1)),
                self.unknown == chosen,
                self.family == self.family[chosen],
                (rng.random((lanes, width)) < 0.5)[:, self.unknown],
            ],
            True,
        )
        noise = rng.normal(size=state.shape)
        noise = np.where(rng.random((lanes, 1)) < 0.5, noise[:, self.leader], noise)
        sizes = np.add.reduceat(np.abs(state), starts := np.unique(self.unknown), axis=1)
        sizes = (sizes / np.bincount(self.unknown)[starts])[:, np.searchsorted(starts, self.unknown)]
        moved = np.select(
            [how < 0.55, how < 0.8, how < 0.85, how < 0.9, how < 0.94, how < 0.97],
            [
                state + steps * noise * np.where(sizes > 0, sizes, 0.5),
                state * np.exp(2 * steps * noise[:, self.unknown]),
                _PLAIN[rng.integers(0, len(_PLAIN), state.shape)][:, self.leader],
                state[:, self.leader],
                -state,
                np.sign(state) * sizes,
            ],
            0.0,
        )
        return np.clip(np.where(touched, moved, state), -1e6, 1e6)


def hill_climb(batch: Batch, *, seed: int, generations: int) -> Batch:
    """Separate chains keep the best of their offspring. It stops once a lane clearly breaks the step."""
    trial, rng = batch.trial, np.random.default_rng(seed % 2**63)
    mutate, loss = _Mutator(trial, rng), _loss(batch)
    # A tie is often a plateau, so most chains start from the best lanes that are not ties.
    ranked = np.argsort(loss, kind="stable")
    loose = np.argsort(np.where(np.abs(loss) < 1e-9, 2, loss), kind="stable")
    starts = np.resize(np.concatenate([ranked[:4], loose[:6], loose[6 : len(loose) // 2 : 4]]), _CHAINS)
    state, loss, steps = batch.state[starts], loss[starts], np.full(_CHAINS, 0.4)
    for _ in range(generations if state.size else 0):
        if loss.min() < -1.001 or (loss.min() <= -1 and (trial.goal is None or trial.goal.constraint.is_strict)):
            break
        tried = np.repeat(steps, _OFFSPRING) * np.exp(rng.normal(size=_CHAINS * _OFFSPRING))
        batch = trial.run(mutate(np.repeat(state, _OFFSPRING, axis=0), np.minimum(tried, 2)[:, None]))
        losses = _loss(batch)
        # Jumping onto a tie would end a chain's approach to a narrow violation.
        losses = np.where((np.abs(losses) < 1e-9) & (np.arange(len(losses)) >= 6 * _OFFSPRING), 2.5, losses)
        best = losses.reshape(_CHAINS, -1).argmin(axis=1) + np.arange(_CHAINS) * _OFFSPRING
        is_better = losses[best] <= loss
        state = np.where(is_better[:, None], batch.state[best], state)
        steps = np.clip(np.where(losses[best] < loss, np.sqrt(steps * tried[best]), steps * 0.6), 1e-3, 1)
        loss = np.minimum(losses[best], loss)
    return trial.run(state)


def perturb(batch: Batch, *, seed: int, lanes: int) -> Batch:
    """More instances near the valid ones, for hypotheses that fresh samples rarely meet."""
    rng = np.random.default_rng(seed % 2**63)
    parents = batch.state[rng.choice(np.flatnonzero(batch.is_valid), lanes)]
    mutate = _Mutator(batch.trial, rng)
    return batch.trial.run(mutate(parents, 10 ** rng.uniform(-2, 0, (lanes, 1))))


def complexity(batch: Batch) -> Array:
    """About how many bits it takes to write each lane down."""
    state = batch.state.copy()
    for unknown, columns in batch.trial.columns.items():
        if unknown.part == "slopes":
            state[:, columns] -= np.concatenate([middle := state[:, columns][:, 1:2], middle * 0 + 1, middle], axis=1)
    entries, positions = np.unique(state, return_inverse=True)  # most entries occur in many lanes
    costs = np.where(np.abs(entries) < 1e-11, 0, _BITS_OF_A_FLOAT + np.abs(np.log(np.abs(entries) + 1e-11)) / 10)
    multiples = entries[:, None] * _DENOMINATORS
    numerators = np.round(multiples)
    is_fraction = (numerators != 0) & (np.abs(multiples - numerators) < 1e-9)
    first = is_fraction.argmax(axis=1)
    numerator, denominator = numerators[np.arange(len(entries)), first], _DENOMINATORS[first]
    bits = 1 + np.log2(denominator) + 0.7 * np.log2(np.abs(numerator) + 1e-9) + np.where(numerator < 0, 0.3, 0)
    total: Array = np.where(is_fraction.any(axis=1), bits, costs)[positions.reshape(state.shape)].sum(axis=1)
    return total


def _moves(trial: Trial, row: Array) -> Iterator[Move]:
    """Those that change the most entries come first."""
    everything = np.arange(len(row))
    yield everything, np.abs(row)
    for denominator in (1, 2, 4, 10, 100, 1000):
        yield everything, np.round(row * denominator) / denominator
    arrays = [everything[c] for u, c in trial.columns.items() if u.part == "value" and u.name.sort.is_vector]
    if arrays and (sizes := np.unique(np.abs(row[vectors := np.concatenate(arrays)]))[-3:]).any():
        yield from ((vectors, row[vectors] / size) for size in sizes if size > 1e-9)
    for members in families(trial):
        for kept in range(1, min(len(members), 4)):
            later = sorted(members, key=lambda member: member.indices)[kept:]
            columns = np.concatenate([everything[trial.columns[member]] for member in later])
            yield columns, np.zeros(len(columns))
        groups = [members, *([member] for member in members)] if len(members) > 1 else [members]
        for group in groups:
            columns = np.concatenate([everything[trial.columns[member]] for member in group])
            shape, values = group[0].shape, row[columns]
            size = np.abs(values).max() or 1
            yield from ((columns, np.resize(plain, len(columns))) for plain in (0.0, 1.0, np.eye(*shape), 0.5))
            if len(columns) > 1:
                yield from ((columns, np.round(values / size * d) / d * s) for d in (1, 2) for s in (1, size))
            if len(group) > 1:
                yield from ((columns, np.resize(row[trial.columns[m]], len(columns))) for m in (*group[:2], group[-1]))
            if "orthogonal" in group[0].forms and min(shape) > 1:
                turn = np.eye(*shape)
                turn[:2, :2] = [[0.6, -0.8], [0.8, 0.6]]
                yield columns, np.resize(turn, len(columns))
    for column in np.flatnonzero(row):
        near = [rounded(row[column] * d) / d for d in (1, 2, 4, 10, 100) for rounded in (np.floor, np.ceil)]
        for value in dict.fromkeys([*_PLAIN[:5], -row[column], *near]):
            yield everything[column : column + 1], np.array([value])


def simplify(batch: Batch, lane: int, *, rounds: int) -> Batch:
    """A batch of one lane that still breaks the step, and is as plain as greedy moves can make it."""
    trial, rng = batch.trial, np.random.default_rng(0)
    row, cost = batch.state[lane], complexity(batch)[lane]

    def costs_of(rows: Array) -> tuple[Array, Array]:
        tried = trial.run(rows)
        return tried.state, np.where(tried.breaks, complexity(tried), np.inf)

    for _ in range(rounds if len(row) else 0):
        changes = ((columns, values) for columns, values in _moves(trial, row) if (row[columns] != values).any())
        moves = list(islice(changes, _MAX_MOVES))
        rows = np.tile(row, (len(moves) + 80, 1))
        for candidate, (columns, values) in zip(rows, moves, strict=False):
            candidate[columns] = values
        # Some entries can only change together.
        is_changed = rng.random((80, len(row))) < np.where(row == 0, 0.5, 3) / max(np.count_nonzero(row), 4)
        rows[-80:] = np.where(is_changed, _PLAIN[rng.integers(0, 7, is_changed.shape)], row)
        states, costs = costs_of(rows)
        good = [moves[i] for i in np.argsort(costs[: len(moves)], kind="stable") if costs[i] < cost]
        combined, is_taken = [row], np.zeros(len(row), bool)
        for columns, values in good:
            if not is_taken[columns].any():
                is_taken[columns] = True
                combined.append(combined[-1].copy())
                combined[-1][columns] = values
        if len(combined) > 2:
            states, costs = (
                np.concatenate(pair) for pair in zip((states, costs), costs_of(np.array(combined[2:])), strict=True)
            )
        if costs.min() >= cost - 1e-6:
            break
        row, cost = states[costs.argmin()], costs.min()
    return trial.run(row[None])
