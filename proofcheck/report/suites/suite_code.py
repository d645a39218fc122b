"""A relation as Python statements that compute its sides in mpmath, from an `instance`."""

from __future__ import annotations

import builtins
import itertools
import keyword
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Literal, NamedTuple

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name
from proofcheck.operators import Arithmetic, NormKind
from proofcheck.operators.records import Comparison, Direction, MatrixFunction, ScalarFunction, written_out_first
from proofcheck.operators.sorts import JOINED, SCALAR, UNIT, Sort

INDENT = " " * 4
WIDTH = 88
_MAX_EXPRESSION = 60  # for one expression; longer ones are computed in parts, so that no formatter would break a line
_SUM, _PRODUCT, _SIGNED, _POWER, _ATOM = range(5)
_TAKEN = {"instance", "mp", "lhs", "rhs", "holds", "hadamard", "l", "I", "O", *keyword.kwlist, *dir(builtins)}
_MARKS = {"'": " prime ", "*": " star ", "+": " plus ", "-": " minus "}
_ACCENT = re.compile(r"\\(?:wide)?(tilde|hat|bar|overline|dot|ddot|check|vec)\s*(\{[^{}]*\}|\\?\w+)")
_FONT = re.compile(r"\\(math[a-z]+|text|boldsymbol|operatorname)|#\d")


class Code(NamedTuple):
    text: str
    binding: int = _ATOM
    sort: Sort = SCALAR
    may_be_int: bool = False  # Python would make a float of a quotient or a negative power of its own integers
    is_natural: bool = False  # a whole number, written in digits
    negated: Code | None = None  # what stands after its minus sign

    def at(self, level: int) -> str:
        return self.text if self.binding >= level else f"({self.text})"


class _NoFormula(Exception):
    """A limit, an expectation and a supremum over a set have none, and eigenvectors are not unique."""


def literal(text: str) -> str:
    """The text as a Python string, whatever it holds."""
    if text.isascii() and text.isprintable() and '"' not in text and not text.endswith("\\"):
        return ("r" if "\\" in text else "") + f'"{text}"'
    return f'"{escaped(text)}"'


def escaped(text: str) -> str:
    return text.encode("unicode_escape").decode().replace('"', r"\x22")


def statements(relation: n.Relation) -> list[str] | None:
    """Lines that set `lhs` and `rhs`, if both have a formula."""
    writer = _Writer()
    for name in n.names_in(relation):
        writer.assign(writer.introduce(name), f"instance[{literal(name.name)}]")
    try:
        writer.assign("lhs", writer.code(relation.lhs).text)
        writer.assign("rhs", writer.code(relation.rhs).text)
    except _NoFormula:
        return None
    return writer.lines


def _identifier(latex: str) -> str:
    r"""\tilde{x}_{#1} becomes x_tilde."""
    text = _FONT.sub(" ", _ACCENT.sub(r"\2 \1 ", latex))
    words = re.findall(r"[A-Za-z0-9]+", "".join(_MARKS.get(letter, letter) for letter in text))
    name = "_".join(words)[:20].rstrip("_")
    return name if name[:1].isalpha() else f"symbol{name}"


class _Writer(Arithmetic[Code]):
    """The arithmetic of the operators' table, as Python source."""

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
        while len(build(*parts).text) > _MAX_EXPRESSION - len(INDENT) * self.depth:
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

    def real(self, code: Code) -> Code:
        return self.call("mp.mpf", code) if code.may_be_int else code

    def sizes(self, sort: Sort) -> list[Code]:
        if any(JOINED in key for key in sort):
            raise _NoFormula
        return [Code("1" if key == UNIT else f"instance.dimensions[{literal(key)}]") for key in sort]

    def code(self, term: n.Term) -> Code:
        return self._code(term)._replace(sort=term.sort)

    def _code(self, term: n.Term) -> Code:
        if term.operator and term.operator.value is written_out_first:
            raise _NoFormula
        match term:
            case n.Number(is_whole=True):
                return Code(str(term.value), may_be_int=True, is_natural=True)
            case n.Number():
                return Code(f'mp.mpf("{term}")')
            case n.Symbol() | n.Dimension():
                return Code(self.names[term], may_be_int=term.is_whole)
            case n.Identity():
                return self.identity(term.sort)
            case n.Zero():
                return self.call("mp.zeros", *self.sizes(term.sort))
            case n.Apply():
                return self.call(self.names[term.head], *map(self.code, term.operands))
            case n.Call(operator=ops.WHERE):
                return self.chosen(*term.operands)
            case n.Call():
                value: Code = term.operator.value(self, *map(self.code, term.operands))
                return value
            case n.Bind():
                total: Code = term.operator.value(self, term)
                return total
        raise _NoFormula

    def chosen(self, event: n.Term, kept: n.Term, otherwise: n.Term) -> Code:
        self.assign(name := self.fresh("term"), self.real(self.code(otherwise)).text)
        with self.block(f"if {self.code(event).text}:"):
            self.assign(name, self.real(self.code(kept)).text)
        return Code(name)

    def identity(self, sort: Sort) -> Code:
        return self.call("mp.eye", self.sizes(sort)[0])._replace(sort=sort)

    def add(self, *terms: Code) -> Code:
        total = terms[0]
        for term in terms[1:]:
            total = self.binary(total, "-", term.negated) if term.negated else self.binary(total, "+", term)
        return total._replace(sort=terms[0].sort, may_be_int=all(term.may_be_int for term in terms))

    def negate(self, value: Code) -> Code:
        return Code("-" + value.at(_POWER), _SIGNED, value.sort, value.may_be_int, negated=value)

    def multiply(self, left: Code, right: Code) -> Code:
        product = self.binary(left, "*", right)
        if left.sort.is_row and right.sort.is_vector:
            product = self.suffixed(product, "[0]")  # mpmath gives a 1×1 matrix
        return product._replace(sort=left.sort.times(right.sort), may_be_int=left.may_be_int and right.may_be_int)

    def divide(self, top: Code, bottom: Code) -> Code:
        return self.binary(self.real(top) if bottom.may_be_int else top, "/", bottom)._replace(sort=top.sort)

    def power(self, base: Code, exponent: Code) -> Code:
        power = self.fitted(_raised, (base if exponent.is_natural else self.real(base), exponent))
        return power._replace(sort=base.sort, may_be_int=base.may_be_int and exponent.is_natural)

    def root(self, radicand: Code, degree: Code) -> Code:
        radicand = self.stored(radicand)  # mpmath's root of a negative number is complex
        return self.binary(
            self.call("mp.sign", radicand), "*", self.call("mp.root", self.call("abs", radicand), degree)
        )

    def transpose(self, value: Code) -> Code:
        return value if value.sort.is_scalar else self.suffixed(value, ".T")._replace(sort=value.sort.transposed)

    def function(self, name: ScalarFunction, value: Code) -> Code:
        if name == "abs" and value.sort.is_scalar:
            return self.call("abs", value)._replace(may_be_int=value.may_be_int)
        if not value.sort.is_scalar:
            entrywise = "lambda entry: max(entry, 0)" if name == "relu" else "abs" if name == "abs" else f"mp.{name}"
            return self.suffixed(value, f".apply({entrywise})")._replace(sort=value.sort)
        if name == "relu":
            return self.call("max", self.real(value), Code("mp.mpf(0)"))
        return self.call(f"mp.{name}", value)

    def pi(self) -> Code:
        return Code("mp.pi")

    def factorial(self, n: Code) -> Code:
        return self.call("mp.factorial", n)

    def binomial(self, n: Code, k: Code) -> Code:
        return self.call("mp.binomial", n, k)

    def extremum(self, name: Literal["max", "min"], *values: Code) -> Code:
        if len(values) == 1:
            return values[0]
        return self.call(name, *values)._replace(may_be_int=any(value.may_be_int for value in values))

    def compare(self, left: Code, op: Comparison, right: Code) -> Code:
        sign = "==" if op == "=" else op
        holds = self.fitted(lambda a, b: Code(f"int({a.text} {sign} {b.text})"), (left, right))
        return holds._replace(may_be_int=True)

    def norm(self, value: Code, kind: NormKind) -> Code:
        arguments = (value, Code(literal(kind))) if kind else (value,)
        return self.call("instance.norm", *arguments)._replace(may_be_int=value.may_be_int)

    def maxabs(self, value: Code) -> Code:
        return self.call("mp.norm", value, Code("mp.inf"))

    def eigenvalues(self, value: Code) -> Code:
        return self.call("mp.diag", self.suffixed(self.call("mp.eigsy", value), "[0]"))._replace(sort=value.sort)

    def eigenvectors(self, value: Code) -> Code:
        raise _NoFormula

    def of_matrix(self, name: MatrixFunction, value: Code) -> Code:
        if name == "least eigenvalue":
            return self.suffixed(self.call("mp.eigsy", value), "[0][0]")
        raise _NoFormula

    def lp_norm(self, value: Code, p: Code) -> Code:
        raise _NoFormula  # mpmath's is right only for a whole p

    def dual_norm(self, value: Code) -> Code:
        raise _NoFormula

    def joined(self, direction: Direction, *cells: Code) -> Code:
        raise _NoFormula

    def entrywise(self, left: Code, right: Code) -> Code:
        return self.call("hadamard", left, right)._replace(sort=left.sort)

    def entry(self, array: Code, *indices: Code) -> Code:
        places = (self.binary(index, "-", Code("1")).text for index in indices)
        return self.suffixed(array, f"[{', '.join(places)}]")

    def ones(self, like: Code) -> Code:
        return self.call("mp.ones", *self.sizes(like.sort))._replace(sort=like.sort)

    def basis(self, like: Code, index: Code) -> Code:
        column = self.call("mp.unitvector", self.sizes(like.sort)[0], index)
        return self.call("mp.matrix", column)._replace(sort=like.sort)

    def total(self, value: Code) -> Code:
        return value if value.sort.is_scalar else self.call("mp.fsum", value)

    def remainder(self, bound: Code, sort: Sort) -> Code:
        raise _NoFormula

    def sum(self, term: n.Bind) -> Code:
        start = Code("mp.mpf(0)") if term.sort.is_scalar else self.code(n.Zero(term.sort))
        return self.accumulated(term, start, "+=")

    def product(self, term: n.Bind) -> Code:
        return self.accumulated(term, Code("mp.mpf(1)"), "*=")

    def extreme_term(self, name: Literal["max", "min"], term: n.Bind) -> Code:
        self.assign(best := self.fresh("best"), "-mp.inf" if name == "max" else "mp.inf")
        with self.loop(term):
            self.assign(best, self.call(name, Code(best), self.real(self.code(term.body))).text)
        return Code(best)

    def last(self, term: n.Bind) -> Code:
        count, start = map(self.code, term.limits)
        turns, outer = self.call("range", count), dict(self.names)
        self.assign(iterate := self.introduce(term.variable), self.real(start).text)
        with self.block(f"for _ in {turns.text}:"):
            self.assign(iterate, self.code(term.body).text)
        self.names = outer
        return Code(iterate)

    def accumulated(self, term: n.Bind, start: Code, update: str) -> Code:
        self.assign(total := self.fresh("total"), start.text)
        with self.loop(term):
            self.assign(total, self.code(term.body).text, update)
        return Code(total)

    @contextmanager
    def loop(self, term: n.Bind) -> Iterator[None]:
        """What is written inside runs for each value of the binder's variable."""
        limits = self.call("range", self.code(term.lower), self.binary(self.code(term.upper), "+", Code("1")))
        outer = dict(self.names)
        counter = self.introduce(term.variable) if term.variable in n.names_in(term.body) else "_"
        with self.block(f"for {counter} in {limits.text}:"):
            yield
        self.names = outer

    @contextmanager
    def block(self, header: str) -> Iterator[None]:
        self.lines.append(INDENT * self.depth + header)
        self.depth += 1
        yield
        self.depth -= 1


def _raised(base: Code, exponent: Code) -> Code:
    # Formatters close up a power of simple operands.
    is_simple = all(re.fullmatch(r"-?[\w.]+", part) for part in (base.text, exponent.text))
    return Code(f"{base.at(_ATOM)}{'**' if is_simple else ' ** '}{exponent.at(_SIGNED)}", _POWER)
