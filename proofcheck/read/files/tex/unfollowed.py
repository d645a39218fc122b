"""What TeX that we do not follow may change. Those macros become unknown."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from proofcheck.read.files.tex import standard
from proofcheck.read.files.tex.meanings import FOREIGN, Macro, Meanings, unknown_meaning
from proofcheck.read.files.tex.programming import SWITCH, TOGGLE
from proofcheck.read.files.tex.tokens import PARAGRAPH, UNKNOWN_NAME, UNKNOWN_PART, Stream, text_of
from proofcheck.read.source import Token
from proofcheck.read.vocabulary import commands

DISPLAY_OPENERS = re.compile(r"(?<!\\)\\\[|\$\$|\\begin\{(equation|align|gather|multline|eqnarray|flalign|displaym)")
# Documents restyle these. Their meaning stays.
STRUCTURE = commands(
    r"""[ ] ( ) \ begin end left right input include label tag eqref ref sqrt frac text qed qedhere par
    nonumber notag csname endcsname expandafter noexpand futurelet else fi global relax"""
)
_WITH_BODY = re.compile(r"\\(?i:(?:re)?new|declare|provide)\w*(?i:command|cmd)\w*|\\\w*(?:app?to|preto|patch)\w*")
_RESTYLING = re.compile(r"\\(?:Declare|Set)(?:Math|Text|Symbol|OldFont)\w*")
_OTHER_DEFINERS = re.compile(
    r"""\\(?:[\w@]*(?<!if)def | (?:cs|g|global|future)?let(?:cs)? | \w*LetLtxMacro | [\w@]*(?:set|truncate|addto@)macro
      | (?i:(?:re)?new|provide)\w*(?i:count|dimen|skip|toks|box|length|read|write|font|environ\w*|delim\w*|operator\w*)
      | Declare\w+ | foreach | @t?for | @cons | list[gex]?add | setsepchar | readlist)""",
    re.VERBOSE,
)
_SETTERS = re.compile(r"\\(?:set)?(toggle|bool)(?:ean|true|false)?")
_MAX_REACHABLE = 300  # macros that are searched for what an unfollowed one may do


@lru_cache(maxsize=4096)
def is_definer(name: str) -> bool:
    """Whether a command's name says that it gives its first argument a meaning."""
    return not name.startswith((r"\if", r"\@if")) and any(
        pattern.fullmatch(name) for pattern in (_OTHER_DEFINERS, _WITH_BODY, _RESTYLING)
    )


def forget(name: str, meanings: Meanings, cause: str, body: Sequence[Token] = ()) -> None:
    """Forget what a command means, in every group."""
    if name in STRUCTURE:
        return
    old = meanings.table.get(name)
    if old is not None and old.style in ("opaque", "switch") and not body and not meanings.groups:
        return
    if body or standard.is_standard(name) or old not in (None, FOREIGN):
        meanings.assign(name, unknown_meaning([old, Macro(tuple(body))], cause), everywhere=True)
    else:
        meanings.assign(name, FOREIGN, everywhere=True)


def forget_matching(pattern: str, at: Token, meanings: Meanings, cause: str, *, packaged: bool = False) -> None:
    """Forget the macros that a name with unknown parts may be.

    Where that could be any macro, or a package builds the name from an argument, the part is taken to be a word nearby.
    """
    meanings.loaded.unseen = True
    if UNKNOWN_PART not in pattern:
        names = ["\\" + pattern]
    elif pattern.strip(UNKNOWN_PART) and not (packaged or at.source.is_package):
        fits = re.compile(r"\\" + ".*".join(map(re.escape, pattern.split(UNKNOWN_PART))))
        names = [name for name in meanings.table if fits.fullmatch(name)]
    else:
        names = ["\\" + pattern.replace(UNKNOWN_PART, word) for word in _words_near(at, 0 if packaged else 300)]
    for name in names:
        if name in meanings.table:
            forget(name, meanings, cause)


@lru_cache(maxsize=1)
def _words_near(at: Token, before: int) -> list[str]:
    after = at.source.text[at.end : at.end + 300].partition("\n")[0]
    return re.findall(r"(?<![\\\w])[A-Za-z]+", at.source.text[max(0, at.start - before) : at.start] + " " + after)


def forget_defined(definer: Token, stream: Stream, meanings: Meanings) -> bool:
    """Act on a command that we do not follow, if it looks like a definition. Say whether it did."""
    cause = f"{definer.text} at {definer.place} is not followed"
    if stream.peek() == "_" and not stream.pending[-1].spaced:
        return _forget_expl3(stream, meanings, cause)
    if not is_definer(definer.text):
        return False
    stream.take("*")
    named = stream.peek().startswith(("{", "\\", UNKNOWN_NAME)) and stream.peek() not in STRUCTURE
    if not named or not (target := stream.argument()):
        return False
    name = text_of(target).strip()
    if re.search("cs|name", definer.text):
        name = "\\" + name
    elif "environ" in definer.text.lower():
        name = rf"\begin{{{name}}}"
    if name.startswith(UNKNOWN_NAME):
        forget_matching(name.removeprefix(UNKNOWN_NAME), definer, meanings, cause)
    elif not re.fullmatch(r"\\([\w@]+|.|begin\{.*\})", name):
        meanings.loaded.unseen = True
        stream.push([definer.respelled("{"), *target, definer.respelled("}")])
        return False
    elif _RESTYLING.fullmatch(definer.text) and standard.is_standard(name):
        meanings.assign(name, None)
    else:
        groups = stream.groups() if _WITH_BODY.fullmatch(definer.text) or "{" in name else []
        forget(name, meanings, cause, [token for group in groups for token in group])
    return True


def _forget_expl3(stream: Stream, meanings: Meanings, cause: str) -> bool:
    r"""A function such as \cs_set:Npn or \tl_gset:Nn, whose first word has been read."""
    taken: list[Token] = []
    while re.fullmatch("[A-Za-z_:]", stream.peek()) and not stream.pending[-1].spaced:
        taken.append(next(stream))
    setter = re.fullmatch(r"_g?(?:set|new|put|clear|undefine)\w*:([Nc])\w*", text_of(taken))
    if setter is None:
        stream.push(taken)
        return False
    name = "\\" + stream.word() if setter[1] == "c" else stream.word()
    if stream.peek() != "_" and re.fullmatch(r"\\[A-Za-z]+", name):
        forget(name, meanings, cause)
    return True


def reachable(macro: Macro, meanings: Meanings) -> list[Macro]:
    """A macro, and those that it may call."""
    found, seen = [macro], set[str]()
    for each in found:
        names = sorted(each.names - seen)
        seen.update(names)
        called = [meanings.table[name] for name in names if name in meanings.table]
        found += called[: _MAX_REACHABLE - len(found)]
    return found


def makes_a_display(macro: Macro) -> bool:
    return bool(DISPLAY_OPENERS.search("".join(token.text for token in macro.body)))


class _Target(NamedTuple):
    name: str
    is_pattern: bool


@lru_cache(maxsize=4096)
def _targets(macro: Macro) -> list[_Target]:
    """What the definitions in a macro's body define."""
    found: dict[_Target, None] = {}
    for position, token in enumerate(macro.body):
        setter = _SETTERS.fullmatch(token.text)
        if not token.is_command or not (setter or is_definer(token.text)):
            continue
        rest = Stream.of(macro.body[position + 1 : position + 40])
        while rest.take("*") or rest.take(r"\expandafter"):
            pass
        built = rest.until([r"\endcsname"]) if rest.take(r"\csname") else None
        name = text_of(built or rest.argument() or []).replace(" ", "")
        if setter:
            name = (TOGGLE if setter[1] == "toggle" else SWITCH)[1:] + name
        if setter or built or re.search("cs|name", token.text):
            found[_Target(re.sub(r"#+\d|\\[\w@]+", UNKNOWN_PART, name), is_pattern=True)] = None
        else:
            found[_Target(name, is_pattern=False)] = None
    return list(found)


def forget_targets(bodies: Sequence[Macro], use: Token, stream: Stream, meanings: Meanings, cause: str) -> None:
    """Forget whatever these macros define. The arguments of `use` are next in the stream."""
    targets = {target: macro.is_packaged for macro in reversed(bodies) for target in _targets(macro)}
    for (name, is_pattern), packaged in targets.items():
        if is_pattern:
            forget_matching(name, use, meanings, cause, packaged=packaged)
        elif name.startswith("#"):
            _forget_arguments(stream, meanings, cause)
        # A class changes standard commands for its own ends, as within a title, and not for formulas.
        elif name in meanings.table or (name.startswith("\\") and not packaged):
            forget(name, meanings, cause)


def _forget_arguments(stream: Stream, meanings: Meanings, cause: str) -> None:
    """The name that is defined is an argument: a command that comes next, alone or in a list in braces."""
    taken: list[Token] = []
    while len(taken) < 100 and stream.peek() != PARAGRAPH and stream.peek()[:1] in ("{", "*", ",", "\\"):
        taken.append(next(stream))
        if taken[-1].is_command:
            if taken[-1].text in meanings.table:
                forget(taken[-1].text, meanings, cause)
            if stream.peek() != ",":
                break
    stream.push(taken)
