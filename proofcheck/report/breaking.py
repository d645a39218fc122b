"""Break a printed formula into rows. Neither TeX's displays nor MathML do it by themselves."""

import re
from collections.abc import Iterator

_TOKEN = re.compile(r"\\(?:left|right)(?![A-Za-z])|\\[A-Za-z]+|\\.|.")
_OPENING = ("(", "[", r"\{", r"\langle", r"\lvert", r"\lVert")
_CLOSING = (")", "]", r"\}", r"\rangle", r"\rvert", r"\rVert")
_BARS = ("|", r"\|")
_RELATIONS = ("=", "<", ">", r"\le", r"\ge", r"\ne", r"\preceq", r"\prec", r"\succeq", r"\succ")
_JOINING = (r"\mid", r"\in", r"\cup", r"\cap")  # what follows one is not a factor
_WORDS: tuple[str, ...] = (r"\exp", r"\log", r"\max", r"\min", r"\sup", r"\inf", r"\tanh")
_WORDS += (r"\sin", r"\cos", r"\tan", r"\sinh", r"\cosh")
_SILENT = re.compile(r" |\\(math\w+|operatorname|text|boldsymbol|(wide)?(tilde|hat)|bar|overline|dot|vec|check)")
# In points, for Computer Modern at 10 pt, and a little generous.
_WIDTHS = {
    **dict.fromkeys(("+", "-", r"\odot", r"\times", r"\in", r"\cup", r"\cap", r"\sim"), 12.3),
    **dict.fromkeys(_RELATIONS, 13.4),
    **dict.fromkeys(("(", ")", "[", "]", "|", ",", "'", r"\langle", r"\rangle", r"\lvert", r"\rvert"), 4.0),
    **dict.fromkeys((*"0123456789", r"\|", r"\lVert", r"\rVert", r"\ell", r"\epsilon"), 5.0),
    **dict.fromkeys((r"\sum", r"\prod", r"\int", *_WORDS), 20.0),
    **{r"\left": 4.5, r"\right": 4.5, r"\sqrt": 10.0, r"\cdot": 7.3, r"\mid": 8.4, "m": 8.8, "W": 10.9, "M": 10.8},
}
_WITH_LIMITS = (r"\sum", r"\prod", r"\max", r"\min", r"\sup", r"\inf")
_SCRIPT_SCALE = 0.7
_BETWEEN_FACTORS = 1.8  # worse than a break at a sign in one more pair of brackets


def width(latex: str) -> float:
    """An estimate, in points."""
    return _width(iter(_TOKEN.findall(latex)))


def rows(latex: str, limit: float, *, indent: str = "", times: str = r"\cdot ") -> list[str]:
    """Rows of at most `limit` points where possible. A later row opens with `indent`, then a sign or else `times`."""
    if width(latex) <= limit or r"\begin" in latex:
        return [latex]
    tokens = _TOKEN.findall(latex)
    breaks = dict(_breaks(tokens))
    sized = [{r"\left": r"\Bigl", r"\right": r"\Bigr"}.get(token, token) for token in tokens]  # these may part
    found, start = [], 0
    while (later := [end for end in breaks if end > start]) and width("".join(tokens[start:])) > limit:
        spare = {end: 1 - width("".join(tokens[start:end])) / limit for end in later}
        end = min((end for end in later if spare[end] >= 0), key=lambda e: breaks[e] + 3 * spare[e], default=later[0])
        found.append((start, end))
        start = end
    pieces = []
    for first, last in (*found, (start, len(tokens))):
        is_product = first and tokens[first] not in ("+", "-", r"\cdot", r"\odot", *_RELATIONS)
        pieces.append((times if is_product else "") + "".join(sized[first:last]).strip())
    return [pieces[0], *(indent + piece for piece in pieces[1:])]


def _breaks(tokens: list[str]) -> Iterator[tuple[int, float]]:
    """The tokens that may open a row, each with how badly that reads."""
    braces, fences = 0, list[str]()
    after_operand = after_fence = False
    for position, token in enumerate(tokens):
        if token == " ":
            continue
        # A bar closes only what the same bar opened, and only after an operand.
        closes = token in _CLOSING or (token in _BARS and [token] == fences[-1:] and after_operand)
        if not braces and after_operand and tokens[position - 1] == " ":
            if token in ("+", "-", *_RELATIONS):
                yield position, len(fences) - 1 if token in _RELATIONS else len(fences)
            elif (
                (after_fence or token in (r"\frac", r"\cdot", r"\left"))
                and not closes
                and token not in (r"\right", *_JOINING)
            ):
                yield position, len(fences) + _BETWEEN_FACTORS
        braces += {"{": 1, "}": -1}.get(token, 0)
        opens = token in (*_OPENING, *_BARS) and not closes
        fences = fences[:-1] if closes else [*fences, token] if opens else fences
        if token not in (r"\left", r"\right"):
            after_operand = not opens and token not in ("+", "-", ",", r"\cdot", r"\odot", *_JOINING, *_RELATIONS)
            after_fence = closes or (after_fence and (braces > 0 or token in "^_}"))


def _width(tokens: Iterator[str]) -> float:
    total = stacked = 0.0  # the limits of a sum or a maximum stand under and over it
    while (token := next(tokens, "}")) != "}":
        own = _item_width(token, tokens)
        if stacked and token in ("_", "^"):
            total, stacked = total + max(own - stacked, 0), max(own, stacked)
        else:
            total, stacked = total + own, own if token in _WITH_LIMITS else 0.0
    return total


def _item_width(token: str, tokens: Iterator[str]) -> float:
    if token == "{":
        return _width(tokens)
    if token in ("_", "^"):
        return 0.5 + _SCRIPT_SCALE * _item_width(next(tokens, ""), tokens)
    if token == r"\frac":
        return 2.4 + max(_item_width(next(tokens, ""), tokens), _item_width(next(tokens, ""), tokens))
    return 0.0 if _SILENT.fullmatch(token) else _WIDTHS.get(token, 8.3 if token.lstrip("\\").istitle() else 5.7)
