"""Names as spelled, and the longest declared one at a place in a formula."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache
from itertools import groupby, pairwise
from string import ascii_lowercase
from typing import Literal, TypeAlias

from proofcheck.claims import nodes as n
from proofcheck.claims.finite_sets import ElementMap
from proofcheck.claims.statements import Name
from proofcheck.operators.printing import Binding
from proofcheck.read import vocabulary as v
from proofcheck.read.files.tex.tokens import tokenise
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, is_bracketed, is_transpose, spell, split, texts
from proofcheck.read.glyphs.prose import with_words_as_names
from proofcheck.read.glyphs.typeset import glyphs_of

IsIndex: TypeAlias = Callable[[Glyph], bool]
INDEX_LETTERS = frozenset({*"ijklmntKLMNT", r"\ell"})  # undeclared, these are taken for whole numbers in a script
_WORDS_OF_INDICES = v.words("min init int lin lim lip list split skip pri trn tst rms mlp knn strict print mini limit")
_SHORT_WORDS = _WORDS_OF_INDICES | v.words(
    """abs acc add adv all app aug aux avg base best bias bar conv crit cur curr data dec def diag diff dual eff emp enc
    end err est eval exp ext feat fin fit fix full gap gen glob grad head high inf inv iter last left lim loc log loss
    low main max mean med mid mix mod neg net new next node nom norm num obs off old opt orig out pert pool pop pos post
    pre pred prev prim prod proj prox rand raw real rec ref reg rel res self sim src stab stat std step sub sum sup sym
    tail tar temp test tgt thr tol top tot true val var"""
)
_ELEMENTS = re.compile(r"\(#\d(, #\d)*\)$")
_ARITHMETIC = v.DIGITS | v.SIGNS | {"(", ")", r"\cdot"}


@dataclass(frozen=True)
class Unknown:
    """An undeclared name. `name` holds #1, #2, ... as a Head's does, and a map has an `arity`."""

    name: str
    arity: int = 0


@dataclass(frozen=True)
class OpaqueName(Unknown):
    """An operator with no reading, which takes `arity` arguments that have one. Its letters suggest no sort."""

    kind: Literal["", "scalar", "array"] = ""  # what its values are, if the notation is standard


@dataclass(frozen=True)
class OpaqueSpelling(OpaqueName):
    """A whole term with no reading. The fields are those of the `Opaque` head that it becomes."""

    serial: int = 0
    binding: Binding = Binding.ATOM
    symbols: tuple[n.Term, ...] = field(default=(), compare=False)  # those that it mentions


@dataclass(frozen=True)
class Match:
    name: Name | Unknown
    pattern: Glyphs
    indices: tuple[Glyphs, ...]


class Names:
    def __init__(self, names: Iterable[Name] = ()) -> None:
        self._buckets: dict[tuple[str, str], dict[str, tuple[Glyphs, Name | Unknown]]] = {}
        for name in names:
            self.add(name)

    def copy(self) -> Names:
        other = Names()
        other._buckets = dict(self._buckets)
        return other

    def add(self, name: Name | Unknown) -> None:
        pattern = pattern_of(name.name)
        if pattern and pattern[0].text not in v.DIGITS:
            key = _key(pattern)
            self._buckets[key] = {**self._buckets.get(key, {}), spell(pattern): (pattern, name)}

    @property
    def has_finite_sets(self) -> bool:
        """The size of one is the only name that starts with a bar."""
        return bool(self._buckets.get(("|", "")))

    def remove(self, name: Name | Unknown) -> None:
        pattern = pattern_of(name.name)
        self._buckets[_key(pattern)] = {s: e for s, e in self._buckets.get(_key(pattern), {}).items() if e[1] != name}

    def get(self, spelling: str) -> Name | Unknown | None:
        pattern = pattern_of(spelling)
        entry = self._buckets.get(_key(pattern), {}).get(spell(pattern)) if pattern else None
        return entry[1] if entry else None

    def of_glyph(self, glyph: Glyph) -> Name | Unknown | None:
        spelling = spell([glyph])
        entry = self._buckets.get(_key([glyph]), {}).get(spelling)
        return entry[1] if entry else None

    def is_whole(self, glyph: Glyph) -> bool:
        name = self.of_glyph(glyph)
        return isinstance(name, n.Symbol | n.Dimension) and n.is_whole(name)

    def is_index(self, glyph: Glyph) -> bool:
        name = self.of_glyph(glyph)
        return isinstance(name, n.Symbol) and name.role == "index"

    def starting_with(self, glyph: Glyph) -> list[Name | Unknown]:
        return [name for key, bucket in self._buckets.items() if key[0] == glyph.text for _, name in bucket.values()]

    def families_of(self, glyph: Glyph) -> list[n.Head]:
        return [name for _, name in self._buckets.get((glyph.text, "#"), {}).values() if isinstance(name, n.Head)]

    def matches(self, glyphs: Glyphs, start: int, end: int) -> list[Match]:
        """The names that start here, the longest first. Superscripts may be left over on the last glyph."""
        first = glyphs[start]
        found = []
        for key in {_key([first]), (first.text, "#")}:
            for pattern, name in self._buckets.get(key, {}).values():
                indices: list[Glyphs] = []
                if start + len(pattern) <= end and _match_name(pattern, glyphs[start : start + len(pattern)], indices):
                    found.append(Match(name, pattern, tuple(indices)))
        return sorted(
            found, key=lambda m: (-len(m.pattern), -len(m.pattern[-1].superscripts), len(m.indices), m.name.name)
        )


@lru_cache(maxsize=20_000)
def pattern_of(name: str) -> Glyphs:
    """The glyphs of a name, with #1 as one glyph, and without the places of a map's elements."""
    tokens = tokenise(_ELEMENTS.sub("", name))
    for mark, digit in pairwise(tokens):
        if mark.text == "#":
            digit.text = "#" + digit.text
    return tuple(with_words_as_names(glyphs_of([token for token in tokens if token.text != "#"], {"": ""})))


def abstracted(glyphs: Glyphs, is_index: IsIndex, is_whole: IsIndex) -> tuple[str, tuple[Glyphs, ...]]:
    """The name that the glyphs spell, with a slot for each whole-number expression that mentions an index."""
    indices: list[Glyphs] = []

    def slot(part: Glyphs) -> Glyph:
        indices.append(part)
        return Glyph(f"#{len(indices)}", part[0].token)

    def script(part: Glyphs) -> list[Glyph]:
        if is_bracketed(part):
            return [part[0], *script(part[1:-1]), part[-1]]
        pieces = split(part, ",")
        if len(pieces) == 1 and len(ends := split(part, ":")) == 2 and all(ends):  # a range, as in x_{1:t}
            return [*script(ends[0]), Glyph(":", part[0].token), *script(ends[1])]
        if _lists_indices(part, is_index, is_whole):
            pieces = [[glyph] for glyph in part]
        else:  # a_{ij,k} is not a_{i,jk}
            pieces = [_in_brackets(p) if _lists_indices(p, is_index, is_whole) else p for p in pieces]
        if len(pieces) > 1:
            return [glyph for piece in pieces for glyph in (Glyph(",", part[0].token), *script(piece))][1:]
        arithmetic = all(glyph.text in _ARITHMETIC or is_index(glyph) or is_whole(glyph) for glyph in part)
        arithmetic = arithmetic and not any(
            is_index(a) and (is_index(b) or b.text in v.DIGITS) for a, b in pairwise(part)
        )
        # Indices stand side by side in a_{i(j+1)} too.
        items = [item for item in _side_by_side(part) if item]
        if "(" in texts(part) and len(items) > 1 and all(any(map(is_index, item)) for item in items):
            return script([glyph for item in items for glyph in (Glyph(",", part[0].token), *item)][1:])
        if arithmetic and any(map(is_index, part)) and not is_label(part) and len(indices) < 9:
            return [slot(part)]
        return [scripts(glyph) for glyph in part]

    def scripts(glyph: Glyph) -> Glyph:
        lowered = None if glyph.subscript is None else script(glyph.subscript)
        return replace(glyph, subscript=lowered, superscripts=tuple(map(script, glyph.superscripts)))

    return spell([scripts(glyph) for glyph in glyphs]), tuple(indices)


def is_word(glyphs: Glyphs) -> bool:
    """Whether plain letters spell a label, as in x_{new}."""
    return (
        len(glyphs) >= 3
        and all(len(a.text) == 1 and a.letter for a in glyphs)
        and not set(texts(glyphs)) <= set("ijkl")
    )


def is_label(glyphs: Glyphs) -> bool:
    """Whether a script is a word, and not indices side by side as in a_{kmn} or T_{abc}."""
    word = "".join(texts(glyphs))
    return is_word(glyphs) and (
        word in _WORDS_OF_INDICES or not (set(word) <= set("ijklmnpqrst") or word in ascii_lowercase)
    )


def _lists_indices(script: Glyphs, is_index: IsIndex, is_whole: IsIndex) -> bool:
    """Whether each glyph of a script is an index of its own, as in a_{ij} and a_{i1}. The 2 of a_{2i} is a factor."""
    if len(script) < 2 or script[0].text in v.DIGITS or not any(map(is_index, script)):
        return False
    if all(map(is_index, script)):
        return "".join(texts(script)) not in _WORDS_OF_INDICES
    return not is_label(script) and all(is_index(a) or is_whole(a) or a.text in v.DIGITS for a in script)


def _in_brackets(glyphs: Glyphs) -> list[Glyph]:
    return [Glyph("(", glyphs[0].token), *glyphs, Glyph(")", glyphs[-1].token)]


def _side_by_side(script: Glyphs) -> list[list[Glyph]]:
    """Each glyph of a script, with what a pair of round brackets holds as one item."""
    items: list[list[Glyph]] = []
    for depth, glyph in depths(script):
        if depth:
            items[-1].append(glyph)
        elif glyph.text != ")" or glyph.has_scripts:
            items.append([] if glyph.text == "(" else [glyph])
    return items


def may_be_indices(glyphs: Glyphs) -> Iterator[Glyph]:
    """Each letter in the scripts of a name that a sum may bind: all but those of plain words, as in x_{new}."""
    for glyph in glyphs:
        for script in (glyph.subscript or (), *glyph.superscripts):
            yield from _letters_outside_words(script)


def _letters_outside_words(script: Glyphs) -> Iterator[Glyph]:
    for is_letter, run in groupby(script, key=lambda part: bool(part.letter)):
        parts = list(run)
        word = "".join(texts(parts))
        if is_letter and not (is_label(parts) and (len(word) > 4 or word.lower() in _SHORT_WORDS)):
            yield from parts
        yield from may_be_indices(parts)
        for argument in (argument for part in parts for argument in part.arguments):
            yield from _letters_outside_words(argument)


def script_letters(glyphs: Glyphs) -> Iterator[Glyph]:
    """The letters in the scripts of a name, apart from those of labels."""
    for glyph in glyphs:
        for script in (glyph.subscript or (), *glyph.superscripts):
            for is_letter, run in groupby(script, key=lambda part: bool(part.letter)):
                letters = list(run)
                if is_letter and not is_label(letters):
                    yield from letters
                yield from script_letters(letters)


def looks_whole(glyphs: Glyphs) -> bool:
    return (
        bool(glyphs)
        and all(glyph.letter or glyph.text in _ARITHMETIC for glyph in glyphs)
        and not is_word(glyphs)
        and not any(first.letter and second.text in v.DIGITS for first, second in pairwise(glyphs))
        and (glyphs[-1].text not in v.SIGNS)
    )


def is_mark(script: Glyphs) -> bool:
    """Whether a superscript can only be part of a name, as in x^*, x^+ and x^{new}."""
    lone = len(script) == 1 and not is_transpose(script)
    return (lone and (script[0].text in v.MARKS | v.SIGNS or script[0].is_word)) or (
        is_word(script) and not any(glyph.spaced for glyph in script[1:])
    )


def is_map(name: Name | Unknown) -> bool:
    return isinstance(name, ElementMap) or bool(
        name.arity if isinstance(name, Unknown) else isinstance(name, n.Head) and name.domain
    )


def is_operator(name: Name | Unknown) -> bool:
    r"""Whether a map is named by a word, as \operatorname{clip} is. Undeclared, such a map is opaque."""
    return is_map(name) and pattern_of(name.name)[0].is_word


def shown(name: Name | Unknown, index: str = r"\bullet") -> str:
    return re.sub(r"#[1-9]", lambda _: index, _ELEMENTS.sub("", name.name))


def _key(pattern: Glyphs) -> tuple[str, str]:
    lowered = spell(pattern[0].subscript or ())
    return pattern[0].text, "#" if "#" in lowered else lowered


def _match_name(pattern: Glyphs, glyphs: Glyphs, indices: list[Glyphs]) -> bool:
    last, in_name = glyphs[-1], len(pattern[-1].superscripts)
    if len(last.superscripts) > in_name:
        last = replace(last, superscripts=last.superscripts[:in_name])
    return all(_match_glyph(p, a, indices) for p, a in zip(pattern, (*glyphs[:-1], last), strict=True))


def _match_glyph(pattern: Glyph, glyph: Glyph, indices: list[Glyphs]) -> bool:
    if pattern.text != glyph.text or len(pattern.superscripts) != len(glyph.superscripts):
        return False
    if list(map(spell, pattern.arguments)) != list(map(spell, glyph.arguments)):
        return False
    if not pattern.has_scripts:
        return not glyph.subscript
    scripts = zip(
        (pattern.subscript or (), *pattern.superscripts), (glyph.subscript or (), *glyph.superscripts), strict=True
    )
    return all(_match_script(wanted, script, indices) for wanted, script in scripts)


def _match_script(pattern: Glyphs, script: Glyphs, indices: list[Glyphs]) -> bool:
    if len(pattern) == 1 and pattern[0].text[0] == "#":
        indices.append(script)
        return looks_whole(script)
    if is_bracketed(pattern):
        same = is_bracketed(script) and script[0].text == pattern[0].text
        return same and _match_script(pattern[1:-1], script[1:-1], indices)
    if any(depth == 0 and glyph.text == "," for depth, glyph in depths(pattern)):
        wanted, parts = split(pattern, ","), split(script, ",")
        if len(parts) == 1 and all(len(part) == 1 for part in wanted):
            parts = _side_by_side(script)
        elif len(parts) == len(wanted):
            parts = [
                _in_brackets(p) if p and is_bracketed(w) and "," in texts(w) and not is_bracketed(p) else p
                for w, p in zip(wanted, parts, strict=True)
            ]
        return len(wanted) == len(parts) and all(
            _match_script(w, p, indices) for w, p in zip(wanted, parts, strict=True)
        )
    if len(limits := split(pattern, ":")) == 2 and all(limits):
        ends = split(script, ":")
        return len(ends) == 2 and all(_match_script(a, b, indices) for a, b in zip(limits, ends, strict=True))
    if len(pattern) != len(script):
        return False
    return all(
        _match_script([p], [a], indices) if p.text[0] == "#" else _match_glyph(p, a, indices)
        for p, a in zip(pattern, script, strict=True)
    )
