r"""The grammar of compositions such as (f \circ g)(x), of iterates, and of maps on finite sets."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.finite_sets import ElementMap
from proofcheck.operators.sorts import SCALAR
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, is_bracketed, is_transpose, spell, split, texts
from proofcheck.read.grammar.expressions import GROUPS, ExpressionParser, leaf, node
from proofcheck.read.grammar.names import Match, is_map, shown
from proofcheck.read.grammar.syntax import Tree

_WRITTEN_OUT = 4  # the most applications of a map that become nested ones


class MapParser(ExpressionParser):
    def enclosed(self, glyphs: Glyphs) -> Iterator[int]:
        """The bar of P(s' | s, a) parts two arguments."""
        yield from super().enclosed(glyphs)
        for i, glyph in enumerate(glyphs[:-1] if self.notation.has_finite_sets else ()):
            match = self.notation.declared(glyphs, i, len(glyphs)) if glyph.letter or glyph.is_word else None
            if match and isinstance(match.name, ElementMap) and not match.name.domain:
                yield i + len(match.pattern)

    def construct(self) -> Tree | None:
        start, first = self.at, self.glyphs[self.at]
        if start not in self.partner:
            return super().construct()
        inside, last = self.glyphs[start + 1 : self.partner[start]], self.glyphs[self.partner[start]]
        if first.text == "(" and len(split(inside, r"\circ")) > 1:
            return self._composition(first, inside, last)
        if not self.notation.has_finite_sets:
            return super().construct()
        if first.text == "|" and (size := self.notation.size_of(inside)):
            self.at = self.partner[start] + 1
            return self.scripted(leaf(size, first), first)
        if first.text == r"\|" and (sizes := self._sets_of_bare_maps(inside)):
            return self._largest_value(first, inside, last, sizes)
        if first.text == "(" and not last.has_scripts and (sizes := self._sets_of_bare_maps(inside)):
            if self.notation.elements:
                return super().construct()
            self.at = self.partner[start] + 1
            elements = self._elements(first, sizes, self._parts_in_brackets(first))
            return self.scripted(self._at_elements(inside, first, elements), first)
        return super().construct()

    def named(self, match: Match) -> Tree:
        first, name = self.glyphs[self.at], match.name
        if isinstance(name, n.Set):
            raise self.fail(rf"the set {shown(name)} stands where a term does: it may only follow \in", first)
        if isinstance(name, n.Filtration):
            raise self.fail(f"the σ-algebra {shown(name)} stands where a term does: it may only be a condition", first)
        if isinstance(name, ElementMap):
            return self._on_elements(match, name)
        last = self.glyphs[self.at + len(match.pattern) - 1]
        powers = last.superscripts[len(match.pattern[-1].superscripts) :]
        if not powers or not _can_iterate(name):
            return super().named(match)
        self.at += len(match.pattern)
        is_bracketed_argument = self.peek() in GROUPS
        applied = self._applied_to(match, first, powers, self.map_arguments(name, first))
        return self.scripted(applied, first) if is_bracketed_argument else applied

    def _composition(self, first: Glyph, inside: Glyphs, last: Glyph) -> Tree:
        self.at = self.partner[self.at] + 1
        if self.peek() not in GROUPS or last.subscript is not None:
            raise self.fail(r"a composition needs its argument, as in (f \circ g)(x)", first)

        def composed(arguments: list[Tree]) -> Tree:
            for part in reversed(split(inside, r"\circ")):
                match = self.notation.declared(part, 0, len(part)) if part else None
                if match is None or len(match.pattern) != len(part) or not _is_plain_map(match):
                    raise self.fail(rf"\circ joins declared maps, and {spell(part) or 'nothing'} is not one", first)
                powers = part[-1].superscripts[len(match.pattern[-1].superscripts) :]
                arguments = [self._applied_to(match, part[0], powers, arguments)]
            return arguments[0]

        arguments = self.arguments()
        if not last.superscripts:
            return self.scripted(composed(arguments), first)
        innermost = split(inside, r"\circ")[-1]
        match = self.notation.declared(innermost, 0, len(innermost)) if innermost else None
        if match is None or not isinstance(match.name, n.Head) or len(match.name.domain) != 1:
            raise self.fail("only a declared map of one argument has iterates", first)
        variable = leaf(n.Symbol("u", match.name.domain[0]), first)
        count = self._count(last.superscripts, first)
        return self.scripted(node(ops.ITERATE, first, composed([variable]), variable, count, *arguments[:1]), first)

    def _applied_to(self, match: Match, at: Glyph, powers: tuple[Glyphs, ...], arguments: list[Tree]) -> Tree:
        name, indices = match.name, [self.inner(index, at) for index in match.indices]

        def once(*operands: Tree) -> Tree:
            return Tree("name", name, (*indices, *operands), at)

        if not powers:
            return once(*arguments)
        if not _can_iterate(name) or len(arguments) != 1 or not isinstance(name, n.Head):
            raise self.fail(f"a power of the map {shown(name)} is outside the notation", at)
        if name.sort.is_scalar:
            self.notation.doubts.append(f"the power of {shown(name)} was read as an iterate, and may be of its value")
        (value,), count = arguments, self._count(powers, at)
        if isinstance(count.value, n.Number) and count.value.is_whole and count.value.value <= _WRITTEN_OUT:
            for _ in range(int(count.value.value)):
                value = once(value)
            return value
        variable = leaf(n.Symbol("u", name.sort), at)
        return node(ops.ITERATE, at, once(variable), variable, count, value)

    def _count(self, powers: tuple[Glyphs, ...], at: Glyph) -> Tree:
        script, *others = powers
        if others or script[0].text in v.SIGNS | v.MARKS or is_transpose(script) or is_bracketed(script):
            raise self.fail(f"the superscript {spell(script)} on a map is outside the notation", script[0])
        return self.inner(script, at)

    def _on_elements(self, match: Match, name: ElementMap) -> Tree:
        first = self.glyphs[self.at]
        self.at += len(match.pattern)
        if len(self.glyphs[self.at - 1].superscripts) > len(match.pattern[-1].superscripts):
            raise self.fail(f"a power of the map {shown(name)} is outside the notation", first)
        indices = [self.inner(index, first) for index in match.indices]
        if self.peek() not in GROUPS and self.notation.elements and not name.domain:
            return Tree("name", name, (*indices, *self.notation.elements), first)
        parts = self._parts_in_brackets(first, bars=not name.domain)
        if len(parts) != len(name.sizes) + len(name.domain):
            raise self.fail(f"{shown(name)} takes {len(name.sizes) + len(name.domain)} arguments", first)
        elements = self._elements(first, name.sizes, parts[: len(name.sizes)])
        others = [self.inner(part, first) for part in parts[len(name.sizes) :]]
        return self.scripted(Tree("name", name, (*indices, *elements, *others), first), first)

    def _parts_in_brackets(self, owner: Glyph, *, bars: bool = True) -> list[list[Glyph]]:
        if self.peek() not in GROUPS:
            raise self.fail("this map has no argument here", owner)
        start, self.at = self.at, self.partner[self.at] + 1
        return split(self.glyphs[start + 1 : self.at - 1], ",", ";", *(["|"] if bars else []))

    def _elements(self, owner: Glyph, sizes: tuple[n.Symbol, ...], parts: list[list[Glyph]]) -> list[Tree]:
        if len(parts) != len(sizes):
            raise self.fail(f"this map takes {len(sizes)} arguments", owner)
        for part, size in zip(parts, sizes, strict=True):
            if self.notation.set_of(part) != size:
                cause = f"{spell(part) or 'nothing'} is no element of {size.name.strip('|')}"
                raise self.fail(f"{cause}: declare one with `element`", (part or [owner])[0])
        return [self.inner(part, owner) for part in parts]

    def _sets_of_bare_maps(self, glyphs: Glyphs) -> tuple[n.Symbol, ...]:
        """The domain of the maps that stand here with no argument, as in V - W."""
        found = set()
        for i in range(len(glyphs)):
            match = self.notation.declared(glyphs, i, len(glyphs))
            if match and isinstance(match.name, ElementMap) and not match.name.domain:
                after = texts(glyphs[i + len(match.pattern) : i + len(match.pattern) + 1])
                if not after or after[0] not in GROUPS:
                    found.add(match.name.sizes)
        if len(found) > 1:
            raise self.fail("these maps are on different sets", glyphs[0])
        return found.pop() if found else ()

    def _at_elements(self, glyphs: Glyphs, owner: Glyph, elements: list[Tree]) -> Tree:
        outer, self.notation.elements = self.notation.elements, elements
        try:
            tree = self.inner(glyphs, owner)
        finally:
            self.notation.elements = outer
        if any(part.kind == "norm" or isinstance(part.value, ops.Binder) for part in tree.walk()):
            raise self.fail("only sums and multiples of maps on a finite set are read: write the arguments", owner)
        return tree

    def _largest_value(self, first: Glyph, inside: Glyphs, last: Glyph, sizes: tuple[n.Symbol, ...]) -> Tree:
        if texts(last.subscript) != [r"\infty"]:
            raise self.fail(r"a map on a finite set has only the norm with the subscript \infty", last)
        variables: list[n.Symbol] = []
        for size in sizes:
            variables.append(self._unused_element(size, inside, variables))
        leaves = [leaf(variable, first) for variable in variables]
        tree = node(ops.ABS, first, self._at_elements(inside, first, leaves))
        for variable, size in reversed(list(zip(leaves, sizes, strict=True))):
            tree = node(ops.LARGEST_TERM, first, tree, variable, leaf(n.Number("1"), first), leaf(size, first))
        self.at = self.partner[self.at] + 1
        return self.raised(tree, replace(first), last.superscripts)

    def _unused_element(self, size: n.Symbol, inside: Glyphs, taken: list[n.Symbol]) -> n.Symbol:
        name = next((index.name for index in self.notation.ranges if self.notation.size_for(index) == size), "s")
        while name in spell(inside).replace("\\", " \\").split() or f"({name}" in spell(inside):
            name += "'"
        while any(variable.name == name for variable in taken):
            name += "'"
        return n.Symbol(name, SCALAR, "index", serial=-1)  # no name in the document is this one


def _can_iterate(name: object) -> bool:
    return type(name) is n.Head and name.domain == (name.sort,)


def _is_plain_map(match: Match) -> bool:
    return type(match.name) is n.Head and is_map(match.name)
