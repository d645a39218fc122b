"""What each command means at the present place: groups undo definitions, and undecided tests make them unknown."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NamedTuple, TypeAlias

from proofcheck.read.files.tex import standard
from proofcheck.read.source import Token

Style: TypeAlias = Literal[
    "plain",
    "sized",  # it first takes a star or a size
    "quantity",  # \qty of `physics`
    "loop",  # it repeats its body for each token up to its own name
    "copy",  # \let made it the one token of its body, which is built in
    "foreign",  # it is defined where we cannot see, so it stays an unknown command
    "opaque",  # its meaning cannot be told without running TeX; the body holds all that it may do
    "switch",  # a conditional whose value is unknown
    "hidden",  # an environment whose text is dropped
    "maybe hidden",
    "ungrouped",  # an environment whose definitions outlast it
]


class Parameter(NamedTuple):
    """One of xparse: its letter, the tokens that mark it, and what stands in when it is left out."""

    letter: str
    marks: tuple[str, ...] = ()
    default: tuple[Token, ...] | None = None


@dataclass(frozen=True, eq=False)
class Macro:
    body: tuple[Token, ...]
    delimiters: tuple[tuple[str, ...], ...] = ()  # what ends each parameter; empty for an ordinary argument
    prefix: tuple[str, ...] = ()
    default: tuple[Token, ...] | None = None  # of an optional first argument
    style: Style = "plain"
    signature: tuple[Parameter, ...] = ()  # in place of `delimiters`
    long: bool = False  # only \ifx cares
    protected: bool = False  # \edef leaves it as it is
    may_be_undefined: bool = False
    cause: str = ""  # why it is opaque

    @cached_property
    def names(self) -> frozenset[str]:
        return frozenset(token.text for token in self.body if token.is_command)

    @property
    def is_text(self) -> bool:
        """Whether it is just its body, with no parameter."""
        return self.style == "plain" and not (self.delimiters or self.prefix or self.signature)

    @property
    def is_packaged(self) -> bool:
        """Whether a class or a package defined it."""
        return any(token.source.is_package for token in self.body[:1])

    @property
    def copied(self) -> str:
        return self.body[0].text if self.style == "copy" else ""

    def reads_like(self, other: Macro) -> bool:
        def form(macro: Macro) -> object:
            signature = [(p.letter, p.marks, _texts(p.default)) for p in macro.signature]
            return macro.style, macro.delimiters, macro.prefix, _texts(macro.default), signature, _texts(macro.body)

        return form(self) == form(other)


FOREIGN = Macro((), style="foreign")


def _texts(tokens: Sequence[Token] | None) -> list[str] | None:
    return None if tokens is None else [token.text for token in tokens]


def unknown_meaning(macros: Sequence[Macro | None], cause: str) -> Macro:
    """A meaning that may be any of these, or another."""
    known = [macro for macro in macros if macro is not None]
    style: Style = "opaque"
    if any(macro.style == "switch" or standard.is_conditional(macro.copied) for macro in known):
        style = "switch"
    elif any(macro.style in ("hidden", "maybe hidden") or macro.signature[-1:] == (Parameter("b"),) for macro in known):
        style = "maybe hidden"
    body = dict.fromkeys(token for macro in known for token in macro.body)
    return Macro(tuple(body), style=style, cause=cause)


def _merged(name: str, macros: Sequence[Macro | None], cause: str) -> Macro | None:
    """The meaning of a name that has one of these."""
    known = [macro for macro in macros if macro is not None]
    if not known:
        return None
    lacking = len(known) < len(macros)
    if not all(map(known[0].reads_like, known)):
        return unknown_meaning(known, cause)
    # A document that uses a name has defined it, unless LaTeX has.
    if lacking and (known[0].style == "hidden" or ("{" not in name and standard.is_standard(name))):
        return unknown_meaning(known, cause)
    return replace(known[0], may_be_undefined=lacking or any(macro.may_be_undefined for macro in known))


@dataclass(eq=False)
class Group:
    kind: str  # "{", \begingroup, \left, "$", "display", or an environment's name
    saved: dict[str, Macro | None] = field(default_factory=dict)
    doubt: str = ""  # set if its braces may only mark an argument, so that its definitions may outlast it
    ends: Branching | None = None


@dataclass(eq=False)
class Branching:
    """A test that we cannot decide. Each branch is read in turn, from the same meanings."""

    cause: str
    depth: int  # of groups
    before: dict[str, Macro | None] = field(default_factory=dict)
    outcomes: list[dict[str, Macro | None]] = field(default_factory=list)
    is_exhaustive: bool = False  # one of the branches is always taken
    takes_arguments: bool = False  # a branch ends in a macro that looks past it


class Meanings:
    def __init__(self) -> None:
        self.table: dict[str, Macro] = {}
        self.titles: dict[str, str] = {}  # of the environments that \newtheorem has made
        self.loaded = standard.Loaded()
        self.groups: list[Group] = []
        self.branchings: list[Branching] = []

    def assign(self, name: str, macro: Macro | None, *, everywhere: bool = False) -> None:
        if everywhere:
            for group in self.groups:
                if self.branchings and name in group.saved:
                    group.saved[name] = _merged(name, [group.saved[name], macro], self.branchings[-1].cause)
                else:
                    group.saved.pop(name, None)
        elif self.groups:
            self.groups[-1].saved.setdefault(name, self.table.get(name))
        self._change(name, macro)

    def _change(self, name: str, macro: Macro | None) -> None:
        if self.branchings:
            self.branchings[-1].before.setdefault(name, self.table.get(name))
        self._put(name, macro)

    def _put(self, name: str, macro: Macro | None) -> None:
        if macro is None:
            self.table.pop(name, None)
        else:
            self.table[name] = macro

    def primitive(self, token: Token) -> str:
        """The built-in command or the character that a token stands for, or "" if it is a macro."""
        macro = None if token.final else self.table.get(token.text)
        return token.text if macro is None else macro.copied

    def is_defined(self, name: str) -> bool | None:
        macro = self.table.get(name) or self.table.get(rf"\begin{{{name[1:]}}}")
        if macro is None:
            return self.loaded.defines(name)
        if macro.may_be_undefined or macro.style == "opaque":
            return None
        return self.loaded.defines(macro.copied) if macro.copied.startswith("\\") else True

    def open(self, kind: str, doubt: str = "") -> Group:
        self.groups.append(Group(kind, doubt=doubt))
        return self.groups[-1]

    def close(self, kind: str, *, within: Sequence[str] = ()) -> None:
        """Close the nearest group of a kind, with any left open in it. The search stops at the kinds `within`."""
        # The bound keeps a file of unmatched closers linear.
        for depth in range(len(self.groups) - 1, max(-1, len(self.groups) - 100), -1):
            if self.groups[depth].kind == kind:
                self.close_to(depth)
                return
            if self.groups[depth].kind in within:
                return

    def close_to(self, depth: int) -> None:
        while len(self.groups) > depth:
            if self.groups[-1].ends is not None:
                self.join(self.groups[-1].ends)
            group = self.groups.pop()
            for name, old in group.saved.items():
                new = self.table.get(name)
                self._change(name, old)
                if group.doubt:
                    self.assign(name, _merged(name, [old, new], group.doubt))

    def branch(self, cause: str) -> Branching:
        self.branchings.append(Branching(cause, len(self.groups)))
        return self.branchings[-1]

    def next_branch(self, branching: Branching) -> None:
        if branching in reversed(self.branchings):
            self.close_to(branching.depth)
            self._leave_branch(branching)

    def _leave_branch(self, branching: Branching) -> None:
        while self.branchings[-1] is not branching:
            self.join(self.branchings[-1])
        branching.outcomes.append({name: self.table.get(name) for name in branching.before})
        for name, macro in branching.before.items():
            self._put(name, macro)

    def join(self, branching: Branching) -> None:
        """End the last branch. A name on which the branches differ becomes unknown."""
        if branching not in reversed(self.branchings):
            return
        self._leave_branch(branching)
        self.branchings.pop()
        outcomes = branching.outcomes if branching.is_exhaustive else [*branching.outcomes, {}]
        for name, before in branching.before.items():
            self._change(name, _merged(name, [outcome.get(name, before) for outcome in outcomes], branching.cause))
