"""The operations on terms, and substitution.

Every operation is total, so that each identity below holds with no side condition. Outside its domain an operation
gives 0: 1/0, the inverse of a singular matrix, the root or logarithm of a negative number, a power that does not exist,
a divergent series. A claim's own conditions of definedness are premises of its statement.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from functools import cache, reduce
from operator import mul
from typing import TypeAlias

from proofcheck.kernel.polynomials import (
    BINDERS,
    ONE,
    SCALAR,
    UNIT,
    Atom,
    Monomial,
    Name,
    Poly,
    Rational,
    Shape,
    quotient,
    require,
    term_key,
    total,
)

# "any" is one arbitrary norm for each dimension. All but "F" are operator norms, also of columns and rows.
OPERATOR_NORMS = ("2", "1", "inf", "any")
DUAL = {"2": "2", "F": "F", "1": "inf", "inf": "1"}
LONGEST_WORD = 512
MAX_BITS = 200_000
WRITTEN_OUT = 64  # sums and products with at most this many terms

Function: TypeAlias = tuple[tuple[Name, ...], Poly]  # parameters and a body


def identity(shape: Shape) -> Poly:
    require(shape[0] == shape[1], "only a square shape has an identity")
    return Poly(shape, [(ONE, 1)])


def multiply(factors: Iterable[Poly]) -> Poly:
    return reduce(mul, factors, Poly.of(1))


def of_monomial(monomial: Monomial) -> Poly:
    return Poly(SCALAR, [((monomial, ()), 1)])


def apply(name: Name, *arguments: Poly) -> Poly:
    require(tuple(a.shape for a in arguments) == name.domain, f"wrong arguments for {name.text}")
    require(name.kind in ("steady", "varying") or (name.shape == SCALAR and not name.domain), "not a plain scalar")
    return Poly.of(Atom("apply", (name, *arguments), name.shape))


def dimension(key: str) -> Poly:
    return Poly.of(1 if key == UNIT else Atom("dimension", (key,), SCALAR))


def content(p: Poly) -> tuple[Rational, Monomial, Poly]:
    """A coefficient, a monomial and a monic rest, whose product is the non-zero p."""
    first = min(p.terms, key=term_key)
    lowest = ((atom, min(dict(monomial).get(atom, 0) for monomial, _ in p.terms)) for atom, _ in first[0])
    common = tuple((atom, power) for atom, power in lowest if power)
    rest = {(quotient(monomial, common) or (), word): c for (monomial, word), c in p.terms.items()}
    leading = rest[min(rest, key=term_key)]
    return leading, common, Poly(p.shape, ((term, Fraction(c, leading)) for term, c in rest.items()))


def norm(kind: str, p: Poly) -> Poly:
    require(kind == "F" or kind in OPERATOR_NORMS, f"there is no norm {kind!r}")
    if not p:
        return Poly.of(0)
    if p.shape[0] == UNIT != p.shape[1] and kind in DUAL:
        return norm(DUAL[kind], p.T)
    if p.shape == SCALAR or (kind == "F" and p.shape[1] == UNIT):
        kind = "2"
    coefficient, monomial, rest = content(p)
    scale = multiply(power(_magnitude(atom) if n % 2 else Poly.of(atom), Poly.of(n)) for atom, n in monomial)
    scale *= max(coefficient, -coefficient)
    if rest.terms == {ONE: 1}:
        return scale * function("sqrt", dimension(p.shape[0])) if kind == "F" else scale
    return scale * Poly.of(Atom("norm", (kind, rest), SCALAR))


def absolute(p: Poly) -> Poly:
    return norm("2", scalar(p))


def _magnitude(atom: Atom) -> Poly:
    if is_non_negative(atom):
        return Poly.of(atom)
    return (
        inverse(absolute(atom.args[0])) if atom.op == "inverse" else Poly.of(Atom("norm", ("2", Poly.of(atom)), SCALAR))
    )


def inverse(p: Poly) -> Poly:
    """The reciprocal of a scalar, or the inverse of a square matrix."""
    unit = identity(p.shape)
    if not p:
        return p
    coefficient, monomial, rest = content(p)
    if p.shape != SCALAR and rest != unit:
        return Poly.of(Atom("inverse", (p,), p.shape))
    result = (unit if rest == unit else Poly.of(Atom("inverse", (rest,), SCALAR))) * Fraction(1, coefficient)
    for atom, n in monomial:
        flipped = atom.args[0] if atom.op == "inverse" else Poly.of(Atom("inverse", (Poly.of(atom),), SCALAR))
        result *= power(flipped, Poly.of(n))
    return result


def power(base: Poly, exponent: Poly) -> Poly:
    """0⁰ is 1. Powers of sums above the square, and huge powers, stay atoms."""
    unit, n = identity(base.shape), scalar(exponent).constant
    if base == unit or n == 0:
        return unit
    if n == Fraction(1, 2) and base.shape == SCALAR:
        return function("sqrt", base)
    if isinstance(n, int) and n < 0:
        return power(inverse(base), -exponent)
    if isinstance(n, int) and n <= (2 if len(base.terms) > 1 else LONGEST_WORD):
        length = max((len(word) + sum(k for _, k in monomial) for monomial, word in base.terms), default=0)
        bits = max(((c.numerator * c.denominator).bit_length() for c in base.terms.values()), default=0)
        if n * length <= 2 * LONGEST_WORD and n * bits <= MAX_BITS:
            return multiply([base] * n)
    return Poly.of(Atom("power", (base, exponent), base.shape))


def function(op: str, *arguments: Poly) -> Poly:
    """A built-in function. big_o(p, g) is the least steady whole K ≥ 0 with p ≤ K |g|, or 0 if there is none."""
    shape = arguments[0].shape
    if op in ("maxabs", "eigval", "eigvec"):
        require(len(arguments) == 1 and shape[0] == shape[1] != UNIT, f"{op} needs one square matrix")
        return Poly.of(Atom(op, arguments, SCALAR if op == "maxabs" else shape))
    require(len(arguments) == {"sqrt": 1, "exp": 1, "log": 1, "big_o": 2}.get(op), f"wrong call of {op}")
    value = {("sqrt", 0): 0, ("sqrt", 1): 1, ("exp", 0): 1, ("log", 1): 0}.get((op, arguments[0].constant))  # type: ignore[arg-type]
    return Poly.of(Atom(op, tuple(map(scalar, arguments)), SCALAR) if value is None else value)


def hadamard(left: Poly, right: Poly) -> Poly:
    shape = left.shape
    require(shape == right.shape and UNIT not in shape, "an entrywise product needs matrices of one shape")
    parts = []
    for (m, u), c in left.terms.items():
        for (n, v), d in right.terms.items():
            pair = sorted((Poly(shape, [(((), word), 1)]) for word in (u, v)), key=hash)
            entrywise = Poly.of(Atom("hadamard", tuple(pair), shape)) if u or v else identity(shape)
            parts.append(of_monomial(m) * of_monomial(n) * entrywise * (c * d))
    return total(shape, parts)


def summation(j: Name, body: Poly, count: Poly) -> Poly:
    """The sum over the whole numbers j with 0 ≤ j < count. What does not depend on j comes out."""
    _require_whole(j)
    n = scalar(count).constant
    if isinstance(n, int) and n <= WRITTEN_OUT:
        return total(body.shape, (at(j, body, Poly.of(i)) for i in range(n)))
    parts = []
    for (monomial, word), c in body.terms.items():
        inside = tuple(item for item in monomial if j in item[0].free)
        outside = of_monomial(quotient(monomial, inside) or ()) * c
        dots = [(atom, n) for atom, n in inside if atom.op == "dot"]
        if (
            body.shape == SCALAR
            and [n for _, n in dots] == [1]
            and not all(j in dots[0][0].args[i].free for i in (0, -1))
        ):
            word, inside = dots[0][0].args, quotient(inside, tuple(dots)) or ()
        letters = [Poly.of(letter) for letter in word] or [identity(body.shape)]
        moving = [i for i, letter in enumerate(letters) if j in letter.free]
        start, stop = (moving[0], moving[-1] + 1) if moving else (0, 0)
        core = _bind("sum", j, of_monomial(inside) * multiply(letters[start:stop]), count)
        parts.append(multiply([outside, *letters[:start], core, *letters[stop:]]))
    return total(body.shape, parts)


def product(j: Name, body: Poly, count: Poly) -> Poly:
    _require_whole(j)
    n = scalar(count).constant
    if isinstance(n, int) and n <= WRITTEN_OUT:
        return multiply(at(j, scalar(body), Poly.of(i)) for i in range(n))
    return _bind("product", j, scalar(body), count)


def series(j: Name, body: Poly) -> Poly:
    """The sum over all whole j ≥ 0. It is not linear, since its parts may diverge; only a scalar factor comes out."""
    _require_whole(j)
    if not body:
        return body
    coefficient, monomial, rest = content(body)
    inside = tuple(item for item in monomial if j in item[0].free)
    return of_monomial(quotient(monomial, inside) or ()) * coefficient * _bind("series", j, of_monomial(inside) * rest)


BIND: dict[str, Callable[..., Poly]] = {"sum": summation, "product": product, "series": series}


def _require_whole(j: Name) -> None:
    require(j.kind == "whole", "a sum or product runs over a whole variable")


def _bind(op: str, j: Name, body: Poly, *count: Poly) -> Poly:
    # Named by its height, a bound variable differs from all that are bound inside it, and equal sums look alike.
    bound = Name(f"#{max((atom.height for p in (body, *count) for atom in p.atoms()), default=0)}", "whole")
    require(bound not in body.free - {j}, "a bound name would be captured")
    body = at(j, body, apply(bound))
    # Which term leads, inside a norm or an inverse, depends on the variable's name, so a number may appear only now.
    factor = 1 if op == "product" else content(body)[0]
    return Poly.of(Atom(op, (bound, body * Fraction(1, factor), *count), body.shape)) * factor


def opened(atom: Atom) -> tuple[Name, Poly]:
    """A binder's body, at a variable that can occur nowhere else."""
    j = Name(atom, "whole")
    return j, at(atom.args[0], atom.args[1], apply(j))


def rebuild(atom: Atom, change: Callable[[Poly], Poly]) -> Poly:
    """The same operation, on changed operands."""
    op, args = atom.op, atom.args
    if op in BINDERS:
        j, body = opened(atom)
        return BIND[op](j, change(body), *map(change, args[2:]))
    if op in ("apply", "norm"):
        return (apply if op == "apply" else norm)(args[0], *map(change, args[1:]))
    if op == "dot":
        return multiply(change(Poly.of(letter)) for letter in args)
    if op == "transpose":
        return change(Poly.of(args[0])).T
    if op == "dimension":
        return dimension(*args)
    special: dict[str, Callable[..., Poly]] = {"inverse": inverse, "power": power, "hadamard": hadamard}
    return special[op](*map(change, args)) if op in special else function(op, *map(change, args))


def substitute(p: Poly, functions: Mapping[Name, Function]) -> Poly:
    """Replace names, all at once."""

    @cache
    def replace(atom: Atom) -> Poly:
        if atom.free.isdisjoint(functions):
            return Poly.of(atom)
        if atom.op in BINDERS:
            require(all(Name(atom, "whole") not in body.free for _, body in functions.values()), "a sum inside itself")
        if atom.op != "apply" or atom.args[0] not in functions:
            return rebuild(atom, change)
        parameters, body = functions[atom.args[0]]
        return substitute(body, {x: ((), change(a)) for x, a in zip(parameters, atom.args[1:], strict=True)})

    def change(q: Poly) -> Poly:
        if q.free.isdisjoint(functions):
            return q
        parts = []
        for (monomial, word), c in q.terms.items():
            factors = [replace(atom) for atom, n in monomial for _ in range(n)]
            parts.append(multiply(factors + ([replace(letter) for letter in word] or [identity(q.shape)])) * c)
        return total(q.shape, parts)

    return change(p)


def at(variable: Name, p: Poly, value: Poly) -> Poly:
    require(value.shape == variable.shape and not variable.domain, f"wrong value for {variable.text}")
    return substitute(p, {variable: ((), value)})


def scalar(p: Poly) -> Poly:
    require(p.shape == SCALAR, "a scalar is needed")
    return p


def is_whole(p: Poly) -> bool:
    whole = (a.op == "dimension" or (a.op == "apply" and a.args[0].kind == "whole") for a in p.atoms())
    return p.shape == SCALAR and all(whole) and all(isinstance(c, int) for c in p.terms.values())


def is_non_negative(atom: Atom) -> bool:
    if atom.op == "inverse":
        return atom.shape == SCALAR and len(atom.args[0].terms) == 1 and is_non_negative(atom.inner[0])
    return atom.op in ("norm", "sqrt", "maxabs", "big_o") or is_positive(atom)


def is_positive(atom: Atom) -> bool:
    return atom.op in ("exp", "dimension") or is_small(atom)


def is_small(atom: Atom) -> bool:
    return atom.op == "apply" and atom.args[0].kind == "small"


def is_steady(atom: Atom, also: tuple[Name, ...] = ()) -> bool:
    """Whether the atom keeps one value as ε changes, provided that the names in `also` do."""
    moving = (name for name in atom.free if name.kind in ("varying", "small") and name not in also)
    if atom.op == "big_o" or not any(moving):
        return True
    return atom.op not in ("apply", "series") and all(is_steady(inner, also) for inner in atom.inner)


def is_bounded(p: Poly) -> bool:
    """Whether the scalar stays bounded as ε tends to 0."""
    return all(is_steady(atom) or is_small(atom) for atom in scalar(p).atoms())
