"""The value that a counterexample gives a supremum, against a fine grid that shares no code with it."""

import random
import re
from fractions import Fraction

import numpy as np
import pytest

from proofcheck.numeric import examine, reconfirm, sets
from proofcheck.read import read_step

CONSTANTS = [Fraction(text) for text in ("0", "0", "1", "1", "-1", "2", "1/2", "-3/2")]
# LaTeX, and the same in NumPy.
UNARY = [
    ("|{}|", "abs({})"),
    ("({})^2", "({})**2"),
    ("(-{})", "(-{})"),
    (r"\max({}, 0)", "np.maximum({}, 0)"),
    (r"\exp({})", "np.exp({})"),
    (r"\log({})", "np.log({})"),
    (r"\sqrt{{{}}}", "np.sqrt({})"),
    (r"\tanh({})", "np.tanh({})"),
]
BINARY = [
    *[("({} + {})", "({} + {})"), ("({} - {})", "({} - {})"), (r"({} \cdot {})", "({} * {})")] * 3,
    (r"\frac{{{}}}{{{}}}", "({} / {})"),
    (r"\max({}, {})", "np.maximum({}, {})"),
    (r"\min({}, {})", "np.minimum({}, {})"),
]
GUARDS = [
    (r"t \in [a, 3]", "(a <= t) & (t <= 3)"),
    (r"t \in [0, 1]", "(0 <= t) & (t <= 1)"),
    (r"t \in (0, 2)", "(0 < t) & (t < 2)"),
    (r"t : |t - a| \le 1", "abs(t - a) <= 1"),
    (r"t : t^2 \ge 1", "t**2 >= 1"),
    ("t > 0", "t > 0"),
    (r"t \le b", "t <= b"),
    (r"t \ne 0", "t != 0"),
    ("t", "t == t"),
]
FAR = 10 ** np.linspace(-9, 9, 1801)
LINE = np.unique(np.concatenate([np.arange(-12 * 1200, 12 * 1200 + 1) / 1200, FAR, -FAR, [2 - 1e-9]]))


def formula(rng, depth, leaves):
    if depth == 0:
        return (rng.choice(leaves),) * 2
    forms = rng.choice(UNARY if rng.random() < 0.4 else BINARY)
    parts = [formula(rng, rng.randrange(depth), leaves) for _ in range(forms[1].count("{}"))]
    return tuple(form.format(*texts) for form, texts in zip(forms, zip(*parts, strict=True), strict=True))


def absurd(context, term):
    """A claim that fails wherever the term has a value."""
    return read_step(context, rf"{term} \ge 10^{{30}}")


def counterexample_to(step):
    return examine(step, instances=5, thorough=False).counterexample


def bounds_in(found):
    if ends := re.fullmatch(r"between (\S+) and (\S+)", found.lhs):
        return float(ends[1]), float(ends[2])
    python = re.sub(r"(\d*)√(\d+)", lambda root: f"{root[1] or 1} * {root[2]}**0.5", found.lhs.lstrip("≈"))
    return (eval(python),) * 2


def reported(context, term):
    found = counterexample_to(absurd(context, term))
    return found and bounds_in(found)


def pinned(values):
    return "\n".join(["scalar s, t, a, b", *(f"assume {name} = {value}" for name, value in values.items())])


def on_a_line(seed):
    """Whether a value was reported. It must then be right."""
    rng = random.Random(seed)
    values = {name: rng.choice(CONSTANTS) for name in "ab"}
    (body, code), (guard, test) = formula(rng, 4, "tttab1"), rng.choice(GUARDS)
    sign, side = rng.choice([(r"\sup", 1), (r"\inf", -1), (r"\max", 1), (r"\min", -1)])
    term = rf"{sign}_{{{guard}}} \{{{body}\}}"
    if "t" not in re.findall(r"\w+", code) or (bounds := reported(pinned(values), term)) is None:
        return False
    names = {"np": np, **{name: np.float64(value) for name, value in values.items()}}
    with np.errstate(all="ignore"):
        points = LINE[eval(test, names | {"t": LINE})]
        heights = side * eval(code, names | {"t": points})
    assert np.isfinite(heights[(abs(points) < 2) & (abs(points) > 0.1)]).all(), (term, values)
    best = side * heights[np.isfinite(heights)].max()
    margin = 2e-3 * (1 + abs(best))
    assert bounds[0] - margin <= best <= bounds[1] + margin, (term, values, bounds, best)
    return True


def nested(seed):
    rng = random.Random(seed)
    values = {name: rng.choice(CONSTANTS) for name in "ab"}
    (first, first_code), (second, second_code) = formula(rng, 2, "stta"), formula(rng, 2, "sstb")
    term = rf"\inf_{{s \in [-1, 2]}} \sup_{{t \in [0, 1]}} \{{{first} - {second}\}}"
    if (bounds := reported(pinned(values), term)) is None:
        return False
    s, t = np.meshgrid(np.linspace(-1, 2, 601), np.linspace(0, 1, 401), indexing="ij")
    names = {"np": np, "s": s, "t": t, **{name: np.float64(value) for name, value in values.items()}}
    best = (eval(f"{first_code} - {second_code}", names) + 0 * s).max(axis=1).min()
    margin = 2e-2 * (1 + abs(best))
    assert bounds[0] - margin <= best <= bounds[1] + margin, (term, values, bounds, best)
    return True


PLANE = r"""vector x \in \mathbb{R}^2
vector a \in \mathbb{R}^2
vector b \in \mathbb{R}^2
matrix A \in \mathbb{R}^{2 \times 2}
matrix B \in \mathbb{R}^{2 \times 2}"""
BODIES = [
    (r"\langle a, x - b \rangle", "(x - b) @ a"),
    (r"|a^\top A x - 1|", "abs(x @ A.T @ a - 1)"),
    (r"\|x - b\|", "norm(x - b)"),
    (r"\|b - 2 x\|_1", "norm(b - 2 * x, 1)"),
    (r"\|x\|_\infty", "norm(x, np.inf)"),
    (r"\|A x\|", "norm(x @ A.T)"),
    (r"\|A x\|_1", "norm(x @ A.T, 1)"),
    (r"\|A x\| - \|A x\|^2", "norm(x @ A.T) - norm(x @ A.T)**2"),
    (r"x^\top A x + 1", "(x * (x @ A.T)).sum(1) + 1"),
    (r"\langle a, x \rangle - \|x - b\|^2", "x @ a - norm(x - b)**2"),
    (r"(\langle a, x \rangle - 1)^2 + \|A x - b\|^2", "(x @ a - 1)**2 + norm(x @ A.T - b)**2"),
    (r"\|A x + b\| + \|B x\|", "norm(x @ A.T + b) + norm(x @ B.T)"),
    (r"\frac{\|A x\|}{\|x\|}", "norm(x @ A.T) / norm(x)"),
]
ANGLES = np.linspace(0, 2 * np.pi, 1441)
CIRCLE = np.stack([np.cos(ANGLES), np.sin(ANGLES)], axis=1)


def norm(rows, kind=2):
    return np.linalg.norm(rows, kind, axis=1)


def disc(kind, radii):
    return np.concatenate([radius * CIRCLE / norm(CIRCLE, kind)[:, None] for radius in radii])


REGIONS = {
    r"\|x\| \le 2": lambda _: disc(2, np.linspace(0, 2, 201)),
    r"\|x\| = 2": lambda _: disc(2, [2]),
    r"\|x\|_1 = 1": lambda _: disc(1, [1]),
    r"\|x\|_\infty \le 1": lambda _: disc(np.inf, np.linspace(0, 1, 101)),
    r"x : \|x - a\| \le 1": lambda a: a + disc(2, np.linspace(0, 1, 101)),
    r"x : \|x - a\| = 1": lambda a: a + disc(2, [1]),
    r"x \ne 0": lambda _: disc(2, [0.5, 1, 7]),
    "x": lambda _: disc(2, np.linspace(0, 12, 601)),
}


def in_the_plane(seed):
    """The vectors and matrices of a counterexample are replaced by random ones, and it is confirmed again."""
    rng = random.Random(seed)
    (body, code), guard = rng.choice(BODIES), rng.choice(list(REGIONS))
    sign, side = rng.choice([(r"\sup", 1), (r"\inf", -1)])
    step = absurd(PLANE, rf"{sign}_{{{guard}}} \{{{body}\}}")
    # The first version is in dimension 1. Without a second there is only an enclosure, which is slow.
    if len(list(sets.written_out(step))) < 2 or (found := counterexample_to(step)) is None:
        return False
    names = {name: np.array([rng.choice((-2, -1, 1, 2, 3)) for _ in range(2)]) for name in "ab"}
    names |= {name: np.array([[rng.randint(-2, 2) for _ in range(2)] for _ in range(2)]) for name in "AB"}
    for name, value in names.items():
        rows = [list(map(str, row)) for row in value.reshape(2, -1)]
        found.witness["plain"]["values"][f"{name}@0"] = {"rest": {"matrix": rows}, "members": [], "tail": None}
    if (found := reconfirm(step, found.witness)) is None:
        return False
    best = side * (side * eval(code, {"np": np, "norm": norm, "x": REGIONS[guard](names["a"]), **names})).max()
    low, high = bounds_in(found)
    margin = 5e-2 * (1 + abs(best))
    assert low - margin <= best <= high + margin, (step.relation, names, found.lhs, best)
    return True


@pytest.mark.parametrize(("trial", "count"), [(on_a_line, 40), (nested, 10), (in_the_plane, 30)])
def test_a_reported_extremum_is_the_true_one(trial, count):
    assert sum(map(trial, range(count))) >= count // 4
