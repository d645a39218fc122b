"""Trigonometric and hyperbolic functions, π, factorials and binomial coefficients."""

from proofcheck.operators.printing import Binding, Piece, function
from proofcheck.operators.records import Operator, ScalarFunction
from proofcheck.operators.sorts import SCALAR, Sort, Sorted, SortError, scalar


def _named(name: ScalarFunction, *, is_partial: bool = False) -> Operator:
    return Operator(
        name,
        sort=scalar(f"the argument of {name}"),
        latex=function(f"\\{name}"),
        value=lambda ar, a: ar.function(name, a),
        spellings=(f"\\{name}",),
        sympy=(name,),
        is_partial=is_partial,
    )


def _of_whole_numbers(*operands: Sorted) -> Sort:
    for operand in operands:
        if not operand.is_whole:
            raise SortError(f"factorials and binomial coefficients take whole numbers, and {operand} is not one")
    return SCALAR


SIN, COS, TAN = _named("sin"), _named("cos"), _named("tan", is_partial=True)
SINH, COSH = _named("sinh"), _named("cosh")
PI = Operator("pi", sort=lambda: SCALAR, latex=lambda: Piece(r"\pi"), value=lambda ar: ar.pi())
# Defined for n ≥ 0.
FACTORIAL = Operator(
    "factorial",
    sort=lambda n: _of_whole_numbers(n),
    latex=lambda n: Piece(n.at(Binding.ATOM) + "!", Binding.POWER),
    value=lambda ar, n: ar.factorial(n),
    sympy=("factorial",),
    is_partial=True,
)
# Defined for n ≥ 0, since authors differ on the rest. It is 0 unless 0 ≤ k ≤ n.
BINOMIAL = Operator(
    "binomial",
    sort=lambda n, k: _of_whole_numbers(n, k),
    latex=lambda n, k: Piece(rf"\binom{{{n.text}}}{{{k.text}}}"),
    value=lambda ar, n, k: ar.binomial(n, k),
    sympy=("binomial",),
    is_partial=True,
)

OPERATORS = (SIN, COS, TAN, SINH, COSH, PI, FACTORIAL, BINOMIAL)
