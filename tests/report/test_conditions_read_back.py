"""What we write for a step with cases, or a set that overrides a declaration, says the same when read back."""

import subprocess
import sys

from proofcheck.check import check_document
from proofcheck.read import read_text
from proofcheck.report.latex import as_latex
from proofcheck.report.suites.modules import as_suite

TEXT = r"""
% pc: scalar a, b, m
% pc: integer n
First \[ a b = 0 \quad \text{if } a = 0 \text{ or } b = 0 \]
then \[ a = 0 \quad \text{if } a = 0 \text{ or } b = 0 \]
then \[ m^2 \ge m, \quad m \in \mathbb{N} \]
then \[ |n| = n \quad \forall n \in \mathbb{Z} \]
then \[ |a| = a \quad \text{for large } a \]
then \[ a = a \text{ squared} \]
"""
VERDICTS = ["proved", "refuted", "proved", "refuted", "unknown", "unknown"]


def test_the_derivation_keeps_its_verdicts():
    result = check_document(read_text(TEXT), diagnose=False)
    assert result.verdicts == VERDICTS
    assert check_document(read_text(as_latex(result)), diagnose=False).verdicts == VERDICTS


def test_the_suite_fails_on_the_refuted_steps_only(write):
    write("test_cases.py", as_suite(check_document(read_text(TEXT), diagnose=False)))
    done = subprocess.run([sys.executable, "-m", "pytest", "-q", "test_cases.py"], capture_output=True, text=True)
    assert "2 failed, 2 passed, 2 skipped" in done.stdout
