"""The grammar of expectations, probabilities, variances and covariances."""

from __future__ import annotations

from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.randomness import distribution_named
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, is_bracketed, spell, split, split_at_relations, texts
from proofcheck.read.grammar.events import EventParser
from proofcheck.read.grammar.expressions import GROUPS, group_at, has_lone_bar, has_relation, leaf, node
from proofcheck.read.grammar.names import OpaqueName, Unknown, is_map, may_be_indices, shown
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.source import Unreadable

SIGNS = {
    spelling: operator
    for operator, spellings in {
        ops.EXPECTATION: r"\mathbb{E} \mathbf{E} \mathrm{E} E",
        ops.PROBABILITY: r"\mathbb{P} \mathbf{P} \mathrm{P} P \Pr \mathrm{Pr}",
        ops.VARIANCE: r"\mathrm{Var} \mathrm{var} \mathbb{V}",
        ops.COVARIANCE: r"\mathrm{Cov} \mathrm{cov}",
    }.items()
    for spelling in spellings.split()
}


class ProbabilityParser(EventParser):
    def operator_at(self, glyphs: Glyphs, i: int) -> ops.Operator | None:
        """Where nothing is declared random, only a draw is read: any name under the sign might be meant as random."""
        sign = glyphs[i]
        if sign.text not in SIGNS or self.notation.declared(glyphs, i, len(glyphs)):
            return None
        if sign.text == "E" and texts(glyphs[i + 1 : i + 2]) != ["["]:
            return None
        return SIGNS[sign.text] if self.notation.random or r"\sim" in texts(sign.subscript) else None

    def enclosed(self, glyphs: Glyphs) -> Iterator[int]:
        yield from super().enclosed(glyphs)
        for i in (i for i in range(len(glyphs) - 1) if self.operator_at(glyphs, i)):
            is_open = SIGNS[glyphs[i].text] is ops.EXPECTATION and glyphs[i + 1].text == "("
            if not is_open or has_lone_bar(group_at(glyphs, i + 1)):
                yield i + 1

    def is_prefix(self, glyphs: Glyphs, i: int) -> bool:
        return self.operator_at(glyphs, i) is ops.EXPECTATION or super().is_prefix(glyphs, i)

    def construct(self) -> Tree | None:
        sign = self.glyphs[self.at]
        operator = self.operator_at(self.glyphs, self.at)
        if operator is None or (sign.text == "P" and not self.is_event(self.bracketed(self.at + 1))):
            return super().construct()
        if sign.superscripts:
            raise self.fail(f"this superscript on {sign.text} is outside the notation", sign)
        own, given = self.split_at_bar(self.bracketed(self.at + 1), sign)
        draws = self._draws(sign)
        conditions = [*(() if draws else self.known_at(sign)), *self._conditions(given, sign)]
        if draws and (conditions or operator not in (ops.EXPECTATION, ops.PROBABILITY)):
            raise self.fail("only the plain expectation or probability of a draw is read", sign)
        self.at += 1
        is_closed = operator is not ops.EXPECTATION or bool(given) or self.closes_operand()
        if not is_closed:
            operands = [self._open_operand(sign, own)]
        elif self.peek() not in GROUPS:
            raise self.fail(f"{sign.text} needs brackets", sign)
        else:
            self.at = self.partner[self.at] + 1
            is_event = operator is ops.PROBABILITY
            operands = [self.event(own, sign)] if is_event else [self.inner(part, sign) for part in split(own, ",")]
            if len(operands) != (2 if operator is ops.COVARIANCE else 1):
                raise self.fail(f"{sign.text} has the wrong number of arguments", sign)
        self.require_declared(operands)
        tree = node(operator, sign, *operands, *conditions)
        if draws:
            tree = node(ops.INDICATOR, sign, *operands) if operator is ops.PROBABILITY else operands[0]
        for variable, distribution in reversed(draws):
            if variable.value in self.notation.random:
                self._doubt_random_draw(variable.value, tree, sign)
            tree = node(ops.DRAW, sign, tree, variable, distribution)
        return self.scripted(tree, sign) if is_closed else tree

    def _doubt_random_draw(self, name: n.Symbol, body: Tree, sign: Glyph) -> None:
        """The draw is a new value, but the author may mean the random quantity of that name."""
        averages = (part for part in body.walk() if part.value in ops.AVERAGES)
        if any(part.value == name for average in averages for part in average.walk()):
            raise self.fail(f"{name} is both random and drawn, and an inner expectation may mean either", sign)
        self.notation.doubts.append(f"{name} is random, and was read as a new draw: give the draw another name")

    def is_event(self, glyphs: Glyphs) -> bool:
        return has_relation(glyphs)

    def closes_operand(self) -> bool:
        """Whether the brackets that open here hold all of an expectation's operand."""
        return self.peek() in ("[", r"\{")

    def _open_operand(self, sign: Glyph, in_brackets: Glyphs) -> Tree:
        """It runs to the end of the product, powers included."""
        if len(in_brackets) == 1 and self.glyphs[self.partner[self.at]].superscripts:
            said = f"{sign.text}({spell(in_brackets)})"
            self.notation.doubts.append(f"the power after {said} was read as inside it: write square brackets")
        return self.product()

    def require_declared(self, operands: list[Tree]) -> None:
        for part in (part for operand in operands for part in operand.walk()):
            name = part.value
            if isinstance(name, Unknown) and not isinstance(name, OpaqueName) and not is_map(name):
                advice = f"declare it, as in `random scalar {shown(name, 'i')}` or `scalar {shown(name, 'i')}`"
                raise self.fail(f"nothing says whether {shown(name)} is random: {advice}", part.glyph)

    def split_at_bar(self, glyphs: Glyphs, sign: Glyph) -> tuple[Glyphs, list[list[Glyph]]]:
        """The operand, and the conditions. Bars that pair up are an absolute value."""
        bars = [i for i, (depth, glyph) in enumerate(depths(glyphs)) if depth == 0 and glyph.text == "|"]
        if len(bars) % 2 == 0:
            return glyphs, []
        dividing = [i for i in bars if not glyphs[i].has_scripts and self._are_terms(glyphs[:i], glyphs[i + 1 :])]
        if len(dividing) > 1:
            dividing = [i for i in dividing if _is_mid(glyphs[i])]
        if len(dividing) != 1:
            raise self.fail(r"it is not clear which bar starts the condition: write \mid, \lvert and \rvert", sign)
        return glyphs[: dividing[0]], split(glyphs[dividing[0] + 1 :], ",")

    def _are_terms(self, *parts: Glyphs) -> bool:
        """Whether each is complete, with its bars in pairs."""
        for part in parts:
            if not part or part[-1].text in v.OPERATORS or part[-1].is_relation:
                return False
            outside = [glyph for depth, glyph in depths(part) if depth == 0]
            row = [Glyph("+", glyph.token) if glyph.is_relation else glyph for glyph in outside]
            try:
                type(self)(row if "|" in texts(row) else (), self.notation)
            except Unreadable:
                return False
        return True

    def known_at(self, sign: Glyph) -> list[Tree]:
        r"""The member of the filtration that the subscript of \mathbb{E}_k stands for."""
        if sign.subscript is None:
            return []
        filtrations = [name for name in self.notation.random if isinstance(name, n.Filtration)]
        is_whole = all(self.notation.is_whole(glyph) for glyph in sign.subscript if glyph.letter)
        leaves_out = texts(sign.subscript[:1]) == ["-"] and any(glyph.letter for glyph in sign.subscript)
        if len(filtrations) != 1 or not is_whole or leaves_out or len(split(sign.subscript, ",")) > 1:
            cause = f"the subscript of {spell([sign])} is neither a time of the one filtration nor a draw"
            raise self.fail(rf"{cause}: declare `filtration \mathcal{{F}}_k`, or write z \sim D", sign)
        return [Tree("name", filtrations[0], (self.inner(sign.subscript, sign),), sign)]

    def _conditions(self, items: list[list[Glyph]], sign: Glyph) -> Iterator[Tree]:
        r"""\sigma(X, Y) stands for X and Y, unless \sigma is a declared map."""
        for item in items:
            is_generated = spell(item[:1]) == r"\sigma" and texts(item[1:2]) == ["("] and is_bracketed(item[1:])
            if (
                is_generated
                and not isinstance(self.notation.names.get(r"\sigma"), n.Head)
                and not has_relation(item[2:-1])
            ):
                yield from self._conditions(split(item[2:-1], ","), sign)
            else:
                yield self.condition(item, sign)

    def condition(self, glyphs: Glyphs, sign: Glyph) -> Tree:
        if texts(glyphs[:1]) == [r"\{"] and not has_relation(glyphs):
            raise self.fail(f"{spell(glyphs)} may be a whole family, which is no condition: list its members", sign)
        tree = self.event(glyphs, sign) if has_relation(glyphs) else self.quantity_or_past(glyphs, sign)
        self.require_declared([tree])
        if not self.is_random(tree):
            raise self.fail(f"the condition {spell(glyphs)} is not random: declare it so, or leave it out", sign)
        return tree

    def quantity_or_past(self, glyphs: Glyphs, owner: Glyph) -> Tree:
        """A term, or a member of a filtration."""
        match = self.notation.declared(glyphs, 0, len(glyphs)) if len(glyphs) == 1 else None
        if match is None or not isinstance(match.name, n.Filtration):
            return self.inner(glyphs, owner)
        if len(glyphs[0].superscripts) > len(match.pattern[0].superscripts):
            raise self.fail("a σ-algebra has no powers", glyphs[0])
        return Tree("name", match.name, tuple(self.inner(index, owner) for index in match.indices), glyphs[0])

    def _draws(self, sign: Glyph) -> list[tuple[Tree, Tree]]:
        r"""Each variable of `x, y \sim D, z \sim Q`, with its distribution."""
        if r"\sim" not in texts(sign.subscript):
            return []
        draws: list[tuple[Tree, Tree]] = []
        waiting: list[Tree] = []
        for item in split(sign.subscript or (), ",", "\\\\"):
            (name, *law), relations = split_at_relations(item)
            waiting.append(self.variable(name, sign))
            if texts(relations) == [r"\sim"]:
                distribution = self.distribution(law[0], relations[0])
                if len({variable.value.sort for variable in waiting}) > 1:
                    raise self.fail("values of different sorts are drawn jointly, which is outside the notation", sign)
                draws, waiting = [*draws, *((variable, distribution) for variable in waiting)], []
        if waiting or any(variable.value.is_whole for variable, _ in draws):
            raise self.fail(r"write a draw as z \sim D, with z a declared scalar or vector", sign)
        return draws

    def variable(self, glyphs: Glyphs, binder: Glyph) -> Tree:
        """The declared symbol that a binder binds."""
        name = self.notation.names.get(spell(glyphs)) if glyphs else None
        if not isinstance(name, n.Symbol) or name.role == "small" or name.name in self.notation.bound:
            cause = f"{binder.text} binds a declared symbol, and {spell(glyphs) or 'nothing'} is not one"
            raise self.fail(f"{cause}: declare it, as in `vector {spell(glyphs[:1]) or 'x'}`", binder)
        return leaf(name, glyphs[0])

    def distribution(self, glyphs: Glyphs, at: Glyph) -> Tree:
        """A lone letter is any distribution. One that is named, or depends on something, has no reading."""
        letters = [*glyphs, *may_be_indices(glyphs)]
        is_letter = len(glyphs) == 1 and bool(glyphs[0].letter) and not glyphs[0].superscripts
        if not is_letter or any(self.notation.declared([letter], 0, 1) for letter in letters):
            raise self.fail(f"the distribution {spell(glyphs)} is outside the notation: name it by one new letter", at)
        return leaf(distribution_named(spell(glyphs)), at)


def _is_mid(bar: Glyph) -> bool:
    return bar.token.source.text[bar.token.start : bar.token.end] == r"\mid"
