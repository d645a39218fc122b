"""Witnesses that are written out here, and not found by a search: which of them refute a step."""

import json
from fractions import Fraction

import pytest

from proofcheck.numeric.exact import witness as w
from proofcheck.numeric.exact.matrices import matrix
from proofcheck.numeric.exact.reals import HALF, Extended, sqrt
from proofcheck.numeric.exact.series import EPSILON
from proofcheck.numeric.refute.refuting import confirm, names_around, reconfirm
from proofcheck.testing import read_step


def column(*entries):
    return matrix([[entry if isinstance(entry, Extended) else Fraction(entry)] for entry in entries])


def confirmed(context, claim, dimension=1, **values):
    """Each value goes to the name that begins with its letter. An `int` is for an index."""
    step = read_step(context.replace("; ", "\n"), claim)
    given = {name: values[name.name[0]] for name in names_around(step) if name.name[0] in values}
    integers = {name: value for name, value in given.items() if isinstance(value, int)}
    families = {
        name: value if isinstance(value, w.Family) else w.Family(value)
        for name, value in given.items()
        if name not in integers
    }
    example = confirm(step, w.Witness({"": dimension}, integers, families))
    if example:
        assert reconfirm(step, json.loads(json.dumps(example.witness))) == example
    return example and (example.lhs, example.rhs)


def relu(weight):
    return w.Ridge((column(weight),), (column(0),), column(0, 1, 1), column(0, 0), column(0))


def geometric(ratio):
    return w.Family(column(0), {}, w.Progression(0, column(0), column(1), column(ratio)))


@pytest.mark.parametrize(("a", "sides"), [(2, ("2", "1")), (1, None), (2 + Fraction(1, 10**30), None)])
def test_a_witness_must_break_the_step_and_meet_the_hypotheses(a, sides):
    assert confirmed(r"scalar a \le 2", r"a \le 1", a=column(a)) == sides


def test_equality_breaks_only_a_strict_relation():
    root = column(sqrt(Fraction(2)))
    assert confirmed("scalar a", "a^2 < 2", a=root) == ("2", "2")
    assert confirmed("scalar a", r"a^2 \le 2", a=root) is None


def test_an_undefined_side_refutes_nothing():
    assert confirmed("scalar a", "1 / a > 0", a=column(-2)) == ("-1/2", "0")
    assert confirmed("scalar a", "1 / a > 0", a=column(0)) is None


@pytest.mark.parametrize("relation", ["=", r"\ne", "<", ">", r"\le", r"\ge"])
def test_overlapping_intervals_refute_nothing(relation):
    assert confirmed("scalar a", rf"\log(\exp(a)) {relation} a", a=column(3)) is None


def test_separate_intervals_refute():
    assert confirmed("scalar a", r"\exp(a) \le 1 + a", a=column(1)) == ("≈2.71828182846", "2")


def test_a_value_of_the_wrong_shape_is_no_witness():
    assert confirmed("vector x", r"\|x\| \le 1", 2, x=column(3, 4)) == ("5", "1")
    assert confirmed("vector x", r"\|x\| \le 1", 3, x=column(3, 4)) is None


def test_a_hypothesis_is_checked_at_all_indices():
    context = r"index k; scalar s_k; assume s_k \le 10^{100}"
    assert confirmed(context, r"s_1 \le 0", s=geometric(HALF)) == ("1/2", "0")
    assert confirmed(context, r"s_1 \le 0", s=geometric(2)) is None


def test_an_infinite_sum_has_its_limit():
    claim = r"\sum_{k=0}^\infty s_k \le 1"
    assert confirmed("index k; scalar s_k", claim, s=geometric(Fraction(2, 3))) == ("3", "1")
    assert confirmed("index k; scalar s_k", claim, s=geometric(2)) is None


@pytest.mark.parametrize("hypothesis", ["lipschitz f: 2", r"assume forall scalar t: f(t) \le 2 |t| + 10^9"])
def test_a_quantified_hypothesis_is_checked_at_all_arguments(hypothesis):
    context = f"map f: scalar -> scalar; {hypothesis}"
    assert confirmed(context, r"f(1) \le f(-1)", f=relu(2)) == ("2", "0")
    assert confirmed(context, r"f(1) \le f(-1)", f=relu(Fraction(2001, 1000))) is None


def test_only_what_may_vary_depends_on_the_small_parameter():
    context, claim = r"small \epsilon; vector x", r"\|x\| = O(\epsilon^2)"
    assert confirmed(context, claim, x=column(EPSILON)) == ("ε", "O(ε^2)")
    assert confirmed(context, claim, x=column(10**9 * EPSILON * EPSILON)) is None
    assert confirmed(f"{context}; fixed x", claim, x=column(EPSILON)) is None
