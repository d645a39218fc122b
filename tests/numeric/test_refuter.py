"""Steps from several fields, each a context and a claim. The labels are model-made."""

import copy
import resource
import subprocess
import sys
from dataclasses import replace
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

from proofcheck.api.sources import load
from proofcheck.numeric import examine, reconfirm, typical_slack
from proofcheck.numeric.instances.settings import Draw
from proofcheck.numeric.instances.theory import partition
from proofcheck.numeric.refute.problem import SamplingProblem
from proofcheck.numeric.refute.refuting import Refuter
from proofcheck.read import read_text


def step_of(line):
    *context, claim = line.split(" ;; ")
    (step,) = read_text(rf"\[ {claim} \]", context="\n".join(context)).steps
    assert step.relation is not None, step.unread
    return step


def cases(name):
    """The lines of a file, each named by the comment above it."""
    lines = Path(__file__).with_name(name).read_text("utf-8").splitlines()
    return [pytest.param(line, id=title[2:]) for title, line in zip(lines[::2], lines[1::2], strict=True)]


@pytest.mark.parametrize("line", cases("false.txt"))
def test_a_false_step_is_refuted(line):
    step = step_of(line)
    example = examine(step).counterexample
    assert example
    assert reconfirm(step, example.witness) == example


@pytest.mark.parametrize("line", cases("true.txt"))
def test_a_true_step_holds_on_enough_instances(line):
    evidence = examine(step_of(line), thorough=False)
    assert (evidence.held, evidence.counterexample, evidence.reason) == (True, None, "")
    assert evidence.instances >= 200
    assert evidence.confirmed == 20
    assert evidence.digits >= 50
    assert evidence.smallest_slack >= 0


@pytest.mark.parametrize(
    "line",
    [
        r"small h ;; 1000000 h \le 1",
        r"small h ;; \exp(-1/h) = O(h^5)",
        r"scalar a ;; (a + 10^{20}) - 10^{20} = a",
        r"index k ;; scalar a \ge 0 ;; assume a \le 1/(k+1) ;; a \le 0",
        r"scalar a ;; assume forall scalar t: t^2 - 2 a t + 10^{12} \ge 0 ;; a \le 10^6",
        r"index k ;; scalar s_k \ge 0, c ;; assume s_{k+1} \le s_k - c ;; c \le 0",
        r"index k ;; scalar x_k > 0, a > 0 ;; define x_{k+1} = (x_k + a / x_k) / 2 ;; x_{k+1}^2 \ge a",
        r"matrix A ;; symmetric A ;; \operatorname{eigvec}(A) = I",
    ],
)
def test_what_only_floats_or_samples_break_is_not_refuted(line):
    assert examine(step_of(line)).counterexample is None


@pytest.mark.parametrize(
    ("line", "dimension"),
    [
        (r"vector x, y ;; \|x - y\| \le \|x\| - \|y\|", 1),
        (r"matrix A ;; \|A^2\| = \|A\|^2", 2),
        (r"matrix A ;; \|A\|_F \le 2 \|A\|", 5),
        (r"vector x ;; \|x\|_1 \le 20 \|x\|_\infty", 21),
    ],
)
def test_a_witness_has_the_lowest_dimension_and_plain_entries(line, dimension):
    example = examine(step_of(line)).counterexample
    assert example.dimensions == {"dimension": dimension}
    rows = [row if isinstance(row, list) else [row] for value in example.symbols.values() for row in value]
    assert {abs(Fraction(entry)) for row in rows for entry in row} <= {0, Fraction(1, 2), 1}


def test_a_recursion_is_shown_by_where_it_starts():
    line = r"index k ;; scalar s_k ;; define s_{k+1} = 2 s_k ;; s_2 \le s_0"
    assert examine(step_of(line)).counterexample.symbols == {"s_{0}": "1", "s_{2}": "4"}


def test_a_big_o_step_is_refuted_by_a_family():
    example = examine(step_of(r"small \epsilon ;; (1 + \epsilon)^2 = 1 + \epsilon + O(\epsilon^2)")).counterexample
    assert (example.lhs, example.note) == ("1 + 2ε + ε^2", "it fails for all small enough ε")


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        (r"vector x ;; assume \|x\| \le 0 ;; x = 0", "were 0"),
        (r"scalar a ;; assume a^2 < 0 ;; a = 1", "no instance"),
        (r"scalar a, b ;; assume b^2 < 0 ;; a = a", "no instance"),
        (r"dimension n ;; matrix A ;; assume n \ge 11, A^2 = 0 ;; A^3 = 0", "unknown entries"),
        (r"scalar a ;; \sqrt{-1 - a^2} \ge 0", "undefined"),
        (r"scalar a ;; \sum_{i=1}^{1000} \sum_{j=1}^{1000} \sum_{k=1}^{1000} a^2 \ge 0", "too many operations"),
    ],
)
def test_a_step_with_too_few_instances_has_not_held(line, reason):
    evidence = examine(step_of(line))
    assert not evidence.held
    assert reason in evidence.reason


def test_the_seed_decides_the_instances():
    line = r"vector x, y ;; \|x + y\| \le \|x\| + \|y\| + 1"
    first, again, other = (examine(step_of(line), seed=seed, thorough=False) for seed in (3, 3, 4))
    assert first == again != other
    assert first.dimensions == tuple(range(1, 9))
    assert examine(step_of(line), instances=5000, thorough=False).instances >= 5000


def test_a_forged_witness_is_not_believed():
    step = step_of(r"scalar a \le 2 ;; a \le 1")
    witness = examine(step).counterexample.witness
    for value in ("3", "1", "x", "1/0", 2.0, None):
        forged = copy.deepcopy(witness)
        next(iter(forged["values"].values()))["rest"] = {"matrix": [[value]]}
        assert reconfirm(step, forged) is None
    assert all(reconfirm(step, junk) is None for junk in (None, [], {}, "witness"))


def test_screening_tells_true_from_false(root):
    step = load(str(root / "derivations/layer_inheritance.py")).steps[-1]
    assert 0 <= typical_slack(step, closely=True) <= 1
    assert typical_slack(replace(step, relation=step.relation.lhs <= step.relation.rhs / 2), closely=True) is None


def test_a_ball_of_radius_zero_holds_exactly_its_centre():
    step = step_of(r"vector x, y ;; scalar r ;; assume r = 0, \|x - y\| \le r ;; x = y")
    problem = SamplingProblem(partition(step.context), step.relation)
    with np.errstate(all="ignore"):
        batch = problem.batch(problem.setting(Draw((5,))), 0, 200)
    left, right = (batch.env[side] for side in batch.trial.goal.constraint.sides)
    assert batch.is_valid.all()
    assert (left == right).all()


def test_a_step_with_no_size_to_draw_does_not_load_hypothesis():
    program = (
        "import sys; from proofcheck.numeric import examine; from proofcheck.read import read_step;"
        "assert examine(read_step('scalar a\\nvector x\\nassume x = 0', 'a^2 > -1')).held;"
        "assert 'hypothesis' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True)


HUGE = """
from proofcheck import Proof, eq, norm
from proofcheck.claims.nodes import as_term
from proofcheck.numeric import examine

proof = Proof()
a, n, (A, B) = proof.scalar("a"), proof.integer("n"), proof.matrix("A", "B")
tower = 9 ** 9 ** 9 ** as_term(9)
proof.claim(tower >= 1)
proof.claim(a**tower <= a)
proof.claim(2 ** 2 ** 2 ** 2 ** n >= 1)
proof.claim(norm((A + B) ** 200) <= (norm(A) + norm(B)) ** 200)
proof.claim(eq((A + B) ** 200, A**200 + B**200))
print([bool(examine(step).counterexample) for step in proof.document.steps])
"""


def test_huge_powers_fit_in_two_gigabytes():
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))

    done = subprocess.run([sys.executable, "-c", HUGE], capture_output=True, text=True, preexec_fn=limit, timeout=300)
    assert done.stdout.strip() == "[False, False, False, False, True]", done.stderr


def test_round_off_in_many_dimensions_is_not_worked_out_exactly(monkeypatch):
    sizes, exact_values = set(), Refuter.exact_values

    def recorded(refuter, batch):
        sizes.update(batch.trial.setting.dimensions.values())
        return exact_values(refuter, batch)

    monkeypatch.setattr(Refuter, "exact_values", recorded)
    assert examine(step_of("matrix A ;; (A A)^{-1} = A^{-1} A^{-1}"), seed=4, instances=15).held
    assert max(sizes) <= 8


def test_equations_that_lapack_cannot_solve_give_no_false_instance(monkeypatch):
    def failing(*_):
        raise np.linalg.LinAlgError("SVD did not converge")

    monkeypatch.setattr(np.linalg, "pinv", failing)
    evidence = examine(step_of("matrix A, B ;; symmetric A ;; assume A B = I ;; B A = I"), thorough=False)
    assert evidence.counterexample is None
    assert evidence.held or "instance" in evidence.reason
