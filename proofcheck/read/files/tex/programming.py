"""The tests of LaTeX and its packages, whose branches are arguments."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from typing import TypeAlias

from proofcheck.read import limits
from proofcheck.read.files.tex import standard
from proofcheck.read.files.tex.arguments import FALSE, NO_VALUE, TRUE
from proofcheck.read.files.tex.conditionals import COMPARISONS, alternatives, undecided_cause
from proofcheck.read.files.tex.meanings import Meanings
from proofcheck.read.files.tex.tokens import Stream, text_of, tokenise
from proofcheck.read.source import Token

Tokens: TypeAlias = Sequence[Token]
TOGGLE, SWITCH = r"\iftoggle@", r"\if"  # what stands before the name of each in the table of meanings
_SUFFIXED = re.compile(r"(\\If[A-Z]\w*?)(TF|T|F)")
# Each takes arguments, though we do not know how many. The \If of an algorithm is no test.
_OTHER = re.compile(r"\\(@?if(?!f$)[\w@]+|If(?!Then)[A-Z]\w+|whiledo|whileboolexpr|unlessboolexpr)")
_OPERANDS = {r"\boolean": r"\ifbool", r"\isundefined": r"\ifundef", r"\isodd": r"\ifnumodd", r"\isempty": r"\ifblank"}
_SELF_CONTAINED = {"latex", "article", "report", "book", "amsthm", "ifthen", "etoolbox"}  # these load no other package
_AND, _OR, _NOT = ((rf"\{word}", rf"\{word.upper()}") for word in ("and", "or", "not"))


def _negated(holds: bool | None) -> bool | None:
    return None if holds is None else not holds


def _word(tokens: Tokens) -> str:
    return text_of(tokens).strip()


class BracedTests:
    def __init__(self, meanings: Meanings, expanded: Callable[[Tokens], list[Token] | None]) -> None:
        self.meanings, self._expanded = meanings, expanded
        # The number of arguments before the branches, and the answer to them.
        self._tests: dict[str, tuple[int, Callable[..., bool | None]]] = {
            r"\ifthenelse": (1, lambda test: self._condition(Stream.of(test), 0)),
            r"\iftoggle": (1, lambda name: self._switch(TOGGLE, name)),
            r"\nottoggle": (1, lambda name: _negated(self._switch(TOGGLE, name))),
            r"\ifbool": (1, lambda name: self._switch(SWITCH, name)),
            r"\notbool": (1, lambda name: _negated(self._switch(SWITCH, name))),
            r"\ifboolexpr": (1, self._expression),
            r"\notblank": (1, bool),
            r"\ifstrequal": (2, lambda first, second: _word(first) == _word(second)),
            r"\IfStrEq": (2, self._equal),
            r"\ifdef": (1, lambda name: meanings.is_defined(_word(name))),
            r"\ifundef": (1, lambda name: self._lacks(_word(name))),
            r"\ifcsdef": (1, lambda name: meanings.is_defined(self._command(name))),
            r"\ifdefempty": (1, lambda name: self._has_body(name, [])),
            r"\ifdefstring": (2, self._has_body),
            r"\ifcsempty": (1, lambda name: self._has_body(tokenise(self._command(name)), [])),
            r"\ifcsstring": (2, lambda name, body: self._has_body(tokenise(self._command(name)), body)),
            r"\ifdefvoid": (1, self._is_void),
            r"\ifcsvoid": (1, lambda name: self._is_void(tokenise(self._command(name)))),
            r"\ifdefstrequal": (2, self._have_one_body),
            r"\ifnumcomp": (3, lambda left, sign, right: self._compare(left, _word(sign), right)),
            r"\ifnumequal": (2, lambda left, right: self._compare(left, "=", right)),
            r"\ifnumgreater": (2, lambda left, right: self._compare(left, ">", right)),
            r"\ifnumless": (2, lambda left, right: self._compare(left, "<", right)),
            r"\ifnumodd": (1, self._is_odd),
            r"\IfBoolean": (1, lambda value: {TRUE: True, FALSE: False}.get(self._copied(value))),
            r"\IfNoValue": (1, lambda value: _word(value) == NO_VALUE),
            r"\IfValue": (1, lambda value: _word(value) != NO_VALUE),
        }
        for name in (r"\ifblank", r"\ifstrempty", r"\ifempty", r"\IfBlank", r"\@ifmtarg"):
            self._tests[name] = 1, lambda text: not text
        for name in (r"\@ifundefined", r"\ifcsundef"):
            self._tests[name] = 1, lambda name: self._lacks(self._command(name))
        for name in (r"\@ifpackageloaded", r"\@ifclassloaded", r"\IfPackageLoaded", r"\IfClassLoaded"):
            self._tests[name] = 1, self._is_loaded

    def choose(self, name: str, test: Token, stream: Stream) -> list[Token] | None:
        """Consume a test, and give the tokens that it stands for. None if the command is no such test."""
        if name in (r"\@ifstar", r"\@ifnextchar"):
            sought = "*" if name == r"\@ifstar" else stream.word().replace(r"\bgroup", "{")
            yes, no = stream.argument() or [], stream.argument() or []
            return yes if (stream.take("*") if name == r"\@ifstar" else stream.peek() == sought) else no
        if name == r"\processifversion":
            version = self.meanings.table.get(rf"\begin{{{stream.word()}}}")
            holds = None if version is None or version.style == "maybe hidden" else version.style != "hidden"
            return branches_of(holds, test, stream, "T")
        if name == r"\loop" and (body := stream.until([r"\repeat"])) is not None:
            return alternatives([[*body, test.respelled(r"\fi")]], test, f"the {name} at {test.place} is not followed")
        suffixed = _SUFFIXED.fullmatch(name)
        stem, branches = suffixed.groups() if suffixed else (name, "TF")
        if stem in self._tests:
            count, answer = self._tests[stem]
            arguments = [stream.argument() for _ in range(count)]
            return branches_of(None if None in arguments else answer(*arguments), test, stream, branches)
        if not _OTHER.fullmatch(name) or standard.is_conditional(name) or name == r"\IfFileExists":
            return None
        if standard.is_standard(name) and stream.peek() != "{":
            stream.argument()
        return alternatives(stream.groups(), test, undecided_cause(test)) if stream.peek() == "{" else None

    def _text(self, tokens: Tokens) -> str | None:
        expanded = self._expanded(tokens)
        return None if expanded is None else _word(expanded)

    def _command(self, name: Tokens) -> str:
        return "\\" + (self._text(name) or "@")

    def _copied(self, value: Tokens) -> str:
        return self.meanings.primitive(value[0]) if len(value) == 1 else ""

    def _switch(self, kind: str, name: Tokens) -> bool | None:
        command = kind + (self._text(name) or "@")
        macro = self.meanings.table.get(command)
        return {r"\iftrue": True, r"\iffalse": False}.get(macro.copied if macro else command)

    def _lacks(self, name: str) -> bool | None:
        macro = self.meanings.table.get(name)
        return True if macro and macro.copied == r"\relax" else _negated(self.meanings.is_defined(name))

    def _has_body(self, name: Tokens, body: Tokens) -> bool | None:
        macro = self.meanings.table.get(_word(name))
        return _word(macro.body) == _word(body) if macro and macro.is_text and not macro.may_be_undefined else None

    def _is_void(self, name: Tokens) -> bool | None:
        return self._lacks(_word(name)) or self._has_body(name, [])

    def _have_one_body(self, first: Tokens, second: Tokens) -> bool | None:
        other = self.meanings.table.get(_word(second))
        return self._has_body(first, other.body) if other and other.is_text and not other.may_be_undefined else None

    def _is_loaded(self, package: Tokens) -> bool | None:
        loaded, name = self.meanings.loaded, _word(package)
        if name in loaded.names:
            return True
        return False if loaded.is_complete and loaded.names <= _SELF_CONTAINED else None

    def _equal(self, first: Tokens, second: Tokens) -> bool | None:
        one, other = self._text(first), self._text(second)
        if one is None or other is None:
            return None
        # A command that is left may still expand to the other side, though hardly to nothing.
        return one == other or (None if one and other and "\\" in one + other else False)

    def _number(self, tokens: Tokens) -> int | None:
        text = self._text(tokens) or ""
        return int(text) if re.fullmatch(r"[+-]?[0-9]{1,10}", text) else None

    def _compare(self, left: Tokens, sign: str, right: Tokens) -> bool | None:
        first, second = self._number(left), self._number(right)
        return None if first is None or second is None or sign not in COMPARISONS else COMPARISONS[sign](first, second)

    def _is_odd(self, tokens: Tokens) -> bool | None:
        number = self._number(tokens)
        return None if number is None else number % 2 == 1

    def _expression(self, test: Tokens) -> bool | None:
        r"""\ifboolexpr over toggles, bools and tests. It spells in words what \ifthenelse spells in commands."""
        stream, respelled = Stream.of(test), []
        word = ""
        for token in stream:
            word += token.text
            if word in ("togl", "bool"):
                holds = self._switch(TOGGLE if word == "togl" else SWITCH, stream.argument() or [])
                respelled.append(token.respelled({True: TRUE, False: FALSE, None: NO_VALUE}[holds]))
            elif word == "test":
                inner = Stream.of(stream.argument() or [])
                name = next(inner, token).text
                count, answer = self._tests.get(name if name != r"\ifboolexpr" else "", (0, lambda: None))
                arguments = [inner.argument() for _ in range(count)]
                holds = None if None in arguments or inner.peek() else answer(*arguments)
                respelled.append(token.respelled({True: TRUE, False: FALSE, None: NO_VALUE}[holds]))
            elif word in ("and", "or", "not", "(", ")"):
                respelled.append(token.respelled("\\" + word))
            else:
                continue
            word = ""
        return None if word else self._condition(Stream.of(respelled), 0)

    def _condition(self, stream: Stream, depth: int) -> bool | None:
        r"""The test of \ifthenelse, whose \and and \or act from left to right."""
        holds = self._operand(stream, depth)
        while stream.peek() in (*_AND, *_OR):
            decisive = next(stream).text in _OR
            both = (holds, self._operand(stream, depth))
            holds = decisive if decisive in both else None if None in both else not decisive
        return holds if (stream.take(r"\)") if depth else not stream.peek()) else None

    def _operand(self, stream: Stream, depth: int) -> bool | None:
        token = next(stream, None)
        if token is None or depth > limits.NESTING // 4:
            return None
        if token.text in _NOT:
            return _negated(self._operand(stream, depth) if stream.peek() not in _NOT else None)
        if token.text == r"\(":
            return self._condition(stream, depth + 1)
        if token.text in (TRUE, FALSE):
            return token.text == TRUE
        if token.text == r"\equal":
            return self._equal(stream.argument() or [], stream.argument() or [])
        if token.text in _OPERANDS:
            return self._tests[_OPERANDS[token.text]][1](stream.argument() or [])
        taken = [token]
        while stream.peek() not in ("", r"\)", *_AND, *_OR):
            taken.append(next(stream))
        at = next((i for i, part in enumerate(taken) if part.text in COMPARISONS), None)
        return None if at is None else self._compare(taken[:at], taken[at].text, taken[at + 1 :])


def branches_of(holds: bool | None, test: Token, stream: Stream, branches: str = "TF") -> list[Token]:
    """Consume the branches of a test, and give the one that is taken, or else both."""
    taken = {branch: stream.argument() or [] for branch in branches}
    if holds is None:
        return alternatives([taken.get("T", []), taken.get("F", [])], test, undecided_cause(test), exhaustive=True)
    return taken.get("T" if holds else "F", [])
