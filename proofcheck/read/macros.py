"""Macro definitions, and their expansion."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

from proofcheck.errors import ProofcheckError
from proofcheck.read import limits
from proofcheck.read import programming as p
from proofcheck.read.source import Token
from proofcheck.read.tokens import DIRECTIVE, PARAGRAPH, Stream, text_of, tokenise
from proofcheck.read.vocabulary import BRACKETS, SIZES, is_unknown_command

BROKEN = "%broken"  # a macro that could not be expanded: the reason follows in the token's text

_COMMANDS = {r"\newcommand", r"\renewcommand", r"\providecommand", r"\DeclareRobustCommand"}
_DOCUMENT_COMMANDS = {rf"\{verb}DocumentCommand" for verb in ("New", "Renew", "Provide", "Declare")}
_DEFS = {r"\def", r"\gdef", r"\edef", r"\xdef"}
_PAIRED = {r"\DeclarePairedDelimiter", r"\DeclarePairedDelimiterX", r"\DeclarePairedDelimiterXPP"}
_ENVIRONMENTS = {r"\newenvironment", r"\renewenvironment"}
DEFINERS = _COMMANDS | _DOCUMENT_COMMANDS | _DEFS | _PAIRED | _ENVIRONMENTS | {r"\let", r"\DeclareMathOperator"}
_PROGRAMMING = {r"\futurelet", r"\loop", r"\@ifnextchar", r"\noexpand"}
_FOLLOWED_TESTS = {r"\iff", r"\ifmmode", r"\iftrue", r"\iffalse", *p.BRACED_TESTS}
_NO_ARGUMENTS = ("&", "$", "\\\\", r"\]", r"\end", DIRECTIVE)
# Documents restyle these. Their meaning stays.
_STRUCTURE = {r"\[", r"\]", r"\(", r"\)", "\\\\", r"\begin", r"\end", r"\left", r"\right", r"\input", r"\include"}
_STRUCTURE |= {r"\label", r"\tag", r"\eqref", r"\ref", r"\sqrt", r"\frac", r"\text", r"\qed", r"\qedhere", PARAGRAPH}

_PHYSICS = r"""
\DeclarePairedDelimiter\norm\lVert\rVert \DeclarePairedDelimiter\abs\lvert\rvert \let\absolutevalue\abs
\DeclarePairedDelimiter\pqty() \DeclarePairedDelimiter\bqty[] \DeclarePairedDelimiter\Bqty\{\}
\DeclarePairedDelimiter\vqty\lvert\rvert \DeclarePairedDelimiterXPP\order[1]{\mathcal{O}}(){}{#1}
\DeclarePairedDelimiterX\innerproduct[2]\langle\rangle{#1,#2} \let\ip\innerproduct
\def\vb{\@ifstar\boldsymbol\mathbf} \let\vectorbold\vb \def\va#1{\vec{\mathbf{#1}}} \def\vu#1{\hat{\mathbf{#1}}}
\def\vdot{\cdot} \let\dotproduct\vdot \def\grad{\nabla} \def\flatfrac#1#2{(#1)/(#2)}
\def\qq#1{\quad\text{#1}\quad} \let\qqtext\qq \def\qc{,\quad} \let\qcomma\qc \def\qand{\qq{and}} \def\qif{\qq{if}}
\def\qfor{\qq{for}} \def\qall{\qq{all}} \def\qthen{\qq{then}} \def\qor{\qq{or}} \def\qsince{\qq{since}}
"""


@dataclass(frozen=True)
class Macro:
    body: tuple[Token, ...]
    delimiters: tuple[tuple[str, ...], ...] = ()  # what ends each parameter; empty for an ordinary argument
    prefix: tuple[str, ...] = ()
    default: tuple[Token, ...] | None = None  # of an optional first argument
    # A "sized" macro first takes a star or a size. The meaning of an "opaque" one cannot be told without running TeX.
    style: Literal["plain", "sized", "quantity", "loop", "opaque"] = "plain"
    # In place of `delimiters`, for a macro of xparse: the letter of each parameter, with its default.
    signature: tuple[tuple[str, tuple[Token, ...]], ...] = ()


class Macros:
    def __init__(self) -> None:
        self.table: dict[str, Macro] = {}
        self.switches: dict[str, bool] = {r"\iftrue": True, r"\iffalse": False}
        self.undecided = 0  # how many tests that we cannot decide enclose the present place
        self._use: Token | None = None
        self._spent = self._total = 0

    def load_physics(self) -> None:
        self.expanded(tokenise(_PHYSICS))
        self.table[r"\qty"] = self.table[r"\quantity"] = Macro((), style="quantity")

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        """Expand a formula, and take in the definitions that it holds."""
        stream = Stream.of(tokens)
        return [token for token in stream if not self.handle(token, stream, in_math=True)]

    def expanded_where_unknown(self, tokens: list[Token]) -> list[Token]:
        """Expand again, now that macros from further down are known. Standard commands keep the meaning they had."""
        if not any(token.text in self.table for token in tokens):
            return tokens
        return self.expanded(
            [token if is_unknown_command(token.text) else replace(token, final=True) for token in tokens]
        )

    def handle(self, token: Token, stream: Stream, *, in_math: bool) -> bool:
        """If the token is a definition or a macro, consume its arguments and put back what it stands for."""
        name = token.text
        if name[0] != "\\" or token.final:
            return False
        if name in DEFINERS:
            self._define(name, stream)
        elif name in self.table:
            self._expand(token, self.table[name], stream, in_math)
        elif name == r"\@ifstar":
            starred, plain = stream.argument(), stream.argument()
            stream.push((starred if stream.take("*") else plain) or [])
        elif name == r"\newif":
            self.switches[stream.word()] = False
        elif name.endswith(("true", "false")) and (switch := _switch_set_by(name)) in self.switches:
            self.switches[switch] = name.endswith("true")
        elif name in self.switches or name == r"\ifmmode":
            self._choose(self.switches.get(name, in_math), token, stream)
        elif name in p.BRACED_TESTS and in_math:
            branch = p.chosen_branch(name, stream)
            cause = f"{BROKEN}this {name} cannot be decided: give a plain definition with --macros"
            stream.push([token.respelled(cause)] if branch is None else branch)
        elif name in (r"\begin", r"\end"):
            return self._environment(token, stream)
        else:
            return False
        return True

    def _environment(self, token: Token, stream: Stream) -> bool:
        name = stream.argument() or []
        macro = self.table.get(f"{token.text}{{{text_of(name)}}}")
        if macro is None:
            stream.push([token.respelled("{"), *name, token.respelled("}")])
            return False
        self._expand(token, macro, stream, in_math=False)
        return True

    def _choose(self, holds: bool, test: Token, stream: Stream) -> None:
        branches: list[list[Token]] = [[], []]
        depth, branch = 0, 0
        for token in stream:
            if depth == 0 and token.text == r"\fi":
                break
            if depth == 0 and token.text == r"\else":
                branch = 1
                continue
            depth += is_test(token.text) - (token.text == r"\fi")
            branches[branch].append(token)
        chosen = branches[0 if holds else 1]
        self._charge(test, len(chosen) // 100, fresh=True)
        stream.push(chosen)

    def _expand(self, use: Token, macro: Macro, stream: Stream, in_math: bool) -> None:
        fresh = not stream.pending or (use.source.text.startswith(use.text, use.start) and self._is_new(use))
        if macro.style == "opaque":
            if in_math:
                reason = f"the macro {use.text} is defined by TeX programming: give a plain definition with --macros"
                stream.push([use.respelled(BROKEN + reason)])
            return
        if macro.style in ("sized", "quantity") and not stream.take("*"):
            if stream.peek() in SIZES:
                next(stream)
            elif macro.style == "sized":
                stream.optional()
        if macro.style == "quantity":
            if stream.peek() == "{":
                stream.push([use.respelled(r"\{"), *(stream.argument() or [next(stream)]), use.respelled(r"\}")])
            return
        if macro.style == "loop":
            for item in reversed(stream.until([use.text]) or []):
                self._charge(use, len(macro.body) + 1, fresh=fresh)
                stream.push(_substituted(macro.body, [[item]], use))
            return
        arguments = _signed_arguments(macro, stream, use) if macro.signature else _arguments(macro, stream)
        if arguments is None:
            stream.push([use.respelled(f"{BROKEN}the macro {use.text} lacks an argument")])
            return
        result = _substituted(macro.body, arguments, use)
        self._charge(use, len(result) + 1, fresh=fresh)
        stream.push(result)

    def _is_new(self, use: Token) -> bool:
        return self._use is None or use.source is not self._use.source or use.start > self._use.start

    def _charge(self, use: Token, tokens: int, *, fresh: bool) -> None:
        if self._use is None or (fresh and (use.source, use.start) != (self._use.source, self._use.start)):
            self._use, self._spent = use, 0
        self._spent += tokens
        self._total += tokens
        if self._spent > limits.EXPANSION:
            cause = f"the macro {self._use.text} grows past the limit of {limits.EXPANSION:,} tokens"
            raise ProofcheckError(f"{cause}: see whether {use.text} is defined through itself", self._use.place)
        if self._total > limits.DOCUMENT_EXPANSION:
            cause = f"the document's macros grow past the limit of {limits.DOCUMENT_EXPANSION:,} tokens"
            raise ProofcheckError(f"{cause}: look for a runaway macro, or check it in parts", use.place)

    def _define(self, definer: str, stream: Stream) -> None:
        stream.take("*")
        target = stream.argument()
        if not target:
            return
        name = text_of(target).strip()
        if definer in _ENVIRONMENTS:
            opening, closing = _command(stream), Macro(tuple(stream.argument() or ()))
            if name != "proof":
                self._store(rf"\begin{{{name}}}", opening)
                self._store(rf"\end{{{name}}}", closing)
        elif definer == r"\let":
            stream.take("=")
            if (other := next(stream, None)) and len(target) == 1:
                self._store(name, self.table.get(other.text) or Macro((replace(other, final=True),)), exact=True)
        elif definer == r"\DeclareMathOperator":
            self._store(name, Macro((*tokenise(r"\operatorname{"), *(stream.argument() or ()), *tokenise("}"))))
        elif definer in _PAIRED:
            self._store(name, _paired(definer, stream))
        elif definer in _DEFS:
            macro = _def(stream)
            if definer in (r"\edef", r"\xdef") and any(token.text == name for token in macro.body):
                macro = replace(macro, style="opaque")
            self._store(name, macro)
        else:
            macro = _document_command(stream) if definer in _DOCUMENT_COMMANDS else _command(stream)
            if not (definer.lower().startswith(r"\provide") and name in self.table):
                self._store(name, macro)

    def _store(self, name: str, macro: Macro, *, exact: bool = False) -> None:
        if name in _STRUCTURE or name in DEFINERS or name in (*_PROGRAMMING, r"\csname", r"\expandafter"):
            return
        if not exact and (repeated := p.loop_body(name, macro.body)) is not None:
            macro = Macro(repeated, style="loop")
        tests = (t.text for t in macro.body if t.text not in _FOLLOWED_TESTS and t.text not in self.switches)
        programmed = not exact and any(text in _PROGRAMMING or text.startswith((r"\if", r"\If")) for text in tests)
        programmed |= not exact and not p.only_joins_names(macro.body)
        earlier = self.table.get(name)
        disputed = self.undecided and earlier and [t.text for t in earlier.body] != [t.text for t in macro.body]
        self.table[name] = replace(macro, style="opaque") if programmed or disputed else macro


def is_test(name: str) -> bool:
    """Whether a command opens a conditional that `\\fi` closes."""
    braced = (r"\ifthenelse", r"\iftoggle", r"\ifbool", r"\ifstr", r"\ifdef", r"\ifblank", r"\ifundef")
    return name == r"\ifdefined" or (name.startswith(r"\if") and name != r"\iff" and not name.startswith(braced))


def _switch_set_by(name: str) -> str:
    return r"\if" + (name[1:-4] if name.endswith("true") else name[1:-5])


def _count(stream: Stream) -> int:
    digits = text_of(stream.optional() or ()).strip()
    return int(digits) if digits in list("123456789") else 0


def _command(stream: Stream) -> Macro:
    count = _count(stream)
    default = stream.optional() if count else None
    return Macro(tuple(stream.argument() or ()), ((),) * count, default=None if default is None else tuple(default))


def _document_command(stream: Stream) -> Macro:
    specification = Stream.of(stream.argument() or [])
    letters = (token for token in specification if token.text not in "+!")
    signature = tuple((t.text, tuple(specification.argument() or ()) if t.text == "O" else ()) for t in letters)
    macro = Macro(tuple(stream.argument() or ()), signature=signature)
    return macro if all(letter in "msoOg" for letter, _ in signature) else replace(macro, style="opaque")


def _signed_arguments(macro: Macro, stream: Stream, use: Token) -> list[list[Token]] | None:
    arguments: list[list[Token]] = []
    for letter, default in macro.signature:
        if letter == "s":
            argument: list[Token] | None = [use.respelled("*")] * stream.take("*")
        elif letter == "m" or (letter == "g" and stream.peek() == "{"):
            if stream.peek() in _NO_ARGUMENTS or (argument := stream.argument()) is None:
                return None
        else:
            argument = stream.optional() if letter != "g" else None
        absent = [replace(token, start=-1) for token in default] if letter == "O" else [use.respelled(p.NO_VALUE)]
        arguments.append(absent if argument is None else argument)
    return arguments


def _def(stream: Stream) -> Macro:
    parts: list[list[str]] = [[]]
    while stream.peek() not in ("{", "", PARAGRAPH):
        token = next(stream)
        if token.text == "#" and stream.peek().isdigit():
            next(stream)
            parts.append([])
        else:
            parts[-1].append(token.text)
    return Macro(tuple(stream.argument() or ()), tuple(map(tuple, parts[1:])), tuple(parts[0]))


def _paired(definer: str, stream: Stream) -> Macro:
    extended, surrounded = definer != r"\DeclarePairedDelimiter", definer.endswith("PP")
    count = _count(stream) if extended else 1
    before = (stream.argument() or []) if surrounded else []
    opening, closing = stream.argument() or [], stream.argument() or []
    after = (stream.argument() or []) if surrounded else []
    inside = (stream.argument() or []) if extended else tokenise("#1")
    sides = tokenise(r"\left\right") if len(opening) == len(closing) == 1 else []
    body = (*before, *sides[:1], *opening, *inside, *sides[1:], *closing, *after)
    return Macro(body, ((),) * count, style="sized")


def _arguments(macro: Macro, stream: Stream) -> list[list[Token]] | None:
    if not all(stream.take(text) for text in macro.prefix):
        return None
    arguments: list[list[Token]] = []
    for delimiter in macro.delimiters:
        if macro.default is not None and not arguments:
            argument = stream.optional()
            argument = [replace(token, start=-1) for token in macro.default] if argument is None else argument
        elif delimiter:
            argument = stream.until(delimiter)
        elif stream.peek() in _NO_ARGUMENTS or (macro.style == "sized" and stream.peek() in BRACKETS):
            argument = None
        else:
            argument = stream.argument()
        if argument is None:
            stream.push([token for taken in arguments for token in taken if token.start >= 0])
            return None
        arguments.append(argument)
    return arguments


def _substituted(body: Sequence[Token], arguments: Sequence[Sequence[Token]], use: Token) -> list[Token]:
    def moved(token: Token) -> Token:
        return Token(token.text, use.source, use.start, use.end, token.spaced, token.final)

    result: list[Token] = []
    tokens = iter(body)
    for token in tokens:
        if token.text == DIRECTIVE:
            result.append(token)
        elif token.text == "#" and (mark := next(tokens, token)).text in list("123456789"[: len(arguments)]):
            result.extend(moved(part) if part.start < 0 else part for part in arguments[int(mark.text) - 1])
        else:
            result.append(moved(token))
    if result:
        result[0] = replace(result[0], spaced=use.spaced)
    return p.with_names_joined(result)
