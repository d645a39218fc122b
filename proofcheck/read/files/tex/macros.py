"""Run a document's tokens as TeX would: definitions, macros, conditionals and groups."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from proofcheck.read import vocabulary as v
from proofcheck.read.files.tex import preludes, standard
from proofcheck.read.files.tex.defining import ASSIGNMENTS, PREFIXES, Definition
from proofcheck.read.files.tex.expansion import Expander, Note
from proofcheck.read.files.tex.meanings import Macro, Meanings
from proofcheck.read.files.tex.tokens import BROKEN, MARK, UNKNOWN_NAME, Stream, text_of, tokenise
from proofcheck.read.files.tex.unfollowed import forget_defined, forget_targets, reachable
from proofcheck.read.source import Token

DISPLAYS = v.words(
    """equation align alignat xalignat xxalignat flalign gather multline eqnarray subeqnarray displaymath IEEEeqnarray
    dmath darray empheq mathpar numcases subnumcases"""
)
VERBATIM_COMMANDS = v.commands("verb lstinline url href path nolinkurl")
_KNOWN_ENVIRONMENTS = DISPLAYS | v.words("document proof split aligned alignedat gathered array subequations")
_CLOSE = MARK + "close"  # the name of an environment follows
_ALIGNMENT = re.compile("tabular|array|align|gather|matrix|cases|split|multline|longtable|display")
_OPENERS = {"{": "{", r"\bgroup": "{", r"\begingroup": r"\begingroup", r"\left": r"\left"}
_CLOSERS = {"}": "{", r"\egroup": "{", r"\endgroup": r"\begingroup", r"\right": r"\left"}
# Standard commands whose braces are no group, and whose argument runs later, often or never.
_DEFERRING = re.compile(r"\\(At[A-Z]|After|Before|AddTo|every|while|unless|for|do|DeclareOption).*")
_BOXING = v.commands("setbox sbox savebox phantom vphantom hphantom")
# These are macros, so each takes an unbraced argument before it is expanded.
_ARGUMENTS = dict.fromkeys(v.FONTS | v.TEXTS | v.ACCENTS | v.commands("bm pmb boxed underbrace overbrace"), 1)
_ARGUMENTS |= dict.fromkeys(v.commands("frac dfrac tfrac cfrac nicefrac sfrac binom dbinom tbinom overset underset"), 2)
del _ARGUMENTS[r"\overline"], _ARGUMENTS[r"\operatorname"]


def _no_note(text: str, *, incomplete: bool = False) -> None:
    pass


@cache
def _latex() -> dict[str, Macro]:
    expander = Expander(Meanings(), _no_note)
    stream = Stream.of(tokenise(preludes.LATEX))
    for token in stream:
        Definition(expander, token, set(), stream).make()
    return expander.meanings.table


class Macros:
    def __init__(self, note: Note = _no_note) -> None:
        self.meanings = Meanings()
        self.table = self.meanings.table
        self.table.update(_latex())
        self.expander = Expander(self.meanings, note)
        self.conditionals = self.expander.conditionals
        self.grouping = False  # in Markdown a definition holds for the rest of the page
        self._note = note
        self._prefixes: set[str] = set()
        self._argument: tuple[Token, str] | None = None  # a brace that follows an unknown command, and the doubt
        self._box: Token | None = None  # the command whose box the next group fills
        self._owed: list[int] = []  # for each open brace, how many arguments its command takes after it
        self._next_owed = 0

    @property
    def undecided(self) -> str:
        """Why we cannot tell whether TeX reads the present place, or ""."""
        return self.meanings.branchings[-1].cause if self.meanings.branchings else ""

    def load_prelude(self, definitions: str) -> None:
        self._run(Stream.of(tokenise(definitions)))

    def load_physics(self, *, functions: bool = True) -> None:
        if r"\trigbraces" in self.table:
            return
        for name in standard.names_of("physics") - standard.names_of("amsmath"):
            if name in self.table and not name.startswith((r"\if", r"\If")):
                self.meanings.assign(name, None)
        self.load_prelude(preludes.PHYSICS + (preludes.PHYSICS_FUNCTIONS if functions else ""))
        for name in (r"\qty", r"\quantity"):
            self.meanings.assign(name, Macro((), style="quantity"))

    def expanded(self, tokens: Sequence[Token]) -> list[Token]:
        """Expand a formula, and take in the definitions that it holds."""
        depth, owed = len(self.meanings.groups), (self._owed, self._next_owed)
        self.open_group("display")
        self._owed, self._next_owed = [], 0
        result = self._run(Stream.of(tokens))
        self.meanings.close_to(depth)
        self._owed, self._next_owed = owed
        return result

    def _run(self, stream: Stream) -> list[Token]:
        level, guesses = self.conditionals.level, len(self.meanings.branchings)
        result: list[Token] = []
        for token in stream:
            if not self.handle(token, stream, in_math=True):
                undecided = len(self.meanings.branchings) > guesses
                result.append(token.respelled(BROKEN + self.undecided) if undecided else token)
        self.conditionals.close_to(level)
        return result

    def expanded_where_unknown(self, tokens: list[Token]) -> list[Token]:
        """Expand again, now that macros from further down are known. Standard commands keep the meaning they had."""
        if not any(token.text in self.table for token in tokens):
            return tokens
        return self.expanded(
            [token if v.is_unknown_command(token.text) else replace(token, final=True) for token in tokens]
        )

    def open_group(self, kind: str) -> None:
        if self.grouping:
            self.meanings.open(kind)

    def handle(self, token: Token, stream: Stream, *, in_math: bool) -> bool:
        """If the token is a definition or a macro, consume its arguments and put back what it stands for.

        A token that opens or closes a group is acted on too, and left to the caller.
        """
        name = token.text
        if name in VERBATIM_COMMANDS and not in_math and (token.final or name not in self.table):
            return False  # what follows must not be read as tokens
        if len(name) > 1 or name in self.table:
            self.expander.in_math = in_math
            if self._command(token, stream, in_math):
                return True
        self._prefixes = set()
        if self.grouping and (len(name) > 1 or name in "{}&"):
            self._group(token, stream, in_math)
        if in_math:
            self._brace_arguments(name, stream)
        return False

    def _command(self, token: Token, stream: Stream, in_math: bool) -> bool:
        name = self.meanings.primitive(token)
        if name.startswith(_CLOSE):
            self.meanings.close(name.removeprefix(_CLOSE))
        elif name.startswith(UNKNOWN_NAME):
            stream.push([token.respelled(rf"{BROKEN}the name that this \csname makes cannot be told")])
        elif name in ASSIGNMENTS:
            prefixes, self._prefixes = self._prefixes, set()
            with self.expander.nesting(token):
                Definition(self.expander, token, prefixes, stream).make()
        elif name == r"\aftergroup" and stream.peek() in self.table:
            later = self.table[next(stream).text]
            cause = f"{name} at {token.place} is not followed"
            forget_targets(reachable(later, self.meanings), token, Stream.of([]), self.meanings, cause)
        elif name in PREFIXES:
            self._prefixes.add(name)
        elif self.expander.expand(token, stream):
            pass
        elif name and (name != token.text or (not token.final and name in self.table)):
            stream.push([replace(token, text=name, final=True)])  # a copy that \let made
        elif name in (r"\begin", r"\end"):
            return self._environment(token, stream)
        elif name.removeprefix("\\").removeprefix("end").rstrip("*") in DISPLAYS and self.grouping:
            # As in \newenvironment{eq}{\equation}{\endequation}.
            side = r"\end" if name.startswith(r"\end") else r"\begin"
            word = [token.respelled(letter) for letter in "{" + name[1:].removeprefix("end") + "}"]
            stream.push([replace(token, text=side, final=True), *word])
        else:
            return token.is_command and not in_math and forget_defined(token, stream, self.meanings)
        return True

    def _environment(self, token: Token, stream: Stream) -> bool:
        word = stream.argument() or []
        if any(part.is_command for part in word):
            word = self.expander.fully_expanded(word) or word
        name = text_of(word).strip()
        use = replace(token, text=f"{token.text}{{{name}}}")
        macro = None if token.final else self.table.get(use.text) or self._plain_environment(name, token.text)
        if macro is not None and self._is_restyled(name):
            macro = None
        opens = token.text == r"\begin"
        if opens and macro is not None and macro.style == "hidden":
            if not stream.skip_environment(name):
                self._note(f"{token.place}: this {name} is never closed, so it hides the rest", incomplete=True)
            return True
        if opens and name != "document" and not token.final and not (macro and macro.style == "ungrouped"):
            self.open_group(name)
            if self.grouping and (name == "lrbox" or (macro and macro.style == "maybe hidden")):
                cause = f"the {name} environment at {token.place} may be hidden"
                self.meanings.groups[-1].ends = self.meanings.branch(cause)
        if macro is None:
            stream.push([token.respelled("{"), *word, token.respelled("}")])
            if not opens and not token.final:
                self.meanings.close(name)
            return False
        if not opens:
            stream.push([token.respelled(_CLOSE + name)])
        self.expander.call(use, macro, stream)
        if name == "proof":
            # Its directives end with it, whatever else it does.
            stream.push([replace(token, final=True), *(token.respelled(letter) for letter in "{proof}")])
        return True

    def _is_restyled(self, name: str) -> bool:
        """Whether an environment that we know was redefined by a class, or in a way that we do not follow."""
        opening, closing = (self.table.get(rf"\{side}{{{name}}}") for side in ("begin", "end"))
        if name.rstrip("*") not in _KNOWN_ENVIRONMENTS or (opening and "hidden" in opening.style):
            return False
        return any(macro and (macro.is_packaged or macro.style == "opaque") for macro in (opening, closing))

    def _plain_environment(self, name: str, side: str) -> Macro | None:
        r"""LaTeX runs \name and \endname for an environment, and a document may define those."""
        opening = self.table.get("\\" + name)
        if opening is None or not self.grouping:
            return None
        if opening.copied in (r"\comment", r"\verbatim"):
            return Macro((), style="hidden")
        if standard.is_standard("\\" + name) or name.rstrip("*") in DISPLAYS or name == "proof":
            return None
        macro = opening if side == r"\begin" else self.table.get(rf"\end{name}", Macro(()))
        return None if opening.style == "foreign" else replace(macro, style="plain") if macro.copied else macro

    def _group(self, token: Token, stream: Stream, in_math: bool) -> None:
        name, meanings = token.text, self.meanings
        if name in _OPENERS:
            doubt = self._argument[1] if self._argument and self._argument[0] is token else ""
            group = meanings.open(_OPENERS[name], doubt)
            if self._box is not None and not in_math:
                group.ends = meanings.branch(f"what {self._box.text} at {self._box.place} holds may not be printed")
            self._box = None
        elif name in _CLOSERS:
            doubt = meanings.groups[-1].doubt if meanings.groups else ""
            meanings.close(_CLOSERS[name], within=("display",) if _CLOSERS[name] == "{" else ("display", "{"))
            if doubt:
                self._expect_argument(stream, doubt)
        elif name in ("&", "\\\\", r"\cr") and meanings.groups and _ALIGNMENT.search(kind := meanings.groups[-1].kind):
            if meanings.groups[-1].saved:
                meanings.close(kind)
                meanings.open(kind)
        elif name in _BOXING and not in_math:
            if name in (r"\sbox", r"\savebox"):
                stream.argument()
            self._box = token
        elif name == r"\par":
            self._box = None
        elif token.is_command and (not standard.is_standard(name) or _DEFERRING.fullmatch(name)):
            self._expect_argument(stream, f"it is defined in an argument of {name} at {token.place}")

    def _expect_argument(self, stream: Stream, doubt: str) -> None:
        """Mark the brace that comes next, past any options."""
        taken: list[Token] = []
        depth = 0
        while len(taken) < 50 and (text := stream.peek()) and (depth or text in ("*", "=", "[", "<")):
            depth += {"[": 1, "<": 1, "]": -1, ">": -1}.get(text, 0)
            taken.append(next(stream))
        if stream.peek() == "{":
            self._argument = stream.pending[-1], doubt
        stream.push(taken)

    def _brace_arguments(self, name: str, stream: Stream) -> None:
        r"""Put braces around a macro that is an argument, as in \frac1\total."""
        owed, self._next_owed = self._next_owed, 0
        if name == "{":
            self._owed.append(max(0, owed - 1))
        elif name == "}":
            self._next_owed = self._owed.pop() if self._owed else 0
        else:
            self._next_owed = _ARGUMENTS.get(name) or max(0, owed - 1)
        if name == r"\sqrt" and stream.peek() == "[":
            # Only with a degree is it a macro that takes an argument.
            opening = stream.pending[-1]
            if (degree := stream.optional()) is not None:
                self._brace_macro(stream)
                stream.push([opening, *degree, opening.respelled("]")])
        elif self._next_owed:
            self._brace_macro(stream)

    def _brace_macro(self, stream: Stream) -> None:
        if (macro := self.table.get(stream.peek())) and macro.is_text:
            token = next(stream)
            stream.push([token.respelled("{", token.spaced), replace(token, spaced=False), token.respelled("}")])
