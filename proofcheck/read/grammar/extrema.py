r"""The grammar of \sup, \inf, \max and \min over a set."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, spell, split, split_at_relations, texts
from proofcheck.read.grammar.events import all_of
from proofcheck.read.grammar.expressions import Range, has_relation, leaf, node
from proofcheck.read.grammar.names import OpaqueName, Unknown, is_map, pattern_of, script_letters, shown
from proofcheck.read.grammar.probability import ProbabilityParser
from proofcheck.read.grammar.syntax import Tree, build, unknowns_in
from proofcheck.read.source import Unreadable

OVER_SETS = {r"\sup": ops.SUPREMUM, r"\inf": ops.INFIMUM, r"\max": ops.MAXIMUM, r"\min": ops.MINIMUM}
_OVER_RANGES = {r"\sup": ops.LARGEST_TERM, r"\max": ops.LARGEST_TERM, r"\inf": ops.LEAST_TERM, r"\min": ops.LEAST_TERM}
# Where a maximum over pairs is attained, that over the second variable alone need not be.
_INNER = {ops.MAXIMUM: ops.SUPREMUM, ops.MINIMUM: ops.INFIMUM}
_BINDING = {*OVER_SETS, r"\sum", r"\prod"}
_ARG_WORDS = {
    spelling: rf"\{which}"
    for which in ("min", "max")
    for spelling in (rf"\mathrm{{arg{which}}}", rf"\text{{arg {which}}}")
}


def without_arg(glyphs: Glyphs) -> Glyphs:
    r"""The \min of an \arg\min, with all that follows it. Empty if the glyphs open with no such sign."""
    if glyphs and glyphs[0].text in _ARG_WORDS:
        return [replace(glyphs[0], text=_ARG_WORDS[glyphs[0].text]), *glyphs[1:]]
    is_arg = spell(glyphs[:1]) in (r"\arg", r"\mathrm{arg}") and texts(glyphs[1:2]) in ([r"\min"], [r"\max"])
    return glyphs[1:] if is_arg else ()


@dataclass
class _Variable:
    symbol: n.Symbol
    guard: list[Tree] = field(default_factory=list)
    is_implied: bool = False  # a condition binds it, and it is no side of that condition


class ExtremaParser(ProbabilityParser):
    def is_prefix(self, glyphs: Glyphs, i: int) -> bool:
        return glyphs[i].text in OVER_SETS or super().is_prefix(glyphs, i)

    def construct(self) -> Tree | None:
        sign = self.glyphs[self.at]
        if sign.text not in OVER_SETS or sign.subscript is None:
            return super().construct()
        if ranges := self.finite_ranges(sign):
            with self.notation.binding(ranges) as symbols:
                tree = self._body(sign, symbols)
            for symbol, (_, lower, upper) in reversed(list(zip(symbols, ranges, strict=True))):
                tree = node(_OVER_RANGES[sign.text], sign, tree, leaf(symbol, sign), lower, upper)
            return tree
        variables = self._variables(sign)
        tree = self._body(sign, [variable.symbol for variable in variables])
        for variable in reversed(variables):
            if variable.is_implied and not any(part.value == variable.symbol for part in tree.walk()):
                raise self.fail(rf"it is not clear what {sign.text} runs over: write it as in _{{x : A x = b}}", sign)
            binder = OVER_SETS[sign.text]
            binder = binder if variable is variables[0] else _INNER.get(binder, binder)
            tree = node(binder, sign, tree, leaf(variable.symbol, sign), *variable.guard)
        return tree

    def finite_ranges(self, sign: Glyph) -> list[Range]:
        """The ranges, if its variables are whole numbers between two ends."""
        try:
            ranges = self.ranges(_with_list_as_limits(sign))
        except Unreadable:
            return []
        for glyph, _, upper in ranges:
            name = self.notation.names.of_glyph(glyph)
            is_index = any(
                glyph.text in texts(each.subscript) for each in self.glyphs[self.at + 1 : self.end] if each.letter
            )
            is_whole = n.is_whole(name) if name else is_index or glyph.text in (*"ijklmn", r"\ell")
            if not is_whole or isinstance(upper.value, n.Infinity):
                return []
        return ranges

    def _variables(self, sign: Glyph) -> list[_Variable]:
        if sign.superscripts:
            raise self.fail(f"this superscript on {sign.text} is outside the notation", sign)
        binding, *rest = split(sign.subscript or (), ":")
        variables: list[_Variable] = []
        bare: list[_Variable] = []  # in `x, y \in C` the first takes the set of the second
        for item in _items_of(binding):
            if not has_relation(item):
                bare.append(_Variable(self.variable(item, sign).value))
                variables.append(bare[-1])
                continue
            sides, relations = split_at_relations(item)
            subject = sides[1] if len(sides) == 3 else sides[0]
            is_new = isinstance(self.notation.names.get(spell(subject)), n.Symbol) and not any(
                variable.symbol.name == spell(subject) for variable in variables
            )
            if is_new or not self._mentions(item, [variable.symbol for variable in variables]):
                variables.append(_Variable(self._first_name(subject, sign), is_implied=not is_new))
                for variable in bare if is_new and len(sides) == 2 else ():
                    self._restrict(variables, [*pattern_of(variable.symbol.name), *relations, *sides[1]], sign)
            self._restrict(variables, item, sign)
            bare = []
        for item in (item for part in rest for item in split(part, ",", "\\\\")):
            self._restrict(variables, item, sign)
        for variable in variables:
            variable.guard += self._declared_bounds(variable.symbol, variable.guard, sign)
        return variables

    def _first_name(self, glyphs: Glyphs, sign: Glyph) -> n.Symbol:
        if not (name := self._first_spelling(glyphs)):
            raise self.fail(f"the condition under {sign.text} has no variable on its left", sign)
        symbol: n.Symbol = self.variable(name, sign).value
        return symbol

    def _first_spelling(self, glyphs: Glyphs) -> Glyphs:
        """Of a name that is not a map."""
        i = 0
        while i < len(glyphs):
            match = self.notation.declared(glyphs, i, len(glyphs))
            if (match and not is_map(match.name)) or (not match and glyphs[i].letter):
                return match.pattern if match else glyphs[i : i + 1]
            i += len(match.pattern) if match else 1
        return ()

    def _restrict(self, variables: list[_Variable], condition: Glyphs, sign: Glyph) -> None:
        mentioned = [variable for variable in variables if self._mentions(condition, [variable.symbol])]
        if len(mentioned) != 1:
            cause = f"the condition {spell(condition)} must speak of exactly one variable"
            raise self.fail(f"{cause}: write one {sign.text} for each", sign)
        is_chain = r"\{" not in texts(condition[:1])
        mentioned[0].guard += self.conditions(condition, sign) if is_chain else [self.event(condition, sign)]

    def _declared_bounds(self, symbol: n.Symbol, guard: list[Tree], sign: Glyph) -> list[Tree]:
        """An index keeps its range. For another whole number, nothing says whether it may be negative."""
        if symbol.role == "index":
            stated = {str(build(event, {})) for event in guard if not unknowns_in(event)}
            return [leaf(n.event(bound), sign) for bound in self.notation.bounds_of(symbol) if str(bound) not in stated]
        if symbol.is_whole and all_of(guard, sign).value not in (ops.COMPARISONS[">="], ops.COMPARISONS[">"]):
            raise self.fail(rf"give the least value of {symbol}, as in {sign.text}_{{{symbol} \ge 0}}", sign)
        return []

    def _body(self, sign: Glyph, variables: list[n.Symbol]) -> Tree:
        """Through the last term that mentions a variable, and not into a further binder of that name."""
        start = self.at + 1
        outside = list(self.top_level(start, self.end))
        cuts = [i for i in outside if i > start and self._starts_term(i)]
        stop = next((i for i in outside if self.glyphs[i].text in (",", ";")), self.end)
        end, *later = [*(cut for cut in cuts if cut < stop), stop]
        again = next((i for i in outside if start < i < end and self._binds([self.glyphs[i]], variables)), None)
        if again is not None:
            end = again - 1 if self.glyphs[again - 1].text in v.OPERATORS else again
        for before, after in zip([end, *later], later if again is None else (), strict=False):
            if self._binds(self.glyphs[before:after], variables):
                break
            if self._mentions(self.glyphs[before:after], variables):
                end = after
        tree = self.expression(start, end, sign)
        self.at = end
        for part in tree.walk():
            name = part.value
            is_guessed = isinstance(name, Unknown) and not isinstance(name, OpaqueName)
            if is_guessed and self._mentions(_letters_of(name), variables):
                raise self.fail(f"{shown(name)} may depend on the variable of {sign.text}: declare a map", part.glyph)
        return tree

    def _starts_term(self, i: int) -> bool:
        before = self.glyphs[i - 1]
        return self.glyphs[i].text in v.SIGNS and before.text not in v.OPERATORS and before.text not in _BINDING

    def _binds(self, glyphs: Glyphs, variables: list[n.Symbol]) -> bool:
        """Whether a binder of one of these names stands among the glyphs."""
        names = {variable.name for variable in variables}
        signs = (glyph for glyph in _with_arguments(glyphs) if glyph.subscript)
        binders = (sign for sign in signs if sign.text in _BINDING or r"\sim" in texts(sign.subscript))
        return any(not names.isdisjoint(self._bound_by(binder)) for binder in binders)

    def _bound_by(self, binder: Glyph) -> list[str]:
        r"""The spellings of its variables. The condition \|y - x\| \le 1 binds y, and only mentions x."""
        found: list[str] = []
        for item in _items_of(split(_with_list_as_limits(binder).subscript or (), ":")[0]):
            sides, _ = split_at_relations(item)
            subject = sides[1] if len(sides) == 3 else sides[0]
            earlier = [name for name in map(self.notation.names.get, found) if isinstance(name, n.Symbol)]
            if len(subject) == 1 or isinstance(self.notation.names.get(spell(subject)), n.Symbol):
                found.append(spell(subject))
            elif binder.text not in OVER_SETS:
                found += (spell([each]) for each in subject)
            elif not self._mentions(item, earlier):
                found.append(spell(self._first_spelling(subject)))
        return found

    def _mentions(self, glyphs: Glyphs, variables: list[n.Symbol]) -> bool:
        """The h in a declared name such as c_h is no mention of h."""
        i = 0
        while i < len(glyphs):
            match = self.notation.declared(glyphs, i, len(glyphs))
            if match and match.name in variables:
                return True
            i += len(match.pattern) if match else 1
            last = glyphs[i - 1]
            powers = last.superscripts[len(match.pattern[-1].superscripts) if match else 0 :]
            inside = (*match.indices, *powers) if match else (*last.arguments, last.subscript or (), *powers)
            if any(self._mentions(row, variables) for row in inside):
                return True
        return False


def _items_of(binding: Glyphs) -> Iterator[Glyphs]:
    r"""\|x\| = \|y\| = 1 is one condition on each of the two."""
    for item in split(binding, ",", "\\\\"):
        (*sides, last), relations = split_at_relations(item)
        if set(texts(relations)) == {"="}:
            yield from ([*side, relation, *last] for side, relation in zip(sides, relations, strict=True))
        else:
            yield item


def _letters_of(name: Unknown) -> list[Glyph]:
    """The y of y_i and of a_y."""
    pattern = pattern_of(name.name)
    return [pattern[-1].bare(), *script_letters(pattern)]


def _with_arguments(glyphs: Glyphs) -> Iterator[Glyph]:
    for glyph in glyphs:
        yield glyph
        for row in (*glyph.arguments, *glyph.superscripts):
            yield from _with_arguments(row)


def _with_list_as_limits(sign: Glyph) -> Glyph:
    r"""`i = 1, \dots, n` and `i \in \{1, \dots, n\}` become the limits that a sum has."""
    sides, relations = split_at_relations(sign.subscript or ())
    if texts(relations) not in (["="], [r"\in"]) or r"\dots" not in texts(sides[1]) or sign.superscripts:
        return sign
    listed = sides[1][1:-1] if sides[1][0].text in (r"\{", "[") else sides[1]
    items = [item for item in split(listed, ",", r"\dots") if item]
    counts_up = len(items) == 2 or list(map(texts, items[:-1])) in ([["0"], ["1"]], [["1"], ["2"]])
    if not counts_up or texts(listed[-1:]) == [r"\dots"] or not set(texts(items[0])) <= v.DIGITS:
        return sign
    return replace(sign, subscript=[*sides[0], Glyph("=", sign.token), *items[0]], superscripts=(items[-1],))
