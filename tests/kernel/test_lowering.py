"""Lowering neither weakens a step nor strengthens a hypothesis."""

from itertools import pairwise

import pytest

from proofcheck import operators as ops
from proofcheck import prove
from proofcheck.api.sources import load
from proofcheck.certify.lowering import Lowering, Unsupported
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import forall, free_names
from proofcheck.kernel.polynomials import Name, Poly
from proofcheck.kernel.theories.asymptotics import within_big_o

from .drawing import J, eq, ge, gt, j, ne
from .floats import number
from .worlds import World

SMALL = r"small \epsilon; "


@pytest.fixture
def step(write):
    def step(directives, formula="0 = 0"):
        lines = [f"% pc: {directive}" for directive in directives.split("; ")]
        (only,) = load(write("step.tex", "\n".join([*lines, rf"\[ {formula} \]"]))).steps
        assert not only.unread
        return only

    return step


def claim_of(step):
    """The lowered step, and the term for each of its plain symbols."""
    lowering = Lowering(step.context)
    lowered = lowering.claim(step.relation)
    return lowered, {declared.name: t.apply(name) for name, declared in lowering.names.items() if not name.domain}


def last_hypothesis(step):
    return Lowering(step.context).hypothesis(step.context.hypotheses[-1].statement)


@pytest.mark.parametrize(
    ("side", "value"),
    [
        (r"a - b \cdot 0.5", 3),
        (r"\frac{a}{2 b^2 (a + 1)}", 1 / 12),
        (r"\frac{1}{(a b)^3}", -1 / 64),
        (r"\frac{1}{b^0}", 1),
        (r"b^{-2} + 8^{1/3} + 0^0", 3.25),
        (r"\max(a, b, 1) - 3 \min(a, b, 1)", 8),
        (r"|b| + \sqrt{8 a} + \log(\exp(b))", 4),
        (r"\sum_{i=2}^{N} i^2", 13),
        (r"\sum_{i=N+2}^{N} i + \prod_{i=N+2}^{N} i", 1),
        (r"\sum_{i=1}^{N} \sum_{j=i}^{N} i j", 25),
        (r"\sum_{i=1}^{N} \prod_{i=1}^{i} i", 9),
        (r"\sum_{i=1}^{\infty} (a/8)^i", 1 / 3),
    ],
)
def test_a_side_keeps_its_value(step, side, value):
    lowered, symbols = claim_of(step("scalar a, b; integer N", f"{side} = 0"))
    values = {name: number({"a": 2, "b": -2, "N": 3}[text]) for text, p in symbols.items() for name in p.free}
    world = World(0).where(values)
    assert world.value(lowered.formulas[0].poly).item() == pytest.approx(value)
    assert all(map(world.holds, lowered.conditions))


def test_relations_keep_their_direction(step):
    for op, relation, sign in [(r"\le", ge, -1), ("<", gt, -1), (r"\ge", ge, 1), (">", gt, 1), (r"\ne", ne, 1)]:
        lowered, symbols = claim_of(step("scalar a", f"a {op} 1"))
        assert lowered.formulas == (relation((symbols["a"] - 1) * sign),)


def test_conditions_hold_only_where_the_sides_need_them(step):
    lowered, symbols = claim_of(step("scalar a; integer N", r"\sum_{i=1}^N \frac{1}{i - a} = \log(a)"))
    inside = forall([J], [ge(j), ge(symbols["N"] - j - 1)], ne(t.content(j + 1 - symbols["a"])[2]))
    assert lowered.conditions[1] == gt(symbols["a"])
    for value in (0, 1, 3, 4):
        world = World(0).where({next(iter(symbols[x].free)): number(v) for x, v in (("a", value), ("N", 3))})
        assert world.holds(lowered.conditions[0]) == world.holds(inside) == (value in (0, 4))


def test_a_definition_asserts_nothing_until_it_is_used(step):
    used = step("scalar a; define b = 1/a", "b = 1")
    lowered, symbols = claim_of(used)
    assert lowered.conditions == (ne(symbols["a"]),)
    assert last_hypothesis(used).conditions == ()
    assert last_hypothesis(used).formulas == (eq(symbols["b"] - t.inverse(symbols["a"])),)


@pytest.mark.parametrize(
    ("directives", "false", "true"),
    [
        # A range that is undefined at k = 0 reaches no member there.
        (r"index k, i \le 1/k; scalar x_i, y_k; assume x_i \ge y_k", r"x_0 \ge y_0", r"x_0 \ge y_1"),
        # A whole number that is defined from the small parameter is not steady.
        (SMALL + r"integer N; define N = 1/\epsilon", r"N \epsilon \le 0", r"\epsilon > 0"),
        # Nor is a scalar that is defined as an O term.
        (SMALL + "define r = O(1); assume r > 0", r"\epsilon / r = O(\epsilon)", r"r \epsilon = O(\epsilon)"),
        # Two hypotheses that print alike have O terms of their own.
        (
            SMALL + r"vector x; assume \|x\| + O(1) = 0; norm any; assume \|x\| + O(1) = 0",
            r"\|x\| = \|x\|_2",
            r"\|x\| = O(1)",
        ),
        (SMALL + "vector x, y; fixed y", r"\epsilon \|x\| = O(\epsilon)", r"\epsilon \|y\| = O(\epsilon)"),
        (SMALL + "scalar a", r"a + O(\epsilon) = a", r"a + O(\epsilon^2) = a + O(\epsilon)"),
        (SMALL + "scalar a", r"0 < O(a \epsilon)", r"0 < O(\epsilon)"),
        ("norm any; dimension n; vector x; assume n = 1", r"\|x\| = \|x\|_2", r"\|2 x\| = 2 \|x\|"),
    ],
)
def test_a_false_step_is_not_proved(step, directives, false, true):
    wrong = step(directives, false)
    assert prove.prove(wrong, thorough=False) is None
    assert prove.find_clash(wrong.context) is None
    assert prove.prove(step(directives, true))


def test_a_sum_that_holds_an_o_term_leaves_no_variable_behind(step):
    hypothesis = r"assume x_k \le k + \sum_{k=0}^N O(\epsilon)"
    (formula,) = last_hypothesis(step(SMALL + f"index k; integer N; scalar x_k; {hypothesis}")).formulas
    (k,) = formula.variables
    assert formula.premises == (ge(t.apply(k)),)
    assert formula.conclusion.poly.terms[next(iter(t.apply(k).terms))] == 1
    assert not any(name.text.endswith(":k") for name in free_names(formula))


def test_o_terms_are_any_on_the_left_and_some_on_the_right(step):
    lowered, symbols = claim_of(step(SMALL + "scalar a", r"O(\epsilon^2) \le a + 3 O(\epsilon)"))
    epsilon, unknown = symbols[r"\epsilon"], t.apply(Name("O 1 of the step"))
    assert lowered.conditions == (within_big_o(t.absolute(unknown), epsilon * epsilon),)
    assert lowered.formulas == (within_big_o(unknown - symbols["a"], epsilon),)


@pytest.mark.parametrize(
    "formula",
    [
        r"a = O(\epsilon) O(\epsilon)",
        r"a = \exp(O(\epsilon))",
        r"a = O(O(\epsilon))",
        r"a = O(\epsilon) + 0 \sqrt{O(\epsilon)}",
        r"a = \sum_{i=1}^{3} O(\epsilon)",
        r"a \ne O(\epsilon)",
        r"a = 1/(a - a)",
        r"a = \log(0)",
        r"a = (-8)^{1/3}",
    ],
)
def test_what_the_kernel_cannot_state_is_refused(step, formula):
    with pytest.raises(Unsupported):
        claim_of(step(SMALL + "scalar a", formula))


def test_work_does_not_double_with_each_level(step):
    names = [f"c_{{{i}}}" for i in range(41)]
    chain = "; ".join(f"define {new} = {old} + {old}" for old, new in pairwise(names))
    lowered, symbols = claim_of(step(f"scalar a; define {names[0]} = 1/a; {chain}", f"{names[-1]} = 0"))
    assert lowered.conditions == (ne(symbols["a"]),)
    fraction = n.as_term(1)
    for _ in range(40):
        fraction = 1 / n.Call(ops.MULTIPLY, 2, fraction)
    assert Lowering(Context()).term(fraction) == Poly.of(1)


def test_an_index_does_not_capture_an_integer_that_is_spelled_like_it():
    fixed, running, i = n.Symbol("N", role="integer"), n.Symbol("N", role="index"), n.Symbol("i", role="index")
    a = n.Head("a_{#1,#2}", fixed.sort)
    context = Context((running, fixed, i, a), {running: (running >= 0,), i: (i <= fixed,)})
    lowering = Lowering(context)
    (formula,) = lowering.hypothesis(a[running, i] >= 0).formulas
    assert lowering.name(fixed) != lowering.name(running)
    assert lowering.name(fixed) in free_names(formula)
