"""Directives that declare what a document leaves undeclared, as the reader guessed it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.claims.steps import Document
from proofcheck.operators.sorts import SHARED, UNIT, Sort
from proofcheck.read.grammar.names import is_operator, shown

_ORDER = ("integer", "index", "scalar", "vector", "matrix", "map")
_WIDTH = 80


def starter_context(document: Document) -> tuple[list[str], list[str]]:
    """The directives, and a remark on each name that was guessed in several ways."""
    guesses: dict[str, Counter[Name]] = {}
    for step in document.steps:
        for name in step.guessed if step.relation is not None or any(map(is_operator, step.guessed)) else ():
            guesses.setdefault(name.name, Counter())[name] += 1
    chosen = [_likeliest(options) for options in guesses.values()]
    families = Families(document, chosen)
    spellings = {name: families.spelled(name) for name in chosen}
    doubts = [
        f"{shown(name)} is used as {' and as '.join(kinds)}: declare it again where its meaning changes."
        for name, options in zip(chosen, guesses.values(), strict=True)
        if len(kinds := sorted({_described(option) for option in options})) > 1
    ]
    return declarations(spellings, list(families.indices)), doubts


def declarations(spellings: Mapping[Any, str], indices: Sequence[str] = ()) -> list[str]:
    """The directives that declare these names, each under its spelling."""
    items: dict[str, list[str]] = {kind: [] for kind in _ORDER}
    items["index"] = list(indices)
    for name, spelling in spellings.items():
        if isinstance(name, n.Head) and name.domain:
            *domain, value = (" ".join(shape_of(sort)).strip() for sort in (*name.domain, name.sort))
            items["map"].append(f"{spelling}: {', '.join(domain)} -> {value}")
        elif spelling not in indices:
            word, space = shape_of(name.sort)
            items["integer" if getattr(name, "role", "") == "integer" else word].append(f"{spelling} {space}".strip())
    return [line for kind in _ORDER for line in _lines(kind, items[kind])]


def _likeliest(options: Counter[Name]) -> Name:
    """A sum of vectors passes for one of scalars, and so does a whole number. The narrower guess says more."""
    return max(
        options, key=lambda g: (g.sort.is_vector, getattr(g, "role", "") == "integer", options[g], g.sort.is_scalar)
    )


class Families:
    """Spells each family at an index, and gathers the indices that this needs."""

    def __init__(self, document: Document, guessed: list[Name], dimensions: Sequence[str] = ()) -> None:
        self.indices: dict[str, None] = {}
        declared = {name for context in {step.context for step in document.steps} for name in context.declared}
        self._taken = {name.name for name in (*declared, *guessed)} | {*dimensions}
        self._fixed = {name.name for name in declared - {*guessed} if getattr(name, "role", "") != "index"}
        self._used: dict[tuple[str, int], Counter[str]] = {}
        parts = [part for step in document.steps if step.relation is not None for part in n.walk(step.relation)]
        for part in parts:
            for slot, index in enumerate(part.indices if isinstance(part, n.Apply) else ()):
                used = self._used.setdefault((part.head.name, slot), Counter())
                used.update(name.name for name in n.names_in(index) if name.name not in {*self._fixed, *dimensions})
        # The T of x_T, or the n of a sum up to n, is one fixed number.
        self._fixed |= {
            name.name for part in parts if _runs_over_indices(part) for name in n.names_in(part.operands[-1])
        }

    def spelled(self, name: Name) -> str:
        letters: list[str] = []
        for slot in range(name.indices if isinstance(name, n.Head) else 0):
            used = [letter for letter, _ in self._used.get((name.name, slot), Counter()).most_common()]
            used.sort(key=lambda letter: letter in self._fixed)
            running = (letter for letter in (*used, *self.indices) if not letter.isupper() and letter not in letters)
            letters.append(next(running, None) or self._unused())
            self.indices[letters[-1]] = None
        spelling = re.sub(r"#([1-9])", lambda slot: letters[int(slot[1]) - 1], name.name)
        return re.sub(r"(?<=[_^])\{(\w|\\[a-z]+)\}", r"\1", spelling)

    def _unused(self) -> str:
        letters = (letter + "'" * primes for primes in count() for letter in "kjim")
        return next(letter for letter in letters if letter not in self._taken and letter not in self.indices)


def shape_of(sort: Sort) -> tuple[str, str]:
    """The word for a sort, and its space if the word alone does not give it."""
    if sort.is_scalar:
        return "scalar", ""
    word = "vector" if sort.is_vector else "matrix"
    sizes = r" \times ".join(key or "n" for key in (sort[:1] if sort.is_vector else sort))
    return word, rf"\in \mathbb{{R}}^{{{sizes}}}" if set(sort) - {SHARED, UNIT} else ""


def _described(name: Name) -> str:
    domain = name.domain if isinstance(name, n.Head) else ()
    return f"a map {', '.join(map(str, domain))} -> {name.sort}" if domain else f"a {name.sort}"


def _lines(kind: str, items: list[str]) -> list[str]:
    lines: list[str] = []
    for item in items:
        if lines and kind != "map" and len(lines[-1]) + len(item) < _WIDTH:
            lines[-1] += f", {item}"
        else:
            lines.append(f"{kind} {item}")
    return lines


def _runs_over_indices(term: n.Term) -> bool:
    return isinstance(term, n.Bind) and term.variable.is_whole and bool(term.limits)
