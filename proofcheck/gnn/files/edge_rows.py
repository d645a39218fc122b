"""The lines of an edge list, split into cells."""

import ast
import csv
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from proofcheck.errors import ProofcheckError
from proofcheck.gnn.files.data_files import line_place, read_lines

NUMBER = re.compile(r"[-+−]?(?:[0-9]+(?:[.,/][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
# Names of columns and of NetworkX's attributes that cannot bear on the matrix.
INDEX_NAMES = {"id", "index", "idx", "edge", "edgeid", "eid", "no", "nr", "unnamed0", ""}
COMMENT_NAMES = {
    *("comment", "comments", "note", "notes", "remark", "remarks", "description"),
    *("label", "name", "color", "colour"),
}

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")
_OTHER_SPACE = re.compile(r"[^\S\t ]")
_QUOTED = re.compile(r'"[^"]*"')
_COMMENT = re.compile(r'"[^"]*"|(\s#)')
_TUPLE = re.compile(r"\(([^()]*)\),?|\[([^\[\]]*)\],?")
_ATTRIBUTES = re.compile(r"[\s,;](\{.*\})$")
_DECIMAL_COMMA = re.compile(r"[^\s,]+ +[^\s,]+ +[-+]?[0-9]*,[0-9]+")
_PREAMBLE = re.compile(r"sep=.")  # Excel's


@dataclass(frozen=True, slots=True)
class Row:
    path: Path
    number: int
    line: str
    cells: list[str]
    delimiter: str
    is_comment: bool = False

    def error(self, message: str) -> ProofcheckError:
        return ProofcheckError(message, line_place(self.path, self.number, self.line))

    def cell(self, column: int) -> str:
        return self.cells[column] if column < len(self.cells) else ""


def read_rows(path: Path) -> Iterator[Row]:
    """The lines that hold something. Comments come too, since one may name the columns."""
    for number, line in read_lines(path):
        text = line if line.isascii() else unicodedata.normalize("NFC", _INVISIBLE.sub("", line))
        text = _OTHER_SPACE.sub(" ", text).strip(" ")
        is_comment = text.lstrip().startswith(("#", "%"))
        try:
            if text.lower().startswith(("%%matrixmarket", "%matrixmarket")):
                raise ProofcheckError("this is a Matrix Market file: give it the suffix .mtx")
            if is_comment:
                cells, delimiter = re.split(r"\s*[\s,;|]\s*", text.strip("#% \t")), " "
            else:
                cells, delimiter = _edge_cells(text)
        except ProofcheckError as error:
            raise ProofcheckError(error.message, line_place(path, number, line)) from None
        if any(cells) and not _PREAMBLE.fullmatch(text):
            yield Row(path, number, line, cells, delimiter, is_comment)


def plain_name(cell: str) -> str:
    """The name of a column, without case, spaces and punctuation."""
    return re.sub(r"[\W_]", "", cell.lower())


def _edge_cells(text: str) -> tuple[list[str], str]:
    text, quote = _without_comment(text), '"'
    if bracketed := _TUPLE.fullmatch(text.strip()):  # as Python prints an edge
        text = bracketed[1] or bracketed[2] or ""
        quote = "'" if text.startswith("'") else quote
    weight = []
    if attributes := _ATTRIBUTES.search(text.rstrip()):
        text, weight = text[: attributes.start()].rstrip(",; \t"), _weight_among(attributes[1])
    unquoted = _QUOTED.sub("q", text).strip()
    delimiter = next((mark for mark in "\t;,|" if mark in unquoted), " ")
    if delimiter == "," and _DECIMAL_COMMA.fullmatch(unquoted):
        delimiter = " "
    # Tabs at the ends of a line stand for empty cells only where tabs separate.
    text = text.strip(" " if delimiter == "\t" else None)
    try:
        cells = next(csv.reader([text], delimiter=delimiter, quotechar=quote, skipinitialspace=True), [])
    except csv.Error as error:
        raise ProofcheckError(f"this line is not an edge ({error}): write two nodes and a weight") from None
    if text.count('"') % 2:
        raise ProofcheckError("a quotation mark on this line is not closed: close it, and keep each edge on one line")
    cells = [cell.strip() for cell in cells]
    if delimiter == "\t" and '"' not in text and all(map(NUMBER.fullmatch, text.split())):
        cells = [part for cell in cells for part in cell.split() or [""]]  # tabs and spaces, mixed
    return cells + weight, delimiter


def _without_comment(text: str) -> str:
    start = next((match.start() for match in _COMMENT.finditer(text) if match[1]), None) if "#" in text else None
    if start is None:
        return text
    kept, comment = text[:start], text[start + 2 :]
    last = re.split(r"[\t;,|]", kept)[-1].strip()
    in_name = last != kept.strip() and not NUMBER.fullmatch(last) and not last.endswith(('"', "}", ")"))
    if in_name and comment[:1].strip():
        raise ProofcheckError("this # may start a comment or belong to a name: put a space after it, or quote the name")
    return kept


def _weight_among(attributes: str) -> list[str]:
    """NetworkX writes the attributes of an edge as a dictionary."""
    try:
        found = ast.literal_eval(re.sub(r"np\.\w+\(([^()]*)\)", r"\1", attributes))
    except (SyntaxError, ValueError, TypeError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise ProofcheckError("these attributes cannot be read: write them as {'weight': 0.5}")
    for key in found:
        if key != "weight" and plain_name(str(key)) not in INDEX_NAMES | COMMENT_NAMES:
            raise ProofcheckError(f"the attribute {key!r} has no use here: name it 'weight' if it is that, or drop it")
    return [str(found["weight"])] if "weight" in found else []
