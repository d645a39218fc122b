"""Binders, and substitution that captures no variable."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

from proofcheck.kernel.algebra import apply, content, identity, of_monomial
from proofcheck.kernel.polynomials import (
    SCALAR,
    Atom,
    Linearity,
    Monomial,
    Name,
    Operation,
    P,
    Poly,
    Relation,
    Shape,
    Steadiness,
    Term,
    atoms_of,
    inner_product,
    multiply,
    operation,
    quotient,
    require,
    total,
)

Function: TypeAlias = tuple[tuple[Name, ...], Poly]  # parameters and a body


def binder(
    name: str, *, linearity: Linearity = "none", steady: Steadiness = "never", **fields: Any
) -> Callable[[Callable[P, Poly]], Operation[P]]:
    """Nothing is assumed of a binder unless it says so: sup(-f) is not -sup f."""
    return operation(name, label=Name, binds=True, linearity=linearity, steady=steady, **fields)


def bind(over: Operation[...], variable: Name, body: Poly, *rest: Relation | Poly) -> Poly:
    """A binder's term, of the body's shape. `rest` is the guard, in which the variable is bound, and then the operands.

    Out of a homogeneous binder comes a constant scalar factor of the whole body, of either sign. A linear one also
    splits over the body's terms, and lets out the constant matrices at either end of each.
    """
    require_bindable(variable)
    if over.linearity == "linear":
        parts = (_bind_term(over, variable, body.shape, term, rest) * c for term, c in body.terms.items())
        return total(body.shape, parts)
    if over.linearity == "none":
        return _closed(over, variable, body, rest)
    if not body:
        return body
    coefficient, monomial, monic = content(body)
    inside, outside = _split(monomial, variable)
    return outside * coefficient * _closed(over, variable, of_monomial(inside) * monic, rest)


def _split(monomial: Monomial, variable: Name) -> tuple[Monomial, Poly]:
    """The factors that hold the variable, and the product of the others."""
    inside = tuple((atom, n) for atom, n in monomial if variable in atom.free)
    return inside, of_monomial(quotient(monomial, inside) or ())


@lru_cache(maxsize=1 << 15)
def _bind_term(
    over: Operation[...], variable: Name, shape: Shape, term: Term, rest: tuple[Relation | Poly, ...]
) -> Poly:
    monomial, word = term
    if shape != SCALAR and all(variable not in letter.free for letter in word):
        # Only a scalar is left inside, and it must look as it would if it stood alone.
        return _bind_term(over, variable, SCALAR, (monomial, ()), rest) * Poly(shape, [(((), word), 1)])
    inside, outside = _split(monomial, variable)
    dots = tuple((atom, n) for atom, n in inside if atom.operation is inner_product)
    if shape == SCALAR and [n for _, n in dots] == [1]:
        # A single inner product is opened up if its row or its column is constant.
        ((dot, _),) = dots
        if variable not in dot.letters[0].free & dot.letters[-1].free:
            word, inside = dot.letters, quotient(inside, dots) or ()
    letters = [Poly.of(letter) for letter in word] or [identity(shape)]
    moving = [i for i, letter in enumerate(letters) if variable in letter.free]
    start, stop = (moving[0], moving[-1] + 1) if moving else (0, 0)
    middle = _closed(over, variable, of_monomial(inside) * multiply(letters[start:stop]), rest)
    return multiply([outside, *letters[:start], middle, *letters[stop:]])


def _closed(over: Operation[...], variable: Name, body: Poly, rest: tuple[Relation | Poly, ...]) -> Poly:
    # Named by its height, a bound variable differs from all that are bound inside it, and equal binders look alike.
    height = max((atom.height for part in (body, *rest) for atom in atoms_of(part)), default=0)
    bound = variable._replace(text=f"#{height}")
    guard = [part for part in rest if isinstance(part, Relation)]
    in_scope = body.free.union(*(relation.poly.free for relation in guard))
    require(bound not in in_scope - {variable}, "a bound name would be captured")
    body, *guard = (_changed(part, lambda p: at(variable, p, apply(bound))) for part in (body, *guard))
    # Which term leads, inside a norm or an inverse, depends on the variable's name, so a number may appear only now.
    factor = 1 if over.linearity == "none" else content(body)[0]
    operands = [part for part in rest if not isinstance(part, Relation)]
    return over.atom(bound, body * Fraction(1, factor), *guard, *operands, shape=body.shape) * factor


def require_bindable(variable: Name) -> None:
    # What holds for every steady value need not hold for one that varies.
    require(variable.kind in ("whole", "varying") and not variable.domain, "only whole or varying variables are bound")


def rebuild(atom: Atom, change: Callable[[Poly], Poly]) -> Poly:
    """The same operation, on changed arguments."""
    if not atom.is_binder:
        return _built(atom.operation, *[_changed(argument, change) for argument in atom.args])
    variable = _opened_variable(atom)

    def change_inside(p: Poly) -> Poly:
        return change(at(atom.variable, p, apply(variable)))

    scope = (_changed(part, change_inside) for part in (atom.body, *atom.guard))
    return _built(atom.operation, variable, *scope, *map(change, atom.operands))


@lru_cache(maxsize=1 << 15)  # each new equation has all terms rewritten, and most come out as they did before
def _built(operation: Operation[...], *arguments: Any) -> Poly:
    return operation.build(*arguments)


def _opened_variable(atom: Atom) -> Name:
    """Named after its binder, it can occur nowhere else."""
    return atom.variable._replace(text=atom)


def _changed(argument: Any, change: Callable[[Poly], Poly]) -> Any:
    if isinstance(argument, (Poly, Atom)):
        return change(Poly.of(argument))
    return Relation(change(argument.poly), argument.op) if isinstance(argument, Relation) else argument


def substitute(p: Poly, functions: Mapping[Name, Function]) -> Poly:
    """Replace names, all at once."""
    if p.free.isdisjoint(functions):
        return p
    return _substitution(*[(name, tuple(parameters), body) for name, (parameters, body) in functions.items()]).change(p)


@lru_cache(maxsize=1 << 12)  # one object for equal substitutions, so that `_value` knows them again
def _substitution(*functions: tuple[Name, tuple[Name, ...], Poly]) -> _Substitution:
    return _Substitution({name: (parameters, body) for name, parameters, body in functions})


@lru_cache(maxsize=1 << 15)
def _value(substitution: _Substitution, atom: Atom) -> Poly:
    return atom.alone if atom.free.isdisjoint(substitution.functions) else substitution.replace(atom)


class _Substitution:
    """Not closures: those that call each other are freed only by the garbage collector, which is slow."""

    def __init__(self, functions: Mapping[Name, Function]) -> None:
        self.functions = functions

    def replace(self, atom: Atom) -> Poly:
        if atom.is_binder:
            opened = _opened_variable(atom)
            require(all(opened not in body.free for _, body in self.functions.values()), "a binder inside itself")
        if atom.operation is not apply or atom.name not in self.functions:
            return rebuild(atom, self.change)
        parameters, body = self.functions[atom.name]
        return substitute(body, {x: ((), self.change(a)) for x, a in zip(parameters, atom.operands, strict=True)})

    def change(self, q: Poly) -> Poly:
        if q.free.isdisjoint(self.functions):
            return q
        parts = []
        for (monomial, word), c in q.terms.items():
            factors = [_value(self, atom) for atom, n in monomial for _ in range(n)]
            unit = [] if word or q.shape == SCALAR else [identity(q.shape)]
            parts.append(multiply([*factors, *(_value(self, letter) for letter in word), *unit]) * c)
        return total(q.shape, parts)


@lru_cache(maxsize=1 << 15)  # a binder is opened and closed again each time that it is rewritten
def at(variable: Name, p: Poly, value: Poly) -> Poly:
    require(value.shape == variable.shape and not variable.domain, f"wrong value for {variable.text}")
    return substitute(p, {variable: ((), value)})
