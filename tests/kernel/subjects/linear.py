"""The Loewner order, square roots, singular values, determinants, blocks and further norms."""

from collections import UserDict
from fractions import Fraction
from itertools import product

import numpy as np

from proofcheck.certify.lowering import Lowering
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import terms as t
from proofcheck.kernel.algebra import parts_of
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.theories import linear
from proofcheck.kernel.theories.linear.blocks import of_cells
from proofcheck.kernel.theories.linear.matrix_roots import matrix_root
from proofcheck.operators import linear as table
from proofcheck.operators.sorts import SCALAR as NUMBER
from proofcheck.operators.sorts import Sort, SortError, joined_sort, size_of

from ..drawing import HALF, MATRIX, ONE, ROW, SHAPES, TALL, VECTOR, ZERO, A, B, D, Q, S, Written, a, b, c, k
from ..floats import NOISE, Floats, Undecided, Value, number, snapped
from ..instances import ORDERS, law
from ..worlds import IDENTITIES, World, same
from . import Subject
from .entries import EntryFloats

EYE = t.identity(MATRIX)
KEYS = ("n", "n_{2}", "n_{3}", "n⊕n", "n⊕1", "m⊕1⊕n")
G, H = (t.apply(Name(text, "steady", MATRIX)) for text in ("Gram", "another Gram"))
IDENTITIES += [np.eye(size) for size in range(len(IDENTITIES), 28)]


class Sizes(UserDict):
    def __missing__(self, key):
        try:
            return size_of(key, self.data)
        except KeyError:  # a spoiled argument may be any word
            raise Undecided from None


class LinearFloats(Floats):
    def of_matrix(self, name, value):
        m, sort = value
        scale, skew = abs(m).max(), np.linalg.norm(m - m.T)
        is_symmetric = skew <= NOISE * scale
        if name == "det":
            return Value(snapped(float(np.linalg.det(m)), min(scale ** len(m), 1e12) * 10))
        if name == "least singular value":
            return Value(snapped(float(np.linalg.svd(m, compute_uv=False)[-1]), scale))
        spectrum, vectors = np.linalg.eigh(m)
        spectrum = snapped(spectrum, scale)
        if is_symmetric and any(0 < abs(each) < 1e-3 * scale for each in spectrum):  # too few of its digits are right
            raise Undecided
        if name in ("least eigenvalue", "margin"):
            self.undefined += name != "margin" and not is_symmetric
            return Value(number(spectrum[0] if is_symmetric else -skew))
        if not is_symmetric or spectrum[0] < 0 or (name == "inverse root" and spectrum[0] == 0):
            return self.outside_domain(sort)
        exponent = {"semidefinite": 1, "root": 0.5, "inverse root": -0.5}[name]
        result = vectors * spectrum**exponent @ vectors.T
        return Value(snapped(result, abs(result).max()), sort)

    def lp_norm(self, value, p):
        exponent = p.entries.item()
        if exponent > 30:
            raise Undecided
        return (
            Value(number(np.linalg.norm(value.entries[:, 0], exponent)))
            if exponent >= 1
            else self.outside_domain(NUMBER)
        )

    def dual_norm(self, value):
        """By the formula for the dual of a usual norm of an image."""
        image = np.linalg.solve(self._skew(value.sort.rows).T, value.entries[:, 0])
        return Value(number(np.linalg.norm(image, {1: np.inf, 2: 2, np.inf: 1}[self.order])))

    def joined(self, direction, *cells):
        stack = np.hstack if direction == "beside" else np.vstack
        return Value(stack([cell.entries for cell in cells]), joined_sort(direction, [cell.sort for cell in cells]))


class WithEntries(LinearFloats, EntryFloats):
    pass


class LinearWorld(World):
    def __init__(self, seed, **options):
        super().__init__(seed, **options)
        self.sizes = Sizes(self.sizes)
        self.arithmetic = WithEntries(self.sizes, self.arithmetic.order)

    def draw(self, name, chance):
        value = super().draw(name, chance)
        is_gram = name.text.endswith("Gram") and name.shape == MATRIX
        return value @ value.T + chance.choice((0, 0.25, 1)) * np.eye(len(value)) if is_gram else value

    def _operate(self, op, arguments):
        if op == "injection":
            position, _, key = arguments[0].partition(":")
            parts = ["1"] * self.sizes[key] if key.startswith("n_") else key.split("⊕")
            start, part = sum(self.sizes[each] for each in parts[: int(position)]), parts[int(position)]
            return Value(np.eye(self.sizes[key])[:, start : start + self.sizes[part]], Sort(key, part))
        if op == "least eigenvector":
            m = self.sorted_value(arguments[0])
            return Value(np.linalg.eigh(np.round(m.entries, 12) + 0.0).eigenvectors[:, :1], Sort(m.sort.rows, "1"))
        return super()._operate(op, arguments)


def matrix(d):
    """Often symmetric, and then often semidefinite."""
    column = d.term(VECTOR, 0)
    return d.one(
        G, G, H, G, H, G + H, G * 4, G - H, G - EYE, -G, S, S, D, A, A.T * A, column * column.T, EYE * a, G + A
    )


def pair(d):
    first = matrix(d)
    return first, d.one(first + matrix(d), first + G, matrix(d))


def commuting(d):
    first = matrix(d)
    return first, d.one(first * first, first + EYE, EYE * 3 - first, EYE, matrix(d), H)


def exponent(d):
    return d.one(ONE, ONE * 2, ONE * 3, ONE * Fraction(3, 2), HALF, a, a * a + 1)


def conjugates(d):
    p = d.choice((Fraction(3, 2), Fraction(3), Fraction(2), Fraction(5, 4), Fraction(1, 2), Fraction(-1)))
    return d.one(
        (Poly.of(p), Poly.of(p / (p - 1))),
        (Poly.of(p), Poly.of(p / (p - 1))),
        (exponent(d), exponent(d)),
        (ZERO, ONE),
        (ONE, ZERO),
    )


def with_exponents(d, first, second):
    p, q = conjugates(d)
    return first, p, second, q


def written(d, cells):
    """The matrix with these cells, or now and then another."""
    p = of_cells(cells)
    return d.one(p, p, p, p + t.identity(p.shape))


def expansion(d):
    size = d.randint(2, 3)
    cells = tuple(tuple(d.term(depth=0) for _ in range(size)) for _ in range(size))
    return written(d, cells), cells


def column(d):
    cells = (d.term(VECTOR),), (d.term(),), (d.term(VECTOR),)
    return of_cells(cells), cells


def entry(d):
    shape = d.one(("n_{2}", "1"), ("1", "n_{3}"), ("n_{2}", "n_{3}"))
    return t.apply(Name("A", shape=shape)), *(d.randint(1, size_of(key, {})) for key in shape)


def two_by_two(d):
    x, y, z = (d.term() for _ in range(3))
    return written(d, ((x, y), (y, z))), x, y, z


def four_blocks(d, pivot):
    keys = d.choices("1nm", k=2)
    cells = [d.term(shape, 0) for shape in product(keys, repeat=2)]
    if pivot == "neither":
        cells[d.randint(1, 2)] *= 0
    return pivot, written(d, (tuple(cells[:2]), tuple(cells[2:]))), *cells


def update(d):
    shape = d.one(VECTOR, MATRIX, TALL[::-1])
    return d.one(A, G, EYE, A + B), d.term(shape, 0), d.term(shape[::-1], 0)


def rooted(d):
    root = matrix(d)
    return d.one(root * root, root * root, matrix(d)), root


def positions(d, key):
    count = len(parts_of(key))
    return key, d.randrange(count), d.randrange(count)


def cells(d, op):
    shared = d.choice(("1", "n", "n_{2}"))
    shapes = [(key, shared) for key in d.choices(("1", "1", "n", "m", "n_{2}", "n⊕1"), k=d.randint(2, 3))]
    return Written(
        op, *(t.apply(Name(f"cell {i}", shape=s if op == "stacked" else s[::-1])) for i, s in enumerate(shapes))
    )


def of_matrix(op):
    def use(d):
        scaled = Written("multiply", d.one(a, ONE * 2, -ONE), matrix(d))
        return Written(op, d.one(matrix(d), matrix(d), scaled, Written("inverse", matrix(d)), d.tree(MATRIX, 1)))

    return use


def determinant(d):
    factors = [d.one(A, B, A.T, t.inverse(A), t.power(B, k), t.power(B, a), G - B, EYE * a) for _ in range(3)]
    fixed = Written("multiply", a, t.apply(Name("A", shape=("n_{2}", "n_{2}"))))
    return Written("det", d.one(Written("multiply", *factors), Written("multiply", *factors), d.tree(MATRIX, 1), fixed))


def is_lowered_rightly(operator):
    calls = []
    for shapes in (*product(SHAPES), *product(SHAPES, repeat=2)):
        names = (n.Symbol(name, Sort(*shape)) for name, shape in zip(("u", "Gram"), shapes, strict=False))
        try:
            calls.append(n.Call(operator, *names))
        except (SortError, TypeError):  # a TypeError is a wrong number of operands
            continue
    assert calls
    for call, seed in product(calls, range(8)):
        lowering, world = Lowering(Context()), LinearWorld(seed)
        values = [world.sorted_value(lowering.term(symbol)) for symbol in call.operands]
        assert same(world.value(lowering.term(call)), operator.value(world.arithmetic, *values).entries), call


def one_matrix(*choices):
    return law(lambda d, *words: (*words, matrix(d)), *choices)


ENDS = ("least", "largest")
SUBJECT = Subject(
    theories=tuple(theory for theory in linear.THEORIES if theory is not linear.diagonals),
    world=LinearWorld,
    drawings={
        **dict.fromkeys(
            """semidefinite_is_symmetric rayleigh least_below_largest eigenvalue_below_norm norm_is_eigenvalue
            eigenvalue_below_trace definite_is_invertible square_of_matrix_root matrix_root_is_semidefinite
            least_singular_is_attained least_singular_as_eigenvalue least_singular_by_inverse regular_is_invertible
            det_of_invertible invertible_by_det""".split(),  # noqa: SIM905
            one_matrix(),
        ),
        "congruence": law(lambda d: (matrix(d), d.term(d.one(VECTOR, MATRIX, TALL[::-1])))),
        "semidefinite_sum": law(lambda d, op: (op, matrix(d), matrix(d)), ORDERS),
        "semidefinite_multiple": law(lambda d, op: (op, d.term(), matrix(d)), ORDERS),
        "least_is_attained": one_matrix(("unit", "eigenvector")),
        "spectrum_of_affine": law(lambda d: (d.term(), matrix(d), d.term())),
        "definite_inverse": one_matrix(ORDERS),
        "spectrum_of_inverse": one_matrix(ENDS),
        "inverse_reverses": law(lambda d, op: (op, *pair(d)), ORDERS),
        "commuting_product": law(commuting),
        "trace_of_semidefinite": law(pair),
        "trace_hoelder": law(lambda d: (d.one(A, EYE, matrix(d)), matrix(d))),
        "weighted_cauchy_schwarz": law(lambda d: (matrix(d), d.term(VECTOR), d.term(VECTOR))),
        "entry_of_blocks": law(entry),
        "norm_of_cells": law(lambda d, kind: (kind, *d.one(expansion, column)(d)), ("1", "inf")),
        "lp_homogeneity": law(lambda d: (d.term() + a, d.term(VECTOR), exponent(d))),
        "lp_norm_by_entries": law(lambda d: (d.term(VECTOR), exponent(d))),
        "matrix_root_of_multiple": law(lambda d: (d.term(), matrix(d))),
        "root_stretches": law(lambda d, end: (end, matrix(d), d.term(VECTOR)), ENDS),
        "unique_matrix_root": law(rooted),
        "matrix_root_commutes": law(commuting),
        "spectrum_of_root": one_matrix(ENDS),
        "monotone_matrix_root": law(pair),
        "least_stretch": law(lambda d, kind: (kind, matrix(d), d.term(d.one(VECTOR, MATRIX))), ("2", "F")),
        "blocks_are_orthogonal": law(positions, KEYS),
        "blocks_are_complete": law(lambda d, key: (key,), KEYS),
        "size_of_blocks": law(lambda d, key: (key,), KEYS),
        "least_of_two_by_two": law(two_by_two),
        "det_of_equals": law(lambda d: d.one((Q.T * Q, EYE), (S, S.T), (A * B, A.T), (A, B))),
        "det_of_product": law(lambda d: (matrix(d), d.term(MATRIX))),
        "det_of_outer_product": law(lambda d: (d.term(VECTOR), d.term(ROW))),
        "det_of_update": law(update),
        "det_by_expansion": law(expansion),
        "det_of_blocks": law(four_blocks, ("first", "last", "neither")),
        "det_of_definite": one_matrix(ORDERS),
        "det_by_spectrum": one_matrix((*ENDS, "mean")),
        "monotone_det": law(pair),
        "log_det_tangent": law(lambda d: (matrix(d), matrix(d))),
        "minkowski": law(lambda d: (exponent(d), tuple((d.term(), d.term(VECTOR)) for _ in range(d.randint(1, 3))))),
        "hoelder": law(lambda d: with_exponents(d, d.term(VECTOR), d.term(VECTOR))),
        "young": law(lambda d: with_exponents(d, d.one(a, b, ONE * 2, ZERO), d.one(c, ONE * 2, HALF, -ONE))),
        "lp_norms_compared": law(
            lambda d, side: (side, d.term(VECTOR), exponent(d), d.one(None, exponent(d), exponent(d))),
            ("lower", "upper"),
        ),
    },
    unseen={"monotone_matrix_root": {0}, "root_stretches": {0}},  # the root of any other matrix is 0
    unlisted=("injection", "least eigenvector"),
    lowering_tests=dict.fromkeys((operator.name for operator in table.OPERATORS), is_lowered_rightly),
    uses={
        **{op: of_matrix(op) for op in ("least eigenvalue", "largest eigenvalue", "least singular value")},
        **{op: of_matrix(op) for op in ("matrix root", "inverse root")},
        "det": determinant,
        "injection": lambda d: Written("injection", "{1}:{0}".format(*positions(d, d.choice(KEYS)))),
        "stacked": lambda d: cells(d, "stacked"),
        "beside": lambda d: cells(d, "beside"),
        "weighted norm": lambda d: Written("weighted norm", d.tree(VECTOR, 1), d.one(matrix(d), matrix_root(G))),
        "lp norm": lambda d: Written("lp norm", d.one(d.tree(VECTOR, 1), d.scaled(VECTOR)), exponent(d)),
    },
)
