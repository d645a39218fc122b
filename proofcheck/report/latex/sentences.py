"""The author's own sentences. They stay text, but for well-formed mathematics between dollar signs."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck.report.escaping import escaped, safe_math
from proofcheck.report.latex.typesetting import Raw
from proofcheck.report.phrases import Phrase

# As in Pandoc, the dollars of "$5 or $6" are no mathematics.
_PIECE = re.compile(r"\\\$|(\$\$?)(?=[^\s$])((?:\\.|[^$\\])+?)(?<!\s)\1(?!\d)|\\\((.+?)\\\)", re.DOTALL)
_SYMBOLS = """leq geq neq approx equiv simeq cong propto ll gg lesssim gtrsim ldots cdots colon forall exists neg
land lor iff rightarrow leftarrow Rightarrow Leftarrow leftrightarrow uparrow downarrow supset supseteq emptyset
mp div ln ker deg gcd quad qquad intercal vert Vert lbrace rbrace big Big bigl bigr Bigl Bigr tfrac dfrac"""
_ARGUMENTS = {
    **dict.fromkeys((r"\frac", r"\tfrac", r"\dfrac", r"\binom"), 2),
    **dict.fromkeys(("_", "^", r"\sqrt", r"\text", r"\operatorname", r"\boldsymbol", r"\overline", r"\underline"), 1),
}
_ACCENT = re.compile(r"\\(math[a-z]+|(wide)?(tilde|hat)|bar|d?dot|check|breve|vec|acute|grave|overrightarrow)")
_SIZE = re.compile(r"\\(left|right|[bB]ig[lr]?)")
_DELIMITER = re.compile(r"[()\[\]|./]|\\[{}|]|\\[lr]?([vV]ert|angle|floor|ceil|brace)")


def paragraphs(text: str) -> list[Phrase]:
    """A blank line parts them."""
    return [sentence(part) for part in re.split(r"\n\s*\n", text) if part.strip()]


def sentence(text: str) -> Phrase:
    return list(_pieces(" ".join(text.split())))


def _pieces(text: str) -> Iterator[str]:
    start = 0
    for match in _PIECE.finditer(text):
        yield _words(text[start : match.start()])
        math, start = match[2] or match[3], match.end()
        if math and _is_well_formed(math):
            safe = safe_math(math, is_symbol=lambda command: command[1:] in _SYMBOLS.split())
            yield Raw(f"${safe}${{}}" if text.startswith(("$", r"\("), start) else f"${safe}$")
        else:
            yield match[0] if math else "$"
    yield _words(text[start:])


def _words(text: str) -> Raw:
    return Raw(escaped(re.sub(r'(?<![^\s(\[])"', "“", text)))


def _is_well_formed(math: str) -> bool:
    """Whether TeX would take it: groups close, each command has its arguments, and nothing has two subscripts."""
    tokens = re.findall(r"\\[A-Za-z]+|\\.|\S", math)[::-1]
    try:
        _read_list(tokens, "")
    except (ValueError, IndexError, RecursionError):
        return False
    return True


def _read_list(tokens: list[str], closer: str) -> None:
    scripts: list[str] = []  # of the last item
    while (token := tokens[-1] if tokens else "") != closer:
        script = "^" if token == "'" else token
        if script in scripts or (token == "'" and "^" in scripts):
            raise ValueError(token)
        scripts = [*scripts, token] if token in "_^'" else []
        if token == "_" and "'" in scripts:
            scripts.append("^")
        _read_item(tokens)
    del tokens[-1:]


def _read_item(tokens: list[str]) -> None:
    token = tokens.pop()
    if token in ("}", r"\right", r"\begin", r"\end"):
        raise ValueError(token)
    if token == "{":
        _read_list(tokens, "}")
    if _SIZE.fullmatch(token):
        _read_delimiter(tokens)
    if token == r"\left":
        _read_list(tokens, r"\right")
        _read_delimiter(tokens)
    if token == r"\sqrt" and tokens[-1] == "[":
        _read_list(tokens, "]")
    for _ in range(1 if _ACCENT.fullmatch(token) else _ARGUMENTS.get(token, 0)):
        is_script_font = token in "_^" and tokens[-1].startswith((r"\math", r"\text"))
        takes_more = tokens[-1] in (*_ARGUMENTS, "'") or _ACCENT.fullmatch(tokens[-1]) or _SIZE.fullmatch(tokens[-1])
        if takes_more and not is_script_font:
            raise ValueError(token)
        _read_item(tokens)


def _read_delimiter(tokens: list[str]) -> None:
    if not _DELIMITER.fullmatch(token := tokens.pop()):
        raise ValueError(token)
