"""Linear programs: find weights under which columns cancel. Floats choose the columns, and fractions the weights."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Hashable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import fmpq

from proofcheck.kernel.polynomials import Rational
from proofcheck.prove.facts.budget import Budget

MAX_PIVOTS = 600
STALLED_SECONDS = 5.0  # a run takes some hundredths of a second
_ZERO = fmpq(0)


@dataclass(eq=False, slots=True)
class Column:
    """A quantity that is at least 0. A free one is 0, so its weight may be negative. Some strict one must be used."""

    entries: Mapping[Any, Rational]
    strict: bool
    free: bool


def usable(columns: Sequence[Column], open_rows: Collection[Hashable] = ()) -> list[Column]:
    """Without the columns that have an entry which nothing can cancel. Entries in the open rows may yet be."""
    sides = {column: _sides(column) for column in columns}
    while True:
        raised = set(open_rows).union(*[up for up, _ in sides.values()])
        lowered = set(open_rows).union(*[down for _, down in sides.values()])
        # A free column can move a row either way, but cannot cancel itself.
        shared = set(open_rows)
        if any(column.free for column in sides):
            seen: set[Hashable] = set()
            for rows in (rows for up, down in sides.values() for rows in ((up,) if up is down else (up, down))):
                shared |= seen & rows
                seen |= rows
        kept = {
            column: (up, down)
            for column, (up, down) in sides.items()
            if (up <= shared if column.free else up <= lowered and down <= raised)
        }
        if len(kept) == len(sides):
            return list(kept)
        sides = kept


def _sides(column: Column) -> tuple[set[Hashable], set[Hashable]]:
    """The rows that it can raise, and those that it can lower. Sets are compared without hashing again."""
    rows = set(column.entries)
    if column.free:
        return rows, rows
    raised = {row for row, value in column.entries.items() if value.numerator > 0}
    return raised, rows - raised


def solve_exactly(columns: Sequence[Column], budget: Budget) -> dict[Column, Fraction] | None:
    """The simplex method, with Bland's rule, raising the sum of the strict weights."""
    signed = [(column, sign) for column in columns for sign in ((1, -1) if column.free else (1,))]
    table: dict[Hashable, dict[int, fmpq]] = defaultdict(dict)  # many times quicker than `Fraction`
    for j, (column, sign) in enumerate(signed):
        for key, value in column.entries.items():
            table[key][j] = fmpq(value.numerator * sign, value.denominator)
    rows = sorted(table.values(), key=len)
    goal = {j: fmpq(1) for j, (column, _) in enumerate(signed) if column.strict}
    basis: list[int | None] = [None] * len(rows)

    def pivot(i: int, j: int) -> None:
        value = rows[i][j]
        chosen = rows[i] = {k: x / value for k, x in rows[i].items()}
        basis[i] = j
        for row in (*rows, goal):
            if row is not chosen and j in row:
                budget.spend(len(chosen) // 40)
                factor = row[j]
                for k, x in chosen.items():
                    if rest := row.get(k, _ZERO) - factor * x:
                        row[k] = rest
                    else:
                        del row[k]

    # Every other right side is 0, so any basis is feasible, and a solution is a ray that raises the strict weight.
    for i in range(len(rows)):
        if rows[i]:
            pivot(i, min(rows[i]))
    for _ in range(MAX_PIVOTS):
        rising = sorted(j for j, value in goal.items() if value > _ZERO)
        if not rising:
            return None
        blocked = {j for row in rows for j, value in row.items() if value > _ZERO}
        ray = next((j for j in rising if j not in blocked), None)
        if ray is not None:
            weights: dict[Column, Fraction] = defaultdict(Fraction)
            for j, weight in [
                (ray, fmpq(1)),
                *((b, -row[ray]) for b, row in zip(basis, rows, strict=True) if b is not None and ray in row),
            ]:
                weights[signed[j][0]] += Fraction(int(weight.p), int(weight.q)) * signed[j][1]
            return {column: weight for column, weight in weights.items() if weight}
        blocking = (i for i, row in enumerate(rows) if row.get(rising[0], _ZERO) > _ZERO)
        pivot(min(blocking, key=lambda i: basis[i] or 0), rising[0])
    return None


def is_badly_scaled(columns: Sequence[Column]) -> bool:
    sizes = ((abs(value.numerator), value.denominator) for column in columns for value in column.entries.values())
    return any(10**6 * above < below or above >= 10**6 * below for above, below in sizes)


def in_whole_numbers(values: Collection[Rational]) -> tuple[list[int], int]:
    """Their numerators over a common denominator, and that denominator."""
    common = math.lcm(*(value.denominator for value in values))
    return [value.numerator * (common // value.denominator) for value in values], common


class FloatProgram:
    """Minimises what is left over in the rows. Its dual solution shows which new columns would help."""

    def __init__(self) -> None:
        import highspy  # slow to load, and small programs do without it

        self._solver = highspy.Highs()
        for option, value in (
            ("output_flag", False),
            ("threads", 1),
            ("presolve", "off"),
            ("simplex_iteration_limit", 20_000),
        ):
            self._solver.setOptionValue(option, value)
        self._solver.addRow(1, 1, 0, [], [])
        self._rows: dict[Hashable, int] = {}
        self._columns: list[Column | None] = []

    def add(self, columns: Sequence[Column]) -> None:
        fresh = [
            row for row in dict.fromkeys(row for column in columns for row in column.entries) if row not in self._rows
        ]
        self._solver.addRows(len(fresh), [0] * len(fresh), [0] * len(fresh), 0, [0] * len(fresh), [], [])
        self._rows.update({row: i for i, row in enumerate(fresh, len(self._rows) + 1)})
        slacks = [Column({row: sign}, False, False) for row in fresh for sign in (1, -1)]
        starts, values = [], []
        indices: list[int] = []
        for column in (*slacks, *columns):
            starts.append(len(indices))
            entries, _ = in_whole_numbers(column.entries.values())
            largest = max(map(abs, entries), default=1)
            if column.strict:  # row 0 makes the strict weights add up to 1
                indices.append(0)
                values.append(1.0)
            indices += [self._rows[row] for row in column.entries]
            values += [entry / largest for entry in entries]
        costs = [1.0] * len(slacks) + [0.0] * len(columns)
        lower = [0.0] * len(slacks) + [-float("inf") if column.free else 0.0 for column in columns]
        self._solver.addCols(
            len(costs), costs, lower, [float("inf")] * len(costs), len(indices), starts, indices, values
        )
        self._columns += [None] * len(slacks) + list(columns)

    def solve(self) -> tuple[float, list[Column], dict[Hashable, float]]:
        """What is left over, the columns in use, and values for the rows under which no column is negative."""
        # The first run in a thread fixes how many threads HiGHS uses there, and a run that asks for others fails.
        # The user's own programs may run in this one.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(self._run).result()
        solution = self._solver.getSolution()
        weights, duals = solution.col_value, solution.row_dual
        support = [c for c, weight in zip(self._columns, weights, strict=True) if c is not None and abs(weight) > 1e-12]
        return self._solver.getObjectiveValue(), support, {row: -duals[i] for row, i in self._rows.items()}

    def _run(self) -> None:
        # From the last basis, HiGHS now and then loops without pivoting, so its limit on pivots does not stop it.
        for _ in ("from the last basis", "from the start"):
            self._solver.setOptionValue("time_limit", self._solver.getRunTime() + STALLED_SECONDS)
            self._solver.run()
            if self._solver.getModelStatus().name != "kTimeLimit":
                break
            self._solver.clearSolver()
        self._solver.resetGlobalScheduler(False)  # this thread's: left to the end of the thread, it can hang on Windows
