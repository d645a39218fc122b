"""A user's text stays text in LaTeX, and a user's names can only draw letters."""

import re
import unicodedata
from collections.abc import Callable

from proofcheck.claims.spelling import NAME_COMMANDS
from proofcheck.report.plain import SIGNS

_PRINTED = """le ge ne cdot odot frac sqrt sum prod exp log left right langle rangle lvert rvert lVert rVert bullet
mapsto times in to mid quad implies preceq prec succeq succ"""
_IN_OPAQUE_TERMS = """lim limsup liminf sup inf arg int iint oint det dim Pr sin cos tan sinh cosh tanh arcsin
arccos arctan binom lfloor rfloor lceil rceil dots otimes oplus circ wedge vee cup cap setminus
subset subseteq notin sim pm bmod"""
_MATH_COMMANDS = NAME_COMMANDS.union(_PRINTED.split(), _IN_OPAQUE_TERMS.split())
_ENVIRONMENTS = ("pmatrix", "bmatrix", "vmatrix", "cases")
# Words with a command, a special sign or a letter that is not ASCII.
_ODD_TEXT = r"\\text\{(?=[^{}]*(?:\\[A-Za-z]|[#$%&]|[^ -~]))[^{}]*\}"
_ESCAPE = re.compile(r"\\(?=[#$%&_])")
_MATH_TOKEN = re.compile(_ODD_TEXT + r"|\\(begin|end)\{([A-Za-z]+)\}|\\[A-Za-z]+|\\.|\^(?=\^)|.", re.DOTALL)
_MATH_SIGNS = {sign: f"\\{name}" for name, sign in reversed(SIGNS.items()) if not sign.isascii()} | {
    **{"Σ": r"\Sigma", "Π": r"\Pi", "√": r"\surd", "≈": r"\approx", "×": r"\times", "→": r"\to", "−": "-"},
    **{"ᵀ": r"{}^\top", "′": "'", "…": r"\ldots", "±": r"\pm", "⁻": "{}^-", "∈": r"\in"},
}
_TEXT_SIGNS = {
    **{sign: f"\\{sign}" for sign in "#$%&_{}"},
    **{"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"},
    **{"<": r"\textless{}", ">": r"\textgreater{}", '"': "''", "`": r"\`{}", "[": "{[}", "]": "{]}"},
    **{"–": "--", "—": "---", "’": "'", "‘": "`", "“": "``", "”": "''", "ß": r"\ss{}", "æ": r"\ae{}"},
    **{"ø": r"\o{}", "Ø": r"\O{}", "ł": r"\l{}", "Ł": r"\L{}"},
}
_TEXT_ACCENTS = dict(
    zip("\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327", "`'^~=u.\"rHvc", strict=True)
)


def escaped(text: str) -> str:
    """Any text, on one line, in ASCII that pdflatex typesets with its default fonts."""
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def safe_math(
    latex: str, *, as_text: Callable[[str], str] = escaped, is_symbol: Callable[[str], bool] = lambda command: False
) -> str:
    """Printed mathematics with every command that our printer does not write turned into letters.

    An output that is not TeX has its own way to keep text, and may know more symbols.
    """
    opened: list[str] = []

    def replace(match: re.Match[str]) -> str:
        token = match[0]
        if token.startswith(r"\text{"):
            return rf"\text{{{as_text(_ESCAPE.sub('', token[6:-1]))}}}"
        if match[1] == "begin":
            opened.append(match[2])
        if match[1]:
            is_paired = match[1] == "begin" or (bool(opened) and opened.pop() == match[2])
            return token if is_paired and match[2] in _ENVIRONMENTS else rf"\text{{{as_text(token)}}}"
        if token[1:].isalpha():
            near = {r"\mathscr": r"\mathcal", r"\overrightarrow": r"\vec"}.get(token, rf"{{\mathrm{{{token[1:]}}}}}")
            return token if token[1:] in _MATH_COMMANDS or is_symbol(token) else near
        if token in (r"\|", r"\,", r"\{", r"\}") or (token in ("&", r"\\") and opened and opened[-1] in _ENVIRONMENTS):
            return token
        if token == "^" and latex.startswith("^^", match.start()):  # TeX reads ^^5c as a backslash
            return "^{}"
        if re.fullmatch(r"[A-Za-z0-9 _^{}()\[\]|+*/=<>,.;:'!?-]", token):
            return token
        return f"{{{_MATH_SIGNS[token]}}}" if token in _MATH_SIGNS else rf"\text{{{as_text(_ESCAPE.sub('', token))}}}"

    return _MATH_TOKEN.sub(replace, latex)


def _character(letter: str) -> str:
    if letter in _TEXT_SIGNS:
        return _TEXT_SIGNS[letter]
    if letter in _MATH_SIGNS:
        return rf"\ensuremath{{{_MATH_SIGNS[letter]}}}"
    if letter.isspace() or (letter.isascii() and letter.isprintable()):
        return " " if letter.isspace() else letter
    base, *marks = list(unicodedata.normalize("NFD", letter))
    if base.isascii() and len(marks) == 1 and marks[0] in _TEXT_ACCENTS:
        return f"\\{_TEXT_ACCENTS[marks[0]]}{{{escaped(base)}}}"
    kind, _, code = unicodedata.decomposition(letter).partition(" ")
    if kind in ("<sub>", "<super>") and " " not in code:
        return rf"\text{kind[1:-1]}script{{{_character(chr(int(code, 16)))}}}"
    return f"{{[}}U+{ord(letter):04X}{{]}}"
