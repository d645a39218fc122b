"""Instances from arrays and from files, good and bad."""

import json
import math
import sys
from pathlib import Path

import mpmath
import numpy as np
import pytest
import scipy.io
import scipy.sparse
from click.testing import CliRunner

from proofcheck.cli import main
from proofcheck.errors import ProofcheckError
from proofcheck.gnn import Instance, analyse, load_instance, save_instance, strategies

PATH = [[0, 0.5, 0], [0.5, 0, 0.25], [0, 0.25, 0]]
BASE = {"case": 2, "S": PATH, "filter_taps_per_layer": [[0, 1], ["1/2", 0, "-1/2"]], "activation": "tanh"}


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*options, **changes):
        Path("net.json").write_text(json.dumps(BASE | changes))
        return CliRunner().invoke(main, ["gnn", "--instance", "net.json", *options], catch_exceptions=False)

    return run


def test_defaults_are_stated(run):
    result = run()
    assert result.exit_code == 0
    for words in ("E is not given: it is 1 at [0][1]", "x is not given", "C_interval is not given", "confirmed"):
        assert words in result.stdout


def test_a_file_of_the_first_schema_keeps_its_meaning():
    """Never edit this file or these values: users have files like it."""
    analysis = analyse(load_instance(Path(__file__).with_name("schema_1.json")))
    assert str(analysis.first_order_coefficient) == "0.423356147021659775891759645821"
    assert analysis.bound_coefficient == pytest.approx(23.153331738564148, rel=1e-10)


@pytest.mark.parametrize("n", [3, 40])
def test_saving_loses_nothing(tmp_path, n):
    noise = np.random.default_rng(0).normal(size=(n, n))
    instance = Instance(**BASE | {"S": noise + noise.T}, normalize=True, permutation=range(n)[::-1], C_interval=[-1, 1])
    save_instance(instance, tmp_path / "saved.json")
    assert load_instance(tmp_path / "saved.json").arguments() == instance.arguments()


@pytest.mark.parametrize(
    "text",
    [
        "0 1 0.5\n1 2 0.25\n",
        "\ufeff# a path\r\n\r\n2\t3\t1/4\r\n1\t2\t.5 # heavy\r\n",
        "source,target,weight\na,b,0.5\nb,c,0.25\nb,a,0.5",
        'Weight;From;To\n0.5;"New York";Oslo\n0.25;Oslo;Rome\n;;\n',
        ",0,1,0.5\n,1,2,0.25\n",
        "u v w\n9 10 0.5\n10 11 0.25\n",
        "0 1 {'weight': 0.5}\n1 2 {'colour': 'red', 'weight': np.float64(0.25)}\n",
        "0.000e+00 1.000e+00 5.000e-01\n1.000e+00 2.000e+00 2.500e-01\n",
    ],
)
def test_edge_lists_as_people_write_them(tmp_path, text):
    (tmp_path / "graph.txt").write_bytes(text.encode())
    (tmp_path / "net.json").write_text(json.dumps(BASE | {"S": "graph.txt"}))
    assert load_instance(tmp_path / "net.json").S.tolist() == PATH


def test_array_files(run):
    np.save("graph.npy", np.array(PATH, dtype=np.float32))
    scipy.io.mmwrite("sparse.mtx", scipy.sparse.coo_array(PATH))
    scipy.io.mmwrite("dense.mtx", np.array(PATH))
    expected = run().stdout
    assert [run(S=name).stdout for name in ("graph.npy", "sparse.mtx", "dense.mtx")] == [expected] * 3


def test_e_and_x_may_be_files_too(run):
    Path("graph.txt").write_text("a b 0.5\nb c 0.25\n")
    Path("error.txt").write_text("c b\n")
    np.save("x.npy", [[0.6], [0], [0.8]])
    from_files = run("--format", "json", S="graph.txt", E="error.txt", x="x.npy")
    inline = run("--format", "json", E=[[0, 0, 0], [0, 0, 1], [0, 1, 0]], x=["3/5", 0, "4/5"])
    assert json.loads(from_files.stdout)["chain"] == json.loads(inline.stdout)["chain"]


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"S": [[0, 1], [2, 0]]}, "S is not symmetric: S[0][1] is 1 and S[1][0] is 2"),
        ({"E": np.eye(3, k=1).tolist()}, "E is not symmetric"),
        ({"S": [[0, math.nan], [math.nan, 0]]}, "S[0][1] is nan, which is not a number (NaN)"),
        ({"S": np.full((40, 40), math.nan).tolist()}, "S[0][0] is nan"),
        ({"S": [[None] * 40] * 40}, "S[0][0] is None"),
        ({"x": [1, "inf", 0]}, "x[1] is 'inf', which is infinite"),
        ({"x": [1, "1/0", 0]}, "division by zero"),
        ({"x": [1, "0,5", 0]}, "x[1] is '0,5', which is not a number"),
        ({"x": [1, "1e999999999", 0]}, "out of range"),
        ({"x": [1, 0]}, "x has 2 entries and S is 3×3"),
        ({"x": [[1, 0]] * 3}, "several features"),
        ({"E": [[1]]}, "E is 1×1 and S is 3×3"),
        ({"S": [[0, 1], [1]]}, "S[1] has 1 entries"),
        ({"S": []}, "at least one row"),
        ({"S": 3}, "give a square matrix"),
        ({"S": [[]] * 5001}, "the limit is 5,000"),
        ({"S": "missing.npy"}, "no such file"),
        ({"S": "missing.txt"}, "No such file"),
        ({"S": None}, "S is missing"),
        ({"case": 4}, "use 1 (dilation)"),
        ({"activation": "__import__('os')"}, "use one of relu"),
        ({"negative_slope": 0.2}, "does not apply to tanh"),
        ({"filter_taps_per_layer": [0, 1]}, "one list of taps for each layer"),
        ({"filter_taps_per_layer": [[0] * 200]}, "degree at most 128"),
        ({"filter_taps_per_layer": [[0, 1e99]] * 5, "activation": "abs"}, "pass 1e308"),
        ({"filter_taps_per_layer": [[0, 1e99]] * 100, "activation": "abs"}, "pass 1e308"),
        ({"C_interval": [1, -1]}, "lower end first"),
        ({"c_interval": [-1, 1]}, "write 'C_interval'"),
        ({"X": [1, 0, 0]}, "write 'x'"),
        ({"permutation": [1, 2, 3]}, "each of the nodes 0 to 2 once"),
        ({"normalize": "no"}, "true or false"),
        ({"n": 4}, "n is 4, but the data have 3"),
        ({"schema": 3}, "upgrade proofcheck"),
    ],
)
def test_bad_instances_get_one_message(run, changes, cause):
    result = run(**changes)
    assert (result.exit_code, result.stdout) == (2, "")
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.txt", b"0 1 1\n1 0 2\n", "g.txt:2:1: error: the graph is not symmetric"),
        ("g.txt", b"0 1\n0 1\n", "also on line 1"),
        ("g.txt", b"0 1\n1 2 nan\n", "g.txt:2:1: error: the weight is 'nan'"),
        ("g.txt", b"0 1 2 3\n", "4 field(s)"),
        ("g.txt", b"0 1 0,5\n1 2 0,25\n", "the weight is '0,5'"),
        ("g.txt", b"My graph\nby me\n0 1\n1 2\n2 3\n", "does not name two nodes"),
        ("g.txt", b"u v w\n0 1 1\n1 2 1\nTotal edges 2\n", "does not name two nodes"),
        ("g.txt", b"# nothing\n", "has no edges"),
        ("g.txt", b"\xff\xfe0\x00", "not UTF-8"),
        ("g.txt", b"%%MatrixMarket matrix coordinate real general\n", "suffix .mtx"),
        ("g.npy", b"not an array", "numpy.save"),
        ("g.mtx", b"%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n", "Matrix Market"),
        ("g.mtx", b"%%MatrixMarket matrix coordinate real general\n999999999 999999999 0\n", "the limit is 5,000"),
    ],
)
def test_bad_graph_files_get_one_message(run, name, content, cause):
    Path(name).write_bytes(content)
    result = run(S=name)
    assert result.exit_code == 2
    assert cause in result.stderr


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"case": 1,\n "x": [1/2]}', "net.json:2:9: this is not JSON"),
        ('{"case": 1, "case": 2}', "appears twice"),
        ('{"instances": []}', "not one instance"),
        ("[" * 100_000, "nested too deeply"),
    ],
    ids=["fraction", "repeat", "collection", "deep"],
)
def test_bad_json(tmp_path, text, cause):
    (tmp_path / "net.json").write_text(text)
    with pytest.raises(ProofcheckError, match=cause):
        load_instance(tmp_path / "net.json")


@pytest.mark.parametrize(
    "call",
    [
        lambda: Instance(**BASE | {"S": np.eye(3) * 1j}),
        lambda: Instance(**BASE | {"S": np.eye(40) * 1j}),
        lambda: Instance(**BASE | {"S": np.ones((2, 3))}),
        lambda: analyse(BASE),
        lambda: analyse(Instance(**BASE), epsilon=0),
        lambda: strategies.instances(families=["easy"]),
        lambda: strategies.shift_operators(min_nodes=0),
    ],
)
def test_wrong_api_arguments(call):
    with pytest.raises(ProofcheckError):
        call()


@pytest.mark.parametrize(
    ("changes", "name", "has_general_bound"),
    [
        ({"filter_taps_per_layer": [["1.00000000000000000001"]]}, "gain ≤ 1 on S", True),
        ({"x": [1, 1, 0]}, "‖x‖ ≤ 1", True),
        ({"E": (2 * np.eye(3)).tolist()}, "‖E‖ ≤ 1", True),
        ({"activation": "Sigmoid"}, "σ(0) = 0", False),
        ({"activation": "softplus"}, "σ(0) = 0", False),
        ({"activation": "LeakyReLU", "negative_slope": 2}, "σ is pointwise and 1-Lipschitz", False),
        ({"C_interval": [0, 1]}, "C_interval holds the spectrum of S", False),
    ],
)
def test_a_failed_hypothesis_withholds_the_bound(run, changes, name, has_general_bound):
    result = run("--format", "json", **changes)
    found = json.loads(result.stdout)
    assert result.exit_code == 1
    assert [hypothesis["name"] for hypothesis in found["hypotheses"] if not hypothesis["holds"]] == [name]
    assert (found["bound_coefficient"], found["sharper_bound_coefficient"], found["violations"]) == (None, None, [])
    assert (found["general_bound_coefficient"] is not None) == has_general_bound
    assert f"does not apply: it needs {name}" in run(**changes).stdout


@pytest.mark.parametrize("n", [7, 200])
@pytest.mark.parametrize("activation", ["relu", "tanh"])
def test_a_graph_normalised_in_numpy_passes(n, activation):
    random = np.random.default_rng(n)
    weights = np.triu(random.random((n, n)), 1)
    adjacency = weights + weights.T
    scale = adjacency.sum(axis=0) ** -0.5
    x = random.normal(size=n)
    S = scale[:, None] * adjacency * scale
    analysis = analyse(Instance(**BASE | {"S": S, "x": x / np.linalg.norm(x), "activation": activation, "case": 3}))
    assert analysis.confirmed
    assert analysis.remainder_order == pytest.approx(2, abs=0.05)
    assert any("float64" in note for note in analysis.notes) == (n == 200)


def test_float64_finds_a_kink_that_rounding_hides():
    S = np.zeros((40, 40))
    S[0, 1:4] = S[1:4, 0] = 0.1, 0.2, -0.3
    E = np.zeros((40, 40))
    E[0, 1] = E[1, 0] = -1
    x = [0, 0.5, 0.5, 0.5] + [0] * 36
    assert (S @ x)[0] > 0
    instance = Instance(case=2, S=S, E=E, x=x, filter_taps_per_layer=[[0, 1]], activation="relu")
    assert analyse(instance).first_order_coefficient == 0


def test_a_cubic_remainder():
    analysis = analyse(Instance(case=2, S=[[0]], filter_taps_per_layer=[[0, 1]], activation="tanh"))
    assert analysis.remainder_order == pytest.approx(3)


def test_the_ladder_starts_below_a_nearby_kink():
    instance = Instance(case=2, S=[["1e-14"]], E=[[-1]], filter_taps_per_layer=[[0, 1]], activation="relu")
    assert analyse(instance).remainder_order is None


def test_the_callers_precision_is_left_alone():
    analyse(Instance(**BASE))
    assert mpmath.mp.dps == 15


def test_the_table_and_its_plot(tmp_path):
    pytest.importorskip("matplotlib")
    result = CliRunner().invoke(main, ["gnn", "--instances", "4", "--plot", str(tmp_path / "plot.svg")])
    assert result.exit_code == 0
    rows = [line.split() for line in result.stdout.splitlines()[1:4]]
    assert [(row[1], row[3]) for row in rows] == [("dilation", "4"), ("additive", "4"), ("relative", "4")]
    assert all(0.99 <= float(row[4]) <= 1 and float(row[5]) >= 1.9 for row in rows)
    assert (tmp_path / "plot.svg").read_text().count("depth (layers)") == 3


def test_a_plot_that_cannot_be_drawn(run, monkeypatch):
    assert "end its name in .png" in run("--plot", "net.json").stderr
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert "pip install matplotlib" in run("--plot", "plot.png").stderr


def test_the_bound_still_holds_when_the_svd_does_not_converge(monkeypatch):
    """The eigenvalue 0 of this E is repeated, so its eigenvectors are rotated towards those of S."""
    S = np.diag([1, 0.75, 0.5, 0.25])
    instance = Instance(case=2, S=S, E=np.full((4, 4), 0.25), filter_taps_per_layer=[[0, 1]], activation="relu")
    calls = []

    def fail(matrix):
        calls.append(matrix)
        raise np.linalg.LinAlgError("SVD did not converge")

    monkeypatch.setattr(np.linalg, "svd", fail)
    analysis = analyse(instance)
    assert calls
    assert analysis.confirmed
    diagonalised = analysis.U.T @ instance.E.astype(float) @ analysis.U
    assert np.allclose(diagonalised, np.diag(diagonalised.diagonal()))
    distance = np.sqrt(np.linalg.eigvalsh((analysis.U - analysis.V).T @ (analysis.U - analysis.V))[-1])
    assert analysis.delta == pytest.approx((distance + 1) ** 2 - 1)
