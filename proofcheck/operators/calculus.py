"""Derivatives and integrals. They have values only once `numeric` has written them out."""

from proofcheck.operators.printing import Binding, Piece
from proofcheck.operators.records import Binder, written_out_first
from proofcheck.operators.sorts import Sort, Sorted, SortError


def _require_real(what: str, body: Sorted, variable: Sorted) -> None:
    if variable.is_whole:
        raise SortError(f"the variable {variable} of {what} is a whole number: declare it as a scalar")
    if body.is_event:
        raise SortError(f"the event {body} cannot stand in {what}: write its indicator")


def _at(piece: Piece, variable: Piece, point: Piece) -> Piece:
    if point.text == variable.text:
        return piece
    return Piece(rf"\left. {piece.text} \right|_{{{variable.text} = {point.text}}}", Binding.BINDER)


def _derivative_sort(body: Sorted, variable: Sorted, point: Sorted) -> Sort:
    _require_real("a derivative", body, variable)
    if not variable.sort.is_scalar or not point.sort.is_scalar:
        raise SortError(rf"d/d{variable} needs a scalar variable: write \nabla_{{{variable}}} for a gradient")
    return body.sort


def _gradient_sort(body: Sorted, variable: Sorted, point: Sorted) -> Sort:
    _require_real("a gradient", body, variable)
    if variable.sort != point.sort or variable.sort.is_row:
        raise SortError(f"a gradient by {variable}, a {variable.sort}, cannot be taken at {point}")
    if body.sort.is_scalar or variable.sort.is_scalar:
        return body.sort.times(variable.sort)
    if not (body.sort.is_vector and variable.sort.is_vector):
        raise SortError(f"{body} is a {body.sort}, which has no gradient by {variable}")
    return Sort(body.sort.rows, variable.sort.rows)


def _integral_sort(body: Sorted, variable: Sorted, *limits: Sorted) -> Sort:
    _require_real("an integral", body, variable)
    if limits and (len(limits) != 2 or limits[0].is_infinity):
        raise SortError("an integral has two limits, of which only the upper may be infinite, or none")
    if limits and not all(each.sort.is_scalar for each in (variable, *limits)):
        raise SortError(f"the variable {variable} of an integral and its limits must be scalars")
    return body.sort


def _integral_latex(body: Piece, variable: Piece, *limits: Piece) -> Piece:
    scripts = "".join(f"{mark}{{{limit.text}}}" for mark, limit in zip("_^", limits, strict=False))
    return Piece(rf"\int{scripts} {body.at(Binding.PRODUCT)} \, \mathrm{{d}}{variable.text}", Binding.BINDER)


# The limit of each is the point at which it is taken. As an author writes them, that is the variable itself.
DERIVATIVE = Binder(
    "derivative",
    sort=_derivative_sort,
    latex=lambda body, t, point: _at(
        Piece(rf"\frac{{\mathrm{{d}}}}{{\mathrm{{d}}{t.text}}} {body.at(Binding.BINDER)}", Binding.BINDER), t, point
    ),
    value=written_out_first,
)
# Of a scalar, by a vector or a matrix. That of a vector is its Jacobian.
GRADIENT = Binder(
    "gradient",
    sort=_gradient_sort,
    latex=lambda body, x, point: _at(
        Piece(rf"\nabla_{{{x.text}}} {body.at(Binding.BINDER)}", Binding.BINDER), x, point
    ),
    value=written_out_first,
)
# With no limits it runs over all values of the variable's sort.
INTEGRAL = Binder("integral", sort=_integral_sort, latex=_integral_latex, value=written_out_first)

BINDERS = (DERIVATIVE, GRADIENT, INTEGRAL)
