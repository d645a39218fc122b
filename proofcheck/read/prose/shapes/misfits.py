"""Products of columns and rows that fit only if their vectors are numbers."""

from __future__ import annotations

import re
from itertools import dropwhile, pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.read.grammar.names import pattern_of
from proofcheck.read.prose.passages import Passage

_OF_SCALARS = re.compile(
    r"\b(are|is a|be) scalars?\b|\b(scalar|univariate|one-dimensional) (case|setting)|\bone dimension\b"
)
MISSHAPEN = "is a product of two"


def transposed_numbers(relation: n.Relation) -> list[n.Term]:
    operands = (part.operand for part in n.walk(relation) if part.operator is ops.TRANSPOSE)
    return [each for each in operands if isinstance(each, n.Symbol | n.Apply) and each.sort.is_scalar]


def misfit_in(relation: n.Relation, passage: Passage) -> str:
    """A name that is transposed is no number, even if the products fit in no other way."""
    if not (names := transposed_numbers(relation)) or _OF_SCALARS.search(passage.remarks):
        return ""
    products = (pair for part in n.walk(relation) if part.operator is ops.MULTIPLY for pair in pairwise(part.factors))
    for a, b in products:
        are_rows = a.operator is b.operator is ops.TRANSPOSE
        pair = (a.operand, b.operand) if are_rows else (a, b)
        if all(_is_said_to_be_vector(each, passage) for each in pair) and any(each in names for each in pair):
            return f"{n.latex(a)} {n.latex(b)} {MISSHAPEN} {'rows' if are_rows else 'columns'}"
    if product := _untransposed(relation):
        return f"{product} {MISSHAPEN} arrays that do not fit, and elsewhere the step has it with a transpose"
    if column := _column_before_matrix(relation):
        return f"{column} {MISSHAPEN} arrays that do not fit, a column and a matrix"
    return f"{n.latex(names[0])} is transposed, but the shapes fit only if it is a number"


def _untransposed(relation: n.Relation) -> str:
    """The w x of a step that has w^T x too, or the x x of one that has x x^T."""
    products = (part.factors for part in n.walk(relation) if part.operator is ops.MULTIPLY)
    pairs = dict.fromkeys(pair for factors in products for pair in pairwise(factors))
    for a, b in (pair for pair in pairs if pair[0] in transposed_numbers(relation) and not _has_capital(pair[0])):
        row = n.Call(ops.TRANSPOSE, a)
        if b.operator is not ops.TRANSPOSE and ((row, b) in pairs or (a == b and (a, row) in pairs)):
            return n.latex(n.multiplied([a, b]))
    return ""


def _column_before_matrix(relation: n.Relation) -> str:
    """The x A of x A y, in a step that opens another such form with the transpose of x."""
    products = [part.factors for part in n.walk(relation) if part.operator is ops.MULTIPLY]
    forms = [form for factors in products if len(form := [*dropwhile(_is_number, factors)]) > 2]
    forms = [form for form in forms if all(map(_has_capital, form[1:-1])) and not _has_capital(form[-1])]
    rows = {first.operand for first, *_, last in forms if first.operator is ops.TRANSPOSE is not last.operator}
    wrong = (form for form in forms if form[0] in rows and form[-1].operator is not ops.TRANSPOSE)
    return next((n.latex(n.multiplied(form[:2])) for form in wrong if not _has_capital(form[0])), "")


def _is_number(factor: n.Term) -> bool:
    return not n.names_in(factor)


def _has_capital(term: n.Term) -> bool:
    return any(
        pattern_of(name.name)[0].letter.lstrip("\\")[:1].isupper() for name in n.names_in(term) if not n.is_whole(name)
    )


def _is_said_to_be_vector(term: n.Term, passage: Passage) -> bool:
    name = term.name if isinstance(term, n.Symbol) else term.head.name if isinstance(term, n.Apply) else ""
    letter = name.partition("_")[0]
    return passage.sorts.get(letter) == "vector" or bool(re.fullmatch(r"\\(mathbf|boldsymbol|vec)\{[a-z]\}", letter))
