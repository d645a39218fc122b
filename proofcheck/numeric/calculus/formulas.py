"""Formulas with unknown coefficients, for the maps that are differentiated or integrated."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from itertools import combinations
from typing import Literal, TypeAlias

from proofcheck import operators as ops
from proofcheck.claims import nodes as n
from proofcheck.numeric.calculus.differentiation import derivative, zero
from proofcheck.numeric.evidence import Shown
from proofcheck.numeric.sets.formulas import LETTERS
from proofcheck.numeric.sets.terms import HIDDEN, own_family, own_symbol
from proofcheck.operators.sorts import SCALAR, Sort

# With "steps", a map takes one value on each of two sets, and is 0 elsewhere.
Family: TypeAlias = Literal["decaying", "growing", "quadratic", "affine", "cubic", "exponential", "constant", "steps"]
DEGREES: dict[Family, int] = {"quadratic": 2, "affine": 1, "cubic": 3, "exponential": 1, "constant": 0}
RATES: dict[Family, int] = {"decaying": -1, "growing": 1}  # of a lone exponential, with other maps linear
STEPS = {1: (Fraction(0), Fraction(1, 2)), 2: (Fraction(1, 2), Fraction(5, 2))}  # the ends of each, on the line
RATE = own_symbol(r"\text{rate}")  # of every exponential, so that a linear differential equation can hold


class Formula:
    """A map as a term in `variables`. For a family of maps, the first of those are its indices."""

    def __init__(self, head: n.Head, family: Family) -> None:
        self.head, self._family = head, family
        self.indices = [own_symbol(f"{HIDDEN}k{i}", role="index") for i in range(head.indices)]
        self.arguments = [own_symbol(f"{HIDDEN}u{i}", sort) for i, sort in enumerate(head.domain)]
        self.coefficients: dict[str, n.Symbol | n.Head] = {}
        # Each with its coefficient's role, and the words for what that multiplies.
        self._summands = list(self._steps() if family == "steps" else self._polynomial(DEGREES.get(family, 1)))
        self.value = n.added([value for *_, value in self._summands] or [zero(head.sort)])

    @property
    def variables(self) -> list[n.Symbol]:
        return [*self.indices, *self.arguments]

    def coefficient(self, role: str, sort: Sort = SCALAR) -> n.Term:
        head = self.head
        name = rf"\text{{{role} of {'new ' * head.serial}}} {head.name}"
        found = self.coefficients.setdefault(role, own_family(name, sort) if head.indices else own_symbol(name, sort))
        return found(*self.indices) if isinstance(found, n.Head) else found

    def _summand(self, role: str, sort: Sort, text: str, value: Callable[[n.Term], n.Term]) -> tuple[str, str, n.Term]:
        return role, text, value(self.coefficient(role, sort))

    def _steps(self) -> Iterator[tuple[str, str, n.Term]]:
        (u,) = self.arguments
        for k, (low, high) in STEPS.items():
            height = self.coefficient(f"value {k}", self.head.sort)
            if u.sort.is_scalar:
                is_inside = n.Call(ops.INTERSECTION, n.event(u >= low), n.event(u < high))
                yield f"value {k}", f"{{}} on [{low}, {high})", n.Call(ops.INDICATOR, is_inside) * height
            else:
                yield f"value {k}", f"{{}} on set {k}, of volume {high - low}", height

    def _polynomial(self, degree: int) -> Iterator[tuple[str, str, n.Term]]:
        sort, letters = self.head.sort, dict(zip(self.arguments, LETTERS, strict=False))
        if self._family not in RATES:
            yield self._summand("constant", sort, "{}", lambda c: c)
        for u, letter in letters.items() if degree else ():
            if u.sort.is_scalar:
                yield from self._in_a_scalar(u, letter, degree)
            elif u.sort.is_vector and sort.is_scalar:
                yield from self._in_a_vector(u, letter, degree)
            elif u.sort.is_vector and sort.is_vector:
                matrix = self.coefficient(f"matrix {letter}", Sort(sort.rows, u.sort.rows))
                yield f"matrix {letter}", f"{{}} {letter}", matrix * u
        for u, v in combinations(letters, 2) if degree > 1 else ():
            if u.sort == v.sort and not u.sort.is_matrix:
                role, pair = f"coupling {letters[u]}{letters[v]}", n.Call(ops.MULTIPLY, u.T, v)
                yield role, f"{{}} ⟨{letters[u]}, {letters[v]}⟩", self.coefficient(role, sort) * pair

    def _in_a_scalar(self, u: n.Symbol, letter: str, degree: int) -> Iterator[tuple[str, str, n.Term]]:
        if rate := RATES.get(self._family):
            scale, text = self.coefficient(f"scale {letter}", self.head.sort), f"-{letter}" if rate < 0 else letter
            yield f"scale {letter}", f"{{}} exp({text})", n.Call(ops.EXP, u * rate) * scale
            return
        if self._family == "exponential":
            growth, self.coefficients["rate"] = n.Call(ops.EXP, RATE * u), RATE
            yield (
                f"scale {letter}",
                f"{{}} exp(<rate> {letter})",
                growth * self.coefficient(f"scale {letter}", self.head.sort),
            )
            return
        for k in range(1, degree + 1):
            role, text = f"coefficient {letter}{k}", f"{{}} {letter}^{k}".removesuffix("^1")
            yield role, text, (u**k if k > 1 else u) * self.coefficient(role, self.head.sort)

    def _in_a_vector(self, u: n.Symbol, letter: str, degree: int) -> Iterator[tuple[str, str, n.Term]]:
        yield self._summand(f"slope {letter}", u.sort, f"⟨{{}}, {letter}⟩", lambda c: n.Call(ops.INNER, c, u))
        if degree > 1:
            yield self._summand(f"curvature {letter}", SCALAR, f"{{}} ‖{letter}‖^2", lambda c: c * n.norm(u, "2") ** 2)
        for k in (2, 3) if degree > 2 else ():
            ridge = n.Call(ops.INNER, self.coefficient(f"direction {letter}", u.sort), u) ** k
            role = f"ridge {letter}{k}"
            yield role, f"{{}} ⟨<direction {letter}>, {letter}⟩^{k}", self.coefficient(role) * ridge

    def derivatives(self) -> Sequence[n.Term]:
        """The first and the second. Those by a vector are written with no coordinates, which keeps them short."""
        (u,) = self.arguments
        if u.sort.is_scalar:
            return (first := derivative(self.value, u)), derivative(first, u)
        square = Sort(u.sort.rows, u.sort.rows)
        gradient, hessian = [zero(u.sort)], [zero(square)]
        if "slope u" in self.coefficients:
            gradient = [self.coefficient("slope u")]
        if "curvature u" in self.coefficients:
            gradient.append(self.coefficient("curvature u") * 2 * u)
            hessian = [self.coefficient("curvature u") * 2 * n.Identity(u.sort.rows)]
        if "direction u" in self.coefficients:
            w, bend, twist = map(self.coefficient, ("direction u", "ridge u2", "ridge u3"))
            height = n.Call(ops.INNER, w, u)
            gradient.append((bend * height * 2 + twist * height**2 * 3) * w)
            hessian.append((bend * 2 + twist * height * 6) * w * w.T)
        return n.added(gradient), n.added(hessian)

    def in_words(self, values: Mapping[str, Shown]) -> str:
        """`values` has the coefficients by their names. One that nothing speaks of is 0."""

        def text(role: str) -> str:
            name = self.coefficients[role]
            value = role if isinstance(name, n.Head) else values.get(name.name, "0")
            return value if isinstance(value, str) else str(value).replace("'", "")

        parts = []
        for role, template, _ in self._summands:
            for other in self.coefficients:
                template = template.replace(f"<{other}>", text(other))
            if set(number := text(role)) - set("0[], "):
                is_factor = template.startswith("{} ") and self._family != "steps"
                factor = {"1": "", "-1": "-"}.get(
                    number, f"({number}) " if " + " in number or " - " in number else None
                )
                parts.append(
                    template.replace("{} ", factor)
                    if is_factor and factor is not None
                    else template.replace("{}", number)
                )
        letters = ", ".join(LETTERS[: len(self.arguments)])
        if self._family == "steps":
            volumes = "" if self.arguments[0].sort.is_scalar else "; the sets are disjoint"
            return f"{letters} ↦ {', '.join([*parts, '0 elsewhere'])}{volumes}"
        return f"{letters} ↦ {' + '.join(parts).replace('+ -', '- ') or '0'}"
