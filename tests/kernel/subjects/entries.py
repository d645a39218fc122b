"""Worlds and drawings for entries. Out of its range an index wraps around, as it does in the kernel."""

from itertools import pairwise

import numpy as np

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import Poly
from proofcheck.kernel.theories import entries
from proofcheck.operators.sorts import Sort

from ..drawing import MATRIX, ONE, ROW, SCALAR, TALL, VECTOR, J, Written, built, j, k, l
from ..floats import Value, number
from ..instances import body, law, often_positive
from ..worlds import World, same
from . import Subject
from .functions import FunctionFloats

ARRAYS = (VECTOR, VECTOR, ROW, MATRIX, MATRIX, TALL, TALL[::-1])


class EntryFloats(FunctionFloats):
    def function(self, name, value):
        return Value(abs(value.entries), value.sort) if name == "abs" else super().function(name, value)

    def _position(self, key, index):
        position = round(index.entries.item()) - 1
        self.undefined += not 0 <= position < self.sizes[key]
        return position % self.sizes[key]

    def entry(self, array, *indices):
        given = iter(indices)
        row, column = (0 if key == "1" else self._position(key, next(given)) for key in array.sort)
        return Value(number(array.entries[row, column]))

    def ones(self, like):
        return Value(np.ones(like.entries.shape), Sort(*like.sort))

    def basis(self, like, index):
        sort = Sort(*like.sort)
        return Value(np.eye(len(like.entries))[:, [self._position(sort.rows, index)]], sort)


class EntryWorld(World):
    def __init__(self, seed, **options):
        super().__init__(seed, **options)
        self.arithmetic = EntryFloats(self.sizes, self.arithmetic.order)

    def _operate(self, op, arguments):
        if op == "step":
            return Value(number(self.value(*arguments).item() >= 0))
        return super()._operate(op, arguments)


def index(d):
    return d.one(d.whole(), d.whole(), ONE, ONE * 2, t.dimension("n"))


def letter(d, shape):
    """Each kind of factor that the normal form looks into."""
    plain = d.tree(shape, 0)
    if shape == SCALAR:
        return plain
    if shape[0] == "1":
        return Written("transpose", letter(d, shape[::-1]))
    forms = [plain, d.tree(shape, 1), Written(d.one("magnitudes", "relu", "tanh"), plain)]
    forms += [Written("hadamard", plain, d.tree(shape, 0)), Written("sum", J, d.tree(shape, 0, (J,)), k)]
    if shape[1] == "1":
        forms += [Written("ones", plain), Written("basis", plain, index(d))]
    if shape[0] == shape[1]:
        forms += [Written("diag", letter(d, (shape[0], "1"))), t.identity(shape)]
    return d.choice(forms)


def array(d, shape=None):
    shape = shape or d.choice(ARRAYS)
    path = [shape[0], *d.choices("1nnm", k=d.one(0, 0, 1, 1, 2)), shape[1]]
    product = Written("multiply", *(letter(d, each) for each in pairwise(path)))
    return d.one(product, product, Written("add", product, d.scaled(shape)))


def use_of_entry(d):
    p = array(d)
    return Written("entry", p, *(index(d) for key in p.shape if key != "1"))


def sometimes_zero(d):
    p = built(array(d))
    return d.one(p, p * (k - 1), p * k * l)


def same_or_not(d, op):
    f = body(d)
    return op, J, f, d.one(f + j * (j - 1), f + j * (j - 1) * (j - 2), body(d)), d.one(k, k + 2, t.dimension("n"))


def is_lowered_rightly(operator):
    x, a, i = n.Symbol("x", Sort(*VECTOR)), n.Symbol("A", Sort(*TALL)), n.Symbol("k", role="integer")
    operands = {
        ops.ENTRY: [(x, i), (a, i, i + 1), (a * x, i)],
        ops.BASIS: [(n.Space(x.sort, "e_{#1}"), i)],
        ops.ONES: [(n.Space(x.sort, "1"),)],
        ops.WHERE: [(n.event(i >= 1), x, 2 * x)],
    }
    for call in (n.Call(operator, *each) for each in operands.get(operator, [(x,)])):
        for world in map(EntryWorld, range(8)):
            lowering = Lowering(Context())
            values = [world.sorted_value(lowering.term(operand)) for operand in call.operands]
            assert same(world.value(lowering.term(call)), operator.value(world.arithmetic, *values).entries), call


SUBJECT = Subject(
    theories=(entries.arrays, entries.expansions, entries.index_sums),
    world=EntryWorld,
    drawings={
        "inner_by_entries": law(lambda d: (built(array(d, VECTOR)), built(array(d, VECTOR)))),
        "norm_by_entries": law(
            lambda d, kind: (kind, built(array(d, d.one(VECTOR, ROW) if kind == "2" else None))), ("2", "F", "1", "inf")
        ),
        "entry_bound": law(lambda d, kind: (kind, built(array(d)), index(d), index(d)), ("2", "F", "1", "inf")),
        "maxabs_by_entries": law(lambda d: (built(array(d, MATRIX)),)),
        "trace_by_entries": law(lambda d: (built(array(d, MATRIX)),)),
        "entries_of_zero": law(lambda d: (sometimes_zero(d), index(d), index(d))),
        "zero_by_entries": law(lambda d: (sometimes_zero(d),)),
        "identity_entry": law(lambda d: (Poly(MATRIX), index(d), index(d))),
        "chosen_term": law(lambda d: (J, body(d, d.shape()), d.one(l + 1, t.dimension("n")), d.whole())),
        "part_of_range": law(lambda d: (J, body(d, d.shape()), d.one(l + 2, t.dimension("n")), d.whole(), d.whole())),
        "indicators_of_order": law(lambda d, case: (case, d.whole() * d.one(1, 2)), ("opposite", "next")),
        "absolute_product": law(lambda d: (J, body(d), d.whole())),
        "log_of_factors": law(lambda d: (J, often_positive(d), d.whole() + 1)),
        "same_terms": law(same_or_not, ("product", "largest term")),
    },
    uses={
        "entry": use_of_entry,
        "basis": lambda d: Written("basis", d.tree(VECTOR, 0), index(d)),
        "diag": lambda d: Written("diag", array(d, VECTOR)),
    },
    expanded=(ops.IN_ORDER.name, ops.WHERE.name),
    lowering_tests={operator.name: is_lowered_rightly for operator in ops.entries.OPERATORS},
)
