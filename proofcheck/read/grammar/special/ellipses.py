r"""The grammar of a_1 + \dots + a_n and a_1 \cdots a_n, which are a sum and a product."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count, takewhile

import sympy

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read.glyphs.glyph import Glyph, every_glyph
from proofcheck.read.grammar.expressions import leaf, node
from proofcheck.read.grammar.names import Unknown
from proofcheck.read.grammar.special.functions import SpecialParser, is_array
from proofcheck.read.grammar.special.patterns import PLACE, Pattern, Terms, Value, may_be_array
from proofcheck.read.grammar.syntax import Tree, unknowns_in

_DOTS = Unknown(r"\dots")  # until a pattern takes its place
_MOST_SHOWN = 8  # terms that are looked at on each side


def _is_dots(tree: Tree) -> bool:
    """With or without a sign, and also as an opaque term."""
    inside = tree.children[0] if tree.value is ops.NEGATE else tree
    return isinstance(inside.value, Unknown) and inside.value.name == _DOTS.name


class EllipsisParser(SpecialParser):
    reads_series = False  # as in 1 + q + q^2 + ..., where no last term bears the pattern out

    def construct(self) -> Tree | None:
        first = self.glyphs[self.at]
        if first.text != _DOTS.name:
            return super().construct()
        if first.has_scripts:
            raise self.fail("a script on an ellipsis is outside the notation")
        self.at += 1
        return leaf(_DOTS, first)

    def expression(self, start: int, end: int, owner: Glyph) -> Tree:
        tree = super().expression(start, end, owner)
        if not self.has_dots(start, end):
            return tree
        if tree.value is ops.ADD and (terms := self._folded(ops.SUM, tree.children)):
            tree = terms[0] if len(terms) == 1 else replace(tree, children=tuple(terms))
        self._refuse_dots(tree)
        return tree

    def product(self) -> Tree:
        start, tree = self.at, super().product()
        if tree.value is _DOTS or not self.has_dots(start, self.at):
            return tree
        is_plain = tree.kind == "product" and "*" not in tree.value
        if (
            is_plain
            and not any(map(_may_be_array, tree.children))
            and (parts := self._folded(ops.PRODUCT, tree.children))
        ):
            tree = parts[0] if len(parts) == 1 else Tree("product", ("",) * len(parts), tuple(parts), tree.glyph)
        self._refuse_dots(tree)
        return tree

    def has_dots(self, start: int, end: int) -> bool:
        return any(self.glyphs[i].text == _DOTS.name for i in self.top_level(start, end))

    def _refuse_dots(self, tree: Tree) -> None:
        if dots := unknowns_in(tree).get(_DOTS):
            raise self.fail(r"no one pattern fits the terms around this ellipsis: write \sum or \prod", dots)

    def _folded(self, binder: ops.Binder, parts: Sequence[Tree]) -> list[Tree] | None:
        """The terms or factors, with each run as one. None unless every ellipsis has its pattern."""
        done: list[Tree] = []
        rest = list(parts)
        while (at := next((i for i, part in enumerate(rest) if _is_dots(part)), None)) is not None:
            after = list(takewhile(lambda part: not _is_dots(part), rest[at + 1 :]))
            is_last = at + 1 + len(after) == len(rest)
            before, after = rest[:at][-_MOST_SHOWN:], (after if is_last else after[:-1])[:_MOST_SHOWN]
            is_open = self.reads_series and binder is ops.SUM and before and at + 1 == len(rest)
            if is_open and (series := self._series(before, rest[at])):
                return [*done, *rest[: at - series[1]], series[0]]
            if not before or not after:
                return None
            before, after = _with_first_powers(before, after)
            terms = Terms(before, after)
            if (pattern := terms.pattern()) is None or not _has_sign_of_run(rest[at], before[-pattern.before :], after):
                return None
            beside = [*before[: -pattern.before][-1:], *(after[pattern.after :][:1] if is_last else ())]
            if any(terms.resembles(pattern, term) for term in beside):
                return None
            done += [*rest[: at - pattern.before], self._bound(binder, terms, pattern, rest[at].glyph)]
            rest = rest[at + 1 + pattern.after :]
        return [*done, *rest]

    def _series(self, before: Sequence[Tree], dots: Tree) -> tuple[Tree, int] | None:
        """The sum that goes on from the last of these terms, and how many of them it has."""
        terms = Terms(before, ())
        if (pattern := terms.series()) is None or not _has_sign_of_run(dots, before[-2:-1], before[-1:]):
            return None
        variable, index = leaf(self._new_index(pattern.term), dots.glyph), sympy.Symbol("index")
        names = {**terms.names, index: variable}
        moved = {
            slot: _written(each.xreplace({PLACE: index}), names, dots.glyph) for slot, each in pattern.slots.items()
        }
        ends = (leaf(end, dots.glyph) for end in (n.Number("0"), n.Infinity()))
        return node(ops.SUM, dots.glyph, _replaced(pattern.term, moved), variable, *ends), pattern.before

    def _bound(self, binder: ops.Binder, terms: Terms, pattern: Pattern, at: Glyph) -> Tree:
        """The variable is the first part that moves by 1, if there is one."""
        variable, index = leaf(self._new_index(pattern.term), at), sympy.Symbol("index")
        moving = sorted(pattern.slots.values(), key=lambda slot: (abs(slot.coeff(PLACE)), -slot.coeff(PLACE)))
        own = moving[0] if abs(moving[0].coeff(PLACE)) == 1 else PLACE + 1
        step, start = own.coeff(PLACE), own.xreplace({PLACE: 0})
        names = {**terms.names, index: variable}
        moved = {
            slot: _written(value.xreplace({PLACE: (index - start) * step}), names, at)
            for slot, value in pattern.slots.items()
        }
        lower, upper = (start, start + step * (pattern.count - 1))[:: int(step)]
        return node(
            binder, at, _replaced(pattern.term, moved), variable, *(_written(end, names, at) for end in (lower, upper))
        )

    def _new_index(self, term: Tree) -> n.Symbol:
        rows = (self.glyphs, *self.notation.formulas)
        taken = {glyph.text for row in rows for glyph in every_glyph(row)} | self.notation.bound.keys()
        taken |= {part.value.name for part in term.walk() if isinstance(part.value, n.Symbol)}
        spellings = (letter + "'" * primes for primes in count() for letter in "ijkl")
        free = (each for each in spellings if each not in taken and self.notation.names.get(each) is None)
        return n.Symbol(next(free), role="index")


def _may_be_array(factor: Tree) -> bool:
    """Matrices do not commute, and have no product over a range."""
    if not unknowns_in(factor):
        return is_array(factor)
    if factor.kind == "norm" or factor.value in (ops.ABS, ops.PROBABILITY):
        return False
    return (
        may_be_array(factor)
        if factor.kind == "name" and not _is_dots(factor)
        else any(map(_may_be_array, factor.children))
    )


def _has_sign_of_run(dots: Tree, before: Sequence[Tree], after: Sequence[Tree]) -> bool:
    signs = {term.value is ops.NEGATE for term in (*before, after[0])}
    return len(signs) > 1 or signs == {dots.value is ops.NEGATE}


def _with_first_powers(before: list[Tree], after: list[Tree]) -> tuple[list[Tree], list[Tree]]:
    """The y of x^{n-1} y is y^1, if y is raised to a power on the other side of the dots."""

    def written_out(term: Tree, across: Tree) -> Tree:
        powers = (part.children[0] for part in across.walk() if part.value is ops.POWER)
        bases = [base.value for base in powers if base.kind == "name" and not base.children]
        if term.kind != "product" or across.kind == "product":
            return term
        one = n.Number("1")
        factors = (
            node(ops.POWER, each.glyph, each, leaf(one, each.glyph)) if each.value in bases else each
            for each in term.children
        )
        return replace(term, children=tuple(factors))

    return [written_out(term, after[-1]) for term in before], [written_out(term, before[0]) for term in after]


def _replaced(tree: Tree, parts: Mapping[Tree, Tree]) -> Tree:
    return parts.get(tree) or replace(tree, children=tuple(_replaced(child, parts) for child in tree.children))


def _written(value: Value, names: Mapping[Value, Tree], at: Glyph) -> Tree:
    """A linear expression with whole weights: what is added, then what is taken away, and then its number."""
    weights = sympy.expand(value).as_coefficients_dict()
    addends = []
    for symbol, weight in sorted(weights.items(), key=lambda item: (item[0] == 1, bool(item[1] < 0), str(item[0]))):
        size = leaf(n.Number(str(abs(weight))), at)
        if symbol != 1:
            size = names[symbol] if abs(weight) == 1 else Tree("product", ("", ""), (size, names[symbol]), at)
        addends.append(node(ops.NEGATE, at, size) if weight < 0 else size)
    return addends[0] if len(addends) == 1 else node(ops.ADD, at, *addends)
