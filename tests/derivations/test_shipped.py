from pathlib import Path

import pytest

SHIPPED = sorted((Path(__file__).parents[2] / "derivations").glob("*.py"))
each_derivation = pytest.mark.parametrize("derivation", SHIPPED, ids=lambda path: path.stem)


@each_derivation
def test_it_is_proved_and_its_latex_is_current(derivation, cli):
    done = cli("latex", derivation, "--jobs", "1", "--instances", "10")
    assert done.stderr.split(": ")[1].split()[1:] == ["proved."]
    written = derivation.with_suffix(".tex")
    assert done.stdout == written.read_text("utf-8"), f"run: proofcheck latex {derivation} -o {written}"


@each_derivation
def test_its_latex_is_proved_again(derivation, steps_of):
    from proofcheck.check.sources import load

    steps = steps_of("--instances", "10", derivation.with_suffix(".tex"))
    assert [step["verdict"] for step in steps] == ["proved"] * len(load(str(derivation)).steps)


@each_derivation
def test_its_latex_compiles_with_no_overfull_box(derivation, tmp_path, pdflatex):
    copy = tmp_path / "derivation.tex"
    copy.write_bytes(derivation.with_suffix(".tex").read_bytes())
    log, text = pdflatex(copy)
    assert "Overfull" not in log
    assert "Theorem" in text
    assert "??" not in text
