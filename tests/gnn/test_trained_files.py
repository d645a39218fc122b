"""Trained networks from state dicts and from files of schema 2, good and bad."""

import json
import struct
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from safetensors.numpy import save_file

from proofcheck import ProofcheckError
from proofcheck.gnn import Instance, Network, analyse, load_instance, save_instance

RANDOM = np.random.default_rng(0)


def short(*shape):
    """Numbers that bfloat16 holds exactly."""
    return (RANDOM.integers(-40, 40, shape) / 32).astype(np.float32)


STATE = {f"conv1.lins.{k}.weight": short(4, 3) for k in range(3)} | {"conv1.bias": short(4)}
STATE |= {f"conv2.lins.{k}.weight": short(2, 4) for k in range(2)}
X = short(6, 3)
EDGES = np.array([[0, 1], [0, 2], [1, 2], [2, 4], [4, 5]])  # node 3 has none
BASE = {"schema": 2, "S": "a.edges", "S_perturbed": "b.edges", "shift": "normalized_adjacency"}
BASE |= {"weights": "w.safetensors", "x": "x.npy", "activation": ["relu", "identity"]}


def index(edges):
    return np.vstack([edges, edges[:, ::-1]]).T


def network(**changes):
    keys = {"weights": STATE, "x": X, "S": index(EDGES), "S_perturbed": index(EDGES[:-1])}
    return Network(**keys | {"activation": BASE["activation"]} | changes)


def figures(report):
    return [report[key] for key in ("change", "finite_bound", "worst_coefficient", "worst_edge_change")]


EXPECTED = pytest.approx(figures(analyse(network()).as_json()), rel=1e-12)


@pytest.fixture
def run(cli, write):
    save_file(STATE, "w.safetensors")
    np.save("x.npy", X)
    np.savetxt("a.edges", EDGES, fmt="%d")
    np.savetxt("b.edges", EDGES[:-1], fmt="%d")

    def run(*options, **changes):
        keys = {key: value for key, value in (BASE | changes).items() if value is not None}
        return cli("gnn", "--instance", write("net.json", json.dumps(keys)), *options)

    return run


@pytest.fixture
def report(run):
    def report(**changes):
        done = run("--format", "json", **changes)
        assert done.exit_code == 0, done.stderr
        return json.loads(done.stdout)

    return report


def test_a_file_of_the_second_schema_keeps_its_meaning():
    """Never edit this file or these values. The output goes from [4, 8, 4] to [4, 4, 1]."""
    analysis = analyse(load_instance(Path(__file__).with_name("schema_2.json")))
    assert (analysis.output_norm**2, analysis.change**2) == pytest.approx((96, 25))


def test_the_keys_of_the_first_schema_mean_the_same_in_the_second(write):
    old = Path(__file__).with_name("schema_1.json")
    new = write("new.json", old.read_text().replace('"schema": 1', '"schema": 2'))
    assert load_instance(new).arguments() == load_instance(old).arguments()
    save_instance(load_instance(new), "saved.json")
    assert json.loads(Path("saved.json").read_text())["schema"] == 1


def test_every_format_of_weights(report):
    np.savez_compressed("w.npz", **STATE)
    for kind in (np.float16, np.float64):
        save_file({key: value.astype(kind) for key, value in STATE.items()}, f"{kind.__name__}.safetensors")
    header, data = {}, b""
    for key, value in STATE.items():
        raw = (value.view("<u4") >> 16).astype("<u2").tobytes()
        header[key] = {"dtype": "BF16", "shape": value.shape, "data_offsets": [len(data), len(data + raw)]}
        data += raw
    text = json.dumps(header).encode()
    Path("bfloat16.safetensors").write_bytes(struct.pack("<Q", len(text)) + text + data)
    first, second = ([STATE[f"conv{n}.lins.{k}.weight"].T.tolist() for k in range(4 - n)] for n in (1, 2))
    lists = [{"taps": first, "bias": STATE["conv1.bias"].tolist()}, second]
    files = (f"{name}.safetensors" for name in ("w", "float16", "float64", "bfloat16"))
    for weights in (*files, "w.npz", {key: value.tolist() for key, value in STATE.items()}, lists):
        assert figures(report(weights=weights)) == EXPECTED


def test_every_format_of_graphs(report):
    matrix = scipy.sparse.coo_array((np.ones(10), index(EDGES)))
    np.save("index.npy", index(EDGES))
    np.save("matrix.npy", matrix.toarray().astype(bool))
    np.savetxt("both.csv", index(EDGES).T, fmt="%d", delimiter=",", header="source,target")
    scipy.io.mmwrite("sparse.mtx", matrix)
    scipy.io.mmwrite("dense.mtx", matrix.toarray())
    inline = (index(EDGES).tolist(), matrix.toarray().tolist(), {"edge_index": index(EDGES).tolist()})
    for S in ("index.npy", "matrix.npy", "both.csv", "sparse.mtx", "dense.mtx", *inline):
        assert figures(report(S=S)) == EXPECTED
    assert figures(analyse(network(S=matrix, x=scipy.sparse.csr_array(X))).as_json()) == EXPECTED


def test_edges_are_reported_by_the_names_of_the_file(report):
    i, j = report()["worst_edge"]
    np.savetxt("a.edges", EDGES + 1, fmt="%d")
    np.savetxt("b.edges", EDGES[:-1] + 1, fmt="%d")
    assert (figures(found := report()), found["worst_edge"]) == (EXPECTED, [i + 1, j + 1])
    Path("a.edges").write_text("a b 1\na c 1\nb c 1\nd d 0\nc e 1\ne f 1\n")
    Path("b.edges").write_text("e c\nb a\na c\nb c\n")
    assert (figures(found := report()), found["worst_edge"]) == (EXPECTED, ["abcdef"[i], "abcdef"[j]])


def test_saving_loses_nothing(tmp_path):
    original = network(activation="leaky_relu", negative_slope=0.2)
    save_instance(original, tmp_path / "saved.json")
    assert load_instance(tmp_path / "saved.json").arguments() == original.arguments()


def test_tensors_of_a_framework():
    class Tensor:
        def __init__(self, array, dtype="torch.bfloat16"):
            self.array, self.dtype = array, dtype

        detach = cpu = to_dense = lambda self: self

        def float(self):
            return Tensor(self.array, "torch.float32")

        def numpy(self):
            assert self.dtype != "torch.bfloat16"
            return self.array

    weights = {key: Tensor(value) for key, value in STATE.items()}
    found = analyse(network(weights=weights, x=Tensor(X), S=Tensor(index(EDGES), "torch.int64")))
    assert figures(found.as_json()) == EXPECTED


def gcn(names, widths):
    weights = {f"{name}.lin.weight": short(b, a) for name, a, b in zip(names, widths, widths[1:], strict=False)}
    return dict(sorted(weights.items()))


@pytest.mark.parametrize(
    ("names", "widths"),
    [
        ([f"module.convs.{k}" for k in range(12)], [3] * 13),
        ([f"gc{k}" for k in range(1, 12)], [3] * 12),
        (["input", "hidden.0", "hidden.1", "head"], [3, 4, 4, 4, 2]),
        (["encoder.conv1", "encoder.conv2", "decoder.conv1"], [3, 5, 2, 4]),
    ],
)
def test_layers_are_ordered_by_their_numbers_and_shapes(names, widths):
    found = network(weights=gcn(names, widths), activation="tanh")
    assert ([bank.name for bank in found.banks], found.shift) == (names, "gcn")


def test_an_order_that_nothing_tells_must_be_given():
    keys = {"weights": gcn(["first", "last"], [3, 3, 3]), "activation": "tanh"}
    with pytest.raises(ProofcheckError, match="neither names nor shapes tell the order of first, last"):
        network(**keys)
    order = ["last", "first", "last"]
    assert [bank.name for bank in network(**keys, layers=order).banks] == order


@pytest.mark.parametrize(
    ("key", "shape"),
    [
        ("norm.running_mean", (4,)),
        ("classifier.weight", (2, 2)),
        ("lin.weight", (2, 2)),
        ("conv2.lins.0.bias", (2,)),
        ("conv2.att_src", (1, 2)),
        ("conv2.lin.weight", (2, 4)),
        ("conv3.bias", (2,)),
        ("conv2.bias", (3,)),
        ("conv2.lins.1.weight", (2, 5)),
    ],
)
def test_a_tensor_that_fits_no_layer_is_named(run, key, shape):
    save_file(STATE | {key: short(*shape)}, "w.safetensors")
    done = run()
    assert (done.exit_code, done.stdout) == (2, "")
    assert repr(key) in done.stderr


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"schema": None}, 'write "schema": 2'),
        ({"weights": None}, "weights is missing"),
        ({"x": None}, "x is missing"),
        ({"weights": "model.pt"}, "can run code"),
        ({"weights": "absent.npz"}, "no such file"),
        ({"weights": "cut.safetensors"}, "cannot read cut.safetensors"),
        ({"weights": "cut.npz"}, "cannot read cut.npz"),
        ({"weights": "objects.npz"}, "'conv1.bias' in objects.npz is no array of numbers"),
        ({"weights": "counter.safetensors"}, "'norm.num_batches_tracked', of type I64"),
        ({"weights": {"conv.lins.1.weight": [[1, 1, 1]]}}, "'conv.lins.0.weight' is missing"),
        ({"weights": {"conv.lin.weight": [[1, "nan", 1]]}}, "conv.lin.weight[0][1] is"),
        ({"weights": {"conv.lin.weight": [[1, 1], [1]]}}, "differ in length"),
        ({"weights": [[[1, 2], [3, 4]]]}, "one matrix for each power"),
        ({"weights": [{"taps": [1], "gain": 2}]}, "give it taps"),
        ({"weights": []}, "weights is empty"),
        ({"weights": 3}, "give a state dict"),
        ({"weights": [[0, 1e99]] * 4, "x": [1] * 6, "activation": "abs"}, "pass 1e308"),
        ({"x": [[1, 2]] * 6}, "conv1 takes 3 feature(s), and x has 2"),
        ({"x": [[1, 2, 3]] * 4}, "S names 5 nodes, from 0 to 5, and x has 4 rows"),
        ({"x": 3}, "give an array"),
        ({"activation": ["relu"]}, "one for each layer"),
        ({"activation": ["relu", "log_softmax"]}, "bound the logits"),
        ({"activation": ["relu", None]}, "use one of relu"),
        ({"negative_slope": 0.1}, "applies to no layer"),
        ({"shift": "random_walk"}, "use one of adjacency"),
        ({"shift": None, "S": (np.ones((6, 6)) / 6).tolist()}, "shift is missing"),
        ({"S": (-np.ones((6, 6))).tolist()}, "negative weight"),
        ({"S": [[0], [1]]}, "S is not symmetric: S[0][1] is 1 and S[1][0] is 0"),
        ({"S": [[0, 6], [6, 0]]}, "has the node 6"),
        ({"S": [[0, 0.5], [0.5, 0]]}, "has the node 0.5"),
        ({"S": {"edge_index": [[0, 1], [1, 0]], "edge_weight": [1]}}, "give 2 weights"),
        ({"S_perturbed": np.eye(5).tolist()}, "S_perturbed has shape (5, 5) and x has 6 rows"),
        ({"S_perturbed": "stranger.edges"}, "S has no node 9"),
        ({"S_perturbed": None, "s_perturbed": "b.edges"}, "write 'S_perturbed'"),
        ({"case": 2}, "case does not go with the keys of a trained network"),
        ({"layers": 3}, "layers is 3, but the weights have 2"),
        ({"layers": ["conv1"]}, "the weights have conv1, conv2"),
    ],
)
def test_bad_networks_get_one_message(run, changes, cause):
    np.savez("objects.npz", **{"conv1.bias": np.array([{}])})
    save_file({"norm.num_batches_tracked": np.array(3)}, "counter.safetensors")
    Path("cut.safetensors").write_bytes(Path("w.safetensors").read_bytes()[:-5])
    Path("cut.npz").write_bytes(Path("objects.npz").read_bytes()[:-50])
    Path("stranger.edges").write_text("0 9\n")
    done = run(**changes)
    assert (done.exit_code, done.stdout) == (2, "")
    assert cause in done.stderr


def test_the_text_and_the_plot(run):
    pytest.importorskip("matplotlib")
    save_file({key.replace("conv", "$\\a\x1b$"): value for key, value in STATE.items()}, "w.safetensors")
    done = run("--plot", "plot.svg")
    assert (done.exit_code, done.stdout.count(" – "), "\x1b" in done.stdout) == (0, 5, False)
    assert all(words in Path("plot.svg").read_text() for words in ("finite bound", "change", "$\\a?$2"))


def test_without_a_perturbed_graph_the_worst_changes_remain(run, report):
    change, bound, *worst = figures(report(S_perturbed=None))
    assert (change, bound, worst) == (None, None, figures(report())[2:])
    assert "S_perturbed is not given" in run(S_perturbed=None).stdout
    assert "give S_perturbed" in run("--plot", "plot.png", S_perturbed=None).stderr


def test_one_feature_may_keep_its_taps(report):
    keys = {"x": [1, 2, 3, 4, 5, 6], "weights": [[0, 1], [1, "1/2"]]}
    assert report(**keys | {"weights": None, "filter_taps_per_layer": keys["weights"]}) == report(**keys)


def test_dead_units_are_reported():
    analysis = analyse(network(weights=STATE | {"conv1.bias": np.full(4, -100)}))
    assert (analysis.output_norm, analysis.worst_coefficient, analysis.per_layer[0].dead_features) == (0, 0, 4)
    assert any("every unit of conv1 is dead on S, so the output is zero" in note for note in analysis.notes)
    single = analyse(Instance(case=1, S=[[1]], filter_taps_per_layer=[[0, -1], [1]], activation="relu"))
    assert any("every unit of layer 1 is dead on S, so the output is zero" in note for note in single.notes)


def test_hypotheses_are_judged_at_the_precision_of_the_data(tmp_path):
    S = np.full((3, 3), 1 / 3, dtype=np.float32)  # its norm is 1 + 3e-8
    keys = {"case": 2, "filter_taps_per_layer": [[0, 1]], "activation": "relu"}
    save_instance(Instance(S=S, **keys), tmp_path / "saved.json")
    text = Instance(S=[["0.33333334"] * 3] * 3, precision="float32", **keys)
    for instance in (
        Instance(S=S, **keys),
        Instance(S=S.tolist(), **keys),
        load_instance(tmp_path / "saved.json"),
        text,
    ):
        assert (analysis := analyse(instance)).confirmed
        assert "float32 numbers, so hypotheses are checked to within 1e-06" in analysis.notes[-1]
    for larger in (S * np.float32(1.00001), [["0.33333334"] * 3] * 3, np.full((3, 3), 1 / 3 + 1e-8)):
        assert not analyse(Instance(S=larger, **keys)).confirmed


def test_a_graph_that_was_normalised_in_float32(shared, cli):
    assert cli("gnn", "--instance", shared / "faults/usage/karate_float32.json").exit_code == 0
