"""LaTeX for claims, in the author's order of terms. The reader reads it back to the same claim."""

import re

from proofcheck.claims import nodes as n

OPERATORS = {"=": "=", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">", "!=": r"\ne"}
_NORM_MARKS = {"": "", "any": "", "2": "_2", "F": "_F", "1": "_1", "inf": r"_\infty"}
_SUM, _PRODUCT, _POWER, _ATOM = range(4)


def latex(node: object) -> str:
    if isinstance(node, n.Relation):
        return f"{latex(node.lhs)} {OPERATORS[node.op]} {latex(node.rhs)}"
    if isinstance(node, n.Head):
        return re.sub(r"#[1-9]", r"\\bullet", node.name)
    if not isinstance(node, n.Term):
        raise TypeError(f"cannot print {type(node).__name__}")
    return _print(node)[0]


def _at(level: int, term: n.Term) -> str:
    text, binding = _print(term)
    return text if binding >= level else _fenced("(", text, ")")


def _fenced(opening: str, text: str, closing: str) -> str:
    if re.search(r"\\(frac|sum|prod)", text):
        return rf"\left{opening} {text} \right{closing}"
    return f"{opening}{' ' * opening[-1].isalpha()}{text}{closing}"


def _barred(bar: str, text: str) -> str:
    """Bars around other bars, or before a sign, say which end they are."""
    if "|" not in text and "vert" not in text.lower() and not text.startswith("-"):
        return _fenced(bar, text, bar)
    name = "vert" if bar == "|" else "Vert"
    return _fenced(rf"\l{name}", text + " ", rf"\r{name}")


def _raised(base: n.Term, exponent: str) -> tuple[str, int]:
    text = _at(_ATOM, base)
    if isinstance(base, n.Symbol | n.Apply) and re.search(r"[\^']", text):
        text = f"({text})"
    return f"{text}^{{{exponent}}}", _POWER


def _product(factors: tuple[n.Term, ...]) -> str:
    text = ""
    for i, factor in enumerate(factors):
        ends_open = isinstance(factor, n.Iterated) and i == len(factors) - 1
        piece = latex(factor) if ends_open else _at(_POWER, factor)
        # A numeral after anything, or a fraction after a numeral, would be misread.
        numeral = piece[0].isdigit() or (text[-1:].isdigit() and piece.startswith(r"\frac"))
        # The document may have a name such as \delta x.
        prefix = re.search(r"\\[dD]elta$", text) and re.match(r"[A-Za-z]|\\(math|bold|tilde|hat|bar|vec)", piece)
        text += (r" \cdot " if numeral or prefix else " ") * bool(text) + piece
    return text


def _print(term: n.Term) -> tuple[str, int]:
    args = term.args
    match term:
        case n.Number() | n.Symbol() | n.Dimension():
            return term.fields[0], _ATOM
        case n.Identity():
            return (f"I_{{{term.sort.rows}}}" if term.sort.rows else "I"), _ATOM
        case n.Zero():
            return "0", _ATOM
        case n.Infinity():
            return r"\infty", _ATOM
        case n.Apply():
            name = re.sub(r"#([1-9])", lambda slot: latex(args[int(slot[1])]), term.head.name)
            return name + (_fenced("(", ", ".join(map(latex, term.arguments)), ")") if term.arguments else ""), _ATOM
        case n.Add():
            parts = [latex(a) if isinstance(a, n.Negate) else _at(_PRODUCT, a) for a in args]
            return parts[0] + "".join(f" - {p[1:]}" if p[0] == "-" else f" + {p}" for p in parts[1:]), _SUM
        case n.Negate():
            return "-" + _at(_PRODUCT, args[0]), _SUM
        case n.Multiply():
            return _product(args), _PRODUCT
        case n.Divide():
            return rf"\frac{{{latex(args[0])}}}{{{latex(args[1])}}}", _POWER
        case n.Power():
            return _raised(args[0], latex(args[1]))
        case n.Transpose():
            return _raised(args[0], r"\top")
        case n.Norm():
            return _barred(r"\|", latex(args[0])) + _NORM_MARKS[term.kind], _ATOM
        case n.Inner():
            return _fenced(r"\langle", f"{latex(args[0])}, {latex(args[1])} ", r"\rangle"), _ATOM
        case n.Abs():
            return _barred("|", latex(args[0])), _ATOM
        case n.Sqrt():
            return rf"\sqrt{{{latex(args[0])}}}", _POWER
        case n.Exp() | n.Log() | n.Extremum():
            return "\\" + type(term).__name__.lower() + _fenced("(", ", ".join(map(latex, args)), ")"), _POWER
        case n.Iterated():
            sign = r"\sum" if isinstance(term, n.Sum) else r"\prod"
            limits = f"_{{{latex(term.variable)} = {latex(term.lower)}}}^{{{latex(term.upper)}}}"
            return f"{sign}{limits} {_at(_PRODUCT if isinstance(term, n.Sum) else _POWER, term.body)}", _PRODUCT
        case n.BigO():
            return "O" + _fenced("(", latex(args[0]), ")"), _POWER
        case n.Hadamard():
            return _fenced("(", rf"{_at(_POWER, args[0])} \odot {_at(_POWER, args[1])}", ")"), _ATOM
        case n.MatrixFunction():
            return rf"\operatorname{{{term.label}}}" + _fenced("(", latex(args[0]), ")"), _ATOM
    raise TypeError(f"cannot print {type(term).__name__}")
