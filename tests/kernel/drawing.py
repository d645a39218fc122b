"""A fixed vocabulary, and random expressions over it that can be built by the kernel or evaluated as they stand."""

import random
from fractions import Fraction

import numpy as np

from proofcheck.kernel import make
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Name, Poly

from . import worlds

SCALAR, VECTOR, ROW, MATRIX, TALL = ("1", "1"), ("n", "1"), ("1", "n"), ("n", "n"), ("m", "n")
KINDS = ("2", "F", "1", "inf", "any")
NUMBERS = (-2, -1, Fraction(-1, 2), 0, Fraction(1, 2), 1, 1, 2, 3)

I, J, K, L = (Name(text, "whole") for text in "ijkl")
EPSILON = Name("epsilon", "small")
i, j, k, l, epsilon = map(t.apply, (I, J, K, L, EPSILON))
a, b, c, q = (t.apply(Name(text, "steady")) for text in "abcq")
s = t.apply(Name("s"))
x, y = (t.apply(Name(text, "varying", VECTOR)) for text in "xy")
A, B = (t.apply(Name(text, "varying", MATRIX)) for text in "AB")
D, E, P, Q, S, U = (t.apply(Name(text, "steady", MATRIX)) for text in "DEPQSU")
F = Name("f", "steady", SCALAR, (SCALAR,))
G = Name("g", "steady", VECTOR, (VECTOR,))
V = Name("v", "varying", VECTOR, (SCALAR,))
ZERO, ONE, HALF = map(Poly.of, (0, 1, Fraction(1, 2)))


def name_of(p):
    (name,) = p.free
    return name


def ge(p):
    return Relation(p, ">=")


def gt(p):
    return Relation(p, ">")


def eq(p):
    return Relation(p, "=")


def ne(p):
    return Relation(p, "!=")


class Drawing(random.Random):
    def one(self, *choices):
        return self.choice(choices)

    def shape(self):
        return self.one(SCALAR, VECTOR, VECTOR, ROW, MATRIX, MATRIX, TALL, TALL[::-1])

    def term(self, shape=SCALAR, depth=1, over=()):
        return built(self.tree(shape, self.randint(0, depth), over))

    def whole(self):
        return built(self._whole(()))

    def relation(self, *ops):
        op = self.choice(ops or (">=", ">", "=", "!="))
        shape = self.shape() if op in ("=", "!=") and self.random() < 0.3 else SCALAR
        return Relation(self.term(shape), op)

    def _whole(self, over):
        name = ("name", self.one(K, L, *over))
        return self.one(name, name, ("+", name, ("number", self.one(-1, 1))), ("number", self.randint(-1, 3)))

    def _leaf(self, shape, over):
        if over and self.random() < 0.6:
            index = ("name", self.choice(over))
            member = ("name", Name("member", "steady", shape, (SCALAR,)), index)
            return self.one(member, member, index) if shape == SCALAR else member
        if shape == SCALAR:
            name = ("name", name_of(self.one(a, b, c, s, k)))
            return self.one(name, name, ("number", self.choice(NUMBERS)))
        if shape[0] == shape[1] and self.random() < 0.15:
            return "identity", shape
        return "name", Name(self.choice("xy" if "1" in shape else "AB"), "varying", shape)

    def tree(self, shape, depth, over=()):
        """`over` holds the whole variables that the expression should depend on."""
        if depth == 0:
            return self._leaf(shape, over)

        def part(shape=shape, over=over):
            return self.tree(shape, self.one(depth - 1, self.randrange(depth)), over)

        ops = ["+", "+", "-", "scale", "scale", "*", "*", "T", "map", "sum"]
        ops += ["inverse", "power"] * (shape[0] == shape[1]) + ["hadamard"] * ("1" not in shape)
        ops += ["norm", "norm", "function", "product", "maxabs", "dimension"] * (shape == SCALAR)
        op, inner, middle = self.choice(ops), self.shape(), self.choice("1nnm")
        match op:
            case "+" | "-" | "hadamard":
                return op, part(), part()
            case "scale":
                return "*", *self.sample([part(SCALAR), part()], 2)
            case "*":
                return op, part((shape[0], middle)), part((middle, shape[1]))
            case "T":
                return op, part(shape[::-1])
            case "map":
                return "name", Name("map", "steady", shape, (inner,)), part(inner)
            case "sum" | "product":
                variable = self.one(I, J)
                return op, variable, part(shape, (*over, variable)), self._whole(over), shape
            case "inverse":
                return op, part()
            case "power":
                return op, part(), self.one(self._whole(over), self._leaf(SCALAR, over)), shape
            case "norm":
                return op, self.choice(KINDS), part(inner), inner
            case "dimension":
                return op, middle
        return ("maxabs", part(MATRIX)) if op == "maxabs" else (self.one("sqrt", "exp", "log"), part())


def built(tree):
    """The kernel's term for an expression."""
    match tree:
        case "number", value:
            return Poly.of(value)
        case "name", name, *arguments:
            return t.apply(name, *map(built, arguments))
        case "identity" | "dimension" as op, argument:
            return getattr(t, op)(argument)
        case "+" | "-" | "*" as op, left, right:
            return {"+": Poly.__add__, "-": Poly.__sub__, "*": Poly.__mul__}[op](built(left), built(right))
        case "T", operand:
            return built(operand).T
        case "norm", kind, operand, _:
            return t.norm(kind, built(operand))
        case "sum" | "product" as op, variable, body, count, _:
            return (t.summation if op == "sum" else t.product)(variable, built(body), built(count))
        case "series", variable, body, _:
            return t.series(variable, built(body))
        case "power", base, exponent, _:
            return t.power(built(base), built(exponent))
        case "inverse" | "hadamard" as op, *operands:
            return getattr(t, op)(*map(built, operands))
    return make(tree[0], *map(built, tree[1:]))


def as_written(tree, world):
    """The value of an expression, with no normal form on the way."""

    def value(part):
        return as_written(part, world)

    match tree:
        case "number", number:
            return worlds.number(number)
        case "name", name, *arguments:
            return world.name(name, *map(value, arguments))
        case "identity", shape:
            return np.eye(world.sizes[shape[0]])
        case "dimension", key:
            return worlds.number(world.sizes[key])
        case "+" | "-" as op, left, right:
            return worlds.add([value(left), value(right) if op == "+" else -value(right)])
        case "*", left, right:
            return worlds.times(value(left), value(right))
        case "hadamard", left, right:
            return value(left) * value(right)
        case "T", operand:
            return value(operand).T
        case "norm", kind, operand, shape:
            return world.norm(kind, value(operand), shape)
        case "sum" | "product" as op, variable, body, count, shape:
            return world.iterated(op, variable, lambda inner: as_written(body, inner), value(count), shape)
        case "series", variable, body, shape:
            limit = world.iterated("series", variable, lambda inner: as_written(body, inner), None, shape)
            return world.zero(shape) if limit is None else limit
        case "power", base, exponent, shape:
            return worlds.power(value(base), value(exponent), is_scalar=shape == SCALAR)
        case "inverse", operand:
            return worlds.inverse(value(operand))
    return world.function(tree[0], *map(value, tree[1:]))
