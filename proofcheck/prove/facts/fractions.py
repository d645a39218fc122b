"""Identities that show once fractions and roots are cleared, also in the arguments of functions.

Rewriting splits a fraction into partial fractions, and with several denominators these are not unique.
"""

from __future__ import annotations

from collections import defaultdict
from itertools import combinations, islice

from proofcheck.kernel import terms as t
from proofcheck.kernel.binding import rebuild
from proofcheck.kernel.formulas import Relation
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, Rational, Term, total
from proofcheck.prove.facts.fact import Fact, added, assume, atoms_in, by, is_absolute, scaled
from proofcheck.prove.facts.known import Known
from proofcheck.prove.facts.store import TERMS_A_UNIT

MAX_TERMS = 1_500
MAX_PAIRS = 6  # of values of one function
_FUNCTIONS = ("exp", "log", "sqrt", "norm", "apply", "power")


def has_fractions(p: Poly) -> bool:
    return any(atom.op == "inverse" and atom.shape == SCALAR for atom in atoms_in([p]))


def identity(known: Known, p: Poly) -> Fact | None:
    """p = 0."""
    if not known.reduce(p):
        return known.equations.reduction(p)
    if len(p.terms) > MAX_TERMS:
        return None
    known.budget.spend(1 + len(p.terms) / TERMS_A_UNIT)
    if equation := _one_exponential(p) or _same_values(known, p) or _over_one_denominator(known, p):
        rest = identity(known, p - equation.poly)
        return rest and added("=", (1, rest), (1, equation))
    if cleared := _cleared(known, p):
        factor, numerator, equation = cleared
        rest = identity(known, numerator)
        return rest and added("=", (1, scaled(rest, factor)), (1, equation))
    return None


def _by_powers(p: Poly, atom: Atom) -> dict[int, Poly]:
    """The coefficient of each power of a scalar atom."""
    found: dict[int, list[tuple[Term, Rational]]] = defaultdict(list)
    for (monomial, word), c in p.terms.items():
        found[dict(monomial).get(atom, 0)].append(((tuple(item for item in monomial if item[0] is not atom), word), c))
    return {n: Poly(p.shape, terms) for n, terms in found.items()}


def _power(p: Poly, n: int) -> Poly:
    return t.multiply([p] * n)


def _replacing(p: Poly, atom: Atom, degree: int, equation: Fact) -> Fact:
    """p - q = 0, where q has one factor atom^degree fewer in each term. The equation is atom^degree - value = 0."""
    parts = (c * _power(Poly.of(atom), n - degree) for n, c in _by_powers(p, atom).items() if n >= degree)
    return scaled(equation, total(p.shape, parts))


def _cleared(known: Known, p: Poly, *, roots: bool = True) -> tuple[Poly, Poly, Fact] | None:
    """A factor and a numerator without the outermost reciprocal or squared root, and that their product is p."""
    factors = dict.fromkeys(factor for monomial, _ in p.terms for factor in monomial)
    atoms = dict.fromkeys(a for a, n in factors if a.op == "inverse" or (roots and a.op == "sqrt" and n > 1))
    for atom in sorted(atoms, key=lambda atom: -len(atoms_in([Poly.of(atom)]))):
        if not (law := known.law("root" if atom.op == "sqrt" else "cancellation", atom.operand)):
            continue
        if atom.op == "sqrt":
            equation = _replacing(p, atom, 2, law)
            return Poly.of(1), p - equation.poly, equation
        parts, value, q = _by_powers(p, atom), Poly.of(atom), atom.operand
        degree = max(parts)
        if len(p.terms) * len(q.terms) ** degree > 8 * MAX_TERMS:
            return None
        numerator = total(p.shape, (c * _power(q, degree - n) for n, c in parts.items()))
        # 1 - (q/q)ᵐ is a geometric sum times 1 - q/q.
        multiples = (c * _power(value, n) * _power(value * q, i) for n, c in parts.items() for i in range(degree - n))
        return _power(value, degree), numerator, scaled(law, -total(p.shape, multiples))
    return None


def _one_exponential(p: Poly) -> Fact | None:
    """An equation that joins two exponentials of one term."""
    for (monomial, word), c in p.terms.items():
        factors = [atom for atom, n in monomial for _ in range(n)]
        if len(pair := [atom for atom in factors if atom.op == "exp"][:2]) == 2:
            for atom in pair:
                factors.remove(atom)
            rest = t.multiply(map(Poly.of, factors)) * Poly(p.shape, [(((), word), -c)])
            return scaled(by("exp_of_sum", *(atom.operand for atom in pair)), rest)
    return None


def _same_values(known: Known, p: Poly) -> Fact | None:
    """An equation that replaces a value of a function by another one at an equal argument."""
    # In a fixed order, so that no value that is replaced comes back.
    values = sorted({a for a in p.atoms() if a.op in _FUNCTIONS and a.shape == SCALAR}, key=lambda atom: atom.key)
    pairs = ((a, b) for a, b in combinations(values, 2) if a.operands and a.with_operands(b.operands) is b)
    differing = ((a, [(u, v) for u, v in zip(a.operands, b.operands, strict=True) if u != v]) for a, b in pairs)
    fitting = ((a, *each[0]) for a, each in differing if len(each) == 1 and each[0][0].shape == each[0][1].shape)
    for atom, u, v in islice((each for each in fitting if has_fractions(each[1] - each[2])), MAX_PAIRS):
        for other in (v, -v) if atom.op == "norm" else (v,):
            if same := identity(known, u - other):
                return _replacing(p, atom, 1, _at_equal_argument(atom, u, same))
    return None


def _over_one_denominator(known: Known, p: Poly) -> Fact | None:
    """An equation that replaces an absolute value of a sum of fractions by a quotient of absolute values."""
    for atom in dict.fromkeys(p.atoms()):
        if is_absolute(atom) and (equation := as_quotient(known, atom)):
            return _replacing(p, atom, 1, equation)
    return None


def as_quotient(known: Known, size: Atom) -> Fact | None:
    """|a/b + c| - |a + bc|/|b| = 0."""
    factor, numerator, steps = Poly.of(1), size.operand, []
    while len(size.operand.terms) > 1 and (cleared := _cleared(known, numerator, roots=False)):
        steps.append((1, scaled(cleared[2], factor)))
        factor, numerator = factor * cleared[0], cleared[1]
    return _at_equal_argument(size, size.operand, added("=", *steps)) if steps else None


def _at_equal_argument(atom: Atom, u: Poly, same: Fact) -> Fact:
    """f(u) - f(v) = 0, from u - v = 0. It is shown for two variables, since rewriting needs a plain head."""
    variables = Name("one argument", shape=u.shape), Name("another argument", shape=u.shape)
    a, b = map(t.apply, variables)
    equal = Relation(a - b, "=")
    general = by("rewrite", rebuild(atom, lambda each: a if each == u else each), (a,), given=[assume(equal)])
    closed = by("generalise", variables, (equal,), given=[general])
    return by("instantiate", u, u - same.poly, given=[closed, same])
