"""Printed claims as Unicode for a terminal: ‖x̃₀‖ ≤ 1. A command that it does not know stays as it is."""

import re
import unicodedata
from collections.abc import Iterator
from contextlib import suppress

from proofcheck.claims.spelling import command_for
from proofcheck.numeric import Shown

SIGNS = {
    **{"le": "≤", "ge": "≥", "ne": "≠", "|": "‖", "cdot": "·", "odot": "⊙", "infty": "∞", "top": "ᵀ", "ell": "ℓ"},
    **{"langle": "⟨", "rangle": "⟩", "lvert": "|", "rvert": "|", "sum": "Σ", "prod": "Π", "nabla": "∇", "star": "⋆"},
    "int": "∫",
    **{"bullet": "•", "ast": "*", "partial": "∂", "left": "", "right": "", ",": " ", "prime": "′", "mapsto": "↦"},
    **{"lVert": "‖", "rVert": "‖", "preceq": "⪯", "prec": "≺", "succeq": "⪰", "succ": "≻", "det": "det"},
    **{"in": "∈", "mid": "|", "cup": "∪", "cap": "∩", "sim": "∼", "circ": "∘", "subseteq": "⊆", "{": "{", "}": "}"},
    **{word: word for word in ("exp", "log", "max", "min", "sup", "inf", "tanh", "arg")},
    **{word: word for word in ("sin", "cos", "tan", "sinh", "cosh")},
    **{command[1:]: chr(code) for code in range(ord("Α"), ord("ω") + 1) if (command := command_for(chr(code)))},
    **{"varepsilon": "ε", "varphi": "φ", "vartheta": "ϑ", "varrho": "ϱ"},
}
_ACCENTS = {"tilde": "\u0303", "widetilde": "\u0303", "hat": "\u0302", "widehat": "\u0302", "bar": "\u0304"}
_FONTS = {"mathbb": "DOUBLE-STRUCK", "mathcal": "SCRIPT"}
_SCRIPTS = {
    "_": dict(zip("0123456789", "₀₁₂₃₄₅₆₇₈₉", strict=True)),
    "^": dict(zip("0123456789-ᵀ", "⁰¹²³⁴⁵⁶⁷⁸⁹⁻ᵀ", strict=True)),
}


_MATRIX = re.compile(r"\\begin\{pmatrix\} ((?:(?!\\begin).)*?) \\end\{pmatrix\}")


def plain(latex: str) -> str:
    while found := _MATRIX.search(latex):
        cells = found[1].replace(" & ", ", ").replace(r" \\ ", "; ")
        latex = f"{latex[: found.start()]}[{cells}]{latex[found.end() :]}"
    close = re.sub(r"(?<=\\l[vV]ert) +| +(?=(\\right)?\\r[vV]ert)", "{}", latex)
    text = _group(iter(re.findall(r"\\[A-Za-z]+|\\.|.", close)))
    return re.sub(r"(?<=[(⟨∇]) +| +(?=[)⟩])", "", re.sub(" +", " ", text)).strip()


def plain_value(value: Shown) -> str:
    return value if isinstance(value, str) else f"[{', '.join(map(plain_value, value))}]"


def in_font(font: str, letter: str) -> str | None:
    """The letter in a font that Unicode names, such as "BOLD ITALIC", if it has that character."""
    name = re.sub("LATIN |GREEK |LETTER |LUNATE ", "", unicodedata.name(letter, ""))
    for prefix in ("MATHEMATICAL ", ""):  # ℝ and a few others are older than the rest
        with suppress(KeyError):
            return unicodedata.lookup(f"{prefix}{font} {name}")
    return None


def _group(tokens: Iterator[str]) -> str:
    items = []
    while (token := next(tokens, "}")) != "}":
        items.append((token, _item(token, tokens)))
    text = ""
    for token, part in reversed(items):
        # a/b c would be ambiguous.
        text = (f"({part})" if token == r"\frac" and re.match(r" +[^ +=<>≤≥≠)⟩|,-]", text) else part) + text
    return text


def _argument(tokens: Iterator[str]) -> str:
    return _item(next((token for token in tokens if token != " "), ""), tokens)


def _fenced(text: str) -> str:
    return text if re.fullmatch(r"[\w.\u0300-\u036f]+|‖[^‖]+‖\w*", text) else f"({text})"


def _item(token: str, tokens: Iterator[str]) -> str:
    name = token[1:]
    if token == "{":
        return _group(tokens)
    if token in _SCRIPTS:
        script = _argument(tokens).replace(" ", "")
        if set(script) <= _SCRIPTS[token].keys():
            return "".join(_SCRIPTS[token][letter] for letter in script)
        return token + (script if len(script) == 1 else f"{{{script}}}")
    if not token.startswith("\\"):
        return token
    if name == "frac":
        return f"{_fenced(_argument(tokens))}/{_fenced(_argument(tokens))}"
    if name == "binom":
        return f"C({_argument(tokens)}, {_argument(tokens)})"
    if name == "sqrt":
        if (radicand := _argument(tokens)) != "[":
            return f"√{_fenced(radicand)}"
        degree = "".join(_item(part, tokens) for part in iter(lambda: next(tokens, "]"), "]"))
        return f"{_fenced(_argument(tokens))}^(1/{_fenced(degree)})"
    if name in _ACCENTS:
        return _argument(tokens) + _ACCENTS[name]
    if name in ("operatorname", "mathrm", "text"):
        return _argument(tokens)
    if name.startswith("math") or name in (
        "begin",
        "end",
        "boldsymbol",
        "overline",
        "underline",
        "dot",
        "ddot",
        "vec",
        "check",
    ):
        letter = _argument(tokens)
        font = "BOLD" if (name, letter) == ("mathbf", "1") else _FONTS.get(name)
        return (font and len(letter) == 1 and in_font(font, letter)) or f"{token}{{{letter}}}"
    return SIGNS.get(name, token)
