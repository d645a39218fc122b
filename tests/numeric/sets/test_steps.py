"""Steps with sets, suprema, minimisers and projections. Many of the true ones are tight."""

import copy
import json
from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck.claims import nodes as n
from proofcheck.numeric import examine, reconfirm, typical_slack
from proofcheck.read import read_step


def step_of(context, claim):
    step = read_step(context.replace(" ;; ", "\n"), claim)
    assert step.relation is not None, step.unread
    assert not step.doubt
    return step


def cases(label):
    context = ""
    for number, line in enumerate(Path(__file__).with_name("steps.txt").read_text("utf-8").splitlines(), 1):
        if line.startswith("@"):
            context = line[2:]
        elif line.startswith(label):
            yield pytest.param(context, line[2:], id=f"line {number}")


@pytest.mark.parametrize(("context", "claim"), list(cases("F")))
def test_a_false_step_is_refuted(context, claim):
    step = step_of(context, claim)
    example = examine(step, instances=40).counterexample
    assert example
    assert reconfirm(step, json.loads(json.dumps(example.witness))) == example
    assert "@" not in "".join(example.symbols)


@pytest.mark.parametrize(("context", "claim"), list(cases("T")))
def test_a_true_step_holds(context, claim):
    evidence = examine(step_of(context, claim), instances=40, thorough=False)
    assert (evidence.held, evidence.counterexample, evidence.reason) == (True, None, "")
    assert evidence.instances >= 40


SCALARS = "scalar a, b, s, t"
VECTORS = "vector x, y, u, v ;; matrix A"
CONJUGATE = (
    r"map f: vector -> scalar ;; map g: vector -> scalar ;; define g(v) = \sup_u \{\langle v, u \rangle - f(u)\}"
)


@pytest.mark.parametrize(
    ("context", "claim"),
    [
        (SCALARS, r"\sup_t t \le 0"),
        (SCALARS, r"\sup_t \max(t - 5, 0) \ge 1"),
        (SCALARS, r"\sup_t a t^2 \ge a"),
        (SCALARS, r"\max_{t \in (0, 1)} t \le 1/2"),
        (SCALARS, r"\min_{t > 0} 1/t \ge 1"),
        (SCALARS, r"\max_t \tanh(t) \le 0"),
        (SCALARS, r"\sup_{t \in [-1, 2]} 1/t^2 \le 0"),
        (SCALARS, r"\sup_{t \in [-1, 2]} \log(t) \le 0"),
        (SCALARS, r"\sup_{t \in [-1, 1]} (t^5 - t^3 + t + 1/(3 t - 1)) \le -9"),
        (SCALARS, r"a + \inf_{t \in [0, \sqrt{a}]} t \ge 0"),
        (SCALARS, r"\sup_{t \in [a, b]} t \ge a"),
        (SCALARS, r"\inf_{s \in [-1, 1]} \sup_{t \ge 0} s t \ge 1"),
        (SCALARS + r" ;; define c = \arg\min_{t \in [0, 1]} (t + \log(a))", "a > 0"),
        (SCALARS + r" ;; define c = \arg\min_t a t^2", r"a \ge 0"),
        (VECTORS, r"\sup_{x \ne 0} \frac{\|x\|}{\|A x\|} \ge \frac{1}{\|A\|}"),
        (VECTORS, r"\max_{\|x\| < 1} \langle x, y \rangle \le 0"),
        (VECTORS, r"\sup_x \langle x, y \rangle \ge \|y\|"),
        (rf"{VECTORS} ;; {CONJUGATE} ;; lipschitz f: 1", r"g(0) \ge 1"),
        (rf"{VECTORS} ;; set C: vector ;; assume x \in C, forall vector x \in C: \|x\| \le 1", r"\|x\| \le 1"),
    ],
)
def test_there_is_no_counterexample_where_something_does_not_exist(context, claim):
    assert examine(step_of(context, claim), instances=20, thorough=False).counterexample is None


SUBSET = r"set C: vector ;; set D: vector ;; vector x ;; map f: vector -> scalar ;; assume C \subseteq D"


@pytest.mark.parametrize(
    ("context", "claim", "shown"),
    [
        (SUBSET, r"\inf_{x \in C} f(x) \le \inf_{x \in D} f(x)", {"C": "{0}", "D": "{0, 1}"}),
        (
            r"set J: scalar ;; scalar t ;; assume forall scalar t \in J: t > 0",
            r"\inf_{t \in J} t > 0",
            {"J": "the open interval (0, 1)"},
        ),
        (
            rf"{VECTORS} ;; {CONJUGATE}",
            r"\sup_v \{\langle x, v \rangle - g(v)\} \ge f(x)",
            {"f": "u ↦ -|u| + u^2/2", "x": ["0"]},
        ),
    ],
)
def test_sets_and_maps_are_shown_as_a_reader_would_write_them(context, claim, shown):
    example = examine(step_of(context, claim)).counterexample
    assert {name: example.symbols[name] for name in shown} == shown
    assert set(example.dimensions.values()) <= {1}


def test_a_step_may_say_that_a_point_is_in_a_set():
    context = r"convex set C: vector ;; projection P: C ;; vector x, y ;; assume x \in C"
    step = step_of(context, "P(y) = x + y")
    (name,) = {each for each in step.context.declared if isinstance(each, n.Set)}
    inside, outside = (replace(step, relation=n.holding(name(point))) for point in step.relation.operands)
    assert examine(inside, thorough=False).held
    assert "distance" in examine(outside).counterexample.note


def test_a_witness_that_was_tampered_with_is_refused():
    step = step_of(SUBSET, r"\inf_{x \in C} f(x) \le \inf_{x \in D} f(x)")
    witness = examine(step).counterexample.witness
    constant = copy.deepcopy(witness)
    del constant["plain"]["values"]["f@0"]
    other_plans = [{**witness, "sets": {**witness["sets"], **change}} for change in ({"size": 10**9}, {"sets": []})]
    for forged in [None, [], {}, witness["plain"], {"sets": witness["sets"]}, constant, *other_plans]:
        assert reconfirm(step, forged) is None
    assert reconfirm(step_of(SUBSET, r"\inf_{x \in C} f(x) \ge \inf_{x \in D} f(x)"), witness) is None


def test_the_quick_screen_tells_true_from_false_and_tight_from_loose():
    def slack(right):
        return typical_slack(step_of(SUBSET, rf"\sup_{{x \in C}} |f(x)| \le {right}"))

    assert slack(r"\inf_{x \in D} |f(x)|") is None
    assert 0 == slack(r"\sup_{x \in C} |f(x)|") < slack(r"\sup_{x \in D} |f(x)|") < slack(r"9 \sup_{x \in D} |f(x)|")


def test_a_step_with_no_closed_form_says_so():
    evidence = examine(step_of(SCALARS, r"\inf_t (t^6 - t^3 + a t) \le 0"))
    assert not evidence.held
    assert "no closed form" in evidence.reason
