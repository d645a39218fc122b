r"""The commands that define: \newcommand, \def, \let, \newif and their kin."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from proofcheck.read.files.tex import standard
from proofcheck.read.files.tex.expansion import Expander
from proofcheck.read.files.tex.meanings import FOREIGN, Macro, Parameter, Style, unknown_meaning
from proofcheck.read.files.tex.programming import SWITCH, TOGGLE
from proofcheck.read.files.tex.tokens import PARAGRAPH, UNKNOWN_NAME, Stream, text_of, tokenise
from proofcheck.read.files.tex.unfollowed import STRUCTURE, forget, forget_matching
from proofcheck.read.source import Token
from proofcheck.read.vocabulary import commands

_VERBS = ("New", "Renew", "Provide", "Declare")
_ROBUST = commands("DeclareRobustCommand newrobustcmd renewrobustcmd providerobustcmd")
_COMMANDS = commands("newcommand renewcommand providecommand") | _ROBUST
_DOCUMENT_COMMANDS = {rf"\{verb}{kind}DocumentCommand" for verb in _VERBS for kind in ("", "Expandable")}
_DEFS = commands("def gdef edef xdef protected@edef protected@xdef")
_COPIES = commands("let NewCommandCopy RenewCommandCopy DeclareCommandCopy LetLtxMacro")
_PAIRED = commands("DeclarePairedDelimiter DeclarePairedDelimiterX DeclarePairedDelimiterXPP")
_ENVIRONMENTS = commands("newenvironment renewenvironment provideenvironment NewEnviron RenewEnviron")
_ENVIRONMENTS |= {rf"\{verb}DocumentEnvironment" for verb in _VERBS}
DEFINERS = _COMMANDS | _DOCUMENT_COMMANDS | _DEFS | _COPIES | _PAIRED | _ENVIRONMENTS | {r"\DeclareMathOperator"}

_ADDITIONS = commands("appto gappto eappto xappto preto gpreto epreto xpreto g@addto@macro")
_GLOBAL = commands("gdef xdef protected@xdef gappto xappto gpreto xpreto g@addto@macro")
_EXPANDING = commands("edef xdef protected@edef protected@xdef eappto xappto epreto xpreto")
_TOGGLES = commands("newtoggle providetoggle toggletrue togglefalse settoggle")
_BOOLEANS = commands("newbool providebool booltrue boolfalse setbool newboolean provideboolean setboolean")
_VERBATIM = "lstnewenvironment DefineVerbatimEnvironment newtcblisting"
_VERSIONS: dict[str, Style] = {
    **dict.fromkeys(commands(f"excludecomment excludeversion {_VERBATIM}"), "hidden"),
    **dict.fromkeys(commands("includecomment specialcomment"), "ungrouped"),
    **dict.fromkeys(commands("includeversion markversion newtheorem"), "plain"),
}
_HIDING = commands("comment verbatim VerbatimEnvironment")
_COLLECTING = commands("setbox iffalse collect@body Collect@Body")
ASSIGNMENTS = DEFINERS | _ADDITIONS | _TOGGLES | _BOOLEANS | _VERSIONS.keys() | {r"\newif"}
PREFIXES = commands("global long protected outer")


class Definition:
    """One command of ASSIGNMENTS, with the prefixes before it."""

    def __init__(self, expander: Expander, definer: Token, prefixes: set[str], stream: Stream) -> None:
        self.expander, self.meanings, self.stream = expander, expander.meanings, stream
        self.token, self.definer, self.prefixes = definer, expander.meanings.primitive(definer), prefixes

    def make(self) -> None:
        definer, stream = self.definer, self.stream
        starred = stream.take("*")
        if not (target := stream.argument()):
            return
        if target[0].text in (r"\csname", r"\expandafter") and len(target) > 1:
            target = self.expander.fully_expanded(target) or target
        name = text_of(target).strip()
        if definer in _TOGGLES | _BOOLEANS or definer == r"\newif":
            self._switch(name if definer == r"\newif" else self._text(target))
        elif definer in _VERSIONS:
            self._version(name)
        elif definer in _ENVIRONMENTS:
            self._environment(name)
        elif definer in _ADDITIONS:
            self._add(name)
        elif definer in _COPIES:
            self._copy(name)
        elif definer == r"\DeclareMathOperator":
            self._store(name, Macro((*tokenise(r"\operatorname{"), *(stream.argument() or ()), *tokenise("}"))))
        elif definer in _PAIRED:
            self._store(name, _paired(definer, stream))
        elif definer in _DEFS:
            macro = replace(_def(stream), long=r"\long" in self.prefixes, protected=r"\protected" in self.prefixes)
            self._store(name, _as_loop(name, self._expanded(macro)))
        elif definer in _DOCUMENT_COMMANDS:
            self._store(name, replace(_document_command(stream), protected="Expandable" not in definer))
        else:
            macro = replace(_command(stream), long=not starred, protected=definer in _ROBUST)
            self._store(name, _as_loop(name, macro))

    @property
    def _unfollowed(self) -> str:
        return f"{self.definer} at {self.token.place} cannot be followed"

    def _text(self, tokens: Sequence[Token]) -> str:
        return text_of(self.expander.fully_expanded(tokens) or tokens).strip()

    def _store(self, name: str, macro: Macro) -> None:
        meanings = self.meanings
        if name.startswith(UNKNOWN_NAME):
            forget_matching(name.removeprefix(UNKNOWN_NAME), self.token, meanings, self._unfollowed)
            return
        if name in STRUCTURE or name in DEFINERS or (self.definer.lower().startswith(r"\provide") and self._has(name)):
            return
        if self.definer.lower().startswith(r"\renew") and "{" not in name and not standard.is_standard(name):
            meanings.table.setdefault(name, FOREIGN)
        meanings.assign(name, macro, everywhere=self.definer in _GLOBAL or r"\global" in self.prefixes)

    def _has(self, name: str) -> bool:
        macro = self.meanings.table.get(name)
        if macro is None:
            return "{" not in name and self.meanings.loaded.likely_defines(name)
        if macro.may_be_undefined:
            forget(name, self.meanings, self._unfollowed)
        return macro.copied != r"\relax" and self.meanings.is_defined(name) is not False

    def _expanded(self, macro: Macro) -> Macro:
        if self.definer not in _EXPANDING:
            return macro
        body = self.expander.fully_expanded(macro.body)
        return unknown_meaning([macro], self._unfollowed) if body is None else replace(macro, body=tuple(body))

    def _copy(self, name: str) -> None:
        if self.definer == r"\let":
            self.stream.take("=")
            other = next(self.stream, None)
        else:
            other = next(iter(self.stream.argument() or []), None)
        if other is not None and other.text.startswith(UNKNOWN_NAME):
            self._store(name, unknown_meaning([], self._unfollowed))
        elif other is not None:
            known = None if other.final else self.meanings.table.get(other.text)
            self._store(name, known or Macro((replace(other, final=True),), style="copy"))

    def _add(self, name: str) -> None:
        added = self._expanded(Macro(tuple(self.stream.argument() or ())))
        old = self.meanings.table.get(name, Macro(()) if self.meanings.is_defined(name) is False else FOREIGN)
        if old.is_text and added.is_text:
            body = (*added.body, *old.body) if "preto" in self.definer else (*old.body, *added.body)
            self.expander.charge(self.token, len(body) // 10, fresh=True)
            self._store(name, replace(old, body=body))
        else:
            forget(name, self.meanings, self._unfollowed, added.body)

    def _switch(self, name: str) -> None:
        definer = self.definer
        name = name if definer == r"\newif" else (TOGGLE if definer in _TOGGLES else SWITCH) + name
        value = "true" if definer.endswith("true") else "false"
        if definer.startswith(r"\set"):
            value = self._text(self.stream.argument() or []).lower()
        if value in ("true", "false"):
            self._store(name, Macro((Token(rf"\if{value}", self.token.source, 0, 0, final=True),), style="copy"))
        else:
            self._store(name, Macro((), style="switch"))
        if definer.startswith((r"\new", r"\provide")) and definer not in _TOGGLES:
            for each in ("true", "false"):
                body = (self.token.respelled(text) for text in (r"\let", name, rf"\if{each}"))
                self._store(rf"\{name[3:]}{each}", Macro(tuple(body)))

    def _version(self, name: str) -> None:
        if self.definer == r"\newtheorem":
            self.meanings.table.setdefault("\\" + name, FOREIGN)
            self.stream.optional()
            self.meanings.titles[name] = self.stream.word() if self.stream.peek() == "{" else ""
            return
        if self.definer[1:] in ("specialcomment", *_VERBATIM.split()):
            self.stream.groups()
        self._store(rf"\begin{{{name}}}", Macro((), style=_VERSIONS[self.definer]))
        self._store(rf"\end{{{name}}}", Macro(()))

    def _environment(self, name: str) -> None:
        stream = self.stream
        if self.definer.endswith("Environ"):
            opening, closing = _with_body(_command(stream)), stream.optional()
        else:
            opening = _document_command(stream) if "Document" in self.definer else _command(stream)
            closing = stream.argument()
        if opening.signature[-1:] == (Parameter("b"),):
            opening, closing = replace(opening, body=(*opening.body, *(closing or ()))), None
        if (opening.names & _HIDING) - self.meanings.table.keys():
            opening = Macro((), style="hidden")
        elif not opening.is_packaged and (opening.names & _COLLECTING or "{lrbox}" in text_of(opening.body)):
            opening = Macro(opening.body, style="maybe hidden", cause=self._unfollowed)
        if name == "proof" and opening.style == "plain" and Parameter("b") not in opening.signature:
            # However it is restyled, it is a proof.
            self.meanings.assign(r"\begin{proof}", None)
            self.meanings.assign(r"\end{proof}", None)
            return
        self._store(rf"\begin{{{name}}}", opening)
        self._store(rf"\end{{{name}}}", Macro(tuple(closing or ())))


def _as_loop(name: str, macro: Macro) -> Macro:
    r"""Read `\def\each#1{\ifx\each#1\else BODY\expandafter\each\fi}` as BODY for each token before the next \each."""
    texts = [token.text for token in macro.body]
    opens = texts[:5] in ([r"\ifx", name, "#", "1", r"\else"], [r"\ifx", "#", "1", name, r"\else"])
    return Macro(macro.body[5:-3], style="loop") if opens and texts[-3:] == [r"\expandafter", name, r"\fi"] else macro


def _count(stream: Stream) -> int:
    digits = text_of(stream.optional() or ()).strip()
    return int(digits) if digits in list("123456789") else 0


def _command(stream: Stream) -> Macro:
    count = _count(stream)
    default = stream.optional() if count else None
    return Macro(tuple(stream.argument() or ()), ((),) * count, default=None if default is None else tuple(default))


def _with_body(macro: Macro) -> Macro:
    r"""An environment of \NewEnviron, with \BODY as its last parameter."""
    signature = [Parameter("m")] * len(macro.delimiters)
    if macro.default is not None:
        signature[0] = Parameter("d", ("[", "]"), macro.default)
    parameter = tokenise(f"#{len(signature) + 1}")
    body = (part for token in macro.body for part in (parameter if token.text == r"\BODY" else [token]))
    return Macro(tuple(body), signature=(*signature, Parameter("b")))


def _document_command(stream: Stream) -> Macro:
    specification = Stream.of(stream.argument() or [])
    signature: list[Parameter] = []
    for token in specification:
        letter = token.text.lower()
        marks = {"s": ("*",), "o": ("[", "]")}.get(letter)
        marks = marks or tuple(specification.word() for _ in range({"t": 1, "d": 2, "r": 2}.get(letter, 0)))
        default = tuple(specification.argument() or ()) if token.text in "ODRG" else None
        if letter not in "+!":
            signature.append(Parameter({"s": "t", "o": "d"}.get(letter, letter), marks, default))
    macro = Macro(tuple(stream.argument() or ()), signature=tuple(signature))
    if all(parameter.letter in "mtdrgb" for parameter in signature):
        return macro
    return unknown_meaning([macro], "its kinds of arguments are not followed")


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
