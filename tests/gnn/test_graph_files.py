"""One graph in many spellings: each is read right, or refused with the cause."""

import gzip
import io
import json
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import load_instance

EDGES = [(1, 2, "0.5"), (2, 3, "0.25"), (3, 4, "1.5"), (4, 1, "2.0"), (1, 3, "1.0")]
NAMED = [("_abcd"[s], "_abcd"[t], w) for s, t, w in EDGES]
LOWER = [(max(s, t), min(s, t), w) for s, t, w in EDGES]
WEIGHTED = [[0, 0.5, 1, 2], [0.5, 0, 0.25, 0], [1, 0.25, 0, 1.5], [2, 0, 1.5, 0]]
UNWEIGHTED = np.sign(WEIGHTED).tolist()
BANNER = "%%MatrixMarket matrix coordinate real symmetric\n4 4 5\n"


def rows(form, edges=EDGES):
    return "".join(form.format(s=s, t=t, w=w, i=i) + "\n" for i, (s, t, w) in enumerate(edges, 1))


MARKET = BANNER + rows("{s} {t} {w}", LOWER)
PACKED = gzip.compress(MARKET.encode(), mtime=0)


def saved(*arrays):
    file = io.BytesIO()
    for array in arrays:
        np.save(file, array)
    return file.getvalue()


@pytest.fixture
def load(write):
    def load(content, name="g.txt", /, **keys):
        Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
        base = {"case": 3, "S": name, "filter_taps_per_layer": [[0, 1]], "activation": "tanh"}
        return load_instance(write("net.json", json.dumps(base | keys)))

    return load


@pytest.mark.parametrize(
    "text",
    [
        "id,source,target,edge_weight\n" + rows("{i},{s},{t},{w}"),
        ",from,to,cost\n" + rows("{i},{s},{t},{w}"),
        ",0,1,2\n" + rows("{i},{s},{t},{w}"),
        "weight,a,b\n" + rows("{w},{s},{t}"),
        "id,neighbour,weight\n" + rows("{s},{t},{w}"),
        "Source,Target,Type,Id,Label,Weight\n" + rows("{s},{t},Undirected,{i},,{w}"),
        "source,target,weight,comment\n" + rows('{s},{t},{w},"see #{i}, twice"'),
        "# id source target weight\n" + rows("{i} {s} {t} {w}"),
        "sep=;\nfrom;to;weight\n" + rows("{s};{t};{w}").replace(".", ","),
        rows("{s} {t}\t{w}"),
        rows("{s}\t{t} {w}"),
        rows("{s}\u00a0{t}\u00a0{w}"),
        rows("({s}, {t}, {w}),"),
        rows("('{s}', '{t}', {{'weight': {w}}})", NAMED),
        rows('"Room #{s}" "Room #{t}" {w}'),
        rows("Node {s}\tNode {t}\t{w}"),
        rows("{s},{t},{w}", NAMED).replace("a", "\u00e9", 1).replace("a", "e\u0301"),
        rows("\ufeff{s},{t}\u200b,{w}", NAMED),
    ],
)
def test_weighted_edge_lists(load, text):
    assert load(text).S.tolist() == WEIGHTED


@pytest.mark.parametrize(
    "text",
    [
        "id,source,target\n" + rows("{i},{s},{t}"),
        ",source,target\n" + rows("{i},{s},{t}"),
        ",0,1\n" + rows("{i},{s},{t}"),
        "# id,source,target\n" + rows("{i},{s},{t}"),
        "u,v\n" + rows("{s},{t}", NAMED),
        rows("{s},{t}", [("_uvwx"[s], "_uvwx"[t], w) for s, t, w in EDGES]),
        rows("{s},{t}", [(s - 1, t - 1, w) for s, t, w in EDGES]),
        rows("({s}, {t})"),
        rows("{s} {t} {{}}"),
    ],
)
def test_unweighted_edge_lists(load, text):
    assert load(text).S.tolist() == UNWEIGHTED


@pytest.mark.parametrize(
    ("text", "nodes", "edges"),
    [
        ("0,1\n1,2\n2,3\n", 4, 3),
        ("1 2\n2 3\n", 3, 2),
        ("0 1 2\n1 2 3\n2 3 1\n3 0 2\n", 4, 4),
        ("a b\nc d\n", 4, 2),
        ("1 2 0.5\n2 3\n7 7 0\n", 4, 2),
        ("source,target\n0704.1,0704.2\n", 2, 1),
    ],
)
def test_small_graphs_are_not_taken_for_something_else(load, text, nodes, edges):
    instance = load(text)
    assert (instance.n, instance.edges) == (nodes, edges)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("0,1,2\n" + rows("{s},{t},{w}"), "a header or an edge"),
        ("0,1\n" + rows("{s},{t}"), "a header or an edge"),
        ("person,friend\n" + rows("{s},{t}", NAMED), "a header or an edge"),
        ("4 5\n" + rows("{s} {t} {w}"), "count nodes and edges"),
        ("4 5\n" + rows("{s} {t} {w}", NAMED), "count nodes and edges"),
        ("4 5\n" + rows("{s} {t}"), "count nodes and edges"),
        ("5 4\n" + rows("{s} {t}"), "count nodes and edges"),
        ("4 4 5\n" + rows("{s} {t} {w}"), "count nodes and edges"),
        (rows("{i},{s},{t}"), "may number the lines"),
        (rows("{i},{s},{t},{w}"), "name the columns"),
        ("1 2 3\n2 3\n3 4\n4 1\n", "a second neighbour"),
        ("source,target,year\n" + rows("{s},{t},200{i}"), "'year' has no use"),
        ("source,target,label\n" + rows("{s},{t},{w}"), "'label' has no use"),
        ("source,target,\n" + rows("{s},{t},{w}"), "has no name"),
        ("# source target time\n" + rows("{s} {t} {i}"), "'time' has no use"),
        ("source,target\n" + rows("{s},{t},{w}"), "has no name"),
        ("source,target,weight,cost\n" + rows("{s},{t},{w},{i}"), "may be the weight"),
        ("source,target,type\n" + rows("{s},{t},Directed"), "only undirected"),
        ("My graph\nsource,target\n" + rows("{s},{t}", NAMED), "above the header"),
        ("source,target\na,b\nsource,target\nb,c\n", "repeats the header"),
        (rows("{s} {t} {{'cost': {w}}}"), "'cost' has no use"),
        (rows("{s} {t} {w}", NAMED).replace(".", ","), "decimal point"),
        ("a;b;1,250\n", "decimal point"),
        (rows("{s} {t}\t{w}", NAMED), "looks like a weight"),
        (rows("{s},{t} {i}", NAMED), "mixes separators"),
        ("1.500e+00 2.000e+00\n", "looks like a weight"),
        ("1,2,0.5\n2,3,\n", "the weight is empty"),
        ("a,b\nb,nan\n", "does not name two nodes"),
        ("source,target,weight\n1,2,\n", "the weight is empty"),
        ("Ann,Bo\nCy,ann\n", "one node or two"),
        ("Ann,Bo\nCy,Ａｎｎ.\n", "one node or two"),
        ("Ann,Bo\nAnn,R&amp;D\n", "separator of other lines"),
        ("a,b,note\nb,c,old\n", "a header, or an edge"),
        ("1 -> 2\n", "does not look like a node"),
        ("1: 2 3\n", "does not look like a node"),
        ("(0, 0) (0, 1)\n", "does not look like a node"),
        ("Hall,Room #1\n", "may start a comment"),
        ("a,#b\n#b,c\n", "quote it"),
        ('"a,b\n', "quotation mark"),
        (rows("{s} {t} {w}", NAMED) + "Total weight 5.25\n", "may be a total"),
        ("0,1,0\n1,0,1\n0,1,0\n", "adjacency matrix"),
        ("0 1 1\n1 0 1\n1 1 0\n", "adjacency matrix"),
        (",a,b\na,0,1\nb,1,0\n", "adjacency matrix"),
        ("1 2\n".encode("utf-16-le"), "not UTF-8"),
    ],
)
def test_edge_lists_that_may_mean_another_graph(load, text, cause):
    with pytest.raises(ProofcheckError, match=cause):
        load(text)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("g.mtx", "\ufeff" + MARKET),
        ("g.mtx", BANNER + "2 1 1/2\n3 2 2.5D-01\n% a comment\n\n4 3 3/2\n1 4 2\n3 1 1"),
        ("G.MTX.GZ", PACKED),
        ("g.txt.gz", gzip.compress(rows("{s} {t} {w}").encode(), mtime=0)),
    ],
    ids=["mark", "spellings", "capitals", "edge list"],
)
def test_other_files(load, name, content):
    assert load(content, name).S.tolist() == WEIGHTED


@pytest.mark.parametrize("symmetry", ["general", "symmetric"])
@pytest.mark.parametrize("layout", [np.array, scipy.sparse.coo_array])
@pytest.mark.parametrize(("n", "kind"), [(5, int), (5, float), (40, float)])
def test_what_scipy_writes_is_read_back(load, symmetry, layout, n, kind):
    noise = (3 * np.random.default_rng(0).normal(size=(n, n))).astype(kind)
    scipy.io.mmwrite(file := io.BytesIO(), layout(noise + noise.T), symmetry=symmetry)
    assert np.array_equal(load(file.getvalue(), "g.mtx").S.astype(float), noise + noise.T)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("g.mtx", MARKET.replace(".", ","), "decimal point"),
        ("g.mtx", MARKET.replace("real", "integer"), 'write "real"'),
        ("g.mtx", MARKET.replace("real", "pattern"), "3 field"),
        ("g.mtx", MARKET.replace("real", "complex"), "real numbers"),
        ("g.mtx", MARKET.replace("0.5", "50%"), "percentage"),
        ("g.mtx", MARKET.replace("4 4 5", "4 4 6") + "1 2 0.5\n", "one triangle"),
        ("g.mtx", MARKET.replace("4 4 5", "4 4 4"), "more than the size line"),
        ("g.mtx", MARKET.replace("4 4 5", "4 4 6"), "cut short"),
        ("g.mtx", MARKET.replace("2 1", "1 0"), "counts from 1"),
        ("g.mtx.gz", PACKED[:10] + b"\xff" + PACKED[11:], "damaged"),
        ("g.mtx.gz", PACKED[:-10], "damaged"),
        ("g.npy", saved(np.eye(2)).replace(b"}", b" "), "header"),
        ("g.npy", saved(np.eye(2)).replace(b"<f8", b",f8"), "numpy.save"),
        ("g.npy", saved(np.eye(2), np.eye(2)), "holds more than"),
        ("g.adjlist", "1 2 3\n", "are not read"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_damaged_files(load, name, content, cause):
    with pytest.raises(ProofcheckError, match=cause):
        load(content, name)


def test_the_limit_on_nodes_is_found_before_the_rest_is_read(load, write):
    with pytest.raises(ProofcheckError, match=r"g.txt:5000:1: .* the limit is 5,000"):
        load("".join(f"{i} {i + 1}\n" for i in range(20_000)).encode() + b"\xff")
    with pytest.raises(ProofcheckError, match="the limit is 5,000"):
        load_instance(write("inline.json", '{"S": [[' + "0," * 5000 + "0], cut short"))


@pytest.mark.parametrize(
    ("keys", "cause"),
    [
        ({"bias": [5]}, "no key 'bias'"),
        ({"epsilon": 0.1}, "no key 'epsilon'"),
        ({"filter_coefficients": [1]}, "no key 'filter_coefficients'"),
        ({"perturbation": [[0]]}, "as E"),
        ({"perturbation": "dropped.txt"}, "as E"),
        ({"perturbation": "additive"}, "case is 3"),
    ],
)
def test_a_key_that_cannot_be_used_is_an_error(load, keys, cause):
    with pytest.raises(ProofcheckError, match=cause):
        load("1 2", **keys)


def test_comments_and_recorded_results_are_named_and_not_read(load):
    notes = load("1 2", comment="free", _bias=[5], first_order_coefficient="3").notes
    assert "these keys are not read: _bias, first_order_coefficient" in notes


def test_the_report_states_the_nodes_the_edges_and_the_columns(load, cli):
    load("id,from,to,cost\n" + rows("{i},{s},{t},{w}") + "6,4,4,1\n")
    columns = {"source": 'column 2 "from"', "target": 'column 3 "to"', "weight": 'column 4 "cost"'}
    found = json.loads(cli("gnn", "--instance", "net.json", "--format", "json").stdout)
    assert (found["nodes"], found["edges"], found["loops"], found["columns"]) == (4, 6, 1, {"S": columns, "E": None})
    assert cli("gnn", "--instance", "net.json").stdout.splitlines()[1:3] == [
        "graph: 4 nodes, 6 edges, undirected, with 1 loop among them",
        'columns of S: source in column 2 "from", target in column 3 "to", weight in column 4 "cost"',
    ]
