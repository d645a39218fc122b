"""Small edits of a side as text: a bracket moved, missing or stray, or a letter of the wrong sort."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache, partial

from proofcheck import operators as ops
from proofcheck.check.diagnosis.edits import Edit
from proofcheck.check.diagnosis.variants import VariantChecker
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Context
from proofcheck.errors import ProofcheckError
from proofcheck.read import read_expression

_TOKEN = re.compile(r"\s*(?:\| \||\\[A-Za-z]+|\\.|\S)")
_PAIRS = {
    "{": "}",
    "(": ")",
    "[": "]",
    r"\{": r"\}",
    r"\langle": r"\rangle",
    r"\lVert": r"\rVert",
    r"\lvert": r"\rvert",
}
_PARTNERS = _PAIRS | {closing: opening for opening, closing in _PAIRS.items()}
_BARS = (r"\|", "|", "| |")
_BUILT_IN = {*_PARTNERS, *"IOTFop", r"\frac", r"\sqrt", r"\cdot", r"\top", r"\infty", r"\mathcal"}
_BUILT_IN |= {spelling for record in ops.BY_KEY.values() for spelling in record.spellings}
_REACH = 14  # tokens that a bracket may move
_LONGEST = 400


def respellings(text: str, context: Context, checker: VariantChecker, *, is_readable: bool) -> Iterator[Edit]:
    """The edits nearest to the fault come first. A side that can be read only has its brackets moved."""
    tokens = _TOKEN.findall(text if not is_readable else re.sub(r"\\(left|right)(?![a-z])", "", text))
    if len(tokens) > _LONGEST or not (is_readable or _is_in_notation(tokens, context)):
        return
    fault = 0 if is_readable else _fault(text, tokens, context)
    if fault is None:
        return
    seen, known = {"".join(tokens)}, _KnownContext(checker.memo.digest(context), context)
    variants = _moves(tokens) if is_readable else _variants(tokens, context)
    for _, edited, action in sorted(variants, key=lambda variant: min(abs(at - fault) for at in variant[0])):
        spelled = "".join(edited)
        if spelled not in seen and _is_balanced(edited) and checker.readings.spend():
            seen.add(spelled)
            if (term := _read_once(spelled, known)) is not None:
                yield Edit(term, partial(_wording, action, term))


@dataclass(frozen=True)
class _KnownContext:
    digest: str
    context: Context = field(compare=False)


@lru_cache(maxsize=1 << 12)
def _read_once(text: str, known: _KnownContext) -> n.Term | None:
    """An editor has the same spellings read after each edit, in a context that is new and equal."""
    return read_or_none(text, known.context)


def read_or_none(text: str, context: Context) -> n.Term | None:
    try:
        return read_expression(text, context)
    except ProofcheckError:
        return None


def _wording(action: str, term: n.Term) -> str:
    return f"{action}, to get {term}"


def _is_in_notation(tokens: list[str], context: Context) -> bool:
    """No small edit repairs an integral or an unknown macro."""
    known = {token.strip() for name in context.declared for token in _TOKEN.findall(name.name)} | _BUILT_IN
    bare = [token.strip() for token in tokens]
    known |= {bare[i + 3] for i, token in enumerate(bare[:-3]) if token in (r"\sum", r"\prod")}
    return all(token in known or not (token.lstrip("\\").isalpha() or token == "?") for token in bare)


def _fault(text: str, tokens: list[str], context: Context) -> int | None:
    try:
        read_expression(text, context)
    except ProofcheckError as error:
        column = error.place.column if error.place else 1
        return min(len(_TOKEN.findall(text[: column - 1])), len(tokens) - 1)
    return None  # the fault is in something that this text no longer shows


def _is_balanced(tokens: list[str]) -> bool:
    opened: list[str] = []
    bars = 0
    for token in map(str.strip, tokens):
        bars += token in (r"\|", "|")
        if token in _PAIRS:
            opened.append(token)
        elif token in _PARTNERS and (not opened or opened.pop() != _PARTNERS[token]):
            return False
    return not opened and bars % 2 == 0


def _near(tokens: list[str], at: int) -> str:
    """Where a position is, by the few tokens before it."""
    if at == 0:
        return "at the start"
    start = max(0, at - 5)
    while start > 0 and tokens[start].strip() in ("{", "}", "_", "^", ")") and at - start < 9:
        start -= 1
    return f"after {''.join(tokens[start:at]).strip().replace('| |', '||')}"


def _moves(tokens: list[str]) -> Iterator[tuple[tuple[int, ...], list[str], str]]:
    for i, token in enumerate(tokens):
        mark = token.strip()
        if mark not in _PARTNERS and mark not in _BARS:
            continue
        rest = tokens[:i] + tokens[i + 1 :]
        name = "brace" if mark in "{}" else "bar" if mark in _BARS else "bracket"
        for j in sorted(range(max(0, i - _REACH), min(len(rest), i + _REACH) + 1), key=lambda j: abs(j - i)):
            if (j and rest[j - 1].strip() in ("_", "^")) or (j < len(rest) and rest[j].strip() in ("_", "^", "{")):
                continue
            action = f"move the {name} {mark} from {_near(tokens, i)} to {_near(rest, j)}"
            yield (i,), [*rest[:j], f" {mark} " if mark[-1].isalpha() else f" {mark}", *rest[j:]], action


def _variants(tokens: list[str], context: Context) -> Iterator[tuple[tuple[int, ...], list[str], str]]:
    bare = [token.strip() for token in tokens]
    counts = Counter(bare)
    missing = [mark for mark, partner in _PARTNERS.items() if counts[mark] < counts[partner]]
    missing += [bar for bar in _BARS if counts[bar] % 2]
    letters = [name.name for name in context.declared if isinstance(name, n.Symbol)][-12:]
    yield from _moves(tokens) if not missing else ()
    for i, mark in enumerate([*bare, ""]):
        before, after = tokens[:i], tokens[i + 1 :]
        for absent in missing if mark not in ("_", "^", "{") else ():
            yield (i,), [*before, f" {absent} ", *tokens[i:]], f"put {absent} {_near(tokens, i)}"
            if mark in _PARTNERS or mark in _BARS:
                yield (i,), [*before, f" {absent} ", *after], f"write {absent} for the {mark} {_near(tokens, i)}"
        if mark and (mark in _PARTNERS or mark in _BARS or mark in "+-,="):
            yield (i,), before + after, f"remove the {mark} {_near(tokens, i)}"
        if missing:
            continue
        if mark in ("=", "+", "-"):
            yield (i,), [*before, " - " if mark != "-" else " + ", *after], f"change the {mark} {_near(tokens, i)}"
        if mark == "^":
            end = bare.index("}", i) + 1 if "}" in bare[i:] and bare[i + 1] == "{" else i + 2
            yield (i,), before + tokens[end:], f"remove the superscript {_near(tokens, i)}"
        for letter in letters if mark in letters else ():
            yield (i,), [*before, f" {letter} ", *after], f"write {letter} for the {mark} {_near(tokens, i)}"
        if i and (bare[i - 1].isalpha() or bare[i - 1] in ")}") and mark not in ("_", "^", "{", "}"):
            yield (i,), [*before, r"^\top ", *tokens[i:]], f"put a transpose {_near(tokens, i)}"
        if not mark or (i > 0 and tokens[i][0] != " "):
            continue
        for j in range(i + 1, min(len(tokens), i + _REACH) + 1):
            if j == len(tokens) or tokens[j][0] == " " or bare[j] in ")}":
                action = f"put a norm around {''.join(tokens[i:j]).strip()}"
                yield (i, j), [*before, r" \lVert ", *tokens[i:j], r" \rVert ", *tokens[j:]], action
