"""A fixed vocabulary, and random expressions over it, drawn from all the operations that the kernel has."""

import random
from contextlib import suppress
from fractions import Fraction
from functools import cache
from itertools import product

from proofcheck import operators as ops
from proofcheck.kernel import Rejected, make
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.theories import OPERATIONS

SCALAR, VECTOR, ROW, MATRIX, TALL = ("1", "1"), ("n", "1"), ("1", "n"), ("n", "n"), ("m", "n")
SHAPES = tuple(product("1nm", repeat=2))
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


class Written:
    """An operation on its arguments, with no normal form on the way. A world evaluates it as it does an atom."""

    def __init__(self, op, *args):
        self.op, self.args = op, args
        self.poly = make(op, *map(built, args))
        self.shape = self.poly.shape

    def __repr__(self):
        return f"{self.op}{self.args}"


def built(tree):
    """The kernel's term for an expression."""
    return tree.poly if isinstance(tree, Written) else tree


@cache
def signatures(op):
    """Each way to call an operation that binds nothing: its labels, its operands' shapes, and the result's shape."""
    found = []
    choices = dict.fromkeys(record.labels for record in ops.OPERATORS if record.name == op) or [()]
    for count in (1, 2, 3):
        for labels, shapes in product(choices, product(SHAPES, repeat=count)):
            operands = [t.apply(Name(f"operand {position}", shape=shape)) for position, shape in enumerate(shapes)]
            with suppress(Rejected):
                found.append((labels, shapes, make(op, *labels, *operands).shape))
        if found and count == 2:
            break
    return found


def _is_in_every_world(op):
    """A subject with a folder of theories draws its own operations, since they need worlds of their own."""
    return op in OPERATIONS and "." not in OPERATIONS[op].build.__module__.partition(".theories.")[-1]


@cache
def operations_giving(shape):
    """Those of the table whose value is unique, and the inverse, each with the calls that give this shape."""
    names = [record.name for record in ops.OPERATORS if _is_in_every_world(record.name) and record.is_unique]
    calls = {
        op: [(labels, shapes) for labels, shapes, result in signatures(op) if result == shape]
        for op in (*names, "inverse")
    }
    return {op: found for op, found in calls.items() if found}


class Drawing(random.Random):
    def one(self, *choices):
        return self.choice(choices)

    def shape(self):
        return self.one(SCALAR, VECTOR, VECTOR, ROW, MATRIX, MATRIX, TALL, TALL[::-1])

    def term(self, shape=SCALAR, depth=1, over=()):
        return built(self.tree(shape, self.randint(0, depth), over))

    def whole(self):
        return self._whole(())

    def relation(self, *ops):
        op = self.choice(ops or (">=", ">", "=", "!="))
        shape = self.shape() if op in ("=", "!=") and self.random() < 0.3 else SCALAR
        return Relation(self.term(shape), op)

    def _whole(self, over):
        name = t.apply(self.one(K, L, *over))
        return self.one(name, name, name + self.one(-1, 1), Poly.of(self.randint(-1, 3)))

    def _leaf(self, shape, over):
        if over and self.random() < 0.6:
            index = t.apply(self.choice(over))
            member = t.apply(Name("member", "steady", shape, (index.shape,)), index)
            return self.one(member, member, index) if shape == index.shape else member
        if shape == SCALAR:
            name = self.one(a, b, c, s, k)
            return self.one(name, name, Poly.of(self.choice(NUMBERS)))
        if shape[0] == shape[1] and self.random() < 0.15:
            return t.identity(shape)
        return t.apply(Name(self.choice("xy" if "1" in shape else "AB"), "varying", shape))

    def tree(self, shape, depth, over=()):
        """`over` holds the variables that the expression should depend on."""
        if depth == 0 or shape not in SHAPES:
            return self._leaf(shape, over)

        def part(shape=shape, over=over):
            return self.tree(shape, self.one(depth - 1, self.randrange(depth)), over)

        wholes = [variable for variable in over if variable.kind == "whole"]
        # The forms of the ring are the most common, since they are what brings like terms together.
        forms = ["add", "add", "subtract", "scale", "scale", "multiply", "multiply", "map", "sum", "any", "any"]
        if shape[0] == shape[1]:
            forms += ["power", "any"]
        if shape == SCALAR:
            forms += ["product", "dimension", "norm", "any", "any", "any"]
        form, inner, middle = self.choice(forms), self.shape(), self.choice("1nnm")
        match form:
            case "add":
                return Written("add", part(), part())
            case "subtract":
                return Written("add", part(), Written("negate", part()))
            case "scale":
                return Written("multiply", *self.sample([part(SCALAR), part()], 2))
            case "multiply":
                return Written("multiply", part((shape[0], middle)), part((middle, shape[1])))
            case "map":
                return Written("apply", Name("map", "steady", shape, (inner,)), part(inner))
            case "sum" | "product":
                variable = self.one(I, J)
                return Written(form, variable, part(shape, (*over, variable)), self._whole(wholes))
            case "power":
                return Written("power", part(), self.one(self._whole(wholes), self._leaf(SCALAR, over)))
            case "norm":
                return Written("norm", self.choice(KINDS), part(inner))
            case "dimension":
                return Written("dimension", middle)
        op, calls = self.choice(list(operations_giving(shape).items()))
        labels, shapes = self.choice(calls)
        return Written(op, *labels, *map(part, shapes))

    def scaled(self, shape, over=()):
        """A product of scalars in front of a term: norms, inverses and sums take such factors out."""
        leaves = self.tree(shape, 0, over), self.tree(shape, 0, over)
        tree = self.one(leaves[0], Written("add", *leaves))
        for _ in range(self.randint(1, 2)):
            factor = self.tree(SCALAR, self.one(0, 0, 1), self.one((), over))
            forms = factor, Written("inverse", factor), Written("multiply", factor, factor)
            tree = Written("multiply", self.choice(forms), tree)
        return tree
