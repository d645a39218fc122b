"""What kernel terms and formulas mean. An operation means what the table of operators gives as its value.

It reads the fields of terms, and calls none of the kernel's code.
"""

import math
import random

import numpy as np

from proofcheck import operators as ops
from proofcheck.kernel.formulas import Forall, Property, Relation
from proofcheck.kernel.polynomials import Poly
from proofcheck.operators.sorts import Sort

from .floats import IMAGES, Floats, Sequence, Undecided, Value, add, number, times

EPSILON = 1e-5
ORDINARY = 3000  # a constant of big-O above this counts as infinite
TAIL = 24  # terms of a series
WHOLES = (*range(-2, 9), TAIL)  # where a whole quantifier is tried; families repeat with period 7
ENTRIES = (-2, -1, -1, -0.5, 0, 0, 0.5, 0.5, 1, 1, 2, 3)
IDENTITIES = [np.eye(size) for size in range(4)]


def same(left, right):
    return left.shape == right.shape and np.allclose(left, right, rtol=1e-8, atol=1e-9)


def divided_differences(h, s, t):
    return h[1] + h[2] * (s + t) + h[3] * (s * s + s * t + t * t)


def polynomial(h, x):
    return sum(c * np.linalg.matrix_power(x, k) for k, c in enumerate(h))


class World:
    """Dimensions, an arbitrary norm, and a value for each name. A name's text may give it a property."""

    def __init__(self, seed, *, unbounded=False):
        chance = random.Random(seed)
        self.seed, self.unbounded = seed, unbounded
        self.sizes = {"1": 1, "n": chance.choice((1, 2, 2, 3)), "m": chance.choice((1, 2, 3)), IMAGES: 9}
        self.arithmetic = Floats(self.sizes, order=chance.choice((1, 2, np.inf)))
        self.filter = [chance.choice((0, 0, 0.5, 1, -1)) for _ in range(4)]
        self._drawn, self._bound, self._atoms = {}, {}, {}

    def where(self, values):
        other = object.__new__(type(self))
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

    def zero(self, shape):
        return self.arithmetic.zero(shape).entries

    def value(self, p):
        """Of a normal form, of an atom, or of a `Written` expression."""
        if not isinstance(p, Poly):
            return self.atom(p)
        parts = []
        for (monomial, word), c in p.terms.items():
            part = self.atom(word[0]) if word else IDENTITIES[self.sizes[p.shape[0]]]
            for letter in word[1:]:
                part = times(part, self.atom(letter))
            parts.append(part * (float(c) * math.prod(self.atom(atom).item() ** n for atom, n in monomial)))
        return add(parts) if parts else self.zero(p.shape)

    def sorted_value(self, p):
        return Value(self.value(p), Sort(*p.shape))

    def atom(self, atom):
        if atom not in self._atoms:
            entries, sort = self._operate(atom.op, atom.args)
            assert (sort, entries.shape) == (atom.shape, tuple(self.sizes[key] for key in sort)), atom.op
            self._atoms[atom] = entries
        return self._atoms[atom]

    def _operate(self, op, arguments):
        """The cases are the operations that only the kernel has."""
        arithmetic = self.arithmetic
        match op, *arguments:
            case "apply", name, *operands:
                return Value(self.name(name, *map(self.value, operands)), name.shape)
            case "dimension", key:
                return Value(number(self.sizes[key]))
            case "dot", *letters:
                return ops.MULTIPLY.value(arithmetic, *map(self.sorted_value, letters))
            case "inverse", operand:
                return ops.POWER.value(arithmetic, self.sorted_value(operand), Value(number(-1)))
            case "image", p, label:  # it keeps the Frobenius norm, which is the table's example of an unknown norm
                entries = self.value(p).ravel()
                padded = np.pad(entries, (0, self.sizes[IMAGES] - entries.size))
                return Value(np.roll(padded, int(self.value(label).item() > 0))[:, None], Sort(IMAGES, "1"))
            case "big_o", p, g:
                size, bound = self.value(p).item(), abs(self.value(g).item())
                least = math.ceil(size / bound - 1e-12) if bound and size > 0 else 0
                return Value(number(least if least <= ORDINARY else 0))
            case "series", j, body:
                return self._series(j, body) or arithmetic.outside_domain(body.shape)
        labels = [argument for argument in arguments if isinstance(argument, str)]
        record = ops.BY_KEY[" ".join([op, *labels])]
        if isinstance(record, ops.Binder):
            return record.value(arithmetic, self._over_range(*arguments))
        return record.value(arithmetic, *map(self.sorted_value, arguments[len(labels) :]))

    def _over_range(self, variable, body, *rest):
        """A variable that has no count runs over a few values of its sort, the same ones each time."""
        guard = [part for part in rest if isinstance(part, Relation)]
        counts = [self.value(part).item() for part in rest if not isinstance(part, Relation)]
        worlds = self._counting(variable, *counts) if counts else self.variants([variable])
        return Sequence([w.sorted_value(body) for w in worlds if all(map(w.holds, guard))], Sort(*body.shape))

    def _counting(self, j, count):
        if count > TAIL:
            raise Undecided
        return [self.where({j: number(i)}) for i in range(math.ceil(count))]

    def _series(self, j, body):
        """None if it diverges."""
        terms = [world.sorted_value(body) for world in self._counting(j, TAIL)]
        sizes = [abs(term.entries).max() for term in terms]
        if max(sizes[-2:]) <= 1e-12 * max(sizes):
            return ops.SUM.value(self.arithmetic, Sequence(terms, Sort(*body.shape)))
        if max(sizes[-7:]) < 0.99 * max(sizes[-14:-7]):
            raise Undecided
        return None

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
            return self._series(*variables, *terms) is not None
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
