"""Matrix Market files. SciPy's reader takes 0,5 for 0, drops spare fields and adds up repeats, all in silence."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from scipy.sparse import coo_array

from proofcheck.errors import ProofcheckError
from proofcheck.gnn import entries
from proofcheck.gnn.arithmetic import Array
from proofcheck.gnn.files.data_files import line_place, read_lines
from proofcheck.gnn.instance import EXACT_NODES
from proofcheck.gnn.trained.graphs import MAX_NODES, Sparse

_MAX_BYTES = 2**30  # a dense matrix of the largest size, with all its digits
_BANNER = re.compile(
    r"%%?matrixmarket matrix (coordinate|array) (real|double|integer|unsigned-integer|pattern) (general|symmetric)"
)
_DECIMAL = re.compile(r"[-+]?(?:[0-9]{1,50}\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?0?[0-4]?[0-9])?")
_FORTRAN_EXPONENT = re.compile(r"(?<=[0-9.])[dD](?=[-+]?[0-9]+$)")


@dataclass(frozen=True)
class _Banner:
    layout: str
    field: str
    symmetry: str


class _Matrix:
    """The entries read so far, under what the size line announces."""

    def __init__(self, banner: _Banner, size: list[str], name: str, *, sparse: bool) -> None:
        self._banner, self._is_symmetric = banner, banner.symmetry == "symmetric"
        expected = ["rows", "columns", "entries"] if banner.layout == "coordinate" else ["rows", "columns"]
        if len(size) != len(expected) or not all(map(_is_count, size)):
            raise ProofcheckError(f"this is no Matrix Market size line: write the numbers of {', '.join(expected)}")
        rows, columns = int(size[0]), int(size[1])
        self.shape, self.is_sparse = (rows, columns), sparse and banner.layout == "coordinate"
        entries.check_size(max(rows, columns), name, MAX_NODES if self.is_sparse else entries.MAX_NODES)
        if self._is_symmetric and rows != columns:
            raise ProofcheckError(f"a symmetric matrix is square, and this is {rows}×{columns}: correct the size")
        stored = rows * (rows + 1) // 2 if self._is_symmetric else rows * columns
        self.announced, self.count = int(size[2]) if size[2:] else stored, 0
        dtype = object if max(rows, columns) <= EXACT_NODES else float
        self.values: Any = {} if self.is_sparse else np.zeros(self.shape, dtype=dtype)
        self._given: Any = defaultdict(bool) if self.is_sparse else np.zeros(self.shape, dtype=bool)
        self._array_order = ((i, j) for j in range(columns) for i in range(j if self._is_symmetric else 0, rows))

    def add(self, fields: list[str]) -> None:
        self.count += 1
        if self.count > self.announced or self.count > self.shape[0] * self.shape[1]:
            raise ProofcheckError(f"this is entry {self.count:,}, more than the size line allows: correct that line")
        layout, field = self._banner.layout, self._banner.field
        width = 1 if layout == "array" else 2 if field == "pattern" else 3
        if len(fields) != width:
            raise ProofcheckError(
                f'this line has {len(fields)} field(s), and a Matrix Market entry of kind "{layout} {field}" has '
                f"{width}, with spaces between them: mend this line, or the kind on the first"
            )
        i, j = next(self._array_order) if layout == "array" else self._position(fields)
        value = 1 if field == "pattern" else self._value(fields[-1])
        self.values[i, j], self._given[i, j] = value, True
        if self._is_symmetric:
            self.values[j, i], self._given[j, i] = value, True

    def _position(self, fields: list[str]) -> tuple[int, int]:
        for text, size in zip(fields, self.shape, strict=False):
            if not _is_count(text) or not 1 <= int(text) <= size:
                raise ProofcheckError(f"the index {text} is not one of 1 to {size}: Matrix Market counts from 1")
        i, j = int(fields[0]) - 1, int(fields[1]) - 1
        if self._given[i, j]:
            fix = "list one triangle of a symmetric matrix" if self._is_symmetric else "list it once"
            raise ProofcheckError(f"this entry is given twice, so it may or may not be a sum: {fix}")
        return i, j

    def _value(self, text: str) -> float | Fraction:
        is_whole = self._banner.field.endswith("integer")
        if not is_whole and _DECIMAL.fullmatch(text):
            return float(text)
        value = entries.number(_FORTRAN_EXPONENT.sub("e", text), "the entry")
        if is_whole and value.denominator != 1:
            raise ProofcheckError(f'the entry is {text}, and the first line says "integer": write "real" there')
        return value


def read_matrix_market(path: Path) -> Array:
    return np.asarray(_read(path, sparse=False).values)


def read_sparse_matrix_market(path: Path) -> Sparse:
    matrix = _read(path, sparse=True)
    if not matrix.is_sparse:
        return coo_array(matrix.values.astype(float))
    places = np.array(list(matrix.values), dtype=int).reshape(-1, 2).T
    return coo_array((np.array(list(matrix.values.values()), dtype=float), tuple(places)), shape=matrix.shape)


def _read(path: Path, *, sparse: bool) -> _Matrix:
    lines = ((number, line) for number, line in read_lines(path, _MAX_BYTES) if line.strip())
    banner = _banner(path, lines)
    matrix = None
    for number, line in lines:
        if not (fields := line.partition("%")[0].split()):
            continue
        try:
            if "%" in line and re.search(r"\S%", line.lstrip()):
                raise ProofcheckError("% starts a comment here: write a percentage as a decimal, or a space before %")
            if matrix is None:
                matrix = _Matrix(banner, fields, str(path), sparse=sparse)
            else:
                matrix.add(fields)
        except ProofcheckError as error:
            raise ProofcheckError(error.message, line_place(path, number, line)) from None
    if matrix is None or matrix.count < matrix.announced:
        found = f"{matrix.count:,} of its {matrix.announced:,} entries" if matrix else "its first line"
        raise ProofcheckError(f"the Matrix Market file {path} ends after {found}: it may have been cut short")
    return matrix


def _banner(path: Path, lines: Iterator[tuple[int, str]]) -> _Banner:
    number, line = next(lines, (1, ""))
    found = _BANNER.fullmatch(" ".join(line.lower().split()))
    if not found or found.group(1, 2) == ("array", "pattern"):
        raise ProofcheckError(
            "this does not open a Matrix Market file of real numbers: write %%MatrixMarket matrix, then coordinate or "
            "array, then real, integer or pattern, then general or symmetric",
            line_place(path, number, line),
        )
    return _Banner(*found.groups())


def _is_count(text: str) -> bool:
    return text.isdecimal() and len(text) < 20
