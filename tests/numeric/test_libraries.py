"""Libraries that the user's own process shares, and LAPACK's failures."""

from concurrent.futures import ThreadPoolExecutor

import highspy
import numpy as np
import pytest

from proofcheck.numeric import examine
from proofcheck.numeric.floating.lapack import decomposed
from proofcheck.prove.linear.programs import Column, FloatProgram
from proofcheck.testing import read_step


def users_program():
    solver = highspy.Highs()
    solver.setOptionValue("output_flag", False)
    solver.setOptionValue("threads", 2)
    solver.addVar(0, 1)
    return solver.run() == highspy.HighsStatus.kOk


def our_program():
    program, columns = FloatProgram(), [Column({"a": 1}, True, False), Column({"a": -1}, False, False)]
    program.add(columns)
    return program.solve()[:2] == (0, columns)


@pytest.mark.parametrize("programs", [(users_program, our_program), (our_program, users_program)])
def test_highs_serves_the_user_and_the_prover_in_either_order(programs):
    with ThreadPoolExecutor(1) as thread:  # in which HiGHS has not run yet
        assert thread.submit(lambda: [program() for program in programs * 2]).result() == [True] * 4


def test_one_failure_of_lapack_spoils_one_lane():
    inverses = decomposed(np.linalg.inv, np.stack([2 * np.eye(2), np.zeros((2, 2))]))
    assert (inverses[0] == np.eye(2) / 2).all() and np.isnan(inverses[1]).all()


@pytest.mark.parametrize("routine", ["svd", "eigh", "eigvalsh", "inv"])
def test_a_step_survives_lapack_failing_on_some_matrices(routine, monkeypatch):
    original, failures = getattr(np.linalg, routine), []

    def failing(matrices, **options):
        if (matrices[..., 0, 0] > 0.9).any():
            failures.append(routine)
            raise np.linalg.LinAlgError("did not converge")
        return original(matrices, **options)

    monkeypatch.setattr(np.linalg, routine, failing)
    context = "matrix U, A\northogonal U\nassume forall vector u: \\langle u, A u \\rangle \\ge \\|u\\|^2 / 2"
    step = read_step(context, r"\|U A^{-1}\| \le 20")
    evidence = examine(step, seed=sum(map(ord, routine)), instances=20, thorough=False)
    assert failures
    assert evidence.held and evidence.counterexample is None
