r"""The grammar of events, such as \{X \ge t\} \cup \{Y \in C\}, and of indicators."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.operators.linear import ORDERS
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import (
    WORDS,
    Glyph,
    Glyphs,
    depths,
    every_glyph,
    is_bracketed,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.grammar.expressions import GROUPS, has_relation, leaf, node
from proofcheck.read.grammar.matrices import MatrixParser
from proofcheck.read.grammar.syntax import Tree

INDICATORS = (r"\mathbf{1}", r"\mathbb{1}", r"\boldsymbol{1}", r"\mathbb{I}")
_CONNECTIVES = {
    r"\land": r"\cap",
    r"\wedge": r"\cap",
    "and": r"\cap",
    r"\lor": r"\cup",
    r"\vee": r"\cup",
    "or": r"\cup",
}
_OVER_A_RANGE = {r"\bigcup": ops.SUM, r"\bigcap": ops.PRODUCT}
_SIGNS_OF_REALS = {r"\ge 0": ">=", "> 0": ">", "+ +": ">"}


class EventParser(MatrixParser):
    def enclosed(self, glyphs: Glyphs) -> Iterator[int]:
        yield from super().enclosed(glyphs)
        yield from (i + 1 for i, glyph in enumerate(glyphs) if glyph.text in INDICATORS and not glyph.has_scripts)

    def construct(self) -> Tree | None:
        sign = self.glyphs[self.at]
        if sign.text not in INDICATORS or self.notation.declared(self.glyphs, self.at, self.end):
            return super().construct()
        if sign.subscript and any(glyph.is_relation for glyph in every_glyph(sign.subscript)):
            self.at += 1
            event = self.event(sign.subscript, sign)
            if self.peek() == "(" and not self.is_random(event):
                raise self.fail(
                    r"this indicator may be applied to the bracket after it: write \cdot between them", sign
                )
            return self.raised(node(ops.INDICATOR, sign, event), sign, sign.superscripts)
        if not sign.has_scripts and has_relation(self.bracketed(self.at + 1)):
            inside, self.at = self.bracketed(self.at + 1), self.partner[self.at + 1] + 1
            return self.scripted(node(ops.INDICATOR, sign, self.event(inside, sign)), sign)
        return super().construct()

    def is_random(self, tree: Tree) -> bool:
        return any(part.value in self.notation.random for part in tree.walk() if part.kind == "name")

    def bracketed(self, start: int) -> Glyphs:
        """What stands in the brackets that open here, if any do."""
        is_open = start < self.end and self.glyphs[start].text in GROUPS
        return self.glyphs[start + 1 : self.partner[start]] if is_open else ()

    def event(self, glyphs: Glyphs, owner: Glyph) -> Tree:
        glyphs = [_as_sign(glyph) for glyph in glyphs]
        if is_bracketed(glyphs) and glyphs[0].text in GROUPS:
            return self.event(glyphs[1:-1], owner)
        signs = {glyph.text for depth, glyph in depths(glyphs) if depth == 0} & {",", r"\cup", r"\cap"}
        if r"\cup" in signs and len(signs) > 1:
            raise self.fail(r"add braces to show which events \cup joins", glyphs[0])
        if signs:
            written = split(glyphs, *signs)
            parts = [self.event(part, owner) for part in written]
            self._require_clear_ranges(written)
            if "," in signs:
                self._refuse_ranges_among(parts)
            return node(ops.UNION if r"\cup" in signs else ops.INTERSECTION, glyphs[0], *parts)
        if glyphs and glyphs[0].text in _OVER_A_RANGE:
            return self._over_a_range(glyphs[0], glyphs[1:])
        return all_of(self.conditions(glyphs, owner), owner)

    def _require_clear_ranges(self, parts: list[list[Glyph]]) -> None:
        r"""In \bigcup_i A_i \cap B_i, the union may run over both events."""
        bound: set[str] = set()
        for first, *rest in parts:
            own = {name.text for name, _, _ in self.ranges(first)} if first.text in _OVER_A_RANGE else set()
            if not (bound - own).isdisjoint(glyph.text for glyph in every_glyph([first, *rest])):
                raise self.fail("add brackets to show which events the union or intersection runs over", first)
            bound |= own

    def _refuse_ranges_among(self, events: list[Tree]) -> None:
        r"""In `X_i \ge 0, 1 \le i \le n` the second part may say for which i the first is meant."""
        random = [event for event in events if self.is_random(event)]
        symbols = {part.value for event in random for part in event.walk() if isinstance(part.value, n.Symbol)}
        free = {symbol for symbol in symbols if symbol.name not in self.notation.bound}
        for event in (event for event in events if not self.is_random(event)):
            if name := next((part.value for part in event.walk() if part.value in free), None):
                cause = f"this may be a range for {name}, and no event"
                raise self.fail(rf"{cause}: write \bigcap for all its values, or \cap for one", event.glyph)

    def conditions(self, glyphs: Glyphs, owner: Glyph) -> list[Tree]:
        """The events that one chain of relations states."""
        sides, relations = split_at_relations(glyphs)
        if texts(relations) == [r"\in"]:
            return self.membership(self.inner(sides[0], relations[0]), sides[1], relations[0])
        if not relations:
            raise self.fail(rf"{spell(glyphs) or 'this'} is no event: write a relation, such as X \ge t", owner)
        for relation in relations:
            if relation.text not in v.RELATIONS or relation.has_scripts or relation.label:
                raise self.fail(f"the relation {spell([relation])} is outside the notation", relation)
        trees = [self.inner(side, relations[0]) for side in sides]
        links = zip(trees, relations, trees[1:], strict=False)
        return [compared(a, cast(n.Sign, v.RELATIONS[sign.text]), b, sign) for a, sign, b in links]

    def membership(self, member: Tree, space: Glyphs, at: Glyph) -> list[Tree]:
        """The events that say that the member is in this set. There are none for a whole space."""
        if match := self.notation.declared_set(space):
            return [Tree("name", match.name, (*(self.inner(index, at) for index in match.indices), member), at)]
        if len(space) == 1 and space[0].text == r"\mathbb{R}":
            return self._in_reals(member, space[0])
        items = split(space[1:-1], ",")
        is_one_pair = len(space) > 2 and sum(depth == 0 for depth, _ in depths(space)) == 2
        if is_one_pair and not space[-1].has_scripts and all(items) and r"\dots" not in texts(space):
            if space[0].text == r"\{" and not has_relation(space):
                equal = [compared(member, "=", self.inner(item, at), at) for item in items]
                return equal if len(equal) == 1 else [node(ops.UNION, at, *equal)]
            if space[0].text in ("(", "[") and len(items) == 2:
                return list(self._in_interval(member, space, items))
        raise self.fail(f"the set {spell(space)} is not declared: declare it, as in `set C: vector`", at)

    def _in_interval(self, member: Tree, space: Glyphs, ends: list[list[Glyph]]) -> Iterator[Tree]:
        (lower, upper), at = ends, space[0]
        if texts(lower) != ["-", r"\infty"]:
            yield compared(member, ">=" if at.text == "[" else ">", self.inner(lower, at), at)
        if texts(upper) not in ([r"\infty"], ["+", r"\infty"]):
            yield compared(member, "<=" if space[-1].text == "]" else "<", self.inner(upper, at), at)

    def _in_reals(self, member: Tree, space: Glyph) -> list[Tree]:
        sort = member.value.sort if isinstance(member.value, n.Symbol) and not member.value.is_whole else None
        sizes = [size for script in space.superscripts for size in split(script, r"\times")]
        keys = [key for key in sort or () if key != "1"]
        named = [self.notation.names.get(spell(size)) for size in sizes]
        are_letters = all(len(size) == 1 and size[0].letter for size in sizes)
        fits = all(name is None or getattr(name, "key", None) == key for name, key in zip(named, keys, strict=False))
        if sort is not None and len(sizes) == len(keys) and are_letters and fits:
            if space.subscript is None:
                return []
            if sort.is_scalar and (op := _SIGNS_OF_REALS.get(spell(space.subscript))):
                return [compared(member, cast(n.Sign, op), leaf(n.Number("0"), space), space)]
        raise self.fail(f"the set {spell([space])} has no reading here: write its bounds", space)

    def _over_a_range(self, sign: Glyph, body: Glyphs) -> Tree:
        """A union holds if the sum of its indicators is positive, and an intersection if their product is."""
        ranges = self.ranges(sign)
        with self.notation.binding(ranges) as variables:
            tree = node(ops.INDICATOR, sign, self.event(body, sign))
        for variable, (_, lower, upper) in reversed(list(zip(variables, ranges, strict=True))):
            tree = node(_OVER_A_RANGE[sign.text], sign, tree, leaf(variable, sign), lower, upper)
        return compared(tree, ">=", leaf(n.Number("1"), sign), sign)


def compared(left: Tree, op: n.Sign, right: Tree, at: Glyph) -> Tree:
    if op in ORDERS:
        margin, sign = ORDERS[op]
        return node(ops.COMPARISONS[sign], at, node(margin, at, left, right), leaf(n.Number("0"), at))
    return node(ops.COMPARISONS[op], at, left, right)


def all_of(events: list[Tree], at: Glyph) -> Tree:
    if not events:
        return compared(leaf(n.Number("0"), at), "=", leaf(n.Number("0"), at), at)
    return events[0] if len(events) == 1 else node(ops.INTERSECTION, at, *events)


def _as_sign(glyph: Glyph) -> Glyph:
    word = glyph.note.strip() if glyph.text == WORDS else glyph.text.removeprefix(r"\mathrm{").removesuffix("}")
    return replace(glyph, text=_CONNECTIVES[word], note="") if word in _CONNECTIVES else glyph
