"""Arguments for each axiom and library lemma: the words that select its variants, and how to draw the others.

They are drawn from the law's type annotations. `DRAWINGS` is for a law whose premises such arguments seldom meet.
"""

from contextlib import suppress
from itertools import pairwise, product
from typing import Literal, get_args, get_origin, get_type_hints

import pytest

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Property, Relation, having
from proofcheck.kernel.polynomials import Name, Poly, total

from .drawing import (
    EPSILON,
    HALF,
    KINDS,
    MATRIX,
    ONE,
    SCALAR,
    TALL,
    VECTOR,
    ZERO,
    A,
    B,
    D,
    E,
    F,
    G,
    I,
    J,
    P,
    Q,
    S,
    U,
    a,
    b,
    c,
    epsilon,
    i,
    j,
    k,
    name_of,
    q,
    s,
    x,
    y,
)
from .subjects import subject_of

ORDERS = (">=", ">")
FOLDS = ("sum", "product")
NAMED = KINDS[:-1]
CLASSES = ("lipschitz filter", "integral lipschitz filter")
MAX_REFUSALS = 2000


def anything(d, *words):
    return *words, d.term(d.shape())


def square(d):
    return d.term(d.one(SCALAR, MATRIX))


def body(d, shape=SCALAR):
    return d.term(shape, over=(J,))


def folded(d, op):
    return body(d, d.shape() if op == "sum" else SCALAR)


def often_positive(d):
    p = body(d)
    return d.one(p, p * p, p * p + 1)


def often_zero(d, shape):
    return d.one(body(d, shape), body(d, shape) * j * (j - 1), d.term(shape) * j)


def decaying(d, shape=SCALAR):
    return d.one(body(d, shape), d.term(shape, 0)) * t.power(d.one(q, q, HALF * HALF, HALF * HALF, ONE), j)


def ratio(d):
    return d.one(q, q, a, Q * q, Q * q, Q, A * q)


def with_sign(d):
    factors = (a, a * a, t.absolute(a), t.norm("any", x), t.inverse(t.norm("1", A)), t.inverse(a), t.dimension("n"))
    more = (t.exp(a), t.sqrt(b), t.log(c), t.maxabs(A), epsilon)
    others = (t.inverse(t.absolute(a) - 1), t.inverse(t.exp(a)), t.big_o(a, b), -ONE, HALF)
    return (t.multiply(d.choices(factors + more + others, k=d.randint(1, 2))),)


def decomposed(d, kind):
    shape, pieces = d.shape(), []
    for _ in range(d.one(0, 1, 1, 1, 2)):
        path = [shape[0], *d.choices("nm", k=d.randint(0, 2)), shape[1]]
        measures = [kind] * (len(path) - 1)
        if kind == "F" and shape != SCALAR:
            measures = d.sample(["F"] + ["2"] * (len(path) - 2), len(path) - 1)
        if d.random() < 0.3:
            measures[d.randrange(len(measures))] = d.choice(KINDS)
        factors = [(measure, d.term(each, 0)) for measure, each in zip(measures, pairwise(path), strict=True)]
        factors.insert(d.randint(0, len(factors)), (d.choice(KINDS), d.one(a, ONE)))
        pieces.append(tuple(factors))
    p = total(shape, (t.multiply(f for _, f in piece) for piece in pieces))
    return kind, d.one(p, p, p, p + d.term(shape, 0)), tuple(pieces)


def exponents(d, because):
    if because == "positive":
        return because, d.term(), d.one(d.term(), HALF), d.one(d.term(), HALF)
    return because, d.one(square(d), x * y.T, ZERO), *d.one(wholes(d), (k, -k))


def wholes(d):
    return d.whole(), d.whole()


def inverses(d):
    p = square(d)
    return p, d.one(t.inverse(p), p.T, d.term(p.shape))


def near_inverses(d, kind):
    p = square(d)
    unit = t.identity(p.shape)
    return kind, p, *d.sample([d.one(t.inverse(p), unit * HALF, d.term(p.shape)), unit], 2)


def compared(d, draw):
    f = draw(d)
    return J, d.one(f, f, f - 3), d.one(draw(d), f + draw(d), f * 2)


def multiples(d):
    shape = d.one(SCALAR, MATRIX)
    left, g, right = d.term(shape, 0), decaying(d, shape), d.term(shape, 0)
    if shape == MATRIX and d.random() < 0.4:
        left, g = t.identity(MATRIX) * (x.T * x) - x * x.T, g + x * y.T  # the factor removes what diverges
    return J, d.one(left * g * right, left * g * right, decaying(d, shape)), left, g, right


def dominated(d, kind):
    f = decaying(d, d.shape())
    return kind, J, f, d.one(t.norm(kind, f), t.norm(kind, f), decaying(d))


def bounded(d):
    return d.one(d.term(), epsilon, a * epsilon + b, t.apply(F, a), t.big_o(s, a), t.inverse(epsilon))


def a_filter(d, name=None):
    name, weight = name or d.one("filter", "filter", *CLASSES), d.one(ONE, ONE, a)
    response = t.apply(Name("H", "steady", MATRIX, (MATRIX,)), A) * weight
    slopes = t.apply(Name("slopes", "steady", MATRIX, (MATRIX, MATRIX)), A, B) * weight
    bounds = [] if name == "filter" else [d.one(ONE, ONE * 2, ONE * 8, c), d.one(-ONE * 2, b), d.one(ONE * 3, ONE)]
    return having(name, [name_of(A), name_of(B)], [response + d.one(*[A * 0] * 7, P * A * A), slopes, *bounds])


def in_class(d, name):
    """The filter t², with its least constant on an interval, or with half of that."""
    ones, ends = t.apply(Name("ones", "steady", MATRIX)), d.one((-1, 1), (0, 2), (-2, 1), (1, 3))
    slopes = t.hadamard(t.identity(MATRIX), A) * ones + ones * t.hadamard(t.identity(MATRIX), B)
    reach = max(map(abs, ends))
    least = ONE * 2 * (reach if name == "lipschitz filter" else reach * reach)
    terms = [A * A, slopes, least * d.one(ONE, ONE, ONE, HALF), *map(Poly.of, ends)]
    top = t.identity(MATRIX) * d.choice(ends)
    points = (d.one(D, E, top, top, top, top * 2, S) for _ in range(2))
    return d.one(*[having(name, [name_of(A), name_of(B)], terms)] * 3, a_filter(d, name)), *points


def a_map(d, name="pointwise"):
    sigma = Name("sigma", "steady", VECTOR, (VECTOR,))
    return having(name, [name_of(x)], [t.apply(d.one(sigma, sigma, G), x)])


def diagonal(d):
    return d.one(D, D, E, E, D * HALF, A)


def orthogonal(d):
    return d.one(P, Q, Q, U, U.T, A)


def expansion(d):
    step = d.one(A * epsilon, S * epsilon, S * epsilon * 3, S)
    return a_filter(d, "filter"), orthogonal(d), diagonal(d), step, EPSILON


def law(draw, *choices):
    return draw, list(product(*choices))


DRAWINGS = {
    "sign": law(with_sign),
    "square": law(lambda d: (d.term(d.one(SCALAR, VECTOR)),)),
    "whole_gap": law(lambda d: (d.whole(),)),
    "definiteness": law(anything, KINDS),
    "homogeneity": law(lambda d, kind: (kind, d.term() + d.term(), d.term(d.shape())), KINDS),
    "decomposition": law(decomposed, KINDS),
    "euclidean_square": law(anything),
    "adjoint": law(anything, NAMED),
    "rank_one": law(lambda d, kind: (kind, d.term(VECTOR), d.term(("1", d.choice("1nm")))), KINDS),
    "isometry": law(lambda d, kind: (kind, d.one(Q, Q, U, A, d.term(TALL)), d.term(("n", d.choice("1nm")))), "2F"),
    "cancellation": law(lambda d: (square(d),)),
    "unique_inverse": law(inverses),
    "add_exponents": law(exponents, ("positive", "natural", "invertible")),
    "empty_range": law(lambda d, op: (op, J, folded(d, op), d.whole()), FOLDS),
    "split_range": law(lambda d, op: (op, J, folded(d, op), *wholes(d)), FOLDS),
    "reverse_sum": law(lambda d: (J, folded(d, "sum"), d.whole())),
    "constant_terms": law(lambda d, op: (op, J, d.term(d.shape() if op == "sum" else SCALAR), d.whole()), FOLDS),
    "termwise": law(
        lambda d, op: (op, J, often_zero(d, d.shape()) if op == "=" else often_positive(d), d.whole()), (*ORDERS, "=")
    ),
    "product_sign": law(lambda d, op: (op, J, often_positive(d), d.whole()), ORDERS),
    "sum_triangle": law(lambda d, kind: (kind, J, folded(d, "sum"), d.whole()), KINDS),
    "small_enough": law(lambda d: (EPSILON, bounded(d))),
    "explicit_constant": law(lambda d: (d.one(s, a, a * epsilon), d.one(ONE, b, epsilon), bounded(d))),
    "schur_test": law(anything),
    "equivalent_norms": (anything, [(lower, upper) for lower in NAMED for upper in NAMED if lower != upper]),
    "neumann": law(near_inverses, KINDS),
    "rising_powers": law(lambda d, op: (op, d.term() + 1, d.term(), d.term()), ORDERS),
    "falling_powers": law(lambda d: (d.one(q, a, a, ZERO), d.one(k, b, ONE), d.one(c, ONE * 2))),
    "power_of_product": law(lambda d: d.one((d.term(), square(d), d.whole()), (d.term(), d.term(), d.term()))),
    "power_of_power": law(lambda d: (d.term(), d.one(d.whole(), d.term()), d.one(d.whole(), d.term(), HALF))),
    "norm_of_power": law(lambda d, kind: (kind, square(d), d.whole()), ("2", "1", "inf", "any")),
    "sum_cauchy_schwarz": law(lambda d: (J, body(d), body(d), d.whole())),
    "monotone_product": law(lambda d: (*compared(d, often_positive), d.whole())),
    "geometric_converges": law(lambda d, kind: (kind, J, ratio(d)), KINDS),
    "geometric_series": law(lambda d: (J, ratio(d))),
    "multiples_converge": law(multiples),
    "series_of_multiples": law(multiples),
    "first_term": law(lambda d: (J, decaying(d, d.one(SCALAR, MATRIX)))),
    "series_comparison": law(lambda d: compared(d, decaying)),
    "series_triangle": law(dominated, KINDS),
    "bounded_partial_sums": law(
        lambda d, kind: (kind, J, I, decaying(d, d.shape() if kind else SCALAR), d.term() + d.one(0, 3)), (None, *KINDS)
    ),
    "partial_sum": law(lambda d: (J, decaying(d), d.whole())),
    "filter_class": law(in_class, CLASSES),
    "diagonal_factor": law(lambda d, side: (side, diagonal(d), d.term(MATRIX), d.term(MATRIX)), ("left", "right")),
    "diagonal_symmetric": law(lambda d: (diagonal(d),)),
    "pointwise_equivariance": law(lambda d: (a_map(d), d.one(P, P, P, Q, A), d.one(x, y, A * x))),
    "spectral_theorem": law(
        lambda d, part: (part, d.one(S, D, A, A.T * A)), ("basis", "dual basis", "values", "product")
    ),
    "filter_equivariance": law(lambda d: (a_filter(d), orthogonal(d), d.term(MATRIX))),
    "loewner": law(lambda d: (a_filter(d), orthogonal(d), diagonal(d), orthogonal(d), diagonal(d))),
    "daleckii_krein": law(expansion),
    "hadamard_bound": law(lambda d, kind: (kind, d.term(MATRIX), d.one(diagonal(d), B, Q)), "2F"),
}


def drawing_of(schema):
    """How to draw a law's arguments from the words of a variant, and the words of each variant."""
    if schema.name in (drawings := DRAWINGS | subject_of(schema.state).drawings):
        return drawings[schema.name]
    kinds = [kind for name, kind in get_type_hints(schema.state).items() if name != "return"]
    choices = [get_args(kind) for kind in kinds if get_origin(kind) is Literal]

    def draw(d, *words):
        for _ in range(MAX_REFUSALS):
            with suppress(Rejected):
                arguments = _of_kinds(d, kinds, iter(words))
                schema(*arguments)
                return arguments
        pytest.fail(f"{schema.name} refuses all arguments that were drawn for {words}: add it to DRAWINGS")

    return law(draw, *choices)


def _of_kinds(d, kinds, words):
    shape = d.one(SCALAR, d.shape())  # the terms of a law often share one
    arguments = []
    for kind in kinds:
        if get_origin(kind) is Literal:
            arguments.append(next(words))
        elif kind is Poly:
            arguments.append(_any_term(d, d.one(shape, shape, SCALAR, d.shape()), is_bound=Name in kinds))
        elif kind is Name:
            arguments.append(d.one(J, J, I, EPSILON))
        elif kind is Property:
            arguments.append(d.one(a_filter, a_map)(d))
        else:
            pytest.fail(f"an argument of type {kind} cannot be drawn: add the law to DRAWINGS")
    return tuple(arguments)


def _any_term(d, shape, *, is_bound):
    if shape == MATRIX and d.random() < 0.4:
        return d.one(Q, P, D, S, A.T * A)
    if shape == SCALAR and d.random() < 0.15:
        return d.whole()
    return d.term(shape, over=d.one((), (J,)) if is_bound else ())


def spoiled(d, arguments):
    """The same arguments but one, which may now be of a sort, or hold a variable, that the law does not allow."""
    position = d.randrange(len(arguments))
    old = arguments[position]
    if isinstance(old, Poly):
        new = d.one(d.term(d.shape()), d.term(old.shape), old * HALF, old * j, old * d.one(j + 1, i, a, s), -old)
    elif isinstance(old, Name):
        new = d.one(I, J, name_of(k), name_of(a), name_of(s))
    elif isinstance(old, Relation):
        new = Relation(old.poly * d.one(-ONE, j, s), old.op)
    elif isinstance(old, Property):
        varied = Property(old.name, old.variables, (*(p * s for p in old.terms[:2]), *old.terms[2:]))
        new = d.one(varied, Property("irrelevant", old.variables, old.terms), a_filter(d), a_map(d, "irrelevant"))
    else:
        new = d.one(*KINDS, *ORDERS, "=", "!=", "other") if isinstance(old, str) else old
    return *arguments[:position], new, *arguments[position + 1 :]
