"""Properties of matrices under which a step may hold."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Definition, Property
from proofcheck.claims.steps import Step
from proofcheck.review.conditions.naturalness import repeats
from proofcheck.review.conditions.ranges import Conditions
from proofcheck.review.contexts import assuming
from proofcheck.review.differences import values_in
from proofcheck.review.samples import screened

_MAX_MATRICES = 5
_CONDITION = re.compile(r"(\\kappa|K|\\mathrm\{cond\})(_|$)")


def of_matrices(step: Step) -> Iterator[Conditions]:
    """That one is symmetric, orthogonal or a projection, or that all are symmetric."""
    matrices, symmetric = _matrices_in(step), symmetries(step)
    offered: list[Conditions] = [(each,) for each in symmetric]
    offered += ((Property("orthogonal", (each,)),) for each in _named(r"[OPQRUVW]|\\Phi", matrices))
    offered += [symmetric] if 1 < len(symmetric) < 4 else []
    return (each for each in (*offered, *projections(step)) if screened(assuming(step, each)) == "holds")


def symmetries(step: Step) -> Conditions:
    assert step.relation is not None
    return tuple(Property("symmetric", (each,)) for each in _matrices_in(step) if each in n.walk(step.relation))


def by_their_letters(step: Step) -> Conditions:
    """The factors of a singular value or a spectral decomposition."""
    matrices = _matrices_in(step)
    bases = [Property("orthogonal", (each,)) for each in _named("[QUV]", matrices)]
    diagonal = [Property("symmetric", (each,)) for each in _named(r"[DS]|\\Sigma|\\Lambda", matrices)]
    return (*bases, *diagonal) if bases and diagonal else ()


def projections(step: Step) -> Iterator[Conditions]:
    """That those with the usual letters are orthogonal projections, if one stands twice in a product."""
    assert step.relation is not None
    products = (part.factors for part in n.walk(step.relation) if part.operator is ops.MULTIPLY)
    repeated = Counter((factors, each) for factors in products for factor in factors for each in values_in(factor))
    twice = {matrix for (_, matrix), count in repeated.items() if count > 1}
    for matrix in (each for each in _named(r"[HP]|\\Pi", _matrices_in(step)) if each in twice):
        yield Property("symmetric", (matrix,)), n.Relation(matrix * matrix, "=", matrix)


def _matrices_in(step: Step) -> list[n.Term]:
    """Also those in its definitions. A name such as V^* is seldom a matrix of its own."""
    assert step.relation is not None
    formulas = (h.statement.value for h in step.context.hypotheses if isinstance(h.statement, Definition))
    parts = dict.fromkeys(part for each in (step.relation, *formulas) for part in n.walk(each))
    names = (part for part in parts if isinstance(part, n.Symbol | n.Apply) and part.sort.is_square)
    return [each for each in names if "^" not in n.latex(each) and each not in step.context.definitions][:_MAX_MATRICES]


def _named(letters: str, matrices: list[n.Term]) -> list[n.Term]:
    return [each for each in matrices if re.match(rf"(\\[a-z]+\{{)?({letters})", n.latex(each))]


def of_condition_numbers(step: Step) -> Iterator[Conditions]:
    """That κ(A) is what it usually is."""
    offers = (each for each in condition_numbers(step) if not repeats(each, step))
    return ((each,) for each in offers if screened(assuming(step, [each])) == "holds")


def condition_numbers(step: Step) -> Iterator[n.Relation]:
    assert step.relation is not None
    kinds = sorted({part.norm_kind for part in n.walk(step.relation) if part.norm_kind is not None})
    for value in sorted(values_in(step.relation), key=str):
        is_named = isinstance(value, n.Apply) and _CONDITION.match(value.head.name) and value.sort.is_scalar
        for matrix in (each for each in getattr(value, "arguments", ()) if is_named and each.sort.is_square):
            yield from (n.Relation(value, "=", n.norm(matrix, kind) * n.norm(matrix**-1, kind)) for kind in kinds[:1])
