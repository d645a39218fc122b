"""Statements and conditions on two numbers, each as LaTeX and as the exact set of points where it holds.

Truth changes only where a number crosses a whole number from -3 to 8, or stops being whole. The grid has a whole and a
fractional point in every such piece, so it decides a statement for all real values. Words stand in «», for `layouts`.
"""

import operator
from dataclasses import dataclass
from itertools import product

_LINE = [half / 2 for half in range(-9, 20)]  # halves and their products are exact as floats
PLANE = frozenset(product(_LINE, repeat=2))
RELATIONS = {
    r"\le": operator.le,
    "<": operator.lt,
    r"\ge": operator.ge,
    ">": operator.gt,
    "=": operator.eq,
    r"\ne": operator.ne,
}
_ORDERS = [r"\le", "<", r"\ge", ">"]
_ADJECTIVES = {"positive": ">", "negative": "<", "nonnegative": r"\ge", "non-negative": r"\ge", "nonzero": r"\ne"}


@dataclass(frozen=True)
class Region:
    """Where the notation has several readings, `points` is the narrowest, and `disputed` is what the widest adds."""

    tex: str
    points: frozenset
    disputed: frozenset = frozenset()

    @property
    def widest(self):
        return self.points | self.disputed


def where(axis, holds):
    values = set(filter(holds, _LINE))
    return frozenset(point for point in PLANE if point[axis] in values)


def _shifted(name, root):
    return f"({name} {'-' if root > 0 else '+'} {abs(root)})" if root else name


def bound(random, names, axis, relations=(*_ORDERS, *RELATIONS)):
    op, limit = random.choice(relations), random.randint(-2, 3)
    if random.random() < 0.2:
        return Region(f"{limit} {op} {names[axis]}", where(axis, lambda x: RELATIONS[op](limit, x)))
    return Region(f"{names[axis]} {op} {limit}", where(axis, lambda x: RELATIONS[op](x, limit)))


def statement(random, names, axes):
    """One relation, on the names of these axes."""
    axis, op = random.choice(axes), random.choice(list(RELATIONS))
    name, holds, p, q = names[axis], RELATIONS[op], random.randint(-2, 3), random.randint(-2, 3)
    match random.randrange(5 if len(axes) == 2 else 4):
        case 0:
            return bound(random, names, axis)
        case 1:
            return Region(rf"{name}^2 {op} {p} {name}", where(axis, lambda x: holds(x * x, p * x)))
        case 2:
            side = _shifted(name, p).strip("()")
            return Region(f"|{side}| {op} {side}", where(axis, lambda x: holds(abs(x - p), x - p)))
        case 3:
            tex = rf"{_shifted(name, p)} \cdot {_shifted(name, q)} {op} 0"
            return Region(tex, where(axis, lambda x: holds((x - p) * (x - q), 0)))
    tex = rf"{_shifted(names[0], p)} \cdot {_shifted(names[1], q)} {op} 0"
    return Region(tex, frozenset((x, y) for x, y in PLANE if holds((x - p) * (y - q), 0)))


def _interval(random, axis):
    low, high = sorted(random.sample(range(-3, 4), 2))
    left, right = random.choice("[("), random.choice("])")
    above, below = RELATIONS[r"\le" if left == "[" else "<"], RELATIONS[r"\le" if right == "]" else "<"]
    match random.randrange(6):
        case 0:
            return Region(rf"{left}{low}, \infty)", where(axis, lambda x: above(low, x)))
        case 1:
            return Region(rf"(-\infty, {high}{right}", where(axis, lambda x: below(x, high)))
    tex = random.choice([f"{left}{low}, {high}{right}"] * 3 + [rf"\left{left} {low}, {high} \right{right}"])
    return Region(tex, where(axis, lambda x: above(low, x) and below(x, high)))


def dotted_list(random, axis):
    first, last = random.randint(-2, 2), random.randint(5, 8)
    members, shown = random.choice(
        [
            (range(first, last + 1), 1),
            (range(first, last + 1), 2),
            (range(last, first - 1, -1), 2),
            (range(first, 9, 2), 2),
            ([1, 2, 4, 8], 3),
        ]
    )
    dots = random.choice([r"\dots", r"\ldots", r"\cdots", "..."])
    if members == range(first, last + 1) and shown == 2 and random.random() < 0.4:
        return Region(f"{first}, {first + 1}, {dots}", where(axis, lambda x: x >= first and x.is_integer()))
    tex = ", ".join(map(str, [*members[:shown], dots, members[-1]]))
    return Region(tex, where(axis, lambda x: x in members))


def number_set(random, axis, *, is_compound=True):
    whole, zero = where(axis, float.is_integer), where(axis, lambda x: x == 0)
    positive = where(axis, lambda x: x > 0)
    match random.randrange(7 if is_compound else 5):
        case 0 | 1:
            return _interval(random, axis)
        case 2:
            members = random.sample(range(-2, 4), random.randint(1, 3))
            return Region(rf"\{{{', '.join(map(str, members))}\}}", where(axis, lambda x: x in members))
        case 3 | 4:
            letter, mark, *points = random.choice(
                [
                    ("R", "", PLANE),
                    ("Z", "", whole),
                    ("N", "", whole & positive, zero),
                    ("N", "_0", whole & positive | zero),
                    ("R", "_+", positive, zero),
                    ("R", random.choice("_^") + "{>0}", positive),
                    ("R", random.choice("_^") + r"{\ge 0}", positive | zero),
                    ("R", "_{<0}", PLANE - positive - zero),
                    ("Z", r"_{\le 0}", whole - positive),
                    ("Z", "_{>0}", whole & positive),
                ]
            )
            return Region(random.choice([rf"\mathbb{{{letter}}}", rf"\mathbb {letter}"]) + mark, *points)
        case 5:
            inner = _interval(random, axis)
            return Region(inner.tex + random.choice(["^c", r"^{\complement}"]), PLANE - inner.points)
    one, other = (number_set(random, axis, is_compound=False) for _ in range(2))
    return random.choice(
        [either(one, r"\cup", other), both(one, r"\cap", other), both(one, r"\setminus", negated("{}", other))]
    )


def both(one, word, other):
    points = one.points & other.points
    return Region(f"{one.tex} {word} {other.tex}", points, (one.widest & other.widest) - points)


def either(one, word, other):
    points = one.points | other.points
    return Region(f"{one.tex} {word} {other.tex}", points, (one.widest | other.widest) - points)


def negated(form, region):
    return Region(form.format(region.tex), PLANE - region.widest, region.disputed - region.points)


def spelled(form, region):
    return Region(form.format(region.tex), region.points, region.disputed)


def _simple_condition(random, names, axis):
    name = names[axis]
    low, high = sorted(random.sample(range(-2, 4), 2))
    match random.randrange(9):
        case 0:
            return Region(rf"{low} \le {name} < {high}", where(axis, lambda x: low <= x < high))
        case 1:
            op, radius = random.choice(_ORDERS), random.randint(1, 3)
            return Region(f"|{name}| {op} {radius}", where(axis, lambda x: RELATIONS[op](abs(x), radius)))
        case 2:
            return spelled(name + r" \in {}", number_set(random, axis))
        case 3:
            return negated(name + random.choice([r" \notin {}", r" \not\in {}"]), _interval(random, axis))
        case 4:
            word, op = random.choice(list(_ADJECTIVES.items()))
            return Region(f"{name} «{random.choice(['', 'is '])}{word}»", where(axis, lambda x: RELATIONS[op](x, 0)))
    return bound(random, names, axis)


def condition(random, names, axes, depth):
    """A tree of "and", "or" and "not". No part of it is empty, as "a = 1 and a = 2" would be a list of cases."""
    while True:
        if not depth:
            found = _simple_condition(random, names, random.choice(axes))
        else:
            depths = [random.randrange(depth) for _ in range(2)]
            parts = [condition(random, names, axes, inner) for inner in depths]
            one, other = (spelled("({})" if inner else "{}", part) for inner, part in zip(depths, parts, strict=True))
            found = random.choice(
                [
                    both(one, random.choice(["«and»", "«and»", r"\land", r"\wedge"]), other),
                    either(one, random.choice(["«or»", "«or»", r"\lor", r"\vee"]), other),
                    negated(random.choice(["«not» ({})", r"\neg ({})"]), parts[0]),
                ]
            )
        if found.points:
            return found


def shared_bounds(random, names):
    low, high = sorted(random.sample(range(-2, 4), 2))
    pair, (word, op) = ", ".join(names), random.choice(list(_ADJECTIVES.items()))
    tex, holds = random.choice(
        [
            (rf"{low} \le {pair} \le {high}", lambda x: low <= x <= high),
            (f"{pair} {op} {low}", lambda x: RELATIONS[op](x, low)),
            (rf"{pair} \in ({low}, {high}]", lambda x: low < x <= high),
            (f"{pair} «are {word}»", lambda x: RELATIONS[op](x, 0)),
            (f"{names[0]} «and» {names[1]} «are both {word}»", lambda x: RELATIONS[op](x, 0)),
        ]
    )
    return Region(tex, where(0, holds) & where(1, holds))


def label(claim, scope):
    """A claim that holds in only some readings of its scope may get either verdict."""
    return "true" if scope.widest <= claim.points else "disputed" if scope.points <= claim.points else "false"


def close_claim(random, names, axes, scope):
    """A claim that a misread scope would turn: it is only just true there, or only just false."""
    claims = [statement(random, names, axes) for _ in range(12)]
    true = [claim for claim in claims if label(claim, scope) == "true"]
    false = [claim for claim in claims if label(claim, scope) != "true"]
    if true and (not false or random.random() < 0.55):
        return min(true, key=lambda claim: len(claim.points))
    return min(false[:5], key=lambda claim: len(scope.points - claim.points))
