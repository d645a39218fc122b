"""The tree of a formula before every sort in it is known, and the term that it becomes."""

from __future__ import annotations

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import matrices
from proofcheck.claims import nodes as n
from proofcheck.errors import ProofcheckError
from proofcheck.operators import linear
from proofcheck.operators.sorts import SortError
from proofcheck.read import limits
from proofcheck.read.glyphs.glyph import Glyph
from proofcheck.read.grammar.names import OpaqueName, OpaqueSpelling, Unknown
from proofcheck.read.source import Unreadable

Guesses: TypeAlias = Mapping[Unknown, n.Symbol | n.Head]
# The value of a "name" is a Term, a Head or an Unknown, and that of a "node" is a record of the table.
# That of "blocks" is the number of cells in a row.
Kind: TypeAlias = Literal["name", "node", "norm", "product", "raised T", "blocks", "subscripted norm"]
_KEEPING_MATRICES = (ops.ADD, ops.NEGATE, ops.DIVIDE, ops.POWER, ops.TRANSPOSE, ops.SUM, ops.EXPECTATION)


@dataclass(slots=True, eq=False)
class Tree:
    kind: Kind
    value: Any
    children: tuple[Tree, ...]
    glyph: Glyph

    @property
    def is_event(self) -> bool:
        return isinstance(self.value, n.Set) or (isinstance(self.value, ops.Operator | n.Term) and self.value.is_event)

    def walk(self) -> Iterator[Tree]:
        pending = [self]
        while pending:
            tree = pending.pop()
            yield tree
            pending.extend(reversed(tree.children))


# Two sides and their relation. A lone side is compared with itself, by "".
Comparison: TypeAlias = tuple[Tree, str, Tree]


def unknowns_in(*trees: Tree) -> dict[Unknown, Glyph]:
    found: dict[Unknown, Glyph] = {}
    for tree in trees:
        for part in tree.walk():
            if isinstance(part.value, Unknown):
                found.setdefault(part.value, part.glyph)
    return found


def trees_of(comparisons: Iterable[Comparison]) -> list[Tree]:
    return list(dict.fromkeys(tree for left, _, right in comparisons for tree in (left, right)))


def opaque_in(*trees: Tree) -> list[OpaqueName]:
    return [name for name in unknowns_in(*trees) if isinstance(name, OpaqueName)]


def may_be_square(tree: Tree) -> bool:
    """With undeclared names in it: whether it looks like a matrix, with no number among its terms."""
    if not unknowns_in(tree):
        with suppress(Unreadable):
            return build(tree, {}).sort.is_square
        return False
    terms = [term.children[0] if term.value is ops.NEGATE else term for term in tree.children if tree.value is ops.ADD]
    if any(isinstance(term.value, n.Number) for term in terms):
        return False
    return any(has_known_matrix(part) or _looks_like_matrix(part) for part in tree.walk())


def _looks_like_matrix(part: Tree) -> bool:
    if isinstance(part.value, Unknown):
        return isinstance(part.value, OpaqueName) or bool(re.search(r"[A-Z]|\\nabla|bf\{|bold", part.value.name))
    return part.kind in ("blocks", "raised T") or part.value is ops.TRANSPOSE


def has_known_matrix(tree: Tree) -> bool:
    """Whether a matrix that is no guess stands in it, other than inside a scalar such as a norm."""
    if tree.kind == "name":
        return isinstance(tree.value, n.Term | n.Head) and tree.value.sort.is_matrix
    is_algebra = tree.kind in ("product", "raised T") or tree.value in _KEEPING_MATRICES
    return is_algebra and any(map(has_known_matrix, tree.children))


def build(tree: Tree, guesses: Guesses, depth: int = 0) -> n.Term:
    if depth > 3 * limits.NESTING:
        raise Unreadable(f"this is nested past the limit of {limits.NESTING} levels", tree.glyph.token)
    parts = [build(child, guesses, depth + 1) for child in tree.children]
    try:
        return _joined(tree, parts, guesses)
    except ProofcheckError as error:
        raise Unreadable(error.message, tree.glyph.token) from None


def _joined(tree: Tree, parts: list[n.Term], guesses: Guesses) -> n.Term:
    if tree.kind == "name":
        name = guesses[tree.value] if isinstance(tree.value, Unknown) else tree.value
        symbols = tree.value.symbols if isinstance(tree.value, OpaqueSpelling) else ()
        return n.Apply(name, *parts, *symbols) if isinstance(name, n.Head) else name
    if tree.kind == "product":
        return _product(matrices.chained(parts), tree.value)
    if tree.kind == "norm":
        return _norm(parts[0], *tree.value)
    if tree.value is ops.ADD:
        parts = matrices.alike(parts)
    if tree.kind == "blocks":
        return matrices.written_out([parts[i : i + tree.value] for i in range(0, len(parts), tree.value)])
    if tree.kind == "subscripted norm":
        return matrices.norm_with(*parts)
    if tree.value is ops.INNER and any(part.sort.is_matrix for part in parts):
        return n.Call(linear.TRACE_INNER, *parts)
    if tree.value is ops.SQRT and parts[0].sort.is_square and not unknowns_in(tree):
        return n.Call(linear.MATRIX_ROOT, *parts)
    if tree.value is ops.POWER and parts[0].sort.is_square and not parts[1].is_whole:
        return n.power(*parts)
    if tree.kind == "raised T" and isinstance(tree.value, Unknown):
        letter = guesses[tree.value]
        return _raised_t(parts[0], letter if isinstance(letter, n.Term) and parts[0].sort.is_scalar else None)
    if tree.kind == "raised T":
        return _raised_t(parts[0], tree.value)
    if tree.value is ops.MAGNITUDES and parts[0].sort.is_scalar:
        return abs(parts[0])
    if tree.value is ops.ABS and not parts[0].sort.is_scalar:
        raise SortError(rf"single bars need a scalar, and {parts[0]} is a {parts[0].sort}: write \| \| for a norm")
    if tree.value is ops.POWER and tree.children[1].value == Unknown("H") and not parts[0].sort.is_scalar:
        raise SortError(r"^H may be a conjugate transpose: write ^\top, or declare `integer H` if it is a power")
    if tree.value is ops.MAX and len(parts) == 2 and n.Number("0") in parts:
        array = next((part for part in parts if not part.sort.is_scalar), None)
        if array is not None:
            return n.Call(ops.RELU, array)
    term = n.Bind(tree.value, *parts) if isinstance(tree.value, ops.Binder) else n.Call(tree.value, *parts)
    if term.operator is ops.POWER:
        _check_exponent(term)
    return term


def _norm(inside: n.Term, kind: ops.NormKind, bars: int) -> n.Term:
    if bars > 2 and not inside.sort.is_scalar:
        raise SortError("a norm with three bars is outside the notation")
    return n.norm(inside, kind)


def _raised_t(base: n.Term, letter: n.Term | None) -> n.Term:
    """A superscript T. `letter` is the scalar of that name, if there is one."""
    if base.sort.is_scalar and letter is not None:
        return n.Call(ops.POWER, base, letter)
    if base.sort.is_square and letter is not None and n.is_whole(letter):
        raise SortError(
            rf"T is a whole number here, so {base}^T is a transpose or a power: write ^\top for a transpose"
        )
    if base.sort.is_scalar and all(part.sort.is_scalar for part in n.walk(base)):
        raise SortError(f"{base} is a scalar, so ^T seems to be a power: declare T, as in `integer T`")
    if base.sort.is_scalar and base.operator is not ops.MULTIPLY:
        raise SortError(rf"{base} is a scalar: declare T if ^T is a power, or write ^\top")
    return n.Call(ops.TRANSPOSE, base)


def _product(factors: list[n.Term], signs: tuple[str, ...]) -> n.Term:
    """`signs[i]` stands before factor i. A dot between two vectors is their inner product."""
    groups: list[tuple[str, list[n.Term]]] = []
    for sign, factor in zip(signs, factors, strict=True):
        if sign or not groups:
            groups.append((sign, []))
        groups[-1][1].append(factor)
    done = groups[0][1]
    dotted = False
    for sign, group in groups[1:]:
        left = n.multiplied(done)
        if sign != "*" and not left.sort.is_vector and not dotted:
            done += group
            continue
        right = n.multiplied(group)
        if dotted and sign == r"\cdot" and right.sort.is_vector and done[-1].operator is ops.INNER:
            raise SortError("dots between three vectors are ambiguous: add brackets")
        if sign == "*" and not (left.sort.is_scalar or right.sort.is_scalar):
            raise SortError(
                f"* between {left} and {right} may be a product or a convolution: leave it out for a product"
            )
        if sign == r"\cdot" and left.sort.is_vector and right.sort.is_vector:
            start = next(i for i, factor in enumerate(done) if not factor.sort.is_scalar)
            done, dotted = [*done[:start], n.Call(ops.INNER, n.multiplied(done[start:]), right)], True
        else:
            done = [*done, *group]
    return n.multiplied(done)


def _check_exponent(power: n.Term) -> None:
    if _degree(power) > limits.EXPONENT:
        raise ProofcheckError(f"this exponent is past the limit of {limits.EXPONENT:,}")


def _degree(term: n.Term) -> float:
    """The largest product of constant exponents that stand on top of each other."""
    if term.operator is ops.POWER:
        return _degree(term.operand) * max(1.0, _size(term.exponent))
    return max(map(_degree, term.operands), default=1.0)


def _size(term: n.Term) -> float:
    """About how large the term is, or one over that if it is tiny, with 1 for each symbol."""
    if isinstance(term, n.Number):
        return float(term.value) if term.value < 10**300 else math.inf
    sizes = [_size(part) for part in term.operands]
    try:
        if term.operator is ops.POWER:
            return float(max(sizes[0], 1 / (sizes[0] or 1)) ** sizes[1])
        if term.operator is ops.EXP:
            return math.exp(sizes[0])
    except OverflowError:
        return math.inf
    if term.operator is ops.DIVIDE:
        return sizes[0] / (sizes[1] or 1)
    return math.prod(sizes) if term.operator is ops.MULTIPLY else sum(sizes) if sizes else 1.0
