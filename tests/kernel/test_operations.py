"""The normal form of each operation has the value that the table of operators gives. A new one needs no edit here."""

from contextlib import suppress
from fractions import Fraction
from itertools import pairwise, product

import pytest

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.forms import require_well_formed
from proofcheck.kernel.formulas import FALSE
from proofcheck.kernel.polynomials import Poly
from proofcheck.kernel.theories import OPERATIONS, provisos
from proofcheck.operators.sorts import Sort, SortError

from .drawing import (
    HALF,
    MATRIX,
    NUMBERS,
    ONE,
    ROW,
    SCALAR,
    SHAPES,
    VECTOR,
    A,
    Drawing,
    J,
    Written,
    a,
    b,
    built,
    eq,
    ge,
    gt,
    j,
    k,
    ne,
    q,
    signatures,
)
from .floats import Undecided
from .subjects import subject_of, subjects
from .worlds import World, same

DRAWS = 40
# Only the kernel has these, so worlds.py says what they mean. The first two take a name, and not only terms.
NAMED = ("apply", "dimension")
UNLISTED = (*NAMED, "dot", "inverse", "big_o", "series", "image")


def world_for(op):
    return subject_of(OPERATIONS[op].build).world


def keeps_value(tree, d, kind=World):
    """In how many worlds the two were compared."""
    require_well_formed((built(tree),))
    compared = 0
    for world in (kind(d.getrandbits(32)) for _ in range(2)):
        with suppress(Undecided):
            assert same(world.value(built(tree)), world.value(tree)), f"{tree} in world {world.seed}"
            compared += 1
    return compared


def operand(d, shape):
    """Often a product of up to four factors, which a normal form might reorder or take apart."""
    path = [shape[0], *d.choices("1nnnm", k=d.randint(1, 3)), shape[1]]
    factors = Written("multiply", *(d.tree(each, 0) for each in pairwise(path)))
    forms = [d.tree(shape, 0), d.tree(shape, 1), d.scaled(shape), d.scaled(shape), factors, factors]
    if shape == SCALAR:
        forms.append(Written("abs", d.tree(shape, 1)))
    return d.choice(forms)


def plain_operand(d, shape):
    """Provisos often depend on a number, such as an exponent."""
    return Poly.of(d.choice(NUMBERS)) if shape == SCALAR and d.random() < 0.5 else d.term(shape)


def use_of(op, d, operand=operand):
    if draw := subject_of(OPERATIONS[op].build).uses.get(op):
        return draw(d)
    if op == "series":
        body = Written("multiply", Written("power", d.one(q, q, q, ONE), j), d.scaled(d.shape(), (J,)))
        return Written(op, J, body)
    if OPERATIONS[op].binds:
        body = d.scaled(SCALAR if op == "product" else d.shape(), (J,))
        return Written(op, J, body, d.one(k, k, k, ONE * 2))
    assert signatures(op), f"no operands fit {op}"
    result = d.choice(sorted({result for *_, result in signatures(op)}))  # or scalars would be rare
    labels, shapes, _ = d.choice([call for call in signatures(op) if call[-1] == result])
    return Written(op, *labels, *(operand(d, shape) for shape in shapes))


def test_the_kernel_and_the_table_know_the_same_names():
    listed = {record.name for record in ops.BY_KEY.values()}
    assert OPERATIONS.keys() - listed == set(UNLISTED).union(*(subject.unlisted for subject in subjects()))
    lowered = {ops.DIVIDE.name, ops.BIG_O.name}  # lowering has a case for each
    assert listed - OPERATIONS.keys() == lowered.union(*(subject.expanded for subject in subjects()))


@pytest.mark.parametrize("op", [op for op in OPERATIONS if op not in NAMED])
def test_an_operation_and_its_transpose_keep_their_value(op):
    d, draws = Drawing(op), 12 if op == "series" else DRAWS
    uses = [use_of(op, d) for _ in range(draws)]
    assert sum(keeps_value(d.one(use, Written("transpose", use)), d, world_for(op)) for use in uses) > draws


@pytest.mark.parametrize("depth", [1, 2, 3])
def test_random_expressions_keep_their_value(depth):
    d = Drawing(depth)
    assert sum(keeps_value(d.tree(d.one(SCALAR, d.shape()), depth), d) for _ in range(100)) > 180


def test_constant_rows_and_columns_come_out_of_a_sum_rightly():
    d = Drawing(0)

    def inner_product():
        column = d.tree(VECTOR, 0, (J,))
        image = Written("multiply", d.tree(MATRIX, 0, (J,)), column)
        return Written("multiply", d.tree(ROW, 0, (J,)), d.one(image, column))

    bodies = [Written("multiply", inner_product(), d.one(inner_product(), d.scaled(SCALAR, (J,)))) for _ in range(60)]
    assert sum(keeps_value(Written("sum", J, body, k), d) for body in bodies) > 100


@pytest.mark.parametrize("op", [op for op, operation in OPERATIONS.items() if operation.sign and op not in NAMED])
def test_a_known_sign_is_true(op):
    d, compared = Drawing(op), 0
    for _ in range(2 * DRAWS):
        world = world_for(op)(d.getrandbits(32))
        for atom in (atom for atom in use_of(op, d).poly.atoms() if atom.op == op and atom.sign):
            with suppress(Undecided):
                assert world.value(atom).item() > 0 or (atom.sign == ">=" and world.value(atom).item() == 0)
                compared += 1
    assert compared


@pytest.mark.parametrize("op", [op for op, operation in OPERATIONS.items() if operation.defined])
def test_provisos_hold_wherever_the_term_has_a_value(op):
    """A proof assumes them, so one that asks too much could prove a false step."""
    d, failed = Drawing(op), 0
    is_guarded = op in (record.name for record in ops.OVER_SETS)  # each use is evaluated at many values
    for _ in range(12 if op == "series" else DRAWS if is_guarded else 15 * DRAWS):
        use, world = use_of(op, d, plain_operand), world_for(op)(d.getrandbits(32))
        with suppress(Undecided, Rejected):  # the root of a matrix is refused
            formulas = [formula for proviso in provisos(op, *map(built, use.args)) for formula in proviso.formulas]
            world.value(use)
            is_defined = not world.arithmetic.undefined
            holds = all(map(world.holds, formulas))
            assert holds or not is_defined, f"{use} in world {world.seed}"
            failed += not holds
    assert failed


def test_the_provisos_that_are_asked_for():
    def asked(op, *arguments):
        return [(list(proviso.formulas), proviso.says) for proviso in provisos(op, *arguments)]

    nonzero, non_negative = ([ne(ONE), ne(a)], r"\ne 0"), ([ge(a)], r"\ge 0")
    assert asked("inverse", a * a * 2) == asked("power", a, -ONE) == [nonzero]
    assert asked("inverse", A) == [([eq(A * t.inverse(A) - t.identity(MATRIX))], r"\text{ is invertible}")]
    assert asked("inverse", A * 0) == [([FALSE], r"\text{ is invertible}")]
    assert asked("sqrt", a) == asked("power", a, ONE * Fraction(1, 3)) == [non_negative]
    assert asked("power", a, -HALF) == [nonzero, non_negative]
    assert asked("log", a) == [([gt(a)], "> 0")]
    assert asked("power", a, b) == [([], r"\text{ is a real number}")]
    assert asked("power", a, k) == asked("power", ONE * 2, a) == asked("exp", a) == []


def calls_of(operator):
    """On symbols of each sort that the table admits."""
    for count in (1, 2, 3):
        for shapes in product(SHAPES if count < 3 else (SCALAR, MATRIX), repeat=count):
            with suppress(SortError, TypeError):  # a TypeError is a wrong number of operands
                yield n.Call(
                    operator, *(n.Symbol(name, Sort(*shape)) for name, shape in zip("uvw", shapes, strict=False))
                )


@pytest.mark.parametrize("operator", [op for op in ops.OPERATORS if op is not ops.BIG_O], ids=lambda op: op.key)
def test_a_lowered_call_has_the_tables_value(operator):
    for subject in subjects():
        if operator.name in subject.lowering_tests:
            return subject.lowering_tests[operator.name](operator)
    calls = list(calls_of(operator))
    assert calls
    for call, seed in product(calls, range(4)):
        lowering, world = Lowering(Context()), World(seed)
        values = [world.sorted_value(lowering.term(symbol)) for symbol in call.operands]
        assert same(world.value(lowering.term(call)), operator.value(world.arithmetic, *values).entries), call
