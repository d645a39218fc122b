"""Certificates as JSON. What is read back may hold anything, and counts only once the kernel has accepted it.

So the format needs no version: a proof that another release wrote is either still a proof of its step, or is dropped.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from itertools import groupby
from typing import Any

from proofcheck.certify.lowering import Unsupported
from proofcheck.claims.steps import Step
from proofcheck.kernel import Certificate, Rejected, Theorem
from proofcheck.kernel.forms import require_well_formed
from proofcheck.kernel.formulas import Forall, Property, Relation, forall, having
from proofcheck.kernel.polynomials import SCALAR, Atom, Name, Poly, Rational, Term, require
from proofcheck.kernel.theories import operation_named
from proofcheck.prove.outcome import Proved, accept

MALFORMED = (Rejected, TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError)


def to_json(proved: Proved) -> list[Any]:
    return rows_of(proved.certificate)


def rows_of(certificate: Certificate) -> list[Any]:
    """A table of rows, each a kind and the numbers of the earlier rows that it is made of. The proof is the last."""
    rows: list[Any] = []
    numbers: dict[tuple[type, object], int] = {}
    kept: list[object] = []  # alive, or the id of a tuple could be used again

    def number(value: Any) -> int:
        key = type(value), id(value) if type(value) is tuple else value
        if key not in numbers:
            row = _row(value)
            if isinstance(row, list):
                kind, *parts = row
                row = [kind, *map(number, parts)]
            kept.append(value)
            numbers[key] = len(rows)
            rows.append(row)
        return numbers[key]

    for inference in certificate.inferences():
        number(inference)
    return rows


def _row(value: Any) -> Any:
    match value:
        case Certificate():
            return ["inference", value.rule, value.arguments, *value.premises]
        case Poly():
            terms = (
                (c, *(a for a, n in monomial for _ in range(n)), *word) for (monomial, word), c in value.terms.items()
            )
            return ["sum", *value.shape, *terms]
        case Atom():
            return ["atom", value.op, *value.shape, *value.args]
        case Name():
            return ["name", *value]
        case Relation():
            return ["relation", value.poly, value.op]
        case Property():
            return ["property", value.name, value.variables, value.terms]
        case Forall():
            return ["forall", value.variables, value.premises, value.conclusion]
        case Theorem():
            return ["theorem", _fingerprint(value)]
        case Fraction():
            return ["fraction", value.numerator, value.denominator]
        case tuple():
            return ["tuple", *value]
    return value


def replay(step: Step, rows: Any, earlier: Sequence[Proved]) -> Proved | None:
    """The stored proof, if the kernel accepts it for this step."""
    try:
        return accept(step, from_json(rows, earlier), earlier)
    except (*MALFORMED, Unsupported):
        return None


def from_json(rows: Any, earlier: Sequence[Proved]) -> Certificate:
    values: list[Any] = []
    for row in rows:
        if type(row) is list:
            kind, *numbers = row
            values.append(_value(kind, [values[i] for i in numbers], earlier))
        else:
            require(row is None or type(row) in (str, int), "not a row")
            values.append(row)
    if not isinstance(values[-1], Certificate):
        raise Rejected("the last row is no inference")
    return values[-1]


def _value(kind: str, parts: list[Any], earlier: Sequence[Proved]) -> Any:
    if kind == "tuple":
        return tuple(parts)
    match kind, parts:
        case "inference", [str(rule), tuple(arguments), *premises]:
            return Certificate(rule, arguments, tuple(premises))
        case "sum", [str(rows), str(columns), *terms]:
            return Poly((rows, columns), [_term(*term) for term in terms])
        case "atom", [str(op), str(rows), str(columns), *arguments]:
            atom = Atom(operation_named(op), tuple(arguments), (rows, columns))
            require_well_formed((Poly.of(atom),))  # at once, since later steps would share this very object
            return atom
        case "name", [
            str(text),
            "whole" | "steady" | "varying" | "small" as role,
            (str(rows), str(columns)),
            tuple(domain),
        ]:
            return Name(text, role, (rows, columns), domain)
        case "relation", [Poly() as p, str(op)]:
            return Relation(p, op)
        case "property", [str(name), variables, terms]:
            return having(name, variables, terms)
        case "forall", [variables, premises, conclusion]:
            return forall(variables, premises, conclusion)
        case "theorem", [fingerprint]:
            return next((p.theorem for p in reversed(earlier) if _fingerprint(p.theorem) == fingerprint), None)
        case "fraction", [int(numerator), int(denominator)]:
            return Fraction(numerator, denominator)
    raise Rejected("not a row")


def _term(coefficient: Rational, *atoms: Atom) -> tuple[Term, Rational]:
    scalars = [atom for atom in atoms if atom.shape == SCALAR]
    monomial = tuple((atom, len(list(repeats))) for atom, repeats in groupby(scalars))
    return (monomial, atoms[len(scalars) :]), coefficient


def _fingerprint(theorem: Theorem) -> int:
    """The same in every process. Two theorems that share one can cost a proof, but never make one."""
    formulas = (f.conclusion if isinstance(f, Forall) else f for f in (theorem.conclusion, *theorem.hypotheses))
    return hash(tuple(f.poly.key for f in formulas if isinstance(f, Relation)))
