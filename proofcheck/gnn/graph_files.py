"""Matrices that an instance file names: edge lists, Matrix Market files and NumPy's .npy."""

import csv
import re
from collections.abc import Iterator
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
import scipy.io

from proofcheck.errors import Place, ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.arithmetic import Array
from proofcheck.gnn.instance import EXACT_NODES

MOST_BYTES = 256 * 2**20
_COLUMNS = (
    {"source", "src", "from", "node1", "nodea", "fromnodeid", "row", "start", "id1"},
    {"target", "dst", "dest", "destination", "to", "node2", "nodeb", "tonodeid", "col", "column", "end", "id2"},
    {"weight", "weights", "w", "value"},
)
# NetworkX writes an edge's attributes as a dictionary.
_ATTRIBUTES = re.compile(r"\s\{(.*)\}$")
_WEIGHT = re.compile(r"""['"]weight['"]:\s*(?:np\.\w+\()?([^,)\s]+)""")
_WHOLE = re.compile(r"[0-9]{1,18}(\.0*)?|[0-9]\.[0-9]+e\+0[0-9]")  # the last form is numpy.savetxt's


def read_text(path: Path) -> str:
    try:
        if path.stat().st_size > MOST_BYTES:
            raise ProofcheckError(f"{path} is larger than {MOST_BYTES >> 20} MB: store its matrices as .npy files")
        return path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ProofcheckError(f"{path} is not UTF-8 text: save it as UTF-8") from None
    except (OSError, ValueError) as error:
        raise ProofcheckError(f"cannot read {path}: {getattr(error, 'strerror', error)}; check the name") from None


def read_array(path: Path) -> Any:
    """An array from a .npy or a Matrix Market file."""
    is_numpy = path.suffix.lower() == ".npy"
    try:
        if is_numpy:
            return np.lib.format.open_memmap(path, mode="r")
        rows, columns, count = scipy.io.mminfo(path)[:3]
        entries.check_size(max(rows, columns), str(path))
        if count > rows * columns:
            raise ValueError(f"it announces {count} entries")
        return scipy.io.mmread(path)
    except (OSError, ValueError, OverflowError, EOFError) as error:
        fix = "save an array of numbers with numpy.save" if is_numpy else "check it against the Matrix Market format"
        if not path.is_file():
            raise ProofcheckError(f"cannot read {path}: there is no such file; check the name") from None
        raise ProofcheckError(f"cannot read {path}: {str(error).rstrip('.')}; {fix}") from None


def is_array_file(path: Path) -> bool:
    return path.name.lower().endswith((".npy", ".mtx", ".mm", ".mtx.gz"))


def read_edge_list(path: Path, nodes: list[str] | None = None) -> tuple[Array, list[str]]:
    """The weighted adjacency matrix, and the node that each row stands for. `nodes` fixes these in advance."""
    weights: dict[tuple[str, str], tuple[Fraction, Place]] = {}
    for place, source, target, weight in _edges(path):
        if (source, target) in weights:
            first = weights[source, target][1].line
            raise ProofcheckError(f"this edge is also on line {first}: list it once, with its whole weight", place)
        back, other = weights.get((target, source), (weight, place))
        if back != weight:
            raise ProofcheckError(
                f"the graph is not symmetric: this edge has weight {weight}, and {back} the other way on line "
                f"{other.line}. Give both directions one weight",
                place,
            )
        for node in (source, target):
            if nodes is not None and node not in nodes:
                raise ProofcheckError(f"S has no node {node}: use the nodes of S, which start at {nodes[0]}", place)
        weights[source, target] = weight, place
    if not weights:
        raise ProofcheckError(f"{path} has no edges: write one on each line, as source, target and an optional weight")
    if nodes is None:
        nodes = list(dict.fromkeys(node for edge in weights for node in edge))
        if all(map(_WHOLE.fullmatch, nodes)):
            nodes.sort(key=int)
    entries.check_size(len(nodes), str(path))
    row = {node: i for i, node in enumerate(nodes)}
    matrix = np.zeros((len(nodes), len(nodes)), dtype=object if len(nodes) <= EXACT_NODES else float)
    for (source, target), (weight, _) in weights.items():
        matrix[row[source], row[target]] = matrix[row[target], row[source]] = weight
    return matrix, nodes


def _edges(path: Path) -> Iterator[tuple[Place, str, str, Fraction]]:
    rows = list(_rows(path))
    used = sorted({column for _, cells in rows for column, cell in enumerate(cells) if cell})
    rows = [(place, [cells[column] for column in used if column < len(cells)]) for place, cells in rows]
    columns = _header(rows[0][1], [cells for _, cells in rows[1:2]]) if rows else None
    width = len(rows[0][1]) if rows else 0
    body = rows[1:] if columns else rows
    numbered = sum(all(map(_WHOLE.fullmatch, cells[:2])) for _, cells in body) * 2 > len(body)
    for place, cells in body:
        if columns and len(cells) == width:
            cells = [cells[column] for column in columns]
        elif columns or len(cells) not in (2, 3):
            expected = f"{width} fields, as in the header" if columns else "a source, a target and an optional weight"
            raise ProofcheckError(f"this line has {len(cells)} field(s): write {expected}, or start it with #", place)
        if not all(cells[:2]) or (numbered and not all(map(_WHOLE.fullmatch, cells[:2]))):
            raise ProofcheckError(
                "this line does not name two nodes as the others do: mend it or start it with #", place
            )
        source, target = (str(int(Fraction(cell))) if _WHOLE.fullmatch(cell) else cell for cell in cells[:2])
        try:
            yield place, source, target, entries.number(cells[2], "the weight") if cells[2:] else Fraction(1)
        except ProofcheckError as error:
            raise ProofcheckError(error.message, place) from None


def _rows(path: Path) -> Iterator[tuple[Place, list[str]]]:
    for number, line in enumerate(read_text(path).split("\n"), start=1):
        place = Place(str(path), number, 1, len(line), line)
        if line.startswith("%%MatrixMarket"):
            raise ProofcheckError("this is a Matrix Market file: give it the suffix .mtx", place)
        text = re.sub(r"(^\s*[#%]|\s#).*", "", line).strip()
        if attributes := _ATTRIBUTES.search(text):
            weight = _WEIGHT.search(attributes[1])
            text = text[: attributes.start()] + (f" {weight[1]}" if weight else "")
        # In "0 1 0,5" the comma is part of a number.
        delimiter = " " if re.match(r"\d+ +\d", text) else next((mark for mark in "\t;,|" if mark in text), " ")
        try:
            cells = [cell.strip() for cell in next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))]
        except csv.Error as error:
            raise ProofcheckError(f"this line is not an edge ({error}): write two nodes and a weight", place) from None
        while cells and not cells[-1]:
            cells.pop()
        if cells:
            yield place, cells


def _header(first: list[str], following: list[list[str]]) -> list[int] | None:
    """The columns of the source, the target and the weight, if the first row names them."""
    names = [re.sub(r"[\W_]", "", cell.lower()) for cell in first]
    known = [next((i for i, name in enumerate(names) if name in spellings), None) for spellings in _COLUMNS]
    if known[0] is not None and known[1] is not None and (known[2] is not None or len(first) != 3):
        return [column for column in known if column is not None]
    numbers_follow = any(len(row) == len(first) and all(map(_WHOLE.fullmatch, row[:2])) for row in following)
    if len(first) in (2, 3) and all(name[:1].isalpha() for name in names) and (numbers_follow or len(first) == 3):
        return list(range(len(first)))
    return None
