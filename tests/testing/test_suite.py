"""What `proofcheck tests` writes."""

import ast
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import Phase

from proofcheck.report.suites.suite_code import literal

NOTATION = r"""
    % pc: scalar a > 0, b
    % pc: integer N \ge 1
    % pc: index i \ge 1
    % pc: vector x, y_i, \lambda \in \mathbb{R}^m
    % pc: matrix A
    \[ \left\| \sum_{i=1}^{N} y_i \right\|_1 \le \sum_{i=1}^{N} \|y_i\|_1 \]
    \[ x^\top (A + I) x = \langle x, A x \rangle + \|x\|^2 \]
    \[ (A \odot A)^\top = A^\top \odot A^\top \]
    \[ \frac{1}{3} + \frac{2}{3} N^{-1} N = 1 < \sqrt{a} + 1 \le \max(1, b) + \sqrt{a} + \|\lambda\| \]
    \[ b^2 \ge b \quad \text{if } b \ge 1 \]
    \[ z^2 \ge 0 \]
    % pc: small \epsilon
    \[ (1 + \epsilon)^2 = 1 + O(\epsilon) \]
"""
FAULTS = r"""
    % pc: scalar a
    \[ a^2 > 0 \] \[ a + \le 1 \] \[ z^2 \ge z \]
    % pc: assume a < 0, a > 1
    \[ a = 5 \]
"""
HOSTILE = "\"\"\" ''' </script> \\input{x} % _ # noqa é \\"


@pytest.fixture
def outcomes(cli, run_suite):
    """Writes the suite of a file, and runs it."""

    def outcomes(file, **options):
        assert cli("tests", file, "-o", "test_x.py", "--instances", "10").exit_code == 0
        return run_suite("test_x.py", **options)

    return outcomes


def assert_ruff_clean():
    for arguments in (["check", "--extend-select", "E,W,I,B,UP,SIM,C4,RUF"], ["format", "--diff"]):
        command = [sys.executable, "-m", "ruff", *arguments, "--isolated", "test_x.py"]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout


def test_it_passes_for_a_right_proof(outcomes, root, write):
    assert outcomes(root / "derivations/layer_inheritance.py") == ["pass"] * 7
    assert Path("test_x.py").read_text().count("@given(") == 7
    assert_ruff_clean()


def test_it_fails_on_exactly_the_false_steps(outcomes, shared, write):
    assert outcomes(shared / "cases/core/commutator_bound.tex") == ["pass", "fail", "pass", "pass", "fail"]
    assert_ruff_clean()


def test_the_notation_is_written_out(outcomes, write):
    assert outcomes(write("a.tex", NOTATION)) == ["pass"] * 9
    assert Path("test_x.py").read_text().count("instance.satisfies") == 1
    assert_ruff_clean()


def test_a_pinned_counterexample_fails_by_itself_and_nothing_unchecked_passes(outcomes, write):
    assert outcomes(write("a.tex", FAULTS), phases=[Phase.explicit]) == ["fail", "fail", "skip", "fail"]
    assert_ruff_clean()


def test_a_users_text_stays_text(outcomes, write):
    source = f"from proofcheck import *\np = Proof({HOSTILE!r})\np.lemma('a-b', p.scalar(\"f'\") ** 2 >= 0)\n"
    assert outcomes(write('"""\nraise SystemExit #.py', source)) == ["pass"]
    assert outcomes(write("a.md", rf'$$ \oops{{"""}} \le {"1 + " * 30} \text{{é}} """ $$')) == ["fail"]
    assert_ruff_clean()


@pytest.mark.parametrize("text", [HOSTILE, "\\", '"', "a\nb", r"\tilde{x}"])
def test_any_text_is_one_python_string(text):
    assert ast.literal_eval(literal(text)) == text


@pytest.mark.parametrize("command", ["tests", "latex", "report"])
def test_the_input_is_never_overwritten(cli, write, command):
    done = cli(command, write("a.tex", r"\[ 1 \le 2 \]"), "-o", "./a.tex")
    assert (done.exit_code, Path("a.tex").read_text()) == (2, r"\[ 1 \le 2 \]")
    assert "is the input" in done.stderr
