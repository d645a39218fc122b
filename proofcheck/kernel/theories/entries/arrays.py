"""Entries, counted from 1, and the arrays that are given by their entries.

To make these operations total, an index is read modulo its dimension. So the rules for the entries of a product, of I
and of a vector of ones hold at every whole index, and the normal form leaves only the entries of single letters.
"""

from collections.abc import Iterator
from itertools import count

from proofcheck.kernel.algebra import apply, dimension, identity, linear, of_word
from proofcheck.kernel.binding import at
from proofcheck.kernel.formulas import Relation, non_negative
from proofcheck.kernel.laws import Proviso, require_whole
from proofcheck.kernel.polynomials import UNIT, Atom, Name, Poly, Shape, Word, multiply, operation, require, transpose
from proofcheck.kernel.theories.entrywise import hadamard
from proofcheck.kernel.theories.functions.activations import relu, tanh
from proofcheck.kernel.theories.norms import absolute
from proofcheck.kernel.theories.sums import summation

FIRST = Poly.of(1)


def axes(shape: Shape) -> list[str]:
    return [key for key in shape if key != UNIT]


def in_dimension(index: Poly, key: str) -> tuple[Relation, ...]:
    return non_negative(index - 1, dimension(key) - index)


def unused_index(*ps: Poly) -> Name:
    names = (Name(f"entry {number}", "whole") for number in count())
    return next(name for name in names if all(name not in p.free for p in ps))


def _require_indices(p: Poly, indices: tuple[Poly, ...]) -> None:
    require(len(indices) == len(axes(p.shape)) > 0, "an array needs one index for each of its dimensions")
    require_whole(*indices)


def _has_entry(p: Poly, *indices: Poly) -> Iterator[Proviso]:
    for position, (index, key) in enumerate(zip(indices, axes(p.shape), strict=True), 1):
        yield Proviso(in_dimension(index, key), r"\text{ is the index of an entry}", position)


@operation("entry", defined=_has_entry, sign=lambda atom: "" if any(atom.operands[0].atoms()) else ">=")
def entry(p: Poly, *indices: Poly) -> Poly:
    _require_indices(p, indices)
    return element(p, indices[0], indices[-1])


def element(p: Poly, i: Poly, j: Poly) -> Poly:
    """Of a term of any shape. A column has no use for j, nor a row for i."""
    return linear(p, lambda word: _of_word(p.shape, word, i, j))


def _of_word(shape: Shape, word: Word, i: Poly, j: Poly) -> Poly:
    if not word:
        return FIRST if i == j or UNIT in shape else entry.atom(identity(shape), *sorted((i, j), key=hash))
    if len(word) == 1:
        return _of_letter(word[0], i, j)
    first, inner = word[0], word[0].shape[1]
    k = unused_index(of_word(shape, word), i, j)
    term = _of_letter(first, i, apply(k) + 1) * _of_word((inner, shape[1]), word[1:], apply(k) + 1, j)
    return summation(k, term, dimension(inner))


def _of_letter(letter: Atom, i: Poly, j: Poly) -> Poly:
    made, key = letter.operation, letter.shape[0]
    if made is transpose:
        return _of_letter(letter.letters[0], j, i)
    if made is ones:
        return FIRST
    if made is basis:
        return element(identity((key, key)), i, letter.operands[1])
    if made is diag:
        return element(letter.operand, i, i) * element(identity((key, key)), i, j)
    if made is hadamard:
        return multiply(element(p, i, j) for p in letter.operands)
    if made in (magnitudes, relu, tanh):
        return made.build(element(letter.operand, i, j))
    if made.linearity == "linear" and not letter.guard:
        variable = letter.variable._replace(text=unused_index(Poly.of(letter), i, j).text)
        require(variable not in letter.free | i.free | j.free, "a bound name would be captured")
        return made.build(variable, element(at(letter.variable, letter.body, apply(variable)), i, j), *letter.operands)
    return entry.atom(Poly.of(letter), *(index for index, key in zip((i, j), letter.shape, strict=True) if key != UNIT))


def _column(p: Poly) -> Poly:
    require(p.shape[0] != UNIT == p.shape[1], "a column is needed")
    return p


@operation("ones")
def ones(like: Poly) -> Poly:
    """Its operand gives only the shape, as the first one of `basis` does."""
    return ones.atom(Poly(_column(like).shape), shape=like.shape)


@operation("basis", defined=_has_entry)
def basis(like: Poly, index: Poly) -> Poly:
    _require_indices(_column(like), (index,))
    return basis.atom(Poly(like.shape), index, shape=like.shape)


@operation("diag", transposed=lambda atom: atom)
def diag(x: Poly) -> Poly:
    shape = (_column(x).shape[0],) * 2

    def of_column(word: Word) -> Poly:
        is_ones = [letter.operation for letter in word] == [ones]
        return identity(shape) if is_ones else diag.atom(of_word(x.shape, word), shape=shape)

    return linear(x, of_column, shape)


@operation("magnitudes")
def magnitudes(p: Poly) -> Poly:
    """The absolute value of each entry."""
    if not axes(p.shape):
        return absolute(p)
    return magnitudes.atom(p, shape=p.shape) if p else p
