"""Certificates as JSON. What is read back goes through the kernel's constructors, so it can hold no ill-formed term."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from proofcheck.claims.lowering import Unsupported
from proofcheck.claims.steps import Step
from proofcheck.kernel import Certificate, Rejected, Theorem
from proofcheck.kernel import terms as t
from proofcheck.kernel.formulas import Forall, Property, Relation, forall, having
from proofcheck.kernel.polynomials import Atom, Name, Poly, require, total
from proofcheck.prove.facts import single_atom
from proofcheck.prove.outcome import Proved
from proofcheck.prove.premises import statement_of
from proofcheck.prove.steps import accept


def to_json(proved: Proved) -> list[Any]:
    """A table of rows, each a kind and the numbers of the earlier rows that it is made of. The proof is the last."""
    rows: list[Any] = []
    numbers: dict[tuple[type, object], int] = {}

    def number(value: Any) -> int:
        key = type(value), id(value) if type(value) is tuple else value
        if key not in numbers:
            row = _row(value)
            parts = [row[0], *map(number, row[1:])] if isinstance(row, list) else row
            kept.append(value)  # or its id could be used again
            numbers[key] = len(rows)
            rows.append(parts)
        return numbers[key]

    kept: list[object] = []
    for inference in proved.certificate.inferences():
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
    values: list[Any] = []
    try:
        for row in rows:
            require(isinstance(row, list | str | int | None), "not a row")
            values.append(_value(row[0], [values[i] for i in row[1:]], earlier) if isinstance(row, list) else row)
        return accept(step, statement_of(step), values[-1], earlier)
    except (Rejected, Unsupported, TypeError, ValueError, LookupError, AttributeError, ArithmeticError, RecursionError):
        return None


def _value(kind: str, parts: list[Any], earlier: Sequence[Proved]) -> Any:
    match kind, parts:
        case "inference", [str(rule), tuple(arguments), *premises]:
            return Certificate(rule, arguments, tuple(premises))
        case "sum", [str(rows), str(columns), *terms]:
            return total((rows, columns), (_term((rows, columns), *term) for term in terms))
        case "atom", [str(op), str(rows), str(columns), *arguments]:
            return single_atom(t.rebuild(Atom(op, tuple(arguments), (rows, columns)), lambda p: p))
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
        case "tuple", _:
            return tuple(parts)
    raise Rejected("not a row")


def _term(shape: tuple[str, str], coefficient: Any, *atoms: Atom) -> Poly:
    factors = t.multiply(map(Poly.of, (coefficient, *atoms)))
    return factors if factors.shape == shape else factors * t.identity(shape)


def _fingerprint(theorem: Theorem) -> int:
    """The same in every process. Two theorems that share one can cost a proof, but never make one."""
    formulas = (f.conclusion if isinstance(f, Forall) else f for f in (theorem.conclusion, *theorem.hypotheses))
    return hash(tuple(f.poly.key for f in formulas if isinstance(f, Relation)))
