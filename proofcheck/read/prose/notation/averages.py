"""The grammar of expectations, events, integrals, and sums and extrema over sets, where nothing is declared."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import cached_property

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import INFIMUM, INTEGRAL, MEAN, SUPREMUM, TOTAL
from proofcheck.operators import Operator
from proofcheck.operators.printing import Binding
from proofcheck.operators.sorts import SCALAR
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import (
    Glyph,
    Glyphs,
    every_glyph,
    is_bracketed,
    is_transpose,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.grammar.events import INDICATORS, compared
from proofcheck.read.grammar.expressions import group_at, has_relation, leaf, node
from proofcheck.read.grammar.names import Unknown, abstracted
from proofcheck.read.grammar.probability import SIGNS
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.opaque.signs import is_expectation, letters_in
from proofcheck.read.opaque.terms import opaque_term
from proofcheck.read.prose.notation.derivatives import DerivativesParser
from proofcheck.read.prose.notation.nested_means import has_nested_means, variables_of

MEASURES = v.words(r"\mu \nu \rho \pi \lambda P Q F")  # and no W or B, which may be a Brownian motion
_EXTREMA = {r"\sup": SUPREMUM, r"\max": SUPREMUM, r"\inf": INFIMUM, r"\min": INFIMUM}
_PASTS = (r"\mathcal{F}", r"\mathscr{F}", r"\mathcal{G}", r"\mathcal{H}", "F")
_TIMES = ("t", "k")
_NOISES = (r"\xi", r"\zeta", "i")
_PARAMETERS = (r"\theta", r"\vartheta", r"\boldsymbol{\theta}", r"\beta", r"\lambda")
_HISTORY = re.compile(r"\S*(\\xi|\\zeta|\bi)\}?_(\{[01] : [^{}]+\}|\{\[[^{}]+\]\}|[01], \\dots, .+)")
_COMPLEMENTS = (["c"], [r"\mathrm{c}"], [r"\mathsf{c}"], [r"\complement"])


class AveragesParser(DerivativesParser):
    def _opaque_factor(self) -> Tree | None:
        start, first = self.at, self.glyphs[self.at]
        found = None
        if not self.notation.declared(self.glyphs, start, self.end):
            if is_expectation(first) and first.subscript and self._has_nested_means:
                found = self._if_readable(self._mean_as_sum)
            elif first.text == r"\lim" and len(first.subscript or ()) > 2:
                found = self._if_readable(lambda: self._over_set(first, TOTAL))
            elif self.operator_at(self.glyphs, start):
                found = self._if_readable(self._mean)
            elif first.text == r"\sum" and not self.has_limits(first):
                found = self._over_set(first, TOTAL)
            elif first.text in _EXTREMA and first.subscript:
                found = self._if_readable(self.construct)
                if found is None and not self._binds_beyond(start, self._end_of_product(start)):
                    found = self._over_set(first, _EXTREMA[first.text])
            elif first.text in INDICATORS and first.subscript and self.is_event(first.subscript):
                found = self._if_readable(self._indicator)
            elif first.text == r"\int":
                found = self._integral(first)
        if found is None:
            self.at = start
        return found or super()._opaque_factor()

    def integral(self, sign: Glyph) -> Tree:
        raise self.fail("an integral is read as a weighted sum, or not at all", sign)

    def _sign(self, glyph: Glyph) -> Tree:
        return opaque_term([glyph], self.notation, Binding.ATOM)

    def operator_at(self, glyphs: Glyphs, i: int) -> Operator | None:
        sign, following = glyphs[i], texts(glyphs[i + 1 : i + 2])
        if sign.text not in SIGNS or not following or self.notation.declared(glyphs, i, len(glyphs)):
            return None
        if SIGNS[sign.text] is ops.COVARIANCE and len(split(split(group_at(glyphs, i + 1), "|")[0], ",")) == 1:
            return ops.VARIANCE
        is_letter = sign.text in ("E", r"\mathbf{E}")
        return None if is_letter and following[0] not in ("[", r"\{") else SIGNS[sign.text]

    def _mean(self) -> Tree | None:
        """One with a subscript that is no time is taken under a distribution of that name."""
        start, sign = self.at, self.glyphs[self.at]
        is_nested = start > 0 and self.glyphs[start - 1].text in v.FUNCTIONS | {"/"}
        if is_nested and not self._group_at(start + 1):
            return None
        if sign.subscript is None or _time_of(sign.subscript) or self._is_whole_mean(start):
            return self.construct()
        # An inner one that is under another distribution may be random itself, so it stays opaque.
        if self._is_inner(start):
            return None
        if sign.superscripts or (sign.text == "P" and not self.is_event(self.bracketed(start + 1))):
            return None
        own, given = self.split_at_bar(self.bracketed(start + 1), sign)
        label = [*sign.subscript, *(glyph for each in given for glyph in (Glyph(";", sign.token), *each))]
        named = self._sign(replace(sign, text=r"\mathbb{E}" if sign.letter != "E" else sign.text, subscript=label))
        operator, self.at = SIGNS[sign.text], start + 1
        if operator is ops.EXPECTATION and not given and not self.closes_operand():
            return node(MEAN, sign, self.product(), named)
        if not own or operator is ops.COVARIANCE:
            return None
        self.at = self.partner[self.at] + 1
        body = (
            node(ops.INDICATOR, sign, self.event(own, sign)) if operator is ops.PROBABILITY else self.inner(own, sign)
        )
        mean = node(MEAN, sign, body, named)
        if operator is ops.VARIANCE:
            squares = (node(ops.POWER, sign, each, leaf(n.Number("2"), sign)) for each in (body, mean))
            mean = node(ops.ADD, sign, node(MEAN, sign, next(squares), named), node(ops.NEGATE, sign, next(squares)))
        return self.scripted(mean, sign)

    @cached_property
    def _has_nested_means(self) -> bool:
        return has_nested_means(self.notation.formulas)

    def _mean_as_sum(self) -> Tree | None:
        sign = self.glyphs[self.at]
        self.at += 1
        if self.peek() == "[" and len(split(self.bracketed(self.at), "|")) == 2:
            return None  # it is conditional
        is_closed = self.closes_operand()
        body = self.one_argument(sign) if is_closed else self.product()
        names = self._bound_names([[each] for each in variables_of(sign)])
        mean = Tree("node", TOTAL, (body, self._sign(replace(sign, text=r"\mathbb{E}")), *names), sign)
        return self.scripted(mean, sign) if is_closed else mean

    def _indicator(self) -> Tree | None:
        """Of an event that a capital names. Before a bracket it may be that of a set, at a point."""
        sign = self.glyphs[self.at]
        is_averaged = any(glyph.text in v.RANDOM for formula in self.notation.formulas for glyph in formula)
        is_vector = any(glyph.text in (r"\|", r"\langle") for glyph in self.glyphs) or any(
            map(is_transpose, sign.superscripts)
        )
        if has_relation(sign.subscript or ()) or self._group_at(self.at + 1) or is_vector or not is_averaged:
            return None
        self.at += 1
        return self.raised(node(ops.INDICATOR, sign, self.event(sign.subscript or (), sign)), sign, sign.superscripts)

    def _is_inner(self, at: int) -> bool:
        return any(self._group_at(i + 1) > at for i in range(at) if self.glyphs[i].letter == "E")

    def _is_whole_mean(self, at: int) -> bool:
        """Whether the subscript adds nothing: it is all the noise so far, or the parameter that other signs omit."""
        label = spell(self.glyphs[at].subscript or ())
        if _HISTORY.fullmatch(label):
            return self._only_outermost(label)
        glyphs = (glyph for formula in self.notation.formulas for glyph in every_glyph(formula))
        labels = {spell(glyph.subscript or ()) for glyph in glyphs if glyph.text in v.RANDOM}
        return label in _PARAMETERS and labels == {label, ""} and self._only_outermost(label, "")

    def _only_outermost(self, *labels: str) -> bool:
        """Whether no sign with one of these subscripts follows a sign with another one in a product."""
        for term in (term for formula in self.notation.formulas for term in split(formula, *v.SIGNS)):
            own = [spell(glyph.subscript or ()) for glyph in every_glyph(term) if glyph.text in v.RANDOM]
            if any(label in labels and label != own[0] for label in own):
                return False
        return True

    def is_event(self, glyphs: Glyphs) -> bool:
        is_named = all(_may_name_events(glyph) or glyph.text in "()|" for glyph in glyphs)
        return has_relation(glyphs) or (is_named and bool(glyphs))

    def closes_operand(self) -> bool:
        """Round brackets do, unless a power or a further factor shows that they only group a sum."""
        close = self._group_at(self.at)
        if not close or self.peek() != "(":
            return bool(close)
        inside = self.glyphs[self.at + 1 : close - 1]
        if self.glyphs[close - 1].has_scripts:
            return len(inside) == 1 or _is_applied(inside) or self._has_mean_of_square(spell(inside))
        has_sum = not v.SIGNS.isdisjoint(texts(inside))
        return not (has_sum and close < self._end_of_product(self.at - 1))

    def _has_mean_of_square(self, base: str) -> bool:
        """E(X + Y)^2 is the square of a mean beside E((X + Y)^2)."""
        square = re.compile(rf"\{{E\}} [(\[]\({re.escape(base)}\)\^2[)\]]")
        return any(square.search(spell(formula)) for formula in self.notation.formulas)

    def require_declared(self, operands: list[Tree]) -> None:
        """Which names are random is settled later, from where they stand."""

    def variable(self, glyphs: Glyphs, binder: Glyph) -> Tree:
        if not self.notation.random and not self.notation.names.get(spell(glyphs)):
            raise self.fail("this variable is not declared", binder)
        return super().variable(glyphs, binder)

    def known_at(self, sign: Glyph) -> list[Tree]:
        if sign.subscript is None or any(isinstance(name, n.Filtration) for name in self.notation.random):
            return super().known_at(sign)
        if time := _time_of(sign.subscript):
            return [self.condition([Glyph(r"\mathcal{F}", sign.token, subscript=time)], sign)]
        if not self._is_whole_mean(self.glyphs.index(sign)):
            raise self.fail("this subscript is no time", sign)
        return []

    def condition(self, glyphs: Glyphs, sign: Glyph) -> Tree:
        first = glyphs[0] if len(glyphs) == 1 and not glyphs[0].superscripts else None
        if first and first.text in _PASTS and first.subscript and not self.notation.declared(glyphs, 0, 1):
            past = n.Filtration(f"{first.text}_{{#1}}", SCALAR)
            return Tree("name", past, (self.inner(first.subscript, sign),), first)
        is_event = SIGNS[sign.text] is ops.PROBABILITY and all(map(_may_name_events, glyphs))
        if has_relation(glyphs) or (is_event and not has_relation(split(self.bracketed(self.at + 1), "|")[0])):
            return self.event(glyphs, sign)
        return self.quantity_or_past(glyphs, sign)

    def conditions(self, glyphs: Glyphs, owner: Glyph) -> list[Tree]:
        """A capital letter is an event too: that its indicator is positive."""
        if len(glyphs) != 1 or not _may_name_events(glyphs[0]) or not glyphs[0].letter:
            return super().conditions(glyphs, owner)
        is_complement = any(texts(script) in _COMPLEMENTS for script in glyphs[0].superscripts)
        if len(glyphs[0].superscripts) > is_complement or glyphs[0].text.startswith(r"\bar"):
            raise self.fail("this event has no reading", glyphs[0])
        event = [replace(glyphs[0], superscripts=())]
        name, indices = abstracted(event, self.notation.may_be_index, self.notation.is_whole)
        children = tuple(self.inner(index, owner) for index in indices)
        indicator = Tree("name", Unknown(rf"\mathbf{{1}}_{{{name}}}"), children, glyphs[0])
        return [compared(indicator, "<=" if is_complement else ">", leaf(n.Number("0"), owner), owner)]

    def _over_set(self, sign: Glyph, operator: Operator) -> Tree | None:
        sides, relations = split_at_relations(split(sign.subscript or (), ":")[0])
        sides = sides[1:] if len(sides) == 3 and set(texts(sides[0])) <= v.DIGITS else sides
        # The variable of ‖x‖ ≤ 1 is x, and those of {u, v} ∈ E are u and v.
        subject = sides[0][1:-1] if texts(sides[0][:1]) in (["("], [r"\{"], [r"\|"], ["|"]) else sides[0]
        names = split(subject, ",")
        are_letters = all(len(name) == 1 and name[0].letter and not name[0].subscript for name in names)
        is_pair = len(sides) == 2 and texts(relations[:1]) == ["<"] and texts(sides[1]) in (["j"], ["k"], ["l"])
        if len(sides) > 2 or self.at + 1 == self.end or not are_letters or is_pair:
            return None
        self.at += 1
        return Tree(
            "node",
            operator,
            (self.term() if self.peek() == "-" else self.product(), self._sign(sign), *self._bound_names(names)),
            sign,
        )

    def _integral(self, sign: Glyph) -> Tree | None:
        start, end = self.at + 1, self._end_of_product(self.at)
        stop, is_joint = end - 2, _names_measure(sign)
        while is_joint and stop - 2 > start and self.glyphs[stop - 2].text == "d":
            stop -= 2
        variables, limits = (
            self.glyphs[stop + 1 : end : 2],
            [spell(each) for each in (sign.subscript or (), *sign.superscripts)],
        )
        if (
            stop <= start
            or self.glyphs[stop].text not in ("d", r"\mathrm{d}")
            or not all(each.letter for each in variables)
        ):
            return None
        is_reversed = len(limits) == 2 and all(map(str.isdigit, limits)) and int(limits[0]) > int(limits[1])
        is_process = any(each.letter.isupper() or each.subscript is not None for each in variables)
        # If the integrand does not show its variable, any of its names may depend on it.
        if is_reversed or is_process or letters_in(variables).isdisjoint(letters_in(self.glyphs[start:stop])):
            return None
        body = self.expression(start, stop, sign)
        self.at = end
        return Tree(
            "node", INTEGRAL, (body, self._sign(sign), *self._bound_names([[each] for each in variables])), sign
        )

    def _bound_names(self, names: list[Glyphs] | list[list[Glyph]]) -> list[Tree]:
        trees = [self.inner([replace(name[0])], name[0]) for name in names]
        if not all(tree.kind == "name" and not tree.children for tree in trees):
            raise self.fail("this is no variable", names[0][0])
        return trees


def _names_measure(sign: Glyph) -> bool:
    return any(each.letter in MEASURES for each in split(sign.subscript or (), ";")[-1][:1])


def _time_of(subscript: Glyphs) -> Glyphs:
    """The t of a mean at time t, or over the noise ξ_t of that step alone."""
    if len(subscript) == 1 and subscript[0].letter in _NOISES and subscript[0].subscript:
        subscript = subscript[0].subscript
    first, *shift = texts(subscript)
    is_time = first in _TIMES and not subscript[0].has_scripts and shift in ([], ["+", "1"], ["-", "1"])
    return subscript if is_time else ()


def _is_applied(glyphs: Glyphs) -> bool:
    return bool(glyphs and glyphs[0].letter) and is_bracketed(glyphs[1:])


def _may_name_events(glyph: Glyph) -> bool:
    return glyph.text in (r"\cap", r"\cup", r"\bigcap", r"\bigcup") or glyph.letter in tuple("ABCDEFGH")
