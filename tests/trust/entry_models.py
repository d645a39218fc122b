"""Documents about entries for the duel, and a brute-force judge of them in matrices of fractions.

The documents are the steps of tests/prove/entries.txt, most of them with a slip. The judge shares no code with
proofcheck.numeric or the kernel.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from random import Random

import numpy as np
from finite_models import GRID, Model, TooCloseError, compare, power, root
from judging import CannotJudgeError, UndefinedError
from shown_models import exact
from wider import Wider

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Property, relations_of

_SLIPS = [
    (r"\\le\b", ["<", r"\ge", "="]),
    (r"\\ge\b", [">", r"\le", "="]),
    (r" \+ ", [" - "]),
    (r" - ", [" + "]),
    (r"\^2|\^\\top|(?<= )2 ", [""]),
    (r"(?<!\\)\|([^|\\]+)\|", ["(@)"]),
    (r"(?<=[A-Za-z)])_[ijk]\b", ["_i", "_j"]),
    (r"_\{(?:ij|ji|ii|ik|kj)\}", ["_{ij}", "_{ji}", "_{ii}", "_{jj}"]),
    (r"_\{(?:i,j|i<j)\}", ["_{i,j}", "_{i<j}", r"_{i \le j}", r"_{i,j: i \ne j}"]),
    (r"_\{j (?:\\ne|<|>) ?i\}|(?<=sum)_j\b", ["_j", r"_{j \ne i}", "_{j < i}", r"_{j \ge i}"]),
    (r"\\(?:max|min)_", [r"\max_", r"\min_", r"\sum_"]),
    (r"(?<=\|)_(?:1|2|\\infty)", ["_1", "_2", r"_\infty"]),
    (r"(?<![\\A-Za-z{])n(?![A-Za-z])", ["(n - 1)", "1"]),
    (r"\}\^\{n-1\}|(?<==1)\}\^n", ["}^{n-1}", "}^n"]),
]


def _laws():
    for group in (Path(__file__).parents[1] / "prove" / "entries.txt").read_text("utf-8").split("\n\n"):
        lines = [line for line in group.splitlines() if not line.startswith("#")]
        steps = [line.split(": ", 1) for line in lines if line.startswith(("cheap: ", "true: ", "false: "))]
        yield from ((label == "false", (*lines[: -len(steps)], f"claim {claim}")) for label, claim in steps)


LAWS = list(_laws())


@dataclass(frozen=True)
class AboutEntries(Wider):
    @property
    def text(self):
        return "".join(f"% pc: {line}\n" for line in self.parts)


def generate_entries(seed):
    random = Random(f"entries {seed}")
    is_false, parts = random.choice(LAWS)
    parts, slips = list(parts), random.choice((0, 1, 1, 1, 1, 2))
    for _ in range(slips):
        assumed = [i for i, part in enumerate(parts) if part.startswith(("assume", "symmetric"))]
        target = random.choice(assumed) if assumed and random.random() < 0.3 else -1
        found = [(match, edits) for pattern, edits in _SLIPS for match in re.finditer(pattern, parts[target])]
        if target != -1 and (not found or random.random() < 0.5):
            del parts[target]
        elif found:
            match, edits = random.choice(found)
            edit = random.choice(edits).replace("@", match[match.lastindex or 0])
            parts[target] = match.string[: match.start()] + edit + match.string[match.end() :]
    return AboutEntries(tuple(parts), not (slips or is_false), is_false and not slips)


def refutation_in_arrays(step, seed, models=20):
    """A model that meets the hypotheses and breaks the step, or None."""
    random = Random(seed)
    for _ in range(models):
        model = Arrays(step.context, random)
        with suppress(TooCloseError, OverflowError):
            if model.meets_hypotheses_after_redrawing() and model.breaks(step):
                return model
    return None


def objection_to_arrays(step, example):
    """Why the counterexample, as the report shows it, does not refute the step. None if it does."""
    model = ShownArrays(step.context, example)
    try:
        if (unmet := model.unmet_hypothesis()) is not None:
            return f"it breaks the hypothesis {unmet}"
        return None if model.breaks(step) else "the step holds, or is undefined"
    except (TooCloseError, OverflowError, UndefinedError):
        raise CannotJudgeError("a value that floats cannot settle") from None


class Arrays(Model):
    """Each entry is drawn on its own, so that a hypothesis on one is met by drawing that one again."""

    def __init__(self, context, random):
        super().__init__(context, random)
        self.sizes = {"1": 1}
        if context.random:
            raise CannotJudgeError("a random array")

    def size(self, key):
        return self.sizes.setdefault(key, self.random.choice((1, 2, 2, 3)))

    def holds(self, relation, scope):
        left, right = (np.ravel(self.value(side, scope, ())).tolist() for side in relation.operands)
        if relation.is_entrywise:
            return all(compare(a, relation.op, b) for a, b in zip(left, right, strict=True))
        return compare(*((tuple(left), relation.op, tuple(right)) if len(left) > 1 else (*left, relation.op, *right)))

    def satisfies(self, statement, scope):
        claims = relations_of(statement)
        if not claims or any(claim.variables for claim in claims):
            raise CannotJudgeError(statement.name if isinstance(statement, Property) else "a quantifier")
        guarded = (claim for claim in claims if all(self.value(event, scope, ()) for event in claim.guard))
        return all(self.holds(claim.relation, scope) for claim in guarded)

    def index_scopes(self, names, statement=None):
        """A guard keeps the index of an entry within a dimension, however wide its own range is."""
        return super().index_scopes(names, None if getattr(statement, "guard", ()) else statement)

    def zero(self, sort):
        return Fraction(0) if sort.is_scalar else np.full([self.size(key) for key in sort], Fraction(0))

    def free(self, name, operands, outcome):
        if getattr(name, "domain", ()):
            raise CannotJudgeError("a map")
        if name.sort.is_scalar:
            return super().free(name, operands, outcome)
        value = self.zero(name.sort)
        for place in np.ndindex(value.shape):
            value[place] = self.once((name, *operands, place), lambda: self.random.choice(GRID))
        return value

    def position(self, key, index):
        if not 1 <= index <= self.size(key):
            raise UndefinedError
        return int(index) - 1

    def bound(self, term, scope, outcome):
        if term.sort.is_scalar or term.operator is not ops.SUM:
            return super().bound(term, scope, outcome)
        first, last = (int(self.value(limit, scope, outcome)) for limit in term.limits)
        terms = (self.value(term.body, scope | {term.variable: Fraction(i)}, outcome) for i in range(first, last + 1))
        return sum(terms, self.zero(term.sort))

    def value(self, term, scope, outcome):
        if term in scope:
            return scope[term]
        if isinstance(term, n.Dimension):
            return Fraction(self.size(term.key))
        if term.operator is ops.WHERE:
            event, kept, otherwise = term.operands
            return self.value(kept if self.value(event, scope, outcome) else otherwise, scope, outcome)
        if all(part.sort.is_scalar for part in (term, *term.operands)) and term.operator is not ops.POWER:
            return super().value(term, scope, outcome)
        if isinstance(term, n.Bind):
            return self.bound(term, scope, outcome)
        if term.operator is ops.POWER and term.operand.norm_kind in ("", "2", "F") and term.exponent == n.Number("2"):
            inside = term.operand.operand
            if not inside.sort.is_matrix or term.operand.norm_kind == "F":  # which stays exact
                return sum(each**2 for each in np.ravel(self.value(inside, scope, outcome)))
        parts = [self.value(operand, scope, outcome) for operand in term.operands]
        if isinstance(term, n.Symbol | n.Apply):
            return self.named(getattr(term, "head", term), tuple(parts), outcome)
        found = self.of_arrays(term, *parts)
        return np.ravel(found).tolist()[0] if term.sort.is_scalar else found

    def of_arrays(self, term, first=None, *rest):
        unit = np.eye(self.size(term.sort.rows), dtype=int) + Fraction(0)
        match term.operator:
            case None:
                return unit if isinstance(term, n.Identity) else self.zero(term.sort)
            case ops.ENTRY:
                indices = iter(rest)
                return first[tuple(0 if key == "1" else self.position(key, next(indices)) for key in term.operand.sort)]
            case ops.BASIS:
                return unit[:, [self.position(term.sort.rows, *rest)]]
            case ops.MULTIPLY:
                sort = term.operand.sort
                for factor, value in zip(term.operands[1:], rest, strict=True):
                    first = first * value if sort.is_scalar or factor.sort.is_scalar else first @ value
                    first = np.ravel(first).tolist()[0] if (sort := sort.times(factor.sort)).is_scalar else first
                return first
            case ops.POWER if term.sort.is_scalar:
                return power(first, *rest, term.exponent.is_whole)
            case ops.POWER if rest[0] >= 0:
                return np.linalg.matrix_power(first, int(*rest)) + Fraction(0)
        if term.norm_kind in ("1", "inf"):
            return max(abs(first).sum(axis=0 if term.norm_kind == "1" else 1))
        if term.norm_kind == "F" or (term.norm_kind in ("", "2") and not term.operand.sort.is_matrix):
            return root((first * first).sum(), 2)
        if term.operator not in _OF_ARRAYS:
            raise CannotJudgeError(str(term))
        return _OF_ARRAYS[term.operator](first, *rest)


_OF_ARRAYS = {
    ops.ADD: lambda first, *rest: sum(rest, first),
    ops.NEGATE: np.negative,
    ops.DIVIDE: lambda a, b: a * power(b, -1, True),
    ops.TRANSPOSE: np.transpose,
    ops.INNER: lambda a, b: (a * b).sum(),
    ops.HADAMARD: np.multiply,
    ops.ONES: lambda zero: zero + 1,
    ops.DIAG: lambda x: np.eye(len(x), dtype=int) * x,
    ops.MAGNITUDES: abs,
    ops.IN_ORDER: lambda a: a,
    ops.RELU: lambda a: (a + abs(a)) / 2,
    ops.BY_KEY["trace"]: np.trace,
}


class ShownArrays(Arrays):
    def __init__(self, context, example):
        super().__init__(context, Random(0))
        named = {name.name: name.key for name in context.declared if isinstance(name, n.Dimension)}
        self.sizes |= {named.get(name, ""): size for name, size in example.dimensions.items()}
        self.symbols = example.symbols
        if max(self.sizes.values()) > 4:
            raise CannotJudgeError("a dimension past the window of indices")

    def free(self, name, operands, outcome):
        if operands or name.name not in self.symbols:
            raise CannotJudgeError(f"{name} is not shown as one value")
        value = exact(self.symbols[name.name])
        shape = [self.size(key) for key in name.sort]
        return value if name.sort.is_scalar else np.array(value, dtype=object).reshape(shape)
