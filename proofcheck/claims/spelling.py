"""How a name is spelled in LaTeX. Only commands that draw a letter or a mark may stand in one."""

import re
import unicodedata
from collections.abc import Collection

from proofcheck.errors import ProofcheckError

_GREEK = """alpha beta gamma delta epsilon varepsilon zeta eta theta vartheta iota kappa varkappa lambda mu nu xi pi
varpi rho varrho sigma varsigma tau upsilon phi varphi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi
Psi Omega varGamma varDelta varTheta varLambda varXi varPi varSigma varUpsilon varPhi varPsi varOmega"""
_MARKS = "ell hbar imath jmath nabla partial star ast prime dagger sharp flat natural perp circ infty top bot pm"
_ACCENTS = "tilde widetilde hat widehat bar overline underline dot ddot check breve vec mathring acute grave"
_FONTS = "mathbf mathcal mathbb mathsf mathit mathfrak mathtt boldsymbol mathrm text operatorname min max inf sup"
GREEK = frozenset(_GREEK.split())
NAME_COMMANDS = GREEK.union(_MARKS.split(), _ACCENTS.split(), _FONTS.split())

_TOKEN = re.compile(r"\\[A-Za-z]+|[A-Za-z]+|\S")
_SCRIPT = re.compile(r"\\(?:mathrm|text|operatorname)\s*\{[^{}]*\}|([_^]\s*)?(\\[A-Za-z]+|[A-Za-z]+)|[_^]\s*\{|[{}]")


def command_for(letter: str) -> str | None:
    """The LaTeX command of a Unicode letter such as γ."""
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    word = greek[2].lower().replace("lamda", "lambda") if greek else ""
    word = word.title() if greek and greek[1] == "CAPITAL" else word
    return f"\\{word}" if word in GREEK else {"ℓ": r"\ell", "∇": r"\nabla", "ϵ": r"\epsilon", "ϕ": r"\phi"}.get(letter)


def spelled(name: object) -> str:
    """A name from the Python API, as LaTeX that is safe to typeset."""
    if not isinstance(name, str):
        raise ProofcheckError(f'a name is a string of LaTeX such as "x" or r"\\tilde{{x}}", not {name!r}')
    if re.search(r"[\a\b\f\n\r\t\v]", name):
        raise ProofcheckError(f'the name {name!r} holds a control character: put r before its quotes, as in r"\\theta"')
    text = "".join(f"{command} " if (command := command_for(letter)) else letter for letter in name)
    text = re.sub(r" +(?![A-Za-z\\])", "", text).strip()
    depth = 0
    for token in _TOKEN.findall(text):
        depth += {"{": 1, "}": -1}.get(token, 0)
        plain = re.fullmatch(r"[A-Za-z0-9]+|[_^{}'*]", token) or (depth and token in "()[],+-")
        if depth < 0 or not (plain or (token[0] == "\\" and token[1:] in NAME_COMMANDS)):
            fix = "give each name as its own argument" if token == "," else "use letters, accents, fonts and scripts"
            raise ProofcheckError(f"{token} cannot stand in the name {name}: {fix}")
    outline = _without_groups(text)
    doubled = outline.count("_") > 1 or outline.count("^") > 1 or re.search(r"[_^]($|[_^}])", text)
    if depth or doubled or not re.match(r"[A-Za-z\\]", text):
        raise ProofcheckError(f"{name!r} is not a name: write a letter with at most one subscript and one superscript")
    return text


def template(name: str, indices: Collection[str]) -> tuple[str, list[str]]:
    """The name with #1, #2, ... for the indices in its scripts, and those indices in order."""
    found: list[str] = []
    groups: list[bool] = []  # for each open brace, whether it begins a script

    def replace(match: re.Match[str]) -> str:
        sign, word = match[1], match[2]
        if not word:
            if match[0] == "}":
                groups.pop()
            elif match[0].endswith("{"):
                groups.append(match[0] != "{")
            return match[0]
        letters = [word] if word in indices or word[0] == "\\" else list(word)
        if not (sign or any(groups)) or not all(letter in indices for letter in letters):
            return match[0]
        found.extend(letter for letter in dict.fromkeys(letters) if letter not in found)
        slots = ",".join(f"#{found.index(letter) + 1}" for letter in letters)
        return f"{sign.strip()}{{{slots}}}" if sign else slots

    pattern = _SCRIPT.sub(replace, name)
    if re.search(r"#\d\s*[-+]|[-+]\s*#", pattern):
        raise ProofcheckError(f"{name} is a member of a family: declare the family at a plain index, as in x_k")
    return pattern, found


def identity_of(name: str) -> str:
    """Braces and spacing do not tell names apart."""
    return " ".join(re.findall(r"\\[A-Za-z]+|[^\s{}]", name))


def with_divided_differences(name: str) -> str:
    """H_k becomes H^{[1]}_k."""
    position = (_without_groups(name) + "_").index("_")
    return f"{name[:position]}^{{[1]}}{name[position:]}"


def _without_groups(name: str) -> str:
    """The name with its braced groups blanked out."""
    while (blanked := re.sub(r"\{[^{}]*\}", lambda group: "." * len(group[0]), name)) != name:
        name = blanked
    return name
