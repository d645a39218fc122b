"""The derivatives of a function that the text gives by a formula."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, product

from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, depths, every_glyph, is_transpose, spell, texts
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, written
from proofcheck.read.prose.notation.conventions import rows_of

_MAX_FACTS = 8
_ROUNDS = 3  # of one definition leading to another
_DIFFERENTIALS = ("d", r"\mathrm{d}", r"\partial")
_BY_TIME = r"\frac{d}{d t}"


def derivatives_for(sides: Sequence[Glyphs], known: Sequence[Assertion]) -> list[Assertion]:
    """An equation for each derivative of a defined name that the sides or the statements have, or lead to."""
    definitions = {spell(each.left[:1]): each for each in known if _is_formula(each)}
    rows = [*sides, *(side for each in known for side in (each.left, each.right))] if definitions else []
    found: dict[str, Assertion] = {}
    for _ in range(_ROUNDS):
        wanted = (each for row in rows for part in rows_of(row) for each in _in_row(part, definitions))
        new = {each.subject: each for each in wanted if each.subject not in found}
        found |= dict(islice(new.items(), _MAX_FACTS - len(found)))
        rows = [each.right for each in new.values()]
    return [*found.values()]


def gives_derivative(side: Glyphs, known: Sequence[Assertion]) -> bool:
    """Whether it is the derivative of a defined name, so that a display that gives it is a step."""
    return any(_in_row(side, {spell(each.left[:1]): each for each in known if _is_formula(each)}))


def _is_formula(stated: Assertion) -> bool:
    left = stated.left
    if not stated.subject or not roles.is_name(left) or texts(left[1:2]) not in ([], ["("]):
        return False
    used = _names_in(stated.right)
    is_identity = not stated.is_derived or bool(stated.variables)
    return is_identity and bool(used) and spell(left[:1]) not in used and not left[0].text.startswith(r"\dot")


def _names_in(glyphs: Glyphs) -> set[str]:
    return {_stem(glyph) for glyph in every_glyph(glyphs) if glyph.letter}


def _stem(glyph: Glyph) -> str:
    powers = (each for each in glyph.superscripts if not (is_transpose(each) or set(texts(each)) <= v.DIGITS | v.SIGNS))
    return spell([replace(glyph, superscripts=tuple(powers))])


def _in_row(row: Glyphs, definitions: dict[str, Assertion]) -> Iterator[Assertion]:
    for i, glyph in enumerate(row):
        if found := _derivative_at(row, i):
            yield from _in_operand(*found, definitions)
        name, is_applied = _stem(glyph), _is_applied(row, i)
        plain = name.replace("'", "") if "'" in name else re.sub(r"^\\dot\{(.*?)\}(?!\})", r"\1", name)
        is_gradient = i > 0 and row[i - 1].text == r"\nabla" and not row[i - 1].subscript
        if is_gradient and name in definitions:
            stated, order = definitions[name], 2 if row[i - 1].superscripts else 1
            yield from _named(stated, [row[i - 1], stated.left[0]], order, is_applied=is_applied)
        elif plain != name and plain in definitions:
            yield from _named(definitions[plain], written(name), name.count("'") or 1, is_applied=is_applied)


def _in_operand(sign: Glyph, operand: Glyphs, definitions: dict[str, Assertion]) -> Iterator[Assertion]:
    for row in rows_of(operand):
        for i in (i for i, glyph in enumerate(row) if _stem(glyph) in definitions):
            stated, is_applied = definitions[_stem(row[i])], _is_applied(row, i)
            if is_applied or _may_depend(stated, _variables_of(sign), definitions):
                yield from _differentiated(stated, sign, is_applied=is_applied)


def _variables_of(sign: Glyph) -> set[str]:
    return _names_in(sign.subscript or (sign.arguments[1][1::2] if sign.arguments else ()))


def _may_depend(stated: Assertion, variables: set[str], definitions: dict[str, Assertion]) -> bool:
    """Whether its formula leads to one of these, to their letters as θ_j and h_θ do, or may move in time."""
    used = _names_in(stated.right)
    for _ in range(_ROUNDS):
        used = used.union(*(_names_in(definitions[name].right) for name in used & definitions.keys()))
    letters = {each.partition("_")[0] for each in used} | {"t"}
    return _stem(stated.left[0]) not in variables and any(each.partition("_")[0] in letters for each in variables)


def _is_applied(row: Glyphs, at: int) -> bool:
    return texts(row[at + 1 : at + 2]) == ["("]


def _derivative_at(row: Glyphs, at: int) -> tuple[Glyph, Glyphs] | None:
    """The operator of one that starts here, and all that it may act on."""
    glyph, end = row[at], at + 1
    if glyph.text not in (r"\nabla", r"\partial", r"\frac"):
        return None
    for depth, each in depths(row[at + 1 :]):
        if depth == 0 and each.text in v.SIGNS and end > at + 1:
            break
        end += 1
    rest = row[at + 1 : end]
    if glyph.text in (r"\nabla", r"\partial") and (glyph.subscript or (rest and not rest[0].letter)):
        return glyph, rest
    if glyph.text != r"\frac" or len(glyph.arguments) != 2:
        return None
    top, bottom = glyph.arguments
    if len(bottom) < 2 or bottom[0].text not in _DIFFERENTIALS or texts(top[:1]) != texts(bottom[:1]):
        return None
    plain = [replace(each, superscripts=tuple(s for s in each.superscripts if not is_transpose(s))) for each in bottom]
    sign = Glyph(r"\frac", glyph.token, arguments=(top[:1], plain))
    return sign, [*top[1:], *rest[:1]] if len(top) > 1 and texts(rest[:1]) == ["("] else top[1:] or rest


def _differentiated(stated: Assertion, sign: Glyph, *, is_applied: bool) -> Iterator[Assertion]:
    arguments = roles.arguments_of(stated.left)
    by = _variables_of(sign)
    general = stated.variables & {*map(spell, arguments)}
    if is_applied and len(arguments) == 1 and general:  # the chain rule leads to its own derivatives
        for order in range(1, 3 if "^2" in spell([sign]) else 2):
            yield _equation(stated, [_by(min(general), order), *stated.left], _by(min(general), order))
    elif is_applied and arguments and not by.isdisjoint(general):
        yield _equation(stated, [sign, *stated.left], sign)
    elif is_applied:
        yield from (_equation(stated, [_by(each), *stated.left], _by(each)) for each in sorted(general))
    if by and not is_applied:
        yield replace(_equation(stated, [sign, stated.left[0]], sign), variables=frozenset())
    elif by and arguments and by.isdisjoint(general) and _names_in([*stated.left[1:]]).isdisjoint(by):
        is_point = any(each[0].letter == written(name)[0].letter for each in arguments for name in by)
        if not is_point and by <= _names_in(stated.right):
            yield _equation(stated, [sign, *stated.left], sign)


def _named(stated: Assertion, name: Glyphs, order: int, *, is_applied: bool) -> Iterator[Assertion]:
    """For ∇f, f' and the like, which do not show their variable."""
    arguments = [*map(spell, roles.arguments_of(stated.left))]
    left = [*name, *stated.left[1:]] if is_applied else name
    if name[0].text.startswith(r"\dot") and (len(arguments) != 1 or arguments[0] not in ("t", *_scalars(stated))):
        yield replace(_equation(stated, left, *written(_BY_TIME)), variables=frozenset())
        return
    entries = sorted(each for each in _names_in(stated.right) if each[:-1] in [f"{a}_" for a in arguments[:1]])
    are_numbered = len(arguments) == 1 and [each[-1] for each in entries] in (["1", "2"], ["1", "2", "3"])
    if name[0].text == r"\nabla" and (are_numbered or (len(arguments) > 1 and {*arguments} <= stated.variables)):
        yield _written_out(stated, left, entries if are_numbered else arguments, order)
    elif len(arguments) == 1 and arguments[0] in stated.variables:
        found = _equation(stated, left, _by(arguments[0], order))
        yield found if is_applied else replace(found, variables=frozenset())


def _scalars(stated: Assertion) -> frozenset[str]:
    """Its variables, if nothing in it suggests a state that moves in time."""
    is_state = stated.left[0].letter.isupper() or any(
        map(is_transpose, (s for g in stated.right for s in g.superscripts))
    )
    return frozenset() if is_state else stated.variables


def _by(variable: str, order: int = 1) -> Glyph:
    return written(rf"\nabla_{{{variable}}}" + (f"^{order}" if order > 1 else ""))[0]


def _equation(stated: Assertion, left: Glyphs, sign: Glyph) -> Assertion:
    at = stated.left[0].token
    right = [replace(sign, token=at), Glyph("(", at), *stated.right, Glyph(")", at)]
    return replace(stated, left=left, relation=Glyph("=", at), right=right)


def _written_out(stated: Assertion, left: Glyphs, coordinates: Sequence[str], order: int) -> Assertion:
    """A gradient or a Hessian, entry by entry."""
    cells = [
        "".join(rf"\nabla_{{{each}}} (" for each in variables) + spell(stated.right) + ")" * order
        for variables in product(coordinates, repeat=order)
    ]
    width = len(cells) // len(coordinates)
    body = r" \\ ".join(" & ".join(cells[i : i + width]) for i in range(0, len(cells), width))
    right = written(rf"\begin{{pmatrix}} {body} \end{{pmatrix}}")
    variables = stated.variables if {*coordinates} <= stated.variables and len(left) > 2 else frozenset()
    return replace(stated, left=left, relation=Glyph("=", stated.left[0].token), right=right, variables=variables)
