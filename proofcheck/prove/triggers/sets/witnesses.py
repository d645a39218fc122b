"""The points at which a supremum's body is worth evaluating."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import NamedTuple

from proofcheck.kernel import Rejected
from proofcheck.kernel import terms as t
from proofcheck.kernel.polynomials import SCALAR, UNIT, Atom, Name, Poly, quotient, total
from proofcheck.prove.facts.fact import atoms_in, is_absolute
from proofcheck.prove.triggers.sets import shapes
from proofcheck.prove.triggers.sets.extrema import SUPREMUM, Extremum, opened
from proofcheck.prove.triggers.sets.shapes import affine, applications, coefficient, matches, solved, terms_of

MAX_KINKS = 6


def matched(extremum: Extremum, atoms: Iterable[Atom]) -> list[Poly]:
    """Where a map in the body has the argument that it has in one of these atoms."""
    targets = applications(atom for atom in atoms if atom is not extremum.atom)
    bodies = [extremum.body]
    for inner in (opened(atom, "inner") for atom in extremum.body.atoms() if atom.op == SUPREMUM):
        # In f(v) + g(u - v), a match for v leaves one for u.
        points = (
            p
            for p in matches(applications(inner.body.atoms()), targets, inner.variable)
            if extremum.variable not in p.free
        )
        bodies += map(inner.body_at, list(points)[:2])
    return list(
        dict.fromkeys(p for body in bodies for p in matches(applications(body.atoms()), targets, extremum.variable))
    )


def members(extremum: Extremum, atoms: Iterable[Atom]) -> list[Poly]:
    """The same for the sets and maps in the guard."""
    patterns = applications(atom for relation in extremum.guard for atom in relation.poly.atoms())
    return list(dict.fromkeys(matches(patterns, applications(atoms), extremum.variable)))


def named(extremum: Extremum, atoms: Sequence[Atom]) -> list[Poly]:
    """The points of the variable's sort that these atoms are, or measure. The search's own come first."""
    variable = extremum.variable
    plain = [atom for atom in atoms if atom.op == "apply" and (variable.shape != SCALAR or not atom.operands)]
    plain.sort(key=lambda atom: (":" in str(atom.name.text), atom.name in extremum.atom.free))
    points = list(map(Poly.of, plain))
    if variable.kind == "whole":
        # An element of a finite set counts from 1, and the variable from 0.
        indices = (index - 1 for atom in applications(atoms) for index in atom.operands if t.is_whole(index))
        return [p for p in (*filter(shapes.is_closed, indices), *points) if t.is_whole(p)]
    if variable.shape != SCALAR:
        points += [atom.operand for atom in atoms if atom.op == "norm"]
    return [p for p in points if p.shape == variable.shape]


class Ball(NamedTuple):
    kind: str
    centre: Poly
    radius: Poly


def ball_of(extremum: Extremum) -> Ball | None:
    """If the guard bounds the distance from a point, or its square."""
    variable = extremum.variable
    for relation in (each for each in extremum.guard if each.op != "!=" and each.poly.shape == SCALAR):
        for (monomial, _), c in relation.poly.terms.items():
            rest = (relation.poly - t.of_monomial(monomial) * c) * Fraction(-1, c)
            if len(monomial) != 1 or variable in rest.free or (c > 0 and relation.op != "="):
                continue
            ((atom, n),) = monomial
            if atom.op == "norm" and n <= 2 and (centre := solved(atom.operand, variable)) is not None:
                return Ball(atom.kind, centre, rest if n == 1 else _root(rest))
    return None


def _root(p: Poly) -> Poly:
    ((monomial, _), c), *others = p.terms.items() or [(((), ()), 0)]
    is_square = not others and c == 1 and all(n % 2 == 0 for _, n in monomial)
    return t.absolute(t.of_monomial(tuple((atom, n // 2) for atom, n in monomial))) if is_square else t.sqrt(p)


def constructed(extremum: Extremum) -> list[Poly]:
    """Where a body that is given by a formula may be largest."""
    found: list[Poly | None] = []
    with suppress(Rejected):
        bodies = [
            extremum.body,
            *(atom.operand for atom in extremum.body.atoms() if atom.op in ("exp", "log", "sqrt") or is_absolute(atom)),
        ]
        found += [point(body, extremum.variable) for body in bodies for point in (vertex, stationary)]
        found += _ends(extremum)
        found += [(a + b) * Fraction(1, 2) for a, b in combinations(_ends(extremum), 2) if _is_product(extremum)]
        found += list(_kinks(extremum))[:MAX_KINKS]
    return list(dict.fromkeys(p for p in found if p is not None and extremum.variable not in p.free))


def _is_product(extremum: Extremum) -> bool:
    """As |t| |t - h| is, which is largest in the middle of its interval."""
    factors = ([atom for atom, _ in monomial if extremum.variable in atom.free] for monomial, _ in extremum.body.terms)
    return extremum.variable.kind != "whole" and any(len(each) > 1 for each in factors)


def open_ends(extremum: Extremum) -> list[Poly]:
    ends = (solved(relation.poly, extremum.variable) for relation in extremum.guard if relation.op in (">", "!="))
    return [end for end in ends if end is not None]


def _ends(extremum: Extremum) -> list[Poly]:
    closed = (relation.poly for relation in extremum.guard if relation.op in (">=", "="))
    ends = [end for p in closed if (end := solved(p, extremum.variable)) is not None]
    if extremum.variable.shape == SCALAR and (ball := ball_of(extremum)):
        ends += [ball.centre + ball.radius, ball.centre - ball.radius]
    return ends if extremum.atom.op == SUPREMUM or not applications(extremum.body.atoms()) else []


def vertex(body: Poly, variable: Name) -> Poly | None:
    """Of a quadratic in a scalar or a column."""
    if variable.kind == "whole" or variable.shape[1] != UNIT:
        return None
    # The part that is linear in a step from u is the gradient at u.
    step = variable._replace(text="step")
    u, p = t.apply(variable), shapes.expanded(body)
    if any(variable in atom.free and not _is_polynomial(atom, variable) for atom in p.atoms()):
        return None
    slope = affine(t.at(variable, p, u + t.apply(step)) - t.at(variable, p, u - t.apply(step)), step)
    return None if slope is None else solved(slope.weight.T, variable)


def _is_polynomial(atom: Atom, variable: Name) -> bool:
    u = t.apply(variable)
    letters = atom.letters if atom.op == "dot" else (atom,)
    return all(variable not in letter.free or Poly.of(letter) in (u, u.T) for letter in letters)


def stationary(body: Poly, variable: Name) -> Poly | None:
    """Of a·u + b·g(u), for a function g of a scalar whose derivative is easy to invert."""
    if variable.shape != SCALAR or variable.kind == "whole":
        return None
    u = t.apply(variable)
    body = _cancelled(body, u)
    curved = [atom for atom in dict.fromkeys(body.atoms()) if variable in atom.free and Poly.of(atom) != u]
    if len(curved) != 1 or curved[0].operands != (u,) or not (b := coefficient(body, curved[0])):
        return None
    line = affine(body - b * Poly.of(curved[0]), variable)
    if line is None:
        return None
    if curved[0].op == "log" and (inner := affine(b, variable)) and not inner.rest:
        return t.exp(-line.weight * t.inverse(inner.weight) - 1)
    slope, inverted = -line.weight * t.inverse(b), -b * t.inverse(line.weight)
    points = {
        "inverse": t.sqrt(b * line.weight) * t.inverse(-line.weight),
        "exp": t.log(slope),
        "log": inverted,
        "sqrt": inverted * inverted * Fraction(1, 4),
    }
    return points.get(curved[0].op)


def _cancelled(p: Poly, u: Poly) -> Poly:
    """With u/u as 1."""
    ((pair, _),) = (u * t.inverse(u)).terms
    return Poly(
        SCALAR, (((m if (rest := quotient(m, pair)) is None else rest, ()), c) for (m, _), c in p.terms.items())
    )


def rotated(extremum: Extremum, atoms: Iterable[Atom]) -> Iterator[tuple[Poly, Poly]]:
    """Square matrices that act on a column, in the body or in these atoms, each with its image of such a column."""
    shape = extremum.variable.shape

    def last_two(found: Iterable[Atom]) -> list[tuple[Poly, Poly]]:
        words = (atom.letters for atom in found if atom.op == "dot" and len(atom.letters) > 2)
        pairs = ((Poly.of(word[-2]), Poly.of(word[-1])) for word in words)
        return [(matrix, v) for matrix, v in pairs if v.shape == shape and matrix.shape == (shape[0], shape[0])]

    outside = last_two(atoms)
    yield from ((matrix, matrix * v) for matrix, v in outside)
    yield from ((matrix, matrix.T * v) for matrix, _ in last_two(extremum.body.atoms()) for _, v in outside)


def _kinks(extremum: Extremum) -> Iterator[Poly | None]:
    """Where a norm that is subtracted vanishes, or two of them cross. An inner supremum counts at its ends."""
    variable, subtracted = extremum.variable, _subtracted(extremum.body)
    inner = (opened(atom, "inner") for atom in subtracted if atom.op == SUPREMUM)
    subtracted += [atom for each in inner for end in _ends(each) for atom in _subtracted(-each.body_at(end))]
    norms = [
        atom for atom in subtracted if atom.op == "norm" and variable.kind != "whole" and _is_shift(atom, variable)
    ]
    for p, q in combinations([atom.operand for atom in norms if is_absolute(atom)], 2):
        yield from (solved(p + q, variable), solved(p - q, variable))
    yield from (solved(atom.operand, variable) for atom in norms)


def _subtracted(p: Poly) -> list[Atom]:
    return list(dict.fromkeys(atom for (monomial, _), c in p.terms.items() if c < 0 for atom, _ in monomial))


def _is_shift(norm: Atom, variable: Name) -> bool:
    form = affine(norm.operand, variable)
    return form is not None and form.weight.shape == SCALAR


def linear_maps(extremum: Extremum) -> list[Poly]:
    """The rows and matrices that the body applies to a column."""
    variable = extremum.variable
    body = extremum.body
    for atom in atoms_in([body]):
        if atom.op == "norm" and atom.operand == t.apply(variable):
            body = shapes.with_atom(body, atom, Poly.of(1))  # as it is at a unit vector
    own = total(SCALAR, (term for term in terms_of(body) if affine(term, variable)))
    parts = (own, *(atom.operand for atom in atoms_in([extremum.body]) if atom.op == "norm"))
    forms = (affine(p, variable) for p in parts)
    return list(dict.fromkeys(form.weight for form in forms if form and form.weight.shape != SCALAR))
