"""What each column of an edge list holds, from its header or else from its position."""

import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

from proofcheck.gnn.files.edge_rows import COMMENT_NAMES, INDEX_NAMES, NUMBER, Row, plain_name

AS_MATRIX = "give a matrix as a list of rows in the instance file, or as a .npy or .mtx file"
_ROLES = {
    "source": re.compile(r"(node)?(source|src|from|start|origin)(node)?(id)?|node1|nodea|row|id1"),
    "target": re.compile(r"(node)?(target|tgt|dst|dest|destination|to|end)(node)?(id)?|node2|nodeb|col|column|id2"),
    "weight": re.compile(
        r"(edge)?(weights?|wt|w|value|val|cost|strength|length|distance|capacity|similarity|affinity|score|count)"
    ),
}
# These pairs may be nodes too.
_SHORT_HEADERS = (["u", "v"], ["i", "j"])
_NAME_THEM = "name the columns source, target and weight in a first line"


@dataclass(frozen=True)
class Columns:
    """Positions count from 0."""

    source: int
    target: int
    weight: int | None
    header: Row | None = None
    unused: dict[int, str] = field(default_factory=dict)  # "index", "comment" or "direction"
    are_named: bool = False  # the header says which are the nodes

    def label(self, column: int) -> str:
        name = self.header.cell(column) if self.header else ""
        return f'column {column + 1} "{name}"' if name else f"column {column + 1}"

    def edge_cells(self, row: Row) -> tuple[str, str, str | None]:
        """The source, the target, and the weight unless the row ends before it."""
        known = (self.source, self.target, self.weight, *self.unused)
        spare = any(cell and column not in known for column, cell in enumerate(row.cells))
        weight = row.cells[self.weight] if self.weight is not None and self.weight < len(row.cells) else None
        lacks_weight = self.header and not self.header.is_comment and self.weight is not None and weight is None
        if spare or lacks_weight or len(row.cells) <= max(self.source, self.target):
            expected = "the fields of the header" if self.header else "a source, a target and an optional weight"
            raise row.error(f"this line has {_width(row)} field(s): write {expected}, or start it with #")
        for column, role in self.unused.items():
            if role == "direction" and row.cell(column).lower() != "undirected":
                raise row.error(
                    f"{self.label(column)} is {row.cell(column)!r}, and only undirected edges of one kind can be used: "
                    "drop that column to read them so"
                )
        return row.cell(self.source), row.cell(self.target), weight


def find_columns(rows: Sequence[Row], comment: Row | None, nodes: Collection[str]) -> Columns:
    """`rows` are the first few, `comment` stands just above them, and `nodes` are known to be nodes."""
    first, body = rows[0], rows[1:]
    _refuse_a_matrix(rows)
    for row in body:
        if _names_both_ends(row) and not any(_occurs(cell, [r for r in rows if r is not row]) for cell in row.cells):
            raise first.error(f"this line stands above the header on line {row.number}: start it with #")
    if _is_header(first, body, nodes):
        return _from_header(first, body)
    if comment and _names_both_ends(comment) and len(comment.cells) == _width(first):
        return _from_header(comment, rows)
    used = _filled_columns(rows)
    if _width(first) > 3:
        raise first.error(f"this line has {_width(first)} field(s): for an edge list, {_NAME_THEM}; {AS_MATRIX}")
    source, target, weight = [*used, used[-1] + 1, used[-1] + 2][:3]
    return Columns(source, target, weight)


def _is_header(first: Row, body: Sequence[Row], nodes: Collection[str]) -> bool:
    names = [cell for cell in first.cells if cell]
    if names == ["0", "1", "2"][: max(len(names), 2)] and not first.cells[0] and body and body[0].cells[0]:
        return True  # pandas numbers the columns, and leaves its index unnamed
    if len(names) < 2 or any(map(NUMBER.fullmatch, names)):
        return False
    if len(names) > 2:
        return _names_both_ends(first) or any(_width(row) >= len(names) for row in body[:1])
    if all(name in nodes for name in names):
        return False
    recurs = any(_occurs(name, [row for row in body if row.cells != first.cells]) for name in names)
    if _names_both_ends(first):
        if recurs:
            raise first.error("this line may be a header or an edge, since its names are nodes below: rename them")
        return True
    numbers_follow = bool(body) and all(NUMBER.fullmatch(cell) for cell in body[0].cells if cell)
    is_short_header = [name.lower() for name in names] in _SHORT_HEADERS and bool(body)
    return not recurs and (numbers_follow or is_short_header)


def _from_header(header: Row, body: Sequence[Row]) -> Columns:
    found: dict[str, int] = {}
    unused: dict[int, str] = {}
    others: list[int] = []
    for column in _filled_columns([header, *body]):
        name, cells = plain_name(header.cell(column)), [row.cell(column) for row in body]
        if role := _role(name):
            if role in found:
                raise header.error(
                    f"both {header.cell(found[role])!r} and {header.cell(column)!r} may be the {role}: keep one of them"
                )
            found[role] = column
        elif name in INDEX_NAMES and _is_index(name, column, cells):
            unused[column] = "index"
        elif not any(cells) or (name in COMMENT_NAMES and not all(NUMBER.fullmatch(cell) for cell in cells if cell)):
            unused[column] = "comment"
        elif name == "type":
            unused[column] = "direction"
        else:
            others.append(column)
    ends = [found[role] for role in ("source", "target") if role in found]
    are_named = len(ends) == 2
    if len(ends + others) == 1:  # in "id,neighbour" the id is a node
        others += [column for column in unused if plain_name(header.cell(column)) == "id"]
    ends, others = ends + others[: 2 - len(ends)], others[2 - len(ends) :]
    if len(ends) < 2:
        raise header.error(f"this header does not name two columns of nodes: {_NAME_THEM}")
    names = [header.cell(column) for column in ends]
    edges = [row for row in body if row.cells != header.cells]
    if not are_named and any(_occurs(name, edges) for name in names if not name.isdecimal()):
        raise header.error(f"this may be a header, or an edge whose weight is no number: mend it, or {_NAME_THEM}")
    if [header.cell(column) for column in (*ends, *others)] == ["0", "1", "2"]:
        found["weight"] = others.pop()
    if others:
        name = repr(header.cell(others[0])) if header.cell(others[0]) else f"{others[0] + 1}, which has no name,"
        raise header.error(f"the column {name} has no use here: {_NAME_THEM}, and drop any other or name it comment")
    source, target = ends if are_named else sorted(ends)
    unused = {column: role for column, role in unused.items() if column not in ends}
    return Columns(source, target, found.get("weight"), header, unused, are_named)


def _is_index(name: str, column: int, cells: Sequence[str]) -> bool:
    fractional = any(NUMBER.fullmatch(cell) and not cell.isdecimal() for cell in cells)
    return (bool(name) or column == 0) and len(set(cells)) == len(cells) and not fractional


def _refuse_a_matrix(rows: Sequence[Row]) -> None:
    """Up to three columns, a matrix could pass for an edge list."""
    table = [[cell for cell in row.cells if cell] for row in rows]
    labelled = len(table) > 2 and not rows[0].cells[0] and table[0] == [row[0] for row in table[1:]]
    square = table if NUMBER.fullmatch(table[0][0]) else table[1:]
    is_square = len(square) > 2 and all(len(row) == len(square) for row in square)
    symmetric = is_square and square == [list(column) for column in zip(*square, strict=True)]
    # ",0,1" above two edges is how pandas writes a short edge list too, which is as ambiguous.
    if (labelled or symmetric) and not _names_both_ends(rows[0]):
        raise rows[0].error(f"this looks like an adjacency matrix: {AS_MATRIX}. If it is an edge list, {_NAME_THEM}")


def _role(name: str) -> str | None:
    return next((role for role, spellings in _ROLES.items() if spellings.fullmatch(name)), None)


def _names_both_ends(row: Row) -> bool:
    return {"source", "target"} <= {_role(plain_name(cell)) for cell in row.cells}


def _occurs(name: str, rows: Sequence[Row]) -> bool:
    return bool(name) and any(name in row.cells for row in rows)


def _filled_columns(rows: Sequence[Row]) -> list[int]:
    return sorted({column for row in rows for column, cell in enumerate(row.cells) if cell})


def _width(row: Row) -> int:
    return sum(map(bool, row.cells))
