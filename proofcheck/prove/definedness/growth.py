"""How a term behaves as a scalar tends to infinity. This can withdraw a verdict, but never make one."""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction
from typing import NamedTuple

from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly
from proofcheck.prove.triggers.sets.shapes import affine


class Order(NamedTuple):
    """That of exp(rate x) · x^power · (log x)^logs. A faster growth compares as larger."""

    rate: Fraction = Fraction(0)
    power: Fraction = Fraction(0)
    logs: Fraction = Fraction(0)

    def times(self, other: Order) -> Order:
        return Order(*(a + b for a, b in zip(self, other, strict=True)))

    def raised(self, exponent: Fraction) -> Order:
        return Order(*(a * exponent for a in self))


class Leading(NamedTuple):
    order: Order
    coefficient: Poly
    sign: int


class Growth:
    """`sign` gives 1 or -1 for a term without x that is known to be positive or negative, and otherwise 0."""

    def __init__(self, x: Name, sign: Callable[[Poly], int]) -> None:
        self._x, self._sign = x, sign

    def leading(self, p: Poly) -> Leading | None:
        """The term that outgrows the others, if its sign is known."""
        parts: dict[Order, Poly] = {}
        for (monomial, _), c in p.terms.items():
            order, coefficient = Order(), Poly.of(c)
            for atom, n in monomial:
                if (own := self._of_atom(atom)) is None:
                    return None
                order, coefficient = order.times(own[0].raised(Fraction(n))), coefficient * t.power(own[1], Poly.of(n))
            parts[order] = parts.get(order, Poly(SCALAR)) + coefficient
        top = max(parts, default=None)
        sign = 0 if top is None or not parts[top] else self._sign(parts[top])
        return Leading(top, parts[top], sign) if top is not None and sign else None

    def _of_atom(self, atom: Atom) -> tuple[Order, Poly] | None:
        if self._x not in atom.free:
            return Order(), Poly.of(atom)
        if Poly.of(atom) == t.apply(self._x):
            return Order(power=Fraction(1)), Poly.of(1)
        if atom.op == "power":
            return self._of_power(atom)
        if atom.op not in ("inverse", "sqrt", "norm", "exp", "log"):
            return None
        if atom.op == "exp" or atom.operand.shape != SCALAR:
            return self._of_line(atom)
        inner = self.leading(atom.operand)
        if inner is None or (inner.sign < 0 and atom.op in ("sqrt", "log")):
            return None
        if atom.op == "log":
            is_power = inner.order.power and not inner.order.rate
            return (Order(logs=Fraction(1)), Poly.of(inner.order.power)) if is_power else None
        if atom.op == "inverse":
            return inner.order.raised(Fraction(-1)), t.inverse(inner.coefficient)
        if atom.op == "sqrt":
            return inner.order.raised(Fraction(1, 2)), t.sqrt(inner.coefficient)
        return inner.order, inner.coefficient * inner.sign

    def _of_power(self, atom: Atom) -> tuple[Order, Poly] | None:
        """A positive number to an affine exponent, or a positive term to a number."""
        base, exponent, line = atom.base.constant, atom.exponent.constant, affine(atom.exponent, self._x)
        if base is not None and base > 0 and line is not None and line.weight.constant is not None:
            return Order(rate=Fraction(math.log(base)) * line.weight.constant), t.power(atom.base, line.rest)
        inner = self.leading(atom.base) if atom.shape == SCALAR else None
        if exponent is None or inner is None or inner.sign < 0:
            return None
        return inner.order.raised(Fraction(exponent)), t.power(inner.coefficient, atom.exponent)

    def _of_line(self, atom: Atom) -> tuple[Order, Poly] | None:
        """An exponential, or the norm of a vector, whose operand is affine in x."""
        line = affine(atom.operand, self._x)
        if line is not None and atom.op == "norm":
            size = t.norm(atom.kind, line.weight)
            return (Order(power=Fraction(1)), size) if self._sign(size) else None
        if line is None or atom.op != "exp" or line.weight.constant is None:
            return None
        return Order(rate=Fraction(line.weight.constant)), t.exp(line.rest)
