"""A relation as Python statements that compute its sides in mpmath, from an `instance`."""

from __future__ import annotations

import builtins
import itertools
import keyword
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from proofcheck.claims import nodes as n
from proofcheck.claims.sorts import UNIT, Sort
from proofcheck.claims.statements import Name

INDENT = " " * 4
WIDTH = 88
_ROOM = 60  # for one expression; longer ones are computed in parts, so that no formatter would break a line
_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
_TAKEN = {"instance", "mp", "lhs", "rhs", "holds", "hadamard", "l", "I", "O", *keyword.kwlist, *dir(builtins)}
_MARKS = {"'": " prime ", "*": " star ", "+": " plus ", "-": " minus "}
_ACCENT = re.compile(r"\\(?:wide)?(tilde|hat|bar|overline|dot|ddot|check|vec)\s*(\{[^{}]*\}|\\?\w+)")
_FONT = re.compile(r"\\(math[a-z]+|text|boldsymbol|operatorname)|#\d")
_CALLS = {n.Abs: "abs", n.Sqrt: "mp.sqrt", n.Exp: "mp.exp", n.Log: "mp.log", n.Max: "max", n.Min: "min"}


class Code(NamedTuple):
    text: str
    binding: int = _ATOM

    def at(self, level: int) -> str:
        return self.text if self.binding >= level else f"({self.text})"


def literal(text: str) -> str:
    """The text as a Python string, whatever it holds."""
    if text.isascii() and text.isprintable() and '"' not in text and not text.endswith("\\"):
        return ("r" if "\\" in text else "") + f'"{text}"'
    return f'"{escaped(text)}"'


def escaped(text: str) -> str:
    return text.encode("unicode_escape").decode().replace('"', r"\x22")


def can_be_written_out(relation: n.Relation) -> bool:
    """A limit has no formula, and eigenvectors are not unique."""
    return not any(isinstance(term, n.BigO | n.Infinity | n.Eigenvectors) for term in n.walk(relation))


def statements(relation: n.Relation) -> list[str]:
    """Lines that set `lhs` and `rhs`."""
    writer = _Writer()
    for name in n.names_in(relation):
        writer.assign(writer.introduce(name), f"instance[{literal(name.name)}]")
    for target, side in zip(("lhs", "rhs"), relation.operands, strict=True):
        writer.assign(target, writer.code(side).text)
    return writer.lines


def _identifier(latex: str) -> str:
    r"""\tilde{x}_{#1} becomes x_tilde."""
    text = _FONT.sub(" ", _ACCENT.sub(r"\2 \1 ", latex))
    words = re.findall(r"[A-Za-z0-9]+", "".join(_MARKS.get(letter, letter) for letter in text))
    name = "_".join(words)[:20].rstrip("_")
    return name if name[:1].isalpha() else f"symbol{name}"


class _Writer:
    def __init__(self) -> None:
        self.lines: list[str] = []
        self.names: dict[Name, str] = {}
        self.taken = set(_TAKEN)
        self.depth = 0

    def fresh(self, stem: str, *, numbered: bool = False) -> str:
        spellings = itertools.chain([] if numbered else [stem, f"{stem}_"], (f"{stem}_{i}" for i in itertools.count(1)))
        self.taken.add(name := next(name for name in spellings if name not in self.taken))
        return name

    def introduce(self, name: Name) -> str:
        self.names[name] = self.fresh(_identifier(name.name))
        return self.names[name]

    def assign(self, target: str, value: str, operator: str = "=") -> None:
        self.lines.append(f"{INDENT * self.depth}{target} {operator} {value}")

    def stored(self, code: Code) -> Code:
        self.assign(name := self.fresh("part", numbered=True), code.text)
        return Code(name)

    def fitted(self, build: Callable[..., Code], parts: Sequence[Code]) -> Code:
        """Build an expression, after storing its longest parts until it fits on a line."""
        parts = list(parts)
        while len(build(*parts).text) > _ROOM - len(INDENT) * self.depth:
            longest = max(range(len(parts)), key=lambda i: len(parts[i].text))
            if parts[longest].text.isidentifier() or len(parts[longest].text) < len("part_00"):
                break
            parts[longest] = self.stored(parts[longest])
        return build(*parts)

    def call(self, function: str, *arguments: Code) -> Code:
        return self.fitted(lambda *parts: Code(f"{function}({', '.join(p.text for p in parts)})"), arguments)

    def binary(self, left: Code, operator: str, right: Code) -> Code:
        level = _SUM if operator in "+-" else _PRODUCT
        return self.fitted(lambda a, b: Code(f"{a.at(level)} {operator} {b.at(level + 1)}", level), (left, right))

    def suffixed(self, code: Code, suffix: str) -> Code:
        return self.fitted(lambda part: Code(part.at(_ATOM) + suffix), [code])

    def real(self, term: n.Term) -> Code:
        """Python would make a float of a quotient or a negative power of its own integers."""
        return self.call("mp.mpf", self.code(term)) if _may_be_int(term) else self.code(term)

    def sizes(self, sort: Sort) -> list[Code]:
        return [Code("1" if key == UNIT else f"instance.dimensions[{literal(key)}]") for key in sort]

    def code(self, term: n.Term) -> Code:
        args = term.args
        match term:
            case n.Number():
                return Code(str(term.value) if n.is_whole(term) else f'mp.mpf("{term.fields[0]}")')
            case n.Symbol() | n.Dimension():
                return Code(self.names[term])
            case n.Identity():
                return self.call("mp.eye", self.sizes(term.sort)[0])
            case n.Zero():
                return self.call("mp.zeros", *self.sizes(term.sort))
            case n.Apply():
                return self.call(self.names[term.head], *map(self.code, term.operands))
            case n.Add():
                total = self.code(args[0])
                for part in args[1:]:
                    is_minus = isinstance(part, n.Negate)
                    total = self.binary(total, "-" if is_minus else "+", self.code(part.args[0] if is_minus else part))
                return total
            case n.Negate():
                return self.fitted(lambda part: Code("-" + part.at(_POWER), _SIGNED), [self.code(args[0])])
            case n.Multiply():
                return self.product(args)
            case n.Divide():
                return self.binary(
                    self.real(args[0]) if _may_be_int(args[1]) else self.code(args[0]), "/", self.code(args[1])
                )
            case n.Power():
                base = self.code(args[0]) if n.is_whole(term) else self.real(args[0])
                return self.fitted(_raised, (base, self.code(args[1])))
            case n.Transpose():
                return self.code(args[0]) if term.sort.is_scalar else self.suffixed(self.code(args[0]), ".T")
            case n.Norm():
                return self.call("instance.norm", self.code(args[0]), *[Code(literal(term.kind))] * bool(term.kind))
            case n.Inner():
                return self.call("mp.fdot", *map(self.code, args))
            case n.ScalarFunction() | n.Extremum():
                is_alone = isinstance(term, n.Extremum) and len(args) == 1
                return self.code(args[0]) if is_alone else self.call(_CALLS[type(term)], *map(self.code, args))
            case n.Iterated():
                return self.loop(term)
            case n.MaxAbs():
                return self.call("mp.norm", self.code(args[0]), Code("mp.inf"))
            case n.Eigenvalues():
                return self.call("mp.diag", self.suffixed(self.call("mp.eigsy", self.code(args[0])), "[0]"))
            case n.Hadamard():
                return self.call("hadamard", *map(self.code, args))
        raise TypeError(f"cannot write out {type(term).__name__}")

    def product(self, factors: Sequence[n.Term]) -> Code:
        total, sort = self.code(factors[0]), factors[0].sort
        for factor in factors[1:]:
            total = self.binary(total, "*", self.code(factor))
            if sort.is_scalar:
                sort = factor.sort
            elif not factor.sort.is_scalar:
                sort = Sort(sort.rows, factor.sort.columns)
                total = self.suffixed(total, "[0]") if sort.is_scalar else total  # mpmath gives a 1×1 matrix
        return total

    def loop(self, term: n.Iterated) -> Code:
        is_sum = isinstance(term, n.Sum)
        limits = self.call("range", self.code(term.lower), self.binary(self.code(term.upper), "+", Code("1")))
        start = Code(f"mp.mpf({int(not is_sum)})") if term.sort.is_scalar else self.code(n.Zero(term.sort))
        self.assign(total := self.fresh("total"), start.text)
        outer = dict(self.names)
        counter = self.introduce(term.variable) if term.variable in n.names_in(term.body) else "_"
        self.lines.append(f"{INDENT * self.depth}for {counter} in {limits.text}:")
        self.depth += 1
        self.assign(total, self.code(term.body).text, "+=" if is_sum else "*=")
        self.depth -= 1
        self.names = outer
        return Code(total)


def _may_be_int(term: n.Term) -> bool:
    if isinstance(term, n.Extremum):
        return any(map(_may_be_int, term.operands))
    if isinstance(term, n.Add | n.Negate | n.Multiply | n.Abs | n.Norm | n.Transpose):
        return all(map(_may_be_int, term.operands))
    return n.is_whole(term)


def _raised(base: Code, exponent: Code) -> Code:
    # Formatters close up a power of simple operands.
    is_simple = all(re.fullmatch(r"-?[\w.]+", part) for part in (base.text, exponent.text))
    return Code(f"{base.at(_ATOM)}{'**' if is_simple else ' ** '}{exponent.at(_SIGNED)}", _POWER)
