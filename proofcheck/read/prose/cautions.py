"""What the text says about a step that its reading cannot hold. Such a step is not proved, or is not suspect."""

from __future__ import annotations

import re
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import SIGNED
from proofcheck.claims.statements import Definition, Property, relations_of
from proofcheck.claims.steps import Step
from proofcheck.read.glyphs.glyph import every_glyph, spell
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.notation.conventions import without_remainder
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.subjects.angles import has_imaginary_unit, with_eulers_formula
from proofcheck.read.prose.subjects.derivatives import hidden_dependence
from proofcheck.read.prose.subjects.entries import with_entries
from proofcheck.read.prose.subjects.random_names import with_random_names

_COMPLEX = "it has complex numbers"


def with_cautions(step: Step, link: Link, passage: Passage) -> Step:
    expanded = with_eulers_formula(step)
    is_complex = expanded is step and has_imaginary_unit(link.left, link.right)
    step = with_entries(with_random_names(_without_hidden_dependence(expanded), passage.random))
    doubt = passage.doubt or step.doubt or _doubt(link) or (_COMPLEX if is_complex else "")
    return replace(step, doubt=doubt, ambiguity=_ambiguity(step, link, passage))


def _without_hidden_dependence(step: Step) -> Step:
    context = step.context
    relations = {h: [each.relation for each in relations_of(h.statement)] for h in context.hypotheses}
    kept = tuple(h for h, own in relations.items() if all(hidden_dependence(each, context) is None for each in own))
    return step if len(kept) == len(relations) else replace(step, context=replace(context, hypotheses=kept))


def _doubt(link: Link) -> str:
    if without_remainder(link.right)[1]:
        return "it holds only up to its remainder"
    spelled = spell([*link.left, *link.right])
    has_differentials = (
        link.relation.text == "=" and r"\int" not in spelled and len(re.findall(r"\bd [a-zA-Z(]", spelled)) > 2
    )
    return "d may be a differential" if has_differentials else ""


def _ambiguity(step: Step, link: Link, passage: Passage) -> str:
    assert step.relation is not None
    parts, glyphs = list(n.walk(step.relation)), list(every_glyph([*link.left, *link.right]))
    kinds = {passage.sorts.get(glyph.text) for glyph in glyphs}
    if "complex" in kinds and any(part.is_size or part.operator in (ops.SQRT, ops.LOG, ops.INNER) for part in parts):
        return _COMPLEX
    if has_imaginary_unit(link.left, link.right) and any(part.is_size for part in parts):
        return _COMPLEX
    oblong = [part for part in parts if isinstance(part, n.Symbol) and passage.sorts.get(part.name) == "rectangular"]
    squared = [part.operand for part in parts if part.operator is ops.POWER]
    squared += [h.statement.terms[0] for h in step.context.hypotheses if isinstance(h.statement, Property)]
    # A matrix that is inverted on its own in the chain's first line is square there, whatever it is in general.
    first = spell(link.chain.links[0].left + link.chain.links[0].right)
    oblong = [part for part in oblong if f"{part.name}^{{- 1}}" not in first or "top" in spell(link.left)]
    sizes = {spell(glyph.subscript) for glyph in glyphs if glyph.letter == "I" and glyph.subscript}
    if not set(oblong).isdisjoint(squared) or (
        len(sizes) > 1 and any(part.operator is ops.BY_KEY["trace"] for part in parts)
    ):
        return "it may need a matrix to be square"
    if (hidden := hidden_dependence(step.relation, step.context)) is not None:
        return f"{hidden} depends on the variable of a derivative"
    bound = {variable for part in parts if part.operator in SIGNED for variable in part.operands[2:]}
    definitions = (h.statement for h in step.context.hypotheses if isinstance(h.statement, Definition))
    for each in (each for each in definitions if isinstance(each.target, n.Symbol) and each.target in parts):
        own = {variable for part in n.walk(each.value) if part.operator in SIGNED for variable in part.operands[2:]}
        if each.target not in bound and not (bound - own).isdisjoint(n.names_in(each.value)):
            return f"{each.target} depends on a variable that the step binds"
    return ""
