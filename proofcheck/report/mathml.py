"""Mathematics for a browser."""

import html
from functools import lru_cache
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from latex2mathml.symbols_parser import convert_symbol
from markupsafe import Markup

from proofcheck.report.breaking import rows
from proofcheck.report.escaping import safe_math
from proofcheck.report.plain import in_font

_PIECE = 150.0  # points: a browser breaks lines only between formulas, and a phone's line holds one such piece
_ENCODED = "\ue000"  # opens a text in hexadecimal digits, which the library cannot take for LaTeX
_FONTS = {font: font.upper() for font in ("bold", "double-struck", "script", "fraktur")} | {
    "bold-italic": "BOLD ITALIC"
}


@lru_cache(maxsize=4096)
def mathml(latex: str) -> Markup:
    pieces = rows(safe_math(latex, as_text=_encoded, is_symbol=_is_symbol), _PIECE, indent="{}", times="")
    try:
        return Markup("<wbr>").join(map(_element, pieces))
    except Exception:  # the library has no common base class for what it cannot convert
        return Markup("<code>{}</code>").format(latex)


def _encoded(text: str) -> str:
    return _ENCODED + text.encode(errors="replace").hex()


def _is_symbol(command: str) -> bool:
    return command in (r"\ln", r"\quad") or convert_symbol(command) is not None


def _element(latex: str) -> Markup:
    root = convert_to_element(latex.replace(r"\Bigl", "").replace(r"\Bigr", ""))
    root.attrib = {"displaystyle": "true"}
    # The library's own serialiser undoes all escaping, so we write out its tree.
    for node in root.iter():
        node.text = node.text and html.unescape(node.text)
        if node.tag == "mi" and node.text and node.text.startswith("\\") and node.text[1:].isalpha():
            node.text = node.text[1:]  # a named operator that the library does not know
        if node.text and node.text.startswith(_ENCODED):
            node.text = bytes.fromhex(node.text[1:]).decode()
        if node.text and (font := _FONTS.get(node.get("mathvariant", ""))):  # Chromium ignores that attribute
            node.text = "".join(in_font(font, letter) or letter for letter in node.text)
        if node.tag in ("mo", "mi") and node.text in ("‖", "|", "⟨", "⟩", "/") and node.get("stretchy") != "true":
            node.tag, node.attrib = "mo", {"stretchy": "false", "lspace": "0", "rspace": "0"}
    return Markup(ElementTree.tostring(root, encoding="unicode", method="html"))
