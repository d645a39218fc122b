"""Seven rational instances whose values were computed by other means."""

import json
from decimal import Decimal
from fractions import Fraction

import pytest
from click.testing import CliRunner

from proofcheck.cli import main
from proofcheck.gnn import Instance, analyse, load_instance


@pytest.fixture(scope="module")
def golden(shared):
    instances = json.loads((shared / "gnn/golden.json").read_text("utf-8"))["instances"]
    assert len(instances) == 7
    return instances


def close(expected):
    return pytest.approx(float(Fraction(expected)), rel=1e-12, abs=0)


@pytest.fixture(params=range(7))
def entry(request, golden, tmp_path):
    (tmp_path / "instance.json").write_text(json.dumps(golden[request.param]))
    return {**golden[request.param], "path": str(tmp_path / "instance.json")}


def test_the_command_gives_the_golden_values(entry):
    result = CliRunner().invoke(main, ["gnn", "--instance", entry["path"], "--format", "json"])
    assert result.exit_code == 0, result.output
    found = json.loads(result.stdout)
    coefficient = Decimal(found["first_order_coefficient"])
    assert len(coefficient.as_tuple().digits) == 30
    assert coefficient == Decimal(entry["first_order_coefficient"])
    assert found["C"] == close(entry["C"])
    assert found["C_per_layer"] == [close(constant) for constant in entry["C_per_layer"]]
    assert found["delta"] == (None if entry["case"] == 1 else close(entry["delta_min_over_bases"]))
    assert found["bound_coefficient"] == close(entry["bound_coefficient"])
    assert found["sharper_bound_coefficient"] <= found["bound_coefficient"]
    assert found["remainder_order"] == (None if "zero_remainder" in entry["name"] else pytest.approx(2))
    assert all(hypothesis["holds"] for hypothesis in found["hypotheses"])


def test_float64_gives_the_same_values(entry, monkeypatch):
    monkeypatch.setattr("proofcheck.gnn.instance.EXACT_NODES", 0)
    analysis = analyse(load_instance(entry["path"]))
    assert analysis.as_json()["arithmetic"] == "float64"
    assert float(analysis.first_order_coefficient) == close(entry["first_order_coefficient"])
    assert analysis.bound_coefficient == close(entry["bound_coefficient"])
    assert analysis.remainder_order == (None if "zero_remainder" in entry["name"] else pytest.approx(2, abs=0.05))
    assert analysis.confirmed


def test_a_kink_is_passed_on_the_side_that_the_perturbation_goes(golden):
    arguments = {key: golden[3][key] for key in ("case", "S", "filter_taps_per_layer", "activation", "x")}
    backwards = Instance(**arguments, E=[["-3/5", "-4/5"], ["-4/5", "3/5"]])
    assert float(analyse(backwards).first_order_coefficient) == close(89**0.5 / 20)
