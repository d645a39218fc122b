import re
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from proofcheck import prove
from proofcheck.api.sources import load
from proofcheck.check import DocumentResult, Entries, Settings, Watch
from proofcheck.check.turns import Turns
from proofcheck.report.latex import as_latex

DERIVATIONS = Path(__file__).parents[2] / "derivations"
SHIPPED = {path: load(str(path)) for path in sorted(DERIVATIONS.glob("*.py"))}
STABILITY = DERIVATIONS / "gnn_stability.py"
WRONG = {
    "dilation": ("change <= L * C * eps + O", "change <= (L - 1) * C * eps + O"),
    "additive": ("change <= L * C * published * eps", "change <= L * C * eps"),
    "relative": ("change <= 2 * L * C * published * eps", "change <= L * C * published * eps"),
}
FEATURES = DERIVATIONS / "gnn_features.py"
WRONG_FOR_FEATURES = {
    "published": ("c_h * L * F ** (L - 1) * eps", "c_h * L * F ** (L - 2) * eps"),
    "matrix-response": ("L * B ** (L - 1) * c_h * eps", "B ** (L - 1) * c_h * eps"),
}
CLASSICAL = {"spectral calculus", "Löwner's identity", "the Hadamard bound", "the spectral theorem"}


def opens(part, whole):
    """Whether the steps of one file are the first steps of another, which imports it."""
    first, second = ([step.place for step in SHIPPED[path].steps] for path in (part, whole))
    return first == second[: len(first)]


# Steps are proved in order, so checking a file also checks each lemma file that it opens with.
OUTERMOST = [path for path in SHIPPED if not any(opens(path, other) for other in SHIPPED if other != path)]
each_derivation = pytest.mark.parametrize("derivation", SHIPPED, ids=lambda path: path.stem)
each_outermost = pytest.mark.parametrize("derivation", OUTERMOST, ids=lambda path: path.stem)


def proved_with_current_latex(derivation):
    """The proofs of a file's steps, by position."""
    turns = Turns(SHIPPED[derivation], Settings(instances=1, arguments=True), Entries(), Watch())
    turns.short()
    turns.long()
    turns.outline()
    outcomes = turns.decided().results
    assert [str(outcome.step.place) for outcome in outcomes if outcome.verdict != "proved"] == []
    for path in (path for path in SHIPPED if opens(path, derivation)):
        document, written = SHIPPED[path], path.with_suffix(".tex")
        steps = tuple(replace(outcome, step=step) for outcome, step in zip(outcomes, document.steps, strict=False))
        is_current = as_latex(DocumentResult(document, steps)) == written.read_text("utf-8")
        assert is_current, f"run: proofcheck latex {path} -o {written}"
    return turns.judge.proofs


def wrong_steps(derivation, edits, folder):
    """The lemmas that these edits change in a copy, by position."""
    path = shutil.copytree(DERIVATIONS, folder / "derivations") / derivation.name
    source = path.read_text("utf-8")
    for right, wrong in edits.values():
        assert source.count(right) == 1
        source = source.replace(right, wrong)
    path.write_text(source, "utf-8")
    steps = {position: step for position, step in enumerate(load(str(path)).steps) if step.name in edits}
    assert len(steps) == len(edits)
    return steps


@pytest.mark.parametrize(
    "derivation", [path for path in OUTERMOST if path not in (STABILITY, FEATURES)], ids=lambda path: path.stem
)
def test_it_is_proved_and_its_latex_is_current(derivation):
    proved_with_current_latex(derivation)


def test_the_stability_bounds_are_proved_and_wrong_constants_are_not(tmp_path):
    """It is one test, so that the longest derivation is proved once however the tests are shared among workers."""
    found = proved_with_current_latex(STABILITY)
    proofs = []
    for position, step in enumerate(SHIPPED[STABILITY].steps):
        proofs.append(prove.replay(step, prove.to_json(found[position]), proofs))
    assert all(proofs)
    named = {proved.step.name: proved for proved in proofs}
    assert set(named["additive"].library) >= CLASSICAL
    assert "the Daleckii–Krein expansion" in named["relative"].library
    assert "the Daleckii–Krein expansion" not in named["additive-exact"].library
    users = [proved.step.name for proved in proofs if named["relabelled-first-order"] in proved.lemmas]
    assert users == ["dilation", "additive-sharp", "relative-sharp"]

    for position, step in wrong_steps(STABILITY, WRONG, tmp_path).items():
        assert prove.prove(step, proofs[:position], thorough=False) is None


def test_the_bounds_for_many_features_are_proved_and_wrong_constants_are_not(tmp_path):
    found = proved_with_current_latex(FEATURES)
    proofs = [found[position] for position in range(len(found))]
    library = {title for proved in proofs for title in proved.library}
    assert library == {"the spectral theorem", "Cauchy–Schwarz for sums", "equivalence of norms", "laws of powers"}
    for position, step in wrong_steps(FEATURES, WRONG_FOR_FEATURES, tmp_path).items():
        assert prove.prove(step, proofs[:position], thorough=False) is None


@pytest.mark.slow
@each_outermost
def test_its_latex_is_proved_again(derivation, steps_of):
    steps = steps_of("--instances", "10", derivation.with_suffix(".tex"))
    assert {step["verdict"] for step in steps} == {"proved"}
    # The lines of its inductions are steps too, so there may be more than the closing note counts.
    counted = re.search(r"Checked by proofcheck: (\d+) of", derivation.with_suffix(".tex").read_text("utf-8"))
    document = SHIPPED[derivation]
    assert len(steps) >= int(counted[1]) >= len(document.steps) - len(document.imported)


@each_derivation
def test_its_latex_compiles_with_no_overfull_box(derivation, tmp_path, pdflatex):
    copy = tmp_path / "derivation.tex"
    copy.write_bytes(derivation.with_suffix(".tex").read_bytes())
    log, text = pdflatex(copy)
    assert "Overfull" not in log
    assert "Theorem" in text
    assert "??" not in text
