"""The imaginary unit, and Euler's formula for an equation between complex exponentials and sines or cosines.

The unit stays a free symbol. An identity in it that holds for all real values holds for i too.
"""

from __future__ import annotations

import re
from dataclasses import replace

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.steps import Step
from proofcheck.read.glyphs.glyph import Glyphs, spell

_UNITS = ("i", r"\mathrm{i}", r"\imath")
_IMAGINARY = re.compile(r"\\pi [ij]\b(?! /)|\b[ij] \\(pi|omega|theta)\b|^[ij]\^2 = - 1|\\sqrt\{- 1\}|e\^\{(- )?i ")


def has_imaginary_unit(left: Glyphs, right: Glyphs) -> bool:
    return bool(_IMAGINARY.search(re.sub(r"\\mathrm\{(\\pi|[ei])\}", r"\1", f"{spell(left)} = {spell(right)}")))


def with_eulers_formula(step: Step) -> Step:
    assert step.relation is not None
    parts = list(n.walk(step.relation))
    indices = {name for part in parts if isinstance(part, n.Apply) for i in part.indices for name in n.names_in(i)}
    units = [name for name in n.names_in(step.relation) if name.name in _UNITS and name not in indices]
    has_angles = any(part.operator in (ops.SIN, ops.COS) for part in parts)
    if step.op != "=" or not has_angles or len(units) != 1 or not isinstance(unit := units[0], n.Symbol):
        return step
    left, right = (_expanded(side, unit) for side in step.relation.operands)
    return replace(step, relation=n.Relation(left, "=", right))


def _expanded(term: n.Term, unit: n.Symbol) -> n.Term:
    if term.operator is ops.EXP and _is_multiple(term.operand, unit):
        angle = n.substitute(term.operand, {unit: n.as_term(1)})
        return n.Call(ops.COS, angle) + unit * n.Call(ops.SIN, angle)
    if unit not in n.names_in(term) or not term.operands:
        return term
    return n.with_operands(term, [_expanded(part, unit) for part in term.operands])


def _is_multiple(term: n.Term, unit: n.Symbol) -> bool:
    """Whether the unit is a factor of it, and stands nowhere else in it."""
    own = [i for i, part in enumerate(term.operands) if unit in n.names_in(part)]
    is_linear = term.operator in (ops.NEGATE, ops.MULTIPLY) or (term.operator is ops.DIVIDE and own == [0])
    return term == unit or (is_linear and len(own) == 1 and _is_multiple(term.operands[own[0]], unit))
