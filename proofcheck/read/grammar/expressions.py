"""The grammar of one side of a relation. It reads all of its input or refuses, and refuses what has two readings."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice, takewhile
from typing import TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.operators.sorts import fixed_size
from proofcheck.read import limits
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.brackets import pair_brackets
from proofcheck.read.glyphs.glyph import (
    FLAW,
    RADICAL,
    WORDS,
    Glyph,
    Glyphs,
    depths,
    is_bracketed,
    is_transpose,
    spell,
    split,
    split_at_relations,
    texts,
)
from proofcheck.read.grammar.juxtaposition import BRACED_SUM, check_juxtaposition
from proofcheck.read.grammar.names import Match, Unknown, is_map, is_mark, looks_whole, shown
from proofcheck.read.grammar.symbols import Notation
from proofcheck.read.grammar.syntax import Tree
from proofcheck.read.source import Unreadable

NORMS: dict[str, ops.NormKind] = {"2": "2", "1": "1", r"\infty": "inf", "o p": "2", r"\mathrm{op}": "2", "F": "F"}
NORMS |= {r"\mathrm{F}": "F", r"\mathsf{F}": "F"}
# By the time it is parsed, \operatorname has become \mathrm.
_FUNCTIONS = {name.replace("operatorname", "mathrm"): op for op in ops.OPERATORS for name in op.spellings}
_BINDERS = {name: binder for binder in ops.BINDERS for name in binder.spellings}
_IDENTITIES = {"I", r"\mathbf{I}", r"\boldsymbol{I}", r"\mathrm{I}", r"\mathsf{I}", r"\mathbb{I}", r"\mathrm{Id}"}
GROUPS = ("(", "[", r"\{")
ENDS_FACTORS = v.OPERATORS | {",", ";"}
Range: TypeAlias = tuple[Glyph, Tree, Tree]  # a variable, and its first and last value


def node(operator: ops.Operator | ops.Binder, at: Glyph, *children: Tree) -> Tree:
    return Tree("node", operator, children, at)


def leaf(term: n.Term | Unknown, at: Glyph) -> Tree:
    return Tree("name", term, (), at)


def group_at(glyphs: Glyphs, start: int) -> list[Glyph]:
    """What stands in the brackets that open here, if any do."""
    if start >= len(glyphs) or glyphs[start].text not in GROUPS:
        return []
    return [glyph for _, glyph in takewhile(lambda pair: pair[0], islice(depths(glyphs[start:]), 1, None))]


def has_relation(glyphs: Glyphs | None) -> bool:
    return any(glyph.is_relation for glyph in glyphs or ())


def has_lone_bar(glyphs: Glyphs) -> bool:
    """Whether a single or double bar outside all brackets has no partner, or `||` parts two operands."""
    bars = [(i, glyph.text) for i, (depth, glyph) in enumerate(depths(glyphs)) if depth == 0 and glyph.text in v.BARS]
    is_doubled = len(bars) == 2 and bars[1][0] == bars[0][0] + 1
    return is_doubled or any(sum(text == bar for _, text in bars) % 2 for bar in v.BARS)


class ExpressionParser:
    def __init__(self, glyphs: Glyphs, notation: Notation) -> None:
        self.glyphs, self.notation = glyphs, notation
        self._enclosed: set[int] = set()
        self.partner = self.paired(glyphs)
        self.at = self.end = 0

    def paired(self, glyphs: Glyphs) -> dict[int, int]:
        glyphs = self.masked(glyphs)
        for glyph in glyphs:
            if glyph.text == FLAW:
                raise Unreadable(glyph.note, glyph.token)
            if glyph.is_relation:
                raise Unreadable(f"the relation {glyph.token.text} stands inside brackets", glyph.token)
        return pair_brackets(glyphs) if glyphs else {}

    def masked(self, glyphs: Glyphs) -> list[Glyph]:
        """The glyphs as they count when brackets and bars are paired. A bar after a prefix opens."""
        masked = [Glyph(r"\sum", a.token) if self.is_prefix(glyphs, i) else a for i, a in enumerate(glyphs)]
        for start in self.enclosed(glyphs):
            inside = group_at(glyphs, start)
            if has_relation(inside) or has_lone_bar(inside):
                self._enclosed.add(start)
                masked[start + 1 : start + 1 + len(inside)] = (Glyph("0", glyph.token) for glyph in inside)
        return masked

    def enclosed(self, glyphs: Glyphs) -> Iterator[int]:
        """Where brackets may open whose inside has a grammar of its own, with relations or a dividing bar."""
        return iter(())

    def is_prefix(self, glyphs: Glyphs, i: int) -> bool:
        return False

    def construct(self) -> Tree | None:
        """A factor in the notation of one of the layers above this one."""
        return None

    def top_level(self, start: int, end: int) -> Iterator[int]:
        while start < end:
            yield start
            start = self.partner.get(start, start) + 1

    def peek(self) -> str:
        return self.glyphs[self.at].text if self.at < self.end else ""

    def fail(self, cause: str, glyph: Glyph | None = None) -> Unreadable:
        return Unreadable(cause, (glyph or self.glyphs[min(self.at, self.end - 1)]).token)

    def expression(self, start: int, end: int, owner: Glyph) -> Tree:
        if start == end:
            raise self.fail(f"an expression is missing at this {owner.token.text}", owner)
        if start - 1 in self._enclosed:
            raise self.fail("a relation or a condition stands inside these brackets", self.glyphs[start - 1])
        outer = self.at, self.end
        self.at, self.end = start, end
        terms: list[Tree] = []
        signs: list[Glyph] = []
        while self.at < end:
            if terms and self.peek() not in v.SIGNS:
                raise self.unexpected()
            signs.append(self.glyphs[self.at])
            terms.append(self.term())
        self.at, self.end = outer
        return terms[0] if len(terms) == 1 else node(ops.ADD, signs[1], *terms)

    def unexpected(self) -> Unreadable:
        if self.at >= self.end:
            return self.fail(f"an expression is missing after this {self.glyphs[self.end - 1].token.text}")
        glyph = self.glyphs[self.at]
        if glyph.text == WORDS:
            return self.fail(f'the words "{glyph.note.strip()}" stand inside an expression')
        if glyph.text in (",", ";"):
            return self.fail("a list is not an expression: write one relation for each item")
        if glyph.text in v.SIGNS | v.TIMES | {"/"}:
            return self.fail(f"an expression is missing before this {glyph.token.text}")
        if glyph.text[1:].isalpha() and glyph.text not in v.OUTSIDE | v.ACCENTS | v.ARROWS | {r"\infty", r"\over"}:
            return self.fail(f"the macro {glyph.text} is unknown: define it, or name its file with --macros")
        return self.fail(f"{spell([glyph.bare()])} is outside the notation")

    def term(self) -> Tree:
        """A product with its sign."""
        signs: list[Glyph] = []
        while self.peek() in v.SIGNS and len(signs) < 2 and not self.glyphs[self.at].has_scripts:
            signs.append(self.glyphs[self.at])
            self.at += 1
        first = self.at
        tree = self.product()
        if self.glyphs[first].text == "(" and re.fullmatch(r"\((\d+|I+)\)", spell(self.glyphs[first : self.at][:6])):
            self.notation.doubts.append(f"{spell(self.glyphs[first : self.at])} may be the label of another expression")
        braced = [glyph for glyph in self.glyphs[first : self.at] if glyph.note == "brace"]
        if braced and self.glyphs[first] is braced[0] and (self.partner[first] + 1 < self.at or "-" in texts(signs)):
            raise self.fail(BRACED_SUM, braced[0])
        for sign in reversed(signs):
            tree = node(ops.NEGATE, sign, tree) if sign.text == "-" else tree
        return tree

    def product(self) -> Tree:
        start = self.glyphs[min(self.at, self.end - 1)]
        factors, signs = [self.factor()], [""]
        while self.peek() and self.peek() not in v.SIGNS and self.peek() not in (",", ";"):
            operator = self.glyphs[self.at]
            if operator.text in (*v.TIMES, "/", r"\odot"):
                self.at += 1
                if operator.has_scripts:
                    raise self.fail(f"{spell([operator])} is outside the notation", operator)
            if operator.text == "/":
                quotient = node(ops.DIVIDE, operator, _multiplied(factors, signs, start), self.signed_factor())
                factors, signs = [quotient], [""]
                if quotient.children[1].glyph.text in v.DIGITS and self.peek() in (r"\|", r"\langle", r"\sum"):
                    self.notation.doubts.append(r"a/2 b was read as (a/2) b, and may be a/(2 b): write \frac")
                else:
                    self.end_factors(r"a/b c may be (a/b) c or a/(b c): write \frac, or add brackets")
            elif operator.text == r"\odot":
                if len(factors) > 1:
                    raise self.fail(r"add brackets to show what \odot joins", operator)
                factors = [node(ops.HADAMARD, operator, factors[0], self.factor())]
                self.end_factors(r"add brackets to show what \odot joins")
            elif operator.text in v.TIMES:
                signs.append(operator.text)
                factors.append(self.signed_factor())
            else:
                check_juxtaposition(self.glyphs, self.at, self.notation)
                signs.append("")
                factors.append(self.factor())
        return _multiplied(factors, signs, start)

    def end_factors(self, ambiguity: str) -> None:
        if self.peek() and self.peek() not in ENDS_FACTORS:
            glyph = self.glyphs[self.at]
            self.factor()
            raise self.fail(ambiguity, glyph)

    def signed_factor(self) -> Tree:
        if self.peek() != "-":
            return self.factor()
        self.at += 1
        return node(ops.NEGATE, self.glyphs[self.at - 1], self.factor())

    def factor(self) -> Tree:
        if not self.peek():
            raise self.unexpected()
        first = self.glyphs[self.at]
        text = first.text
        if text in v.DIGITS or text == ".":
            return self.scripted(self.number(), first)
        if tree := self.construct():
            return tree
        if text in v.BARS:
            return self.bars()
        if text in GROUPS:
            start, self.at = self.at, self.partner[self.at] + 1
            if first.note == "brace" and self.glyphs[self.at - 1].has_scripts:
                raise self.fail(BRACED_SUM, first)
            inside, last = self.expression(start + 1, self.at - 1, first), self.glyphs[self.at - 1]
            if texts(last.subscript) == ["+"]:
                return self.raised(node(ops.RELU, first, inside), first, last.superscripts)
            return self.scripted(inside, first)
        if text == r"\langle":
            parts = self.arguments()
            if len(parts) != 2:
                raise self.fail("an inner product needs two vectors, with a comma between them", first)
            return self.scripted(node(ops.INNER, first, *parts), first)
        if text in (r"\frac", r"\sqrt"):
            self.at += 1
            return self.scripted(self.fraction(first) if text == r"\frac" else self.root(first), first)
        if text == RADICAL:
            self.at += 1
            return self.scripted(node(ops.SQRT, first, self.one_argument(first)), first)
        if text in _BINDERS or (text == r"\Sigma" and "=" in texts(first.subscript)):
            return self.iterated()
        if match := self.notation.declared(self.glyphs, self.at, self.end):
            return self.named(match)
        return self.built_in(first) or self.guessed(first)

    def inner(self, glyphs: Glyphs, owner: Glyph) -> Tree:
        return type(self)(glyphs, self.notation).expression(0, len(glyphs), owner)

    def number(self) -> Tree:
        first, digits = self.glyphs[self.at], ""
        while self.peek() in v.DIGITS or (self.peek() == "." and "." not in digits):
            glyph = self.glyphs[self.at]
            thousands = (
                glyph.padded and len(list(takewhile(str.isdigit, texts(self.glyphs[self.at : self.at + 4])))) == 3
            )
            if digits and (glyph.spaced or glyph.padded) and not thousands:
                break
            digits += glyph.text
            self.at += 1
            if glyph.has_scripts:
                break
        if digits == "." or (self.peek() == "." and not self.glyphs[self.at].spaced and "." in digits):
            raise self.fail(r"a full stop stands inside an expression: write \cdot for a product", first)
        if len(digits) > limits.DIGITS:
            raise self.fail(f"this number is past the limit of {limits.DIGITS:,} digits", first)
        if digits.endswith("."):
            raise self.fail(r"this full stop may end a number or be a product: write \cdot, or leave it out", first)
        return leaf(n.Number(f"0{digits}" if digits.startswith(".") else digits), first)

    def fraction(self, glyph: Glyph) -> Tree:
        top, bottom = glyph.arguments
        if (
            texts(top[:1]) == texts(bottom[:1]) == ["d"]
            and len(bottom) > 1
            and bottom[1].letter
            and not bottom[0].has_scripts
        ):
            if self.notation.names.get("d") is None and self.notation.declared(bottom, 0, len(bottom)) is None:
                raise self.fail("derivatives are outside the notation", glyph)
            self.notation.doubts.append(f"{spell([glyph])} was read as a quotient, and may be a derivative")
        return node(ops.DIVIDE, glyph, self.inner(top, glyph), self.inner(bottom, glyph))

    def root(self, glyph: Glyph) -> Tree:
        inside = self.inner(glyph.arguments[0], glyph)
        degree = "".join(texts(glyph.arguments[1])) if len(glyph.arguments) > 1 else "2"
        if degree == "2":
            return node(ops.SQRT, glyph, inside)
        if degree not in ("4", "6", "8"):
            return node(ops.ROOT, glyph, inside, self.inner(glyph.arguments[1], glyph))
        return node(ops.POWER, glyph, inside, leaf(n.Call(ops.DIVIDE, 1, int(degree)), glyph))

    def bars(self) -> Tree:
        start, first = self.at, self.glyphs[self.at]
        close = self.partner[start]
        last = self.glyphs[close]
        pairs = 1
        while first.text == self.glyphs[start + pairs].text == "|" and self.partner.get(start + pairs) == close - pairs:
            if self.glyphs[close - pairs].has_scripts:
                break
            pairs += 1
        inside = self.expression(start + pairs, close - pairs + 1, first)
        self.at = close + 1
        if first.text == "|" and pairs == 1:
            return self.scripted(node(ops.ABS, first, inside), first)
        return self.raised(self.norm(inside, first, last, pairs), first, last.superscripts)

    def norm(self, inside: Tree, first: Glyph, last: Glyph, pairs: int) -> Tree:
        kind: ops.NormKind | None = "any" if self.notation.any_norm else ""
        if last.subscript is not None and (kind := NORMS.get(spell(last.subscript))) is None:
            cause = f"the norm with the subscript {spell(last.subscript)} is unknown"
            raise self.fail(rf"{cause}: the notation has 1, 2, \infty, F and op", last.subscript[0])
        return Tree("norm", (kind, pairs), (inside,), first)

    def arguments(self) -> list[Tree]:
        """What stands between the brackets that open here, split at commas."""
        start, close = self.at, self.partner[self.at]
        cuts, i = [start], start + 1
        while i < close:
            if self.glyphs[i].text in (",", ";"):
                cuts.append(i)
            i = self.partner.get(i, i) + 1
        self.at = close + 1
        return [self.expression(a + 1, b, self.glyphs[a]) for a, b in zip(cuts, [*cuts[1:], close], strict=True)]

    def scripted(self, base: Tree, first: Glyph) -> Tree:
        """Apply the scripts of the glyph that was read last."""
        last = self.glyphs[self.at - 1]
        if last.subscript is not None:
            raise self.fail("a subscript on an expression is outside the notation", last.subscript[0])
        return self.raised(base, first, last.superscripts)

    def raised(self, base: Tree, first: Glyph, scripts: tuple[Glyphs, ...]) -> Tree:
        last = self.glyphs[self.at - 1]
        if scripts and last.group is not None and last.group.order < first.order:
            raise self.fail("braces do not show, so only the last factor is raised: write ( ) around them", last.group)
        for script in scripts:
            at = script[0]
            if len(script) == 2 and at.text == "-" and is_transpose(script[1:]):
                base = self.raised(node(ops.POWER, at, base, leaf(n.Call(ops.NEGATE, 1), at)), first, (script[1:],))
            elif is_transpose(script) and at.text == "T":
                letter = self.notation.bound.get("T") or self.notation.names.get("T")
                scalar = isinstance(letter, n.Term) and letter.sort.is_scalar
                guessed = Unknown("T") if letter is None and self.notation.hints.counts_to_t else None
                base = Tree("raised T", letter if scalar else guessed, (base,), at)
            elif is_transpose(script):
                base = node(ops.TRANSPOSE, at, base)
            elif is_mark(script) and not (looks_whole(script) and all(map(self.notation.names.of_glyph, script))):
                raise self.fail(f"the superscript {spell(script)} on an expression is outside the notation", at)
            else:
                base = node(ops.POWER, at, base, self.inner(script, at))
        return base

    def named(self, match: Match) -> Tree:
        first = self.glyphs[self.at]
        self.at += len(match.pattern)
        left_over = self.glyphs[self.at - 1].superscripts[len(match.pattern[-1].superscripts) :]
        indices = [self.inner(index, first) for index in match.indices]
        name = match.name
        if not is_map(name):
            return self.raised(Tree("name", name, tuple(indices), first), first, left_over)
        if left_over:
            raise self.fail(f"a power of the map {shown(name)} is outside the notation", left_over[0][0])
        is_enclosed = self.peek() in GROUPS and self.glyphs[self.at].note != "brace"
        tree = Tree("name", name, (*indices, *self.map_arguments(name, first)), first)
        return self.scripted(tree, first) if is_enclosed else tree

    def map_arguments(self, name: Name | Unknown, first: Glyph) -> list[Tree]:
        if self.peek() in GROUPS and self.glyphs[self.at].note != "brace":
            return self.arguments()
        if not self.peek() or self.peek() in ENDS_FACTORS:
            raise self.fail(f"the map {shown(name)} has no argument here", first)
        argument = self.factor()
        ambiguity = f"add brackets to show what the map {shown(name)} is applied to"
        if argument.kind == "raised T" or argument.value in (ops.POWER, ops.TRANSPOSE):
            raise self.fail(ambiguity, first)
        self.end_factors(ambiguity)
        return [argument]

    def built_in(self, first: Glyph) -> Tree | None:
        text = first.text
        opens = self.at + 1 < self.end and self.glyphs[self.at + 1].text in GROUPS
        if text in _FUNCTIONS:
            return self.function(first)
        if text in ("O", r"\mathcal{O}", r"\mathrm{O}", r"\mathscr{O}") and opens and not first.has_scripts:
            if not self.notation.has_small:
                raise self.fail(r"O(...) needs a small parameter: declare one, as in `small \epsilon`")
            self.at += 1
            return self.scripted(node(ops.BIG_O, first, self.one_argument(first), leaf(n.Number("0"), first)), first)
        is_member = spell(first.subscript or ()) in self.notation.bound
        if text in _IDENTITIES and not is_member and not any(map(is_mark, first.superscripts)):
            size = self.notation.names.get(spell(first.subscript)) if first.subscript else None
            if (
                size is None
                and fixed_size(key := f"n_{{{spell(first.subscript or ())}}}")
                and self.notation.has_fixed_sizes
            ):
                size = n.Dimension(key, key)
            if isinstance(size, n.Dimension) or (size is None and texts(first.subscript) in ([], ["n"], ["d"])):
                self.at += 1
                identity = n.Identity(size.key if size else self.notation.shared)
                return self.raised(leaf(identity, first), first, first.superscripts)
        if text in ("e", r"\mathrm{e}") and first.subscript is None and len(first.superscripts) == 1:
            return self.exponential(first, first.superscripts[0])
        return None

    def exponential(self, e: Glyph, script: Glyphs) -> Tree | None:
        """An undeclared e may also be an error, and its superscript an index."""
        if (is_mark(script) and script[0].text in v.MARKS | v.SIGNS) or is_transpose(script):
            return None
        if e.text == "e":
            counts = all(a.text in {*"ijkmn()+-", r"\ell", *v.DIGITS} for a in script) and script[0].text != "-"
            if counts or (self.notation.hints.linear and script[0].text == "t" and "+" in texts(script)):
                return None
            is_index = all(a.text == "t" or self.notation.is_whole(a) for a in script if a.letter)
            if is_index and looks_whole(script) and script[0].text != "-":
                self.notation.doubts.append(
                    r"e is undeclared, and was read as Euler's number: write \exp or \mathrm{e}"
                )
        self.at += 1
        return node(ops.EXP, e, self.inner(script, e))

    def guessed(self, first: Glyph) -> Tree:
        if not first.letter and not first.is_word and first.text != r"\nabla":
            raise self.unexpected()
        match = self.notation.undeclared(self.glyphs, self.at, self.end)
        after = self.at + len(match.pattern)
        applied = first.is_word or first.text == r"\nabla" or match.pattern[-1].text in self.notation.hints.maps
        bracket = self.glyphs[after] if after < self.end and self.glyphs[after].text in GROUPS else None
        applied = applied and bracket is not None and bracket.text in (("(", "[") if first.is_word else ("(",))
        if bracket and not applied and not bracket.note and self.notation.hints.may_be_map(match.pattern[-1]):
            self.notation.multiplied.append(Unknown(match.name.name))
            applied = self.notation.as_maps
        if applied:
            arity = len(split(self.glyphs[after + 1 : self.partner[after]], ",", ";"))
            match = replace(match, name=Unknown(match.name.name, arity))
        elif first.is_word and after < self.end and self.glyphs[after].text not in ENDS_FACTORS:
            match = replace(match, name=Unknown(match.name.name, 1))
        return self.named(match)

    def one_argument(self, function: Glyph) -> Tree:
        parts = self.arguments()
        if len(parts) != 1:
            raise self.fail(f"{function.text} takes one argument", function)
        return parts[0]

    def function(self, name: Glyph) -> Tree:
        kind = _FUNCTIONS[name.text]
        self.at += 1
        if name.subscript is not None and name.text != r"\log":
            raise self.fail(f"{name.text} over a set is outside the notation", name)
        if kind.takes_list:
            if self.peek() not in GROUPS or name.superscripts:
                raise self.fail(f"{name.text} needs a list in brackets", name)
            parts = self.arguments()
            if len(parts) == 1:
                raise self.fail(f"{name.text} of one argument is outside the notation: it needs a list", name)
            return self.scripted(node(kind, name, *parts), name)
        bracketed = self.peek() in GROUPS
        tree = node(kind, name, self.one_argument(name) if bracketed else self.factor())
        if name.subscript is not None:
            tree = node(ops.DIVIDE, name, tree, node(ops.LOG, name, self.inner(name.subscript, name)))
        if name.superscripts:
            if not set(texts(name.superscripts[0])) <= v.DIGITS:
                raise self.fail(f"this superscript on {name.text} is outside the notation", name)
            tree = node(ops.POWER, name, tree, self.inner(name.superscripts[0], name))
        ambiguity = f"add brackets to show what {name.text} is applied to"
        if bracketed and not (kind is ops.LOG and self.glyphs[self.at - 1].superscripts):
            return self.scripted(tree, name)
        if bracketed or self.peek() == "/":
            raise self.fail(ambiguity, name)
        if self.peek() not in v.FUNCTIONS:
            self.end_factors(ambiguity)
        return tree

    def iterated(self) -> Tree:
        sign = self.glyphs[self.at]
        self.at += 1
        ranges, first = self.ranges(sign), self.at
        with self.notation.binding(ranges) as symbols:
            body = self.term() if self.peek() == "-" else self.product()
        is_enclosed = self.partner.get(first) == self.at - 1 and self.glyphs[first].note != "brace"
        if sign.text == r"\prod" and not is_enclosed and not _is_one_factor(body, symbols):
            raise self.fail(r"add brackets to show where this \prod ends", sign)
        if self.glyphs[self.at - 1].text == ")" and body.value is ops.ADD and self.is_braced(self.at - 1):
            raise self.fail(BRACED_SUM, sign)
        for symbol, (_, lower, upper) in reversed(list(zip(symbols, ranges, strict=True))):
            body = node(_BINDERS.get(sign.text, ops.SUM), sign, body, leaf(symbol, sign), lower, upper)
        return body

    def is_braced(self, close: int) -> bool:
        return any(end == close and self.glyphs[start].note == "brace" for start, end in self.partner.items())

    def ranges(self, sign: Glyph) -> list[Range]:
        if declared := self.declared_ranges(sign):
            return declared
        variables, lower, upper = self.limits(sign)
        return [(variable, lower, upper) for variable in variables]

    def declared_ranges(self, sign: Glyph) -> list[Range]:
        r"""Those of `s, a` and of `s, s' \in \mathcal{S}`, if each is a finite set or an index's two ends."""
        ranges: list[Range] = []
        size = None
        for item in reversed(split(sign.subscript or (), ",")):
            name, *space = split(item, r"\in")
            if space and (size := self.notation.size_of(space[0])) is None:
                return []
            ends = (n.Number("1"), size) if size else self.notation.ends_of(name)
            if sign.superscripts or len(name) != 1 or not name[0].letter or ends is None:
                return []
            later = (end.value for _, *both in ranges for end in both)
            if any(self.notation.names.of_glyph(name[0]) in n.names_in(end) for end in later):
                return []  # the range of a later variable depends on this one
            lower, upper = ends
            ranges.insert(0, (name[0], leaf(lower, sign), leaf(upper, sign)))
        return ranges

    def limits(self, sign: Glyph) -> tuple[list[Glyph], Tree, Tree]:
        sides, relations = split_at_relations(sign.subscript or ())
        shape = (*texts(relations), len(sign.superscripts))
        low, high = None, sign.superscripts[0] if sign.superscripts else [Glyph(r"\infty", sign.token)]
        if shape in (("=", 1), (r"\ge", 0)):
            variables, low = sides
        elif shape in ((r"\le", r"\le", 0), (r"\le", "<", 0)):
            low, variables, high = sides
        elif shape == (r"\in", 0) and is_bracketed(sides[1]) and sides[1][0].text == "[" and "," not in texts(sides[1]):
            low, variables, high = [Glyph("1", sign.token)], sides[0], sides[1][1:-1]
        parts = split(variables, ",") if low is not None else []
        if low is None or any(len(part) != 1 or not part[0].letter for part in parts):
            raise self.fail(rf"{sign.text} needs its limits, as in {sign.text}_{{i=1}}^{{n}}", sign)
        upper = leaf(n.Infinity(), sign) if texts(high) in ([r"\infty"], ["+", r"\infty"]) else self.inner(high, sign)
        if "<" in shape and not isinstance(upper.value, n.Infinity):
            upper = node(ops.ADD, sign, upper, leaf(n.Call(ops.NEGATE, 1), sign))
        return [part[0] for part in parts], self.inner(low, sign), upper


def _multiplied(factors: list[Tree], signs: list[str], start: Glyph) -> Tree:
    return factors[0] if len(factors) == 1 else Tree("product", tuple(signs), tuple(factors), start)


def _is_one_factor(body: Tree, variables: list[n.Symbol]) -> bool:
    """Whether the last factor can only be inside the product."""
    if body.kind != "product" and not (body.value is ops.DIVIDE and body.glyph.text == "/"):
        return True
    last = body.children[-1]
    return last.value is not ops.PRODUCT and any(part.value in variables for part in last.walk())
