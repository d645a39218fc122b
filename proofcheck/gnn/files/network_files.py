"""The files that a trained network's instance file names: its weights, its input and its graphs."""

from pathlib import Path
from typing import Any

from proofcheck.errors import ProofcheckError
from proofcheck.gnn.files.data_files import format_suffix, graph_format, read_npy
from proofcheck.gnn.files.edge_doubts import is_numbered
from proofcheck.gnn.files.edge_lists import EdgeList, read_sparse_edge_list
from proofcheck.gnn.files.matrix_market import read_matrix_market, read_sparse_matrix_market
from proofcheck.gnn.files.weight_files import read_weights
from proofcheck.gnn.trained.tensors import as_array


def read_network_files(files: dict[str, Path], arguments: dict[str, Any]) -> dict[str, EdgeList]:
    """Puts each file's content in place of its name, and returns those that are edge lists."""
    if "weights" in files:
        arguments["weights"] = read_weights(files["weights"])
    if "x" in files:
        arguments["x"] = read_signal(files["x"])
    arguments["x"] = as_array(arguments["x"], "x")
    rows = len(arguments["x"])
    edge_lists: dict[str, EdgeList] = {}
    for name in ("S", "S_perturbed"):
        if name not in files:
            continue
        kind = graph_format(files[name])
        if kind == "edge list":
            known = None if name == "S" else edge_lists["S"].nodes if edge_lists else _numbers(0, rows)
            edge_lists[name] = read_sparse_edge_list(files[name], known, lambda named: _nodes(named, rows))
            arguments[name] = edge_lists[name].matrix
        else:
            arguments[name] = read_npy(files[name]) if kind == "npy" else read_sparse_matrix_market(files[name])
    return edge_lists


def read_signal(path: Path) -> Any:
    if format_suffix(path) not in (".npy", ".mtx", ".mm"):
        raise ProofcheckError(f"x is {path.name!r}: give a list of numbers, or name a .npy file")
    return read_npy(path) if graph_format(path) == "npy" else read_matrix_market(path)


def _numbers(first: int, count: int) -> list[str]:
    return [str(node) for node in range(first, first + count)]


def _nodes(named: list[str], rows: int) -> list[str]:
    """The node of each row of x. An edge list omits nodes without edges, which only their numbers can place."""
    if len(named) == rows:
        return named
    if all(map(is_numbered, named)):
        for first in (0, 1):
            if first <= int(named[0]) and int(named[-1]) < first + rows:
                return _numbers(first, rows)
    raise ProofcheckError(
        f"S names {len(named):,} nodes, from {named[0]} to {named[-1]}, and x has {rows:,} rows: give x one row for "
        "each node. An edge list names a node without edges by a line such as 7 7 0"
    )
