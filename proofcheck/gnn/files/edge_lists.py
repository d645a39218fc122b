"""An edge list as a weighted adjacency matrix."""

import itertools
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_array, diags_array

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.files import edge_doubts
from proofcheck.gnn.files.edge_columns import Columns, find_columns
from proofcheck.gnn.files.edge_doubts import Edge
from proofcheck.gnn.files.edge_rows import Row, read_rows
from proofcheck.gnn.instance import EXACT_NODES
from proofcheck.gnn.trained import graphs

_ROWS_FOR_COLUMNS = 200
_EMPTY_WEIGHT = "the weight is empty: write it, or 0 for no edge"
_WHOLE = re.compile(r"[0-9]{1,18}(\.0*)?|[0-9]\.[0-9]{1,30}e\+0[0-9]")  # the last form is numpy.savetxt's
_DECIMAL_COMMA = re.compile(r"[-+−]?[0-9]+,[0-9]+([eE][-+]?[0-9]+)?")
_THOUSANDS = re.compile(r"[-+−]?[1-9][0-9]{0,2},[0-9]{3}")


@dataclass(frozen=True)
class EdgeList:
    matrix: Any  # dense or sparse
    nodes: list[str]  # the node that each row stands for
    columns: dict[str, str | None]  # where the source, the target and the weight were read
    notes: list[str]


def read_edge_list(path: Path, nodes: list[str] | None = None) -> EdgeList:
    """`nodes` fixes the nodes and their order in advance."""
    edges, named, columns = _read(path, nodes, entries.MAX_NODES)
    nodes = nodes or named
    matrix = np.zeros((len(nodes), len(nodes)), dtype=object if len(nodes) <= EXACT_NODES else float)
    for i, j, weight in _entries(edges, nodes):
        matrix[i, j] = matrix[j, i] = weight
    return _described(matrix, nodes, path, edges, columns)


def read_sparse_edge_list(path: Path, nodes: list[str] | None, complete: Callable[[list[str]], list[str]]) -> EdgeList:
    """Unless `nodes` fixes them, `complete` gives all the nodes from those that the file names."""
    edges, named, columns = _read(path, nodes, graphs.MAX_NODES)
    nodes = nodes or complete(named)
    found = np.fromiter(_entries(edges, nodes), dtype=[("i", int), ("j", int), ("weight", float)])
    half = coo_array((found["weight"], (found["i"], found["j"])), shape=(len(nodes), len(nodes)))
    return _described(half + half.T - diags_array(half.diagonal()), nodes, path, edges, columns)


def _read(path: Path, nodes: list[str] | None, most_nodes: int) -> tuple[list[Edge], list[str], Columns]:
    columns, rows = _columns_and_rows(path, nodes or [])
    edges, named = _edges(rows, columns, most_nodes)
    if not edges:
        raise _no_edges(path)
    edge_doubts.check_whole_list(edges, columns, nodes_are_known=nodes is not None)
    return edges, sorted(named, key=int) if all(map(edge_doubts.is_numbered, named)) else named, columns


def _described(matrix: Any, nodes: list[str], path: Path, edges: list[Edge], columns: Columns) -> EdgeList:
    weight = columns.label(columns.weight) if columns.weight is not None and any(e.weight for e in edges) else None
    used = {"source": columns.label(columns.source), "target": columns.label(columns.target), "weight": weight}
    return EdgeList(matrix, nodes, used, list(_notes(path.name, edges, columns)))


def _columns_and_rows(path: Path, nodes: Sequence[str]) -> tuple[Columns, Iterator[Row]]:
    rows, comment = read_rows(path), None
    for first in rows:
        if not first.is_comment:
            break
        comment = first
    else:
        raise _no_edges(path)
    rows = (row for row in rows if not row.is_comment)
    head = [first, *itertools.islice(rows, _ROWS_FOR_COLUMNS)]
    columns = find_columns(head, comment, set(nodes))
    return columns, itertools.chain(head[1:] if columns.header is first else head, rows)


def _edges(rows: Iterable[Row], columns: Columns, most_nodes: int) -> tuple[list[Edge], list[str]]:
    """The edges, and the nodes in order of first appearance."""
    edges: list[Edge] = []
    node_of: dict[str, str] = {}
    nodes: dict[str, None] = {}
    for row in rows:
        if columns.header and row.cells == columns.header.cells:
            raise row.error(f"this repeats the header on line {columns.header.number}: start it with #")
        source, target, weight = columns.edge_cells(row)
        for cell in (source, target):
            if cell not in node_of:
                node_of[cell] = _node(cell)
                edge_doubts.check_name(node_of[cell], row, columns)
                nodes[node_of[cell]] = None
        if len(nodes) > most_nodes:
            raise row.error(f"this line brings node {len(nodes):,}, and the limit is {most_nodes:,}: use a subgraph")
        if weight == "" and columns.header:
            raise row.error(_EMPTY_WEIGHT)
        edges.append(Edge(node_of[source], node_of[target], weight, row))
        edge_doubts.check_separators(edges[-1], columns)
    return edges, list(nodes)


def _node(cell: str) -> str:
    if _WHOLE.fullmatch(cell) and (value := Fraction(cell)).denominator == 1:
        return str(value)
    return " ".join(cell.split())


def _entries(edges: Sequence[Edge], nodes: list[str]) -> Iterator[tuple[int, int, Fraction]]:
    """Each edge once, as a row, a column and a weight."""
    position = {node: i for i, node in enumerate(nodes)}
    listed: dict[tuple[str, str], tuple[Fraction, int]] = {}
    for (source, target, _, row), weight in zip(edges, _weights(edges), strict=True):
        for node in (source, target):
            if node not in position:
                raise row.error(f"S has no node {node}: use the nodes of S, which start at {nodes[0]}")
        if (source, target) in listed:
            first = listed[source, target][1]
            raise row.error(f"this edge is also on line {first}: list it once, with its whole weight")
        back, other = listed.get((target, source), (weight, row.number))
        if back != weight:
            raise row.error(
                f"the graph is not symmetric: this edge has weight {weight}, and {back} the other way on line "
                f"{other}. Give both directions one weight"
            )
        listed[source, target] = weight, row.number
        if other == row.number:
            yield position[source], position[target], weight


def _weights(edges: Sequence[Edge]) -> Iterator[Fraction]:
    written = {edge.weight for edge in edges if edge.weight}
    commas = {text for text in written if _DECIMAL_COMMA.fullmatch(text)}
    # Spreadsheets write decimal commas between semicolons. Alone, 1,250 may be a thousand times more.
    has_decimal_commas = not all(map(_THOUSANDS.fullmatch, commas)) and not any("." in text for text in written)
    values: dict[str, Fraction] = {}
    one = Fraction(1)
    for _, _, text, row in edges:
        if text == "" and written:
            raise row.error(_EMPTY_WEIGHT)
        if text and text not in values:
            spelled = text.replace(",", ".") if has_decimal_commas and row.delimiter == ";" else text
            try:
                values[text] = entries.number(spelled, "the weight")
            except ProofcheckError as error:
                raise row.error(error.message) from None
        yield values[text] if text else one


def _notes(file: str, edges: Sequence[Edge], columns: Columns) -> Iterator[str]:
    if columns.unused:
        yield f"not read in {file}: {', '.join(map(columns.label, columns.unused))}"
    if not columns.header and edge_doubts.numbers_the_columns(first := edges[0].row):
        yield f"line {first.number} of {file} is read as an edge: start it with # if it numbers the columns"
    if 0 < (bare := sum(not edge.weight for edge in edges)) < len(edges):
        yield f"{bare:,} of the {len(edges):,} lines of {file} give no weight, and count as 1"


def _no_edges(path: Path) -> ProofcheckError:
    return ProofcheckError(f"{path} has no edges: write one on each line, as source, target and an optional weight")
