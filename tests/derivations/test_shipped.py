from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck.api.sources import load
from proofcheck.check.results import DocumentResult
from proofcheck.check.verdicts import Settings, Watch, decide
from proofcheck.report.latex import as_latex

SHIPPED = {path: load(str(path)) for path in sorted((Path(__file__).parents[2] / "derivations").glob("*.py"))}


def opens(part, whole):
    """Whether the steps of one file are the first steps of another, which imports it."""
    first, second = ([step.place for step in SHIPPED[path].steps] for path in (part, whole))
    return first == second[: len(first)]


# Steps are proved in order, so checking a file also checks each lemma file that it opens with.
OUTERMOST = [path for path in SHIPPED if not any(opens(path, other) for other in SHIPPED if other != path)]
each_derivation = pytest.mark.parametrize("derivation", SHIPPED, ids=lambda path: path.stem)
each_outermost = pytest.mark.parametrize("derivation", OUTERMOST, ids=lambda path: path.stem)


@each_outermost
def test_it_is_proved_and_its_latex_is_current(derivation):
    outcomes = decide(SHIPPED[derivation], Settings(diagnose=False), None, Watch()).results
    assert [str(outcome.step.place) for outcome in outcomes if outcome.verdict != "proved"] == []
    for path in (path for path in SHIPPED if opens(path, derivation)):
        document, written = SHIPPED[path], path.with_suffix(".tex")
        steps = tuple(replace(outcome, step=step) for outcome, step in zip(outcomes, document.steps, strict=False))
        is_current = as_latex(DocumentResult(document, steps)) == written.read_text("utf-8")
        assert is_current, f"run: proofcheck latex {path} -o {written}"


@pytest.mark.slow
@each_outermost
def test_its_latex_is_proved_again(derivation, steps_of):
    steps = steps_of("--instances", "10", derivation.with_suffix(".tex"))
    assert [step["verdict"] for step in steps] == ["proved"] * len(SHIPPED[derivation].steps)


@each_derivation
def test_its_latex_compiles_with_no_overfull_box(derivation, tmp_path, pdflatex):
    copy = tmp_path / "derivation.tex"
    copy.write_bytes(derivation.with_suffix(".tex").read_bytes())
    log, text = pdflatex(copy)
    assert "Overfull" not in log
    assert "Theorem" in text
    assert "??" not in text
