"""Edge lists that could be read as two different graphs. Each is refused, with the way to settle it."""

import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from proofcheck.gnn.files.edge_columns import AS_MATRIX, Columns
from proofcheck.gnn.files.edge_rows import NUMBER, Row

_ADD_HEADER = "put a header such as source,target,weight above it"
_MISSING = {"nan", "NaN", "NULL", "null", "N/A", "n/a", "#N/A"}
_SIGNS_ONLY = re.compile(r"[!-/:-@\[-`{-~←→↔–—]+")
_NUMBER_WITH_SIGN = re.compile(r"[0-9]+[:;,.]|[:;,'][0-9]+'?")
_NOT_TWO_NODES = "this line does not name two nodes as the others do: mend it or start it with #"


class Edge(NamedTuple):
    source: str
    target: str
    weight: str | None  # as it is written
    row: Row


def is_numbered(node: str) -> bool:
    return node.isdecimal() and len(node) <= 18


def check_name(name: str, row: Row, columns: Columns) -> None:
    """Refuse a piece of a line that was split in the wrong place."""
    if not name or name in _MISSING:
        raise row.error(_NOT_TWO_NODES)
    if name.isdecimal():
        return
    if name.startswith(("#", "%")) and f'"{name}"' not in row.line:
        raise row.error(f"the node {name} would make a comment of a line that starts with it: quote it everywhere")
    if columns.are_named:
        return
    if NUMBER.fullmatch(name) and not name[1:].isdecimal():
        raise row.error(
            f"the node {name} looks like a weight: write two nodes first, with one kind of separator; {AS_MATRIX}. "
            f"If it is a name, {_ADD_HEADER}"
        )
    unbalanced = any(name.count(left) != name.count(right) for left, right in ("()", "[]", "{}"))
    if unbalanced or _SIGNS_ONLY.fullmatch(name) or _NUMBER_WITH_SIGN.fullmatch(name):
        raise row.error(f"{name!r} does not look like a node: write two nodes and a weight, and nothing around them")


def check_separators(edge: Edge, columns: Columns) -> None:
    if edge.weight or columns.header or '"' in edge.row.line:
        return
    words = re.split(r"[ ,;|]+", f"{edge.source} {edge.target}")
    if len(words) == 3 and NUMBER.fullmatch(words[2]):
        raise edge.row.error(
            f"this line mixes separators, so {words[2]} may be a weight or part of a name: use one kind of separator, "
            "or quote the names"
        )


def check_whole_list(edges: Sequence[Edge], columns: Columns, *, nodes_are_known: bool) -> None:
    numbered = [is_numbered(edge.source) and is_numbered(edge.target) for edge in edges]
    if 2 * sum(numbered) > len(edges) and not all(numbered):
        raise edges[numbered.index(False)].row.error(_NOT_TWO_NODES)
    if not all(numbered):
        _check_spellings(edges)
    if len(edges) < 2:
        return
    last = edges[-1]
    if last.source.lower().rstrip(":") in ("total", "sum") and last.source not in _nodes(edges[:-1]):
        raise last.row.error("this line may be a total and no edge: start it with #, or move it up if it is an edge")
    if columns.header:
        return
    first = edges[0].row
    if numbered[0] and _counts_the_rest(edges):
        raise first.error(
            f"this line may be an edge, or count nodes and edges: start it with # if it counts, or {_ADD_HEADER}"
        )
    if all(numbered):
        if _starts_with_an_index(edges):
            raise first.error(f"the first column may number the lines or hold nodes: {_ADD_HEADER}")
        if _is_an_adjacency_list(edges):
            raise first.error("a third field here may be a weight or a second neighbour: give every edge its weight")
    if not nodes_are_known and _may_be_a_header(edges):
        raise first.error(f"this line may be a header or an edge: start it with # if it is a header, or {_ADD_HEADER}")


def numbers_the_columns(row: Row) -> bool:
    """Whether this is the header that pandas gives to columns without names."""
    return row.delimiter != " " and row.cells in (["0", "1"], ["0", "1", "2"])


def _check_spellings(edges: Sequence[Edge]) -> None:
    marks = {edge.row.delimiter for edge in edges} - {" "}
    spellings: dict[str, str] = {}
    for source, target, _, row in edges:
        if any(mark in source + target for mark in marks - {row.delimiter}) and '"' not in row.line:
            raise row.error(
                "a name on this line holds the separator of other lines: use one separator, and quote names"
            )
        for node in (source, target):
            other = spellings.setdefault(unicodedata.normalize("NFKC", node).casefold().rstrip("."), node)
            if other != node:
                raise row.error(f"{other!r} and {node!r} may be one node or two: spell them alike, or rename one")


def _may_be_a_header(edges: Sequence[Edge]) -> bool:
    first, rest = edges[0], edges[1:]
    others = _nodes(rest)
    if numbers_the_columns(first.row):
        if first.weight:
            return "0" not in others or not any((edge.weight or "1").isdecimal() for edge in rest)
        return "0" not in others and not _is_a_path(edges)
    if first.source.isdecimal() or first.target.isdecimal() or first.weight:
        return False
    # Two names that never recur, above edges that do share nodes or do have weights.
    unlike_the_rest = len(others) < 2 * len(rest) or all(edge.weight for edge in rest)
    return others.isdisjoint([first.source, first.target]) and unlike_the_rest


def _counts_the_rest(edges: Sequence[Edge]) -> bool:
    first, rest = edges[0], edges[1:]
    nodes = _nodes(rest)
    if not all(map(is_numbered, nodes)):
        return not any(map(is_numbered, nodes))
    size, second = int(first.source), int(first.target)
    counts = (len(rest), len({frozenset(edge[:2]) for edge in rest}))  # an edge may be listed in both directions
    holds_the_nodes = size >= max(len(nodes), *map(int, nodes))
    if first.weight:  # rows, columns and entries, as in Matrix Market
        return holds_the_nodes and size == second and first.weight in map(str, counts)
    if len(rest) > 2 and all(edge.weight for edge in rest):  # it alone has no weight
        return holds_the_nodes or size in counts or second in counts
    edges_come_first = size in counts and second == len(nodes) > 3
    return edges_come_first or ((holds_the_nodes or size == len(nodes) > 3) and second in counts)


def _starts_with_an_index(edges: Sequence[Edge]) -> bool:
    start = int(edges[0].source)
    if len(edges) < 3 or start > 1 or any(int(edge.source) != start + i for i, edge in enumerate(edges)):
        return False
    if not all(edge.weight and edge.weight.isdecimal() and edge.weight != edge.target for edge in edges):
        return False
    thirds, targets = {edge.weight for edge in edges}, {edge.target for edge in edges}
    return len(thirds) > 1 and 2 * len(thirds & targets) >= len(thirds) and not _is_a_path(edges[:-1])


def _is_an_adjacency_list(edges: Sequence[Edge]) -> bool:
    long = [edge for edge in edges if edge.weight]
    nodes = _nodes(edges)
    if not 0 < len(long) < len(edges) or len({edge.source for edge in edges}) < len(edges):
        return False
    return all(edge.weight in nodes and len({*edge[:3]}) == 3 for edge in long)


def _is_a_path(edges: Sequence[Edge]) -> bool:
    return all(is_numbered(edge.source) and edge.target == str(int(edge.source) + 1) for edge in edges)


def _nodes(edges: Sequence[Edge]) -> set[str]:
    return {node for edge in edges for node in (edge.source, edge.target)}
