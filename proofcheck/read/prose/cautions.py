"""What the text says about a step that its reading cannot hold. Such a step is not proved, or is not suspect."""

from __future__ import annotations

import re
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, SIGNED, is_limit, is_mean
from proofcheck.claims.statements import Definition
from proofcheck.claims.steps import Step
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, spell
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.calculus.dependence import Dependence
from proofcheck.read.prose.calculus.pitfalls import has_jacobian, has_loose_reach, misreading_of
from proofcheck.read.prose.implications import with_implications
from proofcheck.read.prose.notation.conventions import rows_of, without_remainder
from proofcheck.read.prose.notation.grammar import ROUNDINGS
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.shapes.misfits import misfit_in
from proofcheck.read.prose.shapes.rectangles import may_need_a_square
from proofcheck.read.prose.subjects.angles import has_imaginary_unit, with_eulers_formula

_COMPLEX = "it has complex numbers"
_COMPLEX_SPACE = re.compile(r"complex (Hilbert|vector|inner)|[Qq]uantum|qubit|sesquilinear")


def with_cautions(step: Step, link: Link, passage: Passage, dependence: Dependence) -> Step:
    expanded = with_eulers_formula(step)
    is_complex = expanded is step and has_imaginary_unit(link.left, link.right)
    step = with_implications(expanded, link, passage)
    doubt = passage.doubt or step.doubt or _doubt(link) or (_COMPLEX if is_complex else "")
    assert step.relation is not None
    doubt = doubt or ("only the linearity of a limit is known" if any(map(is_limit, n.walk(step.relation))) else "")
    is_rounded = not ROUNDINGS.keys().isdisjoint(glyph.text for glyph in every_glyph([*link.left, *link.right]))
    doubt = doubt or ("that a floor or a ceiling is a whole number is not used" if is_rounded else "")
    doubt = doubt or ("its logarithms may have another base" if _has_other_base(link, passage.remarks) else "")
    doubt = doubt or ("a Jacobian may be laid out by rows or by columns" if has_jacobian(step.relation) else "")
    ambiguity = _ambiguity(step, link, passage) or misreading_of(step, [*link.left, *link.right], dependence)
    return replace(step, doubt=doubt, ambiguity=ambiguity)


def _doubt(link: Link) -> str:
    if without_remainder(link.right)[1]:
        return "it holds only up to its remainder"
    spelled = spell([*link.left, *link.right])
    has_differentials = (
        link.relation.text == "=" and "int" not in spelled and len(re.findall(r"\bd [a-zA-Z(]", spelled)) > 2
    )
    if link.relation.text == "=" and re.match(r"(D|\\Delta) \(", spelled):
        return f"{link.left[0].text} may be an operator"
    if re.search(r"\{E\}\S* \[[^\[\]]* - [^\[\]]*\]\^2", spelled):
        return "E[X - Y]^2 may be the mean of the square"
    if any(map(_has_loose_divisor, (row for side in (link.left, link.right) for row in rows_of(side)))):
        return "the letter after a number such as 1/2 may be in its denominator"
    if has_loose_reach(link.left) or has_loose_reach(link.right):
        return "a derivative or a bar with limits may act on more terms than were read"
    return "d may be a differential" if has_differentials else ""


def _has_loose_divisor(row: Glyphs) -> bool:
    """As 1/2L and h/2 x have. The 5/2 of 5/2 x is a number."""
    for i in (i for i, glyph in enumerate(row) if i and glyph.text == "/"):
        after = next((glyph for glyph in row[i + 1 :] if glyph.text not in v.DIGITS), None)
        if after and after.letter and after is not row[i + 1] and row[i - 1].text not in v.DIGITS - {"1"}:
            return True
    return False


def _is_interchanged(outer: n.Term) -> bool:
    is_finite = isinstance(outer, n.Bind) and outer.operator is ops.SUM and not outer.upper.is_infinity
    is_analytic = outer.operator in AVERAGES or (isinstance(outer, n.Bind) and not is_finite)
    return is_analytic and any(is_limit(part) for each in outer.operands for part in n.walk(each))


def _has_cross_product(glyphs: Glyphs, passage: Passage) -> bool:
    pairs = ((a, b) for a, sign, b in zip(glyphs, glyphs[1:], glyphs[2:], strict=False) if sign.text == r"\times")
    is_named = re.search(r"(cross|vector) product|curl", passage.remarks)
    return any(is_named or all(passage.sorts.get(each.text) == "vector" for each in pair) for pair in pairs)


def _has_other_base(link: Link, remarks: str) -> bool:
    """Whether words give its logarithms a base. Base 2 is tried anyway, unless the step has log 2."""
    spelled = " ".join(link.spelled)
    is_binary = re.search(r"\\log \(?2\b", spelled) and re.search(r"\bbase[ -](two|2|\$)|\bbits\b", remarks)
    return bool(is_binary or (r"\log" in spelled and re.search(r"decibel|\bdB\b|\bbase[ -](ten|10)", remarks)))


def _ambiguity(step: Step, link: Link, passage: Passage) -> str:
    assert step.relation is not None
    if misfit := misfit_in(step.relation, passage):
        return misfit
    parts, glyphs = list(n.walk(step.relation)), list(every_glyph([*link.left, *link.right]))
    if any(_is_interchanged(part) for part in parts):
        return "a limit may not be taken under an integral, a mean, a series or another limit"
    if _has_cross_product(glyphs, passage):
        return "a cross product has no reading"
    arrays = (glyph for glyph in glyphs if passage.sorts.get(glyph.text) in ("vector", "matrix", "complex"))
    if any(spell(script) == "H" for glyph in arrays for script in glyph.superscripts):
        return _COMPLEX
    if any(isinstance(part, n.Symbol) and part.sort.is_scalar and r"\dagger" in part.name for part in parts):
        return "a letter with a dagger may be an operator"
    kinds = {passage.sorts.get(glyph.text) for glyph in glyphs}
    if "complex" in kinds and any(part.is_size or part.operator in (ops.SQRT, ops.LOG, ops.INNER) for part in parts):
        return _COMPLEX
    if has_imaginary_unit(link.left, link.right) and any(part.is_size for part in parts):
        return _COMPLEX
    if _COMPLEX_SPACE.search(passage.remarks) and any(part.operator is ops.INNER for part in parts):
        return _COMPLEX
    sums = (inner for part in parts if is_mean(part) for inner in n.walk(part) if inner.operator is ops.SUM)
    for count in (name for each in sums for name in n.names_in(each.operands[-1]) if name.name in passage.random):
        return f"the number of terms, {count}, is random"
    if may_need_a_square(step, link, passage):
        return "it may need a matrix to be square"
    bound = {variable for part in parts if part.operator in SIGNED for variable in part.operands[2:]}
    definitions = (h.statement for h in step.context.hypotheses if isinstance(h.statement, Definition))
    for each in (each for each in definitions if isinstance(each.target, n.Symbol) and each.target in parts):
        own = {variable for part in n.walk(each.value) if part.operator in SIGNED for variable in part.operands[2:]}
        if each.target not in bound and not (bound - own).isdisjoint(n.names_in(each.value)):
            return f"{each.target} depends on a variable that the step binds"
    return ""
