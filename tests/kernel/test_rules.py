"""Each rule, on random premises that are often wrong for it: it refuses them, or its conclusion is as true as they."""

from contextlib import suppress

import pytest

from proofcheck.kernel import Certificate, Rejected, check, rewriting
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import FALSE, Relation, forall
from proofcheck.kernel.polynomials import Name, Poly, total
from proofcheck.kernel.rewriting import Rewriter
from proofcheck.kernel.rules import RULES, Sequent, infer

from .drawing import (
    EPSILON,
    HALF,
    MATRIX,
    NUMBERS,
    ONE,
    SCALAR,
    VECTOR,
    ZERO,
    A,
    B,
    D,
    Drawing,
    F,
    G,
    J,
    K,
    Q,
    S,
    V,
    a,
    b,
    built,
    c,
    epsilon,
    eq,
    ge,
    gt,
    j,
    k,
    l,
    name_of,
    s,
    x,
    y,
)
from .floats import Undecided
from .worlds import World

UNIT_MATRIX = t.identity(MATRIX)


def given(formula, *assumptions):
    return Sequent(formula, frozenset(assumptions))


def assumed(formula):
    return given(formula, formula)


def some(d, *formulas):
    return [formula for formula in formulas if d.random() < 0.7]


def about_j(d):
    return Relation(d.one(j, -j, j * j, j * a, t.apply(F, j), j * (j - 1)) + d.one(ZERO, k, a), d.one(">=", ">", "!="))


def at(value, relation):
    return Relation(t.at(J, relation.poly, value), relation.op)


def instantiate(d):
    condition, conclusion, value = about_j(d), about_j(d), d.one(d.whole(), d.whole(), HALF, a)
    general = forall([J], [condition], conclusion)
    return (value,), [assumed(general), *map(assumed, some(d, at(d.one(value, value, k), condition)))]


def generalise(d):
    first, second = about_j(d), d.one(about_j(d), d.relation())
    return ((J,), tuple(some(d, first))), [given(d.one(first, about_j(d)), *some(d, first, second))]


def cases(d):
    question, goal = d.relation(), d.relation()
    other = d.one(question.negation, question.negation, question, Relation(-question.poly, question.op))
    return (question,), [given(goal, question), given(d.one(goal, goal, goal, other), other)]


def contradiction(d):
    claim = d.relation()
    return (claim,), [given(d.one(FALSE, FALSE, ge(ZERO)), d.one(claim.negation, claim.negation, claim))]


def combine(d):
    shape = d.one(SCALAR, SCALAR, SCALAR, VECTOR)
    ops = (">=", ">=", ">", "=", "=", "!=") if shape == SCALAR else ("=", "=", "!=")
    relations = [Relation(d.term(shape, 0), d.choice(ops)) for _ in range(d.one(0, 1, 1, 2))]
    weights = tuple(d.choice(NUMBERS) for _ in relations)
    p = total(shape, (relation.poly * weight for relation, weight in zip(relations, weights, strict=True)))
    claim = Relation(d.one(p, p, p + d.term(shape, 0)), d.choice(ops))
    return (claim, weights), list(map(assumed, relations))


def multiply(d):
    return (), [assumed(d.relation(">=", ">", ">=", ">", "!=", "=")) for _ in range(d.randint(0, 3))]


def equation(d):
    return d.one(eq(Q.T * Q - UNIT_MATRIX), eq(A * B - B * A), eq(A * x), eq(x.T * y), d.relation())


def scale(d):
    premise = equation(d)
    rows, columns = premise.poly.shape
    return (d.term((d.choice("1nm"), rows)), d.term((columns, d.choice("1nm")))), [assumed(premise)]


EQUATIONS = [
    Q.T * Q - UNIT_MATRIX, S.T - S, S * D * 2 - D * S * 2, A * x - y, x * a - y, a * b - c, a - b * 2, a * a - b,
    x.T * y, t.norm("2", x) - 1, k - l, x * y.T - A, t.apply(G, x) - x, a - t.apply(F, a),
]  # fmt: skip


def rewrite(d):
    zeros = d.sample(EQUATIONS, d.one(1, 1, 2))
    heads = [Poly(zero.shape, [(d.choice(list(zero.terms)), 1)]) for zero in zeros]
    rows, columns = heads[0].shape
    p = d.term((d.choice("1n"), rows)) * heads[0] * d.term((columns, d.choice("1n"))) * d.one(ONE, a, a * b)
    p = d.one(p, p.T, t.norm("1", p), t.summation(J, p * t.apply(F, j * a), k), built(d.tree(SCALAR, 2)))
    return (p, tuple(heads)), [assumed(Relation(zero, d.one(*"=" * 9, "!="))) for zero in zeros]


def induction(d):
    claim, start = about_j(d), d.one(d.whole(), d.whole(), ZERO, j)
    base = at(d.one(start, start, start, start + 1), claim)
    step = at(d.one(j + 1, j + 1, j + 1, j, j + 2), claim)
    hypotheses = some(d, claim, ge(j - start)) + d.one([], [], [step], [gt(j - start)])
    return (J, start, claim), [assumed(base), given(step, *hypotheses)]


def lemma(d):
    factor = d.one(a, t.apply(F, a), k)
    small = check(gt(-factor * epsilon + 1), [], Certificate("small_enough", (EPSILON, factor)))
    gap = check(ge(k - 1), [gt(k)], Certificate("whole_gap", (k,), (Certificate("assume", (gt(k),)),)))
    theorem, u = d.one(small, small, gap), Name("u")
    values = (b, l + 1, HALF, s, t.inverse(epsilon), epsilon, t.apply(Name("delta", "small")), -ONE)
    bindings = {name: ((), d.choice(values)) for name in d.sample([name_of(a), K, EPSILON], 2)}
    bindings[F] = (u,), t.apply(u) * d.one(b, b, b, s)
    premises = [assumed(gt(t.substitute(h.poly, bindings))) for h in some(d, *theorem.hypotheses)]
    return (theorem, tuple(bindings.items())), premises


PREMISES = {
    "assume": lambda d: ((d.relation(),), []),
    "scale": scale,
    "transpose": lambda d: ((), [assumed(equation(d))]),
} | {
    f.__name__: f for f in (instantiate, generalise, cases, contradiction, combine, multiply, rewrite, induction, lemma)
}


def test_every_rule_has_a_property_test():
    assert PREMISES.keys() == RULES.keys()


@pytest.mark.parametrize("name", PREMISES)
def test_rule_keeps_truth(name):
    d, applied = Drawing(name), 0
    for _ in range(150 if name in ("combine", "lemma", "induction", "rewrite") else 50):
        arguments, premises = PREMISES[name](d)
        try:
            conclusion = infer(name, arguments, premises)
        except Rejected:
            continue
        for _ in range(3):
            world = World(d.getrandbits(32), unbounded=name == "lemma")
            # These two rules need their premises at every value of the variable.
            worlds = list(world.variants([J] if name in ("generalise", "induction") else []))[:11]
            with suppress(Undecided):
                if all(w.implies(p.assumptions, p.formula) for p in premises for w in worlds):
                    assert all(w.implies(conclusion.assumptions, conclusion.formula) for w in worlds), world.seed
                    applied += any(all(map(w.holds, conclusion.assumptions)) for w in worlds)
    assert applied >= 10


def reduced(p, *equations):
    rewriter = Rewriter()
    for head, value in equations:
        rewriter.add(head, (head - value) * 3)
    return rewriter.reduce(p), rewriter.used


def test_rewriting_reaches_every_place_and_records_what_it_used():
    v = t.apply(V, j * a)
    assert reduced(B * Q.T * Q * x * 2, (a, b), (Q.T * Q, UNIT_MATRIX)) == (B * x * 2, 0b10)
    assert reduced(a * a * b * x + y * a * b, (a * b, c)) == (x * a * c + y * c, 1)
    assert reduced(A * x * a * b + A * x, (x * a, y)) == (A * y * b + A * x, 1)
    assert reduced(t.norm("1", t.summation(J, v, k)), (a, b), (b, ZERO), (k, ONE)) == (
        t.norm("1", t.apply(V, ZERO)),
        0b111,
    )
    assert reduced(y.T * A * x, (A * x, y)) == reduced(x.T * A.T * y, (A * x, y)) == (y.T * y, 1)
    assert reduced(x.T * A * y, (A * y, x)) == (x.T * x, 1)
    assert reduced(A * B, (A * A, B), (B * A, A)) == (A * B, 0)


def test_only_a_term_of_an_equation_is_rewritten():
    for head, zero in [(c, a - b), (a - b, a - b), (ONE, a - 1), (UNIT_MATRIX * a, UNIT_MATRIX * a - A)]:
        with pytest.raises(Rejected):
            Rewriter().add(head, zero)


def test_rewriting_forgets_its_results_when_an_equation_arrives():
    rewriter = Rewriter()
    assert rewriter.reduce(a) == a
    rewriter.add(a, a - b)
    assert rewriter.reduce(a) == b
    rewriter.used = 0
    assert (rewriter.reduce(a), rewriter.used) == (b, 1)


def test_rewriting_ends_on_cycles(monkeypatch):
    assert reduced(a, (a, b), (b, a))[0] in (a, b)
    assert reduced(A * B, (A * B, B * A), (B * A, A * B))[0] in (A * B, B * A)
    assert reduced(a, (a, t.apply(F, a)))[0] == t.apply(F, a)
    around = t.apply(F, a)
    assert reduced(around * b, (c, b), (a, around + 1)) == (t.apply(F, around + 1) * b, 0b10)
    with pytest.raises(Rejected, match="too deeply"):
        infer("rewrite", (a, (a,)), [assumed(eq(a - a * a))])
    monkeypatch.setattr(rewriting, "MAX_STEPS", 3)
    with pytest.raises(Rejected):
        reduced(A * B * x, (A * B, B))
