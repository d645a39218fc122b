"""Where an integral, an extremum or a derivative may mean something else than was read."""

from __future__ import annotations

import re
from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import EXTREMA, INTEGRAL, SIGNED
from proofcheck.claims.optimisers import ARGMAX, ARGMIN
from proofcheck.claims.statements import Definition, Name
from proofcheck.claims.steps import Step
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyphs, depths, every_glyph, spell, split, texts
from proofcheck.read.grammar.extrema import OVER_SETS
from proofcheck.read.prose.calculus.dependence import Dependence

_NUMBER = re.compile(r"-?(\d+(\.\d+)?|inf)")
_POINT = re.compile(r"([wxyz]|\\theta)([_^'][^+-]*)?")
_CONTOUR = re.compile(r"\\gamma|\\Gamma|C|\\mathcal\{C\}")


def misreading_of(step: Step, glyphs: Glyphs, dependence: Dependence) -> str:
    """Why the step is neither to be proved nor to be suspect. `glyphs` are those of its sides."""
    assert step.relation is not None
    parts, bounds = list(n.walk(step.relation)), list(_bounds(step))
    if step.op != "=" and any(part.operator is INTEGRAL for part in parts) and _may_run_backwards(glyphs, bounds):
        return "an integral may run backwards, or along a curve"
    signs = (n.latex(part.operands[1]) for part in parts if part.operator in EXTREMA)
    if step.op in ("<", ">") and any(sign.startswith((r"\sup", r"\inf")) for sign in signs):
        return "it may need a supremum or an infimum to be attained"
    problems = (part for part in parts if part.operator in (*OVER_SETS.values(), ARGMIN, ARGMAX))
    for variable in (each.variable for each in problems if isinstance(each, n.Bind) and not each.guard):
        if any(variable in pair for pair in bounds):
            return f"the text bounds {variable}, and the extremum may be over that range"
    for total in (part for part in parts if part.operator in SIGNED):
        if hidden := _moving_in(total, step, dependence):
            return f"{min(map(str, hidden))} depends on a variable that the step binds"
    return ""


def _bounds(step: Step) -> Iterator[tuple[n.Term, n.Term]]:
    """The smaller and the larger side of each inequality that the text states."""
    for each in (*step.conditions, *(h.statement for h in step.context.hypotheses if h.place)):
        if isinstance(each, n.Relation) and each.op in ("<", "<=", ">", ">="):
            yield (each.lhs, each.rhs) if "<" in each.op else (each.rhs, each.lhs)


def _may_run_backwards(glyphs: Glyphs, bounds: list[tuple[n.Term, n.Term]]) -> bool:
    ordered = {(_compact(n.latex(low)), _compact(n.latex(high))) for low, high in bounds}
    limits = set()
    for sign in (glyph for glyph in every_glyph(glyphs) if glyph.text == r"\int" and glyph.subscript):
        start = _compact(spell(sign.subscript or ()))
        if not sign.superscripts and _CONTOUR.fullmatch(start) and "d z" in spell(glyphs):
            return True
        limits |= {(start, _compact(spell(each))) for each in sign.superscripts}
    for start, end in limits:
        are_numbers = _NUMBER.fullmatch(start) and _NUMBER.fullmatch(end)
        is_lower = end.startswith(f"{start}-") or start.startswith(f"{end}+") or start == "inf" or end == "-inf"
        # By custom a is below b, and x_i below x_{i+1}. Two points x and y come in either order.
        are_points = _POINT.fullmatch(start) and _POINT.fullmatch(end) and not ("_" in start and "_" in end)
        if are_points and (start, end) not in ordered:
            return True
        if is_lower or (end, start) in ordered | limits or (are_numbers and float(start) > float(end)):
            return True
    return False


def _compact(limit: str) -> str:
    return limit.replace(" ", "").replace(r"\infty", "inf").removeprefix("+")


def _moving_in(total: n.Term, step: Step, dependence: Dependence) -> set[Name]:
    """The symbols under it that move with its variables, and do not show that."""
    variables = [each for each in total.operands[2:] if isinstance(each, n.Symbol) and not each.is_whole]
    moving = set().union(*map(dependence.defined_from, variables)) - {*variables}
    # A name for another integral or extremum over the same letter is a constant.
    definitions = (h.statement for h in step.context.hypotheses if isinstance(h.statement, Definition))
    for each in definitions:
        if any(part.operator in SIGNED or isinstance(part, n.Bind) for part in n.walk(each.value)):
            moving -= {*n.names_in(each.target)}.union(*map(dependence.defined_from, n.names_in(each.target)))
    return {name for name in n.names_in(total.operand) if isinstance(name, n.Symbol) and name in moving}


def has_jacobian(relation: n.Relation) -> bool:
    """Authors differ on whether the derivative of A x is A or its transpose."""
    slopes = (part for part in n.walk(relation) if part.operator is ops.GRADIENT)
    return any(each.operand.sort.is_vector for each in slopes) and any(
        part.operator is ops.TRANSPOSE for part in n.walk(relation)
    )


def has_loose_reach(side: Glyphs) -> bool:
    """Whether a derivative or a bar with limits may act on more terms than were read, as in d/dx x^2 + 3x."""
    terms = [term for term in split(side, *v.SIGNS) if term]
    if len(terms) < 2:
        return False
    bars = (i for i, (depth, glyph) in enumerate(depths(side)) if not depth and glyph.text == "|" and glyph.subscript)
    leads = (texts(side[:i]) for i in bars if side[i].superscripts)
    if any(lead.count("|") % 2 == 0 and not v.SIGNS.isdisjoint(lead[1:]) for lead in leads):
        return True
    sign, *operand = terms[0]
    is_leibniz = sign.text == r"\frac" and spell(sign.arguments[0]) in ("d", r"\mathrm{d}", r"\partial")
    variable = texts(sign.arguments[1][1:] if is_leibniz else sign.subscript if sign.text == r"\nabla" else ())
    if len(variable) != 1 or not operand or {"(", "[", r"\{"} & {*texts(operand[:2])}:
        return False
    later = (term for term in terms[1:] if spell(term[:1]) != spell([sign]))
    return any(variable[0] in texts([*every_glyph(term)]) for term in later)
