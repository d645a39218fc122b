"""Libraries that the user's own process shares, and LAPACK's failures."""

from concurrent.futures import ThreadPoolExecutor

import highspy
import numpy as np
import pytest

from proofcheck.numeric import examine
from proofcheck.numeric.floating import lapack
from proofcheck.numeric.floating.arithmetic import mp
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


def test_a_program_on_which_highs_stalls_is_solved_from_the_start(monkeypatch):
    run, limits = highspy.Highs.run, []

    def stalling_once(solver):
        limits.append(solver.getOptions().time_limit)
        if len(limits) == 1:
            solver.setOptionValue("time_limit", 0.0)
        return run(solver)

    monkeypatch.setattr(highspy.Highs, "run", stalling_once)
    assert our_program()
    assert len(limits) == 2 and max(limits) < 60


ROUTINES = {
    "inv": lapack.inverse,
    "pinv": lambda matrices: lapack.pseudo_inverse(matrices, 1e-7),
    "eigvalsh": lapack.eigenvalues,
    "eigh": lambda matrices: np.concatenate(lapack.eigensystem(matrices), axis=-2),
    "svd": lapack.nearest_orthogonal,
}


@pytest.mark.parametrize("entry", [np.nan, np.inf, -1e200, 13])
@pytest.mark.parametrize("routine", ROUTINES)
def test_a_matrix_that_lapack_cannot_take_spoils_only_its_own_lane(routine, entry, monkeypatch):
    good, original = np.array([[2.0, 1], [1, 3]]), getattr(np.linalg, routine)

    def failing_at_13(matrices, *arguments, **options):
        assert (np.abs(matrices) < 1e150).all()
        if (matrices == 13).any():
            raise np.linalg.LinAlgError("did not converge")
        return original(matrices, *arguments, **options)

    monkeypatch.setattr(np.linalg, routine, failing_at_13)
    first, second = ROUTINES[routine](np.stack([good, np.diag([1, entry])]))
    assert first == pytest.approx(ROUTINES[routine](good))
    assert np.isfinite(first).all() and np.isnan(second).all()


def test_only_the_guarded_module_calls_lapack(root):
    sources = (root / "proofcheck/numeric").rglob("*.py")
    assert [path.name for path in sources if "linalg" in path.read_text("utf-8")] == ["lapack.py"]


def test_a_step_survives_mpmath_not_converging(monkeypatch):
    def failing(*_, **__):
        raise RuntimeError("tridiag_eigen: no convergence to an eigenvalue")

    monkeypatch.setattr(mp, "eigsy", failing)
    step = read_step("matrix A\nsymmetric A", r"\|\operatorname{eigval}(A)\|_F \le \|A\|_F + 1")
    evidence = examine(step, thorough=False)
    assert (evidence.confirmed, evidence.counterexample) == (0, None)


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
