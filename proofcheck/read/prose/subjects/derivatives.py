"""The derivatives of a function that the text gives by a formula."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Name, relations_of
from proofcheck.claims.steps import Context
from proofcheck.read.glyphs.glyph import Glyph, Glyphs, every_glyph, spell, texts
from proofcheck.read.prose import roles
from proofcheck.read.prose.assertions import Assertion, written

_MAX_VARIABLES = 6


def derivatives_of(stated: Assertion, document: str) -> Iterator[Assertion]:
    """One equation for each spelling of a derivative that the document has. `document` is all its formulas, spelled."""
    if (
        not stated.subject
        or stated.is_derived
        or not roles.is_name(stated.left)
        or texts(stated.left[1:2]) not in ([], ["("])
    ):
        return
    name, whole, arguments = spell(stated.left[:1]), stated.subject, [*map(spell, roles.arguments_of(stated.left))]
    used = dict.fromkeys(
        spell([replace(glyph, superscripts=())]) for glyph in every_glyph(stated.right) if glyph.letter
    )
    variables = [each for each in used if each in stated.variables or each not in arguments]
    for variable in variables[:_MAX_VARIABLES] if name not in used else ():
        at = stated.left[0].token
        slope = [Glyph(r"\nabla", at, subscript=written(variable)), Glyph("(", at), *stated.right, Glyph(")", at)]
        for spelling in _spellings(name, whole, variable, is_sole=arguments == [variable]):
            if _start_of(spelling) in document:
                yield replace(stated, left=spelling, relation=Glyph("=", at), right=slope, is_derivative=True)


def _spellings(name: str, whole: str, variable: str, *, is_sole: bool) -> Iterator[Glyphs]:
    forms = [rf"\nabla_{{{variable}}} {each}" for each in (name, whole)]
    for d in ("d", r"\mathrm{d}", r"\partial"):
        forms += [rf"\frac{{{d} {each}}}{{{d} {variable}}}" for each in (name, whole)]
        forms.append(rf"\frac{{{d}}}{{{d} {variable}}} {whole}")
    forms += [rf"\nabla {whole}", f"{name}'({variable})"] if is_sole else []
    return map(written, dict.fromkeys(forms))


def _start_of(spelling: Glyphs) -> str:
    """Up to its arguments, which the document may have others in the place of."""
    return spell(spelling).partition(" (")[0] + (" (" if "(" in texts(spelling) else "")


def hidden_dependence(relation: n.Relation, context: Context) -> Name | None:
    """A name under a derivative that the text defines from its variable."""
    for part in (part for part in n.walk(relation) if part.operator in (ops.DERIVATIVE, ops.GRADIENT)):
        assert isinstance(part, n.Bind)
        equations = (each.relation for h in context.hypotheses for each in relations_of(h.statement))
        named = [each for each in equations if each.op == "=" and isinstance(each.lhs, n.Symbol | n.Apply)]
        moving: set[Name] = {part.variable}
        for _ in named:
            moving |= {
                next(iter(n.names_in(each.lhs))) for each in named if not moving.isdisjoint(n.names_in(each.rhs))
            }
        if hidden := [name for name in n.names_in(part.body) if name in moving and name != part.variable]:
            return hidden[0]
    return None
