"""Which names under a derivative depend on its variable. A paper seldom says."""

from __future__ import annotations

import re
from collections.abc import Collection, Container, Iterator, Sequence
from functools import cached_property

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES
from proofcheck.claims.statements import Name
from proofcheck.read import vocabulary as v
from proofcheck.read.grammar.names import Unknown
from proofcheck.read.grammar.syntax import Comparison, Guesses, Tree, trees_of, unknowns_in
from proofcheck.read.prose.calculus.operators import DERIVATIVES, EITHER

_TIMES = v.words(r"t s \tau")
_OF_TIME = v.words(r"e f g h p q r u v w x y z E F V W \theta \phi \varphi \psi")
_OF_X = v.words("f g h u v w y F")
_NOISES = v.words(r"\epsilon \varepsilon \eta \xi \zeta \nu e n u v w z E N W Z")
_LETTER = re.compile(r"(?:\\[a-z]+\{)*(\\[A-Za-z]+|[A-Za-z])")
_SLOPE = re.compile(r"\\(nabla|frac|d?dot)(?![a-z])")


def name_of(value: n.Term) -> n.Symbol | n.Head:
    name = value.head if isinstance(value, n.Apply) else value
    assert isinstance(name, n.Symbol | n.Head)
    return name


def letter_of(name: Name) -> str:
    """Under its accents and fonts."""
    found = _LETTER.match(name.name)
    return found[1] if found else ""


def spells(name: Name, letter: str) -> bool:
    return bool(re.search(rf"(?<![\\A-Za-z]){re.escape(letter)}(?![A-Za-z])", name.name.replace("\\", " \\")))


def is_part_of(name: Name, matrix: Name) -> bool:
    """As an entry w_{ij} or a column w_i of W may be."""
    return matrix.sort.is_matrix and name.name.startswith(f"{letter_of(matrix).lower()}_") and name.sort != matrix.sort


class Dependence:
    def __init__(
        self,
        steps: Sequence[Comparison],
        stated: Sequence[Comparison],
        guesses: Guesses,
        implied: Container[Tree],
        said: Collection[tuple[str, str]],
    ) -> None:
        """`implied` are the left sides of the statements that follow from the text, and do not stand in it.

        `said` has each letter that words call a function of another, with that other.
        """
        self._stated = [each for each in stated if each[0] not in implied]
        self._comparisons, self._guesses, self._said = [*steps, *self._stated], guesses, said

    def on(self, variable: n.Term, fixed: frozenset[str], *, is_total: bool) -> set[Name]:
        """The names whose values move with the variable, though their arguments stay. The `fixed` ones do not."""
        own = name_of(variable)
        is_time = is_total and not self._is_on_segment(own)
        moving = {name for name in self._guesses.values() if _looks_dependent(name, own, is_total=is_time)}
        mentioned = [(name, arguments) for name, arguments, by in self._differentiated if by == own]
        moving |= {name for name, arguments in mentioned if not arguments}
        if is_total and letter_of(own) in _TIMES:
            dotted = {name.name for name in self._guesses.values() if name.name.startswith(r"\dot{")}
            moving |= {name for name in self._guesses.values() if rf"\dot{{{name.name}}}" in dotted}
        moving = {name for name in moving if name.name not in fixed}
        definitions = [(name, used) for name, used in self._edges(is_total=is_total) if name.name not in fixed]
        for _ in definitions:
            moving |= {name for name, used in definitions if own in used or not moving.isdisjoint(used)}
        moving |= {name for name, arguments in mentioned if arguments.isdisjoint({own, *moving})}
        return {name for name in moving if name != own and not n.is_whole(name)}

    def defined_from(self, variable: Name) -> set[Name]:
        found, edges = {variable}, self._edges(is_total=True)
        for _ in edges:
            found |= {name for name, used in edges if not found.isdisjoint(used)}
        return found - {variable}

    def has_formula(self, head: Name) -> bool:
        return any(name == head for name, _ in self._definitions)

    def has_recurrence(self, name: Name) -> bool:
        return any(self._guesses[left.value] == name for left, _ in self._updates())

    def _edges(self, *, is_total: bool) -> list[tuple[Name, set[Name]]]:
        """Each name with those that it moves with."""
        return [*self._definitions, *self._recurrences(), *self._ties(is_total=is_total), *self._in_words()]

    def _in_words(self) -> Iterator[tuple[Name, set[Name]]]:
        for letter, by in self._said:
            names = [(name, name.name.partition("_")[0]) for name in self._guesses.values()]
            variables = {name for name, stem in names if stem == by}
            yield from ((name, variables) for name, stem in names if stem == letter and not getattr(name, "domain", ()))

    def _updates(self) -> Iterator[tuple[Tree, Tree]]:
        for left, op, right in self._stated:
            if op == "=" and isinstance(left.value, Unknown) and left.value in unknowns_in(right):
                yield left, right

    def _recurrences(self) -> Iterator[tuple[Name, set[Name]]]:
        """By h_{t+1} = w h_t, each h_t depends on w. A step x_{k+1} = x_k - η g_k starts from a given x_k."""
        for left, right in self._updates():
            if not (right.value is ops.ADD and right.children[0].value == left.value):
                yield self._guesses[left.value], self._names_in(right) - self._names_in(left)

    def _ties(self, *, is_total: bool) -> Iterator[tuple[Name, set[Name]]]:
        """Equations that are not solved for the name: r^2 = x^2 + y^2 for r, u = x^2 for x, and p + q = 1 for both.

        A partial derivative ignores a constraint such as the last, as that of a Lagrangian does.
        """
        coordinates: dict[frozenset[Name], set[Name]] = {}
        for left, op, right in self._stated:
            parts = [*left.walk(), *right.walk()]
            if op != "=" or not all(map(_is_algebraic, parts)) or left.kind == right.kind == "name":
                continue
            first, second = ({name for name in self._names_in(side) if not n.is_whole(name)} for side in (left, right))
            if len(first) == 1 and left.kind != "name" and first.isdisjoint(second):
                yield from ((name, second) for name in first)
            if len(first | second) == 2 and first.isdisjoint(second) and (is_total or (first and second)):
                yield from ((name, first | second) for name in first | second)
            elif is_total and "name" not in (left.kind, right.kind) and first and second and first.isdisjoint(second):
                scalars = {name for name in first | second if name.sort.is_scalar}
                yield from ((name, scalars) for name in scalars)
            elif is_total and right.kind == "name" and first.isdisjoint(second):
                # a^3 + a b = x is an equation for a or for b, and no definition of x.
                yield from ((name, second) for name in first if name.sort.is_scalar)
            elif left.kind == "name" and first.isdisjoint(second):
                coordinates.setdefault(frozenset(second), set()).update(first)
        # As many equations as names change the coordinates: x = r cos θ, y = r sin θ.
        yield from ((name, new) for old, new in coordinates.items() if len(old) == len(new) for name in old)

    def _names_in(self, tree: Tree) -> set[Name]:
        return {self._guesses[name] for name in unknowns_in(tree)}

    def _is_on_segment(self, variable: Name) -> bool:
        """Whether the formulas have a point such as x + t d, so that t is no time."""
        sums = (part for tree in trees_of(self._comparisons) for part in tree.walk() if part.value is ops.ADD)
        terms = (term.children[0] if term.value is ops.NEGATE else term for each in sums for term in each.children[1:])
        firsts = (term.children[0].value for term in terms if term.kind == "product")
        return any(isinstance(first, Unknown) and self._guesses[first] == variable for first in firsts)

    @cached_property
    def _differentiated(self) -> list[tuple[Name, set[Name], Name]]:
        """Each name whose derivative the formulas have, the names in its arguments, and the variable."""
        parts = (part for tree in trees_of(self._comparisons) for part in tree.walk() if part.value in DERIVATIVES)
        pairs = (part.children for part in parts if all(isinstance(each.value, Unknown) for each in part.children))
        return [
            (
                self._guesses[body.value],
                {*map(self._guesses.__getitem__, unknowns_in(*body.children))},
                self._guesses[by.value],
            )
            for body, by in pairs
        ]

    @cached_property
    def _definitions(self) -> list[tuple[Name, set[Name]]]:
        return [*self._equations()]

    def _equations(self) -> Iterator[tuple[Name, set[Name]]]:
        turned = [(right, op, left) for left, op, right in self._stated if _is_named_last(left, right)]
        for left, op, right in (*self._comparisons, *turned):
            is_derivative = any(part.value in DERIVATIVES or part.glyph.text == r"\nabla" for part in right.walk())
            # An update x_{k+1} = x_k - ... does not make x_k depend on anything.
            is_update = isinstance(left.value, Unknown) and left.value in unknowns_in(right)
            if op == "=" and isinstance(left.value, Unknown) and not (is_update or (is_derivative and left.children)):
                used = unknowns_in(right).keys() - unknowns_in(left).keys()
                name = self._guesses[left.value]
                yield name, set() if self._is_data(name, right) else {self._guesses[each] for each in used}

    def _is_data(self, name: Name, value: Tree) -> bool:
        """A model with noise, such as y = X w + e, does not make the data depend on the parameter."""
        last = value.children[-1].value if value.value is ops.ADD else None
        has_noise = isinstance(last, Unknown) and letter_of(self._guesses[last]) in _NOISES
        is_response = letter_of(name) in ("y", "Y") and r"\hat" not in name.name and not getattr(name, "domain", ())
        return is_response and has_noise


def _is_named_last(left: Tree, right: Tree) -> bool:
    """As in g(x) + b = a."""
    return isinstance(right.value, Unknown) and not right.children and not isinstance(left.value, Unknown)


def _is_algebraic(part: Tree) -> bool:
    if isinstance(part.value, Unknown):
        return not part.value.arity and not _SLOPE.match(part.value.name)
    return not (isinstance(part.value, ops.Binder) or part.value in (*DERIVATIVES, *AVERAGES, EITHER))


def _looks_dependent(name: Name, variable: n.Symbol | n.Head, *, is_total: bool) -> bool:
    letter, by = letter_of(name), letter_of(variable)
    is_map = bool(getattr(name, "domain", ())) and not isinstance(name, n.Opaque)
    if isinstance(name, n.Opaque):
        return (is_total and by in _TIMES) or spells(name, by) or r"\hat" in name.name
    if letter == by and not is_map:
        # Beside x, x_k is another point, and the mean or a number x_i is made from it.
        return name.sort != variable.sort or (name.name.startswith(r"\bar") and isinstance(variable, n.Head))
    if is_part_of(name, variable):
        return True
    if _SLOPE.match(name.name) and isinstance(name, n.Symbol):
        return True
    is_function = letter in (_OF_TIME if by in _TIMES else _OF_X if by == "x" else ())
    is_value = not is_map and (r"\hat" in name.name or (is_total and is_function and not re.search(r"0|\*", name.name)))
    return is_value or (letter != by and spells(name, by))
