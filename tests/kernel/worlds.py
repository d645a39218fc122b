"""What kernel terms and formulas mean, in NumPy. It reads their fields, and calls none of the kernel's code."""

import math
import random

import numpy as np

from proofcheck.kernel.formulas import Forall, Property

EPSILON = 1e-5
ORDINARY = 3000  # a constant of big-O above this counts as infinite
NOISE = 1e-11
TAIL = 24  # terms of a series
WHOLES = (*range(-2, 9), TAIL)  # where a whole quantifier is tried; families repeat with period 7
ENTRIES = (-2, -1, -1, -0.5, 0, 0, 0.5, 0.5, 1, 1, 2, 3)
IDENTITIES = [np.eye(size) for size in range(4)]
ORDERS = {"2": 2, "1": 1, "inf": np.inf, "F": "fro"}


class Undecided(Exception):
    """Floating point cannot tell."""


def number(value):
    return np.array(float(value), ndmin=2)


def snapped(value, scale):
    """Rounding must not decide whether a value is 0, or whole."""
    if not scale < 1e12:
        raise Undecided
    if isinstance(value, float):
        nearest = round(value) if scale < 1e8 else 0
        return number(nearest if abs(value - nearest) <= NOISE * scale else value)
    nearest = np.rint(value) if scale < 1e8 else 0
    return np.where(abs(value - nearest) <= NOISE * scale, nearest, value)


def add(parts):
    if parts[0].size == 1:
        numbers = [part.item() for part in parts]
        return snapped(sum(numbers), max(map(abs, numbers)))
    return snapped(sum(parts), max(abs(part).max() for part in parts))


def times(left, right):
    return left * right if 1 in (left.size, right.size) else snapped(left @ right, (abs(left) @ abs(right)).max())


def inverse(value):
    if value.size == 1:
        return 1 / value if value.item() else value
    return np.linalg.inv(value) if np.linalg.cond(value) < 1e10 else 0 * value


def power(base, exponent, *, is_scalar):
    e = exponent.item()
    if abs(e) > 3 * TAIL:
        raise Undecided
    if e.is_integer() and e >= 0 and base.size == 1:
        return base**e
    if e.is_integer():
        return np.linalg.matrix_power(base if e >= 0 else inverse(base), abs(int(e)))
    if is_scalar and base.item() > 0:
        return base**e
    return base if np.array_equal(base, np.eye(len(base))) else 0 * base


def divided_differences(h, s, t):
    return h[1] + h[2] * (s + t) + h[3] * (s * s + s * t + t * t)


def polynomial(h, x):
    return sum(c * np.linalg.matrix_power(x, k) for k, c in enumerate(h))


class World:
    """Dimensions, an arbitrary norm, and a value for each name. A name's text may give it a property."""

    def __init__(self, seed, *, unbounded=False):
        chance = random.Random(seed)
        self.seed, self.unbounded = seed, unbounded
        self.sizes = {"1": 1, "n": chance.choice((1, 2, 2, 3)), "m": chance.choice((1, 2, 3))}
        self.order = chance.choice((1, 2, np.inf))
        self.filter = [chance.choice((0, 0, 0.5, 1, -1)) for _ in range(4)]
        self._drawn, self._bound, self._atoms = {}, {}, {}

    def where(self, values):
        other = object.__new__(World)
        vars(other).update(vars(self), _bound=self._bound | values, _atoms={})
        return other

    def name(self, name, *arguments):
        if name in self._bound:
            return self._bound[name]
        if name.text == "H":
            return polynomial(self.filter, arguments[0])
        if name.text == "slopes":
            return divided_differences(self.filter, np.diag(arguments[0])[:, None], np.diag(arguments[1])[None, :])
        if name.text == "ones":
            return self.zero(name.shape) + 1
        if name.text == "sigma":
            return np.maximum(arguments[0], 0) + 1
        key = name, tuple(round(x, 7) % 7 for a in arguments for x in a.ravel().tolist())
        if key not in self._drawn:
            self._drawn[key] = self.draw(name, random.Random(f"{self.seed} {name.text} {key[1]}"))
        return self._drawn[key]

    def draw(self, name, chance):
        rows, columns = (self.sizes[key] for key in name.shape)
        if name.kind in ("whole", "small"):
            return number(chance.choice((-2, -1, 0, 0, 1, 1, 2, 3)) if name.kind == "whole" else EPSILON)
        entries = np.array(chance.choices(ENTRIES, k=rows * columns), float).reshape(rows, columns)
        if name.text in ("P", "Q", "U"):
            shuffle = np.eye(rows)[chance.sample(range(rows), rows)]
            return shuffle if name.text == "P" else np.linalg.qr(entries)[0] @ shuffle
        if name.text in ("D", "E", "S"):
            return entries + entries.T if name.text == "S" else np.diag(np.diag(entries))
        if name.text == "q":
            return number(chance.choice((-0.25, 0, 0.125, 0.25)))
        structured = (0 * entries, np.eye(rows, columns), entries * 0 + 1, entries[:, :1] @ entries[:1])
        value = chance.choice(structured) if entries.size > 1 and chance.random() < 0.3 else entries
        return value / EPSILON if self.unbounded and name.kind == "varying" and chance.random() < 0.5 else value

    def norm(self, kind, value, shape):
        if kind != "any":
            return number(abs(value.item()) if value.size == 1 else np.linalg.norm(value, ORDERS[kind]))
        left, right = (np.eye(1) if key == "1" else np.tri(self.sizes[key]) + np.eye(self.sizes[key]) for key in shape)
        return number(np.linalg.norm(left @ value @ np.linalg.inv(right), self.order))

    def function(self, op, x, *others):
        if op == "big_o":
            p, g = x.item(), abs(others[0].item())
            least = math.ceil(p / g - 1e-12) if g and p > 0 else 0
            return number(least if least <= ORDINARY else 0)
        if op in ("eigval", "eigvec"):
            values, vectors = np.linalg.eigh(np.round(x, 13) + 0.0)
            return np.diag(snapped(values, abs(x).max())) if op == "eigval" else vectors
        if op == "exp" and abs(x.item()) > 20:
            raise Undecided
        if op in ("sqrt", "log") and x.item() <= 0:
            return number(0)
        return number(abs(x).max()) if op == "maxabs" else {"sqrt": np.sqrt, "log": np.log, "exp": np.exp}[op](x)

    def iterated(self, op, j, body, count, shape):
        """`body` takes a world. A series that diverges is None."""
        if op != "series" and count.item() > TAIL:
            raise Undecided
        parts = [body(self.where({j: number(i)})) for i in range(TAIL if op == "series" else math.ceil(count.item()))]
        if op == "product":
            return math.prod(parts, start=number(1))
        sizes = [abs(part).max() for part in parts]
        if op == "series" and max(sizes[-2:]) > 1e-12 * max(sizes):
            if max(sizes[-7:]) < 0.99 * max(sizes[-14:-7]):
                raise Undecided
            return None
        return add([self.zero(shape), *parts])

    def zero(self, shape):
        return np.zeros((self.sizes[shape[0]], self.sizes[shape[1]]))

    def value(self, p):
        parts = []
        for (monomial, word), c in p.terms.items():
            part = self.atom(word[0]) if word else IDENTITIES[self.sizes[p.shape[0]]]
            for letter in word[1:]:
                part = times(part, self.atom(letter))
            parts.append(part * (float(c) * math.prod(self.atom(atom).item() ** n for atom, n in monomial)))
        return add(parts) if parts else self.zero(p.shape)

    def atom(self, atom):
        if atom not in self._atoms:
            self._atoms[atom] = self._operate(atom.op, atom.args, atom.shape)
            assert self._atoms[atom].shape == (self.sizes[atom.shape[0]], self.sizes[atom.shape[1]])
        return self._atoms[atom]

    def _operate(self, op, args, shape):
        match op:
            case "apply":
                return self.name(args[0], *map(self.value, args[1:]))
            case "dimension":
                return number(self.sizes[args[0]])
            case "transpose":
                return self.atom(args[0]).T
            case "dot":
                result = number(1)
                for letter in args:
                    result = times(result, self.atom(letter))
                return result
            case "norm":
                return self.norm(args[0], self.value(args[1]), args[1].shape)
            case "inverse":
                return inverse(self.value(args[0]))
            case "power":
                return power(*map(self.value, args), is_scalar=shape == ("1", "1"))
            case "hadamard":
                return self.value(args[0]) * self.value(args[1])
            case "sum" | "product" | "series":
                count = None if op == "series" else self.value(args[2])
                result = self.iterated(op, args[0], lambda world: world.value(args[1]), count, shape)
                return self.zero(shape) if result is None else result
        return self.function(op, *map(self.value, args))

    def variants(self, variables):
        """The worlds in which a quantified formula is tried."""
        if not variables:
            yield self
            return
        first = variables[0]
        drawn = (self.draw(first._replace(text=""), random.Random(i)) for i in range(6))
        for value in map(number, WHOLES) if first.kind == "whole" else drawn:
            yield from self.where({first: value}).variants(variables[1:])

    def holds(self, formula):
        if isinstance(formula, Forall):
            return all(w.implies(formula.premises, formula.conclusion) for w in self.variants(formula.variables))
        if isinstance(formula, Property):
            return self._has(formula.name, formula.variables, formula.terms)
        value = self.value(formula.poly)
        if formula.op in ("=", "!="):
            return bool(value.any()) == (formula.op == "!=")
        return {">=": value.item() >= 0, ">": value.item() > 0}[formula.op]

    def implies(self, premises, conclusion):
        return not all(map(self.holds, premises)) or self.holds(conclusion)

    def _has(self, name, variables, terms):
        def at(term, *values):
            return self.where(dict(zip(variables, values, strict=True))).value(term)

        if name == "converges":
            return self.iterated("series", variables[0], lambda w: w.value(terms[0]), None, terms[0].shape) is not None
        n = self.sizes["n"]
        x, y = np.arange(n * n).reshape(n, n) - 1.0, np.arange(n * n).reshape(n, n).T / 2
        if name == "pointwise":
            return all(
                at(terms[0], u[:, None])[:, 0].tolist() == [at(terms[0], np.full((n, 1), entry))[0, 0] for entry in u]
                for u in (*x, *y)
            )
        if name == "irrelevant":
            return True
        points = np.array([-1.0, 0, 1, 2])
        h = np.linalg.solve(np.vander(points, increasing=True), [at(terms[0], s * np.eye(n), y)[0, 0] for s in points])
        slopes = divided_differences(h, np.diag(x)[:, None], np.diag(y)[None, :])
        if not (np.allclose(at(terms[0], x, y), polynomial(h, x)) and np.allclose(at(terms[1], x, y), slopes)):
            return False
        if name == "filter":
            return True
        constant, a, b = (self.value(term).item() for term in terms[2:])
        s = np.arange(a, b + 1e-9, 1 / 8)[:, None]
        weight = {"lipschitz filter": 1, "integral lipschitz filter": (s + s.T) / 2}[name]
        return bool((abs(weight * divided_differences(h, s, s.T)) <= constant + 1e-12).all())
