"""What the text says about a step that its reading cannot hold. Such a step is not proved, or is not suspect."""

from __future__ import annotations

import re
from dataclasses import replace
from itertools import dropwhile, pairwise

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.averages import AVERAGES, SIGNED, is_limit, is_mean
from proofcheck.claims.statements import Definition, Property
from proofcheck.claims.steps import Step
from proofcheck.read import vocabulary as v
from proofcheck.read.glyphs.glyph import Glyphs, every_glyph, spell
from proofcheck.read.grammar.names import pattern_of
from proofcheck.read.layout.links import Link
from proofcheck.read.prose.calculus.dependence import Dependence
from proofcheck.read.prose.calculus.pitfalls import has_jacobian, has_loose_reach, misreading_of
from proofcheck.read.prose.implications import with_implications
from proofcheck.read.prose.notation.conventions import rows_of, without_remainder
from proofcheck.read.prose.passages import Passage
from proofcheck.read.prose.subjects.angles import has_imaginary_unit, with_eulers_formula
from proofcheck.read.prose.subjects.functions import ROUNDINGS

_COMPLEX = "it has complex numbers"
_COMPLEX_SPACE = re.compile(r"complex (Hilbert|vector|inner)|[Qq]uantum|qubit|sesquilinear")
_OF_SCALARS = re.compile(r"\b(scalar|univariate|one-dimensional) (case|setting)|\bone dimension\b")
MISSHAPEN = "is a product of two"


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
        link.relation.text == "=" and r"\int" not in spelled and len(re.findall(r"\bd [a-zA-Z(]", spelled)) > 2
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


def transposed_numbers(relation: n.Relation) -> list[n.Term]:
    operands = (part.operand for part in n.walk(relation) if part.operator is ops.TRANSPOSE)
    return [each for each in operands if isinstance(each, n.Symbol | n.Apply) and each.sort.is_scalar]


def _misfit(relation: n.Relation, passage: Passage) -> str:
    """A name that is transposed is no number, even if the products fit in no other way."""
    if not (names := transposed_numbers(relation)):
        return ""
    products = (pair for part in n.walk(relation) if part.operator is ops.MULTIPLY for pair in pairwise(part.factors))
    for a, b in products:
        are_rows = a.operator is b.operator is ops.TRANSPOSE
        pair = (a.operand, b.operand) if are_rows else (a, b)
        if all(_is_said_to_be_vector(each, passage) for each in pair) and any(each in names for each in pair):
            return f"{n.latex(a)} {n.latex(b)} {MISSHAPEN} {'rows' if are_rows else 'columns'}"
    if column := _column_before_matrix(relation):
        return f"{column} {MISSHAPEN} arrays that do not fit, a column and a matrix"
    return f"{n.latex(names[0])} is transposed, but the shapes fit only if it is a number"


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


def _has_trace_of_hat_matrix(step: Step, sizes: set[str]) -> bool:
    """Beside an identity that may have the size of the sample. The trace of X (X^T X)^{-1} X^T is not that."""
    assert step.relation is not None
    formulas = [
        step.relation,
        *(h.statement.value for h in step.context.hypotheses if isinstance(h.statement, Definition)),
    ]
    inverted = (
        part.operand for each in formulas for part in n.walk(each) if part.operator is ops.POWER and part.sort.is_matrix
    )
    has_gram = any(len(each.factors) == 2 and ops.TRANSPOSE in (f.operator for f in each.factors) for each in inverted)
    traces = [part.operand for part in n.walk(step.relation) if part.operator is ops.BY_KEY["trace"]]
    is_in_sum = any(
        isinstance(term, n.Identity)
        for each in traces
        for part in n.walk(each)
        if part.operator is ops.ADD
        for term in n.walk(part)
    )
    return has_gram and bool(traces) and (is_in_sum or not sizes.isdisjoint("nNTm"))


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
    if not _OF_SCALARS.search(passage.remarks) and (misfit := _misfit(step.relation, passage)):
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
    if _has_trace_of_hat_matrix(step, sizes):
        return "it may need a matrix to be square"
    bound = {variable for part in parts if part.operator in SIGNED for variable in part.operands[2:]}
    definitions = (h.statement for h in step.context.hypotheses if isinstance(h.statement, Definition))
    for each in (each for each in definitions if isinstance(each.target, n.Symbol) and each.target in parts):
        own = {variable for part in n.walk(each.value) if part.operator in SIGNED for variable in part.operands[2:]}
        if each.target not in bound and not (bound - own).isdisjoint(n.names_in(each.value)):
            return f"{each.target} depends on a variable that the step binds"
    return ""
