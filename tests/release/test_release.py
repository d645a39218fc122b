"""What release b80d4b9 wrote still opens and runs, and what it offered is still offered. record.py made its files."""

import json
import runpy
import shutil
from pathlib import Path

import pytest
from hypothesis import Phase

HERE = Path(__file__).parent
RELEASE = HERE / "b80d4b9"
RECORDER = runpy.run_path(str(HERE / "record.py"))
# The other keys hold prose, or one of many possible proofs or counterexamples.
SAME_IN_A_STEP = ("file", "line", "column", "document", "name", "verdict", "lhs", "relation", "rhs", "guessed", "fault")
# The release also listed these provisos, which follow from a > 0 in notation.tex.
IMPLIED = (r"a \ge 0", r"a \ne 0", r"\exp(b) > 0")


def recorded(name):
    return json.loads((RELEASE / name).read_text("utf-8"))


def verdicts(steps):
    return [step["verdict"] for step in steps]


def layout(data, path=""):
    """Each key with the type of its value. The keys of a counterexample's values are the document's own names."""
    if isinstance(data, dict) and not path.endswith(("symbols", "dimensions")):
        return {entry for key, value in data.items() for entry in layout(value, f"{path}/{key}")}
    if isinstance(data, list):
        return {entry for item in data for entry in layout(item, f"{path}[]")}
    return {(path, "number" if type(data) in (int, float) else type(data).__name__)}


def test_every_name_parameter_and_flag_is_still_offered():
    offered = RECORDER["interface"]()
    for name, old in recorded("interface.json").items():
        assert name in offered
        assert [parameter for parameter in offered[name] if parameter in old] == old, name
        positional = [parameter for parameter in old if not parameter.startswith("keyword ")]
        assert offered[name][: len(positional)] == positional, name
        if not name.startswith("proofcheck "):  # a flag may gain choices
            assert all("=" in added or "*" in added for added in offered[name] if added not in old), name


@pytest.mark.parametrize("name", RECORDER["CHECKED"])
def test_check_gives_the_same_verdicts_under_the_same_keys(name, cli, monkeypatch):
    monkeypatch.chdir(HERE / "inputs")
    old = recorded(f"{Path(name).stem}.json")
    new = json.loads(cli("check", "--format", "json", "--instances", "10", "--jobs", "1", name).stdout)
    for step in old["steps"]:
        step["provided"] = [proviso for proviso in step["provided"] if proviso not in IMPLIED]
    assert layout(old) - layout(new) == set()
    assert (new["schema"], new["summary"]) == (old["schema"], old["summary"])
    for key in (*SAME_IN_A_STEP, "provided"):
        assert [step[key] for step in new["steps"]] == [step[key] for step in old["steps"]]


@pytest.mark.parametrize("stem", ["notation", "layer_inheritance"])
def test_the_suite_of_true_steps_passes(stem, run_suite):
    assert run_suite(RELEASE / f"{stem}_suite.py") == ["pass"] * len(recorded(f"{stem}.json")["steps"])


def test_each_pinned_counterexample_still_breaks_its_step(run_suite):
    expected = ["skip" if verdict == "unknown" else "fail" for verdict in verdicts(recorded("slips.json")["steps"])]
    assert run_suite(RELEASE / "slips_suite.py", phases=[Phase.explicit]) == expected


def test_written_latex_is_read_back_and_proved(steps_of):
    steps = steps_of("--instances", "10", RELEASE / "layer_inheritance.tex")
    assert verdicts(steps) == verdicts(recorded("layer_inheritance.json")["steps"])


def test_a_starter_context_declares_its_document(steps_of):
    steps = steps_of("--instances", "10", "--context", RELEASE / "undeclared.pc", HERE / "inputs/undeclared.md")
    assert [(step["verdict"], step["guessed"]) for step in steps] == [("proved", {})] * 2


@pytest.mark.parametrize("name", ["layer_inheritance.tex", "notation_suite.py", "undeclared.html"])
def test_an_output_is_known_as_ours_and_replaced(name, cli, write):
    shutil.copy(RELEASE / name, name)
    assert cli("latex", write("a.tex", r"\[ 1 \le 2 \]"), "-o", name).exit_code == 0
    assert Path(name).read_bytes() != (RELEASE / name).read_bytes()


def test_a_saved_network_has_the_same_analysis(cli):
    old = recorded("network_analysis.json")
    new = json.loads(cli("gnn", "--format", "json", "--instance", RELEASE / "network.json").stdout)
    assert layout(old) - layout(new) == set()
    values = {key: value for key, value in old.items() if isinstance(value, int | float | str)}
    assert {key: new[key] for key in values} == pytest.approx(values)
