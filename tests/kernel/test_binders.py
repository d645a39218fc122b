"""Binders over scalars and vectors, and nested quantifiers. The binders here exist only in these tests."""

import json
from contextlib import suppress

import pytest

from proofcheck import operators as ops
from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import Certificate, Rejected, check
from proofcheck.kernel import terms as t
from proofcheck.kernel.algebra import scalar
from proofcheck.kernel.binding import bind, binder
from proofcheck.kernel.forms import require_well_formed
from proofcheck.kernel.formulas import Forall, assignment, equal, forall, free_names, replaced
from proofcheck.kernel.polynomials import Atom, Name, Poly, Relation
from proofcheck.kernel.rewriting import Rewriter
from proofcheck.kernel.theories import OPERATIONS
from proofcheck.operators.printing import Piece
from proofcheck.operators.sorts import Sort
from proofcheck.prove.storing import from_json, rows_of

from .drawing import (
    EPSILON,
    ONE,
    SCALAR,
    VECTOR,
    ZERO,
    A,
    Drawing,
    F,
    J,
    Written,
    a,
    b,
    built,
    epsilon,
    eq,
    ge,
    gt,
    j,
    k,
    name_of,
    ne,
    s,
    x,
    y,
)
from .floats import Undecided
from .worlds import World, same


@binder("sup")
def sup(variable, body, *guard):
    return bind(sup, variable, scalar(body), *guard)


@binder("steady sup", steady="with its names")
def steady_sup(variable, body, *guard):
    return bind(steady_sup, variable, scalar(body), *guard)


@binder("total", linearity="linear")
def linear_total(variable, body, *guard):
    return bind(linear_total, variable, body, *guard)


def largest(arithmetic, terms):
    return arithmetic.extremum("max", *terms.values) if terms.values else arithmetic.zero(terms.sort)


def record(name, value):
    return ops.Binder(name, sort=lambda body, *_: body.sort, latex=lambda *_: Piece(name), value=value)


SUP = record("sup", largest)


@pytest.fixture(autouse=True)
def _registered(monkeypatch):
    for operation, value in ((sup, largest), (steady_sup, largest), (linear_total, ops.SUM.value)):
        monkeypatch.setitem(OPERATIONS, operation.name, operation)
        monkeypatch.setitem(ops.BY_KEY, operation.name, record(operation.name, value))


@pytest.fixture(params=[SCALAR, VECTOR], ids=["scalar", "vector"])
def variables(request):
    """Two names of one sort, and their terms."""
    names = [Name(text, shape=request.param) for text in "uv"]
    return *names, *map(t.apply, names)


def f(*arguments):
    return t.apply(Name("f", "steady", SCALAR, tuple(p.shape for p in arguments)), *arguments)


def by(rule, *arguments, given=()):
    return Certificate(rule, arguments, tuple(p if isinstance(p, Certificate) else by("assume", p) for p in given))


def test_the_supremum_of_a_negative_is_not_the_negative_of_the_supremum(variables):
    U, _, u, _ = variables
    claim = equal(sup(U, -f(u)), -sup(U, f(u)))
    assert not all(World(seed).holds(claim) for seed in range(3))
    with pytest.raises(Rejected, match="do not add up"):
        check(claim, [], by("combine", claim, ()))


def test_nothing_comes_out_of_a_binder_that_did_not_opt_in(variables):
    U, _, u, _ = variables
    for body in (f(u) * 2, -f(u), f(u) * a, f(u) + a, f(u) + f(u * 2), x.T * y * f(u), a, ONE, ZERO):
        (atom,) = sup(U, body).atoms()
        assert sup(U, body) == Poly.of(atom)
        assert t.at(atom.variable, atom.body, u) == body


def test_a_linear_binder_lets_out_what_is_constant_and_keeps_its_guard(variables):
    U, _, u, _ = variables
    guard = ge(f(u))
    whole = linear_total(U, A * x * f(u) * a - y * 2, guard)
    assert whole == A * x * a * linear_total(U, f(u), guard) - y * 2 * linear_total(U, ONE, guard)
    assert whole != linear_total(U, A * x * f(u) * a - y * 2)


def test_the_name_of_the_bound_variable_does_not_matter(variables):
    U, V, u, v = variables
    assert sup(U, f(u), ge(f(u * 2))) == sup(V, f(v), ge(f(v * 2))) != sup(V, f(v), ge(f(u * 2)))
    assert sup(U, sup(V, f(u, v))) == sup(V, sup(U, f(v, u))) != sup(U, sup(V, f(v, u)))
    assert U not in sup(U, f(u), ge(f(u))).free
    assert sup(Name("u"), a) != sup(Name("u", shape=VECTOR), a) != sup(J, a)


def test_only_a_plain_variable_that_may_vary_is_bound():
    for variable in (name_of(a), EPSILON, F, Name("g", domain=(SCALAR,))):
        with pytest.raises(Rejected):
            sup(variable, b)


def nested(d, variables, depth, over=()):
    """Binders inside each other's bodies and guards. An inner one may hide an outer one's variable."""
    variable = d.choice(variables)
    over = (*over, variable)
    body, limit = d.scaled(SCALAR, over), d.term(SCALAR, 0, over)
    if depth and d.random() < 0.7:
        body = Written(d.one("add", "multiply"), body, nested(d, variables, depth - 1, over))
    elif depth:
        limit += nested(d, variables, depth - 1, over).poly
    return Written(d.one("sup", "sup", "total"), variable, body, *d.one([], [Relation(limit, d.one(">=", "!="))]))


def test_random_binders_keep_their_value_also_under_substitution(variables):
    U, V, u, v = variables
    d, compared = Drawing(U.shape[0]), 0
    for _ in range(30):
        tree, world = nested(d, (U, V), d.randint(0, 1), (V,)), World(d.getrandbits(32))
        values = {V: u, name_of(s): f(u, v), name_of(a): sup(V, f(u, v))}
        changed = t.substitute(built(tree), {name: ((), value) for name, value in values.items()})
        require_well_formed((built(tree), changed))
        with suppress(Undecided):
            assert same(world.value(built(tree)), world.value(tree)), tree
            moved = world.where({name: world.value(value) for name, value in values.items()})
            assert same(world.value(changed), moved.value(tree)), tree
            compared += 1
    assert compared > 25


def test_substitution_captures_nothing_in_a_body_or_a_guard(variables):
    U, V, u, v = variables
    assert t.at(V, sup(U, f(u, v), ge(f(v, u))), u) == sup(V, f(v, u), ge(f(u, v)))
    assert t.at(U, sup(U, f(u)), v) == sup(U, f(u))


def test_a_loose_bound_name_is_not_captured(variables):
    U, _, u, _ = variables
    (atom,) = sup(U, f(u)).atoms()
    loose = t.apply(atom.variable)
    for scope in ([f(u, loose)], [f(u), ge(f(loose))]):
        with pytest.raises(Rejected, match="captured"):
            sup(U, *scope)
    with pytest.raises(Rejected, match="loose"):
        check(ge(f(loose)), [ge(f(loose))], by("assume", ge(f(loose))))


def test_rewriting_respects_the_bound_variable(variables):
    U, V, u, v = variables

    def rewritten(p, head, value):
        rewriter = Rewriter()
        rewriter.add(head, head - value)
        return rewriter.reduce(p)

    bound = sup(U, f(u), ge(f(u * 2)))
    assert rewritten(bound + f(u), u, u * 0) == bound + f(u * 0)
    assert rewritten(bound, f(u), a) == bound
    assert rewritten(sup(U, f(u, v), ge(f(v, u))), v, u) == sup(V, f(v, u), ge(f(u, v)))
    assert rewritten(sup(U, f(u) * a), a, -ONE) == sup(U, -f(u))
    with pytest.raises(Rejected, match="something else"):
        check(
            equal(sup(U, f(u)), sup(U, a)), [equal(f(u), a)], by("rewrite", sup(U, f(u)), (f(u),), given=[eq(f(u) - a)])
        )


def test_a_binder_is_steady_only_if_it_opts_in(variables):
    U, _, u, _ = variables
    plain, steady = sup(U, f(u) * a), steady_sup(U, f(u) * a)
    for p in (plain, t.exp(plain), f(plain), t.summation(J, plain * j, k), t.series(J, f(plain, j))):
        assert not t.is_bounded(p)
    assert t.is_bounded(steady * t.exp(steady) * f(steady))
    for p in (steady_sup(U, f(u) * s), steady_sup(U, f(u), ge(f(u) - epsilon)), steady_sup(U, plain)):
        assert not t.is_bounded(p)
    assert check(gt(ONE - steady * epsilon), [], by("small_enough", EPSILON, steady))
    with pytest.raises(Rejected, match="may grow"):
        check(gt(ONE - plain * epsilon), [], by("small_enough", EPSILON, plain))


def test_a_stored_binder_is_read_back_and_a_forged_one_is_refused(variables, monkeypatch):
    U, _, u, _ = variables
    claim = ge(sup(U, f(u), ge(f(u * 2))))
    stored = from_json(json.loads(json.dumps(rows_of(by("assume", claim)))), [])
    assert check(claim, [claim], stored).conclusion == claim
    (atom,) = claim.poly.atoms()
    for arguments in ((U, f(u)), (atom.variable, *atom.guard, atom.body), (atom.variable._replace(kind="steady"), a)):
        with pytest.raises(Rejected):
            require_well_formed((Poly.of(Atom(sup, arguments, SCALAR)),))
    monkeypatch.delitem(OPERATIONS, "sup")
    with pytest.raises(Rejected):
        require_well_formed((sup(U, f(u) + 7),))


def test_nested_quantifiers_capture_nothing(variables):
    U, V, u, v = variables
    general = forall([U], [], forall([V], [ge(f(v))], ge(f(u, v))))
    assert general == forall([V], [], forall([U], [ge(f(u))], ge(f(v, u))))
    assert general != forall([U], [], forall([V], [ge(f(v))], ge(f(v, u))))
    assert general.innermost == general.conclusion.conclusion
    assert free_names(general).isdisjoint([U, V, *general.variables, *general.conclusion.variables])
    at_v = by("instantiate", v, given=[general])
    assert check(forall([U], [ge(f(u))], ge(f(v, u))), [general], at_v)
    assert check(ge(f(v, u)), [general, ge(f(u))], by("instantiate", u, given=[at_v, ge(f(u))]))
    with pytest.raises(Rejected, match="something else"):
        check(forall([V], [ge(f(v))], ge(f(v, v))), [general], at_v)


def test_a_quantifier_in_a_premise_keeps_its_own_variable(variables):
    U, V, u, v = variables
    bounded = forall([V], [], ge(f(u, v)))
    general = forall([U], [bounded], ge(sup(V, f(u, v))))
    at_v = forall([U], [], ge(f(v, u)))
    assert check(ge(sup(U, f(v, u))), [general, at_v], by("instantiate", v, given=[general, at_v]))
    with pytest.raises(Rejected, match="not the ones needed"):
        check(ge(sup(U, f(v, u))), [], by("instantiate", v, given=[general, forall([V], [], ge(f(v, v)))]))


def test_quantifiers_change_places_by_the_rules(variables):
    U, V, u, v = variables
    general = forall([U], [], forall([V], [], ge(f(u, v))))
    opened = by("instantiate", v, given=[by("instantiate", u, given=[general])])
    swapped = by("generalise", (V,), (), given=[by("generalise", (U,), (), given=[opened])])
    assert check(forall([V], [], forall([U], [], ge(f(u, v)))), [general], swapped).hypotheses == (general,)


def test_the_name_of_an_inner_quantifier_cannot_be_smuggled_in(variables):
    U, V, u, v = variables
    inner = forall([V], [], ge(f(u, v)))
    smuggled = t.apply(*inner.variables)
    with pytest.raises(Rejected, match="captured"):
        replaced(inner, assignment([U], [smuggled]))
    with pytest.raises(Rejected, match="captured"):
        forall([V], [], ge(f(smuggled, v)))
    with pytest.raises(Rejected, match="loose"):
        check(inner, [], by("instantiate", smuggled, given=[forall([U], [], inner)]))
    with pytest.raises(Rejected, match="malformed"):
        require_well_formed((Forall(inner.variables, (), inner),))


def test_a_binder_is_lowered_by_its_name(variables):
    U, _, u, _ = variables
    symbol = n.Symbol("u", Sort(*U.shape))
    size = n.norm(symbol, "2")
    lowering = Lowering(Context())
    lowered = lowering.claim(n.Bind(SUP, 1 / (size + 1), symbol) >= size)
    bound_size, free_size = (t.norm("2", p) for p in (u, t.apply(lowering.name(symbol))))
    assert lowered.formulas == (ge(sup(U, t.inverse(bound_size + 1)) - free_size),)
    assert lowered.conditions == (forall([U], [], ne(bound_size + 1)),)


def test_a_binder_whose_range_is_not_known_is_not_lowered():
    real, index = n.Symbol("u"), n.Symbol("i", role="index")
    for limits in ((real, 0, 1), (index,), (index, 0, n.Infinity())):
        with pytest.raises(Unsupported):
            Lowering(Context()).term(n.Bind(SUP, 1, *limits))
