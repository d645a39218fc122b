"""Guesses at an antiderivative. SymPy makes most of them, and the kernel checks each by differentiating it."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache

import sympy

from proofcheck.kernel import Rejected, make
from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, total
from proofcheck.prove.facts.fact import atoms_in

_FUNCTIONS = {"exp": sympy.exp, "log": sympy.log, "sin": sympy.sin, "cos": sympy.cos, "tanh": sympy.tanh}
_TO_SYMPY: dict[str, Callable[..., sympy.Expr]] = {
    **_FUNCTIONS,
    "sqrt": sympy.sqrt,
    "power": sympy.Pow,
    "inverse": lambda p: 1 / p,
    "root": lambda p, n: p ** (1 / n),
}
_FROM_SYMPY = {*_FUNCTIONS, "tan", "sinh", "cosh"}
# SymPy has no limit on its own work, so it is asked only about short integrands.
_MAX_FUNCTIONS = 4
_MAX_DEGREE = 8


class _NoTranslation(Exception):
    pass


@lru_cache(maxsize=512)
def antiderivative(x: Name, body: Poly) -> Poly | None:
    """It has no constant term."""
    (own,) = t.apply(x).atoms()
    if all(atom is own or x not in atom.free for atom in body.atoms()):
        terms = ((term, Fraction(c, dict(term[0]).get(own, 0) + 1)) for term, c in body.terms.items())
        return Poly(body.shape, terms) * t.apply(x)
    moving = [atom for atom in atoms_in([body]) if x in atom.free and atom is not own]
    degree = max(sum(n for _, n in monomial) for monomial, _ in body.terms)
    if body.shape != SCALAR or len(moving) > _MAX_FUNCTIONS or degree > _MAX_DEGREE:
        return None
    is_tame = len(moving) <= 2 and all(atom.op in ("exp", "sin", "cos") for atom in moving)  # else heurisch may not end
    translation = _Translation(own)
    try:
        integrand = translation.to_sympy(body)
        found = sympy.integrate(integrand, translation.variable, conds="none", meijerg=False, heurisch=is_tame)
        result = translation.from_sympy(sympy.factor_terms(found))
    except (_NoTranslation, Rejected, sympy.PolynomialError, NotImplementedError):
        return None
    return Poly(SCALAR, (item for item in result.terms.items() if x in Poly(SCALAR, [item]).free))


class _Translation:
    """Each constant is a positive symbol to SymPy, which then gives the usual formula and no cases."""

    def __init__(self, variable: Atom) -> None:
        self.variable = sympy.Symbol("x", real=True)
        self._symbols: dict[Atom, sympy.Expr] = {variable: self.variable}
        self._name = variable.name

    def to_sympy(self, p: Poly) -> sympy.Expr:
        if p.shape != SCALAR:
            raise _NoTranslation
        products = (sympy.Mul(sympy.Rational(c), *(self._atom(a) ** n for a, n in m)) for (m, _), c in p.terms.items())
        return sympy.Add(*products)

    def _atom(self, atom: Atom) -> sympy.Expr:
        if atom in self._symbols or (self._name not in atom.free and atom.op != "inverse"):
            return self._symbols.setdefault(atom, sympy.Symbol(f"c{len(self._symbols)}", positive=True))
        if atom.op not in _TO_SYMPY:
            raise _NoTranslation
        return _TO_SYMPY[atom.op](*map(self.to_sympy, atom.operands))

    def from_sympy(self, e: sympy.Expr) -> Poly:
        if e.is_Symbol:
            return Poly.of(next(atom for atom, symbol in self._symbols.items() if symbol == e))
        if e.is_Rational:
            return Poly.of(Fraction(int(e.p), int(e.q)))
        if e is sympy.E or e is sympy.pi:
            return t.exp(Poly.of(1)) if e is sympy.E else make("pi")
        if not (e.is_Add or e.is_Mul or e.is_Pow or type(e).__name__ in _FROM_SYMPY):
            raise _NoTranslation
        parts = list(map(self.from_sympy, e.args))
        if e.is_Add or e.is_Mul:
            return total(SCALAR, parts) if e.is_Add else t.multiply(parts)
        if e.is_Pow and e.exp == -sympy.S.Half:
            return t.inverse(t.sqrt(parts[0]))
        return make("power" if e.is_Pow else type(e).__name__, *parts)
