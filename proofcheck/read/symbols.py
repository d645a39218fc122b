"""Which name stands at a place in a formula: a declared one, a built-in one, or one to guess."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from proofcheck.claims import nodes as n
from proofcheck.claims.sorts import SHARED
from proofcheck.read import vocabulary as v
from proofcheck.read.atoms import Atom, Atoms, is_bracketed, is_transpose, spell, split, texts
from proofcheck.read.habits import VECTOR_LETTERS, Habits, habits_of
from proofcheck.read.names import (
    INDEX_LETTERS,
    Match,
    Names,
    Unknown,
    abstracted,
    is_map,
    is_mark,
    may_be_indices,
    script_letters,
    shown,
)
from proofcheck.read.source import Unreadable

_RANDOM = {
    r"\mathbb{E}",
    r"\mathbb{P}",
    r"\mathbb{V}",
    r"\mathrm{Var}",
    r"\mathrm{Cov}",
    r"\mathrm{Pr}",
    r"\mathrm{var}",
}
_TENSOR_INDICES = v.words(r"i j k l \ell \mu \nu \rho \sigma \lambda")
_SETS = {rf"\mathbb{{{letter}}}" for letter in "RNZQC"}


@dataclass
class Notation:
    """What the parser needs to know of the context. It also gathers the parser's doubts."""

    names: Names
    formulas: list[Atoms] = field(default_factory=list)  # those that are read together
    any_norm: bool = False
    has_small: bool = False
    shared: str = SHARED
    bound: dict[str, n.Symbol] = field(default_factory=dict)  # the variables of the enclosing sums
    doubts: list[str] = field(default_factory=list)
    multiplied: list[Unknown] = field(default_factory=list)  # undeclared names read as factors, which may be maps
    as_maps: bool = False  # read those as maps

    @cached_property
    def habits(self) -> Habits:
        return habits_of(self.formulas)

    def is_whole(self, atom: Atom) -> bool:
        return spell([atom]) in self.bound or self.names.is_whole(atom)

    def declared(self, atoms: Atoms, start: int, end: int) -> Match | None:
        """The longest name that is declared, or bound by a sum."""
        atom = atoms[start]
        if self.bound:
            stem = replace(atom, superscripts=tuple(s for s in atom.superscripts if is_mark(s)))
            if variable := self.bound.get(spell([stem])):
                return Match(variable, [stem], ())
        matches = [match for match in self.names.matches(atoms, start, end) if self._is_sound(match)]
        if not matches:
            return None
        best = matches[0]
        last = atoms[start + len(best.pattern) - 1]
        if best.indices and best.indices[-1] in last.superscripts:
            return self._member_or_operation(matches, last)
        left_over = last.superscripts[len(best.pattern[-1].superscripts) :]
        if left_over and (is_mark(left_over[0]) or self._is_iterate(best, left_over[0])):
            return None
        return best

    def _is_sound(self, match: Match) -> bool:
        if self.bound and any(spell([letter]) in self.bound for letter in may_be_indices(match.pattern)):
            return False
        for index in match.indices:
            letters = [atom for atom in index if atom.letter]
            if any(self.names.of_atom(atom) is not None and not self.is_whole(atom) for atom in letters):
                return False
            running = [bool(atom.letter) and (self._runs(atom) or self._is_new(atom)) for atom in index]
            if any(first and second for first, second in pairwise(running)):
                return False
        return True

    def _runs(self, atom: Atom) -> bool:
        return spell([atom]) in self.bound or self.names.is_index(atom)

    def _is_new(self, atom: Atom) -> bool:
        return not self.is_whole(atom) and self.names.of_atom(atom) is None

    def _member_or_operation(self, matches: list[Match], last: Atom) -> Match:
        """With both x and x^k declared, x^T and x^{-1} have two readings."""
        script = matches[0].indices[-1]
        if len(matches) == 1 or not (is_transpose(script) or texts(script) == ["-", "1"]):
            return matches[0]
        if is_transpose(script) and not self.is_whole(script[0]):
            return matches[1]
        cause = (
            f"{spell([last])} may be a member of {shown(matches[0].name)}, or an operation on {shown(matches[1].name)}"
        )
        raise Unreadable(f"{cause}: rename one of the two", last.token)

    def _is_iterate(self, base: Match, script: Atoms) -> bool:
        """Whether a superscript in brackets, as in x^{(k)}, makes another name."""
        if not is_bracketed(script):
            return False
        sort = None if isinstance(base.name, Unknown) else base.name.sort
        if sort is None or sort.rows != sort.columns or script[0].text != "(" or is_map(base.name):
            return True
        if all(atom.text != "/" and not atom.arguments for atom in script):
            self.doubts.append(f"^{{{spell(script)}}} on {shown(base.name)} was read as a power, and may be an index")
        return False

    def undeclared(self, atoms: Atoms, start: int, end: int) -> Match:
        """The name to guess a sort for. Its arity is left at 0."""
        self._refuse_foreign(atoms, start, end)
        atom = atoms[start]
        following = atoms[start + 1] if start + 1 < end else None
        stop = start + 1
        if following and following.letter and self._is_prefix(atom, following):
            stop += 1
        elif atom.text == r"\nabla":
            raise Unreadable(r"\nabla is only read as part of a name, such as \nabla f", atom.token)
        last = atoms[stop - 1]
        kept = 0
        while kept < len(last.superscripts) and self._is_in_name(last, last.superscripts[kept]):
            kept += 1
        pattern = [*atoms[start : stop - 1], replace(last, superscripts=last.superscripts[:kept])]
        name, indices = abstracted(pattern, self._may_be_index, self.is_whole)
        if not indices and last.subscript and set(texts(last.subscript)) <= v.DIGITS and self._is_family(last):
            name = spell([*pattern[:-1], replace(pattern[-1], subscript=[Atom("#1", last.token)])])
            indices = (last.subscript,)
        in_slots = {id(part) for index in indices for part in index}
        bound = (letter for letter in may_be_indices(pattern) if spell([letter]) in self.bound)
        for letter in (*script_letters(pattern), *bound):
            if id(letter) not in in_slots and self._runs(letter):
                raise Unreadable(f"the script of {spell(pattern)} is no whole-number expression", letter.token)
        return Match(Unknown(name), pattern, indices)

    def _refuse_foreign(self, atoms: Atoms, start: int, end: int) -> None:
        atom = atoms[start]
        following = atoms[start + 1].text if start + 1 < end else ""
        if atom.text in _RANDOM or (atom.letter in ("E", "P") and following == "["):
            raise Unreadable("expectations and probabilities are outside the notation", atom.token)
        if atom.text in _SETS:
            raise Unreadable("sets are outside the notation", atom.token)
        if atom.text == r"\mathrm{d}":
            raise Unreadable("differentials are outside the notation", atom.token)
        if atom.text in ("o", r"\Theta", r"\Omega", r"\tilde{O}", r"\tilde{\mathcal{O}}") and following == "(":
            raise Unreadable(f"{atom.text}(...) is outside the notation: only O(...) is read", atom.token)
        inside = texts(atom.subscript)
        if "(" in inside[1:] and (maps := [head for head in self.names.families_of(atom) if head.domain]):
            cause = (
                f"this brace closes after the argument of the map {shown(maps[0])}, which puts that in the subscript"
            )
            raise Unreadable(f"{cause}: close it before the (", atom.subscript_end or atom.token)

    def _is_prefix(self, atom: Atom, following: Atom) -> bool:
        if atom.text == r"\nabla":
            return True
        latin = following.letter not in v.GREEK and not atom.has_scripts and not following.padded
        return latin and (atom.text == r"\Delta" or (atom.text == r"\delta" and not self.habits.lone_delta))

    def _is_in_name(self, base: Atom, script: Atoms) -> bool:
        if is_mark(script) or (is_bracketed(script) and "/" not in texts(script)):
            return True
        if texts(script) == [r"\pi"] and self._is_new(script[0]):
            return True  # a policy
        if len(script) > 1 and all(a.text in _TENSOR_INDICES and (self._is_new(a) or self._runs(a)) for a in script):
            return True  # as in g^{ij}
        iterate = base.letter in VECTOR_LETTERS or base.text.startswith((r"\mathbf", r"\boldsymbol"))
        if texts(script) in (["0"], ["1"]):  # authors number things this way, and seldom write these powers
            if iterate:
                return True
            stem = spell([replace(base, superscripts=())])
            name = f"{stem}^{script[0].text}"
            raise Unreadable(f"{name} may be a power or a name: declare {stem} or {name}", base.token)
        if not iterate or not self.habits.linear or is_transpose(script):
            return False
        return script[0].text in INDEX_LETTERS and all(a.text in v.DIGITS | v.SIGNS for a in script[1:])

    def _may_be_index(self, atom: Atom) -> bool:
        return self.is_whole(atom) or (atom.text in INDEX_LETTERS and not atom.has_scripts and self._is_new(atom))

    def _is_family(self, member: Atom) -> bool:
        """Whether x_0 stands beside some x_k."""
        rows = [*self.formulas]
        while rows:
            for atom in rows.pop():
                rows.extend(atom.arguments)
                lowered = atom.subscript or ()
                if atom.text == member.text and len(split(lowered, ",")) == 1 and any(map(self._may_be_index, lowered)):
                    return True
        return False
