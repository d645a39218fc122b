"""Which names under a derivative depend on its variable. A paper seldom says."""

from __future__ import annotations

import re
from collections.abc import Container, Iterator, Sequence
from functools import cached_property

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.read import vocabulary as v
from proofcheck.read.grammar.names import Unknown
from proofcheck.read.grammar.syntax import Comparison, Guesses, Tree, trees_of, unknowns_in
from proofcheck.read.prose.calculus.operators import DERIVATIVES

_TIMES = v.words(r"t s \tau")
_OF_TIME = v.words(r"e f g h p q r u v w x y z E F V W \theta \phi \varphi \psi")
_OF_X = v.words("f g h u v w y F")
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


class Dependence:
    def __init__(self, comparisons: Sequence[Comparison], guesses: Guesses, implied: Container[Tree]) -> None:
        self._comparisons, self._guesses = [each for each in comparisons if each[0] not in implied], guesses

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
        # A model such as y = X w + e does not make the data depend on the parameter.
        definitions = [
            (name, used) for name, used in self._definitions if name.name not in fixed and not _is_data(name)
        ]
        for _ in definitions:
            moving |= {name for name, used in definitions if own in used or not moving.isdisjoint(used)}
        moving |= {name for name, arguments in mentioned if arguments.isdisjoint({own, *moving})}
        return {name for name in moving if name != own and not n.is_whole(name)}

    def defined_from(self, variable: n.Symbol) -> set[Name]:
        found: set[Name] = {variable}
        for _ in self._definitions:
            found |= {name for name, used in self._definitions if not (found.isdisjoint(used) or _is_data(name))}
        return found - {variable}

    def has_formula(self, head: n.Head) -> bool:
        return any(name == head for name, _ in self._definitions)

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
        for left, op, right in self._comparisons:
            is_derivative = any(part.value in DERIVATIVES or part.glyph.text == r"\nabla" for part in right.walk())
            # An update x_{k+1} = x_k - ... does not make x_k depend on anything.
            is_update = isinstance(left.value, Unknown) and left.value in unknowns_in(right)
            if op == "=" and isinstance(left.value, Unknown) and not (is_update or (is_derivative and left.children)):
                used = unknowns_in(right).keys() - unknowns_in(left).keys()
                yield self._guesses[left.value], {self._guesses[name] for name in used}


def _is_data(name: Name) -> bool:
    return letter_of(name) in ("y", "Y") and r"\hat" not in name.name and not getattr(name, "domain", ())


def _looks_dependent(name: Name, variable: n.Symbol | n.Head, *, is_total: bool) -> bool:
    letter, by = letter_of(name), letter_of(variable)
    is_map = bool(getattr(name, "domain", ())) and not isinstance(name, n.Opaque)
    if isinstance(name, n.Opaque):
        return (is_total and by in _TIMES) or spells(name, by) or r"\hat" in name.name
    if letter == by and not is_map:
        # Beside x, x_k is another point, and the mean or a number x_i is made from it.
        return name.sort != variable.sort or (name.name.startswith(r"\bar") and isinstance(variable, n.Head))
    if _SLOPE.match(name.name) and isinstance(name, n.Symbol):
        return True
    is_function = letter in (_OF_TIME if by in _TIMES else _OF_X if by == "x" else ())
    is_value = not is_map and (r"\hat" in name.name or (is_total and is_function and not re.search(r"0|\*", name.name)))
    return is_value or (letter != by and spells(name, by))
