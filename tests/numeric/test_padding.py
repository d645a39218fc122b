"""Large fixed sizes. The labels of the two lists of steps are model-made."""

from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings

from proofcheck import Proof, ProofcheckError, norm
from proofcheck.numeric import examine, is_padded, reconfirm
from proofcheck.numeric.instances.averaging import holds_by_averaging
from proofcheck.numeric.instances.padding import written_out
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.refuting import read_witness
from proofcheck.read import read_text
from proofcheck.strategies import instances, mp, pinned

FEW = settings(max_examples=8, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
SIZED = "dimension n ;; assume n = 100 ;; vector x, y ;; matrix A ;; "


def step_of(line):
    *context, claim = line.split(" ;; ")
    (step,) = read_text(rf"\[ {claim} \]", context="\n".join(context)).steps
    assert step.relation is not None, step.unread
    return step


def cases(name):
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [pytest.param(line, id=title[2:]) for title, line in zip(lines[::2], lines[1::2], strict=True)]


@pytest.mark.parametrize("line", cases("padded_false.txt"))
def test_a_false_step_is_refuted(line):
    step = step_of(line)
    example = examine(step).counterexample
    assert example.note.startswith("padded to size")
    assert max(example.dimensions.values()) >= 64
    assert len(str(example.symbols)) < 400
    assert reconfirm(step, example.witness) == example


@pytest.mark.parametrize("line", cases("padded_true.txt"))
def test_a_step_that_is_true_only_at_its_size_holds(line):
    evidence = examine(step_of(line), thorough=False)
    assert (evidence.held, evidence.counterexample) == (True, None)
    assert max(evidence.dimensions) >= 784


def test_zeros_are_preferred():
    example = examine(step_of(SIZED + r"\|x\|_2 \le \|x\|_\infty")).counterexample
    assert (example.symbols["x"][-1], example.note) == ("0", "padded to size 100 with zeros")


def in_full(witness, name):
    full = np.zeros([1 if key == "1" else witness.true_size(key) for key in name.sort])
    for row, column, entry in written_out(witness.values[name].rest, name.sort, full.shape):
        full[row, column] = entry
    return full


@pytest.mark.parametrize(
    ("claim", "in_numpy"),
    [
        (r"\|A x + y\|_1", lambda A, x, y: np.abs(A @ x + y).sum()),
        (r"\|A x\|_2^2 + \|y\|_\infty", lambda A, x, y: np.sum((A @ x) ** 2) + np.abs(y).max()),
        (r"x^\top A y + \langle x, y \rangle", lambda A, x, y: (x.T @ A @ y + x.T @ y).item()),
        (r"\|A^{-1} + I\|_F^2", lambda A, x, y: np.sum((np.linalg.inv(A) + np.eye(100)) ** 2)),
        (
            r"\|A^2 - I\|_1 + \|A\|_\infty",
            lambda A, x, y: sum(np.linalg.norm(*p) for p in [(A @ A - np.eye(100), 1), (A, np.inf)]),
        ),
    ],
)
def test_listed_entries_give_the_value_at_the_full_size(claim, in_numpy):
    step = step_of(SIZED + claim + r" \le -10^9")
    data = handmade(step, A=[[1, 2, 0], [-1, 3, 0], [0, 0, -7]], x=[[1], [-2], [3]], y=[[2], [0], [-5]])
    witness = read_witness(step, data)
    expected = in_numpy(**{name.name: in_full(witness, name) for name in witness.values})
    assert float(Fraction(reconfirm(step, data).lhs)) == pytest.approx(expected)


def handmade(step, **values):
    labels = {name.name: f"{name.name}@{name.serial}" for name in step.context.declared if name.name in values}
    (key,) = partition(step.context).keys
    written = {
        labels[name]: {"rest": {"matrix": [list(map(str, row)) for row in rows]}, "members": [], "tail": None}
        for name, rows in values.items()
    }
    (listed,) = {len(rows) for rows in values.values()}
    return {
        "dimensions": {key: listed},
        "padded": {key: 100},
        "wholes": {},
        "values": written,
        "norm": "2",
        "scale": "1",
    }


@pytest.mark.parametrize(
    ("line", "values"),
    [
        (r"\|I - x x^\top\|_F \ge 2", {"x": [[0], [1]]}),  # the product fills a block
        (r"\|A\|_F \le 0", {"A": [[0, 1], [0, 0]]}),  # outside the form
        (r"\|\operatorname{eigval}(A)\|_F \le 0", {"A": [[1, 0], [0, 0]]}),
        # True of every u that repeats its last entry, and false of u = (0, 1, 0, ...).
        (
            r"assume forall vector u: \|u\|_2^2 \le \|u\|_1^2 / 99 + 2 \langle u, x \rangle^2 ;; \|x\| \le 0",
            {"x": [[1], [0]]},
        ),
    ],
)
def test_a_witness_that_padding_does_not_preserve_is_rejected(line, values):
    step = step_of(SIZED + line)
    assert reconfirm(step, handmade(step, **values)) is None


def test_a_witness_of_another_size_is_rejected():
    step = step_of(SIZED + r"\|I\|_F + \|x\| \ge 10")
    for padded in ({}, {"": 99}, {"": 1}):
        assert reconfirm(step, handmade(step, x=[[0], [0]]) | {"padded": padded}) is None


@pytest.mark.parametrize(
    ("hypothesis", "carries_over"),
    [
        (r"forall vector u, v: f(v) \ge f(u) + \langle T(u), v - u \rangle", True),
        (r"forall vector u, v: \|T(u) - T(v)\|_\infty \le 2 \|u - v\|_\infty", True),
        (r"forall vector u: \|T(u)\|_2^2 \ge 2 (f(u) - f(x))", True),
        (r"forall vector u: \|T(u)\| \le 1", True),
        (r"forall scalar t; vector u: T(t u) = t A u", True),
        (r"forall vector u, v: |f(u) - f(v)| \le \|u - v\|", True),
        (r"forall vector u: \|u\|_2 \le \|A u\|_1 / 9", False),
        (r"forall vector u: \|u\|_2 \le 9 \|A u\|_1", False),
        (r"forall vector u, v: \|u\| \|v\| \le \langle u, A v \rangle^2", False),
        (r"forall vector u: \|u\| \le |f(u)|", False),
        (r"forall vector u: f(u) \ne 1", False),
        (r"forall vector u: f(\|u\| x) \le 1", False),
        (r"forall vector u: \langle u, x \rangle u = A u", False),
        (r"forall vector u: g(u) \le f(u)", False),
        (r"forall matrix X: \|X A\| \le \|X\|", False),
    ],
)
def test_which_quantified_hypotheses_carry_over(hypothesis, carries_over):
    maps = "map f: vector -> scalar ;; map g: vector -> scalar ;; map T: vector -> vector ;; "
    parts = partition(
        step_of(SIZED + maps + rf"assume forall vector u: g(u) = \|u\|^4 ;; assume {hypothesis} ;; 0 = 0").context
    )
    assert holds_by_averaging(parts.statements[-1], parts.rules, "") == carries_over


@pytest.mark.parametrize(
    ("line", "obstacle"),
    [
        (r"symmetric A ;; \|\operatorname{eigval}(A)\| \le 1", "eigval"),
        (r"assume forall vector u: \|u\|_2 \le \|A u\|_1 ;; \|A\| \le 1", "quantified hypothesis"),
    ],
)
def test_a_step_that_cannot_be_padded_is_not_tested_at_another_size(line, obstacle):
    step = step_of(SIZED + line)
    evidence = examine(step)
    assert (evidence.instances, evidence.held, evidence.counterexample) == (0, False, None)
    assert "dimension 100 is above 64" in evidence.reason and obstacle in evidence.reason
    with pytest.raises(ProofcheckError, match="rules out padding"):
        instances(step)


def test_a_middling_size_is_written_out_where_padding_finds_nothing():
    step = step_of(r"matrix W \in \mathbb{R}^{2 \times 24} ;; \|W\|_\infty \le 10 \|W\|_1")
    example = examine(step).counterexample
    assert is_padded(step)
    assert (len(example.symbols["W"][0]), example.note) == (24, "")


def test_the_python_api_takes_sizes_as_numbers():
    proof = Proof()
    x, W = proof.vector("x", size=784), proof.matrix("W", shape=(256, np.int64(784)))
    proof.claim(norm(W @ x) <= norm(W) * norm(x))
    proof.claim(norm(W @ x) <= norm(x))
    result = proof.check(instances=20)
    assert result.verdicts == ["proved", "refuted"]
    assert "padded to sizes 256 and 784 with zeros" in repr(result)
    for size in (0, 10**9, True, 2.0):
        with pytest.raises(ProofcheckError, match="size is"):
            proof.vector("y", size=size)


@FEW
@given(instances(step_of(SIZED + r"assume \|x\|_1 = 3 ;; invertible A ;; \|A x\| \le \|A\| \|x\|")))
def test_a_drawn_instance_has_the_full_size(instance):
    x, A = instance["x"], instance["A"]
    assert (x.rows, A.rows, A.cols, instance["n"]) == (100, 100, 100, 100)
    assert abs(mp.norm(x, 1) - 3) < 1e-9
    assert all(A[i, i] == A[99, 99] != 0 for i in range(9, 100))


def test_a_pinned_instance_applies_maps_and_refuses_to_write_out_a_huge_matrix():
    context = "dimension n\nassume n = 784\nvector x\nmatrix A\nmap T: vector -> vector\nlipschitz T: 2"
    (step,) = read_text(r"\[ \|T(x) - T(0)\| \le \|x\| + \|A\| \]", context=context).steps
    instance = pinned(step, examine(step).counterexample.witness)
    T, x = instance["T"], instance["x"]
    assert not instance.satisfies(step.relation)
    assert abs(mp.norm(T(x) - T(0 * x)) - instance.value(step.relation.lhs)) < 1e-40
    with pytest.raises(ProofcheckError, match="padded"):
        T(mp.matrix(list(range(784))))
    with pytest.raises(ProofcheckError, match="too large to write out"):
        instance["A"]
