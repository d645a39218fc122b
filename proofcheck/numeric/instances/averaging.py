"""Which quantified hypotheses hold in a padded dimension, once they hold for vectors that repeat their last entry.

Call the unlisted coordinates of the quantified vectors t₁ … t_M. A scalar is additive if it is a + Σ g(tᵢ). Its value
is then the mean of its M values at the vectors that repeat one tᵢ, so a relation between additive scalars carries over.
"""

from __future__ import annotations

from collections.abc import Collection
from enum import IntEnum

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.claims.statements import Forall
from proofcheck.numeric.instances.patterns import Rules
from proofcheck.operators.sorts import SCALAR


class Dependence(IntEnum):
    """Of a term on the unlisted coordinates."""

    NONE = 0
    SEPARABLE = 1  # an additive scalar, or a vector whose unlisted entry i depends on tᵢ alone
    OTHER = 2


def holds_by_averaging(claim: Forall, rules: Rules, key: str) -> bool:
    variables = [variable for variable in claim.variables if key in variable.sort]
    if any(variable.sort.is_matrix for variable in variables):
        return False
    analysis, relation = _Analysis(variables, rules, key), claim.relation
    if any(map(analysis.of, claim.guard)):  # a vector may meet it, while those that repeat its entries do not
        return False
    small, large = relation.operands[::-1] if relation.op in (">", ">=") else relation.operands
    least, most = sorted(map(analysis.of, relation.operands))
    if relation.op == "!=":
        return most == Dependence.NONE
    if most <= Dependence.SEPARABLE:
        return True
    # A norm lies between its least and greatest value at the repeating vectors. Two of one kind compare by their
    # squares, their sums or their largest entries.
    kinds = analysis.kind_of_scaled_norm(small), analysis.kind_of_scaled_norm(large)
    if any(kinds) and (kinds[0] == kinds[1] or least == Dependence.NONE):
        return True
    # The absolute value of a mean is at most the mean of the absolute values, and norms are concave in that mean.
    is_size = small.is_size and small.operand.sort.is_scalar
    if relation.op == "=" or not is_size or analysis.of(small.operand) == Dependence.OTHER:
        return False
    return bool(kinds[1]) or analysis.of(large) <= Dependence.SEPARABLE


class _Analysis:
    def __init__(self, variables: Collection[n.Term], rules: Rules, key: str) -> None:
        self.variables, self.rules, self.key = variables, rules, key

    def of(self, term: n.Term) -> Dependence:
        if isinstance(term, n.Leaf):
            return Dependence.SEPARABLE if term in self.variables else Dependence.NONE
        if term.operator is ops.POWER and term.exponent == n.Number("2") and self._kind_of_norm(term.operand) == "2":
            return Dependence.SEPARABLE
        parts = [self.of(operand) for operand in term.operands]
        if (worst := max(parts, default=Dependence.NONE)) != Dependence.SEPARABLE:
            return worst
        if (
            term.operator in (ops.ADD, ops.NEGATE, ops.TRANSPOSE, ops.INNER)
            or (term.operator is ops.SUM and not term.upper.is_infinity)
            or (term.operator is ops.DIVIDE and parts[1] == Dependence.NONE)
            or (term.operator in (ops.RELU, ops.TANH) and term.sort.is_vector)
            or (term.norm_kind == "1" and term.operand.sort.is_vector)
        ):
            return worst
        if term.operator is ops.MULTIPLY:
            return self._of_product(term, parts)
        if isinstance(term, n.Apply):
            return self._of_value(term, parts[term.head.indices :])
        return Dependence.OTHER

    def kind_of_scaled_norm(self, term: n.Term) -> str:
        """The kind, if the term is the norm of a separable vector times factors that do not depend on it. Else ""."""
        factors = term.factors
        moving = [factor for factor in factors if self.of(factor) != Dependence.NONE]
        return self._kind_of_norm(moving[0]) if len(moving) == 1 else ""

    def _kind_of_norm(self, term: n.Term) -> str:
        if term.norm_kind is None or term.operand.sort.is_scalar or self.of(term.operand) != Dependence.SEPARABLE:
            return ""
        return "2" if term.norm_kind in ("", "F") else term.norm_kind

    def _of_product(self, product: n.Term, parts: list[Dependence]) -> Dependence:
        sort, found = SCALAR, Dependence.NONE
        for factor, part in zip(product.factors, parts, strict=True):
            result, worst = sort.times(factor.sort), max(found, part)
            if sort.is_scalar or factor.sort.is_scalar:
                has_moving_scalar = (found and sort.is_scalar) or (part and factor.sort.is_scalar)
                if (found and part) or (has_moving_scalar and not result.is_scalar):
                    return Dependence.OTHER
            elif worst and sort.columns != self.key:
                return Dependence.OTHER
            elif not result.is_scalar and self.key not in result:
                worst = Dependence.NONE  # a matrix that is not square has zeros there
            sort, found = result, worst
        return found

    def _of_value(self, value: n.Apply, parts: list[Dependence]) -> Dependence:
        moving = [position for position, part in enumerate(parts) if part]
        if any(value.arguments[position].sort.is_scalar for position in moving):
            return Dependence.OTHER
        if value.sort.is_matrix and self.key in value.sort:
            return Dependence.OTHER
        # The maps of a witness act on each unlisted coordinate alone, and a potential adds up over them.
        found = Dependence.SEPARABLE if value.sort.is_scalar or self.key in value.sort else Dependence.NONE
        for rule in self.rules.by_name.get(value.head, ()):
            parameters = [rule.parameters[position] for position in moving]
            found = max(found, _Analysis(parameters, self.rules, self.key).of(rule.value))
        return found
