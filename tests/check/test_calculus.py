"""Derivatives and integrals from the text to the verdict: what is read, and what must never be proved or refuted."""

import json

import pytest

from proofcheck import Proof, ProofcheckError, derivative, eq, exp, infinity, integral, norm, prove
from proofcheck.check import check_document
from proofcheck.claims import nodes as n
from proofcheck.numeric import examine, reconfirm
from proofcheck.read import read_step, read_text

CONTEXT = r"""
index i
scalar s, t, a, b, c > 0
vector x, v
matrix A
map f: vector -> scalar
map g: scalar -> scalar
map k: scalar -> scalar
differentiable f, g
"""


def step_of(claim, more=""):
    return read_step(CONTEXT + more, claim)


def result_of(claim, more="", **options):
    (result,) = check_document(read_text(rf"\[ {claim} \]", context=CONTEXT + more), instances=20, **options).steps
    assert not result.alarms
    assert not result.internal_error
    return result


D = r"\frac{\mathrm{d}}{\mathrm{d}t}"


@pytest.mark.parametrize(
    ("written", "read"),
    [
        (r"\frac{d}{dt} t g(t) + a", rf"{D} (t g(t)) + a"),
        (r"\frac{\partial}{\partial t} |t|", rf"{D} |t|"),
        (r"\partial_t g(t)", rf"{D} g(t)"),
        (r"\frac{d g(t)}{dt} a", rf"\left( {D} g(t) \right) a"),
        (r"\frac{d^2}{dt^2} g(t)", rf"{D} {D} g(t)"),
        (r"g'(t)^2 + g''(t)", "(g'(t))^{2} + g''(t)"),
        (r"\|\nabla_x f(A x)\|", r"\|\nabla_{x} f(A x)\|"),
        (r"\int_a^b t + 1 \, dt - a", r"\int_{a}^{b} (t + 1) \, \mathrm{d}t - a"),
        (r"\int_0^\infty e^{-r} \mathrm{d}r", r"\int_{0}^{\infty} \exp(-r) \, \mathrm{d}r"),
        (r"\int_1^c \frac{dt}{t}", r"\int_{1}^{c} \frac{1}{t} \, \mathrm{d}t"),
        (r"\int_0^1 dt", r"\int_{0}^{1} 1 \, \mathrm{d}t"),
        (r"\int_0^1 \int_0^t s \, ds \, dt", r"\int_{0}^{1} \int_{0}^{t} s \, \mathrm{d}s \, \mathrm{d}t"),
        (r"\int_{-\infty}^\infty k(t) \, dt", r"\int k(t) \, \mathrm{d}t"),
        (r"\int f(x) \, dx", r"\int f(x) \, \mathrm{d}x"),
    ],
)
def test_a_spelling_is_read_and_printed_so_that_it_reads_back(written, read):
    relation = step_of(rf"{written} \ne 0").relation
    assert str(relation.lhs) == read
    assert step_of(str(relation)).relation == relation


@pytest.mark.parametrize(
    "written",
    [
        r"\frac{d a}{dt}",
        r"\frac{d}{dt} g(a)",
        r"\frac{d}{dt} (q t)",
        r"\frac{d}{dt} (z t)",
        r"\frac{d}{di} i",
        r"\frac{d}{dx} f(x)",
        r"\frac{\partial g}{\partial t}(t)",
        r"\frac{d^2}{dt} g(t)",
        r"\|\nabla_x (A x)\|",
        r"\int_0^1 q \, dt",
        r"\int_0^1 z \, dt",
        r"\int_0^1 k(t) \, dW_t",
        r"\int_0^1 k(t) \, d g(t)",
        r"\int_0^1 k(t) \, d\mu",
        r"\int_0^1 dt \, k(t)",
        r"\int_C k(t) \, dt",
        r"\int_{-\infty}^0 k(t) \, dt",
        r"\int_0^1 f(x) \, dx",
        r"\int k(r) \, dr",
    ],
)
def test_what_may_hide_a_dependence_or_a_measure_is_opaque(written):
    (step,) = read_text(rf"\[ {written} \ne 0 \]", context=CONTEXT + "define z = t^2").steps
    assert step.unread
    assert step.opaque.opaque_terms


def test_a_declared_d_is_a_factor_and_an_antiderivative_is_in_doubt():
    assert str(step_of(r"\int_0^1 d t \, dt = 0", "scalar d").relation.lhs) == r"\int_{0}^{1} d t \, \mathrm{d}t"
    assert step_of(r"\frac{d}{d t} = 0", "scalar d").doubt
    assert step_of(r"\int t \, dt = t^2").doubt


@pytest.mark.parametrize(
    ("claim", "more"),
    [
        (r"\int_{-1}^1 \frac{1}{t^2} \, dt = -2", ""),
        (r"\int_{-1}^1 \frac{1}{t} \, dt = 0", ""),
        (r"\int_0^\infty e^{c t} \, dt = -\frac{1}{c}", ""),
        (r"\int_{-2}^{-1} \log t \, dt = 0", ""),
        (r"\frac{d}{dt} \log(-1 - t^2) = 1", ""),
        (r"\frac{d}{dt} |t| = 5", "assume t = 0"),
        (r"\int_{-1}^1 p'(t) \, dt = 2", "define p(t) = 1/t\ndifferentiable p"),
    ],
)
def test_a_step_with_no_value_is_neither_proved_nor_refuted(claim, more):
    step = step_of(claim, more)
    assert not examine(step, instances=20, thorough=False).counterexample
    proved = isinstance(prove.Search(step).run(1_500), prove.Proved)
    assert not proved or prove.impossible_provisos(step)


@pytest.mark.parametrize(
    ("claim", "more"),
    [
        (r"\frac{d}{dt} t^2 = 0", "assume t = 1"),
        (r"\int_0^1 t \, dt = 1", "assume t = 1"),
        (r"\int_{-1}^0 t \, dt \ge 0", r"assume t \ge 0"),
        (r"\int_0^1 p(t) \, dt = 1", "define p(s) = s + t\nassume t = 0"),
        (r"p(1) \le p(-1)", "map p: scalar -> scalar\ndifferentiable p\ndefine p(t) = 1/t"),
        (r"\frac{d}{dt} p_0(t) = 0", "index j \\ge 1\ndefine p_j(t) = j t"),
    ],
)
def test_what_holds_of_a_free_name_or_within_a_range_does_not_reach_further(claim, more):
    assert not isinstance(prove.Search(step_of(claim, more)).run(1_500), prove.Proved)


@pytest.mark.parametrize(
    "claim",
    [
        r"\frac{d}{dt} (a t + y) > 0",
        r"a + g'(\log a)^2 > 0",
        r"a + g''(y)^2 > 0",
        r"a p(y) > 0",
        r"a + \int_0^1 g'(t \sqrt{a})^2 \, dt \ge 0",
    ],
)
def test_a_part_that_a_formula_drops_must_still_be_defined(claim):
    evidence = examine(step_of(claim, "define y = \\log a\ndefine p(s) = 1"), instances=20, thorough=False)
    assert evidence.instances
    assert not evidence.counterexample


@pytest.mark.parametrize(
    "claim",
    [
        r"\int_0^1 A (e^t x^\top v) \, dt = (e^1 - 1) (x^\top v) A",
        r"\int_0^1 \frac{e^t}{x^\top A x} \, dt = \frac{e^1 - 1}{x^\top A x}",
        r"\int_0^1 x^\top \tanh(t x) x^\top x \, dt \ge 0",
    ],
)
def test_an_inner_product_in_an_integrand_stays_whole(claim):
    assert examine(step_of(claim), instances=20, thorough=False).held


@pytest.mark.parametrize("claim", [r"\int_0^1 g'(t) \, dt = g(1)", r"\int_0^1 e^{-t^2} \, dt \ge 0.747"])
def test_a_witness_is_confirmed_again_and_a_forged_one_is_not(claim):
    step = step_of(claim)
    example = examine(step, instances=20).counterexample
    witness = json.loads(json.dumps(example.witness))
    assert reconfirm(step, witness) == example
    assert "@" not in "".join(example.symbols)
    assert reconfirm(step, witness | {"calculus": "other"}) is None
    assert reconfirm(step_of(claim.replace("g(1)", "g(1) - g(0)").replace("0.747", "0.746")), witness) is None


@pytest.mark.parametrize("more", ["", "set C: scalar", "random scalar X"])
def test_a_counterexample_shows_the_formula_that_breaks_the_step(more):
    example = examine(step_of(r"g'(0) = 0", more), instances=20).counterexample
    assert example.symbols["g"] in ("u ↦ u", "u ↦ -u")
    assert not any(" of " in label for label in example.symbols)


def test_a_proof_lists_what_must_exist_and_can_be_stored():
    result = result_of(r"\int_0^1 k(t) + 1 \, dt = \int_0^1 k(t) \, dt + \int_0^1 g'(t) - g'(t) + 1 \, dt")
    assert [text.removesuffix(r" \text{ exists}") for text in result.support.provided] == [
        r"\int_{0}^{1} (k(t) + 1) \, \mathrm{d}t",
        r"\int_{0}^{1} k(t) \, \mathrm{d}t",
    ]
    step = step_of(r"\int_a^b t g'(t) \, dt = b g(b) - a g(a) - \int_a^b g(t) \, dt")
    assert prove.replay(step, json.loads(json.dumps(prove.to_json(prove.prove(step)))), [])


def test_a_lost_factor_is_put_back():
    checked = check_document(read_text(r"\[ \frac{d}{dt} g(2 t) = g'(2 t) \]", context=CONTEXT), instances=20)
    assert [result.verdict for result in checked.steps] == ["refuted"]
    assert any("2 g'(2 t)" in str(each) for each in checked.diagnosis.suggestions)


def test_the_python_api_builds_the_same_terms():
    proof = Proof("Calculus")
    t, c, x = proof.scalar("t"), proof.scalar("c", above=0), proof.vector("x")
    g = proof.map("g", "scalar -> scalar")
    slope, _ = proof.differentiable(g)
    proof.define(g(t), t**3)
    proof.claim(eq(slope(t), 3 * t**2))
    proof.claim(eq(derivative(norm(x) ** 2, x), 2 * x))
    proof.claim(eq(integral(exp(-c * t), t, 0, infinity), 1 / c))
    assert all(prove.prove(step) for step in proof.document.steps)
    with pytest.raises(ProofcheckError, match="defined from t"):
        proof.claim(eq(derivative(proof.define("y", t**2), t), 0))
    with pytest.raises(ProofcheckError, match="whole number"):
        integral(t, proof.integer("k"), 0, 1)
    with pytest.raises(ProofcheckError, match="vector -> scalar"):
        proof.differentiable(proof.map("T", "vector -> vector"))
    assert str(n.substitute(derivative(c * t, t), {c: t})).endswith("|_{t' = t}")
