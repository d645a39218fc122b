r"""The grammar of \sin and its kin, n!, \binom, π and e."""

from __future__ import annotations

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, texts
from proofcheck.read.grammar.expressions import ENDS_FACTORS, GROUPS, leaf, node
from proofcheck.read.grammar.extrema import ExtremaParser
from proofcheck.read.grammar.names import OpaqueName, Unknown, looks_whole
from proofcheck.read.grammar.special import constants
from proofcheck.read.grammar.syntax import Tree, build, unknowns_in

OF_ANGLES = {op.spellings[0]: op for op in (ops.SIN, ops.COS, ops.TAN, ops.SINH, ops.COSH)}
_FUNCTIONS = v.FUNCTIONS | v.UNREAD_FUNCTIONS
_UPRIGHT = {r"\mathrm{e}": "e", r"\mathrm{\pi}": r"\pi"}


def may_be_whole(tree: Tree) -> bool:
    """Whether its form makes it a whole number, once its undeclared Latin letters are."""
    if isinstance(tree.value, Unknown):
        is_plain = not isinstance(tree.value, OpaqueName) and not tree.children
        return is_plain and tree.glyph.letter not in v.GREEK
    if tree.kind == "name":
        return n.is_whole(tree.value)
    if tree.value is ops.POWER and not isinstance(tree.children[1].value, n.Number):
        return False
    is_arithmetic = tree.kind == "product" or tree.value in (ops.ADD, ops.NEGATE, ops.POWER)
    return is_arithmetic and all(map(may_be_whole, tree.children))


def is_array(tree: Tree) -> bool:
    return not unknowns_in(tree) and not build(tree, {}).sort.is_scalar


class SpecialParser(ExtremaParser):
    def factor(self) -> Tree:
        first, tree = self.at, super().factor()
        if self.peek() != "!" or not may_be_whole(tree):
            return tree
        sign = self.glyphs[self.at]
        is_last = self.at + 1 == len(self.glyphs)
        if (sign.spaced and is_last) or texts(self.glyphs[self.at + 1 : self.at + 2]) == ["!"]:
            return tree  # `a ! = b` and n!! are no factorials
        self.at += 1
        return self.scripted(node(ops.FACTORIAL, sign, tree), self.glyphs[first])

    def construct(self) -> Tree | None:
        first = self.glyphs[self.at]
        is_special = first.text in (*OF_ANGLES, r"\binom", r"\pi", "e", *_UPRIGHT)
        if not is_special or self.notation.declared(self.glyphs, self.at, self.end):
            return super().construct()
        if first.text in OF_ANGLES:
            return self._of_angle(first)
        if first.text == r"\binom":
            return self._binomial(first)
        if constants.has_scripts_of_a_name(first) or not (first.text in _UPRIGHT or self.is_constant(first)):
            return super().construct()
        self.at += 1
        if _UPRIGHT.get(first.text, first.text) == r"\pi":
            return self.scripted(leaf(n.Call(ops.PI), first), first)
        exponent, *powers = first.superscripts or ([Glyph("1", first.token)],)
        return self.raised(node(ops.EXP, first, self.inner(exponent, first)), first, tuple(powers))

    def is_constant(self, letter: Glyph) -> bool:
        """Whether this undeclared π or e is the number."""
        formulas = self.notation.formulas or [self.glyphs]
        if letter.text == "e" and letter.superscripts:
            may_count = self.notation.hints.linear and looks_whole(letter.superscripts[0])
            return not (may_count and (constants.is_used_as_name("e", formulas) or constants.is_iterate(formulas)))
        if self.notation.names.starting_with(letter) or constants.is_used_as_name(letter.text, formulas):
            return False
        return letter.text != "e" or (not self.notation.hints.linear and constants.is_among_exponentials(formulas))

    def _binomial(self, sign: Glyph) -> Tree:
        parts = [self.inner(argument, sign) for argument in sign.arguments]
        if len(parts) != 2 or not all(map(may_be_whole, parts)):
            raise self.fail(r"\binom takes two whole numbers: declare them, as in `integer n, k`", sign)
        self.at += 1
        return self.scripted(node(ops.BINOMIAL, sign, *parts), sign)

    def _of_angle(self, name: Glyph) -> Tree:
        if name.subscript is not None or not all(map(_is_power, name.superscripts)):
            raise self.fail(f"this script on {name.text} is outside the notation", name)
        self.at += 1
        is_bracketed = self.peek() in GROUPS
        angle = self.one_argument(name) if is_bracketed else self.angle(name)
        if is_bracketed and _is_shifted_count(angle) and self._has_factor_next():
            self.notation.doubts.append(f"the factor after {name.text}(...) may belong to its angle: add brackets")
        if is_array(angle):
            raise self.fail(f"{name.text} of a vector or a matrix is outside the notation", name)
        tree = node(OF_ANGLES[name.text], name, angle)
        for script in name.superscripts:
            tree = node(ops.POWER, name, tree, self.inner(script, name))
        return self.scripted(tree, name) if is_bracketed else tree

    def angle(self, name: Glyph) -> Tree:
        r"""One factor, or a multiple of one as in \sin 2 \pi x. `\cos t x` may be (cos t) x, and is refused."""
        factors = [self.factor()]
        while _is_multiplier(factors[-1]) and self.peek() and self.glyphs[self.at].letter:
            if self.glyphs[self.at].padded:  # the space may end the angle, or only set off its multiplier
                raise self.fail(f"add brackets to show what {name.text} is applied to", name)
            factors.append(self.factor())
        if self.peek() == "/" or (self.peek() and not self._ends_angle()):
            raise self.fail(f"add brackets to show what {name.text} is applied to", name)
        return factors[0] if len(factors) == 1 else Tree("product", ("",) * len(factors), tuple(factors), name)

    def _has_factor_next(self) -> bool:
        """One that may belong to the angle."""
        if not self.peek() or self._ends_angle():
            return False
        glyph = self.glyphs[self.at]
        return glyph.text == r"\frac" or bool(glyph.letter)

    def _ends_angle(self) -> bool:
        return self.peek() in ENDS_FACTORS or self.peek() in _FUNCTIONS or self.glyphs[self.at].padded


def _is_multiplier(tree: Tree) -> bool:
    is_named = isinstance(tree.value, n.Term) and (tree.value.is_whole or tree.value.operator is ops.PI)
    return is_named or isinstance(tree.value, n.Number)


def _is_shifted_count(angle: Tree) -> bool:
    r"""As in \cos(n + 1) x, which by custom is cos((n + 1) x)."""
    names = [part for part in angle.walk() if part.kind == "name" and not isinstance(part.value, n.Number)]
    are_whole = all(
        may_be_whole(name) and (not isinstance(name.value, Unknown) or name.glyph.text in "jkmnN") for name in names
    )
    return angle.value is ops.ADD and bool(names) and are_whole


def _is_power(script: Glyphs) -> bool:
    r"""\sin^{-1} is an inverse, and \sin^{(n)} a derivative."""
    return looks_whole(script) and script[0].text not in ("-", "(")
