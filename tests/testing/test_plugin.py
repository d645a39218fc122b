"""`pytest --proofcheck`."""

import subprocess
import sys
from xml.etree import ElementTree

import pytest

NOTES = r"""
    % pc: scalar a
    \[ a^2 \ge 0 \]
    \[ a^2 \ge a \]
    \[ z^2 \ge z \]
"""
DERIVATION = """
    from proofcheck import Proof
    proof = Proof()
    proof.lemma("square", proof.scalar("b") ** 2 >= 0)
"""
PROFILE = "from hypothesis import settings\nsettings.register_profile('more', max_examples=1000)"


@pytest.fixture(autouse=True)
def folder(write):
    write("notes.tex", NOTES)
    write("proofs/square.py", DERIVATION)
    write("proofs/script.py", "raise SystemExit('this is no derivation')")


def run(*arguments):
    """The output, and each test's element of the JUnit report."""
    command = [sys.executable, "-m", "pytest", "--junit-xml=report.xml", *arguments]
    output = subprocess.run(command, capture_output=True, text=True).stdout
    return output, {case.get("name"): case for case in ElementTree.parse("report.xml").iter("testcase")}


def test_each_step_is_a_test_and_a_failure_shows_its_counterexample():
    output, cases = run("--proofcheck", "proofs", "notes.tex")
    assert list(cases) == [
        "step1_line3[square]",
        "step1_line2[a² ≥ 0]",
        "step2_line3[a² ≥ a]",
        "step3_line4[z² ≥ z]",
    ]
    assert "1 failed, 2 passed, 1 skipped" in output
    assert "with a = 1/2" in output


def test_selection_workers_profiles_and_seeds_work_as_usual(write):
    write("conftest.py", PROFILE)
    options = ["-n", "1", "-k", "not line3", "--hypothesis-profile=more", "--hypothesis-seed=7"]
    output, cases = run("--proofcheck-strict", "notes.tex", *options)
    assert "1 failed, 1 passed" in output
    recorded = {item.get("name"): item.get("value") for item in cases["step1_line2[a² ≥ 0]"].iter("property")}
    assert recorded["seed"] == "7"
    assert int(recorded["instances"]) >= 2000


def test_a_wrong_directive_is_one_collection_error(write):
    output, _ = run("--proofcheck", write("typo.tex", "% pc: vectr x"))
    assert "typo.tex:1:7" in output
    assert "1 error" in output
    assert "Traceback" not in output


def test_without_the_flag_nothing_is_collected_or_imported(write):
    check = "assert 'proofcheck.pytest_plugin' in sys.modules and not {'sympy', 'numpy', 'mpmath'} & set(sys.modules)"
    write("test_light.py", f"import sys\ndef test_light():\n    {check}")
    output, cases = run()
    assert list(cases) == ["test_light"]
    assert "1 passed" in output


def test_a_strict_run_fails_on_a_part_that_was_not_read_and_on_no_steps(write):
    write("gap.tex", r"\input{gone} There is no formula.")
    output, cases = run("--proofcheck-strict", "gap.tex", "-W", "error")
    assert list(cases) == ["all_was_read", "has_steps"]
    assert "2 failed, 1 warning" in output
    assert "gone" in cases["all_was_read"].find("failure").text
