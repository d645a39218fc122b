import multiprocessing
from concurrent.futures import ProcessPoolExecutor

import pytest

from proofcheck import numeric, prove
from proofcheck.check import check_document, diagnosis
from proofcheck.kernel import Rejected, rules
from proofcheck.prove import search, sympy_recheck
from proofcheck.read import read_text

TRUE = "% pc: scalar a, b\n% pc: assume a \\le b\n\\[ 2 a \\le 2 b \\]\n"


def failing(error):
    def fail(*arguments, **options):
        raise error

    return fail


@pytest.mark.parametrize(
    ("module", "name", "error", "verdict", "words"),
    [
        (rules, "require_well_formed", Rejected("no"), "tested", "the kernel rejected the prover's certificate"),
        (sympy_recheck, "confirm", Rejected("no"), "tested", "SymPy vetoed"),
        (search, "statement_of", KeyError("x"), "tested", "internal error in the prover"),
        (numeric, "typical_slack", KeyError("x"), "proved", "internal error in the refuter"),
        (numeric, "examine", KeyError("x"), "proved", "internal error in the refuter"),
        (diagnosis, "conclusion_of", KeyError("x"), "proved", "internal error in the diagnosis"),
    ],
)
def test_an_alarm_is_a_note_on_its_step(monkeypatch, alarms, cli, steps_of, write, module, name, error, verdict, words):
    monkeypatch.setattr(module, name, failing(error))
    (step,) = steps_of(write("a.tex", TRUE))
    assert step["verdict"] == verdict
    assert [words in note for note in step["internal"]] == [True]
    assert words in cli("check", "--quiet", "a.tex").stdout  # the cache does not hide it from a second run
    assert "Traceback" in alarms()


def test_a_sound_run_has_no_note(steps_of, write):
    assert [step["internal"] for step in steps_of(write("a.tex", TRUE))] == [[]]


def test_a_rejected_contradiction_is_an_alarm(monkeypatch, alarms):
    monkeypatch.setattr(rules, "require_well_formed", failing(Rejected("no")))
    (step,) = check_document(read_text("% pc: scalar a\n% pc: assume a > 1, a < 0\n\\[ a = 5 \\]")).steps
    assert step.verdict == "unknown"
    assert "certificate of a contradiction" in step.alarms[0]
    assert alarms()


def test_a_fault_in_one_chains_diagnosis_spares_the_others(monkeypatch, alarms):
    real = diagnosis.Repairs
    monkeypatch.setattr(diagnosis, "Repairs", lambda chain, bench: real(chain, bench) if 1 in chain else {}["x"])
    result = check_document(read_text("% pc: scalar a\n\\[ a^2 > 0 \\] \\[ |a| > 0 \\]"))
    assert [len(step.alarms) for step in result.steps] == [1, 0]
    assert {suggestion.steps for suggestion in result.diagnosis.suggestions} == {(1,)}
    assert alarms()


def test_a_workers_alarm_reaches_the_report_and_the_log(monkeypatch, alarms):
    monkeypatch.setattr(numeric, "examine", failing(KeyError("x")))
    with ProcessPoolExecutor(1, multiprocessing.get_context("fork")) as pool:
        (step,) = check_document(read_text(TRUE), executor=pool).steps
    assert step.alarms[0] in alarms()


def test_a_series_beside_a_small_parameter_is_a_limit_and_no_alarm():
    text = "% pc: small \\epsilon\n% pc: scalar 0 < q < 1\n\\[ (1 - q) \\sum_{k=0}^\\infty q^k = 1 \\]"
    assert prove.prove(read_text(text).steps[0]) is None
