"""The rules of differentiation, and the conditions under which a term is continuous or differentiable at a point.

Each condition on a variable is open, so where all of them hold they hold nearby too. An atom that no rule speaks of is
refused, unless it is constant.
"""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator
from fractions import Fraction
from itertools import count
from typing import NamedTuple, TypeAlias

from proofcheck.kernel.algebra import apply, identity, is_whole, of_monomial
from proofcheck.kernel.binding import at
from proofcheck.kernel.formulas import Formula, Relation, assignment, forall, having, non_negative, positive, replaced
from proofcheck.kernel.polynomials import (
    SCALAR,
    UNIT,
    Atom,
    Name,
    Poly,
    Rejected,
    Shape,
    Word,
    multiply,
    quotient,
    require,
    total,
    transposed,
)
from proofcheck.kernel.theories.calculus.terms import between, derivative_shape, integral
from proofcheck.kernel.theories.entries.arrays import axes, basis, entry
from proofcheck.kernel.theories.entrywise import hadamard
from proofcheck.kernel.theories.exponentials import log
from proofcheck.kernel.theories.powers import inverse, invertible, power
from proofcheck.kernel.theories.special.trigonometry import cos, sin
from proofcheck.kernel.theories.sums import in_range, summation
from proofcheck.kernel.theories.traces import trace

# Pairs of maps: each second one is to be the continuous derivative of the first, in its last argument.
Maps: TypeAlias = tuple[tuple[Name, Name], ...]
_MAX_MATRIX_POWER = 8
_MULTILINEAR = ("transpose", "dot", "trace", "hadamard", "diag")
_CONTINUOUS = (
    *_MULTILINEAR,
    "entry",
    "det",
    "norm",
    "magnitudes",
    "maxabs",
    "sqrt",
    "exp",
    "sin",
    "cos",
    "tanh",
    "relu",
)


class Slope(NamedTuple):
    """Where the needs hold, the derivative exists and has this value."""

    value: Poly
    needs: list[Formula]


def has_derivative(u: Name, value: Poly, slope: Poly) -> Formula:
    """As functions of u, the slope is continuous and is the derivative of the value, everywhere."""
    require(slope.shape == derivative_shape(value.shape, u.shape), "the derivative has another shape")
    return having("differentiable", [u], [value, slope])


def along(slope: Poly, direction: Poly, shape: Shape) -> Poly:
    """How fast a value of this shape changes in that direction."""
    if shape != SCALAR or direction.shape == SCALAR:
        return slope * direction
    return slope.T * direction if direction.shape[1] == UNIT else trace(slope.T * direction)


def differentiated(x: Name, body: Poly, maps: Maps) -> Slope:
    """By a scalar, a column or a matrix. The variable stays free in the result."""
    require(x.shape == SCALAR or x.shape[0] != UNIT, "nothing is differentiated by a row")
    derivative_shape(body.shape, x.shape)
    h = fresh(x, body.free | {x})
    change = _Differential(x, Poly.of(1) if x.shape == SCALAR else apply(h), maps)
    value = change.of(body)
    return Slope(value if x.shape == SCALAR else _coefficient(h, value), list(change.needs))


def continuity(variables: Collection[Name], body: Poly, maps: Maps) -> list[Formula]:
    """Where these hold, the body is continuous in all the variables together."""
    moving = (atom for atom in body.atoms() if not atom.free.isdisjoint(variables))
    return list(dict.fromkeys(need for atom in moving for need in _continuity(variables, atom, maps)))


def fresh(like: Name, taken: Collection[Name]) -> Name:
    return next(name for i in count() if (name := Name(f"moving {i}", like.kind, like.shape)) not in taken)


def placed(x: Name, needs: Iterable[Formula], point: Poly) -> list[Formula]:
    return [replaced(need, assignment([x], [point])) for need in needs]


def _opened(atom: Atom, taken: Collection[Name]) -> tuple[Name, Poly]:
    variable = fresh(atom.variable, {*taken, *atom.free})
    return variable, at(atom.variable, atom.body, apply(variable))


def _each_term(j: Name, atom: Atom, needs: Iterable[Formula]) -> list[Formula]:
    require(is_whole(atom.count), "a whole number of terms is needed")
    return [forall([j], in_range(j, atom.count), need) for need in needs]


def _tie(variables: Collection[Name], atom: Atom, f: Name, slope: Name) -> Formula:
    *indices, argument = atom.operands
    require(all(index.free.isdisjoint(variables) for index in indices), "only the last argument of a map may move")
    u = fresh(Name("", shape=argument.shape), atom.free)
    return has_derivative(u, apply(f, *indices, apply(u)), apply(slope, *indices, apply(u)))


def _whole_power(base: Poly, e: Poly) -> list[Formula]:
    return [] if e.constant is not None else [forall([], positive(-e), invertible(base))]


def _continuity(variables: Collection[Name], atom: Atom, maps: Maps) -> Iterator[Formula]:
    for part in atom.operands or map(Poly.of, () if atom.is_binder else atom.inner):
        yield from continuity(variables, part, maps)
    match atom.op, atom.operands:
        case "apply", []:
            pass
        case "apply", _:
            pair = next((pair for pair in maps if atom.name in pair), None)
            if pair is None:
                raise Rejected("a map is not known to be continuous")
            yield _tie(variables, atom, *pair)
        case "inverse" | "step", [p]:
            yield invertible(p)
        case "log", [p]:
            yield from positive(p)
        case "power", [base, e] if is_whole(e):
            yield from _whole_power(base, e)
        case "power", [base, e]:
            yield forall([], non_negative(-e) if e.free.isdisjoint(variables) else (), *positive(base))
        case "root", [_, n]:
            require(is_whole(n), "a whole degree is needed")
        case "sum" | "product", [_]:
            j, body = _opened(atom, variables)
            yield from _each_term(j, atom, continuity(variables, body, maps))
        case "integral", [a, b]:
            s, body = _opened(atom, variables)
            yield from between(s, a, b, continuity({*variables, s}, body, maps))
        case "derivative", [point]:
            s, body = _opened(atom, variables)
            slope = differentiated(s, body, maps)
            nearby = (need for p in (body, slope.value) for need in continuity({*variables, s}, p, maps))
            yield from placed(s, [*slope.needs, *nearby], point)
        case _:
            require(atom.op in _CONTINUOUS, f"no rule says that {atom.op} is continuous")


class _Differential:
    """The rate of change of terms, as x moves in one direction."""

    def __init__(self, x: Name, direction: Poly, maps: Maps) -> None:
        self.x, self.direction, self.maps = x, direction, maps
        self.needs: dict[Formula, None] = {}

    def of(self, p: Poly) -> Poly:
        """The product rule."""
        parts = []
        for (monomial, word), c in p.terms.items():
            letters = [*map(Poly.of, word)] or [identity(p.shape)]
            for atom, n in (each for each in monomial if self.x in each[0].free):
                others = of_monomial(quotient(monomial, ((atom, n),)) or ())
                parts.append(multiply([others, self._of_power(atom, n), *letters]) * c)
            for i in (i for i, letter in enumerate(word) if self.x in letter.free):
                changed = [*letters[:i], self._of_atom(word[i]), *letters[i + 1 :]]
                parts.append(multiply([of_monomial(monomial), *changed]) * c)
        return total(p.shape, parts)

    def _need(self, needs: Iterable[Formula]) -> None:
        self.needs |= dict.fromkeys(needs)

    def _of_power(self, atom: Atom, n: int) -> Poly:
        """A Euclidean norm has a kink at 0, and its square has none."""
        value = Poly.of(atom)
        if atom.op != "norm":
            return multiply([value] * (n - 1)) * self._of_atom(atom) * n
        p = atom.operand
        require(atom.kind == "F" or (atom.kind == "2" and p.shape[1] == UNIT), "only a Euclidean norm is smooth")
        self._need([Relation(p, "!=")] if n == 1 else ())
        return power(value, Poly.of(n - 2)) * along(p, self.of(p), SCALAR) * n

    def _of_atom(self, atom: Atom) -> Poly:
        if atom.op in _MULTILINEAR:
            parts = [*(atom.operands or map(Poly.of, atom.letters))]
            changed = (atom.operation(*parts[:i], self.of(p), *parts[i + 1 :]) for i, p in enumerate(parts))
            return total(atom.shape, changed)
        if atom.is_binder:
            return self._of_binder(atom)
        if atom.op == "apply":
            return self._of_map(atom) if atom.operands else self.direction
        if atom.op == "power":
            return self._of_raised(atom.base, atom.exponent)
        p, *wholes = atom.operands
        if atom.op == "entry":
            return entry(self.of(p), *wholes)
        if atom.op == "tanh" and p.shape != SCALAR:
            change = self.of(p)
            return change - hadamard(hadamard(Poly.of(atom), Poly.of(atom)), change)
        if atom.op == "det":
            self._need([invertible(p)])
            return Poly.of(atom) * trace(inverse(p) * self.of(p))
        if atom.op == "inverse":
            self._need([invertible(p)])
            return -Poly.of(atom) * self.of(p) * Poly.of(atom)
        require(atom.shape == p.shape == SCALAR and all(map(is_whole, wholes)), f"no rule differentiates {atom.op}")
        return self._outer_slope(atom, p) * self.of(p)

    def _outer_slope(self, atom: Atom, p: Poly) -> Poly:
        value = Poly.of(atom)
        match atom.op:
            case "exp":
                return value
            case "sin":
                return cos(p)
            case "cos":
                return -sin(p)
            case "tanh":
                return -value * value + 1
            case "log":
                self._need(positive(p))
                return inverse(p)
            case "sqrt":
                self._need(positive(p))
                return inverse(value) * Fraction(1, 2)
            case "root":  # an even degree that is a number has become a power
                self._need(positive(p) if atom.exponent.constant is None else [invertible(p)])
                return value * inverse(p) * inverse(atom.exponent)
            case "step":
                self._need([invertible(p)])
                return Poly.of(0)
        raise Rejected(f"no rule differentiates {atom.op}")

    def _of_raised(self, base: Poly, e: Poly) -> Poly:
        if base.shape != SCALAR:
            n = e.constant
            if not isinstance(n, int) or n > _MAX_MATRIX_POWER:
                raise Rejected("only a small whole power of a matrix is differentiated")
            change = self.of(base)
            return total(base.shape, (multiply([*[base] * i, change, *[base] * (n - 1 - i)]) for i in range(n)))
        self._need(_whole_power(base, e) if is_whole(e) else positive(base))
        return e * power(base, e - 1) * self.of(base) + power(base, e) * log(base) * self.of(e)

    def _of_map(self, atom: Atom) -> Poly:
        slope = dict(self.maps).get(atom.name)
        if slope is None:
            raise Rejected("a map is not known to be differentiable")
        self._need([_tie([self.x], atom, atom.name, slope)])
        return along(apply(slope, *atom.operands), self.of(atom.operands[-1]), atom.shape)

    def _of_binder(self, atom: Atom) -> Poly:
        x, maps = self.x, self.maps
        s, body = _opened(atom, self.direction.free | {x})
        inner = _Differential(x, self.direction, maps)
        match atom.op, atom.operands:
            case "sum", [terms]:
                change = inner.of(body)
                self._need(_each_term(s, atom, inner.needs))
                return summation(s, change, terms)
            case "product", [terms]:
                change = inner.of(body)
                self._need(_each_term(s, atom, [*inner.needs, invertible(body)]))
                return Poly.of(atom) * summation(s, change * inverse(body), terms)
            case "integral", [a, b]:  # Leibniz's rule
                change = inner.of(body)
                jointly = (need for p in (body, change) for need in continuity({x, s}, p, maps))
                self._need(between(s, a, b, [*inner.needs, *jointly]))
                return integral(s, change, a, b) + self.of(b) * at(s, body, b) - self.of(a) * at(s, body, a)
            case "derivative", [point]:
                self._need(continuity([x], Poly.of(atom), maps))
                return self.of(at(s, differentiated(s, body, maps).value, point))
        raise Rejected(f"no rule differentiates {atom.op}")


def _coefficient(h: Name, p: Poly) -> Poly:
    """The g with p = along(g, h), for a p that is linear in h."""
    parts = []
    for (monomial, word), c in p.terms.items():
        atom = next((atom for atom, _ in monomial if h in atom.free), None)
        if atom is None:
            *front, last = map(Poly.of, word)
            require(h in last.free, "a Jacobian cannot be read off")
            parts.append(multiply([of_monomial(monomial), *front, _coefficient_in(h, word[-1])]) * c)
        else:
            rest, gradient = (
                Poly(p.shape, [((quotient(monomial, ((atom, 1),)) or (), word), c)]),
                _coefficient_in(h, atom),
            )
            parts.append(rest * (gradient if p.shape == SCALAR else gradient.T))
    return total(derivative_shape(p.shape, h.shape), parts)


def _coefficient_in(h: Name, atom: Atom) -> Poly:
    if atom.op == "apply":
        return identity((h.shape[0], h.shape[0]))
    if atom.op in ("sum", "integral"):
        j, body = _opened(atom, [h])
        return atom.operation(j, _coefficient(h, body), *atom.operands)
    if atom.op == "entry" and atom.operands[0] == apply(h):
        column, *row = (basis(Poly((key, UNIT)), i) for key, i in zip(axes(h.shape), atom.operands[1:], strict=True))
        return column * row[0].T if row else column
    require(atom.op in ("dot", "trace"), "a gradient cannot be read off")
    word: Word = atom.letters if atom.op == "dot" else next(iter(atom.operand.terms))[1]
    (own,) = apply(h).atoms()
    word = word if own in word else transposed(word)
    require(own in word, "a gradient cannot be read off")
    i = word.index(own)  # tr(L h R) = tr(R L h)
    rotated = [*map(Poly.of, (*word[i + 1 :], *word[:i]))] or [identity(h.shape)]
    return multiply(rotated).T
