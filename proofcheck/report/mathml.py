"""Mathematics for a browser."""

import html
from functools import lru_cache
from xml.etree import ElementTree

from latex2mathml.converter import convert_to_element
from markupsafe import Markup

from proofcheck.report.breaking import rows
from proofcheck.report.escaping import safe_math

_PIECE = 150.0  # points: a browser breaks lines only between formulas, and a phone's line holds one such piece


@lru_cache(maxsize=4096)
def mathml(latex: str) -> Markup:
    pieces = rows(safe_math(latex), _PIECE, indent="{}", times="")
    try:
        return Markup("<wbr>").join(map(_element, pieces))
    except Exception:  # the library has no common base class for what it cannot convert
        return Markup("<code>{}</code>").format(latex)


def _element(latex: str) -> Markup:
    root = convert_to_element(latex.replace(r"\Bigl", "").replace(r"\Bigr", ""))
    root.attrib = {"displaystyle": "true"}
    # The library's own serialiser undoes all escaping, so we write out its tree.
    for node in root.iter():
        node.text = node.text and html.unescape(node.text)
        if node.tag in ("mo", "mi") and node.text in ("‖", "|", "⟨", "⟩", "/") and node.get("stretchy") != "true":
            node.tag, node.attrib = "mo", {"stretchy": "false", "lspace": "0", "rspace": "0"}
    return Markup(ElementTree.tostring(root, encoding="unicode", method="html"))
