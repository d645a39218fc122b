r"""The grammar of entries such as x_i and (A B)_{ij}, of \mathbf{1} and diag, and of sums with bare indices."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.entries import UNNAMED_SIZE, Basis
from proofcheck.operators.entries import axes
from proofcheck.operators.sorts import Sort
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_transpose, spell, split, texts
from proofcheck.read.grammar.expressions import GROUPS, Range, leaf, node
from proofcheck.read.grammar.extrema import OVER_SETS
from proofcheck.read.grammar.index_sets import IndexSet, index_set_under
from proofcheck.read.grammar.names import Match, Unknown, is_mark, looks_whole
from proofcheck.read.grammar.special.ellipses import EllipsisParser
from proofcheck.read.grammar.syntax import Tree, build, unknowns_in
from proofcheck.read.source import Unreadable

_ONES = (r"\mathbf{1}", r"\boldsymbol{1}", r"\mathbb{1}", r"\vec{1}")
_LONGEST_NAME = 3  # in glyphs


class EntriesParser(EllipsisParser):
    _prepared: tuple[Glyph, list[Range]] | None = None  # a binder whose ranges are being tried

    def construct(self) -> Tree | None:
        first = self.glyphs[self.at]
        if not self.notation.reads_entries:
            return super().construct()
        if first.text in (r"\sum", r"\prod", *OVER_SETS) and first.subscript:
            return self._over_indices(first) or super().construct()
        return super().construct() or self._entry_of_name() or self._built_from_entries(first)

    def _entry_of_name(self) -> Tree | None:
        start = self.at
        at = next((i for i in range(start, min(start + _LONGEST_NAME, self.end)) if self.glyphs[i].subscript), None)
        if at is None or not (found := self.notation.array_before(self.glyphs[start : at + 1])):
            return None
        first, last = self.glyphs[start], self.glyphs[at]
        assert not isinstance(found.name, Unknown)
        indices = self._indices(last, found.name.sort)
        if not indices or found.name.name in self.notation.sequences:
            return None
        self.at = at + 1
        self.notation.subscripted.add(found.name.name)
        array = Tree("name", found.name, tuple(self.inner(index, first) for index in found.indices), first)
        powers = last.superscripts[len(found.pattern[-1].superscripts) :]
        return self._entry(array, found.name.sort, indices, first, powers)

    def scripted(self, base: Tree, first: Glyph) -> Tree:
        last = self.glyphs[self.at - 1]
        sort = self._sort_of(base) if self.notation.reads_entries and last.subscript else None
        if sort is None or last.text not in (")", "]") or not (indices := self._indices(last, sort)):
            return super().scripted(base, first)
        return self._entry(base, sort, indices, first, last.superscripts)

    def _entry(self, array: Tree, sort: Sort, indices: list[Glyphs], first: Glyph, powers: tuple[Glyphs, ...]) -> Tree:
        last = self.glyphs[self.at - 1]
        if sort.is_matrix and powers and is_transpose(powers[0]):
            array, powers = self.raised(array, first, powers[:1]), powers[1:]
        elif sort.is_square and powers and powers[0][0].order < indices[0][0].order:
            cause = f"{spell([last])} may be an entry of a power, or a power of an entry"
            raise self.fail(f"{cause}: write (A^2)_{{ij}} or (A_{{ij}})^2", last)
        return self.raised(node(ops.ENTRY, first, array, *(self.inner(each, last) for each in indices)), first, powers)

    def _indices(self, last: Glyph, sort: Sort) -> list[Glyphs]:
        """The subscript as the indices of an entry. Empty if it is something else, such as a label."""
        count, script = len(axes(sort)), last.subscript or ()
        parts: list[Glyphs] = [*split(script, ",")]
        if count == len(script) == 2 and len(parts) == 1:
            parts = [[glyph] for glyph in script]
        for part in parts:
            letters = [glyph for glyph in part if glyph.letter]
            are_apart = not any(a.letter and b.letter for a, b in pairwise(part))
            is_whole = looks_whole(part) and all(map(self.notation.may_be_index, letters))
            if not (are_apart and is_whole) or texts(part) == ["0"]:
                return []
        return parts if len(parts) == count else []

    def _sort_of(self, tree: Tree) -> Sort | None:
        """If the declarations settle it. Undeclared names are tried as numbers, as c is in (c x + y)_i."""
        unknowns = unknowns_in(tree)
        if any(name.arity or "#" in name.name for name in unknowns):
            return None
        try:
            return build(tree, {name: n.Symbol(name.name, role="integer") for name in unknowns}).sort
        except Unreadable:
            return None

    def named(self, match: Match) -> Tree:
        if not isinstance(match.name, Basis):
            return super().named(match)
        first = self.glyphs[self.at]
        self.at += len(match.pattern)
        space = leaf(n.Space(match.name.sort, match.name.name), first)
        powers = self.glyphs[self.at - 1].superscripts[len(match.pattern[-1].superscripts) :]
        return self.raised(node(ops.BASIS, first, space, self.inner(match.indices[0], first)), first, powers)

    def _built_from_entries(self, first: Glyph) -> Tree | None:
        start, following = self.at, self.glyphs[self.at + 1].text if self.at + 1 < self.end else ""
        is_ours = first.text in (*_ONES, r"\mathrm{diag}", r"\mathrm{Diag}", r"\text{diag}", UNNAMED_SIZE)
        if not is_ours or self.notation.declared(self.glyphs, start, self.end):
            return None
        if first.text == UNNAMED_SIZE:
            if following not in ("", *v.SIGNS, ")") or first.subscript:
                return None
            self.at += 1
            return self.scripted(leaf(self.notation.size_named(self.notation.shared), first), first)
        if first.text in _ONES:
            return None if following in GROUPS and not first.superscripts else self._ones(first)
        if following in GROUPS and not first.has_scripts and "," not in texts(self.bracketed(start + 1)):
            self.at += 1
            argument = self.one_argument(first)
            if (sort := self._sort_of(argument)) and sort.is_vector:
                return self.scripted(node(ops.DIAG, first, argument), first)
            self.at = start
        return None

    def _ones(self, first: Glyph) -> Tree | None:
        notation = self.notation
        size = notation.names.get(spell(first.subscript)) if first.subscript else None
        is_plain = size is None and texts(first.subscript) in ([], ["n"], ["d"])
        if not (is_plain or isinstance(size, n.Dimension)) or any(map(is_mark, first.superscripts)):
            return None
        keys = [dimension.key for dimension in notation.dimensions]
        key = size.key if isinstance(size, n.Dimension) else keys[0] if len(keys) == 1 else notation.shared
        self.at += 1
        return self.raised(leaf(n.ones(key), first), first, first.superscripts)

    def bars(self) -> Tree:
        tree = super().bars()
        size = tree
        while size.value in (ops.POWER, ops.TRANSPOSE, ops.ENTRY) or size.kind == "raised T":
            size = size.children[0]
        if self.notation.is_entrywise and size.value is ops.ABS:
            size.value = ops.MAGNITUDES
        return tree

    def ranges(self, sign: Glyph) -> list[Range]:
        if self._prepared and self._prepared[0] is sign:
            return self._prepared[1]
        return super().ranges(sign)

    def _over_indices(self, sign: Glyph) -> Tree | None:
        """None if the limits are written out, or if neither declarations nor entries give them."""
        indices = index_set_under(sign, self.notation)
        is_extremum = sign.text in OVER_SETS
        if indices is None or (is_extremum and (indices.omitted or indices.comparison)):
            return None
        if indices.limits and not (indices.omitted or indices.comparison):
            return None
        ends = {name: self._ends(variable, indices, sign) for name, variable in indices.variables.items()}
        if not indices.limits and _looks_ahead(ends):
            raise self.fail("the range of one index depends on a later one: list that first, or write the limits", sign)
        missing = {name: leaf(n.Number("1"), sign) for name, found in ends.items() if found is None}
        if not (missing or indices.omitted or indices.comparison):
            return None
        whole = {name: found or (leaf(n.Number("1"), sign), missing[name]) for name, found in ends.items()}
        start, outer = self.at, self._prepared
        self._prepared = sign, self._narrowed(indices, whole, sign)
        try:
            tree = super().construct() if is_extremum else self.iterated()
        except Unreadable:
            if not missing:
                raise
            tree = None
        finally:
            self._prepared = outer
        binders = list(_nested(tree, len(ends))) if tree else []
        if not binders or not self._set_sizes(missing, binders[-1].children[0], indices):
            self.at = start
            return None
        if indices.omitted:
            self._omit(binders[-1], indices, sign)
        if indices.may_bind_one and not _is_over_pairs(indices, binders[-1].children[0]):
            self.notation.doubts.append(f"{spell([sign])} was read as over both indices: for one, write its limits")
        self.notation.doubts += filter(None, [indices.doubt])
        return tree

    def _ends(self, variable: Glyph, indices: IndexSet, sign: Glyph) -> tuple[Tree, Tree] | None:
        if indices.limits:
            return self.inner(indices.limits[0], sign), self.inner(indices.limits[1], sign)
        ends = self.notation.ends_of([variable])
        return ends and (leaf(ends[0], sign), leaf(ends[1], sign))

    def _narrowed(self, indices: IndexSet, ends: dict[str, tuple[Tree, Tree]], sign: Glyph) -> list[Range]:
        """A comparison replaces one end of the last variable's range."""
        ranges = [(variable, *ends[name]) for name, variable in indices.variables.items()]
        if indices.comparison:
            op, other = indices.comparison
            variable, lower, upper = ranges.pop()
            with self.notation.binding(ranges):
                end = self.inner(other, sign)
            if op in ("<", ">"):
                end = node(ops.ADD, sign, end, leaf(n.as_term(1 if op == ">" else -1), sign))
            ranges.append((variable, end, upper) if op[0] == ">" else (variable, lower, end))
        return ranges

    def _set_sizes(self, uppers: dict[str, Tree], body: Tree, indices: IndexSet) -> bool:
        """Give each bare index the dimension of the entries that it selects, if there is exactly one."""
        keys = {name: set(self._keys_selected_by(name, body)) for name in uppers}
        if indices.comparison and len(indices.variables) == 2:
            keys = dict.fromkeys(keys, set().union(*keys.values()))
        if any(len(found) != 1 for found in keys.values()):
            return False
        for name, upper in uppers.items():
            upper.value = self.notation.size_named(min(keys[name]))
        return True

    def _keys_selected_by(self, name: str, tree: Tree) -> Iterator[str]:
        if isinstance(tree.value, ops.Binder) and getattr(tree.children[1].value, "name", None) == name:
            return
        if tree.value in (ops.ENTRY, ops.BASIS) and (sort := self._sort_of(tree.children[0])):
            for index, key in zip(tree.children[1:], axes(sort), strict=False):
                if isinstance(index.value, n.Symbol) and index.value.name == name:
                    yield key
        for child in tree.children:
            yield from self._keys_selected_by(name, child)

    def _omit(self, binder: Tree, indices: IndexSet, sign: Glyph) -> None:
        body, *rest = binder.children
        with self.notation.binding([(variable, body, body) for variable in indices.variables.values()]):
            pairs = [(self.inner([letter], sign), self.inner(other, sign)) for letter, other in indices.omitted]
        pairs = [pair[::-1] if pair[1].value == rest[0].value else pair for pair in pairs]
        kept = [node(ops.COMPARISONS["!="], sign, *pair) for pair in pairs]
        event = kept[0] if len(kept) == 1 else node(ops.INTERSECTION, sign, *kept)
        neutral = leaf(n.Number("1" if binder.value is ops.PRODUCT else "0"), sign)
        binder.children = node(ops.WHERE, sign, event, body, neutral), *rest


def _looks_ahead(ends: dict[str, tuple[Tree, Tree] | None]) -> bool:
    """Whether a declared range mentions a variable that is bound inside it."""
    later = set(ends)
    for name, found in ends.items():
        later.remove(name)
        if any(each.name in later for end in found or () for each in n.names_in(build(end, {}))):
            return True
    return False


def _is_over_pairs(indices: IndexSet, body: Tree) -> bool:
    """Whether both are surely bound. In a sum of A_{ij} over j < i, or of x_i over i ≤ k, the second may be free."""
    first, second = indices.variables
    mentioned = {part.value.name for part in body.walk() if isinstance(part.value, n.Symbol)}
    is_strict = indices.comparison is not None and indices.comparison[0] == ">"
    return first < second and (second in mentioned or (is_strict and first not in mentioned))


def _nested(tree: Tree, count: int) -> Iterator[Tree]:
    for _ in range(count):
        yield tree
        tree = tree.children[0]
